//! Operands: expression nodes in the making, with what the checker needs to know of them.
//!
//! An operand is used once. Folding relies on that to reuse the nodes of constants; code that needs a value twice
//! goes through [`Parser::save`].

use super::Parser;
use crate::source::{Loc, Span};
use crate::tree::{Builtin, Expr, ExprId, ExprKind, List, LocalId, StmtKind};
use crate::types::{Kind, Type};

/// A node and its C type, which may differ from the node's own where a conversion needed no code.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    /// The node's index, below the flags.
    bits: u32,
    pub ty: Type,
}

impl Operand {
    pub const LVALUE: u32 = 1 << 31;
    pub const PARENTHESIZED: u32 = 1 << 30;
    /// A bit-field, or the result of assigning to one: its width decides how it is promoted.
    pub const BIT_FIELD: u32 = 1 << 29;
    /// A `constexpr` object, or a member of one.
    pub const CONSTEXPR: u32 = 1 << 28;
    /// The node is a `Constant` or a `WideConstant`.
    pub const CONSTANT: u32 = 1 << 27;

    #[inline(always)]
    pub fn id(self) -> ExprId {
        ExprId(self.bits & (Self::CONSTANT - 1))
    }

    #[inline(always)]
    pub fn has(self, flags: u32) -> bool {
        self.bits & flags != 0
    }

    #[inline(always)]
    pub fn with(self, flags: u32) -> Operand {
        Operand { bits: self.bits | flags, ..self }
    }

    #[inline(always)]
    pub fn without(self, flags: u32) -> Operand {
        Operand { bits: self.bits & !flags, ..self }
    }

    /// Takes over those of `flags` that `other` has.
    #[inline(always)]
    pub fn inherit(self, other: Operand, flags: u32) -> Operand {
        self.with(other.bits & flags)
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.has(Self::CONSTANT)
    }

    /// The same value as another type that the machine does not tell apart.
    #[inline(always)]
    pub fn retyped(self, ty: Type) -> Operand {
        Operand { ty, ..self.without(Self::BIT_FIELD) }
    }
}

/// A value that can be read any number of times.
#[derive(Clone, Copy)]
pub(super) struct Saved {
    node: Expr,
    pub ty: Type,
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn node(&mut self, kind: ExprKind, ty: Type, loc: Loc) -> Operand {
        let bits = self.f.exprs.len() as u32;
        self.f.exprs.push(Expr { kind, ty, loc });
        Operand { bits, ty }
    }

    /// An operand for a node that exists already.
    pub(super) fn operand(&self, id: ExprId) -> Operand {
        let is_constant = matches!(self.f[id].kind, ExprKind::Constant(_) | ExprKind::WideConstant(_));
        Operand { bits: id.0 | if is_constant { Operand::CONSTANT } else { 0 }, ty: self.f[id].ty }
    }

    /// Stands for an expression whose fault has been reported.
    #[cold]
    pub(super) fn invalid(&mut self, loc: Loc) -> Operand {
        self.node(ExprKind::Error, Type::ERROR, loc).with(Operand::LVALUE)
    }

    #[inline(always)]
    pub(super) fn kind(&self, e: Operand) -> Kind {
        self.types.kind(e.ty)
    }

    #[inline]
    pub(super) fn is_invalid(&self, e: Operand) -> bool {
        self.kind(e) == Kind::Error
    }

    #[inline(always)]
    pub(super) fn expr(&self, e: Operand) -> &Expr {
        &self.f[e.id()]
    }

    /// Frees the node of an operand that has been folded away, if it is the last.
    #[inline]
    pub(super) fn release(&mut self, e: Operand) {
        if e.id().index() + 1 == self.f.exprs.len() {
            self.f.exprs.pop();
        }
    }

    pub(super) fn local_place(&mut self, local: LocalId, loc: Loc) -> Operand {
        self.node(ExprKind::Local(local), self.f[local].ty, loc)
    }

    pub(super) fn builtin_node(&mut self, builtin: Builtin, args: &[Operand], ty: Type, loc: Loc) -> Operand {
        let list = List::collect(&mut self.f.expr_lists, args.iter().map(|arg| arg.id()));
        self.node(ExprKind::Builtin(builtin, list), ty, loc)
    }

    /// Stores a value, which has the place's type, without any checks.
    #[inline]
    pub(super) fn store(&mut self, place: Operand, value: Operand, loc: Loc) -> Operand {
        self.node(ExprKind::Assign { place: place.id(), value: value.id() }, place.ty.unqualified(), loc)
    }

