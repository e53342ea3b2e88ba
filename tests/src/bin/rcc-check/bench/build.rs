//! How long builds take.

use super::{Contender, Options, race};
use crate::{Configuration, Result, real};
use rcc_tests::{Cmd, Compiler, Isa, Scratch, repository};

/// The installed compilers that are worth comparing at the chosen level: tcc has no optimiser.
pub fn configurations(options: &Options) -> Vec<Configuration> {
    let compilers = [Compiler::Rcc, Compiler::Tcc, Compiler::Gcc, Compiler::Clang].into_iter();
    let compilers = compilers.filter(|compiler| compiler.is_installed(options.isa) && options.enters(compiler.name()));
    let compilers = compilers.filter(|&compiler| compiler != Compiler::Tcc || options.level == "0");
    compilers.map(|compiler| Configuration::new(compiler, options.isa, &options.level)).collect()
}

fn race_compilers(options: &Options, name: &str, command: impl Fn(&Configuration) -> Result<Cmd>) {
    let configurations = configurations(options);
    let contenders =
        configurations.iter().map(|configuration| Contender::new(configuration.compiler, || command(configuration)));
    race(options, &format!("{name}, {} -O{}", options.isa, options.level), contenders.collect());
}

pub fn whole_programs(options: &Options) -> Result<()> {
    let dir = Scratch::new();
    if options.includes("hello") {
        let source = repository().join("tests/programs/basics/hello.c");
        race_compilers(options, "hello", |configuration| Ok(configuration.command().arg(&source).dir(dir.root())));
    }
    for program in real::PROGRAMS.iter().filter(|program| options.includes(program.name)) {
        program.folder()?;
        race_compilers(options, program.name, |configuration| program.build_command(configuration, &dir.path("a.out")));
    }
    Ok(())
}

pub fn with_make(options: &Options) -> Result<()> {
    for program in real::PROGRAMS.iter().filter(|program| options.includes(program.name)) {
        let (dir, folder, sources) = (Scratch::new(), program.folder()?, program.sources()?);
        let (out, flags) = (dir.root().display(), program.flags().collect::<Vec<_>>().join(" "));
        let objects: String = (0..sources.len()).map(|index| format!(" {out}/{index}.o")).collect();
        let mut rules = format!("all:{objects}\n\t$(COMPILER) $^ -lm -o {out}/a.out\n");
        for (index, source) in sources.iter().enumerate() {
            rules += &format!("{out}/{index}.o:\n\t$(COMPILER) {flags} -c {} -o $@\n", source.display());
        }
        let makefile = dir.write("Makefile", rules);
        race_compilers(options, &format!("{} by make", program.name), |configuration| {
            let make = Cmd::parse("make -Bsr -j2 -f").arg(&makefile).dir(&folder);
            Ok(make.arg(format!("COMPILER={}", configuration.command())).timeout(1800))
        });
    }
    Ok(())
}

pub fn modes(options: &Options) -> Result<()> {
    let (dir, program) = (Scratch::new(), real::find("sqlite")?);
    let source = program.folder()?.join("sqlite3.c");
    let contender = |name: String, compiler: Compiler, isa: Isa, mode: &'static str| {
        let (configuration, source, dir) = (Configuration::new(compiler, isa, &options.level), &source, &dir);
        Contender::new(name, move || {
            Ok(configuration
                .command()
                .args(program.flags())
                .args(mode.split(' '))
                .arg(source)
                .args(["-o", "out"])
                .dir(dir.root()))
        })
    };
    let mut contenders = Vec::new();
    for (compiler, modes) in [
        (Compiler::Rcc, &["-c", "-E", "-fsyntax-only", "-S", "-c -g"][..]),
        (Compiler::RccGnu, &["-c"]),
        (Compiler::RccMacos, &["-c"]),
        (Compiler::Tcc, &["-c", "-E", "-c -g"]),
    ] {
        let modes = modes.iter().filter(|_| compiler.is_installed(options.isa));
        contenders.extend(modes.map(|mode| contender(format!("{compiler} {mode}"), compiler, options.isa, mode)));
    }
    let other_isas = Isa::ALL.into_iter().filter(|&isa| isa != options.isa);
    contenders.extend(other_isas.map(|isa| contender(format!("rcc -c for {isa}"), Compiler::Rcc, isa, "-c")));
    race(options, &format!("sqlite3.c, {} -O{}", options.isa, options.level), contenders);
    Ok(())
}
