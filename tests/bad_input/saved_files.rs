//! Each kind of text file gives the same result however an editor has saved it, or a message that names the cause.

use crate::{capped, folder};

/// `text` has the word CAFE in a comment, if it has comments. `line` reads the file `name` and writes `out`.
#[track_caller]
fn is_read_however_saved(name: &str, text: &str, line: &str) {
    let dir = folder("f.s", ".globl _f, _g\n_f: nop\n_g: nop\n.data\n.byte 1");
    capped(&dir, "rcc-as --target=x86_64 f.s -o elf.o").succeeds();
    capped(&dir, "rcc-as -arch arm64 f.s -o macho.o").succeeds();
    dir.write("uses.c", "#include \"a.h\"\nint n = N;\n");
    dir.write("uses.s", ".include \"a.s\"\n");
    dir.write("uses.ld", "INCLUDE a.ld\n");
    let output = |contents: &[u8]| {
        dir.write(name, contents);
        capped(&dir, line).succeeds();
        let output = dir.read("out");
        std::fs::remove_file(dir.path("out")).unwrap();
        output
    };
    let clean = output(text.as_bytes());
    let with_comment = |word: &[u8]| text.split("CAFE").map(str::as_bytes).collect::<Vec<_>>().join(word);
    let variants: [(&str, Vec<u8>); 6] = [
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("Latin-1", with_comment(b"caf\xe9")),
        ("Shift_JIS", with_comment(b"\x83\x4a\x83\x74\x83\x46")),
    ];
    for (how, variant) in variants {
        assert!(output(&variant) == clean, "`{line}` reads {name} differently with {how}");
    }
    dir.write(name, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    capped(&dir, line).fails_with("UTF-16");
}

#[test]
fn c() {
    is_read_however_saved("a.c", "// CAFE\n#define A \\\n 1\nint a = A + __LINE__;\n", "rcc -c a.c -o out");
    is_read_however_saved("a.h", "// CAFE\n#ifndef N\n#define N 4\n#endif\n", "rcc -c uses.c -o out");
}

#[test]
fn assembly() {
    let text = "# CAFE\n.macro put a\n.byte \\a\n.endm\nput 1\n.ascii \"x\"\n";
    for line in ["rcc-as a.s -o out", "rcc-as uses.s -o out", "rcc -c a.s -o out"] {
        is_read_however_saved("a.s", text, line);
    }
}

#[test]
fn linker_scripts() {
    let text = "# CAFE\nSECTIONS {\n.data 0x1000 : { *(.data) }\n}\n";
    for script in ["-T a.ld", "a.ld", "-T uses.ld"] {
        is_read_however_saved("a.ld", text, &format!("rcc-ld -e _f elf.o {script} -o out"));
    }
    let versions = "# CAFE\nV1 {\nglobal: _f;\nlocal: *;\n};\n";
    is_read_however_saved("a.map", versions, "rcc-ld -shared elf.o --version-script a.map -o out");
}

#[test]
fn text_stubs_and_symbol_lists() {
    let stub = "--- !tapi-tbd\n# CAFE\ntargets: [ arm64-macos ]\ninstall-name: /a.dylib\nexports:\n  - targets: [ arm64-macos ]\n    \
        symbols: [ _x,\n      _y ]\n...\n";
    is_read_however_saved("a.tbd", stub, "rcc-ld -arch arm64 -dylib macho.o a.tbd -u _y -o out");
    is_read_however_saved(
        "list",
        "# CAFE\n_f\n",
        "rcc-ld -arch arm64 -dylib macho.o -exported_symbols_list list -o out",
    );
}

#[test]
fn response_files_and_librarian_scripts() {
    is_read_however_saved("arguments", "-shared\n'elf.o'\n-o out\n", "rcc-ld @arguments");
    is_read_however_saved("script", "* CAFE\nCREATE out\nADDMOD elf.o\nSAVE\nEND\n", "rcc-ar -M < script");
}
