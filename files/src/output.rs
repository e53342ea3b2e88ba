//! Outputs that appear whole or not at all.
//!
//! A regular file is written under a temporary name and then renamed, which also lets it replace a
//! program that is running. A device or a pipe is written into, never replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes `bytes` to `path`.
pub fn write_output(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let mut output = Output::create(path, mode)?;
    output.write_all(bytes)?;
    output.commit()
}

/// Whether both paths name one regular file, as when `-o` would overwrite an input.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(first), Ok(second)) = (fs::metadata(a), fs::metadata(b)) else { return false };
    #[cfg(unix)]
    let same = {
        use std::os::unix::fs::MetadataExt;
        (first.dev(), first.ino()) == (second.dev(), second.ino())
    };
    #[cfg(not(unix))]
    let same = first.len() == second.len() && fs::canonicalize(a).ok() == fs::canonicalize(b).ok();
    same && first.is_file()
}

/// The permissions of a new file, before the umask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Data = 0o666,
    Executable = 0o777,
}

/// A file that is being written. Dropped without `commit`, it leaves nothing behind.
pub struct Output {
    file: File,
    /// The temporary name and the final one; `None` for a device or pipe.
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    pub fn create(path: &Path, mode: Mode) -> io::Result<Output> {
        let Some(target) = replaceable_target(path) else {
            return Ok(Output { file: File::create(path)?, rename: None });
        };
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode as u32);
        let temporary = tempfile::Builder::new().prefix(".rcc-").make_in(folder, |name| options.open(name))?;
        let (file, name) = temporary.into_parts();
        Ok(Output { file, rename: Some((name, target)) })
    }

    /// The file, if it is a regular one, which can be written in any order.
    pub fn regular_file(&self) -> Option<&File> {
        self.rename.as_ref().map(|_| &self.file)
    }

    pub fn commit(self) -> io::Result<()> {
        // Linux refuses to run a program that is still open for writing.
        drop(self.file);
        match self.rename {
            Some((temporary, target)) => temporary.persist(target).map_err(|failure| failure.error),
            None => Ok(()),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn write_vectored(&mut self, slices: &[io::IoSlice<'_>]) -> io::Result<usize> {
        self.file.write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The name to rename onto, past any symbolic links; `None` if `path` must be written into.
fn replaceable_target(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // These name a descriptor that someone else holds, even when it is open on a regular file.
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_symlink() => path = path.parent()?.join(fs::read_link(&path).ok()?),
            Ok(metadata) if !metadata.is_file() => return None,
            _ => return Some(path),
        }
    }
    None
}
