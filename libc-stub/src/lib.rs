//! The bundled C library, its headers and the compiler's runtime, embedded in the program.
//!
//! The C sources are beside this crate's `src`; `build/` compiles them with rcc itself. Everything here
//! is a `match` over static bytes, so nothing is unpacked, indexed or relocated when rcc starts.

use rcc_asm::Arch;

/// A built-in include directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Headers {
    /// `<stddef.h>`, `<stdarg.h>` and the like, which serve with any C library or none. Searched before the C
    /// library's directories, since `<limits.h>` and `<stdint.h>` continue there with `#include_next`.
    Compiler,
    /// The bundled libc, on every ISA and on .NET.
    Linux,
    /// Standard C and POSIX as macOS has them, on both ISAs.
    Darwin,
}

impl Headers {
    /// The text of the header that `#include <name>` means.
    pub fn get(self, name: &str) -> Option<&'static [u8]> {
        match self {
            Headers::Compiler => embedded::compiler_header(name),
            Headers::Linux => embedded::linux_header(name),
            Headers::Darwin => embedded::darwin_header(name),
        }
    }

    /// The name of every header, sorted.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        match self {
            Headers::Compiler => embedded::COMPILER_HEADER_NAMES,
            Headers::Linux => embedded::LINUX_HEADER_NAMES,
            Headers::Darwin => embedded::DARWIN_HEADER_NAMES,
        }
        .lines()
    }
}

/// The ELF archives for one ISA. They refer to each other.
#[derive(Clone, Copy, Debug)]
pub struct Archives {
    /// libc, libm and pthreads for Linux. `_start` is a member, so there is no start file.
    pub libc: &'static [u8],
    /// What compiled code calls implicitly, under libgcc's and libatomic's names.
    pub runtime: &'static [u8],
}

/// `None` if this crate was built without the feature named after `arch`.
pub fn archives(arch: Arch) -> Option<Archives> {
    match arch {
        Arch::Riscv64 => embedded::RISCV64,
        Arch::X86_64 => embedded::X86_64,
        Arch::Aarch64 => embedded::AARCH64,
    }
}

/// The library and the runtime for .NET, unless this crate was built without the feature `dotnet`.
pub const DOTNET_ARCHIVE: Option<&[u8]> = embedded::DOTNET;

/// A text stub of macOS's libSystem, with the names that the bundled headers declare and that compilers call.
pub const SYSTEM_STUB: &[u8] = include_bytes!("../darwin/libSystem.tbd");

/// A Mach-O archive of what compiled code calls and libSystem lacks: on AArch64, complex division.
pub fn darwin_runtime(arch: Arch) -> Option<&'static [u8]> {
    embedded::DARWIN_RUNTIME.filter(|_| arch == Arch::Aarch64)
}

/// The `-l` names whose functions are all in [`Archives`].
pub fn provides_library(name: &str) -> bool {
    matches!(
        name,
        "c" | "m" | "dl" | "rt" | "pthread" | "util" | "gcc" | "gcc_eh" | "gcc_s" | "atomic" | "ssp" | "ssp_nonshared"
    )
}

mod embedded {
    include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
}

#[cfg(test)]
mod tests {
    use super::Headers;

    #[test]
    fn every_listed_header_is_found() {
        for headers in [Headers::Compiler, Headers::Linux, Headers::Darwin] {
            assert!(headers.names().all(|name| headers.get(name).is_some()));
        }
    }

    #[test]
    fn the_compilers_headers_are_apart() {
        assert!(Headers::Compiler.get("stddef.h").is_some() && Headers::Linux.get("stddef.h").is_none());
        assert!(Headers::Linux.get("sys/stat.h").is_some() && Headers::Compiler.get("stdio.h").is_none());
    }
}
