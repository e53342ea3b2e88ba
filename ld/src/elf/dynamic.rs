//! What the dynamic loader reads: symbols, hash tables, versions and the `.dynamic` section.

use object::elf::{self, DynamicTag};
use object::pod::{Pod, bytes_of};

use super::image::Image;
use super::model::*;
use super::symtab::Strings;
use super::tables::Tables;
use crate::Error;
use crate::files::Storage;
use crate::options::{HashStyle, Symbolic};
use crate::symbols::SymbolId;

#[derive(Default)]
pub struct Dynamic {
    /// The symbols after the null one, each with the offset of its name.
    symbols: Vec<(SymbolId, u32)>,
    entries: Vec<(DynamicTag, Value)>,
    pub version_definitions: u32,
    pub version_needs: u32,
}

enum Value {
    Number(u64),
    Address(SectionId),
    Symbol(SymbolRef),
    /// The bounds of the output section that holds this input section.
    OutputAddress(SectionId),
    OutputSize(SectionId),
}

struct Builder<'l, 'a> {
    link: &'l mut Link<'a>,
    storage: &'a Storage,
    strings: Strings,
    dynamic: Dynamic,
}

impl Dynamic {
    pub fn build<'a>(link: &mut Link<'a>, tables: &mut Tables, storage: &'a Storage) -> Result<Dynamic, Error> {
        if !link.is_dynamic() {
            return Ok(Dynamic::default());
        }
        let mut builder = Builder { link, storage, strings: Strings::default(), dynamic: Dynamic::default() };
        builder.add_names();
        builder.add_symbols(tables);
        builder.add_versions()?;
        builder.add_relocations(tables);
        builder.add_initializers();
        builder.add_flags(tables);
        let strings = std::mem::take(&mut builder.strings).bytes;
        builder.number(elf::DT_STRSZ, strings.len() as u64);
        builder.table(elf::DT_STRTAB, ".dynstr", elf::SHT_STRTAB, 1, 0, strings);
        let dynamic = builder.dynamic;
        let section = Section::new(".dynamic", elf::SHT_DYNAMIC, elf::SHF_ALLOC | elf::SHF_WRITE, 8);
        tables.dynamic_table =
            Some(link.add_section(section.table(Content::DynamicTable, dynamic.entries.len() + 1, 16)));
        Ok(dynamic)
    }

    pub fn write_symbols(&self, image: Image<'_>, out: &mut [u8]) {
        for (bytes, &(id, name)) in out.chunks_exact_mut(size_of::<Sym>()).skip(1).zip(&self.symbols) {
            let target = image.link.global_target(id);
            let (mut symbol, _) = image.symbol_entry(target.symbol, name);
            if image.tables.plt_entries.get(&target.symbol).is_some_and(|entry| entry.1) {
                symbol.st_value = image.plt_address(target.symbol).unwrap_or(0).into();
                symbol.set_st_info(symbol.st_bind(), elf::STT_FUNC);
            }
            bytes.copy_from_slice(bytes_of(&symbol));
        }
    }

    pub fn write_table(&self, image: Image<'_>, out: &mut [u8]) {
        let output = |id: SectionId| &image.layout.outputs[image.plan.output_of(id).unwrap_or(0)];
        for (bytes, (tag, value)) in out.chunks_exact_mut(16).zip(&self.entries) {
            let value = match *value {
                Value::Number(number) => number,
                Value::Address(id) => image.layout.section_address(id),
                Value::Symbol(symbol) => image.target_address(&image.link.target(symbol), 0),
                Value::OutputAddress(id) => output(id).address,
                Value::OutputSize(id) => output(id).size,
            };
            bytes.copy_from_slice(bytes_of(&elf::Dyn64::<LE> { d_tag: (*tag).into(), d_val: value.into() }));
        }
    }
}

