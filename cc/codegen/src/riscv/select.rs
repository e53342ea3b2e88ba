//! Selects RV64GC instructions for arithmetic, conversions and memory.

use rcc_asm::riscv::{modifier, op, round};
use rcc_asm::{Inst as Asm, Label, NO_REG};
use rcc_ir::{BinaryOp, Edge, Function, Inst, Reach, Symbol, TlsModel, Type, UnaryOp, Value};

use super::{A0, FP, Riscv, SCRATCH, SP, TP, ZERO, compare, fits_12_bits, inst_imm, pseudo};
use crate::Options;
use crate::isa::Select;
use crate::machine::{Class, Constant, Operand, Role, VReg};
use crate::select::{Base, In, operands, refer, run_of_ones, significant_bits};

pub type Selector<'a> = crate::select::Selector<'a, Riscv>;

pub const IN_ZERO: In = In::Physical(ZERO);

impl Select for Riscv {
    #[inline]
    fn same_register(func: &Function, value: Value) -> Option<Value> {
        match func[value] {
            Inst::Unary { op: UnaryOp::Sext, arg } => Some(arg),
            Inst::Unary { op: UnaryOp::Zext, arg } if significant_bits(func, arg) < 32 => Some(arg),
            Inst::Unary { op: UnaryOp::Trunc, arg } if significant_bits(func, arg) < 32 => Some(arg),
            _ => None,
        }
    }

