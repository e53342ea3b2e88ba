//! Atomic operations, as loops of exclusive loads and stores, which every AArch64 processor has.
//!
//! A loop is one pseudo-instruction until registers are allocated: a spill inside it could clear the reservation.

use rcc_asm::aarch64::{BARRIER_ISH, BARRIER_ISHLD, Cond, Extend, Shape, ZR, op};
use rcc_asm::{Inst as Asm, NO_REG};
use rcc_ir::{AtomicOp, Inst, Ordering, Type, Value};

use super::peephole::VOLATILE;
use super::select::Selector;
use super::{ADDRESS_SCRATCH, SCRATCH, inst, pseudo, shape_of, shaped, with_mods};
use crate::emit::{Emitter, to_label};
use crate::machine::{Class, Operand, VReg};

/// A loop's `disp` holds its order, and its `imm` the row that computes the new value.
const ACQUIRES: i32 = 1;
const RELEASES: i32 = 2;
const INVERTS: i32 = 4;

impl Selector<'_> {
    pub fn atomic(&mut self, value: Value, inst: Inst) {
        let exclusive = |pseudo: u16, ty: Type, order: Ordering| Asm {
            disp: i32::from(order.acquires()) * ACQUIRES + i32::from(order.releases()) * RELEASES,
            ..shaped(pseudo, shape_of(ty))
        };
        match inst {
            Inst::Fence(Ordering::Relaxed) => {}
            Inst::Fence(order) => {
                self.emit(
                    Asm {
                        imm: if order == Ordering::Acquire { BARRIER_ISHLD } else { BARRIER_ISH },
                        ..Asm::new(op::DMB)
                    },
                    &[],
                );
            }
            Inst::AtomicLoad { addr, ty, order } => {
                let (addr, load) =
                    (self.reg(addr), shaped(if order.acquires() { op::LDAR } else { op::LDR }, shape_of(ty)));
                self.extending(value, ty, |selector, old| {
                    selector.put(Asm { imm: VOLATILE, ..load }, old, &[addr.into()])
                });
            }
            Inst::AtomicStore { addr, value, ty, order } => {
                let operands = [Operand::read(0, self.reg(value)), Operand::read(1, self.reg(addr))];
                let store = shaped(if order.releases() { op::STLR } else { op::STR }, shape_of(ty));
                self.emit(Asm { imm: VOLATILE, ..store }, &operands);
            }
            Inst::AtomicRmw { op: operation, addr, value: operand, ty, order } => {
                let mut asm = exclusive(pseudo::RMW_LOOP, ty, order);
                asm.disp |= if operation == AtomicOp::Nand { INVERTS } else { 0 };
                asm.imm = i64::from(match operation {
                    AtomicOp::Exchange => op::MOV,
                    AtomicOp::Add => op::ADD,
                    AtomicOp::Sub => op::SUB,
                    AtomicOp::And | AtomicOp::Nand => op::AND,
                    AtomicOp::Or => op::ORR,
                    AtomicOp::Xor => op::EOR,
                });
                let (addr, operand) = (Operand::read(1, self.reg(addr)), Operand::read(2, self.reg(operand)));
                self.extending(value, ty, |selector, old| {
                    _ = selector.emit_pseudo(asm, &[Operand::early_write(0, old), addr, operand])
                });
            }
            Inst::AtomicCas { addr, expected, new, ty, order } => {
                let asm = exclusive(pseudo::CAS_LOOP, ty, order);
                let [addr, expected, new] =
                    [(1, addr), (2, expected), (3, new)].map(|(field, value)| Operand::read(field, self.reg(value)));
                self.extending(value, ty, |selector, old| {
                    selector.emit_pseudo(asm, &[Operand::early_write(0, old), addr, expected, new]);
                });
            }
            _ => unreachable!("{inst:?} is legalised"),
        }
    }

    /// Gives `value` what `load` reads, which comes extended with zeros whatever its type.
    fn extending(&mut self, value: Value, ty: Type, load: impl FnOnce(&mut Self, VReg)) {
        let rd = self.result(value);
        if !matches!(ty, Type::I8 | Type::I16) {
            return load(self, rd);
        }
        let unsigned = self.temp(Class::Int);
        load(self, unsigned);
        self.put(shaped(if ty == Type::I8 { op::SXTB } else { op::SXTH }, Shape::W), rd, &[unsigned.into()]);
    }
}

pub fn expand_loop(emitter: &mut Emitter, asm: Asm) {
    let ([old, addr, operand, new], size) = (asm.regs, Shape::of(asm.mods));
    let (shape, status) = (if size == Shape::X { size } else { Shape::W }, ADDRESS_SCRATCH);
    let (retry, done) = (emitter.stream.new_label(), emitter.stream.new_label());
    emitter.stream.bind(retry);
    emitter.push(inst(if asm.disp & ACQUIRES != 0 { op::LDAXR } else { op::LDXR }, size, old, addr, NO_REG));
    let stored = if asm.op == pseudo::CAS_LOOP {
        emitter.push(with_mods(inst(op::CMP_EXT, shape, NO_REG, old, operand), Extend::new(size.size(), false).by(0)));
        emitter.push(to_label(Asm { mods: Cond::Ne.mods(), ..Asm::new(op::B_COND) }, done));
        new
    } else if asm.imm == op::MOV.into() {
        operand
    } else {
        emitter.push(inst(asm.imm as u16, shape, SCRATCH, old, operand));
        if asm.disp & INVERTS != 0 {
            emitter.push(inst(op::MVN, shape, SCRATCH, ZR, SCRATCH));
        }
        SCRATCH
    };
    emitter.push(inst(if asm.disp & RELEASES != 0 { op::STLXR } else { op::STXR }, size, stored, addr, status));
    emitter.push(to_label(inst(op::CBNZ, Shape::W, status, NO_REG, NO_REG), retry));
    emitter.stream.bind(done);
}
