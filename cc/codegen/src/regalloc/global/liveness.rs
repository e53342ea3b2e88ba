//! Program points, and the points at which each virtual register is live.
//!
//! A block has one point for its entry, and three for each instruction up to the first that leaves:
//! the gap before it, its reads, and its writes. Values can move between any two points but an
//! instruction's reads and writes. An operand with a fixed register lives only up to, or from, a
//! gap; the register itself is reserved at the instruction, and a move connects the two.
//!
//! Liveness is found one value at a time, by walking back from its reads to its definition, so it
//! takes time in proportion to its own size.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rcc_asm::{NO_REG, Reg};
use rcc_ir::{Block, Function};

use super::GaveUp;
use crate::Flow;
use crate::isa::Isa;
use crate::machine::{Class, Kind, Machine, Operand, RegSet, Role, VReg, indices};

pub type Point = u32;

/// The offsets of an instruction's points from its gap.
pub const READS: Point = 1;
pub const WRITES: Point = 2;
pub const POINTS_PER_INST: Point = 3;

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: Point,
    pub end: Point,
    pub vreg: VReg,
}

impl Segment {
    #[inline]
    pub fn points(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place where an instruction names a virtual register.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub start: Point,
    /// In points; less if the value dies.
    pub len: u8,
    pub need: Need,
    /// Whether the value starts here, owing nothing to what was in its place.
    pub defines: bool,
    /// The fixed register that it is moved to or from.
    pub hint: Reg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Register,
    /// The instruction can read memory instead.
    RegisterOrSlot,
    /// There is a move anyway, which can be a load or store.
    Anywhere,
    /// The instruction that makes a constant, which can be left out.
    Nothing,
}

impl Site {
    /// What it costs, each time, if the value is in memory here.
    pub fn cost(self) -> f32 {
        match self.need {
            Need::Register => 1.0,
            Need::RegisterOrSlot => 0.6,
            Need::Anywhere => 0.7,
            Need::Nothing => -1.0,
        }
    }
}

#[derive(Default)]
pub struct Liveness {
    /// The gap of each instruction that has points.
    pub gaps: Vec<Point>,
    /// The registers that instructions demand or destroy at each point.
    pub reserved: Vec<RegSet>,
    /// The registers that values are about to be moved to, or have just been moved from, at each point.
    pub hinted: Vec<RegSet>,
    spans: Vec<Range<Point>>,
    blocks: Vec<Block>,
    /// For each point, the sum of the frequencies of those before it.
    heat: Vec<f64>,
    definitions: Vec<Point>,
    sites: Vec<Site>,
    /// The sites and segments of register `v` start at entry `v` of these, and end at the next.
    site_starts: Vec<u32>,
    segment_starts: Vec<u32>,
    segments: Vec<Segment>,

    unsorted_sites: Vec<(VReg, Site)>,
    edge_reads: Vec<(VReg, Block)>,
    marks: Vec<Mark>,
    touched: Vec<Point>,
    pending: Vec<Block>,
}

/// How far into one block the value that is being traced lives, if `value` is that one.
#[derive(Clone, Copy, Default)]
struct Mark {
    value: Option<VReg>,
    end: Point,
}

impl Liveness {
    #[inline]
    pub fn span(&self, block: Block) -> Range<Point> {
        self.spans[block.index()].clone()
    }

    #[inline]
    pub fn block_at(&self, point: Point) -> Block {
        self.blocks[point as usize]
    }

    #[inline]
    pub fn frequency(&self, point: Point) -> f32 {
        (self.heat[point as usize + 1] - self.heat[point as usize]) as f32
    }

    /// The length of a segment, with each point counted as often as it is passed.
    #[inline]
    pub fn weighted_length(&self, segment: Segment) -> f32 {
        (self.heat[segment.end as usize] - self.heat[segment.start as usize]) as f32
    }

