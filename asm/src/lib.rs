//! Targets, instruction tables and the in-memory assembler.

mod inst;
mod target;

pub use inst::{FIRST_FLOAT_REG, Inst, Label, NO_REG, Reference, Reg, SymbolId};
pub use target::{Arch, System, Target, UnknownTarget};
