//! The entry to instruction selection, with conversions and the other operations on one value.

use rcc_asm::aarch64::{FP, SP, Shape, ZR, op};
use rcc_asm::{Inst as Asm, Label};
use rcc_ir::{BinaryOp, Edge, Function, Inst, Reach, Symbol, Type, UnaryOp, Value};

use super::{Aarch64, pseudo, shape_of, shaped, with_mods};
use crate::Options;
use crate::isa::Select;
use crate::machine::{Class, Constant, Operand, VReg};
use crate::select::{In, operands, refer, significant_bits};

pub type Selector<'a> = crate::select::Selector<'a, Aarch64>;

pub const IN_ZERO: In = In::Physical(ZR);

impl Select for Aarch64 {
    #[inline]
    fn same_register(func: &Function, value: Value) -> Option<Value> {
        match func[value] {
            Inst::Unary { op: UnaryOp::Trunc, arg } if !func[arg].is_floating() => Some(arg),
            Inst::Unary { op: UnaryOp::Zext, arg } if clears_upper_half(func[arg]) => Some(arg),
            Inst::Unary { op: UnaryOp::Sext, arg } if significant_bits(func, arg) < 32 => Some(arg),
            _ => None,
        }
    }

    #[inline]
    fn select(selector: &mut Selector, value: Value) {
        match selector.func[value] {
            Inst::Load { addr, offset, access } => {
                let rd = selector.result(value);
                selector.load(rd, Shape::W, access, addr, offset);
            }
            Inst::Store { addr, offset, value, access } => selector.store(value, access, addr, offset),
            Inst::Binary { op, lhs, rhs, .. } => selector.binary(value, op, lhs, rhs),
            Inst::Unary { op, arg } => selector.unary(value, op, arg),
            Inst::Cmp { .. } | Inst::Overflows { .. } => selector.boolean(value),
            Inst::Select { cond, if_true, if_false } => selector.choose(value, cond, if_true, if_false),
            Inst::Vector { op, lane, lhs, rhs } => selector.vector(value, op, lane, [lhs, rhs]),
            Inst::TlsAddr { symbol, reach, model } => {
                selector.tls_addr(value, symbol, selector.options.tls_model(reach, model))
            }
            Inst::Prefetch { addr, write, locality } => selector.prefetch(addr, write, locality),
            Inst::StackSave => {
                let rd = selector.result(value);
                selector.put(shaped(op::MOV_SP, Shape::X), rd, &[In::Physical(SP)]);
            }
            Inst::FrameAddress { .. } => {
                let rd = selector.result(value);
                selector.put(shaped(op::ADD_IMM, Shape::X), rd, &[In::Physical(FP)]);
            }
            Inst::StackRestore(target) => {
                let target = selector.reg(target);
                selector.emit_pseudo(Asm::new(pseudo::SET_STACK_POINTER), &[Operand::read(1, target)]);
            }
            other => selector.atomic(value, other),
        }
    }

    #[inline]
    fn branch(selector: &mut Selector, cond: Value, if_true: Edge, if_false: Edge) {
        selector.branch_if(cond, if_true);
        selector.jump(if_false);
    }

    fn table_jump(selector: &mut Selector, table: Label, index: Value) {
        let base = selector.constant_reg(Constant::Label(table));
        let (index, extend) = selector.index(index);
        let distance =
            selector.fresh(with_mods(shaped(op::LDRSW, Shape::X), extend.index(true)), &[base.into(), index]);
        let target = selector.fresh(shaped(op::ADD, Shape::X), &[base.into(), distance]);
        let mut jump = Asm::new(op::BR);
        let operands = operands(&mut jump, None, &[target]);
        selector.dispatch(jump, &operands);
    }

    fn direct_call(_options: &Options, symbol: Symbol, _reach: Reach, tail: bool) -> Asm {
        refer(Asm::new(if tail { op::B } else { op::BL }), symbol, 0)
    }

    fn indirect_call(tail: bool) -> (Asm, u8) {
        (Asm::new(if tail { op::BR } else { op::BLR }), 1)
    }

    fn trap() -> Asm {
        Asm { imm: 1000, ..Asm::new(op::BRK) }
    }
}

/// Whether the `I32` that `inst` gives is selected as an instruction that writes a `w` register.
#[inline]
fn clears_upper_half(inst: Inst) -> bool {
    match inst {
        Inst::Unary { op, .. } => op != UnaryOp::Trunc,
        _ => matches!(inst, Inst::Load { .. } | Inst::Binary { .. } | Inst::Cmp { .. } | Inst::Select { .. }),
    }
}

/// Emitting.
impl Selector<'_> {
    /// A source for a field in which register 31 reads as zero.
    #[inline]
    pub fn input(&mut self, value: Value) -> In {
        if self.func[value] == Inst::Const(0) && !self.func.ty(value).is_float() {
            IN_ZERO
        } else {
            self.reg(value).into()
        }
    }

    /// Emits `asm` with the sources as Rn, Rm and Ra.
    #[inline]
    pub fn put(&mut self, mut asm: Asm, rd: VReg, sources: &[In]) {
        let operands = operands(&mut asm, Some(rd), sources);
        self.emit(asm, &operands);
    }

    /// Like `put`, into a new integer register.
    pub fn fresh(&mut self, asm: Asm, sources: &[In]) -> In {
        let rd = self.temp(Class::Int);
        self.put(asm, rd, sources);
        rd.into()
    }

    /// Like `put`, for an instruction that has Rm but no Rn.
    pub fn put_second(&mut self, asm: Asm, rd: VReg, source: In) {
        self.put(asm, rd, &[IN_ZERO, source]);
    }
}

