//! The ways in which a number becomes bits of an instruction.

use super::mods::{INDEXING, POST_INDEX, PRE_INDEX, REGISTER_INDEX, UPPER_12};
use super::registers::Shape;
use crate::Inst;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    None,
    /// An unsigned number: its lowest bit and its width.
    Bits(u8, u8),
    Exactly(u8),
    /// Twelve bits, perhaps shifted by twelve. A negative number swaps `add` and `sub`.
    Addend,
    Bitmask,
    InvertedBitmask,
    /// The sixteen bits of `movz`, `movn` and `movk`.
    Halfword,
    /// Whatever one of `movz`, `movn` and `orr` can make.
    Move,
    /// The number of a bit of the register, stored from the given bit.
    BitNumber(u8),
    LeftShift,
    InsertPosition,
    InsertWidth,
    ExtractWidth,
    TestedBit,
    /// The bits of a double that eight bits can hold.
    Float,
    VectorFloat,
    FloatZero,
    /// The fraction bits of a fixed-point number in a register of so many bits.
    Fraction(u8),
    VectorLeftShift,
    VectorRightShift,
    ElementBits,
    VectorByte,
    /// Sixty-four bits in which each byte is all ones or all zeros.
    ByteMask,
    BytePosition,
    /// The lane of a copy, and the source's lane in a copy between lanes.
    Lane,
    SourceLane,
    MultiplierLane,
    MemoryLane,
    /// A distance in instructions: its lowest bit and its width.
    Distance(u8, u8),
    ByteDistance,
    /// The offset of a load or store, in any of its addressing modes.
    Address,
    UnscaledOffset,
    PairOffset,
    NoOffset,
    /// The step past so many whole registers, or past so many single elements.
    RegistersStep(u8),
    ElementsStep(u8),
}

impl Field {
    /// Adds `value` to `word`, which has the opcode of `inst`; `None` if it does not fit.
    #[inline(always)]
    pub fn encode(self, value: i64, inst: &Inst, word: u32) -> Option<u32> {
        match self {
            Field::None => Some(word),
            Field::Address => address(value, inst, word),
            Field::Addend => addend(value, word),
            _ => self.encode_rarer(value, inst, word),
        }
    }

    fn encode_rarer(self, value: i64, inst: &Inst, word: u32) -> Option<u32> {
        let shape = Shape::of(inst.mods);
        let (size, bits) = (shape.size(), shape.bits());
        let within = |low: i64, high: i64| (low..=high).contains(&value).then_some(value as u32);
        let lane = || within(0, (16 >> size) - 1);
        let field = match self {
            Field::None | Field::Address | Field::Addend => unreachable!("`encode` handles these"),
            Field::Bits(at, width) => within(0, (1 << width) - 1)? << at,
            Field::Exactly(only) => (value == only.into()).then_some(0)?,
            Field::Bitmask => bitmask(in_register(value, bits)?, bits)?,
            Field::InvertedBitmask => bitmask(in_register(!value, bits)?, bits)?,
            Field::Halfword => within(0, 0xffff)? << 5,
            Field::Move => move_immediate(in_register(value, bits)?, bits, word & 31 != 31)?,
            Field::BitNumber(at) => within(0, bits - 1)? << at,
            Field::LeftShift => (bits as u32 - 1 - within(0, bits - 1)?) << 10 | ((-value & (bits - 1)) as u32) << 16,
            Field::InsertPosition => (within(0, bits - 1)?.wrapping_neg() & (bits as u32 - 1)) << 16,
            Field::InsertWidth => (within(1, bits - inst.imm)? - 1) << 10,
            Field::ExtractWidth => (within(1, bits - inst.imm)? - 1 + inst.imm as u32) << 10,
            Field::TestedBit => within(0, bits - 1).map(|bit| bit >> 5 << 31 | (bit & 31) << 19)?,
            Field::Float => float_immediate(value as u64)? << 13,
            Field::VectorFloat => vector_byte(float_immediate(value as u64)?),
            Field::FloatZero => (value == 0).then_some(0)?,
            Field::Fraction(most) => (64 - within(1, most.into())?) << 10,
            Field::VectorLeftShift => within(0, bits - 1)? << 16,
            Field::VectorRightShift => (bits as u32 - within(1, bits)?) << 16,
            Field::ElementBits => (value == bits).then_some(0)?,
            Field::VectorByte => vector_byte(within(-128, 255)? & 0xff),
            Field::ByteMask => vector_byte(byte_mask(value as u64)?),
            Field::BytePosition => within(0, if shape.is_full() { 15 } else { 7 })? << 11,
            Field::Lane => lane()? << (17 + size),
            Field::SourceLane => lane()? << (11 + size),
            Field::MultiplierLane => {
                // With 16-bit elements the index takes the top bit of the register's number.
                let index = lane().filter(|_| size > 1 || word & 1 << 20 == 0)? << (size - 1);
                index >> 2 << 11 | (index & 3) << 20
            }
            Field::MemoryLane => lane().map(|lane| lane << size).map(|byte| byte >> 3 << 30 | (byte & 7) << 10)?,
            Field::Distance(at, width) => signed(value, 2, width.into())? << at,
            Field::ByteDistance => signed(value, 0, 21).map(|bytes| (bytes & 3) << 29 | bytes >> 2 << 5)?,
            Field::UnscaledOffset => signed(value, 0, 9)? << 12,
            Field::PairOffset => {
                let mode = match inst.mods & INDEXING {
                    POST_INDEX => 1,
                    PRE_INDEX => 3,
                    _ => 2,
                };
                // `ldnp` and `stnp` have no mode; the table marks the other pairs with the offset mode.
                let mode = if word & 1 << 24 == 0 { (mode == 2).then_some(0)? } else { mode };
                return Some(word & !(1 << 24) | mode << 23 | signed(value, size, 7)? << 15);
            }
            Field::NoOffset => (value == 0).then_some(0)?,
            Field::RegistersStep(count) => step(value, i64::from(count) * if shape.is_full() { 16 } else { 8 }, inst)?,
            Field::ElementsStep(count) => step(value, i64::from(count) << size, inst)?,
        };
        Some(word | field)
    }
}

