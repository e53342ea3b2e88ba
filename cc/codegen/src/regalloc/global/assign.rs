//! Gives registers to intervals: bundles, or the pieces of them that `split` makes.
//!
//! Long intervals go first, as they are the hardest to fit. One that finds no free register may evict
//! intervals whose uses are sparser than its own. The losers wait until all others are placed, and
//! are then split, densest first, around what is really there.
//!
//! Each step takes time in proportion to the length of its interval, so there is an allowance of points. What it does not
//! cover lives in memory, with a register only at its sites.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;
use rcc_asm::{NO_REG, Reg};
use smallvec::SmallVec;

use super::coalesce::Segments;
use super::liveness::Segment;
use super::split::Graph;
use super::{Context, GaveUp};
use crate::isa::Isa;
use crate::machine::{RegSet, VReg};
use crate::regalloc::allocatable;

/// Saving and restoring a callee-saved register, for each call of the function.
pub const SAVE_COST: f32 = 1.5;
/// Added to each length, so that the very shortest intervals do not outweigh everything.
const BASE_LENGTH: f32 = 30.0;
/// The allowance covers this many values that live throughout the function, and any small function whole.
const LIVE_ALLOWANCE: usize = 48;
const BASE_ALLOWANCE: usize = 2_000_000;

pub struct Interval {
    pub bundle: VReg,
    pub segments: Segments,
    pub reg: Reg,
    /// What it would cost to keep it in memory.
    cost: f32,
    /// Cost for length. Infinite if it is a single site that must have a register.
    density: f32,
    /// How many splits it has come through.
    pub generation: u8,
}

impl Interval {
    fn length(&self) -> usize {
        self.segments.iter().map(|segment| segment.points().len()).sum()
    }
}

type IntervalId = u32;

#[derive(Default)]
pub struct Assignment {
    pub intervals: Vec<Interval>,
    /// The registers that are reserved or assigned at each point.
    busy: Vec<RegSet>,
    /// For each register and point, the interval that has it; stale where none does.
    owners: Vec<Vec<IntervalId>>,
    /// The register that each bundle got last.
    latest: Vec<Reg>,
    /// The callee-saved registers that are not paid for yet.
    pub unsaved: RegSet,
    /// By the bits of their density, which order as the floats do.
    losers: BinaryHeap<(u32, IntervalId)>,
}

impl Assignment {
    pub(super) fn run<I: Isa>(&mut self, context: &Context, graph: &mut Graph) -> Result<(), GaveUp> {
        self.start::<I>(context);
        let allowance = BASE_ALLOWANCE + LIVE_ALLOWANCE * self.busy.len();
        let mut order: Vec<(u32, IntervalId)> =
            self.intervals.iter().zip(0..).map(|(interval, id)| (interval.length() as u32, id)).collect();
        let sparsest = self.set_aside_sparsest(&mut order, allowance);
        order.sort_unstable_by_key(|&(length, id)| u64::from(!length) << 32 | u64::from(id));
        for (_, id) in order {
            if !self.try_free::<I>(context, id) && !self.try_evict::<I>(context, id) {
                self.lose(id);
            }
        }
        let mut left = 2 * allowance;
        let mut sparsest = sparsest.into_iter();
        while let Some(id) = self.losers.pop().map(|loser| loser.1).or_else(|| sparsest.next().inspect(|_| left = 0)) {
            left = left.saturating_sub(self.intervals[id as usize].length());
            if left == 0 || !self.try_free::<I>(context, id) {
                let interval = &mut self.intervals[id as usize];
                let (bundle, generation, segments) =
                    (interval.bundle, interval.generation, std::mem::take(&mut interval.segments));
                let segments = if left == 0 { sites_only(context, &segments) } else { segments };
                graph.split::<I>(context, self, bundle, &segments, generation)?;
            }
        }
        Ok(())
    }

    /// Leaves in `order` the densest intervals that the allowance covers, and gives the others.
    fn set_aside_sparsest(&self, order: &mut Vec<(u32, IntervalId)>, allowance: usize) -> Vec<IntervalId> {
        if order.iter().map(|entry| entry.0 as usize).sum::<usize>() <= allowance {
            return Vec::new();
        }
        order.sort_by_key(|entry| Reverse(self.intervals[entry.1 as usize].density.to_bits()));
        let mut total = 0;
        let covered = order.iter().take_while(|entry| {
            total += entry.0 as usize;
            total <= allowance
        });
        let covered = covered.count();
        order.drain(covered..).map(|entry| entry.1).collect()
    }

