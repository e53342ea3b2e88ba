//! Selects shifts, and the pairs of shifts and masks that one bit-field instruction does.

use rcc_asm::Inst as Asm;
use rcc_asm::aarch64::{Shape, op};
use rcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::select::Selector;
use super::{shape_of, shaped};
use crate::machine::{NO_FIELD, Operand, Role, VReg};
use crate::select::{run_of_ones, significant_bits};

fn unsigned(constant: i64, shape: Shape) -> u64 {
    constant as u64 & (u64::MAX >> (64 - shape.bits()))
}

impl Selector<'_> {
    fn field(&mut self, op: u16, shape: Shape, rd: VReg, source: Value, position: i64, width: i64) {
        let source = self.input(source);
        self.put(
            Asm { imm: position, disp: width.min(shape.bits() - position) as i32, ..shaped(op, shape) },
            rd,
            &[source],
        );
    }

    pub fn shift(&mut self, rd: VReg, ty: Type, operation: BinaryOp, lhs: Value, count: Value) {
        let shape = shape_of(ty);
        let (by_register, by_constant) = match operation {
            BinaryOp::Shl => (op::LSL, op::LSL_IMM),
            BinaryOp::LShr => (op::LSR, op::LSR_IMM),
            BinaryOp::AShr => (op::ASR, op::ASR_IMM),
            _ => (op::ROR, op::ROR_IMM),
        };
        let Some(count) = self.func.as_const(count).map(|count| count & (shape.bits() - 1)) else {
            let sources = [self.input(lhs), self.input(self.shift_count(count, ty))];
            return self.put(shaped(by_register, shape), rd, &sources);
        };
        let (extract, insert) = if operation == BinaryOp::AShr { (op::SBFX, op::SBFIZ) } else { (op::UBFX, op::UBFIZ) };
        let inner = if operation == BinaryOp::RotateRight { None } else { self.with_constant(lhs) };
        match inner {
            _ if operation == BinaryOp::Shl => self.shift_left(rd, shape, lhs, count),
            _ if (operation, shape, count) == (BinaryOp::LShr, Shape::W, 16)
                && let Some(Inst::Unary { op: UnaryOp::Bswap, arg }) = self.foldable(lhs)
                && significant_bits(self.func, arg) <= 16 =>
            {
                let source = self.input(arg);
                self.put(shaped(op::REV16, shape), rd, &[source]);
            }
            Some((BinaryOp::Shl, source, up)) if up <= count => {
                self.field(extract, shape, rd, source, count - up, shape.bits() - count)
            }
            Some((BinaryOp::Shl, source, up)) => self.field(insert, shape, rd, source, up - count, shape.bits() - up),
            Some((BinaryOp::And, source, mask))
                if mask >= 0
                    && let Some((0, width)) = run_of_ones(mask as u64 >> count) =>
            {
                self.field(op::UBFX, shape, rd, source, count, width);
            }
            _ => match self.as_extension(lhs) {
                Some((source, extend))
                    if count < extend.bits()
                        && operation != BinaryOp::RotateRight
                        && extend.is_signed() == (operation == BinaryOp::AShr) =>
                {
                    self.field(extract, shape, rd, source, count, extend.bits() - count);
                }
                _ => {
                    let source = self.input(lhs);
                    self.put(Asm { imm: count, ..shaped(by_constant, shape) }, rd, &[source]);
                }
            },
        }
    }

    pub fn shift_left(&mut self, rd: VReg, shape: Shape, lhs: Value, count: i64) {
        if let Some((source, extend)) = self.as_extension(lhs) {
            return self.field(
                if extend.is_signed() { op::SBFIZ } else { op::UBFIZ },
                shape,
                rd,
                source,
                count,
                extend.bits(),
            );
        }
        if let Some((source, width)) = self.as_low_bits(lhs) {
            return self.field(op::UBFIZ, shape, rd, source, count, width);
        }
        let source = self.input(lhs);
        self.put(Asm { imm: count, ..shaped(op::LSL_IMM, shape) }, rd, &[source]);
    }

    /// `value` as so many low bits of another.
    fn as_low_bits(&self, value: Value) -> Option<(Value, i64)> {
        let masked = match self.func[value] {
            Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg } if self.is_absorbable(value) => arg,
            _ => value,
        };
        match self.with_constant(masked)? {
            (BinaryOp::And, source, mask @ 1..) => {
                run_of_ones(mask as u64).filter(|run| run.0 == 0).map(|run| (source, run.1))
            }
            _ => None,
        }
    }

    /// Selects `lhs & rhs` as one instruction, if it masks a shift.
    pub fn masked_field(&mut self, rd: VReg, shape: Shape, lhs: Value, rhs: Value) -> bool {
        let Some(mask) = self.func.as_const(rhs).map(|mask| unsigned(mask, shape)) else { return false };
        // A field of at most 32 bits leaves the upper half clear, even if it is taken from an `I64`.
        let (shifted, source_shape) = match self.func[lhs] {
            Inst::Unary { op: UnaryOp::Trunc, arg } if self.is_absorbable(lhs) => (arg, Shape::X),
            _ => (lhs, shape),
        };
        match (self.with_constant(shifted), run_of_ones(mask)) {
            (Some((operation @ (BinaryOp::LShr | BinaryOp::AShr), source, count)), Some((0, width)))
                if operation == BinaryOp::LShr || count + width <= source_shape.bits() =>
            {
                self.field(op::UBFX, source_shape, rd, source, count, width);
            }
            (Some((BinaryOp::Shl, source, count)), _) if let Some((0, width)) = run_of_ones(mask >> count) => {
                self.field(op::UBFIZ, shape, rd, source, count, width);
            }
            _ => return false,
        }
        true
    }

    /// Selects `kept | inserted` as one instruction, if it replaces a field or joins the ends of two values.
    pub fn merged_fields(&mut self, rd: VReg, shape: Shape, kept: Value, inserted: Value) -> bool {
        match (self.with_constant(kept), self.with_constant(inserted)) {
            (Some((BinaryOp::Shl, high, up)), Some((BinaryOp::LShr, low, down))) if up + down == shape.bits() => {
                let sources = [self.input(high), self.input(low)];
                self.put(Asm { imm: down, ..shaped(op::EXTR, shape) }, rd, &sources);
            }
            (Some((BinaryOp::And, whole, mask)), _)
                if let Some((position, width)) = run_of_ones(unsigned(!mask, shape))
                    && let Some(source) = self.as_field(inserted, shape, position, width) =>
            {
                let (source, whole) = (self.reg(source), self.source(whole));
                let operands = [
                    Operand::new(Role::Modify, 0, rd),
                    Operand::new(Role::Initial, NO_FIELD, whole),
                    Operand::read(1, source),
                ];
                self.emit(Asm { imm: position, disp: width as i32, ..shaped(op::BFI, shape) }, &operands);
            }
            _ => return false,
        }
        true
    }

    /// The value whose low `width` bits `value` has at `position`, with zeros around them.
    fn as_field(&self, value: Value, shape: Shape, position: i64, width: i64) -> Option<Value> {
        let unshifted = |value: Value| match self.with_constant(value) {
            _ if position == 0 => Some(value),
            Some((BinaryOp::Shl, source, count)) if count == position => Some(source),
            _ => None,
        };
        match self.with_constant(value) {
            Some((BinaryOp::And, source, mask)) if run_of_ones(unsigned(mask, shape)) == Some((position, width)) => {
                unshifted(source)
            }
            _ => {
                let low = unshifted(value).filter(|&low| self.func.as_const(low).is_none())?;
                match self.as_low_bits(low) {
                    Some((source, own_width)) if own_width == width => Some(source),
                    _ => (i64::from(significant_bits(self.func, low)) <= width || position + width == shape.bits())
                        .then_some(low),
                }
            }
        }
    }
}
