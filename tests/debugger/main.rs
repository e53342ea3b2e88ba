//! `-g`, as gdb and LLVM read it. Programs run under qemu on every ISA, and gcc's build says what gdb should print.

use rcc_tests::{Isa, Scratch, have, objects};
use std::process::{Command, Stdio};
use std::time::Duration;

fn folder() -> Scratch {
    let dir = Scratch::new();
    dir.write("values.c", include_str!("values.c"));
    dir.write("steps.c", include_str!("steps.c"));
    dir.write("optimised.c", include_str!("optimised.c"));
    dir
}

/// Runs a gdb script on `program`, and gives what it prints, without addresses.
fn debug(dir: &Scratch, isa: Isa, script: &str) -> String {
    let socket = dir.path("socket");
    let _ = std::fs::remove_file(&socket);
    let mut emulator = Command::new(format!("qemu-{isa}-static"));
    let mut emulator = emulator.arg("-g").arg(&socket).arg(dir.path("program")).stderr(Stdio::null()).spawn().unwrap();
    while !socket.exists() && emulator.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let start = format!(
        "target remote {}\nset print address off\nset print symbol off\nset width 0\necho START\\n\n",
        socket.display()
    );
    dir.write("script.gdb", format!("{start}{script}\necho END\\n\nkill\n"));
    let run = dir.command("gdb-multiarch -nx -batch -x script.gdb program").run();
    let _ = emulator.kill();
    emulator.wait().unwrap();
    let text = run.text();
    let printed = text.split_once("START\n").and_then(|(_, rest)| rest.split_once("END\n"));
    printed.unwrap_or_else(|| panic!("{isa}: {run}")).0.to_owned()
}

fn debuggable() -> impl Iterator<Item = Isa> {
    Isa::ALL.into_iter().filter(|isa| have(&["gdb-multiarch", &format!("qemu-{isa}-static")]))
}

/// Checks that gdb prints the same for rcc's builds as for gcc's, and gives that.
fn compare_with_gcc(source: &str, script: &str) -> Option<String> {
    if !have(&["gcc", "gdb-multiarch", &format!("qemu-{}-static", Isa::host())]) {
        return None;
    }
    let dir = folder();
    dir.command(&format!("gcc -g -w -static {source} -o program")).succeeds();
    let expected = debug(&dir, Isa::host(), script);
    for isa in debuggable() {
        for flags in ["", "-mrelax -ffunction-sections -fdata-sections -Wl,--gc-sections -fstack-protector-strong"] {
            let flags = if isa == Isa::Riscv64 { flags } else { flags.trim_start_matches("-mrelax") };
            dir.command(&format!("rcc {} -g -w {flags} {source} -o program", isa.target_flag())).succeeds();
            let found = debug(&dir, isa, script);
            assert!(found == expected, "{isa} {flags}: gdb printed\n{found}\nand for gcc\n{expected}");
        }
    }
    Some(expected)
}

#[test]
fn variables_print_as_with_gcc() {
    let Some(printed) = compare_with_gcc("values.c", include_str!("values.gdb")) else { return };
    for value in
        ["{ready = 1, level = -7, wide = 34359738368}", "= BLUE", "{{10, 20, 30}, {40, 50, 60}}", "#4  main ()"]
    {
        assert!(printed.contains(value), "{value} is not in\n{printed}");
    }
}

#[test]
fn stepping_stops_where_it_does_with_gcc() {
    let script = format!("break main\ncontinue\n{}", "step\n".repeat(55));
    let Some(printed) = compare_with_gcc("steps.c", &script) else { return };
    assert!(printed.contains("twice (value=13)") && printed.contains("goto done;"), "{printed}");
}

