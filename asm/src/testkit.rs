//! Checks instruction tables against an assembler that we did not write.

use crate::{Arch, Inst};

/// Prints `insts` under `preamble`, and checks that encoding them, assembling the text with rcc and
/// assembling it with GNU as all give the same bytes and relocations. `SymbolId(n)` is the undefined
/// symbol `symN`; `Label(0)` is bound before the first instruction and `Label(1)` after the last.
pub fn check_instructions(_arch: Arch, _preamble: &str, _insts: &[Inst]) {
    unimplemented!()
}

/// Checks that rcc and GNU as make the same bytes and relocations of `source`.
pub fn check_source(_arch: Arch, _source: &str) {
    unimplemented!()
}

/// The `.text` that rcc makes of `source`, or its first error.
pub fn assemble_text(_arch: Arch, _source: &str) -> Result<Vec<u8>, String> {
    unimplemented!()
}
