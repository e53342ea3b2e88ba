//! Drops a comparison whose result is still in the flags, once registers are known.

use rcc_asm::x86_64::{MEM, op};
use rcc_asm::{Inst as Asm, Stream};

use super::{REG, RM};

const WINDOW: usize = 8;

pub fn run(stream: &mut Stream) {
    stream.rewrite_runs(|run| {
        for index in 0..run.len() {
            let is_comparison =
                matches!(run[index].op, op::CMP | op::CMP_IMM | op::TEST | op::TEST_IMM | op::UCOMISD | op::COMISD);
            if is_comparison && run[index].mods & MEM == 0 {
                drop_repeats(run, index);
            }
        }
    });
}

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
