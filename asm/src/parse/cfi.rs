//! The `.cfi_*` directives, which describe how to unwind each function.

use super::data::list;
use super::{Handler, Parser};
use crate::assembly::{Frame, Linear};
use crate::code::Position;
use crate::{Cfi, Isa, Result, show};

pub(super) const DIRECTIVES: &[(&str, Handler)] = &[
    (".cfi_sections", sections),
    (".cfi_startproc", start),
    (".cfi_endproc", end),
    (".cfi_def_cfa", |p, isa| with_offset(p, isa, Cfi::DefCfa)),
    (".cfi_def_cfa_register", |p, isa| register(p, isa).and_then(|reg| record(p, Cfi::DefCfaRegister(reg)))),
    (".cfi_def_cfa_offset", |p, _| p.constant().and_then(|offset| record(p, Cfi::DefCfaOffset(offset)))),
    (".cfi_adjust_cfa_offset", adjust),
    (".cfi_offset", |p, isa| with_offset(p, isa, Cfi::Offset)),
    (".cfi_val_offset", |p, isa| with_offset(p, isa, Cfi::ValOffset)),
    (".cfi_rel_offset", relative_offset),
    (".cfi_register", in_register),
    (".cfi_restore", |p, isa| each_register(p, isa, Cfi::Restore)),
    (".cfi_undefined", |p, isa| each_register(p, isa, Cfi::Undefined)),
    (".cfi_same_value", |p, isa| each_register(p, isa, Cfi::SameValue)),
    (".cfi_remember_state", |p, _| record(p, Cfi::RememberState)),
    (".cfi_restore_state", |p, _| record(p, Cfi::RestoreState)),
    (".cfi_escape", |p, _| {
        list(p, |p| p.constant_in(-128..=255, "a byte").and_then(|byte| record(p, Cfi::Escape(byte as u8))))
    }),
    (".cfi_window_save", |p, _| record(p, Cfi::Escape(WINDOW_SAVE))),
    (".cfi_negate_ra_state", |p, _| record(p, Cfi::Escape(WINDOW_SAVE))),
    (".cfi_b_key_frame", |p, _| open(p).map(|open| open.frame.common.uses_b_key = true)),
    (".cfi_signal_frame", |p, _| open(p).map(|open| open.frame.common.is_signal_frame = true)),
    (".cfi_return_column", |p, isa| {
        register(p, isa).and_then(|reg| open(p).map(|open| open.frame.common.return_register = reg))
    }),
    (".cfi_personality", |p, _| {
        pointer(p).and_then(|pointer| open(p).map(|open| open.frame.common.personality = pointer))
    }),
    (".cfi_lsda", |p, _| pointer(p).and_then(|pointer| open(p).map(|open| open.frame.lsda = pointer))),
];

/// `DW_CFA_GNU_window_save`, which on AArch64 flips whether the return address is signed.
const WINDOW_SAVE: u8 = 0x2d;

pub(super) struct OpenFrame {
    frame: Frame,
    events: Vec<(Position, Cfi)>,
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
    pub site: u32,
}

fn open<'p>(p: &'p mut Parser) -> Result<&'p mut OpenFrame> {
    let found = p.state.open_frames.iter_mut().rfind(|open| open.frame.start.section == p.asm.current);
    found.ok_or_else(|| "no .cfi_startproc is open in this section".into())
}

pub(super) fn record(p: &mut Parser, cfi: Cfi) -> Result<()> {
    let (position, factor) = (p.asm.place().position, i64::from(p.asm.info.cie.data_alignment));
    let open = open(p)?;
    match cfi {
        Cfi::DefCfa(_, offset) | Cfi::DefCfaOffset(offset) if offset >= 0 || offset.wrapping_rem(factor) == 0 => {
            open.cfa_offset = offset
        }
        Cfi::Offset(_, offset) | Cfi::ValOffset(_, offset) if offset.wrapping_rem(factor) == 0 => {}
        Cfi::DefCfa(..) | Cfi::DefCfaOffset(_) | Cfi::Offset(..) | Cfi::ValOffset(..) => {
            return Err(format!("the offset must be a multiple of {}", factor.abs()).into());
        }
        Cfi::RememberState => open.remembered_offsets.push(open.cfa_offset),
        Cfi::RestoreState => open.cfa_offset = open.remembered_offsets.pop().ok_or("no state has been remembered")?,
        _ => {}
    }
    open.events.push((position, cfi));
    Ok(())
}

