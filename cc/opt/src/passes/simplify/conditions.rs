//! What the branches on the way to a block say about values.

use cranelift_entity::SecondaryMap;
use rcc_ir::analysis::Predecessor;
use rcc_ir::{Block, Cond, Function, Inst, Type, Value};

use super::Simplifier;
use crate::edit::{is_word, same_value};

/// How many of the latest conditions on a value are consulted.
const MAX_CONDITIONS: usize = 6;

/// `lhs cond rhs` holds; without `rhs`, against zero.
#[derive(Clone, Copy)]
struct Condition {
    lhs: Value,
    cond: Cond,
    rhs: Option<Value>,
}

#[derive(Default)]
pub struct Conditions {
    /// Each with the block that it holds under, and the one before it on the same value.
    all: Vec<(Condition, Block, Option<u32>)>,
    latest: SecondaryMap<Value, Option<u32>>,
    /// Those that hold in the current block, innermost last.
    active: Vec<u32>,
}

/// The bounds of an integer, read as signed and as unsigned.
#[derive(Clone, Copy)]
pub struct Range {
    pub signed: (i64, i64),
    pub unsigned: (u64, u64),
}

impl Range {
    pub fn full(ty: Type) -> Range {
        let max = i64::MAX >> (64 - ty.bits());
        Range { signed: (!max, max), unsigned: (0, ty.unsigned(-1)) }
    }

    /// Narrows it to the values for which `value cond constant` holds.
    pub fn restrict(&mut self, ty: Type, cond: Cond, constant: i64) {
        let ((low, high), (least, most), bits) = (&mut self.signed, &mut self.unsigned, ty.unsigned(constant));
        match cond {
            Cond::Eq => *self = Range { signed: (constant, constant), unsigned: (bits, bits) },
            Cond::Ne if *least == bits => *least = bits.saturating_add(1),
            Cond::Ne if *most == bits => *most = bits.saturating_sub(1),
            Cond::SLt => *high = (*high).min(constant.saturating_sub(1)),
            Cond::SLe => *high = (*high).min(constant),
            Cond::SGt => *low = (*low).max(constant.saturating_add(1)),
            Cond::SGe => *low = (*low).max(constant),
            Cond::ULt => *most = (*most).min(bits.saturating_sub(1)),
            Cond::ULe => *most = (*most).min(bits),
            Cond::UGt => *least = (*least).max(bits.saturating_add(1)),
            Cond::UGe => *least = (*least).max(bits),
            _ => {}
        }
        self.reconcile(ty);
    }

    /// Where the value cannot be negative, the two readings bound each other.
    fn reconcile(&mut self, ty: Type) {
        if self.signed.0 >= 0 || self.unsigned.1 <= Range::full(ty).signed.1 as u64 {
            let low = self.signed.0.max(self.unsigned.0.min(i64::MAX as u64) as i64);
            let high = self.signed.1.min(self.unsigned.1.min(i64::MAX as u64) as i64);
            if low <= high {
                *self = Range { signed: (low, high), unsigned: (low as u64, high as u64) };
            }
        }
    }

    /// Whether `value cond constant` holds, if it is the same for the whole range.
    pub fn decide(&self, ty: Type, cond: Cond, constant: i64) -> Option<bool> {
        let by_sign = outcomes(self.signed.0.cmp(&constant), self.signed.1.cmp(&constant));
        let by_bits =
            outcomes(self.unsigned.0.cmp(&ty.unsigned(constant)), self.unsigned.1.cmp(&ty.unsigned(constant)));
        match cond {
            Cond::Eq | Cond::Ne => decide(by_sign, cond).or(decide(by_bits, cond)),
            _ => decide(if cond.is_signed() { by_sign } else { by_bits }, cond),
        }
    }
}

/// Sets of the ways in which two values can compare.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;

fn outcomes(low: std::cmp::Ordering, high: std::cmp::Ordering) -> u8 {
    (u8::from(low.is_lt()) * LESS)
        | (u8::from(low.is_le() && high.is_ge()) * EQUAL)
        | (u8::from(high.is_gt()) * GREATER)
}

fn accepted(cond: Cond) -> u8 {
    match cond {
        Cond::Eq => EQUAL,
        Cond::SLt | Cond::ULt => LESS,
        Cond::SLe | Cond::ULe => LESS | EQUAL,
        Cond::SGt | Cond::UGt => GREATER,
        Cond::SGe | Cond::UGe => GREATER | EQUAL,
        _ => LESS | GREATER,
    }
}

fn decide(possible: u8, cond: Cond) -> Option<bool> {
    if possible & !accepted(cond) == 0 { Some(true) } else { (possible & accepted(cond) == 0).then_some(false) }
}

