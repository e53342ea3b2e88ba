//! The lexer: padded source text in, preprocessing tokens out.
//!
//! Its cost is in mispredicted branches, so the common tokens take few: a word's length comes from
//! one chunk, and a punctuator's kind from a table of byte pairs. Anything unusual, such as a line
//! splice inside a token, goes to `unusual`, which copies the text clean and applies `scan`.

pub(crate) mod chunk;
mod interner;
pub mod scan;
mod skip;

pub use interner::Interner;

use crate::context::Context;
use crate::lang::Standard;
use crate::source::{Loc, PADDING};
use crate::token::{PUNCTUATORS, Packed, Tk, Token, flag};
use chunk::{end_of_run, find_any};

crate::messages! {
    Error UNTERMINATED_COMMENT = "unterminated comment";
    Error UNTERMINATED_RAW_STRING = "unterminated raw string";
    Error AMBIGUOUS_BACKSLASH = "this comment is not UTF-8 and ends in the byte 0x5C, which may be half of a Shift_JIS or GBK \
        character, or a backslash that hides the next line";
    Warning NULL_CHARACTER = "null character ignored";
    Warning(Comment) NESTED_COMMENT = "'/*' within a comment";
    Warning(Comment) CONTINUED_COMMENT = "the backslash continues this '//' comment onto the next line";
    Pedantic(Pedantic) LINE_COMMENT = "'//' comments are not allowed in C89";
}

/// A kind that the lexer has no other use for.
const NO_TOKEN: Tk = Tk::Placemarker;

