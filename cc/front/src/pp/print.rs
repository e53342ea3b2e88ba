//! `-E`: tokens back to text, on the lines they came from, with gcc's line markers.

use std::io::{self, Write};

use super::Preprocessor;
use super::define::{Body, Shape};
use super::options::{MacroDump, PrintOptions};
use crate::lex::scan;
use crate::name::Name;
use crate::source::{Loc, MAX_FILE_SIZE};
use crate::token::{Tk, Token, flag};

const FLUSH_AT: usize = 1 << 16;
/// A longer run of empty lines becomes a marker.
const MAX_EMPTY_LINES: u32 = 8;

pub(super) struct Printer {
    pub options: PrintOptions,
    out: Vec<u8>,
    /// The source line that the output's last line stands for.
    line: u32,
    /// The last token on the output's last line, its last byte, and where it ends in the source.
    previous: Option<(Tk, u8, Loc)>,
}

impl Preprocessor<'_> {
    /// Preprocesses the whole input into `sink`.
    pub fn print(&mut self, options: PrintOptions, sink: &mut dyn Write) -> io::Result<()> {
        let shows_text = options.macros != MacroDump::Final;
        let options = PrintOptions { no_line_markers: options.no_line_markers || !shows_text, ..options };
        self.printer = Some(Printer { options, out: Vec::with_capacity(2 * FLUSH_AT), line: 0, previous: None });
        self.start();
        let mut written = 0;
        loop {
            let token = self.next_expanded();
            if token.has(flag::LINE_START) && token.kind != Tk::Eof && shows_text {
                self.print_up_to(token.loc);
                self.indent(token);
            }
            let Some(printer) = &mut self.printer else { return Ok(()) };
            if token.kind == Tk::Eof {
                printer.end_line();
                return if shows_text { sink.write_all(&printer.out) } else { self.print_all_macros(sink) };
            }
            if shows_text {
                printer.token(token, &self.cx.names);
                if printer.out.len() >= FLUSH_AT {
                    sink.write_all(&printer.out)?;
                    written += printer.out.len() as u64;
                    printer.out.clear();
                    if written > MAX_FILE_SIZE && !self.stopped {
                        self.fatal(&super::messages::OUTPUT_TOO_LARGE, token.loc);
                    }
                }
            }
        }
    }

    /// Starts a fresh line of output that stands for the line of `loc`.
    pub(super) fn print_up_to(&mut self, loc: Loc) {
        let Some(printer) = &mut self.printer else { return };
        printer.end_line();
        if printer.options.no_line_markers || self.open_files.is_empty() {
            return;
        }
        let line = self.presumed_line(loc);
        let Some(printer) = &mut self.printer else { return };
        match line.wrapping_sub(printer.line) {
            gap @ 0..MAX_EMPTY_LINES => {
                printer.out.extend(std::iter::repeat_n(b'\n', gap as usize));
                printer.line = line;
            }
            _ => self.print_marker(self.lexer.pos, line, ""),
        }
    }

    fn indent(&mut self, token: Token) {
        let Some(printer) = &mut self.printer else { return };
        let offset = self.lexer.offset_of(self.cx.sources.use_site(token.loc));
        let before = self.lexer.text.get(..offset).unwrap_or_default();
        let blanks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        // In the first column, a `#` would be read back as a directive.
        let is_hash = token.kind == Tk::Hash && !self.cx.lang.assembly;
        printer.out.extend(std::iter::repeat_n(b' ', blanks.max(is_hash.into())));
    }

    /// Tools such as ccache take the main file's name from the first line.
    pub(super) fn print_opening_marker(&mut self) {
        if let Some(printer) = &mut self.printer {
            printer.marker(0, &self.builtins.base_file, "", false);
        }
    }

    /// Says that the output goes on at `offset` in the current file.
    pub(super) fn print_line_marker(&mut self, offset: usize, flags: &str) {
        if let Some(file) = self.open_files.last_mut().filter(|_| self.printer.is_some()) {
            let line = file.inclusion.presumed(offset as u32, file.physical_line(offset)).1;
            self.print_marker(offset, line, flags);
        }
    }

    fn print_marker(&mut self, offset: usize, line: u32, flags: &str) {
        let (Some(printer), Some(file)) = (&mut self.printer, self.open_files.last()) else { return };
        printer.marker(
            line,
            file.inclusion.presumed(offset as u32, 0).0,
            flags,
            file.inclusion.is_system(offset as u32),
        );
    }

    pub(super) fn print_pragma(&mut self, tokens: &[Token], loc: Loc) {
        if self.printer.is_some() {
            self.print_directive(&[b"#pragma ", &self.text_of(tokens)[..]].concat(), loc);
        }
    }

    /// For `-dD`, prints the `#define` or `#undef` just obeyed.
    pub(super) fn print_macro_change(&mut self, name: Token) {
        if self.printer.as_ref().is_some_and(|printer| printer.options.macros == MacroDump::InPlace) {
            let text = self.definition(name.name()).unwrap_or_else(|| [b"#undef ", self.word(name)].concat());
            self.print_directive(&text, name.loc);
        }
    }

    fn print_directive(&mut self, text: &[u8], loc: Loc) {
        self.print_up_to(loc);
        if let Some(printer) = &mut self.printer {
            printer.out.extend_from_slice(text);
            printer.out.push(b'\n');
            printer.line = printer.line.wrapping_add(1);
        }
    }

    fn print_all_macros(&mut self, sink: &mut dyn Write) -> io::Result<()> {
        let mut out = Vec::new();
        for text in (0..self.cx.names.count()).filter_map(|index| self.definition(Name::from_index(index))) {
            out.extend(text);
            out.push(b'\n');
        }
        sink.write_all(&out)
    }

    /// The `#define` line of a macro that is not built in.
    fn definition(&mut self, name: Name) -> Option<Vec<u8>> {
        let id = self.names.macro_id(name);
        if matches!(self.macros.all[id as usize].body, Body::Builtin(_)) {
            return None;
        }
        let (body, names) = (self.body_of(id), &self.cx.names);
        let (shape, parameters) = (self.macros.all[id as usize].shape, self.macros.parameters_of(id));
        let mut text = [b"#define ", names.bytes(name)].concat();
        if shape != Shape::Object {
            let spell = |&name: &Name| if name == Name::VA_ARGS { &b""[..] } else { names.bytes(name) };
            let list = parameters.iter().map(spell).collect::<Vec<_>>().join(&b',');
            text.extend([&b"("[..], &list[..], if shape == Shape::Variadic { b"...)" } else { b")" }].concat());
        }
        let mut space = true;
        for token in &self.macros.bodies[body] {
            text.extend((space || token.has(flag::SPACE)).then_some(b' '));
            text.extend(token.has(flag::STRINGIZE).then_some(b'#'));
            match token.kind {
                Tk::Parameter => text.extend_from_slice(names.bytes(parameters[token.data as usize])),
                Tk::VaOpt => text.extend_from_slice(b"__VA_OPT__("),
                _ => token.spell(names, &mut text),
            }
            if token.has(flag::PASTE) {
                text.extend_from_slice(b" ##");
            }
            space = false;
        }
        text.extend(space.then_some(b' '));
        Some(text)
    }
}

