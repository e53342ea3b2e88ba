//! The limits of the preprocessor and the compiler.

use crate::{capped, extend, folder, numbered, refused};

const CHAIN: usize = 200_000;

#[track_caller]
fn refuses(source: impl AsRef<[u8]>, message: &str) {
    refused(&folder("a.c", source), "rcc -c a.c", "a.c:", message);
}

/// Defines `A0` as `leaf`, and each further `An` as twice the one before.
fn doubling_macros(leaf: &str) -> String {
    format!("#define A0 {leaf}\n{}", numbered(40, |n| format!("#define A{} A{n} A{n}\n", n + 1)))
}

#[track_caller]
fn exits_with_zero(source: String) {
    let dir = folder("a.c", source);
    capped(&dir, "rcc -g -Wall a.c").succeeds();
    dir.command(&dir.path("a.out").to_string_lossy()).succeeds();
}

#[test]
fn long_expressions_are_below_the_limits() {
    let sum = " + a".repeat(CHAIN);
    let address = " + 2 - 1".repeat(CHAIN / 2);
    exits_with_zero(format!(
        "char t[{CHAIN}], *p = t{address}; int main(int a, char **v) {{ return 0{sum} != 2 * (p - t); }}"
    ));
    let choices = numbered(CHAIN, |n| format!("a == {n} ? {} :\n", n + 1));
    let copies = "b = ".repeat(CHAIN);
    exits_with_zero(format!("int main(void) {{ int a = {CHAIN} - 1, b; {copies} {choices} 0; return b != {CHAIN}; }}"));
}

#[test]
fn a_long_chain_of_else_if_is_below_the_limits() {
    let chain = numbered(CHAIN, |n| format!("if (a == {n}) return {n} != a; else\n"));
    exits_with_zero(format!("int main(void) {{ int a = {CHAIN} - 1; {chain} return 1; }}"));
}

#[test]
fn large_ranges_are_below_the_limits() {
    exits_with_zero(
        "short grid[3000][1000] = {[1 ... 2999][0 ... 999] = 7, [5 ... 6][0 ... 999] = 0, [2998 ... 2999][1 ... 2] = 9};
        char sparse[1 << 23] = {1, [(1 << 22) + 5] = 2};
        int main(int one, char **v) {
            struct { int a, b; } pairs[50000] = {[0 ... 49999] = {one, one}, [1 ... 49999] = {.b = 2 * one}};
            long sum = sparse[0] + sparse[(1 << 22) + 5];
            for (int i = 0; i < 3000000; i++) sum += grid[i / 1000][i % 1000];
            for (int i = 0; i < 50000; i++) sum += pairs[i].a + pairs[i].b;
            return sum != 3 + 2997 * 7000 + 4 * 2 + 100000;
        }"
        .into(),
    );
}

#[test]
fn includes() {
    refuses("#include \"a.c\"\n", "200");
    let tree = "#if __INCLUDE_LEVEL__ < 40\n#include \"a.c\"\n#include \"a.c\"\n#endif\n";
    refuses(tree, "a million inclusions");
    refuses(format!("{tree}/*{}*/", " ".repeat(1 << 20)), "more than once exceeds the limit of 256 MiB");
    let dir = folder("a.c", "#include \"a.h\"\n#include \"b.h\"\n");
    ["a.h", "b.h"].into_iter().for_each(|name| extend(&dir, name, (1 << 30) - 64));
    refused(&dir, "rcc -c a.c", "a.c:2:", "limit of 2 GiB of source");
    for directive in ["include", "embed"] {
        let dir = folder("a.c", format!("#{directive} \"large\"\n"));
        extend(&dir, "large", (1 << 30) + 1);
        refused(&dir, "rcc -c a.c", "a.c:1:", "limit of 1 GiB");
    }
}

#[test]
fn nesting_in_the_preprocessor() {
    refuses(format!("#define F(x) x\n{}{}", "F(".repeat(1100), ")".repeat(1100)), "1000");
    refuses(format!("#if {}\n#endif\n", "(".repeat(1100)), "1000");
}

#[test]
fn macro_expansion() {
    refuses(doubling_macros("") + "A40", "this macro exceeds the limit of 30000000 tokens");
    let long = doubling_macros(&"x".repeat(1 << 20)) + "#define S(x) #x\n#define T(x) S(x)\n";
    let uses = format!("{long}{}", "T(A4)\n".repeat(20));
    refused(&folder("a.c", uses), "rcc -M a.c", "a.c:", "all the macros so far exceeds the limit of 250000000 tokens");
    refused(&folder("a.c", format!("{long}A20")), "rcc -M a.c", "a.c:", "text exceeds the limit of 1 GiB");
    refuses(format!("{long}#define H <A20>\n#include H\n"), "#include expects");
}

#[test]
fn nesting() {
    for opener in ["(", "{", "!", "a ? ", "if (a) "] {
        refuses(format!("int f(int a) {{ {} }}", opener.repeat(10_100)), "nesting exceeds the limit of 10000");
    }
    refuses("struct {".repeat(1100), "nesting exceeds the limit");
    refuses(format!("int {}p;", "*".repeat(2100)), "derivations in a type exceeds the limit of 2000");
}

