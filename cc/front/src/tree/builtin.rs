//! The builtins that reach lowering.
//!
//! The checker turns all others into constants, into ordinary expressions over these (`ffs`, `isnan`,
//! `__sync_*`, the generic `__atomic_*` forms), or into calls of the library function of the same name.

/// Each variant lists its arguments. The result has the node's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(size, align)`: stack memory that lasts until the function returns. `align` is a constant.
    Alloca,
    /// `(list)`. Here and below, a list is the address of a `va_list` object.
    VaStart,
    /// `(list)`: the next argument, of this node's type.
    VaArg,
    /// `(to, from)`.
    VaCopy,
    /// As an argument: the variable arguments of the function, which is always inlined.
    VaArgPack,
    /// The number of those arguments.
    VaArgPackLen,
    /// `(value, expected)`: the value, a `long`. `expected` is a constant.
    Expect,
    Unreachable,
    Trap,
    /// `(value)`: the `int` 1 if optimisation shows the value to be a constant, or else 0, which is always correct.
    /// The value has no effects.
    IsConstant,
    /// `(pointer)`: at least the bytes left in the object, as a `size_t`; all ones if optimisation cannot tell.
    ObjectSize,
    /// `(address, is_write, locality)`; the last two are constants. Evaluating the address is enough.
    Prefetch,
    /// `(level)`, a constant.
    FrameAddress,
    /// `(level)`, a constant.
    ReturnAddress,

    /// `(value)`: an unsigned integer of 32 or 64 bits, not zero. The result has the same type.
    LeadingZeros,
    /// As `LeadingZeros`.
    TrailingZeros,
    /// As `LeadingZeros`, but zero is allowed.
    PopCount,
    /// `(value)`: an unsigned integer of 16, 32 or 64 bits.
    ByteSwap,
    /// `(left, right)`: the `int` 1 if `Add`, `Sub` or `Mul` overflows their type, which has 32 or 64 bits.
    Overflows(super::BinaryOp),

    /// `(value)`: a `float` or a `double`.
    Abs,
    /// `(value)`: a `float` or a `double`. It does not set `errno`.
    Sqrt,
    /// `(magnitude, sign)`: two `float`s or two `double`s.
    CopySign,

    /// `(address, order)`. Atomic operations work on integers and pointers of 1, 2, 4, 8 or 16 bytes. An order is a
    /// constant from `__ATOMIC_RELAXED` (0) to `__ATOMIC_SEQ_CST` (5).
    AtomicLoad,
    /// `(address, value, order)`.
    AtomicStore,
    /// `(address, value, order)`: yields the old value. All but `Exchange` work on integers only.
    AtomicModify(AtomicOp),
    /// `(address, expected, desired, order)`: a strong compare-and-swap. Yields the old value.
    AtomicCompareSwap,
    /// `(order)`.
    ThreadFence,
    /// A barrier for the compiler alone.
    SignalFence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Exchange,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Nand,
}
