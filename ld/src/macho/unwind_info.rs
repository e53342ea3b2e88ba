//! Writes `__unwind_info`, the table in which the unwinder looks up a function's compact encoding
//! (`<mach-o/compact_unwind_encoding.h>`).
//!
//! A row holds from its address to the next row's. The rows lie in pages, under an index.

use rcc_asm::Arch;

use super::layout::{Image, rank};
use super::model::*;
use crate::Error;

pub const MODE_MASK: u32 = 0x0f00_0000;
/// This encoding reads the frame's size out of the function, so it cannot be shared.
const X86_64_STACK_INDIRECT: u32 = 0x0300_0000;
const HAS_LSDA: u32 = 0x4000_0000;
const PERSONALITY_SHIFT: u32 = 28;
const MAX_PERSONALITIES: usize = 3;
const MAX_FDE_OFFSET: u64 = 0xff_ffff;
const ROWS_PER_PAGE: usize = 511;
const REGULAR_PAGE: u32 = 2;
const HEADER_WORDS: usize = 7;

#[derive(Default)]
pub struct UnwindInfo {
    rows: Vec<Unwind>,
    personalities: Vec<Target>,
    /// The last atom of code.
    last: AtomId,
}

impl UnwindInfo {
    pub fn plan(link: &Link) -> Result<UnwindInfo, Error> {
        let mut info = UnwindInfo::default();
        if link.unwind.is_empty() {
            return Ok(info);
        }
        let mut functions: Vec<(AtomId, &Atom)> =
            link.live_atoms().filter(|&(id, atom)| link.section_of(id).is_code() && atom.size > 0).collect();
        functions.sort_by(|a, b| {
            if a.1.section == b.1.section {
                a.0.cmp(&b.0)
            } else {
                rank(link, a.1.section).cmp(&rank(link, b.1.section))
            }
        });
        for (atom, _) in functions {
            let entries = link.unwind_of(atom);
            let none = Unwind { place: (atom, 0), encoding: 0, personality: None, lsda: None, fde: None };
            let gap = entries.first().is_none_or(|first| first.place.1 > 0).then_some(none);
            gap.iter().chain(entries).try_for_each(|&entry| info.add(link.arch, entry))?;
            info.last = atom;
        }
        Ok(info)
    }

    fn add(&mut self, arch: Arch, mut row: Unwind) -> Result<(), Error> {
        if let Some(personality) = row.personality {
            let index =
                self.personalities.iter().position(|&known| known == personality).unwrap_or(self.personalities.len());
            if index == MAX_PERSONALITIES {
                return Err(Error::new(format!(
                    "compact unwinding allows only {MAX_PERSONALITIES} personality routines"
                )));
            }
            self.personalities.extend((index == self.personalities.len()).then_some(personality));
            row.encoding |= (index as u32 + 1) << PERSONALITY_SHIFT;
        }
        row.encoding |= if row.lsda.is_some() { HAS_LSDA } else { 0 };
        let is_indirect = arch == Arch::X86_64 && row.encoding & MODE_MASK == X86_64_STACK_INDIRECT;
        let may_share = row.lsda.is_none() && row.fde.is_none() && !is_indirect;
        if !may_share || self.rows.last().is_none_or(|last| last.encoding != row.encoding) {
            self.rows.push(row);
        }
        Ok(())
    }

    /// The offsets of the index, of the list of LSDAs, of the first page, and of the end.
    fn offsets(&self) -> [u32; 4] {
        let pages = self.rows.len().div_ceil(ROWS_PER_PAGE);
        let index = 4 * (HEADER_WORDS + self.personalities.len());
        let lsdas = index + 12 * (pages + 1);
        let first_page = lsdas + 8 * self.rows.iter().filter(|row| row.lsda.is_some()).count();
        [index, lsdas, first_page, first_page + 8 * (pages + self.rows.len())].map(|offset| offset as u32)
    }

    pub fn size(&self) -> u64 {
        if self.rows.is_empty() { 0 } else { self.offsets()[3].into() }
    }

    pub fn write(&self, image: &Image, out: &mut [u8]) {
        if self.rows.is_empty() {
            return;
        }
        let from_base = |address: u64| address.wrapping_sub(image.layout.base) as u32;
        let function = |row: &Unwind| from_base(image.address(Def::Atom(row.place.0, row.place.1)));
        let [index_offset, lsdas_offset, pages_offset, _] = self.offsets();
        let (mut index, mut lsdas, mut pages) = (Vec::new(), Vec::new(), Vec::new());
        for page in self.rows.chunks(ROWS_PER_PAGE) {
            index.extend([
                function(&page[0]),
                pages_offset + 4 * pages.len() as u32,
                lsdas_offset + 4 * lsdas.len() as u32,
            ]);
            pages.extend([REGULAR_PAGE, 8 | (page.len() as u32) << 16]);
            for row in page {
                // Without an offset, the unwinder searches.
                let fde = row.fde.map(|fde| image.link.atom(fde).address - image.section(EH_FRAME).address);
                pages.extend([
                    function(row),
                    row.encoding | fde.filter(|&offset| offset <= MAX_FDE_OFFSET).unwrap_or(0) as u32,
                ]);
                if let Some((lsda, addend)) = row.lsda {
                    lsdas.extend([
                        function(row),
                        from_base(image.address(image.link.def(lsda)).wrapping_add_signed(addend)),
                    ]);
                }
            }
        }
        let last = image.link.atom(self.last);
        index.extend([from_base(last.address + last.size), 0, pages_offset]);
        let after_header = 4 * HEADER_WORDS as u32;
        let header =
            [1, after_header, 0, after_header, self.personalities.len() as u32, index_offset, index.len() as u32 / 3];
        let personalities = self.personalities.iter().map(|&target| from_base(image.slot_address(target)));
        let words = header.into_iter().chain(personalities).chain(index).chain(lsdas).chain(pages);
        words
            .zip(image.contents(UNWIND_INFO, out).chunks_exact_mut(4))
            .for_each(|(word, bytes)| bytes.copy_from_slice(&word.to_le_bytes()));
    }
}
