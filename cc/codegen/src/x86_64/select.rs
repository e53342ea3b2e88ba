//! The entry to selection, and loads, stores, calls and thread-local addresses.

use rcc_asm::x86_64::{DATA16, DWORD, MEM, QWORD, RAX, RBP, RDI, RIP, RSP, SYMBOLIC_IMM, WIDE_DISP, modifier, op};
use rcc_asm::{Inst as Asm, Label, NO_REG, Reference};
use rcc_ir::{BinaryOp, Edge, Function, Inst, Libcall, Reach, Symbol, TlsModel, Type, UnaryOp, Value};

use super::extension::clears_upper_half;
use super::float::single_in_double;
use super::integer::arithmetic_rows;
use super::operand::{Rm, in_place};
use super::{REG, RM, Selector, X86_64, fits_32_bits, inst, inst_imm, on, reference, size_of};
use crate::isa::Select;
use crate::machine::{Class, Constant, Kind, Operand, Role};
use crate::select::significant_bits;
use crate::{Addressing, Options};

impl Select for X86_64 {
    #[inline]
    fn same_register(func: &Function, value: Value) -> Option<Value> {
        match func[value] {
            Inst::Unary { op: UnaryOp::Trunc, arg } => Some(arg),
            Inst::Unary { op: UnaryOp::Bitcast, arg } if func.ty(arg).size() < func.ty(value).size() => Some(arg),
            Inst::Unary { op: UnaryOp::Bitcast, .. } => {
                single_in_double(func, value).filter(|&(_, is_high)| !is_high).map(|(whole, _)| whole)
            }
            Inst::Unary { op: UnaryOp::Zext, arg } if clears_upper_half(func, arg) => Some(arg),
            Inst::Unary { op: UnaryOp::Sext, arg } if significant_bits(func, arg) < 32 => Some(arg),
            _ => None,
        }
    }

    #[inline]
    fn select(selector: &mut Selector, value: Value) {
        let ty = selector.func.ty(value);
        match selector.func[value] {
            Inst::Load { addr, offset, access } => selector.load(value, access.ty, addr, offset),
            Inst::Store { addr, offset, value, access } => selector.store(value, access.ty, addr, offset),
            Inst::Binary { .. } | Inst::Unary { .. } | Inst::Native { arg: None, .. } if ty == Type::F80 => {
                selector.x87_result(value)
            }
            Inst::Binary { op, lhs, rhs, .. } if op.is_float() => selector.float_binary(value, op, lhs, rhs),
            Inst::Binary { op, lhs, rhs, .. } => selector.int_binary(value, op, lhs, rhs),
            Inst::Unary { op, arg } if selector.func.ty(arg) == Type::F80 => selector.x87_conversion(value, op, arg),
            Inst::Unary { op, arg } if op >= UnaryOp::FloatConvert || ty.is_float() => {
                selector.float_unary(value, op, arg)
            }
            Inst::Unary { op, arg } => selector.int_unary(value, op, arg),
            Inst::Cmp { .. } | Inst::Overflows { .. } => selector.truth_value(value),
            Inst::Select { cond, if_true, if_false } => selector.choose(value, cond, if_true, if_false),
            Inst::Vector { op, lane, lhs, rhs } => selector.vector(value, op, lane, lhs, rhs),
            Inst::TlsAddr { symbol, reach, model } => {
                selector.tls_addr(value, symbol, selector.options.tls_model(reach, model))
            }
            Inst::Native { op: super::legalize::STACK_GUARD, .. } => {
                let result = Operand::write(REG, selector.result(value));
                selector.put(inst(op::MOV, QWORD), &[result], Rm { disp: 0x28, ..Rm::THREAD_POINTER });
            }
            Inst::Native { arg: Some(arg), .. } => selector.x87_push(arg),
            instruction @ (Inst::StackSave | Inst::FrameAddress { .. }) => {
                let (result, from) = (selector.result(value), if instruction == Inst::StackSave { RSP } else { RBP });
                selector.emit(on(inst(op::MOV, QWORD), NO_REG, from), &[Operand::write(REG, result)]);
            }
            Inst::StackRestore(target) => {
                let (target, temporary) = (selector.reg(target), selector.temp(Class::Int));
                selector
                    .emit_pseudo(Asm::new(op::MOV), &[Operand::early_write(REG, temporary), Operand::read(RM, target)]);
            }
            Inst::Prefetch { addr, locality, .. } => {
                let rows = [op::PREFETCHNTA, op::PREFETCHT2, op::PREFETCHT1, op::PREFETCHT0];
                let memory = selector.address(addr, 0);
                selector.put(Asm::new(rows[usize::from(locality & 3)]), &[], memory);
            }
            other => selector.atomic(value, other),
        }
    }

