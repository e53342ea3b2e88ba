//! Turns the parts of slots that are only loaded and stored into SSA values.
//!
//! Accesses that overlap form one variable; a narrower access takes or sets its bits. Block
//! parameters go at the iterated dominance frontier of the stores (Cytron et al.), but only where the
//! variable is live. One walk of the dominator tree then replaces each load by the value in force.
//!
//! Thousands of variables that live through thousands of blocks would need a quadratic number of parameters, so those
//! that an allowance does not cover stay in memory.

use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Block, Builder, Function, Home, Inst, Slot, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::scalarize::slot_offset;
use crate::pipeline::{Change, Context, Flow};

/// The allowance is a number of edges on which a variable is live: so many for each edge of the function, and some more.
const LIVE_ALLOWANCE: usize = 48;
const BASE_ALLOWANCE: usize = 300_000;
/// What a variable may use for each of its accesses when nothing else is left.
const OWN_ALLOWANCE: usize = 16;

#[derive(Clone, Copy)]
struct Reference {
    slot: Slot,
    offset: i64,
    ty: Type,
    /// Its place among all references, in the order of the function.
    position: u32,
    inst: Value,
}

#[derive(Clone, Copy)]
struct Variable {
    offset: i64,
    size: u32,
    /// The type of its value. If it is narrower, the other bits are junk.
    ty: Type,
}

struct Promotion {
    variables: Vec<Variable>,
    /// For each load and store, one more than the index of its variable, or 0.
    variable_of: Vec<u32>,
    /// For each block, the variables that it gets as new parameters.
    params: Vec<SmallVec<[(u32, Value); 2]>>,
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let mut references = collect_references(func);
    if references.is_empty() {
        return Change::Nothing;
    }
    references.sort_unstable_by_key(|reference| (reference.slot, reference.offset));
    let mut promotion = Promotion {
        variables: Vec::new(),
        variable_of: vec![0; func.value_count()],
        params: vec![SmallVec::new(); func.blocks.len()],
    };
    let mut placer = Placer::new(func, cx.flow);
    let mut rest = &mut references[..];
    while let Some(&first) = rest.first() {
        let (mut len, mut end) = (0, first.offset + 1);
        while let Some(next) = rest.get(len).filter(|next| next.slot == first.slot && next.offset < end) {
            (len, end) = (len + 1, end.max(next.offset + i64::from(next.ty.size())));
        }
        let group;
        (group, rest) = rest.split_at_mut(len);
        let Some(variable) = variable_for(group, (end - first.offset) as u32) else { continue };
        group.sort_unstable_by_key(|reference| reference.position);
        let Some(joins) = placer.joins(func, cx.flow, group, variable) else { continue };
        promotion.variables.push(variable);
        group
            .iter()
            .for_each(|reference| promotion.variable_of[reference.inst.index()] = promotion.variables.len() as u32);
        if func.debug.is_on() {
            let only_value = only_value(func, group).filter(|_| joins.is_empty());
            func.debug.vacate(first.slot, only_value.map_or(Home::Lost, Home::Value));
        }
        for &block in joins {
            promotion.params[block.index()]
                .push((promotion.variables.len() as u32 - 1, func.add_param(block, variable.ty)));
        }
    }
    if promotion.variables.is_empty() {
        return Change::Nothing;
    }
    promotion.rename(func, cx.flow);
    Change::Instructions
}

/// The accesses of the slots whose address is used in no other way.
fn collect_references(func: &Function) -> Vec<Reference> {
    let (mut references, mut is_pinned) = (Vec::new(), vec![false; func.slots.len()]);
    for inst in func.order.iter().filter(|_| !func.slots.is_empty()).flat_map(|&block| func.insts(block)) {
        let mut pin = |operand: Value| {
            slot_offset(func, operand, 0).into_iter().for_each(|(slot, _)| is_pinned[slot.index()] = true)
        };
        match func[inst] {
            Inst::Load { addr, offset, access } | Inst::Store { addr, offset, access, .. } if !access.is_volatile() => {
                if let Inst::Store { value, .. } = func[inst] {
                    pin(value);
                }
                match slot_offset(func, addr, offset) {
                    Some((slot, offset))
                        if offset >= 0 && offset as u64 + u64::from(access.ty.size()) <= func.slots[slot].size =>
                    {
                        references.push(Reference {
                            slot,
                            offset,
                            ty: access.ty,
                            position: references.len() as u32,
                            inst,
                        });
                    }
                    _ => pin(addr),
                }
            }
            _ => func.for_each_operand(inst, pin),
        }
    }
    references.retain(|reference| !is_pinned[reference.slot.index()]);
    references
}

