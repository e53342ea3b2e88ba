//! Copies the atoms into the output and applies their relocations; makes the GOT and the stubs for that.
//!
//! What is in this image is reached directly, even where the code asked for the GOT. A stub jumps to
//! an import through its slot.

use rcc_asm::Arch;
use rcc_asm::reloc::{Reloc, aarch64, x86_64};

use super::layout::Image;
use super::model::*;
use crate::Error;
use crate::error::MAX_MESSAGES;
use crate::names::{Map, show};
use crate::symbols::SymbolId;

/// The targets that have an entry in the GOT or a stub.
#[derive(Default)]
pub struct Slots {
    pub got: Vec<Target>,
    pub stubs: Vec<Target>,
    /// By whether it is a stub.
    indices: Map<(Target, bool), u64>,
}

/// What dyld must do to the pointers at these addresses.
#[derive(Default)]
pub struct Fixups {
    pub rebases: Vec<u64>,
    pub binds: Vec<(SymbolId, i64, u64)>,
}

/// `adrp x16, 0; ldr x16, [x16]; br x16`
const AARCH64_STUB: [u32; 3] = [0x9000_0010, 0xf940_0210, 0xd61f_0200];
/// `jmp *0(%rip)`
const X86_64_STUB: [u8; 6] = [0xff, 0x25, 0, 0, 0, 0];
const X86_64_MOV: u8 = 0x8b;
const X86_64_LEA: u8 = 0x8d;

pub fn stub_size(arch: Arch) -> u64 {
    (if arch == Arch::Aarch64 { size_of_val(&AARCH64_STUB) } else { X86_64_STUB.len() }) as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    Direct,
    Slot,
    Stub,
}

#[inline]
fn route(kind: Kind, def: Def) -> Route {
    match (kind, def) {
        (Kind::SlotDistance, _) => Route::Slot,
        (_, Def::Atom(..)) => Route::Direct,
        (Kind::LoadDistance | Kind::LoadPage | Kind::LoadPageOffset, _) => Route::Slot,
        (Kind::Branch, _) => Route::Stub,
        _ => Route::Direct,
    }
}

impl Slots {
    pub fn plan(link: &Link) -> Slots {
        let mut slots = Slots::default();
        for relocation in link.live_atoms().flat_map(|(_, atom)| link.relocations_of(atom)) {
            match route(relocation.kind, link.def(relocation.target)) {
                Route::Direct => {}
                Route::Slot => slots.add(relocation.target, false),
                Route::Stub => slots.add(relocation.target, true),
            }
        }
        let live_entries = link.unwind.iter().filter(|entry| link.atom(entry.place.0).is_live);
        live_entries.filter_map(|entry| entry.personality).for_each(|personality| slots.add(personality, false));
        slots
    }

    fn add(&mut self, target: Target, is_stub: bool) {
        let list = if is_stub { &mut self.stubs } else { &mut self.got };
        if *self.indices.entry((target, is_stub)).or_insert(list.len() as u64) == list.len() as u64 {
            list.push(target);
            if is_stub {
                self.add(target, false);
            }
        }
    }
}

impl Image<'_, '_> {
    pub fn slot_address(&self, target: Target) -> u64 {
        self.section(GOT).address + 8 * self.slots.indices[&(target, false)]
    }
}

pub fn write_atoms(image: &Image, out: &mut [u8]) -> Result<Fixups, Error> {
    let (link, mut fixups, mut errors) = (image.link, Fixups::default(), Vec::new());
    for (id, atom) in link.live_atoms().filter(|(_, atom)| !atom.bytes.is_empty()) {
        let section = image.section(atom.section);
        let bytes = &mut out[(section.file_offset + atom.address - section.address) as usize..][..atom.bytes.len()];
        bytes.copy_from_slice(atom.bytes);
        for relocation in link.relocations_of(atom) {
            if let Err(why) = apply(image, atom, relocation, bytes, &mut fixups)
                && errors.len() < MAX_MESSAGES
            {
                let target = match relocation.target {
                    Target::Symbol(symbol) => show(link.symbols.name(symbol)).into_owned(),
                    Target::Atom(atom) => link.describe(atom),
                };
                errors.push(format!("{} cannot refer to {target}: {why}", link.describe(id)));
            }
        }
    }
    for (&target, bytes) in image.slots.got.iter().zip(image.contents(GOT, out).chunks_exact_mut(8)) {
        bytes.copy_from_slice(&pointer(image, target, 0, image.slot_address(target), &mut fixups).to_le_bytes());
    }
    let (size, start) = (stub_size(link.arch), image.section(STUBS).address);
    let stubs = image.contents(STUBS, out).chunks_exact_mut(size as usize);
    for ((&target, bytes), place) in image.slots.stubs.iter().zip(stubs).zip((start..).step_by(size as usize)) {
        errors.extend(write_stub(link.arch, bytes, place, image.slot_address(target)).err());
    }
    Error::from_all(errors).map(|()| fixups)
}

