//! Runs self-checking C programs, which exit with status 0 if all is well, and sorts the failures by kind.

use crate::{Configuration, Matrix, Result, cache, verdict};
use rayon::prelude::*;
use rcc_tests::{Ending, Finished, Scratch};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: Matrix,
    /// Run only every Nth program
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Pass the flags that a program asks for in a `dg-options` comment
    #[arg(long)]
    dg_options: bool,
    /// Programs, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The compiler gave an error.
    Refused,
    /// The compiler panicked, died or hung.
    Crashed,
    /// The program was built, and then failed.
    Wrong,
}

pub fn run(options: &Options) -> Result<()> {
    let mut programs = Vec::new();
    for path in &options.paths {
        programs.extend(if path.is_dir() { cache::c_files(path)? } else { vec![path.clone()] });
    }
    let programs: Vec<PathBuf> = programs.into_iter().step_by(options.every).collect();
    let mut serious = 0;
    for configuration in options.matrix.configurations() {
        let check = |program: &PathBuf| {
            let flags = if options.dg_options { dg_options(program) } else { Vec::new() };
            let (failure, detail) = build_and_run(&configuration, program, &flags).err()?;
            println!("{configuration} {failure:?} {}: {detail:.200}", program.display());
            Some(failure)
        };
        let failures: Vec<Failure> = programs.par_iter().filter_map(check).collect();
        let count = |kind: Failure| failures.iter().filter(|&&failure| failure == kind).count();
        let (refused, crashed, wrong) = (count(Failure::Refused), count(Failure::Crashed), count(Failure::Wrong));
        let passed = programs.len() - failures.len();
        println!(
            "== {configuration}: {passed} of {} pass; {refused} refused, {crashed} crashed, {wrong} wrong",
            programs.len()
        );
        serious += crashed + wrong;
    }
    verdict(serious)
}

/// The successful run of a program, or what went wrong.
pub fn build_and_run(
    configuration: &Configuration,
    source: &Path,
    flags: &[String],
) -> std::result::Result<Finished, (Failure, String)> {
    let dir = Scratch::new();
    let program = dir.path("program");
    let build = configuration.command().args(flags).arg(source).args(["-lm", "-o"]).arg(&program).timeout(60).run();
    if !build.success() {
        let is_refusal = build.ending == Ending::Exit(1) && !build.stderr.contains("internal");
        let mut lines = build.stderr.lines().skip_while(|line| !line.contains("error"));
        let first = lines.next().map_or(build.ending.to_string(), str::to_owned);
        return Err(if is_refusal {
            (Failure::Refused, first)
        } else {
            (Failure::Crashed, first + lines.next().unwrap_or(""))
        });
    }
    let run = configuration.isa.runner(&program).dir(dir.root()).timeout(60).run();
    if run.success() { Ok(run) } else { Err((Failure::Wrong, run.ending.to_string())) }
}

/// The flags in a program's `dg-options` and `dg-additional-options` comments that apply to every target.
fn dg_options(source: &Path) -> Vec<String> {
    let text = String::from_utf8_lossy(&fs::read(source).unwrap_or_default()).into_owned();
    let lines =
        text.lines().filter(|line| line.contains("dg-") && line.contains("options") && !line.contains("target"));
    lines.filter_map(|line| line.split('"').nth(1)).flat_map(str::split_whitespace).map(str::to_owned).collect()
}
