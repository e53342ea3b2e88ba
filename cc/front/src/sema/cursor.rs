//! The parser's view of the tokens, and recovery from syntax errors.
//!
//! A syntax error *halts* the parser: the current token reads as the end of the file, so every rule under way
//! returns at once and in good order, and reports are discarded. A rule that knows where to go on from, such as the
//! loop over a block's statements, then calls one of the `recover` methods. No rule needs to test for failure.

use super::Parser;
use super::limits::{MAX_CHAIN, MAX_NESTING};
use crate::diag::{Message, Report, Warning};
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::source::{Loc, Span};
use crate::stack::Stack;
use crate::token::{Tk, Token};
use crate::types::Type;

/// Nesting below this depth needs no look at the limit or at the stack.
const SHALLOW: u32 = 64;

messages! {
    Error EXPECTED = "expected {}, found {}";
    Error EXPECTED_AFTER = "expected '{}' {}";
    Error UNSUPPORTED = "{} not supported";
    Pedantic(Pedantic) NOT_ISO = "ISO C does not allow {}";
    Pedantic(Pedantic) TOO_NEW = "{} needs {} or later";
}

impl<'a> Parser<'a> {
    /// Consumes the current token, which is not the end of the file, and returns its location.
    #[inline(always)]
    pub(super) fn bump(&mut self) -> Loc {
        self.previous = self.tok.loc;
        self.tok = match self.tokens.get(self.next) {
            Some(&token) => token,
            None => self.refill(0),
        };
        self.next += 1;
        self.previous
    }

    /// The token after the current one.
    #[inline]
    pub(super) fn peek(&mut self) -> Token {
        self.peek_further(0)
    }

    /// The token that comes `skip` tokens after the next.
    #[inline]
    pub(super) fn peek_further(&mut self, skip: usize) -> Token {
        match self.tokens.get(self.next + skip) {
            Some(&token) => token,
            None => self.refill(skip),
        }
    }

    #[cold]
    fn refill(&mut self, skip: usize) -> Token {
        self.tokens.drain(..self.next);
        self.next = 0;
        while self.tokens.len() <= skip {
            self.source.refill(&mut self.tokens);
        }
        self.slots.resize(self.cx.names.count(), Default::default());
        self.tokens[skip]
    }

