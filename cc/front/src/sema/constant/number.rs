//! Integer and floating constants (C23 6.4.4).

use super::{fits, float};
use crate::lang::Standard;
use crate::messages;
use crate::sema::Parser;
use crate::sema::limits::Quota;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::target::Arch;
use crate::token::Tk;
use crate::tree::ExprKind;
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error BAD_SUFFIX = "invalid suffix '{}' on {} constant";
    Error BAD_DIGIT = "invalid digit '{}' in {} constant";
    Error BAD_FLOAT = "{}";
    Error TOO_LARGE = "integer constant is too large for any integer type";
    Pedantic ONLY_UNSIGNED = "integer constant is so large that it is unsigned";
    Warning(Overflow) FLOAT_TOO_LARGE = "floating constant exceeds the range of {}";
}

/// Converting a number takes quadratic time. The exact value of any `long double` has fewer digits than this.
const MAX_NUMBER_LENGTH: usize = 20_000;

impl Parser<'_> {
    /// The value of the current token if it is an `int` in one of the two spellings that tables are written in.
    #[inline]
    pub(in crate::sema) fn small_integer(&self) -> Option<u32> {
        match self.tok.kind {
            Tk::Decimal => Some(self.tok.decimal()),
            Tk::Number => {
                let digits = self
                    .cx
                    .names
                    .bytes(self.tok.name())
                    .strip_prefix(b"0x")
                    .filter(|digits| (1..8).contains(&digits.len()))?;
                digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))
            }
            _ => None,
        }
    }

    pub(in crate::sema) fn number(&mut self) -> Operand {
        if let Some(value) = self.small_integer() {
            let loc = self.bump();
            return self.int(value as i32, loc);
        }
        let mut text = self.text(self.tok.name());
        if text.len() > MAX_NUMBER_LENGTH {
            self.over_limit("the length of a number", MAX_NUMBER_LENGTH);
            return self.invalid(self.tok.loc);
        }
        let loc = self.bump();
        self.spend(Quota::Data, text.len() as u64, loc);
        if text.contains('\'') {
            text = text.replace('\'', "").into();
        }
        let (radix, start) = match text.as_bytes() {
            [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() || *next == b'.' => (16, 2),
            [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 2),
            [b'0', ..] => (8, 0),
            _ => (10, 0),
        };
        let end = digits_end(&text, start, radix.max(10));
        match (text.as_bytes().get(end), radix) {
            (Some(b'.'), 8 | 10 | 16) | (Some(b'e' | b'E'), 8 | 10) | (Some(b'p' | b'P'), 16) => {
                self.floating(&text, end, radix == 16, loc)
            }
            _ => self.integer(&text[start..end], radix, &text[end..], loc),
        }
        .unwrap_or_else(|| self.invalid(loc))
    }

    fn integer(&mut self, digits: &str, radix: u32, suffix: &str, loc: Loc) -> Option<Operand> {
        let (mut unsigned, mut longs, mut bit_precise, mut imaginary) = (false, 0, false, false);
        let mut rest = suffix.as_bytes();
        while !rest.is_empty() {
            let len;
            match rest {
                [b'u' | b'U', ..] if !unsigned => (unsigned, len) = (true, 1),
                [b'l', b'l', ..] | [b'L', b'L', ..] if longs == 0 && !bit_precise => (longs, len) = (2, 2),
                [b'l' | b'L', ..] if longs == 0 && !bit_precise => (longs, len) = (1, 1),
                [b'w', b'b', ..] | [b'W', b'B', ..] if longs == 0 && !bit_precise => (bit_precise, len) = (true, 2),
                [b'i' | b'I' | b'j' | b'J', ..] if !imaginary => (imaginary, len) = (true, 1),
                _ => {
                    self.report(&BAD_SUFFIX, loc).arg(suffix).arg("an integer");
                    return None;
                }
            }
            rest = &rest[len..];
        }
        if radix == 2 {
            self.since(Standard::C23, loc, "a binary constant");
        }
        let limit = if bit_precise { u128::MAX >> u32::from(!unsigned) } else { u64::MAX.into() };
        let Some(value) = u128::from_str_radix(digits, radix).ok().filter(|&value| value <= limit) else {
            match digits.chars().find(|digit| !digit.is_digit(radix)) {
                Some(digit) => {
                    self.report(&BAD_DIGIT, loc).arg(digit).arg(if radix == 8 { "an octal" } else { "a binary" })
                }
                None => self.report(&TOO_LARGE, loc),
            };
            return None;
        };
        let ty = if bit_precise {
            self.types.bit_int(
                (128 - value.leading_zeros()).max(1) + u32::from(!unsigned),
                !unsigned,
                TypeFlags::empty(),
            )
        } else {
            let candidates = [Type::INT, Type::UINT, Type::LONG, Type::ULONG, Type::LONG_LONG, Type::ULONG_LONG];
            let suits = |ty: &Type| {
                let info = self.types.info(*ty);
                (if info.is_signed() { !unsigned } else { unsigned || radix != 10 }) && fits(value as i128, true, info)
            };
            candidates.into_iter().skip(longs * 2).find(suits).unwrap_or_else(|| {
                self.report(&ONLY_UNSIGNED, loc);
                // Despite its message, GCC gives it the next signed type.
                if self.cx.lang.standard >= Standard::C99 { Type::INT128 } else { Type::ULONG }
            })
        };
        Some(self.numeric_literal(value, ty, imaginary, loc))
    }

    /// `end` is where the digits before the point end.
    fn floating(&mut self, text: &str, mut end: usize, is_hex: bool, loc: Loc) -> Option<Operand> {
        let bytes = text.as_bytes();
        if bytes[end] == b'.' {
            end = digits_end(text, end + 1, if is_hex { 16 } else { 10 });
        }
        let mut fault = is_hex.then_some("a hexadecimal floating constant needs an exponent");
        if bytes.get(end).map(u8::to_ascii_lowercase) == Some(if is_hex { b'p' } else { b'e' }) {
            let digits = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
            end = digits_end(text, digits, 10);
            fault = (end == digits).then_some("the exponent has no digits");
        }
        if let Some(fault) = fault {
            self.report(&BAD_FLOAT, loc).arg(fault);
            return None;
        }
        const IMAGINARY: [char; 4] = ['i', 'I', 'j', 'J'];
        let suffix = &text[end..];
        let real_suffix = suffix.strip_prefix(IMAGINARY).or(suffix.strip_suffix(IMAGINARY));
        let target = self.types.target;
        let kind = match real_suffix.unwrap_or(suffix) {
            "" | "d" | "D" => Kind::Double,
            "f" | "F" => Kind::Float,
            "l" | "L" => Kind::LongDouble,
            "w" | "W" if target.arch == Arch::X86_64 => Kind::LongDouble,
            "f32" | "F32" => Kind::Float32,
            "f64" | "F64" => Kind::Float64,
            "f32x" | "F32x" => Kind::Float32x,
            "f64x" | "F64x" if target.has_float128 => Kind::Float64x,
            "f128" | "F128" | "q" | "Q" if target.has_float128 => Kind::Float128,
            _ => {
                self.report(&BAD_SUFFIX, loc).arg(suffix).arg("a floating");
                return None;
            }
        };
        let ty = Type::basic(kind);
        let format = self.types.info(ty).format;
        let Some(bits) = float::parse(format, &text[..end]) else {
            self.report(&BAD_FLOAT, loc).arg("the floating constant has no digits");
            return None;
        };
        if bits == float::infinity(format) {
            self.report(&FLOAT_TOO_LARGE, loc).arg(self.show(ty));
        }
        Some(self.numeric_literal(bits, ty, real_suffix.is_some(), loc))
    }

    fn numeric_literal(&mut self, bits: u128, ty: Type, is_imaginary: bool, loc: Loc) -> Operand {
        let value = self.constant(bits as i128, ty, loc);
        if !is_imaginary {
            return value;
        }
        self.extension(loc, "imaginary constants");
        let (zero, complex) = (self.constant(0, ty, loc), self.types.complex_of(ty));
        self.node(ExprKind::MakeComplex(zero.id(), value.id()), complex, loc)
    }
}

fn digits_end(text: &str, start: usize, radix: u32) -> usize {
    start + text.bytes().skip(start).take_while(|&byte| char::from(byte).is_digit(radix)).count()
}
