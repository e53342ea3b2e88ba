//! The names of the files that a command writes, and the check that they make sense.

use crate::options::{Input, Invocation, Mode};
use crate::report::{self, Result};
use rcc_compile::{Language, Platform};
use std::path::{Path, PathBuf};

/// The name that stands for standard input or output.
pub const STREAM: &str = "-";

pub fn linked(invocation: &Invocation) -> &Path {
    let default = if invocation.compile.target == Platform::Dotnet { "a.dll" } else { "a.out" };
    invocation.output.as_deref().unwrap_or(Path::new(default))
}

/// Where the result of compiling `source` goes, unless it is linked or there is none.
pub fn compiled(invocation: &Invocation, source: &Path) -> Option<PathBuf> {
    let default = match invocation.mode {
        Mode::Link | Mode::Check | Mode::Dependencies => return None,
        Mode::Preprocess => STREAM.into(),
        Mode::Ir => beside_us(source, "ir"),
        Mode::Assembly => beside_us(source, "s"),
        Mode::Object => beside_us(source, "o"),
    };
    Some(invocation.output.clone().unwrap_or(default))
}

/// Where the make rule for `source` goes, if one is wanted.
pub fn depfile(invocation: &Invocation, source: &Path) -> Option<PathBuf> {
    let (options, output) = (&invocation.dependencies, invocation.output.as_ref());
    if invocation.mode == Mode::Dependencies {
        return Some(options.file.as_ref().or(output).map_or(STREAM.into(), PathBuf::clone));
    }
    let default = || output.map_or_else(|| beside_us(source, "d"), |output| output.with_extension("d"));
    options.while_compiling.then(|| options.file.clone().unwrap_or_else(default))
}

/// The target of that rule when `-MT` and `-MQ` give none.
pub fn rule_target(invocation: &Invocation, source: &Path) -> PathBuf {
    invocation.output.clone().filter(|_| invocation.mode > Mode::Preprocess).unwrap_or_else(|| beside_us(source, "o"))
}

/// The source's name, in the current folder and with another extension.
fn beside_us(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}

/// Refuses a command whose outputs make no sense or would destroy a source.
pub fn check(invocation: &Invocation) -> Result<()> {
    let is_link = invocation.mode == Mode::Link;
    if !is_link && invocation.mode != Mode::Check && invocation.output.is_some() && invocation.sources().count() > 1 {
        return Err("cannot specify '-o' with '-c', '-S' or '-E' with multiple files".into());
    }
    for (source, language) in invocation.sources() {
        if language == Language::Header && invocation.mode > Mode::Check {
            return Err(format!(
                "{}: rcc makes no precompiled headers; leave headers off the command line",
                source.display()
            )
            .into());
        }
    }
    for input in invocation.inputs.iter().filter(|_| !is_link) {
        match input {
            Input::File(path) => {
                rcc_files::protect(&path.metadata().map_err(|error| format!("{}: {error}", path.display()))?);
                report::warning(format_args!("{}: linker input file unused because linking not done", path.display()));
            }
            Input::Source(path, language) if !is_translated(invocation.mode, *language) => {
                path.metadata().iter().for_each(rcc_files::protect)
            }
            _ => {}
        }
    }
    // `rcc -o main.c util.c` is a slip of the hand, never a wish.
    let program = linked(invocation);
    if is_link && program.extension().is_some_and(|extension| extension == "c" || extension == "h") && program.is_file()
    {
        return Err(format!("refusing to overwrite the source file '{}' with a program", program.display()).into());
    }
    Ok(())
}

/// Whether this mode has anything to do to a file in this language.
pub fn is_translated(mode: Mode, language: Language) -> bool {
    language != Language::Assembly || mode >= Mode::Object
}
