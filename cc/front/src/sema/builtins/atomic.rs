//! The `__atomic_*` and `__sync_*` builtins, in terms of the four atomic operations of the tree.

use super::Call;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::tree::{AtomicOp, BinaryOp, Builtin, CompareOp, Conversion, SymbolFlags};
use crate::types::{Kind, Type, TypeFlags};

const ACQUIRE: i32 = 2;
const RELEASE: i32 = 3;
const SEQ_CST: i32 = 5;

#[derive(Clone, Copy)]
pub(super) enum Atomic {
    /// `indirect` forms pass values through pointers, and work on any type.
    Load {
        indirect: bool,
    },
    Store {
        indirect: bool,
    },
    Exchange {
        indirect: bool,
    },
    CompareExchange {
        indirect: bool,
    },
    /// `order` is fixed for the `__sync` forms, and otherwise an argument.
    Modify {
        op: AtomicOp,
        yields_new: bool,
        order: Option<i32>,
    },
    SyncCompareSwap {
        yields_success: bool,
    },
    SyncRelease,
    TestAndSet,
    Clear,
    ThreadFence(Option<i32>),
    SignalFence,
    LockFree,
}

pub(super) fn named(name: &str) -> Option<Atomic> {
    use Atomic::*;
    let modify = |name: &str, yields_new, order| {
        let ops = [
            ("add", AtomicOp::Add),
            ("sub", AtomicOp::Sub),
            ("and", AtomicOp::And),
            ("or", AtomicOp::Or),
            ("xor", AtomicOp::Xor),
            ("nand", AtomicOp::Nand),
        ];
        ops.into_iter().find(|op| op.0 == name).map(|op| Modify { op: op.1, yields_new, order })
    };
    if let Some(name) = name.strip_prefix("__sync_") {
        let name = ["_1", "_2", "_4", "_8", "_16"].iter().find_map(|size| name.strip_suffix(size)).unwrap_or(name);
        return match name {
            "bool_compare_and_swap" => Some(SyncCompareSwap { yields_success: true }),
            "val_compare_and_swap" => Some(SyncCompareSwap { yields_success: false }),
            "lock_test_and_set" => Some(Modify { op: AtomicOp::Exchange, yields_new: false, order: Some(ACQUIRE) }),
            "lock_release" => Some(SyncRelease),
            "synchronize" => Some(ThreadFence(Some(SEQ_CST))),
            _ if let Some(op) = name.strip_prefix("fetch_and_") => modify(op, false, Some(SEQ_CST)),
            _ => modify(name.strip_suffix("_and_fetch")?, true, Some(SEQ_CST)),
        };
    }
    let name = name.strip_prefix("__atomic_")?;
    let (stem, indirect) = name.strip_suffix("_n").map_or((name, true), |stem| (stem, false));
    match stem {
        "load" => Some(Load { indirect }),
        "store" => Some(Store { indirect }),
        "exchange" => Some(Exchange { indirect }),
        "compare_exchange" => Some(CompareExchange { indirect }),
        "test_and_set" => Some(TestAndSet),
        "clear" => Some(Clear),
        "thread_fence" => Some(ThreadFence(None)),
        "signal_fence" => Some(SignalFence),
        "always_lock_free" | "is_lock_free" => Some(LockFree),
        _ if let Some(op) = name.strip_prefix("fetch_") => modify(op, false, None),
        _ => modify(name.strip_suffix("_fetch")?, true, None),
    }
}

/// The object of an atomic operation.
#[derive(Clone, Copy)]
struct Object {
    address: Operand,
    /// The type that the operation works on.
    ty: Type,
    indirect: bool,
}

