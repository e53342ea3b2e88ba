//! The shape of a row of the instruction table. Encoding, parsing and printing all follow from its operands.

use super::compressed::Short;
use super::extensions::Extension;

/// The register fields of an instruction, each as the number that a register is multiplied by.
pub const RD: u32 = 1 << 7;
pub const RS1: u32 = 1 << 15;
pub const RS2: u32 = 1 << 20;
pub const RS3: u32 = 1 << 27;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    /// For `.insn`.
    Either,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// A register of this class, from this index of `Inst::regs`, that goes in these fields.
    Register(Class, u8, u32),
    /// A signed 12-bit number, or `%lo` and its kin.
    Imm12,
    /// An unsigned number of so many bits, at this bit of the instruction.
    Unsigned {
        bits: u8,
        at: u8,
    },
    /// An unsigned 20-bit number, or `%hi` and its kin.
    Upper,
    /// `offset(rs1)`, as a load encodes it; and as a store does.
    Load,
    Store,
    /// `offset` alone, encoded as a load does.
    Offset,
    /// `(rs1)`
    Base,
    BranchTarget,
    JumpTarget,
    /// An optional rounding mode.
    Round,
    Csr,
    /// Both sets of a fence, as in `rw, w`.
    FenceSets,
    /// `%tprel_add(symbol)` or `%tlsdesc_call(label)`, which only marks the instruction.
    Marker,
    /// The operands of pseudo-instructions.
    Symbol,
    Imm64,
}

/// How a row becomes bytes: by the immediate that its operands have, or by an expansion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Registers,
    Imm12,
    Unsigned {
        bits: u8,
        at: u8,
    },
    Upper,
    Load,
    Store,
    Branch,
    Jump,
    Round,
    Atomic,
    Csr,
    Fence,
    Marker,
    /// The shortest sequence that loads a constant.
    LoadConstant,
    /// The sequence that GNU as makes for `li`.
    GnuLi,
    /// `auipc` with this relocation, then the row's own instruction on the result.
    PcRelative(u8),
    /// `la`: through the GOT or not, as `.option pic` says.
    LoadAddress,
    /// `auipc` into the row's rs1, then the row's `jalr`.
    Call,
    /// A shift left by so much, then the row's shift back.
    Extend(u8),
}

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    /// The instruction with zero in the fields of its operands.
    pub bits: u32,
    pub operands: &'static [Operand],
    /// The compressed forms to try, in order.
    pub short: &'static [&'static Short],
    /// The sum of the fields that each of `Inst::regs` goes in.
    pub fields: [u32; 4],
    pub encoding: Encoding,
    pub extension: Extension,
}

impl Row {
    pub const fn new(name: &'static str, extension: Extension, bits: u32, operands: &'static [Operand]) -> Row {
        let (mut fields, mut encoding) = ([0; 4], Encoding::Registers);
        let mut index = 0;
        while index < operands.len() {
            if matches!(operands[index], Operand::Load | Operand::Store | Operand::Base) {
                fields[1] = RS1;
            }
            encoding = match operands[index] {
                Operand::Register(_, slot, field) => {
                    fields[slot as usize] = field;
                    encoding
                }
                // A CSR instruction has a number and may have an immediate too.
                _ if matches!(encoding, Encoding::Csr) => encoding,
                Operand::Imm12 => Encoding::Imm12,
                Operand::Unsigned { bits, at } => Encoding::Unsigned { bits, at },
                Operand::Upper => Encoding::Upper,
                Operand::Load | Operand::Offset => Encoding::Load,
                Operand::Store => Encoding::Store,
                Operand::Base if matches!(extension, Extension::A) => Encoding::Atomic,
                Operand::BranchTarget => Encoding::Branch,
                Operand::JumpTarget => Encoding::Jump,
                Operand::Round => Encoding::Round,
                Operand::Csr => Encoding::Csr,
                Operand::FenceSets => Encoding::Fence,
                Operand::Marker => Encoding::Marker,
                Operand::Base | Operand::Symbol | Operand::Imm64 => encoding,
            };
            index += 1;
        }
        Row { name, bits, operands, short: &[], fields, encoding, extension }
    }

    pub const fn short(self, short: &'static [&'static Short]) -> Row {
        Row { short, ..self }
    }

    pub const fn expands(self, encoding: Encoding) -> Row {
        Row { encoding, ..self }
    }

    /// Whether the row is an explicit compressed instruction, such as `c.addi`.
    #[inline]
    pub fn must_compress(&self) -> bool {
        self.extension == Extension::C
    }

    /// Whether a symbol may stand for the whole address, as in `lw a0, symbol`.
    pub fn takes_symbol(&self) -> bool {
        matches!(self.bits & 0x7f, 0x03 | 0x07 | 0x23 | 0x27) && !self.must_compress() && !self.name.is_empty()
    }

    /// Whether the row loads an integer register, which can hold the address first.
    pub fn loads_integer(&self) -> bool {
        self.bits & 0x7f == 0x03
    }
}
