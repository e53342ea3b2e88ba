//! The output's symbol table, planned in blocks that can be written independently.

use object::{elf, pod};

use super::image::Image;
use super::model::*;
use super::plan::Class;
use super::shape::Shape;
use crate::options::{Discard, Strip};
use crate::symbols::{Strength, SymbolId};

const GLOBALS_PER_BLOCK: usize = 2048;

/// A string table under construction.
pub struct Strings {
    pub bytes: Vec<u8>,
}

impl Default for Strings {
    fn default() -> Strings {
        Strings { bytes: vec![0] }
    }
}

impl Strings {
    pub fn add(&mut self, text: &[u8]) -> u32 {
        if text.is_empty() {
            return 0;
        }
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.bytes.push(0);
        offset
    }
}

#[derive(Default)]
pub struct SymbolTablePlan<'a> {
    pub blocks: Vec<Block<'a>>,
    /// These count the null symbol and its empty name.
    pub count: u64,
    pub local_count: u64,
    pub names_size: u64,
}

#[derive(Default)]
pub struct Block<'a> {
    pub symbols: Vec<(SymbolRef, &'a [u8])>,
    pub first: u64,
    pub first_name: u64,
    pub names_size: u64,
}

impl<'a> SymbolTablePlan<'a> {
    /// Locals come first: each object's own, and then the globals that are hidden.
    pub fn new(image: Image<'a>) -> Option<SymbolTablePlan<'a>> {
        let link = image.link;
        if link.options.strip == Strip::All {
            return None;
        }
        let mut blocks = link.workers.map(&link.order, |&file| Block::new(locals(link, file)));
        let ids: Vec<SymbolId> = link.symbols.ids().collect();
        let groups: Vec<&[SymbolId]> = ids.chunks(GLOBALS_PER_BLOCK).collect();
        let (hidden, visible): (Vec<_>, Vec<_>) =
            link.workers.map(&groups, |ids| globals(image, ids)).into_iter().unzip();
        blocks.extend(hidden);
        let local_count = 1 + blocks.iter().map(|block| block.symbols.len() as u64).sum::<u64>();
        blocks.extend(visible);
        blocks.retain(|block| !block.symbols.is_empty());
        let (mut count, mut names_size) = (1, 1);
        for block in &mut blocks {
            (block.first, block.first_name) = (count, names_size);
            count += block.symbols.len() as u64;
            names_size += block.names_size;
        }
        Some(SymbolTablePlan { blocks, count, local_count, names_size })
    }
}

fn locals<'a>(link: &Link<'a>, file: u32) -> Vec<(SymbolRef, &'a [u8])> {
    let (object, discard) = (&link.objects[file as usize], link.options.discard);
    let mut kept = Vec::new();
    let mut has_more_than_files = false;
    for (index, symbol) in object.symbols[..object.first_global as usize].iter().enumerate().skip(1) {
        let start = object.strings.get(symbol.st_name.get(LE) as usize..).unwrap_or_default();
        let is_label = matches!(start, [] | [0, ..]) || start.starts_with(b".L") && discard != Discard::Nothing;
        if discard != Discard::Locals
            && symbol.st_type() != elf::STT_SECTION
            && !is_label
            && !link.is_dead(&object.definition(index))
        {
            has_more_than_files |= symbol.st_type() != elf::STT_FILE;
            kept.push((SymbolRef { file, index: index as u32 }, object.symbol_name(symbol)));
        }
    }
    if has_more_than_files { kept } else { Vec::new() }
}

/// The hidden symbols among `ids`, and the visible ones.
fn globals<'a>(image: Image<'a>, ids: &[SymbolId]) -> (Block<'a>, Block<'a>) {
    let symbols = &image.link.symbols;
    let is_present = |id: &&SymbolId| match symbols[**id].data.definition {
        Definition { place: Place::Undefined | Place::Imported, .. } => {
            image.tables.dynamic_indexes.contains_key(&SymbolRef::global(**id))
        }
        definition => !image.link.is_dead(&definition),
    };
    let present = ids.iter().filter(is_present).map(|&id| (SymbolRef::global(id), symbols.name(id)));
    let (hidden, visible) = present.partition(|entry| symbols[SymbolId(entry.0.index)].data.is_hidden());
    (Block::new(hidden), Block::new(visible))
}

