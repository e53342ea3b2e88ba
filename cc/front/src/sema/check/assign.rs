//! Assignment (C17 6.5.16), and the conversions that initialisers, arguments and `return` share with it.

use crate::diag::Warning;
use crate::messages;
use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::tree::{BinaryOp, ExprId, ExprKind, MaybeExpr};
use crate::types::{Kind, Qualifiers, Type};

messages! {
    Error INCOMPATIBLE = "incompatible types when {}";
    Pedantic(IntConversion) POINTER_FROM_INTEGER = "{} makes a pointer from an integer without a cast";
    Pedantic(IntConversion) INTEGER_FROM_POINTER = "{} makes an integer from a pointer without a cast";
    Pedantic(IncompatiblePointerTypes) INCOMPATIBLE_POINTERS = "incompatible pointer types when {}";
    Pedantic(DiscardedQualifiers) DISCARDS = "{} discards '{}'";
    Pedantic(PointerSign) POINTER_SIGN = "pointer targets differ in signedness when {}";
    Error NOT_LVALUE = "the operand of '{}' is not an lvalue";
    Error NOT_MODIFIABLE = "cannot modify {}";
    Error BAD_STEP = "cannot apply '{}' to a value of type {}";
}

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy)]
pub(in crate::sema) enum Purpose {
    Assign,
    Initialize,
    Return,
    /// The argument's index, and the callee.
    Argument(u32, ExprId),
}

