//! `#define` and `#undef`.
//!
//! Most macros of a header are never used, so a definition only notes where its body is, and the
//! body is lexed on first use. One that may hold `#` is read at once, since it may be in error.

use std::ops::Range;

use hashbrown::HashMap;

use super::Preprocessor;
use super::builtin::Builtin;
use super::messages::*;
use crate::diag::Warning;
use crate::lang::Standard;
use crate::lex::Lexer;
use crate::name::Name;
use crate::source::Loc;
use crate::token::{Tk, Token, flag};

pub(super) struct Macros<'a> {
    /// Every definition ever made, by id. Id 0 stands for none.
    pub all: Vec<Macro<'a>>,
    pub bodies: Vec<Token>,
    pub parameters: Vec<Name>,
    /// For each name, its position plus one among the parameters at hand; otherwise zero.
    positions: Vec<u32>,
    /// The stacks of `#pragma push_macro`.
    pub pushed: HashMap<Name, Vec<u32>>,
}

pub(super) struct Macro<'a> {
    pub body: Body<'a>,
    /// The body of an object-like macro, once it has been read and found to be a single literal.
    pub literal: Option<Token>,
    pub parameters: Range<u32>,
    pub loc: Loc,
    pub shape: Shape,
    pub is_expanding: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Object,
    Function,
    Variadic,
}

#[derive(Clone)]
pub(super) enum Body<'a> {
    Unread(Lexer<'a>),
    /// A range of `Macros::bodies`.
    Tokens(Range<u32>),
    Builtin(Builtin),
}

impl<'a> Macros<'a> {
    pub fn new() -> Macros<'a> {
        let all = Vec::with_capacity(1024);
        let mut macros = Macros { all, bodies: vec![], parameters: vec![], positions: vec![], pushed: HashMap::new() };
        macros.add_builtin(Builtin::Poison);
        macros
    }

    pub fn add_builtin(&mut self, builtin: Builtin) -> u32 {
        let body = Body::Builtin(builtin);
        self.add(Macro {
            body,
            literal: None,
            parameters: 0..0,
            loc: Loc::NONE,
            shape: Shape::Object,
            is_expanding: false,
        })
    }

    fn add(&mut self, definition: Macro<'a>) -> u32 {
        self.all.push(definition);
        self.all.len() as u32 - 1
    }

    pub fn parameters_of(&self, id: u32) -> &[Name] {
        let range = &self.all[id as usize].parameters;
        &self.parameters[range.start as usize..range.end as usize]
    }

    fn position(&mut self, name: Name) -> &mut u32 {
        if name.index() >= self.positions.len() {
            self.positions.resize(name.index() + 1, 0);
        }
        &mut self.positions[name.index()]
    }

    /// Enters or erases the positions of a range of parameters.
    fn mark_positions(&mut self, parameters: Range<u32>, enter: bool) {
        for index in parameters.clone() {
            *self.position(self.parameters[index as usize]) = if enter { index - parameters.start + 1 } else { 0 };
        }
    }
}

impl<'a> Preprocessor<'a> {
    pub(super) fn define(&mut self) {
        let Some(name) = self.changeable_macro_name("define") else { return };
        let first_parameter = self.macros.parameters.len() as u32;
        let mut shape = Some(Shape::Object);
        if !matches!(self.lexer.text[self.lexer.pos], b' ' | b'\t' | b'\n') {
            let after_name = self.lexer.pos;
            let next = self.lexer.next_in_line(&mut self.names);
            if next.kind == Tk::LParen && !next.has(flag::SPACE) {
                shape = self.parameter_list();
            } else {
                self.lexer.pos = after_name;
                if next.kind != Tk::Newline && !next.has(flag::SPACE) && !self.cx.lang.assembly {
                    self.cx.report(&NO_SPACE_AFTER_NAME, next.loc);
                }
            }
        }
        let parameters = first_parameter..self.macros.parameters.len() as u32;
        self.macros.mark_positions(parameters.clone(), false);
        let body = Body::Unread(self.lexer);
        let may_have_operators = self.lexer.skip_line(self.cx);
        let Some(shape) = shape else { return };
        let id = self.macros.add(Macro { body, literal: None, parameters, loc: name.loc, shape, is_expanding: false });
        if may_have_operators {
            self.body_of(id);
        }
        let previous = self.names.macro_id(name.name());
        if previous != 0 && !self.warn_if_builtin(name, "redefining") && !self.same_definition(previous, id) {
            let previous = self.macros.all[previous as usize].loc;
            self.cx
                .report(&REDEFINED, name.loc)
                .arg(self.cx.spelling(name))
                .note(previous, "the previous definition is here");
        }
        self.names.bind_macro(name.name(), id);
        self.print_macro_change(name);
    }

