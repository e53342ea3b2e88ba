//! The objects, sections and symbols of a link.

use std::ops::Range;

pub use object::LittleEndian as LE;
use object::elf::{self, SectionFlags, SectionType, SymbolOther, SymbolType};
use rcc_asm::Arch;

use super::arch::Isa;
use super::defined::Computed;
use super::library::Library;
use crate::files::Origin;
use crate::names::Map;
use crate::script::{Script, VersionNode};
use crate::symbols::{SymbolId, SymbolTable};
use crate::workers::Workers;
use crate::{Error, Options, OutputKind, Report};

pub type Rela = elf::Rela64<LE>;
pub type Sym = elf::Sym64<LE>;
pub type SectionHeader = elf::SectionHeader64<LE>;

/// In place of an object's number: the linker made the section or symbol.
pub const NO_FILE: u32 = u32::MAX;

pub struct Link<'a> {
    pub options: &'a Options,
    pub script: &'a Script,
    pub isa: &'static Isa,
    pub workers: Workers,
    pub objects: Vec<Object<'a>>,
    /// The objects' numbers in command-line order, with archive members where their archive stood.
    pub order: Vec<u32>,
    pub libraries: Vec<Library<'a>>,
    pub sections: Vec<Section<'a>>,
    pub symbols: SymbolTable<'a, Global>,
    /// The symbols whose values come from the layout.
    pub computed: Vec<Computed<'a>>,
    /// For each symbol that an object defines as `name@@VERSION`, the version.
    pub default_versions: Map<SymbolId, &'a [u8]>,
    pub version_scripts: Vec<VersionNode>,
    /// For the ELF header.
    pub flags: elf::FileFlags,
    pub executable_stack: bool,
    pub report: Report,
}

pub struct Object<'a> {
    pub origin: Origin<'a>,
    pub bytes: &'a [u8],
    pub flags: elf::FileFlags,
    pub headers: &'a [SectionHeader],
    pub symbols: &'a [Sym],
    pub strings: &'a [u8],
    /// Section indexes too large for a symbol's own field.
    pub wide_indexes: &'a [object::U32<LE>],
    pub first_global: u32,
    pub globals: Vec<SymbolId>,
    /// By ELF section index.
    pub section_ids: Vec<SectionId>,
    pub sections: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(pub u32);

impl SectionId {
    /// A section that was dropped as it was read.
    pub const DROPPED: SectionId = SectionId(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct Section<'a> {
    pub name: &'a [u8],
    pub data: &'a [u8],
    pub relocs: &'a [Rela],
    /// Before relaxation, thunks or the pruning of unwind records.
    pub size: u64,
    pub flags: SectionFlags,
    pub kind: SectionType,
    pub align: u32,
    pub entry_size: u32,
    pub file: u32,
    /// Its index in that file.
    pub index: u32,
    /// The script's rule that takes it.
    pub rule: u32,
    pub live: bool,
    pub content: Content,
}

/// How a section's bytes are produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// `data`, relocated.
    Input,
    /// The same, for `.eh_frame`, whose records also point to each other.
    Frames,
    /// It stands for a whole group of mergeable sections.
    Merged,
    /// It is in such a group, and takes no room itself.
    Absorbed,
    Got,
    GotPlt,
    Plt,
    DynamicRelocs,
    PltRelocs,
    DynamicSymbols,
    DynamicTable,
    FrameIndex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Undefined,
    Absolute,
    Section(SectionId),
    /// In a section that was dropped as it was read.
    Dropped,
    /// A tentative definition; the value is its alignment.
    Common,
    /// In a shared library.
    Imported,
    /// An index into `Link::computed`. A relative value moves with the load address.
    Computed {
        index: u32,
        relative: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Definition {
    pub place: Place,
    pub value: u64,
    pub size: u64,
    pub kind: SymbolType,
}

#[derive(Default)]
pub struct Global {
    pub definition: Definition,
    /// The object that defines it; `NO_FILE` if the linker does.
    pub file: u32,
    /// A library's number, and the index of the symbol in it.
    pub import: Option<(u32, u32)>,
    /// Holds the strictest visibility that any object gave it.
    pub other: SymbolOther,
    /// For `.gnu.version`; zero until a version is chosen.
    pub version: u16,
    /// An object defines or references it.
    pub mentioned: bool,
    pub unique: bool,
    /// A version script or `--exclude-libs` hides it.
    pub localized: bool,
    pub exported: bool,
    /// The dynamic loader decides which definition references reach.
    pub preemptible: bool,
}

/// A global symbol, or a local one by its object and index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRef {
    pub file: u32,
    pub index: u32,
}

impl SymbolRef {
    pub fn global(id: SymbolId) -> SymbolRef {
        SymbolRef { file: NO_FILE, index: id.0 }
    }

