//! Prints the body of a function as assembly text.

use super::Fragments;
use crate::stream::Event;
use crate::{Cfi, Inst, Isa, Loc, Printer, Reference, Stream};

pub(super) fn print(stream: &Stream, isa: &dyn Isa, batch: &mut Fragments) {
    let out = &mut batch.text;
    out.function = stream.function;
    if stream.has_frame {
        out.str("\t.cfi_startproc\n");
    }
    let (mut done, mut is_stmt) = (0, None);
    let mut holes = stream.asm_text.holes.iter().peekable();
    for (next, event) in &stream.events {
        instructions(&stream.insts[done..*next as usize], isa, out);
        done = *next as usize;
        match *event {
            Event::Bind(label) | Event::Mark(label) => _ = out.reference(Reference::Label(label)).str(":\n"),
            Event::Define(symbol) => {
                out.reference(Reference::Symbol(symbol)).str(":\n");
                batch.inner_symbols.push((0, symbol));
            }
            Event::Align { log2, max_skip } => writeln!(out, "\t.p2align {log2},,{max_skip}"),
            Event::Cfi(cfi) => frame_event(cfi.in_dwarf_registers(isa), out),
            Event::Loc(loc) => source_position(loc, is_stmt.replace(loc.is_stmt) != Some(loc.is_stmt), out),
            Event::InlineAsm { tag, ref text } => {
                let (start, end) = (text.start as usize, text.end as usize);
                let at = out.str("\t").text.len();
                batch.tags.push((at, tag));
                while let Some(&(offset, symbol)) = holes.next_if(|hole| hole.0 < end) {
                    out.holes.push((at + offset - start, symbol));
                }
                out.bytes(&stream.asm_text.text[start..end]);
            }
        }
    }
    instructions(&stream.insts[done..], isa, out);
    if stream.has_frame {
        out.str("\t.cfi_endproc\n");
    }
}

fn instructions(insts: &[Inst], isa: &dyn Isa, out: &mut Printer) {
    for inst in insts {
        isa.print(inst, out.str("\t"));
        out.str("\n");
    }
}

fn source_position(loc: Loc, gives_is_stmt: bool, out: &mut Printer) {
    out.str("\t.loc ").uint(loc.file.into()).str(" ").uint(loc.line.into()).str(" ").uint(loc.column.into());
    if loc.prologue_end {
        out.str(" prologue_end");
    }
    if gives_is_stmt {
        out.str(" is_stmt ").uint(loc.is_stmt.into());
    }
    out.str("\n");
}

fn frame_event(cfi: Cfi, out: &mut Printer) {
    let (name, first, second) = match cfi {
        Cfi::DefCfa(reg, offset) => ("def_cfa", Some(reg.into()), Some(offset)),
        Cfi::DefCfaRegister(reg) => ("def_cfa_register", Some(reg.into()), None),
        Cfi::DefCfaOffset(offset) => ("def_cfa_offset", Some(offset), None),
        Cfi::Offset(reg, offset) => ("offset", Some(reg.into()), Some(offset)),
        Cfi::ValOffset(reg, offset) => ("val_offset", Some(reg.into()), Some(offset)),
        Cfi::Register(saved, holder) => ("register", Some(saved.into()), Some(holder.into())),
        Cfi::Restore(reg) => ("restore", Some(reg.into()), None),
        Cfi::Undefined(reg) => ("undefined", Some(reg.into()), None),
        Cfi::SameValue(reg) => ("same_value", Some(reg.into()), None),
        Cfi::RememberState => ("remember_state", None, None),
        Cfi::RestoreState => ("restore_state", None, None),
        Cfi::Escape(byte) => ("escape", Some(byte.into()), None),
    };
    out.str("\t.cfi_").str(name);
    for (separator, operand) in [(" ", first), (", ", second)] {
        if let Some(operand) = operand {
            out.str(separator).int(operand);
        }
    }
    out.str("\n");
}
