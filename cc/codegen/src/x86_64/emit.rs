//! Frames, moves and pseudo-instructions on physical registers.
//!
//! A pseudo-instruction is named by the row of its main instruction; see `expand`.

use rcc_asm::x86_64::{
    COND_SHIFT, Cond as Flags, DWORD, MEM, QWORD, R10, R11, RAX, RBP, RDX, RIP, RSP, SCALE_SHIFT, SIZE_MASK,
    SYMBOLIC_IMM, XMM0, modifier, op,
};
use rcc_asm::{Cfi, Inst as Asm, Label, NO_REG, Reference, Reg, Stream};
use rcc_ir::Type;

use super::select::{darwin_tls_call, load_row, store_row, tls_call};
use super::{RM, SCRATCH, X86_64, at, atomics, fits_32_bits, inst, inst_imm, on, peephole, reference, size_of};
use crate::Addressing;
use crate::emit::{Emitter, to_label};
use crate::frame::{Frame, PROBE_INTERVAL};
use crate::isa::Emit;
use crate::machine::{Class, Constant, MInst, Operand};

const RETURN_ADDRESS: u64 = 8;

fn jump_if(flags: Flags, label: Label) -> Asm {
    to_label(inst(op::JCC, flags.mods()), label)
}

fn relative(asm: Asm, to: Reg, reference: Reference) -> Asm {
    Asm { mods: asm.mods | MEM | RIP, reference, ..on(asm, to, NO_REG) }
}

fn load_address(to: Reg, base: Reg, offset: i64) -> Asm {
    if offset == 0 {
        on(inst(op::MOV, QWORD), to, base)
    } else {
        at(on(inst(op::LEA, QWORD), to, NO_REG), base, offset)
    }
}

fn adjust_stack(row: u16, bytes: u64) -> Asm {
    on(inst_imm(row, QWORD, bytes as i64), NO_REG, RSP)
}

fn touch_stack() -> Asm {
    at(on(inst(op::TEST, DWORD), RSP, NO_REG), RSP, 0)
}

fn type_of(class: Class) -> Type {
    match class {
        Class::Int => Type::I64,
        Class::Float => Type::F64,
        Class::Vector => Type::V128,
    }
}

impl Emit for X86_64 {
    const ENTRY_CFA_OFFSET: i64 = RETURN_ADDRESS as i64;
    const FUNCTION_ALIGN: u8 = 4;
    const LOOP_ALIGN: u8 = 4;

    fn plan_saves(frame: &mut Frame) {
        let offsets = (2..).map(|index| -8 * index);
        frame
            .saves
            .extend(frame.uses_frame_pointer.then_some(RBP).into_iter().chain(frame.written.iter()).zip(offsets));
        frame.saved_size = RETURN_ADDRESS + 8 * frame.saves.len() as u64;
        frame.frame_pointer_offset = RETURN_ADDRESS + 8;
        frame.slots_from_frame_pointer = frame.uses_frame_pointer;
    }

    fn prologue(emitter: &mut Emitter) {
        let frame = emitter.frame;
        for (index, &(reg, offset)) in frame.saves.iter().enumerate() {
            emitter.push(on(inst(op::PUSH, QWORD), reg, NO_REG));
            if index == 0 || !frame.uses_frame_pointer {
                emitter.cfi(Cfi::DefCfaOffset(-offset));
            }
            emitter.cfi(Cfi::Offset(reg, offset));
            if index == 0 && frame.uses_frame_pointer {
                emitter.push(load_address(RBP, RSP, 0));
                emitter.cfi(Cfi::DefCfaRegister(RBP));
            }
        }
        let mut rest = frame.size - frame.saved_size;
        if rest > PROBE_INTERVAL {
            probe_pages(emitter, rest - rest % PROBE_INTERVAL);
            rest %= PROBE_INTERVAL;
        }
        if rest > 0 {
            emitter.push(if rest == 8 {
                on(inst(op::PUSH, QWORD), RAX, NO_REG)
            } else {
                adjust_stack(op::SUB_IMM, rest)
            });
            if !frame.uses_frame_pointer {
                emitter.cfi(Cfi::DefCfaOffset(frame.size as i64));
            }
        }
    }

