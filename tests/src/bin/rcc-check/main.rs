//! `rcc-check`: the checks and benchmarks that are too long for `cargo test`. See docs/testing.md.

mod assembly;
mod bench;
mod cache;
mod calls;
mod campaign;
mod csharp;
mod packages;
mod real;
mod suite;

use clap::{Args, Parser};
use rcc_tests::{Cmd, Compiler, Isa};
use std::fmt;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Long checks and benchmarks of the rcc that was built beside this program (or is in $RCC_BIN_DIR).
///
/// Downloads and gcc's results are kept in .cache/ (or $RCC_CACHE_DIR).
#[derive(Parser)]
enum Command {
    /// Run folders of self-checking C programs, such as GCC's torture tests
    Suite(suite::Options),
    /// Build real programs, and compare what they compute with gcc's builds
    Real(real::Options),
    /// Build Debian packages with their own build systems, and run their own tests
    Packages(packages::Options),
    /// Call between rcc's code and gcc's with random signatures
    Calls(calls::Options),
    /// Compare with gcc on random programs, from Csmith and our own generator, and reduce what differs
    Campaign(campaign::Options),
    /// Compare rcc-as with GNU as on folders of assembly
    Assembly(assembly::Options),
    /// Call zlib, built for .NET, from the C# example
    Csharp,
    /// Time rcc beside the peers that are installed
    #[command(subcommand)]
    Bench(bench::Benchmark),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Suite(options) => suite::run(&options),
        Command::Real(options) => real::run(&options),
        Command::Packages(options) => packages::run(&options),
        Command::Calls(options) => calls::run(&options),
        Command::Campaign(options) => campaign::run(&options),
        Command::Assembly(options) => assembly::run(&options),
        Command::Csharp => csharp::run(),
        Command::Bench(benchmark) => bench::run(&benchmark),
    };
    result.map_or_else(
        |error| {
            eprintln!("rcc-check: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The ISAs and levels that a check runs over.
#[derive(Args)]
struct Matrix {
    /// The compiler to check: rcc, rcc-gnu (rcc with the system's glibc), rcc-macos, rcc-dotnet, gcc, clang-19, clang-macos or tcc
    #[arg(long, default_value = "rcc")]
    cc: Compiler,
    #[arg(long, value_delimiter = ',', default_value = "x86_64,aarch64,riscv64")]
    isa: Vec<Isa>,
    /// Optimisation levels
    #[arg(short = 'O', value_delimiter = ',', default_value = "0,2")]
    levels: Vec<String>,
    /// More flags for the compiler
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    flags: String,
}

impl Matrix {
    fn configurations(&self) -> Vec<Configuration> {
        let for_isa = |&isa: &Isa| {
            let configuration = move |level: &String| Configuration {
                flags: self.flags.clone(),
                ..Configuration::new(self.cc, isa, level)
            };
            self.levels.iter().map(configuration)
        };
        let isas = if self.cc == Compiler::RccDotnet { &[Isa::host()] } else { &self.isa[..] };
        isas.iter().flat_map(for_isa).collect()
    }
}

/// One way to build a program.
#[derive(Clone)]
struct Configuration {
    compiler: Compiler,
    isa: Isa,
    level: String,
    flags: String,
}

impl Configuration {
    fn new(compiler: Compiler, isa: Isa, level: &str) -> Configuration {
        Configuration { compiler, isa, level: level.to_owned(), flags: String::new() }
    }

    fn command(&self) -> Cmd {
        self.compiler.command(self.isa).args([&format!("-O{}", self.level), "-w"]).args(self.flags.split_whitespace())
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}-O{}{}", self.compiler, self.isa, self.level, self.flags.replace([' ', '/'], "")))
    }
}

fn verdict(failures: usize) -> Result<()> {
    if failures == 0 { Ok(()) } else { Err(format!("{failures} failed").into()) }
}

#[test]
fn every_command_in_the_docs_parses() {
    let commands = rcc_tests::docs::pages().iter().flat_map(rcc_tests::docs::Page::commands).collect::<Vec<_>>();
    // performance.md leaves out the program's name, and other pages have placeholders.
    let is_ours = |words: &&Vec<String>| {
        words.len() > 1 && words.last().unwrap() != "bench" && (words[0].ends_with("rcc-check") || words[0] == "bench")
    };
    for words in commands.iter().filter(is_ours) {
        let arguments = words.iter().skip(usize::from(words[0] != "bench"));
        let arguments = arguments.map(|word| word.replace("ISA", "riscv64").replace("KIND", "size"));
        Command::try_parse_from(["rcc-check".to_owned()].into_iter().chain(arguments))
            .unwrap_or_else(|why| panic!("{words:?}: {why}"));
    }
}
