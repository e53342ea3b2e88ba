//! Errors and warnings: their records, and the decision whether each report shows.
//!
//! Any thread may report. Whether a warning shows depends only on its location, not on when it is
//! reported, and reports are put in source order at the end, so the output is deterministic.

mod render;
mod warning;

use std::fmt::{Display, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

pub use warning::{Warning, WarningOptions};

use crate::context::Context;
use crate::source::{Loc, Sources, Span};

/// One kind of diagnostic. Each `{}` in the text is filled by a call of `Report::arg`.
#[derive(Debug)]
pub struct Message {
    pub severity: Severity,
    pub flag: Option<Warning>,
    pub text: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Ends the unit: whatever is reported after its place is dropped.
    Fatal,
    Error,
    /// A warning that ISO C requires, which `-pedantic-errors` makes an error.
    Pedantic,
    Warning,
    Note,
}

/// Declares `Message`s: `Error NAME = "text";`, `Warning NAME = "text";` or `Warning(Flag) NAME = "text";`.
#[macro_export]
macro_rules! messages {
    ($($severity:ident $(($flag:ident))? $name:ident = $text:literal;)*) => {
        $(pub static $name: $crate::diag::Message = $crate::diag::Message {
            severity: $crate::diag::Severity::$severity,
            flag: $crate::messages!(@flag $($flag)?),
            text: $text,
        };)*
    };
    (@flag) => { None };
    (@flag $flag:ident) => { Some($crate::diag::Warning::$flag) };
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: &'static Message,
    /// The message's severity, after `-Werror` and its kin.
    pub severity: Severity,
    pub text: String,
    pub span: Span,
    /// The caret goes just past the span's last token.
    after: bool,
    labels: Vec<(Span, String)>,
    notes: Vec<(Span, String)>,
    hints: Vec<String>,
}

/// A diagnostic being built. It is filed when dropped.
pub struct Report<'a> {
    cx: &'a Context,
    /// `None` if it will not show.
    diagnostic: Option<Box<Diagnostic>>,
    unfilled: &'static str,
}

impl<'a> Report<'a> {
    pub(crate) fn new(cx: &'a Context, message: &'static Message, span: Span) -> Report<'a> {
        let diagnostic = cx.diagnostics.severity_at(message, span.first, &cx.sources).map(|severity| {
            let (labels, notes, hints) = Default::default();
            Box::new(Diagnostic { message, severity, text: String::new(), span, after: false, labels, notes, hints })
        });
        Report { cx, diagnostic, unfilled: message.text }
    }

    /// Fills the next `{}` of the message.
    pub fn arg(mut self, value: impl Display) -> Self {
        let (before, rest) = self.unfilled.split_once("{}").unwrap_or((self.unfilled, ""));
        self.unfilled = rest;
        self.edit(|diagnostic| {
            diagnostic.text += before;
            if write!(Clipped(&mut diagnostic.text, MAX_ARGUMENT), "{value}").is_err() {
                diagnostic.text += "...";
            }
        })
    }

    /// Puts the caret just past the last token, where something is missing.
    pub fn after(self) -> Self {
        self.edit(|diagnostic| diagnostic.after = true)
    }

    /// Underlines more of the same snippet, such as an operand. The text may be empty.
    pub fn label(self, span: impl Into<Span>, text: impl Display) -> Self {
        self.edit(|diagnostic| diagnostic.labels.push((span.into(), text.to_string())))
    }

    /// Points at another place, such as an earlier declaration.
    pub fn note(self, span: impl Into<Span>, text: impl Display) -> Self {
        self.edit(|diagnostic| diagnostic.notes.push((span.into(), text.to_string())))
    }

    /// Says how to fix it.
    pub fn hint(self, text: impl Display) -> Self {
        self.edit(|diagnostic| diagnostic.hints.push(text.to_string()))
    }

    pub fn will_show(&self) -> bool {
        self.diagnostic.is_some()
    }

    /// Withdraws the diagnostic if `condition` holds.
    pub fn unless(mut self, condition: bool) -> Self {
        self.diagnostic.take_if(|_| condition);
        self
    }

    fn edit(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Some(diagnostic) = &mut self.diagnostic {
            change(diagnostic);
        }
        self
    }
}

/// A string that takes so many more bytes, and then fails.
struct Clipped<'a>(&'a mut String, usize);

impl Write for Clipped<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let taken = &text[..text.floor_char_boundary(self.1)];
        self.0.push_str(taken);
        self.1 -= taken.len();
        if taken.len() == text.len() { Ok(()) } else { Err(std::fmt::Error) }
    }
}

impl Drop for Report<'_> {
    fn drop(&mut self) {
        let Some(mut diagnostic) = self.diagnostic.take() else { return };
        diagnostic.text.push_str(self.unfilled);
        let diagnostics = &self.cx.diagnostics;
        (if diagnostic.is_error() { &diagnostics.errors } else { &diagnostics.warnings }).fetch_add(1, Relaxed);
        diagnostics.state().filed.push(*diagnostic);
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        matches!(self.severity, Severity::Error | Severity::Fatal)
    }
}

/// What `#pragma GCC diagnostic` makes of a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Override {
    Ignored,
    Warning,
    Error,
}

type Overrides = [Option<Override>; warning::WARNING_COUNT];

#[derive(Default)]
struct State {
    filed: Vec<Diagnostic>,
    /// The overrides in force from each pragma on, in reading order.
    pragmas: Vec<(Loc, Overrides)>,
    pushed: Vec<Overrides>,
}

impl State {
    fn current(&self) -> Overrides {
        self.pragmas.last().map_or([None; warning::WARNING_COUNT], |pragma| pragma.1)
    }
}

