//! The global offset table (GOT), the procedure linkage table (PLT) and the dynamic relocations.

use object::{elf, pod};

use super::image::Image;
use super::model::*;
use super::references::{Slot, SlotKind};
use super::scan::Needs;
use crate::Error;
use crate::names::Map;
use crate::options::{BuildId, Unresolved};
use crate::symbols::{Strength, SymbolId};

pub const PLT_ENTRY_SIZE: u64 = 16;

pub struct Tables {
    pub got: SectionId,
    pub got_plt: SectionId,
    pub plt: SectionId,
    pub dynamic_relocs: SectionId,
    pub plt_relocs: SectionId,
    pub dynamic_table: Option<SectionId>,
    pub build_id: Option<SectionId>,
    /// Each slot with the index of its first word.
    slots: Vec<(Slot, u32)>,
    slot_words: Map<Slot, u32>,
    pub plt_symbols: Vec<SymbolRef>,
    /// Each symbol's index in the PLT, and whether that entry is its address.
    pub plt_entries: Map<SymbolRef, (u32, bool)>,
    /// The relative relocations, which the loader applies fastest when they come first.
    pub relative_relocs: Vec<DynamicReloc>,
    pub other_relocs: Vec<DynamicReloc>,
    pub has_text_relocations: bool,
    pub has_static_tls: bool,
    /// Each dynamic symbol's index in `.dynsym`.
    pub dynamic_indexes: Map<SymbolRef, u32>,
}

#[derive(Clone, Copy)]
pub struct DynamicReloc {
    pub kind: DynamicKind,
    pub section: SectionId,
    pub offset: u64,
    pub symbol: SymbolRef,
    pub addend: i64,
}

/// Indexes `Isa::dynamic_types`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DynamicKind {
    Relative,
    Absolute,
    GotAddress,
    JumpSlot,
    Copy,
    Indirect,
    TlsModule,
    DtpOffset,
    TpOffset,
    TlsDescriptor,
}

impl Tables {
    pub fn build(link: &mut Link<'_>, all_needs: Vec<Needs>) -> Result<Tables, Error> {
        report_problems(link, &all_needs)?;
        let (isa, is_dynamic) = (link.isa, link.is_dynamic());
        let data = elf::SHF_ALLOC | elf::SHF_WRITE;
        let mut add = |name, kind, flags, align, content, entry_size| {
            link.add_section(Section::new(name, kind, flags, align).table(content, 0, entry_size))
        };
        let plt_relocs = if is_dynamic { ".rela.plt" } else { ".rela.iplt" };
        let mut tables = Tables {
            got: add(".got", elf::SHT_PROGBITS, data, 8, Content::Got, 8),
            got_plt: add(".got.plt", elf::SHT_PROGBITS, data, 8, Content::GotPlt, 8),
            plt: add(".plt", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR, 16, Content::Plt, 16),
            dynamic_relocs: add(".rela.dyn", elf::SHT_RELA, elf::SHF_ALLOC, 8, Content::DynamicRelocs, 24),
            plt_relocs: add(plt_relocs, elf::SHT_RELA, elf::SHF_ALLOC, 8, Content::PltRelocs, 24),
            dynamic_table: None,
            build_id: add_build_id(link),
            slots: Vec::new(),
            slot_words: Map::default(),
            plt_symbols: Vec::new(),
            plt_entries: Map::default(),
            relative_relocs: Vec::new(),
            other_relocs: Vec::new(),
            has_text_relocations: all_needs.iter().any(|needs| needs.text_relocation.is_some()),
            has_static_tls: false,
            dynamic_indexes: Map::default(),
        };
        let mut got_words = if is_dynamic { isa.got_header_words } else { 0 };
        for needs in &all_needs {
            for &slot in &needs.slots {
                if *tables.slot_words.entry(slot).or_insert(got_words) == got_words {
                    tables.add_slot(link, slot, got_words);
                    got_words += if matches!(slot.kind, SlotKind::Address | SlotKind::TpOffset) { 1 } else { 2 };
                }
            }
            for &(symbol, is_canonical) in &needs.plt {
                let entry = tables.plt_entries.entry(symbol).or_insert_with(|| {
                    tables.plt_symbols.push(symbol);
                    (0, false)
                });
                entry.1 |= is_canonical;
            }
            needs.relocs.iter().for_each(|&reloc| tables.add_reloc(reloc));
            needs.copies.iter().try_for_each(|&symbol| tables.add_copy(link, symbol))?;
        }
        // An IFUNC's resolver may call imported functions, so those entries are filled first.
        tables.plt_symbols.sort_by_key(|&symbol| !link.target(symbol).preemptible);
        for (index, symbol) in tables.plt_symbols.iter().enumerate() {
            tables.plt_entries.entry(*symbol).and_modify(|entry| entry.0 = index as u32);
        }

        let entries = tables.plt_symbols.len() as u64;
        let (plt_header, got_plt_header) = header_sizes(link);
        for (id, size) in [
            (tables.got, 8 * u64::from(got_words)),
            (tables.got_plt, got_plt_header + 8 * entries),
            (tables.plt, if entries > 0 { plt_header + PLT_ENTRY_SIZE * entries } else { 0 }),
            (tables.dynamic_relocs, 24 * (tables.relative_relocs.len() + tables.other_relocs.len()) as u64),
            (tables.plt_relocs, 24 * entries),
        ] {
            link.sections[id.index()].size = size;
        }
        Ok(tables)
    }

