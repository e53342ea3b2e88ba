//! The shape that the loop passes rely on, and what they ask about it.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::{Loop, Predecessor};
use rcc_ir::{BinaryOp, Block, Builder, Cond, Edge, Function, Inst, Value, Values};

use crate::pipeline::{Change, Context, Flow};

/// Gives each loop a preheader: a block that only jumps to the header, by the only edge that enters it.
pub fn add_preheaders(func: &mut Function, cx: &Context) -> Change {
    let mut changed = false;
    for (id, data) in cx.flow.loops.all.iter().filter(|&(id, _)| entry(func, cx.flow, id).is_none()).collect::<Vec<_>>()
    {
        let preheader = func.add_block();
        let params: Values = func.blocks[data.header]
            .params
            .clone()
            .into_iter()
            .map(|param| func.add_param(preheader, func.ty(param)))
            .collect();
        let mut builder = Builder::new(func);
        builder.start_block(preheader);
        builder.jump(data.header, &params);
        for pred in cx.flow.cfg.preds(data.header).iter().filter(|pred| !cx.flow.loops.contains(id, pred.block)) {
            func.edges[pred.edge].target = preheader;
        }
        // With one edge, the arguments can stay visible at the jump.
        if let [only] = cx
            .flow
            .cfg
            .preds(data.header)
            .iter()
            .filter(|pred| !cx.flow.loops.contains(id, pred.block))
            .collect::<Vec<_>>()[..]
        {
            let args = std::mem::take(&mut func.edges[only.edge].args);
            std::mem::take(&mut func.blocks[preheader].params)
                .into_iter()
                .zip(args)
                .for_each(|(param, arg)| func.replace(param, arg));
        }
        changed = true;
    }
    Change::Edges.when(changed)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The edge from the loop's preheader.
pub fn entry(func: &Function, flow: &Flow, id: Loop) -> Option<Predecessor> {
    let outside = flow.cfg.preds(flow.loops.all[id].header).iter().filter(|pred| !flow.loops.contains(id, pred.block));
    only(outside.copied()).filter(|pred| matches!(func[func.terminator(pred.block)], Inst::Jump(_)))
}

/// The edge that goes back to the header, if there is just one.
pub fn latch(flow: &Flow, id: Loop) -> Option<Predecessor> {
    only(flow.cfg.preds(flow.loops.all[id].header).iter().copied().filter(|pred| flow.loops.contains(id, pred.block)))
}

/// The blocks of each loop, its inner loops' included, in reverse postorder.
pub fn bodies(flow: &Flow) -> Vec<Vec<Block>> {
    /// Listing a block under every loop of a deeper nest would take quadratic time.
    const MAX_NESTING: usize = 16;
    let mut bodies = vec![Vec::new(); flow.loops.all.len()];
    let mut is_too_deep = vec![false; flow.loops.all.len()];
    for &block in flow.cfg.rpo() {
        flow.loops.nest(block).take(MAX_NESTING).for_each(|id| bodies[id.index()].push(block));
        flow.loops.nest(block).skip(MAX_NESTING).take(1).for_each(|id| is_too_deep[id.index()] = true);
    }
    for (id, data) in flow.loops.all.iter() {
        if is_too_deep[id.index()] {
            bodies[id.index()].clear();
            data.parent.into_iter().for_each(|parent| is_too_deep[parent.index()] = true);
        }
    }
    bodies
}

/// The edges that leave a loop.
pub fn exits(func: &Function, flow: &Flow, id: Loop, body: &[Block]) -> Vec<Predecessor> {
    let edges =
        body.iter().flat_map(|&block| func.out_edges(block).iter().map(move |edge| Predecessor { block, edge }));
    edges.filter(|exit| !contains(flow, id, func.edges[exit.edge].target)).collect()
}

/// A block that a pass has just made is in no loop.
pub fn contains(flow: &Flow, id: Loop, block: Block) -> bool {
    flow.cfg.is_reachable(block) && flow.loops.contains(id, block)
}

pub fn is_invariant(func: &Function, flow: &Flow, id: Loop, value: Value) -> bool {
    func.block_of(func.resolve(value)).is_none_or(|block| !contains(flow, id, block))
}

/// A parameter of a loop's header that each iteration adds the same amount to.
#[derive(Clone, Copy)]
pub struct Counter {
    pub param: Value,
    pub initial: Value,
    pub next: Value,
    pub step: Value,
    pub no_wrap: bool,
}

/// A loop with a preheader and one way back.
#[derive(Clone, Copy)]
pub struct SimpleLoop {
    pub id: Loop,
    pub header: Block,
    pub entry: Predecessor,
    pub latch: Predecessor,
}

/// The loop goes on while `counter cond limit` holds.
pub struct Test {
    pub cmp: Value,
    pub cond: Cond,
    pub limit: Value,
    /// Whether it is the counter's next value that is compared.
    pub on_next: bool,
}

impl SimpleLoop {
    pub fn new(func: &Function, flow: &Flow, id: Loop) -> Option<SimpleLoop> {
        Some(SimpleLoop {
            id,
            header: flow.loops.all[id].header,
            entry: entry(func, flow, id)?,
            latch: latch(flow, id)?,
        })
    }

    pub fn counters(&self, func: &Function, flow: &Flow) -> Vec<Counter> {
        let counter = |(index, &param): (usize, &Value)| {
            let [initial, next] =
                [self.entry.edge, self.latch.edge].map(|edge| func.resolve(func.edges[edge].args[index]));
            let Inst::Binary { op: BinaryOp::Add | BinaryOp::PtrAdd, lhs, rhs, no_wrap } = func[next] else {
                return None;
            };
            let step =
                if lhs == param { rhs } else { Some(lhs).filter(|_| rhs == param && func.ty(param).is_int())? };
            (is_invariant(func, flow, self.id, step) && func.ty(param).size() <= 8).then_some(Counter {
                param,
                initial,
                next,
                step,
                no_wrap,
            })
        };
        func.blocks[self.header].params.iter().enumerate().filter_map(counter).collect()
    }

    /// The test of a counter against an invariant that decides whether the loop goes round again.
    pub fn test(&self, func: &Function, flow: &Flow, counter: &Counter) -> Option<Test> {
        let Inst::Branch { cond: cmp, edges, .. } = func[func.terminator(self.latch.block)] else { return None };
        let Inst::Cmp { cond, lhs, rhs } = func[cmp] else { return None };
        let goes_on = edges.get(0) == self.latch.edge;
        let cond = if goes_on { cond } else { cond.negated()? };
        let (cond, side, limit) =
            if is_invariant(func, flow, self.id, rhs) { (cond, lhs, rhs) } else { (cond.swapped(), rhs, lhs) };
        let leaves = !contains(flow, self.id, func.edges[edges.get(usize::from(goes_on))].target);
        let is_counter = side == counter.next || side == counter.param;
        (leaves && is_counter && is_invariant(func, flow, self.id, limit)).then_some(Test {
            cmp,
            cond,
            limit,
            on_next: side == counter.next,
        })
    }

    pub fn before_loop<'f>(&self, func: &'f mut Function) -> Builder<'f> {
        Builder::before(func, func.terminator(self.entry.block))
    }

    /// Adds a counter, whose addition goes ahead of `before`.
    pub fn add_counter(
        &self,
        func: &mut Function,
        initial: Value,
        step: Value,
        no_wrap: bool,
        before: Value,
    ) -> Counter {
        let ty = func.ty(initial);
        let (param, op) = (func.add_param(self.header, ty), if ty.is_int() { BinaryOp::Add } else { BinaryOp::PtrAdd });
        let next = Builder::before(func, before).push(Inst::Binary { op, lhs: param, rhs: step, no_wrap }, ty);
        let pass = |func: &mut Function, edge: Edge, value: Value| func.edges[edge].args.push(value);
        pass(func, self.entry.edge, initial);
        pass(func, self.latch.edge, next);
        Counter { param, initial, next, step, no_wrap }
    }

    /// Whether `lhs cond rhs` is known to hold when the loop is entered.
    pub fn is_guarded_by(&self, func: &Function, flow: &Flow, lhs: Value, cond: Cond, rhs: Value) -> bool {
        if let (Some(left), Some(right)) = (func.as_const(lhs), func.as_const(rhs)) {
            return crate::fold::compare(cond, func.ty(lhs), left, right);
        }
        let (lhs, cond, rhs) = if func.as_const(lhs).is_some() { (rhs, cond.swapped(), lhs) } else { (lhs, cond, rhs) };
        let dominators = std::iter::successors(Some(self.entry.block), |&block| flow.dominators.parent(block)).take(12);
        let mut ways_in = dominators.filter_map(|block| only(flow.cfg.preds(block).iter().copied()));
        ways_in.any(|pred| super::simplify::implied_by_edge(func, pred, lhs, cond, Some(rhs)) == Some(true))
    }
}