/// A place in a text. It is small, and copied to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    /// Ends in `PADDING` zeros.
    pub text: &'a [u8],
    pub pos: usize,
    /// The location of the text's first byte.
    base: u32,
    /// Flags gathered for the next token.
    flags: u16,
    /// Comments outside directives are tokens.
    pub keeps_comments: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(padded_text: &'a [u8], start: Loc) -> Lexer<'a> {
        Lexer { text: padded_text, pos: 0, base: start.0, flags: flag::LINE_START, keeps_comments: false }
    }

    /// The next token, on any line.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner<'a>) -> Token {
        self.lex_packed::<false>(names).unpack()
    }

    /// The next token of a directive. At the end of the line it stays there and gives `Tk::Newline`.
    #[inline(always)]
    pub fn next_in_line(&mut self, names: &mut Interner<'a>) -> Token {
        if self.text[self.pos] == b'\n' {
            return self.take(Tk::Newline, 0, self.pos);
        }
        self.lex_packed::<true>(names).unpack()
    }

    #[inline(never)]
    fn lex_packed<const IN_LINE: bool>(&mut self, names: &mut Interner<'a>) -> Packed {
        self.lex::<IN_LINE>(names).pack()
    }

    /// Reads the word after a directive's `#`, and gives it with its place. If there is none, it reads nothing.
    #[inline]
    pub fn directive_name(&mut self, names: &mut Interner<'a>) -> (&'a [u8], Loc) {
        let start = end_of_run(self.text, self.pos, |chunk| chunk.any_of(*b" \t"));
        let end = end_of_run(self.text, start, |chunk| chunk.word_bytes());
        if self.text[start].is_ascii_lowercase() && !TABLES.may_continue[usize::from(self.text[end])] {
            self.pos = end;
            return (&self.text[start..end], self.loc_at(start));
        }
        let mut ahead = *self;
        let token = ahead.next_in_line(names);
        if !token.kind.is_word() {
            return (b"", token.loc);
        }
        *self = ahead;
        (names.cx.names.bytes(token.name()), token.loc)
    }

    /// Fills `out` to `limit`, which its capacity must reach, or up to a token with `flag::ATTENTION`, which it returns.
    #[inline(always)]
    pub fn copy_plain_tokens(&mut self, names: &mut Interner<'a>, out: &mut Vec<Token>, limit: usize) -> Option<Token> {
        // Local copies stay in registers.
        let (mut lexer, mut len, mut stop) = (*self, out.len(), None);
        let room = limit - len;
        for slot in &mut out.spare_capacity_mut()[..room] {
            let token = lexer.lex::<false>(names);
            if token.has(flag::ATTENTION) {
                stop = Some(token);
                break;
            }
            slot.write(token);
            len += 1;
        }
        // SAFETY: the slots up to `len` have just been written.
        unsafe { out.set_len(len) };
        *self = lexer;
        stop
    }

    /// Moves past the next token if it is `(`.
    #[inline]
    pub fn accept_open_paren(&mut self, names: &mut Interner<'a>) -> bool {
        let mut ahead = *self;
        let token =
            if self.text[self.pos] == b'(' { ahead.take(Tk::LParen, 0, self.pos + 1) } else { ahead.next(names) };
        if token.kind == Tk::LParen {
            *self = ahead;
        }
        token.kind == Tk::LParen
    }

    pub fn loc(&self) -> Loc {
        self.loc_at(self.pos)
    }

    fn loc_at(&self, pos: usize) -> Loc {
        Loc(self.base + pos as u32)
    }

    /// The position of a location in this text.
    pub fn offset_of(&self, loc: Loc) -> usize {
        loc.0.wrapping_sub(self.base) as usize
    }

    fn end(&self) -> usize {
        self.text.len() - PADDING
    }

    /// `next` or `next_in_line`, for a hot loop to inline.
    #[inline(always)]
    pub fn lex<const IN_LINE: bool>(&mut self, names: &mut Interner<'a>) -> Token {
        let text = self.text;
        loop {
            let spaced = text[self.pos] == b' ';
            self.pos += usize::from(spaced);
            self.flags |= u16::from(spaced) * flag::SPACE;
            let start = self.pos;
            let first = text[start];
            let class = TABLES.class[usize::from(first)];
            if class < ROWS as u8 {
                let pair =
                    TABLES.pairs[usize::from(class)][usize::from(TABLES.column[usize::from(text[start + 1])] % 32)];
                if pair.len != 0 {
                    return self.take(pair.kind, 0, start + usize::from(pair.len));
                }
            } else if class == WORD {
                let end = end_of_run(text, start, |chunk| chunk.word_bytes());
                if !TABLES.may_continue[usize::from(text[end])] {
                    let name = names.intern(text, start, end);
                    let word = names.word(name);
                    self.flags |= word.flags;
                    return self.take(word.kind, name.0, end);
                }
            } else if first == b'\n' {
                if IN_LINE {
                    return self.take(Tk::Newline, 0, start);
                }
                self.flags = flag::LINE_START | flag::SPACE;
                self.pos = end_of_run(text, start + 1, |chunk| chunk.any_of(*b" \t\n"));
                continue;
            } else if class == BLANK {
                self.flags |= flag::SPACE;
                self.pos = end_of_run(text, start + 1, |chunk| chunk.any_of(*b" \t"));
                continue;
            } else if first.is_ascii_digit() && !TABLES.may_continue_number[usize::from(text[start + 1])] {
                return self.take(Tk::Decimal, u32::from(first - b'0'), start + 1);
            } else if first == b'#' && !matches!(text[start + 1], b'#' | b'\\') {
                self.flags |= flag::ATTENTION;
                return self.take(Tk::Hash, 0, start + 1);
            }
            let (token, end) = Self::less_common_at::<IN_LINE>(text, start, self.base, self.keeps_comments, names);
            self.pos = end;
            let token = token.unpack();
            if token.kind != NO_TOKEN {
                return Token { flags: token.flags | std::mem::take(&mut self.flags), ..token };
            }
            // A splice joins what is on either side; all else that is no token separates.
            self.flags |= u16::from(first != b'\\') * flag::SPACE;
        }
    }

    /// Takes the lexer in pieces, so that its caller's copy can stay in registers.
    #[inline(never)]
    fn less_common_at<const IN_LINE: bool>(
        text: &'a [u8],
        pos: usize,
        base: u32,
        keeps_comments: bool,
        names: &mut Interner<'a>,
    ) -> (Packed, usize) {
        let (token, end) = Lexer { text, pos, base, flags: 0, keeps_comments }.less_common::<IN_LINE>(names);
        (token.unwrap_or(Token::new(NO_TOKEN, Loc::NONE)).pack(), end)
    }

    /// The token from here to `end`.
    #[inline(always)]
    fn take(&mut self, kind: Tk, data: u32, end: usize) -> Token {
        let token = Token { kind, flags: self.flags, data, loc: self.loc() };
        (self.pos, self.flags) = (end, 0);
        token
    }

    /// The token here, or `None` for something to pass over, and the position after either.
    #[inline(always)]
    fn less_common<const IN_LINE: bool>(mut self, names: &mut Interner<'a>) -> (Option<Token>, usize) {
        let (text, start, cx) = (self.text, self.pos, names.cx);
        let (kind, data, end) = match text[start..] {
            [b'/', ..] if let Some(end) = self.comment_end(start, cx) => {
                if IN_LINE || !self.keeps_comments {
                    return (None, end);
                }
                (Tk::Comment, names.intern(text, start, end).0, end)
            }
            [b'\\', ..]
                if let end = self.after_splices(start)
                    && end > start =>
            {
                return (None, end);
            }
            [b'0'..=b'9', ..] => {
                let end = start + scan::number_len(&text[start..], &cx.lang);
                match scan::small_decimal(&text[start..end]) {
                    _ if matches!(text[end], b'\\' | b'\'') => return self.unusual(names),
                    Some(value) => (Tk::Decimal, value, end),
                    None => (Tk::Number, names.intern(text, start, end).0, end),
                }
            }
            [quote @ (b'"' | b'\''), ..] => {
                let Some(end) = self.simple_literal_end(start, quote) else { return self.unusual(names) };
                (if quote == b'"' { Tk::StringLit } else { Tk::CharLit }, names.intern(text, start, end).0, end)
            }
            [b'#', b'#', ..] => (Tk::HashHash, 0, start + 2),
            [b'<', b'<', next, ..] if !matches!(next, b'=' | b'\\') => (Tk::Shl, 0, start + 2),
            [b'>', b'>', next, ..] if !matches!(next, b'=' | b'\\') => (Tk::Shr, 0, start + 2),
            [0, ..] if start >= self.end() => {
                self.flags |= flag::ATTENTION;
                (if IN_LINE { Tk::Newline } else { Tk::Eof }, 0, start)
            }
            [0, ..] => {
                cx.report(&NULL_CHARACTER, self.loc());
                return (None, start + text[start..self.end()].iter().take_while(|&&byte| byte == 0).count());
            }
            // Editors for DOS end a file with Ctrl-Z.
            [0x1A, ..] if text[start + 1..self.end()].trim_ascii().is_empty() => return (None, start + 1),
            _ => return self.unusual(names),
        };
        (Some(self.take(kind, data, end)), end)
    }

    /// The end of a literal that is closed and holds no splice.
    fn simple_literal_end(&self, start: usize, quote: u8) -> Option<usize> {
        let mut pos = start + 1;
        loop {
            pos = find_any(self.text, pos, [quote, b'\\', b'\n', 0]);
            match self.text[pos..] {
                [b'\\', b'\\', after, ..] if after <= b' ' && self.after_splices(pos + 1) > pos + 1 => return None,
                [b'\\', b'!'..=0xFF, ..] => pos += 2,
                _ => return (self.text[pos] == quote).then_some(pos + 1),
            }
        }
    }

    /// Lexes any token at all, from a copy without splices that grows until it holds the token.
    #[cold]
    fn unusual(mut self, names: &mut Interner<'a>) -> (Option<Token>, usize) {
        /// No decision of `scan` looks further past a token than a universal character name.
        const LOOKAHEAD: usize = 10;
        let lang = &names.cx.lang;
        let mut clean = smallvec::SmallVec::<[u8; 64]>::new();
        let mut bytes = self.logical_bytes(self.pos);
        let (kind, len) = loop {
            let wanted = clean.len() * 2 + 2 * LOOKAHEAD;
            clean.extend(bytes.by_ref().take(wanted - clean.len()).map(|at| self.text[at]));
            let (kind, len) = scan::token(&clean, lang);
            if len + LOOKAHEAD <= clean.len() || clean.len() < wanted {
                break (kind, len);
            }
        };
        let mut end = self.logical_bytes(self.pos).nth(len - 1).map_or(self.end(), |last| last + 1);
        let opens_raw_string = self.text[end] == b'"' && matches!(&clean[..len], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
        let mut token = if opens_raw_string && lang.gnu && lang.standard >= Standard::C99 && !lang.assembly {
            let mut literal = clean[..len - 1].to_vec();
            end = self.raw_string(end, &mut literal, names.cx);
            make_token(Tk::StringLit, &literal, names)
        } else {
            make_token(kind, &clean[..len], names)
        };
        token.flags |= self.take(kind, 0, self.pos).flags;
        (Some(Token { loc: self.loc(), ..token }), end)
    }

    /// Rewrites GNU C's `R"tag(text)tag"` as an ordinary literal, and returns its end.
    fn raw_string(&self, quote: usize, literal: &mut Vec<u8>, cx: &Context) -> usize {
        let rest = &self.text[quote + 1..self.end()];
        let parts = rest.iter().take(17).position(|&byte| byte == b'(').and_then(|open| {
            let closer = [b")", &rest[..open], b"\""].concat();
            let len = memchr::memmem::find(&rest[open + 1..], &closer)?;
            Some((&rest[open + 1..][..len], quote + open + 2 + len + closer.len()))
        });
        let (content, end) = parts.unwrap_or_else(|| {
            cx.report(&UNTERMINATED_RAW_STRING, self.loc());
            (b"", self.end())
        });
        literal.push(b'"');
        scan::escape_into(literal, content);
        literal.push(b'"');
        end
    }
}

