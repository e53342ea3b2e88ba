//! Selects conditions: as a branch, as a 0 or 1, and as a choice between two values.
//!
//! The flags are never kept from one IR instruction to the next: each user of a comparison repeats it.

use rcc_asm::Inst as Asm;
use rcc_asm::aarch64::{Cond, Shape, op};
use rcc_ir::{BinaryOp, Cond as IrCond, Edge, Inst, OverflowOp, Type, UnaryOp, Value};

use super::arithmetic::{Forms, Second};
use super::select::{IN_ZERO, Selector};
use super::{is_addend, pseudo, shape_of, shaped, with_mods};
use crate::machine::{Class, NO_FIELD, Operand, Role};
use crate::select::{In, operands, significant_bits};

const CMP: Forms = [op::CMP_IMM, op::CMP, op::CMP_EXT];
const CMN: Forms = [op::CMN_IMM, op::CMN, op::CMN_EXT];

/// The most comparisons in one chain of `ccmp`s.
const MAX_CHAIN: u32 = 4;

fn condition(cond: IrCond) -> Cond {
    match cond {
        IrCond::Eq | IrCond::FEq => Cond::Eq,
        IrCond::Ne | IrCond::FNe => Cond::Ne,
        IrCond::SLt => Cond::Lt,
        IrCond::SLe => Cond::Le,
        IrCond::SGt | IrCond::FGt => Cond::Gt,
        IrCond::SGe | IrCond::FGe => Cond::Ge,
        IrCond::ULt => Cond::Lo,
        IrCond::ULe | IrCond::FLe => Cond::Ls,
        IrCond::UGt => Cond::Hi,
        IrCond::UGe => Cond::Hs,
        IrCond::FLt => Cond::Mi,
        IrCond::FUnordered => Cond::Vs,
    }
}

/// Flags, as NZCV, under which `cond` holds.
fn satisfying(cond: Cond) -> i32 {
    match cond {
        Cond::Eq | Cond::Ls | Cond::Le => 0b0100,
        Cond::Hs | Cond::Hi => 0b0010,
        Cond::Mi | Cond::Lt => 0b1000,
        Cond::Vs => 0b0001,
        _ => 0,
    }
}

/// Whether a NaN raises the invalid-operation exception, as it does for the orderings.
fn signals(cond: IrCond) -> bool {
    matches!(cond, IrCond::FLt | IrCond::FLe | IrCond::FGt | IrCond::FGe)
}

