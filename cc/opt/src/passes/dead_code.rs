//! Removes the instructions and block parameters that nothing with an effect depends on.

use cranelift_entity::EntityRef;
use rcc_ir::{Function, Inst, Value};
use smallvec::SmallVec;

use crate::alias::is_read_only_call;
use crate::edit::retain_params;
use crate::pipeline::{Change, Context};

fn must_stay(func: &Function, value: Value) -> bool {
    match func[value] {
        Inst::Call { call, .. } => !is_read_only_call(func, call),
        Inst::Asm(asm) => func.asms[asm].volatile || func.asms[asm].touches_memory(),
        inst => inst.has_effects(),
    }
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let cfg = &cx.flow.cfg;
    let mut is_live = vec![false; func.value_count()];
    let mut positions = vec![0_u32; func.value_count()];
    let mut pending: Vec<Value> = Vec::new();
    for &block in &func.order {
        func.blocks[block].params.iter().zip(0..).for_each(|(param, position)| positions[param.index()] = position);
        pending.extend(func.insts(block).filter(|&value| must_stay(func, value)));
    }
    pending.iter().for_each(|value| is_live[value.index()] = true);
    while let Some(value) = pending.pop() {
        let mut need = |operand: Value| {
            if !std::mem::replace(&mut is_live[operand.index()], true) && !func[operand].is_floating() {
                pending.push(operand);
            }
        };
        match func[value] {
            Inst::Param => {
                let preds = cfg.preds(func.block_of(value).expect("a parameter is in a block"));
                preds.iter().for_each(|pred| need(func.edges[pred.edge].args[positions[value.index()] as usize]));
            }
            inst if inst.is_terminator() => inst.for_each_inline_operand(need),
            _ => func.for_each_operand(value, need),
        }
    }
    let mut changed = false;
    for &block in cfg.rpo() {
        let mut cursor = func.first(block);
        while let Some(value) = cursor {
            cursor = func.next(value);
            if !is_live[value.index()] {
                func.remove(value);
                changed = true;
            }
        }
        let keep: SmallVec<[bool; 16]> = func.blocks[block].params.iter().map(|param| is_live[param.index()]).collect();
        if block != func.entry() && keep.contains(&false) {
            retain_params(func, block, cfg.preds(block).iter().map(|pred| pred.edge), &keep);
            changed = true;
        }
    }
    Change::Instructions.when(changed)
}
