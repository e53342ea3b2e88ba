//! Applies the calling convention to calls, to the function's entry and to its returns.
//!
//! The ISA's [`Convention`] says where each argument goes. Stack arguments become plain stores to
//! the slot of outgoing arguments and loads from that of incoming ones; aggregates are taken apart
//! into, and put together from, one scalar for each register.

use cranelift_entity::EntityRef;
use rcc_asm::{FIRST_FLOAT_REG, Reg};
use rcc_ir::{AbiType, Access, Builder, CallFlags, CallId, Inst, Slot, SlotData, Type, UnaryOp, Value, Values};
use smallvec::SmallVec;

use super::addresses::aligned_slot;
use super::memory::{load_bytes, store_bytes};
use super::{Legalizer, Lowered, LoweredCall};
use crate::Options;
use crate::abi::{Convention, Part, Passing, Place, Varargs, size_and_align};
use crate::frame::STACK_ALIGN;
use crate::isa::Isa;
use rcc_expand::wide;

/// What the returns and `va_start`s of a function need to know of its entry.
pub struct Entry<I: Isa> {
    pub replaced_params: bool,
    result: Option<Passing>,
    result_pointer: Option<Value>,
    /// The state after the named parameters, and where the other registers were saved.
    varargs: Option<(I::Convention, Value)>,
}

/// The address of the incoming or outgoing stack arguments.
fn stack_area(builder: &mut Builder, area: &mut Option<Slot>, offset: u64) -> Value {
    let slot = *area.get_or_insert_with(|| builder.func.slots.push(SlotData::new(0, STACK_ALIGN)));
    let base = builder.slot_addr(slot, 0);
    if offset < 1 << 20 {
        builder.offset(base, offset as i64)
    } else {
        builder.binary_imm(rcc_ir::BinaryOp::PtrAdd, base, offset as i64)
    }
}

/// The type in which a scalar travels through `reg`.
fn register_type(ty: Type, reg: Reg) -> Type {
    match ty {
        Type::F32 if reg < FIRST_FLOAT_REG => Type::I32,
        Type::F64 if reg < FIRST_FLOAT_REG => Type::I64,
        _ => ty.widened(),
    }
}

fn reinterpret(builder: &mut Builder, ty: Type, value: Value) -> Value {
    if builder.func.ty(value) == ty { value } else { builder.convert(UnaryOp::Bitcast, ty, value) }
}

/// Makes a scalar of type `ty` from what arrived in its register.
fn received_scalar<I: Isa>(builder: &mut Builder, ty: Type, value: Value) -> Value {
    let value = reinterpret(builder, ty.widened(), value);
    if I::Convention::NARROW_VALUES_ARRIVE_EXTENDED { value } else { builder.extend_narrow(ty, value) }
}

/// Takes the value of `part` out of a scalar, or out of the aggregate that `whole` points to.
fn extract<I: Isa>(builder: &mut Builder, ty: AbiType, whole: Value, part: &Part) -> Value {
    match ty {
        AbiType::Scalar(_) => wide::halves(builder, whole)[usize::from(part.offset / 8)],
        AbiType::Aggregate(layout) => load_bytes::<I>(
            builder,
            whole,
            part.offset.into(),
            part.size.into(),
            builder.func.layouts[layout].align,
            part.ty,
        ),
    }
}

/// Puts parts together into a scalar, or into the aggregate at `memory` (or else in a new slot).
fn assemble<I: Isa>(
    builder: &mut Builder,
    ty: AbiType,
    memory: Option<Value>,
    parts: &[Part],
    values: &[Value],
) -> Value {
    if let AbiType::Scalar(ty) = ty {
        return builder.push(Inst::Pair { low: values[0], high: values[1] }, ty);
    }
    let (size, align) = size_and_align(builder.func, ty);
    let memory = memory.unwrap_or_else(|| aligned_slot(builder, size.next_multiple_of(8), align.max(8)));
    for (part, &value) in parts.iter().zip(values) {
        store_bytes::<I>(builder, memory, part.offset.into(), part.size.into(), align, value);
    }
    memory
}

