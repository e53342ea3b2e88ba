//! The values of expressions, while the source is being read and after layout.
//!
//! Nearly every expression is linear: a symbol, less a symbol, plus a number. Anything else that
//! cannot be folded at once becomes a nameless symbol defined by a formula, to be evaluated at the end.

use super::symbols::Formula;
use super::{Assembly, Def, Place, SectionId};
use crate::code::NO_SYMBOL;
use crate::{Reference, Result, SymbolId};

/// How deep definitions of symbols may nest, and how many one evaluation may visit.
const MAX_DEPTH: u32 = 500;
const MAX_VISITS: u32 = 20_000;

/// The value `plus - minus + addend`; either symbol may be `NO_SYMBOL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Linear {
    pub plus: SymbolId,
    pub minus: SymbolId,
    pub addend: i64,
}

impl Linear {
    pub const fn constant(addend: i64) -> Linear {
        Linear { plus: NO_SYMBOL, minus: NO_SYMBOL, addend }
    }

    pub const fn symbol(plus: SymbolId) -> Linear {
        Linear { plus, minus: NO_SYMBOL, addend: 0 }
    }

    pub const fn difference(plus: SymbolId, minus: SymbolId) -> Linear {
        Linear { plus, minus, addend: 0 }
    }

    pub fn of(reference: Reference, addend: i64) -> Linear {
        let plus = if let Reference::Symbol(symbol) = reference { symbol } else { NO_SYMBOL };
        Linear { plus, minus: NO_SYMBOL, addend }
    }

    #[inline]
    pub fn as_constant(self) -> Option<i64> {
        (self.plus == NO_SYMBOL && self.minus == NO_SYMBOL).then_some(self.addend)
    }

    pub fn reference(self) -> Reference {
        if self.plus == NO_SYMBOL { Reference::None } else { Reference::Symbol(self.plus) }
    }

    pub fn negated(self) -> Linear {
        Linear { plus: self.minus, minus: self.plus, addend: self.addend.wrapping_neg() }
    }

