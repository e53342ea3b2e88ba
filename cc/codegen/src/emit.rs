//! Writes an allocated function to the assembler's stream.
//!
//! This is where edges become real. A block with nothing to do is skipped, a jump to the next block
//! is left out, and a jump to a short block that ends the function or dispatches is replaced by a
//! copy of it. The moves of an edge go in line where they can, and else in a stub after the function.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use rcc_asm::{Cfi, Inst as Asm, Label, NO_REG, Reference, Stream, SymbolId};
use rcc_ir::analysis::Predecessor;
use rcc_ir::{Block, Edge, Function, FunctionFlags, Inst, Loc, Type};

use crate::debug::Recorder;
use crate::frame::Frame;
use crate::inline_asm::{AsmArgument, template};
use crate::isa::Isa;
use crate::machine::{Class, Constant, Kind, Location, MInst, Machine, Move, NO_FIELD, Operand};
use crate::shrink_wrap::Framing;
use crate::{Error, Flow, Options};

/// The most instructions, moves and restores that are copied to save a jump.
const MAX_COPIED_RETURN: usize = 5;
const MAX_COPIED_DISPATCH: usize = 8;
/// The same for a block of a loop that ends in a jump or a branch.
const MAX_COPIED_STEP: usize = 5;
const MIN_COPYING_FREQUENCY: f32 = 0.5;

/// What an ISA's `Emit` hooks write through.
pub struct Emitter<'a> {
    pub stream: &'a mut Stream,
    pub frame: &'a Frame,
    pub options: &'a Options,
    /// Whether the flags must be kept.
    pub flags_live: bool,
}

impl Emitter<'_> {
    #[inline]
    pub fn push(&mut self, inst: Asm) {
        self.stream.push(inst);
    }

    /// Records what the last instruction did to the frame. Optimised code always does, as the last rewrites stop at these
    /// events and must not depend on `-g`.
    #[inline]
    pub fn cfi(&mut self, cfi: Cfi) {
        if self.options.unwind_tables || self.options.optimize {
            self.stream.cfi(cfi);
        }
    }
}

#[derive(Default)]
pub struct Buffers {
    /// Where control really goes on entering each block.
    forward: Vec<Block>,
    /// The blocks that are written, in order.
    layout: Vec<Block>,
    /// Each with whether its edge leaves a block that has no frame, and the place of its branch.
    stubs: Vec<(Label, Edge, bool, Loc)>,
    /// The edges back to a loop's header whose moves were written just above it.
    lead_ins: BTreeMap<Edge, Label>,
}

struct Writer<'a, 'r> {
    emitter: Emitter<'a>,
    func: &'a Function,
    flow: &'a Flow,
    machine: &'a Machine,
    buffers: &'a mut Buffers,
    /// The block that follows what is being written.
    next: Option<Block>,
    /// The epilogue that every return shares, when optimising for size.
    epilogue: Option<Label>,
    /// How many copies of blocks the code being written is within.
    copy_depth: u32,
    /// How often the block being written runs, for each call of the function.
    source_frequency: f32,
    /// The place of the instruction that is being written.
    loc: Loc,
    /// The epilogue that all returns share at `-O0`, once one has jumped to it.
    exit: Option<Label>,
    recorder: Option<&'a mut Recorder<'r>>,
    error: Option<Error>,
}

pub fn run<'a, I: Isa>(
    func: &'a Function,
    flow: &'a Flow,
    machine: &'a Machine,
    buffers: &'a mut Buffers,
    emitter: Emitter<'a>,
    recorder: Option<&'a mut Recorder<'_>>,
) -> Result<(), Error> {
    let mut writer = Writer {
        emitter,
        func,
        flow,
        machine,
        buffers,
        next: None,
        epilogue: None,
        copy_depth: 0,
        source_frequency: 0.0,
        loc: func.loc,
        exit: None,
        recorder,
        error: None,
    };
    writer.skip_empty_blocks();
    writer.function::<I>();
    writer.error.map_or(Ok(()), Err)
}

pub fn to_label(asm: Asm, label: Label) -> Asm {
    Asm { reference: Reference::Label(label), ..asm }
}

