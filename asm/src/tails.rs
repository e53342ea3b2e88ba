//! Makes a function smaller by sharing equal runs of instructions that lead to the same place.
//!
//! The run before a jump is compared with those before the other ways into its target. If one ends
//! the same, the jump goes to that copy instead. Jumps to jumps are then shortened, which can line up
//! more runs for the next round.

use crate::stream::Event;
use crate::{Inst, Label, Reference, Stream};

const ROUNDS: usize = 4;
/// How many other runs each is compared with.
const MAX_RIVALS: usize = 48;
/// In a longer function a jump may be far enough to need a scratch register, which a run may be using.
const MAX_INSTS: usize = 30_000;
const UNBOUND: usize = usize::MAX;

/// What an ISA's jumps look like.
pub struct Jumps {
    pub jump: fn(Label) -> Inst,
    pub invert_branch: fn(&mut Inst),
}

struct Merger<'a> {
    stream: &'a mut Stream,
    jumps: &'a Jumps,
    /// For each label, the instruction that follows it.
    places: Vec<usize>,
    /// For each instruction, whether a jump or table leads to it.
    is_entered: Vec<bool>,
    /// For each instruction, whether an event just before it must stay between it and the one before.
    is_fenced: Vec<bool>,
}

impl Stream {
    /// Whether any code has come to be shared.
    pub fn merge_tails(&mut self, jumps: &Jumps) -> bool {
        // Inline asm may hold jumps of its own.
        if !self.asm_text.text.is_empty() || self.insts.len() > MAX_INSTS {
            return false;
        }
        for round in 0..ROUNDS {
            let merged = Merger::new(self, jumps).merge();
            self.events.sort_by_key(|event| event.0);
            self.rewrite_runs(|_| {});
            Merger::new(self, jumps).shorten_jumps();
            Merger::new(self, jumps).drop_jumps();
            self.rewrite_runs(|_| {});
            if !merged {
                return round > 0;
            }
        }
        true
    }
}

impl<'a> Merger<'a> {
    fn new(stream: &'a mut Stream, jumps: &'a Jumps) -> Merger<'a> {
        let mut places = vec![UNBOUND; stream.label_count as usize];
        let (mut is_entered, mut is_fenced) =
            (vec![false; stream.insts.len() + 2], vec![false; stream.insts.len() + 2]);
        for (at, event) in &stream.events {
            match event {
                Event::Bind(label) => places[label.0 as usize] = *at as usize,
                Event::Loc(_) | Event::Mark(_) => {}
                Event::Define(_) => is_entered[*at as usize] = true,
                _ => is_fenced[*at as usize] = true,
            }
        }
        let referenced = stream.insts.iter().filter_map(label_of).chain(stream.table_entries.iter().copied());
        referenced
            .map(|label| places[label.0 as usize])
            .filter(|&at| at != UNBOUND)
            .for_each(|at| is_entered[at] = true);
        Merger { stream, jumps, places, is_entered, is_fenced }
    }

    /// The label of the unconditional jump at `at`.
    fn jump_at(&self, at: usize) -> Option<Label> {
        let inst = self.stream.insts.get(at)?;
        label_of(inst).filter(|&label| *inst == (self.jumps.jump)(label))
    }

    fn place(&self, label: Label) -> usize {
        self.places[label.0 as usize]
    }

    fn merge(&mut self) -> bool {
        let mut jumps: Vec<(usize, usize)> =
            (0..self.stream.insts.len()).filter_map(|at| Some((self.place(self.jump_at(at)?), at))).collect();
        jumps.sort_unstable();
        let mut merged = false;
        for group in jumps.chunk_by(|a, b| a.0 == b.0) {
            // The ends of the runs that stay; the first falls into the target.
            let mut rivals = vec![group[0].0];
            for &(_, end) in group {
                let nearest = rivals[..1].iter().chain(rivals[1..].iter().rev().take(MAX_RIVALS));
                let (length, rival) =
                    nearest.map(|&rival| (self.common_length(end, rival), rival)).max().expect("there is a rival");
                if length == 0 {
                    rivals.push(end);
                    continue;
                }
                let label = self.stream.new_label();
                self.stream.events.push(((rival - length) as u32, Event::Bind(label)));
                self.places.push(rival - length);
                self.is_entered[rival - length] = true;
                self.stream.insts[end - length..end].fill(Inst::REMOVED);
                self.stream.insts[end] = (self.jumps.jump)(label);
                merged = true;
            }
        }
        merged
    }

    /// How many instructions before `end` could give way to those before `rival`.
    fn common_length(&self, end: usize, rival: usize) -> usize {
        let insts = &self.stream.insts;
        let is_shared = |&back: &usize| {
            let (ours, theirs) = (end - back, rival - back);
            let is_plain = !self.is_entered[ours + 1] && !self.is_fenced[ours + 1] && !self.is_fenced[theirs + 1];
            is_plain
                && insts[ours] == insts[theirs]
                && insts[ours].op != Inst::REMOVED.op
                && self.jump_at(ours).is_none()
        };
        (1..=end.min(rival).min(end.abs_diff(rival))).take_while(is_shared).count()
    }

    fn shorten_jumps(&mut self) {
        let onward = |label: Label| {
            Some(self.place(label)).filter(|&at| at != UNBOUND).and_then(|at| self.jump_at(at)).unwrap_or(label)
        };
        let targets: Vec<Label> = (0..self.places.len() as u32).map(|label| onward(onward(Label(label)))).collect();
        for inst in &mut self.stream.insts {
            inst.reference = label_of(inst).map_or(inst.reference, |label| Reference::Label(targets[label.0 as usize]));
        }
        self.stream.table_entries.iter_mut().for_each(|label| *label = targets[label.0 as usize]);
    }

    /// Drops each jump that nothing reaches, that goes to the next instruction, or that a branch only skips.
    fn drop_jumps(&mut self) {
        let mut follows_jump = false;
        for at in 1..self.stream.insts.len() {
            let (target, previous) = (self.jump_at(at), self.stream.insts[at - 1]);
            let is_dead = std::mem::replace(&mut follows_jump, target.is_some()) && !self.is_entered[at];
            let Some(target) = target else { continue };
            let skips_it = !self.is_entered[at]
                && self.jump_at(at - 1).is_none()
                && label_of(&previous).is_some_and(|label| self.place(label) == at + 1);
            if skips_it {
                let branch = &mut self.stream.insts[at - 1];
                (self.jumps.invert_branch)(branch);
                branch.reference = Reference::Label(target);
            }
            if is_dead || skips_it || self.place(target) == at + 1 {
                self.stream.insts[at] = Inst::REMOVED;
                follows_jump = is_dead;
            }
        }
    }
}

fn label_of(inst: &Inst) -> Option<Label> {
    if let Reference::Label(label) = inst.reference { Some(label) } else { None }
}
