//! Chooses the order of a function's blocks.
//!
//! Without optimisation it is the order of the source, and for size reverse postorder, which keeps
//! branches short. Otherwise chains are grown along the likeliest
//! edges, so that those fall through. A block waits for its predecessors unless they are rare beside
//! the edge that wants it, and cold blocks go last.

use cranelift_entity::EntityRef;
use rcc_ir::{Block, Edge, Function};

use crate::{Flow, Options};

/// An edge that is this much rarer than another into the same block does not hold that block back.
const RARE: f32 = 0.3;
/// Looking at more predecessors than this would make a large join quadratic.
const MAX_PREDECESSORS: usize = 16;

/// Leaves exactly the reachable blocks in `func.order`.
pub fn order_blocks(func: &mut Function, flow: &Flow, options: &Options) {
    if options.optimize_size {
        return flow.cfg.rpo().clone_into(&mut func.order);
    }
    if !options.optimize {
        return func.order.retain(|&block| flow.cfg.is_reachable(block));
    }
    let mut layout = Layout { func, flow, placed: vec![false; func.blocks.len()] };
    let mut order = Vec::with_capacity(flow.cfg.rpo().len());
    for take_cold in [false, true] {
        for &start in flow.cfg.rpo() {
            let wanted = |block: &Block| take_cold || order.is_empty() || !layout.is_cold(*block);
            let mut next = Some(start).filter(|start| !layout.placed[start.index()]).filter(wanted);
            while let Some(block) = next {
                layout.placed[block.index()] = true;
                order.push(block);
                next = layout.best_successor(block);
            }
        }
    }
    func.order = order;
}

struct Layout<'a> {
    func: &'a Function,
    flow: &'a Flow,
    placed: Vec<bool>,
}

impl Layout<'_> {
    fn is_cold(&self, block: Block) -> bool {
        let frequencies = &self.flow.frequencies;
        frequencies.is_cold(block) && frequencies.block(block) < 0.5
            || self
                .flow
                .cfg
                .preds(block)
                .iter()
                .all(|pred| frequencies.probability(pred.edge) < 0.04 && self.func.out_edges(pred.block).len() == 2)
    }

    fn frequency(&self, from: Block, edge: Edge) -> f32 {
        self.flow.frequencies.block(from) * self.flow.frequencies.probability(edge)
    }

    fn best_successor(&self, block: Block) -> Option<Block> {
        let edges = self.func.out_edges(block);
        let mut best = None;
        for edge in edges.iter() {
            let (target, frequency) = (self.func.edges[edge].target, self.frequency(block, edge));
            let is_aside = edges.len() > 1 && self.flow.frequencies.probability(edge) < 0.04;
            if !self.placed[target.index()]
                && !is_aside
                && best.is_none_or(|(_, best)| frequency > best)
                && !self.must_wait(target, frequency)
            {
                best = Some((target, frequency));
            }
        }
        best.map(|(target, _)| target)
    }

    fn must_wait(&self, block: Block, frequency: f32) -> bool {
        let cfg = &self.flow.cfg;
        cfg.preds(block).iter().rev().take(MAX_PREDECESSORS).any(|pred| {
            !self.placed[pred.block.index()]
                && cfg.rpo_index(pred.block) < cfg.rpo_index(block)
                && self.frequency(pred.block, pred.edge) > RARE * frequency
        })
    }
}
