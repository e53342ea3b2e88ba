//! What fuzzing has found, with its siblings.

use crate::{capped, folder, numbered, refused};

#[test]
fn asm_operands_that_the_x87_stack_cannot_hold() {
    let types = ["__int128", "_BitInt(65)", "_Float128", "int __attribute__((vector_size(16)))", "void *"];
    let typed = types.map(|ty| format!("typedef {ty} T; void f(T *p) {{ asm(\"\" : \"+t\"(*p)); }}"));
    let too_many = format!("void f(double x) {{ asm(\"\" : : {} \"f\"(x)); }}", "\"f\"(x), ".repeat(8));
    for source in typed.iter().chain([&too_many]) {
        for level in ["-O0", "-O2"] {
            refused(
                &folder("a.c", source),
                &format!("rcc --target=x86_64-linux {level} -c a.c"),
                "a.c:1:",
                "constraint",
            );
        }
    }
}

#[test]
fn great_alignments_in_a_relocatable_link() {
    let dir = folder("a.s", numbered(100, |n| format!(".section s{n}\n.p2align 30\n.byte 1\n")));
    capped(&dir, "rcc-as a.s -o a.o").succeeds();
    capped(&dir, "rcc-ld -r a.o -o joined.o").succeeds();
    assert!(dir.read("joined.o").len() < 100_000);
    refused(&dir, "rcc-ld -r a.o a.o", "padding", "limit of 1 GiB");
}
