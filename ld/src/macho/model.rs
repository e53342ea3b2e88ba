//! What the phases of a Mach-O link share: atoms, their relocations, sections and symbols.

use std::ops::Range;

use rcc_asm::{Arch, DarwinVersion};

use super::Options;
use super::debug_map::Dwarf;
use super::libraries::Dylib;
use crate::files::Origin;
use crate::names::Map;
use crate::symbols::{SymbolId, SymbolTable};

pub struct Link<'a> {
    pub options: &'a Options,
    pub arch: Arch,
    pub minimum_os: DarwinVersion,
    pub objects: Vec<Object<'a>>,
    pub dylibs: Vec<Dylib<'a>>,
    pub sections: Vec<Section<'a>>,
    pub section_ids: Map<(&'a [u8], &'a [u8]), SectionId>,
    /// In the order of the inputs, which is their order in each section.
    pub atoms: Vec<Atom<'a>>,
    pub relocations: Vec<Relocation>,
    /// The atom for each distinct literal of a section.
    pub literals: Map<(SectionId, &'a [u8]), AtomId>,
    pub symbols: SymbolTable<'a, Global>,
    pub locals: Vec<Local<'a>>,
    /// Sorted by place.
    pub unwind: Vec<Unwind>,
    /// The empty atoms that mark the start of a section, or (true) its end.
    pub boundaries: Vec<(AtomId, bool)>,
    pub entry: Option<SymbolId>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

pub type AtomId = u32;
pub type SectionId = u32;

/// The atom of the Mach-O header, which lies before the first section.
pub const HEADER: AtomId = 0;
pub const NO_OBJECT: u32 = u32::MAX;

/// The sections that the linker fills, and the one that it always needs.
pub const TEXT: SectionId = 0;
pub const STUBS: SectionId = 1;
pub const UNWIND_INFO: SectionId = 2;
pub const EH_FRAME: SectionId = 3;
pub const GOT: SectionId = 4;

/// The types and attributes in a section's flags.
pub mod flags {
    pub const TYPE: u32 = 0xff;
    pub const ZEROFILL: u32 = 1;
    pub const STRINGS: u32 = 2;
    pub const LITERALS_4: u32 = 3;
    pub const LITERALS_8: u32 = 4;
    pub const POINTER_SLOTS: u32 = 6;
    pub const STUBS: u32 = 8;
    pub const CONSTRUCTORS: u32 = 9;
    pub const DESTRUCTORS: u32 = 0xa;
    pub const COALESCED: u32 = 0xb;
    pub const LITERALS_16: u32 = 0xe;
    pub const THREAD_DATA: u32 = 0x11;
    pub const THREAD_ZEROFILL: u32 = 0x12;
    pub const THREAD_DESCRIPTORS: u32 = 0x13;
    pub const CODE: u32 = 0x8000_0400;
    pub const NO_DEAD_STRIP: u32 = 0x1000_0000;
    pub const DEBUG: u32 = 0x0200_0000;
}

pub struct Object<'a> {
    pub origin: Origin<'a>,
    pub dwarf: Dwarf<'a>,
}

/// A section of the output.
pub struct Section<'a> {
    pub segment: &'a [u8],
    pub name: &'a [u8],
    pub flags: u32,
}

impl Section<'_> {
    pub fn kind(&self) -> u32 {
        self.flags & flags::TYPE
    }

    pub fn is_zeroed(&self) -> bool {
        matches!(self.kind(), flags::ZEROFILL | flags::THREAD_ZEROFILL)
    }

    pub fn is_code(&self) -> bool {
        self.flags & flags::CODE != 0
    }

    /// Whether it is part of what each thread gets a copy of.
    pub fn is_thread_template(&self) -> bool {
        matches!(self.kind(), flags::THREAD_DATA | flags::THREAD_ZEROFILL)
    }
}

#[derive(Clone, Default)]
pub struct Atom<'a> {
    /// Empty if it holds only zeros.
    pub bytes: &'a [u8],
    pub size: u64,
    pub object: u32,
    pub section: SectionId,
    pub align_log2: u8,
    pub keep: Keep,
    pub is_live: bool,
    pub relocations: Range<u32>,
    /// Set by layout.
    pub address: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Keep {
    IfUsed,
    #[default]
    UnlessStripped,
    Always,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Atom(AtomId),
    Symbol(SymbolId),
}

