//! The one shape that a machine instruction has on every ISA.
//!
//! A row of the ISA's table says which fields its instruction uses. The shape is shared so that
//! the register allocators, the stream of a function and branch relaxation are written once.

/// A machine register: 0-31 are the integer registers by hardware number, 32-63 the floating-point
/// and vector ones. The row gives the width. An ISA may use higher numbers for what else it names.
pub type Reg = u8;

pub const FIRST_FLOAT_REG: Reg = 32;
pub const NO_REG: Reg = 0xff;

/// A place in one function's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A symbol of the object that is being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

/// The symbolic part of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    None,
    Label(Label),
    Symbol(SymbolId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    /// The row of the ISA's table.
    pub op: u16,
    /// The ISA's relocation operator on `reference`, such as `%pcrel_hi` or `@GOTPCREL`; 0 for none.
    pub modifier: u8,
    pub regs: [Reg; 4],
    /// Small fields that the ISA defines: condition, rounding mode, shift, scale, prefixes.
    pub mods: u32,
    /// The offset of a memory operand, and the addend of `reference`.
    pub disp: i32,
    pub imm: i64,
    pub reference: Reference,
}

impl Inst {
    /// What `Stream::rewrite_runs` takes out.
    pub const REMOVED: Inst = Inst::new(u16::MAX);

    pub const fn new(op: u16) -> Inst {
        Inst { op, modifier: 0, regs: [NO_REG; 4], mods: 0, disp: 0, imm: 0, reference: Reference::None }
    }
}
