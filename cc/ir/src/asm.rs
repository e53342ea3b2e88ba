//! Inline assembly. Constraints and templates stay text until the code generator reads them.

use crate::{Type, Value};

#[derive(Clone, Debug, Default)]
pub struct InlineAsm {
    pub template: Box<[u8]>,
    /// The outputs, then the inputs, in source order.
    pub operands: Vec<AsmOperand>,
    /// As written, `memory` and `cc` included.
    pub clobbers: Vec<Box<str>>,
    /// The names of the labels of an `asm goto`.
    pub labels: Vec<Box<str>>,
    /// Also set when there are no outputs.
    pub volatile: bool,
    /// Basic asm has no operand lists, and `%` means nothing in its template.
    pub basic: bool,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    /// As written, with any `=`, `+` and `&`.
    pub constraint: Box<str>,
    pub name: Option<Box<str>>,
    /// The register of a local register variable.
    pub register: Option<Box<str>>,
    /// May be narrow. `Void` for memory that is no scalar.
    pub ty: Type,
    pub binding: AsmBinding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmBinding {
    /// A value for a register or an immediate.
    Input(Value),
    /// A register that `Inst::Output` reads by the operand's index. If the type is narrow, the
    /// reader extends it.
    Output,
    /// A `+` register: the value goes in, and `Inst::Output` reads the result.
    InOut(Value),
    /// The address of an input or output whose constraint allows only memory, or that is no scalar.
    Memory(Value),
}

impl AsmBinding {
    pub fn value(mut self) -> Option<Value> {
        self.value_mut().copied()
    }

    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            AsmBinding::Input(value) | AsmBinding::InOut(value) | AsmBinding::Memory(value) => Some(value),
            AsmBinding::Output => None,
        }
    }
}

impl InlineAsm {
    /// Whether it may read or write memory.
    pub fn touches_memory(&self) -> bool {
        self.basic
            || self.clobbers.iter().any(|clobber| &**clobber == "memory")
            || self.operands.iter().any(|operand| matches!(operand.binding, AsmBinding::Memory(_)))
    }
}
