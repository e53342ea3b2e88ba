//! The dominator tree, by the simple algorithm of Lengauer and Tarjan, which takes nearly linear time on any graph.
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
    /// An ancestor, so chosen that any other is a logarithmic number of steps away (Myers's skew-binary lists).
    leap: Block,
    /// How many levels up that is.
    leap_length: u32,
}

/// A block in the tree of the depth-first search. Vertices are numbered in the order of that search.
#[derive(Clone, Copy)]
struct Vertex {
    /// At first its parent; then an ancestor, as paths are compressed.
    ancestor: u32,
    semidominator: u32,
    /// The vertex of least semidominator on the way up to `ancestor`.
    least: u32,
    dominator: u32,
    /// The list of the vertices whose semidominator it is.
    first_waiting: u32,
    next_waiting: u32,
}

#[derive(Default)]
pub struct Dominators {
    nodes: Vec<TreeNode>,
    preorder: Vec<Block>,
    vertices: Vec<Vertex>,
    /// By block: at first its vertex, and then the place of its next child in `preorder`.
    numbers: Vec<u32>,
    path: Vec<u32>,
}

impl Dominators {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg) {
        self.numbers.resize(func.blocks.len(), 0);
        self.find_dominators(cfg);
        let (rpo, found) = (cfg.rpo(), cfg.discoveries());
        self.nodes.clear();
        self.nodes.resize(
            func.blocks.len(),
            TreeNode { parent: None, preorder: NONE, size: 1, leap: func.entry(), leap_length: 0 },
        );
        for (&[block, _], vertex) in found.iter().zip(&self.vertices).skip(1).rev() {
            let parent = found[vertex.dominator as usize][0];
            self.nodes[block.index()].parent = Some(parent);
            self.nodes[parent.index()].size += self.nodes[block.index()].size;
        }
        self.preorder.clear();
        self.preorder.resize(rpo.len(), func.entry());
        for &block in rpo {
            if let Some(parent) = self.parent(block) {
                let first = self.nodes[parent.index()];
                let (second, node) = (self.nodes[first.leap.index()], &mut self.nodes[block.index()]);
                (node.leap, node.leap_length) = if first.leap_length == second.leap_length {
                    (second.leap, 2 * first.leap_length + 1)
                } else {
                    (parent, 1)
                };
            }
            let node = &mut self.nodes[block.index()];
            let next = &mut self.numbers[node.parent.unwrap_or(block).index()];
            node.preorder = *next;
            *next += node.size;
            self.numbers[block.index()] = node.preorder + 1;
            self.preorder[node.preorder as usize] = block;
        }
    }

    fn find_dominators(&mut self, cfg: &Cfg) {
        self.vertices.clear();
        for (&[block, parent], number) in cfg.discoveries().iter().zip(0..) {
            self.numbers[block.index()] = number;
            let ancestor = self.numbers[parent.index()];
            self.vertices.push(Vertex {
                ancestor,
                semidominator: ancestor,
                least: number,
                dominator: ancestor,
                first_waiting: NONE,
                next_waiting: NONE,
            });
        }
        for (index, &[block, _]) in cfg.discoveries().iter().enumerate().rev() {
            let number = index as u32;
            let mut waiting = self.vertices[index].first_waiting;
            while waiting != NONE {
                let least = self.least_above(waiting, number);
                let is_same = self.vertices[least as usize].semidominator == number;
                self.vertices[waiting as usize].dominator = if is_same { number } else { least };
                waiting = self.vertices[waiting as usize].next_waiting;
            }
            let parent = self.vertices[index].ancestor;
            let mut semidominator = parent;
            for pred in cfg.preds(block) {
                let mut candidate = self.numbers[pred.block.index()];
                if candidate > number {
                    let least = self.least_above(candidate, number);
                    candidate = self.vertices[least as usize].semidominator;
                }
                semidominator = semidominator.min(candidate);
            }
            if semidominator != parent {
                self.vertices[index].semidominator = semidominator;
                self.vertices[index].next_waiting =
                    std::mem::replace(&mut self.vertices[semidominator as usize].first_waiting, number);
            }
        }
        for index in 1..self.vertices.len() {
            let Vertex { dominator, semidominator, .. } = self.vertices[index];
            if dominator != semidominator {
                self.vertices[index].dominator = self.vertices[dominator as usize].dominator;
            }
        }
    }

    /// The vertex of least semidominator among `start` and its ancestors that are numbered after `limit`.
    #[inline]
    fn least_above(&mut self, start: u32, limit: u32) -> u32 {
        let Dominators { vertices, path, .. } = self;
        let mut top = start;
        while vertices[top as usize].ancestor > limit {
            path.push(top);
            top = vertices[top as usize].ancestor;
        }
        let Vertex { ancestor, mut least, .. } = vertices[top as usize];
        while let Some(below) = path.pop() {
            let own = vertices[below as usize].least;
            if vertices[own as usize].semidominator <= vertices[least as usize].semidominator {
                least = own;
            }
            (vertices[below as usize].ancestor, vertices[below as usize].least) = (ancestor, least);
        }
        least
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
            let TreeNode { parent, leap, .. } = self.nodes[a.index()];
            a = if self.dominates(leap, b) { parent.expect("the entry dominates every block") } else { leap };
        }
        a
    }

    /// The reachable blocks, each followed by all that it dominates. Siblings are in reverse postorder.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}
