//! The reports that go with a link: the map, the use of memory regions, and the list of inputs for make.

use std::path::Path;

use rcc_files::Mode;

use super::image::Image;
use super::model::*;
use super::write::cannot_write;
use crate::files::Storage;
use crate::names::{Map, show};
use crate::{Error, Options};

pub const TITLE: &str = "Linker script and memory map\n";

/// Writes the report files, and returns the map if it is for standard output.
pub fn write_reports(
    options: &Options,
    output: &Path,
    storage: &Storage,
    map: impl FnOnce() -> String,
) -> Result<String, Error> {
    let write = |path: &Path, text: &[u8]| {
        rcc_files::write_output(path, text, Mode::Data).map_err(|why| cannot_write(path, why))
    };
    let mut printed = String::new();
    match options.map.as_deref() {
        Some(path) if path == "-" => printed = map(),
        Some(path) => write(path, map().as_bytes())?,
        None => {}
    }
    if let Some(path) = &options.dependency_file {
        let target = rcc_files::quote_for_make(output.as_os_str().as_encoded_bytes());
        write(path, &rcc_files::make_rule(&[target], storage.opened().iter().map(|input| &**input), 0))?;
    }
    Ok(printed)
}

pub fn output_line(name: &[u8], address: u64, size: u64, load_address: u64) -> String {
    let loaded_at = (load_address != address).then(|| format!(" load address {load_address:#018x}"));
    format!("\n{:<15} {address:#018x} {size:#10x}{}\n", show(name), loaded_at.unwrap_or_default())
}

pub fn input_line(link: &Link<'_>, id: SectionId, address: u64, size: u64) -> String {
    let section = link.section(id);
    let origin = link.objects.get(section.file as usize).map_or("<linker>".into(), |object| object.origin.to_string());
    format!(" {:<14} {address:#018x} {size:#10x} {origin}\n", show(section.name))
}

pub fn link_map(image: Image<'_>) -> String {
    let (link, layout) = (image.link, image.layout);
    let mut symbols: Map<SectionId, Vec<(u64, &[u8])>> = Map::default();
    let mut computed = Vec::new();
    for id in link.symbols.ids() {
        let definition = &link.symbols[id].data.definition;
        let entry = (layout.address(definition, 0), link.symbols.name(id));
        match definition.place {
            Place::Section(section) => symbols.entry(section).or_default().push(entry),
            Place::Computed { .. } => computed.push(entry),
            _ => {}
        }
    }
    let list = |text: &mut String, entries: &mut [(u64, &[u8])]| {
        entries.sort_unstable();
        text.extend(entries.iter().map(|(address, name)| format!("{:16}{address:#018x}{:16}{}\n", "", "", show(name))));
    };

    let mut text = String::new();
    if !link.script.regions.is_empty() {
        text += &format!("{}\n", memory_usage(image));
    }
    text += TITLE;
    for (output, placed) in image.plan.outputs.iter().zip(&layout.outputs).filter(|entry| entry.1.size > 0) {
        text += &output_line(output.name, placed.address, placed.size, placed.load_address);
        for id in output.sections().filter(|&id| layout.section_size(link, id) > 0) {
            text += &input_line(link, id, layout.section_address(id), layout.section_size(link, id));
            list(&mut text, symbols.get_mut(&id).map_or(&mut [], |entries| entries));
        }
    }
    text += "\nSymbols defined by the linker\n";
    list(&mut text, &mut computed);
    text
}

pub fn memory_usage(image: Image<'_>) -> String {
    let mut text = String::from("Memory region         Used Size  Region Size  %age Used\n");
    for (region, used) in image
        .link
        .script
        .regions
        .iter()
        .zip(&image.layout.regions)
        .filter_map(|(region, used)| Some((region, (*used)?)))
    {
        let size = used.next.wrapping_sub(used.origin);
        let share = 100.0 * size as f64 / used.length.max(1) as f64;
        text += &format!("{:>16}: {size:>11} B {:>10} B {share:>9.2}%\n", region.name, used.length);
    }
    text
}
