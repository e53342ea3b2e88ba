//! Makes an object from a unit's compiled functions, symbols and data.

use std::borrow::Cow;

use rcc_clr::object::{self, Binding, Definition, Object, Relocation};
use rcc_ir::{Data, Linkage, Loc, Module, Symbol, SymbolFlags, SymbolKind};

use crate::helper::Helper;
use crate::{Compiled, Error};

/// A symbol's place in its object. The unit's own follow the helpers and a gap, since no id can be `u32::MAX`.
pub fn symbol_index(symbol: Symbol) -> u32 {
    symbol.as_u32().wrapping_add(Helper::NAMES.len() as u32 + 1)
}

/// The object has no name, files or interface yet.
pub fn finish_unit<'a>(module: &'a Module, functions: &'a [Compiled]) -> Result<Object<'a>, Error> {
    if let Some(asm) = module.asm.iter().find(|asm| !asm.text.trim_ascii().is_empty()) {
        return Err(Error { loc: asm.loc, message: "assembly is not supported for .NET".to_owned() });
    }
    let helpers = Helper::NAMES.iter().chain(&[""]).map(|name| object::Symbol {
        name: name.as_bytes(),
        binding: Binding::Global,
        ..Default::default()
    });
    let mut symbols: Vec<object::Symbol<'a>> =
        helpers.chain(module.symbols.keys().map(|symbol| declare(module, symbol))).collect();
    let index = |symbol: Symbol| symbol_index(symbol) as usize;
    let mut is_named = vec![false; symbols.len()];
    for function in
        functions.iter().filter(|function| !module.symbols[function.symbol].flags.contains(SymbolFlags::INLINE_ONLY))
    {
        symbols[index(function.symbol)].definition = Definition::Function(&function.code);
        function
            .labels
            .iter()
            .zip(1..)
            .for_each(|(&label, number)| symbols[index(label)].definition = Definition::Number(number));
        function.references.iter().for_each(|&symbol| is_named[symbol as usize] = true);
    }
    for data in &module.data {
        let definition = define(module, data, &symbols)?;
        definition.relocations.iter().for_each(|relocation| is_named[relocation.symbol as usize] = true);
        symbols[index(data.symbol)].definition = Definition::Data(definition);
    }
    for symbol in module.symbols.keys().filter(|&symbol| module.symbols[symbol].alias_of.is_some()) {
        let chain = || {
            std::iter::successors(Some(symbol), |&symbol| module.symbols[symbol].alias_of).take(module.symbols.len())
        };
        let target = chain().last().filter(|&target| module.symbols[target].alias_of.is_none());
        let target = target.ok_or_else(|| unsupported(module, symbol, "is an alias of itself"))?;
        if chain().any(|link| module.symbols[link].kind == SymbolKind::IndirectFunction) {
            return Err(unsupported(module, symbol, "is an ifunc, which is not supported for .NET"));
        }
        let is_defined = !matches!(symbols[index(target)].definition, Definition::None);
        let alias = &mut symbols[index(symbol)];
        match is_defined {
            true => alias.definition = Definition::Alias(symbol_index(target)),
            false => (alias.name, alias.binding) = (module.name_of(target), Binding::Weak),
        }
    }
    for (symbol, is_named) in symbols.iter_mut().zip(is_named) {
        if !is_named && matches!(symbol.definition, Definition::None) {
            *symbol = object::Symbol::default();
        }
    }
    for (array, structors) in [(".init_array", &module.constructors), (".fini_array", &module.destructors)] {
        symbols.extend(structors.iter().map(|structor| {
            let section = structor.priority.map_or_else(|| array.to_owned(), |priority| format!("{array}.{priority}"));
            let relocations = vec![Relocation { offset: 0, symbol: symbol_index(structor.function), addend: 0 }];
            let data = object::Data { size: 8, align: 8, relocations, section, ..Default::default() };
            object::Symbol { definition: Definition::Data(data), ..Default::default() }
        }));
    }
    Ok(Object { symbols, ..Object::default() })
}

fn declare(module: &Module, symbol: Symbol) -> object::Symbol<'_> {
    let data = &module.symbols[symbol];
    let binding = match data.linkage {
        Linkage::Private | Linkage::Internal | Linkage::WeakRef => Binding::Local,
        Linkage::External => Binding::Global,
        Linkage::Weak => Binding::Weak,
        Linkage::Common => Binding::Common,
    };
    object::Symbol {
        name: module.name_of(symbol),
        binding,
        is_retained: data.flags.contains(SymbolFlags::USED),
        ..Default::default()
    }
}

fn define<'a>(module: &Module, data: &'a Data, symbols: &[object::Symbol<'_>]) -> Result<object::Data<'a>, Error> {
    let symbol = &module.symbols[data.symbol];
    let significant = data.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let (mut bytes, mut relocations) = (Cow::Borrowed(&data.bytes[..significant]), Vec::new());
    let number = |label: Symbol| match symbols[symbol_index(label) as usize].definition {
        Definition::Number(number) => Some(i64::from(number)),
        // Its function has been optimised away.
        _ => (module.symbols[label].kind == SymbolKind::Label).then_some(0),
    };
    for reloc in &data.relocs {
        let (offset, size) = (reloc.offset as usize, usize::from(reloc.size));
        match number(reloc.symbol).zip(reloc.minus.map_or(Some(0), number)) {
            Some((label, minus)) => {
                let bytes = bytes.to_mut();
                bytes.resize(bytes.len().max(offset + size), 0);
                bytes[offset..][..size]
                    .copy_from_slice(&i128::from((label - minus).wrapping_add(reloc.addend)).to_le_bytes()[..size]);
            }
            None if size == 8 && reloc.minus.is_none() => {
                relocations.push(Relocation {
                    offset: reloc.offset,
                    symbol: symbol_index(reloc.symbol),
                    addend: reloc.addend,
                });
            }
            None => {
                return Err(unsupported(
                    module,
                    data.symbol,
                    "holds part of an address or the difference of two, which .NET cannot",
                ));
            }
        }
    }
    let section =
        symbol.section.map(|name| String::from_utf8_lossy(module.text(name)).into_owned()).unwrap_or_default();
    let is_thread_local = symbol.kind == SymbolKind::ThreadLocal;
    Ok(object::Data { size: data.size, align: symbol.align.max(1), bytes, relocations, is_thread_local, section })
}

fn unsupported(module: &Module, symbol: Symbol, why: &str) -> Error {
    Error { loc: Loc::default(), message: format!("'{}' {why}", String::from_utf8_lossy(module.name_of(symbol))) }
}
