//! Parses an instruction by trying the rows of its mnemonic in turn.

use super::Mode;
use super::encode::encode;
use super::names::{self, CSRS, FENCE_LETTERS, OPERATORS, ORDERINGS, ROUNDING_MODES, modifier};
use super::row::{Class, Encoding, Operand, Row};
use super::table::{ALIASES, GNU_LI, ROWS};
use crate::parse::{Parser, Value};
use crate::{Error, FIRST_FLOAT_REG, Inst, NameMap, Reference, Reg, Result, show};
use smallvec::SmallVec;
use std::sync::LazyLock;

type Candidates = SmallVec<[&'static Row; 2]>;

static MNEMONICS: LazyLock<NameMap<Candidates>> = LazyLock::new(|| {
    let mut map = NameMap::<Candidates>::with_capacity(ROWS.len() + ALIASES.len());
    let rows = ROWS.iter().map(|row| if row.encoding == Encoding::LoadConstant { &GNU_LI } else { row });
    rows.chain(ALIASES).for_each(|row| map.get_or_default(row.name.as_bytes()).push(row));
    map
});

#[inline]
pub(super) fn assemble(mode: Mode, mnemonic: &[u8], p: &mut Parser) -> Result<()> {
    let (rows, mods) = match MNEMONICS.get(mnemonic) {
        Some(rows) => (rows, 0),
        None => with_ordering(mnemonic).ok_or_else(|| format!("unknown instruction '{}'", show(mnemonic)))?,
    };
    let start = p.mark();
    // Of the rows that fail, the one that got furthest explains it best.
    let mut furthest: Option<(usize, Mismatch)> = None;
    for &row in rows.iter().filter(|row| mode.has(row.extension)) {
        let mut operands = Operands::new(mods);
        match operands.read(row, p) {
            Ok(()) => return operands.emit(mode, row, p),
            Err(mismatch) if furthest.as_ref().is_none_or(|(reached, _)| p.mark() > *reached) => {
                furthest = Some((p.mark(), mismatch))
            }
            Err(_) => {}
        }
        p.reset(start);
    }
    let Some((reached, mismatch)) = furthest else {
        return Err(format!("'{}' needs the extension '{}'", show(mnemonic), rows[0].extension.name()).into());
    };
    p.reset(reached);
    Err(mismatch.explain(p))
}

/// The rows of an atomic instruction whose name ends in `.aq`, `.rl` or `.aqrl`, and that ordering.
fn with_ordering(mnemonic: &[u8]) -> Option<(&'static Candidates, u32)> {
    let (name, suffix) = mnemonic.split_at(mnemonic.iter().rposition(|&byte| byte == b'.')?);
    let ordering = ORDERINGS.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(suffix))?;
    MNEMONICS.get(name).filter(|rows| rows[0].encoding == Encoding::Atomic).map(|rows| (rows, ordering as u32))
}

/// Why a row does not match. The usual case costs nothing until it is explained.
pub(super) enum Mismatch {
    Expected(&'static str),
    Other(Error),
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Mismatch {
        Mismatch::Other(error)
    }
}

impl Mismatch {
    pub fn explain(self, p: &Parser) -> Error {
        match self {
            Mismatch::Expected(what) => p.expected(what),
            Mismatch::Other(error) => error,
        }
    }
}

type Matched<T = ()> = std::result::Result<T, Mismatch>;

/// The operands that have been read. Values are resolved only once the whole row has matched.
pub(super) struct Operands {
    inst: Inst,
    /// What goes in `imm`, and in `disp`, unless it keeps its symbol.
    immediate: Value,
    displacement: Value,
    keeps_symbol: bool,
}

impl Operands {
    #[inline]
    pub fn new(mods: u32) -> Operands {
        let zero = Value::constant(0);
        Operands { inst: Inst { mods, ..Inst::new(0) }, immediate: zero, displacement: zero, keeps_symbol: false }
    }

    #[inline]
    pub fn read(&mut self, row: &Row, p: &mut Parser) -> Matched {
        for (index, &operand) in row.operands.iter().enumerate() {
            if index > 0 && !p.eat(b',') {
                if operand == Operand::Round {
                    break;
                }
                return Err(Mismatch::Expected("','"));
            }
            match operand {
                Operand::Register(class, slot, _) => self.inst.regs[usize::from(slot)] = register(class, p)?,
                _ => self.read_other(operand, row, p)?,
            }
        }
        if p.at_end() { Ok(()) } else { Err(Mismatch::Expected("the end of the statement")) }
    }

    fn read_other(&mut self, operand: Operand, row: &Row, p: &mut Parser) -> Matched {
        match operand {
            Operand::Imm12 | Operand::Upper | Operand::Marker if p.peek() == b'%' => self.read_operator(p)?,
            Operand::Offset if p.peek() == b'%' => self.read_operator(p)?,
            Operand::Marker => return Err(Mismatch::Expected("%tprel_add")),
            Operand::Imm12 | Operand::Upper | Operand::Unsigned { .. } | Operand::Imm64 => self.immediate = number(p)?,
            Operand::Offset => self.displacement = number(p)?,
            Operand::Load | Operand::Store | Operand::Base => self.read_address(operand, row, p)?,
            Operand::BranchTarget | Operand::JumpTarget | Operand::Symbol => {
                self.displacement = p.expression()?;
                self.keeps_symbol = true;
                if !matches!(self.displacement.modifier, 0 | modifier::PLT) {
                    return Err(Mismatch::Other("only @plt is allowed here".into()));
                }
            }
            Operand::Round => {
                let mode = ROUNDING_MODES.iter().position(|name| !name.is_empty() && p.eat_word(name));
                self.inst.mods = mode.ok_or(Mismatch::Expected("a rounding mode"))? as u32 + 1;
            }
            Operand::Csr => {
                self.displacement = match CSRS.get(p.peek_word()) {
                    Some(&csr) => {
                        p.word();
                        Value::constant(csr.into())
                    }
                    None => number(p)?,
                };
            }
            Operand::FenceSets => {
                let before = fence_set(p)?;
                punctuation(b',', "','", p)?;
                self.immediate = Value::constant(before << 4 | fence_set(p)?);
            }
            Operand::Register(..) => unreachable!("the caller reads registers"),
        }
        Ok(())
    }

