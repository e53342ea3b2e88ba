//! The directives of Apple's assembler. On Darwin they are tried before those of GNU as.

use super::data::list;
use super::sections::enter;
use super::{Handler, Parser};
use crate::assembly::{ALTERNATE_ENTRY, CAN_BE_HIDDEN, MAX_ALIGN_LOG2, NO_DEAD_STRIP, SectionSpec};
use crate::code::Fill;
use crate::{Binding, Isa, NameMap, Result, Visibility};
use std::sync::LazyLock;

pub(super) static DIRECTIVES: LazyLock<NameMap<Handler>> = LazyLock::new(|| TABLE.iter().copied().collect());

const TABLE: &[(&str, Handler)] = &[
    (".section", section),
    (".pushsection", |p, isa| {
        p.state.section_stack.push((p.asm.current, p.state.previous_section));
        section(p, isa)
    }),
    (".const", |p, _| shorthand(p, "__TEXT,__const")),
    (".static_const", |p, _| shorthand(p, "__TEXT,__static_const")),
    (".cstring", |p, _| shorthand(p, "__TEXT,__cstring")),
    (".literal4", |p, _| aligned_shorthand(p, "__TEXT,__literal4", 2)),
    (".literal8", |p, _| aligned_shorthand(p, "__TEXT,__literal8", 3)),
    (".literal16", |p, _| aligned_shorthand(p, "__TEXT,__literal16", 4)),
    (".const_data", |p, _| shorthand(p, "__DATA,__const")),
    (".static_data", |p, _| shorthand(p, "__DATA,__static_data")),
    (".mod_init_func", |p, _| aligned_shorthand(p, "__DATA,__mod_init_func", 3)),
    (".mod_term_func", |p, _| aligned_shorthand(p, "__DATA,__mod_term_func", 3)),
    (".tdata", |p, _| shorthand(p, "__DATA,__thread_data")),
    (".tlv", |p, _| shorthand(p, "__DATA,__thread_vars,thread_local_variables")),
    (".zerofill", zerofill),
    (".tbss", |p, _| reserve(p, b"__DATA,__thread_bss")),
    (".lcomm", |p, _| reserve(p, b"__DATA,__bss")),
    (".comm", common),
    (".private_extern", |p, _| mark(p, Some(Binding::Global), Some(Visibility::Hidden), 0)),
    (".weak_definition", |p, _| mark(p, Some(Binding::Weak), None, 0)),
    (".weak_reference", |p, _| mark(p, Some(Binding::Weak), None, 0)),
    (".weak_def_can_be_hidden", |p, _| mark(p, Some(Binding::Weak), None, CAN_BE_HIDDEN)),
    (".no_dead_strip", |p, _| mark(p, None, None, NO_DEAD_STRIP)),
    (".alt_entry", |p, _| mark(p, None, None, ALTERNATE_ENTRY)),
    (".subsections_via_symbols", |p, _| {
        p.asm.darwin.iter_mut().for_each(|darwin| darwin.has_subsections = true);
        Ok(())
    }),
    (".build_version", |p, isa| {
        if !p.eat_word("macos") {
            return Err(p.expected("'macos', the only platform"));
        }
        p.expect(b',')?;
        version(p, isa)
    }),
    (".macosx_version_min", version),
    // These are hints that an object is right without.
    (".loh", super::reader::ignore),
    (".cold", super::reader::ignore),
    (".data_region", super::reader::ignore),
    (".end_data_region", super::reader::ignore),
];

fn section(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let text = p.rest_of_statement();
    switch_to(p, text)
}

fn shorthand(p: &mut Parser, text: &str) -> Result<()> {
    switch_to(p, text.as_bytes())
}

fn aligned_shorthand(p: &mut Parser, text: &str, align_log2: u8) -> Result<()> {
    shorthand(p, text).map(|()| p.asm.align_with(align_log2, Fill::ZERO, u32::MAX))
}

fn switch_to(p: &mut Parser, text: &[u8]) -> Result<()> {
    let section = p.asm.section_for(&SectionSpec::from_darwin(text)?);
    enter(p, section);
    Ok(())
}

/// `.zerofill segment, section [, name, size [, log2 of the alignment]]`
fn zerofill(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let segment = p.word();
    p.expect(b',')?;
    let text = [segment, p.word(), b"zerofill"].join(&b',');
    if p.eat(b',') { reserve(p, &text) } else { SectionSpec::from_darwin(&text).map(drop) }
}

/// Defines a symbol on so many zeros in a section, without entering it.
fn reserve(p: &mut Parser, section: &[u8]) -> Result<()> {
    let symbol = p.symbol()?;
    let (size, log2) = size_and_alignment(p)?;
    let section = p.asm.section_for(&SectionSpec::from_darwin(section)?);
    let current = std::mem::replace(&mut p.asm.current, section);
    p.asm.align_with(log2, Fill::ZERO, u32::MAX);
    let result = p.asm.define(symbol);
    p.asm.fill(size, Fill::ZERO);
    p.asm.current = current;
    result
}

fn common(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let symbol = p.symbol()?;
    let (size, log2) = size_and_alignment(p)?;
    p.asm.common(symbol, size, 1 << log2)
}

fn size_and_alignment(p: &mut Parser) -> Result<(u64, u8)> {
    p.expect(b',')?;
    let size = p.constant_in(0..=i64::MAX, "the size")? as u64;
    let log2 = if p.eat(b',') { p.constant_in(0..=MAX_ALIGN_LOG2.into(), "the alignment's exponent")? } else { 0 };
    Ok((size, log2 as u8))
}

fn mark(p: &mut Parser, binding: Option<Binding>, visibility: Option<Visibility>, other: u8) -> Result<()> {
    list(p, |p| {
        let id = p.symbol()?;
        let symbol = &mut p.asm.symbols[id];
        binding.into_iter().for_each(|binding| symbol.bind(binding));
        symbol.visibility = visibility.unwrap_or(symbol.visibility);
        symbol.other |= other;
        Ok(())
    })
}

/// `major, minor [, patch] [sdk_version ...]`
fn version(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let mut version = p.constant_in(0..=0xffff, "the major version")? << 16;
    for shift in [8, 0] {
        if p.eat(b',') {
            version |= p.constant_in(0..=0xff, "a minor version")? << shift;
        }
    }
    if p.eat_word("sdk_version") {
        p.rest_of_statement();
    }
    p.asm.darwin.iter_mut().for_each(|darwin| darwin.version = version as u32);
    Ok(())
}
