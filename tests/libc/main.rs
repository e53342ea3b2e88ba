//! Tests of the bundled libc that need more than one program and its output; those are in `programs/libc`.

mod differential;
mod headers;
mod math;

use rcc_tests::{Cmd, Ending, Isa, Scratch, have, repository};
use std::env;
use std::path::PathBuf;

fn source(name: &str) -> PathBuf {
    repository().join("tests/libc").join(name)
}

/// An rcc command for `isa` and the bundled libc, in `dir`.
fn rcc(dir: &Scratch, isa: Isa) -> Cmd {
    dir.command("rcc").arg(isa.target_flag())
}

/// The arguments of a seeded program. `RCC_TEST_SEED` chooses other cases, and `RCC_TEST_SCALE` multiplies their number.
fn seed_and_count(isa: Isa, cases: usize) -> [String; 2] {
    let setting = |name| env::var(name).map_or(1, |value| value.parse::<usize>().expect("a number"));
    let cases = if isa.is_host() { cases } else { cases / 8 };
    [setting("RCC_TEST_SEED"), setting("RCC_TEST_SCALE") * cases].map(|number| number.to_string())
}

#[test]
fn hello_world_is_small() {
    let dir = Scratch::new();
    dir.write("hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n");
    for isa in Isa::ALL {
        rcc(&dir, isa).args(["-s", "hello.c"]).succeeds();
        let size = dir.read("a.out").len();
        assert!(size <= 16 * 1024, "{isa}: {size} bytes");
    }
}

#[test]
fn links_objects_compiled_for_glibc() {
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run() && have(&[&isa.gnu("gcc")])) {
        let dir = Scratch::new();
        let flags = "-c -O2 -fstack-protector-all -D_FORTIFY_SOURCE=2 -o object.o";
        dir.command(&format!("{} {flags}", isa.gnu("gcc"))).arg(source("glibc-object.c")).succeeds();
        rcc(&dir, isa).arg("object.o").succeeds();
        let program = || isa.runner(&dir.path("a.out")).dir(dir.root());
        assert_eq!(program().stdin("text\n").succeeds().text(), "160 2000 0 3\n33.33 33 1 0 1 2\nTEXT\n");
        let smashed = program().arg("24").run();
        assert_eq!(smashed.ending, Ending::Signal(6), "{smashed}");
        assert!(smashed.to_string().contains("stack smashing detected"), "{smashed}");
    }
}

#[test]
fn resolves_names_from_files_and_dns() {
    let dir = Scratch::new();
    dir.write("etc/hosts", "# a comment\n127.0.0.9\tlisted alias # another\n");
    dir.write("etc/services", "http 80/tcp web\n");
    // The first server refuses.
    dir.write("etc/resolv.conf", "nameserver 127.0.0.2\nnameserver 127.0.0.1\nsearch other test\n");
    rcc(&dir, Isa::host()).arg(source("resolver.c")).arg("-Wl,--wrap=fopen,--wrap=connect").succeeds();
    Isa::host().runner(&dir.path("a.out")).dir(dir.root()).succeeds();
}

#[test]
fn a_missing_header_or_library_points_to_the_systems() {
    let dir = Scratch::new();
    dir.write("header.c", "#include <zlib.h>\n");
    dir.write("main.c", "int main(void) {}\n");
    let advice = format!("--target={}-linux-gnu", Isa::host());
    rcc(&dir, Isa::host()).arg("header.c").fails_with(&advice);
    rcc(&dir, Isa::host()).args(["main.c", "-lz"]).fails_with(&advice);
}
