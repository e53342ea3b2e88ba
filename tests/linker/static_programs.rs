//! Static links against glibc and libstdc++.

use rcc_tests::{Isa, have};

use crate::{on, on_each_isa};

const THREAD_LOCALS: &str = r#"
    #include <pthread.h>
    #include <stdio.h>
    extern __thread int other;
    static __thread char small = 1;
    static __thread long aligned __attribute__((aligned(128)));
    static void *work(void *unused) { small++; other += 5; aligned += (long)&aligned % 128 + 3; return (void *)(small + other + aligned); }
    int main(void) {
        pthread_t thread; void *result;
        work(0);
        pthread_create(&thread, 0, work, 0);
        pthread_join(thread, &result);
        printf("%ld %ld\n", (long)result, (long)work(0));
    }"#;

#[test]
fn thread_locals_work_in_every_model() {
    on_each_isa(|p| {
        p.compile("other", "__thread int other = 10;");
        let own: &[&str] = match p.isa {
            Isa::X86_64 => &["-fPIC -mtls-dialect=gnu2", "-fPIC -fno-plt", "-fPIC -mcmodel=large"],
            Isa::Aarch64 => &["-fPIC -mtls-dialect=trad", "-fPIC -mcmodel=tiny"],
            Isa::Riscv64 => &["-fPIC -mno-relax"],
        };
        for flags in ["-fno-pie", "-fPIC", "-ftls-model=local-exec"].iter().chain(own) {
            p.compile(&format!("main {flags}"), THREAD_LOCALS);
            assert_eq!(p.output_of("-static main.o other.o"), "20 29\n", "{flags}");
        }
    });
}

#[test]
fn constructors_run_by_priority() {
    on_each_isa(|p| {
        let define = |attribute: &str, name: &str| {
            format!("__attribute__(({attribute})) static void {name}(void) {{ printf(\"{name}\"); }}\n")
        };
        let old_style = "static void e(void) { printf(\"e\"); } static void f(void) { printf(\"f\"); }
                         __attribute__((used, section(\".ctors\"), aligned(8))) static void (*old[])(void) = {f, e};";
        p.compile(
            "a",
            &[define("constructor", "c"), define("constructor(2000)", "b"), define("destructor(200)", "z")].concat(),
        );
        p.compile(
            "b",
            &[define("constructor(300)", "a"), define("constructor", "d"), define("destructor", "y")].concat(),
        );
        p.compile("main", &format!("{old_style} int main(void) {{ return 0; }}"));
        assert_eq!(p.output_of("-static -Wl,--gc-sections a.o b.o main.o"), "abcdefyz");
    });
}

#[test]
fn an_ifunc_has_one_address() {
    for isa in [Isa::X86_64, Isa::Aarch64] {
        on(isa, |p| {
            let source = r#"static int real(void) { return 4; } static void *pick(void) { return real; }
                            int f(void) __attribute__((ifunc("pick"))); int (*volatile stored)(void) = f;
                            int main(void) { printf("%d %d %d", f(), stored(), stored == f); }"#;
            p.compile("main -fPIE", source);
            for mode in ["-static", "-static-pie", "-pie", "-no-pie"] {
                assert_eq!(p.output_of(&format!("{mode} main.o")), "4 4 1", "{mode}");
                p.check_well_formed("prog");
            }
        });
    }
}

#[test]
fn cxx_exceptions_and_threads() {
    on_each_isa(|p| {
        if !have(&[&p.isa.gnu("g++")]) {
            return;
        }
        let source = r#"
            #include <cstdio>
            #include <pthread.h>
            #include <stdexcept>
            struct Noisy { const char *text; ~Noisy() { std::puts(text); } };
            thread_local Noisy local{"thread ends"};
            void *work(void *) {
                try { Noisy guard{"unwound"}; throw std::runtime_error(local.text + 7); }
                catch (const std::exception &error) { std::puts(error.what()); }
                return nullptr;
            }
            int main() { pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_join(thread, 0); }"#;
        p.write("main.cc", source);
        p.gnu("g++ -O1 -ffunction-sections -c main.cc");
        for mode in ["-static", "-static -Wl,--gc-sections", "-pie", "-no-pie -static-libgcc"] {
            assert_eq!(p.output_of(&format!("{mode} main.o -lstdc++ -lm")), "unwound\nends\nthread ends\n", "{mode}");
        }
    });
}

#[test]
fn neither_stack_nor_code_is_writable_and_executable() {
    on_each_isa(|p| {
        p.compile("main", "int data = 2, zeros[9]; int main(void) { return data + zeros[1]; }");
        assert_eq!(p.status_of("main.o"), 2);
        let segments = p.gnu("readelf -lW prog");
        assert!(segments.contains("GNU_STACK") && !segments.contains("RWE"), "{segments}");
        assert!(p.read("prog").len() < 3000);
        p.assemble("asks", ".section .note.GNU-stack,\"x\"");
        assert!(p.ld("start.o main.o asks.o").succeeds().stderr.contains("asks.o asks for an executable stack"));
        assert!(p.gnu("readelf -lW a.out").contains("RWE"));
        for flags in ["-N", "-n", "-z separate-code", "-z max-page-size=0x200000", "-Ttext-segment=0x2000000"] {
            assert_eq!(p.status_of(&format!("main.o {flags}")), 2, "{flags}");
        }
    });
}

#[test]
fn debug_info_survives_compression_and_collection() {
    on_each_isa(|p| {
        p.compile("a -g3 -gz -ffunction-sections", "int dead(void) { return 1; }\nint helper(void) { return 2; }");
        p.compile(
            "main -g3 -Wa,--compress-debug-sections=zstd",
            "int helper(void);\n\nint main(void) { return helper() + 1; }",
        );
        assert_eq!(p.status_of("a.o main.o --gc-sections"), 3);
        for (symbol, line) in [("helper", "a.c:2"), ("main", "main.c:3")] {
            let found = p.gnu(&format!("addr2line -e prog {:x}", p.address_of("prog", symbol).unwrap()));
            assert!(found.contains(line), "{found}");
        }
        assert_eq!(p.command(&p.isa.gnu("readelf -wim prog")).succeeds().stderr, "");
        p.status_of("a.o main.o -S");
        assert!(p.section_size("prog", ".debug_info") == 0 && p.address_of("prog", "main").is_some());
        p.status_of("a.o main.o -s");
        assert_eq!(p.address_of("prog", "main"), None);
    });
}

#[test]
fn large_data_lies_beyond_small_data() {
    on(Isa::X86_64, |p| {
        let source = "char huge[3L << 30], filled[1 << 17] = {2}; int small;
                      int main(void) { return ++huge[5L << 29] + *filled + small; }";
        p.compile("main -mcmodel=medium", source);
        assert_eq!(p.status_of("main.o"), 3);
        assert!(p.path("prog").metadata().unwrap().len() < 1 << 18);
    });
}
