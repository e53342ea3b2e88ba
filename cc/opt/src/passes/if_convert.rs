//! Turns a branch whose two ways do little and meet again into selects.

use rcc_ir::{BinaryOp, Block, Builder, Edge, Function, Inst, Probability, Type, Value};

use crate::edit::{is_float_arithmetic, is_speculable, move_before, same_value};
use crate::pipeline::{Change, Context};

/// The most instructions and selects that both ways may come to.
const MAX_COST: usize = 5;

/// One way from the branch to the join.
struct Arm {
    /// The block that it passes through, if any.
    block: Option<Block>,
    last_edge: Edge,
}

fn arm(func: &Function, cx: &Context, edge: Edge) -> Arm {
    let block = func.edges[edge].target;
    let is_cheap = |value: Value| match func[value] {
        Inst::Jump(_) => true,
        Inst::Binary { op, .. } if op.is_int_division() || op == BinaryOp::Mul => false,
        _ => is_speculable(func, value) && !is_float_arithmetic(func, value) && func.ty(value).size() <= 8,
    };
    let is_private = cx.flow.cfg.preds(block).len() == 1 && func.blocks[block].params.is_empty();
    match func[func.terminator(block)] {
        Inst::Jump(last_edge) if is_private && func.insts(block).take(MAX_COST + 1).all(is_cheap) => {
            Arm { block: Some(block), last_edge }
        }
        _ => Arm { block: None, last_edge: edge },
    }
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (costs, mut changed) = (cx.options.costs, false);
    for &block in cx.flow.cfg.rpo().iter().rev() {
        let branch = func.terminator(block);
        let Inst::Branch { cond, edges, probability: Probability::UNKNOWN } = func[branch] else { continue };
        let arms = [0, 1].map(|index| arm(func, cx, edges.get(index)));
        let [if_true, if_false] = [0, 1].map(|index| func.edges[arms[index].last_edge].clone());
        if if_true.target != if_false.target {
            continue;
        }
        let moved = arms
            .iter()
            .filter_map(|arm| arm.block)
            .flat_map(|arm| func.insts(arm).take(MAX_COST + 2))
            .filter(|&value| func[value].is_pure());
        let moved: Vec<Value> = moved.collect();
        let differing: Vec<(Value, Value)> = if_true
            .args
            .iter()
            .copied()
            .zip(if_false.args.iter().copied())
            .filter(|&(a, b)| !same_value(func, a, b))
            .collect();
        let can_select = |&(a, b): &(Value, Value)| match func.ty(a) {
            Type::F32 | Type::F64 => costs.float_conditional_move,
            Type::I32 | Type::I64 | Type::Ptr => costs.conditional_move || moved.is_empty() && is_flag(func, a, b),
            _ => false,
        };
        if moved.len() + differing.len() > MAX_COST || differing.len() > 2 || !differing.iter().all(can_select) {
            continue;
        }
        moved.into_iter().for_each(|value| move_before(func, value, branch));
        let mut builder = Builder::before(func, branch);
        let choose =
            |(&a, &b): (&Value, &Value)| if same_value(builder.func, a, b) { a } else { builder.select(cond, a, b) };
        let args: Vec<Value> = if_true.args.iter().zip(&if_false.args).map(choose).collect();
        func[branch] = Inst::Jump(func.add_edge(if_true.target, &args));
        changed = true;
    }
    Change::Edges.when(changed)
}

/// Whether choosing between the two is adding the condition to one of them.
fn is_flag(func: &Function, a: Value, b: Value) -> bool {
    func.ty(a).is_int() && func.as_const(a).zip(func.as_const(b)).is_some_and(|(a, b)| a.abs_diff(b) == 1)
}
