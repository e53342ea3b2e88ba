//! Decides which definitions and declarations reach the object: those that are always kept, and
//! whatever they refer to.

use super::data::Piece;
use super::encoder::Function;
use super::{Address, Definition, Fragments, Keep, SymbolInfo, Unit};
use crate::{Reference, SymbolId};
use hashbrown::HashMap;

/// What the unit was given for a symbol.
#[derive(Clone, Copy)]
enum Body<'a> {
    None,
    Function(&'a Fragments, &'a Function),
    /// A place inside this function.
    Within(SymbolId),
    Data(&'a [Piece]),
}

pub(super) struct Liveness<'a> {
    bodies: Vec<Body<'a>>,
    is_defined: Vec<bool>,
    is_live: Vec<bool>,
    /// Whether something kept uses the symbol other than through a weak reference.
    is_used: Vec<bool>,
    pending: Vec<SymbolId>,
}

impl<'a> Liveness<'a> {
    pub fn new(unit: &'a Unit, symbols: &[SymbolInfo]) -> Liveness<'a> {
        let mut bodies = vec![Body::None; symbols.len()];
        for batch in unit.batches() {
            for function in &batch.functions {
                bodies[function.symbol.0 as usize] = Body::Function(batch, function);
                for (_, inner) in &batch.inner_symbols[function.inner_symbols.clone()] {
                    bodies[inner.0 as usize] = Body::Within(function.symbol);
                }
            }
        }
        for (symbol, pieces) in unit.data.iter().flat_map(super::Data::objects) {
            bodies[symbol.0 as usize] = Body::Data(pieces);
        }
        for (body, info) in bodies.iter_mut().zip(symbols) {
            if info.keep == Keep::Never || info.definition != Definition::Given {
                *body = Body::None;
            }
        }
        let is_defined = |(body, info): (&Body, &SymbolInfo)| {
            info.keep != Keep::Never && (info.definition != Definition::Given || !matches!(body, Body::None))
        };
        let is_defined = bodies.iter().zip(symbols).map(is_defined).collect();
        let flags = vec![false; symbols.len()];
        let mut liveness = Liveness { bodies, is_defined, is_live: flags.clone(), is_used: flags, pending: Vec::new() };
        liveness.propagate(symbols);
        liveness
    }

    fn propagate(&mut self, symbols: &[SymbolInfo]) {
        // An asm label can give a declaration the name of an optional definition.
        let mut optional = HashMap::new();
        for (info, id) in symbols.iter().zip((0..).map(SymbolId)) {
            match info.keep {
                _ if !self.is_defined(id) || matches!(self.bodies[id.0 as usize], Body::Within(_)) => {}
                Keep::Always => self.keep(id),
                _ if info.name.is_empty() => {}
                _ => _ = optional.insert(info.name, id),
            }
        }
        while let Some(id) = self.pending.pop() {
            let info = &symbols[id.0 as usize];
            match (self.bodies[id.0 as usize], info.definition) {
                _ if !self.is_defined(id) => optional.get(info.name).into_iter().for_each(|&twin| self.keep(twin)),
                (_, Definition::Alias(target)) => self.mark_used(target),
                (_, Definition::WeakRef(target)) => self.keep(target),
                (Body::Within(function), _) => self.keep(function),
                (Body::Function(batch, function), _) => {
                    for fixup in &batch.code.fixups[function.fixups.clone()] {
                        if let Reference::Symbol(symbol) = fixup.target {
                            self.mark_used(symbol);
                        }
                    }
                    batch.text.holes[function.holes.clone()].iter().for_each(|hole| self.mark_used(hole.1));
                }
                (Body::Data(pieces), _) => {
                    for address in pieces.iter().flat_map(Piece::addresses) {
                        let (Address::Symbol(symbol) | Address::Label { function: symbol, .. }) = address;
                        self.mark_used(symbol);
                    }
                }
                (Body::None, _) => {}
            }
        }
    }

    #[inline]
    fn mark_used(&mut self, id: SymbolId) {
        self.is_used[id.0 as usize] = true;
        self.keep(id);
    }

    #[inline]
    fn keep(&mut self, id: SymbolId) {
        if !std::mem::replace(&mut self.is_live[id.0 as usize], true) {
            self.pending.push(id);
        }
    }

    pub fn is_live(&self, id: SymbolId) -> bool {
        self.is_live[id.0 as usize]
    }

    pub fn is_used(&self, id: SymbolId) -> bool {
        self.is_used[id.0 as usize]
    }

    pub fn is_defined(&self, id: SymbolId) -> bool {
        self.is_defined[id.0 as usize]
    }

    /// Whether `function` is kept. Of two bodies for one symbol, the later counts.
    pub fn keeps_function(&self, function: &Function) -> bool {
        let body = self.bodies[function.symbol.0 as usize];
        self.is_live(function.symbol) && matches!(body, Body::Function(_, last) if std::ptr::eq(last, function))
    }

    pub fn keeps_data(&self, id: SymbolId, pieces: &[Piece]) -> bool {
        self.is_live(id) && matches!(self.bodies[id.0 as usize], Body::Data(last) if std::ptr::eq(last, pieces))
    }
}