    fn add_reloc(&mut self, reloc: DynamicReloc) {
        if reloc.kind == DynamicKind::Relative { &mut self.relative_relocs } else { &mut self.other_relocs }
            .push(reloc);
    }

    fn add_slot(&mut self, link: &Link<'_>, slot: Slot, word: u32) {
        use DynamicKind::*;
        self.slots.push((slot, word));
        let Target { definition, preemptible, .. } = link.target(slot.symbol);
        self.has_static_tls |= slot.kind == SlotKind::TpOffset && link.is_shared();
        let kinds: &[DynamicKind] = match slot.kind {
            SlotKind::Address if preemptible => &[GotAddress],
            SlotKind::Address if link.is_pic() && !definition.is_absolute() => &[Relative],
            SlotKind::TpOffset if preemptible || link.is_shared() => &[TpOffset],
            SlotKind::General if preemptible => &[TlsModule, DtpOffset],
            SlotKind::General | SlotKind::Module if link.is_shared() => &[TlsModule],
            SlotKind::Descriptor => &[TlsDescriptor],
            _ => &[],
        };
        for (&kind, word) in kinds.iter().zip(u64::from(word)..) {
            self.add_reloc(DynamicReloc {
                kind,
                section: self.got,
                offset: 8 * word,
                symbol: slot.symbol,
                addend: slot.addend,
            });
        }
    }

    /// Moves a library's variable into the program, together with every other name for it.
    fn add_copy(&mut self, link: &mut Link<'_>, id: SymbolId) -> Result<(), Error> {
        let global = &link.symbols[id].data;
        let Some((number, index)) = global.import.filter(|_| global.definition.place == Place::Imported) else {
            return Ok(());
        };
        let library = &link.libraries[number as usize];
        let symbol = library.symbols[index as usize];
        let (address, size) = (symbol.st_value.get(LE), symbol.st_size.get(LE));
        if link.options.dynamic.no_copy_relocations
            || symbol.st_visibility() == elf::STV_PROTECTED
            || size > u32::MAX.into()
        {
            return Err(Error::new(format!(
                "cannot copy {} into the program; recompile with -fPIC",
                library.describe(index)
            )));
        }
        let section_align =
            library.headers.get(usize::from(symbol.st_shndx.get(LE).0)).map_or(16, |it| it.sh_addralign.get(LE));
        let align = 1 << (address | section_align.max(1) | 1 << 16).trailing_zeros();
        let is_constant = library.segments.iter().any(|segment| {
            let is_read_only = segment.p_type.get(LE) == elf::PT_LOAD && !segment.p_flags.get(LE).contains(elf::PF_W);
            (is_read_only || segment.p_type.get(LE) == elf::PT_GNU_RELRO)
                && address.wrapping_sub(segment.p_vaddr.get(LE)) < segment.p_memsz.get(LE)
        });
        let name = if is_constant { ".bss.rel.ro" } else { ".dynbss" };
        let section = link.add_section(Section {
            size,
            ..Section::new(name, elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE, align)
        });
        self.add_reloc(DynamicReloc {
            kind: DynamicKind::Copy,
            section,
            offset: 0,
            symbol: SymbolRef::global(id),
            addend: 0,
        });

        let library = &link.libraries[number as usize];
        let is_alias = |&&other: &&u32| {
            let other = &library.symbols[other as usize];
            (other.st_value, other.st_shndx, other.st_type()) == (symbol.st_value, symbol.st_shndx, symbol.st_type())
        };
        let aliases = library.definitions().iter().filter(is_alias);
        let aliases: Vec<_> = aliases
            .map(|&other| (link.symbols.intern(library.name(&library.symbols[other as usize])), other))
            .collect();
        for (alias, index) in aliases.into_iter().chain([(id, index)]) {
            let entry = &mut link.symbols[alias];
            if entry.strength == Strength::Undefined || entry.data.import.is_some_and(|import| import.0 == number) {
                library.import(&mut entry.data, number, index);
                (entry.strength, entry.data.exported) = (Strength::Shared, true);
                entry.data.definition.place = Place::Section(section);
            }
        }
        Ok(())
    }
}

