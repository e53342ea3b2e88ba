//! Expression nodes.
//!
//! Some nodes are *places* (see [`ExprKind::is_place`]). There is no node for reading one: a place is read wherever
//! a value is wanted, and its type's qualifiers say whether the access is volatile or atomic. The type of any other
//! node has no qualifiers. An operand may differ from the type that its use calls for in ways that do not show in
//! the machine: a typedef, an enum for its underlying type, `long` for `long long`, one pointer type for another.

use super::{Builtin, ExprId, LabelId, List, LocalId, MaybeExpr, StmtId, SymbolFlags, SymbolId, WideId};
use crate::source::Loc;
use crate::types::{FieldId, Type};

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// The operator, or the only token.
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// An integer or pointer constant of at most 64 bits, extended as its type's sign says; or the bits of a
    /// floating constant in the single or double format.
    Constant(u64),
    /// The same for a type of 16 bytes.
    WideConstant(WideId),

    /// A place.
    Local(LocalId),
    /// A place: an object, a string literal or a function.
    Global(SymbolId, SymbolFlags),
    /// A place: `*pointer`. Its type may be `void`, a function or an array.
    Deref(ExprId),
    /// A place: `record.field`. The record need not be a place: it may be a call, for example.
    Member(ExprId, FieldId),
    /// A place: `pointer->field`.
    Arrow(ExprId, FieldId),
    /// A place: the real part of a complex operand, which need not be a place.
    Real(ExprId),
    /// A place: the imaginary part, likewise.
    Imag(ExprId),
    /// A place: `vector[index]`. The vector need not be a place. The index has 64 bits.
    Lane {
        vector: ExprId,
        index: ExprId,
    },
    /// A place: the local, after it has been initialised. This is both a compound literal and, in an expression
    /// statement, the initialiser of a struct, union, array or vector variable.
    /// If `zero_first`, the local is filled with zeros before the items are stored, in order.
    Initialize {
        local: LocalId,
        zero_first: bool,
        items: List<InitItem>,
    },

    /// The address of a place. Arrays and functions decay through this node too.
    Address(ExprId),
    /// `&&label`.
    LabelAddress(LabelId),
    /// The operand converted to this node's type.
    Convert(Conversion, ExprId),
    /// The operand has this node's type, which is arithmetic or a vector.
    Unary(UnaryOp, ExprId),
    /// The operands have this node's type, which is arithmetic or a vector; only the count of a scalar shift may
    /// have another integer type.
    Binary(BinaryOp, ExprId, ExprId),
    /// The operands have one type: arithmetic or pointer, giving the `int` 0 or 1; or vector, giving 0 or -1 in each
    /// lane.
    Compare(CompareOp, ExprId, ExprId),
    /// `pointer + index * scale`, or `-` if `subtract`. The index has 64 bits.
    Offset {
        pointer: ExprId,
        index: ExprId,
        scale: u32,
        subtract: bool,
    },
    /// `(left - right) / scale` for two pointers; the division is exact.
    Difference {
        left: ExprId,
        right: ExprId,
        scale: u32,
    },

    /// `!operand`. Here and in every other condition, the operand is an integer, a real floating value or a pointer,
    /// and is compared with zero.
    Not(ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// Both arms have this node's type; if that is `void` they may have any.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates the first for its effects, and has the value of the second.
    Comma(ExprId, ExprId),

    /// Stores the value, which has the place's type, and yields what the place then holds (for a bit-field, the
    /// value cut to its width).
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// Compound assignment, `++` and `--`: evaluates `operand`, if there is one, then the place; reads the place;
    /// evaluates `update` and stores that. Yields the value read if `postfix`, and otherwise as `Assign` does.
    ///
    /// `update` has no effects and no nested `Modify`, so for an atomic place it can be repeated until a
    /// compare-and-swap succeeds.
    Modify {
        place: ExprId,
        operand: MaybeExpr,
        update: ExprId,
        postfix: bool,
    },
    /// In an `update`, the value that was read from the place.
    OldValue,
    /// In an `update`, the value of `operand`.
    Operand,

    /// The callee has function type: it is a `Global`, or the `Deref` of a pointer. Each argument has the type that
    /// it is passed as; those beyond the callee's parameters have been promoted.
    Call {
        callee: ExprId,
        args: List<ExprId>,
    },
    Builtin(Builtin, List<ExprId>),
    /// A complex number from its two parts.
    MakeComplex(ExprId, ExprId),
    /// `({ ... })`: runs the block, then yields `value`, which is a constant or a temporary that the block has set.
    Statements {
        block: StmtId,
        value: MaybeExpr,
    },

    /// Stands for what has been diagnosed. It never leaves the parser.
    Error,
}

impl ExprKind {
    #[inline]
    pub fn is_place(&self) -> bool {
        use ExprKind::*;
        matches!(
            self,
            Local(_)
                | Global(..)
                | Deref(_)
                | Member(..)
                | Arrow(..)
                | Real(_)
                | Imag(_)
                | Lane { .. }
                | Initialize { .. }
        )
    }
}

/// One store of an [`ExprKind::Initialize`].
#[derive(Clone, Copy, Debug)]
pub struct InitItem {
    /// From the start of the local. For a bit-field, the offset of its unit.
    pub offset: u64,
    /// Its type says how much is stored. It may be a place of array type, whose bytes are then copied.
    pub value: ExprId,
    pub bit_field: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Between integer types other than to `_Bool`: extends as the operand's sign says, or cuts.
    Integer,
    /// From an integer, a real floating value or a pointer: whether it differs from zero.
    ToBool,
    IntegerToFloat,
    FloatToInteger,
    /// Between real floating types of different formats.
    Float,
    /// The operand has 64 bits.
    IntegerToPointer,
    /// The result has 64 bits.
    PointerToInteger,
    /// Only the C type changes. The result is not a place, even if the operand is.
    Same,
    /// Evaluates the operand for its effects.
    ToVoid,
    /// The same bits as another type of the same size: between integers, floats and vectors.
    Bits,
    /// A vector with the operand, which has the lanes' type, in every lane.
    Splat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `~`; of a complex number, the conjugate.
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

const _: () = assert!(size_of::<Expr>() == 24);
