//! C types.
//!
//! A [`Type`] is 32 bits: an index into the unit's [`Types`] table and four qualifier bits. The parser appends to
//! the table while other threads read it.
//!
//! Every question has a one-step answer, because entries are flat: a typedef's entry is a copy of the entry that it
//! names, plus the name; an enum's entry is a copy of its underlying integer type's, plus the enum. The qualifiers
//! of an array's elements are kept on the array type, as in C23.

mod compatible;
mod display;
pub(crate) mod layout;
mod shared_vec;
mod table;

use std::sync::{Arc, OnceLock};

use bitflags::bitflags;
use shared_vec::SharedVec;
pub(crate) use table::TypeTable;

use crate::name::Name;
use crate::source::Loc;
use crate::target::{FloatFormat, TargetInfo};
use crate::tree::LocalId;

/// How many pointer, array and function derivations one type may have, those in its parameters included.
pub const MAX_DERIVATIONS: u16 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
        const ATOMIC = 8;
    }
}

/// The kinds up to `NullPtr` have one type each, whose index is the kind's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    Bool,
    Char,
    SChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Int128,
    UInt128,
    /// `_BitInt(N)`, and the value of a bit-field wider than `int`: arithmetic wraps at [`TypeInfo::bits`].
    BitInt,
    Float,
    Float32,
    Float32x,
    Double,
    Float64,
    Float64x,
    LongDouble,
    Float128,
    Complex,
    Pointer,
    NullPtr,
    Vector,
    Struct,
    Union,
    Array,
    /// An array whose size is known only at run time.
    Vla,
    Function,
    Void,
    /// The type of what has already been diagnosed. It never leaves the parser.
    Error,
}

impl Kind {
    #[inline]
    pub fn is_integer(self) -> bool {
        self <= Kind::BitInt
    }

    /// Whether this is a real floating type.
    #[inline]
    pub fn is_float(self) -> bool {
        (Kind::Float..=Kind::Float128).contains(&self)
    }

    #[inline]
    pub fn is_real(self) -> bool {
        self < Kind::Complex
    }

    #[inline]
    pub fn is_arithmetic(self) -> bool {
        self <= Kind::Complex
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self <= Kind::NullPtr
    }

    #[inline]
    pub fn is_record(self) -> bool {
        matches!(self, Kind::Struct | Kind::Union)
    }

    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self, Kind::Array | Kind::Vla)
    }
}

impl Type {
    pub const BOOL: Type = Type::basic(Kind::Bool);
    pub const CHAR: Type = Type::basic(Kind::Char);
    pub const SCHAR: Type = Type::basic(Kind::SChar);
    pub const UCHAR: Type = Type::basic(Kind::UChar);
    pub const SHORT: Type = Type::basic(Kind::Short);
    pub const USHORT: Type = Type::basic(Kind::UShort);
    pub const INT: Type = Type::basic(Kind::Int);
    pub const UINT: Type = Type::basic(Kind::UInt);
    pub const LONG: Type = Type::basic(Kind::Long);
    pub const ULONG: Type = Type::basic(Kind::ULong);
    pub const LONG_LONG: Type = Type::basic(Kind::LongLong);
    pub const ULONG_LONG: Type = Type::basic(Kind::ULongLong);
    pub const INT128: Type = Type::basic(Kind::Int128);
    pub const UINT128: Type = Type::basic(Kind::UInt128);
    pub const FLOAT: Type = Type::basic(Kind::Float);
    pub const DOUBLE: Type = Type::basic(Kind::Double);
    pub const LONG_DOUBLE: Type = Type::basic(Kind::LongDouble);
    pub const FLOAT128: Type = Type::basic(Kind::Float128);
    pub const VOID_POINTER: Type = Type::basic(Kind::Pointer);
    pub const NULLPTR: Type = Type::basic(Kind::NullPtr);
    pub const VOID: Type = Type::basic(Kind::Void);
    pub const ERROR: Type = Type::basic(Kind::Error);
    pub const SIZE: Type = Type::ULONG;
    pub const PTRDIFF: Type = Type::LONG;

    /// The type of a kind that has only one.
    pub const fn basic(kind: Kind) -> Type {
        Type::from_index(kind as u32)
    }

    /// The unsigned type that goes with a basic signed one.
    pub(crate) const fn unsigned_sibling(self) -> Type {
        Type(self.0 + (1 << 4))
    }

    const fn from_index(index: u32) -> Type {
        Type(index << 4)
    }

