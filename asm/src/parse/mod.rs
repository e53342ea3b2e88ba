//! GNU-syntax assembly text.
//!
//! `reader` takes the source a statement at a time and expands macros. It hands each instruction to
//! the ISA and each directive to a function from the tables here; all of them read their operands
//! through a `Parser` and add to the same `Assembly` that the compiler does.

mod cfi;
mod conditions;
mod cursor;
mod darwin;
mod data;
mod expr;
mod loc;
mod macros;
mod reader;
mod sections;
mod sources;
mod symbols;
#[cfg(test)]
mod tests;

pub(crate) use cursor::is_word_byte;
pub use cursor::{END, Parser};
pub use expr::Value;
pub(crate) use expr::parse_integer;
pub(crate) use reader::Reader;
pub(crate) use sections::{FLAG_LETTERS, TYPE_NAMES};

use crate::assembly::{Assembly, LineRow, Linear, Outcome, SectionId};
use crate::{Diagnostic, Isa, Options, Output, Result, SymbolId};
use hashbrown::HashMap;
use std::path::PathBuf;

/// How often a source may be read in search of constants that depend on their own use.
const MAX_PASSES: usize = 16;

/// How to assemble source text.
#[derive(Clone, Debug)]
pub struct SourceOptions {
    pub isa: Options,
    /// Where `.include` and `.incbin` look after the working directory.
    pub include_dirs: Vec<PathBuf>,
    /// Symbols to define first, as `--defsym` does.
    pub symbols: Vec<(String, i64)>,
    /// Whether to describe the assembly source itself, if it has no `.loc` directives.
    pub debug: bool,
    /// The DWARF version. A source with `.file 0` gets 5 in any case.
    pub dwarf_version: u8,
    /// The compilation directory for debug information.
    pub directory: Vec<u8>,
    /// Changes to the start of paths in the line table; the last that fits counts.
    pub prefix_maps: Vec<(Vec<u8>, Vec<u8>)>,
    /// Directives to read first.
    pub prelude: &'static str,
    /// Whether `.L` labels stay in the symbol table.
    pub keep_locals: bool,
    /// Adds a `.note.GNU-stack` that asks for a stack that is executable, or not.
    pub executable_stack: Option<bool>,
}

impl SourceOptions {
    pub fn new(isa: Options) -> SourceOptions {
        SourceOptions {
            isa,
            include_dirs: Vec::new(),
            symbols: Vec::new(),
            debug: false,
            dwarf_version: 4,
            directory: Vec::new(),
            prefix_maps: Vec::new(),
            prelude: "",
            keep_locals: false,
            executable_stack: None,
        }
    }
}

/// A file of assembly, with the name that diagnostics give it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
}

/// Assembles `sources`, one after the other, into an object.
pub fn assemble(options: &SourceOptions, sources: &[Source]) -> std::result::Result<Output, Vec<Diagnostic>> {
    build_object(options, |asm, reader| {
        for (name, value) in &options.symbols {
            let symbol = asm.symbols.intern(name.as_bytes());
            asm.assign(symbol, Linear::constant(*value))?;
        }
        reader.read_source(asm, Source { name: "{command line}", text: options.prelude.as_bytes() })?;
        sources.iter().try_for_each(|source| reader.read_source(asm, *source))?;
        if let Some(executable) = options.executable_stack {
            asm.note_stack(executable);
        }
        Ok(())
    })
}

/// Makes an object of what `fill` adds. That runs once, unless it needs constants that only layout gives.
pub(crate) fn build_object<'s>(
    options: &'s SourceOptions,
    mut fill: impl FnMut(&mut Assembly, &mut Reader<'s>) -> Result<()>,
) -> std::result::Result<Output, Vec<Diagnostic>> {
    let (mut guesses, mut expanded) = (Vec::new(), 0);
    for pass in 1.. {
        let mut reader = Reader::new(options).map_err(|error| vec![error.into()])?;
        let mut asm = Assembly::new(reader.isa.info(), options.isa.macos, guesses);
        asm.keep_locals = options.keep_locals;
        asm.lines.version = options.dwarf_version;
        asm.lines.directory.clone_from(&options.directory);
        asm.lines.prefix_maps.clone_from(&options.prefix_maps);
        if let Err(error) = fill(&mut asm, &mut reader) {
            asm.error(0, error);
        }
        reader.end(&mut asm);
        // Huge expansions get only the passes that honest ones need.
        expanded += reader.expanded;
        match asm.finish(&*reader.isa, pass == MAX_PASSES || pass >= 3 && expanded > reader::MAX_EXPANSION) {
            Outcome::Object(bytes) => return Ok(Output { bytes, warnings: reader.diagnostics(asm.reports) }),
            Outcome::Failed => return Err(reader.diagnostics(asm.reports)),
            Outcome::Again(better) => guesses = better,
        }
    }
    unreachable!("the last pass does not ask for another")
}

/// A directive's function. It reads the operands; the reader checks that the statement ends there.
type Handler = fn(&mut Parser, &dyn Isa) -> Result<()>;

/// What directives remember from one statement to the next.
#[derive(Default)]
struct State {
    local_labels: HashMap<u64, LocalLabel>,
    /// What `.previous` returns to.
    previous_section: Option<SectionId>,
    /// The current and previous sections at each `.pushsection`.
    section_stack: Vec<(SectionId, Option<SectionId>)>,
    open_frames: Vec<cfi::OpenFrame>,
    /// The last `.loc`, which waits for its instruction.
    pending_row: Option<LineRow>,
    /// The flags of `.loc` that hold until they are changed.
    is_not_stmt: bool,
    line_isa: u8,
    /// Whether `.altmacro` is in force.
    alternate_macros: bool,
    /// Whether the source brings its own line table.
    has_numbered_file: bool,
}

/// A numeric label, which may be defined many times.
#[derive(Default)]
struct LocalLabel {
    latest: Option<SymbolId>,
    /// The definition that `1f` waits for, with the site of the first use.
    next: Option<(SymbolId, u32)>,
}
