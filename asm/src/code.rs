//! The sink that instructions and data are encoded into.
//!
//! Bytes of known size go into one buffer. What has no size yet, such as a branch or an alignment,
//! is a *span* that sits between two of those bytes until `layout` sizes it. A *fixup* marks bytes
//! that depend on an address; it ends as a patch or as a relocation.

use crate::assembly::Linear;
use crate::{Isa, Reference, SymbolId};

#[derive(Default)]
pub struct Code {
    pub(crate) bytes: Vec<u8>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) spans: Vec<Span>,
    /// The statement being assembled, which fixups and spans keep for their errors.
    pub(crate) site: u32,
    /// Whether the linker may delete bytes here, so that distances are not final.
    pub(crate) may_shrink: bool,
}

impl Code {
    #[inline]
    pub fn u8(&mut self, value: u8) {
        self.bytes.push(value);
    }

    #[inline]
    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline]
    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline]
    pub fn u64(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Appends the first `len` bytes of `buffer`, faster than a slice of unknown length.
    #[inline]
    pub fn prefix_of<const N: usize>(&mut self, buffer: &[u8; N], len: usize) {
        let end = self.bytes.len() + len;
        self.bytes.extend_from_slice(buffer);
        self.bytes.truncate(end);
    }

    /// Puts a relocation of ELF type `r_type` on the bytes that come next. `addend` is the ELF one,
    /// so an x86 displacement from the end of its instruction includes the -4.
    #[inline]
    pub fn fixup(&mut self, r_type: u32, target: Reference, addend: i64) {
        self.fixup_ahead(0, r_type, target, addend);
    }

    /// As `fixup`, for a field that starts `ahead` bytes into what comes next.
    #[inline]
    pub fn fixup_ahead(&mut self, ahead: usize, r_type: u32, target: Reference, addend: i64) {
        let offset = (self.bytes.len() + ahead) as u32;
        let kind = FixupKind::Relocation(r_type as u16);
        self.fixups.push(Fixup { offset, kind, target, minus: NO_SYMBOL, site: self.site, addend });
    }

    /// Puts a relocation on the next instruction against the one before it, as `%pcrel_lo` needs.
    #[inline]
    pub(crate) fn fixup_to_previous(&mut self, r_type: u32, distance: u8) {
        let (offset, kind) = (self.bytes.len() as u32, FixupKind::Backward(r_type as u8, distance));
        self.fixups.push(Fixup { offset, kind, target: Reference::None, minus: NO_SYMBOL, site: self.site, addend: 0 });
    }

    /// Tells the linker, by a relocation of type `r_type`, that it may shrink what comes next.
    #[inline]
    pub(crate) fn shrink_point(&mut self, r_type: u32, addend: i64) {
        self.may_shrink = true;
        let (offset, kind) = (self.bytes.len() as u32, FixupKind::Shrink(r_type as u16));
        self.fixups.push(Fixup { offset, kind, target: Reference::None, minus: NO_SYMBOL, site: self.site, addend });
    }

    /// Appends `size` bytes of data that hold `value`.
    #[inline]
    pub(crate) fn data(&mut self, size: u8, value: Linear, modifier: u8) {
        self.fixup_value(FixupKind::Data { size, modifier }, value);
        self.prefix_of(&[0; 8], size.into());
    }

    #[inline]
    pub(crate) fn fixup_value(&mut self, kind: FixupKind, value: Linear) {
        let (offset, target) = (self.bytes.len() as u32, value.reference());
        self.fixups.push(Fixup { offset, kind, target, minus: value.minus, site: self.site, addend: value.addend });
    }

    pub(crate) fn uleb(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8);
    }

    pub(crate) fn sleb(&mut self, mut value: i64) {
        while !(-0x40..0x40).contains(&value) {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8 & 0x7f);
    }

    /// Fills in the 32-bit length at `offset` with the number of bytes that follow it.
    pub(crate) fn set_length_at(&mut self, offset: usize) {
        let length = (self.bytes.len() - offset - 4) as u32;
        self.bytes[offset..offset + 4].copy_from_slice(&length.to_le_bytes());
    }

    /// Appends `text` and a zero.
    pub(crate) fn c_string(&mut self, text: &[u8]) {
        self.bytes(text);
        self.u8(0);
    }

    /// Pads with no-ops to a multiple of `1 << log2`, unless that takes more than `max_skip` bytes.
    pub(crate) fn align_with_nops(&mut self, log2: u8, max_skip: u32, isa: &dyn Isa) {
        let Some(shortest) = isa.linker_relaxation() else {
            return self.span(0, SpanKind::Align { log2, fill: None, max_skip });
        };
        // Only the linker will know the address: leave the most that it can need, for it to trim.
        let most = (1usize << log2).saturating_sub(shortest.into());
        if most > 0 {
            self.shrink_point(object::elf::R_RISCV_ALIGN.0, most as i64);
            let start = self.bytes.len();
            self.bytes.resize(start + most, 0);
            isa.nops(&mut self.bytes[start..]);
        }
    }

    /// Appends a branch to `target + addend` in the first form of `ladder` that reaches. `bits` is
    /// for the form's `emit`: typically the condition and registers.
    #[inline]
    pub fn branch(&mut self, ladder: &'static Ladder, bits: u32, target: Reference, addend: i32) {
        self.span(u64::from(ladder.forms[0].size), SpanKind::Branch { ladder, form: 0, bits, target, addend });
    }

    #[inline]
    pub(crate) fn span(&mut self, size: u64, kind: SpanKind) {
        self.spans.push(Span { offset: self.bytes.len() as u32, site: self.site, size, kind });
    }

    #[inline]
    pub(crate) fn position(&self) -> Position {
        Position { offset: self.bytes.len() as u32, spans: self.spans.len() as u32 }
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.fixups.clear();
        self.spans.clear();
        self.may_shrink = false;
    }
}

