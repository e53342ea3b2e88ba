//! The cursor that operands are parsed with.
//!
//! There is no list of tokens: each method reads straight from the source, then skips the blanks
//! and comments that follow.

use super::State;
use crate::assembly::{Assembly, Linear};
use crate::{Cfi, Code, Error, Reference, Result, SymbolId, show};

/// What `peek` gives at the end of a statement.
pub const END: u8 = b'\n';

const WORD: u8 = 1;
const BLANK: u8 = 2;
/// A byte that may start a comment.
const COMMENT: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | 0x80.. => WORD,
            b' ' | b'\t' | b'\r' | 0x0b | 0x0c => BLANK,
            b'#' | b'/' => COMMENT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == WORD
}

pub struct Parser<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    pub(super) asm: &'a mut Assembly,
    pub(super) state: &'a mut State,
    /// The `@suffix` that the expression being read has had.
    pub(super) modifier: u8,
    pub(super) depth: u32,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a [u8], asm: &'a mut Assembly, state: &'a mut State) -> Parser<'a> {
        let mut parser = Parser { text, at: 0, asm, state, modifier: 0, depth: 0 };
        parser.skip_blanks();
        parser
    }

    /// The next byte, or `END`.
    #[inline]
    pub fn peek(&self) -> u8 {
        match self.byte(0) {
            b';' => END,
            byte => byte,
        }
    }

    #[inline]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(END)
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.peek() == END
    }

    /// The raw source from here on, past the end of the statement, for looking ahead.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Skips `count` bytes of `rest`.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.at = (self.at + count).min(self.text.len());
        self.skip_blanks();
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while let Some(&byte) = self.text.get(self.at) {
            match CLASSES[usize::from(byte)] {
                BLANK => self.at += 1,
                COMMENT if self.skip_comment() => {}
                _ => break,
            }
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        if rest.starts_with(b"/*") {
            self.at += memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4);
            return true;
        }
        // A line marker is a statement, though it looks like a comment.
        let starts_line = self.at == 0 || self.text[self.at - 1] == b'\n';
        let is_marker = starts_line && matches!(rest, [b'#', b' ', b'0'..=b'9', ..]);
        let is_comment = !is_marker && rest.starts_with(self.asm.info.comment.as_bytes());
        if is_comment {
            self.skip_line();
        }
        is_comment
    }

    pub fn is_darwin(&self) -> bool {
        self.asm.darwin.is_some()
    }

    /// Steps over what ends a statement. For Apple's AArch64, a `;` starts a comment.
    #[inline]
    pub(super) fn next_statement(&mut self) {
        if self.byte(0) == b';' && self.is_darwin() && self.asm.info.arch == crate::Arch::Aarch64 {
            self.skip_line();
        }
        self.advance(1);
    }

    pub(super) fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.at) == Some(&byte);
        if found {
            self.at += 1;
            self.skip_blanks();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(&format!("'{}'", char::from(byte)))
    }

    /// The error for finding something other than `what`.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        match (self.peek(), self.peek_word()) {
            (END, _) => format!("expected {what} before the end of the statement"),
            (byte, b"") => format!("expected {what}, found '{}'", byte.escape_ascii()),
            (_, word) => format!("expected {what}, found '{}'", show(word)),
        }
        .into()
    }

    /// The run of letters, digits, `_`, `.` and `$` that comes next, such as `v0.16b`; it may be empty.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len())]
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.at += word.len();
        self.skip_blanks();
        word
    }

    /// Takes the next word if it is `word` in any case.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_word().eq_ignore_ascii_case(word.as_bytes());
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Takes what is left of the statement, without its comment.
    pub fn rest_of_statement(&mut self) -> &'a [u8] {
        let (start, mut end) = (self.at, self.at);
        while !self.at_end() {
            end = self.at + self.token_len();
            self.advance(end - self.at);
        }
        &self.text[start..end]
    }

    /// The length of the word, string, character constant or other byte that comes next.
    pub(super) fn token_len(&self) -> usize {
        let mut len = 1;
        match self.byte(0) {
            b'"' => {
                while !matches!(self.byte(len), b'"' | END) {
                    len += if self.byte(len) == b'\\' && self.byte(len + 1) != END { 2 } else { 1 };
                }
                len += usize::from(self.byte(len) == b'"');
            }
            b'\'' if self.byte(1) != END => {
                len = if self.byte(1) == b'\\' && self.byte(2) != END { 3 } else { 2 };
                len += usize::from(self.byte(len) == b'\'');
            }
            _ => len = self.peek_word().len().max(1),
        }
        len.min(self.rest().len())
    }

    /// A place to `reset` to.
    #[inline]
    pub fn mark(&self) -> usize {
        self.at
    }

    #[inline]
    pub fn reset(&mut self, mark: usize) {
        self.at = mark;
    }

    /// A quoted string, with its escapes decoded.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.string_into(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn string_into(&mut self, out: &mut Vec<u8>) -> Result<()> {
        if self.byte(0) != b'"' {
            return Err(self.expected("a quoted string"));
        }
        self.at += 1;
        loop {
            let rest = self.rest();
            let len = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            out.extend_from_slice(&rest[..len]);
            self.at += len;
            match self.byte(0) {
                b'"' => break,
                b'\\' if self.at + 1 < self.text.len() => out.push(self.escape()),
                _ => return Err("the string has no closing quote".into()),
            }
        }
        self.advance(1);
        Ok(())
    }

    /// Decodes the backslash that comes next, which is not the last byte.
    pub(super) fn escape(&mut self) -> u8 {
        let letter = self.byte(1);
        self.at += 2;
        let (radix, most) = match letter {
            b'0'..=b'7' => (8, 2),
            b'x' | b'X' => (16, usize::MAX),
            b'b' => return 8,
            b't' => return b'\t',
            b'n' => return b'\n',
            b'v' => return 11,
            b'f' => return 12,
            b'r' => return b'\r',
            _ => return letter,
        };
        let mut value = if radix == 8 { letter - b'0' } else { 0 };
        for digit in self.rest().iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix)) {
            value = value.wrapping_mul(radix as u8).wrapping_add(digit as u8);
            self.at += 1;
        }
        value
    }

    /// A symbol's name, plain or quoted, as the operand of a directive.
    pub(crate) fn symbol(&mut self) -> Result<SymbolId> {
        match self.peek() {
            b'"' => {
                let name = self.string()?;
                if name.is_empty() || name.contains(&0) {
                    return Err("a symbol's name cannot be empty or hold a zero byte".into());
                }
                Ok(self.asm.symbols.intern(&name))
            }
            byte if is_word_byte(byte) && !byte.is_ascii_digit() => {
                let name = self.word();
                Ok(self.asm.symbols.intern(name))
            }
            _ => Err(self.expected("a symbol")),
        }
    }

    /// The sink for instructions in the current section.
    #[inline]
    pub fn code(&mut self) -> &mut Code {
        if self.state.pending_row.is_some() {
            self.flush_row();
        }
        self.asm.instructions()
    }

    /// Adds a symbol that tells a disassembler what kind of instructions start here.
    pub fn mapping_symbol(&mut self, name: &[u8]) {
        self.asm.instructions();
        let place = self.asm.place();
        self.asm.symbols.add(name, crate::assembly::Def::Place(place));
    }

    /// The sink for data in the current section.
    pub fn data(&mut self) -> &mut Code {
        self.asm.data()
    }

    /// A nameless symbol that stands for `value`, whose addend is too large for an `Inst`.
    pub fn symbol_for(&mut self, value: super::Value) -> Reference {
        let def = self.asm.symbols.def_of(Linear::of(value.reference, value.addend), self.asm.site);
        Reference::Symbol(self.asm.symbols.add(b"", def))
    }

    /// The address of `size` bytes that hold `value` in the literal pool, which `.ltorg` or the section's end writes.
    pub fn literal(&mut self, value: super::Value, size: u8) -> Reference {
        /// Only so many of the latest literals are searched for an equal one.
        const WINDOW: usize = 1024;
        let value = Linear::of(value.reference, value.addend);
        let mut latest = self.asm.section().pool.iter().rev().take(WINDOW);
        let known = latest.find(|entry| (entry.0, entry.1) == (value, size)).map(|entry| entry.2);
        Reference::Symbol(known.unwrap_or_else(|| {
            let label = self.asm.symbols.add(b"", crate::assembly::Def::Undefined);
            self.asm.section().pool.push((value, size, label));
            label
        }))
    }

    /// Adds a call frame event here; registers are DWARF numbers.
    pub fn cfi(&mut self, cfi: Cfi) -> Result<()> {
        super::cfi::record(self, cfi)
    }

    /// Sets bits of a symbol's `st_other`, as `.variant_pcs` does.
    pub fn set_other(&mut self, symbol: Reference, bits: u8) {
        if let Reference::Symbol(symbol) = symbol {
            self.asm.symbols[symbol].other |= bits;
        }
    }

    pub fn warn(&mut self, message: String) {
        self.asm.warn(self.asm.site, message);
    }
}
