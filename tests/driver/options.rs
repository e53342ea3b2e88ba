//! Flags are implemented, accepted or refused, and queries are answered.

use crate::{HELLO, folder, status_of};
use rcc_tests::Cmd;

#[test]
fn flags_that_only_tune_are_accepted() {
    let flags = "-O3 -Os -pipe -ggdb -fexcess-precision=standard -fno-omit-frame-pointer -fno-asynchronous-unwind-tables -flto=auto \
                 -fno-stack-protector -funroll-loops -fno-tree-vectorize -mtune=generic --param max-inline-insns-single=9 -pthread \
                 -Wall -Wextra -Wcast-align=strict -Wstack-usage=900 -Wno-made-up -Werror=format-security -fdiagnostics-color=never";
    assert_eq!(folder(&[("a.c", HELLO)]).command(&format!("rcc a.c {flags}")).succeeds().stderr, "");
}

#[test]
fn flags_that_cannot_be_honoured_are_refused() {
    let dir = folder(&[("a.c", HELLO)]);
    for flag in
        "-fsanitize=address -ftrapv -fopenmp -fshort-wchar -fpack-struct -fcf-protection -m32 -gsplit-dwarf -Ofoo"
            .split(' ')
    {
        dir.command("rcc a.c").arg(flag).fails_with(&format!("'{flag}' is not supported"));
    }
    for flag in ["-V", "-qversion", "-version", "-fmade-up", "-std=c++11", "--made-up"] {
        dir.command("rcc a.c").arg(flag).fails_with(&format!("unrecognized command-line option '{flag}'"));
    }
    dir.command("rcc a.c --target=riscv64-linux -march=rv64imac").fails_with("not supported for riscv64");
    dir.command("rcc a.c --target=vax").fails_with("unknown target 'vax'");
    dir.command("rcc a.c -Wl,-framework,Foundation").fails_with("framework");
    dir.command("rcc a.c -o").fails_with("missing argument to '-o'");
    dir.command("rcc a.cpp").fails_with("only C");
    dir.command("rcc").fails_with("no input files");
    assert!(!dir.exists("a.out"));
    assert!(dir.command("rcc a.c -Wmade-up").succeeds().stderr.contains("unknown warning option '-Wmade-up'"));
}

#[test]
fn flags_change_meaning() {
    let returning =
        |expression: &str| folder(&[("a.c", &format!("enum e {{ E }}; int main(void) {{ return {expression}; }}"))]);
    assert_eq!(status_of(&returning("(char)200 < 0"), "a.c -funsigned-char -fsigned-char"), 1);
    assert_eq!(status_of(&returning("(char)200 < 0"), "a.c -funsigned-char"), 0);
    assert_eq!(status_of(&returning("sizeof(enum e)"), "a.c -fshort-enums"), 1);
    assert_eq!(status_of(&returning("__STDC_VERSION__ % 100"), "a.c -std=c11"), 12);
    assert_eq!(status_of(&returning("A + B(2)"), "a.c -DA=9 -U A -D A -DB(x)=x*x"), 5);
    assert_eq!(
        status_of(&returning("({ volatile int big = 0x7fffffff; int x = big; x + 1 < x; })"), "a.c -O2 -fwrapv"),
        1
    );

    let dir = folder(&[("a.c", "int shared; int main(void) { return shared; }"), ("b.c", "int shared = 4;")]);
    dir.command("rcc a.c b.c").fails_with("shared");
    assert_eq!(status_of(&dir, "-fcommon a.c b.c"), 4);
}

#[test]
fn include_path_order() {
    let next = |name: &str| format!("{name}\n#if __has_include_next(<h.h>)\n#include_next <h.h>\n#endif\n");
    let dir = folder(&[("a.c", "#include \"h.h\"\n"), ("first.h", "first")]);
    ["quote", "user", "cpath", "system", "after"]
        .iter()
        .for_each(|name| drop(dir.write(&format!("{name}/h.h"), next(name))));
    let rcc = dir
        .command("rcc -E -P a.c -idirafter after -isystem system -Iuser -iquote quote -include first.h")
        .env("CPATH", "cpath");
    assert_eq!(
        rcc.succeeds().text().split_whitespace().collect::<Vec<_>>(),
        ["first", "quote", "user", "cpath", "system", "after"]
    );
    dir.command("rcc -E -nostdinc -").stdin("#include <stdio.h>").fails_with("stdio.h");
}

#[test]
fn a_computed_include_joins_its_tokens() {
    let source = "#define DIR sub/\n#define NAME a b.h\n#define HEADER < DIR NAME >\n#include HEADER\n";
    let dir = folder(&[("a.c", source), ("sub/a b.h", "found")]);
    assert_eq!(dir.command("rcc -E -P -I. a.c").succeeds().text().trim(), "found");
}

#[test]
fn response_files() {
    let dir =
        folder(&[("a b.c", "int main(void) { return N; }"), ("outer", "'a b.c' @inner"), ("inner", "\"-DN=2 + 3\"\n")]);
    assert_eq!(status_of(&dir, "@outer"), 5);
}

#[test]
fn builds_are_reproducible() {
    let source = "const char *about = __FILE__ __DATE__ __TIME__; int main(void) { return *about; }";
    let build = || {
        let dir = folder(&[("a.c", source)]);
        let rcc =
            dir.command("rcc -g").arg(dir.path("a.c")).arg(format!("-ffile-prefix-map={}=/src", dir.root().display()));
        rcc.env("SOURCE_DATE_EPOCH", "86400").succeeds();
        dir.read("a.out")
    };
    let program = build();
    assert!(program == build() && String::from_utf8_lossy(&program).contains("/src/a.cJan  2 197000:00:00"));
}

#[test]
fn queries() {
    let ask = |query: &str| Cmd::parse(&format!("rcc {query}")).succeeds();
    assert!(
        ask("--version").text().starts_with("rcc ") && ask("--version").text().contains("Free Software Foundation")
    );
    assert!(ask("-v").stderr.contains("gcc version 12"));
    assert!(ask("-Wl,--version").text().contains("GNU"));
    assert_eq!(ask("-dumpmachine -target arm64-linux").text(), "aarch64-linux\n");
    assert_eq!(ask("-dumpversion").text(), "12\n");
    assert!(ask("-print-prog-name=ld").text().ends_with("/rcc-ld\n"));
    assert_eq!(ask("-print-file-name=absent").text(), "absent\n");
    assert_eq!(ask("-print-sysroot --sysroot=/x").text(), "/x\n");
    assert!(ask("-print-search-dirs").text().contains("\nlibraries: ="));
}

#[test]
fn time_report_names_the_stages() {
    let report = folder(&[("a.c", HELLO)]).command("rcc a.c -ftime-report").succeeds().stderr;
    assert!(["preprocess", "parse", "generate", "link"].iter().all(|stage| report.contains(stage)), "{report}");
}
