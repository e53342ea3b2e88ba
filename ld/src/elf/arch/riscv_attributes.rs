//! Merges `.riscv.attributes`, from which disassemblers and debuggers learn the extensions in use.

use std::collections::BTreeMap;

use gimli::{EndianSlice, LittleEndian, Reader};

use crate::names::Names;

const FILE_SCOPE: u8 = 1;
const TAG_ARCH: u64 = 5;
const VENDOR: &[u8] = b"riscv\0";

#[derive(Default)]
pub struct Merger<'a> {
    /// Nearly every object has the same section.
    distinct: Names<'a>,
}

#[derive(Default)]
struct Attributes<'a> {
    numbers: BTreeMap<u64, u64>,
    /// Each extension's name with its major and minor version.
    extensions: BTreeMap<&'a str, (u32, u32)>,
}

impl<'a> Merger<'a> {
    pub fn add(&mut self, section: &'a [u8]) {
        self.distinct.insert(section);
    }

    pub fn finish(&self) -> Option<Vec<u8>> {
        if let [] | [_] = self.distinct.all() {
            return self.distinct.all().first().map(|only| only.to_vec());
        }
        let mut merged = Attributes::default();
        // The attributes only inform tools, so a section that cannot be read adds nothing.
        self.distinct.all().iter().for_each(|section| _ = merged.read(section));
        Some(merged.encode())
    }
}

impl<'a> Attributes<'a> {
    fn read(&mut self, section: &'a [u8]) -> Option<()> {
        let scope = section.strip_prefix(b"A")?.get(4..)?.strip_prefix(VENDOR)?.strip_prefix(&[FILE_SCOPE])?;
        let mut reader = EndianSlice::new(
            scope.get(4..(u32::from_le_bytes(*scope.first_chunk()?) as usize).checked_sub(1)?)?,
            LittleEndian,
        );
        while !reader.is_empty() {
            // An even tag has a number, and an odd one a string.
            match reader.read_uleb128().ok()? {
                TAG_ARCH => {
                    self.add_extensions(str::from_utf8(reader.read_null_terminated_slice().ok()?.slice()).ok()?)
                }
                tag if tag % 2 == 1 => _ = reader.read_null_terminated_slice().ok()?,
                tag => {
                    let known = self.numbers.entry(tag).or_default();
                    *known = reader.read_uleb128().ok()?.max(*known);
                }
            }
        }
        Some(())
    }

    /// Reads a string such as `rv64i2p1_m2p0_zicsr2p0`.
    fn add_extensions(&mut self, arch: &'a str) {
        let split_number =
            |text: &'a str| text.split_at(text.trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
        for extension in arch.trim_start_matches("rv64").split('_') {
            let (rest, minor) = split_number(extension);
            let (name, major) = split_number(rest.strip_suffix('p').unwrap_or(rest));
            if let (Ok(major), Ok(minor)) = (major.parse(), minor.parse()) {
                let known = self.extensions.entry(name).or_default();
                *known = (major, minor).max(*known);
            }
        }
    }

    fn encode(&self) -> Vec<u8> {
        // Single letters come in a fixed order; then the `z` extensions, by their second letter; then `s` and `x`.
        let letter_rank =
            |letter: Option<char>| letter.and_then(|letter| "iemafdqlcbkjtpvnh".find(letter)).unwrap_or(usize::MAX);
        let mut extensions: Vec<_> = self.extensions.iter().collect();
        extensions.sort_by_key(|(name, _)| match name.chars().next() {
            first if name.len() == 1 => (0, letter_rank(first)),
            Some('z') => (1, letter_rank(name.chars().nth(1))),
            _ => (2, 0),
        });
        let extensions: Vec<String> =
            extensions.iter().map(|(name, (major, minor))| format!("{name}{major}p{minor}")).collect();
        let mut body = Vec::new();
        if !extensions.is_empty() {
            body.push(TAG_ARCH as u8);
            body.extend(format!("rv64{}\0", extensions.join("_")).bytes());
        }
        // Every tag and value that the ABI defines fits one byte of ULEB128.
        body.extend(
            self.numbers
                .iter()
                .filter(|(tag, value)| (**tag | **value) < 128)
                .flat_map(|(&tag, &value)| [tag as u8, value as u8]),
        );
        let scope_size = body.len() as u32 + 5;
        let total_size = scope_size + 4 + VENDOR.len() as u32;
        [b"A", &total_size.to_le_bytes()[..], VENDOR, &[FILE_SCOPE], &scope_size.to_le_bytes(), &body].concat()
    }
}
