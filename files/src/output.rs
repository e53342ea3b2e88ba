//! Outputs that appear whole or not at all.
//!
//! A regular file is written under a temporary name and then renamed, which also lets it replace a
//! program that is running. A device or a pipe is written into, never replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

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
    /// What `write_at` was given, if the file can only be written in order.
    deferred: Mutex<Vec<u8>>,
}

impl Output {
    pub fn create(path: &Path, mode: Mode) -> io::Result<Output> {
        let Some(target) = replaceable_target(path) else {
            return Ok(Output { file: File::create(path)?, rename: None, deferred: Mutex::default() });
        };
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode as u32);
        let temporary = tempfile::Builder::new().prefix(".rcc-").make_in(folder, |name| options.open(name))?;
        let (file, name) = temporary.into_parts();
        Ok(Output { file, rename: Some((name, target)), deferred: Mutex::default() })
    }

    /// Sets the size of a file that `write_at` will fill. What is never written reads as zeros.
    pub fn reserve(&mut self, size: u64) -> io::Result<()> {
        if cfg!(unix) && self.rename.is_some() {
            return self.file.set_len(size);
        }
        let deferred = self.deferred.get_mut().unwrap_or_else(PoisonError::into_inner);
        deferred.try_reserve_exact(size as usize)?;
        deferred.resize(size as usize, 0);
        Ok(())
    }

    /// Asks for the disk blocks at once, which makes writing a large file cheaper. It is only a hint.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn preallocate(&self, size: u64) {
        #[cfg(target_os = "linux")]
        if self.rename.is_some() {
            _ = rustix::fs::fallocate(&self.file, rustix::fs::FallocateFlags::empty(), 0, size);
        }
    }

    /// Writes part of what was reserved. Threads may do this at once, in any order.
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        #[cfg(unix)]
        if self.rename.is_some() {
            return std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, offset);
        }
        let mut deferred = self.deferred.lock().unwrap_or_else(PoisonError::into_inner);
        deferred.get_mut(offset as usize..).unwrap_or_default().write_all(bytes)
    }

    /// Does nothing to a device or pipe.
    pub fn set_permissions(&self, permissions: fs::Permissions) -> io::Result<()> {
        if self.rename.is_some() { self.file.set_permissions(permissions) } else { Ok(()) }
    }

    /// Does nothing to a device or pipe.
    pub fn set_modified(&self, time: std::time::SystemTime) -> io::Result<()> {
        if self.rename.is_some() { self.file.set_modified(time) } else { Ok(()) }
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.write_all(self.deferred.get_mut().unwrap_or_else(PoisonError::into_inner))?;
        // Linux refuses to run a program that is still open for writing.
        drop(self.file);
        match self.rename {
            Some((temporary, target)) => replace(temporary, &target),
            None => Ok(()),
        }
    }
}

/// Renaming over a file makes ext4 write the new one to disk at once, which can take longer than
/// the tool's whole job. Swapping the names is as atomic; the old file then goes with `temporary`.
fn replace(temporary: TempPath, target: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*temporary, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    temporary.persist(target).map_err(|failure| failure.error)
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
