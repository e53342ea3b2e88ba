//! A differential campaign: each random program must print what gcc's build of it prints.
//!
//! Seeds take the ISAs and levels in turn. gcc's results are cached, so a second run costs only rcc's share.

use crate::suite::{Failure, build_and_run};
use crate::{Configuration, Matrix, Result, cache, verdict};
use rayon::prelude::*;
use rcc_tests::generator::{self, Feature, GCC_FLAGS};
use rcc_tests::{Cmd, Compiler, Ending, Isa, Scratch};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

const FLAGS: [&str; 2] = ["-I/usr/include/csmith", "-ffp-contract=off"];
/// Csmith takes many times as long as our generator to make a program, so it makes only one in this many.
const CSMITH_SHARE: u64 = 7;

#[derive(clap::Args)]
#[command(mut_arg("levels", |levels| levels.default_value("0,g,1,2,3,s")))]
pub struct Options {
    #[command(flatten)]
    matrix: Matrix,
    /// How many seeds
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Build each program for every ISA and level, not just the next in turn
    #[arg(long)]
    exhaustive: bool,
    /// What the project's own generator is to leave out
    #[arg(long, value_delimiter = ',')]
    without: Vec<Feature>,
    /// Keep the programs that fail as they are, instead of shrinking the first with cvise
    #[arg(long)]
    no_reduce: bool,
}

struct Case {
    source: String,
    expected: Vec<u8>,
}

pub fn run(options: &Options) -> Result<()> {
    let configurations = options.matrix.configurations();
    let (compared, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    (options.seed..options.seed + options.count).par_bridge().try_for_each(|seed| -> Result<()> {
        let Some(case) = case(seed, &options.without)? else { return Ok(()) };
        let dir = Scratch::new();
        let source = dir.write("random.c", &case.source);
        // Seeds of either generator come to every configuration, whatever their number.
        let turn = (seed % CSMITH_SHARE + seed / CSMITH_SHARE) as usize % configurations.len();
        for configuration in if options.exhaustive { &configurations[..] } else { &configurations[turn..=turn] } {
            let (failure, detail) = match build_and_run(configuration, &source, &FLAGS.map(str::to_owned)) {
                Ok(run) if run.stdout == case.expected => continue,
                Ok(_) => (Failure::Wrong, "the checksum differs".to_owned()),
                Err(failure) => failure,
            };
            let folder = cache::root().join(format!("failures/{seed}"));
            keep(&case, configuration, failure, &folder)?;
            println!("{configuration} {failure:?} {}/random.c: {detail:.200}", folder.display());
            // One fault often fails many programs, and each takes minutes to shrink.
            if failures.fetch_add(1, Ordering::Relaxed) == 0 && !options.no_reduce {
                match cache::shell(&folder, "cp random.c whole.c && cvise --tidy fails.sh random.c") {
                    Ok(()) => println!("reduced {}/random.c", folder.display()),
                    Err(report) => println!("not reduced: {report}"),
                }
            }
            break;
        }
        let done = compared.fetch_add(1, Ordering::Relaxed) + 1;
        if done % 1000 == 0 {
            eprintln!("{done} programs");
        }
        Ok(())
    })?;
    let failures = failures.into_inner();
    println!("== {} programs over {} configurations; {failures} failed", compared.into_inner(), configurations.len());
    verdict(failures)
}

/// The program for a seed and what gcc's build prints, unless that takes more than a second.
fn case(seed: u64, without: &[Feature]) -> Result<Option<Case>> {
    let (source, folder);
    if seed.is_multiple_of(CSMITH_SHARE) {
        let seed = seed / CSMITH_SHARE + 1;
        folder = cache::folder(&format!("csmith/{seed}"), |folder| {
            Cmd::parse(&format!("csmith --seed {seed} --output random.c")).dir(folder).run().checked()?;
            record_expected(&fs::read_to_string(folder.join("random.c"))?, folder)
        })?;
        source = fs::read_to_string(folder.join("random.c"))?;
    } else {
        source = generator::program(seed, without);
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        folder = cache::folder(&format!("generated/{seed}-{:x}", hasher.finish()), |folder| {
            record_expected(&source, folder)
        })?;
    }
    Ok(fs::read(folder.join("expected")).ok().map(|expected| Case { source, expected }))
}

fn record_expected(source: &str, folder: &Path) -> Result<()> {
    let dir = Scratch::new();
    dir.write("random.c", source);
    let build =
        dir.command("gcc -w -pipe -fno-asynchronous-unwind-tables random.c -lm").args(FLAGS).args(GCC_FLAGS).run();
    let origin = source.lines().take(8).find(|line| line.contains("Seed")).unwrap_or_default();
    build.checked().map_err(|report| format!("{origin}: {report}"))?;
    let run = Cmd::new(dir.path("a.out")).timeout(1).run();
    if run.ending != Ending::TimedOut {
        fs::write(folder.join("expected"), run.checked().map_err(|report| format!("{origin}: {report}"))?.stdout)?;
    }
    Ok(())
}

/// Writes the program, and `fails.sh` for cvise. That succeeds while the fault shows and, as far as gcc's warnings and
/// sanitisers can tell, the program has no undefined behaviour.
fn keep(case: &Case, configuration: &Configuration, failure: Failure, folder: &Path) -> Result<()> {
    let (gcc, build) =
        (Compiler::Gcc.command(Isa::host()).args(FLAGS).args(GCC_FLAGS), configuration.command().args(FLAGS));
    let ours = if configuration.compiler == Compiler::RccDotnet { "./ours.dll" } else { "./ours" };
    let run = configuration.isa.runner(Path::new(ours));
    let [gcc, build, run] = [gcc, build, run].map(|command| command.quoted());
    let errors = ["uninitialized", "return-type", "implicit", "int-conversion", "format", "incompatible-pointer-types"];
    // "May be uninitialised" is often wrong about programs with gotos.
    let errors = errors.map(|name| format!("-Werror={name} ")).concat() + "-Wno-maybe-uninitialized";
    let test = match failure {
        Failure::Refused => format!("if {build} random.c -lm; then exit 1; fi\n{gcc} {errors} random.c -lm"),
        Failure::Crashed => format!("timeout 60 {build} -c random.c || [ $? -gt 1 ] && [ ! -e random.o ]"),
        Failure::Wrong => format!(
            "{build} random.c -lm -o {ours}
timeout 10 {run} > actual || echo failed >> actual
{gcc} -O1 {errors} random.c -lm -o optimised
timeout 5 ./optimised > expected
if cmp actual expected; then exit 1; fi
{gcc} -w -fsanitize=address,undefined -fno-sanitize=alignment -fno-sanitize-recover=all random.c -lm -o checked
timeout 5 ./checked | cmp - expected"
        ),
    };
    fs::create_dir_all(folder)?;
    fs::write(folder.join("random.c"), &case.source)?;
    fs::write(folder.join("fails.sh"), format!("#!/bin/sh -e\n{test}\n"))?;
    Ok(fs::set_permissions(folder.join("fails.sh"), fs::Permissions::from_mode(0o755))?)
}
