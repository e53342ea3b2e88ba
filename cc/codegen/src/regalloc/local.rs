//! The allocator for unoptimised code: one forward walk of each block.
//!
//! A register is freed when the last read of its value is done, which a count of reads tells. A
//! value that leaves its block is stored as soon as it is made, and one that a call or a shortage
//! displaces is stored then. As values never change, none is stored twice.

use cranelift_entity::EntityRef;
use rcc_asm::{NO_REG, Reg};
use rcc_ir::{Block, Function, FunctionFlags, Slot};

use super::moves::ParallelMove;
use super::{allocatable, out_of_registers};
use crate::Error;
use crate::isa::Isa;
use crate::machine::{Class, Kind, Location, Machine, Operand, RegSet, Role, VReg};

#[derive(Default)]
pub struct LocalAllocator {
    /// The register of each virtual register, or `NO_REG`.
    regs: Vec<Reg>,
    /// The 8-byte slots that serve values of one block, and so can serve again in the next.
    block_slots: Vec<Slot>,
    block_slots_taken: usize,
    parallel: ParallelMove,
}

struct Walk<'a> {
    func: &'a mut Function,
    machine: &'a mut Machine,
    buffers: &'a mut LocalAllocator,
    holders: [VReg; 64],
    occupied: RegSet,
}

impl LocalAllocator {
    pub fn run<I: Isa>(&mut self, func: &mut Function, machine: &mut Machine) -> Result<(), Error> {
        self.regs.clear();
        self.regs.resize(machine.vregs.len(), NO_REG);
        self.block_slots.clear();
        let mut walk = Walk { func, machine, buffers: self, holders: [VReg::new(0); 64], occupied: RegSet::EMPTY };
        (0..walk.func.order.len()).try_for_each(|index| walk.block::<I>(walk.func.order[index]))
    }
}

#[inline]
fn choose<I: Isa>(free: RegSet, hint: Reg) -> Option<Reg> {
    free.prefer(RegSet::maybe(hint)).prefer(I::REGISTERS.preferred).first()
}

