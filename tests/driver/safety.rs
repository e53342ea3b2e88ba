//! No input is overwritten, and an output appears whole or not at all.

use crate::{HELLO, folder};
use rcc_tests::{Cmd, binary, have};
use std::os::unix::fs::{FileTypeExt, symlink};
use std::process::{Command, Stdio};

#[test]
fn never_overwrites_a_source() {
    let dir =
        folder(&[("a.c", HELLO), ("b.c", "int b;"), ("c.s", "nop"), ("h.h", "int h;"), ("uses.c", "#include \"h.h\"")]);
    symlink("a.c", dir.path("link")).unwrap();
    for arguments in
        ["a.c -o a.c", "-c a.c -o ./a.c", "-E a.c -o link", "-c a.c -MD -MF a.c", "-S -x c c.s", "-E uses.c -o h.h"]
    {
        dir.command(&format!("rcc {arguments}")).fails_with("is the same as output file");
    }
    dir.command("rcc -o b.c a.c").fails_with("refusing to overwrite");
    assert_eq!(["a.c", "b.c", "c.s", "h.h"].map(|name| dir.read_text(name)), [HELLO, "int b;", "nop", "int h;"]);
}

#[test]
fn an_error_leaves_the_old_output() {
    let dir = folder(&[
        ("good.c", HELLO),
        ("bad.c", "int x = y;"),
        ("unlinked.c", "int f(void); int main(void) { f(); }"),
        ("out", "old"),
    ]);
    dir.command("rcc good.c bad.c -o out").fails_with("bad.c:1:9");
    dir.command("rcc -c bad.c -o out").fails_with("bad.c:1:9");
    dir.command("rcc unlinked.c -o out").fails_with("undefined");
    dir.command("rcc missing.c -o out").fails_with("missing.c");
    dir.command("rcc -c good.c -o no/such/folder").fails_with("no/such/folder");
    assert_eq!(dir.read_text("out"), "old");
    assert_eq!(std::fs::read_dir(dir.root()).unwrap().count(), 4);
}

#[test]
fn messages_come_in_the_order_of_the_files() {
    let dir = folder(&[("small.c", "int x = y;"), ("large.c", &format!("{}int z = y;", "int a;\n".repeat(5000)))]);
    let messages = dir.command("rcc -c small.c large.c").fails_with("large.c").stderr;
    assert!(messages.find("small.c").unwrap() < messages.find("large.c").unwrap());
}

#[test]
fn writes_into_a_pipe_without_replacing_it() {
    let dir = folder(&[("a.c", HELLO)]);
    if !have(&["mkfifo"]) {
        return;
    }
    dir.command("mkfifo pipe").succeeds();
    for arguments in ["rcc -c a.c -o pipe", "rcc a.c -o pipe"] {
        let pipe = dir.path("pipe");
        let reader = std::thread::spawn(move || std::fs::read(pipe).unwrap());
        dir.command(arguments).succeeds();
        assert!(dir.path("pipe").metadata().unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap().starts_with(b"\x7fELF"));
    }
}

#[test]
fn a_write_that_fails_leaves_nothing() {
    let dir = folder(&[("a.c", "char big[100000] = {[99999] = 1}; int main(void) { return big[1]; }")]);
    for mode in ["-c", ""] {
        let script = format!("trap '' XFSZ; ulimit -f 8; exec '{}' {mode} a.c", binary("rcc").display());
        Cmd::new("sh").args(["-c", &script]).dir(dir.root()).fails_with("too large");
        assert_eq!(std::fs::read_dir(dir.root()).unwrap().count(), 1);
    }
}

#[test]
fn replaces_a_program_that_is_running() {
    let dir = folder(&[("a.c", "#include <stdio.h>\nint main(void) { getchar(); return N; }")]);
    dir.command("rcc a.c -DN=1").succeeds();
    let mut running = Command::new(dir.path("a.out")).stdin(Stdio::piped()).spawn().unwrap();
    dir.command("rcc a.c -DN=2").succeeds();
    assert_eq!(running.wait().unwrap().code(), Some(1));
    assert_eq!(Cmd::new(dir.path("a.out")).run().code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let dir = folder(&[("a.c", &"int a;\n".repeat(100_000))]);
    let mut rcc = Command::new(binary("rcc"));
    let mut rcc = rcc.arg("-E").arg(dir.path("a.c")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(rcc.stdout.take());
    assert_eq!(rcc.wait_with_output().unwrap().stderr, b"");
}
