//! The compiler pipeline: C source in, object out.
