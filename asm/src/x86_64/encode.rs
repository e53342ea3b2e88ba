//! Turns an instruction into bytes: prefixes, REX or VEX, opcode, ModRM, SIB, displacement and immediate.
//!
//! Where several encodings exist, the choice is that of GNU as, so that `-S` output assembles to the same object.

use super::fields::*;
use super::reloc::{modifier, relocation};
use super::row::{self, Row, Shortcut};
use super::table::{ROWS, op};
use crate::{BranchForm, Code, Inst, Ladder, NO_REG, Reference, Result};
use object::elf;

/// The symbolic part of a displacement or an immediate.
#[derive(Clone, Copy)]
pub(super) struct Symbolic {
    pub reference: Reference,
    pub modifier: u8,
}

impl Symbolic {
    pub const NONE: Symbolic = Symbolic { reference: Reference::None, modifier: 0 };

    pub fn is_some(self) -> bool {
        self.reference != Reference::None
    }
}

#[inline]
pub(super) fn encode(inst: &Inst, code: &mut Code) -> Result<()> {
    let row = &ROWS[usize::from(inst.op)];
    if inst.reference == Reference::None {
        encode_plain(inst, row, code);
        return Ok(());
    }
    let symbolic = Symbolic { reference: inst.reference, modifier: inst.modifier };
    if row.has(row::RELATIVE) {
        encode_branch(inst, code)
    } else if inst.mods & SYMBOLIC_IMM != 0 {
        encode_symbolic(inst, Symbolic::NONE, symbolic, code)
    } else {
        encode_symbolic(inst, symbolic, Symbolic::NONE, code)
    }
}

/// Writes straight into the section's buffer.
#[inline]
fn encode_plain(inst: &Inst, row: &Row, code: &mut Code) {
    let start = code.bytes.len();
    code.bytes.extend_from_slice(&[0; ROOM]);
    let buffer = code.bytes.last_chunk_mut().expect("the room was just made");
    let len = Writer { buffer, len: 0 }.instruction(inst, row, false, false).len;
    code.bytes.truncate(start + len);
}

/// Encodes a branch to `inst.reference + inst.disp`.
pub(super) fn encode_branch(inst: &Inst, code: &mut Code) -> Result<()> {
    if !matches!(inst.modifier, 0 | modifier::PLT) {
        return Err("a branch takes no relocation operator but @PLT".into());
    }
    let row = &ROWS[usize::from(inst.op)];
    // A jump through the PLT stays long even if its target is near, since another definition may take the target's place.
    if matches!(inst.op, op::JMP | op::JCC) && inst.mods & WIDE_DISP == 0 && inst.modifier != modifier::PLT {
        if inst.mods & PREFIXES != 0 {
            let mut buffer = [0; ROOM];
            let mut writer = Writer { buffer: &mut buffer, len: 0 };
            writer.prefixes(inst.mods);
            let len = writer.len;
            code.prefix_of(&buffer, len);
        }
        let ladder = if inst.op == op::JMP { &JUMP } else { &CONDITIONAL_JUMP };
        code.branch(ladder, Cond::of(inst.mods).0.into(), inst.reference, inst.disp);
        return Ok(());
    }
    let mut buffer = [0; ROOM];
    let shape = Writer { buffer: &mut buffer, len: 0 }.instruction(inst, row, false, true);
    code.prefix_of(&buffer, shape.len - shape.imm_len);
    if shape.imm_len == 1 {
        distance8(inst.reference, inst.disp.into(), code);
    } else {
        distance32(inst.reference, inst.disp.into(), code);
    }
    Ok(())
}

const SHORT_REACH: (i32, i32) = (2 - 128, 2 + 127);
const LONG_REACH: (i32, i32) = (i32::MIN, i32::MAX);

static JUMP: Ladder = Ladder {
    forms: &[
        BranchForm {
            size: 2,
            reach: SHORT_REACH,
            emit: |_, target, addend, code| short_jump(0xeb, target, addend, code),
        },
        BranchForm {
            size: 5,
            reach: LONG_REACH,
            emit: |_, target, addend, code| {
                code.u8(0xe9);
                distance32(target, addend, code);
            },
        },
    ],
    external: 1,
};

