//! A fast, self-contained C toolchain.
