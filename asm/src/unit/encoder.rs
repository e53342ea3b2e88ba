//! Turns each function's stream into a fragment that can go anywhere in a section.
//!
//! This is the work that runs on every thread: encoding, branch relaxation, and patching what lies
//! within the function. For `-S`, and for a function with inline assembly, the fragment is text.

use super::{UnitOptions, function_text};
use crate::assembly::{patch, relocation_row};
use crate::code::{Code, FixupKind, Position};
use crate::layout::Layout;
use crate::reloc::Field;
use crate::stream::{Event, Literal};
use crate::{Cfi, Isa, Label, Loc, Printer, Reference, Result, Stream, SymbolId};
use std::ops::Range;

/// The encoded functions of one batch. Each owns a range of every list.
#[derive(Default)]
pub struct Fragments {
    pub(super) functions: Vec<Function>,
    pub(super) code: Code,
    /// The offset of each label within its function, or `UNBOUND`.
    pub(super) labels: Vec<u32>,
    pub(super) frame_events: Vec<(u32, Cfi)>,
    pub(super) locs: Vec<(u32, Loc)>,
    /// The symbols that are defined inside functions.
    pub(super) inner_symbols: Vec<(u32, SymbolId)>,
    pub(super) literals: Vec<Literal>,
    pub(super) table_entries: Vec<Label>,
    pub(super) text: Printer,
    /// The offset in `text` and the tag of each piece of inline assembly.
    pub(super) tags: Vec<(usize, u32)>,
}

pub(super) const UNBOUND: u32 = u32::MAX;

pub(super) struct Function {
    pub symbol: SymbolId,
    pub align_log2: u8,
    pub has_frame: bool,
    pub is_text: bool,
    pub may_shrink: bool,
    pub bytes: Range<usize>,
    pub fixups: Range<usize>,
    pub labels: Range<usize>,
    pub frame_events: Range<usize>,
    pub locs: Range<usize>,
    pub inner_symbols: Range<usize>,
    pub literals: Range<usize>,
    pub table_entries: usize,
    pub text: Range<usize>,
    pub holes: Range<usize>,
    pub tags: Range<usize>,
}

/// Turns streams into fragments. Each thread has its own.
pub struct Encoder {
    isa: Box<dyn Isa>,
    always_text: bool,
    is_darwin: bool,
    code: Code,
    layout: Layout,
    labels: Vec<Option<Position>>,
    /// The position of each event that needs an address, with its index in the stream.
    marks: Vec<(Position, u32)>,
}

impl Encoder {
    pub fn new(options: &UnitOptions) -> Result<Encoder> {
        let (code, layout) = Default::default();
        Ok(Encoder {
            isa: options.isa.isa()?,
            always_text: options.text,
            is_darwin: options.isa.macos.is_some(),
            code,
            layout,
            labels: Vec::new(),
            marks: Vec::new(),
        })
    }

    /// Adds the function in `stream` to `batch`. An error means that the compiler made a bad instruction.
    pub fn encode(&mut self, stream: &mut Stream, batch: &mut Fragments) -> Result<()> {
        self.isa.widen_far_branches(stream);
        stream.drop_trailing_locs();
        let from = |len: usize| len..len;
        let mut function = Function {
            symbol: SymbolId(stream.function),
            align_log2: stream.align_log2,
            has_frame: stream.has_frame,
            is_text: self.always_text || !stream.asm_text.text.is_empty(),
            may_shrink: false,
            bytes: from(batch.code.bytes.len()),
            fixups: from(batch.code.fixups.len()),
            labels: from(batch.labels.len()),
            frame_events: from(batch.frame_events.len()),
            locs: from(batch.locs.len()),
            inner_symbols: from(batch.inner_symbols.len()),
            literals: from(batch.literals.len()),
            table_entries: batch.table_entries.len(),
            text: from(batch.text.text.len()),
            holes: from(batch.text.holes.len()),
            tags: from(batch.tags.len()),
        };
        if function.is_text {
            batch.text.is_darwin = self.is_darwin;
            function_text::print(stream, &*self.isa, batch);
        } else {
            self.encode_body(stream)?;
            self.place_body(stream, batch)?;
            function.may_shrink = self.code.may_shrink;
        }
        batch.literals.extend_from_slice(&stream.literals);
        batch.table_entries.extend_from_slice(&stream.table_entries);
        function.bytes.end = batch.code.bytes.len();
        function.fixups.end = batch.code.fixups.len();
        function.labels.end = batch.labels.len();
        function.frame_events.end = batch.frame_events.len();
        function.locs.end = batch.locs.len();
        function.inner_symbols.end = batch.inner_symbols.len();
        function.literals.end = batch.literals.len();
        function.text.end = batch.text.text.len();
        function.holes.end = batch.text.holes.len();
        function.tags.end = batch.tags.len();
        batch.functions.push(function);
        Ok(())
    }

