//! Selects comparisons: as the test of a branch, as a 0 or 1, and as a choice between two values.

use rcc_asm::Inst as Asm;
use rcc_asm::riscv::op;
use rcc_ir::{BinaryOp, Cond, Inst, Type, Value};

use super::select::{IN_ZERO, Selector, sized};
use super::{fits_12_bits, pseudo};
use crate::machine::{Class, NO_FIELD, Operand, Role, VReg};
use crate::select::{In, operands, run_of_ones};

/// A branch instruction and its operands.
pub struct Test {
    pub op: u16,
    pub sides: [In; 2],
}

pub fn opposite_branch(branch: u16) -> u16 {
    match branch {
        op::BEQ => op::BNE,
        op::BNE => op::BEQ,
        op::BLT => op::BGE,
        op::BGE => op::BLT,
        op::BLTU => op::BGEU,
        _ => op::BLTU,
    }
}

impl Selector<'_> {
    /// The branch that is taken if `value` is not zero.
    #[inline]
    pub fn test(&mut self, value: Value) -> Test {
        match self.func[value] {
            Inst::Cmp { cond: cond @ (Cond::Eq | Cond::Ne), lhs, rhs }
                if self.func.as_const(rhs) == Some(0) && (self.uses(value) == 1 || !self.is_wanted(value)) =>
            {
                let test = self.test(lhs);
                if cond == Cond::Ne { test } else { Test { op: opposite_branch(test.op), ..test } }
            }
            Inst::Binary { .. } if let Some(test) = self.test_of_bits(value) => test,
            Inst::Cmp { cond, lhs, rhs } if !cond.is_float() && (self.uses(value) == 1 || !self.is_wanted(value)) => {
                let (lhs, rhs) = (self.input(lhs), self.input(rhs));
                let (op, sides) = match cond {
                    Cond::Eq => (op::BEQ, [lhs, rhs]),
                    Cond::Ne => (op::BNE, [lhs, rhs]),
                    Cond::SLt => (op::BLT, [lhs, rhs]),
                    Cond::SGe => (op::BGE, [lhs, rhs]),
                    Cond::SGt => (op::BLT, [rhs, lhs]),
                    Cond::SLe => (op::BGE, [rhs, lhs]),
                    Cond::ULt => (op::BLTU, [lhs, rhs]),
                    Cond::UGe => (op::BGEU, [lhs, rhs]),
                    Cond::UGt => (op::BLTU, [rhs, lhs]),
                    _ => (op::BGEU, [rhs, lhs]),
                };
                Test { op, sides }
            }
            Inst::Cmp { cond: Cond::FNe, lhs, rhs } if self.foldable(value).is_some() => {
                let equal = self.temp(Class::Int);
                self.compare(equal, Cond::FEq, lhs, rhs);
                Test { op: op::BEQ, sides: [equal.into(), IN_ZERO] }
            }
            _ => Test { op: op::BNE, sides: [self.input(value), IN_ZERO] },
        }
    }

    /// Shifts the bits of a mask that `andi` cannot hold to one end of a register, where a branch can test them.
    fn test_of_bits(&mut self, value: Value) -> Option<Test> {
        let (BinaryOp::And, source, mask) = self.with_constant(value)? else { return None };
        let (position, width) = run_of_ones(mask as u64).filter(|_| !fits_12_bits(mask) && self.uses(value) == 1)?;
        let (shift, count, op) = match (position, width) {
            (_, 1) => (op::SLLI, 63 - position, op::BLT),
            (0, _) => (op::SLLI, 64 - width, op::BNE),
            _ if position + width == 64 => (op::SRLI, position, op::BNE),
            _ => return None,
        };
        let source = self.input(source);
        Some(Test { op, sides: [self.fresh_imm(shift, source, count).into(), IN_ZERO] })
    }

    /// Sets `rd` to 0 or 1.
    pub fn compare(&mut self, rd: VReg, cond: Cond, lhs: Value, rhs: Value) {
        let ty = self.func.ty(lhs);
        let small = self.func.as_const(rhs).filter(|&constant| fits_12_bits(constant));
        let less =
            |register: u16, immediate: u16| if cond.is_signed() { (op::SLT, op::SLTI) } else { (register, immediate) };
        let (less, less_imm) = less(op::SLTU, op::SLTIU);
        match (cond, small) {
            (Cond::Eq | Cond::Ne, _) => {
                let lhs = self.input(lhs);
                let difference = match small {
                    Some(0) => lhs,
                    Some(constant) => self.fresh_imm(op::XORI, lhs, constant).into(),
                    None => {
                        let rhs = self.input(rhs);
                        self.fresh(op::XOR, &[lhs, rhs]).into()
                    }
                };
                if cond == Cond::Eq {
                    self.op_imm(op::SLTIU, rd, difference, 1)
                } else {
                    self.op(op::SLTU, rd, &[IN_ZERO, difference])
                }
            }
            (Cond::SLt | Cond::ULt, Some(constant)) => {
                let lhs = self.input(lhs);
                self.op_imm(less_imm, rd, lhs, constant);
            }
            (Cond::SLe | Cond::ULe, Some(constant @ 0..2047)) => {
                let lhs = self.input(lhs);
                self.op_imm(less_imm, rd, lhs, constant + 1);
            }
            (Cond::SLt | Cond::ULt | Cond::FLt | Cond::FLe | Cond::FEq, _) => {
                let sides = [self.input(lhs), self.input(rhs)];
                self.op(if cond.is_float() { float_compare(cond, ty) } else { less }, rd, &sides);
            }
            (Cond::SGt | Cond::UGt | Cond::FGt | Cond::FGe, _) => self.compare(rd, cond.swapped(), rhs, lhs),
            (Cond::FUnordered, _) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| {
                    let side = self.input(side);
                    self.fresh(float_compare(Cond::FEq, ty), &[side, side]).into()
                });
                let ordered = self.fresh(op::AND, &[lhs, rhs]);
                self.op_imm(op::XORI, rd, ordered, 1);
            }
            _ => {
                let opposite = self.temp(Class::Int);
                self.compare(opposite, cond.negated().expect("the rest have opposites"), lhs, rhs);
                self.op_imm(op::XORI, rd, opposite, 1);
            }
        }
    }

    /// There is no conditional move, so this is a branch over a move.
    pub fn choose(&mut self, value: Value, cond: Value, if_true: Value, if_false: Value) {
        let Test { op, sides } = self.test(cond);
        let (rd, initial, moved) = (self.result(value), self.source(if_false), self.input(if_true));
        let mut asm = Asm { mods: opposite_branch(op).into(), ..Asm::new(pseudo::SELECT) };
        let mut operands = operands(&mut asm, None, &[sides[0], sides[1], moved]);
        operands
            .insert_from_slice(0, &[Operand::new(Role::Modify, 0, rd), Operand::new(Role::Initial, NO_FIELD, initial)]);
        self.emit_pseudo(asm, &operands);
    }
}

fn float_compare(cond: Cond, ty: Type) -> u16 {
    match cond {
        Cond::FLt => sized(ty, op::FLT_S, op::FLT_D),
        Cond::FLe => sized(ty, op::FLE_S, op::FLE_D),
        _ => sized(ty, op::FEQ_S, op::FEQ_D),
    }
}
