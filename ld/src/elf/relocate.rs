//! Copies an input section to the output and applies its relocations.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::{self, Field, Operand, PatchError, Reloc};

use super::arch::{aarch64, aarch64_thunks, riscv, x86_64};
use super::image::Image;
use super::model::*;
use super::references::{Action, Site};
use super::shape::{Pieces, Shape};

/// Where one relocation applies.
pub struct Patch<'p> {
    pub image: &'p Image<'p>,
    pub id: SectionId,
    /// The whole section, as it is in the output.
    pub out: &'p mut [u8],
    pub at: usize,
    /// The address of `out[at]`.
    pub place: u64,
    /// How many bytes from `at` come before the next that relaxation removed.
    pub room: u64,
    pub next: Option<&'p Rela>,
}

pub enum Fault {
    Patch(PatchError),
    /// The instructions or relocations around the place are not what the ABI prescribes.
    Sequence,
}

impl From<PatchError> for Fault {
    fn from(error: PatchError) -> Fault {
        Fault::Patch(error)
    }
}

/// The final address of each global, or `NOT_PLAIN`.
pub struct PlainAddresses(Vec<u64>);

const NOT_PLAIN: u64 = u64::MAX;

impl PlainAddresses {
    pub fn new(image: &Image<'_>) -> PlainAddresses {
        let link = image.link;
        PlainAddresses(link.map_globals(|target| {
            if link.is_plain(target) { image.layout.address(&target.definition, 0) } else { NOT_PLAIN }
        }))
    }

    /// Applies the commonest kind of relocation: an address or distance, of a plain target, that
    /// fits. For any other it does nothing and returns `None`.
    #[inline(always)]
    fn apply(&self, image: &Image<'_>, file: u32, rela: &Rela, field: &mut [u8], place: u64) -> Option<()> {
        let link = image.link;
        let reloc = reloc::lookup(link.arch(), rela.r_type(LE, false).0)?;
        if !matches!(reloc.operand, Operand::Address | Operand::Call)
            || link.arch() == Arch::Riscv64 && riscv::may_be_rewritten(reloc)
        {
            return None;
        }
        let (index, addend) = (rela.r_sym(LE, false), rela.r_addend.get(LE));
        let address = match link.objects[file as usize].global(index) {
            Some(global) => {
                Some(self.0[global.0 as usize]).filter(|&address| address != NOT_PLAIN)?.wrapping_add_signed(addend)
            }
            None => image
                .layout
                .address(&link.reference(file, index).filter(|target| link.is_plain(target))?.definition, addend),
        };
        reloc.patch(field, image.relative_to(reloc.base, address, place)).ok()
    }
}

/// How to apply an absolute relocation against the symbol of a section. Debug information has millions of these, but only a
/// few pairs of type and symbol in each section.
#[derive(Clone, Copy)]
struct Shortcut<'s> {
    /// The type and the symbol.
    info: u64,
    reloc: &'s Reloc,
    start: u64,
    pieces: Option<&'s Pieces>,
}

