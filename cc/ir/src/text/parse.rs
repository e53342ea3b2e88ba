//! Parses the text form, a line at a time. A `;` starts a comment.
//!
//! Besides functions there may be lines `static @name` and `weak @name`, which set a linkage.

use std::collections::HashMap;
use std::fmt;

use bitflags::Flags;

use crate::{
    AbiType, Access, AliasClass, AtomicOp, BinaryOp, Block, Builder, Call, Case, Cond, Edges, Function, Inst, Layout,
    LayoutFlags, LayoutId, Linkage, Loc, Module, Ordering, OverflowOp, Probability, Reach, Signature, Slot, SlotData,
    Symbol, SymbolKind, TlsModel, Type, UnaryOp, Value, Values,
};

#[derive(Debug)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

pub fn parse(text: &str) -> Result<(Module, Vec<Function>), ParseError> {
    let mut parser = Parser::default();
    let mut functions = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let code = line.split(';').next().unwrap_or_default();
        let spaced = code.replace([',', ':', '='], " ").replace('(', " ( ").replace(')', " ) ");
        parser.words = spaced.split_whitespace().rev().map(str::to_owned).collect();
        if parser.eat("}") {
            parser.func.resolve_aliases();
            functions.push(std::mem::take(&mut parser.func));
        } else if !parser.words.is_empty() && (parser.line().is_none() || !parser.words.is_empty()) {
            return Err(ParseError(format!("line {}: cannot read '{}'", index + 1, line.trim())));
        }
    }
    Ok((parser.module, functions))
}

#[derive(Default)]
struct Parser {
    module: Module,
    func: Function,
    values: HashMap<String, Value>,
    blocks: HashMap<String, Block>,
    /// What is left of the line, last word first.
    words: Vec<String>,
}

impl Parser {
    fn line(&mut self) -> Option<()> {
        let first = self.words.pop()?;
        match first.as_str() {
            "fn" => {
                (self.values, self.blocks) = Default::default();
                self.func.symbol = self.symbol()?;
                self.module.symbols[self.func.symbol].kind = SymbolKind::Function;
                self.func.signature = self.signature()?;
                self.func.flags = self.flags();
                self.eat("{").then_some(())?;
            }
            "static" | "weak" => {
                let symbol = self.symbol()?;
                self.module.symbols[symbol].linkage = if first == "weak" { Linkage::Weak } else { Linkage::Internal };
            }
            "slot" | "layout" => {
                self.words.pop()?;
                let (size, align) = (self.option("size")?, self.option("align")?);
                if first == "slot" {
                    self.func.slots.push(SlotData::new(size, align));
                } else {
                    let (fields, flags) = (Default::default(), LayoutFlags::empty());
                    self.func.layouts.push(Layout { size, align, member_align: align, fields, flags });
                }
            }
            "label" => {
                let label = self.symbol()?;
                self.func.labels.push(label);
            }
            _ if numbered(&first, 'b').is_some() => self.block_header(first)?,
            _ => {
                let (value, ty) = if numbered(&first, 'v').is_some() {
                    (self.named_value(first), self.word(Type::from_name)?)
                } else {
                    self.words.push(first);
                    (self.func.add(Inst::Undef, Type::Void, Loc::default()), Type::Void)
                };
                self.func[value] = self.inst()?;
                self.func.set_type(value, ty);
                self.func.insert(value, *self.func.order.last()?, None);
            }
        }
        Some(())
    }

    fn block_header(&mut self, name: String) -> Option<()> {
        let block = self.named_block(name);
        self.func.order.push(block);
        if self.eat("(") {
            while !self.eat(")") {
                let (name, ty) = (self.words.pop()?, self.word(Type::from_name)?);
                let param = self.func.add_param(block, ty);
                if let Some(forward_use) = self.values.insert(name, param) {
                    self.func.replace(forward_use, param);
                }
            }
        }
        Some(())
    }

