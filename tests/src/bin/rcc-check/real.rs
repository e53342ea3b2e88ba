//! Real programs, each built by one command from unmodified sources, and the workloads that exercise them.
//!
//! A workload's output is the same on every ISA, so one build by the host's gcc is the reference for all.

use crate::{Configuration, Matrix, Result, cache, verdict};
use rcc_tests::{Cmd, Compiler, Isa, Random, Scratch, repository};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Program {
    pub name: &'static str,
    package: &'static str,
    /// Shell that turns the package's tree, at `$tree`, into plain sources in the current folder.
    prepare: &'static str,
    /// Flags, files, and folders (ending in `/`) whose C files are all compiled.
    arguments: &'static str,
    /// Runs of the program among the [`workload_files`]. `< FILE` gives the input, and `> FILE` keeps the output.
    workload: &'static [&'static str],
}

pub const PROGRAMS: &[Program] = &[
    Program {
        name: "lua",
        package: "lua5.4",
        prepare: "tar xf $tree/../*.orig.tar.gz --strip-components=1; rm src/luac.c",
        arguments: "-DLUA_USE_POSIX src/",
        workload: &["workload.lua"],
    },
    Program {
        name: "sqlite",
        package: "sqlite3",
        prepare: "mkdir build; (cd build; $tree/configure; make sqlite3.c shell.c); mv build/sqlite3.[ch] build/shell.c .; rm -r build",
        arguments: "-DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c shell.c",
        workload: &["-bail -init /dev/null test.db < workload.sql"],
    },
    Program {
        name: "bzip2",
        package: "bzip2",
        prepare: "cp $tree/*.[ch] .",
        arguments: "blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c bzip2.c",
        workload: &["-9 < data > packed", "-d < packed", "-ds < packed"],
    },
    Program {
        name: "zlib",
        package: "zlib",
        prepare: "cp $tree/*.[ch] $tree/test/minigzip.c .",
        arguments: "-DHAVE_UNISTD_H -I. ./",
        workload: &["-1 < data", "-6 < data", "-9 < data > packed", "-h < data", "-d < packed", "-d < packed"],
    },
    Program {
        name: "zstd",
        package: "libzstd",
        prepare: "cp -r $tree/lib $tree/programs .",
        arguments: "-DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS -DDYNAMIC_BMI2=0 -DBACKTRACE_ENABLE=0 \
                    lib/common/ lib/compress/ lib/decompress/ lib/dictBuilder/ programs/",
        workload: &[
            "-1 < data",
            "-4 < data > fast",
            "-7 < data",
            "-12 < data",
            "-16 < data > best",
            "-d < fast",
            "-d < best",
        ],
    },
    // The compiler has not been tuned on the programs from here on.
    Program {
        name: "lz4",
        package: "lz4",
        prepare: "cp -r $tree/lib $tree/programs .",
        arguments: "-Ilib lib/ programs/",
        workload: &["-1 < data > fast", "-4 < data", "-9 < data", "-12 < data > best", "-d < fast", "-d < best"],
    },
    Program {
        name: "brotli",
        package: "brotli",
        prepare: "cp -r $tree/c/* .",
        arguments: "-Iinclude common/ dec/ enc/ tools/",
        workload: &[
            "-cf -q 0 < data",
            "-cf -q 2 < data",
            "-cf -q 5 < data",
            "-cf -q 9 < data > packed",
            "-dcf < packed",
        ],
    },
    Program {
        name: "mujs",
        package: "mujs",
        prepare: "cp $tree/*.[ch] .; rm one.c pp.c",
        arguments: "./",
        workload: &["workload.js"],
    },
];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: Matrix,
    /// Only these programs
    names: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut failures = 0;
    for program in select(&options.names)? {
        let expected = program.expected_output()?;
        for configuration in options.matrix.configurations() {
            match check(program, &configuration, &expected) {
                Ok(times) => println!("{:8} {configuration:20} ok ({times})", program.name),
                Err(error) => {
                    println!("{:8} {configuration:20} FAILED: {error}", program.name);
                    failures += 1;
                }
            }
        }
    }
    verdict(failures)
}

fn check(program: &Program, configuration: &Configuration, expected: &[u8]) -> Result<String> {
    let dir = Scratch::new();
    let build = program.build_command(configuration, &dir.path("program"))?.run().checked()?;
    let (output, cpu) = program.run_workload(|| configuration.isa.runner(&dir.path("program")))?;
    if let Some(at) = (0..output.len().max(expected.len())).find(|&at| output.get(at) != expected.get(at)) {
        let excerpt = |bytes: &[u8]| bytes[at.saturating_sub(40)..bytes.len().min(at + 40)].escape_ascii().to_string();
        return Err(
            format!("output differs at byte {at}\n  gcc: {}\n  got: {}", excerpt(expected), excerpt(&output)).into()
        );
    }
    Ok(format!("CPU: {:.2} s to build, {:.2} s to run", build.cpu.as_secs_f64(), cpu.as_secs_f64()))
}

/// The programs with these names; all of them if there are none.
pub fn select(names: &[String]) -> Result<Vec<&'static Program>> {
    if names.is_empty() { Ok(PROGRAMS.iter().collect()) } else { names.iter().map(|name| find(name)).collect() }
}

