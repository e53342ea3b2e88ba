//! The text form of a function, for dumps and tests.
//!
//! ```text
//! fn @max(i32, i32) -> i32 {
//!   slot s0 size 4 align 4
//! b0(v0: i32, v1: i32):
//!   v2: i32 = cmp sgt v0, v1
//!   branch v2, b1(v0), b1(i32 0)
//! b1(v3: i32):
//!   store i32 s0, 0, v3
//!   return v3
//! }
//! ```
//!
//! Floating values are written where they are used: `i32 7`, `f64 0x3ff0000000000000` (the bits),
//! `ptr undef`, `@name+8`, `s0+4`. Printing numbers values and blocks afresh, so that equal functions
//! print alike. Inline asm, layouts and what only the code generator makes are printed but not parsed.

mod parse;
mod print;

pub use parse::{ParseError, parse};
pub use print::print;
