//! Links the binaries statically, at a fixed address, where the host's glibc allows it.
//!
//! Loading shared libraries and relocating the instruction tables would take a third of the time that compiling a small
//! file does. Rust's own `crt-static` cannot be chosen by a package, so `cargo install` would miss it. Instead the
//! libraries that `std` asks for are shadowed by linker scripts that name their static forms.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("linux-gnu");
    let is_static_already = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_native_glibc || is_static_already || !["libc.a", "libm.a", "libgcc_eh.a"].into_iter().all(is_installed) {
        return Ok(());
    }
    let scripts = PathBuf::from(variable("OUT_DIR"));
    fs::write(scripts.join("libc.so"), "GROUP(-l:libc.a -l:libgcc.a -l:libgcc_eh.a)")?;
    fs::write(scripts.join("libgcc_s.so"), "INPUT(-l:libgcc_eh.a)")?;
    for name in ["m", "pthread", "dl", "rt", "util"] {
        fs::write(scripts.join(format!("lib{name}.so")), format!("INPUT(-l:lib{name}.a)"))?;
    }
    for argument in [&format!("-L{}", scripts.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn is_installed(library: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
