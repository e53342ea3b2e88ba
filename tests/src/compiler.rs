//! rcc and its peers behind one interface, so that any check can be pointed at any of them.

use crate::{Cmd, Isa, binary, find_tool};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// With the bundled libc.
    Rcc,
    /// With the system's glibc.
    RccGnu,
    RccMacos,
    /// It takes no notice of the ISA.
    RccDotnet,
    Tcc,
    Gcc,
    Clang,
    /// With ld64.lld and rcc's headers.
    ClangMacos,
}

impl Compiler {
    const ALL: [Compiler; 8] = [
        Compiler::Rcc,
        Compiler::RccGnu,
        Compiler::RccMacos,
        Compiler::RccDotnet,
        Compiler::Tcc,
        Compiler::Gcc,
        Compiler::Clang,
        Compiler::ClangMacos,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Compiler::Rcc => "rcc",
            Compiler::RccGnu => "rcc-gnu",
            Compiler::RccMacos => "rcc-macos",
            Compiler::RccDotnet => "rcc-dotnet",
            Compiler::ClangMacos => "clang-macos",
            Compiler::Tcc => "tcc",
            Compiler::Gcc => "gcc",
            Compiler::Clang => "clang-19",
        }
    }

    pub fn is_ours(self) -> bool {
        matches!(self, Compiler::Rcc | Compiler::RccGnu | Compiler::RccMacos | Compiler::RccDotnet)
    }

    pub fn is_installed(self, isa: Isa) -> bool {
        match self {
            Compiler::Rcc | Compiler::RccGnu | Compiler::RccMacos => binary("rcc").exists(),
            Compiler::RccDotnet => binary("rcc").exists() && find_tool(&crate::dotnet::chosen_runtime()).is_some(),
            Compiler::Tcc => isa.is_host() && find_tool("tcc").is_some(),
            Compiler::Gcc => find_tool(&isa.gnu("gcc")).is_some(),
            Compiler::Clang | Compiler::ClangMacos => find_tool("clang-19").is_some(),
        }
    }

    pub fn command(self, isa: Isa) -> Cmd {
        match self {
            Compiler::Rcc => Cmd::new("rcc").arg(isa.target_flag()),
            Compiler::RccGnu => Cmd::new("rcc").arg(format!("--target={isa}-linux-gnu")),
            Compiler::RccMacos => Cmd::new("rcc").arg(format!("--target={isa}-macos")),
            Compiler::RccDotnet => Cmd::new("rcc").arg("--target=dotnet"),
            Compiler::ClangMacos => crate::macos::clang(isa),
            Compiler::Tcc => Cmd::new("tcc"),
            Compiler::Gcc => Cmd::new(isa.gnu("gcc")),
            Compiler::Clang => Cmd::new(self.name()).arg(format!("--target={isa}-linux-gnu")),
        }
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Compiler {
    type Err = String;

    fn from_str(name: &str) -> Result<Compiler, String> {
        let found = Compiler::ALL.into_iter().find(|compiler| compiler.name() == name);
        found.ok_or_else(|| format!("the compilers are {}", Compiler::ALL.map(Compiler::name).join(", ")))
    }
}
