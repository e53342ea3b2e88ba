//! `-run`: builds a program in a temporary folder and runs it, under qemu if it is for another ISA, or on .NET.

use crate::options::Invocation;
use crate::report::{self, Result};
use crate::system::System;
use crate::{jobs, link};
use rcc_asm::Target;
use rcc_compile::Platform;
use std::env;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

pub fn build_and_run(invocation: &Invocation, system: &System) -> Result<ExitCode> {
    let Some([name, arguments @ ..]) = invocation.run.as_deref() else {
        return Err("-run needs a file after it".into());
    };
    if invocation.compile.target.native().is_some_and(|target| target.is_darwin() != cfg!(target_os = "macos")) {
        return Err(format!("-run cannot run a {} program on this system", invocation.compile.target).into());
    }
    let objects = jobs::compile_sources(invocation)?.objects;
    let folder = tempfile::Builder::new()
        .prefix("rcc-")
        .tempdir()
        .map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let platform = invocation.compile.target;
    let program = folder.path().join(if platform == Platform::Dotnet { "program.dll" } else { "program" });
    link::link(invocation, system, objects, &program)?;

    let is_native = Target::host().zip(platform.native()).is_some_and(|(host, target)| host.arch == target.arch);
    let mut command = Command::new(if is_native { program.clone() } else { find_runner(platform)? });
    // The file loses its name at once, so that no interrupt can leave it behind. An emulator reads it through our descriptor.
    let file = std::fs::File::open(&program)?;
    match platform {
        _ if is_native => command.arg0(name),
        Platform::Dotnet => command.arg(&program),
        Platform::Native(target) => {
            let libraries =
                invocation.search.sysroot.clone().unwrap_or_else(|| Path::new("/usr").join(target.to_string()));
            command.arg("-L").arg(libraries).arg("-0").arg(name).arg(format!(
                "/proc/{}/fd/{}",
                std::process::id(),
                file.as_raw_fd()
            ))
        }
    };
    let mut child = command.args(arguments).spawn().map_err(|error| format!("cannot run the program: {error}"))?;
    // .NET needs the names, of the assembly and of the files beside it, for as long as it runs. So rcc outlives an interrupt.
    let _kept = (platform == Platform::Dotnet).then_some(folder).inspect(|_| rcc_files::outlive_interrupts());
    let status = child.wait()?;
    if status.signal().is_some() {
        report::note(format_args!("rcc: the program was ended by {status}\n"));
    }
    Ok(ExitCode::from(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8))
}

fn find_runner(platform: Platform) -> Result<PathBuf> {
    let names = match platform {
        Platform::Dotnet => ["dotnet".to_owned(), "mono".to_owned()],
        Platform::Native(target) => ["-static", ""].map(|suffix| format!("qemu-{}{suffix}", target.arch.name())),
    };
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin".into());
    let mut candidates = names.iter().flat_map(|name| env::split_paths(&path).map(move |dir| dir.join(name)));
    let missing = || format!("-run needs {} to run a {platform} program", names.join(" or "));
    Ok(candidates.find(|path| path.is_file()).ok_or_else(missing)?)
}
