//! Splits the 16-byte values that no register holds into two `I64`s.
//!
//! Each operation is rewritten alone, as a `Pair` of operations on the `Half`s of its operands, so
//! the order does not matter. At the end block parameters are split, every `Half` meets its `Pair`,
//! and both disappear.

use rcc_ir::{Access, BinaryOp, Builder, Cond, Function, Inst, Libcall, Type, UnaryOp, Value};

use crate::resize;

use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};

type Halves = [Value; 2];

/// `has_vectors` says whether a register can hold 16 bytes that are no integer.
#[inline]
pub fn is_split(ty: Type, has_vectors: bool) -> bool {
    ty == Type::I128 || ty.size() == 16 && !has_vectors
}

/// The low and high half of a 16-byte value.
pub fn halves(builder: &mut Builder, value: Value) -> Halves {
    known_halves(builder, value)
        .unwrap_or_else(|| [false, true].map(|high| builder.push(Inst::Half { of: value, high }, Type::I64)))
}

fn known_halves(builder: &mut Builder, value: Value) -> Option<Halves> {
    match builder.func[builder.func.resolve(value)] {
        Inst::Pair { low, high } => Some([low, high].map(|half| builder.func.resolve(half))),
        Inst::WideConst(id) => {
            Some([0, 64].map(|shift| builder.constant(Type::I64, (builder.func.wide_consts[id] >> shift) as i64)))
        }
        // Its block may not have been legalised yet.
        Inst::Unary { op: UnaryOp::Zext, arg } if builder.func.ty(arg) == Type::I64 => {
            Some([builder.func.resolve(arg), builder.constant(Type::I64, 0)])
        }
        Inst::Undef => Some([builder.undef(Type::I64); 2]),
        _ => None,
    }
}

pub fn expand(builder: &mut Builder, inst: Inst, ty: Type, has_vectors: bool) -> Option<Value> {
    let has_split = |builder: &Builder, value: Value| is_split(builder.func.ty(value), has_vectors);
    let [low, high] = match inst {
        // A vector register is filled and taken apart through memory.
        Inst::Pair { low, high } if !is_split(ty, has_vectors) => {
            let slot = builder.new_slot(16, 16);
            builder.store(Access::plain(Type::I64), slot, 0, low);
            builder.store(Access::plain(Type::I64), slot, 8, high);
            return Some(builder.load(Access::plain(ty), slot, 0));
        }
        Inst::Half { of, high } if !has_split(builder, of) => {
            let slot = builder.new_slot(16, 16);
            builder.store(Access::plain(builder.func.ty(of)), slot, 0, of);
            return Some(builder.load(Access::plain(Type::I64), slot, if high { 8 } else { 0 }));
        }
        Inst::Store { addr, offset, value, access } if has_split(builder, value) => {
            let (address, parts) = (builder.offset(addr, offset.into()), halves(builder, value));
            builder.store(Access { ty: Type::I64, ..access }, address, 0, parts[0]);
            builder.store(Access { ty: Type::I64, ..access }, address, 8, parts[1]);
            return Some(builder.undef(Type::Void));
        }
        Inst::Cmp { cond, lhs, rhs } if has_split(builder, lhs) => {
            let (lhs, rhs) = (halves(builder, lhs), halves(builder, rhs));
            return Some(compare(builder, cond, lhs, rhs));
        }
        Inst::Unary { op: UnaryOp::Trunc, arg } => {
            let [low, _] = halves(builder, arg);
            return Some(resize(builder, ty, low, false));
        }
        Inst::Unary { op: UnaryOp::Bitcast, arg } if has_split(builder, arg) => halves(builder, arg),
        _ if !is_split(ty, has_vectors) => return None,
        Inst::Load { addr, offset, access } => {
            let address = builder.offset(addr, offset.into());
            [0, 8].map(|offset| builder.load(Access { ty: Type::I64, ..access }, address, offset))
        }
        Inst::Select { cond, if_true, if_false } => {
            let (if_true, if_false) = (halves(builder, if_true), halves(builder, if_false));
            [0, 1].map(|half| builder.select(cond, if_true[half], if_false[half]))
        }
        Inst::Unary { op, arg } => unary(builder, op, arg),
        Inst::Binary { op, lhs, rhs, .. } if op.is_int_division() => {
            let routine = match op {
                BinaryOp::SDiv => Libcall::DivI128,
                BinaryOp::UDiv => Libcall::UDivI128,
                BinaryOp::SRem => Libcall::RemI128,
                _ => Libcall::URemI128,
            };
            return Some(builder.libcall(routine, ty, &[lhs, rhs]));
        }
        Inst::Binary { op, lhs, rhs, .. } if op.is_shift() => {
            let value = halves(builder, lhs);
            shift(builder, op, value, rhs)
        }
        Inst::Binary { op, lhs, rhs, .. } => {
            let (lhs, rhs) = (halves(builder, lhs), halves(builder, rhs));
            arithmetic(builder, op, lhs, rhs)
        }
        _ => return None,
    };
    Some(builder.push(Inst::Pair { low, high }, ty))
}

