//! Reads one operand, in AT&T or Intel syntax.

use super::fields::*;
use super::register::{IP, Register};
use crate::parse::{Parser, Value};
use crate::{NO_REG, Reference, Reg, Result, show};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Att,
    Intel,
}

/// The kinds of operand, one bit each, so that a row's operands are matched all at once.
pub(super) mod kind {
    pub const ABSENT: u16 = 1 << 0;
    pub const GPR: u16 = 1 << 1;
    pub const VECTOR: u16 = 1 << 2;
    pub const MMX: u16 = 1 << 3;
    pub const STACK: u16 = 1 << 4;
    pub const SEGMENT: u16 = 1 << 5;
    pub const CONTROL: u16 = 1 << 6;
    pub const DEBUG: u16 = 1 << 7;
    pub const IMM: u16 = 1 << 8;
    pub const MEM: u16 = 1 << 9;
    /// An expression alone: an absolute address, or the target of a branch.
    pub const BARE: u16 = 1 << 10;
    /// Memory with a vector index.
    pub const GATHER: u16 = 1 << 11;
}

/// An operand as the source has it.
#[derive(Clone, Copy)]
pub(super) struct Arg {
    pub kind: u16,
    /// The register, or the base of an address.
    pub reg: Reg,
    pub index: Reg,
    /// The size of the register, of memory if the source gives one, or of a vector index; else 0.
    pub bytes: u8,
    pub has_star: bool,
    /// The bits of `Inst::mods` that describe an address.
    pub mods: u32,
    pub value: Value,
}

impl Arg {
    pub const ABSENT: Arg = Arg {
        kind: kind::ABSENT,
        reg: NO_REG,
        index: NO_REG,
        bytes: 0,
        has_star: false,
        mods: 0,
        value: Value::constant(0),
    };

    pub fn is_memory(&self) -> bool {
        self.kind >= kind::MEM
    }

    #[inline]
    pub fn read(&mut self, syntax: Syntax, parser: &mut Parser) -> Result<()> {
        match syntax {
            Syntax::Att => self.read_att(parser),
            Syntax::Intel => self.read_intel(parser),
        }
    }

    /// operand = [ "*" ] ( register | "$" expression | [ segment ":" ] [ expression ] [ "(" base "," index "," scale ")" ] )
    fn read_att(&mut self, parser: &mut Parser) -> Result<()> {
        self.has_star = parser.eat(b'*');
        if parser.eat(b'$') {
            (self.kind, self.value) = (kind::IMM, parser.expression()?);
            return Ok(());
        }
        if parser.peek() == b'%' {
            let register = att_register(parser)?;
            if !self.take_segment(register, parser) {
                return self.set_register(register);
            }
        }
        if !starts_address(parser) {
            self.value = parser.expression()?;
        }
        self.kind = kind::MEM;
        if !parser.eat(b'(') {
            self.kind = if self.has_star || self.mods != 0 { kind::MEM } else { kind::BARE };
            return Ok(());
        }
        if parser.peek() == b'%' {
            self.set_base(att_register(parser)?)?;
        }
        if parser.eat(b',') {
            let index = if parser.peek() == b'%' { Some(att_register(parser)?) } else { None };
            let has_scale = (index.is_none() || parser.eat(b',')) && parser.peek() != b')';
            let scale = if has_scale { parser.constant()? } else { 1 };
            index.map_or(Ok(()), |index| self.set_index(index, scale))?;
        }
        parser.expect(b')')
    }

