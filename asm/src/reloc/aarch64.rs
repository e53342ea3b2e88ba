//! The relocations of ELF for the Arm 64-bit Architecture.
//!
//! Each row reads: operand - base, field, range, alignment.

use super::Field::{self, *};
use super::{Range, relocations};

const ANY: Range = Range::ANY;
const ADR: Field = Adr { from: 0 };
const ADRP: Field = Adr { from: 12 };
const IMM19: Field = Bits { from: 2, width: 19, at: 5 };
const IMM26: Field = Bits { from: 2, width: 26, at: 0 };
const HIGH12: Field = Bits { from: 12, width: 12, at: 10 };
const LOW15: Field = Bits { from: 3, width: 12, at: 10 };

/// The offset within a page, for an access of `1 << scale` bytes.
const fn low12(scale: u8) -> Field {
    Bits { from: scale, width: 12 - scale, at: 10 }
}

const fn movk(from: u8) -> Field {
    Bits { from, width: 16, at: 5 }
}

relocations! {
    574;
    R_AARCH64_NONE: Marker - Zero, Empty, ANY, 1;
    R_AARCH64_ABS64: Address - Zero, Data(8), ANY, 1;
    R_AARCH64_ABS32: Address - Zero, Data(4), Range::either(32), 1;
    R_AARCH64_ABS16: Address - Zero, Data(2), Range::either(16), 1;
    R_AARCH64_PREL64: Address - Place, Data(8), ANY, 1;
    R_AARCH64_PREL32: Address - Place, Data(4), Range::either(32), 1;
    R_AARCH64_PREL16: Address - Place, Data(2), Range::either(16), 1;
    R_AARCH64_MOVW_UABS_G0: Address - Zero, movk(0), Range::unsigned(16), 1;
    R_AARCH64_MOVW_UABS_G0_NC: Address - Zero, movk(0), ANY, 1;
    R_AARCH64_MOVW_UABS_G1: Address - Zero, movk(16), Range::unsigned(32), 1;
    R_AARCH64_MOVW_UABS_G1_NC: Address - Zero, movk(16), ANY, 1;
    R_AARCH64_MOVW_UABS_G2: Address - Zero, movk(32), Range::unsigned(48), 1;
    R_AARCH64_MOVW_UABS_G2_NC: Address - Zero, movk(32), ANY, 1;
    R_AARCH64_MOVW_UABS_G3: Address - Zero, movk(48), ANY, 1;
    R_AARCH64_MOVW_SABS_G0: Address - Zero, MovSigned { from: 0 }, Range::signed(17), 1;
    R_AARCH64_MOVW_SABS_G1: Address - Zero, MovSigned { from: 16 }, Range::signed(33), 1;
    R_AARCH64_MOVW_SABS_G2: Address - Zero, MovSigned { from: 32 }, Range::signed(49), 1;
    R_AARCH64_MOVW_PREL_G0: Address - Place, MovSigned { from: 0 }, Range::signed(17), 1;
    R_AARCH64_MOVW_PREL_G0_NC: Address - Place, movk(0), ANY, 1;
    R_AARCH64_MOVW_PREL_G1: Address - Place, MovSigned { from: 16 }, Range::signed(33), 1;
    R_AARCH64_MOVW_PREL_G1_NC: Address - Place, movk(16), ANY, 1;
    R_AARCH64_MOVW_PREL_G2: Address - Place, MovSigned { from: 32 }, Range::signed(49), 1;
    R_AARCH64_MOVW_PREL_G2_NC: Address - Place, movk(32), ANY, 1;
    R_AARCH64_MOVW_PREL_G3: Address - Place, MovSigned { from: 48 }, ANY, 1;
    R_AARCH64_LD_PREL_LO19: Address - Place, IMM19, Range::signed(21), 4;
    R_AARCH64_ADR_PREL_LO21: Address - Place, ADR, Range::signed(21), 1;
    R_AARCH64_ADR_PREL_PG_HI21: Address - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_ADR_PREL_PG_HI21_NC: Address - Page, ADRP, ANY, 1;
    R_AARCH64_ADD_ABS_LO12_NC: Address - Zero, low12(0), ANY, 1;
    R_AARCH64_LDST8_ABS_LO12_NC: Address - Zero, low12(0), ANY, 1;
    R_AARCH64_LDST16_ABS_LO12_NC: Address - Zero, low12(1), ANY, 2;
    R_AARCH64_LDST32_ABS_LO12_NC: Address - Zero, low12(2), ANY, 4;
    R_AARCH64_LDST64_ABS_LO12_NC: Address - Zero, low12(3), ANY, 8;
    R_AARCH64_LDST128_ABS_LO12_NC: Address - Zero, low12(4), ANY, 16;
    R_AARCH64_TSTBR14: Call - Place, Bits { from: 2, width: 14, at: 5 }, Range::signed(16), 4;
    R_AARCH64_CONDBR19: Call - Place, IMM19, Range::signed(21), 4;
    R_AARCH64_JUMP26: Call - Place, IMM26, Range::signed(28), 4;
    R_AARCH64_CALL26: Call - Place, IMM26, Range::signed(28), 4;
    R_AARCH64_GOTREL64: Address - Got, Data(8), ANY, 1;
    R_AARCH64_GOTREL32: Address - Got, Data(4), Range::signed(32), 1;
    R_AARCH64_GOT_LD_PREL19: GotSlot - Place, IMM19, Range::signed(21), 4;
    R_AARCH64_LD64_GOTOFF_LO15: GotSlot - Got, LOW15, Range::unsigned(15), 8;
    R_AARCH64_ADR_GOT_PAGE: GotSlot - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_LD64_GOT_LO12_NC: GotSlot - Zero, low12(3), ANY, 8;
    R_AARCH64_LD64_GOTPAGE_LO15: GotSlot - GotPage, LOW15, Range::unsigned(15), 8;
    R_AARCH64_PLT32: Call - Place, Data(4), Range::signed(32), 1;
    R_AARCH64_GOTPCREL32: GotSlot - Place, Data(4), Range::signed(32), 1;
    R_AARCH64_TLSGD_ADR_PREL21: TlsGeneral - Place, ADR, Range::signed(21), 1;
    R_AARCH64_TLSGD_ADR_PAGE21: TlsGeneral - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_TLSGD_ADD_LO12_NC: TlsGeneral - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLD_ADR_PREL21: TlsLocal - Place, ADR, Range::signed(21), 1;
    R_AARCH64_TLSLD_ADR_PAGE21: TlsLocal - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_TLSLD_ADD_LO12_NC: TlsLocal - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLD_MOVW_DTPREL_G0: DtpOffset - Zero, MovSigned { from: 0 }, Range::signed(17), 1;
    R_AARCH64_TLSLD_MOVW_DTPREL_G0_NC: DtpOffset - Zero, movk(0), ANY, 1;
    R_AARCH64_TLSLD_MOVW_DTPREL_G1: DtpOffset - Zero, MovSigned { from: 16 }, Range::signed(33), 1;
    R_AARCH64_TLSLD_MOVW_DTPREL_G1_NC: DtpOffset - Zero, movk(16), ANY, 1;
    R_AARCH64_TLSLD_MOVW_DTPREL_G2: DtpOffset - Zero, MovSigned { from: 32 }, Range::signed(49), 1;
    R_AARCH64_TLSLD_ADD_DTPREL_HI12: DtpOffset - Zero, HIGH12, Range::unsigned(24), 1;
    R_AARCH64_TLSLD_ADD_DTPREL_LO12: DtpOffset - Zero, low12(0), Range::unsigned(12), 1;
    R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC: DtpOffset - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLD_LDST8_DTPREL_LO12: DtpOffset - Zero, low12(0), Range::unsigned(12), 1;
    R_AARCH64_TLSLD_LDST8_DTPREL_LO12_NC: DtpOffset - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLD_LDST16_DTPREL_LO12: DtpOffset - Zero, low12(1), Range::unsigned(12), 2;
    R_AARCH64_TLSLD_LDST16_DTPREL_LO12_NC: DtpOffset - Zero, low12(1), ANY, 2;
    R_AARCH64_TLSLD_LDST32_DTPREL_LO12: DtpOffset - Zero, low12(2), Range::unsigned(12), 4;
    R_AARCH64_TLSLD_LDST32_DTPREL_LO12_NC: DtpOffset - Zero, low12(2), ANY, 4;
    R_AARCH64_TLSLD_LDST64_DTPREL_LO12: DtpOffset - Zero, low12(3), Range::unsigned(12), 8;
    R_AARCH64_TLSLD_LDST64_DTPREL_LO12_NC: DtpOffset - Zero, low12(3), ANY, 8;
    R_AARCH64_TLSLD_LDST128_DTPREL_LO12: DtpOffset - Zero, low12(4), Range::unsigned(12), 16;
    R_AARCH64_TLSLD_LDST128_DTPREL_LO12_NC: DtpOffset - Zero, low12(4), ANY, 16;
    R_AARCH64_TLSLE_MOVW_TPREL_G0: TpOffset - Zero, MovSigned { from: 0 }, Range::signed(17), 1;
    R_AARCH64_TLSLE_MOVW_TPREL_G0_NC: TpOffset - Zero, movk(0), ANY, 1;
    R_AARCH64_TLSLE_MOVW_TPREL_G1: TpOffset - Zero, MovSigned { from: 16 }, Range::signed(33), 1;
    R_AARCH64_TLSLE_MOVW_TPREL_G1_NC: TpOffset - Zero, movk(16), ANY, 1;
    R_AARCH64_TLSLE_MOVW_TPREL_G2: TpOffset - Zero, MovSigned { from: 32 }, Range::signed(49), 1;
    R_AARCH64_TLSLE_ADD_TPREL_HI12: TpOffset - Zero, HIGH12, Range::unsigned(24), 1;
    R_AARCH64_TLSLE_ADD_TPREL_LO12: TpOffset - Zero, low12(0), Range::unsigned(12), 1;
    R_AARCH64_TLSLE_ADD_TPREL_LO12_NC: TpOffset - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLE_LDST8_TPREL_LO12: TpOffset - Zero, low12(0), Range::unsigned(12), 1;
    R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC: TpOffset - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSLE_LDST16_TPREL_LO12: TpOffset - Zero, low12(1), Range::unsigned(12), 2;
    R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC: TpOffset - Zero, low12(1), ANY, 2;
    R_AARCH64_TLSLE_LDST32_TPREL_LO12: TpOffset - Zero, low12(2), Range::unsigned(12), 4;
    R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC: TpOffset - Zero, low12(2), ANY, 4;
    R_AARCH64_TLSLE_LDST64_TPREL_LO12: TpOffset - Zero, low12(3), Range::unsigned(12), 8;
    R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC: TpOffset - Zero, low12(3), ANY, 8;
    R_AARCH64_TLSLE_LDST128_TPREL_LO12: TpOffset - Zero, low12(4), Range::unsigned(12), 16;
    R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC: TpOffset - Zero, low12(4), ANY, 16;
    R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21: TpOffsetSlot - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC: TpOffsetSlot - Zero, low12(3), ANY, 8;
    R_AARCH64_TLSIE_LD_GOTTPREL_PREL19: TpOffsetSlot - Place, IMM19, Range::signed(21), 4;
    R_AARCH64_TLSDESC_LD_PREL19: TlsDescriptor - Place, IMM19, Range::signed(21), 4;
    R_AARCH64_TLSDESC_ADR_PREL21: TlsDescriptor - Place, ADR, Range::signed(21), 1;
    R_AARCH64_TLSDESC_ADR_PAGE21: TlsDescriptor - Page, ADRP, Range::signed(33), 1;
    R_AARCH64_TLSDESC_LD64_LO12: TlsDescriptor - Zero, low12(3), ANY, 8;
    R_AARCH64_TLSDESC_ADD_LO12: TlsDescriptor - Zero, low12(0), ANY, 1;
    R_AARCH64_TLSDESC_CALL: TlsDescriptor - Zero, Empty, ANY, 1;
}
