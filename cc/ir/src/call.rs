//! Calls and signatures, described so that any ABI can be applied to them.

use smallvec::SmallVec;

use crate::{LayoutId, Type, Values};

/// The type of a parameter or result.
///
/// An aggregate is a `Ptr` to its bytes. A call copies from its argument; a function's parameter
/// points to its own copy; `Return` copies from its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AbiType {
    /// May be narrow, or `Void` as a result.
    Scalar(Type),
    Aggregate(LayoutId),
}

impl AbiType {
    pub const VOID: AbiType = AbiType::Scalar(Type::Void);

    #[inline]
    pub fn value_type(self) -> Type {
        match self {
            AbiType::Scalar(ty) => ty.widened(),
            AbiType::Aggregate(_) => Type::Ptr,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// For a call, one for each argument, the variadic ones included.
    pub params: SmallVec<[AbiType; 5]>,
    pub result: AbiType,
    /// The number of named parameters, if the function is variadic.
    pub named_params: Option<u32>,
}

impl Signature {
    pub fn new(result: AbiType) -> Signature {
        Signature { params: SmallVec::new(), result, named_params: None }
    }

    pub fn is_variadic_param(&self, index: usize) -> bool {
        self.named_params.is_some_and(|named| index >= named as usize)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CallFlags: u16 {
        /// Whoever sets this also ends the block with `Unreachable`.
        const NO_RETURN = 1;
        const RETURNS_TWICE = 1 << 1;
        /// Writes no memory.
        const PURE = 1 << 2;
        /// Neither reads nor writes memory.
        const CONST = 1 << 3;
        const COLD = 1 << 4;
        /// The result aliases nothing else.
        const MALLOC = 1 << 5;
        /// The callee has no prototype, so it may be variadic.
        const UNPROTOTYPED = 1 << 6;
        /// Set by the optimiser: nothing in the caller's frame is needed once the call starts.
        const MAY_TAIL_CALL = 1 << 7;
        /// The callee is the standard function of its name (no `-fno-builtin`).
        const BUILTIN = 1 << 8;
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub signature: Signature,
    /// One for each parameter. For an aggregate result one more follows, a pointer to memory that
    /// the callee cannot otherwise reach, and the call's own type is `Void`.
    pub args: Values,
    pub flags: CallFlags,
}

/// A struct, union, complex number or vector that is passed by value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
    /// The alignment that the members alone would give, without an attribute on the type itself.
    pub member_align: u32,
    /// Every scalar, with nested structs, arrays and all members of unions flattened, in the order
    /// of declaration. Empty if the size is above [`Layout::MAX_FLATTENED_SIZE`].
    pub fields: SmallVec<[Field; 4]>,
    pub flags: LayoutFlags,
}

impl Layout {
    /// No ABI passes anything larger in registers.
    pub const MAX_FLATTENED_SIZE: u64 = 64;

    /// Whether one scalar, complex number or vector fills it. gcc then gives a struct that member's machine mode, which
    /// some of its conventions go by when members of no size defeat their usual rules.
    pub fn is_one_value(&self) -> bool {
        let parts = if self.flags.contains(LayoutFlags::HAS_COMPLEX) { 2 } else { 1 };
        self.fields.len() == parts
            && parts as u64 * u64::from(self.fields[0].size) == self.size
            && !self.flags.intersects(LayoutFlags::HAS_FLEXIBLE_ARRAY | LayoutFlags::HAS_UNION)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct LayoutFlags: u16 {
        /// It is a union that has a size, or holds one.
        const HAS_UNION = 1;
        /// It holds an array of no size: one without elements, or one of empty structs.
        const HAS_EMPTY_ARRAY = 1 << 1;
        /// It is a complex number itself, not a struct that holds one.
        const COMPLEX = 1 << 2;
        /// It is a vector itself.
        const VECTOR = 1 << 3;
        /// A member at any depth, scalar or not, lies at an offset that its type would not have.
        const HAS_UNALIGNED_MEMBER = 1 << 4;
        /// Its only fields, if any, are unnamed bit-fields.
        const ONLY_PADDING = 1 << 5;
        /// It holds a member that has a type but no bits, and that gcc does not overlook: a flexible or
        /// zero-length array of something with a size, or a bit-field of width zero in a union.
        const HAS_BITLESS_MEMBER = 1 << 6;
        const HAS_EMPTY_UNION = 1 << 7;
        /// It is a complex number, or holds one.
        const HAS_COMPLEX = 1 << 8;
        const HAS_FLEXIBLE_ARRAY = 1 << 9;
        /// gcc passes it in memory on x86-64, for a reason that its fields do not show.
        const IN_MEMORY = 1 << 10;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u8,
    pub size: u8,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Scalar(Type),
    /// The bytes that a bit-field touches, named or not. Those of width zero are left out, and on
    /// x86-64 macOS all that have no name.
    BitField,
    /// A whole vector, with its lane type.
    Vector(Type),
}
