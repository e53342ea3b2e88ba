//! Groups output sections into segments, which the program headers describe, and places them in the file.

use object::elf::{self, ProgramFlags, ProgramType};
use rcc_asm::Arch;

use super::layout::{Layout, Pass, align_up};
use super::model::*;
use super::object_file::FileHeader;
use super::plan::{self, Class, Output, Plan};
use crate::Error;
use crate::names::show;

/// The least page size of every target, and so the unit in which RELRO is protected.
const SMALL_PAGE: u64 = 4096;
const MAX_FILE_SIZE: u64 = rcc_files::size_limit(64 << 30);

#[derive(Clone, Default)]
pub struct Segment {
    pub kind: ProgramType,
    pub flags: ProgramFlags,
    pub outputs: Vec<usize>,
    /// It starts with the file's headers.
    pub has_headers: bool,
    pub address: u64,
    pub load_address: u64,
    pub offset: u64,
    pub file_size: u64,
    pub memory_size: u64,
    pub align: u64,
}

pub fn headers_size(segments: usize) -> u64 {
    (size_of::<FileHeader>() + segments * size_of::<elf::ProgramHeader64<LE>>()) as u64
}

pub fn build(pass: &mut Pass<'_>) {
    let (link, plan) = (pass.link, pass.plan);
    let is_present =
        |&index: &usize| pass.layout.outputs[index].size > 0 && plan.outputs[index].class != Class::Unloaded;
    let present: Vec<usize> = (0..plan.outputs.len()).filter(is_present).collect();
    pass.layout.headers_address = None;
    pass.layout.segments = if link.script.segments.is_empty() {
        automatic(link, plan, pass.layout, &present)
    } else {
        scripted(pass, &present)
    };
    // GNU strip adds this header if it is missing, and ruins the file in making room for it.
    let attributes =
        plan.outputs.iter().position(|output| output.kind == elf::SHT_RISCV_ATTRIBUTES && link.arch() == Arch::Riscv64);
    if let Some(index) = attributes.filter(|&index| pass.layout.outputs[index].size > 0) {
        let (kind, file_size) = (elf::PT_RISCV_ATTRIBUTES, pass.layout.outputs[index].size);
        pass.layout.segments.push(Segment {
            kind,
            flags: elf::PF_R,
            outputs: vec![index],
            file_size,
            align: 1,
            ..Segment::default()
        });
    }
}

fn automatic(link: &Link<'_>, plan: &Plan<'_>, layout: &mut Layout, present: &[usize]) -> Vec<Segment> {
    let mut loads = load_segments(link, plan, layout, present);
    let is_asked_for =
        link.symbols.find(b"__ehdr_start").is_some() || link.script.mentions_headers || link.is_dynamic();
    if (is_asked_for || !link.script.replaces_layout && !plan::leads_with_code(link)) && !link.is_raw_binary() {
        let first = loads.first().map_or(0, |first| layout.outputs[first.outputs[0]].address);
        let page = link.page_size();
        let base = link.options.image_base.unwrap_or(if link.is_pic() { 0 } else { link.isa.image_base });
        let is_default = !link.script.replaces_layout && !plan::leads_with_code(link) && first >= base;
        layout.headers_address = if is_default {
            Some(base)
        } else {
            first.checked_sub(layout.headers_size).map(|start| start & !(page - 1))
        };
        if let Some(address) = layout.headers_address {
            if loads.is_empty() || first - address >= page && is_default {
                loads.insert(0, Segment { kind: elf::PT_LOAD, flags: elf::PF_R, ..Segment::default() });
            }
            loads[0].has_headers = true;
        }
    }

    let matching = |wanted: &dyn Fn(&Output<'_>) -> bool| {
        present.iter().copied().filter(|&index| wanted(&plan.outputs[index])).collect::<Vec<_>>()
    };
    let covering = |kind, outputs: Vec<usize>| {
        (!outputs.is_empty()).then(|| Segment { kind, flags: elf::PF_R, outputs, ..Segment::default() })
    };
    let mut segments = Vec::with_capacity(loads.len() + 8);
    if layout.headers_address.is_some() && !link.is_shared() {
        segments.push(Segment { kind: elf::PT_PHDR, flags: elf::PF_R, ..Segment::default() });
    }
    segments.extend(covering(elf::PT_INTERP, matching(&|output| output.class == Class::Interpreter)));
    segments.extend(loads);
    let dynamic = covering(elf::PT_DYNAMIC, matching(&|output| output.kind == elf::SHT_DYNAMIC));
    segments.extend(dynamic.map(|segment| Segment { flags: elf::PF_R | elf::PF_W, ..segment }));
    let adjoins = |&a: &usize, &b: &usize| {
        layout.outputs[a].end() == layout.outputs[b].address && layout.outputs[a].align == layout.outputs[b].align
    };
    segments.extend(
        matching(&|output| output.class == Class::Note)
            .chunk_by(adjoins)
            .filter_map(|run| covering(elf::PT_NOTE, run.to_vec())),
    );
    segments.extend(covering(elf::PT_TLS, matching(&|output| output.is_tls())));
    segments.extend(covering(elf::PT_GNU_EH_FRAME, matching(&|output| output.name == b".eh_frame_hdr")));
    segments.extend(covering(elf::PT_GNU_RELRO, relro_run(link, plan, layout, present)));
    let stack = elf::PF_R | elf::PF_W | if link.executable_stack { elf::PF_X } else { elf::PF_R };
    segments.push(Segment {
        kind: elf::PT_GNU_STACK,
        flags: stack,
        memory_size: link.options.stack_size,
        align: 16,
        ..Segment::default()
    });
    segments.iter_mut().for_each(|segment| measure(segment, link, plan, layout));
    segments
}

