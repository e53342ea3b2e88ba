//! Loads objects and resolves their symbols, then pulls in the archive members that they need.

use std::collections::VecDeque;

use object::elf;
use object::read::elf::SectionHeader as _;
use rcc_asm::Arch;

use super::arch::{Isa, riscv_attributes};
use super::inputs::{InputFile, Inputs};
use super::library::Library;
use super::model::*;
use super::object_file::{self, Parsed};
use crate::archives::{self, Archives};
use crate::error::MAX_MESSAGES;
use crate::files::{File, Storage};
use crate::names::{Map, Names, show};
use crate::options::Strip;
use crate::script::{Action, Script};
use crate::symbols::{Contest, Strength, SymbolId};
use crate::workers::Workers;
use crate::{Error, Options, OutputKind};

pub fn load<'a>(
    options: &'a Options,
    script: &'a Script,
    inputs: &Inputs<'a>,
    storage: &'a Storage,
) -> Result<Link<'a>, Error> {
    let link = Link {
        options,
        script,
        isa: Isa::of(find_arch(inputs, storage)?),
        workers: Workers::Serial,
        objects: Vec::new(),
        order: Vec::new(),
        libraries: Vec::new(),
        sections: Vec::new(),
        symbols: Default::default(),
        computed: Vec::new(),
        default_versions: Map::default(),
        version_scripts: Vec::new(),
        flags: Default::default(),
        executable_stack: options.executable_stack == Some(true),
        report: Default::default(),
    };
    let mut loader = Loader { link, storage, state: State::default() };
    loader.add_roots();
    for input in &inputs.files {
        loader.add_input(input)?;
    }
    loader.pull_members()?;
    super::library::yield_commons(&mut loader.link);
    loader.finish()
}

/// With only archives as input, their first member tells the machine.
fn find_arch<'a>(inputs: &Inputs<'a>, storage: &'a Storage) -> Result<Arch, Error> {
    let members =
        || inputs.files.iter().flat_map(|input| archives::all_members(input.file, storage).unwrap_or_default());
    let found = inputs.arch.or_else(|| members().find_map(|member| object_file::arch_of(member.bytes)));
    let host = rcc_asm::Target::host().map(|host| host.arch);
    found.or(host).ok_or_else(|| Error::new("cannot tell the target from the inputs; give -m"))
}

struct Loader<'a> {
    link: Link<'a>,
    storage: &'a Storage,
    state: State<'a>,
}

#[derive(Default)]
struct State<'a> {
    archives: Archives<'a>,
    /// The archives that were added, by address.
    seen_archives: Map<usize, ()>,
    /// COMDAT signatures, and the object that supplies each group.
    groups: Names<'a>,
    group_owners: Vec<u32>,
    /// Sections of COMDAT groups that take no memory, by object and name.
    kept_debug_sections: Map<(u32, &'a [u8]), SectionId>,
    /// `--wrap`: where undefined references go instead.
    redirects: Map<SymbolId, SymbolId>,
    /// A script assigns these, so no archive need supply them.
    assigned: Map<SymbolId, ()>,
    attributes: riscv_attributes::Merger<'a>,
    /// The first object with code, whose floating-point ABI the others must share.
    first_with_code: Option<u32>,
    /// Each rejected definition: its symbol, its object and its index there.
    duplicates: Vec<(SymbolId, u32, usize)>,
    /// Common symbols for which the archives have not been searched.
    commons: VecDeque<SymbolId>,
}

impl<'a> Loader<'a> {
    /// Symbols that the command line and scripts refer to.
    fn add_roots(&mut self) {
        let (options, script) = (self.link.options, self.link.script);
        let has_entry =
            options.entry.is_some() || matches!(options.kind, OutputKind::Executable | OutputKind::PositionIndependent);
        let mut roots: Vec<&'a str> = has_entry.then(|| self.link.entry_name()).into_iter().collect();
        roots.extend(options.undefined.iter().chain(&options.required).chain(&script.externs).map(String::as_str));
        let symbols = &mut self.link.symbols;
        for (command, _) in script.commands() {
            match &command.action {
                Action::Assign { symbol, value, provide: false, .. } => {
                    self.state.assigned.insert(symbols.intern(symbol.as_bytes()), ());
                    value.symbols(&mut |name| roots.push(name));
                }
                Action::Data { value, .. } => value.symbols(&mut |name| roots.push(name)),
                _ => {}
            }
        }
        for name in roots {
            let id = symbols.intern(name.as_bytes());
            symbols.require(id);
        }
        for name in &options.wrap {
            let [plain, wrapper, real] =
                ["", "__wrap_", "__real_"].map(|prefix| symbols.intern(self.storage.keep(format!("{prefix}{name}"))));
            self.state.redirects.extend([(plain, wrapper), (real, plain)]);
        }
    }

