//! Writes `.eh_frame` and `.debug_frame` from the recorded frame events (DWARF 5, section 6.4, and
//! the Linux Standard Base, "Exception Frames").
//!
//! This runs after layout, so a distance in code is a plain number, unless the linker may shrink
//! it; then relocations have the linker work it out.

use super::{Assembly, Def, Linear, Place, SectionId};
use crate::code::{Code, FixupKind, Position};
use crate::{Arch, Cfi, Cie, Isa, Reference, aarch64, x86_64};
use gimli::constants as dw;
use object::elf;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Frames {
    pub(super) list: Vec<Frame>,
    pub(super) events: Vec<(Position, Cfi)>,
    pub omit_eh_frame: bool,
    pub debug_frame: bool,
}

/// A `DW_EH_PE_*` encoding and what to encode in it.
type Pointer = Option<(u8, Linear)>;

pub(crate) struct Frame {
    pub start: Place,
    pub(super) end: Position,
    pub(super) events: Range<usize>,
    pub common: Common,
    pub lsda: Pointer,
}

/// What frames must agree on to share a common information entry (CIE).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Common {
    pub is_simple: bool,
    pub is_signal_frame: bool,
    pub uses_b_key: bool,
    pub return_register: u8,
    pub personality: Pointer,
}

impl Frame {
    pub fn new(start: Place, cie: &Cie) -> Frame {
        let return_register = cie.return_register;
        let common =
            Common { is_simple: false, is_signal_frame: false, uses_b_key: false, return_register, personality: None };
        Frame { start, end: start.position, events: 0..0, common, lsda: None }
    }
}

impl Frames {
    pub fn reserve(&mut self, frames: usize, events: usize) {
        self.list.reserve(frames);
        self.events.reserve(events);
    }

    pub fn add(&mut self, frame: Frame, events: impl IntoIterator<Item = (Position, Cfi)>, end: Position) {
        let first = self.events.len();
        self.events.extend(events);
        self.list.push(Frame { end, events: first..self.events.len(), ..frame });
    }
}

const PC_RELATIVE_32: u8 = dw::DW_EH_PE_pcrel.0 | dw::DW_EH_PE_sdata4.0;

impl Assembly {
    pub(super) fn write_frames(&mut self, isa: &dyn Isa) {
        let frames = std::mem::take(&mut self.frames);
        for (name, is_wanted, is_eh) in
            [(".eh_frame", !frames.omit_eh_frame, true), (".debug_frame", frames.debug_frame, false)]
        {
            if is_wanted && !frames.list.is_empty() {
                self.append_to(name, |asm, section, out| {
                    asm.sections[section.index()].align_log2 = 3;
                    FrameWriter { asm, isa, section, out, is_eh }.write(&frames);
                });
            }
        }
        if self.darwin.is_some() && !frames.omit_eh_frame && !frames.list.is_empty() {
            self.write_compact_unwind(&frames);
        }
    }

    /// Tells Darwin's linker that each function unwinds by its frame. Otherwise it looks for a compact encoding, and warns.
    fn write_compact_unwind(&mut self, frames: &Frames) {
        let encoding = self.info.arch.macho_dwarf_unwind_mode();
        self.append_to("__LD,__compact_unwind,regular,debug", |asm, section, out| {
            asm.sections[section.index()].align_log2 = 3;
            for frame in &frames.list {
                let (start, end) =
                    (asm.address_of(frame.start), asm.address_of(Place { position: frame.end, ..frame.start }));
                out.data(8, Linear::symbol(asm.label_at(frame.start.section, start)), 0);
                out.u32((end - start) as u32);
                out.u32(encoding);
                out.bytes(&[0; 16]);
            }
        });
    }
}

struct FrameWriter<'a> {
    asm: &'a mut Assembly,
    isa: &'a dyn Isa,
    section: SectionId,
    out: &'a mut Code,
    is_eh: bool,
}

