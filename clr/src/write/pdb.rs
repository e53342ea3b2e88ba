//! The portable PDB, which gives each method's lines.

use super::metadata::{Metadata, MethodLines};
use super::streams::{Cell, Streams, row_of, signed, table::*, token, unsigned};
use crate::code::Line;

/// C has no GUID of its own among the languages, so this is C++'s.
const LANGUAGE: [u8; 16] = *b"\xb7\xd0\x12\x3a\x6c\xc2\xd0\x11\xb4\x42\x00\xa0\x24\x4a\x1d\xd2";
/// From here up, a line cannot be encoded or has a special meaning.
const LINE_LIMIT: u32 = 0xfe_efee;

/// `id` must match the assembly's debug directory.
pub fn write(documents: &[String], metadata: &Metadata, id: &[u8; 20]) -> Vec<u8> {
    let mut streams = Streams::new();
    streams.guids.push(LANGUAGE);
    for path in documents {
        let mut name = vec![b'/'];
        path.split('/').for_each(|part| unsigned(&mut name, streams.blob_offset(part.as_bytes())));
        let name = streams.blob(&name);
        streams.add(DOCUMENT, &[name, Cell::Guid(0), Cell::Blob(0), Cell::Guid(1)]);
    }
    for method in &metadata.lines {
        let (document, points) = sequence_points(method);
        let points = streams.blob(&points);
        streams.add(METHOD_DEBUG_INFORMATION, &[Cell::Row(token(DOCUMENT, document)), points]);
    }
    let present = || (0..DOCUMENT).filter(|&table| metadata.streams.rows(table) > 0);
    let mut header = [&id[..], &metadata.entry.to_le_bytes()].concat();
    header.extend(present().fold(0, |mask: u64, table| mask | 1 << table).to_le_bytes());
    header.extend(present().flat_map(|table| metadata.streams.rows(table).to_le_bytes()));
    streams.write("PDB v1.0", Some(("#Pdb", &header)))
}

/// Gives the row of the method's document, or 0 if it has several, and the blob. Each point is one column wide.
fn sequence_points(method: &MethodLines) -> (u32, Vec<u8>) {
    let is_encodable = |point: &&(u32, Line)| (1..LINE_LIMIT).contains(&point.1.line);
    // Of the lines at one offset, only the last has code.
    let distinct = method.lines.chunk_by(|a, b| a.0 == b.0).filter_map(<[(u32, Line)]>::last);
    let points: Vec<(u32, Line)> = distinct.filter(is_encodable).copied().collect();
    let Some(&(_, first)) = points.first() else { return (0, Vec::new()) };
    let has_one_file = points.iter().all(|point| point.1.file == first.file);
    let mut blob = Vec::new();
    unsigned(&mut blob, row_of(method.locals));
    if !has_one_file {
        unsigned(&mut blob, first.file + 1);
    }
    let mut previous: Option<(u32, Line)> = None;
    for (offset, at) in points {
        let at = Line { column: at.column.min(u16::MAX - 1), ..at };
        if previous.is_some_and(|previous| previous.1.file != at.file) {
            blob.push(0);
            unsigned(&mut blob, at.file + 1);
        }
        unsigned(&mut blob, offset - previous.map_or(0, |previous| previous.0));
        blob.extend([0, 1]);
        match previous.replace((offset, at)) {
            None => [at.line, at.column.into()].into_iter().for_each(|start| unsigned(&mut blob, start)),
            Some((_, before)) => {
                signed(&mut blob, at.line as i32 - before.line as i32);
                signed(&mut blob, i32::from(at.column) - i32::from(before.column));
            }
        }
    }
    (if has_one_file { first.file + 1 } else { 0 }, blob)
}
