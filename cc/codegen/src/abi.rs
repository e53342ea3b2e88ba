//! The vocabulary in which an ISA states its calling convention.
//!
//! An ISA only says where each argument goes. `legalize::calls` then moves the bytes, for caller
//! and callee alike.

use rcc_asm::Reg;
use rcc_ir::{AbiType, Builder, Function, Type, Value};
use smallvec::SmallVec;

use crate::Options;

/// Hands out registers and stack space to the result of one signature, then to its parameters in order.
pub trait Convention: Clone {
    /// Whether an 8- or 16-bit argument or result arrives extended to 32 bits. Those that rcc
    /// passes always are.
    const NARROW_VALUES_ARRIVE_EXTENDED: bool;
    /// Where a function that returns through a hidden pointer leaves that pointer.
    const RETURNED_POINTER: Option<Reg> = None;

    fn new(options: &Options) -> Self;

    /// Not asked about `Void`. `Passing::Reference` is a hidden pointer.
    fn result(&mut self, func: &Function, ty: AbiType) -> Passing;

    fn param(&mut self, func: &Function, ty: AbiType, variadic: bool) -> Passing;

    /// Whether an 8- or 16-bit argument on the stack takes only its own bytes.
    fn packs_stack(&self) -> bool {
        false
    }

    /// The bytes of stack that the parameters so far take.
    fn stack_size(&self) -> u64;

    /// The alignment that they need, if it is more than the stack's.
    fn stack_align(&self) -> u32 {
        0
    }

    /// A further constant argument, for a call that may be variadic.
    fn variadic_marker(&self) -> Option<(Reg, i64)> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum Passing {
    /// A scalar in one place. A float may go in an integer register.
    Whole(Place),
    /// An aggregate or a 16-byte scalar in pieces; none for an empty one.
    Parts(SmallVec<[Part; 4]>),
    /// An aggregate copied to this offset among the stack arguments.
    Copied(u64),
    /// A pointer to a copy that the caller makes.
    Reference(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Reg(Reg),
    /// An offset among the stack arguments. An integer there is written as a whole 8 bytes.
    Stack(u64),
    /// A result that `Inst::Native` with this `op` moves: without an argument it takes the value
    /// after a call, in order; with one it leaves it for a return, last part first.
    Native(u8),
}

/// `size` bytes at `offset`, in the low bits of a value of type `ty`.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub offset: u8,
    pub size: u8,
    pub ty: Type,
    pub place: Place,
}

/// The size and alignment of a parameter or result.
pub fn size_and_align(func: &Function, ty: AbiType) -> (u64, u32) {
    match ty {
        AbiType::Scalar(ty) => (ty.size().into(), ty.size()),
        AbiType::Aggregate(layout) => (func.layouts[layout].size, func.layouts[layout].align),
    }
}

/// The entry of a variadic function, while its unnamed argument registers are saved.
pub struct Varargs<'a, 'f> {
    pub builder: &'a mut Builder<'f>,
    /// The address of the stack arguments.
    pub incoming: Value,
    /// To be set: the address that `va_start` gets.
    pub save_area: Value,
    /// To be set if the registers are saved just below the stack arguments: how many bytes.
    pub below_incoming: u64,
    pub(crate) param_regs: &'a mut Vec<Reg>,
}

impl Varargs<'_, '_> {
    /// The value that `reg` has on entry.
    pub fn register(&mut self, reg: Reg, ty: Type) -> Value {
        self.param_regs.push(reg);
        let entry = self.builder.func.entry();
        self.builder.func.add_param(entry, ty)
    }
}
