//! Passing over text without making tokens: comments, splices, the rest of a line, a false group.

use super::chunk::find_any;
use super::{AMBIGUOUS_BACKSLASH, CONTINUED_COMMENT, LINE_COMMENT, Lexer, NESTED_COMMENT, UNTERMINATED_COMMENT};
use crate::context::Context;
use crate::diag::Warning;
use crate::lang::Standard;

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)
}

impl<'a> Lexer<'a> {
    /// Moves to the end of the logical line. Returns whether a `#` or `%:` may be on the way.
    pub fn skip_line(&mut self, cx: &Context) -> bool {
        let mut saw_hash = false;
        loop {
            let at = find_any(self.text, self.pos, *b"\n/\"'#%\0");
            self.pos = match self.text[at] {
                b'\n' if self.splice_before(at).is_none() => at,
                0 if at >= self.end() => at,
                byte => {
                    saw_hash |= matches!(byte, b'#' | b'%');
                    self.pos = self.step_over(at, cx);
                    continue;
                }
            };
            return saw_hash;
        }
    }

    /// Moves past the `#` of the next directive. False at the end of the text.
    pub fn skip_to_directive(&mut self, cx: &Context) -> bool {
        // The end of the last comment that had only blanks before it on its line.
        let mut blank_until = usize::MAX;
        loop {
            let at = find_any(self.text, self.pos, *b"/\"'#%\0");
            let byte = self.text[at];
            let is_hash = byte == b'#' || (byte == b'%' && self.text[self.after_splices(at + 1)] == b':');
            if at >= self.end() || (is_hash && self.starts_line(at, blank_until)) {
                self.pos = if byte == b'%' { self.after_splices(at + 1) + 1 } else { at + usize::from(is_hash) };
                return is_hash;
            }
            self.pos = self.step_over(at, cx);
            if byte == b'/' && self.pos > at + 1 && self.starts_line(at, blank_until) {
                blank_until = self.pos;
            }
        }
    }

    pub fn skip_to_end(&mut self) {
        self.pos = self.end();
    }

    /// Moves past blanks, splices and comments, within the line.
    pub fn skip_blanks(&mut self, cx: &Context) {
        loop {
            self.pos = self.after_splices(self.pos);
            self.pos = match self.text[self.pos] {
                byte if is_blank(byte) => self.pos + 1,
                b'/' if let Some(end) = self.comment_end(self.pos, cx) => end,
                _ => return,
            }
        }
    }

    /// Reads `<name>` or `"name"`, in which a backslash is no escape, if one is next.
    pub fn header_name(&mut self) -> Option<Vec<u8>> {
        let closer = match self.text[self.pos] {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let mut name = Vec::with_capacity(32);
        for at in self.logical_bytes(self.pos).take_while(|&at| self.text[at] != b'\n') {
            name.push(self.text[at]);
            if self.text[at] == closer && name.len() > 1 {
                self.pos = at + 1;
                return Some(name);
            }
        }
        None
    }

    /// The positions of the bytes from `pos` on that are no part of a splice.
    pub(super) fn logical_bytes(&self, mut pos: usize) -> impl Iterator<Item = usize> + use<'a> {
        let lexer = *self;
        std::iter::from_fn(move || {
            let at = lexer.after_splices(pos);
            pos = at + 1;
            (at < lexer.end()).then_some(at)
        })
        .fuse()
    }

    /// As gcc does, this takes a backslash with blanks after it for a splice too.
    #[inline]
    pub(super) fn after_splices(&self, mut pos: usize) -> usize {
        while self.text[pos] == b'\\' {
            let newline = pos + 1 + self.text[pos + 1..].iter().take_while(|&&byte| is_blank(byte)).count();
            if self.text[newline] != b'\n' {
                break;
            }
            pos = newline + 1;
        }
        pos
    }

    /// The backslash that splices away the newline at `newline`, if there is one.
    #[inline]
    fn splice_before(&self, newline: usize) -> Option<usize> {
        self.text[..newline].iter().rposition(|&byte| !is_blank(byte)).filter(|&at| self.text[at] == b'\\')
    }