impl FrameWriter<'_> {
    fn write(&mut self, frames: &Frames) {
        /// So many of the latest CIEs are searched for one to share.
        const WINDOW: usize = 64;
        let mut cies: Vec<((Common, Option<u8>), usize)> = Vec::new();
        self.out.bytes.reserve(frames.list.len() * 24 + frames.events.len() * 3);
        for (index, frame) in frames.list.iter().enumerate() {
            let key = (frame.common, frame.lsda.map(|(encoding, _)| encoding));
            let cie = cies.iter().rev().take(WINDOW).find(|cie| cie.0 == key).map(|cie| cie.1).unwrap_or_else(|| {
                let offset = self.out.bytes.len();
                cies.push((key, offset));
                self.entry(false, |writer| writer.cie(key.0, key.1));
                offset
            });
            self.entry(index + 1 == frames.list.len(), |writer| {
                writer.fde(frame, &frames.events[frame.events.clone()], cie)
            });
        }
    }

    /// Writes a length, then what `body` writes, then padding.
    fn entry(&mut self, is_last: bool, body: impl FnOnce(&mut Self)) {
        let start = self.out.bytes.len();
        self.out.u32(0);
        body(self);
        let end = self.out.bytes.len().next_multiple_of(if self.is_eh && !is_last { 4 } else { 8 });
        self.out.bytes.resize(end, dw::DW_CFA_nop.0);
        self.out.set_length_at(start);
    }

    fn cie(&mut self, common: Common, lsda_encoding: Option<u8>) {
        let cie = &self.isa.info().cie;
        self.out.u32(if self.is_eh { 0 } else { u32::MAX });
        self.out.u8(1);
        let letters = [
            (b'z', self.is_eh),
            (b'P', self.is_eh && common.personality.is_some()),
            (b'L', self.is_eh && lsda_encoding.is_some()),
            (b'R', self.is_eh),
            (b'B', self.is_eh && common.uses_b_key),
            (b'S', common.is_signal_frame),
            (0, true),
        ];
        self.out.bytes.extend(letters.iter().filter(|letter| letter.1).map(|letter| letter.0));
        self.out.uleb(cie.code_alignment.into());
        self.out.sleb(cie.data_alignment.into());
        self.out.u8(common.return_register);
        if self.is_eh {
            let personality_size = common.personality.map_or(0, |(encoding, _)| 1 + pointer_size(encoding));
            self.out.u8(personality_size + u8::from(lsda_encoding.is_some()) + 1);
            if let Some((encoding, value)) = common.personality {
                self.out.u8(encoding);
                self.pointer(encoding, value);
            }
            self.out.bytes.extend(lsda_encoding);
            self.out.u8(self.address_encoding());
        }
        for &cfi in cie.initial.iter().filter(|_| !common.is_simple) {
            self.instruction(cfi);
        }
    }

    fn fde(&mut self, frame: &Frame, events: &[(Position, Cfi)], cie: usize) {
        let section = frame.start.section;
        let address = |asm: &Assembly, position| asm.address_of(Place { section, position });
        let (start, end) = (address(self.asm, frame.start.position), address(self.asm, frame.end));
        let start_symbol = Linear::symbol(self.asm.label_at(section, start));
        if self.is_eh {
            self.out.u32((self.out.bytes.len() - cie) as u32);
            self.pointer(self.address_encoding(), start_symbol);
            self.asm.write_distance(pointer_size(self.address_encoding()), section, start..end, self.out);
            self.out.u8(frame.lsda.map_or(0, |(encoding, _)| pointer_size(encoding)));
            if let Some((encoding, value)) = frame.lsda {
                self.pointer(encoding, value);
            }
        } else {
            self.out.data(4, Linear::symbol(self.asm.label_at(self.section, cie as u64)), 0);
            self.out.data(8, start_symbol, 0);
            self.asm.write_distance(8, section, start..end, self.out);
        }
        let mut reached = start;
        for &(position, cfi) in events {
            let here = address(self.asm, position);
            if here != reached {
                self.advance(section, reached..here);
                reached = here;
            }
            self.instruction(cfi);
        }
    }

    fn address_encoding(&self) -> u8 {
        if self.asm.darwin.is_some() { dw::DW_EH_PE_pcrel.0 } else { PC_RELATIVE_32 }
    }

    fn pointer(&mut self, encoding: u8, mut value: Linear) {
        let (size, is_darwin) = (pointer_size(encoding), self.asm.darwin.is_some());
        // On Darwin the linker makes the slot of an indirect pointer.
        if is_darwin && encoding & dw::DW_EH_PE_indirect.0 != 0 {
            if self.isa.info().arch == Arch::X86_64 {
                return self.out.data(size, value.offset_by(4), x86_64::modifier::GOTPCREL);
            }
            value.minus = self.asm.label_at(self.section, self.out.bytes.len() as u64);
            return self.out.data(size, value, aarch64::modifier::GOT);
        }
        if encoding & dw::DW_EH_PE_pcrel.0 != 0 {
            // Linkers expect one relocation here, even where a difference would usually take two.
            if let Some(r_type) = self.isa.data_relocation(size, true, 0).filter(|_| !is_darwin) {
                self.out.fixup_value(FixupKind::Relocation(r_type as u16), value);
                return self.out.prefix_of(&[0; 8], size.into());
            }
            value.minus = self.asm.label_at(self.section, self.out.bytes.len() as u64);
        }
        self.out.data(size, value, 0);
    }

    fn advance(&mut self, section: SectionId, range: Range<u64>) {
        let delta = (range.end - range.start) / u64::from(self.isa.info().cie.code_alignment);
        let (opcode, size, set, subtract) = match delta {
            0..0x40 => (None, 1, elf::R_RISCV_SET6, elf::R_RISCV_SUB6),
            0x40..0x100 => (Some(dw::DW_CFA_advance_loc1.0), 1, elf::R_RISCV_SET8, elf::R_RISCV_SUB8),
            0x100..0x1_0000 => (Some(dw::DW_CFA_advance_loc2.0), 2, elf::R_RISCV_SET16, elf::R_RISCV_SUB16),
            _ => (Some(dw::DW_CFA_advance_loc4.0), 4, elf::R_RISCV_SET32, elf::R_RISCV_SUB32),
        };
        self.out.bytes.extend(opcode);
        if self.asm.sections[section.index()].shrinks_between(range.start, range.end) {
            for (r_type, address) in [(set, range.end), (subtract, range.start)] {
                self.out.fixup(r_type.0, Reference::Symbol(self.asm.label_at(section, address)), 0);
            }
        }
        let field = if opcode.is_some() { delta } else { delta | u64::from(dw::DW_CFA_advance_loc.0) };
        self.out.prefix_of(&field.to_le_bytes(), size);
    }

    fn instruction(&mut self, cfi: Cfi) {
        let factored = |offset: i64| offset.wrapping_div(self.isa.info().cie.data_alignment.into());
        // An opcode, its register, and a number that is signed or not.
        let (opcode, reg, number) = match cfi {
            Cfi::DefCfa(reg, offset @ 0..) => (dw::DW_CFA_def_cfa.0, Some(reg), Some((offset, false))),
            Cfi::DefCfa(reg, offset) => (dw::DW_CFA_def_cfa_sf.0, Some(reg), Some((factored(offset), true))),
            Cfi::DefCfaRegister(reg) => (dw::DW_CFA_def_cfa_register.0, Some(reg), None),
            Cfi::DefCfaOffset(offset @ 0..) => (dw::DW_CFA_def_cfa_offset.0, None, Some((offset, false))),
            Cfi::DefCfaOffset(offset) => (dw::DW_CFA_def_cfa_offset_sf.0, None, Some((factored(offset), true))),
            Cfi::Offset(reg, offset) => match factored(offset) {
                slot @ 0.. if reg < 0x40 => (dw::DW_CFA_offset.0 | reg, None, Some((slot, false))),
                slot @ 0.. => (dw::DW_CFA_offset_extended.0, Some(reg), Some((slot, false))),
                slot => (dw::DW_CFA_offset_extended_sf.0, Some(reg), Some((slot, true))),
            },
            Cfi::ValOffset(reg, offset) => match factored(offset) {
                slot @ 0.. => (dw::DW_CFA_val_offset.0, Some(reg), Some((slot, false))),
                slot => (dw::DW_CFA_val_offset_sf.0, Some(reg), Some((slot, true))),
            },
            Cfi::Register(saved, holder) => (dw::DW_CFA_register.0, Some(saved), Some((holder.into(), false))),
            Cfi::Restore(reg @ 0..0x40) => (dw::DW_CFA_restore.0 | reg, None, None),
            Cfi::Restore(reg) => (dw::DW_CFA_restore_extended.0, Some(reg), None),
            Cfi::Undefined(reg) => (dw::DW_CFA_undefined.0, Some(reg), None),
            Cfi::SameValue(reg) => (dw::DW_CFA_same_value.0, Some(reg), None),
            Cfi::RememberState => (dw::DW_CFA_remember_state.0, None, None),
            Cfi::RestoreState => (dw::DW_CFA_restore_state.0, None, None),
            Cfi::Escape(byte) => (byte, None, None),
        };
        self.out.u8(opcode);
        if let Some(reg) = reg {
            self.out.uleb(reg.into());
        }
        match number {
            Some((number, true)) => self.out.sleb(number),
            Some((number, false)) => self.out.uleb(number as u64),
            None => {}
        }
    }
}

