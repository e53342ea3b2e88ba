//! The names of registers, relocation operators, rounding modes, and control and status registers.

use crate::{NameMap, Reg};
use object::elf::{self, RelocationType};
use std::sync::LazyLock;

#[rustfmt::skip]
const REGISTERS: [&str; 64] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

/// A register's name in the calling convention.
pub fn register_name(reg: Reg) -> &'static str {
    REGISTERS[usize::from(reg) % REGISTERS.len()]
}

/// The register that `name` names, by its number or by the calling convention.
#[inline]
pub fn register(name: &[u8]) -> Option<Reg> {
    let number = |digits: &[u8]| match *digits {
        [units @ b'0'..=b'9'] => Some(units - b'0'),
        [tens @ b'1'..=b'3', units @ b'0'..=b'9'] => Some((tens - b'0') * 10 + units - b'0'),
        _ => None,
    };
    Some(match name {
        [b'a', digit @ b'0'..=b'7'] => digit - b'0' + 10,
        b"sp" => 2,
        b"zero" => 0,
        b"ra" => 1,
        b"gp" => 3,
        b"tp" => 4,
        b"fp" => 8,
        [b'f', family @ (b'a' | b's' | b't'), digits @ ..] => match (family, number(digits)?) {
            (b'a', n @ 0..8) => n + 42,
            (b's', n @ 0..2) => n + 40,
            (b's', n @ 2..12) => n + 48,
            (b't', n @ 0..8) => n + 32,
            (b't', n @ 8..12) => n + 52,
            _ => return None,
        },
        [family, digits @ ..] => match (family, number(digits)?) {
            (b's', n @ 0..2) => n + 8,
            (b's', n @ 2..12) => n + 16,
            (b't', n @ 0..3) => n + 5,
            (b't', n @ 3..7) => n + 25,
            (b'x', n @ 0..32) => n,
            (b'f', n @ 0..32) => n + 32,
            _ => return None,
        },
        [] => return None,
    })
}

/// Relocation operators, for `Inst::modifier`.
pub mod modifier {
    pub const HI: u8 = 1;
    pub const LO: u8 = 2;
    pub const PCREL_HI: u8 = 3;
    pub const PCREL_LO: u8 = 4;
    pub const GOT_PCREL_HI: u8 = 5;
    pub const TPREL_HI: u8 = 6;
    pub const TPREL_LO: u8 = 7;
    pub const TPREL_ADD: u8 = 8;
    pub const TLS_IE_PCREL_HI: u8 = 9;
    pub const TLS_GD_PCREL_HI: u8 = 10;
    pub const TLSDESC_HI: u8 = 11;
    pub const TLSDESC_LOAD_LO: u8 = 12;
    pub const TLSDESC_ADD_LO: u8 = 13;
    pub const TLSDESC_CALL: u8 = 14;
    /// `@plt`, which changes nothing on a call.
    pub const PLT: u8 = 15;
}

/// The fields that an operator can fill.
#[derive(Clone, Copy)]
pub enum Slot {
    Upper,
    Low,
    LowOfStore,
    Marker,
}

pub struct Operator {
    pub name: &'static str,
    /// Its relocation for each `Slot`, or `R_RISCV_NONE`.
    pub types: [RelocationType; 4],
    /// Whether the linker may shorten the sequence that it is part of.
    pub relaxes: bool,
}

const NO: RelocationType = elf::R_RISCV_NONE;

/// By modifier, less one.
pub static OPERATORS: [Operator; 14] = [
    Operator { name: "hi", types: [elf::R_RISCV_HI20, NO, NO, NO], relaxes: true },
    Operator { name: "lo", types: [NO, elf::R_RISCV_LO12_I, elf::R_RISCV_LO12_S, NO], relaxes: true },
    Operator { name: "pcrel_hi", types: [elf::R_RISCV_PCREL_HI20, NO, NO, NO], relaxes: true },
    Operator { name: "pcrel_lo", types: [NO, elf::R_RISCV_PCREL_LO12_I, elf::R_RISCV_PCREL_LO12_S, NO], relaxes: true },
    Operator { name: "got_pcrel_hi", types: [elf::R_RISCV_GOT_HI20, NO, NO, NO], relaxes: false },
    Operator { name: "tprel_hi", types: [elf::R_RISCV_TPREL_HI20, NO, NO, NO], relaxes: true },
    Operator { name: "tprel_lo", types: [NO, elf::R_RISCV_TPREL_LO12_I, elf::R_RISCV_TPREL_LO12_S, NO], relaxes: true },
    Operator { name: "tprel_add", types: [NO, NO, NO, elf::R_RISCV_TPREL_ADD], relaxes: true },
    Operator { name: "tls_ie_pcrel_hi", types: [elf::R_RISCV_TLS_GOT_HI20, NO, NO, NO], relaxes: false },
    Operator { name: "tls_gd_pcrel_hi", types: [elf::R_RISCV_TLS_GD_HI20, NO, NO, NO], relaxes: false },
    Operator { name: "tlsdesc_hi", types: [elf::R_RISCV_TLSDESC_HI20, NO, NO, NO], relaxes: true },
    Operator { name: "tlsdesc_load_lo", types: [NO, elf::R_RISCV_TLSDESC_LOAD_LO12, NO, NO], relaxes: false },
    Operator { name: "tlsdesc_add_lo", types: [NO, elf::R_RISCV_TLSDESC_ADD_LO12, NO, NO], relaxes: false },
    Operator { name: "tlsdesc_call", types: [NO, NO, NO, elf::R_RISCV_TLSDESC_CALL], relaxes: false },
];

