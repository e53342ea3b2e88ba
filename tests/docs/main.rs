//! Runs the commands in the README, in `docs/` and in each tool's `--help`, and tries the release archive.
//!
//! The `sh` blocks of a page run in order, in one folder that starts as a copy of `files/`. Commands that build or test rcc
//! itself cannot run inside its tests. For those, what they name must exist; `rcc-check` has a test that parses its own,
//! and `tests/fresh-clone` runs the README's.

use rcc_tests::docs::{Page, pages, words};
use rcc_tests::{Cmd, Scratch, binary, have, repository};
use std::{env, fs};

const TOOLS: [&str; 4] = ["rcc", "rcc-as", "rcc-ld", "rcc-ar"];
/// The start of a command that builds rcc and runs it.
const CARGO_RUN: &str = "cargo run --release -- ";

fn workplace() -> Scratch {
    let dir = Scratch::new();
    dir.command("cp -R").arg(repository().join("tests/docs/files/.")).arg(".").succeeds();
    shell(&dir).arg("prepare.sh").arg(repository()).succeeds();
    dir
}

fn shell(dir: &Scratch) -> Cmd {
    let path = format!("{}:{}", binary("").display(), env::var("PATH").unwrap());
    dir.command("sh -ex").env("PATH", path)
}

#[track_caller]
fn run_script(dir: &Scratch, lines: &[&str]) {
    // `sh -e` lets the left of `&&` fail.
    shell(dir).arg("-c").arg(lines.join("\n").replace(" && ", "; ").replace(CARGO_RUN, "rcc ")).succeeds();
}

fn works_on_the_checkout(command: &[String]) -> bool {
    let starts = ["cargo", "tests/", "fuzz/", ".ci/", "./release", "target/"];
    command.first().is_some_and(|program| starts.iter().any(|start| program.starts_with(start)))
}

#[test]
fn every_block_of_shell_runs() {
    let mut count = 0;
    for page in pages() {
        let dir = workplace();
        for mut block in page.blocks().into_iter().filter(|block| have(&block.needs)) {
            block.lines.retain(|line| line.starts_with(CARGO_RUN) || !works_on_the_checkout(&words(line)));
            run_script(&dir, &block.lines);
            count += block.lines.len();
        }
        let is_hidden_block = |paragraph: &str| paragraph.starts_with("    ");
        assert!(!page.prose().split("\n\n").any(is_hidden_block), "{}: fence the indented block", page.path);
    }
    assert!(count > 15);
}

#[test]
fn every_example_in_the_help_runs() {
    for tool in TOOLS.into_iter().filter(|_| have(&["gcc", "make"])) {
        let help = Cmd::new(tool).arg("--help").succeeds().text();
        let examples: Vec<&str> =
            help.lines().skip_while(|line| *line != "Examples:").skip(1).take_while(|line| !line.is_empty()).collect();
        assert!(examples.len() >= 6, "{help}");
        run_script(&workplace(), &examples);
    }
}

#[test]
fn commands_for_the_checkout_name_what_exists() {
    let query = Cmd::new(env!("CARGO")).args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let metadata = query.dir(repository()).succeeds().text();
    for command in pages().iter().flat_map(Page::commands).filter(|command| works_on_the_checkout(command)) {
        let is_built = command[0].starts_with("target/") || command[0].starts_with("fuzz/work");
        let is_pattern = command[0].contains(|c: char| c.is_ascii_uppercase());
        assert!(
            command[0] == "cargo" || is_built || is_pattern || repository().join(&command[0]).exists(),
            "{command:?}"
        );
        for pair in command.windows(2).filter(|pair| ["-p", "--test"].contains(&pair[0].as_str())) {
            assert!(metadata.contains(&format!("\"name\":\"{}\"", pair[1])), "{command:?}");
        }
    }
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let pages = pages();
    let anchor = |heading: &str| {
        heading.trim_start_matches(['#', ' ']).to_lowercase().replace(['`', '\'', ','], "").replace(' ', "-")
    };
    for page in &pages {
        let here = repository().join(&page.path);
        let prose = page.prose();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { here.clone() } else { here.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", page.path);
        }
        assert!(
            page.path == "README.md" || pages.last().unwrap().text.contains(&format!("({})", page.path)),
            "{}",
            page.path
        );
    }
}

#[test]
fn the_release_archive_works_by_itself() {
    let dir = Scratch::new();
    let release = Cmd::new(repository().join("release")).arg(dir.root()).env("RCC_BIN_DIR", binary(""));
    let archive = release.succeeds().text();
    dir.command("tar --strip-components=1 -xf").arg(archive.trim()).succeeds();
    for tool in TOOLS {
        let files = [
            "man/man1/#.1",
            "bash-completion/completions/#",
            "zsh/site-functions/_#",
            "fish/vendor_completions.d/#.fish",
        ];
        assert!(files.iter().all(|file| dir.read_text(&format!("share/{}", file.replace('#', tool))).contains(tool)));
    }
    let notices: Vec<_> =
        std::fs::read_dir(dir.path("share/doc/rcc/third-party")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(notices.iter().any(|folder| folder.join("LICENSE-MIT").is_file()), "{notices:?}");
    let tool = |name: &str, arguments: &str| {
        Cmd::new(dir.path(name)).args(arguments.split(' ')).env_clear().dir(dir.root()).succeeds().text()
    };
    tool("bin/rcc", "-S share/doc/rcc/examples/hello.c");
    tool("bin/rcc-as", "hello.s -o hello.o");
    tool("bin/rcc-ld", "-r hello.o -o all.o");
    tool("bin/rcc-ar", "rc all.a all.o");
    tool("bin/rcc", "all.a");
    assert_eq!(Cmd::new(dir.path("a.out")).succeeds().text(), "Hello, world\n");
}
