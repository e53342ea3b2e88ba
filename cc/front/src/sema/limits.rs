//! The limits that keep a short input from costing much time or memory. docs/limits.md lists them for users.

use rcc_files::size_limit;

use super::Parser;
use crate::messages;
use crate::source::Loc;
use crate::token::Tk;

/// How deeply blocks, parentheses, declarators, initialisers and prefix operators may nest.
pub const MAX_NESTING: u32 = 10_000;
/// How many operators one statement may have, and how many links a chain of `else if`.
pub const MAX_CHAIN: u32 = 1_000_000;
/// The length of a list in which each item is compared with all the others.
pub(super) const MAX_COMPARED_ITEMS: usize = 10_000;
/// The code generator numbers them in a byte, and each may count twice. gcc allows 30.
pub(super) const MAX_ASM_OPERANDS: usize = 100;
pub(super) const MAX_FUNCTION_NODES: usize = size_limit(20_000_000) as usize;
const QUOTA_BYTES: u64 = size_limit(2 << 30);

messages! {
    Fatal OVER_LIMIT = "{} exceeds the limit of {}";
}

/// Something of which a whole unit may have so many bytes.
#[derive(Clone, Copy)]
pub(super) enum Quota {
    /// Literals, and the static objects that are not all zero.
    Data,
    /// What designators repeat or override.
    Rewrites,
}

/// The bytes of each [`Quota`] that are used.
#[derive(Default)]
pub(super) struct Quotas([u64; 2]);

impl Parser<'_> {
    /// Whether `bytes` more would fit. If not, the parser halts for good.
    #[inline]
    pub(super) fn has_room(&mut self, quota: Quota, bytes: u64, loc: Loc) -> bool {
        let fits = bytes <= QUOTA_BYTES - self.quotas.0[quota as usize];
        if !fits {
            let what = match quota {
                Quota::Data => "the size of the initialized data",
                Quota::Rewrites => "the size of what designators repeat or override",
            };
            self.over_limit_at(loc, what, format_args!("{} GiB", QUOTA_BYTES >> 30));
        }
        fits
    }

    /// As [`Parser::has_room`], and takes the room.
    #[inline]
    pub(super) fn spend(&mut self, quota: Quota, bytes: u64, loc: Loc) -> bool {
        let fits = self.has_room(quota, bytes, loc);
        self.quotas.0[quota as usize] += if fits { bytes } else { 0 };
        fits
    }

    /// Reports that a limit is passed, and halts for good.
    #[cold]
    pub(super) fn over_limit(&mut self, what: &str, limit: impl std::fmt::Display) {
        self.over_limit_at(self.tok.loc, what, limit);
    }

    #[cold]
    fn over_limit_at(&mut self, loc: Loc, what: &str, limit: impl std::fmt::Display) {
        self.report(&OVER_LIMIT, loc).arg(what).arg(limit);
        self.tok.kind = Tk::Eof;
        self.halted = Some(self.tok);
    }
}
