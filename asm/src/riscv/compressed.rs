//! The compressed instructions, as data.
//!
//! Each is a 32-bit instruction with some constraints on its fields, and with the bits that remain
//! moved elsewhere. The builder turns the description into masks and rotations at compile time, so
//! trying a form takes a few operations and one branch. Branches and jumps are in `branch`.

use super::row::{RD, RS1, RS2};

pub struct Short {
    opcode: u16,
    /// The instruction fits if `(word + bias) & mask == value`. The bias makes a signed immediate unsigned.
    bias: u32,
    mask: u32,
    value: u32,
    /// The shift to the register field that must equal rd; rd's own if none must.
    tied: u32,
    /// Masks with the values that they must not have: first reserved encodings, then hints.
    unlike: [(u32, u32); 3],
    reserved: usize,
    /// The result is the opcode and `word.rotate_right(rotation) & mask` for each of these.
    moves: [(u32, u32); 6],
}

impl Short {
    /// The compressed form of `word`, if it has this one. A hint, which does nothing, is only made if `is_explicit`.
    #[inline]
    pub fn of(&self, word: u32, is_explicit: bool) -> Option<u16> {
        let fits = word.wrapping_add(self.bias) & self.mask == self.value;
        if !(fits & ((word >> 7 ^ word >> self.tied) & 31 == 0)) {
            return None;
        }
        let is_like = |&(mask, value): &(u32, u32)| word & mask == value;
        if if is_explicit { self.unlike[..self.reserved].iter().any(is_like) } else { self.unlike.iter().any(is_like) }
        {
            return None;
        }
        Some(
            self.moves
                .iter()
                .fold(self.opcode, |short, &(rotation, mask)| short | (word.rotate_right(rotation) & mask) as u16),
        )
    }

    const fn new(opcode: u16) -> Short {
        Short { opcode, bias: 0, mask: 0, value: 0, tied: 7, unlike: [NEVER; 3], reserved: 0, moves: [(0, 0); 6] }
    }

    /// The bit `from` of the long form is the bit `to` of this one.
    const fn bit(mut self, from: u32, to: u32) -> Short {
        let (rotation, mut index) = (from.wrapping_sub(to) % 32, 0);
        while self.moves[index].1 != 0 && self.moves[index].0 != rotation {
            index += 1;
        }
        self.moves[index] = (rotation, self.moves[index].1 | 1 << to);
        self
    }

    const fn bits(mut self, field: u32, count: u32, to: u32) -> Short {
        let mut index = 0;
        while index < count {
            self = self.bit(field.trailing_zeros() + index, to + index);
            index += 1;
        }
        self
    }

    /// Any register in `field`, stored at bit `to`.
    const fn any(self, field: u32, to: u32) -> Short {
        self.bits(field, 5, to)
    }

    /// One of registers 8 to 15 in `field`, stored at bit `to`.
    const fn popular(self, field: u32, to: u32) -> Short {
        self.require(24 * field, 8 * field).bits(field, 3, to)
    }

    const fn only(self, field: u32, register: u32) -> Short {
        self.require(31 * field, register * field)
    }

    const fn require(self, mask: u32, value: u32) -> Short {
        Short { mask: self.mask | mask, value: self.value | value, ..self }
    }

    const fn rd_is(self, field: u32) -> Short {
        Short { tied: field.trailing_zeros(), ..self }
    }

    const fn hint(mut self, mask: u32, value: u32) -> Short {
        let mut index = 0;
        while self.unlike[index].0 != 0 {
            index += 1;
        }
        self.unlike[index] = (mask, value);
        self
    }

    const fn reserved(self, mask: u32, value: u32) -> Short {
        Short { reserved: self.reserved + 1, ..self.hint(mask, value) }
    }