/// The sizes of the headers of the PLT and of its GOT, which only lazy binding needs.
fn header_sizes(link: &Link<'_>) -> (u64, u64) {
    if link.is_dynamic() { (link.isa.plt_header_size, 8 * link.isa.got_plt_header_words) } else { (0, 0) }
}

fn add_build_id(link: &mut Link<'_>) -> Option<SectionId> {
    let length = match link.options.build_id.as_ref().filter(|_| !link.is_raw_binary())? {
        BuildId::Hash(length) => *length,
        BuildId::Given(bytes) => bytes.len(),
    };
    let section = Section::new(".note.gnu.build-id", elf::SHT_NOTE, elf::SHF_ALLOC, 4);
    Some(link.add_section(Section { size: 16 + length.next_multiple_of(4) as u64, ..section }))
}

fn report_problems(link: &mut Link<'_>, all_needs: &[Needs]) -> Result<(), Error> {
    let mut errors = link.describe_undefined(all_needs.iter().flat_map(|needs| needs.undefined.iter().copied()));
    if link.options.unresolved == Some(Unresolved::Warn) {
        link.report.warnings.append(&mut errors);
    }
    errors.extend(all_needs.iter().flat_map(|needs| needs.errors.iter().cloned()));
    if let Some((id, site)) = all_needs.iter().find_map(|needs| needs.text_relocation) {
        let message =
            link.describe_site(id, &site, "the loader must write to a read-only section; recompile with -fPIC");
        if link.options.dynamic.no_text_relocations { &mut errors } else { &mut link.report.warnings }.push(message);
    }
    Error::from_all(errors)
}

