//! Walks what a unit keeps, chooses the section for each thing, and hands it to a sink.

use super::data::Piece;
use super::encoder::Function;
use super::liveness::Liveness;
use super::{Address, Binding, DebugData, Definition, Fragments, Item, Placement, SymbolInfo, SymbolKind, Unit};
use crate::assembly::{MAX_ALIGN_LOG2, SectionSpec};
use crate::stream::Literal;
use crate::{Result, SymbolId};
use object::elf;

/// Where the walk goes: into an object, or into text. Each call is one directive's worth.
pub(super) trait Sink {
    fn section(&mut self, spec: &SectionSpec);
    fn align(&mut self, log2: u8);
    /// Gives a symbol its binding, visibility and kind.
    fn declare(&mut self, symbol: SymbolId, info: &SymbolInfo);
    fn label(&mut self, address: Address) -> Result<()>;
    fn size(&mut self, symbol: SymbolId, size: u64);
    fn bytes(&mut self, bytes: &[u8]);
    fn piece(&mut self, piece: Piece);
    /// Writes a function's body after its label, and gives the symbol its size.
    fn function(&mut self, batch: &Fragments, function: &Function) -> Result<()>;
    fn asm(&mut self, tag: u32, text: &[u8]) -> Result<()>;
    fn common(&mut self, symbol: SymbolId, size: u64, align: u64) -> Result<()>;
    fn alias(&mut self, symbol: SymbolId, target: SymbolId) -> Result<()>;
    fn weak_reference(&mut self, symbol: SymbolId, target: SymbolId, target_is_used: bool) -> Result<()>;
}

pub(super) type LateDebug<'f, 'a> = &'f dyn Fn() -> (&'a [SymbolInfo<'a>], &'a DebugData);

pub(super) fn emit<'a, S: Sink>(
    unit: &Unit,
    symbols: &'a [SymbolInfo<'a>],
    live: &Liveness,
    debug: Option<LateDebug<'_, 'a>>,
    sink: &mut S,
    add_symbols: impl FnOnce(&mut S, &'a [SymbolInfo<'a>]),
) -> Result<()> {
    let mut walk = Walk { unit, symbols, sink, current: None };
    for item in &unit.code {
        match item {
            Item::Functions(batch) => {
                let mut kept = batch.functions.iter().filter(|function| live.keeps_function(function));
                kept.try_for_each(|function| walk.function(batch, function))?;
            }
            Item::Asm { tag, text } => {
                walk.enter(Choice::plain(".text"));
                walk.sink.asm(*tag, text)?;
                walk.current = None;
            }
        }
    }
    for data in &unit.data {
        let mut kept = data.objects().filter(|&(symbol, pieces)| live.keeps_data(symbol, pieces));
        kept.try_for_each(|(symbol, pieces)| walk.object(symbol, pieces, &data.bytes))?;
    }
    for (info, symbol) in symbols.iter().zip((0..).map(SymbolId)).filter(|&(_, symbol)| live.is_live(symbol)) {
        walk.bodiless(symbol, info, live)?;
    }
    if let Some((symbols, debug)) = debug.map(|wait| wait()) {
        walk.symbols = symbols;
        add_symbols(walk.sink, symbols);
        for data in &debug.batches {
            data.objects().try_for_each(|(symbol, pieces)| walk.object(symbol, pieces, &data.bytes))?;
        }
    }
    if !unit.is_darwin() {
        walk.enter(Choice::plain(".note.GNU-stack"));
    }
    Ok(())
}

/// A section, in a form that is cheap to compare with the last.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Choice<'a> {
    name: &'a [u8],
    /// The name of the symbol that has the section to itself.
    suffix: &'a [u8],
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// Whatever the name implies.
    Usual,
    Code,
    Data {
        writable: bool,
        tls: bool,
    },
    Constants {
        size: u8,
    },
    Strings {
        size: u8,
        align_log2: u8,
    },
}

