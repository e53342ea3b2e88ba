//! Diagnostics as text: gcc's `file:line:column: severity: text` line, which editors and build
//! tools parse, over a snippet, with the includes and macros that led there.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::context::Context;
use crate::lex::scan;
use crate::source::{Inclusion, Loc, Span};
use crate::token::Tk;

/// A backtrace shows this many of the outermost macros, and as many of the innermost.
const BACKTRACE_ENDS: usize = 3;
/// A snippet shows no text further than this from its caret.
const WINDOW: usize = 400;

impl Context {
    /// Removes what has been reported and renders it for standard error.
    pub fn render_diagnostics(&self, color: bool) -> String {
        let mut page = Page { cx: self, color, out: String::new(), last_included_at: Loc::NONE };
        let diagnostics = self.diagnostics.take(&self.sources);
        diagnostics.iter().for_each(|diagnostic| page.diagnostic(diagnostic));
        let shown = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        if shown > 1 && shown == self.diagnostics.options.max_errors {
            page.heading(Loc::NONE, Severity::Note, &format!("stopped after {shown} errors; -fmax-errors=0 shows all"));
        }
        if diagnostics.len() - shown == super::MAX_WARNINGS {
            page.heading(
                Loc::NONE,
                Severity::Note,
                &format!("only the first {} warnings are shown", super::MAX_WARNINGS),
            );
        }
        page.out
    }
}

struct Page<'a> {
    cx: &'a Context,
    color: bool,
    out: String,
    last_included_at: Loc,
}

