//! Checks every row, in each of its sizes and forms, and the syntax of operands against GNU as.

use super::fields::*;
use super::row::{self, Place, Row};
use super::table::{ROWS, op};
use crate::testkit::{assemble_text, check_instructions, check_source};
use crate::{Arch, Inst, Label, NO_REG, Reference, SymbolId};

const ADDRESSES: [(u8, u8, u32, i32); 8] = [
    (RAX, NO_REG, 0, 0),
    (RSP, NO_REG, 0, 8),
    (R13, NO_REG, 0, 0),
    (R12, R9, 2 << SCALE_SHIFT, -129),
    (NO_REG, RBP, 3 << SCALE_SHIFT, 16),
    (NO_REG, NO_REG, RIP, 40),
    (RBP, R12, FS, 127),
    (RBX, RCX, ADDR32, -128),
];

/// Rows that are other spellings of an instruction, which prints in a way that selects an earlier row.
fn is_shadowed(row: &Row, inst: &Inst) -> bool {
    let places: Vec<Place> = row.operands(0).map(|operand| operand.place).collect();
    let is_short_move = inst.op == op::MOV_STORE_IMM && inst.mods & MEM == 0 && inst.mods & SIZE_MASK != QWORD;
    is_short_move
        || (row.att_name.as_str() == "lsl" || row.att_name.as_str() == "lar")
            && places[1] == Place::GprOrMem
            && inst.mods & MEM == 0
}

/// One instruction of a row. `turn` varies the registers, the address and the immediate.
fn sample(op: u16, mods: u32, turn: usize) -> Inst {
    let row = &ROWS[usize::from(op)];
    let mut inst = Inst { mods, ..Inst::new(op) };
    let numbers = [[0, 1, 2], [9, 6, 3], [7, 12, 15], [3, 0, 10]][turn % 4];
    for (position, operand) in row.operands(mods).enumerate() {
        let number = numbers[position % 3];
        let is_only_memory = matches!(operand.place, Place::Mem | Place::Gather);
        if is_only_memory || (operand.may_be_memory() && turn >= 4) {
            let (base, index, bits, disp) = ADDRESSES[(turn + usize::from(op)) % ADDRESSES.len()];
            (inst.regs[RM], inst.regs[INDEX], inst.disp) = (base, index, disp);
            inst.mods |= MEM | bits;
            if operand.place == Place::Gather {
                inst.regs[INDEX] = XMM0 + number;
                inst.mods &= !RIP;
            }
            continue;
        }
        let reg = match operand.place {
            Place::Vector | Place::VectorInVvvv | Place::VectorInRm | Place::VectorOrMem if mods & MMX == 0 => {
                XMM0 + number
            }
            Place::Vector | Place::VectorInRm | Place::VectorOrMem | Place::Mmx | Place::MmxInRm | Place::MmxOrMem => {
                MM0 + number % 8
            }
            Place::StackReg => ST0 + 1 + number % 7,
            Place::Segment => ES + 3 + number % 3,
            Place::Control => CR0 + [0, 3, 8][turn % 3],
            Place::Debug => DR0 + number % 8,
            _ => number,
        };
        if let Some(slot) = operand.slot() {
            inst.regs[slot] = reg;
        }
        match (operand.place, operand.bytes(mods)) {
            (Place::GprTwice, _) => inst.regs[REG] = reg,
            (Place::VectorInImm, _) => inst.imm = i64::from(number) << 4,
            (Place::Absolute, _) | (Place::Imm, 8) => inst.imm = 0x1122_3344_5566,
            (Place::Imm, 1) => inst.imm = [1, 5, 127][turn % 3],
            (Place::Imm, _) => inst.imm = [1, 128, 0x1234][turn % 3],
            (Place::SecondImm, _) => inst.imm |= 2 << 16,
            (Place::Target, 4) => inst.reference = Reference::Symbol(SymbolId(0)),
            (Place::Target, _) => inst.reference = Reference::Label(Label(0)),
            _ => {}
        }
    }
    if row.has(row::CONDITIONAL) {
        inst.mods |= Cond(((turn * 2 + mods as usize) % 16) as u8).mods();
    } else if row.has(row::HAS_PREDICATE) {
        inst.imm = turn as i64 + if mods & VEX != 0 { 8 * i64::from(op % 4) } else { 0 };
    }
    inst
}

