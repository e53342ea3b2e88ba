//! Inlining across files: the small functions of one unit, lent to the others.
//!
//! A function is lent with the names of the symbols that it uses, which must all be external. The
//! unit that borrows it treats it as an inline definition, so it is never emitted there.

use hashbrown::HashMap;
use rcc_ir::{Function, FunctionFlags, Inst, Linkage, Loc, Module, Reach, Symbol, SymbolFlags, SymbolKind, Value};

use crate::edit::{all_insts, size_of};

const MAX_SIZE: u32 = 60;

#[derive(Debug, Default)]
pub struct Exports {
    functions: HashMap<Box<[u8]>, Export>,
}

#[derive(Debug)]
struct Export {
    func: Function,
    /// Each value that names a symbol.
    references: Vec<(Value, Box<[u8]>, SymbolKind)>,
}

impl Exports {
    /// Those of `functions`, which are optimised, that are worth lending.
    pub fn new(module: &Module, functions: Vec<Function>) -> Exports {
        let named =
            functions.into_iter().filter_map(|func| Some((module.name_of(func.symbol).into(), export(module, func)?)));
        Exports { functions: named.collect() }
    }

    pub fn extend(&mut self, other: Exports) {
        self.functions.extend(other.functions);
    }

    /// Adds the functions that the unit declares and does not define.
    pub fn lend(&self, module: &mut Module, functions: &mut Vec<Function>) {
        if self.functions.is_empty() {
            return;
        }
        let mut symbols: HashMap<Box<[u8]>, Symbol> =
            module.symbols.keys().map(|symbol| (module.name_of(symbol).into(), symbol)).collect();
        let defined: hashbrown::HashSet<Box<[u8]>> =
            functions.iter().map(|func| module.name_of(func.symbol).into()).collect();
        for symbol in module.symbols.keys().skip(rcc_ir::Libcall::ALL.len()) {
            let name = module.name_of(symbol);
            let Some(export) = self.functions.get(name).filter(|_| is_plain(module, symbol) && !defined.contains(name))
            else {
                continue;
            };
            // A name that it uses may be something static here.
            if !export
                .references
                .iter()
                .all(|(_, name, _)| symbols.get(name).is_none_or(|&known| is_plain(module, known)))
            {
                continue;
            }
            let mut func = export.func.clone();
            for (value, name, kind) in &export.references {
                let own =
                    *symbols.entry(name.clone()).or_insert_with(|| module.declare(name, *kind, Linkage::External));
                if let Inst::SymbolAddr { symbol, reach, .. } | Inst::TlsAddr { symbol, reach, .. } = &mut func[*value]
                {
                    (*symbol, *reach) = (own, Reach::External);
                }
            }
            func.symbol = symbol;
            module.symbols[symbol].flags |= SymbolFlags::INLINE_ONLY;
            functions.push(func);
        }
    }
}

fn is_plain(module: &Module, symbol: Symbol) -> bool {
    module.symbols[symbol].linkage == Linkage::External && module.symbols[symbol].alias_of.is_none()
}

fn export(module: &Module, mut func: Function) -> Option<Export> {
    let insts = all_insts(&func);
    let is_small = insts.iter().map(|&value| size_of(&func, value)).sum::<u32>() <= MAX_SIZE;
    if !is_small
        || !is_plain(module, func.symbol)
        || func.flags.contains(FunctionFlags::NO_INLINE)
        || !func.asms.is_empty()
        || !func.labels.is_empty()
    {
        return None;
    }
    let mut named = insts.clone();
    insts.iter().for_each(|&value| func.for_each_operand(value, |operand| named.push(operand)));
    let mut references = Vec::new();
    for value in named {
        if let Inst::SymbolAddr { symbol, .. } | Inst::TlsAddr { symbol, .. } = func[value] {
            references.push((
                value,
                module.name_of(Some(symbol).filter(|&symbol| is_plain(module, symbol))?).into(),
                module.symbols[symbol].kind,
            ));
        }
    }
    // Its places mean nothing in another unit.
    insts.into_iter().for_each(|value| func.set_loc(value, Loc::default()));
    func.loc = Loc::default();
    func.debug.clear();
    Some(Export { func, references })
}
