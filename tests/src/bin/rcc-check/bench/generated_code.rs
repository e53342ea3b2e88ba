//! How large the built programs are, and how fast they run: CPU time on the host, and executed instructions under qemu,
//! where time says little.

use super::{Options, build, median};
use crate::real::{self, Program};
use crate::{Configuration, Result, cache};
use rcc_tests::{Cmd, Compiler, Isa, Scratch, repository};
use std::path::{Path, PathBuf};

pub fn run(options: &Options) -> Result<()> {
    let configurations = build::configurations(options);
    if options.isa.is_host() {
        return tabulate(options, &configurations, "CPU ms", |program, builds| times(options, program, builds));
    }
    tabulate(options, &configurations, "M instructions", |program, builds| {
        builds.iter().map(|build| instructions(options.isa, program, build)).collect()
    })
}

/// rcc links the system's shared glibc here, as its peers do.
pub fn size(options: &Options) -> Result<()> {
    let mut configurations = build::configurations(options);
    configurations.iter_mut().filter(|it| it.compiler == Compiler::Rcc).for_each(|it| it.compiler = Compiler::RccGnu);
    let text_size = |build: &PathBuf| -> Result<f64> {
        let sections = Cmd::parse("size -A").arg(build).run().checked()?.text();
        let size = sections
            .split_whitespace()
            .skip_while(|&word| word != ".text")
            .nth(1)
            .and_then(|size| size.parse::<f64>().ok());
        Ok(size.ok_or("the program has no .text")? / 1e3)
    };
    tabulate(options, &configurations, "kB of .text", |_, builds| builds.iter().map(text_size).collect())
}

fn tabulate(
    options: &Options,
    configurations: &[Configuration],
    unit: &str,
    measure: impl Fn(&Program, &[PathBuf]) -> Result<Vec<f64>>,
) -> Result<()> {
    let header: String =
        configurations.iter().map(|configuration| format!(" {:>15} |", configuration.compiler)).collect();
    println!("| {:28} |{header}", format!("{unit}, {} -O{}", options.isa, options.level));
    println!("| {:-<28} |{}", "", " --------------: |".repeat(configurations.len()));

    let programs = real::select(&options.names)?;
    let mut log_ratios = vec![0.0; configurations.len()];
    for program in &programs {
        let dir = Scratch::new();
        let mut builds = Vec::new();
        for configuration in configurations {
            builds.push(if configuration.compiler.is_ours() {
                program.build_command(configuration, &dir.path("program"))?.run().checked()?;
                dir.path("program")
            } else {
                program.cached_build(configuration)?
            });
        }
        let costs = measure(program, &builds)?;
        let cells: String = costs.iter().map(|cost| format!(" {cost:8.0} ({:4.2}) |", cost / costs[0])).collect();
        println!("| {:28} |{cells}", program.name);
        log_ratios.iter_mut().zip(&costs).for_each(|(sum, cost)| *sum += (cost / costs[0]).ln());
    }
    let means: String =
        log_ratios.iter().map(|sum| format!(" {:15.2} |", (sum / programs.len() as f64).exp())).collect();
    println!("| {:28} |{means}", "geometric mean of ratios");
    Ok(())
}

pub fn times(options: &Options, program: &Program, builds: &[PathBuf]) -> Result<Vec<f64>> {
    let mut samples: Vec<Vec<f64>> = vec![Vec::new(); builds.len()];
    while samples.first().is_some_and(|first| first.iter().sum::<f64>() <= options.seconds * 1e3) {
        for (build, samples) in builds.iter().zip(&mut samples) {
            samples.push(checked_workload(program, || options.isa.runner(build))? * 1e3);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

/// The workload's CPU seconds, provided that its output is right.
pub fn checked_workload(program: &Program, start: impl Fn() -> Cmd) -> Result<f64> {
    let (output, cpu) = program.run_workload(&start)?;
    if output == program.expected_output()? {
        Ok(cpu.as_secs_f64())
    } else {
        Err(format!("{} gives wrong output", start()).into())
    }
}

/// Millions of instructions. Only the dynamically linked qemu (Debian's `qemu-user`) can load the counting plugin.
fn instructions(isa: Isa, program: &Program, build: &Path) -> Result<f64> {
    let plugin = cache::folder("qemu-plugin", |folder| {
        let source = repository().join("tests/count-instructions.c");
        let banner = Cmd::parse(&format!("qemu-{isa} --version")).run().checked()?.text();
        let major =
            banner.split([' ', '.']).find_map(|word| word.parse::<u32>().ok()).ok_or("qemu gives no version")?;
        let version = format!("-DINTERFACE_VERSION={}", if major < 9 { 1 } else { 2 });
        Cmd::parse("gcc -O2 -shared -fPIC -o count.so").arg(version).arg(source).dir(folder).run().checked()?;
        Ok(())
    })?;
    let dir = Scratch::new();
    checked_workload(program, || {
        let qemu = Cmd::parse(&format!("qemu-{isa} -L /usr/{isa}-linux-gnu -plugin")).env_clear();
        qemu.arg(format!("{}/count.so,log={}", plugin.display(), dir.path("counts").display())).arg(build)
    })?;
    Ok(dir.read_text("counts").lines().filter_map(|line| line.parse::<f64>().ok()).sum::<f64>() / 1e6)
}
