//! Macro replacement (C17 6.10.3): collecting arguments, substituting them, `#`, `##` and rescanning.

use std::ops::Range;

use rcc_files::size_limit;
use smallvec::SmallVec;

use super::Preprocessor;
use super::define::{Body, Shape};
use super::messages::*;
use crate::lex::{self, scan};
use crate::name::Name;
use crate::source::{Expansion, Loc};
use crate::token::{Packed, Tk, Token, flag};

/// How deep calls may be nested in the arguments of other calls.
const MAX_CALL_DEPTH: u32 = 1000;
/// How many tokens one use of a macro may go through, those of inner macros included.
pub(super) const MAX_EXPANSION: usize = size_limit(30_000_000) as usize;
/// The same for all the uses in a unit.
const MAX_UNIT_EXPANSION: usize = size_limit(250_000_000) as usize;
/// After this many expansions, tokens take the location of the macro's use, to bound memory.
const MAX_RECORDED_EXPANSIONS: u32 = 1 << 22;

#[derive(Default)]
pub(super) struct Expander {
    frames: Vec<Frame>,
    /// Emptied buffers, for reuse.
    spare: Vec<Vec<Token>>,
    /// The spacing of a macro's name, owed to the next token that comes out.
    pub spacing: u16,
    /// Whether a call's arguments are being read, which the end of a file cuts short.
    pub collecting: bool,
    pub in_condition: bool,
    /// How many arguments are being expanded ahead of their substitution.
    pub call_depth: u32,
    /// Tokens made since a macro's name was last read from a file.
    spent: usize,
    spent_earlier: usize,
    /// How much of the location space for expansions is taken.
    locations_used: u32,
}

struct Frame {
    tokens: Vec<Token>,
    next: usize,
    /// The macro to enable again when the frame ends, or 0.
    macro_id: u32,
    /// The frame stands alone: at its end comes `Tk::Eof`, at this location, not what lies beneath.
    fence: Option<Loc>,
}

/// One use of a macro.
#[derive(Default)]
struct Call {
    /// The arguments as written, then those that have been expanded.
    tokens: Vec<Token>,
    arguments: SmallVec<[Argument; 6]>,
    /// The variable arguments were left out, comma and all.
    omits_rest: bool,
    is_variadic: bool,
    /// A location in the body, masked by `loc_mask`, plus this is a location in the expansion.
    loc_offset: u32,
    /// Zero if the expansion is not recorded, so that all its tokens share one location.
    loc_mask: u32,
    has_placemarkers: bool,
}

#[derive(Clone, Default)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Expander {
    /// Whether the next token is sure to come from a file.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    #[inline]
    pub fn renew_budget(&mut self) {
        self.spent_earlier += std::mem::take(&mut self.spent);
    }

    pub fn abandon(&mut self) {
        self.frames.iter_mut().for_each(|frame| frame.next = frame.tokens.len());
    }

    #[inline]
    pub fn buffer(&mut self) -> Vec<Token> {
        self.spare.pop().unwrap_or_default()
    }

    #[inline]
    pub fn recycle(&mut self, mut tokens: Vec<Token>) {
        tokens.clear();
        self.spare.push(tokens);
    }

    /// Makes `tokens` the next to be read.
    pub fn push(&mut self, tokens: Vec<Token>) {
        self.frames.push(Frame { tokens, next: 0, macro_id: 0, fence: None });
    }
}

impl Call {
    #[inline]
    fn locate(&self, loc: Loc) -> Loc {
        Loc((loc.0 & self.loc_mask) + self.loc_offset)
    }
}

