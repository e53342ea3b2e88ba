//! Moves work towards its uses, last of all, to shorten live ranges and keep it off other paths.
//!
//! A pure value goes down to the block that dominates all its uses, unless that is in a deeper loop.
//! Each branch and select gets a comparison of its own, since flags are not kept. A loop's counter is
//! stepped as late as can be, and accesses after that use the new value, so old and new share a register.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Loop;
use rcc_ir::{BinaryOp, Block, Builder, Cond, Function, Inst, Value};

use super::loops;
use crate::edit::{all_insts, is_float_arithmetic, move_before};
use crate::pipeline::{Change, Context, Flow};

/// How far along a block a use is looked for.
const MAX_DISTANCE: usize = 64;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    copy_comparisons(func);
    sink_values(func, cx);
    step_counters_late(func, cx.flow);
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

/// Ends the life of each counter's old value at the addition that steps it, where that is cheap.
fn step_counters_late(func: &mut Function, flow: &Flow) {
    let mut steps: Vec<Option<Step>> = Vec::new();
    for (id, data) in flow.loops.all.iter() {
        let Some(latch) = loops::latch(flow, id) else { continue };
        for (param, next) in
            func.blocks[data.header].params.clone().into_iter().zip(func.edges[latch.edge].args.clone())
        {
            let Inst::Binary { op: op @ (BinaryOp::Add | BinaryOp::PtrAdd), lhs, rhs, .. } = func[next] else {
                continue;
            };
            if let Some(amount) = func.as_const(rhs).filter(|amount| lhs == param && amount.unsigned_abs() < 256) {
                delay(func, next);
                steps.resize(func.value_count(), None);
                steps[param.index()] = Some(Step { id, next, op, amount: amount as i32, is_done: false });
            }
        }
    }
    for &block in flow.cfg.rpo().iter().filter(|_| !steps.is_empty()).collect::<Vec<_>>() {
        for user in func.insts(block).collect::<Vec<_>>() {
            let mut counters = rcc_ir::Values::new();
            func.for_each_operand(user, |operand| {
                counters.extend(steps.get(operand.index()).and_then(|step| step.map(|_| operand)))
            });
            for param in counters {
                let step = steps[param.index()].as_mut().expect("it was found there");
                let is_after =
                    step.is_done && func.block_of(step.next).is_some_and(|home| flow.dominators.dominates(home, block));
                step.is_done |= user == step.next;
                if is_after {
                    use_new_value(func, user, param, step, !flow.loops.contains(step.id, block));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Step {
    id: Loop,
    next: Value,
    op: BinaryOp,
    amount: i32,
    /// Whether the walk has passed the addition.
    is_done: bool,
}

/// Moves a value down its block to its first use.
fn delay(func: &mut Function, value: Value) {
    let uses_it = |&user: &Value| {
        let mut found = func[user].is_terminator();
        func.for_each_operand(user, |operand| found |= operand == value);
        found
    };
    if let Some(first_use) =
        std::iter::successors(func.next(value), |&user| func.next(user)).take(MAX_DISTANCE).find(uses_it)
    {
        move_before(func, value, first_use);
    }
}

fn use_new_value(func: &mut Function, user: Value, param: Value, step: &Step, is_after_loop: bool) {
    let inst = func[user];
    let mut builder = Builder::before(func, user);
    let mut shifted = |constant: Value, by: i32| {
        let bits = builder.func.as_const(constant)?.wrapping_add(by.into());
        Some(builder.constant(builder.func.ty(constant), bits))
    };
    let rewritten = match inst {
        Inst::Load { addr, offset, access } if addr == param => {
            offset.checked_sub(step.amount).map(|offset| Inst::Load { addr: step.next, offset, access })
        }
        Inst::Store { addr, offset, value, access } if addr == param => {
            offset.checked_sub(step.amount).map(|offset| Inst::Store { addr: step.next, offset, value, access })
        }
        Inst::Binary { op, lhs, rhs, .. } if op == step.op && lhs == param => {
            shifted(rhs, -step.amount).map(|rhs| Inst::Binary { op, lhs: step.next, rhs, no_wrap: false })
        }
        Inst::Cmp { cond: cond @ (Cond::Eq | Cond::Ne), lhs, rhs } if lhs == param => {
            shifted(rhs, step.amount).map(|rhs| Inst::Cmp { cond, lhs: step.next, rhs })
        }
        _ => None,
    };
    match rewritten {
        Some(inst) => func[user] = inst,
        None if is_after_loop => {
            let old = builder.binary_imm(step.op, step.next, (-step.amount).into());
            func.map_operands(user, |_, operand| if operand == param { old } else { operand });
        }
        None => {}
    }
}