    #[inline]
    fn select(selector: &mut Selector, value: Value) {
        match selector.func[value] {
            Inst::Load { addr, offset, access } => {
                let rd = selector.result(value);
                selector.access(load_op(access.ty), addr, offset, Ok(rd));
            }
            Inst::Store { addr, offset, value, access } => {
                let source = selector.stored(value, access.ty);
                selector.access(store_op(selector.stored_type(value, access.ty)), addr, offset, Err(source));
            }
            Inst::Binary { .. } | Inst::Unary { .. }
                if let Some((addr, offset, access)) = selector.narrowed_load(value) =>
            {
                let rd = selector.result(value);
                selector.access(load_op(access.ty), addr, offset, Ok(rd));
            }
            Inst::Binary { op, lhs, rhs, .. } => selector.binary(value, op, lhs, rhs),
            Inst::Unary { op, arg } => selector.unary(value, op, arg),
            Inst::Cmp { cond, lhs, rhs } => {
                let rd = selector.result(value);
                selector.compare(rd, cond, lhs, rhs);
            }
            Inst::Select { cond, if_true, if_false } => selector.choose(value, cond, if_true, if_false),
            Inst::TlsAddr { symbol, reach, model } => {
                selector.tls_addr(value, symbol, selector.options.tls_model(reach, model))
            }
            Inst::StackSave | Inst::FrameAddress { .. } => {
                let (rd, from) =
                    (selector.result(value), if selector.func[value] == Inst::StackSave { SP } else { FP });
                selector.op_imm(op::ADDI, rd, In::Physical(from), 0);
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
        let compare::Test { op, sides } = selector.test(cond);
        let mut asm = Asm::new(op);
        let operands = operands(&mut asm, None, &sides);
        selector.branch(asm, &operands, if_true);
        selector.jump(if_false);
    }

    fn table_jump(selector: &mut Selector, table: Label, index: Value) {
        let (base, offset) = (selector.constant_reg(Constant::Label(table)), selector.shifted_left(index, 2));
        let entry = selector.fresh(op::ADD, &[base.into(), offset.into()]);
        let distance = selector.fresh(op::LW, &[entry.into()]);
        let target = selector.fresh(op::ADD, &[base.into(), distance.into()]);
        let (jump, field) = Self::indirect_call(true);
        selector.dispatch(jump, &[Operand::read(field, target)]);
    }

    fn direct_call(_options: &Options, symbol: Symbol, _reach: Reach, tail: bool) -> Asm {
        refer(Asm::new(if tail { op::TAIL } else { op::CALL }), symbol, 0)
    }

    fn indirect_call(tail: bool) -> (Asm, u8) {
        (Asm::new(if tail { op::JR } else { op::CALL_REG }), 1)
    }

    fn trap() -> Asm {
        Asm::new(op::EBREAK)
    }
}

pub fn load_op(ty: Type) -> u16 {
    match ty {
        Type::I8 => op::LB,
        Type::U8 => op::LBU,
        Type::I16 => op::LH,
        Type::U16 => op::LHU,
        Type::I32 => op::LW,
        Type::F32 => op::FLW,
        Type::F64 => op::FLD,
        _ => op::LD,
    }
}

pub fn store_op(ty: Type) -> u16 {
    match ty {
        Type::I8 | Type::U8 => op::SB,
        Type::I16 | Type::U16 => op::SH,
        Type::I32 => op::SW,
        Type::F32 => op::FSW,
        Type::F64 => op::FSD,
        _ => op::SD,
    }
}

/// The instruction for 32 bits or the one for 64.
#[inline]
pub fn sized(ty: Type, word: u16, double: u16) -> u16 {
    if ty.size() == 4 { word } else { double }
}

/// Emitting.
impl Selector<'_> {
    #[inline]
    pub fn input(&mut self, value: Value) -> In {
        if self.func[value] == Inst::Const(0) && !self.func.ty(value).is_float() {
            IN_ZERO
        } else {
            self.reg(value).into()
        }
    }

    /// An input of which only the low 32 bits matter.
    #[inline]
    fn low_word(&mut self, value: Value) -> In {
        match self.func[value] {
            Inst::Unary { op: UnaryOp::Trunc, arg } if self.uses(value) == 1 => self.input(arg),
            _ => self.input(value),
        }
    }

    #[inline]
    pub fn put(&mut self, mut asm: Asm, rd: Option<VReg>, sources: &[In]) {
        let operands = operands(&mut asm, rd, sources);
        self.emit(asm, &operands).prefers_reuse = rd.is_some();
    }

    #[inline]
    pub fn op(&mut self, op: u16, rd: VReg, sources: &[In]) {
        self.put(Asm::new(op), Some(rd), sources);
    }

    #[inline]
    pub fn op_imm(&mut self, op: u16, rd: VReg, source: impl Into<In>, imm: i64) {
        self.put(inst_imm(op, NO_REG, NO_REG, imm), Some(rd), &[source.into()]);
    }

    /// Like `op`, into a new integer register.
    pub fn fresh(&mut self, op: u16, sources: &[In]) -> VReg {
        let rd = self.temp(Class::Int);
        self.op(op, rd, sources);
        rd
    }

    pub fn fresh_imm(&mut self, op: u16, source: impl Into<In>, imm: i64) -> VReg {
        let rd = self.temp(Class::Int);
        self.op_imm(op, rd, source, imm);
        rd
    }
}

/// Memory.
impl Selector<'_> {
    /// A float constant is stored from an integer register.
    fn stored_type(&self, value: Value, ty: Type) -> Type {
        match ty {
            Type::F32 if self.func.as_const(value).is_some() => Type::I32,
            Type::F64 if self.func.as_const(value) == Some(0) => Type::I64,
            _ => ty,
        }
    }

    #[inline]
    fn stored(&mut self, value: Value, ty: Type) -> In {
        let stored_type = self.stored_type(value, ty);
        match self.func.as_const(value) {
            Some(0) => IN_ZERO,
            Some(bits) if stored_type != ty => self.int_reg(bits).into(),
            _ if ty.size() <= 4 => self.low_word(self.low_bits_source(value, ty)),
            _ => self.input(value),
        }
    }

