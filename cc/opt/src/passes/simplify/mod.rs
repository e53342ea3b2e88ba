//! Simplifies every instruction once, in dominator order, so that its operands are already simple.
//!
//! An instruction is folded, rewritten by the rules of `algebra` and `compare` until none applies,
//! and then looked up among those that dominate it (value numbering). The rules draw on `bits`, on
//! the `conditions` of the branches that lead here, and on what `memory` is known to hold.

mod algebra;
mod bits;
mod builtins;
mod compare;
mod conditions;
mod conversions;
mod memory;

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use rcc_ir::{BinaryOp, Block, Cond, Function, Inst, Loc, Type, UnaryOp, Value};

use self::bits::Bits;
pub use self::conditions::{Range, implied_by_edge};
use crate::fold;
use crate::pipeline::{Change, Context};

/// The rules are meant to make progress; this only keeps a mistake from being a hang.
const MAX_REWRITES: usize = 12;

/// What a rule turns an instruction into.
enum Rewrite {
    Value(Value),
    /// Another instruction of the same type, in its place.
    Inst(Inst),
}

#[derive(Clone, Copy, Default)]
struct Info {
    /// Rough: it only guides whether a rewrite pays.
    uses: u32,
    bits: Bits,
    /// For a floating value, the one that stands for all equal to it.
    canonical: Option<Value>,
}

struct Simplifier<'a> {
    func: &'a mut Function,
    cx: &'a Context<'a>,
    infos: Vec<Info>,
    numbers: HashMap<(Inst, Type), Value>,
    conditions: conditions::Conditions,
    /// The calls so far whose result depends only on their arguments.
    const_calls: Vec<Value>,
    memory: memory::Memory<'a>,
    block: Block,
    /// New instructions go ahead of this one.
    current: Value,
    change: Change,
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let infos = crate::edit::count_uses(func).into_iter().map(|uses| Info { uses, ..Info::default() }).collect();
    let mut simplifier = Simplifier {
        infos,
        numbers: HashMap::with_capacity(func.value_count() / 3),
        conditions: conditions::Conditions::default(),
        const_calls: Vec::new(),
        memory: memory::Memory::new(func, cx),
        block: func.entry(),
        current: func.terminator(func.entry()),
        change: Change::Nothing,
        func,
        cx,
    };
    // Branches become jumps only at the end, so that the analyses hold throughout.
    let decided: Vec<(Value, Inst)> =
        cx.flow.dominators.preorder().iter().filter_map(|&block| simplifier.visit_block(block)).collect();
    let change = simplifier.change.max(Change::Edges.when(!decided.is_empty()));
    decided.into_iter().for_each(|(terminator, jump)| func[terminator] = jump);
    // A value is replaced before any of its uses is visited.
    func.assume_resolved();
    change
}

