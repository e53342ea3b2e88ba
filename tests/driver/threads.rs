//! The output does not depend on the number of threads.

use crate::folder;
use rcc_tests::{Isa, Scratch};

/// Large enough for several helpers, with literals, jump tables, statics, inline functions and warnings throughout.
fn large_program() -> Scratch {
    let function = |n: usize| {
        format!(
            "static inline int helper{n}(int x) {{ return x * {n} + \"text {n}\"[x & 3]; }}
             int f{n}(int x) {{
               static double total; int unused;
               switch (x & 7) {{ case 0: x += 3; case 1: x *= 5; break; case 2: x = -x; case 3: x ^= 9; break; case 5: x--; }}
               for (int i = 0; i < {n} % 5; i++) total += i * {n}.5;
               return helper{}(x & 0xff) + (int)total + f{}(x & 0xfff) % 1000;
             }}\n",
            n / 2 + 1,
            n - 1
        )
    };
    let functions: String = (1..=700).map(function).collect();
    let main = "int f700(int); int main(void) { return f700(1) == 0; }";
    folder(&[("large.c", &format!("int f0(int x) {{ return x; }}\n{functions}")), ("main.c", main)])
}

#[test]
fn one_thread_and_eight_agree() {
    let dir = large_program();
    let mut cases: Vec<String> = Isa::ALL.map(|isa| format!("{} main.c", isa.target_flag())).into();
    cases.extend(["-O2 main.c", "-g -c", "-g -O2 -c", "-S", "-Wall -c"].map(str::to_owned));
    for case in cases {
        let build = |threads: usize| {
            let messages = dir.command(&format!("rcc --threads={threads} large.c {case} -o out")).succeeds().stderr;
            (messages, dir.read("out"))
        };
        assert!(build(1) == build(8), "{case}");
    }
}

#[test]
fn a_late_error_stops_the_helpers() {
    let dir = large_program();
    dir.write("broken.c", "#include \"large.c\"\nint broken = ;\n#include \"missing.h\"\n");
    dir.command("rcc --threads=8 -c broken.c").timeout(60).fails_with("broken.c:2");
}

#[test]
fn messages_come_in_the_order_of_the_files() {
    let dir = folder(&[("small.c", "int x = y;"), ("large.c", &format!("{}int z = y;", "int a;\n".repeat(5000)))]);
    let messages = dir.command("rcc -c small.c large.c").fails_with("large.c").stderr;
    assert!(messages.find("small.c").unwrap() < messages.find("large.c").unwrap());
}
