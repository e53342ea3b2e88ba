//! From the last statement to the object file: layout, then the values of symbols, then the writer.

use super::expr::Distances;
use super::{Assembly, Def, Linear, MAX_SECTION_SIZE, Place, SectionId};
use crate::code::{Code, Fill, Fixup, FixupKind, NO_SYMBOL, Position, Span, SpanKind};
use crate::layout::{leb_size, padding};
use crate::{Arch, Binding, Isa, Reference, SymbolId, SymbolKind, show};
use object::elf;

/// After so many rounds, a LEB128 number that still grows takes its longest form.
const EXACT_LEB_ROUNDS: usize = 16;
const LONGEST_LEB: u64 = 10;

pub(crate) enum Outcome {
    Object(Vec<u8>),
    /// The errors are in `reports`.
    Failed,
    /// Some constants were guessed wrong; read the source again with these.
    Again(Vec<i64>),
}

impl Assembly {
    pub fn finish(&mut self, isa: &dyn Isa, is_last_pass: bool) -> Outcome {
        for section in self.section_list() {
            self.current = section;
            if self.section().is_code() && self.section().code.position() != Position::default() {
                self.section().align_log2 = self.section().align_log2.max(isa.code_section_alignment().ilog2() as u8);
            }
            if let Err(error) = self.flush_pool() {
                self.error(0, error);
            }
        }
        self.join_subsections();
        self.define_section_names();
        if self.info.arch == Arch::Riscv64 {
            self.round_up_code(isa);
        }
        self.lay_out();
        if let Some(better) = self.check_guesses(is_last_pass) {
            return Outcome::Again(better);
        }
        if !self.has_errors() {
            self.flatten(isa);
        }
        if self.has_errors() {
            return Outcome::Failed;
        }
        self.settle_symbols();
        self.write_frames(isa);
        self.write_lines();
        if let Some((name, kind, contents)) = isa.attributes() {
            self.append_to(name, |asm, section, out| {
                asm.sections[section.index()].spec.kind = elf::SectionType(kind);
                out.bytes(&contents);
            });
        }
        if self.darwin.is_some() {
            let object = self.write_macho().map_err(|error| self.error(0, error));
            return object.ok().filter(|_| !self.has_errors()).map_or(Outcome::Failed, Outcome::Object);
        }
        self.resolve_fixups(isa);
        if self.has_errors() { Outcome::Failed } else { Outcome::Object(super::elf::write(self, isa)) }
    }

    pub(super) fn section_list(&self) -> impl Iterator<Item = SectionId> + use<> {
        (0..self.sections.len() as u32).map(SectionId)
    }

    /// Appends each subsection to its section, in order of number, and moves every place in it.
    fn join_subsections(&mut self) {
        let parent = |id: SectionId| self.sections[id.index()].parent.map(|(parent, number)| (parent, number, id));
        let mut subsections: Vec<_> = self.section_list().filter_map(parent).collect();
        if subsections.is_empty() {
            return;
        }
        subsections.sort_unstable();
        let mut moves = vec![None; self.sections.len()];
        for (parent, _, child) in subsections {
            let child_section = &mut self.sections[child.index()];
            let (code, align_log2) = (std::mem::take(&mut child_section.code), child_section.align_log2);
            let section = &mut self.sections[parent.index()];
            section.align_log2 = section.align_log2.max(align_log2);
            let base = section.code.position();
            section.code.bytes(&code.bytes);
            section
                .code
                .fixups
                .extend(code.fixups.iter().map(|fixup| Fixup { offset: fixup.offset + base.offset, ..*fixup }));
            section
                .code
                .spans
                .extend(code.spans.into_iter().map(|span| Span { offset: span.offset + base.offset, ..span }));
            section.code.may_shrink |= code.may_shrink;
            moves[child.index()] = Some(Place { section: parent, position: base });
        }
        let moved = |Place { section, position }: Place| match moves[section.index()] {
            Some(Place { section, position: base }) => Place {
                section,
                position: Position { offset: base.offset + position.offset, spans: base.spans + position.spans },
            },
            None => Place { section, position },
        };
        for id in self.symbols.ids() {
            if let Def::Place(place) = &mut self.symbols[id].def {
                *place = moved(*place);
            }
        }
        self.lines.rows.iter_mut().for_each(|row| row.place = moved(row.place));
        for frame in &mut self.frames.list {
            let events = self.frames.events[frame.events.clone()].iter_mut().map(|event| &mut event.0);
            for position in events.chain([&mut frame.end]) {
                *position = moved(Place { section: frame.start.section, position: *position }).position;
            }
            frame.start = moved(frame.start);
        }
    }

    /// The name of a section is a label at its start, unless something else has that name.
    fn define_section_names(&mut self) {
        for (id, section) in self.section_list().zip(&self.sections).filter(|(_, section)| section.parent.is_none()) {
            let Some(symbol) = self.symbols.find(&section.spec.name) else { continue };
            let symbol = &mut self.symbols[symbol];
            if symbol.def == Def::Undefined && symbol.binding.is_none() {
                (symbol.def, symbol.temporary) =
                    (Def::Place(Place { section: id, position: Position::default() }), true);
            }
        }
    }

