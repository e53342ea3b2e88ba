//! Prints an instruction by its row's operands.

use super::names::{FENCE_LETTERS, OPERATORS, ORDERINGS, ROUNDING_MODES, register_name};
use super::row::{Class, Encoding, Operand, Row};
use super::table::{ROWS, op};
use super::{Mode, constant};
use crate::{FIRST_FLOAT_REG, Inst, Printer, Reference};

pub(super) fn print(mode: Mode, inst: &Inst, out: &mut Printer) {
    let row = &ROWS[usize::from(inst.op)];
    match inst.op {
        // An assembler would choose a sequence of its own for `li`.
        op::LI if constant::shortest(inst.imm) != constant::like_gnu(inst.imm) => {
            for (index, step) in constant::instructions(&constant::shortest(inst.imm), inst.regs[0]).enumerate() {
                print(mode, &step, out.str(if index > 0 { "\n\t" } else { "" }));
            }
        }
        // `lga` is recent in GNU as.
        op::LA_GOT if mode.pic => print_row(&Row { name: "la", ..*row }, inst, out),
        op::LA_GOT => {
            print(Mode { pic: true, ..mode }, inst, out.str(".option pic\n\t"));
            out.str("\n\t.option nopic");
        }
        _ => print_row(row, inst, out),
    }
}

pub(super) fn print_row(row: &Row, inst: &Inst, out: &mut Printer) {
    out.str(row.name);
    if row.encoding == Encoding::Atomic {
        out.str(ORDERINGS[inst.mods as usize & 3]);
    }
    let base = register_name(inst.regs[1] & 31);
    for (index, &operand) in row.operands.iter().enumerate() {
        if operand == Operand::Round && inst.mods == 0 {
            break;
        }
        out.str(if index == 0 { " " } else { ", " });
        match operand {
            Operand::Register(class, slot, _) => {
                let first = if class == Class::Float { FIRST_FLOAT_REG } else { 0 };
                out.str(register_name(inst.regs[usize::from(slot)] & 31 | first))
            }
            Operand::Imm12 | Operand::Upper | Operand::Marker => value(inst, inst.imm, out),
            Operand::Unsigned { .. } | Operand::Imm64 => out.int(inst.imm),
            Operand::Load | Operand::Store if inst.reference != Reference::None && inst.modifier == 0 => {
                value(inst, 0, out);
                if row.loads_integer() { &mut *out } else { out.str(", ").str(base) }
            }
            Operand::Load | Operand::Store => value(inst, inst.disp.into(), out).str("(").str(base).str(")"),
            Operand::Base => out.str("(").str(base).str(")"),
            Operand::Offset | Operand::BranchTarget | Operand::JumpTarget | Operand::Symbol | Operand::Csr => {
                value(inst, inst.disp.into(), out)
            }
            Operand::Round => out.str(ROUNDING_MODES[(inst.mods as usize - 1) & 7]),
            Operand::FenceSets => fence_set(inst.imm, fence_set(inst.imm >> 4, out).str(", ")),
        };
    }
}

/// The reference with its operator and addend, or else `number`.
fn value<'p>(inst: &Inst, number: i64, out: &'p mut Printer) -> &'p mut Printer {
    if inst.reference == Reference::None {
        return out.int(number);
    }
    match OPERATORS.get(usize::from(inst.modifier).wrapping_sub(1)) {
        Some(operator) => {
            out.str("%").str(operator.name).str("(").reference(inst.reference).addend(inst.disp.into()).str(")")
        }
        None => out.reference(inst.reference).addend(inst.disp.into()),
    }
}

fn fence_set(set: i64, out: &mut Printer) -> &mut Printer {
    for (index, letter) in FENCE_LETTERS.chunks(1).enumerate() {
        if set & 8 >> index != 0 {
            out.bytes(letter);
        }
    }
    out
}
