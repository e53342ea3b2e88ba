//! GNU ld's command line.
//!
//! Order matters, so arguments are applied one at a time. A long option takes one dash or two, and
//! its value follows `=` or is the next argument. A one-letter option's value may also be attached.

use std::ffi::{OsStr, OsString};

use object::elf;
use rcc_asm::Arch;
use rcc_files::os_string;

use crate::Error;
use crate::options::*;

/// Builds `Options` from arguments, and from inputs that have no spelling, such as objects in memory.
#[derive(Default)]
pub struct CommandLine {
    pub options: Options,
    /// Applies to the inputs that come next.
    pub mode: InputMode,
    saved_modes: Vec<InputMode>,
    /// An option whose value is the next argument.
    pending: Option<(String, Setter)>,
}

type Setter = fn(&mut CommandLine, &OsStr) -> Result<(), Error>;

impl CommandLine {
    /// Parses a whole command line, with no program name and with response files expanded.
    pub fn parse(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Options, Error> {
        let mut line = CommandLine::default();
        args.into_iter().try_for_each(|arg| line.arg(arg))?;
        line.finish()
    }

    pub fn input(&mut self, source: Source) {
        self.options.inputs.push(Input { source, mode: self.mode });
    }

    pub fn arg(&mut self, arg: impl AsRef<OsStr>) -> Result<(), Error> {
        let arg = arg.as_ref();
        if let Some((name, set)) = self.pending.take() {
            return self.set(&name, set, arg);
        }
        let [b'-', short @ ..] = arg.as_encoded_bytes() else {
            self.input(Source::Path(arg.into()));
            return Ok(());
        };
        let long = short.strip_prefix(b"-").unwrap_or(short);
        let mut parts = long.splitn(2, |&byte| byte == b'=');
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let value = parts.next();
        // With one dash, `-omagic` names the output, and `-l=x` a library.
        let is_long = long.len() < short.len() || !(name.starts_with('o') || name.len() == 1 && value.is_some());
        if is_long && value.is_none() && self.flag(&name)? {
            return Ok(());
        }
        let letter = String::from_utf8_lossy(short.get(..1).unwrap_or_default());
        let (name, set, value) = match (setter(&name).filter(|_| is_long), setter(&letter)) {
            (Some(set), _) => (name, set, value),
            (None, Some(set)) => (letter, set, Some(&short[1..]).filter(|rest| !rest.is_empty())),
            (None, None) => return Err(Error::new(format!("unknown option '{}'", arg.display()))),
        };
        match value {
            Some(value) => return self.set(&name, set, &os_string(value)),
            None => self.pending = Some((name.into_owned(), set)),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Options, Error> {
        match self.pending {
            Some((name, _)) => Err(Error::new(format!("option '{}' needs a value", spelling(&name)))),
            None => Ok(self.options),
        }
    }

    fn set(&mut self, name: &str, set: Setter, value: &OsStr) -> Result<(), Error> {
        set(self, value)
            .map_err(|why| Error::new(format!("bad value '{}' for '{}': {why}", value.display(), spelling(name))))
    }

    /// Applies the option if it is one that needs no value.
    fn flag(&mut self, name: &str) -> Result<bool, Error> {
        let options = &mut self.options;
        let dynamic = &mut options.dynamic;
        match name {
            "help" => options.print_help = true,
            "version" => options.print_version = true,
            "v" | "V" => options.announce_version = true,
            "pie" | "pic-executable" => options.kind = OutputKind::PositionIndependent,
            "no-pie" | "no-pic-executable" if options.kind != OutputKind::PositionIndependent => {}
            "no-pie" | "no-pic-executable" => options.kind = OutputKind::Executable,
            "shared" | "Bshareable" => options.kind = OutputKind::Shared,
            "r" | "i" | "relocatable" => options.kind = OutputKind::Relocatable,
            "static" | "Bstatic" | "dn" | "non_shared" => self.mode.static_only = true,
            "Bdynamic" | "dy" | "call_shared" => self.mode.static_only = false,
            "whole-archive" | "no-whole-archive" => self.mode.whole_archive = is_on(name),
            "as-needed" | "no-as-needed" => self.mode.as_needed = is_on(name),
            "push-state" => self.saved_modes.push(self.mode),
            "pop-state" => {
                self.mode = self.saved_modes.pop().ok_or_else(|| Error::new("--pop-state without --push-state"))?;
            }
            "nostdlib" => options.no_default_dirs = true,
            "gc-sections" | "no-gc-sections" => options.gc_sections = is_on(name),
            "print-gc-sections" | "no-print-gc-sections" => options.print_gc_sections = is_on(name),
            "s" | "strip-all" => options.strip = Strip::All,
            "S" | "strip-debug" => options.strip = options.strip.max(Strip::Debug),
            "x" | "discard-all" => options.discard = Discard::Locals,
            "X" | "discard-locals" => options.discard = Discard::Labels,
            "discard-none" => options.discard = Discard::Nothing,
            "relax" | "no-relax" => options.no_relax = !is_on(name),
            "relax-gp" | "no-relax-gp" => options.no_relax_gp = !is_on(name),
            "fix-cortex-a53-843419" | "no-fix-cortex-a53-843419" => options.fix_cortex_a53_843419 = is_on(name),
            "eh-frame-hdr" | "no-eh-frame-hdr" => options.eh_frame_header = is_on(name),
            "build-id" => options.build_id = Some(BuildId::Hash(20)),
            "n" | "nmagic" => options.unaligned_segments = true,
            "N" | "omagic" => (options.unaligned_segments, options.writable_text) = (true, true),
            "no-undefined" => options.unresolved = Some(Unresolved::Error),
            "warn-unresolved-symbols" => options.unresolved = Some(Unresolved::Warn),
            "error-unresolved-symbols" => _ = options.unresolved.take_if(|policy| *policy == Unresolved::Warn),
            "allow-multiple-definition" | "no-allow-multiple-definition" => {
                options.allow_multiple_definition = is_on(name)
            }
            "warn-common" => options.warn_common = true,
            "fatal-warnings" | "no-fatal-warnings" => options.fatal_warnings = is_on(name),
            "M" | "print-map" => options.map = Some("-".into()),
            "print-memory-usage" => options.print_memory_usage = true,
            "t" | "trace" | "verbose" => options.trace_files = true,
            "threads" => options.threads = None,
            "no-threads" => options.threads = Some(1),
            "no-dynamic-linker" => dynamic.no_interpreter = true,
            "E" | "export-dynamic" | "no-export-dynamic" => dynamic.export_all = is_on(name),
            "enable-new-dtags" => dynamic.old_tags = false,
            "disable-new-dtags" => dynamic.old_tags = true,
            "Bsymbolic" => dynamic.symbolic = Symbolic::All,
            "Bsymbolic-functions" => dynamic.symbolic = Symbolic::Functions,
            "Bno-symbolic" => dynamic.symbolic = Symbolic::Nothing,
            "allow-shlib-undefined" | "no-allow-shlib-undefined" => dynamic.allow_shlib_undefined = Some(is_on(name)),
            "undefined-version" | "no-undefined-version" => dynamic.no_undefined_version = !is_on(name),
            // Archives are searched until nothing changes, so groups add nothing.
            "(" | ")" | "start-group" | "end-group" => {}
            // These ask for what is done anyway, or only tune.
            "EL"
            | "g"
            | "sort-common"
            | "no-copy-dt-needed-entries"
            | "no-add-needed"
            | "no-warn-mismatch"
            | "warn-once"
            | "demangle"
            | "no-demangle"
            | "no-keep-memory"
            | "reduce-memory-overheads"
            | "stats"
            | "warn-rwx-segments"
            | "no-warn-rwx-segments"
            | "warn-execstack"
            | "no-warn-execstack"
            | "cref"
            | "warn-shared-textrel"
            | "warn-textrel"
            | "no-warn-search-mismatch"
            | "check-sections"
            | "fix-cortex-a53-835769"
            | "color-diagnostics"
            | "no-color-diagnostics"
            | "no-omagic" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The table of options that take a value.
fn setter(name: &str) -> Option<Setter> {
    macro_rules! set {
        (|$line:pat_param, $value:pat_param| $body:expr) => {
            |$line, $value| {
                $body;
                Ok(())
            }
        };
    }
    Some(match name {
        "o" | "output" => set!(|line, value| line.options.output = Some(value.into())),
        "l" | "library" => set!(|line, value| line.input(Source::Library(value.into()))),
        "L" | "library-path" => set!(|line, value| line.options.library_dirs.push(value.into())),
        "T" | "script" => set!(|line, value| line.input(Source::Script(value.into()))),
        "b" | "format" => set!(|line, value| line.mode.raw_binary = is_raw_format(value)?),
        "oformat" => set!(|line, value| line.options.raw_binary = is_raw_format(value)?),
        "sysroot" => set!(|line, value| line.options.sysroot = Some(value.into())),
        "m" => set!(|line, value| line.options.arch = Some(emulation(value)?)),
        "z" => set!(|line, value| keyword(&mut line.options, &text(value)?)?),
        "e" | "entry" => set!(|line, value| line.options.entry = Some(text(value)?)),
        "u" | "undefined" => set!(|line, value| line.options.undefined.push(text(value)?)),
        "require-defined" => set!(|line, value| line.options.required.push(text(value)?)),
        "wrap" => set!(|line, value| line.options.wrap.push(text(value)?)),
        "defsym" => set!(|line, value| line.options.definitions.push(text(value)?)),
        "y" | "trace-symbol" => set!(|line, value| line.options.traced_symbols.push(text(value)?)),
        "Map" => set!(|line, value| line.options.map = Some(value.into())),
        "dependency-file" => set!(|line, value| line.options.dependency_file = Some(value.into())),
        "build-id" => set!(|line, value| line.options.build_id = build_id(&text(value)?)?),
        "threads" | "thread-count" => set!(|line, value| line.options.threads = Some(number(value, 10)? as usize)),
        "Ttext" => set!(|line, value| line.options.section_starts.push((".text".into(), number(value, 16)?))),
        "Tdata" => set!(|line, value| line.options.section_starts.push((".data".into(), number(value, 16)?))),
        "Tbss" => set!(|line, value| line.options.section_starts.push((".bss".into(), number(value, 16)?))),
        "Ttext-segment" | "image-base" => set!(|line, value| line.options.image_base = Some(number(value, 16)?)),
        "section-start" => set!(|line, value| line.options.section_starts.push(section_start(&text(value)?)?)),
        "sort-section" => set!(|line, value| line.options.sort_sections = Some(choose(value, SORT_ORDERS)?)),
        "orphan-handling" => set!(|line, value| line.options.orphans = choose(value, ORPHANS)?),
        "unresolved-symbols" => set!(|line, value| {
            let (in_objects, allow_in_libraries) = choose(value, UNRESOLVED)?;
            line.options.unresolved = Some(in_objects);
            line.options.dynamic.allow_shlib_undefined = Some(allow_in_libraries);
        }),
        "I" | "dynamic-linker" => set!(|line, value| line.options.dynamic.interpreter = Some(value.into())),
        "h" | "soname" => set!(|line, value| line.options.dynamic.soname = Some(value.into())),
        "R" => |line, value| match std::path::Path::new(value).is_file() {
            true => Err(Error::new("reading only the symbols of a file is not supported")),
            false => line.arg("-rpath").and_then(|()| line.arg(value)),
        },
        "rpath" => set!(|line, value| line.options.dynamic.run_paths.push(value.into())),
        "version-script" => set!(|line, value| line.options.dynamic.version_scripts.push(value.into())),
        "dynamic-list" => set!(|line, value| line.options.dynamic.dynamic_lists.push(value.into())),
        "export-dynamic-symbol" => set!(|line, value| line.options.dynamic.exported_patterns.push(text(value)?)),
        "exclude-libs" => set!(|line, value| {
            line.options.dynamic.excluded_libraries.extend(text(value)?.split([',', ':']).map(str::to_owned))
        }),
        "hash-style" => set!(|line, value| line.options.dynamic.hash_style = choose(value, HASH_STYLES)?),
        "init" => set!(|line, value| line.options.dynamic.init = Some(text(value)?)),
        "fini" => set!(|line, value| line.options.dynamic.fini = Some(text(value)?)),
        "O" | "G" => set!(|_, value| number(value, 10)?),
        // The libraries that a shared input needs are never opened, so there is nothing to search for.
        "rpath-link" => |_, _| Ok(()),
        // These only tune. gcc always names its LTO plugin; an object that needs it is refused when read.
        "plugin"
        | "plugin-opt"
        | "sort-common"
        | "hash-size"
        | "compress-debug-sections"
        | "demangle"
        | "icf"
        | "color-diagnostics"
        | "error-limit" => |_, _| Ok(()),
        _ => return None,
    })
}

const SORT_ORDERS: &[(&str, SortOrder)] = &[("name", SortOrder::Name), ("alignment", SortOrder::Alignment)];
const HASH_STYLES: &[(&str, HashStyle)] =
    &[("gnu", HashStyle::Gnu), ("sysv", HashStyle::Sysv), ("both", HashStyle::Both)];
const ORPHANS: &[(&str, Orphans)] =
    &[("place", Orphans::Place), ("warn", Orphans::Warn), ("error", Orphans::Error), ("discard", Orphans::Discard)];
const UNRESOLVED: &[(&str, (Unresolved, bool))] = &[
    ("report-all", (Unresolved::Error, false)),
    ("ignore-all", (Unresolved::Ignore, true)),
    ("ignore-in-object-files", (Unresolved::Ignore, false)),
    ("ignore-in-shared-libs", (Unresolved::Error, true)),
];

/// `-z KEYWORD`
fn keyword(options: &mut Options, word: &str) -> Result<(), Error> {
    let dynamic = &mut options.dynamic;
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    match name {
        "execstack" | "noexecstack" => options.executable_stack = Some(name == "execstack"),
        "relro" | "norelro" => options.no_relro = name == "norelro",
        "separate-code" | "noseparate-code" => options.separate_code = name == "separate-code",
        "now" | "lazy" => dynamic.bind_now = name == "now",
        "text" | "notext" | "textoff" => dynamic.no_text_relocations = name == "text",
        "copyreloc" | "nocopyreloc" => dynamic.no_copy_relocations = name == "nocopyreloc",
        "defs" => options.unresolved = Some(Unresolved::Error),
        "undefs" => options.unresolved = Some(Unresolved::Ignore),
        "muldefs" => options.allow_multiple_definition = true,
        "stack-size" => options.stack_size = number(value.as_ref(), 10)?,
        "max-page-size" => match number(value.as_ref(), 10)? {
            size if size.is_power_of_two() && size <= 1 << 30 => options.page_size = Some(size),
            _ => return Err(Error::new("expected a power of two, at most 1 GiB")),
        },
        "origin" => dynamic.flags |= elf::DF_1_ORIGIN.0,
        "nodelete" => dynamic.flags |= elf::DF_1_NODELETE.0,
        "nodlopen" => dynamic.flags |= elf::DF_1_NOOPEN.0,
        "nodump" => dynamic.flags |= elf::DF_1_NODUMP.0,
        "nodefaultlib" => dynamic.flags |= elf::DF_1_NODEFLIB.0,
        "initfirst" => dynamic.flags |= elf::DF_1_INITFIRST.0,
        "interpose" => dynamic.flags |= elf::DF_1_INTERPOSE.0,
        "global" => dynamic.flags |= elf::DF_1_GLOBAL.0,
        "common-page-size"
        | "pack-relative-relocs"
        | "nopack-relative-relocs"
        | "combreloc"
        | "nocombreloc"
        | "nostart-stop-gc"
        | "nokeep-text-section-prefix" => {}
        _ => return Err(Error::new("unknown keyword")),
    }
    Ok(())
}

fn emulation(value: &OsStr) -> Result<Arch, Error> {
    match text(value)?.as_str() {
        "elf_x86_64" => Ok(Arch::X86_64),
        "aarch64linux" | "aarch64elf" => Ok(Arch::Aarch64),
        "elf64lriscv" | "elf64lriscv_lp64" | "elf64lriscv_lp64f" => Ok(Arch::Riscv64),
        _ => Err(Error::new("expected elf_x86_64, aarch64linux or elf64lriscv")),
    }
}

fn is_raw_format(value: &OsStr) -> Result<bool, Error> {
    match text(value)?.as_str() {
        "binary" => Ok(true),
        "default" | "elf" | "elf64-x86-64" | "elf64-littleaarch64" | "elf64-littleriscv" => Ok(false),
        _ => Err(Error::new("expected binary, elf64-x86-64, elf64-littleaarch64 or elf64-littleriscv")),
    }
}

fn build_id(style: &str) -> Result<Option<BuildId>, Error> {
    let hex = |digits: &str| -> Option<Vec<u8>> {
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
    };
    Ok(match style {
        "none" => None,
        "fast" => Some(BuildId::Hash(8)),
        "md5" | "uuid" => Some(BuildId::Hash(16)),
        "sha1" | "tree" => Some(BuildId::Hash(20)),
        _ => match style.strip_prefix("0x").and_then(hex) {
            Some(bytes) => Some(BuildId::Given(bytes)),
            None => return Err(Error::new("expected none, fast, md5, sha1, uuid, or 0x and pairs of hex digits")),
        },
    })
}

fn section_start(value: &str) -> Result<(String, u64), Error> {
    let (name, address) = value.split_once('=').ok_or_else(|| Error::new("expected SECTION=ADDRESS"))?;
    Ok((name.to_owned(), number(address.as_ref(), 16)?))
}

fn choose<T: Copy>(value: &OsStr, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|choice| value == choice.0).map(|choice| choice.1).ok_or_else(|| {
        Error::new(format!("expected one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")))
    })
}

/// A number in `radix`, or in hexadecimal after `0x`.
fn number(value: &OsStr, radix: u32) -> Result<u64, Error> {
    let value = text(value)?.to_ascii_lowercase();
    let (digits, radix) = value.strip_prefix("0x").map_or((&value[..], radix), |digits| (digits, 16));
    u64::from_str_radix(digits, radix).map_err(|_| Error::new("expected a number"))
}

fn text(value: &OsStr) -> Result<String, Error> {
    OsString::from(value).into_string().map_err(|_| Error::new("expected UTF-8"))
}

fn is_on(name: &str) -> bool {
    !name.starts_with("no-")
}

fn spelling(name: &str) -> String {
    format!("{}{name}", if name.len() == 1 { "-" } else { "--" })
}
