//! Mach-O objects, and Apple's dialect of assembly.

use crate::{Mac, SAMPLE_OUTPUT};
use rcc_tests::{Isa, macos};

fn rcc_as(mac: &Mac, arguments: &str) -> rcc_tests::Cmd {
    mac.dir.command(&format!("rcc-as -arch {} {arguments}", macos::arch(mac.isa)))
}

fn code_of(mac: &Mac, object: &str) -> String {
    let text = mac.inspect(&format!("llvm-objdump-19 --macho --section=__TEXT,__text --full-contents {object}"));
    text.lines().skip(1).collect()
}

#[test]
fn assembly_text_gives_the_same_object_and_suits_llvm() {
    Mac::each(|mac| {
        for level in ["-O0", "-O2 -g -fcommon -fstack-protector-all"] {
            mac.rcc(&format!("{level} -c sample.c -o direct.o")).succeeds();
            mac.rcc(&format!("{level} -S sample.c")).succeeds();
            rcc_as(mac, "sample.s -o text.o").succeeds();
            assert!(mac.dir.read("direct.o") == mac.dir.read("text.o"), "{} {level}", mac.isa);
            mac.clang("sample.s").succeeds();
            mac.prints(SAMPLE_OUTPUT);
        }
    });
}

#[test]
fn clang_s_assembly_runs() {
    Mac::each(|mac| {
        let syntax = if mac.isa == Isa::X86_64 { "-O2 -masm=intel" } else { "-O3" };
        for options in ["-O0", "-O2 -g -fcommon", syntax] {
            mac.clang(&format!("{options} -S sample.c")).succeeds();
            rcc_as(mac, "sample.s -o sample.o").succeeds();
            mac.inspect("llvm-dwarfdump-19 --verify sample.o");
            for link in [mac.rcc("sample.o -dead_strip"), mac.clang("sample.o -dead_strip")] {
                link.succeeds();
                mac.prints(SAMPLE_OUTPUT);
            }
        }
    });
}

#[test]
fn apple_s_vector_syntax_matches_llvm() {
    Mac::each(|mac| {
        let aarch64 = "add.4s v0, v1, v2 ; a comment\n movi.2d v3, #0\n xtn.4h v0, v1\n ushll2.8h v0, v1, #0\n uaddw.2d v0, v1, v2\n\
                       mov.s w0, v1[1]\n mov.d v0[1], x2\n dup.8h v1, w3\n addv.4s s0, v1\n fmla.4s v0, v1, v2[3]\n\
                       ld1.16b {v0, v1}, [x0], #32\n st1.s {v2}[1], [x1]\n tbl.8b v0, {v1}, v2\n ext.16b v0, v1, v2, #8\n";
        mac.dir.write(
            "a.s",
            if mac.isa == Isa::Aarch64 { aarch64 } else { ".byte 1\n.align 4, 0xcc\n ret ## a comment\n" },
        );
        rcc_as(mac, "a.s -o ours.o").succeeds();
        mac.clang("-c a.s -o theirs.o").succeeds();
        assert_eq!(code_of(mac, "ours.o"), code_of(mac, "theirs.o"));
    });
}

#[test]
fn a_distance_between_atoms_is_left_to_the_linker() {
    Mac::each(|mac| {
        let source = ".data\n.globl _a, _b, _gap\n_a: .long 1\n_unused: .space 100\n_b: .long 2\n_gap: .long _b - _a\n";
        mac.dir.write("a.s", format!("{source}.subsections_via_symbols\n"));
        mac.dir.write("b.s", source);
        mac.dir.write("main.c", "#include <stdio.h>\nextern int gap;\nint main(void) { printf(\"%d\", gap); }");
        mac.rcc("main.c a.s -dead_strip").succeeds();
        mac.prints("4");
        mac.rcc("main.c b.s -dead_strip").succeeds();
        mac.prints("104");
    });
}

#[test]
fn what_mach_o_cannot_hold_is_an_error() {
    Mac::each(|mac| {
        for (source, message) in [
            (".section .mine\n", "SEGMENT,section"),
            (".section __A,__b,sideways\n", "'sideways' is not supported"),
            (".data\n.long _elsewhere\n", "does not fit in 32 bits"),
            (".data\n.quad Lmissing\n", "is not defined"),
            (".build_version ios, 15, 0\n", "'macos'"),
        ] {
            mac.dir.write("a.s", source);
            rcc_as(mac, "a.s").fails_with(message);
        }
        mac.dir.write("a.c", "__attribute__((section(\"mine\"))) int x = 1;");
        mac.rcc("-c a.c").fails_with("SEGMENT,section");
    });
}