#[derive(Clone, Copy)]
pub struct Relocation {
    /// From the start of its atom.
    pub offset: u32,
    pub kind: Kind,
    pub target: Target,
    pub addend: i64,
}

/// A distance is measured from the start of its field. A thread-local's descriptor is reached as if through the GOT.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pointer,
    Difference {
        size: u8,
        minus: Target,
    },
    Distance,
    Branch,
    Page,
    PageOffset,
    SlotDistance,
    /// These load an address from its slot, or compute it if it is in this image.
    LoadDistance,
    LoadPage,
    LoadPageOffset,
}

#[derive(Clone, Copy, Default)]
pub struct Global {
    pub def: Def,
    pub is_hidden: bool,
    /// Whether some reference does not allow for its absence.
    pub is_needed: bool,
    /// Whether something live refers to it.
    pub is_used: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Def {
    /// After loading, only an error or a weak reference that stays null.
    #[default]
    None,
    Atom(AtomId, u64),
    Absolute(u64),
    Common {
        size: u64,
        align_log2: u8,
        object: u32,
    },
    /// From the dylib with this index, or from whichever image has it.
    Import(Option<u32>),
}

pub struct Local<'a> {
    pub name: &'a [u8],
    pub atom: AtomId,
    pub offset: u64,
}

/// How to unwind from one function.
#[derive(Clone, Copy)]
pub struct Unwind {
    pub place: (AtomId, u64),
    /// The compact encoding; without its offset if that refers to `fde`.
    pub encoding: u32,
    pub personality: Option<Target>,
    pub lsda: Option<(Target, i64)>,
    pub fde: Option<AtomId>,
}

impl<'a> Link<'a> {
    pub fn section_for(&mut self, segment: &'a [u8], name: &'a [u8], flags: u32) -> SectionId {
        // dyld makes these read-only once it has fixed them up.
        let is_constant = matches!(name, b"__const" | b"__mod_init_func" | b"__mod_term_func" | b"__cfstring");
        let segment = if segment == b"__DATA" && is_constant { b"__DATA_CONST" } else { segment };
        *self.section_ids.entry((segment, name)).or_insert_with(|| {
            self.sections.push(Section { segment, name, flags });
            self.sections.len() as SectionId - 1
        })
    }

    pub fn add_atom(&mut self, atom: Atom<'a>) -> AtomId {
        self.atoms.push(atom);
        self.atoms.len() as AtomId - 1
    }

    #[inline]
    pub fn atom(&self, id: AtomId) -> &Atom<'a> {
        &self.atoms[id as usize]
    }

    pub fn section_of(&self, id: AtomId) -> &Section<'a> {
        &self.sections[self.atom(id).section as usize]
    }

    pub fn live_atoms(&self) -> impl Iterator<Item = (AtomId, &Atom<'a>)> {
        (0..).zip(&self.atoms).skip(1).filter(|(_, atom)| atom.is_live)
    }

    #[inline]
    pub fn relocations_of(&self, atom: &Atom) -> &[Relocation] {
        &self.relocations[atom.relocations.start as usize..atom.relocations.end as usize]
    }

    pub fn unwind_of(&self, atom: AtomId) -> &[Unwind] {
        let rest = &self.unwind[self.unwind.partition_point(|entry| entry.place.0 < atom)..];
        &rest[..rest.iter().take_while(|entry| entry.place.0 == atom).count()]
    }

    #[inline]
    pub fn def(&self, target: Target) -> Def {
        match target {
            Target::Atom(atom) => Def::Atom(atom, 0),
            Target::Symbol(symbol) => self.symbols[symbol].data.def,
        }
    }

    /// Says where an atom came from, for a message.
    #[cold]
    pub fn describe(&self, id: AtomId) -> String {
        let global = self.symbols.ids().find(|&symbol| self.symbols[symbol].data.def == Def::Atom(id, 0));
        let local = || self.locals.iter().find(|local| local.atom == id).map(|local| local.name);
        let name = global.map(|symbol| self.symbols.name(symbol)).or_else(local).unwrap_or(self.section_of(id).name);
        match self.objects.get(self.atom(id).object as usize) {
            Some(object) => format!("{} in {}", crate::names::show(name), object.origin),
            None => "the linker".to_owned(),
        }
    }
}
