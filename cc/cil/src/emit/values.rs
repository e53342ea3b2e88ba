//! Writes the instructions that compute a value on the stack.

use cranelift_entity::EntityRef;
use rcc_clr::code::Op;
use rcc_clr::object::{Reference, Signature};
use rcc_clr::opcode::*;
use rcc_ir::{Access, AccessFlags, BinaryOp, Cond, Inst, Symbol, Type, UnaryOp, Value};

use super::Emitter;
use crate::helper::Helper;
use crate::{scalar, symbol_index};

impl Emitter<'_> {
    pub(super) fn push(&mut self, value: Value) {
        match self.variables.home(value) {
            Some(home) => _ = self.body.push(Op::Load(home)),
            None => self.compute(value),
        }
    }

    pub(super) fn push_all(&mut self, values: impl IntoIterator<Item = Value>) {
        let depth = self.depth;
        for value in values {
            self.push(value);
            self.depth += 1;
            self.note_depth();
        }
        self.depth = depth;
    }

    /// Pushes a value above one that is already there.
    fn push_second(&mut self, value: Value) {
        self.depth += 1;
        self.push_all([value]);
        self.depth -= 1;
    }

    pub(super) fn compute(&mut self, value: Value) {
        let (func, ty) = (self.func, self.func.ty(value));
        let size_of =
            |size: Value| Op::Int(func.as_const(size).expect("lowering leaves only small constant sizes") as i32);
        match func[value] {
            Inst::Const(bits) => self.constant(ty, bits),
            Inst::Undef => self.constant(ty, 0),
            Inst::SymbolAddr { .. } | Inst::SlotAddr { .. } => self.address(value, 0),
            Inst::TlsAddr { symbol, .. } => {
                _ = self.body.push(Op::Other(Reference::ThreadAddress { symbol: symbol_index(symbol) }))
            }
            Inst::Unary { op, arg } => {
                self.push(arg);
                self.unary(op, func.ty(arg), ty);
            }
            Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } => self.add_to_pointer(lhs, rhs),
            Inst::Binary { op, lhs, rhs, .. } if op.is_shift() => {
                self.push(lhs);
                self.shift_count(rhs, ty);
                self.binary(op, ty);
            }
            Inst::Binary { op, lhs, rhs, .. } => {
                self.push_all([lhs, rhs]);
                self.binary(op, ty);
            }
            Inst::Cmp { cond, lhs, rhs } => {
                self.push_all([lhs, rhs]);
                self.compare(cond);
            }
            Inst::Load { addr, offset, access } => match self.frame.local_at(func, addr) {
                Some(local) => {
                    self.body.push(Op::Load(local)).ops.extend(narrow(access.ty).map(|narrow| Op::Plain(narrow[2])))
                }
                None => {
                    self.address(addr, offset.into());
                    self.access(access, narrow(access.ty).map_or(scalar(ty).load(), |narrow| narrow[0]));
                }
            },
            Inst::Store { addr, offset, value, access } => match self.frame.local_at(func, addr) {
                Some(local) => {
                    self.push(value);
                    self.body.push(Op::Store(local));
                }
                None => {
                    self.address(addr, offset.into());
                    self.push_second(value);
                    self.access(access, narrow(access.ty).map_or(scalar(access.ty).store(), |narrow| narrow[1]));
                }
            },
            Inst::MemCopy { dst, src: second, size, volatile, .. }
            | Inst::MemSet { dst, byte: second, size, volatile, .. } => {
                self.push_all([dst, second]);
                // Mono does not cut the value down to a byte.
                let is_fill = matches!(func[value], Inst::MemSet { .. });
                self.body.ops.extend(is_fill.then_some(Op::Plain(CONV_U1)));
                self.body.push(size_of(size)).ops.extend(volatile.then_some(Op::Plain(VOLATILE)));
                self.body.op(if is_fill { INITBLK } else { CPBLK });
            }
            Inst::Alloca { size, .. } => {
                self.push(size);
                self.body.op(CONV_U).op(LOCALLOC);
            }
            Inst::Call { callee, call } => {
                let args = func.calls[call].args.iter().copied();
                let signature =
                    self.signature(self.lowered.signatures[call.index()].as_ref().expect("every call is lowered"));
                if let Inst::SymbolAddr { symbol, offset: 0, .. } = func[callee] {
                    self.push_all(args);
                    self.call(symbol, signature);
                } else {
                    self.push_all(args.chain([callee]));
                    self.body.push(Op::Other(Reference::CallIndirect { signature }));
                }
            }
            inst => unreachable!("lowering has left {inst:?}"),
        }
    }

    fn constant(&mut self, ty: Type, bits: i64) {
        match ty {
            Type::F32 => self.body.push(Op::Float(bits as u32)),
            Type::F64 => self.body.push(Op::Double(bits as u64)),
            Type::Ptr => self.body.pointer(bits),
            Type::I64 if i8::try_from(bits).is_ok() => self.body.push(Op::Int(bits as i32)).op(CONV_I8),
            Type::I64 => self.body.push(Op::Long(bits)),
            _ => self.body.push(Op::Int(bits as i32)),
        };
    }

    /// Pushes a pointer plus a constant.
    fn address(&mut self, base: Value, more: i64) {
        match self.func[base] {
            Inst::SlotAddr { slot, offset } => self.frame.push_address(self.body, slot, offset.wrapping_add(more)),
            Inst::SymbolAddr { symbol, offset, .. } => {
                let total = offset.wrapping_add(more);
                let offset = i32::try_from(total).unwrap_or(0);
                self.body
                    .push(Op::Other(Reference::Address { symbol: symbol_index(symbol), offset }))
                    .offset(total - i64::from(offset));
            }
            _ => {
                self.push(base);
                self.body.offset(more);
            }
        }
    }

    fn add_to_pointer(&mut self, pointer: Value, bytes: Value) {
        if let Some(bytes) = self.func.as_const(bytes) {
            return self.address(pointer, bytes);
        }
        self.push_all([pointer, bytes]);
        // A conversion that has just made the count can make it a `native int` instead.
        let last = self.body.ops.pop_if(|op| matches!(op, Op::Plain(CONV_I8 | CONV_U8)));
        self.body.op(if last == Some(Op::Plain(CONV_U8)) { CONV_U } else { CONV_I }).op(ADD);
    }

    /// The count is taken modulo the width, as in C#. .NET drops the mask, and without it Mono 6 can fail to compile a shift.
    fn shift_count(&mut self, count: Value, ty: Type) {
        let mask = ty.bits() as i32 - 1;
        match self.func.as_const(count) {
            Some(count) => self.body.push(Op::Int(count as i32 & mask)),
            None => {
                self.push_second(count);
                self.body.push(Op::Int(mask)).op(AND)
            }
        };
    }

    fn access(&mut self, access: Access, opcode: Opcode) {
        self.body.ops.extend(access.is_volatile().then_some(Op::Plain(VOLATILE)));
        self.body.ops.extend(access.flags.contains(AccessFlags::UNALIGNED).then_some(Op::Unaligned));
        self.body.op(opcode);
    }

    fn signature(&mut self, signature: &Signature) -> u32 {
        let next = self.signatures.len() as u32;
        self.signatures
            .get(signature)
            .copied()
            .unwrap_or_else(|| *self.signatures.entry(signature.clone()).or_insert(next))
    }

    fn call(&mut self, symbol: Symbol, signature: u32) {
        self.body.push(Op::Other(Reference::Call { symbol: symbol_index(symbol), signature }));
    }

    fn helper(&mut self, helper: Helper) {
        let signature = self.signature(&helper.signature());
        self.call(helper.symbol(), signature);
    }

    fn unary(&mut self, op: UnaryOp, from: Type, to: Type) {
        let by_size = |helpers: [Helper; 2]| helpers[usize::from(from.size() == 8)];
        let conversion = scalar(to).conversion();
        let opcode = match op {
            UnaryOp::Clz => return self.helper(by_size([Helper::Clz32, Helper::Clz64])),
            UnaryOp::Ctz => return self.helper(by_size([Helper::Ctz32, Helper::Ctz64])),
            UnaryOp::Popcount => return self.helper(by_size([Helper::Popcount32, Helper::Popcount64])),
            UnaryOp::Bswap => return self.helper(by_size([Helper::Bswap32, Helper::Bswap64])),
            UnaryOp::FAbs => return self.helper(by_size([Helper::Abs32, Helper::Abs64])),
            UnaryOp::Bitcast if from.is_float() && to.is_float() => return,
            UnaryOp::Bitcast if from.is_float() || to.is_float() => {
                self.body.ops.extend((from == Type::Ptr).then_some(Op::Plain(CONV_I8)));
                self.helper(by_size(if to.is_float() {
                    [Helper::FromBits32, Helper::FromBits64]
                } else {
                    [Helper::Bits32, Helper::Bits64]
                }));
                return self.body.ops.extend((to == Type::Ptr).then_some(Op::Plain(CONV_I)));
            }
            // Some runtimes would round these twice.
            UnaryOp::SignedToFloat if (from, to) == (Type::I64, Type::F32) => {
                return self.helper(Helper::SignedToSingle);
            }
            UnaryOp::UnsignedToFloat if (from, to) == (Type::I64, Type::F32) => {
                return self.helper(Helper::UnsignedToSingle);
            }
            UnaryOp::UnsignedToFloat if from == Type::I64 => return self.helper(Helper::UnsignedToDouble),
            UnaryOp::UnsignedToFloat => {
                self.body.op(CONV_R_UN);
                conversion
            }
            // A double has bits enough for its root to round to the right float.
            UnaryOp::FSqrt => {
                self.body.op(CONV_R8);
                self.helper(Helper::Sqrt);
                conversion
            }
            UnaryOp::Neg | UnaryOp::FNeg => NEG,
            UnaryOp::Not => unreachable!("lowering has expanded it"),
            UnaryOp::Sext8 | UnaryOp::Sext16 => {
                self.body.op(if op == UnaryOp::Sext8 { CONV_I1 } else { CONV_I2 });
                return self.body.ops.extend((to != Type::I32).then_some(Op::Plain(conversion)));
            }
            UnaryOp::FloatToUnsigned if to == Type::I32 => CONV_U4,
            UnaryOp::FloatToUnsigned | UnaryOp::Zext => CONV_U8,
            UnaryOp::Sext | UnaryOp::Trunc | UnaryOp::Bitcast => conversion,
            UnaryOp::FloatConvert | UnaryOp::SignedToFloat | UnaryOp::FloatToSigned => conversion,
        };
        self.body.op(opcode);
    }

    fn binary(&mut self, op: BinaryOp, ty: Type) {
        self.body.op(match op {
            BinaryOp::Add | BinaryOp::FAdd => ADD,
            BinaryOp::Sub | BinaryOp::FSub => SUB,
            BinaryOp::Mul | BinaryOp::FMul => MUL,
            BinaryOp::SDiv | BinaryOp::FDiv => DIV,
            BinaryOp::UDiv => DIV_UN,
            BinaryOp::SRem => REM,
            BinaryOp::URem => REM_UN,
            BinaryOp::And => AND,
            BinaryOp::Or => OR,
            BinaryOp::Xor => XOR,
            BinaryOp::Shl => SHL,
            BinaryOp::LShr => SHR_UN,
            BinaryOp::AShr => SHR,
            BinaryOp::SMulHigh => return self.helper(Helper::SignedMulHigh),
            BinaryOp::UMulHigh => return self.helper(Helper::UnsignedMulHigh),
            BinaryOp::RotateRight | BinaryOp::CopySign | BinaryOp::PtrAdd => {
                unreachable!("{op:?} is written elsewhere")
            }
        });
        // The stack may hold a float with more precision than its type.
        self.body.ops.extend((ty == Type::F32).then_some(Op::Plain(CONV_R4)));
    }

    fn compare(&mut self, cond: Cond) {
        let (opcode, is_negated) = match cond {
            Cond::Eq | Cond::FEq => (CEQ, false),
            Cond::Ne | Cond::FNe => (CEQ, true),
            Cond::SLt | Cond::FLt => (CLT, false),
            Cond::SGt | Cond::FGt => (CGT, false),
            Cond::SGe => (CLT, true),
            Cond::SLe => (CGT, true),
            Cond::ULt => (CLT_UN, false),
            Cond::UGt => (CGT_UN, false),
            Cond::UGe | Cond::FGe => (CLT_UN, true),
            Cond::ULe | Cond::FLe => (CGT_UN, true),
            Cond::FUnordered => unreachable!("lowering has expanded it"),
        };
        self.body.op(opcode).ops.extend([Op::Int(0), Op::Plain(CEQ)].into_iter().filter(|_| is_negated));
    }
}

/// The load, the store and the extension of a narrow type.
fn narrow(ty: Type) -> Option<[Opcode; 3]> {
    Some(match ty {
        Type::I8 => [LDIND_I1, STIND_I1, CONV_I1],
        Type::U8 => [LDIND_U1, STIND_I1, CONV_U1],
        Type::I16 => [LDIND_I2, STIND_I2, CONV_I2],
        Type::U16 => [LDIND_U2, STIND_I2, CONV_U2],
        _ => return None,
    })
}
