//! Values that are linear in a loop's counter, and how often such a loop runs.
//!
//! A 32-bit value counts as its sign extension, so no step of it may wrap. All that is built here is
//! 64 bits wide, so that it is right even for an iteration in which the original would have wrapped
//! but is never used.

use rcc_ir::{BinaryOp, Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use super::loops::{self, Counter, SimpleLoop, Test};
use crate::pipeline::Flow;

const MAX_DEPTH: u32 = 8;

pub struct Linear<'a> {
    pub flow: &'a Flow,
    pub simple: SimpleLoop,
    pub counter: Counter,
}

impl Linear<'_> {
    pub fn is_invariant(&self, func: &Function, value: Value) -> bool {
        loops::is_invariant(func, self.flow, self.simple.id, value)
    }

    /// If `value` is linear in the counter, its factor: `Some(None)` if that is no constant.
    pub fn factor(&self, func: &Function, value: Value) -> Option<Option<i64>> {
        self.factor_within(func, value, MAX_DEPTH)
    }

    fn factor_within(&self, func: &Function, value: Value, depth: u32) -> Option<Option<i64>> {
        let value = func.resolve(value);
        let is_wide = func.ty(value).size() == 8;
        if value == self.counter.param {
            return (is_wide || self.counter.no_wrap).then_some(Some(1));
        }
        if self.is_invariant(func, value) {
            return Some(Some(0));
        }
        let inner = |operand: Value| self.factor_within(func, operand, depth.checked_sub(1)?);
        match func[value] {
            Inst::Unary { op: UnaryOp::Sext, arg } => inner(arg),
            Inst::Binary { op, lhs, rhs, no_wrap } if is_wide || no_wrap => match op {
                BinaryOp::Add | BinaryOp::PtrAdd => Some(inner(lhs)?.zip(inner(rhs)?).map(|(a, b)| a.wrapping_add(b))),
                BinaryOp::Sub => Some(inner(lhs)?.zip(inner(rhs)?).map(|(a, b)| a.wrapping_sub(b))),
                BinaryOp::Shl => {
                    Some(inner(lhs)?.zip(Some(func.as_const(rhs)?)).map(|(factor, count)| factor << (count & 63)))
                }
                BinaryOp::Mul => {
                    let (fixed, varying) =
                        [(rhs, lhs), (lhs, rhs)].into_iter().find(|&(fixed, _)| self.is_invariant(func, fixed))?;
                    Some(inner(varying)?.zip(func.as_const(fixed)).map(|(a, b)| a.wrapping_mul(b)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Builds what a linear value is when the counter is `at`.
    pub fn evaluate(&self, builder: &mut Builder, value: Value, at: Value) -> Value {
        let value = builder.func.resolve(value);
        match builder.func[value] {
            _ if value == self.counter.param => extended(builder, at),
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

    /// Builds, in the preheader, how often the body runs if the loop counts by one until `test` fails.
    pub fn trips(&self, func: &mut Function, test: &Test) -> Option<Value> {
        let counter = &self.counter;
        let step = func.as_const(counter.step).filter(|step| step.unsigned_abs() == 1)?;
        let is_inclusive = match (test.cond, step) {
            (Cond::Ne, _) | (Cond::SLt | Cond::ULt, 1) | (Cond::SGt | Cond::UGt, -1) => false,
            (Cond::SLe, 1) | (Cond::SGe, -1) if counter.no_wrap => true,
            _ => return None,
        };
        let is_narrow = func.ty(counter.param) == Type::I32;
        let is_guarded =
            test.cond == Cond::Ne || self.simple.is_guarded_by(func, self.flow, counter.initial, test.cond, test.limit);
        if is_narrow && (test.cond.is_unsigned() || !counter.no_wrap)
            || !is_guarded && (!counter.no_wrap || test.cond.is_unsigned())
        {
            return None;
        }
        let mut builder = self.simple.before_loop(func);
        let [initial, limit] = [counter.initial, test.limit].map(|value| extended(&mut builder, value));
        let (from, to) = if step == 1 { (initial, limit) } else { (limit, initial) };
        let distance = builder.binary(BinaryOp::Sub, to, from);
        let trips = builder.binary_imm(BinaryOp::Add, distance, i64::from(is_inclusive) + i64::from(!test.on_next));
        if is_guarded {
            return Some(trips);
        }
        // The body runs once before the first test.
        let (starts_inside, once) =
            (builder.cmp(test.cond, counter.initial, test.limit), builder.constant(Type::I64, 1));
        Some(builder.select(starts_inside, trips, once))
    }
}

pub fn extended(builder: &mut Builder, value: Value) -> Value {
    if builder.func.ty(value) == Type::I32 { builder.convert(UnaryOp::Sext, Type::I64, value) } else { value }
}
