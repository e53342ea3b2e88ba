//! Writes archives with a symbol index.
//!
//! An archive is a magic string and then members, each a 60-byte text header and its data. The
//! first member is the index, which maps each symbol to the offset of a header. GNU archives keep
//! long names in a second special member; BSD archives put a name before its member's data.

use std::io::{self, IoSlice, Write};

use object::archive::{MAGIC, THIN_MAGIC};

use crate::Error;
use crate::symbols::defined_symbols;

const HEADER_SIZE: usize = 60;
const MAX_MEMBER_SIZE: u64 = 9_999_999_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Gnu,
    Bsd,
    /// GNU's format with no member data: each name is the path of a file.
    Thin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attributes {
    pub date: u64,
    pub uid: u32,
    pub gid: u32,
    pub mode: u32,
}

impl Attributes {
    pub const DETERMINISTIC: Attributes = Attributes { date: 0, uid: 0, gid: 0, mode: 0o644 };
    const SPECIAL: Attributes = Attributes { mode: 0, ..Attributes::DETERMINISTIC };
}

#[derive(Clone, Copy)]
pub struct NewMember<'a> {
    pub name: &'a [u8],
    pub data: &'a [u8],
    pub attributes: Attributes,
}

impl<'a> NewMember<'a> {
    pub fn new(name: &'a str, data: &'a [u8]) -> NewMember<'a> {
        NewMember { name: name.as_bytes(), data, attributes: Attributes::DETERMINISTIC }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WriteOptions {
    pub format: Format,
    pub index: bool,
}

/// Builds an archive with an index in memory.
pub fn write_archive(members: &[NewMember<'_>], format: Format) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    write_to(&mut bytes, members, WriteOptions { format, index: true })?;
    Ok(bytes)
}

pub fn write_to(out: &mut impl Write, members: &[NewMember<'_>], options: WriteOptions) -> Result<(), Error> {
    let format = options.format;
    let mut long_names = Vec::new();
    let mut index = Index::default();
    // For each member: its header, its data and its padding.
    let mut pieces: Vec<(Vec<u8>, &[u8], &[u8])> = Vec::with_capacity(members.len());
    let mut offset = 0;
    for member in members {
        let name = || String::from_utf8_lossy(member.name).into_owned();
        if member.name.contains(&b'\n') || member.data.len() as u64 > MAX_MEMBER_SIZE {
            return Err(Error::Unrepresentable(name()));
        }
        if options.index {
            defined_symbols(member.data, |symbol| index.add(symbol, offset))
                .map_err(|cause| Error::BadObject { name: name(), cause })?;
        }
        let data = if format == Format::Thin { &[] } else { member.data };
        let (header, padding) = match format {
            Format::Bsd => bsd_header(member),
            _ => (gnu_header(member, format, &mut long_names), data.len() % 2),
        };
        offset += (header.len() + data.len() + padding) as u64;
        pieces.push((header, data, &b"\n\n\n\n\n\n\n"[..padding]));
    }

    let mut name_table = Vec::new();
    if !long_names.is_empty() {
        long_names.resize(long_names.len().next_multiple_of(2), b'\n');
        name_table = format!("{:<48}{:<10}`\n", "//", long_names.len()).into_bytes();
        name_table.append(&mut long_names);
    }
    let index = if options.index && !members.is_empty() { index.encode(format, name_table.len()) } else { Vec::new() };
    let magic = if format == Format::Thin { &THIN_MAGIC } else { &MAGIC };
    let body = pieces.iter().flat_map(|(header, data, padding)| [&header[..], data, padding]);
    let mut slices: Vec<IoSlice<'_>> =
        [&magic[..], &index, &name_table].into_iter().chain(body).map(IoSlice::new).collect();
    let mut rest = &mut slices[..];
    while !rest.is_empty() {
        match out.write_vectored(rest)? {
            0 => return Err(io::Error::from(io::ErrorKind::WriteZero).into()),
            written => IoSlice::advance_slices(&mut rest, written),
        }
    }
    Ok(())
}

fn header(name: &[u8], attributes: Attributes, size: usize) -> Vec<u8> {
    let Attributes { date, uid, gid, mode } = attributes;
    let (date, uid, gid, mode) = (date % 1_000_000_000_000, uid % 1_000_000, gid % 1_000_000, mode & 0o177_777);
    let mut bytes = Vec::with_capacity(HEADER_SIZE);
    bytes.extend(name);
    bytes.resize(16, b' ');
    bytes.extend(format!("{date:<12}{uid:<6}{gid:<6}{mode:<8o}{size:<10}`\n").bytes());
    bytes
}

fn gnu_header(member: &NewMember<'_>, format: Format, long_names: &mut Vec<u8>) -> Vec<u8> {
    if format == Format::Gnu && (1..16).contains(&member.name.len()) && !member.name.contains(&b'/') {
        return header(&[member.name, b"/"].concat(), member.attributes, member.data.len());
    }
    let reference = format!("/{}", long_names.len());
    long_names.extend([member.name, b"/\n"].concat());
    header(reference.as_bytes(), member.attributes, member.data.len())
}

/// Returns the header and the padding after the data. Apple's linker wants data 8-aligned.
fn bsd_header(member: &NewMember<'_>) -> (Vec<u8>, usize) {
    let name_size = (HEADER_SIZE + member.name.len()).next_multiple_of(8) - HEADER_SIZE;
    // Padding beyond one byte counts as data, which only an object tolerates.
    let is_object = object::FileKind::parse(member.data).is_ok();
    let size = if is_object { member.data.len().next_multiple_of(8) } else { member.data.len() };
    let mut bytes = header(format!("#1/{name_size}").as_bytes(), member.attributes, name_size + size);
    bytes.extend(member.name);
    bytes.resize(HEADER_SIZE + name_size, 0);
    (bytes, size.next_multiple_of(2) - member.data.len())
}

#[derive(Default)]
struct Index {
    /// Each symbol's offset in `names`, and its member's offset from the first member.
    symbols: Vec<(u64, u64)>,
    names: Vec<u8>,
}

impl Index {
    fn add(&mut self, name: &[u8], member: u64) {
        self.symbols.push((self.names.len() as u64, member));
        self.names.extend_from_slice(name);
        self.names.push(0);
    }

    /// The whole index member. `gap` bytes lie between it and the first member.
    fn encode(mut self, format: Format, gap: usize) -> Vec<u8> {
        const BSD_NAME_SIZE: usize = 12;
        let is_bsd = format == Format::Bsd;
        self.names.resize(self.names.len().next_multiple_of(if is_bsd { 8 } else { 2 }), 0);
        let count = self.symbols.len();
        let size = |word: usize| self.names.len() + word * (count + 1) * if is_bsd { 2 } else { 1 };
        let start = |word: usize| {
            (MAGIC.len() + HEADER_SIZE + if is_bsd { BSD_NAME_SIZE } else { 0 } + size(word) + gap) as u64
        };
        let is_wide = self.symbols.last().is_some_and(|last| start(4) + last.1 > u64::from(u32::MAX));
        let word = if is_wide { 8 } else { 4 };
        let mut body: Vec<u8> = Vec::with_capacity(size(word));
        let mut put = |value: u64| match is_bsd {
            true => body.extend(&value.to_le_bytes()[..word]),
            false => body.extend(&value.to_be_bytes()[8 - word..]),
        };
        let mut bytes = if is_bsd {
            put((2 * word * count) as u64);
            self.symbols.iter().flat_map(|&(name, member)| [name, start(word) + member]).for_each(&mut put);
            put(self.names.len() as u64);
            let name: &[u8; BSD_NAME_SIZE] = if is_wide { b"__.SYMDEF_64" } else { b"__.SYMDEF\0\0\0" };
            [&header(b"#1/12", Attributes::SPECIAL, BSD_NAME_SIZE + size(word))[..], name].concat()
        } else {
            put(count as u64);
            self.symbols.iter().for_each(|&(_, member)| put(start(word) + member));
            header(if is_wide { b"/SYM64/" } else { b"/" }, Attributes::SPECIAL, size(word))
        };
        bytes.extend(body);
        bytes.extend(self.names);
        bytes
    }
}