/// A section joins the segment before it if they share a page, or are adjacent and alike.
fn load_segments(link: &Link<'_>, plan: &Plan<'_>, layout: &Layout, present: &[usize]) -> Vec<Segment> {
    let page = link.page_size();
    let mut order: Vec<usize> = present.iter().copied().filter(|&index| plan.outputs[index].takes_memory()).collect();
    order.sort_by_key(|&index| layout.outputs[index].address);
    let joins = |&before: &usize, &after: &usize| {
        let (a, b, first, second) =
            (&layout.outputs[before], &layout.outputs[after], &plan.outputs[before], &plan.outputs[after]);
        let is_loaded_alike = a.load_address.wrapping_sub(a.address) == b.load_address.wrapping_sub(b.address);
        let Some(gap) = b.address.checked_sub(a.end()).filter(|_| is_loaded_alike) else { return false };
        let is_alike = permissions(first) == permissions(second) && first.is_relro(link) == second.is_relro(link);
        a.end().wrapping_sub(1) / page == b.address / page
            || is_alike && gap < page && (first.has_contents() || !second.has_contents())
    };
    let segment = |outputs: &[usize]| {
        let flags = outputs.iter().fold(elf::PF_R, |flags, &index| flags | permissions(&plan.outputs[index]));
        Segment { kind: elf::PT_LOAD, flags, outputs: outputs.to_vec(), ..Segment::default() }
    };
    order.chunk_by(joins).map(segment).collect()
}

/// The first run of RELRO sections, if protecting its pages would harm nothing else.
fn relro_run(link: &Link<'_>, plan: &Plan<'_>, layout: &Layout, present: &[usize]) -> Vec<usize> {
    let in_memory = || present.iter().copied().filter(|&index| plan.outputs[index].takes_memory());
    let is_relro = |index: &usize| plan.outputs[*index].is_relro(link);
    let mut run: Vec<usize> = in_memory().skip_while(|index| !is_relro(index)).take_while(is_relro).collect();
    if let (Some(&first), Some(&last)) = (run.first(), run.last()) {
        let (start, end) =
            (layout.outputs[first].address & !(link.page_size() - 1), align_up(layout.outputs[last].end(), SMALL_PAGE));
        let intrudes = |index: usize| {
            !run.contains(&index) && layout.outputs[index].address < end && layout.outputs[index].end() > start
        };
        let is_scattered = run
            .windows(2)
            .any(|pair| layout.outputs[pair[1]].address.wrapping_sub(layout.outputs[pair[0]].end()) >= SMALL_PAGE);
        if is_scattered || in_memory().any(intrudes) {
            run.clear();
        }
    }
    run
}