fn sections(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    (p.asm.frames.omit_eh_frame, p.asm.frames.debug_frame) = (true, false);
    list(p, |p| {
        match p.word() {
            b".eh_frame" => p.asm.frames.omit_eh_frame = false,
            b".debug_frame" => p.asm.frames.debug_frame = true,
            name => return Err(format!("frames cannot be described in '{}'", show(name)).into()),
        }
        Ok(())
    })
}

fn start(p: &mut Parser, isa: &dyn Isa) -> Result<()> {
    if open(p).is_ok() {
        return Err("the last .cfi_startproc has no .cfi_endproc".into());
    }
    let cie = &isa.info().cie;
    let mut frame = Frame::new(p.asm.place(), cie);
    frame.common.is_simple = p.eat_word("simple");
    let initial_offset =
        cie.initial.iter().find_map(|cfi| if let Cfi::DefCfa(_, offset) = cfi { Some(*offset) } else { None });
    let cfa_offset = initial_offset.filter(|_| !frame.common.is_simple).unwrap_or(0);
    p.state.open_frames.push(OpenFrame {
        frame,
        events: Vec::with_capacity(32),
        cfa_offset,
        remembered_offsets: Vec::new(),
        site: p.asm.site,
    });
    Ok(())
}

fn end(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let index = p.state.open_frames.iter().rposition(|open| open.frame.start.section == p.asm.current);
    let open = p.state.open_frames.remove(index.ok_or("no .cfi_startproc is open in this section")?);
    let end = p.asm.place().position;
    p.asm.frames.add(open.frame, open.events, end);
    Ok(())
}

fn register(p: &mut Parser, isa: &dyn Isa) -> Result<u8> {
    let start = p.mark();
    if !p.peek().is_ascii_digit() {
        p.eat(b'%');
        if let Some(number) = isa.dwarf_register_named(p.word()) {
            return Ok(number);
        }
        p.reset(start);
    }
    Ok(p.constant_in(0..=255, "a register's number")? as u8)
}

fn each_register(p: &mut Parser, isa: &dyn Isa, event: fn(u8) -> Cfi) -> Result<()> {
    list(p, |p| register(p, isa).and_then(|reg| record(p, event(reg))))
}

fn register_and_offset(p: &mut Parser, isa: &dyn Isa) -> Result<(u8, i64)> {
    let reg = register(p, isa)?;
    p.expect(b',')?;
    Ok((reg, p.constant()?))
}

fn with_offset(p: &mut Parser, isa: &dyn Isa, event: fn(u8, i64) -> Cfi) -> Result<()> {
    let (reg, offset) = register_and_offset(p, isa)?;
    record(p, event(reg, offset))
}

fn adjust(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let offset = p.constant()?.wrapping_add(open(p)?.cfa_offset);
    record(p, Cfi::DefCfaOffset(offset))
}

fn relative_offset(p: &mut Parser, isa: &dyn Isa) -> Result<()> {
    let (reg, offset) = register_and_offset(p, isa)?;
    let offset = offset.wrapping_sub(open(p)?.cfa_offset);
    record(p, Cfi::Offset(reg, offset))
}

fn in_register(p: &mut Parser, isa: &dyn Isa) -> Result<()> {
    let saved = register(p, isa)?;
    p.expect(b',')?;
    let holder = register(p, isa)?;
    record(p, Cfi::Register(saved, holder))
}

/// `encoding [, symbol]`, where the encoding is a `DW_EH_PE_*` byte and 0xff means none.
fn pointer(p: &mut Parser) -> Result<Option<(u8, Linear)>> {
    let encoding = p.constant_in(0..=255, "the encoding")? as u8;
    if encoding == 0xff {
        return Ok(None);
    }
    if !matches!(encoding & 0x70, 0 | 0x10) || !matches!(encoding & 7, 0 | 2..=4) {
        return Err(format!("the pointer encoding {encoding:#x} is not supported").into());
    }
    p.expect(b',')?;
    Ok(Some((encoding, p.linear()?)))
}