impl Image<'_> {
    pub fn slot_address(self, slot: &Slot) -> u64 {
        let word = self.tables.slot_words.get(slot).copied().unwrap_or(0);
        self.layout.section_address(self.tables.got).wrapping_add(8 * u64::from(word))
    }

    pub fn plt_address(self, symbol: SymbolRef) -> Option<u64> {
        let index = u64::from(self.tables.plt_entries.get(&symbol)?.0);
        Some(
            self.layout
                .section_address(self.tables.plt)
                .wrapping_add(header_sizes(self.link).0 + PLT_ENTRY_SIZE * index),
        )
    }

    fn plt_slot_address(self, index: usize) -> u64 {
        self.layout.section_address(self.tables.got_plt).wrapping_add(header_sizes(self.link).1 + 8 * index as u64)
    }

    /// Old loaders find their own `.dynamic` in the first word of the GOT.
    fn write_got_header(self, out: &mut [u8]) {
        if let (Some(table), Some(first)) = (self.tables.dynamic_table, out.first_chunk_mut()) {
            *first = self.layout.section_address(table).to_le_bytes();
        }
    }

    pub fn write_got(self, out: &mut [u8]) {
        self.write_got_header(out);
        for &(slot, word) in &self.tables.slots {
            let target = self.link.target(slot.symbol);
            let address = self.target_address(&target, slot.addend);
            const MAIN_MODULE: u64 = 1;
            let values: &[u64] = match slot.kind {
                SlotKind::General if !target.preemptible => &[MAIN_MODULE, self.dtp_offset(address)],
                SlotKind::Module => &[MAIN_MODULE, 0],
                SlotKind::Address if !target.preemptible => &[address],
                SlotKind::TpOffset if !target.preemptible && !self.link.is_shared() => &[self.tp_offset(address)],
                _ => &[0],
            };
            for (bytes, value) in out[8 * word as usize..].chunks_exact_mut(8).zip(values) {
                bytes.copy_from_slice(&value.to_le_bytes());
            }
        }
    }

    pub fn write_got_plt(self, out: &mut [u8]) {
        self.write_got_header(out);
        let plt = self.layout.section_address(self.tables.plt);
        for (bytes, &symbol) in
            out[header_sizes(self.link).1 as usize..].chunks_exact_mut(8).zip(&self.tables.plt_symbols)
        {
            bytes.copy_from_slice(
                &(self.link.isa.lazy_target)(plt, self.plt_address(symbol).unwrap_or(0)).to_le_bytes(),
            );
        }
    }

    pub fn write_plt(self, out: &mut [u8]) -> Result<(), Error> {
        let (isa, plt) = (self.link.isa, self.layout.section_address(self.tables.plt));
        let too_far = |why| Error::new(format!("the PLT cannot reach .got.plt: {why}"));
        let (header, entries) = out.split_at_mut(header_sizes(self.link).0 as usize);
        let first_entry = plt.wrapping_add(header.len() as u64);
        if !header.is_empty() {
            (isa.write_plt_header)(header, plt, self.layout.section_address(self.tables.got_plt)).map_err(too_far)?;
        }
        for (index, entry) in entries.chunks_exact_mut(PLT_ENTRY_SIZE as usize).enumerate() {
            let address = first_entry.wrapping_add(PLT_ENTRY_SIZE * index as u64);
            (isa.write_plt_entry)(entry, address, self.plt_slot_address(index), index as u32).map_err(too_far)?;
        }
        Ok(())
    }

    /// Writes the entries of `.rela.dyn` from the one at `first`.
    pub fn write_dynamic_relocs(self, first: usize, out: &mut [u8]) {
        let relocs = self.tables.relative_relocs.iter().chain(&self.tables.other_relocs).skip(first);
        for (bytes, reloc) in out.chunks_exact_mut(size_of::<Rela>()).zip(relocs) {
            let place = self.layout.offset_address(reloc.section, reloc.offset);
            self.write_reloc(bytes, reloc.kind, place, &self.link.target(reloc.symbol), reloc.addend);
        }
    }

    pub fn write_plt_relocs(self, out: &mut [u8]) {
        for (index, (bytes, &symbol)) in
            out.chunks_exact_mut(size_of::<Rela>()).zip(&self.tables.plt_symbols).enumerate()
        {
            let target = self.link.target(symbol);
            let kind = if target.preemptible { DynamicKind::JumpSlot } else { DynamicKind::Indirect };
            self.write_reloc(bytes, kind, self.plt_slot_address(index), &target, 0);
        }
    }

    #[inline]
    fn write_reloc(self, out: &mut [u8], kind: DynamicKind, place: u64, target: &Target, addend: i64) {
        let (symbol, addend) = match kind {
            _ if target.preemptible => (self.tables.dynamic_indexes.get(&target.symbol).copied().unwrap_or(0), addend),
            DynamicKind::Relative => (0, self.target_address(target, addend) as i64),
            DynamicKind::Indirect => (0, self.layout.address(&target.definition, 0) as i64),
            DynamicKind::TlsModule => (0, 0),
            _ => (0, self.layout.address(&target.definition, addend).wrapping_sub(self.layout.tls.start) as i64),
        };
        let r_info = Rela::r_info(LE, false, symbol, self.link.isa.dynamic_types[kind as usize]);
        out.copy_from_slice(pod::bytes_of(&Rela { r_offset: place.into(), r_info, r_addend: addend.into() }));
    }
}
