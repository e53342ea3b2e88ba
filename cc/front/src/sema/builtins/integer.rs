//! Builtins on integers: counting bits, swapping bytes, and arithmetic that reports overflow.

use super::{Call, Special};
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::tree::BinaryOp::{self, Add, And, Div, Mul, Or, Shl, Shr, Sub, Xor};
use crate::tree::Builtin;
use crate::tree::CompareOp::{Eq, Lt, Ne};
use crate::types::{Kind, Type, TypeFlags};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BitCount {
    LeadingZeros,
    TrailingZeros,
    Ones,
    Parity,
    FirstSet,
    RedundantSigns,
}

/// The builtin of a name that lacks its `__builtin_`.
pub(super) fn named(name: &str) -> Option<Special> {
    let operation =
        |name: &str| [("add", Add), ("sub", Sub), ("mul", Mul)].into_iter().find(|op| op.0 == name).map(|op| op.1);
    let width = |suffix: &str| {
        ["", "l", "ll", "imax"]
            .into_iter()
            .zip([Type::INT, Type::LONG, Type::LONG_LONG, Type::LONG])
            .find(|pair| pair.0 == suffix)
            .map(|pair| pair.1)
    };
    if let Some(op) = name.strip_suffix("_overflow_p") {
        return operation(op).map(Special::OverflowP);
    }
    if let Some(op) = name.strip_suffix("_overflow") {
        return operation(op).map(|op| Special::Overflow(op, None)).or_else(|| {
            let ty = width(op.get(4..)?)?;
            let ty = if op.starts_with('u') { ty.unsigned_sibling() } else { op.starts_with('s').then_some(ty)? };
            Some(Special::Overflow(operation(op.get(1..4)?)?, Some(ty)))
        });
    }
    if let Some(bits) = name.strip_prefix("bswap") {
        let types = [("16", Type::USHORT), ("32", Type::UINT), ("64", Type::ULONG), ("128", Type::UINT128)];
        return types.into_iter().find(|pair| pair.0 == bits).map(|pair| Special::ByteSwap(pair.1));
    }
    use BitCount::*;
    let counts = [
        ("clz", LeadingZeros),
        ("ctz", TrailingZeros),
        ("popcount", Ones),
        ("parity", Parity),
        ("ffs", FirstSet),
        ("clrsb", RedundantSigns),
    ];
    counts.into_iter().find_map(|(stem, count)| Some(Special::Count(count, width(name.strip_prefix(stem)?)?)))
}

