//! Writes the linked file.
//!
//! The file is a list of pieces, each of which can be produced alone. Neighbouring pieces form
//! chunks. A worker builds a chunk in a buffer that it reuses and writes it at its offset, so the
//! whole output is never in memory and no fresh pages are touched.

use std::path::Path;
use std::sync::Mutex;

use object::{elf, pod};
use rcc_asm::Arch;
use rcc_files::{Mode, Output};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::dynamic::Dynamic;
use super::frames::Frames;
use super::headers::{self, Header, SectionTable};
use super::image::Image;
use super::layout::Literal;
use super::merge::Merged;
use super::model::*;
use super::plan::Class;
use super::symtab::{Block, SymbolTablePlan};
use super::{arch, defined, relocate};
use crate::Error;
use crate::options::BuildId;

/// A large file is written faster in large chunks; a small one is not worth a large buffer.
const SMALL_CHUNK: u64 = 128 << 10;
const LARGE_CHUNK: u64 = 512 << 10;
const LARGE_FILE: u64 = 4 << 20;
/// Tables that can be written in parts are split at this size, a multiple of their entries'.
const PART_SIZE: u64 = 96 << 10;
/// Other gaps are holes in the file, and cost nothing.
pub const MAX_FILL: u64 = rcc_files::size_limit(1 << 30);

pub struct Contents<'c> {
    pub image: Image<'c>,
    pub frames: &'c Frames,
    pub merged: &'c Merged<'c>,
    pub dynamic: &'c Dynamic,
    pub plain: relocate::PlainAddresses,
}

struct Piece<'c> {
    offset: u64,
    size: u64,
    source: Source<'c>,
}

