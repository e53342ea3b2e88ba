//! Mutated programs get diagnostics or valid IR, never a panic. `RCC_MUTATIONS` sets the number of rounds and
//! `RCC_SEED` the first seed.

use std::panic::catch_unwind;

use rcc_front::source::FileCache;
use rcc_front::target::Arch;
use rcc_tests::{Random, repository};

/// Words, numbers and single punctuators. Directives go, and so does `CHECK`'s definition: it becomes a call.
fn pieces(source: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for line in source.lines().filter(|line| !line.starts_with('#') && !line.starts_with("//")) {
        let mut in_word = false;
        for c in line.chars().chain(['\n']) {
            let is_word = c.is_alphanumeric() || c == '_';
            match pieces.last_mut() {
                Some(last) if is_word && in_word || c.is_whitespace() => last.push(c),
                _ => pieces.push(c.into()),
            }
            in_word = is_word;
        }
    }
    pieces
}

fn corpus() -> Vec<Vec<String>> {
    let snapshots = crate::messages::files().into_iter().flat_map(|file| file.1).map(|case| case.source);
    let folder = std::env::var_os("RCC_CORPUS").map_or(repository().join("tests/programs/language"), Into::into);
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let programs = paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "c"));
    let programs = programs.filter_map(|path| std::fs::read_to_string(path).ok());
    snapshots.chain(programs).map(|source| pieces(&source)).filter(|pieces| (1..5000).contains(&pieces.len())).collect()
}

fn mutate(random: &mut Random, corpus: &[Vec<String>]) -> String {
    // The longer of two, since the long programs hold more of the language.
    let mut program = [(); 2]
        .map(|()| &corpus[random.below(corpus.len())])
        .into_iter()
        .max_by_key(|pieces| pieces.len())
        .unwrap()
        .clone();
    for _ in 0..1 + random.below(3) {
        let donor = if random.percent(60) { program.clone() } else { corpus[random.below(corpus.len())].clone() };
        let (at, from) = (random.below(program.len()), random.below(donor.len()));
        let is_word = |piece: &String| piece.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let (removed, added) = match random.below(6) {
            0 => (1 + random.below(3), 0),
            1 => (0, 1 + random.below(6)),
            2 => (1, 1),
            _ => {
                // One word for another keeps most programs well formed, which takes them further in.
                let word = donor[from..].iter().find(|piece| is_word(piece));
                if let (Some(target), Some(word)) = (program[at..].iter_mut().find(|piece| is_word(piece)), word) {
                    *target = format!(" {word} ");
                }
                continue;
            }
        };
        let end = (at + removed).min(program.len() - 1).max(at);
        program.splice(at..end, donor[from..].iter().take(added).cloned());
    }
    program.concat()
}

#[test]
fn mutated_programs_do_not_panic() {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (first, corpus, cache) = (number("RCC_SEED", 0), corpus(), FileCache::default());
    let mut failures = Vec::new();
    for seed in first..first + number("RCC_MUTATIONS", 3000) {
        let mut random = Random::new(seed);
        let source = mutate(&mut random, &corpus);
        let arch = random.pick(&[Arch::X86_64, Arch::Aarch64, Arch::Riscv64]);
        let flags = random.pick(&["-w", "-Wall -Wextra -pedantic", "-std=gnu23 -O2 -Wall", "-std=gnu89 -w"]);
        let run = std::panic::AssertUnwindSafe(|| crate::check_for(arch, source.as_bytes(), flags, &cache));
        if !catch_unwind(run).is_ok_and(|checked| checked.unit.is_some() || checked.messages.contains("error")) {
            let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutation-{seed}.c"));
            std::fs::write(&path, &source).unwrap();
            failures.push(format!("{} for {arch:?} with {flags}", path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
