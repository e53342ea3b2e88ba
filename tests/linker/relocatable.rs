//! `-r`, whose output both linkers must accept.

use rcc_tests::Isa;

use crate::{on, on_each_isa};

#[test]
fn combined_objects_link_again() {
    on_each_isa(|p| {
        let flags = "-g3 -fcommon -fasynchronous-unwind-tables";
        p.compile(
            &format!("a {flags}"),
            r#"static int own = 1; int both; const char *a(void) { both += own++; return "text"; }"#,
        );
        let source = "static int own = 20; int both, late(void); const char *a(void);
                      int main(void) { return a()[1] - 'e' + own++ + late(); }";
        p.compile(&format!("b {flags}"), source);
        p.compile("late", "extern int both; int late(void) { return both + 3; }");
        p.ld("-r a.o b.o -o ab.o").succeeds();
        p.check_well_formed("ab.o");
        assert_eq!(p.status_of("ab.o late.o"), 24);
        p.gnu("ld start.o ab.o late.o -o prog --eh-frame-hdr");
        assert_eq!(p.run("prog").code(), Some(24));
        assert!(p.gnu(&format!("addr2line -e prog {:x}", p.address_of("prog", "main").unwrap())).contains("b.c:2"));
    });
}

#[test]
fn groups_stay_groups() {
    on(Isa::X86_64, |p| {
        let source = ".section .text.m,\"axG\",@progbits,main,comdat
                      .globl main; main: .cfi_startproc; mov v(%rip), %eax; ret; .cfi_endproc";
        p.assemble("a", &format!("{source}\n.data; v: .long 5"));
        p.ld("-r a.o a.o -o b.o").succeeds();
        assert_eq!(p.status_of("b.o a.o b.o"), 5);
        p.gnu("ld start.o b.o a.o --eh-frame-hdr");
    });
}

#[test]
fn more_sections_than_a_header_can_count() {
    on(Isa::X86_64, |p| {
        let sections: String =
            (0..66_000).map(|n| format!(".section s{n},\"a\"; .globl v{n}; v{n}: .byte {}\n", n % 251)).collect();
        p.assemble("many", &format!(".globl main; main: movzbl v65999(%rip), %eax; ret\n{sections}"));
        p.ld("-r many.o -o again.o").succeeds();
        assert_eq!(p.status_of("again.o"), 65_999 % 251);
        assert!(p.gnu("nm -p prog").contains(" R v65999\n"));
    });
}

#[test]
fn data_files_become_objects() {
    on(Isa::X86_64, |p| {
        p.write("a-b.txt", "hello");
        p.compile("main", "extern char _binary_a_b_txt_start[], _binary_a_b_txt_end[];
                           int main(void) { return _binary_a_b_txt_end - _binary_a_b_txt_start + _binary_a_b_txt_start[0]; }");
        p.ld("-m elf_x86_64 -r -b binary a-b.txt -o data.o").succeeds();
        assert_eq!(p.status_of("main.o data.o"), 5 + i32::from(b'h'));
    });
}