    /// operand = register | { size "ptr" | "offset" | segment ":" | "[" | "]" | "+" | "-" | term }
    ///
    /// GNU as takes the parts in nearly any order, and adds what is next to a bracket.
    fn read_intel(&mut self, parser: &mut Parser) -> Result<()> {
        let (mut depth, mut is_address, mut is_offset, mut has_term) = (0u32, false, false, false);
        let (mut size, mut is_negative, mut wants_term) = (0, false, true);
        loop {
            match parser.peek() {
                b'[' => (depth, is_address, wants_term) = (depth + 1, true, true),
                b']' if depth > 0 && !wants_term => depth -= 1,
                b'+' => wants_term = true,
                b'-' => (is_negative, wants_term) = (!is_negative, true),
                _ if !wants_term => break,
                _ => {
                    if let Some(register) = intel_register(parser)? {
                        if self.take_segment(register, parser) {
                            is_address = true;
                            continue;
                        } else if depth == 0 && !has_term && !is_address && !is_negative {
                            return self.set_register(register);
                        }
                        let scale = if parser.eat(b'*') { Some(parser.primary()?) } else { None };
                        self.add_register(register, scale, depth > 0 && !is_negative, parser)?;
                    } else if let Some(keyword) = intel_keyword(parser) {
                        match keyword {
                            Keyword::Size(bytes) => size = bytes,
                            Keyword::Offset => is_offset = true,
                            Keyword::Ignored => {}
                        }
                        continue;
                    } else if let Some((scale, register)) = scale_then_register(depth, parser)? {
                        self.add_register(register, Some(scale), !is_negative, parser)?;
                    } else {
                        let term = parser.term()?;
                        self.value =
                            if is_negative { parser.subtract(self.value, term) } else { parser.add(self.value, term) }?;
                    }
                    (has_term, wants_term, is_negative) = (true, false, false);
                    continue;
                }
            }
            parser.advance(1);
        }
        if depth > 0 {
            return Err(parser.expected("']'"));
        }
        if self.kind == kind::GATHER {
            return Ok(());
        }
        let is_symbol = self.value.reference != Reference::None && !is_offset;
        self.bytes = size;
        self.kind = match (is_address && !is_offset, is_symbol) {
            (false, false) => kind::IMM,
            (false, true) if size == 0 => kind::BARE,
            _ => kind::MEM,
        };
        Ok(())
    }

    /// Adds a register to an Intel address, where the first one without a scale is the base.
    fn add_register(
        &mut self,
        register: Register,
        scale: Option<Value>,
        is_allowed: bool,
        parser: &mut Parser,
    ) -> Result<()> {
        let has_base = self.reg != NO_REG || self.mods & RIP != 0;
        match scale {
            _ if !is_allowed => Err("a register can only be added, inside brackets".into()),
            Some(scale) => self.set_index(register, parser.resolve(scale)?),
            None if !has_base && register.number < XMM0 => self.set_base(register),
            None if register.number == RSP && self.reg != NO_REG => {
                let index = Register { number: std::mem::replace(&mut self.reg, RSP), ..register };
                self.set_index(index, 1)
            }
            None => self.set_index(register, 1),
        }
    }

    fn take_segment(&mut self, register: Register, parser: &mut Parser) -> bool {
        let is_segment = (ES..CR0).contains(&register.number) && parser.eat(b':');
        if is_segment {
            self.mods = self.mods & !SEGMENT_MASK | u32::from(register.number - ES + 1) << SEGMENT_SHIFT;
        }
        is_segment
    }

    fn set_register(&mut self, register: Register) -> Result<()> {
        (self.reg, self.bytes) = (register.number, register.bytes);
        self.kind = match register.number {
            IP => return Err("the instruction pointer can only be the base of an address".into()),
            ..XMM0 => kind::GPR,
            XMM0..MM0 => kind::VECTOR,
            MM0..ST0 => kind::MMX,
            ST0..ES => kind::STACK,
            ES..CR0 => kind::SEGMENT,
            CR0..DR0 => kind::CONTROL,
            DR0.. => kind::DEBUG,
        };
        Ok(())
    }

    fn set_base(&mut self, base: Register) -> Result<()> {
        // In AT&T syntax a port may be written `(%dx)`.
        if base == (Register { number: RDX, bytes: 2 }) {
            return self.set_register(base);
        }
        self.take_address_size(base)?;
        match base.number {
            IP if self.index != NO_REG => return Err(RIP_WITH_INDEX.into()),
            IP => self.mods |= RIP,
            number => self.reg = number,
        }
        Ok(())
    }

