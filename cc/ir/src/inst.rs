//! The instruction set of the IR.

use crate::{
    AbiType, Access, AsmId, CallId, Edge, Edges, ListId, Slot, SwitchId, Symbol, Type, Value, WideId, named_enum,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inst {
    // Floating values, which are in no block.
    /// The bits of a value of up to 8 bytes, in the form that [`Type::wrap`] gives.
    Const(i64),
    /// The bits of a 16-byte value.
    WideConst(WideId),
    /// Any value; each use may see another.
    Undef,
    SymbolAddr {
        symbol: Symbol,
        offset: i64,
        reach: Reach,
    },
    SlotAddr {
        slot: Slot,
        offset: i64,
    },
    /// What remains of a replaced value until [`crate::Function::resolve_aliases`].
    Alias(Value),

    /// A parameter of a block. Those of the entry block are the function's.
    Param,

    // Operations with no effect but their result.
    Unary {
        op: UnaryOp,
        arg: Value,
    },
    /// `no_wrap` says that signed overflow cannot happen.
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
        no_wrap: bool,
    },
    /// An `I32`, 0 or 1.
    Cmp {
        cond: Cond,
        lhs: Value,
        rhs: Value,
    },
    /// An `I32`: 1 if the operation on two `I32`s or two `I64`s overflows, else 0.
    Overflows {
        op: OverflowOp,
        lhs: Value,
        rhs: Value,
    },
    /// `cond` is an integer or pointer of up to 8 bytes, compared with zero.
    Select {
        cond: Value,
        if_true: Value,
        if_false: Value,
    },
    /// Lane-wise arithmetic on `V128`s. Only what every vector unit has: `And`, `Or`, `Xor`, `Add`,
    /// `Sub`, `Mul` on 16-bit lanes, and `FAdd`, `FSub`, `FMul`, `FDiv`.
    Vector {
        op: BinaryOp,
        lane: Type,
        lhs: Value,
        rhs: Value,
    },
    /// The address of a thread-local variable. `model` is the least optimised one allowed.
    TlsAddr {
        symbol: Symbol,
        reach: Reach,
        model: TlsModel,
    },
    /// `__builtin_constant_p`: an `I32` that the optimiser may fold to 1. It is otherwise 0.
    IsConstant(Value),
    /// `__builtin_object_size`: an `I64` that the optimiser may fold to the bytes from the pointer to
    /// the end of its object. It is otherwise -1.
    ObjectSize(Value),
    /// Result number `index` of an `Asm`, or of a call that the code generator has split. The
    /// outputs follow their instruction directly.
    Output {
        of: Value,
        index: u32,
    },
    /// The `Void` operand of a `Return` that the code generator has split.
    Tuple(ListId),
    /// A 16-byte value from two `I64`s.
    Pair {
        low: Value,
        high: Value,
    },
    /// One `I64` of a 16-byte value.
    Half {
        of: Value,
        high: bool,
    },

    // Memory.
    Load {
        addr: Value,
        offset: i32,
        access: Access,
    },
    /// A narrow store takes the low bits of `value`, which need not be extended.
    Store {
        addr: Value,
        offset: i32,
        value: Value,
        access: Access,
    },
    /// `size` is an `I64`. Without `may_overlap` the two ranges are disjoint or the same.
    MemCopy {
        dst: Value,
        src: Value,
        size: Value,
        align_log2: u8,
        may_overlap: bool,
        volatile: bool,
    },
    /// `byte` is an `I32`, of which the low 8 bits count.
    MemSet {
        dst: Value,
        byte: Value,
        size: Value,
        align_log2: u8,
        volatile: bool,
    },
    /// Atomic operations take integers and pointers of up to 8 bytes.
    AtomicLoad {
        addr: Value,
        ty: Type,
        order: Ordering,
    },
    AtomicStore {
        addr: Value,
        value: Value,
        ty: Type,
        order: Ordering,
    },
    /// Gives the old value.
    AtomicRmw {
        op: AtomicOp,
        addr: Value,
        value: Value,
        ty: Type,
        order: Ordering,
    },
    /// A strong compare-and-swap. Gives the old value, which equals `expected` on success.
    AtomicCas {
        addr: Value,
        expected: Value,
        new: Value,
        ty: Type,
        order: Ordering,
    },
    /// `Relaxed` emits nothing, but the optimiser moves no access across it: a signal fence.
    Fence(Ordering),
    Prefetch {
        addr: Value,
        write: bool,
        locality: u8,
    },

    // Calls and the stack.
    Call {
        callee: Value,
        call: CallId,
    },
    /// Gives an `I32` if the asm has labels: 0 if it fell through, else 1 + the label's index.
    Asm(AsmId),
    /// Initialises the `va_list` object that `list` points to.
    VaStart {
        list: Value,
    },
    /// Advances the `va_list` object that `list` points to. Gives a pointer to the argument.
    VaArg {
        list: Value,
        ty: AbiType,
    },
    /// `size` bytes (an `I64`) that last until the function returns or a `StackRestore`.
    Alloca {
        size: Value,
        align_log2: u8,
    },
    StackSave,
    StackRestore(Value),
    FrameAddress {
        level: u32,
    },
    ReturnAddress {
        level: u32,
    },
    /// An operation that one ISA's legaliser made for its selector. It has effects.
    Native {
        op: u8,
        arg: Option<Value>,
    },

    // Terminators.
    Jump(Edge),
    /// Takes the first of its two edges if `cond`, an integer or pointer of up to 8 bytes, is not zero.
    Branch {
        cond: Value,
        edges: Edges,
        probability: Probability,
    },
    /// On an `I32` or `I64`. The first edge is the default.
    Switch {
        value: Value,
        cases: SwitchId,
        edges: Edges,
    },
    /// Takes edge `i` if `addr` is that of `Function::labels[i]`. A function has at most one, which
    /// all its computed gotos share; it must not be duplicated, nor its function inlined.
    IndirectJump {
        addr: Value,
        edges: Edges,
    },
    /// For an aggregate result the operand points to it. `None` leaves any result undefined.
    Return(Option<Value>),
    Trap,
    Unreachable,
}

