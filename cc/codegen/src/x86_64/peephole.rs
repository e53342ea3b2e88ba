//! Shortens the code once registers are known. Each rule looks a few instructions along a run that
//! control enters only at the top.

use rcc_asm::x86_64::{DWORD, MEM, QWORD, op};
use rcc_asm::{Inst as Asm, NO_REG, Stream};

use super::{REG, RM, SCRATCH, inst, inst_imm, on};

const WINDOW: usize = 8;

pub fn run(stream: &mut Stream) {
    stream.rewrite_runs(|run| {
        for index in 0..run.len() {
            match run[index].op {
                op::CMP | op::CMP_IMM | op::CMP_STORE | op::TEST | op::TEST_IMM | op::UCOMISD | op::COMISD => {
                    if run[index].mods & MEM == 0 {
                        drop_repeats(run, index);
                    }
                    shorten_truth_value(&mut run[index..]);
                }
                op::ADD_IMM | op::SUB_IMM => step_by_one(&mut run[index]),
                op::MOVQ_TO_VECTOR => exchange(&mut run[index..]),
                _ => {}
            }
        }
    });
}

/// Drops the copies of a comparison while its result is still in the flags.
fn drop_repeats(run: &mut [Asm], index: usize) {
    let comparison = run[index];
    for later in run[index + 1..].iter_mut().take(WINDOW) {
        let written = match later.op {
            _ if *later == comparison => {
                *later = Asm::REMOVED;
                continue;
            }
            op::MOV | op::MOV_IMM | op::MOVABS | op::MOVZB | op::MOVZW | op::MOVSB | op::MOVSW | op::MOVSL => REG,
            op::LEA | op::CMOV | op::MOVAPS | op::MOVSD => REG,
            op::SET | op::MOV_STORE_IMM if later.mods & MEM == 0 => RM,
            op::MOV_STORE | op::MOV_STORE_IMM | op::JCC => continue,
            _ => return,
        };
        if comparison.regs.contains(&later.regs[usize::from(written)]) {
            return;
        }
    }
}

/// Between a comparison and `setcc`, only a long `mov` can clear a register. An `xor` can do it
/// before, unless the comparison reads that register; then it is extended afterwards.
fn shorten_truth_value(run: &mut [Asm]) {
    let [comparison, clear, set, ..] = run else { return };
    let reg = set.regs[usize::from(RM)];
    if set.op != op::SET || *clear != on(inst_imm(op::MOV_IMM, DWORD, 0), reg, NO_REG) {
        return;
    }
    if comparison.regs.contains(&reg) {
        (*clear, *set) = (*set, on(inst(op::MOVZB, DWORD), reg, reg));
    } else {
        (*comparison, *clear) = (on(inst(op::XOR, DWORD), reg, reg), *comparison);
    }
}

/// `inc` and `dec` are a byte shorter, but leave the carry alone. So this is only for memory, whose flags nothing reads.
fn step_by_one(asm: &mut Asm) {
    let step = if asm.op == op::ADD_IMM { asm.imm } else { -asm.imm };
    if asm.mods & MEM != 0 && step.abs() == 1 {
        *asm = Asm { op: if step == 1 { op::INC } else { op::DEC }, imm: 0, ..*asm };
    }
}

/// Swaps two registers directly rather than through the scratch register.
fn exchange(run: &mut [Asm]) {
    let [aside, middle, back, ..] = run else { return };
    let (first, second) = (aside.regs[usize::from(RM)], back.regs[usize::from(RM)]);
    if aside.regs[usize::from(REG)] == SCRATCH
        && [DWORD, QWORD].into_iter().any(|size| *middle == on(inst(op::MOV, size), first, second))
        && *back == on(Asm::new(op::MOVQ_FROM_VECTOR), SCRATCH, second)
    {
        (*aside, *middle, *back) = (on(inst(op::XCHG, QWORD), first, second), Asm::REMOVED, Asm::REMOVED);
    }
}
