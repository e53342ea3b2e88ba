//! Evaluates operations on constants, which are in the form that `Type::wrap` gives.
//!
//! What would trap, is undefined or gives a NaN is left for run time, where the target decides.

use rcc_ir::{BinaryOp, Cond, Function, Inst, OverflowOp, Type, UnaryOp, Value};

/// The value of a pure instruction of up to 8 bytes, given those of its operands.
pub fn evaluate(func: &Function, inst: Inst, ty: Type, known: impl Fn(Value) -> Option<i64>) -> Option<i64> {
    if ty.size() > 8 {
        return None;
    }
    let bits = match inst {
        Inst::Unary { op, arg } => unary(op, func.ty(arg), ty, known(arg)?)?,
        Inst::Binary { op, lhs, rhs, .. } => {
            let rhs = known(rhs)?;
            binary(op, ty, known(lhs)?, rhs)?
        }
        Inst::Cmp { cond, lhs, rhs } => compare(cond, func.ty(lhs), known(lhs)?, known(rhs)?).into(),
        Inst::Overflows { op, lhs, rhs } => overflows(op, func.ty(lhs), known(lhs)?, known(rhs)?).into(),
        Inst::Select { cond, if_true, if_false } => known(if known(cond)? != 0 { if_true } else { if_false })?,
        _ => return None,
    };
    Some(ty.wrap(bits))
}

