//! The cursor that an ISA parses its operands with.
//!
//! There is no list of tokens: each method reads straight from the source, then skips the blanks
//! and comments that follow.

use crate::{Code, Reference, Result};

/// What `peek` gives at the end of a statement.
pub const END: u8 = b'\n';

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
}

pub struct Parser<'a> {
    text: &'a [u8],
}

#[allow(unused_variables)]
impl<'a> Parser<'a> {
    /// The next byte, or `END`.
    pub fn peek(&self) -> u8 {
        unimplemented!()
    }
    pub fn at_end(&self) -> bool {
        unimplemented!()
    }
    /// The raw source from here on, past the end of the statement, for looking ahead.
    pub fn rest(&self) -> &'a [u8] {
        self.text
    }
    /// Skips `count` bytes of `rest`.
    pub fn advance(&mut self, count: usize) {
        unimplemented!()
    }
    pub fn eat(&mut self, byte: u8) -> bool {
        unimplemented!()
    }
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        unimplemented!()
    }
    /// The run of letters, digits, `_`, `.` and `$` that comes next, such as `v0.16b`; it may be empty.
    pub fn peek_word(&self) -> &'a [u8] {
        unimplemented!()
    }
    pub fn word(&mut self) -> &'a [u8] {
        unimplemented!()
    }
    /// Takes the next word if it is `word` in any case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        unimplemented!()
    }
    /// Takes what is left of the statement, without its comment.
    pub fn rest_of_statement(&mut self) -> &'a [u8] {
        unimplemented!()
    }
    /// A place to `reset` to.
    pub fn mark(&self) -> usize {
        unimplemented!()
    }
    pub fn reset(&mut self, mark: usize) {
        unimplemented!()
    }
    /// A whole expression. It stops before whatever cannot continue it, such as `(`, `[` or `,`.
    pub fn expression(&mut self) -> Result<Value> {
        unimplemented!()
    }
    /// An expression that stops before a binary `+` or `-`.
    pub fn term(&mut self) -> Result<Value> {
        unimplemented!()
    }
    /// A number, symbol or parenthesis, with any unary operators.
    pub fn primary(&mut self) -> Result<Value> {
        unimplemented!()
    }
    pub fn add(&mut self, left: Value, right: Value) -> Result<Value> {
        unimplemented!()
    }
    pub fn subtract(&mut self, left: Value, right: Value) -> Result<Value> {
        unimplemented!()
    }
    /// An expression that must come to a number; see `resolve`.
    pub fn constant(&mut self) -> Result<i64> {
        unimplemented!()
    }
    /// The number that `value` comes to, for a field that no relocation fits. If it is not known yet,
    /// this is a guess, and the file is assembled again until every guess is right; errors from a
    /// wrong guess are dropped.
    pub fn resolve(&mut self, value: Value) -> Result<i64> {
        unimplemented!()
    }
    /// A floating-point literal, as a double.
    pub fn float(&mut self) -> Result<f64> {
        unimplemented!()
    }
    /// A quoted string, with its escapes decoded.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        unimplemented!()
    }
    /// The sink for instructions in the current section.
    pub fn code(&mut self) -> &mut Code {
        unimplemented!()
    }
    /// The address of `size` bytes that hold `value` in the literal pool, which `.ltorg` or the section's end writes.
    pub fn literal(&mut self, value: Value, size: u8) -> Reference {
        unimplemented!()
    }
    /// Adds a call frame event here; registers are DWARF numbers.
    pub fn cfi(&mut self, cfi: crate::Cfi) -> Result<()> {
        unimplemented!()
    }
    /// Sets bits of a symbol's `st_other`, as `.variant_pcs` does.
    pub fn set_other(&mut self, symbol: Reference, bits: u8) {
        unimplemented!()
    }
    pub fn warn(&mut self, message: String) {
        unimplemented!()
    }
}
