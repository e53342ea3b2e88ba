//! What a program is built for: an instruction set, a system and a C library.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    Riscv64,
    X86_64,
    Aarch64,
}

impl Arch {
    pub const ALL: [Arch; 3] = [Arch::Riscv64, Arch::X86_64, Arch::Aarch64];

    pub fn name(self) -> &'static str {
        match self {
            Arch::Riscv64 => "riscv64",
            Arch::X86_64 => "x86_64",
            Arch::Aarch64 => "aarch64",
        }
    }

    pub fn from_name(name: &str) -> Option<Arch> {
        match name {
            "riscv64" | "riscv64gc" | "rv64" | "rv64gc" => Some(Arch::Riscv64),
            "x86_64" | "amd64" | "x64" => Some(Arch::X86_64),
            "aarch64" | "arm64" => Some(Arch::Aarch64),
            _ => None,
        }
    }
}

/// The operating system together with the source of the C library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    /// Linux with the bundled libc.
    Linux,
    LinuxGnu,
    LinuxMusl,
    BareMetal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub arch: Arch,
    pub system: System,
}

impl Target {
    /// The machine that rcc runs on, if rcc can build for it.
    pub fn host() -> Option<Target> {
        let arch = Arch::from_name(std::env::consts::ARCH)?;
        cfg!(target_os = "linux").then_some(Target { arch, system: System::Linux })
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "unknown target '{0}'; the targets are ARCH-linux, ARCH-linux-gnu, ARCH-linux-musl and ARCH-unknown-elf, \
     where ARCH is riscv64, x86_64 or aarch64"
)]
pub struct UnknownTarget(pub String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Target, UnknownTarget> {
        let unknown = || UnknownTarget(text.to_owned());
        let is_vendor = |part: &&str| matches!(*part, "unknown" | "pc" | "none" | "alpine" | "redhat" | "suse");
        let mut parts = text.split('-');
        let arch = parts.next().and_then(Arch::from_name).ok_or_else(unknown)?;
        let system = match parts.skip_while(is_vendor).collect::<Vec<_>>()[..] {
            ["linux"] => System::Linux,
            ["linux", "gnu"] => System::LinuxGnu,
            ["linux", "musl"] => System::LinuxMusl,
            ["elf"] => System::BareMetal,
            _ => return Err(unknown()),
        };
        Ok(Target { arch, system })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let system = match self.system {
            System::Linux => "linux",
            System::LinuxGnu => "linux-gnu",
            System::LinuxMusl => "linux-musl",
            System::BareMetal => "unknown-elf",
        };
        write!(f, "{}-{system}", self.arch.name())
    }
}
