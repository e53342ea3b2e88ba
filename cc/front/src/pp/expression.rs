//! The constant expressions of `#if` (C17 6.10.1p4), in 64 bits, by precedence climbing.

use super::Preprocessor;
use super::messages::*;
use crate::diag::Warning;
use crate::name::Name;
use crate::source::Loc;
use crate::token::{Tk, Token};

const MAX_DEPTH: u32 = 1000;

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Value {
        Value { bits: holds.into(), is_unsigned: false }
    }

    fn exact(self) -> i128 {
        if self.is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

impl Preprocessor<'_> {
    /// The value of the tokens of a line that ends at `end`. `None` after an error.
    pub(super) fn evaluate(&mut self, tokens: Vec<Token>, end: Loc) -> Option<i128> {
        let was_in_condition = std::mem::replace(&mut self.expander.in_condition, true);
        let value = self.with_input(tokens, end, |pp| {
            let mut evaluator = Evaluator { token: pp.next_expanded(), pp, depth: 0 };
            let value = evaluator.binary(0, true)?;
            evaluator.expect(Tk::Eof, "an operator")?;
            Some(value.exact())
        });
        self.expander.in_condition = was_in_condition;
        value
    }
}

struct Evaluator<'p, 'a> {
    pp: &'p mut Preprocessor<'a>,
    token: Token,
    depth: u32,
}

const CONDITIONAL: u8 = 2;
const UNARY: u8 = 13;

fn precedence(kind: Tk) -> Option<u8> {
    Some(match kind {
        Tk::Comma => 1,
        Tk::Question => CONDITIONAL,
        Tk::PipePipe => 3,
        Tk::AmpAmp => 4,
        Tk::Pipe => 5,
        Tk::Caret => 6,
        Tk::Amp => 7,
        Tk::EqEq | Tk::Ne => 8,
        Tk::Lt | Tk::Gt | Tk::Le | Tk::Ge => 9,
        Tk::Shl | Tk::Shr => 10,
        Tk::Plus | Tk::Minus => 11,
        Tk::Star | Tk::Slash | Tk::Percent => 12,
        _ => return None,
    })
}

