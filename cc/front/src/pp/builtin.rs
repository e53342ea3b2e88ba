//! The macros whose values are computed: `__LINE__`, `__COUNTER__`, `__has_include` and their kin.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use super::Preprocessor;
use super::include::Search;
use super::messages::*;
use super::options::Query;
use crate::lex::scan;
use crate::source::Loc;
use crate::token::{Tk, Token, flag};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    Date,
    Time,
    Timestamp,
    Pragma,
    HasInclude,
    HasIncludeNext,
    HasEmbed,
    HasBuiltinFunction,
    HasAttribute,
    HasCAttribute,
    /// What `#pragma GCC poison` makes of a name.
    Poison,
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("__TIMESTAMP__", Builtin::Timestamp),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("__has_embed", Builtin::HasEmbed),
    ("__has_builtin", Builtin::HasBuiltinFunction),
    ("__has_attribute", Builtin::HasAttribute),
    ("__has_cpp_attribute", Builtin::HasAttribute),
    ("__has_c_attribute", Builtin::HasCAttribute),
];

#[derive(Default)]
pub(super) struct State {
    pub base_file: String,
    counter: u32,
    /// Seconds since 1970, fixed at the first use so that the date and the time agree.
    now: Option<u64>,
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        for &(text, builtin) in BUILTINS {
            let name = self.names.intern_static(text);
            self.names.bind_macro(name, self.macros.add_builtin(builtin));
        }
    }

    /// The token that takes the place of a built-in macro, if any does.
    pub(super) fn replace_builtin(&mut self, token: Token, builtin: Builtin) -> Option<Token> {
        let value = match builtin {
            Builtin::Pragma => return (!self.pragma_operator(token)).then_some(token),
            Builtin::Poison => {
                // A macro defined before the poisoning may go on using the name.
                if !token.loc.is_in_macro() {
                    self.cx.report(&POISONED, token.loc).arg(self.cx.spelling(token));
                }
                return Some(token);
            }
            Builtin::Line => self.presumed_line(token.loc),
            Builtin::IncludeLevel => self.open_files.len().saturating_sub(1) as u32,
            Builtin::Counter => {
                self.builtins.counter += 1;
                self.builtins.counter - 1
            }
            Builtin::HasInclude | Builtin::HasIncludeNext | Builtin::HasEmbed => {
                self.has_file(token, builtin).unwrap_or(0)
            }
            Builtin::HasBuiltinFunction | Builtin::HasAttribute | Builtin::HasCAttribute => {
                self.has_feature(token, builtin).unwrap_or(0)
            }
            _ => {
                let mut literal = vec![b'"'];
                scan::escape_into(&mut literal, self.builtin_text(token, builtin).as_bytes());
                literal.push(b'"');
                let string = self.made_token(Tk::StringLit, &literal, token.loc);
                return Some(Token { flags: string.flags | token.flags & flag::SPACING, ..string });
            }
        };
        Some(Token { kind: Tk::Decimal, flags: token.flags & flag::SPACING | flag::MADE, data: value, loc: token.loc })
    }

    /// The line of `loc`, or of the macro use that it came from, with `#line` applied.
    pub(super) fn presumed_line(&mut self, loc: Loc) -> u32 {
        let loc = self.cx.sources.use_site(loc);
        if let Some(file) = self.open_files.last_mut()
            && let offset = loc.0.wrapping_sub(file.inclusion.start)
            && offset as usize <= file.inclusion.file.text().len()
        {
            return file.inclusion.presumed(offset, file.physical_line(offset as usize)).1;
        }
        self.cx.sources.position(loc).map_or(0, |position| position.line)
    }

    fn builtin_text(&mut self, token: Token, builtin: Builtin) -> String {
        let current = self.open_files.last().map(|file| file.inclusion);
        let file = current.map_or("", |inclusion| inclusion.presumed(self.lexer.pos as u32, 0).0);
        match builtin {
            Builtin::File => return self.remap(file),
            Builtin::BaseFile => return self.remap(&self.builtins.base_file),
            Builtin::FileName => return Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            _ => _ = self.cx.report(&NOT_REPRODUCIBLE, token.loc).arg(self.cx.spelling(token)),
        }
        let clock = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs());
        let now = *self.builtins.now.get_or_insert_with(|| self.options.source_date.unwrap_or_else(clock));
        let seconds = match current.and_then(|inclusion| inclusion.file.modified) {
            Some(modified) if builtin == Builtin::Timestamp && self.options.source_date.is_none() => modified,
            _ => now,
        };
        let (year, month, day) = rcc_files::civil_date(seconds / 86_400);
        let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        let weekday = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"][(seconds / 86_400 % 7) as usize];
        match builtin {
            Builtin::Date => format!("{month} {day:2} {year}"),
            Builtin::Time => time,
            _ => format!("{weekday} {month} {day:2} {time} {year}"),
        }
    }

    /// Applies the last prefix map that matches.
    fn remap(&self, path: &str) -> String {
        let mut maps = self.options.prefix_map.iter().rev();
        maps.find_map(|(old, new)| Some(format!("{new}{}", path.strip_prefix(old)?))).unwrap_or_else(|| path.to_owned())
    }

    fn has_file(&mut self, operator: Token, builtin: Builtin) -> Option<u32> {
        let mut tokens = self.parenthesized(operator, "a header name")?;
        if !self.expander.in_condition {
            self.cx.report(&OUTSIDE_CONDITION, operator.loc).arg(self.cx.spelling(operator));
        }
        if tokens.first().is_some_and(|first| first.kind.is_word()) {
            tokens = self.expanded_operand(operator, tokens);
        }
        let name = self.take_header_name(&mut tokens).filter(|_| tokens.is_empty() || builtin == Builtin::HasEmbed);
        let Some(name) = name else { return self.bad_operand(operator, "a header name") };
        Some(match builtin {
            Builtin::HasEmbed => self.nested(operator.loc, |pp| pp.has_embed(&name, &tokens))?,
            Builtin::HasIncludeNext => self.find_header(&name, Search::Next).is_some().into(),
            _ => self.find_header(&name, Search::FromStart).is_some().into(),
        })
    }

    fn has_feature(&mut self, operator: Token, builtin: Builtin) -> Option<u32> {
        let tokens = self.parenthesized(operator, "a name")?;
        let tokens = self.expanded_operand(operator, tokens);
        let text = |token: Token| str::from_utf8(self.word(token)).ok().filter(|text| !text.is_empty());
        let query = match tokens[..] {
            [name] if let Some(name) = text(name) => match builtin {
                Builtin::HasBuiltinFunction => Query::Builtin(name),
                Builtin::HasAttribute => Query::Attribute(name),
                _ => Query::CAttribute { scope: "", name },
            },
            [scope, Token { kind: Tk::Colon, .. }, Token { kind: Tk::Colon, .. }, name]
                if let Some((scope, name)) = text(scope).zip(text(name)) =>
            {
                Query::CAttribute { scope, name }
            }
            _ => return self.bad_operand(operator, "a name"),
        };
        Some((self.options.answer)(query))
    }

    pub(super) fn expanded_operand(&mut self, operator: Token, tokens: Vec<Token>) -> Vec<Token> {
        let mut expanded = Vec::new();
        self.nested(operator.loc, |pp| pp.expand_into(tokens, &mut expanded));
        expanded
    }

    /// The unexpanded tokens in the parentheses that follow `operator`.
    pub(super) fn parenthesized(&mut self, operator: Token, expected: &str) -> Option<Vec<Token>> {
        if !self.accept_open_paren() {
            return self.bad_operand(operator, expected);
        }
        let was_collecting = std::mem::replace(&mut self.expander.collecting, true);
        let (mut tokens, mut depth) = (Vec::new(), 1usize);
        let closed = loop {
            let token = self.next_unexpanded();
            depth = depth + usize::from(token.kind == Tk::LParen) - usize::from(token.kind == Tk::RParen);
            if depth == 0 || token.kind == Tk::Eof {
                break depth == 0;
            }
            tokens.push(token);
        };
        self.expander.collecting = was_collecting;
        if closed && self.spend(tokens.len(), operator.loc) {
            Some(tokens)
        } else {
            self.bad_operand(operator, expected)
        }
    }

    pub(super) fn bad_operand<T>(&self, operator: Token, expected: &str) -> Option<T> {
        if !self.stopped {
            self.cx.report(&BAD_OPERAND, operator.loc).arg(self.cx.spelling(operator)).arg(expected);
        }
        None
    }
}
