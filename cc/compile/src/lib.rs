//! The compiler as a library: C source in; an object, assembly or preprocessed text out.
//!
//! A [`Compiler`] holds the options and whatever its files share, such as headers already read. It is
//! `Sync`: compile many files with one, from any number of threads.

use rcc_asm::Target;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptLevel {
    O0,
    O1,
    O2,
    O3,
    Os,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    pub opt_level: OptLevel,
    /// `NAME` or `NAME=VALUE`, as after `-D`.
    pub defines: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    /// Searched after `include_dirs`; their headers draw no warnings.
    pub system_include_dirs: Vec<PathBuf>,
    /// No builtin knowledge of library functions, as `-ffreestanding`.
    pub freestanding: bool,
    pub function_sections: bool,
    pub data_sections: bool,
    pub strict_aliasing: bool,
}

impl Options {
    /// What `rcc --target=TARGET -nostdinc` means.
    pub fn new(target: Target) -> Options {
        Options {
            target,
            opt_level: OptLevel::O0,
            defines: Vec::new(),
            include_dirs: Vec::new(),
            system_include_dirs: Vec::new(),
            freestanding: false,
            function_sections: false,
            data_sections: false,
            strict_aliasing: true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    File(&'a Path),
    Memory { name: &'a str, text: &'a [u8] },
}

/// Where the pipeline stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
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
}

pub struct Compiler {
    options: Options,
}

impl Compiler {
    pub fn new(options: Options) -> Compiler {
        Compiler { options }
    }

    pub fn compile(&self, _source: Source<'_>, _emit: Emit) -> Outcome {
        Outcome { output: None, diagnostics: format!("error: no code generator for {}\n", self.options.target) }
    }
}
