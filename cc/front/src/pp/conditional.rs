//! `#if` and its family (C17 6.10.1), and noticing the guard around a header.

use super::Preprocessor;
use super::directive::Directive;
use super::messages::*;
use crate::name::Name;
use crate::source::Loc;
use crate::token::{Tk, Token};

pub(super) struct Conditional {
    loc: Loc,
    else_at: Option<Loc>,
    /// The macro that `#ifndef` tested, if that was the first thing in its file.
    guard: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Expression,
    Defined,
    Undefined,
}

impl Test {
    pub fn opened_by(directive: &[u8]) -> Option<Test> {
        match directive {
            b"if" => Some(Test::Expression),
            b"ifdef" => Some(Test::Defined),
            b"ifndef" => Some(Test::Undefined),
            _ => None,
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(&mut self, hash: Loc, directive: Directive<'_>, test: Test) {
        let is_first = self.open_files.last().is_some_and(|file| file.first_token == hash);
        let guard = if is_first { self.guard_tested(test) } else { None };
        self.conditionals.push(Conditional { loc: directive.loc, else_at: None, guard });
        if !self.passes(directive, test) {
            self.skip_groups(true);
        }
    }

    /// `#elif`, `#else` or `#endif`, at the end of a group that was taken.
    pub(super) fn end_group(&mut self, directive: Directive<'_>) {
        if self.conditionals.len() <= self.open_files.last().map_or(0, |file| file.outer_conditionals) {
            self.cx.report(&WITHOUT_IF, directive.loc).arg(directive);
            self.lexer.skip_line(self.cx);
        } else if !self.continue_conditional(directive, false) {
            self.skip_groups(false);
        }
    }

    /// Reports and drops the conditionals past the first `keep`.
    pub(super) fn close_conditionals(&mut self, keep: usize) {
        for conditional in self.conditionals.drain(keep..) {
            self.cx.report(&UNTERMINATED_CONDITIONAL, conditional.loc);
        }
    }

    /// Skips to the `#endif` or, if `may_take`, to a group whose condition holds.
    fn skip_groups(&mut self, may_take: bool) {
        let mut depth = 0usize;
        while self.lexer.skip_to_directive(self.cx) {
            let directive = self.directive_name();
            match directive.name {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"endif" if depth > 0 => depth -= 1,
                b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif"
                    if depth == 0 && self.continue_conditional(directive, may_take) =>
                {
                    return;
                }
                _ => {}
            }
        }
    }

    /// Obeys a directive that ends a group of the innermost conditional. True if what follows is to be read.
    fn continue_conditional(&mut self, directive: Directive<'_>, may_take: bool) -> bool {
        let name = directive.name;
        if name == b"endif" {
            self.expect_end_of_line(&ENDIF_LABEL, "endif");
            if let Some(Conditional { guard: Some(guard), .. }) = self.conditionals.pop()
                && { self.lexer }.next(&mut self.names).kind == Tk::Eof
            {
                self.note_guard(guard);
            }
            return true;
        }
        let Some(conditional) = self.conditionals.last_mut() else { return true };
        conditional.guard = None;
        if let Some(else_at) = conditional.else_at {
            self.cx.report(&AFTER_ELSE, directive.loc).arg(directive).note(else_at, "the #else is here");
        }
        match Test::opened_by(&name[2..]) {
            Some(test) => may_take && self.passes(directive, test),
            None => {
                conditional.else_at = Some(directive.loc);
                self.expect_end_of_line(&ENDIF_LABEL, "else");
                may_take
            }
        }
    }

    fn passes(&mut self, directive: Directive<'_>, test: Test) -> bool {
        if test == Test::Expression {
            let line = self.rest_of_line();
            return self.evaluate(line, self.lexer.loc()).is_some_and(|value| value != 0);
        }
        let Some(name) = self.macro_name(directive) else { return false };
        self.expect_end_of_line(&EXTRA_TOKENS, directive);
        (self.names.macro_id(name.name()) != 0) == (test == Test::Defined)
    }

    /// The `X` of `#ifndef X`, `#if !defined X` or `#if !defined(X)`, if that is what comes next.
    fn guard_tested(&mut self, test: Test) -> Option<Name> {
        let mut ahead = self.lexer;
        let line: [Token; 6] = std::array::from_fn(|_| ahead.next_in_line(&mut self.names));
        let negates_defined = test == Test::Expression && line[1].name() == Name::DEFINED;
        let name = match line.map(|token| token.kind) {
            [_, Tk::Newline, ..] if test == Test::Undefined => line[0],
            [Tk::Bang, Tk::Ident, _, Tk::Newline, ..] if negates_defined => line[2],
            [Tk::Bang, Tk::Ident, Tk::LParen, _, Tk::RParen, Tk::Newline] if negates_defined => line[3],
            _ => return None,
        };
        name.kind.is_word().then(|| name.name())
    }
}
