//! Decides where an interval that got no register of its own should be in one.
//!
//! The interval becomes a graph. A node is a site, or a stretch between sites within a block; a link
//! joins nodes that control passes between. For a given register, each node is either in it or in
//! memory: a site gains from being in it, a node where it is busy cannot be, and a link between
//! unlike nodes costs a load or a store. That is a minimum cut, which a few sweeps of min-sum
//! message passing find well enough. The best register takes its nodes, and the rest is tried again.
//! Sites that are left at the end share a register with their neighbours in the block, or insist.

use cranelift_entity::EntityRef;
use rcc_asm::{NO_REG, Reg};
use rcc_ir::{Block, Edge};

use super::assign::{Assignment, SAVE_COST, extend};
use super::coalesce::Segments;
use super::liveness::{Need, Segment};
use super::{Context, GaveUp};
use crate::isa::Isa;
use crate::machine::{RegSet, VReg};
use crate::regalloc::allocatable;

const MAX_ROUNDS: usize = 4;
/// An interval that has been split this often only gets registers within blocks, which bounds the work.
const MAX_GENERATIONS: u8 = 4;
const SWEEPS: usize = 2;
/// Beside a load.
const STORE_COST: f32 = 0.8;
const COPY_COST: f32 = 0.4;
/// Holding a register for nothing; it only breaks ties.
const IDLE_COST: f32 = 1e-4;
const IMPOSSIBLE: f64 = -1e18;

#[derive(Clone, Copy)]
struct Node {
    segment: Segment,
    busy: RegSet,
    frequency: f32,
    /// What is saved if it is in a register.
    gain: f32,
    /// `None` for a stretch.
    need: Option<Need>,
    /// Whether control reaches it from the node before it, within a block.
    continues: bool,
    taken: bool,
    /// Its links to earlier nodes end here.
    links_end: u32,
}

#[derive(Clone, Copy)]
struct Link {
    earlier: u32,
    later: u32,
    /// The cost if only the earlier node is in the register, and if only the later is.
    costs: [f32; 2],
    /// What each end last told the other that it would save by being in the register.
    to_earlier: f64,
    to_later: f64,
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// For each block, the node at its entry and the node at its exit, if they are this interval's.
    ends: Vec<[u32; 2]>,
    beliefs: Vec<f64>,
    chosen: Vec<bool>,
    best: Vec<bool>,
}

impl Graph {
    pub(super) fn split<I: Isa>(
        &mut self,
        context: &Context,
        assignment: &mut Assignment,
        bundle: VReg,
        segments: &[Segment],
        generation: u8,
    ) -> Result<(), GaveUp> {
        self.build(context, assignment, segments);
        let registers = allocatable::<I>(context.machine, context.machine.vregs[bundle].class);
        let spans_blocks = self.links.iter().any(|link| !self.nodes[link.later as usize].continues);
        let rounds = if generation < MAX_GENERATIONS && spans_blocks { MAX_ROUNDS } else { 0 };
        for _ in 0..rounds {
            let Some(reg) = self.best_cut::<I>(context, assignment, bundle, segments, registers) else { break };
            let mut piece = Segments::new();
            for (node, _) in self.nodes.iter_mut().zip(&self.best).filter(|(_, chosen)| **chosen) {
                node.taken = true;
                extend(&mut piece, node.segment);
            }
            let id = assignment.add(context, bundle, piece, generation + 1);
            assignment.occupy(id, reg);
            self.detach_taken();
        }
        self.serve_remaining_sites::<I>(context, assignment, bundle, registers)
    }

    fn build(&mut self, context: &Context, assignment: &Assignment, segments: &[Segment]) {
        let liveness = context.liveness;
        self.nodes.clear();
        self.links.clear();
        self.ends.resize(self.ends.len().max(context.func.blocks.len()), [0; 2]);
        for (block, piece) in segments.iter().flat_map(|&segment| liveness.by_block(segment)) {
            let (frequency, mut done) = (liveness.frequency(piece.start), piece.start);
            let add = |graph: &mut Graph, start: u32, end: u32, need: Option<Need>, defines: bool| {
                let segment = Segment { start, end, ..piece };
                let gain = if need.is_none() { -IDLE_COST * frequency } else { 0.0 };
                let node = Node {
                    segment,
                    busy: assignment.busy_in(segment),
                    frequency,
                    gain,
                    need,
                    continues: false,
                    taken: false,
                    links_end: 0,
                };
                graph.add_node(context, block, node, defines);
            };
            for site in liveness.sites_in(piece) {
                if site.start > done {
                    add(self, done, site.start, None, false);
                }
                if site.start >= done {
                    done = piece.end.min(site.start + u32::from(site.len));
                    add(self, site.start, done, Some(site.need), site.defines);
                }
                let node = self.nodes.last_mut().expect("a site has a node");
                node.gain += site.cost() * frequency;
                node.need = if site.need == Need::Register { Some(site.need) } else { node.need };
            }
            if done < piece.end {
                add(self, done, piece.end, None, false);
            }
        }
    }

