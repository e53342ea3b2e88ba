//! Estimates of how often each edge is taken and each block runs.
//!
//! An edge gets its probability from `__builtin_expect`, or else from the static heuristics of Ball
//! and Larus: loops iterate, paths to `abort` are cold, pointers are not null. Frequencies then flow
//! forward from the entry. A header runs a fixed number of times for each entry to its loop, and the
//! exits of a loop share what entered it, so that frequency is conserved past every loop.

use cranelift_entity::EntityRef;

use super::{Cfg, Loops};
use crate::{Block, CallFlags, Cond, Edge, Function, Inst, Type, Value};

const ITERATIONS: f32 = 10.0;
const COLD: f32 = 0.002;
/// Keeps deep nests of loops and branches within the range of a float.
const LIMITS: (f32, f32) = (1e-6, 1e9);

#[derive(Default)]
pub struct Frequencies {
    blocks: Vec<f32>,
    probabilities: Vec<f32>,
    cold: Vec<bool>,
    /// For each loop, the factor that makes its exits add up to its entries.
    exit_scales: Vec<f32>,
    exit_totals: Vec<f32>,
}

impl Frequencies {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg, loops: &Loops) {
        self.find_cold_blocks(func, cfg);
        self.probabilities.clear();
        self.probabilities.resize(func.edges.len(), 1.0);
        for &block in cfg.rpo() {
            self.guess_probabilities(func, loops, block);
        }
        self.exit_scales.clear();
        self.exit_scales.resize(loops.all.len(), 1.0);
        // Each round settles the loops whose inner loops are settled; deeper nests stay approximate.
        let rounds = loops.all.values().map(|data| data.depth).max().unwrap_or(0).min(4);
        self.propagate(func, cfg, loops);
        for _ in 0..rounds {
            for (id, data) in loops.all.iter() {
                let (entered, left) = (self.block(data.header) / ITERATIONS, self.exit_totals[id.index()]);
                if left > 0.0 {
                    self.exit_scales[id.index()] = entered / left;
                }
            }
            self.propagate(func, cfg, loops);
        }
    }

    /// Makes every block and edge count once, so that what is weighed is the size of the code.
    pub fn flatten(&mut self) {
        self.blocks.fill(1.0);
        self.probabilities.fill(1.0);
    }

    /// How often the block runs for each call of the function.
    #[inline]
    pub fn block(&self, block: Block) -> f32 {
        self.blocks[block.index()]
    }

    /// The chance that the edge is taken when its block runs.
    #[inline]
    pub fn probability(&self, edge: Edge) -> f32 {
        self.probabilities[edge.index()]
    }

    /// Whether every path from the block meets a cold call or never returns.
    #[inline]
    pub fn is_cold(&self, block: Block) -> bool {
        self.cold[block.index()]
    }

    fn find_cold_blocks(&mut self, func: &Function, cfg: &Cfg) {
        self.cold.clear();
        self.cold.resize(func.blocks.len(), false);
        let is_cold_call = |value: Value| match func[value] {
            Inst::Call { call, .. } => func.calls[call].flags.contains(CallFlags::COLD),
            _ => false,
        };
        for &block in cfg.rpo().iter().rev() {
            let leads_to_cold = !matches!(func[func.terminator(block)], Inst::Return(_))
                && func.successors(block).all(|successor| self.cold[successor.index()]);
            self.cold[block.index()] = leads_to_cold || func.insts(block).any(is_cold_call);
        }
    }

    fn guess_probabilities(&mut self, func: &Function, loops: &Loops, block: Block) {
        let edges = func.out_edges(block);
        if edges.len() < 2 {
            return;
        }
        let mut first_odds = 1.0;
        if let Inst::Branch { cond, probability, .. } = func[func.terminator(block)] {
            if let Some(given) = probability.get() {
                self.probabilities[edges.get(0).index()] = given;
                self.probabilities[edges.get(1).index()] = 1.0 - given;
                return;
            }
            first_odds = condition_odds(func, cond);
        }
        let mut total = 0.0;
        for edge in edges.iter() {
            let target = func.edges[edge].target;
            let mut weight = if edge == edges.get(0) { first_odds } else { 1.0 };
            if self.is_cold(target) {
                weight *= COLD;
            } else if loops.innermost(block).is_some_and(|id| !loops.contains(id, target)) {
                weight = 1.0 / ITERATIONS;
            } else if edges.len() == 2
                && func.insts(target).take(8).any(|value| matches!(func[value], Inst::Call { .. }))
            {
                weight *= 0.6;
            }
            self.probabilities[edge.index()] = weight;
            total += weight;
        }
        edges.iter().for_each(|edge| self.probabilities[edge.index()] /= total);
    }

    fn propagate(&mut self, func: &Function, cfg: &Cfg, loops: &Loops) {
        self.blocks.clear();
        self.blocks.resize(func.blocks.len(), 0.0);
        self.exit_totals.clear();
        self.exit_totals.resize(loops.all.len(), 0.0);
        self.blocks[func.entry().index()] = 1.0;
        for (index, &block) in cfg.rpo().iter().enumerate() {
            let repeats = if loops.is_header(block) { ITERATIONS } else { 1.0 };
            let frequency = (self.block(block) * repeats).clamp(LIMITS.0, LIMITS.1);
            self.blocks[block.index()] = frequency;
            for edge in func.out_edges(block).iter() {
                let target = func.edges[edge].target;
                let mut flow = frequency * self.probability(edge);
                for left in loops.nest(block).take_while(|&id| !loops.contains(id, target)) {
                    self.exit_totals[left.index()] += flow;
                    flow *= self.exit_scales[left.index()];
                }
                if cfg.rpo_index(target) > index {
                    self.blocks[target.index()] += flow;
                }
            }
        }
    }
}

/// The odds that a condition holds, from its form alone.
fn condition_odds(func: &Function, cond: Value) -> f32 {
    let Inst::Cmp { cond, lhs, rhs } = func[cond] else {
        return if func.ty(cond) == Type::Ptr { 2.5 } else { 1.0 };
    };
    let inequality_odds = match (func.ty(lhs), func.as_const(rhs)) {
        (Type::Ptr, _) => 2.5,
        // Comparing with zero is how C tests a flag, which says nothing.
        (_, Some(0)) => 1.0,
        _ => 2.0,
    };
    match cond {
        Cond::Ne | Cond::FNe => inequality_odds,
        Cond::Eq | Cond::FEq => 1.0 / inequality_odds,
        Cond::SLt | Cond::SLe if func.as_const(rhs) == Some(0) => 0.5,
        Cond::SGt | Cond::SGe if func.as_const(rhs) == Some(0) => 2.0,
        Cond::FUnordered => 0.02,
        _ => 1.0,
    }
}