/// A token, with no location, for a spelling that `scan::token` found to be of this kind.
pub fn make_token(kind: Tk, spelling: &[u8], names: &mut Interner<'_>) -> Token {
    let mut token = Token::new(kind, Loc::NONE);
    match kind {
        Tk::Number if let Some(value) = scan::small_decimal(spelling) => {
            (token.kind, token.data) = (Tk::Decimal, value)
        }
        Tk::Ident => {
            let name = match spelling.contains(&b'\\') {
                true => names.intern_copy(scan::normalize_identifier(spelling, &names.cx.lang).as_bytes()),
                false => names.intern_copy(spelling),
            };
            (token.kind, token.flags, token.data) = (names.word(name).kind, names.word(name).flags, name.0);
        }
        _ if kind.is_punctuator() => token.flags = u16::from(spelling != kind.text().as_bytes()) * flag::DIGRAPH,
        _ => token.data = names.intern_copy(spelling).0,
    }
    token.flags |= u16::from(matches!(kind, Tk::Hash | Tk::Stray)) * flag::ATTENTION;
    token
}

/// The bytes that begin a punctuator. A byte's place here is its class, and its row and column in `pairs`.
const PUNCTUATION: &[u8] = b"()[]{};,.?:~!+-*/%<>=&^|";
const ROWS: usize = PUNCTUATION.len();
const WORD: u8 = ROWS as u8;
const BLANK: u8 = WORD + 1;
const OTHER: u8 = BLANK + 1;