    /// A load into `Ok(rd)` or a store of `Err(source)`.
    #[inline]
    fn access(&mut self, op: u16, addr: Value, offset: i32, data: Result<VReg, In>) {
        let (base, mut offset) = self.base_and_offset(addr, offset, fits_12_bits);
        let base_reg = match base {
            Base::Slot(_) => In::Physical(SP),
            Base::Symbol(symbol, _) if !self.is_in_hot_loop() => {
                let mut asm = refer(Asm::new(op), symbol, offset as i32);
                let operands = operands(&mut asm, data.ok(), &[In::Physical(SCRATCH), data.err().unwrap_or(IN_ZERO)]);
                self.emit(asm, &operands);
                return;
            }
            Base::Symbol(symbol, reach) => {
                // Within a loop, neighbouring accesses can share a base that is made outside it.
                let kept = offset & 0x7ff;
                let constant = Constant::Symbol { symbol, offset: (offset - kept) as i32, reach };
                offset = kept;
                self.constant_reg(constant).into()
            }
            Base::Value(base) if fits_12_bits(offset) => self.input(base),
            Base::Value(base) => {
                let low = offset << 52 >> 52;
                let sources = [self.input(base), self.int_reg(offset - low).into()];
                offset = low;
                self.fresh(op::ADD, &sources).into()
            }
        };
        let mut asm = Asm { disp: offset as i32, ..Asm::new(op) };
        let operands = match data {
            Ok(rd) => operands(&mut asm, Some(rd), &[base_reg]),
            Err(source) => operands(&mut asm, None, &[base_reg, source]),
        };
        match base {
            Base::Slot(slot) => self.emit_framed(slot, asm, &operands),
            _ => self.emit(asm, &operands),
        };
    }

    fn tls_addr(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let (rd, offset) = (self.result(value), self.temp(Class::Int));
        let about = |op: u16, modifier: u8| Asm { modifier, ..refer(Asm::new(op), symbol, 0) };
        match model {
            TlsModel::LocalExec => {
                self.put(about(op::LUI, modifier::TPREL_HI), Some(offset), &[]);
                let page = self.temp(Class::Int);
                self.put(about(op::ADD_TPREL, modifier::TPREL_ADD), Some(page), &[offset.into(), In::Physical(TP)]);
                self.put(about(op::ADDI, modifier::TPREL_LO), Some(rd), &[page.into()]);
            }
            TlsModel::InitialExec => {
                self.put(about(op::LA_TLS_IE, 0), Some(offset), &[]);
                self.op(op::ADD, rd, &[offset.into(), In::Physical(TP)]);
            }
            _ => {
                self.put(about(op::LA_TLS_GD, 0), Some(offset), &[]);
                let call = refer(Asm::new(op::CALL), rcc_ir::Libcall::TlsGetAddr.symbol(), 0);
                self.emit_call(call, &[Operand::fixed(Role::Read, A0, offset), Operand::fixed(Role::Write, A0, rd)]);
            }
        }
    }
}

