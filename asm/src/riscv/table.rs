//! The instructions: one row for each, with its name, extension, fixed bits, operands and compressed forms.
//!
//! The parser tries the rows of one name in order.

use super::compressed;
use super::extensions::Extension;
use super::names::modifier::{GOT_PCREL_HI, PCREL_HI, TLS_GD_PCREL_HI, TLS_IE_PCREL_HI};
use super::row::Class::{Float, Integer};
use super::row::Encoding::{Call, Extend, GnuLi, LoadAddress, LoadConstant, PcRelative};
use super::row::Operand::{self, *};
use super::row::{RD, RS1, RS2, RS3, Row};

const XD: Operand = Register(Integer, 0, RD);
const XS1: Operand = Register(Integer, 1, RS1);
const XS2: Operand = Register(Integer, 2, RS2);
const XD_TWICE: Operand = Register(Integer, 0, RD + RS1);
const XS1_AS_2: Operand = Register(Integer, 1, RS2);
const FD: Operand = Register(Float, 0, RD);
const FS1: Operand = Register(Float, 1, RS1);
const FS2: Operand = Register(Float, 2, RS2);
const FS3: Operand = Register(Float, 3, RS3);
const FS1_TWICE: Operand = Register(Float, 1, RS1 + RS2);
const SHIFT5: Operand = Unsigned { bits: 5, at: 20 };
const SHIFT6: Operand = Unsigned { bits: 6, at: 20 };
const UIMM5: Operand = Unsigned { bits: 5, at: 15 };

macro_rules! rows {
    ($($name:literal $ext:ident $bits:literal $operands:tt $(short($($short:ident),*))? $(expands($how:expr))?;)*) => {
        &[$(Row::new($name, Extension::$ext, $bits, &$operands)$(.short(&[$(&compressed::$short),*]))?$(.expands($how))?),*]
    };
}

macro_rules! instructions {
    ($($id:ident $name:literal $ext:ident $bits:literal $operands:tt $($option:ident $arguments:tt)?;)*) => {
        /// The rows that a compiler can name in `Inst::op`.
        pub mod op {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Index { $($id),* }
            $(pub const $id: u16 = Index::$id as u16;)*
        }

        pub static ROWS: &[Row] = rows! { $($name $ext $bits $operands $($option $arguments)?;)* };
    };
}

