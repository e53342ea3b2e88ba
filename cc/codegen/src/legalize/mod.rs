//! Rewrites a function, in one walk, into the IR that a selector can handle.
//!
//! Each instruction is offered to the expanders in turn. One that takes it builds a replacement
//! ahead of it, and the walk goes on from the start of the replacement, so an expansion may itself
//! use anything. Afterwards calls pass only registers, no value is an `I128`, and every `Switch` is
//! a jump table whose index is in range.

mod addresses;
mod calls;
pub mod far_offsets;
mod forward;
mod memory;
pub mod protector;

use std::ops::Range;

use cranelift_entity::EntityRef;
use rcc_asm::Reg;
use rcc_expand::{soft_float, switch, wide};
use rcc_ir::{Access, Builder, CallId, Function, Inst, Slot, Type, Value};

use crate::frame::STACK_ALIGN;
use crate::inline_asm::match_register_files;
use crate::isa::Isa;
use crate::machine::indices;
use crate::{Error, Options};

/// Where the legalised function's arguments and results are.
#[derive(Default)]
pub struct Lowered {
    /// One for each parameter of the entry block.
    pub param_regs: Vec<Reg>,
    /// One for each part of what `Return` gives.
    pub result_regs: Vec<Reg>,
    /// The slots that stand for the stack arguments that come in, and for those that go out.
    pub incoming: Option<Slot>,
    pub outgoing: Option<Slot>,
    pub outgoing_size: u64,
    /// The bytes below the incoming arguments that hold saved argument registers.
    pub below_incoming: u64,
    /// The address of each aggregate that travels in registers.
    split_aggregates: Vec<Value>,
    /// The stack protector's slot.
    pub canary: Option<Slot>,
    /// Each slot that is aligned more than the stack, with the larger one that it lies in.
    pub realigned: Vec<(Slot, Slot)>,
    calls: Vec<Option<LoweredCall>>,
    call_regs: Vec<Reg>,
}

#[derive(Clone)]
struct LoweredCall {
    args: Range<u32>,
    results: Range<u32>,
}

impl Lowered {
    /// The registers of a call's arguments, and of its results. A call with several results is
    /// followed by their `Output`s.
    pub fn call_regs(&self, call: CallId) -> (&[Reg], &[Reg]) {
        let lowered = self.calls[call.index()].as_ref().expect("every call is lowered");
        (&self.call_regs[indices(&lowered.args)], &self.call_regs[indices(&lowered.results)])
    }
}

struct Legalizer<'a, I: Isa> {
    builder: Builder<'a>,
    options: &'a Options,
    lowered: &'a mut Lowered,
    entry: calls::Entry<I>,
    /// The returns and switches from this value on are results of lowering.
    first_new_value: Value,
    /// They are expanded last, when the size of the outgoing arguments is known.
    allocas: Vec<Value>,
    outgoing_align: u32,
    saw_wide: bool,
    replaced: bool,
}

pub fn run<I: Isa>(func: &mut Function, options: &Options, lowered: &mut Lowered) -> Result<(), Error> {
    lowered.canary = protector::run::<I>(func, options);
    let first_new_value = Value::new(func.value_count());
    addresses::pin_awkward(func, &mut lowered.realigned);
    let first = func.first(func.entry()).expect("the entry block has a terminator");
    let mut builder = Builder::before(func, first);
    builder.loc = builder.func.loc;
    let entry = calls::lower_entry::<I>(&mut builder, options, lowered);
    let replaced = entry.replaced_params;
    let mut legalizer = Legalizer::<I> {
        builder,
        options,
        lowered,
        entry,
        first_new_value,
        allocas: Vec::new(),
        outgoing_align: STACK_ALIGN,
        saw_wide: false,
        replaced,
    };

    // Lowering a switch adds blocks at the end, which are walked in their turn.
    let mut index = 0;
    while let Some(&block) = legalizer.builder.func.order.get(index) {
        let mut done = None;
        while let Some(value) =
            done.map_or(legalizer.builder.func.first(block), |done| legalizer.builder.func.next(done))
        {
            if !legalizer.rewrite(value)? {
                done = Some(value);
            }
        }
        index += 1;
    }
    let Legalizer { mut allocas, outgoing_align, saw_wide, replaced, .. } = legalizer;
    if outgoing_align > STACK_ALIGN {
        allocas.push(addresses::empty_alloca(func));
    }
    lowered.outgoing_size = lowered.outgoing_size.next_multiple_of(outgoing_align.into());
    allocas
        .into_iter()
        .for_each(|alloca| addresses::expand_alloca(func, alloca, lowered.outgoing_size, outgoing_align));
    if saw_wide
        || func
            .blocks
            .values()
            .any(|block| block.params.iter().any(|&param| wide::is_split(func.ty(param), I::HAS_VECTORS)))
    {
        wide::finish(func, I::HAS_VECTORS);
    } else if replaced {
        func.resolve_aliases();
    }
    if options.optimize {
        if !lowered.split_aggregates.is_empty() {
            forward::run(func, &lowered.split_aggregates, lowered.incoming);
        }
        I::prepare_optimized(func);
    }
    Ok(())
}

