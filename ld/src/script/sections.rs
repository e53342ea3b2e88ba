//! The inside of a script's `SECTIONS` command.

use object::elf;

use super::expr::expression;
use super::lexer::Lexer;
use super::parser::{Parser, command};
use super::{Action, Command, FilePattern, Fill, InputSpec, Item, OutputSpec, SectionPattern, Statement};
use crate::Error;
use crate::glob::Glob;
use crate::options::SortOrder;

pub(super) fn statement(parser: &mut Parser<'_>, lexer: &mut Lexer<'_>) -> Result<(), Error> {
    if lexer.eat_keyword("OVERLAY") {
        return Err(lexer.error("OVERLAY is not supported; give the sections one address and each its own AT"));
    }
    if !parser.shared_statement(lexer)? {
        let output = output_section(parser, lexer)?;
        parser.script.statements.push(Statement::Output(Box::new(output)));
    }
    Ok(())
}

/// name [ address ] [ "(" type ")" ] ":" { attribute } "{" { item } "}" [ ">" region ] [ "AT" ">" region ]
/// { ":" segment } [ "=" fill ]
fn output_section(parser: &mut Parser<'_>, lexer: &mut Lexer<'_>) -> Result<OutputSpec, Error> {
    let mut output = OutputSpec { place: lexer.place(), name: lexer.name()?, ..OutputSpec::default() };
    if !section_type(lexer, &mut output) && !lexer.at(":") {
        output.address = Some(expression(lexer)?);
        section_type(lexer, &mut output);
    }
    lexer.expect(":")?;
    while !lexer.at("{") {
        let mut start = lexer.clone();
        match lexer.symbol().unwrap_or_default().as_str() {
            "AT" => output.load_address = Some(lexer.parenthesized(expression)?),
            "ALIGN" => output.align = Some(lexer.parenthesized(expression)?),
            "SUBALIGN" => output.input_align = Some(lexer.parenthesized(expression)?),
            "ALIGN_WITH_INPUT" => output.align_with_input = true,
            "ONLY_IF_RO" => output.only_if_writable = Some(false),
            "ONLY_IF_RW" => output.only_if_writable = Some(true),
            _ => return Err(start.expected("'{'")),
        }
    }
    parser.block(lexer, &mut |_, lexer| item(lexer).map(|item| output.items.extend(item)))?;
    loop {
        if lexer.eat(">") {
            output.region = Some(lexer.name()?);
        } else if lexer.eat_keyword("AT") {
            lexer.expect(">")?;
            output.load_region = Some(lexer.name()?);
        } else if lexer.eat(":") {
            output.segments.push(lexer.name()?);
        } else if lexer.eat("=") {
            output.items.insert(0, Item::Command(Command { place: lexer.place(), action: fill(lexer)? }));
        } else {
            return Ok(output);
        }
    }
}

fn section_type(lexer: &mut Lexer<'_>, output: &mut OutputSpec) -> bool {
    let mut ahead = lexer.clone();
    match ahead.list(Lexer::symbol).map(|words| words.concat()).as_deref() {
        Ok("NOLOAD") => output.no_load = true,
        Ok("COPY" | "INFO" | "DSECT" | "OVERLAY") => output.no_alloc = true,
        Ok("READONLY") => output.read_only = true,
        Ok("") => {}
        _ => return false,
    }
    *lexer = ahead;
    true
}

fn item(lexer: &mut Lexer<'_>) -> Result<Option<Item>, Error> {
    if let Some(command) = command(lexer)? {
        return Ok(Some(Item::Command(command)));
    }
    let place = lexer.place();
    let sizes = [("BYTE", 1), ("SHORT", 2), ("LONG", 4), ("QUAD", 8), ("SQUAD", 8)];
    let action = if let Some((_, size)) = sizes.into_iter().find(|row| lexer.eat_keyword(row.0)) {
        Action::Data { size, value: lexer.parenthesized(expression)? }
    } else if lexer.eat_keyword("FILL") {
        lexer.parenthesized(fill)?
    } else if lexer.eat_keyword("CONSTRUCTORS") || lexer.eat("SORT(CONSTRUCTORS)") {
        // These mean nothing for ELF.
        return Ok(None);
    } else if lexer.eat_keyword("KEEP") {
        return Ok(Some(Item::Inputs(InputSpec { keep: true, ..lexer.parenthesized(input_sections)? })));
    } else {
        return Ok(Some(Item::Inputs(input_sections(lexer)?)));
    };
    Ok(Some(Item::Command(Command { action, place })))
}

