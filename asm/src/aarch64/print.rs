//! Writes an instruction in GNU syntax.

use super::field::{Field, access_size};
use super::mods::{Cond, Extend, INDEXING, POST_INDEX, PRE_INDEX, REGISTER_INDEX, SCALED_INDEX, Shift, UPPER_12};
use super::operators::{DARWIN_SUFFIXES, OPERATORS, Place, modifier};
use super::registers::{SP, Shape, ZR};
use super::row::{Class, Operand, Row};
use super::table::ROWS;
use crate::{Inst, NO_REG, Printer, Reference, Reg};

pub(super) fn print(inst: &Inst, out: &mut Printer) {
    let row = &ROWS[usize::from(inst.op)];
    if row.place == Place::DescriptorCall {
        out.str(".");
    }
    row.mnemonic(inst.mods, &mut out.text);
    for (index, &operand) in row.operands.iter().enumerate() {
        out.str(if index == 0 { "\t" } else { ", " });
        print_operand(row, operand, inst, out);
    }
}

fn print_operand(row: &Row, operand: Operand, inst: &Inst, out: &mut Printer) {
    let shape = Shape::of(inst.mods);
    let reg = |slot: u8| inst.regs[usize::from(slot)];
    match operand {
        Operand::Register(slot, class) | Operand::RegisterOrSp(slot, class) => {
            print_register(reg(slot), class.shape(shape), out);
        }
        Operand::BothSources => print_register(reg(1), shape, out),
        Operand::OddOfPair(slot) => print_register(if reg(slot) == 30 { ZR } else { reg(slot) + 1 }, shape, out),
        Operand::Shifted { .. } => {
            print_register(reg(2), shape, out);
            let (shift, amount) = (Shift::ALL[inst.mods as usize >> 22 & 3], inst.mods >> 10 & 63);
            if shift != Shift::Lsl || amount != 0 {
                print_shift(shift.name(), amount, out);
            }
        }
        Operand::Extended => {
            let extend = Extend::of(inst.mods);
            print_register(reg(2), if extend.reads_64_bits() { shape } else { Shape::W }, out);
            print_shift(extend.name(), inst.mods >> 10 & 7, out);
        }
        Operand::Lane(slot, class, _) => {
            let element = if class == Class::FourBytes { "4b" } else { class.shape(shape).name() };
            print_vector(reg(slot), element, out).str("[").int(inst.imm).str("]");
        }
        Operand::SourceLane => _ = print_vector(reg(1), shape.name(), out).str("[").int(inst.disp.into()).str("]"),
        Operand::List(slot, class, count) => print_list(reg(slot), class.shape(shape), count, out),
        Operand::LaneList(count) => {
            print_list(reg(0), shape, count, out);
            out.str("[").int(inst.imm).str("]");
        }
        Operand::Imm(Field::Addend | Field::Halfword) if inst.reference != Reference::None => print_symbol(inst, out),
        Operand::Imm(field) => print_immediate(field, inst, out),
        Operand::ShiftedByte { ones } => {
            out.str("#").int(inst.imm);
            if ones {
                print_shift("msl", 8 << (inst.mods >> 12 & 1), out);
            } else if inst.mods >> 13 & 3 != 0 {
                print_shift("lsl", 8 * (inst.mods >> 13 & 3), out);
            }
        }
        Operand::Disp(_) => _ = out.str("#").int(inst.disp.into()),
        Operand::Named(names) => names.print(inst.imm, out),
        Operand::ControlRegister(at) => _ = out.str("c").uint((inst.mods >> at & 15).into()),
        Operand::Condition { .. } => _ = out.str(Cond::of(inst.mods).name()),
        Operand::Memory(_) => print_memory(row, inst, out),
        Operand::Target(_) if inst.reference == Reference::None => _ = out.str("#").int(inst.disp.into()),
        Operand::Target(_) => print_symbol(inst, out),
    }
}

