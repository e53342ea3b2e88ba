//! Writes what dyld reads in `__LINKEDIT`: the programs that rebase and bind pointers, the trie of
//! exports, and the starts of functions (`<mach-o/loader.h>`, `dyld_info_command`).

use std::ops::Range;

use super::command_line::Loading;
use super::headers::{Linkedit, append_piece};
use super::layout::Image;
use super::model::*;
use super::relocate::Fixups;
use crate::symbols::Strength;

const POINTER: u8 = 1;
const REBASE_SET_TYPE: u8 = 0x10;
const REBASE_SET_PLACE: u8 = 0x20;
const REBASE_ADVANCE: u8 = 0x30;
const REBASE_TIMES: u8 = 0x60;
const BIND_SET_ORDINAL: u8 = 0x20;
const BIND_SET_FLAT_LOOKUP: u8 = 0x3e;
const BIND_SET_SYMBOL: u8 = 0x40;
const BIND_SET_TYPE: u8 = 0x50;
const BIND_SET_ADDEND: u8 = 0x60;
const BIND_SET_PLACE: u8 = 0x70;
const BIND: u8 = 0x90;
const DONE: u8 = 0;
const EXPORT_THREAD_LOCAL: u64 = 1;
const EXPORT_ABSOLUTE: u64 = 2;
const EXPORT_WEAK: u64 = 4;

pub fn append(image: &Image, mut fixups: Fixups, linkedit: &mut Linkedit, out: &mut Vec<u8>) {
    fixups.rebases.sort_unstable();
    fixups.binds.sort_unstable();
    let exports = exports(image);
    linkedit.has_weak_exports = exports.iter().any(|export| export.flags & EXPORT_WEAK != 0);
    linkedit.rebases = append_piece(out, |out| rebases(image, &fixups, out));
    linkedit.binds = append_piece(out, |out| binds(image, &fixups, out));
    linkedit.exports = append_piece(out, |out| trie(&exports, out));
    linkedit.function_starts = append_piece(out, |out| function_starts(image, out));
}

/// The index of the segment that holds `address`, and the offset in it.
fn locate(image: &Image, address: u64) -> (u8, u64) {
    let index = image.layout.segments.partition_point(|segment| segment.address <= address) - 1;
    (index as u8, address - image.layout.segments[index].address)
}

fn rebases(image: &Image, fixups: &Fixups, out: &mut Vec<u8>) {
    if fixups.rebases.is_empty() {
        return;
    }
    out.push(REBASE_SET_TYPE | POINTER);
    let mut cursor = None;
    for run in fixups.rebases.chunk_by(|&a, &b| a + 8 == b && locate(image, b).1 != 0) {
        let (segment, offset) = locate(image, run[0]);
        match cursor {
            Some((same, reached)) if same == segment && reached <= offset => {
                with_uleb(REBASE_ADVANCE, offset - reached, out)
            }
            _ => with_uleb(REBASE_SET_PLACE | segment, offset, out),
        }
        with_uleb(REBASE_TIMES, run.len() as u64, out);
        cursor = Some((segment, offset + 8 * run.len() as u64));
    }
    out.push(DONE);
}

fn binds(image: &Image, fixups: &Fixups, out: &mut Vec<u8>) {
    if fixups.binds.is_empty() {
        return;
    }
    out.push(BIND_SET_TYPE | POINTER);
    let (link, mut last_addend) = (image.link, 0);
    for uses in fixups.binds.chunk_by(|a, b| a.0 == b.0) {
        let symbol = &link.symbols[uses[0].0].data;
        match symbol.def {
            Def::Import(Some(dylib)) => with_uleb(BIND_SET_ORDINAL, link.dylibs[dylib as usize].ordinal.into(), out),
            _ => out.push(BIND_SET_FLAT_LOOKUP),
        }
        out.push(BIND_SET_SYMBOL | u8::from(is_weak_import(link, symbol)));
        out.extend(link.symbols.name(uses[0].0).iter().chain(&[0]));
        for &(_, addend, place) in uses {
            if std::mem::replace(&mut last_addend, addend) != addend {
                out.push(BIND_SET_ADDEND);
                push_sleb(addend, out);
            }
            let (segment, offset) = locate(image, place);
            with_uleb(BIND_SET_PLACE | segment, offset, out);
            out.push(BIND);
        }
    }
    out.push(DONE);
}

