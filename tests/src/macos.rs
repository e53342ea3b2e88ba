//! Builds programs for macOS with LLVM, and runs them on Linux through the loader in `tests/macos/loader`.

use crate::{Cmd, Isa, binary, have, repository};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub const ISAS: [Isa; 2] = [Isa::X86_64, Isa::Aarch64];

/// Apple's name for the ISA.
pub fn arch(isa: Isa) -> &'static str {
    if isa == Isa::Aarch64 { "arm64" } else { isa.name() }
}

/// Whether this ISA's macOS programs can run here; a test that needs them is skipped if not.
pub fn can_run(isa: Isa) -> bool {
    isa.can_run() && have(&[&isa.gnu("gcc")])
}

/// clang with no C library.
pub fn bare_clang(isa: Isa) -> Cmd {
    Cmd::new("clang-19")
        .arg(format!("--target={}-apple-macos11", arch(isa)))
        .args(["-nostdlibinc", "-Qunused-arguments"])
}

/// clang and ld64.lld, with the headers and the stub of libSystem that rcc bundles.
pub fn clang(isa: Isa) -> Cmd {
    let dirs = [("-idirafter", "include/darwin"), ("-idirafter", "include/common"), ("-L", "darwin")];
    let with_dir = |command: Cmd, (option, dir)| command.arg(option).arg(repository().join("libc-stub").join(dir));
    // As in an SDK, the stub of libm there is a link to that of libSystem.
    let command = bare_clang(isa).args(["-fuse-ld=lld", "-L"]).arg(repository().join("tests/macos"));
    dirs.into_iter().fold(command, with_dir)
}

pub(crate) fn is_macho(program: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(program).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == [0xcf, 0xfa, 0xed, 0xfe]
}

/// Builds the loader, unless one from the same sources lies beside rcc.
pub(crate) fn loader(isa: Isa) -> PathBuf {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _guard = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
    let (folder, mut hasher) = (repository().join("tests/macos/loader"), DefaultHasher::new());
    ["load.c", "system.c"].map(|name| fs::read(folder.join(name)).expect("the loader's source")).hash(&mut hasher);
    let path = binary(&format!("macho-loader-{isa}-{:x}", hasher.finish()));
    if !path.exists() {
        let unfinished = path.with_extension(std::process::id().to_string());
        Cmd::new(isa.gnu("gcc"))
            .dir(folder)
            .args("-O1 -rdynamic load.c system.c -lm -o".split(' '))
            .arg(&unfinished)
            .succeeds();
        fs::rename(unfinished, &path).expect("a writable build folder");
    }
    path
}