/// Setting the flags.
impl Selector<'_> {
    /// Sets the flags, and gives the condition that holds if `value` is not zero.
    pub fn flags(&mut self, value: Value) -> Cond {
        match self.func[value] {
            Inst::Cmp { .. } | Inst::Overflows { .. } if !self.is_wanted(value) || self.is_local(value) => {
                self.evaluate(value)
            }
            Inst::Binary { .. } if self.foldable(value).is_some() && self.is_compound_condition(value) => {
                self.evaluate(value)
            }
            Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg } => self.flags(arg),
            _ => {
                self.compare_with_zero(value, true);
                Cond::Ne
            }
        }
    }

    fn evaluate(&mut self, value: Value) -> Cond {
        match self.func[value] {
            Inst::Cmp { cond, lhs, rhs } if cond.is_float() => self.compare_floats(cond, lhs, rhs),
            Inst::Cmp { cond, lhs, rhs } => self.compare_integers(cond, lhs, rhs),
            Inst::Overflows { op, lhs, rhs } => {
                let (forms, cond) = match op {
                    OverflowOp::SAdd => (CMN, Cond::Vs),
                    OverflowOp::UAdd => (CMN, Cond::Hs),
                    OverflowOp::SSub => (CMP, Cond::Vs),
                    _ => (CMP, Cond::Lo),
                };
                self.compare(forms, lhs, self.as_second(rhs));
                cond
            }
            Inst::Binary { op, lhs, rhs, .. } => {
                let (first, last) = if matches!(self.func[rhs], Inst::Cmp { .. }) { (lhs, rhs) } else { (rhs, lhs) };
                let so_far = self.evaluate(first);
                self.compare_if(if op == BinaryOp::And { so_far } else { so_far.inverse() }, last, op == BinaryOp::Or)
            }
            _ => unreachable!("not a condition"),
        }
    }

    /// Whether `value` is a 0 or 1 that would be made from the flags for this use alone.
    pub fn is_foldable_condition(&self, value: Value) -> bool {
        match self.foldable(value) {
            Some(Inst::Cmp { .. } | Inst::Overflows { .. }) => true,
            Some(Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg }) => self.is_foldable_condition(arg),
            _ => false,
        }
    }

    /// Whether `value` joins integer comparisons with `&` and `|`, one at a time.
    #[inline]
    pub fn is_compound_condition(&self, mut value: Value) -> bool {
        let is_comparison =
            |value: Value| matches!(self.foldable(value), Some(Inst::Cmp { cond, .. }) if !cond.is_float());
        for _ in 1..MAX_CHAIN {
            let Inst::Binary { op: BinaryOp::And | BinaryOp::Or, lhs, rhs, .. } = self.func[value] else { break };
            value = match (is_comparison(lhs), is_comparison(rhs)) {
                (true, true) => return true,
                (false, true) if self.foldable(lhs).is_some() => lhs,
                (true, false) if self.foldable(rhs).is_some() => rhs,
                _ => break,
            };
        }
        false
    }

    fn set_flags(&mut self, mut asm: Asm, sources: &[In]) {
        let operands = operands(&mut asm, None, sources);
        self.emit(asm, &operands);
    }

    fn compare(&mut self, forms: Forms, lhs: Value, second: Second) {
        let (asm, sources) = self.addition(forms, shape_of(self.func.ty(lhs)), lhs, second);
        self.set_flags(asm, &sources);
    }

    /// `tst` clears the carry, so it serves every condition but the unsigned ones.
    fn compare_with_zero(&mut self, value: Value, may_test: bool) {
        match self.func[value] {
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } if may_test && self.is_absorbable(value) => {
                let (asm, sources) = self.logical([op::TST_IMM, op::TST], shape_of(self.func.ty(value)), lhs, rhs);
                self.set_flags(asm, &sources);
            }
            _ => self.compare(CMP, value, Second::Immediate(0)),
        }
    }

    fn compare_integers(&mut self, cond: IrCond, lhs: Value, rhs: Value) -> Cond {
        let second = self.as_second(rhs);
        match (second, self.func.as_const(rhs)) {
            (Second::Immediate(0), _) if cond == IrCond::Eq || cond == IrCond::Ne => {
                let nonzero = self.flags(lhs);
                return if cond == IrCond::Ne { nonzero } else { nonzero.inverse() };
            }
            (Second::Immediate(0), _) => self.compare_with_zero(lhs, cond.is_signed()),
            _ if second.folds() => self.compare(CMP, lhs, second),
            (_, Some(constant)) if let Some((cond, constant)) = with_encodable_bound(cond, constant) => {
                self.compare(CMP, lhs, Second::Immediate(constant));
                return condition(cond);
            }
            _ if let swapped = self.as_second(lhs)
                && swapped.folds() =>
            {
                self.compare(CMP, rhs, swapped);
                return condition(cond.swapped());
            }
            _ => self.compare(CMP, lhs, second),
        }
        condition(cond)
    }

    fn compare_floats(&mut self, cond: IrCond, lhs: Value, rhs: Value) -> Cond {
        let (shape, left) = (shape_of(self.func.ty(lhs)), self.input(lhs));
        if self.func.as_const(rhs) == Some(0) {
            self.set_flags(shaped(if signals(cond) { op::FCMPE_ZERO } else { op::FCMP_ZERO }, shape), &[left]);
        } else {
            let right = self.input(rhs);
            self.set_flags(shaped(if signals(cond) { op::FCMPE } else { op::FCMP }, shape), &[left, right]);
        }
        condition(cond)
    }

    /// Makes the comparison `value` if `needed` holds, and else flags that give `otherwise` for its result.
    fn compare_if(&mut self, needed: Cond, value: Value, otherwise: bool) -> Cond {
        let Inst::Cmp { cond, lhs, rhs } = self.func[value] else { unreachable!("not a comparison") };
        let (cond, shape, left) = (condition(cond), shape_of(self.func.ty(lhs)), self.input(lhs));
        let (op, imm, right) = match self.func.as_const(rhs) {
            Some(small @ 0..32) => (op::CCMP_IMM, small, IN_ZERO),
            Some(small @ -31..0) => (op::CCMN_IMM, -small, IN_ZERO),
            _ => (op::CCMP, 0, self.input(rhs)),
        };
        let disp = satisfying(if otherwise { cond } else { cond.inverse() });
        self.set_flags(Asm { imm, disp, ..with_mods(shaped(op, shape), needed.mods()) }, &[left, right]);
        cond
    }
}