    /// `%name(expression)`, to which GNU as allows more to be added after the parenthesis.
    fn read_operator(&mut self, p: &mut Parser) -> Matched {
        p.advance(1);
        let name = p.peek_word();
        let index = OPERATORS.iter().position(|operator| operator.name.as_bytes().eq_ignore_ascii_case(name));
        self.inst.modifier = index.ok_or(Mismatch::Expected("a relocation operator"))? as u8 + 1;
        p.advance(name.len());
        self.displacement = p.expression()?;
        self.keeps_symbol = true;
        Ok(())
    }

    /// `offset(base)`, `(base)`, or for a load or store `symbol` and perhaps a scratch register.
    fn read_address(&mut self, operand: Operand, row: &Row, p: &mut Parser) -> Matched {
        let start = p.mark();
        if !(p.eat(b'(') && names::register(p.peek_word()).is_some()) {
            p.reset(start);
            match p.peek() {
                b'%' if operand != Operand::Base => self.read_operator(p)?,
                _ if row.takes_symbol() => self.displacement = p.expression()?,
                _ => self.displacement = number(p)?,
            }
            if !p.eat(b'(') {
                if self.inst.modifier != 0 || self.displacement.reference == Reference::None || !row.takes_symbol() {
                    return Err(Mismatch::Expected("a base register in parentheses"));
                }
                self.keeps_symbol = true;
                if !row.loads_integer() {
                    punctuation(b',', "a scratch register for the address", p)?;
                    self.inst.regs[1] = register(Class::Integer, p)?;
                }
                return Ok(());
            }
            if operand == Operand::Base && self.displacement != Value::constant(0) {
                return Err(Mismatch::Other("the offset must be 0".into()));
            }
        }
        self.inst.regs[1] = register(Class::Integer, p)?;
        punctuation(b')', "')'", p)
    }

    #[inline]
    pub fn emit(mut self, mode: Mode, row: &Row, p: &mut Parser) -> Result<()> {
        let inst = &mut self.inst;
        inst.imm = p.resolve(self.immediate)?;
        let mut displacement = self.displacement.addend;
        match (self.displacement.reference, inst.modifier) {
            _ if !self.keeps_symbol => displacement = p.resolve(self.displacement)?,
            // Only the low 32 bits count, so an address over 2 GiB is allowed.
            (Reference::None, modifier::HI | modifier::LO) => {
                displacement = i64::from(displacement.wrapping_add(0x800) as i32) - 0x800
            }
            (Reference::None, 0)
                if matches!(row.encoding, Encoding::LoadAddress | Encoding::PcRelative(modifier::PCREL_HI)) =>
            {
                return encode(mode, &GNU_LI, &Inst { imm: displacement, ..*inst }, p.code());
            }
            (reference, _) => inst.reference = reference,
        }
        match i32::try_from(displacement) {
            Ok(displacement) => inst.disp = displacement,
            Err(_) if self.keeps_symbol => inst.reference = p.symbol_for(self.displacement),
            Err(_) => return Err(format!("the offset {displacement} is out of range").into()),
        }
        encode(mode, row, inst, p.code())
    }
}

#[inline]
pub(super) fn register(class: Class, p: &mut Parser) -> Matched<Reg> {
    let word = p.peek_word();
    match (names::register(word), class) {
        (Some(reg @ ..FIRST_FLOAT_REG), Class::Integer)
        | (Some(reg @ FIRST_FLOAT_REG..), Class::Float)
        | (Some(reg), Class::Either) => {
            p.advance(word.len());
            Ok(reg)
        }
        (_, Class::Float) => Err(Mismatch::Expected("a floating-point register")),
        _ => Err(Mismatch::Expected("an integer register")),
    }
}

/// An expression that is not just a register's name.
#[inline]
fn number(p: &mut Parser) -> Matched<Value> {
    if p.peek().is_ascii_lowercase() && names::register(p.peek_word()).is_some() {
        return Err(Mismatch::Expected("a number"));
    }
    Ok(p.expression()?)
}

#[inline]
fn punctuation(byte: u8, what: &'static str, p: &mut Parser) -> Matched {
    if p.eat(byte) { Ok(()) } else { Err(Mismatch::Expected(what)) }
}

fn fence_set(p: &mut Parser) -> Matched<i64> {
    let word = p.peek_word();
    let mut letters = word.iter().peekable();
    let set = FENCE_LETTERS.iter().fold(0, |set, letter| set << 1 | i64::from(letters.next_if_eq(&letter).is_some()));
    if word != b"0" && (set == 0 || letters.next().is_some()) {
        return Err(Mismatch::Expected("some of the letters 'iorw', in that order"));
    }
    p.advance(word.len());
    Ok(set)
}
