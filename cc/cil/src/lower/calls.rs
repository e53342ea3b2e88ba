//! Applies the calling convention that `rcc_clr::object::Signature` describes.

use cranelift_entity::EntityRef;
use rcc_clr::object::{Scalar, Signature, VARIADIC_ALIGN};
use rcc_ir::{AbiType, Access, Builder, CallFlags, CallId, Function, SlotData, Type, Value, Values};

use super::Lowering;
use crate::scalar;

/// The function's hidden parameters.
pub struct Entry {
    result: Option<Value>,
    unnamed: Option<Value>,
}

fn is_in_memory(ty: AbiType) -> bool {
    !matches!(ty, AbiType::Scalar(ty) if ty.size() <= 8)
}

fn size_of(func: &Function, ty: AbiType) -> u64 {
    match ty {
        AbiType::Scalar(ty) => ty.widened().size().into(),
        AbiType::Aggregate(layout) => func.layouts[layout].size,
    }
}

fn lowered(signature: &rcc_ir::Signature) -> Signature {
    let named =
        signature.named_params.map_or(signature.params.len(), |count| signature.params.len().min(count as usize));
    let (has_result_pointer, is_variadic) = (is_in_memory(signature.result), signature.named_params.is_some());
    let pointer_if = |has: bool| has.then_some(Scalar::Pointer).into_iter();
    let params = signature.params[..named].iter().map(|param| scalar(param.value_type()));
    let result =
        (!has_result_pointer && signature.result != AbiType::VOID).then(|| scalar(signature.result.value_type()));
    Signature {
        params: pointer_if(has_result_pointer).chain(params).chain(pointer_if(is_variadic)).collect(),
        result,
        has_result_pointer,
        is_variadic,
    }
}

/// Writes a value, or the aggregate that it points to, at `address`.
fn put(builder: &mut Builder<'_>, address: Value, ty: AbiType, value: Value) {
    match ty {
        AbiType::Scalar(ty) => builder.store(Access::plain(ty.widened()), address, 0, value),
        AbiType::Aggregate(_) => builder.copy(address, value, size_of(builder.func, ty), 1),
    }
}

pub fn lower_entry(builder: &mut Builder<'_>) -> (Signature, Entry) {
    let (block, signature) = (builder.func.entry(), lowered(&builder.func.signature));
    let params = std::mem::take(&mut builder.func.blocks[block].params);
    let result = signature.has_result_pointer.then(|| builder.func.add_param(block, Type::Ptr));
    for (index, param) in params.into_iter().enumerate() {
        let ty = builder.func.signature.params[index];
        if !is_in_memory(ty) {
            builder.func.blocks[block].params.push(param);
            continue;
        }
        let original = builder.func.add_param(block, Type::Ptr);
        let own = match ty {
            AbiType::Scalar(ty) => builder.load(Access::plain(ty), original, 0),
            AbiType::Aggregate(layout) => {
                let copy = builder.new_slot(size_of(builder.func, ty), builder.func.layouts[layout].align);
                put(builder, copy, ty, original);
                copy
            }
        };
        builder.func.replace(param, own);
    }
    let unnamed = signature.is_variadic.then(|| builder.func.add_param(block, Type::Ptr));
    (signature, Entry { result, unnamed })
}

pub fn va_arg(builder: &mut Builder<'_>, list: Value, ty: AbiType) -> Value {
    let next = builder.load(Access::plain(Type::Ptr), list, 0);
    let after = builder.offset(next, size_of(builder.func, ty).next_multiple_of(VARIADIC_ALIGN) as i64);
    builder.store(Access::plain(Type::Ptr), list, 0, after);
    next
}

impl Lowering<'_> {
    pub(super) fn va_start(&mut self, list: Value) -> Value {
        let unnamed = self.entry.unnamed.expect("only a variadic function has `va_start`");
        self.builder.store(Access::plain(Type::Ptr), list, 0, unnamed);
        self.builder.undef(Type::Void)
    }

    pub(super) fn lower_return(&mut self, value: Value, result: Option<Value>) -> bool {
        let (ty, builder) = (self.builder.func.signature.result, &mut self.builder);
        if let Some((address, result)) = self.entry.result.zip(result) {
            put(builder, address, ty, result);
        }
        let result = self.lowered.signature.result.map(|_| result.unwrap_or_else(|| builder.undef(ty.value_type())));
        builder.ret(result);
        builder.func.remove(value);
        true
    }

    pub(super) fn lower_call(&mut self, value: Value, id: CallId) -> bool {
        let known = &mut self.lowered.signatures;
        known.resize(known.len().max(id.index() + 1), None);
        if known[id.index()].is_some() {
            return false;
        }
        let call = &self.builder.func.calls[id];
        let (mut signature, returns_twice) = (lowered(&call.signature), call.flags.contains(CallFlags::RETURNS_TWICE));
        if !signature.has_result_pointer
            && !signature.is_variadic
            && !returns_twice
            && !call.signature.params.iter().copied().any(is_in_memory)
        {
            known[id.index()] = Some(signature);
            return false;
        }

        let (call, mut args, mut used) = (call.clone(), Values::new(), 0);
        let result = match call.signature.result {
            AbiType::Aggregate(_) => call.args.last().copied(),
            ty => is_in_memory(ty).then(|| self.outgoing(&mut used, ty)),
        };
        args.extend(result);
        let mut arguments = call.signature.params.iter().copied().zip(call.args.iter().copied());
        for (ty, arg) in arguments.by_ref().take(signature.named().len()) {
            let is_wide = matches!(ty, AbiType::Scalar(_)) && is_in_memory(ty);
            args.push(if is_wide { self.pass_in_memory(&mut used, ty, arg) } else { arg });
        }
        if signature.is_variadic {
            let first = arguments.map(|(ty, arg)| self.pass_in_memory(&mut used, ty, arg)).reduce(|first, _| first);
            args.push(first.unwrap_or_else(|| self.builder.constant(Type::Ptr, 0)));
        }
        if returns_twice && !signature.is_variadic {
            args.extend(self.name_landing());
            signature.params.extend([Scalar::Pointer, Scalar::I32]);
        }
        self.builder.func.calls[id].args = args;
        self.lowered.signatures[id.index()] = Some(signature);

        let (builder, ty) = (&mut self.builder, call.signature.result.value_type());
        match result.filter(|_| ty.size() == 16) {
            Some(result) => {
                builder.push(builder.func[value], Type::Void);
                let loaded = builder.load(Access::plain(ty), result, 0);
                builder.func.replace(value, loaded);
            }
            None if returns_twice => self.add_resumption(value),
            None => {}
        }
        true
    }

    fn pass_in_memory(&mut self, used: &mut u64, ty: AbiType, value: Value) -> Value {
        let address = self.outgoing(used, ty);
        put(&mut self.builder, address, ty, value);
        address
    }

    /// Takes room in the slot that all calls share.
    fn outgoing(&mut self, used: &mut u64, ty: AbiType) -> Value {
        let (func, offset) = (&mut *self.builder.func, *used);
        let slot = *self.outgoing.get_or_insert_with(|| func.slots.push(SlotData::new(0, VARIADIC_ALIGN as u32)));
        *used += size_of(func, ty).next_multiple_of(VARIADIC_ALIGN);
        func.slots[slot].size = func.slots[slot].size.max(*used);
        self.builder.slot_addr(slot, offset as i64)
    }
}