impl Walk<'_> {
    fn block<I: Isa>(&mut self, block: Block) -> Result<(), Error> {
        self.buffers.block_slots_taken = 0;
        let mut first_move = self.machine.moves.len();
        for index in self.machine.block_range(block) {
            if first_move == self.machine.moves.len() && self.assign_without_moves::<I>(index) {
                continue;
            }
            self.assign::<I>(index).ok_or_else(|| out_of_registers(self.machine.insts[index].loc))?;
            let inst = &mut self.machine.insts[index];
            (inst.first_move, inst.move_count) = (first_move as u32, (self.machine.moves.len() - first_move) as u16);
            first_move = self.machine.moves.len();
            self.settle_writes(index);
        }
        for edge in self.func.out_edges(block).iter() {
            for index in 0..self.machine.args_on(edge).len() {
                let (param, arg) = self.machine.args_on(edge)[index];
                let (to, from) = (Location::Slot(self.slot(param)), self.location(arg));
                self.buffers.parallel.add(self.machine.move_of(param, to, from));
            }
            let start = self.machine.moves.len() as u32;
            self.buffers.parallel.flush::<I>(self.func, self.machine);
            self.machine.edges[edge.index()].moves = start..self.machine.moves.len() as u32;
        }
        self.occupied.iter().for_each(|reg| self.vacate(reg));
        Ok(())
    }

    /// Does the usual instruction quickly: it has no constraints, all that it reads is in registers, and its result
    /// stays in the block and finds a free register. False, with nothing done, for any other.
    #[inline(always)]
    fn assign_without_moves<I: Isa>(&mut self, index: usize) -> bool {
        let Machine { insts, operands, vregs, used, .. } = &mut *self.machine;
        let (inst, regs) = (&insts[index], &mut self.buffers.regs);
        let (result, reads) = match &mut operands[inst.operand_range()] {
            [first, rest @ ..] if first.role == Role::Write => (Some(first), rest),
            all => (None, all),
        };
        let is_ready = |read: &Operand| {
            !read.fixed & matches!(read.role, Role::Read | Role::ReadOrSlot) & (regs[read.vreg.index()] != NO_REG)
        };
        let available = |class: Class| I::REGISTERS.caller_saved & class.registers();
        let is_easy = |result: &Operand| {
            !result.fixed
                & !vregs[result.vreg].global
                & !(available(vregs[result.vreg].class) - self.occupied).is_empty()
        };
        if inst.is_call || !reads.iter().all(is_ready) || !result.as_deref().is_none_or(is_easy) {
            return false;
        }
        for read in reads {
            read.reg = regs[read.vreg.index()];
            vregs[read.vreg].reads -= 1;
            if vregs[read.vreg].reads == 0 {
                regs[read.vreg.index()] = NO_REG;
                self.occupied.remove(read.reg);
            }
        }
        if let Some(result) = result {
            let data = &vregs[result.vreg];
            result.reg = choose::<I>(available(data.class) - self.occupied, data.hint).expect("a register is free");
            used.insert(result.reg);
            if data.reads > 0 {
                (self.holders[usize::from(result.reg)], regs[result.vreg.index()]) = (result.vreg, result.reg);
                self.occupied.insert(result.reg);
            }
        }
        true
    }

    /// Gives each operand of an instruction its register.
    #[inline]
    fn assign<I: Isa>(&mut self, index: usize) -> Option<()> {
        let inst = &self.machine.insts[index];
        let (operands, is_call) = (inst.operand_range(), inst.is_call);
        let (mut demanded, mut locked, mut constrained) = (RegSet::EMPTY, RegSet::EMPTY, is_call);
        for operand in &self.machine.operands[operands.clone()] {
            if operand.fixed {
                demanded.insert(operand.reg);
            }
            constrained |= operand.fixed || matches!(operand.role, Role::Modify | Role::EarlyWrite);
            locked |= RegSet::maybe(self.buffers.regs[operand.vreg.index()]);
        }
        for position in operands.clone() {
            let operand = self.machine.operands[position];
            if operand.role.is_read() {
                self.machine.vregs[operand.vreg].reads -= 1;
                if !operand.fixed && operand.role != Role::Initial {
                    let reg = self.read::<I>(operand.vreg, operand.role, demanded, locked)?;
                    self.machine.operands[position].reg = reg;
                    locked |= RegSet::maybe(reg);
                }
            }
        }
        let destroyed = if is_call { demanded | I::REGISTERS.caller_saved } else { demanded };
        let mut written = demanded;
        if constrained {
            written |= self.meet_constraints::<I>(index, locked | demanded, destroyed)?;
            self.machine.used |= demanded;
        }
        for reg in (self.occupied & (locked | destroyed)).iter() {
            if destroyed.contains(reg) || self.machine.vregs[self.holders[usize::from(reg)]].reads == 0 {
                self.vacate(reg);
            }
        }
        for position in operands {
            let operand = self.machine.operands[position];
            if operand.role == Role::Write && !operand.fixed {
                let reg = self.take::<I>(operand.vreg, written)?;
                self.machine.operands[position].reg = reg;
                written.insert(reg);
            }
        }
        Some(())
    }

    /// Brings a value into a register that the instruction does not demand for something else.
    #[inline]
    fn read<I: Isa>(&mut self, vreg: VReg, role: Role, demanded: RegSet, locked: RegSet) -> Option<Reg> {
        let from = self.location(vreg);
        match from {
            Location::Reg(reg) if !demanded.contains(reg) => return Some(reg),
            Location::Reg(reg) => self.vacate(reg),
            Location::Slot(_) if role == Role::ReadOrSlot => return Some(NO_REG),
            _ => {}
        }
        let reg = self.take::<I>(vreg, demanded | locked)?;
        self.push_move(Location::Reg(reg), from, vreg);
        self.hold(reg, vreg);
        Some(reg)
    }

    /// Deals with early writes and fixed reads, and saves what is destroyed. Gives the registers written early.
    fn meet_constraints<I: Isa>(&mut self, index: usize, locked: RegSet, destroyed: RegSet) -> Option<RegSet> {
        let operands = self.machine.insts[index].operand_range();
        let mut early = RegSet::EMPTY;
        for position in operands.clone() {
            let operand = self.machine.operands[position];
            let reg = match operand.role {
                Role::Read if operand.fixed => {
                    let from = self.location(operand.vreg);
                    self.buffers.parallel.add(self.machine.move_of(operand.vreg, Location::Reg(operand.reg), from));
                    continue;
                }
                Role::EarlyWrite if !operand.fixed => self.take::<I>(operand.vreg, locked | early)?,
                Role::Modify => {
                    let initial = self.machine.operands[position + 1].vreg;
                    let mentions = self.machine.operands[operands.clone()].iter().filter(|other| other.vreg == initial);
                    let is_finished = self.machine.vregs[initial].reads == 0 && mentions.count() == 1;
                    match self.location(initial) {
                        Location::Reg(reg) if is_finished && !destroyed.contains(reg) => reg,
                        from => {
                            let reg = self.take::<I>(operand.vreg, locked | early)?;
                            self.push_move(Location::Reg(reg), from, initial);
                            reg
                        }
                    }
                }
                _ => continue,
            };
            self.machine.operands[position].reg = reg;
            early.insert(reg);
        }
        (self.occupied & destroyed).iter().for_each(|reg| self.save(reg));
        self.buffers.parallel.flush::<I>(self.func, self.machine);
        Some(early)
    }

    /// Records where the instruction left its results. The stores go before the next instruction.
    #[inline]
    fn settle_writes(&mut self, index: usize) {
        let inst = &self.machine.insts[index];
        let is_constant = inst.kind == Kind::Constant;
        for position in inst.operand_range() {
            let operand = self.machine.operands[position];
            if operand.role.is_read() {
                continue;
            }
            if self.machine.vregs[operand.vreg].global && !is_constant {
                let slot = self.slot(operand.vreg);
                self.push_move(Location::Slot(slot), Location::Reg(operand.reg), operand.vreg);
            }
            if self.machine.vregs[operand.vreg].reads > 0 {
                self.hold(operand.reg, operand.vreg);
            }
        }
    }

    /// Finds a register outside `excluded`, displacing a value if it must.
    #[inline]
    fn take<I: Isa>(&mut self, vreg: VReg, excluded: RegSet) -> Option<Reg> {
        let data = &self.machine.vregs[vreg];
        let candidates = (allocatable::<I>(self.machine, data.class) - excluded).prefer(I::REGISTERS.caller_saved);
        let free = candidates - self.occupied;
        let reg = match choose::<I>(free, data.hint) {
            Some(reg) => reg,
            None => {
                // Virtual registers are numbered backwards, so the lowest is likely to be read last.
                let victim = candidates.iter().min_by_key(|&reg| self.holders[usize::from(reg)])?;
                self.save(victim);
                self.vacate(victim);
                victim
            }
        };
        self.machine.used.insert(reg);
        Some(reg)
    }

    #[inline]
    fn location(&mut self, vreg: VReg) -> Location {
        match (self.buffers.regs[vreg.index()], self.machine.vregs[vreg].constant) {
            (NO_REG, Some(constant)) => Location::Constant(constant),
            (NO_REG, None) => Location::Slot(self.slot(vreg)),
            (reg, _) => Location::Reg(reg),
        }
    }

    fn slot(&mut self, vreg: VReg) -> Slot {
        let data = self.machine.vregs[vreg];
        if let Some(slot) = data.slot {
            return slot;
        }
        let returns_twice = self.func.flags.contains(FunctionFlags::CALLS_RETURNS_TWICE);
        let LocalAllocator { block_slots, block_slots_taken, .. } = self.buffers;
        let slot = if data.global || data.class == Class::Vector || returns_twice {
            self.machine.new_spill_slot(self.func, data.class)
        } else {
            if *block_slots_taken == block_slots.len() {
                block_slots.push(self.machine.new_spill_slot(self.func, data.class));
            }
            *block_slots_taken += 1;
            block_slots[*block_slots_taken - 1]
        };
        self.machine.vregs[vreg].slot = Some(slot);
        slot
    }

    /// Makes sure that the value in `reg` can be had again, if it will be needed.
    fn save(&mut self, reg: Reg) {
        let vreg = self.holders[usize::from(reg)];
        let data = &self.machine.vregs[vreg];
        if data.reads > 0 && data.slot.is_none() && data.constant.is_none() {
            let slot = self.slot(vreg);
            self.push_move(Location::Slot(slot), Location::Reg(reg), vreg);
        }
    }

    #[inline]
    fn hold(&mut self, reg: Reg, vreg: VReg) {
        self.holders[usize::from(reg)] = vreg;
        self.buffers.regs[vreg.index()] = reg;
        self.occupied.insert(reg);
    }

    #[inline]
    fn vacate(&mut self, reg: Reg) {
        self.buffers.regs[self.holders[usize::from(reg)].index()] = NO_REG;
        self.occupied.remove(reg);
    }

    #[inline]
    fn push_move(&mut self, to: Location, from: Location, vreg: VReg) {
        self.machine.moves.push(self.machine.move_of(vreg, to, from));
    }
}
