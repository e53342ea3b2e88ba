//! Reads the constraints and register names of an asm statement.

use rcc_asm::Reg;
use rcc_ir::{AsmOperand, InlineAsm};

use crate::isa::Isa;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmConstraint {
    IntRegister,
    FloatRegister,
    Fixed(Reg),
    /// A constant; false if this one is not accepted.
    Immediate(bool),
    /// The address of a symbol.
    Symbolic,
    Memory,
}

/// The ways in which one operand may be given.
#[derive(Default)]
pub struct Allowed {
    pub register: Option<AsmConstraint>,
    pub immediate: bool,
    pub symbolic: bool,
    pub early: bool,
    /// The output whose register it shares.
    pub matches: Option<usize>,
}

pub fn allowed<I: Isa>(asm: &InlineAsm, operand: &AsmOperand, constant: Option<i64>) -> Result<Allowed, String> {
    let invalid = || format!("invalid constraint '{}' in asm", operand.constraint);
    let mut allowed = Allowed::default();
    let mut text = operand.constraint.as_bytes();
    while let [letter, ..] = *text {
        let mut len = 1;
        let mut permit = |constraint: AsmConstraint| match constraint {
            AsmConstraint::Immediate(accepted) => allowed.immediate |= accepted,
            AsmConstraint::Symbolic => allowed.symbolic = true,
            AsmConstraint::Memory => {}
            // Of several kinds of register, a value prefers the one that it would be in anyway.
            _ if allowed.register.is_none() => allowed.register = Some(constraint),
            AsmConstraint::FloatRegister if !operand.ty.is_int_or_ptr() => allowed.register = Some(constraint),
            AsmConstraint::IntRegister if operand.ty.is_int_or_ptr() => allowed.register = Some(constraint),
            _ => {}
        };
        let own_class =
            if operand.ty.is_int_or_ptr() { AsmConstraint::IntRegister } else { AsmConstraint::FloatRegister };
        match letter {
            b'=' | b'+' | b'%' | b',' | b'?' | b'!' | b'*' | b' ' | b'm' | b'o' | b'V' | b'<' | b'>' => {}
            b'&' => allowed.early = true,
            b'r' | b'p' => permit(AsmConstraint::IntRegister),
            b'n' | b'E' | b'F' => permit(AsmConstraint::Immediate(true)),
            b's' => permit(AsmConstraint::Symbolic),
            b'i' | b'g' | b'X' => {
                [AsmConstraint::Immediate(true), AsmConstraint::Symbolic].into_iter().for_each(&mut permit);
                if letter != b'i' {
                    permit(if operand.ty.size() == 16 { own_class } else { AsmConstraint::IntRegister });
                }
            }
            b'0'..=b'9' | b'[' => {
                let (index, rest) = operand_reference(asm, text).ok_or_else(invalid)?;
                (allowed.matches, len) = (Some(index), text.len() - rest.len());
            }
            _ => {
                let (constraint, own_len) = I::constraint(text, constant).ok_or_else(invalid)?;
                permit(constraint);
                len = own_len;
            }
        }
        text = &text[len..];
    }
    if let (Some(name), Some(_)) = (&operand.register, allowed.register) {
        allowed.register = Some(AsmConstraint::Fixed(named_register::<I>(name)?));
    }
    Ok(allowed)
}

pub fn named_register<I: Isa>(name: &str) -> Result<Reg, String> {
    I::register_named(name.trim_start_matches(['%', '#']))
        .ok_or_else(|| format!("unknown register name '{name}' in asm"))
}

/// Reads `3` or `[name]`. Labels are numbered after the operands, of which each `+` counts twice.
pub fn operand_reference<'t>(asm: &InlineAsm, text: &'t [u8]) -> Option<(usize, &'t [u8])> {
    if let Some(inner) = text.strip_prefix(b"[") {
        let (name, rest) = inner.split_at(inner.iter().position(|&byte| byte == b']')?);
        let mut names = asm
            .operands
            .iter()
            .map(|operand| operand.name.as_deref())
            .chain(asm.labels.iter().map(|label| Some(&**label)));
        return Some((names.position(|known| known.is_some_and(|known| known.as_bytes() == name))?, &rest[1..]));
    }
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number: usize = std::str::from_utf8(digits).ok()?.parse().ok()?;
    let in_outs = asm.operands.iter().enumerate().filter(|(_, operand)| operand.constraint.contains('+'));
    let in_outs: Vec<usize> = in_outs.map(|(index, _)| index).collect();
    let index = match number.checked_sub(asm.operands.len()) {
        Some(extra) => in_outs.get(extra).copied().unwrap_or(number.saturating_sub(in_outs.len())),
        None => number,
    };
    Some((index, rest))
}
