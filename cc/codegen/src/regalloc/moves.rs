//! Orders a set of moves that are meant to happen at once.
//!
//! A move can go when nothing still reads its destination. What remains then is cycles, each of
//! which is broken by setting one value aside.

use rcc_ir::Function;

use crate::isa::Isa;
use crate::machine::{Class, Location, Machine, Move};

#[derive(Default)]
pub struct ParallelMove {
    pending: Vec<Move>,
    /// For each pending move, how many others read its destination.
    readers: Vec<u32>,
    ready: Vec<usize>,
}

fn sort_key(location: Location) -> u32 {
    match location {
        Location::Reg(reg) => reg.into(),
        Location::Slot(slot) => 64 + slot.as_u32(),
        Location::Constant(_) => u32::MAX,
    }
}

const DONE: u32 = u32::MAX;

impl ParallelMove {
    #[inline]
    pub fn add(&mut self, step: Move) {
        if step.to != step.from {
            self.pending.push(step);
        }
    }

    /// Appends the moves, in order, to those of the machine.
    #[inline]
    pub fn flush<I: Isa>(&mut self, func: &mut Function, machine: &mut Machine) {
        match self.pending[..] {
            [] => return,
            [only] => machine.moves.push(only),
            _ => self.order::<I>(func, machine),
        }
        self.pending.clear();
    }

    fn writer_of(&self, location: Location) -> Option<usize> {
        self.pending.binary_search_by_key(&sort_key(location), |step| sort_key(step.to)).ok()
    }

    fn order<I: Isa>(&mut self, func: &mut Function, machine: &mut Machine) {
        self.pending.sort_unstable_by_key(|step| sort_key(step.to));
        self.pending.dedup_by_key(|step| step.to);
        self.readers.clear();
        self.readers.resize(self.pending.len(), 0);
        for step in &self.pending {
            if let Some(writer) = self.writer_of(step.from) {
                self.readers[writer] += 1;
            }
        }
        self.ready.extend((0..self.pending.len()).rev().filter(|&index| self.readers[index] == 0));
        while let Some(index) = self.ready.pop() {
            machine.moves.push(self.pending[index]);
            self.readers[index] = DONE;
            if let Some(writer) = self.writer_of(self.pending[index].from) {
                self.readers[writer] -= 1;
                self.ready.extend((self.readers[writer] == 0).then_some(writer));
            }
        }
        for first in 0..self.pending.len() {
            if self.readers[first] != DONE {
                self.rotate::<I>(first, func, machine);
            }
        }
    }

    fn rotate<I: Isa>(&mut self, first: usize, func: &mut Function, machine: &mut Machine) {
        let next = |&index: &usize| self.writer_of(self.pending[index].from).filter(|&next| next != first);
        let cycle: Vec<usize> = std::iter::successors(Some(first), next).collect();
        let last = self.pending[cycle[cycle.len() - 1]];
        // A move that involves memory may need the scratch register itself.
        let aside = match last.class {
            _ if cycle.iter().any(|&index| matches!(self.pending[index].to, Location::Slot(_))) => {
                Location::Slot(machine.new_spill_slot(func, last.class))
            }
            Class::Int => Location::Reg(I::REGISTERS.int_scratch),
            _ => Location::Reg(I::REGISTERS.float_scratch),
        };
        machine.moves.push(Move { to: aside, ..last });
        machine.moves.extend(cycle[..cycle.len() - 1].iter().map(|&index| self.pending[index]));
        machine.moves.push(Move { from: aside, ..last });
        cycle.iter().for_each(|&index| self.readers[index] = DONE);
    }
}
