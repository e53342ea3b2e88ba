//! The declarations of one function, which outlive its tree.

use rcc_front::name::Name;
use rcc_front::source::Loc;
use rcc_front::tree::{Function, LocalFlags, LocalId, SymbolFlags, SymbolId};
use rcc_front::types::Type;

pub struct Outline {
    pub symbol: SymbolId,
    pub name: Name,
    pub loc: Loc,
    pub ty: Type,
    pub flags: SymbolFlags,
    /// Sorted by block, with the parameters first and in order.
    declarations: Vec<Declaration>,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub block: u32,
    pub name: Option<Name>,
    pub loc: Loc,
    pub ty: Type,
    pub object: Object,
}

#[derive(Clone, Copy)]
pub enum Object {
    Parameter(LocalId),
    Automatic(LocalId),
    Static(SymbolId),
}

impl Outline {
    pub fn new(tree: &Function) -> Outline {
        let ids = || (0..tree.locals.len() as u32).map(LocalId);
        let declaration = |id: LocalId, object: Object| {
            let local = &tree[id];
            Declaration { block: local.scope.0, name: local.name, loc: local.loc, ty: local.ty, object }
        };
        let is_automatic = |&id: &LocalId| tree[id].name.is_some() && !tree[id].flags.contains(LocalFlags::PARAMETER);
        let mut declarations = Vec::with_capacity(tree.locals.len() + tree.statics.len());
        declarations.extend(
            tree.params.iter().map(|&param| tree.declared(param)).map(|id| declaration(id, Object::Parameter(id))),
        );
        declarations.extend(ids().filter(is_automatic).map(|id| declaration(id, Object::Automatic(id))));
        declarations.extend(tree.statics.iter().map(|local| Declaration {
            block: local.scope.0,
            name: Some(local.name),
            loc: local.loc,
            ty: local.ty,
            object: Object::Static(local.symbol),
        }));
        declarations.sort_by_key(|declaration| declaration.block);
        Outline { symbol: tree.symbol, name: tree.name, loc: tree.loc, ty: tree.ty, flags: tree.flags, declarations }
    }

    pub fn declared_in(&self, block: u32) -> &[Declaration] {
        let end_of = |block: u32| self.declarations.partition_point(|declaration| declaration.block < block);
        &self.declarations[end_of(block)..end_of(block + 1)]
    }
}
