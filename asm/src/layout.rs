//! Gives each span of a `Code` its size, then writes the spans out as bytes.
//!
//! Branches start in their shortest form. Each round computes all addresses and then grows every
//! branch that does not reach. Nothing shrinks, so it ends; and as a round sees only the addresses
//! of the one before, a function gets the same forms alone as it does within a section.
//! Padding changes with every growth, and could push a branch out of reach for just one round; so
//! the first rounds leave it out, and grow only what must grow whatever the padding.

use crate::assembly::Linear;
use crate::code::{Code, Fixup, FixupKind, NO_SYMBOL, Position, Span, SpanKind};
use crate::{Isa, Reference};

/// Real code settles in a handful of rounds. A contrived chain, where each growth causes just one
/// more, would take quadratic time; so after this many, every doubtful branch grows at once.
const EXACT_ROUNDS: usize = 32;

#[derive(Default)]
pub(crate) struct Layout {
    /// The total size of the first `n` spans, for each `n`.
    shifts: Vec<u64>,
    near: Vec<NearBranch>,
}

/// A branch whose target is in the same code.
struct NearBranch {
    span: u32,
    target: Position,
    addend: i64,
}

/// The sizes that a round takes the spans to have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sizes {
    WithoutPadding,
    Present,
    Greatest,
}

impl Layout {
    #[inline]
    pub fn address(&self, position: Position) -> u64 {
        u64::from(position.offset).wrapping_add(self.shifts[position.spans as usize])
    }

    /// Sizes the spans of `code`. `locate` finds a branch's target, if it is at a fixed distance from a place in `code`.
    pub fn relax(&mut self, code: &mut Code, mut locate: impl FnMut(Reference) -> Option<(Position, i64)>) {
        self.near.clear();
        let mut has_padding = false;
        for (index, span) in code.spans.iter_mut().enumerate() {
            has_padding |= matches!(span.kind, SpanKind::Align { .. });
            let SpanKind::Branch { ladder, target, addend, .. } = span.kind else { continue };
            match locate(target) {
                Some((target, extra)) => {
                    self.near.push(NearBranch {
                        span: index as u32,
                        target,
                        addend: extra.wrapping_add(addend.into()),
                    });
                }
                None => set_form(span, ladder.external),
            }
        }
        if has_padding && !self.near.is_empty() {
            for _ in 0..EXACT_ROUNDS {
                self.place(&mut code.spans, Sizes::WithoutPadding);
                if !self.grow(&mut code.spans) {
                    break;
                }
            }
        }
        for round in 0.. {
            self.place(&mut code.spans, if round == EXACT_ROUNDS { Sizes::Greatest } else { Sizes::Present });
            if !self.grow(&mut code.spans) && round != EXACT_ROUNDS {
                break;
            }
        }
    }

    fn place(&mut self, spans: &mut [Span], sizes: Sizes) {
        let mut shift = 0u64;
        self.shifts.clear();
        self.shifts.push(0);
        self.shifts.extend(spans.iter_mut().map(|span| {
            let address = shift.saturating_add(span.offset.into());
            let mut size = span.size;
            match span.kind {
                SpanKind::Branch { ladder, .. } if sizes == Sizes::Greatest => {
                    size = ladder.forms[ladder.forms.len() - 1].size.into();
                }
                SpanKind::Align { log2, .. } if sizes == Sizes::Greatest => size = (1 << log2) - 1,
                SpanKind::Align { .. } if sizes == Sizes::WithoutPadding => size = 0,
                SpanKind::Align { log2, max_skip, .. } => {
                    size = padding(address, log2, max_skip);
                    span.size = size;
                }
                SpanKind::Org { offset, .. } => {
                    size = offset.saturating_sub(address);
                    span.size = size;
                }
                _ => {}
            }
            shift = shift.saturating_add(size);
            shift
        }));
    }

    fn grow(&self, spans: &mut [Span]) -> bool {
        let mut grew = false;
        for branch in &self.near {
            let span = &mut spans[branch.span as usize];
            let SpanKind::Branch { ladder, form, .. } = span.kind else { continue };
            let start = self.address(Position { offset: span.offset, spans: branch.span });
            let distance = (self.address(branch.target).wrapping_sub(start) as i64).wrapping_add(branch.addend);
            let (least, most) = ladder.forms[usize::from(form)].reach;
            if (distance < least.into() || distance > most.into()) && usize::from(form) + 1 < ladder.forms.len() {
                set_form(span, form + 1);
                grew = true;
            }
        }
        grew
    }

