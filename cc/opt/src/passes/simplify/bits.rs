//! What is known of the bits of each integer: which are zero, and how many copy the sign.

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Block, Inst, Type, UnaryOp, Value};

use super::Simplifier;
use crate::edit::is_word;

/// The default knows nothing.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    /// Within the width of the type.
    pub zeros: u64,
    /// How many bits below the sign bit equal it.
    pub sign_copies: u32,
}

impl Bits {
    fn new(ty: Type, zeros: u64, sign_copies: u32) -> Bits {
        let zeros = ty.unsigned(zeros as i64);
        let leading = (zeros << (64 - ty.bits())).leading_ones();
        Bits { zeros, sign_copies: sign_copies.max(leading.saturating_sub(1)).min(ty.bits() - 1) }
    }

    pub fn meet(self, other: Bits) -> Bits {
        Bits { zeros: self.zeros & other.zeros, sign_copies: self.sign_copies.min(other.sign_copies) }
    }

    /// The bits that may be set; also the greatest unsigned value.
    pub fn possible(self, ty: Type) -> u64 {
        ty.unsigned(!self.zeros as i64)
    }

    pub fn as_constant(self, ty: Type) -> Option<i64> {
        (is_word(ty) && self.possible(ty) == 0).then_some(0)
    }
}

/// The zeros of any value up to `max`.
fn zeros_above(max: u64) -> u64 {
    !u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0)
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.checked_shl(count).unwrap_or(0)
}

