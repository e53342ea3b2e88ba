//! Adds instructions at a cursor.
//!
//! After a terminator the cursor is nowhere, and instructions are dropped until the next block
//! starts; so the front end can lower unreachable statements like any others. Blocks that nothing
//! reaches are never emitted.

use crate::{
    AbiType, Access, BinaryOp, Block, Call, CallFlags, Case, Cond, Edges, Function, FunctionFlags, InlineAsm, Inst,
    Libcall, Loc, Probability, Reach, Signature, Slot, SlotData, Symbol, Type, UnaryOp, Value, Values,
};

pub struct Builder<'f> {
    pub func: &'f mut Function,
    /// The location that new instructions get.
    pub loc: Loc,
    block: Option<Block>,
    before: Option<Value>,
}

/// The cursor.
impl<'f> Builder<'f> {
    /// A builder whose cursor is nowhere.
    pub fn new(func: &'f mut Function) -> Builder<'f> {
        Builder { func, loc: Loc::default(), block: None, before: None }
    }

    /// A builder that inserts ahead of `value`, with its location.
    pub fn before(func: &'f mut Function, value: Value) -> Builder<'f> {
        Builder { loc: func.loc_of(value), block: func.block_of(value), before: Some(value), func }
    }

    /// Starts the entry block of an empty function, with the parameters that its signature gives.
    pub fn start_entry(&mut self) -> Block {
        let entry = self.func.add_block();
        for index in 0..self.func.signature.params.len() {
            self.func.add_param(entry, self.func.signature.params[index].value_type());
        }
        self.start_block(entry);
        entry
    }

    /// Puts `block` next in order and appends to it. An unfinished current block falls into it.
    #[inline]
    pub fn start_block(&mut self, block: Block) {
        self.jump(block, &[]);
        self.func.order.push(block);
        self.append_to(block);
    }

    /// Moves the cursor to the end of a block that has no terminator.
    #[inline]
    pub fn append_to(&mut self, block: Block) {
        (self.block, self.before) = (Some(block), None);
    }

    /// Moves the cursor ahead of `value`.
    pub fn move_before(&mut self, value: Value) {
        (self.block, self.before) = (self.func.block_of(value), Some(value));
    }

    #[inline]
    pub fn current_block(&self) -> Option<Block> {
        self.block
    }

    /// Adds any instruction that is neither floating nor a terminator.
    #[inline]
    pub fn push(&mut self, inst: Inst, ty: Type) -> Value {
        let Some(block) = self.block else { return self.undef(ty) };
        let value = self.func.add(inst, ty, self.loc);
        self.func.insert(value, block, self.before);
        value
    }

    /// Ends the current block.
    #[inline]
    pub fn terminate(&mut self, inst: Inst) {
        if self.block.is_some() {
            self.push(inst, Type::Void);
            self.block = None;
        }
    }
}

/// Floating values.
impl Builder<'_> {
    /// An integer, pointer or float from its bits. A narrow type gives its `I32`, and a 16-byte
    /// type extends the sign.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: i64) -> Value {
        if ty.size() == 16 {
            return self.wide_constant(ty, i128::from(bits) as u128);
        }
        self.func.add(Inst::Const(ty.wrap(bits)), ty.widened(), Loc::default())
    }

    pub fn wide_constant(&mut self, ty: Type, bits: u128) -> Value {
        let id = self.func.wide_consts.push(bits);
        self.func.add(Inst::WideConst(id), ty, Loc::default())
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.func.add(Inst::Undef, ty, Loc::default())
    }

    #[inline]
    pub fn symbol_addr(&mut self, symbol: Symbol, offset: i64, reach: Reach) -> Value {
        self.func.add(Inst::SymbolAddr { symbol, offset, reach }, Type::Ptr, Loc::default())
    }

    #[inline]
    pub fn slot_addr(&mut self, slot: Slot, offset: i64) -> Value {
        self.func.add(Inst::SlotAddr { slot, offset }, Type::Ptr, Loc::default())
    }

    /// The address of a new slot. Like any floating value, it can be used all over the function.
    #[inline]
    pub fn new_slot(&mut self, size: u64, align: u32) -> Value {
        let slot = self.func.slots.push(SlotData::new(size, align));
        self.slot_addr(slot, 0)
    }
}

