//! RV64GC, with the bit-manipulation extensions and a few other small ones.
//!
//! In an `Inst`, `regs` is `[rd, rs1, rs2, rs3]` by role: a store has its base in `regs[1]` and its
//! value in `regs[2]`, and a pseudo-instruction with one source has it in `regs[1]`. An immediate
//! is in `imm`. A memory offset, an addend and the number of a CSR are in `disp`. `mods` holds a
//! `round` mode or an `order`. A load or store with a reference and no `modifier` is pc-relative,
//! and, unless it loads an integer register, overwrites `regs[1]`.

mod branch;
mod compressed;
mod constant;
mod directives;
mod encode;
mod extensions;
mod names;
mod parse;
mod print;
mod row;
mod table;
#[cfg(test)]
mod tests;

pub use constant::load_cost;
pub use names::{modifier, register, register_name};
pub use table::op;

use crate::parse::Parser;
use crate::{Arch, Cfi, Cie, Code, Inst, Isa, IsaInfo, Options, Printer, Reg, Result, Stream};
use extensions::{Architecture, Extension};
use object::elf;

/// Rounding modes, for `Inst::mods`. 0 is the instruction's default.
pub mod round {
    pub const RNE: u32 = 1;
    pub const RTZ: u32 = 2;
    pub const RDN: u32 = 3;
    pub const RUP: u32 = 4;
    pub const RMM: u32 = 5;
    pub const DYN: u32 = 8;
}

/// Orderings of an atomic instruction, for `Inst::mods`.
pub mod order {
    pub const RL: u32 = 1;
    pub const AQ: u32 = 2;
    pub const AQRL: u32 = 3;
}

/// What a `FENCE` orders. Its `imm` is `before << 4 | after`.
pub mod fence {
    pub const W: i64 = 1;
    pub const R: i64 = 2;
    pub const RW: i64 = 3;
}

/// The register that a jump of over 1 MiB overwrites: t6.
pub const FAR_JUMP_SCRATCH: Reg = 31;

static INFO: IsaInfo = IsaInfo {
    arch: Arch::Riscv64,
    elf_machine: elf::EM_RISCV.0,
    comment: "#",
    word_size: 4,
    align_is_log2: true,
    code_alignment: 2,
    mapping_symbols: true,
    symbol_suffixes: &[("plt", modifier::PLT), ("gotpcrel", modifier::GOT_PCREL_HI)],
    cie: Cie { code_alignment: 1, data_alignment: -4, return_register: 1, initial: &[Cfi::DefCfa(2, 0)] },
};

/// What `.option` changes, pushes and pops.
#[derive(Clone, Copy)]
struct Mode {
    /// A bit for each `Extension`.
    extensions: u32,
    relax: bool,
    pic: bool,
}

impl Mode {
    #[inline]
    fn has(self, extension: Extension) -> bool {
        self.extensions & extension.bit() != 0
    }
}

pub(crate) struct Riscv {
    mode: Mode,
    saved_modes: Vec<Mode>,
    /// What the object says that it needs.
    architecture: Architecture,
    /// The `e_flags` for the calling convention, if it was given.
    abi: Option<u32>,
    was_compressed: bool,
    /// The extensions that a disassembler has been told of.
    announced: u32,
    /// The build attributes other than the architecture, by tag.
    attributes: Vec<(u64, directives::Attribute)>,
}

impl Riscv {
    pub fn new(options: &Options) -> Result<Riscv> {
        let architecture = Architecture::parse(options.march.as_deref().unwrap_or("rv64gc"))?;
        let mode = Mode { extensions: architecture.bits(), relax: options.relax, pic: options.pic };
        let abi = match options.mabi.as_deref() {
            None => None,
            Some("lp64") => Some(elf::EF_RISCV_FLOAT_ABI_SOFT.0),
            Some("lp64f") if mode.has(Extension::F) => Some(elf::EF_RISCV_FLOAT_ABI_SINGLE.0),
            Some("lp64d") if mode.has(Extension::D) => Some(elf::EF_RISCV_FLOAT_ABI_DOUBLE.0),
            Some(abi @ ("lp64f" | "lp64d")) => {
                return Err(format!("-mabi={abi} needs registers that -march leaves out").into());
            }
            Some(abi) => return Err(format!("the ABI '{abi}' is not supported; use lp64, lp64f or lp64d").into()),
        };
        Ok(Riscv {
            mode,
            saved_modes: Vec::new(),
            architecture,
            abi,
            was_compressed: false,
            announced: mode.extensions,
            attributes: Vec::new(),
        })
    }
}

