//! Black-box tests of the `rcc` command.

mod build_systems;
mod calls;
mod folding;
mod linking;
mod manuals;
mod modes;
mod optimiser;
mod options;
mod safety;
mod selection;
mod stack_protector;
mod threads;

use rcc_tests::Scratch;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";

/// A folder with these files.
fn folder(files: &[(&str, &str)]) -> Scratch {
    let dir = Scratch::new();
    files.iter().for_each(|(name, text)| drop(dir.write(name, text)));
    dir
}

/// Builds with the host's defaults, runs the program and gives its exit status.
#[track_caller]
fn status_of(dir: &Scratch, arguments: &str) -> i32 {
    dir.command(&format!("rcc {arguments} -o program")).succeeds();
    let run = dir.command(dir.path("program").to_str().unwrap()).run();
    run.code().unwrap_or_else(|| panic!("{run}"))
}
