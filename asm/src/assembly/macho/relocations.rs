//! Turns each fixup into a patch of its bytes, or into Mach-O relocations.
//!
//! Encoders name a fixup by its ELF type; this maps that to Darwin's. An addend lies in the bytes
//! themselves, except in an AArch64 instruction, where a relocation of its own comes first.

use super::Placed;
use crate::assembly::expr::Distances;
use crate::assembly::{Assembly, Def, Linear, SectionId, fits_data, patch, relocation_row};
use crate::code::{Fixup, FixupKind, NO_SYMBOL};
use crate::reloc::{Base, Field, Operand, Reloc};
use crate::{Arch, Result, SymbolId, aarch64, x86_64};
use object::elf;
use object::macho::{self, RelocationType};

#[derive(Clone, Copy)]
pub(super) struct Relocation {
    offset: u32,
    r_type: RelocationType,
    size: u8,
    is_relative: bool,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Symbol(SymbolId),
    /// A section's number, or the value of `ARM64_RELOC_ADDEND`.
    Number(u32),
}

impl Relocation {
    pub fn encode(&self, symbol_indices: &[u32]) -> [u8; 8] {
        let target = match self.target {
            Target::Symbol(id) => symbol_indices[id.0 as usize] | 1 << 27,
            Target::Number(number) => number & 0xff_ffff,
        };
        let info =
            target | u32::from(self.is_relative) << 24 | self.size.ilog2() << 25 | u32::from(self.r_type.0) << 28;
        (u64::from(info) << 32 | u64::from(self.offset)).to_le_bytes()
    }
}

/// The relocations of `section`, last place first, as Apple's assembler has them.
pub(super) fn resolve(asm: &mut Assembly, section: SectionId, placed: &[Placed]) -> Vec<Relocation> {
    let mut code = std::mem::take(&mut asm.sections[section.index()].code);
    let is_debug = asm.sections[section.index()].spec.is_debug();
    let mut resolver = Resolver { asm, section, placed, is_debug, bytes: &mut code.bytes, list: Vec::new(), offset: 0 };
    for fixup in code.fixups.iter().rev() {
        if let Err(error) = resolver.fixup(fixup) {
            resolver.asm.error(fixup.site, error);
        }
    }
    let list = resolver.list;
    asm.sections[section.index()].code = code;
    list
}

struct Resolver<'a> {
    asm: &'a mut Assembly,
    section: SectionId,
    placed: &'a [Placed],
    is_debug: bool,
    bytes: &'a mut [u8],
    list: Vec<Relocation>,
    /// The offset of the fixup at hand.
    offset: u32,
}

