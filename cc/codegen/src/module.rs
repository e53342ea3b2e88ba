//! Hands a module's data and symbols to the assembler, once its functions are there.

use rcc_asm::{
    self as asm, Address, Binding, Definition, Diagnostic, Keep, Output, Placement, SymbolId, SymbolInfo, Unit,
};
use rcc_ir::{Data, Linkage, Module, Structor, Symbol, SymbolData, SymbolFlags, SymbolKind, Visibility};

/// Errors in asm come back tagged with its `Loc`. `describer` is as for `Unit::finish_with`.
pub fn finish_unit(
    mut unit: Unit,
    module: &Module,
    describer: Option<asm::Describer<'_, impl FnOnce(asm::IsKept<'_>, &mut asm::DebugData) + Send>>,
) -> Result<Output, Vec<Diagnostic>> {
    let tables = [(".init_array", &module.constructors), (".fini_array", &module.destructors)];
    let mut entries: Vec<(&str, &Structor)> =
        tables.iter().flat_map(|&(table, entries)| entries.iter().map(move |entry| (table, entry))).collect();
    if unit.is_darwin() {
        // Its linker knows no priorities, so they hold only within a unit.
        entries.sort_by_key(|(_, entry)| (entry.priority.is_none(), entry.priority));
    }
    let entries: Vec<(String, Symbol)> =
        entries.iter().map(|&(table, entry)| (section_of(table, entry), entry.function)).collect();

    let mut symbols: Vec<SymbolInfo> =
        module.symbols.values().map(|symbol| symbol_info(module, symbol, unit.is_darwin())).collect();
    let mut data = asm::Data::default();
    for object in &module.data {
        place_object(object, &module.symbols[object.symbol], &mut symbols[object.symbol.as_u32() as usize], &mut data);
    }
    for (section, function) in &entries {
        data.begin(SymbolId(symbols.len() as u32));
        data.address(8, address(*function), 0);
        let section = Placement::Named { name: section.as_bytes(), writable: true };
        symbols.push(SymbolInfo { section, align: 8, ..SymbolInfo::default() });
    }
    let darwin_names;
    if unit.is_darwin() {
        darwin_names = crate::darwin::names(&symbols);
        crate::darwin::adapt(&mut symbols, &darwin_names, &mut data);
    }
    unit.data(data);
    module.asm.iter().for_each(|asm| unit.top_level_asm(asm.loc.source, &asm.text));
    unit.finish_with(&symbols, describer)
}

fn section_of(table: &str, entry: &Structor) -> String {
    entry.priority.map_or_else(|| table.to_owned(), |priority| format!("{table}.{priority:05}"))
}

fn id(symbol: Symbol) -> SymbolId {
    SymbolId(symbol.as_u32())
}

fn address(symbol: Symbol) -> Address {
    Address::Symbol(id(symbol))
}

fn symbol_info<'m>(module: &'m Module, symbol: &SymbolData, is_darwin: bool) -> SymbolInfo<'m> {
    let is_local = matches!(symbol.linkage, Linkage::Private | Linkage::Internal | Linkage::WeakRef);
    let is_function = symbol.kind == SymbolKind::Function;
    SymbolInfo {
        name: module.text(symbol.name),
        binding: match symbol.linkage {
            _ if is_local => Binding::Local,
            Linkage::Weak => Binding::Weak,
            _ => Binding::Global,
        },
        visibility: match symbol.visibility {
            Visibility::Default => asm::Visibility::Default,
            Visibility::Protected => asm::Visibility::Protected,
            Visibility::Hidden => asm::Visibility::Hidden,
        },
        kind: match symbol.kind {
            SymbolKind::Function => asm::SymbolKind::Function,
            SymbolKind::Object => asm::SymbolKind::Object,
            SymbolKind::ThreadLocal => asm::SymbolKind::Tls,
            SymbolKind::Label => asm::SymbolKind::Unknown,
            SymbolKind::IndirectFunction => asm::SymbolKind::Ifunc,
        },
        section: symbol
            .section
            .map_or(Placement::Default, |name| Placement::Named { name: module.text(name), writable: !is_function }),
        align: symbol.align.into(),
        definition: match symbol.alias_of {
            Some(target) if symbol.linkage == Linkage::WeakRef => Definition::WeakRef(id(target)),
            Some(target) => Definition::Alias(id(target)),
            None => Definition::Given,
        },
        keep: match symbol.flags {
            flags if flags.contains(SymbolFlags::INLINE_ONLY) => Keep::Never,
            flags if is_local && !flags.contains(SymbolFlags::USED) => Keep::IfUsed,
            _ => Keep::Always,
        },
        is_retained: is_darwin && symbol.flags.contains(SymbolFlags::USED),
    }
}

fn place_object(object: &Data, symbol: &SymbolData, info: &mut SymbolInfo, data: &mut asm::Data) {
    if symbol.linkage == Linkage::Common {
        info.definition = Definition::Common(object.size);
        return;
    }
    let text_length = object.bytes.iter().position(|&byte| byte == 0).unwrap_or(object.bytes.len());
    info.section = match info.section {
        Placement::Named { name, .. } => {
            Placement::Named { name, writable: !object.read_only || !object.relocs.is_empty() }
        }
        _ if symbol.kind == SymbolKind::ThreadLocal => Placement::Default,
        _ if object.is_string && symbol.align <= 1 && text_length as u64 + 1 == object.size => Placement::Strings(1),
        _ if object.read_only => Placement::ReadOnly,
        section => section,
    };
    data.begin(id(object.symbol));
    let mut written = 0;
    for reloc in &object.relocs {
        write_span(object, written, reloc.offset, data);
        match reloc.minus {
            Some(minus) => data.difference(reloc.size, address(reloc.symbol), address(minus), reloc.addend),
            None => data.address(reloc.size, address(reloc.symbol), reloc.addend),
        }
        written = reloc.offset + u64::from(reloc.size);
    }
    write_span(object, written, object.size, data);
}

fn write_span(object: &Data, start: u64, end: u64, data: &mut asm::Data) {
    let [from, to] = [start, end].map(|offset| offset.min(object.bytes.len() as u64) as usize);
    let given = &object.bytes[from..to];
    // Taking a large object in blocks spares copies of the zeros inside it.
    let mut zeros = 0;
    for block in given.chunks(1 << 20) {
        let significant = block.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        if significant > 0 {
            data.zeros(std::mem::take(&mut zeros));
            data.bytes(&block[..significant]);
        }
        zeros += (block.len() - significant) as u64;
    }
    data.zeros(zeros + (end - start - given.len() as u64));
}
