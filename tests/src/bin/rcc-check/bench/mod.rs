//! Benchmarks. Contenders take turns within one run, and each table gives ratios to its first row.

mod binutils;
mod build;
mod chart;
mod dotnet;
mod generated_code;
mod libc;
mod scaling;

use crate::Result;
use rcc_tests::{Cmd, Isa};
use std::time::{Duration, Instant};

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// Build time, source to executable
    Build(Options),
    /// Build time of one file at a time under `make -j2`
    Make(Options),
    /// Time of -E, -S, -g, -fsyntax-only, system headers and each ISA, on sqlite3.c
    Modes(Options),
    /// Run time of the code; executed instructions for an ISA that is emulated
    Run(Options),
    /// Size of the code, without the C library
    Size(Options),
    /// Build time against run time at -O0 and -O2, as tables and an SVG chart
    Chart {
        /// Where the chart goes
        #[arg(long, default_value = "docs/speed.svg")]
        file: std::path::PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// rcc-as, rcc-ld and rcc-ar
    Binutils(Options),
    /// The bundled libc against glibc
    Libc(Options),
    /// The real programs on .NET against their native builds
    Dotnet(Options),
    /// Growth of time and memory when an input grows tenfold
    Scaling(Options),
}

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The optimisation level
    #[arg(short = 'O', default_value = "0")]
    level: String,
    #[arg(long, default_value_t = Isa::host())]
    isa: Isa,
    /// The contenders, if not all that are installed
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Seconds to spend on each contender of each table
    #[arg(long, default_value_t = 2.0)]
    seconds: f64,
    /// The programs or cases, if not all
    names: Vec<String>,
}

pub fn run(benchmark: &Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Build(options) => build::whole_programs(options),
        Benchmark::Make(options) => build::with_make(options),
        Benchmark::Modes(options) => build::modes(options),
        Benchmark::Run(options) => generated_code::run(options),
        Benchmark::Size(options) => generated_code::size(options),
        Benchmark::Chart { file, options } => chart::run(options, file),
        Benchmark::Binutils(options) => binutils::run(options),
        Benchmark::Libc(options) => libc::run(options),
        Benchmark::Dotnet(options) => dotnet::run(options),
        Benchmark::Scaling(options) => scaling::run(options),
    }
}

impl Options {
    fn enters(&self, contender: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == contender)
    }

    fn includes(&self, case: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == case)
    }
}

struct Contender<'a> {
    name: String,
    command: Box<dyn Fn() -> Result<Cmd> + 'a>,
}

impl<'a> Contender<'a> {
    fn new(name: impl ToString, command: impl Fn() -> Result<Cmd> + 'a) -> Contender<'a> {
        Contender { name: name.to_string(), command: Box::new(command) }
    }
}

/// Medians, in milliseconds and megabytes.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
    memory: f64,
}

/// Runs the contenders in turns until each has had its time. One that fails drops out, with its message.
fn measure(options: &Options, contenders: &[Contender<'_>]) -> Vec<Result<Cost>> {
    let budget = Duration::from_secs_f64(options.seconds);
    let mut entries: Vec<(Duration, Result<Vec<Cost>>)> =
        contenders.iter().map(|_| (Duration::ZERO, Ok(Vec::new()))).collect();
    for _ in 0..500 {
        for (contender, (spent, result)) in contenders.iter().zip(&mut entries) {
            let Ok(samples) = result else { continue };
            if samples.is_empty() || *spent < budget {
                let start = Instant::now();
                match sample(contender) {
                    Ok(cost) => samples.push(cost),
                    Err(error) => *result = Err(error),
                }
                *spent += start.elapsed();
            }
        }
    }
    let medians = |samples: Vec<Cost>| {
        let of = |field: fn(&Cost) -> f64| median(samples.iter().map(field).collect());
        Cost { wall: of(|cost| cost.wall), cpu: of(|cost| cost.cpu), memory: of(|cost| cost.memory) }
    };
    entries.into_iter().map(|(_, samples)| samples.map(medians)).collect()
}

fn sample(contender: &Contender<'_>) -> Result<Cost> {
    // A child's peak memory starts from this process's, so Linux is asked to forget that.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let run = (contender.command)()?.run().checked()?;
    Ok(Cost {
        wall: run.wall.as_secs_f64() * 1e3,
        cpu: run.cpu.as_secs_f64() * 1e3,
        memory: run.peak_kib as f64 / 1024.0,
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Measures the contenders and prints a Markdown table.
fn race(options: &Options, title: &str, mut contenders: Vec<Contender<'_>>) {
    contenders.retain(|contender| options.enters(&contender.name));
    let costs = measure(options, &contenders);
    println!("\n| {title:32} | wall ms | ratio |  CPU ms | ratio | peak MB | ratio |");
    println!("| {:-<32} | ------: | ----: | ------: | ----: | ------: | ----: |", "");
    let Some(&first) = costs.iter().flatten().next() else { return };
    for (contender, cost) in contenders.iter().zip(&costs) {
        match cost {
            Ok(cost) => {
                let pairs = [(cost.wall, first.wall), (cost.cpu, first.cpu), (cost.memory, first.memory)];
                let cells = pairs.map(|(value, base)| format!("{value:7.1} | {:5.2}", value / base));
                println!("| {:32} | {} |", contender.name, cells.join(" | "));
            }
            Err(error) => println!(
                "| {:32} | failed: {:.100} |",
                contender.name,
                error.to_string().lines().last().unwrap_or("").trim()
            ),
        }
    }
}
