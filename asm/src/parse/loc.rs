//! `.file` and `.loc`, which make the line table.

use super::expr::parse_integer;
use super::{Handler, Parser};
use crate::assembly::{LineFile, LineRow, View};
use crate::{Isa, Result, show};

pub(super) const DIRECTIVES: &[(&str, Handler)] = &[(".file", file), (".loc", loc)];

const MAX_FILES: i64 = rcc_files::size_limit(1 << 20) as i64;

/// `.file "name"`, or `.file number ["directory"] "name" [md5 value]`
fn file(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    if p.peek() == b'"' {
        let name = p.string()?;
        p.asm.file_name.get_or_insert(name);
        return Ok(());
    }
    let number = p.constant_in(0..=MAX_FILES, "the file's number")? as usize;
    let first = p.string()?;
    let mut file = if p.peek() == b'"' { LineFile::new(&first, &p.string()?) } else { LineFile::new(b"", &first) };
    if p.eat_word("md5") {
        file.md5 = Some(parse_integer(p.word())?.to_be_bytes());
    }
    if !std::mem::replace(&mut p.state.has_numbered_file, true) {
        p.state.pending_row = None;
        p.asm.lines.forget_source_lines();
    }
    p.asm.lines.set_file(number, file)
}

/// `.loc file line [column] [options]`. The row goes on the next instruction, or here if it has a view.
fn loc(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    p.flush_row();
    let file = number(p)?;
    if !p.asm.lines.has_file(file) {
        return Err(format!("no .file directive has given the number {file}").into());
    }
    let line = number(p)?;
    let column = if p.peek().is_ascii_digit() { number(p)? } else { 0 };
    let mut row = LineRow::new(p.asm.place(), file, line, column);
    while !p.at_end() {
        match p.word() {
            b"view" => row.view = view(p)?,
            b"is_stmt" => p.state.is_not_stmt = p.constant_in(0..=1, "is_stmt")? == 0,
            b"discriminator" => row.discriminator = number(p)?,
            b"basic_block" => row.basic_block = true,
            b"prologue_end" => row.prologue_end = true,
            b"epilogue_begin" => row.epilogue_begin = true,
            b"isa" => p.state.line_isa = p.constant_in(0..=255, "isa")? as u8,
            word => return Err(format!("unknown .loc option '{}'", show(word)).into()),
        }
    }
    (row.is_stmt, row.isa) = (!p.state.is_not_stmt, p.state.line_isa);
    match row.view {
        View::None => p.state.pending_row = Some(row),
        _ => p.asm.lines.rows.push(row),
    }
    Ok(())
}

#[inline]
fn number(p: &mut Parser) -> Result<u32> {
    Ok(p.constant_in(0..=u32::MAX.into(), "a number in .loc")? as u32)
}

fn view(p: &mut Parser) -> Result<View> {
    if p.peek() == b'-' || p.peek().is_ascii_digit() {
        p.constant_in(0..=0, "a view's number")?;
        return Ok(View::Zero);
    }
    p.symbol().map(View::Symbol)
}

/// For `-g`: makes the next instruction's row from the line of assembly that it is on.
pub(super) fn describe_source_line(p: &mut Parser, file: &[u8], line: u32) {
    let (file, place) = (p.asm.lines.source_file(file), p.asm.place());
    let is_same = |row: &LineRow| (row.place.section, row.file, row.line) == (place.section, file, line);
    if !p.asm.lines.rows.last().is_some_and(is_same) {
        p.state.pending_row = Some(LineRow::new(place, file, line, 0));
    }
}

impl Parser<'_> {
    /// Puts the row that waits for an instruction here.
    pub(super) fn flush_row(&mut self) {
        if let Some(row) = self.state.pending_row.take() {
            let place = self.asm.place();
            self.asm.lines.rows.push(LineRow { place, ..row });
        }
    }
}
