//! x86-64 with the System V ABI, using nothing newer than SSE2 unless `Extensions` allows it.
//!
//! The upper half of a register that holds an `I32` is undefined. So `Trunc` is free, and `Zext` is
//! free after any 32-bit instruction, which clears that half. A `long double` rests in a vector
//! register like any other 16 bytes, and is on the x87 stack only within one expression.

mod abi;
mod atomics;
mod compare;
mod emit;
mod extension;
mod float;
mod inline_asm;
mod integer;
mod legalize;
mod operand;
mod peephole;
mod select;
mod x87;

use rcc_asm::x86_64::{MEM, R8, R11, R12, R15, RAX, RBP, RBX, RDI, RDX, RSI, RSP, XMM0};
use rcc_asm::{Inst as Asm, NO_REG, Reference, Reg, SymbolId};
use rcc_ir::{Symbol, Type};

use crate::isa::{Isa, Registers};
use crate::machine::RegSet;

pub struct X86_64;

type Selector<'a> = crate::select::Selector<'a, X86_64>;

/// Integer registers are too few to set one aside, so this breaks cycles of their moves as well.
const SCRATCH: Reg = XMM0 + 15;

impl Isa for X86_64 {
    const REGISTERS: Registers = Registers {
        caller_saved: RegSet::ranges(&[(RAX, RDX), (RSI, R11), (XMM0, SCRATCH - 1)]),
        callee_saved: RegSet::ranges(&[(RBX, RBX), (RBP, RBP), (R12, R15)]),
        // The others need a REX prefix.
        preferred: RegSet::ranges(&[(RAX, RDI), (XMM0, XMM0 + R8 - 1)]),
        half_preserved: RegSet::EMPTY,
        link: RegSet::EMPTY,
        stack_pointer: RSP,
        frame_pointer: RBP,
        int_scratch: SCRATCH,
        float_scratch: SCRATCH,
        tail_call_target: R11,
    };
}

/// The fields of `Asm::regs`, as operands name them.
const REG: u8 = rcc_asm::x86_64::REG as u8;
const RM: u8 = rcc_asm::x86_64::RM as u8;
const INDEX: u8 = rcc_asm::x86_64::INDEX as u8;
const SPARE: u8 = rcc_asm::x86_64::VVVV as u8;

/// The operand size for an integer of this type.
#[inline]
fn size_of(ty: Type) -> u32 {
    ty.size().trailing_zeros()
}

#[inline]
fn fits_32_bits(value: i64) -> bool {
    i32::try_from(value).is_ok()
}

/// The row for `float` or the one for `double`.
#[inline]
fn by_precision(ty: Type, single: u16, double: u16) -> u16 {
    if ty == Type::F32 { single } else { double }
}

#[inline]
fn inst(op: u16, mods: u32) -> Asm {
    Asm { mods, ..Asm::new(op) }
}

#[inline]
fn inst_imm(op: u16, mods: u32, imm: i64) -> Asm {
    Asm { imm, ..inst(op, mods) }
}

/// Gives an instruction physical registers.
#[inline]
fn on(asm: Asm, reg: Reg, rm: Reg) -> Asm {
    Asm { regs: [reg, rm, NO_REG, NO_REG], ..asm }
}

/// Gives an instruction a memory operand with a physical base.
#[inline]
fn at(mut asm: Asm, base: Reg, disp: i64) -> Asm {
    asm.regs[usize::from(RM)] = base;
    Asm { mods: asm.mods | MEM, disp: disp as i32, ..asm }
}

#[inline]
fn reference(symbol: Symbol) -> Reference {
    Reference::Symbol(SymbolId(symbol.as_u32()))
}
