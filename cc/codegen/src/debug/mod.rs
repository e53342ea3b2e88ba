//! Watches a function being written, for `-g`: gives the stream its lines, and notes where scopes and variables are.
//!
//! Nothing here changes the code. Addresses are marks in the stream, which stay right however the assembler and the
//! linker then stretch or shrink it.

mod holdings;

use rcc_asm::{self as asm, Label, Reg, Stream};
use rcc_ir::{Block, Function, Home, Inst, Loc, Scope, ScopeData, Slot, UnaryOp, Value};

use self::holdings::{Holding, Tracker};
use crate::frame::Frame;
use crate::isa::Registers;
use crate::legalize::Lowered;
use crate::machine::{Location, MInst, Machine, Move, VReg};
use crate::{Flow, select};

/// Where the source of one function went.
#[derive(Debug)]
pub struct CodeMap {
    pub scopes: Vec<ScopeData>,
    /// The code of each scope and of those within it, sorted by scope. The first is the whole function.
    pub ranges: Vec<(Scope, [Label; 2])>,
    /// Each with its scope and its local's number, sorted by them. The others are optimised out.
    pub variables: Vec<(Scope, u32, Storage)>,
}

#[derive(Debug)]
pub enum Storage {
    /// At this offset from the canonical frame address, rounded up to the alignment if there is one.
    Frame {
        offset: i64,
        align: Option<u32>,
    },
    Constant(i64),
    Moving(Vec<Stay>),
}

/// A stretch of code over which a value is in one place.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    pub range: [Label; 2],
    /// Whether it includes the first byte after `range`. A value that a call destroys is still there when the call is
    /// about to run, but not when the caller's frame is seen from the callee's.
    pub overhangs: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Register(Reg),
    Frame(i64),
}

/// Gives the row of the line table for a place in the source, if it has one.
pub type FindRow<'a> = &'a mut dyn FnMut(u32) -> Option<asm::Loc>;

pub struct Recorder<'a> {
    func: &'a Function,
    selection: &'a select::Buffers,
    find_row: FindRow<'a>,
    loc: Loc,
    row: Option<asm::Loc>,
    is_in_prologue: bool,
    /// The scopes that the code is in, outermost first, each with its start.
    open_scopes: Vec<(Scope, Label)>,
    entering: Vec<Scope>,
    ranges: Vec<(Scope, [Label; 2])>,
    tracker: Tracker<'a>,
    open_stays: Vec<(Holding, Label)>,
    stays: Vec<(Holding, [Label; 2], bool)>,
}

