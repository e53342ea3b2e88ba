//! AArch64: the base instructions, floating point, Advanced SIMD, LSE atomics, CRC and cryptography.
//!
//! `table` defines each instruction once; `encode`, `parse` and `print` follow it. In an `Inst`:
//!
//! - `regs` is `[Rd or Rt, Rn, Rm or Rs, Ra or Rt2]`;
//! - `mods` has the `Shape`, and what else the `mods` module lists;
//! - `imm` is an immediate's value, not its encoding, or the index of a lane;
//! - `disp` is a memory offset, an addend or a second immediate.

mod encode;
mod field;
pub mod mods;
mod operators;
mod parse;
mod print;
mod registers;
mod row;
mod syntax;
mod system;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use field::{bitmask, byte_mask, float_immediate, move_immediate};
pub use mods::{Cond, Extend, Shift};
pub use operators::modifier;
pub use print::print_register;
pub use registers::{FP, LR, SP, Shape, ZR, register_named};
pub use system::{BARRIER_ISH, BARRIER_ISHLD, TPIDR_EL0};
pub use table::op;

use crate::parse::Parser;
use crate::{Arch, Cfi, Cie, Code, FIRST_FLOAT_REG, Inst, Isa, IsaInfo, Printer, Reference, Reg, Result};
use object::elf;
use syntax::{Aliases, Reader};

pub struct Aarch64 {
    aliases: Aliases,
    is_darwin: bool,
}

impl Aarch64 {
    pub fn new(is_darwin: bool) -> Aarch64 {
        Aarch64 { aliases: Aliases::default(), is_darwin }
    }
}

const DARWIN_INFO: IsaInfo = IsaInfo { mapping_symbols: false, symbol_suffixes: operators::DARWIN_SUFFIXES, ..INFO };

const INFO: IsaInfo = IsaInfo {
    arch: Arch::Aarch64,
    elf_machine: elf::EM_AARCH64.0,
    comment: "//",
    word_size: 4,
    align_is_log2: true,
    code_alignment: 4,
    mapping_symbols: true,
    symbol_suffixes: &[],
    cie: Cie { code_alignment: 4, data_alignment: -8, return_register: LR, initial: &[Cfi::DefCfa(SP, 0)] },
};

const NOP: u32 = 0xd503_201f;
const DW_CFA_AARCH64_NEGATE_RA_STATE: u8 = 0x2d;
const STO_AARCH64_VARIANT_PCS: u8 = 0x80;

impl Isa for Aarch64 {
    fn info(&self) -> &'static IsaInfo {
        if self.is_darwin { &DARWIN_INFO } else { &INFO }
    }

    #[inline]
    fn encode(&self, inst: &Inst, code: &mut Code) -> Result<()> {
        encode::encode(inst, code)
    }

    fn print(&self, inst: &Inst, out: &mut Printer) {
        print::print(inst, out);
    }

    fn assemble(&mut self, mnemonic: &[u8], parser: &mut Parser) -> Result<()> {
        if parser.peek() == b'.' && parser.eat_word(".req") {
            let register = Reader::new(parser, &self.aliases).register().ok_or("'.req' needs a register")?;
            self.aliases.entry(mnemonic.to_ascii_lowercase().into()).or_insert(register);
            return Ok(());
        }
        parse::assemble(mnemonic, &mut Reader::new(parser, &self.aliases))
    }

    fn directive(&mut self, name: &[u8], parser: &mut Parser) -> Result<bool> {
        match name {
            // Every instruction of the table is always available.
            b".arch" | b".arch_extension" | b".cpu" => _ = parser.rest_of_statement(),
            b".inst" => loop {
                let word = parser.constant()?;
                parser.code().u32(word as u32);
                if !parser.eat(b',') {
                    break;
                }
            },
            b".tlsdesccall" => {
                let reference = symbol(parser)?;
                encode::encode(&Inst { reference, ..Inst::new(op::TLSDESCCALL) }, parser.code())?;
            }
            b".variant_pcs" => {
                let reference = symbol(parser)?;
                parser.set_other(reference, STO_AARCH64_VARIANT_PCS);
            }
            b".cfi_negate_ra_state" | b".cfi_window_save" => parser.cfi(Cfi::Escape(DW_CFA_AARCH64_NEGATE_RA_STATE))?,
            b".unreq" => _ = self.aliases.remove(&parser.word().to_ascii_lowercase()[..]),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn nops(&self, padding: &mut [u8]) {
        let (odd, words) = padding.as_rchunks_mut();
        odd.fill(0);
        words.fill(NOP.to_le_bytes());
    }

    fn data_relocation(&self, size: u8, pc_relative: bool, modifier: u8) -> Option<u32> {
        let r_type = match (size, pc_relative, modifier) {
            (8, false, 0) => elf::R_AARCH64_ABS64,
            (4, false, 0) => elf::R_AARCH64_ABS32,
            (2, false, 0) => elf::R_AARCH64_ABS16,
            (8, true, 0) => elf::R_AARCH64_PREL64,
            (4, true, 0) => elf::R_AARCH64_PREL32,
            (2, true, 0) => elf::R_AARCH64_PREL16,
            _ => return None,
        };
        Some(r_type.0)
    }

    fn dwarf_register(&self, reg: Reg) -> u8 {
        if reg >= FIRST_FLOAT_REG { 64 + (reg - FIRST_FLOAT_REG) } else { reg }
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u8> {
        register_named(name).filter(|&reg| reg != ZR).map(|reg| self.dwarf_register(reg))
    }
}

fn symbol(parser: &mut Parser) -> Result<Reference> {
    Some(parser.primary()?.reference)
        .filter(|&reference| reference != Reference::None)
        .ok_or_else(|| "expected a symbol".into())
}
