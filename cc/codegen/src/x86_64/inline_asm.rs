//! The constraints and operand modifiers of x86-64 inline assembly.
//!
//! The constraints that the register allocator cannot express are first rewritten into ones that it can.

use rcc_asm::x86_64::{AH, Cond as Flags, RAX, RBX, RCX, RDI, RDX, RSI, Register, ST0, XMM0};
use rcc_asm::{Printer, Reg};
use rcc_ir::{AsmBinding, AsmId, AsmOperand, Builder, InlineAsm, Inst, Type, UnaryOp, Value};

use super::x87::STACK_TOP;
use super::{X86_64, fits_32_bits, reference};
use crate::inline_asm::constraints::operand_reference;
use crate::inline_asm::{AsmArgument, AsmConstraint, outputs_of};
use crate::isa::AsmSyntax;

/// Stands for the flags and the like, which the compiler keeps nothing in across an asm.
const UNUSED_REGISTER: Reg = 64;
const X87_REGISTERS: usize = 8;

impl AsmSyntax for X86_64 {
    const HAS_DIALECTS: bool = true;
    const NAMES_SLOTS: bool = true;

    fn constraint(text: &[u8], constant: Option<i64>) -> Option<(AsmConstraint, usize)> {
        let immediate = |accepts: fn(i64) -> bool| AsmConstraint::Immediate(constant.is_some_and(accepts));
        let constraint = match text[0] {
            b'a' | b'A' => AsmConstraint::Fixed(RAX),
            b'b' => AsmConstraint::Fixed(RBX),
            b'c' => AsmConstraint::Fixed(RCX),
            b'd' => AsmConstraint::Fixed(RDX),
            b'S' => AsmConstraint::Fixed(RSI),
            b'D' => AsmConstraint::Fixed(RDI),
            b'q' | b'l' => AsmConstraint::IntRegister,
            b'x' | b'v' => AsmConstraint::FloatRegister,
            b'Y' if text.get(1) == Some(&b'z') => return Some((AsmConstraint::Fixed(XMM0), 2)),
            // Alongside another alternative, such as "fx", the x87 is never chosen.
            b'f' | b't' | b'u' => AsmConstraint::Immediate(false),
            b'I' => immediate(|value| (0..32).contains(&value)),
            b'J' => immediate(|value| (0..64).contains(&value)),
            b'K' => immediate(|value| (-128..128).contains(&value)),
            b'L' => immediate(|value| matches!(value, 0xff | 0xffff | 0xffff_ffff)),
            b'M' => immediate(|value| (0..4).contains(&value)),
            b'N' => immediate(|value| (0..256).contains(&value)),
            b'O' => immediate(|value| (0..128).contains(&value)),
            b'e' => immediate(fits_32_bits),
            b'Z' => immediate(|value| u32::try_from(value).is_ok()),
            _ => return None,
        };
        Some((constraint, 1))
    }

    fn register_named(name: &str) -> Option<Reg> {
        match Register::named(name.as_bytes()) {
            Some(Register { number: number @ AH..XMM0, .. }) => Some(number - AH),
            Some(register) => Some(register.number),
            None => {
                matches!(name, "flags" | "eflags" | "dirflag" | "fpsr" | "fpcr" | "mxcsr").then_some(UNUSED_REGISTER)
            }
        }
    }

    fn print_operand(out: &mut Printer, argument: AsmArgument, ty: Type, modifier: Option<u8>) -> bool {
        let name = |number: Reg, bytes: u32| Register { number, bytes: bytes as u8 }.name();
        let sized = modifier.and_then(|letter| b"bwkq".iter().position(|&size| size == letter)).map(|log2| 1 << log2);
        let prefix = if matches!(modifier, Some(b'P' | b'p' | b'a')) { "" } else { "$" };
        match (modifier, argument) {
            (Some(b'z'), _) if ty.is_int_or_ptr() && ty.size() <= 8 => {
                out.bytes(&[b"bwlq"[ty.size().ilog2() as usize]])
            }
            (Some(b'z'), _) => return false,
            // `simplify_constraints` has put the position on the x87 stack here.
            (_, AsmArgument::Immediate(position)) if ty == Type::F80 => {
                out.str("%").str(name(ST0 + position as u8, 10))
            }
            (_, AsmArgument::Immediate(value)) => out.str(prefix).int(value),
            (_, AsmArgument::Symbol(symbol, offset)) => {
                let suffix = if modifier == Some(b'a') { "(%rip)" } else { "" };
                out.str(prefix).reference(reference(symbol)).addend(offset.into()).str(suffix)
            }
            (Some(b'H'), AsmArgument::Memory(base, offset)) => print_memory(out, base, offset + 8),
            (Some(b'A'), AsmArgument::Memory(base, offset)) => print_memory(out.str("*"), base, offset),
            (_, AsmArgument::Memory(base, offset)) => print_memory(out, base, offset),
            (Some(b'a'), AsmArgument::Reg(base @ ..XMM0)) => print_memory(out, base, 0),
            (None | Some(b'x'), AsmArgument::Reg(reg @ XMM0..)) => out.str("%").str(name(reg, 16)),
            (Some(b't'), AsmArgument::Reg(reg @ XMM0..)) => out.str("%").str(name(reg, 32)),
            (Some(b'h'), AsmArgument::Reg(reg @ ..=RBX)) => out.str("%").str(name(AH + reg, 1)),
            (Some(b'A'), AsmArgument::Reg(reg @ ..XMM0)) => out.str("*%").str(name(reg, 8)),
            (Some(b'V'), AsmArgument::Reg(reg @ ..XMM0)) => out.str(name(reg, ty.size())),
            (None | Some(b'b' | b'w' | b'k' | b'q' | b'P'), AsmArgument::Reg(reg @ ..XMM0)) => {
                out.str("%").str(name(reg, sized.unwrap_or(ty.size())))
            }
            _ => return false,
        };
        true
    }
}

