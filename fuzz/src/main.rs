//! Coverage-guided fuzzing of each parser, under libFuzzer. `fuzz/run` builds and starts it.
//!
//! An input is a file followed by two bytes that choose the target machine and the options. Any error is a good answer;
//! a panic, an arithmetic overflow, a hang or runaway memory is a finding. The process works in a scratch folder, and in
//! this build `rcc_files::open` opens nothing outside it.

#![no_main]

mod binaries;
mod dotnet;
mod mutate;
mod samples;
mod sources;

use std::backtrace::Backtrace;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{env, fs, io, panic};

struct Target {
    name: &'static str,
    run: fn(&[u8], Choices),
    /// Writes what `run` needs into the working folder, and gives the first inputs.
    prepare: fn() -> io::Result<Vec<Seed>>,
    mutate: mutate::Mutation,
    /// The source of the parser, whose string literals are the dictionary.
    parser: &'static [&'static str],
}

const TARGETS: [Target; 7] = [
    Target {
        name: "c",
        run: sources::compile,
        prepare: sources::c_seeds,
        mutate: mutate::word,
        parser: &["cc/front/src", "cc/codegen/src"],
    },
    Target {
        name: "preprocessor",
        run: sources::preprocess,
        prepare: sources::preprocessor_seeds,
        mutate: mutate::word,
        parser: &["cc/front/src/pp"],
    },
    Target {
        name: "assembly",
        run: sources::assemble,
        prepare: sources::assembly_seeds,
        mutate: mutate::word,
        parser: &["asm/src"],
    },
    Target {
        name: "script",
        run: binaries::link_by_script,
        prepare: binaries::script_seeds,
        mutate: mutate::word,
        parser: &["ld/src/script", "ld/src/elf"],
    },
    Target {
        name: "object",
        run: binaries::link_object,
        prepare: binaries::object_seeds,
        mutate: mutate::field,
        parser: &["ld/src/elf", "ld/src/macho"],
    },
    Target {
        name: "archive",
        run: binaries::use_archive,
        prepare: binaries::archive_seeds,
        mutate: mutate::field,
        parser: &["ar/src"],
    },
    Target {
        name: "tbd",
        run: binaries::link_stub,
        prepare: binaries::stub_seeds,
        mutate: mutate::word,
        parser: &["ld/src/macho/tbd.rs"],
    },
];

static TARGET: OnceLock<&Target> = OnceLock::new();
static DICTIONARY: OnceLock<Vec<String>> = OnceLock::new();
/// Where to save the current input, if it is the first to panic at some place.
static NEW_FINDING: Mutex<Option<PathBuf>> = Mutex::new(None);

libfuzzer_sys::fuzz_target!(init: start().expect("cannot prepare the work folder"), |input: &[u8]| {
    if let (Some((file, &choices)), Some(target)) = (input.split_last_chunk(), TARGET.get()) {
        _ = panic::catch_unwind(|| (target.run)(file, Choices(u16::from_le_bytes(choices))));
        if let Some(path) = NEW_FINDING.lock().expect("no panic in the hook").take() {
            fs::write(path, input).expect("room in the work folder");
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match mutated(&buffer[..size], &mut fastrand::Rng::with_seed(seed.into())).filter(|input| input.len() <= max_size) {
        Some(input) => {
            buffer[..input.len()].copy_from_slice(&input);
            input.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(buffer, size, max_size),
    }
});

/// `None` leaves it to libFuzzer.
fn mutated(input: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let (mut file, mut choices) = input.split_last_chunk::<2>().map(|(file, &choices)| (file.to_vec(), choices))?;
    match random.usize(..10) {
        0..3 => return None,
        3 => random.fill(&mut choices),
        _ => file = (TARGET.get()?.mutate)(file, DICTIONARY.get()?, random)?,
    }
    Some([&file[..], &choices].concat())
}

/// Fills `fuzz/work/TARGET`. libFuzzer reads the corpus and the dictionary only after this.
fn start() -> io::Result<()> {
    let name = env::var("RCC_FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name).ok_or_else(|| io::Error::other("no such target"))?;
    TARGET.get_or_init(|| target);
    let work = Path::new(env!("CARGO_MANIFEST_DIR")).join("work").join(name);
    let (corpus, scratch) = (work.join("corpus"), work.join("scratch"));
    fs::create_dir_all(&corpus)?;
    fs::create_dir_all(&scratch)?;
    env::set_current_dir(scratch)?;
    for (number, (file, choices)) in (target.prepare)()?.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), [&file[..], &choices.to_le_bytes()].concat())?;
    }
    fs::write(
        work.join("dictionary"),
        samples::in_libfuzzer_format(DICTIONARY.get_or_init(|| samples::dictionary(target.parser))),
    )?;
    carry_on_after_panics(work);
    Ok(())
}

/// One run then finds many faults, where libFuzzer alone would stop at the first.
fn carry_on_after_panics(work: PathBuf) {
    let places: Mutex<HashSet<String>> = Mutex::default();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let path =
            work.join(format!("panic-{}", place.rsplit("/src/").next().unwrap_or_default().replace(['/', ':'], "-")));
        if places.lock().expect("no panic in the hook").insert(place) {
            eprintln!("{panic}\nThe input is {}\n{}", path.display(), Backtrace::capture());
            *NEW_FINDING.lock().expect("no panic in the hook") = Some(path);
        }
    }));
}

/// A file, and the number that makes its [`Choices`].
type Seed = (Vec<u8>, u16);

/// Answers questions from the digits of a number, lowest first.
#[derive(Clone, Copy)]
struct Choices(u16);

impl Choices {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        let (index, rest) = (self.0 % options.len() as u16, self.0 / options.len() as u16);
        self.0 = rest;
        options[usize::from(index)]
    }

    fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }
}

/// A number whose first choice, among `count`, is `first`, and whose later ones vary with `index`.
fn varied(first: usize, count: usize, index: usize) -> u16 {
    (index * 7919 % (usize::from(u16::MAX) / count) * count + first) as u16
}
