//! Drives instruction selection, and selects what is the same on every ISA.
//!
//! Blocks are visited in postorder and walked backwards, so every use of a value comes before its
//! definition. A selector that wants a value in a register asks [`Selector::reg`]; one that can fold
//! the value into its own instruction does not, and a value that nobody asked for is never selected.

mod constants;
mod control;
mod inline_asm;
mod operands;

use std::marker::PhantomData;

use cranelift_entity::EntityRef;
use rcc_asm::{Inst as Asm, NO_REG, Stream};
use rcc_ir::{Access, BinaryOp, Block, Function, Inst, Loc, Reach, Slot, Symbol, Type, UnaryOp, Value};

pub use self::operands::{In, operands, refer, run_of_ones, significant_bits};
use crate::isa::{Isa, Select};
use crate::legalize::Lowered;
use crate::machine::{Class, Kind, MInst, Machine, Operand, Role, VReg, VRegData};
use crate::{Error, Flow, Options};

#[derive(Default)]
pub struct Buffers {
    values: Vec<ValueInfo>,
    constants: constants::Cache,
}

impl Buffers {
    /// The register that a value of the last function was computed in.
    pub fn vreg_of(&self, value: Value) -> Option<VReg> {
        self.values[value.index()].vreg.expand()
    }
}

#[derive(Clone, Copy, Default)]
struct ValueInfo {
    uses: u32,
    /// Changes at each block and after each instruction with effects.
    epoch: u32,
    /// Whether it is to be selected: it has effects, or it must write its register.
    is_needed: bool,
    vreg: cranelift_entity::packed_option::PackedOption<VReg>,
}

pub struct Selector<'a, I> {
    pub func: &'a Function,
    pub options: &'a Options,
    /// For labels and literals only.
    pub stream: &'a mut Stream,
    pub machine: &'a mut Machine,
    /// To be set after an instruction whose flags will be read, and cleared after the last reader.
    /// It is cleared after each IR instruction.
    pub flags_live: bool,
    lowered: &'a Lowered,
    flow: &'a Flow,
    buffers: &'a mut Buffers,
    block: Block,
    /// The instruction that is being selected.
    current: Value,
    /// The first operand of the instructions that `current` has become.
    sequence_start: u32,
    loc: Loc,
    error: Option<Error>,
    isa: PhantomData<I>,
}

#[derive(Clone, Copy)]
pub enum Fused {
    Sum,
    ProductMinusAddend,
    AddendMinusProduct,
}

/// What an address is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Value(Value),
    Slot(Slot),
    /// Never one that needs the global offset table.
    Symbol(Symbol, Reach),
}

pub fn run<I: Isa>(
    func: &Function,
    options: &Options,
    lowered: &Lowered,
    flow: &Flow,
    buffers: &mut Buffers,
    machine: &mut Machine,
    stream: &mut Stream,
) -> Result<(), Error> {
    machine.reset(func, options.frame_pointer);
    count_uses(func, &mut buffers.values);
    buffers.constants.start_function();
    let (block, current) = (func.entry(), func.terminator(func.entry()));
    let (flags_live, loc, isa) = (false, func.loc, PhantomData);
    let mut selector = Selector::<I> {
        func,
        options,
        stream,
        machine,
        flags_live,
        lowered,
        flow,
        buffers,
        block,
        current,
        sequence_start: 0,
        loc,
        error: None,
        isa,
    };
    for &block in flow.cfg.rpo().iter().rev() {
        selector.select_block(block);
    }
    selector.error.map_or(Ok(()), Err)
}

fn count_uses(func: &Function, values: &mut Vec<ValueInfo>) {
    values.clear();
    values.resize(func.value_count(), ValueInfo::default());
    let mut epoch = 0;
    for &block in &func.order {
        for value in func.insts(block) {
            values[value.index()].epoch = epoch;
            let mut count = |operand: Value| values[operand.index()].uses += 1;
            // Half of unoptimised code is loads.
            let has_effects = if let Inst::Load { addr, access, .. } = func[value] {
                count(addr);
                access.is_volatile()
            } else {
                func.for_each_operand(value, count);
                func[value].has_effects()
            };
            values[value.index()].is_needed = has_effects;
            epoch += u32::from(has_effects);
        }
    }
}

