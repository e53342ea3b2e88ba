//! Expressions, with the operators and precedence of GNU as, and the literals in them.

use super::cursor::is_word_byte;
use super::{END, Parser};
use crate::assembly::{BinaryOp, Def, Linear};
use crate::code::NO_SYMBOL;
use crate::{Reference, Result, SymbolId, show};
use rustc_apfloat::Float;

/// How deep parentheses and unary operators may nest.
const MAX_NESTING: u32 = 256;
/// Converting a number takes quadratic time.
const MAX_FLOAT_LENGTH: usize = 20_000;

const LOWEST: u8 = 1;
const ADDITIVE: u8 = 4;

/// An expression: `reference + addend`. A difference of labels, or anything else that is not known
/// yet, is a `reference` to a nameless symbol, so a fixup can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub reference: Reference,
    pub addend: i64,
    /// From `IsaInfo::symbol_suffixes`; 0 for none.
    pub modifier: u8,
}

impl Value {
    pub const fn constant(addend: i64) -> Value {
        Value { reference: Reference::None, addend, modifier: 0 }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.reference == Reference::None).then_some(self.addend)
    }

    fn linear(self) -> Linear {
        Linear::of(self.reference, self.addend)
    }
}

impl Parser<'_> {
    /// A whole expression. It stops before whatever cannot continue it, such as `(`, `[` or `,`.
    #[inline]
    pub fn expression(&mut self) -> Result<Value> {
        match self.plain_number() {
            Some(number) => Ok(Value::constant(number)),
            None => self.value(LOWEST),
        }
    }

    /// An expression that stops before a binary `+` or `-`.
    pub fn term(&mut self) -> Result<Value> {
        self.value(ADDITIVE + 1)
    }

    /// A number, symbol or parenthesis, with any unary operators.
    pub fn primary(&mut self) -> Result<Value> {
        self.value(u8::MAX)
    }

    pub fn add(&mut self, left: Value, right: Value) -> Result<Value> {
        let sum = self.asm.combine(BinaryOp::Add, left.linear(), right.linear())?;
        Ok(self.value_of(sum, left.modifier.max(right.modifier)))
    }

    pub fn subtract(&mut self, left: Value, right: Value) -> Result<Value> {
        let difference = self.asm.combine(BinaryOp::Subtract, left.linear(), right.linear())?;
        Ok(self.value_of(difference, left.modifier.max(right.modifier)))
    }

    /// An expression that must come to a number; see `resolve`.
    #[inline]
    pub fn constant(&mut self) -> Result<i64> {
        match self.plain_number() {
            Some(number) => Ok(number),
            None => self.value(LOWEST).and_then(|value| self.resolve(value)),
        }
    }

    /// The number that `value` comes to, for a field that no relocation fits. If it is not known yet,
    /// this is a guess, and the file is assembled again until every guess is right; errors from a
    /// wrong guess are dropped.
    #[inline]
    pub fn resolve(&mut self, value: Value) -> Result<i64> {
        if value.modifier != 0 {
            return Err("a relocation operator is not allowed here".into());
        }
        Ok(self.asm.constant_or_guess(value.linear()))
    }

    /// A constant in `range`, which is `what` to the user.
    pub fn constant_in(&mut self, range: std::ops::RangeInclusive<i64>, what: &str) -> Result<i64> {
        let value = self.constant()?;
        if !range.contains(&value) {
            return Err(format!("{what} must be from {} to {}, not {value}", range.start(), range.end()).into());
        }
        Ok(value)
    }

    /// A whole expression with its `@suffix`, for a directive.
    #[inline]
    pub(super) fn linear_with_modifier(&mut self) -> Result<(Linear, u8)> {
        if let Some(number) = self.plain_number() {
            return Ok((Linear::constant(number), 0));
        }
        self.modifier = 0;
        Ok((self.binary(LOWEST)?, self.modifier))
    }

    pub(super) fn linear(&mut self) -> Result<Linear> {
        match self.linear_with_modifier()? {
            (value, 0) => Ok(value),
            _ => Err("a relocation operator is not allowed here".into()),
        }
    }

    /// The usual operand, a short number with nothing joined to it, read without the general machinery.
    #[inline]
    pub(super) fn plain_number(&mut self) -> Option<i64> {
        let rest = self.rest();
        let is_negative = *rest.first()? == b'-';
        let mut len = usize::from(is_negative);
        let mut number = i64::from(rest.get(len)?.wrapping_sub(b'0'));
        len += 1;
        if number > 9 {
            return None;
        } else if number != 0 {
            while let Some(digit @ 0..=9) = rest.get(len).map(|byte| byte.wrapping_sub(b'0')) {
                (number, len) = (number.wrapping_mul(10).wrapping_add(digit.into()), len + 1);
            }
        } else if rest.get(len) == Some(&b'x') && rest.get(len + 1)?.is_ascii_hexdigit() {
            len += 1;
            while let Some(digit) = rest.get(len).and_then(|&byte| char::from(byte).to_digit(16)) {
                (number, len) = (number << 4 | i64::from(digit), len + 1);
            }
        }
        let ends = match *rest.get(len)? {
            b',' | b'\n' | b'(' | b')' | b']' => true,
            b' ' => rest.get(len + 1)?.is_ascii_alphanumeric(),
            _ => false,
        };
        if !ends || len > 18 {
            return None;
        }
        self.at += len + usize::from(rest[len] == b' ');
        Some(if is_negative { number.wrapping_neg() } else { number })
    }

    fn value(&mut self, precedence: u8) -> Result<Value> {
        self.modifier = 0;
        let value = self.binary(precedence)?;
        Ok(self.value_of(value, self.modifier))
    }

    #[inline]
    fn value_of(&mut self, value: Linear, modifier: u8) -> Value {
        if value.minus == NO_SYMBOL {
            return Value { reference: value.reference(), addend: value.addend, modifier };
        }
        let def = self.asm.symbols.def_of(Linear { addend: 0, ..value }, self.asm.site);
        Value { reference: Reference::Symbol(self.asm.symbols.add(b"", def)), addend: value.addend, modifier }
    }

    /// binary = unary { operator binary }, for operators of at least this precedence.
    fn binary(&mut self, lowest: u8) -> Result<Linear> {
        let mut left = self.unary()?;
        while let Some((op, precedence, len)) = self.operator().filter(|&(_, precedence, _)| precedence >= lowest) {
            self.advance(len);
            let right = self.binary(precedence + 1)?;
            left = self.asm.combine(op, left, right)?;
        }
        Ok(left)
    }

    /// The operator that comes next, with its precedence and length.
    #[inline]
    fn operator(&self) -> Option<(BinaryOp, u8, usize)> {
        Some(match (self.byte(0), self.byte(1)) {
            (b'|', b'|') => (BinaryOp::LogicalOr, LOWEST, 2),
            (b'&', b'&') => (BinaryOp::LogicalAnd, 2, 2),
            (b'=', b'=') => (BinaryOp::Equal, 3, 2),
            (b'!', b'=') | (b'<', b'>') => (BinaryOp::NotEqual, 3, 2),
            (b'<', b'=') => (BinaryOp::LessOrEqual, 3, 2),
            (b'>', b'=') => (BinaryOp::GreaterOrEqual, 3, 2),
            (b'<', b'<') => (BinaryOp::ShiftLeft, 6, 2),
            (b'>', b'>') => (BinaryOp::ShiftRight, 6, 2),
            (b'<', _) => (BinaryOp::Less, 3, 1),
            (b'>', _) => (BinaryOp::Greater, 3, 1),
            (b'+', _) => (BinaryOp::Add, ADDITIVE, 1),
            (b'-', _) => (BinaryOp::Subtract, ADDITIVE, 1),
            (b'|', _) => (BinaryOp::Or, 5, 1),
            (b'&', _) => (BinaryOp::And, 5, 1),
            (b'^', _) => (BinaryOp::Xor, 5, 1),
            (b'!', _) => (BinaryOp::OrNot, 5, 1),
            (b'*', _) => (BinaryOp::Multiply, 6, 1),
            (b'/', _) => (BinaryOp::Divide, 6, 1),
            (b'%', _) => (BinaryOp::Remainder, 6, 1),
            _ => return None,
        })
    }

    /// unary = number | character | symbol | ( "-" | "+" | "~" | "!" ) unary | "(" binary ")"
    #[inline]
    fn unary(&mut self) -> Result<Linear> {
        match self.peek() {
            b'0'..=b'9' => self.number_or_local_label(),
            b'\'' => self.character(),
            b'.' if !is_word_byte(self.byte(1)) => {
                self.advance(1);
                Ok(Linear::symbol(self.asm.here()))
            }
            b'-' | b'+' | b'~' | b'!' | b'(' => {
                if self.depth == MAX_NESTING {
                    return Err(format!("the expression nests more than {MAX_NESTING} deep").into());
                }
                self.depth += 1;
                let value = self.nested();
                self.depth -= 1;
                value
            }
            byte if byte == b'"' || is_word_byte(byte) => {
                let symbol = self.symbol()?;
                self.suffix()?;
                Ok(self.mention(symbol))
            }
            _ => Err(self.expected("an expression")),
        }
    }

    fn nested(&mut self) -> Result<Linear> {
        let opener = self.peek();
        self.advance(1);
        if opener == b'(' {
            let value = self.binary(LOWEST)?;
            self.expect(b')')?;
            return self.suffix().map(|()| value);
        }
        let operand = self.unary()?;
        match opener {
            b'-' => Ok(operand.negated()),
            b'~' => self.asm.combine(BinaryOp::Xor, operand, Linear::constant(-1)),
            b'!' => {
                let is_zero = self.asm.combine(BinaryOp::Equal, operand, Linear::constant(0))?;
                Ok(is_zero.negated())
            }
            _ => Ok(operand),
        }
    }

    #[inline]
    fn mention(&mut self, id: SymbolId) -> Linear {
        let symbol = &mut self.asm.symbols[id];
        match symbol.def {
            Def::Absolute(value) if symbol.is_fixed() => Linear::constant(value),
            _ => {
                symbol.mentioned = true;
                Linear::symbol(id)
            }
        }
    }

    #[inline]
    fn suffix(&mut self) -> Result<()> {
        if !self.eat(b'@') {
            return Ok(());
        }
        let name = self.word();
        let known = self.asm.info.symbol_suffixes.iter().find(|suffix| suffix.0.as_bytes().eq_ignore_ascii_case(name));
        self.modifier = known.ok_or_else(|| format!("unknown relocation operator '@{}'", show(name)))?.1;
        Ok(())
    }

    fn number_or_local_label(&mut self) -> Result<Linear> {
        let word = self.word();
        if let [digits @ .., direction @ (b'b' | b'f')] = word
            && digits.iter().all(u8::is_ascii_digit)
        {
            let label = self.local_label(digits, *direction == b'f')?;
            return self.suffix().map(|()| Linear::symbol(label));
        }
        let number =
            u64::try_from(parse_integer(word)?).map_err(|_| format!("{} does not fit in 64 bits", show(word)))?;
        self.suffix().map(|()| Linear::constant(number as i64))
    }

    /// The latest definition of the numeric label `digits`, or the next one.
    fn local_label(&mut self, digits: &[u8], forward: bool) -> Result<SymbolId> {
        let label = self.state.local_labels.entry(label_number(digits)?).or_default();
        if forward {
            let site = self.asm.site;
            return Ok(label.next.get_or_insert_with(|| (self.asm.symbols.add(b"", Def::Undefined), site)).0);
        }
        label.latest.ok_or_else(|| format!("no label '{}:' comes before this", show(digits)).into())
    }

    pub(super) fn define_local_label(&mut self, digits: &[u8]) -> Result<()> {
        let label = self.state.local_labels.entry(label_number(digits)?).or_default();
        let symbol = label.next.take().map_or_else(|| self.asm.symbols.add(b"", Def::Undefined), |next| next.0);
        label.latest = Some(symbol);
        self.asm.define(symbol)
    }

    /// `'c`, with or without a closing quote.
    fn character(&mut self) -> Result<Linear> {
        self.at += 1;
        let value = match self.byte(0) {
            b'\\' if self.byte(1) != END => self.escape(),
            END => return Err(self.expected("a character")),
            byte => {
                self.at += 1;
                byte
            }
        };
        self.advance(usize::from(self.byte(0) == b'\''));
        Ok(Linear::constant(value.into()))
    }

    /// A floating-point literal, as a double.
    pub fn float(&mut self) -> Result<f64> {
        Ok(f64::from_bits(self.float_as::<rustc_apfloat::ieee::Double>()?.to_bits() as u64))
    }

    pub(super) fn float_as<F: Float>(&mut self) -> Result<F> {
        // GNU as allows a prefix such as `0d` or `0f` before the sign.
        if self.byte(0) == b'0' && b"dDfFrR".contains(&self.byte(1)) {
            self.at += 2;
        }
        let is_negative = self.eat(b'-');
        self.eat(b'+');
        let mut len = 0;
        while is_word_byte(self.byte(len))
            || (len > 0 && b"+-".contains(&self.byte(len)) && b"eEpP".contains(&self.byte(len - 1)))
        {
            len += 1;
        }
        if len > MAX_FLOAT_LENGTH {
            return Err(format!("the length of a number exceeds the limit of {MAX_FLOAT_LENGTH}").into());
        }
        let text = String::from_utf8_lossy(&self.rest()[..len]).to_ascii_lowercase();
        let value = match text.as_str() {
            "inf" | "infinity" => Some(F::INFINITY),
            // The NaN of GNU as has every bit of its fraction set.
            "nan" | "qnan" => Some(F::qnan(Some(u128::MAX))),
            _ => F::from_str_r(&text, rustc_apfloat::Round::NearestTiesToEven).ok().map(|parsed| parsed.value),
        };
        let value = value.ok_or_else(|| self.expected("a floating-point number"))?;
        self.advance(len);
        Ok(if is_negative { -value } else { value })
    }
}

fn label_number(digits: &[u8]) -> Result<u64> {
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| format!("'{}' is not a valid label", show(digits)).into())
}

/// A decimal, hexadecimal, binary or octal number; the suffixes of C are allowed.
pub(crate) fn parse_integer(word: &[u8]) -> Result<u128> {
    let suffix = word.iter().rev().take_while(|byte| b"uUlL".contains(byte)).count();
    let (digits, radix) = match &word[..word.len() - suffix] {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', ..] => (digits, 8),
        digits => (digits, 10),
    };
    let number = str::from_utf8(digits).ok().and_then(|digits| u128::from_str_radix(digits, radix).ok());
    number.ok_or_else(|| format!("'{}' is not a valid number", show(word)).into())
}