/// What is stored in a slot that fits a register, if it is written only once, and whole.
fn only_value(func: &Function, group: &[Reference]) -> Option<Value> {
    let mut stores = group.iter().filter_map(|reference| match func[reference.inst] {
        Inst::Store { value, .. } => Some((reference, value)),
        _ => None,
    });
    let (store, value) = stores.next()?;
    let size = func.slots[store.slot].size;
    (stores.next().is_none() && size <= 8 && u64::from(store.ty.size()) == size).then_some(value)
}

fn variable_for(group: &[Reference], size: u32) -> Option<Variable> {
    let (offset, ty) = (group[0].offset, group[0].ty);
    if group.iter().all(|reference| reference.ty.size() == size) {
        let is_mixed = group.iter().any(|reference| reference.ty != ty);
        return (!(is_mixed && size == 16)).then_some(Variable { offset, size, ty: ty.widened() });
    }
    (size <= 8).then_some(Variable { offset, size, ty: if size <= 4 { Type::I32 } else { Type::I64 } })
}

/// Finds where variables need parameters. A mark is set if it is the current variable's number.
#[derive(Default)]
struct Placer {
    allowance: usize,
    marks: Vec<Marks>,
    number: u32,
    defining: Vec<Block>,
    live: Vec<Block>,
    joins: Vec<Block>,
    /// The places in reverse postorder of the definitions whose frontiers are yet to be found.
    roots: BinaryHeap<u32>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    defines: u32,
    live_in: u32,
    joined: u32,
    reached: u32,
}

impl Placer {
    fn new(func: &Function, flow: &Flow) -> Placer {
        let (mut edges, mut args) = (0, 0);
        for &block in flow.cfg.rpo() {
            edges += flow.cfg.preds(block).len();
            args += flow.cfg.preds(block).len() * func.blocks[block].params.len();
        }
        Placer { allowance: (BASE_ALLOWANCE + LIVE_ALLOWANCE * edges).saturating_sub(args), ..Placer::default() }
    }

    /// `None` if the variable lives too widely.
    fn joins(
        &mut self,
        func: &Function,
        flow: &Flow,
        references: &[Reference],
        variable: Variable,
    ) -> Option<&[Block]> {
        self.number += 1;
        self.marks.resize(func.blocks.len(), Marks::default());
        self.defining.clear();
        self.joins.clear();
        for reference in references {
            let block = func.block_of(reference.inst).expect("the access is in a block");
            let (marks, is_store) =
                (&mut self.marks[block.index()], matches!(func[reference.inst], Inst::Store { .. }));
            let reads = !is_store || reference.ty.size() < variable.size;
            if reads
                && marks.defines != self.number
                && std::mem::replace(&mut marks.live_in, self.number) != self.number
            {
                self.live.push(block);
            }
            if is_store && std::mem::replace(&mut marks.defines, self.number) != self.number {
                self.defining.push(block);
            }
        }
        if let [only] = self.defining[..]
            && self.live.iter().all(|&block| block != only && flow.dominators.dominates(only, block))
        {
            self.live.clear();
        }
        if self.live.is_empty() {
            return Some(&[]);
        }
        self.allowance += OWN_ALLOWANCE * references.len();
        while let Some(block) = self.live.pop() {
            let Some(left) = self.allowance.checked_sub(flow.cfg.preds(block).len()) else {
                self.live.clear();
                return None;
            };
            self.allowance = left;
            for pred in flow.cfg.preds(block) {
                let marks = &mut self.marks[pred.block.index()];
                if marks.defines != self.number && std::mem::replace(&mut marks.live_in, self.number) != self.number {
                    self.live.push(pred.block);
                }
            }
        }
        self.find_joins(func, flow);
        Some(&self.joins)
    }

