//! Arithmetic, comparison, logical and conditional operators (C17 6.5.3.3 and 6.5.5 to 6.5.15).

use crate::messages;
use crate::sema::Parser;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::tree::{BinaryOp, CompareOp, ExprKind, UnaryOp};
use crate::types::{Kind, Qualifiers, Type};

messages! {
    Error BAD_OPERANDS = "invalid operands to '{}': {} and {}";
    Error BAD_OPERAND = "invalid operand to unary '{}': {}";
    Error INCOMPLETE_POINTEE = "arithmetic on a pointer to the incomplete type {}";
    Error EMPTY_POINTEE = "subtraction of pointers to {}, whose size is zero";
    Pedantic(PointerArith) VOID_ARITHMETIC = "arithmetic on a pointer to {} is a GNU extension";
    Pedantic DISTINCT_POINTERS = "comparison of the distinct pointer types {} and {} lacks a cast";
    Pedantic POINTER_AND_INTEGER = "comparison between a pointer and an integer ({} and {})";
    Error ARMS_MISMATCH = "the branches of '?:' have the incompatible types {} and {}";
    Pedantic(IncompatiblePointerTypes) ARM_POINTERS_MISMATCH = "the branches of '?:' have the incompatible pointer types {} and {}";
    Pedantic(IntConversion) ARMS_POINTER_AND_INTEGER = "one branch of '?:' is a pointer and the other an integer ({} and {})";
}

pub(super) fn spelling(op: BinaryOp, assigns: bool) -> &'static str {
    let text = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="][op as usize];
    &text[..text.len() - usize::from(!assigns)]
}

pub(super) fn comparison_spelling(op: CompareOp) -> &'static str {
    ["==", "!=", "<", "<=", ">", ">="][op as usize]
}