/// Whether dyld may leave the import null.
pub fn is_weak_import(link: &Link, symbol: &Global) -> bool {
    !symbol.is_needed
        || matches!(symbol.def, Def::Import(Some(dylib)) if link.dylibs[dylib as usize].loading == Loading::Weak)
}

struct Export<'a> {
    name: &'a [u8],
    flags: u64,
    address: u64,
}

fn exports<'a>(image: &Image<'_, 'a>) -> Vec<Export<'a>> {
    let link = image.link;
    let export = |id| {
        let (name, symbol) = (link.symbols.name(id), &link.symbols[id]);
        match symbol.data.def {
            _ if symbol.data.is_hidden => None,
            Def::Absolute(address) => Some(Export { name, flags: EXPORT_ABSOLUTE, address }),
            def @ Def::Atom(atom, _) if link.atom(atom).is_live => {
                let kind =
                    if link.section_of(atom).kind() == flags::THREAD_DESCRIPTORS { EXPORT_THREAD_LOCAL } else { 0 };
                let flags = kind | if symbol.strength == Strength::Weak { EXPORT_WEAK } else { 0 };
                Some(Export { name, flags, address: image.address(def).wrapping_sub(image.layout.base) })
            }
            _ => None,
        }
    };
    let mut exports: Vec<Export> = link.symbols.ids().filter_map(export).collect();
    exports.sort_unstable_by_key(|export| export.name);
    exports
}

/// The names in `exports` that share their first `depth` bytes.
struct Node {
    exports: Range<usize>,
    depth: usize,
    children: Range<usize>,
}

fn trie(exports: &[Export], out: &mut Vec<u8>) {
    if exports.is_empty() {
        return;
    }
    let (mut nodes, mut done) = (vec![Node { exports: 0..exports.len(), depth: 0, children: 0..0 }], 0);
    while let Some(&Node { exports: Range { mut start, end }, depth, .. }) = nodes.get(done) {
        let first_child = nodes.len();
        start += usize::from(exports[start].name.len() == depth);
        for group in exports[start..end].chunk_by(|a, b| a.name[depth] == b.name[depth]) {
            let (first, last) = (&group[0].name[depth..], &group[group.len() - 1].name[depth..]);
            let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
            nodes.push(Node { exports: start..start + group.len(), depth: depth + shared, children: 0..0 });
            start += group.len();
        }
        nodes[done].children = first_child..nodes.len();
        done += 1;
    }

    // A node's size depends on the offsets of its children, which only grow from one round to the next.
    let (start, mut offsets, mut has_moved) = (out.len(), vec![0; nodes.len()], true);
    while std::mem::take(&mut has_moved) {
        out.truncate(start);
        for (index, node) in nodes.iter().enumerate() {
            let (offset, own) = (out.len() - start, &exports[node.exports.start]);
            has_moved |= std::mem::replace(&mut offsets[index], offset) != offset;
            out.push(0);
            if own.name.len() == node.depth {
                with_uleb(own.flags as u8, own.address, out);
                out[start + offset] = (out.len() - start - offset - 1) as u8;
            }
            out.push(node.children.len() as u8);
            for child in node.children.clone() {
                out.extend_from_slice(&exports[nodes[child].exports.start].name[node.depth..nodes[child].depth]);
                with_uleb(0, offsets[child] as u64, out);
            }
        }
    }
}

fn function_starts(image: &Image, out: &mut Vec<u8>) {
    let functions = image.link.live_atoms().filter(|&(id, atom)| image.link.section_of(id).is_code() && atom.size > 0);
    let mut starts: Vec<u64> = [image.layout.base].into_iter().chain(functions.map(|(_, atom)| atom.address)).collect();
    starts.sort_unstable();
    starts.windows(2).for_each(|pair| push_uleb(pair[1] - pair[0], out));
    out.push(0);
}

fn with_uleb(byte: u8, value: u64, out: &mut Vec<u8>) {
    out.push(byte);
    push_uleb(value, out);
}

fn push_uleb(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn push_sleb(mut value: i64, out: &mut Vec<u8>) {
    while !(-0x40..0x40).contains(&value) {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8 & 0x7f);
}