    fn add_node(&mut self, context: &Context, block: Block, mut node: Node, defines: bool) {
        let Context { func, flow, liveness, .. } = *context;
        let (index, span) = (self.nodes.len() as u32, liveness.span(block));
        node.continues = !defines
            && node.segment.start != span.start
            && self.nodes.last().is_some_and(|last| last.segment.end == node.segment.start);
        self.nodes.push(node);
        let edge_frequency = |from: Block, edge: Edge| {
            // A move on a conditional edge may cost a jump as well.
            flow.frequencies.block(from)
                * flow.frequencies.probability(edge)
                * if func.out_edges(from).len() > 1 { 1.25 } else { 1.0 }
        };
        if node.continues {
            self.link(context, index - 1, index, node.frequency);
        }
        if node.segment.start == span.start {
            self.ends[block.index()][0] = index;
            for pred in flow.cfg.preds(block) {
                let exit = self.ends[pred.block.index()][1];
                if exit < index && self.nodes[exit as usize].segment.end == liveness.span(pred.block).end {
                    self.link(context, exit, index, edge_frequency(pred.block, pred.edge));
                }
            }
        }
        if node.segment.end == span.end {
            self.ends[block.index()][1] = index;
            for edge in func.out_edges(block).iter() {
                let target = func.edges[edge].target;
                let entry = self.ends[target.index()][0];
                if entry < index && self.nodes[entry as usize].segment.start == liveness.span(target).start {
                    self.link(context, index, entry, edge_frequency(block, edge));
                }
            }
        }
        self.nodes[index as usize].links_end = self.links.len() as u32;
    }

    fn link(&mut self, context: &Context, from: u32, to: u32, frequency: f32) {
        let vreg = self.nodes[from as usize].segment.vreg;
        // One store where the value is made can stand in for all the others.
        let store = match context.machine.vregs[vreg].constant {
            Some(_) => 0.0,
            None => STORE_COST * frequency.min(context.liveness.frequency(context.liveness.definition(vreg))),
        };
        let costs = if from < to { [store, frequency] } else { [frequency, store] };
        self.links.push(Link { earlier: from.min(to), later: from.max(to), costs, to_earlier: 0.0, to_later: 0.0 });
    }

    /// Turns each link to a node that now has a register into a gain for the other end, where a
    /// copy could replace the load or store.
    fn detach_taken(&mut self) {
        for link in &mut self.links {
            let ends = [link.earlier, link.later].map(|end| end as usize);
            if let Some(taken) = ends.iter().position(|&end| self.nodes[end].taken) {
                self.nodes[ends[1 - taken]].gain += link.costs[taken] - COPY_COST * link.costs[0].max(link.costs[1]);
                link.costs = [0.0; 2];
            }
        }
    }

    /// The register that gains most, with its nodes in `self.best`.
    fn best_cut<I: Isa>(
        &mut self,
        context: &Context,
        assignment: &Assignment,
        bundle: VReg,
        segments: &[Segment],
        registers: RegSet,
    ) -> Option<Reg> {
        let mut obstruction = [0.0_f32; 64];
        for run in self.nodes.chunk_by(|a, b| a.busy & registers == b.busy & registers) {
            let weight: f32 = run.iter().filter(|node| !node.taken).map(|node| node.frequency).sum();
            (run[0].busy & registers).iter().for_each(|reg| obstruction[usize::from(reg)] += weight);
        }
        let saved = I::REGISTERS.callee_saved - assignment.unsaved;
        let (mut best, mut best_gain) = (NO_REG, 0.0);
        for (kind, price) in [(I::REGISTERS.caller_saved, 0.0), (saved, 0.0), (assignment.unsaved, SAVE_COST)] {
            let least =
                (kind & registers).iter().map(|reg| obstruction[usize::from(reg)]).fold(f32::INFINITY, f32::min);
            let clearest = (kind & registers).iter().filter(|&reg| obstruction[usize::from(reg)] <= least * 1.05);
            let clearest = clearest.fold(RegSet::EMPTY, |set, reg| set | RegSet::maybe(reg));
            let Some(reg) = assignment.choose::<I>(context, bundle, segments, clearest) else { continue };
            let open = self.nodes.iter().filter(|node| !node.taken & !node.busy.contains(reg));
            if open.map(|node| node.gain.max(0.0)).sum::<f32>() - price <= best_gain {
                continue;
            }
            let gain = self.cut(reg) - price;
            if gain > best_gain {
                (best, best_gain) = (reg, gain);
                std::mem::swap(&mut self.best, &mut self.chosen);
            }
        }
        (best != NO_REG).then_some(best)
    }

