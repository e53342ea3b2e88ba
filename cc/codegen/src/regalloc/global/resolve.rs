//! Writes an assignment into the machine function.
//!
//! Wherever a bundle has no register it is in its slot, or, if it is a constant, nowhere. A value is
//! stored either each time that it leaves a register, or once where it is made, whichever runs less.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rcc_asm::{NO_REG, Reg};
use rcc_ir::{Edge, Function, Slot};

use super::assign::Assignment;
use super::coalesce::Bundles;
use super::liveness::{Liveness, POINTS_PER_INST, Point, READS, WRITES};
use crate::Flow;
use crate::isa::Isa;
use crate::machine::{Class, Kind, Location, Machine, Move, RegSet, Role, VReg, indices};
use crate::regalloc::moves::ParallelMove;

/// Where a bundle is in a register.
#[derive(Clone, Copy)]
struct Piece {
    bundle: VReg,
    start: Point,
    end: Point,
    reg: Reg,
}

/// The moves of one place happen at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Before(Point),
    On(Edge),
}

#[derive(Default)]
pub struct Buffers {
    /// For a bundle that is in one register all its life, that register.
    whole: Vec<Reg>,
    /// Those of the other bundles, sorted.
    pieces: Vec<Piece>,
    /// Where each bundle's are in `pieces`.
    piece_ranges: Vec<Range<u32>>,
    /// Whether each value is stored where it is made.
    stored_early: Vec<bool>,
    moves: Vec<(Place, Move)>,
    parallel: ParallelMove,
}

struct Resolver<'a> {
    func: &'a mut Function,
    flow: &'a Flow,
    machine: &'a mut Machine,
    liveness: &'a Liveness,
    bundles: &'a Bundles,
    buffers: &'a mut Buffers,
}

pub fn run<I: Isa>(
    func: &mut Function,
    flow: &Flow,
    machine: &mut Machine,
    liveness: &Liveness,
    bundles: &Bundles,
    assignment: &Assignment,
    buffers: &mut Buffers,
) {
    let mut resolver = Resolver { func, flow, machine, liveness, bundles, buffers };
    resolver.collect_pieces(assignment);
    resolver.give_slots();
    resolver.buffers.moves.clear();
    for vreg in resolver.machine.vregs.keys() {
        if resolver.buffers.whole[bundles.of(vreg).index()] == NO_REG {
            resolver.connect_pieces(vreg);
        }
    }
    resolver.fill_operands();
    resolver.pass_arguments();
    resolver.order_moves::<I>();
}

