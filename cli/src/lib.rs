//! What the command lines of the four tools share.
//!
//! Each tool has a table of options, written with [`options!`]. It parses by that table, in the manner of the tool that
//! it stands in for, and its [`Manual`] turns the same rows into `--help`, a manual page and shell completions.

mod manual;
mod table;

pub use manual::{Manual, Query, Topic, topics};
pub use table::{Row, Section, Value, find, rows};