    fn inst(&mut self) -> Option<Inst> {
        let name = self.words.pop()?;
        if let Some(op) = UnaryOp::from_name(&name) {
            return Some(Inst::Unary { op, arg: self.value()? });
        }
        if let Some(op) = BinaryOp::from_name(&name) {
            return Some(Inst::Binary { op, lhs: self.value()?, rhs: self.value()?, no_wrap: self.eat("no_wrap") });
        }
        if let Some(kind) = name.strip_prefix("atomic_") {
            return self.atomic(kind);
        }
        Some(match name.as_str() {
            "cmp" => Inst::Cmp { cond: self.word(Cond::from_name)?, lhs: self.value()?, rhs: self.value()? },
            "overflows" => {
                Inst::Overflows { op: self.word(OverflowOp::from_name)?, lhs: self.value()?, rhs: self.value()? }
            }
            "select" => Inst::Select { cond: self.value()?, if_true: self.value()?, if_false: self.value()? },
            "vector" => {
                let (op, lane) = (self.word(BinaryOp::from_name)?, self.word(Type::from_name)?);
                Inst::Vector { op, lane, lhs: self.value()?, rhs: self.value()? }
            }
            "tls_addr" => {
                let symbol = self.symbol()?;
                Inst::TlsAddr { symbol, reach: self.word(Reach::from_name)?, model: self.word(TlsModel::from_name)? }
            }
            "object_size" => Inst::ObjectSize(self.value()?),
            "is_constant" => Inst::IsConstant(self.value()?),
            "pair" => Inst::Pair { low: self.value()?, high: self.value()? },
            "low" | "high" => Inst::Half { of: self.value()?, high: name == "high" },
            "load" => {
                let ty = self.word(Type::from_name)?;
                Inst::Load { addr: self.value()?, offset: self.number()?, access: self.access(ty) }
            }
            "store" => {
                let ty = self.word(Type::from_name)?;
                Inst::Store {
                    addr: self.value()?,
                    offset: self.number()?,
                    value: self.value()?,
                    access: self.access(ty),
                }
            }
            "memcpy" | "memmove" | "memset" => {
                let (align_log2, dst, src, size) = (self.number()?, self.value()?, self.value()?, self.value()?);
                let volatile = self.eat("volatile");
                match name.as_str() {
                    "memset" => Inst::MemSet { dst, byte: src, size, align_log2, volatile },
                    _ => Inst::MemCopy { dst, src, size, align_log2, may_overlap: name == "memmove", volatile },
                }
            }
            "fence" => Inst::Fence(self.word(Ordering::from_name)?),
            "prefetch" => Inst::Prefetch { locality: self.number()?, addr: self.value()?, write: self.eat("write") },
            "call" => {
                let (signature, callee) = (self.signature()?, self.value()?);
                let args = std::iter::from_fn(|| self.value()).collect();
                let call = Call { signature, args, flags: self.flags() };
                Inst::Call { callee, call: self.func.calls.push(call) }
            }
            "va_start" => Inst::VaStart { list: self.value()? },
            "va_arg" => Inst::VaArg { ty: self.word(abi_type)?, list: self.value()? },
            "alloca" => Inst::Alloca { align_log2: self.number()?, size: self.value()? },
            "stack_save" => Inst::StackSave,
            "stack_restore" => Inst::StackRestore(self.value()?),
            "frame_address" => Inst::FrameAddress { level: self.number()? },
            "return_address" => Inst::ReturnAddress { level: self.number()? },
            "jump" => Inst::Jump(self.edges()?.iter().next()?),
            "branch" => {
                let (cond, edges) = (self.value()?, self.edges()?);
                Inst::Branch {
                    cond,
                    edges,
                    probability: self.option("probability").map_or(Probability::UNKNOWN, Probability),
                }
            }
            "switch" => {
                let (value, edges) = (self.value()?, self.edges()?);
                let case = || Some(Case { low: self.option("case")?, high: self.number()?, edge: self.number()? });
                let cases = std::iter::from_fn(case).collect();
                Inst::Switch { value, cases: self.func.switches.push(cases), edges }
            }
            "indirect_jump" => Inst::IndirectJump { addr: self.value()?, edges: self.edges()? },
            "return" => Inst::Return(self.value()),
            "trap" => Inst::Trap,
            "unreachable" => Inst::Unreachable,
            _ => return None,
        })
    }

    fn atomic(&mut self, kind: &str) -> Option<Inst> {
        let (ty, order) = (self.word(Type::from_name)?, self.word(Ordering::from_name)?);
        Some(match kind {
            "load" => Inst::AtomicLoad { addr: self.value()?, ty, order },
            "store" => Inst::AtomicStore { addr: self.value()?, value: self.value()?, ty, order },
            "rmw" => Inst::AtomicRmw {
                op: self.word(AtomicOp::from_name)?,
                addr: self.value()?,
                value: self.value()?,
                ty,
                order,
            },
            "cas" => Inst::AtomicCas { addr: self.value()?, expected: self.value()?, new: self.value()?, ty, order },
            _ => return None,
        })
    }

