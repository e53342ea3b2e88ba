//! Rules for unary operations and conversions.

use rcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::{Rewrite, Simplifier, binary};
use crate::edit::is_word;

use UnaryOp::*;

fn unary(op: UnaryOp, arg: Value) -> Rewrite {
    Inst::Unary { op, arg }.into()
}

impl Simplifier<'_> {
    pub(super) fn unary_rules(&mut self, op: UnaryOp, arg: Value, ty: Type) -> Option<Rewrite> {
        let from = self.func.ty(arg);
        if let Inst::Unary { op: first, arg: inner } = self.func[arg]
            && let Some(rewrite) = self.unary_of_unary(op, first, inner, ty)
        {
            return Some(rewrite);
        }
        if ty == Type::I128
            && let (Sext | Zext, Some(bits)) = (op, self.func.as_const(arg))
        {
            let wide = self.func.wide_consts.push(if op == Sext {
                i128::from(bits) as u128
            } else {
                from.unsigned(bits).into()
            });
            return Some(self.floating(Inst::WideConst(wide), ty).into());
        }
        if !is_word(from) {
            return None;
        }
        Some(match (op, self.func[arg]) {
            (Sext8 | Sext16, _) => {
                let kept = if op == Sext8 { 8 } else { 16 };
                if self.bits(arg).sign_copies >= ty.bits() - kept {
                    return Some(arg.into());
                }
                unary(op, self.without_ignored_bits(arg, (1 << kept) - 1)?)
            }
            (Neg, Inst::Binary { op: BinaryOp::Sub, lhs, rhs, .. }) if self.sole(arg).is_some() => {
                binary(BinaryOp::Sub, rhs, lhs).into()
            }
            // So that `a[i + 1]` shares the work of `a[i]`.
            (Sext, Inst::Binary { op: BinaryOp::Add, lhs, rhs, no_wrap: true })
                if ty == Type::I64 && self.sole(arg).is_some() =>
            {
                let addend = self.func.as_const(rhs)?;
                let wide = self.make_unary(Sext, ty, lhs);
                self.binary_imm(BinaryOp::Add, wide, addend, true).into()
            }
            (Sext | Zext, _) if self.possible_bits(arg) >> (from.bits() - 1) == 0 => {
                let prefers_sign = self.cx.is_late && self.cx.options.costs.free_sign_extension && ty == Type::I64;
                unary(Some(if prefers_sign { Sext } else { Zext }).filter(|&cheaper| cheaper != op)?, arg)
            }
            (UnsignedToFloat, _) if self.is_non_negative(arg) => unary(SignedToFloat, arg),
            (
                Trunc,
                Inst::Binary {
                    op:
                        inner @ (BinaryOp::Add
                        | BinaryOp::Sub
                        | BinaryOp::Mul
                        | BinaryOp::And
                        | BinaryOp::Or
                        | BinaryOp::Xor),
                    lhs,
                    rhs,
                    ..
                },
            ) if self.sole(arg).is_some() && self.narrows_freely(lhs) && self.narrows_freely(rhs) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.make_unary(Trunc, ty, side));
                binary(inner, lhs, rhs).into()
            }
            (Trunc, _) => unary(Trunc, self.without_ignored_bits(arg, u32::MAX.into())?),
            _ => return None,
        })
    }

    fn narrows_freely(&self, value: Value) -> bool {
        matches!(self.func[value], Inst::Const(_) | Inst::Unary { op: Sext | Zext, .. })
    }

    fn unary_of_unary(&mut self, op: UnaryOp, first: UnaryOp, inner: Value, ty: Type) -> Option<Rewrite> {
        let original = self.func.ty(inner);
        Some(match (op, first) {
            (Neg, Neg) | (Not, Not) | (FNeg, FNeg) | (Bswap, Bswap) => inner.into(),
            (FAbs, FNeg | FAbs) | (Sext, Sext) | (Zext, Zext) | (Trunc, Trunc) => unary(op, inner),
            (Sext, Zext) => unary(Zext, inner),
            (Bitcast, Bitcast) | (Trunc, Sext | Zext) if original == ty => inner.into(),
            (Bitcast, Bitcast) if [original, ty].iter().all(|ty| ty.size() == 16) => unary(Bitcast, inner),
            (Trunc, Sext | Zext) => unary(if original.size() < ty.size() { first } else { Trunc }, inner),
            (Zext, Trunc) if original == Type::I64 && ty == original && self.possible_bits(inner) >> 32 == 0 => {
                inner.into()
            }
            (Sext, Trunc) if original == Type::I64 && ty == original && self.bits(inner).sign_copies >= 32 => {
                inner.into()
            }
            (FloatConvert, FloatConvert) if original == Type::F32 && ty == original => inner.into(),
            (SignedToFloat, Sext) => unary(SignedToFloat, inner),
            _ => return None,
        })
    }
}
