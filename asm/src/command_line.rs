//! The options of GNU as, for `rcc-as` and for the `-Wa,` options of the compiler driver.

use crate::parse::SourceOptions;
use crate::{Arch, Options, Result};
use rcc_cli::{Manual, Section, Value};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub struct CommandLine {
    pub options: SourceOptions,
    /// `-` is standard input.
    pub inputs: Vec<PathBuf>,
    pub output: PathBuf,
    pub warnings: Warnings,
    pub prints_version: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warnings {
    Hidden,
    Shown,
    Fatal,
}

type Action = fn(&mut CommandLine, Value<'_>) -> Result<()>;

/// In the order of matching. `rcc-as` itself takes out the options that choose the target, since the defaults depend on it.
const SECTIONS: &[Section<Action>] = rcc_cli::options! { |line, value|
    "Options" {
        "-o <file>", "Write the object to <file> (default: a.out)" => line.output = value.raw.into();
        "-I <dir>", "Look in <dir> for .include and .incbin" => line.options.include_dirs.push(value.raw.into());
        "--defsym <name>=<number>", "Define a symbol" => line.options.symbols.push(symbol_definition(value.text()?)?);
        "-g" | "--gen-debug", "Describe the source's lines for a debugger" => line.options.debug = true;
        "--gdwarf-<n>" | "--gdwarf<n>" | "-gdwarf-<n>" | "-gdwarf<n>", "The same, in DWARF 2 to 5" => {
            line.options.dwarf_version = value.choice("--gdwarf-", &[("2", 2), ("3", 3), ("4", 4), ("5", 5)])?;
            line.options.debug = true;
        };
        "--debug-prefix-map <old>=<new>", "Change the start of paths in the line table" => {
            let (old, new) = value.text()?.split_once('=').ok_or("--debug-prefix-map takes OLD=NEW")?;
            line.options.prefix_maps.push((old.into(), new.into()));
        };
        "-L" | "--keep-locals", "Keep .L labels in the symbol table" => line.options.keep_locals = true;
        "--[no]execstack", "Say whether the code needs an executable stack" => line.options.executable_stack = Some(value.on);
        "--[no-]warn", "Show warnings or hide them; -W hides them too" => {
            line.warnings = if value.on { Warnings::Shown } else { Warnings::Hidden }
        };
        "-W", "" => line.warnings = Warnings::Hidden;
        "--fatal-warnings", "Fail on a warning" => line.warnings = Warnings::Fatal;
        "-v" | "-V" | "-version", "Show the version and go on; --version stops" => line.prints_version = true;
    }
    "RISC-V" {
        "-march=<isa>", "The extensions to accept (default: rv64gc)" => line.options.isa.march = Some(value.owned()?);
        "-mabi=<abi>", "lp64, lp64f or lp64d" => {
            if value.raw != "lp64" {
                line.require(Arch::Riscv64, &format!("-mabi={}", value.raw.display()))?;
            }
            line.options.isa.mabi = Some(value.owned()?);
        };
        "-m[no-]relax", "Let the linker shorten code (default: on)" => line.options.isa.relax = value.on;
        "-f[no-]pic" | "-fPIC", "Whether `la` goes through the GOT" => line.options.isa.pic = value.on;
    }
    "x86-64" {
        "-msyntax=intel", "Start in Intel syntax" => {
            line.require(Arch::X86_64, "-msyntax=intel")?;
            line.options.prelude = ".intel_syntax noprefix";
        };
        "--64", "" => line.require(Arch::X86_64, "--64")?;
    }
    // These ask for what is done anyway, or cannot change what the object means.
    "" {
        "-f" | "-k" | "-K" | "-s" | "-D" | "-Qy" | "-Qn" | "-EL" | "-mlittle-endian" | "--traditional-format"
        | "--reduce-memory-overheads" | "--[no]compress-debug-sections" | "--compress-debug-sections=<how>" | "--size-check=error"
        | "--no-pad-sections" | "--hash-size=<n>" | "-m[no-]arch-attr" | "-m[no-]csr-check" | "-misa-spec=<date>"
        | "-mpriv-spec=<version>" | "-mrelax-relocations=yes" | "-mx86-used-note=no" | "-mx86-used-note=yes" | "-mno-shared"
        | "-mmnemonic=att" | "-mmnemonic=intel" | "-mnaked-reg" | "-msyntax=att" | "-m[no-]verbose-error" | "-mtune=<cpu>"
        | "-mcpu=<cpu>", "" => {};
    }
};

pub fn manual() -> Manual {
    let target = vec![
        (
            "--target=<target>",
            "riscv64, x86_64 or aarch64, alone or in a triple (default: this program's prefix, or this machine)",
        ),
        ("-arch <arch>", "arm64 or x86_64: read Apple's dialect and write Mach-O, as a -macos target does"),
    ];
    Manual {
        name: "rcc-as",
        summary: "assemble RISC-V, x86-64 or AArch64 source into an ELF or Mach-O object",
        usage: "[options] [<file>...]",
        description: "The syntax and the options are those of GNU as. With no file, or with -, it reads standard input.",
        topics: [("Target", target)].into_iter().chain(rcc_cli::topics(SECTIONS)).collect(),
        examples: &[
            ("rcc-as start.s -o start.o", "Assemble for this machine"),
            ("rcc-as --target=riscv64 -march=rv64gc_zba -g boot.s -o boot.o", "Cross-assemble, with line numbers"),
            ("mkdir tools && ln -s \"$(command -v rcc-as)\" tools/as && gcc -B tools -c main.c", "Let gcc use it"),
        ],
    }
}

impl CommandLine {
    /// The defaults of GNU as.
    pub fn new(arch: Arch) -> CommandLine {
        let options = SourceOptions::new(Options { relax: true, ..Options::new(arch) });
        CommandLine {
            options,
            inputs: Vec::new(),
            output: "a.out".into(),
            warnings: Warnings::Shown,
            prints_version: false,
        }
    }

    pub fn parse(&mut self, args: impl IntoIterator<Item = OsString>) -> Result<()> {
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            match arg.as_encoded_bytes() {
                b"--" => self.inputs.push("-".into()),
                [b'-', _, ..] => self.option(&arg, &mut args)?,
                _ => self.inputs.push(arg.into()),
            }
        }
        Ok(())
    }

    fn option(&mut self, option: &OsStr, rest: &mut dyn Iterator<Item = OsString>) -> Result<()> {
        for row in rcc_cli::rows(SECTIONS) {
            if let Some((raw, on)) = row.read(option, rest)? {
                return (row.action)(self, Value { raw: &raw, on });
            }
        }
        self.refuse(&option.to_string_lossy())
    }

    fn require(&self, arch: Arch, option: &str) -> Result<()> {
        if self.options.isa.arch == arch { Ok(()) } else { self.refuse(option) }
    }

    fn refuse(&self, option: &str) -> Result<()> {
        Err(format!("the option '{option}' is not supported for {}", self.options.isa.arch.name()).into())
    }
}

fn symbol_definition(definition: &str) -> Result<(String, i64)> {
    let (name, value) =
        definition.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("--defsym takes NAME=NUMBER")?;
    let magnitude = crate::parse::parse_integer(value.trim_start_matches('-').as_bytes())? as i64;
    Ok((name.to_owned(), if value.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }))
}
