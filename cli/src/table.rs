//! Tables of options: the shapes that options come in, and how an argument is matched against each.

use rcc_files::os_string;
use std::ffi::{OsStr, OsString};

/// Makes a list of [`Section`]s. Each row is `SPELLINGS, HELP => ACTION;`, and its first spelling is the one that is shown.
#[macro_export]
macro_rules! options {
    (|$it:ident, $value:ident| $($title:literal { $($spelling:literal $(| $alias:literal)*, $help:literal => $action:expr;)* })*) => {
        &[$($crate::Section {
            title: $title,
            rows: &[$(
                $crate::Row { spelling: $spelling, help: $help, action: $crate::options!(@action $it, $value, $action) },
                $($crate::Row { spelling: $alias, help: "", action: $crate::options!(@action $it, $value, $action) },)*
            )*],
        }),*]
    };
    (@action $it:ident, $value:ident, $action:expr) => {
        |$it, $value| {
            let _ = (&$it, &$value);
            $action;
            Ok(())
        }
    };
}

pub struct Section<Action: 'static> {
    /// Empty for a section that `--help` leaves out.
    pub title: &'static str,
    pub rows: &'static [Row<Action>],
}

pub struct Row<Action> {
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
    pub action: Action,
}

pub fn rows<Action>(sections: &'static [Section<Action>]) -> impl Iterator<Item = &'static Row<Action>> {
    sections.iter().flat_map(|section| section.rows)
}

/// The rows that have this whole name, which is given without dashes or value. With each comes false for its `no-` form.
pub fn find<Action>(
    sections: &'static [Section<Action>],
    name: &[u8],
) -> impl Iterator<Item = (&'static Row<Action>, bool)> {
    rows(sections).filter_map(move |row| {
        let spelling = row.spelling.trim_start_matches('-');
        if spelling.as_bytes().first() != name.first() && !spelling.starts_with('[') {
            return None;
        }
        let (start, shape) = split(spelling);
        let tail = name.strip_prefix(start.trim_end_matches('=').as_bytes())?;
        Some((row, if shape.starts_with('[') { polarity(shape, tail)? } else { tail.is_empty().then_some(true)? }))
    })
}

impl<Action> Row<Action> {
    pub fn takes_value(&self) -> bool {
        self.spelling.contains('<')
    }

    /// The value and the polarity of an argument that starts with a dash, if it has this row's shape.
    pub fn read(
        &self,
        argument: &OsStr,
        rest: &mut dyn Iterator<Item = OsString>,
    ) -> Result<Option<(OsString, bool)>, String> {
        let argument = argument.as_encoded_bytes();
        if argument.get(1) != self.spelling.as_bytes().get(1) {
            return Ok(None);
        }
        let (name, shape) = split(self.spelling);
        let Some(tail) = argument.strip_prefix(name.as_bytes()) else { return Ok(None) };
        Ok(match (shape.as_bytes(), tail) {
            ([], []) | ([b'<', ..], _) => Some((os_string(tail), true)),
            ([b' ', ..], []) => Some((rest.next().ok_or_else(|| format!("missing argument to '{name}'"))?, true)),
            ([b' ', ..], [b'=', value @ ..]) if name.starts_with("--") => Some((os_string(value), true)),
            ([b' ', ..], _) if !name.starts_with("--") => Some((os_string(tail), true)),
            ([b'[', ..], _) => polarity(shape, tail).map(|on| (OsString::new(), on)),
            _ => None,
        })
    }
}

/// The fixed start of a spelling, and the rest.
fn split(spelling: &str) -> (&str, &str) {
    spelling.split_at(spelling.find([' ', '<', '[']).unwrap_or(spelling.len()))
}

/// Matches `tail` against a shape such as `[no-]common`.
fn polarity(shape: &str, tail: &[u8]) -> Option<bool> {
    let (negation, name) = shape[1..].split_once(']')?;
    let start = tail.strip_suffix(name.as_bytes())?;
    (start.is_empty() || start == negation.as_bytes()).then_some(start.is_empty())
}

/// The arguments that a spelling stands for, without any value.
pub(crate) fn names(spelling: &str) -> Vec<String> {
    let (start, shape) = split(spelling);
    match shape.strip_prefix('[').and_then(|shape| shape.split_once(']')) {
        Some((negation, name)) => vec![format!("{start}{name}"), format!("{start}{negation}{name}")],
        None => vec![start.to_owned()],
    }
}

/// What an argument says besides the option's name.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub raw: &'a OsStr,
    /// False for the `no-` form.
    pub on: bool,
}

impl<'a> Value<'a> {
    pub fn text(self) -> Result<&'a str, String> {
        self.raw.to_str().ok_or_else(|| format!("'{}' is not UTF-8", self.raw.display()))
    }

    pub fn owned(self) -> Result<String, String> {
        self.text().map(str::to_owned)
    }

    /// The parts between commas, as in `-Wl,a,b`.
    pub fn list(self) -> impl Iterator<Item = OsString> {
        self.raw.as_encoded_bytes().split(|&byte| byte == b',').map(os_string)
    }

    /// What the value stands for, out of a fixed few.
    pub fn choice<T: Copy>(self, option: &str, choices: &[(&str, T)]) -> Result<T, String> {
        choices.iter().find(|choice| self.raw == choice.0).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).filter(|name| !name.is_empty()).collect();
            format!("'{option}{}' is not supported; the choices are {}", self.raw.display(), names.join(", "))
        })
    }
}
