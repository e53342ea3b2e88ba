//! Relocation operators such as `:lo12:`, and the relocation that each one makes in each place.

use super::field::Field;
use super::mods::{UPPER_12, halfword};
use object::elf::*;

/// The kind of field that a symbol is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    None,
    Add,
    Offset,
    Move,
    Page,
    Adr,
    Literal,
    Jump,
    Call,
    Branch,
    TestBranch,
    /// No field: the relocation marks the next instruction as the call through a TLS descriptor.
    DescriptorCall,
}

impl Place {
    /// The field that a plain number takes here.
    pub const fn distance(self) -> Field {
        match self {
            Place::Jump | Place::Call => Field::Distance(0, 26),
            Place::Literal | Place::Branch => Field::Distance(5, 19),
            Place::TestBranch => Field::Distance(5, 14),
            Place::Adr => Field::ByteDistance,
            _ => Field::NoOffset,
        }
    }
}

pub(super) struct Operator {
    pub name: &'static str,
    /// What the operator sets in the instruction.
    pub bits: u32,
    /// The relocation for each place. `Offset` is listed once for each access size from bytes up, or just once for 64 bits.
    uses: &'static [(Place, RelocationType)],
}

impl Operator {
    /// `size` is the logarithm of the bytes that a load or store moves.
    pub fn relocation(&self, place: Place, size: u32) -> Option<u32> {
        let mut uses = self.uses.iter().filter(|(own, _)| *own == place).map(|&(_, r_type)| r_type.0);
        match (place, uses.clone().count()) {
            (Place::Offset, 1) => uses.next().filter(|_| size == 3),
            (Place::Offset, _) => uses.nth(size as usize),
            _ => uses.next(),
        }
    }

    pub fn named(name: &[u8]) -> Option<u8> {
        OPERATORS
            .iter()
            .position(|operator| operator.name.as_bytes().eq_ignore_ascii_case(name))
            .map(|index| index as u8)
    }
}

/// Apple's spellings. Like `:gottprel:`, `@TLVPPAGE` names a slot that leads to a thread-local variable.
pub(super) const DARWIN_SUFFIXES: &[(&str, u8)] = &[
    ("PAGE", modifier::PG_HI21),
    ("PAGEOFF", modifier::LO12),
    ("GOTPAGE", modifier::GOT),
    ("GOTPAGEOFF", modifier::GOT_LO12),
    ("TLVPPAGE", modifier::GOTTPREL),
    ("TLVPPAGEOFF", modifier::GOTTPREL_LO12),
    ("GOT", modifier::GOT),
];

macro_rules! operators {
    ($($id:ident $name:literal $bits:expr, [$($place:ident $r_type:ident),*];)*) => {
        /// The values of `Inst::modifier`.
        pub mod modifier {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Index { $($id),* }
            $(pub const $id: u8 = Index::$id as u8;)*
        }
        pub(super) static OPERATORS: &[Operator] = &[$(Operator { name: $name, bits: $bits, uses: &[$((Place::$place, $r_type)),*] }),*];
    };
}

