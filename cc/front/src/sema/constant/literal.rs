//! Character constants and string literals (C23 6.4.4.5, 6.4.5).

use super::wrap;
use crate::messages;
use crate::sema::Parser;
use crate::sema::limits::Quota;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::token::{Tk, Token};
use crate::types::Type;

messages! {
    Error EMPTY_CHARACTER = "empty character constant";
    Warning(Multichar) MULTICHAR = "multi-character character constant";
    Warning CHARACTER_TOO_LONG = "character constant is too long for its type";
    Pedantic UNKNOWN_ESCAPE = "unknown escape sequence '\\{}'";
    Pedantic ESCAPE_RANGE = "escape sequence is out of range for its type";
    Error NO_HEX_DIGITS = "'\\x' is not followed by a hexadecimal digit";
    Error BAD_UCN = "invalid universal character name";
    Error NOT_UTF8 = "a wide literal has bytes that are not UTF-8";
    Error MIXED_PREFIXES = "string literals with different prefixes cannot be joined";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

/// Splits a literal into its encoding and the text between its quotes.
fn split_literal(spelling: &[u8]) -> (Encoding, &[u8]) {
    let (encoding, rest) = match spelling {
        [b'u', b'8', rest @ ..] => (Encoding::Utf8, rest),
        [b'u', rest @ ..] => (Encoding::Utf16, rest),
        [b'U', rest @ ..] => (Encoding::Utf32, rest),
        [b'L', rest @ ..] => (Encoding::Wide, rest),
        _ => (Encoding::Plain, spelling),
    };
    (encoding, rest.get(1..rest.len().saturating_sub(1)).unwrap_or_default())
}

impl Parser<'_> {
    pub(in crate::sema) fn character(&mut self) -> Operand {
        let (encoding, text) = split_literal(self.cx.names.bytes(self.tok.name()));
        let loc = self.bump();
        if let (Encoding::Plain, &[byte @ 0..0x80]) = (encoding, text) {
            return self.int(byte.into(), loc);
        }
        let unit = if encoding == Encoding::Utf8 { Type::UCHAR } else { self.unit_type(encoding) };
        let size = self.types.size(unit) as usize;
        let mut bytes = Vec::new();
        self.spend(Quota::Data, text.len() as u64, loc);
        self.decode(text, size, loc, &mut bytes);
        if bytes.is_empty() {
            self.report(&EMPTY_CHARACTER, loc).unless(!text.is_empty());
            return self.invalid(loc);
        }
        if bytes.len() > size {
            let is_multichar = encoding == Encoding::Plain && bytes.len() <= 4;
            self.report(if is_multichar { &MULTICHAR } else { &CHARACTER_TOO_LONG }, loc);
            if encoding == Encoding::Plain {
                return self.int(bytes.iter().fold(0, |value, &byte| value << 8 | i32::from(byte)), loc);
            }
        }
        let last = bytes.iter().rev().take(size).fold(0, |value, &byte| value << 8 | i128::from(byte));
        self.constant(
            wrap(last, self.types.info(unit)),
            if encoding == Encoding::Plain { Type::INT } else { unit },
            loc,
        )
    }

    fn unit_type(&self, encoding: Encoding) -> Type {
        match encoding {
            Encoding::Utf8 if self.is_c23() => Type::UCHAR,
            Encoding::Plain | Encoding::Utf8 => Type::CHAR,
            Encoding::Utf16 => Type::USHORT,
            Encoding::Wide if self.types.target.wchar_is_signed => Type::INT,
            Encoding::Utf32 | Encoding::Wide => Type::UINT,
        }
    }

    /// Adjacent string literals, as an array. All uses of one spelling share their array.
    pub(in crate::sema) fn string_literal(&mut self) -> Operand {
        let first = self.tok;
        let is_alone = self.peek().kind != Tk::StringLit;
        let id = match self.linked_global(first.name()).filter(|_| is_alone) {
            Some(id) => {
                self.bump();
                id
            }
            None => {
                let (bytes, unit) = self.string_contents();
                let id = self.add_string(bytes, unit, first.loc);
                if is_alone {
                    self.link_global(first.name(), id);
                }
                id
            }
        };
        self.global_place(id, self.global(id).ty, first.loc)
    }

    /// The text of a string literal in an attribute, an `asm` or an assertion.
    pub(in crate::sema) fn string_text(&mut self) -> String {
        if !self.at(Tk::StringLit) {
            self.expected("a string literal");
            return String::new();
        }
        let loc = self.tok.loc;
        let (bytes, unit) = self.string_contents();
        if self.types.size(unit) != 1 {
            self.unsupported(loc, "a wide string here is");
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The bytes of adjacent string literals, without a terminator, and the type of their characters.
    fn string_contents(&mut self) -> (Vec<u8>, Type) {
        let mut tokens: smallvec::SmallVec<[Token; 8]> = Default::default();
        let (mut encoding, mut len) = (Encoding::Plain, 0);
        while self.at(Tk::StringLit) {
            let (own, text) = split_literal(self.cx.names.bytes(self.tok.name()));
            if encoding == Encoding::Plain {
                encoding = own;
            } else if own != Encoding::Plain && own != encoding {
                self.report(&MIXED_PREFIXES, self.tok.loc);
            }
            len += text.len();
            tokens.push(self.tok);
            self.bump();
        }
        let unit = self.unit_type(encoding);
        let size = self.types.size(unit) as usize;
        if tokens.first().is_some_and(|first| !self.spend(Quota::Data, (len * size) as u64, first.loc)) {
            return (Vec::new(), unit);
        }
        let mut bytes = Vec::with_capacity((len + 1) * size);
        for token in tokens {
            self.decode(split_literal(self.cx.names.bytes(token.name())).1, size, token.loc, &mut bytes);
        }
        (bytes, unit)
    }

    /// Appends `text` as code units of `size` bytes. In narrow literals, source bytes pass through as they are.
    fn decode(&self, mut text: &[u8], size: usize, loc: Loc, out: &mut Vec<u8>) {
        loop {
            let (plain, rest) = text.split_at(memchr::memchr(b'\\', text).unwrap_or(text.len()));
            if size == 1 {
                out.extend_from_slice(plain);
            } else if let Ok(plain) = std::str::from_utf8(plain) {
                plain.chars().for_each(|c| encode(c, size, out));
            } else {
                self.report(&NOT_UTF8, loc).hint("save the file as UTF-8, or write the character as an escape");
            }
            let [_, escape @ ..] = rest else { return };
            text = &escape[self.escape(escape, size, loc, out)..];
        }
    }

    /// Appends the escape sequence that `text`, which follows a backslash, starts with. Returns its length.
    fn escape(&self, text: &[u8], size: usize, loc: Loc, out: &mut Vec<u8>) -> usize {
        let digits = |start: usize, radix: u32, most: usize| {
            let digits = text[start..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            digits.fold((0u64, start), |(value, end), digit| {
                (value.saturating_mul(radix.into()).saturating_add(digit.into()), end + 1)
            })
        };
        let (value, len) = match text.first() {
            None => return 0,
            Some(b'a') => (7, 1),
            Some(b'b') => (8, 1),
            Some(b't') => (9, 1),
            Some(b'n') => (10, 1),
            Some(b'v') => (11, 1),
            Some(b'f') => (12, 1),
            Some(b'r') => (13, 1),
            Some(b'e' | b'E') => (27, 1),
            Some(&byte @ (b'\\' | b'\'' | b'"' | b'?' | b'(' | b'[' | b'{' | b'%')) => (byte.into(), 1),
            Some(b'0'..=b'7') => digits(0, 8, 3),
            Some(b'x') => digits(1, 16, usize::MAX),
            Some(&letter @ (b'u' | b'U')) => {
                let wanted = if letter == b'u' { 4 } else { 8 };
                let (value, len) = digits(1, 16, wanted);
                match char::from_u32(value as u32).filter(|_| len == wanted + 1) {
                    Some(c) => encode(c, size, out),
                    None => _ = self.report(&BAD_UCN, loc),
                }
                return len;
            }
            Some(byte) => {
                self.report(&UNKNOWN_ESCAPE, loc).arg(byte.escape_ascii());
                return 0;
            }
        };
        if text[0] == b'x' && len == 1 {
            self.report(&NO_HEX_DIGITS, loc);
        } else if value >> (size * 8) != 0 {
            self.report(&ESCAPE_RANGE, loc);
        }
        out.extend_from_slice(&value.to_le_bytes()[..size]);
        len
    }
}

/// Appends a character in UTF-8, UTF-16 or UTF-32.
fn encode(c: char, unit_size: usize, out: &mut Vec<u8>) {
    match unit_size {
        1 => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        2 => out.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_le_bytes())),
        _ => out.extend_from_slice(&u32::from(c).to_le_bytes()),
    }
}
