//! Builds and runs each `programs/SUBJECT/NAME.c` on every ISA at `-O0`, `-O2` and `-Os`, and for macOS and .NET at the first two.
//!
//! A program passes if it builds without a message, exits with status 0 and prints exactly what `NAME.out` holds
//! (nothing, if there is no such file). Comment lines change that:
//!
//! ```text
//! // flags: -std=c89 -w      more arguments for the compiler
//! // with: parts/other.c     more inputs, relative to the program's folder
//! // args: one two           the program's arguments
//! // exit: 3                 its exit status; or `signal: 6`
//! // only: x86_64 aarch64    the ISAs that it is for
//! // not: aarch64-macos      the other targets that it is not for: also `macos` for both, `dotnet`, and `mono`
//! ```
//!
//! `#include "check.h"` gives `CHECK`. With `RCC_TEST_ORACLE=gcc`, gcc (for macOS, clang) builds the programs instead, to test the tests.
//! `RCC_TEST_FLAGS` adds flags to every build.

use libtest_mimic::{Arguments, Failed, Trial};
use rcc_tests::{Cmd, Compiler, Ending, Isa, Scratch, dotnet, have, macos, repository};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let root = repository().join("tests/programs");
    let mut trials = Vec::new();
    for source in entries(&root).iter().flat_map(|subject| entries(subject)) {
        if source.extension().is_none_or(|extension| extension != "c") {
            continue;
        }
        let name = source.strip_prefix(&root).unwrap().with_extension("");
        let only = directive(&source, "only");
        for isa in Isa::ALL.into_iter().filter(|isa| only.is_empty() || only.iter().any(|name| name == isa.name())) {
            for level in ["O0", "O2", "Os"] {
                let source = source.clone();
                let trial = Trial::test(format!("{}::{isa}::{level}", name.display()), move || {
                    check(&source, System::Linux(isa), level)
                });
                trials.push(trial.with_ignored_flag(!isa.can_run()));
            }
            // The programs in libc/ are about the bundled C library, which is for Linux.
            let is_for_macos = !name.starts_with("libc")
                && macos::ISAS.contains(&isa)
                && !directive(&source, "not").iter().any(|name| name == "macos" || *name == format!("{isa}-macos"));
            for level in ["O0", "O2"].into_iter().filter(|_| is_for_macos) {
                let source = source.clone();
                let trial = Trial::test(format!("{}::{isa}-macos::{level}", name.display()), move || {
                    check(&source, System::Macos(isa), level)
                });
                trials.push(trial.with_ignored_flag(!macos::can_run(isa)));
            }
        }
        for (runtime, level) in [("dotnet", "O0"), ("dotnet", "O2"), ("mono", "O2")] {
            if only.is_empty() && !directive(&source, "not").iter().any(|name| name == "dotnet" || name == runtime) {
                let source = source.clone();
                let trial = Trial::test(format!("{}::{runtime}::{level}", name.display()), move || {
                    check(&source, System::Dotnet(runtime), level)
                });
                trials.push(trial.with_ignored_flag(!have(&[runtime])));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

#[derive(Clone, Copy)]
enum System {
    Linux(Isa),
    Macos(Isa),
    /// With the name of its runtime.
    Dotnet(&'static str),
}

fn check(source: &Path, system: System, level: &str) -> Result<(), Failed> {
    let scratch = Scratch::new();
    let with_gcc = env::var("RCC_TEST_ORACLE").as_deref() == Ok("gcc");
    let compiler = match system {
        System::Linux(isa) if with_gcc => Cmd::new(isa.gnu("gcc")).args(["-static", "-w"]),
        System::Linux(isa) => Compiler::Rcc.command(isa),
        System::Macos(isa) if with_gcc => Compiler::ClangMacos.command(isa).arg("-w"),
        System::Macos(isa) => Compiler::RccMacos.command(isa),
        System::Dotnet(_) => Compiler::RccDotnet.command(Isa::host()),
    };
    let build = compiler
        .dir(source.parent().unwrap())
        .args([&format!("-{level}"), "-I.."])
        .args(env::var("RCC_TEST_FLAGS").unwrap_or_default().split_whitespace())
        .arg(source.file_name().unwrap())
        .args(directive(source, "with"))
        .args(directive(source, "flags"))
        .args(if with_gcc && matches!(system, System::Linux(_)) { &["-lm", "-latomic"][..] } else { &[] })
        .arg("-o")
        .arg(scratch.path("program"))
        .run()
        .checked()?;
    if !with_gcc && !build.stderr.is_empty() {
        return Err(format!("unexpected messages from {build}").into());
    }

    let runner = match system {
        System::Linux(isa) | System::Macos(isa) => isa.runner(&scratch.path("program")),
        System::Dotnet(runtime) => dotnet::runner(runtime, &scratch.path("program")),
    };
    let run = runner.dir(scratch.root()).args(directive(source, "args")).timeout(120).run();
    let number = |name| directive(source, name).first().map(|text| text.parse().expect("a number"));
    let expected_ending = number("signal").map_or(Ending::Exit(number("exit").unwrap_or(0)), Ending::Signal);
    if run.ending != expected_ending {
        return Err(format!("expected {expected_ending} from {run}").into());
    }
    let expected = fs::read(source.with_extension("out")).unwrap_or_default();
    if run.stdout != expected {
        let (expected, actual) = (String::from_utf8_lossy(&expected), run.text());
        let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
        let (expected, actual) = (expected.lines().nth(same), actual.lines().nth(same));
        return Err(format!("output differs at line {}\nexpected: {expected:?}\n  actual: {actual:?}", same + 1).into());
    }
    Ok(())
}

/// The words of all the `// NAME:` lines in a file.
fn directive(source: &Path, name: &str) -> Vec<String> {
    let text = String::from_utf8_lossy(&fs::read(source).unwrap()).into_owned();
    let prefixes = [format!("// {name}:"), format!("/* {name}:")];
    let values = text.lines().filter_map(|line| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)));
    values.flat_map(|value| value.trim_end_matches("*/").split_whitespace()).map(str::to_owned).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}
