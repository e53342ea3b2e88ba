//! The constraints and operand modifiers of AArch64 inline assembly.

use rcc_asm::aarch64::{Shape, ZR, bitmask, move_immediate, print_register, register_named};
use rcc_asm::{FIRST_FLOAT_REG, Printer, Reference, Reg, SymbolId};
use rcc_ir::Type;

use super::{Aarch64, is_addend};
use crate::inline_asm::{AsmArgument, AsmConstraint};
use crate::isa::AsmSyntax;

impl AsmSyntax for Aarch64 {
    fn constraint(text: &[u8], constant: Option<i64>) -> Option<(AsmConstraint, usize)> {
        let immediate = |accepts: fn(i64) -> bool| AsmConstraint::Immediate(constant.is_some_and(accepts));
        let constraint = match text {
            [b'w' | b'x' | b'y', ..] => AsmConstraint::FloatRegister,
            [b'I', ..] => immediate(|value| value >= 0 && is_addend(value)),
            [b'J', ..] => immediate(|value| value <= 0 && is_addend(value)),
            [b'K', ..] => immediate(|value| bitmask(value as u64, 32).is_some()),
            [b'L', ..] => immediate(|value| bitmask(value as u64, 64).is_some()),
            [b'M', ..] => immediate(|value| move_immediate(u64::from(value as u32), 32, true).is_some()),
            [b'N', ..] => immediate(|value| move_immediate(value as u64, 64, true).is_some()),
            [b'Y' | b'Z', ..] => immediate(|value| value == 0),
            [b'Q', ..] => AsmConstraint::Memory,
            [b'S', ..] => AsmConstraint::Symbolic,
            [b'U', b'm', b'p', ..] => return Some((AsmConstraint::Memory, 3)),
            [b'U', b's', b'h', ..] => return Some((AsmConstraint::Symbolic, 3)),
            _ => return None,
        };
        Some((constraint, 1))
    }

    fn register_named(name: &str) -> Option<Reg> {
        register_named(name.as_bytes())
    }

    fn print_operand(out: &mut Printer, argument: AsmArgument, _ty: Type, modifier: Option<u8>) -> bool {
        let shape = match modifier {
            Some(b'w') => Some(Shape::W),
            Some(b'x') => Some(Shape::X),
            Some(letter) => b"bhsdq".iter().position(|&known| known == letter).map(|size| Shape::scalar(size as u32)),
            None => None,
        };
        let is_general = matches!(shape, Some(Shape::W | Shape::X));
        match (modifier, shape, argument) {
            (None, _, AsmArgument::Reg(reg @ FIRST_FLOAT_REG..)) => {
                _ = out.str("v").uint((reg - FIRST_FLOAT_REG).into())
            }
            (None, _, AsmArgument::Reg(reg)) => print_register(reg, Shape::X, out),
            (_, Some(shape), AsmArgument::Reg(reg)) if is_general == (reg < FIRST_FLOAT_REG) => {
                print_register(reg, shape, out)
            }
            (_, Some(shape), AsmArgument::Immediate(0)) if is_general => print_register(ZR, shape, out),
            (None | Some(b'w' | b'x'), _, AsmArgument::Immediate(value)) => _ = out.int(value),
            (None | Some(b'A' | b'L'), _, AsmArgument::Symbol(symbol, offset)) => {
                out.str(if modifier == Some(b'L') { ":lo12:" } else { "" });
                out.reference(Reference::Symbol(SymbolId(symbol.as_u32()))).addend(offset.into());
            }
            (None | Some(b'w' | b'x'), _, AsmArgument::Memory(reg, _)) | (Some(b'a'), _, AsmArgument::Reg(reg)) => {
                print_register(reg, Shape::X, out.str("["));
                out.str("]");
            }
            _ => return false,
        }
        true
    }
}