    fn start<I: Isa>(&mut self, context: &Context) {
        let Context { machine, liveness, bundles, .. } = *context;
        self.intervals.clear();
        self.losers.clear();
        self.busy.clone_from(&liveness.reserved);
        self.owners.resize_with(64, Vec::new);
        self.latest.clear();
        self.latest.resize(machine.vregs.len(), NO_REG);
        self.unsaved =
            liveness.reserved.iter().fold(I::REGISTERS.callee_saved, |unsaved, &reserved| unsaved - reserved);
        for &block in context.func.order.iter().filter(|&&block| machine.runs_without_frame(block)) {
            liveness.span(block).for_each(|point| self.busy[point as usize] |= I::REGISTERS.callee_saved);
        }
        for bundle in machine.vregs.keys().filter(|&vreg| !bundles.segments(vreg).is_empty()) {
            if machine.framing.is_empty() {
                self.add(context, bundle, bundles.segments(bundle).clone(), 0);
                continue;
            }
            // Each side of the prologue gets its own register.
            let mut sides = [Segments::new(), Segments::new()];
            for (block, piece) in bundles.segments(bundle).iter().flat_map(|&segment| liveness.by_block(segment)) {
                extend(&mut sides[usize::from(machine.runs_without_frame(block))], piece);
            }
            sides.into_iter().filter(|side| !side.is_empty()).for_each(|side| _ = self.add(context, bundle, side, 0));
        }
    }

    pub(super) fn add(&mut self, context: &Context, bundle: VReg, segments: Segments, generation: u8) -> IntervalId {
        let liveness = context.liveness;
        let (mut cost, mut length, mut peak) = (0.0, 0.0, 0.0_f32);
        for &segment in &segments {
            length += liveness.weighted_length(segment);
            for site in liveness.sites_in(segment) {
                cost += site.cost().max(0.0) * liveness.frequency(site.start);
                peak = peak.max(liveness.frequency(site.start));
            }
        }
        // Making a constant again is cheaper than a load, and needs no store.
        cost *= if context.machine.vregs[bundle].constant.is_some() { 0.6 } else { 1.0 };
        let density = cost / (length + BASE_LENGTH * peak);
        self.intervals.push(Interval { bundle, segments, reg: NO_REG, cost, density, generation });
        self.intervals.len() as IntervalId - 1
    }

    fn lose(&mut self, id: IntervalId) {
        self.losers.push((self.intervals[id as usize].density.to_bits(), id));
    }

    #[inline]
    pub fn busy_in(&self, segment: Segment) -> RegSet {
        union(&self.busy[segment.points()])
    }

    fn try_free<I: Isa>(&mut self, context: &Context, id: IntervalId) -> bool {
        let interval = &self.intervals[id as usize];
        let mut free = allocatable::<I>(context.machine, context.machine.vregs[interval.bundle].class);
        for &segment in &interval.segments {
            free = free - self.busy_in(segment);
            if free.is_empty() {
                return false;
            }
        }
        if interval.cost < SAVE_COST {
            free = free - self.unsaved;
        }
        let Some(reg) = self.choose::<I>(context, interval.bundle, &interval.segments, free) else { return false };
        self.occupy(id, reg);
        true
    }

