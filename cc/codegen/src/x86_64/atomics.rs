//! Selects atomic operations.
//!
//! Every x86 load acquires and every store releases, and a locked instruction is a full barrier. So
//! only a sequentially consistent store or fence needs more than the plain instruction.

use rcc_asm::x86_64::{Cond as Flags, DWORD, LOCK, QWORD, RAX, RSP, SIZE_MASK, op};
use rcc_asm::{Inst as Asm, NO_REG, Reference};
use rcc_ir::{AtomicOp, BinaryOp, Inst, Ordering, Type, Value};

use super::integer::arithmetic_rows;
use super::operand::{Rm, in_place};
use super::select::load_row;
use super::{REG, RM, SPARE, Selector, at, inst, inst_imm, on, size_of};
use crate::emit::Emitter;
use crate::machine::{Class, Operand, Role, VReg};

fn plain_operation(operation: AtomicOp) -> BinaryOp {
    match operation {
        AtomicOp::Add | AtomicOp::Exchange => BinaryOp::Add,
        AtomicOp::Sub => BinaryOp::Sub,
        AtomicOp::And | AtomicOp::Nand => BinaryOp::And,
        AtomicOp::Or => BinaryOp::Or,
        AtomicOp::Xor => BinaryOp::Xor,
    }
}

impl Selector<'_> {
    pub fn atomic(&mut self, value: Value, instruction: Inst) {
        match instruction {
            Inst::AtomicLoad { addr, ty, .. } => self.load(value, ty, addr, 0),
            Inst::AtomicStore { addr, value, ty, order: Ordering::SeqCst } => {
                _ = self.modify(AtomicOp::Exchange, addr, value, ty)
            }
            Inst::AtomicStore { addr, value, ty, .. } => self.store(value, ty, addr, 0),
            Inst::AtomicRmw { op, addr, value: operand, ty, .. } => {
                if self.is_wanted(value) || matches!(op, AtomicOp::Exchange | AtomicOp::Nand) {
                    let old = self.modify(op, addr, operand, ty);
                    self.give_old_value(value, old, ty);
                } else {
                    let rows = arithmetic_rows(plain_operation(op)).expect("each has an instruction");
                    let memory = self.address(addr, 0);
                    self.update_memory(rows.to_memory, rows.immediate, size_of(ty) | LOCK, operand, memory);
                }
            }
            Inst::AtomicCas { addr, expected, new, ty, .. } => {
                let (memory, new, old) = (self.address(addr, 0), self.reg(new), self.temp(Class::Int));
                let expected = Operand::fixed(Role::Read, RAX, self.source(expected));
                let operands = [Operand::fixed(Role::Write, RAX, old), expected, Operand::read(REG, new)];
                self.put(inst(op::CMPXCHG, size_of(ty) | LOCK), &operands, memory);
                self.give_old_value(value, old, ty);
            }
            // This is faster than `mfence`.
            Inst::Fence(Ordering::SeqCst) => _ = self.emit(at(inst_imm(op::OR_IMM, QWORD | LOCK, 0), RSP, 0), &[]),
            Inst::Fence(_) => {}
            _ => unreachable!("{instruction:?} is legalised"),
        }
    }

    fn give_old_value(&mut self, value: Value, old: VReg, ty: Type) {
        if self.is_wanted(value) {
            let result = self.result(value);
            self.compute(load_row(ty), result, Rm::register(old));
        }
    }

    /// Gives a register whose low bits are the old value.
    fn modify(&mut self, operation: AtomicOp, addr: Value, operand: Value, ty: Type) -> VReg {
        let (old, size) = (self.temp(Class::Int), size_of(ty));
        let (asm, initial) = match operation {
            AtomicOp::Exchange => (inst(op::XCHG, size), self.source(operand)),
            AtomicOp::Add => (inst(op::XADD, size | LOCK), self.source(operand)),
            AtomicOp::Sub => {
                let (negated, initial) = (self.temp(Class::Int), self.source(operand));
                self.update(inst(op::NEG, QWORD), negated, initial);
                (inst(op::XADD, size | LOCK), negated)
            }
            _ => {
                let operands = [
                    Operand::fixed(Role::EarlyWrite, RAX, old),
                    Operand::early_write(REG, self.temp(Class::Int)),
                    Operand::read(RM, self.reg(addr)),
                    Operand::read(SPARE, self.reg(operand)),
                ];
                self.emit_pseudo(inst_imm(op::CMPXCHG, size, operation as i64), &operands);
                return old;
            }
        };
        let memory = self.address(addr, 0);
        self.put(asm, &in_place(REG, old, initial), memory);
        old
    }
}

/// Writes the compare-and-swap loop for an operation that has no instruction which gives the old value.
pub fn expand_loop(emitter: &mut Emitter, pseudo: Asm) {
    let [new, address, _, operand] = pseudo.regs;
    let (operation, size) = (AtomicOp::ALL[pseudo.imm as usize], pseudo.mods & SIZE_MASK);
    let rows = arithmetic_rows(plain_operation(operation)).expect("each has an instruction");
    let (again, wide) = (emitter.stream.new_label(), size.max(DWORD));
    emitter.push(at(on(inst(op::MOV, size), RAX, NO_REG), address, 0));
    emitter.stream.bind(again);
    emitter.push(on(inst(op::MOV, wide), new, RAX));
    emitter.push(on(inst(rows.to_register, wide), new, operand));
    if operation == AtomicOp::Nand {
        emitter.push(on(inst(op::NOT, wide), NO_REG, new));
    }
    emitter.push(at(on(inst(op::CMPXCHG, size | LOCK), new, NO_REG), address, 0));
    emitter.push(Asm { reference: Reference::Label(again), ..inst(op::JCC, Flags::NE.mods()) });
}
