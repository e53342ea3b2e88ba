//! Whole files as bytes: small ones are read and large ones are mapped.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Component, Path};

/// Below this size, one `read` costs less than a mapping and its page faults.
const MAP_THRESHOLD: u64 = 32 * 1024;

pub enum Contents {
    Read(Vec<u8>),
    Mapped(memmap2::Mmap),
}

pub fn read(path: &Path) -> io::Result<Contents> {
    let file = open(path)?;
    let metadata = file.metadata()?;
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
pub fn open(path: &Path) -> io::Result<File> {
    if cfg!(fuzzing) && !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(io::ErrorKind::NotFound.into());
    }
    File::open(path)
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
