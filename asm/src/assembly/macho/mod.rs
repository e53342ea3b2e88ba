//! Writes a finished `Assembly` as a Mach-O object.
//!
//! The sections of an object share one address space, and the linker sees each as a row of *atoms*:
//! the pieces that start at symbols. With `.subsections_via_symbols` it may drop or move any atom,
//! so only a distance within one is a number, and a relocation names a label as an atom and an offset.

mod relocations;
mod sections;

use super::{Assembly, Def, SectionId, SectionSpec};
use crate::{Arch, Binding, Result, SymbolId, SymbolKind, Visibility};
use object::write::macho::{
    BuildVersionCommand, DysymtabCommand, Encoder, MachHeader, Nlist, SectionHeader, SegmentCommand, SymtabCommand,
};
use object::{LittleEndian, macho};
use relocations::{Relocation, Target};

/// The bits of `Symbol::other` on Darwin.
pub(crate) const NO_DEAD_STRIP: u8 = 1;
pub(crate) const ALTERNATE_ENTRY: u8 = 2;
pub(crate) const CAN_BE_HIDDEN: u8 = 4;

const MAX_SECTIONS: usize = 255;

pub(crate) struct Darwin {
    /// The oldest macOS that the object is for, as `0xMMMMmmpp`.
    pub version: u32,
    /// Whether the linker may take sections apart at their symbols.
    pub has_subsections: bool,
    /// For each section, the offset and symbol of each atom, in order. Empty until layout is done.
    atoms: Vec<Vec<(u64, SymbolId)>>,
}

impl Darwin {
    pub fn new(version: u32) -> Darwin {
        Darwin { version, has_subsections: false, atoms: Vec::new() }
    }
}

/// Where a section is in the object.
#[derive(Clone, Copy, Default)]
struct Placed {
    /// From 1; 0 for a section that is left out.
    number: u8,
    address: u64,
}

impl Assembly {
    /// Whether the linker may change the distance between two labels of one section, after layout.
    pub(super) fn may_part(&self, darwin: &Darwin, section: SectionId, ends: [(u64, SymbolId); 2]) -> bool {
        let Some(atoms) = darwin.atoms.get(section.index()).filter(|_| darwin.has_subsections) else { return false };
        let [(low, _), (high, upper)] = if ends[0].0 <= ends[1].0 { ends } else { [ends[1], ends[0]] };
        // A label at the very start of an atom may just as well mark the end of the one before.
        let limit = high + u64::from(!self.symbols[upper].temporary);
        atoms.get(atoms.partition_point(|atom| atom.0 <= low)).is_some_and(|next| next.0 < limit)
    }

    pub(super) fn write_macho(&mut self) -> Result<Vec<u8>> {
        self.find_atoms()?;
        let (order, placed) = self.place_sections()?;
        let relocations: Vec<_> = order.iter().map(|&id| relocations::resolve(self, id, &placed)).collect();
        let symbols = self.symbol_order(&placed, &relocations);
        self.encode_macho(&order, &placed, &relocations, &symbols)
    }

    fn find_atoms(&mut self) -> Result<()> {
        let mut atoms = vec![Vec::new(); self.sections.len()];
        for id in self.symbols.ids() {
            let symbol = &mut self.symbols[id];
            symbol.temporary &= matches!(symbol.binding, None | Some(Binding::Local));
            match symbol.def {
                _ if symbol.kind == SymbolKind::Ifunc => {
                    return Err(format!("{} is an ifunc, which Mach-O lacks", self.symbols.describe(id)).into());
                }
                Def::Address(section, offset)
                    if !symbol.temporary && !symbol.variable && symbol.other & ALTERNATE_ENTRY == 0 =>
                {
                    atoms[section.index()].push((offset, id))
                }
                _ => {}
            }
        }
        for atoms in &mut atoms {
            // Of the names for one place, the first is one that no other object can take over.
            let key = |&(offset, id): &(u64, SymbolId)| (offset, !self.symbols[id].is_fixed(), self.symbols.name(id));
            atoms.sort_by(|a, b| key(a).cmp(&key(b)));
            atoms.dedup_by_key(|atom| atom.0);
        }
        self.darwin.as_mut().expect("the object is for Darwin").atoms = atoms;
        Ok(())
    }