    fn epilogue(emitter: &mut Emitter) {
        let frame = emitter.frame;
        let rest = frame.size - frame.saved_size;
        if frame.uses_frame_pointer && frame.saves.len() == 1 && (rest > 0 || frame.dynamic_stack) {
            emitter.push(Asm::new(op::LEAVE));
            return emitter.cfi(Cfi::DefCfa(RSP, Self::ENTRY_CFA_OFFSET));
        } else if frame.dynamic_stack {
            emitter.push(load_address(RSP, RBP, frame.frame_pointer_offset as i64 - frame.saved_size as i64));
        } else if rest > 0 {
            let is_popped = rest == 8 && emitter.options.optimize_size;
            emitter.push(if is_popped {
                on(inst(op::POP, QWORD), R10, NO_REG)
            } else {
                adjust_stack(op::ADD_IMM, rest)
            });
            if !frame.uses_frame_pointer {
                emitter.cfi(Cfi::DefCfaOffset(frame.saved_size as i64));
            }
        }
        for &(reg, offset) in frame.saves.iter().rev() {
            emitter.push(on(inst(op::POP, QWORD), reg, NO_REG));
            if !frame.uses_frame_pointer {
                emitter.cfi(Cfi::DefCfaOffset(-offset - 8));
            } else if reg == RBP {
                emitter.cfi(Cfi::DefCfa(RSP, Self::ENTRY_CFA_OFFSET));
            }
        }
    }

    fn improve(stream: &mut Stream) {
        peephole::run(stream);
    }

    fn ret() -> Asm {
        Asm::new(op::RET)
    }

    fn jump(target: Label) -> Asm {
        to_label(Asm::new(op::JMP), target)
    }

    fn invert_branch(branch: &mut Asm) {
        branch.mods ^= 1 << COND_SHIFT;
    }

    #[inline]
    fn copy(emitter: &mut Emitter, _class: Class, to: Reg, from: Reg) {
        emitter.push(match (to < XMM0, from < XMM0) {
            (true, true) => on(inst(op::MOV, QWORD), to, from),
            (true, false) => on(Asm::new(op::MOVQ_FROM_VECTOR), from, to),
            (false, true) => on(Asm::new(op::MOVQ_TO_VECTOR), to, from),
            (false, false) => on(Asm::new(op::MOVAPS), to, from),
        });
    }

    #[inline]
    fn transfer(emitter: &mut Emitter, class: Class, reg: Reg, address: (Reg, i64), store: bool) {
        let ty = if class == Class::Int && reg >= XMM0 { Type::F64 } else { type_of(class) };
        Self::framed(emitter, on(if store { store_row(ty) } else { load_row(ty) }, reg, NO_REG), address);
    }

    #[inline]
    fn copy_narrow(emitter: &mut Emitter, to: Reg, from: Reg) {
        if to.max(from) < XMM0 {
            emitter.push(on(load_row(Type::I32), to, from))
        } else {
            Self::copy(emitter, Class::Int, to, from)
        }
    }

    #[inline]
    fn load_narrow(emitter: &mut Emitter, to: Reg, address: (Reg, i64)) {
        Self::framed(emitter, on(load_row(if to < XMM0 { Type::I32 } else { Type::F32 }), to, NO_REG), address);
    }

    #[inline]
    fn materialize(emitter: &mut Emitter, to: Reg, constant: Constant) {
        let asm = match constant {
            Constant::Bits { bits: 0, .. } | Constant::Wide { halves: [0, 0], .. } if to >= XMM0 => {
                on(Asm::new(op::XORPS), to, to)
            }
            Constant::Bits { ty, bits } if to >= XMM0 => {
                let literal = emitter.stream.constant(&bits.to_le_bytes()[..ty.size() as usize]);
                relative(load_row(if ty.size() == 4 { Type::F32 } else { Type::F64 }), to, Reference::Label(literal))
            }
            Constant::Bits { bits: 0, .. } if !emitter.flags_live => on(inst(op::XOR, DWORD), to, to),
            Constant::Bits { ty, bits: -1 } if emitter.options.optimize_size && !emitter.flags_live => {
                on(inst_imm(op::OR_IMM, size_of(ty), -1), NO_REG, to)
            }
            Constant::Bits { ty, bits } if ty.size() == 4 || u32::try_from(bits).is_ok() => {
                on(inst_imm(op::MOV_IMM, DWORD, (bits as i32).into()), to, NO_REG)
            }
            Constant::Bits { bits, .. } if fits_32_bits(bits) => {
                on(inst_imm(op::MOV_STORE_IMM, QWORD, bits), NO_REG, to)
            }
            Constant::Bits { bits, .. } => on(inst_imm(op::MOVABS, QWORD, bits), to, NO_REG),
            Constant::Wide { halves: [low, high], .. } => {
                let literal = emitter.stream.constant(&(u128::from(high) << 64 | u128::from(low)).to_le_bytes());
                relative(Asm::new(op::MOVAPS), to, Reference::Label(literal))
            }
            Constant::Symbol { symbol, offset, reach } if emitter.options.needs_got(reach) => {
                emitter.push(Asm {
                    modifier: modifier::GOTPCREL,
                    ..relative(inst(op::MOV, QWORD), to, reference(symbol))
                });
                if offset == 0 {
                    return;
                }
                load_address(to, to, offset.into())
            }
            Constant::Symbol { symbol, offset: offset @ 0.., .. }
                if emitter.options.addressing == Addressing::Fixed =>
            {
                Asm {
                    reference: reference(symbol),
                    ..on(inst_imm(op::MOV_IMM, DWORD | SYMBOLIC_IMM, offset.into()), to, NO_REG)
                }
            }
            Constant::Symbol { symbol, offset, .. } => {
                Asm { disp: offset, ..relative(inst(op::LEA, QWORD), to, reference(symbol)) }
            }
            Constant::Slot { slot, offset } => {
                let (base, start) = emitter.frame.address(slot);
                load_address(to, base, start + i64::from(offset))
            }
            Constant::Label(label) => relative(inst(op::LEA, QWORD), to, Reference::Label(label)),
            Constant::Undef(_) => return,
        };
        emitter.push(asm);
    }

