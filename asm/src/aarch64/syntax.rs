//! Reads one operand of an instruction, before its row is known.

use super::mods::{Extend, POST_INDEX, PRE_INDEX, REGISTER_INDEX, Shift};
use super::operators::Operator;
use super::registers::{Shape, Spelling, ZR};
use crate::parse::{Parser, Value};
use crate::{FIRST_FLOAT_REG, NO_REG, Reg, Result, show};
use hashbrown::HashMap;

/// The names that `.req` has given to registers.
pub(super) type Aliases = HashMap<Box<[u8]>, Spelling, foldhash::fast::FixedState>;

#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    Register(Reg, Shape),
    Lane(Reg, Shape, i64),
    List {
        first: Reg,
        shape: Shape,
        count: u8,
        lane: Option<i64>,
    },
    /// A number or, with a relocation operator or in a target's position, a symbol.
    Value(Value),
    /// `=value`.
    Literal(Value),
    Name(&'a [u8]),
    Memory(Memory),
}

#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub base: Reg,
    pub indexing: u32,
    pub offset: Value,
    pub index: (Reg, Shape),
    pub adjust: Option<Adjust>,
}

/// What follows a register or a number to shift or extend it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Adjust {
    Shift(Shift, i64),
    ShiftOnes(i64),
    Extend(Extend, Option<i64>),
}

/// How to read an operand that would be ambiguous: `b0` may be a label, and `eq` a symbol.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Hint {
    #[default]
    None,
    Target,
    Name,
    Float,
}

pub(super) struct Reader<'p, 'a> {
    pub parser: &'p mut Parser<'a>,
    aliases: &'p Aliases,
    /// In Apple's syntax, the arrangements of the vector registers to come. The last one repeats.
    pub arrangements: &'p [&'p [u8]],
}

impl<'p, 'a> Reader<'p, 'a> {
    pub fn new(parser: &'p mut Parser<'a>, aliases: &'p Aliases) -> Reader<'p, 'a> {
        Reader { parser, aliases, arrangements: &[] }
    }