impl Parser<'_> {
    pub(super) fn atomic(&mut self, atomic: Atomic, call: &Call) -> Option<Operand> {
        use Atomic::*;
        let loc = call.loc;
        let (least, indirect) = match atomic {
            Load { indirect } => (2 + usize::from(indirect), indirect),
            Store { indirect } => (3, indirect),
            Exchange { indirect } => (3 + usize::from(indirect), indirect),
            CompareExchange { indirect } => (6, indirect),
            Modify { order, .. } => (2 + usize::from(order.is_none()), false),
            SyncCompareSwap { .. } => (3, false),
            SyncRelease | SignalFence | ThreadFence(None) => (1, false),
            TestAndSet | Clear | LockFree => (2, false),
            ThreadFence(Some(_)) => (0, false),
        };
        self.check_count(call, least, if call.name.starts_with("__sync") { usize::MAX } else { least })?;
        let last = least.wrapping_sub(1);
        let object = match atomic {
            ThreadFence(fixed) => {
                let order = self.order(call, last, fixed);
                return Some(self.builtin_node(Builtin::ThreadFence, &[order], Type::VOID, loc));
            }
            SignalFence => {
                self.keep_effects(call.args[0]);
                return Some(self.builtin_node(Builtin::SignalFence, &[], Type::VOID, loc));
            }
            LockFree => return Some(self.is_lock_free(call)),
            TestAndSet | Clear => Object { address: self.any_pointer(call.args[0]), ty: Type::UCHAR, indirect },
            _ => self.atomic_object(call, indirect)?,
        };
        if !self.types.kind(object.ty).is_scalar() {
            return Some(self.library_atomic(object, call));
        }
        Some(match atomic {
            Load { .. } => {
                let order = self.order(call, last, None);
                let old = self.builtin_node(Builtin::AtomicLoad, &[object.address, order], object.ty, loc);
                self.atomic_result(object, old, call, 1)
            }
            Store { .. } | Clear | SyncRelease => {
                let value = if matches!(atomic, Store { .. }) {
                    self.atomic_input(object, call, 1)
                } else {
                    self.converted(0, object.ty, loc)
                };
                let order = self.order(call, last, matches!(atomic, SyncRelease).then_some(RELEASE));
                self.builtin_node(Builtin::AtomicStore, &[object.address, value, order], Type::VOID, loc)
            }
            Exchange { .. } | TestAndSet => {
                let value = if matches!(atomic, TestAndSet) {
                    self.converted(1, object.ty, loc)
                } else {
                    self.atomic_input(object, call, 1)
                };
                let order = self.order(call, last, None);
                let old = self.builtin_node(
                    Builtin::AtomicModify(AtomicOp::Exchange),
                    &[object.address, value, order],
                    object.ty,
                    loc,
                );
                if matches!(atomic, TestAndSet) {
                    self.convert(old, Type::BOOL)
                } else {
                    self.atomic_result(object, old, call, 2)
                }
            }
            Modify { op, yields_new, order } => {
                let order = self.order(call, last, order);
                self.atomic_modify(object, op, yields_new, call.args[1], order, loc)
            }
            SyncCompareSwap { yields_success } => {
                let [expected, desired] = [1, 2].map(|index| self.cast(call.args[index], object.ty, loc));
                let order = self.int(SEQ_CST, loc);
                let (old, success) = self.compare_swap(object, expected, desired, order, loc);
                if yields_success { self.convert(success, Type::BOOL) } else { self.load(old) }
            }
            _ => self.compare_exchange(object, call),
        })
    }

    /// An order that is not a constant may be any, so it is taken as the strongest.
    fn order(&mut self, call: &Call, index: usize, fixed: Option<i32>) -> Operand {
        let order = fixed.unwrap_or_else(|| {
            let order = self.coerce(call.args[index], Type::INT, Purpose::Initialize);
            self.keep_effects(order);
            self.as_integer(order).map_or(SEQ_CST, |order| (order as i32 & 0xffff).min(SEQ_CST))
        });
        self.int(order, call.loc)
    }

    fn is_lock_free(&mut self, call: &Call) -> Operand {
        let size = self.coerce(call.args[0], Type::SIZE, Purpose::Initialize);
        let (size, loc) = (self.save(size), call.loc);
        self.keep_effects(call.args[1]);
        let below = self.compute(BinaryOp::Sub, size, 1, loc);
        let below = self.save(below);
        let (is_small, shared) =
            (self.holds(CompareOp::Lt, below, 8, loc), self.compute(BinaryOp::And, size, below, loc));
        let is_power_of_two = self.holds(CompareOp::Eq, shared, 0, loc);
        let result = self.compute(BinaryOp::And, is_small, is_power_of_two, loc);
        self.convert(result, Type::BOOL)
    }

    fn atomic_object(&mut self, call: &Call, indirect: bool) -> Option<Object> {
        let address = self.value(call.args[0]);
        let ty = self.types.base(address.ty).unqualified();
        let (kind, size) = (self.types.kind(ty), self.types.size(ty));
        if self.kind(address) != Kind::Pointer || !self.types.is_complete(ty) || kind >= Kind::Vla || size == 0 {
            return self.bad_argument(call, 0, address, "a pointer to an object of known size");
        }
        if !indirect && !kind.is_integer() && kind != Kind::Pointer {
            return self.bad_argument(call, 0, address, "a pointer to an integer or a pointer");
        }
        let ty = match size {
            _ if !indirect => ty,
            1 | 2 | 4 | 8 | 16 => self.types.with_flags(self.integer_of_size(size, false), TypeFlags::MAY_ALIAS),
            _ => self.types.array_of(Type::CHAR, Some(size)),
        };
        Some(Object { address, ty, indirect })
    }

    fn atomic_input(&mut self, object: Object, call: &Call, index: usize) -> Operand {
        if !object.indirect {
            return self.coerce(call.args[index], object.ty, Purpose::Initialize);
        }
        let pointer = self.any_pointer(call.args[index]);
        self.pointee(pointer, object.ty, call.loc)
    }

    fn atomic_result(&mut self, object: Object, old: Operand, call: &Call, index: usize) -> Operand {
        if !object.indirect {
            return old;
        }
        let pointer = self.any_pointer(call.args[index]);
        let store = self.store_through(pointer, object.ty, old, call.loc);
        self.convert(store, Type::VOID)
    }

    /// Pointers are changed by bytes, not by elements, as in GCC.
    fn atomic_modify(
        &mut self,
        object: Object,
        op: AtomicOp,
        yields_new: bool,
        value: Operand,
        order: Operand,
        loc: Loc,
    ) -> Operand {
        let ty = self.integer_of_size(self.types.size(object.ty), false);
        let value = self.value(value);
        let value = self.cast(value, if self.kind(value) == Kind::Pointer { Type::ULONG } else { ty }, loc);
        let value = self.saved_as(value, ty, loc);
        let copy = self.load(value);
        let mut result = self.builtin_node(Builtin::AtomicModify(op), &[object.address, copy, order], ty, loc);
        if yields_new {
            let old = self.promote(result);
            let binary = match op {
                AtomicOp::Add => BinaryOp::Add,
                AtomicOp::Sub => BinaryOp::Sub,
                AtomicOp::Or => BinaryOp::Or,
                AtomicOp::Xor => BinaryOp::Xor,
                _ => BinaryOp::And,
            };
            result = self.compute(binary, old, value, loc);
            if op == AtomicOp::Nand {
                result = self.compute(BinaryOp::Xor, result, -1, loc);
            }
        }
        self.convert(result, object.ty)
    }

    /// The old value, and whether the swap took place.
    fn compare_swap(
        &mut self,
        object: Object,
        expected: Operand,
        desired: Operand,
        order: Operand,
        loc: Loc,
    ) -> (Saved, Operand) {
        let expected = self.save(expected);
        let copy = self.load(expected);
        let old =
            self.builtin_node(Builtin::AtomicCompareSwap, &[object.address, copy, desired, order], object.ty, loc);
        let old = self.save(old);
        let [a, b] = [old, expected].map(|saved| {
            let value = self.load(saved);
            self.promote(value)
        });
        (old, self.comparison(CompareOp::Eq, a, b, loc))
    }

    /// `(object, &expected, desired, is_weak, success_order, failure_order)`
    fn compare_exchange(&mut self, object: Object, call: &Call) -> Operand {
        let (loc, pointer) = (call.loc, self.any_pointer(call.args[1]));
        let pointer = self.save(pointer);
        let desired = self.atomic_input(object, call, 2);
        let desired = self.save(desired);
        self.keep_effects(call.args[3]);
        let orders = [4, 5].map(|index| self.order(call, index, None)).map(|order| self.constant_value(order) as i32);
        // One order must cover both outcomes.
        let order = self.int(
            if orders[0] == RELEASE && (1..RELEASE).contains(&orders[1]) { 4 } else { orders[0].max(orders[1]) },
            loc,
        );
        let (expected, desired) = (self.pointee(pointer, object.ty, loc), self.load(desired));
        let (old, success) = self.compare_swap(object, expected, desired, order, loc);
        let update = self.store_through(pointer, object.ty, old, loc);
        let failure = self.int(0, loc);
        let failure = self.node(crate::tree::ExprKind::Comma(update.id(), failure.id()), Type::INT, loc);
        let result = self.either(success, 1, failure, loc);
        self.conversion(Conversion::ToBool, result, Type::BOOL)
    }

    /// An object of an odd size goes to the function of the builtin's name, with the size first.
    fn library_atomic(&mut self, object: Object, call: &Call) -> Operand {
        let is_compare = call.args.len() == 6;
        let ty = self.types.function(if is_compare { Type::BOOL } else { Type::VOID }, &[], TypeFlags::OLD_STYLE);
        let id = self.external_symbol(call.name, ty, SymbolFlags::FUNCTION, call.loc);
        let (callee, size) = (self.global_place(id, ty, call.loc), self.size_of(object.ty, call.loc));
        let first = self.arguments.len();
        self.arguments.extend([size, object.address]);
        self.arguments
            .extend(call.args.iter().enumerate().skip(1).filter(|arg| !(is_compare && arg.0 == 3)).map(|arg| *arg.1));
        self.call(callee, first, call.loc)
    }
}
