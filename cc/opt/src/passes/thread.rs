//! Jump threading: where the way into a short block decides the way out, that edge gets its own
//! copy of the block, in which `simplify` then finds the branch decided.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Predecessor;
use rcc_ir::{Block, Cond, Function, Inst, Value};

use super::simplify::implied_by_edge;
use crate::copy::Copier;
use crate::edit::{isolate_regions, size_to_copy};
use crate::pipeline::{Change, Context};
use crate::{Goal, fold};

/// How many blocks back a deciding branch is looked for.
const MAX_LOOK_BACK: usize = 4;
const MAX_DEPTH: u32 = 3;
/// A branch alone.
const FREE_SIZE: u32 = 2;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (cfg, max_size) = (&cx.flow.cfg, if cx.options.goal == Goal::Size { FREE_SIZE } else { 10 });
    let mut threads: Vec<(Block, Predecessor)> = Vec::new();
    let mut is_copied = vec![false; func.blocks.len()];

    for &block in cfg.rpo().iter().filter(|&&block| cfg.preds(block).len() > 1) {
        let (Inst::Branch { cond: tested, .. } | Inst::Switch { value: tested, .. }) = func[func.terminator(block)]
        else {
            continue;
        };
        // A copy of a loop's header would give the loop a second entry.
        let goes_back = |pred: &Predecessor| cfg.rpo_index(pred.block) >= cfg.rpo_index(block);
        let Some(size) = size_to_copy(func, block, max_size).filter(|_| !cfg.preds(block).iter().any(goes_back)) else {
            continue;
        };
        // An edge out of a block that is itself being copied waits for the next run.
        let decided = cfg
            .preds(block)
            .iter()
            .filter(|pred| !is_copied[pred.block.index()])
            .filter(|&&pred| is_decided(func, cx, block, pred, tested, size));
        let before = threads.len();
        threads.extend(decided.take(if size <= FREE_SIZE { usize::MAX } else { 3 }).map(|&pred| (block, pred)));
        is_copied[block.index()] = threads.len() > before;
    }
    if threads.is_empty() {
        return Change::Nothing;
    }
    isolate_regions(func, |block| is_copied[block.index()].then(|| block.as_u32()));
    let mut copier = Copier::default();
    for (block, pred) in threads {
        copier.copy_blocks(func, None, &[block]);
        func.edges[pred.edge].target = copier.block(block);
        copier.forget(func, &[block]);
    }
    Change::Edges
}

fn is_decided(func: &Function, cx: &Context, block: Block, pred: Predecessor, tested: Value, size: u32) -> bool {
    let on_edge = |value: Value| {
        let index = func.blocks[block].params.iter().position(|&param| param == value);
        index.map_or(value, |index| func.edges[pred.edge].args[index])
    };
    if evaluate(func, block, &on_edge, tested, MAX_DEPTH).is_some() {
        return true;
    }
    let (lhs, cond, rhs) = match func[tested] {
        _ if !matches!(func[func.terminator(block)], Inst::Branch { .. }) => return false,
        Inst::Cmp { cond, lhs, rhs } if !cond.is_float() && func.ty(lhs).size() <= 8 => {
            (on_edge(lhs), cond, Some(on_edge(rhs)))
        }
        _ => (on_edge(tested), Cond::Ne, None),
    };
    let tests_zero = matches!(cond, Cond::Eq | Cond::Ne) && rhs.is_none_or(|rhs| func.as_const(rhs) == Some(0));
    let is_address = matches!(func[lhs], Inst::SlotAddr { .. })
        || matches!(func[lhs], Inst::SymbolAddr { symbol, .. } if cx.facts.is_never_null(symbol));
    // A truth value that is made only to be tested need not be made at all.
    let is_fresh_test =
        size <= FREE_SIZE && matches!(func[lhs], Inst::Cmp { .. }) && func.block_of(lhs) == Some(pred.block);
    let way_here =
        std::iter::successors(
            Some(pred),
            |pred| if let &[only] = cx.flow.cfg.preds(pred.block) { Some(only) } else { None },
        );
    tests_zero && (is_address || is_fresh_test)
        || way_here.take(MAX_LOOK_BACK).any(|step| implied_by_edge(func, step, lhs, cond, rhs).is_some())
}

fn evaluate(func: &Function, block: Block, on_edge: &dyn Fn(Value) -> Value, value: Value, depth: u32) -> Option<i64> {
    match func[value] {
        Inst::Const(_) | Inst::Param => func.as_const(on_edge(value)),
        inst if depth > 0 && func.block_of(value) == Some(block) => {
            fold::evaluate(func, inst, func.ty(value), |operand| evaluate(func, block, on_edge, operand, depth - 1))
        }
        _ => None,
    }
}