impl<I: Isa> Selector<'_, I> {
    fn select_block(&mut self, block: Block) {
        let (func, start) = (self.func, self.machine.insts.len());
        self.block = block;
        self.buffers.constants.forget_nearby();
        self.current = func.terminator(block);
        self.loc = func.loc_of(self.current);
        self.in_order(Self::terminator);
        if self.options.optimize {
            self.in_order(Self::write_hoisted_constants);
        }
        while let Some(value) = func.prev(self.current) {
            self.current = value;
            if self.buffers.values[value.index()].is_needed {
                self.loc = func.loc_of(value);
                self.in_order(|selector| selector.instruction(value));
            }
        }
        if block == func.entry() {
            self.loc = func.loc;
            self.receive_params();
        }
        self.machine.insts[start..].reverse();
        self.machine.blocks[block.index()] = start as u32..self.machine.insts.len() as u32;
    }

    /// The block is built backwards, but what `select` emits stays in the order in which it does.
    #[inline]
    fn in_order(&mut self, select: impl FnOnce(&mut Self)) {
        let start = self.machine.insts.len();
        self.sequence_start = self.machine.operands.len() as u32;
        select(self);
        self.flags_live = false;
        if self.machine.insts.len() > start + 1 {
            self.machine.insts[start..].reverse();
        }
    }

    #[inline]
    fn instruction(&mut self, value: Value) {
        match self.func[value] {
            Inst::Call { callee, call } => self.call(callee, call, false),
            Inst::Asm(asm) => {
                if let Err(message) = self.inline_asm(asm) {
                    self.fail(message);
                }
            }
            Inst::Output { .. } => {}
            Inst::StackRestore(_) => {
                (self.machine.dynamic_stack, self.machine.uses_frame_pointer) = (true, true);
                I::select(self, value);
            }
            Inst::FrameAddress { .. } | Inst::ReturnAddress { .. } => {
                self.machine.uses_frame_pointer = true;
                I::select(self, value);
            }
            _ => I::select(self, value),
        }
    }
}

