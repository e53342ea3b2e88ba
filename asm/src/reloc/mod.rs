//! Relocations as data, shared by the assembler and the linker.
//!
//! Every relocation computes `operand + addend - base`, checks the result against a range and an
//! alignment, and stores some of its bits in a field. A row of an ISA's table names these parts,
//! so neither tool needs code for each relocation type.

pub mod aarch64;
mod field;
pub mod riscv;
pub mod x86_64;

pub use field::Field;

use crate::Arch;

/// The row for an ELF relocation type that may appear in an object file.
#[inline]
pub fn lookup(arch: Arch, elf_type: u32) -> Option<&'static Reloc> {
    table(arch).get(elf_type as usize).copied().flatten()
}

/// The row with a name such as `R_RISCV_JAL`.
pub fn by_name(arch: Arch, name: &str) -> Option<&'static Reloc> {
    table(arch).iter().flatten().copied().find(|reloc| reloc.name == name)
}

/// An ISA's rows, indexed by ELF type.
#[inline]
pub fn table(arch: Arch) -> &'static [Option<&'static Reloc>] {
    match arch {
        Arch::Riscv64 => &riscv::TABLE,
        Arch::X86_64 => &x86_64::TABLE,
        Arch::Aarch64 => &aarch64::TABLE,
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reloc {
    pub elf_type: u32,
    pub name: &'static str,
    pub operand: Operand,
    pub base: Base,
    pub field: Field,
    pub range: Range,
    /// The value must be a multiple of this power of two.
    pub align: u8,
}

/// What a relocation takes from its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Nothing: the relocation only marks a place for the linker.
    Marker,
    /// The symbol's address.
    Address,
    /// The symbol's address, or that of a stub that jumps to it.
    Call,
    Size,
    /// The address of the global offset table (GOT) itself.
    GotBase,
    /// The address of the GOT slot that holds the symbol's address.
    GotSlot,
    /// A thread-local's offset from the thread pointer (the local-exec model).
    TpOffset,
    /// A thread-local's offset within its module's block.
    DtpOffset,
    /// The address of the GOT slot that holds `TpOffset` (initial-exec).
    TpOffsetSlot,
    /// The address of the GOT pair that `__tls_get_addr` takes for the symbol (general-dynamic).
    TlsGeneral,
    /// The same for the start of the module's block (local-dynamic).
    TlsLocal,
    /// The address of the symbol's TLS descriptor.
    TlsDescriptor,
    /// The value of the relocation at the `auipc` that the symbol labels (RISC-V).
    PairedHigh,
}

/// What is subtracted from the operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Zero,
    /// The address of the relocated bytes.
    Place,
    /// The 4 KiB page of the place; the operand is rounded down to its page too.
    Page,
    Got,
    GotPage,
}

/// The least and greatest values that fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const ANY: Range = Range { min: i64::MIN, max: i64::MAX };

    pub const fn signed(bits: u32) -> Range {
        Range { min: -(1 << (bits - 1)), max: (1 << (bits - 1)) - 1 }
    }

    pub const fn unsigned(bits: u32) -> Range {
        Range { min: 0, max: (1 << bits) - 1 }
    }

    /// Values that fit when read as either signed or unsigned.
    pub const fn either(bits: u32) -> Range {
        Range { min: -(1 << (bits - 1)), max: (1 << bits) - 1 }
    }

    #[inline]
    pub const fn contains(self, value: i64) -> bool {
        self.min <= value && value <= self.max
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("{value} is out of the range {} to {}", range.min, range.max)]
    OutOfRange { value: i64, range: Range },
    #[error("{value} is not a multiple of {align}")]
    Misaligned { value: i64, align: u8 },
    #[error("the field lies outside its section")]
    Truncated,
}

impl Reloc {
    /// Checks `value` (`operand + addend - base`) and stores it in the field that starts at `bytes[0]`.
    #[inline(always)]
    pub fn patch(&self, bytes: &mut [u8], value: i64) -> Result<(), PatchError> {
        self.check(value)?;
        self.field.store(bytes, value).ok_or(PatchError::Truncated)
    }

    #[inline]
    pub fn check(&self, value: i64) -> Result<(), PatchError> {
        if !self.range.contains(value) {
            Err(PatchError::OutOfRange { value, range: self.range })
        } else if value & (i64::from(self.align) - 1) != 0 {
            Err(PatchError::Misaligned { value, align: self.align })
        } else {
            Ok(())
        }
    }

    /// Whether the value is the distance from the place to the symbol, which an assembler knows
    /// when both are in one section.
    pub fn is_distance(&self) -> bool {
        matches!(self.operand, Operand::Address | Operand::Call) && self.base == Base::Place
    }

    pub fn is_tls(&self) -> bool {
        use Operand::*;
        matches!(self.operand, TpOffset | DtpOffset | TpOffsetSlot | TlsGeneral | TlsLocal | TlsDescriptor)
    }
}

/// Defines a constant for each row, and `TABLE`, which is indexed by ELF type.
macro_rules! relocations {
    ($size:literal; $($name:ident: $operand:ident - $base:ident, $field:expr, $range:expr, $align:literal;)*) => {
        $(pub const $name: &$crate::reloc::Reloc = &$crate::reloc::Reloc {
            elf_type: object::elf::$name.0,
            name: stringify!($name),
            operand: $crate::reloc::Operand::$operand,
            base: $crate::reloc::Base::$base,
            field: $field,
            range: $range,
            align: $align,
        };)*

        pub(super) static TABLE: [Option<&$crate::reloc::Reloc>; $size] = {
            let mut table = [None; $size];
            $(table[$name.elf_type as usize] = Some($name);)*
            table
        };
    };
}
use relocations;
