//! Rewrites what x86-64 has no instruction for: chiefly conversions between floats and unsigned integers.

use rcc_asm::System;
use rcc_ir::{AbiType, BinaryOp, Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use super::{X86_64, abi, extension, inline_asm};
use crate::Options;
use crate::abi::Varargs;
use crate::isa::Legalize;
use crate::legalize::protector;
use rcc_expand::{self as expand, resize};

/// The `op` of the `Inst::Native` that reads the stack protector's secret, which Linux keeps in the thread's control block.
pub const STACK_GUARD: u8 = super::x87::STACK_TOP + 1;

impl Legalize for X86_64 {
    type Convention = abi::SysV;

    const HAS_VECTORS: bool = true;
    const FAST_UNALIGNED: bool = true;

    fn stack_guard(builder: &mut Builder, options: &Options) -> Value {
        match options.target.system {
            System::Linux | System::LinuxGnu | System::LinuxMusl => {
                builder.push(Inst::Native { op: STACK_GUARD, arg: None }, Type::I64)
            }
            _ => protector::global_guard(builder),
        }
    }

    #[inline]
    fn legalize(builder: &mut Builder, options: &Options, value: Value) -> Option<Value> {
        let ty = builder.func.ty(value);
        Some(match builder.func[value] {
            Inst::Unary { op: UnaryOp::Popcount, arg } if !options.extensions.popcnt => expand::popcount(builder, arg),
            Inst::Unary { op: UnaryOp::UnsignedToFloat, arg } => unsigned_to_float(builder, ty, arg),
            Inst::Unary { op: UnaryOp::FloatToUnsigned, arg } => float_to_unsigned(builder, ty, arg),
            Inst::Binary { op: BinaryOp::CopySign, lhs, rhs, .. } if ty == Type::F80 => {
                let halves = [(lhs, false), (lhs, true), (rhs, true)];
                let [low, high, sign] = halves.map(|(of, high)| builder.push(Inst::Half { of, high }, Type::I64));
                let high = expand::copy_sign_bit(builder, high, sign, 1 << 15);
                builder.push(Inst::Pair { low, high }, ty)
            }
            Inst::Asm(asm) => {
                inline_asm::simplify_constraints(builder, value, asm);
                return None;
            }
            _ => return None,
        })
    }

    fn prepare_optimized(func: &mut Function) {
        extension::extend_parameters_early(func);
    }

    fn save_varargs(varargs: &mut Varargs, named: &abi::SysV) {
        abi::save_varargs(varargs, named);
    }

    fn va_start(builder: &mut Builder, list: Value, named: &abi::SysV, save_area: Value, incoming: Value) {
        abi::va_start(builder, list, named, save_area, incoming);
    }

    fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        abi::va_arg(builder, list, ty, false)
    }

    fn darwin_va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        abi::va_arg(builder, list, ty, true)
    }
}

/// `power` if `cond` holds, and else zero, as a float of type `ty`.
fn power_or_zero(builder: &mut Builder, ty: Type, cond: Value, power: f32) -> Value {
    let [power, zero] = [power.to_bits(), 0].map(|bits| builder.constant(Type::I32, bits.into()));
    let bits = builder.select(cond, power, zero);
    let single = builder.convert(UnaryOp::Bitcast, Type::F32, bits);
    if ty == Type::F32 { single } else { builder.convert(UnaryOp::FloatConvert, ty, single) }
}

fn unsigned_to_float(builder: &mut Builder, ty: Type, value: Value) -> Value {
    if builder.func.ty(value) == Type::I32 {
        let wide = resize(builder, Type::I64, value, false);
        return builder.convert(UnaryOp::SignedToFloat, ty, wide);
    }
    let is_large = builder.cmp_imm(Cond::SLt, value, 0);
    if ty == Type::F80 {
        let signed = builder.convert(UnaryOp::SignedToFloat, ty, value);
        let correction = power_or_zero(builder, ty, is_large, 2_f32.powi(64));
        return builder.binary(BinaryOp::FAdd, signed, correction);
    }
    // A large value is halved, keeping its lowest bit so that it rounds as it should, and then doubled.
    let (half, lowest) = (builder.binary_imm(BinaryOp::LShr, value, 1), builder.binary_imm(BinaryOp::And, value, 1));
    let half = builder.binary(BinaryOp::Or, half, lowest);
    let small = builder.select(is_large, half, value);
    let converted = builder.convert(UnaryOp::SignedToFloat, ty, small);
    let doubled = builder.binary(BinaryOp::FAdd, converted, converted);
    builder.select(is_large, doubled, converted)
}

/// From 2^63 up, that much is taken off before the conversion and put back after it.
fn float_to_unsigned(builder: &mut Builder, ty: Type, value: Value) -> Value {
    if ty == Type::I32 {
        let wide = builder.convert(UnaryOp::FloatToSigned, Type::I64, value);
        return resize(builder, ty, wide, false);
    }
    let (from, limit) = (builder.func.ty(value), 2_f32.powi(63));
    let bound = match from {
        Type::F32 => builder.constant(from, limit.to_bits().into()),
        Type::F64 => builder.constant(from, f64::from(limit).to_bits() as i64),
        _ => builder.wide_constant(from, (16383 + 63) << 64 | 1 << 63),
    };
    let is_large = builder.cmp(Cond::FGe, value, bound);
    let excess = power_or_zero(builder, from, is_large, limit);
    let reduced = builder.binary(BinaryOp::FSub, value, excess);
    let (low, top) = (builder.convert(UnaryOp::FloatToSigned, ty, reduced), resize(builder, ty, is_large, false));
    let top = builder.binary_imm(BinaryOp::Shl, top, 63);
    builder.binary(BinaryOp::Xor, low, top)
}
