//! The ELF linker. `link` lists its phases.

mod arch;
mod defined;
mod describe;
mod dynamic;
mod evaluate;
mod exports;
mod frames;
mod headers;
mod image;
mod inputs;
mod layout;
mod library;
mod live;
mod load;
mod map;
mod merge;
mod model;
mod object_file;
mod plan;
mod prepare;
mod references;
mod relocatable;
mod relocate;
mod rules;
mod scan;
mod segments;
mod shape;
mod symtab;
mod tables;
mod write;

use std::path::Path;

use crate::files::Storage;
use crate::{Error, Options, OutputKind, Report};

pub fn link(options: &Options, storage: &Storage) -> Result<Report, Error> {
    // Find the inputs and read the scripts, then load objects until no archive has more to offer.
    let (inputs, script) = inputs::gather(options, storage)?;
    let mut link = load::load(options, &script, &inputs, storage)?;
    let path = options.output.as_deref().or(script.output.as_deref().map(Path::new)).unwrap_or(Path::new("a.out"));
    if options.kind == OutputKind::Relocatable {
        prepare::prepare_sections(&mut link, storage)?;
        link.check_warnings()?;
        let printed = relocatable::write(&link, path, storage)?;
        link.report.printed += &printed;
        return Ok(link.report);
    }

    // Settle every symbol: what the linker defines, what libraries supply, and what is exported.
    defined::define_symbols(&mut link)?;
    library::bind_imports(&mut link)?;
    exports::choose_exports(&mut link, storage)?;

    // Decide which sections, and which parts of them, reach the output.
    let rules = rules::Rules::new(&script);
    let matched = rules.match_sections(&mut link, 0);
    let mut frames = frames::Frames::split(&mut link, storage)?;
    live::collect_garbage(&mut link, &rules, &frames);
    prepare::prepare_sections(&mut link, storage)?;
    let mut shapes = frames.prune(&mut link);

    // Relocations say which GOT slots, PLT entries and dynamic relocations are needed.
    let (mut merged, needs) =
        link.workers.join(|| merge::merge_sections(&link), || scan::scan_relocations(&link, &shapes));
    merged.install(&mut link, &mut shapes)?;
    let mut tables = tables::Tables::build(&mut link, needs)?;
    let dynamic = dynamic::Dynamic::build(&mut link, &mut tables, storage)?;
    rules.match_sections(&mut link, matched);

    // Order the sections, then assign addresses until relaxation and thunks stop changing sizes.
    let plan = plan::Plan::build(&mut link, &rules)?;
    let mut layout = layout::Layout::new(&link, &plan, shapes);
    for pass in 0.. {
        layout.assign_addresses(&link, &plan, &tables);
        let changes = arch::reshape_sections(image::Image::new(&link, &tables, &plan, &layout), pass)?;
        if changes.is_empty() {
            break;
        }
        layout.reshape(changes);
    }
    layout.finish(&link, &plan)?;
    defined::check_entry(&mut link);
    link.check_warnings()?;

    let image = image::Image::new(&link, &tables, &plan, &layout);
    let plain = relocate::PlainAddresses::new(&image);
    let contents = write::Contents { image, plain, frames: &frames, merged: &merged, dynamic: &dynamic };
    let output = write::write_output(&contents, path)?;
    let mut printed = map::write_reports(options, path, storage, || map::link_map(image))?;
    if options.print_memory_usage {
        printed += &map::memory_usage(image);
    }
    output.commit().map_err(|why| write::cannot_write(path, why))?;

    let mut report = std::mem::take(&mut link.report);
    report.printed += &printed;
    if options.leak_memory {
        std::mem::forget((layout, plan, tables, merged, frames, link));
    }
    Ok(report)
}
