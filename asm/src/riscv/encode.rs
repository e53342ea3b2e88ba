//! Encodes an instruction by its row: the registers, then the one kind of immediate, then compression.

use super::extensions::Extension;
use super::names::{OPERATORS, Slot, modifier};
use super::row::{Encoding, RD, RS1, Row};
use super::table::{ROWS, op};
use super::{Mode, branch, constant};
use crate::{Code, Error, Inst, Reference, Result};
use object::elf;

const AUIPC: u32 = 0x17;

#[inline(always)]
pub(super) fn encode(mode: Mode, row: &Row, inst: &Inst, code: &mut Code) -> Result<()> {
    let fields = inst.regs.iter().zip(row.fields).map(|(&reg, field)| u32::from(reg & 31) * field);
    let word = fields.fold(row.bits, |word, field| word | field);
    let is_plain = inst.reference == Reference::None && inst.modifier == 0;
    let immediate = match row.encoding {
        Encoding::Registers => 0,
        Encoding::Imm12 if is_plain => signed12(inst.imm)? << 20,
        Encoding::Load if is_plain => signed12(inst.disp.into())? << 20,
        Encoding::Store if is_plain => {
            signed12(inst.disp.into()).map(|offset| offset >> 5 << 25 | (offset & 31) << 7)?
        }
        Encoding::Unsigned { bits, at } => unsigned(inst.imm, bits)? << at,
        Encoding::Branch | Encoding::Jump => return branch::encode(mode, row, word, inst, code),
        _ => return encode_rare(mode, row, word, inst, code),
    };
    put(mode, row, word | immediate, code)
}

#[inline(never)]
fn encode_rare(mode: Mode, row: &Row, word: u32, inst: &Inst, code: &mut Code) -> Result<()> {
    let rd = register(word, RD);
    let word = match row.encoding {
        Encoding::LoadConstant | Encoding::GnuLi => {
            let steps = if row.encoding == Encoding::GnuLi {
                constant::like_gnu(inst.imm)
            } else {
                constant::shortest(inst.imm)
            };
            return constant::instructions(&steps, inst.regs[0]).try_for_each(|step| encode_step(mode, &step, code));
        }
        Encoding::Call => {
            code.fixup(elf::R_RISCV_CALL_PLT.0, inst.reference, inst.disp.into());
            allow_relaxation(mode, code);
            code.u64(u64::from(word) << 32 | u64::from(AUIPC | (register(word, RS1) * RD)));
            return Ok(());
        }
        Encoding::LoadAddress => {
            return encode_step(mode, &Inst { op: if mode.pic { op::LA_GOT } else { op::LLA }, ..*inst }, code);
        }
        Encoding::PcRelative(high) => return pc_relative(mode, high, word | (rd * RS1), Slot::Low, inst, code),
        Encoding::Load | Encoding::Store if inst.modifier == 0 => {
            let word = if row.loads_integer() { word & !(31 * RS1) | (rd * RS1) } else { word };
            return pc_relative(mode, modifier::PCREL_HI, word, slot(row), inst, code);
        }
        Encoding::Extend(amount) => {
            let back = if row.bits == ROWS[usize::from(op::SRAI)].bits { op::SRAI } else { op::SRLI };
            let left = Inst { op: op::SLLI, imm: amount.into(), ..*inst };
            encode_step(mode, &left, code)?;
            return encode_step(mode, &Inst { op: back, regs: [inst.regs[0]; 4], ..left }, code);
        }
        Encoding::Upper if inst.modifier == 0 && inst.reference == Reference::None => {
            word | unsigned(inst.imm, 20)? << 12
        }
        Encoding::Round if inst.mods != 0 => word & !0x7000 | ((inst.mods - 1) & 7) << 12,
        Encoding::Round => word,
        Encoding::Atomic => word | (inst.mods & 3) << 25,
        Encoding::Csr => word | unsigned(inst.disp.into(), 12)? << 20 | unsigned(inst.imm, 5)? << 15,
        Encoding::Fence => word | unsigned(inst.imm, 8)? << 20,
        _ => {
            if row.must_compress() {
                return Err(NOT_COMPRESSIBLE.into());
            }
            let (r_type, relaxes) = relocation(inst.modifier, slot(row))?;
            code.fixup(r_type, inst.reference, inst.disp.into());
            if relaxes {
                allow_relaxation(mode, code);
            }
            code.u32(word);
            return Ok(());
        }
    };
    put(mode, row, word, code)
}

