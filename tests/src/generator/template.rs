//! Fills the holes of a template.
//!
//! | Hole | Stands for |
//! | --- | --- |
//! | `$name` | What `hole` gives for that name |
//! | `$[a b c]` | One of those words |
//! | `$1name`, `$1[a b c]` | The same, and each later `$1` in the template repeats it |

use super::Writer;
use super::grammar::{self, Kind};
use super::types::{INTEGERS, Type};
use super::variables::Use;

impl Writer {
    /// For a template whose holes can be filled anywhere. What goes in them is nested less than `depth` deep.
    pub(super) fn expand(&mut self, template: &str, depth: usize) -> String {
        self.try_expand(template, depth).unwrap_or_else(|| panic!("nothing in scope fits {template}"))
    }

    pub(super) fn try_expand(&mut self, template: &str, depth: usize) -> Option<String> {
        let mut pieces = template.split('$');
        let mut text = pieces.next()?.to_owned();
        let mut remembered: [String; 10] = Default::default();
        for piece in pieces {
            let number = piece.chars().next().and_then(|digit| digit.to_digit(10)).map(|digit| digit as usize);
            let piece = &piece[usize::from(number.is_some())..];
            let (name, rest) =
                piece.split_at(piece.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(piece.len()));
            let (filling, rest) = match number {
                Some(number) if !remembered[number].is_empty() => (remembered[number].clone(), piece),
                _ if name.is_empty() => {
                    let (words, rest) = rest[1..].split_once(']').expect("a list of words is closed");
                    (self.random.pick(&words.split(' ').collect::<Vec<_>>()).to_owned(), rest)
                }
                _ => (self.hole(name, depth.saturating_sub(1))?, rest),
            };
            text = text + &filling + rest;
            if let Some(number) = number {
                remembered[number] = filling;
            }
        }
        Some(text)
    }

    fn hole(&mut self, name: &str, depth: usize) -> Option<String> {
        let is_integer = |ty: Type| matches!(ty, Type::Integer(_) | Type::Wide(_));
        let is_real = |ty: Type| matches!(ty, Type::Real(_));
        let element = self.arrays[self.array];
        Some(match name {
            "value" => self.derive(Kind::Value, depth),
            "atom" => self.derive(Kind::Value, 0),
            "test" => self.derive(Kind::Test, depth),
            "real" => self.derive(Kind::Real, depth),
            "wide" => self.derive(Kind::Wide, depth),
            "extended" => self.derive(Kind::Extended, depth),
            "constant" => self.random.pick(grammar::CONSTANTS).to_owned(),
            "divisor" => self.random.pick(grammar::DIVISORS).to_owned(),
            "small" => self.random.below(32).to_string(),
            "type" => self.random.pick(INTEGERS).to_owned(),
            "index" => self.index(),
            "counter" => self.counters.last()?.0.to_owned(),
            "name" => self.fresh_name("k"),

            "read" => self.place(Use::Read, is_integer)?,
            "read_real" => self.place(Use::Read, is_real)?,
            "read_wide" => self.place(Use::Read, |ty| matches!(ty, Type::Wide(_)))?,
            "read_extended" => self.place(Use::Read, |ty| ty == Type::Extended)?,
            // Arithmetic with a `u64` would be signed in an `__int128`.
            "place" => self.place(Use::Write, |ty| is_integer(ty) && ty != Type::Wide("__int128"))?,
            "wide_place" => self.place(Use::Write, |ty| matches!(ty, Type::Wide(_)))?,
            "wrapping_place" => {
                self.place(Use::Write, |ty| matches!(ty, Type::Integer("i8" | "u8" | "i16" | "u16" | "u64")))?
            }
            "real_place" => self.place(Use::Write, is_real)?,
            "extended_place" => self.place(Use::Write, |ty| ty == Type::Extended)?,
            // An integer of which every byte may be read and written.
            "object" => self.place(Use::Address, |ty| is_integer(ty) && ty != Type::Integer("_Bool"))?,

            "element" => self.operand(element, 0),
            "element_type" => element.to_string(),
            "if_integers" => matches!(element, Type::Integer(name) if name != "_Bool").then(String::new)?,
            "if_reals" => is_real(element).then(String::new)?,
            "if_in_loop" => self.counters.first().map(|_| String::new())?,

            "statement" => {
                self.cost += self.trips();
                self.derive(Kind::Statement, depth)
            }
            "expression" => self.derive(Kind::Value, 3),
            "condition" => self.derive(Kind::Test, 2),
            "formula" => self.derive(Kind::Real, 2),
            "block" => self.block(depth, 2),
            "simple" => self.block(0, 2),
            "scoped_block" => self.scoped_block(depth),
            "guarded_block" => self.guarded_block(depth),
            "switch" => self.switch(depth),
            "loop" => self.counted_loop("$block $block", depth)?,
            "short_loop" => self.counted_loop("$statement\n", depth / 2)?,
            "array_loop" => {
                let body = self.random.pick(grammar::ARRAY_LOOP_BODIES);
                self.counted_loop(body, 1)?
            }
            "copy" => self.copy()?,
            "call" => self.any_call()?,
            "retarget" => self.retarget()?,
            _ => panic!("no hole is called {name}"),
        })
    }

    fn place(&mut self, purpose: Use, fits: impl Fn(Type) -> bool) -> Option<String> {
        self.pick_place(purpose, self.scope.len(), fits).map(|place| place.text)
    }

    /// Expands one of the grammar's templates of this kind.
    fn derive(&mut self, kind: Kind, depth: usize) -> String {
        loop {
            let is_leaf = depth == 0 || self.random.percent(if kind == Kind::Statement { 45 } else { 35 });
            let template = self.random.pick(self.grammar.templates(kind, is_leaf));
            // A simple statement still has room for operators.
            if let Some(text) = self.try_expand(template, if kind == Kind::Statement && is_leaf { 2 } else { depth }) {
                return text;
            }
        }
    }

    /// An expression that can be assigned to `ty`.
    pub(super) fn operand(&mut self, ty: Type, depth: usize) -> String {
        match ty {
            Type::Integer(_) => self.derive(Kind::Value, depth),
            Type::Wide(_) => self.derive(Kind::Wide, depth),
            Type::Real(_) => self.derive(Kind::Real, depth),
            Type::Extended => self.derive(Kind::Extended, depth),
            Type::Record(_) if depth > 0 && self.random.percent(25) => {
                format!("({} ? {} : {})", self.derive(Kind::Test, 0), self.operand(ty, 0), self.operand(ty, 0))
            }
            Type::Record(_) => match self.place(Use::Read, |other| other == ty) {
                Some(place) if self.random.percent(80) => place,
                _ => format!("({ty}){}", self.initializer(ty, false)),
            },
        }
    }
}
