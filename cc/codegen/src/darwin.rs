//! What Darwin changes about a module's symbols: their names, and the descriptors of thread-local variables.

use rcc_asm::{Address, Binding, Data, Keep, Placement, SymbolId, SymbolInfo, SymbolKind};

/// Starts the name of a symbol that takes no underscore, since an `asm` label gave it none.
const VERBATIM: u8 = 1;

/// The name of each symbol in the object, and then of the initial value of each that is thread-local.
pub fn names(symbols: &[SymbolInfo]) -> Vec<Vec<u8>> {
    let name = |(index, symbol): (usize, &SymbolInfo)| match symbol.name {
        // With `l`, the linker sees an atom of its own, but leaves the name out of the program.
        b"" => format!("{}_{index}", if symbol.kind == SymbolKind::Unknown { 'L' } else { 'l' }).into_bytes(),
        [VERBATIM, name @ ..] => name.to_vec(),
        name => [b"_", name].concat(),
    };
    let mut names: Vec<Vec<u8>> = symbols.iter().enumerate().map(name).collect();
    for index in (0..symbols.len()).filter(|&index| symbols[index].kind == SymbolKind::Tls) {
        names.push([&names[index][..], b"$tlv$init"].concat());
    }
    names
}

/// Gives the symbols their `names`. The name of a thread-local variable goes to a descriptor: a function that finds
/// this thread's copy, a key for the loader to fill in, and the initial value.
pub fn adapt<'a>(symbols: &mut Vec<SymbolInfo<'a>>, names: &'a [Vec<u8>], data: &mut Data) {
    let count = symbols.len();
    symbols.iter_mut().zip(names).for_each(|(symbol, name)| symbol.name = name);
    let variables: Vec<usize> = (0..count).filter(|&index| symbols[index].kind == SymbolKind::Tls).collect();
    if variables.is_empty() {
        return;
    }
    let (bootstrap, mut initial_values) = (SymbolId(count as u32), vec![None; count]);
    symbols.push(SymbolInfo { name: b"__tlv_bootstrap", binding: Binding::Global, ..SymbolInfo::default() });
    for (&index, name) in variables.iter().zip(&names[count..]) {
        let SymbolInfo { kind, align, .. } = symbols[index];
        initial_values[index] = Some(SymbolId(symbols.len() as u32));
        symbols.push(SymbolInfo { name, kind, align, keep: Keep::IfUsed, ..SymbolInfo::default() });
    }
    for (variable, initial_value) in data.reassign(|symbol| initial_values[symbol.0 as usize]) {
        let section = Placement::Named { name: b"__DATA,__thread_vars,thread_local_variables", writable: true };
        let info = &mut symbols[variable.0 as usize];
        *info = SymbolInfo { kind: SymbolKind::Object, section, align: 8, ..*info };
        data.begin(variable);
        data.address(8, Address::Symbol(bootstrap), 0);
        data.zeros(8);
        data.address(8, Address::Symbol(initial_value), 0);
    }
}
