//! Lets the quick paths through a function return without ever making its frame.
//!
//! Before registers are allocated, [`plan`] finds the blocks that can do without: those that no call,
//! slot, loop or crowd of values comes before. The allocator keeps callee-saved registers out of them.
//! The prologue then goes on the edges that leave them, and a short return that both kinds of block
//! lead to is written twice. If the allocator spilled there after all, [`confirm`] drops the plan.

use cranelift_entity::EntityRef;
use rcc_asm::NO_REG;
use rcc_ir::{Block, Function, FunctionFlags};

use crate::Flow;
use crate::frame::Frame;
use crate::isa::Isa;
use crate::machine::{Constant, ConstantId, Kind, Location, MInst, Machine, Move, Role};

/// Each copy of the prologue is code to fetch.
const MAX_PROLOGUES: usize = 2;
const MAX_COPIED_RETURN: usize = 8;
/// The least share of calls that must gain.
const MIN_GAIN: f32 = 0.1;
/// A larger frame may need a register to be made.
const MAX_FRAME: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    Without,
    With,
    /// A return that is written with the frame, and copied onto each edge that has none.
    Either,
}

fn is_frame_address(machine: &Machine, constant: Option<ConstantId>) -> bool {
    constant.is_some_and(|constant| matches!(machine.constants[constant], Constant::Slot { .. }))
}

fn needs_frame(machine: &Machine, inst: &MInst) -> bool {
    inst.is_call
        || matches!(inst.kind, Kind::Framed(_) | Kind::Asm(_) | Kind::Dispatch)
        || inst.uses_frame
        || machine
            .operands_of(inst)
            .iter()
            .any(|operand| is_frame_address(machine, machine.vregs[operand.vreg].constant))
}

/// Fills `machine.framing`, or leaves it empty if the prologue should be at the entry.
pub fn plan(func: &Function, flow: &Flow, machine: &mut Machine, crowded: &[bool]) {
    if machine.uses_frame_pointer || func.flags.contains(FunctionFlags::NAKED) {
        return;
    }
    let is_needy = |block: Block| {
        let mut args = func.out_edges(block).iter().flat_map(|edge| machine.args_on(edge));
        crowded[block.index()]
            || flow.loops.innermost(block).is_some()
            || machine.block_insts(block).iter().any(|inst| needs_frame(machine, inst))
            || args.any(|&(_, arg)| is_frame_address(machine, machine.vregs[arg].constant))
    };
    let mut forced = None;
    let mut framing = vec![Framing::Without; func.blocks.len()];
    for _ in 0..3 {
        let (mut prologues, mut gain) = (Vec::new(), 0.0);
        for (index, &block) in flow.cfg.rpo().iter().enumerate() {
            let preds = flow.cfg.preds(block);
            let is_bare = |from: Block| flow.cfg.rpo_index(from) < index && framing[from.index()] == Framing::Without;
            let bare: Vec<_> = preds.iter().filter(|pred| is_bare(pred.block)).collect();
            let insts = machine.block_insts(block);
            let returns = insts.last().is_some_and(|last| matches!(last.kind, Kind::Return | Kind::TailCall));
            framing[block.index()] = match bare.len() {
                0 if index > 0 => Framing::With,
                _ if forced == Some(block) || is_needy(block) => Framing::With,
                count if count == preds.len() => Framing::Without,
                _ if returns && insts.len() <= MAX_COPIED_RETURN => Framing::Either,
                _ => Framing::With,
            };
            if framing[block.index()] == Framing::With {
                prologues.extend(bare.iter().map(|pred| pred.block));
            } else if returns {
                gain += bare
                    .iter()
                    .map(|pred| flow.frequencies.block(pred.block) * flow.frequencies.probability(pred.edge))
                    .sum::<f32>();
            }
        }
        if gain < MIN_GAIN || prologues.is_empty() {
            return;
        }
        if prologues.len() <= MAX_PROLOGUES {
            machine.framing = framing;
            return;
        }
        // One prologue, ahead of all but the first, stands in for them.
        prologues.sort_by_key(|&block| flow.cfg.rpo_index(block));
        forced = prologues[MAX_PROLOGUES - 1..].iter().copied().reduce(|a, b| flow.dominators.common(a, b));
    }
}

pub fn confirm<I: Isa>(func: &Function, machine: &mut Machine, frame: &Frame) {
    if machine.framing.is_empty() {
        return;
    }
    let uses_frame = |step: &Move| {
        [step.to, step.from].into_iter().any(|location| match location {
            Location::Reg(reg) => (I::REGISTERS.callee_saved | I::REGISTERS.link).contains(reg),
            Location::Slot(_) => true,
            Location::Constant(constant) => is_frame_address(machine, Some(constant)),
        })
    };
    let inst_uses_frame = |inst: &MInst| {
        let reads_slot =
            machine.operands_of(inst).iter().any(|operand| operand.role == Role::ReadOrSlot && operand.reg == NO_REG);
        let uses_link = machine.operands_of(inst).iter().any(|operand| I::REGISTERS.link.contains(operand.reg));
        reads_slot || uses_link || machine.moves[inst.move_range()].iter().any(uses_frame)
    };
    let block_uses_frame = |&block: &Block| {
        let mut bare_edges =
            func.out_edges(block).iter().filter(|&edge| machine.runs_without_frame(func.edges[edge].target));
        machine.block_insts(block).iter().any(inst_uses_frame)
            || bare_edges.any(|edge| machine.moves_on(edge).iter().any(uses_frame))
    };
    let is_pointless = frame.size as i64 <= I::ENTRY_CFA_OFFSET;
    if is_pointless
        || frame.size > MAX_FRAME
        || func.order.iter().filter(|&&block| machine.runs_without_frame(block)).any(block_uses_frame)
    {
        machine.framing.clear();
    }
}
