//! Recognises rotations, byte swaps, and words that are loaded a byte at a time.

use rcc_ir::{Access, AccessFlags, BinaryOp, Builder, Function, Inst, Type, UnaryOp, Value};

use crate::edit::{all_insts, is_word};
use crate::pipeline::{Change, Context};

const MAX_DEPTH: u32 = 12;

/// Where one byte of a value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Zero,
    Of(Value, u8),
}

type Bytes = [Byte; 8];

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let mut changed = false;
    // From the last, so that a whole tree is seen before its parts.
    for value in all_insts(func).into_iter().rev() {
        let Inst::Binary { op: BinaryOp::Or | BinaryOp::Add | BinaryOp::Xor, lhs, rhs, .. } = func[value] else {
            continue;
        };
        let is_placed = |side: Value| {
            matches!(func[side], Inst::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::And | BinaryOp::Or, .. })
        };
        if !is_word(func.ty(value)) || !is_placed(lhs) && !is_placed(rhs) {
            continue;
        }
        if let Some(replacement) = gather_bytes(func, cx, value)
            .or_else(|| rotation(func, value, lhs, rhs))
            .or_else(|| rotation(func, value, rhs, lhs))
        {
            func.replace(value, replacement);
            changed = true;
        }
    }
    Change::Instructions.when(changed)
}

fn rotation(func: &mut Function, value: Value, down: Value, up: Value) -> Option<Value> {
    let Inst::Binary { op: BinaryOp::LShr, lhs: rotated, rhs: right, .. } = func[down] else { return None };
    let Inst::Binary { op: BinaryOp::Shl, lhs, rhs: left, .. } = func[up] else { return None };
    let width = i64::from(func.ty(value).bits());
    let unmasked = |count: Value| match func[count] {
        Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } if func.as_const(rhs) == Some(width - 1) => lhs,
        _ => count,
    };
    let is_rest_of = |count: Value, other: Value| match func[unmasked(count)] {
        Inst::Unary { op: UnaryOp::Neg, arg } => unmasked(arg) == unmasked(other),
        Inst::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => {
            func.as_const(lhs) == Some(width) && unmasked(rhs) == unmasked(other)
        }
        _ => false,
    };
    // With a count of 0 both sides are the whole value, which only `Or` leaves as it is.
    let complete = match (func.as_const(left), func.as_const(right)) {
        (Some(left), Some(right)) => left > 0 && right > 0 && left + right == width,
        _ => {
            matches!(func[value], Inst::Binary { op: BinaryOp::Or, .. })
                && (is_rest_of(left, right) || is_rest_of(right, left))
        }
    };
    let count = unmasked(right);
    (lhs == rotated && complete).then(|| Builder::before(func, value).binary(BinaryOp::RotateRight, rotated, count))
}

fn trace(func: &Function, value: Value, depth: u32, budget: &mut u32) -> Bytes {
    let size = match func[value] {
        Inst::Load { access, .. } if matches!(access.ty, Type::U8 | Type::U16) => access.ty.size(),
        _ => func.ty(value).size(),
    };
    let itself =
        std::array::from_fn(|index| if (index as u32) < size { Byte::Of(value, index as u8) } else { Byte::Zero });
    *budget = budget.saturating_sub(1);
    if depth == 0 || *budget == 0 {
        return itself;
    }
    let mut inner = |operand: Value| trace(func, operand, depth - 1, budget);
    let traced = match func[value] {
        Inst::Unary { op: UnaryOp::Zext | UnaryOp::Trunc, arg } if is_word(func.ty(arg)) => Some(inner(arg)),
        Inst::Unary { op: UnaryOp::Sext, arg } => Some(inner(arg)).filter(|bytes| bytes[3] == Byte::Zero),
        Inst::Binary { op: BinaryOp::Or | BinaryOp::Add | BinaryOp::Xor, lhs, rhs, .. } => {
            let (left, right) = (inner(lhs), inner(rhs));
            let is_disjoint = left.iter().zip(&right).all(|(&a, &b)| a == Byte::Zero || b == Byte::Zero);
            is_disjoint.then(|| {
                std::array::from_fn(|index| if left[index] == Byte::Zero { right[index] } else { left[index] })
            })
        }
        Inst::Binary { op, lhs, rhs, .. } => func.as_const(rhs).and_then(|constant| {
            let from = |source: &dyn Fn(usize) -> Option<usize>, bytes: Bytes| {
                std::array::from_fn(|index| source(index).and_then(|at| bytes.get(at).copied()).unwrap_or(Byte::Zero))
            };
            let (shift, mask) = (
                (constant % 8 == 0 && (0..64).contains(&constant)).then_some(constant as usize / 8),
                constant.to_le_bytes(),
            );
            match (op, shift) {
                (BinaryOp::Shl, Some(shift)) => Some(from(&|index| index.checked_sub(shift), inner(lhs))),
                (BinaryOp::LShr, Some(shift)) => Some(from(&|index| Some(index + shift), inner(lhs))),
                (BinaryOp::And, _) if mask.iter().all(|&byte| byte == 0 || byte == 0xff) => {
                    Some(from(&|index| (mask[index] != 0).then_some(index), inner(lhs)))
                }
                _ => None,
            }
        }),
        _ => None,
    };
    traced.map_or(itself, |bytes| {
        std::array::from_fn(|index| if (index as u32) < size { bytes[index] } else { Byte::Zero })
    })
}

