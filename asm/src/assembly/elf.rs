//! Writes a finished `Assembly` as a relocatable ELF file.
//!
//! The order of the symbols follows from the object's contents, never from the order in which they
//! were made. So the compiler's direct path and its `-S` text give the same bytes.

use super::resolve::Target;
use super::{Assembly, Def, Linear, SectionId};
use crate::{Binding, Isa, SymbolId, SymbolKind};
use hashbrown::HashMap;
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader, Sym};
use object::{LittleEndian, elf};

/// The name that GNU tools give a label that has none, and know to hide.
const NAMELESS: &[u8] = b".L0 ";
const WORD: usize = 4;
const BLANK: Sym = Sym {
    section: None,
    st_name: 0,
    st_info: elf::SymbolInfo(0),
    st_other: elf::SymbolOther(0),
    st_shndx: elf::SHN_UNDEF,
    st_value: 0,
    st_size: 0,
};

pub(super) fn write(asm: &Assembly, isa: &dyn Isa) -> Vec<u8> {
    let machine = elf::Machine(asm.info.elf_machine);
    let numbers = SectionNumbers::new(asm);
    let symbols = SymbolTable::new(asm, &numbers);
    let encoder = Encoder::new(LittleEndian, true, machine);
    let mut writer = Writer { asm, encoder, out: Vec::new(), headers: Vec::new(), section_names: vec![0] };
    writer.out.reserve(writer.size_bound(&symbols));
    writer.out.resize(encoder.file_header_size() as usize, 0);

    for group in &numbers.groups {
        writer.group(group, &numbers, &symbols);
    }
    for section in asm.section_list().filter(|section| numbers.of(*section) != 0) {
        writer.section(section, &numbers, &symbols);
    }
    writer.symbol_table(&symbols, &numbers);
    let is_gnu = symbols
        .globals
        .iter()
        .chain(&symbols.locals)
        .any(|&id| asm.symbols[id].kind == SymbolKind::Ifunc || asm.symbols[id].binding == Some(Binding::Unique))
        || asm.sections.iter().any(|section| section.spec.flags.contains(elf::SHF_GNU_RETAIN));
    writer.finish(&FileHeader {
        os_abi: if is_gnu { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE },
        abi_version: 0,
        e_type: elf::ET_REL,
        e_machine: machine,
        e_entry: 0,
        e_flags: elf::FileFlags(isa.elf_flags()),
    })
}

struct Group {
    signature: SymbolId,
    is_comdat: bool,
    members: Vec<SectionId>,
}

/// The order of the section headers: groups, each section followed by its relocations, then the symbols.
struct SectionNumbers {
    groups: Vec<Group>,
    /// 0 for a subsection, which is part of another by now.
    sections: Vec<u32>,
    symbol_table: u32,
}

impl SectionNumbers {
    fn new(asm: &Assembly) -> SectionNumbers {
        let (mut groups, mut by_signature) = (Vec::new(), HashMap::new());
        for (id, section) in asm.section_list().zip(&asm.sections) {
            if let (Some((signature, is_comdat)), None) = (section.spec.group, section.parent) {
                let index = *by_signature.entry(signature).or_insert_with(|| {
                    groups.push(Group { signature, is_comdat, members: Vec::new() });
                    groups.len() - 1
                });
                groups[index].members.push(id);
            }
        }
        let mut next = groups.len() as u32 + 1;
        let number = |section: &super::Section| {
            let count = if section.parent.is_some() { 0 } else { 1 + u32::from(!section.relocations.is_empty()) };
            next += count;
            if count == 0 { 0 } else { next - count }
        };
        let sections = asm.sections.iter().map(number).collect();
        SectionNumbers { groups, sections, symbol_table: next }
    }

    fn of(&self, section: SectionId) -> u32 {
        self.sections[section.index()]
    }
}

/// The symbols in order: the file, sections, locals, labels that relocations need, and globals.
struct SymbolTable {
    sections: Vec<SectionId>,
    locals: Vec<SymbolId>,
    globals: Vec<SymbolId>,
    /// The signatures that are nothing else, with the number of their group's header.
    signatures: HashMap<SymbolId, u32>,
    /// The index of each symbol and of each section's symbol; 0 for none.
    indices: Vec<u32>,
    section_indices: Vec<u32>,
    first_global: u32,
}

