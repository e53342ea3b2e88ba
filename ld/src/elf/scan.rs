//! Reads the relocations of every loaded section, to learn what tables they need and what is wrong.

use object::elf;
use rcc_asm::reloc::{self, Base, Operand};

use super::model::*;
use super::references::{Action, Refusal, Site, Slot};
use super::shape::Shapes;
use super::tables::{DynamicKind, DynamicReloc};
use crate::options::Unresolved;
use crate::symbols::SymbolId;

/// What one object's relocations need, with repeats.
#[derive(Default)]
pub struct Needs {
    pub slots: Vec<Slot>,
    /// Each symbol that needs a PLT entry, and whether that entry is its address.
    pub plt: Vec<(SymbolRef, bool)>,
    pub copies: Vec<SymbolId>,
    pub relocs: Vec<DynamicReloc>,
    /// References to undefined symbols: the symbol, and the section and offset of the reference.
    pub undefined: Vec<(SymbolId, SectionId, u64)>,
    /// The first dynamic relocation in a section that is not writable.
    pub text_relocation: Option<(SectionId, Site)>,
    pub errors: Vec<String>,
}

pub fn scan_relocations(link: &Link<'_>, shapes: &Shapes) -> Vec<Needs> {
    let plain_globals = link.map_globals(|target| link.is_plain(target));
    link.workers.map(&link.order, |&file| {
        let mut needs = Needs::default();
        for id in link.objects[file as usize].sections.clone().map(SectionId) {
            let section = link.section(id);
            if section.live && section.is_alloc() && !section.relocs.is_empty() {
                needs.scan_section(link, id, shapes, &plain_globals);
            }
        }
        needs
    })
}

impl Needs {
    fn scan_section(&mut self, link: &Link<'_>, id: SectionId, shapes: &Shapes, plain_globals: &[bool]) {
        let section = link.section(id);
        let (object, table, is_pic) = (&link.objects[section.file as usize], reloc::table(link.arch()), link.is_pic());
        let needs_nothing = |rela: &Rela| {
            let (Some(Some(reloc)), index) = (table.get(rela.r_type(LE, false).0 as usize), rela.r_sym(LE, false))
            else {
                return false;
            };
            let is_direct = match reloc.operand {
                Operand::Address => !is_pic || reloc.base != Base::Zero,
                operand => matches!(operand, Operand::Call | Operand::PairedHigh),
            };
            is_direct
                && match object.global(index) {
                    Some(global) => plain_globals[global.0 as usize],
                    None => link.reference(section.file, index).is_some_and(|target| link.is_plain(&target)),
                }
        };
        let mut cuts = shapes.cuts(id).cursor();
        let mut relocs = section.relocs.iter();
        while let Some(rela) = relocs.next() {
            if rela.r_info.get(LE) == link.isa.relax_hint
                || needs_nothing(rela)
                || cuts.map(rela.r_offset.get(LE)).is_none()
            {
                continue;
            }
            let Some(site) = link.site(section, rela) else {
                self.fail(|| link.describe_invalid(id, rela));
                return;
            };
            if site.absorbs_next() {
                relocs.next();
            }
            let definition = &site.target.definition;
            let is_sound = match definition.place {
                Place::Section(target) => target == id || link.section(target).live,
                Place::Undefined | Place::Dropped => false,
                _ => true,
            };
            if site.reloc.operand == Operand::Marker || !is_sound && !self.tolerate(link, id, &site) {
                continue;
            }
            if site.action != Action::Direct || definition.kind == elf::STT_GNU_IFUNC {
                self.record(link, id, &site);
            }
        }
    }

    /// Describing a place reads the whole object, so only an object's first few errors are reported.
    fn fail(&mut self, describe: impl FnOnce() -> String) {
        const MAX_PER_OBJECT: usize = 5;
        self.errors.extend((self.errors.len() < MAX_PER_OBJECT).then(describe));
    }

    /// Whether the link goes on with a reference to a symbol that is undefined or discarded.
    #[cold]
    fn tolerate(&mut self, link: &Link<'_>, id: SectionId, site: &Site) -> bool {
        let Some(symbol) = site.target.symbol.as_global().filter(|_| site.target.definition.place == Place::Undefined)
        else {
            // Old compilers leave these tables outside the COMDAT group that they describe.
            let name = link.section(id).name;
            if ![".eh_frame", ".gcc_except_table", ".note.stapsdt", "__patchable_function_entries"]
                .iter()
                .any(|stem| has_stem(name, stem))
            {
                self.fail(|| link.describe_site(id, site, "the symbol is in a section that was discarded"));
            }
            return false;
        };
        let entry = &link.symbols[symbol];
        let policy =
            link.options.unresolved.unwrap_or(if link.is_shared() { Unresolved::Ignore } else { Unresolved::Error });
        let cannot_be_imported = entry.data.is_hidden() || link.symbols.name(symbol).contains(&b'@');
        if entry.required && (policy != Unresolved::Ignore || cannot_be_imported) {
            self.undefined.push((symbol, id, site.offset));
            return policy == Unresolved::Warn;
        }
        true
    }

    fn record(&mut self, link: &Link<'_>, id: SectionId, site: &Site) {
        let Target { symbol, definition, preemptible } = site.target;
        // The address of an IFUNC that is bound here is that of its PLT entry.
        if definition.kind == elf::STT_GNU_IFUNC && !preemptible {
            self.plt.push((symbol, site.action != Action::Plt));
        }
        match site.action {
            Action::Direct | Action::BypassGot | Action::ToLocalExec => {}
            Action::Slot(_) | Action::ToInitialExec => self.slots.extend(site.slot(link.arch())),
            Action::Plt | Action::CanonicalPlt => self.plt.push((symbol, site.action == Action::CanonicalPlt)),
            Action::Copy => self.copies.extend(symbol.as_global()),
            Action::Relative | Action::Symbolic => {
                let kind = if site.action == Action::Relative { DynamicKind::Relative } else { DynamicKind::Absolute };
                self.relocs.push(DynamicReloc { kind, section: id, offset: site.offset, symbol, addend: site.addend });
                if !link.section(id).flags.contains(elf::SHF_WRITE) {
                    self.text_relocation.get_or_insert((id, *site));
                }
            }
            Action::Refuse(refusal) => {
                let why = match refusal {
                    Refusal::TlsMismatch => "the symbol is thread-local in one place and not in the other",
                    _ if link.is_shared() => "a shared library cannot use it; recompile with -fPIC",
                    _ if link.is_pic() => "a position-independent program cannot use it; recompile with -fPIE",
                    _ => "the variable is in a shared library; recompile with -fPIE",
                };
                self.fail(|| link.describe_site(id, site, why));
            }
        }
    }
}
