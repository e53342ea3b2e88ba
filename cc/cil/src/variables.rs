//! Gives a local or an argument to each value that is not folded.
//!
//! A block's parameter shares the local of its arguments wherever their lives do not overlap, so that most edges need no code.
//! Beyond that, each value has a local to itself, which suits the runtime's register allocator. Only a function with very
//! many shares them, as that allocator gives up above some number.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use cranelift_entity::EntityRef;
use rcc_clr::code::Variable;
use rcc_clr::object::{Body, Local};
use rcc_ir::analysis::Cfg;
use rcc_ir::{Block, Function, Value};

use crate::scalar;
use crate::trees::Trees;

const MAX_UNSHARED_LOCALS: usize = 400;
/// The blocks that the search for lives may visit for each use. Past that, a value is taken to live everywhere.
const STEPS_PER_USE: usize = 200;

#[derive(Default)]
pub struct Variables {
    homes: Vec<Option<Variable>>,
    /// Each value that is read from a variable, with the block and position of the read.
    uses: Vec<(Value, Block, u32)>,
    /// The position of each value's definition, and the span of each block.
    defined_at: Vec<u32>,
    spans: Vec<[u32; 2]>,
    /// The last value that was found live on entry to each block, and on exit.
    live_in: Vec<Option<Value>>,
    live_out: Vec<Option<Value>>,
    /// The group of each value, as an index into `groups`.
    group_of: Vec<usize>,
    groups: Vec<Group>,
}

/// Values that will share a local.
#[derive(Default)]
struct Group {
    values: Vec<Value>,
    /// The ends of the disjoint ranges where one is live, by their starts.
    ranges: BTreeMap<u32, u32>,
}

impl Group {
    fn overlaps(&self, start: u32, end: u32) -> bool {
        self.ranges.range(..end).next_back().is_some_and(|range| *range.1 > start)
    }

    fn hull(&self) -> Option<(u32, u32)> {
        Some((*self.ranges.first_key_value()?.0, *self.ranges.last_key_value()?.1))
    }
}

impl Variables {
    /// `None` for a value that is folded, floating or unused.
    pub fn home(&self, value: Value) -> Option<Variable> {
        self.homes[value.index()]
    }

    /// A function that `is_reentered` has edges that the IR lacks, so nothing in it is shared.
    pub fn assign(&mut self, func: &Function, cfg: &Cfg, trees: &Trees, is_reentered: bool, body: &mut Body) {
        self.homes.clear();
        self.homes.resize(func.value_count(), None);
        for (&param, number) in func.blocks[func.entry()].params.iter().zip(0..=u16::MAX) {
            self.homes[param.index()] = Some(Variable::Argument(number));
        }
        self.find_uses(func, cfg, trees);
        if is_reentered {
            for &(value, ..) in &self.uses {
                self.homes[value.index()].get_or_insert_with(|| body.new_local(Local::Scalar(scalar(func.ty(value)))));
            }
            return;
        }
        self.find_lives(func, cfg);
        for edge in cfg.rpo().iter().rev().flat_map(|&block| func.out_edges(block).iter()) {
            let edge = &func.edges[edge];
            func.blocks[edge.target].params.iter().zip(&edge.args).for_each(|(&param, &arg)| self.join(param, arg));
        }
        self.allocate(func, body);
    }

    /// A statement reads at an even position, and defines its value at the next.
    fn find_uses(&mut self, func: &Function, cfg: &Cfg, trees: &Trees) {
        self.uses.clear();
        self.defined_at.resize(func.value_count(), 0);
        self.spans.resize(func.blocks.len(), [0; 2]);
        let mut position = 0;
        for &block in cfg.rpo() {
            let start = position;
            func.blocks[block].params.iter().for_each(|param| self.defined_at[param.index()] = start);
            for root in func.insts(block).filter(|&value| trees.is_root(func, value)) {
                position += 2;
                self.defined_at[root.index()] = position + 1;
                trees.for_each_leaf(func, root, &mut |leaf| {
                    if self.homes[leaf.index()].is_none() {
                        self.uses.push((leaf, block, position));
                    }
                });
            }
            position += 2;
            self.spans[block.index()] = [start, position];
        }
        self.uses.sort_by_key(|it| it.0);
    }