impl Resolver<'_> {
    fn collect_pieces(&mut self, assignment: &Assignment) {
        let Buffers { whole, pieces, piece_ranges, stored_early, .. } = self.buffers;
        whole.clear();
        whole.resize(self.machine.vregs.len(), NO_REG);
        stored_early.clear();
        stored_early.resize(self.machine.vregs.len(), false);
        pieces.clear();
        for interval in assignment.intervals.iter().filter(|interval| interval.reg != NO_REG) {
            let (bundle, reg) = (interval.bundle, interval.reg);
            self.machine.used.insert(reg);
            let all = self.bundles.segments(bundle);
            if interval.segments.iter().map(|segment| segment.points()).eq(all.iter().map(|segment| segment.points())) {
                whole[bundle.index()] = reg;
            } else {
                pieces.extend(interval.segments.iter().map(|segment| Piece {
                    bundle,
                    start: segment.start,
                    end: segment.end,
                    reg,
                }));
            }
        }
        pieces.sort_unstable_by_key(|piece| (piece.bundle, piece.start));
        piece_ranges.clear();
        piece_ranges.resize(self.machine.vregs.len(), 0..0);
        let mut start = 0;
        for group in pieces.chunk_by(|a, b| a.bundle == b.bundle) {
            piece_ranges[group[0].bundle.index()] = start..start + group.len() as u32;
            start += group.len() as u32;
        }
    }

    /// Bundles whose lives, from first point to last, do not overlap share a slot. One that nothing
    /// turns out to use takes no room.
    fn give_slots(&mut self) {
        let life = |bundle: VReg| {
            Some((self.bundles.segments(bundle).first()?.start, self.bundles.segments(bundle).last()?.end, bundle))
        };
        let needs_slot = |&bundle: &VReg| {
            self.buffers.whole[bundle.index()] == NO_REG && self.machine.vregs[bundle].constant.is_none()
        };
        let mut lives: Vec<(Point, Point, VReg)> =
            self.machine.vregs.keys().filter(needs_slot).filter_map(life).collect();
        lives.sort_unstable();
        let mut in_use = [(); 2].map(|()| std::collections::BinaryHeap::<std::cmp::Reverse<(Point, Slot)>>::new());
        for (start, end, bundle) in lives {
            let class = self.machine.vregs[bundle].class;
            let heap = &mut in_use[usize::from(class == Class::Vector)];
            let freed = heap.peek().is_some_and(|first| first.0.0 < start).then(|| heap.pop()).flatten();
            let slot = freed.map_or_else(|| self.machine.new_spill_slot(self.func, class), |freed| freed.0.1);
            self.machine.slot_used[slot.index()] = false;
            heap.push(std::cmp::Reverse((end, slot)));
            self.machine.vregs[bundle].slot = Some(slot);
        }
    }

    /// The pieces of a bundle, from the first that ends after `point`.
    fn pieces_from(&self, bundle: VReg, point: Point) -> impl Iterator<Item = &Piece> {
        let pieces = &self.buffers.pieces[indices(&self.buffers.piece_ranges[bundle.index()])];
        pieces[pieces.partition_point(|piece| piece.end <= point)..].iter()
    }

    #[inline]
    fn location(&self, vreg: VReg, point: Point) -> Location {
        let bundle = self.bundles.of(vreg);
        match self.buffers.whole[bundle.index()] {
            NO_REG if self.machine.vregs[vreg].written => {
                let piece = self.pieces_from(bundle, point).next().filter(|piece| piece.start <= point);
                piece.map_or_else(|| self.home(vreg), |piece| Location::Reg(piece.reg))
            }
            NO_REG => self.home(vreg),
            reg => Location::Reg(reg),
        }
    }

    fn home(&self, vreg: VReg) -> Location {
        match self.machine.vregs[vreg].constant {
            Some(constant) => Location::Constant(constant),
            None => Location::Slot(self.machine.vregs[self.bundles.of(vreg)].slot.expect("a split bundle has a slot")),
        }
    }

    #[inline]
    fn add_move(&mut self, place: Place, to: Location, from: Location, vreg: VReg) {
        if to != from && !matches!(to, Location::Constant(_)) {
            self.buffers.moves.push((place, self.machine.move_of(vreg, to, from)));
        }
    }

    /// Adds the moves that take one value from each of its places to the next.
    fn connect_pieces(&mut self, vreg: VReg) {
        let (liveness, flow) = (self.liveness, self.flow);
        let (first_move, definition) = (self.buffers.moves.len(), liveness.definition(vreg));
        let mut store_cost = 0.0;
        for (block, part) in liveness.segments(vreg).iter().flat_map(|&segment| liveness.by_block(segment)) {
            let mut here = self.location(vreg, part.start);
            if part.start != definition {
                for pred in flow.cfg.preds(block) {
                    let before = self.location(vreg, liveness.span(pred.block).end - 1);
                    self.add_move(Place::On(pred.edge), here, before, vreg);
                    if here != before && matches!(here, Location::Slot(_)) {
                        store_cost +=
                            1.25 * flow.frequencies.block(pred.block) * flow.frequencies.probability(pred.edge);
                    }
                }
            }
            let pieces = self.pieces_from(self.bundles.of(vreg), part.start).take_while(|piece| piece.start < part.end);
            let changes: smallvec::SmallVec<[Point; 8]> = pieces.flat_map(|piece| [piece.start, piece.end]).collect();
            let mut is_stored = matches!(here, Location::Slot(_));
            for point in changes.into_iter().filter(|&point| point > part.start && point < part.end) {
                let next = self.location(vreg, point);
                let before = std::mem::replace(&mut here, next);
                let is_store = matches!(next, Location::Slot(_));
                if !(is_store && std::mem::replace(&mut is_stored, true)) {
                    self.add_move(Place::Before(point), next, before, vreg);
                    store_cost += if is_store { liveness.frequency(point) } else { 0.0 };
                }
            }
        }
        if store_cost == 0.0 {
            return;
        }
        let made = self.location(vreg, definition);
        let has_frame = !self.machine.runs_without_frame(liveness.block_at(definition));
        if matches!(made, Location::Slot(_)) || has_frame && store_cost >= liveness.frequency(definition) * 0.99 {
            let added = self.buffers.moves.split_off(first_move);
            self.buffers.moves.extend(added.into_iter().filter(|(_, step)| !matches!(step.to, Location::Slot(_))));
            self.buffers.stored_early[vreg.index()] = true;
            // The first boundary after the definition at which moves can go.
            let offset = (definition - liveness.span(liveness.block_at(definition)).start + WRITES) % POINTS_PER_INST;
            self.add_move(Place::Before(definition + if offset == READS { 2 } else { 1 }), self.home(vreg), made, vreg);
        }
    }

    fn fill_operands(&mut self) {
        for index in 0..self.machine.insts.len() {
            let (inst, gap) = (self.machine.insts[index], self.liveness.gaps[index]);
            for position in inst.operand_range() {
                let operand = self.machine.operands[position];
                let vreg = operand.vreg;
                if operand.fixed {
                    self.machine.used |= RegSet::maybe(operand.reg);
                }
                if operand.role == Role::Initial || operand.fixed && operand.role.is_read() {
                    let to = if operand.fixed { operand.reg } else { self.machine.operands[position - 1].reg };
                    self.add_move(Place::Before(gap + READS), Location::Reg(to), self.location(vreg, gap), vreg);
                } else if !operand.fixed {
                    match self.location(vreg, gap + if operand.role == Role::Write { WRITES } else { READS }) {
                        Location::Reg(reg) => self.machine.operands[position].reg = reg,
                        Location::Slot(slot) => {
                            self.machine.vregs[vreg].slot = Some(slot);
                            self.machine.slot_used[slot.index()] = true;
                        }
                        Location::Constant(_) => self.machine.insts[index].kind = Kind::Nothing,
                    }
                } else if self.machine.vregs[vreg].reads > 0 {
                    let next = gap + POINTS_PER_INST;
                    self.add_move(Place::Before(next), self.location(vreg, next), Location::Reg(operand.reg), vreg);
                }
            }
        }
    }

    fn pass_arguments(&mut self) {
        for index in 0..self.func.order.len() {
            let block = self.func.order[index];
            for edge in self.func.out_edges(block).iter() {
                let (exit, entry) =
                    (self.liveness.span(block).end - 1, self.liveness.span(self.func.edges[edge].target).start);
                for index in 0..self.machine.args_on(edge).len() {
                    let (param, arg) = self.machine.args_on(edge)[index];
                    let to = self.location(param, entry);
                    if !(self.buffers.stored_early[arg.index()]
                        && self.bundles.of(arg) == self.bundles.of(param)
                        && to == self.home(arg))
                    {
                        self.add_move(Place::On(edge), to, self.location(arg, exit), param);
                    }
                }
            }
        }
    }

    fn order_moves<I: Isa>(&mut self) {
        let Buffers { moves, parallel, .. } = self.buffers;
        moves.sort_by_key(|&(place, _)| place);
        for group in moves.chunk_by(|a, b| a.0 == b.0) {
            for &(_, step) in group {
                parallel.add(step);
                for location in [step.to, step.from] {
                    if let Location::Slot(slot) = location {
                        self.machine.slot_used[slot.index()] = true;
                    }
                }
            }
            let start = self.machine.moves.len() as u32;
            parallel.flush::<I>(self.func, self.machine);
            let end = self.machine.moves.len() as u32;
            match group[0].0 {
                Place::On(edge) => self.machine.edges[edge.index()].moves = start..end,
                Place::Before(point) => {
                    let block = self.liveness.block_at(point);
                    let index = self.machine.block_range(block).start
                        + ((point - self.liveness.span(block).start - 1) / POINTS_PER_INST) as usize;
                    let inst = &mut self.machine.insts[index];
                    inst.first_move = if inst.move_count == 0 { start } else { inst.first_move };
                    inst.move_count = (end - inst.first_move) as u16;
                }
            }
        }
    }
}
