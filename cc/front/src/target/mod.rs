//! What the front end knows of a target: plain data. Every target is little-endian and LP64.

mod macros;

pub use macros::{MacroOptions, predefined_macros};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    Riscv64,
    X86_64,
    Aarch64,
    /// The .NET virtual machine.
    Cil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Os {
    Linux,
    Macos,
    BareMetal,
    Dotnet,
}

/// How a floating-point value is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatFormat {
    Single,
    Double,
    /// The 80-bit format of the x87, stored in 16 bytes.
    X87,
    Quad,
}

impl FloatFormat {
    /// The size, and the alignment, in bytes.
    pub fn size(self) -> u64 {
        match self {
            FloatFormat::Single => 4,
            FloatFormat::Double => 8,
            FloatFormat::X87 | FloatFormat::Quad => 16,
        }
    }

    /// The position of the sign bit.
    pub fn sign_bit(self) -> u32 {
        match self {
            FloatFormat::Single => 31,
            FloatFormat::Double => 63,
            FloatFormat::X87 => 79,
            FloatFormat::Quad => 127,
        }
    }
}

/// What `va_list` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaList {
    VoidPointer,
    CharPointer,
    /// An array of one 24-byte struct.
    SysV,
    /// A 32-byte struct.
    Aapcs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetInfo {
    pub arch: Arch,
    pub os: Os,
    pub char_is_signed: bool,
    pub wchar_is_signed: bool,
    pub long_double: FloatFormat,
    pub has_float128: bool,
    pub va_list: VaList,
    /// Whether an unnamed bit-field raises the alignment of its struct, as a named one does.
    pub unnamed_bit_fields_align: bool,
    /// The alignment of a `_BitInt` wider than 64 bits.
    pub wide_bit_int_align: u64,
}

impl TargetInfo {
    /// The alignment of `max_align_t` and of `__attribute__((aligned))`.
    pub const BIGGEST_ALIGNMENT: u64 = 16;

    pub fn new(arch: Arch, os: Os) -> TargetInfo {
        let common = TargetInfo {
            arch,
            os,
            char_is_signed: true,
            wchar_is_signed: true,
            long_double: FloatFormat::Double,
            has_float128: os != Os::Macos,
            va_list: VaList::CharPointer,
            unnamed_bit_fields_align: false,
            wide_bit_int_align: 16,
        };
        match (arch, os) {
            (Arch::X86_64, _) => {
                TargetInfo { long_double: FloatFormat::X87, va_list: VaList::SysV, wide_bit_int_align: 8, ..common }
            }
            (Arch::Riscv64, _) => TargetInfo {
                char_is_signed: false,
                long_double: FloatFormat::Quad,
                va_list: VaList::VoidPointer,
                ..common
            },
            (Arch::Aarch64, Os::Macos) => common,
            (Arch::Cil, _) => TargetInfo { long_double: FloatFormat::Quad, ..common },
            (Arch::Aarch64, _) => TargetInfo {
                char_is_signed: false,
                wchar_is_signed: false,
                long_double: FloatFormat::Quad,
                va_list: VaList::Aapcs,
                unnamed_bit_fields_align: true,
                ..common
            },
        }
    }
}