fn write_stub(arch: Arch, bytes: &mut [u8], place: u64, slot: u64) -> Result<(), String> {
    if arch == Arch::X86_64 {
        bytes.copy_from_slice(&X86_64_STUB);
        return patch(x86_64::R_X86_64_PC32, &mut bytes[2..], slot.wrapping_sub(place + 6));
    }
    bytes.copy_from_slice(AARCH64_STUB.map(u32::to_le_bytes).as_flattened());
    patch(aarch64::R_AARCH64_ADR_PREL_PG_HI21, bytes, page(slot).wrapping_sub(page(place)))?;
    patch(aarch64::R_AARCH64_LDST64_ABS_LO12_NC, &mut bytes[4..], slot)
}

/// What a pointer holds in the file.
fn pointer(image: &Image, target: Target, addend: i64, place: u64, fixups: &mut Fixups) -> u64 {
    let def = image.link.def(target);
    match (def, target) {
        (Def::Import(_), Target::Symbol(symbol)) => {
            fixups.binds.push((symbol, addend, place));
            return 0;
        }
        (Def::Atom(..), _) => fixups.rebases.push(place),
        _ => {}
    }
    image.address(def).wrapping_add_signed(addend)
}

#[inline]
fn apply(
    image: &Image,
    atom: &Atom,
    relocation: &Relocation,
    bytes: &mut [u8],
    fixups: &mut Fixups,
) -> Result<(), String> {
    let (link, Relocation { offset, kind, target, addend }) = (image.link, *relocation);
    let (def, place) = (link.def(target), atom.address + u64::from(offset));
    let route = route(kind, def);
    let address = match (route, def) {
        (Route::Slot, _) => image.slot_address(target),
        (Route::Stub, _) => image.section(STUBS).address + stub_size(link.arch) * image.slots.indices[&(target, true)],
        (Route::Direct, Def::Atom(..)) => image.address(def),
        _ if kind == Kind::Pointer => 0,
        _ => return Err("it is not in this image, so it must be reached through the GOT".to_owned()),
    };
    let value = address.wrapping_add_signed(addend);
    let (before, field) = bytes.split_at_mut(offset as usize);
    match kind {
        Kind::Pointer => {
            let value = match def {
                // A descriptor holds its variable's offset in the template.
                Def::Atom(to, _) if link.section_of(to).is_thread_template() => {
                    value.wrapping_sub(image.layout.thread_template)
                }
                Def::Atom(..) | Def::Import(_) if link.sections[atom.section as usize].segment == b"__TEXT" => {
                    return Err("a pointer cannot be in __TEXT, which dyld does not write to".to_owned());
                }
                _ => pointer(image, target, addend, place, fixups),
            };
            patch(x86_64::R_X86_64_64, field, value)
        }
        Kind::Difference { size, minus } => {
            let row = if size == 8 { x86_64::R_X86_64_64 } else { aarch64::R_AARCH64_ABS32 };
            patch(row, field, value.wrapping_sub(image.address(link.def(minus))))
        }
        Kind::Branch if link.arch == Arch::Aarch64 => {
            patch(aarch64::R_AARCH64_CALL26, field, value.wrapping_sub(place))
        }
        Kind::LoadDistance if route == Route::Direct => {
            let [.., opcode @ X86_64_MOV, _] = before else { return Err("a GOT load is not on a `mov`".to_owned()) };
            *opcode = X86_64_LEA;
            patch(x86_64::R_X86_64_PC32, field, value.wrapping_sub(place))
        }
        Kind::Branch | Kind::Distance | Kind::SlotDistance | Kind::LoadDistance => {
            patch(x86_64::R_X86_64_PC32, field, value.wrapping_sub(place))
        }
        Kind::Page | Kind::LoadPage => {
            patch(aarch64::R_AARCH64_ADR_PREL_PG_HI21, field, page(value).wrapping_sub(page(place)))
        }
        Kind::PageOffset | Kind::LoadPageOffset => {
            let word: &mut [u8; 4] = field.first_chunk_mut().ok_or("the field lies outside its atom")?;
            if kind == Kind::LoadPageOffset && route == Route::Direct {
                // The `ldr` becomes an `add` of the same registers.
                *word = (0x9100_0000 | u32::from_le_bytes(*word) & 0x3ff).to_le_bytes();
            }
            patch(page_offset_row(u32::from_le_bytes(*word)), field, value)
        }
    }
}

/// Mach-O leaves it to the linker to see how an instruction scales its offset.
fn page_offset_row(word: u32) -> &'static Reloc {
    let is_load_or_store = word & 0x3b00_0000 == 0x3900_0000;
    match word >> 30 {
        _ if !is_load_or_store => aarch64::R_AARCH64_ADD_ABS_LO12_NC,
        0 if word & 0x0480_0000 == 0x0480_0000 => aarch64::R_AARCH64_LDST128_ABS_LO12_NC,
        0 => aarch64::R_AARCH64_LDST8_ABS_LO12_NC,
        1 => aarch64::R_AARCH64_LDST16_ABS_LO12_NC,
        2 => aarch64::R_AARCH64_LDST32_ABS_LO12_NC,
        _ => aarch64::R_AARCH64_LDST64_ABS_LO12_NC,
    }
}

fn page(address: u64) -> u64 {
    address & !0xfff
}

#[inline]
fn patch(row: &Reloc, field: &mut [u8], value: u64) -> Result<(), String> {
    row.patch(field, value as i64).map_err(|why| why.to_string())
}
