//! Calls of standard and `const` functions, and block operations, that have something cheaper to become.

use cranelift_entity::EntityRef;
use rcc_ir::{
    AbiType, Access, AccessFlags, AliasClass, BinaryOp, CallFlags, CallId, Cond, Inst, Libcall, Reach, Type, UnaryOp,
    Value, Values,
};

use super::{Rewrite, Simplifier};
use crate::alias::{Base, Place};

fn unaligned(ty: Type) -> Access {
    Access { flags: AccessFlags::UNALIGNED, ..Access::plain(ty) }
}

impl Simplifier<'_> {
    pub(super) fn builtin_call(&mut self, callee: Value, id: CallId, ty: Type) -> Option<Rewrite> {
        let call = &self.func.calls[id];
        let (true, Inst::SymbolAddr { symbol, offset: 0, .. }) =
            (call.flags.contains(CallFlags::BUILTIN), self.func[callee])
        else {
            return None;
        };
        let (facts, args) = (self.cx.facts, call.args.clone());
        let types: smallvec::SmallVec<[Type; 4]> = args.iter().map(|&arg| self.func.ty(arg)).collect();
        let is_unused = self.infos[self.current.index()].uses == 0;
        let may_print = is_unused && facts.may_call_library;
        let string = |this: &Self, index: usize| facts.string(this.func, args[index]);
        use Type::{I32, I64, Ptr};
        let result = match (facts.name(symbol), &types[..], ty) {
            (name @ (b"memcpy" | b"memmove"), [Ptr, Ptr, I64], Ptr) => {
                // The result of a real call is free, so one of unknown size stays if the result is used.
                self.func.as_const(args[2]).or(is_unused.then_some(0))?;
                self.copy(args[0], args[1], args[2], name == b"memmove")
            }
            (b"memset", [Ptr, I32, I64], Ptr) => self.fill(args[0], args[1], args[2]),
            (name @ (b"__memcpy_chk" | b"__memmove_chk"), [Ptr, Ptr, I64, I64], Ptr)
            | (name @ b"__memset_chk", [Ptr, I32, I64, I64], Ptr) => self.unchecked(name, &args)?,
            (b"strlen", [Ptr], I64) if let Some(text) = string(self, 0) => self.constant(ty, text.len() as i64),
            (b"strcpy", [Ptr, Ptr], Ptr) if let Some(text) = string(self, 1) => {
                let size = self.constant(I64, text.len() as i64 + 1);
                self.copy(args[0], args[1], size, false)
            }
            (b"strcmp", [Ptr, Ptr], I32) if let (Some(a), Some(b)) = (string(self, 0), string(self, 1)) => {
                self.constant(ty, a.cmp(b) as i64)
            }
            (b"memcmp" | b"bcmp", [Ptr, Ptr, I64], I32) if let Some(order) = self.compare_memory(&args) => order,
            (b"abs", [I32], I32) | (b"labs" | b"llabs", [I64], I64) => {
                let (test, negated) = (self.cmp_imm(Cond::SLt, args[0], 0), self.make_unary(UnaryOp::Neg, ty, args[0]));
                let cond = self.make(test, I32);
                return Some(Inst::Select { cond, if_true: negated, if_false: args[0] }.into());
            }
            (b"printf", [Ptr, Ptr], I32) if may_print && string(self, 0) == Some(b"%s\n") => {
                return Some(self.call_instead(id, Libcall::Puts, args[1]));
            }
            (b"printf", [Ptr, I32], I32) if may_print && string(self, 0) == Some(b"%c") => {
                return Some(self.call_instead(id, Libcall::Putchar, args[1]));
            }
            (b"printf", [Ptr], I32)
                if may_print && let Some(&[only]) = string(self, 0).filter(|&text| text != b"%") =>
            {
                let character = self.constant(I32, only.into());
                return Some(self.call_instead(id, Libcall::Putchar, character));
            }
            (b"pow", [Type::F64, Type::F64], Type::F64)
                if self.func.as_const(args[1]) == Some(2_f64.to_bits() as i64) =>
            {
                self.make_binary(BinaryOp::FMul, args[0], args[0])
            }
            (
                b"strlen" | b"strnlen" | b"strcmp" | b"strncmp" | b"memcmp" | b"bcmp" | b"memchr" | b"strchr"
                | b"strrchr" | b"strstr" | b"strspn" | b"strcspn" | b"strpbrk",
                ..,
            ) => {
                self.func.calls[id].flags |= CallFlags::PURE;
                return None;
            }
            (b"malloc" | b"calloc" | b"strdup", _, Ptr) => {
                self.func.calls[id].flags |= CallFlags::MALLOC;
                return None;
            }
            _ => return None,
        };
        Some(result.into())
    }

    /// Only a parameter can become a known object, by inlining.
    pub(super) fn object_size(&mut self, pointer: Value) -> Option<Rewrite> {
        let place = Place::new(self.func, pointer, 0, 0, AliasClass::ANY);
        let size = match place.object {
            Base::Slot(slot) => Some(self.func.slots[slot].size),
            Base::Symbol(symbol) => self.cx.facts.size(symbol),
            Base::Value(base)
                if !self.cx.is_late
                    && self.func[base] == Inst::Param
                    && self.func.block_of(base) == Some(self.func.entry()) =>
            {
                return None;
            }
            _ => None,
        };
        // At an unknown index, the whole object is still a bound.
        let skipped = if place.base == place.object { place.offset.max(0) as u64 } else { 0 };
        Some(self.constant(Type::I64, size.map_or(-1, |size| size.saturating_sub(skipped) as i64)).into())
    }

    /// Turns `__memcpy_chk` and its like into the plain operation, if the check cannot fail.
    fn unchecked(&mut self, name: &[u8], args: &[Value]) -> Option<Value> {
        let room = self.func.as_const(args[3])? as u64;
        if self.range(args[2]).unsigned.1.min(self.func.as_const(args[2]).map_or(u64::MAX, |size| size as u64)) > room {
            return None;
        }
        Some(if name == b"__memset_chk" {
            self.fill(args[0], args[1], args[2])
        } else {
            self.copy(args[0], args[1], args[2], name == b"__memmove_chk")
        })
    }

    fn fill(&mut self, dst: Value, byte: Value, size: Value) -> Value {
        self.make(Inst::MemSet { dst, byte, size, align_log2: 0, volatile: false }, Type::Void);
        dst
    }

    fn call_instead(&mut self, id: CallId, routine: Libcall, arg: Value) -> Rewrite {
        let param = AbiType::Scalar(self.func.ty(arg));
        let call = &mut self.func.calls[id];
        (call.args, call.signature.named_params) = (Values::from_slice(&[arg]), None);
        call.signature.params = [param].into_iter().collect();
        let callee =
            self.floating(Inst::SymbolAddr { symbol: routine.symbol(), offset: 0, reach: Reach::External }, Type::Ptr);
        Inst::Call { callee, call: id }.into()
    }

    /// The result of an earlier call of a `const` function with the same arguments.
    pub(super) fn repeated_call(&mut self, callee: Value, id: CallId) -> Option<Rewrite> {
        let call = &self.func.calls[id];
        let is_scalar = |ty: &AbiType| matches!(ty, AbiType::Scalar(_));
        if !call.flags.contains(CallFlags::CONST)
            || !call.signature.params.iter().chain([&call.signature.result]).all(is_scalar)
        {
            return None;
        }
        let is_same = |&&earlier: &&Value| match (self.func[earlier], self.func.block_of(earlier)) {
            (Inst::Call { callee: other, call: id }, Some(block)) if other == callee && earlier != self.current => {
                let other = &self.func.calls[id];
                (&other.args, &other.signature) == (&call.args, &call.signature)
                    && self.cx.flow.dominators.dominates(block, self.block)
            }
            _ => false,
        };
        let earlier = self.const_calls.iter().rev().take(16).find(is_same).copied();
        self.const_calls.extend(earlier.is_none().then_some(self.current));
        earlier.map(Rewrite::Value)
    }

    fn copy(&mut self, dst: Value, src: Value, size: Value, may_overlap: bool) -> Value {
        self.make(Inst::MemCopy { dst, src, size, align_log2: 0, may_overlap, volatile: false }, Type::Void);
        dst
    }

    /// `memcmp` of one word: big-endian order is the order of the bytes.
    fn compare_memory(&mut self, args: &[Value]) -> Option<Value> {
        let (size, costs) = (self.func.as_const(args[2])?, self.cx.options.costs);
        if size == 0 {
            return Some(self.constant(Type::I32, 0));
        }
        let ty = Type::int_of_size(u32::try_from(size).ok()?)
            .filter(|_| size == 1 || size <= 8 && costs.unaligned_access && costs.byte_swap)?;
        let [lhs, rhs] = [args[0], args[1]].map(|addr| {
            let word = self.make(Inst::Load { addr, offset: 0, access: unaligned(ty) }, ty.widened());
            if size == 1 { word } else { self.make_unary(UnaryOp::Bswap, ty.widened(), word) }
        });
        if size == 1 {
            return Some(self.make_binary(BinaryOp::Sub, lhs, rhs));
        }
        let [above, below] = [Cond::UGt, Cond::ULt].map(|cond| self.make(Inst::Cmp { cond, lhs, rhs }, Type::I32));
        Some(self.make_binary(BinaryOp::Sub, above, below))
    }

    /// A copy or fill of one word is a load and a store.
    pub(super) fn block_operation(&mut self, inst: Inst) -> Option<Rewrite> {
        let (Inst::MemCopy { dst, src, size, align_log2, volatile: false, .. }
        | Inst::MemSet { dst, byte: src, size, align_log2, volatile: false }) = inst
        else {
            return None;
        };
        let size = self.func.as_const(size)?;
        if size == 0 {
            return Some(self.floating(Inst::Undef, Type::Void).into());
        }
        let ty = Type::int_of_size(u32::try_from(size).ok()?).filter(|_| size <= 8)?;
        let is_aligned = 1 << align_log2 >= size;
        let access = if is_aligned { Access::plain(ty) } else { unaligned(ty) };
        let value = match inst {
            _ if !is_aligned && !self.cx.options.costs.unaligned_access => return None,
            Inst::MemSet { .. } => {
                self.constant(ty, i64::from(self.func.as_const(src)? as u8).wrapping_mul(0x0101_0101_0101_0101))
            }
            _ => self.make(Inst::Load { addr: src, offset: 0, access }, ty.widened()),
        };
        Some(Inst::Store { addr: dst, offset: 0, value, access }.into())
    }
}
