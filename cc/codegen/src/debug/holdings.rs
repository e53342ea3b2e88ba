//! Finds which registers and spill slots hold the values of variables, from the allocated code alone.
//!
//! A write or a read shows a value in a place, a move copies it, and it is there until something overwrites it, even
//! if nothing will use it again. A block starts with what all the ways into it agree on. The way in from the entry
//! has not yet made the values of a loop, so none survives from an earlier iteration.

use cranelift_entity::EntityRef;
use rcc_ir::{Block, Function};

use crate::Flow;
use crate::isa::Registers;
use crate::machine::{Kind, Location, MInst, Machine, Move, RegSet, Role, VReg};

/// Bounds the work for each instruction.
const MAX_HOLDINGS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Holding {
    pub vreg: VReg,
    pub location: Location,
}

pub struct Tracker<'a> {
    machine: &'a Machine,
    allocatable: RegSet,
    callee_saved: RegSet,
    /// For each virtual register; empty if none is.
    is_wanted: Vec<bool>,
    /// For each block that has been reached.
    on_entry: Vec<Option<Vec<Holding>>>,
    holdings: Vec<Holding>,
    has_changed: bool,
}

impl<'a> Tracker<'a> {
    pub fn new(
        func: &Function,
        flow: &Flow,
        machine: &'a Machine,
        registers: &Registers,
        wanted: impl Iterator<Item = VReg>,
    ) -> Tracker<'a> {
        let mut is_wanted = Vec::new();
        for vreg in wanted {
            is_wanted.resize(machine.vregs.len(), false);
            is_wanted[vreg.index()] = true;
        }
        let (callee_saved, allocatable) = (registers.callee_saved, registers.callee_saved | registers.caller_saved);
        let (on_entry, holdings, has_changed) = Default::default();
        let mut tracker = Tracker { machine, allocatable, callee_saved, is_wanted, on_entry, holdings, has_changed };
        if tracker.is_on() {
            tracker.solve(func, flow);
        }
        tracker
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        !self.is_wanted.is_empty()
    }

    fn solve(&mut self, func: &Function, flow: &Flow) {
        self.on_entry.resize(func.blocks.len(), None);
        let mut is_stale = vec![false; func.blocks.len()];
        is_stale[func.entry().index()] = true;
        while is_stale.contains(&true) {
            for &block in flow.cfg.rpo() {
                if std::mem::take(&mut is_stale[block.index()]) {
                    self.pass_through(func, block, &mut is_stale);
                }
            }
        }
        self.start(None);
    }

    fn pass_through(&mut self, func: &Function, block: Block, is_stale: &mut [bool]) {
        let machine = self.machine;
        self.start(Some(block));
        for inst in machine.block_insts(block) {
            machine.moves[inst.move_range()].iter().for_each(|&step| self.apply_move(step));
            self.apply_reads(inst);
            self.apply_clobbers(inst);
            self.apply_writes(inst);
        }
        let on_exit = self.holdings.clone();
        for edge in func.out_edges(block).iter() {
            self.holdings.clone_from(&on_exit);
            machine.moves_on(edge).iter().for_each(|&step| self.apply_move(step));
            let target = func.edges[edge].target.index();
            let before = self.on_entry[target].as_ref().map(Vec::len);
            let agreed = self.on_entry[target].get_or_insert_with(|| self.holdings.clone());
            agreed.retain(|holding| self.holdings.contains(holding));
            is_stale[target] |= before != Some(agreed.len());
        }
    }

    /// The holdings, if they may have changed since the last call.
    #[inline]
    pub fn take_changes(&mut self) -> Option<&[Holding]> {
        std::mem::take(&mut self.has_changed).then_some(&self.holdings)
    }

    pub fn start(&mut self, block: Option<Block>) {
        self.holdings.clear();
        self.holdings.extend(block.and_then(|block| self.on_entry.get(block.index())?.as_ref()).into_iter().flatten());
        self.has_changed = self.is_on();
    }

    pub fn apply_move(&mut self, step: Move) {
        let moved = self.holdings.iter().find(|holding| holding.location == step.from).map(|holding| holding.vreg);
        self.put(step.to, moved);
    }

    pub fn apply_reads(&mut self, inst: &MInst) {
        for operand in self.machine.operands_of(inst) {
            let holding = Holding { vreg: operand.vreg, location: Location::Reg(operand.reg) };
            let is_in_register = matches!(operand.role, Role::Read | Role::ReadOrSlot);
            if is_in_register && self.is_wanted[operand.vreg.index()] && !self.holdings.contains(&holding) {
                self.put(holding.location, Some(holding.vreg));
            }
        }
    }

    /// Drops what is lost somewhere in the middle of `inst`: in a callee, an epilogue, or one of several instructions.
    pub fn apply_clobbers(&mut self, inst: &MInst) {
        match inst.kind {
            Kind::Return | Kind::TailCall => self.forget(|_| true),
            _ if inst.is_call => {
                let kept = self.callee_saved;
                self.forget(|location| matches!(location, Location::Reg(reg) if !kept.contains(reg)))
            }
            _ => {}
        }
        if matches!(inst.kind, Kind::Pseudo | Kind::Asm(_)) {
            let written = self.machine.operands_of(inst).iter().filter(|operand| !operand.role.is_read());
            written.for_each(|operand| self.put(Location::Reg(operand.reg), None));
        }
    }

    pub fn apply_writes(&mut self, inst: &MInst) {
        for operand in self.machine.operands_of(inst).iter().filter(|operand| !operand.role.is_read()) {
            self.put(Location::Reg(operand.reg), self.is_wanted[operand.vreg.index()].then_some(operand.vreg));
        }
    }

    fn put(&mut self, location: Location, vreg: Option<VReg>) {
        self.forget(|other| other == location);
        let is_safe = !matches!(location, Location::Reg(reg) if !self.allocatable.contains(reg));
        if let Some(vreg) = vreg.filter(|_| is_safe && self.holdings.len() < MAX_HOLDINGS) {
            self.holdings.push(Holding { vreg, location });
            self.has_changed = true;
        }
    }

    fn forget(&mut self, is_lost: impl Fn(Location) -> bool) {
        let count = self.holdings.len();
        self.holdings.retain(|holding| !is_lost(holding.location));
        self.has_changed |= self.holdings.len() < count;
    }
}
