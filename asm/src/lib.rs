//! Targets, instruction tables and the in-memory assembler.

pub mod aarch64;
mod assembly;
mod code;
pub mod command_line;
mod error;
mod inst;
mod isa;
mod layout;
mod names;
pub mod parse;
mod print;
pub mod reloc;
pub mod riscv;
mod stream;
mod tails;
mod target;
#[cfg(test)]
mod testkit;
mod unit;
pub mod x86_64;

pub use code::{BranchForm, Code, Ladder};
pub use error::{Diagnostic, Error, Origin, Result, Severity, show};
pub use inst::{FIRST_FLOAT_REG, Inst, Label, NO_REG, Reference, Reg, SymbolId};
pub use isa::{Cie, Isa, IsaInfo, Options};
pub use names::NameMap;
pub use print::Printer;
pub use stream::{Cfi, Loc, Stream};
pub use tails::Jumps;
pub use target::{Arch, DarwinVersion, System, Target, UnknownTarget};
pub use unit::{Address, Binding, Data, DebugData, Definition, Keep, Placement, SymbolInfo, SymbolKind, Visibility};
pub use unit::{Describer, Encoder, Fragments, IsKept, Output, Unit, UnitOptions};
