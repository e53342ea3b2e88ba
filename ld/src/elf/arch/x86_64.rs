//! x86-64: the PLT, and the rewrites that replace GOT loads and thread-local calls.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::x86_64::{R_X86_64_PC32, R_X86_64_TPOFF32};
use rcc_asm::reloc::{Operand, PatchError};

use super::Isa;
use crate::elf::model::*;
use crate::elf::references::{Action, Site};
use crate::elf::relocate::{Fault, Patch};

pub static ISA: Isa = Isa {
    arch: Arch::X86_64,
    machine: elf::EM_X86_64,
    page_size: 4096,
    image_base: 0x40_0000,
    triple: "x86_64-linux-gnu",
    interpreter: "/lib64/ld-linux-x86-64.so.2",
    relax_hint: 0,
    dynamic_types: [
        elf::R_X86_64_RELATIVE,
        elf::R_X86_64_64,
        elf::R_X86_64_GLOB_DAT,
        elf::R_X86_64_JUMP_SLOT,
        elf::R_X86_64_COPY,
        elf::R_X86_64_IRELATIVE,
        elf::R_X86_64_DTPMOD64,
        elf::R_X86_64_DTPOFF64,
        elf::R_X86_64_TPOFF64,
        elf::R_X86_64_TLSDESC,
    ],
    variant_convention_tag: None,
    got_header_words: 0,
    got_plt_header_words: 3,
    plt_header_size: 16,
    write_plt_header,
    write_plt_entry,
    lazy_target: |_, entry| entry.wrapping_add(6),
};

pub const NOP: u8 = 0x90;
const MOV: u8 = 0x8b;
const LEA: u8 = 0x8d;
/// `mov %fs:0, %rax`
const LOAD_THREAD_POINTER: [u8; 9] = [0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];

fn write_plt_header(out: &mut [u8], plt: u64, got_plt: u64) -> Result<(), PatchError> {
    // push got_plt+8(%rip); jmp *got_plt+16(%rip); nopl 0(%rax)
    out.copy_from_slice(&[0xff, 0x35, 0, 0, 0, 0, 0xff, 0x25, 0, 0, 0, 0, 0x0f, 0x1f, 0x40, 0]);
    let distance = got_plt.wrapping_sub(plt) as i64;
    R_X86_64_PC32.patch(&mut out[2..], distance.wrapping_add(8 - 6))?;
    R_X86_64_PC32.patch(&mut out[8..], distance.wrapping_add(16 - 12))
}

fn write_plt_entry(out: &mut [u8], entry: u64, slot: u64, index: u32) -> Result<(), PatchError> {
    // jmp *slot(%rip); push $index; jmp header
    out.copy_from_slice(&[0xff, 0x25, 0, 0, 0, 0, 0x68, 0, 0, 0, 0, 0xe9, 0, 0, 0, 0]);
    out[7..11].copy_from_slice(&index.to_le_bytes());
    R_X86_64_PC32.patch(&mut out[2..], slot.wrapping_sub(entry).wrapping_sub(6) as i64)?;
    R_X86_64_PC32.patch(&mut out[12..], -16 * (i64::from(index) + 2))
}

/// A static PIE depends on this: its start-up code runs before the GOT is relocated.
#[inline]
pub fn can_bypass_got(link: &Link<'_>, section: &Section<'_>, site: &Site) -> bool {
    const SHF_X86_64_LARGE: elf::SectionFlags = elf::SectionFlags(0x1000_0000);
    let is_near = match site.target.definition.place {
        Place::Section(id) => !link.section(id).flags.contains(SHF_X86_64_LARGE),
        place => matches!(place, Place::Computed { relative: true, .. }),
    };
    let is_marked = [elf::R_X86_64_GOTPCRELX.0, elf::R_X86_64_REX_GOTPCRELX.0].contains(&site.reloc.elf_type);
    let opcode = section.data.get(..site.offset as usize).and_then(|before| before.last_chunk());
    let is_allowed = !link.options.no_relax && !site.target.preemptible && site.addend == -4;
    is_near && is_marked && is_allowed && matches!(opcode, Some([MOV, _] | [0xff, 0x15 | 0x25]))
}

