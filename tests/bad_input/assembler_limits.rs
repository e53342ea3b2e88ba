//! The limits of the assembler.

use crate::{capped, extend, folder, numbered, refused};

#[track_caller]
fn refuses_for(target: &str, source: impl AsRef<[u8]>, message: &str) {
    refused(&folder("a.s", source), &format!("rcc-as --target={target} a.s"), "a.s:", message);
}

#[track_caller]
fn refuses(source: impl AsRef<[u8]>, message: &str) {
    refuses_for("x86_64", source, message);
}

#[test]
fn long_chains_are_below_the_limits() {
    let (sum, branches) = (" + 1".repeat(200_000), ".elseif 0\n".repeat(200_000));
    let dir = folder("a.s", format!(".if 0\n{branches}.elseif 0{sum} == 200000\n.ascii \"taken\"\n.endif\n"));
    capped(&dir, "rcc-as a.s -o out").succeeds();
    assert!(dir.read_text("out").contains("taken"));
}

#[test]
fn nesting() {
    refuses(".macro m\nm\nm\n.endm\nm", "nest more than 200 deep");
    refuses(".include \"a.s\"", "nest more than 200 deep");
    refuses(".rept 1\n".repeat(201) + &".endr\n".repeat(201), "nest more than 200 deep");
    refuses(format!(".quad {}", "(".repeat(300)), "nests more than 256 deep");
    refuses(numbered(600, |n| format!("a{n} = a{} + 1\n", n + 1)) + "a600 = 1", "nests too deeply");
    refuses("a: .skip b - a + 1\nb:", "never settles");
}

#[test]
fn expansion() {
    const TEXT: &str = "more than 256 MiB of text";
    refuses(".rept 1000000000\nnop\n.endr", TEXT);
    refuses(".macro m a\nm \\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\n.endm\nm \"xxx\"", TEXT);
    refuses(numbered(30, |n| format!(".irp a{n}, 1, 2\n")) + &"# comment".repeat(10_000) + &"\n.endr".repeat(30), TEXT);
    let (names, uses) = (numbered(100_000, |n| format!(" a{n}")), numbered(100_000, |n| format!("\\a{n}")));
    refuses(format!(".macro m {names}\n{uses}\n.endm\nm"), TEXT);
    refuses(".rept 20000\n.nops 65536\n.endr", "more than 1 GiB of contents");
}

#[test]
fn sizes() {
    for statement in [".space 1 << 40", ".fill 1 << 60, 8, 1", ".org 1 << 40"] {
        refuses(statement, "larger than the limit of 2 GiB");
    }
    refuses(numbered(5, |n| format!(".section s{n}\n.space 1 << 30\n")), "larger than the limit of 4 GiB");
    let aligned = folder("a.s", numbered(6, |n| format!(".section __DATA, s{n}\n.p2align 30\n.byte 1\n")));
    refused(&aligned, "rcc-as -arch arm64 a.s", "error:", "larger than the limit of 4 GiB");
    refuses(".p2align 31", "up to 1 GiB");
    refuses_for("riscv64", ".p2align 4\n.p2align 30", "aligns code exceeds the limit of 1 GiB");
    refuses(format!(".double 0.{}", "1".repeat(20_000)), "number exceeds the limit of 20000");
    refuses(".file 2000000 \"a\"", "1048576");
    let dir = folder("a.s", ".incbin \"large\"");
    extend(&dir, "large", 1 << 31);
    refused(&dir, "rcc-as a.s", "a.s:1:", "limit of 2 GiB");
    refused(&dir, "rcc-as large", "error:", "limit of 2 GiB");
}

#[test]
fn skipped_file_numbers_take_little_room() {
    let dir = folder("a.s", format!(".file 100000 \"{}\"\n.loc 100000 1\nnop", "a".repeat(1000)));
    capped(&dir, "rcc-as a.s -o out").succeeds();
    assert!(dir.read("out").len() < 1_000_000);
}

#[test]
fn a_flood_of_errors() {
    let said = capped(&folder("a.s", "bad\n".repeat(1_000_000)), "rcc-as a.s").fails_with("a.s:1:").stderr;
    assert_eq!(said.lines().count(), 100);
}
