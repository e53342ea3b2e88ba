//! Block copies and fills, and accesses of odd sizes or alignments, as plain loads and stores.

use rcc_ir::{Access, AccessFlags, BinaryOp, Builder, Inst, Libcall, Type, UnaryOp, Value};
use smallvec::SmallVec;

use crate::Options;
use crate::isa::Isa;
use rcc_expand::resize;

/// What is known of an address's alignment. A slot is simply given more.
fn known_align<I: Isa>(builder: &mut Builder, address: Value, align: u32) -> u32 {
    match builder.func[address] {
        _ if I::FAST_UNALIGNED => 16,
        Inst::SlotAddr { slot, offset } if offset % 8 == 0 => {
            let data = &mut builder.func.slots[slot];
            data.align = data.align.max(8);
            8
        }
        _ => align,
    }
}

/// Covers `size` bytes with the fewest accesses of at most `widest` bytes, as offsets and types.
/// With `overlap`, the last may go back over bytes that are already covered.
fn pieces(size: u32, widest: u32, overlap: bool) -> impl Iterator<Item = (i32, Type)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let left = size - done;
        let mut width = widest.min(1 << left.checked_ilog2()?);
        if overlap && width < left.min(widest) && 2 * width <= size {
            width *= 2;
            done = size - width;
        }
        done += width;
        Some(((done - width) as i32, if width == 16 { Type::V128 } else { Type::int_of_size(width)? }))
    })
}

pub fn expand_block_operation<I: Isa>(builder: &mut Builder, options: &Options, inst: Inst) {
    let (Inst::MemCopy { dst, src, size, align_log2, volatile, .. }
    | Inst::MemSet { dst, byte: src, size, align_log2, volatile }) = inst
    else {
        unreachable!("not a block operation")
    };
    let is_copy = matches!(inst, Inst::MemCopy { .. });
    let may_overlap = matches!(inst, Inst::MemCopy { may_overlap: true, .. });
    let fill = builder.func.as_const(src).filter(|_| !is_copy).map(|byte| i64::from(byte as u8));
    let mut widest = known_align::<I>(builder, dst, 1 << align_log2).min(if I::HAS_VECTORS { 16 } else { 8 });
    if is_copy {
        widest = widest.min(known_align::<I>(builder, src, 1 << align_log2));
    } else if fill.is_none() {
        widest = widest.min(8);
    }
    let max_accesses = if options.optimize_size || may_overlap { 4 } else { 12 };
    let Some(size) = builder.func.as_const(size).filter(|&size| size as u64 <= u64::from(widest * max_accesses)) else {
        let routine = if may_overlap {
            Libcall::Memmove
        } else if is_copy {
            Libcall::Memcpy
        } else {
            Libcall::Memset
        };
        builder.libcall(routine, Type::Void, &[dst, src, size]);
        return;
    };
    let flags = if volatile { AccessFlags::VOLATILE } else { AccessFlags::empty() };
    let access = |ty: Type| Access { flags, ..Access::plain(ty) };
    let pieces: SmallVec<[(i32, Type); 16]> = pieces(size as u32, widest, I::FAST_UNALIGNED && !volatile).collect();
    if is_copy {
        // Loading two at a time lets an ISA pair them.
        for group in pieces.chunks(if may_overlap { usize::MAX } else { 2 }) {
            let values: SmallVec<[Value; 4]> =
                group.iter().map(|&(offset, ty)| builder.load(access(ty), src, offset)).collect();
            group.iter().zip(values).for_each(|(&(offset, ty), value)| builder.store(access(ty), dst, offset, value));
        }
        return;
    }
    const EVERY_BYTE: i64 = 0x0101_0101_0101_0101;
    let repeated = fill.is_none().then(|| {
        let byte = builder.extend_narrow(Type::U8, src);
        let byte = builder.convert(UnaryOp::Zext, Type::I64, byte);
        builder.binary_imm(BinaryOp::Mul, byte, EVERY_BYTE)
    });
    let bits = fill.unwrap_or(0).wrapping_mul(EVERY_BYTE);
    for (offset, ty) in pieces {
        let value = match repeated {
            Some(repeated) => resize(builder, ty.widened(), repeated, false),
            None if ty == Type::V128 => builder.wide_constant(ty, u128::from(bits as u64) * (1 << 64 | 1)),
            None => builder.constant(ty, bits),
        };
        builder.store(access(ty), dst, offset, value);
    }
}