fn to_float(ty: Type, bits: i64) -> f64 {
    if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// A double has enough bits that rounding its sum, product, quotient or root again to a float is exact.
fn from_float(ty: Type, value: f64) -> Option<i64> {
    (!value.is_nan()).then(|| if ty == Type::F32 { (value as f32).to_bits().into() } else { value.to_bits() as i64 })
}

fn unary(op: UnaryOp, from: Type, to: Type, bits: i64) -> Option<i64> {
    let (unsigned, sign_bit) = (from.unsigned(bits), 1 << (from.bits() - 1));
    let truncated =
        |low: f64, past: f64| Some(to_float(from, bits).trunc()).filter(|value| (low..past).contains(value));
    let half_range = 2_f64.powi(to.bits() as i32 - 1);
    Some(match op {
        UnaryOp::Neg => bits.wrapping_neg(),
        UnaryOp::Not => !bits,
        UnaryOp::Clz => (from.bits() - 1 - unsigned.checked_ilog2()?).into(),
        UnaryOp::Ctz => (bits != 0).then(|| bits.trailing_zeros())?.into(),
        UnaryOp::Popcount => unsigned.count_ones().into(),
        UnaryOp::Bswap => (unsigned.swap_bytes() >> (64 - from.bits())) as i64,
        UnaryOp::Sext8 => Type::I8.wrap(bits),
        UnaryOp::Sext16 => Type::I16.wrap(bits),
        UnaryOp::FNeg => bits ^ sign_bit,
        UnaryOp::FAbs => bits & !sign_bit,
        UnaryOp::FSqrt => from_float(to, to_float(from, bits).sqrt())?,
        UnaryOp::Sext | UnaryOp::Trunc | UnaryOp::Bitcast => bits,
        UnaryOp::Zext => unsigned as i64,
        UnaryOp::FloatConvert => from_float(to, to_float(from, bits))?,
        UnaryOp::SignedToFloat if to == Type::F32 => (bits as f32).to_bits().into(),
        UnaryOp::UnsignedToFloat if to == Type::F32 => (unsigned as f32).to_bits().into(),
        UnaryOp::SignedToFloat => from_float(to, bits as f64)?,
        UnaryOp::UnsignedToFloat => from_float(to, unsigned as f64)?,
        UnaryOp::FloatToSigned => truncated(-half_range, half_range)? as i64,
        UnaryOp::FloatToUnsigned => truncated(0.0, 2.0 * half_range)? as u64 as i64,
    })
}

pub fn binary(op: BinaryOp, ty: Type, lhs: i64, rhs: i64) -> Option<i64> {
    let (left, right, count) = (ty.unsigned(lhs), ty.unsigned(rhs), rhs as u32 & (ty.bits() - 1));
    let float = |operate: fn(f64, f64) -> f64| {
        // An infinity from finite operands raises a flag that the program may test.
        let (lhs, rhs) = (to_float(ty, lhs), to_float(ty, rhs));
        from_float(ty, operate(lhs, rhs))
            .filter(|&bits| to_float(ty, bits).is_finite() || lhs.is_infinite() || rhs.is_infinite())
    };
    let sign_bit = 1 << (ty.bits() - 1);
    Some(ty.wrap(match op {
        BinaryOp::Add | BinaryOp::PtrAdd => lhs.wrapping_add(rhs),
        BinaryOp::Sub => lhs.wrapping_sub(rhs),
        BinaryOp::Mul => lhs.wrapping_mul(rhs),
        BinaryOp::SDiv => lhs.checked_div(rhs)?,
        BinaryOp::SRem => lhs.checked_rem(rhs)?,
        BinaryOp::UDiv => left.checked_div(right)? as i64,
        BinaryOp::URem => left.checked_rem(right)? as i64,
        BinaryOp::And => lhs & rhs,
        BinaryOp::Or => lhs | rhs,
        BinaryOp::Xor => lhs ^ rhs,
        BinaryOp::Shl => lhs << count,
        BinaryOp::LShr => (left >> count) as i64,
        BinaryOp::AShr => lhs >> count,
        BinaryOp::RotateRight => (left >> count | left << ((ty.bits() - count) % ty.bits())) as i64,
        BinaryOp::SMulHigh => ((i128::from(lhs) * i128::from(rhs)) >> 64) as i64,
        BinaryOp::UMulHigh => ((u128::from(left) * u128::from(right)) >> 64) as i64,
        BinaryOp::FAdd => float(|a, b| a + b)?,
        BinaryOp::FSub => float(|a, b| a - b)?,
        BinaryOp::FMul => float(|a, b| a * b)?,
        BinaryOp::FDiv => float(|a, b| a / b)?,
        BinaryOp::CopySign => lhs & !sign_bit | rhs & sign_bit,
    }))
}

pub fn compare(cond: Cond, ty: Type, lhs: i64, rhs: i64) -> bool {
    let order = match cond {
        _ if cond.is_float() => to_float(ty, lhs).partial_cmp(&to_float(ty, rhs)),
        _ if cond.is_unsigned() => Some(ty.unsigned(lhs).cmp(&ty.unsigned(rhs))),
        _ => Some(lhs.cmp(&rhs)),
    };
    let Some(order) = order else { return matches!(cond, Cond::FNe | Cond::FUnordered) };
    match cond {
        Cond::Eq | Cond::FEq => order.is_eq(),
        Cond::Ne | Cond::FNe => order.is_ne(),
        Cond::SLt | Cond::ULt | Cond::FLt => order.is_lt(),
        Cond::SLe | Cond::ULe | Cond::FLe => order.is_le(),
        Cond::SGt | Cond::UGt | Cond::FGt => order.is_gt(),
        Cond::SGe | Cond::UGe | Cond::FGe => order.is_ge(),
        Cond::FUnordered => false,
    }
}

fn overflows(op: OverflowOp, ty: Type, lhs: i64, rhs: i64) -> bool {
    let is_signed = matches!(op, OverflowOp::SAdd | OverflowOp::SSub | OverflowOp::SMul);
    let widen = |bits: i64| if is_signed { i128::from(bits) } else { ty.unsigned(bits).into() };
    let exact = match op {
        OverflowOp::SAdd | OverflowOp::UAdd => widen(lhs).checked_add(widen(rhs)),
        OverflowOp::SSub | OverflowOp::USub => widen(lhs).checked_sub(widen(rhs)),
        OverflowOp::SMul | OverflowOp::UMul => widen(lhs).checked_mul(widen(rhs)),
    };
    exact.is_none_or(|exact| widen(ty.wrap(exact as i64)) != exact)
}

/// The bits of a 16-byte result, for the operations that constant vectors are put together with.
pub fn evaluate_wide(func: &Function, inst: Inst, ty: Type) -> Option<u128> {
    let wide = |value: Value| if let Inst::WideConst(id) = func[value] { Some(func.wide_consts[id]) } else { None };
    match (inst, ty) {
        (Inst::Unary { op: UnaryOp::Bitcast, arg }, Type::V128) => wide(arg),
        (Inst::Binary { op: BinaryOp::Or, lhs, rhs, .. }, Type::I128) => Some(wide(lhs)? | wide(rhs)?),
        (Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. }, Type::I128) => {
            wide(lhs)?.checked_shl(func.as_const(rhs)?.try_into().ok()?)
        }
        _ => None,
    }
}
