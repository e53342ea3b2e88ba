//! Copies blocks, within a function or from another.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use rcc_ir::analysis::Cfg;
use rcc_ir::{
    AbiType, Block, Edges, Function, Home, Inst, Loc, Scope, ScopeData, Signature, Slot, Value, Values, Variable,
};

/// Remembers what each value and block became. What was not copied stands for itself.
#[derive(Default)]
pub struct Copier {
    values: SecondaryMap<Value, PackedOption<Value>>,
    blocks: SecondaryMap<Block, PackedOption<Block>>,
    slots: SecondaryMap<Slot, PackedOption<Slot>>,
    scopes: SecondaryMap<Scope, Option<Scope>>,
    /// The call that the copy of another function replaces.
    call: Option<Loc>,
}

impl Copier {
    pub fn inlining_at(call: Loc) -> Copier {
        Copier { call: Some(call), ..Copier::default() }
    }

    pub fn value(&self, original: Value) -> Value {
        self.values[original].expand().unwrap_or(original)
    }

    pub fn block(&self, original: Block) -> Block {
        self.blocks[original].expand().unwrap_or(original)
    }

    /// Makes the blocks and their values stand for themselves again.
    pub fn forget(&mut self, func: &Function, blocks: &[Block]) {
        for &block in blocks {
            self.blocks[block] = None.into();
            func.blocks[block]
                .params
                .iter()
                .copied()
                .chain(func.insts(block))
                .for_each(|value| self.values[value] = None.into());
        }
    }

    /// Copies `blocks` of `source`, or else of `func` itself, to the end of `func`. Each block must
    /// come after those that dominate it. Edges between them lead to the copies.
    pub fn copy_blocks(&mut self, func: &mut Function, source: Option<&Function>, blocks: &[Block]) {
        let first_layout = func.layouts.len();
        func.layouts.extend(source.iter().flat_map(|source| source.layouts.values().cloned()));
        let first_layout = if source.is_some() { first_layout } else { 0 };
        for &block in blocks {
            let copy = func.add_block();
            func.order.push(copy);
            self.blocks[block] = copy.into();
            for index in 0..source.unwrap_or(func).blocks[block].params.len() {
                let param = source.unwrap_or(func).blocks[block].params[index];
                self.values[param] = func.add_param(copy, source.unwrap_or(func).ty(param)).into();
            }
        }
        for &block in blocks {
            let mut cursor = source.unwrap_or(func).first(block);
            while let Some(value) = cursor {
                let inst = self.copy_inst(func, source, value, first_layout);
                let from = source.unwrap_or(func);
                cursor = from.next(value);
                let (ty, mut loc) = (from.ty(value), from.loc_of(value));
                match (source, self.call) {
                    // A function that another file has lent has no places here.
                    (Some(source), Some(call)) if source.debug.is_on() != func.debug.is_on() => loc = call,
                    (Some(source), _) if source.debug.is_on() => loc.scope = self.scope(func, source, loc.scope),
                    _ => {}
                }
                let copy = func.add(inst, ty, loc);
                func.insert(copy, self.block(block), None);
                self.values[value] = copy.into();
            }
        }
        match source {
            Some(source) => self.copy_variables(func, source),
            None => self.lose_duplicated_variables(func),
        }
    }

    /// A scope of another function is copied when it is first used, after those around it.
    fn scope(&mut self, func: &mut Function, source: &Function, scope: Scope) -> Scope {
        if let Some(known) = self.scopes[scope] {
            return known;
        }
        let outer = |&scope: &Scope| (scope != Scope::OUTERMOST).then(|| source.debug.scopes[scope].parent);
        let missing: Vec<Scope> =
            std::iter::successors(Some(scope), outer).take_while(|&scope| self.scopes[scope].is_none()).collect();
        let call = self.call.unwrap_or_default();
        for scope in missing.into_iter().rev() {
            let data = source.debug.scopes[scope];
            let copy = match self.scopes[data.parent] {
                Some(parent) => ScopeData { parent, ..data },
                None => ScopeData { parent: call.scope, call: call.source, ..data },
            };
            self.scopes[scope] = Some(func.debug.scopes.push(copy));
        }
        self.scopes[scope].expect("it has just been copied")
    }

