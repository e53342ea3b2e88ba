//! The compiler as a library: C source in; an object, assembly or preprocessed text out.
//!
//! A [`Compiler`] holds the options and whatever its files share, such as headers already read. [`unit`] takes one file
//! through the stages, and [`threads`] decides what runs where. The output never depends on the number of threads.

mod activity;
mod options;
mod threads;
mod unit;

pub use activity::{Stage, Times, current_activity};
pub use options::{Addressing, OptLevel, Options, StackProtector};
pub use rcc_front::pp::{Dependency, EmbeddedDir, IncludeDir, MacroDump, MacroOption, make_rule, quote_for_make};
pub use rcc_ir::Visibility;

use rcc_front::source::FileCache;
use std::path::Path;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub source: Source<'a>,
    pub language: Language,
    pub emit: Emit,
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    File(&'a Path),
    Memory { name: &'a str, text: &'a [u8] },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Header,
    Preprocessed,
    Assembly,
    AssemblyWithCpp,
}

/// Where the pipeline stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    /// Only the list of headers.
    Dependencies,
    Preprocessed,
    /// Only diagnostics, as `-fsyntax-only`.
    Nothing,
    Ir,
    Assembly,
    Object,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// `None` if there were errors.
    pub output: Option<Vec<u8>>,
    /// Errors and warnings, rendered for the user.
    pub diagnostics: String,
    /// The files that were read, the source first.
    pub dependencies: Vec<Dependency>,
    pub times: Times,
}

pub struct Compiler {
    options: Options,
    files: FileCache,
    /// The front end's settings for each [`Language`], made when first needed.
    dialects: [OnceLock<unit::Dialect>; 5],
    threads: threads::Budget,
}

impl Compiler {
    pub fn new(options: Options) -> Compiler {
        let threads = threads::Budget::new(options.threads);
        Compiler { options, files: FileCache::default(), dialects: Default::default(), threads }
    }

    /// Compiles one C file.
    pub fn compile(&self, source: Source<'_>, emit: Emit) -> Outcome {
        self.compile_all(&[Job { source, language: Language::C, emit }]).remove(0)
    }

    /// Compiles many files in parallel, and gives their outcomes in the same order.
    pub fn compile_all(&self, jobs: &[Job<'_>]) -> Vec<Outcome> {
        let size = |job: &Job<'_>| match job.source {
            Source::File(path) => path.metadata().map_or(0, |file| file.len()),
            Source::Memory { text, .. } => text.len() as u64,
        };
        self.threads.map_largest_first(jobs, size, |job| unit::compile(self, job))
    }
}
