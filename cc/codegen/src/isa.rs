//! All that the shared code generator needs from an instruction set.
//!
//! The traits follow the path of a function: the calling convention and legalisation rewrite the
//! IR, selection turns it into machine instructions on virtual registers, and emission writes
//! those out once registers and the frame are settled.

use rcc_asm::{Inst as Asm, Label, Printer, Reg};
use rcc_ir::{AbiType, Builder, Edge, Function, Reach, Symbol, Type, Value};

use crate::Options;
use crate::abi::{Convention, Varargs};
use crate::emit::Emitter;
use crate::frame::Frame;
use crate::inline_asm::{AsmArgument, AsmConstraint};
use crate::machine::{Class, Constant, MInst, Operand, RegSet};
use crate::select::Selector;

pub trait Isa: Legalize + Select + Emit + AsmSyntax + 'static {
    const REGISTERS: Registers;
}

pub struct Registers {
    /// The allocatable registers that a call destroys.
    pub caller_saved: RegSet,
    /// The allocatable registers that a function preserves. The frame pointer is among them.
    pub callee_saved: RegSet,
    /// Taken first within each of the two sets above, as they give shorter instructions or fewer moves.
    pub preferred: RegSet,
    /// Never given a 16-byte value, as calls preserve only half of them.
    pub half_preserved: RegSet,
    /// The register that holds the return address, if any. Only a function that has made its frame may write it.
    pub link: RegSet,
    pub stack_pointer: Reg,
    pub frame_pointer: Reg,
    /// Never allocated. They break cycles of moves, so `Emit::copy` must leave them alone. An ISA
    /// that can copy between the register files may name one register twice.
    pub int_scratch: Reg,
    pub float_scratch: Reg,
    /// Holds the target of an indirect tail call: caller-saved, and no argument register.
    pub tail_call_target: Reg,
}

/// Rewriting the IR into what the selector handles. Calls, `I128`, `F128` arithmetic, block copies
/// and switches are dealt with before these hooks see them.
pub trait Legalize: Sized {
    type Convention: Convention;

    /// Whether there are 16-byte vector registers. They hold `F128`; otherwise two integer registers do.
    const HAS_VECTORS: bool;
    /// Whether a misaligned load or store is as good as any other.
    const FAST_UNALIGNED: bool;
    /// Whether `far_part` can be other than zero.
    const HAS_SHORT_OFFSETS: bool = false;
    /// Where the caller's frame pointer lies, from a frame pointer. The return address follows it.
    const FRAME_RECORD: i32 = 0;

    /// What must be added to a base so that an access of type `ty` can hold the rest of `offset`.
    fn far_part(_offset: i32, _ty: Type) -> i32 {
        0
    }

    /// Builds a replacement for `value` at the cursor, or leaves it to the selector. The replacement
    /// is legalised in turn. `legalize::expand` has the usual ones.
    fn legalize(builder: &mut Builder, options: &Options, value: Value) -> Option<Value>;

    /// Rewrites a whole legalised function, for optimised code only.
    fn prepare_optimized(_func: &mut Function) {}

    /// Reads the stack protector's secret, an `I64`.
    fn stack_guard(builder: &mut Builder, _options: &Options) -> Value {
        crate::legalize::protector::global_guard(builder)
    }

    /// At the entry of a variadic function, saves the argument registers that `named` left.
    fn save_varargs(varargs: &mut Varargs, named: &Self::Convention);

    /// `save_area` is what `save_varargs` recorded; `incoming` is the address of the stack arguments.
    fn va_start(builder: &mut Builder, list: Value, named: &Self::Convention, save_area: Value, incoming: Value);

    /// Gives the address of the next argument. It builds no control flow.
    fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value;

    fn darwin_va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
        Self::va_arg(builder, list, ty)
    }
}

/// Instruction selection. Blocks are walked backwards, so a value is selected only if a later
/// instruction asked for its register instead of folding it.
pub trait Select: Sized {
    /// The value whose register already holds `value`, if it is a conversion that needs no code.
    fn same_register(func: &Function, value: Value) -> Option<Value>;

    /// Selects any instruction but a call, an asm or a terminator. `Alloca` has become a
    /// `StackRestore`, which must probe the pages that it passes on the way down.
    fn select(selector: &mut Selector<Self>, value: Value);

    /// Ends a block by going to `if_true` if `cond` is not zero, and else to `if_false`: one or more
    /// `Selector::branch`, then a `Selector::jump`.
    fn branch(selector: &mut Selector<Self>, cond: Value, if_true: Edge, if_false: Edge);