#[inline]
pub fn apply(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    match site.action {
        Action::BypassGot => match patch.out[..patch.at].last_chunk() {
            Some([MOV, _]) => patch.overwrite(2, &[LEA])?,
            // The indirect call or jump becomes a direct one, padded in front.
            Some([_, 0x15]) => patch.overwrite(2, &[0x67, 0xe8])?,
            _ => patch.overwrite(2, &[NOP, 0xe9])?,
        },
        Action::ToLocalExec | Action::ToInitialExec => match site.reloc.operand {
            Operand::TlsGeneral | Operand::TlsLocal => return replace_tls_call(patch, site),
            Operand::TlsDescriptor => return replace_descriptor(patch, site),
            _ => {}
        },
        _ => {}
    }
    patch.store_branch_or_value(site, patch.image.value(site, patch.place))
}

/// Replaces `lea x@tlsgd(%rip), %rdi` (or `@tlsld`) and the call to `__tls_get_addr` after it.
fn replace_tls_call(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    let call = patch.next.ok_or(Fault::Sequence)?;
    // The large model's call is `movabs`, `add` and `call *%rax`.
    let is_large = call.r_type(LE, false) == elf::R_X86_64_PLTOFF64;
    let is_general = site.reloc.operand == Operand::TlsGeneral;
    let back = if is_general && !is_large { 4 } else { 3 };
    let distance = call.r_offset.get(LE).wrapping_sub(site.offset);
    let length = match (is_general, is_large, distance) {
        (true, false, 8) | (false, false, 5 | 6) => back + distance as usize + 4,
        (_, true, 6) => 22,
        _ => return Err(Fault::Sequence),
    };
    if !patch.out[..patch.at].ends_with(&[0x48, LEA, 0x3d]) {
        return Err(Fault::Sequence);
    }
    let mut code = [NOP; 22];
    code[..9].copy_from_slice(&LOAD_THREAD_POINTER);
    if is_general && site.action == Action::ToLocalExec {
        // lea x@tpoff(%rax), %rax
        code[9..12].copy_from_slice(&[0x48, LEA, 0x80]);
        R_X86_64_TPOFF32.patch(&mut code[12..], patch.image.operand(site).wrapping_add(4) as i64)?;
    } else if is_general {
        // add x@gottpoff(%rip), %rax
        code[9..12].copy_from_slice(&[0x48, 0x03, 0x05]);
        R_X86_64_PC32.patch(&mut code[12..], patch.image.value(site, patch.place.wrapping_add(12 - back as u64)))?;
    }
    patch.overwrite(back, &code[..length])
}

/// Replaces `lea x@tlsdesc(%rip), %reg`, or the `call *(%rax)` that goes with it.
fn replace_descriptor(patch: &mut Patch<'_>, site: &Site) -> Result<(), Fault> {
    if site.reloc.elf_type == elf::R_X86_64_TLSDESC_CALL.0 {
        return patch.overwrite(0, &[0x66, NOP]);
    }
    let Some(&[rex @ (0x48 | 0x4c), LEA, modrm]) = patch.out[..patch.at].last_chunk() else {
        return Err(Fault::Sequence);
    };
    if site.action == Action::ToInitialExec {
        patch.overwrite(2, &[MOV])?;
        return patch.store(site.reloc, patch.image.value(site, patch.place));
    }
    // mov $x@tpoff, %reg
    patch.overwrite(3, &[0x48 | rex >> 2 & 1, 0xc7, 0xc0 | modrm >> 3 & 7])?;
    patch.store(R_X86_64_TPOFF32, patch.image.operand(site).wrapping_add(4) as i64)
}
