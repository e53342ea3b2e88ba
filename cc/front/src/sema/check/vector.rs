//! Operators on GNU C's `vector_size` types.

use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::tree::{BinaryOp, CompareOp, Conversion, ExprKind};
use crate::types::{Kind, Type};

impl Parser<'_> {
    /// Whether two vector types differ at most in the sign or spelling of their lanes.
    pub(super) fn vectors_interchange(&self, a: Type, b: Type) -> bool {
        let (x, y) = (self.types.info(a), self.types.info(b));
        x.count == y.count
            && self.types.size(a) == self.types.size(b)
            && self.types.kind(x.base).is_float() == self.types.kind(y.base).is_float()
    }

    /// Brings two values, of which at least one is a vector, to one type.
    fn balance_vectors(&mut self, left: Operand, right: Operand) -> Option<[Operand; 2]> {
        let ty = if self.kind(left) == Kind::Vector { left.ty } else { right.ty };
        let lane = self.types.base(ty);
        let suits = |e: Operand| match self.kind(e) {
            Kind::Vector => self.vectors_interchange(e.ty, ty),
            kind => kind.is_integer() || kind.is_float() && self.types.kind(lane).is_float(),
        };
        (suits(left) && suits(right)).then(|| {
            [left, right].map(|e| {
                if self.kind(e) == Kind::Vector {
                    return self.convert(e, ty);
                }
                let scalar = self.convert(e, lane);
                self.conversion(Conversion::Splat, scalar, ty)
            })
        })
    }

    pub(super) fn vector_binary(&mut self, op: BinaryOp, left: Operand, right: Operand, loc: Loc) -> Option<Operand> {
        let [left, right] = self.balance_vectors(left, right)?;
        let is_float = self.types.kind(self.types.base(left.ty)).is_float();
        (!is_float || matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div))
            .then(|| self.node(ExprKind::Binary(op, left.id(), right.id()), left.ty, loc))
    }

    pub(super) fn vector_comparison(
        &mut self,
        op: CompareOp,
        left: Operand,
        right: Operand,
        loc: Loc,
    ) -> Option<Operand> {
        let [left, right] = self.balance_vectors(left, right)?;
        let info = *self.types.info(left.ty);
        let lane = self.integer_of_size(self.types.size(info.base), true);
        let mask = self.types.vector_of(lane, info.count);
        Some(self.node(ExprKind::Compare(op, left.id(), right.id()), mask, loc))
    }
}
