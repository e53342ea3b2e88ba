//! What `--help` and the manual page say beyond the table of options.

use crate::options::table::SECTIONS;
use rcc_cli::Manual;

const TARGETS: &[(&str, &str)] = &[
    ("ARCH-linux", "A static executable with the bundled C library (default: this machine's ARCH)"),
    ("ARCH-linux-gnu, ARCH-linux-musl", "The system's headers and libraries, or those under --sysroot"),
    ("aarch64-macos, x86_64-macos", "A signed Mach-O program, with bundled headers or those under -isysroot"),
    ("ARCH-unknown-elf", "Bare metal"),
    ("ARCH", "x86_64, aarch64 or riscv64"),
    ("dotnet", "One .NET assembly for every system, with the bundled C library"),
];

const EXAMPLES: &[(&str, &str)] = &[
    ("rcc hello.c && ./a.out", "Build a program and run it"),
    ("rcc -run hello.c one two", "The same in one step, with arguments"),
    ("rcc -O2 -Wall main.c util.c -o app", "Build many files in parallel, optimised"),
    ("rcc --target=riscv64-linux hello.c", "Cross-compile; nothing else need be installed"),
    ("make CC='rcc --target=x86_64-linux-gnu'", "Build a project against the system's libraries"),
];

pub fn manual() -> Manual {
    Manual {
        name: "rcc",
        summary: "compile, assemble and link C programs",
        usage: "[options] <file>...",
        description: "Options are gcc's. Those that only tune are accepted; those that rcc cannot honour are refused.",
        topics: rcc_cli::topics(SECTIONS).chain([("Targets", TARGETS.to_vec())]).collect(),
        examples: EXAMPLES,
    }
}