fn label_of(block: Block) -> Label {
    Label(block.as_u32())
}

impl Writer<'_, '_> {
    #[inline]
    fn record(&mut self, event: impl FnOnce(&mut Recorder, &mut Stream)) {
        if let Some(recorder) = &mut self.recorder {
            event(recorder, self.emitter.stream);
        }
    }

    fn skip_empty_blocks(&mut self) {
        let mut forward = std::mem::take(&mut self.buffers.forward);
        forward.clear();
        forward.extend(self.func.blocks.keys());
        // In postorder a target is settled before its source, unless the edge goes back.
        for &block in self.flow.cfg.rpo()[1..].iter().rev() {
            let mut insts =
                self.machine.block_insts(block).iter().filter(|inst| inst.kind != Kind::Nothing || inst.move_count > 0);
            if let Some(&MInst { kind: Kind::Jump(edge), move_count: 0, .. }) = insts.next()
                && self.is_plain(edge, self.is_bare(block))
                && !self.func.blocks[block].is_statement
            {
                let target = follow(&forward, self.func.edges[edge].target);
                forward[block.index()] = target;
            }
        }
        self.buffers.layout.clear();
        self.buffers.layout.extend(self.func.order.iter().filter(|&&block| forward[block.index()] == block));
        self.buffers.forward = forward;
    }

    /// Whether the block is written without the frame.
    #[inline]
    fn is_bare(&self, block: Block) -> bool {
        self.machine.framing.get(block.index()) == Some(&Framing::Without)
    }

    /// Whether nothing has to happen on the edge.
    #[inline]
    fn is_plain(&self, edge: Edge, from_bare: bool) -> bool {
        self.machine.moves_on(edge).is_empty() && from_bare == self.is_bare(self.func.edges[edge].target)
    }

    /// Starts code that runs with or without the frame, whatever the code before it did.
    #[inline]
    fn set_bare<I: Isa>(&mut self, bare: bool) {
        let frame = self.emitter.frame;
        if frame.absent.replace(bare) == bare {
            return;
        }
        self.emitter.cfi(Cfi::DefCfaOffset(if bare { I::ENTRY_CFA_OFFSET } else { frame.size as i64 }));
        for &(reg, offset) in &frame.saves {
            self.emitter.cfi(if bare { Cfi::Restore(reg) } else { Cfi::Offset(reg, offset) });
        }
    }

    fn destination(&self, edge: Edge) -> Block {
        follow(&self.buffers.forward, self.func.edges[edge].target)
    }

    fn function<I: Isa>(&mut self) {
        let options = self.emitter.options;
        if options.optimize && !options.optimize_size && I::FUNCTION_ALIGN > 0 {
            self.emitter.stream.align(I::FUNCTION_ALIGN, u32::MAX);
        }
        if options.unwind_tables {
            self.emitter.stream.describe_frame();
        }
        let starts_bare = self.is_bare(self.func.entry());
        self.emitter.frame.absent.set(starts_bare);
        if !starts_bare && !self.func.flags.contains(FunctionFlags::NAKED) {
            I::prologue(&mut self.emitter);
        }
        self.buffers.lead_ins.clear();
        let label_symbols = self.label_symbols();
        let bind = |stream: &mut Stream, label: Label| {
            stream.bind(label);
            let first = label_symbols.partition_point(|(at, _)| at.0 < label.0);
            label_symbols[first..]
                .iter()
                .take_while(|(at, _)| *at == label)
                .for_each(|&(_, symbol)| stream.define(symbol));
        };
        for index in 0..self.buffers.layout.len() {
            let block = self.buffers.layout[index];
            self.next = self.buffers.layout.get(index + 1).copied().filter(|&next| self.lead_in(next).is_none());
            if I::LOOP_ALIGN > 0 && options.optimize && !options.optimize_size && self.starts_hot_loop(block) {
                self.emitter.stream.align(I::LOOP_ALIGN, 10);
            }
            self.set_bare::<I>(self.is_bare(block));
            if let Some(edge) = self.lead_in(block) {
                let label = self.emitter.stream.new_label();
                self.buffers.lead_ins.insert(edge, label);
                self.emitter.stream.bind(label);
                self.emitter.flags_live = false;
                self.record(|recorder, stream| recorder.start_stub(stream, Loc::default()));
                self.moves::<I>(self.machine.moves_on(edge));
            }
            bind(self.emitter.stream, label_of(block));
            self.source_frequency = if options.optimize { self.flow.frequencies.block(block) } else { 0.0 };
            self.block::<I>(block);
            // Close to their branches, stubs are reached by short forms.
            if options.optimize_size
                && label_symbols.is_empty()
                && self.func.out_edges(block).iter().all(|edge| Some(self.destination(edge)) != self.next)
            {
                self.write_stubs::<I>(&bind);
            }
        }
        self.source_frequency = 0.0;
        if self.exit.is_some() {
            self.shared_exit::<I>();
        }
        for &(table, switch) in &self.machine.tables {
            self.loc = self.func.loc_of(switch);
            let Inst::Switch { cases, edges, .. } = self.func[switch] else { unreachable!("a table is a switch's") };
            let labels: Vec<Label> = edges.iter().map(|edge| self.entry_label(edge, false)).collect();
            let mut entries = Vec::new();
            for case in &self.func.switches[cases] {
                entries.resize(case.low as usize, labels[0]);
                entries.resize(case.high as usize + 1, labels[case.edge as usize]);
            }
            self.emitter.stream.jump_table(table, entries, I::has_absolute_jump_tables(options));
        }
        self.write_stubs::<I>(&bind);
    }

