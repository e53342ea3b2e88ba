//! Operations in terms of simpler ones, for the machines that lack an instruction for them.

use rcc_ir::{BinaryOp, Builder, Cond, OverflowOp, Type, UnaryOp, Value};

use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, Xor};

/// Extends or truncates an integer to `ty`.
pub fn resize(builder: &mut Builder, ty: Type, value: Value, signed: bool) -> Value {
    match builder.func.ty(value).size().cmp(&ty.size()) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => builder.convert(UnaryOp::Trunc, ty, value),
        std::cmp::Ordering::Less => builder.convert(if signed { UnaryOp::Sext } else { UnaryOp::Zext }, ty, value),
    }
}

/// Rounds a pointer up to a power of two.
pub fn align_up(builder: &mut Builder, pointer: Value, align: u32) -> Value {
    let bits = builder.convert(UnaryOp::Bitcast, Type::I64, pointer);
    let past = builder.binary_imm(Add, bits, i64::from(align) - 1);
    let rounded = builder.binary_imm(And, past, -i64::from(align));
    builder.convert(UnaryOp::Bitcast, Type::Ptr, rounded)
}

/// Adds the bits in parallel: in pairs, then nibbles, then bytes, which a multiplication sums.
pub fn popcount(builder: &mut Builder, value: Value) -> Value {
    let bytes = |byte: i64| byte * 0x0101_0101_0101_0101;
    let odd = builder.binary_imm(LShr, value, 1);
    let odd = builder.binary_imm(And, odd, bytes(0x55));
    let pairs = builder.binary(Sub, value, odd);
    let high = builder.binary_imm(LShr, pairs, 2);
    let (low, high) = (builder.binary_imm(And, pairs, bytes(0x33)), builder.binary_imm(And, high, bytes(0x33)));
    let nibbles = builder.binary(Add, low, high);
    let high = builder.binary_imm(LShr, nibbles, 4);
    let sums = builder.binary(Add, nibbles, high);
    let sums = builder.binary_imm(And, sums, bytes(0x0f));
    let total = builder.binary_imm(Mul, sums, bytes(1));
    builder.binary_imm(LShr, total, i64::from(builder.func.ty(value).bits()) - 8)
}

/// Counts the ones that `value - 1` has in place of the trailing zeros.
pub fn ctz(builder: &mut Builder, value: Value) -> Value {
    let (below, inverted) = (builder.binary_imm(Add, value, -1), builder.unary(UnaryOp::Not, value));
    let trailing = builder.binary(And, below, inverted);
    builder.unary(UnaryOp::Popcount, trailing)
}

/// Sets every bit below the highest one, and counts the zeros that remain.
pub fn clz(builder: &mut Builder, mut value: Value) -> Value {
    for step in 0..builder.func.ty(value).bits().ilog2() {
        let shifted = builder.binary_imm(LShr, value, 1 << step);
        value = builder.binary(Or, value, shifted);
    }
    let leading = builder.unary(UnaryOp::Not, value);
    builder.unary(UnaryOp::Popcount, leading)
}

/// Swaps the two halves, then the halves of each, down to bytes.
pub fn bswap(builder: &mut Builder, value: Value) -> Value {
    let ty = builder.func.ty(value);
    let half = builder.constant(Type::I32, i64::from(ty.bits() / 2));
    let mut value = builder.binary(BinaryOp::RotateRight, value, half);
    for (width, mask) in [(16, 0x0000_ffff_0000_ffff), (8, 0x00ff_00ff_00ff_00ff)] {
        if width < ty.bits() / 2 {
            let (low, high) = (builder.binary_imm(And, value, mask), builder.binary_imm(LShr, value, width.into()));
            let (up, down) = (builder.binary_imm(Shl, low, width.into()), builder.binary_imm(And, high, mask));
            value = builder.binary(Or, up, down);
        }
    }
    value
}

/// For an ISA whose shifts take their count modulo the width.
pub fn rotate_right(builder: &mut Builder, value: Value, count: Value) -> Value {
    let opposite = match builder.func.as_const(count) {
        Some(count) => builder.constant(Type::I32, count.wrapping_neg()),
        None => builder.unary(UnaryOp::Neg, count),
    };
    let (down, up) = (builder.binary(LShr, value, count), builder.binary(Shl, value, opposite));
    builder.binary(Or, down, up)
}

pub fn overflows(builder: &mut Builder, op: OverflowOp, lhs: Value, rhs: Value) -> Value {
    match op {
        OverflowOp::UAdd => {
            let sum = builder.binary(Add, lhs, rhs);
            builder.cmp(Cond::ULt, sum, lhs)
        }
        OverflowOp::USub => builder.cmp(Cond::ULt, lhs, rhs),
        // The result must move from `lhs` in the direction that the sign of `rhs` says.
        OverflowOp::SAdd | OverflowOp::SSub => {
            let (step, lowers) = if op == OverflowOp::SAdd { (Add, Cond::SLt) } else { (Sub, Cond::SGt) };
            let result = builder.binary(step, lhs, rhs);
            let (did_fall, should_fall) = (builder.cmp(Cond::SLt, result, lhs), builder.cmp_imm(lowers, rhs, 0));
            builder.cmp(Cond::Ne, did_fall, should_fall)
        }
        OverflowOp::SMul | OverflowOp::UMul if builder.func.ty(lhs) == Type::I32 => {
            let signed = op == OverflowOp::SMul;
            let (lhs, rhs) = (resize(builder, Type::I64, lhs, signed), resize(builder, Type::I64, rhs, signed));
            let exact = builder.binary(Mul, lhs, rhs);
            let wrapped = resize(builder, Type::I32, exact, signed);
            let wrapped = resize(builder, Type::I64, wrapped, signed);
            builder.cmp(Cond::Ne, exact, wrapped)
        }
        OverflowOp::UMul => {
            let high = builder.binary(BinaryOp::UMulHigh, lhs, rhs);
            builder.cmp_imm(Cond::Ne, high, 0)
        }
        OverflowOp::SMul => {
            let (high, low) = (builder.binary(BinaryOp::SMulHigh, lhs, rhs), builder.binary(Mul, lhs, rhs));
            let sign = builder.binary_imm(BinaryOp::AShr, low, 63);
            builder.cmp(Cond::Ne, high, sign)
        }
    }
}

/// The integer `magnitude` with the bit `sign_bit` taken from `sign`.
pub fn copy_sign_bit(builder: &mut Builder, magnitude: Value, sign: Value, sign_bit: i64) -> Value {
    let difference = builder.binary(Xor, magnitude, sign);
    let flip = builder.binary_imm(And, difference, sign_bit);
    builder.binary(Xor, magnitude, flip)
}
