//! How the tools read inputs and response files, and write outputs and make rules.

mod date;
mod input;
mod make;
mod output;
mod response;
mod text;

pub use date::civil_date;
pub use input::{Contents, open, protect, read, read_stdin, read_stream};
pub use make::{make_rule, quote_for_make};
pub use output::{Mode, Output, end_on_closed_pipe, outlive_interrupts, write_output};
pub use response::expand_response_files;
pub use text::plain_text;

use std::ffi::OsString;

/// A file name or argument from the bytes of a file.
pub fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

/// A limit on a size or a count. A build for fuzzing has a thousandth of it, so that its inputs get there at once.
pub const fn size_limit(limit: u64) -> u64 {
    if cfg!(fuzzing) { limit >> 10 } else { limit }
}
