//! For every tool and kind of output: no input is overwritten, and an output appears whole or not at all.

use crate::{HELLO, folder};
use rcc_tests::{Cmd, Isa, Scratch, binary};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

/// Each command writes more than 1,024 bytes to `OUT`, and reads the files beside it.
const WRITERS: &[(&str, &[&str])] = &[
    ("rcc -E a.c -o OUT", &["a.c", "a.h", "embedded"]),
    ("rcc -S a.c -o OUT", &["a.c", "a.h"]),
    ("rcc -c @options -o OUT", &["a.c", "a.h", "options"]),
    ("rcc -c --target=x86_64-linux b.s -o OUT", &["b.s", "b.inc", "embedded"]),
    ("rcc -M @targets a.c -MF OUT", &["a.c", "a.h"]),
    ("rcc -c -MD @targets a.c -o /dev/stdout -MF OUT", &["a.c", "targets"]),
    ("rcc --target=x86_64-linux a.c b.o -o OUT", &["a.h", "b.o"]),
    ("rcc --target=aarch64-macos a.c -o OUT", &["a.h"]),
    ("rcc -c --target=dotnet a.c -o OUT", &["a.h"]),
    ("rcc -shared --target=dotnet a.c -o OUT", &["a.h"]),
    ("rcc-as --target=x86_64 b.s -o OUT", &["b.s", "b.inc", "embedded"]),
    ("rcc-ld -T script.ld b.o -L. -lthin -o OUT", &["b.o", "script.ld", "libthin.a", "a.o"]),
    ("rcc-ld -shared a.o --version-script versions -o OUT", &["a.o", "versions"]),
    ("rcc-ld -r a.o b.o -o OUT", &["b.o"]),
    ("rcc-ld a.o b.o -o /dev/stdout -Map=OUT", &["b.o"]),
    ("rcc-ld a.o b.o @empty-objects -o /dev/stdout --dependency-file=OUT", &["b.o"]),
    ("rcc-ld -arch arm64 -lSystem -filelist list -o OUT", &["mach.o", "list"]),
];
const ARCHIVERS: [&str; 4] = ["rcc-ar r OUT b.o", "rcc-ar q OUT b.o", "rcc-ar m OUT a.o", "rcc-ar s OUT"];

fn inputs() -> Scratch {
    let functions: String = (0..3000).map(|n| format!("int function{n}(void) {{ return {n}; }}\n")).collect();
    let empty_objects = ["1", "2", "3", "4", "5"].map(|digit| digit.repeat(240));
    let dir = folder(&[
        ("a.c", "#include \"a.h\"\nconst char data[] = {\n#embed \"embedded\"\n};\nint main(void) { return 0; }\n"),
        ("a.h", &functions),
        ("embedded", &"x".repeat(2000)),
        ("b.s", ".globl _start\n_start: call main\n.include \"b.inc\"\n"),
        ("b.inc", ".incbin \"embedded\"\n"),
        ("a.s", ""),
        ("options", "a.c"),
        ("targets", &"-MT target ".repeat(200)),
        ("script.ld", "SECTIONS { .text : { *(.text) } }"),
        ("versions", "{ local: *; };"),
        ("list", "mach.o"),
        ("empty-objects", &empty_objects.join(" ")),
    ]);
    dir.command("rcc --target=x86_64-linux -fPIC -c a.c b.s").succeeds();
    dir.command("rcc --target=aarch64-macos -c a.c -o mach.o").succeeds();
    dir.command("rcc-ar rcT libthin.a a.o").succeeds();
    dir.command("rcc-ar rc libx.a a.o").succeeds();
    empty_objects.iter().for_each(|name| _ = dir.command("rcc-as --target=x86_64 -o").arg(name).succeeds());
    dir
}

/// The name and contents of each regular file.
fn snapshot(dir: &Scratch) -> Vec<(String, Option<Vec<u8>>)> {
    let names = fs::read_dir(dir.root()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> =
        names.map(|name| (name.clone(), dir.path(&name).is_file().then(|| dir.read(&name)))).collect();
    files.sort();
    files
}

/// Runs one of our tools after some shell, with pipes for its output, which no limit on files affects.
fn shell(dir: &Scratch, before: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{before} exec \"$0\"/{line}")).arg(binary("")).current_dir(dir.root());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let dir = inputs();
    fs::create_dir(dir.path("sub")).unwrap();
    let before = snapshot(&dir);
    for (line, inputs) in WRITERS {
        for input in *inputs {
            symlink(format!("../{input}"), dir.path("sub/soft")).unwrap();
            fs::hard_link(dir.path(input), dir.path("sub/hard")).unwrap();
            for name in [input, &*format!("sub/../{input}"), "sub/soft", "sub/hard"] {
                let run = dir.command(&line.replace("OUT", name)).run();
                let is_refused =
                    ["is also an input", "refusing to overwrite"].iter().any(|why| run.stderr.contains(why));
                assert!(run.code() == Some(1) && is_refused, "{run}");
            }
            ["sub/soft", "sub/hard"].iter().for_each(|link| fs::remove_file(dir.path(link)).unwrap());
        }
    }
    for line in [
        "rcc -E - -o a.h < a.h",
        "rcc-as -o b.inc < b.inc",
        "rcc -E a.c -o /dev/stdout >> a.c",
        "rcc -c a.c b.o -o b.o",
        "rcc -S a.c a.s",
    ] {
        assert_eq!(shell(&dir, "", line).output().unwrap().status.code(), Some(1), "{line}");
    }
    dir.write("other.c", "int other;");
    dir.command("rcc -o other.c a.c").fails_with("refusing to overwrite");
    fs::remove_file(dir.path("other.c")).unwrap();
    assert!(snapshot(&dir) == before);
}

