//! The top level of a linker script.

use object::elf;

use super::expr::{OPERATORS, expression};
use super::lexer::{Lexer, text_of};
use super::{Action, Command, Expr, Region, Script, SegmentSpec, Statement, sections, version};
use crate::Error;

/// What a script asks of the linker as it is read.
pub trait Loader {
    /// `INPUT` and `GROUP`.
    fn input(&mut self, name: String, as_needed: bool);
    fn search_dir(&mut self, folder: String);
    fn include(&mut self, name: &str) -> Result<Vec<u8>, Error>;
}

/// Adds the commands of one script to `script`. Returns whether it describes a whole layout.
pub fn parse(file: &str, text: &[u8], script: &mut Script, loader: &mut dyn Loader) -> Result<bool, Error> {
    let mut parser = Parser { script, loader, has_layout: false, included: 0 };
    parser.script.mentions_headers |= memchr::memmem::find(text, b"SIZEOF_HEADERS").is_some();
    let text = text_of(file, text)?;
    let mut lexer = Lexer::new(file, &text);
    while !lexer.at_end() {
        parser.top_level(&mut lexer)?;
    }
    Ok(parser.has_layout)
}

/// Parses the value of `--defsym`.
pub fn parse_definition(text: &str) -> Result<Statement, Error> {
    let mut lexer = Lexer::new("--defsym", text.as_bytes());
    let action = assignment(&mut lexer)?.ok_or_else(|| lexer.expected("SYMBOL=EXPRESSION"))?;
    if !lexer.at_end() {
        return Err(lexer.expected("an operator"));
    }
    Ok(Statement::Command(Command { action, place: format!("--defsym {text}") }))
}

pub(super) struct Parser<'p> {
    pub script: &'p mut Script,
    loader: &'p mut dyn Loader,
    has_layout: bool,
    included: u32,
}

