//! The `rcc` command: gcc's command line in front of the compiler, the assembler and the linker.
//!
//! [`options`] parses the arguments, [`system`] finds headers and libraries, [`jobs`] compiles the sources in parallel,
//! and [`link`] hands their objects, still in memory, to the linker.

mod crash;
mod help;
mod jobs;
mod link;
mod link_macos;
mod memory;
mod options;
mod outputs;
mod queries;
mod report;
mod run;
mod system;

use options::{Invocation, Mode};
use report::{Failure, Result};
use std::process::ExitCode;
use std::time::Instant;
use system::System;

#[global_allocator]
static ALLOCATOR: memory::Allocator = memory::Allocator { activity: rcc_compile::current_activity };

fn main() -> ExitCode {
    ALLOCATOR.fit_address_space();
    rcc_files::end_on_closed_pipe();
    crash::report_panics();
    drive().unwrap_or_else(|failure| {
        if let Failure::Message(message) = failure {
            report::error(message);
        }
        ExitCode::FAILURE
    })
}

fn drive() -> Result<ExitCode> {
    let start = Instant::now();
    let mut invocation = Invocation::parse(std::env::args_os())?;
    let system = System::new(&invocation);
    system.add_include_dirs(&mut invocation);
    if queries::answer(&invocation, &system)? {
        return Ok(ExitCode::SUCCESS);
    }
    if invocation.run.is_some() {
        return run::build_and_run(&invocation, &system);
    }

    outputs::check(&invocation)?;
    let compiled = jobs::compile_sources(&invocation)?;
    let link_start = Instant::now();
    if invocation.mode == Mode::Link {
        link::link(&invocation, &system, compiled.objects, outputs::linked(&invocation))?;
    }
    if invocation.compile.time_stages {
        report::times(&compiled.times, link_start.elapsed(), start.elapsed());
    }
    Ok(ExitCode::SUCCESS)
}
