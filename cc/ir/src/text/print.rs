//! Prints the reachable part of a function.

use std::fmt::Write;

use bitflags::Flags;
use cranelift_entity::EntityRef;

use crate::analysis::Cfg;
use crate::{AbiType, Access, AliasClass, Block, Edge, Function, Inst, Module, Signature, Symbol, Type, Value};

/// Without a module, symbols are printed by number.
pub fn print(func: &Function, module: Option<&Module>) -> String {
    let mut cfg = Cfg::default();
    cfg.compute_order(func);
    let blocks: Vec<Block> = func.order.iter().copied().filter(|&block| cfg.is_reachable(block)).collect();
    let mut printer =
        Printer { func, module, values: vec![None; func.value_count()], blocks: vec![None; func.blocks.len()] };
    let mut next_value = 0..;
    for (number, &block) in blocks.iter().enumerate() {
        printer.blocks[block.index()] = Some(number);
        for value in func.blocks[block].params.iter().copied().chain(func.insts(block)) {
            if func.ty(value) != Type::Void || matches!(func[value], Inst::Asm(_) | Inst::Tuple(_)) {
                printer.values[value.index()] = next_value.next();
            }
        }
    }
    let mut out = String::new();
    printer.function(&blocks, &mut out).expect("writing to a string cannot fail");
    out
}

struct Printer<'a> {
    func: &'a Function,
    module: Option<&'a Module>,
    values: Vec<Option<usize>>,
    blocks: Vec<Option<usize>>,
}

