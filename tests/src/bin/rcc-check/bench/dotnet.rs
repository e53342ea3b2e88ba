//! The real programs on .NET beside rcc's native builds of them, both at `-O2`: time to build, and CPU time to run.

use super::generated_code::checked_workload;
use super::{Contender, Options, measure, median};
use crate::real::{self, Program};
use crate::{Configuration, Result};
use rcc_tests::{Cmd, Compiler, Isa, Scratch, dotnet, repository};

const COLUMNS: [&str; 4] = ["Build, wall", "Run", "Run, start-up aside", "Run on Mono"];

pub fn run(options: &Options) -> Result<()> {
    println!(
        "| Ratio to native | {} | Native run, ms | Start-up, ms |\n| --- |{}",
        COLUMNS.join(" | "),
        " ---: |".repeat(COLUMNS.len() + 2)
    );
    let programs = real::select(&options.names)?;
    let mut log_sums = [0.0; COLUMNS.len()];
    let cells = |ratios: [f64; COLUMNS.len()]| ratios.map(|ratio| format!("{ratio:.2}")).join(" | ");
    for program in &programs {
        let (build, [native, whole, start_up, on_mono]) = compare(options, program)?;
        let ratios = [build, whole / native, (whole - start_up) / native, on_mono / native];
        println!("| {} | {} | {:.0} | {:.0} |", program.name, cells(ratios), native * 1e3, start_up * 1e3);
        log_sums.iter_mut().zip(ratios).for_each(|(sum, ratio)| *sum += ratio.ln());
    }
    println!("| geometric mean | {} | | |", cells(log_sums.map(|sum| (sum / programs.len() as f64).exp())));
    Ok(())
}

/// Gives the ratio of the build times, and the seconds to run: natively, on .NET, in its start-up, and on Mono.
fn compare(options: &Options, program: &Program) -> Result<(f64, [f64; 4])> {
    let dir = Scratch::new();
    let build = |compiler: Compiler, name: &str| {
        program.build_command(&Configuration::new(compiler, Isa::host(), "2"), &dir.path(name))
    };
    let builds = [
        Contender::new("native", || build(Compiler::Rcc, "native")),
        Contender::new("dotnet", || build(Compiler::RccDotnet, "plain.dll")),
    ];
    let costs: Vec<f64> = measure(options, &builds).into_iter().map(|cost| Ok(cost?.wall)).collect::<Result<_>>()?;
    build(Compiler::RccDotnet, "probed.dll")?.arg(repository().join("tests/workloads/start-up.c")).run().checked()?;

    let mut samples: [Vec<f64>; 4] = Default::default();
    while samples[0].iter().sum::<f64>() <= options.seconds {
        let log = dir.write("log", "");
        let native = checked_workload(program, || Cmd::new(dir.path("native")).env_clear())?;
        let whole =
            checked_workload(program, || dotnet::runner("dotnet", &dir.path("probed.dll")).env("START_UP_LOG", &log))?;
        let start_up = dir.read_text("log").lines().filter_map(|line| line.parse::<f64>().ok()).sum::<f64>() / 1e6;
        let on_mono = checked_workload(program, || dotnet::runner("mono", &dir.path("plain.dll")))?;
        samples.iter_mut().zip([native, whole, start_up, on_mono]).for_each(|(samples, sample)| samples.push(sample));
    }
    Ok((costs[1] / costs[0], samples.map(median)))
}