/// Replaces a value whose low 2, 4 or 8 bytes are those of one source, in either order.
fn gather_bytes(func: &mut Function, cx: &Context, value: Value) -> Option<Value> {
    let (costs, ty) = (cx.options.costs, func.ty(value));
    let bytes = costs.byte_swap.then(|| trace(func, value, MAX_DEPTH, &mut 64))?;
    let count = bytes.iter().rposition(|&byte| byte != Byte::Zero)? + 1;
    let narrow = Type::int_of_size(count as u32).filter(|_| count > 1)?;
    let parts: Vec<(Value, u8)> = bytes[..count]
        .iter()
        .map(|&byte| if let Byte::Of(source, index) = byte { Some((source, index)) } else { None })
        .collect::<Option<_>>()?;
    let is_one_value = parts.iter().all(|part| part.0 == parts[0].0);
    let (base, positions): (Value, Vec<i32>) = if is_one_value {
        (parts[0].0, parts.iter().map(|part| i32::from(part.1)).collect())
    } else {
        loaded_bytes(func, value, &parts).filter(|_| costs.unaligned_access)?
    };
    let lowest = *positions.iter().min()?;
    let is_ascending = positions.iter().zip(lowest..).all(|(&position, expected)| position == expected);
    let is_descending = positions.iter().rev().zip(lowest..).all(|(&position, expected)| position == expected);
    if !is_descending && (is_one_value || !is_ascending)
        || is_one_value && (lowest != 0 || func.ty(base) != narrow.widened())
    {
        return None;
    }
    let mut builder = Builder::before(func, value);
    let mut word = if is_one_value {
        base
    } else {
        builder.load(Access { flags: AccessFlags::UNALIGNED, ..Access::plain(narrow) }, base, lowest)
    };
    if is_descending {
        word = builder.unary(UnaryOp::Bswap, word);
        word = if count == 2 { builder.binary_imm(BinaryOp::LShr, word, 16) } else { word };
    }
    Some(if narrow.widened() == ty { word } else { builder.convert(UnaryOp::Zext, ty, word) })
}

/// The base and offsets of bytes that were all loaded just before `user`, with no write since.
fn loaded_bytes(func: &Function, user: Value, parts: &[(Value, u8)]) -> Option<(Value, Vec<i32>)> {
    let quiet = std::iter::successors(func.prev(user), |&value| func.prev(value))
        .take(48)
        .take_while(|&value| !func[value].has_effects());
    let quiet: Vec<Value> = quiet.collect();
    let Inst::Load { addr: base, .. } = func[parts[0].0] else { return None };
    let position = |&(load, index): &(Value, u8)| match func[load] {
        Inst::Load { addr, offset, access }
            if addr == base && u32::from(index) < access.ty.size() && quiet.contains(&load) =>
        {
            offset.checked_add(index.into())
        }
        _ => None,
    };
    Some((base, parts.iter().map(position).collect::<Option<_>>()?))
}
