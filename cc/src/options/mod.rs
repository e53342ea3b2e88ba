//! The command line, parsed. Arguments apply in order, each through the first row of [`table`] that matches it.

mod features;
pub mod table;

use crate::report::{self, Result};
use rcc_asm::{Arch, DarwinVersion, System, Target};
use rcc_compile::{Addressing, Language, MacroOption, Options, Platform, StackProtector};
use std::env;
use std::ffi::{OsStr, OsString};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

pub struct Invocation {
    pub mode: Mode,
    pub output: Option<PathBuf>,
    /// Sources, objects, libraries and linker options, in the order given.
    pub inputs: Vec<Input>,
    pub compile: Options,
    pub dependencies: DependencyOptions,
    pub search: SearchOptions,
    pub link: LinkOptions,
    pub queries: Vec<Query>,
    pub verbose: bool,
    /// With `-run`, the program's name and arguments.
    pub run: Option<Vec<OsString>>,

    // These are folded into the fields above once every argument has been seen.
    target: Option<Platform>,
    /// From `-arch`.
    darwin_arch: Option<Arch>,
    language: Option<Language>,
    addressing: Option<Addressing>,
    color: Option<bool>,
    machine_flags: Vec<String>,
    warnings: Vec<String>,
}

/// How far to go. Where several are asked for, the earliest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// `-M` and `-MM`
    Dependencies,
    Preprocess,
    Check,
    Ir,
    Assembly,
    Object,
    Link,
}

pub enum Input {
    /// `-` is standard input.
    Source(PathBuf, Language),
    /// An object, an archive, a shared library or a linker script.
    File(PathBuf),
    Library(OsString),
    LinkerArgument(OsString),
}

#[derive(Default)]
pub struct DependencyOptions {
    /// `-MD` and `-MMD`: write a depfile on the side.
    pub while_compiling: bool,
    pub omit_system_headers: bool,
    pub phony_targets: bool,
    pub file: Option<PathBuf>,
    /// Already quoted for make.
    pub targets: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct SearchOptions {
    pub sysroot: Option<PathBuf>,
    pub system_include_dirs: Vec<PathBuf>,
    pub last_include_dirs: Vec<PathBuf>,
    pub no_standard_includes: bool,
    pub library_dirs: Vec<PathBuf>,
    pub framework_dirs: Vec<PathBuf>,
    /// `-B`
    pub prefixes: Vec<PathBuf>,
}

#[derive(Default)]
pub struct LinkOptions {
    pub shared: bool,
    pub relocatable: bool,
    pub is_static: bool,
    /// `None` for the target's default.
    pub pie: Option<bool>,
    pub no_start_files: bool,
    pub no_libc: bool,
    pub no_runtime: bool,
    pub pthread: bool,
}

/// A question that is answered in place of a build.
pub enum Query {
    Manual(rcc_cli::Query),
    Version,
    Machine,
    GccVersion,
    FullGccVersion,
    Program(String),
    File(String),
    SearchDirs,
    Sysroot,
    Multiarch,
    /// An answer that never varies.
    Fixed(&'static str),
}

impl Invocation {
    /// Parses the arguments of the process, its name included.
    pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Invocation> {
        let name = arguments.next().unwrap_or_default();
        let mut invocation = Invocation::new(target_in_name(&name).or_else(|| Target::host().map(Platform::Native)));
        let mut arguments = rcc_files::expand_response_files(arguments)?.into_iter();
        while let Some(argument) = arguments.next() {
            invocation.apply(&argument, &mut arguments)?;
            if let Some(program) = &mut invocation.run
                && !is_option(&argument)
            {
                program.push(argument);
                program.extend(arguments.by_ref());
            }
        }
        invocation.finish()?;
        Ok(invocation)
    }