instructions! {
    // RV64I
    LUI "lui" I 0x0000_0037 [XD, Upper] short(LUI);
    AUIPC "auipc" I 0x0000_0017 [XD, Upper];
    JAL "jal" I 0x0000_006f [XD, JumpTarget];
    JALR "jalr" I 0x0000_0067 [XD, Load];
    BEQ "beq" I 0x0000_0063 [XS1, XS2, BranchTarget] short(BEQZ);
    BNE "bne" I 0x0000_1063 [XS1, XS2, BranchTarget] short(BNEZ);
    BLT "blt" I 0x0000_4063 [XS1, XS2, BranchTarget];
    BGE "bge" I 0x0000_5063 [XS1, XS2, BranchTarget];
    BLTU "bltu" I 0x0000_6063 [XS1, XS2, BranchTarget];
    BGEU "bgeu" I 0x0000_7063 [XS1, XS2, BranchTarget];
    LB "lb" I 0x0000_0003 [XD, Load];
    LH "lh" I 0x0000_1003 [XD, Load];
    LW "lw" I 0x0000_2003 [XD, Load] short(LW, LWSP);
    LD "ld" I 0x0000_3003 [XD, Load] short(LD, LDSP);
    LBU "lbu" I 0x0000_4003 [XD, Load];
    LHU "lhu" I 0x0000_5003 [XD, Load];
    LWU "lwu" I 0x0000_6003 [XD, Load];
    SB "sb" I 0x0000_0023 [XS2, Store];
    SH "sh" I 0x0000_1023 [XS2, Store];
    SW "sw" I 0x0000_2023 [XS2, Store] short(SW, SWSP);
    SD "sd" I 0x0000_3023 [XS2, Store] short(SD, SDSP);
    ADDI "addi" I 0x0000_0013 [XD, XS1, Imm12] short(ADDI4SPN, ADDI, NOP, ADDI16SP, LI, MV_ADDI);
    SLTI "slti" I 0x0000_2013 [XD, XS1, Imm12];
    SLTIU "sltiu" I 0x0000_3013 [XD, XS1, Imm12];
    XORI "xori" I 0x0000_4013 [XD, XS1, Imm12];
    ORI "ori" I 0x0000_6013 [XD, XS1, Imm12];
    ANDI "andi" I 0x0000_7013 [XD, XS1, Imm12] short(ANDI);
    SLLI "slli" I 0x0000_1013 [XD, XS1, SHIFT6] short(SLLI);
    SRLI "srli" I 0x0000_5013 [XD, XS1, SHIFT6] short(SRLI);
    SRAI "srai" I 0x4000_5013 [XD, XS1, SHIFT6] short(SRAI);
    ADDIW "addiw" I 0x0000_001b [XD, XS1, Imm12] short(ADDIW);
    SLLIW "slliw" I 0x0000_101b [XD, XS1, SHIFT5];
    SRLIW "srliw" I 0x0000_501b [XD, XS1, SHIFT5];
    SRAIW "sraiw" I 0x4000_501b [XD, XS1, SHIFT5];
    ADD "add" I 0x0000_0033 [XD, XS1, XS2] short(ADD, ADD_SWAPPED, MV_ADD);
    SUB "sub" I 0x4000_0033 [XD, XS1, XS2] short(SUB);
    SLL "sll" I 0x0000_1033 [XD, XS1, XS2];
    SLT "slt" I 0x0000_2033 [XD, XS1, XS2];
    SLTU "sltu" I 0x0000_3033 [XD, XS1, XS2];
    XOR "xor" I 0x0000_4033 [XD, XS1, XS2] short(XOR, XOR_SWAPPED);
    SRL "srl" I 0x0000_5033 [XD, XS1, XS2];
    SRA "sra" I 0x4000_5033 [XD, XS1, XS2];
    OR "or" I 0x0000_6033 [XD, XS1, XS2] short(OR, OR_SWAPPED);
    AND "and" I 0x0000_7033 [XD, XS1, XS2] short(AND, AND_SWAPPED);
    ADDW "addw" I 0x0000_003b [XD, XS1, XS2] short(ADDW, ADDW_SWAPPED);
    SUBW "subw" I 0x4000_003b [XD, XS1, XS2] short(SUBW);
    SLLW "sllw" I 0x0000_103b [XD, XS1, XS2];
    SRLW "srlw" I 0x0000_503b [XD, XS1, XS2];
    SRAW "sraw" I 0x4000_503b [XD, XS1, XS2];
    FENCE "fence" I 0x0000_000f [FenceSets];
    FENCE_TSO "fence.tso" I 0x8330_000f [];
    FENCE_I "fence.i" I 0x0000_100f [];
    ECALL "ecall" I 0x0000_0073 [];
    EBREAK "ebreak" I 0x0010_0073 [] short(EBREAK);
    UNIMP "unimp" I 0xc000_1073 [] short(UNIMP);

    // Pseudo-instructions for one instruction
    NOP "nop" I 0x0000_0013 [] short(NOP);
    MV "mv" I 0x0000_0013 [XD, XS1] short(MV_ADDI);
    NOT "not" I 0xfff0_4013 [XD, XS1];
    NEG "neg" I 0x4000_0033 [XD, XS1_AS_2];
    NEGW "negw" I 0x4000_003b [XD, XS1_AS_2];
    SEXT_W "sext.w" I 0x0000_001b [XD, XS1] short(ADDIW);
    ZEXT_B "zext.b" I 0x0ff0_7013 [XD, XS1];
    SEQZ "seqz" I 0x0010_3013 [XD, XS1];
    SNEZ "snez" I 0x0000_3033 [XD, XS1_AS_2];
    SLTZ "sltz" I 0x0000_2033 [XD, XS1];
    SGTZ "sgtz" I 0x0000_2033 [XD, XS1_AS_2];
    BEQZ "beqz" I 0x0000_0063 [XS1, BranchTarget] short(BEQZ);
    BNEZ "bnez" I 0x0000_1063 [XS1, BranchTarget] short(BNEZ);
    J "j" I 0x0000_006f [JumpTarget] short(J);
    JR "jr" I 0x0000_0067 [XS1] short(JR);
    CALL_REG "jalr" I 0x0000_00e7 [XS1] short(JALR);
    RET "ret" I 0x0000_8067 [] short(JR);
    ADD_TPREL "add" I 0x0000_0033 [XD, XS1, XS2, Marker];

    // Pseudo-instructions for several. `JUMP` overwrites `regs[1]`, and `TAIL` overwrites t1.
    LI "li" I 0x0000_0013 [XD, Imm64] expands(LoadConstant);
    LLA "lla" I 0x0000_0013 [XD, Symbol] expands(PcRelative(PCREL_HI));
    LA_GOT "lga" I 0x0000_3003 [XD, Symbol] expands(PcRelative(GOT_PCREL_HI));
    LA_TLS_IE "la.tls.ie" I 0x0000_3003 [XD, Symbol] expands(PcRelative(TLS_IE_PCREL_HI));
    LA_TLS_GD "la.tls.gd" I 0x0000_0013 [XD, Symbol] expands(PcRelative(TLS_GD_PCREL_HI));
    CALL "call" I 0x0000_80e7 [Symbol] expands(Call);
    TAIL "tail" I 0x0003_0067 [Symbol] expands(Call);
    JUMP "jump" I 0x0000_0067 [Symbol, XS1] expands(Call);

    // M: multiplication and division
    MUL "mul" Zmmul 0x0200_0033 [XD, XS1, XS2];
    MULH "mulh" Zmmul 0x0200_1033 [XD, XS1, XS2];
    MULHSU "mulhsu" Zmmul 0x0200_2033 [XD, XS1, XS2];
    MULHU "mulhu" Zmmul 0x0200_3033 [XD, XS1, XS2];
    DIV "div" M 0x0200_4033 [XD, XS1, XS2];
    DIVU "divu" M 0x0200_5033 [XD, XS1, XS2];
    REM "rem" M 0x0200_6033 [XD, XS1, XS2];
    REMU "remu" M 0x0200_7033 [XD, XS1, XS2];
    MULW "mulw" Zmmul 0x0200_003b [XD, XS1, XS2];
    DIVW "divw" M 0x0200_403b [XD, XS1, XS2];
    DIVUW "divuw" M 0x0200_503b [XD, XS1, XS2];
    REMW "remw" M 0x0200_603b [XD, XS1, XS2];
    REMUW "remuw" M 0x0200_703b [XD, XS1, XS2];

    // A: atomics
    LR_W "lr.w" A 0x1000_202f [XD, Base];
    SC_W "sc.w" A 0x1800_202f [XD, XS2, Base];
    AMOSWAP_W "amoswap.w" A 0x0800_202f [XD, XS2, Base];
    AMOADD_W "amoadd.w" A 0x0000_202f [XD, XS2, Base];
    AMOXOR_W "amoxor.w" A 0x2000_202f [XD, XS2, Base];
    AMOAND_W "amoand.w" A 0x6000_202f [XD, XS2, Base];
    AMOOR_W "amoor.w" A 0x4000_202f [XD, XS2, Base];
    AMOMIN_W "amomin.w" A 0x8000_202f [XD, XS2, Base];
    AMOMAX_W "amomax.w" A 0xa000_202f [XD, XS2, Base];
    AMOMINU_W "amominu.w" A 0xc000_202f [XD, XS2, Base];
    AMOMAXU_W "amomaxu.w" A 0xe000_202f [XD, XS2, Base];
    LR_D "lr.d" A 0x1000_302f [XD, Base];
    SC_D "sc.d" A 0x1800_302f [XD, XS2, Base];
    AMOSWAP_D "amoswap.d" A 0x0800_302f [XD, XS2, Base];
    AMOADD_D "amoadd.d" A 0x0000_302f [XD, XS2, Base];
    AMOXOR_D "amoxor.d" A 0x2000_302f [XD, XS2, Base];
    AMOAND_D "amoand.d" A 0x6000_302f [XD, XS2, Base];
    AMOOR_D "amoor.d" A 0x4000_302f [XD, XS2, Base];
    AMOMIN_D "amomin.d" A 0x8000_302f [XD, XS2, Base];
    AMOMAX_D "amomax.d" A 0xa000_302f [XD, XS2, Base];
    AMOMINU_D "amominu.d" A 0xc000_302f [XD, XS2, Base];
    AMOMAXU_D "amomaxu.d" A 0xe000_302f [XD, XS2, Base];

    // F: single precision
    FLW "flw" F 0x0000_2007 [FD, Load];
    FSW "fsw" F 0x0000_2027 [FS2, Store];
    FMADD_S "fmadd.s" F 0x0000_7043 [FD, FS1, FS2, FS3, Round];
    FMSUB_S "fmsub.s" F 0x0000_7047 [FD, FS1, FS2, FS3, Round];
    FNMSUB_S "fnmsub.s" F 0x0000_704b [FD, FS1, FS2, FS3, Round];
    FNMADD_S "fnmadd.s" F 0x0000_704f [FD, FS1, FS2, FS3, Round];
    FADD_S "fadd.s" F 0x0000_7053 [FD, FS1, FS2, Round];
    FSUB_S "fsub.s" F 0x0800_7053 [FD, FS1, FS2, Round];
    FMUL_S "fmul.s" F 0x1000_7053 [FD, FS1, FS2, Round];
    FDIV_S "fdiv.s" F 0x1800_7053 [FD, FS1, FS2, Round];
    FSQRT_S "fsqrt.s" F 0x5800_7053 [FD, FS1, Round];
    FSGNJ_S "fsgnj.s" F 0x2000_0053 [FD, FS1, FS2];
    FSGNJN_S "fsgnjn.s" F 0x2000_1053 [FD, FS1, FS2];
    FSGNJX_S "fsgnjx.s" F 0x2000_2053 [FD, FS1, FS2];
    FMIN_S "fmin.s" F 0x2800_0053 [FD, FS1, FS2];
    FMAX_S "fmax.s" F 0x2800_1053 [FD, FS1, FS2];
    FMV_S "fmv.s" F 0x2000_0053 [FD, FS1_TWICE];
    FNEG_S "fneg.s" F 0x2000_1053 [FD, FS1_TWICE];
    FABS_S "fabs.s" F 0x2000_2053 [FD, FS1_TWICE];
    FLE_S "fle.s" F 0xa000_0053 [XD, FS1, FS2];
    FLT_S "flt.s" F 0xa000_1053 [XD, FS1, FS2];
    FEQ_S "feq.s" F 0xa000_2053 [XD, FS1, FS2];
    FCLASS_S "fclass.s" F 0xe000_1053 [XD, FS1];
    FMV_X_W "fmv.x.w" F 0xe000_0053 [XD, FS1];
    FMV_W_X "fmv.w.x" F 0xf000_0053 [FD, XS1];
    FCVT_W_S "fcvt.w.s" F 0xc000_7053 [XD, FS1, Round];
    FCVT_WU_S "fcvt.wu.s" F 0xc010_7053 [XD, FS1, Round];
    FCVT_L_S "fcvt.l.s" F 0xc020_7053 [XD, FS1, Round];
    FCVT_LU_S "fcvt.lu.s" F 0xc030_7053 [XD, FS1, Round];
    FCVT_S_W "fcvt.s.w" F 0xd000_7053 [FD, XS1, Round];
    FCVT_S_WU "fcvt.s.wu" F 0xd010_7053 [FD, XS1, Round];
    FCVT_S_L "fcvt.s.l" F 0xd020_7053 [FD, XS1, Round];
    FCVT_S_LU "fcvt.s.lu" F 0xd030_7053 [FD, XS1, Round];

    // D: double precision
    FLD "fld" D 0x0000_3007 [FD, Load] short(FLD, FLDSP);
    FSD "fsd" D 0x0000_3027 [FS2, Store] short(FSD, FSDSP);
    FMADD_D "fmadd.d" D 0x0200_7043 [FD, FS1, FS2, FS3, Round];
    FMSUB_D "fmsub.d" D 0x0200_7047 [FD, FS1, FS2, FS3, Round];
    FNMSUB_D "fnmsub.d" D 0x0200_704b [FD, FS1, FS2, FS3, Round];
    FNMADD_D "fnmadd.d" D 0x0200_704f [FD, FS1, FS2, FS3, Round];
    FADD_D "fadd.d" D 0x0200_7053 [FD, FS1, FS2, Round];
    FSUB_D "fsub.d" D 0x0a00_7053 [FD, FS1, FS2, Round];
    FMUL_D "fmul.d" D 0x1200_7053 [FD, FS1, FS2, Round];
    FDIV_D "fdiv.d" D 0x1a00_7053 [FD, FS1, FS2, Round];
    FSQRT_D "fsqrt.d" D 0x5a00_7053 [FD, FS1, Round];
    FSGNJ_D "fsgnj.d" D 0x2200_0053 [FD, FS1, FS2];
    FSGNJN_D "fsgnjn.d" D 0x2200_1053 [FD, FS1, FS2];
    FSGNJX_D "fsgnjx.d" D 0x2200_2053 [FD, FS1, FS2];
    FMIN_D "fmin.d" D 0x2a00_0053 [FD, FS1, FS2];
    FMAX_D "fmax.d" D 0x2a00_1053 [FD, FS1, FS2];
    FMV_D "fmv.d" D 0x2200_0053 [FD, FS1_TWICE];
    FNEG_D "fneg.d" D 0x2200_1053 [FD, FS1_TWICE];
    FABS_D "fabs.d" D 0x2200_2053 [FD, FS1_TWICE];
    FLE_D "fle.d" D 0xa200_0053 [XD, FS1, FS2];
    FLT_D "flt.d" D 0xa200_1053 [XD, FS1, FS2];
    FEQ_D "feq.d" D 0xa200_2053 [XD, FS1, FS2];
    FCLASS_D "fclass.d" D 0xe200_1053 [XD, FS1];
    FMV_X_D "fmv.x.d" D 0xe200_0053 [XD, FS1];
    FMV_D_X "fmv.d.x" D 0xf200_0053 [FD, XS1];
    FCVT_W_D "fcvt.w.d" D 0xc200_7053 [XD, FS1, Round];
    FCVT_WU_D "fcvt.wu.d" D 0xc210_7053 [XD, FS1, Round];
    FCVT_L_D "fcvt.l.d" D 0xc220_7053 [XD, FS1, Round];
    FCVT_LU_D "fcvt.lu.d" D 0xc230_7053 [XD, FS1, Round];
    FCVT_D_W "fcvt.d.w" D 0xd200_0053 [FD, XS1, Round];
    FCVT_D_WU "fcvt.d.wu" D 0xd210_0053 [FD, XS1, Round];
    FCVT_D_L "fcvt.d.l" D 0xd220_7053 [FD, XS1, Round];
    FCVT_D_LU "fcvt.d.lu" D 0xd230_7053 [FD, XS1, Round];
    FCVT_S_D "fcvt.s.d" D 0x4010_7053 [FD, FS1, Round];
    FCVT_D_S "fcvt.d.s" D 0x4200_0053 [FD, FS1, Round];

    // Control and status registers, and privileged instructions
    CSRRW "csrrw" I 0x0000_1073 [XD, Csr, XS1];
    CSRRS "csrrs" I 0x0000_2073 [XD, Csr, XS1];
    CSRRC "csrrc" I 0x0000_3073 [XD, Csr, XS1];
    CSRRWI "csrrwi" I 0x0000_5073 [XD, Csr, UIMM5];
    CSRRSI "csrrsi" I 0x0000_6073 [XD, Csr, UIMM5];
    CSRRCI "csrrci" I 0x0000_7073 [XD, Csr, UIMM5];
    SRET "sret" I 0x1020_0073 [];
    MRET "mret" I 0x3020_0073 [];
    DRET "dret" I 0x7b20_0073 [];
    WFI "wfi" I 0x1050_0073 [];
    SFENCE_VMA "sfence.vma" I 0x1200_0073 [XS1, XS2];
    HFENCE_VVMA "hfence.vvma" H 0x2200_0073 [XS1, XS2];
    HFENCE_GVMA "hfence.gvma" H 0x6200_0073 [XS1, XS2];

    // Zba: address generation
    ADD_UW "add.uw" Zba 0x0800_003b [XD, XS1, XS2];
    ZEXT_W "zext.w" Zba 0x0800_003b [XD, XS1];
    SLLI_UW "slli.uw" Zba 0x0800_101b [XD, XS1, SHIFT6];
    SH1ADD "sh1add" Zba 0x2000_2033 [XD, XS1, XS2];
    SH2ADD "sh2add" Zba 0x2000_4033 [XD, XS1, XS2];
    SH3ADD "sh3add" Zba 0x2000_6033 [XD, XS1, XS2];
    SH1ADD_UW "sh1add.uw" Zba 0x2000_203b [XD, XS1, XS2];
    SH2ADD_UW "sh2add.uw" Zba 0x2000_403b [XD, XS1, XS2];
    SH3ADD_UW "sh3add.uw" Zba 0x2000_603b [XD, XS1, XS2];

    // Zbb: basic bit manipulation
    ANDN "andn" Zbb 0x4000_7033 [XD, XS1, XS2];
    ORN "orn" Zbb 0x4000_6033 [XD, XS1, XS2];
    XNOR "xnor" Zbb 0x4000_4033 [XD, XS1, XS2];
    MIN "min" Zbb 0x0a00_4033 [XD, XS1, XS2];
    MINU "minu" Zbb 0x0a00_5033 [XD, XS1, XS2];
    MAX "max" Zbb 0x0a00_6033 [XD, XS1, XS2];
    MAXU "maxu" Zbb 0x0a00_7033 [XD, XS1, XS2];
    ROL "rol" Zbb 0x6000_1033 [XD, XS1, XS2];
    ROR "ror" Zbb 0x6000_5033 [XD, XS1, XS2];
    ROLW "rolw" Zbb 0x6000_103b [XD, XS1, XS2];
    RORW "rorw" Zbb 0x6000_503b [XD, XS1, XS2];
    RORI "rori" Zbb 0x6000_5013 [XD, XS1, SHIFT6];
    RORIW "roriw" Zbb 0x6000_501b [XD, XS1, SHIFT5];
    CLZ "clz" Zbb 0x6000_1013 [XD, XS1];
    CTZ "ctz" Zbb 0x6010_1013 [XD, XS1];
    CPOP "cpop" Zbb 0x6020_1013 [XD, XS1];
    SEXT_B "sext.b" Zbb 0x6040_1013 [XD, XS1];
    SEXT_H "sext.h" Zbb 0x6050_1013 [XD, XS1];
    CLZW "clzw" Zbb 0x6000_101b [XD, XS1];
    CTZW "ctzw" Zbb 0x6010_101b [XD, XS1];
    CPOPW "cpopw" Zbb 0x6020_101b [XD, XS1];
    ZEXT_H "zext.h" Zbb 0x0800_403b [XD, XS1];
    ORC_B "orc.b" Zbb 0x2870_5013 [XD, XS1];
    REV8 "rev8" Zbb 0x6b80_5013 [XD, XS1];

    // Zbs: single bits
    BCLR "bclr" Zbs 0x4800_1033 [XD, XS1, XS2];
    BCLRI "bclri" Zbs 0x4800_1013 [XD, XS1, SHIFT6];
    BEXT "bext" Zbs 0x4800_5033 [XD, XS1, XS2];
    BEXTI "bexti" Zbs 0x4800_5013 [XD, XS1, SHIFT6];
    BINV "binv" Zbs 0x6800_1033 [XD, XS1, XS2];
    BINVI "binvi" Zbs 0x6800_1013 [XD, XS1, SHIFT6];
    BSET "bset" Zbs 0x2800_1033 [XD, XS1, XS2];
    BSETI "bseti" Zbs 0x2800_1013 [XD, XS1, SHIFT6];

    // Other small extensions
    CLMUL "clmul" Zbc 0x0a00_1033 [XD, XS1, XS2];
    CLMULR "clmulr" Zbc 0x0a00_2033 [XD, XS1, XS2];
    CLMULH "clmulh" Zbc 0x0a00_3033 [XD, XS1, XS2];
    CZERO_EQZ "czero.eqz" Zicond 0x0e00_5033 [XD, XS1, XS2];
    CZERO_NEZ "czero.nez" Zicond 0x0e00_7033 [XD, XS1, XS2];
    CBO_INVAL "cbo.inval" Zicbom 0x0000_200f [Base];
    CBO_CLEAN "cbo.clean" Zicbom 0x0010_200f [Base];
    CBO_FLUSH "cbo.flush" Zicbom 0x0020_200f [Base];
    CBO_ZERO "cbo.zero" Zicboz 0x0040_200f [Base];
    PAUSE "pause" Zihintpause 0x0100_000f [];
}

