//! What to link and how: the linker's whole input, apart from the contents of files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;

use rcc_asm::Arch;

/// The defaults are GNU ld's, but that the stack is not executable and RELRO is on.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `a.out` if not given.
    pub output: Option<PathBuf>,
    pub kind: OutputKind,
    /// Taken from the first object if not given.
    pub arch: Option<Arch>,
    pub inputs: Vec<Input>,
    pub library_dirs: Vec<PathBuf>,
    /// Archives in memory, by name, for each `-l` that no folder satisfies.
    pub bundled_libraries: Vec<(&'static str, &'static [u8])>,
    /// Search only `library_dirs`, not the system's folders.
    pub no_default_dirs: bool,
    pub sysroot: Option<PathBuf>,

    pub entry: Option<String>,
    /// Symbols to treat as referenced (`-u`).
    pub undefined: Vec<String>,
    pub required: Vec<String>,
    pub wrap: Vec<String>,
    /// `NAME=EXPRESSION` for each `--defsym`.
    pub definitions: Vec<String>,
    pub traced_symbols: Vec<String>,
    pub allow_multiple_definition: bool,
    pub unresolved: Option<Unresolved>,
    pub warn_common: bool,
    pub fatal_warnings: bool,

    pub gc_sections: bool,
    pub print_gc_sections: bool,
    pub strip: Strip,
    pub discard: Discard,
    pub no_relax: bool,
    pub no_relax_gp: bool,
    pub fix_cortex_a53_843419: bool,
    pub eh_frame_header: bool,
    pub build_id: Option<BuildId>,
    pub sort_sections: Option<SortOrder>,
    pub section_starts: Vec<(String, u64)>,
    pub image_base: Option<u64>,
    pub page_size: Option<u64>,
    /// Do not align segments to pages (`-n`); `writable_text` (`-N`) implies it.
    pub unaligned_segments: bool,
    pub writable_text: bool,
    /// Keep code out of the file pages that hold anything else.
    pub separate_code: bool,
    /// If not given, the stack is executable only when an object asks for that.
    pub executable_stack: Option<bool>,
    pub stack_size: u64,
    pub no_relro: bool,
    /// Write the memory image with no headers (`--oformat binary`).
    pub raw_binary: bool,
    pub orphans: Orphans,

    pub dynamic: DynamicOptions,

    /// Where to write the link map; `-` is the report's `printed` text.
    pub map: Option<PathBuf>,
    pub dependency_file: Option<PathBuf>,
    pub print_memory_usage: bool,
    pub trace_files: bool,
    /// How many threads a large link may use; one for each core if not given.
    pub threads: Option<usize>,
    /// The process ends after the link, so memory and mappings need not be freed.
    pub leak_memory: bool,

    pub print_help: bool,
    /// `--version`: print it and stop.
    pub print_version: bool,
    /// `-v`: print the version, then link if there are inputs.
    pub announce_version: bool,
}

/// What matters only when a dynamic loader will see the output.
#[derive(Clone, Debug, Default)]
pub struct DynamicOptions {
    pub interpreter: Option<OsString>,
    pub no_interpreter: bool,
    pub soname: Option<OsString>,
    pub run_paths: Vec<OsString>,
    /// Write `DT_RPATH` in place of `DT_RUNPATH`.
    pub old_tags: bool,
    pub export_all: bool,
    pub exported_patterns: Vec<String>,
    pub dynamic_lists: Vec<PathBuf>,
    pub version_scripts: Vec<PathBuf>,
    pub no_undefined_version: bool,
    /// Archives whose symbols are not exported; `ALL` for every one.
    pub excluded_libraries: Vec<String>,
    pub symbolic: Symbolic,
    pub hash_style: HashStyle,
    pub allow_shlib_undefined: Option<bool>,
    pub no_text_relocations: bool,
    pub no_copy_relocations: bool,
    pub bind_now: bool,
    /// Bits for `DT_FLAGS_1`.
    pub flags: u64,
    pub init: Option<String>,
    pub fini: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub source: Source,
    pub mode: InputMode,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// An object, an archive, a shared library or a script that names more inputs.
    Path(PathBuf),
    /// The argument of `-l`.
    Library(OsString),
    /// An object or archive in memory, with its name for messages.
    Memory { name: String, bytes: Cow<'static, [u8]> },
    /// A linker script that replaces the default layout (`-T`).
    Script(PathBuf),
}

/// The options that hold for the inputs that follow them.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputMode {
    pub whole_archive: bool,
    pub as_needed: bool,
    /// `-l` finds only archives.
    pub static_only: bool,
    /// The file is data, to be wrapped in a section (`-b binary`).
    pub raw_binary: bool,
}

impl From<Source> for Input {
    fn from(source: Source) -> Input {
        Input { source, mode: InputMode::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    #[default]
    Executable,
    PositionIndependent,
    Shared,
    Relocatable,
}

/// What an undefined symbol in an object causes. The default is an error, except in a shared library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    Error,
    Warn,
    Ignore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strip {
    #[default]
    Nothing,
    Debug,
    All,
}

/// Which local symbols to leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Discard {
    Nothing,
    /// The assembler's labels, which start with `.L`.
    #[default]
    Labels,
    Locals,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildId {
    /// This many bytes of a hash of the output.
    Hash(usize),
    Given(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortOrder {
    Name,
    Alignment,
    InitPriority,
}

/// What to do with a section that the linker script does not mention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orphans {
    #[default]
    Place,
    Warn,
    Error,
    Discard,
}

/// Which references inside a shared library bind to its own definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symbolic {
    #[default]
    Nothing,
    Functions,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HashStyle {
    #[default]
    Gnu,
    Sysv,
    Both,
}
