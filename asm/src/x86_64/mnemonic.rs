//! The index from a mnemonic to the rows that it may mean. It is built when text is first parsed.
//!
//! Each row is entered under every spelling: with and without a size suffix or a leading `v`, and with each
//! condition or predicate filled in.

use super::fields::{Cond, PREDICATES, VEX};
use super::operand::{Syntax, kind};
use super::row::{self, Operand, Place, Row};
use super::table::ROWS;
use crate::NameMap;
use std::ops::Range;
use std::sync::LazyLock;

/// A row, with what one spelling of its mnemonic says about the instruction.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The kinds that each operand may be, 16 bits each, in Intel's order.
    pub kinds: u64,
    pub mods: u32,
    pub op: u16,
    pub predicate: u8,
    pub has_suffix: bool,
}

#[inline]
pub(super) fn candidates(syntax: Syntax, mnemonic: &[u8]) -> &'static [Candidate] {
    static ATT: LazyLock<Index> = LazyLock::new(|| Index::new(Syntax::Att));
    static INTEL: LazyLock<Index> = LazyLock::new(|| Index::new(Syntax::Intel));
    let index: &Index = if syntax == Syntax::Att { &ATT } else { &INTEL };
    index.names.get(mnemonic).map_or(&[], |range| &index.candidates[range.start.into()..range.end.into()])
}

struct Index {
    names: NameMap<Range<u16>>,
    candidates: Vec<Candidate>,
}

impl Index {
    fn new(syntax: Syntax) -> Index {
        let mut entries = Vec::with_capacity(4096);
        // Either syntax also takes the other's names, but only after its own: some mean different things in the two.
        for is_own in [true, false] {
            for (op, row) in ROWS.iter().enumerate().filter(|(_, row)| is_own || row.att_name != row.intel_name) {
                let name = if is_own == (syntax == Syntax::Att) { &row.att_name } else { &row.intel_name };
                spell(syntax, name.as_str(), op as u16, row, &mut entries);
            }
        }
        entries.sort_by_key(|(name, _)| u128::from_ne_bytes(name.bytes));
        let mut end = 0;
        let groups = entries.chunk_by(|a, b| a.0.bytes == b.0.bytes).map(|group| {
            let start = end;
            end += group.len() as u16;
            (&group[0].0.bytes[..group[0].0.len], start..end)
        });
        Index {
            names: groups.collect::<Vec<_>>().into_iter().collect(),
            candidates: entries.iter().map(|entry| entry.1).collect(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Spelling {
    bytes: [u8; 16],
    len: usize,
}

impl Spelling {
    fn then(mut self, text: &str) -> Spelling {
        self.bytes[self.len..][..text.len()].copy_from_slice(text.as_bytes());
        self.len += text.len();
        self
    }
}

/// Adds every spelling of `name` for one row.
fn spell(syntax: Syntax, name: &str, op: u16, row: &Row, entries: &mut Vec<(Spelling, Candidate)>) {
    let (before, after) = name.split_once(['*', '?']).unwrap_or((name, ""));
    let suffixes = match syntax {
        Syntax::Att => &["b", "w", "l", "q"][..],
        // Intel's operands carry the size, so a suffix is for instructions that can do without them.
        Syntax::Intel if row.operands(0).all(|operand| operand.slot().is_none()) => &["b", "w", "d", "q"],
        Syntax::Intel => &[],
    };
    for (forms, mods) in [(row::LEGACY_FORM, 0), (row::VEX128_FORM | row::VEX256_FORM, VEX)] {
        if row.forms & forms == 0 {
            continue;
        }
        let start =
            Spelling::default().then(if mods == VEX && !row.has(row::ONLY_VEX) { "v" } else { "" }).then(before);
        let fillings: &[&[&str]] = match (row.has(row::CONDITIONAL), row.has(row::HAS_PREDICATE)) {
            (true, _) => &Cond::NAMES,
            (_, true) => &PREDICATES[..if mods == VEX { 32 } else { 8 }],
            _ => &[&[""]],
        };
        let kinds = operand_kinds(syntax, row, mods);
        for (code, names) in (0..).zip(fillings) {
            let (mods, predicate) = if row.has(row::CONDITIONAL) { (Cond(code).mods(), 0) } else { (mods, code) };
            for filling in *names {
                let spelling = start.then(filling).then(after);
                entries.push((spelling, Candidate { kinds, mods, op, predicate, has_suffix: false }));
                for (size, suffix) in (0..).zip(suffixes).filter(|(size, _)| row.sizes >> size & 1 != 0) {
                    entries.push((
                        spelling.then(suffix),
                        Candidate { kinds, mods: mods | size, op, predicate, has_suffix: true },
                    ));
                }
            }
        }
    }
}

fn operand_kinds(syntax: Syntax, row: &Row, mods: u32) -> u64 {
    let mut kinds = [kind::ABSENT; 4];
    for (slot, operand) in kinds.iter_mut().zip(row.operands(mods)) {
        *slot = kinds_of(syntax, operand, row.forms & row::MMX_FORM != 0 && mods & VEX == 0);
    }
    pack_kinds(kinds)
}

pub(super) fn pack_kinds(kinds: [u16; 4]) -> u64 {
    kinds.iter().fold(0, |packed, &kind| packed << 16 | u64::from(kind))
}

fn kinds_of(syntax: Syntax, operand: Operand, allows_mmx: bool) -> u16 {
    const MEMORY: u16 = kind::MEM | kind::BARE;
    let vector = if allows_mmx { kind::VECTOR | kind::MMX } else { kind::VECTOR };
    match operand.place {
        Place::Gpr | Place::GprInOpcode | Place::GprInVvvv | Place::GprInRm | Place::GprTwice => kind::GPR,
        Place::Accumulator | Place::Cl | Place::Dx => kind::GPR,
        Place::GprOrMem | Place::WideGprOrMem => kind::GPR | MEMORY,
        Place::Mem | Place::Absolute => MEMORY,
        Place::Source | Place::Destination => kind::MEM,
        Place::Gather => kind::GATHER,
        Place::Vector | Place::VectorInVvvv | Place::VectorInRm | Place::VectorInImm | Place::Xmm0 => vector,
        Place::VectorOrMem => vector | MEMORY,
        Place::Mmx | Place::MmxInRm => kind::MMX,
        Place::MmxOrMem => kind::MMX | MEMORY,
        Place::Segment | Place::Fs | Place::Gs => kind::SEGMENT,
        Place::Control => kind::CONTROL,
        Place::Debug => kind::DEBUG,
        Place::StackReg | Place::St0 => kind::STACK,
        Place::Imm | Place::SecondImm | Place::Three => kind::IMM,
        Place::Target if syntax == Syntax::Intel => kind::BARE | kind::IMM,
        Place::Target => kind::BARE,
    }
}
