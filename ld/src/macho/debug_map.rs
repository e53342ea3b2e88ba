//! Writes the debug map. On macOS, DWARF stays in the objects; these "stab" symbols tell a debugger or
//! dsymutil where each object is, and what address each of its functions and variables got.

use std::path::{Path, PathBuf};

use gimli::{EndianSlice, LittleEndian};
use object::macho::{N_FUN, N_GSYM, N_OSO, N_SO, N_STSYM};

use super::layout::Image;
use super::model::*;
use super::symtab::Table;

/// The debug sections of an object, by their names without `__`.
#[derive(Default)]
pub struct Dwarf<'a>(Vec<(&'a [u8], &'a [u8])>);

impl<'a> Dwarf<'a> {
    pub fn add(&mut self, name: &'a [u8], bytes: &'a [u8]) {
        if name.starts_with(b"__debug_") {
            self.0.push((&name[2..], bytes));
        }
    }

    /// The source file of the first unit.
    fn source(&self) -> Option<PathBuf> {
        let section = |id: gimli::SectionId| {
            let name = &id.name().as_bytes()[1..];
            let found = self.0.iter().find(|section| section.0 == &name[..name.len().min(14)]);
            Ok::<_, ()>(EndianSlice::new(found.map_or(&[], |section| section.1), LittleEndian))
        };
        let dwarf = gimli::Dwarf::load(section).ok()?;
        let unit = dwarf.unit(dwarf.units().next().ok()??).ok()?;
        let path = |text: EndianSlice<LittleEndian>| PathBuf::from(rcc_files::os_string(text.slice()));
        Some(unit.comp_dir.map(path).unwrap_or_default().join(path(unit.name?)))
    }
}

pub fn add(image: &Image, table: &mut Table) {
    let link = image.link;
    if link.objects.iter().all(|object| object.dwarf.0.is_empty()) {
        return;
    }
    let globals = link.symbols.ids().map(|id| (link.symbols.name(id), link.symbols[id].data.def, N_GSYM));
    let locals = link.locals.iter().map(|local| (local.name, Def::Atom(local.atom, local.offset), N_STSYM));
    let mut by_object = vec![Vec::new(); link.objects.len()];
    for (name, def, kind) in locals.chain(globals) {
        if let Def::Atom(atom, _) = def
            && let Some(symbols) =
                by_object.get_mut(link.atom(atom).object as usize).filter(|_| link.atom(atom).is_live)
        {
            symbols.push((image.address(def), name, atom, kind.0));
        }
    }
    for (object, mut symbols) in link.objects.iter().zip(by_object) {
        let Some(source) = object.dwarf.source() else { continue };
        let bytes = |path: &Path| path.as_os_str().as_encoded_bytes().to_vec();
        let mut path = bytes(&std::path::absolute(object.origin.path).unwrap_or_default());
        path.extend(object.origin.member.iter().flat_map(|member| [b"(", *member, b")"].concat()));
        table.add(&bytes(&source), N_SO.0, 0, 0, 0);
        // With no time of modification the output is reproducible, and debuggers do not compare it.
        table.add(&path, N_OSO.0, link.arch.macho_cpu().1.0 as u8, 1, 0);
        symbols.sort_unstable();
        for &(address, name, id, kind) in &symbols {
            let (atom, section) = (link.atom(id), image.section(link.atom(id).section).number);
            if link.section_of(id).is_code() {
                let next =
                    symbols.get(symbols.partition_point(|other| other.0 <= address)).map_or(u64::MAX, |next| next.0);
                table.add(name, N_FUN.0, section, 0, address);
                table.add(b"", N_FUN.0, 0, 0, next.min(atom.address + atom.size).wrapping_sub(address));
            } else {
                table.add(name, kind, section, 0, address);
            }
        }
        table.add(b"", N_SO.0, 1, 0, 0);
    }
}