    /// The first point at which the value is live.
    #[inline]
    pub fn definition(&self, vreg: VReg) -> Point {
        self.definitions[vreg.index()]
    }

    #[inline]
    pub fn segments(&self, vreg: VReg) -> &[Segment] {
        &self.segments[indices(&(self.segment_starts[vreg.index()]..self.segment_starts[vreg.index() + 1]))]
    }

    #[inline]
    fn sites(&self, vreg: VReg) -> &[Site] {
        &self.sites[indices(&(self.site_starts[vreg.index()]..self.site_starts[vreg.index() + 1]))]
    }

    #[inline]
    pub fn sites_in(&self, segment: Segment) -> &[Site] {
        let all = self.sites(segment.vreg);
        let from_start = &all[all.partition_point(|site| site.start < segment.start)..];
        &from_start[..from_start.partition_point(|site| site.start < segment.end)]
    }

    /// Cuts a segment at the boundaries of blocks.
    pub fn by_block(&self, segment: Segment) -> impl Iterator<Item = (Block, Segment)> {
        let mut start = segment.start;
        std::iter::from_fn(move || {
            let block = (start < segment.end).then(|| self.block_at(start))?;
            let end = self.spans[block.index()].end.min(segment.end);
            Some((block, Segment { start: std::mem::replace(&mut start, end), end, ..segment }))
        })
    }

    pub fn compute<I: Isa>(&mut self, func: &Function, flow: &Flow, machine: &mut Machine) -> Result<(), GaveUp> {
        self.number_points(func, flow, machine);
        self.choose_commutations(func, flow, machine);
        self.collect_sites::<I>(func, machine);
        self.segments.clear();
        self.segment_starts.clear();
        self.marks.clear();
        self.marks.resize(func.blocks.len(), Mark::default());
        self.edge_reads.sort_unstable_by_key(|&(vreg, _)| std::cmp::Reverse(vreg));
        let mut budget = 1_000_000 + 50 * machine.insts.len();
        for (vreg, data) in machine.vregs.iter() {
            self.segment_starts.push(self.segments.len() as u32);
            if data.written && self.definition(vreg) != Point::MAX {
                budget = budget.checked_sub(self.trace(vreg, flow)).ok_or(GaveUp)?;
            }
        }
        self.segment_starts.push(self.segments.len() as u32);
        Ok(())
    }

    fn number_points(&mut self, func: &Function, flow: &Flow, machine: &Machine) {
        self.gaps.clear();
        self.gaps.resize(machine.insts.len(), Point::MAX);
        self.spans.clear();
        self.spans.resize(func.blocks.len(), 0..0);
        self.blocks.clear();
        self.heat.clear();
        self.heat.push(0.0);
        for &block in &func.order {
            let start = self.blocks.len() as Point;
            let mut end = start + 1;
            for index in machine.block_range(block) {
                self.gaps[index] = end;
                end += POINTS_PER_INST;
                if machine.insts[index].kind.leaves_block() {
                    break;
                }
            }
            self.spans[block.index()] = start..end;
            self.blocks.resize(end as usize, block);
            // The floor keeps a cold block from vanishing in the rounding of the sum.
            let before = self.heat[start as usize];
            let frequency = f64::from(flow.frequencies.block(block)).max(before * 1e-12);
            self.heat.extend((1..=end - start).map(|count| before + frequency * f64::from(count)));
        }
    }

