//! Selects loads, stores and their addressing modes, and the addresses of thread-local variables.

use rcc_asm::aarch64::{Extend, LR, SP, Shape, TPIDR_EL0, ZR, modifier, op};
use rcc_asm::{Inst as Asm, NO_REG};
use rcc_ir::{Access, AccessFlags, BinaryOp, Inst, Symbol, TlsModel, Type, Value};

use super::peephole::VOLATILE;
use super::select::{IN_ZERO, Selector};
use super::{inst, is_addend, is_offset, is_pair_offset, pseudo, shape_of, shaped};
use crate::machine::{Class, Constant, Operand, Role, VReg};
use crate::select::{Base, In, operands, refer};

impl Selector<'_> {
    /// A signed integer is extended to fill `to`.
    #[inline]
    pub fn load(&mut self, rd: VReg, to: Shape, access: Access, addr: Value, offset: i32) {
        let asm = match access.ty {
            Type::I8 => shaped(op::LDRSB, to),
            Type::I16 => shaped(op::LDRSH, to),
            Type::I32 if to == Shape::X => shaped(op::LDRSW, to),
            ty => shaped(if ty.is_int_or_ptr() { op::LDR } else { op::LDR_F }, shape_of(ty)),
        };
        self.access(asm, Some(Operand::write(0, rd)), access, addr, offset);
    }

    #[inline]
    pub fn store(&mut self, value: Value, access: Access, addr: Value, offset: i32) {
        let ty = access.ty;
        let as_integer = shaped(
            op::STR,
            if ty.is_float() { [Shape::W, Shape::X][usize::from(ty.size() == 8)] } else { shape_of(ty) },
        );
        let (asm, source) = match self.func[value] {
            Inst::Const(0) => (inst(op::STR, Shape::of(as_integer.mods), ZR, NO_REG, NO_REG), None),
            Inst::Const(bits) if ty == Type::F32 => (as_integer, Some(self.int_reg(ty.unsigned(bits) as i64))),
            Inst::WideConst(id)
                if self.func.wide_consts[id] == 0 && !access.is_volatile() && self.store_zero_pair(addr, offset) =>
            {
                return;
            }
            _ if ty.is_int_or_ptr() => (as_integer, Some(self.reg(self.low_bits_source(value, ty)))),
            _ => (shaped(op::STR_F, shape_of(ty)), Some(self.reg(value))),
        };
        self.access(asm, source.map(|source| Operand::read(0, source)), access, addr, offset);
    }

    fn store_zero_pair(&mut self, addr: Value, offset: i32) -> bool {
        let (Base::Value(base), offset) = self.base_and_offset(addr, offset, |offset| is_pair_offset(offset, 3)) else {
            return false;
        };
        if is_pair_offset(offset, 3) {
            let base = self.reg(base);
            self.emit(
                Asm { regs: [ZR; 4], disp: offset as i32, ..shaped(op::STP, Shape::X) },
                &[Operand::read(1, base)],
            );
        }
        is_pair_offset(offset, 3)
    }

    #[inline]
    fn access(&mut self, mut asm: Asm, data: Option<Operand>, access: Access, addr: Value, offset: i32) {
        let size = access.ty.size().ilog2();
        asm.imm = if access.is_volatile() { VOLATILE } else { 0 };
        let (base, mut offset) = self.base_and_offset(addr, offset, |offset| is_offset(offset, size));
        let mut sources = [In::Physical(SP), IN_ZERO];
        match base {
            Base::Slot(slot) => {
                self.emit_framed(slot, Asm { disp: offset as i32, ..asm }, data.as_slice());
                return;
            }
            // The low bits of an address are scaled by the access, so the linker needs them to be aligned.
            Base::Symbol(symbol, _)
                if (size == 0 || access.flags.contains(AccessFlags::DECLARED) && offset.trailing_zeros() >= size)
                    && !self.is_in_hot_loop() =>
            {
                sources[0] = self.fresh(refer(Asm::new(op::ADRP), symbol, offset as i32), &[]);
                asm = Asm { modifier: modifier::LO12, ..refer(asm, symbol, 0) };
            }
            Base::Symbol(symbol, reach) => {
                let kept = if is_offset(offset, size) { offset } else { 0 };
                sources[0] =
                    self.constant_reg(Constant::Symbol { symbol, offset: (offset - kept) as i32, reach }).into();
                offset = kept;
            }
            Base::Value(base)
                if offset == 0
                    && let Some((base, index, scaled)) = self.as_indexed(base, size) =>
            {
                let (index, extend) = self.index(index);
                sources = [self.reg(base).into(), index];
                asm.mods |= extend.index(scaled);
            }
            Base::Value(base) => {
                sources[0] = self.reg(base).into();
                let low = if is_offset(offset, size) { offset } else { offset & 0xfff };
                if low != offset && is_offset(low, size) && is_addend(offset - low) && !self.is_in_hot_loop() {
                    sources[0] = self.fresh(Asm { imm: offset - low, ..shaped(op::ADD_IMM, Shape::X) }, &sources[..1]);
                    offset = low;
                } else if low != offset || !is_offset(low, size) {
                    sources[1] = self.int_reg(std::mem::take(&mut offset)).into();
                    asm.mods |= Extend::Uxtx.index(false);
                }
            }
        }
        asm.disp = offset as i32;
        let mut operands = operands(&mut asm, None, &sources);
        operands.extend(data);
        self.emit(asm, &operands);
    }

    /// `address` as a base and an index, which may be scaled by `1 << size`.
    #[inline]
    fn as_indexed(&self, address: Value, size: u32) -> Option<(Value, Value, bool)> {
        let Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } = self.func[address] else { return None };
        if !self.is_absorbable(address) {
            return None;
        }
        match self.with_constant(rhs) {
            Some((BinaryOp::Shl, index, count)) if count == size.into() => Some((lhs, index, true)),
            // An `add` folds this shift, and others can share its result.
            Some((BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, ..)) => None,
            _ if self.func.as_const(rhs).is_some_and(is_addend) => None,
            _ => Some((lhs, rhs, false)),
        }
    }

    /// The register of an `I64` index, and how an address must extend it.
    pub fn index(&mut self, index: Value) -> (In, Extend) {
        match self.as_extension(index) {
            Some((word, extend @ (Extend::Uxtw | Extend::Sxtw))) => (self.input(word), extend),
            _ => (self.input(index), Extend::Uxtx),
        }
    }

    pub fn prefetch(&mut self, addr: Value, write: bool, locality: u8) {
        // Streaming for no locality, and else kept in the third, second or first level.
        let policy = [1, 4, 2, 0][usize::from(locality & 3)];
        let base = self.reg(addr);
        self.emit(Asm { imm: policy + 16 * i64::from(write), ..Asm::new(op::PRFM) }, &[Operand::read(1, base)]);
    }

    pub fn tls_addr(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let about = |op: u16, modifier: u8| Asm { modifier, ..refer(shaped(op, Shape::X), symbol, 0) };
        let (rd, read_thread_pointer) = (self.result(value), Asm { imm: TPIDR_EL0, ..Asm::new(op::MRS) });
        let offset = match model {
            TlsModel::LocalExec => {
                let thread = self.fresh(read_thread_pointer, &[]);
                let page = self.fresh(about(op::ADD_IMM, modifier::TPREL_HI12), &[thread]);
                return self.put(about(op::ADD_IMM, modifier::TPREL_LO12_NC), rd, &[page]);
            }
            TlsModel::InitialExec => {
                let page = self.fresh(about(op::ADRP, modifier::GOTTPREL), &[]);
                self.fresh(about(op::LDR, modifier::GOTTPREL_LO12), &[page])
            }
            // The function of a descriptor preserves every register but these two.
            _ if self.options.target.is_darwin() => {
                let written =
                    [Operand::fixed(Role::Write, 0, rd), Operand::fixed(Role::Write, LR, self.temp(Class::Int))];
                self.emit_pseudo(about(pseudo::TLS_DESCRIPTOR, 0), &written);
                return;
            }
            _ => {
                let (offset, link) = (self.temp(Class::Int), self.temp(Class::Int));
                let written = [Operand::fixed(Role::Write, 0, offset), Operand::fixed(Role::Write, LR, link)];
                self.emit_pseudo(about(pseudo::TLS_DESCRIPTOR, 0), &written).uses_frame = true;
                offset.into()
            }
        };
        let thread = self.fresh(read_thread_pointer, &[]);
        self.put(shaped(op::ADD, Shape::X), rd, &[thread, offset]);
    }
}
