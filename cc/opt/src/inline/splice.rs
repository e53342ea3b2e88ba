//! Replaces a call by a copy of the callee's body.

use rcc_ir::{AbiType, Builder, Function, FunctionFlags, Inst, Type, Value, Values};

use crate::copy::Copier;

/// Whether the call agrees with the callee's definition, and the callee can live in another frame.
pub fn is_possible(func: &Function, call: Value, callee: &Function) -> bool {
    let Inst::Call { call, .. } = func[call] else { return false };
    let (given, wanted) = (&func.calls[call].signature, &callee.signature);
    let agree = |given: AbiType, wanted: AbiType| match (given, wanted) {
        (AbiType::Aggregate(given), AbiType::Aggregate(wanted)) => func.layouts[given] == callee.layouts[wanted],
        _ => given == wanted,
    };
    let has_extra_args = given.params.len() > wanted.params.len();
    let uses_varargs = || {
        callee
            .order
            .iter()
            .flat_map(|&block| callee.insts(block))
            .any(|value| matches!(callee[value], Inst::VaStart { .. }))
    };
    given.params.len() >= wanted.params.len()
        && given.params.iter().zip(&wanted.params).all(|(&given, &wanted)| agree(given, wanted))
        && agree(given.result, wanted.result)
        && if wanted.named_params.is_some() { !uses_varargs() } else { !has_extra_args }
        && callee.labels.is_empty()
        && !callee.flags.intersects(FunctionFlags::CALLS_RETURNS_TWICE | FunctionFlags::NAKED)
}

/// `callee` is compact, so its blocks are in reverse postorder.
pub fn splice(func: &mut Function, site: Value, callee: &Function) {
    let Inst::Call { call, .. } = func[site] else { unreachable!("not a call") };
    let call = func.calls[call].clone();
    let (named, given) = (callee.signature.params.len(), call.signature.params.len());
    let (first_block, mut copier) = (func.order.len(), Copier::inlining_at(func.loc_of(site)));
    copier.copy_blocks(func, Some(callee), &callee.order);
    let copies = func.order[first_block..].to_vec();

    let mut builder = Builder::before(func, site);
    let mut args = Values::from_slice(&call.args[..named]);
    for (arg, &ty) in args.iter_mut().zip(&call.signature.params) {
        if let AbiType::Aggregate(layout) = ty {
            let (size, align) = (builder.func.layouts[layout].size, builder.func.layouts[layout].align);
            let copy = builder.new_slot(size, align);
            builder.copy(copy, std::mem::replace(arg, copy), size, align);
        }
    }
    let head = func.block_of(site).expect("the call is in a block");
    let rest = func.split_block_before(site);
    func.order.push(rest);
    let (result_type, loc) = (func.ty(site), func.loc_of(site));
    let result = if result_type == Type::Void {
        Builder::new(func).undef(result_type)
    } else {
        func.add_param(rest, result_type)
    };
    func.replace(site, result);
    let mut builder = Builder::new(func);
    builder.loc = loc;
    builder.append_to(head);
    builder.jump(copies[0], &args);

    for block in copies {
        let terminator = func.terminator(block);
        let Inst::Return(returned) = func[terminator] else { continue };
        let mut builder = Builder::before(func, terminator);
        if let (AbiType::Aggregate(layout), Some(returned)) = (call.signature.result, returned) {
            let (size, align) = (builder.func.layouts[layout].size, builder.func.layouts[layout].align);
            builder.copy(call.args[given], returned, size, align);
        }
        let passed = (result_type != Type::Void).then(|| returned.unwrap_or_else(|| builder.undef(result_type)));
        func[terminator] = Inst::Jump(func.add_edge(rest, passed.as_slice()));
    }
}