impl SymbolTable {
    fn new(asm: &Assembly, numbers: &SectionNumbers) -> SymbolTable {
        const USED: u32 = 1;
        let (mut indices, mut section_indices) = (vec![0; asm.symbols.len()], vec![0; asm.sections.len()]);
        let is_label = |id: SymbolId| asm.symbols[id].temporary && asm.symbols[id].is_local();
        let mut labels = Vec::new();
        for relocation in asm.sections.iter().flat_map(|section| &section.relocations) {
            match relocation.target {
                Target::None => {}
                Target::Section(section) => section_indices[section.index()] = USED,
                Target::Symbol(id) => {
                    if std::mem::replace(&mut indices[id.0 as usize], USED) == 0 && is_label(id) {
                        labels.push(id);
                    }
                }
            }
        }
        let group_of: HashMap<_, _> = numbers.groups.iter().map(|group| group.signature).zip(1..).collect();
        let (mut locals, mut globals, mut signatures) = (Vec::new(), Vec::new(), HashMap::new());
        for id in asm.symbols.ids() {
            let (symbol, is_used) = (&asm.symbols[id], indices[id.0 as usize] == USED);
            let is_wanted = match symbol.def {
                Def::Undefined => is_used || symbol.binding == Some(Binding::Global),
                _ if is_label(id) => {
                    !is_used && asm.keep_locals && !asm.symbols.name(id).is_empty() && location(asm, id).is_some()
                }
                _ => location(asm, id).is_some(),
            };
            if is_wanted {
                if symbol.is_local() { locals.push(id) } else { globals.push(id) }
            } else if !is_used
                && !group_of.is_empty()
                && let Some(&group) = group_of.get(&id)
            {
                signatures.insert(id, group);
                locals.push(id);
            }
        }
        for list in [&mut locals, &mut globals] {
            list.sort_by(|&a, &b| {
                location(asm, a).cmp(&location(asm, b)).then_with(|| asm.symbols.name(a).cmp(asm.symbols.name(b)))
            });
        }
        locals.append(&mut labels);

        let sections: Vec<_> = asm.section_list().filter(|section| section_indices[section.index()] == USED).collect();
        let mut next = 1 + u32::from(asm.file_name.is_some())..;
        sections.iter().zip(&mut next).for_each(|(section, index)| section_indices[section.index()] = index);
        let first_global = next.start + locals.len() as u32;
        locals.iter().chain(&globals).zip(next).for_each(|(id, index)| indices[id.0 as usize] = index);
        SymbolTable { sections, locals, globals, signatures, indices, section_indices, first_global }
    }

    fn len(&self) -> usize {
        self.first_global as usize + self.globals.len()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Section(SectionId, u64),
    Absolute(u64),
    Common { align: u64 },
}

/// Where a symbol is, unless it is undefined or stands for one that is.
#[inline]
fn location(asm: &Assembly, id: SymbolId) -> Option<Location> {
    match asm.symbols[id].def {
        Def::Address(section, offset) => Some(Location::Section(section, offset)),
        Def::Common { align } => Some(Location::Common { align }),
        Def::Undefined => None,
        _ => asm.number(Linear::symbol(id)).ok().map(|value| Location::Absolute(value as u64)),
    }
}

struct Writer<'a> {
    asm: &'a Assembly,
    encoder: Encoder<LittleEndian>,
    out: Vec<u8>,
    headers: Vec<SectionHeader>,
    section_names: Vec<u8>,
}