impl<'a> Recorder<'a> {
    /// Starts at the start of the function.
    pub fn new(
        func: &'a Function,
        (flow, machine, selection): (&Flow, &'a Machine, &'a select::Buffers),
        registers: &Registers,
        find_row: FindRow<'a>,
        stream: &mut Stream,
    ) -> Recorder<'a> {
        let wanted = func.debug.variables.iter().filter_map(|variable| match variable.home {
            Home::Value(value) => vreg_of(func, selection, value),
            _ => None,
        });
        let row = find_row(func.loc.source).inspect(|&row| stream.loc(row));
        Recorder {
            func,
            selection,
            find_row,
            loc: func.loc,
            row,
            is_in_prologue: true,
            open_scopes: vec![(Scope::OUTERMOST, stream.mark())],
            entering: Vec::new(),
            ranges: Vec::new(),
            tracker: Tracker::new(func, flow, machine, registers, wanted),
            open_stays: Vec::new(),
            stays: Vec::new(),
        }
    }

    /// Gives the code that follows this place. Code with no place of its own goes with what is before it.
    #[inline]
    pub fn at(&mut self, stream: &mut Stream, loc: Loc) {
        if loc != self.loc && loc.source != 0 {
            self.move_to(stream, loc);
        }
    }

    fn move_to(&mut self, stream: &mut Stream, loc: Loc) {
        if std::mem::replace(&mut self.loc, loc).scope != loc.scope {
            self.enter_scope(stream, loc.scope);
        }
        // The sizes of VLA parameters are computed at places in the declarator.
        let is_in_heading =
            loc.scope == Scope::OUTERMOST && (self.func.loc.source..self.func.debug.braces[0]).contains(&loc.source);
        let Some(row) = (self.find_row)(loc.source) else { return };
        let prologue_end = !is_in_heading && std::mem::take(&mut self.is_in_prologue);
        if self.row.replace(row) != Some(row) || prologue_end {
            stream.loc(asm::Loc { prologue_end, ..row });
        }
    }

    fn enter_scope(&mut self, stream: &mut Stream, mut scope: Scope) {
        let here = stream.mark();
        while let Some(&(innermost, start)) = self.open_scopes.last().filter(|open| open.0 != scope) {
            if innermost > scope {
                self.open_scopes.pop();
                self.ranges.extend((start != here).then_some((innermost, [start, here])));
            } else {
                self.entering.push(scope);
                scope = self.func.debug.scopes[scope].parent;
            }
        }
        self.open_scopes.extend(self.entering.drain(..).rev().map(|scope| (scope, here)));
    }

    pub fn start_block(&mut self, block: Block) {
        self.tracker.start(Some(block));
    }

    /// Starts code that is in no block, and where no register is known to hold anything.
    pub fn start_stub(&mut self, stream: &mut Stream, loc: Loc) {
        self.at(stream, loc);
        self.tracker.start(None);
        self.settle(stream, false);
    }

    pub fn before_move(&mut self, stream: &mut Stream, step: Move) {
        self.settle(stream, false);
        self.tracker.apply_move(step);
    }

    #[inline]
    pub fn before_inst(&mut self, stream: &mut Stream, inst: &MInst) {
        if self.tracker.is_on() {
            self.tracker.apply_reads(inst);
            self.settle(stream, false);
            self.tracker.apply_clobbers(inst);
            self.settle(stream, true);
            self.tracker.apply_writes(inst);
        }
    }

    /// Ends and starts stays here, to agree with the tracker.
    fn settle(&mut self, stream: &mut Stream, overhangs: bool) {
        let Some(holdings) = self.tracker.take_changes() else { return };
        for (holding, start) in self.open_stays.extract_if(.., |open| !holdings.contains(&open.0)) {
            let end = stream.mark();
            self.stays.extend((start != end || overhangs).then_some((holding, [start, end], overhangs)));
        }
        for &holding in holdings {
            if self.open_stays.iter().all(|open| open.0.vreg != holding.vreg) {
                self.open_stays.push((holding, stream.mark()));
            }
        }
    }

    /// Ends at the end of the function.
    pub fn finish(mut self, stream: &mut Stream, machine: &Machine, lowered: &Lowered, frame: &Frame) -> CodeMap {
        self.start_stub(stream, Loc::default());
        self.stays.sort_by_key(|stay| stay.0.vreg);
        self.enter_scope(stream, Scope::OUTERMOST);
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.push((Scope::OUTERMOST, [self.open_scopes[0].1, stream.mark()]));
        ranges.sort_by_key(|range| range.0);
        ranges.dedup_by(|(scope, [start, end]), (earlier, joined)| {
            let touches = scope == earlier && *start == joined[1];
            joined[1] = if touches { *end } else { joined[1] };
            touches
        });

        let in_frame = |slot: Slot| {
            let room = lowered.realigned.iter().find(|pair| pair.0 == slot).map(|pair| pair.1);
            let (align, slot) = (room.map(|_| self.func.slots[slot].align), room.unwrap_or(slot));
            machine.slot_used[slot.as_u32() as usize].then(|| Storage::Frame { offset: frame.offset(slot), align })
        };
        let stored = self.func.debug.variables.iter().filter_map(|variable| {
            let storage = match variable.home {
                Home::Slot(slot) => in_frame(slot)?,
                Home::Value(value) => self.storage_of(value, frame)?,
                Home::Constant(bits) => Storage::Constant(bits),
                Home::Lost => return None,
            };
            Some((variable.scope, variable.local, storage))
        });
        let mut variables: Vec<(Scope, u32, Storage)> = stored.collect();
        variables.sort_by_key(|variable| (variable.0, variable.1));
        CodeMap { scopes: self.func.debug.scopes.values().copied().collect(), ranges, variables }
    }

    fn storage_of(&self, value: Value, frame: &Frame) -> Option<Storage> {
        if let Some(bits) = self.func.as_const(self.func.resolve(value)) {
            return Some(Storage::Constant(bits));
        }
        let vreg = vreg_of(self.func, self.selection, value)?;
        let first = self.stays.partition_point(|stay| stay.0.vreg < vreg);
        let stays = self.stays[first..].iter().take_while(|stay| stay.0.vreg == vreg);
        let stays: Vec<Stay> = stays
            .map(|&(holding, range, overhangs)| match holding.location {
                Location::Reg(reg) => Stay { range, overhangs, place: Place::Register(reg) },
                Location::Slot(slot) => Stay { range, overhangs, place: Place::Frame(frame.offset(slot)) },
                Location::Constant(_) => unreachable!("nothing is moved to a constant"),
            })
            .collect();
        (!stays.is_empty()).then_some(Storage::Moving(stays))
    }
}

/// The virtual register whose low bits are `value`.
fn vreg_of(func: &Function, selection: &select::Buffers, value: Value) -> Option<VReg> {
    let source = |&value: &Value| match func[value] {
        Inst::Unary { op: UnaryOp::Bitcast | UnaryOp::Trunc, arg } if func.ty(arg).size() >= func.ty(value).size() => {
            Some(func.resolve(arg))
        }
        _ => None,
    };
    std::iter::successors(Some(func.resolve(value)), source).find_map(|value| selection.vreg_of(value))
}
