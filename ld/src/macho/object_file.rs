//! Reads a Mach-O object: cuts its sections into atoms, and enters its symbols.

use std::ops::Range;

use object::read::macho::{LoadCommandVariant, MachHeader, Nlist, Section as _, Segment, SymbolTable};
use object::{LittleEndian as LE, macho};
use rcc_asm::{Arch, DarwinVersion};

use super::debug_map::Dwarf;
use super::model::*;
use crate::Error;
use crate::files::File;
use crate::names::show;
use crate::symbols::{Contest, Strength};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Header = macho::MachHeader64<LE>;

pub const BAD_SECTION: &str = "a symbol or relocation names a section that it cannot";
const MAX_ALIGN_LOG2: u32 = 30;
const MAX_SECTION_SIZE: u64 = 1 << 40;

pub fn is_object(bytes: &[u8]) -> bool {
    Header::parse(bytes, 0).is_ok_and(|header| header.filetype(LE) == macho::MH_OBJECT)
}

pub fn arch_of(bytes: &[u8]) -> Option<Arch> {
    [Arch::Aarch64, Arch::X86_64].into_iter().find(|&arch| header(bytes, arch).is_ok())
}

pub fn header(bytes: &[u8], arch: Arch) -> Result<&Header> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] => Err("an ELF file cannot be linked into a program for macOS".into()),
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            Err("LLVM bitcode is not supported; build without -flto".into())
        }
        [0xcf, 0xfa, 0xed, 0xfe, ..] => match Header::parse(bytes, 0)? {
            header if header.cputype(LE) == arch.macho_cpu().0 => Ok(header),
            _ => Err(format!("the file is not for {}", arch.name()).into()),
        },
        _ => Err("not a 64-bit Mach-O file".into()),
    }
}

pub fn add<'a>(link: &mut Link<'a>, file: File<'a>) -> std::result::Result<(), Error> {
    link.objects.push(Object { origin: file.origin, dwarf: Dwarf::default() });
    let object = link.objects.len() as u32 - 1;
    let mut reader = Reader { link, object, sections: Vec::new(), pieces: Vec::new(), symbols: Vec::new() };
    reader.read(file.bytes).map_err(|why| file.origin.error(why))
}

pub struct Reader<'l, 'a> {
    pub link: &'l mut Link<'a>,
    pub object: u32,
    pub sections: Vec<InputSection<'a>>,
    /// The address in the object at which each atom starts.
    pub pieces: Vec<(u64, AtomId)>,
    pub symbols: Vec<Option<Referent>>,
}

#[derive(Clone)]
pub struct InputSection<'a> {
    header: &'a macho::Section64<LE>,
    pub address: u64,
    pub bytes: &'a [u8],
    pub relocations: &'a [macho::Relocation<LE>],
    /// Its part of `Reader::pieces`.
    pub pieces: Range<usize>,
}

/// What a symbol or an address in the object stands for.
#[derive(Clone, Copy)]
pub struct Referent {
    pub target: Target,
    pub addend: i64,
    /// Where this object itself has it.
    pub address: Option<u64>,
}