    fn add_input(&mut self, input: &InputFile<'a>) -> Result<(), Error> {
        let file = input.file;
        if input.mode.raw_binary {
            self.add_raw_data(file)
        } else if rcc_ar::is_archive(file.bytes) && input.mode.whole_archive {
            let members = archives::all_members(file, self.storage)?.into_iter();
            // Rust's libraries hold metadata beside their objects.
            members.filter(|member| !member.bytes.starts_with(b"rust")).try_for_each(|member| self.add_object(member))
        } else if rcc_ar::is_archive(file.bytes) {
            match self.state.seen_archives.insert(file.bytes.as_ptr().addr(), ()) {
                Some(()) => Ok(()),
                None => self.state.archives.add(file, self.storage, without_default_version),
            }
        } else if object_file::is_library(file.bytes) {
            if input.mode.static_only || self.link.options.kind == OutputKind::Relocatable {
                return Err(file.origin.error("a shared library cannot be part of a static link"));
            }
            let library = Library::parse(input, self.link.arch())?;
            self.trace(file);
            match self.link.libraries.iter_mut().find(|known| known.soname == library.soname) {
                Some(known) => known.needed |= library.needed,
                None => self.link.libraries.push(library),
            }
            Ok(())
        } else {
            self.add_object(file)
        }
    }

    fn pull_members(&mut self) -> Result<(), Error> {
        self.pull_wanted()?;
        // A library's own undefined symbols reach only the archives that follow it.
        for index in 0..self.link.libraries.len() {
            let library = &self.link.libraries[index];
            let follows =
                |name: &&[u8]| self.state.archives.offer(name).is_some_and(|offer| offer.1 > library.origin.position);
            let names: Vec<&[u8]> =
                library.references().filter(|entry| entry.1).map(|entry| entry.0).filter(follows).collect();
            for name in names {
                let id = self.link.symbols.intern(name);
                self.link.symbols.require(id);
            }
        }
        self.pull_wanted()?;
        while let Some(id) = self.state.commons.pop_front() {
            self.pull_initializer(id)?;
        }
        Ok(())
    }

    /// A tentative definition (`-fcommon`) pulls in a member that defines the variable properly.
    fn pull_initializer(&mut self, id: SymbolId) -> Result<(), Error> {
        let name = self.link.symbols.name(id);
        let Some((offer, _)) =
            self.state.archives.offer(name).filter(|_| self.link.symbols[id].strength == Strength::Common)
        else {
            return Ok(());
        };
        let object = object_file::parse(self.state.archives.peek(offer, self.storage)?, self.link.arch())?.object;
        let initializes = |symbol: &Sym| {
            let is_variable = symbol.st_bind() == elf::STB_GLOBAL && symbol.st_type() != elf::STT_FUNC;
            is_variable
                && !matches!(symbol.st_shndx.get(LE), elf::SHN_UNDEF | elf::SHN_COMMON)
                && object.symbol_name(symbol) == name
        };
        if object.symbols[object.first_global as usize..].iter().any(initializes)
            && let Some(member) = self.state.archives.take(offer, self.storage)?
        {
            self.add_object(member)?;
        }
        self.pull_wanted()
    }

    fn pull_wanted(&mut self) -> Result<(), Error> {
        while let Some(id) = self.link.symbols.next_wanted() {
            let name = self.link.symbols.name(id);
            let Some((offer, position)) = self.state.archives.offer(name) else { continue };
            let mut earlier = self.link.libraries.iter().take_while(|library| library.origin.position < position);
            let is_imported =
                !self.link.symbols[id].data.is_hidden() && earlier.any(|library| library.find(name).is_some());
            if !is_imported
                && !self.state.assigned.contains_key(&id)
                && let Some(member) = self.state.archives.take(offer, self.storage)?
            {
                self.add_object(member)?;
            }
        }
        Ok(())
    }

