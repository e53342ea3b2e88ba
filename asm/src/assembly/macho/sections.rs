//! The names and flags of Mach-O sections.
//!
//! A section that ELF has too goes by its ELF name until it is written, so the rest of the
//! assembler knows one vocabulary. Any other is called `SEGMENT,section`.

use crate::assembly::SectionSpec;
use crate::{Result, show};
use object::elf;

const ZEROFILL: u32 = 1;
const THREAD_LOCAL_ZEROFILL: u32 = 0x12;
const TYPE_MASK: u32 = 0xff;
pub(super) const PURE_INSTRUCTIONS: u32 = 0x8000_0000;
pub(super) const SOME_INSTRUCTIONS: u32 = 0x400;
const DEBUG: u32 = 0x0200_0000;
const MAX_NAME: usize = 16;

const TYPES: [(&str, u32); 13] = [
    ("regular", 0),
    ("zerofill", ZEROFILL),
    ("cstring_literals", 2),
    ("4byte_literals", 3),
    ("8byte_literals", 4),
    ("literal_pointers", 5),
    ("mod_init_funcs", 9),
    ("mod_term_funcs", 0xa),
    ("coalesced", 0xb),
    ("16byte_literals", 0xe),
    ("thread_local_regular", 0x11),
    ("thread_local_zerofill", THREAD_LOCAL_ZEROFILL),
    ("thread_local_variables", 0x13),
];

const ATTRIBUTES: [(&str, u32); 7] = [
    ("pure_instructions", PURE_INSTRUCTIONS),
    ("no_toc", 0x4000_0000),
    ("strip_static_syms", 0x2000_0000),
    ("no_dead_strip", 0x1000_0000),
    ("live_support", 0x0800_0000),
    ("self_modifying_code", 0x0400_0000),
    ("debug", DEBUG),
];

/// An ELF name stands for its own section and for those that add a suffix. The first match counts.
const COUNTERPARTS: [(&str, &str, u32); 14] = [
    (".text", "__TEXT,__text", PURE_INSTRUCTIONS),
    (".data.rel.ro", "__DATA,__const", 0),
    (".data", "__DATA,__data", 0),
    (".bss", "__DATA,__bss", ZEROFILL),
    (".rodata.str1.1", "__TEXT,__cstring", 2),
    (".rodata.cst4", "__TEXT,__literal4", 3),
    (".rodata.cst8", "__TEXT,__literal8", 4),
    (".rodata.cst16", "__TEXT,__literal16", 0xe),
    (".rodata", "__TEXT,__const", 0),
    (".tdata", "__DATA,__thread_data", 0x11),
    (".tbss", "__DATA,__thread_bss", THREAD_LOCAL_ZEROFILL),
    (".init_array", "__DATA,__mod_init_func", 9),
    (".fini_array", "__DATA,__mod_term_func", 0xa),
    (".eh_frame", "__TEXT,__eh_frame", 0x6800_000b),
];

impl SectionSpec {
    /// The section that `SEGMENT,section[,type[,attribute+...]]` describes.
    pub fn from_darwin(text: &[u8]) -> Result<SectionSpec> {
        let parts: Vec<&[u8]> = text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect();
        let (segment, section, rest) = match parts[..] {
            [segment, section, ref rest @ ..]
                if rest.len() <= 2 && [segment, section].iter().all(|name| (1..=MAX_NAME).contains(&name.len())) =>
            {
                (segment, section, rest)
            }
            _ => {
                let rule = "a Mach-O section is named SEGMENT,section, with at most 16 characters in each";
                return Err(format!("cannot use the section '{}': {rule}", show(text)).into());
            }
        };
        let look_up = |table: &[(&str, u32)], name: &[u8]| {
            let found = table.iter().find(|entry| entry.0.as_bytes() == name.trim_ascii());
            found.map(|entry| entry.1).ok_or_else(|| format!("'{}' is not supported for a section", show(name)))
        };
        let mut flags = rest.first().map_or(Ok(0), |name| look_up(&TYPES, name))?;
        for name in rest.iter().skip(1).flat_map(|names| names.split(|&byte| byte == b'+')) {
            flags |= look_up(&ATTRIBUTES, name)?;
        }
        let name = [segment, section].join(&b',');
        if let Some(known) = COUNTERPARTS.iter().find(|known| known.1.as_bytes() == name) {
            return Ok(SectionSpec { macho_flags: known.2, ..SectionSpec::named(known.0.as_bytes()) });
        }
        if let Some(suffix) = name.strip_prefix(b"__DWARF,__debug_") {
            return Ok(SectionSpec { macho_flags: DEBUG, ..SectionSpec::named(&[b".debug_", suffix].concat()) });
        }
        let mut spec = SectionSpec { macho_flags: flags, flags: elf::SHF_ALLOC, ..SectionSpec::named(&name) };
        if flags & PURE_INSTRUCTIONS != 0 {
            spec.flags |= elf::SHF_EXECINSTR;
        }
        if matches!(flags & TYPE_MASK, ZEROFILL | THREAD_LOCAL_ZEROFILL) {
            spec.kind = elf::SHT_NOBITS;
        }
        Ok(spec)
    }

    /// The section that stands for this one on Darwin. A name that none fits stays, and fails when it is written.
    pub fn for_darwin(&self) -> SectionSpec {
        let mut spec = SectionSpec::from_darwin(&self.darwin_name()).unwrap_or_else(|_| self.clone());
        spec.macho_flags |= self.macho_flags;
        spec.flags |= self.flags & elf::SHF_EXECINSTR;
        if self.kind == elf::SHT_NOBITS {
            spec.kind = self.kind;
        }
        spec
    }

    /// `SEGMENT,section`, if the name allows.
    pub fn darwin_name(&self) -> Vec<u8> {
        let is = |base: &str| matches!(self.name.strip_prefix(base.as_bytes()), Some([] | [b'.', ..]));
        match (COUNTERPARTS.iter().find(|known| is(known.0)), self.name.strip_prefix(b".debug_")) {
            (Some(known), _) => known.1.into(),
            (None, Some(suffix)) => [b"__DWARF,__debug_", &suffix[..suffix.len().min(8)]].concat(),
            (None, None) => self.name.clone(),
        }
    }

    /// The operands of the `.section` directive.
    pub fn darwin_text(&self) -> Vec<u8> {
        let mut text = self.darwin_name();
        let kind = TYPES.iter().find(|kind| kind.1 == self.macho_flags & TYPE_MASK).filter(|_| self.macho_flags != 0);
        let attributes = ATTRIBUTES.iter().filter(|attribute| self.macho_flags & attribute.1 != 0);
        for (index, (name, _)) in kind.into_iter().chain(attributes).enumerate() {
            text.push(if index < 2 { b',' } else { b'+' });
            text.extend(name.bytes());
        }
        text
    }

    pub(super) fn is_debug(&self) -> bool {
        self.macho_flags & DEBUG != 0
    }

    /// Whether the linker cuts the section up by its contents, and merges equal pieces.
    pub(super) fn holds_literals(&self) -> bool {
        matches!(self.macho_flags & TYPE_MASK, 2..=5 | 0xe)
    }
}
