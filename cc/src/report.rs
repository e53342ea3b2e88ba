//! What the driver writes to standard output and standard error.

use rcc_compile::{Stage, Times};
use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

pub enum Failure {
    Message(String),
    /// The user has been told already.
    Silent,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl<T: Display> From<T> for Failure {
    fn from(message: T) -> Failure {
        Failure::Message(message.to_string())
    }
}

pub fn error(message: impl Display) {
    note(format_args!("rcc: error: {message}\n"));
}

pub fn warning(message: impl Display) {
    note(format_args!("rcc: warning: {message}\n"));
}

/// Writes to standard error in one piece, so that the lines of parallel builds do not mix.
pub fn note(text: impl Display) {
    // There is nowhere to report a failure of this.
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    Ok(written.map_err(|error| format!("cannot write to standard output: {error}"))?)
}

/// `-ftime-report`
pub fn times(compile: &Times, link: Duration, total: Duration) {
    let stages = Stage::ALL.into_iter().map(|stage| (stage.name(), compile.get(stage)));
    let passes = compile.passes().filter(|(_, time)| !time.is_zero());
    let rows = stages.chain([("link", link), ("wall time", total)]).chain(passes);
    let lines: String = rows.map(|(name, time)| format!("  {name:16}{:10.2} ms\n", time.as_secs_f64() * 1e3)).collect();
    note(format_args!("Time in each stage, then in each pass of the optimiser, summed over threads:\n{lines}"));
}
