//! `rcc-as`: an assembler that stands in for GNU as.

#[path = "../memory.rs"]
mod memory;

use rcc_asm::command_line::{CommandLine, Warnings, manual};
use rcc_asm::parse::{Source, assemble};
use rcc_asm::{Arch, DarwinVersion, Target};
use rcc_cli::Query;
use rcc_files::{Contents, Mode};
use std::error::Error;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

const VERSION: &str = concat!("rcc-as ", env!("CARGO_PKG_VERSION"), " (compatible with GNU assembler 2.40)\n");

#[global_allocator]
static ALLOCATOR: memory::Allocator = memory::Allocator { activity: || None };

fn main() -> ExitCode {
    ALLOCATOR.fit_address_space();
    rcc_files::end_on_closed_pipe();
    run().unwrap_or_else(|error| {
        _ = writeln!(std::io::stderr(), "rcc-as: error: {error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let mut args = std::env::args_os();
    let program = args.next().unwrap_or_default();
    let mut args = rcc_files::expand_response_files(args)?;
    let answer = Query::find(&args).map(|query| manual().answer(&query)).transpose()?;
    if let Some(text) = answer.or_else(|| args.iter().any(|arg| arg == "--version").then(|| VERSION.to_owned())) {
        std::io::stdout().write_all(text.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let (arch, macos) = take_target(Path::new(&program), &mut args)?;
    let mut line = CommandLine::new(arch);
    line.options.isa.macos = macos;
    line.parse(args)?;
    if line.prints_version {
        _ = write!(std::io::stderr(), "{VERSION}");
    }
    if line.inputs.is_empty() {
        line.inputs.push("-".into());
    }
    line.options.directory = std::env::current_dir().unwrap_or_default().into_os_string().into_encoded_bytes();

    let inputs = line.inputs.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let sources: Vec<Source> = inputs.iter().map(|(name, text)| Source { name, text }).collect();
    let (object, diagnostics) = match assemble(&line.options, &sources) {
        Ok(output) if line.warnings == Warnings::Hidden => (Some(output.bytes), Vec::new()),
        Ok(output) => {
            ((output.warnings.is_empty() || line.warnings != Warnings::Fatal).then_some(output.bytes), output.warnings)
        }
        Err(diagnostics) => (None, diagnostics),
    };
    diagnostics.iter().for_each(|diagnostic| _ = writeln!(std::io::stderr(), "{diagnostic}"));
    let Some(object) = object else { return Ok(ExitCode::FAILURE) };
    let written = rcc_files::write_output(&line.output, &object, Mode::Data);
    written.map_err(|error| format!("cannot write '{}': {error}", line.output.display()))?;
    Ok(ExitCode::SUCCESS)
}

/// The instruction set, with the version of macOS if that is the system: from `--target`, which is taken out of `args`;
/// or from the program's name; or the host's.
fn take_target(program: &Path, args: &mut Vec<OsString>) -> Result<(Arch, Option<DarwinVersion>), Box<dyn Error>> {
    let arch_of = |triple: &str| Arch::from_name(triple.split('-').next()?);
    let macos_of = |triple: &str| {
        let is_darwin = triple.parse().is_ok_and(Target::is_darwin);
        is_darwin.then(|| DarwinVersion::in_target(triple).unwrap_or(DarwinVersion::DEFAULT_MACOS))
    };
    let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let (mut arch, mut macos) = (arch_of(name), name.rsplit_once('-').and_then(|(triple, _)| macos_of(triple)));
    if arch.is_none() && Target::host().is_some_and(Target::is_darwin) {
        macos = Some(DarwinVersion::DEFAULT_MACOS);
    }
    if let Some(index) = args.windows(2).position(|pair| pair[0] == "-arch") {
        args[index] = "--target".into();
        args[index + 1].push("-macos");
    }
    while let Some(index) =
        args.iter().position(|arg| arg == "--target" || arg.as_encoded_bytes().starts_with(b"--target="))
    {
        let count = if args[index] == "--target" && index + 1 < args.len() { 2 } else { 1 };
        let value = args.drain(index..index + count).next_back().unwrap_or_default();
        let value = value.to_string_lossy();
        let triple = value.strip_prefix("--target=").unwrap_or(&value);
        macos = macos_of(triple);
        arch = Some(Arch::from_name(triple).map_or_else(|| triple.parse().map(|target: Target| target.arch), Ok)?);
    }
    // A cross compiler runs a plain `as`, and says what it builds for only in these options.
    let has = |prefix: &str| args.iter().any(|arg| arg.as_encoded_bytes().starts_with(prefix.as_bytes()));
    let hints =
        [("-march=rv", Arch::Riscv64), ("--64", Arch::X86_64), ("-EL", Arch::Aarch64), ("-march=armv", Arch::Aarch64)];
    let hinted = || hints.into_iter().find(|hint| has(hint.0)).map(|hint| hint.1);
    let arch = arch.or_else(hinted).or(Target::host().map(|host| host.arch));
    Ok((arch.ok_or("this machine is not a target; give --target")?, macos))
}

fn read(path: &Path) -> Result<(String, Contents), String> {
    if path == Path::new("-") {
        let text = rcc_files::read_stdin().map_err(|error| format!("cannot read standard input: {error}"))?;
        return Ok(("{standard input}".to_owned(), Contents::Read(text)));
    }
    let text = rcc_files::read(path).map_err(|error| format!("cannot read '{}': {error}", path.display()))?;
    Ok((path.display().to_string(), text))
}
