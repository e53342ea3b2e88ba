//! Unwind tables: `.eh_frame` and its index, `.eh_frame_hdr`.
//!
//! `.eh_frame` is a list of records. An FDE describes one function, and points back to a CIE, which
//! holds what many functions share. The linker drops the FDEs of dead functions and all but the
//! first copy of each CIE. An FDE does not keep its function alive; a live function keeps alive
//! what its FDE and CIE name, which are its exception table and personality routine.

use std::ops::Range;

use object::elf;

use super::image::Image;
use super::model::*;
use super::prepare::sort_relocations;
use super::shape::{Cuts, Shapes};
use crate::Error;
use crate::files::Storage;
use crate::names::Map;

const NONE: u32 = u32::MAX;
const INDEX_HEADER_SIZE: usize = 12;

#[derive(Default)]
pub struct Frames {
    records: Vec<Record>,
    /// The `.eh_frame` sections in link order, each with its records.
    sections: Vec<(SectionId, Range<usize>)>,
    /// By section: its first FDE, from which `next` leads to the rest.
    first_fde: Vec<u32>,
}

struct Record {
    section: SectionId,
    bytes: Range<u32>,
    relocs: Range<u32>,
    /// For an FDE, its CIE. For a CIE, the copy that stands for it, or `NONE` while it is unused.
    cie: u32,
    is_fde: bool,
    /// For an FDE, the section of its function.
    function: SectionId,
    next: u32,
    live: bool,
}

impl Frames {
    pub fn split<'a>(link: &mut Link<'a>, storage: &'a Storage) -> Result<Frames, Error> {
        let is_frames = |section: &Section<'_>| {
            section.name == b".eh_frame" && section.is_alloc() && section.kind != elf::SHT_NOBITS
        };
        let ids: Vec<SectionId> =
            link.live_sections().filter(|entry| is_frames(entry.1)).map(|entry| entry.0).collect();
        for id in &ids {
            let section = &mut link.sections[id.index()];
            // Padding between sections would read as the end of the list.
            (section.content, section.kind, section.align) = (Content::Frames, elf::SHT_PROGBITS, 1);
            section.flags = elf::SHF_ALLOC | section.flags & elf::SHF_WRITE;
            sort_relocations(section, storage);
        }
        let mut frames = Frames::default();
        for (&id, records) in ids.iter().zip(link.workers.map(&ids, |&id| read_records(link, id))) {
            let object = &link.objects[link.section(id).file as usize];
            let records = records.ok_or_else(|| object.malformed("a record in .eh_frame is invalid"))?;
            let first = frames.records.len();
            frames.sections.push((id, first..first + records.len()));
            let renumber =
                |record: Record| Record { cie: if record.is_fde { record.cie + first as u32 } else { NONE }, ..record };
            frames.records.extend(records.into_iter().map(renumber));
        }
        if link.options.gc_sections && !frames.records.is_empty() {
            frames.first_fde = vec![NONE; link.sections.len()];
            for (index, record) in frames.records.iter_mut().enumerate() {
                if let Some(first) = frames.first_fde.get_mut(record.function.index()) {
                    record.next = std::mem::replace(first, index as u32);
                }
            }
        }
        Ok(frames)
    }

    /// Calls `follow` with the relocations of the records that describe `function`, and their object.
    #[inline]
    pub fn unwind_references(&self, link: &Link<'_>, function: SectionId, mut follow: impl FnMut(u32, &[Rela])) {
        let mut next = self.first_fde.get(function.index()).copied().unwrap_or(NONE);
        while let Some(fde) = self.records.get(next as usize) {
            let file = link.section(fde.section).file;
            follow(file, &fde.relocs(link)[1..]);
            follow(file, self.records[fde.cie as usize].relocs(link));
            next = fde.next;
        }
    }

    /// Cuts out the records that are not needed, and adds the list's end marker and its index.
    pub fn prune(&mut self, link: &mut Link<'_>) -> Shapes {
        let mut distinct_cies = Map::default();
        let mut fde_count = 0;
        for index in 0..self.records.len() {
            let Record { function, cie, .. } = self.records[index];
            if !link.sections.get(function.index()).is_some_and(|section| section.live) {
                continue;
            }
            self.records[index].live = true;
            fde_count += 1;
            let record = &mut self.records[cie as usize];
            if record.cie == NONE {
                let section = link.section(record.section);
                let target = |rela: &Rela| {
                    (link.reference(section.file, rela.r_sym(LE, false)).map(|it| it.symbol), rela.r_addend.get(LE))
                };
                let targets: Vec<_> = record.relocs(link).iter().map(target).collect();
                let bytes = &section.data[record.bytes.start as usize..record.bytes.end as usize];
                record.cie = *distinct_cies.entry((section.rule, bytes, targets)).or_insert(cie);
                record.live = record.cie == cie;
            }
        }

        let mut shapes = Shapes::default();
        for (id, range) in &self.sections {
            let (mut cuts, mut kept_end) = (Cuts::default(), 0);
            for record in self.records[range.clone()].iter().filter(|record| record.live) {
                cuts.push(kept_end, record.bytes.start.into());
                kept_end = record.bytes.end.into();
            }
            cuts.push(kept_end, link.section(*id).size);
            if !cuts.is_empty() {
                shapes.set(*id, cuts.finish());
            }
        }
        // Start-up code may register the list even when it is empty.
        let is_registered = self.sections.iter().any(|(id, _)| link.section(*id).size <= 4);
        if fde_count > 0 || is_registered {
            link.add_section(Section::new(".eh_frame", elf::SHT_PROGBITS, elf::SHF_ALLOC, 1).holding(&[0; 4]));
            link.sections[self.sections[0].0.index()].align = 8;
        }
        if fde_count > 0 && link.options.eh_frame_header {
            let section = Section::new(".eh_frame_hdr", elf::SHT_PROGBITS, elf::SHF_ALLOC, 4);
            link.add_section(Section {
                content: Content::FrameIndex,
                size: (INDEX_HEADER_SIZE + 8 * fde_count) as u64,
                ..section
            });
        }
        self.sections.sort_by_key(|entry| entry.0);
        shapes
    }

    /// Points each FDE of a section that has been written at the CIE that was kept.
    pub fn point_at_cies(&self, image: Image<'_>, id: SectionId, out: &mut [u8]) {
        let range = self.sections[self.sections.partition_point(|entry| entry.0 < id)].1.clone();
        let start = image.layout.section_address(id);
        for fde in self.records[range].iter().filter(|record| record.is_fde && record.live) {
            let cie = &self.records[self.records[fde.cie as usize].cie as usize];
            let field = fde.address(image).wrapping_add(4);
            let distance = field.wrapping_sub(cie.address(image)) as u32;
            out[field.wrapping_sub(start) as usize..][..4].copy_from_slice(&distance.to_le_bytes());
        }
    }

    /// Writes `.eh_frame_hdr`: a table from function to FDE, sorted for binary search.
    pub fn write_index(&self, image: Image<'_>, address: u64, out: &mut [u8]) -> Result<(), Error> {
        let link = image.link;
        let offset = |target: u64| i32::try_from(target.wrapping_sub(address) as i64).ok();
        let entry = |fde: &Record| {
            let rela = &fde.relocs(link)[0];
            let function = link.reference(link.section(fde.section).file, rela.r_sym(LE, false))?.definition;
            Some([offset(image.layout.address(&function, rela.r_addend.get(LE)))?, offset(fde.address(image))?])
        };
        let fdes = self.records.iter().filter(|record| record.is_fde && record.live);
        let too_far = || Error::new("code lies more than 2 GiB from .eh_frame_hdr");
        let mut table: Vec<[i32; 2]> = fdes.map(entry).collect::<Option<_>>().ok_or_else(too_far)?;
        table.sort();
        let start = self
            .records
            .iter()
            .find(|record| record.live)
            .and_then(|first| offset(first.address(image).wrapping_sub(4)));
        // A version, and the encodings of the start of `.eh_frame`, of the count and of the table.
        let [pc_relative, unsigned, table_relative] = [0x1b, 0x03, 0x3b];
        let header = [
            i32::from_le_bytes([1, pc_relative, unsigned, table_relative]),
            start.ok_or_else(too_far)?,
            table.len() as i32,
        ];
        for (bytes, word) in out.chunks_exact_mut(4).zip(header.iter().chain(table.as_flattened())) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Ok(())
    }
}