    /// The best of some free registers: one that saves moves, and otherwise one that costs least.
    pub(super) fn choose<I: Isa>(
        &self,
        context: &Context,
        bundle: VReg,
        segments: &[Segment],
        free: RegSet,
    ) -> Option<Reg> {
        let free = free.prefer(RegSet(!self.unsaved.0));
        let mut gains: SmallVec<[(Reg, f32); 8]> = SmallVec::new();
        let mut favour = |reg: Reg, gain: f32| match gains.iter_mut().find(|entry| entry.0 == reg) {
            Some(entry) => entry.1 += gain,
            None => gains.extend(free.contains(reg).then_some((reg, gain))),
        };
        for site in segments.iter().flat_map(|&segment| context.liveness.sites_in(segment)) {
            favour(site.hint, context.liveness.frequency(site.start));
        }
        for affinity in context.bundles.affinities(bundle).take(32) {
            let (theirs, wanted) = (self.latest[affinity.to.index()], context.machine.vregs[affinity.to].hint);
            favour(
                if theirs == NO_REG { wanted } else { theirs },
                affinity.weight * if theirs == NO_REG { 0.3 } else { 1.0 },
            );
        }
        favour(self.latest[bundle.index()], 0.01 * context.liveness.frequency(segments[0].start));
        let favourite = gains.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(reg, _)| reg);
        favourite.or_else(|| {
            let hinted = segments
                .iter()
                .fold(RegSet::EMPTY, |all, segment| all | union(&context.liveness.hinted[segment.points()]));
            free.prefer(I::REGISTERS.caller_saved).prefer(RegSet(!hinted.0)).prefer(I::REGISTERS.preferred).first()
        })
    }

    pub fn occupy(&mut self, id: IntervalId, reg: Reg) {
        let (interval, owners) = (&mut self.intervals[id as usize], &mut self.owners[usize::from(reg)]);
        if owners.len() < self.busy.len() {
            owners.resize(self.busy.len(), 0);
        }
        for segment in &interval.segments {
            self.busy[segment.points()].iter_mut().for_each(|busy| busy.insert(reg));
            owners[segment.points()].fill(id);
        }
        interval.reg = reg;
        self.latest[interval.bundle.index()] = reg;
        self.unsaved.remove(reg);
    }

    fn try_evict<I: Isa>(&mut self, context: &Context, id: IntervalId) -> bool {
        let interval = &self.intervals[id as usize];
        let mut candidates = allocatable::<I>(context.machine, context.machine.vregs[interval.bundle].class);
        candidates = interval
            .segments
            .iter()
            .fold(candidates, |left, segment| left - union(&context.liveness.reserved[segment.points()]));
        if context.machine.runs_without_frame(context.liveness.block_at(interval.segments[0].start)) {
            candidates = candidates - I::REGISTERS.callee_saved;
        }
        // A value that crosses a call can be saved around it, which is no worse than doing so for a costlier one.
        let crosses_call = (candidates & I::REGISTERS.caller_saved).is_empty() && interval.density.is_finite();
        let max_cost = if crosses_call { interval.cost * 4.0 } else { f32::INFINITY };
        let mut best: Option<(f32, Reg, SmallVec<[IntervalId; 8]>)> = None;
        for reg in candidates.iter() {
            let limit = best.as_ref().map_or(interval.density, |best| best.0);
            if let Some((density, victims)) = self.victims(interval, reg, limit, max_cost) {
                // A register that is free but unpaid for is a last resort, for what must have one.
                let density = if victims.is_empty() { SAVE_COST / (interval.cost * BASE_LENGTH) } else { density };
                if density < limit && (!victims.is_empty() || interval.density.is_infinite()) {
                    best = Some((density, reg, victims));
                }
            }
        }
        let Some((_, reg, victims)) = best else { return false };
        for &victim in &victims {
            let victim = &mut self.intervals[victim as usize];
            victim
                .segments
                .iter()
                .for_each(|segment| self.busy[segment.points()].iter_mut().for_each(|busy| busy.remove(reg)));
            victim.reg = NO_REG;
        }
        self.occupy(id, reg);
        for victim in victims {
            if !self.try_free::<I>(context, victim) {
                self.lose(victim);
            }
        }
        true
    }

    /// The intervals that have `reg` within `interval`, with their greatest density, if all are within the limits.
    fn victims(
        &self,
        interval: &Interval,
        reg: Reg,
        max_density: f32,
        max_cost: f32,
    ) -> Option<(f32, SmallVec<[IntervalId; 8]>)> {
        let (mut victims, mut densest) = (SmallVec::new(), 0.0_f32);
        let owners = &self.owners[usize::from(reg)];
        for point in interval.segments.iter().flat_map(|segment| segment.points()) {
            if self.busy[point].contains(reg)
                && victims.last() != Some(&owners[point])
                && !victims.contains(&owners[point])
            {
                let victim = &self.intervals[owners[point] as usize];
                // What was split before has less to gain from being split again.
                densest = densest.max(victim.density * f32::from(1 + victim.generation));
                if densest >= max_density || victim.cost > max_cost || victims.len() == victims.inline_size() {
                    return None;
                }
                victims.push(owners[point]);
            }
        }
        Some((densest, victims))
    }

    /// Gives a register to a single site that cannot do without, at anyone's expense.
    pub(super) fn insist<I: Isa>(&mut self, context: &Context, bundle: VReg, site: Segment) -> Result<(), GaveUp> {
        let id = self.add(context, bundle, Segments::from_slice(&[site]), 0);
        self.intervals[id as usize].density = f32::INFINITY;
        (self.try_free::<I>(context, id) || self.try_evict::<I>(context, id)).then_some(()).ok_or(GaveUp)
    }
}

/// The parts of `segments` at which an instruction names the value.
fn sites_only(context: &Context, segments: &[Segment]) -> Segments {
    let mut parts = Segments::new();
    for &segment in segments {
        for site in context.liveness.sites_in(segment) {
            if parts.last().is_none_or(|last| last.end <= site.start) {
                let end = segment.end.min(site.start + u32::from(site.len));
                extend(&mut parts, Segment { start: site.start, end, ..segment });
            }
        }
    }
    parts
}

#[inline]
fn union(sets: &[RegSet]) -> RegSet {
    sets.iter().fold(RegSet::EMPTY, |all, &set| all | set)
}

/// Appends a later segment, joining it to the last if they touch.
pub fn extend(segments: &mut Segments, segment: Segment) {
    match segments.last_mut() {
        Some(last) if last.vreg == segment.vreg && last.end == segment.start => last.end = segment.end,
        _ => segments.push(segment),
    }
}