impl Printer<'_> {
    fn function(&self, blocks: &[Block], out: &mut String) -> std::fmt::Result {
        let func = self.func;
        writeln!(out, "fn {}{}{} {{", self.symbol(func.symbol), signature(&func.signature), flags(func.flags))?;
        for (slot, data) in func.slots.iter() {
            writeln!(out, "  slot {slot} size {} align {}", data.size, data.align)?;
        }
        for (id, layout) in func.layouts.iter() {
            writeln!(out, "  layout {id} size {} align {}", layout.size, layout.align)?;
        }
        for &label in &func.labels {
            writeln!(out, "  label {}", self.symbol(label))?;
        }
        for &block in blocks {
            let params = func.blocks[block].params.iter().map(|&param| self.definition(param));
            writeln!(out, "{}:", self.block(block, params))?;
            for value in func.insts(block) {
                match self.values[value.index()] {
                    Some(_) => writeln!(out, "  {} = {}", self.definition(value), self.inst(value))?,
                    None => writeln!(out, "  {}", self.inst(value))?,
                }
            }
        }
        writeln!(out, "}}")
    }

    /// An instruction is its words, then its operands, then its options.
    fn inst(&self, value: Value) -> String {
        let func = self.func;
        let inst = func[value];
        let mut operands = Vec::new();
        inst.for_each_inline_operand(|operand| operands.push(self.value(operand)));
        let option = |present: bool, word: &str| if present { format!(" {word}") } else { String::new() };
        let plain = |words: &str| (words.to_owned(), String::new());
        let (words, options) = match inst {
            Inst::Unary { op, .. } => plain(op.name()),
            Inst::Binary { op, no_wrap, .. } => (op.name().to_owned(), option(no_wrap, "no_wrap")),
            Inst::Cmp { cond, .. } => plain(&format!("cmp {}", cond.name())),
            Inst::Overflows { op, .. } => plain(&format!("overflows {}", op.name())),
            Inst::Vector { op, lane, .. } => plain(&format!("vector {} {}", op.name(), lane.name())),
            Inst::TlsAddr { symbol, reach, model } => {
                plain(&format!("tls_addr {} {} {}", self.symbol(symbol), reach.name(), model.name()))
            }
            Inst::Output { index, .. } => plain(&format!("output {index}")),
            Inst::Half { high, .. } => plain(if high { "high" } else { "low" }),
            Inst::Load { offset, access, .. } | Inst::Store { offset, access, .. } => {
                operands.insert(1, offset.to_string());
                let verb = if matches!(inst, Inst::Load { .. }) { "load" } else { "store" };
                (format!("{verb} {}", access.ty.name()), access_options(access))
            }
            Inst::MemCopy { align_log2, may_overlap, volatile, .. } => (
                format!("{} {align_log2}", if may_overlap { "memmove" } else { "memcpy" }),
                option(volatile, "volatile"),
            ),
            Inst::MemSet { align_log2, volatile, .. } => (format!("memset {align_log2}"), option(volatile, "volatile")),
            Inst::AtomicLoad { ty, order, .. } => plain(&format!("atomic_load {} {}", ty.name(), order.name())),
            Inst::AtomicStore { ty, order, .. } => plain(&format!("atomic_store {} {}", ty.name(), order.name())),
            Inst::AtomicRmw { op, ty, order, .. } => {
                plain(&format!("atomic_rmw {} {} {}", ty.name(), order.name(), op.name()))
            }
            Inst::AtomicCas { ty, order, .. } => plain(&format!("atomic_cas {} {}", ty.name(), order.name())),
            Inst::Fence(order) => plain(&format!("fence {}", order.name())),
            Inst::Prefetch { write, locality, .. } => (format!("prefetch {locality}"), option(write, "write")),
            Inst::Call { call, .. } => {
                let call = &func.calls[call];
                operands.extend(call.args.iter().map(|&arg| self.value(arg)));
                (format!("call {}", signature(&call.signature)), flags(call.flags))
            }
            Inst::Asm(asm) => {
                func.for_each_operand(value, |operand| operands.push(self.value(operand)));
                plain(&format!("asm \"{}\"", func.asms[asm].template.escape_ascii()))
            }
            Inst::Tuple(list) => {
                operands.extend(func.lists[list].iter().map(|&part| self.value(part)));
                plain("tuple")
            }
            Inst::VaArg { ty, .. } => plain(&format!("va_arg {}", abi_type(ty))),
            Inst::Alloca { align_log2, .. } => plain(&format!("alloca {align_log2}")),
            Inst::FrameAddress { level } => plain(&format!("frame_address {level}")),
            Inst::ReturnAddress { level } => plain(&format!("return_address {level}")),
            Inst::Native { op, .. } => plain(&format!("native {op}")),
            Inst::Branch { probability, .. } => {
                ("branch".to_owned(), option(probability.get().is_some(), &format!("probability {}", probability.0)))
            }
            Inst::Switch { cases, .. } => {
                let cases = func.switches[cases].iter();
                (
                    "switch".to_owned(),
                    cases.map(|case| format!(" case {} {} {}", case.low, case.high, case.edge)).collect(),
                )
            }
            Inst::Select { .. } => plain("select"),
            Inst::IsConstant(_) => plain("is_constant"),
            Inst::ObjectSize(_) => plain("object_size"),
            Inst::Pair { .. } => plain("pair"),
            Inst::VaStart { .. } => plain("va_start"),
            Inst::StackSave => plain("stack_save"),
            Inst::StackRestore(_) => plain("stack_restore"),
            Inst::Jump(_) => plain("jump"),
            Inst::IndirectJump { .. } => plain("indirect_jump"),
            Inst::Return(_) => plain("return"),
            Inst::Trap => plain("trap"),
            Inst::Unreachable => plain("unreachable"),
            _ => plain(&format!("{inst:?}")),
        };
        operands.extend(inst.edges().iter().map(|edge| self.edge(edge)));
        format!("{words}{}{}{options}", if operands.is_empty() { "" } else { " " }, operands.join(", "))
    }

    fn definition(&self, value: Value) -> String {
        format!("{}: {}", self.value(value), self.func.ty(value).name())
    }

    fn value(&self, value: Value) -> String {
        let value = self.func.resolve(value);
        let ty = self.func.ty(value);
        let plus = |offset: i64| if offset == 0 { String::new() } else { format!("{offset:+}") };
        match self.func[value] {
            Inst::Const(bits) if ty.is_float() => format!("{} {:#x}", ty.name(), ty.unsigned(bits)),
            Inst::Const(bits) => format!("{} {bits}", ty.name()),
            Inst::WideConst(id) => format!("{} {:#x}", ty.name(), self.func.wide_consts[id]),
            Inst::Undef => format!("{} undef", ty.name()),
            Inst::SymbolAddr { symbol, offset, .. } => self.symbol(symbol) + &plus(offset),
            Inst::SlotAddr { slot, offset } => slot.to_string() + &plus(offset),
            _ => self.values[value.index()].map_or_else(|| format!("<{value}>"), |number| format!("v{number}")),
        }
    }

    fn edge(&self, edge: Edge) -> String {
        let edge = &self.func.edges[edge];
        self.block(edge.target, edge.args.iter().map(|&arg| self.value(arg)))
    }

    fn block(&self, block: Block, items: impl Iterator<Item = String>) -> String {
        let name = self.blocks[block.index()].map_or_else(|| format!("<{block}>"), |number| format!("b{number}"));
        let items = items.collect::<Vec<_>>().join(", ");
        if items.is_empty() { name } else { format!("{name}({items})") }
    }

    fn symbol(&self, symbol: Symbol) -> String {
        match self.module.map(|module| module.name_of(symbol)) {
            Some(name) if !name.is_empty() => format!("@{}", String::from_utf8_lossy(name)),
            _ => symbol.to_string(),
        }
    }
}

fn signature(signature: &Signature) -> String {
    let mut params: Vec<String> = signature.params.iter().map(|&param| abi_type(param)).collect();
    if let Some(named) = signature.named_params {
        params.insert(params.len().min(named as usize), "...".to_owned());
    }
    format!("({}) -> {}", params.join(", "), abi_type(signature.result))
}

fn abi_type(ty: AbiType) -> String {
    match ty {
        AbiType::Scalar(ty) => ty.name().to_owned(),
        AbiType::Aggregate(layout) => layout.to_string(),
    }
}

fn access_options(access: Access) -> String {
    let alias = if access.alias == AliasClass::ANY { String::new() } else { format!(" alias {}", access.alias.0) };
    flags(access.flags) + &alias
}

fn flags(flags: impl Flags) -> String {
    flags.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase())).collect()
}