    fn trace(&mut self, file: File<'a>) {
        if self.link.options.trace_files {
            self.link.report.printed += &format!("{}\n", file.origin);
        }
    }

    fn add_object(&mut self, file: File<'a>) -> Result<(), Error> {
        self.trace(file);
        let mut parsed = object_file::parse(file, self.link.arch())?;
        self.add_sections(&mut parsed)?;
        self.merge_flags(&parsed)?;
        self.add_symbols(&mut parsed.object)?;
        self.link.objects.push(parsed.object);
        Ok(())
    }

    fn add_sections(&mut self, parsed: &mut Parsed<'a>) -> Result<(), Error> {
        const UNSET: SectionId = SectionId(u32::MAX - 1);
        let (file, headers) = (self.link.objects.len() as u32, parsed.object.headers);
        let first = self.link.sections.len() as u32;
        let mut ids = vec![UNSET; headers.len()];
        for header in headers.iter().filter(|header| header.sh_type(LE) == elf::SHT_GROUP) {
            let group = parsed.group(header)?;
            let Some(owner) = group.is_comdat.then(|| self.rival_owner(group.signature, file)).flatten() else {
                continue;
            };
            for index in group.members.iter().map(|member| member.get(LE) as usize) {
                // Debug info may point into its copy of a group, as `.debug_macro` does.
                let is_alloc = headers[index].sh_flags(LE).contains(elf::SHF_ALLOC);
                let kept = if is_alloc { None } else { self.state.kept_debug_sections.get(&(owner, group.signature)) };
                let same = kept.filter(|&&kept| self.link.section(kept).name == parsed.section_name(&headers[index]));
                ids[index] = same.copied().unwrap_or(SectionId::DROPPED);
            }
        }

        let mut has_grouped_debug = false;
        for (index, header) in headers.iter().enumerate() {
            if ids[index] != UNSET {
                continue;
            }
            ids[index] = SectionId::DROPPED;
            match header.sh_type(LE) {
                elf::SHT_NULL
                | elf::SHT_SYMTAB
                | elf::SHT_SYMTAB_SHNDX
                | elf::SHT_STRTAB
                | elf::SHT_RELA
                | elf::SHT_GROUP => {}
                elf::SHT_REL | elf::SHT_CREL => {
                    return Err(parsed.object.origin.error("only RELA relocations are supported"));
                }
                _ => {
                    let section = parsed.section(file, index, parsed.section_name(header))?;
                    if self.wants(&section, parsed) {
                        has_grouped_debug |= section.flags.contains(elf::SHF_GROUP) && !section.is_alloc();
                        ids[index] = self.link.add_section(section);
                    }
                }
            }
        }
        let own = first..self.link.sections.len() as u32;

        for header in headers {
            if header.sh_type(LE) == elf::SHT_RELA
                && let Some(id) = ids.get(header.sh_info(LE) as usize).filter(|id| own.contains(&id.0))
            {
                let relocs =
                    header.data_as_array(LE, parsed.object.bytes).map_err(|why| parsed.object.malformed(why))?;
                self.link.sections[id.index()].relocs = relocs;
            } else if has_grouped_debug && header.sh_type(LE) == elf::SHT_GROUP {
                let group = parsed.group(header)?;
                let mut members = group.members.iter().map(|member| ids[member.get(LE) as usize]);
                let debug = members.find(|&id| own.contains(&id.0) && !self.link.section(id).is_alloc());
                self.state.kept_debug_sections.extend(debug.map(|id| ((file, group.signature), id)));
            }
        }
        (parsed.object.section_ids, parsed.object.sections) = (ids, own);
        Ok(())
    }

    /// Claims a COMDAT group for `file`, or returns the object that already supplies it.
    fn rival_owner(&mut self, signature: &'a [u8], file: u32) -> Option<u32> {
        let (number, is_new) = self.state.groups.insert(signature);
        if is_new {
            self.state.group_owners.push(file);
        }
        (!is_new).then(|| self.state.group_owners[number as usize])
    }

