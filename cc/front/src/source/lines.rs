//! Files, lines and columns in bulk, for a line table.
//!
//! Files are numbered as the preprocessor meets them, so the numbers do not depend on who asks first.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::{Inclusion, Loc, Sources};
use crate::lex::chunk::{self, Chunk};

/// Where the lines of a file end. It is made with no work for each line, and read with no search.
pub(super) struct LineIndex(Vec<LineBlock>);

struct LineBlock {
    /// A bit for each byte that is a newline.
    newlines: u64,
    /// The number and the offset of the line that holds the first byte.
    line: u32,
    line_start: u32,
}

const BLOCK_SIZE: usize = u64::BITS as usize;

impl LineIndex {
    pub fn new(padded_text: &[u8], length: usize) -> LineIndex {
        let (mut line, mut line_start) = (1, 0);
        let block = |number: usize| {
            let start = number * BLOCK_SIZE;
            let chunks = (0..BLOCK_SIZE).step_by(chunk::WIDTH).filter(|at| start + at < length);
            let newlines =
                chunks.fold(0, |all, at| all | u64::from(Chunk::at(padded_text, start + at).any_of([b'\n'])) << at);
            let block = LineBlock { newlines, line, line_start };
            (line, line_start) = block.after(newlines, start as u32);
            block
        };
        LineIndex((0..length / BLOCK_SIZE + 1).map(block).collect())
    }

    #[inline]
    pub fn line_at(&self, offset: u32) -> (u32, u32) {
        let number = (offset as usize / BLOCK_SIZE).min(self.0.len() - 1);
        let (block, start) = (&self.0[number], (number * BLOCK_SIZE) as u32);
        block.after(block.newlines & !u64::MAX.unbounded_shl(offset - start), start)
    }
}

impl LineBlock {
    /// The number and the offset of the line that follows the first few of the newlines.
    #[inline]
    fn after(&self, newlines: u64, start: u32) -> (u32, u32) {
        let line_start = start + u64::BITS - newlines.leading_zeros();
        (self.line + newlines.count_ones(), std::hint::select_unpredictable(newlines == 0, self.line_start, line_start))
    }
}

#[derive(Default)]
pub(super) struct FileNumbers(Mutex<HashMap<String, u32>>);

impl FileNumbers {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sources {
    pub(crate) fn file_number(&self, path: &str) -> u32 {
        let mut numbers = self.file_numbers.lock();
        let next = numbers.len() as u32 + 1;
        *numbers.entry_ref(path).or_insert(next)
    }

    /// The paths of the files, starting with number 1.
    pub fn numbered_files(&self) -> Vec<String> {
        let mut files: Vec<(u32, String)> =
            self.file_numbers.lock().iter().map(|(path, &number)| (number, path.clone())).collect();
        files.sort_unstable();
        files.into_iter().map(|file| file.1).collect()
    }
}

/// A [`Position`](super::Position) whose file is a number. The default is no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// Finds the lines of places, quickly if each is near the last.
pub struct LineFinder<'a> {
    sources: &'a Sources,
    inclusion: Option<&'a Inclusion>,
    /// The macro expansion that held the last place to be in one.
    expansion: u32,
}

impl<'a> LineFinder<'a> {
    pub fn new(sources: &'a Sources) -> LineFinder<'a> {
        LineFinder { sources, inclusion: None, expansion: 0 }
    }

    pub fn find(&mut self, loc: Loc) -> Line {
        let loc = self.use_site(loc);
        let holds =
            |inclusion: &&Inclusion| loc.0.wrapping_sub(inclusion.start) as usize <= inclusion.file.text().len();
        self.inclusion = self.inclusion.filter(holds).or_else(|| Some(self.sources.inclusion_at(loc)?.0));
        let Some(inclusion) = self.inclusion else { return Line::default() };
        let offset = loc.0 - inclusion.start;
        let (line, line_start) = inclusion.file.line_at(offset);
        let (file, delta) =
            inclusion.line_mark(offset).map_or((inclusion.number, 0), |mark| (mark.number, mark.line_delta));
        Line { file, line: line.wrapping_add(delta), column: offset - line_start + 1 }
    }

    /// As `Sources::use_site`, but it looks first beside the last expansion.
    fn use_site(&mut self, mut loc: Loc) -> Loc {
        const NEAR: u32 = 8;
        let expansions = &self.sources.expansions;
        while loc.is_in_macro() {
            let has_begun = |&index: &u32| index < expansions.len() && expansions[index].start <= loc.0;
            let first = self.expansion.saturating_sub(NEAR);
            self.expansion = match has_begun(&first) && !has_begun(&(first + 2 * NEAR)) {
                true => first + (first + 1..first + 2 * NEAR).take_while(has_begun).count() as u32,
                false => expansions.partition_point(|expansion| expansion.start <= loc.0) - 1,
            };
            loc = expansions[self.expansion].used_at;
        }
        loc
    }
}
