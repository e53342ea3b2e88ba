//! What to link and how, and the command line of Apple's ld64 that says so.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use rcc_asm::{Arch, DarwinVersion};
use rcc_cli::Section;

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub output: PathBuf,
    /// Taken from the first object if not given.
    pub arch: Option<Arch>,
    pub inputs: Vec<(Input, Loading)>,
    /// The text stub of libSystem, for when no folder has one.
    pub bundled_system: Option<&'static [u8]>,
    pub threads: Option<usize>,

    pub(super) kind: Kind,
    pub(super) library_dirs: Vec<PathBuf>,
    pub(super) framework_dirs: Vec<PathBuf>,
    pub(super) no_default_dirs: bool,
    pub(super) sysroot: Option<PathBuf>,
    pub(super) load_all: bool,

    pub(super) entry: Option<String>,
    pub(super) required: Vec<String>,
    /// Names that may stay undefined, for dyld to find; `looks_up_all` allows any.
    pub(super) looked_up: Vec<String>,
    pub(super) looks_up_all: bool,
    /// If given, only names that match a pattern are exported.
    pub(super) exported: Option<Vec<String>>,
    pub(super) unexported: Vec<String>,
    pub(super) keeps_exports: bool,
    pub(super) dead_strip: bool,
    pub(super) dead_strip_dylibs: bool,
    pub(super) no_debug_map: bool,
    pub(super) no_local_symbols: bool,

    pub(super) minimum_os: Option<DarwinVersion>,
    pub(super) sdk: Option<DarwinVersion>,
    pub(super) install_name: Option<OsString>,
    pub(super) current_version: DarwinVersion,
    pub(super) compatibility_version: DarwinVersion,
    pub(super) run_paths: Vec<OsString>,
    pub(super) stack_size: u64,
    pub(super) header_padding: u64,
    pub(super) no_signature: bool,

    pub(super) no_warnings: bool,
    pub(super) fatal_warnings: bool,
    pub(super) print_version: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Executable,
    Dylib,
    Bundle,
}

