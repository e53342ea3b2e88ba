//! A differential campaign: each random program must print what gcc's build of it prints.

use crate::suite::{Failure, build_and_run};
use crate::{Configuration, Matrix, Result, cache, verdict};
use rayon::prelude::*;
use rcc_tests::{Cmd, Compiler, Isa, Scratch};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

const INCLUDE: &str = "-I/usr/include/csmith";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: Matrix,
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Take the programs from the project's own generator, of loops, floats, switches and structs
    #[arg(long)]
    kernels: bool,
    /// Shrink each program that gives a wrong result, with cvise
    #[arg(long)]
    reduce: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let configurations = options.matrix.configurations();
    let generator = if options.kernels { "kernels" } else { "csmith" };
    let (compared, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    (options.seed..options.seed + options.count).into_par_iter().try_for_each(|seed| -> Result<()> {
        let case = cache::folder(&format!("{generator}/{seed}"), |case| generate(seed, options.kernels, case))?;
        let Ok(expected) = fs::read(case.join("expected")) else { return Ok(()) };
        compared.fetch_add(1, Ordering::Relaxed);
        let source = case.join("random.c");
        for configuration in &configurations {
            let (failure, detail) = match build_and_run(configuration, &source, &[INCLUDE.to_owned()]) {
                Ok(run) if run.stdout == expected => continue,
                Ok(_) => (Failure::Wrong, "the checksum differs".to_owned()),
                Err(failure) => failure,
            };
            println!("{configuration} {failure:?} {}: {detail:.200}", source.display());
            failures.fetch_add(1, Ordering::Relaxed);
            if options.reduce && failure == Failure::Wrong {
                return reduce(configuration, &source, seed);
            }
        }
        Ok(())
    })?;
    println!("== {} programs compared in {} configurations", compared.into_inner(), configurations.len());
    verdict(failures.into_inner())
}

/// Writes `random.c` and, unless it runs for too long, its `expected` output.
fn generate(seed: u64, is_kernel: bool, case: &Path) -> Result<()> {
    if is_kernel {
        fs::write(case.join("random.c"), rcc_tests::kernel_program(seed))?;
    } else {
        Cmd::parse(&format!("csmith --seed {seed} --output random.c")).dir(case).run().checked()?;
    }
    let dir = Scratch::new();
    Cmd::new("gcc").args(["-w", INCLUDE]).arg(case.join("random.c")).dir(dir.root()).run().checked()?;
    let run = Cmd::new(dir.path("a.out")).timeout(1).run();
    if run.success() {
        fs::write(case.join("expected"), run.stdout)?;
    }
    Ok(())
}

/// Shrinks the program while it stays free of undefined behaviour, as far as gcc's warnings and sanitisers can tell.
fn reduce(configuration: &Configuration, source: &Path, seed: u64) -> Result<()> {
    let folder = cache::root().join(format!("reduced/{seed}"));
    fs::create_dir_all(&folder)?;
    fs::copy(source, folder.join("random.c"))?;
    let gcc = Compiler::Gcc.command(Isa::host());
    let (build, run) = (configuration.command(), configuration.isa.runner(Path::new("./ours")));
    let warnings = "-Werror=uninitialized -Werror=return-type -Werror=implicit -Werror=int-conversion -Werror=format";
    let script = format!(
        "#!/bin/sh -e
{gcc} {INCLUDE} -O1 {warnings} -Werror=incompatible-pointer-types random.c -o optimised
{gcc} {INCLUDE} -w -fsanitize=address,undefined -fno-sanitize=alignment -fno-sanitize-recover=all random.c -o checked
timeout 5 ./checked > expected
timeout 5 ./optimised | cmp - expected
{build} {INCLUDE} random.c -o ours
! timeout 10 {run} | cmp - expected
"
    );
    fs::write(folder.join("differs.sh"), script)?;
    fs::set_permissions(folder.join("differs.sh"), fs::Permissions::from_mode(0o755))?;
    cache::shell(&folder, "cvise --tidy differs.sh random.c")?;
    println!("reduced to {}/random.c", folder.display());
    Ok(())
}
