//! What is known of a unit's symbols once all its functions have been seen.

use cranelift_entity::SecondaryMap;
use rcc_ir::{
    Data, Function, Inst, Linkage, Module, Reach, Symbol, SymbolData, SymbolFlags, SymbolKind, Type, Value, Visibility,
};

use crate::Options;

/// The default knows nothing.
#[derive(Default)]
pub struct Facts<'a> {
    module: Option<&'a Module>,
    symbols: SecondaryMap<Symbol, SymbolFacts<'a>>,
    /// Whether passes may bring in calls of `memset`, `puts` and the like. Not where the unit defines
    /// one, which could then come to call itself.
    pub may_call_library: bool,
}

#[derive(Clone, Copy, Default)]
struct SymbolFacts<'a> {
    data: Option<&'a Data>,
    /// This definition is the one that the program will use.
    is_final: bool,
    /// No other symbol names the same thing.
    is_distinct: bool,
    /// Something other than a load, store or direct call in this unit has its address.
    is_exposed: bool,
    /// Something may write it, or its address is used in a way that is not followed.
    is_written: bool,
}

impl<'a> Facts<'a> {
    pub fn new(module: &'a Module, functions: &[Function], options: &Options) -> Facts<'a> {
        let mut symbols: SecondaryMap<Symbol, SymbolFacts> = SecondaryMap::new();
        let mut named = hashbrown::HashMap::new();
        for (symbol, data) in module.symbols.iter() {
            let is_private = is_local(data)
                && !data.flags.contains(SymbolFlags::USED)
                && data.section.is_none()
                && !options.sees_part;
            let can_be_replaced = options.interposable && !is_local(data) && data.visibility == Visibility::Default;
            symbols[symbol] = SymbolFacts {
                data: None,
                is_final: !can_be_replaced
                    && !matches!(data.linkage, Linkage::Weak | Linkage::WeakRef | Linkage::Common),
                is_distinct: data.alias_of.is_none() && data.linkage != Linkage::Weak,
                is_exposed: !is_private,
                is_written: !is_private,
            };
        }
        let expose = |facts: &mut SymbolFacts| (facts.is_exposed, facts.is_written) = (true, true);
        for (symbol, data) in module.symbols.iter() {
            // An asm label can give two objects one name.
            let is_named_object = data.kind == SymbolKind::Object && data.linkage != Linkage::Private;
            let twin = is_named_object.then(|| named.insert(module.text(data.name), symbol)).flatten();
            for other in data.alias_of.into_iter().chain(twin).flat_map(|other| [other, symbol]) {
                symbols[other].is_distinct = false;
                expose(&mut symbols[other]);
            }
        }
        for data in &module.data {
            symbols[data.symbol].data = Some(data);
            data.relocs.iter().for_each(|reloc| expose(&mut symbols[reloc.symbol]));
        }
        module.constructors.iter().chain(&module.destructors).for_each(|entry| expose(&mut symbols[entry.function]));
        for func in functions {
            func.order
                .iter()
                .flat_map(|&block| func.insts(block))
                .for_each(|value| note_uses(func, value, &mut symbols));
        }
        let is_routine =
            |func: &Function| matches!(module.name_of(func.symbol), b"memset" | b"memcpy" | b"puts" | b"putchar");
        let is_emitted = |func: &&Function| !module.symbols[func.symbol].flags.contains(SymbolFlags::INLINE_ONLY);
        let may_call_library = options.library_calls && !functions.iter().filter(is_emitted).any(is_routine);
        Facts { module: Some(module), symbols, may_call_library }
    }

    pub fn name(&self, symbol: Symbol) -> &'a [u8] {
        self.module.map_or(&[], |module| module.name_of(symbol))
    }

    pub fn is_final(&self, symbol: Symbol) -> bool {
        self.symbols[symbol].is_final
    }

    pub fn is_distinct(&self, symbol: Symbol) -> bool {
        self.symbols[symbol].is_distinct
    }

