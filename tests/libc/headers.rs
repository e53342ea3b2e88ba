//! The bundled headers: each stands alone, declares only what exists, and keeps out of a strict program's names.

use crate::rcc;
use rcc_libc::Headers;
use rcc_tests::{Isa, Scratch, have};
use std::collections::BTreeSet;

const C89_HEADERS: &str =
    "assert ctype errno float limits locale math setjmp signal stdarg stddef stdio stdlib string time";
const LATER_HEADERS: &str = "complex fenv inttypes iso646 stdalign stdatomic stdbool stdint stdnoreturn tgmath threads uchar \
                             wchar wctype";

fn public_headers(isa: Isa) -> BTreeSet<&'static str> {
    let is_for_isa = |name: &&str| isa == Isa::X86_64 || !name.contains("intrin") && *name != "cpuid.h";
    let names = Headers::Compiler.names().chain(Headers::Linux.names());
    names.filter(|name| !name.starts_with("bits/")).filter(is_for_isa).collect()
}

fn includes<'a>(headers: impl IntoIterator<Item = &'a str>) -> String {
    headers.into_iter().map(|name| format!("#include <{name}>\n")).collect()
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

#[test]
fn each_compiles_alone_under_each_standard() {
    let dir = Scratch::new();
    let write = |name: &str| dir.write(&format!("{}.c", name.replace('/', "-")), includes([name, name]) + "int x;\n");
    let standards = ["c89", "c99", "c11", "c17", "c23", "gnu89", "gnu17", "gnu23"];
    for (standard, isa) in standards.into_iter().zip(Isa::ALL.into_iter().cycle()) {
        let files: Vec<_> = public_headers(isa).into_iter().map(write).collect();
        for features in ["-U_GNU_SOURCE", "-D_GNU_SOURCE", "-D_POSIX_C_SOURCE=200809L"] {
            let flags = [&format!("-std={standard}"), features, "-fsyntax-only", "-Wall", "-pedantic", "-Werror"];
            rcc(&dir, isa).args(flags).args(&files).succeeds();
        }
    }
}

/// `configure` believes what is declared, so a declared function must link.
#[test]
fn every_declared_function_is_defined() {
    for isa in Isa::ALL {
        let dir = Scratch::new();
        let all = "#define _GNU_SOURCE\n".to_owned()
            + &includes(public_headers(isa).into_iter().filter(|name| !name.contains("intrin")));
        dir.write("all.c", &all);
        let text = rcc(&dir, isa).args(["-E", "-P", "all.c"]).succeeds().text();
        let no_functions = ["alloca", "void", "int", "sizeof", "ssize_t", "strerror_r", "if", "for", "while", "return"];
        let before_parentheses =
            text.split('(').filter_map(|part| part.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let is_function = |name: &&str| {
            !name.is_empty() && !name.starts_with('_') && !name.ends_with("_t") && !no_functions.contains(name)
        };
        let functions: BTreeSet<&str> = before_parentheses.filter(is_function).collect();
        assert!(functions.len() > 1000);
        let addresses: String = functions.iter().map(|name| format!("(void *){name},\n")).collect();
        dir.write(
            "uses.c",
            format!("{all}void *const used[] = {{{addresses}}};\nint main(int n, char **v) {{ return !used[n]; }}\n"),
        );
        rcc(&dir, isa).arg("uses.c").succeeds();
    }
}

/// Whether ISO C keeps the name from programs that include its headers (C17 7.1.3 and 7.31).
fn is_reserved(name: &str) -> bool {
    let follows = |prefixes: &[&str], next: fn(char) -> bool| {
        prefixes.iter().any(|prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(next)))
    };
    name.starts_with('_')
        || follows(&["E", "SIG", "LC_", "FE_", "FP_"], |c| c.is_ascii_uppercase() || c.is_ascii_digit())
        || follows(&["is", "to", "str", "mem", "wcs", "atomic_", "tm_"], |c| c.is_ascii_lowercase())
}

/// In a strict build glibc shows only ISO C's names, so it serves as the list of them.
#[test]
fn a_strict_build_sees_only_iso_names() {
    if !have(&["gcc"]) {
        return;
    }
    let dir = Scratch::new();
    for (standard, headers) in [("c89", C89_HEADERS.to_owned()), ("c17", format!("{C89_HEADERS} {LATER_HEADERS}"))] {
        for header in headers.split_whitespace() {
            dir.write("one.c", format!("#include <{header}.h>\n"));
            let names = |compiler: &str| -> BTreeSet<String> {
                let text = dir.command(&format!("{compiler} -std={standard} -E -P -dD one.c")).succeeds().text();
                // Of a macro only the name can clash; its parameters and body cannot.
                let visible = |line| match str::strip_prefix(line, "#define ") {
                    Some(definition) => identifiers(definition).take(1),
                    None => identifiers(if line.starts_with('#') { "" } else { line }).take(usize::MAX),
                };
                text.lines().flat_map(visible).map(str::to_owned).collect()
            };
            let keywords =
                "char const double enum extern float int long short signed struct typedef union unsigned void volatile";
            let mut extra = &names("rcc") - &names("gcc");
            extra.retain(|name| !is_reserved(name) && !keywords.split(' ').any(|keyword| keyword == name));
            assert!(extra.is_empty(), "<{header}.h> under -std={standard} has {extra:?}");
        }
    }
}
