//! Rules for comparisons, and for the selects, branches and switches that use them.

use rcc_ir::{BinaryOp, Cond, Edge, Inst, Type, UnaryOp, Value};

use super::{Rewrite, Simplifier};
use crate::edit::is_word;
use crate::fold;
use crate::pipeline::Change;

impl Simplifier<'_> {
    pub(super) fn compare_rules(&mut self, cond: Cond, lhs: Value, rhs: Value) -> Option<Rewrite> {
        let is_constant = |value: Value| matches!(self.func[value], Inst::Const(_) | Inst::WideConst(_));
        if is_constant(lhs) && !is_constant(rhs) {
            return Some(Inst::Cmp { cond: cond.swapped(), lhs: rhs, rhs: lhs }.into());
        }
        if cond.is_float() || self.func.ty(lhs).size() > 8 {
            return None;
        }
        if let Some(holds) = self.decide(lhs, cond, Some(rhs)).or_else(|| self.compare_addresses(cond, lhs, rhs)) {
            return Some(self.constant(Type::I32, holds.into()).into());
        }
        if let Some(constant) = self.func.as_const(rhs) {
            return self.compare_with_constant(cond, lhs, constant);
        }
        match (self.func[lhs], self.func[rhs]) {
            (Inst::Unary { op, arg: lhs }, Inst::Unary { op: other, arg: rhs })
                if op == other && self.func.ty(lhs) == self.func.ty(rhs) =>
            {
                Some(Inst::Cmp { cond: self.before_conversion(op, cond, lhs)?, lhs, rhs }.into())
            }
            _ => None,
        }
    }

    fn compare_addresses(&self, cond: Cond, lhs: Value, rhs: Value) -> Option<bool> {
        let by_offsets =
            |a: i64, b: i64| matches!(cond, Cond::Eq | Cond::Ne).then(|| fold::compare(cond, Type::I64, a, b));
        match (self.func[lhs], self.func[rhs]) {
            _ if lhs == rhs => Some(fold::compare(cond, Type::I64, 0, 0)),
            (Inst::SlotAddr { slot, offset: a }, Inst::SlotAddr { slot: other, offset: b }) if slot == other => {
                by_offsets(a, b)
            }
            (Inst::SymbolAddr { symbol, offset: a, .. }, Inst::SymbolAddr { symbol: other, offset: b, .. })
                if symbol == other =>
            {
                by_offsets(a, b)
            }
            _ => None,
        }
    }

    /// The condition that says the same of two values before they were both converted by `op`.
    fn before_conversion(&self, op: UnaryOp, cond: Cond, value: Value) -> Option<Cond> {
        match (op, cond) {
            (UnaryOp::Sext, _) => Some(cond),
            (UnaryOp::Zext, _) => Some(cond.unsigned()),
            (UnaryOp::Bswap, Cond::Eq | Cond::Ne) => Some(cond),
            (UnaryOp::Bitcast, _) if self.func.ty(value).is_int_or_ptr() && !cond.is_signed() => Some(cond),
            _ => None,
        }
    }

    fn compare_with_constant(&mut self, cond: Cond, lhs: Value, constant: i64) -> Option<Rewrite> {
        let (ty, is_equality) = (self.func.ty(lhs), matches!(cond, Cond::Eq | Cond::Ne));
        let rewritten = match (cond, constant, self.func[lhs]) {
            (Cond::ULt, 1, _) | (Cond::ULe, 0, _) => self.cmp_imm(Cond::Eq, lhs, 0),
            (Cond::UGe, 1, _) | (Cond::UGt, 0, _) => self.cmp_imm(Cond::Ne, lhs, 0),
            (Cond::SGe, 1, _) => self.cmp_imm(Cond::SGt, lhs, 0),
            (Cond::SLt, 1, _) => self.cmp_imm(Cond::SLe, lhs, 0),
            (Cond::SGt, -1, _) => self.cmp_imm(Cond::SGe, lhs, 0),
            (Cond::SLe, -1, _) => self.cmp_imm(Cond::SLt, lhs, 0),
            (Cond::Ne, 0, _) | (Cond::Eq, 1, _) if ty == Type::I32 && self.is_boolean(lhs) => return Some(lhs.into()),
            (Cond::Eq, 0, Inst::Cmp { cond, lhs, rhs }) | (Cond::Ne, 1, Inst::Cmp { cond, lhs, rhs }) => {
                Inst::Cmp { cond: cond.negated()?, lhs, rhs }
            }
            (_, _, Inst::Unary { op: UnaryOp::Bswap, arg }) if is_equality => {
                self.cmp_imm(cond, arg, (constant as u64).swap_bytes() as i64 >> (64 - ty.bits()))
            }
            (_, _, Inst::Unary { op, arg }) => {
                let narrow = self.func.ty(arg);
                let fits = if op == UnaryOp::Zext {
                    narrow.unsigned(constant) as i64 == constant
                } else {
                    narrow.wrap(constant) == constant
                };
                self.cmp_imm(self.before_conversion(op, cond, arg).filter(|_| fits)?, arg, constant)
            }
            // The sign of a three-way comparison, as `memcmp` and `qsort`'s callbacks make it.
            (_, 0, Inst::Binary { op: BinaryOp::Sub, lhs: above, rhs: below, .. })
                if let Inst::Cmp { cond: greater @ (Cond::UGt | Cond::SGt), lhs, rhs } = self.func[above]
                    && self.func[below] == (Inst::Cmp { cond: greater.swapped(), lhs, rhs })
                    && !cond.is_unsigned() =>
            {
                Inst::Cmp { cond: if greater == Cond::UGt { cond.unsigned() } else { cond }, lhs, rhs }
            }
            (_, 0, Inst::Binary { op: BinaryOp::Sub | BinaryOp::Xor, lhs: a, rhs: b, .. })
                if is_equality && self.sole(lhs).is_some() =>
            {
                Inst::Cmp { cond, lhs: a, rhs: b }
            }
            (_, _, Inst::Binary { op, lhs: inner, rhs, no_wrap }) if is_word(ty) => {
                let operand = self.func.as_const(rhs)?;
                let difference = constant.checked_sub(operand).filter(|&difference| ty.wrap(difference) == difference);
                match op {
                    BinaryOp::And if is_equality && operand == constant && ty.unsigned(operand).is_power_of_two() => {
                        self.cmp_imm(cond.negated()?, lhs, 0)
                    }
                    _ if self.sole(lhs).is_none() => return None,
                    BinaryOp::Add if is_equality => self.cmp_imm(cond, inner, constant.wrapping_sub(operand)),
                    BinaryOp::Add if cond.is_signed() && no_wrap => self.cmp_imm(cond, inner, difference?),
                    BinaryOp::Xor if is_equality => self.cmp_imm(cond, inner, constant ^ operand),
                    BinaryOp::SRem if is_equality && constant == 0 && operand > 0 && operand.count_ones() == 1 => {
                        let low_bits = self.make_binary_imm(BinaryOp::And, inner, operand - 1);
                        self.cmp_imm(cond, low_bits, 0)
                    }
                    _ => return None,
                }
            }
            (_, _, Inst::Select { cond: tested, if_true, if_false }) => {
                let [if_true, if_false] =
                    [if_true, if_false].map(|side| Some(fold::compare(cond, ty, self.func.as_const(side)?, constant)));
                let [if_true, if_false] = [if_true?, if_false?].map(|holds| self.constant(Type::I32, holds.into()));
                Inst::Select { cond: tested, if_true, if_false }
            }
            _ => return None,
        };
        Some(rewritten.into())
    }

    /// A simpler value to test against zero, and whether its sense is the opposite.
    fn simpler_test(&self, tested: Value) -> Option<(Value, bool)> {
        match self.func[tested] {
            Inst::Cmp { cond: cond @ (Cond::Eq | Cond::Ne), lhs, rhs }
                if self.func.as_const(rhs) == Some(0) && self.is_boolean(lhs) =>
            {
                Some((lhs, cond == Cond::Eq))
            }
            Inst::Unary { op: UnaryOp::Sext | UnaryOp::Zext | UnaryOp::Neg, arg } => Some((arg, false)),
            Inst::Unary { op: UnaryOp::Bitcast, arg } if self.func.ty(arg).is_int_or_ptr() => Some((arg, false)),
            Inst::Binary { op: BinaryOp::Xor, lhs, rhs, .. }
                if self.func.as_const(rhs) == Some(1) && self.is_boolean(lhs) =>
            {
                Some((lhs, true))
            }
            _ => None,
        }
    }

    fn decide_test(&self, tested: Value) -> Option<bool> {
        match self.func[tested] {
            Inst::Const(bits) => Some(bits != 0),
            Inst::Undef => Some(false),
            // The comparison may have been made before the branches that decide it.
            Inst::Cmp { cond, lhs, rhs } if !cond.is_float() && self.func.ty(lhs).size() <= 8 => {
                self.decide(lhs, cond, Some(rhs))
            }
            _ => self.decide(tested, Cond::Ne, None),
        }
    }

    pub(super) fn select_rules(&mut self, cond: Value, if_true: Value, if_false: Value, ty: Type) -> Option<Rewrite> {
        if let Some(holds) = self.decide_test(cond).or((if_true == if_false).then_some(true)) {
            return Some((if holds { if_true } else { if_false }).into());
        }
        if let Some((cond, is_opposite)) = self.simpler_test(cond) {
            let (if_true, if_false) = if is_opposite { (if_false, if_true) } else { (if_true, if_false) };
            return Some(Inst::Select { cond, if_true, if_false }.into());
        }
        // `x + 1` or `x`, and 1 or 0, need no select.
        let steps_from = |from: Value, to: Value| match (self.func.as_const(from), self.func.as_const(to)) {
            (Some(from), Some(to)) => Some(to.wrapping_sub(from)),
            _ => self.with_constant(to, BinaryOp::Add).filter(|sum| sum.0 == from).map(|sum| sum.1),
        };
        let (base, step, sense) = match (steps_from(if_false, if_true), steps_from(if_true, if_false)) {
            _ if !is_word(ty) => return None,
            (Some(1), _) => (if_false, BinaryOp::Add, Cond::Ne),
            (_, Some(1)) => (if_true, BinaryOp::Add, Cond::Eq),
            (Some(-1), _) => (if_false, BinaryOp::Sub, Cond::Ne),
            _ => return None,
        };
        let test = self.cmp_imm(sense, cond, 0);
        let flag = self.make(test, Type::I32);
        let flag = if ty == Type::I64 { self.make_unary(UnaryOp::Zext, ty, flag) } else { flag };
        Some(super::binary(step, base, flag).into())
    }

    /// Simplifies what a terminator tests. Gives the edge that it must take, if that is known.
    pub(super) fn terminator(&mut self, terminator: Value) -> Option<Edge> {
        match self.func[terminator] {
            Inst::Branch { mut cond, edges, probability } => {
                while let Some((simpler, is_opposite)) = self.simpler_test(cond) {
                    cond = simpler;
                    self.change = Change::Instructions;
                    if is_opposite {
                        // Swapping the edges would outdate the predecessor lists, so the test is turned instead.
                        let test = self.cmp_imm(Cond::Eq, simpler, 0);
                        cond = self.make(test, Type::I32);
                        break;
                    }
                }
                if !matches!(self.func[cond], Inst::Cmp { .. } | Inst::Overflows { .. }) && !self.is_boolean(cond) {
                    let test = self.cmp_imm(Cond::Ne, cond, 0);
                    cond = self.make(test, Type::I32);
                }
                self.func[terminator] = Inst::Branch { cond, edges, probability };
                self.decide_test(cond).map(|holds| edges.get(usize::from(!holds)))
            }
            Inst::Switch { value, cases, edges } => {
                let (low, high) =
                    self.func.as_const(value).map_or_else(|| self.range(value).signed, |bits| (bits, bits));
                let mut reachable =
                    self.func.switches[cases].iter().filter(|case| case.low <= high && low <= case.high);
                match reachable.next() {
                    None => Some(edges.get(0)),
                    Some(case) => (case.low <= low && high <= case.high).then(|| edges.get(case.edge as usize)),
                }
            }
            _ => None,
        }
    }
}