fn unary(builder: &mut Builder, op: UnaryOp, arg: Value) -> Halves {
    let zero = builder.constant(Type::I64, 0);
    if matches!(op, UnaryOp::Sext | UnaryOp::Zext) {
        let low = resize(builder, Type::I64, arg, op == UnaryOp::Sext);
        return [low, if op == UnaryOp::Sext { builder.binary_imm(AShr, low, 63) } else { zero }];
    }
    let [low, high] = halves(builder, arg);
    match op {
        UnaryOp::Neg => arithmetic(builder, Sub, [zero; 2], [low, high]),
        UnaryOp::Not => [low, high].map(|half| builder.unary(op, half)),
        UnaryOp::Bswap => [high, low].map(|half| builder.unary(op, half)),
        UnaryOp::Sext8 | UnaryOp::Sext16 => {
            let low = builder.unary(op, low);
            [low, builder.binary_imm(AShr, low, 63)]
        }
        UnaryOp::Popcount => {
            let [low, high] = [low, high].map(|half| builder.unary(op, half));
            [builder.binary(Add, low, high), zero]
        }
        UnaryOp::Clz | UnaryOp::Ctz => {
            let (near, far) = if op == UnaryOp::Clz { (high, low) } else { (low, high) };
            let [in_near, in_far] = [near, far].map(|half| builder.unary(op, half));
            let in_far = builder.binary_imm(Add, in_far, 64);
            [builder.select(near, in_near, in_far), zero]
        }
        _ => [low, high],
    }
}

fn arithmetic(builder: &mut Builder, op: BinaryOp, lhs: Halves, rhs: Halves) -> Halves {
    let low = builder.binary(op, lhs[0], rhs[0]);
    let is_zero = |builder: &Builder, half: Value| builder.func.as_const(half) == Some(0);
    let high = match op {
        Add | Sub => {
            let carry =
                if op == Add { builder.cmp(Cond::ULt, low, lhs[0]) } else { builder.cmp(Cond::ULt, lhs[0], rhs[0]) };
            let carry = builder.convert(UnaryOp::Zext, Type::I64, carry);
            let high = if is_zero(builder, rhs[1]) { lhs[1] } else { builder.binary(op, lhs[1], rhs[1]) };
            builder.binary(op, high, carry)
        }
        Mul if is_sign_extended(builder.func, lhs) && is_sign_extended(builder.func, rhs) => {
            builder.binary(BinaryOp::SMulHigh, lhs[0], rhs[0])
        }
        Mul => {
            let mut high = builder.binary(BinaryOp::UMulHigh, lhs[0], rhs[0]);
            for (upper, lower) in [(lhs[1], rhs[0]), (rhs[1], lhs[0])] {
                if !is_zero(builder, upper) {
                    let cross = builder.binary(Mul, upper, lower);
                    high = builder.binary(Add, high, cross);
                }
            }
            high
        }
        _ => builder.binary(op, lhs[1], rhs[1]),
    };
    [low, high]
}

fn is_sign_extended(func: &Function, [low, high]: Halves) -> bool {
    match func[high] {
        Inst::Binary { op: AShr, lhs, rhs, .. } => lhs == low && func.as_const(rhs) == Some(63),
        Inst::Const(sign) => func.as_const(low).is_some_and(|low| low >> 63 == sign),
        _ => false,
    }
}

