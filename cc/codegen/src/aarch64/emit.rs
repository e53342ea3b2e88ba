//! Moves, frame accesses and pseudo-instructions on physical registers.

use rcc_asm::aarch64::{Cond, Extend, Shape, ZR, modifier, op};
use rcc_asm::{Inst as Asm, Label, NO_REG, Reg, Stream};

use super::{ADDRESS_SCRATCH, Aarch64, SCRATCH, atomics, constants, frame, inst, is_addend, is_offset, pseudo};
use crate::emit::{Emitter, to_label};
use crate::frame::Frame;
use crate::isa::{Emit, Isa};
use crate::machine::{Class, Constant, MInst, Operand};

impl Emit for Aarch64 {
    const ENTRY_CFA_OFFSET: i64 = 0;
    const FUNCTION_ALIGN: u8 = 4;
    const LOOP_ALIGN: u8 = 0;

    fn plan_saves(frame: &mut Frame) {
        frame::plan_saves(frame);
    }

    fn prologue(emitter: &mut Emitter) {
        frame::prologue(emitter);
    }

    fn epilogue(emitter: &mut Emitter) {
        frame::epilogue(emitter);
    }

    fn ret() -> Asm {
        Asm::new(op::RET)
    }

    fn jump(target: Label) -> Asm {
        to_label(Asm::new(op::B), target)
    }

    fn invert_branch(branch: &mut Asm) {
        match branch.op {
            op::CBZ => branch.op = op::CBNZ,
            op::CBNZ => branch.op = op::CBZ,
            op::TBZ => branch.op = op::TBNZ,
            op::TBNZ => branch.op = op::TBZ,
            _ => branch.mods = Cond::of(branch.mods).inverse().mods(),
        }
    }

    #[inline]
    fn copy(emitter: &mut Emitter, class: Class, to: Reg, from: Reg) {
        emitter.push(match class {
            Class::Int => inst(op::MOV, Shape::X, to, NO_REG, from),
            Class::Float => inst(op::FMOV, Shape::D, to, from, NO_REG),
            Class::Vector => inst(op::MOV_V, Shape::V16B, to, from, NO_REG),
        });
    }

    #[inline]
    fn transfer(emitter: &mut Emitter, class: Class, reg: Reg, address: (Reg, i64), store: bool) {
        let (ops, shape) = match class {
            Class::Int => ([op::LDR, op::STR], Shape::X),
            Class::Float => ([op::LDR_F, op::STR_F], Shape::D),
            Class::Vector => ([op::LDR_F, op::STR_F], Shape::Q),
        };
        Self::framed(emitter, inst(ops[usize::from(store)], shape, reg, NO_REG, NO_REG), address);
    }

    #[inline]
    fn materialize(emitter: &mut Emitter, to: Reg, constant: Constant) {
        constants::materialize(emitter, to, constant);
    }

    fn store_constant(emitter: &mut Emitter, class: Class, address: (Reg, i64), constant: Constant) {
        if let Constant::Bits { bits: 0, .. } = constant {
            return Self::transfer(emitter, Class::Int, ZR, address, true);
        }
        let reg = if class == Class::Int { SCRATCH } else { Self::REGISTERS.float_scratch };
        Self::materialize(emitter, reg, constant);
        Self::transfer(emitter, class, reg, address, true);
    }

    #[inline]
    fn framed(emitter: &mut Emitter, mut asm: Asm, (base, start): (Reg, i64)) {
        let (offset, size) = (start + i64::from(asm.disp), access_size(&asm));
        let low = offset & 0xfff;
        if is_offset(offset, size) {
            (asm.regs[1], asm.disp) = (base, offset as i32);
        } else if is_offset(low, size) && is_addend(offset - low) {
            constants::add_offset(emitter, ADDRESS_SCRATCH, base, offset - low);
            (asm.regs[1], asm.disp) = (ADDRESS_SCRATCH, low as i32);
        } else {
            constants::integer(emitter, ADDRESS_SCRATCH, offset as u64);
            (asm.regs[1], asm.regs[2], asm.disp) = (base, ADDRESS_SCRATCH, 0);
            asm.mods |= Extend::Uxtx.index(false);
        }
        emitter.push(asm);
    }

    fn improve(stream: &mut Stream) {
        super::peephole::run(stream);
    }

    fn expand(emitter: &mut Emitter, pseudo: &MInst, _operands: &[Operand]) {
        let (asm, [rd, rn, ..]) = (pseudo.asm, pseudo.asm.regs);
        match asm.op {
            pseudo::SELECT_VECTOR => {
                let skip = emitter.stream.new_label();
                emitter.push(to_label(Asm { mods: asm.mods, ..Asm::new(op::B_COND) }, skip));
                Self::copy(emitter, Class::Vector, rd, rn);
                emitter.stream.bind(skip);
            }
            pseudo::SET_STACK_POINTER => frame::set_stack_pointer(emitter, rn),
            // The linker rewrites exactly this sequence.
            pseudo::TLS_DESCRIPTOR if emitter.options.target.is_darwin() => {
                let step = |op: u16, modifier: u8| Asm { op, modifier, regs: [0, 0, NO_REG, NO_REG], ..asm };
                emitter.push(step(op::ADRP, modifier::GOTTPREL));
                emitter.push(step(op::LDR, modifier::GOTTPREL_LO12));
                emitter.push(inst(op::LDR, Shape::X, SCRATCH, 0, NO_REG));
                emitter.push(inst(op::BLR, Shape::X, NO_REG, SCRATCH, NO_REG));
            }
            pseudo::TLS_DESCRIPTOR => {
                let step = |op: u16, modifier: u8, rd: Reg| Asm { op, modifier, regs: [rd, 0, NO_REG, NO_REG], ..asm };
                emitter.push(step(op::ADRP, modifier::TLSDESC, 0));
                emitter.push(step(op::LDR, modifier::TLSDESC_LO12, SCRATCH));
                emitter.push(step(op::ADD_IMM, modifier::TLSDESC_LO12, 0));
                emitter.push(step(op::TLSDESCCALL, modifier::NONE, NO_REG));
                emitter.push(inst(op::BLR, Shape::X, NO_REG, SCRATCH, NO_REG));
            }
            _ => atomics::expand_loop(emitter, asm),
        }
    }
}

/// The logarithm of the bytes that a load or store moves for each register.
#[inline]
pub fn access_size(asm: &Asm) -> u32 {
    match asm.op {
        op::LDRSB => 0,
        op::LDRSH => 1,
        op::LDRSW => 2,
        _ => Shape::of(asm.mods).size(),
    }
}
