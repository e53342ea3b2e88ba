//! Source locations: one `u32` for a place in a file or in a macro's expansion.
//!
//! Each inclusion of a file takes a range of the lower half of the location space, a location for
//! each byte. Each macro expansion takes a range of the upper half that mirrors the macro's body,
//! so a token that comes from a body knows both where it was spelled and where the macro was
//! used. Tokens of an argument keep the locations they had. Lines are counted only on demand.

mod file;
mod lines;

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use file::{File, FileCache};
pub(crate) use file::{Identity, MAX_FILE_SIZE, PADDING, too_large};
pub use lines::{Line, LineFinder};

use crate::append_vec::AppendVec;
use crate::name::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(pub u32);

impl Loc {
    pub const NONE: Loc = Loc(0);
    /// What includes the predefined macros and the files of `-include`.
    pub(crate) const COMMAND_LINE: Loc = Loc(1);
    pub(crate) const FIRST_IN_MACRO: u32 = 1 << 31;

    /// Whether the token came from the body of a macro.
    #[inline]
    pub fn is_in_macro(self) -> bool {
        self.0 >= Loc::FIRST_IN_MACRO
    }

    /// The tokens from this one to `last`, inclusive.
    #[inline]
    pub fn to(self, last: Loc) -> Span {
        Span { first: self, last }
    }
}

/// A run of tokens, by the locations of its first and last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub first: Loc,
    pub last: Loc,
}

impl From<Loc> for Span {
    fn from(loc: Loc) -> Span {
        loc.to(loc)
    }
}

/// A place as users name it, `#line` applied. Lines and columns count from 1; columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// One reading of a file.
pub(crate) struct Inclusion {
    pub file: Arc<File>,
    /// The path as it was spelled and found.
    pub path: Box<str>,
    /// The number of `path` in a line table.
    pub number: u32,
    pub start: u32,
    pub included_at: Loc,
    /// The offset from which this is a system header; `u32::MAX` if it is none.
    pub system_from: AtomicU32,
    pub line_marks: AppendVec<LineMark>,
}

/// The effect of `#line` on the text from `offset` on.
pub(crate) struct LineMark {
    pub offset: u32,
    /// Added, wrapping, to the physical line number.
    pub line_delta: u32,
    pub path: Arc<str>,
    pub number: u32,
    pub system: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Expansion {
    pub start: u32,
    pub body: Loc,
    pub used_at: Loc,
    pub name: Name,
}

#[derive(Default)]
pub struct Sources {
    pub(crate) inclusions: AppendVec<Inclusion>,
    pub(crate) expansions: AppendVec<Expansion>,
    /// Text made by the preprocessor, such as pasted tokens, that names point into.
    pub(crate) scratch: AppendVec<Box<[u8]>>,
    file_numbers: lines::FileNumbers,
}

impl Sources {
    /// Where `loc` is in a file; for a token from a macro, where the outermost macro was used.
    pub fn position(&self, loc: Loc) -> Option<Position<'_>> {
        let (inclusion, offset) = self.inclusion_at(self.use_site(loc))?;
        let (line, line_start) = inclusion.file.line_at(offset);
        let (file, line) = inclusion.presumed(offset, line);
        Some(Position { file, line, column: offset - line_start + 1 })
    }

    /// The text of the file in which a token is spelled, up to the token.
    pub fn text_before(&self, loc: Loc) -> &[u8] {
        self.inclusion_at(self.spelling_site(loc))
            .map_or(&[], |(inclusion, offset)| &inclusion.file.text()[..offset as usize])
    }

    /// Whether the token is spelled in a system header, as is one from the body of a system macro.
    pub fn is_system(&self, loc: Loc) -> bool {
        self.inclusion_at(self.spelling_site(loc)).is_some_and(|(inclusion, offset)| inclusion.is_system(offset))
    }

    /// Whether `loc` is in, or was expanded in, the file named on the command line.
    pub fn is_in_main_file(&self, loc: Loc) -> bool {
        self.inclusion_at(self.use_site(loc)).is_some_and(|(inclusion, _)| inclusion.included_at == Loc::NONE)
    }

    /// The place in a file where the outermost macro that produced `loc` was used.
    pub fn use_site(&self, mut loc: Loc) -> Loc {
        while let Some(expansion) = self.expansion_at(loc) {
            loc = expansion.used_at;
        }
        loc
    }

    /// The place in a file where the token at `loc` is written.
    pub fn spelling_site(&self, loc: Loc) -> Loc {
        self.expansion_at(loc).map_or(loc, |expansion| Loc(expansion.body.0 + (loc.0 - expansion.start)))
    }

    /// Orders two places as the preprocessor read them.
    pub fn compare(&self, a: Loc, b: Loc) -> Ordering {
        self.reading_order(a).cmp(&self.reading_order(b))
    }

    /// A sort key: the `#include` lines that lead to `loc`, outermost first, and then `loc`.
    pub(crate) fn reading_order(&self, loc: Loc) -> Vec<u32> {
        let mut path = Vec::new();
        let mut loc = self.use_site(loc);
        while let Some((inclusion, _)) = self.inclusion_at(loc) {
            path.push(loc.0);
            loc = inclusion.included_at;
        }
        path.reverse();
        path
    }

    pub(crate) fn expansion_at(&self, loc: Loc) -> Option<&Expansion> {
        loc.is_in_macro().then(|| &self.expansions[self.expansions.partition_point(|e| e.start <= loc.0) - 1])
    }

    /// The inclusion that holds a location outside macros, and the offset in its file.
    pub(crate) fn inclusion_at(&self, loc: Loc) -> Option<(&Inclusion, u32)> {
        let inclusion = &self.inclusions[self.inclusions.partition_point(|i| i.start <= loc.0).checked_sub(1)?];
        Some((inclusion, loc.0 - inclusion.start))
    }
}

impl Inclusion {
    /// The file name and line that `#line` gives to a physical line.
    pub fn presumed(&self, offset: u32, line: u32) -> (&str, u32) {
        self.line_mark(offset).map_or((&self.path, line), |mark| (&mark.path, line.wrapping_add(mark.line_delta)))
    }

    pub fn is_system(&self, offset: u32) -> bool {
        offset >= self.system_from.load(Relaxed) || self.line_mark(offset).is_some_and(|mark| mark.system)
    }

    fn line_mark(&self, offset: u32) -> Option<&LineMark> {
        Some(&self.line_marks[self.line_marks.partition_point(|mark| mark.offset <= offset).checked_sub(1)?])
    }
}