operators! {
    NONE "" 0, [
        Page R_AARCH64_ADR_PREL_PG_HI21, Adr R_AARCH64_ADR_PREL_LO21, Literal R_AARCH64_LD_PREL_LO19, Jump R_AARCH64_JUMP26,
        Call R_AARCH64_CALL26, Branch R_AARCH64_CONDBR19, TestBranch R_AARCH64_TSTBR14, DescriptorCall R_AARCH64_TLSDESC_CALL
    ];
    LO12 "lo12" 0, [
        Add R_AARCH64_ADD_ABS_LO12_NC, Offset R_AARCH64_LDST8_ABS_LO12_NC, Offset R_AARCH64_LDST16_ABS_LO12_NC,
        Offset R_AARCH64_LDST32_ABS_LO12_NC, Offset R_AARCH64_LDST64_ABS_LO12_NC, Offset R_AARCH64_LDST128_ABS_LO12_NC
    ];
    GOT "got" 0, [Page R_AARCH64_ADR_GOT_PAGE, Literal R_AARCH64_GOT_LD_PREL19];
    GOT_LO12 "got_lo12" 0, [Offset R_AARCH64_LD64_GOT_LO12_NC];
    GOTPAGE_LO15 "gotpage_lo15" 0, [Offset R_AARCH64_LD64_GOTPAGE_LO15];
    PG_HI21 "pg_hi21" 0, [Page R_AARCH64_ADR_PREL_PG_HI21];
    PG_HI21_NC "pg_hi21_nc" 0, [Page R_AARCH64_ADR_PREL_PG_HI21_NC];

    ABS_G0 "abs_g0" 0, [Move R_AARCH64_MOVW_UABS_G0];
    ABS_G0_NC "abs_g0_nc" 0, [Move R_AARCH64_MOVW_UABS_G0_NC];
    ABS_G1 "abs_g1" halfword(1), [Move R_AARCH64_MOVW_UABS_G1];
    ABS_G1_NC "abs_g1_nc" halfword(1), [Move R_AARCH64_MOVW_UABS_G1_NC];
    ABS_G2 "abs_g2" halfword(2), [Move R_AARCH64_MOVW_UABS_G2];
    ABS_G2_NC "abs_g2_nc" halfword(2), [Move R_AARCH64_MOVW_UABS_G2_NC];
    ABS_G3 "abs_g3" halfword(3), [Move R_AARCH64_MOVW_UABS_G3];
    ABS_G0_S "abs_g0_s" 0, [Move R_AARCH64_MOVW_SABS_G0];
    ABS_G1_S "abs_g1_s" halfword(1), [Move R_AARCH64_MOVW_SABS_G1];
    ABS_G2_S "abs_g2_s" halfword(2), [Move R_AARCH64_MOVW_SABS_G2];
    PREL_G0 "prel_g0" 0, [Move R_AARCH64_MOVW_PREL_G0];
    PREL_G0_NC "prel_g0_nc" 0, [Move R_AARCH64_MOVW_PREL_G0_NC];
    PREL_G1 "prel_g1" halfword(1), [Move R_AARCH64_MOVW_PREL_G1];
    PREL_G1_NC "prel_g1_nc" halfword(1), [Move R_AARCH64_MOVW_PREL_G1_NC];
    PREL_G2 "prel_g2" halfword(2), [Move R_AARCH64_MOVW_PREL_G2];
    PREL_G2_NC "prel_g2_nc" halfword(2), [Move R_AARCH64_MOVW_PREL_G2_NC];
    PREL_G3 "prel_g3" halfword(3), [Move R_AARCH64_MOVW_PREL_G3];

    TLSDESC "tlsdesc" 0, [Page R_AARCH64_TLSDESC_ADR_PAGE21, Adr R_AARCH64_TLSDESC_ADR_PREL21, Literal R_AARCH64_TLSDESC_LD_PREL19];
    TLSDESC_LO12 "tlsdesc_lo12" 0, [Add R_AARCH64_TLSDESC_ADD_LO12, Offset R_AARCH64_TLSDESC_LD64_LO12];
    TLSGD "tlsgd" 0, [Page R_AARCH64_TLSGD_ADR_PAGE21, Adr R_AARCH64_TLSGD_ADR_PREL21];
    TLSGD_LO12 "tlsgd_lo12" 0, [Add R_AARCH64_TLSGD_ADD_LO12_NC];
    TLSLDM "tlsldm" 0, [Page R_AARCH64_TLSLD_ADR_PAGE21, Adr R_AARCH64_TLSLD_ADR_PREL21];
    TLSLDM_LO12_NC "tlsldm_lo12_nc" 0, [Add R_AARCH64_TLSLD_ADD_LO12_NC];
    DTPREL_HI12 "dtprel_hi12" UPPER_12, [Add R_AARCH64_TLSLD_ADD_DTPREL_HI12];
    DTPREL_LO12 "dtprel_lo12" 0, [Add R_AARCH64_TLSLD_ADD_DTPREL_LO12];
    DTPREL_LO12_NC "dtprel_lo12_nc" 0, [Add R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC];
    GOTTPREL "gottprel" 0, [Page R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, Literal R_AARCH64_TLSIE_LD_GOTTPREL_PREL19];
    GOTTPREL_LO12 "gottprel_lo12" 0, [Offset R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC];
    TPREL_HI12 "tprel_hi12" UPPER_12, [Add R_AARCH64_TLSLE_ADD_TPREL_HI12];
    TPREL_LO12 "tprel_lo12" 0, [
        Add R_AARCH64_TLSLE_ADD_TPREL_LO12, Offset R_AARCH64_TLSLE_LDST8_TPREL_LO12, Offset R_AARCH64_TLSLE_LDST16_TPREL_LO12,
        Offset R_AARCH64_TLSLE_LDST32_TPREL_LO12, Offset R_AARCH64_TLSLE_LDST64_TPREL_LO12
    ];
    TPREL_LO12_NC "tprel_lo12_nc" 0, [
        Add R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, Offset R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC, Offset R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC,
        Offset R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC, Offset R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC
    ];
    TPREL_G0 "tprel_g0" 0, [Move R_AARCH64_TLSLE_MOVW_TPREL_G0];
    TPREL_G0_NC "tprel_g0_nc" 0, [Move R_AARCH64_TLSLE_MOVW_TPREL_G0_NC];
    TPREL_G1 "tprel_g1" halfword(1), [Move R_AARCH64_TLSLE_MOVW_TPREL_G1];
    TPREL_G1_NC "tprel_g1_nc" halfword(1), [Move R_AARCH64_TLSLE_MOVW_TPREL_G1_NC];
    TPREL_G2 "tprel_g2" halfword(2), [Move R_AARCH64_TLSLE_MOVW_TPREL_G2];
}