    /// The position in the table, for dense side tables. Qualifiers do not count.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 4) as usize
    }

    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_retain(self.0 as u8 & 15)
    }

    #[inline]
    pub const fn with(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 | qualifiers.bits() as u32)
    }

    #[inline]
    pub fn unqualified(self) -> Type {
        Type(self.0 & !15)
    }

    #[inline]
    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.qualifiers().contains(Qualifiers::ATOMIC)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TypeFlags: u16 {
        const SIGNED = 1;
        /// An integer type that is an enum.
        const ENUM = 1 << 1;
        /// An array without a length.
        const UNBOUNDED = 1 << 2;
        const VARIADIC = 1 << 3;
        /// A function declared without a prototype.
        const OLD_STYLE = 1 << 4;
        /// A VLA, or a type derived from one.
        const VARIABLY_MODIFIED = 1 << 5;
        const MAY_ALIAS = 1 << 6;
        const TRANSPARENT_UNION = 1 << 7;
        /// `align_log2` holds even for a struct or union: an attribute set it.
        const ALIGNED = 1 << 8;
        /// A function that does not return.
        const NORETURN = 1 << 9;
        /// A `BitInt` that is the value of a bit-field.
        const BIT_FIELD = 1 << 10;
    }
}

/// One entry of the table.
#[derive(Clone, Copy, Debug)]
pub struct TypeInfo {
    pub kind: Kind,
    /// For integers and pointers, the number of value bits, the sign included.
    pub bits: u8,
    /// For real floating types.
    pub format: FloatFormat,
    align_log2: u8,
    pub flags: TypeFlags,
    /// What [`MAX_DERIVATIONS`] limits. It bounds the depth and the time of a walk of the type.
    pub(crate) derivations: u16,
    /// What a pointer points to, a function returns, or an array, vector or complex number is made of.
    pub base: Type,
    /// The index of the record, the enum or the first parameter; for a VLA, the local that holds its size.
    detail: u32,
    /// One more than the index of the typedef, or 0.
    typedef: u32,
    /// The number of elements, lanes or parameters.
    pub count: u64,
    size: u64,
}

impl TypeInfo {
    #[inline]
    pub fn is_signed(&self) -> bool {
        self.flags.contains(TypeFlags::SIGNED)
    }

    #[inline]
    pub fn has(&self, flag: TypeFlags) -> bool {
        self.flags.intersects(flag)
    }
}

/// A struct or union.
#[derive(Debug)]
pub struct Record {
    pub tag: Option<Name>,
    pub loc: Loc,
    body: OnceLock<RecordBody>,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordBody {
    pub size: u64,
    pub align: u64,
    pub(crate) first_field: u32,
    pub(crate) field_count: u32,
    pub(crate) has_const_member: bool,
    pub(crate) has_flexible_array: bool,
    pub(crate) is_transparent: bool,
    /// If a member is a VLA, the hidden local that holds the size; `size` is then 0.
    pub variable_size: Option<LocalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldId(pub(crate) u32);

/// A member. Unnamed bit-fields and anonymous structs and unions are members without a name.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Option<Name>,
    pub ty: Type,
    pub loc: Loc,
    /// In bytes; for a bit-field, the offset of its [`BitField::unit_size`] bytes.
    pub offset: u64,
    /// The alignment that the member is known to have. It is less than its type's in a packed struct.
    pub align: u32,
    pub bit_field: Option<BitField>,
    pub(crate) is_deprecated: bool,
    /// In a record of variable size, the hidden local that holds what `offset` counts from.
    pub base: Option<LocalId>,
}

/// A bit-field is bits `shift..shift + width` of the little-endian integer in the `unit_size` bytes at its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub shift: u8,
    pub width: u8,
    /// The unit overlaps no ordinary member, so it may be read and written whole. Its size is a power of two when
    /// there is room for that, and otherwise any number up to 17.
    pub unit_size: u8,
}

#[derive(Debug)]
pub struct Enum {
    pub tag: Option<Name>,
    pub loc: Loc,
    pub enumerators: OnceLock<Box<[(Name, i128)]>>,
    /// Whether the declaration gives the underlying type, which makes the enum complete at once.
    pub(crate) is_fixed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Typedef {
    pub name: Name,
    pub ty: Type,
    pub loc: Loc,
}

/// The types of one translation unit.
pub struct Types {
    pub target: TargetInfo,
    infos: SharedVec<TypeInfo>,
    params: SharedVec<Type>,
    fields: SharedVec<Field>,
    records: SharedVec<Arc<Record>>,
    enums: SharedVec<Arc<Enum>>,
    typedefs: SharedVec<Typedef>,
}

impl Types {
    /// Every unqualified type, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Type> {
        (0..self.infos.as_slice().len() as u32).map(Type::from_index)
    }

