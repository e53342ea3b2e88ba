//! `_Atomic` objects and the atomic builtins.
//!
//! An object of 1, 2, 4 or 8 bytes is handled as an integer of its size. Any other goes to the
//! runtime's `__atomic_*` routines, which pass values by address. An operation that is no single
//! instruction is a loop around a compare-and-swap.

use rcc_ir::{self as ir, Cond, Inst, Libcall, Ordering, Probability, Value};

use super::Lower;
use super::place::Place;
use crate::tree::{AtomicOp, BinaryOp, Builtin, ExprId, ExprKind, UnaryOp};
use crate::types::{Kind, Type};

#[derive(Clone, Copy)]
struct Object {
    address: Value,
    ty: Type,
    /// The C type, and the IR type, that instructions see it as; `None` if the runtime must be asked.
    carrier: Option<(Type, ir::Type)>,
    order: Ordering,
}

impl Lower<'_> {
    pub(super) fn read_atomic(&mut self, place: &Place) -> Value {
        let object = self.object_at(place);
        self.atomic_load(object)
    }

    pub(super) fn write_atomic(&mut self, place: &Place, value: Value) {
        let object = self.object_at(place);
        self.atomic_store(object, value);
    }

    /// Gives the old and the new value.
    pub(super) fn modify_atomic(&mut self, place: &Place, operand: Option<Value>, update: ExprId) -> (Value, Value) {
        let object = self.object_at(place);
        if let Some((op, amount)) = self.as_single_instruction(object, update) {
            self.modifying = Some((object.address, operand));
            let amount = self.value(amount);
            let old = self.atomic_modify(object, op, amount);
            return (old, self.updated(update, old, operand));
        }
        self.retry_until_swapped(object, |this, old| this.updated(update, old, operand))
    }

    /// The operation and its second operand, if `update` is as simple as `old + n`.
    fn as_single_instruction(&self, object: Object, update: ExprId) -> Option<(AtomicOp, ExprId)> {
        let ExprKind::Binary(op, old, amount) = self.tree[update].kind else { return None };
        let op = match op {
            BinaryOp::Add => AtomicOp::Add,
            BinaryOp::Sub => AtomicOp::Sub,
            BinaryOp::And => AtomicOp::And,
            BinaryOp::Or => AtomicOp::Or,
            BinaryOp::Xor => AtomicOp::Xor,
            _ => return None,
        };
        let is_simple = matches!(self.tree[old].kind, ExprKind::OldValue) && self.types.kind(object.ty) < Kind::BitInt;
        is_simple.then_some((op, amount))
    }

    /// The builtins from `AtomicLoad` to `ThreadFence`.
    pub(super) fn atomic_builtin(&mut self, builtin: Builtin, args: &[ExprId], result: Type) -> Value {
        let (&order, operands) = args.split_last().expect("the last argument is the order");
        let order = match self.tree[order].kind {
            ExprKind::Constant(0) => Ordering::Relaxed,
            ExprKind::Constant(1 | 2) => Ordering::Acquire,
            ExprKind::Constant(3) => Ordering::Release,
            ExprKind::Constant(4) => Ordering::AcqRel,
            _ => Ordering::SeqCst,
        };
        let values: ir::Values = operands.iter().map(|&operand| self.value(operand)).collect();
        let Some(&address) = values.first() else { return self.b.push(Inst::Fence(order), ir::Type::Void) };
        let ty = if builtin == Builtin::AtomicStore { self.tree[args[1]].ty } else { result };
        let object = self.object(address, ty, order);
        match builtin {
            Builtin::AtomicLoad => self.atomic_load(object),
            Builtin::AtomicModify(op) => self.atomic_modify(object, op, values[1]),
            Builtin::AtomicCompareSwap => self.compare_and_swap(object, values[1], values[2]).0,
            _ => {
                self.atomic_store(object, values[1]);
                self.no_value()
            }
        }
    }

    fn object_at(&mut self, place: &Place) -> Object {
        let address = self.address(place);
        self.object(address, place.ty, Ordering::SeqCst)
    }

    fn object(&self, address: Value, ty: Type, order: Ordering) -> Object {
        let ty = ty.unqualified();
        let carrier = match self.types.size(ty) {
            1..=8 if self.scalar(ty).is_some_and(ir::Type::is_int_or_ptr) => Some(ty),
            1 => Some(Type::UCHAR),
            2 => Some(Type::USHORT),
            4 => Some(Type::UINT),
            8 => Some(Type::ULONG),
            _ => None,
        };
        Object { address, ty, carrier: carrier.and_then(|carrier| Some((carrier, self.scalar(carrier)?))), order }
    }

    fn atomic_load(&mut self, object: Object) -> Value {
        let Some((carrier, ty)) = object.carrier else {
            let result = self.temporary(object.ty);
            self.call_atomic(Libcall::AtomicLoad, object, &[result]);
            return self.read(&Place::raw(result, object.ty));
        };
        let bits = self.b.push(Inst::AtomicLoad { addr: object.address, ty, order: object.order }, ty.widened());
        self.reinterpret(bits, carrier, object.ty)
    }

    fn atomic_store(&mut self, object: Object, value: Value) {
        let Some((carrier, ty)) = object.carrier else {
            let source = self.spill(value, object.ty);
            self.call_atomic(Libcall::AtomicStore, object, &[source]);
            return;
        };
        let value = self.reinterpret(value, object.ty, carrier);
        self.b.push(Inst::AtomicStore { addr: object.address, value, ty, order: object.order }, ir::Type::Void);
    }

    /// Gives the old value.
    fn atomic_modify(&mut self, object: Object, op: AtomicOp, value: Value) -> Value {
        let (instruction, operator) = match op {
            AtomicOp::Exchange => (ir::AtomicOp::Exchange, None),
            AtomicOp::Add => (ir::AtomicOp::Add, Some(BinaryOp::Add)),
            AtomicOp::Sub => (ir::AtomicOp::Sub, Some(BinaryOp::Sub)),
            AtomicOp::And => (ir::AtomicOp::And, Some(BinaryOp::And)),
            AtomicOp::Or => (ir::AtomicOp::Or, Some(BinaryOp::Or)),
            AtomicOp::Xor => (ir::AtomicOp::Xor, Some(BinaryOp::Xor)),
            AtomicOp::Nand => (ir::AtomicOp::Nand, Some(BinaryOp::And)),
        };
        let Some((carrier, ty)) = object.carrier else {
            let update = |this: &mut Self, old: Value| {
                let new = operator.map_or(value, |operator| this.arithmetic(operator, old, value, object.ty, false));
                if op == AtomicOp::Nand { this.unary(UnaryOp::Complement, new, object.ty) } else { new }
            };
            return self.retry_until_swapped(object, update).0;
        };
        let value = self.reinterpret(value, object.ty, carrier);
        let inst = Inst::AtomicRmw { op: instruction, addr: object.address, value, ty, order: object.order };
        let old = self.b.push(inst, ty.widened());
        self.reinterpret(old, carrier, object.ty)
    }

    /// Gives the old value, and whether it was `expected`.
    fn compare_and_swap(&mut self, object: Object, expected: Value, new: Value) -> (Value, Value) {
        let Some((carrier, ty)) = object.carrier else {
            let (seen, new) = (self.spill(expected, object.ty), self.spill(new, object.ty));
            let swapped = self.call_atomic(Libcall::AtomicCompareExchange, object, &[seen, new]);
            return (self.read(&Place::raw(seen, object.ty)), swapped);
        };
        let [expected, new] = [expected, new].map(|value| self.reinterpret(value, object.ty, carrier));
        let old =
            self.b.push(Inst::AtomicCas { addr: object.address, expected, new, ty, order: object.order }, ty.widened());
        (self.reinterpret(old, carrier, object.ty), self.b.cmp(Cond::Eq, old, expected))
    }

    /// Gives the old and the new value.
    fn retry_until_swapped(
        &mut self,
        object: Object,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> (Value, Value) {
        // The expected bytes stay in memory, padding and all: the x87 format has six that no value carries.
        let (retry, done) = (self.block(), self.block());
        let relaxed = Object { order: Ordering::Relaxed, ..object };
        let (old, new, swapped);
        if object.carrier.is_some() {
            self.b.start_block(retry);
            old = self.atomic_load(relaxed);
            new = update(self, old);
            swapped = self.compare_and_swap(object, old, new).1;
        } else {
            let seen = self.temporary(object.ty);
            self.call_atomic(Libcall::AtomicLoad, relaxed, &[seen]);
            self.b.start_block(retry);
            old = self.read(&Place::raw(seen, object.ty));
            new = update(self, old);
            let desired = self.spill(new, object.ty);
            swapped = self.call_atomic(Libcall::AtomicCompareExchange, object, &[seen, desired]);
        }
        self.b.branch(swapped, done, retry, Probability::LIKELY);
        self.b.start_block(done);
        (old, new)
    }

    /// Calls `routine(size, object, buffers..., order)`, with a second order for a failed exchange.
    fn call_atomic(&mut self, routine: Libcall, object: Object, buffers: &[Value]) -> Value {
        let size = self.b.constant(ir::Type::I64, self.types.size(object.ty) as i64);
        let order = self.b.constant(ir::Type::I32, [0, 2, 3, 4, 5][object.order as usize]);
        let mut args = [&[size, object.address], buffers, &[order]].concat();
        if routine != Libcall::AtomicCompareExchange {
            return self.b.libcall(routine, ir::Type::Void, &args);
        }
        args.push(self.b.constant(ir::Type::I32, [0, 2, 0, 2, 5][object.order as usize]));
        self.b.libcall(routine, ir::Type::U8, &args)
    }
}
