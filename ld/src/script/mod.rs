//! GNU linker scripts and version scripts, as trees. The ELF linker gives them their meaning.

mod expr;
mod lexer;
mod parser;
mod sections;
mod version;

pub use expr::{Expr, Function, Operator};
pub use parser::{Loader, parse, parse_definition};
pub use version::{VersionNode, parse_version_script};

use crate::glob::Glob;
use crate::options::SortOrder;

/// All the scripts of one link, merged.
#[derive(Default)]
pub struct Script {
    pub statements: Vec<Statement>,
    /// `statements` lay out the whole output, in place of the default layout.
    pub replaces_layout: bool,
    pub entry: Option<String>,
    pub externs: Vec<String>,
    pub regions: Vec<Region>,
    /// Each alias with the region that it names.
    pub region_aliases: Vec<(String, String)>,
    pub segments: Vec<SegmentSpec>,
    pub versions: Vec<VersionNode>,
    pub output: Option<String>,
    pub raw_binary: bool,
    pub mentions_headers: bool,
}

pub enum Statement {
    Command(Command),
    Output(Box<OutputSpec>),
    /// `INSERT`: the statements since the previous one go beside an output section of the default layout.
    Insert {
        after: bool,
        anchor: String,
    },
}

/// A statement that runs as addresses are assigned.
pub struct Command {
    pub action: Action,
    /// The file and line, for messages.
    pub place: String,
}

pub enum Action {
    /// The symbol `.` is the location counter.
    Assign {
        symbol: String,
        value: Expr,
        provide: bool,
        hidden: bool,
    },
    Assert {
        condition: Expr,
        message: String,
    },
    /// `BYTE`, `SHORT`, `LONG` and `QUAD`.
    Data {
        size: u8,
        value: Expr,
    },
    Fill(Fill),
}

pub enum Fill {
    /// A plain hexadecimal number, which gives a pattern of any length.
    Bytes(Vec<u8>),
    /// Gives four big-endian bytes.
    Value(Expr),
}

#[derive(Default)]
pub struct OutputSpec {
    pub name: String,
    pub place: String,
    pub address: Option<Expr>,
    pub no_load: bool,
    pub no_alloc: bool,
    pub read_only: bool,
    /// `ONLY_IF_RW` or `ONLY_IF_RO`.
    pub only_if_writable: Option<bool>,
    pub load_address: Option<Expr>,
    pub align: Option<Expr>,
    pub align_with_input: bool,
    pub input_align: Option<Expr>,
    pub items: Vec<Item>,
    pub region: Option<String>,
    pub load_region: Option<String>,
    pub segments: Vec<String>,
}

pub enum Item {
    Command(Command),
    Inputs(InputSpec),
}

/// `KEEP(file(section section))`
pub struct InputSpec {
    pub files: FilePattern,
    pub excluded: Vec<FilePattern>,
    pub sort_files: bool,
    pub sections: Vec<SectionPattern>,
    pub keep: bool,
    /// Section flags that must be set, and that must be clear.
    pub flags: (u64, u64),
}

/// `file`, `archive:member`, `archive:` or `:file`.
pub struct FilePattern {
    pub archive: Option<Glob>,
    pub file: Glob,
}

pub struct SectionPattern {
    pub name: Glob,
    pub excluded: Vec<FilePattern>,
    /// The first is the main key.
    pub sort: Vec<SortOrder>,
}

/// An entry of `MEMORY`.
pub struct Region {
    pub name: String,
    pub attributes: String,
    pub origin: Expr,
    pub length: Expr,
}

/// An entry of `PHDRS`.
pub struct SegmentSpec {
    pub name: String,
    pub kind: u32,
    pub has_file_header: bool,
    pub has_program_headers: bool,
    pub load_address: Option<Expr>,
    pub flags: Option<Expr>,
}

impl Command {
    pub fn moves_dot(&self) -> bool {
        matches!(&self.action, Action::Assign { symbol, .. } if symbol == ".")
    }
}

impl OutputSpec {
    pub fn is_discard(&self) -> bool {
        self.name == "/DISCARD/"
    }
}

impl Script {
    /// Every command in order, with whether it is inside an output section.
    pub fn commands(&self) -> impl Iterator<Item = (&Command, bool)> {
        self.statements.iter().flat_map(|statement| {
            let (outer, items) = match statement {
                Statement::Command(command) => (Some((command, false)), &[][..]),
                Statement::Output(output) => (None, &output.items[..]),
                Statement::Insert { .. } => (None, &[][..]),
            };
            outer.into_iter().chain(items.iter().filter_map(|item| match item {
                Item::Command(command) => Some((command, true)),
                Item::Inputs(_) => None,
            }))
        })
    }

    pub fn outputs(&self) -> impl Iterator<Item = &OutputSpec> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Output(output) => Some(&**output),
            _ => None,
        })
    }
}
