//! Constants. Arithmetic is folded as nodes are built, so an arithmetic constant expression is always a single node;
//! only addresses need a walk of the tree.
//!
//! An integer is an `i128` here, extended as its type's sign says; a floating value is its bits.

pub(super) mod address;
pub(super) mod float;
pub(super) mod image;
pub(super) mod literal;
mod number;

use std::cmp::Ordering;

use rustc_apfloat::Status;

use super::Parser;
use super::operand::Operand;
use crate::messages;
use crate::source::Loc;
use crate::tree::{BinaryOp, CompareOp, Conversion, ExprKind, UnaryOp, WideId};
use crate::types::{Kind, Type, TypeInfo};

messages! {
    Warning(Overflow) OVERFLOW = "integer overflow in a constant expression of type {}; the result is {}";
    Error NOT_CONSTANT = "{} is not an integer constant expression";
    Error NOT_INTEGER = "{} has type {}, which is not an integer type";
}

/// Cuts a value to the width of an integer type.
#[inline]
pub(super) fn wrap(value: i128, info: &TypeInfo) -> i128 {
    let spare = 128 - u32::from(info.bits);
    if info.is_signed() { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
}

/// Whether a value that has the given sign is one of the type's values.
pub(super) fn fits(value: i128, is_signed: bool, info: &TypeInfo) -> bool {
    wrap(value, info) == value && (value >= 0 || is_signed == info.is_signed())
}

impl Parser<'_> {
    /// A constant of a scalar type that is not complex. An integer must be in the type's range.
    #[inline]
    pub(super) fn constant(&mut self, value: i128, ty: Type, loc: Loc) -> Operand {
        let kind = if self.types.size(ty) <= 8 {
            ExprKind::Constant(value as u64)
        } else {
            self.f.wide_constants.push(value as u128);
            ExprKind::WideConstant(WideId(self.f.wide_constants.len() as u32 - 1))
        };
        self.node(kind, ty, loc).with(Operand::CONSTANT)
    }

    #[inline(always)]
    pub(super) fn int(&mut self, value: i32, loc: Loc) -> Operand {
        self.node(ExprKind::Constant(i64::from(value) as u64), Type::INT, loc).with(Operand::CONSTANT)
    }

    /// The value of an operand that is a constant.
    #[inline]
    pub(super) fn constant_value(&self, e: Operand) -> i128 {
        match self.expr(e).kind {
            ExprKind::Constant(bits) if self.types.is_signed(e.ty) => i128::from(bits as i64),
            ExprKind::Constant(bits) => i128::from(bits),
            ExprKind::WideConstant(id) => self.f[id] as i128,
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn as_integer(&self, e: Operand) -> Option<i128> {
        (e.is_constant() && self.kind(e).is_integer()).then(|| self.constant_value(e))
    }

    /// Whether a constant differs from zero.
    #[inline]
    pub(super) fn as_truth(&self, e: Operand) -> Option<bool> {
        if !e.is_constant() {
            return None;
        }
        let info = self.types.info(e.ty);
        let ignored = if info.kind.is_float() { 1 << info.format.sign_bit() } else { 0 };
        Some(self.constant_value(e) & !ignored != 0)
    }

    /// The value of an expression that must be an integer constant. `what` names it in the error.
    pub(super) fn require_integer(&mut self, e: Operand, what: &str) -> Option<i128> {
        let e = self.value(e);
        if !self.kind(e).is_integer() {
            if !self.is_invalid(e) {
                self.report(&NOT_INTEGER, self.span(e)).arg(what).arg(self.show(e.ty));
            }
            return None;
        }
        let value = self.as_integer(e).or_else(|| self.evaluate(e.id())?.as_number());
        if value.is_none() {
            self.report(&NOT_CONSTANT, self.span(e)).arg(what);
        }
        value
    }

    /// A `Binary` node, or its value.
    #[inline]
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        if left.is_constant()
            && right.is_constant()
            && let Some(folded) = self.fold_binary(op, left, right, loc)
        {
            return folded;
        }
        self.node(ExprKind::Binary(op, left.id(), right.id()), left.ty, loc)
    }

    fn fold_binary(&mut self, op: BinaryOp, left: Operand, right: Operand, loc: Loc) -> Option<Operand> {
        let (a, b) = (self.constant_value(left), self.constant_value(right));
        let info = self.types.info(left.ty);
        let value = if info.kind.is_float() {
            self.float_result(
                float::binary(info.format, op, a as u128, b as u128)?,
                Status::INVALID_OP | Status::DIV_BY_ZERO | Status::OVERFLOW,
            )?
        } else {
            let exact = integer_binary(op, a, b, info)?;
            let value = wrap(exact, info);
            if value != exact && info.is_signed() && op != BinaryOp::Shl && self.unevaluated == 0 {
                self.report(&OVERFLOW, loc).arg(self.show(left.ty)).arg(value);
            }
            value
        };
        Some(self.folded(value, left.ty, left, right))
    }

    /// A floating-point result, unless it must be left to run time: to raise one of `exceptions` there or, under
    /// `-frounding-math`, to be rounded as the program has chosen.
    fn float_result(&self, (bits, status): float::Rounded, exceptions: Status) -> Option<i128> {
        let observable = if self.options.rounding_math { Status::all() } else { exceptions };
        (self.in_static_initializer || !status.intersects(observable)).then_some(bits as i128)
    }

    /// Replaces two constants by their result, which takes the place of the first.
    fn folded(&mut self, value: i128, ty: Type, left: Operand, right: Operand) -> Operand {
        let loc = self.expr(left).loc;
        self.release(right);
        self.release(left);
        self.constant(value, ty, loc)
    }

    /// A `Compare` node for two scalars of one type, or its value.
    #[inline]
    pub(super) fn comparison(&mut self, op: CompareOp, left: Operand, right: Operand, loc: Loc) -> Operand {
        if left.is_constant() && right.is_constant() {
            return self.fold_comparison(op, left, right);
        }
        self.node(ExprKind::Compare(op, left.id(), right.id()), Type::INT, loc)
    }

    fn fold_comparison(&mut self, op: CompareOp, left: Operand, right: Operand) -> Operand {
        let (a, b) = (self.constant_value(left), self.constant_value(right));
        let info = self.types.info(left.ty);
        let order = match info.kind.is_float() {
            true => float::compare(info.format, a as u128, b as u128),
            false if info.is_signed() => Some(a.cmp(&b)),
            false => Some((a as u128).cmp(&(b as u128))),
        };
        self.folded(holds(op, order).into(), Type::INT, left, right)
    }

    /// A `Unary` node, or its value.
    pub(super) fn unary_arithmetic(&mut self, op: UnaryOp, e: Operand, loc: Loc) -> Operand {
        if !e.is_constant() {
            return self.node(ExprKind::Unary(op, e.id()), e.ty, loc);
        }
        let (value, info) = (self.constant_value(e), self.types.info(e.ty));
        let value = match op {
            _ if info.kind.is_float() => value ^ (1 << info.format.sign_bit()),
            UnaryOp::Negate => wrap(value.wrapping_neg(), info),
            UnaryOp::Complement => wrap(!value, info),
        };
        self.release(e);
        self.constant(value, e.ty, loc)
    }

    /// A `Convert` node, or its value.
    #[inline]
    pub(super) fn conversion(&mut self, conversion: Conversion, e: Operand, to: Type) -> Operand {
        let loc = self.expr(e).loc;
        if e.is_constant()
            && let Some(value) = self.fold_conversion(conversion, e, to)
        {
            self.release(e);
            return self.constant(value, to, loc);
        }
        self.node(ExprKind::Convert(conversion, e.id()), to, loc)
    }

    fn fold_conversion(&self, conversion: Conversion, e: Operand, to: Type) -> Option<i128> {
        let (value, from, to) = (self.constant_value(e), self.types.info(e.ty), self.types.info(to));
        Some(match conversion {
            Conversion::Integer | Conversion::IntegerToPointer | Conversion::PointerToInteger => wrap(value, to),
            Conversion::ToBool => self.as_truth(e)?.into(),
            Conversion::IntegerToFloat => {
                self.float_result(float::from_integer(to.format, value, from.is_signed()), Status::OK)?
            }
            Conversion::FloatToInteger => float::to_integer(from.format, value as u128, to.bits.into(), to.is_signed()),
            Conversion::Float => {
                self.float_result(float::convert(from.format, to.format, value as u128), Status::OK)?
            }
            Conversion::Bits if to.kind.is_integer() => wrap(value, to),
            Conversion::Bits if to.kind != Kind::Vector => {
                (value as u128 & (u128::MAX >> (127 - to.format.sign_bit()))) as i128
            }
            Conversion::Same => value,
            Conversion::Bits | Conversion::ToVoid | Conversion::Splat => return None,
        })
    }
}

/// Whether a comparison is true of two values in the given order; `None` is unordered.
pub(super) fn holds(op: CompareOp, order: Option<Ordering>) -> bool {
    order.map_or(op == CompareOp::Ne, |order| match op {
        CompareOp::Eq => order.is_eq(),
        CompareOp::Ne => order.is_ne(),
        CompareOp::Lt => order.is_lt(),
        CompareOp::Le => order.is_le(),
        CompareOp::Gt => order.is_gt(),
        CompareOp::Ge => order.is_ge(),
    })
}

/// The result before it is cut to the type's width; none for a division by zero.
fn integer_binary(op: BinaryOp, a: i128, b: i128, info: &TypeInfo) -> Option<i128> {
    let count = u32::try_from(b).ok().filter(|&count| count < info.bits.into());
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div | BinaryOp::Rem if b == 0 => return None,
        BinaryOp::Div if info.is_signed() => a.wrapping_div(b),
        BinaryOp::Rem if info.is_signed() => a.wrapping_rem(b),
        BinaryOp::Div => (a as u128 / b as u128) as i128,
        BinaryOp::Rem => (a as u128 % b as u128) as i128,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => count.map_or(0, |count| a << count),
        BinaryOp::Shr if info.is_signed() => a >> count.unwrap_or(127),
        BinaryOp::Shr => count.map_or(0, |count| (a as u128 >> count) as i128),
    })
}
