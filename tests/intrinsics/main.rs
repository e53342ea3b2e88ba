//! The x86-64 intrinsics headers against gcc's. The list of intrinsics comes from the headers, so that none is left out.

use rcc_tests::{Isa, Scratch, have};

const RCC: &str = "rcc --target=x86_64-linux";

/// A call of each intrinsic that is a function, or another name for one.
fn calls(dir: &Scratch) -> String {
    dir.write("all.c", "#include <x86intrin.h>\n");
    let text = dir.command(&format!("{RCC} -E -P all.c")).succeeds().text();
    let macros = dir.command(&format!("{RCC} -E -dM all.c")).succeeds().text();
    let mut calls = String::new();
    for definition in text.split("__artificial__))").skip(1) {
        let (head, rest) = definition.split_once('(').unwrap();
        let (result, name) = head.trim().rsplit_once(char::is_whitespace).unwrap();
        // The harness tries these itself, or their results are not fixed.
        if name.starts_with("__") || name.starts_with("_MM_") || name.contains("csr") || name.contains("undefined") {
            continue;
        }
        let params = rest.split_once(')').unwrap().0.split(',').filter(|param| *param != "void");
        let arguments: Vec<String> = params.enumerate().map(|(index, param)| argument(index, param)).collect();
        let aliases =
            macros.lines().filter_map(|line| line.strip_prefix("#define ")?.strip_suffix(&format!(" {name}")));
        for name in aliases.filter(|alias| !alias.contains([' ', '('])).chain([name]) {
            let value = if result.trim() == "void" { ", 0" } else { "" };
            calls += &format!("TRY({name}, {name}({}){value})\n", arguments.join(", "));
        }
    }
    calls
}

fn argument(index: usize, param: &str) -> String {
    let ty = param.rsplit_once("__").unwrap().0.trim().replace("__rcc_u64", "unsigned long long");
    match &ty[..] {
        _ if ty.ends_with('*') => "(void *)memory".to_owned(),
        "float" | "__m128" => format!("FROM(floats, {ty}, {index})"),
        "double" | "__m128d" => format!("FROM(doubles, {ty}, {index})"),
        _ => format!("FROM(integers, {ty}, {index})"),
    }
}

#[test]
fn every_intrinsic_gives_gccs_result() {
    let (dir, isa) = (Scratch::new(), Isa::X86_64);
    if !have(&[&isa.gnu("gcc")]) || !isa.can_run() {
        return;
    }
    dir.write("harness.c", include_str!("harness.c"));
    dir.write("calls.h", calls(&dir));
    let results = |compiler: &str| {
        dir.command(&format!("{compiler} harness.c -o program")).succeeds();
        dir.program(isa, "program").unwrap().succeeds().text()
    };
    let expected = results(&isa.gnu("gcc"));
    assert!(expected.lines().count() > 500);
    for level in ["-O0", "-O2"] {
        let found = results(&format!("{RCC} {level}"));
        let wrong: Vec<&str> =
            found.lines().zip(expected.lines()).filter(|pair| pair.0 != pair.1).map(|pair| pair.0).collect();
        assert!(wrong.is_empty() && found.lines().count() == expected.lines().count(), "{level}: {wrong:?}");
    }
}

#[test]
fn optimised_vectors_stay_in_registers() {
    let dir = Scratch::new();
    dir.write(
        "a.c",
        "#include <emmintrin.h>
         int matches(const void *row, char tag, __m128i bias) {
           __m128i bytes = _mm_add_epi8(_mm_slli_epi16(_mm_loadu_si128(row), 3), _mm_shuffle_epi32(bias, 27));
           return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(tag)));
         }",
    );
    let code = dir.command(&format!("{RCC} -O2 -std=c89 -pedantic-errors -Wall -Werror -S a.c -o -")).succeeds().text();
    assert!(
        ["psllw $3", "pshufd $27", "paddb", "pcmpeqb", "pmovmskb"].iter().all(|name| code.contains(name)),
        "{code}"
    );
    assert!(!code.contains("%rsp") && !code.contains("%rbp"), "{code}");
}
