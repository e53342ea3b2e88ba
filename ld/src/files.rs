//! Input files, for any object format: their bytes and their names.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::path::{Path, PathBuf};

use rcc_files::Contents;
use typed_arena::Arena;

use crate::Error;
use crate::names::show;

/// Owns what the rest of the link borrows.
#[derive(Default)]
pub struct Storage {
    contents: Arena<Contents>,
    paths: Arena<PathBuf>,
    opened: RefCell<Vec<PathBuf>>,
}

impl Storage {
    pub fn read(&self, path: &Path) -> Result<&[u8], Error> {
        let contents =
            rcc_files::read(path).map_err(|why| Error::new(format!("cannot read {}: {why}", path.display())))?;
        self.opened.borrow_mut().push(path.to_owned());
        Ok(self.contents.alloc(contents))
    }

    pub fn opened(&self) -> Vec<PathBuf> {
        self.opened.borrow().clone()
    }

    pub fn keep(&self, bytes: impl Into<Vec<u8>>) -> &[u8] {
        self.contents.alloc(Contents::Read(bytes.into()))
    }

    pub fn keep_path(&self, path: PathBuf) -> &Path {
        self.paths.alloc(path)
    }
}

/// Where an object or library came from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub path: &'a Path,
    /// Its name inside the archive at `path`.
    pub member: Option<&'a [u8]>,
    /// The place of `path` among the inputs.
    pub position: u32,
}

impl Origin<'_> {
    pub fn error(&self, why: impl fmt::Display) -> Error {
        Error::new(format!("{self}: {why}"))
    }

    /// The last part of `path`.
    pub fn file_name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.member {
            Some(member) => write!(f, "{}({})", self.path.display(), show(member)),
            None => self.path.display().fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub origin: Origin<'a>,
    pub bytes: &'a [u8],
}
