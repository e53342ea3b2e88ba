//! A cursor over a script's text.
//!
//! What a word may contain depends on where it stands (`*` multiplies in an expression and matches
//! in a pattern), so the parser asks for the kind of token that it expects.

use std::borrow::Cow;

use crate::Error;

const MAX_DEPTH: u32 = 200;

#[derive(Clone)]
pub struct Lexer<'t> {
    file: &'t str,
    rest: &'t [u8],
    line: u32,
    /// How deeply expressions, lists and included files are nested.
    pub depth: u32,
}

/// What a [`Lexer`] should read, given the bytes of a file.
pub fn text_of<'t>(file: &str, bytes: &'t [u8]) -> Result<Cow<'t, [u8]>, Error> {
    rcc_files::plain_text(bytes).map_err(|why| Error::new(format!("{file}: {why}")))
}

impl<'t> Lexer<'t> {
    pub fn new(file: &'t str, text: &'t [u8]) -> Lexer<'t> {
        Lexer { file, rest: text, line: 1, depth: 0 }
    }

    pub fn place(&mut self) -> String {
        self.rest();
        format!("{}:{}", self.file, self.line)
    }

    pub fn error(&mut self, why: impl std::fmt::Display) -> Error {
        Error::new(format!("{}: {why}", self.place()))
    }

    pub fn expected(&mut self, what: &str) -> Error {
        let found: Vec<u8> =
            self.rest().iter().copied().take(30).take_while(|byte| !byte.is_ascii_whitespace()).collect();
        match found.is_empty() {
            true => self.error(format!("expected {what} before the end of the script")),
            false => self.error(format!("expected {what}, found '{}'", found.escape_ascii())),
        }
    }

    pub fn descend(&mut self) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(self.error(format!("nested more than {MAX_DEPTH} deep"))) } else { Ok(()) }
    }

    /// The text from the next token on.
    pub fn rest(&mut self) -> &'t [u8] {
        loop {
            let blank = match self.rest {
                [byte, ..] if byte.is_ascii_whitespace() => 1,
                [b'#', ..] => memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len()),
                [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                    Some(length) => length + 4,
                    None => return self.rest,
                },
                _ => return self.rest,
            };
            self.advance(blank);
        }
    }

    pub fn advance(&mut self, length: usize) -> &'t [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count() as u32;
        taken
    }

    pub fn at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub fn at(&mut self, punctuation: &str) -> bool {
        self.rest().starts_with(punctuation.as_bytes())
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        self.at(punctuation) && !self.advance(punctuation.len()).is_empty()
    }

    pub fn expect(&mut self, punctuation: &str) -> Result<(), Error> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("'{punctuation}'"))) }
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let rest = self.rest().strip_prefix(keyword.as_bytes());
        rest.is_some_and(|rest| !rest.first().is_some_and(|&next| is_in_symbol(next))) && self.eat(keyword)
    }

    /// A symbol, keyword or number.
    pub fn symbol(&mut self) -> Result<String, Error> {
        self.word(is_in_symbol)
    }

    /// The name of an output section, a region or a segment.
    pub fn name(&mut self) -> Result<String, Error> {
        self.word(|byte| is_in_symbol(byte) || b"-+/\\~".contains(&byte))
    }

    /// A file name or a pattern.
    pub fn pattern(&mut self) -> Result<String, Error> {
        self.word(|byte| byte > b' ' && !b"(){};,\"".contains(&byte))
    }

    /// A quoted string, or the longest run of bytes that `accepts`.
    pub fn word(&mut self, accepts: impl Fn(u8) -> bool) -> Result<String, Error> {
        let bytes = match self.rest() {
            [b'"', body @ ..] => {
                let length = memchr::memchr(b'"', body).ok_or_else(|| self.error("the string is not closed"))?;
                &self.advance(length + 2)[1..=length]
            }
            [b'/', b'*', ..] => return Err(self.error("the comment is not closed")),
            rest => match (0..rest.len()).take_while(|&at| accepts(rest[at]) && !rest[at..].starts_with(b"/*")).count()
            {
                0 => return Err(self.expected("a name")),
                length => self.advance(length),
            },
        };
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// Parses `( inner )`.
    pub fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.expect("(")?;
        self.descend()?;
        let value = inner(self)?;
        self.depth -= 1;
        self.expect(")")?;
        Ok(value)
    }

    /// Parses `( item item, item )`.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.parenthesized(|lexer| {
            let mut items = Vec::new();
            while !lexer.at(")") {
                items.push(item(lexer)?);
                lexer.eat(",");
            }
            Ok(items)
        })
    }
}

fn is_in_symbol(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}
