//! Reads a relocatable object's tables, and checks what later phases rely on.

use object::read::elf::{FileHeader as _, SectionHeader as _};
use object::{U32, elf, pod};
use rcc_asm::Arch;

use super::arch::Isa;
use super::model::*;
use crate::Error;
use crate::files::File;
use crate::names::show;

pub type FileHeader = elf::FileHeader64<LE>;

pub const MAX_ALIGN: u64 = 1 << 30;
/// Larger than any address space, and small enough that sums of sizes do not overflow.
pub const MAX_ZERO_SIZE: u64 = 1 << 48;

/// An object with no sections loaded yet.
pub struct Parsed<'a> {
    pub object: Object<'a>,
    section_names: &'a [u8],
}

pub struct Group<'a> {
    pub signature: &'a [u8],
    pub is_comdat: bool,
    pub members: &'a [U32<LE>],
}

pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
}

fn header_of(bytes: &[u8]) -> Option<&FileHeader> {
    FileHeader::parse(bytes).ok().filter(|header| header.is_little_endian())
}

pub fn arch_of(bytes: &[u8]) -> Option<Arch> {
    let machine = header_of(bytes)?.e_machine(LE);
    Arch::ALL.into_iter().find(|&arch| Isa::of(arch).machine == machine)
}

pub fn is_library(bytes: &[u8]) -> bool {
    header_of(bytes).is_some_and(|header| header.e_type(LE) == elf::ET_DYN)
}

pub fn unrecognized(file: File<'_>) -> Error {
    file.origin.error(match file.bytes {
        [b'B', b'C', 0xc0, 0xde, ..] => "LLVM bitcode is not supported; compile it without -flto",
        bytes if let Err(why) = rcc_files::plain_text(bytes) => return file.origin.error(why),
        bytes if is_elf(bytes) => "not a 64-bit little-endian ELF file for x86-64, AArch64 or RISC-V",
        _ => "not an object, an archive or a linker script",
    })
}

/// The file's header, if the file is for `arch`.
pub fn checked_header<'a>(file: File<'a>, arch: Arch) -> Result<&'a FileHeader, Error> {
    match (header_of(file.bytes), arch_of(file.bytes)) {
        (Some(header), Some(found)) if found == arch => Ok(header),
        (_, Some(found)) => {
            Err(file.origin.error(format!("built for {}, but this link is for {}", found.name(), arch.name())))
        }
        _ => Err(unrecognized(file)),
    }
}

pub fn parse(file: File<'_>, arch: Arch) -> Result<Parsed<'_>, Error> {
    let header = checked_header(file, arch)?;
    if header.e_type(LE) != elf::ET_REL {
        return Err(file.origin.error("not a relocatable object"));
    }
    let parsed = tables(file, header).map_err(|why| file.origin.error(format!("malformed object: {why}")))?;
    let object = &parsed.object;
    if object.first_global == 0 || object.first_global as usize > object.symbols.len() {
        return Err(file.origin.error("malformed object: the count of local symbols is wrong"));
    }
    Ok(parsed)
}

/// Stands in for the symbol table of an object that has none.
pub fn null_symbols() -> &'static [Sym] {
    pod::slice_from_all_bytes(&[0; size_of::<Sym>()]).unwrap_or_default()
}

fn tables<'a>(file: File<'a>, header: &FileHeader) -> object::Result<Parsed<'a>> {
    let bytes = file.bytes;
    let headers = header.section_headers(LE, bytes)?;
    let contents = |index: u32| headers.get(index as usize).map_or(Ok(&[][..]), |section| section.data(LE, bytes));
    let mut object = Object { bytes, flags: header.e_flags(LE), headers, ..Object::empty(file) };
    for section in headers {
        match section.sh_type(LE) {
            elf::SHT_SYMTAB => {
                object.symbols = section.data_as_array(LE, bytes)?;
                object.strings = contents(section.sh_link(LE))?;
                object.first_global = section.sh_info(LE);
            }
            elf::SHT_SYMTAB_SHNDX => object.wide_indexes = section.data_as_array(LE, bytes)?,
            _ => {}
        }
    }
    let section_names = if headers.is_empty() { &[] } else { contents(header.shstrndx(LE, bytes)?)? };
    Ok(Parsed { object, section_names })
}

impl<'a> Object<'a> {
    pub fn empty(file: File<'a>) -> Object<'a> {
        Object {
            origin: file.origin,
            bytes: &[],
            flags: Default::default(),
            headers: &[],
            symbols: null_symbols(),
            strings: &[],
            wide_indexes: &[],
            first_global: 1,
            globals: Vec::new(),
            section_ids: Vec::new(),
            sections: 0..0,
        }
    }

    pub fn malformed(&self, why: impl std::fmt::Display) -> Error {
        self.origin.error(format!("malformed object: {why}"))
    }
}

impl<'a> Parsed<'a> {
    #[inline]
    pub fn section_name(&self, header: &SectionHeader) -> &'a [u8] {
        string_at(self.section_names, header.sh_name(LE))
    }

    pub fn group(&self, header: &SectionHeader) -> Result<Group<'a>, Error> {
        let object = &self.object;
        let words: &[U32<LE>] = header.data_as_array(LE, object.bytes).map_err(|why| object.malformed(why))?;
        let is_section = |member: &U32<LE>| (member.get(LE) as usize) < object.headers.len();
        match (words.split_first(), object.symbols.get(header.sh_info(LE) as usize)) {
            (Some((flags, members)), Some(symbol)) if members.iter().all(is_section) => {
                let signature = match object.headers.get(usize::from(symbol.st_shndx.get(LE).0)) {
                    Some(section) if symbol.st_type() == elf::STT_SECTION => self.section_name(section),
                    _ => object.symbol_name(symbol),
                };
                Ok(Group { signature, is_comdat: flags.get(LE) & elf::GRP_COMDAT.0 != 0, members })
            }
            _ => Err(object.malformed("a section group is invalid")),
        }
    }

    #[inline]
    pub fn section(&self, file: u32, index: usize, name: &'a [u8]) -> Result<Section<'a>, Error> {
        let header = &self.object.headers[index];
        let fail = |why: &str| self.object.malformed(format!("section {} {why}", show(name)));
        let data = header.data(LE, self.object.bytes).map_err(|_| fail("lies outside the file"))?;
        let (size, align) = (header.sh_size(LE), header.sh_addralign(LE).max(1));
        if !align.is_power_of_two() || align > MAX_ALIGN {
            return Err(fail("has an alignment that is not a power of two up to 1 GiB"));
        }
        if data.len() > u32::MAX as usize {
            return Err(fail("is larger than the limit of 4 GiB"));
        }
        if size > MAX_ZERO_SIZE {
            return Err(fail("is larger than any address space"));
        }
        Ok(Section {
            name,
            data,
            size,
            entry_size: header.sh_entsize(LE).try_into().unwrap_or(0),
            file,
            index: index as u32,
            ..Section::new("", header.sh_type(LE), header.sh_flags(LE), align as u32)
        })
    }
}
