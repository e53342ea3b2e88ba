//! The names of the files that a command writes, and the check that none of them is an input.

use crate::options::{Input, Invocation, Mode};
use crate::report::{self, Result};
use rcc_compile::{Dependency, Language};
use std::path::{Path, PathBuf};

/// The name that stands for standard input or output.
pub const STREAM: &str = "-";

pub fn linked(invocation: &Invocation) -> &Path {
    invocation.output.as_deref().unwrap_or(Path::new("a.out"))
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
    let mut outputs: Vec<PathBuf> = is_link.then(|| linked(invocation).to_owned()).into_iter().collect();
    for (source, language) in invocation.sources() {
        if language == Language::Header && invocation.mode > Mode::Check {
            return Err(format!(
                "{}: rcc makes no precompiled headers; leave headers off the command line",
                source.display()
            )
            .into());
        }
        outputs.extend(compiled(invocation, source).filter(|_| is_translated(invocation.mode, language)));
        outputs.extend(depfile(invocation, source));
    }
    // Comparing every pair would be slow for thousands of files, and an input is rarely at risk from a name that rcc chose.
    let is_chosen_by_user = |path: &Path| {
        [&invocation.output, &invocation.dependencies.file].iter().any(|given| given.as_deref() == Some(path))
    };
    outputs.dedup();
    for input in &invocation.inputs {
        let (Input::Source(path, _) | Input::File(path)) = input else { continue };
        let mut suspects =
            outputs.iter().filter(|output| output.file_name() == path.file_name() || is_chosen_by_user(output));
        suspects.try_for_each(|output| check_differs(path, output))?;
        if !is_link && matches!(input, Input::File(_)) {
            std::fs::metadata(path).map_err(|error| format!("{}: {error}", path.display()))?;
            report::warning(format_args!("{}: linker input file unused because linking not done", path.display()));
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

/// The headers that a source reads are known only once it has been compiled.
pub fn check_headers(invocation: &Invocation, source: &Path, headers: &[Dependency]) -> Result<()> {
    let outputs = [invocation.output.clone(), compiled(invocation, source), depfile(invocation, source)];
    for output in outputs.iter().flatten() {
        let mut namesakes = headers.iter().filter(|header| header.path.file_name() == output.file_name());
        namesakes.try_for_each(|header| check_differs(&header.path, output))?;
    }
    Ok(())
}

fn check_differs(input: &Path, output: &Path) -> Result<()> {
    if rcc_files::is_same_file(input, output) {
        return Err(
            format!("input file '{}' is the same as output file '{}'", input.display(), output.display()).into()
        );
    }
    Ok(())
}

/// Whether this mode has anything to do to a file in this language.
pub fn is_translated(mode: Mode, language: Language) -> bool {
    language != Language::Assembly || mode >= Mode::Object
}
