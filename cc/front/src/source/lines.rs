//! Files, lines and columns in bulk, for a line table.
//!
//! Files are numbered as the preprocessor meets them, so the numbers do not depend on who asks first.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::{Inclusion, Loc, Sources};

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
    /// The physical line of the last place.
    line: usize,
}

impl<'a> LineFinder<'a> {
    pub fn new(sources: &'a Sources) -> LineFinder<'a> {
        LineFinder { sources, inclusion: None, line: 0 }
    }

    pub fn find(&mut self, loc: Loc) -> Line {
        const NEAR: usize = 16;
        let loc = self.sources.use_site(loc);
        let holds =
            |inclusion: &&Inclusion| loc.0.wrapping_sub(inclusion.start) as usize <= inclusion.file.text().len();
        self.inclusion = self.inclusion.filter(holds).or_else(|| Some(self.sources.inclusion_at(loc)?.0));
        let Some(inclusion) = self.inclusion else { return Line::default() };
        let (offset, starts) = (loc.0 - inclusion.start, inclusion.file.line_starts());
        let near = self.line.saturating_sub(NEAR)..self.line + NEAR;
        let range = match starts.get(near.clone()) {
            Some(&[first, .., last]) if (first..last).contains(&offset) => near,
            _ => 0..starts.len(),
        };
        self.line = range.start + starts[range].partition_point(|&start| start <= offset);
        let (file, delta) =
            inclusion.line_mark(offset).map_or((inclusion.number, 0), |mark| (mark.number, mark.line_delta));
        Line { file, line: (self.line as u32).wrapping_add(delta), column: offset - starts[self.line - 1] + 1 }
    }
}