    fn new(target: Option<Platform>) -> Invocation {
        let placeholder = Target { arch: Arch::X86_64, system: System::Linux };
        Invocation {
            mode: Mode::Link,
            output: None,
            inputs: Vec::new(),
            compile: Options { leak_memory: true, ..Options::new(placeholder) },
            dependencies: DependencyOptions::default(),
            search: SearchOptions::default(),
            link: LinkOptions::default(),
            queries: Vec::new(),
            verbose: false,
            run: None,
            target,
            darwin_arch: None,
            language: None,
            addressing: None,
            color: None,
            machine_flags: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Applies one argument, which may take its value from `rest`.
    fn apply(&mut self, argument: &OsStr, rest: &mut dyn Iterator<Item = OsString>) -> Result<()> {
        if !is_option(argument) {
            return self.add_file(argument.into());
        }
        for row in rcc_cli::rows(table::SECTIONS) {
            if let Some((raw, on)) = row.read(argument, rest)? {
                return (row.action)(self, rcc_cli::Value { raw: &raw, on });
            }
        }
        Err(unknown_option(&argument.to_string_lossy()).into())
    }

    fn add_file(&mut self, path: PathBuf) -> Result<()> {
        let language = match (self.language, path.extension().and_then(OsStr::to_str)) {
            (Some(language), _) => language,
            (None, Some("c")) => Language::C,
            (None, Some("h")) => Language::Header,
            (None, Some("i")) => Language::Preprocessed,
            (None, Some("s")) => Language::Assembly,
            (None, Some("S" | "sx")) => Language::AssemblyWithCpp,
            (None, Some("cc" | "cpp" | "cxx" | "c++" | "C" | "hpp" | "m" | "mm")) => {
                return Err(
                    format!("{}: rcc compiles only C; if this is C, put `-x c` before it", path.display()).into()
                );
            }
            (None, _) if path == Path::new("-") => Language::C,
            (None, _) => {
                self.inputs.push(Input::File(path));
                return Ok(());
            }
        };
        self.inputs.push(Input::Source(path, language));
        Ok(())
    }

    fn set_target(&mut self, name: &str) -> Result<()> {
        self.target = Some(name.parse()?);
        self.compile.macos_version = DarwinVersion::in_target(name).unwrap_or(self.compile.macos_version);
        Ok(())
    }

    fn stop_at(&mut self, mode: Mode) {
        self.mode = self.mode.min(mode);
    }

    fn tell_linker(&mut self, arguments: &[&OsStr]) {
        self.inputs.extend(arguments.iter().map(|&argument| Input::LinkerArgument(argument.to_owned())));
    }

    /// Settles what depends on more than one argument, or on the environment.
    fn finish(&mut self) -> Result<()> {
        let target = self.target.ok_or("rcc cannot build for this machine; choose another with --target=")?;
        let target = match self.darwin_arch {
            Some(arch) => Target { arch, system: System::Macos }.into(),
            None => target,
        };
        self.compile.target = target;
        for flag in std::mem::take(&mut self.machine_flags) {
            features::apply_machine_flag(&mut self.compile, &flag)?;
        }

        let has_loader = matches!(target.system(), Some(System::LinuxGnu | System::LinuxMusl));
        self.compile.addressing =
            self.addressing.unwrap_or(if has_loader { Addressing::Pie } else { Addressing::Fixed });
        if target.is_darwin() {
            // All its code is position-independent, and no image can take over another's symbols.
            self.compile.addressing = Addressing::Pie;
        }
        if target == Platform::Dotnet && self.compile.stack_protector != StackProtector::None {
            return Err("-fstack-protector is not supported for dotnet".into());
        }
        self.compile.color = self.color.unwrap_or_else(|| {
            let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            std::io::stderr().is_terminal() && !is_declined && env::var_os("TERM").is_some_and(|name| name != "dumb")
        });
        let preprocessor = &mut self.compile.preprocessor;
        if self.link.pthread {
            preprocessor.macros.insert(0, MacroOption::Define("_REENTRANT".to_owned()));
        }
        if let Some(epoch) = env::var_os("SOURCE_DATE_EPOCH") {
            let seconds =
                epoch.to_str().and_then(|text| text.parse().ok()).filter(|&seconds| seconds <= END_OF_YEAR_9999);
            preprocessor.source_date = Some(seconds.ok_or("SOURCE_DATE_EPOCH must be a number of seconds since 1970")?);
        }
        if self.run.is_some() && self.mode != Mode::Link {
            return Err("-run cannot be combined with -c, -S, -E, -M or -fsyntax-only".into());
        }
        if !self.compile.warnings.silent {
            self.warnings.iter().for_each(report::warning);
        }
        Ok(())
    }

    /// Whether each call between the sources is sure to reach the definition among them.
    pub fn links_plain_executable(&self) -> bool {
        let may_redirect = |input: &Input| match input {
            Input::LinkerArgument(argument) => ["wrap", "defsym", "muldefs", "multiple-def", "@"]
                .iter()
                .any(|word| argument.to_string_lossy().contains(word)),
            _ => false,
        };
        self.mode == Mode::Link && !self.link.shared && !self.link.relocatable && !self.inputs.iter().any(may_redirect)
    }

    pub fn sources(&self) -> impl Iterator<Item = (&Path, Language)> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(path, language) => Some((path.as_path(), *language)),
            _ => None,
        })
    }
}

const END_OF_YEAR_9999: u64 = 253_402_300_799;

fn is_option(argument: &OsStr) -> bool {
    matches!(argument.as_encoded_bytes(), [b'-', _, ..])
}

fn unknown_option(option: &str) -> String {
    format!("unrecognized command-line option '{option}'")
}

/// The target that a name such as `riscv64-linux-gnu-rcc` or `aarch64-linux-cc` stands for.
fn target_in_name(program: &OsStr) -> Option<Platform> {
    Path::new(program).file_name()?.to_str()?.rsplit_once('-')?.0.parse().ok()
}