#[test]
fn optimised_code_shows_inlined_calls_and_no_wrong_value() {
    let script = "break outer\nbreak stop if value == 42\ncontinue\ncontinue\nset print frame-arguments none\nbacktrace\n\
                  up\nprint scaled\nup\nprint base\nprint step\nup\ninfo args\nprint cells\nprint changing\n";
    for isa in debuggable() {
        let dir = folder();
        dir.command(&format!("rcc {} -g -O2 optimised.c -o program", isa.target_flag())).succeeds();
        let printed = debug(&dir, isa, script);
        let expected = [
            "outer (kept=10, dropped=20, ",
            "#1  inner (amount=..., counter=...) at optimised.c:8",
            "#2  middle (base=..., counter=...) at optimised.c:14",
            "#3  outer (kept=..., dropped=..., real=...) at optimised.c:22",
            "#4  main () at optimised.c:26",
            "$1 = 42\n",
            "$2 = 10\n",
            "$3 = 4\n",
            "kept = 10\n",
            "real = 0.5\n",
            "$4 = {1, 2}\n",
        ];
        expected.iter().for_each(|line| assert!(printed.contains(line), "{isa}: {line} is not in\n{printed}"));
        for (name, value) in [("dropped", "20"), ("$5", "20")] {
            let is_shown = |value: &str| printed.contains(&format!("{name} = {value}\n"));
            assert!(is_shown(value) || is_shown("<optimized out>"), "{isa}: {name} is wrong in\n{printed}");
        }
    }
}

/// Each build of each test program that the other tests look at.
fn builds() -> impl Iterator<Item = String> {
    let sources = ["values.c", "steps.c", "optimised.c"];
    let levels = |isa: Isa| ["-O0", "-O2", "-Os"].map(|level| format!("rcc {} {level} -w", isa.target_flag()));
    Isa::ALL.into_iter().flat_map(levels).flat_map(move |rcc| sources.map(|source| format!("{rcc} {source}")))
}

#[test]
fn llvm_finds_no_fault() {
    if !have(&["llvm-dwarfdump-19"]) {
        return;
    }
    let dir = folder();
    for (index, build) in builds().enumerate() {
        dir.command(&format!("{build} -g -o program{index}")).succeeds();
    }
    let programs = (0..builds().count()).map(|index| format!("program{index}"));
    dir.command("llvm-dwarfdump-19 --verify").args(programs).succeeds();
}

#[test]
fn the_code_is_the_same_without_it() {
    let dir = folder();
    let is_code = |line: &&str| line.starts_with('\t') && !line.starts_with("\t.");
    // Only the numbers of labels may differ.
    let code = |command: String| -> Vec<String> {
        let text = dir.command(&command).succeeds().text();
        text.lines().filter(is_code).map(|line| line.split(".L").next().unwrap().to_owned()).collect()
    };
    for build in builds() {
        let plain = code(format!("{build} -S -o -"));
        assert!(plain.len() > 20);
        assert_eq!(code(format!("{build} -g -S -o -")), plain, "{build}");
    }
}

#[test]
fn it_survives_assembly_text() {
    let dir = folder();
    for build in builds() {
        let target = build.split(' ').nth(1).unwrap();
        dir.command(&format!("{build} -g -c -o direct.o")).succeeds();
        dir.command(&format!("{build} -g -S -o text.s")).succeeds();
        dir.command(&format!("rcc {target} -c text.s -o text.o")).succeeds();
        let [direct, text] = ["direct.o", "text.o"].map(|name| objects::summarise(&dir.read(name)).unwrap());
        assert!(direct.first_difference(&text).is_none(), "{build}");
    }
}

#[test]
fn a_prefix_map_makes_builds_in_two_folders_the_same() {
    let build = |flag: &str| {
        let dir = folder();
        let (root, source) = (dir.root().canonicalize().unwrap(), dir.path("steps.c").canonicalize().unwrap());
        dir.command(&format!("rcc -g -c -o a.o {flag}={}=/source", root.display())).arg(source).succeeds();
        dir.read("a.o")
    };
    let object = build("-ffile-prefix-map");
    assert!(String::from_utf8_lossy(&object).contains("/source/steps.c"));
    assert!(object == build("-fdebug-prefix-map"));
}