#[inline]
fn addend(value: i64, word: u32) -> Option<u32> {
    let word = if value < 0 { word ^ 1 << 30 } else { word };
    match value.unsigned_abs() {
        small @ ..0x1000 => Some(word | (small as u32) << 10),
        large if large & !0xff_f000 == 0 && word & UPPER_12 == 0 => Some(word | UPPER_12 | (large as u32) >> 2),
        _ => None,
    }
}

#[inline]
fn address(offset: i64, inst: &Inst, word: u32) -> Option<u32> {
    let size = access_size(word);
    let mode = match inst.mods & INDEXING {
        0 if offset & !(0xfff << size) == 0 => return Some(word | 1 << 24 | (offset as u32) >> size << 10),
        REGISTER_INDEX => return Some(word | 0x20_0800 | u32::from(inst.regs[2] & 31) << 16),
        mode => mode >> 4,
    };
    Some(word | signed(offset, 0, 9)? << 12 | mode << 10)
}

/// The logarithm of the bytes that a load or store of one register moves.
#[inline]
pub(super) fn access_size(word: u32) -> u32 {
    word >> 30 | (word >> 26 & word >> 23 & 1) << 2
}

fn step(value: i64, bytes: i64, inst: &Inst) -> Option<u32> {
    let rm = u32::from(inst.regs[2] & 31);
    match inst.mods & INDEXING {
        POST_INDEX => (rm != 31 || value == bytes).then_some(1 << 23 | rm << 16),
        _ => (value == 0).then_some(0),
    }
}

/// `value >> scale` in `width` bits, if that loses nothing.
#[inline]
fn signed(value: i64, scale: u32, width: u32) -> Option<u32> {
    let scaled = value >> scale;
    (scaled << scale == value && matches!(scaled >> (width - 1), 0 | -1)).then_some(scaled as u32 & ((1 << width) - 1))
}

/// `value` as a register of `bits` holds it. A 32-bit one takes signed and unsigned numbers.
#[inline]
fn in_register(value: i64, bits: i64) -> Option<u64> {
    if bits == 64 { Some(value as u64) } else { matches!(value >> 32, 0 | -1).then_some(u64::from(value as u32)) }
}

/// The N, immr and imms fields for a logical immediate: a rotated run of ones, repeated at a power of two.
#[inline]
pub fn bitmask(value: u64, bits: i64) -> Option<u32> {
    let value = if bits == 32 { value << 32 | value & 0xffff_ffff } else { value };
    if value == 0 || value == u64::MAX {
        return None;
    }
    // Rotate the start of a run down to bit 0. The period is then that run and the zeros at the top.
    let rotation = (value & value.wrapping_add(1)).trailing_zeros() & 63;
    let normal = value.rotate_right(rotation);
    let ones = normal.trailing_ones();
    let period = ones + normal.leading_zeros();
    if value.rotate_right(period & 63) != value {
        return None;
    }
    let immr = rotation.wrapping_neg() & (period - 1);
    let imms = ((period << 1).wrapping_neg() | (ones - 1)) & 63;
    Some(period >> 6 << 22 | immr << 16 | imms << 10)
}

/// The opcode and fields of one instruction that puts `value`, zero-extended from `bits`, in a register.
#[inline]
pub fn move_immediate(value: u64, bits: i64, allow_bitmask: bool) -> Option<u32> {
    let halfword = |value: u64| {
        let index = (value.trailing_zeros() & 63) / 16;
        (value >> (16 * index) <= 0xffff).then_some(index << 21 | ((value >> (16 * index)) as u32) << 5)
    };
    let movz = halfword(value).map(|field| 0x5280_0000 | field);
    movz.or_else(|| halfword(!value & (u64::MAX >> (64 - bits))).map(|field| 0x1280_0000 | field))
        .or_else(|| bitmask(value, bits).filter(|_| allow_bitmask).map(|field| 0x3200_03e0 | field))
}

/// The eight bits that stand for the double `bits`: a sign, three of exponent and four of fraction.
pub fn float_immediate(bits: u64) -> Option<u32> {
    let fits = bits & ((1 << 48) - 1) == 0 && matches!(bits >> 54 & 0x1ff, 0x100 | 0x0ff);
    fits.then_some((bits >> 63 << 7 | bits >> 48 & 0x7f) as u32)
}

/// One bit for each byte of `value`, if every byte is all ones or all zeros.
pub fn byte_mask(value: u64) -> Option<u32> {
    value
        .to_be_bytes()
        .iter()
        .try_fold(0, |mask, &byte| matches!(byte, 0 | 0xff).then_some(mask << 1 | u32::from(byte & 1)))
}

fn vector_byte(byte: u32) -> u32 {
    byte >> 5 << 16 | (byte & 31) << 5
}
