//! Turns each fixup into a patch of its bytes, or into relocations for the linker.

use super::expr::Distances;
use super::{Assembly, Def, Linear, SectionId};
use crate::code::{Fixup, FixupKind, NO_SYMBOL};
use crate::reloc::{self, Base, Field, Operand, Reloc};
use crate::{Arch, Isa, Result, SymbolId, SymbolKind};
use object::elf;

#[derive(Clone, Copy)]
pub(super) struct Relocation {
    pub offset: u32,
    pub r_type: u32,
    pub target: Target,
    pub addend: i64,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    None,
    Symbol(SymbolId),
    Section(SectionId),
}

/// Whether `value` fits in `size` bytes, as a signed or an unsigned number.
#[inline]
pub(crate) fn fits_data(value: i64, size: u8) -> bool {
    size >= 8 || (-(1 << (size * 8 - 1))..1 << (size * 8)).contains(&value)
}

/// Stores `value` as the relocation `row` does.
#[inline]
pub(crate) fn patch(row: &Reloc, bytes: &mut [u8], value: i64) -> Result<()> {
    row.patch(bytes, value).map_err(|error| format!("the operand does not fit {}: {error}", row.name).into())
}

#[inline]
pub(crate) fn relocation_row(arch: Arch, r_type: u32) -> Result<&'static Reloc> {
    reloc::lookup(arch, r_type).ok_or_else(|| format!("relocation type {r_type} is not supported").into())
}

impl Assembly {
    pub(super) fn resolve_fixups(&mut self, isa: &dyn Isa) {
        let disordered = self.add_explicit_relocations();
        for section in self.section_list() {
            let mut code = std::mem::take(&mut self.sections[section.index()].code);
            let relocations = Vec::with_capacity(code.fixups.len());
            let (bytes, may_shrink) = (&mut code.bytes[..], code.may_shrink);
            let mut resolver = Resolver { asm: self, isa, section, bytes, may_shrink, relocations, offset: 0 };
            for fixup in &code.fixups {
                if let Err(error) = resolver.resolve(fixup) {
                    resolver.asm.error(fixup.site, error);
                }
            }
            let mut relocations = resolver.relocations;
            if disordered {
                relocations.sort_by_key(|relocation| relocation.offset);
            }
            let section = &mut self.sections[section.index()];
            (section.code.bytes, section.relocations) = (code.bytes, relocations);
        }
    }

    fn add_explicit_relocations(&mut self) -> bool {
        let list = std::mem::take(&mut self.explicit_relocations);
        for explicit in &list {
            let place = self
                .evaluate(explicit.place, Distances::Current)
                .ok()
                .filter(|place| place.minus == NO_SYMBOL && place.plus != NO_SYMBOL);
            let found = place.and_then(|place| {
                let (section, offset) = self.address(place.plus)?;
                let offset = u32::try_from(offset.checked_add_signed(place.addend)?).ok()?;
                (offset as usize <= self.sections[section.index()].code.bytes.len()).then_some((section, offset))
            });
            let Some((section, offset)) = found else {
                self.error(explicit.site, "the place of .reloc is not in a section");
                continue;
            };
            let (kind, Linear { minus, addend, .. }) = (FixupKind::Forced(explicit.r_type as u16), explicit.value);
            let fixup = Fixup { offset, kind, target: explicit.value.reference(), minus, site: explicit.site, addend };
            self.sections[section.index()].code.fixups.push(fixup);
        }
        !list.is_empty()
    }
}

struct Resolver<'a> {
    asm: &'a mut Assembly,
    isa: &'a dyn Isa,
    section: SectionId,
    bytes: &'a mut [u8],
    may_shrink: bool,
    relocations: Vec<Relocation>,
    /// The offset of the fixup at hand.
    offset: u32,
}

