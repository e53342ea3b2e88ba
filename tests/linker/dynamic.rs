//! Shared libraries and the programs that use them.

use rcc_tests::{Isa, have};

use crate::{Project, on, on_each_isa};

fn library(p: &Project, name: &str, source: &str, flags: &str) {
    p.compile(&format!("{name} -fPIC"), source);
    p.driver(&format!("-shared -o lib{name}.so {name}.o {flags}")).succeeds();
}

#[test]
fn data_and_functions_have_one_address() {
    on_each_isa(|p| {
        let source = "int value = 5; extern int alias __attribute__((alias(\"value\"))); const int fixed = 9;
                      int bump(void) { return ++alias; }
                      void *own_bump(void) { return bump; } int hook(void) { return 1; } int call_hook(void) { return hook(); }";
        library(p, "x", source, "-Wl,-soname,libx.so");
        p.check_well_formed("libx.so");
        let main = r#"extern int value, bump(void), call_hook(void); extern const int fixed; void *own_bump(void);
                      int hook(void) { return 2; } int *volatile pointer = &value;
                      int main(void) { bump(); printf("%d %d %d %d %d", value, *pointer, fixed, own_bump() == bump, call_hook()); }"#;
        for (code, mode) in [
            ("-fno-pie", "-no-pie"),
            ("-fPIE", "-pie"),
            ("-fPIC -fno-plt", "-Wl,-z,now,--hash-style=sysv,--gc-sections"),
        ] {
            p.compile(&format!("main {code}"), main);
            assert_eq!(p.output_of(&format!("{mode} main.o -lx")), "6 6 9 1 2", "{code}");
            p.check_well_formed("prog");
        }
        p.driver("-shared -o libx.so x.o -Wl,-Bsymbolic-functions").succeeds();
        assert_eq!(p.output_of("main.o -lx"), "6 6 9 1 1");
    });
}

#[test]
fn thread_locals_cross_libraries() {
    on_each_isa(|p| {
        let source = "__thread int shared = 1; static __thread int a = 10, b; extern __thread int mine;
                      int sum(void) { return shared + a++ + ++b + mine; }";
        let main = r#"extern __thread int shared; __thread int mine = 100; int sum(void);
                      int main(void) { shared++; sum(); printf("%d", sum()); }"#;
        let dialect = match p.isa {
            Isa::X86_64 => "-mtls-dialect=gnu2",
            Isa::Aarch64 => "-mtls-dialect=trad",
            Isa::Riscv64 => "-O0",
        };
        for flags in ["", "-ftls-model=initial-exec", dialect] {
            p.compile(&format!("x -fPIC {flags}"), source);
            p.compile(&format!("main -fPIC {flags}"), main);
            p.driver("-shared -o libx.so x.o").succeeds();
            assert_eq!(p.output_of("main.o -lx"), "115", "{flags}");
        }
    });
}

