//! Expressions, for their value or for their effects.

use rcc_ir::{self as ir, BinaryOp, Cond, Probability, Reach, UnaryOp, Value};

use super::place::Place;
use super::{Lower, symbol};
use crate::tree::{Conversion, ExprId, ExprKind, LocalFlags, MaybeExpr};
use crate::types::{Kind, Type};

impl Lower<'_> {
    /// Half of all operands are constants and locals, so they cost no call.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Constant(bits) => self.b.constant(self.value_type(expr.ty), bits as i64),
            _ => self.computed_value(id),
        }
    }

    fn computed_value(&mut self, id: ExprId) -> Value {
        if self.stack.is_low() {
            return self.deeper(|this| this.computed_value(id));
        }
        let expr = &self.tree[id];
        let ty = expr.ty;
        match expr.kind {
            ExprKind::Constant(_) => self.value(id),
            ExprKind::WideConstant(bits) => self.b.wide_constant(self.value_type(ty), self.tree[bits]),
            ExprKind::Local(_)
            | ExprKind::Global(..)
            | ExprKind::Deref(_)
            | ExprKind::Member(..)
            | ExprKind::Arrow(..)
            | ExprKind::Lane { .. }
            | ExprKind::Initialize { .. } => {
                let place = self.place(id);
                self.read(&place)
            }
            ExprKind::Real(_) | ExprKind::Imag(_) => self.complex_part(id),
            ExprKind::Address(object) => {
                let place = self.place(object);
                self.address(&place)
            }
            ExprKind::LabelAddress(label) => {
                let id = self.tree[label].symbol.expect("a label whose address is taken has a symbol");
                self.b.symbol_addr(symbol(id), 0, Reach::Local)
            }
            ExprKind::Convert(Conversion::ToVoid, operand) => {
                self.effect(operand);
                self.no_value()
            }
            ExprKind::Convert(Conversion::ToBool, operand) => self.truth(operand),
            ExprKind::Convert(conversion, operand) => {
                let value = self.value(operand);
                self.convert(conversion, value, self.tree[operand].ty, ty)
            }
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::MakeComplex(..)
                if !self.types.kind(ty).is_real() =>
            {
                if self.types.kind(ty) == Kind::Complex {
                    self.complex_value(id)
                } else {
                    self.vector_operation(id)
                }
            }
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand);
                self.unary(op, value, ty)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right, ty)
            }
            ExprKind::Compare(op, left, right) => match self.types.kind(self.tree[left].ty) {
                Kind::Complex => self.compare_complex(op, left, right),
                Kind::Vector => self.vector_operation(id),
                _ => {
                    let ty = self.tree[left].ty;
                    let (left, right) = (self.value(left), self.value(right));
                    self.compare(op, left, right, ty)
                }
            },
            ExprKind::Offset { pointer, index, scale, subtract } => {
                let pointer = self.value(pointer);
                self.index(pointer, index, scale, subtract)
            }
            ExprKind::Difference { left, right, scale } => self.difference(left, right, scale),
            ExprKind::Not(operand) => self.negation(operand),
            ExprKind::And(left, right) => self.logical_value(left, right, false),
            ExprKind::Or(left, right) => self.logical_value(left, right, true),
            ExprKind::Conditional { condition, then, otherwise } => self.conditional(condition, [then, otherwise], ty),
            ExprKind::Comma(first, second) => {
                self.effect(first);
                self.value(second)
            }
            ExprKind::Assign { place, value } => {
                let (place, value) = self.assign(place, value);
                self.as_stored(&place, value)
            }
            ExprKind::Modify { place, operand, update, postfix } => {
                let (place, old, new) = self.modify(place, operand, update);
                if postfix { old } else { self.as_stored(&place, new) }
            }
            ExprKind::OldValue => self.modifying.expect("it is in an update").0,
            ExprKind::Operand => self.modifying.and_then(|values| values.1).expect("the update has an operand"),
            ExprKind::Call { callee, args } => self.call(id, callee, args, None),
            ExprKind::Builtin(builtin, args) => self.builtin(builtin, &self.tree[args], ty),
            ExprKind::Statements { block, value } => {
                self.stmt(block);
                self.at(expr.loc);
                match value.get() {
                    Some(value) => self.value(value),
                    None => self.no_value(),
                }
            }
            ExprKind::MakeComplex(..) | ExprKind::Error => unreachable!("the checker lets no such node through"),
        }
    }

    /// Evaluates an expression whose value is not used.
    pub(super) fn effect(&mut self, id: ExprId) {
        if self.stack.is_low() {
            return self.deeper(|this| this.effect(id));
        }
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Assign { place, value } => _ = self.assign(place, value),
            ExprKind::Modify { place, operand, update, .. } => _ = self.modify(place, operand, update),
            ExprKind::Call { callee, args } => _ = self.call(id, callee, args, None),
            ExprKind::Constant(_) => {}
            ExprKind::Convert(_, operand) | ExprKind::Not(operand) => self.effect(operand),
            ExprKind::Comma(first, second) => {
                self.effect(first);
                self.effect(second);
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (second, end) = (self.block(), self.block());
                let (if_true, if_false) =
                    if matches!(expr.kind, ExprKind::And(..)) { (second, end) } else { (end, second) };
                self.branch(left, if_true, if_false, Probability::UNKNOWN);
                self.b.start_block(second);
                self.effect(right);
                self.b.start_block(end);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                _ = self.conditional(condition, [then, otherwise], Type::VOID)
            }
            ExprKind::Initialize { .. } => _ = self.place(id),
            kind if kind.is_place() && !expr.ty.is_volatile() && !expr.ty.is_atomic() => _ = self.place(id),
            _ => _ = self.value(id),
        }
    }

    /// Gives the place, and the value stored there.
    #[inline]
    fn assign(&mut self, target: ExprId, source: ExprId) -> (Place, Value) {
        let value = match self.tree[source].kind {
            ExprKind::Call { callee, args } => {
                let destination = self.private_aggregate(target);
                self.call(source, callee, args, destination)
            }
            _ => self.value(source),
        };
        let place = self.place(target);
        self.write(&place, value);
        (place, value)
    }

    /// The address of a local struct that no callee can see, so that a result can be built right in it.
    fn private_aggregate(&mut self, id: ExprId) -> Option<Value> {
        let expr = &self.tree[id];
        let ExprKind::Local(local) = expr.kind else { return None };
        let is_plain = self.types.kind(expr.ty).is_record() && !expr.ty.is_volatile() && !expr.ty.is_atomic();
        (is_plain && !self.tree[local].flags.contains(LocalFlags::ADDRESS_TAKEN)).then(|| self.home(local))
    }

    /// Gives the place, and its old and new values.
    fn modify(&mut self, target: ExprId, operand: MaybeExpr, update: ExprId) -> (Place, Value, Value) {
        let operand = operand.get().map(|operand| self.value(operand));
        let place = self.place(target);
        if place.ty.is_atomic() {
            let (old, new) = self.modify_atomic(&place, operand, update);
            return (place, old, new);
        }
        let mut old = self.read(&place);
        if self.scalar(place.ty).is_none() {
            old = self.spill(old, place.ty);
        }
        let new = self.updated(update, old, operand);
        self.write(&place, new);
        (place, old, new)
    }

    pub(super) fn updated(&mut self, update: ExprId, old: Value, operand: Option<Value>) -> Value {
        self.modifying = Some((old, operand));
        self.value(update)
    }

    fn conditional(&mut self, condition: ExprId, arms: [ExprId; 2], ty: Type) -> Value {
        let (blocks, end, ty) = ([self.block(), self.block()], self.block(), self.value_type(ty));
        self.branch(condition, blocks[0], blocks[1], Probability::UNKNOWN);
        for (arm, block) in arms.into_iter().zip(blocks) {
            self.b.start_block(block);
            if ty == ir::Type::Void {
                self.effect(arm);
                self.b.jump(end, &[]);
            } else {
                let value = self.value(arm);
                self.b.jump(end, &[value]);
            }
        }
        self.b.start_block(end);
        if ty == ir::Type::Void { self.no_value() } else { self.b.func.add_param(end, ty) }
    }

    /// The bytes that a constant index moves a pointer by.
    #[inline]
    pub(super) fn constant_distance(&self, index: ExprId, scale: u32, subtract: bool) -> Option<i64> {
        let ExprKind::Constant(count) = self.tree[index].kind else { return None };
        Some((count as i64).wrapping_mul(if subtract { -i64::from(scale) } else { scale.into() }))
    }

    /// `pointer + index * scale`, or minus.
    pub(super) fn index(&mut self, pointer: Value, index: ExprId, scale: u32, subtract: bool) -> Value {
        if let Some(bytes) = self.constant_distance(index, scale, subtract) {
            return self.b.offset(pointer, bytes);
        }
        let index = self.value(index);
        let mut bytes = match scale.is_power_of_two() {
            true => self.shift(BinaryOp::Shl, index, scale.ilog2()),
            false => self.b.binary_imm(BinaryOp::Mul, index, scale.into()),
        };
        if subtract {
            bytes = self.b.unary(UnaryOp::Neg, bytes);
        }
        self.b.binary(BinaryOp::PtrAdd, pointer, bytes)
    }

    fn difference(&mut self, left: ExprId, right: ExprId, scale: u32) -> Value {
        let [left, right] = [left, right].map(|pointer| {
            let pointer = self.value(pointer);
            self.b.convert(UnaryOp::Bitcast, ir::Type::I64, pointer)
        });
        let (bytes, scale) = (self.b.binary(BinaryOp::Sub, left, right), scale.max(1));
        let shifted = self.shift(BinaryOp::AShr, bytes, scale.trailing_zeros());
        // An exact division by an odd number is a multiplication by its inverse modulo 2^64.
        // Each of Newton's steps doubles the number of correct bits, from three.
        let odd = i64::from(scale >> scale.trailing_zeros());
        let inverse = (0..5).fold(odd, |x, _| x.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(x))));
        if odd == 1 { shifted } else { self.b.binary_imm(BinaryOp::Mul, shifted, inverse) }
    }

    fn negation(&mut self, operand: ExprId) -> Value {
        if let ExprKind::Not(inner) = self.tree[operand].kind {
            return self.truth(inner);
        }
        let value = self.value(operand);
        self.b.cmp_imm(if self.b.func.ty(value).is_float() { Cond::FEq } else { Cond::Eq }, value, 0)
    }
}
