//! Strength reduction: an address that moves by the same amount in each iteration becomes a pointer
//! that the loop steps, unless the target can index that way for free. If the old counter is then
//! only there to end the loop, the pointer ends it instead.

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Block, Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use super::loops::{self, Counter, SimpleLoop};
use crate::edit::count_uses;
use crate::pipeline::{Change, Context};

const MAX_POINTERS: usize = 6;
const MAX_DEPTH: u32 = 6;

struct Reducer<'a> {
    cx: &'a Context<'a>,
    simple: SimpleLoop,
    counter: Counter,
    /// Whether the latch has the only way out, so that the loop really runs to its limit.
    is_counted: bool,
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (flow, mut uses, mut changed) = (cx.flow, count_uses(func), false);
    for (id, body) in flow.loops.all.keys().zip(loops::bodies(flow)) {
        let Some(simple) = SimpleLoop::new(func, flow, id) else { continue };
        // Across a call, each pointer would take a callee-saved register or a slot.
        let is_often = |block: Block| flow.frequencies.block(block) >= 0.4 * flow.frequencies.block(simple.header);
        let often: Vec<Value> =
            body.iter().filter(|&&block| is_often(block)).flat_map(|&block| func.insts(block)).collect();
        let has_call = often.iter().any(|&value| matches!(func[value], Inst::Call { .. }));
        let calls =
            body.iter().flat_map(|&block| func.insts(block)).any(|value| matches!(func[value], Inst::Call { .. }));
        let is_counted = !calls && loops::exits(func, flow, id, &body).len() == 1;
        let mut room = if has_call { 1 } else { MAX_POINTERS };
        for counter in simple
            .counters(func, flow)
            .into_iter()
            .filter(|counter| func.ty(counter.param).is_int())
            .collect::<Vec<_>>()
        {
            let reducer = Reducer { cx, simple, counter, is_counted };
            // The last first, so that of an address and one that is part of it, the whole is taken.
            let mut pointers = Vec::new();
            for &value in often.iter().rev() {
                if room > 0
                    && uses[value.index()] > 0
                    && func.block_of(value).is_some()
                    && reducer.is_worth_reducing(func, value)
                {
                    pointers.push(reducer.reduce(func, value, &mut uses));
                    room -= 1;
                }
            }
            if let Some(pointer) = pointers.iter().find(|pointer| pointer.stride.is_some()) {
                reducer.replace_test(func, pointer, &uses);
            }
            changed |= !pointers.is_empty();
            uses.resize(func.value_count(), 1);
        }
    }
    Change::Instructions.when(changed)
}

struct Pointer {
    counter: Counter,
    /// The bytes that it moves when the old counter grows by one, if constant.
    stride: Option<i64>,
}

