//! Turns an instruction into its word.
//!
//! Registers always lie at the same bits, so all four are packed and the row masks off those it lacks.

use super::field::access_size;
use super::mods::{Cond, INDEXING, VERBATIM};
use super::operators::{OPERATORS, Place};
use super::row::{Extra, Row};
use super::table::ROWS;
use crate::{BranchForm, Code, Error, Inst, Ladder, Reference, Result};
use object::elf::{R_AARCH64_CONDBR19, R_AARCH64_JUMP26, R_AARCH64_TSTBR14};

#[inline]
pub(super) fn encode(inst: &Inst, code: &mut Code) -> Result<()> {
    let row = &ROWS[usize::from(inst.op)];
    if inst.reference != Reference::None {
        return encode_symbolic(row, inst, code);
    }
    code.u32(word(row, inst, inst.disp).ok_or_else(|| out_of_range(row, inst))?);
    Ok(())
}

/// The word of `inst` with `disp` for its own, if its numbers fit their fields.
#[inline(always)]
pub(super) fn word(row: &Row, inst: &Inst, disp: i32) -> Option<u32> {
    let [rd, rn, rm, ra] = inst.regs.map(|reg| u32::from(reg & 31));
    let registers = (rd | rn << 5 | rm << 16 | ra << 10) & row.register_mask;
    let mut word = row.opcode | row.shapes.bits[inst.mods as usize & 15] | inst.mods & VERBATIM | registers;
    if row.extra != Extra::None {
        let cond = Cond::of(inst.mods) as u32;
        word |= match row.extra {
            Extra::Condition { inverted, both_sources } => {
                (cond ^ u32::from(inverted)) << 12 | if both_sources { rn << 16 } else { 0 }
            }
            Extra::BothSources => rn << 16,
            Extra::ControlRegister => cond << 8,
            Extra::BranchCondition | Extra::None => cond,
        };
    }
    word = row.imm.encode(inst.imm, inst, word)?;
    row.disp.encode(disp.into(), inst, word)
}

fn encode_symbolic(row: &Row, inst: &Inst, code: &mut Code) -> Result<()> {
    let operator = &OPERATORS[usize::from(inst.modifier)];
    let word = word(row, inst, 0).ok_or_else(|| out_of_range(row, inst))? | operator.bits;
    let r_type = operator.relocation(row.place, access_size(word)).filter(|_| inst.mods & INDEXING == 0);
    let r_type = r_type.ok_or_else(|| format!("this instruction cannot take ':{}:'", operator.name))?;
    match row.place {
        // `b.al` and `b.nv` have no inverse to skip with.
        Place::Branch if word & 0xff00_000e != 0x5400_000e => code.branch(&BRANCH, word, inst.reference, inst.disp),
        Place::TestBranch => code.branch(&TEST_BRANCH, word, inst.reference, inst.disp),
        Place::DescriptorCall => code.fixup(r_type, inst.reference, inst.disp.into()),
        _ => {
            code.fixup(r_type, inst.reference, inst.disp.into());
            code.u32(word);
        }
    }
    Ok(())
}

#[cold]
pub(super) fn out_of_range(row: &Row, inst: &Inst) -> Error {
    let mut mnemonic = Vec::new();
    row.mnemonic(inst.mods, &mut mnemonic);
    let imm_fits = row.imm.encode(inst.imm, inst, 0).is_some();
    let value = if imm_fits && inst.disp != 0 { inst.disp.into() } else { inst.imm };
    let mnemonic = crate::show(&mnemonic);
    match row.imm {
        super::field::Field::Float | super::field::Field::VectorFloat | super::field::Field::FloatZero => {
            format!("'{mnemonic}' cannot encode {}", f64::from_bits(value as u64)).into()
        }
        _ => format!("'{mnemonic}' cannot encode {value}: it is out of range or misaligned").into(),
    }
}

static BRANCH: Ladder = Ladder { forms: &[near::<{ R_AARCH64_CONDBR19.0 }>(20), FAR], external: 0 };
static TEST_BRANCH: Ladder = Ladder { forms: &[near::<{ R_AARCH64_TSTBR14.0 }>(15), FAR], external: 0 };

const fn near<const R_TYPE: u32>(reach_log2: u32) -> BranchForm {
    BranchForm {
        size: 4,
        reach: (-(1 << reach_log2), (1 << reach_log2) - 4),
        emit: |word, target, addend, code| {
            code.fixup(R_TYPE, target, addend);
            code.u32(word);
        },
    }
}

/// The opposite branch skips a jump.
const FAR: BranchForm = BranchForm {
    size: 8,
    reach: (4 - (1 << 27), 1 << 27),
    emit: |word, target, addend, code| {
        let sense = if word >> 24 == 0x54 { 1 } else { 1 << 24 };
        code.u32(word ^ sense | 2 << 5);
        code.fixup(R_AARCH64_JUMP26.0, target, addend);
        code.u32(0x1400_0000);
    },
};
