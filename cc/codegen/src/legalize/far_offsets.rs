//! Shares the part of an offset that is too large for a load or store.
//!
//! The members of a large struct are reached from a second pointer into it, which is computed once,
//! where that is rarest. For an element of an array there, the index is added to that second pointer.

use std::collections::BTreeMap;

use rcc_ir::{BinaryOp, Block, Builder, Function, Inst, Value};

use crate::Flow;
use crate::isa::Isa;

/// For each base and far part, the instructions that want their sum, each with its place in reverse postorder.
type Users = BTreeMap<(Value, i32), Vec<(usize, Value)>>;

pub fn share<I: Isa>(func: &mut Function, flow: &Flow) {
    let mut accesses = Users::new();
    for (position, value) in flow.cfg.rpo().iter().flat_map(|&block| func.insts(block)).enumerate() {
        if let Inst::Load { addr, offset, access } | Inst::Store { addr, offset, access, .. } = func[value]
            && let far = I::far_part(offset, access.ty)
            && far != 0
            && !func[addr].is_floating()
        {
            accesses.entry((addr, far)).or_default().push((position, value));
        }
    }
    let mut accesses: Vec<_> = accesses.into_iter().collect();
    accesses.sort_by_key(|(_, users)| users[0].0);
    let mut elements = Users::new();
    for ((base, far), users) in accesses {
        let Some(sum) = add_once(func, flow, base, far, &users) else { continue };
        for &(_, user) in &users {
            if let Inst::Load { addr, offset, .. } | Inst::Store { addr, offset, .. } = &mut func[user] {
                (*addr, *offset) = (sum, *offset - far);
            }
        }
        if let Inst::Binary { op: BinaryOp::PtrAdd, lhs: array, .. } = func[base]
            && func.next(sum) == Some(users[0].1)
            && func.block_of(base) == func.block_of(sum)
            && func
                .block_of(array)
                .is_some_and(|block| frequency(flow, block) * 2.0 < frequency(flow, block_of(func, sum)))
        {
            elements.entry((array, far)).or_default().push((users[0].0, sum));
        }
    }
    for ((array, far), sums) in elements {
        let Some(start) = add_once(func, flow, array, far, &sums) else { continue };
        for (_, sum) in sums {
            if let Inst::Binary { lhs: element, .. } = func[sum]
                && let Inst::Binary { op, lhs, rhs: index, .. } = func[element]
                && lhs == array
            {
                func[sum] = Inst::Binary { op, lhs: start, rhs: index, no_wrap: false };
            }
        }
    }
}

/// Computes `base + far` ahead of all `users`, unless that would run more often than they do.
fn add_once(func: &mut Function, flow: &Flow, base: Value, far: i32, users: &[(usize, Value)]) -> Option<Value> {
    let blocks = || users.iter().map(|&(_, user)| block_of(func, user));
    let lowest = blocks().reduce(|a, b| flow.dominators.common(a, b))?;
    let home = block_of(func, base);
    let way_up = std::iter::successors(Some(lowest), |&block| flow.dominators.parent(block).filter(|_| block != home));
    let rarest = way_up.take(64).min_by(|&a, &b| frequency(flow, a).total_cmp(&frequency(flow, b)))?;
    if frequency(flow, rarest) > blocks().map(|block| frequency(flow, block)).sum() {
        return None;
    }
    let before = if block_of(func, users[0].1) == rarest { users[0].1 } else { func.terminator(rarest) };
    Some(Builder::before(func, before).binary_imm(BinaryOp::PtrAdd, base, far.into()))
}

fn block_of(func: &Function, value: Value) -> Block {
    func.block_of(value).expect("only constants are in no block")
}

fn frequency(flow: &Flow, block: Block) -> f32 {
    flow.frequencies.block(block)
}
