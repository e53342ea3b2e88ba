//! DWARF 5 for `-g`.
//!
//! While the unit is compiled, each worker keeps an [`Outline`] of every function's declarations, and the code
//! generator's [`CodeMap`] of every function that becomes code. Once the assembler knows what it keeps, [`Notes::write`]
//! joins the two into `.debug_info`: `functions` writes scopes and variables, and `types` the types that they name.
//! The line table and the unwind tables are the assembler's work.

mod entries;
mod functions;
mod lists;
mod outline;
mod types;

use gimli::constants as dw;
use rcc_asm::{Address, Arch, DebugData, Label, SymbolId, Target, Unit};
use rcc_codegen::CodeMap;
use rcc_front::source::{LineFinder, Loc};
use rcc_front::types::Types;
use rcc_front::{Context, sema};
use rcc_ir::{Module, Symbol};

use self::entries::{Attribute, Entries};
use self::lists::Lists;
pub use self::outline::Outline;
use crate::{OptLevel, Options};

/// What is kept of some functions until the end of the unit.
#[derive(Default)]
pub struct Notes {
    pub outlines: Vec<Outline>,
    pub maps: Vec<(Symbol, CodeMap)>,
}

/// The finished unit that is described.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub options: &'a Options,
    pub target: Target,
    pub cx: &'a Context,
    pub file: &'a str,
    pub parsed: &'a sema::Unit,
}

impl Subject<'_> {
    /// Gives the assembler the paths for its line table.
    pub fn name_files(&self, unit: &mut Unit) {
        unit.main_source(self.directory().as_bytes(), self.options.debug_path(self.file).as_bytes());
        for path in self.cx.sources.numbered_files() {
            unit.source_file(self.options.debug_path(&path).as_bytes());
        }
    }

    fn directory(&self) -> String {
        self.options.debug_path(&std::env::current_dir().unwrap_or_default().to_string_lossy())
    }
}

struct Writer<'a> {
    subject: Subject<'a>,
    types: &'a Types,
    module: &'a Module,
    isa: Box<dyn rcc_asm::Isa>,
    is_kept: &'a dyn Fn(SymbolId) -> bool,
    lines: LineFinder<'a>,
    /// By symbol.
    outlines: Vec<Option<&'a Outline>>,
    out: &'a mut DebugData,
    entries: Entries,
    range_lists: Lists,
    location_lists: Lists,
    inlined: functions::Inlined,
    type_queue: types::Queue,
}

impl Notes {
    pub fn append(&mut self, other: &mut Notes) {
        self.outlines.append(&mut other.outlines);
        self.maps.append(&mut other.maps);
    }

    pub fn write(&self, subject: Subject<'_>, is_kept: &dyn Fn(SymbolId) -> bool, out: &mut DebugData) {
        let (options, module) = (subject.options, &subject.parsed.module);
        let mut outlines = vec![None; module.symbols.len()];
        self.outlines.iter().for_each(|outline| outlines[outline.symbol.0 as usize] = Some(outline));
        let may_shrink = subject.target.arch == Arch::Riscv64 && options.relaxes();
        let mut writer = Writer {
            subject,
            types: &subject.parsed.types,
            module,
            isa: options.isa(subject.target).isa().expect("the back end has checked the options"),
            is_kept,
            lines: LineFinder::new(&subject.cx.sources),
            outlines,
            out,
            entries: Entries::default(),
            range_lists: Lists::of_ranges(may_shrink),
            location_lists: Lists::of_locations(may_shrink),
            inlined: functions::Inlined::default(),
            type_queue: types::Queue::default(),
        };
        let maps: Vec<&(Symbol, CodeMap)> = self.maps.iter().filter(|map| is_kept(id(map.0))).collect();
        let code = writer.stretches_of_code(&maps);
        writer.open_unit(&code);
        writer.globals();
        maps.iter().for_each(|(symbol, map)| writer.function(*symbol, map));
        writer.inlined_functions();
        writer.queued_types();
        writer.entries.close();

        let Writer { out, entries, range_lists, location_lists, .. } = writer;
        let info = entries.finish(out);
        lists::write_address_table(info, &code, out);
        range_lists.finish(out);
        location_lists.finish(out);
    }
}

impl Writer<'_> {
    /// Functions that follow each other in one section are one stretch.
    fn stretches_of_code(&self, maps: &[&(Symbol, CodeMap)]) -> Vec<[Address; 2]> {
        let is_in_text =
            |symbol: Symbol| !self.subject.options.function_sections && self.module.symbols[symbol].section.is_none();
        let bound = |(symbol, map): &(Symbol, CodeMap), side: usize| label(*symbol, map.ranges[0].1[side]);
        let runs = maps.chunk_by(|a, b| is_in_text(a.0) && is_in_text(b.0));
        runs.map(|run| [bound(run[0], 0), bound(run[run.len() - 1], 1)]).collect()
    }

    fn open_unit(&mut self, code: &[[Address; 2]]) {
        let level = match self.subject.options.opt_level {
            OptLevel::O0 => String::new(),
            level => format!(" -{level:?}"),
        };
        let producer = format!("rcc {}{level}", env!("CARGO_PKG_VERSION"));
        let line_table = self.out.section_label(".debug_line");
        self.entries.start_unit(self.out);
        self.entries.open(dw::DW_TAG_compile_unit, true);
        self.entries.text(Attribute::Name, self.subject.options.debug_path(self.subject.file).as_bytes());
        self.entries.text(Attribute::Directory, self.subject.directory().as_bytes());
        self.entries.text(Attribute::Producer, producer.as_bytes());
        self.entries.number(Attribute::Language, dw::DW_LANG_C11.0.into());
        self.entries.section_offset(Attribute::LineTable, line_table);
        if self.subject.target.is_darwin() {
            // dsymutil moves addresses into this table, but names it only if the unit had one. So here is an empty one.
            let (start, mut header) = (self.out.new_label(".debug_addr"), rcc_asm::Data::default());
            header.begin(start);
            header.bytes(&[4, 0, 0, 0, 5, 0, 8, 0]);
            self.out.add(header);
            self.entries.section_offset(Attribute::AddressTable, self.out.section_label(".debug_addr"));
        }
        match code {
            [] => {}
            &[only] => self.entries.code(only),
            _ => {
                let list = self.range_lists.absolute(self.out, code);
                self.entries.section_offset(Attribute::Ranges, list);
            }
        }
    }

    fn name(&mut self, name: Option<rcc_front::name::Name>) {
        if let Some(name) = name {
            self.entries.text(Attribute::Name, self.subject.cx.names.bytes(name));
        }
    }

    fn declared_at(&mut self, loc: Loc) {
        let line = self.lines.find(loc);
        self.entries.number(Attribute::File, line.file.into());
        self.entries.number(Attribute::Line, line.line.into());
    }
}

fn id(symbol: Symbol) -> SymbolId {
    SymbolId(symbol.as_u32())
}

fn label(function: Symbol, label: Label) -> Address {
    Address::Label { function: id(function), label }
}
