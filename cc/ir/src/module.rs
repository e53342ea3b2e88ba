//! A translation unit apart from its function bodies: symbols, data and top-level asm.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{Libcall, Loc};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "@");

/// A range of the module's pool of names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    start: u32,
    len: u32,
}

#[derive(Clone, Debug)]
pub struct Module {
    /// Starts with the [`Libcall`]s.
    pub symbols: PrimaryMap<Symbol, SymbolData>,
    pub data: Vec<Data>,
    pub asm: Vec<TopLevelAsm>,
    pub constructors: Vec<Structor>,
    pub destructors: Vec<Structor>,
    names: Vec<u8>,
}

impl Default for Module {
    fn default() -> Module {
        let mut module = Module {
            symbols: PrimaryMap::new(),
            data: Vec::new(),
            asm: Vec::new(),
            constructors: Vec::new(),
            destructors: Vec::new(),
            names: Vec::new(),
        };
        for &libcall in Libcall::ALL {
            let kind = if libcall == Libcall::StackChkGuard { SymbolKind::Object } else { SymbolKind::Function };
            module.declare(libcall.name().as_bytes(), kind, Linkage::External);
        }
        module
    }
}

impl Module {
    pub fn declare(&mut self, name: &[u8], kind: SymbolKind, linkage: Linkage) -> Symbol {
        let name = self.add_name(name);
        self.symbols.push(SymbolData {
            name,
            kind,
            linkage,
            visibility: Visibility::Default,
            flags: SymbolFlags::empty(),
            align: 0,
            section: None,
            alias_of: None,
        })
    }

    pub fn add_name(&mut self, text: &[u8]) -> Name {
        let name = Name { start: self.names.len() as u32, len: text.len() as u32 };
        self.names.extend_from_slice(text);
        name
    }

    pub fn text(&self, name: Name) -> &[u8] {
        &self.names[name.start as usize..][..name.len as usize]
    }

    pub fn name_of(&self, symbol: Symbol) -> &[u8] {
        self.text(self.symbols[symbol].name)
    }
}

#[derive(Clone, Debug)]
pub struct SymbolData {
    /// The name in the object file. Empty for a `Private` symbol. The front end makes the names of
    /// static locals unique, as in `count.3`.
    pub name: Name,
    pub kind: SymbolKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub flags: SymbolFlags,
    /// In bytes. For a function, 0 means the target's default.
    pub align: u32,
    pub section: Option<Name>,
    /// What the `alias`, `weakref` or `ifunc` attribute names.
    pub alias_of: Option<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Object,
    ThreadLocal,
    /// A label whose address is taken; its function lists it in `Function::labels`.
    Label,
    /// `alias_of` is the resolver.
    IndirectFunction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Nameless, and left out of the symbol table: strings, compound literals, labels.
    Private,
    Internal,
    External,
    Weak,
    /// A tentative definition under `-fcommon`.
    Common,
    /// A local name for a weak reference to `alias_of`.
    WeakRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Default,
    Protected,
    Hidden,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SymbolFlags: u8 {
        /// Kept even if nothing refers to it.
        const USED = 1;
        /// An inline definition (C17 6.7.4p7) or gnu89 `extern inline`: the body may be inlined, but is
        /// never emitted.
        const INLINE_ONLY = 1 << 1;
    }
}

/// The definition of an object. Its alignment is its symbol's.
#[derive(Clone, Debug)]
pub struct Data {
    pub symbol: Symbol,
    pub size: u64,
    /// The first bytes; the rest, up to `size`, are zero.
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub relocs: Vec<DataReloc>,
    pub read_only: bool,
    /// A literal of single-byte characters, which may share its storage with an equal one.
    pub is_string: bool,
}

/// `size` bytes at `offset` hold `symbol - minus + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataReloc {
    pub offset: u64,
    pub size: u8,
    pub symbol: Symbol,
    pub minus: Option<Symbol>,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct TopLevelAsm {
    pub text: Box<[u8]>,
    pub loc: Loc,
}

/// A function that runs before or after `main`.
#[derive(Clone, Copy, Debug)]
pub struct Structor {
    pub function: Symbol,
    pub priority: Option<u16>,
}