impl Preprocessor<'_> {
    /// If `token` uses a macro, reads any arguments, pushes the replacement and returns true.
    /// A replacement that needs no rescanning may instead overwrite the token.
    #[inline(always)]
    pub(super) fn replace(&mut self, token: &mut Token) -> bool {
        if !token.kind.is_word() || token.has(flag::NO_EXPAND) {
            return false;
        }
        match self.names.macro_id(token.name()) {
            0 => false,
            id => {
                *token = self.replace_packed(token.pack(), id).unpack();
                token.kind == Tk::Placemarker
            }
        }
    }

    /// What a name stands for, if it is a macro whose whole body is a literal, as most in use are.
    #[inline(always)]
    pub(super) fn literal_replacement(&mut self, name: Token) -> Option<Token> {
        let id = if name.kind.is_word() { self.names.macro_id(name.name()) } else { 0 };
        let literal = self.macros.all[id as usize].literal?;
        let (loc_offset, loc_mask) = self.record_expansion(name, literal.loc, literal.loc);
        Some(Token { flags: name.flags & flag::SPACING, loc: Loc((literal.loc.0 & loc_mask) + loc_offset), ..literal })
    }

    /// Gives a placemarker if the replacement has been pushed.
    #[inline(never)]
    fn replace_packed(&mut self, name: Packed, id: u32) -> Packed {
        let mut name = name.unpack();
        if self.replace_macro(&mut name, id) { Token::new(Tk::Placemarker, name.loc).pack() } else { name.pack() }
    }

    #[inline(always)]
    fn replace_macro(&mut self, name: &mut Token, id: u32) -> bool {
        if let Some(literal) = self.literal_replacement(*name) {
            *name = literal;
            return false;
        }
        let definition = &self.macros.all[id as usize];
        if let Body::Builtin(builtin) = definition.body {
            let replacement = self.replace_builtin(*name, builtin);
            *name = replacement.unwrap_or(*name);
            return replacement.is_none();
        }
        if definition.is_expanding {
            name.flags |= flag::NO_EXPAND;
            return false;
        }
        let mut call = Call::default();
        if definition.shape != Shape::Object
            && !(self.accept_open_paren() && self.collect_arguments(*name, id, &mut call))
        {
            return false;
        }
        let body = self.body_of(id);
        if !body.is_empty() {
            let [first, last] = [body.start, body.end - 1].map(|index| self.macros.bodies[index].loc);
            (call.loc_offset, call.loc_mask) = self.record_expansion(*name, first, last);
        }
        let mut tokens = self.expander.buffer();
        self.substitute(body, &mut call, &mut tokens);
        if call.has_placemarkers {
            remove_placemarkers(&mut tokens, 0);
        }
        if call.tokens.capacity() > 0 {
            self.expander.recycle(call.tokens);
        }
        if self.spend(tokens.len() + 1, name.loc) {
            self.expander.spacing = name.flags & flag::SPACING;
            self.macros.all[id as usize].is_expanding = true;
            self.expander.frames.push(Frame { tokens, next: 0, macro_id: id, fence: None });
        }
        true
    }

    /// Charges work to the current use of a macro. False if it must be given up.
    #[inline(always)]
    pub(super) fn spend(&mut self, tokens: usize, loc: Loc) -> bool {
        self.expander.spent += tokens;
        if self.expander.spent > MAX_EXPANSION || self.expander.spent_earlier > MAX_UNIT_EXPANSION {
            self.refuse_expansion(loc);
        }
        !self.stopped
    }

    #[cold]
    fn refuse_expansion(&mut self, loc: Loc) {
        if !self.stopped {
            let (what, limit) = match self.expander.spent > MAX_EXPANSION {
                true => ("this macro", MAX_EXPANSION),
                false => ("all the macros so far", MAX_UNIT_EXPANSION),
            };
            self.fatal(&EXPANSION_TOO_LARGE, self.cx.sources.use_site(loc)).arg(what).arg(limit);
        }
    }

    /// Takes a range of locations for a body that runs from `body` to `last`. Gives a `Call`'s offset and mask.
    #[inline(always)]
    fn record_expansion(&mut self, name: Token, body: Loc, last: Loc) -> (u32, u32) {
        let (expansions, used, size) = (&self.cx.sources.expansions, self.expander.locations_used, last.0 - body.0 + 1);
        if used + size >= Loc::FIRST_IN_MACRO || expansions.len() >= MAX_RECORDED_EXPANSIONS {
            return (name.loc.0, 0);
        }
        let start = Loc::FIRST_IN_MACRO + used;
        self.expander.locations_used += size;
        // SAFETY: a context has one preprocessor, and nothing else adds expansions.
        unsafe { expansions.push_exclusive(Expansion { start, body, used_at: name.loc, name: name.name() }) };
        (start - body.0, u32::MAX)
    }

    /// Appends the top frame's tokens, up to one that may need more than copying. Ends the frame if that is all.
    #[inline]
    pub(super) fn copy_plain_from_frame(&mut self, out: &mut Vec<Token>) -> bool {
        let Some(frame) = self.expander.frames.last_mut() else { return false };
        let rest = &frame.tokens[frame.next..];
        let is_plain = |token: &&Token| {
            let name = if token.kind.is_word() { token.name() } else { Name::EMPTY };
            (self.names.macro_id(name) == 0) & !matches!(token.kind, Tk::Stray | Tk::Hash | Tk::HashHash)
        };
        let count = rest.iter().take_while(is_plain).count();
        if count > 0 {
            let first = out.len();
            out.extend_from_slice(&rest[..count]);
            out[first].flags |= std::mem::take(&mut self.expander.spacing);
            frame.next += count;
        }
        let is_finished = count == rest.len() && frame.fence.is_none();
        if is_finished {
            self.pop_frame();
        }
        is_finished
    }

    #[inline(always)]
    pub(super) fn next_from_frames(&mut self) -> Option<Token> {
        loop {
            let frame = self.expander.frames.last_mut()?;
            if let Some(&token) = frame.tokens.get(frame.next) {
                frame.next += 1;
                return Some(token);
            }
            if let Some(end) = frame.fence {
                return Some(Token::new(Tk::Eof, end));
            }
            self.pop_frame();
        }
    }

    #[inline]
    fn pop_frame(&mut self) {
        if let Some(frame) = self.expander.frames.pop() {
            self.macros.all[frame.macro_id as usize].is_expanding = false;
            self.expander.recycle(frame.tokens);
        }
    }

    /// Runs `read` with `tokens` as the whole input, which ends at `end`.
    pub(super) fn with_input<T>(&mut self, tokens: Vec<Token>, end: Loc, read: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, spacing) = (self.expander.frames.len(), std::mem::take(&mut self.expander.spacing));
        self.expander.frames.push(Frame { tokens, next: 0, macro_id: 0, fence: Some(end) });
        let result = read(self);
        while self.expander.frames.len() > depth {
            self.pop_frame();
        }
        self.expander.spacing = spacing;
        result
    }

    /// Appends the expansion of `tokens`, taken alone, to `out`.
    pub(super) fn expand_into(&mut self, tokens: Vec<Token>, out: &mut Vec<Token>) {
        self.with_input(tokens, Loc::NONE, |pp| {
            loop {
                while pp.copy_plain_from_frame(out) {}
                let Some(mut token) = pp.next_from_frames().filter(|token| token.kind != Tk::Eof) else { return };
                token.flags |= std::mem::take(&mut pp.expander.spacing);
                if !pp.replace(&mut token) {
                    out.push(token);
                }
            }
        });
    }

    /// Reads the next token only if it is `(`. It looks past neither a directive nor the end of a file.
    pub(super) fn accept_open_paren(&mut self) -> bool {
        match self.next_from_frames() {
            Some(token) => {
                if let Some(frame) =
                    self.expander.frames.last_mut().filter(|_| !matches!(token.kind, Tk::LParen | Tk::Eof))
                {
                    frame.next -= 1;
                }
                token.kind == Tk::LParen
            }
            None => self.embedding.is_none() && self.lexer.accept_open_paren(&mut self.names),
        }
    }

    /// Reads a call's arguments, after its `(`. False after an error.
    #[inline(never)]
    fn collect_arguments(&mut self, name: Token, id: u32, call: &mut Call) -> bool {
        let expected = self.macros.parameters_of(id).len();
        call.is_variadic = self.macros.all[id as usize].shape == Shape::Variadic;
        call.tokens = self.expander.buffer();
        let was_collecting = std::mem::replace(&mut self.expander.collecting, true);
        let (mut depth, mut start) = (0usize, 0);
        let closed = loop {
            let mut token = self.next_unexpanded_inline();
            match token.kind {
                Tk::Eof => break false,
                Tk::Comment => continue,
                Tk::LParen => depth += 1,
                Tk::RParen if depth > 0 => depth -= 1,
                Tk::Comma if depth > 0 || (call.is_variadic && call.arguments.len() + 1 == expected) => {}
                Tk::Comma | Tk::RParen => {
                    call.arguments.push(Argument { written: start..call.tokens.len(), expanded: None });
                    start = call.tokens.len();
                    if token.kind == Tk::RParen {
                        break true;
                    }
                    continue;
                }
                // The frame that disables this name may be gone by the time the argument is expanded.
                kind if kind.is_word()
                    && !self.expander.is_idle()
                    && self.macros.all[self.names.macro_id(token.name()) as usize].is_expanding =>
                {
                    token.flags |= flag::NO_EXPAND;
                }
                _ => {}
            }
            token.flags &= !flag::LINE_START;
            call.tokens.push(token);
        };
        self.expander.collecting = was_collecting;
        if closed {
            return self.check_argument_count(name, id, call);
        }
        if !self.stopped {
            self.cx.report(&UNTERMINATED_CALL, name.loc).arg(self.cx.spelling(name));
        }
        false
    }

    fn check_argument_count(&self, name: Token, id: u32, call: &mut Call) -> bool {
        let (expected, given) = (self.macros.parameters_of(id).len(), call.arguments.len());
        let is_blank = given == 1 && call.tokens.is_empty();
        if call.is_variadic && given + 1 == expected {
            call.arguments.push(Argument::default());
            call.omits_rest = true;
        } else if given == expected || (expected == 0 && is_blank) {
            call.omits_rest = is_blank && self.cx.lang.gnu;
        } else {
            let count = expected - usize::from(call.is_variadic);
            let takes = format!("{}{count} argument", if call.is_variadic { "at least " } else { "" });
            let report = self.cx.report(&ARGUMENT_COUNT, name.loc).arg(self.cx.spelling(name));
            let report = report.arg(takes + if count == 1 { "" } else { "s" }).arg(given - usize::from(is_blank));
            report.note(self.macros.all[id as usize].loc, "it is defined here");
            return false;
        }
        true
    }

    /// Appends a stretch of a macro's body, with its arguments put in and its operators applied.
    fn substitute(&mut self, body: Range<usize>, call: &mut Call, out: &mut Vec<Token>) {
        let (mut next, mut pasting, mut space) = (body.start, false, 0);
        while next < body.end {
            let token = self.macros.bodies[next];
            let (first, loc, mut pastes_next) = (out.len(), call.locate(token.loc), token.has(flag::PASTE));
            next += 1;
            match token.kind {
                Tk::Parameter => {
                    let index = token.data as usize;
                    let is_rest = call.is_variadic && index + 1 == call.arguments.len();
                    let range = match pasting || token.has(flag::PASTE | flag::STRINGIZE) {
                        true => call.arguments[index].written.clone(),
                        false => self.expanded_argument(call, index),
                    };
                    if !self.spend(range.len(), loc) {
                        return;
                    }
                    out.extend_from_slice(&call.tokens[range]);
                    // GNU C's `, ## __VA_ARGS__` pastes nothing, and drops the comma along with absent arguments.
                    if pasting && is_rest && out[first - 1].kind == Tk::Comma && !token.has(flag::STRINGIZE) {
                        if call.omits_rest {
                            out[first - 1].kind = Tk::Placemarker;
                            call.has_placemarkers = true;
                        }
                        pasting = pastes_next;
                        continue;
                    }
                }
                Tk::VaOpt => {
                    let inner = next..next + token.data as usize;
                    pastes_next = self.macros.bodies[inner.end].has(flag::PASTE);
                    next = inner.end + 1;
                    if !self.expanded_argument(call, call.arguments.len() - 1).is_empty() {
                        self.substitute(inner, call, out);
                    }
                }
                _ if !pasting && !pastes_next => {
                    out.push(Token { flags: token.flags | std::mem::take(&mut space), loc, ..token });
                    continue;
                }
                _ => out.push(Token { flags: token.flags & !flag::PASTE, loc, ..token }),
            }
            if token.has(flag::STRINGIZE) {
                remove_placemarkers(out, first);
                let string = self.stringize(&out[first..], loc);
                out.truncate(first);
                out.push(string);
            } else if out.len() == first && (pasting || pastes_next) {
                out.push(Token::new(Tk::Placemarker, loc));
                call.has_placemarkers = true;
            }
            space |= token.flags & flag::SPACE;
            if let Some(token) = out.get_mut(first) {
                token.flags = token.flags & !flag::SPACE | std::mem::take(&mut space);
            }
            if pasting && let Some(joined) = self.paste(out[first - 1], out[first], loc) {
                out[first - 1] = joined;
                out.remove(first);
            }
            pasting = pastes_next;
        }
    }

    /// The tokens of an argument with its macros replaced, in `call.tokens`.
    fn expanded_argument(&mut self, call: &mut Call, index: usize) -> Range<usize> {
        let Argument { written, expanded } = call.arguments[index].clone();
        let expanded = expanded.unwrap_or_else(|| {
            let is_macro = |token: &&Token| token.kind.is_word() && self.names.macro_id(token.name()) != 0;
            let Some(&Token { loc, .. }) = call.tokens[written.clone()].iter().find(is_macro) else { return written };
            if !self.spend(written.len(), loc) {
                return 0..0;
            }
            let (start, mut input) = (call.tokens.len(), self.expander.buffer());
            input.extend_from_slice(&call.tokens[written]);
            self.nested(loc, |pp| pp.expand_into(input, &mut call.tokens));
            start..call.tokens.len()
        });
        call.arguments[index].expanded = Some(expanded.clone());
        expanded
    }

    /// Runs a step that may recurse, unless the limit on depth is reached.
    pub(super) fn nested<T>(&mut self, loc: Loc, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.expander.call_depth == MAX_CALL_DEPTH {
            if !self.stopped {
                self.fatal(&CALLS_TOO_DEEP, loc).arg(MAX_CALL_DEPTH);
            }
            return None;
        }
        self.expander.call_depth += 1;
        let result = step(self);
        self.expander.call_depth -= 1;
        Some(result)
    }

    /// The `#` operator.
    fn stringize(&mut self, tokens: &[Token], loc: Loc) -> Token {
        let mut text = Vec::with_capacity(64);
        text.push(b'"');
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.has(flag::SPACE) {
                text.push(b' ');
            }
            match token.kind {
                Tk::StringLit | Tk::CharLit => scan::escape_into(&mut text, self.cx.names.bytes(token.name())),
                _ => token.spell(&self.cx.names, &mut text),
            }
            if text.len() > MAX_EXPANSION {
                break;
            }
        }
        // A last, lone backslash would escape the closing quote.
        if text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            text.pop();
        }
        text.push(b'"');
        self.spend(text.len(), loc);
        self.made_token(Tk::StringLit, &text, loc)
    }

    /// The `##` operator. `None` if the two do not make one token.
    fn paste(&mut self, left: Token, right: Token, loc: Loc) -> Option<Token> {
        let spaced_as_left =
            |token: Token| Token { flags: token.flags & !flag::SPACE | left.flags & flag::SPACE, ..token };
        match (left.kind, right.kind) {
            (_, Tk::Placemarker) => return Some(left),
            (Tk::Placemarker, _) => return Some(spaced_as_left(right)),
            _ => {}
        }
        let mut text = Vec::with_capacity(64);
        left.spell(&self.cx.names, &mut text);
        right.spell(&self.cx.names, &mut text);
        self.spend(text.len(), loc);
        let (kind, len) = scan::token(&text, &self.cx.lang);
        if len < text.len() && !self.cx.lang.assembly {
            self.cx.report(&BAD_PASTE, loc).arg(self.cx.spelling(left)).arg(self.cx.spelling(right));
        }
        (len == text.len()).then(|| spaced_as_left(self.made_token(kind, &text, loc)))
    }

    pub(super) fn made_token(&mut self, kind: Tk, spelling: &[u8], loc: Loc) -> Token {
        let token = lex::make_token(kind, spelling, &mut self.names);
        Token { flags: token.flags & flag::DIGRAPH | flag::MADE, loc, ..token }
    }
}

/// Removes those from `start` on. Each leaves its space to the next token.
fn remove_placemarkers(tokens: &mut Vec<Token>, start: usize) {
    let (mut kept, mut space) = (start, 0);
    for index in start..tokens.len() {
        let token = tokens[index];
        space |= token.flags & flag::SPACE;
        if token.kind != Tk::Placemarker {
            tokens[kept] = Token { flags: token.flags | std::mem::take(&mut space), ..token };
            kept += 1;
        }
    }
    tokens.truncate(kept);
}