    /// A reader of the same text that gives bare vector registers these arrangements.
    pub fn arranging<'r>(&'r mut self, arrangements: &'r [&'r [u8]]) -> Reader<'r, 'a> {
        Reader { parser: self.parser, aliases: self.aliases, arrangements }
    }

    pub fn argument(&mut self, hint: Hint) -> Result<Argument<'a>> {
        match self.parser.peek() {
            b'[' => return self.memory().map(Argument::Memory),
            b'{' => return self.list(),
            b'=' => {
                self.parser.advance(1);
                return self.parser.expression().map(Argument::Literal);
            }
            _ if hint == Hint::Target => return self.value(true).map(Argument::Value),
            letter if letter.is_ascii_alphabetic() && hint == Hint::Name => {
                return Ok(Argument::Name(self.parser.word()));
            }
            _ => {}
        }
        match self.register() {
            Some(Spelling::Whole(reg, shape)) if self.parser.peek() != b'[' => Ok(Argument::Register(reg, shape)),
            Some(Spelling::Whole(reg, shape) | Spelling::Element(reg, shape)) => {
                Ok(Argument::Lane(reg, Shape::scalar(shape.size()), self.lane()?))
            }
            Some(Spelling::Bare(_)) => Err("a vector register needs an arrangement, such as '.16b'".into()),
            None if hint == Hint::Float => {
                self.parser.eat(b'#');
                Ok(Argument::Value(Value::constant(self.parser.float()?.to_bits() as i64)))
            }
            None => self.value(false).map(Argument::Value),
        }
    }

    /// Takes a shift or an extension, if one comes next.
    pub fn adjust(&mut self) -> Result<Option<Adjust>> {
        let word = self.parser.peek_word();
        if !matches!(word.len(), 3 | 4) || !word[1].is_ascii_alphabetic() {
            return Ok(None);
        }
        let is = |name: &str| name.as_bytes().eq_ignore_ascii_case(word);
        let shift = Shift::ALL.into_iter().find(|shift| is(shift.name()));
        let extend = Extend::ALL.into_iter().find(|extend| is(extend.name()));
        if shift.is_none() && extend.is_none() && !is("msl") {
            return Ok(None);
        }
        self.parser.advance(word.len());
        let has_amount = extend.is_none() || !(self.parser.at_end() || self.parser.peek() == b']');
        let amount = if has_amount { self.value(false)?.addend } else { 0 };
        Ok(Some(match (shift, extend) {
            (Some(shift), _) => Adjust::Shift(shift, amount),
            (_, Some(extend)) => Adjust::Extend(extend, has_amount.then_some(amount)),
            _ => Adjust::ShiftOnes(amount),
        }))
    }

    #[inline]
    pub fn register(&mut self) -> Option<Spelling> {
        let word = self.parser.peek_word();
        let spelling = Spelling::parse(word).or_else(|| self.alias(word))?;
        self.parser.advance(word.len());
        if let (Spelling::Bare(reg), [first, rest @ ..]) = (spelling, self.arrangements) {
            self.arrangements = if rest.is_empty() { self.arrangements } else { rest };
            return Spelling::arranged(reg, first);
        }
        Some(spelling)
    }

    fn alias(&self, word: &[u8]) -> Option<Spelling> {
        if self.aliases.is_empty() {
            return None;
        }
        match word.iter().position(|&byte| byte == b'.') {
            Some(dot) => match *self.aliases.get(&word[..dot].to_ascii_lowercase()[..])? {
                Spelling::Bare(reg) => Spelling::arranged(reg, &word[dot + 1..]),
                _ => None,
            },
            None => self.aliases.get(&word.to_ascii_lowercase()[..]).copied(),
        }
    }

    /// `#:operator:expression`, where only the expression is required.
    fn value(&mut self, symbolic: bool) -> Result<Value> {
        self.parser.eat(b'#');
        if self.parser.eat(b':') {
            let name = self.parser.word();
            let modifier = Operator::named(name).filter(|&modifier| modifier != 0);
            let modifier = modifier.ok_or_else(|| format!("unknown relocation operator ':{}:'", show(name)))?;
            self.parser.expect(b':')?;
            return Ok(Value { modifier, ..self.parser.expression()? });
        }
        let value = self.parser.expression()?;
        let is_settled = symbolic || value.modifier != 0 || value.as_constant().is_some();
        if is_settled { Ok(value) } else { self.parser.resolve(value).map(Value::constant) }
    }

    fn lane(&mut self) -> Result<i64> {
        self.parser.expect(b'[')?;
        let index = self.parser.constant()?;
        self.parser.expect(b']')?;
        Ok(index)
    }

    fn memory(&mut self) -> Result<Memory> {
        self.parser.advance(1);
        let base = match self.register() {
            Some(Spelling::Whole(base, Shape::X)) if base != ZR => base,
            _ => return Err("the base of an address must be a 64-bit register or sp".into()),
        };
        let mut memory =
            Memory { base, indexing: 0, offset: Value::constant(0), index: (NO_REG, Shape::X), adjust: None };
        let has_offset = self.parser.eat(b',');
        if has_offset && self.offset_or_index(&mut memory)? {
            memory.indexing = REGISTER_INDEX;
            if self.parser.eat(b',') {
                memory.adjust = Some(self.adjust()?.ok_or("expected a shift or an extension of the index")?);
            }
        }
        self.parser.expect(b']')?;
        if memory.indexing == 0 && self.parser.eat(b'!') {
            memory.indexing = PRE_INDEX;
        } else if !has_offset && self.parser.eat(b',') {
            memory.indexing = POST_INDEX;
            self.offset_or_index(&mut memory)?;
        }
        Ok(memory)
    }

    /// Returns whether it was an index.
    fn offset_or_index(&mut self, memory: &mut Memory) -> Result<bool> {
        match self.register() {
            Some(Spelling::Whole(reg, shape @ (Shape::W | Shape::X))) if reg != super::SP => {
                memory.index = (reg, shape)
            }
            Some(_) => return Err("an index must be an integer register".into()),
            None => memory.offset = self.value(false)?,
        }
        Ok(memory.index.0 != NO_REG)
    }

    /// `{v0.4s, v1.4s}` or `{v0.s - v3.s}[1]`.
    fn list(&mut self) -> Result<Argument<'a>> {
        self.parser.advance(1);
        let (first, shape) = self.list_member()?;
        let mut count = 1;
        while let separator @ (b',' | b'-') = self.parser.peek() {
            self.parser.advance(1);
            let (reg, next_shape) = self.list_member()?;
            let length = (reg.wrapping_sub(first) & 31) + 1;
            if next_shape != shape || length <= count || (separator == b',' && length != count + 1) {
                return Err("the registers of a list must be consecutive and of one arrangement".into());
            }
            count = length;
        }
        self.parser.expect(b'}')?;
        let lane = if shape.is_vector() { None } else { Some(self.lane()?) };
        Ok(Argument::List { first, shape, count, lane })
    }

    fn list_member(&mut self) -> Result<(Reg, Shape)> {
        match self.register() {
            Some(Spelling::Element(reg, shape)) => Ok((reg, shape)),
            Some(Spelling::Whole(reg, shape)) if shape.is_vector() && reg >= FIRST_FLOAT_REG => Ok((reg, shape)),
            _ => Err("expected a vector register with its arrangement".into()),
        }
    }
}
