//! Orders the sections, groups them into segments, and gives everything its address.

use std::ops::Range;

use rcc_asm::Arch;

use super::command_line::Kind as OutputKind;
use super::headers;
use super::model::*;
use super::relocate::{Slots, stub_size};
use crate::Error;
use crate::names::show;

const MAX_SECTIONS: usize = 255;
/// Bind opcodes have four bits for a segment.
const MAX_SEGMENTS: usize = 16;
const MAX_FILE_SIZE: u64 = rcc_files::size_limit(2 << 30);

#[derive(Default)]
pub struct Layout<'a> {
    pub base: u64,
    pub page_size: u64,
    pub segments: Vec<Segment<'a>>,
    /// The sections that the output has.
    pub order: Vec<SectionId>,
    /// By `SectionId`.
    pub sections: Vec<Placed>,
    /// The address of what each thread gets a copy of.
    pub thread_template: u64,
}

#[derive(Clone, Default)]
pub struct Segment<'a> {
    pub name: &'a [u8],
    pub address: u64,
    pub size: u64,
    pub file_offset: u64,
    pub file_size: u64,
    /// Its part of `Layout::order`.
    pub sections: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Placed {
    /// From 1; 0 for a section that is left out.
    pub number: u8,
    pub align_log2: u8,
    pub address: u64,
    pub size: u64,
    pub file_offset: u64,
}

/// A link in which everything has its address.
pub struct Image<'i, 'a> {
    pub link: &'i Link<'a>,
    pub layout: &'i Layout<'a>,
    pub slots: &'i Slots,
}

impl Image<'_, '_> {
    /// Zero for what is not in this image.
    #[inline]
    pub fn address(&self, def: Def) -> u64 {
        match def {
            Def::Atom(atom, offset) => self.link.atom(atom).address.wrapping_add(offset),
            Def::Absolute(value) => value,
            _ => 0,
        }
    }

    pub fn section(&self, id: SectionId) -> Placed {
        self.layout.sections[id as usize]
    }

    pub fn contents<'o>(&self, id: SectionId, out: &'o mut [u8]) -> &'o mut [u8] {
        &mut out[self.section(id).file_offset as usize..][..self.section(id).size as usize]
    }
}

impl<'a> Layout<'a> {
    pub fn linkedit(&self) -> &Segment<'a> {
        self.segments.last().expect("there is always a __LINKEDIT")
    }
}

/// Sorts the sections. Zeros end a segment, and the two parts of the thread template touch.
pub fn rank<'a>(link: &Link<'a>, id: SectionId) -> (usize, &'a [u8], u8, SectionId) {
    let section = &link.sections[id as usize];
    let usual: [&[u8]; 3] = [b"__TEXT", b"__DATA_CONST", b"__DATA"];
    let within = match (id, section.kind()) {
        _ if section.is_code() && !section.is_zeroed() => 0,
        (UNWIND_INFO | EH_FRAME, _) => 2,
        (_, flags::THREAD_DATA) => 3,
        (_, flags::THREAD_ZEROFILL) => 4,
        (_, flags::ZEROFILL) => 5,
        _ => 1,
    };
    (usual.iter().position(|&name| name == section.segment).unwrap_or(usual.len()), section.segment, within, id)
}

