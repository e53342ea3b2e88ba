//! RISC-V: the PLT, and patching code that relaxation has shortened.
//!
//! An address is built by two instructions, a high part and a low one. For a PC-relative address,
//! the low part's symbol is not the target but a label on the `auipc`, whose relocation gives the value.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::riscv::*;
use rcc_asm::reloc::{Base, Field, Operand, PatchError, Range, Reloc};

use super::{Isa, write_instructions};
use crate::elf::image::Image;
use crate::elf::model::*;
use crate::elf::references::{Action, Site};
use crate::elf::relocate::{Fault, Patch};

pub static ISA: Isa = Isa {
    arch: Arch::Riscv64,
    machine: elf::EM_RISCV,
    page_size: 4096,
    image_base: 0x1_0000,
    triple: "riscv64-linux-gnu",
    interpreter: "/lib/ld-linux-riscv64-lp64d.so.1",
    relax_hint: elf::R_RISCV_RELAX.0 as u64,
    dynamic_types: [
        elf::R_RISCV_RELATIVE,
        elf::R_RISCV_64,
        elf::R_RISCV_64,
        elf::R_RISCV_JUMP_SLOT,
        elf::R_RISCV_COPY,
        elf::R_RISCV_IRELATIVE,
        elf::R_RISCV_TLS_DTPMOD64,
        elf::R_RISCV_TLS_DTPREL64,
        elf::R_RISCV_TLS_TPREL64,
        elf::R_RISCV_TLSDESC,
    ],
    variant_convention_tag: Some(elf::DT_RISCV_VARIANT_CC),
    got_header_words: 1,
    got_plt_header_words: 2,
    plt_header_size: 32,
    write_plt_header,
    write_plt_entry,
    lazy_target: |plt, _| plt,
};

const NOP: u32 = 0x13;
const LUI: u32 = 0x37;
const JAL: u32 = 0x6f;
const RD: u32 = 31 << 7;
const RS1: u32 = 31 << 15;
const ZERO: u32 = 0;
const GP: u32 = 3;
const TP: u32 = 4;
pub(super) const IMMEDIATE: Range = Range::signed(12);

fn write_plt_header(out: &mut [u8], plt: u64, got_plt: u64) -> Result<(), PatchError> {
    let code = [
        0x0000_0397, // auipc t2, %pcrel_hi(.got.plt)
        0x41c3_0333, // sub   t1, t1, t3
        0x0003_be03, // ld    t3, %pcrel_lo(t2)    the resolver
        0xfd43_0313, // addi  t1, t1, -44          the entry's offset after the header
        0x0003_8293, // addi  t0, t2, %pcrel_lo
        0x0013_5313, // srli  t1, t1, 1            its slot's offset
        0x0082_b283, // ld    t0, 8(t0)            the link map
        0x000e_0067, // jr    t3
    ];
    write_instructions(out, &code);
    let distance = got_plt.wrapping_sub(plt) as i64;
    R_RISCV_PCREL_HI20.patch(out, distance)?;
    R_RISCV_LO12_I.patch(&mut out[8..], distance)?;
    R_RISCV_LO12_I.patch(&mut out[16..], distance)
}

fn write_plt_entry(out: &mut [u8], entry: u64, slot: u64, _: u32) -> Result<(), PatchError> {
    // auipc t3, %pcrel_hi(slot); ld t3, %pcrel_lo(t3); jalr t1, t3; nop
    write_instructions(out, &[0x0000_0e17, 0x000e_3e03, 0x000e_0367, NOP]);
    R_RISCV_CALL.patch(out, slot.wrapping_sub(entry) as i64)
}

/// Whether `apply` may do more than store the value of this relocation.
#[inline]
pub fn may_be_rewritten(reloc: &Reloc) -> bool {
    matches!(reloc.field, Field::RiscvCall | Field::RiscvU | Field::RiscvS | Field::Bits { .. })
}

#[inline]
pub fn apply(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    let (image, reloc) = (patch.image, site.reloc);
    if reloc.operand == Operand::PairedHigh {
        return apply_low_part(patch, site);
    }
    let value = image.value(site, patch.place);
    let may_relax =
        || !image.link.options.no_relax && patch.next.is_some_and(|next| next.r_type(LE, false) == elf::R_RISCV_RELAX);
    match elf::RelocationType(reloc.elf_type) {
        elf::R_RISCV_ALIGN => fill_with_nops(patch, patch.room.min(site.addend as u64)),
        elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT if patch.room == 2 => {
            patch.overwrite(0, &0xa001u16.to_le_bytes())?;
            patch.store(R_RISCV_RVC_JUMP, value)
        }
        elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT if patch.room == 4 => {
            let link_register = destination(image.link.section(patch.id), site.offset + 4).ok_or(Fault::Sequence)?;
            patch.replace(JAL | link_register << 7, R_RISCV_JAL, value)
        }
        elf::R_RISCV_HI20 if patch.room == 2 => {
            let register = destination(image.link.section(patch.id), site.offset).ok_or(Fault::Sequence)?;
            patch.overwrite(0, &(0x6001 | (register as u16) << 7).to_le_bytes())?;
            patch.store(R_RISCV_RVC_LUI, value)
        }
        elf::R_RISCV_LO12_I | elf::R_RISCV_LO12_S if may_relax() => match near_base(image, site, value) {
            Some((base, offset)) => rebase(patch, site, base, offset),
            None => patch.store(reloc, value),
        },
        elf::R_RISCV_TPREL_LO12_I | elf::R_RISCV_TPREL_LO12_S if may_relax() && IMMEDIATE.contains(value) => {
            rebase(patch, site, TP, value)
        }
        _ if is_absolute_instead(image, site, value) => {
            patch.replace(patch.instruction()? & RD | LUI, reloc, image.operand(site) as i64)
        }
        _ => patch.store_branch_or_value(site, value),
    }
}

