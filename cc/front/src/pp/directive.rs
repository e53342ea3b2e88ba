//! Recognising a directive, reading its line, and the small ones: `#line`, `#error` and `#warning`.

use std::fmt::{self, Display};

use super::Preprocessor;
use super::conditional::Test;
use super::include::Search;
use super::messages::*;
use crate::diag::{Message, Warning};
use crate::lang::Standard;
use crate::source::{LineMark, Loc};
use crate::token::{Tk, Token, flag};

/// The word after a `#`, or nothing.
#[derive(Clone, Copy)]
pub(super) struct Directive<'a> {
    pub name: &'a [u8],
    pub loc: Loc,
}

impl Display for Directive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.escape_ascii().fmt(f)
    }
}

impl<'a> Preprocessor<'a> {
    /// Obeys the directive whose `#` is at `hash`, and leaves the lexer at the end of its line.
    /// False if the line turns out to be text, as a comment in assembly is.
    pub(super) fn directive(&mut self, hash: Loc) -> bool {
        let after_hash = self.lexer.pos;
        let directive = self.directive_name();
        let Directive { name, loc } = directive;
        if self.cx.may_warn(Warning::Pedantic) {
            self.check_directive_is_standard(directive);
        }
        match name {
            b"define" | b"undef" if self.options.preprocessed => _ = self.lexer.skip_line(self.cx),
            b"define" => self.define(),
            b"undef" => self.undefine(),
            _ if let Some(test) = Test::opened_by(name) => self.open_conditional(hash, directive, test),
            b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif" => self.end_group(directive),
            b"include" => self.include(directive, Search::FromStart),
            b"include_next" => self.include(directive, Search::Next),
            b"import" => self.include(directive, Search::Once),
            b"embed" => self.embed(directive),
            b"pragma" => self.pragma_directive(loc),
            b"line" => self.line(loc, false),
            b"error" => self.user_message(&USER_ERROR, loc),
            b"warning" => self.user_message(&USER_WARNING, loc),
            b"ident" | b"sccs" => _ = self.lexer.skip_line(self.cx),
            _ => {
                self.lexer.pos = after_hash;
                let token = { self.lexer }.next_in_line(&mut self.names);
                match token.kind {
                    Tk::Newline => {}
                    _ if self.cx.lang.assembly => return false,
                    Tk::Decimal | Tk::Number => self.line(loc, true),
                    _ => _ = self.cx.report(&UNKNOWN_DIRECTIVE, loc).arg(self.cx.spelling(token)),
                }
                self.lexer.skip_line(self.cx);
            }
        }
        if self.cx.diagnostics.is_flooded() {
            self.stop();
        }
        true
    }

    #[inline]
    pub(super) fn directive_name(&mut self) -> Directive<'a> {
        let (name, loc) = self.lexer.directive_name(&mut self.names);
        Directive { name, loc }
    }

    fn check_directive_is_standard(&self, directive: Directive<'_>) {
        let is_standard = match directive.name {
            b"include_next" | b"import" | b"ident" | b"sccs" => false,
            b"embed" | b"warning" | b"elifdef" | b"elifndef" => self.cx.lang.standard >= Standard::C23,
            _ => true,
        };
        if !is_standard {
            self.cx.report(&NONSTANDARD_DIRECTIVE, directive.loc).arg(directive);
        }
    }

    /// The spelling of an identifier or keyword; empty for any other token.
    pub(super) fn word(&self, token: Token) -> &'a [u8] {
        if token.kind.is_word() { self.cx.names.bytes(token.name()) } else { b"" }
    }

    /// The tokens up to the end of the directive.
    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let mut tokens = self.expander.buffer();
        loop {
            let token = self.lexer.lex::<true>(&mut self.names);
            if token.kind == Tk::Newline {
                break;
            }
            tokens.push(token);
        }
        self.expander.renew_budget();
        tokens
    }

    pub(super) fn expanded_rest_of_line(&mut self) -> Vec<Token> {
        let (line, mut expanded) = (self.rest_of_line(), Vec::new());
        self.expand_into(line, &mut expanded);
        expanded
    }

    #[inline]
    pub(super) fn expect_end_of_line(&mut self, message: &'static Message, directive: impl Display) {
        let token = self.lexer.next_in_line(&mut self.names);
        if token.kind != Tk::Newline {
            self.cx.report(message, token.loc).arg(directive);
            self.lexer.skip_line(self.cx);
        }
    }

    /// Tokens as written, with single spaces.
    pub(super) fn text_of(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for token in tokens {
            if token.has(flag::SPACE) && !text.is_empty() {
                text.push(b' ');
            }
            token.spell(&self.cx.names, &mut text);
            // Only runaway macros make this much, and no file's name or pragma is meant by it.
            if text.len() > super::expand::MAX_EXPANSION {
                break;
            }
        }
        text
    }

    /// The contents of a string literal, with `\"`, `\\` and octal escapes undone.
    pub(super) fn unquote(&self, token: Token) -> Option<Vec<u8>> {
        let literal = (token.kind == Tk::StringLit).then(|| self.cx.names.bytes(token.name()))?;
        let mut rest = literal.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let mut text = Vec::new();
        loop {
            let (byte, len) = match *rest {
                [] => return Some(text),
                [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
                [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                    ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
                }
                [byte, ..] => (byte, 1),
            };
            text.push(byte);
            rest = &rest[len..];
        }
    }

    fn user_message(&mut self, message: &'static Message, loc: Loc) {
        let tokens = self.rest_of_line();
        self.cx.report(message, loc).arg(String::from_utf8_lossy(&self.text_of(&tokens)));
    }

    /// `#line number ["file"]`, or the marker `# number ["file" flags]`, in which flag 3 means a system header.
    fn line(&mut self, loc: Loc, is_marker: bool) {
        let tokens = self.expanded_rest_of_line();
        let digits = tokens.first().map(|&token| self.cx.spelling(token).replace('\'', ""));
        let Some(line) = digits.and_then(|digits| digits.parse::<i32>().ok()) else {
            self.cx.report(&BAD_LINE_NUMBER, tokens.first().map_or(loc, |token| token.loc));
            return;
        };
        let Some(file) = self.open_files.last_mut() else { return };
        let (inclusion, end) = (file.inclusion, self.lexer.pos);
        let next_line = file.physical_line(end) + 1;
        let path: std::sync::Arc<str> = match tokens.get(1) {
            None => inclusion.presumed(end as u32, 0).0.into(),
            Some(&token) if let Some(path) = self.unquote(token) => String::from_utf8_lossy(&path).into(),
            Some(token) => return drop(self.cx.report(&BAD_LINE_FILE, token.loc)),
        };
        let system = match tokens.get(2..) {
            Some(flags) if is_marker => flags.iter().any(|flag| flag.kind == Tk::Decimal && flag.data == 3),
            _ => inclusion.is_system(end as u32),
        };
        if let Some(extra) = tokens.get(2).filter(|_| !is_marker) {
            self.cx.report(&EXTRA_TOKENS, extra.loc).arg("line");
        }
        let line_delta = (line as u32).wrapping_sub(next_line);
        let number = self.cx.sources.file_number(&path);
        inclusion.line_marks.push(LineMark { offset: end as u32 + 1, line_delta, path, number, system });
        self.print_line_marker(end + 1, "");
    }
}
