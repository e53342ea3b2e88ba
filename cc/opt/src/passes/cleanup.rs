//! Tidies control flow: drops block parameters that always get the same value, takes edges past
//! empty blocks, turns branches that go one way into jumps, and joins a block to its only predecessor.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Cfg;
use rcc_ir::{Block, Edge, Function, Inst, Value, Values};
use smallvec::SmallVec;

use crate::edit::{retain_params, same_value, same_values};
use crate::pipeline::{Change, Context};

/// How many empty blocks one edge skips, which also ends the walk around an empty loop.
const MAX_SKIPS: usize = 8;
/// A chain of copies around a loop takes a round for each link. If the search has not settled by then, all parameters stay.
const MAX_ROUNDS: usize = 50;
/// Skipping a block takes time in the square of its parameters.
const MAX_SKIPPED_PARAMS: usize = 100;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let cfg = &cx.flow.cfg;
    let change = Change::Instructions.when(remove_constant_params(func, cfg));
    let mut pred_counts = vec![0; func.blocks.len()];
    cfg.rpo().iter().for_each(|&block| pred_counts[block.index()] = cfg.preds(block).len() as u32);
    let mut walk = Walk { is_used_elsewhere: params_used_elsewhere(func), func, pred_counts, changed: false };
    for &block in cfg.rpo().iter().rev() {
        walk.simplify_exit(block);
    }
    // In this order a block that lost its last edge gives up its own before their targets are looked at.
    for (index, &block) in cfg.rpo().iter().enumerate() {
        if walk.func.last(block).is_none() {
            continue;
        }
        if index > 0 && walk.pred_counts[block.index()] == 0 {
            walk.func.successors(block).for_each(|successor| walk.pred_counts[successor.index()] -= 1);
            continue;
        }
        while walk.absorb_successor(block, cfg) {}
    }
    change.max(Change::Edges.when(walk.changed))
}

/// Assumes at first that each parameter is a copy, so that copies around loops are found too.
fn remove_constant_params(func: &mut Function, cfg: &Cfg) -> bool {
    let blocks: Vec<Block> =
        cfg.rpo()[1..].iter().copied().filter(|&block| !func.blocks[block].params.is_empty()).collect();
    if blocks.is_empty() {
        return false;
    }
    // `None` while no argument has been seen; the parameter itself once two differ.
    let mut sources: Vec<Option<Value>> = vec![None; func.value_count()];
    let is_open =
        |func: &Function, value: Value| func[value] == Inst::Param && func.block_of(value) != Some(func.entry());
    let (mut changed, mut rounds) = (true, 0..MAX_ROUNDS);
    while std::mem::take(&mut changed) {
        if rounds.next().is_none() {
            return false;
        }
        for &block in &blocks {
            for (index, &param) in func.blocks[block].params.iter().enumerate() {
                let old = sources[param.index()];
                if old == Some(param) {
                    continue;
                }
                let args =
                    cfg.preds(block).iter().map(|pred| func.edges[pred.edge].args[index]).filter(|&arg| arg != param);
                let mut seen = args
                    .filter_map(|arg| if is_open(func, arg) { sources[arg.index()] } else { Some(arg) })
                    .filter(|&source| source != param);
                let Some(first) = seen.next() else { continue };
                // A source may give way to a parameter that turned out to be no copy, but to nothing else.
                let may_follow = old.is_none_or(|old| {
                    same_value(func, old, first) || is_open(func, first) && sources[first.index()] == Some(first)
                });
                let new = if may_follow && seen.all(|other| same_value(func, first, other)) { first } else { param };
                if !old.is_some_and(|old| same_value(func, old, new)) {
                    (sources[param.index()], changed) = (Some(new), true);
                }
            }
        }
    }
    for &block in &blocks {
        let params = func.blocks[block].params.clone();
        let keep: SmallVec<[bool; 16]> =
            params.iter().map(|&param| sources[param.index()].is_none_or(|source| source == param)).collect();
        if keep.contains(&false) {
            retain_params(func, block, cfg.preds(block).iter().map(|pred| pred.edge), &keep);
            for (&param, _) in params.iter().zip(&keep).filter(|(_, keep)| !**keep) {
                func.replace(param, sources[param.index()].expect("a copy has a source"));
            }
            changed = true;
        }
    }
    func.resolve_aliases();
    changed
}

