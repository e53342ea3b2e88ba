//! The names that operands give to numbers: system registers, barriers, prefetches and maintenance operations.

use super::field::Field;
use crate::Printer;

pub const TPIDR_EL0: i64 = register(3, 3, 13, 0, 2) as i64;
pub const BARRIER_ISH: i64 = 11;
pub const BARRIER_ISHLD: i64 = 9;

pub(super) struct Names {
    pub field: Field,
    pub entries: &'static [(&'static str, u16)],
    other: Other,
}

/// How a number without a name is written.
#[derive(PartialEq, Eq)]
enum Other {
    Never,
    Number,
    /// `s3_3_c13_c0_2`.
    Coordinates,
}

impl Names {
    pub fn value(&self, name: &[u8]) -> Option<i64> {
        let listed = self.entries.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name));
        let spelt_out = || {
            let name = str::from_utf8(name).ok().filter(|_| self.other == Other::Coordinates)?.to_ascii_lowercase();
            coordinates(&name).or_else(|| numbered_register(&name))
        };
        listed.map(|&(_, value)| value).or_else(spelt_out).map(i64::from)
    }

    pub fn takes_numbers(&self) -> bool {
        self.other == Other::Number
    }

    pub fn print(&self, value: i64, out: &mut Printer) {
        match self.entries.iter().find(|&&(_, known)| value == known.into()) {
            Some((name, _)) => _ = out.str(name),
            None if self.other == Other::Coordinates => {
                write!(
                    out,
                    "s{}_{}_c{}_c{}_{}",
                    value >> 14,
                    value >> 11 & 7,
                    value >> 7 & 15,
                    value >> 3 & 15,
                    value & 7
                );
            }
            None => _ = out.str("#").int(value),
        }
    }
}

const fn register(op0: u16, op1: u16, crn: u16, crm: u16, op2: u16) -> u16 {
    op0 << 14 | op1 << 11 | crn << 7 | crm << 3 | op2
}

fn coordinates(name: &str) -> Option<u16> {
    let mut parts = name.split('_');
    let mut next =
        |prefix: &str, limit: u16| parts.next()?.strip_prefix(prefix)?.parse().ok().filter(|&part: &u16| part < limit);
    let value = register(next("s", 4)?, next("", 8)?, next("c", 16)?, next("c", 16)?, next("", 8)?);
    parts.next().is_none().then_some(value)
}

/// The breakpoint, watchpoint and event registers, which come in numbered series.
fn numbered_register(name: &str) -> Option<u16> {
    const SERIES: [(&str, &str, u16, u16, u16); 6] = [
        ("dbgbvr", "_el1", 16, register(2, 0, 0, 0, 4), 8),
        ("dbgbcr", "_el1", 16, register(2, 0, 0, 0, 5), 8),
        ("dbgwvr", "_el1", 16, register(2, 0, 0, 0, 6), 8),
        ("dbgwcr", "_el1", 16, register(2, 0, 0, 0, 7), 8),
        ("pmevcntr", "_el0", 31, register(3, 3, 14, 8, 0), 1),
        ("pmevtyper", "_el0", 31, register(3, 3, 14, 12, 0), 1),
    ];
    SERIES.iter().find_map(|&(prefix, suffix, count, first, step)| {
        let index: u16 = name.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok()?;
        (index < count).then(|| first + index * step)
    })
}

/// Lists names with their op0, op1, CRn, CRm and op2.
macro_rules! encodings {
    ($($name:ident $op0:literal $op1:literal $crn:literal $crm:literal $op2:literal,)*) => {
        Names {
            field: Field::Bits(5, 16),
            entries: &[$((stringify!($name), register($op0, $op1, $crn, $crm, $op2))),*],
            other: Other::Never,
        }
    };
}