    fn atoms(&self, section: SectionId) -> &[(u64, SymbolId)] {
        self.darwin.as_ref().map_or(&[], |darwin| &darwin.atoms[section.index()])
    }

    /// Gives addresses to the sections that hold anything, those of zeros last.
    fn place_sections(&self) -> Result<(Vec<SectionId>, Vec<Placed>)> {
        let mut has_labels = vec![false; self.sections.len()];
        for id in self.symbols.ids() {
            if let Def::Address(section, _) = self.symbols[id].def {
                has_labels[section.index()] = true;
            }
        }
        let is_written = |&id: &SectionId| {
            let section = &self.sections[id.index()];
            let is_used = id == SectionId::TEXT || section.size > 0 || has_labels[id.index()];
            is_used && section.parent.is_none() && section.spec.name != b".comment"
        };
        let mut order: Vec<SectionId> = self.section_list().filter(is_written).collect();
        order.sort_by_key(|id| self.sections[id.index()].is_zeroed());
        if order.len() > MAX_SECTIONS {
            return Err(format!("a Mach-O object can have at most {MAX_SECTIONS} sections").into());
        }
        let (mut placed, mut end) = (vec![Placed::default(); self.sections.len()], 0u64);
        for (id, number) in order.iter().zip(1..=u8::MAX) {
            let section = &self.sections[id.index()];
            SectionSpec::from_darwin(&section.spec.darwin_name())?;
            let address = end.next_multiple_of(1 << section.align_log2);
            placed[id.index()] = Placed { number, address };
            end = address.checked_add(section.size).filter(|&end| end < 1 << 62).ok_or("the object is too large")?;
            if !section.is_zeroed() && end > 2 * super::MAX_SECTION_SIZE {
                return Err("the object is larger than the limit of 4 GiB".into());
            }
        }
        Ok((order, placed))
    }

    /// The local symbols by address; then the global ones, and the undefined ones, by name.
    fn symbol_order(&self, placed: &[Placed], relocations: &[Vec<Relocation>]) -> [Vec<SymbolId>; 3] {
        let mut is_named = vec![false; self.symbols.len()];
        for relocation in relocations.iter().flatten() {
            if let Target::Symbol(id) = relocation.target {
                is_named[id.0 as usize] = true;
            }
        }
        let [mut locals, mut globals, mut undefined] = [const { Vec::new() }; 3];
        for id in self.symbols.ids() {
            let (symbol, is_named) = (&self.symbols[id], is_named[id.0 as usize]);
            match symbol.def {
                Def::Undefined if is_named || symbol.binding == Some(Binding::Global) => undefined.push(id),
                Def::Common { .. } => undefined.push(id),
                Def::Address(..) | Def::Absolute(_) if !symbol.is_local() => globals.push(id),
                Def::Address(..) | Def::Absolute(_) if is_named || !symbol.temporary => locals.push(id),
                _ => {}
            }
        }
        locals.sort_by_cached_key(|&id| (self.value_of(id, placed), self.symbols.name(id)));
        globals.sort_unstable_by_key(|&id| self.symbols.name(id));
        undefined.sort_unstable_by_key(|&id| self.symbols.name(id));
        [locals, globals, undefined]
    }

    /// A symbol's section number and value.
    fn value_of(&self, id: SymbolId, placed: &[Placed]) -> (u8, u64) {
        match self.symbols[id].def {
            Def::Address(section, offset) => {
                (placed[section.index()].number, placed[section.index()].address.wrapping_add(offset))
            }
            Def::Absolute(value) => (0, value as u64),
            Def::Common { .. } => (0, self.symbols[id].size.max(1)),
            _ => (0, 0),
        }
    }

