//! Atomic operations, in the mapping of the RISC-V psABI that is compatible with both of its tables.
//!
//! The A extension works on words and doublewords only. A narrower operation is a loop on the word
//! around it that changes only the bits of a mask.

use rcc_asm::riscv::fence::{R, RW, W};
use rcc_asm::riscv::op;
use rcc_asm::riscv::order::{AQ, RL};
use rcc_asm::{Inst as Asm, NO_REG, Reference};
use rcc_ir::{AtomicOp, Inst, Ordering, Type, Value};

use super::select::{IN_ZERO, Selector, load_op, sized, store_op};
use super::{SCRATCH, ZERO, inst, inst_imm, pseudo};
use crate::emit::Emitter;
use crate::machine::{Class, NO_FIELD, Operand, VReg};
use crate::select::In;

fn fence(before: i64, after: i64) -> Asm {
    Asm { imm: before << 4 | after, ..Asm::new(op::FENCE) }
}

fn order_bits(order: Ordering) -> u32 {
    (if order.acquires() { AQ } else { 0 }) | (if order.releases() { RL } else { 0 })
}

impl Selector<'_> {
    pub fn atomic(&mut self, result: Value, operation: Inst) {
        match operation {
            Inst::Fence(order) => self.fence_if(order != Ordering::Relaxed, RW, RW),
            Inst::AtomicLoad { addr, ty, order } => {
                let (rd, address) = (self.result(result), self.input(addr));
                self.fence_if(order == Ordering::SeqCst, RW, RW);
                self.op(load_op(ty), rd, &[address]);
                self.fence_if(order.acquires(), R, RW);
            }
            Inst::AtomicStore { addr, value, ty, order } => {
                let sources = [self.input(addr), self.input(value)];
                self.fence_if(order.releases(), RW, W);
                self.put(Asm::new(store_op(ty)), None, &sources);
                self.fence_if(order == Ordering::SeqCst, RW, RW);
            }
            Inst::AtomicRmw { op: AtomicOp::Nand, addr, value, ty, order } => {
                self.atomic_loop(result, (pseudo::RMW_LOOP, AtomicOp::Nand), addr, &[value], ty, order);
            }
            Inst::AtomicRmw { op, addr, value, ty, order } if ty.is_narrow() => {
                self.atomic_loop(result, (pseudo::RMW_LOOP, op), addr, &[value], ty, order);
            }
            Inst::AtomicRmw { op: operation, addr, value, ty, order } => {
                let (rd, address, mut value) = (self.result(result), self.input(addr), self.input(value));
                if operation == AtomicOp::Sub {
                    value = self.fresh(op::SUB, &[IN_ZERO, value]).into();
                }
                let op = match operation {
                    AtomicOp::Exchange => sized(ty, op::AMOSWAP_W, op::AMOSWAP_D),
                    AtomicOp::And => sized(ty, op::AMOAND_W, op::AMOAND_D),
                    AtomicOp::Or => sized(ty, op::AMOOR_W, op::AMOOR_D),
                    AtomicOp::Xor => sized(ty, op::AMOXOR_W, op::AMOXOR_D),
                    _ => sized(ty, op::AMOADD_W, op::AMOADD_D),
                };
                self.put(Asm { mods: order_bits(order), ..Asm::new(op) }, Some(rd), &[address, value]);
            }
            Inst::AtomicCas { addr, expected, new, ty, order } => {
                self.atomic_loop(result, (pseudo::CAS_LOOP, AtomicOp::Exchange), addr, &[new, expected], ty, order);
            }
            _ => unreachable!("{operation:?} is not for this selector"),
        }
    }

    fn fence_if(&mut self, wanted: bool, before: i64, after: i64) {
        if wanted {
            self.emit(fence(before, after), &[]);
        }
    }

    /// The operands are the old word, the address, the values and, if the type is narrow, the mask.
    fn atomic_loop(
        &mut self,
        result: Value,
        (kind, operation): (u16, AtomicOp),
        addr: Value,
        values: &[Value],
        ty: Type,
        order: Ordering,
    ) {
        let (rd, mut address) = (self.result(result), self.reg(addr));
        let mut values: Vec<VReg> = values.iter().map(|&value| self.reg(value)).collect();
        let mut narrow = None;
        if ty.is_narrow() {
            let shift: In = self.fresh_imm(op::SLLI, address, 3).into();
            let ones = self.int_reg((1 << ty.bits()) - 1);
            let mask = self.fresh(op::SLLW, &[ones.into(), shift]);
            for value in &mut values {
                let shifted = self.fresh(op::SLLW, &[(*value).into(), shift]);
                *value = self.fresh(op::AND, &[shifted.into(), mask.into()]);
            }
            values.push(mask);
            address = self.fresh_imm(op::ANDI, address, -4);
            narrow = Some((self.temp(Class::Int), shift));
        }
        let mut operands =
            vec![Operand::early_write(0, narrow.map_or(rd, |(word, _)| word)), Operand::read(1, address)];
        operands.extend(values.iter().map(|&value| Operand::read(NO_FIELD, value)));
        let asm = Asm { mods: order_bits(order), imm: operation as i64, disp: ty.size() as i32, ..Asm::new(kind) };
        self.emit_pseudo(asm, &operands);
        if let Some((word, shift)) = narrow {
            let (unused, lowered) = (i64::from(64 - ty.bits()), self.fresh(op::SRLW, &[word.into(), shift]));
            let raised = self.fresh_imm(op::SLLI, lowered, unused);
            self.op_imm(if matches!(ty, Type::I8 | Type::I16) { op::SRAI } else { op::SRLI }, rd, raised, unused);
        }
    }
}

