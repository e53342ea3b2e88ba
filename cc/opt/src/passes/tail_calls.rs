//! Calls that are the last thing a function does: a call of itself becomes a loop, and any other is
//! marked so that the code generator can make it a jump. Neither is done if a pointer into the frame
//! may exist.

use rcc_ir::{AbiType, BinaryOp, Builder, CallFlags, Function, Inst, Type, Value, Values};

use crate::alias::Aliases;
use crate::edit::{all_insts, is_word};
use crate::pipeline::{Change, Context};

fn frame_is_private(func: &Function, cx: &Context) -> bool {
    let pins_frame = |value: Value| {
        matches!(
            func[value],
            Inst::Alloca { .. } | Inst::VaStart { .. } | Inst::FrameAddress { .. } | Inst::ReturnAddress { .. }
        )
    };
    let has_own_copies =
        func.signature.params.iter().chain([&func.signature.result]).any(|ty| matches!(ty, AbiType::Aggregate(_)));
    !cx.options.no_tail_calls
        && !has_own_copies
        && !Aliases::new(func, cx.facts).any_escaped()
        && !all_insts(func).into_iter().any(pins_frame)
}

/// What is returned straight after `value`, here or in a block that does nothing else. `Some(None)` is nothing.
fn returned_after(func: &Function, value: Value) -> Option<Option<Value>> {
    match func[func.next(value)?] {
        Inst::Return(result) => Some(result),
        Inst::Jump(edge) => {
            let edge = &func.edges[edge];
            let Inst::Return(result) = func[func.first(edge.target)?] else { return None };
            let position = func.blocks[edge.target].params.iter().position(|&param| Some(param) == result);
            Some(position.map(|index| edge.args[index]).or(result))
        }
        _ => None,
    }
}

pub fn mark(func: &mut Function, cx: &Context) -> Change {
    let is_tail = |&value: &Value| {
        let Inst::Call { call, .. } = func[value] else { return false };
        let result = func.calls[call].signature.result;
        match returned_after(func, value) {
            Some(Some(returned)) => returned == value && result == func.signature.result,
            // An x87 result would be left on its stack.
            Some(None) => matches!(result, AbiType::Scalar(ty) if ty != Type::F80),
            None => false,
        }
    };
    let last_insts = func.order.iter().filter_map(|&block| func.prev(func.terminator(block)));
    let calls: Vec<Value> = last_insts.filter(is_tail).collect();
    if calls.is_empty() || !frame_is_private(func, cx) {
        return Change::Nothing;
    }
    for value in calls {
        let (Inst::Call { call, .. }, Some(result), Some(terminator)) =
            (func[value], returned_after(func, value), func.next(value))
        else {
            continue;
        };
        func.calls[call].flags |= CallFlags::MAY_TAIL_CALL;
        func[terminator] = Inst::Return(result);
    }
    Change::Edges
}

/// A call of the function itself whose result is returned, perhaps after `op` with another value.
struct Recursion {
    call: Value,
    combined: Option<(BinaryOp, Value)>,
}

fn recursion_at(func: &Function, call: Value) -> Option<Recursion> {
    let Inst::Call { callee, call: id } = func[call] else { return None };
    let is_self = matches!(func[callee], Inst::SymbolAddr { symbol, offset: 0, .. } if symbol == func.symbol);
    if !is_self || func.calls[id].signature != func.signature {
        return None;
    }
    if let Some(result) = returned_after(func, call) {
        return result.is_none_or(|result| result == call).then_some(Recursion { call, combined: None });
    }
    let next =
        func.next(call).filter(|&next| returned_after(func, next) == Some(Some(next)) && is_word(func.ty(next)))?;
    let Inst::Binary { op: op @ (BinaryOp::Add | BinaryOp::Mul), lhs, rhs, .. } = func[next] else { return None };
    let is_full_width = func.signature.result == AbiType::Scalar(func.ty(next));
    (is_full_width && (lhs == call) != (rhs == call))
        .then_some(Recursion { call, combined: Some((op, if lhs == call { rhs } else { lhs })) })
}

/// `return x + f(y)` loops too, with the additions gathered in a total that each other return adds.
pub fn loop_recursion(func: &mut Function, cx: &Context) -> Change {
    let mut recursions: Vec<Recursion> =
        all_insts(func).into_iter().filter_map(|value| recursion_at(func, value)).collect();
    let op = recursions.iter().find_map(|recursion| recursion.combined).map(|(op, _)| op);
    recursions.retain(|recursion| recursion.combined.is_none_or(|(own, _)| Some(own) == op));
    if recursions.is_empty()
        || !cx.facts.is_final(func.symbol)
        || func.signature.named_params.is_some()
        || !frame_is_private(func, cx)
    {
        return Change::Nothing;
    }
    let (header, ty) = (func.entry(), func.signature.result.value_type());
    let total = op.map(|_| func.add_param(header, ty));
    let mut builder = Builder::new(func);
    let entry = builder.start_entry();
    let mut args = builder.func.blocks[entry].params.clone();
    args.extend(op.map(|op| builder.constant(ty, i64::from(op == BinaryOp::Mul))));
    builder.jump(header, &args);
    func.order.rotate_right(1);
    // The promise of `restrict` was about one call.
    func.restrict_params = 0;
    for Recursion { call, combined } in recursions {
        let (Inst::Call { call: id, .. }, Some(block)) = (func[call], func.block_of(call)) else { continue };
        while let Some(last) = func.last(block).filter(|_| func.block_of(call).is_some()) {
            func.remove(last);
        }
        let mut args: Values = func.calls[id].args.clone();
        let mut builder = Builder::new(func);
        builder.append_to(block);
        args.extend(total.map(|total| combined.map_or(total, |(op, other)| builder.binary(op, total, other))));
        builder.jump(header, &args);
    }
    for terminator in func.order.iter().map(|&block| func.terminator(block)).collect::<Vec<_>>() {
        if let (Inst::Return(Some(result)), Some(op), Some(total)) = (func[terminator], op, total) {
            func[terminator] = Inst::Return(Some(Builder::before(func, terminator).binary(op, total, result)));
        }
    }
    Change::Edges
}
