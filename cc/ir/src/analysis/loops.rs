//! The forest of natural loops. A cycle with more than one entry is no loop here.
//!
//! Headers are visited innermost first, and each claims the blocks that reach its back edges,
//! stepping over the loops that are already known. Many passes walk the loops around each block, so the outer levels of a
//! very deep nest are no loops either.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::{Cfg, Dominators};
use crate::{Block, Function};

const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Copy, Debug)]
pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
}

#[derive(Default)]
pub struct Loops {
    /// A loop comes before the loops that contain it.
    pub all: PrimaryMap<Loop, LoopData>,
    innermost: Vec<PackedOption<Loop>>,
    pending: Vec<Block>,
}

impl Loops {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg, dominators: &Dominators) {
        self.all.clear();
        self.innermost.clear();
        self.innermost.resize(func.blocks.len(), None.into());
        let mut is_too_deep = Vec::new();
        for &header in cfg.rpo().iter().rev() {
            if is_too_deep.get(header.index()) == Some(&true) {
                continue;
            }
            let preds = cfg.preds(header).iter().map(|pred| pred.block);
            self.pending.extend(preds.filter(|&pred| dominators.dominates(header, pred)));
            if !self.pending.is_empty() && self.claim_blocks(header, cfg) == MAX_DEPTH {
                is_too_deep.resize(func.blocks.len(), false);
                std::iter::successors(Some(header), |&block| dominators.parent(block))
                    .find(|block| std::mem::replace(&mut is_too_deep[block.index()], true));
            }
        }
        for id in self.all.keys().rev() {
            self.all[id].depth = self.all[id].parent.map_or(1, |parent| self.all[parent].depth + 1);
        }
    }

    /// Gives the number of levels in the new loop, which `depth` holds for now.
    fn claim_blocks(&mut self, header: Block, cfg: &Cfg) -> u32 {
        let id = self.all.push(LoopData { header, parent: None, depth: 1 });
        self.innermost[header.index()] = id.into();
        while let Some(mut block) = self.pending.pop() {
            if let Some(inner) = self.nest(block).last() {
                if inner == id {
                    continue;
                }
                self.all[inner].parent = Some(id);
                self.all[id].depth = self.all[id].depth.max(self.all[inner].depth + 1);
                block = self.all[inner].header;
            } else {
                self.innermost[block.index()] = id.into();
            }
            self.pending.extend(cfg.preds(block).iter().map(|pred| pred.block));
        }
        self.all[id].depth
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()].expand()
    }

    /// The loops around a block, from the inside out.
    pub fn nest(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost(block), |&id| self.all[id].parent)
    }

    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.all[id].depth)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.nest(block).find(|&around| around >= id) == Some(id)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost(block).is_some_and(|id| self.all[id].header == block)
    }
}
