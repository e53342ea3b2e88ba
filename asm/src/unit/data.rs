//! What the compiler says about a unit besides its code: symbols and data objects.

use crate::{Label, SymbolId};

/// All that is known of a symbol at the end of the unit. Its index is its `SymbolId`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SymbolInfo<'a> {
    /// An empty name makes a private symbol, as for a string literal. Two ids with one name are one symbol.
    pub name: &'a [u8],
    pub binding: Binding,
    pub visibility: Visibility,
    pub kind: SymbolKind,
    pub section: Placement<'a>,
    /// In bytes; 0 and 1 ask for nothing. A function can only be aligned more than its stream asks.
    pub align: u64,
    pub definition: Definition,
    pub keep: Keep,
    /// Whether Darwin's linker must keep it even if nothing refers to it.
    pub is_retained: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// A local symbol that is never defined becomes global.
    #[default]
    Local,
    Global,
    Weak,
    Unique,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Internal,
    Hidden,
    Protected,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    #[default]
    Unknown,
    Function,
    Object,
    Tls,
    /// Defined as an alias of its resolver.
    Ifunc,
}

/// The section that a definition goes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement<'a> {
    /// `.text` for a function; for an object `.data` or `.bss`, or `.tdata` or `.tbss`, by kind and contents.
    #[default]
    Default,
    /// `.rodata`, or `.data.rel.ro` if the unit is position-independent and the object holds addresses.
    ReadOnly,
    /// A string of characters of this size whose only zero ends it. The linker merges equal ones.
    Strings(u8),
    /// A section by name. Well-known names, such as `.init_array.00100` and `.debug_info`, get their usual flags.
    Named { name: &'a [u8], writable: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Definition {
    /// The function or data object that the unit was given for this id; undefined if there was none.
    #[default]
    Given,
    /// So many zero bytes, as for a tentative definition.
    Zeroed(u64),
    Common(u64),
    Alias(SymbolId),
    /// Uses of this symbol are weak uses of the other.
    WeakRef(SymbolId),
}

/// Whether a definition reaches the object. An undefined symbol does only if something kept uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Always,
    /// Only if something kept refers to it.
    IfUsed,
    /// Never: the symbol is undefined, as for an inline definition.
    Never,
}

/// What a data object can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Symbol(SymbolId),
    Label { function: SymbolId, label: Label },
}

/// A batch of data objects, each written from start to end after its `begin`.
#[derive(Default)]
pub struct Data {
    /// Each object with the index of its first piece.
    pub(crate) objects: Vec<(SymbolId, usize)>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Bytes { start: usize, end: usize },
    Zeros(u64),
    Address { size: u8, plus: Address, minus: Option<Address>, addend: i64 },
    Uleb { plus: Address, minus: Address, addend: i64 },
    TlsOffset(SymbolId),
}

impl Piece {
    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        let (plus, minus) = match *self {
            Piece::Address { plus, minus, .. } => (Some(plus), minus),
            Piece::Uleb { plus, minus, .. } => (Some(plus), Some(minus)),
            Piece::TlsOffset(symbol) => (Some(Address::Symbol(symbol)), None),
            Piece::Bytes { .. } | Piece::Zeros(_) => (None, None),
        };
        plus.into_iter().chain(minus)
    }

    /// The size in bytes; for a ULEB128 number, the least.
    pub(crate) fn size(&self) -> u64 {
        match *self {
            Piece::Bytes { start, end } => (end - start) as u64,
            Piece::Zeros(count) => count,
            Piece::Address { size, .. } => size.into(),
            Piece::Uleb { .. } => 1,
            Piece::TlsOffset(_) => 8,
        }
    }
}

impl Data {
    pub(crate) fn objects(&self) -> impl Iterator<Item = (SymbolId, &[Piece])> {
        let ends = self.objects.iter().skip(1).map(|object| object.1).chain([self.pieces.len()]);
        self.objects.iter().zip(ends).map(|(&(symbol, start), end)| (symbol, &self.pieces[start..end]))
    }

    pub fn begin(&mut self, symbol: SymbolId) {
        self.objects.push((symbol, self.pieces.len()));
    }

    /// Hands the contents of some objects to other symbols. Gives the old and the new owner of each.
    pub fn reassign(&mut self, new_owner: impl Fn(SymbolId) -> Option<SymbolId>) -> Vec<(SymbolId, SymbolId)> {
        let change =
            |(owner, _): &mut (SymbolId, usize)| new_owner(*owner).map(|new| (std::mem::replace(owner, new), new));
        self.objects.iter_mut().filter_map(change).collect()
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        let first = self.objects.last().expect("data belongs to an object").1;
        match self.pieces[first..].last_mut() {
            Some(Piece::Bytes { end, .. }) => *end = self.bytes.len(),
            _ => self.pieces.push(Piece::Bytes { start, end: self.bytes.len() }),
        }
    }

    pub fn zeros(&mut self, count: u64) {
        if count > 0 {
            self.pieces.push(Piece::Zeros(count));
        }
    }

    /// Appends `size` bytes that hold `target + addend`.
    pub fn address(&mut self, size: u8, target: Address, addend: i64) {
        self.pieces.push(Piece::Address { size, plus: target, minus: None, addend });
    }

    /// Appends `size` bytes that hold `plus - minus + addend`.
    pub fn difference(&mut self, size: u8, plus: Address, minus: Address, addend: i64) {
        self.pieces.push(Piece::Address { size, plus, minus: Some(minus), addend });
    }

    /// Appends `plus - minus + addend` as a ULEB128 number.
    pub fn uleb_difference(&mut self, plus: Address, minus: Address, addend: i64) {
        self.pieces.push(Piece::Uleb { plus, minus, addend });
    }

    /// Appends 8 bytes that hold a variable's offset in its module's thread-local storage. Only x86-64 has this.
    pub fn tls_offset(&mut self, symbol: SymbolId) {
        self.pieces.push(Piece::TlsOffset(symbol));
    }
}

/// The contents of debug sections. They keep nothing alive, so they may refer only to what is kept anyway.
pub struct DebugData {
    /// The id of the first label, which follows the unit's symbols.
    pub(crate) first_label: u32,
    /// The section of each label.
    pub(crate) sections: Vec<&'static str>,
    pub(crate) batches: Vec<Data>,
}

impl DebugData {
    /// A private symbol, for `Data::begin` to start an object in `section` with.
    pub fn new_label(&mut self, section: &'static str) -> SymbolId {
        self.sections.push(section);
        SymbolId(self.first_label + self.sections.len() as u32 - 1)
    }

    /// A label for what the assembler itself puts in `section`.
    pub fn section_label(&mut self, section: &'static str) -> SymbolId {
        let (label, mut data) = (self.new_label(section), Data::default());
        data.begin(label);
        self.add(data);
        label
    }

    pub fn add(&mut self, batch: Data) {
        self.batches.push(batch);
    }
}