/// Replaces the entry's parameters by one for each register that carries something.
pub fn lower_entry<I: Isa>(builder: &mut Builder, options: &Options, lowered: &mut Lowered) -> Entry<I> {
    lowered.param_regs.clear();
    lowered.result_regs.clear();
    lowered.calls.clear();
    lowered.split_aggregates.clear();
    lowered.call_regs.clear();
    (lowered.incoming, lowered.outgoing, lowered.outgoing_size, lowered.below_incoming) = (None, None, 0, 0);

    let block = builder.func.entry();
    let params = std::mem::take(&mut builder.func.blocks[block].params);
    let receive = |builder: &mut Builder, lowered: &mut Lowered, place: Place, ty: Type| match place {
        Place::Reg(reg) => {
            lowered.param_regs.push(reg);
            builder.func.add_param(block, register_type(ty, reg))
        }
        Place::Stack(offset) => {
            let address = stack_area(builder, &mut lowered.incoming, offset);
            builder.load(Access::plain(ty), address, 0)
        }
        Place::Native(_) => unreachable!("only results have native places"),
    };
    let mut convention = I::Convention::new(options);
    let result_type = builder.func.signature.result;
    let result = (result_type != AbiType::VOID).then(|| convention.result(builder.func, result_type));
    let mut entry = Entry {
        replaced_params: false,
        result_pointer: match result {
            Some(Passing::Reference(place)) => Some(receive(builder, lowered, place, Type::Ptr)),
            _ => None,
        },
        result,
        varargs: None,
    };
    for (index, &param) in params.iter().enumerate() {
        let ty = builder.func.signature.params[index];
        let replacement = match (convention.param(builder.func, ty, false), ty) {
            (Passing::Whole(Place::Reg(reg)), AbiType::Scalar(ty)) if register_type(ty, reg) == ty => {
                lowered.param_regs.push(reg);
                builder.func.blocks[block].params.push(param);
                continue;
            }
            (Passing::Whole(place), _) => {
                let AbiType::Scalar(ty) = ty else { unreachable!("an aggregate is passed in parts") };
                let value = receive(builder, lowered, place, ty);
                received_scalar::<I>(builder, ty, value)
            }
            (Passing::Parts(parts), _) => {
                let values: Values = parts.iter().map(|part| receive(builder, lowered, part.place, part.ty)).collect();
                *lowered.split_aggregates.push_mut(assemble::<I>(builder, ty, None, &parts, &values))
            }
            (Passing::Copied(offset), _) => {
                let address = stack_area(builder, &mut lowered.incoming, offset);
                realigned(builder, ty, address)
            }
            (Passing::Reference(place), _) => receive(builder, lowered, place, Type::Ptr),
        };
        builder.func.replace(param, replacement);
        entry.replaced_params = true;
    }
    if builder.func.signature.named_params.is_some() {
        let incoming = stack_area(builder, &mut lowered.incoming, 0);
        let mut varargs =
            Varargs { builder, incoming, save_area: incoming, below_incoming: 0, param_regs: &mut lowered.param_regs };
        I::save_varargs(&mut varargs, &convention);
        lowered.below_incoming = varargs.below_incoming;
        entry.varargs = Some((convention, varargs.save_area));
    }
    entry
}

/// A stack argument that is aligned more than the stack is copied to where it really is so.
fn realigned(builder: &mut Builder, ty: AbiType, address: Value) -> Value {
    let (size, align) = size_and_align(builder.func, ty);
    if align <= STACK_ALIGN {
        return address;
    }
    let copy = aligned_slot(builder, size, align);
    builder.copy(copy, address, size, 8);
    copy
}