fn print_memory(out: &mut Printer, base: Reg, offset: i64) -> &mut Printer {
    if offset != 0 {
        out.int(offset);
    }
    out.str("(%").str(Register { number: base, bytes: 8 }.name()).str(")")
}

/// The constraint without the marks that say how the operand is used.
fn letters(operand: &AsmOperand) -> &str {
    operand.constraint.trim_start_matches(['=', '+', '&', '%'])
}

/// Rewrites the asm `inst`, at which the cursor is.
pub fn simplify_constraints(builder: &mut Builder, inst: Value, id: AsmId) {
    let asm = &mut builder.func.asms[id];
    for index in 0..asm.operands.len() {
        if let Some(condition) =
            letters(&asm.operands[index]).strip_prefix("@cc").filter(|name| Flags::from_name(name).is_some())
        {
            let epilogue = format!("\n\tset{condition} %b{index}\n\tmovzbl %b{index}, %k{index}");
            asm.template = [&asm.template, epilogue.as_bytes()].concat().into();
            asm.operands[index].constraint = "=r".into();
        } else if letters(&asm.operands[index]).contains(['Q', 'R']) {
            choose_old_register(asm, index);
        }
    }
    if let Some(index) = asm.operands.iter().position(|operand| operand.ty == Type::I128 && letters(operand) == "A") {
        split_pair(builder, inst, id, index);
    }
    if builder.func.asms[id].operands.iter().any(|operand| matches!(letters(operand), "t" | "u" | "f")) {
        use_x87_stack(builder, inst, id);
    }
}

/// Replaces `Q` and `R`, which allow only registers that need no REX prefix, by one that the asm leaves free.
fn choose_old_register(asm: &mut InlineAsm, index: usize) {
    let names = |name: &str, reg: Reg| X86_64::register_named(name.trim_start_matches('%')) == Some(reg);
    let is_free = |&(letter, reg): &(&str, Reg)| {
        let takes = |operand: &AsmOperand| {
            operand.constraint.contains(letter) || operand.register.as_ref().is_some_and(|name| names(name, reg))
        };
        !asm.operands.iter().any(takes) && !asm.clobbers.iter().any(|name| names(name, reg))
    };
    let count = if asm.operands[index].constraint.contains('R') { 6 } else { 4 };
    if let Some((letter, _)) =
        [("a", RAX), ("c", RCX), ("d", RDX), ("b", RBX), ("S", RSI), ("D", RDI)].into_iter().take(count).find(is_free)
    {
        asm.operands[index].constraint = asm.operands[index].constraint.replace(['Q', 'R'], letter).into();
    }
}

/// Makes an operand in `rdx:rax` its low half, and adds one for its high half.
fn split_pair(builder: &mut Builder, inst: Value, id: AsmId, index: usize) {
    let whole = builder.func.asms[id].operands[index].clone();
    let [low, high] = [(false, "a"), (true, "d")].map(|(high, letter)| {
        let mut half =
            AsmOperand { constraint: whole.constraint.replace('A', letter).into(), ty: Type::I64, ..whole.clone() };
        if let Some(value) = half.binding.value_mut() {
            *value = builder.push(Inst::Half { of: *value, high }, Type::I64);
        }
        half
    });
    let operands = &mut builder.func.asms[id].operands;
    let indices = [index as u32, operands.len() as u32];
    operands[index] = low;
    operands.push(high);
    let (results, after) = outputs_of(builder.func, inst);
    if let Some(result) =
        results.into_iter().find(|&result| builder.func[result] == Inst::Output { of: inst, index: indices[0] })
    {
        let [low, high] = indices
            .map(|index| Builder::before(builder.func, result).push(Inst::Output { of: inst, index }, Type::I64));
        builder.func.remove(result);
        builder.func[result] = Inst::Pair { low, high };
        builder.func.insert(result, builder.current_block().expect("the asm is in a block"), Some(after));
    }
    // Another operand may be a pair too.
    simplify_constraints(builder, inst, id);
}