/// The encodings of one kind of branch, shortest first.
pub struct Ladder {
    pub forms: &'static [BranchForm],
    /// The form to use when the distance is unknown: the target is undefined, in another section or
    /// preemptible. In a `Stream` that goes for every symbol, though assembly text may get a shorter
    /// form for a near one; so the compiler's jump to a symbol should be a row of fixed size.
    pub external: u8,
}

pub struct BranchForm {
    pub size: u8,
    /// The least and greatest distance from the *start* of this form to its target.
    pub reach: (i32, i32),
    /// Appends exactly `size` bytes, with a fixup for the target.
    pub emit: fn(bits: u32, target: Reference, addend: i64, code: &mut Code),
}

/// A point in a `Code`: after so many fixed bytes and so many spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub offset: u32,
    pub spans: u32,
}

pub(crate) const NO_SYMBOL: SymbolId = SymbolId(u32::MAX);

/// Bytes that hold `target - minus + addend`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixup {
    pub offset: u32,
    pub kind: FixupKind,
    pub target: Reference,
    pub minus: SymbolId,
    pub site: u32,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FixupKind {
    /// An ELF type, patched in place when the value is known.
    Relocation(u16),
    /// An ELF type on a branch whose form was chosen by its distance.
    Near(u16),
    /// An ELF type that lets the linker delete bytes.
    Shrink(u16),
    /// An ELF type that always reaches the object file, from `.reloc`.
    Forced(u16),
    /// An ELF type against the place so many bytes back.
    Backward(u8, u8),
    Data {
        size: u8,
        modifier: u8,
    },
    /// A ULEB128 number, which the linker recomputes.
    Uleb,
}

pub(crate) struct Span {
    pub offset: u32,
    pub site: u32,
    pub size: u64,
    pub kind: SpanKind,
}

pub(crate) enum SpanKind {
    Branch {
        ladder: &'static Ladder,
        form: u8,
        bits: u32,
        target: Reference,
        addend: i32,
    },
    /// Pads with `fill`, or with no-ops, unless that takes more than `max_skip` bytes.
    Align {
        log2: u8,
        fill: Option<Fill>,
        max_skip: u32,
    },
    Fill(Fill),
    /// Pads up to an offset in the section.
    Org {
        offset: u64,
        fill: u8,
    },
    Leb {
        signed: bool,
        value: Linear,
    },
}

/// A pattern of 1 to 8 bytes, repeated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fill {
    pub pattern: [u8; 8],
    pub len: u8,
}

impl Fill {
    pub const ZERO: Fill = Fill::new(0, 1);

    pub const fn new(value: i64, len: u8) -> Fill {
        Fill { pattern: value.to_le_bytes(), len }
    }

    pub fn is_zero(self) -> bool {
        self.pattern[..usize::from(self.len)].iter().all(|&byte| byte == 0)
    }

    pub fn append(self, size: usize, bytes: &mut Vec<u8>) {
        match self.len {
            1 => bytes.resize(bytes.len() + size, self.pattern[0]),
            len => bytes.extend(self.pattern[..usize::from(len)].iter().cycle().take(size)),
        }
    }
}