impl Printer {
    #[inline]
    fn token(&mut self, token: Token, names: &crate::name::Names) {
        let previous = self.previous;
        if previous.is_some() && token.has(flag::SPACE) {
            self.out.push(b' ');
        }
        let start = self.out.len();
        token.spell(names, &mut self.out);
        let len = self.out.len() - start;
        if token.kind == Tk::Comment {
            self.line = self.line.wrapping_add(memchr::memchr_iter(b'\n', &self.out[start..]).count() as u32);
        }
        // Tokens that were written side by side are safe side by side.
        if let Some((kind, last, end)) = previous
            && !token.has(flag::SPACE)
            && (end != token.loc || token.has(flag::MADE))
            && would_join(kind, last, token.kind, self.out[start])
        {
            self.out.insert(start, b' ');
        }
        let end = if token.has(flag::MADE) { Loc::NONE } else { Loc(token.loc.0.wrapping_add(len as u32)) };
        self.previous = self.out.last().map(|&last| (token.kind, last, end));
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.out.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
    }

    fn marker(&mut self, line: u32, path: &str, flags: &str, is_system: bool) {
        self.end_line();
        self.line = line;
        if !self.options.no_line_markers {
            self.out.extend(format!("# {line} \"").bytes());
            scan::escape_into(&mut self.out, path.as_bytes());
            self.out.extend(["\"", flags, if is_system { " 3 4\n" } else { "\n" }].concat().bytes());
        }
    }
}

/// Whether a token that ends in `last` and one that begins with `first` might be read back as something else.
fn would_join(left: Tk, last: u8, right: Tk, first: u8) -> bool {
    let continues_word = first.is_ascii_alphanumeric() || matches!(first, b'_' | b'\\' | 0x80..);
    match left {
        Tk::Decimal | Tk::Number => {
            let takes_sign = matches!(last, b'e' | b'E' | b'p' | b'P') && matches!(first, b'+' | b'-');
            continues_word || takes_sign || right.is_word() || matches!(first, b'.' | b'\'')
        }
        _ if left.is_word() => continues_word || right.is_word() || matches!(first, b'"' | b'\''),
        Tk::Dot => first == b'.' || first.is_ascii_digit(),
        Tk::Stray => last == b'\\' && matches!(first, b'u' | b'U'),
        _ if left.is_punctuator() => match (last, first) {
            (b'!' | b'%' | b'&' | b'*' | b'+' | b'-' | b'/' | b'<' | b'=' | b'>' | b'^' | b'|', b'=') => true,
            (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b'#' | b'/', _) if first == last => true,
            (b'-' | b':' | b'%', b'>') | (b'/', b'*') | (b'<' | b'%', b':') | (b'<' | b':', b'%') => true,
            _ => false,
        },
        _ => false,
    }
}