enum Source<'c> {
    /// A section, from this offset in it.
    Section(SectionId, u64),
    Bytes(&'c [u8]),
    /// A repeated pattern, from this offset in it.
    Fill(&'c [u8], u64),
    Symbols(&'c Block<'c>),
    WideIndexes(&'c Block<'c>),
    Names(&'c Block<'c>),
}

/// The caller commits the file that is returned.
pub fn write_output(contents: &Contents<'_>, path: &Path) -> Result<Output, Error> {
    let (image, link) = (contents.image, contents.image.link);
    let mut pieces = section_pieces(image);
    let fills = pieces.iter().filter(|piece| matches!(piece.source, Source::Fill(..)));
    if fills.map(|piece| piece.size).sum::<u64>() > MAX_FILL {
        return Err(Error::new(
            "the gaps that a pattern fills exceed the limit of 1 GiB; check the addresses of the sections",
        ));
    }
    let symbols = if link.is_raw_binary() { None } else { SymbolTablePlan::new(image) };
    let (leader, trailer);
    if !link.is_raw_binary() {
        let (mut table, mut end) = (section_table(contents), image.layout.file_size);
        if let Some(symbols) = &symbols {
            add_symbol_table(symbols, &mut table, &mut end, &mut pieces)?;
        }
        trailer = table.finish(end);
        leader = leading_headers(image, &trailer)?;
        pieces.insert(0, Piece::bytes(0, &leader));
        pieces.push(Piece::bytes(end, &trailer.bytes));
    }
    pieces.sort_by_key(|piece| piece.offset);

    let mut output = Output::create(path, Mode::Executable).map_err(|why| cannot_write(path, why))?;
    let size = pieces.last().map_or(0, |last| last.offset + last.size).max(image.layout.file_size);
    output.reserve(size).map_err(|why| cannot_write(path, why))?;
    let is_large_and_dense = size >= LARGE_FILE && pieces.iter().map(|piece| piece.size).sum::<u64>() > size / 2;
    if is_large_and_dense {
        output.preallocate(size);
    }
    let chunks = chunks(&pieces, if is_large_and_dense { LARGE_CHUNK } else { SMALL_CHUNK });
    let buffers = Mutex::new(Vec::<Vec<u8>>::new());
    let results = link.workers.map(&chunks, |chunk| {
        let mut buffer = buffers.lock().ok().and_then(|mut free| free.pop()).unwrap_or_default();
        contents.build_chunk(chunk, &mut buffer)?;
        output.write_at(chunk[0].offset, &buffer).map_err(|why| cannot_write(path, why))?;
        let hash = if matches!(link.options.build_id, Some(BuildId::Hash(_))) {
            xxh3_128_with_seed(&buffer, chunk[0].offset)
        } else {
            0
        };
        _ = buffers.lock().map(|mut free| free.push(buffer));
        Ok::<u128, Error>(hash)
    });
    Error::from_all(
        results.iter().filter_map(|result| result.as_ref().err()).flat_map(|error| error.messages.clone()).collect(),
    )?;
    let hashes: Vec<u8> = results.into_iter().flatten().flat_map(u128::to_le_bytes).collect();
    write_build_id(image, &hashes, &output).map_err(|why| cannot_write(path, why))?;
    Ok(output)
}

pub fn cannot_write(path: &Path, why: std::io::Error) -> Error {
    Error::new(format!("cannot write {}: {why}", path.display()))
}

impl<'c> Piece<'c> {
    fn bytes(offset: u64, bytes: &'c [u8]) -> Piece<'c> {
        Piece { offset, size: bytes.len() as u64, source: Source::Bytes(bytes) }
    }
}

fn section_pieces(image: Image<'_>) -> Vec<Piece<'_>> {
    let (link, layout) = (image.link, image.layout);
    let mut pieces = Vec::new();
    let mut literals = &layout.literals[..];
    for (index, (output, placed)) in image.plan.outputs.iter().zip(&layout.outputs).enumerate() {
        let own: &[Literal];
        (own, literals) = literals.split_at(literals.partition_point(|literal| literal.output == index));
        if !output.has_contents() || placed.size == 0 || link.is_raw_binary() && !output.takes_memory() {
            continue;
        }
        let offset_of = |address: u64| placed.offset.wrapping_add(address.wrapping_sub(placed.address));
        let first = pieces.len();
        for id in output.sections() {
            let (offset, size, section) =
                (offset_of(layout.section_address(id)), layout.section_size(link, id), link.section(id));
            let step = if matches!(section.content, Content::Merged | Content::DynamicRelocs) {
                PART_SIZE
            } else {
                size.max(1)
            };
            let parts = (0..if section.kind == elf::SHT_NOBITS { 0 } else { size }).step_by(step as usize);
            pieces.extend(parts.map(|start| Piece {
                offset: offset + start,
                size: step.min(size - start),
                source: Source::Section(id, start),
            }));
        }
        pieces.extend(
            own.iter()
                .filter(|literal| !literal.is_fill)
                .map(|literal| Piece::bytes(offset_of(literal.address), &literal.bytes)),
        );

        // Execution runs through the gaps between the fragments of `.init` and `.fini`.
        let runs_through =
            link.arch() == Arch::X86_64 && output.class == Class::Code && !output.name.starts_with(b".text");
        if runs_through || own.iter().any(|literal| literal.is_fill) {
            let fills: Vec<(u64, &[u8])> =
                own.iter().filter(|it| it.is_fill).map(|it| (offset_of(it.address), &it.bytes[..])).collect();
            let default: &[u8] = if runs_through { &[arch::x86_64::NOP] } else { &[0] };
            let mut taken: Vec<(u64, u64)> = pieces[first..].iter().map(|piece| (piece.offset, piece.size)).collect();
            taken.extend(fills.iter().map(|fill| (fill.0, 0)).chain([(placed.offset + placed.size, 0)]));
            taken.sort_unstable();
            let mut end = placed.offset;
            for (offset, size) in taken {
                let pattern =
                    fills[..fills.partition_point(|fill| fill.0 <= end)].last().map_or(default, |fill| fill.1);
                let parts = (end..offset).step_by(PART_SIZE as usize);
                pieces.extend(parts.map(|at| Piece {
                    offset: at,
                    size: PART_SIZE.min(offset - at),
                    source: Source::Fill(pattern, at - end),
                }));
                end = end.max(offset + size);
            }
        }
    }
    pieces
}

/// Where the file is cut depends only on its layout, so the build ID does too.
fn chunks<'p, 'c>(mut pieces: &'p [Piece<'c>], limit: u64) -> Vec<&'p [Piece<'c>]> {
    let mut chunks = Vec::new();
    while let [first, rest @ ..] = pieces {
        let chunk;
        (chunk, pieces) = pieces
            .split_at(1 + rest.iter().take_while(|piece| piece.offset + piece.size - first.offset <= limit).count());
        chunks.push(chunk);
    }
    chunks
}

impl Contents<'_> {
    fn build_chunk(&self, chunk: &[Piece<'_>], buffer: &mut Vec<u8>) -> Result<(), Error> {
        let start = chunk[0].offset;
        buffer.clear();
        buffer.resize(chunk.iter().map(|piece| piece.offset + piece.size - start).max().unwrap_or(0) as usize, 0);

        for piece in chunk {
            let out = &mut buffer[(piece.offset - start) as usize..][..piece.size as usize];
            match piece.source {
                Source::Section(id, from) => self.write_section(id, from, out)?,
                Source::Bytes(bytes) => out.copy_from_slice(bytes),
                Source::Fill(pattern, from) => {
                    out.iter_mut()
                        .zip(pattern.iter().cycle().skip(from as usize % pattern.len()))
                        .for_each(|(byte, fill)| *byte = *fill);
                }
                Source::Symbols(block) => block.write_symbols(self.image, out),
                Source::WideIndexes(block) => block.write_wide_indexes(self.image, out),
                Source::Names(block) => block.write_names(out),
            }
        }
        Ok(())
    }

    fn write_section(&self, id: SectionId, from: u64, out: &mut [u8]) -> Result<(), Error> {
        let image = self.image;
        match image.link.section(id).content {
            Content::Input => relocate::write_section(&image, &self.plain, id, out).map_err(Error::new)?,
            Content::Frames => {
                relocate::write_section(&image, &self.plain, id, out).map_err(Error::new)?;
                self.frames.point_at_cies(image, id, out);
            }
            Content::Merged => self.merged.write(id, from, out),
            Content::Absorbed => {}
            Content::Got => image.write_got(out),
            Content::GotPlt => image.write_got_plt(out),
            Content::Plt => image.write_plt(out)?,
            Content::DynamicRelocs => image.write_dynamic_relocs(from as usize / size_of::<Rela>(), out),
            Content::PltRelocs => image.write_plt_relocs(out),
            Content::DynamicSymbols => self.dynamic.write_symbols(image, out),
            Content::DynamicTable => self.dynamic.write_table(image, out),
            Content::FrameIndex => self.frames.write_index(image, image.layout.section_address(id), out)?,
        }
        Ok(())
    }
}

fn section_table(contents: &Contents<'_>) -> SectionTable {
    let image = contents.image;
    let present = || image.plan.outputs.iter().zip(&image.layout.outputs).filter(|entry| entry.1.size > 0);
    let index_of = |kind| {
        present()
            .find(|entry| entry.0.kind == kind && entry.0.class != Class::Unloaded)
            .map_or(0, |entry| entry.1.index)
    };
    let (symbols, strings) = (index_of(elf::SHT_DYNSYM), index_of(elf::SHT_STRTAB));
    let mut table = SectionTable::default();
    for (output, placed) in present() {
        let (link, info) = match output.kind {
            elf::SHT_DYNSYM => (strings, 1),
            elf::SHT_DYNAMIC => (strings, 0),
            elf::SHT_GNU_VERDEF => (strings, contents.dynamic.version_definitions),
            elf::SHT_GNU_VERNEED => (strings, contents.dynamic.version_needs),
            elf::SHT_RELA | elf::SHT_HASH | elf::SHT_GNU_HASH | elf::SHT_GNU_VERSYM => (symbols, 0),
            _ => (0, 0),
        };
        // An address from a script or an option may be less aligned than the contents.
        let align = placed.align.min(1 << (placed.address | 1 << 62).trailing_zeros());
        let (kind, flags, entry_size) = (output.kind, output.flags, output.entry_size.into());
        table.add(
            output.name,
            Header {
                kind,
                flags,
                address: placed.address,
                offset: placed.offset,
                size: placed.size,
                link,
                info,
                align,
                entry_size,
            },
        );
    }
    table
}

fn add_symbol_table<'c>(
    plan: &'c SymbolTablePlan<'c>,
    table: &mut SectionTable,
    end: &mut u64,
    pieces: &mut Vec<Piece<'c>>,
) -> Result<(), Error> {
    if plan.names_size > u32::MAX.into() {
        return Err(Error::new("the symbols' names are over 4 GiB; link with -s"));
    }
    let index = table.next_index();
    let mut add_pieces = |start: u64, entry_size: u64, source: fn(&'c Block<'c>) -> Source<'c>| {
        let piece = |block: &'c Block<'c>| Piece {
            offset: start + block.first * entry_size,
            size: block.symbols.len() as u64 * entry_size,
            source: source(block),
        };
        pieces.extend(plan.blocks.iter().map(piece));
    };
    add_pieces(
        table.append(b".symtab", Header::symbols(plan.count, plan.local_count, index + 1), end),
        size_of::<Sym>() as u64,
        Source::Symbols,
    );
    let names = table.append(b".strtab", Header::strings(plan.names_size), end);
    if index > elf::SHN_LORESERVE.into() {
        let header = Header { link: index, ..Header::table(elf::SHT_SYMTAB_SHNDX, plan.count, 4) };
        add_pieces(table.append(b".symtab_shndx", header, end), 4, Source::WideIndexes);
    }
    pieces.extend(plan.blocks.iter().map(|block| Piece {
        offset: names + block.first_name,
        size: block.names_size,
        source: Source::Names(block),
    }));
    Ok(())
}