impl Choice<'_> {
    fn plain(name: &str) -> Choice<'_> {
        Choice { name: name.as_bytes(), suffix: b"", contents: Contents::Usual }
    }

    fn spec(self) -> SectionSpec {
        let mut name = self.name.to_vec();
        match self.contents {
            Contents::Constants { size } => name.extend(format!(".cst{size}").bytes()),
            Contents::Strings { size, align_log2 } => name.extend(format!(".str{size}.{}", 1u64 << align_log2).bytes()),
            _ if !self.suffix.is_empty() => name.extend(b".".iter().chain(self.suffix)),
            _ => {}
        }
        if matches!(&name[..], b".debug_str" | b".debug_line_str") {
            return SectionSpec::tool_strings(&name);
        }
        let mut spec = SectionSpec::named(&name);
        let is_loaded = !name.starts_with(b".debug_") && name != b".comment";
        let flag_if = |holds: bool, flag| if holds { flag } else { elf::SectionFlags(0) };
        spec.flags |= match self.contents {
            Contents::Usual => elf::SectionFlags(0),
            Contents::Code => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            Contents::Data { writable, tls } => {
                flag_if(is_loaded, elf::SHF_ALLOC | flag_if(writable, elf::SHF_WRITE) | flag_if(tls, elf::SHF_TLS))
            }
            Contents::Constants { size } | Contents::Strings { size, .. } => {
                spec.entry_size = size.into();
                elf::SHF_MERGE | flag_if(matches!(self.contents, Contents::Strings { .. }), elf::SHF_STRINGS)
            }
        };
        spec
    }
}

struct Walk<'a, S> {
    unit: &'a Unit,
    symbols: &'a [SymbolInfo<'a>],
    sink: &'a mut S,
    /// None when assembly text may have changed it.
    current: Option<Choice<'a>>,
}

impl<'a, S: Sink> Walk<'a, S> {
    fn enter(&mut self, choice: Choice<'a>) {
        if self.current.replace(choice) != Some(choice) {
            self.sink.section(&choice.spec());
        }
    }

    fn start(&mut self, symbol: SymbolId, info: &SymbolInfo, section: Choice<'a>, align_log2: u8) -> Result<()> {
        if align_log2 > MAX_ALIGN_LOG2 {
            return Err(format!("the alignment of '{}' is over the limit of 1 GiB", crate::show(info.name)).into());
        }
        self.enter(section);
        if align_log2 > 0 {
            self.sink.align(align_log2);
        }
        if !info.name.is_empty() {
            self.sink.declare(symbol, info);
        }
        self.sink.label(Address::Symbol(symbol))
    }

    fn function(&mut self, batch: &Fragments, function: &Function) -> Result<()> {
        let info = &self.symbols[function.symbol.0 as usize];
        let suffix = if self.unit.options.function_sections { info.name } else { b"" };
        let section = match info.section {
            Placement::Named { name, .. } => Choice { name, suffix: b"", contents: Contents::Code },
            _ => Choice { suffix, ..Choice::plain(".text") },
        };
        let kind = if info.kind == SymbolKind::Unknown { SymbolKind::Function } else { info.kind };
        self.start(function.symbol, &SymbolInfo { kind, ..*info }, section, function.align_log2.max(log2(info.align)))?;
        self.sink.function(batch, function)?;
        if !function.tags.is_empty() {
            self.current = None;
        }
        let address = |label| Address::Label { function: function.symbol, label };
        for literal in &batch.literals[function.literals.clone()] {
            match *literal {
                Literal::JumpTable { label, ref entries, is_absolute } => {
                    // On Darwin a table is part of its function's atom, so it needs no relocations and goes where that goes.
                    self.enter(if self.unit.is_darwin() {
                        section
                    } else {
                        Choice { suffix, ..Choice::plain(".rodata") }
                    });
                    self.sink.align(if is_absolute { 3 } else { 2 });
                    self.sink.label(address(label))?;
                    for &target in
                        &batch.table_entries[function.table_entries..][entries.start as usize..entries.end as usize]
                    {
                        self.sink.piece(Piece::Address {
                            size: if is_absolute { 8 } else { 4 },
                            plus: address(target),
                            minus: (!is_absolute).then(|| address(label)),
                            addend: 0,
                        });
                    }
                }
                Literal::Constant { label, size, bytes } => {
                    self.enter(Choice { contents: Contents::Constants { size }, ..Choice::plain(".rodata") });
                    self.sink.align(log2(size.into()));
                    self.sink.label(address(label))?;
                    self.sink.bytes(&bytes[..size.into()]);
                }
            }
        }
        Ok(())
    }

