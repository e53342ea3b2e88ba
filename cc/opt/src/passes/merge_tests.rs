//! Joins two branches in a row that test one value and share a way out, as `c >= '0' && c <= '9'`
//! and `c == 'a' || c == 'A'` make them, into one.

use rcc_ir::{BinaryOp, Block, Builder, Cond, Edge, Edges, Function, Inst, Probability, Value};

use super::simplify::Range;
use crate::edit::{is_word, move_before, same_values};
use crate::pipeline::{Change, Context};

/// A branch that goes on by `onward` if `value cond constant` holds, and else leaves by `out`.
struct Test {
    value: Value,
    cond: Cond,
    constant: i64,
    onward: Edge,
    out: Edge,
}

fn test_of(func: &Function, block: Block, onward: usize) -> Option<Test> {
    let Inst::Branch { cond, edges, probability: Probability::UNKNOWN } = func[func.last(block)?] else { return None };
    let Inst::Cmp { cond, lhs: value, rhs } = func[cond] else { return None };
    let cond = if onward == 0 { cond } else { cond.negated()? };
    is_word(func.ty(value)).then_some(Test {
        value,
        cond,
        constant: func.as_const(rhs)?,
        onward: edges.get(onward),
        out: edges.get(1 - onward),
    })
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (cfg, mut changed) = (&cx.flow.cfg, false);
    for &second in cfg.rpo().iter().rev() {
        let &[pred] = cfg.preds(second) else { continue };
        let is_bare = func.insts(second).all(|value| matches!(func[value], Inst::Cmp { .. } | Inst::Branch { .. }))
            && func.insts(second).count() <= 2;
        let Some(first) =
            (0..2).filter_map(|onward| test_of(func, pred.block, onward)).find(|test| test.onward == pred.edge)
        else {
            continue;
        };
        let leaves_alike = |test: &Test| {
            let (ours, theirs) = (&func.edges[test.out], &func.edges[first.out]);
            test.value == first.value && ours.target == theirs.target && same_values(func, &ours.args, &theirs.args)
        };
        let next = (0..2).filter_map(|onward| test_of(func, second, onward)).find(leaves_alike);
        if let Some(next) = next.filter(|_| is_bare && func.blocks[second].params.is_empty()) {
            changed |= merge(func, pred.block, second, &first, &next).is_some();
        }
    }
    Change::Edges.when(changed)
}

fn merge(func: &mut Function, head: Block, second: Block, first: &Test, next: &Test) -> Option<()> {
    let (ty, branch) = (func.ty(first.value), func.terminator(head));
    let mut builder = Builder::before(func, branch);
    let (low, high) = (first.constant.min(next.constant), first.constant.max(next.constant));
    let is_lower_bound = |cond: Cond| matches!(cond, Cond::SGt | Cond::SGe | Cond::UGt | Cond::UGe);
    let cond = match (first.cond, next.cond) {
        (Cond::Ne, Cond::Ne) if ty.unsigned(high.wrapping_sub(low)).is_power_of_two() => {
            let from_low = builder.binary_imm(BinaryOp::Sub, first.value, low);
            let other_bits = builder.binary_imm(BinaryOp::And, from_low, !high.wrapping_sub(low));
            builder.cmp_imm(Cond::Ne, other_bits, 0)
        }
        (Cond::Eq | Cond::Ne, _) | (_, Cond::Eq | Cond::Ne) => return None,
        (a, b) if a.is_signed() == b.is_signed() && is_lower_bound(a) != is_lower_bound(b) => {
            let mut range = Range::full(ty);
            [first, next].into_iter().for_each(|test| range.restrict(ty, test.cond, test.constant));
            let (low, high) =
                if a.is_signed() { range.signed } else { (range.unsigned.0 as i64, range.unsigned.1 as i64) };
            // Both ends must pass both tests, or the range is empty and its bounds mean nothing.
            let passes = |end: i64| {
                [first, next].iter().all(|test| crate::fold::compare(test.cond, ty, ty.wrap(end), test.constant))
            };
            (passes(low) && passes(high)).then_some(())?;
            let from_low = builder.binary_imm(BinaryOp::Sub, first.value, low);
            builder.cmp_imm(Cond::ULe, from_low, high.wrapping_sub(low))
        }
        _ => return None,
    };
    // Later blocks may use the second comparison.
    if let Some(cmp) = func.prev(func.terminator(second)) {
        move_before(func, cmp, branch);
    }
    let edges = Edges::new(func.edges.next_key(), 2);
    for edge in [next.onward, first.out] {
        let data = func.edges[edge].clone();
        func.edges.push(data);
    }
    func[branch] = Inst::Branch { cond, edges, probability: Probability::UNKNOWN };
    Some(())
}