impl Parser<'_> {
    fn top_level(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        if lexer.eat(";") || self.include(lexer, &mut Self::top_level)? || self.shared_statement(lexer)? {
            return Ok(());
        }
        let mut start = lexer.clone();
        match lexer.symbol().unwrap_or_default().as_str() {
            "INPUT" | "GROUP" | "STARTUP" => self.inputs(lexer, false)?,
            "SEARCH_DIR" => self.loader.search_dir(lexer.parenthesized(Lexer::pattern)?),
            "EXTERN" => self.script.externs.extend(lexer.list(Lexer::symbol)?),
            "OUTPUT" => self.script.output = Some(lexer.parenthesized(Lexer::pattern)?),
            "OUTPUT_FORMAT" => match lexer.list(Lexer::pattern)?.first().map_or("", String::as_str) {
                "binary" => self.script.raw_binary = true,
                format if format.starts_with("elf64") => {}
                format => return Err(start.error(format!("the output format '{format}' is not supported"))),
            },
            "OUTPUT_ARCH" | "TARGET" => _ = lexer.list(Lexer::pattern)?,
            "REGION_ALIAS" => match <[String; 2]>::try_from(lexer.list(Lexer::name)?) {
                Ok([alias, region]) => self.script.region_aliases.push((alias, region)),
                Err(_) => return Err(start.error("REGION_ALIAS takes an alias and a region")),
            },
            "MEMORY" => self.block(lexer, &mut Self::region)?,
            "PHDRS" => self.block(lexer, &mut Self::segment)?,
            "VERSION" => self.block(lexer, &mut |parser, lexer| {
                version::node(lexer).map(|node| parser.script.versions.push(node))
            })?,
            "SECTIONS" => {
                self.has_layout = true;
                self.block(lexer, &mut sections::statement)?;
            }
            "INSERT" => {
                let after = lexer.eat_keyword("AFTER");
                if !after && !lexer.eat_keyword("BEFORE") {
                    return Err(lexer.expected("AFTER or BEFORE"));
                }
                self.script.statements.push(Statement::Insert { after, anchor: lexer.name()? });
                self.has_layout = false;
            }
            "FORCE_COMMON_ALLOCATION" | "FORCE_GROUP_ALLOCATION" => {}
            word @ ("NOCROSSREFS" | "NOCROSSREFS_TO" | "LD_FEATURE" | "INHIBIT_COMMON_ALLOCATION") => {
                return Err(start.error(format!("{word} is not supported")));
            }
            _ => return Err(start.expected("a linker script command")),
        }
        Ok(())
    }

    /// The statements that may stand both inside and outside `SECTIONS`.
    pub fn shared_statement(&mut self, lexer: &mut Lexer<'_>) -> Result<bool, Error> {
        if lexer.eat_keyword("ENTRY") {
            self.script.entry = Some(lexer.parenthesized(Lexer::symbol)?);
            return Ok(true);
        }
        let Some(command) = command(lexer)? else { return Ok(false) };
        self.script.statements.push(Statement::Command(command));
        Ok(true)
    }

    /// "{" { item } "}"
    pub fn block(&mut self, lexer: &mut Lexer<'_>, item: &mut ItemParser<'_, Self>) -> Result<(), Error> {
        lexer.expect("{")?;
        while !lexer.eat("}") {
            self.block_item(lexer, item)?;
        }
        Ok(())
    }

    fn block_item(&mut self, lexer: &mut Lexer<'_>, item: &mut ItemParser<'_, Self>) -> Result<(), Error> {
        if lexer.eat(";")
            || lexer.eat(",")
            || self.include(lexer, &mut |parser, lexer| parser.block_item(lexer, item))?
        {
            return Ok(());
        }
        item(self, lexer)
    }

    /// "INCLUDE" file
    fn include(&mut self, lexer: &mut Lexer<'_>, item: &mut ItemParser<'_, Self>) -> Result<bool, Error> {
        const MAX_INCLUDES: u32 = 10_000;
        if !lexer.eat_keyword("INCLUDE") {
            return Ok(false);
        }
        self.included += 1;
        if self.included > MAX_INCLUDES {
            return Err(lexer.error(format!("more than {MAX_INCLUDES} files are included")));
        }
        let name = lexer.pattern()?;
        let text = self.loader.include(&name).map_err(|why| lexer.error(why))?;
        let text = text_of(&name, &text)?;
        let mut inner = Lexer::new(&name, &text);
        inner.depth = lexer.depth;
        inner.descend()?;
        while !inner.at_end() {
            item(self, &mut inner)?;
        }
        Ok(true)
    }

    /// "(" { file | "AS_NEEDED" inputs } ")"
    fn inputs(&mut self, lexer: &mut Lexer<'_>, as_needed: bool) -> Result<(), Error> {
        let input = |lexer: &mut Lexer<'_>| match lexer.eat_keyword("AS_NEEDED") {
            true => self.inputs(lexer, true),
            false => lexer.pattern().map(|name| self.loader.input(name, as_needed)),
        };
        lexer.list(input).map(drop)
    }

    /// name [ "(" attributes ")" ] ":" "ORIGIN" "=" expression "," "LENGTH" "=" expression
    fn region(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        const MAX_REGIONS: usize = 256;
        if self.script.regions.len() == MAX_REGIONS {
            return Err(lexer.error(format!("more than {MAX_REGIONS} memory regions")));
        }
        let name = lexer.name()?;
        let attributes = if lexer.at("(") { lexer.list(Lexer::pattern)?.concat() } else { String::new() };
        lexer.expect(":")?;
        let mut field = |spellings: [&str; 3]| {
            lexer.eat(",");
            if !spellings.iter().any(|keyword| lexer.eat_keyword(keyword)) {
                return Err(lexer.expected(spellings[0]));
            }
            lexer.expect("=")?;
            expression(lexer)
        };
        let (origin, length) = (field(["ORIGIN", "org", "o"])?, field(["LENGTH", "len", "l"])?);
        self.script.regions.push(Region { name, attributes, origin, length });
        Ok(())
    }

    /// name type [ "FILEHDR" ] [ "PHDRS" ] [ "AT" "(" address ")" ] [ "FLAGS" "(" flags ")" ] ";"
    fn segment(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        let types = [
            ("PT_NULL", elf::PT_NULL),
            ("PT_LOAD", elf::PT_LOAD),
            ("PT_DYNAMIC", elf::PT_DYNAMIC),
            ("PT_INTERP", elf::PT_INTERP),
            ("PT_NOTE", elf::PT_NOTE),
            ("PT_SHLIB", elf::PT_SHLIB),
            ("PT_PHDR", elf::PT_PHDR),
            ("PT_TLS", elf::PT_TLS),
            ("PT_GNU_EH_FRAME", elf::PT_GNU_EH_FRAME),
            ("PT_GNU_STACK", elf::PT_GNU_STACK),
            ("PT_GNU_RELRO", elf::PT_GNU_RELRO),
        ];
        let name = lexer.name()?;
        let kind = match types.iter().find(|row| lexer.eat_keyword(row.0)) {
            Some(row) => row.1.0,
            None => match expression(lexer)? {
                Expr::Number(number) => number as u32,
                _ => return Err(lexer.error("expected a segment type, such as PT_LOAD")),
            },
        };
        let mut segment = SegmentSpec {
            name,
            kind,
            has_file_header: false,
            has_program_headers: false,
            load_address: None,
            flags: None,
        };
        while !lexer.eat(";") {
            let mut start = lexer.clone();
            match lexer.symbol().unwrap_or_default().as_str() {
                "FILEHDR" => segment.has_file_header = true,
                "PHDRS" => segment.has_program_headers = true,
                "AT" => segment.load_address = Some(lexer.parenthesized(expression)?),
                "FLAGS" => segment.flags = Some(lexer.parenthesized(expression)?),
                _ => return Err(start.expected("FILEHDR, PHDRS, AT, FLAGS or ';'")),
            }
        }
        self.script.segments.push(segment);
        Ok(())
    }
}

