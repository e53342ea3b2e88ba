//! The dominator tree, by the iterative algorithm of Cooper, Harvey and Kennedy.
//!
//! Numbering the tree in preorder then makes "does a dominate b" two comparisons.

use cranelift_entity::EntityRef;

use super::Cfg;
use crate::{Block, Function};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct TreeNode {
    parent: Option<Block>,
    preorder: u32,
    /// The number of blocks that it dominates, itself included.
    size: u32,
}

#[derive(Default)]
pub struct Dominators {
    nodes: Vec<TreeNode>,
    preorder: Vec<Block>,
    /// By index in reverse postorder.
    parents: Vec<u32>,
    next_child: Vec<u32>,
    /// The last search for a common dominator that passed each block.
    passed_by: Vec<usize>,
}

impl Dominators {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg) {
        self.find_parents(cfg);
        let rpo = cfg.rpo();
        self.nodes.clear();
        self.nodes.resize(func.blocks.len(), TreeNode { parent: None, preorder: NONE, size: 1 });
        for (block, &parent) in rpo.iter().zip(&self.parents).skip(1).rev() {
            let parent = rpo[parent as usize];
            self.nodes[block.index()].parent = Some(parent);
            self.nodes[parent.index()].size += self.nodes[block.index()].size;
        }
        self.preorder.clear();
        self.preorder.resize(rpo.len(), func.entry());
        self.next_child.clear();
        self.next_child.resize(rpo.len(), 0);
        for (index, &block) in rpo.iter().enumerate() {
            let node = &mut self.nodes[block.index()];
            let next = &mut self.next_child[self.parents[index] as usize];
            node.preorder = *next;
            *next += node.size;
            self.next_child[index] = node.preorder + 1;
            self.preorder[node.preorder as usize] = block;
        }
    }

    fn find_parents(&mut self, cfg: &Cfg) {
        let parents = &mut self.parents;
        parents.clear();
        parents.resize(cfg.rpo().len(), NONE);
        parents[0] = 0;
        let passed_by = &mut self.passed_by;
        passed_by.clear();
        passed_by.resize(parents.len(), 0);
        let (mut changed, mut search) = (true, 0);
        while std::mem::take(&mut changed) {
            for (index, &block) in cfg.rpo().iter().enumerate().skip(1) {
                search += 1;
                let preds = cfg.preds(block).iter().map(|pred| cfg.rpo_index(pred.block) as u32);
                let common = preds.filter(|&pred| parents[pred as usize] != NONE).reduce(|mut common, mut other| {
                    while common != other {
                        if common > other {
                            common = parents[common as usize];
                        } else if std::mem::replace(&mut passed_by[other as usize], search) == search {
                            // An earlier predecessor led from here to `common`. This keeps an `else if` chain linear.
                            break;
                        } else {
                            other = parents[other as usize];
                        }
                    }
                    common
                });
                let common = common.expect("a reachable block has an earlier predecessor");
                changed |= std::mem::replace(&mut parents[index], common) != common;
            }
        }
    }

    /// The immediate dominator; `None` for the entry.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent
    }

    /// A reachable block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (self.nodes[a.index()], self.nodes[b.index()]);
        b.preorder.wrapping_sub(a.preorder) < a.size
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b) {
            a = self.parent(a).expect("the entry dominates every block");
        }
        a
    }

    /// The reachable blocks, each followed by all that it dominates. Siblings are in reverse postorder.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}
