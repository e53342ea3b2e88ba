//! What `Inst::mods` holds.
//!
//! Bits 0-3 are the `Shape`, 4-5 the way a memory operand is indexed and 6-9 a condition. The bits
//! above go into the instruction as they are: shifts, extensions and memory orders.

pub(super) const VERBATIM: u32 = !0x3ff;

pub const INDEXING: u32 = 3 << 4;
/// `[base], #disp`, or `[base], regs[2]` for a list of vectors.
pub const POST_INDEX: u32 = 1 << 4;
/// `[base, regs[2], extend]`.
pub(super) const REGISTER_INDEX: u32 = 2 << 4;
/// `[base, #disp]!`.
pub const PRE_INDEX: u32 = 3 << 4;
pub(super) const SCALED_INDEX: u32 = 1 << 12;

/// Where `sys` keeps its CRm, which it has in place of a condition.
pub(super) const CRM_IN_MODS: u8 = 6;

/// `lsl #12` on the immediate of an addition.
pub const UPPER_12: u32 = 1 << 22;

/// The orders of `ldadd`, `swp` and their kin.
pub const ACQUIRE: u32 = 1 << 23;
pub const RELEASE: u32 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Cond {
    Eq,
    Ne,
    Hs,
    Lo,
    Mi,
    Pl,
    Vs,
    Vc,
    Hi,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
    Al,
    Nv,
}

impl Cond {
    pub(super) const ALL: [Cond; 16] = {
        use Cond::*;
        [Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv]
    };
    pub(super) const SYNONYMS: [(&str, Cond); 3] = [("cs", Cond::Hs), ("cc", Cond::Lo), ("ul", Cond::Lo)];

    #[inline]
    pub const fn of(mods: u32) -> Cond {
        Cond::ALL[mods as usize >> 6 & 15]
    }

    #[inline]
    pub const fn mods(self) -> u32 {
        (self as u32) << 6
    }

    #[inline]
    pub const fn inverse(self) -> Cond {
        Cond::ALL[self as usize ^ 1]
    }

    pub fn name(self) -> &'static str {
        ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"][self as usize]
    }

    pub fn named(name: &[u8]) -> Option<Cond> {
        let mut names = Cond::ALL.into_iter().map(|cond| (cond.name(), cond)).chain(Cond::SYNONYMS);
        names.find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name)).map(|(_, cond)| cond)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
    Ror,
}

impl Shift {
    pub(super) const ALL: [Shift; 4] = [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror];

    /// Shifts the last register of an arithmetic or logical instruction.
    #[inline]
    pub const fn by(self, amount: u32) -> u32 {
        (self as u32) << 22 | amount << 10
    }

    pub(super) fn name(self) -> &'static str {
        ["lsl", "lsr", "asr", "ror"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extend {
    Uxtb,
    Uxth,
    Uxtw,
    Uxtx,
    Sxtb,
    Sxth,
    Sxtw,
    Sxtx,
}

impl Extend {
    pub(super) const ALL: [Extend; 8] = {
        use self::Extend::*;
        [Uxtb, Uxth, Uxtw, Uxtx, Sxtb, Sxth, Sxtw, Sxtx]
    };

    /// The extension of `1 << size` bytes.
    #[inline]
    pub const fn new(size: u32, signed: bool) -> Extend {
        Extend::ALL[size as usize + 4 * signed as usize]
    }

    pub(super) const fn of(mods: u32) -> Extend {
        Extend::ALL[mods as usize >> 13 & 7]
    }

    /// Extends the last register of an addition, then shifts it left by up to 4.
    #[inline]
    pub const fn by(self, amount: u32) -> u32 {
        (self as u32) << 13 | amount << 10
    }

    /// Adds `regs[2]`, so extended, to the base of a memory operand; if `scaled`, times the size of the access.
    #[inline]
    pub const fn index(self, scaled: bool) -> u32 {
        REGISTER_INDEX | self.by(0) | if scaled { SCALED_INDEX } else { 0 }
    }

    pub const fn is_signed(self) -> bool {
        self as u8 >= Extend::Sxtb as u8
    }

    /// How many bits it keeps.
    pub const fn bits(self) -> i64 {
        8 << (self as u8 & 3)
    }

    pub(super) fn reads_64_bits(self) -> bool {
        matches!(self, Extend::Uxtx | Extend::Sxtx)
    }

    pub(super) fn name(self) -> &'static str {
        ["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"][self as usize]
    }
}

/// Which 16 bits `movz`, `movn` or `movk` sets, from 0 to 3.
#[inline]
pub const fn halfword(index: u32) -> u32 {
    index << 21
}

/// How many bytes `movi` and its kin shift their immediate left.
#[inline]
pub const fn byte_shift(bytes: u32) -> u32 {
    bytes << 13
}
