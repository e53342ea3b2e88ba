//! `#include` (C17 6.10.2): the search for a header, and the stack of open files.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use hashbrown::{HashMap, HashSet};
use rcc_files::size_limit;

use super::directive::Directive;
use super::messages::*;
use super::options::{Dependency, EmbeddedDir, IncludeDir, Options};
use super::{Input, Preprocessor};
use crate::append_vec::AppendVec;
use crate::lex::Lexer;
use crate::name::Name;
use crate::source::{File, FileCache, Identity, Inclusion, Loc};
use crate::token::{Tk, Token, flag};

const MAX_DEPTH: usize = 200;
const MAX_INCLUSIONS: u32 = size_limit(1_000_000) as u32;
const MAX_REPEATED_TEXT: u64 = size_limit(256 << 20);

pub(super) struct Headers<'a> {
    cache: &'a FileCache,
    /// The folders for `"name"`; those for `<name>` are the ones from `first_angled` on.
    path: Vec<Dir<'a>>,
    first_angled: usize,
    first_system: usize,
    /// Each file entered so far, and what keeps it from being entered again.
    entered: HashMap<Identity, Guard>,
    embedded: HashMap<usize, Arc<File>>,
    pub dependencies: Vec<Dependency>,
    listed: HashSet<OsString>,
    next_loc: u32,
    /// The bytes of the files that were entered again.
    repeated: u64,
}

#[derive(Clone, Copy)]
enum Dir<'a> {
    Disk(&'a Path),
    Embedded(EmbeddedDir),
    Frameworks(&'a Path),
}

#[derive(Clone, Copy)]
enum Guard {
    None,
    Macro(Name),
    Once,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    FromStart,
    /// `#include_next`: after the folder that the current file came from.
    Next,
    /// `#import`: only if the file has never been entered.
    Once,
}

pub(super) struct HeaderName {
    pub path: PathBuf,
    pub is_angled: bool,
    pub loc: Loc,
}

/// A file, and how it was come by.
pub(super) struct Found {
    file: Arc<File>,
    path: PathBuf,
    origin: Origin,
    is_main: bool,
}

#[derive(Clone, Copy, Default)]
struct Origin {
    /// Where in the search path `#include_next` goes on; `None` for a file that was not searched for.
    next_dir: Option<usize>,
    embedded_in: Option<EmbeddedDir>,
    is_system: bool,
}

pub(super) struct OpenFile<'a> {
    pub inclusion: &'a Inclusion,
    pub path: PathBuf,
    origin: Origin,
    /// The includer's lexer, to go back to.
    resume: Lexer<'a>,
    pub outer_conditionals: usize,
    pub first_token: Loc,
    /// An offset whose line number is known, and that number.
    counted: (usize, u32),
}

impl Found {
    pub fn text(name: &str, bytes: &[u8]) -> Found {
        Found { file: Arc::new(File::from_bytes(bytes)), path: name.into(), origin: Origin::default(), is_main: false }
    }
}

impl OpenFile<'_> {
    /// The line that holds `offset`, counted from the last one asked for, so that no table is needed.
    pub fn physical_line(&mut self, offset: usize) -> u32 {
        let (text, (known, line)) = (self.inclusion.file.padded_text(), self.counted);
        let between = memchr::memchr_iter(b'\n', &text[known.min(offset)..known.max(offset)]).count() as u32;
        self.counted = (offset, if offset < known { line - between } else { line + between });
        self.counted.1
    }
}

impl<'a> Headers<'a> {
    pub fn new(options: &'a Options, cache: &'a FileCache) -> Headers<'a> {
        let system: Vec<Dir<'a>> = (options.system_dirs.iter())
            .map(|dir| match dir {
                IncludeDir::Disk(path) => Dir::Disk(path),
                IncludeDir::Embedded(dir) => Dir::Embedded(*dir),
                IncludeDir::Frameworks(path) => Dir::Frameworks(path),
            })
            .collect();
        let holds =
            |dirs: &[Dir<'_>], path: &Path| dirs.iter().any(|dir| matches!(dir, Dir::Disk(other) if *other == path));
        // As in gcc, a folder is searched once, and a system folder keeps its place even if `-I` names it.
        let mut path: Vec<Dir<'a>> = options.quote_dirs.iter().map(|dir| Dir::Disk(dir)).collect();
        let first_angled = path.len();
        for dir in &options.user_dirs {
            if !holds(&path[first_angled..], dir) && !holds(&system, dir) {
                path.push(Dir::Disk(dir));
            }
        }
        let first_system = path.len();
        for dir in system {
            if !matches!(dir, Dir::Disk(dir) if holds(&path[first_system..], dir)) {
                path.push(dir);
            }
        }
        let (entered, embedded, dependencies, listed) = Default::default();
        let next_loc = Loc::COMMAND_LINE.0 + 1;
        Headers {
            cache,
            path,
            first_angled,
            first_system,
            entered,
            embedded,
            dependencies,
            listed,
            next_loc,
            repeated: 0,
        }
    }