/// What two bytes begin. A length of zero means that they do not settle it.
#[derive(Clone, Copy)]
struct Pair {
    kind: Tk,
    len: u16,
}

struct Tables {
    class: [u8; 256],
    column: [u8; 256],
    pairs: [[Pair; 32]; ROWS],
    /// Bytes after which a run of ASCII letters and digits may not be the whole token.
    may_continue: [bool; 256],
    may_continue_number: [bool; 256],
}

static TABLES: Tables = Tables::new();

impl Tables {
    const fn new() -> Tables {
        const UNSETTLED: Pair = Pair { kind: Tk::Eof, len: 0 };
        let [unrelated, digit, backslash] = [ROWS, ROWS + 1, ROWS + 2];
        let mut tables = Tables {
            class: [OTHER; 256],
            column: [unrelated as u8; 256],
            pairs: [[UNSETTLED; 32]; ROWS],
            may_continue: [false; 256],
            may_continue_number: [false; 256],
        };
        let mut index = 0;
        while index < 256 {
            let byte = index as u8;
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => tables.class[index] = WORD,
                b' ' | b'\t' | 0x0B | 0x0C => tables.class[index] = BLANK,
                b'0'..=b'9' => tables.column[index] = digit as u8,
                b'\\' => tables.column[index] = backslash as u8,
                _ => {}
            }
            tables.may_continue[index] = matches!(byte, b'\\' | b'$' | b'"' | b'\'' | 0x80..);
            tables.may_continue_number[index] =
                tables.may_continue[index] || byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
            index += 1;
        }
        index = 0;
        while index < ROWS {
            tables.class[PUNCTUATION[index] as usize] = index as u8;
            tables.column[PUNCTUATION[index] as usize] = index as u8;
            index += 1;
        }
        // Shorter punctuators first, so that longer ones overwrite them.
        index = 0;
        while index < 3 * PUNCTUATORS.len() {
            let (text, kind) = PUNCTUATORS[index % PUNCTUATORS.len()];
            let text = text.as_bytes();
            if text.len() == index / PUNCTUATORS.len() + 1 && text[0] != b'#' {
                let row = tables.class[text[0] as usize] as usize;
                match text.len() {
                    1 => {
                        tables.pairs[row] = [Pair { kind, len: 1 }; 32];
                        tables.pairs[row][backslash] = UNSETTLED;
                    }
                    2 => tables.set(text, Pair { kind, len: 2 }),
                    _ => tables.set(text, UNSETTLED),
                }
            }
            index += 1;
        }
        let unsettled: [&[u8]; 8] = [b"/*", b"//", b".0", b"<:", b":>", b"<%", b"%>", b"%:"];
        index = 0;
        while index < unsettled.len() {
            tables.set(unsettled[index], UNSETTLED);
            index += 1;
        }
        tables
    }

    const fn set(&mut self, text: &[u8], pair: Pair) {
        self.pairs[self.class[text[0] as usize] as usize][self.column[text[1] as usize] as usize] = pair;
    }
}
