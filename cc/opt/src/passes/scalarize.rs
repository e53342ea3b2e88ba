//! Turns block copies and fills of small local aggregates into scalar loads and stores, cut along
//! the members that the function uses, so that `promote` can keep each member in a register.

use cranelift_entity::EntityRef;
use rcc_ir::{Access, AccessFlags, Builder, Function, Inst, Slot, Type, Value};

use crate::edit::all_insts;
use crate::pipeline::{Change, Context};

const MAX_SIZE: i64 = 192;
/// An aggregate that is only ever copied whole is split up to this size.
const MAX_OPAQUE_SIZE: i64 = 32;

/// The slot and offset that `address + offset` is.
pub fn slot_offset(func: &Function, address: Value, offset: i32) -> Option<(Slot, i64)> {
    if let Inst::SlotAddr { slot, offset: start } = func[address] {
        Some((slot, start.wrapping_add(offset.into())))
    } else {
        None
    }
}

/// The addresses and size of a block operation that could be split.
fn block_operation(func: &Function, value: Value) -> Option<(Value, Option<Value>, i64)> {
    let (dst, src, size) = match func[value] {
        Inst::MemCopy { dst, src, size, volatile: false, .. } => (dst, Some(src), size),
        Inst::MemSet { dst, byte, size, volatile: false, .. } if func.as_const(byte).is_some() => (dst, None, size),
        _ => return None,
    };
    Some((dst, src, func.as_const(size).filter(|size| (0..=MAX_SIZE).contains(size))?))
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    if func.slots.is_empty() {
        return Change::Nothing;
    }
    let insts = all_insts(func);
    let mut operations: Vec<Value> =
        insts.iter().copied().filter(|&value| block_operation(func, value).is_some()).collect();
    if operations.is_empty() {
        return Change::Nothing;
    }
    // The scalars that each slot is accessed as, or `None` if its address is used in any other way.
    let mut members: Vec<Option<Vec<(i64, Type)>>> = vec![Some(Vec::new()); func.slots.len()];
    for value in insts.into_iter().filter(|&value| block_operation(func, value).is_none()) {
        let mut accessed = match func[value] {
            Inst::Load { offset, access, .. } | Inst::Store { offset, access, .. } if !access.is_volatile() => {
                Some((offset, access.ty))
            }
            _ => None,
        };
        func.for_each_operand(value, |operand| {
            let accessed = accessed.take();
            let Some((slot, offset)) = slot_offset(func, operand, accessed.map_or(0, |(offset, _)| offset)) else {
                return;
            };
            match (accessed, &mut members[slot.index()]) {
                (Some((_, ty)), Some(list)) => add_member(list, offset, ty),
                (_, list) => *list = None,
            }
        });
    }
    // Splitting one copy tells of the members of its other side, so those that know some go first.
    let count = operations.len();
    for max_opaque in [0, 0, 0, MAX_OPAQUE_SIZE] {
        operations.retain(|&value| !split(func, value, &mut members, max_opaque, cx));
    }
    Change::Instructions.when(operations.len() < count)
}

fn add_member(members: &mut Vec<(i64, Type)>, offset: i64, ty: Type) {
    if members.len() < MAX_SIZE as usize && !members.contains(&(offset, ty)) {
        members.push((offset, ty));
    }
}

fn split(
    func: &mut Function,
    value: Value,
    members: &mut [Option<Vec<(i64, Type)>>],
    max_opaque: i64,
    cx: &Context,
) -> bool {
    let (dst, src, size) = block_operation(func, value).expect("it was checked");
    let (Inst::MemCopy { align_log2, .. } | Inst::MemSet { align_log2, .. }) = func[value] else {
        unreachable!("not a block operation")
    };
    let sides =
        [Some(dst), src].map(|side| slot_offset(func, side?, 0).filter(|(slot, _)| members[slot.index()].is_some()));
    let members_of = |&(slot, start): &(Slot, i64)| {
        members[slot.index()].iter().flatten().map(move |&(offset, ty)| (offset.wrapping_sub(start), ty))
    };
    let known: Vec<(i64, Type)> = sides
        .iter()
        .flatten()
        .flat_map(members_of)
        .filter(|&(offset, ty)| offset >= 0 && offset <= size - i64::from(ty.size()))
        .collect();
    let has_members = sides.iter().flatten().any(|side| members_of(side).next().is_some());
    if sides == [None, None] || !has_members && size > max_opaque {
        return false;
    }
    let align = 1_i64 << align_log2;
    let mut pieces = Vec::new();
    let mut done = 0;
    while done < size {
        let widest_here =
            known.iter().filter(|member| member.0 == done).map(|member| member.1).max_by_key(|ty| ty.size());
        let ty = widest_here.unwrap_or_else(|| {
            let gap = known.iter().map(|member| member.0).filter(|&offset| offset > done).min().unwrap_or(size) - done;
            if gap >= 16 && !has_members && cx.options.costs.vector_registers {
                return Type::V128;
            }
            let limit = if cx.options.costs.unaligned_access { 8 } else { 1 << (align | done | 8).trailing_zeros() };
            Type::int_of_size((1 << gap.ilog2()).min(limit)).expect("a power of two")
        });
        // An x87 load and store would not copy every bit.
        let ty = if ty == Type::F80
            && known.iter().any(|member| member.1 != Type::F80 && (done..done + 16).contains(&member.0))
        {
            Type::I64
        } else {
            ty
        };
        let is_aligned = (align | done).trailing_zeros() >= ty.size().trailing_zeros();
        pieces.push((
            done as i32,
            Access {
                flags: if is_aligned { AccessFlags::empty() } else { AccessFlags::UNALIGNED },
                ..Access::plain(ty)
            },
        ));
        done += i64::from(ty.size());
    }
    let (may_overlap, fill) = match func[value] {
        Inst::MemSet { byte, .. } => {
            (false, func.as_const(byte).map_or(0, |byte| u128::from(byte as u8) * (u128::MAX / 255)))
        }
        inst => (matches!(inst, Inst::MemCopy { may_overlap: true, .. }), 0),
    };
    let mut builder = Builder::before(func, value);
    for group in pieces.chunks(if may_overlap { usize::MAX } else { 1 }) {
        let read = |&(offset, access): &(i32, Access)| match src {
            Some(src) => builder.load(access, src, offset),
            None if access.ty.size() == 16 => builder.wide_constant(access.ty, fill),
            None => builder.constant(access.ty, fill as i64),
        };
        let values: rcc_ir::Values = group.iter().map(read).collect();
        group.iter().zip(values).for_each(|(&(offset, access), piece)| builder.store(access, dst, offset, piece));
    }
    for (slot, start) in sides.into_iter().flatten() {
        let list = members[slot.index()].as_mut().expect("it was checked");
        pieces.iter().for_each(|&(offset, access)| add_member(list, start.wrapping_add(offset.into()), access.ty));
    }
    func.remove(value);
    true
}
