//! One function as the compiler hands it over: instructions, and events between them.
//!
//! A `Stream` is reused from one function to the next, so it soon stops allocating.

use crate::{Inst, Isa, Label, Printer, Reference, Reg, SymbolId};
use std::ops::Range;

#[derive(Default)]
pub struct Stream {
    pub(crate) function: u32,
    pub(crate) align_log2: u8,
    pub(crate) has_frame: bool,
    pub(crate) label_count: u32,
    /// Open to passes that rewrite instructions in place.
    pub insts: Vec<Inst>,
    /// Each event with the index of the instruction that follows it.
    pub(crate) events: Vec<(u32, Event)>,
    pub(crate) literals: Vec<Literal>,
    pub(crate) table_entries: Vec<Label>,
    pub(crate) asm_text: Printer,
    /// The latest mark, and the index of the latest `Event::Loc`, each with the `extent` when it was made.
    last_mark: Option<(Label, usize)>,
    last_loc: Option<(usize, usize)>,
}

#[derive(Clone)]
pub(crate) enum Event {
    Bind(Label),
    /// Binds a label that control never goes to.
    Mark(Label),
    Define(SymbolId),
    Align {
        log2: u8,
        max_skip: u32,
    },
    Cfi(Cfi),
    Loc(Loc),
    InlineAsm {
        tag: u32,
        text: Range<u32>,
    },
}

/// Read-only data that belongs to a function.
#[derive(Clone)]
pub(crate) enum Literal {
    JumpTable { label: Label, entries: Range<u32>, is_absolute: bool },
    Constant { label: Label, size: u8, bytes: [u8; 16] },
}

impl Stream {
    /// Empties the stream for the function `symbol`, whose labels `0..labels` exist at once.
    pub fn begin(&mut self, symbol: SymbolId, labels: u32) {
        self.function = symbol.0;
        self.align_log2 = 0;
        self.has_frame = false;
        self.label_count = labels;
        self.insts.clear();
        self.events.clear();
        self.literals.clear();
        self.table_entries.clear();
        self.asm_text.text.clear();
        self.asm_text.holes.clear();
        self.asm_text.function = symbol.0;
        (self.last_mark, self.last_loc) = (None, None);
    }

    /// Has the operands of inline assembly printed in Apple's dialect.
    pub fn set_darwin(&mut self, is_darwin: bool) {
        self.asm_text.is_darwin = is_darwin;
    }

    #[inline]
    pub fn push(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// Puts `label` before the next instruction.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.event(Event::Bind(label));
    }

    /// Puts a local symbol before the next instruction, for a label whose address is taken.
    pub fn define(&mut self, symbol: SymbolId) {
        self.event(Event::Define(symbol));
    }

    /// Aligns the next instruction to `1 << log2` bytes, unless that skips more than `max_skip`.
    /// The function is aligned at least as much.
    pub fn align(&mut self, log2: u8, max_skip: u32) {
        self.align_log2 = self.align_log2.max(log2);
        let max_skip = max_skip.min((1 << log2) - 1);
        if max_skip > 0 && !(self.insts.is_empty() && self.asm_text.text.is_empty()) {
            self.event(Event::Align { log2, max_skip });
        }
    }

    /// Gives the function an entry in `.eh_frame`. Any `cfi` event does so too.
    pub fn describe_frame(&mut self) {
        self.has_frame = true;
    }

    /// Records what the last instruction did to the frame. Registers are machine registers.
    #[inline]
    pub fn cfi(&mut self, cfi: Cfi) {
        self.has_frame = true;
        self.event(Event::Cfi(cfi));
    }

    /// Leaves the function out of `.eh_frame` after all.
    pub fn drop_frame_events(&mut self) {
        self.has_frame = false;
        self.events.retain(|(_, event)| !matches!(event, Event::Cfi(_)));
    }

    /// Gives the source position of the instructions that follow. It replaces one that no instruction has followed.
    #[inline]
    pub fn loc(&mut self, loc: Loc) {
        if let Some((index, _)) = self.last_loc.filter(|last| last.1 == self.extent() && last.1 > 0)
            && let Event::Loc(last) = &mut self.events[index].1
        {
            *last = Loc { prologue_end: loc.prologue_end || last.prologue_end, ..loc };
            return;
        }
        self.last_loc = Some((self.events.len(), self.extent()));
        self.event(Event::Loc(loc));
    }

    /// A label for the end of the code so far, for debug information. It has no effect on the code.
    pub fn mark(&mut self) -> Label {
        if let Some((label, _)) = self.last_mark.filter(|last| last.1 == self.extent()) {
            return label;
        }
        let label = self.new_label();
        self.last_mark = Some((label, self.extent()));
        self.event(Event::Mark(label));
        label
    }

    /// Grows with each piece of code.
    #[inline]
    fn extent(&self) -> usize {
        self.insts.len() + self.asm_text.text.len()
    }

    /// Adds the assembly text that `write` prints. An error in it comes back with `tag`.
    pub fn inline_asm<R>(&mut self, tag: u32, write: impl FnOnce(&mut Printer) -> R) -> R {
        let start = self.asm_text.text.len() as u32;
        let result = write(&mut self.asm_text);
        self.asm_text.str("\n");
        self.event(Event::InlineAsm { tag, text: start..self.asm_text.text.len() as u32 });
        result
    }

