//! Selects operations on two values, folding shifts, extensions and products into them.

use rcc_asm::Inst as Asm;
use rcc_asm::aarch64::{Extend, Shape, Shift, bitmask, op};
use rcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::select::{IN_ZERO, Selector};
use super::{Aarch64, is_addend, shape_of, shaped, with_mods};
use crate::isa::Select;
use crate::machine::{Constant, NO_FIELD, Operand, Role, VReg};
use crate::select::In;

/// The rows of one kind of addition: with an immediate, a shifted register and an extended one.
pub type Forms = [u16; 3];

const ADD: Forms = [op::ADD_IMM, op::ADD, op::ADD_EXT];
const SUB: Forms = [op::SUB_IMM, op::SUB, op::SUB_EXT];

/// The last operand of an addition.
#[derive(Clone, Copy)]
pub enum Second {
    Immediate(i64),
    /// With the `mods` that shift or extend it.
    Shifted(Value, u32),
    Extended(Value, u32),
}

impl Second {
    /// Whether this saves an instruction over a plain register.
    pub fn folds(self) -> bool {
        !matches!(self, Second::Shifted(_, 0))
    }
}

/// Recognising operands.
impl Selector<'_> {
    #[inline]
    fn as_shift(&self, value: Value, rotate: bool) -> (Value, u32) {
        let (shift, source, count) = match self.with_constant(value) {
            Some((BinaryOp::Shl, source, count)) => (Shift::Lsl, source, count),
            Some((BinaryOp::LShr, source, count)) => (Shift::Lsr, source, count),
            Some((BinaryOp::AShr, source, count)) => (Shift::Asr, source, count),
            Some((BinaryOp::RotateRight, source, count)) if rotate => (Shift::Ror, source, count),
            _ => return (value, 0),
        };
        (source, shift.by(count as u32))
    }

    /// The register and the `mods` of a shifted operand.
    #[inline]
    pub fn shifted(&mut self, value: Value, rotate: bool) -> (In, u32) {
        let (source, shift) = self.as_shift(value, rotate);
        (self.input(source), shift)
    }

    /// The narrower value that `value` extends, if that would take an instruction.
    #[inline]
    pub fn as_extension(&self, value: Value) -> Option<(Value, Extend)> {
        let (source, extend) = match self.func[value] {
            Inst::Unary { op: UnaryOp::Sext8, arg } => (arg, Extend::Sxtb),
            Inst::Unary { op: UnaryOp::Sext16, arg } => (arg, Extend::Sxth),
            Inst::Unary { op: op @ (UnaryOp::Sext | UnaryOp::Zext), arg } => {
                match Aarch64::same_register(self.func, value) {
                    Some(same) => {
                        return self
                            .as_extension(same)
                            .filter(|(_, inner)| matches!(inner, Extend::Uxtb | Extend::Uxth));
                    }
                    None => (arg, Extend::new(2, op == UnaryOp::Sext)),
                }
            }
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } => match self.func.as_const(rhs)? {
                0xff => (lhs, Extend::Uxtb),
                0xffff => (lhs, Extend::Uxth),
                0xffff_ffff => (lhs, Extend::Uxtw),
                _ => return None,
            },
            _ => return None,
        };
        self.is_absorbable(value).then_some((source, extend))
    }

    #[inline]
    pub fn as_second(&self, value: Value) -> Second {
        match self.func[value] {
            Inst::Const(constant) if is_addend(constant) => return Second::Immediate(constant),
            Inst::Binary { .. } | Inst::Unary { .. } => {}
            _ => return Second::Shifted(value, 0),
        }
        let (unscaled, scale) = match self.with_constant(value) {
            Some((BinaryOp::Shl, source, count @ ..=4)) => (source, count as u32),
            _ => (value, 0),
        };
        match self.as_extension(unscaled) {
            Some((source, extend)) => Second::Extended(source, extend.by(scale)),
            None => {
                let (source, shift) = self.as_shift(value, false);
                Second::Shifted(source, shift)
            }
        }
    }

    /// The instruction and sources that combine `lhs` with `second`.
    #[inline]
    pub fn addition(
        &mut self,
        [immediate, shifted, extended]: Forms,
        shape: Shape,
        lhs: Value,
        second: Second,
    ) -> (Asm, [In; 2]) {
        match second {
            Second::Immediate(imm) => (Asm { imm, ..shaped(immediate, shape) }, [self.reg(lhs).into(), IN_ZERO]),
            Second::Shifted(rhs, mods) => (with_mods(shaped(shifted, shape), mods), [self.input(lhs), self.input(rhs)]),
            Second::Extended(rhs, mods) => {
                (with_mods(shaped(extended, shape), mods), [self.reg(lhs).into(), self.input(rhs)])
            }
        }
    }

    /// The instruction and sources for a logical operation that has these rows.
    pub fn logical(&mut self, [immediate, register]: [u16; 2], shape: Shape, lhs: Value, rhs: Value) -> (Asm, [In; 2]) {
        if let Some(imm) = self.func.as_const(rhs).filter(|&imm| bitmask(imm as u64, shape.bits()).is_some()) {
            return (Asm { imm, ..shaped(immediate, shape) }, [self.input(lhs), IN_ZERO]);
        }
        let (lhs, rhs) =
            if self.as_shift(rhs, true).1 == 0 && self.as_shift(lhs, true).1 != 0 { (rhs, lhs) } else { (lhs, rhs) };
        let (lhs, (rhs, shift)) = (self.input(lhs), self.shifted(rhs, true));
        (with_mods(shaped(register, shape), shift), [lhs, rhs])
    }
}

