//! GNU vectors. What the IR can do in a vector register is one instruction; all else goes lane by lane.

use rcc_ir::{self as ir, Inst, Value};

use super::Lower;
use super::arithmetic::operation;
use super::place::Place;
use crate::tree::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::types::Type;

impl Lower<'_> {
    /// The value of a `Unary`, `Binary` or `Compare` node on vectors.
    pub(super) fn vector_operation(&mut self, id: ExprId) -> Value {
        let expr = &self.tree[id];
        let (ty, lane) = (expr.ty, self.types.base(expr.ty));
        match expr.kind {
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand);
                if op == UnaryOp::Complement && self.scalar(ty).is_some() {
                    let ones = self.b.wide_constant(ir::Type::V128, u128::MAX);
                    return self.vector_binary(BinaryOp::Xor, value, ones, ty);
                }
                let operand = self.place_of_value(value, ty);
                self.make_vector(ty, |this, index| {
                    let value = this.lane(operand, index);
                    this.unary(op, value, lane)
                })
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.vector_binary(op, left, right, ty)
            }
            ExprKind::Compare(op, left, right) => {
                let operand_ty = self.tree[left].ty;
                let [left, right] = [left, right].map(|operand| {
                    let value = self.value(operand);
                    self.place_of_value(value, operand_ty)
                });
                self.make_vector(ty, |this, index| {
                    let (left, right) = (this.lane(left, index), this.lane(right, index));
                    let holds = this.compare(op, left, right, this.types.base(operand_ty));
                    let holds = this.resize(holds, this.value_type(lane), false);
                    this.b.unary(ir::UnaryOp::Neg, holds)
                })
            }
            _ => unreachable!("no other node computes a vector"),
        }
    }

    fn vector_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> Value {
        let lane_ty = self.types.base(ty);
        if let Some(lane) = self.scalar(lane_ty).filter(|lane| lane.size() <= 8 && self.scalar(ty).is_some()) {
            let is_native = match op {
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => true,
                BinaryOp::Mul => lane.is_float() || lane.size() == 2,
                _ => lane.is_float(),
            };
            if is_native {
                return self
                    .b
                    .push(Inst::Vector { op: operation(op, lane.is_float(), false), lane, lhs, rhs }, ir::Type::V128);
            }
        }
        let (left, right) = (self.place_of_value(lhs, ty), self.place_of_value(rhs, ty));
        self.make_vector(ty, |this, index| {
            let (left, right) = (this.lane(left, index), this.lane(right, index));
            this.arithmetic(op, left, right, lane_ty, false)
        })
    }

    fn lane(&mut self, vector: Place, index: u64) -> Value {
        let lane = self.part(vector, index);
        self.read(&lane)
    }

    pub(super) fn make_vector(&mut self, ty: Type, mut lane_value: impl FnMut(&mut Self, u64) -> Value) -> Value {
        let vector = Place::raw(self.temporary(ty), ty.unqualified());
        let count = self.types.info(ty).count;
        for index in 0..if self.may_copy(count as usize * super::SMALL_COPY) { count } else { 0 } {
            let (value, lane) = (lane_value(self, index), self.part(vector, index));
            self.write(&lane, value);
        }
        self.read(&vector)
    }
}
