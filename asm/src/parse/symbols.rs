//! Directives that define symbols or give them attributes.

use super::data::{list, log2_of_alignment, org};
use super::{Handler, Parser};
use crate::assembly::{Def, Linear, SectionId, Version};
use crate::code::Fill;
use crate::{Binding, Isa, Result, SymbolId, SymbolKind, Visibility, show};

pub(super) const DIRECTIVES: &[(&str, Handler)] = &[
    (".globl", |p, _| bind(p, Binding::Global)),
    (".global", |p, _| bind(p, Binding::Global)),
    (".local", |p, _| bind(p, Binding::Local)),
    (".weak", |p, _| bind(p, Binding::Weak)),
    (".hidden", |p, _| restrict(p, Visibility::Hidden)),
    (".internal", |p, _| restrict(p, Visibility::Internal)),
    (".protected", |p, _| restrict(p, Visibility::Protected)),
    (".type", symbol_type),
    (".size", size),
    (".set", assignment),
    (".equ", assignment),
    (".equiv", equivalence),
    (".eqv", equivalence),
    (".weakref", weak_reference),
    (".comm", |p, _| common(p, false)),
    (".common", |p, _| common(p, false)),
    (".lcomm", |p, _| common(p, true)),
    (".symver", version),
];

fn bind(p: &mut Parser, binding: Binding) -> Result<()> {
    list(p, |p| {
        let symbol = p.symbol()?;
        p.asm.symbols[symbol].bind(binding);
        Ok(())
    })
}

fn restrict(p: &mut Parser, visibility: Visibility) -> Result<()> {
    list(p, |p| {
        let symbol = p.symbol()?;
        p.asm.symbols[symbol].visibility = visibility;
        Ok(())
    })
}

fn symbol_type(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let id = p.symbol()?;
    p.eat(b',');
    let quoted;
    let name = if p.peek() == b'"' {
        quoted = p.string()?;
        &quoted
    } else {
        _ = p.eat(b'@') || p.eat(b'%') || p.eat(b'#');
        p.word()
    };
    let symbol = &mut p.asm.symbols[id];
    symbol.kind = match name {
        b"function" | b"STT_FUNC" if symbol.kind == SymbolKind::Ifunc => SymbolKind::Ifunc,
        b"function" | b"STT_FUNC" => SymbolKind::Function,
        b"object" | b"STT_OBJECT" | b"common" | b"STT_COMMON" => SymbolKind::Object,
        b"tls_object" | b"STT_TLS" => SymbolKind::Tls,
        b"gnu_indirect_function" | b"STT_GNU_IFUNC" => SymbolKind::Ifunc,
        b"notype" | b"STT_NOTYPE" => SymbolKind::Unknown,
        b"gnu_unique_object" => {
            symbol.binding = Some(Binding::Unique);
            SymbolKind::Object
        }
        _ => return Err(format!("unknown symbol type '{}'", show(name)).into()),
    };
    Ok(())
}

fn symbol_and_value(p: &mut Parser) -> Result<(SymbolId, Linear)> {
    let symbol = p.symbol()?;
    p.expect(b',')?;
    Ok((symbol, p.linear()?))
}

fn size(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let (symbol, size) = symbol_and_value(p)?;
    p.asm.symbols.sizes.push((symbol, size, p.asm.site));
    Ok(())
}

/// `.set name, value` or `name = value`. Setting `.` moves on in the section.
pub(super) fn assignment(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let symbol = if p.eat_word(".") { None } else { Some(p.symbol()?) };
    if p.eat(b'=') {
        p.eat(b'=');
    } else {
        p.expect(b',')?;
    }
    let Some(symbol) = symbol else { return org(p) };
    let value = p.linear()?;
    p.asm.assign(symbol, value)
}

fn equivalence(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let (symbol, value) = symbol_and_value(p)?;
    p.asm.symbols.define(symbol, Def::Undefined)?;
    p.asm.assign(symbol, value)?;
    p.asm.symbols[symbol].variable = false;
    Ok(())
}

fn weak_reference(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let alias = p.symbol()?;
    p.expect(b',')?;
    let target = p.symbol()?;
    p.asm.weak_reference(alias, target)
}

/// `.comm name, size [, alignment]`. A local one gets its space at the end of `.bss`.
fn common(p: &mut Parser, is_local: bool) -> Result<()> {
    let id = p.symbol()?;
    p.expect(b',')?;
    let size = p.constant_in(0..=i64::MAX, "the size")? as u64;
    let log2 = if p.eat(b',') { Some(log2_of_alignment(p.constant()?)?) } else { None };
    if !is_local && p.asm.symbols[id].binding != Some(Binding::Local) {
        return p.asm.common(id, size, log2.map_or(size.min(16).next_power_of_two(), |log2| 1 << log2));
    }
    let end_of_bss = p.asm.subsection(SectionId::BSS, 1);
    let current = std::mem::replace(&mut p.asm.current, end_of_bss);
    let natural = if is_local { size.clamp(1, 8).ilog2() as u8 } else { 0 };
    p.asm.align_with(log2.unwrap_or(natural), Fill::ZERO, u32::MAX);
    let result = p.asm.define(id);
    p.asm.fill(size, Fill::ZERO);
    p.asm.current = current;
    (p.asm.symbols[id].size, p.asm.symbols[id].kind) = (size, SymbolKind::Object);
    result
}

/// `.symver symbol, name@version [, remove]`
fn version(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let symbol = p.symbol()?;
    p.expect(b',')?;
    let len = p.rest().iter().take_while(|&&byte| super::is_word_byte(byte) || byte == b'@').count();
    let name = p.rest()[..len].to_vec();
    if !name.contains(&b'@') {
        return Err(p.expected("a name and version, as in name@VERSION"));
    }
    p.advance(len);
    let remove_original = p.eat(b',');
    if remove_original && !p.eat_word("remove") {
        return Err(p.expected("'remove'"));
    }
    p.asm.symbols.versions.push(Version { symbol, name, remove_original });
    Ok(())
}