    pub(super) fn undefine(&mut self) {
        let Some(name) = self.changeable_macro_name("undef") else { return };
        self.warn_if_builtin(name, "undefining");
        self.names.bind_macro(name.name(), 0);
        self.expect_end_of_line(&EXTRA_TOKENS, "undef");
        self.print_macro_change(name);
    }

    /// Reads a directive's macro name. After an error, it has skipped the line.
    #[inline(always)]
    pub(super) fn macro_name(&mut self, directive: impl std::fmt::Display) -> Option<Token> {
        let name = self.lexer.next_in_line(&mut self.names);
        if !name.kind.is_word() {
            self.cx.report(&EXPECTED_MACRO_NAME, name.loc).arg(directive);
        } else if name.has(flag::ATTENTION) && self.builtin_named(name.name()) == Some(Builtin::Poison) {
            self.cx.report(&POISONED, name.loc).arg(self.cx.spelling(name));
        } else {
            return Some(name);
        }
        self.lexer.skip_line(self.cx);
        None
    }

    #[inline(always)]
    fn changeable_macro_name(&mut self, directive: &str) -> Option<Token> {
        let name = self.macro_name(directive)?;
        if name.name() == Name::DEFINED {
            self.cx.report(&RESERVED_MACRO_NAME, name.loc).arg("defined");
            self.lexer.skip_line(self.cx);
            return None;
        }
        Some(name)
    }

    pub(super) fn builtin_named(&self, name: Name) -> Option<Builtin> {
        match self.names.macro_id(name) {
            id @ 1.. if let Body::Builtin(builtin) = self.macros.all[id as usize].body => Some(builtin),
            _ => None,
        }
    }

    fn warn_if_builtin(&self, name: Token, action: &str) -> bool {
        let is_builtin = self.builtin_named(name.name()).is_some();
        if is_builtin {
            self.cx.report(&BUILTIN_CHANGED, name.loc).arg(action).arg(self.cx.spelling(name));
        }
        is_builtin
    }

    /// `( [identifier {, identifier}] [[,] ...] )`, after its `(`.
    fn parameter_list(&mut self) -> Option<Shape> {
        let first = self.macros.parameters.len();
        loop {
            let mut token = self.lexer.next_in_line(&mut self.names);
            let name = match token.kind {
                Tk::RParen if self.macros.parameters.len() == first => return Some(Shape::Function),
                Tk::Ellipsis => Name::VA_ARGS,
                kind if kind.is_word() => token.name(),
                _ => return self.bad_parameter(token, "a parameter name"),
            };
            self.macros.parameters.push(name);
            if std::mem::replace(self.macros.position(name), 1) != 0 {
                self.cx.report(&DUPLICATE_PARAMETER, token.loc).arg(self.cx.names.text(name));
                return None;
            }
            if token.kind != Tk::Ellipsis {
                token = self.lexer.next_in_line(&mut self.names);
            }
            match token.kind {
                Tk::Comma => {}
                Tk::RParen => return Some(Shape::Function),
                Tk::Ellipsis => {
                    let is_named = name != Name::VA_ARGS;
                    if self.cx.may_warn(Warning::Pedantic) && (is_named || self.cx.lang.standard < Standard::C99) {
                        self.cx.report(&NONSTANDARD_VARIADIC, token.loc).arg(if is_named { "named" } else { "any" });
                    }
                    let close = self.lexer.next_in_line(&mut self.names);
                    return if close.kind == Tk::RParen {
                        Some(Shape::Variadic)
                    } else {
                        self.bad_parameter(close, "')'")
                    };
                }
                _ => return self.bad_parameter(token, "',' or ')'"),
            }
        }
    }

    fn bad_parameter(&self, token: Token, expected: &str) -> Option<Shape> {
        self.cx.report(&BAD_PARAMETER, token.loc).arg(expected);
        None
    }

    /// The macro's tokens in `Macros::bodies`.
    #[inline]
    pub(super) fn body_of(&mut self, id: u32) -> Range<usize> {
        match self.macros.all[id as usize].body {
            Body::Tokens(ref range) => range.start as usize..range.end as usize,
            Body::Unread(lexer) => self.read_body(id, lexer),
            Body::Builtin(_) => 0..0,
        }
    }