impl Parser<'_> {
    /// Converts an operand as if it were assigned to an object of type `to`.
    #[inline]
    pub(in crate::sema) fn coerce(&mut self, e: Operand, to: Type, purpose: Purpose) -> Operand {
        let (e, to) = (self.value(e), to.unqualified());
        if e.ty == to { e.retyped(to) } else { self.coerce_other(e, to, purpose) }
    }

    fn coerce_other(&mut self, e: Operand, to: Type, purpose: Purpose) -> Operand {
        match (self.kind(e), self.types.kind(to)) {
            (a, b) if a.is_arithmetic() && b.is_arithmetic() => self.warn_lossy_conversion(e, to),
            (Kind::Pointer, Kind::Pointer) => {
                let (from, target) = (self.types.base(e.ty), self.types.base(to));
                if from != target {
                    self.check_pointer_targets(e, to, purpose);
                }
            }
            (_, Kind::Pointer | Kind::NullPtr) if self.is_null_constant(e) => {}
            (Kind::Error, _) | (_, Kind::Error) | (Kind::Pointer | Kind::NullPtr, Kind::Bool) => {}
            (Kind::Void, _) => return self.void_value(e),
            (a, Kind::Pointer) if a.is_integer() => {
                if !self.reject_implicit_result(e) {
                    self.report(&POINTER_FROM_INTEGER, self.span(e)).arg(self.describe(purpose, e.ty, to));
                }
            }
            (Kind::Pointer, b) if b.is_integer() => {
                _ = self.report(&INTEGER_FROM_POINTER, self.span(e)).arg(self.describe(purpose, e.ty, to))
            }
            (Kind::Vector, Kind::Vector) if self.vectors_interchange(e.ty, to) => {}
            _ if self.types.compatible(e.ty, to) => {}
            _ => {
                let report = self.report(&INCOMPATIBLE, self.span(e)).arg(self.describe(purpose, e.ty, to));
                let points_to = |pointer, other| {
                    self.types.kind(pointer) == Kind::Pointer
                        && self.types.compatible_unqualified(self.types.base(pointer), other)
                };
                if points_to(to, e.ty) {
                    report.hint("take its address with '&'");
                } else if points_to(e.ty, to) {
                    report.hint("dereference it with '*'");
                }
                return self.invalid(self.expr(e).loc);
            }
        }
        self.convert(e, to)
    }

    fn check_pointer_targets(&mut self, e: Operand, to: Type, purpose: Purpose) {
        let (from, target) = (self.types.base(e.ty), self.types.base(to));
        let (a, b) = (self.types.kind(from), self.types.kind(target));
        let is_void = a == Kind::Void || b == Kind::Void;
        if !is_void && (!self.types.compatible_unqualified(from, target) || from.is_atomic() != target.is_atomic()) {
            let differs_in_sign = a != b && a.is_integer() && b.is_integer() && unsigned_rank(a) == unsigned_rank(b);
            let message = if differs_in_sign { &POINTER_SIGN } else { &INCOMPATIBLE_POINTERS };
            if message.flag.is_some_and(|flag| self.warns(flag)) {
                self.report(message, self.span(e)).arg(self.describe(purpose, e.ty, to));
            }
            return;
        }
        let lost = from.qualifiers() - target.qualifiers() - Qualifiers::ATOMIC;
        if !lost.is_empty() {
            let word = if lost.contains(Qualifiers::CONST) {
                "const"
            } else if lost.contains(Qualifiers::VOLATILE) {
                "volatile"
            } else {
                "restrict"
            };
            self.report(&DISCARDS, self.span(e)).arg(self.describe(purpose, e.ty, to)).arg(word);
        } else if is_void
            && (a == Kind::Function || b == Kind::Function)
            && self.warns(Warning::Pedantic)
            && !self.is_null_constant(e)
        {
            self.extension(self.expr(e).loc, "conversion between a function pointer and 'void *'");
        }
    }

    #[cold]
    pub(super) fn describe(&self, purpose: Purpose, from: Type, to: Type) -> String {
        let (from, to) = (self.show(from), self.show(to));
        match purpose {
            Purpose::Assign => format!("assigning {from} to {to}"),
            Purpose::Initialize => format!("initializing {to} with {from}"),
            Purpose::Return => format!("returning {from} from a function that returns {to}"),
            Purpose::Argument(index, callee) => {
                format!("passing {from} for {to} in argument {} of {}", index + 1, self.callee_name(callee))
            }
        }
    }

    /// Whether an operand is a modifiable lvalue; says why if it is not.
    #[inline]
    pub(in crate::sema) fn check_modifiable(&self, e: Operand, operator: &str, loc: Loc) -> bool {
        e.has(Operand::LVALUE) && !e.ty.is_const() && self.kind(e) < Kind::Struct
            || self.check_unusual_place(e, operator, loc)
    }

    fn check_unusual_place(&self, e: Operand, operator: &str, loc: Loc) -> bool {
        let kind = self.kind(e);
        let what = match kind {
            Kind::Error => return false,
            _ if !e.has(Operand::LVALUE) || kind == Kind::Function => {
                self.report(&NOT_LVALUE, loc).arg(operator).label(self.span(e), "");
                return false;
            }
            Kind::Array | Kind::Vla => format!("an array of type {}", self.show(e.ty)),
            _ if e.ty.is_const() => match self.expr(e).kind {
                ExprKind::Local(_) | ExprKind::Global(..) if let Some((name, declared)) = self.variable_of(e.id()) => {
                    let what = format!("'{}', which is const", self.text(name));
                    self.report(&NOT_MODIFIABLE, loc)
                        .arg(what)
                        .label(self.span(e), "")
                        .note(declared, "it is declared here");
                    return false;
                }
                _ => format!("an object of the read-only type {}", self.show(e.ty)),
            },
            _ if !self.types.is_complete(e.ty) => format!("an object of the incomplete type {}", self.show(e.ty)),
            _ if self.types.body(e.ty).is_some_and(|body| body.has_const_member) => {
                format!("an object of type {}, which has a const member", self.show(e.ty))
            }
            _ => return true,
        };
        self.report(&NOT_MODIFIABLE, loc).arg(what).label(self.span(e), "");
        false
    }

    /// `place = value`
    pub(in crate::sema) fn assign(&mut self, place: Operand, value: Operand, loc: Loc) -> Operand {
        if !self.check_modifiable(place, "=", loc) {
            return self.invalid(loc);
        }
        if self.types.has_variable_size(place.ty) && self.types.compatible_unqualified(place.ty, value.ty) {
            return self.copy_variable_record(place, value, loc);
        }
        let value = self.coerce(value, place.ty, Purpose::Assign);
        self.store(place, value, loc).inherit(place, Operand::BIT_FIELD)
    }

    /// `place op= value`
    pub(in crate::sema) fn compound_assign(
        &mut self,
        op: BinaryOp,
        place: Operand,
        value: Operand,
        loc: Loc,
    ) -> Operand {
        if !self.check_modifiable(place, super::operators::spelling(op, true), loc) {
            return self.invalid(loc);
        }
        let value = self.value(value);
        if value.is_constant() || self.is_invalid(value) {
            return self.modify(op, place, MaybeExpr::NONE, value, false, loc);
        }
        let value = if value.has(Operand::BIT_FIELD) { self.promote(value) } else { value };
        let operand = self.node(ExprKind::Operand, value.ty, self.expr(value).loc);
        self.modify(op, place, value.id().into(), operand, false, loc)
    }

    /// `++` or `--`.
    pub(in crate::sema) fn step(&mut self, op: BinaryOp, place: Operand, postfix: bool, loc: Loc) -> Operand {
        let operator = if op == BinaryOp::Add { "++" } else { "--" };
        if !self.check_modifiable(place, operator, loc) {
            return self.invalid(loc);
        }
        if self.kind(place) > Kind::Pointer && self.kind(place) != Kind::Vector {
            self.report(&BAD_STEP, loc).arg(operator).arg(self.show(place.ty));
            return self.invalid(loc);
        }
        let one = self.int(1, loc);
        self.modify(op, place, MaybeExpr::NONE, one, postfix, loc)
    }

    /// `right` is a constant, or the node that stands for `operand`.
    fn modify(
        &mut self,
        op: BinaryOp,
        place: Operand,
        operand: MaybeExpr,
        right: Operand,
        postfix: bool,
        loc: Loc,
    ) -> Operand {
        let ty = place.ty.unqualified();
        let mut old = self.node(ExprKind::OldValue, ty, self.expr(place).loc);
        if place.has(Operand::BIT_FIELD) {
            let promoted = self.promoted_type(place);
            old = self.convert(old, promoted);
        }
        let update = self.binary(op, old, right, loc);
        let update = if self.kind(update).is_arithmetic() && self.kind(place).is_arithmetic() {
            self.convert(update, ty)
        } else {
            self.coerce(update, ty, Purpose::Assign)
        };
        let kind = ExprKind::Modify { place: place.id(), operand, update: update.id(), postfix };
        self.node(kind, ty, loc).inherit(place, Operand::BIT_FIELD)
    }
}

/// Equal for integer kinds that differ in sign alone.
pub(super) fn unsigned_rank(kind: Kind) -> u8 {
    if kind == Kind::Char { Kind::UChar as u8 / 2 } else { kind as u8 / 2 }
}
