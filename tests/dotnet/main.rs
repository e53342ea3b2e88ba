//! The .NET target: its objects and links, its text and debug information, and calls to and from other code.
//!
//! The end-to-end programs run on .NET too, from `tests/programs.rs`.

mod interop;
mod linking;

use rcc_tests::{Cmd, Scratch, dotnet, have, repository};
use std::os::unix::fs::MetadataExt;

const HELLO: &str =
    "#include <stdio.h>\nint main(int argc, char **argv) { printf(\"hello %s\\n\", argv[argc - 1]); return argc; }";

fn rcc(dir: &Scratch, arguments: &str) -> Cmd {
    dir.command(&format!("rcc --target=dotnet {arguments}"))
}

/// A command for each runtime that is installed.
fn runners(dir: &Scratch, assembly: &str) -> Vec<Cmd> {
    let installed = dotnet::RUNTIMES.into_iter().filter(|runtime| have(&[runtime]));
    installed.map(|runtime| dotnet::runner(runtime, &dir.path(assembly)).dir(dir.root())).collect()
}

#[track_caller]
fn assert_prints(dir: &Scratch, assembly: &str, expected: &str) {
    runners(dir, assembly).into_iter().for_each(|runner| assert_eq!(runner.succeeds().text(), expected));
}

#[test]
fn a_program_gets_its_arguments_and_gives_its_status() {
    let dir = Scratch::new();
    dir.write("my hello.c", HELLO);
    rcc(&dir, "-O2").arg("my hello.c").succeeds();
    assert!(dir.exists("a.runtimeconfig.json") && !dir.exists("a.pdb"));
    let run_by_rcc = have(&["dotnet"]).then(|| rcc(&dir, "-run").arg("my hello.c"));
    for runner in runners(&dir, "a.dll").into_iter().chain(run_by_rcc) {
        let run = runner.args(["one", "tw\u{f6} words"]).env("LANG", "C.UTF-8").run();
        assert_eq!((run.text().as_str(), run.code()), ("hello tw\u{f6} words\n", Some(3)), "{run}");
    }
}

#[test]
fn the_assembly_is_pure_cil_with_sound_metadata_and_the_same_every_time() {
    let dir = Scratch::new();
    let source = repository().join("tests/programs/libc/threads.c");
    let build = |threads: &str| {
        rcc(&dir, "-O2 -g -I").arg(repository().join("tests/programs")).arg(&source).arg(threads).succeeds();
        (dir.read("a.dll"), dir.read("a.pdb"))
    };
    assert!(build("--threads=1") == build("--threads=4"));
    if have(&["pedump", "monodis"]) {
        dir.command("pedump --verify metadata a.dll").succeeds();
        let headers = dir.command("pedump a.dll").succeeds().text();
        assert!(headers.contains("ilonly, 32/64"), "{headers}");
        assert!(dir.command("monodis --implmap a.dll").succeeds().text().contains("(1..0)"));
    }
}

#[test]
fn a_32_bit_runtime_is_refused() {
    let dir = Scratch::new();
    dir.write("hello.c", HELLO);
    rcc(&dir, "hello.c").succeeds();
    // No such runtime is at hand, so each test of a pointer's size (`call; ldc.i4.8; beq.s`) is made to want 4.
    let mut assembly = dir.read("a.dll");
    let tests: Vec<usize> = (0..assembly.len() - 7)
        .filter(|&at| matches!(assembly[at..at + 7], [0x28, _, 0, 0, 0x0a, 0x1e, 0x2e]))
        .collect();
    tests.iter().for_each(|at| assembly[at + 5] = 0x1a);
    dir.write("a.dll", assembly);
    for runner in runners(&dir, "a.dll") {
        runner.fails_with("cannot run in a 32-bit process");
    }
}

#[test]
fn ilasm_accepts_the_text() {
    if !have(&["ilasm", "pedump"]) {
        return;
    }
    let (dir, programs) = (Scratch::new(), repository().join("tests/programs"));
    dir.write(
        "it's odd.c",
        "float f = 1e-45f; _Thread_local int add; int $value(void) { return add + f * 1e38f; }\n\
         int cos(int) __asm__(\"m!cos\");\nint g(void) { return cos(1); }",
    );
    let sources =
        ["control/flow.c", "lowering/atomics.c", "lowering/jumps.c", "libc/threads.c"].map(|name| programs.join(name));
    for (source, flags) in
        sources.into_iter().chain([dir.path("it's odd.c")]).zip(["-O0", "-O2 -g"].into_iter().cycle())
    {
        rcc(&dir, &format!("{flags} -w -S -o text.il -I")).arg(&programs).arg(source).succeeds();
        dir.command("ilasm /dll /quiet text.il").succeeds();
        dir.command("pedump --verify metadata text.dll").succeeds();
    }
}