/// `PHDRS`. A section that names no segment goes where the one before it went.
fn scripted(pass: &mut Pass<'_>, present: &[usize]) -> Vec<Segment> {
    let (link, plan, specs) = (pass.link, pass.plan, &pass.link.script.segments);
    let mut segments: Vec<Segment> =
        specs.iter().map(|spec| Segment { kind: ProgramType(spec.kind), ..Segment::default() }).collect();
    let first_load = specs.iter().find(|spec| spec.kind == elf::PT_LOAD.0);
    let mut names: &[String] = first_load.map(|spec| std::slice::from_ref(&spec.name)).unwrap_or_default();
    for (index, output) in plan.outputs.iter().enumerate() {
        names = output.spec.map(|spec| &spec.segments[..]).filter(|names| !names.is_empty()).unwrap_or(names);
        for name in names.iter().filter(|name| *name != "NONE" && present.binary_search(&index).is_ok()) {
            let Some(segment) = specs.iter().position(|spec| spec.name == *name).map(|number| &mut segments[number])
            else {
                pass.layout.problems.push(format!(
                    "section {} names the segment '{name}', which PHDRS does not define",
                    show(output.name)
                ));
                continue;
            };
            if if segment.kind == elf::PT_TLS { output.is_tls() } else { output.takes_memory() } {
                segment.outputs.push(index);
                segment.flags |= permissions(output);
            }
        }
    }
    pass.place = "PHDRS";
    for (segment, spec) in segments.iter_mut().zip(specs).filter(|(_, spec)| spec.kind == elf::PT_LOAD.0) {
        segment.outputs.sort_by_key(|&index| pass.layout.outputs[index].address);
        if let Some(&first) = segment.outputs.first().filter(|_| spec.has_file_header || spec.has_program_headers) {
            match pass.layout.outputs[first].address.checked_sub(pass.layout.headers_size) {
                Some(start) => {
                    (pass.layout.headers_address, segment.has_headers) = (Some(start & !(link.page_size() - 1)), true)
                }
                None => pass.problem("there is no room for the headers before the first section".into()),
            }
        }
    }
    for (segment, spec) in segments.iter_mut().zip(specs) {
        measure(segment, link, plan, pass.layout);
        let default = if segment.kind == elf::PT_GNU_STACK { elf::PF_R | elf::PF_W } else { elf::PF_R | segment.flags };
        segment.flags = spec.flags.as_ref().map_or(default, |flags| ProgramFlags(pass.evaluate(flags) as u32));
        segment.load_address =
            spec.load_address.as_ref().map_or(segment.load_address, |address| pass.evaluate(address));
    }
    segments
}

fn permissions(output: &Output<'_>) -> ProgramFlags {
    let grant = |needed, flag| if output.flags.contains(needed) { flag } else { elf::PF_R };
    elf::PF_R | grant(elf::SHF_WRITE, elf::PF_W) | grant(elf::SHF_EXECINSTR, elf::PF_X)
}

