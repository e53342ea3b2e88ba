//! What the shared assembler needs from an instruction set.
//!
//! An ISA is one folder with one table of instructions, from which it encodes, parses and prints.
//! Sections, symbols, expressions, branch relaxation, debug information and the object file are
//! shared. An ISA names a relocation by its ELF type; `reloc` says what each type does.

use crate::parse::Parser;
use crate::{Arch, Cfi, Code, DarwinVersion, Inst, Printer, Reg, Result, Stream};

/// The settings that one object is assembled with.
#[derive(Clone, Debug)]
pub struct Options {
    pub arch: Arch,
    /// Lets the linker shrink RISC-V code, at the cost of a relocation on every branch.
    pub relax: bool,
    /// Whether RISC-V's `la` goes through the GOT.
    pub pic: bool,
    pub march: Option<String>,
    pub mabi: Option<String>,
    /// For Mach-O and Apple's dialect, the oldest macOS that the object is for.
    pub macos: Option<DarwinVersion>,
}

impl Options {
    pub fn new(arch: Arch) -> Options {
        Options { arch, relax: false, pic: false, march: None, mabi: None, macos: None }
    }

    /// The instruction set in its starting state.
    pub fn isa(&self) -> Result<Box<dyn Isa>> {
        match self.arch {
            Arch::Riscv64 => Ok(Box::new(crate::riscv::Riscv::new(self)?)),

            Arch::X86_64 => Ok(Box::new(crate::x86_64::X86_64::new(self.macos.is_some()))),

            Arch::Aarch64 => Ok(Box::new(crate::aarch64::Aarch64::new(self.macos.is_some()))),
        }
    }
}

/// An instruction set, with the state that its directives change.
pub trait Isa: Send + Sync {
    fn info(&self) -> &'static IsaInfo;

    /// Appends one instruction. Whatever `print` writes for it must assemble to the same bytes.
    fn encode(&self, inst: &Inst, code: &mut Code) -> Result<()>;

    /// Appends a run of instructions for one dynamic call.
    fn encode_all(&self, insts: &[Inst], code: &mut Code) -> Result<()> {
        insts.iter().try_for_each(|inst| self.encode(inst, code))
    }

    /// Writes the mnemonic and operands, with neither indentation nor a final newline.
    fn print(&self, inst: &Inst, out: &mut Printer);

    /// Parses the operands that follow `mnemonic`, which is as the source spells it, and encodes
    /// into `parser.code()`. The caller checks that the statement ends there.
    fn assemble(&mut self, mnemonic: &[u8], parser: &mut Parser) -> Result<()>;

    /// Handles a directive (`name` has its dot) that the shared parser lacks; false if it is unknown.
    fn directive(&mut self, name: &[u8], parser: &mut Parser) -> Result<bool>;

    /// Fills `padding` with no-ops.
    fn nops(&self, padding: &mut [u8]);

    /// The relocation for `size` bytes of data that hold a symbol with `modifier`.
    fn data_relocation(&self, size: u8, pc_relative: bool, modifier: u8) -> Option<u32>;

    fn dwarf_register(&self, reg: Reg) -> u8;

    /// The DWARF number of a register that a `.cfi_*` directive names; a leading `%` is gone.
    fn dwarf_register_named(&self, name: &[u8]) -> Option<u8>;

    /// The `e_flags` of the object.
    fn elf_flags(&self) -> u32 {
        0
    }

    /// The least alignment of a section of instructions, in bytes.
    fn code_section_alignment(&self) -> u8 {
        self.info().code_alignment
    }

    /// The name, type and contents of the section of build attributes.
    fn attributes(&self) -> Option<(&'static str, u32, Vec<u8>)> {
        None
    }

    /// If the linker may shrink the code being written, the size of the shortest no-op.
    fn linker_relaxation(&self) -> Option<u8> {
        None
    }

    /// Writes the directives that put an assembler into this state, for the top of `-S` output.
    fn print_preamble(&self, _out: &mut Printer) {}

    /// Rewrites the branches of a huge function that the last form of their ladder cannot reach.
    fn widen_far_branches(&self, _stream: &mut Stream) {}
}

/// The fixed facts about an instruction set.
pub struct IsaInfo {
    pub arch: Arch,
    pub elf_machine: u16,
    /// What starts a comment anywhere in a line. `/* */`, and `#` first in a statement, always do.
    pub comment: &'static str,
    /// The size of `.word`.
    pub word_size: u8,
    /// Whether `.align` takes a power of two rather than a number of bytes.
    pub align_is_log2: bool,
    /// The alignment of every instruction, in bytes.
    pub code_alignment: u8,
    /// Whether `$x` and `$d` symbols mark where code and data start.
    pub mapping_symbols: bool,
    /// The `@suffix` operators that may follow a symbol in any expression, with their modifiers.
    pub symbol_suffixes: &'static [(&'static str, u8)],
    pub cie: Cie,
}

/// The common information entry of `.eh_frame`. Registers are DWARF numbers.
pub struct Cie {
    pub code_alignment: u8,
    pub data_alignment: i8,
    pub return_register: u8,
    /// The state on entry to a function.
    pub initial: &'static [Cfi],
}