fn encode_step(mode: Mode, inst: &Inst, code: &mut Code) -> Result<()> {
    encode(mode, &ROWS[usize::from(inst.op)], inst, code)
}

fn register(word: u32, field: u32) -> u32 {
    (word / field) & 31
}

fn slot(row: &Row) -> Slot {
    match row.encoding {
        Encoding::Upper => Slot::Upper,
        Encoding::Store => Slot::LowOfStore,
        Encoding::Marker => Slot::Marker,
        _ => Slot::Low,
    }
}

/// The relocation that an operator makes in a field, and whether the linker may relax it.
fn relocation(modifier: u8, slot: Slot) -> Result<(u32, bool)> {
    let operator =
        OPERATORS.get(usize::from(modifier).wrapping_sub(1)).ok_or("the symbol needs an operator such as %lo")?;
    match operator.types[slot as usize] {
        elf::R_RISCV_NONE => Err(format!("%{} cannot be used with this instruction", operator.name).into()),
        r_type => Ok((r_type.0, operator.relaxes)),
    }
}

/// `auipc` into the rs1 of `word`, then `word` with the low bits of the distance.
fn pc_relative(mode: Mode, high: u8, word: u32, low: Slot, inst: &Inst, code: &mut Code) -> Result<()> {
    let (r_type, relaxes) = relocation(high, Slot::Upper)?;
    code.fixup(r_type, inst.reference, inst.disp.into());
    if relaxes {
        allow_relaxation(mode, code);
    }
    code.u32(AUIPC | (register(word, RS1) * RD));
    code.fixup_to_previous(relocation(modifier::PCREL_LO, low)?.0, 4);
    allow_relaxation(mode, code);
    code.u32(word);
    Ok(())
}

#[inline]
fn allow_relaxation(mode: Mode, code: &mut Code) {
    if mode.relax {
        code.shrink_point(elf::R_RISCV_RELAX.0, 0);
    }
}

pub(super) const NOT_COMPRESSIBLE: &str = "the operands do not fit the compressed instruction";

/// The first compressed form of the row that `word` has.
#[inline(always)]
pub(super) fn compress(mode: Mode, row: &Row, word: u32) -> Option<u16> {
    let forms = if mode.has(Extension::C) { row.short } else { &[] };
    forms.iter().find_map(|form| form.of(word, row.must_compress()))
}

#[inline(always)]
fn put(mode: Mode, row: &Row, word: u32, code: &mut Code) -> Result<()> {
    match compress(mode, row, word) {
        Some(short) => code.u16(short),
        None if row.must_compress() => return Err(NOT_COMPRESSIBLE.into()),
        None => code.u32(word),
    }
    Ok(())
}

#[inline]
fn signed12(value: i64) -> Result<u32> {
    if (-0x800..0x800).contains(&value) { Ok(value as u32 & 0xfff) } else { Err(out_of_range(value, -0x800, 0x7ff)) }
}

#[inline]
fn unsigned(value: i64, bits: u8) -> Result<u32> {
    if (0..1 << bits).contains(&value) { Ok(value as u32) } else { Err(out_of_range(value, 0, (1 << bits) - 1)) }
}

#[cold]
fn out_of_range(value: i64, least: i64, most: i64) -> Error {
    format!("the immediate must be from {least} to {most}, not {value}").into()
}
