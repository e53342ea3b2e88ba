//! Conditional assembly: `.if` and its kin.
//!
//! The part that is not chosen is skipped at once, so the reader only ever sees text that counts.

use super::Parser;
use super::reader::{Control, Reader, next_directive};
use crate::Result;
use crate::assembly::Def;

pub(super) const DIRECTIVES: &[(&str, Control)] = &[
    (".if", |r, p, _| r.conditional(p, |p| Ok(p.constant()? != 0))),
    (".ifne", |r, p, _| r.conditional(p, |p| Ok(p.constant()? != 0))),
    (".ifeq", |r, p, _| r.conditional(p, |p| Ok(p.constant()? == 0))),
    (".ifge", |r, p, _| r.conditional(p, |p| Ok(p.constant()? >= 0))),
    (".ifgt", |r, p, _| r.conditional(p, |p| Ok(p.constant()? > 0))),
    (".ifle", |r, p, _| r.conditional(p, |p| Ok(p.constant()? <= 0))),
    (".iflt", |r, p, _| r.conditional(p, |p| Ok(p.constant()? < 0))),
    (".ifdef", |r, p, _| r.conditional(p, is_defined)),
    (".ifndef", |r, p, _| r.conditional(p, |p| Ok(!is_defined(p)?))),
    (".ifnotdef", |r, p, _| r.conditional(p, |p| Ok(!is_defined(p)?))),
    (".ifb", |r, p, _| r.conditional(p, |p| Ok(p.rest_of_statement().is_empty()))),
    (".ifnb", |r, p, _| r.conditional(p, |p| Ok(!p.rest_of_statement().is_empty()))),
    (".ifc", |r, p, _| r.conditional(p, same_text)),
    (".ifnc", |r, p, _| r.conditional(p, |p| Ok(!same_text(p)?))),
    (".ifeqs", |r, p, _| r.conditional(p, same_strings)),
    (".ifnes", |r, p, _| r.conditional(p, |p| Ok(!same_strings(p)?))),
    (".else", |r, p, _| r.leave_chosen_part(p)),
    (".elseif", |r, p, _| r.leave_chosen_part(p)),
    (".endif", |r, _, _| r.open_conditions.pop().map(drop).ok_or(".endif has no .if".into())),
];

/// What ends one part of a conditional.
#[derive(PartialEq, Eq)]
enum Boundary {
    Else,
    ElseIf,
    EndIf,
}

impl Reader<'_> {
    fn conditional(&mut self, p: &mut Parser, test: fn(&mut Parser) -> Result<bool>) -> Result<()> {
        let site = p.asm.site;
        let mut holds = test(p);
        loop {
            match holds {
                Ok(true) => break,
                Ok(false) => {}
                Err(error) => return skip_to_end(p).and(Err(error)),
            }
            holds = match skip_part(p)? {
                Boundary::Else => Ok(true),
                Boundary::ElseIf => p.constant().map(|value| value != 0),
                Boundary::EndIf => return Ok(()),
            };
        }
        self.open_conditions.push(site);
        Ok(())
    }

    fn leave_chosen_part(&mut self, p: &mut Parser) -> Result<()> {
        self.open_conditions.pop().ok_or(".else has no .if")?;
        skip_to_end(p)
    }
}

fn skip_to_end(p: &mut Parser) -> Result<()> {
    while skip_part(p)? != Boundary::EndIf {}
    Ok(())
}

fn skip_part(p: &mut Parser) -> Result<Boundary> {
    let mut depth = 0usize;
    while let Some((name, _)) = next_directive(p) {
        let is = |other: &str| name.eq_ignore_ascii_case(other.as_bytes());
        match depth {
            _ if name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b".if")) => depth += 1,
            0 if is(".else") => return Ok(Boundary::Else),
            0 if is(".elseif") => return Ok(Boundary::ElseIf),
            0 if is(".endif") => return Ok(Boundary::EndIf),
            _ if is(".endif") => depth -= 1,
            _ => {}
        }
    }
    Err("the conditional has no .endif".into())
}

fn is_defined(p: &mut Parser) -> Result<bool> {
    let symbol = p.symbol()?;
    Ok(p.asm.symbols[symbol].def != Def::Undefined)
}

fn same_text(p: &mut Parser) -> Result<bool> {
    let start = p.mark();
    while !p.at_end() && p.peek() != b',' {
        p.advance(p.token_len());
    }
    let first = p.text[start..p.mark()].trim_ascii();
    p.expect(b',')?;
    Ok(first == p.rest_of_statement())
}

fn same_strings(p: &mut Parser) -> Result<bool> {
    let first = p.string()?;
    p.expect(b',')?;
    Ok(first == p.string()?)
}
