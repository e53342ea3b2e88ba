//! Writes a lowered function's statements and control flow. `values` writes the trees under them.

mod values;

use hashbrown::HashMap;
use rcc_clr::code::{Guard, Label, Line, Op, Variable};
use rcc_clr::object::{self, Body, Local, Signature};
use rcc_clr::opcode::*;
use rcc_ir::analysis::Cfg;
use rcc_ir::{Block, Case, Cond, Edge, Edges, Function, Inst, Slot, Type, Value};
use smallvec::SmallVec;

use crate::FindLine;
use crate::frame::Frame;
use crate::lower::{LANDING_SITE, Lowered};
use crate::trees::Trees;
use crate::variables::Variables;

/// The most that one instruction pushes beside its operands.
const STACK_MARGIN: usize = 4;

struct Emitter<'a> {
    func: &'a Function,
    cfg: &'a Cfg,
    trees: &'a Trees,
    variables: &'a Variables,
    frame: &'a Frame,
    lowered: &'a Lowered,
    body: &'a mut Body,
    signatures: HashMap<Signature, u32>,
    /// The values on the stack beneath the one that is being computed.
    depth: usize,
    /// In a function that calls `setjmp`: the guard around its body, and where its result waits to leave that.
    guard: Option<(Guard, Option<Variable>)>,
    next_block: Option<Block>,
}

pub fn run(
    func: &Function,
    (cfg, trees, variables): (&Cfg, &Trees, &Variables),
    lowered: &Lowered,
    frame: &Frame,
    mut find_line: Option<FindLine<'_>>,
    out: &mut object::Function,
) {
    let body = &mut out.body;
    body.label_count = cfg.rpo().len() as u32;
    let guard =
        lowered.landing.map(|_| (body.new_guard(), out.signature.result.map(|ty| body.new_local(Local::Scalar(ty)))));
    let mut emitter = Emitter {
        func,
        cfg,
        trees,
        variables,
        frame,
        lowered,
        body,
        signatures: HashMap::new(),
        depth: 0,
        guard,
        next_block: None,
    };
    let mut mark = |body: &mut Body, last: &mut Option<Line>, source: u32| {
        let line = find_line.as_mut().and_then(|find| find(source));
        if let Some(line) = line.filter(|line| last.is_none_or(|last| (last.file, last.line) != (line.file, line.line)))
        {
            body.push(Op::Line(*last.insert(line)));
        }
    };
    mark(emitter.body, &mut None, func.loc.source);
    frame.prologue(emitter.body);
    for (index, &block) in cfg.rpo().iter().enumerate() {
        emitter.body.push(Op::Label(Label(index as u32)));
        // The second block is the switch that the handler comes back to. It must do so from outside the guard.
        if let Some((guard, _)) = guard.filter(|_| index == 1) {
            emitter.body.op(NOP).push(Op::Label(guard.start));
        }
        emitter.next_block = cfg.rpo().get(index + 1).copied();
        let mut line = None;
        for root in func.insts(block).filter(|&value| trees.is_root(func, value)) {
            mark(emitter.body, &mut line, func.loc_of(root).source);
            emitter.statement(root);
        }
    }
    lowered.landing.into_iter().for_each(|landing| emitter.handler(landing));
    emitter.note_depth();
    let mut signatures: Vec<(Signature, u32)> = emitter.signatures.into_iter().collect();
    signatures.sort_unstable_by_key(|signature| signature.1);
    out.signatures = signatures.into_iter().map(|signature| signature.0).collect();
}