    #[inline]
    pub fn as_global(self) -> Option<SymbolId> {
        (self.file == NO_FILE).then_some(SymbolId(self.index))
    }
}

/// The symbol that a relocation names, resolved.
#[derive(Clone, Copy)]
pub struct Target {
    pub symbol: SymbolRef,
    pub definition: Definition,
    pub preemptible: bool,
}

impl Definition {
    /// Whether its value stays the same wherever the output is loaded.
    #[inline]
    pub fn is_absolute(&self) -> bool {
        matches!(
            self.place,
            Place::Undefined | Place::Absolute | Place::Dropped | Place::Computed { relative: false, .. }
        )
    }

    pub fn is_function(&self) -> bool {
        self.kind == elf::STT_FUNC || self.kind == elf::STT_GNU_IFUNC
    }
}

impl Global {
    pub fn is_hidden(&self) -> bool {
        self.localized || matches!(self.other.visibility(), elf::STV_HIDDEN | elf::STV_INTERNAL)
    }

    /// Makes the visibility at least as strict as `visibility`.
    #[inline]
    pub fn restrict(&mut self, visibility: elf::SymbolVisibility) {
        let current = self.other.visibility();
        if visibility != elf::STV_DEFAULT && (current == elf::STV_DEFAULT || visibility < current) {
            self.other = self.other.with_visibility(visibility);
        }
    }
}

impl<'a> Section<'a> {
    /// A section that the linker makes.
    pub fn new(name: &'a str, kind: SectionType, flags: SectionFlags, align: u32) -> Section<'a> {
        Section {
            name: name.as_bytes(),
            data: &[],
            relocs: &[],
            size: 0,
            flags,
            kind,
            align,
            entry_size: 0,
            file: NO_FILE,
            index: 0,
            rule: super::rules::ORPHAN,
            live: true,
            content: Content::Input,
        }
    }

    pub fn holding(self, data: &'a [u8]) -> Section<'a> {
        Section { data, size: data.len() as u64, ..self }
    }

    /// A table of `count` entries, which is written once addresses are known.
    pub fn table(self, content: Content, count: usize, entry_size: u32) -> Section<'a> {
        Section { content, entry_size, size: count as u64 * u64::from(entry_size), ..self }
    }

    #[inline]
    pub fn is_alloc(&self) -> bool {
        self.flags.contains(elf::SHF_ALLOC)
    }

    pub fn is_code(&self) -> bool {
        self.flags.contains(elf::SHF_ALLOC | elf::SHF_EXECINSTR)
    }
}

impl<'a> Object<'a> {
    pub fn symbol_name(&self, symbol: &Sym) -> &'a [u8] {
        string_at(self.strings, symbol.st_name.get(LE))
    }

    /// The global that an index into the symbol table names, if it is not a local.
    #[inline(always)]
    pub fn global(&self, index: u32) -> Option<SymbolId> {
        self.globals.get(index.wrapping_sub(self.first_global) as usize).copied()
    }