pub fn lay_out<'a>(link: &mut Link<'a>, slots: &Slots, unwind_info_size: u64) -> Result<Layout<'a>, Error> {
    let is_executable = link.options.kind == OutputKind::Executable;
    let mut layout = Layout {
        base: if is_executable { 1 << 32 } else { 0 },
        page_size: if link.arch == Arch::Aarch64 { 0x4000 } else { 0x1000 },
        ..Layout::default()
    };
    size_sections(link, slots, unwind_info_size, &mut layout)?;

    layout.segments.extend(is_executable.then(|| Segment {
        name: b"__PAGEZERO",
        size: layout.base,
        ..Segment::default()
    }));
    let (segment_of, mut first) = (|id: &SectionId| link.sections[*id as usize].segment, 0);
    for group in layout.order.chunk_by(|a, b| segment_of(a) == segment_of(b)) {
        layout.segments.push(Segment {
            name: segment_of(&group[0]),
            sections: first..first + group.len(),
            ..Segment::default()
        });
        first += group.len();
    }
    layout.segments.push(Segment { name: b"__LINKEDIT", sections: first..first, ..Segment::default() });
    if layout.order.len() > MAX_SECTIONS || layout.segments.len() > MAX_SEGMENTS {
        return Err(Error::new(format!(
            "the output can have at most {MAX_SECTIONS} sections in {MAX_SEGMENTS} segments"
        )));
    }

    let mut used = headers::size(&Image { link, layout: &layout, slots }) + link.options.header_padding;
    let (mut address, mut file_offset) = (layout.base, 0);
    for segment in layout.segments.iter_mut().skip(is_executable.into()) {
        let mut filled = used;
        for (&id, index) in layout.order[segment.sections.clone()].iter().zip(segment.sections.clone()) {
            let section = &mut layout.sections[id as usize];
            section.number = index as u8 + 1;
            section.address = (address + used).next_multiple_of(1 << section.align_log2);
            used = section.address - address + section.size;
            if !link.sections[id as usize].is_zeroed() {
                (section.file_offset, filled) = (file_offset + section.address - address, used);
            }
        }
        (segment.address, segment.file_offset) = (address, file_offset);
        [segment.size, segment.file_size] = [used, filled].map(|size| size.next_multiple_of(layout.page_size));
        (address, file_offset, used) = (address + segment.size, file_offset + segment.file_size, 0);
    }
    if file_offset > MAX_FILE_SIZE {
        return Err(Error::new("the output is larger than the limit of 2 GiB"));
    }

    for &(atom, is_end) in &link.boundaries {
        let atom = &mut link.atoms[atom as usize];
        atom.address = if is_end { layout.sections[atom.section as usize].size } else { 0 };
    }
    link.atoms.iter_mut().for_each(|atom| atom.address += layout.sections[atom.section as usize].address);
    link.atoms[HEADER as usize].address = layout.base;
    let template = layout.order.iter().find(|&&id| link.sections[id as usize].is_thread_template());
    layout.thread_template = template.map_or(0, |&id| layout.sections[id as usize].address);
    Ok(layout)
}

/// Gives each atom its offset in its section, and lists the sections that have any.
fn size_sections(link: &mut Link, slots: &Slots, unwind_info_size: u64, layout: &mut Layout) -> Result<(), Error> {
    let mut sections = vec![Placed::default(); link.sections.len()];
    let mut has_atoms = vec![false; sections.len()];
    has_atoms[TEXT as usize] = true;
    for atom in link.atoms.iter_mut().skip(1).filter(|atom| atom.is_live) {
        let section = &mut sections[atom.section as usize];
        atom.address = section.size.next_multiple_of(1 << atom.align_log2);
        (section.size, section.align_log2) =
            ((atom.address + atom.size).min(1 << 48), section.align_log2.max(atom.align_log2));
        has_atoms[atom.section as usize] = true;
    }
    sections[STUBS as usize] =
        Placed { size: slots.stubs.len() as u64 * stub_size(link.arch), align_log2: 2, ..Placed::default() };
    sections[GOT as usize] = Placed { size: slots.got.len() as u64 * 8, align_log2: 3, ..Placed::default() };
    sections[UNWIND_INFO as usize] = Placed { size: unwind_info_size, align_log2: 2, ..Placed::default() };
    sections[EH_FRAME as usize].align_log2 = 3;

    let in_template = |index: &usize| link.sections[*index].is_thread_template();
    let template_align =
        (0..sections.len()).filter(in_template).map(|index| sections[index].align_log2).max().unwrap_or(0);
    (0..sections.len()).filter(in_template).for_each(|index| sections[index].align_log2 = template_align);
    for (section, placed) in link.sections.iter().zip(&mut sections) {
        if matches!(section.kind(), flags::THREAD_DESCRIPTORS | flags::CONSTRUCTORS | flags::DESTRUCTORS) {
            placed.align_log2 = placed.align_log2.max(3);
        }
        if 1 << placed.align_log2 > layout.page_size {
            let limit = layout.page_size >> 10;
            return Err(Error::new(format!(
                "{} is aligned to more than the {limit} KiB that macOS keeps",
                show(section.name)
            )));
        }
    }
    layout.order = (0..sections.len() as SectionId)
        .filter(|&id| has_atoms[id as usize] || sections[id as usize].size > 0)
        .collect();
    layout.order.sort_by_key(|&id| rank(link, id));
    layout.sections = sections;
    Ok(())
}
