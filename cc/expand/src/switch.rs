//! Lowers a `Switch` to a binary search over clusters of cases.
//!
//! A cluster is a dense run, which becomes a jump table; a short run with few targets, which becomes
//! tests of a bit mask; or a single range. The `Switch` of a jump table is on an `I64` that counts
//! from 0 and is known to be in range.

use rcc_ir::{BinaryOp, Block, Builder, Case, Cond, Inst, Probability, Type, Value};

use crate::resize;

const MIN_TABLE_CASES: usize = 5;
const MIN_MASK_CASES: usize = 3;
const MAX_MASK_TARGETS: usize = 3;
const MAX_LINEAR_CLUSTERS: usize = 3;

struct Lowering<'a, 'f> {
    builder: &'a mut Builder<'f>,
    value: Value,
    /// By the number of the switch's edge; the first is the default.
    targets: Vec<Block>,
    default_is_unreachable: bool,
}

pub fn lower(builder: &mut Builder, switch: Value, optimize_size: bool) {
    let Inst::Switch { value, cases, edges } = builder.func[switch] else { unreachable!("not a switch") };
    let mut cases = std::mem::take(&mut builder.func.switches[cases]);
    cases.retain(|case| case.edge != 0);
    cases.dedup_by(|next, kept| {
        let adjoins = next.edge == kept.edge && next.low - 1 == kept.high;
        kept.high = if adjoins { next.high } else { kept.high };
        adjoins
    });
    let func = &mut *builder.func;
    let block = func.block_of(switch).expect("the switch is in a block");
    let targets: Vec<Block> = edges
        .iter()
        .map(|edge| if func.edges[edge].args.is_empty() { func.edges[edge].target } else { func.split_edge(edge) })
        .collect();
    let default_is_unreachable = func.first(targets[0]).is_some_and(|first| func[first] == Inst::Unreachable);
    func.remove(switch);
    builder.append_to(block);
    let max = i64::MAX >> (64 - builder.func.ty(value).bits());
    let clusters = clusters(&cases, if optimize_size { 3 } else { 10 });
    Lowering { builder, value, targets, default_is_unreachable }.search(&clusters, (!max, max));
}

fn span(cases: &[Case]) -> u64 {
    cases[cases.len() - 1].high.wrapping_sub(cases[0].low) as u64
}

