//! Long input is accepted, on a small stack; input past a limit is refused with one clear error.

use crate::check;

fn accepts(source: String) {
    assert_eq!(check(source, "-Wall -Wextra -Wno-unused").messages, "");
}

fn refuses(source: String, what: &str) {
    let messages = check(source, "").messages;
    let first = messages.lines().next().unwrap_or_default();
    assert!(first.contains(what) && first.contains("exceeds the limit"), "{first}");
    assert_eq!(messages.matches("error:").count(), 1);
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn long_chains_are_accepted() {
    accepts(format!("int f(int a) {{ return a{}; }}", " + a".repeat(200_000)));
    accepts(format!(
        "int f(int a) {{ {} return 0; }}",
        numbered(200_000, |n| format!("if (a == {n}) return 1; else\n"))
    ));
    accepts(format!(
        "int f(int a) {{ switch (a) {{ {} return 1; }} return 0; }}",
        numbered(100_000, |n| format!("case {n}:\n"))
    ));
}

#[test]
fn wide_declarations_are_accepted() {
    let members = numbered(50_000, |n| format!("int m{n};\n"));
    accepts(format!("struct {{ {members} }} s = {{ {} }};", numbered(50_000, |n| format!(".m{} = 1,\n", 49_999 - n))));
    accepts(format!("enum : long {{ {} }};", numbered(50_000, |n| format!("e{n},\n"))));
    accepts(format!("char *p[] = {{ {} }};", numbered(50_000, |n| format!("[{}] = \"{n}\",\n", 49_999 - n))));
    accepts(format!(
        "void f(int a) {{ int v[][1] = {{ {} }}; }}",
        numbered(50_000, |n| format!("[{}] = {{ a }},\n", 49_999 - n))
    ));
    accepts("char huge[1L << 40] = { 0 }; char sparse[] = { [0 ... 1L << 30] = 0 };".into());
}

#[test]
fn deep_nesting_is_accepted_up_to_the_limit() {
    accepts(format!("int f(int a) {{ return {}a{}; }}", "(".repeat(9_000), ")".repeat(9_000)));
    accepts(format!("void f(void) {}{}", "{".repeat(9_000), "}".repeat(9_000)));
    accepts(format!("int f(int a) {{ return {}0; }}", "a ? 1 : ".repeat(9_000)));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let body = |text: &str| format!("int f(int a) {{ {} }}", text.repeat(20_000));
    for opener in [
        "(",
        "{",
        "-",
        "a ? ",
        "f(",
        "a[",
        "({",
        "if (a) ",
        "for (;;) ",
        "sizeof ",
        "(int)",
        "__extension__ ",
        "typeof(",
    ] {
        refuses(body(&format!("{opener}\n")), "nesting");
    }
    refuses("struct {\n".repeat(20_000), "nesting");
    refuses(format!("int {}", "(\n".repeat(20_000)), "nesting");
    refuses(format!("int a{};", "[1]\n".repeat(20_000)), "nesting");
    refuses(format!("int {}p;", "*\n".repeat(20_000)), "derivations");
    refuses(
        format!("typedef int T0; {}", numbered(60, |n| format!("typedef T{n} (*T{})(T{n}, T{n});\n", n + 1))),
        "derivations",
    );
    refuses("char far[] = { [1L << 40] = 1 };".into(), "initialized data");
}