impl Resolver<'_> {
    fn fixup(&mut self, fixup: &Fixup) -> Result<()> {
        self.offset = fixup.offset;
        let value = Linear { minus: fixup.minus, ..Linear::of(fixup.target, fixup.addend) };
        let value = self.asm.evaluate(value, if self.is_debug { Distances::Current } else { Distances::Final })?;
        match fixup.kind {
            FixupKind::Relocation(r_type) | FixupKind::Near(r_type) => {
                let is_near = matches!(fixup.kind, FixupKind::Near(_));
                self.field(relocation_row(self.asm.info.arch, r_type.into())?, value, is_near)
            }
            FixupKind::Data { size, modifier: 0 } => self.data(size, value),
            FixupKind::Data { size, modifier } => self.pointer_to_got(size, modifier, value),
            _ => Err("Mach-O has no relocation for this".into()),
        }
    }

    fn field(&mut self, row: &'static Reloc, value: Linear, is_near: bool) -> Result<()> {
        if row.operand == Operand::Address && row.base == Base::Zero {
            if let Some(number) = self.asm.evaluate(value, Distances::Current)?.as_constant() {
                return patch(row, &mut self.bytes[self.offset as usize..], number);
            }
            if let Field::Data(size) = row.field {
                return self.data(size, value);
            }
        }
        if value.minus != NO_SYMBOL || value.plus == NO_SYMBOL {
            return Err("this operand needs a symbol, with or without a number added".into());
        }
        if let Some((section, address)) = self.asm.address(value.plus)
            && section == self.section
            && row.is_distance()
            && (is_near || self.stays_at_its_distance(value.plus, address))
        {
            let distance = (address.wrapping_sub(self.offset.into()) as i64).wrapping_add(value.addend);
            return patch(row, &mut self.bytes[self.offset as usize..], distance);
        }
        let (symbol, addend) = self.anchor(value.plus, value.addend)?;
        let r_type = match self.asm.info.arch {
            Arch::X86_64 => self.x86_64(row, value.addend, addend)?,
            _ => self.aarch64(row, addend)?,
        };
        let r_type = r_type.ok_or_else(|| {
            format!(
                "Mach-O has no relocation that lets this instruction refer to {}",
                self.asm.symbols.describe(value.plus)
            )
        })?;
        if !matches!(row.operand, Operand::Address | Operand::Call) && symbol != value.plus {
            return Err("a local label has no entry in the GOT".into());
        }
        self.push(r_type, 4, row.base != Base::Zero, Target::Symbol(symbol));
        Ok(())
    }

    /// Whether a label of this section is out of the linker's hands, as seen from the fixup.
    fn stays_at_its_distance(&self, label: SymbolId, address: u64) -> bool {
        let (symbol, atoms) = (&self.asm.symbols[label], self.asm.atoms(self.section));
        let atom_of = |offset: u64| atoms.partition_point(|atom| atom.0 <= offset);
        let has_subsections = self.asm.darwin.as_ref().is_some_and(|darwin| darwin.has_subsections);
        let own = atom_of(self.offset.into());
        let ends_own_atom = symbol.temporary && address > 0 && atom_of(address - 1) == own;
        symbol.is_fixed() && (!has_subsections || atom_of(address) == own || ends_own_atom)
    }

    /// `written` is the addend before it became relative to an atom.
    fn x86_64(&mut self, row: &Reloc, written: i64, addend: i64) -> Result<Option<RelocationType>> {
        let is_load = matches!(self.bytes[..self.offset as usize], [.., 0x48 | 0x4c, 0x8b, _]);
        let r_type = match elf::RelocationType(row.elf_type) {
            // These tell how many bytes of immediate follow the field.
            elf::R_X86_64_PC32 => match written {
                -5 => macho::X86_64_RELOC_SIGNED_1,
                -6 => macho::X86_64_RELOC_SIGNED_2,
                -8 => macho::X86_64_RELOC_SIGNED_4,
                _ => macho::X86_64_RELOC_SIGNED,
            },
            elf::R_X86_64_PLT32 => macho::X86_64_RELOC_BRANCH,
            elf::R_X86_64_REX_GOTPCRELX if is_load => macho::X86_64_RELOC_GOT_LOAD,
            elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => macho::X86_64_RELOC_GOT,
            elf::R_X86_64_GOTTPOFF if is_load => macho::X86_64_RELOC_TLV,
            _ => return Ok(None),
        };
        self.store(4, addend.wrapping_add(4)).map(|()| Some(r_type))
    }

    fn aarch64(&mut self, row: &Reloc, addend: i64) -> Result<Option<RelocationType>> {
        let r_type = match elf::RelocationType(row.elf_type) {
            elf::R_AARCH64_CALL26 | elf::R_AARCH64_JUMP26 => macho::ARM64_RELOC_BRANCH26,
            elf::R_AARCH64_ADR_PREL_PG_HI21 => macho::ARM64_RELOC_PAGE21,
            elf::R_AARCH64_ADD_ABS_LO12_NC
            | elf::R_AARCH64_LDST8_ABS_LO12_NC
            | elf::R_AARCH64_LDST16_ABS_LO12_NC
            | elf::R_AARCH64_LDST32_ABS_LO12_NC
            | elf::R_AARCH64_LDST64_ABS_LO12_NC
            | elf::R_AARCH64_LDST128_ABS_LO12_NC => macho::ARM64_RELOC_PAGEOFF12,
            _ if addend != 0 => return Ok(None),
            elf::R_AARCH64_ADR_GOT_PAGE => macho::ARM64_RELOC_GOT_LOAD_PAGE21,
            elf::R_AARCH64_LD64_GOT_LO12_NC => macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12,
            elf::R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 => macho::ARM64_RELOC_TLVP_LOAD_PAGE21,
            elf::R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC => macho::ARM64_RELOC_TLVP_LOAD_PAGEOFF12,
            _ => return Ok(None),
        };
        if !(-1 << 23..1 << 23).contains(&addend) {
            return Err(format!("the offset {addend} does not fit in the 24 bits of a Mach-O relocation").into());
        }
        if addend != 0 {
            self.push(macho::ARM64_RELOC_ADDEND, 4, false, Target::Number(addend as u32));
        }
        Ok(Some(r_type))
    }

    fn data(&mut self, size: u8, value: Linear) -> Result<()> {
        const UNSIGNED: RelocationType = RelocationType(0);
        if let Some(number) = value.as_constant() {
            return self.store(size, number);
        }
        let address_of = |id| if id == NO_SYMBOL { None } else { self.asm.address(id) };
        let in_object = |(section, offset): (SectionId, u64)| (self.placed[section.index()].address + offset) as i64;
        let is_x86_frame =
            self.asm.info.arch == Arch::X86_64 && self.asm.sections[self.section.index()].spec.name == b".eh_frame";
        match (address_of(value.plus), value.minus) {
            // DWARF stays in the objects, where its offsets need no linker.
            (Some((section, offset)), NO_SYMBOL)
                if self.is_debug && self.asm.sections[section.index()].spec.is_debug() =>
            {
                self.store(size, value.addend.wrapping_add(offset as i64))
            }
            (Some(place), NO_SYMBOL) if self.is_debug && size == 8 => {
                let address = in_object(place);
                self.push(UNSIGNED, size, false, Target::Number(self.placed[place.0.index()].number.into()));
                self.store(size, address.wrapping_add(value.addend))
            }
            (_, NO_SYMBOL) if size == 8 => {
                let (symbol, addend) = self.anchor(value.plus, value.addend)?;
                self.push(UNSIGNED, size, false, Target::Symbol(symbol));
                self.store(size, addend)
            }
            (_, NO_SYMBOL) => Err(format!("an address does not fit in {} bits on macOS", size * 8).into()),
            // There the linker reads the distance to find the function.
            (Some(plus), minus) if is_x86_frame && let Some(minus) = address_of(minus) => {
                self.store(size, (in_object(plus) - in_object(minus)).wrapping_add(value.addend))
            }
            (_, minus) if size >= 4 && value.plus != NO_SYMBOL && address_of(minus).is_some() => {
                let ((plus, addend), (minus, past)) = (self.anchor(value.plus, value.addend)?, self.anchor(minus, 0)?);
                let is_x86 = self.asm.info.arch == Arch::X86_64;
                let subtractor = if is_x86 { macho::X86_64_RELOC_SUBTRACTOR } else { macho::ARM64_RELOC_SUBTRACTOR };
                self.push(subtractor, size, false, Target::Symbol(minus));
                self.push(UNSIGNED, size, false, Target::Symbol(plus));
                self.store(size, addend.wrapping_sub(past))
            }
            _ => self.store(size, self.asm.number(value)?),
        }
    }

    /// `.long symbol@GOTPCREL + 4` or `.long symbol@GOT - .`
    fn pointer_to_got(&mut self, size: u8, modifier: u8, value: Linear) -> Result<()> {
        let is_from_here =
            value.minus != NO_SYMBOL && self.asm.address(value.minus) == Some((self.section, self.offset.into()));
        let r_type = match (self.asm.info.arch, modifier, size) {
            (Arch::X86_64, x86_64::modifier::GOTPCREL, 4) if value.minus == NO_SYMBOL => macho::X86_64_RELOC_GOT,
            (Arch::Aarch64, aarch64::modifier::GOT, 4) if is_from_here && value.addend == 0 => {
                macho::ARM64_RELOC_POINTER_TO_GOT
            }
            _ => return Err("Mach-O has no relocation for this value in data".into()),
        };
        if value.plus == NO_SYMBOL || self.asm.symbols[value.plus].temporary {
            return Err("a local label has no entry in the GOT".into());
        }
        self.push(r_type, size, true, Target::Symbol(value.plus));
        self.store(size, value.addend)
    }

    /// The symbol that a relocation names for `label`, and the addend from there.
    fn anchor(&mut self, label: SymbolId, addend: i64) -> Result<(SymbolId, i64)> {
        let symbol = self.asm.symbols[label];
        let (section, offset) = match symbol.def {
            _ if !symbol.temporary => return Ok((label, addend)),
            Def::Address(section, offset) if !self.asm.sections[section.index()].spec.holds_literals() => {
                (section, offset)
            }
            Def::Address(..) => return Ok((label, addend)),
            _ => return Err(format!("{} is local, but is not defined", self.asm.symbols.describe(label)).into()),
        };
        let atoms = self.asm.atoms(section);
        let (start, atom) = match atoms.partition_point(|atom| atom.0 <= offset) {
            0 => {
                let first = (0, self.asm.label_at(section, 0));
                self.asm.darwin.iter_mut().for_each(|darwin| darwin.atoms[section.index()].insert(0, first));
                first
            }
            next => atoms[next - 1],
        };
        Ok((atom, addend.wrapping_add((offset - start) as i64)))
    }

    fn store(&mut self, size: u8, number: i64) -> Result<()> {
        if !fits_data(number, size) {
            return Err(format!("{number} does not fit in {} bits", size * 8).into());
        }
        self.bytes[self.offset as usize..][..size.into()].copy_from_slice(&number.to_le_bytes()[..size.into()]);
        Ok(())
    }

    fn push(&mut self, r_type: RelocationType, size: u8, is_relative: bool, target: Target) {
        self.list.push(Relocation { offset: self.offset, r_type, size, is_relative, target });
    }
}