    /// Walks back from each use to the definition. Makes a group for each value.
    fn find_lives(&mut self, func: &Function, cfg: &Cfg) {
        for marks in [&mut self.live_in, &mut self.live_out] {
            marks.clear();
            marks.resize(func.blocks.len(), None);
        }
        self.group_of.clear();
        self.group_of.resize(func.value_count(), usize::MAX);
        self.groups.clear();
        let mut steps_left = STEPS_PER_USE * self.uses.len();
        let mut pending: Vec<(Block, u32)> = Vec::new();
        let mut ranges: Vec<(u32, u32)> = Vec::new();
        for uses in self.uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            pending.extend(uses.iter().map(|&(_, block, position)| (block, position + 1)));
            while let Some((block, end)) = pending.pop() {
                if func.block_of(value) == Some(block) {
                    ranges.push((self.defined_at[value.index()], end));
                    continue;
                }
                ranges.push((self.spans[block.index()][0], end));
                if steps_left < cfg.preds(block).len() {
                    ranges.push((0, u32::MAX));
                } else if self.live_in[block.index()].replace(value) != Some(value) {
                    steps_left -= cfg.preds(block).len();
                    let unmarked = cfg
                        .preds(block)
                        .iter()
                        .filter(|pred| self.live_out[pred.block.index()].replace(value) != Some(value));
                    pending.extend(unmarked.map(|pred| (pred.block, self.spans[pred.block.index()][1])));
                }
            }
            ranges.sort_unstable();
            ranges.dedup_by(|next, kept| (next.0 <= kept.1).then(|| kept.1 = kept.1.max(next.1)).is_some());
            self.group_of[value.index()] = self.groups.len();
            self.groups.push(Group { values: vec![value], ranges: ranges.drain(..).collect() });
        }
    }

    /// The smaller group moves into the larger, so that a value moves only a few times.
    fn join(&mut self, a: Value, b: Value) {
        let mut indices = [a, b].map(|value| self.group_of[value.index()]);
        let size = |&index: &usize| self.groups.get(index).map(|group| group.ranges.len());
        indices.sort_by_key(size);
        let Ok([small, large]) = self.groups.get_disjoint_mut(indices) else { return };
        if !small.ranges.iter().any(|(&start, &end)| large.overlaps(start, end)) {
            let Group { values, ranges } = std::mem::take(small);
            values.iter().for_each(|value| self.group_of[value.index()] = indices[1]);
            large.values.extend(values);
            large.ranges.extend(ranges);
        }
    }

    fn allocate(&mut self, func: &Function, body: &mut Body) {
        let mut groups: Vec<((u32, u32), &Group)> =
            self.groups.iter().filter_map(|group| Some((group.hull()?, group))).collect();
        groups.sort_by_key(|group| group.0);
        let must_share = groups.len() + body.locals.len() > MAX_UNSHARED_LOCALS;
        // For each type, its locals by the position from which they are free.
        let mut taken: [BinaryHeap<Reverse<(u32, usize)>>; 5] = Default::default();
        for ((start, end), group) in groups {
            let ty = scalar(func.ty(group.values[0]));
            let taken = &mut taken[ty as usize];
            let is_free = must_share && taken.peek().is_some_and(|first| first.0.0 <= start);
            let number = is_free.then(|| taken.pop()).flatten().map_or(body.locals.len(), |first| first.0.1);
            body.locals.extend((number == body.locals.len()).then_some(Local::Scalar(ty)));
            taken.push(Reverse((end, number)));
            group.values.iter().for_each(|value| self.homes[value.index()] = Some(Variable::Local(number as u16)));
        }
    }
}
