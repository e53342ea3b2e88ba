//! The preprocessor (C17 6.10).
//!
//! Tokens come from the top of a stack of frames, each the replacement of one macro, or from the
//! current file when there is none. A macro is disabled for as long as its frame is on the stack.
//! Most tokens need no attention at all, and the lexer copies them straight into the parser's batch.

mod builtin;
mod conditional;
mod define;
mod directive;
mod embed;
mod expand;
mod expression;
mod include;
mod messages;
mod options;
mod pragma;
mod print;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::Path;

pub use options::{Dependency, EmbeddedDir, IncludeDir, MacroDump, MacroOption, Options, PrintOptions, Query};

use crate::context::Context;
use crate::diag::{Message, Report};
use crate::lex::{Interner, Lexer};
use crate::source::{FileCache, Loc, PADDING};
use crate::token::{Packed, Tk, Token, TokenSource, flag};
use messages::*;

/// Tokens in a batch: few enough to stay in the first-level cache.
const BATCH: usize = 2048;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    File(&'a Path),
    Text { name: &'a str, bytes: &'a [u8] },
}

pub struct Preprocessor<'a> {
    cx: &'a Context,
    options: &'a Options,
    names: Interner<'a>,
    /// Reads the last of `open_files`.
    lexer: Lexer<'a>,
    open_files: Vec<include::OpenFile<'a>>,
    /// The files of `-include`, then the main file.
    waiting_files: VecDeque<include::Found>,
    headers: include::Headers<'a>,
    conditionals: Vec<conditional::Conditional>,
    macros: define::Macros<'a>,
    expander: expand::Expander,
    embedding: Option<embed::Embedding>,
    builtins: builtin::State,
    printer: Option<print::Printer>,
    /// The input, until the first token is asked for.
    unread: Option<Input<'a>>,
    /// Set by a fatal error; from then on there are no more tokens.
    stopped: bool,
}

impl TokenSource for Preprocessor<'_> {
    fn refill(&mut self, tokens: &mut Vec<Token>) {
        self.start();
        let limit = tokens.len() + BATCH;
        tokens.reserve(BATCH);
        while tokens.len() < limit {
            let mut token = if self.expander.is_idle() && self.embedding.is_none() {
                let Some(token) = self.lexer.copy_plain_tokens(&mut self.names, tokens, limit) else { return };
                if let Some(literal) = self.literal_replacement(token) {
                    tokens.push(literal);
                    continue;
                }
                let Some(token) = self.accept_from_file(token) else { continue };
                token
            } else if self.copy_plain_from_frame(tokens) {
                continue;
            } else {
                self.next_from_frames().unwrap_or_else(|| self.next_unexpanded())
            };
            if self.replace(&mut token) {
                continue;
            }
            match token.kind {
                Tk::Stray | Tk::Hash | Tk::HashHash => self.reject_stray(token.pack()),
                Tk::Eof => return tokens.push(Token { flags: u16::from(self.stopped) * flag::MADE, ..token }),
                _ => tokens.push(token),
            }
        }
    }
}