fn distinct_edges(cases: &[Case]) -> Vec<u32> {
    let mut edges: Vec<u32> = cases.iter().map(|case| case.edge).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn fits_masks(cases: &[Case]) -> bool {
    span(cases) < 64 && {
        let targets = distinct_edges(cases).len();
        targets <= MAX_MASK_TARGETS && cases.len() >= MIN_MASK_CASES + 2 * (targets - 1)
    }
}

/// Takes, from the left, the longest run that has a case for every `sparseness` entries.
fn clusters(mut cases: &[Case], sparseness: u64) -> Vec<&[Case]> {
    let mut clusters = Vec::new();
    while !cases.is_empty() {
        let limit = cases.len() as u64 * sparseness;
        let within_reach =
            (1..=cases.len()).take_while(|&len| span(&cases[..len]) < limit.min(len as u64 * sparseness + 256));
        let dense =
            within_reach.filter(|&len| len >= MIN_TABLE_CASES && span(&cases[..len]) < len as u64 * sparseness).last();
        let masked = || {
            (1..=cases.len())
                .take_while(|&len| span(&cases[..len]) < 64)
                .filter(|&len| fits_masks(&cases[..len]))
                .last()
        };
        let (cluster, rest) = cases.split_at(dense.or_else(masked).unwrap_or(1));
        clusters.push(cluster);
        cases = rest;
    }
    clusters
}

fn weight(clusters: &[&[Case]]) -> usize {
    clusters.iter().map(|cluster| cluster.len()).sum()
}

fn share(part: usize, whole: usize) -> Probability {
    Probability((part * 256 / whole).clamp(1, 255) as u8)
}

impl Lowering<'_, '_> {
    /// `bounds` are the least and greatest value that can get here.
    fn search(&mut self, clusters: &[&[Case]], bounds: (i64, i64)) {
        if clusters.len() <= MAX_LINEAR_CLUSTERS {
            let mut order: Vec<&[Case]> = clusters.to_vec();
            order.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
            for (index, cluster) in order.iter().enumerate() {
                let is_last = index + 1 == order.len();
                let covers_all = bounds == (cluster[0].low, cluster[cluster.len() - 1].high);
                let chance = share(cluster.len(), weight(&order[index..]) + 1);
                self.cluster(cluster, (!(covers_all || is_last && self.default_is_unreachable)).then_some(chance));
            }
            return self.builder.jump(self.targets[0], &[]);
        }
        let (low, high) = clusters.split_at(clusters.len() / 2);
        let pivot = high[0][0].low;
        let is_low = self.builder.cmp_imm(Cond::SLt, self.value, pivot);
        let (low_block, high_block) = (self.builder.func.add_block(), self.builder.func.add_block());
        self.builder.branch(is_low, low_block, high_block, share(weight(low), weight(clusters)));
        self.builder.start_block(low_block);
        self.search(low, (bounds.0, pivot - 1));
        self.builder.start_block(high_block);
        self.search(high, (pivot, bounds.1));
    }

    /// With a `chance`, the value may lie outside the cluster, and the cursor is left where it then goes.
    fn cluster(&mut self, cases: &[Case], chance: Option<Probability>) {
        let low = cases[0].low;
        let last = cases[cases.len() - 1].high.wrapping_sub(low);
        let is_single = cases.len() == 1;
        let index =
            if low == 0 || last == 0 { self.value } else { self.builder.binary_imm(BinaryOp::Sub, self.value, low) };
        let inside = if is_single { self.targets[cases[0].edge as usize] } else { self.builder.func.add_block() };
        let outside = chance.map(|chance| {
            let outside = self.builder.func.add_block();
            let (cond, limit) = if last == 0 { (Cond::Eq, low) } else { (Cond::ULe, last) };
            let is_inside = self.builder.cmp_imm(cond, index, limit);
            self.builder.branch(is_inside, inside, outside, chance);
            outside
        });
        if is_single {
            self.builder.jump(inside, &[]);
        } else {
            self.builder.start_block(inside);
            let rebased = |case: &Case| Case { low: case.low - low, high: case.high - low, ..*case };
            let cases: Vec<Case> = cases.iter().map(rebased).collect();
            if fits_masks(&cases) { self.test_masks(&cases, index) } else { self.jump_table(&cases, index) }
        }
        if let Some(outside) = outside {
            self.builder.start_block(outside);
        }
    }

    fn test_masks(&mut self, cases: &[Case], index: Value) {
        let count = resize(self.builder, Type::I32, index, false);
        for edge in distinct_edges(cases) {
            let bits = cases.iter().filter(|case| case.edge == edge).flat_map(|case| case.low..=case.high);
            let mask = self.builder.constant(Type::I64, bits.fold(0, |mask, bit| mask | 1 << bit));
            let shifted = self.builder.binary(BinaryOp::LShr, mask, count);
            let (is_set, next) = (self.builder.binary_imm(BinaryOp::And, shifted, 1), self.builder.func.add_block());
            self.builder.branch(is_set, self.targets[edge as usize], next, Probability::UNKNOWN);
            self.builder.start_block(next);
        }
        self.builder.jump(self.targets[0], &[]);
    }

    fn jump_table(&mut self, cases: &[Case], index: Value) {
        let index = resize(self.builder, Type::I64, index, false);
        let cases: Vec<_> = cases.iter().map(|case| (case.low, case.high, self.targets[case.edge as usize])).collect();
        self.builder.switch(index, self.targets[0], &cases);
    }
}