impl<I: Isa> Legalizer<'_, I> {
    /// Whether anything at or before `value` changed.
    #[inline]
    fn rewrite(&mut self, value: Value) -> Result<bool, Error> {
        let func = &*self.builder.func;
        let (inst, ty, loc) = (func[value], func.ty(value), func.loc_of(value));
        // Most instructions are these, and every selector takes them.
        if let Inst::Load { access, .. } | Inst::Store { access, .. } = inst
            && access.ty.size() <= 8
            && (I::FAST_UNALIGNED || !access.flags.contains(rcc_ir::AccessFlags::UNALIGNED))
        {
            return Ok(false);
        }
        self.builder.move_before(value);
        self.builder.loc = loc;
        let replacement = match inst {
            Inst::Jump(_) | Inst::Branch { .. } => None,
            Inst::Call { call, .. } => return Ok(self.lower_call(value, call)),
            Inst::Return(result) if value < self.first_new_value => return Ok(self.lower_return(value, result)),
            Inst::Switch { .. } if value < self.first_new_value => {
                switch::lower(&mut self.builder, value, self.options.optimize_size);
                return Ok(true);
            }
            Inst::VaStart { list } => Some(self.va_start(list)),
            Inst::VaArg { list, ty } if self.options.target.is_darwin() => {
                Some(I::darwin_va_arg(&mut self.builder, list, ty))
            }
            Inst::VaArg { list, ty } => Some(I::va_arg(&mut self.builder, list, ty)),
            Inst::Asm(asm) => {
                let replacement = I::legalize(&mut self.builder, self.options, value);
                if replacement.is_none() {
                    match_register_files::<I>(&mut self.builder, value, asm)
                        .map_err(|message| Error { loc, message })?;
                }
                replacement
            }
            Inst::Alloca { .. } => {
                self.allocas.push(value);
                None
            }
            Inst::FrameAddress { level: level @ 1.. } => {
                let inner = self.builder.push(Inst::FrameAddress { level: level - 1 }, Type::Ptr);
                Some(self.builder.load(Access::plain(Type::Ptr), inner, I::FRAME_RECORD))
            }
            Inst::ReturnAddress { level } => {
                let frame = self.builder.push(Inst::FrameAddress { level }, Type::Ptr);
                Some(self.builder.load(Access::plain(Type::Ptr), frame, I::FRAME_RECORD + 8))
            }
            Inst::ObjectSize(_) => Some(self.builder.constant(Type::I64, -1)),
            Inst::IsConstant(_) => Some(self.builder.constant(Type::I32, 0)),
            Inst::MemCopy { .. } | Inst::MemSet { .. } => {
                memory::expand_block_operation::<I>(&mut self.builder, self.options, inst);
                Some(self.builder.undef(Type::Void))
            }
            _ => self.expand(value, inst, ty),
        };
        let Some(replacement) = replacement else { return Ok(false) };
        self.builder.func.replace(value, replacement);
        self.replaced |= ty != Type::Void;
        Ok(true)
    }

    #[inline]
    fn expand(&mut self, value: Value, inst: Inst, ty: Type) -> Option<Value> {
        let builder = &mut self.builder;
        let mut has_16_bytes = ty.size() == 16;
        inst.for_each_inline_operand(|operand| has_16_bytes |= builder.func.ty(operand).size() == 16);
        if has_16_bytes {
            self.saw_wide = true;
            let replacement =
                soft_float::expand(builder, inst, ty).or_else(|| wide::expand(builder, inst, ty, I::HAS_VECTORS));
            if replacement.is_some() || matches!(inst, Inst::Pair { .. } | Inst::Half { .. }) {
                return replacement;
            }
        }
        memory::expand_unaligned::<I>(builder, inst).or_else(|| I::legalize(builder, self.options, value))
    }
}
