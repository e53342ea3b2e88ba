//! The shapes that gcc's options come in, and how an argument is matched against each.

use super::Invocation;
use crate::report::Result;
use rcc_files::os_string;
use std::ffi::{OsStr, OsString};

pub struct Row {
    /// The option as `--help` shows it, which also gives its shape:
    ///
    /// | spelling | matches |
    /// | --- | --- |
    /// | `-c` | only itself |
    /// | `-f[no-]common` | `-fcommon` and `-fno-common` |
    /// | `-std=<name>`, `-O<level>` | a value, perhaps empty, in the same argument |
    /// | `-o <file>` | a value in the same argument or the next |
    /// | `--sysroot <dir>` | with two dashes, a value after `=` or in the next argument |
    pub spelling: &'static str,
    /// Empty for an option that `--help` leaves out.
    pub help: &'static str,
    pub action: fn(&mut Invocation, Value<'_>) -> Result<()>,
}

/// What an argument says besides the option's name.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub raw: &'a OsStr,
    /// False for the `no-` form.
    pub on: bool,
}

impl<'a> Value<'a> {
    pub fn text(self) -> Result<&'a str> {
        Ok(self.raw.to_str().ok_or_else(|| format!("'{}' is not UTF-8", self.raw.display()))?)
    }

    pub fn owned(self) -> Result<String> {
        self.text().map(str::to_owned)
    }

    /// The parts between commas, as in `-Wl,a,b`.
    pub fn list(self) -> impl Iterator<Item = OsString> {
        self.raw.as_encoded_bytes().split(|&byte| byte == b',').map(os_string)
    }

    /// What the value stands for, out of a fixed few.
    pub fn choice<T: Copy>(self, option: &str, choices: &[(&str, T)]) -> Result<T> {
        choices.iter().find(|choice| self.raw == choice.0).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).filter(|name| !name.is_empty()).collect();
            format!("'{option}{}' is not supported; the choices are {}", self.raw.display(), names.join(", ")).into()
        })
    }
}

impl Row {
    /// Applies the argument if it is this row's option, and says whether it was.
    pub fn apply(
        &self,
        invocation: &mut Invocation,
        argument: &OsStr,
        rest: &mut dyn Iterator<Item = OsString>,
    ) -> Result<bool> {
        let argument = argument.as_encoded_bytes();
        if argument[1] != self.spelling.as_bytes()[1] {
            return Ok(false);
        }
        let (name, shape) = self.spelling.split_at(self.spelling.find([' ', '<', '[']).unwrap_or(self.spelling.len()));
        let Some(tail) = argument.strip_prefix(name.as_bytes()) else { return Ok(false) };
        let (value, on) = match (shape.as_bytes(), tail) {
            ([], []) | ([b'<', ..], _) => (os_string(tail), true),
            ([b' ', ..], []) => (rest.next().ok_or_else(|| format!("missing argument to '{name}'"))?, true),
            ([b' ', ..], [b'=', value @ ..]) if name.starts_with("--") => (os_string(value), true),
            ([b' ', ..], _) if !name.starts_with("--") => (os_string(tail), true),
            ([b'[', ..], _) => {
                let positive = tail.strip_prefix(b"no-").unwrap_or(tail);
                if positive != &shape.as_bytes()["[no-]".len()..] {
                    return Ok(false);
                }
                (OsString::new(), positive.len() == tail.len())
            }
            _ => return Ok(false),
        };
        (self.action)(invocation, Value { raw: &value, on }).map(|()| true)
    }

    /// The arguments that a shell can complete to, without any value.
    pub fn names(&self) -> Vec<String> {
        let name = self.spelling.split([' ', '<']).next().unwrap_or_default();
        if name.contains("[no-]") {
            ["", "no-"].map(|form| name.replace("[no-]", form)).into()
        } else {
            vec![name.to_owned()]
        }
    }
}