    /// Whether a section goes on to the output. Some only carry news for the linker.
    #[inline]
    fn wants(&mut self, section: &Section<'a>, parsed: &Parsed<'a>) -> bool {
        let (options, name) = (self.link.options, section.name);
        if section.is_alloc() {
            // Properties are promises about all the code, which the linker's own stubs do not keep.
            let is_stale = matches!(name, b".note.gnu.property" | b".note.gnu.build-id" | b".sframe");
            return !is_stale
                && (!name.starts_with(b".gnu.linkonce.") || self.rival_owner(name, section.file).is_none());
        }
        if name == b".note.GNU-stack" {
            if section.flags.contains(elf::SHF_EXECINSTR) && options.executable_stack.is_none() {
                self.link.executable_stack = true;
                self.link.warn(format!("{} asks for an executable stack", parsed.object.origin));
            }
            return false;
        }
        if self.link.arch() == Arch::Riscv64 && section.kind == elf::SHT_RISCV_ATTRIBUTES {
            self.state.attributes.add(section.data);
            return false;
        }
        let is_debug = name.starts_with(b".debug") || name.starts_with(b".zdebug") || name.starts_with(b".stab");
        let is_note_to_linker = name.starts_with(b".gnu.warning") || name.starts_with(b".gnu.glibc-stub");
        let is_excluded = section.flags.contains(elf::SHF_EXCLUDE) || section.kind.0 >= elf::SHT_LOOS;
        !(is_excluded || is_note_to_linker || is_debug && options.strip != Strip::Nothing)
    }

    fn merge_flags(&mut self, parsed: &Parsed<'a>) -> Result<(), Error> {
        let link = &mut self.link;
        let has_code = |id| link.section(SectionId(id)).is_code() && link.section(SectionId(id)).size > 0;
        if link.arch() != Arch::Riscv64 || !parsed.object.sections.clone().any(has_code) {
            return Ok(());
        }
        match self.state.first_with_code {
            Some(first) if (link.flags.0 ^ parsed.object.flags.0) & elf::EF_RISCV_FLOAT_ABI != 0 => {
                let other = link.objects[first as usize].origin;
                return Err(parsed
                    .object
                    .origin
                    .error(format!("its floating-point ABI (-mabi) differs from that of {other}")));
            }
            Some(_) => {}
            None => self.state.first_with_code = Some(link.objects.len() as u32),
        }
        link.flags |= parsed.object.flags;
        Ok(())
    }

    fn add_symbols(&mut self, object: &mut Object<'a>) -> Result<(), Error> {
        let (file, first) = (self.link.objects.len() as u32, object.first_global as usize);
        let is_final = self.link.options.kind != OutputKind::Relocatable;
        let has_versions = is_final && memchr::memchr(b'@', object.strings).is_some();
        object.globals.reserve_exact(object.symbols.len() - first);
        self.link.symbols.reserve(object.symbols.len() - first);
        for (index, symbol) in object.symbols.iter().enumerate().skip(first) {
            let full_name = object.symbol_name(symbol);
            let name = if has_versions { without_default_version(full_name) } else { full_name };
            let mut id = self.link.symbols.intern(name);
            let definition = object.definition(index);
            let is_weak = symbol.st_bind() == elf::STB_WEAK;
            if definition.place == Place::Undefined && !self.state.redirects.is_empty() {
                id = self.state.redirects.get(&id).copied().unwrap_or(id);
            }
            object.globals.push(id);
            let symbols = &mut self.link.symbols;
            symbols[id].data.mentioned = true;
            symbols[id].data.restrict(symbol.st_visibility());
            let strength = match definition.place {
                Place::Undefined | Place::Dropped => {
                    if !is_weak {
                        symbols.require(id);
                    }
                    if symbols[id].strength == Strength::Undefined && definition.kind != elf::STT_NOTYPE {
                        symbols[id].data.definition.kind = definition.kind;
                    }
                    continue;
                }
                Place::Common => {
                    check_common(object, name, &definition)?;
                    self.state.commons.extend((symbols[id].strength < Strength::Common).then_some(id));
                    Strength::Common
                }
                _ if is_weak || symbol.st_bind() == elf::STB_GNU_UNIQUE => Strength::Weak,
                _ => Strength::Strong,
            };
            match symbols.define(id, strength) {
                Contest::Won => {
                    let global = &mut symbols[id].data;
                    (global.definition, global.file) = (definition, file);
                    global.other = symbol.st_other.with_visibility(global.other.visibility());
                    global.unique = symbol.st_bind() == elf::STB_GNU_UNIQUE;
                }
                Contest::Lost => {}
                Contest::BothCommon => {
                    let known = &mut symbols[id].data.definition;
                    (known.size, known.value) = (known.size.max(definition.size), known.value.max(definition.value));
                    if self.link.options.warn_common {
                        self.link.warn(format!("{}: multiple common of '{}'", object.origin, show(name)));
                    }
                }
                Contest::Duplicate => {
                    // `.symver` may give one definition two names that mean the same.
                    let known = symbols[id].data.definition;
                    if (known.place, known.value) != (definition.place, definition.value) {
                        self.state.duplicates.push((id, file, index));
                    }
                }
            }
            if name.len() < full_name.len() && self.link.symbols[id].data.file == file {
                self.link.default_versions.insert(id, &full_name[name.len() + 2..]);
            }
        }
        Ok(())
    }

