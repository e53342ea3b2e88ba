//! Selects comparisons: each sets the flags for a branch, a 0 or 1, or a choice between two values.

use rcc_asm::Inst as Asm;
use rcc_asm::x86_64::{BYTE, Cond as Flags, DWORD, op};
use rcc_ir::{BinaryOp, Cond, Edge, Inst, OverflowOp, Type, UnaryOp, Value};

use super::operand::{Rm, in_place};
use super::select::immediate;
use super::{REG, RM, SPARE, Selector, by_precision, fits_32_bits, inst, inst_imm, size_of};
use crate::machine::{Class, Constant, Operand, VReg};

/// What the flags say when a condition holds.
#[derive(Clone, Copy)]
enum Test {
    Flags(Flags),
    /// Two floats are equal, or with false they are not. This takes the parity flag too, which a NaN sets.
    FloatsEqual(bool),
}

impl Test {
    fn inverse(self) -> Test {
        match self {
            Test::Flags(flags) => Test::Flags(flags.inverse()),
            Test::FloatsEqual(equal) => Test::FloatsEqual(!equal),
        }
    }
}

fn flags_for(cond: Cond) -> Flags {
    match cond {
        Cond::Eq => Flags::E,
        Cond::Ne => Flags::NE,
        Cond::SLt => Flags::L,
        Cond::SLe => Flags::LE,
        Cond::SGt => Flags::G,
        Cond::SGe => Flags::GE,
        Cond::ULt => Flags::B,
        Cond::ULe => Flags::BE,
        Cond::UGt | Cond::FGt => Flags::A,
        Cond::UGe | Cond::FGe => Flags::AE,
        _ => Flags::P,
    }
}

/// The condition on values of a narrow type that gives what `cond` gives on their extensions.
fn narrowed(cond: Cond, ty: Type) -> Cond {
    match cond {
        _ if !matches!(ty, Type::U8 | Type::U16) => cond,
        Cond::SLt => Cond::ULt,
        Cond::SLe => Cond::ULe,
        Cond::SGt => Cond::UGt,
        Cond::SGe => Cond::UGe,
        _ => cond,
    }
}

/// The users of the flags.
impl Selector<'_> {
    #[inline]
    pub fn conditional_branch(&mut self, cond: Value, if_true: Edge, if_false: Edge) {
        let jump_if = |flags: Flags| inst(op::JCC, flags.mods());
        match self.test(cond) {
            Test::Flags(flags) => {
                self.branch(jump_if(flags), &[], if_true);
                self.jump(if_false);
            }
            Test::FloatsEqual(equal) => {
                let (same, different) = if equal { (if_true, if_false) } else { (if_false, if_true) };
                self.branch(jump_if(Flags::P), &[], different);
                self.branch(jump_if(Flags::NE), &[], different);
                self.jump(same);
            }
        }
    }

    /// Makes the 0 or 1 of a `Cmp` or an `Overflows`.
    pub fn truth_value(&mut self, value: Value) {
        let (result, test) = (self.result(value), self.test_instruction(value));
        self.flags_live = true;
        self.set_if(result, test);
    }

    fn set_if(&mut self, result: VReg, test: Test) {
        match test {
            Test::Flags(flags) => {
                let zero = self.constant_source(Constant::Bits { ty: Type::I32, bits: 0 });
                self.update(inst(op::SET, BYTE | flags.mods()), result, zero);
            }
            Test::FloatsEqual(equal) => {
                let (flags, row) =
                    if equal { ([Flags::E, Flags::NP], op::AND) } else { ([Flags::NE, Flags::P], op::OR) };
                let parts = [self.temp(Class::Int), self.temp(Class::Int)];
                parts.into_iter().zip(flags).for_each(|(part, flags)| self.set_if(part, Test::Flags(flags)));
                self.put(inst(row, DWORD), &in_place(REG, result, parts[0]), Rm::register(parts[1]));
            }
        }
    }

    pub fn choose(&mut self, value: Value, cond: Value, if_true: Value, if_false: Value) {
        let (result, ty) = (self.result(value), self.func.ty(value));
        if matches!(ty, Type::F32 | Type::F64) && self.minimum_or_maximum(result, cond, if_true, if_false) {
            return;
        }
        let (if_true, if_false) = (self.reg(if_true), self.reg(if_false));
        let flags = match self.test(cond) {
            Test::Flags(flags) => flags,
            test => {
                let holds = self.temp(Class::Int);
                self.set_if(holds, test);
                self.emit(inst(op::TEST, DWORD), &[Operand::read(REG, holds), Operand::read(RM, holds)]);
                Flags::NE
            }
        };
        let size = if Class::of(ty) == Class::Int { size_of(ty) } else { 0 };
        let operands = [Operand::write(REG, result), Operand::read(SPARE, if_false), Operand::read(RM, if_true)];
        self.emit_pseudo(inst(op::CMOV, size | flags.mods()), &operands).prefers_reuse = true;
    }

    /// `minsd` is exactly `a < b ? a : b`, NaNs and signed zeros included.
    fn minimum_or_maximum(&mut self, result: VReg, cond: Value, if_true: Value, if_false: Value) -> bool {
        let Inst::Cmp { cond: cond @ (Cond::FLt | Cond::FGt), lhs, rhs } = self.func[cond] else { return false };
        let is_same = |a: Value, b: Value| a == b || self.func[a].is_floating() && self.func[a] == self.func[b];
        let ty = self.func.ty(if_true);
        let takes_less =
            match (is_same(lhs, if_true) && is_same(rhs, if_false), is_same(lhs, if_false) && is_same(rhs, if_true)) {
                _ if self.func.ty(lhs) != ty => return false,
                (true, _) => cond == Cond::FLt,
                (_, true) => cond == Cond::FGt,
                _ => return false,
            };
        let row =
            if takes_less { by_precision(ty, op::MINSS, op::MINSD) } else { by_precision(ty, op::MAXSS, op::MAXSD) };
        self.combine(Asm::new(row), result, if_true, if_false, false);
        true
    }
}

