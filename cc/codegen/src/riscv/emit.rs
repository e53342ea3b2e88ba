//! Frames, moves and pseudo-instructions on physical registers.
//!
//! The frame pointer, as in the psABI, points just above the saved return address and the caller's
//! frame pointer. An offset that does not fit in 12 bits goes through the scratch register.

use rcc_asm::riscv::op;
use rcc_asm::{Cfi, FIRST_FLOAT_REG, Inst as Asm, Label, NO_REG, Reg};
use rcc_ir::Type;

use super::compare::opposite_branch;
use super::select::sized;
use super::{FP, RA, Riscv, SCRATCH, SP, T0, ZERO, atomics, fits_12_bits, inst, inst_imm, pseudo};
use crate::emit::{Emitter, to_label};
use crate::frame::{Frame, PROBE_INTERVAL};
use crate::isa::{Emit, Isa};
use crate::machine::{Class, Constant, MInst, Operand};
use crate::select::refer;

/// The part of the frame that one `addi` makes, ahead of the saves.
fn first_step(frame: &Frame) -> i64 {
    (if frame.size < 2048 { frame.size } else { frame.saved_size }) as i64
}

fn class_of(reg: Reg) -> Class {
    if reg < FIRST_FLOAT_REG { Class::Int } else { Class::Float }
}

fn add_offset(emitter: &mut Emitter, to: Reg, base: Reg, offset: i64) {
    if fits_12_bits(offset) {
        return emitter.push(inst_imm(op::ADDI, to, base, offset));
    }
    let temporary = if to == base || to == SP { SCRATCH } else { to };
    emitter.push(inst_imm(op::LI, temporary, NO_REG, offset));
    emitter.push(inst(op::ADD, to, base, temporary));
}

/// Moves the stack pointer to `target`, reading from each page on the way if that is down.
fn set_stack_pointer(emitter: &mut Emitter, target: Reg) {
    let (step, done) = (emitter.stream.new_label(), emitter.stream.new_label());
    emitter.stream.bind(step);
    emitter.push(inst_imm(op::LI, SCRATCH, NO_REG, PROBE_INTERVAL as i64));
    emitter.push(inst(op::SUB, SCRATCH, SP, SCRATCH));
    emitter.push(to_label(inst(op::BLTU, NO_REG, SCRATCH, target), done));
    emitter.push(inst_imm(op::ADDI, SP, SCRATCH, 0));
    emitter.push(inst(op::LD, ZERO, SP, NO_REG));
    emitter.push(Riscv::jump(step));
    emitter.stream.bind(done);
    emitter.push(inst_imm(op::ADDI, SP, target, 0));
    emitter.push(inst(op::LD, ZERO, SP, NO_REG));
}

impl Emit for Riscv {
    const ENTRY_CFA_OFFSET: i64 = 0;
    const FUNCTION_ALIGN: u8 = 0;
    const LOOP_ALIGN: u8 = 0;

    fn plan_saves(frame: &mut Frame) {
        let saves_link = frame.has_calls || frame.uses_frame_pointer || frame.used.contains(RA);
        let record = [saves_link.then_some(RA), frame.uses_frame_pointer.then_some(FP)];
        let offsets = (1..).map(|index| -(frame.below_incoming as i64) - 8 * index);
        frame.saves.extend(record.into_iter().flatten().chain(frame.written.iter()).zip(offsets));
        frame.saved_size = (frame.below_incoming + 8 * frame.saves.len() as u64).next_multiple_of(16);
        frame.frame_pointer_offset = frame.below_incoming;
    }

    fn prologue(emitter: &mut Emitter) {
        let frame = emitter.frame;
        let (step, rest) = (first_step(frame), frame.size as i64 - first_step(frame));
        if step > 0 {
            emitter.push(inst_imm(op::ADDI, SP, SP, -step));
            emitter.cfi(Cfi::DefCfaOffset(step));
        }
        for &(reg, offset) in &frame.saves {
            Self::transfer(emitter, class_of(reg), reg, (SP, step + offset), true);
        }
        frame.saves.iter().for_each(|&(reg, offset)| emitter.cfi(Cfi::Offset(reg, offset)));
        if frame.uses_frame_pointer {
            emitter.push(inst_imm(op::ADDI, FP, SP, step - frame.frame_pointer_offset as i64));
            emitter.cfi(Cfi::DefCfa(FP, frame.frame_pointer_offset as i64));
        }
        if rest as u64 > PROBE_INTERVAL {
            add_offset(emitter, T0, SP, -rest);
            if !frame.uses_frame_pointer {
                emitter.cfi(Cfi::DefCfa(T0, frame.size as i64));
            }
            set_stack_pointer(emitter, T0);
        } else if rest > 0 {
            add_offset(emitter, SP, SP, -rest);
        }
        if rest > 0 && !frame.uses_frame_pointer {
            emitter.cfi(Cfi::DefCfa(SP, frame.size as i64));
        }
    }

    fn epilogue(emitter: &mut Emitter) {
        let frame = emitter.frame;
        let (step, rest) = (first_step(frame), frame.size as i64 - first_step(frame));
        if frame.uses_frame_pointer && (frame.dynamic_stack || rest > 0) {
            emitter.push(inst_imm(op::ADDI, SP, FP, frame.frame_pointer_offset as i64 - step));
        } else if rest > 0 {
            add_offset(emitter, SP, SP, rest);
        }
        if frame.uses_frame_pointer || rest > 0 {
            emitter.cfi(Cfi::DefCfa(SP, step));
        }
        for &(reg, offset) in &frame.saves {
            Self::transfer(emitter, class_of(reg), reg, (SP, step + offset), false);
        }
        if step > 0 {
            emitter.push(inst_imm(op::ADDI, SP, SP, step));
            frame.saves.iter().for_each(|&(reg, _)| emitter.cfi(Cfi::Restore(reg)));
            emitter.cfi(Cfi::DefCfaOffset(0));
        }
    }

