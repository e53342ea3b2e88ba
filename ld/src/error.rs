//! What a link tells its user.

use std::fmt;

/// Past this many, problems are only counted.
pub const MAX_MESSAGES: usize = 50;

/// Why a link failed. Each message may span lines, and has no `error:` prefix.
#[derive(Debug)]
pub struct Error {
    pub messages: Vec<String>,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        Error { messages: vec![message.into()] }
    }

    /// Fails with `messages`, if there are any.
    pub(crate) fn from_all(mut messages: Vec<String>) -> Result<(), Error> {
        if messages.len() > MAX_MESSAGES {
            let more = messages.drain(MAX_MESSAGES..).count();
            messages.push(format!("and {more} more"));
        }
        if messages.is_empty() { Ok(()) } else { Err(Error { messages }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\n"))
    }
}

impl std::error::Error for Error {}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::new(message)
    }
}

/// What a successful link has to say.
#[derive(Debug, Default)]
pub struct Report {
    /// For standard error, with no `warning:` prefix.
    pub warnings: Vec<String>,
    /// For standard output: what options such as `-M` and `--version` ask for.
    pub printed: String,
}