    fn nlist(&self, id: SymbolId, placed: &[Placed], n_strx: u32) -> Nlist {
        let symbol = &self.symbols[id];
        let flag_if = |holds: bool, flag: u16| if holds { flag } else { 0 };
        let is_weak = matches!(symbol.binding, Some(Binding::Weak | Binding::Unique));
        let (kind, mut description) = match symbol.def {
            Def::Address(section, offset) => {
                let is_inner =
                    symbol.variable && self.atoms(section).binary_search_by_key(&offset, |atom| atom.0).is_err();
                let description = flag_if(is_weak, macho::N_WEAK_DEF.0)
                    | flag_if(symbol.other & CAN_BE_HIDDEN != 0, macho::N_WEAK_REF.0)
                    | flag_if(is_inner || symbol.other & ALTERNATE_ENTRY != 0, macho::N_ALT_ENTRY.0);
                (macho::N_SECT, description)
            }
            Def::Absolute(_) => (macho::N_ABS, 0),
            Def::Common { align } => (macho::N_UNDF, (align.ilog2().min(15) as u16) << 8),
            _ => (macho::N_UNDF, flag_if(is_weak, macho::N_WEAK_REF.0)),
        };
        description |= flag_if(symbol.other & NO_DEAD_STRIP != 0, macho::N_NO_DEAD_STRIP.0);
        let is_hidden = matches!(symbol.visibility, Visibility::Hidden | Visibility::Internal);
        let scope = match symbol.is_local() {
            true => 0,
            false if is_hidden && symbol.def != Def::Undefined => macho::N_EXT.0 | macho::N_PEXT.0,
            false => macho::N_EXT.0,
        };
        let (n_sect, n_value) = self.value_of(id, placed);
        Nlist {
            n_strx,
            n_type: macho::SymbolFlags(kind.0 | scope),
            n_sect,
            n_desc: macho::SymbolDesc(description),
            n_value,
        }
    }

