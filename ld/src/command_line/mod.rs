//! GNU ld's command line.
//!
//! Order matters, so arguments are applied one at a time. A long option takes one dash or two, and
//! its value follows `=` or is the next argument. A one-letter option's value may also be attached.

mod table;

use std::ffi::OsStr;

use rcc_cli::Value;
use rcc_files::os_string;

use crate::Error;
use crate::options::*;
pub use table::manual;
use table::{SECTIONS, Setter};

/// Builds `Options` from arguments, and from inputs that have no spelling, such as objects in memory.
#[derive(Default)]
pub struct CommandLine {
    pub options: Options,
    /// Applies to the inputs that come next.
    pub mode: InputMode,
    saved_modes: Vec<InputMode>,
    /// An option whose value is the next argument.
    pending: Option<(String, Setter)>,
}

impl CommandLine {
    /// Parses a whole command line, with no program name and with response files expanded.
    pub fn parse(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Options, Error> {
        let mut line = CommandLine::default();
        args.into_iter().try_for_each(|arg| line.arg(arg))?;
        line.finish()
    }

    pub fn input(&mut self, source: Source) {
        self.options.inputs.push(Input { source, mode: self.mode });
    }

    pub fn arg(&mut self, arg: impl AsRef<OsStr>) -> Result<(), Error> {
        let arg = arg.as_ref();
        if let Some((name, set)) = self.pending.take() {
            return self.set(&name, set, arg);
        }
        let [b'-', short @ ..] = arg.as_encoded_bytes() else {
            self.input(Source::Path(arg.into()));
            return Ok(());
        };
        let long = short.strip_prefix(b"-").unwrap_or(short);
        let mut parts = long.splitn(2, |&byte| byte == b'=');
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let value = parts.next();
        // With one dash, `-omagic` names the output, and `-l=x` a library.
        let is_long = long.len() < short.len() || !(name.starts_with('o') || name.len() == 1 && value.is_some());
        if is_long
            && value.is_none()
            && let Some((flag, on)) = rcc_cli::find(SECTIONS, name.as_bytes()).find(|(row, _)| !row.takes_value())
        {
            return (flag.action)(self, Value { raw: OsStr::new(""), on });
        }
        let letter = String::from_utf8_lossy(short.get(..1).unwrap_or_default());
        let (name, set, value) = match (setter(&name).filter(|_| is_long), setter(&letter)) {
            (Some(set), _) => (name, set, value),
            (None, Some(set)) => (letter, set, Some(&short[1..]).filter(|rest| !rest.is_empty())),
            (None, None) => return Err(Error::new(format!("unknown option '{}'", arg.display()))),
        };
        match value {
            Some(value) => return self.set(&name, set, &os_string(value)),
            None => self.pending = Some((name.into_owned(), set)),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Options, Error> {
        match self.pending {
            Some((name, _)) => Err(Error::new(format!("option '{}' needs a value", spelling(&name)))),
            None => Ok(self.options),
        }
    }

    fn set(&mut self, name: &str, set: Setter, value: &OsStr) -> Result<(), Error> {
        set(self, Value { raw: value, on: true })
            .map_err(|why| Error::new(format!("bad value '{}' for '{}': {why}", value.display(), spelling(name))))
    }
}

fn setter(name: &str) -> Option<Setter> {
    rcc_cli::find(SECTIONS, name.as_bytes()).find(|(row, _)| row.takes_value()).map(|(row, _)| row.action)
}

fn spelling(name: &str) -> String {
    format!("{}{name}", if name.len() == 1 { "-" } else { "--" })
}