    fn set_index(&mut self, index: Register, scale: i64) -> Result<()> {
        if !matches!(scale, 1 | 2 | 4 | 8) {
            return Err(format!("the scale must be 1, 2, 4 or 8, not {scale}").into());
        } else if self.mods & RIP != 0 {
            return Err(RIP_WITH_INDEX.into());
        } else if self.index != NO_REG {
            return Err("an address has at most one base and one index".into());
        }
        match index.number {
            RSP | IP => return Err(format!("'{}' cannot be an index", index.name()).into()),
            XMM0..MM0 => (self.kind, self.bytes) = (kind::GATHER, index.bytes),
            _ => self.take_address_size(index)?,
        }
        self.index = index.number;
        self.mods |= scale.ilog2() << SCALE_SHIFT;
        Ok(())
    }

    fn take_address_size(&mut self, register: Register) -> Result<()> {
        let size = if register.bytes == 4 { ADDR32 } else { 0 };
        if register.number > IP || register.bytes < 4 {
            return Err(format!("'{}' cannot be part of an address", register.name()).into());
        } else if (self.reg != NO_REG || self.index < XMM0) && self.mods & ADDR32 != size {
            return Err("the base and the index differ in size".into());
        }
        self.mods |= size;
        Ok(())
    }
}

const RIP_WITH_INDEX: &str = "an address relative to the instruction pointer cannot have an index";

/// Whether a parenthesis comes next that opens registers rather than an expression.
fn starts_address(parser: &Parser) -> bool {
    matches!(parser.rest(), [b'(', rest @ ..] if matches!(rest.trim_ascii_start().first(), Some(b'%' | b',')))
}

#[inline]
fn att_register(parser: &mut Parser) -> Result<Register> {
    parser.advance(1);
    let name = parser.word();
    let register = Register::named(name).ok_or_else(|| format!("unknown register '%{}'", show(name)))?;
    stack_index(register, parser)
}

/// Takes a register if one comes next. Its `%` is optional.
fn intel_register(parser: &mut Parser) -> Result<Option<Register>> {
    if parser.peek() == b'%' {
        return att_register(parser).map(Some);
    }
    let name = parser.peek_word();
    let Some(register) = Register::named(name) else { return Ok(None) };
    parser.advance(name.len());
    stack_index(register, parser).map(Some)
}

/// Reads the `(3)` that may follow `st`.
#[inline]
fn stack_index(mut register: Register, parser: &mut Parser) -> Result<Register> {
    if register.number == ST0 && parser.eat(b'(') {
        register.number += parser.constant_in(0..=7, "the number of an x87 register")? as u8;
        parser.expect(b')')?;
    }
    Ok(register)
}

/// Takes a product such as `4*rax`, if one comes next inside brackets.
fn scale_then_register(depth: u32, parser: &mut Parser) -> Result<Option<(Value, Register)>> {
    if depth == 0 {
        return Ok(None);
    }
    let start = parser.mark();
    let scale = parser.primary()?;
    let register = if parser.eat(b'*') { intel_register(parser)? } else { None };
    if register.is_none() {
        parser.reset(start);
    }
    Ok(register.map(|register| (scale, register)))
}

#[derive(Clone, Copy)]
enum Keyword {
    Size(u8),
    Offset,
    Ignored,
}

fn intel_keyword(parser: &mut Parser) -> Option<Keyword> {
    const KEYWORDS: [(&str, Keyword); 15] = [
        ("qword", Keyword::Size(8)),
        ("dword", Keyword::Size(4)),
        ("byte", Keyword::Size(1)),
        ("word", Keyword::Size(2)),
        ("xmmword", Keyword::Size(16)),
        ("ymmword", Keyword::Size(32)),
        ("tbyte", Keyword::Size(10)),
        ("xword", Keyword::Size(10)),
        ("oword", Keyword::Size(16)),
        ("mmword", Keyword::Size(8)),
        ("fword", Keyword::Size(6)),
        ("offset", Keyword::Offset),
        ("flat", Keyword::Ignored),
        ("short", Keyword::Ignored),
        ("near", Keyword::Ignored),
    ];
    let word = parser.peek_word();
    let &(_, keyword) = KEYWORDS.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(word))?;
    parser.advance(word.len());
    if !parser.eat_word("ptr") {
        parser.eat(b':');
    }
    Some(keyword)
}
