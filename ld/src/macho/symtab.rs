//! Writes the symbol table, for tools and debuggers: the debug map, then the local, the exported and the
//! imported symbols. The table of indirect symbols names each slot of the GOT, and then each stub.

use object::write::macho::{Encoder, Nlist};
use object::{LittleEndian, macho};

use super::headers::{Linkedit, append_piece};
use super::layout::Image;
use super::model::*;
use super::{debug_map, dyld_info};
use crate::symbols::Strength;

const INDIRECT_LOCAL: u32 = 0x8000_0000;
const INDIRECT_ABSOLUTE: u32 = 0xc000_0000;
const DYNAMIC_LOOKUP_ORDINAL: u16 = 0xfe;
const REFERENCED_DYNAMICALLY: u16 = 0x10;

pub struct Table {
    entries: Vec<u8>,
    strings: Vec<u8>,
    count: u32,
}

impl Table {
    pub fn add(&mut self, name: &[u8], n_type: u8, n_sect: u8, n_desc: u16, n_value: u64) {
        let n_strx = if name.is_empty() { 1 } else { self.strings.len() as u32 };
        if !name.is_empty() {
            self.strings.extend_from_slice(name);
            self.strings.push(0);
        }
        let entry =
            Nlist { n_strx, n_type: macho::SymbolFlags(n_type), n_sect, n_desc: macho::SymbolDesc(n_desc), n_value };
        Encoder::new(LittleEndian, true).nlist(&mut self.entries, &entry);
        self.count += 1;
    }

    fn define(&mut self, image: &Image, name: &[u8], def: Def, scope: u8, description: u16) {
        let (kind, section) = match def {
            Def::Atom(atom, _) if !image.link.atom(atom).is_live => return,
            Def::Atom(atom, _) => (macho::N_SECT, image.section(image.link.atom(atom).section).number),
            Def::Absolute(_) => (macho::N_ABS, 0),
            _ => return,
        };
        self.add(name, kind.0 | scope, section, description, image.address(def));
    }
}

pub fn append(image: &Image, linkedit: &mut Linkedit, out: &mut Vec<u8>) {
    let link = image.link;
    let mut table = Table { entries: Vec::new(), strings: b" \0".to_vec(), count: 0 };
    if !link.options.no_debug_map {
        debug_map::add(image, &mut table);
    }
    let globals = || link.symbols.ids().map(|id| (id, link.symbols.name(id), &link.symbols[id].data));
    if !link.options.no_local_symbols {
        link.locals.iter().for_each(|local| table.define(image, local.name, Def::Atom(local.atom, local.offset), 0, 0));
        for (_, name, symbol) in globals().filter(|global| global.2.is_hidden && global.2.def != Def::Atom(HEADER, 0)) {
            table.define(image, name, symbol.def, macho::N_PEXT.0, 0);
        }
    }
    let locals = table.count;
    for (id, name, symbol) in globals().filter(|global| !global.2.is_hidden) {
        let description = match symbol.def {
            Def::Atom(HEADER, _) => REFERENCED_DYNAMICALLY,
            _ if link.symbols[id].strength == Strength::Weak => macho::N_WEAK_DEF.0,
            _ => 0,
        };
        table.define(image, name, symbol.def, macho::N_EXT.0, description);
    }
    let (defined, mut indices) = (table.count, vec![INDIRECT_ABSOLUTE; link.symbols.count()]);
    for (id, name, symbol) in globals().filter(|global| global.2.is_used) {
        let Def::Import(dylib) = symbol.def else { continue };
        let ordinal = dylib.map_or(DYNAMIC_LOOKUP_ORDINAL, |dylib| link.dylibs[dylib as usize].ordinal as u16);
        let weakness = if dyld_info::is_weak_import(link, symbol) { macho::N_WEAK_REF.0 } else { 0 };
        indices[id.0 as usize] = table.count;
        table.add(name, macho::N_EXT.0, 0, ordinal << 8 | weakness, 0);
    }

    let index = |&target: &Target| match (target, link.def(target)) {
        (Target::Atom(_), _) | (_, Def::Atom(..)) => INDIRECT_LOCAL,
        (Target::Symbol(symbol), _) => indices[symbol.0 as usize],
    };
    let indirect = image.slots.got.iter().chain(&image.slots.stubs).map(index);
    linkedit.symbol_counts = [locals, defined - locals, table.count - defined];
    linkedit.symbols = append_piece(out, |out| out.extend_from_slice(&table.entries));
    linkedit.indirect_symbols = append_piece(out, |out| out.extend(indirect.flat_map(u32::to_le_bytes)));
    linkedit.strings = append_piece(out, |out| out.extend_from_slice(&table.strings));
}