/// `li` in assembly text has the sequence of GNU as, so that code keeps its size whichever assembles it.
pub static GNU_LI: Row = Row::new("li", Extension::I, 0x13, &[XD, Imm64]).expands(GnuLi);

/// Other spellings, which only the parser knows.
pub static ALIASES: &[Row] = rows! {
    // An immediate in the place of a register
    "add" I 0x0000_0013 [XD, XS1, Imm12] short(ADDI4SPN, ADDI, ADDI16SP);
    "slt" I 0x0000_2013 [XD, XS1, Imm12];
    "sltu" I 0x0000_3013 [XD, XS1, Imm12];
    "xor" I 0x0000_4013 [XD, XS1, Imm12];
    "or" I 0x0000_6013 [XD, XS1, Imm12];
    "and" I 0x0000_7013 [XD, XS1, Imm12] short(ANDI);
    "sll" I 0x0000_1013 [XD, XS1, SHIFT6] short(SLLI);
    "srl" I 0x0000_5013 [XD, XS1, SHIFT6] short(SRLI);
    "sra" I 0x4000_5013 [XD, XS1, SHIFT6] short(SRAI);
    "addw" I 0x0000_001b [XD, XS1, Imm12] short(ADDIW);
    "sllw" I 0x0000_101b [XD, XS1, SHIFT5];
    "srlw" I 0x0000_501b [XD, XS1, SHIFT5];
    "sraw" I 0x4000_501b [XD, XS1, SHIFT5];
    "ror" Zbb 0x6000_5013 [XD, XS1, SHIFT6];
    "rorw" Zbb 0x6000_501b [XD, XS1, SHIFT5];
    "bclr" Zbs 0x4800_1013 [XD, XS1, SHIFT6];
    "bext" Zbs 0x4800_5013 [XD, XS1, SHIFT6];
    "binv" Zbs 0x6800_1013 [XD, XS1, SHIFT6];
    "bset" Zbs 0x2800_1013 [XD, XS1, SHIFT6];

    // Swapped and implied operands
    "move" I 0x0000_0013 [XD, XS1] short(MV_ADDI);
    "sgt" I 0x0000_2033 [XD, XS2, XS1];
    "sgtu" I 0x0000_3033 [XD, XS2, XS1];
    "bgt" I 0x0000_4063 [XS2, XS1, BranchTarget];
    "ble" I 0x0000_5063 [XS2, XS1, BranchTarget];
    "bgtu" I 0x0000_6063 [XS2, XS1, BranchTarget];
    "bleu" I 0x0000_7063 [XS2, XS1, BranchTarget];
    "bltz" I 0x0000_4063 [XS1, BranchTarget];
    "bgez" I 0x0000_5063 [XS1, BranchTarget];
    "bgtz" I 0x0000_4063 [XS2, BranchTarget];
    "blez" I 0x0000_5063 [XS2, BranchTarget];
    "fge.s" F 0xa000_0053 [XD, FS2, FS1];
    "fgt.s" F 0xa000_1053 [XD, FS2, FS1];
    "fge.d" D 0xa200_0053 [XD, FS2, FS1];
    "fgt.d" D 0xa200_1053 [XD, FS2, FS1];
    "jal" I 0x0000_00ef [JumpTarget];
    "jr" I 0x0000_0067 [XS1, Offset];
    "jr" I 0x0000_0067 [Load];
    "jalr" I 0x0000_0067 [XD, XS1];
    "jalr" I 0x0000_0067 [XD, XS1, Offset];
    "jalr" I 0x0000_0067 [XD, Load, Marker];
    "jalr" I 0x0000_00e7 [XS1, Offset];
    "jalr" I 0x0000_00e7 [Load];
    "fence" I 0x0ff0_000f [];
    "sfence.vma" I 0x1200_0073 [XS1];
    "sfence.vma" I 0x1200_0073 [];
    "hfence.vvma" H 0x2200_0073 [XS1];
    "hfence.vvma" H 0x2200_0073 [];
    "hfence.gvma" H 0x6200_0073 [XS1];
    "hfence.gvma" H 0x6200_0073 [];

    // Older names
    "scall" I 0x0000_0073 [];
    "sbreak" I 0x0010_0073 [] short(EBREAK);
    "uret" I 0x0020_0073 [];
    "fmv.x.s" F 0xe000_0053 [XD, FS1];
    "fmv.s.x" F 0xf000_0053 [FD, XS1];

    // Several instructions
    "la" I 0x0000_0013 [XD, Symbol] expands(LoadAddress);
    "call" I 0x0003_0067 [XD, Symbol] expands(Call);
    "sext.b" I 0x4000_5013 [XD, XS1] expands(Extend(56));
    "sext.h" I 0x4000_5013 [XD, XS1] expands(Extend(48));
    "zext.h" I 0x0000_5013 [XD, XS1] expands(Extend(48));
    "zext.w" I 0x0000_5013 [XD, XS1] expands(Extend(32));

    // Control and status registers
    "csrr" I 0x0000_2073 [XD, Csr];
    "csrrw" I 0x0000_5073 [XD, Csr, UIMM5];
    "csrw" I 0x0000_1073 [Csr, XS1];
    "csrw" I 0x0000_5073 [Csr, UIMM5];
    "csrwi" I 0x0000_5073 [Csr, UIMM5];
    "csrrs" I 0x0000_6073 [XD, Csr, UIMM5];
    "csrs" I 0x0000_2073 [Csr, XS1];
    "csrs" I 0x0000_6073 [Csr, UIMM5];
    "csrsi" I 0x0000_6073 [Csr, UIMM5];
    "csrrc" I 0x0000_7073 [XD, Csr, UIMM5];
    "csrc" I 0x0000_3073 [Csr, XS1];
    "csrc" I 0x0000_7073 [Csr, UIMM5];
    "csrci" I 0x0000_7073 [Csr, UIMM5];
    "rdcycle" I 0xc000_2073 [XD];
    "rdtime" I 0xc010_2073 [XD];
    "rdinstret" I 0xc020_2073 [XD];
    "frflags" F 0x0010_2073 [XD];
    "fsflags" F 0x0010_1073 [XS1];
    "fsflags" F 0x0010_1073 [XD, XS1];
    "fsflagsi" F 0x0010_5073 [XD, UIMM5];
    "fsflagsi" F 0x0010_5073 [UIMM5];
    "frrm" F 0x0020_2073 [XD];
    "fsrm" F 0x0020_1073 [XS1];
    "fsrm" F 0x0020_1073 [XD, XS1];
    "fsrmi" F 0x0020_5073 [XD, UIMM5];
    "fsrmi" F 0x0020_5073 [UIMM5];
    "frcsr" F 0x0030_2073 [XD];
    "fscsr" F 0x0030_1073 [XS1];
    "fscsr" F 0x0030_1073 [XD, XS1];
    "frsr" F 0x0030_2073 [XD];
    "fssr" F 0x0030_1073 [XS1];
    "fssr" F 0x0030_1073 [XD, XS1];

    // Compressed instructions by name
    "c.lw" C 0x0000_2003 [XD, Load] short(LW);
    "c.lwsp" C 0x0000_2003 [XD, Load] short(LWSP);
    "c.ld" C 0x0000_3003 [XD, Load] short(LD);
    "c.ldsp" C 0x0000_3003 [XD, Load] short(LDSP);
    "c.fld" C 0x0000_3007 [FD, Load] short(FLD);
    "c.fldsp" C 0x0000_3007 [FD, Load] short(FLDSP);
    "c.sw" C 0x0000_2023 [XS2, Store] short(SW);
    "c.swsp" C 0x0000_2023 [XS2, Store] short(SWSP);
    "c.sd" C 0x0000_3023 [XS2, Store] short(SD);
    "c.sdsp" C 0x0000_3023 [XS2, Store] short(SDSP);
    "c.fsd" C 0x0000_3027 [FS2, Store] short(FSD);
    "c.fsdsp" C 0x0000_3027 [FS2, Store] short(FSDSP);
    "c.addi4spn" C 0x0000_0013 [XD, XS1, Imm12] short(ADDI4SPN);
    "c.nop" C 0x0000_0013 [] short(NOP);
    "c.nop" C 0x0000_0013 [Imm12] short(ADDI);
    "c.addi" C 0x0000_0013 [XD_TWICE, Imm12] short(ADDI);
    "c.addi16sp" C 0x0000_0013 [XD_TWICE, Imm12] short(ADDI16SP);
    "c.addiw" C 0x0000_001b [XD_TWICE, Imm12] short(ADDIW);
    "c.andi" C 0x0000_7013 [XD_TWICE, Imm12] short(ANDI);
    "c.li" C 0x0000_0013 [XD, Imm12] short(LI);
    "c.lui" C 0x0000_0037 [XD, Upper] short(LUI);
    "c.slli" C 0x0000_1013 [XD_TWICE, SHIFT6] short(SLLI);
    "c.slli64" C 0x0000_1013 [XD_TWICE] short(SLLI);
    "c.srli" C 0x0000_5013 [XD_TWICE, SHIFT6] short(SRLI);
    "c.srli64" C 0x0000_5013 [XD_TWICE] short(SRLI);
    "c.srai" C 0x4000_5013 [XD_TWICE, SHIFT6] short(SRAI);
    "c.srai64" C 0x4000_5013 [XD_TWICE] short(SRAI);
    "c.mv" C 0x0000_0033 [XD, XS2] short(MV_ADD);
    "c.add" C 0x0000_0033 [XD_TWICE, XS2] short(ADD);
    "c.sub" C 0x4000_0033 [XD_TWICE, XS2] short(SUB);
    "c.xor" C 0x0000_4033 [XD_TWICE, XS2] short(XOR);
    "c.or" C 0x0000_6033 [XD_TWICE, XS2] short(OR);
    "c.and" C 0x0000_7033 [XD_TWICE, XS2] short(AND);
    "c.addw" C 0x0000_003b [XD_TWICE, XS2] short(ADDW);
    "c.subw" C 0x4000_003b [XD_TWICE, XS2] short(SUBW);
    "c.j" C 0x0000_006f [JumpTarget] short(J);
    "c.jr" C 0x0000_0067 [XS1] short(JR);
    "c.jalr" C 0x0000_00e7 [XS1] short(JALR);
    "c.beqz" C 0x0000_0063 [XS1, BranchTarget] short(BEQZ);
    "c.bnez" C 0x0000_1063 [XS1, BranchTarget] short(BNEZ);
    "c.ebreak" C 0x0010_0073 [] short(EBREAK);
    "c.unimp" C 0xc000_1073 [] short(UNIMP);
};