    /// Appends `code`, with its spans written out, to `out`. `leb_value` gives the number for a LEB128
    /// span, and says whether the linker must recompute it.
    pub fn flatten(
        &self,
        code: &Code,
        isa: &dyn Isa,
        out: &mut Code,
        leb_value: impl Fn(Linear) -> (i64, Option<Linear>),
    ) {
        let base = out.bytes.len() as u32;
        out.bytes.reserve(self.address(code.position()) as usize + COPY_CHUNK);
        out.fixups.reserve(code.fixups.len() + code.spans.len());
        out.may_shrink |= code.may_shrink;
        let (mut copied, mut fixups, mut near) = (0, code.fixups.iter().peekable(), self.near.iter().peekable());
        for (index, span) in code.spans.iter().enumerate() {
            let shift = base + self.shifts[index] as u32;
            while let Some(fixup) = fixups.next_if(|fixup| fixup.offset < span.offset) {
                out.fixups.push(Fixup { offset: fixup.offset + shift, ..*fixup });
            }
            copy(&code.bytes[copied..], span.offset as usize - copied, out);
            copied = span.offset as usize;
            out.site = span.site;
            let first_fixup = out.fixups.len();
            write_span(span, isa, out, &leb_value);
            if near.next_if(|branch| branch.span as usize == index).is_some() {
                for fixup in &mut out.fixups[first_fixup..] {
                    if let FixupKind::Relocation(r_type) = fixup.kind {
                        fixup.kind = FixupKind::Near(r_type);
                    }
                }
            }
        }
        let shift = base + self.shifts[code.spans.len()] as u32;
        out.fixups.extend(fixups.map(|fixup| Fixup { offset: fixup.offset + shift, ..*fixup }));
        out.bytes(&code.bytes[copied..]);
    }
}

/// The bytes that take `address` to a multiple of `1 << log2`, or none if they are over `max_skip`.
pub(crate) fn padding(address: u64, log2: u8, max_skip: u32) -> u64 {
    let size = address.wrapping_neg() & ((1 << log2) - 1);
    if size > max_skip.into() { 0 } else { size }
}

/// The length of `value` as a LEB128 number.
pub(crate) fn leb_size(value: i64, signed: bool) -> u64 {
    let bits = if signed { 65 - (value ^ (value >> 63)).leading_zeros() } else { 64 - value.leading_zeros() };
    bits.div_ceil(7).max(1).into()
}

fn set_form(span: &mut Span, new_form: u8) {
    if let SpanKind::Branch { ladder, form, .. } = &mut span.kind {
        *form = new_form;
        span.size = ladder.forms[usize::from(new_form)].size.into();
    }
}

const COPY_CHUNK: usize = 64;

/// Appends the first `len` bytes of `from`. Most runs between branches fit one fixed-size copy.
#[inline]
fn copy(from: &[u8], len: usize, out: &mut Code) {
    match from.first_chunk::<COPY_CHUNK>() {
        Some(chunk) if len <= COPY_CHUNK => out.prefix_of(chunk, len),
        _ => out.bytes(&from[..len]),
    }
}

#[inline]
fn write_span(span: &Span, isa: &dyn Isa, out: &mut Code, leb_value: impl Fn(Linear) -> (i64, Option<Linear>)) {
    let (start, size) = (out.bytes.len(), span.size as usize);
    match span.kind {
        SpanKind::Branch { ladder, form, bits, target, addend } => {
            (ladder.forms[usize::from(form)].emit)(bits, target, addend.into(), out);
            debug_assert_eq!(out.bytes.len(), start + size, "a branch form has the wrong size");
        }
        SpanKind::Align { fill: None, .. } => {
            out.bytes.resize(start + size, 0);
            isa.nops(&mut out.bytes[start..]);
        }
        SpanKind::Align { fill: Some(fill), .. } | SpanKind::Fill(fill) => fill.append(size, &mut out.bytes),
        SpanKind::Org { fill, .. } => out.bytes.resize(start + size, fill),
        SpanKind::Leb { signed, value } => {
            let (mut number, for_linker) = leb_value(value);
            if let Some(difference) = for_linker.filter(|difference| difference.minus != NO_SYMBOL) {
                out.fixup_value(FixupKind::Uleb, difference);
            }
            for left in (0..size).rev() {
                out.u8(number as u8 & 0x7f | if left > 0 { 0x80 } else { 0 });
                number = if signed { number >> 7 } else { (number as u64 >> 7) as i64 };
            }
        }
    }
}