    /// Computes where entry `index` (an `I64`, in range) of a `Stream::jump_table` leads, and ends
    /// with `Selector::dispatch`.
    fn table_jump(selector: &mut Selector<Self>, table: Label, index: Value);

    /// Whether a jump table holds addresses rather than distances from its start.
    fn has_absolute_jump_tables(_options: &Options) -> bool {
        false
    }

    fn direct_call(options: &Options, symbol: Symbol, reach: Reach, tail: bool) -> Asm;

    /// A call through a register, or with `tail` a jump, and the field of `Asm::regs` for the target.
    fn indirect_call(tail: bool) -> (Asm, u8);

    fn trap() -> Asm;

    /// Whether the constant takes so little that keeping it in a register gains nothing.
    fn is_free_constant(_constant: Constant) -> bool {
        false
    }
}

/// Writing instructions once registers are physical.
pub trait Emit: Sized {
    /// The offset of the canonical frame address from the stack pointer, on entry to a function.
    const ENTRY_CFA_OFFSET: i64;
    /// As powers of two.
    const FUNCTION_ALIGN: u8;
    const LOOP_ALIGN: u8;

    /// Places the saved registers: fills `saves`, `saved_size` and `frame_pointer_offset`.
    fn plan_saves(frame: &mut Frame);

    /// Leaves every argument register as it was and, for a frame under 2,000 bytes, every other
    /// allocatable one too. It probes the pages of a large frame in order.
    fn prologue(emitter: &mut Emitter);

    /// Undoes the prologue. It leaves the argument and result registers and `tail_call_target` alone.
    fn epilogue(emitter: &mut Emitter);

    fn ret() -> Asm;

    fn jump(target: Label) -> Asm;

    /// Makes a conditional branch test the opposite.
    fn invert_branch(branch: &mut Asm);

    /// Copies a whole register. None of the moves below changes the flags if `Emitter::flags_live`.
    fn copy(emitter: &mut Emitter, class: Class, to: Reg, from: Reg);

    /// Loads or stores a whole register, at an address from `Frame::address`.
    fn transfer(emitter: &mut Emitter, class: Class, reg: Reg, address: (Reg, i64), store: bool);

    /// As `copy` and `transfer` do, for an `I32`. A store always takes the whole register.
    fn copy_narrow(emitter: &mut Emitter, to: Reg, from: Reg) {
        Self::copy(emitter, Class::Int, to, from);
    }

    fn load_narrow(emitter: &mut Emitter, to: Reg, address: (Reg, i64)) {
        Self::transfer(emitter, Class::Int, to, address, false);
    }

    fn materialize(emitter: &mut Emitter, to: Reg, constant: Constant);

    /// Puts a constant in the frame, using no allocatable register.
    fn store_constant(emitter: &mut Emitter, class: Class, address: (Reg, i64), constant: Constant);

    /// Writes an instruction whose memory operand is in the frame, `inst.disp` past `address`.
    fn framed(emitter: &mut Emitter, inst: Asm, address: (Reg, i64));

    /// Writes `inst` with the frame's memory in place of the register `field`. Only an ISA that
    /// selects a `ReadOrSlot` operand is asked to.
    fn with_spilled_operand(_emitter: &mut Emitter, _inst: Asm, _field: u8, _address: (Reg, i64)) {
        unreachable!("this ISA has no memory operands in arithmetic")
    }

    /// Improves the finished code of an optimised function.
    fn improve(_stream: &mut rcc_asm::Stream) {}

    /// Writes the instructions that a `Kind::Pseudo` stands for.
    fn expand(emitter: &mut Emitter, pseudo: &MInst, operands: &[Operand]);
}

/// The parts of inline assembly that differ by ISA.
pub trait AsmSyntax {
    /// Whether a template can hold `{att|intel}` alternatives.
    const HAS_DIALECTS: bool = false;

    /// Whether any instruction's memory operand reaches the whole frame, so that a local needs no register.
    const NAMES_SLOTS: bool = false;

    /// The meaning and length of the constraint that `text` starts with. `r`, `m`, `i`, `n`, `g`,
    /// `X` and matching digits are shared. `constant` is the operand's value, if it is known.
    fn constraint(text: &[u8], constant: Option<i64>) -> Option<(AsmConstraint, usize)>;

    /// The register of a clobber or register variable, whose `%` is gone. A number from 64 up is a
    /// register that the compiler never uses.
    fn register_named(name: &str) -> Option<Reg>;

    /// Prints `%0`, or `%w0` with a modifier. False if the modifier does not fit the operand.
    fn print_operand(out: &mut Printer, argument: AsmArgument, ty: Type, modifier: Option<u8>) -> bool;
}
