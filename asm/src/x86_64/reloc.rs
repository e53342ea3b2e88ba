//! The `@` operators, and the relocation that each gives in each kind of field.

use object::elf;

/// The values of `Inst::modifier`.
pub mod modifier {
    pub const PLT: u8 = 1;
    pub const GOTPCREL: u8 = 2;
    pub const GOTTPOFF: u8 = 3;
    pub const TPOFF: u8 = 4;
    pub const DTPOFF: u8 = 5;
    pub const TLSGD: u8 = 6;
    pub const TLSLD: u8 = 7;
    pub const TLSDESC: u8 = 8;
    pub const TLSCALL: u8 = 9;
    pub const GOT: u8 = 10;
    pub const GOTOFF: u8 = 11;
    pub const GOTPLT: u8 = 12;
    pub const PLTOFF: u8 = 13;
    pub const SIZE: u8 = 14;
}
use modifier::*;

pub(super) const SUFFIXES: &[(&str, u8)] = &[
    ("PLT", PLT),
    ("GOTPCREL", GOTPCREL),
    ("gottpoff", GOTTPOFF),
    ("tpoff", TPOFF),
    ("dtpoff", DTPOFF),
    ("tlsgd", TLSGD),
    ("tlsld", TLSLD),
    ("tlsdesc", TLSDESC),
    ("tlscall", TLSCALL),
    ("GOT", GOT),
    ("GOTOFF", GOTOFF),
    ("GOTPLT", GOTPLT),
    ("PLTOFF", PLTOFF),
    ("SIZE", SIZE),
];

/// Like `@gottpoff`, `@TLVP` names a slot that leads to a thread-local variable.
pub(super) const DARWIN_SUFFIXES: &[(&str, u8)] = &[("GOTPCREL", GOTPCREL), ("TLVP", GOTTPOFF)];

/// The relocation for a field of `size` bytes that the processor does not sign-extend.
pub(super) fn relocation(size: u8, pc_relative: bool, modifier: u8) -> Option<u32> {
    let r_type = match (modifier, size, pc_relative) {
        (0, 1, false) => elf::R_X86_64_8,
        (0, 2, false) => elf::R_X86_64_16,
        (0, 4, false) => elf::R_X86_64_32,
        (0, 8, false) => elf::R_X86_64_64,
        (0, 1, true) => elf::R_X86_64_PC8,
        (0, 2, true) => elf::R_X86_64_PC16,
        (0, 4, true) => elf::R_X86_64_PC32,
        (0, 8, true) => elf::R_X86_64_PC64,
        (PLT, 4, _) => elf::R_X86_64_PLT32,
        (GOTPCREL, 4, _) => elf::R_X86_64_GOTPCREL,
        (GOTPCREL, 8, _) => elf::R_X86_64_GOTPCREL64,
        (GOTTPOFF, 4, true) => elf::R_X86_64_GOTTPOFF,
        (TLSGD, 4, true) => elf::R_X86_64_TLSGD,
        (TLSLD, 4, true) => elf::R_X86_64_TLSLD,
        (TLSDESC, 4, true) => elf::R_X86_64_GOTPC32_TLSDESC,
        (TPOFF, 4, false) => elf::R_X86_64_TPOFF32,
        (TPOFF, 8, false) => elf::R_X86_64_TPOFF64,
        (DTPOFF, 4, false) => elf::R_X86_64_DTPOFF32,
        (DTPOFF, 8, false) => elf::R_X86_64_DTPOFF64,
        (GOT, 4, false) => elf::R_X86_64_GOT32,
        (GOT, 8, false) => elf::R_X86_64_GOT64,
        (GOTOFF, 8, false) => elf::R_X86_64_GOTOFF64,
        (GOTPLT, 8, false) => elf::R_X86_64_GOTPLT64,
        (PLTOFF, 8, false) => elf::R_X86_64_PLTOFF64,
        (SIZE, 4, false) => elf::R_X86_64_SIZE32,
        (SIZE, 8, false) => elf::R_X86_64_SIZE64,
        _ => return None,
    };
    Some(r_type.0)
}
