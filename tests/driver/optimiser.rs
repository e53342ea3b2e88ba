//! What the optimiser does across files, and a quick slice of `rcc-check csmith --kernels`.

use crate::{folder, status_of};
use rcc_tests::{Cmd, Isa, Scratch, generator, have};

fn two_files() -> Scratch {
    let main = "int twice(int), next(void), other = 5;
                static int shadowed = 100;
                int __wrap_twice(int x) { return x; }
                int main(void) { next(); return twice(other) + next() + shadowed; }";
    let library = "static int count; int shadowed = 1;
                   int twice(int x) { return 2 * x; }
                   int next(void) { return ++count + shadowed; }";
    folder(&[("main.c", main), ("library.c", library)])
}

#[test]
fn small_functions_are_inlined_across_files() {
    let dir = two_files();
    assert_eq!(status_of(&dir, "-O2 -ffunction-sections -Wl,--gc-sections main.c library.c"), 113);
    let program = dir.read("program");
    let names = |name: &[u8]| program.windows(name.len()).any(|window| window == name);
    assert!(!names(b"\0twice\0"), "the function is still called");
    assert!(names(b"\0next\0"), "a function that uses a static was lent");
}

#[test]
fn a_wrapped_function_is_not_inlined_across_files() {
    assert_eq!(status_of(&two_files(), "-O2 -Wl,--wrap=twice main.c library.c"), 108);
}

#[test]
fn fortified_functions_know_the_sizes_of_objects() {
    let source = "#include <stdio.h>
                  #include <string.h>
                  static char global[8];
                  int main(int argc, char **argv) {
                    char local[8], *text = argv[2];
                    if (*argv[1] == 'm') memcpy(local + 2, text, strlen(text));
                    if (*argv[1] == 's') strcpy(global, text);
                    if (*argv[1] == 'p') sprintf(local, \"<%s>\", text);
                    return 0;
                  }";
    if !have(&["gcc"]) {
        return;
    }
    let dir = folder(&[("main.c", source)]);
    dir.command(&format!("rcc --target={}-linux-gnu -O2 -D_FORTIFY_SOURCE=2 main.c", Isa::host())).succeeds();
    for (fits, overflows) in [("m 123456", "m 1234567"), ("s 1234567", "s 12345678"), ("p 12345", "p 123456")] {
        let run = |arguments: &str| dir.command(&format!("{} {arguments}", dir.path("a.out").display())).run();
        assert!(run(fits).success(), "{fits}");
        assert!(run(overflows).stderr.contains("buffer overflow detected"), "{overflows}");
    }
}

/// A quick slice of `rcc-check campaign`.
#[test]
fn random_programs_agree_with_gcc() {
    if !have(&["gcc"]) {
        return;
    }
    for (seed, level) in (1..=18).zip(["0", "g", "1", "2", "3", "s"].into_iter().cycle()) {
        let dir = folder(&[("random.c", &generator::program(seed, &[]))]);
        dir.command("gcc -w random.c -lm -o reference").args(generator::GCC_FLAGS).succeeds();
        let expected = Cmd::new(dir.path("reference")).succeeds().text();
        for isa in Isa::ALL {
            dir.command(&format!("rcc {} -w -O{level} -fverify-ir random.c", isa.target_flag())).succeeds();
            if let Some(program) = dir.program(isa, "a.out") {
                assert_eq!(program.run().text(), expected, "seed {seed}, {isa}, -O{level}");
            }
        }
    }
}

/// The optimiser and the register allocator each have an allowance, past which values stay in memory.
#[test]
fn functions_too_large_to_optimise_fully_compute_the_same() {
    const COUNT: usize = 1_500;
    let repeat = |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();
    let declarations = repeat(COUNT, &|i| format!("unsigned v{i} = next();\n"));
    let sum = repeat(COUNT, &|i| format!("x = x * 31 + v{i};\n"));
    let bodies = [
        repeat(COUNT, &|i| format!("v{i} += v{} ^ x;\n", (i * 7 + 1) % COUNT)),
        repeat(COUNT, &|i| format!("if (next() & 64) v{i} += v{};\n", (i * 7 + 1) % COUNT)),
        repeat(COUNT - 1, &|i| format!("v{i} = v{};\n", i + 1)),
        repeat(COUNT, &|i| format!("if (round * 499 == {i}) x = x * {i} + 1; else\n")) + "x++;",
        repeat(50, &|i| format!("for (int i = 0; i < 1 + (next() % 16 == 0); i++) {{ v{i} += x++;\n"))
            + &"}".repeat(50),
        "x += link200(x);".to_owned(),
    ];
    let source = "#include <stdio.h>
                  static volatile unsigned state;
                  __attribute__((noinline)) static unsigned next(void) { return (state = state * 1103515245 + 12345) >> 8; }
                  #define LINK static inline __attribute__((always_inline)) unsigned
                  LINK link0(unsigned x) { return x; }"
        .to_owned()
        + &repeat(200, &|i| format!("LINK link{}(unsigned x) {{ return link{i}(x * 3) ^ next(); }}\n", i + 1))
        + &repeat(bodies.len(), &|i| {
            format!(
                "__attribute__((noinline)) unsigned f{i}(unsigned x) {{ {declarations}
                   for (int round = 0; round < 4; round++) {{ {} }} {sum} return x; }}\n",
                bodies[i]
            )
        })
        + &format!("int main(void) {{ {} }}", repeat(bodies.len(), &|i| format!("printf(\"%u\\n\", f{i}(1));")));
    let dir = folder(&[("main.c", &source)]);
    let [plain, fast, small] = ["-O0", "-O2 -g -fverify-ir", "-Os"].map(|level| {
        dir.command(&format!("rcc {level} main.c")).succeeds();
        dir.command(&dir.path("a.out").display().to_string()).succeeds().text()
    });
    assert_eq!(plain.lines().count(), bodies.len());
    assert_eq!([&fast, &small], [&plain; 2]);
}

#[test]
fn files_past_those_held_in_memory_still_lend_and_warn_once() {
    const COUNT: usize = 210;
    let dir = folder(&[("main.c", "int f0(void); int main(void) { return f0(); }")]);
    for i in 0..COUNT {
        let result = if i + 1 < COUNT { format!("1 + f{}()", i + 1) } else { "1".to_owned() };
        dir.write(
            &format!("{i}.c"),
            format!("#warning here\nint f{}(void); int f{i}(void) {{ return {result}; }}", i + 1),
        );
    }
    let files: String = (0..COUNT).map(|i| format!(" {i}.c")).collect();
    let run = dir.command(&format!("rcc -O2 main.c{files}")).run();
    assert_eq!(run.stderr.matches("warning:").count(), COUNT);
    assert_eq!(status_of(&dir, &format!("-w -O2 main.c{files}")), COUNT as i32);
}