/// Operations.
impl Builder<'_> {
    /// An operation that keeps its operand's type.
    #[inline]
    pub fn unary(&mut self, op: UnaryOp, arg: Value) -> Value {
        self.push(Inst::Unary { op, arg }, self.func.ty(arg))
    }

    #[inline]
    pub fn convert(&mut self, op: UnaryOp, ty: Type, arg: Value) -> Value {
        self.push(Inst::Unary { op, arg }, ty)
    }

    /// Extends the low bits of an `I32` as the narrow type says. Other types leave it as it is.
    pub fn extend_narrow(&mut self, ty: Type, value: Value) -> Value {
        match ty {
            Type::I8 => self.unary(UnaryOp::Sext8, value),
            Type::I16 => self.unary(UnaryOp::Sext16, value),
            Type::U8 | Type::U16 => self.binary_imm(BinaryOp::And, value, ty.wrap(-1)),
            _ => value,
        }
    }

    /// An operation that wraps around.
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.push(Inst::Binary { op, lhs, rhs, no_wrap: false }, self.func.ty(lhs))
    }

    #[inline]
    pub fn binary_imm(&mut self, op: BinaryOp, lhs: Value, rhs: i64) -> Value {
        let ty = match op {
            BinaryOp::PtrAdd => Type::I64,
            _ if op.is_shift() => Type::I32,
            _ => self.func.ty(lhs),
        };
        let rhs = self.constant(ty, rhs);
        self.binary(op, lhs, rhs)
    }

    /// A pointer plus a constant. A floating address stays one.
    #[inline]
    pub fn offset(&mut self, base: Value, bytes: i64) -> Value {
        match self.func[base] {
            _ if bytes == 0 => base,
            Inst::SlotAddr { slot, offset } => self.slot_addr(slot, offset.wrapping_add(bytes)),
            Inst::SymbolAddr { symbol, offset, reach } => self.symbol_addr(symbol, offset.wrapping_add(bytes), reach),
            _ => self.binary_imm(BinaryOp::PtrAdd, base, bytes),
        }
    }

    #[inline]
    pub fn cmp(&mut self, cond: Cond, lhs: Value, rhs: Value) -> Value {
        self.push(Inst::Cmp { cond, lhs, rhs }, Type::I32)
    }

    #[inline]
    pub fn cmp_imm(&mut self, cond: Cond, lhs: Value, rhs: i64) -> Value {
        let rhs = self.constant(self.func.ty(lhs), rhs);
        self.cmp(cond, lhs, rhs)
    }

    pub fn select(&mut self, cond: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Inst::Select { cond, if_true, if_false }, self.func.ty(if_true))
    }

    #[inline]
    pub fn load(&mut self, access: Access, addr: Value, offset: i32) -> Value {
        self.push(Inst::Load { addr, offset, access }, access.ty.widened())
    }

    #[inline]
    pub fn store(&mut self, access: Access, addr: Value, offset: i32, value: Value) {
        self.push(Inst::Store { addr, offset, value, access }, Type::Void);
    }

    /// Copies an object of known size and alignment.
    pub fn copy(&mut self, dst: Value, src: Value, size: u64, align: u32) {
        let (size, align_log2) = (self.constant(Type::I64, size as i64), align.trailing_zeros() as u8);
        self.push(Inst::MemCopy { dst, src, size, align_log2, may_overlap: false, volatile: false }, Type::Void);
    }

    /// Clears an object of known size and alignment.
    pub fn zero(&mut self, dst: Value, size: u64, align: u32) {
        let (byte, size) = (self.constant(Type::I32, 0), self.constant(Type::I64, size as i64));
        self.push(
            Inst::MemSet { dst, byte, size, align_log2: align.trailing_zeros() as u8, volatile: false },
            Type::Void,
        );
    }

    #[inline]
    pub fn call(&mut self, callee: Value, call: Call) -> Value {
        if call.flags.contains(CallFlags::RETURNS_TWICE) {
            self.func.flags |= FunctionFlags::CALLS_RETURNS_TWICE;
        }
        let ty = match call.signature.result {
            AbiType::Scalar(ty) => ty.widened(),
            AbiType::Aggregate(_) => Type::Void,
        };
        let call = self.func.calls.push(call);
        self.push(Inst::Call { callee, call }, ty)
    }

    /// Calls a routine whose parameters have the arguments' types.
    pub fn libcall(&mut self, routine: Libcall, result: Type, args: &[Value]) -> Value {
        let mut signature = Signature::new(AbiType::Scalar(result));
        signature.params.extend(args.iter().map(|&arg| AbiType::Scalar(self.func.ty(arg))));
        let callee = self.symbol_addr(routine.symbol(), 0, Reach::External);
        self.call(callee, Call { signature, args: Values::from_slice(args), flags: CallFlags::empty() })
    }

    /// Read the outputs with `Inst::Output` before adding anything else.
    pub fn inline_asm(&mut self, asm: InlineAsm) -> Value {
        let ty = if asm.labels.is_empty() { Type::Void } else { Type::I32 };
        let asm = self.func.asms.push(asm);
        self.push(Inst::Asm(asm), ty)
    }
}

