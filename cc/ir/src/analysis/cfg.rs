//! The reachable blocks in reverse postorder, and their predecessors.

use cranelift_entity::EntityRef;

use crate::{Block, Edge, Edges, Function};

const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predecessor {
    pub block: Block,
    pub edge: Edge,
}

#[derive(Default)]
pub struct Cfg {
    rpo: Vec<Block>,
    rpo_index: Vec<u32>,
    /// The predecessors of block `b` are `preds[pred_starts[b]..pred_starts[b + 1]]`.
    pred_starts: Vec<u32>,
    preds: Vec<Predecessor>,
    /// The blocks in the order in which the search came to them, each with the block that it came from.
    discoveries: Vec<[Block; 2]>,
    stack: Vec<(Block, Edges, u32)>,
}

impl Cfg {
    pub fn compute(&mut self, func: &Function) {
        self.compute_order(func);
        self.pred_starts.clear();
        self.pred_starts.resize(func.blocks.len() + 2, 0);
        for &block in &self.rpo {
            func.successors(block).for_each(|successor| self.pred_starts[successor.index() + 2] += 1);
        }
        for index in 2..self.pred_starts.len() {
            self.pred_starts[index] += self.pred_starts[index - 1];
        }
        let total = self.pred_starts[func.blocks.len() + 1] as usize;
        self.preds.resize(total, Predecessor { block: func.entry(), edge: Edge::new(0) });
        for &block in &self.rpo {
            for edge in func.out_edges(block).iter() {
                let next = &mut self.pred_starts[func.edges[edge].target.index() + 1];
                self.preds[*next as usize] = Predecessor { block, edge };
                *next += 1;
            }
        }
    }

    /// Computes everything but the predecessors.
    pub fn compute_order(&mut self, func: &Function) {
        self.rpo.clear();
        self.rpo_index.clear();
        self.rpo_index.resize(func.blocks.len(), UNREACHABLE);
        let visit = |block: Block| (block, func.out_edges(block), func.out_edges(block).len() as u32);
        self.rpo_index[func.entry().index()] = 0;
        self.stack.push(visit(func.entry()));
        self.discoveries.clear();
        self.discoveries.push([func.entry(); 2]);
        // The last edge is followed first, so that the result resembles the order of the source.
        while let Some((block, edges, unvisited)) = self.stack.last_mut() {
            if *unvisited == 0 {
                self.rpo.push(*block);
                self.stack.pop();
                continue;
            }
            *unvisited -= 1;
            let successor = func.edges[edges.get(*unvisited as usize)].target;
            if self.rpo_index[successor.index()] == UNREACHABLE {
                self.rpo_index[successor.index()] = 0;
                self.discoveries.push([successor, *block]);
                self.stack.push(visit(successor));
            }
        }
        self.rpo.reverse();
        for (index, block) in self.rpo.iter().enumerate() {
            self.rpo_index[block.index()] = index as u32;
        }
    }

    /// The reachable blocks. Each comes after those that dominate it.
    #[inline]
    pub fn rpo(&self) -> &[Block] {
        &self.rpo
    }

    pub(super) fn discoveries(&self) -> &[[Block; 2]] {
        &self.discoveries
    }

    #[inline]
    pub fn rpo_index(&self, block: Block) -> usize {
        self.rpo_index[block.index()] as usize
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rpo_index.get(block.index()).is_some_and(|&index| index != UNREACHABLE)
    }

    /// One for each edge from a reachable block, in reverse postorder.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Predecessor] {
        &self.preds[self.pred_starts[block.index()] as usize..self.pred_starts[block.index() + 1] as usize]
    }
}
