//! Input past each limit of docs/limits.md, input that fuzzing has found, and files as people save them.
//!
//! Every command runs in 4 GB of address space, and may write no large file.

mod assembler_limits;
mod compiler_limits;
mod findings;
mod linker_limits;
mod saved_files;

use rcc_tests::{Cmd, Scratch, binary};

fn capped_at(kib: u64, dir: &Scratch, line: &str) -> Cmd {
    let (tool, arguments) = line.split_once(' ').unwrap();
    let script =
        format!("ulimit -v {kib}; ulimit -f 1000000; trap '' XFSZ; exec '{}' {arguments}", binary(tool).display());
    Cmd::new("sh").args(["-c", &script]).dir(dir.root())
}

fn capped(dir: &Scratch, line: &str) -> Cmd {
    capped_at(4_000_000, dir, line)
}

fn folder(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
    let dir = Scratch::new();
    dir.write(name, contents);
    dir
}

/// Checks that the command fails, that one line of what it says has both `place` and `message`, and that there is no output.
#[track_caller]
fn refused(dir: &Scratch, line: &str, place: &str, message: &str) {
    let said = capped(dir, &format!("{line} -o out")).fails_with(message).stderr;
    assert!(said.lines().any(|line| line.contains(place) && line.contains(message)), "{said}");
    assert!(!dir.exists("out"));
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// Makes a file this long with a hole, which takes no room.
fn extend(dir: &Scratch, name: &str, size: u64) {
    std::fs::File::options().create(true).append(true).open(dir.path(name)).unwrap().set_len(size).unwrap();
}

#[test]
fn running_out_of_memory_is_an_error() {
    let dir = folder("a.c", "char a[1 << 30] = {1};");
    dir.write("a.s", ".space 1 << 30");
    capped_at(500_000, &dir, "rcc -c a.c").fails_with("rcc: error: out of memory\n  while compiling a.c");
    capped_at(500_000, &dir, "rcc-as a.s").fails_with("rcc-as: error: out of memory");
    capped_at(500_000, &dir, "rcc-ld /dev/zero").fails_with("rcc-ld: error: out of memory");
    capped_at(500_000, &dir, "rcc-ar t /dev/zero").fails_with("rcc-ar: error: out of memory");
    assert_eq!(std::fs::read_dir(dir.root()).unwrap().count(), 2);
}

#[test]
fn endless_input() {
    refused(&Scratch::new(), "rcc-as < /dev/zero", "standard input", "limit of 1 GiB");
}

#[test]
fn response_files() {
    let dir = folder("self", "@self @self");
    extend(&dir, "large", 65 << 20);
    for tool in ["rcc", "rcc-as", "rcc-ld", "rcc-ar"] {
        refused(&dir, &format!("{tool} @self"), "@self", "the limit is 2000");
        refused(&dir, &format!("{tool} @large"), "@large", "limit of 64 MiB");
    }
}