/// By the value of their field.
pub const ROUNDING_MODES: [&str; 8] = ["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"];
/// By `order`.
pub const ORDERINGS: [&str; 4] = ["", ".rl", ".aq", ".aqrl"];
/// From bit 3 of a fence's set down.
pub const FENCE_LETTERS: &[u8; 4] = b"iorw";

/// Runs of consecutive numbers, each from its first.
pub const CSR_RUNS: &[(u16, &str)] = &[
    (0x000, "ustatus fflags frm fcsr uie utvec"),
    (0x008, "vstart vxsat vxrm"),
    (0x00f, "vcsr"),
    (0x015, "seed"),
    (0x040, "uscratch uepc ucause utval uip"),
    (0x100, "sstatus"),
    (0x102, "sedeleg sideleg sie stvec scounteren"),
    (0x10a, "senvcfg"),
    (0x140, "sscratch sepc scause stval sip"),
    (0x14d, "stimecmp"),
    (0x180, "satp"),
    (0x200, "vsstatus"),
    (0x204, "vsie vstvec"),
    (0x240, "vsscratch vsepc vscause vstval vsip"),
    (0x24d, "vstimecmp"),
    (0x280, "vsatp"),
    (0x300, "mstatus misa medeleg mideleg mie mtvec mcounteren"),
    (0x30a, "menvcfg"),
    (0x320, "mcountinhibit"),
    (0x340, "mscratch mepc mcause mtval mip"),
    (0x34a, "mtinst mtval2"),
    (0x5a8, "scontext"),
    (0x600, "hstatus"),
    (0x602, "hedeleg hideleg hie htimedelta hcounteren hgeie"),
    (0x60a, "henvcfg"),
    (0x643, "htval hip hvip"),
    (0x64a, "htinst"),
    (0x680, "hgatp"),
    (0x6a8, "hcontext"),
    (0x747, "mseccfg"),
    (0x7a0, "tselect tdata1 tdata2 tdata3 tinfo tcontrol"),
    (0x7a8, "mcontext"),
    (0x7b0, "dcsr dpc dscratch0 dscratch1"),
    (0xb00, "mcycle"),
    (0xb02, "minstret"),
    (0xc00, "cycle time instret"),
    (0xc20, "vl vtype vlenb"),
    (0xda0, "scountovf"),
    (0xe12, "hgeip"),
    (0xf11, "mvendorid marchid mimpid mhartid mconfigptr"),
    // Names from earlier versions of the privileged specification.
    (0x143, "sbadaddr"),
    (0x180, "sptbr"),
    (0x343, "mbadaddr"),
    (0x7b2, "dscratch"),
];

/// Numbered families: the number of member 0, the name, and the members that exist.
pub const CSR_FAMILIES: &[(u16, &str, std::ops::Range<u16>)] = &[
    (0x10c, "sstateen", 0..4),
    (0x30c, "mstateen", 0..4),
    (0x320, "mhpmevent", 3..32),
    (0x3a0, "pmpcfg", 0..16),
    (0x3b0, "pmpaddr", 0..64),
    (0x60c, "hstateen", 0..4),
    (0xb00, "mhpmcounter", 3..32),
    (0xc00, "hpmcounter", 3..32),
];

pub fn all_csrs() -> impl Iterator<Item = (String, u16)> {
    let runs = CSR_RUNS.iter().flat_map(|&(first, names)| names.split(' ').map(str::to_owned).zip(first..));
    runs.chain(
        CSR_FAMILIES
            .iter()
            .flat_map(|(base, name, members)| members.clone().map(move |n| (format!("{name}{n}"), base + n))),
    )
}

pub static CSRS: LazyLock<NameMap<u16>> = LazyLock::new(|| all_csrs().collect());