impl Page<'_> {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let sources = &self.cx.sources;
        let mut text = diagnostic.text.clone();
        match (diagnostic.message.flag, diagnostic.is_error()) {
            (Some(flag), true) => text += &format!(" [-Werror={}]", flag.flag()),
            (Some(flag), false) => text += &format!(" [-W{}]", flag.flag()),
            (None, true) if diagnostic.message.severity != diagnostic.severity => text += " [-Werror]",
            (None, _) => {}
        }
        let mut caret = sources.use_site(diagnostic.span.first);
        let mut span = diagnostic.span;
        if diagnostic.after {
            caret = sources.use_site(span.last);
            if let Some((file, offset)) = sources.inclusion_at(caret) {
                let len = self.token_len(file, offset as usize);
                let rest = &file.file.text()[offset as usize + len..];
                caret.0 += (len + if span.last.is_in_macro() { self.arguments_len(rest) } else { 0 }) as u32;
            }
            span = caret.into();
        }
        self.include_trail(caret);
        self.heading(caret, diagnostic.severity, &text);
        self.snippet(span, diagnostic.after, &diagnostic.labels, diagnostic.severity);
        for hint in &diagnostic.hints {
            let style = self.style(AnsiColor::Cyan);
            _ = writeln!(self.out, "  {style}help:{style:#} {}", printable(hint));
        }
        if !diagnostic.after {
            self.macro_trail(diagnostic.span.first);
        }
        for (span, note) in &diagnostic.notes {
            self.note(*span, note);
        }
    }

    fn note(&mut self, span: Span, text: &str) {
        self.heading(span.first, Severity::Note, text);
        self.snippet(span, false, &[], Severity::Note);
    }

    fn include_trail(&mut self, loc: Loc) {
        let sources = &self.cx.sources;
        let includer = |loc: Loc| sources.inclusion_at(loc).map_or(Loc::NONE, |(inclusion, _)| inclusion.included_at);
        let mut loc = includer(loc);
        if std::mem::replace(&mut self.last_included_at, loc) == loc {
            return;
        }
        let mut lead = "In file included";
        while let Some(position) = sources.position(loc) {
            loc = includer(loc);
            let end = if sources.position(loc).is_some() { ',' } else { ':' };
            _ = writeln!(self.out, "{lead:16} from {}:{}{end}", printable(position.file), position.line);
            lead = "";
        }
    }

    fn macro_trail(&mut self, mut loc: Loc) {
        let cx = self.cx;
        let mut trail = Vec::new();
        while let Some(expansion) = cx.sources.expansion_at(loc) {
            trail.push((cx.sources.spelling_site(loc), expansion.name));
            loc = expansion.used_at;
        }
        let omitted = BACKTRACE_ENDS..trail.len().saturating_sub(BACKTRACE_ENDS);
        for (depth, &(loc, name)) in trail.iter().rev().enumerate() {
            if !omitted.contains(&depth) {
                self.note(loc.into(), &format!("expanded from macro '{}'", cx.names.text(name)));
            } else if depth == omitted.start {
                self.heading(Loc::NONE, Severity::Note, &format!("({} more expansions not shown)", omitted.len()));
            }
        }
    }

    fn heading(&mut self, loc: Loc, severity: Severity, text: &str) {
        let place = self.cx.sources.position(loc).map(|at| format!("{}:{}:{}", printable(at.file), at.line, at.column));
        let (label, color) = match severity {
            Severity::Fatal => ("fatal error", AnsiColor::BrightRed),
            Severity::Error => ("error", AnsiColor::BrightRed),
            Severity::Pedantic | Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Note => ("note", AnsiColor::BrightGreen),
        };
        let (style, bold) = (self.style(color), if self.color { Style::new().bold() } else { Style::new() });
        let (place, text) = (place.as_deref().unwrap_or("rcc"), printable(text));
        _ = writeln!(self.out, "{bold}{place}:{bold:#} {style}{label}:{style:#} {bold}{text}{bold:#}");
    }

    fn style(&self, color: AnsiColor) -> Style {
        if self.color { color.on_default().bold() } else { Style::new() }
    }

    /// Shows the line where `span` starts, with the labels that fall on it.
    fn snippet(&mut self, span: Span, caret_only: bool, labels: &[(Span, String)], severity: Severity) {
        let sources = &self.cx.sources;
        let Some((inclusion, offset)) = sources.inclusion_at(sources.use_site(span.first)) else { return };
        let (text, caret) = (inclusion.file.text(), offset as usize);
        let (line, line_start) = inclusion.file.line_at(offset);
        let line_end = memchr::memchr(b'\n', &text[caret..]).map_or(text.len(), |distance| caret + distance);
        let shown = (line_start as usize).max(caret.saturating_sub(WINDOW))..line_end.min(caret + WINDOW);
        if shown.is_empty() {
            return;
        }
        // The space gives a caret at the end of the line something to point at.
        let source = String::from_utf8_lossy(&text[shown.clone()]) + " ";
        let column =
            |offset: usize| source.floor_char_boundary(String::from_utf8_lossy(&text[shown.start..offset]).len());
        let range = |span: Span| -> Option<Range<usize>> {
            let [first, last] =
                [span.first, span.last].map(|loc| sources.use_site(loc).0.wrapping_sub(inclusion.start));
            let first = Some(first as usize).filter(|first| (shown.start..=shown.end).contains(first))?;
            let last = (last as usize).clamp(first, shown.end);
            Some(column(first)..column((last + self.token_len(inclusion, last)).min(shown.end)))
        };
        let Some(primary) = range(span) else { return };
        let primary = if caret_only { primary.start..primary.start } else { primary };
        let labels = labels.iter().filter_map(|(span, label)| {
            Some(AnnotationKind::Context.span(range(*span)?).label((!label.is_empty()).then_some(label.as_str())))
        });
        let snippet = Snippet::source(&*source)
            .line_start(inclusion.presumed(offset, line).1 as usize)
            .annotation(AnnotationKind::Primary.span(primary))
            .annotations(labels);
        let level = match severity {
            Severity::Fatal | Severity::Error => Level::ERROR,
            Severity::Pedantic | Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let renderer = if self.color { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.render(&[Group::with_level(level).element(snippet)]);
        // The first line is an empty gutter.
        for line in rendered.lines().skip(1) {
            _ = writeln!(self.out, "  {}", line.trim_end());
        }
    }

    /// The length of the parenthesised list that opens `text`; 0 if there is none.
    fn arguments_len(&self, text: &[u8]) -> usize {
        let (mut pos, mut depth) = (0, 0);
        loop {
            let (kind, len) = scan::token(&text[pos..], &self.cx.lang);
            pos += len;
            match (kind, depth) {
                (Tk::LParen, _) => depth += 1,
                (Tk::Eof, _) | (_, 0) => return 0,
                (Tk::RParen, 1) => return pos,
                (Tk::RParen, _) => depth -= 1,
                _ => {}
            }
        }
    }

    fn token_len(&self, inclusion: &Inclusion, offset: usize) -> usize {
        scan::token(&inclusion.file.text()[offset..], &self.cx.lang).1
    }
}

/// Text from the source, with nothing in it that a terminal would obey.
fn printable(text: &str) -> String {
    text.chars()
        .flat_map(|c| if c.is_control() && c != '\t' { c.escape_default().collect() } else { vec![c] })
        .collect()
}