impl Selector<'_> {
    fn unary(&mut self, value: Value, operation: UnaryOp, arg: Value) {
        use UnaryOp::*;
        let (rd, to, from) = (self.result(value), shape_of(self.func.ty(value)), shape_of(self.func.ty(arg)));
        let by_int = |int: Shape, word: u16, double: u16| if int == Shape::W { word } else { double };
        let asm = match operation {
            Neg if self.is_foldable_condition(arg) => {
                let cond = self.flags(arg);
                return self.put(with_mods(shaped(op::CSETM, to), cond.mods()), rd, &[]);
            }
            Neg | Not => {
                let (source, shift) = self.shifted(arg, operation == Not);
                return self.put_second(
                    with_mods(shaped(if operation == Neg { op::NEG } else { op::MVN }, to), shift),
                    rd,
                    source,
                );
            }
            Zext | Trunc => {
                let source = self.input(arg);
                return self.put_second(shaped(op::MOV, Shape::W), rd, source);
            }
            Sext | Sext8 | Sext16 => return self.sign_extend(rd, to, operation, arg),
            Ctz => {
                let source = self.input(arg);
                let reversed = self.fresh(shaped(op::RBIT, to), &[source]);
                return self.put(shaped(op::CLZ, to), rd, &[reversed]);
            }
            Popcount => return self.popcount(rd, arg),
            Clz => shaped(op::CLZ, to),
            Bswap => shaped(op::REV, to),
            FNeg => shaped(op::FNEG, to),
            FAbs => shaped(op::FABS, to),
            FSqrt => shaped(op::FSQRT, to),
            FloatConvert => shaped(if to == Shape::S { op::FCVT_TO_S } else { op::FCVT_TO_D }, from),
            SignedToFloat => shaped(by_int(from, op::SCVTF_W, op::SCVTF_X), to),
            UnsignedToFloat => shaped(by_int(from, op::UCVTF_W, op::UCVTF_X), to),
            FloatToSigned => shaped(by_int(to, op::FCVTZS_W, op::FCVTZS_X), from),
            FloatToUnsigned => shaped(by_int(to, op::FCVTZU_W, op::FCVTZU_X), from),
            Bitcast if to == from => {
                let source = self.input(arg);
                return self.put(shaped(if to == Shape::W { op::ORR } else { op::FMOV }, to), rd, &[source, IN_ZERO]);
            }
            Bitcast if matches!(to, Shape::S | Shape::D) => shaped(op::FMOV_FROM_GP, to),
            Bitcast => shaped(op::FMOV_TO_GP, from),
        };
        let source = self.input(arg);
        self.put(asm, rd, &[source]);
    }

    /// Extends from the narrowest type on the way, in the load itself if there is one.
    fn sign_extend(&mut self, rd: VReg, to: Shape, operation: UnaryOp, arg: Value) {
        let narrow = match operation {
            UnaryOp::Sext8 => Type::I8,
            UnaryOp::Sext16 => Type::I16,
            _ => Type::I32,
        };
        match self.foldable(arg).filter(|_| !self.is_wanted(arg)) {
            Some(Inst::Load { addr, offset, mut access })
                if !access.is_volatile()
                    && (access.ty.size() == narrow.size()
                        || matches!(access.ty, Type::I8 | Type::I16) && narrow == Type::I32) =>
            {
                access.ty = if narrow == Type::I32 { access.ty } else { narrow };
                self.load(rd, to, access, addr, offset);
            }
            Some(Inst::Unary { op: inner @ (UnaryOp::Sext8 | UnaryOp::Sext16), arg }) if narrow == Type::I32 => {
                self.sign_extend(rd, to, inner, arg);
            }
            _ => {
                let source = self.input(self.low_bits_source(arg, narrow));
                let op = [op::SXTB, op::SXTH, op::SXTW][narrow.size().ilog2() as usize];
                self.put(shaped(op, to), rd, &[source]);
            }
        }
    }

    /// Only the vector unit counts bits.
    fn popcount(&mut self, rd: VReg, arg: Value) {
        let (source, [bits, counts, sum]) = (self.input(arg), [(); 3].map(|()| self.temp(Class::Float)));
        self.put(shaped(op::FMOV_FROM_GP, Shape::scalar(self.func.ty(arg).size().ilog2())), bits, &[source]);
        self.put(shaped(op::CNT, Shape::V8B), counts, &[bits.into()]);
        self.put(shaped(op::ADDV, Shape::V8B), sum, &[counts.into()]);
        self.put(shaped(op::FMOV_TO_GP, Shape::S), rd, &[sum.into()]);
    }

    fn vector(&mut self, value: Value, operation: BinaryOp, lane: Type, sides: [Value; 2]) {
        let lanes = Shape::vector(lane.size().ilog2(), true);
        let asm = match operation {
            BinaryOp::And => shaped(op::AND_V, Shape::V16B),
            BinaryOp::Or => shaped(op::ORR_V, Shape::V16B),
            BinaryOp::Xor => shaped(op::EOR_V, Shape::V16B),
            BinaryOp::Add => shaped(op::ADD_V, lanes),
            BinaryOp::Sub => shaped(op::SUB_V, lanes),
            BinaryOp::Mul => shaped(op::MUL_V, lanes),
            BinaryOp::FAdd => shaped(op::FADD_V, lanes),
            BinaryOp::FSub => shaped(op::FSUB_V, lanes),
            BinaryOp::FMul => shaped(op::FMUL_V, lanes),
            BinaryOp::FDiv => shaped(op::FDIV_V, lanes),
            _ => unreachable!("{operation:?} is no vector operation"),
        };
        let (rd, sources) = (self.result(value), sides.map(|side| self.reg(side).into()));
        self.put(asm, rd, &sources);
    }
}
