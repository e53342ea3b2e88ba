//! The symbol table: names, what each symbol is defined as, and its attributes.

use super::{BinaryOp, Linear, Place, SectionId};
use crate::code::NO_SYMBOL;
use crate::{Binding, Result, SymbolId, SymbolKind, Visibility, show};
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, IndexMut};

#[derive(Default)]
pub(crate) struct Symbols {
    list: Vec<Symbol>,
    names: Vec<u8>,
    /// Each id with its name's hash, so that growing the table reads no names.
    by_name: HashTable<(SymbolId, u32)>,
    pub formulas: Vec<Formula>,
    /// The operand and site of each `.size`.
    pub sizes: Vec<(SymbolId, Linear, u32)>,
    pub versions: Vec<Version>,
    /// Whether a name that starts with `L` is temporary.
    pub is_darwin: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Symbol {
    name_start: u32,
    name_len: u32,
    pub def: Def,
    pub size: u64,
    /// None until a directive says: local if defined, global if not.
    pub binding: Option<Binding>,
    pub kind: SymbolKind,
    pub visibility: Visibility,
    /// The bits of `st_other` beside the visibility, or Mach-O's like of them.
    pub other: u8,
    /// Whether an expression names it, other than through `.weakref`.
    pub mentioned: bool,
    pub weakly_mentioned: bool,
    pub is_weak_reference: bool,
    /// Whether it came from `.set`, and so may be set again.
    pub variable: bool,
    /// Whether it stays out of the object unless a relocation needs it.
    pub temporary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Def {
    Undefined,
    Place(Place),
    /// An offset in a section that has been laid out.
    Address(SectionId, u64),
    Absolute(i64),
    /// An index into `formulas`.
    Formula(u32),
    Common {
        align: u64,
    },
}

/// An expression that could not be evaluated when it was read.
#[derive(Clone, Copy)]
pub(crate) struct Formula {
    pub left: Linear,
    pub operation: Option<(BinaryOp, Linear)>,
    pub site: u32,
}

/// A `.symver` directive.
pub(crate) struct Version {
    pub symbol: SymbolId,
    pub name: Vec<u8>,
    pub remove_original: bool,
}

impl Symbols {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.list.len() as u32).map(SymbolId)
    }

    pub fn reserve(&mut self, symbols: usize, named: usize) {
        self.list.reserve(symbols);
        self.by_name.reserve(named, |&(_, hash)| widen(hash));
    }

    #[inline]
    pub fn name(&self, id: SymbolId) -> &[u8] {
        let symbol = &self[id];
        &self.names[symbol.name_start as usize..][..symbol.name_len as usize]
    }

    /// The name for a message.
    pub fn describe(&self, id: SymbolId) -> String {
        match self.name(id) {
            b"" => "a local label".to_owned(),
            name => format!("'{}'", show(name)),
        }
    }

    pub fn names_len(&self) -> usize {
        self.names.len()
    }