/// Bits leave the `source` half for the `sink` half. From a count of 64, the sink is the source
/// alone, and the source is `fill`.
fn shift(builder: &mut Builder, op: BinaryOp, [low, high]: Halves, count: Value) -> Halves {
    let (source, sink, along, against) = if op == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
    let fill = if op == AShr { builder.binary_imm(AShr, high, 63) } else { builder.constant(Type::I64, 0) };
    let (source, sink) = match builder.func.as_const(count).map(|count| count & 127) {
        Some(0) => (source, sink),
        Some(64) => (fill, source),
        Some(count @ 65..) => (fill, builder.binary_imm(op, source, count - 64)),
        Some(count) => {
            let (kept, crossing) =
                (builder.binary_imm(along, sink, count), builder.binary_imm(against, source, 64 - count));
            (builder.binary_imm(op, source, count), builder.binary(Or, kept, crossing))
        }
        None => {
            let (within, is_far) = (builder.binary_imm(And, count, 63), builder.binary_imm(And, count, 64));
            // Two steps, because a shift by 64 is undefined.
            let (by_one, rest) = (builder.binary_imm(against, source, 1), builder.binary_imm(Xor, within, 63));
            let (kept, crossing) = (builder.binary(along, sink, within), builder.binary(against, by_one, rest));
            let (moved, merged) = (builder.binary(op, source, within), builder.binary(Or, kept, crossing));
            (builder.select(is_far, fill, moved), builder.select(is_far, moved, merged))
        }
    };
    if op == Shl { [source, sink] } else { [sink, source] }
}

fn compare(builder: &mut Builder, cond: Cond, lhs: Halves, rhs: Halves) -> Value {
    if matches!(cond, Cond::Eq | Cond::Ne) {
        let [low, high] = arithmetic(builder, Xor, lhs, rhs);
        let differing = builder.binary(Or, low, high);
        return builder.cmp_imm(cond, differing, 0);
    }
    let (by_low, by_high) = (builder.cmp(cond.unsigned(), lhs[0], rhs[0]), builder.cmp(cond, lhs[1], rhs[1]));
    let tied = builder.cmp(Cond::Eq, lhs[1], rhs[1]);
    builder.select(tied, by_low, by_high)
}

pub fn finish(func: &mut Function, has_vectors: bool) {
    let blocks = func.order.clone();
    for &block in &blocks {
        let Some(first) = func.first(block) else { continue };
        for param in std::mem::take(&mut func.blocks[block].params) {
            if !is_split(func.ty(param), has_vectors) {
                func.blocks[block].params.push(param);
                continue;
            }
            let (ty, [low, high]) = (func.ty(param), [(); 2].map(|()| func.add_param(block, Type::I64)));
            let pair = Builder::before(func, first).push(Inst::Pair { low, high }, ty);
            func.replace(param, pair);
        }
    }
    for &block in &blocks {
        let Some(terminator) = func.last(block) else { continue };
        let mut builder = Builder::before(func, terminator);
        for edge in builder.func[terminator].edges().iter() {
            for arg in std::mem::take(&mut builder.func.edges[edge].args) {
                let parts =
                    if is_split(builder.func.ty(arg), has_vectors) { &halves(&mut builder, arg)[..] } else { &[arg] };
                builder.func.edges[edge].args.extend_from_slice(parts);
            }
        }
    }
    let values: Vec<Value> = blocks.iter().flat_map(|&block| func.insts(block)).collect();
    for value in values {
        match func[value] {
            Inst::Pair { .. } => func.remove(value),
            Inst::Half { of, high } => {
                // Only unreachable code has a half of anything else, or of itself.
                let half = known_halves(&mut Builder::new(func), of).map(|parts| parts[usize::from(high)]);
                let half = half.filter(|&half| half != value).unwrap_or_else(|| Builder::new(func).undef(Type::I64));
                func.replace(value, half);
            }
            _ => {}
        }
    }
    func.resolve_aliases();
}