impl<'a> Builder<'_, 'a> {
    fn number(&mut self, tag: DynamicTag, number: u64) {
        self.dynamic.entries.push((tag, Value::Number(number)));
    }

    fn string(&mut self, tag: DynamicTag, text: &[u8]) {
        let offset = self.strings.add(text);
        self.number(tag, offset.into());
    }

    /// Adds a section whose bytes do not depend on addresses, and an entry that points to it.
    fn table(
        &mut self,
        tag: DynamicTag,
        name: &'a str,
        kind: elf::SectionType,
        align: u32,
        entry_size: u32,
        bytes: Vec<u8>,
    ) {
        let section = Section::new(name, kind, elf::SHF_ALLOC, align).holding(self.storage.keep(bytes));
        self.dynamic.entries.push((tag, Value::Address(self.link.add_section(Section { entry_size, ..section }))));
    }

    fn add_names(&mut self) {
        let options = &self.link.options.dynamic;
        if self.link.has_loader() && !self.link.is_shared() {
            let path = options
                .interpreter
                .as_ref()
                .map_or(self.link.isa.interpreter.as_bytes(), |path| path.as_encoded_bytes());
            let path = self.storage.keep([path, b"\0"].concat());
            self.link.add_section(Section::new(".interp", elf::SHT_PROGBITS, elf::SHF_ALLOC, 1).holding(path));
        }
        let needed: Vec<&[u8]> =
            self.link.libraries.iter().filter(|library| library.needed).map(|library| library.soname).collect();
        needed.into_iter().for_each(|soname| self.string(elf::DT_NEEDED, soname));
        if let Some(soname) = &options.soname {
            self.string(elf::DT_SONAME, soname.as_encoded_bytes());
        }
        let mut paths = crate::names::Names::default();
        options.run_paths.iter().for_each(|path| _ = paths.insert(path.as_encoded_bytes()));
        // glibc's start-up code crashes on a search path in a static PIE.
        if !paths.all().is_empty() && self.link.has_loader() {
            self.string(if options.old_tags { elf::DT_RPATH } else { elf::DT_RUNPATH }, &paths.all().join(&b':'));
        }
    }

    /// The name without `@VERSION`.
    fn name(&self, id: SymbolId) -> &'a [u8] {
        let name = self.link.symbols.name(id);
        &name[..memchr::memchr(b'@', name).unwrap_or(name.len())]
    }

    /// Imports come first. The GNU hash table covers the rest, which are sorted by bucket.
    fn add_symbols(&mut self, tables: &mut Tables) {
        let link = &*self.link;
        let used = tables.other_relocs.iter().map(|reloc| reloc.symbol).chain(tables.plt_symbols.iter().copied());
        let mut ids: Vec<SymbolId> =
            used.filter_map(SymbolRef::as_global).filter(|&id| link.symbols[id].data.preemptible).collect();
        ids.extend(
            link.symbols
                .ids()
                .filter(|&id| link.symbols[id].data.exported && !link.is_dead(&link.symbols[id].data.definition)),
        );
        ids.sort_unstable();
        ids.dedup();
        let is_canonical = |id| tables.plt_entries.get(&SymbolRef::global(id)).is_some_and(|entry| entry.1);
        let (hashed, imports): (Vec<_>, Vec<_>) =
            ids.into_iter().partition(|&id| link.symbols[id].data.exported || is_canonical(id));
        let mut hashed: Vec<(u32, SymbolId)> =
            hashed.into_iter().map(|id| (elf::gnu_hash(self.name(id)), id)).collect();
        let buckets = (hashed.len() / 4).max(1) as u32;
        hashed.sort_by_cached_key(|entry| entry.0 % buckets);
        for id in imports.iter().copied().chain(hashed.iter().map(|entry| entry.1)) {
            let name = self.strings.add(self.name(id));
            self.dynamic.symbols.push((id, name));
            tables.dynamic_indexes.insert(SymbolRef::global(id), self.dynamic.symbols.len() as u32);
        }

        let style = link.options.dynamic.hash_style;
        if style != HashStyle::Gnu {
            let hashes: Vec<u32> = self.dynamic.symbols.iter().map(|entry| elf::hash(self.name(entry.0))).collect();
            self.table(elf::DT_HASH, ".hash", elf::SHT_HASH, 4, 4, sysv_hash_table(&hashes));
        }
        if style != HashStyle::Sysv {
            let hashes: Vec<u32> = hashed.iter().map(|entry| entry.0).collect();
            self.table(
                elf::DT_GNU_HASH,
                ".gnu.hash",
                elf::SHT_GNU_HASH,
                8,
                0,
                gnu_hash_table(&hashes, buckets, imports.len() as u32 + 1),
            );
        }
        let section = Section::new(".dynsym", elf::SHT_DYNSYM, elf::SHF_ALLOC, 8);
        let section = self.link.add_section(section.table(Content::DynamicSymbols, self.dynamic.symbols.len() + 1, 24));
        self.dynamic.entries.push((elf::DT_SYMTAB, Value::Address(section)));
        self.number(elf::DT_SYMENT, 24);
    }

    fn add_versions(&mut self) -> Result<(), Error> {
        let definitions = self.version_definitions();
        let link = &*self.link;
        // For each library, the versions that are needed from it, each with its index in this output.
        let mut needs: Vec<Vec<(&[u8], usize)>> = vec![Vec::new(); link.libraries.len()];
        let mut last_index = self.dynamic.version_definitions.max(1) as usize;
        let mut indexes = vec![0, 0];
        for &(id, _) in &self.dynamic.symbols {
            let global = &link.symbols[id].data;
            let index = match global
                .import
                .map(|(library, index)| (library as usize, link.libraries[library as usize].version(index)))
            {
                Some((library, version)) if !version.is_empty() => {
                    needs[library].iter().find(|need| need.0 == version).map(|need| need.1).unwrap_or_else(|| {
                        last_index += 1;
                        needs[library].push((version, last_index));
                        last_index
                    }) as u16
                }
                _ => global.version.max(1),
            };
            indexes.extend(index.to_le_bytes());
        }
        if last_index > elf::VERSYM_VERSION.into() {
            return Err(Error::new("more than 32767 symbol versions"));
        }

        let mut bytes = Vec::new();
        let suppliers: Vec<_> = link.libraries.iter().zip(&needs).filter(|entry| !entry.1.is_empty()).collect();
        for (number, (library, versions)) in suppliers.iter().enumerate() {
            let vn_next = distance_to_next(number, suppliers.len(), 16 + 16 * versions.len());
            let (vn_cnt, vn_file) = ((versions.len() as u16).into(), self.strings.add(library.soname).into());
            append(
                &mut bytes,
                &elf::Verneed::<LE> { vn_version: 1.into(), vn_cnt, vn_file, vn_aux: 16.into(), vn_next },
            );
            for (number, &(name, index)) in versions.iter().enumerate() {
                let need = elf::Vernaux::<LE> {
                    vna_hash: elf::hash(name).into(),
                    vna_flags: elf::VersionFlags(0).into(),
                    vna_other: elf::VersionIndex(index as u16).into(),
                    vna_name: self.strings.add(name).into(),
                    vna_next: distance_to_next(number, versions.len(), 16),
                };
                append(&mut bytes, &need);
            }
        }
        self.dynamic.version_needs = suppliers.len() as u32;
        if last_index > 1 {
            self.table(elf::DT_VERSYM, ".gnu.version", elf::SHT_GNU_VERSYM, 2, 2, indexes);
        }
        if !definitions.is_empty() {
            self.table(elf::DT_VERDEF, ".gnu.version_d", elf::SHT_GNU_VERDEF, 8, 0, definitions);
            self.number(elf::DT_VERDEFNUM, self.dynamic.version_definitions.into());
        }
        if !bytes.is_empty() {
            self.table(elf::DT_VERNEED, ".gnu.version_r", elf::SHT_GNU_VERNEED, 8, 0, bytes);
            self.number(elf::DT_VERNEEDNUM, self.dynamic.version_needs.into());
        }
        Ok(())
    }

    /// `.gnu.version_d`. The first definition names the file itself.
    fn version_definitions(&mut self) -> Vec<u8> {
        let options = self.link.options;
        let file = options.dynamic.soname.as_deref().or(options.output.as_ref().and_then(|path| path.file_name()));
        let mut versions: Vec<Vec<&[u8]>> = vec![vec![file.unwrap_or_default().as_encoded_bytes()]];
        let named = self.link.version_nodes().map(|entry| entry.0).filter(|node| !node.name.is_empty());
        versions
            .extend(named.map(|node| [&node.name].into_iter().chain(&node.parents).map(String::as_bytes).collect()));
        let mut bytes = Vec::new();
        for (number, names) in versions.iter().enumerate().filter(|_| versions.len() > 1) {
            let definition = elf::Verdef::<LE> {
                vd_version: 1.into(),
                vd_flags: if number == 0 { elf::VER_FLG_BASE } else { elf::VersionFlags(0) }.into(),
                vd_ndx: elf::VersionIndex((number + 1) as u16).into(),
                vd_cnt: (names.len() as u16).into(),
                vd_hash: elf::hash(names[0]).into(),
                vd_aux: 20.into(),
                vd_next: distance_to_next(number, versions.len(), 20 + 8 * names.len()),
            };
            append(&mut bytes, &definition);
            for (number, name) in names.iter().enumerate() {
                let vda_next = distance_to_next(number, names.len(), 8);
                append(&mut bytes, &elf::Verdaux::<LE> { vda_name: self.strings.add(name).into(), vda_next });
            }
            self.dynamic.version_definitions += 1;
        }
        bytes
    }

    fn add_relocations(&mut self, tables: &Tables) {
        let [general, plt] = [tables.dynamic_relocs, tables.plt_relocs].map(|id| self.link.section(id).size);
        if general > 0 {
            self.dynamic.entries.push((elf::DT_RELA, Value::Address(tables.dynamic_relocs)));
            self.number(elf::DT_RELASZ, general);
            self.number(elf::DT_RELAENT, 24);
            self.number(elf::DT_RELACOUNT, tables.relative_relocs.len() as u64);
        }
        self.dynamic.entries.push((elf::DT_PLTGOT, Value::Address(tables.got_plt)));
        if plt > 0 {
            self.dynamic.entries.push((elf::DT_JMPREL, Value::Address(tables.plt_relocs)));
            self.number(elf::DT_PLTRELSZ, plt);
            self.number(elf::DT_PLTREL, elf::DT_RELA.0 as u64);
        }
        // Lazy binding would clobber the registers of a function with its own calling convention.
        const VARIANT_CONVENTION: u8 = 0x80;
        let mut imports = tables.plt_symbols.iter().filter_map(|symbol| symbol.as_global());
        if imports.any(|id| self.link.symbols[id].data.other.0 & VARIANT_CONVENTION != 0) {
            self.dynamic.entries.extend(self.link.isa.variant_convention_tag.map(|tag| (tag, Value::Number(0))));
        }
    }

    fn add_initializers(&mut self) {
        let (link, entries) = (&*self.link, &mut self.dynamic.entries);
        let options = &link.options.dynamic;
        for (tag, name) in [
            (elf::DT_INIT, options.init.as_deref().unwrap_or("_init")),
            (elf::DT_FINI, options.fini.as_deref().unwrap_or("_fini")),
        ] {
            entries.extend(
                link.find_defined(name)
                    .filter(|it| !link.is_dead(&it.definition))
                    .map(|it| (tag, Value::Symbol(it.symbol))),
            );
        }
        let is_array = |section: &Section<'_>| match section.kind {
            elf::SHT_PROGBITS => section.flags.contains(elf::SHF_WRITE) && section.name.ends_with(b"_array"),
            kind => matches!(kind, elf::SHT_PREINIT_ARRAY | elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY),
        };
        let arrays: Vec<_> = link.live_sections().filter(|entry| is_array(entry.1)).collect();
        for (stem, address_tag, size_tag) in [
            (".preinit_array", elf::DT_PREINIT_ARRAY, elf::DT_PREINIT_ARRAYSZ),
            (".init_array", elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ),
            (".fini_array", elf::DT_FINI_ARRAY, elf::DT_FINI_ARRAYSZ),
        ] {
            if let Some(&(id, _)) = arrays.iter().find(|entry| has_stem(entry.1.name, stem)) {
                entries.extend([(address_tag, Value::OutputAddress(id)), (size_tag, Value::OutputSize(id))]);
            }
        }
    }

    fn add_flags(&mut self, tables: &Tables) {
        let (options, is_shared) = (&self.link.options.dynamic, self.link.is_shared());
        let bit = |condition: bool, value: u64| if condition { value } else { 0 };
        let flags = bit(options.bind_now, elf::DF_BIND_NOW.0)
            | bit(options.flags & elf::DF_1_ORIGIN.0 != 0, elf::DF_ORIGIN.0)
            | bit(is_shared && options.symbolic == Symbolic::All, elf::DF_SYMBOLIC.0)
            | bit(tables.has_text_relocations, elf::DF_TEXTREL.0)
            | bit(tables.has_static_tls, elf::DF_STATIC_TLS.0);
        let more = options.flags
            | bit(options.bind_now, elf::DF_1_NOW.0)
            | bit(self.link.is_pic() && !is_shared, elf::DF_1_PIE.0);
        for (tag, value, is_present) in [
            (elf::DT_DEBUG, 0, !is_shared),
            (elf::DT_TEXTREL, 0, tables.has_text_relocations),
            (elf::DT_FLAGS, flags, flags != 0),
            (elf::DT_FLAGS_1, more, more != 0),
        ] {
            self.dynamic.entries.extend(is_present.then_some((tag, Value::Number(value))));
        }
    }
}

