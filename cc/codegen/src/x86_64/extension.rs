//! Makes the zero-extension of a block parameter free.
//!
//! Nearly every 32-bit instruction clears the upper half of its register, so a loop counter is usually extended
//! already. This clears it in the few arguments where it may not be, which tend to lie outside the loop.

use rcc_ir::{BinaryOp, Builder, Edge, Function, Inst, UnaryOp, Value};

/// Whether the instruction that makes this `I32` leaves zeros above it.
#[inline]
pub fn clears_upper_half(func: &Function, value: Value) -> bool {
    match func[value] {
        Inst::Load { .. } | Inst::Binary { .. } | Inst::Cmp { .. } | Inst::Overflows { .. } | Inst::Select { .. } => {
            true
        }
        Inst::Unary { op, .. } => op != UnaryOp::Trunc,
        _ => false,
    }
}

/// Turns each such `Zext` into a `Bitcast`, for which the selector makes no code.
pub fn extend_parameters_early(func: &mut Function) {
    let is_joined =
        |func: &Function, value: Value| func[value] == Inst::Param && func.block_of(value) != Some(func.entry());
    let instructions = func.order.iter().flat_map(|&block| func.insts(block));
    let extensions: Vec<(Value, Value)> = instructions
        .filter_map(|value| match func[value] {
            Inst::Unary { op: UnaryOp::Zext, arg } if is_joined(func, arg) => Some((value, arg)),
            _ => None,
        })
        .collect();
    if extensions.is_empty() {
        return;
    }
    // Each parameter with one place that gives it an argument: a terminator, its edge and the position there.
    let mut sources: Vec<(Value, Value, Edge, usize)> = Vec::new();
    for &block in &func.order {
        for edge in func.out_edges(block).iter() {
            let params = func.blocks[func.edges[edge].target].params.iter().enumerate();
            sources.extend(params.map(|(position, &param)| (param, func.terminator(block), edge, position)));
        }
    }
    sources.sort_unstable();
    let mut pending = Vec::new();
    for (value, arg) in extensions {
        func[value] = Inst::Unary { op: UnaryOp::Bitcast, arg };
        pending.push(arg);
    }
    let mut is_done = vec![false; sources.len()];
    while let Some(param) = pending.pop() {
        let first = sources.partition_point(|source| source.0 < param);
        for (index, &(_, terminator, edge, position)) in
            sources.iter().enumerate().skip(first).take_while(|entry| entry.1.0 == param)
        {
            if std::mem::replace(&mut is_done[index], true) {
                break;
            }
            let arg = func.edges[edge].args[position];
            if is_joined(func, arg) {
                pending.push(arg);
            } else if !func[arg].is_floating() && !clears_upper_half(func, arg) {
                func.edges[edge].args[position] = Builder::before(func, terminator).binary_imm(BinaryOp::And, arg, -1);
            }
        }
    }
}