/// Reading the IR.
impl<I: Select> Selector<'_, I> {
    #[inline]
    pub fn uses(&self, value: Value) -> u32 {
        self.buffers.values[value.index()].uses
    }

    /// The instruction that is being selected.
    pub fn current(&self) -> Value {
        self.current
    }

    /// Whether something selected so far needs the value in a register.
    #[inline]
    pub fn is_wanted(&self, value: Value) -> bool {
        self.buffers.values[value.index()].vreg.is_some()
    }

    /// The instruction of `value`, if folding it into the current one repeats no work: it has no
    /// other use, it is in this block and, if it is a load, nothing in between has effects.
    #[inline]
    pub fn foldable(&self, value: Value) -> Option<Inst> {
        let (inst, info) = (self.func[value], self.buffers.values[value.index()]);
        let movable = match inst {
            Inst::Load { .. } => info.epoch == self.buffers.values[self.current.index()].epoch,
            _ => inst.is_pure(),
        };
        (movable && info.uses == 1 && self.func.block_of(value) == Some(self.block)).then_some(inst)
    }

    /// Whether `value` is computed in the current block.
    #[inline]
    pub fn is_local(&self, value: Value) -> bool {
        self.func.block_of(value) == Some(self.block)
    }

    /// Whether at most two instructions, both pure, lie between `value` and the current one.
    pub fn is_just_before(&self, value: Value) -> bool {
        let earlier = std::iter::successors(self.func.prev(self.current), |&at| self.func.prev(at));
        earlier.take(3).take_while(|&at| self.func[at].is_pure()).any(|at| at == value)
    }

    /// Whether to fold `value` into an instruction that does its work for free. It may have other
    /// uses, in the hope that they fold it too; but it stays out of a loop that it was hoisted from.
    #[inline]
    pub fn is_absorbable(&self, value: Value) -> bool {
        let is_as_frequent =
            |block: Block| self.flow.frequencies.block(block) >= self.flow.frequencies.block(self.block);
        !self.is_wanted(value)
            && (self.is_local(value) || self.options.optimize && self.func.block_of(value).is_some_and(is_as_frequent))
    }

    /// The load that gives `value` at once, if `value` cuts down a load that has no other use.
    #[inline]
    pub fn narrowed_load(&self, value: Value) -> Option<(Value, i32, Access)> {
        let (whole, ty) = match self.func[value] {
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } => match self.func.as_const(rhs)? {
                0xff => (lhs, Type::U8),
                0xffff => (lhs, Type::U16),
                _ => return None,
            },
            Inst::Unary { op: UnaryOp::Sext8, arg } => (arg, Type::I8),
            Inst::Unary { op: UnaryOp::Sext16, arg } => (arg, Type::I16),
            Inst::Unary { op: UnaryOp::Trunc, arg } => (arg, Type::I32),
            _ => return None,
        };
        match self.foldable(whole)? {
            Inst::Load { addr, offset, access }
                if !access.is_volatile() && access.ty.size() >= ty.size() && !self.is_wanted(whole) =>
            {
                Some((addr, offset, Access { ty, ..access }))
            }
            _ => None,
        }
    }

    /// `value` as an operation with a constant, if it is absorbable. A shift's count is in range.
    #[inline]
    pub fn with_constant(&self, value: Value) -> Option<(BinaryOp, Value, i64)> {
        let Inst::Binary { op, lhs, rhs, .. } = self.func[value] else { return None };
        let constant = self.func.as_const(rhs).filter(|_| self.is_absorbable(value))?;
        Some(match op {
            BinaryOp::Mul if constant > 0 && constant.count_ones() == 1 => {
                (BinaryOp::Shl, lhs, constant.ilog2().into())
            }
            _ if op.is_shift() => (op, lhs, constant & i64::from(self.func.ty(value).bits() - 1)),
            _ => (op, lhs, constant),
        })
    }

    /// The factors and the addend of a float addition or subtraction that may be one fused operation.
    #[inline]
    pub fn contraction(&self, op: BinaryOp, lhs: Value, rhs: Value) -> Option<([Value; 3], Fused)> {
        if !self.options.contract_floats || !matches!(op, BinaryOp::FAdd | BinaryOp::FSub) {
            return None;
        }
        let fuse = |product: Value, addend: Value, subtraction: Fused| match self.foldable(product)? {
            Inst::Binary { op: BinaryOp::FMul, lhs, rhs, .. } => {
                Some(([lhs, rhs, addend], if op == BinaryOp::FAdd { Fused::Sum } else { subtraction }))
            }
            _ => None,
        };
        fuse(lhs, rhs, Fused::ProductMinusAddend).or_else(|| fuse(rhs, lhs, Fused::AddendMinusProduct))
    }

    /// Splits `addr + offset` into a base and a constant, which `fits` must accept to grow.
    #[inline]
    pub fn base_and_offset(&self, mut addr: Value, offset: i32, fits: impl Fn(i64) -> bool) -> (Base, i64) {
        let mut total = i64::from(offset);
        loop {
            let is_near = |more: i64| (total + more).unsigned_abs() < 1 << 25;
            match self.func[addr] {
                Inst::SlotAddr { slot, offset } if is_near(offset) => return (Base::Slot(slot), total + offset),
                // Mach-O has 24 bits for an addend.
                Inst::SymbolAddr { symbol, offset, reach }
                    if (total + offset).unsigned_abs() < 1 << 22 && !self.options.needs_got(reach) =>
                {
                    return (Base::Symbol(symbol, reach), total + offset);
                }
                Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } if !self.is_carried(addr) => {
                    match self.func.as_const(rhs).and_then(|more| total.checked_add(more)) {
                        Some(sum) if fits(sum) => (addr, total) = (lhs, sum),
                        _ => break,
                    }
                }
                _ => break,
            }
        }
        (Base::Value(addr), total)
    }

    /// Whether `value` steps a block parameter and is in a register anyway. Folding it would keep
    /// the old and the new value alive together, at the price of a copy in each iteration.
    #[inline]
    pub fn is_carried(&self, value: Value) -> bool {
        matches!(self.func[value], Inst::Binary { lhs, .. } if self.func[lhs] == Inst::Param) && self.is_wanted(value)
    }

    /// A simpler value with the same low bits, for a store of type `ty`.
    #[inline]
    pub fn low_bits_source(&self, value: Value, ty: Type) -> Value {
        let low_bits = (1_i64 << ty.bits().min(32)) - 1;
        match self.func[value] {
            _ if !ty.is_narrow() || self.uses(value) > 1 => value,
            Inst::Unary { op: UnaryOp::Trunc, arg }
                if matches!(self.func[arg], Inst::Binary { .. }) && I::same_register(self.func, value).is_some() =>
            {
                self.low_bits_source(arg, ty)
            }
            Inst::Unary { op: UnaryOp::Sext16, arg } => arg,
            Inst::Unary { op: UnaryOp::Sext8, arg } if ty.size() == 1 => arg,
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. }
                if self.func.as_const(rhs).is_some_and(|mask| mask & low_bits == low_bits) =>
            {
                lhs
            }
            _ => value,
        }
    }

    /// The count without a mask that the hardware applies anyway, for a shift of type `ty`.
    pub fn shift_count(&self, count: Value, ty: Type) -> Value {
        let applied = i64::from(ty.bits()) - 1;
        match self.func[count] {
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. }
                if self.func.as_const(rhs).is_some_and(|mask| mask & applied == applied) =>
            {
                lhs
            }
            _ => count,
        }
    }

    /// Whether the code is optimised and the current block runs more often than the function does.
    pub fn is_in_hot_loop(&self) -> bool {
        self.options.optimize && !self.options.optimize_size && self.flow.frequencies.block(self.block) > 1.5
    }

    /// Reports something that the source asks for and the ISA cannot do.
    pub fn fail(&mut self, message: String) {
        self.error = Some(Error { loc: self.loc, message });
    }
}