/// The same test against the neighbouring constant, if an instruction can hold that one.
fn with_encodable_bound(cond: IrCond, constant: i64) -> Option<(IrCond, i64)> {
    let (cond, step) = match cond {
        IrCond::SLt => (IrCond::SLe, -1),
        IrCond::SGe => (IrCond::SGt, -1),
        IrCond::ULt => (IrCond::ULe, -1),
        IrCond::UGe => (IrCond::UGt, -1),
        IrCond::SLe => (IrCond::SLt, 1),
        IrCond::SGt => (IrCond::SGe, 1),
        IrCond::ULe => (IrCond::ULt, 1),
        IrCond::UGt => (IrCond::UGe, 1),
        _ => return None,
    };
    constant.checked_add(step).filter(|&bound| is_addend(bound)).map(|bound| (cond, bound))
}

/// Using a condition.
impl Selector<'_> {
    #[inline]
    pub fn branch_if(&mut self, cond: Value, edge: Edge) {
        match self.direct_test(cond, true) {
            Some((asm, tested)) => {
                let tested = self.reg(tested);
                self.branch(asm, &[Operand::read(0, tested)], edge);
            }
            None => {
                let cond = self.flags(cond);
                self.branch(Asm { mods: cond.mods(), ..Asm::new(op::B_COND) }, &[], edge);
            }
        }
    }

    /// The branch that needs no flags to tell whether `value` is `nonzero`, and what it tests.
    fn direct_test(&self, value: Value, nonzero: bool) -> Option<(Asm, Value)> {
        let on_bit = |source: Value, bit: u32, set: bool| {
            let asm = shaped(if set { op::TBNZ } else { op::TBZ }, shape_of(self.func.ty(source)));
            Some((Asm { imm: bit.into(), ..asm }, source))
        };
        let ty = self.func.ty(value);
        match self.func[value] {
            Inst::Cmp { cond, lhs, rhs } if !self.is_wanted(value) => match (cond, self.func.as_const(rhs)?) {
                (IrCond::Ne | IrCond::UGt, 0) => self.direct_test(lhs, nonzero),
                (IrCond::Eq | IrCond::ULe, 0) => self.direct_test(lhs, !nonzero),
                (IrCond::SLt, 0) | (IrCond::SLe, -1) => on_bit(lhs, self.func.ty(lhs).bits() - 1, nonzero),
                (IrCond::SGe, 0) | (IrCond::SGt, -1) => on_bit(lhs, self.func.ty(lhs).bits() - 1, !nonzero),
                (_, bound) => {
                    let (least, is_above) = match cond {
                        IrCond::SGe | IrCond::UGe => (bound, true),
                        IrCond::SLt | IrCond::ULt => (bound, false),
                        IrCond::SGt | IrCond::UGt => (bound.checked_add(1)?, true),
                        IrCond::SLe | IrCond::ULe => (bound.checked_add(1)?, false),
                        _ => return None,
                    };
                    // The upper half of the values that a narrow number can have.
                    let top =
                        significant_bits(self.func, lhs).checked_sub(1).filter(|&top| top < 31 && least == 1 << top)?;
                    on_bit(lhs, top, is_above == nonzero)
                }
            },
            Inst::Overflows { .. } if !self.is_wanted(value) => None,
            Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg } if self.is_absorbable(value) => {
                self.direct_test(arg, nonzero)
            }
            Inst::Binary { .. } if self.foldable(value).is_some() && self.is_compound_condition(value) => None,
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } if self.is_absorbable(value) => {
                let bit = self
                    .func
                    .as_const(rhs)
                    .map(|mask| ty.unsigned(mask))
                    .filter(|mask| mask.is_power_of_two())?
                    .ilog2();
                match self.with_constant(lhs) {
                    Some((BinaryOp::LShr | BinaryOp::AShr, source, count)) if bit + (count as u32) < ty.bits() => {
                        on_bit(source, bit + count as u32, nonzero)
                    }
                    _ => on_bit(lhs, bit, nonzero),
                }
            }
            _ => Some((shaped(if nonzero { op::CBNZ } else { op::CBZ }, shape_of(ty)), value)),
        }
    }

    pub fn boolean(&mut self, value: Value) {
        let (rd, cond) = (self.result(value), self.evaluate(value));
        self.put(with_mods(shaped(op::CSET, Shape::W), cond.mods()), rd, &[]);
    }

    pub fn choose(&mut self, value: Value, cond: Value, if_true: Value, if_false: Value) {
        let (rd, ty) = (self.result(value), self.func.ty(value));
        if Class::of(ty) == Class::Vector {
            let (initial, moved, cond) = (self.source(if_false), self.reg(if_true), self.flags(cond));
            let operands = [
                Operand::new(Role::Modify, 0, rd),
                Operand::new(Role::Initial, NO_FIELD, initial),
                Operand::read(1, moved),
            ];
            self.emit_pseudo(Asm { mods: cond.inverse().mods(), ..Asm::new(pseudo::SELECT_VECTOR) }, &operands);
            return;
        }
        let swapped = self.altered(if_false, if_true).is_none() && self.altered(if_true, if_false).is_some();
        let (kept, other) = if swapped { (if_false, if_true) } else { (if_true, if_false) };
        let plain = (if ty.is_float() { op::FCSEL } else { op::CSEL }, Some(other));
        let (op, source) = self.altered(other, kept).unwrap_or(plain);
        let first = self.input(kept);
        let second = if source == Some(kept) { first } else { source.map_or(IN_ZERO, |source| self.input(source)) };
        let cond = self.flags(cond);
        let cond = if swapped { cond.inverse() } else { cond };
        self.put(with_mods(shaped(op, shape_of(ty)), cond.mods()), rd, &[first, second]);
    }

    /// The kind of `csel` that makes `arm` itself, and from what: zero, `other` or a third value.
    fn altered(&self, arm: Value, other: Value) -> Option<(u16, Option<Value>)> {
        let ty: Type = self.func.ty(arm);
        match self.func[arm] {
            _ if ty.is_float() => None,
            Inst::Const(1) => Some((op::CSINC, None)),
            Inst::Const(-1) => Some((op::CSINV, None)),
            Inst::Const(0) => None,
            Inst::Const(constant) => {
                (self.func.as_const(other)? == constant.wrapping_sub(1)).then_some((op::CSINC, Some(other)))
            }
            Inst::Unary { op: UnaryOp::Neg, arg } if self.is_absorbable(arm) => Some((op::CSNEG, Some(arg))),
            _ => match self.with_constant(arm) {
                Some((BinaryOp::Add | BinaryOp::PtrAdd, source, 1)) => Some((op::CSINC, Some(source))),
                _ => self.as_inverse(arm).map(|source| (op::CSINV, Some(source))),
            },
        }
    }
}