/// Expands to a match that calls `$visit` on each operand stored in the instruction itself.
macro_rules! visit_operands {
    ($inst:expr, $visit:ident) => {
        match $inst {
            Inst::Unary { arg: a, .. }
            | Inst::Alias(a)
            | Inst::IsConstant(a)
            | Inst::ObjectSize(a)
            | Inst::Output { of: a, .. }
            | Inst::Half { of: a, .. }
            | Inst::Load { addr: a, .. }
            | Inst::AtomicLoad { addr: a, .. }
            | Inst::Prefetch { addr: a, .. }
            | Inst::Call { callee: a, .. }
            | Inst::VaStart { list: a }
            | Inst::VaArg { list: a, .. }
            | Inst::Alloca { size: a, .. }
            | Inst::StackRestore(a)
            | Inst::Native { arg: Some(a), .. }
            | Inst::Branch { cond: a, .. }
            | Inst::Switch { value: a, .. }
            | Inst::IndirectJump { addr: a, .. }
            | Inst::Return(Some(a)) => $visit(a),
            Inst::Binary { lhs: a, rhs: b, .. }
            | Inst::Cmp { lhs: a, rhs: b, .. }
            | Inst::Overflows { lhs: a, rhs: b, .. }
            | Inst::Vector { lhs: a, rhs: b, .. }
            | Inst::Pair { low: a, high: b }
            | Inst::Store { addr: a, value: b, .. }
            | Inst::AtomicStore { addr: a, value: b, .. }
            | Inst::AtomicRmw { addr: a, value: b, .. } => {
                $visit(a);
                $visit(b);
            }
            Inst::Select { cond: a, if_true: b, if_false: c }
            | Inst::MemCopy { dst: a, src: b, size: c, .. }
            | Inst::MemSet { dst: a, byte: b, size: c, .. }
            | Inst::AtomicCas { addr: a, expected: b, new: c, .. } => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            _ => {}
        }
    };
}

