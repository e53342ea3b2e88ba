//! What no ISA has instructions for, as calls of the compiler runtime: binary128 arithmetic, and
//! conversions between floats and 128-bit integers.

use rcc_ir::{BinaryOp, Builder, Cond, Inst, Libcall, Type, UnaryOp, Value};

use crate::copy_sign_bit;
use crate::wide::halves;

pub fn expand(builder: &mut Builder, inst: Inst, ty: Type) -> Option<Value> {
    match inst {
        Inst::Unary { op: op @ (UnaryOp::FNeg | UnaryOp::FAbs), arg } if ty == Type::F128 => {
            let [low, high] = halves(builder, arg);
            let (step, mask) = if op == UnaryOp::FNeg { (BinaryOp::Xor, i64::MIN) } else { (BinaryOp::And, i64::MAX) };
            let high = builder.binary_imm(step, high, mask);
            Some(builder.push(Inst::Pair { low, high }, ty))
        }
        Inst::Unary { op, arg } => Some(builder.libcall(unary_routine(op, builder.func.ty(arg), ty)?, ty, &[arg])),
        Inst::Binary { op: BinaryOp::CopySign, lhs, rhs, .. } if ty == Type::F128 => {
            let ([low, high], [_, sign]) = (halves(builder, lhs), halves(builder, rhs));
            let high = copy_sign_bit(builder, high, sign, i64::MIN);
            Some(builder.push(Inst::Pair { low, high }, ty))
        }
        Inst::Binary { op, lhs, rhs, .. } if ty == Type::F128 => {
            let routine = match op {
                BinaryOp::FAdd => Libcall::AddF128,
                BinaryOp::FSub => Libcall::SubF128,
                BinaryOp::FMul => Libcall::MulF128,
                _ => Libcall::DivF128,
            };
            Some(builder.libcall(routine, ty, &[lhs, rhs]))
        }
        // Each routine gives an integer that compares with zero as its operands do with each other.
        Inst::Cmp { cond, lhs, rhs } if builder.func.ty(lhs) == Type::F128 => {
            let (routine, with_zero) = match cond {
                Cond::FEq => (Libcall::EqF128, Cond::Eq),
                Cond::FNe => (Libcall::NeF128, Cond::Ne),
                Cond::FLt => (Libcall::LtF128, Cond::SLt),
                Cond::FLe => (Libcall::LeF128, Cond::SLe),
                Cond::FGt => (Libcall::GtF128, Cond::SGt),
                Cond::FGe => (Libcall::GeF128, Cond::SGe),
                _ => (Libcall::UnorderedF128, Cond::Ne),
            };
            let order = builder.libcall(routine, Type::I32, &[lhs, rhs]);
            Some(builder.cmp_imm(with_zero, order, 0))
        }
        _ => None,
    }
}

fn unary_routine(op: UnaryOp, from: Type, to: Type) -> Option<Libcall> {
    use Libcall::*;
    use Type::{F32, F64, F80, F128, I32, I64, I128};
    let [signed, unsigned] = match (from, to) {
        _ if op == UnaryOp::Bitcast => return None,
        (F128, F128) => [SqrtF128; 2],
        (F32, F128) => [F32ToF128; 2],
        (F64, F128) => [F64ToF128; 2],
        (F80, F128) => [F80ToF128; 2],
        (F128, F32) => [F128ToF32; 2],
        (F128, F64) => [F128ToF64; 2],
        (F128, F80) => [F128ToF80; 2],
        (I32, F128) => [I32ToF128, U32ToF128],
        (I64, F128) => [I64ToF128, U64ToF128],
        (F128, I32) => [F128ToI32, F128ToU32],
        (F128, I64) => [F128ToI64, F128ToU64],
        (I128, F32) => [I128ToF32, U128ToF32],
        (I128, F64) => [I128ToF64, U128ToF64],
        (I128, F80) => [I128ToF80, U128ToF80],
        (I128, F128) => [I128ToF128, U128ToF128],
        (F32, I128) => [F32ToI128, F32ToU128],
        (F64, I128) => [F64ToI128, F64ToU128],
        (F80, I128) => [F80ToI128, F80ToU128],
        (F128, I128) => [F128ToI128, F128ToU128],
        _ => return None,
    };
    Some(if matches!(op, UnaryOp::UnsignedToFloat | UnaryOp::FloatToUnsigned) { unsigned } else { signed })
}