    fn store_constant(emitter: &mut Emitter, class: Class, address: (Reg, i64), constant: Constant) {
        match constant {
            Constant::Bits { bits: 0, .. } if emitter.options.optimize_size && !emitter.flags_live => {
                Self::framed(emitter, inst_imm(op::AND_IMM, QWORD, 0), address)
            }
            // The upper half of an `I32` is left clear, as it is in a register.
            Constant::Bits { ty, bits } if fits_32_bits(ty.unsigned(bits) as i64) => {
                Self::framed(emitter, inst_imm(op::MOV_STORE_IMM, QWORD, bits), address)
            }
            Constant::Bits { .. } | Constant::Wide { .. } => {
                Self::materialize(emitter, SCRATCH, constant);
                Self::transfer(emitter, class, SCRATCH, address, true);
            }
            // An address can only be made in an integer register, so one is borrowed.
            _ => {
                Self::copy(emitter, class, SCRATCH, RDX);
                Self::materialize(emitter, RDX, constant);
                Self::transfer(emitter, class, RDX, address, true);
                Self::copy(emitter, class, RDX, SCRATCH);
            }
        }
    }

    #[inline]
    fn framed(emitter: &mut Emitter, asm: Asm, (base, start): (Reg, i64)) {
        emitter.push(at(asm, base, start + i64::from(asm.disp)));
    }

    fn with_spilled_operand(emitter: &mut Emitter, asm: Asm, field: u8, address: (Reg, i64)) {
        debug_assert_eq!(field, RM);
        Self::framed(emitter, asm, address);
    }

    #[inline]
    fn expand(emitter: &mut Emitter, pseudo: &MInst, _operands: &[Operand]) {
        let asm = pseudo.asm;
        let [reg, rm, ..] = asm.regs;
        match asm.op {
            op::LEA => emitter.push(add_or_lea(asm)),
            op::TEST if emitter.stream.insts.last().is_some_and(|last| sets_flags_from(last, reg, asm.mods)) => {}
            op::TEST => emitter.push(asm),
            op::CMOV => conditional_move(emitter, asm),
            op::DIV | op::IDIV => {
                let extend_sign = Asm::new(if asm.mods & SIZE_MASK == QWORD { op::CQO } else { op::CDQ });
                emitter.push(if asm.op == op::IDIV { extend_sign } else { on(inst(op::XOR, DWORD), RDX, RDX) });
                emitter.push(asm);
            }
            op::CMPXCHG => atomics::expand_loop(emitter, asm),
            op::CALL if emitter.options.target.is_darwin() => {
                darwin_tls_call(asm.reference).into_iter().for_each(|asm| emitter.push(asm))
            }
            op::CALL => tls_call(asm.reference).into_iter().for_each(|asm| emitter.push(asm)),
            op::MOV => set_stack_pointer(emitter, rm, reg),
            _ if rm == NO_REG => emitter.push(on(asm, reg, reg)),
            // The rest would wait for the old value of their result, unless it is cleared first.
            _ => {
                if reg != rm {
                    emitter.push(on(if reg < XMM0 { inst(op::XOR, DWORD) } else { Asm::new(op::XORPS) }, reg, reg));
                }
                emitter.push(asm);
            }
        }
    }
}