impl Selector<'_> {
    #[inline]
    pub fn binary(&mut self, value: Value, operation: BinaryOp, mut lhs: Value, mut rhs: Value) {
        use BinaryOp::*;
        let (rd, ty) = (self.result(value), self.func.ty(value));
        let shape = shape_of(ty);
        if operation.is_commutative() && self.func.as_const(lhs).is_some() {
            (lhs, rhs) = (rhs, lhs);
        }
        if let Some((values, kind)) = self.contraction(operation, lhs, rhs) {
            let sources = values.map(|value| self.input(value));
            return self.put(shaped([op::FMADD, op::FNMSUB, op::FMSUB][kind as usize], shape), rd, &sources);
        }
        let op = match operation {
            Add | PtrAdd => return self.add(rd, shape, lhs, rhs, false),
            Sub => return self.add(rd, shape, lhs, rhs, true),
            And | Or | Xor => return self.bitwise(value, operation, lhs, rhs),
            Mul => return self.multiply(rd, shape, lhs, rhs),
            Shl | LShr | AShr | RotateRight => return self.shift(rd, ty, operation, lhs, rhs),
            SRem | URem => {
                let (lhs, rhs) = (self.input(lhs), self.input(rhs));
                let quotient =
                    self.fresh(shaped(if operation == SRem { op::SDIV } else { op::UDIV }, shape), &[lhs, rhs]);
                return self.put(shaped(op::MSUB, shape), rd, &[quotient, rhs, lhs]);
            }
            CopySign => return self.copy_sign(rd, ty, lhs, rhs),
            SDiv => op::SDIV,
            UDiv => op::UDIV,
            SMulHigh => op::SMULH,
            UMulHigh => op::UMULH,
            FAdd => op::FADD,
            FSub => op::FSUB,
            FMul => op::FMUL,
            FDiv => op::FDIV,
        };
        let sources = [self.input(lhs), self.input(rhs)];
        self.put(shaped(op, shape), rd, &sources);
    }

    #[inline]
    fn add(&mut self, rd: VReg, shape: Shape, mut lhs: Value, rhs: Value, subtract: bool) {
        let (forms, mut second) = (if subtract { SUB } else { ADD }, self.as_second(rhs));
        if !second.folds() {
            if self.fused_add(rd, shape, lhs, rhs, subtract) || !subtract && self.fused_add(rd, shape, rhs, lhs, false)
            {
                return;
            }
            if !subtract
                && let swapped = self.as_second(lhs)
                && swapped.folds()
            {
                (lhs, second) = (rhs, swapped);
            }
        }
        let (asm, sources) = self.addition(forms, shape, lhs, second);
        self.put(asm, rd, &sources);
    }

    /// Adds a product, a condition or a 24-bit constant, if `rhs` is one.
    fn fused_add(&mut self, rd: VReg, shape: Shape, lhs: Value, rhs: Value, subtract: bool) -> bool {
        match self.foldable(rhs).unwrap_or(Inst::Undef) {
            Inst::Binary { op: BinaryOp::Mul, lhs: a, rhs: b, .. } if !self.as_second(rhs).folds() => {
                let addend = self.input(lhs);
                self.multiply_add(rd, shape, [a, b], addend, subtract);
            }
            Inst::Unary { op: UnaryOp::Neg, arg } => self.add(rd, shape, lhs, arg, !subtract),
            _ if !subtract && self.is_foldable_condition(rhs) => {
                let (addend, cond) = (self.input(lhs), self.flags(rhs));
                self.put(with_mods(shaped(op::CINC, shape), cond.mods()), rd, &[addend]);
            }
            _ => match self.func.as_const(rhs) {
                Some(constant) if constant.unsigned_abs() < 1 << 24 && !self.is_in_hot_loop() => {
                    let (step, low) =
                        (shaped(if subtract { op::SUB_IMM } else { op::ADD_IMM }, shape), constant % 0x1000);
                    let source = self.reg(lhs).into();
                    let high = self.fresh(Asm { imm: constant - low, ..step }, &[source]);
                    self.put(Asm { imm: low, ..step }, rd, &[high]);
                }
                _ => return false,
            },
        }
        true
    }

    fn multiply(&mut self, rd: VReg, shape: Shape, lhs: Value, rhs: Value) {
        let log2 = |value: i64| (value > 0 && value.count_ones() == 1).then(|| value.ilog2());
        let constant = self.func.as_const(rhs).unwrap_or(0);
        if let Some(count) = log2(constant) {
            return self.shift_left(rd, shape, lhs, count.into());
        }
        let above = log2(constant.wrapping_sub(1)).map(|count| (op::ADD, count));
        match above.or(log2(1_i64.wrapping_sub(constant)).map(|count| (op::SUB, count))) {
            Some((op, count)) if count > 0 && i64::from(count) < shape.bits() => {
                let source = self.input(lhs);
                self.put(with_mods(shaped(op, shape), Shift::Lsl.by(count)), rd, &[source, source]);
            }
            _ => self.multiply_add(rd, shape, [lhs, rhs], IN_ZERO, false),
        }
    }

    fn multiply_add(&mut self, rd: VReg, shape: Shape, factors: [Value; 2], addend: In, subtract: bool) {
        // A factor that a widening multiplication can take.
        let word = |factor: Value, signed: bool| match (self.func[factor], self.as_extension(factor)) {
            (_, Some((source, extend))) => (extend == Extend::new(2, signed)).then_some(source),
            (Inst::Const(constant), _) => {
                (constant == if signed { constant as i32 as i64 } else { constant as u32 as i64 }).then_some(factor)
            }
            (Inst::Unary { op: UnaryOp::Zext, .. }, _) => (!signed).then_some(factor),
            (Inst::Unary { op: UnaryOp::Sext, .. }, _) => signed.then_some(factor),
            _ => None,
        };
        let words =
            |signed: bool| Some([word(factors[0], signed)?, word(factors[1], signed)?]).filter(|_| shape == Shape::X);
        let (ops, factors) = match (words(true), words(false)) {
            (Some(words), _) => ([op::SMULL, op::SMADDL, op::SMSUBL], words),
            (_, Some(words)) => ([op::UMULL, op::UMADDL, op::UMSUBL], words),
            _ => ([op::MUL, op::MADD, op::MSUB], factors),
        };
        let op = if subtract { ops[2] } else { ops[usize::from(matches!(addend, In::Virtual(_)))] };
        let sources = [self.input(factors[0]), self.input(factors[1]), addend];
        self.put(shaped(op, shape), rd, &sources);
    }

    fn bitwise(&mut self, value: Value, operation: BinaryOp, lhs: Value, rhs: Value) {
        let (rd, shape) = (self.result(value), shape_of(self.func.ty(value)));
        if self.is_compound_condition(value) {
            return self.boolean(value);
        }
        let (rows, inverting) = match operation {
            BinaryOp::And if let Some((addr, offset, access)) = self.narrowed_load(value) => {
                return self.load(rd, shape, access, addr, offset);
            }
            BinaryOp::And if self.masked_field(rd, shape, lhs, rhs) => return,
            BinaryOp::Or if self.merged_fields(rd, shape, lhs, rhs) || self.merged_fields(rd, shape, rhs, lhs) => {
                return;
            }
            BinaryOp::Xor if self.func.as_const(rhs) == Some(-1) => {
                let (source, shift) = self.shifted(lhs, true);
                return self.put_second(with_mods(shaped(op::MVN, shape), shift), rd, source);
            }
            BinaryOp::And => ([op::AND_IMM, op::AND], op::BIC),
            BinaryOp::Or => ([op::ORR_IMM, op::ORR], op::ORN),
            _ => ([op::EOR_IMM, op::EOR], op::EON),
        };
        let (asm, sources) = match (self.as_inverse(lhs), self.as_inverse(rhs)) {
            (_, Some(inverse)) => self.inverting(inverting, shape, lhs, inverse),
            (Some(inverse), _) if self.func.as_const(rhs).is_none() => self.inverting(inverting, shape, rhs, inverse),
            _ => self.logical(rows, shape, lhs, rhs),
        };
        self.put(asm, rd, &sources);
    }

    pub fn as_inverse(&self, value: Value) -> Option<Value> {
        match self.func[value] {
            Inst::Unary { op: UnaryOp::Not, arg } if self.is_absorbable(value) => Some(arg),
            _ => self
                .with_constant(value)
                .and_then(|(op, source, constant)| (op == BinaryOp::Xor && constant == -1).then_some(source)),
        }
    }

    fn inverting(&mut self, op: u16, shape: Shape, lhs: Value, inverse: Value) -> (Asm, [In; 2]) {
        let (lhs, (rhs, shift)) = (self.input(lhs), self.shifted(inverse, true));
        (with_mods(shaped(op, shape), shift), [lhs, rhs])
    }

    fn copy_sign(&mut self, rd: VReg, ty: Type, magnitude: Value, sign: Value) {
        let mask = self.constant_reg(Constant::Bits { ty, bits: ty.wrap(1 << (ty.bits() - 1)) });
        let (sign, magnitude) = (self.reg(sign), self.source(magnitude));
        let modified = [Operand::new(Role::Modify, 0, rd), Operand::new(Role::Initial, NO_FIELD, magnitude)];
        self.emit(
            shaped(op::BIT, Shape::V8B),
            &[modified[0], modified[1], Operand::read(1, sign), Operand::read(2, mask)],
        );
    }
}
