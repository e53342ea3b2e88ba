//! Objects, archives and the stand-alone linker.

use super::{assert_prints, rcc};
use rcc_tests::{Random, Scratch, have};

const MAIN: &str = r#"#include <stdio.h>
    int shared_count, twice(int), chosen(void);
    extern int absent(void) __attribute__((weak));
    __attribute__((weak)) int fallback(void) { return 1; }
    int main(void) { printf("%d %d %d %d %d\n", twice(21), shared_count, chosen(), fallback(), absent ? absent() : -1); }"#;
const PARTS: [(&str, &str); 3] = [
    ("twice.c", "int shared_count; int twice(int x) { shared_count++; return 2 * x; }"),
    (
        "chosen.c",
        "static int twice(int x) { return x; } int chosen(void) { return twice(7); } int fallback(void) { return 2; }",
    ),
    ("unused.c", "int absent(void) { return 0; } int main(void) { return 1; }"),
];
const PRINTED: &str = "42 1 7 2 -1\n";

fn objects() -> Scratch {
    let dir = Scratch::new();
    PARTS.into_iter().chain([("main.c", MAIN)]).for_each(|(name, text)| drop(dir.write(name, text)));
    rcc(&dir, "-fcommon -g -c main.c twice.c chosen.c unused.c").succeeds();
    dir
}

#[test]
fn objects_and_archives_link_as_on_other_targets() {
    let dir = objects();
    for archiver in ["rcc-ar", "ar"].into_iter().filter(|&name| name == "rcc-ar" || have(&[name])) {
        dir.command(&format!("{archiver} rcs lib{archiver}.a twice.o chosen.o unused.o")).succeeds();
        rcc(&dir, &format!("main.o -L. -l{archiver} -lm -lpthread -o by-rcc.dll")).succeeds();
        assert_prints(&dir, "by-rcc.dll", PRINTED);
    }
    dir.command("rcc-ld -s main.o librcc-ar.a -o by-ld.dll").succeeds();
    assert_prints(&dir, "by-ld.dll", PRINTED);
    assert!(dir.exists("by-rcc.pdb") && !dir.exists("by-ld.pdb"));
    if have(&["nm"]) {
        assert!(dir.command("nm chosen.o").succeeds().text().contains("T chosen"));
    }
}

#[test]
fn wrong_inputs_are_named() {
    let dir = objects();
    rcc(&dir, "main.o twice.o chosen.o unused.o")
        .fails_with("unused.o: multiple definition of 'main'; the first is in main.o");
    dir.command("rcc -c twice.c -o native.o").succeeds();
    rcc(&dir, "main.o native.o").fails_with("native.o: not an object for .NET");
    dir.command("rcc native.o main.o").fails_with("main.o");
    rcc(&dir, "-shared twice.o -o Twice.dll").succeeds();
    rcc(&dir, "main.o Twice.dll").fails_with("link its objects");
    rcc(&dir, "main.o -lz").fails_with("cannot find -lz");
    dir.command("rcc-ld main.o twice.o chosen.o -o main.o").fails_with("input");
    assert!(!dir.exists("main.runtimeconfig.json"));
}

/// The file is an object in the first version of the format, made from `version-1.c` with `-O2 -g`.
#[test]
fn a_stored_object_still_links() {
    let dir = Scratch::new();
    dir.write("old.o", include_bytes!("version-1.o"));
    rcc(&dir, "old.o").succeeds();
    assert_prints(&dir, "a.dll", "3 1.5 jumped 7\n");
}

#[test]
fn a_damaged_object_is_never_a_crash() {
    let (dir, mut random) = (Scratch::new(), Random::new(1));
    for round in 0..150 {
        let mut bytes = include_bytes!("version-1.o").to_vec();
        for _ in 0..1 + round % 3 {
            let at = random.below(bytes.len());
            bytes[at] = random.pick(&[0, 1, 2, 0x7f, 0xff, bytes[at] ^ 1]);
        }
        dir.write("bad.o", bytes);
        let run = rcc(&dir, if round % 2 == 0 { "bad.o" } else { "-shared bad.o" }).run();
        assert!(matches!(run.code(), Some(0 | 1)) && !run.stderr.contains("internal"), "round {round}: {run}");
    }
}