    /// Lets a commutative two-address instruction overwrite the operand that it is the last to read.
    fn choose_commutations(&mut self, func: &Function, flow: &Flow, machine: &mut Machine) {
        if !machine.insts.iter().any(|inst| inst.commutes) {
            return;
        }
        let (mut last_reads, mut homes) =
            (vec![0; machine.vregs.len()], vec![(func.entry(), false); machine.vregs.len()]);
        for &block in &func.order {
            for index in machine.block_range(block) {
                for operand in machine.operands_of(&machine.insts[index]) {
                    match operand.role.is_read() {
                        true => last_reads[operand.vreg.index()] = self.gaps[index],
                        false => homes[operand.vreg.index()] = (block, false),
                    }
                }
            }
            for edge in func.out_edges(block).iter() {
                for &(param, arg) in machine.args_on(edge) {
                    (homes[param.index()], last_reads[arg.index()]) =
                        ((func.edges[edge].target, true), self.span(block).end);
                }
            }
        }
        for (inst, &gap) in machine.insts.iter().zip(&self.gaps).filter(|(inst, _)| inst.commutes) {
            let operands = &mut machine.operands[inst.operand_range()];
            let position = operands.iter().position(|operand| operand.role == Role::Initial);
            let Some([initial, other, ..]) = position.map(|position| &mut operands[position..]) else { continue };
            // Of two that die, a block parameter is likely to be what the result becomes again.
            let merit = |vreg: VReg| {
                let (home, is_param) = homes[vreg.index()];
                let dies = last_reads[vreg.index()] == gap
                    && flow.loops.innermost(home) == flow.loops.innermost(self.block_at(gap));
                u8::from(dies) * (1 + u8::from(is_param))
            };
            if machine.vregs[initial.vreg].written && !other.fixed && merit(other.vreg) > merit(initial.vreg) {
                std::mem::swap(&mut initial.vreg, &mut other.vreg);
            }
        }
    }

    fn collect_sites<I: Isa>(&mut self, func: &Function, machine: &Machine) {
        self.reserved.clear();
        self.reserved.resize(self.blocks.len(), RegSet::EMPTY);
        self.hinted.clone_from(&self.reserved);
        self.definitions.clear();
        self.definitions.resize(machine.vregs.len(), Point::MAX);
        self.unsorted_sites.clear();
        self.edge_reads.clear();
        for &block in &func.order {
            for index in machine.block_range(block) {
                let (inst, gap) = (&machine.insts[index], self.gaps[index]);
                if inst.is_call {
                    self.reserved[(gap + WRITES) as usize] |= I::REGISTERS.caller_saved;
                }
                machine.operands_of(inst).iter().for_each(|&operand| self.add_site(machine, operand, gap, inst.kind));
            }
            for edge in func.out_edges(block).iter() {
                for &(param, arg) in machine.args_on(edge) {
                    self.definitions[param.index()] = self.span(func.edges[edge].target).start;
                    self.edge_reads.extend(machine.vregs[arg].written.then_some((arg, block)));
                }
            }
        }
        self.sort_sites(machine.vregs.len());
    }

    #[inline]
    fn add_site(&mut self, machine: &Machine, operand: Operand, gap: Point, kind: Kind) {
        let data = &machine.vregs[operand.vreg];
        if operand.fixed && operand.role != Role::Write {
            self.reserved[(gap + READS) as usize].insert(operand.reg);
        }
        if operand.fixed && !operand.role.is_read() {
            self.reserved[(gap + WRITES) as usize].insert(operand.reg);
        }
        let (start, len, need) = match operand.role {
            _ if !data.written || operand.fixed && data.reads == 0 => return,
            role if operand.fixed => (if role.is_read() { gap } else { gap + POINTS_PER_INST }, 1, Need::Anywhere),
            Role::Initial => (gap, 1, Need::Anywhere),
            Role::ReadOrSlot if data.constant.is_none() => (gap + READS, 2, Need::RegisterOrSlot),
            Role::Write => (gap + WRITES, 1, if kind == Kind::Constant { Need::Nothing } else { Need::Register }),
            _ => (gap + READS, 2, Need::Register),
        };
        if !operand.role.is_read() {
            self.definitions[operand.vreg.index()] = start;
        }
        let defines = matches!(operand.role, Role::Write | Role::EarlyWrite);
        let hint = if operand.fixed { operand.reg } else { NO_REG };
        self.hinted[start as usize] |= RegSet::maybe(hint);
        self.unsorted_sites.push((operand.vreg, Site { start, len, need, defines, hint }));
    }