/// Terminators.
impl Builder<'_> {
    #[inline]
    pub fn jump(&mut self, target: Block, args: &[Value]) {
        if self.block.is_some() {
            let edge = self.func.add_edge(target, args);
            self.terminate(Inst::Jump(edge));
        }
    }

    /// A constant condition gives a jump.
    #[inline]
    pub fn branch(&mut self, cond: Value, if_true: Block, if_false: Block, probability: Probability) {
        self.branch_with_args(cond, (if_true, &[]), (if_false, &[]), probability);
    }

    #[inline]
    pub fn branch_with_args(
        &mut self,
        cond: Value,
        if_true: (Block, &[Value]),
        if_false: (Block, &[Value]),
        probability: Probability,
    ) {
        if let Some(bits) = self.func.as_const(cond) {
            let (target, args) = if bits != 0 { if_true } else { if_false };
            return self.jump(target, args);
        }
        let first = self.func.add_edge(if_true.0, if_true.1);
        self.func.add_edge(if_false.0, if_false.1);
        self.terminate(Inst::Branch { cond, edges: Edges::new(first, 2), probability });
    }

    /// `cases` are disjoint ranges `(low, high, target)` in any order. The bounds are the bits of
    /// the value's type, signed or unsigned alike. A constant value gives a jump.
    pub fn switch(&mut self, value: Value, default: Block, cases: &[(i64, i64, Block)]) {
        let ty = self.func.ty(value);
        let max = i64::MAX >> (64 - ty.bits());
        let first = self.func.add_edge(default, &[]);
        let mut edge_of = std::collections::BTreeMap::from([(default, 0)]);
        let mut sorted = Vec::with_capacity(cases.len());
        for &(low, high, target) in cases {
            let edge =
                *edge_of.entry(target).or_insert_with(|| self.func.add_edge(target, &[]).as_u32() - first.as_u32());
            let (low, high) = (ty.wrap(low), ty.wrap(high));
            if low <= high {
                sorted.push(Case { low, high, edge });
            } else {
                // An unsigned range that crosses the sign bit.
                sorted.extend([Case { low, high: max, edge }, Case { low: !max, high, edge }]);
            }
        }
        sorted.sort_unstable_by_key(|case| case.low);
        let edges = Edges::new(first, edge_of.len());
        if let Some(bits) = self.func.as_const(value) {
            let taken = sorted.iter().find(|case| (case.low..=case.high).contains(&bits));
            return self.terminate(Inst::Jump(edges.get(taken.map_or(0, |case| case.edge as usize))));
        }
        let cases = self.func.switches.push(sorted);
        self.terminate(Inst::Switch { value, cases, edges });
    }

    /// The function's one computed goto: `targets` are the blocks of `Function::labels`, in order.
    pub fn indirect_jump(&mut self, addr: Value, targets: &[Block]) {
        let edges = Edges::new(self.func.edges.next_key(), targets.len());
        for &target in targets {
            self.func.add_edge(target, &[]);
        }
        self.terminate(Inst::IndirectJump { addr, edges });
    }

    #[inline]
    pub fn ret(&mut self, value: Option<Value>) {
        self.terminate(Inst::Return(value));
    }
}
