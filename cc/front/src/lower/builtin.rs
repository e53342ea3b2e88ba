//! The builtins that the checker leaves for the back end.

use rcc_ir::{self as ir, Inst, Ordering, OverflowOp, UnaryOp, Value};

use super::Lower;
use super::place::Place;
use crate::target::VaList;
use crate::tree::{BinaryOp, Builtin, ExprId, ExprKind};
use crate::types::Type;

impl Lower<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[ExprId], ty: Type) -> Value {
        let tree = self.tree;
        let constant = |index: usize| match tree[args[index]].kind {
            ExprKind::Constant(bits) => bits,
            _ => unreachable!("the checker requires a constant"),
        };
        let inst = match builtin {
            Builtin::Alloca => {
                Inst::Alloca { size: self.value(args[0]), align_log2: constant(1).trailing_zeros() as u8 }
            }
            Builtin::VaStart => Inst::VaStart { list: self.value(args[0]) },
            Builtin::VaArg => {
                let inst = Inst::VaArg { list: self.value(args[0]), ty: self.abi_type(ty) };
                let address = self.b.push(inst, ir::Type::Ptr);
                return self.read(&Place { max_align: 8, ..Place::raw(address, ty.unqualified()) });
            }
            Builtin::VaCopy => {
                let size = match self.types.target.va_list {
                    VaList::VoidPointer | VaList::CharPointer => 8,
                    VaList::SysV => 24,
                    VaList::Aapcs => 32,
                };
                let (to, from) = (self.value(args[0]), self.value(args[1]));
                self.b.copy(to, from, size, 8);
                return self.no_value();
            }
            Builtin::VaArgPack | Builtin::VaArgPackLen => {
                return self.b.constant(ir::Type::I32, self.inlined.as_ref().map_or(0, |rest| rest.len() as i64));
            }
            Builtin::Expect => return self.value(args[0]),
            Builtin::Unreachable | Builtin::Trap => {
                self.b.terminate(if builtin == Builtin::Trap { Inst::Trap } else { Inst::Unreachable });
                return self.no_value();
            }
            Builtin::IsConstant if self.options.optimize => Inst::IsConstant(self.value(args[0])),
            Builtin::IsConstant => return self.b.constant(ir::Type::I32, 0),
            Builtin::ObjectSize => Inst::ObjectSize(self.value(args[0])),
            Builtin::Prefetch => {
                Inst::Prefetch { addr: self.value(args[0]), write: constant(1) != 0, locality: constant(2) as u8 }
            }
            Builtin::FrameAddress => Inst::FrameAddress { level: constant(0) as u32 },
            Builtin::ReturnAddress => Inst::ReturnAddress { level: constant(0) as u32 },
            Builtin::LeadingZeros => Inst::Unary { op: UnaryOp::Clz, arg: self.value(args[0]) },
            Builtin::TrailingZeros => Inst::Unary { op: UnaryOp::Ctz, arg: self.value(args[0]) },
            Builtin::PopCount => Inst::Unary { op: UnaryOp::Popcount, arg: self.value(args[0]) },
            Builtin::Abs => Inst::Unary { op: UnaryOp::FAbs, arg: self.value(args[0]) },
            Builtin::Sqrt => Inst::Unary { op: UnaryOp::FSqrt, arg: self.value(args[0]) },
            Builtin::ByteSwap => {
                let value = self.value(args[0]);
                let swapped = self.b.unary(UnaryOp::Bswap, value);
                return self.shift(ir::BinaryOp::LShr, swapped, if self.types.size(ty) == 2 { 16 } else { 0 });
            }
            Builtin::CopySign => Inst::Binary {
                op: ir::BinaryOp::CopySign,
                lhs: self.value(args[0]),
                rhs: self.value(args[1]),
                no_wrap: false,
            },
            Builtin::Overflows(op) => {
                let (signed, unsigned) = match op {
                    BinaryOp::Add => (OverflowOp::SAdd, OverflowOp::UAdd),
                    BinaryOp::Sub => (OverflowOp::SSub, OverflowOp::USub),
                    _ => (OverflowOp::SMul, OverflowOp::UMul),
                };
                let op = if self.types.is_signed(tree[args[0]].ty) { signed } else { unsigned };
                Inst::Overflows { op, lhs: self.value(args[0]), rhs: self.value(args[1]) }
            }
            Builtin::SignalFence => Inst::Fence(Ordering::Relaxed),
            Builtin::AtomicLoad
            | Builtin::AtomicStore
            | Builtin::AtomicModify(_)
            | Builtin::AtomicCompareSwap
            | Builtin::ThreadFence => return self.atomic_builtin(builtin, args, ty),
        };
        self.b.push(inst, self.value_type(ty))
    }
}
