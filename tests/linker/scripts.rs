//! Linker scripts. Where it can, a test compares the result with GNU ld's.

use rcc_tests::{Isa, have};

use crate::{Project, on, on_each_isa};

const SECTIONS: &str = r#"
    .globl main; main: .zero 20
    .section .rodata.b, "a"; rb: .zero 3
    .section .rodata.a, "a"; .balign 16; ra: .zero 5
    .data; .balign 8; data: .quad main
    .section .custom, "aw"; custom: .byte 7
    .section .junk, "a"; junk: .byte 1
    .bss; .balign 32; zeros: .zero 100
"#;

/// Links with both linkers, and compares every symbol and the memory image.
#[track_caller]
fn agrees_with_gnu(p: &Project, script: &str) {
    p.assemble("a", SECTIONS);
    p.write("s.ld", script);
    p.gnu("ld -T s.ld a.o -o gnu -e main");
    p.ld("-T s.ld a.o -o ours -e main").succeeds();
    let symbols = |file: &str| -> Vec<String> {
        p.gnu(&format!("nm {file}")).lines().map(|line| format!("{}{}", &line[..17], &line[19..])).collect()
    };
    assert_eq!(symbols("ours"), symbols("gnu"));
    p.gnu("objcopy -O binary gnu gnu.bin");
    p.gnu("objcopy -O binary ours ours.bin");
    p.ld("-T s.ld a.o -o raw.bin --oformat binary").succeeds();
    assert_eq!(p.read("ours.bin"), p.read("gnu.bin"));
    assert_eq!(p.read("raw.bin"), p.read("gnu.bin"));
    p.check_well_formed("ours");
}

#[test]
fn sections_sorting_data_and_fill() {
    let script = "SECTIONS {
        . = 0x10000;
        .text : { *(.text) . = ALIGN(64); text_end = .; } =0xabcd
        .rodata ALIGN(0x100) : { *(SORT(.rodata.*)) BYTE(1) SHORT(2) FILL(0x11223344); . += 6; LONG(later) QUAD(-1) }
        .data : SUBALIGN(16) { a.o(.data) KEEP(*(EXCLUDE_FILE(*b.o) .cust?m)) . = 0x40; offset = 4; }
        .bss (NOLOAD) : { *(.bss COMMON) }
        later = ADDR(.bss) + SIZEOF(.bss);
        PROVIDE(unused = 1); PROVIDE(used = 2); PROVIDE(main = 3); copy = used;
        /DISCARD/ : { *(.junk) }
    }";
    on_each_isa(|p| agrees_with_gnu(p, script));
}

#[test]
fn memory_regions_and_load_addresses() {
    let script = r#"
        MEMORY { rom (rx) : ORIGIN = 0x8000, LENGTH = 4K
                 ram (w!x) : org = ORIGIN(rom) + 1M, len = 0x1000 }
        REGION_ALIAS("code", rom)
        PHDRS { text PT_LOAD FLAGS(5); data PT_LOAD; }
        SECTIONS {
            .text : { *(.text) } >code :text
            .rodata : { *(.rodata* .junk) }
            .data : { first = .; *(.data .custom) last = .; } >ram AT>rom :data
            .bss : { *(.bss) } >ram
            source = LOADADDR(.data); top = ORIGIN(ram) + LENGTH(ram);
        }"#;
    on(Isa::X86_64, |p| {
        agrees_with_gnu(p, script);
        assert!(p.ld("-T s.ld a.o --print-memory-usage").succeeds().text().contains("4096 B"));
        p.write("s.ld", script.replace("4K", "16"));
        p.ld("-T s.ld a.o").fails_with("region 'rom' overflows by");
    });
}

#[test]
fn expressions_and_orphans() {
    let script = "
        a = 1 + 2 * 3 << 1 | 1; b = a > 3 ? MAX(a, 4K) : 0; c = -7 / 2 & 0xff; d = ~0 >> 60; e = 010 + 10h + !a;
        f = DEFINED(main) + 2 * DEFINED(nothing) + ALIGN(33, 16) + LOG2CEIL(9); g = 3; g *= 5; g -= 1;
        h = DEFINED(h) ? h : 9;
        SECTIONS { .text 0x1000 : { *(.text) } .rodata : { *(.rodata.*) } .data 0x2000 : AT(0x1100) { *(.data) } .bss : { *(.bss) } }";
    on(Isa::X86_64, |p| agrees_with_gnu(p, script));
}

