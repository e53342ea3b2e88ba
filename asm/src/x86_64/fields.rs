//! Where the parts of an x86-64 instruction sit in an [`Inst`](crate::Inst).
//!
//! Each register has a fixed slot, named after the field of the encoding that it fills. Operand size,
//! condition, addressing and prefixes are bits of `mods`, so that one row serves all their values.

use crate::Reg;

/// The slot of the register in ModRM's `reg` field, or added to the opcode.
pub const REG: usize = 0;
/// The slot of the register in ModRM's `rm` field; with [`MEM`], of the base register, if any.
pub const RM: usize = 1;
pub const INDEX: usize = 2;
/// The slot of the extra source of a VEX instruction.
pub const VVVV: usize = 3;

pub const RAX: Reg = 0;
pub const RCX: Reg = 1;
pub const RDX: Reg = 2;
pub const RBX: Reg = 3;
pub const RSP: Reg = 4;
pub const RBP: Reg = 5;
pub const RSI: Reg = 6;
pub const RDI: Reg = 7;
pub const R8: Reg = 8;
pub const R9: Reg = 9;
pub const R10: Reg = 10;
pub const R11: Reg = 11;
pub const R12: Reg = 12;
pub const R13: Reg = 13;
pub const R14: Reg = 14;
pub const R15: Reg = 15;
// In each of the ranges below, the low four bits of a number are the register's encoding.
/// `ah`, followed by `ch`, `dh` and `bh`.
pub const AH: Reg = 20;
pub const XMM0: Reg = 32;
pub const MM0: Reg = 64;
pub const ST0: Reg = 80;
/// `es`, followed by `cs`, `ss`, `ds`, `fs` and `gs`.
pub const ES: Reg = 96;
pub const CR0: Reg = 112;
pub const DR0: Reg = 128;

/// The operand size, as the base-2 logarithm of its bytes.
pub const SIZE_MASK: u32 = 3;
pub const BYTE: u32 = 0;
pub const WORD: u32 = 1;
pub const DWORD: u32 = 2;
pub const QWORD: u32 = 3;
/// The `rm` operand is the memory at `regs[RM] + (regs[INDEX] << scale) + disp`.
pub const MEM: u32 = 1 << 2;
pub const SCALE_SHIFT: u32 = 3;
/// With [`MEM`]: the base is the address of the next instruction.
pub const RIP: u32 = 1 << 5;
/// The reference belongs to the immediate, with `imm` as its addend, and not to the memory operand.
pub const SYMBOLIC_IMM: u32 = 1 << 6;
pub const COND_SHIFT: u32 = 8;
/// A segment override, as one more than the register's encoding.
pub const SEGMENT_SHIFT: u32 = 12;
pub const SEGMENT_MASK: u32 = 7 << SEGMENT_SHIFT;
pub const FS: u32 = 5 << SEGMENT_SHIFT;
pub const GS: u32 = 6 << SEGMENT_SHIFT;
pub const LOCK: u32 = 1 << 15;
pub const REP: u32 = 1 << 16;
pub const REPNE: u32 = 1 << 17;
pub const ADDR32: u32 = 1 << 18;
pub const DATA16: u32 = 1 << 19;
pub const REX64: u32 = 1 << 20;
/// The VEX form of the row.
pub const VEX: u32 = 1 << 21;
/// With [`VEX`]: vectors are 256 bits long.
pub const YMM: u32 = 1 << 22;
/// The MMX form of the row.
pub const MMX: u32 = 1 << 23;
/// The displacement or jump distance takes 32 bits even if it fits in fewer.
pub const WIDE_DISP: u32 = 1 << 24;
/// The VEX prefix takes three bytes even if two would do.
pub const LONG_VEX: u32 = 1 << 25;

/// A condition of `jcc`, `setcc` and `cmovcc`, by its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cond(pub u8);

impl Cond {
    pub const O: Cond = Cond(0);
    pub const NO: Cond = Cond(1);
    pub const B: Cond = Cond(2);
    pub const AE: Cond = Cond(3);
    pub const E: Cond = Cond(4);
    pub const NE: Cond = Cond(5);
    pub const BE: Cond = Cond(6);
    pub const A: Cond = Cond(7);
    pub const S: Cond = Cond(8);
    pub const NS: Cond = Cond(9);
    pub const P: Cond = Cond(10);
    pub const NP: Cond = Cond(11);
    pub const L: Cond = Cond(12);
    pub const GE: Cond = Cond(13);
    pub const LE: Cond = Cond(14);
    pub const G: Cond = Cond(15);

    /// Every spelling of each condition; the first is the one that is printed.
    pub(super) const NAMES: [&[&str]; 16] = [
        &["o"],
        &["no"],
        &["b", "c", "nae"],
        &["ae", "nb", "nc"],
        &["e", "z"],
        &["ne", "nz"],
        &["be", "na"],
        &["a", "nbe"],
        &["s"],
        &["ns"],
        &["p", "pe"],
        &["np", "po"],
        &["l", "nge"],
        &["ge", "nl"],
        &["le", "ng"],
        &["g", "nle"],
    ];

    pub fn from_name(name: &str) -> Option<Cond> {
        Cond::NAMES.iter().position(|names| names.contains(&name)).map(|code| Cond(code as u8))
    }

    pub const fn of(mods: u32) -> Cond {
        Cond((mods >> COND_SHIFT) as u8 & 15)
    }

    pub const fn mods(self) -> u32 {
        (self.0 as u32) << COND_SHIFT
    }

    pub const fn inverse(self) -> Cond {
        Cond(self.0 ^ 1)
    }
}

/// The predicates of `cmpps` and its kin, by immediate. Only the first eight exist without VEX.
pub(super) const PREDICATES: [&[&str]; 32] = [
    &["eq", "eq_oq"],
    &["lt", "lt_os"],
    &["le", "le_os"],
    &["unord", "unord_q"],
    &["neq", "neq_uq"],
    &["nlt", "nlt_us"],
    &["nle", "nle_us"],
    &["ord", "ord_q"],
    &["eq_uq"],
    &["nge", "nge_us"],
    &["ngt", "ngt_us"],
    &["false", "false_oq"],
    &["neq_oq"],
    &["ge", "ge_os"],
    &["gt", "gt_os"],
    &["true", "true_uq"],
    &["eq_os"],
    &["lt_oq"],
    &["le_oq"],
    &["unord_s"],
    &["neq_us"],
    &["nlt_uq"],
    &["nle_uq"],
    &["ord_s"],
    &["eq_us"],
    &["nge_uq"],
    &["ngt_uq"],
    &["false_os"],
    &["neq_os"],
    &["ge_oq"],
    &["gt_oq"],
    &["true_us"],
];