impl Evaluator<'_, '_> {
    /// An expression whose operators have at least this precedence. Faults count only if it is `live`.
    fn binary(&mut self, lowest: u8, live: bool) -> Option<Value> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.pp.cx.report(&CONDITION_TOO_DEEP, self.token.loc).arg(MAX_DEPTH);
            return None;
        }
        let mut left = self.operand(live)?;
        while let Some(level) = precedence(self.token.kind).filter(|&level| level >= lowest) {
            let (operator, holds) = (self.advance(), left.bits != 0);
            left = match operator.kind {
                Tk::AmpAmp => Value::truth(holds & (self.binary(level + 1, live && holds)?.bits != 0)),
                Tk::PipePipe => Value::truth(holds | (self.binary(level + 1, live && !holds)?.bits != 0)),
                Tk::Question => {
                    let then = self.binary(0, live && holds)?;
                    self.expect(Tk::Colon, "':'")?;
                    let otherwise = self.binary(CONDITIONAL, live && !holds)?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
                }
                _ => {
                    let right = self.binary(level + 1, live)?;
                    self.apply(operator, left, right, live)?
                }
            };
        }
        self.depth -= 1;
        Some(left)
    }

    fn apply(&self, operator: Token, left: Value, right: Value, live: bool) -> Option<Value> {
        let is_shift = matches!(operator.kind, Tk::Shl | Tk::Shr);
        let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
        let [a, b] = [left, right].map(|value| Value { is_unsigned, ..value }.exact());
        let exact = match operator.kind {
            Tk::Plus => a + b,
            Tk::Minus => a - b,
            Tk::Star => a.wrapping_mul(b),
            Tk::Slash | Tk::Percent if b == 0 && live => {
                self.pp.cx.report(&DIVISION_BY_ZERO, operator.loc);
                return None;
            }
            Tk::Slash => a.checked_div(b).unwrap_or(0),
            Tk::Percent => a.checked_rem(b).unwrap_or(0),
            Tk::Amp => a & b,
            Tk::Pipe => a | b,
            Tk::Caret => a ^ b,
            Tk::Shl | Tk::Shr => {
                // As in gcc, a negative count shifts the other way.
                let count = right.exact().unsigned_abs().min(64);
                if (operator.kind == Tk::Shl) == (right.exact() >= 0) { a << count } else { a >> count }
            }
            Tk::EqEq => return Some(Value::truth(a == b)),
            Tk::Ne => return Some(Value::truth(a != b)),
            Tk::Lt => return Some(Value::truth(a < b)),
            Tk::Gt => return Some(Value::truth(a > b)),
            Tk::Le => return Some(Value::truth(a <= b)),
            Tk::Ge => return Some(Value::truth(a >= b)),
            _ => return Some(right),
        };
        if live && !is_unsigned && i64::try_from(exact).is_err() {
            self.pp.cx.report(&CONDITION_OVERFLOW, operator.loc);
        }
        Some(Value { bits: exact as u64, is_unsigned })
    }

    fn operand(&mut self, live: bool) -> Option<Value> {
        let (token, cx) = (self.token, self.pp.cx);
        let value = match token.kind {
            Tk::Plus | Tk::Minus | Tk::Tilde | Tk::Bang => {
                self.advance();
                let value = self.binary(UNARY, live)?;
                return match token.kind {
                    Tk::Bang => Some(Value::truth(value.bits == 0)),
                    Tk::Tilde => Some(Value { bits: !value.bits, ..value }),
                    _ => self.apply(token, Value::truth(false), value, live),
                };
            }
            Tk::LParen => {
                self.advance();
                let value = self.binary(0, live)?;
                self.expect(Tk::RParen, "')'")?;
                return Some(value);
            }
            Tk::Decimal => Value { bits: token.decimal().into(), is_unsigned: false },
            Tk::Number => self.integer(token)?,
            Tk::CharLit => self.character(token)?,
            Tk::True | Tk::False => Value::truth(token.kind == Tk::True),
            Tk::Ident if token.name() == Name::DEFINED => self.defined(token)?,
            kind if kind.is_word() => {
                self.advance();
                if self.token.kind == Tk::LParen {
                    let report = cx.report(&EXPECTED_IN_CONDITION, self.token.loc).arg("an operator").arg("'('");
                    report.hint(format_args!("'{}' is not defined as a function-like macro", cx.spelling(token)));
                    return None;
                }
                if live && cx.may_warn(Warning::Undef) {
                    cx.report(&UNDEFINED_IN_CONDITION, token.loc).arg(cx.spelling(token));
                }
                return Some(Value::truth(false));
            }
            _ => return self.unexpected("a value"),
        };
        self.advance();
        Some(value)
    }

    /// `defined name` or `defined ( name )`
    fn defined(&mut self, operator: Token) -> Option<Value> {
        if operator.loc.is_in_macro() {
            self.pp.cx.report(&EXPANDS_TO_DEFINED, operator.loc);
        }
        let parenthesized = self.pp.accept_open_paren();
        let name = self.pp.next_unexpanded();
        if !name.kind.is_word() || (parenthesized && self.pp.next_unexpanded().kind != Tk::RParen) {
            self.pp.cx.report(&BAD_DEFINED, operator.loc);
            return None;
        }
        Some(Value::truth(self.pp.names.macro_id(name.name()) != 0))
    }

    fn integer(&self, token: Token) -> Option<Value> {
        let cx = self.pp.cx;
        let text = cx.names.text(token.name()).replace('\'', "");
        let number = text.trim_end_matches(['u', 'U', 'l', 'L', 'w', 'W']);
        let number =
            ["wb", "WB", "wbu", "WBU", "wbU", "WBu"].iter().find_map(|s| text.strip_suffix(s)).unwrap_or(number);
        let number = number.trim_end_matches(['u', 'U']);
        let suffix = &text[number.len()..];
        let width = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U'])).unwrap_or(suffix);
        let (radix, digits) = match number.as_bytes() {
            [b'0', b'x' | b'X', _, ..] => (16, &number[2..]),
            [b'0', b'b' | b'B', _, ..] => (2, &number[2..]),
            [b'0', ..] => (8, number),
            _ => (10, number),
        };
        if !matches!(width, "" | "l" | "L" | "ll" | "LL" | "wb" | "WB") || !digits.chars().all(|c| c.is_digit(radix)) {
            cx.report(&BAD_INTEGER, token.loc).arg(cx.spelling(token));
            return None;
        }
        let bits = u64::from_str_radix(digits, radix).unwrap_or_else(|_| {
            cx.report(&INTEGER_TOO_LARGE, token.loc);
            u64::MAX
        });
        Some(Value { bits, is_unsigned: width.len() < suffix.len() || i64::try_from(bits).is_err() })
    }

    fn character(&self, token: Token) -> Option<Value> {
        let (cx, options) = (self.pp.cx, self.pp.options);
        let text = cx.names.bytes(token.name());
        let (prefix, body) = text[..text.len() - 1].split_at(text.iter().position(|&byte| byte == b'\'')?);
        let Some(units) = code_units(&body[1..], !prefix.is_empty()).filter(|units| !units.is_empty()) else {
            cx.report(&BAD_CHARACTER, token.loc).arg(cx.spelling(token));
            return None;
        };
        let (value, is_unsigned): (i64, bool) = match (prefix, &units[..]) {
            (b"", &[unit]) if options.char_is_signed => ((unit as i8).into(), false),
            (b"", &[unit]) => ((unit as u8).into(), true),
            (b"", _) => (units.iter().fold(0i32, |value, &unit| value << 8 | i32::from(unit as u8)).into(), false),
            (b"L", &[.., unit]) if options.wchar_is_signed => ((unit as i32).into(), false),
            _ => ((*units.last()?).into(), true),
        };
        Some(Value { bits: value as u64, is_unsigned })
    }

    #[inline(always)]
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.pp.next_expanded())
    }

    fn expect(&mut self, kind: Tk, description: &str) -> Option<Token> {
        if self.token.kind == kind { Some(self.advance()) } else { self.unexpected(description) }
    }

    fn unexpected<T>(&self, expected: &str) -> Option<T> {
        let found = match self.token.kind {
            Tk::Eof => "the end of the line".to_owned(),
            _ => format!("'{}'", self.pp.cx.spelling(self.token)),
        };
        self.pp.cx.report(&EXPECTED_IN_CONDITION, self.token.loc).arg(expected).arg(found);
        None
    }
}

/// The values of the characters between a constant's quotes.
fn code_units(mut text: &[u8], wide: bool) -> Option<Vec<u32>> {
    let mut units = Vec::new();
    while !text.is_empty() {
        let number = |skip: usize, radix: u32, most: usize| {
            let digits = text[skip..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            let (value, count) = digits.fold((0u32, 0), |(value, n), digit| (value.wrapping_mul(radix) | digit, n + 1));
            (count > 0).then_some((value, skip + count))
        };
        let (unit, len) = match *text {
            [b'\\', b'0'..=b'7', ..] => number(1, 8, 3)?,
            [b'\\', b'x', ..] => number(2, 16, usize::MAX)?,
            [b'\\', b'u', ..] => number(2, 16, 4)?,
            [b'\\', b'U', ..] => number(2, 16, 8)?,
            [b'\\', letter, ..] => {
                (b"abtnvfr".iter().position(|&l| l == letter).map_or(letter.into(), |n| n as u32 + 7), 2)
            }
            _ if wide => text.utf8_chunks().next()?.valid().chars().next().map(|c| (c.into(), c.len_utf8()))?,
            _ => (text[0].into(), 1),
        };
        units.push(unit);
        text = &text[len..];
    }
    Some(units)
}
