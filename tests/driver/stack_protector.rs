//! `-fstack-protector` and its kinds.

use crate::folder;
use rcc_tests::{Ending, Isa, have};

const OVERFLOW: &str = "
    void fill(char *to, int n) { while (n--) ((volatile char *)to)[n] = 1; }
    void (*volatile call)(char *, int) = fill;
    struct pair { long a, b; };
    __attribute__((noinline)) struct pair guarded(int n) {
      volatile long beside = 7;
      char buffer[16];
      call(buffer, n);
      if (beside != 7) __builtin_trap();
      return (struct pair){1, 2};
    }
    int main(int n, char **v) { return guarded(n > 1 ? 32 : 16).b - 2; }";

#[test]
fn an_overflow_aborts_and_spares_other_variables() {
    let dir = folder(&[("a.c", OVERFLOW)]);
    let with_glibc = Isa::ALL.into_iter().filter(|isa| have(&[&isa.gnu("gcc")])).map(|isa| (isa, "-gnu"));
    let with_musl = have(&["musl-gcc"]).then_some((Isa::host(), "-musl"));
    for (isa, libc) in Isa::ALL.map(|isa| (isa, "")).into_iter().chain(with_glibc).chain(with_musl) {
        for flags in ["-fstack-protector", "-fstack-protector-strong -O2", "-fstack-protector-all -O1 -fPIC"] {
            dir.command(&format!("rcc {}{libc} {flags} a.c -o program", isa.target_flag())).succeeds();
            let Some(program) = dir.program(isa, "program") else { continue };
            program.succeeds();
            let run = dir.program(isa, "program").unwrap().arg("overflow").run();
            // musl crashes on purpose rather than abort.
            let is_caught = run.ending == Ending::Signal(if libc == "-musl" { 11 } else { 6 });
            assert!(is_caught, "{isa}{libc} {flags}: {run}");
        }
    }
}

#[test]
fn each_kind_guards_the_functions_that_gccs_does() {
    let kinds = ["-fno-stack-protector", "-fstack-protector", "-fstack-protector-strong", "-fstack-protector-all"];
    // The first kind that guards each.
    let functions = [
        (1, "void f(void) { char a[8]; use(a); }"),
        (1, "void f(void) { struct { int n; char a[2][8]; } s; use(&s); }"),
        (1, "void f(int n) { int a[n]; use(a); }"),
        (1, "void f(int n) { use(__builtin_alloca(n)); }"),
        (1, "__attribute__((stack_protect)) void f(void) { use(0); }"),
        (2, "void f(void) { char a[7]; use(a); }"),
        (2, "void f(void) { long a[100]; use(a); }"),
        (2, "void f(void) { int n; use(&n); }"),
        (3, "int f(int n) { return n + 1; }"),
        (4, "__attribute__((no_stack_protector)) void f(void) { char a[99]; use(a); }"),
    ];
    for (first, function) in functions {
        let dir = folder(&[("a.c", &format!("void use(void *); {function}"))]);
        for (index, kind) in kinds.iter().enumerate() {
            for level in ["-O0", "-O2"] {
                let code = dir.command(&format!("rcc -S -o - a.c {kind} {level}")).succeeds().text();
                assert_eq!(code.contains("__stack_chk_fail"), index >= first, "{kind} {level}: {function}");
            }
        }
    }
}