/// Works out a segment's bounds in memory from its sections.
fn measure(segment: &mut Segment, link: &Link<'_>, plan: &Plan<'_>, layout: &Layout) {
    let headers = layout.headers_address.unwrap_or(0);
    if segment.kind == elf::PT_PHDR {
        segment.offset = headers_size(0);
        (segment.address, segment.align) = (headers.wrapping_add(segment.offset), 8);
        segment.load_address = segment.address;
        return;
    }
    let first = segment.outputs.first().map(|&first| layout.outputs[first]).unwrap_or_default();
    segment.address = if segment.has_headers { headers } else { first.address };
    segment.load_address = segment.address.wrapping_add(first.load_address).wrapping_sub(first.address);
    if segment.has_headers {
        (segment.file_size, segment.memory_size) = (layout.headers_size, layout.headers_size);
    }
    let is_paged = segment.kind == elf::PT_LOAD && (segment.has_headers || !link.options.unaligned_segments);
    segment.align = segment.align.max(if is_paged { link.page_size() } else { 1 });
    for &index in &segment.outputs {
        let end = layout.outputs[index].end().wrapping_sub(segment.address);
        segment.memory_size = segment.memory_size.max(end);
        segment.file_size = segment.file_size.max(if plan.outputs[index].has_contents() { end } else { 0 });
        // Only a movable image needs the loader's help to keep a large alignment.
        if !is_paged || link.is_pic() {
            segment.align = segment.align.max(layout.outputs[index].align);
        }
    }
    if segment.kind == elf::PT_GNU_RELRO {
        segment.memory_size =
            align_up(segment.address.wrapping_add(segment.memory_size), SMALL_PAGE).wrapping_sub(segment.address);
        segment.align = 1;
    }
}

/// A loaded section's offset and address agree modulo the page size, so that the file can be mapped.
pub fn assign_offsets(layout: &mut Layout, link: &Link<'_>, plan: &Plan<'_>) -> Result<(), Error> {
    let too_large = || Error::new("the output would be over 64 GiB; check the addresses of its sections");
    let advance =
        |offset: u64, size: u64| offset.checked_add(size).filter(|&end| end <= MAX_FILE_SIZE).ok_or_else(too_large);
    if link.is_raw_binary() {
        let is_in_image = |placed: &&mut super::layout::Placement, output: &Output<'_>| {
            placed.size > 0 && output.takes_memory() && output.has_contents()
        };
        let mut image: Vec<_> = layout
            .outputs
            .iter_mut()
            .zip(&plan.outputs)
            .filter(|(placed, output)| is_in_image(placed, output))
            .collect();
        let start = image.iter().map(|entry| entry.0.load_address).min().unwrap_or(0);
        for (placed, _) in &mut image {
            placed.offset = placed.load_address - start;
            layout.file_size = layout.file_size.max(advance(placed.offset, placed.size)?);
        }
        return Ok(());
    }

    let mut end = layout.headers_size;
    let mut is_placed = vec![false; layout.outputs.len()];
    for segment in layout.segments.iter_mut().filter(|segment| segment.kind == elf::PT_LOAD) {
        let padding = segment.address.wrapping_sub(end) & (segment.align - 1);
        segment.offset = if segment.has_headers { 0 } else { advance(end, padding)? };
        if segment.file_size > 0 {
            end = end.max(advance(segment.offset, segment.file_size)?);
        }
        for &index in &segment.outputs {
            let within = layout.outputs[index].address.wrapping_sub(segment.address).min(segment.file_size);
            (layout.outputs[index].offset, is_placed[index]) = (segment.offset + within, true);
        }
    }
    for ((placed, output), _) in layout.outputs.iter_mut().zip(&plan.outputs).zip(is_placed).filter(|entry| !entry.1) {
        placed.offset = align_up(end, placed.align);
        if output.class == Class::TlsZeros {
            // It is in no segment, but tools expect the offset that it would have in the nearest.
            let loads = layout.segments.iter().filter(|segment| segment.kind == elf::PT_LOAD);
            let nearest = loads.min_by_key(|segment| segment.address.abs_diff(placed.address));
            let offset =
                nearest.map(|segment| segment.offset.wrapping_add(placed.address.wrapping_sub(segment.address)));
            placed.offset = offset.filter(|&offset| offset <= end).unwrap_or(placed.offset);
        }
        if output.has_contents() && placed.size > 0 {
            end = advance(placed.offset, placed.size)?;
        }
    }
    layout.file_size = end;
    let table_size = headers_size(layout.segments.len()) - headers_size(0);
    for segment in layout.segments.iter_mut().filter(|segment| segment.kind != elf::PT_LOAD) {
        match segment.outputs.first() {
            _ if segment.kind == elf::PT_PHDR => (segment.file_size, segment.memory_size) = (table_size, table_size),
            Some(&first) => segment.offset = layout.outputs[first].offset,
            None => {}
        }
    }
    Ok(())
}
