//! The object under construction, which both the compiler and the parser add to.
//!
//! `finish` lays out the sections, generates the frame and line tables from the addresses, turns
//! fixups into patches or relocations, and hands the result to the ELF or Mach-O writer.

mod elf;
mod expr;
mod finish;
mod frames;
mod lines;
mod macho;
mod resolve;
mod sections;
mod symbols;

pub(crate) use expr::{BinaryOp, Linear};
pub(crate) use finish::Outcome;
pub(crate) use frames::{Frame, Frames};
pub(crate) use lines::{LineFile, LineRow, Lines, View};
pub(crate) use macho::{ALTERNATE_ENTRY, CAN_BE_HIDDEN, NO_DEAD_STRIP};
pub(crate) use resolve::{fits_data, patch, relocation_row};
pub(crate) use sections::{MAX_ALIGN_LOG2, MAX_SECTION_SIZE, Section, SectionId, SectionSpec};
pub(crate) use symbols::{Def, Symbols, Version};

use crate::code::{Code, NO_SYMBOL, Position};
use crate::{DarwinVersion, Error, IsaInfo, Result, Severity, SymbolId, SymbolKind};
use hashbrown::HashMap;

/// More errors than this are not worth reading, and the assembler stops.
const MAX_ERRORS: usize = 100;

/// A point in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub section: SectionId,
    pub position: Position,
}

/// A diagnostic whose site, an offset into all the text that was read, has yet to become a line.
pub(crate) struct Report {
    pub site: u32,
    pub severity: Severity,
    pub message: String,
}

/// A relocation that `.reloc` asks for.
pub(crate) struct ExplicitRelocation {
    pub place: Linear,
    pub r_type: u32,
    pub value: Linear,
    pub site: u32,
}

pub(crate) struct Assembly {
    pub info: &'static IsaInfo,
    /// None for ELF.
    pub darwin: Option<macho::Darwin>,
    pub symbols: Symbols,
    pub sections: Vec<Section>,
    section_ids: HashMap<sections::SectionKey, SectionId>,
    pub current: SectionId,
    pub frames: Frames,
    pub lines: Lines,
    /// The name in the `STT_FILE` symbol.
    pub file_name: Option<Vec<u8>>,
    pub explicit_relocations: Vec<ExplicitRelocation>,
    /// Whether `.L` labels stay in the symbol table.
    pub keep_locals: bool,
    /// The statement being assembled; 0 for what the compiler hands over.
    pub site: u32,
    pub reports: Vec<Report>,
    errors: usize,
    trimmed_padding: u64,
    /// The expressions that had to be numbers before they could be, each with its site.
    late_constants: Vec<(Linear, u32)>,
    /// What `late_constants` came to in the last pass.
    guesses: Vec<i64>,
}

impl Assembly {
    pub fn new(info: &'static IsaInfo, macos: Option<DarwinVersion>, guesses: Vec<i64>) -> Assembly {
        let mut assembly = Assembly {
            info,
            darwin: macos.map(|version| macho::Darwin::new(version.0)),
            symbols: Symbols::default(),
            sections: Vec::new(),
            section_ids: HashMap::new(),
            current: SectionId::TEXT,
            frames: Frames::default(),
            lines: Lines::default(),
            file_name: None,
            explicit_relocations: Vec::new(),
            keep_locals: false,
            site: 0,
            reports: Vec::new(),
            errors: 0,
            trimmed_padding: 0,
            late_constants: Vec::new(),
            guesses,
        };
        assembly.symbols.is_darwin = macos.is_some();
        for name in [".text", ".data", ".bss"] {
            assembly.standard_section(name);
        }
        assembly
    }

    #[inline]
    pub fn section(&mut self) -> &mut Section {
        &mut self.sections[self.current.index()]
    }

    /// The current section's sink.
    #[inline]
    pub fn code(&mut self) -> &mut Code {
        let code = &mut self.sections[self.current.index()].code;
        code.site = self.site;
        code
    }

