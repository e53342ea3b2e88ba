//! Runs assemblies, on .NET or on Mono.

use crate::{Cmd, find_tool};
use std::path::Path;

pub const RUNTIMES: [&str; 2] = ["dotnet", "mono"];

pub fn is_assembly(program: &Path) -> bool {
    let mut magic = [0; 2];
    program.extension().is_some_and(|extension| extension == "dll")
        || std::fs::File::open(program).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic)).is_ok()
            && magic == *b"MZ"
}

/// The runtime for the checks that are pointed at a compiler: `$RCC_TEST_RUNTIME`, or `dotnet`.
pub fn chosen_runtime() -> String {
    std::env::var("RCC_TEST_RUNTIME").unwrap_or_else(|_| RUNTIMES[0].to_owned())
}

/// A command that runs `program` with an empty environment.
pub fn runner(runtime: &str, program: &Path) -> Cmd {
    // `dotnet` takes a file with any other extension for the name of a command.
    let named = program.with_extension("dll");
    if named != program {
        std::fs::copy(program, &named).expect("the program's folder can be written");
    }
    Cmd::new(find_tool(runtime).unwrap_or_else(|| runtime.into())).arg(named).env_clear()
}
