//! `-r`: combines objects into one object.
//!
//! Sections of one name and kind are joined, except those in COMDAT groups and those tied to another
//! section, which a later link must be able to drop alone. Relocations are kept, not applied.

use std::io::Write;
use std::path::Path;

use object::{elf, pod};
use rcc_files::{Mode, Output};

use super::headers::{self, Header, SectionTable};
use super::map;
use super::model::*;
use super::object_file::FileHeader;
use super::symtab::{Strings, split_index};
use crate::Error;
use crate::files::Storage;
use crate::names::Map;

#[derive(Default)]
struct Joined {
    members: Vec<SectionId>,
    size: u64,
    align: u64,
    has_relocs: bool,
    /// Of its header. That of its relocations is the next.
    index: u32,
}

struct Group {
    signature: SymbolRef,
    flags: u32,
    /// Indexes into `Combiner::joined`.
    members: Vec<usize>,
}

struct Combiner<'c> {
    link: &'c Link<'c>,
    groups: Vec<Group>,
    joined: Vec<Joined>,
    /// By input section: an index into `joined`, and the offset there.
    homes: Vec<(usize, u64)>,
    symbols: Vec<Sym>,
    wide_indexes: Vec<object::U32<LE>>,
    names: Strings,
    /// The new index of each object's locals, and of each global.
    local_indexes: Vec<Vec<u32>>,
    global_indexes: Vec<u32>,
}

/// Returns what is for standard output.
pub fn write(link: &Link<'_>, path: &Path, storage: &Storage) -> Result<String, Error> {
    if !link.script.statements.is_empty() || link.is_raw_binary() {
        return Err(Error::new("-r cannot be combined with SECTIONS, symbol assignments or --oformat binary"));
    }
    let mut combiner = Combiner {
        link,
        groups: Vec::new(),
        joined: Vec::new(),
        homes: vec![(0, 0); link.sections.len()],
        symbols: Vec::new(),
        wide_indexes: Vec::new(),
        names: Strings::default(),
        local_indexes: Vec::new(),
        global_indexes: Vec::new(),
    };
    let symbols_index = combiner.join_sections();
    if combiner.padding() > super::write::MAX_FILL {
        return Err(Error::new("the padding between the joined sections exceeds the limit of 1 GiB"));
    }
    let local_count = combiner.add_symbols();
    let bytes = combiner.encode(symbols_index, local_count)?;
    let fail = |why| super::write::cannot_write(path, why);
    let mut output = Output::create(path, Mode::Data).map_err(fail)?;
    output.write_all(&bytes).map_err(fail)?;
    let printed = map::write_reports(link.options, path, storage, || combiner.map())?;
    output.commit().map_err(fail)?;
    Ok(printed)
}

