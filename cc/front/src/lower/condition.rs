//! Conditions. `&&`, `||` and `!` become branches, and make a value only where one is wanted.

use rcc_ir::{self as ir, Block, Probability, Value};

use super::Lower;
use crate::tree::{Builtin, CompareOp, Conversion, ExprId, ExprKind};

impl Lower<'_> {
    /// Ends the current block with a choice by the truth of an expression. `probability` is that of its being true.
    pub(super) fn branch(&mut self, id: ExprId, if_true: Block, if_false: Block, probability: Probability) {
        if self.stack.is_low() {
            return self.deeper(|this| this.branch(id, if_true, if_false, probability));
        }
        let tree = self.tree;
        // When `a && b` is likely, so are both; when it is unlikely, nothing follows for `a`.
        let only_if = |known: Probability| if probability == known { known } else { Probability::UNKNOWN };
        match tree[id].kind {
            ExprKind::Not(operand) => self.branch(operand, if_false, if_true, probability.inverted()),
            ExprKind::And(left, right) => {
                let second = self.block();
                self.branch(left, second, if_false, only_if(Probability::LIKELY));
                self.b.start_block(second);
                self.at(tree[right].loc);
                self.branch(right, if_true, if_false, probability);
            }
            ExprKind::Or(left, right) => {
                let second = self.block();
                self.branch(left, if_true, second, only_if(Probability::UNLIKELY));
                self.b.start_block(second);
                self.at(tree[right].loc);
                self.branch(right, if_true, if_false, probability);
            }
            ExprKind::Compare(op @ (CompareOp::Eq | CompareOp::Ne), left, right)
                if matches!(tree[right].kind, ExprKind::Constant(0)) =>
            {
                match op {
                    CompareOp::Ne => self.branch(left, if_true, if_false, probability),
                    _ => self.branch(left, if_false, if_true, probability.inverted()),
                }
            }
            ExprKind::Convert(conversion, operand) if self.keeps_truth(conversion, operand, id) => {
                self.branch(operand, if_true, if_false, probability);
            }
            ExprKind::Builtin(Builtin::Expect, args) => {
                let expects_zero = matches!(tree[tree[args][1]].kind, ExprKind::Constant(0));
                self.branch(
                    tree[args][0],
                    if_true,
                    if_false,
                    if expects_zero { Probability::UNLIKELY } else { Probability::LIKELY },
                );
            }
            ExprKind::Comma(first, second) => {
                self.effect(first);
                self.branch(second, if_true, if_false, probability);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let blocks = [self.block(), self.block()];
                self.branch(condition, blocks[0], blocks[1], Probability::UNKNOWN);
                for (arm, block) in [then, otherwise].into_iter().zip(blocks) {
                    self.b.start_block(block);
                    self.branch(arm, if_true, if_false, probability);
                }
            }
            _ => {
                let mut value = self.value(id);
                if !matches!(self.b.func.ty(value), ir::Type::I32 | ir::Type::I64 | ir::Type::Ptr) {
                    value = self.is_nonzero(value);
                }
                self.b.branch(value, if_true, if_false, probability);
            }
        }
    }

    fn keeps_truth(&self, conversion: Conversion, operand: ExprId, result: ExprId) -> bool {
        let bits = |id: ExprId| self.types.info(self.tree[id].ty).bits;
        match conversion {
            Conversion::ToBool | Conversion::Same => true,
            Conversion::Integer => bits(operand) <= bits(result),
            _ => false,
        }
    }

    /// 1 if the expression is true, else 0.
    pub(super) fn truth(&mut self, id: ExprId) -> Value {
        let value = self.value(id);
        if matches!(self.tree[id].kind, ExprKind::And(..) | ExprKind::Or(..)) { value } else { self.is_nonzero(value) }
    }

    /// The value of `left || right` if `is_or`, and otherwise of `left && right`.
    pub(super) fn logical_value(&mut self, left: ExprId, right: ExprId, is_or: bool) -> Value {
        let (second, settled, end) = (self.block(), self.block(), self.block());
        let (if_true, if_false) = if is_or { (settled, second) } else { (second, settled) };
        self.branch(left, if_true, if_false, Probability::UNKNOWN);
        self.b.start_block(second);
        let value = self.truth(right);
        self.b.jump(end, &[value]);
        self.b.start_block(settled);
        let value = self.b.constant(ir::Type::I32, is_or.into());
        self.b.jump(end, &[value]);
        self.b.start_block(end);
        self.b.func.add_param(end, ir::Type::I32)
    }
}
