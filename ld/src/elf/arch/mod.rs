//! What differs between the instruction sets: a record of data for each, and its rewrites of code.

pub mod aarch64;
pub mod aarch64_thunks;
pub mod riscv;
pub mod riscv_attributes;
pub mod riscv_relax;
pub mod x86_64;

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::PatchError;

use super::image::Image;
use super::model::*;
use super::shape::{Cuts, Shape};
use crate::Error;

pub struct Isa {
    pub arch: Arch,
    pub machine: elf::Machine,
    /// The largest page size that its kernels use.
    pub page_size: u64,
    /// Where a program that is not position-independent starts.
    pub image_base: u64,
    /// The name of its multiarch folders.
    pub triple: &'static str,
    pub interpreter: &'static str,
    /// The `r_info` of a relocation that only allows relaxation.
    pub relax_hint: u64,
    /// By `DynamicKind`.
    pub dynamic_types: [elf::RelocationType; 10],
    pub variant_convention_tag: Option<elf::DynamicTag>,
    pub got_header_words: u32,
    pub got_plt_header_words: u64,
    pub plt_header_size: u64,
    /// Takes the addresses of the PLT and of `.got.plt`.
    pub write_plt_header: fn(&mut [u8], u64, u64) -> Result<(), PatchError>,
    /// Takes the addresses of the entry and of its slot, and the entry's index.
    pub write_plt_entry: fn(&mut [u8], u64, u64, u32) -> Result<(), PatchError>,
    /// What a slot holds until its symbol is bound, from the addresses of the PLT and of the entry.
    pub lazy_target: fn(u64, u64) -> u64,
}

impl Isa {
    pub fn of(arch: Arch) -> &'static Isa {
        match arch {
            Arch::X86_64 => &x86_64::ISA,
            Arch::Aarch64 => &aarch64::ISA,
            Arch::Riscv64 => &riscv::ISA,
        }
    }
}

/// The code sections whose shape must change, given the current addresses.
pub fn reshape_sections(image: Image<'_>, pass: u32) -> Result<Vec<(SectionId, Shape)>, Error> {
    const MAX_PASSES: u32 = 200;
    let link = image.link;
    let needs_thunks = link.arch() == Arch::Aarch64 && aarch64_thunks::may_need_thunks(&image);
    if link.arch() != Arch::Riscv64
        && !needs_thunks
        && !(link.arch() == Arch::Aarch64 && link.options.fix_cortex_a53_843419)
    {
        return Ok(Vec::new());
    }
    if pass == MAX_PASSES {
        return Err(Error::new("the sizes of the code sections do not settle"));
    }
    let reshape = |id: SectionId| match link.section(id) {
        section if !section.live || !section.is_code() || section.relocs.is_empty() || section.data.is_empty() => None,
        _ if link.arch() == Arch::Riscv64 => riscv_relax::relax(&image, id, pass).map(Cuts::finish),
        _ => aarch64_thunks::extend(&image, id, needs_thunks).map(Shape::Extended),
    };
    let of_object = |object: &Object<'_>| {
        object.sections.clone().map(SectionId).filter_map(|id| Some((id, reshape(id)?))).collect::<Vec<_>>()
    };
    Ok(link.workers.map(&link.objects, of_object).into_iter().flatten().collect())
}

/// Writes 32-bit instructions.
fn write_instructions(out: &mut [u8], instructions: &[u32]) {
    for (bytes, instruction) in out.chunks_exact_mut(4).zip(instructions) {
        bytes.copy_from_slice(&instruction.to_le_bytes());
    }
}
