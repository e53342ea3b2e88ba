//! Turns the template of an asm statement into assembly text.

use rcc_asm::{Label, Printer, Reference, SymbolId};
use rcc_ir::InlineAsm;

use super::AsmArgument;
use super::constraints::operand_reference;
use crate::isa::Isa;

/// `unique` is a number that no other statement of the unit has, for `%=`.
pub fn expand<I: Isa>(
    asm: &InlineAsm,
    arguments: &[AsmArgument],
    labels: &[Label],
    unique: u64,
    out: &mut Printer,
) -> Result<(), String> {
    if asm.basic {
        out.bytes(&asm.template);
        return Ok(());
    }
    let mut text = &asm.template[..];
    let mut in_dialects = false;
    while let [byte, ref rest @ ..] = *text {
        text = rest;
        match (byte, rest) {
            (b'{', _) if I::HAS_DIALECTS => in_dialects = true,
            (b'}', _) if in_dialects => in_dialects = false,
            // The first alternative is the assembler's default syntax.
            (b'|', _) if in_dialects => text = &rest[rest.iter().take_while(|&&byte| byte != b'}').count()..],
            (b'%', [escaped @ (b'%' | b'{' | b'|' | b'}'), rest @ ..]) => {
                out.bytes(&[*escaped]);
                text = rest;
            }
            (b'%', [b'=', rest @ ..]) => {
                out.uint(unique);
                text = rest;
            }
            (b'%', _) => {
                let modifier = rest.first().copied().filter(u8::is_ascii_alphabetic);
                let reference = operand_reference(asm, &rest[usize::from(modifier.is_some())..]);
                let (index, rest) = reference.ok_or("expected an operand's number or name after '%' in asm")?;
                text = rest;
                match arguments.get(index) {
                    Some(&argument) => print_operand::<I>(out, asm, index, argument, modifier)?,
                    None => {
                        let label = labels.get(index - arguments.len()).ok_or("operand number out of range in asm")?;
                        out.reference(Reference::Label(*label));
                    }
                }
            }
            _ => _ = out.bytes(&[byte]),
        }
    }
    Ok(())
}

fn print_operand<I: Isa>(
    out: &mut Printer,
    asm: &InlineAsm,
    index: usize,
    argument: AsmArgument,
    modifier: Option<u8>,
) -> Result<(), String> {
    match (modifier, argument) {
        (Some(b'c'), AsmArgument::Immediate(value)) => out.int(value),
        (Some(b'n'), AsmArgument::Immediate(value)) => out.int(value.wrapping_neg()),
        (Some(b'c'), AsmArgument::Symbol(symbol, offset)) => {
            out.reference(Reference::Symbol(SymbolId(symbol.as_u32()))).addend(offset.into())
        }
        _ if I::print_operand(out, argument, asm.operands[index].ty, modifier) => out,
        _ => {
            return Err(format!(
                "invalid modifier '{}' for operand {index} of asm",
                char::from(modifier.unwrap_or(b' '))
            ));
        }
    };
    Ok(())
}
