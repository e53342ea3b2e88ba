//! End-to-end tests, conformance runners and benchmarks.