/// Whether an `auipc` becomes a `lui`: for a fixed address that it cannot reach, such as that of
/// a missing weak symbol, and for a thread-local's offset.
#[inline]
fn is_absolute_instead(image: &Image<'_>, site: &Site, distance: i64) -> bool {
    let is_auipc = site.reloc.base == Base::Place && matches!(site.reloc.field, Field::RiscvU | Field::RiscvCall);
    let is_fixed = || site.action == Action::Direct && site.target.definition.is_absolute();
    is_auipc
        && (site.action == Action::ToLocalExec
            || is_fixed() && (image.link.is_pic() || !site.reloc.range.contains(distance)))
}

fn apply_low_part(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    let (image, label) = (patch.image, site.target.definition);
    let Place::Section(id) = label.place else { return Err(Fault::Sequence) };
    let (offset, addend) =
        if label.kind == elf::STT_SECTION { (site.addend as u64, 0) } else { (label.value, site.addend) };
    let section = image.link.section(id);
    let first = section.relocs.partition_point(|rela| rela.r_offset.get(LE) < offset);
    let at_label = section.relocs[first..].iter().take_while(|rela| rela.r_offset.get(LE) == offset);
    let mut sites = at_label.filter_map(|rela| image.link.site(section, rela));
    let high = sites
        .find(|high| high.reloc.field == Field::RiscvU && high.reloc.base == Base::Place)
        .ok_or(Fault::Sequence)?;

    let cuts = image.layout.shapes.cuts(id);
    let at = cuts.map(offset);
    if cuts.map(offset.saturating_add(4)) == at {
        let (base, offset) =
            near_base(image, &high, (image.operand(&high) as i64).wrapping_add(addend)).ok_or(Fault::Sequence)?;
        return rebase(patch, site, base, offset);
    }
    let distance = image.value(&high, image.layout.section_address(id).wrapping_add(at));
    let value = if is_absolute_instead(image, &high, distance) { image.operand(&high) as i64 } else { distance }
        .wrapping_add(addend);
    match (high.action, elf::RelocationType(site.reloc.elf_type)) {
        // Of a descriptor's `ld`, `addi` and `jalr`, only the `addi` is needed; to read the GOT it becomes `ld`.
        (Action::ToInitialExec, elf::R_RISCV_TLSDESC_ADD_LO12) => {
            patch.replace(patch.instruction()? & (RD | RS1) | 0x3003, site.reloc, value)
        }
        (Action::ToLocalExec | Action::ToInitialExec, elf::R_RISCV_TLSDESC_LOAD_LO12 | elf::R_RISCV_TLSDESC_CALL) => {
            patch.overwrite(0, &NOP.to_le_bytes())
        }
        _ => patch.store(site.reloc, value),
    }
}

/// The register from which a 12-bit offset reaches `address`, with that offset.
pub(super) fn near_base(image: &Image<'_>, site: &Site, address: i64) -> Option<(u32, i64)> {
    if IMMEDIATE.contains(address) && !image.link.is_pic() {
        return Some((ZERO, address));
    }
    // The code that sets `gp` cannot use it.
    let (_, pointer) = image.global_pointer.filter(|pointer| pointer.0 != site.target.symbol)?;
    Some((GP, address.wrapping_sub(pointer as i64))).filter(|near| IMMEDIATE.contains(near.1))
}

fn rebase(patch: &mut Patch<'_>, site: &Site, base: u32, offset: i64) -> Result<(), Fault> {
    patch.replace(patch.instruction()? & !RS1 | base << 15, site.reloc, offset)
}

/// The register that the input's instruction at `offset` writes.
pub(super) fn destination(section: &Section<'_>, offset: u64) -> Option<u32> {
    Some((u32::from_le_bytes(*section.data.get(offset as usize..)?.first_chunk()?) & RD) >> 7)
}

fn fill_with_nops(patch: &mut Patch<'_>, length: u64) -> Result<(), Fault> {
    let padding = patch.out[patch.at..].get_mut(..length as usize).ok_or(PatchError::Truncated)?;
    let (words, rest) = padding.as_chunks_mut();
    words.fill(NOP.to_le_bytes());
    if let [low, high] = rest {
        [*low, *high] = 1u16.to_le_bytes();
    }
    Ok(())
}
