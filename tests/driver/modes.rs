//! What each mode reads and writes.

use crate::{HELLO, folder, status_of};
use rcc_tests::{Cmd, Isa, binary, repository};

#[test]
fn builds_a_static_program_with_an_empty_environment() {
    let dir = folder(&[("hello.c", HELLO)]);
    for isa in Isa::ALL {
        assert_eq!(dir.command("rcc hello.c").arg(isa.target_flag()).succeeds().stderr, "");
        if let Some(program) = dir.program(isa, "a.out") {
            assert_eq!(program.succeeds().text(), "hello\n");
        }
    }
}

#[test]
fn outputs_are_named_after_their_sources() {
    let dir = folder(&[("src/a.b.c", "int a;"), ("src/with space.c", "int b;")]);
    for (flag, extension) in [("-c", "o"), ("-S", "s"), ("-emit-ir", "ir")] {
        dir.command("rcc src/a.b.c").args([flag, "src/with space.c"]).succeeds();
        assert!(dir.exists(&format!("a.b.{extension}")) && dir.exists(&format!("with space.{extension}")));
    }
    dir.command("rcc -c src/a.b.c src/a.b.c -o x.o").fails_with("multiple files");
}

#[test]
fn each_stage_reads_what_the_last_one_wrote() {
    let dir = folder(&[("a.c", "#include <stdlib.h>\nint main(void) { return abs(-7); }")]);
    for step in ["-E a.c -o a.i", "-S a.i", "-c a.s"] {
        dir.command(&format!("rcc {step}")).succeeds();
    }
    assert_eq!(status_of(&dir, "a.o"), 7);
}

#[test]
fn standard_streams() {
    let dir = folder(&[]);
    assert_eq!(dir.command("rcc -E -P -DN=3 -").stdin("N + N").succeeds().text().trim(), "3 + 3");
    assert!(dir.command("rcc -S -x c - -o -").stdin("int answer = 42;").succeeds().text().contains("answer:"));
    assert!(dir.command("rcc -E -C -").stdin("a /* kept */ b").succeeds().text().contains("/* kept */"));
    assert!(dir.command("rcc -dM -E -x c /dev/null").succeeds().text().contains("#define __rcc__ 1"));
    dir.command("rcc -fsyntax-only -").stdin("int x = ;").fails_with("<stdin>:1:9");
}

#[test]
fn assembly_with_and_without_the_preprocessor() {
    let data = ".data\n.globl NAME\nNAME: .byte 20\n";
    let main = "extern char NAME, other; int main(void) { return NAME + other; }";
    let dir = folder(&[
        ("a.s", data),
        ("b.S", &format!("#define NAME other\n{data}")),
        ("main.txt", main),
        ("bad.S", "\n\nnonsense"),
    ]);
    assert_eq!(status_of(&dir, "-x c main.txt -x none a.s b.S -Wa,--noexecstack"), 40);
    dir.command("rcc -c bad.S").fails_with("bad.S:3");
}

#[test]
fn depfiles() {
    let dir =
        folder(&[("src/a.c", "#include \"a b.h\"\n#include <system.h>\n"), ("src/a b.h", ""), ("sys/system.h", "")]);
    let rcc = |arguments: &str| dir.command(&format!("rcc -isystem sys src/a.c {arguments}")).succeeds().text();
    assert_eq!(rcc("-M"), "a.o: src/a.c src/a\\ b.h sys/system.h\n");
    assert_eq!(rcc("-MM -MT $x -MQ $y"), "$x $$y: src/a.c src/a\\ b.h\n");
    rcc("-c -MMD -o src/out.o");
    assert_eq!(dir.read_text("src/out.d"), "src/out.o: src/a.c src/a\\ b.h\n");
    rcc("-c -MMD -MP -MF deps");
    assert!(dir.read_text("deps").ends_with("\nsrc/a\\ b.h:\n"));
    rcc("-c -Wp,-MD,kernel.d,-DX");
    assert!(dir.read_text("kernel.d").contains("system.h"));
}

#[test]
fn run_passes_arguments_input_and_status() {
    let source =
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s %s %c\", v[0], v[n - 1], getchar()); return n; }";
    let dir =
        folder(&[("a.c", source), ("crash.c", "int main(void) { return *(volatile int *)8; }"), ("tmp/keep", "")]);
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run()) {
        let rcc = dir.command(&format!("rcc {} -run -O2 a.c one -c", isa.target_flag())).env("TMPDIR", dir.path("tmp"));
        let run = rcc.env("PATH", std::env::var_os("PATH").unwrap()).stdin("x").run();
        assert_eq!((run.code(), run.text().as_str()), (Some(3), "a.c -c x"), "{run}");
    }
    assert_eq!(std::fs::read_dir(dir.path("tmp")).unwrap().count(), 1);
    let crash = dir.command("rcc -run crash.c").run();
    assert!(crash.code() == Some(139) && crash.stderr.contains("SIGSEGV"), "{crash}");
}

#[test]
fn the_example_draws() {
    let picture = Cmd::parse("rcc -run examples/mandelbrot.c 30").dir(repository()).succeeds().text();
    assert!(picture.lines().count() == 11 && picture.contains("@@@"), "{picture}");
}

#[test]
fn a_prefix_on_the_name_chooses_the_target() {
    let dir = folder(&[]);
    std::os::unix::fs::symlink(binary("rcc"), dir.path("riscv64-linux-gnu-rcc")).unwrap();
    assert_eq!(
        Cmd::new(dir.path("riscv64-linux-gnu-rcc")).arg("-dumpmachine").succeeds().text(),
        "riscv64-linux-gnu\n"
    );
}
