//! Selects SSE2 instructions for `float`, `double` and vectors.

use rcc_asm::Inst as Asm;
use rcc_asm::x86_64::op;
use rcc_ir::{BinaryOp, Function, Inst, Type, UnaryOp, Value};

use super::operand::{Rm, in_place};
use super::select::load_row;
use super::{REG, RM, Selector, by_precision, inst, inst_imm, size_of};
use crate::machine::{Class, Constant, Operand, VReg};

impl Selector<'_> {
    pub fn float_binary(&mut self, value: Value, operation: BinaryOp, lhs: Value, rhs: Value) {
        let (result, ty) = (self.result(value), self.func.ty(value));
        let (single, double) = match operation {
            BinaryOp::FAdd => (op::ADDSS, op::ADDSD),
            BinaryOp::FSub => (op::SUBSS, op::SUBSD),
            BinaryOp::FMul => (op::MULSS, op::MULSD),
            BinaryOp::FDiv => (op::DIVSS, op::DIVSD),
            _ => {
                let (magnitude, sign) = (self.temp(Class::Float), self.temp(Class::Float));
                self.mask(op::ANDPS, magnitude, lhs, !sign_bit(ty));
                self.mask(op::ANDPS, sign, rhs, sign_bit(ty));
                let [modified, initial] = in_place(REG, result, magnitude);
                self.emit(Asm::new(op::ORPS), &[modified, initial, Operand::read(RM, sign)]);
                return;
            }
        };
        self.combine(Asm::new(by_precision(ty, single, double)), result, lhs, rhs, operation.is_commutative());
    }

    fn mask(&mut self, row: u16, result: VReg, value: Value, bits: u128) {
        let (initial, mask) = (self.source(value), self.stream.constant(&bits.to_le_bytes()));
        self.put(Asm::new(row), &in_place(REG, result, initial), Rm::literal(mask));
    }

    pub fn float_unary(&mut self, value: Value, operation: UnaryOp, arg: Value) {
        let (result, to, from) = (self.result(value), self.func.ty(value), self.func.ty(arg));
        match operation {
            UnaryOp::FNeg => self.mask(op::XORPS, result, arg, sign_bit(to)),
            UnaryOp::FAbs => self.mask(op::ANDPS, result, arg, !sign_bit(to)),
            UnaryOp::FSqrt => self.overwrite(Asm::new(by_precision(to, op::SQRTSS, op::SQRTSD)), result, arg),
            UnaryOp::FloatConvert => {
                self.overwrite(Asm::new(by_precision(to, op::CVTSD2SS, op::CVTSS2SD)), result, arg)
            }
            UnaryOp::SignedToFloat => {
                // The conversion keeps the rest of its register, so it would wait for whatever wrote that.
                let (rm, zero) = (self.rm(arg), self.constant_source(Constant::Bits { ty: to, bits: 0 }));
                self.put(
                    inst(by_precision(to, op::CVTSI2SS, op::CVTSI2SD), size_of(from)),
                    &in_place(REG, result, zero),
                    rm,
                );
            }
            UnaryOp::FloatToSigned => {
                let rm = self.rm(arg);
                self.compute(inst(by_precision(from, op::CVTTSS2SI, op::CVTTSD2SI), size_of(to)), result, rm);
            }
            UnaryOp::Bitcast if let Some(load) = self.whole_load(arg) => {
                let memory = self.address(load.addr, load.offset);
                self.compute(load_row(to), result, memory);
            }
            UnaryOp::Bitcast if let Some((whole, _)) = single_in_double(self.func, value) => {
                let source = self.reg(whole);
                self.emit(inst_imm(op::PSHUFD, 0, 1), &[Operand::write(REG, result), Operand::read(RM, source)]);
            }
            UnaryOp::Bitcast if let Some([low, high]) = two_singles(self.func, arg) => {
                let high = Operand::read(RM, self.reg(high));
                let [modified, initial] = in_place(REG, result, self.source(low));
                self.emit(Asm::new(op::UNPCKLPS), &[modified, initial, high]);
            }
            UnaryOp::Bitcast => {
                let source = self.reg(arg);
                let (row, operands) = if to.is_float() {
                    (
                        by_precision(to, op::MOVD_TO_VECTOR, op::MOVQ_TO_VECTOR),
                        [Operand::write(REG, result), Operand::read(RM, source)],
                    )
                } else {
                    let row = by_precision(from, op::MOVD_FROM_VECTOR, op::MOVQ_FROM_VECTOR);
                    (row, [Operand::write(RM, result), Operand::read(REG, source)])
                };
                self.emit(Asm::new(row), &operands);
            }
            _ => unreachable!("{operation:?} is legalised"),
        }
    }

    pub fn vector(&mut self, value: Value, operation: BinaryOp, lane: Type, lhs: Value, rhs: Value) {
        let row = match operation {
            BinaryOp::And => op::PAND,
            BinaryOp::Or => op::POR,
            BinaryOp::Xor => op::PXOR,
            BinaryOp::Add => [op::PADDB, op::PADDW, op::PADDD, op::PADDQ][size_of(lane) as usize],
            BinaryOp::Sub => [op::PSUBB, op::PSUBW, op::PSUBD, op::PSUBQ][size_of(lane) as usize],
            BinaryOp::Mul => op::PMULLW,
            BinaryOp::FAdd => by_precision(lane, op::ADDPS, op::ADDPD),
            BinaryOp::FSub => by_precision(lane, op::SUBPS, op::SUBPD),
            BinaryOp::FMul => by_precision(lane, op::MULPS, op::MULPD),
            BinaryOp::FDiv => by_precision(lane, op::DIVPS, op::DIVPD),
            _ => unreachable!("{operation:?} is no vector operation"),
        };
        let result = self.result(value);
        self.combine(Asm::new(row), result, lhs, rhs, operation.is_commutative());
    }
}

/// The operand of `value`, if that is this conversion of a value of type `from`.
fn converted(func: &Function, value: Value, conversion: UnaryOp, from: Type) -> Option<Value> {
    match func[value] {
        Inst::Unary { op, arg } if op == conversion && func.ty(arg) == from => Some(arg),
        _ => None,
    }
}

fn shifted_by_32(func: &Function, value: Value, shift: BinaryOp) -> Option<Value> {
    match func[value] {
        Inst::Binary { op, lhs, rhs, .. } if op == shift && func.as_const(rhs) == Some(32) => Some(lhs),
        _ => None,
    }
}

/// If `value` is the `float` in one half of a `double`'s bits, as the ABI packs them: that `double`, and whether it
/// is the high half.
pub fn single_in_double(func: &Function, value: Value) -> Option<(Value, bool)> {
    let bits = converted(func, converted(func, value, UnaryOp::Bitcast, Type::I32)?, UnaryOp::Trunc, Type::I64)?;
    let unshifted = shifted_by_32(func, bits, BinaryOp::LShr);
    Some((converted(func, unshifted.unwrap_or(bits), UnaryOp::Bitcast, Type::F64)?, unshifted.is_some()))
}

/// The two `float`s whose bits make up this `I64`.
fn two_singles(func: &Function, bits: Value) -> Option<[Value; 2]> {
    let Inst::Binary { op: BinaryOp::Or, lhs, rhs, .. } = func[bits] else { return None };
    let single =
        |half: Value| converted(func, converted(func, half, UnaryOp::Zext, Type::I32)?, UnaryOp::Bitcast, Type::F32);
    Some([single(lhs)?, single(shifted_by_32(func, rhs, BinaryOp::Shl)?)?])
}

fn sign_bit(ty: Type) -> u128 {
    1 << (ty.bits() - 1)
}
