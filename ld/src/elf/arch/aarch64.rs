//! AArch64: the PLT, branches that miss, and the rewrites of thread-local descriptors.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::aarch64::*;
use rcc_asm::reloc::{Base, Field, Operand, PatchError};

use super::{Isa, aarch64_thunks, write_instructions};
use crate::elf::image::page_distance;
use crate::elf::model::*;
use crate::elf::references::{Action, Site};
use crate::elf::relocate::{Fault, Patch};

pub static ISA: Isa = Isa {
    arch: Arch::Aarch64,
    machine: elf::EM_AARCH64,
    page_size: 0x1_0000,
    image_base: 0x40_0000,
    triple: "aarch64-linux-gnu",
    interpreter: "/lib/ld-linux-aarch64.so.1",
    relax_hint: 0,
    dynamic_types: [
        elf::R_AARCH64_RELATIVE,
        elf::R_AARCH64_ABS64,
        elf::R_AARCH64_GLOB_DAT,
        elf::R_AARCH64_JUMP_SLOT,
        elf::R_AARCH64_COPY,
        elf::R_AARCH64_IRELATIVE,
        elf::R_AARCH64_TLS_DTPMOD,
        elf::R_AARCH64_TLS_DTPREL,
        elf::R_AARCH64_TLS_TPREL,
        elf::R_AARCH64_TLSDESC,
    ],
    variant_convention_tag: Some(elf::DT_AARCH64_VARIANT_PCS),
    got_header_words: 1,
    got_plt_header_words: 3,
    plt_header_size: 32,
    write_plt_header,
    write_plt_entry,
    lazy_target: |plt, _| plt,
};

const NOP: u32 = 0xd503_201f;
pub(super) const ADRP_X16: u32 = 0x9000_0010;
pub(super) const ADD_X16: u32 = 0x9100_0210;

fn write_plt_header(out: &mut [u8], plt: u64, got_plt: u64) -> Result<(), PatchError> {
    // stp x16, x30, [sp, #-16]!; then as an entry whose slot holds the resolver
    write_instructions(out, &[0xa9bf_7bf0, 0, 0, 0, 0, NOP, NOP, NOP]);
    write_plt_entry(&mut out[4..20], plt.wrapping_add(4), got_plt.wrapping_add(16), 0)
}

fn write_plt_entry(out: &mut [u8], entry: u64, slot: u64, _: u32) -> Result<(), PatchError> {
    // adrp x16, slot; ldr x17, [x16, :lo12:slot]; add x16, x16, :lo12:slot; br x17
    write_instructions(out, &[ADRP_X16, 0xf940_0211, ADD_X16, 0xd61f_0220]);
    R_AARCH64_ADR_PREL_PG_HI21.patch(out, page_distance(slot, entry))?;
    R_AARCH64_LDST64_ABS_LO12_NC.patch(&mut out[4..], slot as i64)?;
    R_AARCH64_ADD_ABS_LO12_NC.patch(&mut out[8..], slot as i64)
}

#[inline]
pub fn apply(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    if matches!(site.action, Action::ToLocalExec | Action::ToInitialExec) {
        return replace_descriptor(patch, site);
    }
    let mut value = patch.image.value(site, patch.place);
    if site.target.definition.place == Place::Undefined
        && site.action == Action::Direct
        && site.reloc.base != Base::Zero
    {
        // A branch to a missing weak symbol falls through. Its address need only be in range.
        if site.reloc.operand == Operand::Call && !matches!(site.reloc.field, Field::Data(_)) {
            value = 4;
        } else if !site.reloc.range.contains(value) {
            value = 0;
        }
    } else if !site.reloc.range.contains(value)
        && let Some(thunk) = aarch64_thunks::thunk_address(patch.image, patch.id, site)
    {
        value = thunk.wrapping_sub(patch.place) as i64;
    }
    patch.store(site.reloc, value)
}

/// The sequence leaves the offset from the thread pointer in x0. Its first two instructions now
/// build or load that offset, and the rest do nothing.
fn replace_descriptor(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    let (operand, value) = (patch.image.operand(site) as i64, patch.image.value(site, patch.place));
    match (site.action == Action::ToLocalExec, elf::RelocationType(site.reloc.elf_type)) {
        // movz x0, #high, lsl 16; movk x0, #low
        (true, elf::R_AARCH64_TLSDESC_ADR_PAGE21 | elf::R_AARCH64_TLSDESC_LD_PREL19) => {
            patch.replace(0xd2a0_0000, R_AARCH64_MOVW_UABS_G1, operand)
        }
        (true, elf::R_AARCH64_TLSDESC_LD64_LO12 | elf::R_AARCH64_TLSDESC_ADR_PREL21) => {
            patch.replace(0xf280_0000, R_AARCH64_MOVW_UABS_G0_NC, operand)
        }
        // adrp x0, slot; ldr x0, [x0, :lo12:slot]; or in the tiny model, ldr x0, slot
        (false, elf::R_AARCH64_TLSDESC_ADR_PAGE21) => patch.replace(0x9000_0000, site.reloc, value),
        (false, elf::R_AARCH64_TLSDESC_LD64_LO12) => patch.replace(0xf940_0000, site.reloc, value),
        (false, elf::R_AARCH64_TLSDESC_LD_PREL19) => patch.replace(0x5800_0000, site.reloc, value),
        _ => patch.overwrite(0, &NOP.to_le_bytes()),
    }
}
