//! Decodes the relocations of a Mach-O object, with the addends that its bytes hold, and gives them to their atoms.

use super::model::*;
use super::object_file::{BAD_SECTION, InputSection, Reader, Referent, Result};
use object::{LittleEndian as LE, macho};
use rcc_asm::Arch;

/// A relocation with its offset in the section, and the addresses in the object of what it adds and subtracts.
pub struct Decoded {
    pub relocation: Relocation,
    pub address: Option<u64>,
    pub minus_address: u64,
}

impl Reader<'_, '_> {
    pub fn attach_relocations(&mut self, index: usize) -> Result<()> {
        let section = self.sections[index].clone();
        if section.pieces.is_empty() || section.relocations.is_empty() {
            return Ok(());
        }
        let mut decoded = self.decode(&section)?.into_iter().map(|decoded| decoded.relocation).peekable();
        for &(start, id) in &self.pieces[section.pieces] {
            let (atom, start) = (&mut self.link.atoms[id as usize], start - section.address);
            atom.relocations.start = self.link.relocations.len() as u32;
            while let Some(relocation) = decoded.next_if(|next| u64::from(next.offset) < start + atom.size) {
                self.link.relocations.push(Relocation { offset: relocation.offset - start as u32, ..relocation });
            }
            atom.relocations.end = self.link.relocations.len() as u32;
        }
        Ok(())
    }

    /// The relocations of a section, in order of offset.
    pub fn decode(&self, section: &InputSection) -> Result<Vec<Decoded>> {
        let mut list = Vec::with_capacity(section.relocations.len());
        let mut raw = section.relocations.iter().map(|relocation| relocation.info(LE));
        let is_x86 = self.link.arch == Arch::X86_64;
        while let Some(mut info) = raw.next() {
            let (offset, size) = (info.r_address, 1u8 << info.r_length);
            let mut addend =
                number_at(section.bytes, offset as usize, size).ok_or("a relocation lies outside its section")?;
            let mut minus = None;
            match (is_x86, info.r_type) {
                (true, macho::X86_64_RELOC_SUBTRACTOR) | (false, macho::ARM64_RELOC_SUBTRACTOR) => {
                    minus = Some(self.referent(&info)?);
                    info = raw.next().ok_or(UNPAIRED)?;
                }
                (false, macho::ARM64_RELOC_ADDEND) => {
                    addend = i64::from((info.r_symbolnum << 8) as i32 >> 8);
                    info = raw.next().ok_or(UNPAIRED)?;
                }
                (false, macho::ARM64_RELOC_UNSIGNED) | (true, _) => {}
                (false, _) => addend = 0,
            }
            let (kind, trailing) = match (minus, info.r_type.0, size) {
                (Some(minus), 0, 4 | 8) => (Kind::Difference { size, minus: minus.target }, 0),
                (None, 0, 8) => (Kind::Pointer, 0),
                (None, 1.., 4) if let Some(kind) = instruction_kind(is_x86, info.r_type) => kind,
                _ => return Err(format!("relocation type {} of {size} bytes is not supported", info.r_type.0).into()),
            };
            // An x86 distance counts from the end of its field. Without a symbol, it leads to an address in the object.
            let bias = if is_x86 && info.r_pcrel { 4 } else { 0 };
            let referent = if info.r_extern {
                self.referent(&info)?
            } else {
                let from = if info.r_pcrel { section.address + u64::from(offset) + 4 + trailing as u64 } else { 0 };
                let address = from.wrapping_add_signed(std::mem::replace(&mut addend, -trailing));
                let (atom, offset) =
                    self.place_in((info.r_symbolnum as usize).wrapping_sub(1), address).ok_or(BAD_SECTION)?;
                Referent { target: Target::Atom(atom), addend: offset as i64, address: Some(address) }
            };
            let total = addend.wrapping_add(referent.addend).wrapping_sub(minus.map_or(bias, |minus| minus.addend));
            list.push(Decoded {
                relocation: Relocation { offset, kind, target: referent.target, addend: total },
                address: referent.address.map(|address| address.wrapping_add_signed(addend)),
                minus_address: minus.and_then(|minus| minus.address).unwrap_or(0),
            });
        }
        list.sort_by_key(|decoded| decoded.relocation.offset);
        Ok(list)
    }

    fn referent(&self, info: &macho::RelocationInfo) -> Result<Referent> {
        let referent = self.symbols.get(info.r_symbolnum as usize).copied().flatten().filter(|_| info.r_extern);
        Ok(referent.ok_or("a relocation names a symbol that it cannot")?)
    }
}

const UNPAIRED: &str = "a relocation lacks the second of its pair";

/// The kind of a relocation on four bytes, and how many bytes of its instruction follow them.
fn instruction_kind(is_x86: bool, r_type: macho::RelocationType) -> Option<(Kind, i64)> {
    Some(match (is_x86, r_type) {
        (true, macho::X86_64_RELOC_SIGNED) => (Kind::Distance, 0),
        (true, macho::X86_64_RELOC_SIGNED_1) => (Kind::Distance, 1),
        (true, macho::X86_64_RELOC_SIGNED_2) => (Kind::Distance, 2),
        (true, macho::X86_64_RELOC_SIGNED_4) => (Kind::Distance, 4),
        (true, macho::X86_64_RELOC_BRANCH) | (false, macho::ARM64_RELOC_BRANCH26) => (Kind::Branch, 0),
        (true, macho::X86_64_RELOC_GOT) | (false, macho::ARM64_RELOC_POINTER_TO_GOT) => (Kind::SlotDistance, 0),
        (true, macho::X86_64_RELOC_GOT_LOAD | macho::X86_64_RELOC_TLV) => (Kind::LoadDistance, 0),
        (false, macho::ARM64_RELOC_PAGE21) => (Kind::Page, 0),
        (false, macho::ARM64_RELOC_PAGEOFF12) => (Kind::PageOffset, 0),
        (false, macho::ARM64_RELOC_GOT_LOAD_PAGE21 | macho::ARM64_RELOC_TLVP_LOAD_PAGE21) => (Kind::LoadPage, 0),
        (false, macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12 | macho::ARM64_RELOC_TLVP_LOAD_PAGEOFF12) => {
            (Kind::LoadPageOffset, 0)
        }
        _ => return None,
    })
}

/// The signed number in `size` bytes at `offset`.
#[inline]
pub fn number_at(bytes: &[u8], offset: usize, size: u8) -> Option<i64> {
    let rest = bytes.get(offset..)?;
    match size {
        4 => Some(i32::from_le_bytes(*rest.first_chunk()?).into()),
        8 => Some(i64::from_le_bytes(*rest.first_chunk()?)),
        _ => None,
    }
}