impl Writer<'_> {
    /// Roughly the most that the file can take, so that the buffer is allocated once.
    fn size_bound(&self, symbols: &SymbolTable) -> usize {
        let entry_size = self.encoder.rel_size(true) as usize;
        let section_size = |section: &super::Section| {
            section.code.bytes.len() + section.relocations.len() * entry_size + section.spec.name.len() + 256
        };
        self.asm.sections.iter().map(section_size).sum::<usize>()
            + symbols.len() * 32
            + self.asm.symbols.names_len()
            + 1024
    }

    fn name(&mut self, prefix: &[u8], name: &[u8]) -> u32 {
        let offset = self.section_names.len() as u32;
        self.section_names.extend(prefix.iter().chain(name).chain(&[0]));
        offset
    }

    /// Adds a section whose contents `write` appends.
    fn add(&mut self, mut header: SectionHeader, write: impl FnOnce(&mut Vec<u8>)) {
        // A linker copies the contents, so a great alignment in memory need not cost space in the file.
        let start = self.out.len().next_multiple_of(header.sh_addralign.clamp(1, 64) as usize);
        self.out.resize(start, 0);
        write(&mut self.out);
        header.sh_offset = start as u64;
        if header.sh_type != elf::SHT_NOBITS {
            header.sh_size = (self.out.len() - start) as u64;
        }
        self.headers.push(header);
    }

    fn group(&mut self, group: &Group, numbers: &SectionNumbers, symbols: &SymbolTable) {
        let (sh_name, sh_info) = (self.name(b"", b".group"), symbols.indices[group.signature.0 as usize]);
        let header =
            SectionHeader { sh_name, sh_link: numbers.symbol_table, sh_info, ..self.encoder.comdat_section_header() };
        let asm = self.asm;
        self.add(header, |out| {
            out.extend(u32::from(group.is_comdat).to_le_bytes());
            for &member in &group.members {
                let last = numbers.of(member) + u32::from(!asm.sections[member.index()].relocations.is_empty());
                out.extend((numbers.of(member)..=last).flat_map(u32::to_le_bytes));
            }
        });
    }

    fn section(&mut self, id: SectionId, numbers: &SectionNumbers, symbols: &SymbolTable) {
        let (section, encoder) = (&self.asm.sections[id.index()], self.encoder);
        let spec = &section.spec;
        // The section's name is the tail of that of its relocations.
        let prefix: &[u8] = if section.relocations.is_empty() { b"" } else { b".rela" };
        let sh_name = self.name(prefix, &spec.name);
        let linked = spec.linked_to.and_then(|symbol| self.asm.address(symbol));
        let is_array = matches!(spec.kind, elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_PREINIT_ARRAY);
        let header = SectionHeader {
            sh_name: sh_name + prefix.len() as u32,
            sh_type: spec.kind,
            sh_flags: spec.flags,
            sh_addr: 0,
            sh_offset: 0,
            sh_size: section.size,
            sh_link: linked.map_or(0, |(section, _)| numbers.of(section)),
            sh_info: 0,
            sh_addralign: 1 << section.align_log2,
            sh_entsize: if is_array { 8 } else { spec.entry_size },
        };
        self.add(header, |out| out.extend_from_slice(&section.code.bytes));
        if section.relocations.is_empty() {
            return;
        }
        let sh_flags = elf::SHF_INFO_LINK | (spec.flags & elf::SHF_GROUP);
        let (sh_link, sh_info) = (numbers.symbol_table, numbers.of(id));
        self.add(
            SectionHeader { sh_name, sh_flags, sh_link, sh_info, ..encoder.relocation_section_header(true) },
            |out| {
                for relocation in &section.relocations {
                    let r_sym = match relocation.target {
                        Target::None => 0,
                        Target::Symbol(symbol) => symbols.indices[symbol.0 as usize],
                        Target::Section(section) => symbols.section_indices[section.index()],
                    };
                    let (r_offset, r_type) = (relocation.offset.into(), elf::RelocationType(relocation.r_type));
                    encoder.relocation(out, true, &Rel { r_offset, r_sym, r_type, r_addend: relocation.addend });
                }
            },
        );
    }

    fn symbol_table(&mut self, symbols: &SymbolTable, numbers: &SectionNumbers) {
        let (asm, encoder) = (self.asm, self.encoder);
        let mut names = Vec::with_capacity(asm.symbols.names_len().min(symbols.len() * 32));
        names.extend([&[0], NAMELESS, &[0]].concat());
        let mut add_name = |name: &[u8]| {
            if name.is_empty() {
                return 1;
            }
            names.extend_from_slice(name);
            names.push(0);
            (names.len() - name.len() - 1) as u32
        };
        // With very many sections, their numbers go in a table of their own.
        let needs_long_numbers = numbers.symbol_table >= elf::SHN_LORESERVE.into();
        let mut long_numbers = vec![0; WORD];
        let sh_name = self.name(b"", b".symtab");
        self.add(
            SectionHeader { sh_name, ..encoder.symtab_section_header(numbers.symbol_table + 1, symbols.first_global) },
            |out| {
                encoder.null_symbol(out);
                let mut put = |sym: Sym| {
                    let long_number = encoder.symbol(out, &sym);
                    if needs_long_numbers {
                        long_numbers.extend(long_number.unwrap_or(0).to_le_bytes());
                    }
                };
                let local = |kind| Sym { st_info: elf::SymbolInfo::new(elf::STB_LOCAL, kind), ..BLANK };
                if let Some(name) = &asm.file_name {
                    put(Sym {
                        st_name: if name.is_empty() { 0 } else { add_name(name) },
                        st_shndx: elf::SHN_ABS,
                        ..local(elf::STT_FILE)
                    });
                }
                for &section in &symbols.sections {
                    put(Sym { section: Some(numbers.of(section)), ..local(elf::STT_SECTION) });
                }
                for &id in symbols.locals.iter().chain(&symbols.globals) {
                    let st_name = add_name(asm.symbols.name(id));
                    match (!symbols.signatures.is_empty()).then(|| symbols.signatures.get(&id)).flatten() {
                        Some(&group) => put(Sym { st_name, section: Some(group), ..local(elf::STT_NOTYPE) }),
                        None => put(Sym { st_name, ..elf_symbol(asm, id, numbers) }),
                    }
                }
            },
        );
        let sh_name = self.name(b"", b".strtab");
        self.add(SectionHeader { sh_name, ..encoder.strtab_section_header() }, |out| out.extend_from_slice(&names));
        if needs_long_numbers {
            let sh_name = self.name(b"", b".symtab_shndx");
            let header = SectionHeader { sh_name, ..encoder.symtab_shndx_section_header(numbers.symbol_table) };
            self.add(header, |out| out.extend_from_slice(&long_numbers));
        }
    }

    fn finish(mut self, header: &FileHeader) -> Vec<u8> {
        let (sh_name, encoder) = (self.name(b"", b".shstrtab"), self.encoder);
        let names = std::mem::take(&mut self.section_names);
        self.add(SectionHeader { sh_name, ..encoder.strtab_section_header() }, |out| out.extend_from_slice(&names));
        self.out.resize(self.out.len().next_multiple_of(8), 0);
        let (e_shoff, count) = (self.out.len() as u64, self.headers.len() as u32);
        let layout =
            FileHeaderLayout { e_phoff: 0, segment_num: 0, e_shoff, section_num: count + 1, shstrtab_index: count };
        encoder.null_section_header(&mut self.out, &layout);
        self.headers.iter().for_each(|header| encoder.section_header(&mut self.out, header));
        let mut start = Vec::new();
        encoder.file_header(&mut start, header, &layout).expect("an object has no segments to overflow the header");
        self.out[..start.len()].copy_from_slice(&start);
        self.out
    }
}

