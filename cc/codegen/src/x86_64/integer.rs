//! Selects integer arithmetic and extensions.

use rcc_asm::Inst as Asm;
use rcc_asm::x86_64::{Cond as Flags, DWORD, MEM, QWORD, RAX, RCX, RDX, op};
use rcc_ir::{BinaryOp, Cond, Function, Inst, Type, UnaryOp, Value};

use super::operand::{Rm, in_place};
use super::select::load_row;
use super::{REG, RM, SPARE, Selector, fits_32_bits, inst, inst_imm, size_of};
use crate::machine::{Class, Kind, Operand, Role, VReg};

/// How many instructions apart a quotient and its remainder, or the halves of a product, are looked for.
const SIBLING_DISTANCE: usize = 8;

/// The three forms of an operation.
#[derive(Clone, Copy)]
pub struct Rows {
    pub to_register: u16,
    pub to_memory: u16,
    pub immediate: u16,
}

#[inline]
pub fn arithmetic_rows(operation: BinaryOp) -> Option<Rows> {
    let (to_register, to_memory, immediate) = match operation {
        BinaryOp::Add | BinaryOp::PtrAdd => (op::ADD, op::ADD_STORE, op::ADD_IMM),
        BinaryOp::Sub => (op::SUB, op::SUB_STORE, op::SUB_IMM),
        BinaryOp::And => (op::AND, op::AND_STORE, op::AND_IMM),
        BinaryOp::Or => (op::OR, op::OR_STORE, op::OR_IMM),
        BinaryOp::Xor => (op::XOR, op::XOR_STORE, op::XOR_IMM),
        _ => return None,
    };
    Some(Rows { to_register, to_memory, immediate })
}