impl Inst {
    /// Visits the operands stored inline. [`crate::Function::for_each_operand`] adds the arguments
    /// of calls, asm and edges.
    #[inline]
    pub fn for_each_inline_operand(self, mut visit: impl FnMut(Value)) {
        visit_operands!(self, visit)
    }

    #[inline]
    pub fn for_each_inline_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        visit_operands!(self, visit)
    }

    #[inline]
    pub fn is_floating(&self) -> bool {
        matches!(
            self,
            Inst::Const(_) | Inst::WideConst(_) | Inst::Undef | Inst::SymbolAddr { .. } | Inst::SlotAddr { .. }
        )
    }

    /// Whether the result depends on the operands alone. A division is pure, but may trap.
    #[inline]
    pub fn is_pure(&self) -> bool {
        matches!(
            self,
            Inst::Unary { .. }
                | Inst::Binary { .. }
                | Inst::Cmp { .. }
                | Inst::Overflows { .. }
                | Inst::Select { .. }
                | Inst::Vector { .. }
                | Inst::TlsAddr { .. }
                | Inst::IsConstant(_)
                | Inst::ObjectSize(_)
                | Inst::Pair { .. }
                | Inst::Half { .. }
        )
    }

    /// Whether the instruction must run even if nothing uses its result. Calls and asm count,
    /// whatever their flags say.
    #[inline]
    pub fn has_effects(&self) -> bool {
        match self {
            Inst::Load { access, .. } => access.is_volatile(),
            Inst::Output { .. } | Inst::Tuple(_) | Inst::Param | Inst::StackSave => false,
            Inst::FrameAddress { .. } | Inst::ReturnAddress { .. } => false,
            _ => !self.is_pure() && !self.is_floating(),
        }
    }

    #[inline]
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Inst::Jump(_)
                | Inst::Branch { .. }
                | Inst::Switch { .. }
                | Inst::IndirectJump { .. }
                | Inst::Return(_)
                | Inst::Trap
                | Inst::Unreachable
        )
    }

    #[inline]
    pub fn edges(&self) -> Edges {
        match *self {
            Inst::Jump(edge) => Edges::new(edge, 1),
            Inst::Branch { edges, .. } | Inst::Switch { edges, .. } | Inst::IndirectJump { edges, .. } => edges,
            _ => Edges::NONE,
        }
    }
}

named_enum! {
    /// Conversions go from the operand's type to the result's. The others keep the type.
    UnaryOp {
        Neg = "neg",
        Not = "not",
        /// Undefined for zero.
        Clz = "clz",
        /// Undefined for zero.
        Ctz = "ctz",
        Popcount = "popcount",
        Bswap = "bswap",
        /// Sign-extends the low 8 bits. Zero-extension is an `And`.
        Sext8 = "sext8",
        Sext16 = "sext16",
        FNeg = "fneg",
        FAbs = "fabs",
        /// Leaves `errno` alone.
        FSqrt = "fsqrt",
        Sext = "sext",
        Zext = "zext",
        Trunc = "trunc",
        FloatConvert = "fconvert",
        SignedToFloat = "stof",
        UnsignedToFloat = "utof",
        FloatToSigned = "ftos",
        FloatToUnsigned = "ftou",
        /// Between two types of one size, `Ptr` and `I64` among them.
        Bitcast = "bitcast",
    }
}

named_enum! {
    /// The operands have the result's type, except where a variant says otherwise.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        SDiv = "sdiv",
        UDiv = "udiv",
        SRem = "srem",
        URem = "urem",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// The count of a shift is an `I32`. Out of range, it gives an unspecified value.
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        /// On an `I32` or `I64`. The count is an `I32`, taken modulo the width.
        RotateRight = "rotr",
        /// The high half of the product of two `I64`s.
        SMulHigh = "smulh",
        UMulHigh = "umulh",
        /// A `Ptr` plus an `I64` count of bytes.
        PtrAdd = "ptradd",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        CopySign = "copysign",
    }
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | SMulHigh | UMulHigh | FAdd | FMul)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr | BinaryOp::RotateRight)
    }

    pub fn is_int_division(self) -> bool {
        matches!(self, BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem)
    }

    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }
}