/// Pushes the x87 inputs ahead of the asm, and pops its outputs after it. By gcc's rules the asm itself
/// pops an input that is tied to an output or named as a clobber, and leaves the others below its outputs.
fn use_x87_stack(builder: &mut Builder, inst: Value, id: AsmId) {
    let asm = &builder.func.asms[id];
    let tied_to = |operand: &AsmOperand| {
        operand_reference(asm, letters(operand).as_bytes()).and_then(|(output, _)| asm.operands.get(output))
    };
    // The index, rank on the stack and binding of each operand, and whether it is both read and written.
    let mut stacked: Vec<(usize, usize, AsmBinding, bool)> = Vec::new();
    for (index, operand) in asm.operands.iter().enumerate() {
        if let Some(rank) =
            ["t", "u", "f"].iter().position(|&letter| letter == letters(tied_to(operand).unwrap_or(operand)))
        {
            stacked.push((
                index,
                rank,
                operand.binding,
                tied_to(operand).is_some() || operand.constraint.contains('+'),
            ));
        }
    }
    // Left as they are, the constraints are reported as impossible.
    let is_loadable = |index: usize| {
        let ty = asm.operands[index].ty;
        matches!(ty, Type::F32 | Type::F64 | Type::F80) || ty.is_int() && ty.size() <= 8
    };
    let count = |wanted: fn(&AsmBinding) -> bool| stacked.iter().filter(|entry| wanted(&entry.2)).count();
    let depth =
        count(|binding| binding.value().is_some()).max(count(|binding| !matches!(binding, AsmBinding::Input(_))));
    if depth > X87_REGISTERS || !stacked.iter().all(|entry| is_loadable(entry.0)) {
        return;
    }
    stacked.sort_by_key(|entry| entry.1);
    let is_clobbered = |position: usize| {
        asm.clobbers
            .iter()
            .any(|name| X86_64::register_named(name.trim_start_matches('%')) == Some(ST0 + position as u8))
    };
    let inputs: Vec<_> =
        stacked.iter().filter_map(|&(index, _, binding, is_tied)| Some((index, binding.value()?, is_tied))).collect();
    let outputs: Vec<usize> =
        stacked.iter().filter(|entry| !matches!(entry.2, AsmBinding::Input(_))).map(|entry| entry.0).collect();
    let left_over = inputs.iter().enumerate().filter(|&(position, input)| !input.2 && !is_clobbered(position)).count();

    for &(_, value, _) in inputs.iter().rev() {
        let value = as_float(builder, Type::F80, value);
        builder.push(Inst::Native { op: STACK_TOP, arg: Some(value) }, Type::Void);
    }
    for (position, index) in outputs.iter().copied().enumerate().chain(inputs.iter().map(|input| input.0).enumerate()) {
        let binding = AsmBinding::Input(builder.constant(Type::I32, position as i64));
        let operand = &mut builder.func.asms[id].operands[index];
        // The `+` stays, as it affects the numbering of labels.
        let constraint = if operand.constraint.contains('+') { "+n" } else { "n" };
        (operand.constraint, operand.ty, operand.binding) = (constraint.into(), Type::F80, binding);
    }

    let (results, after) = outputs_of(builder.func, inst);
    let mut popping = Builder::before(builder.func, after);
    for output in outputs.into_iter().map(Some).chain(std::iter::repeat_n(None, left_over)) {
        let top = popping.push(Inst::Native { op: STACK_TOP, arg: None }, Type::F80);
        let is_its = |result: &&Value| {
            output.is_some_and(|index| popping.func[**result] == Inst::Output { of: inst, index: index as u32 })
        };
        if let Some(&result) = results.iter().find(is_its) {
            let ty = popping.func.ty(result);
            let value = as_float(&mut popping, ty, top);
            popping.func.replace(result, value);
        }
    }
    builder.func.resolve_aliases();
}

fn as_float(builder: &mut Builder, ty: Type, value: Value) -> Value {
    let conversion = match (builder.func.ty(value), ty) {
        (from, to) if from == to => return value,
        (from, _) if from.is_int() => UnaryOp::SignedToFloat,
        (_, to) if to.is_int() => UnaryOp::FloatToSigned,
        _ => UnaryOp::FloatConvert,
    };
    builder.convert(conversion, ty, value)
}
