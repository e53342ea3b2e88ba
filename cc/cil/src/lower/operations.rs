//! The arithmetic and atomic operations that CIL lacks, in terms of others.

use rcc_expand::{copy_sign_bit, overflows, resize};
use rcc_ir::{
    AbiType, Access, AccessFlags, AtomicOp, BinaryOp, Builder, Call, CallFlags, Cond, Inst, Ordering, Reach, Signature,
    Type, UnaryOp, Value,
};

use super::detours;
use crate::helper::Helper;

pub fn expand(builder: &mut Builder<'_>, inst: Inst, ty: Type) -> Option<Value> {
    let volatile = |ty: Type| Access { flags: AccessFlags::VOLATILE, ..Access::plain(ty) };
    Some(match inst {
        Inst::Overflows { op, lhs, rhs } => overflows(builder, op, lhs, rhs),
        Inst::Cmp { cond: Cond::FUnordered, lhs, rhs } => {
            let [lhs, rhs] = [lhs, rhs].map(|operand| builder.cmp(Cond::FNe, operand, operand));
            builder.binary(BinaryOp::Or, lhs, rhs)
        }
        Inst::Binary { op: BinaryOp::CopySign, lhs, rhs, .. } => {
            let [lhs, rhs] = [lhs, rhs].map(|operand| builder.convert(UnaryOp::Bitcast, integer(ty), operand));
            let bits = copy_sign_bit(builder, lhs, rhs, 1 << (ty.bits() - 1));
            builder.convert(UnaryOp::Bitcast, ty, bits)
        }
        // In CIL a volatile load acquires and a volatile store releases.
        Inst::AtomicLoad { addr, ty, .. } => builder.load(volatile(ty), addr, 0),
        Inst::AtomicStore { addr, value, ty, order } => {
            builder.store(volatile(ty), addr, 0, value);
            fence(builder, order == Ordering::SeqCst)
        }
        Inst::Fence(order) => fence(builder, order != Ordering::Relaxed),
        Inst::AtomicRmw { op, addr, value, ty: in_memory, .. } => {
            let old = modify(builder, op, addr, value, in_memory);
            old_value(builder, old, in_memory)
        }
        Inst::AtomicCas { addr, expected, new, ty: in_memory, .. } => {
            let width = if in_memory.size() == 4 { Type::I32 } else { Type::I64 };
            let [new, expected] = [new, expected].map(|value| reinterpret(builder, value, width));
            let new = detours::apart_from(builder, new, expected);
            let size = builder.constant(Type::I32, in_memory.size().into());
            let old = match in_memory.size() {
                4 => call(builder, Helper::SwapIf32, width, &[addr, new, expected]),
                8 => call(builder, Helper::SwapIf64, width, &[addr, new, expected]),
                _ => call(builder, Helper::SwapIfAny, width, &[addr, new, expected, size]),
            };
            old_value(builder, old, in_memory)
        }
        _ => return None,
    })
}

fn integer(ty: Type) -> Type {
    Type::int_of_size(ty.size()).unwrap_or(ty)
}

/// The same bits as another type, cut short or with zeros above.
pub fn reinterpret(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let cast = |builder: &mut Builder<'_>, value: Value, ty: Type| {
        if builder.func.ty(value) == ty { value } else { builder.convert(UnaryOp::Bitcast, ty, value) }
    };
    if builder.func.ty(value) == ty || ty == Type::Void {
        return value;
    }
    let bits = cast(builder, value, integer(builder.func.ty(value)));
    let bits = resize(builder, integer(ty), bits, false);
    cast(builder, bits, ty)
}

fn old_value(builder: &mut Builder<'_>, old: Value, in_memory: Type) -> Value {
    let old = reinterpret(builder, old, in_memory.widened());
    builder.extend_narrow(in_memory, old)
}

fn modify(builder: &mut Builder<'_>, op: AtomicOp, addr: Value, value: Value, in_memory: Type) -> Value {
    let (ty, is_long) = (integer(in_memory), usize::from(in_memory.size() == 8));
    if in_memory.is_narrow() || !matches!(op, AtomicOp::Exchange | AtomicOp::Add | AtomicOp::Sub) {
        let value = reinterpret(builder, value, Type::I64);
        let [op, size] = [op as i64, in_memory.size().into()].map(|number| builder.constant(Type::I32, number));
        return call(builder, Helper::ModifyAny, Type::I64, &[addr, value, op, size]);
    }
    let value = reinterpret(builder, value, ty);
    if op == AtomicOp::Exchange {
        return call(builder, [Helper::Exchange32, Helper::Exchange64][is_long], ty, &[addr, value]);
    }
    let step = if op == AtomicOp::Sub { builder.unary(UnaryOp::Neg, value) } else { value };
    let new = call(builder, [Helper::Add32, Helper::Add64][is_long], ty, &[addr, step]);
    builder.binary(BinaryOp::Sub, new, step)
}

fn fence(builder: &mut Builder<'_>, is_needed: bool) -> Value {
    if is_needed { call(builder, Helper::Barrier, Type::Void, &[]) } else { builder.undef(Type::Void) }
}

fn call(builder: &mut Builder<'_>, helper: Helper, result: Type, args: &[Value]) -> Value {
    let mut signature = Signature::new(AbiType::Scalar(result));
    signature.params.extend(args.iter().map(|&arg| AbiType::Scalar(builder.func.ty(arg))));
    let callee = builder.symbol_addr(helper.symbol(), 0, Reach::External);
    builder.call(callee, Call { signature, args: args.into(), flags: CallFlags::empty() })
}
