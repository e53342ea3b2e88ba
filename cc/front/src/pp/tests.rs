//! Preprocesses small programs from memory and checks the text or the messages.

use super::*;
use crate::diag::WarningOptions;
use crate::lang::Lang;

static HEADERS: EmbeddedDir = EmbeddedDir {
    name: "<test>",
    get: |name| match name {
        "else.h" => Some(b"#ifndef E\n#define E\n#else\nagain\n#endif\n"),
        "guard.h" => Some(b"/* c */\n#ifndef G\n#define G\nguarded\n#endif\n"),
        "next.h" => Some(b"first\n#include_next <next.h>\n"),
        "noisy.h" => Some(b"#define N 1\n#define N 2\n"),
        "once.h" => Some(b"#pragma once\nonce\n"),
        "self.h" => Some(b"#include <self.h>\n"),
        "sub/a.h" => Some(b"#include \"b.h\"\n"),
        "sub/b.h" => Some(b"__FILE__ __INCLUDE_LEVEL__\n"),
        "tail.h" => Some(b"#ifndef T\n#define T\n#endif\ntail\n"),
        _ => None,
    },
};
static LATER: EmbeddedDir = EmbeddedDir { name: "<later>", get: |name| (name == "next.h").then_some(b"second\n") };

fn run(source: &[u8], lang: Lang, print: PrintOptions) -> (String, String) {
    let cx = Context::new(lang, WarningOptions::default());
    let system_dirs = vec![IncludeDir::Embedded(HEADERS), IncludeDir::Embedded(LATER)];
    let options = Options { system_dirs, source_date: Some(1_709_210_096), ..Options::default() };
    let (cache, mut out) = (FileCache::default(), Vec::new());
    Preprocessor::new(&cx, &options, &cache, Input::Text { name: "t.c", bytes: source })
        .print(print, &mut out)
        .unwrap();
    (String::from_utf8_lossy(&out).into_owned(), cx.render_diagnostics(false))
}

const PLAIN: PrintOptions = PrintOptions { no_line_markers: true, comments: false, macros: MacroDump::None };

