//! Strength reduction of the addresses that move by the same amount in each iteration.
//!
//! Where the target can scale an index, the address becomes an invariant base plus the counter. Any
//! other becomes a pointer that the loop steps; if the old counter is then only there to end the
//! loop, the pointer ends it instead.

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Block, Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use super::linear::{Linear, extended};
use super::loops::{self, Counter, SimpleLoop};
use crate::edit::count_uses;
use crate::pipeline::{Change, Context};

const MAX_POINTERS: usize = 8;

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (flow, mut uses, mut changed) = (cx.flow, count_uses(func), false);
    for (id, body) in flow.loops.all.keys().zip(loops::bodies(flow)) {
        let Some(simple) = SimpleLoop::new(func, flow, id) else { continue };
        let is_often = |block: Block| flow.frequencies.block(block) >= 0.4 * flow.frequencies.block(simple.header);
        let often: Vec<Value> =
            body.iter().filter(|&&block| is_often(block)).flat_map(|&block| func.insts(block)).collect();
        let is_call = |value: Value| matches!(func[value], Inst::Call { .. });
        // Across a call, each pointer would take a callee-saved register or a slot.
        let mut room = if often.iter().copied().any(is_call) { 1 } else { MAX_POINTERS };
        let has_one_way_out = !body.iter().flat_map(|&block| func.insts(block)).any(is_call)
            && loops::exits(func, flow, id, &body).len() == 1;
        for counter in simple.counters(func, flow) {
            if !func.ty(counter.param).is_int() {
                continue;
            }
            let (linear, mut test_pointer) = (Linear { flow, simple, counter }, None);
            // The last first, so that of an address and one that is part of it, the whole is taken.
            for &address in often.iter().rev() {
                let is_live = room > 0 && uses[address.index()] > 0 && func.block_of(address).is_some();
                let Some(stride) = is_live.then(|| stride_to_reduce(func, &linear, address, cx)).flatten() else {
                    continue;
                };
                let replacement = match stride {
                    Some(stride @ (1 | 2 | 4 | 8)) if cx.options.costs.indexed_addressing => {
                        uses[counter.param.index()] += 1;
                        indexed(func, &linear, address, stride)
                    }
                    _ => {
                        let pointer = stepped(func, &linear, address, stride);
                        (room, test_pointer) = (room - 1, test_pointer.or(stride.map(|stride| (pointer, stride))));
                        pointer.param
                    }
                };
                release(func, address, &mut uses);
                func.replace(address, replacement);
                changed = true;
            }
            if let Some((pointer, stride)) = test_pointer {
                replace_test(func, &linear, &pointer, stride, has_one_way_out, &uses);
            }
            uses.resize(func.value_count(), 1);
        }
    }
    Change::Instructions.when(changed)
}

/// The factor of an address that takes work in each iteration.
fn stride_to_reduce(func: &Function, linear: &Linear, address: Value, cx: &Context) -> Option<Option<i64>> {
    let Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } = func[address] else { return None };
    let index = match func[rhs] {
        Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. } if func.as_const(rhs).is_some_and(|count| count <= 3) => lhs,
        _ => rhs,
    };
    let index = if let Inst::Unary { op: UnaryOp::Sext, arg } = func[index] { arg } else { index };
    let is_plain_index =
        linear.is_invariant(func, lhs) && (index == linear.counter.param || index == linear.counter.next);
    if func.as_const(rhs).is_some() || is_plain_index && cx.options.costs.indexed_addressing {
        return None;
    }
    linear.factor(func, address).filter(|&factor| factor != Some(0))
}

fn indexed(func: &mut Function, linear: &Linear, address: Value, stride: i64) -> Value {
    let mut builder = linear.simple.before_loop(func);
    let zero = builder.constant(Type::I64, 0);
    let base = linear.evaluate(&mut builder, address, zero);
    builder.move_before(address);
    let index = extended(&mut builder, linear.counter.param);
    let bytes = if stride == 1 { index } else { builder.binary_imm(BinaryOp::Shl, index, stride.ilog2().into()) };
    builder.binary(BinaryOp::PtrAdd, base, bytes)
}

fn stepped(func: &mut Function, linear: &Linear, address: Value, stride: Option<i64>) -> Counter {
    let mut builder = linear.simple.before_loop(func);
    let [initial, step] = [linear.counter.initial, linear.counter.step].map(|value| extended(&mut builder, value));
    let start = linear.evaluate(&mut builder, address, initial);
    let bytes = match stride {
        Some(stride) => builder.binary_imm(BinaryOp::Mul, step, stride),
        None => {
            let second = builder.binary(BinaryOp::Add, initial, step);
            let ends = [linear.evaluate(&mut builder, address, second), start];
            let [end, start] = ends.map(|pointer| builder.convert(UnaryOp::Bitcast, Type::I64, pointer));
            builder.binary(BinaryOp::Sub, end, start)
        }
    };
    linear.simple.add_counter(func, start, bytes, false, func.terminator(linear.simple.latch.block))
}

/// Ends the loop with `pointer != end`.
fn replace_test(
    func: &mut Function,
    linear: &Linear,
    pointer: &Counter,
    stride: i64,
    has_one_way_out: bool,
    uses: &[u32],
) -> Option<()> {
    let (counter, simple) = (&linear.counter, &linear.simple);
    let test = simple.test(func, linear.flow, counter).filter(|test| uses[test.cmp.index()] == 1)?;
    // A loop with another exit may have a limit so far off that its end, in bytes, wraps to a near one.
    let is_small = |value: Value| match func[value] {
        Inst::Const(bits) => bits.unsigned_abs() < 1 << 40,
        inst => func.ty(value) == Type::I32 || matches!(inst, Inst::Unary { op: UnaryOp::Sext | UnaryOp::Zext, .. }),
    };
    let cannot_wrap =
        stride.unsigned_abs() < 1 << 16 && (has_one_way_out || is_small(test.limit) && is_small(counter.initial));
    // The uses are the addition, the edge and the test.
    if !cannot_wrap || uses[counter.param.index()] + uses[counter.next.index()] != 3 {
        return None;
    }
    let (trips, step) = (linear.trips(func, &test)?, func.as_const(counter.step)?);
    let mut builder = simple.before_loop(func);
    let bytes = builder.binary_imm(BinaryOp::Mul, trips, stride * step);
    let end = builder.binary(BinaryOp::PtrAdd, pointer.initial, bytes);
    let branch = func.terminator(simple.latch.block);
    let Inst::Branch { edges, probability, .. } = func[branch] else { return None };
    let cond = Builder::before(func, branch).cmp(
        if edges.get(0) == simple.latch.edge { Cond::Ne } else { Cond::Eq },
        pointer.next,
        end,
    );
    func[branch] = Inst::Branch { cond, edges, probability };
    Some(())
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