    #[inline]
    fn branch(selector: &mut Selector, cond: Value, if_true: Edge, if_false: Edge) {
        selector.conditional_branch(cond, if_true, if_false);
    }

    fn table_jump(selector: &mut Selector, table: Label, index: Value) {
        if Self::has_absolute_jump_tables(selector.options) {
            let entry = Rm { reference: Reference::Label(table), ..Rm::indexed(None, selector.reg(index), 3) };
            selector.put(inst(op::JMP_INDIRECT, QWORD), &[], entry).kind = Kind::Dispatch;
            return;
        }
        let (base, index) = (selector.constant_reg(Constant::Label(table)), selector.reg(index));
        let (distance, target) = (selector.temp(Class::Int), selector.temp(Class::Int));
        selector.compute(inst(op::MOVSL, QWORD), distance, Rm::indexed(Some(base), index, 2));
        selector.put(inst(op::ADD, QWORD), &in_place(REG, target, distance), Rm::register(base));
        selector.dispatch(inst(op::JMP_INDIRECT, QWORD), &[Operand::read(RM, target)]);
    }

    fn has_absolute_jump_tables(options: &Options) -> bool {
        options.addressing == Addressing::Fixed && !options.optimize_size
    }

    fn direct_call(options: &Options, symbol: Symbol, reach: Reach, tail: bool) -> Asm {
        let asm = if tail { inst(op::JMP, WIDE_DISP) } else { Asm::new(op::CALL) };
        Asm {
            reference: reference(symbol),
            modifier: if options.needs_got(reach) && !options.target.is_darwin() { modifier::PLT } else { 0 },
            ..asm
        }
    }

    fn indirect_call(tail: bool) -> (Asm, u8) {
        (inst(if tail { op::JMP_INDIRECT } else { op::CALL_INDIRECT }, QWORD), RM)
    }

    fn trap() -> Asm {
        Asm::new(op::UD2)
    }
}

/// The instruction that loads a value of type `ty`, or extends one that is in a register.
#[inline]
pub fn load_row(ty: Type) -> Asm {
    let (row, size) = match ty {
        Type::I8 => (op::MOVSB, DWORD),
        Type::U8 => (op::MOVZB, DWORD),
        Type::I16 => (op::MOVSW, DWORD),
        Type::U16 => (op::MOVZW, DWORD),
        Type::I32 => (op::MOV, DWORD),
        Type::I64 | Type::Ptr => (op::MOV, QWORD),
        Type::F32 => (op::MOVSS, 0),
        Type::F64 => (op::MOVSD, 0),
        _ => (op::MOVUPS, 0),
    };
    inst(row, size)
}

#[inline]
pub fn store_row(ty: Type) -> Asm {
    match ty {
        Type::F32 => Asm::new(op::MOVSS_STORE),
        Type::F64 => Asm::new(op::MOVSD_STORE),
        Type::F80 | Type::F128 | Type::V128 => Asm::new(op::MOVUPS_STORE),
        _ => inst(op::MOV_STORE, size_of(ty)),
    }
}

/// A constant as the immediate of an instruction of this type's size, if it can be one.
#[inline]
pub fn immediate(bits: i64, ty: Type) -> Option<i64> {
    let spare_bits = 64 - ty.bits();
    Some(bits << spare_bits >> spare_bits).filter(|&imm| fits_32_bits(imm))
}