    fn write_stubs<I: Isa>(&mut self, bind: &dyn Fn(&mut Stream, Label)) {
        self.next = None;
        while let Some((label, edge, bare, loc)) = self.buffers.stubs.pop() {
            bind(self.emitter.stream, label);
            self.record(|recorder, stream| recorder.start_stub(stream, loc));
            self.set_bare::<I>(bare);
            self.follow_edge::<I>(edge);
        }
    }

    /// Where each label whose address is taken goes, sorted. Without a computed goto, anywhere will do.
    fn label_symbols(&mut self) -> Vec<(Label, SymbolId)> {
        let func = self.func;
        if func.labels.is_empty() {
            return Vec::new();
        }
        let mut terminators = func.order.iter().map(|&block| func[func.terminator(block)]);
        let edges = terminators.find(|inst| matches!(inst, Inst::IndirectJump { .. })).map(|inst| inst.edges());
        let place = |(index, symbol): (usize, &rcc_ir::Symbol)| {
            (
                edges.map_or(label_of(func.entry()), |edges| self.entry_label(edges.get(index), false)),
                SymbolId(symbol.as_u32()),
            )
        };
        let mut symbols: Vec<_> = func.labels.iter().enumerate().map(place).collect();
        symbols.sort_by_key(|(label, _)| label.0);
        symbols
    }

    /// The branch that usually goes back to this header, if it has moves. They go above the header,
    /// so that an iteration takes one jump and only the entry takes another.
    #[inline]
    fn lead_in(&self, block: Block) -> Option<Edge> {
        let (options, flow) = (self.emitter.options, self.flow);
        if !options.optimize || options.optimize_size || !flow.loops.is_header(block) {
            return None;
        }
        let is_usual = |pred: &&Predecessor| {
            let frequency = flow.frequencies.block(pred.block) * flow.frequencies.probability(pred.edge);
            flow.dominators.dominates(block, pred.block) && frequency > 0.5 * flow.frequencies.block(block)
        };
        let latch = flow.cfg.preds(block).iter().find(is_usual)?;
        let is_branch = matches!(self.func[self.func.terminator(latch.block)], Inst::Branch { .. });
        (is_branch && !self.machine.moves_on(latch.edge).is_empty()).then_some(latch.edge)
    }

    fn starts_hot_loop(&self, block: Block) -> bool {
        self.flow.loops.is_header(block) && self.flow.frequencies.block(block) > 2.0
    }

