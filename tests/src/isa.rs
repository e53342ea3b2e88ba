//! The three instruction sets, and how to build and run for each on this machine.

use crate::{Cmd, dotnet, have, macos};
use std::fmt;
use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isa {
    X86_64,
    Aarch64,
    Riscv64,
}

impl Isa {
    pub const ALL: [Isa; 3] = [Isa::X86_64, Isa::Aarch64, Isa::Riscv64];

    pub fn name(self) -> &'static str {
        match self {
            Isa::X86_64 => "x86_64",
            Isa::Aarch64 => "aarch64",
            Isa::Riscv64 => "riscv64",
        }
    }

    pub fn host() -> Isa {
        std::env::consts::ARCH.parse().expect("the tests run on one of rcc's ISAs")
    }

    pub fn is_host(self) -> bool {
        self.name() == std::env::consts::ARCH
    }

    /// The flag that has rcc build for this ISA with the bundled libc.
    pub fn target_flag(self) -> String {
        format!("--target={self}-linux")
    }

    /// Debian's name for `gcc`, `as`, `ld`, `objdump` and the like for this ISA.
    pub fn gnu(self, tool: &str) -> String {
        format!("{self}-linux-gnu-{tool}")
    }

    /// The emulator that this ISA's programs need here, if any.
    pub fn emulator(self) -> Option<String> {
        (!self.is_host()).then(|| format!("qemu-{self}-static"))
    }

    /// Whether this ISA's programs can run here; a test that needs them is skipped if not.
    pub fn can_run(self) -> bool {
        self.emulator().is_none_or(|emulator| have(&[&emulator]))
    }

    /// A command that runs `program` with an empty environment. Dynamic programs find Debian's cross libraries, and
    /// those for macOS go through the loader, and assemblies to their runtime.
    pub fn runner(self, program: &Path) -> Cmd {
        if dotnet::is_assembly(program) {
            return dotnet::runner(&dotnet::chosen_runtime(), program);
        }
        if macos::is_macho(program) {
            return self.runner(&macos::loader(self)).arg(program);
        }
        let command = match self.emulator() {
            Some(emulator) => Cmd::new(emulator).arg("-L").arg(format!("/usr/{self}-linux-gnu")).arg(program),
            None => Cmd::new(program),
        };
        command.env_clear()
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Isa {
    type Err = String;

    fn from_str(name: &str) -> Result<Isa, String> {
        Isa::ALL.into_iter().find(|isa| isa.name() == name).ok_or_else(|| format!("unknown ISA '{name}'"))
    }
}
