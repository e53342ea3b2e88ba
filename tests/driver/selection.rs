//! The instructions that AArch64 and RISC-V get for common idioms.

use crate::folder;
use rcc_tests::{Isa, have};

/// Checks that each function is these mnemonics and a return, apart from copies.
fn check(isa: Isa, cases: &[(&str, &str)]) {
    for (function, expected) in cases {
        let dir = folder(&[("f.c", function)]);
        dir.command(&format!("rcc {} -O2 -S f.c", isa.target_flag())).succeeds();
        let text = dir.read_text("f.s");
        let is_work = |word: &&str| !word.starts_with('.') && !word.ends_with(':') && !["mv", "mov"].contains(word);
        let words = text.lines().filter_map(|line| line.split_whitespace().next());
        let mnemonics: Vec<&str> = words.filter(is_work).collect();
        assert_eq!(mnemonics.join(" "), format!("{expected} ret"), "{function}\n{text}");
    }
}

#[test]
fn aarch64_folds_operands() {
    let cases = [
        ("long f(long *p, int i) { return p[i]; }", "ldr"),
        ("long f(long a, int b) { return a + b * 8l; }", "add"),
        ("long f(long a, int b, int c) { return a + (long)b * c; }", "smaddl"),
        ("int f(int a, int b) { return a & ~(b >> 3); }", "bic"),
        ("unsigned f(unsigned long a) { return a >> 37 & 63; }", "ubfx"),
        ("unsigned f(unsigned a, unsigned b) { return a & ~0xf0 | (b & 15) << 4; }", "bfi"),
        ("int f(int a, int b) { return a > 3 & b != 7; }", "cmp ccmp cset"),
        ("int f(int a, int b) { int d = a - b; return d < 0 ? b : d; }", "subs csel"),
        ("void f(long *p, long a, long b) { p[3] = b, p[2] = a; }", "stp"),
        ("void f(volatile long *p, long a, long b) { p[2] = a, p[3] = b; }", "str str"),
        ("char *f(char *p) { while (*p++); return p; }", "ldrb cbnz"),
        ("int g; int f(void) { return g; }", "adrp ldr"),
        ("void g(int *); int f(void) { int x; g(&x); return x; }", "str add bl ldr ldr"),
    ];
    check(Isa::Aarch64, &cases);
}

#[test]
fn riscv_avoids_needless_extensions_and_constants() {
    let cases = [
        ("long f(int a, int b) { return a + b; }", "addw"),
        ("unsigned long f(unsigned short *p) { return (unsigned)p[0] + p[1]; }", "lhu lhu addw"),
        ("int f(long *p) { return *p; }", "lw"),
        ("long f(long a) { return a >> 7 & 0xfffff; }", "slli srli"),
        ("long f(long *p) { return p[1000] + p[1002]; }", "li add ld ld add"),
    ];
    check(Isa::Riscv64, &cases);
}

#[test]
fn an_undefined_weak_symbol_is_null_under_gnu_ld() {
    let dir = folder(&[("f.c", "extern int missing __attribute__((weak)); int main(void) { return &missing != 0; }")]);
    for isa in Isa::ALL.into_iter().filter(|isa| have(&[&isa.gnu("gcc")]) && isa.can_run()) {
        dir.command(&format!("rcc {} -c f.c", isa.target_flag())).succeeds();
        dir.command(&format!("{} -static f.o -o program", isa.gnu("gcc"))).succeeds();
        isa.runner(&dir.path("program")).succeeds();
    }
}