    #[inline]
    fn block<I: Isa>(&mut self, block: Block) {
        let machine = self.machine;
        let mut insts = machine.block_insts(block).iter();
        self.record(|recorder, _| recorder.start_block(block));
        while let Some(inst) = insts.next() {
            self.loc = inst.loc;
            self.record(|recorder, stream| recorder.at(stream, inst.loc));
            self.emitter.flags_live = inst.flags_live;
            self.moves::<I>(&machine.moves[inst.move_range()]);
            self.record(|recorder, stream| recorder.before_inst(stream, inst));
            let operands = machine.operands_of(inst);
            let mut asm = inst.asm;
            for operand in operands {
                if operand.field != NO_FIELD {
                    asm.regs[usize::from(operand.field & 3)] = operand.reg;
                }
            }
            match inst.kind {
                Kind::Plain | Kind::Dispatch => self.plain::<I>(asm, operands),
                Kind::Framed(slot) => {
                    let address = self.emitter.frame.address(slot);
                    I::framed(&mut self.emitter, asm, address);
                }
                Kind::Pseudo => I::expand(&mut self.emitter, &MInst { asm, ..*inst }, operands),
                Kind::Nothing | Kind::Unreachable => {}
                Kind::Constant => {
                    let constant = machine.vregs[operands[0].vreg].constant.expect("the register is a constant's");
                    I::materialize(&mut self.emitter, operands[0].reg, machine.constants[constant]);
                }
                Kind::Asm(index) => self.inline_asm::<I>(index, inst, operands),
                Kind::Branch(taken) => match insts.as_slice() {
                    &[MInst { kind: Kind::Jump(other), .. }] => return self.two_way::<I>(block, asm, taken, other),
                    _ => self.branch(asm, taken),
                },
                Kind::Jump(edge)
                    if self.func.blocks[block].is_statement && insts.len() + 1 == machine.block_range(block).len() =>
                {
                    self.emitter.push(I::jump(label_of(self.destination(edge))))
                }
                Kind::Jump(edge) => self.follow_edge::<I>(edge),
                Kind::Return if !self.emitter.options.optimize => self.go_to_exit::<I>(),
                Kind::Return | Kind::TailCall => self.leave::<I>(asm),
            }
        }
    }

    #[inline]
    fn plain<I: Isa>(&mut self, asm: Asm, operands: &[Operand]) {
        match operands.iter().find(|operand| operand.reg == NO_REG && operand.field != NO_FIELD) {
            None => self.emitter.push(asm),
            Some(operand) => {
                let slot = self.machine.vregs[operand.vreg].slot.expect("an operand with no register has a slot");
                let address = self.emitter.frame.address(slot);
                I::with_spilled_operand(&mut self.emitter, asm, operand.field, address);
            }
        }
    }

    /// With one epilogue, at the closing brace, a debugger stops there whichever way the function returns.
    fn go_to_exit<I: Isa>(&mut self) {
        let exit = *self.exit.get_or_insert_with(|| self.emitter.stream.new_label());
        if self.next.is_some() {
            self.emitter.push(I::jump(exit));
        }
    }

    fn shared_exit<I: Isa>(&mut self) {
        let closing_brace = Loc::new(self.func.debug.braces[1]);
        self.exit.into_iter().for_each(|exit| self.emitter.stream.bind(exit));
        self.record(|recorder, stream| recorder.start_stub(stream, closing_brace));
        self.leave::<I>(I::ret());
    }

    fn leave<I: Isa>(&mut self, exit: Asm) {
        if self.func.flags.contains(FunctionFlags::NAKED) {
            return self.emitter.push(I::trap());
        }
        if self.emitter.frame.absent.get() {
            return self.emitter.push(exit);
        }
        let has_frame = self.emitter.frame.size as i64 > I::ENTRY_CFA_OFFSET;
        if has_frame && self.emitter.options.optimize_size && exit == I::ret() {
            if let Some(epilogue) = self.epilogue {
                return self.emitter.push(I::jump(epilogue));
            }
            let epilogue = *self.epilogue.insert(self.emitter.stream.new_label());
            self.emitter.stream.bind(epilogue);
        }
        let is_followed =
            has_frame && (self.next.is_some() || !self.buffers.stubs.is_empty() || !self.machine.tables.is_empty());
        if is_followed {
            self.emitter.cfi(Cfi::RememberState);
        }
        I::epilogue(&mut self.emitter);
        self.emitter.push(exit);
        if is_followed {
            self.emitter.cfi(Cfi::RestoreState);
        }
    }