pub fn expand_loop(emitter: &mut Emitter, asm: Asm, operands: &[Operand]) {
    let (old, address, value) = (operands[0].reg, operands[1].reg, operands[2].reg);
    let mask = (asm.disp < 4).then(|| operands[operands.len() - 1].reg);
    let (reserve, commit) = if asm.disp == 8 { (op::LR_D, op::SC_D) } else { (op::LR_W, op::SC_W) };
    let (retry, done) = (emitter.stream.new_label(), emitter.stream.new_label());
    emitter.stream.bind(retry);
    emitter.push(Asm { mods: if asm.mods & AQ != 0 { asm.mods } else { 0 }, ..inst(reserve, old, address, NO_REG) });
    if asm.op == pseudo::CAS_LOOP {
        emitter.push(mask.map_or(inst_imm(op::ADDI, SCRATCH, old, 0), |mask| inst(op::AND, SCRATCH, old, mask)));
        emitter.push(Asm { reference: Reference::Label(done), ..inst(op::BNE, NO_REG, SCRATCH, operands[3].reg) });
    }
    let operation = AtomicOp::ALL[asm.imm as usize];
    emitter.push(match operation {
        AtomicOp::Exchange => inst_imm(op::ADDI, SCRATCH, value, 0),
        AtomicOp::Add => inst(op::ADD, SCRATCH, old, value),
        AtomicOp::Sub => inst(op::SUB, SCRATCH, old, value),
        AtomicOp::And | AtomicOp::Nand => inst(op::AND, SCRATCH, old, value),
        AtomicOp::Or => inst(op::OR, SCRATCH, old, value),
        AtomicOp::Xor => inst(op::XOR, SCRATCH, old, value),
    });
    if operation == AtomicOp::Nand {
        emitter.push(inst_imm(op::XORI, SCRATCH, SCRATCH, -1));
    }
    if let Some(mask) = mask {
        for (op, other) in [(op::XOR, old), (op::AND, mask), (op::XOR, old)] {
            emitter.push(inst(op, SCRATCH, SCRATCH, other));
        }
    }
    emitter.push(Asm { mods: asm.mods & RL, ..inst(commit, SCRATCH, address, SCRATCH) });
    emitter.push(Asm { reference: Reference::Label(retry), ..inst(op::BNE, NO_REG, SCRATCH, ZERO) });
    emitter.stream.bind(done);
}