    /// Groups the sites by register, each group in order of position.
    fn sort_sites(&mut self, vreg_count: usize) {
        self.site_starts.clear();
        self.site_starts.resize(vreg_count + 2, 0);
        self.unsorted_sites.iter().for_each(|(vreg, _)| self.site_starts[vreg.index() + 2] += 1);
        for index in 2..self.site_starts.len() {
            self.site_starts[index] += self.site_starts[index - 1];
        }
        self.sites.clear();
        self.sites.extend(self.unsorted_sites.iter().map(|&(_, site)| site));
        for &(vreg, site) in &self.unsorted_sites {
            let next = &mut self.site_starts[vreg.index() + 1];
            self.sites[*next as usize] = site;
            *next += 1;
        }
        // Only the operands of one instruction can be out of order.
        for group in self.site_starts.windows(2).filter(|group| group[1] - group[0] > 1) {
            self.sites[indices(&(group[0]..group[1]))].sort_by_key(|site| site.start);
        }
    }

    /// Adds the segments of one value. Gives the number of edges on which it lives.
    fn trace(&mut self, vreg: VReg, flow: &Flow) -> usize {
        let definition = self.definition(vreg);
        let home = self.block_at(definition);
        self.touched.clear();
        self.live_until(vreg, home, home, definition + 1);
        for index in self.site_starts[vreg.index()]..self.site_starts[vreg.index() + 1] {
            let site = self.sites[index as usize];
            let len = if site.start == definition { site.len.into() } else { 1 };
            self.live_until(vreg, home, self.block_at(site.start), site.start + len);
        }
        while let Some((_, block)) = self.edge_reads.pop_if(|read| read.0 == vreg) {
            self.live_until(vreg, home, block, self.span(block).end);
        }
        let mut edges = 0;
        while let Some(block) = self.pending.pop() {
            edges += flow.cfg.preds(block).len();
            for pred in flow.cfg.preds(block) {
                self.live_until(vreg, home, pred.block, self.span(pred.block).end);
            }
        }
        self.touched.sort_unstable();
        for &block_start in &self.touched {
            let block = self.blocks[block_start as usize];
            let (start, end) = (if block == home { definition } else { block_start }, self.marks[block.index()].end);
            match self.segments.last_mut() {
                Some(last) if last.vreg == vreg && last.end == start => last.end = end,
                _ => self.segments.push(Segment { start, end, vreg }),
            }
        }
        edges
    }

    #[inline]
    fn live_until(&mut self, vreg: VReg, home: Block, block: Block, end: Point) {
        let mark = &mut self.marks[block.index()];
        if mark.value == Some(vreg) {
            mark.end = mark.end.max(end);
            return;
        }
        *mark = Mark { value: Some(vreg), end };
        self.touched.push(self.spans[block.index()].start);
        self.pending.extend((block != home).then_some(block));
    }

    /// Whether each block has more values live at once than the caller-saved registers can hold.
    pub fn crowded_blocks<I: Isa>(&self, func: &Function, machine: &Machine) -> Vec<bool> {
        let mut changes = vec![[0_i32; 2]; self.blocks.len() + 1];
        for segment in &self.segments {
            let file = usize::from(machine.vregs[segment.vreg].class != Class::Int);
            changes[segment.start as usize][file] += 1;
            changes[segment.end as usize][file] -= 1;
        }
        let limits = [RegSet::INT, RegSet::FLOAT].map(|file| (file & I::REGISTERS.caller_saved).0.count_ones() as i32);
        let (mut crowded, mut live) = (vec![false; func.blocks.len()], [0, 0]);
        for (change, block) in changes.iter().zip(&self.blocks) {
            live = [live[0] + change[0], live[1] + change[1]];
            crowded[block.index()] |= live[0] >= limits[0] || live[1] >= limits[1];
        }
        crowded
    }
}