    #[inline(always)]
    pub fn info(&self, ty: Type) -> &TypeInfo {
        &self.infos.as_slice()[ty.index()]
    }

    #[inline(always)]
    pub fn kind(&self, ty: Type) -> Kind {
        self.info(ty).kind
    }

    #[inline]
    pub fn is_signed(&self, ty: Type) -> bool {
        self.info(ty).is_signed()
    }

    /// What a pointer points to, a function returns, or a vector or complex number is made of.
    #[inline]
    pub fn base(&self, ty: Type) -> Type {
        self.info(ty).base
    }

    /// The element type of an array, with the array's qualifiers.
    #[inline]
    pub fn element(&self, array: Type) -> Type {
        self.info(array).base.with(array.qualifiers())
    }

    /// The size in bytes: 1 for `void` and functions, as in GNU C; 0 for VLAs and other incomplete types.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        let info = self.info(ty);
        if info.kind.is_record() { self.body(ty).map_or(0, |body| body.size) } else { info.size }
    }

    pub fn align(&self, ty: Type) -> u64 {
        let info = self.info(ty);
        let align = if info.kind.is_record() && !info.has(TypeFlags::ALIGNED) {
            self.body(ty).map_or(1, |body| body.align)
        } else {
            1 << info.align_log2
        };
        if ty.is_atomic() && !info.kind.is_array() && matches!(self.size(ty), 2 | 4 | 8 | 16) {
            return align.max(self.size(ty));
        }
        align
    }

    /// Whether objects of this type can be made. A VLA is complete.
    #[inline]
    pub fn is_complete(&self, ty: Type) -> bool {
        let info = self.info(ty);
        match info.kind {
            Kind::Struct | Kind::Union => self.body(ty).is_some(),
            Kind::Void => false,
            _ if !info.has(TypeFlags::UNBOUNDED | TypeFlags::ENUM) => true,
            _ => self.as_enum(ty).is_some_and(|decl| decl.is_fixed || decl.enumerators.get().is_some()),
        }
    }

    /// The parameter types of a function type, adjusted and unqualified. Empty if it has no prototype.
    #[inline]
    pub fn params(&self, function: Type) -> &[Type] {
        let info = self.info(function);
        &self.params.as_slice()[info.detail as usize..][..info.count as usize]
    }

    #[inline]
    pub fn record(&self, ty: Type) -> &Record {
        &self.records.as_slice()[self.info(ty).detail as usize]
    }

    /// A number that is the same for all names of one struct or union, and differs between records.
    #[inline]
    pub fn record_index(&self, ty: Type) -> usize {
        self.info(ty).detail as usize
    }

    /// The layout of a struct or union, if it is complete.
    #[inline]
    pub fn body(&self, record: Type) -> Option<&RecordBody> {
        self.record(record).body.get()
    }

    /// The members of a struct or union; none while it is incomplete.
    pub fn fields(&self, record: Type) -> &[Field] {
        self.body(record)
            .map_or(&[], |body| &self.fields.as_slice()[body.first_field as usize..][..body.field_count as usize])
    }

    #[inline]
    pub fn field(&self, id: FieldId) -> &Field {
        &self.fields.as_slice()[id.0 as usize]
    }

    pub fn as_enum(&self, ty: Type) -> Option<&Enum> {
        let info = self.info(ty);
        info.has(TypeFlags::ENUM).then(|| &*self.enums.as_slice()[info.detail as usize])
    }

    /// The typedef by which this type was written.
    pub fn as_typedef(&self, ty: Type) -> Option<&Typedef> {
        self.info(ty).typedef.checked_sub(1).map(|index| &self.typedefs.as_slice()[index as usize])
    }

    /// Whether this is a VLA, or a struct or union that holds one.
    #[inline]
    pub fn has_variable_size(&self, ty: Type) -> bool {
        let kind = self.kind(ty);
        kind == Kind::Vla || kind.is_record() && self.body(ty).is_some_and(|body| body.variable_size.is_some())
    }

    /// The hidden local that holds the size of a VLA in bytes. A `[*]` in a prototype has none.
    pub fn vla_size(&self, vla: Type) -> Option<LocalId> {
        self.info(vla).detail.checked_sub(1).map(LocalId)
    }
}
