//! `rcc-as` as people run it.

use rcc_tests::assemblers::{Agreement, compare};
use rcc_tests::{Cmd, Isa, Scratch, binary, have, repository};

#[test]
fn compiler_output_matches_gnu_as_and_runs() {
    let source = repository().join("tests/assembler/sample.c");
    for isa in Isa::ALL.into_iter().filter(|isa| have(&[&isa.gnu("gcc")])) {
        let dir = Scratch::new();
        for flags in [
            "-O0",
            "-O2 -g",
            "-O2 -gdwarf-4 -fPIC -fexceptions -ffunction-sections -fno-dwarf2-cfi-asm",
            "-Os -g -fexceptions",
        ] {
            dir.command(&format!("{} {flags} -S -o a.s", isa.gnu("gcc"))).arg(&source).succeeds();
            compare(isa, &dir.path("a.s"), &[]).unwrap_or_else(|report| panic!("{isa} {flags}: {report}"));
        }
        std::os::unix::fs::symlink(binary("rcc-as"), dir.path("as")).unwrap();
        dir.command(&format!("{} -B. -O2 -g -static", isa.gnu("gcc"))).arg(&source).succeeds();
        if let Some(program) = dir.program(isa, "a.out") {
            assert_eq!(program.succeeds().text(), "163 2.5 cleaned\n");
        }
    }
}

#[test]
fn assembly_text_gives_the_object_that_the_compiler_does() {
    let programs = repository().join("tests/programs");
    let subjects = programs.read_dir().unwrap().filter_map(|subject| subject.unwrap().path().read_dir().ok());
    let mut sources: Vec<_> = subjects.flatten().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    let check = |isa: Isa| {
        let (dir, target, mut compared) = (Scratch::new(), isa.target_flag(), 0);
        for source in &sources {
            for flags in ["-O0", "-O2 -g -fPIC -ffunction-sections -fdata-sections"] {
                let rcc = |mode| dir.command(&format!("rcc {target} -w {flags} {mode} -I")).arg(&programs).arg(source);
                // Some programs need flags of their own, or another ISA.
                if !rcc("-c -o direct.o").run().success() {
                    continue;
                }
                rcc("-S -o a.s").succeeds();
                dir.command(&format!("rcc-as {target} a.s -o text.o")).succeeds();
                assert!(dir.read("direct.o") == dir.read("text.o"), "{isa} {flags} {}", source.display());
                if have(&[&isa.gnu("as")]) {
                    dir.command(&format!("{} a.s -o gnu.o", isa.gnu("as"))).succeeds();
                }
                compared += 1;
            }
        }
        assert!(compared > sources.len(), "{isa}: only {compared} builds of {} programs", sources.len());
    };
    std::thread::scope(|scope| Isa::ALL.into_iter().for_each(|isa| _ = scope.spawn(move || check(isa))));
}

#[test]
fn frames_and_lines_match_gnu_as() {
    let source = r#"
        .cfi_sections .eh_frame, .debug_frame
        f: .cfi_startproc; .cfi_personality 0x9b, personality; .cfi_lsda 0x1b, table
        nop; .cfi_adjust_cfa_offset 32; .cfi_rel_offset 3, 8; .cfi_remember_state
        nop; .cfi_def_cfa 6, 16; .cfi_register 3, 4; .cfi_val_offset 5, -16; .cfi_offset 12, 8
        .rept 100; nop; .endr
        .cfi_restore_state; .cfi_restore 3; .cfi_undefined 4; .cfi_same_value 5; .cfi_escape 0x0e, 64
        nop
        .cfi_endproc
        .section .text.other, "ax"; .p2align 2
        g: .cfi_startproc simple; .cfi_signal_frame; .cfi_def_cfa 7, 0
        nop; .cfi_def_cfa_offset 8
        nop; .cfi_def_cfa_register 6
        .cfi_endproc
    "#;
    for isa in Isa::ALL.into_iter().filter(|isa| have(&[&isa.gnu("as")])) {
        let dir = Scratch::new();
        assert_eq!(compare(isa, &dir.write("a.s", source), &[]), Ok(Agreement::Same), "{isa}");
    }
}

#[test]
fn a_debugger_finds_lines_of_assembly_after_relaxation() {
    let isa = Isa::Riscv64;
    if !have(&[&isa.gnu("ld")]) {
        return;
    }
    let dir = Scratch::new();
    dir.write("a.s", ".globl _start\n_start: call last\n# 20 \"b.S\"\ncall last\n.p2align 3\nlast: ret\n");
    for flag in ["-g", "--gdwarf-5"] {
        dir.command(&format!("rcc-as --target=riscv64 {flag} a.s -o a.o")).succeeds();
        dir.command(&format!("{} -Ttext=0x1000 a.o", isa.gnu("ld"))).succeeds();
        let places = dir.command(&format!("{} -s 0x1000 0x1004 0x1008", isa.gnu("addr2line"))).succeeds().text();
        assert_eq!(places, "a.s:2\nb.S:20\nb.S:22\n");
    }
}

#[test]
fn every_way_to_give_the_input_makes_one_object() {
    let dir = Scratch::new();
    dir.write("whole.s", "FIVE = 5\nli a0, 5\n.ascii \"bc\"\n");
    dir.command("rcc-as --target riscv64-linux whole.s").succeeds();
    dir.write("some dir/first.s", "li a0, FIVE");
    dir.write("some dir/bytes", "abcd");
    dir.write("one.s", ".include \"first.s\"");
    dir.write("flags", "-I 'some dir' --defsym FIVE=5 -o b.o");
    std::os::unix::fs::symlink(binary("rcc-as"), dir.path("riscv64-unknown-elf-as")).unwrap();
    let prefixed = Cmd::new(dir.path("riscv64-unknown-elf-as")).dir(dir.root());
    prefixed.args(["@flags", "one.s", "-"]).stdin(".incbin \"bytes\", 1, 2").succeeds();
    assert_eq!(dir.read("a.out"), dir.read("b.o"));
}

#[test]
fn failures_leave_files_alone() {
    let dir = Scratch::new();
    dir.write("bad.s", "nop\nbogus\n");
    dir.write("warns.s", ".byte 256\n");
    dir.command("rcc-as bad.s").fails_with("bad.s:2: error: unknown instruction 'bogus'");
    dir.command("rcc-as --fatal-warnings warns.s").fails_with("warns.s:1: warning: 0x100 is cut to 8 bits");
    dir.command("rcc-as absent.s").fails_with("cannot read 'absent.s'");
    dir.command("rcc-as --32 warns.s").fails_with("'--32' is not supported");
    dir.command("rcc-as --target=riscv64 -march=rv32i warns.s").fails_with("must start with rv64");
    dir.command("rcc-as warns.s -o warns.s").fails_with("is also an input");
    assert!(!dir.exists("a.out"));
    assert_eq!(dir.read_text("warns.s"), ".byte 256\n");
    assert!(dir.command("rcc-as --help").succeeds().text().contains("Examples:"));
}