    /// Whether only direct loads, stores and calls in this unit can reach it.
    pub fn is_hidden(&self, symbol: Symbol) -> bool {
        self.module.is_some() && !self.symbols[symbol].is_exposed
    }

    /// A weak symbol may be missing, and a linker script may put an undefined one anywhere.
    pub fn is_never_null(&self, symbol: Symbol) -> bool {
        self.module.is_some_and(|module| is_local(&module.symbols[symbol])) || self.size(symbol).is_some()
    }

    /// The size of an object that this unit defines for good.
    pub fn size(&self, symbol: Symbol) -> Option<u64> {
        self.symbols[symbol].data.filter(|_| self.is_final(symbol)).map(|data| data.size)
    }

    /// The definition of an object that never changes.
    pub fn constant(&self, symbol: Symbol) -> Option<&'a Data> {
        let facts = self.symbols[symbol];
        facts.data.filter(|data| facts.is_final && (data.read_only || !facts.is_written))
    }

    /// The floating value that a load from a constant object gives.
    pub fn load(&self, symbol: Symbol, offset: i64, ty: Type) -> Option<Inst> {
        let (data, start) = (self.constant(symbol)?, u64::try_from(offset).ok()?);
        let end = Some(start + u64::from(ty.size())).filter(|&end| end <= data.size && ty.size() <= 8)?;
        let first_reloc = data.relocs.partition_point(|reloc| reloc.offset + u64::from(reloc.size) <= start);
        match data.relocs.get(first_reloc).filter(|reloc| reloc.offset < end) {
            Some(reloc) => {
                let reach = match &self.module?.symbols[reloc.symbol] {
                    target if matches!(target.linkage, Linkage::Weak | Linkage::WeakRef) => Reach::Weak,
                    target if is_local(target) => Reach::Local,
                    _ => Reach::External,
                };
                let is_whole = ty == Type::Ptr && reloc.offset == start && reloc.size == 8 && reloc.minus.is_none();
                is_whole.then_some(Inst::SymbolAddr { symbol: reloc.symbol, offset: reloc.addend, reach })
            }
            None => {
                let byte = |at: u64| data.bytes.get(at as usize).map_or(0, |&byte| i64::from(byte));
                Some(Inst::Const(ty.wrap((start..end).rev().fold(0, |bits, at| bits << 8 | byte(at)))))
            }
        }
    }

    /// The characters, up to the terminator, of a constant string.
    pub fn string(&self, func: &Function, address: Value) -> Option<&'a [u8]> {
        let Inst::SymbolAddr { symbol, offset, .. } = func[address] else { return None };
        let data = self.constant(symbol).filter(|data| data.relocs.is_empty() && (offset as u64) < data.size)?;
        let rest = data.bytes.get(offset as usize..).unwrap_or_default();
        match rest.iter().position(|&byte| byte == 0) {
            Some(length) => Some(&rest[..length]),
            None => ((data.bytes.len() as u64) < data.size).then_some(rest),
        }
    }
}

pub fn is_local(symbol: &SymbolData) -> bool {
    matches!(symbol.linkage, Linkage::Private | Linkage::Internal)
}

fn note_uses(func: &Function, value: Value, symbols: &mut SecondaryMap<Symbol, SymbolFacts>) {
    let inst = func[value];
    if let Inst::TlsAddr { symbol, .. } = inst {
        (symbols[symbol].is_exposed, symbols[symbol].is_written) = (true, true);
    }
    // The address that is accessed or called is the first operand.
    let mut is_first = true;
    func.for_each_operand(value, |operand| {
        let is_direct =
            std::mem::take(&mut is_first) && matches!(inst, Inst::Load { .. } | Inst::Store { .. } | Inst::Call { .. });
        if let Inst::SymbolAddr { symbol, .. } = func[operand] {
            symbols[symbol].is_exposed |= !is_direct;
            symbols[symbol].is_written |= !is_direct || inst.has_effects();
        }
    });
}
