//! Snapshots of diagnostics. Each file of `messages/` holds cases of this form:
//!
//! ```text
//! === title, then any flags
//! the program
//! ---
//! what rcc says
//! ```
//!
//! `RCC_BLESS=1` rewrites what rcc says.

use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Case {
    pub title: String,
    pub source: String,
    expected: String,
}

impl Case {
    pub fn flags(&self) -> &str {
        self.title.find(" -").map_or("", |start| &self.title[start..])
    }
}

pub fn files() -> Vec<(PathBuf, Vec<Case>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checker/messages");
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let parse = |case: &str| {
        let (title, rest) = case.split_once('\n').unwrap();
        let (source, expected) = rest.split_once("---\n").unwrap_or((rest, ""));
        Case { title: title.into(), source: source.into(), expected: expected.trim_end().into() }
    };
    let read = |path: &Path| fs::read_to_string(path).unwrap().split("=== ").skip(1).map(parse).collect();
    paths.into_iter().map(|path| (path.clone(), read(&path))).collect()
}

#[test]
fn messages_match_their_snapshots() {
    let mut failures = String::new();
    for (path, cases) in files() {
        let mut blessed = Vec::new();
        for case in cases {
            let actual = crate::check(&case.source, case.flags()).messages;
            assert_eq!(actual.is_empty(), case.title.starts_with("silent"), "{}:\n{actual}", case.title);
            if actual.trim_end() != case.expected {
                failures += &format!("=== {}\n{}\n--- but now:\n{actual}\n", case.title, case.expected);
            }
            blessed.push(format!("=== {}\n{}---\n{actual}", case.title, case.source));
        }
        if env::var_os("RCC_BLESS").is_some() {
            fs::write(path, blessed.join("\n")).unwrap();
            failures.clear();
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
