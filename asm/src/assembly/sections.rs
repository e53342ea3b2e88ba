//! Sections: finding one by name, the flags that well-known names imply, and alignment and fill.

use super::resolve::Relocation;
use super::{Assembly, BinaryOp, Def, Linear, Place};
use crate::code::{Code, Fill, FixupKind, NO_SYMBOL, SpanKind};
use crate::layout::{Layout, padding};
use crate::{Arch, Isa, Result, SymbolId};
use object::elf::{self, SectionFlags, SectionType};

/// The most that a section with contents may hold.
pub(crate) const MAX_SECTION_SIZE: u64 = rcc_files::size_limit(1 << 31) - 1;
/// How many bytes of no-ops may be left for the linker to trim. Other padding costs nothing until it is written.
const MAX_TRIMMED_PADDING: u64 = rcc_files::size_limit(1 << 30);
pub(crate) const MAX_ALIGN_LOG2: u8 = 30;
/// A longer fill is kept as a span, so that it costs nothing until it is written.
const LONGEST_INLINE_FILL: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SectionId(pub u32);

impl SectionId {
    pub const TEXT: SectionId = SectionId(0);
    pub const DATA: SectionId = SectionId(1);
    pub const BSS: SectionId = SectionId(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All that a `.section` directive can say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SectionSpec {
    pub name: Vec<u8>,
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub entry_size: u64,
    /// The signature of its group, and whether that is a COMDAT.
    pub group: Option<(SymbolId, bool)>,
    /// A symbol of the section that `SHF_LINK_ORDER` ties it to.
    pub linked_to: Option<SymbolId>,
    pub unique: Option<u32>,
    /// Its type and attributes in Mach-O.
    pub macho_flags: u32,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum SectionKey {
    Named { name: Vec<u8>, group: Option<SymbolId>, linked_to: Option<SymbolId>, unique: Option<u32> },
    Subsection(SectionId, u32),
}

impl SectionSpec {
    /// A section of strings for tools to read, which the linker merges and the program does not load.
    pub fn tool_strings(name: &[u8]) -> SectionSpec {
        SectionSpec { flags: elf::SHF_MERGE | elf::SHF_STRINGS, entry_size: 1, ..SectionSpec::named(name) }
    }

    /// The section with the type and flags that its name implies.
    pub fn named(name: &[u8]) -> SectionSpec {
        let (none, read) = (SectionFlags(0), elf::SHF_ALLOC);
        let (write, execute) = (read | elf::SHF_WRITE, read | elf::SHF_EXECINSTR);
        let is = |base: &str| name.strip_prefix(base.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]));
        let (kind, flags) = match () {
            () if is(".text") || name == b".init" || name == b".fini" => (elf::SHT_PROGBITS, execute),
            () if is(".data") || is(".sdata") || is(".ctors") || is(".dtors") || name == b".data1" => {
                (elf::SHT_PROGBITS, write)
            }
            () if is(".rodata") || is(".srodata") || name == b".rodata1" => (elf::SHT_PROGBITS, read),
            () if is(".bss") || is(".sbss") || is(".noinit") => (elf::SHT_NOBITS, write),
            () if is(".tdata") => (elf::SHT_PROGBITS, write | elf::SHF_TLS),
            () if is(".tbss") => (elf::SHT_NOBITS, write | elf::SHF_TLS),
            () if is(".init_array") => (elf::SHT_INIT_ARRAY, write),
            () if is(".fini_array") => (elf::SHT_FINI_ARRAY, write),
            () if is(".preinit_array") => (elf::SHT_PREINIT_ARRAY, write),
            () if name == b".eh_frame" => (elf::SHT_PROGBITS, read),
            () if name.starts_with(b".note") && name != b".note.GNU-stack" => (elf::SHT_NOTE, none),
            () => (elf::SHT_PROGBITS, none),
        };
        SectionSpec {
            name: name.to_vec(),
            kind,
            flags,
            entry_size: 0,
            group: None,
            linked_to: None,
            unique: None,
            macho_flags: 0,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Empty,
    Code,
    Data,
}

pub(crate) struct Section {
    pub spec: SectionSpec,
    pub align_log2: u8,
    pub code: Code,
    /// For a subsection, the section that it is appended to at the end, and its number.
    pub parent: Option<(SectionId, u32)>,
    /// Literals that wait for `.ltorg`, each with its size and label.
    pub pool: Vec<(Linear, u8, SymbolId)>,
    /// What the last mapping symbol announced.
    contents: Contents,
    pub(super) layout: Layout,
    pub(super) size: u64,
    /// Whether layout met a LEB128 span whose value is not a number.
    pub(super) has_bad_leb: bool,
    /// The offsets of what the linker may shrink, in order, after layout.
    pub(super) shrink_points: Vec<u32>,
    pub(super) relocations: Vec<Relocation>,
    /// The offset and symbol of the last label that was made after layout.
    pub(super) last_label: (u64, SymbolId),
}

impl Section {
    pub fn is_code(&self) -> bool {
        self.spec.flags.contains(elf::SHF_EXECINSTR)
    }

    pub(super) fn has_instructions(&self) -> bool {
        self.is_code() || self.contents == Contents::Code
    }

    pub fn is_zeroed(&self) -> bool {
        self.spec.kind == elf::SHT_NOBITS
    }

    /// The distance between two places, if it is fixed before layout.
    pub(super) fn early_distance(&self, from: Place, to: Place) -> Option<i64> {
        if from.section != to.section || from.position.spans != to.position.spans {
            return None;
        }
        let (from, to) = (from.position.offset, to.position.offset);
        if self.code.may_shrink {
            let fixups = &self.code.fixups;
            let first = fixups.partition_point(|fixup| fixup.offset < from.min(to));
            let mut between = fixups[first..].iter().take_while(|fixup| fixup.offset < from.max(to));
            if between.any(|fixup| matches!(fixup.kind, FixupKind::Shrink(_))) {
                return None;
            }
        }
        Some(i64::from(to) - i64::from(from))
    }

    /// Whether the linker may change the distance between two offsets.
    #[inline]
    pub(super) fn shrinks_between(&self, a: u64, b: u64) -> bool {
        let first = self.shrink_points.partition_point(|&point| u64::from(point) < a.min(b));
        self.shrink_points.get(first).is_some_and(|&point| u64::from(point) < a.max(b))
    }
}

impl Assembly {
    /// The section that `spec` names, made as it says if there is none. One that exists gains any permission it lacks.
    pub fn section_for(&mut self, spec: &SectionSpec) -> SectionId {
        let translated = self.darwin.is_some().then(|| spec.for_darwin());
        let spec = translated.as_ref().unwrap_or(spec);
        let group = spec.group.map(|(signature, _)| signature);
        let key = SectionKey::Named { name: spec.name.clone(), group, linked_to: spec.linked_to, unique: spec.unique };
        let section = self.find_or_add(key, spec, None);
        self.sections[section.index()].spec.flags |=
            spec.flags & (elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR);
        section
    }

    pub fn standard_section(&mut self, name: &str) -> SectionId {
        self.section_for(&SectionSpec::named(name.as_bytes()))
    }

    pub fn subsection(&mut self, section: SectionId, number: u32) -> SectionId {
        let parent = self.sections[section.index()].parent.map_or(section, |(parent, _)| parent);
        if number == 0 {
            return parent;
        }
        let spec = self.sections[parent.index()].spec.clone();
        self.find_or_add(SectionKey::Subsection(parent, number), &spec, Some((parent, number)))
    }

    fn find_or_add(&mut self, key: SectionKey, spec: &SectionSpec, parent: Option<(SectionId, u32)>) -> SectionId {
        *self.section_ids.entry(key).or_insert_with(|| {
            self.sections.push(Section {
                spec: spec.clone(),
                align_log2: 0,
                code: Code::default(),
                parent,
                pool: Vec::new(),
                contents: Contents::Empty,
                layout: Layout::default(),
                size: 0,
                has_bad_leb: false,
                shrink_points: Vec::new(),
                relocations: Vec::new(),
                last_label: (u64::MAX, NO_SYMBOL),
            });
            SectionId(self.sections.len() as u32 - 1)
        })
    }

    /// The current section's sink, for instructions.
    #[inline]
    pub fn instructions(&mut self) -> &mut Code {
        if self.section().contents != Contents::Code {
            self.start_instructions();
        }
        self.code()
    }

    #[cold]
    fn start_instructions(&mut self) {
        let log2 = self.info.code_alignment.trailing_zeros() as u8;
        if self.info.arch == Arch::Aarch64 && self.section().is_code() {
            self.align_with(log2, Fill::ZERO, u32::MAX);
        }
        let section = self.section();
        section.align_log2 = section.align_log2.max(log2);
        self.announce(Contents::Code, b"$x");
    }

    /// The current section's sink, for data.
    #[inline]
    pub fn data(&mut self) -> &mut Code {
        if self.section().contents != Contents::Data {
            self.announce(Contents::Data, b"$d");
        }
        self.code()
    }

    #[cold]
    fn announce(&mut self, contents: Contents, mapping_symbol: &[u8]) {
        self.section().contents = contents;
        if self.info.mapping_symbols && self.section().is_code() {
            self.symbols.add(mapping_symbol, Def::Place(self.place()));
        }
    }

    /// Aligns with no-ops in code and zeros elsewhere, unless that takes more than `max_skip` bytes.
    pub fn align(&mut self, log2: u8, max_skip: u32, isa: &dyn Isa) {
        if !self.section().is_code() {
            return self.align_with(log2, Fill::ZERO, max_skip);
        }
        let section = self.section();
        section.align_log2 = section.align_log2.max(log2);
        if isa.linker_relaxation().is_some() && self.section().contents == Contents::Empty {
            self.start_instructions();
        }
        if isa.linker_relaxation().is_some() {
            self.trimmed_padding += 1 << log2;
            if self.trimmed_padding > MAX_TRIMMED_PADDING {
                return self.error(self.site, "the padding that aligns code exceeds the limit of 1 GiB");
            }
        }
        match self.known_padding(log2, max_skip).filter(|_| isa.linker_relaxation().is_none()) {
            Some(size) => {
                let bytes = &mut self.code().bytes;
                let start = bytes.len();
                bytes.resize(start + size as usize, 0);
                isa.nops(&mut bytes[start..]);
            }
            None => self.code().align_with_nops(log2, max_skip, isa),
        }
    }

    pub fn align_with(&mut self, log2: u8, fill: Fill, max_skip: u32) {
        let section = self.section();
        section.align_log2 = section.align_log2.max(log2);
        match self.known_padding(log2, max_skip) {
            Some(size) => fill.append(size as usize, &mut self.code().bytes),
            None => self.code().span(0, SpanKind::Align { log2, fill: Some(fill), max_skip }),
        }
    }

    /// The padding for an alignment, if the address is known already and the padding is short.
    fn known_padding(&mut self, log2: u8, max_skip: u32) -> Option<u64> {
        let section = self.section();
        let is_known = log2 == 0 || (section.code.spans.is_empty() && section.parent.is_none());
        let size = padding(section.code.bytes.len() as u64, log2, max_skip);
        (is_known && size <= LONGEST_INLINE_FILL).then_some(size)
    }

    pub fn fill(&mut self, size: u64, fill: Fill) {
        match size {
            0 => {}
            1..=LONGEST_INLINE_FILL => fill.append(size as usize, &mut self.data().bytes),
            _ => self.data().span(size, SpanKind::Fill(fill)),
        }
    }

    /// Pads up to `place`: an address in the current section, or an offset from its start.
    pub fn org(&mut self, place: Linear, fill: u8) -> Result<()> {
        let section = self.subsection(self.current, 0);
        let start = Linear::symbol(self.symbols.add(b"", Def::Place(Place { section, position: Default::default() })));
        let place = if place.as_constant().is_some() { start.offset_by(place.addend) } else { place };
        let here = Linear::symbol(self.here());
        let backwards = |_| ".org cannot move backwards";
        match self.combine(BinaryOp::Subtract, place, here)?.as_constant() {
            Some(size) => self.fill(u64::try_from(size).map_err(backwards)?, Fill::new(fill.into(), 1)),
            None => {
                let offset = self.combine(BinaryOp::Subtract, place, start)?;
                let offset = u64::try_from(self.constant_or_guess(offset)).map_err(backwards)?;
                self.code().span(0, SpanKind::Org { offset, fill });
            }
        }
        Ok(())
    }

    /// Writes the literals that wait in the current section, smallest first.
    pub fn flush_pool(&mut self) -> Result<()> {
        let mut pool = std::mem::take(&mut self.section().pool);
        pool.sort_by_key(|&(_, size, _)| size);
        for group in pool.chunk_by(|a, b| a.1 == b.1) {
            self.data();
            self.align_with(group[0].1.trailing_zeros() as u8, Fill::ZERO, u32::MAX);
            for &(value, size, label) in group {
                self.define(label)?;
                self.data().data(size.min(8), value, 0);
                self.fill(size.saturating_sub(8).into(), Fill::new(value.addend >> 63, 1));
            }
        }
        Ok(())
    }
}
