//! x86-64: integer, system, x87, MMX, SSE to 4.2, AVX2, FMA and BMI instructions, in AT&T and Intel syntax.
//!
//! `table` defines the instructions, in the notation of `row`. `fields` says how an `Inst` holds one; `encode` and
//! `print` take it from there. Text goes through `operand`, `mnemonic` and `assemble`.

mod assemble;
mod encode;
mod fields;
mod mnemonic;
mod operand;
mod print;
mod register;
mod reloc;
mod row;
mod table;
#[cfg(test)]
mod tests;

pub use fields::*;
pub use print::print_address;
pub use register::Register;
pub use reloc::modifier;
pub use table::op;

use crate::parse::Parser;
use crate::{Arch, Cfi, Cie, Code, Inst, Isa, IsaInfo, Printer, Reg, Result};
use operand::Syntax;

pub(crate) struct X86_64 {
    syntax: Syntax,
    info: &'static IsaInfo,
}

impl X86_64 {
    pub fn new(is_darwin: bool) -> X86_64 {
        X86_64 { syntax: Syntax::Att, info: if is_darwin { &DARWIN_INFO } else { &INFO } }
    }
}

const DARWIN_INFO: IsaInfo = IsaInfo { align_is_log2: true, symbol_suffixes: reloc::DARWIN_SUFFIXES, ..INFO };

const INFO: IsaInfo = IsaInfo {
    arch: Arch::X86_64,
    elf_machine: object::elf::EM_X86_64.0,
    comment: "#",
    word_size: 2,
    align_is_log2: false,
    code_alignment: 1,
    mapping_symbols: false,
    symbol_suffixes: reloc::SUFFIXES,
    cie: Cie {
        code_alignment: 1,
        data_alignment: -8,
        return_register: 16,
        initial: &[Cfi::DefCfa(7, 8), Cfi::Offset(16, -8)],
    },
};

impl Isa for X86_64 {
    fn info(&self) -> &'static IsaInfo {
        self.info
    }

    #[inline]
    fn encode(&self, inst: &Inst, code: &mut Code) -> Result<()> {
        encode::encode(inst, code)
    }

    fn print(&self, inst: &Inst, out: &mut Printer) {
        print::print(inst, out);
    }

    fn assemble(&mut self, mnemonic: &[u8], parser: &mut Parser) -> Result<()> {
        assemble::assemble(self.syntax, mnemonic, parser)
    }

    fn directive(&mut self, name: &[u8], parser: &mut Parser) -> Result<bool> {
        match name {
            b".intel_syntax" => {
                self.syntax = Syntax::Intel;
                _ = parser.eat_word("noprefix") || parser.eat_word("prefix");
            }
            b".att_syntax" if parser.eat_word("noprefix") => {
                return Err("AT&T syntax without '%' is not supported".into());
            }
            b".att_syntax" => {
                self.syntax = Syntax::Att;
                parser.eat_word("prefix");
            }
            b".code16" | b".code16gcc" | b".code32" => return Err("only 64-bit code is supported".into()),
            b".code64" => {}
            // This only narrows what GNU as accepts.
            b".arch" => _ = parser.rest_of_statement(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn nops(&self, padding: &mut [u8]) {
        encode::nops(padding);
    }

    fn data_relocation(&self, size: u8, pc_relative: bool, modifier: u8) -> Option<u32> {
        reloc::relocation(size, pc_relative, modifier)
    }

    fn dwarf_register(&self, reg: Reg) -> u8 {
        register::dwarf_number(reg)
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u8> {
        Register::named(name).map(|register| register::dwarf_number(register.number))
    }
}