impl<'s> Shortcut<'s> {
    fn find(image: &Image<'s>, file: u32, rela: &Rela) -> Option<Shortcut<'s>> {
        let (link, layout) = (image.link, image.layout);
        let target = link.reference(file, rela.r_sym(LE, false)).filter(|target| link.is_plain(target))?;
        let Definition { place: Place::Section(id), kind: elf::STT_SECTION, value: 0, .. } = target.definition else {
            return None;
        };
        let reloc = reloc::lookup(link.arch(), rela.r_type(LE, false).0)
            .filter(|reloc| reloc.operand == Operand::Address && reloc.base == reloc::Base::Zero)?;
        let (home, pieces) = match layout.shapes.get(id) {
            Shape::Cut(_) => return None,
            Shape::Merged(pieces) => (pieces.leader, Some(pieces)),
            Shape::Plain | Shape::Extended(_) => (id, None),
        };
        Some(Shortcut { info: rela.r_info.get(LE), reloc, start: layout.section_address(home), pieces })
    }

    #[inline(always)]
    fn apply(&self, rela: &Rela, out: &mut [u8]) -> Option<()> {
        let addend = rela.r_addend.get(LE) as u64;
        let address = self.start.wrapping_add(self.pieces.map_or(addend, |pieces| pieces.map(addend)));
        self.reloc.patch(out.get_mut(rela.r_offset.get(LE) as usize..)?, address as i64).ok()
    }
}

/// `out` is zeroed, and has the section's final size.
pub fn write_section(image: &Image<'_>, plain: &PlainAddresses, id: SectionId, out: &mut [u8]) -> Result<(), String> {
    let (section, shape) = (image.link.section(id), image.layout.shapes.get(id));
    match shape {
        Shape::Cut(cuts) => cuts.copy(section.data, out),
        _ => out[..section.data.len()].copy_from_slice(section.data),
    }
    if !section.is_alloc() {
        return relocate_unloaded(image, plain, id, out);
    }
    relocate_loaded(image, plain, id, out)?;
    if let Shape::Extended(tail) = shape {
        aarch64_thunks::write_tail(image, id, tail, out)
            .map_err(|why| format!("{}: a stub is out of reach: {why}", image.link.describe_place(id, 0)))?;
    }
    Ok(())
}

fn relocate_loaded(image: &Image<'_>, plain: &PlainAddresses, id: SectionId, out: &mut [u8]) -> Result<(), String> {
    let (link, section) = (image.link, image.link.section(id));
    let start = image.layout.section_address(id);
    let mut cuts = image.layout.shapes.cuts(id).cursor();
    let mut relocs = section.relocs.iter();
    while let Some(rela) = relocs.next() {
        if rela.r_info.get(LE) == link.isa.relax_hint {
            continue;
        }
        let Some(at) = cuts.map(rela.r_offset.get(LE)) else { continue };
        let place = start.wrapping_add(at);
        if out.get_mut(at as usize..).and_then(|field| plain.apply(image, section.file, rela, field, place)).is_some() {
            continue;
        }
        let site = link.site(section, rela).ok_or_else(|| link.describe_invalid(id, rela))?;
        let (room, next) = (cuts.room(site.offset), relocs.as_slice().first());
        if site.absorbs_next() {
            relocs.next();
        }
        if at > out.len() as u64 {
            return Err(describe_fault(link, id, &site, PatchError::Truncated.into()));
        }
        if section.content == Content::Frames && link.is_dead(&site.target.definition)
            || site.target.definition.place == Place::Dropped
        {
            continue;
        }
        let mut patch = Patch { image, id, out, at: at as usize, place, room, next };
        let applied = match link.arch() {
            Arch::X86_64 => x86_64::apply(&mut patch, &site),
            Arch::Aarch64 => aarch64::apply(&mut patch, &site),
            Arch::Riscv64 => riscv::apply(&mut patch, &site),
        };
        applied.map_err(|fault| describe_fault(link, id, &site, fault))?;
    }
    Ok(())
}

/// Debug info needs no tables, and may describe code that is gone.
fn relocate_unloaded(image: &Image<'_>, plain: &PlainAddresses, id: SectionId, out: &mut [u8]) -> Result<(), String> {
    let (link, section) = (image.link, image.link.section(id));
    let (start, table) = (image.layout.section_address(id), reloc::table(link.arch()));
    // What stands for dead code. In these two sections a pair of zeros would end a list.
    let tombstone = i64::from(matches!(section.name, b".debug_ranges" | b".debug_loc"));
    let mut shortcuts: [Option<Shortcut<'_>>; 32] = [None; 32];
    for rela in section.relocs {
        let shortcut = &mut shortcuts[rela.r_sym(LE, false) as usize % 32];
        if shortcut.is_none_or(|known| known.info != rela.r_info.get(LE))
            && let Some(found) = Shortcut::find(image, section.file, rela)
        {
            *shortcut = Some(found);
        }
        if shortcut.as_ref().is_some_and(|known| known.info == rela.r_info.get(LE) && known.apply(rela, out).is_some())
        {
            continue;
        }
        let offset = rela.r_offset.get(LE);
        let place = start.wrapping_add(offset);
        if out
            .get_mut(offset as usize..)
            .and_then(|field| plain.apply(image, section.file, rela, field, place))
            .is_some()
        {
            continue;
        }
        let found = table.get(rela.r_type(LE, false).0 as usize).copied().flatten();
        let (Some(reloc), Some(target)) = (found, link.reference(section.file, rela.r_sym(LE, false))) else {
            return Err(link.describe_invalid(id, rela));
        };
        let site = Site { reloc, offset, addend: rela.r_addend.get(LE), target, action: Action::Direct };
        let value = match reloc.operand {
            _ if link.is_dead(&target.definition) => {
                if matches!(reloc.field, Field::Data(_)) {
                    tombstone
                } else {
                    0
                }
            }
            Operand::Address if reloc.base == reloc::Base::Zero => {
                image.layout.address(&target.definition, site.addend) as i64
            }
            _ => image.value(&site, place),
        };
        let field = out.get_mut(site.offset as usize..).ok_or(PatchError::Truncated);
        field
            .and_then(|field| reloc.patch(field, value))
            .map_err(|error| describe_fault(link, id, &site, error.into()))?;
    }
    Ok(())
}

#[cold]
fn describe_fault(link: &Link<'_>, id: SectionId, site: &Site, fault: Fault) -> String {
    match fault {
        Fault::Patch(error) => link.describe_site(id, site, &error.to_string()),
        Fault::Sequence => {
            link.describe_site(id, site, "it is not part of an instruction sequence that the ABI allows")
        }
    }
}

impl Patch<'_> {
    /// Stores `value` at the place as `reloc` says.
    #[inline]
    pub fn store(&mut self, reloc: &Reloc, value: i64) -> Result<(), Fault> {
        Ok(reloc.patch(&mut self.out[self.at..], value)?)
    }

    /// The same for the site's own relocation. A branch to a missing weak symbol is never taken,
    /// so it need only be in range.
    #[inline]
    pub fn store_branch_or_value(&mut self, site: &Site, value: i64) -> Result<(), Fault> {
        let is_never_taken = site.target.definition.place == Place::Undefined
            && site.action == Action::Direct
            && site.reloc.operand == Operand::Call;
        self.store(site.reloc, if is_never_taken && !site.reloc.range.contains(value) { 0 } else { value })
    }

    /// The 32-bit instruction at the place.
    pub fn instruction(&self) -> Result<u32, Fault> {
        Ok(u32::from_le_bytes(*self.out[self.at..].first_chunk().ok_or(PatchError::Truncated)?))
    }

    /// Writes `bytes` starting `back` bytes before the place.
    pub fn overwrite(&mut self, back: usize, bytes: &[u8]) -> Result<(), Fault> {
        let start = self.at.checked_sub(back).ok_or(Fault::Sequence)?;
        self.out.get_mut(start..start + bytes.len()).ok_or(PatchError::Truncated)?.copy_from_slice(bytes);
        Ok(())
    }

    /// Replaces the instruction at the place, and then stores `value` in it.
    pub fn replace(&mut self, instruction: u32, reloc: &Reloc, value: i64) -> Result<(), Fault> {
        self.overwrite(0, &instruction.to_le_bytes())?;
        self.store(reloc, value)
    }
}
