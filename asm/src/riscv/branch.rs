//! Branches and jumps, whose form depends on the distance.
//!
//! A conditional branch is compressed (256 bytes), normal (4 KiB), or inverted around a `jal`
//! (1 MiB). Going further takes a register, which an assembler may not touch; so the compiler's
//! streams have those branches rewritten before they are encoded or printed.

use super::encode::{NOT_COMPRESSIBLE, compress};
use super::row::{Encoding, Row};
use super::table::{ROWS, op};
use super::{FAR_JUMP_SCRATCH, Mode, compressed};
use crate::stream::Event;
use crate::{BranchForm, Code, Inst, Ladder, NO_REG, Reference, Result, Stream};
use object::elf;

const JAL: u32 = 0x6f;
/// The bit that inverts the condition, in the normal form and in the compressed one.
const INVERT: u32 = 1 << 12;
const INVERT_SHORT: u16 = 1 << 13;
const JUMP_REACH: (i32, i32) = (-1 << 20, (1 << 20) - 2);

const NORMAL: BranchForm = BranchForm { size: 4, reach: (-4096, 4094), emit: normal };
const INVERTED: BranchForm = BranchForm { size: 8, reach: JUMP_REACH, emit: inverted };
static BRANCH: Ladder = Ladder { forms: &[NORMAL, INVERTED], external: 1 };
static SHORT_BRANCH: Ladder = Ladder {
    forms: &[
        BranchForm { size: 2, reach: (-256, 254), emit: short },
        NORMAL,
        BranchForm { size: 6, reach: JUMP_REACH, emit: short_inverted },
        INVERTED,
    ],
    external: 3,
};
static SHORT_JUMP: Ladder = Ladder {
    forms: &[
        BranchForm { size: 2, reach: (-2048, 2046), emit: short_jump },
        BranchForm { size: 4, reach: JUMP_REACH, emit: jump },
    ],
    external: 1,
};

#[inline]
pub(super) fn encode(mode: Mode, row: &Row, word: u32, inst: &Inst, code: &mut Code) -> Result<()> {
    code.may_shrink |= mode.relax;
    let is_jump = row.encoding == Encoding::Jump;
    match compress(mode, row, word) {
        None if row.must_compress() => return Err(NOT_COMPRESSIBLE.into()),
        None if is_jump => jump(word, inst.reference, inst.disp.into(), code),
        None => code.branch(&BRANCH, word, inst.reference, inst.disp),
        Some(_) => code.branch(if is_jump { &SHORT_JUMP } else { &SHORT_BRANCH }, word, inst.reference, inst.disp),
    }
    Ok(())
}

fn compressed_branch(word: u32) -> u16 {
    let form = if word & INVERT == 0 { &compressed::BEQZ } else { &compressed::BNEZ };
    form.of(word, false).expect("the ladder was chosen because the branch has this form")
}

fn short(word: u32, target: Reference, addend: i64, code: &mut Code) {
    code.fixup(elf::R_RISCV_RVC_BRANCH.0, target, addend);
    code.u16(compressed_branch(word));
}

fn normal(word: u32, target: Reference, addend: i64, code: &mut Code) {
    code.fixup(elf::R_RISCV_BRANCH.0, target, addend);
    code.u32(word);
}

fn short_inverted(word: u32, target: Reference, addend: i64, code: &mut Code) {
    const OVER_SIX_BYTES: u16 = 6 << 2;
    code.u16(compressed_branch(word) ^ INVERT_SHORT | OVER_SIX_BYTES);
    jump(JAL, target, addend, code);
}

fn inverted(word: u32, target: Reference, addend: i64, code: &mut Code) {
    const OVER_EIGHT_BYTES: u32 = 8 << 7;
    code.u32(word ^ INVERT | OVER_EIGHT_BYTES);
    jump(JAL, target, addend, code);
}

fn short_jump(word: u32, target: Reference, addend: i64, code: &mut Code) {
    code.fixup(elf::R_RISCV_RVC_JUMP.0, target, addend);
    code.u16(compressed::J.of(word, false).expect("c.j has no constraints"));
}

fn jump(word: u32, target: Reference, addend: i64, code: &mut Code) {
    code.fixup(elf::R_RISCV_JAL.0, target, addend);
    code.u32(word);
}

/// The most bytes that an instruction of a stream makes: a constant takes up to eight steps.
const LONGEST: usize = 32;

/// Makes each branch that may be over 1 MiB from its label a `jump` through the scratch register.
pub(super) fn widen_far_branches(stream: &mut Stream) {
    let reach = JUMP_REACH.1 as usize;
    // Inline assembly is taken to make at most two bytes for each of its characters.
    if stream.insts.len() * LONGEST + stream.asm_text.text.len() * 2 + (stream.events.len() << stream.align_log2)
        < reach
    {
        return;
    }
    let (addresses, labels) = worst_case_addresses(stream);
    let mut events = std::mem::take(&mut stream.events).into_iter().peekable();
    for (index, inst) in std::mem::take(&mut stream.insts).into_iter().enumerate() {
        while let Some((_, event)) = events.next_if(|event| event.0 as usize == index) {
            stream.event(event);
        }
        let is_far = matches!(inst.reference, Reference::Label(label) if labels[label.0 as usize].abs_diff(addresses[index]) >= reach);
        let far_jump = Inst { regs: [NO_REG, FAR_JUMP_SCRATCH, NO_REG, NO_REG], op: op::JUMP, ..inst };
        match opposite(inst.op) {
            Some(op) if is_far => {
                let after = stream.new_label();
                stream.insts.extend([Inst { op, reference: Reference::Label(after), disp: 0, ..inst }, far_jump]);
                stream.bind(after);
            }
            _ if is_far && (inst.op == op::J || (inst.op == op::JAL && inst.regs[0] == 0)) => stream.push(far_jump),
            _ => stream.push(inst),
        }
    }
    events.for_each(|(_, event)| stream.event(event));
}

/// The addresses of the instructions and of the labels if everything took its longest form.
fn worst_case_addresses(stream: &Stream) -> (Vec<usize>, Vec<usize>) {
    let (mut addresses, mut labels) = (Vec::with_capacity(stream.insts.len()), vec![0; stream.label_count as usize]);
    let (mut events, mut address) = (stream.events.iter().peekable(), 0);
    for index in 0..=stream.insts.len() {
        while let Some((_, event)) = events.next_if(|event| event.0 as usize == index) {
            match event {
                Event::Bind(label) => labels[label.0 as usize] = address,
                Event::Align { log2, .. } => address += 1 << log2,
                Event::InlineAsm { text, .. } => address += text.len() * 2,
                _ => {}
            }
        }
        addresses.push(address);
        address += stream.insts.get(index).map_or(0, |inst| match ROWS[usize::from(inst.op)].encoding {
            Encoding::LoadConstant => 4 * super::load_cost(inst.imm),
            _ if inst.reference == Reference::None => 4,
            _ => 12,
        });
    }
    (addresses, labels)
}

fn opposite(branch: u16) -> Option<u16> {
    const PAIRS: [(u16, u16); 4] = [(op::BEQ, op::BNE), (op::BLT, op::BGE), (op::BLTU, op::BGEU), (op::BEQZ, op::BNEZ)];
    PAIRS.iter().find(|pair| pair.0 == branch || pair.1 == branch).map(|pair| pair.0 + pair.1 - branch)
}