    /// Makes a value reusable. If that takes a temporary, the store joins `self.pending`.
    pub(super) fn save(&mut self, value: Operand) -> Saved {
        let node = *self.expr(value);
        if value.is_constant() || matches!(node.kind, ExprKind::OldValue | ExprKind::Operand | ExprKind::Error) {
            return Saved { node, ty: value.ty };
        }
        let local = self.add_local(None, value.ty, node.loc);
        let place = self.local_place(local, node.loc);
        let store = self.store(place, value, node.loc);
        self.pending.push(store.id());
        Saved { node: *self.expr(place), ty: value.ty }
    }

    pub(super) fn load(&mut self, saved: Saved) -> Operand {
        let id = self.node(saved.node.kind, saved.node.ty, saved.node.loc).id();
        self.operand(id).retyped(saved.ty)
    }

    /// `result`, after the effects that have joined `self.pending` since it had `mark` entries.
    #[inline]
    pub(super) fn after_pending(&mut self, mark: usize, mut result: Operand) -> Operand {
        while self.pending.len() > mark {
            let effect = self.pending.pop().expect("it is longer than the mark");
            result = self.node(ExprKind::Comma(effect, result.id()), result.ty, self.f[effect].loc);
        }
        result
    }

    /// Turns the effects pending since `mark` into statements.
    #[inline]
    pub(super) fn flush_pending(&mut self, mark: usize) {
        for index in mark..self.pending.len() {
            let effect = self.pending[index];
            self.emit(StmtKind::Expr(effect), self.f[effect].loc);
        }
        self.pending.truncate(mark);
    }

    /// Whether evaluating the expression may change anything. Very deep expressions are assumed to.
    pub(super) fn has_effects(&self, id: ExprId) -> bool {
        fn visit(parser: &Parser, id: ExprId, depth: u32) -> bool {
            use ExprKind::*;
            let node = &parser.f[id];
            let any = |ids: &[ExprId]| ids.iter().any(|&id| visit(parser, id, depth + 1));
            depth > 200
                || node.kind.is_place() && node.ty.is_volatile()
                || match node.kind {
                    Constant(_) | WideConstant(_) | Local(_) | Global(..) | LabelAddress(_) | OldValue | Operand => {
                        false
                    }
                    Deref(a)
                    | Member(a, _)
                    | Arrow(a, _)
                    | Real(a)
                    | Imag(a)
                    | Address(a)
                    | Convert(_, a)
                    | Unary(_, a)
                    | Not(a) => any(&[a]),
                    Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) | Comma(a, b) | MakeComplex(a, b) => {
                        any(&[a, b])
                    }
                    Lane { vector: a, index: b }
                    | Offset { pointer: a, index: b, .. }
                    | Difference { left: a, right: b, .. } => any(&[a, b]),
                    Conditional { condition, then, otherwise } => any(&[condition, then, otherwise]),
                    Initialize { .. }
                    | Assign { .. }
                    | Modify { .. }
                    | Call { .. }
                    | Builtin(..)
                    | Statements { .. }
                    | Error => true,
                }
        }
        visit(self, id, 0)
    }

    /// The tokens of an expression, as far as its nodes tell.
    #[cold]
    pub(super) fn span(&self, e: Operand) -> Span {
        use ExprKind::*;
        let order = |a: &Loc, b: &Loc| self.cx.sources.compare(*a, *b);
        let edge = |side: usize| {
            let step = move |&id: &ExprId| {
                let pair = match self.f[id].kind {
                    Deref(a)
                    | Member(a, _)
                    | Arrow(a, _)
                    | Real(a)
                    | Imag(a)
                    | Address(a)
                    | Convert(_, a)
                    | Unary(_, a)
                    | Not(a) => [a, a],
                    Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) | Comma(a, b) | MakeComplex(a, b) => {
                        [a, b]
                    }
                    Lane { vector: a, index: b }
                    | Offset { pointer: a, index: b, .. }
                    | Difference { left: a, right: b, .. } => [a, b],
                    Conditional { condition: a, otherwise: b, .. } | Assign { place: a, value: b } => [a, b],
                    Modify { place, operand, .. } => [place, operand.get().unwrap_or(place)],
                    Call { callee, args } => [callee, self.f[args].last().copied().unwrap_or(callee)],
                    _ => return None,
                };
                Some(pair[side])
            };
            std::iter::successors(Some(e.id()), step).take(64).map(|id| self.f[id].loc)
        };
        let own = self.expr(e).loc;
        edge(0).min_by(order).unwrap_or(own).to(edge(1).max_by(order).unwrap_or(own))
    }
}