static CONDITIONAL_JUMP: Ladder = Ladder {
    forms: &[
        BranchForm {
            size: 2,
            reach: SHORT_REACH,
            emit: |cond, to, addend, code| short_jump(0x70 + cond as u8, to, addend, code),
        },
        BranchForm {
            size: 6,
            reach: LONG_REACH,
            emit: |cond, target, addend, code| {
                code.bytes(&[0x0f, 0x80 + cond as u8]);
                distance32(target, addend, code);
            },
        },
    ],
    external: 1,
};

fn short_jump(opcode: u8, target: Reference, addend: i64, code: &mut Code) {
    code.u8(opcode);
    distance8(target, addend, code);
}

fn distance8(target: Reference, addend: i64, code: &mut Code) {
    code.fixup(elf::R_X86_64_PC8.0, target, addend - 1);
    code.u8(0);
}

fn distance32(target: Reference, addend: i64, code: &mut Code) {
    let may_use_plt = addend == 0 && matches!(target, Reference::Symbol(_));
    code.fixup(if may_use_plt { elf::R_X86_64_PLT32.0 } else { elf::R_X86_64_PC32.0 }, target, addend - 4);
    code.u32(0);
}

/// Encodes an instruction whose displacement, immediate or both may hold a symbol.
pub(super) fn encode_symbolic(inst: &Inst, mut disp: Symbolic, imm: Symbolic, code: &mut Code) -> Result<()> {
    const BAD_OPERATOR: &str = "the relocation operator does not suit this operand";
    let row = &ROWS[usize::from(inst.op)];
    if disp.modifier == modifier::TLSCALL {
        // This marks the instruction and fills no field.
        code.fixup(elf::R_X86_64_TLSDESC_CALL.0, disp.reference, 0);
        disp = Symbolic::NONE;
    }
    let mut buffer = [0; ROOM];
    let shape = Writer { buffer: &mut buffer, len: 0 }.instruction(inst, row, disp.is_some(), imm.is_some());
    let size = inst.mods & SIZE_MASK;
    if disp.is_some() {
        let at = shape.disp_end - 4;
        let is_relative = inst.mods & RIP != 0;
        let wraps = inst.mods & ADDR32 != 0 || (inst.op == op::LEA && size != QWORD);
        let r_type = match disp.modifier {
            0 if !is_relative && !wraps => elf::R_X86_64_32S.0,
            modifier::GOTPCREL if is_relative && linker_may_rewrite(inst, row) => {
                if shape.has_rex {
                    elf::R_X86_64_REX_GOTPCRELX.0
                } else {
                    elf::R_X86_64_GOTPCRELX.0
                }
            }
            modifier => relocation(4, is_relative, modifier).ok_or(BAD_OPERATOR)?,
        };
        let to_end = if is_relative { (shape.len - at) as i64 } else { 0 };
        code.fixup_ahead(at, r_type, disp.reference, i64::from(inst.disp) - to_end);
    }
    if imm.is_some() {
        let r_type = match (imm.modifier, shape.imm_len) {
            (0, 4) if size == QWORD => elf::R_X86_64_32S.0,
            (modifier, len) => relocation(len as u8, false, modifier).ok_or(BAD_OPERATOR)?,
        };
        code.fixup_ahead(shape.len - shape.imm_len, r_type, imm.reference, inst.imm);
    }
    code.prefix_of(&buffer, shape.len);
    Ok(())
}

/// Whether the psABI lets the linker turn this use of a GOT entry into a use of the symbol's address.
fn linker_may_rewrite(inst: &Inst, row: &Row) -> bool {
    let is_binary = row.map == 0 && (row.opcode & 0xc7 == 3 || matches!(row.opcode, 0x85 | 0x8b));
    matches!(inst.op, op::CALL_INDIRECT | op::JMP_INDIRECT) || (is_binary && inst.mods & SIZE_MASK >= DWORD)
}

/// More than any instruction takes, with its last field written as eight bytes.
const ROOM: usize = 32;
const PREFIXES: u32 = SEGMENT_MASK | LOCK | REP | REPNE | ADDR32 | DATA16;

const REX: u8 = 0x40;
const REX_W: u8 = 8;
const REX_R: u8 = 4;
const REX_X: u8 = 2;
const REX_B: u8 = 1;

struct Shape {
    len: usize,
    disp_end: usize,
    imm_len: usize,
    has_rex: bool,
}

