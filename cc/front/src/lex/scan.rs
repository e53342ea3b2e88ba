//! The grammar of preprocessing tokens (C17 6.4), over text that has no line splices.
//!
//! The lexer's fast paths take the common tokens; the rest come here, as does the result of `##`.

use crate::lang::{Lang, Standard};
use crate::token::{PUNCTUATORS, Tk};

pub const DIGRAPHS: &[(&str, Tk)] = &[
    ("<:", Tk::LBracket),
    (":>", Tk::RBracket),
    ("<%", Tk::LBrace),
    ("%>", Tk::RBrace),
    ("%:", Tk::Hash),
    ("%:%:", Tk::HashHash),
];

/// The kind and length of the token that opens `text`. Keywords are `Ident`, and all numbers `Number`.
/// A literal with no closing quote is a `Stray` that runs to the end of the line.
pub fn token(text: &[u8], lang: &Lang) -> (Tk, usize) {
    match text {
        [] => (Tk::Eof, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Tk::Number, number_len(text, lang)),
        [b'"' | b'\'', ..] => literal(text, 0),
        _ => match identifier_len(text, lang) {
            0 => punctuator(text, lang).unwrap_or((Tk::Stray, first_char(text).map_or(1, char::len_utf8))),
            len if text.get(len).is_some_and(|&quote| is_literal_prefix(&text[..len], quote, lang)) => {
                literal(text, len)
            }
            len => (Tk::Ident, len),
        },
    }
}

fn is_literal_prefix(prefix: &[u8], quote: u8, lang: &Lang) -> bool {
    let has_unicode = lang.standard >= Standard::C11 || (lang.gnu && lang.standard >= Standard::C99);
    match (prefix, quote) {
        (b"L", b'"' | b'\'') => true,
        (b"u" | b"U", b'"' | b'\'') | (b"u8", b'"') => has_unicode,
        (b"u8", b'\'') => lang.accepts_c23_tokens(),
        _ => false,
    }
}

fn literal(text: &[u8], quote_at: usize) -> (Tk, usize) {
    let quote = text[quote_at];
    let mut pos = quote_at + 1;
    loop {
        match text[pos..] {
            [] | [b'\n', ..] => return (Tk::Stray, pos),
            [b'\\', next, ..] if next != b'\n' => pos += 2,
            [byte, ..] if byte == quote => return (if quote == b'"' { Tk::StringLit } else { Tk::CharLit }, pos + 1),
            _ => pos += 1,
        }
    }
}

fn punctuator(text: &[u8], lang: &Lang) -> Option<(Tk, usize)> {
    let digraphs = if lang.gnu || lang.standard >= Standard::C94 { DIGRAPHS } else { &[] };
    let matching = PUNCTUATORS
        .iter()
        .chain(digraphs)
        .filter(|row| row.0.as_bytes()[0] == text[0] && text.starts_with(row.0.as_bytes()));
    matching.map(|row| (row.1, row.0.len())).max_by_key(|found| found.1)
}

pub fn number_len(text: &[u8], lang: &Lang) -> usize {
    let mut pos = 1;
    loop {
        pos += match text[pos..] {
            [b'e' | b'E', b'+' | b'-', ..] => 2,
            [b'p' | b'P', b'+' | b'-', ..] if lang.gnu || lang.standard >= Standard::C99 => 2,
            [b'.', ..] => 1,
            [b'\'', next, ..] if (next.is_ascii_alphanumeric() || next == b'_') && lang.accepts_c23_tokens() => 2,
            _ => match identifier_char(&text[pos..], lang) {
                Some((_, len)) => len,
                None => return pos,
            },
        }
    }
}

/// The value of a number that can be a `Tk::Decimal`.
#[inline]
pub fn small_decimal(text: &[u8]) -> Option<u32> {
    if text.len() > 9 || (text.len() > 1 && text[0] == b'0') {
        return None;
    }
    text.iter().try_fold(0, |value, byte| byte.is_ascii_digit().then(|| value * 10 + u32::from(byte - b'0')))
}

fn identifier_len(text: &[u8], lang: &Lang) -> usize {
    let mut pos = 0;
    while let Some((_, len)) = identifier_char(&text[pos..], lang) {
        pos += len;
    }
    pos
}

/// An identifier in UTF-8, so that `\u00e9` and `é` name the same thing.
pub fn normalize_identifier(mut text: &[u8], lang: &Lang) -> String {
    let mut result = String::new();
    while let Some((character, len)) = identifier_char(text, lang) {
        result.push(character);
        text = &text[len..];
    }
    result
}

#[inline]
fn identifier_char(text: &[u8], lang: &Lang) -> Option<(char, usize)> {
    let (character, len) = match *text {
        [byte @ (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_'), ..] => return Some((byte.into(), 1)),
        [b'$', ..] => return (!lang.assembly).then_some(('$', 1)),
        [b'\\', kind @ (b'u' | b'U'), ..] => {
            let len = if kind == b'u' { 6 } else { 10 };
            let code =
                text.get(2..len)?.iter().try_fold(0, |code, &d| Some(code << 4 | char::from(d).to_digit(16)?))?;
            (char::from_u32(code)?, len)
        }
        [0x80..=0xFF, ..] => first_char(text).map(|character| (character, character.len_utf8()))?,
        _ => return None,
    };
    is_extended_identifier_char(character).then_some((character, len))
}

fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// C17 D.1.
fn is_extended_identifier_char(character: char) -> bool {
    let code = u32::from(character);
    matches!(code,
        0xA8 | 0xAA | 0xAD | 0xAF | 0xB2..=0xB5 | 0xB7..=0xBA | 0xBC..=0xBE | 0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x167F
        | 0x1681..=0x180D | 0x180F..=0x1FFF | 0x200B..=0x200D | 0x202A..=0x202E | 0x203F..=0x2040 | 0x2054
        | 0x2060..=0x218F | 0x2460..=0x24FF | 0x2776..=0x2793 | 0x2C00..=0x2DFF | 0x2E80..=0x2FFF | 0x3004..=0x3007
        | 0x3021..=0x302F | 0x3031..=0xD7FF | 0xF900..=0xFD3D | 0xFD40..=0xFDCF | 0xFDF0..=0xFE44 | 0xFE47..=0xFFFD
    ) || ((0x1_0000..0xF_0000).contains(&code) && code & 0xFFFF <= 0xFFFD)
}

/// Appends `text` escaped, as the inside of a string literal.
pub fn escape_into(out: &mut Vec<u8>, text: &[u8]) {
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            _ => out.push(byte),
        }
    }
}
