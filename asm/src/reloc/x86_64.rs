//! The relocations of the x86-64 psABI.
//!
//! Each row reads: operand - base, field, range, alignment.

use super::Field::*;
use super::{Range, relocations};

const ANY: Range = Range::ANY;
const S32: Range = Range::signed(32);

relocations! {
    44;
    R_X86_64_NONE: Marker - Zero, Empty, ANY, 1;
    R_X86_64_64: Address - Zero, Data(8), ANY, 1;
    R_X86_64_PC32: Address - Place, Data(4), S32, 1;
    R_X86_64_GOT32: GotSlot - Got, Data(4), S32, 1;
    R_X86_64_PLT32: Call - Place, Data(4), S32, 1;
    R_X86_64_GOTPCREL: GotSlot - Place, Data(4), S32, 1;
    R_X86_64_32: Address - Zero, Data(4), Range::unsigned(32), 1;
    R_X86_64_32S: Address - Zero, Data(4), S32, 1;
    R_X86_64_16: Address - Zero, Data(2), Range::either(16), 1;
    R_X86_64_PC16: Address - Place, Data(2), Range::either(16), 1;
    R_X86_64_8: Address - Zero, Data(1), Range::either(8), 1;
    R_X86_64_PC8: Address - Place, Data(1), Range::signed(8), 1;
    R_X86_64_DTPOFF64: DtpOffset - Zero, Data(8), ANY, 1;
    R_X86_64_TPOFF64: TpOffset - Zero, Data(8), ANY, 1;
    R_X86_64_TLSGD: TlsGeneral - Place, Data(4), S32, 1;
    R_X86_64_TLSLD: TlsLocal - Place, Data(4), S32, 1;
    R_X86_64_DTPOFF32: DtpOffset - Zero, Data(4), S32, 1;
    R_X86_64_GOTTPOFF: TpOffsetSlot - Place, Data(4), S32, 1;
    R_X86_64_TPOFF32: TpOffset - Zero, Data(4), S32, 1;
    R_X86_64_PC64: Address - Place, Data(8), ANY, 1;
    R_X86_64_GOTOFF64: Address - Got, Data(8), ANY, 1;
    R_X86_64_GOTPC32: GotBase - Place, Data(4), S32, 1;
    R_X86_64_GOT64: GotSlot - Got, Data(8), ANY, 1;
    R_X86_64_GOTPCREL64: GotSlot - Place, Data(8), ANY, 1;
    R_X86_64_GOTPC64: GotBase - Place, Data(8), ANY, 1;
    R_X86_64_GOTPLT64: GotSlot - Got, Data(8), ANY, 1;
    R_X86_64_PLTOFF64: Call - Got, Data(8), ANY, 1;
    R_X86_64_SIZE32: Size - Zero, Data(4), Range::either(32), 1;
    R_X86_64_SIZE64: Size - Zero, Data(8), ANY, 1;
    R_X86_64_GOTPC32_TLSDESC: TlsDescriptor - Place, Data(4), S32, 1;
    R_X86_64_TLSDESC_CALL: TlsDescriptor - Zero, Empty, ANY, 1;
    R_X86_64_GOTPCRELX: GotSlot - Place, Data(4), S32, 1;
    R_X86_64_REX_GOTPCRELX: GotSlot - Place, Data(4), S32, 1;
    R_X86_64_CODE_4_GOTPCRELX: GotSlot - Place, Data(4), S32, 1;
}
