//! What to link and how, and the command line of Apple's ld64 that says so.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use rcc_asm::{Arch, DarwinVersion};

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

/// These ask for what is done anyway, or cannot change what the output means.
const ACCEPTED: &str = "-dynamic -pie -demangle -no_deduplicate -search_paths_first -twolevel_namespace -bind_at_load \
    -no_fixup_chains -no_warn_duplicate_libraries -reproducible -data_const -single_module -function_starts -arch_errors_fatal";
const ACCEPTED_WITH_VALUE: &str = "-lto_library -mllvm -object_path_lto -cache_path_lto";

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
                Some(option) => self.option(option, &mut Values { option, rest: &mut args })?,
                None => self.inputs.push((Input::Path(arg.into()), Loading::Usual)),
            }
        }
        Ok(())
    }

    fn option(&mut self, option: &str, values: &mut Values) -> Result<(), Error> {
        let is_in = |list: &str| list.split_whitespace().any(|name| name == option);
        match option {
            "-o" => self.output = values.path()?,
            "-arch" => {
                self.arch = Some(values.parsed(|name| Arch::from_name(name).filter(|&arch| arch != Arch::Riscv64))?)
            }
            "-execute" => self.kind = Kind::Executable,
            "-dylib" => self.kind = Kind::Dylib,
            "-bundle" => self.kind = Kind::Bundle,
            "-platform_version" => {
                values.parsed(|platform| matches!(platform, "macos" | "1").then_some(()))?;
                (self.minimum_os, self.sdk) = (Some(values.version()?), Some(values.version()?));
            }
            "-macos_version_min" | "-macosx_version_min" => self.minimum_os = Some(values.version()?),
            "-sdk_version" => self.sdk = Some(values.version()?),

            "-syslibroot" => self.sysroot = Some(values.path()?),
            "-Z" => self.no_default_dirs = true,
            "-L" => self.library_dirs.push(values.path()?),
            "-F" => self.framework_dirs.push(values.path()?),
            "-l" => self.inputs.push((Input::Library(values.next()?), Loading::Usual)),
            "-framework" => self.inputs.push((Input::Framework(values.next()?), Loading::Usual)),
            "-weak_framework" => self.inputs.push((Input::Framework(values.next()?), Loading::Weak)),
            "-needed_framework" => self.inputs.push((Input::Framework(values.next()?), Loading::Needed)),
            "-weak_library" => self.inputs.push((Input::Path(values.path()?), Loading::Weak)),
            "-needed_library" => self.inputs.push((Input::Path(values.path()?), Loading::Needed)),
            "-force_load" => self.inputs.push((Input::Path(values.path()?), Loading::Whole)),
            "-all_load" => self.load_all = true,
            "-filelist" => {
                self.inputs.extend(values.lines()?.into_iter().map(|line| (Input::Path(line.into()), Loading::Usual)))
            }

            "-e" => self.entry = Some(values.text()?),
            "-u" => self.required.push(values.text()?),
            "-U" => self.looked_up.push(values.text()?),
            "-undefined" => {
                self.looks_up_all =
                    values.parsed(|how| ["error", "dynamic_lookup"].iter().position(|&name| name == how))? == 1
            }
            "-exported_symbol" => self.exported.get_or_insert_default().push(values.text()?),
            "-exported_symbols_list" => self.exported.get_or_insert_default().extend(values.lines()?),
            "-no_exported_symbols" => self.exported = Some(Vec::new()),
            "-unexported_symbol" => self.unexported.push(values.text()?),
            "-unexported_symbols_list" => self.unexported.extend(values.lines()?),
            "-export_dynamic" => self.keeps_exports = true,
            "-dead_strip" => self.dead_strip = true,
            "-dead_strip_dylibs" => self.dead_strip_dylibs = true,
            "-S" => self.no_debug_map = true,
            "-x" => self.no_local_symbols = true,
            "-s" => (self.no_debug_map, self.no_local_symbols) = (true, true),

            "-install_name" | "-dylib_install_name" => self.install_name = Some(values.next()?),
            "-current_version" | "-dylib_current_version" => self.current_version = values.version()?,
            "-compatibility_version" | "-dylib_compatibility_version" => {
                self.compatibility_version = values.version()?
            }
            "-rpath" => {
                // dyld refuses a program that names one twice.
                let path = values.next()?;
                self.run_paths.extend((!self.run_paths.contains(&path)).then_some(path));
            }
            "-stack_size" => {
                self.stack_size = values.parsed(|text| hexadecimal(text).filter(|size| size % 0x4000 == 0))?
            }
            "-headerpad" => {
                self.header_padding = values.parsed(|text| hexadecimal(text).filter(|&size| size < 1 << 24))?.max(32)
            }
            "-headerpad_max_install_names" => self.header_padding = self.header_padding.max(0x2000),
            "-adhoc_codesign" | "-no_adhoc_codesign" => self.no_signature = option.starts_with("-no"),

            "-w" => self.no_warnings = true,
            "-fatal_warnings" => self.fatal_warnings = true,
            "-v" | "--version" => self.print_version = true,
            _ if is_in(ACCEPTED) || matches!(option.as_bytes(), [b'-', b'O', b'0'..=b'9']) => {}
            _ if is_in(ACCEPTED_WITH_VALUE) => _ = values.next()?,
            _ if let Some(dir) = option.strip_prefix("-L") => self.library_dirs.push(dir.into()),
            _ if let Some(dir) = option.strip_prefix("-F") => self.framework_dirs.push(dir.into()),
            _ => {
                let prefixes = [("-l", Loading::Usual), ("-weak-l", Loading::Weak), ("-needed-l", Loading::Needed)];
                let library =
                    prefixes.iter().find_map(|&(prefix, loading)| Some((option.strip_prefix(prefix)?, loading)));
                let (name, loading) =
                    library.ok_or_else(|| Error::new(format!("the option '{option}' is not supported for Mach-O")))?;
                self.inputs.push((Input::Library(name.into()), loading));
            }
        }
        Ok(())
    }
}

/// The arguments that follow an option.
struct Values<'a> {
    option: &'a str,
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
