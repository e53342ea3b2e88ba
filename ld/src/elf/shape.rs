//! How a section's output differs from its input.
//!
//! Nothing is copied when a section shrinks or grows. A shape records the difference, and maps an
//! offset in the input to one in the output.

use super::arch::aarch64_thunks::Tail;
use super::model::SectionId;

pub enum Shape {
    Plain,
    /// Bytes were removed: by RISC-V relaxation, or as unwind records of dead code.
    Cut(Cuts),
    /// Its strings or constants are scattered through the section that leads its group.
    Merged(Pieces),
    /// Stubs follow its code.
    Extended(Tail),
}

/// The shape of each section. Most are plain.
#[derive(Default)]
pub struct Shapes {
    /// By section: zero, or one more than an index into `special`.
    numbers: Vec<u32>,
    special: Vec<Shape>,
}

impl Shapes {
    #[inline(always)]
    pub fn get(&self, id: SectionId) -> &Shape {
        match self.numbers.get(id.index()) {
            None | Some(0) => &Shape::Plain,
            Some(&number) => &self.special[number as usize - 1],
        }
    }

    pub fn set(&mut self, id: SectionId, shape: Shape) {
        self.numbers.resize(self.numbers.len().max(id.index() + 1), 0);
        match self.numbers[id.index()] {
            0 => {
                self.special.push(shape);
                self.numbers[id.index()] = self.special.len() as u32;
            }
            number => self.special[number as usize - 1] = shape,
        }
    }

    pub fn cuts(&self, id: SectionId) -> &Cuts {
        static NONE: Cuts = Cuts(Vec::new(), BlockIndex(Vec::new()));
        if let Shape::Cut(cuts) = self.get(id) { cuts } else { &NONE }
    }
}

impl Shape {
    #[inline]
    pub fn size(&self, input_size: u64) -> u64 {
        match self {
            Shape::Cut(cuts) => input_size - cuts.removed(),
            Shape::Extended(tail) => input_size.next_multiple_of(4) + tail.size(),
            Shape::Plain | Shape::Merged(_) => input_size,
        }
    }
}

/// Counts the members of a sorted list of distinct offsets that are below a limit, with no search.
#[derive(Default)]
struct BlockIndex(Vec<IndexBlock>);

/// 32 bytes of a section.
#[derive(Clone, Copy)]
struct IndexBlock {
    /// How many offsets are in earlier blocks.
    before: u32,
    /// A bit for each offset in this one.
    members: u32,
}

impl BlockIndex {
    /// A list this short is searched with no index.
    const SHORT: usize = 8;

    fn new(offsets: impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone) -> BlockIndex {
        let Some(last) = offsets.clone().next_back().filter(|_| offsets.len() > Self::SHORT) else {
            return BlockIndex::default();
        };
        let mut blocks = vec![IndexBlock { before: 0, members: 0 }; (last / u32::BITS) as usize + 1];
        offsets.for_each(|offset| blocks[(offset / u32::BITS) as usize].members |= 1 << (offset % u32::BITS));
        for index in 1..blocks.len() {
            blocks[index].before = blocks[index - 1].before + blocks[index - 1].members.count_ones();
        }
        BlockIndex(blocks)
    }

    /// The last of `items` whose offset is below `limit`.
    #[inline(always)]
    fn last_below<'t, T>(&self, items: &'t [T], limit: u64, offset: impl Fn(&T) -> u32) -> Option<&'t T> {
        match self.0.get((limit / u64::from(u32::BITS)) as usize) {
            Some(block) => {
                let count = block.before + (block.members & !(u32::MAX << (limit as u32 % u32::BITS))).count_ones();
                items.get((count as usize).wrapping_sub(1))
            }
            None => items.iter().rfind(|item| u64::from(offset(item)) < limit),
        }
    }
}

/// Removed ranges, in order.
#[derive(Default)]
pub struct Cuts(Vec<Cut>, BlockIndex);

impl PartialEq for Cuts {
    fn eq(&self, other: &Cuts) -> bool {
        self.0 == other.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cut {
    start: u32,
    end: u32,
    /// The size of this cut and all before it.
    removed: u32,
}

impl Cuts {
    /// `start` must not be before the end of the last cut.
    pub fn push(&mut self, start: u64, end: u64) {
        if start < end {
            self.0.push(Cut { start: start as u32, end: end as u32, removed: (self.removed() + end - start) as u32 });
        }
    }

    pub fn finish(self) -> Shape {
        let index = BlockIndex::new(self.0.iter().map(|cut| cut.start));
        Shape::Cut(Cuts(self.0, index))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn removed(&self) -> u64 {
        self.0.last().map_or(0, |cut| cut.removed.into())
    }

    /// Where an input offset lands. One inside a cut lands where the cut was.
    #[inline]
    pub fn map(&self, offset: u64) -> u64 {
        match self.1.last_below(&self.0, offset, |cut| cut.start) {
            Some(cut) => offset.max(cut.end.into()) - u64::from(cut.removed),
            None => offset,
        }
    }

    /// How many of the `length` bytes at `offset` remain.
    pub fn kept(&self, offset: u64, length: u64) -> u64 {
        self.map(offset.saturating_add(length)) - self.map(offset)
    }

    pub fn copy(&self, input: &[u8], output: &mut [u8]) {
        let (mut from, mut to) = (0, 0);
        for cut in &self.0 {
            let kept = &input[from..cut.start as usize];
            output[to..to + kept.len()].copy_from_slice(kept);
            (from, to) = (cut.end as usize, to + kept.len());
        }
        output[to..to + input.len() - from].copy_from_slice(&input[from..]);
    }

    pub fn cursor(&self) -> CutCursor<'_> {
        CutCursor { ahead: &self.0, removed: 0 }
    }
}

/// Maps offsets that never decrease, each in constant time.
pub struct CutCursor<'c> {
    ahead: &'c [Cut],
    removed: u64,
}

impl CutCursor<'_> {
    /// Where the byte at `offset` lands, unless it was removed.
    #[inline]
    pub fn map(&mut self, offset: u64) -> Option<u64> {
        while let [cut, rest @ ..] = self.ahead
            && u64::from(cut.start) <= offset
        {
            if offset < cut.end.into() {
                return None;
            }
            (self.ahead, self.removed) = (rest, cut.removed.into());
        }
        offset.checked_sub(self.removed)
    }

    /// How many bytes from `offset`, which was just mapped, remain before the next cut.
    #[inline]
    pub fn room(&self, offset: u64) -> u64 {
        self.ahead.first().map_or(u64::MAX, |cut| u64::from(cut.start).saturating_sub(offset))
    }
}

pub struct Pieces {
    pub leader: SectionId,
    /// Each piece's offset in the input and in the leader, in order of the first. Never empty.
    pub offsets: Vec<(u32, u32)>,
    index: BlockIndex,
}

impl Pieces {
    pub fn new(leader: SectionId, offsets: Vec<(u32, u32)>) -> Pieces {
        Pieces { leader, index: BlockIndex::new(offsets.iter().map(|piece| piece.0)), offsets }
    }

    #[inline(always)]
    pub fn map(&self, offset: u64) -> u64 {
        let limit = (offset as i64).max(0) as u64 + 1;
        let &(input, output) = self.index.last_below(&self.offsets, limit, |piece| piece.0).unwrap_or(&(0, 0));
        offset.wrapping_sub(input.into()).wrapping_add(output.into())
    }
}
