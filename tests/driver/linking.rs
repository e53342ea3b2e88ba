//! The link line for each kind of target.

use crate::{HELLO, folder, status_of};
use rcc_tests::{Isa, have};

#[test]
fn objects_archives_and_sources_mix() {
    let main = "#include <math.h>\nint one(void), two(void); int main(void) { return one() + two() + lround(cbrt(one() * 64)); }";
    let dir =
        folder(&[("main.c", main), ("one.c", "int one(void) { return 1; }"), ("two.c", "int two(void) { return 2; }")]);
    dir.command("rcc -c one.c -o one.lo").succeeds();
    dir.command("rcc -c two.c").succeeds();
    dir.command("rcc-ar rcs libtwo.a two.o").succeeds();
    assert_eq!(
        status_of(&dir, "main.c one.lo -L. -ltwo -lm -ldl -lrt -lpthread -lgcc -lgcc_eh -lc -s -z noexecstack"),
        7
    );
    dir.command("rcc -r one.c two.o -o both.o").succeeds();
    assert_eq!(status_of(&dir, "main.c both.o"), 7);
}

#[test]
fn what_is_not_bundled_points_to_the_system() {
    let dir = folder(&[("a.c", HELLO), ("z.c", "#include <zlib.h>")]);
    for arguments in ["a.c -lz", "a.c -shared", "-c z.c"] {
        dir.command(&format!("rcc --target=x86_64-linux {arguments}")).fails_with("--target=x86_64-linux-gnu");
    }
    dir.command("rcc --target=x86_64-linux-gnu --sysroot=. -x c /dev/null").fails_with("cannot find Scrt1.o");
}

#[test]
fn programs_and_libraries_with_glibc() {
    let library = "#include <stdio.h>
        #include <stdlib.h>
        _Thread_local int calls; int scale = 2;
        static void goodbye(void) { puts(\"goodbye\"); }
        int divide(__int128 a, __int128 b) { if (!calls++) atexit(goodbye); return a / b * scale; }";
    let main = "#include <errno.h>\n#include <math.h>\n#include <pthread.h>\n#include <stdio.h>
        extern _Thread_local int calls; extern int scale; int divide(__int128, __int128);
        static void *work(void *p) { calls = 50; errno = 1; return p; }
        int main(int n, char **v) {
          pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_join(thread, 0);
          scale = 3; int quotient = divide(14, 2);
          fprintf(stdout, \"%d %d %.1f\\n\", quotient, calls, pow(2, n));
        }";
    let dir = folder(&[("library.c", library), ("main.c", main)]);
    // gcc is only the sign that the ISA's glibc is installed.
    for isa in Isa::ALL.into_iter().filter(|isa| have(&[&isa.gnu("gcc")]) && isa.can_run()) {
        let rcc = |arguments: &str| dir.command(&format!("rcc --target={isa}-linux-gnu {arguments}")).succeeds();
        rcc("-O2 -shared -fPIC library.c -o libdivide.so -Wl,-soname,libdivide.so,--no-undefined");
        for flags in ["-L. -ldivide", "-no-pie -fno-pie -O2 libdivide.so", "library.c", "-static library.c"] {
            rcc(&format!("main.c {flags} -lm -pthread -Wl,-rpath,$ORIGIN,-rpath-link,."));
            assert_eq!(dir.program(isa, "a.out").unwrap().succeeds().text(), "21 1 2.0\ngoodbye\n", "{isa} {flags}");
        }
    }
}

#[test]
fn bare_metal_links_only_the_runtime() {
    let source =
        "#include <stdint.h>\nvolatile __int128 n = 7; int64_t result; void _start(void) { result = n / n; for (;;); }";
    let script = "SECTIONS { . = 0x80000000; .text : { *(.text*) } .data : { *(.*data*) } .bss : { *(.*bss*) } }";
    let dir = folder(&[("a.c", source), ("board.ld", script), ("hosted.c", HELLO)]);
    let rcc = "rcc --target=riscv64-unknown-elf -march=rv64gc -mabi=lp64d -mcmodel=medany -ffreestanding";
    dir.command(&format!("{rcc} a.c -T board.ld")).succeeds();
    let entry = u64::from_le_bytes(dir.read("a.out")[24..32].try_into().unwrap());
    assert_eq!(entry >> 12, 0x80000);
    dir.command(&format!("{rcc} hosted.c")).fails_with("stdio.h");
}
