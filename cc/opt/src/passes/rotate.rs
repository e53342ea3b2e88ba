//! Turns `while (c) body` into `if (c) do body while (c)`, by giving the entry its own copy of the
//! header. Each iteration then takes one branch, and the preheader runs only if the body does.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Loop;
use rcc_ir::{Block, Function, Inst};

use super::loops;
use crate::copy::Copier;
use crate::edit::{isolate_regions, size_to_copy};
use crate::pipeline::{Change, Context};

const MAX_HEADER_SIZE: u32 = 20;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let flow = cx.flow;
    let decides_exit = |id: Loop, block: Block| {
        matches!(func[func.terminator(block)], Inst::Branch { .. })
            && func.successors(block).any(|next| !flow.loops.contains(id, next))
    };
    let (mut rotations, mut is_copied) = (Vec::new(), vec![false; func.blocks.len()]);
    for (id, data) in flow.loops.all.iter() {
        let is_rotated = loops::latch(flow, id).is_some_and(|latch| decides_exit(id, latch.block));
        if !is_rotated && decides_exit(id, data.header) && size_to_copy(func, data.header, MAX_HEADER_SIZE).is_some() {
            rotations.extend(loops::entry(func, flow, id).map(|entry| (data.header, entry.edge)));
            is_copied[data.header.index()] = true;
        }
    }
    if rotations.is_empty() {
        return Change::Nothing;
    }
    isolate_regions(func, |block| is_copied[block.index()].then(|| block.as_u32()));
    let mut copier = Copier::default();
    for (header, entry) in rotations {
        copier.copy_blocks(func, None, &[header]);
        let copy = copier.block(header);
        func.edges[entry].target = copy;
        copier.forget(func, &[header]);
        for edge in func.out_edges(copy).iter().filter(|&edge| func.edges[edge].target == copy).collect::<Vec<_>>() {
            func.edges[edge].target = header;
        }
    }
    Change::Edges
}
