//! Joins virtual registers that are copied to each other, and never live together, into bundles.
//!
//! The most frequent copies are tried first. Joining is eager, because `split` can cut a bundle
//! again wherever that is cheapest. A copy that remains makes its sides prefer the same register.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntityRef;
use rcc_ir::Function;
use smallvec::SmallVec;

use super::liveness::{Liveness, Point, Segment};
use crate::Flow;
use crate::machine::{Machine, Role, VReg};

pub type Segments = SmallVec<[Segment; 2]>;

/// What sharing a register gains an instruction that can do without, beside a copy.
const REUSE_GAIN: f32 = 0.1;
/// A bundle of more segments grows in a tree, as inserting into its array would take quadratic time.
const LONG_BUNDLE: usize = 256;

#[derive(Clone, Copy)]
pub struct Affinity {
    pub from: VReg,
    pub to: VReg,
    pub weight: f32,
}

/// A bundle is named by one of its registers.
#[derive(Default)]
pub struct Bundles {
    leaders: Vec<VReg>,
    /// Sorted. Empty for a register that leads no bundle.
    segments: Vec<Segments>,
    /// Between bundles, in both directions, sorted by `from`.
    affinities: Vec<Affinity>,
    copies: Vec<Affinity>,
    /// While they are being joined, the segments of long bundles are here instead, by their ends.
    long: BTreeMap<VReg, BTreeMap<Point, Segment>>,
    /// Long bundles that are known to overlap.
    rivals: BTreeSet<(VReg, VReg)>,
}

impl Bundles {
    #[inline]
    pub fn of(&self, vreg: VReg) -> VReg {
        self.leaders[vreg.index()]
    }

    #[inline]
    pub fn segments(&self, bundle: VReg) -> &Segments {
        &self.segments[bundle.index()]
    }

    pub fn affinities(&self, bundle: VReg) -> impl Iterator<Item = &Affinity> {
        let first = self.affinities.partition_point(|affinity| affinity.from < bundle);
        self.affinities[first..].iter().take_while(move |affinity| affinity.from == bundle)
    }

    pub fn compute(&mut self, func: &Function, flow: &Flow, machine: &Machine, liveness: &Liveness) {
        self.leaders.clear();
        self.leaders.extend(machine.vregs.keys());
        self.segments.clear();
        self.segments.extend(machine.vregs.keys().map(|vreg| Segments::from_slice(liveness.segments(vreg))));
        self.collect_copies(func, flow, machine, liveness);
        self.copies.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for index in 0..self.copies.len() {
            let copy = self.copies[index];
            let (from, to) = (&machine.vregs[copy.from], &machine.vregs[copy.to]);
            // A constant stays alone, so that it need never be stored.
            if from.class != to.class || from.constant.is_some() || !self.join(copy.from, copy.to) {
                self.affinities.push(copy);
            }
        }
        for (bundle, segments) in std::mem::take(&mut self.long) {
            self.segments[bundle.index()] = segments.into_values().collect();
        }
        self.rivals.clear();
        for vreg in machine.vregs.keys() {
            self.leaders[vreg.index()] = self.find(vreg);
        }
        for index in 0..self.affinities.len() {
            let Affinity { from, to, weight } = self.affinities[index];
            let (from, to) = (self.of(from), self.of(to));
            self.affinities[index] = Affinity { from, to, weight };
            self.affinities.push(Affinity { from: to, to: from, weight });
        }
        self.affinities.sort_by_key(|affinity| affinity.from);
    }

    fn collect_copies(&mut self, func: &Function, flow: &Flow, machine: &Machine, liveness: &Liveness) {
        self.copies.clear();
        self.affinities.clear();
        let is_live = |vreg: VReg| !liveness.segments(vreg).is_empty();
        for &block in &func.order {
            let frequency = flow.frequencies.block(block);
            for inst in machine.block_insts(block) {
                let operands = machine.operands_of(inst);
                for pair in operands.windows(2).filter(|pair| pair[1].role == Role::Initial && is_live(pair[1].vreg)) {
                    self.copies.push(Affinity { from: pair[1].vreg, to: pair[0].vreg, weight: frequency });
                }
                if let ([written, read, ..], true) = (operands, inst.prefers_reuse) {
                    self.affinities.push(Affinity {
                        from: read.vreg,
                        to: written.vreg,
                        weight: frequency * REUSE_GAIN,
                    });
                }
            }
            for edge in func.out_edges(block).iter() {
                // Moves on a conditional edge may cost a jump as well.
                let weight = frequency
                    * flow.frequencies.probability(edge)
                    * if func.out_edges(block).len() > 1 { 2.0 } else { 1.0 };
                let live_args = machine.args_on(edge).iter().filter(|&&(_, arg)| is_live(arg));
                self.copies.extend(live_args.map(|&(to, from)| Affinity { from, to, weight }));
            }
        }
    }

    fn find(&mut self, mut vreg: VReg) -> VReg {
        while self.of(vreg) != vreg {
            self.leaders[vreg.index()] = self.of(self.of(vreg));
            vreg = self.of(vreg);
        }
        vreg
    }

    fn join(&mut self, a: VReg, b: VReg) -> bool {
        let (mut small, mut large) = (self.find(a), self.find(b));
        if small == large {
            return true;
        }
        let len = |bundle: VReg| self.long.get(&bundle).map_or(self.segments(bundle).len(), BTreeMap::len);
        if len(small) > len(large) {
            (small, large) = (large, small);
        }
        let joined =
            if len(large) > LONG_BUNDLE { self.join_long(small, large) } else { self.join_short(small, large) };
        if joined {
            self.leaders[small.index()] = large;
        }
        joined
    }

    fn join_long(&mut self, small: VReg, large: VReg) -> bool {
        if self.rivals.contains(&(small, large)) {
            return false;
        }
        let by_end = |segment: Segment| (segment.end, segment);
        for bundle in [small, large] {
            let segments = &mut self.segments[bundle.index()];
            if segments.len() > LONG_BUNDLE {
                self.long.insert(bundle, std::mem::take(segments).into_iter().map(by_end).collect());
            }
        }
        let others = &self.long[&large];
        let overlaps = |segment: &Segment| {
            others.range(segment.start + 1..).next().is_some_and(|other| other.1.start < segment.end)
        };
        if self.segments(small).iter().chain(self.long.get(&small).into_iter().flat_map(BTreeMap::values)).any(overlaps)
        {
            self.rivals.insert((small, large));
            return false;
        }
        let added = std::mem::take(&mut self.segments[small.index()]).into_iter().map(by_end);
        let added = added.chain(self.long.remove(&small).into_iter().flatten());
        self.long.entry(large).or_default().extend(added);
        true
    }

    fn join_short(&mut self, small: VReg, large: VReg) -> bool {
        let position = |among: &[Segment], segment: &Segment| among.partition_point(|other| other.end <= segment.start);
        let others = self.segments(large);
        if self
            .segments(small)
            .iter()
            .any(|segment| others.get(position(others, segment)).is_some_and(|other| other.start < segment.end))
        {
            return false;
        }
        let added = std::mem::take(&mut self.segments[small.index()]);
        let joined = &mut self.segments[large.index()];
        // Merging from the back moves each run of old segments once.
        let mut unmoved = joined.len();
        joined.extend_from_slice(&added);
        for (before, segment) in added.iter().enumerate().rev() {
            let at = position(&joined[..unmoved], segment);
            joined.copy_within(at..unmoved, at + before + 1);
            joined[at + before] = *segment;
            unmoved = at;
        }
        true
    }
}
