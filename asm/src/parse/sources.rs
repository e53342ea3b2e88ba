//! The text that has been read, and the way back from a site to a line.
//!
//! A *site* is an offset into all sources laid end to end. Nothing counts lines until a diagnostic
//! or a row of debug information needs one.

use crate::{Origin, Result};
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Text<'s> {
    Borrowed(&'s [u8]),
    Shared(Rc<Vec<u8>>),
}

impl Deref for Text<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Text::Borrowed(text) => text,
            Text::Shared(text) => text,
        }
    }
}

struct File<'s> {
    first_site: u32,
    text: Text<'s>,
    /// The offsets from which the origin is something new, in order; the first is 0.
    markers: Vec<(usize, Origin)>,
}

#[derive(Default)]
pub(super) struct Sources<'s> {
    files: Vec<File<'s>>,
    /// The site whose line was found last, and the newlines between its marker and it.
    counted: (u32, u32),
}

impl<'s> Sources<'s> {
    /// Adds a text, and gives the site of its first byte.
    pub fn add(&mut self, text: Text<'s>, markers: Vec<(usize, Origin)>) -> Result<u32> {
        let first_site = self.files.last().map_or(1, |file| file.first_site + file.text.len() as u32 + 1);
        if first_site as usize + text.len() >= i32::MAX as usize {
            return Err("the source is longer than the limit of 2 GiB".into());
        }
        self.files.push(File { first_site, text, markers });
        Ok(first_site)
    }

    /// Gives the text from `site` on a new line number and, if there is one, a new file name.
    pub fn mark(&mut self, site: u32, name: Option<String>, line: u32) {
        let Some((index, offset)) = self.find(site) else { return };
        let markers = &mut self.files[index].markers;
        if let Some((last, Origin::Line { file, .. })) = markers.last()
            && *last < offset
        {
            markers.push((offset, Origin::Line { file: name.unwrap_or_else(|| file.clone()), line }));
        }
    }

    pub fn origin(&mut self, site: u32) -> Origin {
        match self.locate(site) {
            Some((Origin::Line { file, line }, newlines)) => {
                Origin::Line { file: file.clone(), line: line.saturating_add(newlines) }
            }
            Some((origin, _)) => origin.clone(),
            None => Origin::Unknown,
        }
    }

    /// The marker that governs `site`, and the number of newlines from there to the site.
    pub fn locate(&mut self, site: u32) -> Option<(&Origin, u32)> {
        let (index, offset) = self.find(site)?;
        let file = &self.files[index];
        let (start, origin) =
            &file.markers[file.markers.partition_point(|marker| marker.0 <= offset).checked_sub(1)?];
        let (last_site, last_newlines) = self.counted;
        let count = |from: usize, to: usize| memchr::memchr_iter(b'\n', &file.text[from..to]).count() as u32;
        let newlines = match last_site.checked_sub(file.first_site).map(|last| last as usize) {
            Some(last) if (*start..=offset).contains(&last) => last_newlines + count(last, offset),
            _ => count(*start, offset),
        };
        self.counted = (site, newlines);
        Some((origin, newlines))
    }

    fn find(&self, site: u32) -> Option<(usize, usize)> {
        let index = self.files.partition_point(|file| file.first_site <= site).checked_sub(1)?;
        let file = &self.files[index];
        Some((index, ((site - file.first_site) as usize).min(file.text.len())))
    }
}
