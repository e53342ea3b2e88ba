//! Static archives, read and written.

mod read;
mod symbols;
mod write;

pub use read::{Archive, Member, is_archive};
pub use symbols::defined_symbols;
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
}
