//! Rewrites a function, in one walk, into the IR that maps straight to CIL.
//!
//! An instruction's replacement is built ahead of it, and the walk goes on from the start of the replacement, so an expansion
//! may itself use anything. Afterwards no value has 16 bytes, calls pass only scalars, and every `Switch` is a table.

mod calls;
mod detours;
mod operations;
mod stack;

use rcc_clr::object::Signature;
use rcc_expand::{soft_float, switch, wide};
use rcc_ir::{AsmBinding, AsmId, Builder, Function, FunctionFlags, Inst, Libcall, Slot, Type, Value};

use crate::Error;
pub use stack::LANDING_SITE;

/// The largest copy or fill that is left to `cpblk` or `initblk`, whose sizes have 32 bits.
const MAX_BLOCK: u64 = 1 << 30;
/// A table may have this many entries for each case.
const SPARSENESS: u64 = 10;

#[derive(Default)]
pub struct Lowered {
    pub signature: Signature,
    /// By call.
    pub signatures: Vec<Option<Signature>>,
    /// In a function that calls `setjmp`, where `longjmp` says that it is coming.
    pub landing: Option<Slot>,
}

struct Lowering<'a> {
    builder: Builder<'a>,
    lowered: Lowered,
    /// The returns, switches and allocations from this value on are results of lowering.
    first_new_value: Value,
    entry: calls::Entry,
    /// Where a call puts what it passes in memory.
    outgoing: Option<Slot>,
    arena: Option<stack::Arena>,
    /// Where each `setjmp` returns again.
    resumptions: Vec<rcc_ir::Block>,
    detours: detours::Detours,
    saw_wide: bool,
}

pub fn run(func: &mut Function) -> Result<Lowered, Error> {
    if func.flags.contains(FunctionFlags::NAKED) {
        return Err(Error { loc: func.loc, message: "a naked function is not supported for .NET".to_owned() });
    }
    let detours = detours::Detours::new(func);
    let first_new_value = Value::from_u32(func.value_count() as u32);
    let first = func.first(func.entry()).expect("the entry block has a terminator");
    let mut builder = Builder::before(func, first);
    builder.loc = builder.func.loc;
    let (signature, entry) = calls::lower_entry(&mut builder);
    let arena = stack::Arena::new(&mut builder);
    let landing = stack::prepare_landing(&mut builder, first);
    let lowered = Lowered { signature, signatures: Vec::new(), landing };
    let mut lowering = Lowering {
        builder,
        lowered,
        first_new_value,
        entry,
        outgoing: None,
        arena,
        resumptions: Vec::new(),
        detours,
        saw_wide: false,
    };

    // Blocks that are added at the end are walked in their turn.
    let mut index = 0;
    while let Some(&block) = lowering.builder.func.order.get(index) {
        let mut done = None;
        while let Some(value) = done.map_or(lowering.builder.func.first(block), |done| lowering.builder.func.next(done))
        {
            if !lowering.rewrite(value)? {
                done = Some(value);
            }
        }
        index += 1;
    }
    lowering.finish_landing();
    let Lowering { lowered, saw_wide, .. } = lowering;
    if saw_wide || func.blocks.values().any(|block| block.params.iter().any(|&param| func.ty(param).size() == 16)) {
        wide::finish(func, false);
    }
    func.resolve_aliases();
    Ok(lowered)
}

