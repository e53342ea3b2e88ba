//! The typed tree of one function: what the parser hands to lowering.
//!
//! A [`Function`] is self-contained, given the unit's [`Types`](crate::types::Types). It has no errors in it, every
//! conversion is explicit, constants are folded, and names are resolved to locals, labels and symbols. String
//! literals and static locals are symbols. Nodes lie in flat arrays and refer to each other by index.
//!
//! The checker has already expanded what needs no help from a back end: the sizes of VLAs and arithmetic on pointers
//! to them, `a ?: b`, `_Generic`, old-style parameters, designators, and most builtins.
//!
//! Chains such as `a + b + c + ...` and `else if` make trees as deep as they are long.

mod builtin;
mod expr;
mod stmt;

use std::ops::Index;

use bitflags::bitflags;
pub use builtin::*;
pub use expr::*;
pub use stmt::*;

use crate::name::Name;
use crate::source::Loc;
use crate::types::Type;

/// A symbol of the unit: the index of its entry in the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

bitflags! {
    /// What was known of a symbol when a function that names or defines it was parsed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SymbolFlags: u32 {
        const FUNCTION = 1;
        const THREAD_LOCAL = 1 << 1;
        /// It has internal linkage or none.
        const INTERNAL = 1 << 2;
        /// The unit defines it.
        const DEFINED = 1 << 3;
        const WEAK = 1 << 4;
        /// Its visibility is hidden, internal or protected.
        const HIDDEN = 1 << 5;
        const NORETURN = 1 << 6;
        const RETURNS_TWICE = 1 << 7;
        const ALWAYS_INLINE = 1 << 8;
        const NOINLINE = 1 << 9;
        /// It was declared `inline`.
        const INLINE = 1 << 10;
        const COLD = 1 << 11;
        /// `__attribute__((const))`: the result depends on the arguments alone.
        const CONST = 1 << 12;
        /// `__attribute__((pure))`: a call changes nothing.
        const PURE = 1 << 13;
        /// `__attribute__((naked))`: the body is assembly, without prologue or epilogue.
        const NAKED = 1 << 14;
        /// The body is there only to be inlined: another unit has the definition (C17 6.7.4p7).
        const INLINE_ONLY = 1 << 15;
        /// It is the standard function of its name.
        const LIBRARY = 1 << 16;
        /// `__attribute__((artificial))`: once inlined, its code counts as the call's.
        const ARTIFICIAL = 1 << 24;
        const STACK_PROTECT = 1 << 25;
        const NO_STACK_PROTECTOR = 1 << 26;
    }
}

/// A function definition. Index it with any of its ids: `function[expr]`, `function[local]`, `function[list]`.
#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: SymbolId,
    pub flags: SymbolFlags,
    /// Whatever the command line says, signed arithmetic wraps and any pointers may alias.
    pub is_lenient: bool,
    pub name: Name,
    pub loc: Loc,
    /// The closing brace.
    pub end: Loc,
    /// The function type. An old-style definition has no parameter types here: go by `params`.
    pub ty: Type,
    /// The locals that receive the arguments, typed as the arguments are passed.
    pub params: Vec<LocalId>,
    /// Control may reach the end of the body, whatever the result type. The `return 0` of `main` is explicit.
    pub body: StmtId,

    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    pub locals: Vec<Local>,
    pub labels: Vec<Label>,
    /// Scope 0 holds the parameters and the outermost block.
    pub scopes: Vec<Scope>,
    pub guards: Vec<Guard>,
    pub switches: Vec<Switch>,
    pub asms: Vec<Asm>,
    /// The static locals, for debug information.
    pub statics: Vec<StaticLocal>,
    /// The bodies of the `always_inline` functions that this one names, sorted by symbol.
    pub inlinable: Vec<std::sync::Arc<Function>>,
    pub(crate) expr_lists: Vec<ExprId>,
    pub(crate) stmt_lists: Vec<StmtId>,
    pub(crate) cases: Vec<Case>,
    pub(crate) init_items: Vec<InitItem>,
    pub(crate) wide_constants: Vec<u128>,
}

/// A run of `T`s in one of a function's arrays.
#[derive(Debug)]
pub struct List<T> {
    pub(crate) start: u32,
    pub(crate) len: u32,
    element: std::marker::PhantomData<T>,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> List<T> {
    /// Adds `items` to `array` and returns their place.
    #[inline]
    pub(crate) fn collect(array: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = array.len() as u32;
        array.extend(items);
        List { start, len: array.len() as u32 - start, element: std::marker::PhantomData }
    }
}

/// Declares id types and makes a function indexable by them.
macro_rules! ids {
    ($($id:ident => $array:ident: $item:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl $id {
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Function {
            type Output = $item;

            #[inline(always)]
            fn index(&self, id: $id) -> &$item {
                &self.$array[id.index()]
            }
        }
    )*};
}

ids! {
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    LocalId => locals: Local,
    LabelId => labels: Label,
    ScopeId => scopes: Scope,
    GuardId => guards: Guard,
    SwitchId => switches: Switch,
    AsmId => asms: Asm,
    WideId => wide_constants: u128,
}

macro_rules! lists {
    ($($array:ident: $item:ty,)*) => {$(
        impl Index<List<$item>> for Function {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$array[list.start as usize..][..list.len as usize]
            }
        }
    )*};
}

lists! {
    expr_lists: ExprId,
    stmt_lists: StmtId,
    cases: Case,
    init_items: InitItem,
}

/// An expression or none, in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaybeExpr(u32);

impl MaybeExpr {
    pub const NONE: MaybeExpr = MaybeExpr(u32::MAX);