#[rustfmt::skip]
pub(super) const BARRIERS: Names = Names { field: Field::Bits(8, 4), other: Other::Number, entries: &[
    ("oshld", 1), ("oshst", 2), ("osh", 3), ("nshld", 5), ("nshst", 6), ("nsh", 7),
    ("ishld", 9), ("ishst", 10), ("ish", 11), ("ld", 13), ("st", 14), ("sy", 15),
] };

pub(super) const FULL_SYSTEM: Names = Names { field: Field::Bits(8, 4), other: Other::Number, entries: &[("sy", 15)] };

pub(super) const BRANCH_TARGETS: Names =
    Names { field: Field::Bits(6, 2), other: Other::Never, entries: &[("c", 1), ("j", 2), ("jc", 3)] };

#[rustfmt::skip]
pub(super) const PREFETCHES: Names = Names { field: Field::Bits(0, 5), other: Other::Number, entries: &[
    ("pldl1keep", 0), ("pldl1strm", 1), ("pldl2keep", 2), ("pldl2strm", 3), ("pldl3keep", 4), ("pldl3strm", 5),
    ("plil1keep", 8), ("plil1strm", 9), ("plil2keep", 10), ("plil2strm", 11), ("plil3keep", 12), ("plil3strm", 13),
    ("pstl1keep", 16), ("pstl1strm", 17), ("pstl2keep", 18), ("pstl2strm", 19), ("pstl3keep", 20), ("pstl3strm", 21),
] };

pub(super) const INTERRUPT_MASKS: Names = encodings! { daifset 0 3 4 0 6, daifclr 0 3 4 0 7, };

pub(super) const STATE_BITS: Names = encodings! { spsel 0 0 4 0 5, pan 0 0 4 0 4, uao 0 0 4 0 3, dit 0 3 4 0 2, };

pub(super) const DATA_CACHE: Names = encodings! {
    zva 1 3 7 4 1, ivac 1 0 7 6 1, isw 1 0 7 6 2, cvac 1 3 7 10 1, csw 1 0 7 10 2, cvau 1 3 7 11 1, cvap 1 3 7 12 1,
    cvadp 1 3 7 13 1, civac 1 3 7 14 1, cisw 1 0 7 14 2,
};

pub(super) const WHOLE_INSTRUCTION_CACHE: Names = encodings! { ialluis 1 0 7 1 0, iallu 1 0 7 5 0, };

pub(super) const INSTRUCTION_CACHE: Names = encodings! { ivau 1 3 7 5 1, };

pub(super) const TRANSLATIONS: Names = encodings! {
    s1e1r 1 0 7 8 0, s1e1w 1 0 7 8 1, s1e0r 1 0 7 8 2, s1e0w 1 0 7 8 3, s1e2r 1 4 7 8 0, s1e2w 1 4 7 8 1, s12e1r 1 4 7 8 4,
    s12e1w 1 4 7 8 5, s12e0r 1 4 7 8 6, s12e0w 1 4 7 8 7, s1e3r 1 6 7 8 0, s1e3w 1 6 7 8 1,
};

pub(super) const WHOLE_TLB: Names = encodings! {
    vmalle1 1 0 8 7 0, vmalle1is 1 0 8 3 0, alle1 1 4 8 7 4, alle1is 1 4 8 3 4, alle2 1 4 8 7 0, alle2is 1 4 8 3 0,
    alle3 1 6 8 7 0, alle3is 1 6 8 3 0, vmalls12e1 1 4 8 7 6, vmalls12e1is 1 4 8 3 6,
};

pub(super) const TLB_ENTRIES: Names = encodings! {
    vae1 1 0 8 7 1, vae1is 1 0 8 3 1, aside1 1 0 8 7 2, aside1is 1 0 8 3 2, vaae1 1 0 8 7 3, vaae1is 1 0 8 3 3,
    vale1 1 0 8 7 5, vale1is 1 0 8 3 5, vaale1 1 0 8 7 7, vaale1is 1 0 8 3 7, vae2 1 4 8 7 1, vae2is 1 4 8 3 1,
    vale2 1 4 8 7 5, vale2is 1 4 8 3 5, vae3 1 6 8 7 1, vae3is 1 6 8 3 1, vale3 1 6 8 7 5, vale3is 1 6 8 3 5,
    ipas2e1 1 4 8 4 1, ipas2e1is 1 4 8 0 1, ipas2le1 1 4 8 4 5, ipas2le1is 1 4 8 0 5,
};

