//! Builds Debian source packages, unmodified, with their own build systems and default flags, and runs their own tests.
//!
//! Each recipe is a script in `tests/packages`, named after its package. It runs in a fresh copy of the source, with `CC`,
//! `AR` and `RANLIB` set, `HOST` holding `--host=TRIPLE` and `RUN` the emulator when cross-building, and `WORKLOADS` and
//! `ORIGINAL` naming `tests/workloads` and the folder of upstream archives. Comment lines say more:
//!
//! ```text
//! # needs: tcl-dev        Debian packages that must be installed
//! # sources: lua5.4       more source packages, found under $SOURCES/NAME
//! # for: cross bundled    it also works for a foreign ISA, or with the bundled libc
//! ```

use crate::{Result, cache, verdict};
use rcc_tests::{Cmd, Compiler, Isa, binary, repository};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// rcc-gnu, rcc (with the bundled libc) or gcc
    #[arg(long, default_value = "rcc-gnu")]
    cc: Compiler,
    #[arg(long, value_delimiter = ',', default_value = "x86_64,aarch64,riscv64")]
    isa: Vec<Isa>,
    /// Only these packages
    names: Vec<String>,
}

struct Recipe {
    name: String,
    path: PathBuf,
    text: String,
}

pub fn run(options: &Options) -> Result<()> {
    // tcc unlinks its output, and `configure` scripts compile to /dev/null.
    if options.cc == Compiler::Tcc {
        return Err("it is not safe to run these builds with tcc".into());
    }
    let mut failures = 0;
    println!("| package      | ISA     | result | CPU s |\n| ------------ | ------- | ------ | ----: |");
    for recipe in recipes(&options.names)? {
        let is_for = |kind: &str| recipe.words("for").any(|word| word == kind);
        let isas = options
            .isa
            .iter()
            .filter(|isa| (isa.is_host() || is_for("cross")) && (options.cc != Compiler::Rcc || is_for("bundled")));
        for &isa in isas {
            match recipe.build(options.cc, isa) {
                Ok(seconds) => println!("| {:12} | {isa:7} | passes | {seconds:5.0} |", recipe.name),
                Err(error) => {
                    println!("| {:12} | {isa:7} | FAILS  | {error} |", recipe.name);
                    failures += 1;
                }
            }
        }
    }
    verdict(failures)
}

fn recipes(names: &[String]) -> Result<Vec<Recipe>> {
    let folder = repository().join("tests/packages");
    let mut names = names.to_vec();
    if names.is_empty() {
        let stem = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".sh")?.to_owned());
        names = fs::read_dir(&folder)?.flatten().filter_map(stem).collect();
        names.sort();
    }
    let read = |name: String| {
        let path = folder.join(format!("{name}.sh"));
        Ok(Recipe {
            text: fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?,
            name,
            path,
        })
    };
    names.into_iter().map(read).collect()
}

impl Recipe {
    fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("# {key}:");
        self.text.lines().filter_map(move |line| line.strip_prefix(&prefix)).flat_map(str::split_whitespace)
    }

    /// Gives the CPU seconds. After a failure, the tree and the log stay in the cache.
    fn build(&self, compiler: Compiler, isa: Isa) -> Result<f64> {
        let missing: Vec<&str> =
            self.words("needs").filter(|package| !Cmd::new("dpkg").args(["-s", package]).run().success()).collect();
        if !missing.is_empty() {
            return Err(format!("first run `apt-get install {}`", missing.join(" ")).into());
        }
        self.words("sources").try_for_each(|package| cache::debian_source(package).map(drop))?;
        let source = cache::debian_source(&self.name)?;
        let work = cache::root().join(format!("packages/{}-{compiler}-{isa}", self.name));
        let _ = fs::remove_dir_all(&work);
        fs::create_dir_all(&work)?;
        Cmd::new("cp").arg("-a").arg(&source).arg(&work).run().checked()?;

        let archiver = if compiler.is_ours() { binary("rcc-ar").display().to_string() } else { isa.gnu("ar") };
        let emulator = if isa.is_host() { String::new() } else { isa.runner(Path::new("")).to_string() };
        // A shell ignores some signals in its background jobs, and test suites rely on them.
        let run = Cmd::new("sh")
            .args(["-c", "exec env --default-signal sh -ex \"$0\" > ../log 2>&1"])
            .arg(&self.path)
            .dir(work.join("tree"))
            .env("CC", compiler.command(isa).to_string())
            .env("RANLIB", format!("{archiver} s"))
            .env("AR", archiver)
            .env("HOST", if isa.is_host() { String::new() } else { format!("--host={isa}-linux-gnu") })
            .env("RUN", emulator.trim_end())
            .env("SOURCES", cache::root().join("sources"))
            .env("ORIGINAL", source.parent().unwrap_or(&source))
            .env("WORKLOADS", repository().join("tests/workloads"))
            .timeout(3600)
            .run();
        if !run.success() {
            return Err(format!("{}; see {}/log", run.ending, work.display()).into());
        }
        fs::remove_dir_all(&work)?;
        Ok(run.cpu.as_secs_f64())
    }
}
