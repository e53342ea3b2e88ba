//! Compiles the sources of a command in parallel, then reports and writes their results in the order given.

use crate::options::{Invocation, Mode};
use crate::outputs::{self, STREAM};
use crate::report::{self, Failure, Result};
use rcc_compile::{Compiler, Emit, Job, Language, Outcome, Source, Times};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Compiled {
    /// One for each source, if the command links.
    pub objects: Vec<Vec<u8>>,
    pub times: Times,
}

pub fn compile_sources(invocation: &Invocation) -> Result<Compiled> {
    let sources: Vec<(&Path, Language)> =
        invocation.sources().filter(|&(_, language)| outputs::is_translated(invocation.mode, language)).collect();
    let mut stdin = Vec::new();
    if sources.iter().any(|source| source.0 == STREAM) {
        stdin = rcc_files::read_stdin().map_err(|error| format!("cannot read standard input: {error}"))?;
    }
    let emit = match invocation.mode {
        Mode::Dependencies => Emit::Dependencies,
        Mode::Preprocess => Emit::Preprocessed,
        Mode::Check => Emit::Nothing,
        Mode::Ir => Emit::Ir,
        Mode::Assembly => Emit::Assembly,
        Mode::Object | Mode::Link => Emit::Object,
    };
    let job = |&(path, language): &(_, Language)| {
        let source = if path == STREAM { Source::Memory { name: "<stdin>", text: &stdin } } else { Source::File(path) };
        Job { source, language, emit }
    };
    let (mut compiler, jobs) =
        (Compiler::new(invocation.compile.clone()), sources.iter().map(job).collect::<Vec<Job<'_>>>());
    let outcomes =
        if invocation.links_plain_executable() { compiler.compile_program(&jobs) } else { compiler.compile_all(&jobs) };
    // The process is about to end, which frees the compiler's caches faster than dropping them would.
    std::mem::forget(compiler);

    let mut compiled = Compiled::default();
    let mut depfiles: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let (mut failed, mut incomplete_depfiles) = (false, Vec::new());
    for (&(source, language), outcome) in sources.iter().zip(outcomes) {
        report::note(&outcome.diagnostics);
        compiled.times.add(&outcome.times);
        if let Some(path) =
            outputs::depfile(invocation, source).filter(|_| outcome.output.is_some() && language != Language::Assembly)
        {
            let rule = make_rule(invocation, source, &outcome);
            match depfiles.last_mut() {
                Some((last, rules)) if *last == path => rules.extend(rule),
                _ => depfiles.push((path, rule)),
            }
        }
        match (outcome.output, outputs::compiled(invocation, source)) {
            (None, _) => {
                failed = true;
                incomplete_depfiles.extend(outputs::depfile(invocation, source));
            }
            (Some(bytes), Some(path)) => write(&path, &bytes)?,
            (Some(object), None) => compiled.objects.push(object),
        }
    }
    depfiles.retain(|(path, _)| path == STREAM || !incomplete_depfiles.contains(path));
    depfiles.iter().try_for_each(|(path, rules)| write(path, rules))?;
    if failed { Err(Failure::Silent) } else { Ok(compiled) }
}

fn make_rule(invocation: &Invocation, source: &Path, outcome: &Outcome) -> Vec<u8> {
    let options = &invocation.dependencies;
    let default = [rcc_files::quote_for_make(outputs::rule_target(invocation, source).as_os_str().as_encoded_bytes())];
    let targets = if options.targets.is_empty() { &default[..] } else { &options.targets };
    let listed = outcome.dependencies.iter().filter(|input| !(input.is_system && options.omit_system_headers));
    // The first is the source.
    rcc_files::make_rule(targets, listed.map(|input| &*input.path), if options.phony_targets { 1 } else { usize::MAX })
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path == STREAM {
        return report::print(bytes);
    }
    let written = rcc_files::write_output(path, bytes, rcc_files::Mode::Data);
    Ok(written.map_err(|error| format!("cannot write '{}': {error}", path.display()))?)
}
