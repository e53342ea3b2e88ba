//! Checks that a function is well formed: blocks end once, definitions dominate uses, types agree.

use std::fmt;

use cranelift_entity::EntityRef;

use crate::analysis::{Cfg, Dominators};
use crate::{AbiType, BinaryOp, Block, Function, Inst, Type, UnaryOp, Value};

#[derive(Debug)]
pub struct VerifyError(String);

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for VerifyError {}

pub fn verify(func: &Function) -> Result<(), VerifyError> {
    let fail = |place: &dyn fmt::Display, problem: &str| VerifyError(format!("{place}: {problem}"));
    check_blocks_end(func).map_err(|(block, problem)| fail(&block, problem))?;
    let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
    cfg.compute(func);
    dominators.compute(func, &cfg);
    let entry_types = func.blocks[func.entry()].params.iter().map(|&param| func.ty(param));
    if !entry_types.eq(func.signature.params.iter().map(|param| param.value_type())) {
        return Err(fail(&func.entry(), "the entry's parameters differ from the signature's"));
    }
    if !cfg.preds(func.entry()).is_empty() {
        return Err(fail(&func.entry(), "an edge enters the entry block"));
    }
    let mut defined = vec![false; func.value_count()];
    for &block in cfg.rpo() {
        for value in func.blocks[block].params.iter().copied().chain(func.insts(block)) {
            let mut available = true;
            func.for_each_operand(value, |operand| {
                let dominates = func.block_of(operand).is_some_and(|home| dominators.dominates(home, block));
                available &= func[operand].is_floating() || defined[operand.index()] && dominates;
            });
            let problem = match func[value] {
                _ if func.block_of(value) != Some(block) => "it is listed in a block that is not its own",
                inst if inst.is_floating() => "a floating value is in a block",
                inst if inst.is_terminator() && func.next(value).is_some() => "a terminator is not last",
                _ if !available => "an operand's definition does not dominate it",
                _ if !types_agree(func, value) => "its types do not agree",
                _ => "",
            };
            if !problem.is_empty() {
                return Err(fail(&format_args!("{value} = {:?} in {block}", func[value]), problem));
            }
            defined[value.index()] = true;
        }
    }
    Ok(())
}

/// Checks what [`Cfg`] takes for granted.
fn check_blocks_end(func: &Function) -> Result<(), (Block, &'static str)> {
    let mut listed = vec![false; func.blocks.len()];
    for &block in &func.order {
        if std::mem::replace(&mut listed[block.index()], true) {
            return Err((block, "it is in the order twice"));
        }
    }
    let mut seen = vec![false; func.blocks.len()];
    let mut edge_seen = vec![false; func.edges.len()];
    let mut pending = vec![func.entry()];
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut seen[block.index()], true) {
            continue;
        }
        if !listed[block.index()] {
            return Err((block, "it is reachable but not in the order"));
        }
        if !func.last(block).is_some_and(|last| func[last].is_terminator()) {
            return Err((block, "it has no terminator"));
        }
        if func.out_edges(block).iter().any(|edge| std::mem::replace(&mut edge_seen[edge.index()], true)) {
            return Err((block, "it shares an edge with another block"));
        }
        pending.extend(func.successors(block));
    }
    Ok(())
}