impl Selector<'_> {
    #[inline]
    pub fn load(&mut self, value: Value, ty: Type, addr: Value, offset: i32) {
        let (memory, result) = (self.address(addr, offset), self.result(value));
        if ty == Type::F80 {
            return self.load_extended(result, memory);
        }
        self.compute(load_row(ty), result, memory);
    }

    #[inline]
    pub fn store(&mut self, value: Value, mut ty: Type, addr: Value, offset: i32) {
        let memory = self.address(addr, offset);
        let value = self.low_bits_source(value, ty);
        let source = match self.func[value] {
            // Clearing a register and storing it is shorter than storing an immediate.
            Inst::Const(0) if self.options.optimize_size && matches!(ty, Type::I32 | Type::I64 | Type::Ptr) => {
                self.int_reg(0)
            }
            Inst::Const(bits) => match immediate(bits, ty) {
                Some(imm) => {
                    self.put(inst_imm(op::MOV_STORE_IMM, size_of(ty), imm), &[], memory);
                    return;
                }
                None => {
                    ty = Type::I64;
                    self.int_reg(bits)
                }
            },
            Inst::SymbolAddr { symbol, offset, .. }
                if self.options.addressing == Addressing::Fixed && memory.reference == Reference::None =>
            {
                let asm =
                    Asm { reference: reference(symbol), ..inst_imm(op::MOV_STORE_IMM, QWORD | SYMBOLIC_IMM, offset) };
                self.put(asm, &[], memory);
                return;
            }
            _ if ty == Type::F80 && self.is_x87_expression(value) => {
                self.x87_push(value);
                self.put(Asm::new(op::FSTP80), &[], memory);
                return;
            }
            Inst::Binary { op, lhs, rhs, .. }
                if self.modify_memory(value, op, [lhs, rhs], (addr, offset, ty), memory) =>
            {
                return;
            }
            _ => self.reg(value),
        };
        self.put(store_row(ty), &[Operand::read(REG, source)], memory);
    }

    /// Does the store of `value` as one instruction, if it is an operation on what was in that place.
    #[inline]
    fn modify_memory(
        &mut self,
        value: Value,
        operation: BinaryOp,
        sides: [Value; 2],
        place: (Value, i32, Type),
        memory: Rm,
    ) -> bool {
        let (addr, offset, ty) = place;
        let Some(rows) = arithmetic_rows(operation).filter(|_| self.foldable(value).is_some()) else { return false };
        let is_old_value = |side: Value| {
            self.folded_load(side).is_some_and(|load| {
                let is_same_address =
                    load.addr == addr || self.func[addr].is_floating() && self.func[load.addr] == self.func[addr];
                is_same_address && load.offset == offset && load.ty.size() == ty.size()
            })
        };
        let other = match sides {
            [lhs, rhs] if is_old_value(lhs) => rhs,
            [lhs, rhs] if operation.is_commutative() && is_old_value(rhs) => lhs,
            _ => return false,
        };
        self.update_memory(rows.to_memory, rows.immediate, size_of(ty), other, memory);
        true
    }

    /// Emits an instruction whose destination is `memory`, with `source` as an immediate or in a register.
    pub fn update_memory(&mut self, with_register: u16, with_immediate: u16, mods: u32, source: Value, memory: Rm) {
        let ty = Type::int_of_size(1 << (mods & 3)).expect("an operand size is an integer's");
        match self.func.as_const(source).and_then(|bits| immediate(bits, ty)) {
            Some(imm) => self.put(inst_imm(with_immediate, mods, imm), &[], memory),
            None => {
                let source = self.reg(source);
                self.put(inst(with_register, mods), &[Operand::read(REG, source)], memory)
            }
        };
    }

    /// The linker recognises these sequences byte for byte, in order to replace them by faster ones.
    fn tls_addr(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let (result, variable) = (self.result(value), reference(symbol));
        if model < TlsModel::InitialExec {
            let operands = [Operand::fixed(Role::Write, RAX, result)];
            self.emit_call(Asm { reference: variable, ..Asm::new(op::CALL) }, &operands).kind = Kind::Pseudo;
            return;
        }
        let thread = self.temp(Class::Int);
        self.compute(inst(op::MOV, QWORD), thread, Rm::THREAD_POINTER);
        if model == TlsModel::LocalExec {
            let offset = Rm { mods: MEM, reference: variable, modifier: modifier::TPOFF, ..Rm::register(thread) };
            self.compute(inst(op::LEA, QWORD), result, offset);
        } else {
            self.put(inst(op::ADD, QWORD), &in_place(REG, result, thread), Rm::relative(variable, modifier::GOTTPOFF));
        }
    }
}

/// The general-dynamic call for the address of `variable`, padded with prefixes to the 16 bytes that the psABI gives.
pub fn tls_call(variable: Reference) -> [Asm; 5] {
    let argument = on(inst(op::LEA, QWORD | MEM | RIP | DATA16), RDI, NO_REG);
    let padding = Asm::new(op::DATA16);
    let call =
        Asm { reference: reference(Libcall::TlsGetAddr.symbol()), modifier: modifier::PLT, ..Asm::new(op::CALL) };
    [Asm { reference: variable, modifier: modifier::TLSGD, ..argument }, padding, padding, Asm::new(op::REX64), call]
}

/// Darwin's call for the address of `variable`, through the first word of its descriptor.
pub fn darwin_tls_call(variable: Reference) -> [Asm; 2] {
    let descriptor = on(inst(op::MOV, QWORD | MEM | RIP), RDI, NO_REG);
    let (call, _) = X86_64::indirect_call(false);
    [
        Asm { reference: variable, modifier: modifier::GOTTPOFF, ..descriptor },
        on(Asm { mods: call.mods | MEM, ..call }, NO_REG, RDI),
    ]
}