    /// The label that leads along `edge`: its destination's, or that of a stub with its moves.
    fn entry_label(&mut self, edge: Edge, from_bare: bool) -> Label {
        if self.is_plain(edge, from_bare) {
            return label_of(self.destination(edge));
        }
        if let Some(&label) = self.buffers.lead_ins.get(&edge) {
            return label;
        }
        let label = self.emitter.stream.new_label();
        self.buffers.stubs.push((label, edge, from_bare, self.loc));
        label
    }

    #[inline]
    fn branch(&mut self, asm: Asm, edge: Edge) {
        let reference = Reference::Label(self.entry_label(edge, self.emitter.frame.absent.get()));
        self.emitter.push(Asm { reference, ..asm });
    }

    /// Ends a block with a conditional branch along one edge, and goes on along the other.
    fn two_way<I: Isa>(&mut self, block: Block, mut asm: Asm, taken: Edge, other: Edge) {
        let likelihood =
            |edge: Edge| if self.emitter.options.optimize { self.flow.frequencies.probability(edge) } else { 0.5 };
        // The expected number of jumps taken if the branch takes `by_branch`.
        let cost = |by_branch: Edge, in_line: Edge| {
            let (through_stub, falls) = (
                !self.is_plain(by_branch, self.emitter.frame.absent.get())
                    && !self.buffers.lead_ins.contains_key(&by_branch),
                Some(self.destination(in_line)) == self.next,
            );
            likelihood(by_branch) * if through_stub { 2.1 } else { 1.0 }
                + likelihood(in_line) * if falls { 0.0 } else { 1.2 }
        };
        let is_only_branch = self.func.out_edges(block).len() == 2 && taken != other;
        let (taken, other) = if is_only_branch && cost(other, taken) < cost(taken, other) {
            I::invert_branch(&mut asm);
            (other, taken)
        } else {
            (taken, other)
        };
        self.branch(asm, taken);
        self.follow_edge::<I>(other);
    }

    fn follow_edge<I: Isa>(&mut self, edge: Edge) {
        self.emitter.flags_live = false;
        let (target, frame) = (self.func.edges[edge].target, self.emitter.frame);
        if frame.absent.get() && !self.machine.runs_without_frame(target) {
            frame.absent.set(false);
            I::prologue(&mut self.emitter);
        }
        self.moves::<I>(self.machine.moves_on(edge));
        if frame.absent.get() && !self.is_bare(target) {
            return self.block::<I>(target);
        }
        let target = self.destination(edge);
        if Some(target) == self.next {
            return;
        }
        if self.is_worth_copying(target) && self.is_bare(target) == frame.absent.get() {
            self.copy_depth += 1;
            self.block::<I>(target);
            self.copy_depth -= 1;
        } else {
            self.emitter.push(I::jump(label_of(target)))
        }
    }

    /// Whether a copy of the block runs often, and takes fewer jumps than going to the block would.
    fn saves_a_jump(&self, block: Block) -> bool {
        let edges = self.func.out_edges(block);
        let has_few_moves = edges.iter().all(|edge| self.is_plain(edge, self.is_bare(block)));
        let falls_on = edges.iter().any(|edge| Some(self.destination(edge)) == self.next);
        let goes_back = edges.iter().any(|edge| self.flow.dominators.dominates(self.destination(edge), block));
        self.source_frequency >= MIN_COPYING_FREQUENCY && has_few_moves && (falls_on || goes_back)
    }

    fn is_worth_copying(&self, block: Block) -> bool {
        let (options, insts) = (self.emitter.options, self.machine.block_insts(block));
        let limit = match insts.last().map(|last| last.kind) {
            _ if !options.optimize || options.optimize_size || insts.len() > 2 * MAX_COPIED_DISPATCH => return false,
            Some(Kind::Return) if self.flow.frequencies.block(block) > 0.1 => {
                MAX_COPIED_RETURN.saturating_sub(self.emitter.frame.saves.len())
            }
            Some(Kind::Dispatch) => MAX_COPIED_DISPATCH,
            Some(Kind::Jump(_)) if self.copy_depth == 0 && self.saves_a_jump(block) => MAX_COPIED_STEP,
            _ => return false,
        };
        let size = |inst: &MInst| match inst.kind {
            Kind::Asm(_) => limit + 1,
            kind => usize::from(inst.move_count) + usize::from(kind != Kind::Nothing),
        };
        insts.iter().map(size).sum::<usize>() <= limit
    }

