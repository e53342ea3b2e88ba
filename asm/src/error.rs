//! Errors: a bare message from an instruction or directive, and a diagnostic that has its place.

use std::borrow::Cow;
use std::fmt;

/// What is wrong with one statement. A fixed message costs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub Cow<'static, str>);

pub type Result<T> = std::result::Result<T, Error>;

impl From<&'static str> for Error {
    fn from(message: &'static str) -> Error {
        Error(Cow::Borrowed(message))
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error(Cow::Owned(message))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// Where a diagnostic points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Unknown,
    Line {
        file: String,
        line: u32,
    },
    /// The tag that the compiler gave with a piece of inline or top-level assembly.
    Tag(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub origin: Origin,
    pub message: String,
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        Diagnostic { severity: Severity::Error, origin: Origin::Unknown, message: error.0.into_owned() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Origin::Line { file, line } = &self.origin {
            write!(f, "{file}:{line}: ")?;
        }
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{severity}: {}", self.message)
    }
}

/// Source text as a message shows it: decoded, and cut short if it is long.
pub fn show(text: &[u8]) -> Cow<'_, str> {
    const LONGEST: usize = 200;
    match text.get(..LONGEST) {
        Some(start) => Cow::Owned(format!("{}...", String::from_utf8_lossy(start))),
        None => String::from_utf8_lossy(text),
    }
}
