//! The options of GNU as, for `rcc-as` and for the `-Wa,` options of the compiler driver.

use crate::parse::SourceOptions;
use crate::{Arch, Options, Result};
use std::ffi::OsString;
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

/// Options that ask for what is done anyway, or that cannot change what the object means.
const ACCEPTED: &[&str] = &[
    "-f",
    "-k",
    "-K",
    "-s",
    "-D",
    "-Qy",
    "-Qn",
    "-EL",
    "-mlittle-endian",
    "--traditional-format",
    "--reduce-memory-overheads",
    "--compress-debug-sections",
    "--nocompress-debug-sections",
    "--size-check=error",
    "--no-pad-sections",
    "-march-attr",
    "-mno-arch-attr",
    "-mcsr-check",
    "-mno-csr-check",
    "-mrelax-relocations=yes",
    "-mx86-used-note=no",
    "-mx86-used-note=yes",
    "-mno-shared",
    "-mmnemonic=att",
    "-msyntax=att",
    "-mverbose-error",
    "-mno-verbose-error",
];
const ACCEPTED_PREFIXES: &[&str] =
    &["-misa-spec=", "-mpriv-spec=", "-mtune=", "-mcpu=", "--compress-debug-sections=", "--hash-size="];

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
                b"-o" => self.output = value_of(&arg, &mut args)?.into(),
                b"-I" => self.options.include_dirs.push(value_of(&arg, &mut args)?.into()),
                b"--defsym" | b"--debug-prefix-map" => {
                    let value = value_of(&arg, &mut args)?;
                    self.option(&format!("{}={}", arg.display(), value.display()))?;
                }
                [b'-', _, ..] => {
                    self.option(arg.to_str().ok_or_else(|| format!("the option '{}' is not UTF-8", arg.display()))?)?
                }
                _ => self.inputs.push(arg.into()),
            }
        }
        Ok(())
    }

    fn option(&mut self, option: &str) -> Result<()> {
        let options = &mut self.options;
        let is_x86 = options.isa.arch == Arch::X86_64;
        match option.split_once('=').unwrap_or((option, "")) {
            ("-g" | "--gen-debug", "") => options.debug = true,
            (name, "") if let Some(version @ ("2" | "3" | "4" | "5")) = dwarf_version(name) => {
                (options.debug, options.dwarf_version) = (true, version.as_bytes()[0] - b'0');
            }
            ("-L" | "--keep-locals", "") => options.keep_locals = true,
            ("--execstack" | "--noexecstack", "") => options.executable_stack = Some(option == "--execstack"),
            ("-W" | "--no-warn", "") => self.warnings = Warnings::Hidden,
            ("--warn", "") => self.warnings = Warnings::Shown,
            ("--fatal-warnings", "") => self.warnings = Warnings::Fatal,
            ("-v" | "-V" | "-version", "") => self.prints_version = true,
            ("-fpic" | "-fPIC" | "-fno-pic", "") => options.isa.pic = option != "-fno-pic",
            ("-mrelax" | "-mno-relax", "") => options.isa.relax = option == "-mrelax",
            ("--64", "") if is_x86 => {}
            ("-msyntax", "intel") if is_x86 => options.prelude = ".intel_syntax noprefix",
            ("-mnaked-reg", "") | ("-mmnemonic", "intel") if is_x86 => {}
            ("-march", march) => options.isa.march = Some(march.to_owned()),
            ("-mabi", abi) if options.isa.arch == Arch::Riscv64 || abi == "lp64" => {
                options.isa.mabi = Some(abi.to_owned())
            }
            ("--defsym", definition) => options.symbols.push(symbol_definition(definition)?),
            ("--debug-prefix-map", map) => {
                let (old, new) = map.split_once('=').ok_or("--debug-prefix-map takes OLD=NEW")?;
                options.prefix_maps.push((old.into(), new.into()));
            }
            _ if ACCEPTED.contains(&option) || ACCEPTED_PREFIXES.iter().any(|prefix| option.starts_with(prefix)) => {}
            _ if option.starts_with("-I") => options.include_dirs.push(option[2..].into()),
            _ if option.starts_with("-o") => self.output = option[2..].into(),
            _ => return Err(format!("the option '{option}' is not supported for {}", options.isa.arch.name()).into()),
        }
        Ok(())
    }
}

fn value_of(option: &OsString, args: &mut impl Iterator<Item = OsString>) -> Result<OsString> {
    args.next().ok_or_else(|| format!("the option '{}' needs a value", option.display()).into())
}

/// The version in `--gdwarf-5`, `--gdwarf2` or `-gdwarf-4`.
fn dwarf_version(option: &str) -> Option<&str> {
    Some(option.trim_start_matches('-').strip_prefix("gdwarf")?.trim_start_matches('-'))
}

fn symbol_definition(definition: &str) -> Result<(String, i64)> {
    let (name, value) =
        definition.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("--defsym takes NAME=NUMBER")?;
    let magnitude = crate::parse::parse_integer(value.trim_start_matches('-').as_bytes())? as i64;
    Ok((name.to_owned(), if value.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }))
}
