//! The object under construction, which both the compiler and the parser add to.

use crate::SymbolId;

/// The value `plus - minus + addend`; either symbol may be `NO_SYMBOL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Linear {
    pub plus: SymbolId,
    pub minus: SymbolId,
    pub addend: i64,
}
