//! Static archives, read and written, and the `ar` command.

mod command_line;
mod edit;
mod read;
mod symbols;
mod tool;
mod write;

use std::path::{Path, PathBuf};

pub use read::{Archive, Member, is_archive};
pub use symbols::defined_symbols;
pub use tool::{Streams, run};
pub use write::{Attributes, Format, NewMember, WriteOptions, write_archive, write_to};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("malformed archive: {0}")]
    Malformed(#[from] object::Error),
    #[error("member '{name}' is a malformed object: {cause}")]
    BadObject { name: String, cause: object::Error },
    #[error("member '{0}' does not fit the archive format: its name holds a newline, or it is over 9 GB")]
    Unrepresentable(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Request(String),
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
}

impl Error {
    fn usage(why: impl std::fmt::Display) -> Error {
        Error::Request(format!("{why}; see --help"))
    }

    fn no_member(name: &[u8]) -> Error {
        Error::Request(format!("the archive has no member '{}'", String::from_utf8_lossy(name)))
    }

    fn in_file(self, path: &Path) -> Error {
        Error::InFile { path: path.to_owned(), cause: Box::new(self) }
    }
}