/// The file header and the program headers.
fn leading_headers(image: Image<'_>, trailer: &headers::Trailer) -> Result<Vec<u8>, Error> {
    let (link, segments) = (image.link, &image.layout.segments);
    if segments.len() >= elf::PN_XNUM.into() {
        return Err(Error::new("the output would have more than 65534 segments"));
    }
    let first_code =
        || image.plan.outputs.iter().zip(&image.layout.outputs).find(|it| it.0.class == Class::Code && it.1.size > 0);
    let entry = link
        .find_defined(link.entry_name())
        .map(|target| image.target_address(&target, 0))
        .or(defined::entry_number(link));
    let entry = entry.or_else(|| first_code().filter(|_| !link.is_shared()).map(|code| code.1.address)).unwrap_or(0);
    let mut bytes = headers::file_header(
        link,
        if link.is_pic() { elf::ET_DYN } else { elf::ET_EXEC },
        entry,
        segments.len(),
        trailer,
    );
    for segment in segments {
        bytes.extend_from_slice(pod::bytes_of(&elf::ProgramHeader64::<LE> {
            p_type: segment.kind.into(),
            p_flags: segment.flags.into(),
            p_offset: segment.offset.into(),
            p_vaddr: segment.address.into(),
            p_paddr: segment.load_address.into(),
            p_filesz: segment.file_size.into(),
            p_memsz: segment.memory_size.into(),
            p_align: segment.align.into(),
        }));
    }
    Ok(bytes)
}

/// The ID is a hash of the chunks' hashes, which were taken with its note still zero.
fn write_build_id(image: Image<'_>, chunk_hashes: &[u8], output: &Output) -> std::io::Result<()> {
    let home = image.tables.build_id.and_then(|id| Some((id, image.plan.output_of(id)?)));
    let Some((id, index)) = home.filter(|home| image.plan.outputs[home.1].has_contents()) else { return Ok(()) };
    let bytes: Vec<u8> = match &image.link.options.build_id {
        Some(BuildId::Given(bytes)) => bytes.clone(),
        Some(BuildId::Hash(length)) => {
            (0..).flat_map(|seed| xxh3_128_with_seed(chunk_hashes, seed).to_le_bytes()).take(*length).collect()
        }
        None => return Ok(()),
    };
    let header = elf::NoteHeader64::<LE> {
        n_namesz: 4.into(),
        n_descsz: (bytes.len() as u32).into(),
        n_type: elf::NT_GNU_BUILD_ID.into(),
    };
    let placed = &image.layout.outputs[index];
    output.write_at(
        placed.offset + (image.layout.section_address(id) - placed.address),
        &[pod::bytes_of(&header), b"GNU\0", &bytes].concat(),
    )
}
