//! ARMv8.0-A with the AAPCS64.
//!
//! The upper half of an `I32`'s register is unspecified, so `Trunc` is free. Every instruction that
//! computes an `I32` clears it, though, so `Zext` is mostly free too. No move changes the flags.

mod abi;
mod arithmetic;
mod atomics;
mod bit_fields;
mod compare;
mod constants;
mod emit;
mod frame;
mod inline_asm;
mod memory;
mod peephole;
mod select;

use rcc_asm::aarch64::{FP, LR, SP, Shape};
use rcc_asm::{FIRST_FLOAT_REG, Inst as Asm, NO_REG, Reg};
use rcc_ir::{AbiType, Builder, Inst, OverflowOp, Type, Value};

use crate::abi::Varargs;
use crate::isa::{Isa, Legalize, Registers};
use crate::machine::RegSet;
use rcc_expand as expand;

/// Holds values that pass between two places in memory or around a cycle of moves.
const SCRATCH: Reg = 16;
/// Holds addresses and the other temporaries of one move.
const ADDRESS_SCRATCH: Reg = 17;
const V0: Reg = FIRST_FLOAT_REG;

pub struct Aarch64;

impl Isa for Aarch64 {
    // x18 belongs to the platform. The link register is like any other that calls destroy, once it is saved.
    const REGISTERS: Registers = Registers {
        caller_saved: RegSet::ranges(&[(0, 15), (LR, LR), (V0, V0 + 7), (V0 + 16, V0 + 30)]),
        callee_saved: RegSet::ranges(&[(19, FP), (V0 + 8, V0 + 15)]),
        // Temporaries keep out of the argument registers, so that those are free when a call wants them.
        preferred: RegSet::ranges(&[(8, 28), (V0, V0 + 31)]),
        half_preserved: RegSet::ranges(&[(V0 + 8, V0 + 15)]),
        link: RegSet::only(LR),
        stack_pointer: SP,
        frame_pointer: FP,
        int_scratch: SCRATCH,
        float_scratch: V0 + 31,
        tail_call_target: 9,
    };
}

impl Legalize for Aarch64 {
    type Convention = abi::Aapcs;

    const HAS_VECTORS: bool = true;
    const FAST_UNALIGNED: bool = true;
    const HAS_SHORT_OFFSETS: bool = true;

    #[inline]
    fn far_part(offset: i32, ty: Type) -> i32 {
        let fits = |offset: i32| is_offset(offset.into(), ty.size().ilog2());
        [0, offset & !0xfff].into_iter().find(|far| fits(offset - far)).unwrap_or(offset & !0xff)
    }

    #[inline]
    fn legalize(builder: &mut Builder, _options: &crate::Options, value: Value) -> Option<Value> {
        Some(match builder.func[value] {
            Inst::Overflows { op: op @ (OverflowOp::SMul | OverflowOp::UMul), lhs, rhs } => {
                expand::overflows(builder, op, lhs, rhs)
            }
            _ => return None,
        })
    }

    fn save_varargs(varargs: &mut Varargs, named: &abi::Aapcs) {
        abi::save_varargs(varargs, named);
    }

    fn va_start(builder: &mut Builder, list: Value, named: &abi::Aapcs, save_area: Value, incoming: Value) {
        abi::va_start(builder, list, named, save_area, incoming);
    }

    fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        abi::va_arg(builder, list, ty)
    }

    fn darwin_va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        abi::darwin_va_arg(builder, list, ty)
    }
}

/// The sequences that are written only once registers are known, by `asm.op`.
mod pseudo {
    /// A `Modify` of the value if false, which a branch on the condition in `mods` leaves alone.
    pub const SELECT_VECTOR: u16 = 0;
    pub const SET_STACK_POINTER: u16 = 1;
    pub const TLS_DESCRIPTOR: u16 = 2;
    pub const RMW_LOOP: u16 = 3;
    pub const CAS_LOOP: u16 = 4;
}

/// The register shape of a value, or of a narrow type in memory.
#[inline]
fn shape_of(ty: Type) -> Shape {
    match ty {
        Type::I8 | Type::U8 => Shape::B,
        Type::I16 | Type::U16 => Shape::H,
        Type::I32 => Shape::W,
        Type::F32 => Shape::S,
        Type::F64 => Shape::D,
        Type::F128 | Type::V128 => Shape::Q,
        _ => Shape::X,
    }
}

/// An instruction whose registers are still to be filled in.
#[inline]
fn shaped(op: u16, shape: Shape) -> Asm {
    Asm { mods: shape as u32, ..Asm::new(op) }
}

/// An instruction on physical registers.
#[inline]
fn inst(op: u16, shape: Shape, rd: Reg, rn: Reg, rm: Reg) -> Asm {
    Asm { regs: [rd, rn, rm, NO_REG], ..shaped(op, shape) }
}

#[inline]
fn inst_imm(op: u16, shape: Shape, rd: Reg, rn: Reg, imm: i64) -> Asm {
    Asm { imm, ..inst(op, shape, rd, rn, NO_REG) }
}

#[inline]
fn with_mods(asm: Asm, mods: u32) -> Asm {
    Asm { mods: asm.mods | mods, ..asm }
}

/// Whether one `add` or `sub` can add `value`.
#[inline]
fn is_addend(value: i64) -> bool {
    value.unsigned_abs() < 1 << 12 || value.unsigned_abs() & !0xff_f000 == 0
}

/// Whether a load or store of `1 << size` bytes can have this offset.
#[inline]
fn is_offset(offset: i64, size: u32) -> bool {
    offset & !(0xfff << size) == 0 || (-256..256).contains(&offset)
}

/// Whether a load or store of two registers of `1 << size` bytes can have this offset.
#[inline]
fn is_pair_offset(offset: i64, size: u32) -> bool {
    offset.trailing_zeros() >= size && (-64..64).contains(&(offset >> size))
}