#[test]
fn every_row_matches_gnu_as() {
    let (mut short_branches, mut others) = (Vec::new(), Vec::new());
    for (op, row) in (0..).zip(&ROWS) {
        let forms =
            [(row::LEGACY_FORM, 0), (row::VEX128_FORM, VEX), (row::VEX256_FORM, VEX | YMM), (row::MMX_FORM, MMX)];
        for (_, form) in forms.into_iter().filter(|(form, _)| row.forms & form != 0) {
            for size in (0..4).filter(|size| row.sizes.max(1) >> size & 1 != 0) {
                let mut insts: Vec<Inst> = (0..8).map(|turn| sample(op, form | size, turn)).collect();
                insts.retain(|inst| !is_shadowed(row, inst));
                insts.dedup();
                if row.has(row::RELATIVE) && row.imm_bytes[0] == 1 { &mut short_branches } else { &mut others }
                    .extend(insts);
            }
        }
    }
    short_branches.extend(others);
    check_instructions(Arch::X86_64, "", &short_branches);
}

#[test]
fn references_match_gnu_as() {
    let to = |op, mods, reference| Inst { mods, reference, ..Inst::new(op) };
    let (start, end, symbol) = (Reference::Label(Label(0)), Reference::Label(Label(1)), Reference::Symbol(SymbolId(0)));
    let mut insts = vec![to(op::JMP, 0, start), to(op::JCC, Cond::LE.mods(), start), to(op::JCC, Cond::B.mods(), end)];
    insts.extend([Inst::new(op::NOP); 130]);
    insts.extend([
        to(op::JMP, 0, start),
        to(op::JMP, WIDE_DISP, symbol),
        to(op::JMP, WIDE_DISP, end),
        to(op::JMP, 0, end),
    ]);
    insts.push(Inst { disp: 8, imm: 300, ..to(op::ADD_IMM, DWORD | MEM | RIP, symbol) });
    insts.push(Inst { regs: [RSI, NO_REG, NO_REG, NO_REG], imm: 4, ..to(op::MOV_IMM, DWORD | SYMBOLIC_IMM, symbol) });
    check_instructions(Arch::X86_64, "", &insts);
}

#[test]
fn att_syntax_matches_gnu_as() {
    check_source(Arch::X86_64, include_str!("tests/att.s"));
}

#[test]
fn intel_syntax_matches_gnu_as() {
    check_source(Arch::X86_64, include_str!("tests/intel.s"));
}

#[test]
fn bad_instructions_say_what_is_wrong() {
    for (source, message) in [
        ("frob %eax", "unknown instruction 'frob'"),
        ("mov %eax, %rbx", "operands of these sizes"),
        ("movl %eax, $1", "does not take these operands"),
        ("mov (%rax), (%rbx)", "does not take these operands"),
        ("addq $0x80000000, %rax", "immediate is out of range"),
        ("movb $256, %al", "immediate is out of range"),
        ("movl 0x80000000(%rax), %ebx", "displacement does not fit"),
        ("movb %ah, %sil", "REX prefix"),
        ("movb %ah, (%r8)", "REX prefix"),
        ("mov (%rax,%rsp), %eax", "'rsp' cannot be an index"),
        ("mov (%rax,%rbx,3), %eax", "scale must be"),
        ("mov (%rax,%ebx), %eax", "differ in size"),
        ("mov (%rip,%rbx), %eax", "cannot have an index"),
        ("mov %foo, %eax", "unknown register '%foo'"),
        ("lock addl %eax, %ebx", "changes memory"),
        ("movl x@tlsgd(%rax), %eax", "relocation operator"),
        ("addps %ymm0, %ymm1", "operands of these sizes"),
        ("add %eax,", "expected an expression"),
        (".intel_syntax noprefix\nmov [rax], 1", "ambiguous"),
        (".intel_syntax noprefix\nmovzx eax, [rax]", "ambiguous"),
        (".intel_syntax noprefix\nmov eax, [rax - rbx]", "can only be added"),
        (".intel_syntax noprefix\nmov eax, [rax", "expected ']'"),
        (".code32", "only 64-bit"),
    ] {
        let error = assemble_text(Arch::X86_64, source).expect_err(source);
        assert!(error.contains(message), "{source}: {error}");
    }
}
