//! The compiler as a library: C source in; an object, assembly or preprocessed text out.
//!
//! A [`Compiler`] holds the options and whatever its files share, such as headers already read. [`unit`] takes one file
//! through the stages, and [`threads`] decides what runs where. The output never depends on the number of threads.

mod activity;
mod assembly;
mod backend;
mod dwarf;
mod native;
mod optimize;
mod options;
mod pipeline;
mod platform;
mod threads;
mod unit;

pub use activity::{Stage, Times, current_activity};
pub use options::{OptLevel, Options};
pub use platform::Platform;
pub use rcc_codegen::{Addressing, StackProtector};
pub use rcc_front::pp::{Dependency, EmbeddedDir, IncludeDir, MacroDump, MacroOption, make_rule, quote_for_make};
pub use rcc_ir::Visibility;
pub use rcc_opt::pass_names;

use rcc_front::source::FileCache;
use rcc_opt::Exports;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
    /// Only the small functions, for the program's other files to inline.
    Exports,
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
    exports: Exports,
}

pub struct Compiler {
    options: Options,
    files: FileCache,
    /// The front end's settings for each [`Language`], made when first needed.
    dialects: [OnceLock<unit::Dialect>; 5],
    /// What the files of a program lend each other.
    exports: Exports,
    threads: threads::Budget,
    unstarted_jobs: AtomicUsize,
}

impl Compiler {
    pub fn new(options: Options) -> Compiler {
        let threads = threads::Budget::new(options.threads);
        Compiler {
            options,
            files: FileCache::default(),
            dialects: Default::default(),
            exports: Exports::default(),
            threads,
            unstarted_jobs: AtomicUsize::new(0),
        }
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
        self.unstarted_jobs.fetch_add(jobs.len(), Relaxed);
        self.threads.map_largest_first(jobs.to_vec(), size, |job| {
            self.unstarted_jobs.fetch_sub(1, Relaxed);
            unit::compile(self, &job)
        })
    }

    /// Like [`Compiler::compile_all`], for files that are linked into one executable: from `-O2`, each may inline the
    /// small functions of the others. Parsing them twice costs less than holding them all at once would.
    pub fn compile_program(&mut self, jobs: &[Job<'_>]) -> Vec<Outcome> {
        let can_be_read_twice = |job: &&Job<'_>| !matches!(job.source, Source::File(path) if !path.is_file());
        let lenders = jobs.iter().filter(|job| job.language == Language::C).filter(can_be_read_twice);
        let lenders: Vec<Job<'_>> = lenders.map(|&job| Job { emit: Emit::Exports, ..job }).collect();
        if lenders.len() < 2 || !matches!(self.options.opt_level, OptLevel::O2 | OptLevel::O3) || self.options.no_inline
        {
            return self.compile_all(jobs);
        }
        let mut times = Times::default();
        for outcome in self.compile_all(&lenders) {
            self.exports.extend(outcome.exports);
            times.add(&outcome.times);
        }
        let mut outcomes = self.compile_all(jobs);
        outcomes[0].times.add(&times);
        outcomes
    }

    /// Frees `value` only if anything could still use the memory.
    fn discard<T>(&self, value: T) {
        if self.options.leak_memory && self.unstarted_jobs.load(Relaxed) == 0 {
            std::mem::forget(value);
        }
    }
}