    /// Pads each section of code to a multiple of its alignment, as GNU as does for RISC-V.
    fn round_up_code(&mut self, isa: &dyn Isa) {
        let fill = isa.linker_relaxation().map(|_| Fill::ZERO);
        for section in self.sections.iter_mut().filter(|section| section.is_code()) {
            if !section.code.spans.is_empty()
                || padding(section.code.bytes.len() as u64, section.align_log2, u32::MAX) > 0
            {
                section.code.span(0, SpanKind::Align { log2: section.align_log2, fill, max_skip: u32::MAX });
            }
        }
    }

    /// Sizes every span. LEB128 numbers depend on addresses and move them, so they grow until none does.
    fn lay_out(&mut self) {
        self.section_list().for_each(|section| self.relax(section));
        self.number_views();
        for round in 0.. {
            let grown: Vec<_> =
                self.section_list().filter(|&section| self.grow_lebs(section, round >= EXACT_LEB_ROUNDS)).collect();
            if grown.is_empty() {
                break;
            }
            grown.into_iter().for_each(|section| self.relax(section));
        }
    }

    fn relax(&mut self, id: SectionId) {
        let section = &mut self.sections[id.index()];
        let has_atoms = self.darwin.as_ref().is_some_and(|darwin| darwin.has_subsections);
        section.layout.relax(&mut section.code, |target| {
            let Reference::Symbol(symbol) = target else { return None };
            let (place, addend) = self.symbols.fixed_place(symbol)?;
            (place.section == id && (!has_atoms || self.symbols[symbol].temporary)).then_some((place.position, addend))
        });
        section.size = section.layout.address(section.code.position());
    }

    fn grow_lebs(&mut self, section: SectionId, give_up: bool) -> bool {
        let mut spans = std::mem::take(&mut self.sections[section.index()].code.spans);
        let (mut grew, mut is_valid) = (false, true);
        for span in &mut spans {
            let SpanKind::Leb { signed, value } = span.kind else { continue };
            let size = match self.number(value) {
                Ok(_) if give_up => LONGEST_LEB,
                Ok(number) => leb_size(number, signed),
                Err(_) => {
                    is_valid = false;
                    continue;
                }
            };
            grew |= size > span.size;
            span.size = span.size.max(size);
        }
        let section = &mut self.sections[section.index()];
        (section.code.spans, section.has_bad_leb) = (spans, !is_valid);
        grew
    }

    /// The right values of the late constants, if the guesses were wrong and there is time for another pass.
    fn check_guesses(&mut self, is_last_pass: bool) -> Option<Vec<i64>> {
        let values: Vec<_> = self.late_constants.iter().map(|&(value, site)| (self.number(value), site)).collect();
        let guesses = self.guesses.iter().copied().chain(std::iter::repeat(0));
        let wrong = values.iter().zip(guesses).find(|((value, _), guess)| *value.as_ref().unwrap_or(&0) != *guess);
        match wrong.map(|(&(_, site), _)| site) {
            Some(_) if !is_last_pass => return Some(values.into_iter().map(|(value, _)| value.unwrap_or(0)).collect()),
            Some(site) => self.error(site, "the value never settles: it depends on the size of what it makes"),
            None => {}
        }
        // What a statement said about a value that does not exist is noise.
        let failures: Vec<_> = values.into_iter().filter_map(|(value, site)| Some((site, value.err()?))).collect();
        self.reports.retain(|report| failures.iter().all(|failure| failure.0 != report.site));
        self.errors = self.errors.min(self.reports.len());
        failures.into_iter().for_each(|(site, error)| self.error(site, error));
        None
    }

    /// Replaces the spans of each section with their bytes.
    fn flatten(&mut self, isa: &dyn Isa) {
        self.section_list().for_each(|section| self.check_spans(section));
        let total = self.sections.iter().filter(|section| !section.is_zeroed()).map(|section| section.size);
        if total.fold(0, u64::saturating_add) > 2 * MAX_SECTION_SIZE && !self.has_errors() {
            let spans = self.sections.iter().flat_map(|section| &section.code.spans);
            self.error(
                spans.max_by_key(|span| span.size).map_or(0, |span| span.site),
                "the object is larger than the limit of 4 GiB",
            );
        }
        if self.has_errors() {
            return;
        }
        for section in self.sections.iter_mut().filter(|section| section.code.may_shrink) {
            let mut spans = 0;
            for fixup in section.code.fixups.iter().filter(|fixup| matches!(fixup.kind, FixupKind::Shrink(_))) {
                spans += section.code.spans[spans..].iter().take_while(|span| span.offset <= fixup.offset).count();
                let position = Position { offset: fixup.offset, spans: spans as u32 };
                section.shrink_points.push(section.layout.address(position) as u32);
            }
        }
        for id in self.section_list() {
            let section = &self.sections[id.index()];
            if section.code.spans.is_empty() && !section.is_zeroed() {
                continue;
            }
            let mut flat = Code::default();
            if !section.is_zeroed() {
                section.layout.flatten(&section.code, isa, &mut flat, |value| {
                    let known = self.evaluate(value, Distances::Final);
                    match known.as_ref().map(|known| known.as_constant()) {
                        Ok(Some(number)) => (number, None),
                        _ => (self.number(value).unwrap_or(0), Some(value)),
                    }
                });
            }
            self.sections[id.index()].code = flat;
        }
    }

