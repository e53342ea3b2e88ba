//! The compiler as a library: C source in; an object, assembly or preprocessed text out.
//!
//! A [`Compiler`] holds the options and whatever its files share, such as headers already read. [`unit`] takes one file
//! through the stages, and [`threads`] decides what runs where. The output never depends on the number of threads.

mod activity;
mod assembly;
mod backend;
mod dotnet;
mod dwarf;
mod interface;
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
pub use rcc_front::pp::{Dependency, EmbeddedDir, IncludeDir, MacroDump, MacroOption};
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
        self.map_jobs(jobs.iter().map(|job| (job, ())).collect(), |job, ()| unit::compile(self, job, None))
    }

    /// Like [`Compiler::compile_all`], for files that are linked into one executable: from `-O2`, each may inline the
    /// small functions of the others.
    pub fn compile_program(&mut self, jobs: &[Job<'_>]) -> Vec<Outcome> {
        /// Each takes about a megabyte while it waits for the rest. Later files are parsed again instead.
        const MAX_HELD_FILES: usize = 200;
        let can_be_read_twice = |job: &Job<'_>| !matches!(job.source, Source::File(path) if !path.is_file());
        let lends: Vec<bool> = jobs.iter().map(|job| job.language == Language::C && can_be_read_twice(job)).collect();
        let is_optimized = matches!(self.options.opt_level, OptLevel::O2 | OptLevel::O3) && !self.options.no_inline;
        if !is_optimized || lends.iter().filter(|&&lends| lends).count() < 2 {
            return self.compile_all(jobs);
        }
        let surveys = self.map_jobs(jobs.iter().zip(0..).collect(), |job, index: usize| {
            let (exports, parsed) = lends[index].then(|| unit::survey(self, job))?;
            Some((exports, (index < MAX_HELD_FILES).then_some(parsed)))
        });
        let held = surveys.into_iter().map(|survey| {
            let (exports, parsed) = survey?;
            self.exports.extend(exports);
            parsed
        });
        let held = jobs.iter().zip(held).collect();
        self.map_jobs(held, |job, parsed| unit::compile(self, job, parsed))
    }

    fn map_jobs<T: Send, R: Send>(&self, jobs: Vec<(&Job<'_>, T)>, work: impl Fn(&Job<'_>, T) -> R + Sync) -> Vec<R> {
        let size = |(job, _): &(&Job<'_>, T)| match job.source {
            Source::File(path) => path.metadata().map_or(0, |file| file.len()),
            Source::Memory { text, .. } => text.len() as u64,
        };
        self.unstarted_jobs.fetch_add(jobs.len(), Relaxed);
        self.threads.map_largest_first(jobs, size, |(job, input)| {
            self.unstarted_jobs.fetch_sub(1, Relaxed);
            work(job, input)
        })
    }

    /// Frees `value` only if anything could still use the memory.
    fn discard<T>(&self, value: T) {
        if self.options.leak_memory && self.unstarted_jobs.load(Relaxed) == 0 {
            std::mem::forget(value);
        }
    }
}