    /// The label that `id` is or stands for, with the distance from it, unless the linker may put another in its place.
    #[inline]
    pub fn fixed_place(&self, mut id: SymbolId) -> Option<(Place, i64)> {
        const MAX_ALIASES: usize = 8;
        let mut distance = 0i64;
        for _ in 0..MAX_ALIASES {
            match self[id].def {
                _ if !self[id].is_fixed() => break,
                Def::Place(place) => return Some((place, distance)),
                Def::Formula(index) => {
                    let Formula { left, operation: None, .. } = self.formulas[index as usize] else { break };
                    if left.plus == NO_SYMBOL || left.minus != NO_SYMBOL {
                        break;
                    }
                    (id, distance) = (left.plus, distance.wrapping_add(left.addend));
                }
                _ => break,
            }
        }
        None
    }

    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        self.find_hashed(name, hash(name))
    }

    #[inline]
    fn find_hashed(&self, name: &[u8], hash: u32) -> Option<SymbolId> {
        self.by_name.find(widen(hash), |&(id, other)| other == hash && self.name(id) == name).map(|&(id, _)| id)
    }

    /// The symbol of this name, made undefined if there is none.
    #[inline]
    pub fn intern(&mut self, name: &[u8]) -> SymbolId {
        let hash = hash(name);
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let id = self.add(name, Def::Undefined);
            self.by_name.insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
            id
        })
    }

    /// A new symbol that no look-up by name finds.
    #[inline]
    pub fn add(&mut self, name: &[u8], def: Def) -> SymbolId {
        self.list.push(Symbol {
            name_start: self.names.len() as u32,
            name_len: name.len() as u32,
            def,
            size: 0,
            binding: None,
            kind: SymbolKind::Unknown,
            visibility: Visibility::Default,
            other: 0,
            mentioned: false,
            weakly_mentioned: false,
            is_weak_reference: false,
            variable: false,
            temporary: name.is_empty() || name.starts_with(b".L") || (self.is_darwin && name[0] == b'L'),
        });
        self.names.extend_from_slice(name);
        SymbolId(self.list.len() as u32 - 1)
    }

    pub fn rename(&mut self, id: SymbolId, name: &[u8]) {
        (self[id].name_start, self[id].name_len) = (self.names.len() as u32, name.len() as u32);
        self.names.extend_from_slice(name);
    }

    #[inline]
    pub fn define(&mut self, id: SymbolId, def: Def) -> Result<()> {
        if self[id].def != Def::Undefined {
            return Err(format!("symbol {} is already defined", self.describe(id)).into());
        }
        self[id].def = def;
        Ok(())
    }

    /// Sets a symbol as `.set` does. What was read before keeps the old value.
    pub fn assign(&mut self, id: SymbolId, def: Def) -> Result<()> {
        let id = self.reopen(id);
        self.define(id, def)?;
        self[id].variable = true;
        Ok(())
    }

    /// The symbol that a new definition of this name defines: one that `.set` gave a value may be defined again.
    #[inline]
    pub fn reopen(&mut self, mut id: SymbolId) -> SymbolId {
        if self[id].variable {
            if !matches!(self[id].def, Def::Absolute(_)) || self[id].mentioned {
                id = self.supersede(id);
            }
            (self[id].def, self[id].variable) = (Def::Undefined, false);
        }
        id
    }

    /// Gives the name and attributes of `old` to a new symbol.
    fn supersede(&mut self, old: SymbolId) -> SymbolId {
        let (new, hash) = (SymbolId(self.list.len() as u32), hash(self.name(old)));
        self.list.push(Symbol { mentioned: false, ..self[old] });
        self[old] = Symbol { name_len: 0, temporary: true, binding: None, ..self[old] };
        if let Some(entry) = self.by_name.find_mut(widen(hash), |&(id, _)| id == old) {
            entry.0 = new;
        }
        new
    }

    pub fn def_of(&mut self, value: Linear, site: u32) -> Def {
        value.as_constant().map_or_else(|| self.formula(Formula { left: value, operation: None, site }), Def::Absolute)
    }

    pub fn formula(&mut self, formula: Formula) -> Def {
        self.formulas.push(formula);
        Def::Formula(self.formulas.len() as u32 - 1)
    }
}

impl Symbol {
    /// As in GNU as, `.weak` wins over `.globl` in either order.
    pub fn bind(&mut self, binding: Binding) {
        if binding != Binding::Global || !matches!(self.binding, Some(Binding::Weak | Binding::Unique)) {
            self.binding = Some(binding);
        }
    }

    pub fn is_local(&self) -> bool {
        match self.def {
            Def::Undefined | Def::Common { .. } => false,
            _ => matches!(self.binding, None | Some(Binding::Local)),
        }
    }

    /// Whether the address in this object is the one that every use ends up with.
    pub fn is_fixed(&self) -> bool {
        self.binding != Some(Binding::Weak) && self.kind != SymbolKind::Ifunc
    }
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.list[id.0 as usize]
    }
}

impl IndexMut<SymbolId> for Symbols {
    #[inline]
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.list[id.0 as usize]
    }
}

/// Compilers number their labels and mostly use them in order. So the last byte is only added to
/// the hash of the rest, which puts ten labels in a row side by side, and spares nine cache misses.
#[inline]
fn hash(name: &[u8]) -> u32 {
    let (&last, rest) = name.split_last().unwrap_or((&0, name));
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(rest);
    ((hasher.finish() >> 16) as u32).wrapping_add(u32::from(last).wrapping_mul(1 << 25 | 1))
}

/// The table takes its index from the low bits of a hash and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