impl Resolver<'_> {
    #[inline]
    fn resolve(&mut self, fixup: &Fixup) -> Result<()> {
        self.offset = fixup.offset;
        let value = Linear { minus: fixup.minus, ..Linear::of(fixup.target, fixup.addend) };
        let value = self.asm.evaluate(value, Distances::Final)?;
        match fixup.kind {
            FixupKind::Relocation(r_type) => self.field(self.row(r_type.into())?, value, false),
            FixupKind::Near(r_type) => self.field(self.row(r_type.into())?, value, true),
            FixupKind::Data { size, modifier } => self.data(size, modifier, value),
            FixupKind::Forced(r_type) => self.relocate(self.row(r_type.into())?, value),
            FixupKind::Uleb => self.pair(elf::R_RISCV_SET_ULEB128.0, elf::R_RISCV_SUB_ULEB128.0, value),
            FixupKind::Backward(r_type, distance) => {
                let label = self.asm.label_at(self.section, u64::from(self.offset) - u64::from(distance));
                self.push(r_type.into(), Target::Symbol(label), 0);
                Ok(())
            }
            FixupKind::Shrink(r_type) => {
                // The mark on a relocation that was patched away has nothing left to describe.
                let is_paired = self.relocations.last().is_some_and(|last| last.offset == self.offset);
                if is_paired || u32::from(r_type) != elf::R_RISCV_RELAX.0 {
                    self.push(r_type.into(), Target::None, value.addend);
                }
                Ok(())
            }
        }
    }

    #[inline]
    fn row(&self, r_type: u32) -> Result<&'static Reloc> {
        relocation_row(self.asm.info.arch, r_type)
    }

    /// A fixup on a field that `row` describes. `is_near` says that the field was sized for its target.
    #[inline]
    fn field(&mut self, row: &'static Reloc, value: Linear, is_near: bool) -> Result<()> {
        let is_absolute = row.operand == Operand::Address && row.base == Base::Zero;
        if let (true, Some(number)) = (is_absolute, value.as_constant()) {
            return patch(row, &mut self.bytes[self.offset as usize..], number);
        }
        if let (true, true, Field::Data(size)) = (is_absolute, value.minus != NO_SYMBOL, row.field) {
            return self.data(size, 0, value);
        }
        if row.is_distance() && value.plus != NO_SYMBOL && value.minus == NO_SYMBOL {
            let symbol = &self.asm.symbols[value.plus];
            if let Def::Address(section, address) = symbol.def
                && section == self.section
                && (is_near || (symbol.is_local() && symbol.is_fixed() && self.resolves_locally(row)))
            {
                // A short x86 jump has no relocation that could take it to another definition.
                let is_final = !self.may_shrink && (symbol.is_local() || self.asm.info.arch == Arch::X86_64);
                let distance = (address.wrapping_sub(self.offset.into()) as i64).wrapping_add(value.addend);
                patch(row, &mut self.bytes[self.offset as usize..], distance)?;
                if is_final {
                    return Ok(());
                }
            }
        }
        self.relocate(row, value)
    }

    /// Whether the assembler fills in `row` when it knows the distance. RISC-V's `auipc` is left
    /// to the linker, which finds the other half of the pair through its relocation.
    fn resolves_locally(&self, row: &Reloc) -> bool {
        match row.field {
            Field::RiscvU => false,
            Field::RiscvCall => !self.may_shrink,
            _ => true,
        }
    }

    fn data(&mut self, size: u8, modifier: u8, mut value: Linear) -> Result<()> {
        if let (0, Some(number)) = (modifier, value.as_constant()) {
            if !fits_data(number, size) {
                return Err(format!("{number} does not fit in {} bits", size * 8).into());
            }
            self.bytes[self.offset as usize..][..size.into()].copy_from_slice(&number.to_le_bytes()[..size.into()]);
            return Ok(());
        }
        let is_difference = value.minus != NO_SYMBOL;
        if is_difference && modifier == 0 && self.asm.info.arch == Arch::Riscv64 {
            let step = size.trailing_zeros();
            return self.pair(elf::R_RISCV_ADD8.0 + step, elf::R_RISCV_SUB8.0 + step, value);
        }
        if is_difference {
            let Some((_, base)) = self.asm.address(value.minus).filter(|&(section, _)| section == self.section) else {
                return Err(format!("no relocation can subtract {}", self.asm.symbols.describe(value.minus)).into());
            };
            value = Linear { minus: NO_SYMBOL, ..value }.offset_by(u64::from(self.offset).wrapping_sub(base) as i64);
        }
        let r_type = self.isa.data_relocation(size, is_difference, modifier);
        let r_type = r_type.ok_or_else(|| format!("no relocation can put this value in {} bits", size * 8))?;
        self.relocate(self.row(r_type)?, value)
    }

    /// RISC-V has the linker take a difference: one relocation for each symbol.
    fn pair(&mut self, add: u32, subtract: u32, value: Linear) -> Result<()> {
        if value.minus == NO_SYMBOL {
            return Err(self.asm.why_not_constant(value, value));
        }
        self.relocate(self.row(add)?, Linear { minus: NO_SYMBOL, ..value })?;
        self.relocate(self.row(subtract)?, Linear::symbol(value.minus))
    }

    #[inline]
    fn relocate(&mut self, row: &Reloc, value: Linear) -> Result<()> {
        if value.minus != NO_SYMBOL {
            return Err(format!("{} cannot subtract {}", row.name, self.asm.symbols.describe(value.minus)).into());
        }
        if value.plus == NO_SYMBOL {
            self.push(row.elf_type, Target::None, value.addend);
            return Ok(());
        }
        let symbol = &mut self.asm.symbols[value.plus];
        if row.is_tls() && symbol.def == Def::Undefined {
            symbol.kind = SymbolKind::Tls;
        }
        match self.asm.symbols[value.plus].def {
            Def::Address(section, offset) if self.section_stands_in(row, value, section) => {
                // A section has no PLT entry.
                let is_plt = self.asm.info.arch == Arch::X86_64 && row.elf_type == elf::R_X86_64_PLT32.0;
                let r_type = if is_plt { elf::R_X86_64_PC32.0 } else { row.elf_type };
                self.push(r_type, Target::Section(section), value.addend.wrapping_add(offset as i64));
            }
            _ => self.push(row.elf_type, Target::Symbol(value.plus), value.addend),
        }
        Ok(())
    }

    /// Whether the relocation can name `section` and an offset, so that a local label needs no symbol.
    #[inline]
    fn section_stands_in(&self, row: &Reloc, value: Linear, section: SectionId) -> bool {
        let (arch, symbol) = (self.asm.info.arch, &self.asm.symbols[value.plus]);
        // When the RISC-V linker shrinks code it moves symbols, but leaves addends alone.
        if arch == Arch::Riscv64 || !symbol.is_local() || !symbol.is_fixed() {
            return false;
        }
        // In a merged section the offset picks the entry, so it must not stray from the symbol's.
        let is_merged = self.asm.sections[section.index()].spec.flags.contains(elf::SHF_MERGE);
        let may_stray = value.addend != 0 || (arch == Arch::X86_64 && row.base != Base::Zero);
        matches!(row.operand, Operand::Address | Operand::Call) && !(is_merged && may_stray)
    }

    #[inline]
    fn push(&mut self, r_type: u32, target: Target, addend: i64) {
        self.relocations.push(Relocation { offset: self.offset, r_type, target, addend });
    }
}