impl<'a> Block<'a> {
    fn new(symbols: Vec<(SymbolRef, &'a [u8])>) -> Block<'a> {
        Block { names_size: symbols.iter().map(|entry| entry.1.len() as u64 + 1).sum(), symbols, ..Block::default() }
    }

    pub fn write_symbols(&self, image: Image<'_>, out: &mut [u8]) {
        let mut name_offset = self.first_name;
        for (bytes, &(symbol, name)) in out.chunks_exact_mut(size_of::<Sym>()).zip(&self.symbols) {
            bytes.copy_from_slice(pod::bytes_of(&image.symbol_entry(symbol, name_offset as u32).0));
            name_offset += name.len() as u64 + 1;
        }
    }

    pub fn write_wide_indexes(&self, image: Image<'_>, out: &mut [u8]) {
        for (bytes, &(symbol, _)) in out.chunks_exact_mut(4).zip(&self.symbols) {
            bytes.copy_from_slice(&image.symbol_entry(symbol, 0).1.to_le_bytes());
        }
    }

    pub fn write_names(&self, out: &mut [u8]) {
        let mut at = 0;
        for (_, name) in &self.symbols {
            out[at..at + name.len()].copy_from_slice(name);
            at += name.len() + 1;
        }
    }
}

/// A section index as a symbol holds it, and as `.symtab_shndx` does when it is too large for that.
pub fn split_index(index: u32) -> (elf::SymbolSection, u32) {
    if index < elf::SHN_LORESERVE.into() { (elf::SymbolSection(index as u16), 0) } else { (elf::SHN_XINDEX, index) }
}

impl Link<'_> {
    pub fn binding(&self, id: SymbolId) -> elf::SymbolBind {
        let symbol = &self.symbols[id];
        match symbol.strength {
            _ if symbol.data.unique => elf::STB_GNU_UNIQUE,
            Strength::Undefined | Strength::Shared if !symbol.required => elf::STB_WEAK,
            Strength::Weak => elf::STB_WEAK,
            _ => elf::STB_GLOBAL,
        }
    }
}

impl Image<'_> {
    /// A symbol's entry, and its word in `.symtab_shndx`.
    pub fn symbol_entry(&self, symbol: SymbolRef, name: u32) -> (Sym, u32) {
        let (link, layout) = (self.link, self.layout);
        let definition = link.target(symbol).definition;
        let (binding, st_other) = match symbol.as_global().map(|id| (id, &link.symbols[id].data)) {
            Some((id, global)) => (if global.is_hidden() { elf::STB_LOCAL } else { link.binding(id) }, global.other),
            None => (elf::STB_LOCAL, link.objects[symbol.file as usize].symbols[symbol.index as usize].st_other),
        };
        let (mut value, mut size) = (layout.address(&definition, 0), definition.size);
        let output = match definition.place {
            Place::Section(id) => {
                if let Shape::Cut(cuts) = layout.shapes.get(id) {
                    size = cuts.kept(definition.value, size);
                }
                self.plan.output_of(id)
            }
            Place::Computed { relative: true, .. } => self.output_near(value),
            _ => None,
        };
        let (section, wide_index) = match (output, definition.place) {
            (Some(output), _) => split_index(layout.outputs[output].index),
            (None, Place::Undefined | Place::Imported) => {
                size = 0;
                (elf::SHN_UNDEF, 0)
            }
            (None, _) => (elf::SHN_ABS, 0),
        };
        if definition.kind == elf::STT_TLS && output.is_some() {
            value = value.wrapping_sub(layout.tls.start);
        }
        let st_info = elf::SymbolInfo::new(binding, definition.kind);
        (
            Sym {
                st_name: name.into(),
                st_info,
                st_other,
                st_shndx: section.into(),
                st_value: value.into(),
                st_size: size.into(),
            },
            wide_index,
        )
    }

    /// The loaded section that starts last at or before `address`, or else the first.
    fn output_near(&self, address: u64) -> Option<usize> {
        let is_loaded = |&index: &usize| {
            self.layout.outputs[index].size > 0
                && !matches!(self.plan.outputs[index].class, Class::Unloaded | Class::TlsZeros)
        };
        let loaded = (0..self.plan.outputs.len()).filter(is_loaded);
        loaded.min_by_key(|&index| address.checked_sub(self.layout.outputs[index].address).unwrap_or(u64::MAX))
    }
}
