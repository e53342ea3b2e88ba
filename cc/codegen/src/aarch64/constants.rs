//! Puts constants and addresses in physical registers.

use rcc_asm::aarch64::{SP, Shape, bitmask, byte_mask, float_immediate, modifier, mods, move_immediate, op};
use rcc_asm::{Inst as Asm, NO_REG, Reference, Reg, SymbolId};
use rcc_ir::Type;

use super::{ADDRESS_SCRATCH, inst, inst_imm, is_addend, shape_of, with_mods};
use crate::emit::Emitter;
use crate::machine::Constant;

#[inline]
pub fn materialize(emitter: &mut Emitter, to: Reg, constant: Constant) {
    let address = inst(op::ADD_IMM, Shape::X, to, to, NO_REG);
    match constant {
        Constant::Bits { ty, bits } if ty.is_float() => float(emitter, to, ty, bits),
        Constant::Bits { ty, bits } => integer(emitter, to, ty.widened().unsigned(bits)),
        Constant::Wide { halves, .. } => vector(emitter, to, halves),
        Constant::Symbol { symbol, offset, reach } => {
            let reference = Reference::Symbol(SymbolId(symbol.as_u32()));
            if !emitter.options.needs_got(reach) {
                return through_page(emitter, Asm { reference, disp: offset, ..address });
            }
            emitter.push(Asm { reference, modifier: modifier::GOT, ..inst(op::ADRP, Shape::X, to, NO_REG, NO_REG) });
            emitter.push(Asm { reference, modifier: modifier::GOT_LO12, ..inst(op::LDR, Shape::X, to, to, NO_REG) });
            if offset != 0 {
                add_offset(emitter, to, to, offset.into());
            }
        }
        Constant::Slot { slot, offset } => {
            let (base, start) = emitter.frame.address(slot);
            add_offset(emitter, to, base, start + i64::from(offset));
        }
        Constant::Label(label) => through_page(emitter, Asm { reference: Reference::Label(label), ..address }),
        Constant::Undef(_) => {}
    }
}

/// Puts the page of what `user` refers to in its base register, and has it add the rest.
fn through_page(emitter: &mut Emitter, user: Asm) {
    emitter.push(Asm {
        reference: user.reference,
        disp: user.disp,
        ..inst(op::ADRP, Shape::X, user.regs[1], NO_REG, NO_REG)
    });
    emitter.push(Asm { modifier: modifier::LO12, ..user });
}

/// Either register may be the stack pointer.
pub fn add_offset(emitter: &mut Emitter, to: Reg, base: Reg, offset: i64) {
    let low = offset % 0x1000;
    if is_addend(offset) {
        emitter.push(inst_imm(if offset < 0 { op::SUB_IMM } else { op::ADD_IMM }, Shape::X, to, base, offset.abs()));
    } else if is_addend(offset - low) && (to != SP || base == SP) {
        add_offset(emitter, to, base, offset - low);
        add_offset(emitter, to, to, low);
    } else {
        integer(emitter, ADDRESS_SCRATCH, offset as u64);
        emitter.push(with_mods(inst(op::ADD_EXT, Shape::X, to, base, ADDRESS_SCRATCH), mods::Extend::Uxtx.by(0)));
    }
}

/// Starts from the pattern that one instruction makes and that has the most halfwords right, then sets the others.
#[inline]
pub fn integer(emitter: &mut Emitter, to: Reg, value: u64) {
    let shape = if value >> 32 == 0 { Shape::W } else { Shape::X };
    let start = if move_immediate(value, shape.bits(), true).is_some() { value } else { best_start(value, shape) };
    emitter.push(inst_imm(op::MOV_IMM, shape, to, NO_REG, start as i64));
    for index in differing_halfwords(start, value) {
        let keep = inst_imm(op::MOVK, shape, to, NO_REG, (value >> (16 * index) & 0xffff) as i64);
        emitter.push(with_mods(keep, mods::halfword(index)));
    }
}

fn best_start(value: u64, shape: Shape) -> u64 {
    let halfword = |index: u32| 0xffff << (16 * index);
    let with_zeros = value & halfword(value.trailing_zeros() / 16);
    if shape == Shape::W {
        return with_zeros;
    }
    let with_ones = value | !halfword(value.trailing_ones() / 16);
    let repeated = [value & 0xffff_ffff, value >> 32].map(|half| half << 32 | half);
    let filled = (0..4).flat_map(|index| [value | halfword(index), value & !halfword(index)]);
    let bitmasks = repeated.into_iter().chain(filled).filter(|&start| bitmask(start, 64).is_some());
    let starts = [with_zeros, with_ones].into_iter().chain(bitmasks);
    starts.min_by_key(|&start| differing_halfwords(start, value).count()).unwrap_or(with_zeros)
}

#[inline]
fn differing_halfwords(a: u64, b: u64) -> impl Iterator<Item = u32> {
    (0..4).filter(move |index| (a ^ b) >> (16 * index) & 0xffff != 0)
}

fn float(emitter: &mut Emitter, to: Reg, ty: Type, bits: i64) {
    let (shape, bits) = (shape_of(ty), ty.unsigned(bits));
    let double = if ty == Type::F32 { f64::from(f32::from_bits(bits as u32)).to_bits() } else { bits };
    if bits == 0 {
        emitter.push(inst_imm(op::MOVI_MASK, Shape::D, to, NO_REG, 0));
    } else if float_immediate(double).is_some() {
        emitter.push(inst_imm(op::FMOV_IMM, shape, to, NO_REG, double as i64));
    } else if ty == Type::F32 || move_immediate(bits, 64, true).is_some() {
        integer(emitter, ADDRESS_SCRATCH, bits);
        emitter.push(inst(op::FMOV_FROM_GP, shape, to, ADDRESS_SCRATCH, NO_REG));
    } else {
        literal(emitter, to, shape, &bits.to_le_bytes());
    }
}

fn vector(emitter: &mut Emitter, to: Reg, [low, high]: [u64; 2]) {
    if low == high && byte_mask(low).is_some() {
        emitter.push(inst_imm(op::MOVI_MASK, Shape::V2D, to, NO_REG, low as i64));
    } else if low == high && low.rotate_left(8) == low {
        emitter.push(inst_imm(op::MOVI, Shape::V16B, to, NO_REG, low as i64 & 0xff));
    } else {
        literal(emitter, to, Shape::Q, [low, high].map(u64::to_le_bytes).as_flattened());
    }
}

fn literal(emitter: &mut Emitter, to: Reg, shape: Shape, bytes: &[u8]) {
    let reference = Reference::Label(emitter.stream.constant(bytes));
    through_page(emitter, Asm { reference, ..inst(op::LDR_F, shape, to, ADDRESS_SCRATCH, NO_REG) });
}