    fn ret() -> Asm {
        Asm::new(op::RET)
    }

    fn jump(target: Label) -> Asm {
        to_label(Asm::new(op::J), target)
    }

    fn invert_branch(branch: &mut Asm) {
        branch.op = opposite_branch(branch.op);
    }

    #[inline]
    fn copy(emitter: &mut Emitter, _class: Class, to: Reg, from: Reg) {
        emitter.push(match (class_of(to), class_of(from)) {
            (Class::Int, Class::Int) => inst(op::MV, to, from, NO_REG),
            (Class::Int, _) => inst(op::FMV_X_D, to, from, NO_REG),
            (_, Class::Int) => inst(op::FMV_D_X, to, from, NO_REG),
            _ => inst(op::FSGNJ_D, to, from, from),
        });
    }

    #[inline]
    fn transfer(emitter: &mut Emitter, class: Class, reg: Reg, address: (Reg, i64), store: bool) {
        let asm = match (store, class) {
            (true, Class::Int) => inst(op::SD, NO_REG, NO_REG, reg),
            (true, _) => inst(op::FSD, NO_REG, NO_REG, reg),
            (false, Class::Int) => inst(op::LD, reg, NO_REG, NO_REG),
            (false, _) => inst(op::FLD, reg, NO_REG, NO_REG),
        };
        Self::framed(emitter, asm, address);
    }

    #[inline]
    fn materialize(emitter: &mut Emitter, to: Reg, constant: Constant) {
        let address_into = |to: Reg| inst(op::LLA, to, NO_REG, NO_REG);
        match constant {
            Constant::Bits { ty, bits } if ty.is_float() => {
                // A pattern that takes one `lui`, or one and a shift, is cheaper than a load.
                if ty == Type::F64 && bits.trailing_zeros() < 44 {
                    let literal = emitter.stream.constant(&bits.to_le_bytes());
                    return emitter.push(to_label(inst(op::FLD, to, SCRATCH, NO_REG), literal));
                }
                if bits != 0 {
                    emitter.push(inst_imm(op::LI, SCRATCH, NO_REG, bits));
                }
                emitter.push(inst(
                    sized(ty, op::FMV_W_X, op::FMV_D_X),
                    to,
                    if bits == 0 { ZERO } else { SCRATCH },
                    NO_REG,
                ));
            }
            Constant::Bits { bits, .. } => emitter.push(inst_imm(op::LI, to, NO_REG, bits)),
            Constant::Symbol { symbol, offset, reach } if emitter.options.needs_got(reach) => {
                emitter.push(refer(inst(op::LA_GOT, to, NO_REG, NO_REG), symbol, 0));
                // In steps, as `to` may itself be the scratch register.
                let mut left = i64::from(offset);
                while left != 0 {
                    let step = if to == SCRATCH { left.clamp(-2048, 2047) } else { left };
                    add_offset(emitter, to, to, step);
                    left -= step;
                }
            }
            Constant::Symbol { symbol, offset, .. } => emitter.push(refer(address_into(to), symbol, offset)),
            Constant::Slot { slot, offset } => {
                let (base, start) = emitter.frame.address(slot);
                add_offset(emitter, to, base, start + i64::from(offset));
            }
            Constant::Label(label) => emitter.push(to_label(address_into(to), label)),
            Constant::Undef(_) => {}
            Constant::Wide { .. } => unreachable!("16-byte values are split"),
        }
    }

    fn store_constant(emitter: &mut Emitter, class: Class, address: (Reg, i64), constant: Constant) {
        let float_scratch = Self::REGISTERS.float_scratch;
        let mut reg = if class == Class::Int { SCRATCH } else { float_scratch };
        Self::materialize(emitter, reg, constant);
        if reg == SCRATCH && !fits_12_bits(address.1) {
            Self::copy(emitter, class, float_scratch, reg);
            reg = float_scratch;
        }
        Self::transfer(emitter, class_of(reg), reg, address, true);
    }

    #[inline]
    fn framed(emitter: &mut Emitter, mut asm: Asm, (mut base, start): (Reg, i64)) {
        let offset = start + i64::from(asm.disp);
        let low = offset << 52 >> 52;
        if low != offset {
            add_offset(emitter, SCRATCH, base, offset - low);
            base = SCRATCH;
        }
        (asm.regs[1], asm.disp) = (base, low as i32);
        emitter.push(asm);
    }

    fn expand(emitter: &mut Emitter, pseudo: &MInst, operands: &[Operand]) {
        let [rd, rs1, rs2, rs3] = pseudo.asm.regs;
        match pseudo.asm.op {
            pseudo::SELECT => {
                let skip = emitter.stream.new_label();
                emitter.push(to_label(inst(pseudo.asm.mods as u16, NO_REG, rs1, rs2), skip));
                Self::copy(emitter, class_of(rd), rd, rs3);
                emitter.stream.bind(skip);
            }
            pseudo::SET_STACK_POINTER => set_stack_pointer(emitter, rs1),
            _ => atomics::expand_loop(emitter, pseudo.asm, operands),
        }
    }
}
