//! Turns division by a constant into multiplication (Granlund and Montgomery, "Division by Invariant
//! Integers using Multiplication"), and multiplication by a constant into shifts where they are quicker.

use rcc_ir::{BinaryOp, Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use crate::edit::{all_insts, is_word};
use crate::pipeline::{Change, Context};

use BinaryOp::{AShr, Add, And, LShr, Mul, Shl, Sub};

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (max_steps, mut changed) = (cx.options.costs.multiply_steps, false);
    // The quotients of this block, so that a remainder can share one.
    let mut quotients: Vec<(Inst, Value)> = Vec::new();
    for value in all_insts(func) {
        if func[value].is_terminator() {
            quotients.clear();
        }
        let Inst::Binary { op, lhs, rhs, .. } = func[value] else { continue };
        let Some(constant) =
            func.as_const(rhs).filter(|&constant| is_word(func.ty(value)) && !(-1..=1).contains(&constant))
        else {
            continue;
        };
        let mut builder = Builder::before(func, value);
        let replacement = match op {
            Mul => match by_shifts(&mut builder, lhs, constant, max_steps) {
                Some(product) => product,
                None => continue,
            },
            _ if op.is_int_division() => {
                let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
                let key = Inst::Binary {
                    op: if is_signed { BinaryOp::SDiv } else { BinaryOp::UDiv },
                    lhs,
                    rhs,
                    no_wrap: false,
                };
                let known = quotients.iter().rev().take(8).find(|known| known.0 == key).map(|known| known.1);
                let quotient = known.unwrap_or_else(|| {
                    if is_signed {
                        signed_quotient(&mut builder, lhs, constant)
                    } else {
                        unsigned_quotient(&mut builder, lhs, constant)
                    }
                });
                quotients.push((key, quotient));
                if matches!(op, BinaryOp::SDiv | BinaryOp::UDiv) {
                    quotient
                } else {
                    let whole = by_shifts(&mut builder, quotient, constant, max_steps)
                        .unwrap_or_else(|| builder.binary_imm(Mul, quotient, constant));
                    builder.binary(Sub, lhs, whole)
                }
            }
            _ => continue,
        };
        func.replace(value, replacement);
        changed = true;
    }
    Change::Instructions.when(changed)
}

/// `value * constant`, for a constant that is `(2^a ± 1) * 2^b`.
fn by_shifts(builder: &mut Builder, value: Value, constant: i64, max_steps: u32) -> Option<Value> {
    let low_zeros = constant.trailing_zeros();
    let odd = u64::try_from(constant >> low_zeros).ok()?;
    let mut product = value;
    if odd > 1 {
        let (op, power) = if (odd - 1).is_power_of_two() {
            (Add, odd - 1)
        } else {
            (Sub, Some(odd + 1).filter(|power| power.is_power_of_two())?)
        };
        if 2 + u32::from(low_zeros > 0) > max_steps {
            return None;
        }
        let shifted = builder.binary_imm(Shl, value, power.ilog2().into());
        product = builder.binary(op, shifted, value);
    }
    Some(if low_zeros > 0 { builder.binary_imm(Shl, product, low_zeros.into()) } else { product })
}

/// The least `(multiplier, shift)` with `n / divisor == n * multiplier >> shift` for all `n` below
/// `2^bits`, where the shift is at least `min_shift`. The multiplier may take `bits + 1` bits.
fn magic(divisor: u64, bits: u32, min_shift: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let candidate = |shift: u32| {
        let multiplier = (u128::MAX >> (128 - shift)) / divisor + 1;
        let excess = multiplier.wrapping_mul(divisor) & u128::MAX >> (128 - shift);
        (excess <= 1 << (shift - bits)).then_some((multiplier, shift))
    };
    (min_shift.max(bits)..=128).find_map(candidate).expect("a shift of the width plus the divisor's always works")
}

fn shifted(builder: &mut Builder, op: BinaryOp, value: Value, count: u32) -> Value {
    if count == 0 { value } else { builder.binary_imm(op, value, count.into()) }
}

fn unsigned_quotient(builder: &mut Builder, value: Value, divisor: i64) -> Value {
    let ty = builder.func.ty(value);
    if divisor < 0 {
        let fits_once = builder.cmp_imm(Cond::UGe, value, divisor);
        return if ty == Type::I32 { fits_once } else { builder.convert(UnaryOp::Zext, ty, fits_once) };
    }
    let divisor = divisor as u64;
    if divisor.is_power_of_two() {
        return shifted(builder, LShr, value, divisor.ilog2());
    }
    if ty == Type::I32 {
        let (wide, (multiplier, shift)) = (builder.convert(UnaryOp::Zext, Type::I64, value), magic(divisor, 32, 32));
        let quotient = if multiplier >> 32 == 0 {
            let product = builder.binary_imm(Mul, wide, multiplier as i64);
            shifted(builder, LShr, product, shift)
        } else {
            builder.binary_imm(BinaryOp::UMulHigh, wide, (multiplier << (64 - shift)) as i64)
        };
        return builder.convert(UnaryOp::Trunc, ty, quotient);
    }
    let low_zeros = if magic(divisor, 64, 64).0 >> 64 == 0 { 0 } else { divisor.trailing_zeros() };
    let (value, (multiplier, shift)) =
        (shifted(builder, LShr, value, low_zeros), magic(divisor >> low_zeros, 64 - low_zeros, 64));
    let high = builder.binary_imm(BinaryOp::UMulHigh, value, multiplier as i64);
    if multiplier >> 64 == 0 {
        return shifted(builder, LShr, high, shift - 64);
    }
    // The multiplier's 65th bit adds the value itself, which is halved first so that the sum fits.
    let rest = builder.binary(Sub, value, high);
    let half = shifted(builder, LShr, rest, 1);
    let sum = builder.binary(Add, half, high);
    shifted(builder, LShr, sum, shift - 65)
}

fn signed_quotient(builder: &mut Builder, value: Value, divisor: i64) -> Value {
    let (ty, magnitude) = (builder.func.ty(value), divisor.unsigned_abs());
    let sign = shifted(builder, AShr, value, ty.bits() - 1);
    let quotient = if magnitude.is_power_of_two() {
        let bias = if magnitude == 2 {
            shifted(builder, LShr, value, ty.bits() - 1)
        } else {
            builder.binary_imm(And, sign, (magnitude - 1) as i64)
        };
        let biased = builder.binary(Add, value, bias);
        shifted(builder, AShr, biased, magnitude.ilog2())
    } else {
        let (multiplier, shift) = magic(magnitude, ty.bits() - 1, ty.bits());
        let floor = if ty == Type::I32 {
            let wide = builder.convert(UnaryOp::Sext, Type::I64, value);
            let product = builder.binary_imm(Mul, wide, multiplier as i64);
            let floor = shifted(builder, AShr, product, shift);
            builder.convert(UnaryOp::Trunc, ty, floor)
        } else {
            let high = builder.binary_imm(BinaryOp::SMulHigh, value, multiplier as i64);
            // A multiplier with its top bit set was read as 2^64 less than it is.
            let high = if multiplier >> 63 == 0 { high } else { builder.binary(Add, high, value) };
            shifted(builder, AShr, high, shift - 64)
        };
        builder.binary(Sub, floor, sign)
    };
    if divisor < 0 { builder.unary(UnaryOp::Neg, quotient) } else { quotient }
}
