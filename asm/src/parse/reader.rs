//! Takes source text a statement at a time: labels, assignments, directives, macros and instructions.
//!
//! An include, a macro or a repetition is read by a recursive call on its own text.

use super::macros::Macro;
use super::sources::{Sources, Text};
use super::{
    Handler, Parser, Source, SourceOptions, State, cfi, conditions, darwin, data, loc, macros, sections, symbols,
};
use crate::assembly::{Assembly, Report, SectionId};
use crate::{Diagnostic, Isa, NameMap, Origin, Result, show};
use hashbrown::HashMap;
use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;

/// How deep includes, macros and repetitions may nest.
const MAX_NESTING: u32 = 200;
/// How much text they may make in all.
pub(super) const MAX_EXPANSION: u64 = rcc_files::size_limit(256 << 20);
/// How much memory the contents, symbols and relocations of that text may take.
const MAX_PRODUCT: u64 = rcc_files::size_limit(1 << 30);
/// What each expansion counts for beside its text, so that empty ones are not free.
const EXPANSION_OVERHEAD: u64 = 16;

/// Binary files that macros include count for this fraction of their size, as they are not parsed.
const REREAD_DISCOUNT: u64 = 16;

/// The function of a directive that steers the reading itself.
pub(super) type Control = for<'s> fn(&mut Reader<'s>, &mut Parser, Sites) -> Result<()>;

#[derive(Clone, Copy)]
enum Directive {
    Plain(Handler),
    Control(Control),
}

static DIRECTIVES: LazyLock<NameMap<Directive>> = LazyLock::new(|| {
    let plain =
        [data::DIRECTIVES, sections::DIRECTIVES, symbols::DIRECTIVES, cfi::DIRECTIVES, loc::DIRECTIVES, MESSAGES];
    let control = [conditions::DIRECTIVES, macros::DIRECTIVES, FILES];
    let plain = plain.into_iter().flatten().map(|&(name, handler)| (name, Directive::Plain(handler)));
    plain.chain(control.into_iter().flatten().map(|&(name, control)| (name, Directive::Control(control)))).collect()
});

const FILES: &[(&str, Control)] = &[
    (".include", |reader, p, _| reader.include(p)),
    (".incbin", |reader, p, _| reader.include_binary(p)),
    (".end", |reader, _, _| {
        reader.unwind = Some(Unwind::All);
        Ok(())
    }),
];

const MESSAGES: &[(&str, Handler)] = &[
    (".err", |_, _| Err(".err was reached".into())),
    (".error", |p, _| Err(message(p, ".error was reached")?.into())),
    (".warning", |p, _| message(p, ".warning was reached").map(|text| p.warn(text))),
    (".print", |p, _| message(p, "").map(|text| p.warn(text))),
    // These shape a listing, or are hints that an object is right without.
    (".list", ignore),
    (".nolist", ignore),
    (".eject", ignore),
    (".title", ignore),
    (".sbttl", ignore),
    (".psize", ignore),
    (".extern", ignore),
    (".func", ignore),
    (".endfunc", ignore),
    (".addrsig", ignore),
    (".addrsig_sym", ignore),
    (".cg_profile", ignore),
];

pub(super) fn ignore(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    p.rest_of_statement();
    Ok(())
}

fn message(p: &mut Parser, default: &str) -> Result<String> {
    Ok(if p.at_end() { default.to_owned() } else { String::from_utf8_lossy(&p.string()?).into_owned() })
}

/// How the offsets in a text become sites.
#[derive(Clone, Copy)]
pub(super) enum Sites {
    /// The text is part of a source, from this site on.
    From(u32),
    /// The text was made by the statement at this site.
    All(u32),
}

impl Sites {
    #[inline]
    pub fn at(self, offset: usize) -> u32 {
        match self {
            Sites::From(first) => first + offset as u32,
            Sites::All(site) => site,
        }
    }

    pub fn skip(self, offset: usize) -> Sites {
        match self {
            Sites::From(_) => Sites::From(self.at(offset)),
            Sites::All(_) => self,
        }
    }
}

/// Why the texts being read are left early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unwind {
    Macro,
    All,
}

