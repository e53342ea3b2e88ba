//! Rewrites what a machine lacks as IR that it has. Each back end picks the expansions that it needs.

mod integer;
pub mod soft_float;
pub mod switch;
pub mod wide;

pub use integer::*;
