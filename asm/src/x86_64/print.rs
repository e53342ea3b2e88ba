//! Prints an instruction in AT&T syntax.

use super::fields::*;
use super::register::Register;
use super::reloc::{DARWIN_SUFFIXES, SUFFIXES};
use super::row::{self, Operand, Place, Row};
use super::table::{ROWS, op};
use crate::{Inst, NO_REG, Printer, Reference, Reg};

pub(super) fn print(inst: &Inst, out: &mut Printer) {
    if inst.op == op::DATA16 {
        // GNU as warns of this prefix when it stands alone.
        out.str(".byte\t0x66");
        return;
    }
    let row = &ROWS[usize::from(inst.op)];
    let prefixes = [
        (WIDE_DISP, "{disp32} "),
        (LONG_VEX, "{vex3} "),
        (LOCK, "lock "),
        (REP, "rep "),
        (REPNE, "repne "),
        (DATA16, "data16 "),
    ];
    for (_, name) in prefixes.into_iter().chain([(REX64, "rex64 ")]).filter(|(bit, _)| inst.mods & bit != 0) {
        out.str(name);
    }
    mnemonic(inst, row, out);
    let mods = if row.has(row::ONLY_VEX) { inst.mods | VEX } else { inst.mods };
    let mut operands: smallvec::SmallVec<[Operand; 4]> = row.operands(mods).collect();
    if !row.keeps_operand_order() {
        operands.reverse();
    }
    for (position, &each) in operands.iter().enumerate() {
        out.str(if position == 0 { "\t" } else { ", " });
        if row.is_indirect_branch() {
            out.str("*");
        }
        operand(inst, row, each, out);
    }
}

fn mnemonic(inst: &Inst, row: &Row, out: &mut Printer) {
    if inst.mods & VEX != 0 && !row.has(row::ONLY_VEX) {
        out.str("v");
    }
    for letter in row.att_name.as_str().bytes() {
        match letter {
            b'*' => out.str(Cond::NAMES[usize::from(Cond::of(inst.mods).0)][0]),
            b'?' => out.str(PREDICATES[inst.imm as usize % PREDICATES.len()][0]),
            _ => out.bytes(&[letter]),
        };
    }
    let is_sized_by_register = row.operands(0).next().is_some_and(|operand| operand.place == Place::GprInRm);
    if row.sizes != 0 && !is_sized_by_register && !matches!(inst.op, op::SET | op::CALL_INDIRECT | op::JMP_INDIRECT) {
        out.bytes(&[b"bwlq"[(inst.mods & SIZE_MASK) as usize]]);
    }
}

fn operand(inst: &Inst, row: &Row, operand: Operand, out: &mut Printer) {
    let bytes = operand.bytes(inst.mods);
    let reg = operand.slot().map_or(NO_REG, |slot| inst.regs[slot]);
    let vector_bytes = if inst.mods & MMX != 0 { 8 } else { bytes.max(16) };
    match operand.place {
        Place::Gather => address(inst, bytes, out),
        _ if operand.may_be_memory() && inst.mods & MEM != 0 => print_address(inst, out),
        Place::Mem => print_address(inst, out),
        Place::Gpr | Place::GprInOpcode | Place::GprInVvvv | Place::GprInRm | Place::GprTwice | Place::GprOrMem => {
            register(reg, bytes, out);
        }
        Place::WideGprOrMem => register(reg, 4, out),
        Place::Vector | Place::VectorInVvvv | Place::VectorInRm | Place::VectorOrMem => {
            register(reg, vector_bytes, out)
        }
        Place::VectorInImm => register(XMM0 + (inst.imm as u8 >> 4), vector_bytes, out),
        Place::Mmx | Place::MmxInRm | Place::MmxOrMem | Place::Control | Place::Debug => register(reg, 8, out),
        Place::Segment => register(reg, 2, out),
        Place::StackReg => register(reg, 10, out),
        Place::Accumulator => register(RAX, bytes, out),
        Place::Imm if row.keeps_operand_order() => _ = out.str("$").int(inst.imm & 0xffff),
        Place::Imm => value(inst, inst.mods & SYMBOLIC_IMM != 0, inst.imm, out.str("$")),
        Place::SecondImm => _ = out.str("$").int(inst.imm >> 16),
        Place::Absolute => value(inst, true, inst.imm, out),
        Place::Target => value(inst, true, inst.disp.into(), out),
        Place::Source => _ = out.str("(%rsi)"),
        Place::Destination => _ = out.str("%es:(%rdi)"),
        Place::St0 => _ = out.str("%st"),
        Place::Cl => _ = out.str("%cl"),
        Place::Dx => _ = out.str("%dx"),
        Place::Xmm0 => _ = out.str("%xmm0"),
        Place::Fs => _ = out.str("%fs"),
        Place::Gs => _ = out.str("%gs"),
        Place::Three => _ = out.str("$3"),
    }
}

/// Prints the memory operand of `inst`.
pub fn print_address(inst: &Inst, out: &mut Printer) {
    address(inst, address_bytes(inst), out);
}

fn address_bytes(inst: &Inst) -> u8 {
    if inst.mods & ADDR32 != 0 { 4 } else { 8 }
}

fn address(inst: &Inst, index_bytes: u8, out: &mut Printer) {
    if let segment @ 1.. = (inst.mods & SEGMENT_MASK) >> SEGMENT_SHIFT {
        register(ES + segment as u8 - 1, 2, out);
        out.str(":");
    }
    let (base, index) = (inst.regs[RM], inst.regs[INDEX]);
    let has_reference = inst.reference != Reference::None && inst.mods & SYMBOLIC_IMM == 0;
    if has_reference || inst.disp != 0 || base == NO_REG {
        value(inst, has_reference, inst.disp.into(), out);
    }
    if inst.mods & RIP != 0 {
        out.str("(%rip)");
    } else if base != NO_REG || index != NO_REG {
        out.str("(");
        if base != NO_REG {
            register(base, address_bytes(inst), out);
        }
        if index != NO_REG {
            register(index, index_bytes, out.str(","));
            out.str(",").int(1 << (inst.mods >> SCALE_SHIFT & 3));
        }
        out.str(")");
    }
}

fn value(inst: &Inst, may_be_symbolic: bool, number: i64, out: &mut Printer) {
    if !may_be_symbolic || inst.reference == Reference::None {
        out.int(number);
        return;
    }
    out.reference(inst.reference);
    let suffixes = if out.is_darwin { DARWIN_SUFFIXES } else { SUFFIXES };
    if let Some((name, _)) = suffixes.iter().find(|suffix| suffix.1 == inst.modifier) {
        out.str("@").str(name);
    }
    out.addend(number);
}

fn register(number: Reg, bytes: u8, out: &mut Printer) {
    out.str("%").str(Register { number, bytes }.name());
}
