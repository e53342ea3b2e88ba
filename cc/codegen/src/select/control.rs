//! Selects calls, the entry and terminators. An ISA supplies only the instructions themselves.

use cranelift_entity::EntityRef;
use rcc_asm::{Inst as Asm, Reg};
use rcc_ir::{CallFlags, CallId, Edge, Inst, Type, Value};

use super::Selector;
use crate::isa::{Isa, Select};
use crate::machine::{Kind, MInst, Operand, Role};

impl<I: Select> Selector<'_, I> {
    /// Emits a conditional branch, without its target.
    #[inline]
    pub fn branch(&mut self, asm: Asm, operands: &[Operand], edge: Edge) {
        self.emit_kind(Kind::Branch(edge), asm, operands);
    }

    #[inline]
    pub fn jump(&mut self, edge: Edge) {
        self.emit_kind(Kind::Jump(edge), Asm::new(0), &[]);
    }

    /// Emits a jump through a register.
    pub fn dispatch(&mut self, asm: Asm, operands: &[Operand]) {
        self.emit_kind(Kind::Dispatch, asm, operands);
    }

    /// Emits an instruction that calls a function, as for thread-local storage.
    pub fn emit_call(&mut self, asm: Asm, operands: &[Operand]) -> &mut MInst {
        self.machine.has_calls = true;
        let inst = self.emit(asm, operands);
        inst.is_call = true;
        inst
    }

    /// The `Output`s of the current instruction that are wanted, with their indices.
    pub(super) fn wanted_outputs(&self) -> impl Iterator<Item = (usize, Value)> {
        let following = std::iter::successors(self.func.next(self.current), |&value| self.func.next(value));
        let outputs = following.map_while(|value| match self.func[value] {
            Inst::Output { index, .. } => Some((index as usize, value)),
            _ => None,
        });
        outputs.filter(|&(_, value)| self.is_wanted(value))
    }
}

impl<I: Isa> Selector<'_, I> {
    pub(super) fn receive_params(&mut self) {
        let first = self.machine.operands.len();
        for (&param, &reg) in self.func.blocks[self.block].params.iter().zip(&self.lowered.param_regs) {
            self.receive(param, reg);
        }
        self.finish_inst(Kind::Nothing, Asm::new(0), first);
    }

    #[inline]
    fn receive(&mut self, value: Value, reg: Reg) {
        if self.is_wanted(value) {
            let vreg = self.result(value);
            self.push_operand(Operand::fixed(Role::Write, reg, vreg));
        }
    }

    #[inline]
    fn send(&mut self, values: &[Value], regs: &[Reg]) {
        for (&value, &reg) in values.iter().zip(regs) {
            let vreg = self.source(value);
            self.push_operand(Operand::fixed(Role::Read, reg, vreg));
        }
    }

    pub(super) fn call(&mut self, callee: Value, call: CallId, tail: bool) {
        self.buffers.constants.forget_nearby();
        let (asm, target) = match self.func[callee] {
            Inst::SymbolAddr { symbol, offset: 0, reach } => (I::direct_call(self.options, symbol, reach, tail), None),
            _ => {
                let (asm, field) = I::indirect_call(tail);
                let target = Operand::read(field, self.reg(callee));
                (
                    asm,
                    Some(if tail {
                        Operand { fixed: true, reg: I::REGISTERS.tail_call_target, ..target }
                    } else {
                        target
                    }),
                )
            }
        };
        let first = self.machine.operands.len();
        let (arg_regs, result_regs) = self.lowered.call_regs(call);
        target.into_iter().for_each(|target| self.push_operand(target));
        self.send(&self.func.calls[call].args, arg_regs);
        if tail {
            self.finish_inst(Kind::TailCall, asm, first);
            return;
        }
        if self.func.ty(self.current) != Type::Void {
            self.receive(self.current, result_regs[0]);
        } else if !result_regs.is_empty() {
            for (index, output) in self.wanted_outputs().collect::<Vec<_>>() {
                self.receive(output, result_regs[index]);
            }
        }
        self.machine.has_calls = true;
        self.finish_inst(Kind::Plain, asm, first).is_call = true;
    }

    pub(super) fn terminator(&mut self) {
        let (func, inst) = (self.func, self.func[self.current]);
        inst.edges().iter().for_each(|edge| self.pass_arguments(edge));
        match inst {
            Inst::Jump(edge) => self.jump(edge),
            Inst::Branch { cond, edges, .. } => I::branch(self, cond, edges.get(0), edges.get(1)),
            Inst::Switch { value, .. } => {
                let table = self.stream.new_label();
                self.machine.tables.push((table, self.current));
                I::table_jump(self, table, value);
            }
            Inst::IndirectJump { addr, .. } => {
                let ((asm, field), target) = (I::indirect_call(true), self.reg(addr));
                self.dispatch(asm, &[Operand::read(field, target)]);
            }
            Inst::Return(result) => self.ret(result),
            _ => {
                let follows_call = func.prev(self.current).is_some_and(|prev| matches!(func[prev], Inst::Call { .. }));
                if inst == Inst::Trap || !follows_call {
                    self.emit(I::trap(), &[]);
                }
                self.emit_kind(Kind::Unreachable, Asm::new(0), &[]);
            }
        }
    }

    #[inline]
    fn pass_arguments(&mut self, edge: Edge) {
        let data = &self.func.edges[edge];
        let start = self.machine.edge_args.len() as u32;
        for (&param, &arg) in self.func.blocks[data.target].params.iter().zip(&data.args) {
            if self.uses(param) > 0 {
                let (to, from) = (self.result(param), self.source(arg));
                self.machine.vregs[to].global = true;
                let source = &mut self.machine.vregs[from];
                source.reads += 1;
                source.global |= source.block != self.block;
                self.machine.edge_args.push((to, from));
            }
        }
        self.machine.edges[edge.index()].args = start..self.machine.edge_args.len() as u32;
    }

    fn ret(&mut self, result: Option<Value>) {
        let func = self.func;
        if let Some(prev) = func.prev(self.current)
            && let Inst::Call { callee, call } = func[prev]
            && func.calls[call].flags.contains(CallFlags::MAY_TAIL_CALL)
            && result.is_none_or(|result| result == prev)
        {
            (self.current, self.loc) = (prev, func.loc_of(prev));
            return self.call(callee, call, true);
        }
        let first = self.machine.operands.len();
        match result.map(|result| func[result]) {
            Some(Inst::Tuple(list)) => self.send(&func.lists[list], &self.lowered.result_regs),
            _ => self.send(result.as_slice(), &self.lowered.result_regs),
        }
        self.finish_inst(Kind::Return, I::ret(), first);
    }
}
