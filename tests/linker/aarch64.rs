//! AArch64 range thunks and the Cortex-A53 erratum.

use rcc_tests::Isa;

use crate::on;

#[test]
fn far_calls_go_through_thunks() {
    on(Isa::Aarch64, |p| {
        let source = r#"
            .globl main
            main: mov x9, x30; mov w0, 0; bl far; bl far; mov x30, x9
            .section .text.next, "ax"; near: add w0, w0, 1; ret
            .section .far, "ax"; far: add w0, w0, 10; b near"#;
        p.assemble("main", source);
        assert_eq!(p.status_of("main.o --section-start=.far=0x20000000"), 23);
    });
}

#[test]
fn the_erratum_sequence_is_broken_up() {
    on(Isa::Aarch64, |p| {
        let source = "
            .globl main; .balign 4096; .zero 4088
            main: adrp x1, value; ldr x2, [sp]; ldr w0, [x1, :lo12:value]; ret
            .data; .word 0; value: .word 8";
        p.assemble("main", source);
        for (flag, loads) in [("", 2), ("--fix-cortex-a53-843419", 1)] {
            assert_eq!(p.status_of(&format!("main.o {flag}")), 8);
            let main = p.address_of("prog", "main").unwrap();
            let code = p.gnu(&format!("objdump -d --start-address={main} --stop-address={} prog", main + 16));
            assert_eq!(code.matches("ldr").count(), loads, "{code}");
        }
    });
}