impl Reducer<'_> {
    fn is_invariant(&self, func: &Function, value: Value) -> bool {
        loops::is_invariant(func, self.cx.flow, self.simple.id, value)
    }

    /// If `value` is linear in the counter, its factor: `Some(None)` if that is no constant. A 32-bit
    /// value counts as its sign extension, so no step of it may wrap.
    fn factor(&self, func: &Function, value: Value, depth: u32) -> Option<Option<i64>> {
        let value = func.resolve(value);
        let is_wide = func.ty(value).size() == 8;
        if value == self.counter.param {
            return (is_wide || self.counter.no_wrap).then_some(Some(1));
        }
        if self.is_invariant(func, value) {
            return Some(Some(0));
        }
        let inner = |operand: Value| self.factor(func, operand, depth.checked_sub(1)?);
        match func[value] {
            Inst::Unary { op: UnaryOp::Sext, arg } => inner(arg),
            Inst::Binary { op, lhs, rhs, no_wrap } if is_wide || no_wrap => match op {
                BinaryOp::Add | BinaryOp::PtrAdd => Some(inner(lhs)?.zip(inner(rhs)?).map(|(a, b)| a.wrapping_add(b))),
                BinaryOp::Sub => Some(inner(lhs)?.zip(inner(rhs)?).map(|(a, b)| a.wrapping_sub(b))),
                BinaryOp::Shl => {
                    Some(inner(lhs)?.zip(Some(func.as_const(rhs)?)).map(|(factor, count)| factor << (count & 63)))
                }
                BinaryOp::Mul => {
                    let (varying, fixed) = if self.is_invariant(func, rhs) {
                        (lhs, rhs)
                    } else {
                        (rhs, Some(lhs).filter(|&lhs| self.is_invariant(func, lhs))?)
                    };
                    Some(inner(varying)?.zip(func.as_const(fixed)).map(|(a, b)| a.wrapping_mul(b)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn is_worth_reducing(&self, func: &Function, value: Value) -> bool {
        let Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } = func[value] else { return false };
        let scaled = match func[rhs] {
            Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. } if func.as_const(rhs).is_some_and(|count| count <= 3) => {
                lhs
            }
            _ => rhs,
        };
        let scaled = if let Inst::Unary { op: UnaryOp::Sext, arg } = func[scaled] { arg } else { scaled };
        let is_plain_index =
            self.is_invariant(func, lhs) && (scaled == self.counter.param || scaled == self.counter.next);
        let is_free = func.as_const(rhs).is_some() || is_plain_index && self.cx.options.costs.indexed_addressing;
        !is_free && self.factor(func, value, MAX_DEPTH).is_some_and(|factor| factor != Some(0))
    }

    /// Builds, in 64 bits, what `value` is when the counter is `at`.
    fn evaluate(&self, builder: &mut Builder, value: Value, at: Value) -> Value {
        let value = builder.func.resolve(value);
        match builder.func[value] {
            _ if value == self.counter.param => at,
            _ if self.is_invariant(builder.func, value) => extended(builder, value),
            Inst::Unary { arg, .. } => self.evaluate(builder, arg, at),
            Inst::Binary { op, lhs, rhs, .. } => {
                let lhs = self.evaluate(builder, lhs, at);
                let rhs = if op == BinaryOp::Shl { rhs } else { self.evaluate(builder, rhs, at) };
                builder.binary(op, lhs, rhs)
            }
            _ => unreachable!("the value is linear"),
        }
    }

    fn reduce(&self, func: &mut Function, address: Value, uses: &mut [u32]) -> Pointer {
        let stride = self.factor(func, address, MAX_DEPTH).flatten();
        let mut builder = self.simple.before_loop(func);
        let [initial, step] = [self.counter.initial, self.counter.step].map(|value| extended(&mut builder, value));
        let start = self.evaluate(&mut builder, address, initial);
        let bytes = match stride {
            Some(stride) => builder.binary_imm(BinaryOp::Mul, step, stride),
            None => {
                let second = builder.binary(BinaryOp::Add, initial, step);
                let [end, start] = [self.evaluate(&mut builder, address, second), start]
                    .map(|pointer| builder.convert(UnaryOp::Bitcast, Type::I64, pointer));
                builder.binary(BinaryOp::Sub, end, start)
            }
        };
        let counter = self.simple.add_counter(func, start, bytes, false, func.terminator(self.simple.latch.block));
        release(func, address, uses);
        func.replace(address, counter.param);
        Pointer { counter, stride }
    }

    /// Ends a loop that counts by one to a limit with `pointer != end`.
    fn replace_test(&self, func: &mut Function, pointer: &Pointer, uses: &[u32]) -> Option<()> {
        let (counter, flow) = (&self.counter, self.cx.flow);
        let test = self.simple.test(func, flow, counter).filter(|test| uses[test.cmp.index()] == 1)?;
        let step = func.as_const(counter.step).filter(|step| step.abs() == 1)?;
        let stride = pointer.stride.filter(|stride| stride.unsigned_abs() < 1 << 16)?;
        if uses[counter.param.index()] + uses[counter.next.index()] != 3 {
            return None;
        }
        let is_inclusive = match (test.cond, step) {
            (Cond::Ne, _) | (Cond::SLt | Cond::ULt, 1) | (Cond::SGt | Cond::UGt, -1) => false,
            (Cond::SLe, 1) | (Cond::SGe, -1) if counter.no_wrap => true,
            _ => return None,
        };
        if test.cond.is_unsigned() && func.ty(counter.param) == Type::I32 || !self.is_bounded(func, &test) {
            return None;
        }
        let is_guarded =
            test.cond == Cond::Ne || self.simple.is_guarded_by(func, flow, counter.initial, test.cond, test.limit);
        if !is_guarded && !counter.no_wrap {
            return None;
        }
        let mut builder = self.simple.before_loop(func);
        let [initial, limit] = [counter.initial, test.limit].map(|value| extended(&mut builder, value));
        let distance = if step == 1 {
            builder.binary(BinaryOp::Sub, limit, initial)
        } else {
            builder.binary(BinaryOp::Sub, initial, limit)
        };
        let mut trips = builder.binary_imm(BinaryOp::Add, distance, i64::from(is_inclusive) + i64::from(!test.on_next));
        if !is_guarded {
            // The body runs once before the first test.
            let (starts_inside, once) =
                (builder.cmp(test.cond, counter.initial, test.limit), builder.constant(Type::I64, 1));
            trips = builder.select(starts_inside, trips, once);
        }
        let bytes = builder.binary_imm(BinaryOp::Mul, trips, stride * step);
        let end = builder.binary(BinaryOp::PtrAdd, pointer.counter.initial, bytes);
        let branch = func.terminator(self.simple.latch.block);
        let Inst::Branch { edges, probability, .. } = func[branch] else { return None };
        let cond = Builder::before(func, branch).cmp(
            if edges.get(0) == self.simple.latch.edge { Cond::Ne } else { Cond::Eq },
            pointer.counter.next,
            end,
        );
        func[branch] = Inst::Branch { cond, edges, probability };
        Some(())
    }

    /// A loop with another exit may have a limit so far off that its end, in bytes, wraps to a near one.
    fn is_bounded(&self, func: &Function, test: &loops::Test) -> bool {
        let is_small = |value: Value| match func[value] {
            Inst::Const(bits) => bits.unsigned_abs() < 1 << 40,
            inst => {
                func.ty(value) == Type::I32 || matches!(inst, Inst::Unary { op: UnaryOp::Sext | UnaryOp::Zext, .. })
            }
        };
        self.is_counted || is_small(test.limit) && is_small(self.counter.initial)
    }
}

fn extended(builder: &mut Builder, value: Value) -> Value {
    if builder.func.ty(value) == Type::I32 { builder.convert(UnaryOp::Sext, Type::I64, value) } else { value }
}

/// Takes back the uses that a value makes, and those of each value that this leaves unused.
fn release(func: &Function, value: Value, uses: &mut [u32]) {
    func[value].for_each_inline_operand(|operand| {
        let Some(count) = uses.get_mut(operand.index()).filter(|count| **count > 0) else { return };
        *count -= 1;
        if *count == 0 && func[operand].is_pure() {
            release(func, operand, uses);
        }
    });
}