impl Lowering<'_> {
    /// Whether anything at or before `value` changed.
    fn rewrite(&mut self, value: Value) -> Result<bool, Error> {
        self.builder.move_before(value);
        let builder = &mut self.builder;
        builder.loc = builder.func.loc_of(value);
        let (inst, ty, is_original) = (builder.func[value], builder.func.ty(value), value < self.first_new_value);
        let replacement = match inst {
            Inst::Jump(_) | Inst::Branch { .. } => None,
            Inst::Call { call, .. } => return Ok(self.lower_call(value, call)),
            Inst::Return(result) if is_original => return Ok(self.lower_return(value, result)),
            Inst::Switch { .. } if is_original && !is_table(builder.func, inst) => {
                switch::lower(builder, value, false);
                return Ok(true);
            }
            Inst::Trap => {
                builder.libcall(Libcall::Abort, Type::Void, &[]);
                builder.func[value] = Inst::Unreachable;
                return Ok(true);
            }
            Inst::VaStart { list } => Some(self.va_start(list)),
            Inst::VaArg { list, ty } => Some(calls::va_arg(builder, list, ty)),
            Inst::Asm(asm) => Some(empty_asm(builder, value, asm)?),
            Inst::Alloca { size, align_log2 } if is_original => return Ok(self.allocate(value, size, 1 << align_log2)),
            Inst::StackSave => Some(self.save_stack()),
            Inst::StackRestore(saved) => Some(self.restore_stack(saved)),
            Inst::FrameAddress { level: 0 } => Some(builder.new_slot(8, 8)),
            Inst::FrameAddress { .. } | Inst::ReturnAddress { .. } | Inst::IsConstant(_) => {
                Some(builder.constant(ty, 0))
            }
            Inst::ObjectSize(_) => Some(builder.constant(ty, -1)),
            Inst::Prefetch { .. } => Some(builder.undef(Type::Void)),
            Inst::MemCopy { dst, src, size, may_overlap, .. } if may_overlap || !is_small(builder.func, size) => {
                let routine = if may_overlap { Libcall::Memmove } else { Libcall::Memcpy };
                Some(builder.libcall(routine, Type::Ptr, &[dst, src, size]))
            }
            Inst::MemSet { dst, byte, size, .. } if !is_small(builder.func, size) => {
                Some(builder.libcall(Libcall::Memset, Type::Ptr, &[dst, byte, size]))
            }
            _ => {
                let mut is_wide = ty.size() == 16;
                inst.for_each_inline_operand(|operand| is_wide |= builder.func.ty(operand).size() == 16);
                self.saw_wide |= is_wide;
                match is_wide {
                    true => soft_float::expand(builder, inst, ty).or_else(|| wide::expand(builder, inst, ty, false)),
                    false => self.detours.expand(builder, value).or_else(|| operations::expand(builder, inst, ty)),
                }
            }
        };
        Ok(replacement.map(|replacement| self.builder.func.replace(value, replacement)).is_some())
    }
}

fn is_small(func: &Function, size: Value) -> bool {
    func.as_const(size).is_some_and(|size| size as u64 <= MAX_BLOCK)
}

/// Whether CIL's `switch`, which checks the range itself, can do it all.
fn is_table(func: &Function, switch: Inst) -> bool {
    let Inst::Switch { value, cases, .. } = switch else { return false };
    let cases = &func.switches[cases];
    func.ty(value) == Type::I32
        && cases.len() > 3
        && cases[cases.len() - 1].high.abs_diff(cases[0].low) < cases.len() as u64 * SPARSENESS
}

/// An asm with no text only holds the optimiser back, and it has done that by now. Its registers keep what they were given.
fn empty_asm(builder: &mut Builder<'_>, value: Value, asm: AsmId) -> Result<Value, Error> {
    let asm = builder.func.asms[asm].clone();
    if !asm.template.trim_ascii().is_empty() {
        return Err(Error { loc: builder.loc, message: "inline assembly is not supported for .NET".to_owned() });
    }
    while let Some(output) = builder.func.next(value)
        && let Inst::Output { index, .. } = builder.func[output]
    {
        let operand = &asm.operands[index as usize];
        let names = [index.to_string(), format!("[{}]", operand.name.as_deref().unwrap_or_default())];
        let tied = asm.operands.iter().find(|input| names.iter().any(|name| **name == *input.constraint));
        let ty = builder.func.ty(output);
        let result = match tied.map_or(operand.binding, |input| input.binding) {
            AsmBinding::Input(given) | AsmBinding::InOut(given) => operations::reinterpret(builder, given, ty),
            _ => builder.undef(ty),
        };
        builder.func.replace(output, result);
    }
    Ok(builder.constant(Type::I32, 0))
}
