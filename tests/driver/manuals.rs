//! Each tool's `--help`, manual page and completions, as a reader and a shell see them.

use rcc_tests::{Cmd, Scratch, have};

/// Each tool, with the start of one of its options and the whole of it.
const TOOLS: [(&str, &str, &str); 4] = [
    ("rcc", "-fno-comm", "-fno-common"),
    ("rcc-as", "--noexec", "--noexecstack"),
    ("rcc-ld", "--no-gc", "--no-gc-sections"),
    ("rcc-ar", "--th", "--thin"),
];

#[test]
fn help_has_examples() {
    for (tool, ..) in TOOLS {
        let help = Cmd::new(tool).arg("--help").succeeds().text();
        assert!(help.contains(&format!("Usage: {tool} ")) && help.contains("Examples:\n  # "), "{help}");
        Cmd::new(tool).args(["--completions", "csh"]).fails_with("bash, zsh and fish");
    }
}

#[test]
fn libtool_finds_the_linkers_targets() {
    assert!(Cmd::parse("rcc-ld --help").succeeds().text().contains(": supported targets: elf"));
}

#[test]
fn groff_formats_the_manual_pages_without_a_warning() {
    for (tool, ..) in TOOLS.into_iter().filter(|_| have(&["groff"])) {
        let page = Cmd::new(tool).arg("--manual").succeeds().stdout;
        let shown = Cmd::parse("groff -man -ww -Tascii -P-cbou").stdin(page).succeeds();
        assert_eq!(shown.stderr, "");
        assert!(
            ["NAME", "SYNOPSIS", "--completions <shell>", "EXAMPLES"].iter().all(|part| shown.text().contains(part))
        );
    }
}

#[test]
fn each_shell_completes_an_option() {
    let scripts = [
        ("bash", "source ./file; $(complete -p TOOL | sed 's/.*-F //; s/ .*//') TOOL START; echo $COMPREPLY"),
        ("zsh", "_describe() { print -l -- ${(M)${(P)2}:#$PREFIX*} }; PREFIX=START; () { source ./file }"),
        ("fish", "source ./file; complete --do-complete 'TOOL START'"),
    ];
    for (shell, script) in scripts.into_iter().filter(|(shell, _)| have(&[shell])) {
        for (tool, start, whole) in TOOLS {
            let dir = Scratch::new();
            dir.write("file", Cmd::new(tool).args(["--completions", shell]).succeeds().stdout);
            let script = script.replace("TOOL", tool).replace("START", start);
            let run = dir.command(shell).env("HOME", dir.root()).args(["-c", &script]).succeeds();
            assert!(run.text().starts_with(whole) && run.stderr.is_empty(), "{run}");
        }
    }
}
