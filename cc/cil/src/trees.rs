//! Chooses the values that stay on the evaluation stack.
//!
//! A value with one use, in its own block, is *folded* into that use: it is computed there, as part of a tree. That moves it
//! down past the instructions between, which a load may do only if none of them has an effect, and a call only if none touches
//! memory. Walking each block backwards, and each instruction's operands from the last, keeps the order within a tree too.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Cfg;
use rcc_ir::{Function, Inst, Value};
use smallvec::SmallVec;

/// It bounds the recursion here, in emission and in the runtime's compiler.
const MAX_DEPTH: u32 = 24;

#[derive(Default)]
pub struct Trees {
    uses: Vec<u32>,
    is_folded: Vec<bool>,
    /// The place of each instruction in its block.
    positions: Vec<u32>,
    /// The instructions above the cursor that have effects, and those that also only read. Some may since have been folded.
    effects: Vec<Value>,
    accesses: Vec<Value>,
    keeps_calls_apart: bool,
}

/// The operands that an instruction pushes before it does anything else, in order.
pub fn stacked_operands(func: &Function, value: Value) -> SmallVec<[Value; 8]> {
    let mut operands = SmallVec::new();
    match func[value] {
        Inst::Call { callee, call } => operands.extend(func.calls[call].args.iter().copied().chain([callee])),
        Inst::Jump(edge) => operands.extend_from_slice(&func.edges[edge].args),
        Inst::Select { cond, .. } => operands.push(cond),
        inst => inst.for_each_inline_operand(|operand| operands.push(operand)),
    }
    operands
}

impl Trees {
    /// With `keeps_calls_apart`, each call is a statement, and so has a line of its own.
    pub fn compute(&mut self, func: &Function, cfg: &Cfg, keeps_calls_apart: bool) {
        self.keeps_calls_apart = keeps_calls_apart;
        self.uses.clear();
        self.uses.resize(func.value_count(), 0);
        self.is_folded.clear();
        self.is_folded.resize(func.value_count(), false);
        self.positions.resize(func.value_count(), 0);
        for value in cfg.rpo().iter().flat_map(|&block| func.insts(block)) {
            func.for_each_operand(value, |operand| self.uses[operand.index()] += 1);
        }
        for &block in cfg.rpo().iter().rev() {
            self.effects.clear();
            self.accesses.clear();
            for (value, position) in func.insts(block).zip(0..) {
                self.positions[value.index()] = position;
                self.effects.extend(func[value].has_effects().then_some(value));
                self.accesses.extend((!func[value].is_pure()).then_some(value));
            }
            for value in std::iter::successors(func.last(block), |&value| func.prev(value)) {
                self.effects.pop_if(|last| *last == value);
                self.accesses.pop_if(|last| *last == value);
                if self.is_root(func, value) {
                    self.fold_operands(func, value, 0);
                } else if !self.is_folded(value) {
                    func.for_each_operand(value, |operand| self.uses[operand.index()] -= 1);
                }
            }
        }
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.uses[value.index()] > 0
    }

    pub fn is_folded(&self, value: Value) -> bool {
        self.is_folded[value.index()]
    }

    /// Whether an instruction is a statement, which starts and ends with an empty stack.
    pub fn is_root(&self, func: &Function, value: Value) -> bool {
        !self.is_folded(value) && (self.is_used(value) || func[value].has_effects())
    }

    /// Visits the values that a tree reads from variables.
    pub fn for_each_leaf(&self, func: &Function, value: Value, visit: &mut impl FnMut(Value)) {
        func.for_each_operand(value, |operand| match self.is_folded(operand) {
            true => self.for_each_leaf(func, operand, visit),
            false if func[operand].is_floating() => {}
            false => visit(operand),
        });
    }

    fn fold_operands(&mut self, func: &Function, user: Value, depth: u32) {
        for operand in stacked_operands(func, user).into_iter().rev() {
            if depth < MAX_DEPTH
                && self.uses[operand.index()] == 1
                && func.block_of(operand) == func.block_of(user)
                && self.can_move(func, operand)
            {
                self.is_folded[operand.index()] = true;
                self.fold_operands(func, operand, depth + 1);
            }
        }
    }

    fn can_move(&mut self, func: &Function, value: Value) -> bool {
        let barriers = match func[value] {
            // These two need an empty stack: one by rule, the other because it branches.
            Inst::Param | Inst::Alloca { .. } | Inst::Select { .. } => return false,
            Inst::Call { .. } if self.keeps_calls_apart => return false,
            inst if inst.is_pure() => return true,
            inst if inst.has_effects() => &mut self.accesses,
            _ => &mut self.effects,
        };
        while barriers.pop_if(|last| self.is_folded[last.index()]).is_some() {}
        barriers.last().is_none_or(|last| self.positions[last.index()] <= self.positions[value.index()])
    }
}