    pub fn depend_on(&mut self, path: &Path, is_system: bool) {
        let path =
            if path.as_os_str().as_bytes().starts_with(b"./") { path.strip_prefix(".").unwrap_or(path) } else { path };
        if !self.listed.contains(path.as_os_str()) {
            self.listed.insert(path.into());
            self.dependencies.push(Dependency { path: path.to_owned(), is_system });
        }
    }

    fn look_in(
        &mut self,
        dir: Dir<'_>,
        name: &Path,
        origin: Origin,
    ) -> Result<Option<Found>, (PathBuf, std::io::Error)> {
        let (file, path, embedded_in) = match dir {
            Dir::Disk(dir) => {
                let mut path = PathBuf::with_capacity(dir.as_os_str().len() + name.as_os_str().len() + 1);
                path.extend([dir, name]);
                match self.cache.get(&path) {
                    Ok(Some(file)) => (file, path, None),
                    Ok(None) => return Ok(None),
                    Err(error) => return Err((path, error)),
                }
            }
            Dir::Frameworks(dir) => {
                let mut parts = name.iter();
                let headers =
                    dir.join(parts.next().unwrap_or_default()).with_added_extension("framework").join("Headers");
                return self.look_in(Dir::Disk(&headers), parts.as_path(), origin);
            }
            Dir::Embedded(dir) => {
                let Some(bytes) = name.to_str().and_then(dir.get) else { return Ok(None) };
                let file =
                    self.embedded.entry(bytes.as_ptr().addr()).or_insert_with(|| Arc::new(File::from_bytes(bytes)));
                (file.clone(), Path::new(dir.name).join(name), Some(dir))
            }
        };
        Ok(Some(Found { file, path, origin: Origin { embedded_in, ..origin }, is_main: false }))
    }
}

impl<'a> Preprocessor<'a> {
    pub(super) fn include(&mut self, directive: Directive<'_>, search: Search) {
        let Some((name, rest)) = self.header_name(directive) else { return };
        if let Some(extra) = rest.first() {
            self.cx.report(&EXTRA_TOKENS, extra.loc).arg(directive);
        }
        self.expander.recycle(rest);
        let Some(found) = self.require_header(&name, search) else { return };
        let is_spent = match self.headers.entered.get(&found.file.identity) {
            None => false,
            Some(_) if search == Search::Once => true,
            Some(Guard::None) => false,
            Some(Guard::Macro(guard)) => self.names.macro_id(*guard) != 0,
            Some(Guard::Once) => true,
        };
        if search == Search::Once {
            self.headers.entered.insert(found.file.identity, Guard::Once);
        }
        if self.open_files.len() >= MAX_DEPTH && !is_spent {
            self.fatal(&INCLUDE_TOO_DEEP, name.loc).arg(MAX_DEPTH).hint("a header that includes itself needs a guard");
        } else if !is_spent {
            self.enter_file(found, name.loc);
        }
    }

    /// Reads the line of an `#include` or `#embed`: the name, and the tokens after it.
    pub(super) fn header_name(&mut self, directive: Directive<'_>) -> Option<(HeaderName, Vec<Token>)> {
        self.lexer.skip_blanks(self.cx);
        let loc = self.lexer.loc();
        let (name, rest) = match self.lexer.header_name() {
            Some(text) => (HeaderName::new(&text, loc), self.rest_of_line()),
            None => {
                let mut tokens = self.expanded_rest_of_line();
                (self.take_header_name(&mut tokens).map(|name| HeaderName { loc, ..name }), tokens)
            }
        };
        if name.is_none() {
            self.cx.report(&EXPECTED_HEADER_NAME, loc).arg(format_args!("#{}", directive));
        }
        Some((name?, rest))
    }

