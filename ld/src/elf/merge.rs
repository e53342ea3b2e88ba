//! Keeps one copy of each string or constant in `SHF_MERGE` sections.
//!
//! Sections of one kind that are bound for one place form a group. The first becomes the group's
//! leader and holds every distinct piece, in the order first seen. The rest take no room.

use object::elf;

use super::model::*;
use super::rules::default_output;
use super::shape::{Pieces, Shape, Shapes};
use crate::Error;
use crate::names::{self, Map, Names};

#[derive(Default)]
pub struct Merged<'a> {
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    members: Vec<SectionId>,
    pieces: Names<'a>,
    /// Where each piece starts in the output.
    starts: Vec<u32>,
    size: u64,
    /// For each member, its pieces' offsets in the input and the output.
    maps: Vec<Pieces>,
}

pub fn merge_sections<'a>(link: &Link<'a>) -> Merged<'a> {
    let mut numbers = Map::default();
    let mut lists: Vec<Vec<SectionId>> = Vec::new();
    for (id, section) in link.live_sections().filter(|(_, section)| is_mergeable(section)) {
        let output = if section.rule == super::rules::ORPHAN {
            default_output(section, link.script.replaces_layout)
        } else {
            b""
        };
        let key = (section.rule, output, section.flags.without(elf::SHF_GROUP), section.entry_size, section.align);
        let number = *numbers.entry(key).or_insert(lists.len());
        lists.resize_with(lists.len().max(number + 1), Vec::new);
        lists[number].push(id);
    }
    Merged { groups: link.workers.map(&lists, |members| merge_group(link, members)) }
}

fn is_mergeable(section: &Section<'_>) -> bool {
    let unit = section.entry_size as usize;
    section.flags.contains(elf::SHF_MERGE)
        && !section.flags.intersects(elf::SHF_WRITE | elf::SHF_TLS)
        && section.content == Content::Input
        && section.relocs.is_empty()
        && unit > 0
        && !section.data.is_empty()
        && section.data.len().is_multiple_of(unit)
}

fn merge_group<'a>(link: &Link<'a>, members: &[SectionId]) -> Group<'a> {
    let mut maps = link.workers.map(members, |&id| Pieces::new(members[0], split(link.section(id))));
    let align = u64::from(link.section(members[0]).align);
    let (mut pieces, mut starts, mut size) = (Names::default(), Vec::new(), 0u64);
    pieces.reserve(maps.iter().map(|map| map.offsets.len()).max().unwrap_or(0));
    for (&id, map) in members.iter().zip(&mut maps) {
        let (data, map) = (link.section(id).data, &mut map.offsets);
        for index in 0..map.len() {
            let (start, hash) = map[index];
            let piece = &data[start as usize..map.get(index + 1).map_or(data.len(), |next| next.0 as usize)];
            let (number, is_new) = pieces.insert_hashed(piece, hash);
            if is_new {
                size = size.next_multiple_of(align);
                starts.push(size as u32);
                size += piece.len() as u64;
            }
            map[index].1 = starts[number as usize];
        }
    }
    Group { members: members.to_vec(), pieces, starts, size, maps }
}

/// Each piece's offset and hash.
fn split(section: &Section<'_>) -> Vec<(u32, u32)> {
    let (data, unit) = (section.data, section.entry_size as usize);
    let is_text = section.flags.contains(elf::SHF_STRINGS);
    let mut pieces = Vec::with_capacity(data.len() / if is_text { 24 } else { unit } + 1);
    let mut start = 0;
    while start < data.len() {
        let rest = &data[start..];
        let last_unit = match unit {
            _ if !is_text => Some(0),
            1 => memchr::memchr(0, rest),
            _ => rest.chunks_exact(unit).position(|letter| letter.iter().all(|&byte| byte == 0)),
        };
        let length = last_unit.map_or(rest.len(), |last| (last + 1) * unit);
        pieces.push((start as u32, names::hash(&rest[..length])));
        start += length;
    }
    pieces
}

impl<'a> Merged<'a> {
    /// Gives each group's members their new sizes and shapes.
    pub fn install(&mut self, link: &mut Link<'a>, shapes: &mut Shapes) -> Result<(), Error> {
        for group in &mut self.groups {
            let leader = group.members[0];
            if group.size > u32::MAX.into() {
                return Err(Error::new(format!(
                    "merged section {} is over 4 GiB",
                    names::show(link.section(leader).name)
                )));
            }
            for (&id, pieces) in group.members.iter().zip(group.maps.drain(..)) {
                shapes.set(id, Shape::Merged(pieces));
                let section = &mut link.sections[id.index()];
                (section.content, section.size, section.align) =
                    if id == leader { (Content::Merged, group.size, section.align) } else { (Content::Absorbed, 0, 1) };
            }
        }
        self.groups.sort_by_key(|group| group.members[0]);
        Ok(())
    }

    /// Writes the part of a leader's contents that starts at `offset`.
    pub fn write(&self, leader: SectionId, offset: u64, out: &mut [u8]) {
        let group = &self.groups[self.groups.partition_point(|group| group.members[0] < leader)];
        let (offset, end) = (offset as usize, offset as usize + out.len());
        let first = group.starts.partition_point(|&start| start as usize <= offset) - 1;
        for (&start, piece) in group.starts[first..].iter().zip(&group.pieces.all()[first..]) {
            let start = start as usize;
            if start >= end {
                break;
            }
            let (from, to) = (start.max(offset), (start + piece.len()).min(end));
            if from < to {
                out[from - offset..to - offset].copy_from_slice(&piece[from - start..to - start]);
            }
        }
    }
}
