//! The file header and the table of section headers, for linked and relocatable output alike.

use object::elf::{self, SectionFlags, SectionType};
use object::pod;

use super::model::*;
use super::object_file::FileHeader;
use super::symtab::{Strings, split_index};

/// The fields of a section header, as plain numbers.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub link: u32,
    pub info: u32,
    pub align: u64,
    pub entry_size: u64,
}

#[derive(Default)]
pub struct SectionTable {
    /// Without the null header.
    headers: Vec<(u32, Header)>,
    names: Strings,
}

/// The end of the file: the sections' names and headers.
pub struct Trailer {
    pub bytes: Vec<u8>,
    table_offset: u64,
    count: u32,
}

impl Header {
    pub fn symbols(count: u64, local_count: u64, strings: u32) -> Header {
        Header {
            link: strings,
            info: local_count as u32,
            align: 8,
            ..Header::table(elf::SHT_SYMTAB, count, size_of::<Sym>())
        }
    }

    pub fn table(kind: SectionType, count: u64, entry_size: usize) -> Header {
        Header { kind, size: count * entry_size as u64, entry_size: entry_size as u64, align: 4, ..Header::default() }
    }

    pub fn strings(size: u64) -> Header {
        Header { kind: elf::SHT_STRTAB, size, align: 1, ..Header::default() }
    }
}

impl SectionTable {
    pub fn add(&mut self, name: &[u8], header: Header) {
        self.headers.push((self.names.add(name), header));
    }

    /// Adds a section at the end of the file, which is at `end`. Returns the section's offset.
    pub fn append(&mut self, name: &[u8], header: Header, end: &mut u64) -> u64 {
        // Nothing maps these sections from the file, so a great alignment need not cost space in it.
        let offset = end.next_multiple_of(header.align.min(64));
        *end = offset + if header.kind == elf::SHT_NOBITS { 0 } else { header.size };
        self.add(name, Header { offset, ..header });
        offset
    }

    pub fn next_index(&self) -> u32 {
        self.headers.len() as u32 + 1
    }

    /// `offset` is where the trailer will be written.
    pub fn finish(mut self, offset: u64) -> Trailer {
        let name = self.names.add(b".shstrtab");
        self.headers.push((name, Header { offset, ..Header::strings(self.names.bytes.len() as u64) }));
        let count = self.next_index();
        let mut bytes = self.names.bytes;
        let table_offset = (offset + bytes.len() as u64).next_multiple_of(8);
        bytes.resize((table_offset - offset) as usize, 0);
        // Numbers too large for the file header go in the null section header.
        let null = Header { size: split_index(count).1.into(), link: split_index(count - 1).1, ..Header::default() };
        for (name, header) in [(0, null)].into_iter().chain(self.headers) {
            bytes.extend_from_slice(pod::bytes_of(&SectionHeader {
                sh_name: name.into(),
                sh_type: header.kind.into(),
                sh_flags: header.flags.into(),
                sh_addr: header.address.into(),
                sh_offset: header.offset.into(),
                sh_size: header.size.into(),
                sh_link: header.link.into(),
                sh_info: header.info.into(),
                sh_addralign: header.align.into(),
                sh_entsize: header.entry_size.into(),
            }));
        }
        Trailer { bytes, table_offset, count }
    }
}

pub fn file_header(link: &Link<'_>, kind: elf::FileType, entry: u64, segments: usize, trailer: &Trailer) -> Vec<u8> {
    let is_extended = |id| link.symbols[id].data.unique || link.symbols[id].data.definition.kind == elf::STT_GNU_IFUNC;
    let header = FileHeader {
        e_ident: elf::Ident {
            magic: elf::ELFMAG,
            class: elf::ELFCLASS64,
            data: elf::ELFDATA2LSB,
            version: elf::EV_CURRENT,
            os_abi: if link.symbols.ids().any(is_extended) { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE },
            abi_version: 0,
            padding: [0; 7],
        },
        e_type: kind.into(),
        e_machine: link.isa.machine.into(),
        e_version: u32::from(elf::EV_CURRENT.0).into(),
        e_entry: entry.into(),
        e_phoff: if segments > 0 { size_of::<FileHeader>() as u64 } else { 0 }.into(),
        e_shoff: trailer.table_offset.into(),
        e_flags: link.flags.into(),
        e_ehsize: (size_of::<FileHeader>() as u16).into(),
        e_phentsize: if segments > 0 { size_of::<elf::ProgramHeader64<LE>>() as u16 } else { 0 }.into(),
        e_phnum: (segments as u16).into(),
        e_shentsize: (size_of::<SectionHeader>() as u16).into(),
        e_shnum: if trailer.count < elf::SHN_LORESERVE.into() { trailer.count as u16 } else { 0 }.into(),
        e_shstrndx: split_index(trailer.count - 1).0.into(),
    };
    pod::bytes_of(&header).to_vec()
}