#[derive(Clone, Debug)]
pub enum Input {
    /// An object, an archive, a dylib or a text stub, alone or in a universal file.
    Path(PathBuf),
    Library(OsString),
    Framework(OsString),
    /// A file in memory, with its name for messages and the debug map.
    Memory(PathBuf, Cow<'static, [u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    Usual,
    /// A dylib that may be missing when the program runs.
    Weak,
    /// A dylib that stays even if nothing in it is used.
    Needed,
    /// An archive of which every member is linked.
    Whole,
}

type Action = fn(&mut Options, &mut Values<'_>) -> Result<(), Error>;

/// A value is the next argument, unless the spelling joins it to the name.
pub const SECTIONS: &[Section<Action>] = rcc_cli::options! { |it, values|
    "Mach-O output" {
        "-arch <arch>", "arm64 or x86_64" => {
            it.arch = Some(values.parsed(|name| Arch::from_name(name).filter(|&arch| arch != Arch::Riscv64))?)
        };
        "-o <file>", "Write to <file> (default: a.out)" => it.output = values.path()?;
        "-execute", "Make a program (default)" => it.kind = Kind::Executable;
        "-dylib", "Make a dynamic library" => it.kind = Kind::Dylib;
        "-bundle", "Make a plug-in" => it.kind = Kind::Bundle;
        "-platform_version macos <least> <sdk>", "The oldest macOS to run on, and the SDK's version" => {
            values.parsed(|platform| matches!(platform, "macos" | "1").then_some(()))?;
            (it.minimum_os, it.sdk) = (Some(values.version()?), Some(values.version()?));
        };
        "-macos_version_min <version>" | "-macosx_version_min <version>", "" => it.minimum_os = Some(values.version()?);
        "-sdk_version <version>", "" => it.sdk = Some(values.version()?);
        "-install_name <path>" | "-dylib_install_name <path>", "Where users will find this dylib" => it.install_name = Some(values.next()?);
        "-current_version <version>" | "-dylib_current_version <version>", "Its version" => it.current_version = values.version()?;
        "-compatibility_version <version>" | "-dylib_compatibility_version <version>", "The oldest version that it can replace" => {
            it.compatibility_version = values.version()?
        };
        "-rpath <dir>", "Look in <dir> for @rpath at run time" => {
            // dyld refuses a program that names one twice.
            let path = values.next()?;
            it.run_paths.extend((!it.run_paths.contains(&path)).then_some(path));
        };
        "-stack_size <hex>", "The size of the main thread's stack" => {
            it.stack_size = values.parsed(|text| hexadecimal(text).filter(|size| size % 0x4000 == 0))?
        };
        "-headerpad <hex>", "Leave room for more load commands" => {
            it.header_padding = values.parsed(|text| hexadecimal(text).filter(|&size| size < 1 << 24))?.max(32)
        };
        "-headerpad_max_install_names", "" => it.header_padding = it.header_padding.max(0x2000);
        "-[no_]adhoc_codesign", "Sign the output (default: on)" => it.no_signature = !values.on;
        "-dead_strip", "Leave out code and data that nothing reaches" => it.dead_strip = true;
        "-dead_strip_dylibs", "Leave out dylibs that nothing uses" => it.dead_strip_dylibs = true;
        "-w", "Hide warnings" => it.no_warnings = true;
        "-fatal_warnings", "Fail on a warning" => it.fatal_warnings = true;
        "-v" | "--version", "" => it.print_version = true;
    }
    "Mach-O inputs" {
        "-l<name>", "Link lib<name>.tbd, .dylib or .a" => it.inputs.push((Input::Library(values.next()?), Loading::Usual));
        "-weak-l<name>", "The same, but it may be missing at run time" => it.inputs.push((Input::Library(values.next()?), Loading::Weak));
        "-needed-l<name>", "The same, even if nothing uses it" => it.inputs.push((Input::Library(values.next()?), Loading::Needed));
        "-framework <name>", "Link a framework" => it.inputs.push((Input::Framework(values.next()?), Loading::Usual));
        "-weak_framework <name>", "As -weak-l" => it.inputs.push((Input::Framework(values.next()?), Loading::Weak));
        "-needed_framework <name>", "As -needed-l" => it.inputs.push((Input::Framework(values.next()?), Loading::Needed));
        "-weak_library <file>", "As -weak-l" => it.inputs.push((Input::Path(values.path()?), Loading::Weak));
        "-needed_library <file>", "As -needed-l" => it.inputs.push((Input::Path(values.path()?), Loading::Needed));
        "-force_load <archive>", "Load every member of <archive>" => it.inputs.push((Input::Path(values.path()?), Loading::Whole));
        "-all_load", "Load every member of every archive" => it.load_all = true;
        "-filelist <file>", "Link the files that <file> lists" => {
            it.inputs.extend(values.lines()?.into_iter().map(|line| (Input::Path(line.into()), Loading::Usual)))
        };
        "-L<dir>", "Look for libraries in <dir>" => it.library_dirs.push(values.path()?);
        "-F<dir>", "Look for frameworks in <dir>" => it.framework_dirs.push(values.path()?);
        "-syslibroot <dir>", "The SDK" => it.sysroot = Some(values.path()?);
        "-Z", "Do not look in the system's folders" => it.no_default_dirs = true;
    }
    "Mach-O symbols" {
        "-e <symbol>", "The entry point (default: _main)" => it.entry = Some(values.text()?);
        "-u <symbol>", "Require <symbol>" => it.required.push(values.text()?);
        "-U <symbol>", "Let dyld find <symbol>" => it.looked_up.push(values.text()?);
        "-undefined <how>", "error, or dynamic_lookup to let dyld find any symbol" => {
            it.looks_up_all = values.parsed(|how| ["error", "dynamic_lookup"].iter().position(|&name| name == how))? == 1
        };
        "-exported_symbol <pattern>", "Export only names that match" => it.exported.get_or_insert_default().push(values.text()?);
        "-exported_symbols_list <file>", "The same, from a file" => it.exported.get_or_insert_default().extend(values.lines()?);
        "-unexported_symbol <pattern>", "Hide names that match" => it.unexported.push(values.text()?);
        "-unexported_symbols_list <file>", "The same, from a file" => it.unexported.extend(values.lines()?);
        "-no_exported_symbols", "Export nothing" => it.exported = Some(Vec::new());
        "-export_dynamic", "Keep a program's exports under -dead_strip" => it.keeps_exports = true;
        "-S", "Leave out the debug map" => it.no_debug_map = true;
        "-x", "Leave out local symbols" => it.no_local_symbols = true;
        "-s", "" => (it.no_debug_map, it.no_local_symbols) = (true, true);
    }
    // These ask for what is done anyway, or cannot change what the output means.
    "" {
        "-dynamic" | "-pie" | "-demangle" | "-no_deduplicate" | "-search_paths_first" | "-twolevel_namespace" | "-bind_at_load"
        | "-no_fixup_chains" | "-no_warn_duplicate_libraries" | "-reproducible" | "-data_const" | "-single_module"
        | "-function_starts" | "-arch_errors_fatal" | "-O0" | "-O1" | "-O2" | "-O3", "" => {};
        "-lto_library <file>" | "-mllvm <option>" | "-object_path_lto <file>" | "-cache_path_lto <dir>", "" => values.next()?;
    }
};

impl Options {
    pub fn new() -> Options {
        Options { output: "a.out".into(), header_padding: 32, ..Options::default() }
    }

    /// Whether a linker by this name, with these arguments, is meant to stand in for ld64.
    pub fn is_meant(program: &OsStr, args: &[OsString]) -> bool {
        let name = std::path::Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        ["ld64", "darwin", "macos"].iter().any(|part| name.contains(part))
            || args.iter().any(|arg| arg == "-arch" || arg == "-platform_version")
            || (cfg!(target_os = "macos") && !name.contains("linux") && !args.iter().any(|arg| arg == "-m"))
    }

    /// Applies whole options, each with its values, and inputs.
    pub fn apply(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Result<(), Error> {
        let mut args = args.into_iter().map(Into::into);
        while let Some(arg) = args.next() {
            match arg.to_str().filter(|arg| arg.starts_with('-')) {
                Some(option) => self.option(option, &mut args)?,
                None => self.inputs.push((Input::Path(arg.into()), Loading::Usual)),
            }
        }
        Ok(())
    }

    fn option(&mut self, option: &str, rest: &mut dyn Iterator<Item = OsString>) -> Result<(), Error> {
        if let Some((row, on)) = rcc_cli::find(SECTIONS, option.trim_start_matches('-').as_bytes()).next() {
            return (row.action)(self, &mut Values { option, on, rest });
        }
        for row in rcc_cli::rows(SECTIONS).filter(|row| !row.spelling.contains(' ')) {
            if let Some((joined, on)) = row.read(option.as_ref(), rest)? {
                return (row.action)(self, &mut Values { option, on, rest: &mut std::iter::once(joined) });
            }
        }
        Err(Error::new(format!("the option '{option}' is not supported for Mach-O")))
    }
}

/// The arguments that follow an option.
pub struct Values<'a> {
    option: &'a str,
    /// False for the `no_` form.
    on: bool,
    rest: &'a mut dyn Iterator<Item = OsString>,
}

impl Values<'_> {
    fn next(&mut self) -> Result<OsString, Error> {
        self.rest.next().ok_or_else(|| Error::new(format!("option '{}' needs a value", self.option)))
    }

    fn path(&mut self) -> Result<PathBuf, Error> {
        self.next().map(PathBuf::from)
    }

    fn parsed<T>(&mut self, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        let value = self.next()?;
        let unsupported =
            || Error::new(format!("'{}' is not supported as the value of '{}'", value.display(), self.option));
        value.to_str().and_then(parse).ok_or_else(unsupported)
    }

    fn text(&mut self) -> Result<String, Error> {
        self.parsed(|text| Some(text.to_owned()))
    }

    fn version(&mut self) -> Result<DarwinVersion, Error> {
        self.parsed(|text| text.parse().ok())
    }

    /// The lines of the file that the value names, but for blank ones and comments.
    fn lines(&mut self) -> Result<Vec<String>, Error> {
        let path = self.path()?;
        let text = rcc_files::read(&path)
            .and_then(|bytes| Ok(String::from_utf8_lossy(&rcc_files::plain_text(&bytes)?).into_owned()));
        let text = text.map_err(|why| Error::new(format!("cannot read {}: {why}", path.display())))?;
        let lines = text.lines().map(str::trim);
        Ok(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect())
    }
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}