    /// An immediate. `layout` gives, for bits 12 down to 2 of this form, the bit of the immediate that
    /// is there, or `__`. Its other bits must be zero, or copies of the sign if it is `signed`.
    const fn immediate(mut self, kind: Immediate, signed: bool, layout: [u32; 11]) -> Short {
        let (mut used, mut index) = (0u32, 0);
        while index < layout.len() {
            if layout[index] != __ {
                let from = match kind {
                    Immediate::S if layout[index] < 5 => 7 + layout[index],
                    Immediate::U => layout[index],
                    _ => 20 + layout[index],
                };
                used |= 1 << from;
                self = self.bit(from, 12 - index as u32);
            }
            index += 1;
        }
        self.bias = if signed { 1 << used.ilog2() } else { 0 };
        self.require(kind as u32 & !used, 0)
    }
}

/// The bits of the long form that hold each kind of immediate.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Immediate {
    I = 0xfff0_0000,
    S = 0xfe00_0f80,
    U = 0xffff_f000,
    Shift = 0x03f0_0000,
}
use Immediate::{I, S, Shift, U};

const NEVER: (u32, u32) = (0, 1);
const __: u32 = u32::MAX;
const SP: u32 = 2;
const SIX_BITS: [u32; 11] = [5, __, __, __, __, __, 4, 3, 2, 1, 0];
const WORD_OFFSET: [u32; 11] = [5, 4, 3, __, __, __, 2, 6, __, __, __];
const DOUBLE_OFFSET: [u32; 11] = [5, 4, 3, __, __, __, 7, 6, __, __, __];

const fn load(opcode: u16, layout: [u32; 11]) -> Short {
    Short::new(opcode).popular(RD, 2).popular(RS1, 7).immediate(I, false, layout)
}

const fn store(opcode: u16, layout: [u32; 11]) -> Short {
    Short::new(opcode).popular(RS2, 2).popular(RS1, 7).immediate(S, false, layout)
}

const fn stack_load(opcode: u16, layout: [u32; 11]) -> Short {
    Short::new(opcode).any(RD, 7).only(RS1, SP).immediate(I, false, layout)
}

const fn stack_store(opcode: u16, layout: [u32; 11]) -> Short {
    Short::new(opcode).any(RS2, 2).only(RS1, SP).immediate(S, false, layout)
}

/// `rd = rd op other`, on the popular registers; `same` is the source that is rd.
const fn arithmetic(opcode: u16, same: u32) -> Short {
    Short::new(opcode).popular(RD, 7).rd_is(same).popular(RS1 + RS2 - same, 2)
}

const fn add(same: u32) -> Short {
    let other = RS1 + RS2 - same;
    Short::new(0x9002).any(RD, 7).rd_is(same).any(other, 2).reserved(31 * other, 0).hint(31 * RD, 0)
}

const fn copy(source: u32) -> Short {
    Short::new(0x8002).any(RD, 7).any(source, 2).reserved(31 * source, 0).hint(31 * RD, 0)
}

const fn shift_right(opcode: u16) -> Short {
    Short::new(opcode).popular(RD, 7).rd_is(RS1).immediate(Shift, false, SIX_BITS).hint(Shift as u32, 0)
}

pub static LW: Short = load(0x4000, WORD_OFFSET);
pub static LD: Short = load(0x6000, DOUBLE_OFFSET);
pub static FLD: Short = load(0x2000, DOUBLE_OFFSET);
pub static SW: Short = store(0xc000, WORD_OFFSET);
pub static SD: Short = store(0xe000, DOUBLE_OFFSET);
pub static FSD: Short = store(0xa000, DOUBLE_OFFSET);
pub static LWSP: Short = stack_load(0x4002, [5, __, __, __, __, __, 4, 3, 2, 7, 6]).reserved(31 * RD, 0);
pub static LDSP: Short = stack_load(0x6002, [5, __, __, __, __, __, 4, 3, 8, 7, 6]).reserved(31 * RD, 0);
pub static FLDSP: Short = stack_load(0x2002, [5, __, __, __, __, __, 4, 3, 8, 7, 6]);
pub static SWSP: Short = stack_store(0xc002, [5, 4, 3, 2, 7, 6, __, __, __, __, __]);
pub static SDSP: Short = stack_store(0xe002, [5, 4, 3, 8, 7, 6, __, __, __, __, __]);
pub static FSDSP: Short = stack_store(0xa002, [5, 4, 3, 8, 7, 6, __, __, __, __, __]);