#[test]
fn scripted_programs_run() {
    on(Isa::X86_64, |p| {
        p.compile(
            "main",
            r#"__attribute__((section(".set"))) int v = 6; extern int set[]; int main(void) { return set[0]++; }"#,
        );
        p.write("insert.ld", "SECTIONS { .set : { set = .; *(.set) } } INSERT AFTER .text;");
        assert_eq!(p.status_of("main.o -T insert.ld"), 6);
        p.write("inner.ld", "\u{feff}. = ALIGN(4096);\r\n.data : { set = .; *(.set) }");
        p.write(
            "whole.ld",
            "ENTRY(_start) INPUT(main.o)
            SECTIONS { . = 0x400000 + SIZEOF_HEADERS; .text : { *(.text) } INCLUDE inner.ld }",
        );
        assert_eq!(p.status_of("-T whole.ld"), 6);
    });
}

#[test]
fn mistakes_are_reported_with_their_line() {
    on(Isa::X86_64, |p| {
        p.assemble("a", SECTIONS);
        for (script, message) in [
            ("SECTIONS {\n.text : { *(.text) }\n.data { } }", "s.ld:3: expected"),
            ("\nx = nothing + 1;", "s.ld:2: undefined symbol 'nothing'"),
            ("x = 1 / 0;", "division by zero"),
            ("ASSERT(main == 0, \"main moved\")", "s.ld:1: main moved"),
            ("SECTIONS { .text : { *(.text) . = 1; } }", "cannot move the location counter back"),
            ("SECTIONS { .text 0x1000 : { *(.text) } .data 0x1008 : { *(.data) } }", "overlap"),
            ("SECTIONS { .text : { *(.text) } >flash }", "no memory region 'flash'"),
            ("SECTIONS { /DISCARD/ : { *(.text) } }", "discarded"),
            ("x = x + 1;", "do not settle"),
            ("INCLUDE s.ld", "nested more than"),
            ("INPUT(s.ld)", "does one name itself"),
            (&format!("x = {}1;", "(".repeat(100_000)), "nested more than"),
        ] {
            p.write("s.ld", script);
            p.ld("-T s.ld a.o").fails_with(message);
        }
        p.write("s.ld", format!("x = 0{};", "+1".repeat(200_000)));
        p.ld("-T s.ld a.o").succeeds();
        assert_eq!(p.address_of("a.out", "x"), Some(200_000));
    });
}

#[test]
fn picolibc_boots_with_its_own_script() {
    on(Isa::Riscv64, |p| {
        if !have(&["riscv64-unknown-elf-gcc", "qemu-system-riscv64"]) {
            return;
        }
        let source = r#"#include <stdio.h>
                        #include <stdlib.h>
                        int data = 40, zero; __thread int local = 2;
                        int main(void) { char *text = malloc(9); sprintf(text, "%d", data + zero + local); puts(text); }"#;
        p.write("main.c", source);
        let memory =
            "__flash=0x80000000,--defsym=__flash_size=0x200000,--defsym=__ram=0x80200000,--defsym=__ram_size=0x200000";
        let flags =
            "--specs=picolibc.specs --oslib=semihost --crt0=semihost -march=rv64imafdc -mabi=lp64d -mcmodel=medany";
        p.command(&format!("riscv64-unknown-elf-gcc -Bbin {flags} -Wl,--defsym={memory} main.c -o firmware"))
            .succeeds();
        let machine = "-machine virt -bios none -nographic -nic none -semihosting-config enable=on,target=native";
        assert_eq!(p.command(&format!("qemu-system-riscv64 {machine} -kernel firmware")).succeeds().stderr, "42\n");
    });
}

#[test]
fn gnu_lds_default_scripts_work() {
    on_each_isa(|p| {
        p.compile("main", r#"__thread int local = 3; int main(void) { printf("%d", local); }"#);
        for mode in ["-static", "-pie"] {
            let printed = p.gnu(&format!("ld {mode} --verbose"));
            p.write("default.ld", printed.split(&"=".repeat(50)).nth(1).unwrap());
            assert_eq!(p.output_of(&format!("{mode} main.o -T default.ld")), "3");
        }
    });
}