fn fill(lexer: &mut Lexer<'_>) -> Result<Action, Error> {
    let mut ahead = lexer.clone();
    if let Some(digits) = ahead.symbol().unwrap_or_default().strip_prefix("0x")
        && let Some(digits) = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<u32>>>()
        && !digits.is_empty()
        && !super::expr::OPERATORS.iter().any(|row| ahead.at(row.0) && !ahead.at("/DISCARD/"))
    {
        *lexer = ahead;
        let bytes = digits.rchunks(2).rev().map(|pair| pair.iter().fold(0, |byte, &digit| byte << 4 | digit as u8));
        return Ok(Action::Fill(Fill::Bytes(bytes.collect())));
    }
    Ok(Action::Fill(Fill::Value(expression(lexer)?)))
}

/// [ "INPUT_SECTION_FLAGS" "(" flags ")" ] [ exclusions ] file [ "(" { section } ")" ]
fn input_sections(lexer: &mut Lexer<'_>) -> Result<InputSpec, Error> {
    let flags = if lexer.eat_keyword("INPUT_SECTION_FLAGS") { lexer.parenthesized(section_flags)? } else { (0, 0) };
    let excluded = exclusions(lexer)?;
    let sort_files = lexer.eat_keyword("SORT") || lexer.eat_keyword("SORT_BY_NAME");
    let files = if sort_files { lexer.parenthesized(file_pattern)? } else { file_pattern(lexer)? };
    let sections = match lexer.at("(") {
        true => lexer.list(section_pattern)?,
        false => vec![SectionPattern { name: Glob::new("*"), excluded: Vec::new(), sort: Vec::new() }],
    };
    Ok(InputSpec { files, excluded, sort_files, sections, keep: false, flags })
}

fn section_flags(lexer: &mut Lexer<'_>) -> Result<(u64, u64), Error> {
    let known = [
        ("SHF_WRITE", elf::SHF_WRITE),
        ("SHF_ALLOC", elf::SHF_ALLOC),
        ("SHF_EXECINSTR", elf::SHF_EXECINSTR),
        ("SHF_MERGE", elf::SHF_MERGE),
        ("SHF_STRINGS", elf::SHF_STRINGS),
        ("SHF_LINK_ORDER", elf::SHF_LINK_ORDER),
        ("SHF_GROUP", elf::SHF_GROUP),
        ("SHF_TLS", elf::SHF_TLS),
    ];
    let (mut set, mut clear) = (0, 0);
    loop {
        let bits = if lexer.eat("!") { &mut clear } else { &mut set };
        *bits |= known.iter().find(|row| lexer.eat_keyword(row.0)).ok_or_else(|| lexer.expected("a section flag"))?.1.0;
        if !lexer.eat("&") {
            return Ok((set, clear));
        }
    }
}

fn exclusions(lexer: &mut Lexer<'_>) -> Result<Vec<FilePattern>, Error> {
    if lexer.eat_keyword("EXCLUDE_FILE") { lexer.list(file_pattern) } else { Ok(Vec::new()) }
}

fn file_pattern(lexer: &mut Lexer<'_>) -> Result<FilePattern, Error> {
    let text = lexer.pattern()?;
    Ok(match text.split_once(':') {
        Some((archive, "")) => FilePattern { archive: Some(Glob::new(archive)), file: Glob::new("*") },
        Some((archive, file)) => FilePattern { archive: Some(Glob::new(archive)), file: Glob::new(file) },
        None => FilePattern { archive: None, file: Glob::new(&text) },
    })
}

fn section_pattern(lexer: &mut Lexer<'_>) -> Result<SectionPattern, Error> {
    let sorts = [
        ("SORT", Some(SortOrder::Name)),
        ("SORT_BY_NAME", Some(SortOrder::Name)),
        ("SORT_BY_ALIGNMENT", Some(SortOrder::Alignment)),
        ("SORT_BY_INIT_PRIORITY", Some(SortOrder::InitPriority)),
        ("SORT_NONE", None),
    ];
    if let Some((_, order)) = sorts.into_iter().find(|row| lexer.eat_keyword(row.0)) {
        let mut pattern = lexer.parenthesized(section_pattern)?;
        pattern.sort.splice(..0, order);
        return Ok(pattern);
    }
    Ok(SectionPattern { excluded: exclusions(lexer)?, name: Glob::new(&lexer.pattern()?), sort: Vec::new() })
}
