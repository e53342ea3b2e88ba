//! Assembly text under construction.
//!
//! A symbol's name is not settled until the end of the unit, so the text has a hole for each one.

use crate::{Label, Reference, SymbolId};
use std::fmt;

#[derive(Default)]
pub struct Printer {
    pub(crate) text: Vec<u8>,
    /// The offsets in `text` at which names go.
    pub(crate) holes: Vec<(usize, SymbolId)>,
    /// The function whose labels are being printed.
    pub(crate) function: u32,
    /// Whether the text is in Apple's dialect.
    pub(crate) is_darwin: bool,
}

impl Printer {
    #[inline]
    pub fn str(&mut self, text: &str) -> &mut Printer {
        self.bytes(text.as_bytes())
    }

    #[inline]
    pub fn bytes(&mut self, text: &[u8]) -> &mut Printer {
        self.text.extend_from_slice(text);
        self
    }

    pub fn int(&mut self, value: i64) -> &mut Printer {
        if value < 0 {
            self.text.push(b'-');
        }
        self.uint(value.unsigned_abs())
    }

    pub fn uint(&mut self, value: u64) -> &mut Printer {
        push_decimal(value, &mut self.text);
        self
    }

    /// Writes `+8` or `-8`, and nothing for zero.
    pub fn addend(&mut self, addend: i64) -> &mut Printer {
        match addend {
            0 => self,
            1.. => self.str("+").int(addend),
            _ => self.int(addend),
        }
    }

    pub fn reference(&mut self, reference: Reference) -> &mut Printer {
        match reference {
            Reference::None => {}
            Reference::Label(label) => push_label_name(self.function, label, self.is_darwin, &mut self.text),
            Reference::Symbol(symbol) => self.holes.push((self.text.len(), symbol)),
        }
        self
    }

    /// Lets `write!` format into the text, with no result to check.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        std::io::Write::write_fmt(&mut self.text, arguments).expect("writing to memory cannot fail");
    }
}

pub(crate) fn push_label_name(function: u32, label: Label, is_darwin: bool, out: &mut Vec<u8>) {
    out.extend_from_slice(if is_darwin { b"L" } else { b".L" });
    push_decimal(function.into(), out);
    out.push(b'_');
    push_decimal(label.0.into(), out);
}

pub(crate) fn push_decimal(mut value: u64, out: &mut Vec<u8>) {
    let start = out.len();
    loop {
        out.push(b'0' + (value % 10) as u8);
        value /= 10;
        if value == 0 {
            break;
        }
    }
    out[start..].reverse();
}
