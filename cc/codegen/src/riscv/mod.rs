//! RV64GC with the LP64D ABI.
//!
//! An `I32` is always held sign-extended to 64 bits, as the `*w` instructions and the ABI have it.
//! So comparisons serve both widths, `Sext` is free, and `Trunc` is not.

mod abi;
mod atomics;
mod compare;
mod emit;
mod inline_asm;
mod select;

use rcc_asm::{Inst as Asm, NO_REG, Reg};
use rcc_ir::{AbiType, Access, BinaryOp, Builder, Inst, Type, UnaryOp, Value};

use crate::abi::Varargs;
use crate::isa::{Isa, Legalize, Registers};
use crate::machine::RegSet;
use rcc_expand as expand;

const ZERO: Reg = 0;
const RA: Reg = 1;
const SP: Reg = 2;
const TP: Reg = 4;
const T0: Reg = 5;
const T2: Reg = 7;
const FP: Reg = 8;
const A0: Reg = 10;
/// t6. The assembler uses it too, for far jumps.
const SCRATCH: Reg = rcc_asm::riscv::FAR_JUMP_SCRATCH;
const FA0: Reg = 42;

pub struct Riscv;

impl Isa for Riscv {
    const REGISTERS: Registers = Registers {
        caller_saved: RegSet::ranges(&[(5, 7), (10, 17), (28, 30), (32, 39), (42, 49), (60, 62)]),
        callee_saved: RegSet::ranges(&[(8, 9), (18, 27), (40, 41), (50, 59)]),
        // The compressed instructions can name only these.
        preferred: RegSet::ranges(&[(8, 15), (40, 47)]),
        half_preserved: RegSet::EMPTY,
        link: RegSet::only(RA),
        stack_pointer: SP,
        frame_pointer: FP,
        int_scratch: SCRATCH,
        float_scratch: 63,
        tail_call_target: T2,
    };
}

impl Legalize for Riscv {
    type Convention = abi::Lp64d;

    const HAS_VECTORS: bool = false;
    const FAST_UNALIGNED: bool = false;
    const FRAME_RECORD: i32 = -16;
    const HAS_SHORT_OFFSETS: bool = true;

    #[inline]
    fn far_part(offset: i32, _ty: Type) -> i32 {
        offset.checked_sub(offset << 20 >> 20).unwrap_or(0)
    }

    #[inline]
    fn legalize(builder: &mut Builder, _options: &crate::Options, value: Value) -> Option<Value> {
        Some(match builder.func[value] {
            Inst::Unary { op: UnaryOp::Popcount, arg } => expand::popcount(builder, arg),
            Inst::Unary { op: UnaryOp::Clz, arg } => expand::clz(builder, arg),
            Inst::Unary { op: UnaryOp::Ctz, arg } => expand::ctz(builder, arg),
            Inst::Unary { op: UnaryOp::Bswap, arg } => expand::bswap(builder, arg),
            Inst::Binary { op: BinaryOp::RotateRight, lhs, rhs, .. } => expand::rotate_right(builder, lhs, rhs),
            Inst::Overflows { op, lhs, rhs } => expand::overflows(builder, op, lhs, rhs),
            Inst::Prefetch { .. } => builder.undef(Type::Void),
            _ => return None,
        })
    }

    fn save_varargs(varargs: &mut Varargs, named: &abi::Lp64d) {
        abi::save_varargs(varargs, named);
    }

    fn va_start(builder: &mut Builder, list: Value, _named: &abi::Lp64d, save_area: Value, _incoming: Value) {
        builder.store(Access::plain(Type::Ptr), list, 0, save_area);
    }

    fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        abi::va_arg(builder, list, ty)
    }
}

/// The sequences that are written only once registers are known, by `asm.op`.
mod pseudo {
    /// A `Modify` of the value if false, then reads of the value if true and of the two sides of the
    /// branch in `mods`, which skips the move.
    pub const SELECT: u16 = 0;
    pub const SET_STACK_POINTER: u16 = 1;
    pub const RMW_LOOP: u16 = 2;
    pub const CAS_LOOP: u16 = 3;
}

fn fits_12_bits(value: i64) -> bool {
    (-2048..2048).contains(&value)
}

/// An instruction on physical registers, or on `NO_REG` where there is none or an operand will be.
#[inline]
fn inst(op: u16, rd: Reg, rs1: Reg, rs2: Reg) -> Asm {
    Asm { regs: [rd, rs1, rs2, NO_REG], ..Asm::new(op) }
}

#[inline]
fn inst_imm(op: u16, rd: Reg, rs1: Reg, imm: i64) -> Asm {
    Asm { imm, ..inst(op, rd, rs1, NO_REG) }
}