    fn encode_body(&mut self, stream: &Stream) -> Result<()> {
        self.code.clear();
        self.marks.clear();
        self.labels.clear();
        self.labels.resize(stream.label_count as usize, None);
        // As with `.loc`, a row waits for its instruction, past any alignment.
        let (mut done, mut waiting_loc) = (0, None);
        for (index, (next, event)) in stream.events.iter().enumerate() {
            if *next as usize > done || matches!(event, Event::Loc(_)) {
                self.marks.extend(waiting_loc.take().map(|loc| (self.code.position(), loc)));
                self.isa.encode_all(&stream.insts[done..*next as usize], &mut self.code)?;
                done = *next as usize;
            }
            match *event {
                Event::Bind(label) | Event::Mark(label) => self.labels[label.0 as usize] = Some(self.code.position()),
                Event::Align { log2, max_skip } => self.code.align_with_nops(log2, max_skip, &*self.isa),
                Event::Loc(_) => waiting_loc = Some(index as u32),
                _ => self.marks.push((self.code.position(), index as u32)),
            }
        }
        self.marks.extend(waiting_loc.map(|loc| (self.code.position(), loc)));
        self.isa.encode_all(&stream.insts[done..], &mut self.code)
    }

    /// Relaxes the branches, and moves the function into `batch` with offsets from its start.
    fn place_body(&mut self, stream: &Stream, batch: &mut Fragments) -> Result<()> {
        self.layout.relax(&mut self.code, |target| match target {
            Reference::Label(label) => self.labels[label.0 as usize].map(|position| (position, 0)),
            _ => None,
        });
        let offset = |position| self.layout.address(position) as u32;
        let first_label = batch.labels.len();
        batch.labels.extend(self.labels.iter().map(|label| label.map_or(UNBOUND, offset)));
        for &(position, index) in &self.marks {
            match stream.events[index as usize].1 {
                Event::Cfi(cfi) => batch.frame_events.push((offset(position), cfi.in_dwarf_registers(&*self.isa))),
                Event::Loc(loc) => batch.locs.push((offset(position), loc)),
                Event::Define(symbol) => batch.inner_symbols.push((offset(position), symbol)),
                _ => {}
            }
        }

        let (start, first_fixup) = (batch.code.bytes.len(), batch.code.fixups.len());
        self.layout.flatten(&self.code, &*self.isa, &mut batch.code, |_| (0, None));
        let (arch, labels, Code { bytes, fixups, .. }) =
            (self.isa.info().arch, &batch.labels[first_label..], &mut batch.code);
        let mut kept = first_fixup;
        for index in first_fixup..fixups.len() {
            let mut fixup = fixups[index];
            fixup.offset -= start as u32;
            if let (FixupKind::Relocation(r_type) | FixupKind::Near(r_type), Reference::Label(label)) =
                (fixup.kind, fixup.target)
            {
                let (row, target) = (relocation_row(arch, r_type.into())?, labels[label.0 as usize]);
                if !self.code.may_shrink && target != UNBOUND && row.is_distance() && row.field != Field::RiscvU {
                    let distance = i64::from(target) - i64::from(fixup.offset) + fixup.addend;
                    patch(row, &mut bytes[start + fixup.offset as usize..], distance)?;
                    continue;
                }
            }
            fixups[kept] = fixup;
            kept += 1;
        }
        fixups.truncate(kept);
        Ok(())
    }
}