pub(super) const REGISTERS: Names = Names { other: Other::Coordinates, ..NAMED_REGISTERS };

const NAMED_REGISTERS: Names = encodings! {
    tpidr_el0 3 3 13 0 2, tpidrro_el0 3 3 13 0 3, tpidr_el1 3 0 13 0 4, tpidr_el2 3 4 13 0 2, tpidr_el3 3 6 13 0 2,
    nzcv 3 3 4 2 0, daif 3 3 4 2 1, fpcr 3 3 4 4 0, fpsr 3 3 4 4 1, currentel 3 0 4 2 2, spsel 3 0 4 2 0, pan 3 0 4 2 3,
    uao 3 0 4 2 4, dit 3 3 4 2 5, ctr_el0 3 3 0 0 1, dczid_el0 3 3 0 0 7, rndr 3 3 2 4 0, rndrrs 3 3 2 4 1,

    midr_el1 3 0 0 0 0, mpidr_el1 3 0 0 0 5, revidr_el1 3 0 0 0 6, aidr_el1 3 1 0 0 7, ccsidr_el1 3 1 0 0 0, clidr_el1 3 1 0 0 1,
    csselr_el1 3 2 0 0 0, vpidr_el2 3 4 0 0 0, vmpidr_el2 3 4 0 0 5, id_aa64pfr0_el1 3 0 0 4 0, id_aa64pfr1_el1 3 0 0 4 1,
    id_aa64dfr0_el1 3 0 0 5 0, id_aa64dfr1_el1 3 0 0 5 1, id_aa64afr0_el1 3 0 0 5 4, id_aa64afr1_el1 3 0 0 5 5,
    id_aa64isar0_el1 3 0 0 6 0, id_aa64isar1_el1 3 0 0 6 1, id_aa64isar2_el1 3 0 0 6 2, id_aa64mmfr0_el1 3 0 0 7 0,
    id_aa64mmfr1_el1 3 0 0 7 1, id_aa64mmfr2_el1 3 0 0 7 2, mvfr0_el1 3 0 0 3 0, mvfr1_el1 3 0 0 3 1, mvfr2_el1 3 0 0 3 2,

    sctlr_el1 3 0 1 0 0, sctlr_el2 3 4 1 0 0, sctlr_el3 3 6 1 0 0, actlr_el1 3 0 1 0 1, actlr_el2 3 4 1 0 1, actlr_el3 3 6 1 0 1,
    cpacr_el1 3 0 1 0 2, hcr_el2 3 4 1 1 0, mdcr_el2 3 4 1 1 1, cptr_el2 3 4 1 1 2, hstr_el2 3 4 1 1 3, hacr_el2 3 4 1 1 7,
    scr_el3 3 6 1 1 0, cptr_el3 3 6 1 1 2, mdcr_el3 3 6 1 3 1, ttbr0_el1 3 0 2 0 0, ttbr1_el1 3 0 2 0 1, tcr_el1 3 0 2 0 2,
    ttbr0_el2 3 4 2 0 0, ttbr1_el2 3 4 2 0 1, tcr_el2 3 4 2 0 2, vttbr_el2 3 4 2 1 0, vtcr_el2 3 4 2 1 2, ttbr0_el3 3 6 2 0 0,
    tcr_el3 3 6 2 0 2, mair_el1 3 0 10 2 0, mair_el2 3 4 10 2 0, mair_el3 3 6 10 2 0, amair_el1 3 0 10 3 0, amair_el2 3 4 10 3 0,
    amair_el3 3 6 10 3 0, contextidr_el1 3 0 13 0 1, par_el1 3 0 7 4 0,

    spsr_el1 3 0 4 0 0, spsr_el2 3 4 4 0 0, spsr_el3 3 6 4 0 0, elr_el1 3 0 4 0 1, elr_el2 3 4 4 0 1, elr_el3 3 6 4 0 1,
    sp_el0 3 0 4 1 0, sp_el1 3 4 4 1 0, sp_el2 3 6 4 1 0, esr_el1 3 0 5 2 0, esr_el2 3 4 5 2 0, esr_el3 3 6 5 2 0,
    afsr0_el1 3 0 5 1 0, afsr1_el1 3 0 5 1 1, far_el1 3 0 6 0 0, far_el2 3 4 6 0 0, far_el3 3 6 6 0 0, hpfar_el2 3 4 6 0 4,
    vbar_el1 3 0 12 0 0, vbar_el2 3 4 12 0 0, vbar_el3 3 6 12 0 0, rvbar_el1 3 0 12 0 1, rvbar_el2 3 4 12 0 1,
    rvbar_el3 3 6 12 0 1, rmr_el3 3 6 12 0 2, isr_el1 3 0 12 1 0,

    cntfrq_el0 3 3 14 0 0, cntpct_el0 3 3 14 0 1, cntvct_el0 3 3 14 0 2, cntp_tval_el0 3 3 14 2 0, cntp_ctl_el0 3 3 14 2 1,
    cntp_cval_el0 3 3 14 2 2, cntv_tval_el0 3 3 14 3 0, cntv_ctl_el0 3 3 14 3 1, cntv_cval_el0 3 3 14 3 2, cntkctl_el1 3 0 14 1 0,
    cntvoff_el2 3 4 14 0 3, cnthctl_el2 3 4 14 1 0, cnthp_tval_el2 3 4 14 2 0, cnthp_ctl_el2 3 4 14 2 1, cnthp_cval_el2 3 4 14 2 2,
    cntps_tval_el1 3 7 14 2 0, cntps_ctl_el1 3 7 14 2 1, cntps_cval_el1 3 7 14 2 2,

    pmcr_el0 3 3 9 12 0, pmcntenset_el0 3 3 9 12 1, pmcntenclr_el0 3 3 9 12 2, pmovsclr_el0 3 3 9 12 3, pmswinc_el0 3 3 9 12 4,
    pmselr_el0 3 3 9 12 5, pmceid0_el0 3 3 9 12 6, pmceid1_el0 3 3 9 12 7, pmccntr_el0 3 3 9 13 0, pmxevtyper_el0 3 3 9 13 1,
    pmxevcntr_el0 3 3 9 13 2, pmuserenr_el0 3 3 9 14 0, pmintenset_el1 3 0 9 14 1, pmintenclr_el1 3 0 9 14 2,
    pmovsset_el0 3 3 9 14 3, pmccfiltr_el0 3 3 14 15 7, mdscr_el1 2 0 0 2 2, mdccsr_el0 2 3 0 1 0, oslar_el1 2 0 1 0 4,
    oslsr_el1 2 0 1 1 4, osdlr_el1 2 0 1 3 4,

    icc_pmr_el1 3 0 4 6 0, icc_iar0_el1 3 0 12 8 0, icc_eoir0_el1 3 0 12 8 1, icc_dir_el1 3 0 12 11 1, icc_sgi1r_el1 3 0 12 11 5,
    icc_iar1_el1 3 0 12 12 0, icc_eoir1_el1 3 0 12 12 1, icc_bpr1_el1 3 0 12 12 3, icc_ctlr_el1 3 0 12 12 4, icc_sre_el1 3 0 12 12 5,
    icc_igrpen0_el1 3 0 12 12 6, icc_igrpen1_el1 3 0 12 12 7, icc_sre_el2 3 4 12 9 5, icc_sre_el3 3 6 12 12 5,
};