struct Writer<'a> {
    buffer: &'a mut [u8; ROOM],
    len: usize,
}

impl Writer<'_> {
    /// Writes the instruction. A field that will be relocated gets its full width and zeros.
    #[inline(always)]
    fn instruction(mut self, inst: &Inst, row: &Row, relocate_disp: bool, relocate_imm: bool) -> Shape {
        let mut mods = inst.mods;
        let size = mods & SIZE_MASK;
        let at_size = |sizes: u8| sizes >> size & 1;
        let is_memory = mods & MEM != 0;
        let [mut reg, mut rm, index, vvvv] = inst.regs;
        let mut flags = row.flags;
        let (mut prefix, mut opcode) = (row.prefix, row.opcode);
        let mut rex = at_size(row.rex_w_at) * REX_W;
        // Without REX, the numbers of spl, bpl, sil and dil mean ah, ch, dh and bh.
        let is_new_byte_reg = |sizes: u8, reg: u8| at_size(sizes) & u8::from(reg & !3 == 4);
        rex |= (is_new_byte_reg(row.byte_reg_at[REG], reg)
            | is_new_byte_reg(row.byte_reg_at[RM], rm) & u8::from(!is_memory))
            * REX;

        let mut imm_len = usize::from(row.imm_bytes[size as usize]);
        let imm = if relocate_imm { 0 } else { inst.imm };
        let spare_bits = 64 - (8 << size);
        let is_short = flags & row::SHORT_IMM != 0 && size != BYTE && !relocate_imm;
        if is_short && i8::try_from(imm << spare_bits >> spare_bits).is_ok() {
            opcode += 2;
            imm_len = 1;
        } else if !is_memory || matches!(row.shortcut, Shortcut::ByOne(_)) {
            match row.shortcut {
                Shortcut::Accumulator(other) if rm == RAX => (opcode, flags) = (other, 0),
                Shortcut::ByOne(other) if imm == 1 => (opcode, imm_len) = (other, 0),
                Shortcut::Swap(other) if row.map == 0 || (mods & VEX != 0 && rm & !reg & 8 != 0) => {
                    (opcode, reg, rm) = (other, rm, reg);
                    // The two directions of `movq` differ in their prefix too.
                    prefix = if other == 0xd6 { 0x66 } else { prefix };
                }
                // `90` is a no-op, so it cannot stand for `xchg %eax, %eax`, which clears the upper half.
                Shortcut::Exchange(other) if size != BYTE && reg.min(rm) == RAX && (reg != rm || size != DWORD) => {
                    (opcode, flags, reg) = (other, row::REG_IN_OPCODE, reg.max(rm));
                    rex = if reg == RAX { 0 } else { rex };
                }
                _ => {}
            }
        }
        // A byte operation has the opcode before that of the wider ones.
        opcode -= u8::from(size == BYTE && row.sizes & 3 == 3);
        opcode += if flags & row::CONDITIONAL != 0 { Cond::of(mods).0 } else { 0 };

        let high_bit = |reg: u8| u8::from(reg & 0x88 == 8);
        if flags & row::HAS_MODRM != 0 {
            reg = if flags & row::HAS_DIGIT != 0 { row.digit } else { reg };
            rex |= ((reg >> 3 & 1) * REX_R) | (high_bit(index) * REX_X) | (high_bit(rm) * REX_B);
        } else if flags & row::REG_IN_OPCODE != 0 {
            opcode += reg & 7;
            rex |= high_bit(reg) * REX_B;
        }

        mods |= u32::from(at_size(row.data16_at)) * DATA16;
        if mods & (PREFIXES | MMX | REX64) != 0 {
            // `wait` is an instruction of its own, and so comes before any prefix.
            if prefix == 0x9b {
                self.byte(std::mem::take(&mut prefix));
            }
            self.prefixes(mods);
            prefix = if mods & MMX != 0 { 0 } else { prefix };
            rex |= if mods & REX64 != 0 { REX_W } else { 0 };
        }
        if mods & VEX != 0 || flags & row::ONLY_VEX != 0 {
            self.vex(rex, row.map, prefix, vvvv, mods);
        } else {
            self.byte_if(prefix != 0, prefix);
            self.byte_if(rex != 0, REX | rex);
            self.byte_if(row.map != 0, 0x0f);
            self.byte_if(row.map > 1, 0x34 + 2 * row.map);
        }
        self.byte(opcode);
        if flags & row::HAS_MODRM != 0 {
            if is_memory {
                self.address((reg & 7) << 3, inst, relocate_disp);
            } else {
                self.byte(0xc0 | (reg & 7) << 3 | rm & 7);
            }
        }
        let disp_end = self.len;
        self.byte_if(flags & row::HAS_TAIL != 0, row.tail);
        self.number(imm, imm_len);
        Shape { len: self.len, disp_end, imm_len, has_rex: rex != 0 }
    }

    #[inline(always)]
    fn prefixes(&mut self, mods: u32) {
        const SEGMENTS: [u8; 8] = [0, 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0];
        self.byte_if(mods & SEGMENT_MASK != 0, SEGMENTS[(mods >> SEGMENT_SHIFT & 7) as usize]);
        for (bit, byte) in [(ADDR32, 0x67), (DATA16, 0x66), (REP, 0xf3), (REPNE, 0xf2), (LOCK, 0xf0)] {
            self.byte_if(mods & bit != 0, byte);
        }
    }

    #[inline(always)]
    fn vex(&mut self, rex: u8, map: u8, prefix: u8, vvvv: u8, mods: u32) {
        let prefix = match prefix {
            0x66 => 1,
            0xf3 => 2,
            0xf2 => 3,
            _ => 0,
        };
        let vvvv = if vvvv == NO_REG { 0 } else { vvvv };
        let last = (!vvvv & 15) << 3 | u8::from(mods & YMM != 0) << 2 | prefix;
        if map == 1 && rex & (REX_W | REX_X | REX_B) == 0 && mods & LONG_VEX == 0 {
            self.byte(0xc5);
            self.byte((!rex & REX_R) << 5 | last);
        } else {
            self.byte(0xc4);
            self.byte(!rex << 5 | map);
            self.byte((rex & REX_W) << 4 | last);
        }
    }

    /// Writes ModRM, whose `reg` field is given in place, then SIB and the displacement.
    #[inline(always)]
    fn address(&mut self, reg: u8, inst: &Inst, relocate: bool) {
        const HAS_SIB: u8 = 4;
        const NO_BASE: u8 = 5;
        let (base, index) = (inst.regs[RM], inst.regs[INDEX]);
        let disp = if relocate { 0 } else { inst.disp };
        let scale = (inst.mods >> SCALE_SHIFT & 3) as u8;
        let scaled_index = scale << 6 | if index == NO_REG { RSP } else { index & 7 } << 3;
        if base == NO_REG {
            let is_relative = inst.mods & RIP != 0;
            self.byte(reg | if is_relative { NO_BASE } else { HAS_SIB });
            self.byte_if(!is_relative, scaled_index | NO_BASE);
            return self.number(disp.into(), 4);
        }
        let base = base & 7;
        let is_wide = relocate | (inst.mods & WIDE_DISP != 0) | i8::try_from(disp).is_err();
        let mode = if is_wide { 2 } else { u8::from((disp != 0) | (base == NO_BASE)) };
        let has_sib = (index != NO_REG) | (base == HAS_SIB);
        self.byte(mode << 6 | reg | if has_sib { HAS_SIB } else { base });
        self.byte_if(has_sib, scaled_index | base);
        self.number(disp.into(), usize::from(mode * mode));
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.byte_if(true, byte);
    }

    /// Always stores, so as not to branch.
    #[inline(always)]
    fn byte_if(&mut self, is_wanted: bool, byte: u8) {
        self.buffer[self.len % ROOM] = byte;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn number(&mut self, value: i64, len: usize) {
        self.buffer[self.len..][..8].copy_from_slice(&value.to_le_bytes());
        self.len += len;
    }
}

/// Fills `padding` with as few no-ops as the processor decodes quickly.
pub(super) fn nops(padding: &mut [u8]) {
    const NOPS: [&[u8]; 11] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0f, 0x1f, 0x00],
        &[0x0f, 0x1f, 0x40, 0],
        &[0x0f, 0x1f, 0x44, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    ];
    for chunk in padding.chunks_mut(NOPS.len()) {
        chunk.copy_from_slice(NOPS[chunk.len() - 1]);
    }
}
