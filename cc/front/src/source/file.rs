//! The bytes of source files, read once for all the units of a command line.

pub struct File {}

impl File {
    pub(crate) fn line_at(&self, _offset: u32) -> (u32, u32) {
        (1, 0)
    }
}

#[derive(Default)]
pub struct FileCache {}