    fn encode_macho(
        &self,
        order: &[SectionId],
        placed: &[Placed],
        relocations: &[Vec<Relocation>],
        symbols: &[Vec<SymbolId>; 3],
    ) -> Result<Vec<u8>> {
        let (encoder, darwin) =
            (Encoder::new(LittleEndian, true), self.darwin.as_ref().expect("the object is for Darwin"));
        let commands_size = encoder.segment_command_size(order.len() as u32)
            + encoder.build_version_command_size(0)
            + encoder.symtab_command_size()
            + encoder.dysymtab_command_size();
        let start = encoder.mach_header_size() + commands_size;
        let mut out = vec![0; start as usize];
        for id in order.iter().filter(|id| !self.sections[id.index()].is_zeroed()) {
            out.resize((start + placed[id.index()].address) as usize, 0);
            out.extend_from_slice(&self.sections[id.index()].code.bytes);
        }
        let filesize = out.len() as u64 - start;
        out.resize(out.len().next_multiple_of(8), 0);

        let mut indices = vec![0; self.symbols.len()];
        symbols.iter().flatten().zip(0..).for_each(|(id, index)| indices[id.0 as usize] = index);
        let mut headers = Vec::new();
        for (id, relocations) in order.iter().zip(relocations) {
            let reloff = if relocations.is_empty() { 0 } else { out.len() as u32 };
            relocations.iter().for_each(|relocation| out.extend(relocation.encode(&indices)));
            headers.push(SectionHeader {
                reloff,
                nreloc: relocations.len() as u32,
                ..self.section_header(*id, placed, start)
            });
        }
        let (symoff, mut strings) = (out.len() as u32, vec![0]);
        for &id in symbols.iter().flatten() {
            encoder.nlist(&mut out, &self.nlist(id, placed, strings.len() as u32));
            match self.symbols.name(id) {
                b"" => strings.extend(format!("ltmp{}", indices[id.0 as usize]).bytes()),
                name => strings.extend_from_slice(name),
            }
            strings.push(0);
        }
        strings.resize(strings.len().next_multiple_of(8), 0);
        let stroff = out.len() as u32;
        out.extend_from_slice(&strings);
        if u32::try_from(out.len()).is_err() {
            return Err("the object is larger than the limit of 4 GiB".into());
        }

        let mut head = Vec::new();
        let (cputype, cpusubtype) = self.info.arch.macho_cpu();
        let flags = if darwin.has_subsections { macho::MH_SUBSECTIONS_VIA_SYMBOLS } else { macho::FileFlags(0) };
        let (filetype, sizeofcmds) = (macho::MH_OBJECT, commands_size as u32);
        encoder.mach_header(&mut head, &MachHeader { cputype, cpusubtype, filetype, ncmds: 4, sizeofcmds, flags });
        let segment = SegmentCommand {
            segname: [0; 16],
            vmaddr: 0,
            vmsize: headers.last().map_or(0, |last| last.addr + last.size),
            fileoff: start,
            filesize,
            maxprot: macho::VmProt(7),
            initprot: macho::VmProt(7),
            nsects: headers.len() as u32,
            flags: macho::SegmentFlags(0),
        };
        encoder.segment_command(&mut head, &segment);
        headers.iter().for_each(|header| encoder.section_header(&mut head, header));
        let (platform, minos, sdk) = (macho::PLATFORM_MACOS, macho::Version(darwin.version), macho::Version(0));
        encoder.build_version_command(&mut head, &BuildVersionCommand { platform, minos, sdk, ntools: 0 });
        let [locals, globals, undefined] = symbols.each_ref().map(|list| list.len() as u32);
        let (nsyms, strsize) = (locals + globals + undefined, strings.len() as u32);
        encoder.symtab_command(&mut head, &SymtabCommand { symoff, nsyms, stroff, strsize });
        let groups = DysymtabCommand {
            nlocalsym: locals,
            iextdefsym: locals,
            nextdefsym: globals,
            iundefsym: locals + globals,
            nundefsym: undefined,
            ..Default::default()
        };
        encoder.dysymtab_command(&mut head, &groups);
        out[..head.len()].copy_from_slice(&head);
        Ok(out)
    }

    fn section_header(&self, id: SectionId, placed: &[Placed], start: u64) -> SectionHeader {
        let (section, addr) = (&self.sections[id.index()], placed[id.index()].address);
        let name = section.spec.darwin_name();
        let mut parts = name.split(|&byte| byte == b',');
        let [segname, sectname] = [(); 2].map(|()| {
            let (part, mut field) = (parts.next().unwrap_or_default(), [0; 16]);
            field[..part.len()].copy_from_slice(part);
            field
        });
        let is_code = section.has_instructions() || section.spec.macho_flags & sections::PURE_INSTRUCTIONS != 0;
        SectionHeader {
            sectname,
            segname,
            addr,
            size: section.size,
            offset: if section.is_zeroed() { 0 } else { (start + addr) as u32 },
            align: section.align_log2.into(),
            reloff: 0,
            nreloc: 0,
            flags: macho::SectionFlags(
                section.spec.macho_flags | if is_code { sections::SOME_INSTRUCTIONS } else { 0 },
            ),
            reserved1: 0,
            reserved2: 0,
            reserved3: 0,
        }
    }
}

impl Arch {
    /// The compact unwind encoding that sends the unwinder to `__eh_frame`.
    pub fn macho_dwarf_unwind_mode(self) -> u32 {
        if self == Arch::Aarch64 { 0x0300_0000 } else { 0x0400_0000 }
    }

    /// The CPU type and subtype in a Mach-O header. macOS runs on no RISC-V machine.
    pub fn macho_cpu(self) -> (macho::CpuType, macho::CpuSubtype) {
        match self {
            Arch::Aarch64 => (macho::CPU_TYPE_ARM64, macho::CpuSubtype(0)),
            _ => (macho::CPU_TYPE_X86_64, macho::CpuSubtype(3)),
        }
    }
}
