//! RISC-V relaxation and object flags.

use rcc_tests::Isa;

use crate::on;

#[test]
fn calls_and_addresses_shrink_and_alignment_holds() {
    on(Isa::Riscv64, |p| {
        let source = r#"
            .option rvc; .globl main
            main: mv t1, ra; call helper; lui a1, %hi(value); lw a1, %lo(value)(a1); add a0, a0, a1
                  1: auipc a1, %pcrel_hi(value); sw a0, %pcrel_lo(1b)(a1); lw a0, value; mv ra, t1; tail done
            .size main, . - main
            .balign 64
            helper: li a0, 3; ret
            done: ret
            .data; value: .word 4"#;
        p.assemble("main", source);
        assert_eq!(p.status_of("main.o"), 7);
        let code = p.gnu("objdump -d --disassemble=main prog");
        assert!(!code.contains("auipc") && !code.contains("lui") && code.matches("(gp)").count() == 3, "{code}");
        assert!(p.gnu("nm -S prog").contains("0000000000000018 T main"));
        assert_eq!(p.address_of("prog", "helper").unwrap() % 64, 0);
        assert_eq!(p.status_of("main.o --no-relax"), 7);
        assert!(p.gnu("objdump -d --disassemble=main prog").contains("auipc"));
        assert_eq!(p.address_of("prog", "helper").unwrap() % 64, 0);
    });
}

#[test]
fn calls_at_the_edge_of_reach_work() {
    on(Isa::Riscv64, |p| {
        for gap in [2036, 2040, 2044, 2048, (1 << 20) - 12, (1 << 20) - 8, (1 << 20) - 4, 1 << 20] {
            p.assemble(
                "main",
                &format!(".option rvc; .globl main\nmain: tail far; .zero {gap}; .balign 8\nfar: li a0, 9; ret"),
            );
            assert_eq!(p.status_of("main.o"), 9, "{gap}");
        }
    });
}

#[test]
fn text_is_no_larger_than_gnu_lds_and_lines_are_right() {
    on(Isa::Riscv64, |p| {
        let source =
            "#include <stdio.h>\nint first(void) { puts(\"a\"); return puts(\"b\"); }\nint main(void) { first(); }";
        p.compile("main -g -fno-pie -fno-inline", source);
        assert_eq!(p.output_of("-static main.o"), "a\nb\n");
        p.gnu("gcc -static main.o -o gnu");
        let [ours, theirs] = ["prog", "gnu"].map(|file| p.section_size(file, ".text"));
        assert!(ours <= theirs, "{ours} > {theirs}");
        let main = p.address_of("prog", "main").unwrap();
        let lines = p.gnu(&format!("addr2line -se prog {:x} {main:x}", main - 2));
        assert_eq!(lines, "main.c:2\nmain.c:3\n");
    });
}

#[test]
fn attributes_merge_and_float_abis_must_agree() {
    on(Isa::Riscv64, |p| {
        p.compile("main -march=rv64gc_zbb", "int main(void) { return 0; }");
        p.compile("other -march=rv64g_zba", "int other(void) { return 0; }");
        p.compile("soft -march=rv64imac -mabi=lp64", "int soft(void) { return 0; }");
        assert_eq!(p.status_of("other.o main.o"), 0);
        let attributes = p.gnu("readelf -Ah prog");
        assert!(
            ["RVC, double-float", "_c2p", "_zba1p0_zbb1p0"].iter().all(|part| attributes.contains(part)),
            "{attributes}"
        );
        p.ld("start.o main.o soft.o").fails_with("soft.o: its floating-point ABI");
    });
}