fn pointer_size(encoding: u8) -> u8 {
    match encoding & 7 {
        2 => 2,
        3 => 4,
        _ => 8,
    }
}

impl Assembly {
    /// A nameless symbol at an offset in a section that has been laid out.
    pub(super) fn label_at(&mut self, section: SectionId, offset: u64) -> crate::SymbolId {
        let (last_offset, last) = self.sections[section.index()].last_label;
        if last_offset == offset {
            return last;
        }
        let label = self.symbols.add(b"", Def::Address(section, offset));
        self.sections[section.index()].last_label = (offset, label);
        label
    }

    /// Writes the length of a range of a section in `size` bytes.
    pub(super) fn write_distance(&mut self, size: u8, section: SectionId, range: Range<u64>, out: &mut Code) {
        if self.sections[section.index()].shrinks_between(range.start, range.end) {
            let start = self.label_at(section, range.start);
            out.data(size, Linear::difference(self.label_at(section, range.end), start), 0);
        } else {
            out.prefix_of(&(range.end - range.start).to_le_bytes(), size.into());
        }
    }

    /// Lets `write` add to a section that has been laid out.
    pub(super) fn append_to(&mut self, name: &str, write: impl FnOnce(&mut Assembly, SectionId, &mut Code)) {
        let section = self.standard_section(name);
        let mut code = std::mem::take(&mut self.sections[section.index()].code);
        code.site = 0;
        write(self, section, &mut code);
        let section = &mut self.sections[section.index()];
        (section.size, section.code) = (code.bytes.len() as u64, code);
    }
}
