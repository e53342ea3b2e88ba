//! C's operators and conversions on scalar values. Complex parts and vector lanes use them too.

use rcc_ir::{self as ir, Cond, Inst, Value};

use super::Lower;
use super::place::Place;
use crate::tree::{BinaryOp, CompareOp, Conversion, UnaryOp};
use crate::types::{Kind, Type};

/// The IR's operation for operands that are floating, signed or unsigned.
#[inline]
pub(super) fn operation(op: BinaryOp, is_float: bool, signed: bool) -> ir::BinaryOp {
    use ir::BinaryOp::*;
    let [float, if_signed, if_unsigned] = match op {
        BinaryOp::Add => [FAdd, Add, Add],
        BinaryOp::Sub => [FSub, Sub, Sub],
        BinaryOp::Mul => [FMul, Mul, Mul],
        BinaryOp::Div => [FDiv, SDiv, UDiv],
        BinaryOp::Rem => [SRem, SRem, URem],
        BinaryOp::And => [And; 3],
        BinaryOp::Or => [Or; 3],
        BinaryOp::Xor => [Xor; 3],
        BinaryOp::Shl => [Shl; 3],
        BinaryOp::Shr => [AShr, AShr, LShr],
    };
    match (is_float, signed) {
        (true, _) => float,
        (false, true) => if_signed,
        (false, false) => if_unsigned,
    }
}

impl Lower<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, value: Value, ty: Type) -> Value {
        if self.types.kind(ty).is_float() {
            return self.b.unary(ir::UnaryOp::FNeg, value);
        }
        let result = self.b.unary(if op == UnaryOp::Negate { ir::UnaryOp::Neg } else { ir::UnaryOp::Not }, value);
        self.normalize(result, ty)
    }

    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> Value {
        let overflow_is_undefined =
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) && !self.options.wrapping_signed;
        self.arithmetic(op, lhs, rhs, ty, overflow_is_undefined && self.types.is_signed(ty))
    }

    #[inline]
    pub(super) fn arithmetic(&mut self, op: BinaryOp, lhs: Value, mut rhs: Value, ty: Type, no_wrap: bool) -> Value {
        let info = self.types.info(ty);
        let op = operation(op, info.kind.is_float(), info.is_signed());
        if op.is_shift() {
            rhs = self.resize(rhs, ir::Type::I32, false);
        }
        let result = self.b.push(Inst::Binary { op, lhs, rhs, no_wrap }, self.b.func.ty(lhs));
        if op.is_float() { result } else { self.normalize(result, ty) }
    }

    #[inline]
    pub(super) fn compare(&mut self, op: CompareOp, lhs: Value, rhs: Value, ty: Type) -> Value {
        use Cond::*;
        let info = self.types.info(ty);
        let conditions = match (info.kind.is_float(), info.is_signed()) {
            (true, _) => &[FEq, FNe, FLt, FLe, FGt, FGe],
            (false, true) => &[Eq, Ne, SLt, SLe, SGt, SGe],
            (false, false) => &[Eq, Ne, ULt, ULe, UGt, UGe],
        };
        // A test of `__builtin_va_arg_pack_len` guards calls of functions that do not exist.
        if self.inlined.is_some()
            && ty == Type::INT
            && let (Some(a), Some(b)) = (self.b.func.as_const(lhs), self.b.func.as_const(rhs))
        {
            return self.b.constant(ir::Type::I32, [a == b, a != b, a < b, a <= b, a > b, a >= b][op as usize].into());
        }
        self.b.cmp(conditions[op as usize], lhs, rhs)
    }

    #[inline]
    pub(super) fn convert(&mut self, conversion: Conversion, value: Value, from: Type, to: Type) -> Value {
        use ir::UnaryOp::{Bitcast, FloatConvert, FloatToSigned, FloatToUnsigned, SignedToFloat, UnsignedToFloat};
        let (source, target, ty) = (self.types.info(from), self.types.info(to), self.value_type(to));
        // An unsigned type with bits to spare takes the cheaper, signed conversion.
        let fits_signed = |bits: u8, held_in: ir::Type| u32::from(bits) < held_in.bits();
        match conversion {
            Conversion::Integer => {
                let resized = self.resize(value, ty, source.is_signed());
                let keeps_value = match source.is_signed() == target.is_signed() {
                    true => source.bits <= target.bits,
                    false => target.is_signed() && source.bits < target.bits,
                };
                if keeps_value { resized } else { self.normalize(resized, to) }
            }
            Conversion::IntegerToFloat => {
                let signed = source.is_signed() || fits_signed(source.bits, self.b.func.ty(value));
                self.b.convert(if signed { SignedToFloat } else { UnsignedToFloat }, ty, value)
            }
            Conversion::FloatToInteger => {
                let signed = target.is_signed() || fits_signed(target.bits, ty);
                let result = self.b.convert(if signed { FloatToSigned } else { FloatToUnsigned }, ty, value);
                self.normalize(result, to)
            }
            Conversion::Float if self.b.func.ty(value) != ty => self.b.convert(FloatConvert, ty, value),
            Conversion::Float | Conversion::Same | Conversion::ToVoid => value,
            Conversion::IntegerToPointer | Conversion::PointerToInteger => self.b.convert(Bitcast, ty, value),
            Conversion::ToBool => self.is_nonzero(value),
            Conversion::Bits => self.reinterpret(value, from, to),
            Conversion::Splat => self.make_vector(to, |_, _| value),
        }
    }

    /// The value of type `to` with the same bytes.
    pub(super) fn reinterpret(&mut self, value: Value, from: Type, to: Type) -> Value {
        match (self.scalar(from), self.scalar(to)) {
            (source, target) if source == target => value,
            (Some(_), Some(target)) if target.is_narrow() => self.b.extend_narrow(target, value),
            (Some(_), Some(target)) => self.b.convert(ir::UnaryOp::Bitcast, target, value),
            _ => {
                let bytes = self.place_of_value(value, from);
                self.read(&Place { ty: to.unqualified(), max_align: self.align_of(&bytes), ..bytes })
            }
        }
    }

    /// Extends or cuts an integer to an IR type.
    #[inline]
    pub(super) fn resize(&mut self, value: Value, to: ir::Type, signed: bool) -> Value {
        let from = self.b.func.ty(value);
        if from == to {
            return value;
        }
        if let Some(bits) = self.b.func.as_const(value).filter(|_| to.size() <= 8) {
            return self.b.constant(to, if signed { bits } else { from.unsigned(bits) as i64 });
        }
        let extension = if signed { ir::UnaryOp::Sext } else { ir::UnaryOp::Zext };
        self.b.convert(if to.size() < from.size() { ir::UnaryOp::Trunc } else { extension }, to, value)
    }

    /// Wraps an integer to the width of its C type, where that is less than its IR type's.
    #[inline]
    pub(super) fn normalize(&mut self, value: Value, ty: Type) -> Value {
        let info = self.types.info(ty);
        match info.kind {
            Kind::BitInt => self.extract(value, 0, info.bits.into(), info.is_signed()),
            kind if kind < Kind::Int
                && let Some(narrow) = self.scalar(ty) =>
            {
                self.b.extend_narrow(narrow, value)
            }
            _ => value,
        }
    }

    pub(super) fn is_nonzero(&mut self, value: Value) -> Value {
        match self.b.func[value] {
            Inst::Cmp { .. } => value,
            _ => self.b.cmp_imm(if self.b.func.ty(value).is_float() { Cond::FNe } else { Cond::Ne }, value, 0),
        }
    }
}