pub fn find(name: &str) -> Result<&'static Program> {
    Ok(PROGRAMS.iter().find(|program| program.name == name).ok_or_else(|| format!("no program is called '{name}'"))?)
}

impl Program {
    pub fn folder(&self) -> Result<PathBuf> {
        cache::folder(&format!("programs/{}", self.name), |folder| {
            let tree = cache::debian_source(self.package)?;
            Cmd::new("sh").args(["-ec", self.prepare]).env("tree", tree).dir(folder).run().checked()?;
            Ok(())
        })
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        self.arguments.split_whitespace().filter(|word| word.starts_with('-'))
    }

    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder()?;
        let mut sources = Vec::new();
        for word in self.arguments.split_whitespace().filter(|word| !word.starts_with('-')) {
            let files = if word.ends_with('/') { cache::c_files(&folder.join(word))? } else { vec![folder.join(word)] };
            sources.extend(files.iter().filter_map(|file| file.strip_prefix(&folder).ok()).map(Path::to_owned));
        }
        Ok(sources)
    }

    pub fn build_command(&self, configuration: &Configuration, output: &Path) -> Result<Cmd> {
        let command = configuration.command().dir(self.folder()?).args(self.flags()).args(self.sources()?);
        Ok(command.args(["-lm", "-o"]).arg(output).timeout(1800))
    }

    /// A peer's build of the program, made once.
    pub fn cached_build(&self, configuration: &Configuration) -> Result<PathBuf> {
        let folder =
            cache::folder(&format!("builds/{}-{configuration}-{}", self.name, digest(self.arguments)), |folder| {
                eprintln!("building {} with {configuration}", self.name);
                self.build_command(configuration, &folder.join("program"))?.run().checked()?;
                Ok(())
            })?;
        Ok(folder.join("program"))
    }

    pub fn expected_output(&self) -> Result<Vec<u8>> {
        let key = digest((self.workload, workload_files()?));
        let folder = cache::folder(&format!("expected/{}-{key}", self.name), |folder| {
            let program = self.cached_build(&Configuration::new(Compiler::Gcc, Isa::host(), "0"))?;
            Ok(fs::write(folder.join("output"), self.run_workload(|| Cmd::new(&program).env_clear())?.0)?)
        })?;
        Ok(fs::read(folder.join("output"))?)
    }

    /// All that the workload prints, and the CPU time that it takes.
    pub fn run_workload(&self, start: impl Fn() -> Cmd) -> Result<(Vec<u8>, Duration)> {
        let dir = Scratch::new();
        workload_files()?.iter().for_each(|(name, contents)| drop(dir.write(name, contents)));
        let (mut output, mut cpu) = (Vec::new(), Duration::ZERO);
        for step in self.workload {
            let (step, kept) = step.split_once(" > ").unwrap_or((step, "unused"));
            let (arguments, input) =
                step.split_once(" < ").map_or((step, Vec::new()), |(step, name)| (step, dir.read(name)));
            let run = start().dir(dir.root()).args(arguments.split(' ')).stdin(input).timeout(900).run();
            if !run.success() {
                return Err(format!("`{}`: {}\n{:.1000}", run.command, run.ending, run.stderr).into());
            }
            dir.write(kept, &run.stdout);
            output.extend(run.stdout);
            cpu += run.cpu;
        }
        Ok((output, cpu))
    }
}

fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
}

/// The files of tests/workloads, and `data`.
fn workload_files() -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = vec![("data".to_owned(), compressible_data())];
    for entry in fs::read_dir(repository().join("tests/workloads"))? {
        let entry = entry?;
        files.push((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?));
    }
    files.sort();
    Ok(files)
}

/// Four megabytes of prose-like text, logs, binary records, noise and long repeats.
fn compressible_data() -> Vec<u8> {
    let mut random = Random::new(1);
    let word = |random: &mut Random| {
        (0..2 + random.below(9)).map(|_| random.pick(b"eeeettaaooiinnsshrdlcumwfgypbvk")).collect()
    };
    let words: Vec<Vec<u8>> = (0..4000).map(|_| word(&mut random)).collect();
    let mut data: Vec<u8> = Vec::new();
    while data.len() < 4 << 20 {
        let kind = random.below(10);
        for index in 0..200 + random.below(2000) {
            match kind {
                0..5 => {
                    let rank = random.below(words.len()) >> random.below(10);
                    data.extend(&words[rank]);
                    data.push(random.pick(b"        ,.\n"));
                }
                5 | 6 => data.extend(
                    format!("{} GET /item/{} {}\n", data.len(), random.below(500), random.pick(&[200, 200, 404]))
                        .bytes(),
                ),
                7 => data.extend([index as u32, random.below(300) as u32, 0].map(u32::to_le_bytes).concat()),
                8 => data.push(random.bits() as u8),
                _ if index % 50 == 0 && data.len() > 1000 => {
                    let start = random.below(data.len() - 1000);
                    data.extend_from_within(start..start + random.below(1000));
                }
                _ => {}
            }
        }
    }
    data
}