    #[inline]
    pub fn get(self) -> Option<ExprId> {
        (self != Self::NONE).then_some(ExprId(self.0))
    }
}

impl From<ExprId> for MaybeExpr {
    fn from(expr: ExprId) -> MaybeExpr {
        MaybeExpr(expr.0)
    }
}

impl From<Option<ExprId>> for MaybeExpr {
    fn from(expr: Option<ExprId>) -> MaybeExpr {
        expr.map_or(Self::NONE, Self::from)
    }
}

/// A parameter, an automatic variable or, without a name, a temporary or compound literal.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Option<Name>,
    /// If this is a VLA, [`StmtKind::AllocateVla`] gives the local its storage. A record of variable size is a VLA of
    /// bytes here, while the nodes that name it have the record's type.
    pub ty: Type,
    pub loc: Loc,
    /// Locals of scopes that do not nest may share storage.
    pub scope: ScopeId,
    pub align: u32,
    pub flags: LocalFlags,
    /// `register int x asm("rax")`: the name of the register to use when the local is an operand of an `asm`.
    pub register: Option<RegisterName>,
}

/// The name of a machine register, kept in place because all are short.
#[derive(Clone, Copy, Debug, Default)]
pub struct RegisterName([u8; 6]);

impl RegisterName {
    pub(crate) fn new(text: &str) -> Option<RegisterName> {
        let (text, mut name) = (text.trim_start_matches('%'), RegisterName::default());
        name.0.get_mut(..text.len()).filter(|_| !text.is_empty())?.copy_from_slice(text.as_bytes());
        Some(name)
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LocalFlags: u8 {
        /// The address of the local, or of a part of it, is taken.
        const ADDRESS_TAKEN = 1;
        const PARAMETER = 1 << 1;
        /// It was declared `register`.
        const REGISTER = 1 << 2;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct StaticLocal {
    pub name: Name,
    pub ty: Type,
    pub loc: Loc,
    pub scope: ScopeId,
    pub symbol: SymbolId,
}

/// A block that declares something. A scope's parent has a lower id; scope 0 is its own parent.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub parent: ScopeId,
    pub start: Loc,
    pub end: Loc,
}

impl Function {
    /// The local that a parameter is declared as. An old-style one may arrive in a nameless local, and then be converted.
    pub fn declared(&self, param: LocalId) -> LocalId {
        let ids = [param].into_iter().chain((0..self.locals.len() as u32).map(LocalId));
        ids.into_iter().find(|&id| self[id].name.is_some() && self[id].loc == self[param].loc).unwrap_or(param)
    }

    pub(crate) fn empty(name: Name, loc: Loc) -> Function {
        Function {
            symbol: SymbolId(0),
            flags: SymbolFlags::empty(),
            is_lenient: false,
            name,
            loc,
            end: loc,
            ty: Type::VOID,
            params: Vec::new(),
            body: StmtId(0),
            exprs: Vec::new(),
            stmts: Vec::new(),
            locals: Vec::new(),
            labels: Vec::new(),
            scopes: Vec::new(),
            guards: Vec::new(),
            switches: Vec::new(),
            asms: Vec::new(),
            statics: Vec::new(),
            inlinable: Vec::new(),
            expr_lists: Vec::new(),
            stmt_lists: Vec::new(),
            cases: Vec::new(),
            init_items: Vec::new(),
            wide_constants: Vec::new(),
        }
    }

    /// Empties the arrays and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.params.clear();
        self.exprs.clear();
        self.stmts.clear();
        self.locals.clear();
        self.labels.clear();
        self.scopes.clear();
        self.guards.clear();
        self.switches.clear();
        self.asms.clear();
        self.statics.clear();
        self.inlinable.clear();
        self.expr_lists.clear();
        self.stmt_lists.clear();
        self.cases.clear();
        self.init_items.clear();
        self.wide_constants.clear();
    }

    pub fn uses(&self, builtin: Builtin) -> bool {
        self.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Builtin(used, _) if used == builtin))
    }

    /// Whether the body makes sense only once it is inlined.
    pub fn forwards_arguments(&self) -> bool {
        self.uses(Builtin::VaArgPack) || self.uses(Builtin::VaArgPackLen)
    }

    /// A measure of the work that compiling the function takes, for sizing batches.
    pub fn weight(&self) -> usize {
        self.exprs.len() + self.stmts.len()
    }

    /// The guards to run, innermost first, on a jump from where `from` is the innermost guard to where `to` is.
    pub fn guards_left(&self, from: Option<GuardId>, to: Option<GuardId>) -> impl Iterator<Item = &Guard> {
        let (mut from, mut to) = (from, to);
        std::iter::from_fn(move || {
            // A guard's id is higher than its parent's.
            while to > from {
                to = self[to?].parent;
            }
            let guard = &self[from.filter(|_| from != to)?];
            from = guard.parent;
            Some(guard)
        })
    }
}
