//! The opcodes that rcc uses, with their encodings (ECMA-335 III.1.2.1) and their names in ilasm.

use serde::{Deserialize, Serialize};

/// A value above 0xff is two bytes, the high one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opcode(pub u16);

macro_rules! opcodes {
    ($($constant:ident $value:literal $name:literal)*) => {
        $(pub const $constant: Opcode = Opcode($value);)*

        impl Opcode {
            pub fn name(self) -> Option<&'static str> {
                match self { $($constant => Some($name),)* _ => None }
            }
        }
    };
}

opcodes! {
    NOP 0x00 "nop"  LDNULL 0x14 "ldnull"  DUP 0x25 "dup"  POP 0x26 "pop"
    CALL 0x28 "call"  CALLI 0x29 "calli"  RET 0x2a "ret"  CALLVIRT 0x6f "callvirt"  NEWOBJ 0x73 "newobj"  LDFTN 0xfe06 "ldftn"

    BR 0x38 "br"  BRFALSE 0x39 "brfalse"  BRTRUE 0x3a "brtrue"  LEAVE 0xdd "leave"
    BEQ 0x3b "beq"  BGE 0x3c "bge"  BGT 0x3d "bgt"  BLE 0x3e "ble"  BLT 0x3f "blt"
    BNE_UN 0x40 "bne.un"  BGE_UN 0x41 "bge.un"  BGT_UN 0x42 "bgt.un"  BLE_UN 0x43 "ble.un"  BLT_UN 0x44 "blt.un"
    THROW 0x7a "throw"  ENDFILTER 0xfe11 "endfilter"

    LDIND_I1 0x46 "ldind.i1"  LDIND_U1 0x47 "ldind.u1"  LDIND_I2 0x48 "ldind.i2"  LDIND_U2 0x49 "ldind.u2"
    LDIND_I4 0x4a "ldind.i4"  LDIND_I8 0x4c "ldind.i8"  LDIND_I 0x4d "ldind.i"  LDIND_R4 0x4e "ldind.r4"  LDIND_R8 0x4f "ldind.r8"
    STIND_I1 0x52 "stind.i1"  STIND_I2 0x53 "stind.i2"  STIND_I4 0x54 "stind.i4"  STIND_I8 0x55 "stind.i8"
    STIND_R4 0x56 "stind.r4"  STIND_R8 0x57 "stind.r8"  STIND_I 0xdf "stind.i"
    VOLATILE 0xfe13 "volatile."  LOCALLOC 0xfe0f "localloc"  CPBLK 0xfe17 "cpblk"  INITBLK 0xfe18 "initblk"

    ADD 0x58 "add"  SUB 0x59 "sub"  MUL 0x5a "mul"  DIV 0x5b "div"  DIV_UN 0x5c "div.un"  REM 0x5d "rem"  REM_UN 0x5e "rem.un"
    AND 0x5f "and"  OR 0x60 "or"  XOR 0x61 "xor"  SHL 0x62 "shl"  SHR 0x63 "shr"  SHR_UN 0x64 "shr.un"  NEG 0x65 "neg"  NOT 0x66 "not"
    CEQ 0xfe01 "ceq"  CGT 0xfe02 "cgt"  CGT_UN 0xfe03 "cgt.un"  CLT 0xfe04 "clt"  CLT_UN 0xfe05 "clt.un"

    CONV_I1 0x67 "conv.i1"  CONV_I2 0x68 "conv.i2"  CONV_I4 0x69 "conv.i4"  CONV_I8 0x6a "conv.i8"
    CONV_R4 0x6b "conv.r4"  CONV_R8 0x6c "conv.r8"  CONV_U4 0x6d "conv.u4"  CONV_U8 0x6e "conv.u8"  CONV_R_UN 0x76 "conv.r.un"
    CONV_U2 0xd1 "conv.u2"  CONV_U1 0xd2 "conv.u1"  CONV_I 0xd3 "conv.i"  CONV_U 0xe0 "conv.u"

    LDOBJ 0x71 "ldobj"  STOBJ 0x81 "stobj"  LDSTR 0x72 "ldstr"  CASTCLASS 0x74 "castclass"
    BOX 0x8c "box"  UNBOX 0x79 "unbox"  UNBOX_ANY 0xa5 "unbox.any"
    LDFLD 0x7b "ldfld"  STFLD 0x7d "stfld"  LDSFLD 0x7e "ldsfld"  LDSFLDA 0x7f "ldsflda"  STSFLD 0x80 "stsfld"
}

impl Opcode {
    /// The form of a branch whose offset is one byte.
    pub fn short(self) -> Opcode {
        if self == LEAVE { Opcode(0xde) } else { Opcode(self.0.wrapping_sub(BR.0 - 0x2b)) }
    }
}