    fn copy_variables(&mut self, func: &mut Function, source: &Function) {
        for variable in &source.debug.variables {
            let home = match variable.home {
                Home::Slot(slot) => self.slots[slot].map(Home::Slot),
                Home::Value(value) => {
                    let value = source.resolve(value);
                    source.as_const(value).map(Home::Constant).or(self.values[value].map(Home::Value))
                }
                Home::Constant(_) => Some(variable.home),
                Home::Lost => None,
            };
            if let (Some(scope), Some(home)) = (self.scopes[variable.scope], home) {
                func.debug.add(Variable { scope, home, ..*variable });
            }
        }
    }

    /// A variable whose one assignment has become two has no one value.
    fn lose_duplicated_variables(&self, func: &mut Function) {
        for index in 0..func.debug.variables.len() {
            if matches!(func.debug.variables[index].home, Home::Value(value) if self.values[func.resolve(value)].is_some())
            {
                func.debug.variables[index].home = Home::Lost;
            }
        }
    }

    fn copy_inst(&mut self, func: &mut Function, source: Option<&Function>, value: Value, first_layout: usize) -> Inst {
        let mut inst = source.unwrap_or(func)[value];
        let old_edges = inst.edges();
        let new_edges = Edges::new(func.edges.next_key(), old_edges.len());
        for edge in old_edges.iter() {
            let mut data = source.unwrap_or(func).edges[edge].clone();
            data.target = self.block(data.target);
            self.map_all(func, source, &mut data.args);
            func.edges.push(data);
        }
        inst.for_each_inline_operand_mut(|operand| *operand = self.operand(func, source, *operand));
        match &mut inst {
            Inst::Jump(edge) => *edge = new_edges.get(0),
            Inst::Branch { edges, .. } | Inst::IndirectJump { edges, .. } => *edges = new_edges,
            Inst::Switch { cases, edges, .. } => {
                let copied = source.unwrap_or(func).switches[*cases].clone();
                (*cases, *edges) = (func.switches.push(copied), new_edges);
            }
            Inst::Call { call, .. } => {
                let mut copied = source.unwrap_or(func).calls[*call].clone();
                self.map_all(func, source, &mut copied.args);
                shift_layouts(&mut copied.signature, first_layout);
                *call = func.calls.push(copied);
            }
            Inst::Asm(asm) => {
                let mut copied = source.unwrap_or(func).asms[*asm].clone();
                for operand in copied.operands.iter_mut().filter_map(|operand| operand.binding.value_mut()) {
                    *operand = self.operand(func, source, *operand);
                }
                *asm = func.asms.push(copied);
            }
            Inst::VaArg { ty, .. } => shift_layout(ty, first_layout),
            _ => {}
        }
        inst
    }

    fn map_all(&mut self, func: &mut Function, source: Option<&Function>, values: &mut Values) {
        values.iter_mut().for_each(|value| *value = self.operand(func, source, *value));
    }

    /// A floating value of another function is copied when it is first used.
    #[inline]
    fn operand(&mut self, func: &mut Function, source: Option<&Function>, value: Value) -> Value {
        let (Some(source), None) = (source, self.values[value].expand()) else { return self.value(value) };
        let mut inst = source[value];
        match &mut inst {
            Inst::WideConst(id) => *id = func.wide_consts.push(source.wide_consts[*id]),
            Inst::SlotAddr { slot, .. } => {
                let copy = self.slots[*slot].expand().unwrap_or_else(|| func.slots.push(source.slots[*slot]));
                self.slots[std::mem::replace(slot, copy)] = copy.into();
            }
            _ => debug_assert!(inst.is_floating()),
        }
        let copy = func.add(inst, source.ty(value), Loc::default());
        self.values[value] = copy.into();
        copy
    }
}

fn shift_layout(ty: &mut AbiType, by: usize) {
    if let AbiType::Aggregate(layout) = ty {
        *layout = rcc_ir::LayoutId::new(layout.index() + by);
    }
}

fn shift_layouts(signature: &mut Signature, by: usize) {
    signature.params.iter_mut().chain([&mut signature.result]).for_each(|ty| shift_layout(ty, by));
}

/// The function without its dead values, blocks and slots, in reverse postorder.
pub fn compact(source: &Function, cfg: &Cfg) -> Function {
    let mut func = source.empty_copy();
    func.debug.braces = source.debug.braces;
    let mut copier = Copier::default();
    copier.values.resize(source.value_count());
    copier.copy_blocks(&mut func, Some(source), cfg.rpo());
    func
}
