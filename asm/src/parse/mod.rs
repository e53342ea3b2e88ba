//! GNU-syntax assembly text.

mod cursor;

pub use cursor::{END, Parser, Value};