pub struct Diagnostics {
    options: WarningOptions,
    may_warn: [AtomicBool; warning::WARNING_COUNT],
    errors: AtomicUsize,
    warnings: AtomicUsize,
    state: Mutex<State>,
}

/// Past this many errors the stages give up, unless `-fmax-errors` asks for more. It is far above
/// the number shown, so that those shown do not depend on which thread was ahead.
const ERROR_FLOOD: usize = 10_000;
/// How many warnings show, and how many are filed so that the same ones do whichever thread was ahead.
const MAX_WARNINGS: usize = rcc_files::size_limit(20_000) as usize;
const WARNING_FLOOD: usize = 10 * MAX_WARNINGS;
/// A longer name, type or text in a message is cut short.
const MAX_ARGUMENT: usize = 4096;

impl Diagnostics {
    pub(crate) fn new(options: WarningOptions) -> Diagnostics {
        let may_warn = [const { AtomicBool::new(false) }; warning::WARNING_COUNT];
        for warning in Warning::all() {
            may_warn[warning as usize].store(options.is_enabled(warning), Relaxed);
        }
        Diagnostics {
            options,
            may_warn,
            errors: AtomicUsize::new(0),
            warnings: AtomicUsize::new(0),
            state: Mutex::default(),
        }
    }

    #[inline]
    pub fn has_errors(&self) -> bool {
        self.errors.load(Relaxed) > 0
    }

    /// Whether there are so many errors that going on is pointless.
    pub fn is_flooded(&self) -> bool {
        self.errors.load(Relaxed) > ERROR_FLOOD.max(self.options.max_errors)
    }

    #[inline]
    pub(crate) fn may_warn(&self, warning: Warning) -> bool {
        self.may_warn[warning as usize].load(Relaxed)
    }

    /// Removes what has been reported, in source order, up to a fatal error or the limit on errors.
    pub fn take(&self, sources: &Sources) -> Vec<Diagnostic> {
        let mut filed = std::mem::take(&mut self.state().filed);
        filed.sort_by_cached_key(|d| (sources.reading_order(d.span.first), d.severity != Severity::Fatal));
        // Text that is read twice, as when the lexer looks ahead, is reported twice.
        filed.dedup_by(|a, b| a.span == b.span && a.text == b.text);
        let mut errors = 0;
        let last = filed.iter().position(|diagnostic| {
            errors += usize::from(diagnostic.is_error());
            diagnostic.severity == Severity::Fatal || (diagnostic.is_error() && errors == self.options.max_errors)
        });
        filed.truncate(last.map_or(usize::MAX, |last| last + 1));
        let mut warnings = 0;
        filed.retain(|diagnostic| {
            warnings += usize::from(!diagnostic.is_error());
            diagnostic.is_error() || warnings <= MAX_WARNINGS
        });
        filed
    }

    pub(crate) fn override_from(&self, loc: Loc, warnings: &[Warning], setting: Override) {
        let mut state = self.state();
        let mut overrides = state.current();
        for &warning in warnings {
            overrides[warning as usize] = Some(setting);
            self.may_warn[warning as usize].fetch_or(setting != Override::Ignored, Relaxed);
        }
        state.pragmas.push((loc, overrides));
    }

    pub(crate) fn push_overrides(&self) {
        let mut state = self.state();
        let current = state.current();
        state.pushed.push(current);
    }

    pub(crate) fn pop_overrides(&self, loc: Loc) {
        let mut state = self.state();
        let overrides = state.pushed.pop().unwrap_or([None; warning::WARNING_COUNT]);
        state.pragmas.push((loc, overrides));
    }

    /// How `message` shows at `loc`, if it does.
    fn severity_at(&self, message: &Message, loc: Loc, sources: &Sources) -> Option<Severity> {
        let options = &self.options;
        if !matches!(message.severity, Severity::Warning | Severity::Pedantic) {
            return Some(message.severity);
        }
        if options.silent || message.flag.is_some_and(|flag| !self.may_warn(flag)) {
            return None;
        }
        if !options.system_headers && message.flag != Some(Warning::Cpp) && is_system_code(message, loc, sources) {
            return None;
        }
        let mut is_error = options.as_errors || (options.pedantic_errors && message.severity == Severity::Pedantic);
        if let Some(flag) = message.flag {
            is_error = match self.override_at(flag, loc, sources) {
                Some(Override::Ignored) => return None,
                Some(setting) => setting == Override::Error,
                None if options.is_enabled(flag) => options.is_error(flag).unwrap_or(is_error),
                None => return None,
            };
        }
        if is_error {
            Some(Severity::Error)
        } else {
            (self.warnings.load(Relaxed) < WARNING_FLOOD).then_some(Severity::Warning)
        }
    }

    fn override_at(&self, flag: Warning, loc: Loc, sources: &Sources) -> Option<Override> {
        let state = self.state();
        let after = state.pragmas.partition_point(|pragma| sources.compare(pragma.0, loc).is_le());
        state.pragmas[after.checked_sub(1)?].1[flag as usize]
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

/// A system macro's body is the header's business, except where the user's way of using it is at
/// fault, as when `NULL` is assigned to an `int`.
fn is_system_code(message: &Message, loc: Loc, sources: &Sources) -> bool {
    use Warning::*;
    let blames_use = matches!(
        message.flag,
        Some(IntConversion | IncompatiblePointerTypes | ImplicitFunctionDeclaration | Format | DeprecatedDeclarations)
    );
    sources.is_system(sources.use_site(loc)) || (!blames_use && sources.is_system(loc))
}
