//! The relocations of the RISC-V psABI.
//!
//! Each row reads: operand - base, field, range, alignment.

use super::Field::{self, *};
use super::{Range, relocations};

const ANY: Range = Range::ANY;
/// What a rounded upper part and a signed 12-bit lower part reach together.
const PAIR: Range = Range { min: -(1 << 31) - 0x800, max: (1 << 31) - 0x801 };
const SHORT_PAIR: Range = Range { min: -(1 << 17) - 0x800, max: (1 << 17) - 0x801 };
const I_TYPE: Field = Bits { from: 0, width: 12, at: 20 };

relocations! {
    66;
    R_RISCV_NONE: Marker - Zero, Empty, ANY, 1;
    R_RISCV_32: Address - Zero, Data(4), Range::either(32), 1;
    R_RISCV_64: Address - Zero, Data(8), ANY, 1;
    R_RISCV_TLS_DTPREL32: DtpOffset - Zero, Data(4), Range::either(32), 1;
    R_RISCV_TLS_DTPREL64: DtpOffset - Zero, Data(8), ANY, 1;
    R_RISCV_BRANCH: Call - Place, RiscvB, Range::signed(13), 2;
    R_RISCV_JAL: Call - Place, RiscvJ, Range::signed(21), 2;
    R_RISCV_CALL: Call - Place, RiscvCall, PAIR, 1;
    R_RISCV_CALL_PLT: Call - Place, RiscvCall, PAIR, 1;
    R_RISCV_GOT_HI20: GotSlot - Place, RiscvU, PAIR, 1;
    R_RISCV_TLS_GOT_HI20: TpOffsetSlot - Place, RiscvU, PAIR, 1;
    R_RISCV_TLS_GD_HI20: TlsGeneral - Place, RiscvU, PAIR, 1;
    R_RISCV_PCREL_HI20: Address - Place, RiscvU, PAIR, 1;
    R_RISCV_PCREL_LO12_I: PairedHigh - Zero, I_TYPE, ANY, 1;
    R_RISCV_PCREL_LO12_S: PairedHigh - Zero, RiscvS, ANY, 1;
    R_RISCV_HI20: Address - Zero, RiscvU, PAIR, 1;
    R_RISCV_LO12_I: Address - Zero, I_TYPE, ANY, 1;
    R_RISCV_LO12_S: Address - Zero, RiscvS, ANY, 1;
    R_RISCV_TPREL_HI20: TpOffset - Zero, RiscvU, PAIR, 1;
    R_RISCV_TPREL_LO12_I: TpOffset - Zero, I_TYPE, ANY, 1;
    R_RISCV_TPREL_LO12_S: TpOffset - Zero, RiscvS, ANY, 1;
    R_RISCV_TPREL_ADD: TpOffset - Zero, Empty, ANY, 1;
    R_RISCV_ADD8: Address - Zero, Add(1), ANY, 1;
    R_RISCV_ADD16: Address - Zero, Add(2), ANY, 1;
    R_RISCV_ADD32: Address - Zero, Add(4), ANY, 1;
    R_RISCV_ADD64: Address - Zero, Add(8), ANY, 1;
    R_RISCV_SUB8: Address - Zero, Sub(1), ANY, 1;
    R_RISCV_SUB16: Address - Zero, Sub(2), ANY, 1;
    R_RISCV_SUB32: Address - Zero, Sub(4), ANY, 1;
    R_RISCV_SUB64: Address - Zero, Sub(8), ANY, 1;
    R_RISCV_GOT32_PCREL: GotSlot - Place, Data(4), Range::signed(32), 1;
    R_RISCV_ALIGN: Marker - Zero, Empty, ANY, 1;
    R_RISCV_RVC_BRANCH: Call - Place, RiscvCB, Range::signed(9), 2;
    R_RISCV_RVC_JUMP: Call - Place, RiscvCJ, Range::signed(12), 2;
    R_RISCV_RVC_LUI: Address - Zero, RiscvCLui, SHORT_PAIR, 1;
    R_RISCV_RELAX: Marker - Zero, Empty, ANY, 1;
    R_RISCV_SUB6: Address - Zero, Sub6, ANY, 1;
    R_RISCV_SET6: Address - Zero, Set6, ANY, 1;
    R_RISCV_SET8: Address - Zero, Data(1), ANY, 1;
    R_RISCV_SET16: Address - Zero, Data(2), ANY, 1;
    R_RISCV_SET32: Address - Zero, Data(4), ANY, 1;
    R_RISCV_32_PCREL: Address - Place, Data(4), Range::signed(32), 1;
    R_RISCV_PLT32: Call - Place, Data(4), Range::signed(32), 1;
    R_RISCV_SET_ULEB128: Address - Zero, SetUleb, ANY, 1;
    R_RISCV_SUB_ULEB128: Address - Zero, SubUleb, ANY, 1;
    R_RISCV_TLSDESC_HI20: TlsDescriptor - Place, RiscvU, PAIR, 1;
    R_RISCV_TLSDESC_LOAD_LO12: PairedHigh - Zero, I_TYPE, ANY, 1;
    R_RISCV_TLSDESC_ADD_LO12: PairedHigh - Zero, I_TYPE, ANY, 1;
    R_RISCV_TLSDESC_CALL: PairedHigh - Zero, Empty, ANY, 1;
}