#[test]
fn a_stack_trace_names_c_files_and_lines() {
    let dir = Scratch::new();
    dir.write("fault.h", "static int fetch(int *p) {\n  int before = 1;\n  return *p + before;\n}\n");
    dir.write(
        "main.c",
        "#include \"fault.h\"\nint main(void) {\n  int sum = 0;\n  for (int i = 0; i < 3; i++)\n\
         sum += fetch(i < 2 ? &sum : 0);\n  return sum;\n}\n",
    );
    rcc(&dir, "-g main.c").succeeds();
    let root = dir.root().canonicalize().unwrap();
    for (runner, line) in [("dotnet a.dll", ":line "), ("mono --debug a.dll", ":")] {
        if have(&[runner.split(' ').next().unwrap()]) {
            let run = dir.command(runner).run();
            for (file, number) in [("fault.h", 3), ("main.c", 5)] {
                assert!(run.stderr.contains(&format!("{}{line}{number}", root.join(file).display())), "{run}");
            }
        }
    }
}

#[test]
fn what_dotnet_cannot_do_is_a_clear_error() {
    let dir = Scratch::new();
    let cases = [
        ("#include <unistd.h>\nint main(void) { return fork(); }", "bad.c: 'fork' is not available on .NET"),
        ("#include <sys/socket.h>\nint main(void) { return socket(0, 0, 0); }", "'socket' is not available on .NET"),
        ("int missing(void);\nint main(void) { return missing(); }", "bad.c: undefined reference to 'missing'"),
        ("int f(void) { return 0; }", "undefined reference to 'main'"),
        ("int main(void) {\n  __asm__(\"nop\");\n}", "bad.c:2:3: error: inline assembly is not supported for .NET"),
        ("__asm__(\".byte 0\");", "assembly is not supported for .NET"),
        ("static void *pick(void) { return 0; }\nvoid f(void) __attribute__((ifunc(\"pick\")));", "ifunc"),
        (
            "int print(const char *, ...) __asm__(\"c!printf\");\nint main(void) { return print(\"\"); }",
            "bad.c:1:5: error: P/Invoke cannot",
        ),
        ("char a[1 << 30], b[1 << 30];\nint main(void) { return *a + *b; }", "data exceeds"),
    ];
    for (source, message) in cases {
        dir.write("bad.c", source);
        rcc(&dir, "bad.c").fails_with(message);
        assert!(!dir.exists("a.dll"));
    }
    dir.write("hello.c", HELLO);
    dir.write("code.s", "nop\n");
    rcc(&dir, "-c code.s").fails_with("use ilasm");
    rcc(&dir, "-fstack-protector hello.c").fails_with("not supported for dotnet");
    rcc(&dir, "-mavx2 hello.c").fails_with("not supported for dotnet");
    rcc(&dir, "-Wl,--wrap=puts hello.c").fails_with("--wrap is not supported for .NET");
    rcc(&dir, "-r hello.c").fails_with("-r is not supported for .NET");
}

#[test]
fn a_file_lock_keeps_another_process_out() {
    let dir = Scratch::new();
    dir.write(
        "lock.c",
        r#"#include <fcntl.h>
        #include <stdio.h>
        #include <stdlib.h>
        static int set(int fd, int type, int start, int size) {
          return fcntl(fd, F_SETLK, &(struct flock){.l_type = type, .l_start = start, .l_len = size});
        }
        int main(int argc, char **argv) {
          int fd = open("file", O_RDWR | O_CREAT, 0666);
          if (argc == 1) {
            for (int at = 0; at < 8; at++) putchar(set(fd, F_WRLCK, at, 1) ? 'x' : '.');
            return 0;
          }
          return set(fd, F_WRLCK, 2, 1) || set(fd, F_WRLCK, 1, 6) || set(fd, F_UNLCK, 4, 1) || system(argv[1]);
        }"#,
    );
    rcc(&dir, "lock.c").succeeds();
    dir.command("rcc lock.c -o native").succeeds();
    for runner in runners(&dir, "a.dll") {
        assert_eq!(runner.arg("./native").succeeds().text(), ".xxx.xx.");
    }
}

#[test]
fn a_private_file_stays_private() {
    let dir = Scratch::new();
    dir.write(
        "modes.c",
        r#"#include <fcntl.h>
        #include <sys/stat.h>
        int main(int argc, char **argv) {
          return mkdir(argv[1], 0700) || creat(argv[2], 0600) < 0 || fchmod(creat(argv[3], 0666), 0640);
        }"#,
    );
    rcc(&dir, "modes.c").succeeds();
    for (index, runner) in runners(&dir, "a.dll").into_iter().enumerate() {
        let names = ["folder", "made", "changed"].map(|name| format!("{name}{index}"));
        runner.args(&names).succeeds();
        assert_eq!(names.map(|name| dir.path(&name).metadata().unwrap().mode() & 0o777), [0o700, 0o600, 0o640]);
    }
}

#[test]
fn standard_output_is_shared_and_a_closed_one_ends_the_program() {
    let dir = Scratch::new();
    dir.write("yes.c", "#include <stdio.h>\nint main(int argc, char **argv) { do puts(\"y\"); while (argc > 1); }");
    rcc(&dir, "yes.c").succeeds();
    for runtime in dotnet::RUNTIMES.into_iter().filter(|runtime| have(&[runtime])) {
        let script = format!(
            "(echo 1; {runtime} a.dll; echo 2) > file; ({runtime} a.dll forever; echo $? >> file) | head -n 1; cat file"
        );
        assert_eq!(dir.command("sh -c").arg(script).timeout(60).succeeds().text(), "y\n1\ny\n2\n141\n");
    }
}