#[track_caller]
fn check_in(lang: Lang, source: impl AsRef<[u8]>, expected: &str) {
    let (text, messages) = run(source.as_ref(), lang, PLAIN);
    assert_eq!(messages, "");
    assert_eq!(text.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

#[track_caller]
fn check(source: impl AsRef<[u8]>, expected: &str) {
    check_in(Lang::default(), source, expected);
}

#[track_caller]
fn fails(source: impl AsRef<[u8]>, expected: &str) {
    let messages = run(source.as_ref(), Lang::default(), PLAIN).1;
    assert!(messages.contains(expected), "{messages}");
}

#[test]
fn a_macro_is_not_replaced_within_itself() {
    check("#define a a b\n#define b a\na b", "a a a b");
    check("#define f(x) x f\nf(1)(2)", "1 f(2)");
    check("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2*9*g");
    check("#define id(x) x\n#define open id(open\nopen)", "open");
    check("#define E\n#define later(m) m E\n#define now(x) x\n#define f() 1\nlater(f)() now(later(f)())", "f () 1");
}

#[test]
fn a_call_may_span_lines_and_directives() {
    check("#define f(a,b) b a\nf\n(1,\n#if 0\n2\n#else\n(3,4)\n#endif\n) f;", "(3,4) 1 f;");
    check("#define f() 1\nf\n#define g\n()", "f ()");
}

#[test]
fn stringizing_and_pasting() {
    check("#define s(x) #x\ns(  a  + \"b\\n\"\n'\"') s() s(<:)", r#""a + \"b\\n\" '\"'" "" "<:""#);
    check(
        "#define c(a,b) a##b\nc(1,2) c(,x) c(x,) c(,) c(<,<=) c(L,'a') c(1e,+) c(a b,c d)",
        "12 x x <<= L'a' 1e+ a bc d",
    );
    check("#define c(a,b,d) [a##b##d]\n#define xy 7\nc(x,,y) c(,,) c(0,x,1)", "[7] [] [0x1]");
    check(
        "#define s(x) #x\n#define t(x) s(x)\n#define E\n#define p(a,b) a b.\nt(a E+E b) t(p(1,))",
        r#""a + b" "1 .""#,
    );
}

#[test]
fn variable_arguments() {
    check("#define f(a,...) g(a, ##__VA_ARGS__)\nf(1) f(1,) f(1,2,3)", "g(1) g(1,) g(1,2,3)");
    check("#define f(rest...) g(0, ##rest)\nf() f(1)", "g(0) g(0,1)");
    check("#define E\n#define f(...) [__VA_OPT__((a) __VA_ARGS__)]\nf() f(E) f(1,2)", "[] [] [(a) 1,2]");
    check("#define f(x,...) x##__VA_OPT__(b c)##d #__VA_OPT__(x x##x)\nf(a) f(a,1)", r#"ad "" ab cd "a aa""#);
}

#[test]
fn printed_tokens_read_back_the_same() {
    check("#define p +\n#define id(x) x\n+p p+ id(a)id(b) id(1)id(.) id(/)* id(-)> a+b", "+ + + + a b 1 . / * - > a+b");
}

#[test]
fn conditions() {
    let truths = [
        "-1 < 0 && !(-1 < 0u) && 1 ? 2 : 1/0",
        "0x7fffffffffffffff + 0 > 0 && 0xffffffffffffffff > 0 && 010 == 8 && 0b11 == 3 && 1'000ull == 1000",
        "(1 ? -1 : 0u) > 0 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 1 << 2 + 1 == 8",
        "'a' == 97 && '\\377' < 0 && '\\n' == 10 && L'é' == 233 && 'ab' == 0x6162 && '\\x41' == 65",
        "defined __FILE__ && !defined(nothing) && nothing == 0 && int == 0",
        "__has_include(<guard.h>) && !__has_include(\"none.h\") && __has_embed(\"none\") == 0",
    ];
    for truth in truths {
        check(format!("#if {truth}\nyes\n#endif"), "yes");
    }
    check("#if 0\n#if 1/0\n#else\n#endif\na\n#elifdef X\nb\n#elifndef X\nc\n#elif 1/0\n#else\nd\n#endif", "c");
}

#[test]
fn a_false_group_hides_only_what_is_not_a_directive() {
    check("#if 0\ndon't\n\"/*\"\n/*\n#endif\n*/ x # endif\n\\\n /* c */ # /* d */ else\nyes\n%:endif", "yes");
    check("#if 0\n// \\\n#else\na \\\n#else\n1'0 /*\n#else\n*/\n#endif\nend", "end");
}

#[test]
fn splices_may_fall_anywhere() {
    let source = "#define f(a) a>>=1.5e+3 /*c*/ \"s\\\\\" ... L'x' //d\nf(word) %:%: 12";
    for at in 0..=source.len() {
        for splice in ["\\\n", "\\ \t\r\n\\\n"] {
            check([&source[..at], splice, &source[at..]].concat(), "word>>=1.5e+3 \"s\\\\\" ... L'x' %:%: 12");
        }
    }
}

#[test]
fn files_as_people_save_them() {
    check(b"\xEF\xBB\xBF#define a 1\r\na __LINE__\r\n", "1 2");
    check(b"#define a 1\ra // c\r__LINE__", "1 3");
    check(b"\x0C#define a 1 /* \xE9\x83\x5C */\na\n\x1A", "1");
    check("#define \\u00e9t$ 1\nét$ R\"x(a\"\n)x\"", "1 \"a\\\"\\n\"");
    fails(b"\xFF\xFEi\0n\0t\0", "t.c is saved as UTF-16");
    fails(b"// \x95\x5C\nint hidden;", "half of a Shift_JIS");
    check(b"// \x95\x5C\n// c\nint", "int");
    let mut strict = Lang::default();
    strict.set_standard("c99");
    check_in(strict, "??=define a ??( ???/\n\na", "[ ?");
}

#[test]
fn headers() {
    let twice = |name: &str| format!("#include <{name}>\n#include \"{name}\"\n");
    check(twice("guard.h") + &twice("once.h") + &twice("tail.h") + &twice("else.h"), "guarded once tail tail again");
    check("#include <guard.h>\n#undef G\n#define H <guard.h>\n#include H", "guarded guarded");
    check("#include <next.h>\n#include <sub/a.h>\n#include <noisy.h>", "first second \"<test>/sub/b.h\" 2");
}

#[test]
fn built_in_macros() {
    check("#define L __LINE__\nL\n#line 40 \"a\\\\b\"\nL __FILE__ __COUNTER__ __COUNTER__", "2 40 \"a\\\\b\" 0 1");
    check("__DATE__ __TIME__ __TIMESTAMP__", "\"Feb 29 2024\" \"12:34:56\" \"Thu Feb 29 12:34:56 2024\"");
}

#[test]
fn pragmas() {
    check("#define a 1\n#pragma push_macro(\"a\")\n#undef a\na\n_Pragma(\"pop_macro(\\\"a\\\")\") a", "a 1");
    check("#define twice(x) x b x\ntwice(_Pragma(\"p\"))", "#pragma p b #pragma p");
    check("#pragma GCC diagnostic ignored \"-Wcpp\"\n#warning hush", "#pragma GCC diagnostic ignored \"-Wcpp\"");
    let pushed = "#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wcpp\"\n#warning a\n#pragma GCC diagnostic pop\n#warning b";
    fails(pushed, "t.c:3:2: error: #warning a [-Werror=cpp]");
    fails(pushed, "t.c:5:2: warning: #warning b [-Wcpp]");
}

#[test]
fn embedding() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    check(format!("#embed \"{path}\" limit(1+2) prefix(a,) __suffix__(,b) if_empty(c)"), "a,91,112,97,b");
    check(format!("#embed \"{path}\" limit(0) prefix(a,) if_empty(c)"), "c");
}

#[test]
fn assembly_keeps_its_comments_and_immediates() {
    let assembly = Lang { assembly: true, ..Lang::default() };
    check_in(
        assembly,
        "#define N 4\n#define m(r) mov r, #1\n# it's 1\nadd $N, 1f\nm(x0)",
        "# it's 1 add $4, 1f mov x0, #1",
    );
}

#[test]
fn line_markers_and_macro_dumps() {
    let text = run(b"a\n#include <once.h>\n\n  b", Lang::default(), PrintOptions::default()).0;
    let expected = "# 1 \"t.c\"\na\n# 1 \"<test>/once.h\" 1 3 4\n\nonce\n# 3 \"t.c\" 2\n\n  b\n";
    assert!(text.starts_with("# 0 \"t.c\"\n") && text.ends_with(expected), "{text}");
    let text = run(
        b"#define f(x) x /* a */\n/* b\n*/ f(1 // c\n) // d\n",
        Lang::default(),
        PrintOptions { comments: true, ..PLAIN },
    )
    .0;
    assert_eq!(text, "/* b\n*/ 1 // d\n");
    let dump = PrintOptions { macros: MacroDump::Final, ..PLAIN };
    let text = run(b"#define f(a, ...) #a  a ## 1 __VA_OPT__(x)\n#define e\ntext", Lang::default(), dump).0;
    assert_eq!(text, "#define f(a,...) #a a ## 1 __VA_OPT__(x)\n#define e \n");
}

#[test]
fn errors_name_their_place() {
    for (source, expected) in [
        ("#include <none.h>", "t.c:1:10: fatal error: none.h: No such file"),
        ("#include x", "t.c:1:10: error: #include expects"),
        ("#if 1\n", "t.c:1:2: error: unterminated conditional"),
        ("#endif", "#endif without #if"),
        ("#if 1\n#else\n#elif 1\n#endif", "t.c:3:2: error: #elif after #else"),
        ("#if 1 +\n#endif", "t.c:1:8: error: expected a value"),
        ("#if 1.5\n#endif", "'1.5' is not an integer"),
        ("#if 1/0\n#endif", "division by zero"),
        ("#define f(a,a)", "duplicate macro parameter 'a'"),
        ("#define f(a) #b", "'#' is not followed"),
        ("#define f a ##", "'##' cannot appear"),
        ("#define f(a) a\nf(1,2)", "t.c:2:1: error: macro 'f' takes 1 argument, but is given 2"),
        ("#define f(a) a\nf(1", "unterminated argument list"),
        ("#define a 1\n#define a 2", "t.c:2:9: warning: 'a' redefined"),
        ("#pragma GCC poison gets\ngets", "poisoned 'gets'"),
        ("#bogus", "invalid preprocessing directive #bogus"),
        ("a /* b", "t.c:1:3: error: unterminated comment"),
    ] {
        fails(source, expected);
    }
}

#[test]
fn a_message_shows_its_line_and_macros() {
    let messages = run(b"#define cat(a, b) a ## b\nint x = cat(+, /);\n", Lang::default(), PLAIN).1;
    let expected = "\
t.c:2:9: error: pasting '+' and '/' does not give a valid preprocessing token
  2 | int x = cat(+, /);
    |         ^^^
t.c:1:24: note: expanded from macro 'cat'
  1 | #define cat(a, b) a ## b
    |                        ^
";
    assert_eq!(messages, expected);
}

#[test]
fn what_is_missing_after_a_macro_is_missing_after_its_arguments() {
    let (cx, options, cache) =
        (Context::new(Lang::default(), WarningOptions::default()), Options::default(), FileCache::default());
    let (input, mut tokens) = (Input::Text { name: "t.c", bytes: b"#define f(a) g\nf((1) \")\") x" }, Vec::new());
    Preprocessor::new(&cx, &options, &cache, input).refill(&mut tokens);
    cx.report(&STRAY, tokens[0].loc).after();
    assert!(cx.render_diagnostics(false).starts_with("t.c:2:11:"));
}

#[test]
fn runaway_input_is_refused() {
    fails("#include <self.h>", "nested more than 200 deep");
    fails(format!("#define f(x) x\n{}{}", "f(".repeat(1100), ")".repeat(1100)), "nested more than 1000 deep");
    fails(format!("#if {}\n#endif", "(".repeat(1100)), "nested more than 1000 deep");
    fails(format!("#define d(x) x x x x x x x x\n{}1{}", "d(".repeat(20), ")".repeat(20)), "exceeds the limit");
}
