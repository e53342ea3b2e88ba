//! The parser and type checker: one pass from tokens to typed functions and the unit's symbols.

use std::sync::Arc;

use crate::target::TargetInfo;
use crate::tree::Function;
use crate::types::Types;

/// The flags that change what a program means to the checker.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-fsigned-char` and `-funsigned-char` are changes to this.
    pub target: TargetInfo,
    /// `-fgnu89-inline`; the C89 dialects imply it.
    pub gnu89_inline: bool,
    /// `-fcommon`
    pub common: bool,
    /// `-fno-builtin` or `-ffreestanding`: the names of library functions mean nothing special.
    pub no_builtin: bool,
    /// `-fshort-enums`
    pub short_enums: bool,
    /// Whether the optimiser runs, and so can use the bodies of inline definitions and answer `__builtin_constant_p`.
    pub optimize: bool,
    /// Holds every function back until the end of the unit, when its symbols have settled.
    pub whole_unit: bool,
}

impl Options {
    pub fn new(target: TargetInfo) -> Options {
        Options {
            target,
            gnu89_inline: false,
            common: false,
            no_builtin: false,
            short_enums: false,
            optimize: false,
            whole_unit: false,
        }
    }
}

/// Receives the functions of a unit as they are parsed, until the first error.
///
/// A static inline function or an inline definition arrives only once something needs it: before the first function
/// that uses it, if it has been defined by then.
pub trait FunctionSink {
    /// The parser reuses the function's memory: lower it at once, or clone it (which copies a few flat arrays) into a
    /// batch for another thread.
    fn function(&mut self, types: &Arc<Types>, function: &Function);
}