#[test]
fn versions_bind_old_and_new_programs() {
    on_each_isa(|p| {
        p.write("one.map", "V1 { global: f; local: *; };");
        library(p, "x", "int f(void) { return 1; } int secret(void) { return 0; }", "-Wl,--version-script=one.map");
        p.compile("main", r#"int f(void); int main(void) { printf("%d", f()); }"#);
        assert_eq!(p.output_of("main.o -lx"), "1");
        assert!(!p.gnu("nm -D libx.so").contains("secret"));

        p.write("two.map", "# two versions\r\nV1 { local: *; };\r\nV2 { global: g[0-9]*; } V1;");
        let source = r#"int old(void) { return 1; } int new(void) { return 2; } int g1(void) { return 3; } int h(void) { return 4; }
                        __asm__(".symver old, f@V1; .symver new, f@@V2; .symver h, h@@V1");"#;
        library(p, "x", source, "-Wl,--version-script=two.map");
        assert_eq!(p.run("prog").text(), "1");
        assert_eq!(p.output_of("main.o -lx"), "2");
        assert!(["g1@@V2", "h@@V1"].iter().all(|name| p.gnu("nm -D libx.so").contains(name)));
        p.compile("pinned", r#"int f(void); __asm__(".symver f, f@V1"); int main(void) { printf("%d", f()); }"#);
        assert_eq!(p.output_of("pinned.o -lx"), "1");
        p.ld("-shared x.o").fails_with("which no version script defines");
    });
}

#[test]
fn only_the_chosen_symbols_are_exported() {
    on(Isa::X86_64, |p| {
        let exported = |args: &str| {
            p.ld(args).succeeds();
            p.gnu("nm -Dj --defined-only a.out").replace('\n', " ")
        };
        p.compile(
            "a -fPIC",
            r#"int b(void); int main(void) { return b(); } __attribute__((visibility("hidden"))) int h = 1;"#,
        );
        p.compile("b -fPIC", "int b(void) { return 0; } int _ZN2ns1fEi;");
        p.gnu("ar rc libb.a b.o");
        p.write("list", "{ main; extern \"C++\" { ns::*; }; };");
        let program = "-pie -I /lib/ld.so start.o a.o b.o";
        assert_eq!(exported("-shared a.o libb.a"), "_ZN2ns1fEi b main ");
        assert_eq!(exported("-shared a.o libb.a --exclude-libs ALL"), "main ");
        assert_eq!(exported(program), "");
        assert_eq!(exported(&format!("{program} -E")), "_ZN2ns1fEi _start b main ");
        assert_eq!(exported(&format!("{program} --dynamic-list list")), "_ZN2ns1fEi main ");
        p.ld("-shared a.o --no-undefined").fails_with("undefined reference to 'b'");
    });
}

#[test]
fn as_needed_drops_unused_libraries() {
    on(Isa::X86_64, |p| {
        library(p, "spare", "int spare(void) { return 1; }", "-Wl,-soname,libspare.so");
        library(p, "needy", "int spare(void); int needy(void) { return spare(); }", "");
        p.compile("main", r#"__attribute__((weak)) int spare(void); int main(void) { printf("%d", !!spare); }"#);
        assert_eq!(p.output_of("main.o -Wl,--as-needed -lspare"), "0");
        assert_eq!(p.output_of("main.o -Wl,--no-as-needed -lspare"), "1");
        assert_eq!(p.output_of("main.o -Wl,--no-as-needed -lneedy -Wl,--as-needed -lspare"), "1");
        p.driver("main.o -L. -Wl,--no-as-needed -lneedy")
            .fails_with("undefined reference to 'spare'\n  in ./libneedy.so");
        p.driver("main.o -L. -Wl,--no-as-needed,--allow-shlib-undefined -lneedy").succeeds();
        p.ld("-static start.o libspare.so").fails_with("cannot be part of a static link");
    });
}

#[test]
fn a_plugin_binds_lazily_and_runs_its_constructor() {
    on_each_isa(|p| {
        let source = "int host(void), absent(void), n; __attribute__((constructor)) static void c(void) { n = 4; }
                      int never(void) { return absent(); } int entry(void) { return host() + n; }";
        library(p, "plugin", source, "");
        let main = r#"#include <dlfcn.h>
                      int host(void) { return 3; }
                      int main(void) { printf("%d", ((int (*)(void))dlsym(dlopen("libplugin.so", RTLD_LAZY), "entry"))()); }"#;
        p.compile("main", main);
        assert_eq!(p.output_of("-rdynamic main.o"), "7");
    });
}

#[test]
fn relocated_constants_become_read_only() {
    on_each_isa(|p| {
        p.compile("main -fPIE", "int x; int *const p = &x; int main(void) { *(int *volatile *)&p = 0; return 0; }");
        p.driver("-o prog main.o").succeeds();
        assert!(!p.run("prog").success());
        assert_eq!(p.output_of("main.o -Wl,-z,norelro"), "");
    });
}

#[test]
fn code_that_cannot_move_is_refused() {
    on_each_isa(|p| {
        p.compile("fixed -fno-pie", "extern int x; int *f(void) { return &x; }");
        p.ld("-shared fixed.o").fails_with("recompile with -fPIC");
        p.assemble("text", ".globl g\ng: .quad g");
        assert!(p.ld("-shared text.o").succeeds().stderr.contains("read-only section"));
        assert!(p.gnu("readelf -d a.out").contains("TEXTREL"));
        p.ld("-shared -z text text.o").fails_with("read-only section");
    });
}

#[test]
fn musl_links_statically_and_dynamically() {
    on(Isa::X86_64, |p| {
        if p.isa.is_host() && have(&["musl-gcc"]) {
            p.write("main.c", "#include <stdio.h>\n__thread int t = 4; int main(void) { fprintf(stdout, \"%d\", t); }");
            for mode in ["-static", "-pie"] {
                p.command(&format!("musl-gcc -Bbin {mode} main.c -o prog")).succeeds();
                assert_eq!(p.run("prog").text(), "4");
            }
        }
    });
}

#[test]
fn rust_programs_unwind() {
    on(Isa::X86_64, |p| {
        if p.isa.is_host() && have(&["rustc"]) {
            let source = r#"fn main() { print!("{}", std::thread::spawn(|| panic!("no")).join().is_err()); }"#;
            p.write("main.rs", source);
            p.command("rustc -g main.rs -o prog -Clinker-features=-lld -Clink-arg=-Bbin -Clink-arg=-Wl,-Map=map")
                .succeeds();
            assert!(p.read_text("map").contains("<linker>"));
            assert_eq!(p.run("prog").text(), "true");
        }
    });
}
