//! Compares relocatable ELF objects by what they mean, so that two assemblers' objects can be equal.
//!
//! A summary leaves out the order of sections and symbols, the names of local labels, and the
//! tables that an assembler may encode as it likes. It also does for RISC-V what GNU as leaves to
//! the linker although the answer is known: distances that no relaxation can change.

use object::elf;
use object::read::elf::{ElfFile64, SectionHeader};
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionIndex, SymbolKind,
};
use std::collections::{BTreeMap, BTreeSet};

type File<'a> = ElfFile64<'a, Endianness>;

/// Sections whose encoding is the assembler's choice; compare what they decode to instead.
const FREE_FORM: [&str; 7] = [
    ".eh_frame",
    ".debug_frame",
    ".debug_line",
    ".debug_line_str",
    ".riscv.attributes",
    ".comment",
    ".note.gnu.property",
];

#[derive(PartialEq, Eq)]
pub struct Summary {
    flags: String,
    sections: BTreeMap<String, Section>,
    symbols: BTreeSet<String>,
}

#[derive(PartialEq, Eq)]
struct Section {
    header: String,
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Relocation {
    offset: u64,
    r_type: u32,
    /// A global's name, or a section's for a local symbol, whose offset is then in the addend.
    target: String,
    addend: i64,
}

pub struct Difference {
    pub message: String,
    /// Where it is, if that is in `.text`.
    pub text_offset: Option<u64>,
    pub is_in_code_bytes: bool,
}

pub fn summarise(object: &[u8]) -> object::Result<Summary> {
    let file = File::parse(object)?;
    let mut sections = BTreeMap::new();
    for section in file.sections() {
        let (header, endian) = (section.elf_section_header(), file.endian());
        let is_table = matches!(
            header.sh_type(endian),
            elf::SHT_RELA | elf::SHT_SYMTAB | elf::SHT_STRTAB | elf::SHT_GROUP | elf::SHT_SYMTAB_SHNDX
        );
        if is_table || section.size() == 0 || FREE_FORM.contains(&section.name()?) {
            continue;
        }
        let mut relocations = Vec::new();
        for (offset, relocation) in section.relocations() {
            let RelocationFlags::Elf { r_type } = relocation.flags() else { continue };
            let (target, value) = match relocation.target() {
                RelocationTarget::Symbol(index) => match file.symbol_by_index(index)? {
                    symbol if symbol.is_local() => {
                        (section_name(&file, symbol.section_index()), symbol.address() as i64)
                    }
                    symbol => (symbol.name()?.to_owned(), 0),
                },
                _ => (String::new(), 0),
            };
            relocations.push(Relocation {
                offset,
                r_type: r_type.0,
                target,
                addend: value.wrapping_add(relocation.addend()),
            });
        }
        relocations.sort();
        let (kind, flags, entry_size) =
            (header.sh_type(endian).0, header.sh_flags(endian).0, header.sh_entsize(endian));
        let zeros = if section.data()?.is_empty() { section.size() } else { 0 };
        let header = format!(
            "type {kind:#x}, flags {flags:#x}, entries of {entry_size}, aligned to {}, {zeros} zeros",
            section.align()
        );
        let mut name = section.name()?.to_owned();
        while sections.contains_key(&name) {
            name.push('\'');
        }
        sections.insert(name, Section { header, bytes: section.data()?.to_vec(), relocations });
    }
    let mut summary = Summary { flags: format!("{:?}", file.flags()), sections, symbols: symbols(&file)? };
    if file.architecture() == object::Architecture::Riscv64 {
        summary.settle_riscv();
    }
    Ok(summary)
}

fn section_name(file: &File, index: Option<SectionIndex>) -> String {
    index.and_then(|index| Some(file.section_by_index(index).ok()?.name().ok()?.to_owned())).unwrap_or_default()
}

fn symbols(file: &File) -> object::Result<BTreeSet<String>> {
    let mut symbols = BTreeSet::new();
    for symbol in file.symbols() {
        let name = symbol.name()?;
        let is_label = name.is_empty()
            || name.starts_with(".L")
            || name.starts_with('$')
            || name == section_name(file, symbol.section_index());
        if !(symbol.is_local() && (is_label || symbol.kind() == SymbolKind::File)) && name != "_GLOBAL_OFFSET_TABLE_" {
            let (section, raw) = (section_name(file, symbol.section_index()), symbol.elf_symbol());
            let (value, info, other) = (raw.st_value.get(file.endian()), raw.st_info.0, raw.st_other.0);
            symbols.insert(format!(
                "{name} = {section}+{value:#x}, size {}, info {info:#x}, other {other:#x}",
                symbol.size()
            ));
        }
    }
    Ok(symbols)
}

impl Summary {
    fn settle_riscv(&mut self) {
        let is_mark =
            |relocation: &&Relocation| [elf::R_RISCV_RELAX.0, elf::R_RISCV_ALIGN.0].contains(&relocation.r_type);
        let marks =
            |section: &Section| section.relocations.iter().filter(is_mark).map(|mark| mark.offset as i64).collect();
        let marks: BTreeMap<String, Vec<i64>> =
            self.sections.iter().map(|(name, section)| (name.clone(), marks(section))).collect();
        let is_fixed = |section: &str, a: i64, b: i64| {
            marks
                .get(section)
                .is_some_and(|marks| marks.partition_point(|&mark| mark < a) == marks.partition_point(|&mark| mark < b))
        };
        for (name, section) in &mut self.sections {
            let mut kept = Vec::new();
            let mut relocations = std::mem::take(&mut section.relocations).into_iter().peekable();
            while let Some(mut relocation) = relocations.next() {
                let at = relocation.offset as usize;
                let is_near = relocation.target == *name && marks[name].is_empty();
                let mut clear = |mask: u32| {
                    (0..4).zip(&mut section.bytes[at..]).for_each(|(n, byte)| *byte &= !(mask >> (8 * n)) as u8)
                };
                match elf::RelocationType(relocation.r_type) {
                    elf::R_RISCV_BRANCH | elf::R_RISCV_JAL | elf::R_RISCV_RVC_BRANCH | elf::R_RISCV_RVC_JUMP
                        if is_near =>
                    {
                        continue;
                    }
                    // GNU as leaves a distance to address 0 in a jump whose target is elsewhere.
                    elf::R_RISCV_JAL if relocation.target != *name => clear(0xffff_f000),
                    elf::R_RISCV_BRANCH if relocation.target != *name => clear(0xfe00_0f80),
                    elf::R_RISCV_RVC_JUMP if relocation.target != *name => clear(0x1ffc),
                    // It also leaves part of the addend in these fields.
                    elf::R_RISCV_HI20 | elf::R_RISCV_GOT_HI20 => clear(0xffff_f000),
                    elf::R_RISCV_LO12_I => clear(0xfff0_0000),
                    elf::R_RISCV_LO12_S => clear(0xfe00_0f80),
                    elf::R_RISCV_RELAX => relocation.addend = 0,
                    elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT if is_near => {
                        let distance = (relocation.addend - at as i64) as u32;
                        let pair = u64::from(distance.wrapping_add(0x800) & !0xfff) | u64::from(distance << 20) << 32;
                        section.bytes[at..].iter_mut().zip(pair.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
                        continue;
                    }
                    elf::R_RISCV_ADD8 | elf::R_RISCV_ADD16 | elf::R_RISCV_ADD32 | elf::R_RISCV_ADD64 => {
                        let is_partner = |next: &Relocation| {
                            (next.offset, &next.target) == (relocation.offset, &relocation.target)
                                && is_fixed(&next.target, next.addend, relocation.addend)
                        };
                        if let Some(minus) = relocations.next_if(is_partner) {
                            let size = 1 << (relocation.r_type - elf::R_RISCV_ADD8.0);
                            section.bytes[at..at + size]
                                .copy_from_slice(&(relocation.addend - minus.addend).to_le_bytes()[..size]);
                            continue;
                        }
                    }
                    _ => {}
                }
                kept.push(relocation);
            }
            section.relocations = kept;
        }
    }

    pub fn first_difference(&self, other: &Summary) -> Option<Difference> {
        let plain = |message| Some(Difference { message, text_offset: None, is_in_code_bytes: false });
        if !self.sections.keys().eq(other.sections.keys()) {
            return plain(format!("sections {:?}\n     and {:?}", self.sections.keys(), other.sections.keys()));
        }
        let mut pairs: Vec<_> = self.sections.iter().zip(other.sections.values()).collect();
        pairs.sort_by_key(|((name, _), _)| !name.starts_with(".text"));
        for ((name, first), second) in pairs {
            let at = |offset: u64, what: String| {
                Some(Difference {
                    message: format!("at {name}+{offset:#x}: {what}"),
                    text_offset: (name == ".text").then_some(offset),
                    is_in_code_bytes: name.starts_with(".text") && what.starts_with("bytes"),
                })
            };
            if let Some(offset) = mismatch(&first.bytes, &second.bytes) {
                let around = |bytes: &[u8]| {
                    format!(
                        "{:02x?} then {:02x?}",
                        &bytes[offset.saturating_sub(4)..offset],
                        &bytes[offset..bytes.len().min(offset + 12)]
                    )
                };
                return at(offset as u64, format!("bytes\n  {}\n  {}", around(&first.bytes), around(&second.bytes)));
            }
            if let Some(index) = mismatch(&first.relocations, &second.relocations) {
                let (a, b) = (first.relocations.get(index), second.relocations.get(index));
                return at(
                    a.into_iter().chain(b).map(|relocation| relocation.offset).min()?,
                    format!("relocations\n  {a:?}\n  {b:?}"),
                );
            }
            if first.header != second.header {
                return plain(format!("the header of {name}\n  {}\n  {}", first.header, second.header));
            }
        }
        if self.symbols != other.symbols {
            let only = |a: &Summary, b: &Summary| a.symbols.difference(&b.symbols).take(5).cloned().collect::<Vec<_>>();
            return plain(format!("symbols\n  {:?}\n  {:?}", only(self, other), only(other, self)));
        }
        (self.flags != other.flags).then(|| plain(format!("{}\n{}", self.flags, other.flags))).flatten()
    }
}

/// The first index at which two lists differ.
fn mismatch<T: PartialEq>(first: &[T], second: &[T]) -> Option<usize> {
    (first != second).then(|| first.iter().zip(second).take_while(|(a, b)| a == b).count())
}
