//! Puts live sections into the form that later phases expect.

use std::io::Read;

use object::{elf, pod};
use rcc_asm::Arch;

use super::model::*;
use super::object_file::MAX_ALIGN;
use crate::files::Storage;
use crate::names::show;
use crate::{Error, OutputKind};

pub fn prepare_sections<'a>(link: &mut Link<'a>, storage: &'a Storage) -> Result<(), Error> {
    let mut compressed = Vec::new();
    let is_final = link.options.kind != OutputKind::Relocatable;
    for index in 0..link.sections.len() {
        let section = &link.sections[index];
        if !section.live {
            continue;
        }
        if link.described_section(section).is_some_and(|id| id == SectionId::DROPPED || !link.section(id).live) {
            link.sections[index].live = false;
        } else if section.flags.contains(elf::SHF_COMPRESSED)
            || !section.is_alloc() && section.name.starts_with(b".zdebug_")
        {
            compressed.push(index);
        } else if section.is_alloc() && is_final && link.arch() == Arch::Riscv64 {
            prepare_for_relaxation(&mut link.sections[index], storage);
        }
        if is_final && !link.script.replaces_layout && link.sections[index].flags.contains(elf::SHF_WRITE) {
            modernize_constructors(link, index, storage);
        }
    }
    for (&index, expanded) in
        compressed.iter().zip(link.workers.map(&compressed, |&index| decompress(&link.sections[index])))
    {
        let section = &mut link.sections[index];
        let Some((bytes, align)) = expanded else {
            let why = format!("cannot decompress {}: it is damaged, or over the limit of 4 GiB", show(section.name));
            return Err(link.objects[section.file as usize].malformed(why));
        };
        if let Some(rest) = section.name.strip_prefix(b".z") {
            section.name = storage.keep([b".", rest].concat());
        }
        (section.size, section.data, section.align) = (bytes.len() as u64, storage.keep(bytes), align);
        section.flags.remove(elf::SHF_COMPRESSED);
    }
    Ok(())
}

pub fn sort_relocations<'a>(section: &mut Section<'a>, storage: &'a Storage) {
    if !section.relocs.is_sorted_by_key(|rela| rela.r_offset.get(LE)) {
        let mut relocs = section.relocs.to_vec();
        relocs.sort_by_key(|rela| rela.r_offset.get(LE));
        section.relocs = keep_relocations(&relocs, storage);
    }
}

fn keep_relocations<'a>(relocs: &[Rela], storage: &'a Storage) -> &'a [Rela] {
    pod::slice_from_all_bytes(storage.keep(pod::bytes_of_slice(relocs))).unwrap_or_default()
}

/// With the section as aligned as anything in it, its padding does not depend on its address.
fn prepare_for_relaxation<'a>(section: &mut Section<'a>, storage: &'a Storage) {
    sort_relocations(section, storage);
    for rela in section.relocs.iter().filter(|rela| rela.r_type(LE, false) == elf::R_RISCV_ALIGN) {
        section.align = section.align.max(super::arch::riscv_relax::alignment(rela) as u32);
    }
}

/// Nothing runs `.ctors` and `.dtors` any more. They become the arrays that replaced them, which
/// run in the opposite direction and count priority from the other end.
fn modernize_constructors<'a>(link: &mut Link<'a>, index: usize, storage: &'a Storage) {
    let section = &mut link.sections[index];
    let (stem, kind) = match section.name {
        name if has_stem(name, ".ctors") => (".init_array", elf::SHT_INIT_ARRAY),
        name if has_stem(name, ".dtors") => (".fini_array", elf::SHT_FINI_ARRAY),
        _ => return,
    };
    // The markers at the ends of the old lists have no relocations.
    if section.relocs.is_empty() {
        return;
    }
    let mut relocs = section.relocs.to_vec();
    for rela in &mut relocs {
        rela.r_offset = section.size.wrapping_sub(8).wrapping_sub(rela.r_offset.get(LE)).into();
    }
    relocs.reverse();
    let name = match super::plan::init_priority(section.name) {
        priority @ ..=65535 => format!("{stem}.{priority}"),
        _ => stem.to_owned(),
    };
    (section.name, section.kind, section.relocs) = (storage.keep(name), kind, keep_relocations(&relocs, storage));
}

/// The contents and their alignment.
fn decompress(section: &Section<'_>) -> Option<(Vec<u8>, u32)> {
    let (format, size, align, stream) = match section.data.strip_prefix(b"ZLIB") {
        Some(rest) => (elf::ELFCOMPRESS_ZLIB, u64::from_be_bytes(*rest.first_chunk()?), 1, &rest[8..]),
        None => {
            let (header, stream) = pod::from_bytes::<elf::CompressionHeader64<LE>>(section.data).ok()?;
            (header.ch_type.get(LE), header.ch_size.get(LE), header.ch_addralign.get(LE).max(1), stream)
        }
    };
    let size = u32::try_from(size).ok().filter(|_| size < rcc_files::size_limit(4 << 30))?;
    let mut bytes = Vec::new();
    match format {
        elf::ELFCOMPRESS_ZLIB => {
            bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stream, size as usize).ok()?
        }
        elf::ELFCOMPRESS_ZSTD => {
            let mut rest = stream;
            while !rest.is_empty() && bytes.len() < size as usize {
                let room = u64::from(size) - bytes.len() as u64;
                ruzstd::decoding::StreamingDecoder::new(&mut rest).ok()?.take(room).read_to_end(&mut bytes).ok()?;
            }
        }
        _ => return None,
    }
    (bytes.len() == size as usize && align.is_power_of_two() && align <= MAX_ALIGN).then_some((bytes, align as u32))
}
