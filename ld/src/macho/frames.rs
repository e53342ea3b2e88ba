//! Reads how an object's functions unwind: `__compact_unwind`, and `__eh_frame` for what that cannot say.
//!
//! Each record of `__eh_frame` becomes an atom. Its pointers often have no relocations, being plain
//! distances in the object, so they are given some here.

use gimli::{DwEhPe, EndianSlice, LittleEndian, Reader as _};

use super::decode::{Decoded, number_at};
use super::model::*;
use super::object_file::{InputSection, Reader, Result};
use super::unwind_info::MODE_MASK;
use crate::names::Map;

const COMPACT_ENTRY_SIZE: usize = 32;
const MALFORMED: &str = "the unwind information is malformed";

/// A common information entry: its atom, and how its frames encode their function and their LSDA.
#[derive(Clone, Copy)]
struct Cie {
    atom: AtomId,
    function: DwEhPe,
    lsda: Option<DwEhPe>,
}

impl<'a> Reader<'_, 'a> {
    pub fn read_unwind(&mut self, compact: Option<&InputSection<'a>>, frames: Option<&InputSection<'a>>) -> Result<()> {
        let mut entries = compact.map_or(Ok(Vec::new()), |section| self.compact_entries(section))?;
        frames.map_or(Ok(()), |section| self.frame_entries(section, &mut entries))?;
        // The sort is stable, so a compact entry wins.
        entries.sort_by_key(|entry| entry.place);
        entries.dedup_by_key(|entry| entry.place);
        let first = self.link.unwind.len();
        self.link.unwind.extend(entries);
        // A literal may be an earlier object's atom, but only in a malformed object is it a function.
        if first > 0 && !self.link.unwind[first - 1..].iter().take(2).is_sorted_by_key(|entry| entry.place) {
            return Err(MALFORMED.into());
        }
        Ok(())
    }

    fn compact_entries(&self, section: &InputSection) -> Result<Vec<Unwind>> {
        let (relocations, mut entries) = (self.decode(section)?, Vec::new());
        for (index, bytes) in section.bytes.chunks_exact(COMPACT_ENTRY_SIZE).enumerate() {
            let pointer = |offset: usize| relocation_at(&relocations, index * COMPACT_ENTRY_SIZE + offset);
            let encoding = number_at(bytes, 12, 4).ok_or(MALFORMED)? as u32;
            if let Some(place) = self.place_at(pointer(0).and_then(|function| function.address).ok_or(MALFORMED)?)
                && encoding & MODE_MASK != self.link.arch.macho_dwarf_unwind_mode()
            {
                let [personality, lsda] =
                    [16, 24].map(|offset| pointer(offset).map(|to| (to.relocation.target, to.relocation.addend)));
                entries.push(Unwind {
                    place,
                    encoding,
                    personality: personality.map(|pointer| pointer.0),
                    lsda,
                    fde: None,
                });
            }
        }
        Ok(entries)
    }

    fn frame_entries(&mut self, section: &InputSection<'a>, entries: &mut Vec<Unwind>) -> Result<()> {
        let (relocations, mut cies, mut next) = (self.decode(section)?, Map::default(), 0);
        while let Some(length @ 1..) = number_at(section.bytes, next, 4) {
            let (start, first) = (next, self.link.relocations.len() as u32);
            next += length as usize + 4;
            let bytes = section.bytes.get(start..next).ok_or(MALFORMED)?;
            let atom = Atom {
                bytes,
                size: bytes.len() as u64,
                object: self.object,
                section: EH_FRAME,
                keep: Keep::IfUsed,
                ..Atom::default()
            };
            let atom = self.link.add_atom(atom);
            let difference = |offset: usize, size, target, addend: i64, minus| Relocation {
                offset: offset as u32,
                kind: Kind::Difference { size, minus: Target::Atom(minus) },
                target: Target::Atom(target),
                addend,
            };
            match number_at(bytes, 4, 4).ok_or(MALFORMED)? {
                0 => {
                    cies.insert(start, read_cie(atom, bytes)?);
                    let own = relocations.iter().map(|decoded| decoded.relocation);
                    let own = own.filter(|relocation| (start..next).contains(&(relocation.offset as usize)));
                    self.link.relocations.extend(
                        own.map(|relocation| Relocation { offset: relocation.offset - start as u32, ..relocation }),
                    );
                }
                back => {
                    let cie = *cies.get(&(start + 4).wrapping_sub(back as usize)).ok_or(MALFORMED)?;
                    self.link.relocations.push(difference(4, 4, atom, 4, cie.atom));
                    // The function's address and length come first, then the length of the rest, in one byte.
                    let lsda = cie
                        .lsda
                        .map(|encoding| Ok::<_, &str>((9 + 2 * usize::from(pointer_size(cie.function)?), encoding)));
                    for (offset, encoding) in [(8, cie.function)].into_iter().chain(lsda.transpose()?) {
                        let size = pointer_size(encoding)?;
                        let distance = match relocation_at(&relocations, start + offset) {
                            Some(pair) => pair.address.ok_or(MALFORMED)?.wrapping_sub(pair.minus_address),
                            None => number_at(bytes, offset, size).ok_or(MALFORMED)? as u64,
                        };
                        let address = (section.address + (start + offset) as u64).wrapping_add(distance);
                        let Some(place) = self.place_at(address).filter(|_| distance != 0) else { continue };
                        self.link.relocations.push(difference(
                            offset,
                            size,
                            place.0,
                            (place.1 as i64).wrapping_sub(offset as i64),
                            atom,
                        ));
                        let encoding = self.link.arch.macho_dwarf_unwind_mode();
                        entries.extend((offset == 8).then_some(Unwind {
                            place,
                            encoding,
                            personality: None,
                            lsda: None,
                            fde: Some(atom),
                        }));
                    }
                }
            }
            self.link.atoms[atom as usize].relocations = first..self.link.relocations.len() as u32;
        }
        Ok(())
    }
}

fn relocation_at(relocations: &[Decoded], offset: usize) -> Option<&Decoded> {
    let index = relocations.binary_search_by_key(&offset, |decoded| decoded.relocation.offset as usize);
    Some(&relocations[index.ok()?])
}

fn read_cie(atom: AtomId, bytes: &[u8]) -> Result<Cie> {
    let mut rest = EndianSlice::new(bytes, LittleEndian);
    rest.skip(9)?;
    let augmentation = rest.read_null_terminated_slice()?;
    // The two alignment factors and the return address's register.
    (0..3).try_for_each(|_| rest.skip_leb128())?;
    let mut cie = Cie { atom, function: gimli::DW_EH_PE_absptr, lsda: None };
    for letter in augmentation.slice() {
        match letter {
            b'z' => rest.skip_leb128()?,
            b'R' => cie.function = DwEhPe(rest.read_u8()?),
            b'L' => cie.lsda = Some(DwEhPe(rest.read_u8()?)),
            b'P' => {
                let size = pointer_size(DwEhPe(rest.read_u8()?))?;
                rest.skip(size.into())?;
            }
            _ => {}
        }
    }
    Ok(cie)
}

fn pointer_size(encoding: DwEhPe) -> std::result::Result<u8, &'static str> {
    match (encoding.application(), encoding.0 & 7) {
        (gimli::DW_EH_PE_pcrel, 0 | 4) => Ok(8),
        (gimli::DW_EH_PE_pcrel, 3) => Ok(4),
        _ => Err("__eh_frame has a pointer that is not a distance of 4 or 8 bytes"),
    }
}