    #[inline]
    pub fn place(&self) -> Place {
        Place { section: self.current, position: self.sections[self.current.index()].code.position() }
    }

    /// Roughly the memory that the symbols and one section take.
    pub fn footprint(&self, section: SectionId) -> usize {
        let code = &self.sections[section.index()].code;
        let tables = self.symbols.len() * size_of::<symbols::Symbol>() + self.sections.len() * size_of::<Section>();
        tables
            + size_of_val(&self.late_constants[..])
            + code.bytes.len()
            + size_of_val(&code.fixups[..])
            + size_of_val(&code.spans[..])
    }

    /// A nameless symbol at the current place.
    pub fn here(&mut self) -> SymbolId {
        self.symbols.add(b"", Def::Place(self.place()))
    }

    /// Puts `symbol` at the current place.
    #[inline]
    pub fn define(&mut self, symbol: SymbolId) -> Result<()> {
        let symbol = self.symbols.reopen(symbol);
        self.symbols.define(symbol, Def::Place(self.place()))
    }

    /// Sets a symbol as `.set` does.
    pub fn assign(&mut self, symbol: SymbolId, value: Linear) -> Result<()> {
        // A copy of `.` is as good as a label, and distances from it are known as early.
        let is_dot =
            value.plus != NO_SYMBOL && value == Linear::symbol(value.plus) && self.symbols.name(value.plus).is_empty();
        let def = match is_dot.then(|| self.symbols[value.plus].def) {
            Some(def @ Def::Place(_)) => def,
            _ => self.symbols.def_of(value, self.site),
        };
        self.symbols.assign(symbol, def)
    }

    /// Makes uses of `alias` weak uses of `target`.
    pub fn weak_reference(&mut self, alias: SymbolId, target: SymbolId) -> Result<()> {
        let def = self.symbols.def_of(Linear::symbol(target), self.site);
        self.symbols[target].weakly_mentioned = true;
        self.symbols[alias].is_weak_reference = true;
        self.symbols.define(alias, def)
    }

    /// Makes `symbol` common. The first size counts.
    pub fn common(&mut self, symbol: SymbolId, size: u64, align: u64) -> Result<()> {
        if !matches!(self.symbols[symbol].def, Def::Common { .. }) {
            self.symbols.define(symbol, Def::Common { align })?;
            (self.symbols[symbol].size, self.symbols[symbol].kind) = (size, SymbolKind::Object);
        }
        Ok(())
    }

    /// Adds the section that tells the linker whether the stack must be executable.
    pub fn note_stack(&mut self, is_executable: bool) {
        let section = self.standard_section(".note.GNU-stack");
        let flags = if is_executable { object::elf::SHF_EXECINSTR } else { object::elf::SectionFlags(0) };
        self.sections[section.index()].spec.flags = flags;
    }

    /// The number that `value` comes to or, if that is not known yet, what it came to in the last pass.
    pub fn constant_or_guess(&mut self, value: Linear) -> i64 {
        value.as_constant().unwrap_or_else(|| {
            self.late_constants.push((value, self.site));
            self.guesses.get(self.late_constants.len() - 1).copied().unwrap_or(0)
        })
    }

    #[cold]
    pub fn error(&mut self, site: u32, error: impl Into<Error>) {
        self.errors += 1;
        if self.errors <= MAX_ERRORS {
            self.reports.push(Report { site, severity: Severity::Error, message: error.into().0.into_owned() });
        }
    }

    #[cold]
    pub fn warn(&mut self, site: u32, message: String) {
        if self.reports.len() < MAX_ERRORS {
            self.reports.push(Report { site, severity: Severity::Warning, message });
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether reading on is useless. Errors that wrong guesses may have caused do not count.
    pub fn is_hopeless(&self) -> bool {
        self.errors > MAX_ERRORS + self.late_constants.len()
    }
}
