//! A view of the output at its current addresses, which gives the values of symbols and relocations.

use object::elf;
use rcc_asm::Arch;
use rcc_asm::reloc::{Base, Operand};

use super::layout::{Layout, align_up};
use super::model::*;
use super::plan::Plan;
use super::references::{Action, Site};
use super::tables::Tables;

#[derive(Clone, Copy)]
pub struct Image<'i> {
    pub link: &'i Link<'i>,
    pub tables: &'i Tables,
    pub plan: &'i Plan<'i>,
    pub layout: &'i Layout,
    /// RISC-V's `gp`, if code may be relaxed to use it.
    pub global_pointer: Option<(SymbolRef, u64)>,
}

impl<'i> Image<'i> {
    pub fn new(link: &'i Link<'i>, tables: &'i Tables, plan: &'i Plan<'i>, layout: &'i Layout) -> Image<'i> {
        let may_use = link.arch() == Arch::Riscv64 && !link.is_pic() && !link.options.no_relax_gp;
        let symbol = if may_use { link.find_defined("__global_pointer$") } else { None };
        let global_pointer = symbol.map(|target| (target.symbol, layout.address(&target.definition, 0)));
        Image { link, tables, plan, layout, global_pointer }
    }

    /// The address that the program sees. For an IFUNC or an imported function, that is its PLT entry.
    #[inline(always)]
    pub fn target_address(&self, target: &Target, addend: i64) -> u64 {
        let definition = &target.definition;
        if (definition.kind == elf::STT_GNU_IFUNC || definition.place == Place::Imported)
            && let Some(entry) = self.plt_address(target.symbol)
        {
            return entry.wrapping_add_signed(addend);
        }
        self.layout.address(definition, addend)
    }

    /// What the relocation takes from its symbol, with the addend.
    #[inline(always)]
    pub fn operand(&self, site: &Site) -> u64 {
        let (target, addend) = (&site.target, site.addend);
        match (site.action, site.reloc.operand) {
            (Action::Plt, _) => self.plt_address(target.symbol).unwrap_or(0).wrapping_add_signed(addend),
            (Action::Symbolic, _) => 0,
            (_, Operand::Address | Operand::Call) | (Action::BypassGot, _) => self.target_address(target, addend),
            (Action::Slot(_) | Action::ToInitialExec, _) => site
                .slot(self.link.arch())
                .map_or(0, |slot| self.slot_address(&slot).wrapping_add_signed(addend.wrapping_sub(slot.addend))),
            (_, Operand::Size) => target.definition.size.wrapping_add_signed(addend),
            (_, Operand::GotBase) => self.layout.got_base(self.link, self.tables).wrapping_add_signed(addend),
            _ if target.definition.place == Place::Undefined => addend as u64,
            (Action::ToLocalExec, _) | (_, Operand::TpOffset) => {
                self.tp_offset(self.layout.address(&target.definition, addend))
            }
            (_, Operand::DtpOffset) => self.dtp_offset(self.layout.address(&target.definition, addend)),
            _ => 0,
        }
    }

    /// The value to store, given the address of the relocated bytes.
    #[inline(always)]
    pub fn value(&self, site: &Site, place: u64) -> i64 {
        self.relative_to(site.reloc.base, self.operand(site), place)
    }

    #[inline(always)]
    pub fn relative_to(&self, base: Base, operand: u64, place: u64) -> i64 {
        let got = || self.layout.got_base(self.link, self.tables);
        (match base {
            Base::Zero => operand,
            Base::Place => operand.wrapping_sub(place),
            Base::Page => page_distance(operand, place) as u64,
            Base::Got => operand.wrapping_sub(got()),
            Base::GotPage => operand.wrapping_sub(got() & !0xfff),
        }) as i64
    }

    /// The thread pointer is past the block on x86-64, at its start on RISC-V, and before a
    /// 16-byte header on AArch64.
    pub fn tp_offset(&self, address: u64) -> u64 {
        let tls = self.layout.tls;
        let offset = address.wrapping_sub(tls.start);
        match self.link.arch() {
            Arch::X86_64 => offset.wrapping_sub(align_up(tls.size, tls.align)),
            Arch::Aarch64 => offset.wrapping_add(align_up(16, tls.align)),
            Arch::Riscv64 => offset,
        }
    }

    /// RISC-V biases these so that a signed 12-bit offset covers 4 KiB.
    pub fn dtp_offset(&self, address: u64) -> u64 {
        address.wrapping_sub(self.layout.tls.start).wrapping_sub(if self.link.arch() == Arch::Riscv64 {
            0x800
        } else {
            0
        })
    }
}

/// What AArch64's `adrp` adds to reach the page of `target` from that of `place`.
pub fn page_distance(target: u64, place: u64) -> i64 {
    (target & !0xfff).wrapping_sub(place & !0xfff) as i64
}