#[test]
fn extraction_does_not_replace_the_archive() {
    let dir = folder(&[("sub/x.a", "a member")]);
    dir.command("rcc-ar rc x.a sub/x.a").succeeds();
    dir.command("rcc-ar x x.a").fails_with("is also an input");
    assert_eq!(dir.command("rcc-ar p x.a").succeeds().text(), "a member");
}

/// A limit on the size of files stands for a full disk if its signal is ignored, and for a kill in mid-write if not.
#[test]
fn a_full_disk_or_a_kill_leaves_everything_as_it_was() {
    let dir = inputs();
    dir.write("old", "old");
    let before = snapshot(&dir);
    let writers = WRITERS.iter().flat_map(|(line, _)| ["old", "new"].map(|name| line.replace("OUT", name)));
    let archivers = ARCHIVERS.map(|line| line.replace("OUT", "libx.a"));
    for line in writers.chain(archivers).chain(["rcc-ar x libx.a".to_owned(), "rcc-ar rc new.a a.o".to_owned()]) {
        let full = shell(&dir, "trap '' XFSZ; ulimit -f 1;", &line).output().unwrap();
        assert!(
            full.status.code() == Some(1) && String::from_utf8_lossy(&full.stderr).contains("too large"),
            "{line}: {full:?}"
        );
        let killed = shell(&dir, "ulimit -c 0; ulimit -f 1;", &line).output().unwrap();
        assert!(killed.status.signal().is_some(), "{line}: {killed:?}");
        assert!(snapshot(&dir) == before, "{line}");
    }
    let report = shell(&dir, "trap '' XFSZ; ulimit -f 1;", "rcc-ld --help > report").output().unwrap();
    assert_eq!(report.status.code(), Some(1));
}

#[test]
fn an_interrupted_link_leaves_nothing() {
    let dir = inputs();
    dir.command("mkfifo map").succeeds();
    let before = snapshot(&dir);
    for signal in ["INT", "TERM", "KILL"] {
        // The program has been written, but has no name yet, when the linker blocks on a map that overfills the pipe.
        let mut linker = shell(&dir, "", "rcc-ld a.o b.o -o program -Map=map").spawn().unwrap();
        let map = File::open(dir.path("map")).unwrap();
        Cmd::new("sh").arg("-c").arg(format!("kill -{signal} {}", linker.id())).succeeds();
        // If the signal was inherited as ignored, this ends the linker.
        drop(map);
        assert!(linker.wait().unwrap().signal().is_some());
        assert!(snapshot(&dir) == before, "{signal}");
    }
}

#[test]
fn run_leaves_no_file_even_while_the_program_runs() {
    let dir = folder(&[(
        "a.c",
        "#include <unistd.h>\nint main(void) { char c; write(1, \"!\", 1); return read(0, &c, 1); }",
    )]);
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run()) {
        let mut command = shell(&dir, "", &format!("rcc {} -run a.c", isa.target_flag()));
        let mut rcc = command.env("TMPDIR", dir.root()).stdin(Stdio::piped()).spawn().unwrap();
        rcc.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let mut pauses = (0..3000).map(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        assert!(pauses.any(|()| fs::read_dir(dir.root()).unwrap().count() == 1), "{isa}");
        assert!(rcc.wait().unwrap().success());
    }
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
fn an_error_in_any_tool_leaves_everything_as_it_was() {
    let dir = inputs();
    dir.write("old", "old");
    let before = snapshot(&dir);
    for (line, _) in WRITERS {
        let run = dir.command(&line.replace("OUT", "old")).arg("list").arg("absent.c").run();
        assert!(run.code() == Some(1) && snapshot(&dir) == before, "{run}");
    }
    dir.command("rcc-ar r libx.a b.o absent.o").fails_with("absent.o");
    assert!(snapshot(&dir) == before);
}

#[test]
fn a_pipe_is_written_into_and_a_link_is_followed() {
    let dir = inputs();
    dir.command("mkfifo pipe").succeeds();
    symlink("file", dir.path("link")).unwrap();
    for (line, _) in WRITERS {
        let pipe = dir.path("pipe");
        let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
        // The two names have one length, since a signature holds the output's.
        ["pipe", "link"].iter().for_each(|name| _ = dir.command(&line.replace("OUT", name)).succeeds());
        assert!(dir.path("pipe").metadata().unwrap().file_type().is_fifo() && dir.path("link").is_symlink());
        assert_eq!(reader.join().unwrap().len(), dir.read("file").len(), "{line}");
    }
}

#[test]
fn standard_output_by_name_keeps_what_the_file_held() {
    let dir = folder(&[("a.c", "int a;"), ("log", "before\n")]);
    assert!(shell(&dir, "", "rcc -E -P a.c -o /dev/stdout >> log").output().unwrap().status.success());
    assert_eq!(dir.read_text("log"), "before\nint a;\n");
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
    let dir = inputs();
    let writers = WRITERS.iter().map(|(line, _)| line.replace("OUT", "/dev/stdout"));
    let helps = ["rcc", "rcc-as", "rcc-ld", "rcc-ar"].map(|tool| format!("{tool} --help"));
    for line in writers.chain(helps).chain(["rcc -E a.c", "rcc-ar p libx.a", "rcc-ar t libx.a"].map(str::to_owned)) {
        // The tool starts once its input has ended, which is after its output has been closed.
        let mut tool = shell(&dir, "read nothing;", &line).stdin(Stdio::piped()).spawn().unwrap();
        drop(tool.stdout.take());
        assert_eq!(String::from_utf8_lossy(&tool.wait_with_output().unwrap().stderr), "", "{line}");
    }
}