    #[inline(never)]
    fn read_body(&mut self, id: u32, lexer: Lexer<'a>) -> Range<usize> {
        let Macro { ref parameters, shape, .. } = self.macros.all[id as usize];
        let (parameters, start) = (parameters.clone(), self.macros.bodies.len());
        self.macros.mark_positions(parameters.clone(), true);
        if self.lex_body(lexer, shape).is_none() {
            self.macros.bodies.truncate(start);
        }
        self.macros.mark_positions(parameters, false);
        if let Some(first) = self.macros.bodies.get_mut(start) {
            first.flags &= !flag::SPACING;
        }
        let end = self.macros.bodies.len();
        let definition = &mut self.macros.all[id as usize];
        definition.body = Body::Tokens(start as u32..end as u32);
        if let ([only], Shape::Object) = (&self.macros.bodies[start..], shape) {
            definition.literal =
                matches!(only.kind, Tk::Decimal | Tk::Number | Tk::CharLit | Tk::StringLit).then_some(*only);
        }
        start..end
    }

    /// Appends a body, with `#` and `##` turned into flags of their operands. `None` after an error.
    fn lex_body(&mut self, mut lexer: Lexer<'a>, shape: Shape) -> Option<()> {
        let cx = self.cx;
        let fail = |message, loc: Loc| {
            cx.report(message, loc);
            None
        };
        let start = self.macros.bodies.len();
        // The open `__VA_OPT__`, and the depth of parentheses within it.
        let mut va_opt: Option<(usize, u32)> = None;
        loop {
            let mut token = self.body_token(&mut lexer, shape);
            if token.kind == Tk::Hash && shape != Shape::Object {
                let mut ahead = lexer;
                let operand = self.body_token(&mut ahead, shape);
                if matches!(operand.kind, Tk::Parameter | Tk::VaOpt) {
                    lexer = ahead;
                    token = Token { flags: token.flags & flag::SPACE | flag::STRINGIZE, loc: token.loc, ..operand };
                } else if !cx.lang.assembly {
                    return fail(&BAD_STRINGIZE, token.loc);
                }
            }
            let bodies = &mut self.macros.bodies;
            let sequence = va_opt.map_or(start, |(at, _)| at + 1);
            let ends_in_paste = bodies[sequence..].last().is_some_and(|last| last.has(flag::PASTE));
            match (token.kind, &mut va_opt) {
                (Tk::Newline, Some((at, _))) => return fail(&BAD_VA_OPT, bodies[*at].loc),
                (Tk::Newline, None) | (Tk::RParen, Some((_, 0))) if ends_in_paste => {
                    return fail(&PASTE_AT_END, token.loc);
                }
                (Tk::Newline, None) => return Some(()),
                (Tk::HashHash, _) if bodies.len() == sequence => return fail(&PASTE_AT_END, token.loc),
                (Tk::HashHash, _) => {
                    bodies.last_mut()?.flags |= flag::PASTE;
                    continue;
                }
                (Tk::VaOpt, None) if lexer.next_in_line(&mut self.names).kind == Tk::LParen => {
                    va_opt = Some((bodies.len(), 0))
                }
                (Tk::VaOpt, _) => return fail(&BAD_VA_OPT, token.loc),
                (Tk::LParen, Some((_, depth))) => *depth += 1,
                (Tk::RParen, &mut Some((at, 0))) => {
                    bodies[at].data = (bodies.len() - sequence) as u32;
                    va_opt = None;
                }
                (Tk::RParen, Some((_, depth))) => *depth -= 1,
                _ => {}
            }
            bodies.push(token);
        }
    }

    #[inline(always)]
    fn body_token(&mut self, lexer: &mut Lexer<'a>, shape: Shape) -> Token {
        let token = lexer.next_in_line(&mut self.names);
        let token = Token { flags: token.flags & !flag::ATTENTION, ..token };
        if !token.kind.is_word() {
            return token;
        }
        match (self.macros.positions.get(token.name().index()), token.name()) {
            (Some(&position @ 1..), _) => return Token { kind: Tk::Parameter, data: position - 1, ..token },
            (_, Name::VA_OPT) if shape == Shape::Variadic => return Token { kind: Tk::VaOpt, ..token },
            (_, Name::VA_ARGS | Name::VA_OPT) => {
                _ = self.cx.report(&MISPLACED_VA_ARGS, token.loc).arg(self.cx.spelling(token))
            }
            _ => {}
        }
        token
    }

    /// C17 6.10.3p1.
    fn same_definition(&mut self, a: u32, b: u32) -> bool {
        let (body_a, body_b) = (self.body_of(a), self.body_of(b));
        let macros = &self.macros;
        let essence = |token: &Token| (token.kind, token.data, token.flags);
        macros.all[a as usize].shape == macros.all[b as usize].shape
            && macros.parameters_of(a) == macros.parameters_of(b)
            && macros.bodies[body_a].iter().map(essence).eq(macros.bodies[body_b].iter().map(essence))
    }
}