impl Selector<'_> {
    #[inline]
    pub fn int_binary(&mut self, value: Value, operation: BinaryOp, mut lhs: Value, mut rhs: Value) {
        use BinaryOp::*;
        if operation.is_commutative() && self.func.as_const(lhs).is_some() {
            (lhs, rhs) = (rhs, lhs);
        }
        if matches!(operation, Mul | SMulHigh | UMulHigh) || operation.is_int_division() {
            return self.multiplicative(value, operation, lhs, rhs);
        }
        let (result, ty) = (self.result(value), self.func.ty(value));
        let Some(rows) = arithmetic_rows(operation) else { return self.shift(result, ty, operation, lhs, rhs) };
        let size = size_of(ty);
        match (operation, self.func.as_const(rhs)) {
            (Add | Sub, None) if self.with_carry(result, size, operation, lhs, rhs) => {}
            (Add | PtrAdd, None) if let Some(Inst::Unary { op: UnaryOp::Neg, arg }) = self.foldable(rhs) => {
                self.combine(inst(op::SUB, size), result, lhs, arg, false)
            }
            (Sub, None) if self.highest_bit(result, rhs, self.func.as_const(lhs)) => {}
            (Xor, Some(constant)) if self.highest_bit(result, lhs, Some(constant)) => {}
            (Or | Xor | And, None)
                if self.change_bit(result, operation, lhs, rhs) || self.change_bit(result, operation, rhs, lhs) => {}
            (Add | PtrAdd, _) if self.add_by_address(result, size, lhs, rhs) => {}
            (Sub, Some(constant)) if self.options.optimize && fits_32_bits(constant.wrapping_neg()) => {
                let rm = Rm { disp: -constant as i32, mods: MEM, ..Rm::register(self.reg(lhs)) };
                self.load_address(result, size, rm);
            }
            (And, Some(0xff)) => self.extend(load_row(Type::U8), result, lhs, 1),
            (And, Some(0xffff)) => self.extend(load_row(Type::U16), result, lhs, 2),
            (And, Some(mask)) if ty.unsigned(mask) == 0xffff_ffff => self.extend(load_row(Type::I32), result, lhs, 4),
            (And, Some(mask @ 0..=0xffff_ffff)) => {
                self.with_immediate(op::AND_IMM, DWORD, result, lhs, (mask as i32).into())
            }
            (_, Some(constant)) if fits_32_bits(constant) => {
                self.with_immediate(rows.immediate, size, result, lhs, constant)
            }
            _ => self.combine(inst(rows.to_register, size), result, lhs, rhs, operation != Sub),
        }
    }

    #[inline]
    fn with_immediate(&mut self, row: u16, size: u32, result: VReg, lhs: Value, imm: i64) {
        let initial = self.source(lhs);
        self.update(inst_imm(row, size, imm), result, initial);
    }

    /// The count of leading zeros, subtracted from the number of the last bit, is what `bsr` gives.
    fn highest_bit(&mut self, result: VReg, zeros: Value, last_bit: Option<i64>) -> bool {
        let zeros = match self.foldable(zeros) {
            Some(Inst::Unary { op: UnaryOp::Trunc, arg }) => arg,
            _ => zeros,
        };
        let Some(Inst::Unary { op: UnaryOp::Clz, arg }) = self.foldable(zeros) else { return false };
        let is_match = last_bit == Some(i64::from(self.func.ty(arg).bits() - 1));
        if is_match {
            self.overwrite(inst(op::BSR, size_of(self.func.ty(arg))), result, arg);
        }
        is_match
    }

    /// Sets, flips or clears one bit of `word`, if `mask` is `1 << position` or, to clear it, the complement.
    fn change_bit(&mut self, result: VReg, operation: BinaryOp, word: Value, mask: Value) -> bool {
        let (row, bit) = match (operation, self.foldable(mask)) {
            (BinaryOp::And, Some(Inst::Unary { op: UnaryOp::Not, arg })) => (op::BTR, arg),
            (BinaryOp::Or, Some(_)) => (op::BTS, mask),
            (BinaryOp::Xor, Some(_)) => (op::BTC, mask),
            _ => return false,
        };
        let Some(Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. }) = self.foldable(bit) else { return false };
        if self.func.as_const(lhs) != Some(1) {
            return false;
        }
        let ty = self.func.ty(word);
        let position = Operand::read(REG, self.reg(self.shift_count(rhs, ty)));
        let [modified, initial] = in_place(RM, result, self.source(word));
        self.emit(inst(row, size_of(ty)), &[modified, initial, position]);
        true
    }

    /// Extends the low `bytes` of `value`, which may be read straight from memory.
    fn extend(&mut self, asm: Asm, result: VReg, value: Value, bytes: u32) {
        let rm = match self.folded_load(value).filter(|load| load.ty.size() >= bytes) {
            Some(load) => self.address(load.addr, load.offset),
            None => Rm::register(self.reg(value)),
        };
        self.compute(asm, result, rm);
    }

    /// Adds with `lea`, which has three operands and can scale one. False if a plain `add` is better.
    #[inline]
    fn add_by_address(&mut self, result: VReg, size: u32, mut lhs: Value, mut rhs: Value) -> bool {
        let is_scaled = |value: Value| self.scaled(value).is_some() && self.is_spare(value);
        if is_scaled(lhs) && self.func.as_const(rhs).is_none() {
            (lhs, rhs) = (rhs, lhs);
        }
        let is_worthwhile = is_scaled(rhs)
            || self.func[lhs].is_floating()
            || self.options.optimize
                && self.whole_load(rhs).is_none()
                && (self.whole_load(lhs).is_none() || self.func[rhs].is_floating());
        if !is_worthwhile {
            return false;
        }
        let rm = match (self.func.as_const(rhs).map(i32::try_from), self.foldable(lhs)) {
            (Some(Ok(disp)), Some(Inst::Binary { op: BinaryOp::Add | BinaryOp::PtrAdd, lhs, rhs, .. }))
                if self.whole_load(lhs).is_none() && self.whole_load(rhs).is_none() =>
            {
                self.sum(lhs, rhs, disp)
            }
            (Some(Ok(disp)), Some(_)) if let Some((index, scale_log2)) = self.scaled(lhs) => {
                let index = self.reg(index);
                Rm {
                    disp,
                    ..if scale_log2 == 1 {
                        Rm::indexed(Some(index), index, 0)
                    } else {
                        Rm::indexed(None, index, scale_log2)
                    }
                }
            }
            _ => self.sum(lhs, rhs, 0),
        };
        self.load_address(result, size, rm);
        true
    }

    /// Emits a `lea`, which becomes an `add` if its result gets the register of a source.
    fn load_address(&mut self, result: VReg, size: u32, rm: Rm) {
        let lea = self.compute(inst(op::LEA, size), result, rm);
        if lea.kind == Kind::Plain {
            (lea.kind, lea.prefers_reuse) = (Kind::Pseudo, true);
        }
    }

    /// Adds or subtracts the 0 or 1 of an unsigned comparison straight from the carry flag.
    #[inline]
    fn with_carry(&mut self, result: VReg, size: u32, operation: BinaryOp, lhs: Value, rhs: Value) -> bool {
        let carry = match self.foldable(rhs) {
            Some(Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg }) => arg,
            _ => rhs,
        };
        let Some(Inst::Cmp { cond: cond @ (Cond::ULt | Cond::UGt), lhs: a, rhs: b }) = self.foldable(carry) else {
            return false;
        };
        let (a, b) = if cond == Cond::ULt { (a, b) } else { (b, a) };
        let is_addition = operation == BinaryOp::Add;
        if let Some((low, x, y)) = self.low_half(operation, carry, a, b) {
            let (low_result, low_size) = (self.take_over(low), size_of(self.func.ty(low)));
            let rows = arithmetic_rows(operation).expect("it is an addition or a subtraction");
            match self.func.as_const(y).filter(|&constant| fits_32_bits(constant)) {
                Some(constant) => self.with_immediate(rows.immediate, low_size, low_result, x, constant),
                None => self.combine(inst(rows.to_register, low_size), low_result, x, y, is_addition),
            }
        } else if self.func[a].is_floating() {
            return false;
        } else {
            let flags = self.compare_in_order(Cond::ULt, a, b);
            debug_assert_eq!(flags, Flags::B);
        }
        self.flags_live = true;
        if let Some((lhs, rhs)) = self.high_halves(operation, lhs) {
            self.combine(inst(if is_addition { op::ADC } else { op::SBB }, size), result, lhs, rhs, is_addition);
            return true;
        }
        let initial = self.source(lhs);
        self.update(inst_imm(if is_addition { op::ADC_IMM } else { op::SBB_IMM }, size, 0), result, initial);
        true
    }

    /// The operands of `value`, if it is this operation and the carry can join it. It may have a carry of its own.
    fn high_halves(&self, operation: BinaryOp, value: Value) -> Option<(Value, Value)> {
        let Inst::Binary { op, lhs, rhs, .. } = self.foldable(value)? else { return None };
        let is_carry = matches!(self.func[rhs], Inst::Unary { arg, .. } if matches!(self.func[arg], Inst::Cmp { .. }));
        (op == operation && !is_carry).then_some((lhs, rhs))
    }

    /// The operation, with its operands, whose carry is the comparison `a < b` that follows it, if the
    /// current instruction can do it too: all that lies between is the carry and a part of the high half.
    fn low_half(&self, operation: BinaryOp, carry: Value, a: Value, b: Value) -> Option<(Value, Value, Value)> {
        let low = self.func.prev(carry)?;
        let Inst::Binary { op, lhs, rhs, .. } = self.func[low] else { return None };
        let is_its_carry = if op == BinaryOp::Add { a == low && (b == lhs || b == rhs) } else { a == lhs && b == rhs };
        let Inst::Binary { lhs: high, rhs: extended, .. } = self.func[self.current()] else { return None };
        let is_folded_high = |value: Value| value == high && self.high_halves(operation, high).is_some();
        let between = std::iter::successors(self.func.next(carry), |&value| self.func.next(value));
        let is_adjacent = between
            .take_while(|&value| value != self.current())
            .all(|value| value == extended || is_folded_high(value));
        (op == operation && is_its_carry && is_adjacent && high != low).then_some((low, lhs, rhs))
    }

    fn shift(&mut self, result: VReg, ty: Type, operation: BinaryOp, lhs: Value, count: Value) {
        let (by_constant, mut by_register) = match operation {
            BinaryOp::Shl => (op::SHL_IMM, op::SHL_CL),
            BinaryOp::LShr => (op::SHR_IMM, op::SHR_CL),
            BinaryOp::AShr => (op::SAR_IMM, op::SAR_CL),
            _ => (op::ROR_IMM, op::ROR_CL),
        };
        let (size, last_bit) = (size_of(ty), i64::from(ty.bits() - 1));
        match self.func.as_const(count).map(|count| count & last_bit) {
            Some(1) if operation == BinaryOp::Shl => self.multiply_by_constant(result, ty, lhs, 2),
            Some(count) => self.with_immediate(by_constant, size, result, lhs, count),
            None if self.options.extensions.bmi2 && operation != BinaryOp::RotateRight => {
                let row = match operation {
                    BinaryOp::Shl => op::SHLX,
                    BinaryOp::LShr => op::SHRX,
                    _ => op::SARX,
                };
                let (count, rm) = (self.reg(self.shift_count(count, ty)), self.rm(lhs));
                self.put(inst(row, size), &[Operand::write(REG, result), Operand::read(SPARE, count)], rm);
            }
            None => {
                let mut count = self.shift_count(count, ty);
                if let Some(opposite) =
                    self.negated_count(count, last_bit).filter(|_| operation == BinaryOp::RotateRight)
                {
                    (by_register, count) = (op::ROL_CL, opposite);
                }
                let (initial, count) = (self.source(lhs), self.source(count));
                let [modified, initial] = in_place(RM, result, initial);
                self.emit(inst(by_register, size), &[modified, initial, Operand::fixed(Role::Read, RCX, count)]);
            }
        }
    }

    /// The value whose negation equals `count` in the bits of `mask`.
    fn negated_count(&self, count: Value, mask: i64) -> Option<Value> {
        match self.func[count] {
            Inst::Unary { op: UnaryOp::Neg, arg } => Some(arg),
            Inst::Binary { op: BinaryOp::Sub, lhs, rhs, .. } if self.func.as_const(lhs)? & mask == 0 => Some(rhs),
            _ => None,
        }
    }

    /// One instruction gives both a quotient and its remainder, or both halves of a product.
    fn multiplicative(&mut self, value: Value, operation: BinaryOp, lhs: Value, rhs: Value) {
        use BinaryOp::*;
        let ty = self.func.ty(value);
        if let Some(earlier) = self.earlier_sibling(value) {
            self.result(earlier);
            return;
        }
        let later = self
            .sibling(value, Function::next)
            .filter(|&later| self.is_wanted(later) && self.earlier_sibling(later) == Some(value));
        let (result, mut other_operation) = (self.result(value), operation);
        let other = match later.map(|later| (later, self.func[later])) {
            Some((later, Inst::Binary { op, .. })) => {
                other_operation = op;
                self.result(later)
            }
            _ if operation == Mul => return self.multiply(result, ty, lhs, rhs),
            _ => self.temp(Class::Int),
        };
        let (low, high) = if matches!(operation, Mul | SDiv | UDiv) { (result, other) } else { (other, result) };
        if !operation.is_int_division() {
            let is_signed = operation == SMulHigh || other_operation == SMulHigh;
            return self.wide_multiply(if is_signed { op::IMUL_WIDE } else { op::MUL_WIDE }, [low, high], lhs, rhs);
        }
        let (divisor, dividend) = (self.reg(rhs), self.source(lhs));
        let operands = [
            Operand::fixed(Role::Write, RAX, low),
            Operand::fixed(Role::EarlyWrite, RDX, high),
            Operand::fixed(Role::Read, RAX, dividend),
            Operand::read(RM, divisor),
        ];
        self.emit_pseudo(
            inst(if matches!(operation, SDiv | SRem) { op::IDIV } else { op::DIV }, size_of(ty)),
            &operands,
        );
    }

    pub fn wide_multiply(&mut self, row: u16, [low, high]: [VReg; 2], mut lhs: Value, mut rhs: Value) {
        if self.func[rhs].is_floating() || self.is_in_memory(lhs) {
            (lhs, rhs) = (rhs, lhs);
        }
        let (rm, factor) = (self.rm(rhs), self.source(lhs));
        let fixed = [(Role::Write, RAX, low), (Role::Write, RDX, high), (Role::Read, RAX, factor)];
        self.put(
            inst(row, size_of(self.func.ty(lhs))),
            &fixed.map(|(role, reg, vreg)| Operand::fixed(role, reg, vreg)),
            rm,
        );
    }

    /// The sibling that writes the result of `value` along with its own.
    fn earlier_sibling(&self, value: Value) -> Option<Value> {
        let earlier = self.sibling(value, Function::prev)?;
        let is_pair =
            self.sibling(earlier, Function::next) == Some(value) && self.sibling(earlier, Function::prev).is_none();
        is_pair.then_some(earlier)
    }

    fn sibling(&self, value: Value, step: fn(&Function, Value) -> Option<Value>) -> Option<Value> {
        use BinaryOp::*;
        let func = self.func;
        let Inst::Binary { op, lhs, rhs, .. } = func[value] else { return None };
        if !self.options.optimize {
            return None;
        }
        let complements = |a, b| matches!((a, b), (SDiv, SRem) | (UDiv, URem) | (Mul, SMulHigh | UMulHigh));
        let is_same = |a: Value, b: Value| a == b || func[a].is_floating() && func[a] == func[b];
        let mut neighbours = std::iter::successors(step(func, value), |&at| step(func, at)).take(SIBLING_DISTANCE);
        neighbours.find(|&other| {
            matches!(func[other], Inst::Binary { op: its, lhs: a, rhs: b, .. }
                if (complements(op, its) || complements(its, op)) && is_same(a, lhs) && is_same(b, rhs) && func.ty(other) == func.ty(value))
        })
    }

    fn multiply(&mut self, result: VReg, ty: Type, lhs: Value, rhs: Value) {
        match self.func.as_const(rhs).filter(|&factor| fits_32_bits(factor)) {
            Some(factor) => self.multiply_by_constant(result, ty, lhs, factor),
            None => self.combine(inst(op::IMUL, size_of(ty)), result, lhs, rhs, true),
        }
    }

    fn multiply_by_constant(&mut self, result: VReg, ty: Type, lhs: Value, factor: i64) {
        let size = size_of(ty);
        match factor {
            2 | 3 | 5 | 9 => {
                let source = self.reg(lhs);
                self.load_address(result, size, Rm::indexed(Some(source), source, (factor - 1).ilog2()));
            }
            1.. if factor.count_ones() == 1 => {
                self.with_immediate(op::SHL_IMM, size, result, lhs, factor.ilog2().into())
            }
            // Two steps of one cycle each are faster than a multiplication.
            7.. if self.is_in_hot_loop() && ((factor - 1).count_ones() == 1 || (factor + 1).count_ones() == 1) => {
                let (row, power) =
                    if (factor - 1).count_ones() == 1 { (op::ADD, factor - 1) } else { (op::SUB, factor + 1) };
                let (source, shifted) = (self.reg(lhs), self.temp(Class::Int));
                self.update(inst_imm(op::SHL_IMM, size, power.ilog2().into()), shifted, source);
                self.put(inst(row, size), &in_place(REG, result, shifted), Rm::register(source));
            }
            _ => {
                let rm = self.rm(lhs);
                self.compute(inst_imm(op::IMUL_IMM, size, factor), result, rm);
            }
        }
    }

    pub fn int_unary(&mut self, value: Value, operation: UnaryOp, arg: Value) {
        use UnaryOp::*;
        let (result, ty) = (self.result(value), self.func.ty(value));
        let size = size_of(ty);
        match operation {
            Neg => self.with_immediate(op::NEG, size, result, arg, 0),
            Not => self.with_immediate(op::NOT, size, result, arg, 0),
            Bswap => {
                let initial = self.source(arg);
                self.emit(inst(op::BSWAP, size), &in_place(REG, result, initial));
            }
            // A processor without `tzcnt` takes it for `bsf`, which differs only for zero.
            Ctz => self.overwrite(inst(op::TZCNT, size), result, arg),
            Popcount => self.overwrite(inst(op::POPCNT, size), result, arg),
            Clz => {
                let highest = self.temp(Class::Int);
                self.overwrite(inst(op::BSR, size), highest, arg);
                self.update(inst_imm(op::XOR_IMM, DWORD, i64::from(ty.bits() - 1)), result, highest);
            }
            Sext8 => self.extend(inst(op::MOVSB, size), result, arg, 1),
            Sext16 => self.extend(inst(op::MOVSW, size), result, arg, 2),
            Zext => self.extend(load_row(Type::I32), result, arg, 4),
            _ => match self.foldable(arg) {
                Some(Inst::Load { access, .. }) if access.ty == Type::I8 => {
                    self.extend(inst(op::MOVSB, QWORD), result, arg, 1)
                }
                Some(Inst::Load { access, .. }) if access.ty == Type::I16 => {
                    self.extend(inst(op::MOVSW, QWORD), result, arg, 2)
                }
                Some(Inst::Unary { op: Sext8, arg }) => self.extend(inst(op::MOVSB, QWORD), result, arg, 1),
                Some(Inst::Unary { op: Sext16, arg }) => self.extend(inst(op::MOVSW, QWORD), result, arg, 2),
                _ => self.extend(inst(op::MOVSL, QWORD), result, arg, 4),
            },
        }
    }

    /// Emits an instruction that would wait for the old value of its result's register, though it has no use for it.
    pub fn overwrite(&mut self, asm: Asm, result: VReg, arg: Value) {
        let source = self.reg(arg);
        self.emit_pseudo(asm, &[Operand::write(REG, result), Operand::read(RM, source)]).prefers_reuse = true;
    }
}