impl Combiner<'_> {
    fn map(&self) -> String {
        let mut text = String::from(map::TITLE);
        for joined in self.joined.iter().filter(|joined| joined.size > 0) {
            text += &map::output_line(self.link.section(joined.members[0]).name, 0, joined.size, 0);
            for &id in &joined.members {
                text += &map::input_line(self.link, id, self.homes[id.index()].1, self.link.section(id).size);
            }
        }
        text
    }

    /// Returns the first header index that is still free.
    fn join_sections(&mut self) -> u32 {
        let link = self.link;
        let mut numbers = Map::default();
        for (id, section) in link.live_sections() {
            let stands_alone = section.flags.intersects(elf::SHF_GROUP | elf::SHF_LINK_ORDER);
            let merge_align = if section.flags.contains(elf::SHF_MERGE) { section.align } else { 0 };
            let is_frames = section.name == b".eh_frame";
            let key = (
                section.name,
                (!is_frames).then_some((section.kind, section.flags)),
                section.entry_size,
                merge_align,
                stands_alone.then_some(id),
            );
            let number = *numbers.entry(key).or_insert(self.joined.len());
            self.joined.resize_with(self.joined.len().max(number + 1), Joined::default);
            let joined = &mut self.joined[number];
            // Padding in `.eh_frame` would read as its end.
            let offset = super::layout::align_up(joined.size, if is_frames { 1 } else { section.align.into() });
            self.homes[id.index()] = (number, offset);
            (joined.size, joined.align) = (offset.saturating_add(section.size), joined.align.max(section.align.into()));
            joined.has_relocs |= !section.relocs.is_empty();
            joined.members.push(id);
        }
        for &file in &link.order {
            let object = &link.objects[file as usize];
            for header in object.headers.iter().filter(|header| header.sh_type.get(LE) == elf::SHT_GROUP) {
                let words: &[object::U32<LE>] =
                    object::read::elf::SectionHeader::data_as_array(header, LE, object.bytes).unwrap_or_default();
                let ids = words.iter().skip(1).map(|member| object.section_ids[member.get(LE) as usize]);
                let own = ids.filter(|&id| object.sections.contains(&id.0) && link.section(id).live);
                let members: Vec<usize> = own.map(|id| self.homes[id.index()].0).collect();
                if let Some(signature) = link.reference(file, header.sh_info.get(LE)).filter(|_| !members.is_empty()) {
                    self.groups.push(Group { signature: signature.symbol, flags: words[0].get(LE), members });
                }
            }
        }
        self.joined.iter_mut().fold(self.groups.len() as u32 + 1, |index, joined| {
            joined.index = index;
            index + 1 + u32::from(joined.has_relocs)
        })
    }

    /// The bytes of the output's sections that no input gives.
    fn padding(&self) -> u64 {
        let section = |id: &SectionId| self.link.section(*id);
        let stored = self.joined.iter().filter(|joined| section(&joined.members[0]).kind != elf::SHT_NOBITS);
        let given = |joined: &Joined| joined.members.iter().map(|id| section(id).data.len() as u64).sum();
        stored.map(|joined| joined.size.saturating_sub(given(joined))).fold(0, u64::saturating_add)
    }

    /// After the null symbol comes one for each section. Returns how many symbols are local.
    fn add_symbols(&mut self) -> u64 {
        let link = self.link;
        self.add_symbol(b"", elf::STB_LOCAL, Default::default(), Definition::default());
        for number in 0..self.joined.len() {
            let place = Place::Section(self.joined[number].members[0]);
            self.add_symbol(
                b"",
                elf::STB_LOCAL,
                Default::default(),
                Definition { place, kind: elf::STT_SECTION, ..Definition::default() },
            );
        }
        self.local_indexes = vec![Vec::new(); link.objects.len()];
        for &file in &link.order {
            let object = &link.objects[file as usize];
            let locals = object.symbols[..object.first_global as usize].iter().enumerate();
            let indexes = locals.map(|(index, symbol)| match object.definition(index) {
                definition if index == 0 || link.is_dead(&definition) => 0,
                Definition { place: Place::Section(id), kind: elf::STT_SECTION, .. } => {
                    self.homes[id.index()].0 as u32 + 1
                }
                definition => self.add_symbol(object.symbol_name(symbol), elf::STB_LOCAL, symbol.st_other, definition),
            });
            self.local_indexes[file as usize] = indexes.collect();
        }
        let local_count = self.symbols.len() as u64;
        let indexes = link.symbols.ids().map(|id| match &link.symbols[id] {
            symbol if !symbol.data.mentioned && !symbol.required => 0,
            symbol => {
                self.add_symbol(link.symbols.name(id), link.binding(id), symbol.data.other, symbol.data.definition)
            }
        });
        self.global_indexes = indexes.collect();
        local_count
    }

    fn add_symbol(
        &mut self,
        name: &[u8],
        binding: elf::SymbolBind,
        st_other: elf::SymbolOther,
        definition: Definition,
    ) -> u32 {
        let ((section, wide_index), offset) = match definition.place {
            Place::Section(id) if self.link.section(id).live => {
                (split_index(self.joined[self.homes[id.index()].0].index), self.homes[id.index()].1)
            }
            Place::Absolute => ((elf::SHN_ABS, 0), 0),
            Place::Common => ((elf::SHN_COMMON, 0), 0),
            _ => ((elf::SHN_UNDEF, 0), 0),
        };
        self.symbols.push(Sym {
            st_name: self.names.add(name).into(),
            st_info: elf::SymbolInfo::new(binding, definition.kind),
            st_other,
            st_shndx: section.into(),
            st_value: definition.value.wrapping_add(offset).into(),
            st_size: definition.size.into(),
        });
        self.wide_indexes.push(wide_index.into());
        self.symbols.len() as u32 - 1
    }

    fn new_index(&self, symbol: SymbolRef) -> u32 {
        self.local_indexes.get(symbol.file as usize).unwrap_or(&self.global_indexes)[symbol.index as usize]
    }

    fn relocations(&self, joined: &Joined) -> Result<Vec<Rela>, Error> {
        let link = self.link;
        let mut relocs = Vec::new();
        for (id, rela) in
            joined.members.iter().flat_map(|&id| link.section(id).relocs.iter().map(move |rela| (id, rela)))
        {
            let target = link
                .reference(link.section(id).file, rela.r_sym(LE, false))
                .ok_or_else(|| Error::new(link.describe_invalid(id, rela)))?;
            let moved_by = match target.definition {
                Definition { place: Place::Section(home), kind: elf::STT_SECTION, .. } => self.homes[home.index()].1,
                _ => 0,
            };
            let is_dead = link.is_dead(&target.definition);
            relocs.push(Rela {
                r_offset: rela.r_offset.get(LE).wrapping_add(self.homes[id.index()].1).into(),
                r_info: if is_dead {
                    0.into()
                } else {
                    Rela::r_info(LE, false, self.new_index(target.symbol), rela.r_type(LE, false))
                },
                r_addend: rela.r_addend.get(LE).wrapping_add_unsigned(moved_by).into(),
            });
        }
        Ok(relocs)
    }

    fn encode(&self, symbols_index: u32, local_count: u64) -> Result<Vec<u8>, Error> {
        let link = self.link;
        let mut file = File { bytes: vec![0; size_of::<FileHeader>()], table: SectionTable::default() };
        for group in &self.groups {
            let members = group.members.iter().map(|&number| &self.joined[number]);
            let indexes = members.flat_map(|joined| joined.index..=joined.index + u32::from(joined.has_relocs));
            let words: Vec<u8> = [group.flags].into_iter().chain(indexes).flat_map(u32::to_le_bytes).collect();
            file.add(
                b".group",
                Header {
                    link: symbols_index,
                    info: self.new_index(group.signature),
                    ..Header::table(elf::SHT_GROUP, 0, 4)
                },
                &words,
            );
        }
        for joined in &self.joined {
            let first = link.section(joined.members[0]);
            let described = link.described_section(first).map_or(0, |id| self.joined[self.homes[id.index()].0].index);
            let (kind, flags, entry_size) = (first.kind, first.flags, first.entry_size.into());
            let header = Header {
                kind,
                flags,
                size: joined.size,
                link: described,
                align: joined.align,
                entry_size,
                ..Header::default()
            };
            let start = file.reserve(first.name, header)?;
            for &id in joined.members.iter().filter(|_| kind != elf::SHT_NOBITS) {
                let data = link.section(id).data;
                file.bytes[start + self.homes[id.index()].1 as usize..][..data.len()].copy_from_slice(data);
            }
            if joined.has_relocs {
                let flags = elf::SHF_INFO_LINK | flags & elf::SHF_GROUP;
                let header = Header {
                    flags,
                    link: symbols_index,
                    info: joined.index,
                    align: 8,
                    ..Header::table(elf::SHT_RELA, 0, size_of::<Rela>())
                };
                file.add(&[b".rela", first.name].concat(), header, pod::bytes_of_slice(&self.relocations(joined)?));
            }
        }
        file.add(b".symtab", Header::symbols(0, local_count, symbols_index + 1), pod::bytes_of_slice(&self.symbols));
        file.add(b".strtab", Header::strings(0), &self.names.bytes);
        if symbols_index > elf::SHN_LORESERVE.into() {
            let header = Header { link: symbols_index, ..Header::table(elf::SHT_SYMTAB_SHNDX, 0, 4) };
            file.add(b".symtab_shndx", header, pod::bytes_of_slice(&self.wide_indexes));
        }
        let flags = if link.executable_stack { elf::SHF_EXECINSTR } else { Default::default() };
        file.add(b".note.GNU-stack", Header { kind: elf::SHT_PROGBITS, flags, align: 1, ..Header::default() }, &[]);

        let File { mut bytes, table } = file;
        let trailer = table.finish(bytes.len() as u64);
        bytes.extend_from_slice(&trailer.bytes);
        bytes[..size_of::<FileHeader>()].copy_from_slice(&headers::file_header(link, elf::ET_REL, 0, 0, &trailer));
        Ok(bytes)
    }
}

struct File {
    bytes: Vec<u8>,
    table: SectionTable,
}

impl File {
    fn add(&mut self, name: &[u8], header: Header, contents: &[u8]) {
        let offset =
            self.table.append(name, Header { size: contents.len() as u64, ..header }, &mut (self.bytes.len() as u64));
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend_from_slice(contents);
    }

    /// Adds a section of zeros, and returns its offset.
    fn reserve(&mut self, name: &[u8], header: Header) -> Result<usize, Error> {
        if header.kind != elf::SHT_NOBITS && header.size > u32::MAX.into() {
            return Err(Error::new(format!("section {} would be over 4 GiB", crate::names::show(name))));
        }
        let mut end = self.bytes.len() as u64;
        let offset = self.table.append(name, header, &mut end);
        self.bytes.resize(end as usize, 0);
        Ok(offset as usize)
    }
}