impl Isa for Riscv {
    fn info(&self) -> &'static IsaInfo {
        &INFO
    }

    #[inline(always)]
    fn encode(&self, inst: &Inst, code: &mut Code) -> Result<()> {
        encode::encode(self.mode, &table::ROWS[usize::from(inst.op)], inst, code)
    }

    fn print(&self, inst: &Inst, out: &mut Printer) {
        print::print(self.mode, inst, out);
    }

    fn assemble(&mut self, mnemonic: &[u8], parser: &mut Parser) -> Result<()> {
        if self.mode.extensions != self.announced {
            self.announce_extensions(parser);
        }
        parse::assemble(self.mode, mnemonic, parser)
    }

    fn directive(&mut self, name: &[u8], parser: &mut Parser) -> Result<bool> {
        self.run_directive(name, parser)
    }

    fn nops(&self, padding: &mut [u8]) {
        let (odd, words) = padding.split_at_mut(padding.len() % 4);
        let start = 2 - odd.len() % 2;
        odd.copy_from_slice(&[0, 0, 1, 0][start..][..odd.len()]);
        words.chunks_exact_mut(4).for_each(|word| word.copy_from_slice(&[0x13, 0, 0, 0]));
    }

    fn data_relocation(&self, size: u8, pc_relative: bool, modifier: u8) -> Option<u32> {
        let r_type = match (size, pc_relative, modifier) {
            (4, false, 0) => elf::R_RISCV_32,
            (8, false, 0) => elf::R_RISCV_64,
            (4, true, 0) => elf::R_RISCV_32_PCREL,
            (4, true, modifier::PLT) => elf::R_RISCV_PLT32,
            (4, false, modifier::GOT_PCREL_HI) => elf::R_RISCV_GOT32_PCREL,
            _ => return None,
        };
        Some(r_type.0)
    }

    fn dwarf_register(&self, reg: Reg) -> u8 {
        reg
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u8> {
        names::register(name)
    }

    fn elf_flags(&self) -> u32 {
        let all = Mode { extensions: self.architecture.bits(), ..self.mode };
        let abi = self.abi.unwrap_or(match (all.has(Extension::D), all.has(Extension::F)) {
            (true, _) => elf::EF_RISCV_FLOAT_ABI_DOUBLE.0,
            (_, true) => elf::EF_RISCV_FLOAT_ABI_SINGLE.0,
            _ => elf::EF_RISCV_FLOAT_ABI_SOFT.0,
        });
        abi | if self.was_compressed || all.has(Extension::C) { elf::EF_RISCV_RVC.0 } else { 0 }
    }

    fn code_section_alignment(&self) -> u8 {
        if self.elf_flags() & elf::EF_RISCV_RVC.0 == 0 { 4 } else { 2 }
    }

    fn attributes(&self) -> Option<(&'static str, u32, Vec<u8>)> {
        Some((".riscv.attributes", elf::SHT_RISCV_ATTRIBUTES.0, self.attribute_section()))
    }

    fn linker_relaxation(&self) -> Option<u8> {
        self.mode.relax.then_some(if self.mode.has(Extension::C) { 2 } else { 4 })
    }

    fn print_preamble(&self, out: &mut Printer) {
        writeln!(out, "\t.attribute arch, \"{}\"", self.architecture);
        out.str(if self.mode.pic { "\t.option pic\n" } else { "\t.option nopic\n" });
        out.str(if self.mode.relax { "\t.option relax\n" } else { "\t.option norelax\n" });
    }

    fn widen_far_branches(&self, stream: &mut Stream) {
        branch::widen_far_branches(stream);
    }
}
