//! The physical form of metadata (ECMA-335 II.24): four heaps and a set of tables, for an assembly or its PDB.
//!
//! How wide a cell is depends on the sizes of all tables and heaps, so rows stay symbolic until the end.

use crate::Map;

/// The numbers of ECMA-335 II.22, and of the portable PDB format from 0x30.
pub mod table {
    pub const MODULE: u8 = 0x00;
    pub const TYPE_REF: u8 = 0x01;
    pub const TYPE_DEF: u8 = 0x02;
    pub const FIELD: u8 = 0x04;
    pub const METHOD_DEF: u8 = 0x06;
    pub const PARAM: u8 = 0x08;
    pub const MEMBER_REF: u8 = 0x0a;
    pub const CUSTOM_ATTRIBUTE: u8 = 0x0c;
    pub const CLASS_LAYOUT: u8 = 0x0f;
    pub const FIELD_LAYOUT: u8 = 0x10;
    pub const STAND_ALONE_SIG: u8 = 0x11;
    pub const MODULE_REF: u8 = 0x1a;
    pub const TYPE_SPEC: u8 = 0x1b;
    pub const IMPL_MAP: u8 = 0x1c;
    pub const FIELD_RVA: u8 = 0x1d;
    pub const ASSEMBLY: u8 = 0x20;
    pub const ASSEMBLY_REF: u8 = 0x23;
    pub const DOCUMENT: u8 = 0x30;
    pub const METHOD_DEBUG_INFORMATION: u8 = 0x31;
}
use table::*;

