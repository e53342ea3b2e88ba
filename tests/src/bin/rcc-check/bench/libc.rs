//! The bundled libc beside glibc, on the cases of `workloads/libc.c`. rcc compiles the program both times, and
//! links it statically, so that only the library differs.

use super::{Contender, Options, measure};
use crate::Result;
use rcc_tests::{Compiler, Scratch, repository};

pub fn run(options: &Options) -> Result<()> {
    let (dir, isa) = (Scratch::new(), options.isa);
    let libraries = [("bundled", Compiler::Rcc), ("glibc", Compiler::RccGnu)];
    for (name, compiler) in libraries {
        let source = repository().join("tests/workloads/libc.c");
        let flags = ["-O2", "-w", "-fno-builtin", "-static", "-lm", "-o"];
        compiler.command(isa).arg(source).args(flags).arg(dir.path(name)).run().checked()?;
    }

    println!(
        "| case                   | CPU ms | glibc's | ratio |\n| ---------------------- | -----: | ------: | ----: |"
    );
    let cases = isa.runner(&dir.path("bundled")).run().checked()?.text();
    let mut ratios: Vec<(&str, f64)> = Vec::new();
    for case in cases.lines() {
        let group = case.split('/').next().unwrap_or(case);
        if !options.includes(case) && !options.includes(group) {
            continue;
        }
        let contenders = libraries.map(|(name, _)| {
            let program = dir.path(name);
            Contender::new(name, move || Ok(isa.runner(&program).arg(case)))
        });
        let costs = measure(options, &contenders).into_iter().collect::<Result<Vec<_>>>()?;
        let (ours, theirs) = (costs[0].cpu, costs[1].cpu);
        println!("| {case:22} | {ours:6.0} | {theirs:7.0} | {:5.2} |", ours / theirs);
        ratios.push((group, ours / theirs));
    }

    println!("\n| group   | geometric mean | worst |\n| ------- | -------------: | ----: |");
    let mut means = Vec::new();
    for group in ratios.chunk_by(|a, b| a.0 == b.0) {
        let values: Vec<f64> = group.iter().map(|&(_, ratio)| ratio).collect();
        let (mean, worst) = (geometric_mean(&values), values.iter().copied().fold(0.0, f64::max));
        println!("| {:7} | {mean:14.2} | {worst:5.2} |", group[0].0);
        means.push(mean);
    }
    println!("| all     | {:14.2} |       |", geometric_mean(&means));
    Ok(())
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
