//! How the tools read inputs and response files, and write outputs.

mod input;
mod output;
mod response;
mod text;

pub use input::{Contents, open, read, read_stream};
pub use output::{Mode, Output, is_same_file, write_output};
pub use response::expand_response_files;
pub use text::plain_text;

use std::ffi::OsString;

/// A file name or argument from the bytes of a file. Only Unix has names that are not UTF-8.
pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// A limit on a size or a count. A build for fuzzing has a thousandth of it, so that its inputs get there at once.
pub const fn size_limit(limit: u64) -> u64 {
    if cfg!(fuzzing) { limit >> 10 } else { limit }
}