    /// Follows each definition, innermost first, through the blocks where it is live, to those that it does not dominate.
    /// No block is passed twice (Sreedhar and Gao).
    fn find_joins(&mut self, func: &Function, flow: &Flow) {
        let Placer { marks, number, defining, live: pending, joins, roots, .. } = self;
        roots.extend(defining.iter().map(|&block| flow.cfg.rpo_index(block) as u32));
        while let Some(root) = roots.pop().map(|index| flow.cfg.rpo()[index as usize]) {
            pending.push(root);
            while let Some(block) = pending.pop() {
                for next in func.successors(block) {
                    let marks = &mut marks[next.index()];
                    if marks.live_in != *number || marks.joined == *number {
                        continue;
                    }
                    let is_new = std::mem::replace(&mut marks.reached, *number) != *number && marks.defines != *number;
                    if next != root && flow.dominators.dominates(root, next) {
                        pending.extend(is_new.then_some(next));
                    } else {
                        marks.joined = *number;
                        joins.push(next);
                        roots.extend(is_new.then(|| flow.cfg.rpo_index(next) as u32));
                    }
                }
            }
        }
    }
}

impl Promotion {
    fn rename(&self, func: &mut Function, flow: &Flow) {
        let mut current: Vec<Option<Value>> = vec![None; self.variables.len()];
        // Each assignment with its block, and what it replaced.
        let mut undo: Vec<(Block, u32, Option<Value>)> = Vec::new();
        for &block in flow.dominators.preorder() {
            while let Some((_, variable, old)) = undo.pop_if(|entry| !flow.dominators.dominates(entry.0, block)) {
                current[variable as usize] = old;
            }
            for &(variable, param) in &self.params[block.index()] {
                undo.push((block, variable, current[variable as usize].replace(param)));
            }
            let mut cursor = func.first(block);
            while let Some(inst) = cursor {
                cursor = func.next(inst);
                let Some(index) = self.variable_of.get(inst.index()).and_then(|number| number.checked_sub(1)) else {
                    continue;
                };
                if let Some(assigned) =
                    rewrite_access(func, inst, self.variables[index as usize], current[index as usize])
                {
                    undo.push((block, index, current[index as usize].replace(assigned)));
                }
            }
            for edge in func.out_edges(block).iter() {
                for &(variable, param) in &self.params[func.edges[edge].target.index()] {
                    let ty = func.ty(param);
                    let value = current[variable as usize].unwrap_or_else(|| Builder::new(func).undef(ty));
                    func.edges[edge].args.push(value);
                }
            }
        }
    }
}

/// Replaces a load or store. Gives the variable's new value, for a store.
fn rewrite_access(func: &mut Function, inst: Value, variable: Variable, old: Option<Value>) -> Option<Value> {
    let (Inst::Load { addr, offset, access } | Inst::Store { addr, offset, access, .. }) = func[inst] else {
        unreachable!("not an access")
    };
    let shift = (slot_offset(func, addr, offset).expect("it is a slot's").1 - variable.offset) * 8;
    let is_whole = access.ty.size() == variable.size;
    let mut builder = Builder::before(func, inst);
    if let Inst::Store { value, .. } = builder.func[inst] {
        let mut new = reinterpret(&mut builder, variable.ty, value);
        if !is_whole {
            let mask = access.ty.unsigned(-1) as i64;
            let bits = builder.binary_imm(BinaryOp::And, new, mask);
            new = builder.binary_imm(BinaryOp::Shl, bits, shift);
            if let Some(old) = old {
                let kept = builder.binary_imm(BinaryOp::And, old, !(mask << shift));
                new = builder.binary(BinaryOp::Or, kept, new);
            }
        }
        func.remove(inst);
        return Some(new);
    }
    let whole = old.unwrap_or_else(|| builder.undef(variable.ty));
    let part = if shift == 0 { whole } else { builder.binary_imm(BinaryOp::LShr, whole, shift) };
    let part = reinterpret(&mut builder, access.ty.widened(), part);
    let loaded = builder.extend_narrow(access.ty, part);
    func.replace(inst, loaded);
    None
}

/// The low bits of a value as another type, padded with zeros.
fn reinterpret(builder: &mut Builder, ty: Type, mut value: Value) -> Value {
    let from = builder.func.ty(value);
    let cast = |builder: &mut Builder, ty: Type, value: Value| {
        if builder.func.ty(value) == ty { value } else { builder.convert(UnaryOp::Bitcast, ty, value) }
    };
    if from.size() != ty.size() {
        let [given, wanted] =
            [from, ty].map(|ty| Type::int_of_size(ty.size()).expect("a value has the size of an integer"));
        value = cast(builder, given, value);
        value = builder.convert(if from.size() < ty.size() { UnaryOp::Zext } else { UnaryOp::Trunc }, wanted, value);
    }
    cast(builder, ty, value)
}
