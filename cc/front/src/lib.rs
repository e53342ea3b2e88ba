//! The C front end: preprocessor, parser, type checker and lowering to IR.

pub mod append_vec;
pub mod context;
pub mod diag;
pub mod lang;
mod lex;
pub mod lower;
pub mod name;
pub mod pp;
pub mod sema;
pub mod source;
mod stack;
pub mod target;
pub mod token;
pub mod tree;
pub mod types;

pub use context::Context;
