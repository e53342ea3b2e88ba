//! Other ways to say what a runtime's compiler is known to get wrong. Each has a test in `tests/programs/optimiser/runtimes.c`.

use cranelift_entity::EntitySet;
use rcc_ir::{BinaryOp, Builder, Function, Inst, UnaryOp, Value};

pub struct Detours {
    /// The values that only arithmetic, stores and edges use, and so are sure not to be compared directly.
    never_compared: EntitySet<Value>,
}

impl Detours {
    pub fn new(func: &Function) -> Detours {
        let values = || func.order.iter().flat_map(|&block| func.insts(block));
        let mut never_compared = EntitySet::new();
        for value in values().filter(|&value| matches!(func[value], Inst::Binary { op: BinaryOp::RotateRight, .. })) {
            never_compared.insert(value);
        }
        for value in values() {
            match func[value] {
                Inst::Binary { .. } | Inst::Jump(_) => {}
                Inst::Store { addr, .. } if !matches!(func[addr], Inst::SlotAddr { .. }) => {}
                Inst::Branch { cond, .. } => _ = never_compared.remove(cond),
                _ => func.for_each_operand(value, |operand| _ = never_compared.remove(operand)),
            }
        }
        Detours { never_compared }
    }

    pub fn expand(&mut self, builder: &mut Builder<'_>, value: Value) -> Option<Value> {
        let Inst::Binary { op, lhs, rhs, .. } = builder.func[value] else {
            let Inst::Unary { op: UnaryOp::Not, arg } = builder.func[value] else { return None };
            return Some(complement(builder, arg));
        };
        let operands = [lhs, rhs].map(|operand| builder.func.resolve(operand));
        let beside = |constant: i64| {
            Some(operands[1 - operands.iter().position(|&it| builder.func.as_const(it) == Some(constant))?])
        };
        let has = |shift: BinaryOp| {
            operands.iter().any(|&it| matches!(builder.func[it], Inst::Binary { op, .. } if op == shift))
        };
        match op {
            BinaryOp::RotateRight => {
                let rotated = rcc_expand::rotate_right(builder, lhs, rhs);
                if self.never_compared.contains(value) {
                    self.never_compared.insert(rotated);
                }
                Some(rotated)
            }
            BinaryOp::Or | BinaryOp::Xor if has(BinaryOp::Shl) && has(BinaryOp::LShr) => {
                (!self.never_compared.contains(value)).then(|| unlike_a_rotation(builder, op, lhs, rhs))
            }
            BinaryOp::Xor => beside(-1).map(|other| complement(builder, other)),
            // Mono 6 looks only at the low half of this factor, and takes it for a power of two.
            BinaryOp::Mul => beside(i32::MIN.into()).map(|other| {
                let shifted = builder.binary_imm(BinaryOp::Shl, other, 31);
                builder.unary(UnaryOp::Neg, shifted)
            }),
            _ => None,
        }
    }
}

/// Not by `not`: where its operand is a comparison, .NET 10 takes it for the logical one, and drops a later branch wrongly.
fn complement(builder: &mut Builder<'_>, value: Value) -> Value {
    let ones = builder.constant(builder.func.ty(value), -1);
    builder.binary(BinaryOp::Sub, ones, value)
}

/// On x86-64, .NET 10 compares a rotation with zero by flags that the instruction does not set. It sees none in a sum.
fn unlike_a_rotation(builder: &mut Builder<'_>, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
    let (sum, both) = (builder.binary(BinaryOp::Add, lhs, rhs), builder.binary(BinaryOp::And, lhs, rhs));
    let excess = if op == BinaryOp::Xor { builder.binary(BinaryOp::Add, both, both) } else { both };
    builder.binary(BinaryOp::Sub, sum, excess)
}

/// `value` again, in a register of its own. Mono 6 loses the operands of a compare-and-swap if they share one.
pub fn apart_from(builder: &mut Builder<'_>, value: Value, other: Value) -> Value {
    let difference = builder.binary(BinaryOp::Sub, value, other);
    builder.binary(BinaryOp::Add, difference, other)
}
