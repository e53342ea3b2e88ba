//! Where a relocation's value goes: data words, and the immediates of instructions.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Empty,
    /// A little-endian integer of this many bytes, replaced.
    Data(u8),
    /// The same, increased or decreased by the value.
    Add(u8),
    Sub(u8),
    /// The low six bits of a byte.
    Set6,
    Sub6,
    /// A ULEB128 number, which keeps its length.
    SetUleb,
    SubUleb,
    /// `width` bits of the value from bit `from`, stored at bit `at` of a 32-bit instruction.
    Bits {
        from: u8,
        width: u8,
        at: u8,
    },
    /// RISC-V's instruction formats. `U` rounds, because the low part that goes with it is signed.
    RiscvS,
    RiscvB,
    RiscvU,
    RiscvJ,
    /// `auipc` followed by `jalr`.
    RiscvCall,
    RiscvCB,
    RiscvCJ,
    RiscvCLui,
    /// AArch64's `adr` and `adrp`: 21 bits from bit `from`.
    Adr {
        from: u8,
    },
    /// 16 bits from bit `from` in an AArch64 `movz`, which becomes `movn` for a negative value.
    MovSigned {
        from: u8,
    },
}

impl Field {
    /// The least number of bytes that the field takes.
    pub const fn size(self) -> usize {
        match self {
            Field::Empty => 0,
            Field::Data(size) | Field::Add(size) | Field::Sub(size) => size as usize,
            Field::Set6 | Field::Sub6 | Field::SetUleb | Field::SubUleb => 1,
            Field::RiscvCB | Field::RiscvCJ | Field::RiscvCLui => 2,
            Field::RiscvCall => 8,
            _ => 4,
        }
    }

    /// Stores `value` with no check of its range. Fails if `bytes` is too short.
    #[inline(always)]
    pub fn store(self, bytes: &mut [u8], value: i64) -> Option<()> {
        // The bits `high..=low` of the value, moved to bit `at`.
        let bits = |high: u32, low: u32, at: u32| ((value >> low) as u32 & ((1 << (high - low + 1)) - 1)) << at;
        let rounded = value.wrapping_add(0x800) as u32;
        match self {
            Field::Empty => {}
            Field::Data(4) => *bytes.first_chunk_mut()? = (value as u32).to_le_bytes(),
            Field::Data(8) => *bytes.first_chunk_mut()? = value.to_le_bytes(),
            Field::Data(size) => update_data(bytes, size, |_| value)?,
            Field::Add(size) => update_data(bytes, size, |old| old.wrapping_add(value))?,
            Field::Sub(size) => update_data(bytes, size, |old| old.wrapping_sub(value))?,
            Field::Set6 => update_data(bytes, 1, |old| old & 0xc0 | value & 0x3f)?,
            Field::Sub6 => update_data(bytes, 1, |old| old & 0xc0 | old.wrapping_sub(value) & 0x3f)?,
            Field::SetUleb => update_uleb(bytes, |_| value as u64)?,
            Field::SubUleb => update_uleb(bytes, |old| old.wrapping_sub(value as u64))?,
            Field::Bits { from, width, at } => {
                insert32(bytes, ((1 << width) - 1) << at, ((value >> from) as u32) << at)?;
            }
            Field::RiscvS => insert32(bytes, 0xfe00_0f80, bits(11, 5, 25) | bits(4, 0, 7))?,
            Field::RiscvB => {
                insert32(bytes, 0xfe00_0f80, bits(12, 12, 31) | bits(10, 5, 25) | bits(4, 1, 8) | bits(11, 11, 7))?;
            }
            Field::RiscvU => insert32(bytes, 0xffff_f000, rounded)?,
            Field::RiscvJ => {
                let offset = bits(20, 20, 31) | bits(10, 1, 21) | bits(11, 11, 20) | bits(19, 12, 12);
                insert32(bytes, 0xffff_f000, offset)?;
            }
            Field::RiscvCall => {
                insert32(bytes.get_mut(4..)?, 0xfff0_0000, bits(11, 0, 20))?;
                insert32(bytes, 0xffff_f000, rounded)?;
            }
            Field::RiscvCB => {
                let offset = bits(8, 8, 12) | bits(4, 3, 10) | bits(7, 6, 5) | bits(2, 1, 3) | bits(5, 5, 2);
                insert16(bytes, 0x1c7c, offset)?;
            }
            Field::RiscvCJ => {
                let upper = bits(11, 11, 12) | bits(4, 4, 11) | bits(9, 8, 9) | bits(10, 10, 8);
                insert16(bytes, 0x1ffc, upper | bits(6, 6, 7) | bits(7, 7, 6) | bits(3, 1, 3) | bits(5, 5, 2))?;
            }
            // `c.lui` cannot encode zero, so that case becomes `c.li`.
            Field::RiscvCLui if rounded >> 12 == 0 => insert16(bytes, 0xf07c, 0x4000)?,
            Field::RiscvCLui => insert16(bytes, 0x107c, (rounded >> 17 & 1) << 12 | (rounded >> 12 & 0x1f) << 2)?,
            Field::Adr { from } => {
                let from = u32::from(from);
                insert32(bytes, 0x60ff_ffe0, bits(from + 1, from, 29) | bits(from + 20, from + 2, 5))?;
            }
            Field::MovSigned { from } => {
                let (is_movz, magnitude) = if value < 0 { (0, !value) } else { (1 << 30, value) };
                insert32(bytes, 0x401f_ffe0, is_movz | u32::from((magnitude >> from) as u16) << 5)?;
            }
        }
        Some(())
    }
}

#[inline]
fn insert32(bytes: &mut [u8], mask: u32, bits: u32) -> Option<()> {
    let word = bytes.first_chunk_mut()?;
    *word = (u32::from_le_bytes(*word) & !mask | bits & mask).to_le_bytes();
    Some(())
}

#[inline]
fn insert16(bytes: &mut [u8], mask: u16, bits: u32) -> Option<()> {
    let half = bytes.first_chunk_mut()?;
    *half = (u16::from_le_bytes(*half) & !mask | bits as u16 & mask).to_le_bytes();
    Some(())
}

#[inline]
fn update_data(bytes: &mut [u8], size: u8, change: impl FnOnce(i64) -> i64) -> Option<()> {
    let field = bytes.get_mut(..usize::from(size))?;
    let old = field.iter().rev().fold(0, |sum, &byte| sum << 8 | i64::from(byte));
    field.iter_mut().zip(change(old).to_le_bytes()).for_each(|(byte, new)| *byte = new);
    Some(())
}

/// Works modulo the field's width, so a `SetUleb` of a large address and then a `SubUleb` give
/// the right difference.
fn update_uleb(bytes: &mut [u8], change: impl FnOnce(u64) -> u64) -> Option<()> {
    let last = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    let field = &mut bytes[..=last];
    let mut value = change(field.iter().rev().fold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f)));
    for byte in field {
        *byte = *byte & 0x80 | value as u8 & 0x7f;
        value >>= 7;
    }
    Some(())
}