impl<'a> Reader<'_, 'a> {
    fn read(&mut self, bytes: &'a [u8]) -> Result<()> {
        let header = header(bytes, self.link.arch)?;
        if header.filetype(LE) != macho::MH_OBJECT {
            return Err("not an object file".into());
        }
        let (mut commands, mut table) = (header.load_commands(LE, bytes, 0)?, SymbolTable::<Header>::default());
        while let Some(command) = commands.next()? {
            match command.variant()? {
                LoadCommandVariant::Segment64(segment, data) => {
                    segment.sections(LE, data)?.iter().try_for_each(|header| self.add_section(header, bytes))?
                }
                LoadCommandVariant::Symtab(symtab) => table = symtab.symbols(LE, bytes)?,
                LoadCommandVariant::BuildVersion(version, ..) => self.check_version(version)?,
                _ => {}
            }
        }
        let mut starts = vec![Vec::new(); self.sections.len()];
        let has_subsections = header.flags(LE).contains(macho::MH_SUBSECTIONS_VIA_SYMBOLS);
        for symbol in table.iter().filter(|symbol| has_subsections && symbol.n_type.0 & 0xee == macho::N_SECT.0) {
            if symbol.n_desc(LE).0 & macho::N_ALT_ENTRY.0 == 0 {
                starts.get_mut(usize::from(symbol.n_sect.wrapping_sub(1))).ok_or(BAD_SECTION)?.push(symbol.n_value(LE));
            }
        }
        starts.into_iter().enumerate().try_for_each(|(index, starts)| self.cut(index, starts))?;
        self.link.symbols.reserve(table.len());
        for symbol in table.iter() {
            let referent = self.symbol(symbol, symbol.name(LE, table.strings())?, has_subsections)?;
            self.symbols.push(referent);
        }
        (0..self.sections.len()).try_for_each(|index| self.attach_relocations(index))?;
        let named = |name: &[u8]| self.sections.iter().find(|section| section.header.name() == name).cloned();
        let (compact, frames) = (named(b"__compact_unwind"), named(b"__eh_frame"));
        self.read_unwind(compact.as_ref(), frames.as_ref())
    }

    fn check_version(&mut self, version: &macho::BuildVersionCommand<LE>) -> Result<()> {
        if version.platform.get(LE) != macho::PLATFORM_MACOS {
            return Err("the object is for another platform than macOS".into());
        }
        let own = DarwinVersion(version.minos.get(LE).0);
        if own > self.link.minimum_os && self.link.options.minimum_os.is_some() {
            let ([major, minor, _], origin) = (own.parts(), self.link.objects[self.object as usize].origin);
            self.link
                .warnings
                .push(format!("{origin} was built for macOS {major}.{minor}, which is newer than the output's"));
        } else {
            self.link.minimum_os = self.link.minimum_os.max(own);
        }
        Ok(())
    }

    fn add_section(&mut self, header: &'a macho::Section64<LE>, file: &'a [u8]) -> Result<()> {
        let (address, size) = (header.addr(LE), header.size(LE));
        if header.align(LE) > MAX_ALIGN_LOG2 || size > MAX_SECTION_SIZE || address > 1 << 62 {
            return Err(format!("the size or alignment of {} is too large", show(header.name())).into());
        }
        let bytes = header.data(LE, file, header.offset(LE).into())?;
        self.sections.push(InputSection {
            header,
            address,
            bytes,
            relocations: header.relocations(LE, file)?,
            pieces: 0..0,
        });
        Ok(())
    }

    /// Makes the atoms of a section. `starts` are the addresses of its symbols.
    fn cut(&mut self, index: usize, mut starts: Vec<u64>) -> Result<()> {
        let InputSection { header, address, bytes, relocations, .. } = self.sections[index];
        let (own_flags, end) = (header.flags(LE).0, address + header.size(LE));
        if own_flags & flags::DEBUG != 0
            || matches!(header.segment_name(), b"__LD" | b"__LLVM")
            || header.name() == b"__eh_frame"
        {
            self.link.objects[self.object as usize].dwarf.add(header.name(), bytes);
            return Ok(());
        }
        let kind = own_flags & flags::TYPE;
        if !matches!(kind, 0..=5 | flags::CONSTRUCTORS..=flags::COALESCED | 0xd | flags::LITERALS_16 | 0x11..=0x13)
            || header.name().starts_with(b"__objc_")
        {
            return Err(format!("the section {} is of a kind that is not supported", show(header.name())).into());
        }
        let section = self.link.section_for(header.segment_name(), header.name(), own_flags);
        let output = &mut self.link.sections[section as usize];
        if (STUBS..=GOT).contains(&section)
            || output.is_zeroed() != matches!(kind, flags::ZEROFILL | flags::THREAD_ZEROFILL)
        {
            return Err(format!("the section {} has another type elsewhere", show(header.name())).into());
        }
        output.flags |= own_flags & flags::CODE;

        let literal_size = [(flags::LITERALS_4, 4), (flags::LITERALS_8, 8), (flags::LITERALS_16, 16)]
            .iter()
            .find(|pair| pair.0 == kind);
        let has_literals = (kind == flags::STRINGS || literal_size.is_some()) && relocations.is_empty();
        match literal_size {
            _ if !has_literals => starts.retain(|start| (address..=end).contains(start)),
            Some(&(_, size)) => starts = (address..end).step_by(size).collect(),
            None => {
                starts = memchr::memchr_iter(0, bytes)
                    .map(|zero| address + zero as u64 + 1)
                    .filter(|&next| next < end)
                    .collect()
            }
        }
        starts.push(address);
        starts.sort_unstable();
        starts.dedup();
        let is_kept = own_flags & flags::NO_DEAD_STRIP != 0 || matches!(kind, flags::CONSTRUCTORS | flags::DESTRUCTORS);
        let first = self.pieces.len();
        for (&start, &next) in starts.iter().zip(starts.iter().skip(1).chain([&end])) {
            let atom = Atom {
                bytes: bytes.get((start - address) as usize..(next - address) as usize).unwrap_or_default(),
                size: next - start,
                object: self.object,
                section,
                align_log2: header.align(LE).min((start - address).trailing_zeros()) as u8,
                keep: if is_kept { Keep::Always } else { Keep::UnlessStripped },
                ..Atom::default()
            };
            let fresh = self.link.atoms.len() as AtomId;
            let id =
                if has_literals { *self.link.literals.entry((section, atom.bytes)).or_insert(fresh) } else { fresh };
            match self.link.atoms.get_mut(id as usize) {
                Some(equal) => equal.align_log2 = equal.align_log2.max(atom.align_log2),
                None => self.link.atoms.push(atom),
            }
            self.pieces.push((start, id));
        }
        self.sections[index].pieces = first..self.pieces.len();
        Ok(())
    }

    /// The atom of a section that holds `address`, or is nearest to it, and the offset from there.
    pub fn place_in(&self, section: usize, address: u64) -> Option<(AtomId, u64)> {
        let pieces = &self.pieces[self.sections.get(section)?.pieces.clone()];
        let &(start, atom) = pieces.get(pieces.partition_point(|piece| piece.0 <= address).saturating_sub(1))?;
        Some((atom, address.wrapping_sub(start)))
    }

    pub fn place_at(&self, address: u64) -> Option<(AtomId, u64)> {
        let holds = |section: &InputSection| address.wrapping_sub(section.address) < section.header.size(LE);
        self.place_in(self.sections.iter().position(holds)?, address)
    }

    fn symbol(
        &mut self,
        symbol: &macho::Nlist64<LE>,
        name: &'a [u8],
        has_subsections: bool,
    ) -> Result<Option<Referent>> {
        let (n_type, value, has) =
            (symbol.n_type.0, symbol.n_value(LE), |flag: macho::SymbolDesc| symbol.n_desc(LE).0 & flag.0 != 0);
        let is_external = n_type & macho::N_EXT.0 != 0;
        let (def, strength) = match macho::SymbolType(n_type & 0xe) {
            _ if symbol.is_stab() => return Ok(None),
            macho::N_SECT => {
                let section = usize::from(symbol.n_sect.wrapping_sub(1));
                let Some((atom, offset)) = self.place_in(section, value) else {
                    self.sections.get(section).ok_or(BAD_SECTION)?;
                    return Ok(Some(Referent { target: Target::Atom(HEADER), addend: 0, address: Some(value) }));
                };
                if has(macho::N_NO_DEAD_STRIP) {
                    self.link.atoms[atom as usize].keep = Keep::Always;
                }
                if !is_external {
                    // The assembler's labels are not for the output.
                    self.link.locals.extend((!matches!(name, [] | [b'l' | b'L', ..])).then_some(Local {
                        name,
                        atom,
                        offset,
                    }));
                    return Ok(Some(Referent {
                        target: Target::Atom(atom),
                        addend: offset as i64,
                        address: Some(value),
                    }));
                }
                (Def::Atom(atom, offset), if has(macho::N_WEAK_DEF) { Strength::Weak } else { Strength::Strong })
            }
            _ if !is_external => return Ok(None),
            macho::N_ABS => (Def::Absolute(value), Strength::Strong),
            macho::N_UNDF if value == 0 => (Def::None, Strength::Undefined),
            macho::N_UNDF if value <= MAX_SECTION_SIZE => {
                let asked = (symbol.n_desc(LE).0 >> 8 & 15) as u8;
                let align_log2 = if asked > 0 { asked } else { value.min(16).next_power_of_two().ilog2() as u8 };
                (Def::Common { size: value, align_log2, object: self.object }, Strength::Common)
            }
            _ => return Err(format!("the symbol {} is of a kind that is not supported", show(name)).into()),
        };

        let id = self.link.symbols.intern(name);
        let (old, is_hidden) = (self.link.symbols[id].data.def, n_type & macho::N_PEXT.0 != 0);
        let mut loser = Def::None;
        match (self.link.symbols.define(id, strength), old, def) {
            (_, _, Def::None) => {
                self.link.symbols.require(id);
                self.link.symbols[id].data.is_needed |= !has(macho::N_WEAK_REF);
            }
            (Contest::Won, ..) => {
                let global = &mut self.link.symbols[id].data;
                (global.def, global.is_hidden, loser) = (def, is_hidden, old);
            }
            (
                Contest::BothCommon,
                Def::Common { size, align_log2, object },
                Def::Common { size: other, align_log2: align, .. },
            ) => {
                self.link.symbols[id].data.def =
                    Def::Common { size: size.max(other), align_log2: align_log2.max(align), object }
            }
            (Contest::Duplicate, ..) => {
                let origin = |object: u32| self.link.objects[object as usize].origin;
                let first = if let Def::Atom(atom, _) = old { self.link.atom(atom).object } else { self.object };
                let message = format!(
                    "duplicate symbol: {}\n  defined in {}\n  defined in {}",
                    show(name),
                    origin(first),
                    origin(self.object)
                );
                self.link.errors.push(message);
            }
            _ => loser = def,
        }
        if let (Def::Atom(atom, 0), true) = (loser, has_subsections || loser == old)
            && self.link.atom(atom).keep == Keep::UnlessStripped
        {
            self.link.atoms[atom as usize].keep = Keep::IfUsed;
        }
        Ok(Some(Referent {
            target: Target::Symbol(id),
            addend: 0,
            address: matches!(def, Def::Atom(..)).then_some(value),
        }))
    }
}