    fn object(&mut self, symbol: SymbolId, pieces: &[Piece], bytes: &[u8]) -> Result<()> {
        let info = &self.symbols[symbol.0 as usize];
        let is_zero = || {
            pieces.iter().all(|piece| match *piece {
                Piece::Bytes { start, end } => bytes[start..end].iter().all(|&byte| byte == 0),
                _ => matches!(piece, Piece::Zeros(_)),
            })
        };
        let has_addresses = || pieces.iter().any(|piece| matches!(piece, Piece::Address { minus: None, .. }));
        let (tls, mut align_log2) = (info.kind == SymbolKind::Tls, log2(info.align));
        let suffix = if self.unit.options.data_sections { info.name } else { b"" };
        let usual = |name| Choice { suffix, ..Choice::plain(name) };
        let section = match info.section {
            Placement::Named { name, writable } => {
                let writable = writable || (self.unit.options.isa.pic && has_addresses());
                Choice { name, suffix: b"", contents: Contents::Data { writable, tls } }
            }
            _ if tls => usual(if is_zero() { ".tbss" } else { ".tdata" }),
            Placement::Default => usual(if is_zero() { ".bss" } else { ".data" }),
            Placement::ReadOnly if self.unit.options.isa.pic && has_addresses() => usual(".data.rel.ro"),
            Placement::ReadOnly => usual(".rodata"),
            Placement::Strings(size) => {
                align_log2 = align_log2.max(log2(size.into()));
                Choice { contents: Contents::Strings { size, align_log2 }, ..Choice::plain(".rodata") }
            }
        };
        self.start(symbol, info, section, align_log2)?;
        for &piece in pieces {
            match piece {
                Piece::Bytes { start, end } => self.sink.bytes(&bytes[start..end]),
                // There a debugger finds the variable through its descriptor.
                Piece::TlsOffset(variable) if self.unit.is_darwin() => {
                    self.sink.piece(Piece::Address { size: 8, plus: Address::Symbol(variable), minus: None, addend: 0 })
                }
                _ => self.sink.piece(piece),
            }
        }
        if !info.name.is_empty() {
            self.sink.size(symbol, pieces.iter().map(Piece::size).fold(0, u64::saturating_add));
        }
        Ok(())
    }

    /// Emits a live symbol, unless it is a function or data object that the unit was given.
    fn bodiless(&mut self, symbol: SymbolId, info: &SymbolInfo, live: &Liveness) -> Result<()> {
        match info.definition {
            _ if !live.is_defined(symbol) => {
                let binding = if info.binding == Binding::Weak { Binding::Weak } else { Binding::Local };
                self.sink.declare(symbol, &SymbolInfo { binding, kind: SymbolKind::Unknown, ..*info });
                Ok(())
            }
            Definition::Given => Ok(()),
            Definition::Common(size) if info.binding == Binding::Global && info.kind != SymbolKind::Tls => {
                self.sink.declare(symbol, info);
                self.sink.common(symbol, size, info.align.max(1))
            }
            Definition::Zeroed(size) | Definition::Common(size) => self.object(symbol, &[Piece::Zeros(size)], &[]),
            Definition::Alias(target) => {
                self.sink.declare(symbol, info);
                self.sink.alias(symbol, target)
            }
            Definition::WeakRef(target) => self.sink.weak_reference(symbol, target, live.is_used(target)),
        }
    }
}

fn log2(align: u64) -> u8 {
    align.max(1).ilog2() as u8
}