fn types_agree(func: &Function, value: Value) -> bool {
    let ty = func.ty(value);
    let is = |operand: Value, wanted: Type| func.ty(operand) == wanted;
    let is_condition = |cond: Value| matches!(func.ty(cond), Type::I32 | Type::I64 | Type::Ptr);
    let edges_agree = func[value].edges().iter().all(|edge| {
        let (args, params) = (&func.edges[edge].args, &func.blocks[func.edges[edge].target].params);
        args.iter().map(|&arg| func.ty(arg)).eq(params.iter().map(|&param| func.ty(param)))
    });
    let operands_agree = match func[value] {
        Inst::Unary { op, arg } => unary_agrees(op, func.ty(arg), ty),
        Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } => ty == Type::Ptr && is(lhs, ty) && is(rhs, Type::I64),
        Inst::Binary { op, lhs, rhs, .. } => {
            let family = if op.is_float() { ty.is_float() } else { ty.is_int() };
            family && is(lhs, ty) && is(rhs, if op.is_shift() { Type::I32 } else { ty })
        }
        Inst::Cmp { cond, lhs, rhs } => {
            ty == Type::I32 && is(rhs, func.ty(lhs)) && cond.is_float() == func.ty(lhs).is_float()
        }
        Inst::Overflows { lhs, rhs, .. } => {
            ty == Type::I32 && is(rhs, func.ty(lhs)) && matches!(func.ty(lhs), Type::I32 | Type::I64)
        }
        Inst::Select { cond, if_true, if_false } => is_condition(cond) && is(if_true, ty) && is(if_false, ty),
        Inst::Vector { lhs, rhs, .. } => ty == Type::V128 && is(lhs, ty) && is(rhs, ty),
        Inst::Output { of, .. } => func
            .prev(value)
            .is_some_and(|prev| prev == of || matches!(func[prev], Inst::Output { of: sibling, .. } if sibling == of)),
        Inst::Pair { low, high } => ty.size() == 16 && is(low, Type::I64) && is(high, Type::I64),
        Inst::Half { of, .. } => ty == Type::I64 && func.ty(of).size() == 16,
        Inst::Load { addr, access, .. } => is(addr, Type::Ptr) && ty == access.ty.widened(),
        Inst::Store { addr, value, access, .. } => is(addr, Type::Ptr) && is(value, access.ty.widened()),
        Inst::MemCopy { dst, src, size, .. } => is(dst, Type::Ptr) && is(src, Type::Ptr) && is(size, Type::I64),
        Inst::MemSet { dst, byte, size, .. } => is(dst, Type::Ptr) && is(byte, Type::I32) && is(size, Type::I64),
        Inst::AtomicLoad { addr, ty: stored, .. } => is(addr, Type::Ptr) && ty == stored.widened(),
        Inst::AtomicStore { addr, value, ty: stored, .. } => is(addr, Type::Ptr) && is(value, stored.widened()),
        Inst::AtomicRmw { addr, value, ty: stored, .. } => {
            is(addr, Type::Ptr) && ty == stored.widened() && is(value, ty)
        }
        Inst::AtomicCas { addr, expected, new, ty: stored, .. } => {
            is(addr, Type::Ptr) && ty == stored.widened() && is(expected, ty) && is(new, ty)
        }
        Inst::Call { callee, call } => {
            let signature = &func.calls[call].signature;
            let (result, destination) = match signature.result {
                AbiType::Scalar(result) => (result.widened(), None),
                AbiType::Aggregate(_) => (Type::Void, Some(Type::Ptr)),
            };
            let wanted = signature.params.iter().map(|param| param.value_type()).chain(destination);
            is(callee, Type::Ptr) && ty == result && func.calls[call].args.iter().map(|&arg| func.ty(arg)).eq(wanted)
        }
        Inst::Alloca { size, .. } => ty == Type::Ptr && is(size, Type::I64),
        Inst::VaStart { list: addr }
        | Inst::VaArg { list: addr, .. }
        | Inst::Prefetch { addr, .. }
        | Inst::StackRestore(addr) => is(addr, Type::Ptr),
        Inst::Branch { cond, edges, .. } => is_condition(cond) && edges.len() == 2,
        Inst::Switch { value, cases, edges } => {
            let cases = &func.switches[cases];
            matches!(func.ty(value), Type::I32 | Type::I64)
                && cases.iter().all(|case| case.low <= case.high && (case.edge as usize) < edges.len())
                && cases.windows(2).all(|pair| pair[0].high < pair[1].low)
        }
        Inst::IndirectJump { addr, edges } => is(addr, Type::Ptr) && edges.len() == func.labels.len(),
        Inst::Return(Some(result)) => is(result, func.signature.result.value_type()),
        _ => true,
    };
    !ty.is_narrow() && edges_agree && operands_agree
}

fn unary_agrees(op: UnaryOp, from: Type, to: Type) -> bool {
    use UnaryOp::*;
    match op {
        Neg | Not | Clz | Ctz | Popcount | Bswap | Sext8 | Sext16 => from == to && to.is_int(),
        FNeg | FAbs | FSqrt => from == to && to.is_float(),
        Sext | Zext => from.is_int() && to.is_int() && from.size() < to.size(),
        Trunc => from.is_int() && to.is_int() && from.size() > to.size(),
        FloatConvert => from.is_float() && to.is_float() && from != to,
        SignedToFloat | UnsignedToFloat => from.is_int() && to.is_float(),
        FloatToSigned | FloatToUnsigned => from.is_float() && to.is_int(),
        Bitcast => from.size() == to.size() && from != to,
    }
}