    fn starts_line(&self, mut pos: usize, blank_until: usize) -> bool {
        while pos != blank_until && pos > 0 {
            pos = match self.text[pos - 1] {
                b'\n' if let Some(backslash) = self.splice_before(pos - 1) => backslash,
                byte if is_blank(byte) => pos - 1,
                byte => return byte == b'\n',
            }
        }
        true
    }

    /// The position after the comment, literal or single byte at `at`.
    fn step_over(&self, at: usize, cx: &Context) -> usize {
        match self.text[at] {
            b'/' => self.comment_end(at, cx).unwrap_or(at + 1),
            b'\'' if self.is_digit_separator(at, cx) => at + 1,
            quote @ (b'"' | b'\'') => self.simple_literal_end(at, quote).unwrap_or_else(|| {
                let mut escaped = false;
                for pos in self.logical_bytes(at + 1) {
                    match self.text[pos] {
                        b'\n' => return pos,
                        byte if byte == quote && !escaped => return pos + 1,
                        byte => escaped = byte == b'\\' && !escaped,
                    }
                }
                self.end()
            }),
            _ => at + 1,
        }
    }

    fn is_digit_separator(&self, at: usize, cx: &Context) -> bool {
        /// Longer than any valid number's run of digits between separators.
        const LOOKBACK: usize = 160;
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'');
        let first = self.text[..at].iter().rev().take(LOOKBACK).take_while(is_word).last();
        first.is_some_and(u8::is_ascii_digit)
            && self.text[at + 1].is_ascii_alphanumeric()
            && cx.lang.accepts_c23_tokens()
    }

    /// The end of the comment that the `/` at `start` opens, if it opens one.
    #[inline]
    pub(super) fn comment_end(&self, start: usize, cx: &Context) -> Option<usize> {
        let second = self.after_splices(start + 1);
        match self.text[second] {
            b'*' => Some(self.block_comment_end(start, second + 1, cx)),
            b'/' if !cx.lang.gnu && cx.lang.standard < Standard::C99 => (self.text[second + 1] != b'*').then(|| {
                cx.report(&LINE_COMMENT, self.loc_at(start));
                self.line_comment_end(second + 1, cx)
            }),
            b'/' => Some(self.line_comment_end(second + 1, cx)),
            _ => None,
        }
    }

    /// Looks for the `/`, which comments hold far fewer of than `*`.
    fn block_comment_end(&self, start: usize, body: usize, cx: &Context) -> usize {
        let mut pos = body;
        while let Some(distance) = memchr::memchr(b'/', &self.text[pos..]) {
            let slash = pos + distance;
            let mut before = slash - 1;
            while self.text[before] == b'\n'
                && let Some(backslash) = self.splice_before(before)
            {
                before = backslash - 1;
            }
            pos = slash + 1;
            if self.text[before] == b'*' && before >= body {
                return pos;
            }
            if self.text[pos] == b'*' && self.text[pos + 1] != b'/' && cx.may_warn(Warning::Comment) {
                cx.report(&NESTED_COMMENT, self.loc_at(slash));
            }
        }
        cx.report(&UNTERMINATED_COMMENT, self.loc_at(start));
        self.end()
    }

    fn line_comment_end(&self, mut pos: usize, cx: &Context) -> usize {
        while let Some(distance) = memchr::memchr(b'\n', &self.text[pos..]) {
            let Some(backslash) = self.splice_before(pos + distance) else { return pos + distance };
            let comment = self.text.get(pos..backslash).unwrap_or_default();
            pos += distance + 1;
            let hidden =
                self.text[pos..].iter().position(|&byte| !is_blank(byte)).map(|blanks| &self.text[pos + blanks..]);
            if matches!(hidden, Some([b'/', b'/', ..] | [b'\n' | 0, ..])) {
                continue;
            }
            if comment.last().is_some_and(|last| !last.is_ascii()) && str::from_utf8(comment).is_err() {
                cx.report(&AMBIGUOUS_BACKSLASH, self.loc_at(backslash)).hint("save the file as UTF-8");
            } else {
                cx.report(&CONTINUED_COMMENT, self.loc_at(backslash));
            }
        }
        self.end()
    }
}
