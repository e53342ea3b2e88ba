//! What the stages of one translation unit share. Every method takes `&self`, and none but the
//! reporting of a diagnostic takes a lock, so the stages may run on different threads.

use std::borrow::Cow;

use crate::diag::{Diagnostics, Message, Report, Warning, WarningOptions};
use crate::lang::Lang;
use crate::name::Names;
use crate::source::{Sources, Span};
use crate::token::Token;

pub struct Context {
    pub lang: Lang,
    pub names: Names,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
}

impl Context {
    pub fn new(lang: Lang, warnings: WarningOptions) -> Context {
        Context { lang, names: Names::default(), sources: Sources::default(), diagnostics: Diagnostics::new(warnings) }
    }

    /// Starts a diagnostic, which is filed when the result is dropped:
    /// `cx.report(&UNDECLARED, loc).arg(name).hint("did you mean 'x'?");`
    #[cold]
    pub fn report(&self, message: &'static Message, span: impl Into<Span>) -> Report<'_> {
        Report::new(self, message, span.into())
    }

    /// False if no report under this flag can show so far: a cheap test that spares a costly check.
    #[inline]
    pub fn may_warn(&self, warning: Warning) -> bool {
        self.diagnostics.may_warn(warning)
    }

    /// A token as the user wrote it.
    pub fn spelling(&self, token: Token) -> Cow<'_, str> {
        let mut bytes = Vec::new();
        token.spell(&self.names, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned().into()
    }
}
