//! `--help`, the manual page and the shell completions, all made from the option table.

use crate::options::Row;
use crate::options::table::{SECTIONS, rows};
use crate::report::Result;

const SUMMARY: &str = "compile, assemble and link C programs";

const TARGETS: &[(&str, &str)] = &[
    ("ARCH-linux", "A static executable with the bundled C library (default: this machine's ARCH)"),
    ("ARCH-linux-gnu, ARCH-linux-musl", "The system's headers and libraries, or those under --sysroot"),
    ("aarch64-macos, x86_64-macos", "A signed Mach-O program, with bundled headers or those under -isysroot"),
    ("ARCH-unknown-elf", "Bare metal"),
    ("ARCH", "x86_64, aarch64 or riscv64"),
];

const EXAMPLES: &[(&str, &str)] = &[
    ("rcc hello.c && ./a.out", "Build a program and run it"),
    ("rcc -run hello.c one two", "The same in one step, with arguments"),
    ("rcc -O2 -Wall src/*.c -o app", "Build many files in parallel, optimised"),
    ("rcc --target=riscv64-linux hello.c", "Cross-compile; nothing else need be installed"),
    ("make CC='rcc --target=x86_64-linux-gnu'", "Build a project against the system's libraries"),
];

/// Titles, each with its terms and their meanings.
fn sections() -> impl Iterator<Item = (&'static str, Vec<(&'static str, &'static str)>)> {
    let entries = |rows: &'static [Row]| {
        rows.iter().filter(|row| !row.help.is_empty()).map(|row| (row.spelling, row.help)).collect()
    };
    let options = SECTIONS
        .iter()
        .filter(|section| !section.title.is_empty())
        .map(move |section| (section.title, entries(section.rows)));
    options.chain([("Targets", TARGETS.to_vec()), ("Examples", EXAMPLES.to_vec())])
}

pub fn help() -> String {
    let mut text = format!("rcc: {SUMMARY}\n\nUsage: rcc [options] <file>...\n");
    for (title, entries) in sections() {
        let width = entries.iter().map(|entry| entry.0.len()).max().unwrap_or(0);
        text += &format!("\n{title}:\n");
        text.extend(entries.iter().map(|(term, meaning)| format!("  {term:width$}  {meaning}\n")));
    }
    text + "\nOptions are gcc's. Those that only tune are accepted; those that rcc cannot honour are refused.\n"
}

pub fn manual() -> String {
    let escape = |text: &str| text.replace('-', "\\-");
    let mut page = format!(".TH RCC 1\n.SH NAME\nrcc \\- {SUMMARY}\n.SH SYNOPSIS\n.B rcc\n[options] <file>...\n");
    for (title, entries) in sections() {
        page += &format!(".SH {}\n", title.to_uppercase());
        page.extend(
            entries.iter().map(|(term, meaning)| format!(".TP\n\\fB{}\\fR\n{}\n", escape(term), escape(meaning))),
        );
    }
    page + ".SH SEE ALSO\n.BR rcc\\-as (1),\n.BR rcc\\-ld (1),\n.BR rcc\\-ar (1)\n"
}

pub fn completions(shell: &str) -> Result<String> {
    let names: Vec<String> = rows().filter(|row| !row.help.is_empty()).flat_map(Row::names).collect();
    let names = names.join(" ");
    match shell {
        "bash" => Ok(format!("complete -o default -W '{names}' rcc\n")),
        "zsh" => Ok(format!("#compdef rcc\nif [[ $PREFIX == -* ]]; then compadd -- {names}; else _files; fi\n")),
        "fish" => Ok(format!("complete -c rcc -n 'string match -q -- \"-*\" (commandline -ct)' -a '{names}'\n")),
        _ => Err(format!("there are no completions for '{shell}'; the shells are bash, zsh and fish").into()),
    }
}
