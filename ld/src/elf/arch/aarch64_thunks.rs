//! Stubs appended to an AArch64 code section: range thunks, and fixes for a Cortex-A53 erratum.
//!
//! `b` and `bl` reach 128 MiB. A call that goes further jumps to a thunk at the end of its own
//! section, which reaches 4 GiB through x16.
//!
//! On early Cortex-A53 cores (erratum 843419), an `adrp` in the last two words of a page can give a
//! wrong address to a load or store two or three instructions later. That instruction moves to a
//! stub, which breaks the pattern.
//!
//! Stubs are only ever added, so layout settles.

use object::elf;
use rcc_asm::reloc::PatchError;
use rcc_asm::reloc::aarch64::{R_AARCH64_ADD_ABS_LO12_NC, R_AARCH64_ADR_PREL_PG_HI21, R_AARCH64_JUMP26};

use super::aarch64::{ADD_X16, ADRP_X16};
use super::write_instructions;
use crate::elf::image::{Image, page_distance};
use crate::elf::model::*;
use crate::elf::plan::Class;
use crate::elf::references::{Action, Site};
use crate::elf::shape::Shape;
use crate::names::Map;

const BRANCH: u32 = 0x1400_0000;
const THUNK_SIZE: u64 = 12;
const FIX_SIZE: u64 = 8;
const PAGE: u64 = 4096;

/// A branch over the rest, since code may run off the end of its section; then thunks; then fixes.
#[derive(Clone, Default)]
pub struct Tail {
    /// For each target, the number of its thunk and a relocation that calls it.
    thunks: Map<(SymbolRef, i64), (u64, Site)>,
    /// The offsets of the instructions that move.
    fixes: Vec<u64>,
}

impl Tail {
    /// With fixes it is whole pages, so that later code keeps its offsets within pages.
    pub fn size(&self) -> u64 {
        let size = 4 + THUNK_SIZE * self.thunks.len() as u64 + FIX_SIZE * self.fixes.len() as u64;
        if self.fixes.is_empty() { size } else { size.next_multiple_of(PAGE) }
    }
}

pub fn may_need_thunks(image: &Image<'_>) -> bool {
    let loaded = || {
        image.layout.outputs.iter().zip(&image.plan.outputs).filter(|it| it.1.class != Class::Unloaded).map(|it| it.0)
    };
    let span =
        loaded().map(|it| it.end()).max().unwrap_or(0).wrapping_sub(loaded().map(|it| it.address).min().unwrap_or(0));
    let link = image.link;
    !R_AARCH64_JUMP26.range.contains(span as i64)
        || !link.script.statements.is_empty()
        || link
            .symbols
            .ids()
            .any(|id| link.symbols[id].data.definition.place == Place::Absolute && link.symbols[id].required)
}

/// The section's new tail, if it needs more stubs than it has.
pub fn extend(image: &Image<'_>, id: SectionId, checks_range: bool) -> Option<Tail> {
    let (link, section) = (image.link, image.link.section(id));
    let start = image.layout.section_address(id);
    let mut tail = if let Shape::Extended(tail) = image.layout.shapes.get(id) { tail.clone() } else { Tail::default() };
    let before = (tail.thunks.len(), tail.fixes.len());
    let is_branch = |rela: &&Rela| matches!(rela.r_type(LE, false), elf::R_AARCH64_CALL26 | elf::R_AARCH64_JUMP26);
    let relocs = if checks_range { section.relocs } else { &[] };
    for site in relocs.iter().filter(is_branch).filter_map(|rela| link.site(section, rela)) {
        let falls_through = site.target.definition.place == Place::Undefined && site.action == Action::Direct;
        if !falls_through && !site.reloc.range.contains(image.value(&site, start.wrapping_add(site.offset))) {
            let number = tail.thunks.len() as u64;
            tail.thunks.entry((site.target.symbol, site.addend)).or_insert((number, site));
        }
    }
    if link.options.fix_cortex_a53_843419 {
        for last_two in [PAGE - 8, PAGE - 4] {
            let candidates = (last_two.wrapping_sub(start) % PAGE..section.size).step_by(PAGE as usize);
            for offset in candidates.filter_map(|offset| erratum_at(section, offset)) {
                if !tail.fixes.contains(&offset) {
                    tail.fixes.push(offset);
                }
            }
        }
    }
    (before != (tail.thunks.len(), tail.fixes.len())).then_some(tail)
}

/// The offset of the instruction at risk from an `adrp` at `offset`. This errs towards finding one.
fn erratum_at(section: &Section<'_>, offset: u64) -> Option<u64> {
    let word = |at: u64| Some(u32::from_le_bytes(*section.data.get(at as usize..)?.first_chunk()?));
    let adrp = word(offset).filter(|word| word & 0x9f00_0000 == 0x9000_0000)?;
    word(offset + 4).filter(|word| word & 0x0a00_0000 == 0x0800_0000)?;
    let uses_page = |word: u32| word & 0x3b00_0000 == 0x3900_0000 && word >> 5 & 31 == adrp & 31;
    let user = [offset + 8, offset + 12].into_iter().find(|&at| word(at).is_some_and(uses_page))?;
    // With no relocation it is data that looks like code.
    section.relocs.iter().any(|rela| rela.r_offset.get(LE) == offset).then_some(user)
}

pub fn thunk_address(image: &Image<'_>, id: SectionId, site: &Site) -> Option<u64> {
    let Shape::Extended(tail) = image.layout.shapes.get(id) else { return None };
    let &(number, _) =
        tail.thunks.get(&(site.target.symbol, site.addend)).filter(|_| site.reloc.field == R_AARCH64_JUMP26.field)?;
    Some(
        image
            .layout
            .section_address(id)
            .wrapping_add(image.link.section(id).size.next_multiple_of(4) + 4 + THUNK_SIZE * number),
    )
}

/// Runs after the section is relocated, so that a moved instruction takes its final form along.
pub fn write_tail(image: &Image<'_>, id: SectionId, tail: &Tail, out: &mut [u8]) -> Result<(), PatchError> {
    let branch = |out: &mut [u8], from: u64, to: u64| {
        write_instructions(&mut out[from as usize..], &[BRANCH]);
        R_AARCH64_JUMP26.patch(&mut out[from as usize..], to as i64 - from as i64)
    };
    let start = image.link.section(id).size.next_multiple_of(4);
    branch(out, start, start + tail.size())?;
    for (number, site) in tail.thunks.values() {
        let at = start + 4 + THUNK_SIZE * number;
        let (thunk, target) = (&mut out[at as usize..], image.operand(site));
        // adrp x16, target; add x16, x16, :lo12:target; br x16
        write_instructions(thunk, &[ADRP_X16, ADD_X16, 0xd61f_0200]);
        R_AARCH64_ADR_PREL_PG_HI21
            .patch(thunk, page_distance(target, image.layout.section_address(id).wrapping_add(at)))?;
        R_AARCH64_ADD_ABS_LO12_NC.patch(&mut thunk[4..], target as i64)?;
    }
    let first_fix = start + 4 + THUNK_SIZE * tail.thunks.len() as u64;
    for (&moved, at) in tail.fixes.iter().zip((first_fix..).step_by(FIX_SIZE as usize)) {
        out.copy_within(moved as usize..moved as usize + 4, at as usize);
        branch(out, moved, at)?;
        branch(out, at + 4, moved + 4)?;
    }
    Ok(())
}