    /// Removes a string literal, or the tokens from `<` to `>`, from the front of `tokens`.
    pub(super) fn take_header_name(&self, tokens: &mut Vec<Token>) -> Option<HeaderName> {
        let first = *tokens.first()?;
        let last = if first.kind == Tk::Lt { tokens.iter().position(|token| token.kind == Tk::Gt)? } else { 0 };
        // How the tokens join is ours to define (C17 6.10.2p4). As in gcc, `< DIR NAME >` has no space in it.
        for index in 1..=last {
            if !(tokens[index - 1].kind.is_word() && tokens[index].kind.is_word()) {
                tokens[index].flags &= !flag::SPACE;
            }
        }
        let text = self.text_of(&tokens[..=last]);
        tokens.drain(..=last);
        HeaderName::new(&text, first.loc)
    }

    fn require_header(&mut self, name: &HeaderName, search: Search) -> Option<Found> {
        let found = self.find_header(name, search);
        match &found {
            Some(found) if found.origin.embedded_in.is_none() => {
                self.headers.depend_on(&found.path, found.origin.is_system)
            }
            Some(_) => {}
            None if self.options.missing_headers_are_generated => self.headers.depend_on(&name.path, false),
            None if self.stopped => {}
            None => {
                let quoted = HeaderName { path: name.path.clone(), is_angled: false, loc: name.loc };
                let is_beside = name.is_angled && self.find_header(&quoted, search).is_some();
                let report = self.fatal(&NOT_FOUND, name.loc).arg(name.path.display());
                if is_beside {
                    report.hint(format_args!("it is found with quotes: #include \"{}\"", name.path.display()));
                } else if let Some(hint) = self.options.missing_header_hint.as_ref().filter(|_| name.is_angled) {
                    report.hint(hint);
                }
            }
        }
        found
    }

    pub(super) fn find_header(&mut self, name: &HeaderName, search: Search) -> Option<Found> {
        self.search(name, search).unwrap_or_else(|(path, error)| {
            self.fatal(&CANNOT_READ, name.loc).arg(path.display()).arg(describe(&error));
            None
        })
    }