    fn edges(&mut self) -> Option<Edges> {
        let (first, mut count) = (self.func.edges.next_key(), 0);
        while let Some(name) = self.word(|word| numbered(word, 'b').map(|_| word.to_owned())) {
            let (target, mut args) = (self.named_block(name), Values::new());
            if self.eat("(") {
                args.extend(std::iter::from_fn(|| self.value()));
                self.eat(")").then_some(())?;
            }
            self.func.add_edge(target, &args);
            count += 1;
        }
        Some(Edges::new(first, count))
    }

    fn value(&mut self) -> Option<Value> {
        if let Some(ty) = self.word(Type::from_name) {
            let word = self.words.pop()?;
            let mut builder = Builder::new(&mut self.func);
            let bits = match word.strip_prefix("0x") {
                _ if word == "undef" => return Some(builder.undef(ty)),
                Some(digits) => u128::from_str_radix(digits, 16).ok()?,
                None => word.parse::<i128>().ok()? as u128,
            };
            return Some(if ty.size() == 16 {
                builder.wide_constant(ty, bits)
            } else {
                builder.constant(ty, bits as i64)
            });
        }
        let word = self.words.last()?.clone();
        let (base, offset) = word.split_at(word.find(['+', '-']).unwrap_or(word.len()));
        let offset = if offset.is_empty() { 0 } else { offset.parse().ok()? };
        let value = if let Some(name) = base.strip_prefix('@') {
            let symbol = self.named_symbol(name);
            Builder::new(&mut self.func).symbol_addr(symbol, offset, Reach::External)
        } else if let Some(slot) = numbered(base, 's') {
            Builder::new(&mut self.func).slot_addr(Slot::from_u32(slot), offset)
        } else {
            numbered(&word, 'v')?;
            self.named_value(word)
        };
        self.words.pop();
        Some(value)
    }

    fn signature(&mut self) -> Option<Signature> {
        let mut signature = Signature::new(AbiType::VOID);
        self.eat("(").then_some(())?;
        while !self.eat(")") {
            if self.eat("...") {
                signature.named_params = Some(signature.params.len() as u32);
            } else {
                signature.params.push(self.word(abi_type)?);
            }
        }
        self.eat("->").then_some(())?;
        signature.result = self.word(abi_type)?;
        Some(signature)
    }

    fn access(&mut self, ty: Type) -> Access {
        Access { ty, flags: self.flags(), alias: self.option("alias").map_or(AliasClass::ANY, AliasClass) }
    }

    fn flags<F: Flags>(&mut self) -> F {
        std::iter::from_fn(|| self.word(|word| F::from_name(&word.to_uppercase()))).fold(F::empty(), F::union)
    }

    fn symbol(&mut self) -> Option<Symbol> {
        let word = self.words.pop()?;
        Some(self.named_symbol(word.strip_prefix('@')?))
    }

    fn named_symbol(&mut self, name: &str) -> Symbol {
        let known = self.module.symbols.keys().find(|&symbol| self.module.name_of(symbol) == name.as_bytes());
        known.unwrap_or_else(|| self.module.declare(name.as_bytes(), SymbolKind::Object, Linkage::External))
    }

    fn named_value(&mut self, name: String) -> Value {
        // Until its definition it is a parameter of no block, which the verifier rejects.
        *self.values.entry(name).or_insert_with(|| self.func.add(Inst::Param, Type::Void, Loc::default()))
    }

    fn named_block(&mut self, name: String) -> Block {
        *self.blocks.entry(name).or_insert_with(|| self.func.add_block())
    }

    /// Takes the next word if `read` accepts it.
    fn word<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let result = read(self.words.last()?)?;
        self.words.pop();
        Some(result)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.word(|word| (word == wanted).then_some(())).is_some()
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.word(|word| word.parse().ok())
    }

    fn option<T: std::str::FromStr>(&mut self, name: &str) -> Option<T> {
        if self.eat(name) { self.number() } else { None }
    }
}

fn numbered(word: &str, prefix: char) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn abi_type(word: &str) -> Option<AbiType> {
    let layout = || numbered(word, 'l').map(|id| AbiType::Aggregate(LayoutId::from_u32(id)));
    Type::from_name(word).map(AbiType::Scalar).or_else(layout)
}