/// Writes `reg` as `x1`, `d1` or `v1.4s`.
pub fn print_register(reg: Reg, shape: Shape, out: &mut Printer) {
    match reg {
        SP => out.str(if shape == Shape::W { "wsp" } else { "sp" }),
        ZR => out.str(shape.name()).str("zr"),
        _ if shape.is_vector() => print_vector(reg, shape.name(), out),
        _ => out.str(shape.name()).uint((reg & 31).into()),
    };
}

fn print_vector<'a>(reg: Reg, arrangement: &str, out: &'a mut Printer) -> &'a mut Printer {
    out.str("v").uint((reg & 31).into()).str(".").str(arrangement)
}

fn print_list(first: Reg, shape: Shape, count: u8, out: &mut Printer) {
    for index in 0..count {
        out.str(if index == 0 { "{" } else { ", " });
        print_vector(first + index, shape.name(), out);
    }
    out.str("}");
}

fn print_shift(name: &str, amount: u32, out: &mut Printer) {
    out.str(", ").str(name).str(" #").uint(amount.into());
}

fn print_immediate(field: Field, inst: &Inst, out: &mut Printer) {
    match field {
        Field::Float | Field::VectorFloat | Field::FloatZero => write!(out, "#{:?}", f64::from_bits(inst.imm as u64)),
        Field::Bitmask | Field::InvertedBitmask if Shape::of(inst.mods) == Shape::W => {
            write!(out, "#{:#x}", inst.imm as u32)
        }
        Field::Bitmask | Field::InvertedBitmask | Field::ByteMask => write!(out, "#{:#x}", inst.imm),
        _ => _ = out.str("#").int(inst.imm),
    }
    match field {
        Field::Addend if inst.mods & UPPER_12 != 0 => print_shift("lsl", 12, out),
        Field::Halfword if inst.mods >> 21 & 3 != 0 => print_shift("lsl", 16 * (inst.mods >> 21 & 3), out),
        _ => {}
    }
}

fn print_symbol(inst: &Inst, out: &mut Printer) {
    if out.is_darwin {
        let is_page = inst.modifier == 0 && ROWS[usize::from(inst.op)].place == Place::Page;
        let modifier = if is_page { modifier::PG_HI21 } else { inst.modifier };
        out.reference(inst.reference);
        if let Some((name, _)) = DARWIN_SUFFIXES.iter().find(|suffix| suffix.1 == modifier) {
            out.str("@").str(name);
        }
        out.addend(inst.disp.into());
        return;
    }
    let operator = &OPERATORS[usize::from(inst.modifier)];
    if inst.modifier != 0 {
        out.str(":").str(operator.name).str(":");
    }
    out.reference(inst.reference).addend(inst.disp.into());
    if operator.name.ends_with("_hi12") {
        print_shift("lsl", 12, out);
    }
}

fn print_memory(row: &Row, inst: &Inst, out: &mut Printer) {
    print_register(inst.regs[1], Shape::X, out.str("["));
    match inst.mods & INDEXING {
        POST_INDEX
            if matches!(row.disp, Field::RegistersStep(_) | Field::ElementsStep(_)) && inst.regs[2] != NO_REG =>
        {
            print_register(inst.regs[2], Shape::X, out.str("], "));
        }
        POST_INDEX => _ = out.str("], #").int(inst.disp.into()),
        PRE_INDEX => _ = out.str(", #").int(inst.disp.into()).str("]!"),
        REGISTER_INDEX => {
            let extend = Extend::of(inst.mods);
            print_register(inst.regs[2], if extend.reads_64_bits() { Shape::X } else { Shape::W }, out.str(", "));
            if inst.mods & SCALED_INDEX != 0 {
                let size = access_size(row.opcode | row.shapes.bits[inst.mods as usize & 15]);
                print_shift(if extend == Extend::Uxtx { "lsl" } else { extend.name() }, size, out);
            } else if extend != Extend::Uxtx {
                out.str(", ").str(extend.name());
            }
            out.str("]");
        }
        _ if inst.reference != Reference::None => {
            print_symbol(inst, out.str(", "));
            out.str("]");
        }
        _ if inst.disp != 0 => _ = out.str(", #").int(inst.disp.into()).str("]"),
        _ => _ = out.str("]"),
    }
}
