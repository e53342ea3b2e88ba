//! What the command line tells the preprocessor.

use std::path::PathBuf;

/// A folder of headers built into the program.
#[derive(Clone, Copy, Debug)]
pub struct EmbeddedDir {
    /// The folder's name in messages and line markers, such as `<rcc>/include`.
    pub name: &'static str,
    /// The contents of the file at a relative path.
    pub get: fn(&str) -> Option<&'static [u8]>,
}

#[derive(Clone, Debug)]
pub enum IncludeDir {
    Disk(PathBuf),
    Embedded(EmbeddedDir),
    /// Has `<Name/file.h>` as `Name.framework/Headers/file.h`.
    Frameworks(PathBuf),
}

#[derive(Clone, Debug)]
pub enum MacroOption {
    /// What follows `-D`: `NAME`, `NAME=body` or `NAME(a)=body`.
    Define(String),
    Undefine(String),
}

/// A question that `#if` asks of the rest of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query<'a> {
    Builtin(&'a str),
    /// `__has_attribute`; the name is as written, perhaps `__name__`.
    Attribute(&'a str),
    /// `__has_c_attribute(scope::name)`; the scope may be empty.
    CAttribute {
        scope: &'a str,
        name: &'a str,
    },
}

#[derive(Clone, Debug)]
pub struct Options {
    /// `-iquote`
    pub quote_dirs: Vec<PathBuf>,
    /// `-I`
    pub user_dirs: Vec<PathBuf>,
    /// `-isystem`, the target's own folders, then `-idirafter`.
    pub system_dirs: Vec<IncludeDir>,
    /// What to suggest when a `<header>` is not found.
    pub missing_header_hint: Option<String>,
    /// `--embed-dir`
    pub embed_dirs: Vec<PathBuf>,
    /// The target's and the dialect's macros, as `#define` lines. Bodies are not read until used.
    /// The preprocessor adds only those it computes, such as `__FILE__` and `__COUNTER__`.
    pub predefined: String,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-imacros`
    pub macro_files: Vec<PathBuf>,
    /// `-include`
    pub forced_includes: Vec<PathBuf>,
    /// `-fmacro-prefix-map` and `-ffile-prefix-map`: old and new prefixes of `__FILE__`.
    pub prefix_map: Vec<(String, String)>,
    /// `SOURCE_DATE_EPOCH`, for `__DATE__` and `__TIME__`.
    pub source_date: Option<u64>,
    /// The input is already preprocessed (`.i`): only line markers and pragmas are obeyed.
    pub preprocessed: bool,
    /// `-MG`: a header that is not found is only a dependency.
    pub missing_headers_are_generated: bool,
    /// The signedness of `char` and `wchar_t`, for character constants in `#if`.
    pub char_is_signed: bool,
    pub wchar_is_signed: bool,
    pub answer: fn(Query<'_>) -> u32,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            quote_dirs: Vec::new(),
            user_dirs: Vec::new(),
            system_dirs: Vec::new(),
            missing_header_hint: None,
            embed_dirs: Vec::new(),
            predefined: String::new(),
            macros: Vec::new(),
            macro_files: Vec::new(),
            forced_includes: Vec::new(),
            prefix_map: Vec::new(),
            source_date: None,
            preprocessed: false,
            missing_headers_are_generated: false,
            char_is_signed: true,
            wchar_is_signed: true,
            answer: |_| 0,
        }
    }
}

/// The shape of `-E`'s output.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    /// `-P`
    pub no_line_markers: bool,
    /// `-C`
    pub comments: bool,
    pub macros: MacroDump,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MacroDump {
    #[default]
    None,
    /// `-dM`: only the macros defined at the end.
    Final,
    /// `-dD`: each `#define` and `#undef`, in place.
    InPlace,
}

/// A file that the unit read from disk, for `-M` and its kin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: PathBuf,
    pub is_system: bool,
}