impl Parser<'_> {
    /// `signed` is the signed type of the argument's width.
    pub(super) fn count_bits(&mut self, count: BitCount, signed: Type, e: Operand, loc: Loc) -> Operand {
        let unsigned = signed.unsigned_sibling();
        let is_signed = matches!(count, BitCount::FirstSet | BitCount::RedundantSigns);
        let value = self.coerce(e, if is_signed { signed } else { unsigned }, Purpose::Initialize);
        match count {
            BitCount::LeadingZeros => self.primitive_count(Builtin::LeadingZeros, value, loc),
            BitCount::TrailingZeros => self.primitive_count(Builtin::TrailingZeros, value, loc),
            BitCount::Ones => self.primitive_count(Builtin::PopCount, value, loc),
            BitCount::Parity => {
                let ones = self.primitive_count(Builtin::PopCount, value, loc);
                self.compute(And, ones, 1, loc)
            }
            BitCount::FirstSet => {
                let value = self.saved_as(value, unsigned, loc);
                let copy = self.load(value);
                let zeros = self.primitive_count(Builtin::TrailingZeros, copy, loc);
                let position = self.compute(Add, zeros, 1, loc);
                self.either(value, position, 0, loc)
            }
            BitCount::RedundantSigns => {
                // The sign's copies become zeros; the 1 at the bottom keeps the count defined.
                let value = self.save(value);
                let signs = self.compute(Shr, value, i32::from(self.types.info(signed).bits) - 1, loc);
                let flipped = self.compute(Xor, value, signs, loc);
                let flipped = self.convert(flipped, unsigned);
                let shifted = self.compute(Shl, flipped, 1, loc);
                let marked = self.compute(Or, shifted, 1, loc);
                self.primitive_count(Builtin::LeadingZeros, marked, loc)
            }
        }
    }

    fn primitive_count(&mut self, builtin: Builtin, value: Operand, loc: Loc) -> Operand {
        let Some(number) = self.as_integer(value) else {
            let count = self.builtin_node(builtin, &[value], value.ty, loc);
            return self.convert(count, Type::INT);
        };
        let bits = u32::from(self.types.info(value.ty).bits);
        let count = match builtin {
            Builtin::LeadingZeros => number.leading_zeros() - (128 - bits),
            Builtin::TrailingZeros => number.trailing_zeros().min(bits),
            _ => number.count_ones(),
        };
        self.int(count as i32, loc)
    }

    pub(super) fn swap_bytes(&mut self, ty: Type, e: Operand, loc: Loc) -> Operand {
        let value = self.coerce(e, ty, Purpose::Initialize);
        if let Some(number) = self.as_integer(value) {
            return self.constant(((number as u128).swap_bytes() >> (128 - self.types.size(ty) * 8)) as i128, ty, loc);
        }
        if ty != Type::UINT128 {
            return self.builtin_node(Builtin::ByteSwap, &[value], ty, loc);
        }
        let value = self.save(value);
        let [low, high] = [0, 64].map(|shift| {
            let half = self.compute(Shr, value, shift, loc);
            let swapped = self.swap_bytes(Type::ULONG, half, loc);
            let wide = self.convert(swapped, ty);
            self.compute(Shl, wide, 64 - shift, loc)
        });
        self.compute(Or, low, high, loc)
    }

    /// `abs` and its kin.
    pub(super) fn integer_abs(&mut self, value: Operand, loc: Loc) -> Operand {
        let (ty, value) = (value.ty, self.save(value));
        let (zero, is_negative) = (self.converted(0, ty, loc), self.holds(Lt, value, 0, loc));
        let negated = self.compute(Sub, zero, value, loc);
        self.either(is_negative, negated, value, loc)
    }

    fn integer_arguments(&mut self, call: &Call, ty: Option<Type>) -> Option<[Saved; 2]> {
        self.check_count(call, 3, 3)?;
        let [a, b] = [0, 1].map(|index| {
            let value = self.value(call.args[index]);
            let value = ty.map_or(value, |ty| self.coerce(value, ty, Purpose::Initialize));
            if !self.kind(value).is_integer() {
                return self.bad_argument(call, index, value, "an integer");
            }
            let value = self.promote(value);
            Some(self.save(value))
        });
        Some([a?, b?])
    }

    /// `__builtin_add_overflow(a, b, &result)` and its kin.
    pub(super) fn checked_arithmetic(&mut self, op: BinaryOp, ty: Option<Type>, call: &Call) -> Option<Operand> {
        let [a, b] = self.integer_arguments(call, ty)?;
        let pointer = match ty.map(|ty| self.types.pointer_to(ty)) {
            Some(wanted) => self.coerce(call.args[2], wanted, Purpose::Initialize),
            None => self.value(call.args[2]),
        };
        let target = self.types.base(pointer.ty);
        if self.kind(pointer) != Kind::Pointer
            || !self.types.kind(target).is_integer()
            || self.types.kind(target) == Kind::Bool
            || target.is_const()
        {
            return self.bad_argument(call, 2, pointer, "a pointer to a modifiable integer other than '_Bool'");
        }
        let (result, overflows) = self.overflowing(op, a, b, target.unqualified(), call.loc);
        let store = self.store_through(pointer, target, result, call.loc);
        self.pending.push(store.id());
        Some(self.convert(overflows, Type::BOOL))
    }

    /// `__builtin_add_overflow_p(a, b, (type)0)` and its kin.
    pub(super) fn would_overflow(&mut self, op: BinaryOp, call: &Call) -> Option<Operand> {
        let [a, b] = self.integer_arguments(call, None)?;
        let model = call.args[2];
        if !self.kind(model).is_integer() {
            return self.bad_argument(call, 2, model, "an integer");
        }
        self.keep_effects(model);
        let ty = match self.bit_field_of(model) {
            Some(field) => self.types.bit_int(field.width.into(), self.types.is_signed(model.ty), TypeFlags::empty()),
            None => model.ty.unqualified(),
        };
        let (_, overflows) = self.overflowing(op, a, b, ty, call.loc);
        Some(self.convert(overflows, Type::BOOL))
    }

    /// The result of `a op b` as `ty`, and whether that differs from the exact one.
    fn overflowing(&mut self, op: BinaryOp, a: Saved, b: Saved, ty: Type, loc: Loc) -> (Saved, Operand) {
        let target = *self.types.info(ty);
        let operands = [a, b].map(|saved| self.load(saved));
        let fits_target = |e: Operand| match (self.as_integer(e), self.types.info(e.ty)) {
            (Some(value), info) => crate::sema::constant::fits(value, info.is_signed(), &target),
            (None, info) if info.is_signed() == target.is_signed() => info.bits <= target.bits,
            (None, info) => !info.is_signed() && info.bits < target.bits,
        };
        if matches!(target.bits, 32 | 64)
            && operands.into_iter().all(fits_target)
            && !operands.iter().all(|e| e.is_constant())
        {
            // Unsigned arithmetic wraps, where signed would be undefined.
            let left = self.converted(a, self.integer_of_size(self.types.size(ty), false), loc);
            let wrapped = self.compute(op, left, b, loc);
            let operands = operands.map(|e| self.convert(e, ty));
            return (
                self.saved_as(wrapped, ty, loc),
                self.builtin_node(Builtin::Overflows(op), &operands, Type::INT, loc),
            );
        }
        // The exact result is `high * 2^N + low`, for a width N that holds both operands and the result's type.
        let widest = [a.ty, b.ty, ty].map(|ty| self.types.size(ty)).into_iter().max().unwrap_or(16);
        let unsigned = if widest <= 4 { Type::ULONG } else { Type::UINT128 };
        let [(x, x_negative), (y, y_negative)] = [a, b].map(|value| {
            let is_negative = self.holds(Lt, value, 0, loc);
            (self.saved_as(value, unsigned, loc), self.save(is_negative))
        });
        let low = self.compute(op, x, y, loc);
        let low = self.save(low);
        let mut is_huge = self.int(0, loc);
        let high = if op == Mul {
            if widest > 8 {
                is_huge = self.product_is_huge([(x, x_negative), (y, y_negative)], loc);
            }
            let (differ, is_nonzero) = (self.compute(Xor, x_negative, y_negative, loc), self.holds(Ne, low, 0, loc));
            let is_negative = self.compute(And, differ, is_nonzero, loc);
            self.compute(Sub, 0, is_negative, loc)
        } else {
            let carry = if op == Add { self.holds(Lt, low, x, loc) } else { self.holds(Lt, x, y, loc) };
            let y_high = self.compute(Sub, carry, y_negative, loc);
            let x_high = self.compute(Sub, 0, x_negative, loc);
            self.compute(op, x_high, y_high, loc)
        };
        let result = self.saved_as(low, ty, loc);
        let result_negative = self.holds(Lt, result, 0, loc);
        let high_differs = self.compute(Add, high, result_negative, loc);
        let low_differs = self.holds(Ne, low, result, loc);
        let differs = self.compute(Or, high_differs, low_differs, loc);
        (result, self.compute(Or, differs, is_huge, loc))
    }

    /// Whether the product of two magnitudes needs more than 128 bits. Each factor comes with whether it is negative.
    fn product_is_huge(&mut self, factors: [(Saved, Saved); 2], loc: Loc) -> Operand {
        let [x, y] = factors.map(|(value, is_negative)| {
            let zero = self.converted(0, value.ty, loc);
            let negated = self.compute(Sub, zero, value, loc);
            let magnitude = self.either(is_negative, negated, value, loc);
            self.save(magnitude)
        });
        let (product, is_zero) = (self.compute(Mul, x, y, loc), self.holds(Eq, x, 0, loc));
        let quotient = self.compute(Div, product, x, loc);
        let differs = self.holds(Ne, quotient, y, loc);
        self.either(is_zero, 0, differs, loc)
    }
}