impl<'a> Preprocessor<'a> {
    /// Nothing is read until tokens are asked for. Each context serves one preprocessor.
    pub fn new(cx: &'a Context, options: &'a Options, cache: &'a FileCache, input: Input<'a>) -> Preprocessor<'a> {
        Preprocessor {
            cx,
            options,
            names: Interner::new(cx),
            lexer: Lexer::new(&[0; PADDING], Loc::NONE),
            open_files: Vec::new(),
            waiting_files: VecDeque::new(),
            headers: include::Headers::new(options, cache),
            conditionals: Vec::new(),
            macros: define::Macros::new(),
            expander: expand::Expander::default(),
            embedding: None,
            builtins: builtin::State::default(),
            printer: None,
            unread: Some(input),
            stopped: false,
        }
    }

    /// The files read from disk so far, the main file first.
    pub fn dependencies(&self) -> &[Dependency] {
        &self.headers.dependencies
    }

    /// Obeys the command line's macros and queues its files.
    fn start(&mut self) {
        let Some(input) = self.unread.take() else { return };
        let Some(main) = self.read_main_file(input) else { return };
        let mut waiting = VecDeque::new();
        if !self.options.preprocessed {
            self.define_builtins();
            let options = self.options;
            self.read_for_macros(include::Found::text("<built-in>", options.predefined.as_bytes()));
            if !options.macros.is_empty() {
                self.read_for_macros(include::Found::text("<command-line>", macro_options_as_text(options).as_bytes()));
            }
            for path in &options.macro_files {
                let Some(found) = self.find_forced_include(path) else { return };
                self.read_for_macros(found);
            }
            waiting.extend(options.forced_includes.iter().map_while(|path| self.find_forced_include(path)));
        }
        if !self.stopped {
            waiting.push_back(main);
            self.waiting_files = waiting;
        }
    }

    fn read_for_macros(&mut self, found: include::Found) {
        self.enter_file(found, Loc::COMMAND_LINE);
        while self.next_expanded().kind != Tk::Eof {}
    }

    /// The next token, macros replaced.
    #[inline(always)]
    fn next_expanded(&mut self) -> Token {
        self.next_expanded_packed().unpack()
    }

    #[inline(never)]
    fn next_expanded_packed(&mut self) -> Packed {
        loop {
            let mut token = self.next_unexpanded_inline();
            token.flags |= std::mem::take(&mut self.expander.spacing);
            if !self.replace(&mut token) {
                return token.pack();
            }
        }
    }

    /// The next token, directives obeyed.
    #[inline(always)]
    fn next_unexpanded(&mut self) -> Token {
        self.next_unexpanded_packed().unpack()
    }

    #[inline(never)]
    fn next_unexpanded_packed(&mut self) -> Packed {
        self.next_unexpanded_inline().pack()
    }

    #[inline(always)]
    fn next_unexpanded_inline(&mut self) -> Token {
        loop {
            if let Some(token) = self.next_from_frames() {
                return token;
            }
            if self.embedding.is_some() {
                self.continue_embedding();
                continue;
            }
            let token = self.lexer.lex::<false>(&mut self.names);
            if !token.has(flag::ATTENTION) {
                return token;
            }
            if let Some(token) = self.accept_from_file(token) {
                return token;
            }
        }
    }

    /// Acts on a token fresh from the lexer. `None` if that uses it up.
    #[inline(always)]
    fn accept_from_file(&mut self, token: Token) -> Option<Token> {
        match token.kind {
            Tk::Hash if token.has(flag::LINE_START) => (!self.directive(token.loc)).then_some(token),
            Tk::Eof if !self.expander.collecting => (!self.leave_file()).then_some(token),
            _ => {
                self.expander.renew_budget();
                Some(token)
            }
        }
    }

    #[cold]
    fn reject_stray(&mut self, token: Packed) {
        let token = token.unpack();
        let text = self.cx.spelling(token);
        if let Some(quote) = text.chars().find(|c| matches!(c, '"' | '\'')) {
            self.cx.report(&MISSING_QUOTE, token.loc).arg(quote);
        } else if token.kind == Tk::Stray && !text.is_ascii() {
            self.reject_non_ascii(token);
        } else {
            self.cx.report(&STRAY, token.loc).arg(text);
        }
        if self.cx.diagnostics.is_flooded() {
            self.stop();
        }
    }

    fn reject_non_ascii(&self, token: Token) {
        let bytes = self.cx.names.bytes(token.name());
        let Some(character) = str::from_utf8(bytes).ok().and_then(|text| text.chars().next()) else {
            self.cx.report(&NOT_UTF8, token.loc).arg(format_args!("{:#04x}", bytes[0]));
            return;
        };
        let report =
            self.cx.report(&STRAY_CHARACTER, token.loc).arg(character).arg(format_args!("{:04X}", character as u32));
        match character {
            '“' | '”' | '„' => report.hint("use a plain double quote: \""),
            '‘' | '’' => report.hint("use a plain single quote: '"),
            '−' | '–' | '—' => report.hint("use a plain minus sign: -"),
            _ if character.is_whitespace() => report.hint("it looks like a space, but is none; use a plain space"),
            _ => report,
        };
    }

    /// Reports an error after which nothing more is read.
    fn fatal(&mut self, message: &'static Message, loc: Loc) -> Report<'a> {
        self.stop();
        self.cx.report(message, loc)
    }

    fn stop(&mut self) {
        self.stopped = true;
        self.expander.abandon();
        self.embedding = None;
        self.open_files.clear();
        self.waiting_files.clear();
        self.conditionals.clear();
        // What the parser says of this early end must sort after the error that caused it.
        self.lexer.skip_to_end();
    }
}

fn macro_options_as_text(options: &Options) -> String {
    let line = |option: &MacroOption| match option {
        MacroOption::Define(definition) => {
            let definition = definition.lines().next().unwrap_or("");
            let (head, body) = definition.split_once('=').unwrap_or((definition, "1"));
            // The comment keeps a final backslash from joining the next option's line.
            format!("#define {head} {body}{}\n", if body.trim_end().ends_with('\\') { "/**/" } else { "" })
        }
        MacroOption::Undefine(name) => format!("#undef {}\n", name.lines().next().unwrap_or("")),
    };
    options.macros.iter().map(line).collect()
}