fn params_used_elsewhere(func: &Function) -> Vec<bool> {
    let is_forwarder = |&block: &Block| {
        !func.blocks[block].params.is_empty()
            && func.first(block).is_some_and(|first| matches!(func[first], Inst::Jump(_)))
    };
    if !func.order[1..].iter().any(is_forwarder) {
        return Vec::new();
    }
    let mut is_used = vec![false; func.value_count()];
    for &block in &func.order {
        for value in func.insts(block) {
            func.for_each_operand(value, |operand| is_used[operand.index()] |= func.block_of(operand) != Some(block));
        }
    }
    is_used
}

struct Walk<'f> {
    func: &'f mut Function,
    pred_counts: Vec<u32>,
    /// Whether each parameter of an empty block is used in another block.
    is_used_elsewhere: Vec<bool>,
    changed: bool,
}

impl Walk<'_> {
    fn simplify_exit(&mut self, block: Block) {
        let terminator = self.func.terminator(block);
        let edges = self.func[terminator].edges();
        edges.iter().for_each(|edge| self.skip_empty_blocks(edge));
        let func = &*self.func;
        if !matches!(func[terminator], Inst::Branch { .. } | Inst::Switch { .. }) {
            return;
        }
        let is_dead_end =
            |edge: &Edge| func.first(func.edges[*edge].target).is_some_and(|first| func[first] == Inst::Unreachable);
        let mut live = edges.iter().filter(|edge| !is_dead_end(edge));
        let kept = live.next().unwrap_or(edges.get(0));
        let is_alike = |other: Edge| {
            func.edges[other].target == func.edges[kept].target
                && same_values(func, &func.edges[other].args, &func.edges[kept].args)
        };
        if live.all(is_alike) {
            edges
                .iter()
                .filter(|&edge| edge != kept)
                .for_each(|edge| self.pred_counts[func.edges[edge].target.index()] -= 1);
            self.func[terminator] = Inst::Jump(kept);
            self.changed = true;
        }
    }

    fn skip_empty_blocks(&mut self, edge: Edge) {
        for _ in 0..MAX_SKIPS {
            let func = &*self.func;
            let block = func.edges[edge].target;
            let Some(Inst::Jump(onward)) = func.first(block).map(|first| func[first]) else { return };
            let (params, next) = (&func.blocks[block].params, func.edges[onward].target);
            if next == block
                || params.len() > MAX_SKIPPED_PARAMS
                || params.iter().any(|param| self.is_used_elsewhere.get(param.index()) != Some(&false))
            {
                return;
            }
            let passed = |&arg: &Value| {
                params.iter().position(|&param| param == arg).map_or(arg, |index| func.edges[edge].args[index])
            };
            let args: Values = func.edges[onward].args.iter().map(passed).collect();
            self.func.edges[edge] = rcc_ir::EdgeData { target: next, args };
            self.pred_counts[block.index()] -= 1;
            self.pred_counts[next.index()] += 1;
            self.changed = true;
        }
    }

    fn absorb_successor(&mut self, block: Block, cfg: &Cfg) -> bool {
        let func = &mut *self.func;
        let jump = func.terminator(block);
        let Inst::Jump(edge) = func[jump] else { return false };
        let next = func.edges[edge].target;
        // An edge that goes back to a block with no other is in a loop that has just become unreachable.
        if cfg.rpo_index(next) <= cfg.rpo_index(block) || self.pred_counts[next.index()] != 1 {
            return false;
        }
        let args = std::mem::take(&mut func.edges[edge].args);
        std::mem::take(&mut func.blocks[next].params)
            .into_iter()
            .zip(args)
            .for_each(|(param, arg)| func.replace(param, arg));
        func.remove(jump);
        while let Some(value) = func.first(next) {
            func.remove(value);
            func.insert(value, block, None);
        }
        self.changed = true;
        true
    }
}