    /// `-b binary`: the file becomes a data section with symbols for its bounds.
    fn add_raw_data(&mut self, file: File<'a>) -> Result<(), Error> {
        let number = self.link.objects.len() as u32;
        let section = Section::new(".data", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE, 1).holding(file.bytes);
        let id = self.link.add_section(Section { file: number, ..section });
        self.link.objects.push(Object { sections: id.0..id.0 + 1, ..Object::empty(file) });
        let stem = file.origin.path.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let size = file.bytes.len() as u64;
        for (suffix, place, value) in
            [("start", Place::Section(id), 0), ("end", Place::Section(id), size), ("size", Place::Absolute, size)]
        {
            let symbol = self.link.symbols.intern(self.storage.keep(format!("_binary_{stem}_{suffix}")));
            if self.link.symbols.define(symbol, Strength::Strong) != Contest::Won {
                return Err(file.origin.error(format!("duplicate symbol '_binary_{stem}_{suffix}'")));
            }
            let global = &mut self.link.symbols[symbol].data;
            (global.file, global.mentioned) = (number, true);
            global.definition = Definition { place, value, ..Definition::default() };
        }
        Ok(())
    }

    fn finish(self) -> Result<Link<'a>, Error> {
        let Loader { mut link, state, storage } = self;
        if !link.options.allow_multiple_definition {
            Error::from_all(
                state
                    .duplicates
                    .iter()
                    .enumerate()
                    .map(|(number, &(id, file, index))| link.describe_duplicate(id, file, index, number < MAX_MESSAGES))
                    .collect(),
            )?;
        }
        link.order = (0..link.objects.len() as u32).collect();
        link.order.sort_by_key(|&file| link.objects[file as usize].origin.position);
        link.workers = Workers::new(link.options.threads, link.objects.iter().map(|object| object.bytes.len()).sum());
        if let Some(attributes) = state.attributes.finish() {
            let section = Section::new(".riscv.attributes", elf::SHT_RISCV_ATTRIBUTES, Default::default(), 1);
            link.add_section(section.holding(storage.keep(attributes)));
        }
        link.trace_symbols();
        Ok(link)
    }
}

/// `name@@VERSION` is what references to plain `name` find.
fn without_default_version(name: &[u8]) -> &[u8] {
    match memchr::memchr(b'@', name) {
        Some(at) if name.get(at + 1) == Some(&b'@') => &name[..at],
        _ => name,
    }
}

fn check_common(object: &Object<'_>, name: &[u8], definition: &Definition) -> Result<(), Error> {
    let align = definition.value.max(1);
    if name == b"__gnu_lto_slim" {
        Err(object
            .origin
            .error("it holds only GCC's LTO bytecode; compile it without -flto, or with -ffat-lto-objects"))
    } else if !align.is_power_of_two() || align > object_file::MAX_ALIGN || definition.size > object_file::MAX_ZERO_SIZE
    {
        Err(object.malformed(format!("common symbol '{}' has a bad size or alignment", show(name))))
    } else {
        Ok(())
    }
}