impl Simplifier<'_> {
    /// Gives the block's terminator with the jump that it comes to, if it is decided.
    fn visit_block(&mut self, block: Block) -> Option<(Value, Inst)> {
        self.block = block;
        self.learn_from_entry();
        self.enter_memory();
        for index in 0..self.func.blocks[block].params.len() {
            let bits = self.param_bits(index);
            self.info(self.func.blocks[block].params[index]).bits = bits;
        }
        let mut value = self.func.first(block).expect("a block has a terminator");
        while let Some(next) = self.func.next(value) {
            self.visit(value);
            value = next;
        }
        self.current = value;
        self.canonicalize_operands(value);
        self.leave_memory();
        self.terminator(value).map(|edge| (value, Inst::Jump(edge)))
    }

    /// Gives what stands for the value afterwards.
    fn visit(&mut self, value: Value) -> Value {
        let outer = std::mem::replace(&mut self.current, value);
        let ty = self.func.ty(value);
        let mut replacement = None;
        for _ in 0..MAX_REWRITES {
            self.canonicalize_operands(value);
            match self.rewrite(self.func[value], ty) {
                Some(Rewrite::Inst(inst)) => (self.func[value], self.change) = (inst, Change::Instructions),
                Some(Rewrite::Value(other)) => {
                    replacement = Some(other);
                    break;
                }
                None => break,
            }
        }
        let replacement = replacement.or_else(|| self.number(value));
        self.current = outer;
        let Some(replacement) = replacement else { return value };
        // The replacement gains the uses, but loses one if it was an operand.
        let mut gained = self.info(value).uses;
        self.func[value]
            .for_each_inline_operand(|operand| gained = gained.saturating_sub(u32::from(operand == replacement)));
        let is_new = replacement > value && self.info(replacement).uses == 1;
        self.info(replacement).uses += gained.saturating_sub(u32::from(is_new));
        self.func.replace(value, replacement);
        self.change = Change::Instructions;
        replacement
    }

    #[inline]
    fn rewrite(&mut self, inst: Inst, ty: Type) -> Option<Rewrite> {
        let is_inexact = || ty.is_float() && self.cx.options.rounding_math;
        if let Some(bits) =
            fold::evaluate(self.func, inst, ty, |operand| self.func.as_const(operand)).filter(|_| !is_inexact())
        {
            return Some(self.constant(ty, bits).into());
        }
        if let Some(bits) = (ty.size() == 16).then(|| fold::evaluate_wide(self.func, inst, ty)).flatten() {
            let wide = self.func.wide_consts.push(bits);
            return Some(self.floating(Inst::WideConst(wide), ty).into());
        }
        match inst {
            Inst::Binary { op, lhs, rhs, no_wrap } => self.binary_rules(op, lhs, rhs, no_wrap, ty),
            Inst::Unary { op, arg } => self.unary_rules(op, arg, ty),
            Inst::Cmp { cond, lhs, rhs } => self.compare_rules(cond, lhs, rhs),
            Inst::Select { cond, if_true, if_false } => self.select_rules(cond, if_true, if_false, ty),
            Inst::ObjectSize(pointer) => self.object_size(pointer),
            Inst::IsConstant(arg) => {
                let is_constant = matches!(self.func[arg], Inst::Const(_) | Inst::WideConst(_));
                (is_constant || self.cx.is_late).then(|| self.constant(ty, is_constant.into()).into())
            }
            Inst::Load { addr, offset, access } => self.load(addr, offset, access),
            Inst::Store { addr, offset, value, access } => self.store(addr, offset, value, access),
            Inst::Call { callee, call } => self
                .builtin_call(callee, call, ty)
                .or_else(|| self.repeated_call(callee, call))
                .or_else(|| self.note_effects()),
            Inst::MemCopy { .. } | Inst::MemSet { .. } => self.block_operation(inst).or_else(|| self.note_effects()),
            _ if inst.has_effects() => self.note_effects(),
            _ => None,
        }
    }

    /// Finds an equal instruction that dominates this one, or else records this one and its bits.
    fn number(&mut self, value: Value) -> Option<Value> {
        let (mut key, ty) = (self.func[value], self.func.ty(value));
        let bits = self.compute_bits(value);
        if let Some(constant) = bits.as_constant(ty).filter(|_| key.is_pure()) {
            return Some(self.constant(ty, constant));
        }
        self.info(value).bits = bits;
        if !key.is_pure() || self.cx.options.rounding_math && crate::edit::is_float_arithmetic(self.func, value) {
            return None;
        }
        let mut wraps = false;
        if let Inst::Binary { op, lhs, rhs, no_wrap } = &mut key {
            wraps = !std::mem::take(no_wrap);
            if op.is_commutative() && lhs > rhs {
                std::mem::swap(lhs, rhs);
            }
        }
        let mut entry = match self.numbers.entry((key, ty)) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => {
                entry.insert(value);
                return None;
            }
        };
        let earlier = *entry.get();
        if !self.func.block_of(earlier).is_some_and(|home| self.cx.flow.dominators.dominates(home, self.block)) {
            entry.insert(value);
            return None;
        }
        if let (true, Inst::Binary { no_wrap: no_wrap @ true, .. }) = (wraps, &mut self.func[earlier]) {
            *no_wrap = false;
            self.info(earlier).bits = bits;
        }
        Some(earlier)
    }

    #[inline]
    fn canonicalize_operands(&mut self, value: Value) {
        let Simplifier { func, infos, numbers, .. } = self;
        infos.resize(func.value_count(), Info::default());
        func.map_operands(value, |func, operand| {
            let operand = func.resolve(operand);
            if !func[operand].is_floating() {
                return operand;
            }
            *infos[operand.index()]
                .canonical
                .get_or_insert_with(|| *numbers.entry((func[operand], func.ty(operand))).or_insert(operand))
        });
    }

    #[inline]
    fn info(&mut self, value: Value) -> &mut Info {
        if self.infos.len() <= value.index() {
            self.infos.resize(self.func.value_count(), Info::default());
        }
        &mut self.infos[value.index()]
    }

    /// The instruction of a value that has no other use, so that rewriting it away gains.
    #[inline]
    fn sole(&self, value: Value) -> Option<Inst> {
        self.infos.get(value.index()).is_none_or(|info| info.uses <= 1).then(|| self.func[value])
    }

    /// The operand and constant of an operation `op` with a constant, and whether it cannot wrap.
    #[inline]
    fn with_constant(&self, value: Value, wanted: BinaryOp) -> Option<(Value, i64, bool)> {
        match self.func[value] {
            Inst::Binary { op, lhs, rhs, no_wrap } if op == wanted => Some((lhs, self.func.as_const(rhs)?, no_wrap)),
            _ => None,
        }
    }
}