#[inline]
fn elf_symbol(asm: &Assembly, id: SymbolId, numbers: &SectionNumbers) -> Sym {
    let symbol = &asm.symbols[id];
    let mut sym = Sym { st_size: symbol.size, ..BLANK };
    let mut is_tls = false;
    match location(asm, id) {
        Some(Location::Section(section, offset)) => {
            (sym.section, sym.st_value) = (Some(numbers.of(section)), offset);
            is_tls = asm.sections[section.index()].spec.flags.contains(elf::SHF_TLS);
        }
        Some(Location::Absolute(value)) => (sym.st_shndx, sym.st_value) = (elf::SHN_ABS, value),
        Some(Location::Common { align }) => (sym.st_shndx, sym.st_value) = (elf::SHN_COMMON, align),
        None => {}
    }
    let binding = match symbol.binding {
        _ if symbol.is_local() => elf::STB_LOCAL,
        Some(Binding::Weak) => elf::STB_WEAK,
        Some(Binding::Unique) => elf::STB_GNU_UNIQUE,
        _ => elf::STB_GLOBAL,
    };
    let kind = match symbol.kind {
        _ if is_tls => elf::STT_TLS,
        SymbolKind::Unknown => elf::STT_NOTYPE,
        SymbolKind::Function => elf::STT_FUNC,
        SymbolKind::Object => elf::STT_OBJECT,
        SymbolKind::Tls => elf::STT_TLS,
        SymbolKind::Ifunc => elf::STT_GNU_IFUNC,
    };
    Sym {
        st_info: elf::SymbolInfo::new(binding, kind),
        st_other: elf::SymbolOther(symbol.visibility as u8 | symbol.other),
        ..sym
    }
}