    fn search(&mut self, name: &HeaderName, search: Search) -> Result<Option<Found>, (PathBuf, std::io::Error)> {
        let (headers, current) = (&mut self.headers, self.open_files.last());
        let from = current.map_or(Origin::default(), |file| file.origin);
        let in_system = current.is_some_and(|file| file.inclusion.is_system(self.lexer.pos as u32));
        if name.path.is_absolute() {
            return headers.look_in(
                Dir::Disk(Path::new("")),
                &name.path,
                Origin { is_system: in_system, ..Origin::default() },
            );
        }
        let next = from.next_dir.filter(|_| search == Search::Next);
        if !name.is_angled && next.is_none() {
            let beside = current.and_then(|file| file.path.parent()).unwrap_or(Path::new(""));
            let origin = Origin { next_dir: Some(0), embedded_in: None, is_system: in_system };
            let found = match from.embedded_in {
                Some(dir) => {
                    let relative = beside.strip_prefix(dir.name).unwrap_or(beside).join(&name.path);
                    headers.look_in(Dir::Embedded(dir), &relative, Origin { next_dir: from.next_dir, ..origin })?
                }
                None => headers.look_in(Dir::Disk(beside), &name.path, origin)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        for index in next.unwrap_or(if name.is_angled { headers.first_angled } else { 0 })..headers.path.len() {
            let is_system = in_system || index >= headers.first_system;
            let origin = Origin { next_dir: Some(index + 1), embedded_in: None, is_system };
            if let Some(found) = headers.look_in(headers.path[index], &name.path, origin)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub(super) fn find_forced_include(&mut self, path: &Path) -> Option<Found> {
        self.require_header(&HeaderName { path: path.to_owned(), is_angled: false, loc: Loc::NONE }, Search::FromStart)
    }

    pub(super) fn read_main_file(&mut self, input: Input<'_>) -> Option<Found> {
        let found = match input {
            Input::Text { name, bytes } => Found::text(name, bytes),
            Input::File(path) => {
                let file = File::read(path);
                let file =
                    file.map_err(|e| _ = self.fatal(&CANNOT_READ, Loc::NONE).arg(path.display()).arg(describe(&e)));
                self.headers.depend_on(path, false);
                Found { file: Arc::new(file.ok()?), path: path.to_owned(), origin: Origin::default(), is_main: true }
            }
        };
        self.builtins.base_file = found.path.to_string_lossy().into_owned();
        self.print_opening_marker();
        Some(Found { is_main: true, ..found })
    }

    /// Gives a text its locations.
    pub(super) fn add_inclusion(&mut self, found: &Found, included_at: Loc) -> Option<(&'a Inclusion, Lexer<'a>)> {
        let converts_trigraphs = self.cx.lang.has_trigraphs() && !self.options.preprocessed;
        let file = converts_trigraphs.then(|| found.file.without_trigraphs()).flatten();
        let file = file.map_or_else(|| found.file.clone(), Arc::new);
        let (inclusions, start) = (&self.cx.sources.inclusions, self.headers.next_loc);
        let end = u64::from(start) + file.text().len() as u64 + 1;
        if file.is_wide_text() {
            self.fatal(&WIDE_TEXT, included_at).arg(found.path.display());
        } else if end >= Loc::FIRST_IN_MACRO.into() || inclusions.len() >= MAX_INCLUSIONS {
            self.fatal(&TOO_MUCH_SOURCE, included_at);
        }
        if self.stopped {
            return None;
        }
        self.headers.next_loc = end as u32;
        let system_from = AtomicU32::new(if found.origin.is_system { 0 } else { u32::MAX });
        let (path, line_marks) = (Box::<str>::from(found.path.to_string_lossy()), AppendVec::default());
        let number = self.cx.sources.file_number(&path);
        let inclusion =
            &inclusions[inclusions.push(Inclusion { file, path, number, start, included_at, system_from, line_marks })];
        Some((inclusion, Lexer::new(inclusion.file.padded_text(), Loc(start))))
    }

    pub(super) fn enter_file(&mut self, found: Found, included_at: Loc) {
        self.print_up_to(included_at);
        if self.headers.entered.contains_key(&found.file.identity) {
            self.headers.repeated += found.file.text().len() as u64;
            if self.headers.repeated > MAX_REPEATED_TEXT {
                self.fatal(&TOO_MUCH_REPEATED, included_at).arg(MAX_REPEATED_TEXT >> 20);
            }
        }
        let Some((inclusion, lexer)) = self.add_inclusion(&found, included_at) else { return };
        self.headers.entered.entry(found.file.identity).or_insert(Guard::None);
        self.open_files.push(OpenFile {
            inclusion,
            path: found.path,
            origin: found.origin,
            resume: std::mem::replace(&mut self.lexer, lexer),
            outer_conditionals: self.conditionals.len(),
            first_token: { lexer }.next(&mut self.names).loc,
            counted: (0, 1),
        });
        self.lexer.keeps_comments = self.printer.as_ref().is_some_and(|printer| printer.options.comments);
        self.print_line_marker(0, if self.open_files.len() > 1 { " 1" } else { "" });
    }

    /// At the end of a file, goes on with its includer or the next file. False if there is neither.
    pub(super) fn leave_file(&mut self) -> bool {
        if let Some(file) = self.open_files.pop() {
            self.close_conditionals(file.outer_conditionals);
            if !self.open_files.is_empty() {
                self.lexer = file.resume;
                self.print_line_marker(self.lexer.pos + 1, " 2");
                return true;
            }
        }
        let Some(found) = self.waiting_files.pop_front() else { return false };
        if !matches!(self.headers.entered.get(&found.file.identity), Some(Guard::Once)) || found.is_main {
            let included_at = if found.is_main { Loc::NONE } else { Loc::COMMAND_LINE };
            self.enter_file(found, included_at);
        }
        true
    }

    /// Notes that the current file is wholly inside `#ifndef name`.
    pub(super) fn note_guard(&mut self, name: Name) {
        let identity = self.open_files.last().map(|file| file.inclusion.file.identity);
        if let Some(guard @ Guard::None) = identity.and_then(|identity| self.headers.entered.get_mut(&identity)) {
            *guard = Guard::Macro(name);
        }
    }

    pub(super) fn include_only_once(&mut self) {
        self.headers.entered.extend(self.open_files.last().map(|file| (file.inclusion.file.identity, Guard::Once)));
    }
}

impl HeaderName {
    fn new(text: &[u8], loc: Loc) -> Option<HeaderName> {
        let ([b'<', name @ .., b'>'] | [b'"', name @ .., b'"']) = text else { return None };
        (!name.is_empty()).then(|| HeaderName { path: OsStr::from_bytes(name).into(), is_angled: text[0] == b'<', loc })
    }
}

/// The system's words for an error, without Rust's "(os error N)".
pub(super) fn describe(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}