    /// What the symbol at `index` says of itself, whether or not it won resolution.
    #[inline(always)]
    pub fn definition(&self, index: usize) -> Definition {
        let symbol = &self.symbols[index];
        let in_section = |section: u32| match self.section_ids.get(section as usize) {
            Some(&id) if id != SectionId::DROPPED => Place::Section(id),
            _ => Place::Dropped,
        };
        const SHN_X86_64_LCOMMON: elf::SymbolSection = elf::SymbolSection(0xff02);
        let place = match symbol.st_shndx.get(LE) {
            elf::SHN_UNDEF if index >= self.first_global as usize => Place::Undefined,
            elf::SHN_UNDEF | elf::SHN_ABS => Place::Absolute,
            elf::SHN_COMMON | SHN_X86_64_LCOMMON if index >= self.first_global as usize => Place::Common,
            elf::SHN_XINDEX => in_section(self.wide_indexes.get(index).map_or(0, |wide| wide.get(LE))),
            section => in_section(section.0.into()),
        };
        Definition { place, value: symbol.st_value.get(LE), size: symbol.st_size.get(LE), kind: symbol.st_type() }
    }
}

/// The string at `offset` in a string table; empty if the offset is out of bounds.
#[inline]
pub fn string_at(table: &[u8], offset: u32) -> &[u8] {
    let rest = table.get(offset as usize..).unwrap_or_default();
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// Whether `name` is `stem`, or `stem` followed by a dot and more.
#[inline]
pub fn has_stem(name: &[u8], stem: &str) -> bool {
    name.strip_prefix(stem.as_bytes()).is_some_and(|rest| rest.first().is_none_or(|&next| next == b'.'))
}

impl<'a> Link<'a> {
    #[inline]
    pub fn arch(&self) -> Arch {
        self.isa.arch
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        self.options.kind == OutputKind::Shared
    }

    #[inline]
    pub fn is_pic(&self) -> bool {
        matches!(self.options.kind, OutputKind::Shared | OutputKind::PositionIndependent)
    }

    /// Whether the output has a `.dynamic` section. A static PIE has one, and relocates itself.
    pub fn is_dynamic(&self) -> bool {
        self.is_pic() || !self.libraries.is_empty()
    }

    /// Whether a dynamic loader will see the output.
    pub fn has_loader(&self) -> bool {
        let dynamic = &self.options.dynamic;
        let asks_for_loader = !self.libraries.is_empty() || self.is_pic() && dynamic.interpreter.is_some();
        self.is_shared() || asks_for_loader && !dynamic.no_interpreter
    }

    pub fn is_raw_binary(&self) -> bool {
        self.options.raw_binary || self.script.raw_binary
    }

    pub fn page_size(&self) -> u64 {
        self.options.page_size.unwrap_or(self.isa.page_size)
    }

    pub fn entry_name(&self) -> &'a str {
        self.options.entry.as_deref().or(self.script.entry.as_deref()).unwrap_or("_start")
    }

    #[inline]
    pub fn section(&self, id: SectionId) -> &Section<'a> {
        &self.sections[id.index()]
    }

    pub fn add_section(&mut self, section: Section<'a>) -> SectionId {
        self.sections.push(section);
        SectionId(self.sections.len() as u32 - 1)
    }

    /// The live sections in command-line order, and then those that the linker made.
    pub fn live_sections(&self) -> impl Iterator<Item = (SectionId, &Section<'a>)> {
        let made = self.objects.last().map_or(0, |last| last.sections.end)..self.sections.len() as u32;
        let ids = self.order.iter().flat_map(|&file| self.objects[file as usize].sections.clone()).chain(made);
        ids.map(|id| (SectionId(id), &self.sections[id as usize])).filter(|(_, section)| section.live)
    }

    /// Resolves an index into an object's symbol table.
    #[inline(always)]
    pub fn reference(&self, file: u32, index: u32) -> Option<Target> {
        let object = &self.objects[file as usize];
        Some(match index.checked_sub(object.first_global) {
            Some(global) => self.global_target(*object.globals.get(global as usize)?),
            None => Target {
                symbol: SymbolRef { file, index },
                definition: object.definition(index as usize),
                preemptible: false,
            },
        })
    }

    #[inline(always)]
    pub fn target(&self, symbol: SymbolRef) -> Target {
        match symbol.as_global() {
            Some(id) => self.global_target(id),
            None => {
                let definition = self.objects[symbol.file as usize].definition(symbol.index as usize);
                Target { symbol, definition, preemptible: false }
            }
        }
    }

    #[inline(always)]
    pub fn global_target(&self, id: SymbolId) -> Target {
        let global = &self.symbols[id].data;
        Target { symbol: SymbolRef::global(id), definition: global.definition, preemptible: global.preemptible }
    }

    /// The global with this name, if it is defined in the output.
    pub fn find_defined(&self, name: &str) -> Option<Target> {
        let target = self.global_target(self.symbols.find(name.as_bytes())?);
        (!matches!(target.definition.place, Place::Undefined | Place::Imported)).then_some(target)
    }

    /// Whether the definition's section was dropped, discarded by a script or collected.
    #[inline(always)]
    pub fn is_dead(&self, definition: &Definition) -> bool {
        match definition.place {
            Place::Section(id) => !self.section(id).live,
            place => place == Place::Dropped,
        }
    }

    pub fn warn(&mut self, message: String) {
        self.report.warnings.push(message);
    }

    pub fn check_warnings(&self) -> Result<(), Error> {
        Error::from_all(if self.options.fatal_warnings { self.report.warnings.clone() } else { Vec::new() })
    }
}
