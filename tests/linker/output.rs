//! The command line, the reports, and how the output file appears.

use rcc_tests::{Cmd, Isa};

use crate::{on, on_each_isa};

#[test]
fn help_version_and_unknown_options() {
    assert!(Cmd::parse("rcc-ld --help").succeeds().text().contains("Examples:"));
    assert!(Cmd::parse("rcc-ld -v").succeeds().text().contains("GNU"));
    Cmd::parse("rcc-ld --frobnicate").fails_with("unknown option '--frobnicate'");
    Cmd::parse("rcc-ld -framework Cocoa").fails_with("unknown option '-framework'");
    Cmd::parse("rcc-ld -z shiny").fails_with("bad value 'shiny' for '-z'");
    Cmd::parse("rcc-ld -o").fails_with("option '-o' needs a value");
    Cmd::parse("rcc-ld").fails_with("no input files");
}

#[test]
fn a_failed_link_leaves_the_old_output_and_nothing_else() {
    on(Isa::X86_64, |p| {
        p.compile("main -fno-pie", "extern int far; int main(void) { return far; }");
        p.write("prog", "old");
        let count = || std::fs::read_dir(p.root()).unwrap().count();
        let before = count();
        p.ld("start.o main.o -o prog --defsym far=0x700000000").fails_with("out of the range");
        assert_eq!((p.read_text("prog").as_str(), count()), ("old", before));
    });
}

#[test]
fn output_goes_into_a_pipe_or_through_a_link() {
    on(Isa::X86_64, |p| {
        p.compile("main", "int main(void) { return 3; }");
        p.write("args", "'main.o'\r\n--build-id");
        assert_eq!(p.status_of("@args"), 3);
        assert_eq!(p.ld("start.o @args -o /dev/stdout").succeeds().stdout, p.read("prog"));
        std::os::unix::fs::symlink("real", p.path("link")).unwrap();
        p.ld("start.o @args -o link").succeeds();
        assert!(p.path("link").is_symlink() && p.read("real") == p.read("prog"));
    });
}

#[test]
fn a_running_program_can_be_replaced() {
    on(Isa::X86_64, |p| {
        p.compile("main", r#"int main(int count, char **args) { return count > 1 ? system(args[1]) != 0 : 5; }"#);
        p.driver("main.o -o prog").succeeds();
        let relink = p.isa.gnu("gcc -Bbin main.o -o prog");
        p.program(p.isa, "prog").unwrap().env("PATH", std::env::var_os("PATH").unwrap()).arg(relink).succeeds();
        assert_eq!(p.run("prog").code(), Some(5));
    });
}

#[test]
fn output_is_the_same_at_any_thread_count() {
    on_each_isa(|p| {
        p.compile("main -g", "int main(void) { return printf(\"%f\", 1.0) < 0; }");
        p.assemble("big", ".data; .zero 4000000");
        let outputs = [1, 8].map(|threads| {
            p.driver(&format!("-static main.o big.o -Wl,--threads={threads},--build-id,--eh-frame-hdr")).succeeds();
            p.read("a.out")
        });
        assert!(outputs[0] == outputs[1]);
    });
}

#[test]
fn the_build_id_follows_the_contents() {
    on(Isa::X86_64, |p| {
        let id = |args: &str| {
            p.ld(&format!("start.o {args}")).succeeds();
            p.gnu("readelf -n a.out").split("Build ID: ").nth(1).unwrap().trim().to_owned()
        };
        let first = id("--defsym main=_start --build-id");
        assert_eq!((first.len(), &first), (40, &id("--defsym main=_start --build-id=sha1")));
        assert_ne!(first, id("--defsym main=_start+1 --build-id"));
        assert_eq!(id("--defsym main=_start --build-id=0x0123ab"), "0123ab");
    });
}

#[test]
fn the_map_and_dependency_file_list_the_inputs() {
    on(Isa::X86_64, |p| {
        p.compile("main", "int main(void) { return 0; }");
        std::fs::rename(p.path("main.o"), p.path("my main.o")).unwrap();
        let printed = p.ld("start.o -Map=map --dependency-file=deps -y main").arg("my main.o").succeeds().text();
        assert_eq!(printed, "start.o: reference to main\nmy main.o: definition of main\n");
        let (map, address) = (p.read_text("map"), format!("{:#018x}", p.address_of("a.out", "main").unwrap()));
        assert!(
            map.contains("my main.o") && map.lines().any(|line| line.split_whitespace().eq([&address, "main"])),
            "{map}"
        );
        assert!(p.read_text("deps").starts_with("a.out: start.o my\\ main.o\nstart.o:\n"));
    });
}

#[test]
fn a_partial_link_has_a_map_and_a_dependency_file() {
    on(Isa::X86_64, |p| {
        p.compile("one", "long one = 1;");
        p.compile("two", "long two = 2;");
        p.ld("-r one.o two.o -o both.o -Map=map --dependency-file=deps").succeeds();
        let map = p.read_text("map");
        let second = [".data", "0x0000000000000008", "0x8", "two.o"];
        assert!(map.lines().any(|line| line.split_whitespace().eq(second)), "{map}");
        assert!(p.read_text("deps").starts_with("both.o: one.o two.o\n"));
    });
}

#[test]
fn gnu_strip_leaves_a_working_program() {
    on_each_isa(|p| {
        p.compile("main -g", r#"__thread int zero; int main(void) { printf("%d", ++zero); }"#);
        for mode in ["-static", "-pie"] {
            p.output_of(&format!("{mode} main.o"));
            assert_eq!(p.command(&p.isa.gnu("strip prog")).succeeds().stderr, "");
            assert_eq!(p.run("prog").text(), "1");
        }
    });
}