/// Setting the flags.
impl Selector<'_> {
    /// Sets the flags to say whether `value` is not zero.
    #[inline]
    fn test(&mut self, value: Value) -> Test {
        let test = match self.func[value] {
            Inst::Cmp { .. } | Inst::Overflows { .. } if self.is_worth_repeating(value) => self.test_instruction(value),
            _ => Test::Flags(self.test_bits(value)),
        };
        self.flags_live = true;
        test
    }

    /// Comparing again is better than keeping a truth value, unless that value is hoisted or needed anyway.
    #[inline]
    fn is_worth_repeating(&self, value: Value) -> bool {
        let is_simple = matches!(self.func[value], Inst::Cmp { rhs, .. } if self.func.as_const(rhs).is_some());
        self.uses(value) == 1 || self.is_local(value) || is_simple || self.is_absorbable(value)
    }

    #[inline]
    fn test_instruction(&mut self, mut value: Value) -> Test {
        let mut is_inverted = false;
        let test = loop {
            match self.func[value] {
                Inst::Cmp { cond, lhs, rhs } if cond.is_float() => break self.compare_floats(cond, lhs, rhs),
                Inst::Cmp { cond: cond @ (Cond::Eq | Cond::Ne), lhs, rhs } if self.func.as_const(rhs) == Some(0) => {
                    is_inverted ^= cond == Cond::Eq;
                    value = match self.func[lhs] {
                        Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg } if self.uses(lhs) == 1 => arg,
                        _ => lhs,
                    };
                    if !matches!(self.func[value], Inst::Cmp { .. } | Inst::Overflows { .. }) || self.uses(value) > 1 {
                        break Test::Flags(self.test_bits(value));
                    }
                }
                Inst::Cmp { cond, lhs, rhs } => break Test::Flags(self.compare(cond, lhs, rhs)),
                Inst::Overflows { op, lhs, rhs } => break Test::Flags(self.overflow(op, lhs, rhs)),
                _ => unreachable!("not a comparison"),
            }
        };
        if is_inverted { test.inverse() } else { test }
    }

    /// Tests whether any bit of an integer is set.
    fn test_bits(&mut self, value: Value) -> Flags {
        match self.foldable(value) {
            Some(Inst::Binary { op: BinaryOp::And, lhs, rhs, .. }) => self.test_mask(lhs, rhs),
            _ => self.compare_with_constant(Cond::Ne, value, 0),
        }
    }

    fn test_mask(&mut self, mut lhs: Value, rhs: Value) -> Flags {
        let size = size_of(self.func.ty(lhs));
        if let Some((word, position)) = self.variable_bit(lhs, rhs).or_else(|| self.variable_bit(rhs, lhs)) {
            let position = self.shift_count(position, self.func.ty(lhs));
            let operands = [Operand::read(RM, self.reg(word)), Operand::read(REG, self.reg(position))];
            self.emit(inst(op::BT, size), &operands);
            return Flags::B;
        }
        let mut mask = self.func.as_const(rhs).map(|mask| self.func.ty(rhs).unsigned(mask));
        // A bit-field is tested where it lies.
        if let (Some(bits @ 1..), Some(Inst::Binary { op: BinaryOp::LShr | BinaryOp::AShr, lhs: word, rhs: count, .. })) =
            (mask, self.foldable(lhs))
            && let Some(count @ 0..32) = self.func.as_const(count)
            && i64::from(bits.ilog2()) + count < 32
        {
            (lhs, mask) = (word, Some(bits << count));
        }
        let byte = mask.map_or(0, |mask| mask.trailing_zeros() % 64 / 8);
        match (mask, self.folded_load(lhs)) {
            (Some(mask), Some(load))
                if mask >> (8 * byte) <= 0xff && byte < load.ty.size() && load.offset < i32::MAX - 8 =>
            {
                let memory = self.address(load.addr, load.offset + byte as i32);
                self.put(inst_imm(op::TEST_IMM, BYTE, ((mask >> (8 * byte)) as i8).into()), &[], memory);
            }
            (Some(0xff), None) => {
                let register = self.reg(lhs);
                self.emit(inst(op::TEST, BYTE), &[Operand::read(REG, register), Operand::read(RM, register)]);
            }
            (Some(mask @ ..=0xffff_ffff), _) => {
                let (size, imm) =
                    if mask <= 0xff { (BYTE, (mask as i8).into()) } else { (DWORD, (mask as i32).into()) };
                let rm = self.rm(lhs);
                self.put(inst_imm(op::TEST_IMM, size, imm), &[], rm);
            }
            (Some(mask), _) if fits_32_bits(mask as i64) => {
                let rm = self.rm(lhs);
                self.put(inst_imm(op::TEST_IMM, size, mask as i64), &[], rm);
            }
            (Some(mask), _) if mask.is_power_of_two() => {
                let rm = self.rm(lhs);
                self.put(inst_imm(op::BT_IMM, size, mask.ilog2().into()), &[], rm);
                return Flags::B;
            }
            _ => {
                let (lhs, rhs) = if self.is_in_memory(lhs) { (rhs, lhs) } else { (lhs, rhs) };
                let (register, rm) = (self.reg(lhs), self.rm(rhs));
                self.put(inst(op::TEST, size), &[Operand::read(REG, register)], rm);
            }
        }
        Flags::NE
    }

    /// The word and the position, if `shifted & other` is `word >> position & 1` or `1 << position & word`.
    fn variable_bit(&self, shifted: Value, other: Value) -> Option<(Value, Value)> {
        let is_one = |value: Value| self.func.as_const(value) == Some(1);
        match self.foldable(shifted)? {
            Inst::Binary { rhs, .. } if self.func.as_const(rhs).is_some() => None,
            Inst::Binary { op: BinaryOp::LShr | BinaryOp::AShr, lhs, rhs, .. } if is_one(other) => Some((lhs, rhs)),
            Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. } if is_one(lhs) => Some((other, rhs)),
            _ => None,
        }
    }

    #[inline]
    fn compare(&mut self, cond: Cond, lhs: Value, rhs: Value) -> Flags {
        if self.func[lhs].is_floating() {
            self.compare_in_order(cond.swapped(), rhs, lhs)
        } else {
            self.compare_in_order(cond, lhs, rhs)
        }
    }

    pub fn compare_in_order(&mut self, cond: Cond, lhs: Value, rhs: Value) -> Flags {
        if let Some(constant) = self.func.as_const(rhs).filter(|&constant| fits_32_bits(constant)) {
            return self.compare_with_constant(cond, lhs, constant);
        }
        // A narrow value in memory can be compared in place with one of the same type.
        let fits = |load_type: Type, other: Value| !load_type.is_narrow() || self.narrow_type(other) == Some(load_type);
        let (row, register, load) = match (self.folded_load(lhs), self.folded_load(rhs)) {
            (_, Some(load)) if fits(load.ty, lhs) => (op::CMP, lhs, load),
            (Some(load), _) if fits(load.ty, rhs) => (op::CMP_STORE, rhs, load),
            _ => {
                let (register, other) = (self.reg(lhs), self.reg(rhs));
                self.put(
                    inst(op::CMP, size_of(self.func.ty(lhs))),
                    &[Operand::read(REG, register)],
                    Rm::register(other),
                );
                return flags_for(cond);
            }
        };
        let (register, memory) =
            (self.reg(self.low_bits_source(register, load.ty)), self.address(load.addr, load.offset));
        self.put(inst(row, size_of(load.ty)), &[Operand::read(REG, register)], memory);
        flags_for(narrowed(cond, load.ty))
    }

    /// The narrow type that `value` is an extension of.
    fn narrow_type(&self, value: Value) -> Option<Type> {
        match self.func[value] {
            Inst::Load { access, .. } if access.ty.is_narrow() => Some(access.ty),
            Inst::Unary { op: UnaryOp::Sext8, .. } => Some(Type::I8),
            Inst::Unary { op: UnaryOp::Sext16, .. } => Some(Type::I16),
            Inst::Binary { op: BinaryOp::And, rhs, .. } => match self.func.as_const(rhs)? {
                0xff => Some(Type::U8),
                0xffff => Some(Type::U16),
                _ => None,
            },
            _ => None,
        }
    }

    fn compare_with_constant(&mut self, cond: Cond, value: Value, constant: i64) -> Flags {
        let is_in_range = |ty: &Type| ty.wrap(constant) == constant;
        if let Some(load) = self.folded_load(value).filter(|load| is_in_range(&load.ty)) {
            let (memory, imm) =
                (self.address(load.addr, load.offset), immediate(constant, load.ty).unwrap_or(constant));
            self.put(inst_imm(op::CMP_IMM, size_of(load.ty), imm), &[], memory);
            return flags_for(narrowed(cond, load.ty));
        }
        let byte_type = self.narrow_type(value).filter(|ty| ty.size() == 1 && is_in_range(ty));
        let (value, ty) = match (byte_type, self.foldable(value)) {
            (Some(ty), Some(Inst::Unary { arg, .. } | Inst::Binary { lhs: arg, .. })) => (arg, ty),
            _ => (value, self.func.ty(value)),
        };
        let (register, cond, size) = (self.reg(value), narrowed(cond, ty), size_of(ty));
        if constant != 0 {
            self.put(
                inst_imm(op::CMP_IMM, size, immediate(constant, ty).unwrap_or(constant)),
                &[],
                Rm::register(register),
            );
            return flags_for(cond);
        }
        // These four are also right after the arithmetic that made the value.
        let (flags, may_reuse) = match cond {
            Cond::SLt => (Flags::S, true),
            Cond::SGe => (Flags::NS, true),
            _ => (flags_for(cond), matches!(cond, Cond::Eq | Cond::Ne)),
        };
        let operands = [Operand::read(REG, register), Operand::read(RM, register)];
        if may_reuse && matches!(self.func[value], Inst::Binary { .. }) && self.is_just_before(value) {
            self.emit_pseudo(inst(op::TEST, size), &operands);
        } else {
            self.emit(inst(op::TEST, size), &operands);
        }
        flags
    }

    fn compare_floats(&mut self, cond: Cond, lhs: Value, rhs: Value) -> Test {
        // An unordered result looks like "below", so only "above" is false for a NaN.
        let (cond, lhs, rhs) =
            if matches!(cond, Cond::FLt | Cond::FLe) { (cond.swapped(), rhs, lhs) } else { (cond, lhs, rhs) };
        let (ty, signals) = (self.func.ty(lhs), matches!(cond, Cond::FGt | Cond::FGe));
        if ty == Type::F80 {
            self.x87_compare(if signals { op::FCOMIP } else { op::FUCOMIP }, lhs, rhs);
        } else {
            let row = if signals {
                by_precision(ty, op::COMISS, op::COMISD)
            } else {
                by_precision(ty, op::UCOMISS, op::UCOMISD)
            };
            let (register, rm) = (self.reg(lhs), self.rm(rhs));
            self.put(Asm::new(row), &[Operand::read(REG, register)], rm);
        }
        match cond {
            Cond::FEq | Cond::FNe => Test::FloatsEqual(cond == Cond::FEq),
            _ => Test::Flags(flags_for(cond)),
        }
    }

    fn overflow(&mut self, operation: OverflowOp, lhs: Value, rhs: Value) -> Flags {
        let (size, unused) = (size_of(self.func.ty(lhs)), self.temp(Class::Int));
        match operation {
            OverflowOp::SAdd | OverflowOp::UAdd => self.combine(inst(op::ADD, size), unused, lhs, rhs, true),
            OverflowOp::SSub | OverflowOp::USub => self.combine(inst(op::SUB, size), unused, lhs, rhs, false),
            OverflowOp::SMul => self.combine(inst(op::IMUL, size), unused, lhs, rhs, true),
            OverflowOp::UMul => {
                let halves = [unused, self.temp(Class::Int)];
                self.wide_multiply(op::MUL_WIDE, halves, lhs, rhs);
            }
        }
        if matches!(operation, OverflowOp::UAdd | OverflowOp::USub) { Flags::B } else { Flags::O }
    }
}
