//! Replaces an innermost loop that runs a few times, known in advance, by that many copies of its
//! body. The counter becomes a constant in each, which often folds much of the body away.

use cranelift_entity::EntityRef;
use rcc_ir::{Block, Function, Inst, Value};

use super::loops::{self, SimpleLoop};
use crate::copy::Copier;
use crate::edit::{isolate_regions, size_of, size_to_copy};
use crate::pipeline::{Change, Context, Flow};
use crate::{Goal, fold};

const MAX_TRIPS: u32 = 16;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let flow = cx.flow;
    let budget = if cx.options.goal == Goal::SpeedAtAnySize { 300 } else { 96 };
    let (bodies, mut regions) = (loops::bodies(flow), vec![None; func.blocks.len()]);
    let mut chosen: Vec<(SimpleLoop, u32)> = Vec::new();
    for (id, body) in flow.loops.all.keys().zip(&bodies) {
        let is_innermost = !body.is_empty() && body.iter().all(|&block| flow.loops.innermost(block) == Some(id));
        let Some(simple) = SimpleLoop::new(func, flow, id).filter(|_| is_innermost) else { continue };
        let Some(trips) = trip_count(func, flow, &simple) else { continue };
        if size_of_copy(func, flow, &simple, body, 4 * budget).is_some_and(|size| size * (trips - 1) <= budget) {
            body.iter().for_each(|block| regions[block.index()] = Some(id.as_u32()));
            chosen.push((simple, trips));
        }
    }
    if chosen.is_empty() {
        return Change::Nothing;
    }
    isolate_regions(func, |block| regions[block.index()]);
    let mut copier = Copier::default();
    for (simple, trips) in chosen {
        let body = &bodies[simple.id.index()];
        let back = func
            .out_edges(simple.latch.block)
            .iter()
            .position(|edge| edge == simple.latch.edge)
            .expect("the latch has its edge");
        let mut entry = simple.entry.edge;
        for _ in 1..trips {
            copier.copy_blocks(func, None, body);
            func.edges[entry].target = copier.block(simple.header);
            let latch = func.terminator(copier.block(simple.latch.block));
            entry = func[latch].edges().get(back);
            func[latch] = Inst::Jump(entry);
            copier.forget(func, body);
        }
        func.edges[entry].target = simple.header;
        let latch = func.terminator(simple.latch.block);
        func[latch] = Inst::Jump(func[latch].edges().get(1 - back));
    }
    Change::Edges
}

/// How often the body runs if no other exit is taken.
fn trip_count(func: &Function, flow: &Flow, simple: &SimpleLoop) -> Option<u32> {
    simple.counters(func, flow).iter().find_map(|counter| {
        let (test, ty) = (simple.test(func, flow, counter)?, func.ty(counter.param));
        let (mut value, step, limit) =
            (func.as_const(counter.initial)?, func.as_const(counter.step)?, func.as_const(test.limit)?);
        (1..=MAX_TRIPS).find(|_| {
            let next = ty.wrap(value.wrapping_add(step));
            let old = std::mem::replace(&mut value, next);
            !fold::compare(test.cond, ty, if test.on_next { next } else { old }, limit)
        })
    })
}

/// The size of one copy, once what depends only on counters and constants has folded.
fn size_of_copy(func: &Function, flow: &Flow, simple: &SimpleLoop, body: &[Block], limit: u32) -> Option<u32> {
    body.iter().try_fold(0, |size, &block| Some(size + size_to_copy(func, block, limit.checked_sub(size)?)?))?;
    let counters = simple.counters(func, flow);
    let mut folded: Vec<Value> =
        counters.iter().filter(|counter| func[counter.initial].is_floating()).map(|counter| counter.param).collect();
    let mut size = 0;
    for value in body.iter().flat_map(|&block| func.insts(block)) {
        let inst = func[value];
        let mut folds = inst.is_pure() || inst.is_terminator();
        inst.for_each_inline_operand(|operand| folds &= func[operand].is_floating() || folded.contains(&operand));
        // A constant index moves into the offset of the access.
        let is_offset = matches!(inst, Inst::Binary { op: rcc_ir::BinaryOp::PtrAdd, rhs, .. } if folded.contains(&rhs));
        folded.extend(folds.then_some(value));
        size += match inst {
            _ if folds || is_offset => 0,
            Inst::Call { .. } | Inst::Branch { .. } => 4 * size_of(func, value),
            _ => size_of(func, value),
        };
    }
    Some(size)
}