/// Arithmetic.
impl Selector<'_> {
    fn binary(&mut self, value: Value, operation: BinaryOp, mut lhs: Value, mut rhs: Value) {
        use BinaryOp::*;
        let (rd, ty) = (self.result(value), self.func.ty(value));
        if operation.is_commutative() && self.func.as_const(lhs).is_some() {
            (lhs, rhs) = (rhs, lhs);
        }
        if let Some(constant) = self.func.as_const(rhs)
            && self.binary_with_constant(rd, ty, operation, lhs, constant)
        {
            return;
        }
        if let Some((values, kind)) = self.contraction(operation, lhs, rhs) {
            let rows = [(op::FMADD_S, op::FMADD_D), (op::FMSUB_S, op::FMSUB_D), (op::FNMSUB_S, op::FNMSUB_D)];
            let ((single, double), sources) = (rows[kind as usize], values.map(|value| self.input(value)));
            return self.op(sized(ty, single, double), rd, &sources);
        }
        let (word, double) = match operation {
            Add | PtrAdd => (op::ADDW, op::ADD),
            Sub => (op::SUBW, op::SUB),
            Mul => (op::MULW, op::MUL),
            SDiv => (op::DIVW, op::DIV),
            UDiv => (op::DIVUW, op::DIVU),
            SRem => (op::REMW, op::REM),
            URem => (op::REMUW, op::REMU),
            And => (op::AND, op::AND),
            Or => (op::OR, op::OR),
            Xor => (op::XOR, op::XOR),
            Shl => (op::SLLW, op::SLL),
            LShr => (op::SRLW, op::SRL),
            AShr => (op::SRAW, op::SRA),
            SMulHigh => (op::MULH, op::MULH),
            UMulHigh => (op::MULHU, op::MULHU),
            FAdd => (op::FADD_S, op::FADD_D),
            FSub => (op::FSUB_S, op::FSUB_D),
            FMul => (op::FMUL_S, op::FMUL_D),
            FDiv => (op::FDIV_S, op::FDIV_D),
            CopySign => (op::FSGNJ_S, op::FSGNJ_D),
            RotateRight => unreachable!("rotations are legalised"),
        };
        let ignores_high_bits = ty == Type::I32 && word != double;
        let lhs = if ignores_high_bits { self.low_word(lhs) } else { self.input(lhs) };
        let rhs = match operation {
            _ if operation.is_shift() => self.low_word(self.shift_count(rhs, ty)),
            _ if ignores_high_bits => self.low_word(rhs),
            _ => self.input(rhs),
        };
        self.op(sized(ty, word, double), rd, &[lhs, rhs]);
    }

    /// Whether there is a better way than to put the constant in a register.
    #[inline]
    fn binary_with_constant(&mut self, rd: VReg, ty: Type, operation: BinaryOp, lhs: Value, constant: i64) -> bool {
        use BinaryOp::*;
        let count = constant & i64::from(ty.bits() - 1);
        let (word, double, imm) = match operation {
            Add | PtrAdd => (op::ADDIW, op::ADDI, constant),
            Sub => (op::ADDIW, op::ADDI, constant.wrapping_neg()),
            Mul if constant > 0 && constant.count_ones() == 1 => {
                return self.binary_with_constant(rd, ty, Shl, lhs, constant.ilog2().into());
            }
            And if !fits_12_bits(constant)
                && let Some((0, width)) = run_of_ones(constant as u64) =>
            {
                let (source, position) = match self.with_constant(lhs) {
                    Some((LShr | AShr, source, down)) if down + width <= ty.bits().into() => (source, down),
                    _ => (lhs, 0),
                };
                self.field(rd, source, position, width, 0);
                return true;
            }
            Shl if let Some((source, width)) =
                self.wide_mask(lhs).filter(|(_, width)| width + count < ty.bits().into()) =>
            {
                self.field(rd, source, 0, width, count);
                return true;
            }
            Shl if let Some(narrow) = self.zero_extended_word(lhs).filter(|_| count <= 32) => {
                let raised = self.fresh_imm(op::SLLI, narrow, 32);
                self.op_imm(op::SRLI, rd, raised, 32 - count);
                return true;
            }
            And => (op::ANDI, op::ANDI, constant),
            Or => (op::ORI, op::ORI, constant),
            Xor => (op::XORI, op::XORI, constant),
            Shl => (op::SLLIW, op::SLLI, count),
            LShr => (op::SRLIW, op::SRLI, count),
            AShr => (op::SRAIW, op::SRAI, count),
            _ => return false,
        };
        if fits_12_bits(imm) {
            let ignores_high_bits = ty == Type::I32 && (word != double || operation == And && imm >= 0);
            let source = if ignores_high_bits { self.low_word(lhs) } else { self.input(lhs) };
            self.op_imm(sized(ty, word, double), rd, source, imm);
        }
        fits_12_bits(imm)
    }

    /// Moves the `width` bits of `source` at `from` to `to`, with zeros around them. One of the two positions is 0.
    fn field(&mut self, rd: VReg, source: Value, from: i64, width: i64, to: i64) {
        let source = self.low_word(source);
        let raised = self.fresh_imm(op::SLLI, source, 64 - from - width);
        self.op_imm(op::SRLI, rd, raised, 64 - width - to);
    }

    /// `value` as so many low bits of another, if that is more than `andi` can keep.
    fn wide_mask(&self, value: Value) -> Option<(Value, i64)> {
        let masked = match self.func[value] {
            Inst::Unary { op: UnaryOp::Zext | UnaryOp::Sext, arg } if self.uses(value) == 1 => arg,
            _ => value,
        };
        match self.with_constant(masked)? {
            (BinaryOp::And, source, mask @ 2048..) if self.uses(masked) == 1 => {
                run_of_ones(mask as u64).filter(|run| run.0 == 0).map(|run| (source, run.1))
            }
            _ => None,
        }
    }

    /// The `I32` that `value` extends with zeros, if that takes instructions that can be saved.
    fn zero_extended_word(&mut self, value: Value) -> Option<In> {
        match self.func[value] {
            Inst::Unary { op: UnaryOp::Zext, arg }
                if self.uses(value) == 1
                    && Riscv::same_register(self.func, value).is_none()
                    && self.word_load(arg).is_none() =>
            {
                Some(self.low_word(arg))
            }
            _ => None,
        }
    }

    fn word_load(&self, value: Value) -> Option<(Value, i32)> {
        match self.foldable(value)? {
            Inst::Load { addr, offset, access } if access.ty == Type::I32 && !access.is_volatile() => {
                Some((addr, offset))
            }
            _ => None,
        }
    }

    fn shifted_left(&mut self, value: Value, count: i64) -> VReg {
        let rd = self.temp(Class::Int);
        self.binary_with_constant(rd, Type::I64, BinaryOp::Shl, value, count);
        rd
    }

    fn unary(&mut self, value: Value, operation: UnaryOp, arg: Value) {
        use UnaryOp::*;
        let (rd, to, from) = (self.result(value), self.func.ty(value), self.func.ty(arg));
        if let Some((addr, offset)) = self.word_load(arg).filter(|_| operation == Zext) {
            return self.access(op::LWU, addr, offset, Ok(rd));
        }
        let source = if matches!(operation, Zext | Sext8 | Sext16) { self.low_word(arg) } else { self.input(arg) };
        // The four forms of a conversion, by the width of the float and then of the integer.
        let form = |float: Type, int: Type, forms: [u16; 4]| {
            sized(float, sized(int, forms[0], forms[1]), sized(int, forms[2], forms[3]))
        };
        match operation {
            Neg => self.op(sized(to, op::SUBW, op::SUB), rd, &[IN_ZERO, source]),
            Not => self.op_imm(op::XORI, rd, source, -1),
            Trunc => self.op_imm(op::ADDIW, rd, source, 0),
            Zext | Sext8 | Sext16 => {
                let (unused, back) = match operation {
                    Zext => (32, op::SRLI),
                    Sext16 => (48, op::SRAI),
                    _ => (56, op::SRAI),
                };
                let raised = self.fresh_imm(op::SLLI, source, unused);
                self.op_imm(back, rd, raised, unused);
            }
            FNeg => self.op(sized(to, op::FSGNJN_S, op::FSGNJN_D), rd, &[source, source]),
            FAbs => self.op(sized(to, op::FSGNJX_S, op::FSGNJX_D), rd, &[source, source]),
            FSqrt => self.op(sized(to, op::FSQRT_S, op::FSQRT_D), rd, &[source]),
            FloatConvert => self.op(sized(to, op::FCVT_S_D, op::FCVT_D_S), rd, &[source]),
            SignedToFloat => {
                self.op(form(to, from, [op::FCVT_S_W, op::FCVT_S_L, op::FCVT_D_W, op::FCVT_D_L]), rd, &[source])
            }
            UnsignedToFloat => {
                self.op(form(to, from, [op::FCVT_S_WU, op::FCVT_S_LU, op::FCVT_D_WU, op::FCVT_D_LU]), rd, &[source])
            }
            FloatToSigned | FloatToUnsigned => {
                let signed = [op::FCVT_W_S, op::FCVT_L_S, op::FCVT_W_D, op::FCVT_L_D];
                let unsigned = [op::FCVT_WU_S, op::FCVT_LU_S, op::FCVT_WU_D, op::FCVT_LU_D];
                let op = form(from, to, if operation == FloatToSigned { signed } else { unsigned });
                self.put(Asm { mods: round::RTZ, ..Asm::new(op) }, Some(rd), &[source]);
            }
            Bitcast if to.is_float() => self.op(sized(to, op::FMV_W_X, op::FMV_D_X), rd, &[source]),
            Bitcast => self.op(sized(to, op::FMV_X_W, op::FMV_X_D), rd, &[source]),
            Sext | Clz | Ctz | Popcount | Bswap => unreachable!("{operation:?} is free or legalised"),
        }
    }
}
