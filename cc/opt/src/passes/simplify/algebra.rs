//! Rules for binary operations.
//!
//! The normal form has a constant on the right, as far out as it will go, so that constants meet
//! each other and end up in the offsets of loads and stores.

use rcc_ir::{BinaryOp, Cond, Inst, Type, UnaryOp, Value};

use super::{Rewrite, Simplifier, binary};
use crate::edit::is_word;
use crate::fold;

use BinaryOp::*;

impl Simplifier<'_> {
    pub(super) fn binary_rules(
        &mut self,
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
        no_wrap: bool,
        ty: Type,
    ) -> Option<Rewrite> {
        if op.is_commutative() && self.func[lhs].is_floating() && !self.func[rhs].is_floating() {
            return Some(Inst::Binary { op, lhs: rhs, rhs: lhs, no_wrap }.into());
        }
        match (ty, self.func.as_const(rhs)) {
            (Type::Ptr, constant) => self.pointer_rules(lhs, rhs, constant),
            (Type::F32 | Type::F64, Some(bits)) => self.float_rules(op, lhs, bits, ty),
            (Type::I32 | Type::I64, Some(constant)) if op.is_shift() => {
                self.shift_rules(op, lhs, constant, no_wrap, ty)
            }
            (Type::I32 | Type::I64, Some(constant)) => self.constant_rules(op, lhs, constant, no_wrap, ty),
            _ if is_word(ty) => self.variable_rules(op, lhs, rhs, no_wrap, ty),
            _ => None,
        }
    }

    fn pointer_rules(&mut self, base: Value, index: Value, constant: Option<i64>) -> Option<Rewrite> {
        let inner = self.with_constant(base, PtrAdd);
        Some(match (constant, self.func[base]) {
            (Some(0), _) => base.into(),
            (Some(bytes), Inst::SlotAddr { slot, offset }) => {
                self.floating(Inst::SlotAddr { slot, offset: offset.wrapping_add(bytes) }, Type::Ptr).into()
            }
            (Some(bytes), Inst::SymbolAddr { symbol, offset, reach }) => {
                self.floating(Inst::SymbolAddr { symbol, offset: offset.wrapping_add(bytes), reach }, Type::Ptr).into()
            }
            (Some(bytes), _) => self.binary_imm(PtrAdd, inner?.0, inner?.1.wrapping_add(bytes), false).into(),
            (None, _) => {
                let (base, index, bytes) = match (inner, self.with_constant(index, Add)) {
                    (_, Some((index, bytes, _))) if is_small(bytes) => (base, index, bytes),
                    (Some((base, bytes, _)), _) if is_small(bytes) => (base, index, bytes),
                    _ => return None,
                };
                let element = self.make_binary(PtrAdd, base, index);
                self.binary_imm(PtrAdd, element, bytes, false).into()
            }
        })
    }

    fn float_rules(&mut self, op: BinaryOp, lhs: Value, bits: i64, ty: Type) -> Option<Rewrite> {
        let constant = if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) };
        let is_power_of_two = constant.to_bits() << 12 == 0 && (1e-30..1e30).contains(&constant.abs());
        Some(match op {
            FMul | FDiv if constant == 1.0 => lhs.into(),
            FMul if constant == 2.0 => binary(FAdd, lhs, lhs).into(),
            FDiv if is_power_of_two => {
                let inverse = if ty == Type::F32 {
                    (constant.recip() as f32).to_bits().into()
                } else {
                    constant.recip().to_bits() as i64
                };
                self.binary_imm(FMul, lhs, inverse, false).into()
            }
            _ => return None,
        })
    }

    fn constant_rules(&mut self, op: BinaryOp, lhs: Value, constant: i64, no_wrap: bool, ty: Type) -> Option<Rewrite> {
        let (unsigned, possible) = (ty.unsigned(constant), self.possible_bits(lhs));
        let is_min = constant == ty.wrap(1 << (ty.bits() - 1));
        Some(match (op, constant) {
            (Add | Sub | Or | Xor, 0) | (Mul | SDiv | UDiv, 1) => lhs.into(),
            (And, _) if possible & !unsigned == 0 => lhs.into(),
            (Or, _) if possible & !unsigned == 0 => self.constant(ty, constant).into(),
            (Mul, 0) | (SRem | URem, 1) => self.constant(ty, 0).into(),
            (Mul, -1) => Inst::Unary { op: UnaryOp::Neg, arg: lhs }.into(),
            (Xor, -1) => Inst::Unary { op: UnaryOp::Not, arg: lhs }.into(),
            (Sub, _) => self.binary_imm(Add, lhs, constant.wrapping_neg(), no_wrap && !is_min).into(),
            (Mul, _) if unsigned.is_power_of_two() => {
                self.binary_imm(Shl, lhs, unsigned.ilog2().into(), no_wrap && !is_min).into()
            }
            (UDiv, _) if unsigned.is_power_of_two() => {
                self.binary_imm(LShr, lhs, unsigned.ilog2().into(), false).into()
            }
            (URem, _) if unsigned.is_power_of_two() => {
                self.binary_imm(And, lhs, constant.wrapping_sub(1), false).into()
            }
            (SDiv | SRem, 1..) if self.is_non_negative(lhs) => {
                self.binary_imm(if op == SDiv { UDiv } else { URem }, lhs, constant, false).into()
            }
            (SDiv, 1..) if unsigned.is_power_of_two() && possible & (unsigned - 1) == 0 => {
                self.binary_imm(AShr, lhs, unsigned.ilog2().into(), false).into()
            }
            (Xor, 1) if let Inst::Cmp { cond, lhs, rhs } = self.func[lhs] => {
                Inst::Cmp { cond: cond.negated()?, lhs, rhs }.into()
            }
            (Add | Mul | And | Or | Xor, _)
                if let Some((inner, first, inner_no_wrap)) = self.with_constant(lhs, op) =>
            {
                // Stepping from a loop's new value keeps the old one from living on beside it.
                if op == Add
                    && self.sole(lhs).is_none()
                    && self.func[inner] == Inst::Param
                    && self.cx.flow.loops.is_header(self.func.block_of(inner)?)
                {
                    return None;
                }
                let joined = fold::binary(op, ty, first, constant)?;
                let exact = if op == Add { first.checked_add(constant) } else { first.checked_mul(constant) };
                self.binary_imm(op, inner, joined, no_wrap && inner_no_wrap && exact == Some(joined)).into()
            }
            (Add, _) if let Inst::Binary { op: Sub, lhs: first, rhs, .. } = self.func[lhs] => {
                binary(Sub, self.constant(ty, self.func.as_const(first)?.wrapping_add(constant)), rhs).into()
            }
            (Mul, _) if let Some((inner, count, inner_no_wrap)) = self.with_constant(lhs, Shl) => {
                let joined = fold::binary(Shl, ty, constant, count)?;
                self.binary_imm(Mul, inner, joined, no_wrap && inner_no_wrap && joined >> count == constant).into()
            }
            (Mul, _) => return self.distribute(Mul, lhs, constant, ty),
            (And, _) => {
                let simpler = self.without_ignored_bits(lhs, unsigned)?;
                self.binary_imm(And, simpler, constant, false).into()
            }
            _ => return None,
        })
    }

    /// Turns `(x + a) op b` into `(x op b) + (a op b)`, in the width of addresses.
    fn distribute(&mut self, op: BinaryOp, sum: Value, constant: i64, ty: Type) -> Option<Rewrite> {
        let (inner, addend, _) =
            self.with_constant(sum, Add).filter(|_| ty == Type::I64 && self.sole(sum).is_some())?;
        let scaled_addend = fold::binary(op, ty, addend, constant).filter(|&bytes| is_small(bytes))?;
        let scaled = self.make_binary_imm(op, inner, constant);
        Some(self.binary_imm(Add, scaled, scaled_addend, false).into())
    }

    /// A simpler value that agrees with `value` on the `wanted` bits.
    pub(super) fn without_ignored_bits(&mut self, value: Value, wanted: u64) -> Option<Value> {
        let low_run = u64::MAX >> wanted.leading_zeros().min(63);
        match self.func[value] {
            Inst::Unary { op: UnaryOp::Sext8, arg } if wanted <= 0xff => Some(arg),
            Inst::Unary { op: UnaryOp::Sext16, arg } if wanted <= 0xffff => Some(arg),
            Inst::Binary { op: And, lhs, rhs, .. }
                if self.func.as_const(rhs).is_some_and(|mask| wanted & !mask as u64 == 0) =>
            {
                Some(lhs)
            }
            Inst::Binary { op: Or | Xor, lhs, rhs, .. } if self.possible_bits(rhs) & wanted == 0 => Some(lhs),
            Inst::Binary { op: Or | Xor, lhs, rhs, .. } if self.possible_bits(lhs) & wanted == 0 => Some(rhs),
            Inst::Binary { op: Add, lhs, rhs, .. } if self.possible_bits(rhs) & low_run == 0 => Some(lhs),
            _ => None,
        }
    }

    fn shift_rules(&mut self, op: BinaryOp, lhs: Value, count: i64, no_wrap: bool, ty: Type) -> Option<Rewrite> {
        let width = i64::from(ty.bits());
        if !(0..width).contains(&count) {
            return Some(self.binary_imm(op, lhs, count & (width - 1), false).into());
        }
        let (ones, inner) = (ty.unsigned(-1), |op: BinaryOp| self.with_constant(lhs, op));
        Some(match op {
            _ if count == 0 => lhs.into(),
            AShr if self.possible_bits(lhs) >> (width - 1) == 0 => self.binary_imm(LShr, lhs, count, false).into(),
            Shl | LShr | AShr if let Some((value, first, inner_no_wrap)) = inner(op) => match first + count {
                total if total < width || op == AShr => {
                    self.binary_imm(op, value, total.min(width - 1), no_wrap && inner_no_wrap).into()
                }
                _ => self.constant(ty, 0).into(),
            },
            LShr if let Some((value, _, _)) = inner(Shl).filter(|shift| shift.1 == count) => {
                self.binary_imm(And, value, (ones >> count) as i64, false).into()
            }
            Shl if let Some((value, _, _)) = inner(LShr).or(inner(AShr)).filter(|shift| shift.1 == count) => {
                self.binary_imm(And, value, (ones << count) as i64, false).into()
            }
            AShr if let Some((value, _, _)) = inner(Shl).filter(|shift| shift.1 == count) => match width - count {
                _ if i64::from(self.bits(value).sign_copies) >= count => value.into(),
                8 => Inst::Unary { op: UnaryOp::Sext8, arg: value }.into(),
                16 => Inst::Unary { op: UnaryOp::Sext16, arg: value }.into(),
                _ => return None,
            },
            Shl => return self.distribute(Shl, lhs, count, ty),
            LShr | AShr => {
                // Only a union or a bit-field puts values together just to take them apart again.
                let is_packing = matches!(self.func[lhs], Inst::Binary { op: Or, .. });
                let simpler = is_packing.then(|| self.without_ignored_bits(lhs, ones << count & ones)).flatten()?;
                self.binary_imm(op, simpler, count, false).into()
            }
            _ => return None,
        })
    }

    fn variable_rules(&mut self, op: BinaryOp, lhs: Value, rhs: Value, no_wrap: bool, ty: Type) -> Option<Rewrite> {
        let (left, right) = (self.func[lhs], self.func[rhs]);
        Some(match (op, left, right) {
            (Sub | Xor, ..) if lhs == rhs => self.constant(ty, 0).into(),
            (And | Or, ..) if lhs == rhs => lhs.into(),
            (Sub, Inst::Const(0), _) => Inst::Unary { op: UnaryOp::Neg, arg: rhs }.into(),
            (Add, _, Inst::Unary { op: UnaryOp::Neg, arg }) => binary(Sub, lhs, arg).into(),
            (Add, Inst::Unary { op: UnaryOp::Neg, arg }, _) => binary(Sub, rhs, arg).into(),
            (Sub, _, Inst::Unary { op: UnaryOp::Neg, arg }) => binary(Add, lhs, arg).into(),
            (Sub, Inst::Binary { op: Add, lhs: a, rhs: b, .. }, _) if a == rhs || b == rhs => {
                (if a == rhs { b } else { a }).into()
            }
            (Add, Inst::Binary { op: Sub, lhs: a, rhs: b, .. }, _) if b == rhs => a.into(),
            (Add, _, Inst::Binary { op: Sub, lhs: a, rhs: b, .. }) if b == lhs => a.into(),
            (Xor, Inst::Binary { op: Xor, lhs: a, rhs: b, .. }, _) if a == rhs || b == rhs => {
                (if a == rhs { b } else { a }).into()
            }
            (Sub, Inst::Unary { op: UnaryOp::Bitcast, arg: end }, Inst::Unary { op: UnaryOp::Bitcast, arg: start }) => {
                return self.distance(start, end);
            }
            (SDiv | SRem, ..) if self.is_non_negative(lhs) && self.is_non_negative(rhs) => {
                binary(if op == SDiv { UDiv } else { URem }, lhs, rhs).into()
            }
            (And | Or, Inst::Cmp { cond: first, lhs: a, rhs: zero }, Inst::Cmp { cond, lhs: b, rhs: also_zero })
                if first == cond
                    && cond == if op == And { Cond::Eq } else { Cond::Ne }
                    && zero == also_zero
                    && self.func.as_const(zero) == Some(0)
                    && is_word(self.func.ty(a)) =>
            {
                Inst::Cmp { cond, lhs: self.make_binary(Or, a, b), rhs: zero }.into()
            }
            (Add | Sub, ..) => return self.lift_constant(op, lhs, rhs, no_wrap, ty),
            _ => return None,
        })
    }

    /// Turns `(x + c) + y` into `(x + y) + c`. For an `int` that loses the promise not to wrap, which
    /// indexing needs, so there it is done only when a second constant cancels or joins.
    fn lift_constant(&mut self, op: BinaryOp, lhs: Value, rhs: Value, no_wrap: bool, ty: Type) -> Option<Rewrite> {
        let split = |value: Value| {
            self.with_constant(value, Add)
                .filter(|_| self.sole(value).is_some())
                .map(|(rest, constant, _)| (rest, constant))
        };
        let (left, right) = (split(lhs), split(rhs));
        let is_wanted =
            left.is_some() && right.is_some() || ty == Type::I64 && !no_wrap && (left.is_some() || right.is_some());
        if !is_wanted || self.func[lhs].is_floating() {
            return None;
        }
        let ((lhs, first), (rhs, second)) = (left.unwrap_or((lhs, 0)), right.unwrap_or((rhs, 0)));
        let rest = self.make_binary(op, lhs, rhs);
        Some(self.binary_imm(Add, rest, fold::binary(op, ty, first, second)?, false).into())
    }

    /// The bytes from one pointer to another that is derived from it.
    fn distance(&mut self, start: Value, end: Value) -> Option<Rewrite> {
        Some(match (self.func[start], self.func[end]) {
            (_, Inst::Binary { op: PtrAdd, lhs, rhs, .. }) if lhs == start => rhs.into(),
            (Inst::SlotAddr { slot: a, offset: from }, Inst::SlotAddr { slot: b, offset: to }) if a == b => {
                self.constant(Type::I64, to.wrapping_sub(from)).into()
            }
            (Inst::SymbolAddr { symbol: a, offset: from, .. }, Inst::SymbolAddr { symbol: b, offset: to, .. })
                if a == b =>
            {
                self.constant(Type::I64, to.wrapping_sub(from)).into()
            }
            _ => return None,
        })
    }
}

/// Whether it is likely to fit in the offset of a load or store.
fn is_small(bytes: i64) -> bool {
    bytes.unsigned_abs() < 1 << 20
}