fn append(bytes: &mut Vec<u8>, record: &impl Pod) {
    bytes.extend_from_slice(bytes_of(record));
}

/// Version records form lists, which a distance of zero ends.
fn distance_to_next(index: usize, count: usize, size: usize) -> object::U32<LE> {
    if index + 1 < count { size as u32 } else { 0 }.into()
}

fn sysv_hash_table(hashes: &[u32]) -> Vec<u8> {
    let (mut buckets, mut chains) = (vec![0; (hashes.len() / 2) | 1], vec![0]);
    for &hash in hashes {
        let bucket = hash as usize % buckets.len();
        chains.push(std::mem::replace(&mut buckets[bucket], chains.len() as u32));
    }
    [buckets.len() as u32, chains.len() as u32]
        .iter()
        .chain(&buckets)
        .chain(&chains)
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

/// A Bloom filter, then the first symbol of each bucket, then each symbol's hash with the low bit
/// set on the last of its bucket.
fn gnu_hash_table(hashes: &[u32], bucket_count: u32, first_symbol: u32) -> Vec<u8> {
    const SECOND_BIT_SHIFT: u32 = 26;
    let mut filter = vec![0u64; (hashes.len() * 12 / 64).next_power_of_two()];
    let (mut buckets, mut chains) = (vec![0; bucket_count as usize], Vec::with_capacity(hashes.len()));
    for (index, &hash) in hashes.iter().enumerate() {
        let word = hash as usize / 64 % filter.len();
        filter[word] |= 1 << (hash % 64) | 1 << ((hash >> SECOND_BIT_SHIFT) % 64);
        let bucket = &mut buckets[(hash % bucket_count) as usize];
        if *bucket == 0 {
            *bucket = first_symbol + index as u32;
        }
        chains.push(
            hash & !1 | u32::from(hashes.get(index + 1).is_none_or(|next| next % bucket_count != hash % bucket_count)),
        );
    }
    let header = [bucket_count, first_symbol, filter.len() as u32, SECOND_BIT_SHIFT];
    let filter = filter.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    header.into_iter().chain(filter).chain(buckets).chain(chains).flat_map(u32::to_le_bytes).collect()
}
