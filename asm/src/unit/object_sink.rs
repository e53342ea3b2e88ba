//! The sink that adds a unit straight to an `Assembly`. Only inline and top-level assembly is parsed.

use super::data::Piece;
use super::emit::Sink;
use super::encoder::{Function, UNBOUND};
use super::text_sink::{fill_holes, symbol_name};
use super::{Address, Binding, Fragments, SymbolInfo, SymbolKind, Unit, Visibility};
use crate::assembly::{Assembly, Def, Frame, LineFile, LineRow, Linear, NO_DEAD_STRIP, Place, SectionSpec};
use crate::code::{Fill, Fixup, NO_SYMBOL, Position, SpanKind};
use crate::parse::Reader;
use crate::print::push_label_name;
use crate::{Label, Reference, Result, SymbolId};

pub(super) struct ObjectSink<'a, 's> {
    symbols: &'a [SymbolInfo<'a>],
    asm: &'a mut Assembly,
    reader: &'a mut Reader<'s>,
    /// The assembly's symbol for each of the compiler's, made on first use.
    ids: Vec<SymbolId>,
    /// For each function that was encoded, its start and the index of its first label.
    functions: Vec<Option<(Place, usize)>>,
    /// Each label's offset in its function, and its symbol if it has needed one.
    labels: Vec<(u32, SymbolId)>,
    name: Vec<u8>,
}

impl<'a, 's> ObjectSink<'a, 's> {
    pub fn new(
        symbols: &'a [SymbolInfo<'a>],
        asm: &'a mut Assembly,
        reader: &'a mut Reader<'s>,
        unit: &Unit,
    ) -> Result<Self> {
        asm.darwin.iter_mut().for_each(|darwin| darwin.has_subsections = unit.has_subsections());
        asm.file_name = Some(unit.name.clone());
        if !unit.source_files.is_empty() {
            asm.lines.set_file(0, LineFile::new(&unit.directory, &unit.path))?;
        }
        for (path, number) in unit.source_files.iter().zip(1..) {
            asm.lines.set_file(number, LineFile::new(b"", path))?;
        }
        let total = |len: fn(&Fragments) -> usize| unit.batches().map(len).sum::<usize>();
        let fixups = total(|batch| batch.code.fixups.len());
        asm.symbols.reserve(symbols.len() + fixups / 2, symbols.len());
        asm.frames.reserve(total(|batch| batch.functions.len()), total(|batch| batch.frame_events.len()));
        asm.lines.rows.reserve(total(|batch| batch.locs.len()));
        if !unit.options.function_sections {
            asm.code().bytes.reserve(total(|batch| batch.code.bytes.len() + batch.functions.len() * 16));
            asm.code().fixups.reserve(fixups);
        }
        let (ids, functions) = (vec![NO_SYMBOL; symbols.len()], vec![None; symbols.len()]);
        let labels = Vec::with_capacity(total(|batch| batch.labels.len()));
        Ok(ObjectSink { symbols, asm, reader, ids, functions, labels, name: Vec::new() })
    }

    /// `symbols` starts with those given before.
    pub fn add_symbols(&mut self, symbols: &'a [SymbolInfo<'a>]) {
        self.symbols = symbols;
        self.ids.resize(symbols.len(), NO_SYMBOL);
    }

    #[inline]
    fn symbol(&mut self, id: SymbolId) -> SymbolId {
        let known = &mut self.ids[id.0 as usize];
        if *known == NO_SYMBOL {
            *known = self.asm.symbols.intern(symbol_name(self.symbols, id, &mut self.name));
        }
        *known
    }

    /// Makes later references follow a definition that replaces the value from a `.set`.
    fn reopen(&mut self, id: SymbolId) {
        let symbol = self.symbol(id);
        self.ids[id.0 as usize] = self.asm.symbols.reopen(symbol);
    }

    /// The symbol for a label of a function that has been emitted.
    fn label_symbol(&mut self, function: SymbolId, label: Label) -> SymbolId {
        let encoded = self.functions[function.0 as usize]
            .map(|(start, first)| (start, &mut self.labels[first + label.0 as usize]));
        if let Some((_, &mut (_, known))) = encoded
            && known != NO_SYMBOL
        {
            return known;
        }
        self.name.clear();
        push_label_name(function.0, label, self.asm.darwin.is_some(), &mut self.name);
        let Some((start, (offset, known))) = encoded else { return self.asm.symbols.intern(&self.name) };
        *known = self
            .asm
            .symbols
            .add(&self.name, if *offset == UNBOUND { Def::Undefined } else { Def::Place(at(start, *offset)) });
        *known
    }

    fn address(&mut self, address: Address) -> SymbolId {
        match address {
            Address::Symbol(symbol) => self.symbol(symbol),
            Address::Label { function, label } => self.label_symbol(function, label),
        }
    }

    fn encoded_function(&mut self, batch: &Fragments, function: &Function) -> Result<()> {
        self.asm.instructions().may_shrink |= function.may_shrink;
        let start = self.asm.place();
        self.functions[function.symbol.0 as usize] = Some((start, self.labels.len()));
        self.labels.extend(batch.labels[function.labels.clone()].iter().map(|&offset| (offset, NO_SYMBOL)));
        self.asm.code().bytes(&batch.code.bytes[function.bytes.clone()]);

        let mut fixups = std::mem::take(&mut self.asm.code().fixups);
        fixups.extend(batch.code.fixups[function.fixups.clone()].iter().map(|fixup| {
            let target = match fixup.target {
                Reference::None => Reference::None,
                Reference::Label(label) => Reference::Symbol(self.label_symbol(function.symbol, label)),
                Reference::Symbol(symbol) => Reference::Symbol(self.symbol(symbol)),
            };
            Fixup { offset: start.position.offset + fixup.offset, target, ..*fixup }
        }));
        self.asm.code().fixups = fixups;

        if function.has_frame {
            let events = batch.frame_events[function.frame_events.clone()]
                .iter()
                .map(|&(offset, cfi)| (at(start, offset).position, cfi));
            let end = self.asm.place().position;
            self.asm.frames.add(Frame::new(start, &self.asm.info.cie), events, end);
        }
        self.asm.lines.rows.extend(batch.locs[function.locs.clone()].iter().map(|&(offset, loc)| {
            let row = LineRow::new(at(start, offset), loc.file, loc.line, loc.column);
            LineRow { is_stmt: loc.is_stmt, prologue_end: loc.prologue_end, ..row }
        }));
        self.size(function.symbol, function.bytes.len() as u64);
        batch.inner_symbols[function.inner_symbols.clone()].iter().try_for_each(|&(offset, inner)| {
            let inner = self.symbol(inner);
            self.asm.symbols.define(inner, Def::Place(at(start, offset)))
        })
    }
}