impl<I: Isa> Legalizer<'_, I> {
    pub(super) fn va_start(&mut self, list: Value) -> Value {
        let (named, save_area) = self.entry.varargs.as_ref().expect("va_start is in a variadic function");
        let incoming = stack_area(&mut self.builder, &mut self.lowered.incoming, 0);
        I::va_start(&mut self.builder, list, named, *save_area, incoming);
        self.builder.undef(Type::Void)
    }

    pub(super) fn lower_return(&mut self, inst: Value, result: Option<Value>) -> bool {
        let builder = &mut self.builder;
        let ty = builder.func.signature.result;
        if matches!(self.entry.result, Some(Passing::Parts(_))) {
            self.lowered.split_aggregates.extend(result);
        }
        let mut leaving: SmallVec<[(Place, Value); 4]> = SmallVec::new();
        match (&self.entry.result, result) {
            (Some(Passing::Reference(_)), _) => {
                let pointer = self.entry.result_pointer.expect("the entry received the pointer");
                if let Some(result) = result {
                    let (size, align) = size_and_align(builder.func, ty);
                    builder.copy(pointer, result, size, align);
                }
                leaving.extend(I::Convention::RETURNED_POINTER.map(|reg| (Place::Reg(reg), pointer)));
            }
            (&Some(Passing::Whole(Place::Reg(reg))), Some(_)) => {
                self.lowered.result_regs.clear();
                self.lowered.result_regs.push(reg);
                return false;
            }
            (&Some(Passing::Whole(place @ Place::Native(_))), _) => {
                leaving.push((place, result.unwrap_or_else(|| builder.undef(ty.value_type()))));
            }
            (Some(Passing::Parts(parts)), _) => leaving.extend(parts.iter().map(|part| match result {
                Some(result) => (part.place, extract::<I>(builder, ty, result, part)),
                None => (part.place, builder.undef(part.ty)),
            })),
            _ => return false,
        }
        self.lowered.result_regs.clear();
        let mut values = Values::new();
        for &(place, value) in leaving.iter().rev() {
            if let Place::Native(op) = place {
                builder.push(Inst::Native { op, arg: Some(value) }, Type::Void);
            } else if let Place::Reg(reg) = place {
                self.lowered.result_regs.push(reg);
                values.push(value);
            }
        }
        let list = builder.func.lists.push(values);
        let tuple = builder.push(Inst::Tuple(list), Type::Void);
        builder.push(Inst::Return(Some(tuple)), Type::Void);
        builder.func.remove(inst);
        true
    }

    pub(super) fn lower_call(&mut self, inst: Value, id: CallId) -> bool {
        self.lowered.calls.resize(self.builder.func.calls.len(), None);
        if self.lowered.calls[id.index()].is_some() {
            return false;
        }
        let call = &mut self.builder.func.calls[id];
        let (args, result_type) = (std::mem::take(&mut call.args), call.signature.result);
        let maybe_variadic = call.signature.named_params.is_some() || call.flags.contains(CallFlags::UNPROTOTYPED);
        let (param_count, value_count) = (call.signature.params.len(), self.builder.func.value_count());
        let first_reg = self.lowered.call_regs.len() as u32;

        let mut convention = I::Convention::new(self.options);
        let result = (result_type != AbiType::VOID).then(|| convention.result(self.builder.func, result_type));
        if let Some(Passing::Reference(place)) = result {
            self.send(id, place, args[param_count]);
        }
        for (index, &arg) in args[..param_count].iter().enumerate() {
            let signature = &self.builder.func.calls[id].signature;
            let (ty, variadic) = (signature.params[index], signature.is_variadic_param(index));
            match convention.param(self.builder.func, ty, variadic) {
                Passing::Whole(Place::Stack(offset))
                    if convention.packs_stack()
                        && let AbiType::Scalar(ty) = ty =>
                {
                    let address = stack_area(&mut self.builder, &mut self.lowered.outgoing, offset);
                    self.builder.store(Access::plain(ty), address, 0, arg);
                }
                Passing::Whole(place) => self.send(id, place, arg),
                passing => self.send_in_pieces(id, passing, ty, arg),
            }
        }
        if let Some((reg, marker)) = convention.variadic_marker().filter(|_| maybe_variadic) {
            let marker = self.builder.constant(Type::I32, marker);
            self.send(id, Place::Reg(reg), marker);
        }
        if convention.stack_size() > 0 {
            self.lowered.outgoing_size = self.lowered.outgoing_size.max(convention.stack_size());
            self.outgoing_align = self.outgoing_align.max(convention.stack_align());
            self.builder.func.calls[id].flags.remove(CallFlags::MAY_TAIL_CALL);
        }

        let first_result = self.lowered.call_regs.len() as u32;
        match (result, result_type) {
            (Some(Passing::Whole(Place::Reg(reg))), AbiType::Scalar(ty))
                if !ty.is_narrow() || I::Convention::NARROW_VALUES_ARRIVE_EXTENDED =>
            {
                self.lowered.call_regs.push(reg);
            }
            (Some(Passing::Whole(place)), AbiType::Scalar(ty)) => {
                let values = self.receive_results(inst, &[Part { offset: 0, size: 0, ty: ty.widened(), place }]);
                let value = received_scalar::<I>(&mut self.builder, ty, values[0]);
                self.builder.func.replace(inst, value);
            }
            (Some(Passing::Parts(parts)), _) => {
                let values = self.receive_results(inst, &parts);
                let value =
                    assemble::<I>(&mut self.builder, result_type, args.get(param_count).copied(), &parts, &values);
                self.lowered.split_aggregates.push(value);
                self.builder.func.replace(inst, value);
            }
            _ => {}
        }
        let results = first_result..self.lowered.call_regs.len() as u32;
        self.lowered.calls[id.index()] = Some(LoweredCall { args: first_reg..first_result, results });
        self.builder.func.value_count() != value_count
    }

    #[inline]
    fn send(&mut self, call: CallId, place: Place, value: Value) {
        let builder = &mut self.builder;
        let ty = builder.func.ty(value);
        match place {
            Place::Reg(reg) => {
                let value = reinterpret(builder, register_type(ty, reg), value);
                builder.func.calls[call].args.push(value);
                self.lowered.call_regs.push(reg);
            }
            Place::Stack(offset) => {
                let address = stack_area(builder, &mut self.lowered.outgoing, offset);
                let extend = ty == Type::I32 && I::Convention::NARROW_VALUES_ARRIVE_EXTENDED;
                let value = if extend { builder.convert(UnaryOp::Sext, Type::I64, value) } else { value };
                builder.store(Access::plain(builder.func.ty(value)), address, 0, value);
            }
            Place::Native(_) => unreachable!("only results have native places"),
        }
    }

    fn send_in_pieces(&mut self, call: CallId, passing: Passing, ty: AbiType, arg: Value) {
        let (size, align) = size_and_align(self.builder.func, ty);
        match passing {
            Passing::Whole(place) => self.send(call, place, arg),
            Passing::Parts(parts) => {
                self.lowered.split_aggregates.push(arg);
                for part in &parts {
                    let value = extract::<I>(&mut self.builder, ty, arg, part);
                    self.send(call, part.place, value);
                }
            }
            // If this copy calls memcpy, that call has no stack arguments to overwrite ours with.
            Passing::Copied(offset) => {
                let address = stack_area(&mut self.builder, &mut self.lowered.outgoing, offset);
                self.builder.copy(address, arg, size, align.min(8));
            }
            Passing::Reference(place) => {
                let copy = aligned_slot(&mut self.builder, size, align);
                self.builder.copy(copy, arg, size, align);
                self.builder.func.calls[call].flags.remove(CallFlags::MAY_TAIL_CALL);
                self.send(call, place, copy);
            }
        }
    }

    /// Puts a copy of the call at the cursor, with a value for each part of its result.
    fn receive_results(&mut self, inst: Value, parts: &[Part]) -> Values {
        self.replaced = true;
        let call = self.builder.push(self.builder.func[inst], Type::Void);
        let first = self.lowered.call_regs.len();
        let receive = |part: &Part| match part.place {
            Place::Reg(reg) => {
                let index = (self.lowered.call_regs.len() - first) as u32;
                self.lowered.call_regs.push(reg);
                self.builder.push(Inst::Output { of: call, index }, part.ty)
            }
            Place::Native(op) => self.builder.push(Inst::Native { op, arg: None }, part.ty),
            Place::Stack(_) => unreachable!("no result is on the stack"),
        };
        parts.iter().map(receive).collect()
    }
}
