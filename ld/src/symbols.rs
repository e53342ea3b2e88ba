//! Symbol resolution, for any object format.
//!
//! Each global name has one entry, which holds the strongest definition seen so far. A name that is
//! required while still undefined joins a queue, from which the loader pulls archive members.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use crate::names::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u32);

/// A stronger definition replaces a weaker one; between equals, the first stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    #[default]
    Undefined,
    Shared,
    Weak,
    Common,
    Strong,
}

/// `D` is what the object format knows about the symbol.
#[derive(Default)]
pub struct Symbol<D> {
    pub strength: Strength,
    /// Some reference to it is not weak.
    pub required: bool,
    pub data: D,
}

/// How a new definition fared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contest {
    Won,
    Lost,
    BothCommon,
    Duplicate,
}

#[derive(Default)]
pub struct SymbolTable<'a, D> {
    names: Names<'a>,
    symbols: Vec<Symbol<D>>,
    wanted: VecDeque<SymbolId>,
}

impl<'a, D: Default> SymbolTable<'a, D> {
    pub fn reserve(&mut self, more: usize) {
        self.names.reserve(more);
        self.symbols.reserve(more);
    }

    #[inline]
    pub fn intern(&mut self, name: &'a [u8]) -> SymbolId {
        let (number, is_new) = self.names.insert(name);
        if is_new {
            self.symbols.push(Symbol::default());
        }
        SymbolId(number)
    }

    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        self.names.find(name).map(SymbolId)
    }

    pub fn name(&self, id: SymbolId) -> &'a [u8] {
        self.names.all()[id.0 as usize]
    }

    pub fn count(&self) -> usize {
        self.symbols.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<D> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    /// Records a reference that is not weak.
    #[inline]
    pub fn require(&mut self, id: SymbolId) {
        if !std::mem::replace(&mut self[id].required, true) && self[id].strength == Strength::Undefined {
            self.wanted.push_back(id);
        }
    }

    /// Offers a definition. If it wins, the caller fills in the symbol's data.
    #[inline]
    pub fn define(&mut self, id: SymbolId, strength: Strength) -> Contest {
        match (self[id].strength, strength) {
            (Strength::Strong, Strength::Strong) => Contest::Duplicate,
            (Strength::Common, Strength::Common) => Contest::BothCommon,
            (old, new) if old >= new => Contest::Lost,
            _ => {
                self[id].strength = strength;
                Contest::Won
            }
        }
    }

    /// The next symbol that is required and still undefined. Each is given once.
    pub fn next_wanted(&mut self) -> Option<SymbolId> {
        std::iter::from_fn(|| self.wanted.pop_front())
            .find(|id| self.symbols[id.0 as usize].strength == Strength::Undefined)
    }
}

impl<D> Index<SymbolId> for SymbolTable<'_, D> {
    type Output = Symbol<D>;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol<D> {
        &self.symbols[id.0 as usize]
    }
}

impl<D> IndexMut<SymbolId> for SymbolTable<'_, D> {
    #[inline]
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol<D> {
        &mut self.symbols[id.0 as usize]
    }
}
