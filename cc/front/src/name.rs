//! Interned spellings of identifiers and literals.
//!
//! Only the lexer interns; any thread may ask for a spelling. Names are dense, so a binding is a
//! `Vec` indexed by `Name::index` that grows on demand.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::append_vec::AppendVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub(crate) u32);

impl Name {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn from_index(index: usize) -> Name {
        Name(index as u32)
    }
}

macro_rules! known_names {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant,)* }

        impl Name {
            $(pub const $constant: Name = Name(Position::$constant as u32);)*
        }

        /// The names that are interned first, so that they are constants. None is a keyword in every dialect.
        pub(crate) const KNOWN_NAMES: &[&str] = &[$($text,)*];
    };
}

known_names! {
    EMPTY = "",
    MAIN = "main",
    VA_LIST_TAG = "__va_list_tag",
    DEFINED = "defined",
    VA_ARGS = "__VA_ARGS__",
    VA_OPT = "__VA_OPT__",
}

/// Bytes that a `Context` keeps alive: part of a source file, or of its scratch text.
#[derive(Clone, Copy)]
pub(crate) struct Spelling(pub(crate) *const [u8]);

// SAFETY: the bytes never change, and they outlive the table that points to them.
unsafe impl Send for Spelling {}
// SAFETY: as above.
unsafe impl Sync for Spelling {}

#[derive(Default)]
pub struct Names {
    pub(crate) spellings: AppendVec<Spelling>,
    claimed: AtomicBool,
}

impl Names {
    /// True for the first caller, who becomes the only writer.
    pub(crate) fn claim(&self) -> bool {
        !self.claimed.swap(true, Ordering::Relaxed)
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        // SAFETY: see `Spelling`; a `Names` exists only inside its `Context`.
        unsafe { &*self.spellings[name.0].0 }
    }

    /// The spelling as text. Identifiers are always UTF-8, so only a literal can lose anything.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        let bytes = self.bytes(name);
        // The strict conversion is much the faster on short ASCII.
        std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    /// How many names there are so far.
    pub fn count(&self) -> usize {
        self.spellings.len() as usize
    }
}
