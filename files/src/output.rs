//! Outputs that appear whole or not at all, and never in place of an input.
//!
//! A regular file gets its name only once it is complete, which also lets it replace a program that is running. Until
//! then it has no name, so that even a kill leaves nothing behind; where the system cannot do that, it has a temporary
//! one. A device or a pipe is written into, never replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

/// Writes `bytes` to `path`.
pub fn write_output(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let mut output = Output::create(path, mode)?;
    output.write_all(bytes)?;
    output.commit()
}

/// Lets `SIGPIPE` end the process quietly, as it does other tools. Rust's runtime ignores that signal.
pub fn end_on_closed_pipe() {
    // SAFETY: this installs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

/// For a process that waits for a child, and must clear up after it however the keyboard ends it.
pub fn outlive_interrupts() {
    // SAFETY: ignoring a signal installs no handler.
    [libc::SIGINT, libc::SIGQUIT].into_iter().for_each(|signal| _ = unsafe { libc::signal(signal, libc::SIG_IGN) });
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
    /// The name that it will get; `None` for a device or pipe.
    target: Option<PathBuf>,
    /// Its name meanwhile, if it needs one.
    temporary: Option<TempPath>,
    /// What `write_at` was given, if the file can only be written in order.
    deferred: Mutex<Vec<u8>>,
}

impl Output {
    pub fn create(path: &Path, mode: Mode) -> io::Result<Output> {
        if fs::metadata(path).is_ok_and(|old| crate::input::is_input(&old)) {
            return Err(io::Error::other("it is also an input"));
        }
        Output::open(path, mode)
    }

    /// A new version of a file that may have been read, with the same permissions.
    pub fn update(path: &Path) -> io::Result<Output> {
        let output = Output::open(path, Mode::Data)?;
        if let Ok(old) = path.metadata() {
            output.set_permissions(old.permissions())?;
        }
        Ok(output)
    }

    fn open(path: &Path, mode: Mode) -> io::Result<Output> {
        let target = replaceable_target(path);
        let (file, temporary) = match &target {
            // Behind a descriptor's name may be a log that the shell opened with `>>`.
            None => (File::options().write(true).append(path.is_file()).open(path)?, None),
            Some(target) if let Some(file) = nameless::create(folder_of(target), mode) => (file, None),
            Some(target) => {
                let mut options = File::options();
                options.write(true).create_new(true).mode(mode as u32);
                let (file, name) = with_temporary_name(target, |name| options.open(name))?;
                (file, Some(name))
            }
        };
        Ok(Output { file, target, temporary, deferred: Mutex::default() })
    }

    /// Sets the size of a file that `write_at` will fill. What is never written reads as zeros.
    pub fn reserve(&mut self, size: u64) -> io::Result<()> {
        if self.target.is_some() {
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
        if self.target.is_some() {
            _ = rustix::fs::fallocate(&self.file, rustix::fs::FallocateFlags::empty(), 0, size);
        }
    }

    /// Writes part of what was reserved. Threads may do this at once, in any order.
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        if self.target.is_some() {
            return self.file.write_all_at(bytes, offset);
        }
        let mut deferred = self.deferred.lock().unwrap_or_else(PoisonError::into_inner);
        deferred.get_mut(offset as usize..).unwrap_or_default().write_all(bytes)
    }

    /// Does nothing to a device or pipe.
    pub fn set_permissions(&self, permissions: fs::Permissions) -> io::Result<()> {
        if self.target.is_some() { self.file.set_permissions(permissions) } else { Ok(()) }
    }

    /// Does nothing to a device or pipe.
    pub fn set_modified(&self, time: std::time::SystemTime) -> io::Result<()> {
        if self.target.is_some() { self.file.set_modified(time) } else { Ok(()) }
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.write_all(self.deferred.get_mut().unwrap_or_else(PoisonError::into_inner))?;
        let Some(target) = self.target else { return close(self.file) };
        let temporary = match self.temporary {
            Some(name) => name,
            None if nameless::link(&self.file, &target).is_ok() => return close(self.file),
            None => with_temporary_name(&target, |name| nameless::link(&self.file, name))?.1,
        };
        close(self.file)?;
        replace(temporary, &target)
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

#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, OFlags, linkat};
    use std::os::fd::AsRawFd;
    use std::{fs::File, io, path::Path};

    /// `None` if the file system has no such files, or if there is no `/proc` through which to name one.
    pub fn create(folder: &Path, mode: super::Mode) -> Option<File> {
        rustix::fs::readlink("/proc/self", Vec::new()).ok()?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        rustix::fs::open(folder, flags, (mode as u32).into()).ok().map(File::from)
    }

    /// Fails if the name is taken. Only recent kernels let any user take the first and quicker way.
    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(file, "", CWD, name, AtFlags::EMPTY_PATH).or_else(|error| match error {
            rustix::io::Errno::EXIST => Err(error),
            _ => linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW),
        })?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub fn create(_folder: &Path, _mode: super::Mode) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn with_temporary_name<T>(beside: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().prefix(".rcc-").make_in(folder_of(beside), make)?.into_parts())
}

/// A network file system may report a full disk only now, and dropping a `File` would hide that.
fn close(file: File) -> io::Result<()> {
    // SAFETY: `into_raw_fd` gives up the descriptor, so nothing else uses or closes it.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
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