/// An `add` is shorter than the `lea` that does the same, and sets the flags.
#[inline]
fn add_or_lea(lea: Asm) -> Asm {
    let ([result, base, index, _], size) = (lea.regs, lea.mods & SIZE_MASK);
    match lea.disp {
        _ if lea.reference != Reference::None || lea.mods >> SCALE_SHIFT & 3 != 0 => lea,
        1 if result == base && index == NO_REG => on(inst(op::INC, size), NO_REG, result),
        -1 if result == base && index == NO_REG => on(inst(op::DEC, size), NO_REG, result),
        disp if result == base && index == NO_REG => on(inst_imm(op::ADD_IMM, size, disp.into()), NO_REG, result),
        0 if result == base => on(inst(op::ADD, size), result, index),
        0 if result == index && base != NO_REG => on(inst(op::ADD, size), result, base),
        _ => lea,
    }
}

/// Whether `asm` leaves the zero and sign flags as a test of `reg` would.
fn sets_flags_from(asm: &Asm, reg: Reg, size: u32) -> bool {
    let result = match asm.op {
        op::ADD | op::SUB | op::AND | op::OR | op::XOR => asm.regs[0],
        op::ADD_IMM | op::SUB_IMM | op::AND_IMM | op::OR_IMM | op::XOR_IMM if asm.mods & MEM == 0 => asm.regs[1],
        op::INC | op::DEC | op::NEG if asm.mods & MEM == 0 => asm.regs[1],
        op::SHL_IMM | op::SHR_IMM | op::SAR_IMM if asm.mods & MEM == 0 && asm.imm != 0 => asm.regs[1],
        _ => NO_REG,
    };
    result == reg && asm.mods & SIZE_MASK == size
}

/// Chooses between two registers, either of which the result may share. Vector registers have no `cmov`.
fn conditional_move(emitter: &mut Emitter, pseudo: Asm) {
    let ([result, mut moved, _, mut kept], mut flags) = (pseudo.regs, Flags::of(pseudo.mods));
    if result == moved {
        (moved, kept, flags) = (kept, moved, flags.inverse());
    }
    if result != kept && result < XMM0 {
        emitter.push(on(inst(op::MOV, pseudo.mods & SIZE_MASK), result, kept));
    } else if result != kept {
        X86_64::copy(emitter, Class::Vector, result, kept);
    }
    if result < XMM0 {
        return emitter.push(on(inst(op::CMOV, pseudo.mods & SIZE_MASK | flags.mods()), result, moved));
    }
    let skip = emitter.stream.new_label();
    emitter.push(jump_if(flags.inverse(), skip));
    X86_64::copy(emitter, Class::Vector, result, moved);
    emitter.stream.bind(skip);
}

/// Moves the stack pointer down by whole pages in the prologue, reading from each.
fn probe_pages(emitter: &mut Emitter, bytes: u64) {
    let (frame, again) = (emitter.frame, emitter.stream.new_label());
    emitter.push(load_address(R11, RSP, -(bytes as i64)));
    if !frame.uses_frame_pointer {
        emitter.cfi(Cfi::DefCfa(R11, (frame.saved_size + bytes) as i64));
    }
    emitter.stream.bind(again);
    emitter.push(adjust_stack(op::SUB_IMM, PROBE_INTERVAL));
    emitter.push(touch_stack());
    emitter.push(on(inst(op::CMP, QWORD), RSP, R11));
    emitter.push(jump_if(Flags::NE, again));
    if !frame.uses_frame_pointer {
        emitter.cfi(Cfi::DefCfaRegister(RSP));
    }
}

/// Moves the stack pointer to `target`, reading from each page on the way if that is down.
fn set_stack_pointer(emitter: &mut Emitter, target: Reg, temporary: Reg) {
    let again = emitter.stream.new_label();
    emitter.stream.bind(again);
    emitter.push(load_address(temporary, RSP, -(PROBE_INTERVAL as i64)));
    emitter.push(on(inst(op::CMP, QWORD), temporary, target));
    emitter.push(on(inst(op::CMOV, QWORD | Flags::B.mods()), temporary, target));
    emitter.push(load_address(RSP, temporary, 0));
    emitter.push(touch_stack());
    emitter.push(on(inst(op::CMP, QWORD), RSP, target));
    emitter.push(jump_if(Flags::NE, again));
}
