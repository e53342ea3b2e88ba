//! The types of values, and the description of a memory access.

use crate::named_enum;

named_enum! {
    /// No value is narrower than 32 bits. The 8- and 16-bit types describe memory, signatures and
    /// asm operands; their values are `I32`s, always extended as the narrow type says.
    Type {
        Void = "void",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
        I32 = "i32",
        I64 = "i64",
        I128 = "i128",
        Ptr = "ptr",
        F32 = "f32",
        F64 = "f64",
        /// x87 extended precision, stored in 16 bytes.
        F80 = "f80",
        F128 = "f128",
        /// 16 bytes in a vector register; each operation gives the lane type. Only for targets that
        /// have such registers: other vectors are aggregates.
        V128 = "v128",
    }
}

impl Type {
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Type::Void => 0,
            Type::I8 | Type::U8 => 1,
            Type::I16 | Type::U16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::Ptr | Type::F64 => 8,
            Type::I128 | Type::F80 | Type::F128 | Type::V128 => 16,
        }
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.size() * 8
    }

    /// The type of the value that a load of this type gives.
    #[inline]
    pub const fn widened(self) -> Type {
        if self.is_narrow() { Type::I32 } else { self }
    }

    #[inline]
    pub const fn is_narrow(self) -> bool {
        matches!(self, Type::I8 | Type::U8 | Type::I16 | Type::U16)
    }

    #[inline]
    pub const fn is_int(self) -> bool {
        self.is_narrow() || matches!(self, Type::I32 | Type::I64 | Type::I128)
    }

    #[inline]
    pub const fn is_int_or_ptr(self) -> bool {
        self.is_int() || matches!(self, Type::Ptr)
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64 | Type::F80 | Type::F128)
    }

    /// The integer type of `size` bytes, unsigned if it is narrow.
    pub const fn int_of_size(size: u32) -> Option<Type> {
        match size {
            1 => Some(Type::U8),
            2 => Some(Type::U16),
            4 => Some(Type::I32),
            8 => Some(Type::I64),
            16 => Some(Type::I128),
            _ => None,
        }
    }

    /// The form in which a constant of this type is stored: 32-bit patterns are sign-extended.
    #[inline]
    pub const fn wrap(self, bits: i64) -> i64 {
        match self {
            Type::I8 => bits as i8 as i64,
            Type::U8 => bits as u8 as i64,
            Type::I16 => bits as i16 as i64,
            Type::U16 => bits as u16 as i64,
            Type::I32 | Type::F32 => bits as i32 as i64,
            _ => bits,
        }
    }

    /// A stored constant of this type, read as unsigned.
    #[inline]
    pub const fn unsigned(self, bits: i64) -> u64 {
        if self.size() >= 8 { bits as u64 } else { bits as u64 & ((1 << self.bits()) - 1) }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u8 {
        const VOLATILE = 1;
        /// The address may not be a multiple of the type's size, as in a packed struct.
        const UNALIGNED = 2;
        /// It names a global or its member, not a pointer that may be cast, so the address is sure to be aligned.
        const DECLARED = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub ty: Type,
    pub flags: AccessFlags,
    pub alias: AliasClass,
}

impl Access {
    /// An aligned, non-volatile access that may alias anything.
    #[inline]
    pub const fn plain(ty: Type) -> Access {
        Access { ty, flags: AccessFlags::empty(), alias: AliasClass::ANY }
    }

    #[inline]
    pub const fn is_volatile(self) -> bool {
        self.flags.contains(AccessFlags::VOLATILE)
    }
}

/// The families of C types that cannot alias each other (C17 6.5p7). Signedness does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// A character or `_Bool` that is itself a struct member. Other character accesses are
    /// [`AliasClass::ANY`].
    Byte = 1,
    Int16,
    Int32,
    Int64,
    Int128,
    Pointer,
    Float,
    Double,
    LongDouble,
}

/// What type-based alias analysis knows of an access: its [`AliasKind`] and, for a struct member,
/// its offset in the innermost struct. Two members at different offsets are different objects.
/// Which struct it is does not count, so programs that pun a common initial sequence keep
/// working, and classes mean the same in every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasClass(pub u16);

impl AliasClass {
    /// Character accesses, anything reached through a union, `may_alias`, `-fno-strict-aliasing`.
    pub const ANY: AliasClass = AliasClass(0);
    const KIND_BITS: u32 = 4;

    pub const fn scalar(kind: AliasKind) -> AliasClass {
        AliasClass(kind as u16)
    }

    pub const fn member(kind: AliasKind, offset: u64) -> AliasClass {
        AliasClass(kind as u16 | ((offset % 4095) as u16 + 1) << Self::KIND_BITS)
    }

    pub fn may_alias(self, other: AliasClass) -> bool {
        let split = |class: AliasClass| (class.0 & ((1 << Self::KIND_BITS) - 1), class.0 >> Self::KIND_BITS);
        let ((kind, member), (other_kind, other_member)) = (split(self), split(other));
        kind == 0
            || other_kind == 0
            || kind == other_kind && (member == 0 || other_member == 0 || member == other_member)
    }
}
