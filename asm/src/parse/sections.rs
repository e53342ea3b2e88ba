//! Directives that choose the section.

use super::{Handler, Parser};
use crate::assembly::{SectionId, SectionSpec};
use crate::{Isa, Result, show};
use object::elf::{self, SectionFlags, SectionType};

pub(super) const DIRECTIVES: &[(&str, Handler)] = &[
    (".text", |p, _| enter_subsection(p, SectionId::TEXT)),
    (".data", |p, _| enter_subsection(p, SectionId::DATA)),
    (".bss", |p, _| enter_subsection(p, SectionId::BSS)),
    (".subsection", |p, _| enter_subsection(p, p.asm.current)),
    (".section", |p, _| section(p, false)),
    (".pushsection", push),
    (".popsection", pop),
    (".previous", previous),
    (".ident", ident),
];

/// The letters of a `.section` directive's flags.
pub(crate) const FLAG_LETTERS: [(u8, SectionFlags); 10] = [
    (b'a', elf::SHF_ALLOC),
    (b'w', elf::SHF_WRITE),
    (b'x', elf::SHF_EXECINSTR),
    (b'M', elf::SHF_MERGE),
    (b'S', elf::SHF_STRINGS),
    (b'T', elf::SHF_TLS),
    (b'G', elf::SHF_GROUP),
    (b'o', elf::SHF_LINK_ORDER),
    (b'R', elf::SHF_GNU_RETAIN),
    (b'e', elf::SHF_EXCLUDE),
];

pub(crate) const TYPE_NAMES: [(&str, SectionType); 7] = [
    ("progbits", elf::SHT_PROGBITS),
    ("nobits", elf::SHT_NOBITS),
    ("note", elf::SHT_NOTE),
    ("init_array", elf::SHT_INIT_ARRAY),
    ("fini_array", elf::SHT_FINI_ARRAY),
    ("preinit_array", elf::SHT_PREINIT_ARRAY),
    ("unwind", elf::SHT_X86_64_UNWIND),
];

pub(super) fn enter(p: &mut Parser, section: SectionId) {
    p.state.previous_section = Some(std::mem::replace(&mut p.asm.current, section));
}

fn enter_subsection(p: &mut Parser, section: SectionId) -> Result<()> {
    let number = if p.at_end() { 0 } else { subsection_number(p)? };
    let section = p.asm.subsection(section, number);
    enter(p, section);
    Ok(())
}

fn subsection_number(p: &mut Parser) -> Result<u32> {
    Ok(p.constant_in(0..=i32::MAX.into(), "a subsection")? as u32)
}

fn push(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    p.state.section_stack.push((p.asm.current, p.state.previous_section));
    section(p, true)
}

fn pop(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    (p.asm.current, p.state.previous_section) = p.state.section_stack.pop().ok_or(".popsection has no .pushsection")?;
    Ok(())
}

fn previous(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let section = p.state.previous_section.ok_or("there is no previous section")?;
    enter(p, section);
    Ok(())
}

/// `.section name [, "flags" [, @type [, entry size] [, linked symbol] [, group [, comdat]] [, unique, id]]]`
fn section(p: &mut Parser, may_have_subsection: bool) -> Result<()> {
    let mut spec = SectionSpec::named(&bare_or_quoted_name(p)?);
    let mut subsection = 0;
    let mut has_more = p.eat(b',');
    if has_more && may_have_subsection && p.peek() != b'"' {
        subsection = subsection_number(p)?;
        has_more = p.eat(b',');
    }
    if has_more {
        attributes(p, &mut spec)?;
    }
    let section = p.asm.section_for(&spec);
    let section = p.asm.subsection(section, subsection);
    enter(p, section);
    Ok(())
}

fn bare_or_quoted_name(p: &mut Parser) -> Result<Vec<u8>> {
    if p.peek() == b'"' {
        let name = p.string()?;
        return if name.contains(&0) { Err("a name cannot hold a zero byte".into()) } else { Ok(name) };
    }
    let name = p.rest().split(|byte| b",; \t\r\n#\0".contains(byte)).next().unwrap_or_default();
    p.advance(name.len());
    if name.is_empty() { Err(p.expected("a name")) } else { Ok(name.to_vec()) }
}

fn attributes(p: &mut Parser, spec: &mut SectionSpec) -> Result<()> {
    let mut flags = SectionFlags(0);
    for letter in p.string()? {
        match FLAG_LETTERS.iter().find(|flag| flag.0 == letter) {
            Some(&(_, flag)) => flags |= flag,
            None if letter == b'?' => spec.group = p.asm.section().spec.group,
            None => return Err(format!("unknown section flag '{}'", letter.escape_ascii()).into()),
        }
    }
    spec.flags |= flags;
    let mut has_more = p.eat(b',');
    if has_more && b"@%\"".contains(&p.peek()) {
        spec.kind = section_type(p)?;
        has_more = p.eat(b',');
    }
    let mut operand = |p: &mut Parser, what: &str| match std::mem::take(&mut has_more) || p.eat(b',') {
        true => Ok(()),
        false => Err(p.expected(what)),
    };
    if flags.contains(elf::SHF_MERGE) {
        operand(p, "the size of an entry")?;
        spec.entry_size = p.constant_in(0..=i32::MAX.into(), "the size of an entry")? as u64;
    }
    if flags.contains(elf::SHF_LINK_ORDER) {
        operand(p, "the symbol that the section is linked to")?;
        spec.linked_to = if p.eat_word("0") { None } else { Some(p.symbol()?) };
    }
    if flags.contains(elf::SHF_GROUP) {
        operand(p, "the name of the group")?;
        let name = bare_or_quoted_name(p)?;
        spec.group = Some((p.asm.symbols.intern(&name), false));
    }
    while operand(p, "").is_ok() {
        match &mut spec.group {
            Some((_, is_comdat)) if p.eat_word("comdat") => *is_comdat = true,
            _ if p.eat_word("unique") => {
                p.expect(b',')?;
                spec.unique = Some(p.constant_in(0..=u32::MAX.into(), "the id")? as u32);
            }
            _ => return Err(p.expected("'comdat' or 'unique'")),
        }
    }
    if spec.group.is_some() {
        spec.flags |= elf::SHF_GROUP;
    }
    Ok(())
}

fn section_type(p: &mut Parser) -> Result<SectionType> {
    let name = if p.eat(b'@') || p.eat(b'%') { p.word().to_vec() } else { p.string()? };
    let known = TYPE_NAMES.iter().find(|kind| kind.0.as_bytes() == name).map(|kind| kind.1);
    let number = || Some(SectionType(super::expr::parse_integer(&name).ok()?.try_into().ok()?));
    known.or_else(number).ok_or_else(|| format!("unknown section type '{}'", show(&name)).into())
}

fn ident(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let text = p.string()?;
    let comment = p.asm.section_for(&SectionSpec::tool_strings(b".comment"));
    let code = &mut p.asm.sections[comment.index()].code;
    if code.bytes.is_empty() {
        code.u8(0);
    }
    code.c_string(&text);
    Ok(())
}
