//! `#pragma` and `_Pragma`: those that the preprocessor obeys, and handing on the parser's.

use std::sync::atomic::Ordering::Relaxed;

use super::Preprocessor;
use super::builtin::Builtin;
use super::include::Found;
use super::messages::*;
use crate::diag::{Message, Override, Warning};
use crate::source::Loc;
use crate::token::{Tk, Token, flag};

impl Preprocessor<'_> {
    pub(super) fn pragma_directive(&mut self, loc: Loc) {
        let tokens = self.rest_of_line();
        self.pragma(&tokens, loc);
    }

    /// `_Pragma ( string-literal )`. Returns whether it was taken as an operator.
    pub(super) fn pragma_operator(&mut self, operator: Token) -> bool {
        // In an argument it waits for the rescan, so that it acts once for each use, and in its place.
        if self.expander.call_depth > 0 || self.expander.in_condition {
            return false;
        }
        let Some(operand) = self.parenthesized(operator, "a string literal") else { return true };
        let literal = match self.expanded_operand(operator, operand)[..] {
            [token] if token.kind == Tk::StringLit => self.cx.names.bytes(token.name()),
            _ => return self.bad_operand::<()>(operator, "a string literal").is_none(),
        };
        let mut quoted = literal[..literal.len() - 1].iter().skip_while(|&&byte| byte != b'"').skip(1).peekable();
        let mut text = Vec::new();
        while let Some(byte) = quoted.next() {
            text.push(*quoted.next_if(|&&next| *byte == b'\\' && matches!(next, b'\\' | b'"')).unwrap_or(byte));
        }
        let use_site = self.cx.sources.use_site(operator.loc);
        let Some((_, mut lexer)) = self.add_inclusion(&Found::text("<_Pragma>", &text), use_site) else { return true };
        let tokens = std::iter::repeat_with(|| Token { loc: operator.loc, ..lexer.next_in_line(&mut self.names) });
        let tokens: Vec<Token> = tokens.take_while(|token| token.kind != Tk::Newline).collect();
        self.pragma(&tokens, operator.loc);
        self.expander.spacing |= flag::LINE_START;
        true
    }

    fn pragma(&mut self, tokens: &[Token], loc: Loc) {
        let word = |index: usize| tokens.get(index).map_or(&b""[..], |&token| self.word(token));
        let (is_gcc, first) = (word(0) == b"GCC", word(0));
        let (name, operands) = if is_gcc { (word(1), tokens.get(2..)) } else { (first, tokens.get(1..)) };
        let operands = operands.unwrap_or_default();
        let well_formed = match (is_gcc, name) {
            (false, b"once") => {
                self.warn_in_main_file("once", loc);
                self.include_only_once();
                Some(())
            }
            (false, b"push_macro" | b"pop_macro") => self.push_or_pop_macro(operands, name == b"push_macro"),
            (true, b"system_header") => self.system_header(loc),
            (true, b"poison") => self.poison(operands),
            (true, b"warning") => self.pragma_message(&PRAGMA_WARNING, operands, loc),
            (true, b"error") => self.pragma_message(&PRAGMA_ERROR, operands, loc),
            (true, b"diagnostic") => {
                self.print_pragma(tokens, loc);
                self.diagnostic(operands, loc)
            }
            _ if self.printer.is_some() => return self.print_pragma(tokens, loc),
            (false, b"message") => self.pragma_message(&PRAGMA_MESSAGE, operands, loc),
            (false, b"pack" | b"weak" | b"redefine_extname") | (true, b"visibility" | b"optimize") => {
                let mut framed = vec![Token::new(Tk::Pragma, loc)];
                framed.extend(tokens.iter().map(|&token| Token { flags: flag::NO_EXPAND, ..token }));
                framed.push(Token::new(Tk::PragmaEnd, tokens.last().map_or(loc, |last| last.loc)));
                return self.expander.push(framed);
            }
            (false, b"scalar_storage_order") if operands.first().is_some_and(|&order| self.word(order) == b"big") => {
                return drop(self.cx.report(&BIG_ENDIAN_STORAGE, loc));
            }
            // Hints, which a compiler is free to pass over.
            (false, b"STDC" | b"region" | b"endregion")
            | (true, b"push_options" | b"pop_options" | b"reset_options" | b"target" | b"unroll" | b"ivdep")
            | (true, b"dependency") => return,
            _ => {
                let text = self.text_of(&tokens[..tokens.len().min(2)]);
                return drop(self.cx.report(&UNKNOWN_PRAGMA, loc).arg(String::from_utf8_lossy(&text)));
            }
        };
        if well_formed.is_none() {
            self.cx.report(&MALFORMED_PRAGMA, loc).arg(String::from_utf8_lossy(&self.text_of(tokens)));
        }
    }

    fn warn_in_main_file(&self, pragma: &str, loc: Loc) -> bool {
        let in_main_file = self.cx.sources.is_in_main_file(loc);
        if in_main_file {
            self.cx.report(&PRAGMA_IN_MAIN_FILE, loc).arg(pragma);
        }
        in_main_file
    }

    fn system_header(&mut self, loc: Loc) -> Option<()> {
        if !self.warn_in_main_file("GCC system_header", loc) {
            self.open_files.last()?.inclusion.system_from.fetch_min(self.lexer.pos as u32, Relaxed);
            self.print_line_marker(self.lexer.pos + 1, "");
        }
        Some(())
    }

    /// `( "name" )`
    fn push_or_pop_macro(&mut self, operands: &[Token], push: bool) -> Option<()> {
        let &[Token { kind: Tk::LParen, .. }, name, Token { kind: Tk::RParen, .. }] = operands else { return None };
        let name = self.names.intern_copy(&self.unquote(name)?);
        let stack = self.macros.pushed.entry(name).or_default();
        if push {
            stack.push(self.names.macro_id(name));
        } else if let Some(id) = stack.pop() {
            self.names.bind_macro(name, id);
        }
        Some(())
    }

    fn poison(&mut self, names: &[Token]) -> Option<()> {
        let poison = self.macros.add_builtin(Builtin::Poison);
        names.iter().try_for_each(|name| name.kind.is_word().then(|| self.names.bind_macro(name.name(), poison)))
    }

    /// String literals, perhaps from macros, perhaps in parentheses.
    fn pragma_message(&mut self, message: &'static Message, operands: &[Token], loc: Loc) -> Option<()> {
        let tokens = self.expanded_operand(*operands.first()?, operands.to_vec());
        let strings = tokens.iter().filter(|token| !matches!(token.kind, Tk::LParen | Tk::RParen));
        let pieces: Vec<Vec<u8>> = strings.map(|&token| self.unquote(token)).collect::<Option<_>>()?;
        self.cx.report(message, loc).arg(String::from_utf8_lossy(&pieces.concat()));
        Some(())
    }

    /// `push`, `pop`, or one of `ignored`, `warning` and `error` with `"-Wname"`.
    fn diagnostic(&mut self, operands: &[Token], loc: Loc) -> Option<()> {
        let diagnostics = &self.cx.diagnostics;
        let setting = match self.word(*operands.first()?) {
            b"push" => {
                diagnostics.push_overrides();
                return Some(());
            }
            b"pop" => {
                // A macro that wraps its argument in a push and a pop means them to cover all of its call.
                diagnostics.pop_overrides(if loc.is_in_macro() { self.lexer.loc() } else { loc });
                return Some(());
            }
            b"ignored" => Override::Ignored,
            b"warning" => Override::Warning,
            b"error" => Override::Error,
            b"ignored_attributes" => return Some(()),
            _ => return None,
        };
        let option = String::from_utf8(self.unquote(*operands.get(1)?)?).ok()?;
        diagnostics.override_from(loc, &Warning::named(option.strip_prefix("-W")?), setting);
        Some(())
    }
}