#[test]
fn chains() {
    for link in ["a + ", "a = ", "if (a); else "] {
        refuses(format!("void f(int a) {{ {} a; }}", link.repeat(1_000_100)), "exceeds the limit of 1000000");
    }
}

#[test]
fn lists() {
    refuses(
        format!("int f({}z) {{}}", numbered(10_000, |n| format!("a{n}, "))),
        "parameters exceeds the limit of 10000",
    );
    let associations = numbered(10_000, |n| format!("struct s{n} {{ int a; }}: 1, "));
    refuses(format!("int x = _Generic(1, {associations} default: 2);"), "'_Generic' exceeds the limit of 10000");
    refuses(
        format!("void f(int a) {{ asm(\"\" : : {} \"m\"(a)); }}", "\"m\"(a), ".repeat(100)),
        "'asm' exceeds the limit of 100",
    );
    refuses(format!("long double x = 0.{}L;", "1".repeat(20_000)), "number exceeds the limit of 20000");
}

#[test]
fn size_of_a_function() {
    let statements = format!("{}void f(int a) {{ {} }}", doubling_macros(&"a++; ".repeat(1024)), "A10 ".repeat(20));
    refuses(statements, "in a function exceeds the limit of 20000000");
    refuses("void f(void) { char a[1L << 31] = {1}; }", "more than 1,984 MiB");
}

#[test]
fn growth_of_a_function() {
    const MESSAGE: &str = "exceeds the limit of 4000000 nodes";
    let inlined = "static inline __attribute__((always_inline)) void";
    let calls = numbered(50, |n| format!("{inlined} f{}(void) {{ f{n}(); f{n}(); }}\n", n + 1));
    refuses(format!("{inlined} f0(void) {{}} {calls} void g(void) {{ f50(); }}"), MESSAGE);
    refuses(
        format!("typedef char v __attribute__((vector_size(65536))); v f(v a) {{ return {}a; }}", "a + ".repeat(300)),
        MESSAGE,
    );
    refuses(
        format!("void f(int a) {{ top: {} }}", numbered(2000, |n| format!("int v{n}[a]; if (a) goto top;"))),
        MESSAGE,
    );
}

#[test]
fn size_of_data() {
    const DATA: &str = "initialized data exceeds the limit of 2 GiB";
    refuses("char a[1L << 40] = {1};", DATA);
    refuses("int a[] = {[1 << 30] = 1};", DATA);
    refuses(numbered(5, |n| format!("char a{n}[1 << 29] = {{1}};")), DATA);
    refuses(doubling_macros(&format!("\"{}\"", "x".repeat(1 << 20))) + "char *s = A20;", DATA);
    refuses("const char a[1L << 33];", "larger than the limit of 2 GiB");
    refuses("int a[1L << 62];", "too large");
    refuses("_Alignas(1 << 29) char a;", "2^28");
    refuses("typedef char v __attribute__((vector_size(1 << 17)));", "vector");
    refuses("struct { int a : 1L << 40; } s;", "bits wide");
    refuses("_BitInt(1L << 40) b;", "_BitInt");
}

#[test]
fn designators() {
    const MESSAGE: &str = "repeat or override exceeds the limit of 2 GiB";
    refuses("void *a[] = {[0 ... 1 << 26] = a};", MESSAGE);
    refuses("void f(int x) { int a[] = {[0 ... 1 << 25] = x}; }", MESSAGE);
    refuses(format!("char a[] = {{ {} }};", "[0 ... 1 << 22] = 1,".repeat(10_000)), MESSAGE);
    refuses(format!("char a[2][1 << 22] = {{ [1][0] = 1, {} }};", "[0] = {},".repeat(10_000)), MESSAGE);
}

#[test]
fn dotnet() {
    let dir = folder("a.c", format!("void f({}int z) {{}}", numbered(65_534, |n| format!("int a{n}, "))));
    refused(&dir, "rcc --target=dotnet -c a.c", "a.c:1:", "65534 locals or arguments");
    dir.write("a.c", "char a[1L << 31]; int main(void) { return a[1]; }");
    refused(&dir, "rcc --target=dotnet a.c", "a.c:", "data exceeds");
}

#[test]
fn floods_of_messages() {
    let said = |source: String| capped(&folder("a.c", source), "rcc -c a.c").run();
    let errors = said("int = 1;\n".repeat(1_000_000));
    assert_eq!((errors.code(), errors.stderr.matches("error:").count()), (Some(1), 20));
    let warnings = said("#warning x\n".repeat(1_000_000));
    assert_eq!((warnings.code(), warnings.stderr.matches("warning:").count()), (Some(0), 20_000));
    assert!(warnings.stderr.ends_with("only the first 20000 warnings are shown\n"));
    let long_name = said(format!("int a = {};", "b".repeat(1_000_000)));
    assert!(long_name.code() == Some(1) && long_name.stderr.len() < 10_000);
}
