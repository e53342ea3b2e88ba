//! Resolution, archives, garbage collection, and the messages about symbols.

use rcc_tests::Isa;

use crate::{on, on_each_isa};

#[test]
fn strong_beats_common_beats_weak() {
    on(Isa::X86_64, |p| {
        p.compile("main", "extern int x; int main(void) { return x; }");
        p.compile("weak", "__attribute__((weak)) int x = 1;");
        p.compile("common -fcommon", "int x;");
        p.compile("wide -fcommon", "long x[4];");
        p.compile("strong", "int x = 3;");
        assert_eq!(p.status_of("main.o weak.o"), 1);
        assert_eq!(p.status_of("main.o weak.o common.o wide.o"), 0);
        assert_eq!(p.section_size("prog", ".bss"), 32);
        assert_eq!(p.status_of("main.o common.o strong.o weak.o"), 3);
        p.gnu("ar rc libstrong.a strong.o");
        assert_eq!(p.status_of("main.o common.o libstrong.a"), 3);
        p.compile("getopt -fcommon", r#"int optind; int main(void) { printf("%d", optind); }"#);
        assert_eq!(p.output_of("getopt.o"), "1");
    });
}

#[test]
fn a_missing_weak_symbol_is_null() {
    on_each_isa(|p| {
        for flags in ["-fno-pie", "-fPIC"] {
            let source = "__attribute__((weak)) int f(void), v; __attribute__((weak)) extern int w;
                          int main(void) { return f ? f() : &w ? 1 : 7; }";
            p.compile(&format!("main {flags}"), source);
            assert_eq!(p.status_of("main.o"), 7);
        }
        assert_eq!(p.status_of("main.o -Ttext=0x90000000"), 7);
    });
}

#[test]
fn an_undefined_symbol_names_file_function_and_line() {
    on_each_isa(|p| {
        for flags in ["-g", "-gdwarf-4"] {
            p.compile(&format!("main {flags}"), "int lost(void);\nint main(void) {\n  return lost() + 1;\n}");
            let message = p.ld("start.o main.o").fails_with("undefined reference to 'lost'").stderr;
            assert!(message.contains("main.o, function 'main'") && message.contains("main.c:3"), "{message}");
        }
        assert!(!p.exists("a.out"));
        p.ld("start.o main.o --unresolved-symbols=ignore-all").succeeds();
        assert!(p.ld("start.o main.o --warn-unresolved-symbols").succeeds().stderr.contains("warning: undefined"));
        p.ld("start.o main.o --warn-unresolved-symbols --fatal-warnings").fails_with("'lost'");
    });
}

#[test]
fn a_duplicate_symbol_names_both_files() {
    on(Isa::X86_64, |p| {
        p.compile("a -g", "int main(void) { return 1; }");
        p.compile("b", "int main(void) { return 2; }");
        let expected = "multiple definition of 'main'\n  first defined in a.o, at a.c:1\n  defined again in b.o";
        p.ld("start.o a.o b.o").fails_with(expected);
        assert_eq!(p.status_of("a.o b.o -z muldefs"), 1);
    });
}

#[test]
fn an_overflow_names_symbol_and_place() {
    on(Isa::X86_64, |p| {
        p.compile("main -fno-pie", "extern int far; int main(void) { return far; }");
        let message = p.ld("start.o main.o --defsym far=0x700000000").fails_with("R_X86_64_PC32 against 'far'").stderr;
        assert!(message.contains("out of the range") && message.contains("function 'main'"), "{message}");
    });
}

#[test]
fn archives_supply_only_what_is_needed_in_any_order() {
    on(Isa::X86_64, |p| {
        p.compile(
            "main",
            "int a(void); __attribute__((weak)) int spare(void); int main(void) { return a() + 10 * !!spare; }",
        );
        p.compile("a", "int b(void); int a(void) { return b() + 1; }");
        p.compile("b", "int b(void) { return 1; }");
        p.compile("rival", "int b(void) { return 5; }");
        p.compile("spare", "int spare(void) { return 0; }");
        for line in ["rc liba.a a.o spare.o", "rcT libb.a b.o", "rcS librival.a rival.o"] {
            p.gnu(&format!("ar {line}"));
        }
        assert_eq!(p.status_of("-L. -lb -la main.o"), 2);
        assert_eq!(p.status_of("main.o liba.a -L . -l:librival.a -lb"), 6);
        assert_eq!(p.status_of("main.o --whole-archive liba.a --no-whole-archive libb.a librival.a"), 12);
        assert_eq!(p.status_of("main.o -u spare -( liba.a libb.a -)"), 12);
        p.write("libboth.a", "/* a script */ GROUP ( liba.a -lb )");
        assert_eq!(p.status_of("main.o -L. -lboth"), 2);
        p.ld("start.o main.o liba.a").fails_with("in liba.a(a.o), function 'a'");
        p.ld("start.o -lnowhere").fails_with("cannot find -lnowhere");
    });
}

#[test]
fn wrap_and_defsym_redirect_references() {
    on_each_isa(|p| {
        p.compile(
            "main",
            "int f(void), __real_f(void), g(void); int __wrap_f(void) { return __real_f() * 2; }
                           int main(void) { return f() + g(); }",
        );
        p.compile("f", "int f(void) { return 3; } int h(void) { return 10; }");
        assert_eq!(p.status_of("main.o f.o --wrap f --defsym=g=h --gc-sections"), 16);
        p.ld("start.o main.o f.o --wrap=f --defsym=g=h --require-defined=zz").fails_with("'zz' is not defined");
    });
}

#[test]
fn garbage_collection_keeps_what_is_reached_or_retained() {
    on_each_isa(|p| {
        let source = r#"
            int missing(void);
            int dead(void) { return missing(); }
            __attribute__((used, retain)) static int retained = 1;
            __attribute__((used, section("table"))) static int entries[] = {4, 5};
            extern int __start_table[], __stop_table[];
            int main(void) { return __start_table[0] + __stop_table[-1]; }"#;
        p.compile("main -g -ffunction-sections -fdata-sections -fasynchronous-unwind-tables", source);
        assert_eq!(p.status_of("main.o --gc-sections"), 9);
        assert!(p.address_of("prog", "dead").is_none() && p.address_of("prog", "retained").is_some());
        assert_eq!(p.gnu("readelf -wf prog").matches(" FDE ").count(), 1);
        let printed = p.ld("start.o main.o --gc-sections --print-gc-sections").succeeds().text();
        assert!(printed.contains("'.text.dead' in file 'main.o'"), "{printed}");
    });
}

#[test]
fn a_comdat_group_is_kept_once() {
    on(Isa::X86_64, |p| {
        for (name, value) in [("a", 1), ("b", 2)] {
            p.assemble(
                name,
                &format!(".section .text.m,\"axG\",@progbits,m,comdat\n.globl main\nmain: mov ${value}, %eax; ret"),
            );
        }
        assert_eq!(p.status_of("b.o a.o"), 2);
    });
}

#[test]
fn equal_strings_and_constants_are_merged() {
    on_each_isa(|p| {
        p.compile(
            "a -O2",
            r#"const char *a(void) { return "shared text" + 7; } double x(double v) { return v * 3.3; }"#,
        );
        let main = r#"const char *a(void); double x(double); volatile double one = 1; const char *volatile own = "other";
                      int main(void) { return (a() == "shared text" + 7) + 2 * (x(one) == one * 3.3) + 4 * (own[1] == 't'); }"#;
        p.compile("main -O2", main);
        assert_eq!(p.status_of("main.o a.o"), 7);
        assert_eq!(p.read("prog").windows(11).filter(|text| text == b"shared text").count(), 1);
    });
}

#[test]
fn inputs_for_another_machine_or_compiler_are_refused() {
    on(Isa::X86_64, |p| {
        p.ld("-m aarch64linux start.o").fails_with("start.o: built for x86_64, but this link is for aarch64");
        p.compile("main -flto", "int main(void) { return 0; }");
        p.ld("start.o main.o").fails_with("without -flto");
    });
}
