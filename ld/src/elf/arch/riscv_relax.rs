//! RISC-V relaxation: removes the instructions that a near target makes needless.
//!
//! The assembler emits the longest form of each call and address, and marks it `R_RISCV_RELAX`:
//!
//! - `auipc; jalr` becomes `jal`, or `c.j` for a tail call.
//! - The `lui` or `auipc` of an address near `gp` or zero goes, and a small `lui` becomes `c.lui`.
//! - The `lui; add` of a thread-local near `tp` goes.
//!
//! For each alignment it emits the most padding that could be needed, marked `R_RISCV_ALIGN`.
//!
//! Each pass decides afresh from the addresses of the pass before, so when one changes nothing,
//! every decision holds exactly. Alignment can push a target back out of range, so late passes may
//! only undo, which makes the process end. Only cuts are recorded; `riscv::apply` infers the rest.

use object::elf;
use rcc_asm::reloc::riscv::{R_RISCV_JAL, R_RISCV_RVC_JUMP, R_RISCV_RVC_LUI};

use super::riscv::{IMMEDIATE, destination, near_base};
use crate::elf::image::Image;
use crate::elf::model::*;
use crate::elf::references::{Action, Site};
use crate::elf::shape::Cuts;

const FREE_PASSES: u32 = 5;

/// The section's new cuts, if they differ from its present ones.
pub fn relax(image: &Image<'_>, id: SectionId, pass: u32) -> Option<Cuts> {
    let (link, section) = (image.link, image.link.section(id));
    let (start, old) = (image.layout.section_address(id), image.layout.shapes.cuts(id));
    let is_compressed = link.objects[section.file as usize].flags.contains(elf::EF_RISCV_RVC);
    let (mut cuts, mut done) = (Cuts::default(), 0);
    for (index, rela) in section.relocs.iter().enumerate() {
        let (kind, offset) = (rela.r_type(LE, false), rela.r_offset.get(LE));
        let length = match kind {
            elf::R_RISCV_ALIGN => rela.r_addend.get(LE) as u64,
            elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT => 8,
            elf::R_RISCV_HI20 | elf::R_RISCV_PCREL_HI20 | elf::R_RISCV_TPREL_HI20 | elf::R_RISCV_TPREL_ADD => 4,
            _ => continue,
        };
        let Some(end) = offset.checked_add(length).filter(|&end| offset >= done && end <= section.size) else {
            continue;
        };
        let is_marked =
            || section.relocs.get(index + 1).is_some_and(|next| next.r_type(LE, false) == elf::R_RISCV_RELAX);
        let kept = if kind == elf::R_RISCV_ALIGN {
            ((offset - cuts.removed()).wrapping_neg() & (alignment(rela) - 1)).min(length)
        } else if !link.options.no_relax
            && is_marked()
            && let Some(site) = link.site(section, rela)
        {
            let shortest = if pass < FREE_PASSES { 0 } else { old.kept(offset, length) };
            let mut forms = shorter_forms(image, section, &site, start.wrapping_add(old.map(offset)), is_compressed)
                .into_iter()
                .flatten();
            forms.find(|&size| size >= shortest).unwrap_or(length)
        } else {
            length
        };
        cuts.push(offset + kept, end);
        done = end;
    }
    (cuts != *old).then_some(cuts)
}

/// The boundary that an `R_RISCV_ALIGN` asks for. Its addend is the size of the padding.
pub fn alignment(rela: &Rela) -> u64 {
    ((rela.r_addend.get(LE) as u64).min(1 << 29) + 2).next_power_of_two()
}

/// The sizes to which the instructions could shrink, smallest first.
#[inline]
fn shorter_forms(
    image: &Image<'_>,
    section: &Section<'_>,
    site: &Site,
    place: u64,
    is_compressed: bool,
) -> [Option<u64>; 2] {
    let (operand, definition) = (image.operand(site) as i64, &site.target.definition);
    match elf::RelocationType(site.reloc.elf_type) {
        // The distance to a fixed address is unknown if the code can move.
        _ if image.link.is_pic() && site.action == Action::Direct && definition.is_absolute() => [None, None],
        elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT => {
            let distance = operand.wrapping_sub(place as i64);
            let is_tail_call = is_compressed && destination(section, site.offset + 4) == Some(0);
            [
                (is_tail_call && R_RISCV_RVC_JUMP.check(distance).is_ok()).then_some(2),
                R_RISCV_JAL.check(distance).is_ok().then_some(4),
            ]
        }
        elf::R_RISCV_HI20 => {
            let suits_short_form = is_compressed && !matches!(destination(section, site.offset), Some(0 | 2));
            [
                is_near(image, site, operand).then_some(0),
                (suits_short_form && R_RISCV_RVC_LUI.check(operand).is_ok()).then_some(2),
            ]
        }
        elf::R_RISCV_PCREL_HI20 => [is_near(image, site, operand).then_some(0), None],
        _ => {
            [(IMMEDIATE.contains(operand) && IMMEDIATE.contains(operand.wrapping_add(reach(site)))).then_some(0), None]
        }
    }
}

fn is_near(image: &Image<'_>, site: &Site, address: i64) -> bool {
    match (near_base(image, site, address), near_base(image, site, address.wrapping_add(reach(site)))) {
        (Some(first), Some(last)) => first.0 == last.0,
        _ => false,
    }
}

/// Low parts with larger addends may share the high part, so the rest of the object must be near too.
fn reach(site: &Site) -> i64 {
    const LARGEST_SCALAR: i64 = 16;
    match site.target.definition.size as i64 {
        0 => LARGEST_SCALAR - 1,
        size => size.wrapping_sub(site.addend).max(1) - 1,
    }
}