pub static ADDI4SPN: Short = Short::new(0x0000)
    .popular(RD, 2)
    .only(RS1, SP)
    .immediate(I, false, [5, 4, 9, 8, 7, 6, 2, 3, __, __, __])
    .reserved(I as u32, 0);
pub static ADDI16SP: Short = Short::new(0x6101)
    .only(RD, SP)
    .only(RS1, SP)
    .immediate(I, true, [9, __, __, __, __, __, 4, 6, 8, 7, 5])
    .reserved(I as u32, 0);
pub static ADDI: Short =
    Short::new(0x0001).any(RD, 7).rd_is(RS1).immediate(I, true, SIX_BITS).hint(31 * RD, 0).hint(I as u32, 0);
pub static NOP: Short = Short::new(0x0001).only(RD, 0).only(RS1, 0).require(I as u32, 0);
pub static ADDIW: Short = Short::new(0x2001).any(RD, 7).rd_is(RS1).immediate(I, true, SIX_BITS).reserved(31 * RD, 0);
pub static LI: Short = Short::new(0x4001).any(RD, 7).only(RS1, 0).immediate(I, true, SIX_BITS).hint(31 * RD, 0);
pub static LUI: Short = Short::new(0x6001)
    .any(RD, 7)
    .immediate(U, true, [17, __, __, __, __, __, 16, 15, 14, 13, 12])
    .reserved(31 * RD, SP * RD)
    .reserved(U as u32, 0)
    .hint(31 * RD, 0);
pub static ANDI: Short = Short::new(0x8801).popular(RD, 7).rd_is(RS1).immediate(I, true, SIX_BITS);
pub static SLLI: Short =
    Short::new(0x0002).any(RD, 7).rd_is(RS1).immediate(Shift, false, SIX_BITS).hint(31 * RD, 0).hint(Shift as u32, 0);
pub static SRLI: Short = shift_right(0x8001);
pub static SRAI: Short = shift_right(0x8401);

/// `c.mv` for `addi rd, rs, 0`, and for `add rd, zero, rs`.
pub static MV_ADDI: Short = copy(RS1).require(I as u32, 0);
pub static MV_ADD: Short = copy(RS2).only(RS1, 0);
pub static ADD: Short = add(RS1);
pub static SUB: Short = arithmetic(0x8c01, RS1);
pub static XOR: Short = arithmetic(0x8c21, RS1);
pub static OR: Short = arithmetic(0x8c41, RS1);
pub static AND: Short = arithmetic(0x8c61, RS1);
pub static SUBW: Short = arithmetic(0x9c01, RS1);
pub static ADDW: Short = arithmetic(0x9c21, RS1);
pub static ADD_SWAPPED: Short = add(RS2);
pub static XOR_SWAPPED: Short = arithmetic(0x8c21, RS2);
pub static OR_SWAPPED: Short = arithmetic(0x8c41, RS2);
pub static AND_SWAPPED: Short = arithmetic(0x8c61, RS2);
pub static ADDW_SWAPPED: Short = arithmetic(0x9c21, RS2);

pub static JR: Short = Short::new(0x8002).any(RS1, 7).reserved(31 * RS1, 0);
pub static JALR: Short = Short::new(0x9002).any(RS1, 7).reserved(31 * RS1, 0);
pub static EBREAK: Short = Short::new(0x9002);
pub static UNIMP: Short = Short::new(0x0000);
/// Without their offsets, which relocations fill in.
pub static J: Short = Short::new(0xa001);
pub static BEQZ: Short = Short::new(0xc001).popular(RS1, 7).only(RS2, 0);
pub static BNEZ: Short = Short::new(0xe001).popular(RS1, 7).only(RS2, 0);
