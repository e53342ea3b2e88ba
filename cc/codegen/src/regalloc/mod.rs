//! Register allocation. Both allocators leave the same thing in the [`Machine`]: a register in each
//! operand, and moves before instructions and on edges.

mod global;
mod local;
mod moves;

use rcc_ir::Loc;

pub use self::global::GlobalAllocator;
pub use self::local::LocalAllocator;
use crate::Error;
use crate::isa::Isa;
use crate::machine::{Class, Machine, RegSet};

/// The registers that a value of this class can be given.
#[inline]
fn allocatable<I: Isa>(machine: &Machine, class: Class) -> RegSet {
    let mut all = (I::REGISTERS.caller_saved | I::REGISTERS.callee_saved) & class.registers();
    if machine.uses_frame_pointer {
        all.remove(I::REGISTERS.frame_pointer);
    }
    if class == Class::Vector { all - I::REGISTERS.half_preserved } else { all }
}

/// Only inline asm can ask for more registers than there are.
fn out_of_registers(loc: Loc) -> Error {
    Error { loc, message: "asm needs more registers than there are".to_owned() }
}
