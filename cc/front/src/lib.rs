//! The C front end: preprocessor, parser, type checker and lowering to IR.

pub mod append_vec;
pub mod context;
pub mod diag;
pub mod lang;
pub mod name;
pub mod pp;
pub mod source;
pub mod token;

pub use context::Context;