/// Making values. Each is simplified in turn, so the result may be any value.
impl Simplifier<'_> {
    fn floating(&mut self, inst: Inst, ty: Type) -> Value {
        *self.numbers.entry((inst, ty)).or_insert_with(|| self.func.add(inst, ty, Loc::default()))
    }

    fn constant(&mut self, ty: Type, bits: i64) -> Value {
        self.floating(Inst::Const(ty.wrap(bits)), ty.widened())
    }

    fn make(&mut self, inst: Inst, ty: Type) -> Value {
        let value = self.func.add(inst, ty, self.func.loc_of(self.current));
        self.func.insert(value, self.block, Some(self.current));
        self.info(value).uses = 1;
        self.change = Change::Instructions;
        self.visit(value)
    }

    fn make_unary(&mut self, op: UnaryOp, ty: Type, arg: Value) -> Value {
        self.make(Inst::Unary { op, arg }, ty)
    }

    fn make_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.make(binary(op, lhs, rhs), self.func.ty(lhs))
    }

    fn make_binary_imm(&mut self, op: BinaryOp, lhs: Value, rhs: i64) -> Value {
        let inst = self.binary_imm(op, lhs, rhs, false);
        self.make(inst, self.func.ty(lhs))
    }

    fn binary_imm(&mut self, op: BinaryOp, lhs: Value, rhs: i64, no_wrap: bool) -> Inst {
        let ty = match op {
            BinaryOp::PtrAdd => Type::I64,
            _ if op.is_shift() => Type::I32,
            _ => self.func.ty(lhs),
        };
        Inst::Binary { op, lhs, rhs: self.constant(ty, rhs), no_wrap }
    }

    fn cmp_imm(&mut self, cond: Cond, lhs: Value, rhs: i64) -> Inst {
        Inst::Cmp { cond, lhs, rhs: self.constant(self.func.ty(lhs), rhs) }
    }
}

fn binary(op: BinaryOp, lhs: Value, rhs: Value) -> Inst {
    Inst::Binary { op, lhs, rhs, no_wrap: false }
}

impl From<Value> for Rewrite {
    fn from(value: Value) -> Rewrite {
        Rewrite::Value(value)
    }
}

impl From<Inst> for Rewrite {
    fn from(inst: Inst) -> Rewrite {
        Rewrite::Inst(inst)
    }
}