fn at(start: Place, offset: u32) -> Place {
    Place { position: Position { offset: start.position.offset + offset, ..start.position }, ..start }
}

impl Sink for ObjectSink<'_, '_> {
    fn section(&mut self, spec: &SectionSpec) {
        self.asm.current = self.asm.section_for(spec);
    }

    fn align(&mut self, log2: u8) {
        self.asm.align(log2, u32::MAX, &*self.reader.isa);
    }

    fn declare(&mut self, symbol: SymbolId, info: &SymbolInfo) {
        let id = self.symbol(symbol);
        let symbol = &mut self.asm.symbols[id];
        if info.binding != Binding::Local {
            symbol.bind(info.binding);
        }
        if info.visibility != Visibility::Default {
            symbol.visibility = info.visibility;
        }
        if info.is_retained {
            symbol.other |= NO_DEAD_STRIP;
        }
        if info.kind != SymbolKind::Unknown {
            symbol.kind = info.kind;
        }
    }

    fn label(&mut self, address: Address) -> Result<()> {
        if let Address::Symbol(symbol) = address {
            self.reopen(symbol);
        }
        let symbol = self.address(address);
        self.asm.define(symbol)
    }

    fn size(&mut self, symbol: SymbolId, size: u64) {
        let symbol = self.symbol(symbol);
        self.asm.symbols[symbol].size = size;
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.asm.data().bytes(bytes);
    }

    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Bytes { .. } => unreachable!("bytes have a call of their own"),
            Piece::Zeros(count) => self.asm.fill(count, Fill::ZERO),
            Piece::Address { size, plus, minus, addend } => {
                let (plus, minus) = (self.address(plus), minus.map_or(NO_SYMBOL, |minus| self.address(minus)));
                self.asm.data().data(size, Linear { plus, minus, addend }, 0);
            }
            Piece::TlsOffset(symbol) => {
                let value = Linear::symbol(self.symbol(symbol));
                self.asm.data().data(8, value, crate::x86_64::modifier::DTPOFF);
            }
            Piece::Uleb { plus, minus, addend } => {
                let value = Linear { plus: self.address(plus), minus: self.address(minus), addend };
                self.asm.data().span(1, SpanKind::Leb { signed: false, value });
            }
        }
    }

    fn function(&mut self, batch: &Fragments, function: &Function) -> Result<()> {
        if !function.is_text {
            return self.encoded_function(batch, function);
        }
        self.reopen(function.symbol);
        let (mut text, mut tags) = (Vec::new(), Vec::new());
        fill_holes(batch, function, self.symbols, &mut text, &mut tags);
        // An error in the compiler's own text is most likely due to the assembly before it, or else the first.
        if let Some(first) = tags.first_mut() {
            first.0 = 0;
        }
        self.reader.read_tagged(self.asm, text, &tags)?;
        let size = Linear::difference(self.asm.here(), self.symbol(function.symbol));
        self.asm.symbols.sizes.push((size.minus, size, 0));
        Ok(())
    }

    fn asm(&mut self, tag: u32, text: &[u8]) -> Result<()> {
        self.reader.read_tagged(self.asm, text.to_vec(), &[(0, tag)])
    }

    fn common(&mut self, symbol: SymbolId, size: u64, align: u64) -> Result<()> {
        let symbol = self.symbol(symbol);
        self.asm.common(symbol, size, align)
    }

    fn alias(&mut self, symbol: SymbolId, target: SymbolId) -> Result<()> {
        let (symbol, target) = (self.symbol(symbol), self.symbol(target));
        self.asm.symbols[target].mentioned = true;
        self.asm.assign(symbol, Linear::symbol(target))
    }

    fn weak_reference(&mut self, symbol: SymbolId, target: SymbolId, target_is_used: bool) -> Result<()> {
        let (symbol, target) = (self.symbol(symbol), self.symbol(target));
        self.asm.symbols[target].mentioned |= target_is_used;
        self.asm.weak_reference(symbol, target)
    }
}
