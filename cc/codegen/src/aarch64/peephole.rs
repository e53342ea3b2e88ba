//! Merges instructions once their registers are known: neighbouring accesses into pairs, and steps
//! of a pointer into the access beside them. It also drops a comparison that is made again, or
//! whose flags a neighbouring subtraction can set.
//!
//! Each rule looks a few instructions along a run that control enters only at the top.

use rcc_asm::aarch64::{Cond, SP, Shape, ZR, mods, op};
use rcc_asm::{Inst as Asm, NO_REG, Reference, Reg, Stream};

use super::emit::access_size;
use super::is_pair_offset;

/// The `imm` of a load or store that must stay as and where it is.
pub const VOLATILE: i64 = 1;

const WINDOW: usize = 8;

pub fn run(stream: &mut Stream) {
    stream.rewrite_runs(|run| {
        for index in 0..run.len() {
            match run[index].op {
                op::LDR | op::LDR_F | op::LDRSW | op::STR | op::STR_F => pair(run, index),
                op::CMP | op::CMP_IMM | op::CMP_EXT | op::TST_IMM | op::FCMP | op::FCMPE => drop_repeats(run, index),
                _ => {}
            }
        }
        for index in 0..run.len() {
            match run[index].op {
                op::ADD_IMM | op::SUB_IMM => fold_step(run, index),
                op::CMP | op::CMP_IMM | op::CMP_EXT => fold_comparison(run, index),
                _ => {}
            }
        }
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// It writes `regs[0]` and nothing else.
    Compute,
    SetFlags,
    Load,
    Store,
    ConditionalBranch,
    Barrier,
}

fn effect(inst: &Asm) -> Effect {
    use op::*;
    match inst.op {
        LDR | LDR_F | LDRSB | LDRSH | LDRSW | LDP | LDP_F | LDPSW if inst.imm != VOLATILE => Effect::Load,
        STR | STR_F | STP | STP_F if inst.imm != VOLATILE => Effect::Store,
        CMP | CMP_IMM | CMP_EXT | CMN | CMN_IMM | CMN_EXT | TST | TST_IMM | CCMP | CCMP_IMM | CCMN_IMM => {
            Effect::SetFlags
        }
        FCMP | FCMP_ZERO | FCMPE | FCMPE_ZERO | ADDS | ADDS_IMM | SUBS | SUBS_IMM | ANDS | ANDS_IMM => Effect::SetFlags,
        B_COND | CBZ | CBNZ | TBZ | TBNZ => Effect::ConditionalBranch,
        // The table keeps the branches, the accesses to memory and the system instructions together.
        B..=SYSL => Effect::Barrier,
        _ => Effect::Compute,
    }
}

fn writes(inst: &Asm, reg: Reg) -> bool {
    let steps_base = inst.regs[1] == reg && matches!(inst.mods & mods::INDEXING, mods::PRE_INDEX | mods::POST_INDEX);
    match effect(inst) {
        Effect::Load => inst.regs[0] == reg || inst.regs[3] == reg || steps_base,
        Effect::Store => steps_base,
        Effect::ConditionalBranch => false,
        Effect::Barrier => true,
        Effect::Compute | Effect::SetFlags => inst.regs[0] == reg,
    }
}

fn stops_motion(inst: &Asm) -> bool {
    matches!(effect(inst), Effect::ConditionalBranch | Effect::Barrier)
}

/// Whether it is an access to `[base, #disp]`.
fn is_plain_access(inst: &Asm) -> bool {
    matches!(effect(inst), Effect::Load | Effect::Store)
        && inst.mods & mods::INDEXING == 0
        && inst.reference == Reference::None
}

/// Whether `access` can change places with `other` as far as memory goes, if both have the same base value.
fn commutes(access: &Asm, other: &Asm) -> bool {
    let end = |inst: &Asm| inst.disp + (if inst.regs[3] == NO_REG { 1 } else { 2 } << access_size(inst));
    match (effect(access), effect(other)) {
        (Effect::Load, Effect::Load) | (_, Effect::Compute | Effect::SetFlags) => true,
        _ => {
            is_plain_access(other)
                && other.regs[1] == access.regs[1]
                && (end(other) <= access.disp || end(access) <= other.disp)
        }
    }
}

fn pair(run: &mut [Asm], index: usize) {
    let first = run[index];
    let (base, size) = (first.regs[1], access_size(&first));
    if !is_plain_access(&first) || size < 2 || writes(&first, base) {
        return;
    }
    for later in index + 1..run.len().min(index + WINDOW) {
        let (second, between) = (run[later], &run[index + 1..later]);
        let [low, high] = if first.disp < second.disp { [first, second] } else { [second, first] };
        let is_neighbour = (second.op, second.mods, second.regs[1]) == (first.op, first.mods, base)
            && is_plain_access(&second)
            && high.disp - low.disp == 1 << size
            && is_pair_offset(low.disp.into(), size);
        let is_load = effect(&first) == Effect::Load;
        if is_neighbour && !(is_load && first.regs[0] == second.regs[0]) {
            let can_move = |moved: &Asm| {
                let uses_data = |other: &Asm| {
                    if is_load { other.regs.contains(&moved.regs[0]) } else { writes(other, moved.regs[0]) }
                };
                between.iter().all(|other| commutes(moved, other) && !uses_data(other))
            };
            let (kept, dropped) = match () {
                () if can_move(&second) => (index, later),
                () if can_move(&first) => (later, index),
                () => return,
            };
            let (op, mods) = match first.op {
                op::LDR => (op::LDP, first.mods),
                op::LDR_F => (op::LDP_F, first.mods),
                op::LDRSW => (op::LDPSW, Shape::W as u32),
                op::STR => (op::STP, first.mods),
                _ => (op::STP_F, first.mods),
            };
            run[kept] = Asm { op, mods, regs: [low.regs[0], base, NO_REG, high.regs[0]], ..low };
            run[dropped] = Asm::REMOVED;
            return;
        }
        if stops_motion(&second) || writes(&second, base) {
            return;
        }
    }
}

/// Turns `add p, p, #step` into the write-back of the nearest access through `p`, before or after it.
fn fold_step(run: &mut [Asm], index: usize) {
    let add = run[index];
    let (pointer, step) = (add.regs[0], if add.op == op::ADD_IMM { add.imm } else { -add.imm });
    if add.regs[1] != pointer || pointer == SP || add.mods != Shape::X as u32 || add.reference != Reference::None {
        return;
    }
    let is_next = |&at: &usize| stops_motion(&run[at]) || run[at].regs.contains(&pointer);
    let before = (index.saturating_sub(2 * WINDOW)..index).rev().find(is_next);
    let after = (index + 1..run.len().min(index + 2 * WINDOW)).find(is_next);
    for (at, added) in [(before, 0), (after, step)] {
        let Some(access) = at.map(|at| &mut run[at]) else { continue };
        let fits = if access.regs[3] == NO_REG {
            (-256..256).contains(&step)
        } else {
            is_pair_offset(step, access_size(access))
        };
        if !fits || !is_plain_access(access) || access.regs[0] == pointer || access.regs[3] == pointer {
            continue;
        }
        access.mods |= match i64::from(access.disp) + added {
            0 => mods::POST_INDEX,
            offset if offset == step => mods::PRE_INDEX,
            _ => continue,
        };
        access.disp = step as i32;
        run[index] = Asm::REMOVED;
        return;
    }
}

fn drop_repeats(run: &mut [Asm], index: usize) {
    let compare = run[index];
    for later in run[index + 1..].iter_mut().take(WINDOW) {
        if *later == compare {
            *later = Asm::REMOVED;
        } else if effect(later) == Effect::SetFlags
            || compare.regs[1..3].iter().any(|&reg| reg != NO_REG && writes(later, reg))
        {
            return;
        }
    }
}

/// Has the instruction before a comparison set the flags, if it makes the same subtraction or the compared value.
fn fold_comparison(run: &mut [Asm], index: usize) {
    let (before, [compare, after @ ..]) = run.split_at_mut(index) else { return };
    let is_relevant = |inst: &&mut Asm| {
        let sources = &compare.regs[1..3];
        !matches!(effect(inst), Effect::Compute | Effect::Load | Effect::Store)
            || reads_flags(inst)
            || sources.iter().any(|&reg| reg != NO_REG && reg != ZR && writes(inst, reg))
            || matches!(inst.op, op::SUB | op::SUB_IMM | op::SUB_EXT) && inst.regs[1..3] == *sources
    };
    let Some(source) = before.iter_mut().rev().take(WINDOW).find(is_relevant) else { return };
    let (setting, as_comparison) = match source.op {
        _ if source.regs[0] == SP || source.reference != Reference::None => return,
        op::SUB => (op::SUBS, op::CMP),
        op::SUB_IMM => (op::SUBS_IMM, op::CMP_IMM),
        op::SUB_EXT => (op::SUBS_EXT, op::CMP_EXT),
        op::ADD => (op::ADDS, op::CMN),
        op::ADD_IMM => (op::ADDS_IMM, op::CMN_IMM),
        _ => return,
    };
    let operands = |inst: &Asm| (inst.regs[1], inst.regs[2], inst.mods, inst.imm);
    let is_same = as_comparison == compare.op
        && operands(source) == operands(compare)
        && !compare.regs[1..3].contains(&source.regs[0]);
    if !is_same {
        let tests_result = (compare.op, compare.imm, compare.regs[1]) == (op::CMP_IMM, 0, source.regs[0])
            && Shape::of(compare.mods) == Shape::of(source.mods);
        // Only the sign and zero flags are those of a comparison with zero.
        let by_sign = |cond: Cond| match cond {
            Cond::Lt => Some(Cond::Mi),
            Cond::Ge => Some(Cond::Pl),
            _ => matches!(cond, Cond::Eq | Cond::Ne).then_some(cond),
        };
        let end = after.iter().position(|inst| effect(inst) == Effect::SetFlags).map_or(after.len(), |at| at + 1);
        let readers = &mut after[..end];
        if !tests_result
            || !readers.iter().filter(|inst| reads_flags(inst)).all(|inst| by_sign(Cond::of(inst.mods)).is_some())
            || !readers.iter().any(reads_flags)
        {
            return;
        }
        for reader in readers.iter_mut().filter(|inst| reads_flags(inst)) {
            let cond = Cond::of(reader.mods);
            reader.mods ^= cond.mods() ^ by_sign(cond).unwrap_or(cond).mods();
        }
    }
    (source.op, *compare) = (setting, Asm::REMOVED);
}

fn reads_flags(inst: &Asm) -> bool {
    matches!(inst.op, op::CSEL..=op::CCMN_IMM | op::B_COND | op::FCSEL)
}
