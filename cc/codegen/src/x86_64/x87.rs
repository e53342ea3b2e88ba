//! Selects `long double` arithmetic.
//!
//! An expression is evaluated on the x87 stack, which is empty again afterwards. Values pass between
//! that stack and other registers through the red zone, the 128 bytes below the stack pointer that
//! signal handlers leave alone. Frames keep nothing there.

use rcc_asm::x86_64::{DWORD, RSP, ST0, WORD, op};
use rcc_asm::{Inst as Asm, NO_REG};
use rcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::operand::{Rm, in_place};
use super::select::{load_row, store_row};
use super::{REG, Selector, at, inst, inst_imm, on};
use crate::machine::{Class, Operand, VReg};

/// The `op` of the `Inst::Native` that pushes its argument on the x87 stack, or pops its result.
pub const STACK_TOP: u8 = 0;

/// Offsets from the stack pointer.
const TRANSIT: i64 = -24;
const SAVED_CONTROL: i64 = -28;
const TRUNCATING_CONTROL: i64 = -32;
/// The bits of the control word that round towards zero.
const TRUNCATE: i64 = 0xc00;

/// How deep an expression is folded. Two of the eight registers may be taken already, and each level takes one more.
const MAX_DEPTH: u32 = 4;

const INSERT_EXPONENT: Asm = Asm { imm: 4, ..Asm::new(op::PINSRW) };

fn in_transit(asm: Asm) -> Asm {
    at(asm, RSP, TRANSIT)
}

fn with_stack_register(row: u16, number: u8) -> Asm {
    on(Asm::new(row), NO_REG, ST0 + number)
}

fn x87_load_row(ty: Type) -> Asm {
    Asm::new(match ty {
        Type::I32 => op::FILD32,
        Type::I64 => op::FILD64,
        Type::F32 => op::FLD32,
        Type::F64 => op::FLD64,
        _ => op::FLD80,
    })
}

impl Selector<'_> {
    /// Selects an instruction whose result is a `long double`.
    pub fn x87_result(&mut self, value: Value) {
        self.evaluate(self.func[value], 0);
        if self.is_wanted(value) {
            self.pop(op::FSTP80, value);
        } else {
            self.emit(with_stack_register(op::FSTP, 0), &[]);
        }
    }

    /// Converts a `long double` to another type.
    pub fn x87_conversion(&mut self, value: Value, operation: UnaryOp, arg: Value) {
        self.x87_push(arg);
        if operation == UnaryOp::FloatConvert {
            return self.pop(super::by_precision(self.func.ty(value), op::FSTP32, op::FSTP64), value);
        }
        let control = self.temp(Class::Int);
        self.emit(at(Asm::new(op::FNSTCW), RSP, SAVED_CONTROL), &[]);
        self.emit(at(inst(op::MOVZW, DWORD), RSP, SAVED_CONTROL), &[Operand::write(REG, control)]);
        let truncating = self.temp(Class::Int);
        self.update(inst_imm(op::OR_IMM, DWORD, TRUNCATE), truncating, control);
        self.emit(at(inst(op::MOV_STORE, WORD), RSP, TRUNCATING_CONTROL), &[Operand::read(REG, truncating)]);
        self.emit(at(Asm::new(op::FLDCW), RSP, TRUNCATING_CONTROL), &[]);
        self.pop(op::FISTP64, value);
        self.emit(at(Asm::new(op::FLDCW), RSP, SAVED_CONTROL), &[]);
    }

    pub fn x87_compare(&mut self, row: u16, lhs: Value, rhs: Value) {
        self.x87_push(rhs);
        self.x87_push(lhs);
        self.emit(with_stack_register(row, 1), &[]);
        self.flags_live = true;
        self.emit(with_stack_register(op::FSTP, 0), &[]);
    }

    pub fn is_x87_expression(&self, value: Value) -> bool {
        self.foldable(value).is_some_and(|instruction| match instruction {
            Inst::Unary { op, .. } => op != UnaryOp::Bitcast,
            _ => matches!(instruction, Inst::Binary { .. }),
        })
    }

    pub fn x87_push(&mut self, value: Value) {
        self.push(value, 0);
    }

    /// Pushes a value of any type that the x87 can load.
    fn push(&mut self, value: Value, depth: u32) {
        let ty = self.func.ty(value);
        if ty == Type::F80 && depth < MAX_DEPTH && self.is_x87_expression(value) {
            self.evaluate(self.func[value], depth + 1);
        } else if let Some(load) = self.folded_load(value).filter(|load| load.ty == ty) {
            let memory = self.address(load.addr, load.offset);
            self.put(x87_load_row(ty), &[], memory);
        } else if let Inst::WideConst(id) = self.func[value] {
            let literal = self.stream.constant(&self.func.wide_consts[id].to_le_bytes());
            self.put(x87_load_row(ty), &[], Rm::literal(literal));
        } else {
            let source = self.reg(value);
            self.emit(in_transit(store_row(ty)), &[Operand::read(REG, source)]);
            self.emit(in_transit(x87_load_row(ty)), &[]);
        }
    }

    /// Leaves the result of an instruction on the stack.
    fn evaluate(&mut self, instruction: Inst, depth: u32) {
        match instruction {
            Inst::Binary { op: operation, lhs, rhs, .. } => {
                self.push(lhs, depth);
                self.push(rhs, depth);
                let row = match operation {
                    BinaryOp::FAdd => op::FADDP,
                    BinaryOp::FSub => op::FSUBP,
                    BinaryOp::FMul => op::FMULP,
                    _ => op::FDIVP,
                };
                self.emit(with_stack_register(row, 1), &[]);
            }
            Inst::Unary { op: operation, arg } => {
                self.push(arg, depth);
                let row = match operation {
                    UnaryOp::FNeg => op::FCHS,
                    UnaryOp::FAbs => op::FABS,
                    UnaryOp::FSqrt => op::FSQRT,
                    // Loading was the conversion.
                    _ => return,
                };
                self.emit(Asm::new(row), &[]);
            }
            // A call or an asm has left it there.
            _ => {}
        }
    }

    fn pop(&mut self, row: u16, value: Value) {
        let result = self.result(value);
        self.emit(in_transit(Asm::new(row)), &[]);
        if row != op::FSTP80 {
            self.emit(in_transit(load_row(self.func.ty(value))), &[Operand::write(REG, result)]);
            return;
        }
        let significand = self.temp(Class::Vector);
        self.emit(in_transit(Asm::new(op::MOVQ)), &[Operand::write(REG, significand)]);
        self.emit(at(INSERT_EXPONENT, RSP, TRANSIT + 8), &in_place(REG, result, significand));
    }

    /// Loads a `long double` in the two pieces that the x87 stores it in; one load would stall on a recent store.
    pub fn load_extended(&mut self, result: VReg, memory: Rm) {
        let Some(disp) = memory.disp.checked_add(8) else {
            self.compute(load_row(Type::F80), result, memory);
            return;
        };
        let significand = self.temp(Class::Vector);
        self.compute(Asm::new(op::MOVQ), significand, memory);
        self.put(INSERT_EXPONENT, &in_place(REG, result, significand), Rm { disp, ..memory });
    }
}
