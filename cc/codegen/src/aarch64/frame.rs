//! Prologues and epilogues.
//!
//! Registers are saved in pairs, upwards from the frame record (the caller's frame pointer, then the
//! return address). If nothing else must be at the bottom of the frame they go there, below the
//! slots, so that the first store can make the whole frame and the last load can remove it.

use rcc_asm::aarch64::{Cond, FP, LR, SP, Shape, ZR, mods, op};
use rcc_asm::{Cfi, FIRST_FLOAT_REG, Inst as Asm, NO_REG, Reg};

use super::constants::add_offset;
use super::{ADDRESS_SCRATCH, SCRATCH, inst, is_pair_offset, with_mods};
use crate::emit::{Emitter, to_label};
use crate::frame::{Frame, PROBE_INTERVAL};

pub fn plan_saves(frame: &mut Frame) {
    let saves_link = frame.has_calls || frame.uses_frame_pointer || frame.used.contains(LR);
    let record = [frame.uses_frame_pointer.then_some(FP), saves_link.then_some(LR)];
    frame.saves.extend(record.into_iter().flatten().chain(frame.written.iter()).map(|reg| (reg, 0)));
    frame.saved_size = (8 * frame.saves.len() as u64).next_multiple_of(16);
    for (save, offset) in frame.saves.iter_mut().zip((-(frame.saved_size as i64)..).step_by(8)) {
        save.1 = offset;
    }
    frame.frame_pointer_offset = frame.saved_size;
    frame.saves_below_slots = frame.outgoing_size == 0 && !frame.dynamic_stack;
}

pub fn prologue(emitter: &mut Emitter) {
    let frame = emitter.frame;
    let upper = upper_size(frame);
    let mut stores = transfers(frame, [op::STR, op::STP, op::STR_F, op::STP_F]).peekable();
    match stores.next_if(|first| can_step(first, upper)) {
        Some(first) => {
            emitter.push(Asm { disp: -upper as i32, ..with_mods(first, mods::PRE_INDEX) });
            emitter.cfi(Cfi::DefCfaOffset(upper));
        }
        None => grow(emitter, 0, upper, true),
    }
    stores.for_each(|store| emitter.push(store));
    frame.saves.iter().for_each(|&(reg, offset)| emitter.cfi(Cfi::Offset(reg, offset)));
    if frame.uses_frame_pointer {
        emitter.push(inst(op::MOV_SP, Shape::X, FP, SP, NO_REG));
        emitter.cfi(Cfi::DefCfaRegister(FP));
    }
    grow(emitter, upper, frame.size as i64, !frame.uses_frame_pointer);
}

pub fn epilogue(emitter: &mut Emitter) {
    let frame = emitter.frame;
    let (upper, has_lower) = (upper_size(frame), frame.size as i64 > upper_size(frame));
    if frame.dynamic_stack {
        emitter.push(inst(op::MOV_SP, Shape::X, SP, FP, NO_REG));
    } else if has_lower {
        add_offset(emitter, SP, SP, frame.size as i64 - upper);
    }
    if frame.uses_frame_pointer || has_lower {
        emitter.cfi(Cfi::DefCfa(SP, upper));
    }
    let mut loads = transfers(frame, [op::LDR, op::LDP, op::LDR_F, op::LDP_F]).peekable();
    let last = loads.next_if(|first| can_step(first, upper));
    loads.for_each(|load| emitter.push(load));
    match last {
        Some(last) => emitter.push(Asm { disp: upper as i32, ..with_mods(last, mods::POST_INDEX) }),
        None if upper > 0 => add_offset(emitter, SP, SP, upper),
        None => return,
    }
    frame.saves.iter().for_each(|&(reg, _)| emitter.cfi(Cfi::Restore(reg)));
    emitter.cfi(Cfi::DefCfaOffset(0));
}

/// The bytes from the CFA down to the lowest saved register.
fn upper_size(frame: &Frame) -> i64 {
    frame.saves.first().map_or(0, |&(_, offset)| -offset)
}

/// The loads or stores of the saved registers, when the stack pointer is at the lowest of them.
/// `ops` are for one and for two integer registers, then for floating-point ones.
fn transfers(frame: &Frame, ops: [u16; 4]) -> impl Iterator<Item = Asm> {
    let is_float = |reg: Reg| reg >= FIRST_FLOAT_REG;
    let groups = frame.saves.chunk_by(move |a, b| is_float(a.0) == is_float(b.0)).flat_map(|class| class.chunks(2));
    groups.map(move |group| {
        let ((first, offset), second) = (group[0], group.get(1).map_or(NO_REG, |save| save.0));
        let (op, shape) =
            if is_float(first) { (ops[1 + group.len()], Shape::D) } else { (ops[group.len() - 1], Shape::X) };
        Asm {
            regs: [first, SP, NO_REG, second],
            mods: shape as u32,
            disp: (offset + upper_size(frame)) as i32,
            ..Asm::new(op)
        }
    })
}

/// Whether `transfer` can also move the stack pointer by `size`, either way.
fn can_step(transfer: &Asm, size: i64) -> bool {
    if transfer.regs[3] == NO_REG { size < 256 } else { is_pair_offset(size, 3) }
}

/// Moves the stack pointer from `from` bytes below the CFA to `to`.
fn grow(emitter: &mut Emitter, from: i64, to: i64, is_cfa_register: bool) {
    if (to - from) as u64 > PROBE_INTERVAL {
        add_offset(emitter, SCRATCH, SP, from - to);
        if is_cfa_register {
            emitter.cfi(Cfi::DefCfa(SCRATCH, to));
        }
        set_stack_pointer(emitter, SCRATCH);
    } else if to > from {
        add_offset(emitter, SP, SP, from - to);
    }
    if to > from && is_cfa_register {
        emitter.cfi(Cfi::DefCfa(SP, to));
    }
}

/// Moves the stack pointer to `target`, reading from each page on the way if that is down.
pub fn set_stack_pointer(emitter: &mut Emitter, target: Reg) {
    let (step, done) = (emitter.stream.new_label(), emitter.stream.new_label());
    let probe = inst(op::LDR, Shape::X, ZR, SP, NO_REG);
    emitter.stream.bind(step);
    add_offset(emitter, ADDRESS_SCRATCH, SP, -(PROBE_INTERVAL as i64));
    emitter.push(inst(op::CMP, Shape::X, NO_REG, ADDRESS_SCRATCH, target));
    emitter.push(to_label(Asm { mods: Cond::Lo.mods(), ..Asm::new(op::B_COND) }, done));
    emitter.push(inst(op::MOV_SP, Shape::X, SP, ADDRESS_SCRATCH, NO_REG));
    emitter.push(probe);
    emitter.push(to_label(Asm::new(op::B), step));
    emitter.stream.bind(done);
    emitter.push(inst(op::MOV_SP, Shape::X, SP, target, NO_REG));
    emitter.push(probe);
}
