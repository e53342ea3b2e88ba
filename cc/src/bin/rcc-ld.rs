//! The stand-alone linker.

#[path = "../memory.rs"]
mod memory;

use std::io::Write;
use std::process::ExitCode;

use rcc_ld::{CommandLine, Error, Options, Report, dotnet, macho};

#[global_allocator]
static ALLOCATOR: memory::Allocator = memory::Allocator { activity: || None };

fn main() -> ExitCode {
    ALLOCATOR.fit_address_space();
    rcc_files::end_on_closed_pipe();
    let print = |report: Report| match std::io::stdout().write_all(report.printed.as_bytes()) {
        Ok(()) => Ok(report.warnings),
        Err(why) => Err(Error::new(format!("cannot write to standard output: {why}"))),
    };
    let (label, messages, status) = match run().and_then(print) {
        Ok(warnings) => ("warning", warnings, ExitCode::SUCCESS),
        Err(error) => ("error", error.messages, ExitCode::FAILURE),
    };
    for message in messages {
        _ = writeln!(std::io::stderr(), "rcc-ld: {label}: {message}");
    }
    status
}

fn run() -> Result<Report, Error> {
    let args =
        rcc_files::expand_response_files(std::env::args_os().skip(1)).map_err(|why| Error::new(why.to_string()))?;
    if let Some(query) = rcc_cli::Query::find(&args) {
        return Ok(Report { printed: rcc_ld::manual().answer(&query)?, warnings: Vec::new() });
    }
    if macho::Options::is_meant(&std::env::args_os().next().unwrap_or_default(), &args) {
        let mut options = macho::Options::new();
        options.bundled_system = Some(rcc_libc::SYSTEM_STUB);
        options.apply(args)?;
        return macho::link(&options);
    }
    let options = Options { leak_memory: true, ..CommandLine::parse(args)? };
    if dotnet::is_meant(&options) {
        return dotnet::link(
            &options,
            &dotnet::Libc { archive: rcc_libc::DOTNET_ARCHIVE, provides: rcc_libc::provides_library },
        );
    }
    rcc_ld::link(&options)
}