impl Emitter<'_> {
    fn statement(&mut self, value: Value) {
        let func = self.func;
        match func[value] {
            Inst::Jump(edge) => self.take(edge, true),
            Inst::Branch { cond, edges, .. } => self.branch(cond, edges.get(0), edges.get(1)),
            Inst::Switch { value, cases, edges } => self.switch(value, &func.switches[cases], edges),
            Inst::IndirectJump { addr, edges } => self.indirect_jump(addr, edges),
            Inst::Return(result) => self.leave(result),
            Inst::Unreachable => _ = self.body.op(LDNULL).op(THROW),
            Inst::Select { cond, if_true, if_false } => {
                let [otherwise, end] = [(); 2].map(|()| self.body.new_label());
                self.jump_if(cond, false, otherwise);
                self.push(if_true);
                self.pop_into(value);
                self.body.push(Op::Branch(BR, end)).push(Op::Label(otherwise));
                self.push(if_false);
                self.pop_into(value);
                self.body.push(Op::Label(end));
            }
            _ => {
                self.compute(value);
                if func.ty(value) != Type::Void {
                    self.pop_into(value);
                }
            }
        }
    }

    fn pop_into(&mut self, value: Value) {
        self.body.push(self.variables.home(value).map_or(Op::Plain(POP), Op::Store));
    }

    fn note_depth(&mut self) {
        self.body.max_stack = self.body.max_stack.max((self.depth + STACK_MARGIN).min(u16::MAX.into()) as u16);
    }

    fn label(&self, edge: Edge) -> Label {
        Label(self.cfg.rpo_index(self.func.edges[edge].target) as u32)
    }

    /// The parameters that an edge must set, and their arguments.
    fn moves(&self, edge: Edge) -> SmallVec<[(Value, Value); 8]> {
        let (edge, home) = (&self.func.edges[edge], |value: Value| self.variables.home(value));
        let is_needed = |&(param, arg): &(Value, Value)| {
            self.trees.is_folded(arg)
                || home(param).is_some() && home(param) != home(arg) && self.func[arg] != Inst::Undef
        };
        self.func.blocks[edge.target].params.iter().copied().zip(edge.args.iter().copied()).filter(is_needed).collect()
    }

    /// All arguments go on the stack before any parameter is set, since one may be the other.
    fn take(&mut self, edge: Edge, is_last: bool) {
        let moves = self.moves(edge);
        self.push_all(moves.iter().map(|it| it.1));
        moves.iter().rev().for_each(|it| self.pop_into(it.0));
        if !is_last || self.next_block != Some(self.func.edges[edge].target) {
            self.body.push(Op::Branch(BR, self.label(edge)));
        }
    }

    fn branch(&mut self, cond: Value, if_true: Edge, if_false: Edge) {
        let cost_of_jumping =
            |edge: Edge| (!self.moves(edge).is_empty(), self.next_block == Some(self.func.edges[edge].target));
        let sense = cost_of_jumping(if_true) <= cost_of_jumping(if_false);
        let (jumped, other) = if sense { (if_true, if_false) } else { (if_false, if_true) };
        let detour = (!self.moves(jumped).is_empty()).then(|| self.body.new_label());
        self.jump_if(cond, sense, detour.unwrap_or(self.label(jumped)));
        self.take(other, detour.is_none());
        if let Some(detour) = detour {
            self.body.push(Op::Label(detour));
            self.take(jumped, true);
        }
    }

    fn jump_if(&mut self, cond: Value, sense: bool, target: Label) {
        let [if_true, if_false] = match self.func[cond] {
            Inst::Cmp { cond: test @ (Cond::Eq | Cond::Ne), lhs, rhs }
                if self.trees.is_folded(cond) && self.func.as_const(rhs) == Some(0) =>
            {
                return self.jump_if(lhs, sense == (test == Cond::Ne), target);
            }
            Inst::Cmp { cond: test, lhs, rhs } if self.trees.is_folded(cond) => {
                self.push_all([lhs, rhs]);
                branches(test)
            }
            _ => {
                self.push(cond);
                [BRTRUE, BRFALSE]
            }
        };
        self.body.push(Op::Branch(if sense { if_true } else { if_false }, target));
    }

    /// A 64-bit value is known to be in range.
    fn switch(&mut self, value: Value, cases: &[Case], edges: Edges) {
        let low = cases.first().map_or(0, |case| case.low);
        let mut table = Vec::new();
        for case in cases {
            table.resize(case.low.abs_diff(low) as usize, 0);
            table.resize(case.high.abs_diff(low) as usize + 1, case.edge as usize);
        }
        self.jump_through(value, low, &table, edges, |this| this.take(edges.get(0), false));
    }

    /// A label's address is its number, from 1.
    fn indirect_jump(&mut self, addr: Value, edges: Edges) {
        self.jump_through(addr, 1, &Vec::from_iter(0..edges.len()), edges, |this| _ = this.body.op(LDNULL).op(THROW));
    }

    /// `table` has the number of the edge for each value from `low`.
    fn jump_through(
        &mut self,
        value: Value,
        low: i64,
        table: &[usize],
        edges: Edges,
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.push(value);
        self.body.ops.extend((self.func.ty(value) != Type::I32).then_some(Op::Plain(CONV_I4)));
        self.body.ops.extend([Op::Int(low as i32), Op::Plain(SUB)].into_iter().filter(|_| low != 0));
        let detours: Vec<Option<Label>> =
            edges.iter().map(|edge| (!self.moves(edge).is_empty()).then(|| self.body.new_label())).collect();
        let table = table.iter().map(|&index| detours[index].unwrap_or(self.label(edges.get(index)))).collect();
        self.body.push(Op::Switch(self.body.tables.len() as u32)).tables.push(table);
        otherwise(self);
        for (edge, detour) in edges.iter().zip(detours).filter_map(|(edge, detour)| Some((edge, detour?))) {
            self.body.push(Op::Label(detour));
            self.take(edge, false);
        }
    }

    fn leave(&mut self, result: Option<Value>) {
        self.push_all(result);
        match self.guard {
            Some((guard, waiting)) => {
                self.body.ops.extend(waiting.map(Op::Store).into_iter().chain([Op::Branch(LEAVE, guard.end)]))
            }
            None => _ = self.body.op(RET),
        }
    }

    fn handler(&mut self, landing: Slot) {
        let Some((guard, result)) = self.guard else { return };
        self.frame.push_address(self.body.push(Op::Label(guard.filter)).op(POP), landing, LANDING_SITE.into());
        self.body.op(LDIND_I4).push(Op::Int(0)).op(CGT_UN).op(ENDFILTER);
        self.body.push(Op::Label(guard.handler)).op(POP).push(Op::Branch(LEAVE, Label(1)));
        self.body.push(Op::Label(guard.end)).ops.extend(result.map(Op::Load));
        self.body.op(RET);
    }
}

/// The branches that are taken if a comparison holds, and if it does not. On floats, `.un` means "or unordered".
fn branches(cond: Cond) -> [Opcode; 2] {
    match cond {
        Cond::Eq | Cond::FEq => [BEQ, BNE_UN],
        Cond::Ne | Cond::FNe => [BNE_UN, BEQ],
        Cond::SLt => [BLT, BGE],
        Cond::SLe => [BLE, BGT],
        Cond::SGt => [BGT, BLE],
        Cond::SGe => [BGE, BLT],
        Cond::ULt => [BLT_UN, BGE_UN],
        Cond::ULe => [BLE_UN, BGT_UN],
        Cond::UGt => [BGT_UN, BLE_UN],
        Cond::UGe => [BGE_UN, BLT_UN],
        Cond::FLt => [BLT, BGE_UN],
        Cond::FLe => [BLE, BGT_UN],
        Cond::FGt => [BGT, BLE_UN],
        Cond::FGe => [BGE, BLT_UN],
        Cond::FUnordered => unreachable!("lowering has expanded it"),
    }
}
