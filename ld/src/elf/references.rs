//! Decides how each relocation in a loaded section is satisfied.
//!
//! The scan asks in order to size the tables, and the writer asks again in order to patch, so the
//! two cannot disagree.
//!
//! Thread-locals have four access models. General-dynamic, local-dynamic and descriptors call the
//! loader and work anywhere. In a program the linker rewrites those that a static C library cannot
//! serve: to local-exec, a constant offset from the thread pointer, if the program defines the
//! variable, and to initial-exec, the same offset read from the GOT, if a library does.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::{self, Base, Field, Operand, Reloc};

use super::arch::x86_64;
use super::model::*;
use crate::symbols::SymbolId;

/// A relocation with its symbol resolved.
#[derive(Clone, Copy)]
pub struct Site {
    pub reloc: &'static Reloc,
    pub offset: u64,
    pub addend: i64,
    pub target: Target,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The linker knows the value.
    Direct,
    /// The same, and the loader adds the load address.
    Relative,
    /// The loader looks up the symbol.
    Symbolic,
    /// Goes through a PLT entry.
    Plt,
    /// The PLT entry becomes the function's address for the whole process.
    CanonicalPlt,
    /// The program holds a library's variable, which the loader copies in.
    Copy,
    Slot(SlotKind),
    /// An instruction that loads an address from the GOT computes it instead.
    BypassGot,
    ToLocalExec,
    ToInitialExec,
    Refuse(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotKind {
    Address,
    TpOffset,
    /// A module and an offset in its block.
    General,
    /// A module and zero.
    Module,
    Descriptor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotPositionIndependent,
    TlsMismatch,
}

impl Link<'_> {
    /// Whether a reference simply means the definition's address. Most do, and the scan and the
    /// writer each keep a small table of these so as to pass them by without making a `Site`.
    #[inline(always)]
    pub fn is_plain(&self, target: &Target) -> bool {
        !target.preemptible
            && !matches!(target.definition.kind, elf::STT_GNU_IFUNC | elf::STT_TLS)
            && matches!(target.definition.place, Place::Section(id) if self.section(id).live)
    }

    /// A table with an entry for each global.
    pub fn map_globals<T: Send>(&self, entry: impl Fn(&Target) -> T + Sync) -> Vec<T> {
        self.workers.map_range(self.symbols.count(), |index| entry(&self.global_target(SymbolId(index as u32))))
    }

    /// `None` if the type or the symbol index is invalid.
    #[inline(always)]
    pub fn site(&self, section: &Section<'_>, rela: &Rela) -> Option<Site> {
        let reloc = reloc::lookup(self.arch(), rela.r_type(LE, false).0)?;
        let target = self.reference(section.file, rela.r_sym(LE, false))?;
        let mut site = Site {
            reloc,
            offset: rela.r_offset.get(LE),
            addend: rela.r_addend.get(LE),
            target,
            action: Action::Direct,
        };
        site.action = self.decide(section, &site);
        Some(site)
    }

    #[inline(always)]
    fn decide(&self, section: &Section<'_>, site: &Site) -> Action {
        let Target { definition, preemptible, .. } = site.target;
        let is_ifunc = definition.kind == elf::STT_GNU_IFUNC;
        match site.reloc.operand {
            Operand::Call if preemptible || is_ifunc => Action::Plt,
            Operand::Call | Operand::Marker | Operand::PairedHigh | Operand::Size | Operand::GotBase => Action::Direct,
            Operand::Address | Operand::GotSlot if definition.kind == elf::STT_TLS => {
                Action::Refuse(Refusal::TlsMismatch)
            }
            Operand::Address if !preemptible && !self.is_pic() => Action::Direct,
            Operand::Address => self.decide_address(section, site),
            Operand::GotSlot if self.arch() == Arch::X86_64 && x86_64::can_bypass_got(self, section, site) => {
                Action::BypassGot
            }
            Operand::GotSlot => Action::Slot(SlotKind::Address),
            _ => self.decide_tls(site),
        }
    }

    fn decide_address(&self, section: &Section<'_>, site: &Site) -> Action {
        let (reloc, definition) = (site.reloc, &site.target.definition);
        // An FDE describes its own function, and RISC-V computes label differences in steps.
        let is_step = matches!(
            reloc.field,
            Field::Add(_) | Field::Sub(_) | Field::Set6 | Field::Sub6 | Field::SetUleb | Field::SubUleb
        ) || self.arch() == Arch::Riscv64
            && (elf::R_RISCV_SET8.0..=elf::R_RISCV_SET32.0).contains(&reloc.elf_type);
        let is_absolute = reloc.base == Base::Zero;
        if is_step
            || section.content == Content::Frames && !is_absolute && matches!(definition.place, Place::Section(_))
        {
            return Action::Direct;
        }
        let is_pointer = is_absolute && reloc.field == Field::Data(8);
        // The loader moves whole pages, so an offset within a page stays the same.
        let is_page_offset = self.arch() == Arch::Aarch64
            && matches!(reloc.field, Field::Bits { from, width, .. } if from + width == 12);
        let moves = self.is_pic() && is_absolute && !is_page_offset;
        let refusal = Action::Refuse(Refusal::NotPositionIndependent);
        match definition.place {
            _ if site.target.preemptible && is_pointer && (self.is_pic() || section.flags.contains(elf::SHF_WRITE)) => {
                Action::Symbolic
            }
            _ if site.target.preemptible && self.is_shared() => refusal,
            Place::Undefined => Action::Direct,
            _ if site.target.preemptible && moves => refusal,
            _ if site.target.preemptible && definition.is_function() => Action::CanonicalPlt,
            _ if site.target.preemptible => Action::Copy,
            _ if definition.is_absolute() && is_absolute => Action::Direct,
            _ if is_pointer => Action::Relative,
            _ if moves || definition.is_absolute() => refusal,
            _ => Action::Direct,
        }
    }

    fn decide_tls(&self, site: &Site) -> Action {
        let (is_program, preemptible) = (!self.is_shared(), site.target.preemptible);
        let rewrites_calls = is_program && self.arch() == Arch::X86_64;
        let rewrite = if preemptible { Action::ToInitialExec } else { Action::ToLocalExec };
        match site.reloc.operand {
            _ if matches!(site.target.definition.kind, elf::STT_OBJECT | elf::STT_FUNC) => {
                Action::Refuse(Refusal::TlsMismatch)
            }
            Operand::TpOffset if !is_program || site.target.definition.place == Place::Imported => {
                Action::Refuse(Refusal::NotPositionIndependent)
            }
            Operand::TpOffsetSlot => Action::Slot(SlotKind::TpOffset),
            Operand::TlsGeneral if rewrites_calls => rewrite,
            Operand::TlsGeneral => Action::Slot(SlotKind::General),
            Operand::TlsLocal | Operand::DtpOffset if rewrites_calls => Action::ToLocalExec,
            Operand::TlsLocal => Action::Slot(SlotKind::Module),
            Operand::TlsDescriptor if is_program => rewrite,
            Operand::TlsDescriptor => Action::Slot(SlotKind::Descriptor),
            _ => Action::Direct,
        }
    }
}

impl Site {
    /// Whether the rewrite also replaces the call to `__tls_get_addr`, which the next relocation describes.
    #[inline]
    pub fn absorbs_next(&self) -> bool {
        matches!(self.action, Action::ToLocalExec | Action::ToInitialExec)
            && matches!(self.reloc.operand, Operand::TlsGeneral | Operand::TlsLocal)
    }

    /// The GOT slot that the relocation uses. Only on AArch64 is the addend part of what it holds.
    pub fn slot(&self, arch: Arch) -> Option<Slot> {
        let kind = match self.action {
            Action::Slot(SlotKind::Module) => return Some(Slot::MODULE),
            Action::Slot(kind) => kind,
            Action::ToInitialExec => SlotKind::TpOffset,
            _ => return None,
        };
        Some(Slot { kind, symbol: self.target.symbol, addend: if arch == Arch::Aarch64 { self.addend } else { 0 } })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub kind: SlotKind,
    pub symbol: SymbolRef,
    pub addend: i64,
}

impl Slot {
    /// One pair serves every local-dynamic access. It names the first object's null symbol.
    const MODULE: Slot = Slot { kind: SlotKind::Module, symbol: SymbolRef { file: 0, index: 0 }, addend: 0 };
}
