//! What a function remembers of its source for `-g`: its scopes, and where its variables are.
//!
//! All of this is beside the code, and no pass reads it, so `-g` cannot change what is generated. It stays right
//! because a value means the same for as long as it exists; a pass that stops keeping a slot up to date says so.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use crate::{Slot, Symbol, Value};

/// Where an instruction comes from. The default is no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loc {
    /// A place in the source, which only the front end can decode.
    pub source: u32,
    /// Always the outermost without `-g`.
    pub scope: Scope,
}

impl Loc {
    /// A place in the outermost scope.
    pub const fn new(source: u32) -> Loc {
        Loc { source, scope: Scope::OUTERMOST }
    }
}

/// A scope's parent has a lower id; the outermost is its own parent.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scope(u32);
entity_impl!(Scope, "scope");

impl Scope {
    pub const OUTERMOST: Scope = Scope(0);
}

/// One copy of a block of the source. A copy of block 0, unless it is the outermost scope, is an inlined call.
#[derive(Clone, Copy, Debug)]
pub struct ScopeData {
    pub parent: Scope,
    pub function: Symbol,
    /// The front end's number for the block within `function`.
    pub block: u32,
    /// For an inlined call, its place in the source.
    pub call: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub scope: Scope,
    /// The front end's number for it within the scope's function.
    pub local: u32,
    pub home: Home,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Slot(Slot),
    /// The variable is assigned only this, which may since have been replaced or removed.
    Value(Value),
    Constant(i64),
    Lost,
}

/// Empty without `-g`.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    pub scopes: PrimaryMap<Scope, ScopeData>,
    pub variables: Vec<Variable>,
    /// The places of the body's braces.
    pub braces: [u32; 2],
    variable_in: SecondaryMap<Slot, Option<u32>>,
}

impl DebugInfo {
    #[inline]
    pub fn is_on(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub fn clear(&mut self) {
        self.scopes.clear();
        self.variables.clear();
        self.variable_in.clear();
    }

    pub fn add(&mut self, variable: Variable) {
        if let Home::Slot(slot) = variable.home {
            self.variable_in[slot] = Some(self.variables.len() as u32);
        }
        self.variables.push(variable);
    }

    /// Notes that `slot` no longer holds its variable, if it has one.
    #[inline]
    pub fn vacate(&mut self, slot: Slot, home: Home) {
        if let Some(index) = self.variable_in[slot] {
            self.variables[index as usize].home = home;
            self.variable_in[slot] = None;
        }
    }
}