pub(super) type ItemParser<'f, P> = dyn FnMut(&mut P, &mut Lexer<'_>) -> Result<(), Error> + 'f;

/// assignment | ( "PROVIDE" | "HIDDEN" | "PROVIDE_HIDDEN" ) "(" assignment ")" | "ASSERT" "(" expression "," message ")"
pub(super) fn command(lexer: &mut Lexer<'_>) -> Result<Option<Command>, Error> {
    let place = lexer.place();
    let wrappers = [("PROVIDE", true, false), ("HIDDEN", false, true), ("PROVIDE_HIDDEN", true, true)];
    let action = if let Some((_, provide, hidden)) = wrappers.into_iter().find(|row| lexer.eat_keyword(row.0)) {
        match lexer.parenthesized(assignment)? {
            Some(Action::Assign { symbol, value, .. }) => Action::Assign { symbol, value, provide, hidden },
            _ => return Err(lexer.expected("an assignment")),
        }
    } else if lexer.eat_keyword("ASSERT") {
        assertion(lexer)?
    } else {
        let Some(action) = assignment(lexer)? else { return Ok(None) };
        if !lexer.eat(",") {
            lexer.expect(";")?;
        }
        action
    };
    Ok(Some(Command { action, place }))
}

fn assertion(lexer: &mut Lexer<'_>) -> Result<Action, Error> {
    lexer.parenthesized(|lexer| {
        let condition = expression(lexer)?;
        lexer.expect(",")?;
        Ok(Action::Assert { condition, message: lexer.pattern()? })
    })
}

/// symbol ( "=" | "+=" | ... ) expression. Takes nothing if the text is something else.
fn assignment(lexer: &mut Lexer<'_>) -> Result<Option<Action>, Error> {
    let mut ahead = lexer.clone();
    let Ok(symbol) = ahead.symbol() else { return Ok(None) };
    let operator = OPERATORS.iter().find(|row| ahead.eat(row.0)).map(|row| row.1);
    if !ahead.eat("=") {
        return Ok(None);
    }
    *lexer = ahead;
    // `. = ASSERT(...)` is an old spelling that leaves the location counter alone.
    if lexer.eat_keyword("ASSERT") {
        return assertion(lexer).map(Some);
    }
    let mut value = expression(lexer)?;
    if let Some(operator) = operator {
        value = Expr::binary(if symbol == "." { Expr::Dot } else { Expr::Symbol(symbol.clone()) }, operator, value);
    }
    Ok(Some(Action::Assign { symbol, value, provide: false, hidden: false }))
}