named_enum! {
    /// Of the float conditions, only `FNe` and `FUnordered` hold for a NaN.
    Cond {
        Eq = "eq",
        Ne = "ne",
        SLt = "slt",
        SLe = "sle",
        SGt = "sgt",
        SGe = "sge",
        ULt = "ult",
        ULe = "ule",
        UGt = "ugt",
        UGe = "uge",
        FEq = "feq",
        FNe = "fne",
        FLt = "flt",
        FLe = "fle",
        FGt = "fgt",
        FGe = "fge",
        FUnordered = "funordered",
    }
}

impl Cond {
    /// The condition that holds for the operands in the other order.
    pub fn swapped(self) -> Cond {
        use Cond::*;
        let pairs = [(SLt, SGt), (SLe, SGe), (ULt, UGt), (ULe, UGe), (FLt, FGt), (FLe, FGe)];
        self.partner(&pairs).unwrap_or(self)
    }

    /// The opposite condition. Float orderings have none, because of NaNs.
    pub fn negated(self) -> Option<Cond> {
        use Cond::*;
        self.partner(&[(Eq, Ne), (SLt, SGe), (SLe, SGt), (ULt, UGe), (ULe, UGt), (FEq, FNe)])
    }

    #[inline]
    fn partner(self, pairs: &[(Cond, Cond)]) -> Option<Cond> {
        pairs.iter().find_map(|&(a, b)| if self == a { Some(b) } else { (self == b).then_some(a) })
    }

    /// The same ordering, on unsigned values.
    pub fn unsigned(self) -> Cond {
        use Cond::*;
        self.partner(&[(SLt, ULt), (SLe, ULe), (SGt, UGt), (SGe, UGe)]).filter(|_| self.is_signed()).unwrap_or(self)
    }

    pub fn is_float(self) -> bool {
        self >= Cond::FEq
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Cond::SLt | Cond::SLe | Cond::SGt | Cond::SGe)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Cond::ULt | Cond::ULe | Cond::UGt | Cond::UGe)
    }
}

named_enum! {
    OverflowOp {
        SAdd = "sadd",
        UAdd = "uadd",
        SSub = "ssub",
        USub = "usub",
        SMul = "smul",
        UMul = "umul",
    }
}

named_enum! {
    AtomicOp {
        Exchange = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Or = "or",
        Xor = "xor",
        Nand = "nand",
    }
}

named_enum! {
    Ordering {
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
    }
}

named_enum! {
    /// What is known so far of where a symbol lives. Each answer is safe for the ones before it.
    Reach {
        /// Static, or hidden or protected and not weak: it is in the same executable or shared object.
        Local = "local",
        /// Defined in this unit; in a shared object, another definition may take its place.
        Defined = "defined",
        External = "external",
        /// External, and it may stay undefined, with a null address.
        Weak = "weak",
    }
}

named_enum! {
    /// In order, from the most general to the fastest.
    TlsModel {
        GlobalDynamic = "global-dynamic",
        LocalDynamic = "local-dynamic",
        InitialExec = "initial-exec",
        LocalExec = "local-exec",
    }
}

/// How likely a branch is to take its first edge, in 256ths, if the source says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probability(pub u8);

impl Probability {
    pub const UNKNOWN: Probability = Probability(0);
    pub const LIKELY: Probability = Probability(248);
    pub const UNLIKELY: Probability = Probability(8);

    pub fn inverted(self) -> Probability {
        Probability(self.0.wrapping_neg())
    }

    pub fn get(self) -> Option<f32> {
        (self != Self::UNKNOWN).then(|| f32::from(self.0) / 256.0)
    }
}