    pub fn offset_by(self, offset: i64) -> Linear {
        Linear { addend: self.addend.wrapping_add(offset), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    OrNot,
    Xor,
    And,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

impl BinaryOp {
    /// As in GNU as, a true comparison is -1, and `>>` shifts in zeros.
    fn apply(self, left: i64, right: i64) -> Result<i64> {
        let truth = |holds: bool| -i64::from(holds);
        let count = u32::try_from(right).unwrap_or(u32::MAX);
        Ok(match self {
            BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return Err("division by zero".into()),
            BinaryOp::Multiply => left.wrapping_mul(right),
            BinaryOp::Divide => left.wrapping_div(right),
            BinaryOp::Remainder => left.wrapping_rem(right),
            BinaryOp::ShiftLeft => left.unbounded_shl(count),
            BinaryOp::ShiftRight => (left as u64).unbounded_shr(count) as i64,
            BinaryOp::Or => left | right,
            BinaryOp::OrNot => left | !right,
            BinaryOp::Xor => left ^ right,
            BinaryOp::And => left & right,
            BinaryOp::Add => left.wrapping_add(right),
            BinaryOp::Subtract => left.wrapping_sub(right),
            BinaryOp::Equal => truth(left == right),
            BinaryOp::NotEqual => truth(left != right),
            BinaryOp::Less => truth(left < right),
            BinaryOp::LessOrEqual => truth(left <= right),
            BinaryOp::Greater => truth(left > right),
            BinaryOp::GreaterOrEqual => truth(left >= right),
            BinaryOp::LogicalAnd => (left != 0 && right != 0).into(),
            BinaryOp::LogicalOr => (left != 0 || right != 0).into(),
        })
    }

    fn is_comparison(self) -> bool {
        use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

/// Which distances between symbols count as numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Distances {
    /// Before layout: those with only fixed bytes between their ends.
    Early,
    /// After layout: those that the linker will not change.
    Final,
    /// After layout: all within a section, as they stand in the object.
    Current,
}

impl Assembly {
    /// `left op right`, as far as it is known while the source is being read.
    #[inline]
    pub fn combine(&mut self, op: BinaryOp, left: Linear, right: Linear) -> Result<Linear> {
        Ok(self.fold(op, left, right, Distances::Early)?.unwrap_or_else(|| {
            let def = self.symbols.formula(Formula { left, operation: Some((op, right)), site: self.site });
            Linear::symbol(self.symbols.add(b"", def))
        }))
    }

    fn fold(&self, op: BinaryOp, left: Linear, right: Linear, distances: Distances) -> Result<Option<Linear>> {
        if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
            return Ok(Some(Linear::constant(op.apply(left, right)?)));
        }
        Ok(match op {
            BinaryOp::Add => self.sum(left, right, distances),
            BinaryOp::Subtract => self.sum(left, right.negated(), distances),
            _ if op.is_comparison() => match self.sum(left, right.negated(), distances).and_then(Linear::as_constant) {
                Some(difference) => Some(Linear::constant(op.apply(difference, 0)?)),
                None => None,
            },
            _ => None,
        })
    }

    /// The sum, if it is linear once every pair of symbols at a known distance has cancelled.
    fn sum(&self, left: Linear, right: Linear, distances: Distances) -> Option<Linear> {
        let (mut pluses, mut minuses) = ([left.plus, right.plus], [left.minus, right.minus]);
        let mut addend = left.addend.wrapping_add(right.addend);
        for plus in &mut pluses {
            for minus in &mut minuses {
                if let Some(distance) = self.distance(*minus, *plus, distances) {
                    (*plus, *minus, addend) = (NO_SYMBOL, NO_SYMBOL, addend.wrapping_add(distance));
                }
            }
        }
        let only = |pair: [SymbolId; 2]| match pair {
            [symbol, NO_SYMBOL] | [NO_SYMBOL, symbol] => Some(symbol),
            _ => None,
        };
        Some(Linear { plus: only(pluses)?, minus: only(minuses)?, addend })
    }

    #[inline]
    fn distance(&self, from: SymbolId, to: SymbolId, distances: Distances) -> Option<i64> {
        if from == NO_SYMBOL || to == NO_SYMBOL {
            return None;
        }
        if from == to {
            return Some(0);
        }
        if let Some(darwin) = &self.darwin
            && distances != Distances::Current
        {
            // Atoms are known only at the end.
            let ((section, start), (_, end)) =
                (distances == Distances::Final).then(|| self.address(from).zip(self.address(to)))??;
            let may_part = self.may_part(darwin, section, [(start, from), (end, to)]);
            return self.distance(from, to, Distances::Current).filter(|_| !may_part);
        }
        if distances == Distances::Early {
            let (Def::Place(from), Def::Place(to)) = (self.symbols[from].def, self.symbols[to].def) else {
                return None;
            };
            return self.sections[from.section.index()].early_distance(from, to);
        }
        let ((section, from), (to_section, to)) = (self.address(from)?, self.address(to)?);
        let is_known = distances == Distances::Current || !self.sections[section.index()].shrinks_between(from, to);
        (section == to_section && is_known).then_some(to.wrapping_sub(from) as i64)
    }

    /// The section and offset of a label, after layout.
    #[inline]
    pub(super) fn address(&self, symbol: SymbolId) -> Option<(SectionId, u64)> {
        match self.symbols[symbol].def {
            Def::Place(place) => Some((place.section, self.address_of(place))),
            Def::Address(section, offset) => Some((section, offset)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn address_of(&self, place: Place) -> u64 {
        self.sections[place.section.index()].layout.address(place.position)
    }

    /// `value` with its symbols replaced by their definitions, leaving only labels and undefined symbols.
    #[inline]
    pub(crate) fn evaluate(&self, value: Linear, distances: Distances) -> Result<Linear> {
        let is_plain = |id| id == NO_SYMBOL || !matches!(self.symbols[id].def, Def::Formula(_) | Def::Absolute(_));
        if is_plain(value.plus) && is_plain(value.minus) {
            let distance = self.distance(value.minus, value.plus, distances);
            return Ok(distance.map_or(value, |distance| Linear::constant(distance.wrapping_add(value.addend))));
        }
        self.expand(value, distances, 0, &mut 0)
    }

    fn expand(&self, value: Linear, distances: Distances, depth: u32, visits: &mut u32) -> Result<Linear> {
        let plus = self.expand_symbol(value.plus, distances, depth, visits)?;
        let minus = self.expand_symbol(value.minus, distances, depth, visits)?;
        self.sum(plus.offset_by(value.addend), minus.negated(), distances).ok_or_else(|| TOO_COMPLEX.into())
    }

    fn expand_symbol(&self, id: SymbolId, distances: Distances, depth: u32, visits: &mut u32) -> Result<Linear> {
        if id == NO_SYMBOL {
            return Ok(Linear::constant(0));
        }
        let formula = match self.symbols[id].def {
            Def::Absolute(value) => return Ok(Linear::constant(value)),
            Def::Formula(index) => self.symbols.formulas[index as usize],
            _ => return Ok(Linear::symbol(id)),
        };
        *visits += 1;
        if depth > MAX_DEPTH || *visits > MAX_VISITS {
            return Err("a symbol is defined in terms of itself, or its definition nests too deeply".into());
        }
        let left = self.expand(formula.left, distances, depth + 1, visits)?;
        let Some((op, right)) = formula.operation else { return Ok(left) };
        let right = self.expand(right, distances, depth + 1, visits)?;
        self.fold(op, left, right, distances)?.ok_or_else(|| self.why_not_constant(left, right))
    }

    /// The number that `value` comes to in the object.
    pub(super) fn number(&self, value: Linear) -> Result<i64> {
        let value = self.evaluate(value, Distances::Current)?;
        value.as_constant().ok_or_else(|| self.why_not_constant(value, value))
    }

    #[cold]
    pub(super) fn why_not_constant(&self, left: Linear, right: Linear) -> crate::Error {
        let mut symbols = [left.plus, left.minus, right.plus, right.minus].into_iter().filter(|&id| id != NO_SYMBOL);
        match symbols.find(|&id| self.symbols[id].def == Def::Undefined) {
            Some(id) => format!("expected a constant, but {} is not defined", self.symbols.describe(id)).into(),
            None => "expected a constant, but the value depends on where the linker puts things".into(),
        }
    }
}

const TOO_COMPLEX: &str = "the expression has more symbols than a relocation can hold";
