//! Moves work towards its uses, last of all, to shorten live ranges and keep it off other paths.
//!
//! A pure value goes down to the block that dominates all its uses, unless that is in a deeper loop.
//! Each branch and select gets a comparison of its own, since flags are not kept. A loop's counter is
//! stepped as late as can be, and accesses after that use the new value, so old and new share a register.

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Block, Builder, Function, Inst, Value};

use crate::edit::{all_insts, first_place_after, is_float_arithmetic, move_before};
use crate::pipeline::{Change, Context, Flow};

/// How far along a block a use is looked for.
const MAX_DISTANCE: usize = 64;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    copy_comparisons(func);
    sink_values(func, cx);
    for data in cx.flow.loops.all.values() {
        for (index, param) in func.blocks[data.header].params.clone().into_iter().enumerate() {
            for pred in cx.flow.cfg.preds(data.header).iter().take(8) {
                step_late(func, param, func.edges[pred.edge].args[index]);
            }
        }
    }
    Change::Instructions
}

fn copy_comparisons(func: &mut Function) {
    for user in all_insts(func) {
        let (Inst::Branch { cond, .. } | Inst::Select { cond, .. }) = func[user] else { continue };
        let Inst::Cmp { lhs, rhs, .. } = func[cond] else { continue };
        // Far from the original, a copy would keep two values alive in place of one.
        let is_near = func.block_of(cond) == func.block_of(user) || func[rhs].is_floating();
        if is_near && func.ty(lhs).size() <= 8 && func.prev(user) != Some(cond) {
            let inst = func[cond];
            let copy = Builder::before(func, user).push(inst, rcc_ir::Type::I32);
            if let Inst::Branch { cond, .. } | Inst::Select { cond, .. } = &mut func[user] {
                *cond = copy;
            }
        }
    }
}

fn sink_values(func: &mut Function, cx: &Context) {
    let flow = cx.flow;
    // For each value, the nearest block that dominates the uses seen so far. In postorder, that is all of them.
    let mut needed_in: Vec<Option<Block>> = vec![None; func.value_count()];
    for &block in flow.cfg.rpo().iter().rev() {
        let (mut cursor, mut memory_is_kept) = (func.last(block), true);
        while let Some(value) = cursor {
            cursor = func.prev(value);
            let inst = func[value];
            let is_load = matches!(inst, Inst::Load { .. }) && !inst.has_effects();
            let is_movable = is_load && memory_is_kept
                || inst.is_pure() && !(cx.options.rounding_math && is_float_arithmetic(func, value));
            memory_is_kept &= inst.is_terminator() || !inst.has_effects();
            let home = match needed_in[value.index()] {
                None if is_movable => {
                    func.remove(value);
                    continue;
                }
                Some(needed) if is_movable && needed != block => destination(func, flow, value, needed),
                _ => block,
            };
            if home != block {
                move_before(func, value, func.first(home).expect("a block has a terminator"));
            }
            func.for_each_operand(value, |operand| {
                if !func[operand].is_floating() && func[operand] != Inst::Param {
                    let needed = &mut needed_in[operand.index()];
                    *needed = Some(needed.map_or(home, |needed| flow.dominators.common(home, needed)));
                }
            });
        }
    }
}

/// The lowest block on the way down to `needed` that the value gains from being in.
fn destination(func: &Function, flow: &Flow, value: Value, needed: Block) -> Block {
    let block = func.block_of(value).expect("the value is in a block");
    let mut operands = 0;
    func[value].for_each_inline_operand(|operand| operands += u32::from(!func[operand].is_floating()));
    let is_next = |candidate: Block| matches!(flow.cfg.preds(candidate), [only] if only.block == block);
    let mut way_up = std::iter::successors(Some(needed), |&below| flow.dominators.parent(below))
        .take_while(|&above| above != block)
        .take(MAX_DISTANCE);
    let is_good = |&candidate: &Block| {
        // Out of a loop, the operands would have to outlive their last iteration.
        let stays_in_loop = flow.loops.innermost(candidate) == flow.loops.innermost(block);
        // A load must pass no store, and two operands live longer than the one result would.
        stays_in_loop
            && (is_next(candidate) || operands < 2 && func[value].is_pure() && flow.cfg.preds(candidate).len() == 1)
    };
    way_up.find(is_good).unwrap_or(block)
}

/// If `next` is `param` plus a constant, ends the life of `param` at that addition where it can.
fn step_late(func: &mut Function, param: Value, next: Value) {
    let Inst::Binary { op: op @ (BinaryOp::Add | BinaryOp::PtrAdd), lhs, rhs, .. } = func[next] else { return };
    let Some(step) = func
        .as_const(rhs)
        .and_then(|step| i32::try_from(step).ok())
        .filter(|step| lhs == param && step.unsigned_abs() < 256)
    else {
        return;
    };
    let following = |func: &Function| {
        std::iter::successors(Some(first_place_after(func, next)), |&value| func.next(value))
            .take(MAX_DISTANCE)
            .collect::<Vec<_>>()
    };
    let uses_next = |&user: &Value| {
        let mut found = func[user].is_terminator();
        func.for_each_operand(user, |operand| found |= operand == next);
        found
    };
    if let Some(first_use) =
        following(func).into_iter().find(uses_next).filter(|&user| !matches!(func[user], Inst::Output { .. }))
    {
        move_before(func, next, first_use);
    }
    for value in following(func).into_iter().filter(|_| op == BinaryOp::PtrAdd) {
        if let Inst::Load { addr, offset, .. } | Inst::Store { addr, offset, .. } = &mut func[value]
            && *addr == param
        {
            (*addr, *offset) = (next, *offset - step);
        }
    }
}
