//! The optimiser. A unit goes through three stages, each of which runs in parallel:
//!
//! 1. [`Optimizer::prepare`] puts each function's locals into SSA form, as soon as it is lowered.
//! 2. [`Unit`] inlines and simplifies, callees before their callers.
//! 3. [`Optimizer::finish`] works on loops and shapes the function for the code generator.
//!
//! `pipeline` lists the passes of each stage. Every pass is near-linear in the size of a function.

mod alias;
mod copy;
mod edit;
mod facts;
mod fold;
mod import;
mod inline;
mod passes;
mod pipeline;
mod unit;

pub use facts::Facts;
pub use import::Exports;
pub use pipeline::{Observer, Optimizer, PASS_COUNT, pass_names};
pub use unit::Unit;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    pub costs: Costs,
    /// Whether another definition may take the place of one that is visible outside, as in a shared object.
    pub interposable: bool,
    /// Some of the unit's functions are left out, so nothing follows from what the others do not do.
    pub sees_part: bool,
    /// The program may change the rounding mode, so inexact arithmetic is left for run time.
    pub rounding_math: bool,
    /// Only `always_inline` functions are inlined.
    pub no_inline: bool,
    pub no_tail_calls: bool,
    /// Whether there is a standard library, so that a loop may become `memset` or a `printf` `puts`.
    pub library_calls: bool,
    /// The names of passes that do not run.
    pub disabled: Vec<String>,
    /// Checks the IR after each pass.
    pub verify: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// `-Og`: nothing that moves or copies code.
    Debugging,
    /// `-Os`: nothing that grows it.
    Size,
    /// `-O1`: the passes that cost least.
    Modest,
    /// `-O2`.
    #[default]
    Speed,
    /// `-O3`: more inlining and unrolling.
    SpeedAtAnySize,
}

/// What the target can do cheaply.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    pub unaligned_access: bool,
    pub conditional_move: bool,
    pub float_conditional_move: bool,
    /// An address can be a register plus a scaled register.
    pub indexed_addressing: bool,
    pub byte_swap: bool,
    /// A register can hold 16 bytes.
    pub vector_registers: bool,
    /// An `I32` is held sign-extended, so `Sext` is free and `Zext` is not.
    pub free_sign_extension: bool,
    /// The most shifts and additions that beat a multiplication.
    pub multiply_steps: u32,
    /// The size past which inlining must not take a function, if whatever compiles it next gives up on large ones.
    pub max_function_size: Option<u32>,
}
