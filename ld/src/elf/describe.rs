//! Words for messages: names the symbol, object, function and source line behind a problem.

use std::borrow::Cow;

use gimli::{DebugLine, DebugLineOffset, EndianSlice, LittleEndian};
use object::elf;
use rcc_asm::reloc;

use super::model::*;
use super::references::Site;
use crate::error::MAX_MESSAGES;
use crate::names::{Map, show};
use crate::symbols::SymbolId;

/// How many references to an undefined symbol are shown.
const MAX_REFERENCES: usize = 3;

pub fn demangled(name: &[u8]) -> Cow<'_, str> {
    let symbol = name.starts_with(b"_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol.and_then(|symbol| symbol.demangle(&Default::default()).ok()).map_or(show(name), Cow::Owned)
}

impl Link<'_> {
    /// One message for each symbol, in the order of first reference.
    pub fn describe_undefined(&self, references: impl Iterator<Item = (SymbolId, SectionId, u64)>) -> Vec<String> {
        let mut numbers = Map::default();
        type Uses = (SymbolId, Vec<(SectionId, u64)>);
        let mut symbols: Vec<Uses> = Vec::new();
        for (symbol, section, offset) in references {
            let number = *numbers.entry(symbol).or_insert(symbols.len());
            symbols.resize_with(symbols.len().max(number + 1), || (symbol, Vec::new()));
            symbols[number].1.push((section, offset));
        }
        let describe = |(number, (symbol, places)): (usize, &Uses)| {
            let hidden = if self.symbols[*symbol].data.is_hidden() { " (hidden)" } else { "" };
            let mut message = format!("undefined reference to '{}'{hidden}", demangled(self.symbols.name(*symbol)));
            for &(section, offset) in places.iter().take(if number < MAX_MESSAGES { MAX_REFERENCES } else { 0 }) {
                message += &format!("\n  in {}", self.describe_place(section, offset));
            }
            if places.len() > MAX_REFERENCES {
                message += &format!("\n  and {} more", places.len() - MAX_REFERENCES);
            }
            message
        };
        symbols.iter().enumerate().map(describe).collect()
    }

    /// `index` is that of the second definition in the object `file`.
    pub fn describe_duplicate(&self, id: SymbolId, file: u32, index: usize, in_detail: bool) -> String {
        let first = &self.symbols[id].data;
        let describe = |file: u32, definition: Definition| {
            let line = if let (Place::Section(id), true) = (definition.place, in_detail) {
                self.source_line(id, definition.value)
            } else {
                None
            };
            format!(
                "{}{}",
                self.objects[file as usize].origin,
                line.map(|line| format!(", at {line}")).unwrap_or_default()
            )
        };
        format!(
            "multiple definition of '{}'\n  first defined in {}\n  defined again in {}",
            demangled(self.symbols.name(id)),
            describe(first.file, first.definition),
            describe(file, self.objects[file as usize].definition(index)),
        )
    }

    pub fn describe_site(&self, id: SectionId, site: &Site, why: &str) -> String {
        let symbol = site.target.symbol;
        let name = match (symbol.as_global(), site.target.definition) {
            (Some(global), _) => self.symbols.name(global),
            (None, Definition { place: Place::Section(home), kind: elf::STT_SECTION, .. }) => self.section(home).name,
            (None, _) => {
                let object = &self.objects[symbol.file as usize];
                object.symbol_name(&object.symbols[symbol.index as usize])
            }
        };
        format!(
            "relocation {} against '{}': {why}\n  in {}",
            site.reloc.name,
            demangled(name),
            self.describe_place(id, site.offset)
        )
    }

    pub fn describe_invalid(&self, id: SectionId, rela: &Rela) -> String {
        let (kind, place) = (rela.r_type(LE, false).0, self.describe_place(id, rela.r_offset.get(LE)));
        match reloc::lookup(self.arch(), kind) {
            Some(reloc) => format!("relocation {} names a symbol that does not exist\n  in {place}", reloc.name),
            None => format!("relocation type {kind} is not supported\n  in {place}"),
        }
    }

    /// Such as "main.o, function 'main' (.text+0x5), at main.c:3".
    pub fn describe_place(&self, id: SectionId, offset: u64) -> String {
        let section = self.section(id);
        let location = format!("{}+{offset:#x}", show(section.name));
        let Some(object) = self.objects.get(section.file as usize) else { return location };
        let encloses = |&index: &usize| {
            let definition = object.definition(index);
            definition.place == Place::Section(id) && offset.wrapping_sub(definition.value) < definition.size
        };
        let owner = (0..object.symbols.len()).find(encloses).map(|index| {
            let noun = if object.definition(index).is_function() { "function" } else { "variable" };
            format!(", {noun} '{}'", demangled(object.symbol_name(&object.symbols[index])))
        });
        let line = self.source_line(id, offset).map(|line| format!(", at {line}"));
        format!("{}{} ({location}){}", object.origin, owner.unwrap_or_default(), line.unwrap_or_default())
    }

    /// Reads the object's line table, relocated as if only the section `id` were at `BASE`.
    fn source_line(&self, id: SectionId, offset: u64) -> Option<String> {
        const BASE: u64 = 1 << 40;
        let object = self.objects.get(self.section(id).file as usize)?;
        let own = &self.sections[object.sections.start as usize..object.sections.end as usize];
        let find = |name: &[u8]| {
            own.iter().find(|section| section.name == name && !section.flags.contains(elf::SHF_COMPRESSED))
        };
        let table = find(b".debug_line")?;
        let mut bytes = table.data.to_vec();
        for rela in table.relocs {
            let index = Some(rela.r_sym(LE, false) as usize).filter(|&index| index < object.symbols.len())?;
            let definition = object.definition(index);
            let base = if definition.place == Place::Section(id) { BASE } else { 0 };
            let value = base.wrapping_add(definition.value).wrapping_add_signed(rela.r_addend.get(LE));
            let field = reloc::lookup(self.arch(), rela.r_type(LE, false).0)?.field;
            field.store(bytes.get_mut(rela.r_offset.get(LE) as usize..)?, value as i64)?;
        }
        let mut rows = DebugLine::new(&bytes, LittleEndian).program(DebugLineOffset(0), 8, None, None).ok()?.rows();
        let (wanted, mut previous) = (BASE.checked_add(offset)?, None);
        while let Some((header, row)) = rows.next_row().ok()? {
            if let Some((BASE.., file, line)) =
                previous.filter(|&(address, _, _)| (address..row.address()).contains(&wanted))
            {
                let name: gimli::AttributeValue<EndianSlice<'_, LittleEndian>> = header.file(file)?.path_name();
                let name = match name {
                    gimli::AttributeValue::String(name) => name.slice(),
                    gimli::AttributeValue::DebugLineStrRef(at) => {
                        string_at(find(b".debug_line_str")?.data, at.0 as u32)
                    }
                    _ => return None,
                };
                return Some(format!("{}:{line}", show(name)));
            }
            previous = (!row.end_sequence())
                .then(|| (row.address(), row.file_index(), row.line().map_or(0, |line| line.get())));
        }
        None
    }

    /// `-y`: lists the objects that mention each traced symbol.
    pub fn trace_symbols(&mut self) {
        for name in &self.options.traced_symbols {
            let id = self.symbols.find(name.as_bytes());
            for object in &self.objects {
                for at in (0..object.globals.len()).filter(|&at| Some(object.globals[at]) == id) {
                    let is_reference = object.definition(object.first_global as usize + at).place == Place::Undefined;
                    self.report.printed += &format!(
                        "{}: {} {name}\n",
                        object.origin,
                        if is_reference { "reference to" } else { "definition of" }
                    );
                }
            }
        }
    }
}