    /// Puts `label` on a table in `.rodata` of signed 32-bit distances from the table to each target,
    /// or with `is_absolute` of their addresses.
    pub fn jump_table(&mut self, label: Label, targets: impl IntoIterator<Item = Label>, is_absolute: bool) {
        let start = self.table_entries.len() as u32;
        self.table_entries.extend(targets);
        self.literals.push(Literal::JumpTable { label, entries: start..self.table_entries.len() as u32, is_absolute });
    }

    /// The label of a read-only constant of 4, 8 or 16 bytes, aligned to its size. The linker merges equal ones.
    pub fn constant(&mut self, value: &[u8]) -> Label {
        assert!(matches!(value.len(), 4 | 8 | 16), "a constant has 4, 8 or 16 bytes");
        let (label, mut bytes) = (self.new_label(), [0; 16]);
        bytes[..value.len()].copy_from_slice(value);
        self.literals.push(Literal::Constant { label, size: value.len() as u8, bytes });
        label
    }

    /// Drops the source positions that no instruction follows.
    pub(crate) fn drop_trailing_locs(&mut self) {
        let end = self.insts.len() as u32;
        let last_with_code =
            self.events.iter().rposition(|(next, event)| *next < end || matches!(event, Event::InlineAsm { .. }));
        let first = last_with_code.map_or(0, |index| index + 1);
        self.events.extract_if(first.., |(_, event)| matches!(event, Event::Loc(_))).for_each(drop);
    }

    /// Hands `rewrite` each run of instructions that control enters only at the top and that has
    /// no frame event or inline assembly within. Then drops those that have become `Inst::REMOVED`.
    pub fn rewrite_runs(&mut self, mut rewrite: impl FnMut(&mut [Inst])) {
        let has_asm = !self.asm_text.text.is_empty();
        let mut is_target = vec![has_asm; self.label_count as usize];
        for inst in &self.insts {
            if let Reference::Label(label) = inst.reference {
                is_target[label.0 as usize] = true;
            }
        }
        self.table_entries.iter().for_each(|label| is_target[label.0 as usize] = true);
        let ends = self.events.iter().filter(|(_, event)| match event {
            Event::Bind(label) => is_target[label.0 as usize],
            event => !matches!(event, Event::Loc(_) | Event::Mark(_)),
        });
        let mut start = 0;
        for end in ends.map(|&(at, _)| at as usize).chain([self.insts.len()]) {
            rewrite(&mut self.insts[start..end]);
            start = end;
        }

        let (mut events, mut kept) = (self.events.iter_mut().peekable(), 0);
        for index in 0..=self.insts.len() {
            while let Some((at, _)) = events.next_if(|(at, _)| *at as usize == index) {
                *at = kept as u32;
            }
            if let Some(&inst) = self.insts.get(index).filter(|inst| inst.op != Inst::REMOVED.op) {
                self.insts[kept] = inst;
                kept += 1;
            }
        }
        self.insts.truncate(kept);
    }

    #[inline]
    pub(crate) fn event(&mut self, event: Event) {
        self.events.push((self.insts.len() as u32, event));
    }
}

/// A change to the call frame, as the `.cfi_*` directive of the same name makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cfi {
    DefCfa(Reg, i64),
    DefCfaRegister(Reg),
    DefCfaOffset(i64),
    /// The register is saved at this offset from the CFA.
    Offset(Reg, i64),
    ValOffset(Reg, i64),
    /// The first register is saved in the second.
    Register(Reg, Reg),
    Restore(Reg),
    Undefined(Reg),
    SameValue(Reg),
    RememberState,
    RestoreState,
    /// One raw byte of the frame's program.
    Escape(u8),
}

impl Cfi {
    pub(crate) fn in_dwarf_registers(self, isa: &dyn Isa) -> Cfi {
        let dwarf = |reg| isa.dwarf_register(reg);
        match self {
            Cfi::DefCfa(reg, offset) => Cfi::DefCfa(dwarf(reg), offset),
            Cfi::DefCfaRegister(reg) => Cfi::DefCfaRegister(dwarf(reg)),
            Cfi::Offset(reg, offset) => Cfi::Offset(dwarf(reg), offset),
            Cfi::ValOffset(reg, offset) => Cfi::ValOffset(dwarf(reg), offset),
            Cfi::Register(saved, holder) => Cfi::Register(dwarf(saved), dwarf(holder)),
            Cfi::Restore(reg) => Cfi::Restore(dwarf(reg)),
            Cfi::Undefined(reg) => Cfi::Undefined(dwarf(reg)),
            Cfi::SameValue(reg) => Cfi::SameValue(dwarf(reg)),
            Cfi::DefCfaOffset(_) | Cfi::RememberState | Cfi::RestoreState | Cfi::Escape(_) => self,
        }
    }
}

/// A row of the line table. `file` counts from 1, in the order of `Unit::source_file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loc {
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub is_stmt: bool,
    pub prologue_end: bool,
}
