//! The limits of the linker.

use rcc_tests::Scratch;

use crate::{capped, extend, folder, numbered, refused};

fn with_object(target: &str, source: &str) -> Scratch {
    let dir = folder("a.s", source);
    capped(&dir, &format!("rcc-as --target={target} a.s -o a.o")).succeeds();
    dir
}

#[track_caller]
fn refuses(script: impl AsRef<[u8]>, place: &str, message: &str) {
    let dir = with_object("x86_64", ".globl _start\n_start: nop");
    dir.write("a.ld", script);
    refused(&dir, "rcc-ld a.o -T a.ld", place, message);
}

#[test]
fn a_long_expression_is_below_the_limits() {
    let dir = with_object("x86_64", ".globl _start\n_start: nop");
    dir.write("a.ld", format!("ASSERT(0{} == 200000, wrong)", " + 1".repeat(200_000)));
    capped(&dir, "rcc-ld a.o a.ld").succeeds();
}

#[test]
fn scripts() {
    refuses("INCLUDE a.ld", "a.ld:1:", "nested more than 200 deep");
    refuses(format!("x = {}", "(".repeat(300)), "a.ld:1:", "nested more than 200 deep");
    refuses(format!("VERSION {{ {{ {}", "extern \"C\" {".repeat(300)), "a.ld:1:", "nested more than 200 deep");
    refuses("INPUT(a.ld a.ld)", "a.ld:", "more than 500 scripts");
    refuses("INCLUDE /dev/null\n".repeat(10_001), "a.ld:10", "more than 10000 files");
    refuses(
        format!("MEMORY {{ {} }}", numbered(257, |n| format!("m{n} : o = 0, l = 1 "))),
        "a.ld:1:",
        "256 memory regions",
    );
    refuses("SECTIONS { .text : ALIGN(1 << 31) { *(.text) } }", "a.ld:1:", "up to 1 GiB");
    refuses("a = b + 1; b = a + 1;", "script", "do not settle");
}

#[test]
fn size_of_the_output() {
    refuses("SECTIONS { .text : { *(.text) . += 1 << 40; } }", "output", "over 64 GiB");
    refuses("SECTIONS { .text : { *(.text) . += 2048M; } = 0x90 }", "gaps", "limit of 1 GiB");
    let dir = with_object("aarch64-macos", ".data\n.space 8 << 20");
    refused(&dir, &format!("rcc-ld -arch arm64 -dylib {}", "a.o ".repeat(257)), "output", "limit of 2 GiB");
}

#[test]
fn a_compressed_section_that_claims_to_be_huge() {
    let dir = with_object("x86_64", ".section .zdebug_info\n.ascii \"ZLIB\"\n.byte 0, 0, 1, 0, 0, 0, 0, 0, 0x78, 0x9c");
    refused(&dir, "rcc-ld -shared a.o", "a.o:", "limit of 4 GiB");
}

#[test]
fn many_threads_fit_the_address_space() {
    let dir = with_object("x86_64", &numbered(50_000, |n| format!(".section .text.f{n}\n.globl f{n}\nf{n}: ret\n")));
    // glibc would allow as many arenas on a machine with 128 cores.
    capped(&dir, "rcc-ld --threads=128 -shared a.o").env("MALLOC_ARENA_MAX", "1024").succeeds();
}

/// These files are mapped, so they need more addresses than the other tests allow.
#[test]
fn size_of_an_input() {
    const MARK: u64 = 0x1234;
    let dir = with_object("x86_64", &format!(".data\n.space {MARK}"));
    capped(&dir, "rcc-ar rc a.a a.o").succeeds();
    extend(&dir, "a.a", (8 << 30) + 2);
    dir.command("rcc-ld -shared a.a").fails_with("8 GiB");

    let mut object = dir.read("a.o");
    let size = object.windows(8).rposition(|field| field == MARK.to_le_bytes()).unwrap();
    object[size..size + 8].copy_from_slice(&(4u64 << 30).to_le_bytes());
    dir.write("a.o", object);
    extend(&dir, "a.o", 5 << 30);
    dir.command("rcc-ld -shared a.o")
        .fails_with("a.o: malformed object: section .data is larger than the limit of 4 GiB");
}

#[test]
fn a_flood_of_errors() {
    let dir = with_object("x86_64", &numbered(1000, |n| format!(".globl f{n}\nf{n}:\n")));
    let said = capped(&dir, "rcc-ld a.o a.o").fails_with("and 950 more").stderr;
    assert_eq!(said.matches("error:").count(), 51);
}