    /// Fills `self.chosen` with the nodes that should be in `reg`, and gives what that gains.
    fn cut(&mut self, reg: Reg) -> f32 {
        let Graph { nodes, links, beliefs, chosen, .. } = self;
        beliefs.clear();
        beliefs.extend(
            nodes.iter().map(|node| if node.taken || node.busy.contains(reg) { IMPOSSIBLE } else { node.gain.into() }),
        );
        links.iter_mut().for_each(|link| (link.to_earlier, link.to_later) = (0.0, 0.0));
        for _ in 0..SWEEPS {
            for link in links.iter_mut() {
                let message = (beliefs[link.earlier as usize] - link.to_earlier)
                    .clamp((-link.costs[1]).into(), link.costs[0].into());
                beliefs[link.later as usize] += message - std::mem::replace(&mut link.to_later, message);
            }
            for link in links.iter_mut().rev() {
                let message =
                    (beliefs[link.later as usize] - link.to_later).clamp((-link.costs[0]).into(), link.costs[1].into());
                beliefs[link.earlier as usize] += message - std::mem::replace(&mut link.to_earlier, message);
            }
        }
        // Each node is decided in the light of the earlier decisions, so that ties break consistently.
        chosen.clear();
        let (mut gain, mut links_start) = (0.0, 0);
        for (node, &belief) in nodes.iter().zip(beliefs.iter()) {
            let links = &links[std::mem::replace(&mut links_start, node.links_end as usize)..node.links_end as usize];
            let pull = |link: &Link| if chosen[link.earlier as usize] { link.costs[0] } else { -link.costs[1] };
            let is_in = belief + links.iter().map(|link| f64::from(pull(link)) - link.to_later).sum::<f64>() > 0.0;
            let crossings = links.iter().filter(|link| chosen[link.earlier as usize] != is_in);
            gain +=
                if is_in { node.gain } else { 0.0 } - crossings.map(|link| link.costs[usize::from(is_in)]).sum::<f32>();
            chosen.push(is_in);
        }
        gain
    }

    fn serve_remaining_sites<I: Isa>(
        &self,
        context: &Context,
        assignment: &mut Assignment,
        bundle: VReg,
        registers: RegSet,
    ) -> Result<(), GaveUp> {
        let mut next = 0;
        while let Some(first) =
            (next..self.nodes.len()).find(|&index| !self.nodes[index].taken && self.nodes[index].need.is_some())
        {
            // An earlier site may have insisted and moved others, so the masks in the nodes are stale.
            let (mut free, mut run_free, mut last) = (registers - assignment.unsaved, RegSet::EMPTY, first);
            for (index, node) in self.nodes.iter().enumerate().skip(first) {
                free = free - assignment.busy_in(node.segment);
                if free.is_empty() || node.taken || index > first && !node.continues {
                    break;
                }
                if node.need.is_some() {
                    (run_free, last) = (free, index);
                }
            }
            next = last + 1;
            if last > first {
                let mut piece = Segments::new();
                self.nodes[first..=last].iter().for_each(|node| extend(&mut piece, node.segment));
                let reg =
                    assignment.choose::<I>(context, bundle, &piece, run_free).expect("the run has a free register");
                let id = assignment.add(context, bundle, piece, 1);
                assignment.occupy(id, reg);
            } else if self.nodes[first].need == Some(Need::Register) {
                assignment.insist::<I>(context, bundle, self.nodes[first].segment)?;
            }
        }
        Ok(())
    }
}