    #[inline]
    fn moves<I: Isa>(&mut self, moves: &[Move]) {
        let (frame, emitter) = (self.emitter.frame, &mut self.emitter);
        for &step @ Move { to, from, class, is_narrow } in moves {
            if let Some(recorder) = &mut self.recorder {
                recorder.before_move(emitter.stream, step);
            }
            match (to, from) {
                (_, Location::Constant(id)) if matches!(self.machine.constants[id], Constant::Undef(_)) => {}
                (Location::Reg(to), Location::Reg(from)) if is_narrow => I::copy_narrow(emitter, to, from),
                (Location::Reg(to), Location::Slot(from)) if is_narrow => {
                    I::load_narrow(emitter, to, frame.address(from))
                }
                (Location::Reg(to), Location::Reg(from)) => I::copy(emitter, class, to, from),
                (Location::Reg(to), Location::Slot(from)) => {
                    I::transfer(emitter, class, to, frame.address(from), false)
                }
                (Location::Reg(to), Location::Constant(id)) => I::materialize(emitter, to, self.machine.constants[id]),
                (Location::Slot(to), Location::Reg(from)) => I::transfer(emitter, class, from, frame.address(to), true),
                (Location::Slot(to), Location::Slot(from)) => {
                    // The integer scratch register may be needed for the addresses.
                    let class = if class == Class::Int { Class::Float } else { class };
                    I::transfer(emitter, class, I::REGISTERS.float_scratch, frame.address(from), false);
                    I::transfer(emitter, class, I::REGISTERS.float_scratch, frame.address(to), true);
                }
                (Location::Slot(to), Location::Constant(id)) => {
                    I::store_constant(emitter, class, frame.address(to), self.machine.constants[id]);
                }
                (Location::Constant(_), _) => unreachable!("a constant is never written"),
            }
        }
    }

    fn inline_asm<I: Isa>(&mut self, index: u32, inst: &MInst, operands: &[Operand]) {
        let statement = &self.machine.asms[index as usize];
        let asm = &self.func.asms[statement.id];
        let allocated = |&argument: &AsmArgument| match argument {
            AsmArgument::Reg(position) => AsmArgument::Reg(operands[usize::from(position)].reg),
            AsmArgument::Memory(position, _) => AsmArgument::Memory(operands[usize::from(position)].reg, 0),
            AsmArgument::Slot(slot, offset) => {
                let (base, start) = self.emitter.frame.address(slot);
                AsmArgument::Memory(base, start + i64::from(offset))
            }
            _ => argument,
        };
        let arguments: Vec<AsmArgument> = statement.arguments.iter().map(allocated).collect();
        let stream = &mut *self.emitter.stream;
        let labels: Vec<Label> = asm.labels.iter().map(|_| stream.new_label()).collect();
        let unique = u64::from(self.func.symbol.as_u32()) * 1_000_000 + u64::from(index);
        if let Err(message) =
            stream.inline_asm(inst.loc.source, |out| template::expand::<I>(asm, &arguments, &labels, unique, out))
        {
            self.error = Some(Error { loc: inst.loc, message });
        }
        if labels.is_empty() {
            return;
        }
        let done = stream.new_label();
        for taken in 0..=labels.len() {
            I::materialize(&mut self.emitter, operands[0].reg, Constant::Bits { ty: Type::I32, bits: taken as i64 });
            if let Some(&next) = labels.get(taken) {
                self.emitter.push(I::jump(done));
                self.emitter.stream.bind(next);
            }
        }
        self.emitter.stream.bind(done);
    }
}

fn follow(forward: &[Block], mut block: Block) -> Block {
    while forward[block.index()] != block {
        block = forward[block.index()];
    }
    block
}
