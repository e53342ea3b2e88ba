//! The bytes of source files, read once for all the units of a command line.
//!
//! A `File` holds text as the lexer wants it: no byte-order mark, `\n` for every line ending, and
//! zeros after the end, so that the lexer can look ahead a whole chunk at a time.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;
use memmap2::{Mmap, MmapOptions};

use super::lines::LineIndex;

/// The number of zero bytes that follow a file's text.
pub(crate) const PADDING: usize = 32;
/// A source file or `#embed` resource may have this many bytes.
pub(crate) const MAX_FILE_SIZE: u64 = rcc_files::size_limit(1 << 30);
/// Below this size, copying a file costs less than mapping it.
const MAP_THRESHOLD: usize = 128 << 10;
const SMALLEST_PAGE: usize = 4096;

/// Tells files apart, whatever paths lead to them.
pub(crate) type Identity = (u64, u64);

pub struct File {
    storage: Storage,
    pub(crate) identity: Identity,
    pub(crate) modified: Option<u64>,
    lines: OnceLock<LineIndex>,
}

enum Storage {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl File {
    pub(crate) fn read(path: &Path) -> io::Result<File> {
        let (file, metadata) = rcc_files::open(path)?;
        if metadata.len() > MAX_FILE_SIZE {
            return Err(too_large());
        }
        let size = metadata.len() as usize;
        let padding_fits_last_page = size.next_multiple_of(SMALLEST_PAGE) - size >= PADDING;
        let mapped = (metadata.is_file() && size >= MAP_THRESHOLD && padding_fits_last_page).then(|| {
            // SAFETY: as for every compiler, a source file must not change while it is compiled.
            unsafe { MmapOptions::new().len(size + PADDING).populate().map(&file) }
        });
        let storage = match mapped {
            Some(Ok(map)) => Storage::Mapped(map),
            _ => Storage::padded(read_to_end(file, size, metadata.is_file())?),
        };
        let file = File::new(storage, (metadata.dev(), metadata.ino()));
        Ok(File { modified: metadata.mtime().try_into().ok(), ..file })
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> File {
        let mut copy = Vec::with_capacity(bytes.len() + PADDING);
        copy.extend_from_slice(bytes);
        File::new(Storage::padded(copy), (u64::MAX, bytes.as_ptr() as u64))
    }

    fn new(storage: Storage, identity: Identity) -> File {
        let mut file = File { storage, identity, modified: None, lines: OnceLock::new() };
        let text = file.text().strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file.text());
        if text.len() != file.text().len() || memchr::memchr(b'\r', text).is_some() {
            file.storage = Storage::padded(with_unix_line_endings(text));
        }
        file
    }

    /// This file with its trigraphs replaced, if it has any.
    pub(crate) fn without_trigraphs(&self) -> Option<File> {
        let text = self.text();
        let (mut result, mut copied) = (Vec::new(), 0);
        for at in memchr::memchr_iter(b'?', text) {
            let &[b'?', third, ..] = &text[at + 1..] else { continue };
            let Some(index) = b"=(/)'<!>-".iter().position(|&byte| byte == third) else { continue };
            result.extend_from_slice(&text[copied..at]);
            result.push(b"#[\\]^{|}~"[index]);
            copied = at + 3;
        }
        (copied > 0).then(|| {
            result.extend_from_slice(&text[copied..]);
            File { modified: self.modified, ..File::new(Storage::padded(result), self.identity) }
        })
    }

    /// Whether this is UTF-16 or UTF-32: it opens with such a mark, or with ASCII spaced out by zeros.
    pub(crate) fn is_wide_text(&self) -> bool {
        matches!(
            self.text(),
            [0xFF, 0xFE, ..]
                | [0xFE, 0xFF, ..]
                | [0, 0, 0xFE, 0xFF, ..]
                | [1..=127, 0, 1..=127, 0, ..]
                | [0, 1..=127, 0, 1..=127, ..]
        )
    }

    pub(crate) fn padded_text(&self) -> &[u8] {
        match &self.storage {
            Storage::Mapped(map) => map,
            Storage::Owned(bytes) => bytes,
        }
    }

    pub fn text(&self) -> &[u8] {
        let padded = self.padded_text();
        &padded[..padded.len() - PADDING]
    }

    /// The number of the line that holds `offset`, and the offset at which that line starts.
    pub(crate) fn line_at(&self, offset: u32) -> (u32, u32) {
        self.lines.get_or_init(|| LineIndex::new(self.padded_text(), self.text().len())).line_at(offset)
    }
}

impl Storage {
    fn padded(mut bytes: Vec<u8>) -> Storage {
        bytes.extend_from_slice(&[0; PADDING]);
        Storage::Owned(bytes)
    }
}

pub(crate) fn too_large() -> io::Error {
    io::Error::other("the file is larger than the limit of 1 GiB")
}

fn read_to_end(file: std::fs::File, size: usize, size_is_known: bool) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size + PADDING);
    // Stopping at a known size spares the read that would find the end.
    let limit = if size_is_known && size > 0 { size as u64 } else { MAX_FILE_SIZE + 1 };
    if file.take(limit).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}

fn with_unix_line_endings(text: &[u8]) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::with_capacity(text.len() + PADDING), 0);
    for at in memchr::memchr_iter(b'\r', text) {
        result.extend_from_slice(&text[copied..at]);
        if text.get(at + 1) != Some(&b'\n') {
            result.push(b'\n');
        }
        copied = at + 1;
    }
    result.extend_from_slice(&text[copied..]);
    result
}

/// The headers read so far, and the paths found to hold none.
#[derive(Default)]
pub struct FileCache {
    files: Mutex<HashMap<OsString, Option<Arc<File>>>>,
}

impl FileCache {
    /// The file at `path`; `None` if there is no file there.
    pub(crate) fn get(&self, path: &Path) -> io::Result<Option<Arc<File>>> {
        use io::ErrorKind::{InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
        let files = || self.files.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) = files().get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let file = match File::read(path) {
            Ok(file) => Some(Arc::new(file)),
            Err(e) if matches!(e.kind(), NotFound | IsADirectory | NotADirectory | InvalidFilename | InvalidInput) => {
                None
            }
            Err(error) => return Err(error),
        };
        files().insert(path.into(), file.clone());
        Ok(file)
    }
}