impl Parser<'_> {
    pub(in crate::sema) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        let (left, right) = (self.value(left), self.value(right));
        let (a, b) = (self.kind(left), self.kind(right));
        if a.is_integer() && b.is_integer() {
            if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
                let (left, right) = (self.promote(left), self.promote(right));
                if right.is_constant() {
                    self.warn_shift_count(left.ty, right, loc);
                }
                return self.arithmetic(op, left, right, loc);
            }
            if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                self.warn_division_by_zero(right, loc);
            }
            let (left, right) = self.balance(left, right);
            return self.arithmetic(op, left, right, loc);
        }
        match (op, a, b) {
            (BinaryOp::Add | BinaryOp::Sub, Kind::Pointer, _) if b.is_integer() => {
                self.offset(left, right, op == BinaryOp::Sub, loc)
            }
            (BinaryOp::Add, _, Kind::Pointer) if a.is_integer() => self.offset(right, left, false, loc),
            (BinaryOp::Sub, Kind::Pointer, Kind::Pointer) => self.difference(left, right, loc),
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, ..)
                if a.is_arithmetic() && b.is_arithmetic() =>
            {
                if a == Kind::Complex || b == Kind::Complex {
                    return self.complex_binary(op, left, right, loc);
                }
                let (left, right) = self.balance(left, right);
                self.arithmetic(op, left, right, loc)
            }
            (_, Kind::Vector, _) | (_, _, Kind::Vector)
                if let Some(result) = self.vector_binary(op, left, right, loc) =>
            {
                result
            }
            _ => self.bad_operands(spelling(op, false), left, right, loc),
        }
    }

    /// The usual arithmetic conversions.
    #[inline(always)]
    pub(in crate::sema) fn balance(&mut self, left: Operand, right: Operand) -> (Operand, Operand) {
        let ty = self.common_type(left, right);
        // The right goes first: if it is a constant, its node is the last and can be reused.
        let right = self.convert(right, ty);
        (self.convert(left, ty), right)
    }

    #[cold]
    fn bad_operands(&mut self, operator: &str, left: Operand, right: Operand, loc: Loc) -> Operand {
        if let Some(void) = [left, right].into_iter().find(|&e| self.kind(e) == Kind::Void) {
            return self.void_value(void);
        }
        if !self.is_invalid(left) && !self.is_invalid(right) {
            let report = self.report(&BAD_OPERANDS, loc).arg(operator).arg(self.show(left.ty)).arg(self.show(right.ty));
            report.label(self.span(left), "").label(self.span(right), "");
        }
        self.invalid(loc)
    }

    /// The size of what a pointer points to, if that is a constant that fits a node; otherwise an operand for it.
    #[inline]
    fn stride(&mut self, pointer: Type, loc: Loc) -> Result<u32, Operand> {
        let pointee = self.types.base(pointer);
        match self.types.size(pointee) {
            size @ 1..=0xffff_ffff if self.types.kind(pointee) < Kind::Function => Ok(size as u32),
            _ => self.unusual_stride(pointee, loc),
        }
    }

    fn unusual_stride(&mut self, pointee: Type, loc: Loc) -> Result<u32, Operand> {
        match self.types.kind(pointee) {
            Kind::Void | Kind::Function => {
                if self.warns(crate::diag::Warning::PointerArith) && !self.in_extension {
                    self.report(&VOID_ARITHMETIC, loc).arg(self.show(pointee));
                }
                Ok(1)
            }
            _ if !self.types.is_complete(pointee) => {
                self.report(&INCOMPLETE_POINTEE, loc).arg(self.show(pointee));
                Ok(1)
            }
            _ => {
                let size = self.size_of(pointee, loc);
                Err(self.convert(size, Type::LONG))
            }
        }
    }

    /// `pointer + index` or `pointer - index`, of two values.
    pub(in crate::sema) fn offset(&mut self, pointer: Operand, index: Operand, subtract: bool, loc: Loc) -> Operand {
        let mut index = if self.types.info(index.ty).bits == 64 { index } else { self.convert(index, Type::LONG) };
        let scale = self.stride(pointer.ty, loc).unwrap_or_else(|size| {
            let count = self.convert(index, Type::LONG);
            index = self.arithmetic(BinaryOp::Mul, count, size, loc);
            1
        });
        // In a static initialiser `a + 1 + 2` becomes `a + 3`, so that a long chain is not too deep to evaluate.
        if self.in_static_initializer
            && let ExprKind::Offset { pointer: base, index: earlier, scale: same, subtract: went_back } =
                self.expr(pointer).kind
            && let (true, Some(first), Some(second)) =
                (same == scale, self.as_integer(self.operand(earlier)), self.as_integer(index))
        {
            let sum = if went_back == subtract { second + first } else { second - first };
            let index = self.constant((sum as i64).into(), Type::LONG, loc).id();
            return self.node(ExprKind::Offset { pointer: base, index, scale, subtract }, pointer.ty, loc);
        }
        let result =
            self.node(ExprKind::Offset { pointer: pointer.id(), index: index.id(), scale, subtract }, pointer.ty, loc);
        if pointer.is_constant() && index.is_constant() { self.fold_address(result) } else { result }
    }

    /// Replaces an expression on addresses by a constant if no symbol remains in it, as in the classic `offsetof`.
    pub(in crate::sema) fn fold_address(&mut self, e: Operand) -> Operand {
        match self.evaluate(e.id()).and_then(|value| value.as_number()) {
            Some(number) => self.constant(number, e.ty, self.expr(e).loc),
            None => e,
        }
    }

    fn difference(&mut self, left: Operand, right: Operand, loc: Loc) -> Operand {
        let pointee = self.types.base(left.ty);
        if !self.types.compatible_unqualified(pointee, self.types.base(right.ty)) {
            return self.bad_operands("-", left, right, loc);
        }
        let stride = self.stride(left.ty, loc);
        let kind = ExprKind::Difference { left: left.id(), right: right.id(), scale: stride.unwrap_or(1) };
        let mut result = self.node(kind, Type::PTRDIFF, loc);
        if left.is_constant() && right.is_constant() || self.in_static_initializer {
            result = self.fold_address(result);
        }
        let Err(size) = stride else { return result };
        if self.as_integer(size) == Some(0) {
            self.report(&EMPTY_POINTEE, loc).arg(self.show(pointee));
        }
        self.arithmetic(BinaryOp::Div, result, size, loc)
    }

    /// Lowering does the general case. Here, a real operand stays real (C17 G.5), and constants are folded.
    fn complex_binary(&mut self, op: BinaryOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        use BinaryOp::{Add, Div, Mul, Sub};
        let ty = self.common_type(left, right);
        let part = self.types.base(ty);
        let left_is_real = self.kind(left) != Kind::Complex && op != Div;
        let right_is_real = self.kind(right) != Kind::Complex;
        let left = self.convert(left, if left_is_real { part } else { ty });
        let right = self.convert(right, if right_is_real { part } else { ty });
        if !(left_is_real || right_is_real || self.is_complex_constant(left) && self.is_complex_constant(right)) {
            return self.node(ExprKind::Binary(op, left.id(), right.id()), ty, loc);
        }
        let mark = self.pending.len();
        let [a, b] = if left_is_real { [self.save(left); 2] } else { self.save_parts(left) };
        let [c, d] = if right_is_real { [self.save(right); 2] } else { self.save_parts(right) };
        let apply = |parser: &mut Self, op, x: Saved, y: Saved| {
            let (x, y) = (parser.load(x), parser.load(y));
            parser.arithmetic(op, x, y, loc)
        };
        let products = |parser: &mut Self, op, [w, x, y, z]: [Saved; 4]| {
            let (first, second) = (apply(parser, Mul, w, x), apply(parser, Mul, y, z));
            parser.arithmetic(op, first, second, loc)
        };
        let (real, imaginary) = match op {
            Add | Sub if right_is_real => (apply(self, op, a, c), self.load(b)),
            Add if left_is_real => (apply(self, op, a, c), self.load(d)),
            Sub if left_is_real => {
                let imaginary = self.load(d);
                (apply(self, op, a, c), self.unary_arithmetic(UnaryOp::Negate, imaginary, loc))
            }
            Mul if !left_is_real && !right_is_real => {
                (products(self, Sub, [a, c, b, d]), products(self, Add, [a, d, b, c]))
            }
            Div if !right_is_real => {
                let [real, imaginary] = [(Add, [a, c, b, d]), (Sub, [b, c, a, d])].map(|(op, terms)| {
                    let (dividend, divisor) = (products(self, op, terms), products(self, Add, [c, c, d, d]));
                    self.arithmetic(Div, dividend, divisor, loc)
                });
                (real, imaginary)
            }
            _ => (apply(self, op, a, c), apply(self, op, b, d)),
        };
        // The textbook formulas are right only while nothing overflows.
        let is_finite = |parser: &Self, e: Operand| parser.is_finite_constant(e);
        if !(left_is_real
            || right_is_real
            || self.in_static_initializer
            || is_finite(self, real) && is_finite(self, imaginary))
        {
            return self.node(ExprKind::Binary(op, left.id(), right.id()), ty, loc);
        }
        let result = self.node(ExprKind::MakeComplex(real.id(), imaginary.id()), ty, loc);
        self.after_pending(mark, result)
    }

    fn is_finite_constant(&self, e: Operand) -> bool {
        let info = self.types.info(e.ty);
        let magnitude = self.constant_value(e) as u128 & !(1 << info.format.sign_bit());
        e.is_constant() && (!info.kind.is_float() || magnitude < crate::sema::constant::float::infinity(info.format))
    }

    fn is_complex_constant(&self, e: Operand) -> bool {
        matches!(self.expr(e).kind, ExprKind::MakeComplex(a, b) if self.operand(a).is_constant() && self.operand(b).is_constant())
    }

    pub(in crate::sema) fn compare(&mut self, op: CompareOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        let (mut left, mut right) = (self.value(left), self.value(right));
        let (a, b) = (self.kind(left), self.kind(right));
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        if self.lints {
            self.lint_comparison(op, left, right, loc);
        }
        match (a, b) {
            _ if a.is_real() && b.is_real() => (left, right) = self.balance(left, right),
            (Kind::Pointer, Kind::Pointer) => {
                let (x, y) = (self.types.base(left.ty), self.types.base(right.ty));
                let has_void = || self.types.kind(x) == Kind::Void || self.types.kind(y) == Kind::Void;
                if !(self.types.compatible_unqualified(x, y) || is_equality && has_void()) {
                    self.report(&DISTINCT_POINTERS, loc).arg(self.show(left.ty)).arg(self.show(right.ty));
                }
            }
            (Kind::Pointer, other) | (other, Kind::Pointer) if other.is_integer() => {
                if !self.is_null_constant(if a == Kind::Pointer { right } else { left }) {
                    self.report(&POINTER_AND_INTEGER, loc).arg(self.show(left.ty)).arg(self.show(right.ty));
                } else if !is_equality {
                    self.extension(loc, "an ordered comparison of a pointer with zero");
                }
                (right, left) = (self.convert(right, Type::VOID_POINTER), self.convert(left, Type::VOID_POINTER));
            }
            (Kind::NullPtr, _) | (_, Kind::NullPtr)
                if is_equality
                    && [left, right].iter().all(|&e| self.kind(e) == Kind::Pointer || self.is_null_constant(e)) =>
            {
                (right, left) = (self.convert(right, Type::VOID_POINTER), self.convert(left, Type::VOID_POINTER));
            }
            _ if is_equality && a.is_arithmetic() && b.is_arithmetic() => {
                let (left, right) = self.balance(left, right);
                return self.complex_comparison(op, left, right, loc);
            }
            (Kind::Vector, _) | (_, Kind::Vector)
                if let Some(result) = self.vector_comparison(op, left, right, loc) =>
            {
                return result;
            }
            _ => return self.bad_operands(comparison_spelling(op), left, right, loc),
        }
        self.comparison(op, left, right, loc)
    }

    pub(super) fn complex_comparison(&mut self, op: CompareOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        let mark = self.pending.len();
        let (left, right) = (self.save_parts(left), self.save_parts(right));
        let [real, imaginary] = [0, 1].map(|part| {
            let (x, y) = (self.load(left[part]), self.load(right[part]));
            self.comparison(op, x, y, loc)
        });
        let result = self.logical(op == CompareOp::Eq, real, imaginary, loc);
        self.after_pending(mark, result)
    }

    /// `&&` or `||` of two conditions.
    pub(in crate::sema) fn logical(&mut self, is_and: bool, left: Operand, right: Operand, loc: Loc) -> Operand {
        if let Some(first) = self.as_truth(left) {
            let result = if first == is_and { self.as_truth(right) } else { Some(first) };
            if let Some(result) = result {
                self.release(right);
                self.release(left);
                return self.int(result.into(), loc);
            }
        }
        let kind = if is_and { ExprKind::And(left.id(), right.id()) } else { ExprKind::Or(left.id(), right.id()) };
        self.node(kind, Type::INT, loc)
    }

    pub(in crate::sema) fn logical_not(&mut self, e: Operand, loc: Loc) -> Operand {
        let e = self.condition(e);
        match self.as_truth(e) {
            Some(truth) => {
                self.release(e);
                self.int((!truth).into(), loc)
            }
            None => self.node(ExprKind::Not(e.id()), Type::INT, loc),
        }
    }

    /// `-`, `~`, or with no operator, `+`.
    pub(in crate::sema) fn unary(&mut self, op: Option<UnaryOp>, e: Operand, loc: Loc) -> Operand {
        let e = self.value(e);
        let kind = self.kind(e);
        let lane = if kind == Kind::Vector { self.types.kind(self.types.base(e.ty)) } else { kind };
        if !lane.is_arithmetic() || op == Some(UnaryOp::Complement) && lane.is_float() {
            let operator = op.map_or('+', |op| if op == UnaryOp::Negate { '-' } else { '~' });
            self.report(&BAD_OPERAND, loc)
                .arg(operator)
                .arg(self.show(e.ty))
                .label(self.span(e), "")
                .unless(kind == Kind::Error);
            return self.invalid(loc);
        }
        let e = self.promote(e);
        let Some(op) = op else { return e };
        if self.is_complex_constant(e) {
            let [real, imaginary] = self.save_parts(e).map(|part| self.load(part));
            let real = if op == UnaryOp::Negate { self.unary_arithmetic(op, real, loc) } else { real };
            let imaginary = self.unary_arithmetic(UnaryOp::Negate, imaginary, loc);
            return self.node(ExprKind::MakeComplex(real.id(), imaginary.id()), e.ty, loc);
        }
        self.unary_arithmetic(op, e, loc)
    }

    /// `condition ? then : otherwise`, where the first is a condition already.
    pub(in crate::sema) fn conditional(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
        loc: Loc,
    ) -> Operand {
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        let Some(ty) = self.type_of_branches(then, otherwise, loc) else { return self.invalid(loc) };
        let (otherwise, then) = (self.convert(otherwise, ty), self.convert(then, ty));
        self.select(condition, then, otherwise, loc)
    }

    /// A `Conditional` node for two values of one type, or the one that a constant condition picks.
    pub(in crate::sema) fn select(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
        loc: Loc,
    ) -> Operand {
        let mut truth = self.as_truth(condition);
        if truth.is_none() && self.in_static_initializer {
            let folded = self.logical_not(condition, loc);
            let folded = self.fold_address(folded);
            truth = self.as_truth(folded).map(|is_zero| !is_zero);
        }
        match truth {
            Some(truth) => if truth { then } else { otherwise }.with(Operand::PARENTHESIZED),
            None => self.node(
                ExprKind::Conditional { condition: condition.id(), then: then.id(), otherwise: otherwise.id() },
                then.ty,
                loc,
            ),
        }
    }

    fn type_of_branches(&mut self, left: Operand, right: Operand, loc: Loc) -> Option<Type> {
        let (a, b) = (self.kind(left), self.kind(right));
        let mismatch = |parser: &Self, message| {
            _ = parser.report(message, loc).arg(parser.show(left.ty)).arg(parser.show(right.ty))
        };
        Some(match (a, b) {
            _ if a.is_arithmetic() && b.is_arithmetic() => self.common_type(left, right),
            (Kind::Error, _) | (_, Kind::Error) => return None,
            (Kind::Void, Kind::Void) => Type::VOID,
            (Kind::Void, _) | (_, Kind::Void) => {
                self.extension(loc, "a conditional expression with only one void branch");
                Type::VOID
            }
            (Kind::Pointer, _) if self.is_null_constant(right) => left.ty,
            (_, Kind::Pointer) if self.is_null_constant(left) => right.ty,
            (Kind::Pointer, Kind::Pointer) => {
                let (x, y) = (self.types.base(left.ty), self.types.base(right.ty));
                let qualifiers = x.qualifiers() | y.qualifiers();
                let pointee = if self.types.kind(x) == Kind::Void || self.types.kind(y) == Kind::Void {
                    Type::VOID.with(qualifiers - Qualifiers::ATOMIC)
                } else if self.types.compatible_unqualified(x, y) {
                    self.types.composite(x, y).with(qualifiers)
                } else {
                    mismatch(self, &ARM_POINTERS_MISMATCH);
                    Type::VOID
                };
                self.types.pointer_to(pointee)
            }
            (Kind::Pointer, other) | (other, Kind::Pointer) if other.is_integer() => {
                mismatch(self, &ARMS_POINTER_AND_INTEGER);
                if a == Kind::Pointer { left.ty } else { right.ty }
            }
            _ if self.types.compatible(left.ty, right.ty) => left.ty,
            _ => {
                mismatch(self, &ARMS_MISMATCH);
                return None;
            }
        })
    }

    pub(in crate::sema) fn comma(&mut self, left: Operand, right: Operand, loc: Loc) -> Operand {
        let (left, right) = (self.discard(left), self.value(right));
        self.node(ExprKind::Comma(left.id(), right.id()), right.ty, loc).inherit(right, Operand::BIT_FIELD)
    }

    /// An operand that is evaluated only for its effects.
    #[inline]
    pub(in crate::sema) fn discard(&mut self, e: Operand) -> Operand {
        if self.kind(e) != Kind::Void {
            self.warn_discarded(e);
        }
        self.value(e)
    }
}