impl Record {
    fn relocs<'a>(&self, link: &Link<'a>) -> &'a [Rela] {
        &link.section(self.section).relocs[self.relocs.start as usize..self.relocs.end as usize]
    }

    fn address(&self, image: Image<'_>) -> u64 {
        image.layout.offset_address(self.section, self.bytes.start.into())
    }
}

fn read_records(link: &Link<'_>, id: SectionId) -> Option<Vec<Record>> {
    let section = link.section(id);
    let object = &link.objects[section.file as usize];
    let word = |at: u32| Some(u32::from_le_bytes(*section.data.get(at as usize..)?.first_chunk()?));
    let mut records: Vec<Record> = Vec::with_capacity(section.relocs.len() + 1);
    let (mut start, mut first_reloc) = (0, 0);
    while (start as usize) < section.data.len() {
        let length = word(start)?;
        let end = start.checked_add(4)?.checked_add(length).filter(|&end| end as usize <= section.data.len())?;
        let relocs = &section.relocs[first_reloc as usize..];
        let count = relocs.iter().take_while(|rela| rela.r_offset.get(LE) < end.into()).count() as u32;
        if length != 0 {
            let back = word(start + 4).filter(|_| length >= 4)?;
            let (mut cie, mut function) = (0, SectionId::DROPPED);
            if back != 0 {
                let cie_start = (start + 4).checked_sub(back)?;
                cie = records
                    .binary_search_by_key(&cie_start, |it| it.bytes.start)
                    .ok()
                    .filter(|&at| !records[at].is_fde)? as u32;
                // The object's own definition counts here, even if another object's won.
                let first = relocs.first().filter(|rela| count > 0 && rela.r_offset.get(LE) == u64::from(start) + 8);
                let symbol =
                    first.map(|rela| rela.r_sym(LE, false) as usize).filter(|&symbol| symbol < object.symbols.len());
                if let Some(Place::Section(own)) = symbol.map(|symbol| object.definition(symbol).place) {
                    function = own;
                }
            }
            let (bytes, relocs) = (start..end, first_reloc..first_reloc + count);
            records.push(Record {
                section: id,
                bytes,
                relocs,
                cie,
                is_fde: back != 0,
                function,
                next: NONE,
                live: false,
            });
        }
        (start, first_reloc) = (end, first_reloc + count);
    }
    Some(records)
}
