//! `--gc-sections`: keeps the sections that the entry point and other roots reach by relocations.

use object::elf;

use super::defined::Anchor;
use super::frames::Frames;
use super::model::*;
use super::rules::Rules;
use crate::gc::Marker;
use crate::names::{Map, show};
use crate::script::Action;

pub fn collect_garbage<'a>(link: &mut Link<'a>, rules: &Rules<'a>, frames: &Frames) {
    if !link.options.gc_sections {
        return;
    }
    let reached = mark(link, rules, frames);
    for object in &link.objects {
        // Debug info goes with the last of its object's code and data.
        let range = object.sections.start as usize..object.sections.end as usize;
        let is_loaded = |id: &usize| {
            let section = &link.sections[*id];
            section.is_alloc() && section.size > 0 && section.content == Content::Input && section.kind != elf::SHT_NOTE
        };
        let loaded = range.clone().filter(is_loaded);
        if loaded.clone().next().is_some() && !loaded.clone().any(|id| reached[id]) {
            let is_debug = |section: &&mut Section<'_>| {
                section.name.starts_with(b".debug_") && !section.flags.contains(elf::SHF_GROUP)
            };
            link.sections[range].iter_mut().filter(is_debug).for_each(|section| section.live = false);
        }
    }
    for (section, reached) in link.sections.iter_mut().zip(reached) {
        if section.live && !reached && section.is_alloc() && section.content == Content::Input {
            section.live = false;
            if let Some(object) =
                link.objects.get(section.file as usize).filter(|_| link.options.print_gc_sections && section.size > 0)
            {
                link.report.printed +=
                    &format!("removing unused section '{}' in file '{}'\n", show(section.name), object.origin);
            }
        }
    }
}

fn mark(link: &Link<'_>, rules: &Rules<'_>, frames: &Frames) -> Vec<bool> {
    let mut marker = Marker::new(link.sections.len());
    let mark_definition = |marker: &mut Marker, definition: &Definition| {
        if let Place::Section(id) = definition.place {
            marker.mark(id.0);
        }
    };
    for target in root_names(link).into_iter().filter_map(|name| link.find_defined(name)) {
        mark_definition(&mut marker, &target.definition);
    }
    let exported = link.symbols.ids().map(|id| &link.symbols[id].data).filter(|global| global.exported);
    let overridden = link.computed.iter().filter_map(|computed| computed.overridden.as_ref());
    exported
        .map(|global| &global.definition)
        .chain(overridden)
        .for_each(|definition| mark_definition(&mut marker, definition));

    let bounded = link.computed.iter().filter_map(|computed| match computed.anchor {
        Some(Anchor::Start(name) | Anchor::End(name)) => Some((name, ())),
        _ => None,
    });
    let bounded: Map<&[u8], ()> = bounded.collect();
    // A section with `SHF_LINK_ORDER` lives exactly as long as the one that it describes.
    let mut dependents: Map<u32, Vec<u32>> = Map::default();
    for (id, section) in link.sections.iter().enumerate().filter(|(_, section)| section.is_alloc()) {
        if let Some(described) = link.described_section(section) {
            dependents.entry(described.0).or_default().push(id as u32);
        } else if is_root(section)
            || rules.get(section).is_some_and(|rule| rule.inputs.keep)
            || !section.name.starts_with(b".") && bounded.contains_key(section.name)
        {
            marker.mark(id as u32);
        }
    }

    marker.finish(|id, marker| {
        let section = &link.sections[id as usize];
        if !section.live || !section.is_alloc() || section.content == Content::Frames {
            return;
        }
        let mut follow = |file: u32, relocs: &[Rela]| {
            for target in relocs.iter().filter_map(|rela| link.reference(file, rela.r_sym(LE, false))) {
                mark_definition(marker, &target.definition);
            }
        };
        follow(section.file, section.relocs);
        frames.unwind_references(link, SectionId(id), follow);
        if !dependents.is_empty() {
            dependents.get(&id).into_iter().flatten().for_each(|&dependent| marker.mark(dependent));
        }
    })
}

fn root_names<'a>(link: &Link<'a>) -> Vec<&'a str> {
    let (options, dynamic) = (link.options, &link.options.dynamic);
    let mut names =
        vec![link.entry_name(), dynamic.init.as_deref().unwrap_or("_init"), dynamic.fini.as_deref().unwrap_or("_fini")];
    names.extend(options.undefined.iter().chain(&options.required).chain(&link.script.externs).map(String::as_str));
    for (command, _) in link.script.commands() {
        match &command.action {
            Action::Assign { symbol, provide: true, .. }
                if link.find_defined(symbol).is_none_or(|it| link.is_from_object(&it)) => {}
            Action::Assign { value, .. } | Action::Data { value, .. } | Action::Assert { condition: value, .. } => {
                value.symbols(&mut |name| names.push(name));
            }
            Action::Fill(_) => {}
        }
    }
    names
}

fn is_root(section: &Section<'_>) -> bool {
    let runs_by_itself = [".init", ".fini", ".ctors", ".dtors", ".init_array", ".fini_array", ".preinit_array"];
    matches!(section.kind, elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_PREINIT_ARRAY | elf::SHT_NOTE)
        || section.flags.contains(elf::SHF_GNU_RETAIN)
        || runs_by_itself.iter().any(|stem| has_stem(section.name, stem))
}

impl Link<'_> {
    /// The section that one with `SHF_LINK_ORDER` describes.
    pub fn described_section(&self, section: &Section<'_>) -> Option<SectionId> {
        let object = self.objects.get(section.file as usize).filter(|_| section.flags.contains(elf::SHF_LINK_ORDER))?;
        let linked = object.headers.get(section.index as usize)?.sh_link.get(LE);
        object.section_ids.get(linked as usize).copied().filter(|_| linked != 0)
    }

    fn is_from_object(&self, target: &Target) -> bool {
        !matches!(target.definition.place, Place::Computed { .. })
    }
}