    fn check_spans(&mut self, id: SectionId) {
        let section = &self.sections[id.index()];
        let mut errors = Vec::new();
        let name = show(&section.spec.name);
        let has_contents = || format!("section '{name}' can hold only zeros").into();
        if section.is_zeroed() && (!section.code.fixups.is_empty() || section.code.bytes.iter().any(|&byte| byte != 0))
        {
            errors.push((0, has_contents()));
        }
        let limit = if section.is_zeroed() { i64::MAX as u64 } else { MAX_SECTION_SIZE };
        if section.size > limit || section.code.bytes.len() as u64 > MAX_SECTION_SIZE {
            let site = section.code.spans.iter().max_by_key(|span| span.size).map_or(0, |span| span.site);
            errors
                .push((site, format!("section '{name}' is larger than the limit of {} GiB", (limit + 1) >> 30).into()));
        }
        for (index, span) in section.code.spans.iter().enumerate() {
            let address = section.layout.address(Position { offset: span.offset, spans: index as u32 });
            let error = match span.kind {
                SpanKind::Org { offset, .. } if offset < address => Some(".org cannot move backwards".into()),
                SpanKind::Fill(fill) if section.is_zeroed() && !fill.is_zero() => Some(has_contents()),
                SpanKind::Branch { .. } | SpanKind::Leb { .. } if section.is_zeroed() => Some(has_contents()),
                SpanKind::Leb { value, .. } if section.has_bad_leb => self.number(value).err(),
                _ => None,
            };
            errors.extend(error.map(|error| (span.site, error)));
        }
        errors.into_iter().for_each(|(site, error)| self.error(site, error));
    }

    /// Gives every label and alias its offset, and applies `.size` and `.symver`.
    fn settle_symbols(&mut self) {
        let mut aliases = Vec::new();
        for id in self.symbols.ids() {
            let symbol = &self.symbols[id];
            match symbol.def {
                Def::Place(place) => self.symbols[id].def = Def::Address(place.section, self.address_of(place)),
                Def::Formula(index) if !symbol.is_weak_reference && !self.symbols.name(id).is_empty() => {
                    aliases.push((id, index))
                }
                Def::Undefined if symbol.weakly_mentioned && !symbol.mentioned => {
                    _ = self.symbols[id].binding.get_or_insert(Binding::Weak)
                }
                _ => {}
            }
        }
        for (id, size, site) in std::mem::take(&mut self.symbols.sizes) {
            match self.number(size) {
                Ok(size) => self.symbols[id].size = size as u64,
                Err(error) => self.error(site, error),
            }
        }
        aliases.into_iter().for_each(|(id, formula)| self.settle_alias(id, formula));
        for version in std::mem::take(&mut self.symbols.versions) {
            let original = self.symbols[version.symbol];
            let is_defined = original.def != Def::Undefined;
            let mut name = version.name;
            let three = memchr::memmem::find(&name, b"@@@");
            if let Some(at) = three {
                name.drain(at..at + if is_defined { 1 } else { 2 });
            }
            let id = match is_defined && three.is_none() && !version.remove_original {
                true => self.symbols.add(b"", Def::Undefined),
                false => version.symbol,
            };
            self.symbols[id] = original;
            self.symbols.rename(id, &name);
        }
    }

    fn settle_alias(&mut self, id: SymbolId, formula: u32) {
        let formula = self.symbols.formulas[formula as usize];
        let value = match self.evaluate(Linear::symbol(id), Distances::Current) {
            Ok(value) => value,
            Err(error) => return self.error(formula.site, error),
        };
        if let Some(number) = value.as_constant() {
            // If the linker may change it, uses keep the formula.
            if self.evaluate(Linear::symbol(id), Distances::Final) == Ok(value) {
                self.symbols[id].def = Def::Absolute(number);
            }
            return;
        }
        match (value.minus == NO_SYMBOL).then(|| self.address(value.plus)).flatten() {
            Some((section, offset)) => {
                let named = Some(formula.left.plus)
                    .filter(|&named| named != NO_SYMBOL && self.symbols[named].kind != SymbolKind::Unknown);
                let target = self.symbols[named.unwrap_or(value.plus)];
                let alias = &mut self.symbols[id];
                alias.def = Def::Address(section, offset.wrapping_add(value.addend as u64));
                if alias.kind == SymbolKind::Unknown {
                    alias.kind = target.kind;
                }
                if alias.size == 0 {
                    alias.size = target.size;
                }
            }
            None if self.symbols[id].is_local() => {}
            None => {
                let message =
                    format!("{} is global, so it must stand for something defined here", self.symbols.describe(id));
                self.error(formula.site, message);
            }
        }
    }
}