/// A way to point into one of several tables: the bits of the tag, and the tag of each such table that rcc fills.
pub struct Coding(u32, &'static [(u8, u32)]);

pub const TYPE_DEF_OR_REF: Coding = Coding(2, &[(TYPE_DEF, 0), (TYPE_REF, 1), (TYPE_SPEC, 2)]);
pub const RESOLUTION_SCOPE: Coding = Coding(2, &[(MODULE, 0), (MODULE_REF, 1), (ASSEMBLY_REF, 2), (TYPE_REF, 3)]);
pub const MEMBER_REF_PARENT: Coding =
    Coding(3, &[(TYPE_DEF, 0), (TYPE_REF, 1), (MODULE_REF, 2), (METHOD_DEF, 3), (TYPE_SPEC, 4)]);
pub const MEMBER_FORWARDED: Coding = Coding(1, &[(FIELD, 0), (METHOD_DEF, 1)]);
pub const CUSTOM_ATTRIBUTE_TYPE: Coding = Coding(3, &[(METHOD_DEF, 2), (MEMBER_REF, 3)]);
pub const HAS_CUSTOM_ATTRIBUTE: Coding = Coding(
    5,
    &[
        (METHOD_DEF, 0),
        (FIELD, 1),
        (TYPE_REF, 2),
        (TYPE_DEF, 3),
        (PARAM, 4),
        (MEMBER_REF, 6),
        (MODULE, 7),
        (STAND_ALONE_SIG, 11),
        (MODULE_REF, 12),
        (TYPE_SPEC, 13),
        (ASSEMBLY, 14),
        (ASSEMBLY_REF, 15),
    ],
);

impl Coding {
    pub fn encode(&self, token: u32) -> u32 {
        let tag = self.1.iter().find(|entry| u32::from(entry.0) == token >> 24).map_or(0, |entry| entry.1);
        row_of(token) << self.0 | tag
    }
}

pub fn token(table: u8, row: u32) -> u32 {
    u32::from(table) << 24 | row
}

pub fn row_of(token: u32) -> u32 {
    token & 0xff_ffff
}

#[derive(Clone, Copy)]
pub enum Cell {
    Short(u16),
    Word(u32),
    /// Offsets into the heaps.
    Text(u32),
    Blob(u32),
    Guid(u16),
    /// A token, which is stored as its row alone.
    Row(u32),
    Coded(&'static Coding, u32),
}

#[derive(Default)]
struct Heap {
    bytes: Vec<u8>,
    offsets: Map<Vec<u8>, u32>,
}

impl Heap {
    fn add(&mut self, entry: Vec<u8>) -> u32 {
        *self.offsets.entry(entry).or_insert_with_key(|entry| {
            self.bytes.extend_from_slice(entry);
            (self.bytes.len() - entry.len()) as u32
        })
    }
}

pub struct Streams {
    strings: Heap,
    blobs: Heap,
    user_strings: Heap,
    pub guids: Vec<[u8; 16]>,
    /// The count of rows, and their cells.
    tables: [(u32, Vec<Cell>); 64],
}

impl Streams {
    pub fn new() -> Streams {
        let [strings, blobs, user_strings] = [(); 3].map(|()| {
            let mut heap = Heap::default();
            heap.add(vec![0]);
            heap
        });
        Streams { strings, blobs, user_strings, guids: Vec::new(), tables: std::array::from_fn(|_| (0, Vec::new())) }
    }

    pub fn text(&mut self, text: &str) -> Cell {
        Cell::Text(self.strings.add([text.as_bytes(), &[0]].concat()))
    }

    pub fn blob_offset(&mut self, bytes: &[u8]) -> u32 {
        self.blobs.add(with_length(bytes))
    }

    pub fn blob(&mut self, bytes: &[u8]) -> Cell {
        Cell::Blob(self.blob_offset(bytes))
    }

    /// The token of a string literal. Its last byte says whether it is more than plain ASCII.
    pub fn user_string(&mut self, text: &str) -> u32 {
        let is_special = text.chars().any(|c| !(' '..='~').contains(&c) || c == '\'' || c == '-');
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).chain([is_special.into()]).collect();
        token(0x70, self.user_strings.add(with_length(&bytes)))
    }

    /// The token that the table's next row will have.
    pub fn next(&self, table: u8) -> u32 {
        token(table, self.rows(table) + 1)
    }

    pub fn rows(&self, table: u8) -> u32 {
        self.tables[usize::from(table)].0
    }

    pub fn add(&mut self, table: u8, cells: &[Cell]) -> u32 {
        let (rows, all) = &mut self.tables[usize::from(table)];
        all.extend_from_slice(cells);
        *rows += 1;
        token(table, *rows)
    }

    /// `first` is a stream to put before the usual ones.
    pub fn write(&self, version: &str, first: Option<(&str, &[u8])>) -> Vec<u8> {
        let (tables, guids) = (self.table_stream(), self.guids.concat());
        let usual: [(&str, &[u8]); 5] = [
            ("#~", &tables),
            ("#Strings", &self.strings.bytes),
            ("#US", &self.user_strings.bytes),
            ("#GUID", &guids),
            ("#Blob", &self.blobs.bytes),
        ];
        let streams: Vec<(&str, &[u8])> = first.into_iter().chain(usual).collect();
        let padded_name = |name: &str| (name.len() + 1).next_multiple_of(4);
        let mut out = b"BSJB\x01\0\x01\0\0\0\0\0".to_vec();
        out.extend((padded_name(version) as u32).to_le_bytes());
        append_padded(&mut out, &[version.as_bytes(), &[0]].concat());
        out.extend([0, 0, streams.len() as u8, 0]);
        let mut offset = out.len() + streams.iter().map(|stream| 8 + padded_name(stream.0)).sum::<usize>();
        for (name, bytes) in &streams {
            let size = bytes.len().next_multiple_of(4);
            out.extend([offset, size].iter().flat_map(|&word| (word as u32).to_le_bytes()));
            append_padded(&mut out, &[name.as_bytes(), &[0]].concat());
            offset += size;
        }
        streams.iter().for_each(|stream| append_padded(&mut out, stream.1));
        out
    }

    fn table_stream(&self) -> Vec<u8> {
        /// The tables that the format requires to be sorted, as their writers here make them.
        const SORTED: u64 = 0x1600_3301_fa00;
        let [are_strings_wide, are_blobs_wide] = [&self.strings, &self.blobs].map(|heap| heap.bytes.len() > 0xfffc);
        let present = (0..64).filter(|&table| self.rows(table) > 0);
        let mut out = vec![0, 0, 0, 0, 2, 0, u8::from(are_strings_wide) | u8::from(are_blobs_wide) << 2, 1];
        out.extend(present.clone().fold(0, |mask: u64, table| mask | 1 << table).to_le_bytes());
        out.extend((if self.rows(MODULE) > 0 { SORTED } else { 0 }).to_le_bytes());
        out.extend(present.flat_map(|table| self.rows(table).to_le_bytes()));
        for &cell in self.tables.iter().flat_map(|table| &table.1) {
            let (value, is_wide) = match cell {
                Cell::Short(value) | Cell::Guid(value) => (value.into(), false),
                Cell::Word(value) => (value, true),
                Cell::Text(offset) => (offset, are_strings_wide),
                Cell::Blob(offset) => (offset, are_blobs_wide),
                Cell::Row(token) => (row_of(token), self.rows((token >> 24) as u8) > 0xffff),
                Cell::Coded(coding, token) => {
                    (coding.encode(token), coding.1.iter().any(|entry| self.rows(entry.0) >= 1 << (16 - coding.0)))
                }
            };
            out.extend(&value.to_le_bytes()[..if is_wide { 4 } else { 2 }]);
        }
        out.push(0);
        out
    }
}

pub fn append_padded(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(bytes);
    out.resize(out.len().next_multiple_of(4), 0);
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    let mut entry = Vec::with_capacity(bytes.len() + 4);
    unsigned(&mut entry, bytes.len() as u32);
    entry.extend_from_slice(bytes);
    entry
}

/// A compressed integer (ECMA-335 II.23.2), which is below 2^29.
pub fn unsigned(out: &mut Vec<u8>, value: u32) {
    compressed(
        out,
        value,
        if value < 1 << 7 {
            7
        } else if value < 1 << 14 {
            14
        } else {
            29
        },
    );
}

/// The sign is rotated into the lowest bit.
pub fn signed(out: &mut Vec<u8>, value: i32) {
    let bits = [7, 14].into_iter().find(|bits| (-1 << (bits - 1)..1 << (bits - 1)).contains(&value)).unwrap_or(29);
    compressed(out, (value as u32).rotate_left(1) & ((1 << bits) - 1), bits);
}

fn compressed(out: &mut Vec<u8>, value: u32, bits: u32) {
    match bits {
        7 => out.push(value as u8),
        14 => out.extend((value as u16 | 0x8000).to_be_bytes()),
        _ => out.extend((value | 0xc000_0000).to_be_bytes()),
    }
}

#[cfg(test)]
mod tests {
    /// The examples of ECMA-335 II.23.2.
    #[test]
    fn compresses_as_the_standard_shows() {
        let mut out = Vec::new();
        [0x7f, 0x80, 0x2e57, 0x4000].into_iter().for_each(|value| super::unsigned(&mut out, value));
        assert_eq!(out, [0x7f, 0x80, 0x80, 0xae, 0x57, 0xc0, 0, 0x40, 0]);
        out.clear();
        [3, -3, 64, -64, 8192, -8192, -268_435_456].into_iter().for_each(|value| super::signed(&mut out, value));
        assert_eq!(out, [6, 0x7b, 0x80, 0x80, 1, 0xc0, 0, 0x40, 0, 0x80, 1, 0xc0, 0, 0, 1]);
    }
}
