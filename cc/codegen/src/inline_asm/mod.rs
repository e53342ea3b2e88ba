//! Inline assembly, apart from choosing its operands (`select::inline_asm`).
//!
//! An operand is an immediate if it is a constant that some constraint accepts, and else a register
//! or, when the front end gave an address, memory. An `asm goto` gives the number of the label that
//! was taken, through a stub for each label.

pub mod constraints;
pub mod template;

use rcc_asm::Reg;
use rcc_ir::{AsmBinding, AsmId, Builder, Function, Inst, Slot, Symbol, Type, UnaryOp, Value};

pub use self::constraints::AsmConstraint;
use crate::isa::Isa;
use crate::machine::{Class, RegSet};

/// What an operand of the template stands for.
#[derive(Clone, Copy, Debug)]
pub enum AsmArgument {
    Reg(Reg),
    Immediate(i64),
    Symbol(Symbol, i32),
    /// Memory at an offset from a register. The offset is 0 unless the ISA has `NAMES_SLOTS`.
    Memory(Reg, i64),
    /// Memory in the frame, which becomes `Memory` at emission.
    Slot(Slot, i32),
}

pub struct AsmStatement {
    pub id: AsmId,
    /// One for each operand. Until emission, `Reg` and `Memory` hold the index of a machine operand.
    pub arguments: Vec<AsmArgument>,
}

/// The `Output`s of the asm `inst`, and the instruction that follows them.
pub fn outputs_of(func: &Function, inst: Value) -> (Vec<Value>, Value) {
    let following = std::iter::successors(func.next(inst), |&value| func.next(value));
    let outputs: Vec<Value> = following.take_while(|&value| matches!(func[value], Inst::Output { .. })).collect();
    let after = func.next(outputs.last().copied().unwrap_or(inst));
    (outputs, after.expect("a terminator follows"))
}

/// Gives each register operand a type of the register file that its constraint names, as for a
/// float in `r`. The cursor is at the asm.
pub fn match_register_files<I: Isa>(builder: &mut Builder, inst: Value, id: AsmId) -> Result<(), String> {
    let (outputs, after) = outputs_of(builder.func, inst);
    for index in 0..builder.func.asms[id].operands.len() {
        let asm = &builder.func.asms[id];
        let (ty, binding) = (asm.operands[index].ty, asm.operands[index].binding);
        if matches!(binding, AsmBinding::Memory(_)) {
            continue;
        }
        let constant = if let AsmBinding::Input(value) = binding { builder.func.as_const(value) } else { None };
        let mut allowed = constraints::allowed::<I>(asm, &asm.operands[index], constant)?;
        if constant.is_some() && allowed.immediate {
            continue;
        }
        if let Some(output) = allowed.matches.and_then(|output| asm.operands.get(output)) {
            allowed = constraints::allowed::<I>(asm, output, None)?;
        }
        let wants_int = match allowed.register {
            Some(AsmConstraint::Fixed(reg)) => RegSet::INT.contains(reg),
            Some(constraint) => constraint == AsmConstraint::IntRegister,
            None => continue,
        };
        let carrier = match (wants_int, ty.widened().size()) {
            (false, 16) if I::HAS_VECTORS && ty != Type::I128 => continue,
            (_, 16) => return Err(format!("operand {index} of asm does not fit in one register")),
            _ if wants_int == (Class::of(ty) == Class::Int) => continue,
            (true, size) => {
                if size == 4 {
                    Type::I32
                } else {
                    Type::I64
                }
            }
            (false, size) => {
                if size == 4 {
                    Type::F32
                } else {
                    Type::F64
                }
            }
        };
        let input = binding.value().map(|input| builder.convert(UnaryOp::Bitcast, carrier, input));
        let operand = &mut builder.func.asms[id].operands[index];
        operand.ty = carrier;
        operand.binding.value_mut().into_iter().zip(input).for_each(|(old, new)| *old = new);
        for &output in &outputs {
            if builder.func[output] == (Inst::Output { of: inst, index: index as u32 }) {
                let arg =
                    Builder::before(builder.func, output).push(Inst::Output { of: inst, index: index as u32 }, carrier);
                builder.func.remove(output);
                builder.func[output] = Inst::Unary { op: UnaryOp::Bitcast, arg };
                builder.func.insert(output, builder.current_block().expect("the asm is in a block"), Some(after));
            }
        }
    }
    Ok(())
}