/// Splits a misaligned access into bytes, where the hardware may trap on it.
#[inline]
pub fn expand_unaligned<I: Isa>(builder: &mut Builder, inst: Inst) -> Option<Value> {
    let is_awkward =
        |access: Access| !I::FAST_UNALIGNED && access.flags.contains(AccessFlags::UNALIGNED) && access.ty.size() > 1;
    match inst {
        Inst::Load { addr, offset, access } if is_awkward(access) => {
            let address = builder.offset(addr, offset.into());
            let value = load_bytes::<I>(builder, address, 0, access.ty.size(), 1, access.ty.widened());
            Some(if access.ty == Type::I16 { builder.extend_narrow(access.ty, value) } else { value })
        }
        Inst::Store { addr, offset, value, access } if is_awkward(access) => {
            let address = builder.offset(addr, offset.into());
            store_bytes::<I>(builder, address, 0, access.ty.size(), 1, value);
            Some(builder.undef(Type::Void))
        }
        _ => None,
    }
}

/// The widest access that `address + offset` allows.
fn widest_access<I: Isa>(builder: &mut Builder, address: Value, offset: i32, align: u32) -> u32 {
    let align = known_align::<I>(builder, address, align);
    if I::FAST_UNALIGNED { align } else { 1 << (align | offset as u32).trailing_zeros() }
}

/// Loads exactly `size` bytes into the low bits of a value of type `ty`.
pub fn load_bytes<I: Isa>(
    builder: &mut Builder,
    address: Value,
    offset: i32,
    size: u32,
    align: u32,
    ty: Type,
) -> Value {
    let widest = widest_access::<I>(builder, address, offset, align);
    if size == ty.size() && size <= widest {
        return builder.load(Access::plain(ty), address, offset);
    }
    let int_type = Type::int_of_size(ty.size()).expect("a value has the size of an integer");
    let mut bits = None;
    for (at, piece_type) in pieces(size, widest.min(8), false) {
        let piece = builder.load(Access::plain(piece_type), address, offset + at);
        let piece = resize(builder, int_type, piece, false);
        bits = Some(bits.map_or(piece, |low| {
            let shifted = builder.binary_imm(BinaryOp::Shl, piece, i64::from(at) * 8);
            builder.binary(BinaryOp::Or, low, shifted)
        }));
    }
    let bits = bits.expect("a part has at least one byte");
    if ty == int_type { bits } else { builder.convert(UnaryOp::Bitcast, ty, bits) }
}

/// Stores exactly the low `size` bytes of a value.
pub fn store_bytes<I: Isa>(builder: &mut Builder, address: Value, offset: i32, size: u32, align: u32, value: Value) {
    let (ty, widest) = (builder.func.ty(value), widest_access::<I>(builder, address, offset, align));
    if size == ty.size() && size <= widest {
        return builder.store(Access::plain(ty), address, offset, value);
    }
    let int_type = Type::int_of_size(ty.size()).expect("a value has the size of an integer");
    let bits = if ty == int_type { value } else { builder.convert(UnaryOp::Bitcast, int_type, value) };
    for (at, piece_type) in pieces(size, widest.min(8), false) {
        let shifted = if at == 0 { bits } else { builder.binary_imm(BinaryOp::LShr, bits, i64::from(at) * 8) };
        let piece = resize(builder, piece_type.widened(), shifted, false);
        builder.store(Access::plain(piece_type), address, offset + at, piece);
    }
}