/// Registers and instructions.
impl<I: Select> Selector<'_, I> {
    /// The register that holds `value`. For a constant, this may emit the instruction that makes it.
    #[inline]
    pub fn reg(&mut self, value: Value) -> VReg {
        let value = self.skip_conversions(value);
        match self.as_constant(value) {
            Some(constant) => self.constant_reg(constant),
            None => self.result(value),
        }
    }

    /// Like `reg`, for a fixed or `Initial` operand: a constant is made right where it is needed.
    #[inline]
    pub fn source(&mut self, value: Value) -> VReg {
        let value = self.skip_conversions(value);
        match self.as_constant(value) {
            Some(constant) => self.constant_source(constant),
            None => self.result(value),
        }
    }

    #[inline]
    fn skip_conversions(&self, mut value: Value) -> Value {
        let is_word = |value: Value| matches!(self.func.ty(value), Type::I64 | Type::Ptr);
        loop {
            value = match self.func[value] {
                Inst::Unary { op: UnaryOp::Bitcast, arg } if is_word(arg) && is_word(value) => arg,
                Inst::Unary { op: UnaryOp::Bitcast, arg } if self.func.ty(arg).size() == 16 => arg,
                Inst::Unary { .. } | Inst::Binary { .. } => match I::same_register(self.func, value) {
                    Some(same) => same,
                    None => return value,
                },
                _ => return value,
            };
        }
    }

    /// The register that the instruction of `value` must write.
    #[inline]
    pub fn result(&mut self, value: Value) -> VReg {
        if let Some(vreg) = self.buffers.values[value.index()].vreg.expand() {
            return vreg;
        }
        let vreg = self.temp(Class::of(self.func.ty(value)));
        let data = &mut self.machine.vregs[vreg];
        (data.global, data.is_narrow) =
            (self.func.block_of(value) != Some(self.block), self.func.ty(value) == Type::I32);
        let info = &mut self.buffers.values[value.index()];
        (info.vreg, info.is_needed) = (vreg.into(), true);
        vreg
    }

    /// Like `result`, for an earlier pure value that the current instruction will write instead.
    /// Nothing that is selected in between may use it.
    pub fn take_over(&mut self, value: Value) -> VReg {
        let vreg = self.result(value);
        self.buffers.values[value.index()].is_needed = false;
        vreg
    }

    /// A new register, to be written once.
    #[inline]
    pub fn temp(&mut self, class: Class) -> VReg {
        let block = self.block;
        self.machine.vregs.push(VRegData {
            class,
            is_narrow: false,
            hint: NO_REG,
            global: false,
            written: true,
            reads: 0,
            block,
            constant: None,
            slot: None,
        })
    }

    #[inline]
    pub fn emit(&mut self, asm: Asm, operands: &[Operand]) -> &mut MInst {
        self.emit_kind(Kind::Plain, asm, operands)
    }

    /// Emits an instruction whose memory operand is `asm.disp` bytes into `slot`.
    #[inline]
    pub fn emit_framed(&mut self, slot: Slot, asm: Asm, operands: &[Operand]) -> &mut MInst {
        self.machine.slot_used[slot.index()] = true;
        self.emit_kind(Kind::Framed(slot), asm, operands)
    }

    #[inline]
    pub fn emit_pseudo(&mut self, asm: Asm, operands: &[Operand]) -> &mut MInst {
        self.emit_kind(Kind::Pseudo, asm, operands)
    }

    #[inline]
    fn emit_kind(&mut self, kind: Kind, asm: Asm, operands: &[Operand]) -> &mut MInst {
        let first = self.machine.operands.len();
        operands.iter().for_each(|&operand| self.push_operand(operand));
        self.finish_inst(kind, asm, first)
    }

    #[inline(always)]
    pub fn push_operand(&mut self, operand: Operand) {
        let hint = match (operand.role, self.machine.operands.last()) {
            (Role::Initial, Some(modified)) => self.machine.vregs[modified.vreg].hint,
            _ => operand.reg,
        };
        let data = &mut self.machine.vregs[operand.vreg];
        data.global |= data.block != self.block;
        if operand.role.is_read() {
            data.reads += 1;
            data.hint = if hint == NO_REG { data.hint } else { hint };
        }
        self.machine.operands.push(operand);
    }

    /// Adds an instruction whose operands were pushed, starting at `first`.
    #[inline(always)]
    pub fn finish_inst(&mut self, kind: Kind, asm: Asm, first: usize) -> &mut MInst {
        self.machine.insts.push_mut(MInst {
            asm,
            kind,
            loc: self.loc,
            is_call: false,
            uses_frame: false,
            flags_live: self.flags_live,
            commutes: false,
            prefers_reuse: false,
            first_operand: first as u32,
            operand_count: (self.machine.operands.len() - first) as u16,
            move_count: 0,
            first_move: 0,
        })
    }
}