impl Condition {
    /// What taking an edge of a branch shows.
    fn of_edge(func: &Function, pred: Predecessor) -> Option<[Option<Condition>; 2]> {
        let Inst::Branch { cond: tested, edges, .. } = func[func.terminator(pred.block)] else { return None };
        let (tested, holds) = (func.resolve(tested), pred.edge == edges.get(0));
        let itself = Condition { lhs: tested, cond: if holds { Cond::Ne } else { Cond::Eq }, rhs: None };
        let comparison = match func[tested] {
            Inst::Cmp { cond, lhs, rhs } if !cond.is_float() && func.ty(lhs).size() <= 8 => {
                (if holds { Some(cond) } else { cond.negated() }).map(|cond| Condition { lhs, cond, rhs: Some(rhs) })
            }
            _ => None,
        };
        Some([Some(itself), comparison])
    }

    fn constant(&self, func: &Function) -> Option<i64> {
        self.rhs.map_or(Some(0), |rhs| func.as_const(rhs))
    }

    /// What this says of a condition on the same operands.
    fn decide(&self, func: &Function, query: &Condition) -> Option<bool> {
        let is_same_rhs = match (self.rhs, query.rhs) {
            (Some(known), Some(asked)) => same_value(func, known, asked),
            _ => self.constant(func) == query.constant(func),
        };
        let is_comparable =
            !(self.cond.is_signed() && query.cond.is_unsigned() || self.cond.is_unsigned() && query.cond.is_signed());
        if self.lhs == query.lhs && is_same_rhs && is_comparable {
            return decide(accepted(self.cond), query.cond);
        }
        let is_swapped = self.rhs == Some(query.lhs) && query.rhs == Some(self.lhs);
        (is_swapped && is_comparable).then(|| decide(accepted(self.cond.swapped()), query.cond)).flatten()
    }
}

/// Whether `lhs cond rhs` (against zero, without `rhs`) holds once the edge has been taken.
pub fn implied_by_edge(func: &Function, pred: Predecessor, lhs: Value, cond: Cond, rhs: Option<Value>) -> Option<bool> {
    let (query, ty) = (Condition { lhs, cond, rhs }, func.ty(lhs));
    Condition::of_edge(func, pred)?.into_iter().flatten().find_map(|known| {
        known.decide(func, &query).or_else(|| {
            let bound = known.constant(func).filter(|_| known.lhs == lhs)?;
            let mut range = Range::full(ty);
            range.restrict(ty, known.cond, bound);
            range.decide(ty, cond, query.constant(func)?)
        })
    })
}

impl Simplifier<'_> {
    pub(super) fn learn_from_entry(&mut self) {
        let Conditions { all, latest, active } = &mut self.conditions;
        while let Some(index) =
            active.pop_if(|index| !self.cx.flow.dominators.dominates(all[*index as usize].1, self.block))
        {
            let (condition, _, previous) = all[index as usize];
            latest[condition.lhs] = previous;
        }
        let &[only] = self.cx.flow.cfg.preds(self.block) else { return };
        for condition in Condition::of_edge(self.func, only).into_iter().flatten().flatten() {
            active.push(all.len() as u32);
            let previous = latest[condition.lhs].replace(all.len() as u32);
            all.push((condition, self.block, previous));
        }
    }

    fn conditions_on(&self, value: Value) -> impl Iterator<Item = &Condition> {
        let all = &self.conditions.all;
        let chain = std::iter::successors(self.conditions.latest[value], |&index| all[index as usize].2);
        chain.take(MAX_CONDITIONS).map(|index| &all[index as usize].0)
    }

    /// The bounds of an integer or pointer at the current place.
    pub(super) fn range(&self, value: Value) -> Range {
        let ty = self.func.ty(value);
        let mut range = Range::full(ty);
        if is_word(ty) {
            let bits = self.bits(value);
            range.unsigned.1 = bits.possible(ty);
            range.signed = (range.signed.0 >> bits.sign_copies, range.signed.1 >> bits.sign_copies);
            range.reconcile(ty);
        }
        for condition in self.conditions_on(value) {
            if let Some(constant) = condition.constant(self.func) {
                range.restrict(ty, condition.cond, constant);
            }
        }
        range
    }

    pub(super) fn is_non_negative(&self, value: Value) -> bool {
        self.range(value).signed.0 >= 0
    }

    /// Whether `lhs cond rhs` (against zero, without `rhs`) holds at the current place.
    pub(super) fn decide(&self, lhs: Value, cond: Cond, rhs: Option<Value>) -> Option<bool> {
        let query = Condition { lhs, cond, rhs };
        let mut related = self.conditions_on(lhs).chain(rhs.into_iter().flat_map(|rhs| self.conditions_on(rhs)));
        related.find_map(|known| known.decide(self.func, &query)).or_else(|| {
            let constant = query.constant(self.func)?;
            if constant == 0 && self.is_never_null(lhs) {
                return decide(GREATER, cond).filter(|_| !cond.is_signed());
            }
            self.range(lhs).decide(self.func.ty(lhs), cond, constant)
        })
    }

    fn is_never_null(&self, pointer: Value) -> bool {
        match self.func[pointer] {
            Inst::SlotAddr { .. } => true,
            Inst::SymbolAddr { symbol, .. } => self.cx.facts.is_never_null(symbol),
            _ => false,
        }
    }
}