impl Simplifier<'_> {
    #[inline]
    pub(super) fn bits(&self, value: Value) -> Bits {
        let ty = self.func.ty(value);
        match self.func[value] {
            Inst::Const(bits) if is_word(ty) => {
                Bits::new(ty, !bits as u64, (bits ^ bits >> 63).leading_zeros() + ty.bits() - 65)
            }
            _ => self.infos.get(value.index()).map_or_else(Bits::default, |info| info.bits),
        }
    }

    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        self.bits(value).possible(self.func.ty(value))
    }

    pub(super) fn is_boolean(&self, value: Value) -> bool {
        self.possible_bits(value) <= 1
    }

    /// An argument that is yet to be visited has the default. On an edge that goes back, the form of
    /// its instruction may still tell something.
    pub(super) fn param_bits(&self, index: usize) -> Bits {
        let ty = self.func.ty(self.func.blocks[self.block].params[index]);
        if !is_word(ty) {
            return Bits::default();
        }
        self.incoming_bits(self.block, index, self.func.blocks[self.block].params[index], 2).unwrap_or_default()
    }

    /// What the arguments of one parameter have in common, leaving out `root` itself.
    fn incoming_bits(&self, block: Block, index: usize, root: Value, depth: u32) -> Option<Bits> {
        let arg_bits = |pred: &rcc_ir::analysis::Predecessor| {
            let arg = self.func.resolve(self.func.edges[pred.edge].args[index]);
            Some(match self.func[arg] {
                _ if arg == root => return None,
                Inst::Load { .. } | Inst::Cmp { .. } => self.compute_bits(arg),
                Inst::Binary { op: BinaryOp::And, rhs, .. } if self.func.as_const(rhs).is_some() => {
                    Bits::new(self.func.ty(arg), self.bits(arg).zeros | self.bits(rhs).zeros, 0)
                }
                Inst::Param
                    if depth > 0
                        && let Some((home, index)) = self.later_param(arg) =>
                {
                    return self.incoming_bits(home, index, root, depth - 1);
                }
                _ => self.bits(arg),
            })
        };
        self.cx.flow.cfg.preds(block).iter().filter_map(arg_bits).reduce(Bits::meet)
    }

    /// The block and index of a parameter that is yet to be visited, if it is quick to look into.
    fn later_param(&self, param: Value) -> Option<(Block, usize)> {
        let (cfg, home) = (&self.cx.flow.cfg, self.func.block_of(param)?);
        let is_later =
            cfg.is_reachable(home) && cfg.rpo_index(home) > cfg.rpo_index(self.block) && cfg.preds(home).len() <= 8;
        let index = self.func.blocks[home].params.iter().take(16).position(|&other| other == param)?;
        is_later.then_some((home, index))
    }

    pub(super) fn compute_bits(&self, value: Value) -> Bits {
        let ty = self.func.ty(value);
        if !is_word(ty) {
            return Bits::default();
        }
        let (zeros, sign_copies) = match self.func[value] {
            Inst::Cmp { .. } | Inst::Overflows { .. } => (!1, 0),
            Inst::Load { access, .. } => match access.ty {
                Type::U8 | Type::U16 => (!low_bits(access.ty.bits()), 0),
                narrow => (0, ty.bits() - narrow.bits()),
            },
            Inst::Select { if_true, if_false, .. } => return self.bits(if_true).meet(self.bits(if_false)),
            Inst::Unary { op, arg } if is_word(self.func.ty(arg)) => {
                let Bits { zeros, sign_copies } = self.bits(arg);
                match op {
                    UnaryOp::Zext => (zeros | !low_bits(32), 0),
                    UnaryOp::Sext => (zeros as i32 as u64, sign_copies + 32),
                    UnaryOp::Trunc => (zeros, sign_copies.saturating_sub(32)),
                    UnaryOp::Sext8 => (zeros as i8 as u64, ty.bits() - 8),
                    UnaryOp::Sext16 => (zeros as i16 as u64, ty.bits() - 16),
                    UnaryOp::Not => (0, sign_copies),
                    UnaryOp::Neg => (low_bits(zeros.trailing_ones()), sign_copies.saturating_sub(1)),
                    UnaryOp::Popcount => (!127, 0),
                    _ => (0, 0),
                }
            }
            Inst::Binary { op, lhs, rhs, .. } => self.binary_bits(op, lhs, rhs, ty),
            _ => (0, 0),
        };
        Bits::new(ty, zeros, sign_copies)
    }

    fn binary_bits(&self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> (u64, u32) {
        let (left, right) = (self.bits(lhs), self.bits(rhs));
        let (left_max, right_max) = (left.possible(ty), right.possible(ty));
        let common_signs = left.sign_copies.min(right.sign_copies);
        let common_low = low_bits((left.zeros & right.zeros).trailing_ones());
        let count = self.func.as_const(rhs).map(|count| count as u32 & (ty.bits() - 1));
        match (op, count) {
            (BinaryOp::And, _) => (left.zeros | right.zeros, common_signs),
            (BinaryOp::Or | BinaryOp::Xor, _) => (left.zeros & right.zeros, common_signs),
            (BinaryOp::Add, _) => {
                (common_low | zeros_above(left_max.saturating_add(right_max)), common_signs.saturating_sub(1))
            }
            (BinaryOp::Sub, _) => (common_low, common_signs.saturating_sub(1)),
            (BinaryOp::Mul, _) => {
                let low = low_bits(left.zeros.trailing_ones() + right.zeros.trailing_ones());
                (
                    low | zeros_above(left_max.saturating_mul(right_max)),
                    (left.sign_copies + right.sign_copies).saturating_sub(ty.bits()),
                )
            }
            (BinaryOp::Shl, Some(count)) => {
                (left.zeros << count | low_bits(count), left.sign_copies.saturating_sub(count))
            }
            (BinaryOp::LShr, Some(count)) => (!(left_max >> count), 0),
            (BinaryOp::AShr, Some(count)) => ((ty.wrap(left.zeros as i64) >> count) as u64, left.sign_copies + count),
            (BinaryOp::AShr, None) => (0, left.sign_copies),
            (BinaryOp::LShr, None) => (zeros_above(left_max), 0),
            (BinaryOp::UDiv, _) => (zeros_above(left_max / if count.is_some() { right_max.max(1) } else { 1 }), 0),
            (BinaryOp::URem, _) => (zeros_above(left_max.min(right_max.saturating_sub(1))), 0),
            _ => (0, 0),
        }
    }
}