pub(crate) struct Reader<'s> {
    pub isa: Box<dyn Isa>,
    options: &'s SourceOptions,
    /// Lent to the parser while a text is being read.
    state: State,
    sources: Sources<'s>,
    pub(super) macros: HashMap<Vec<u8>, Rc<Macro>>,
    /// The count of macro expansions, for `\@`.
    pub(super) invocations: u64,
    pub(super) open_macros: u32,
    /// The site of each conditional whose chosen part is being read.
    pub(super) open_conditions: Vec<u32>,
    pub(super) unwind: Option<Unwind>,
    nesting: u32,
    pub(super) expanded: u64,
    /// The memory that nested text has filled, and the section and footprint when that was last noted.
    produced: u64,
    noted: (SectionId, usize),
}

impl<'s> Reader<'s> {
    pub(super) fn new(options: &'s SourceOptions) -> Result<Reader<'s>> {
        Ok(Reader {
            isa: options.isa.isa()?,
            options,
            state: State::default(),
            sources: Sources::default(),
            macros: HashMap::new(),
            invocations: 0,
            open_macros: 0,
            open_conditions: Vec::new(),
            unwind: None,
            nesting: 0,
            expanded: 0,
            produced: 0,
            noted: (SectionId::TEXT, 0),
        })
    }

    pub(super) fn read_source(&mut self, asm: &mut Assembly, source: Source<'s>) -> Result<()> {
        let origin = Origin::Line { file: source.name.to_owned(), line: 1 };
        let text = match plain_text(source.name, source.text)? {
            Cow::Borrowed(text) => Text::Borrowed(text),
            Cow::Owned(text) => Text::Shared(Rc::new(text)),
        };
        self.read_outermost(asm, text, vec![(0, origin)])
    }

    /// Reads text from the compiler. Each tag governs the text from its offset on.
    pub fn read_tagged(&mut self, asm: &mut Assembly, text: Vec<u8>, tags: &[(usize, u32)]) -> Result<()> {
        let markers = tags.iter().map(|&(offset, tag)| (offset, Origin::Tag(tag))).collect();
        self.read_outermost(asm, Text::Shared(Rc::new(text)), markers)
    }

    fn read_outermost(&mut self, asm: &mut Assembly, text: Text<'s>, markers: Vec<(usize, Origin)>) -> Result<()> {
        let mut state = std::mem::take(&mut self.state);
        let result = self.read_file(asm, &mut state, text, markers);
        self.state = state;
        asm.site = 0;
        result
    }

    fn read_file(
        &mut self,
        asm: &mut Assembly,
        state: &mut State,
        text: Text<'s>,
        markers: Vec<(usize, Origin)>,
    ) -> Result<()> {
        let sites = Sites::From(self.sources.add(text.clone(), markers)?);
        self.statements(&mut Parser::new(&text, asm, state), sites);
        Ok(())
    }

    /// Reports what the source left open.
    pub(super) fn end(&mut self, asm: &mut Assembly) {
        if self.unwind.is_some() && asm.has_errors() {
            return;
        }
        if let (Some(&site), None) = (self.open_conditions.last(), self.unwind) {
            asm.error(site, "the conditional has no .endif");
        }
        for frame in &self.state.open_frames {
            asm.error(frame.site, ".cfi_startproc has no .cfi_endproc");
        }
        for (number, label) in &self.state.local_labels {
            if let Some((_, site)) = label.next {
                asm.error(site, format!("no label '{number}:' comes after this"));
            }
        }
    }

    pub(super) fn diagnostics(&mut self, mut reports: Vec<Report>) -> Vec<Diagnostic> {
        reports.sort_by_key(|report| report.site);
        reports.dedup_by(|later, earlier| (later.site, &later.message) == (earlier.site, &earlier.message));
        let diagnostic =
            |Report { site, severity, message }| Diagnostic { severity, origin: self.sources.origin(site), message };
        reports.into_iter().map(diagnostic).collect()
    }

    fn statements(&mut self, p: &mut Parser, sites: Sites) {
        while p.at < p.text.len() && self.unwind.is_none() {
            if p.at_end() {
                p.next_statement();
                continue;
            }
            let site = sites.at(p.at);
            p.asm.site = site;
            let result = self.statement(p, sites);
            if let Err(error) = if self.nesting > 0 { self.note_product(p.asm).and(result) } else { result } {
                p.asm.error(site, error);
                p.rest_of_statement();
                if p.asm.is_hopeless() {
                    self.unwind = Some(Unwind::All);
                }
            }
        }
    }

    /// Reads one label, or one statement up to its end.
    #[inline]
    fn statement(&mut self, p: &mut Parser, sites: Sites) -> Result<()> {
        let start = p.mark();
        let word = p.word();
        match (word, p.peek()) {
            (b"", b'#') => return self.line_marker(p, sites),
            (b"", b'"') => {
                let symbol = p.symbol()?;
                if p.eat(b':') {
                    return p.asm.define(symbol);
                }
                p.reset(start);
                symbols::assignment(p, &*self.isa)?;
            }
            (b"", b'/') if self.isa.info().arch == crate::Arch::X86_64 => p.skip_line(),
            // On x86 a statement may open with a hint such as `{disp32}`.
            (b"", b'{') => self.instruction(word, p)?,
            (b"", _) => return Err(p.expected("a label, directive or instruction")),
            ([first, ..], b':') => {
                p.advance(1);
                if first.is_ascii_digit() {
                    return p.define_local_label(word);
                }
                let symbol = p.asm.symbols.intern(word);
                return p.asm.define(symbol);
            }
            (_, b'=') => {
                p.reset(start);
                symbols::assignment(p, &*self.isa)?;
            }
            ([b'.', ..], _)
                if p.is_darwin()
                    && let Some(handler) = darwin::DIRECTIVES.get(word) =>
            {
                handler(p, &*self.isa)?
            }
            ([b'.', ..], _) => match DIRECTIVES.get(word) {
                Some(Directive::Plain(handler)) => handler(p, &*self.isa)?,
                Some(Directive::Control(control)) => control(self, p, sites)?,
                None if self.try_macro(word, p)? || self.isa.directive(&word.to_ascii_lowercase(), p)? => {}
                None => return Err(format!("unknown directive '{}'", show(word)).into()),
            },
            _ if !self.macros.is_empty() && self.try_macro(word, p)? => {}
            _ => self.instruction(word, p)?,
        }
        if p.at_end() { Ok(()) } else { Err(p.expected("the end of the statement")) }
    }

    #[inline]
    fn instruction(&mut self, mnemonic: &[u8], p: &mut Parser) -> Result<()> {
        if self.options.debug
            && !p.state.has_numbered_file
            && let Some((Origin::Line { file, line }, newlines)) = self.sources.locate(p.asm.site)
        {
            loc::describe_source_line(p, file.as_bytes(), line.saturating_add(newlines));
        }
        self.isa.assemble(mnemonic, p)
    }

    /// `# 12 "file"`, which the preprocessor leaves; any other line that starts with `#` is a comment.
    fn line_marker(&mut self, p: &mut Parser, sites: Sites) -> Result<()> {
        let start = p.mark();
        p.advance(1);
        let line = str::from_utf8(p.word()).ok().and_then(|digits| digits.parse().ok());
        let name = if p.peek() == b'"' { p.string().ok() } else { None };
        p.reset(start);
        p.skip_line();
        if let (Some(line), Some(name), Sites::From(_)) = (line, name, sites) {
            let name = (!name.is_empty()).then(|| String::from_utf8_lossy(&name).into_owned());
            self.sources.mark(sites.at(p.at + 1), name, line);
        }
        Ok(())
    }

    /// Reads the text that the statement at the cursor stands for.
    pub(super) fn read_nested(&mut self, p: &mut Parser, text: &[u8], sites: Sites) -> Result<()> {
        self.nest(p, text.len(), |reader, p| {
            reader.statements(&mut Parser::new(text, p.asm, p.state), sites);
            Ok(())
        })
    }

    fn nest(
        &mut self,
        p: &mut Parser,
        len: usize,
        read: impl FnOnce(&mut Self, &mut Parser) -> Result<()>,
    ) -> Result<()> {
        self.afford(1, len)?;
        if self.nesting == MAX_NESTING {
            self.unwind = Some(Unwind::All);
            return Err(format!("macros, repetitions and includes nest more than {MAX_NESTING} deep").into());
        }
        self.expanded += len as u64 + EXPANSION_OVERHEAD;
        self.noted = (p.asm.current, p.asm.footprint(p.asm.current));
        self.nesting += 1;
        let site = p.asm.site;
        let result = read(self, p);
        p.asm.site = site;
        self.nesting -= 1;
        result
    }

    /// Counts what the last statement of a nested text has added. A few bytes of text can add far more.
    fn note_product(&mut self, asm: &Assembly) -> Result<()> {
        let (section, before) = std::mem::replace(&mut self.noted, (asm.current, asm.footprint(asm.current)));
        self.produced += asm.footprint(section).saturating_sub(before) as u64;
        if self.produced > MAX_PRODUCT && self.unwind != Some(Unwind::All) {
            self.unwind = Some(Unwind::All);
            return Err(
                "macros, repetitions and includes make more than 1 GiB of contents, symbols and relocations".into()
            );
        }
        Ok(())
    }

    /// Checks that `count` expansions of `len` bytes stay within the limit.
    pub(super) fn afford(&mut self, count: u64, len: usize) -> Result<()> {
        if count.saturating_mul(len as u64 + EXPANSION_OVERHEAD).saturating_add(self.expanded) > MAX_EXPANSION {
            self.unwind = Some(Unwind::All);
            return Err(
                format!("macros, repetitions and includes make more than {} MiB of text", MAX_EXPANSION >> 20).into()
            );
        }
        Ok(())
    }

    fn include(&mut self, p: &mut Parser) -> Result<()> {
        let (path, bytes) = self.load(p)?;
        let file = path.display().to_string();
        let text = plain_text(&file, &bytes)?.into_owned();
        let origin = Origin::Line { file, line: 1 };
        self.nest(p, text.len(), |reader, p| {
            reader.read_file(p.asm, p.state, Text::Shared(Rc::new(text)), vec![(0, origin)])
        })
    }

    /// `.incbin "file" [, skip [, count]]`
    fn include_binary(&mut self, p: &mut Parser) -> Result<()> {
        let (_, bytes) = self.load(p)?;
        if self.nesting > 0 {
            self.afford(0, 0)?;
            self.expanded += bytes.len() as u64 / REREAD_DISCOUNT;
        }
        let len = bytes.len() as i64;
        let skip = if p.eat(b',') && p.peek() != b',' { p.constant_in(0..=len, "the bytes to skip")? } else { 0 };
        let count = if p.eat(b',') { p.constant_in(0..=len - skip, "the bytes to take")? } else { len - skip };
        data::check_room(p, count as u64)?;
        p.asm.data().bytes(&bytes[skip as usize..][..count as usize]);
        Ok(())
    }

    /// Reads the file whose quoted name comes next.
    fn load(&self, p: &mut Parser) -> Result<(PathBuf, rcc_files::Contents)> {
        let name = p.string()?;
        let name = str::from_utf8(&name).map_err(|_| "the file's name is not UTF-8")?;
        let mut places =
            std::iter::once(PathBuf::from(name)).chain(self.options.include_dirs.iter().map(|dir| dir.join(name)));
        let path = places.find(|path| path.is_file()).ok_or_else(|| format!("cannot find the file '{name}'"))?;
        if path.metadata().is_ok_and(|metadata| metadata.len() > crate::assembly::MAX_SECTION_SIZE) {
            return Err(format!("'{name}' is larger than the limit of 2 GiB").into());
        }
        let bytes = rcc_files::read(&path).map_err(|error| format!("cannot read '{}': {error}", path.display()))?;
        Ok((path, bytes))
    }
}

fn plain_text<'t>(file: &str, bytes: &'t [u8]) -> Result<Cow<'t, [u8]>> {
    rcc_files::plain_text(bytes).map_err(|why| format!("{file}: {why}").into())
}

/// Skips the rest of this statement, then finds the next that starts with a directive, and takes its
/// name. Gives that and the offset at which it starts.
pub(super) fn next_directive<'a>(p: &mut Parser<'a>) -> Option<(&'a [u8], usize)> {
    p.rest_of_statement();
    while p.at < p.text.len() {
        let start = p.at;
        let word = p.word();
        match (word, p.peek()) {
            (b"", super::END) => p.next_statement(),
            ([_, ..], b':') => p.advance(1),
            (b"", b'#') => p.skip_line(),
            ([b'.', ..], _) => return Some((word, start)),
            _ => _ = p.rest_of_statement(),
        }
    }
    None
}
