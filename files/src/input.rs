//! Whole files as bytes: small ones are read and large ones are mapped.
//!
//! The process remembers every file that it has read, by identity and not by name, so that no output can replace one.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path};
use std::sync::{Mutex, PoisonError};

/// Below this size, one `read` costs less than a mapping and its page faults.
const MAP_THRESHOLD: u64 = 32 * 1024;

pub enum Contents {
    Read(Vec<u8>),
    Mapped(memmap2::Mmap),
}

pub fn read(path: &Path) -> io::Result<Contents> {
    let (file, metadata) = open(path)?;
    if metadata.is_file() && metadata.len() >= MAP_THRESHOLD {
        // SAFETY: like other toolchains, rcc assumes that no one rewrites an input while it runs.
        return unsafe { memmap2::Mmap::map(&file) }.map(Contents::Mapped);
    }
    if !metadata.is_file() || metadata.len() == 0 {
        return read_stream(file).map(Contents::Read);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    // A limit saves the system calls that look for the end of a regular file.
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(Contents::Read(bytes))
}

/// Reads a pipe or a device, which may have no end.
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    const MAX_SIZE: u64 = 1 << 30;
    let mut bytes = Vec::new();
    if stream.take(MAX_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_SIZE {
        return Err(io::Error::other("it is longer than the limit of 1 GiB for a pipe or device"));
    }
    Ok(bytes)
}

/// Every input is opened here, so that a build for fuzzing can keep the names that it invents inside the working folder.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    if cfg!(fuzzing) && !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    protect(&metadata);
    Ok((file, metadata))
}

pub fn read_stdin() -> io::Result<Vec<u8>> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    protect(&file.metadata()?);
    read_stream(file)
}

/// A device and an inode, with the time of the last change, since a deleted file's inode is used again.
type Identity = (u64, u64, i64, i64);

static INPUTS: Mutex<Vec<Identity>> = Mutex::new(Vec::new());

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino(), file.mtime(), file.mtime_nsec())
}

/// Marks a file as an input, though it is not opened.
pub fn protect(file: &Metadata) {
    // A fuzzer runs millions of commands in one process.
    if file.is_file() && !cfg!(fuzzing) {
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(identity(file));
    }
}

pub(crate) fn is_input(file: &Metadata) -> bool {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).contains(&identity(file))
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Contents::Read(bytes) => bytes,
            Contents::Mapped(map) => map,
        }
    }
}
