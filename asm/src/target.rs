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
    Macos,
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
        match std::env::consts::OS {
            "linux" => Some(Target { arch, system: System::Linux }),
            "macos" => Some(Target { arch, system: System::Macos }),
            _ => None,
        }
    }

    #[inline]
    pub fn is_darwin(self) -> bool {
        self.system == System::Macos
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "unknown target '{0}'; the targets are ARCH-linux, ARCH-linux-gnu, ARCH-linux-musl and ARCH-unknown-elf, \
     where ARCH is riscv64, x86_64 or aarch64; x86_64-macos and aarch64-macos"
)]
pub struct UnknownTarget(pub String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Target, UnknownTarget> {
        let unknown = || UnknownTarget(text.to_owned());
        let is_vendor =
            |part: &&str| matches!(*part, "unknown" | "apple" | "pc" | "none" | "alpine" | "redhat" | "suse");
        let is_macos = |name: &str| {
            matches!(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), "macos" | "macosx" | "darwin")
        };
        let mut parts = text.split('-');
        let arch = parts.next().and_then(Arch::from_name).ok_or_else(unknown)?;
        let system = match parts.skip_while(is_vendor).collect::<Vec<_>>()[..] {
            ["linux"] => System::Linux,
            ["linux", "gnu"] => System::LinuxGnu,
            ["linux", "musl"] => System::LinuxMusl,
            ["elf"] => System::BareMetal,
            [name] | [name, "none"] if is_macos(name) && arch != Arch::Riscv64 => System::Macos,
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
            System::Macos => "macos",
        };
        write!(f, "{}-{system}", self.arch.name())
    }
}

/// A version of macOS or of a dylib, packed as in a load command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DarwinVersion(pub u32);

impl DarwinVersion {
    /// The first macOS for Apple silicon.
    pub const DEFAULT_MACOS: DarwinVersion = DarwinVersion(11 << 16);

    pub fn parts(self) -> [u32; 3] {
        [self.0 >> 16, self.0 >> 8 & 0xff, self.0 & 0xff]
    }

    /// The version that a target such as `arm64-apple-macos13.0` names.
    pub fn in_target(target: &str) -> Option<DarwinVersion> {
        target.split_once("-macos")?.1.trim_start_matches('x').split('-').next()?.parse().ok()
    }
}

impl FromStr for DarwinVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<DarwinVersion, String> {
        let mut parts = text.splitn(3, '.');
        let major: Option<u16> = parts.next().and_then(|part| part.parse().ok());
        let [minor, patch]: [Option<u8>; 2] = [(); 2].map(|()| parts.next().unwrap_or("0").parse().ok());
        let packed = || Some(u32::from(major?) << 16 | u32::from(minor?) << 8 | u32::from(patch?));
        packed().map(DarwinVersion).ok_or_else(|| format!("'{text}' is not a version such as 11.0"))
    }
}
