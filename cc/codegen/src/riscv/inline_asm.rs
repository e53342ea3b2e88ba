//! The constraints and operand modifiers of RISC-V inline assembly.

use rcc_asm::riscv::{register, register_name};
use rcc_asm::{Printer, Reference, Reg, SymbolId};
use rcc_ir::Type;

use super::{Riscv, fits_12_bits};
use crate::inline_asm::{AsmArgument, AsmConstraint};
use crate::isa::AsmSyntax;

impl AsmSyntax for Riscv {
    fn constraint(text: &[u8], constant: Option<i64>) -> Option<(AsmConstraint, usize)> {
        let immediate = |accepts: fn(i64) -> bool| AsmConstraint::Immediate(constant.is_some_and(accepts));
        let constraint = match text[0] {
            b'f' => AsmConstraint::FloatRegister,
            b'I' => immediate(fits_12_bits),
            b'J' => immediate(|value| value == 0),
            b'K' => immediate(|value| (0..32).contains(&value)),
            b'A' => AsmConstraint::Memory,
            b'S' => AsmConstraint::Symbolic,
            _ => return None,
        };
        Some((constraint, 1))
    }

    fn register_named(name: &str) -> Option<Reg> {
        register(name.as_bytes())
    }

    fn print_operand(out: &mut Printer, argument: AsmArgument, _ty: Type, modifier: Option<u8>) -> bool {
        match (modifier, argument) {
            (Some(b'i'), AsmArgument::Reg(_)) => out,
            (Some(b'i'), _) => out.str("i"),
            (Some(b'z'), AsmArgument::Immediate(0)) => out.str("zero"),
            (None | Some(b'z'), AsmArgument::Reg(reg)) => out.str(register_name(reg)),
            (None | Some(b'z'), AsmArgument::Immediate(value)) => out.int(value),
            (None, AsmArgument::Symbol(symbol, offset)) => {
                out.reference(Reference::Symbol(SymbolId(symbol.as_u32()))).addend(offset.into())
            }
            (None, AsmArgument::Memory(reg, _)) | (Some(b'a'), AsmArgument::Reg(reg)) => {
                out.str("0(").str(register_name(reg)).str(")")
            }
            _ => return false,
        };
        true
    }
}