    #[inline(always)]
    pub(super) fn at(&self, kind: Tk) -> bool {
        self.tok.kind == kind
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, kind: Tk) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: Tk) {
        if !self.eat(kind) {
            self.expected_token(kind);
        }
    }

    #[cold]
    fn expected_token(&mut self, kind: Tk) {
        self.expected(&format!("'{}'", kind.text()));
    }

    /// Consumes the bracket that closes the one at `open`.
    #[inline]
    pub(super) fn close(&mut self, kind: Tk, open: Loc) {
        if !self.eat(kind) {
            self.unclosed(kind, open);
        }
    }

    #[cold]
    fn unclosed(&mut self, kind: Tk, open: Loc) {
        let opener = match kind {
            Tk::RParen => Tk::LParen,
            Tk::RBracket => Tk::LBracket,
            Tk::Colon => Tk::Question,
            _ => Tk::LBrace,
        };
        self.expected(&format!("'{}'", kind.text())).note(open, format_args!("to match this '{}'", opener.text()));
    }

    /// Consumes a `;`. One that is missing at the end of a line is reported and taken as read.
    #[inline]
    pub(super) fn semicolon(&mut self, after: &str) {
        if !self.eat(Tk::Semi) {
            self.missing_semicolon(after);
        }
    }

    #[cold]
    pub(super) fn missing_semicolon(&mut self, after: &str) {
        self.report(&EXPECTED_AFTER, self.previous).arg(';').arg(after).after();
        let line = |loc| self.cx.sources.position(loc).map(|position| position.line);
        if line(self.previous) == line(self.tok.loc) && !self.at(Tk::RBrace) {
            self.halt();
        }
    }

    pub(super) fn identifier(&mut self) -> Option<(Name, Loc)> {
        if !self.at(Tk::Ident) {
            self.expected("an identifier");
            return None;
        }
        Some((self.tok.name(), self.bump()))
    }

    /// Reports a syntax error at the current token, and halts.
    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Report<'a> {
        let report = match self.tok.kind {
            Tk::Eof => self.report(&EXPECTED, self.previous).after().arg(what).arg("the end of the file"),
            Tk::StringLit | Tk::CharLit | Tk::Pragma | Tk::PragmaEnd => {
                self.report(&EXPECTED, self.tok.loc).arg(what).arg(self.tok.kind.text())
            }
            _ => self.report(&EXPECTED, self.tok.loc).arg(what).arg(format_args!("'{}'", self.cx.spelling(self.tok))),
        };
        self.halt();
        report
    }

    pub(super) fn halt(&mut self) {
        if self.halted.is_none() {
            self.halted = Some(self.tok);
            self.tok.kind = Tk::Eof;
        }
    }

    /// Ends a halt, unless nothing more can be parsed.
    fn resume(&mut self) -> bool {
        match self.halted {
            Some(token) if token.kind != Tk::Eof && !self.cx.diagnostics.is_flooded() => {
                self.tok = token;
                self.halted = None;
                true
            }
            _ => false,
        }
    }

    /// After a syntax error, skips the rest of the statement or declaration.
    #[inline]
    pub(super) fn recover_statement(&mut self) {
        if self.halted.is_some() {
            self.skip_statement();
        }
    }

    #[cold]
    fn skip_statement(&mut self) {
        if !self.resume() {
            return;
        }
        loop {
            match self.tok.kind {
                Tk::Eof => return self.halt(),
                Tk::RBrace => return,
                Tk::LBrace => {
                    self.skip_group();
                    if !matches!(self.tok.kind, Tk::Else | Tk::Comma | Tk::RParen | Tk::Semi) {
                        return;
                    }
                }
                Tk::Semi => {
                    self.bump();
                    if !self.at(Tk::Else) {
                        return;
                    }
                }
                _ => _ = self.bump(),
            }
        }
    }

    /// After a syntax error inside brackets, skips to the `closer`. Stays halted if the statement seems to end first.
    #[inline]
    pub(super) fn recover_to(&mut self, closer: Tk) {
        if self.halted.is_some() {
            self.skip_to(closer);
        }
    }

    #[cold]
    fn skip_to(&mut self, closer: Tk) {
        if !self.resume() {
            return;
        }
        while !self.at(closer) {
            match self.tok.kind {
                Tk::LBrace if closer != Tk::RBrace => return self.halt(),
                Tk::Eof | Tk::Semi | Tk::RBrace => return self.halt(),
                Tk::LParen | Tk::LBracket | Tk::LBrace => self.skip_group(),
                _ => _ = self.bump(),
            }
        }
    }

    /// Skips from an opening bracket to just past the one that matches it.
    pub(super) fn skip_group(&mut self) {
        let open = self.tok.kind;
        let close = match open {
            Tk::LParen => Tk::RParen,
            Tk::LBracket => Tk::RBracket,
            _ => Tk::RBrace,
        };
        let mut depth = 0usize;
        while !self.at(Tk::Eof) {
            depth = depth + usize::from(self.at(open)) - usize::from(self.at(close));
            self.bump();
            if depth == 0 {
                return;
            }
        }
    }

    /// Runs a rule that may recurse.
    #[inline(always)]
    pub(super) fn nested<T: Send>(&mut self, rule: impl FnOnce(&mut Self) -> T + Send) -> T {
        self.nesting += 1;
        let result = if self.nesting < SHALLOW { rule(self) } else { self.deeply_nested(rule) };
        self.nesting -= 1;
        result
    }

    /// Runs the rule for what follows an operator that groups to the right. To its writer that is a chain, not nesting.
    #[inline(always)]
    pub(super) fn chained<T: Send>(&mut self, rule: impl FnOnce(&mut Self) -> T + Send) -> T {
        self.links += 1;
        let result = if self.links < SHALLOW { rule(self) } else { self.deeply_nested(rule) };
        self.links -= 1;
        result
    }

    #[cold]
    fn deeply_nested<T: Send>(&mut self, rule: impl FnOnce(&mut Self) -> T + Send) -> T {
        let (mut rule, mut result) = (Some(rule), None);
        self.with_enough_stack(&mut |parser| result = rule.take().map(|rule| rule(parser)));
        result.expect("the rule has run")
    }

    fn with_enough_stack(&mut self, rule: &mut (dyn FnMut(&mut Self) + Send)) {
        if self.nesting > MAX_NESTING {
            self.over_limit("the depth of nesting", MAX_NESTING);
        } else if self.links > MAX_CHAIN {
            self.over_limit("the number of operators in a statement", MAX_CHAIN);
        }
        let outer = self.stack;
        if !outer.is_low() {
            return rule(self);
        }
        Stack::extend(|stack| {
            self.stack = stack;
            rule(self);
        });
        self.stack = outer;
    }

    #[cold]
    pub(super) fn report(&self, message: &'static Message, span: impl Into<Span>) -> Report<'a> {
        self.cx.report(message, span).unless(self.halted.is_some() || self.tok.is_early_end())
    }

    #[inline]
    pub(super) fn warns(&self, warning: Warning) -> bool {
        self.cx.may_warn(warning)
    }

    /// `what` ends in "is" or "are".
    #[cold]
    pub(super) fn unsupported(&self, span: impl Into<Span>, what: &str) -> Report<'a> {
        self.report(&UNSUPPORTED, span).arg(what)
    }

    /// Notes the use of a GNU extension, for `-pedantic`.
    #[inline]
    pub(super) fn extension(&self, loc: Loc, what: &str) {
        if self.warns(Warning::Pedantic) && !self.in_extension {
            self.report(&NOT_ISO, loc).arg(what);
        }
    }

    /// Notes the use of a feature that came with `standard`, for `-pedantic`.
    #[inline]
    pub(super) fn since(&self, standard: Standard, loc: Loc, what: &str) {
        if self.warns(Warning::Pedantic) && self.cx.lang.standard < standard && !self.in_extension {
            self.report(&TOO_NEW, loc).arg(what).arg(format_args!("{standard:?}"));
        }
    }

    #[inline]
    pub(super) fn is_c23(&self) -> bool {
        self.cx.lang.standard >= Standard::C23
    }

    pub(super) fn text(&self, name: Name) -> std::borrow::Cow<'a, str> {
        self.cx.names.text(name)
    }

    /// A type for a message, quotes included.
    #[cold]
    pub(super) fn show(&self, ty: Type) -> String {
        self.types.describe(ty, &self.cx.names)
    }
}
