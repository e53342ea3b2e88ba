//! The `rm` operand of an instruction: a register, or memory at `base + index * scale + displacement`.
//!
//! Arithmetic is folded into an address, and a load into its user, when that repeats no work and
//! keeps no more registers busy.

use cranelift_entity::EntityRef;
use rcc_asm::x86_64::{FS, MEM, RIP, SCALE_SHIFT, modifier};
use rcc_asm::{Inst as Asm, Label, Reference};
use rcc_ir::{Access, BinaryOp, Inst, Slot, TlsModel, Type, UnaryOp, Value};

use super::{INDEX, REG, RM, Selector, fits_32_bits, reference};
use crate::Addressing;
use crate::machine::{Constant, Kind, MInst, NO_FIELD, Operand, Role, VReg};
use crate::select::Base;

#[derive(Clone, Copy)]
pub struct Rm {
    /// The register itself, or the base of the address.
    pub base: Option<VReg>,
    pub index: Option<VReg>,
    /// If there is one, the base is the frame's.
    pub slot: Option<Slot>,
    /// `MEM` and the other bits that describe an address.
    pub mods: u32,
    pub disp: i32,
    pub reference: Reference,
    pub modifier: u8,
}

impl Rm {
    const NOWHERE: Rm =
        Rm { base: None, index: None, slot: None, mods: MEM, disp: 0, reference: Reference::None, modifier: 0 };

    #[inline]
    pub fn register(vreg: VReg) -> Rm {
        Rm { base: Some(vreg), mods: 0, ..Rm::NOWHERE }
    }

    #[inline]
    pub fn indexed(base: Option<VReg>, index: VReg, scale_log2: u32) -> Rm {
        Rm { base, index: Some(index), mods: MEM | scale_log2 << SCALE_SHIFT, ..Rm::NOWHERE }
    }

    #[inline]
    pub fn relative(reference: Reference, modifier: u8) -> Rm {
        Rm { mods: MEM | RIP, reference, modifier, ..Rm::NOWHERE }
    }

    pub fn literal(label: Label) -> Rm {
        Rm::relative(Reference::Label(label), 0)
    }

    /// The start of the thread's control block, which holds its own address.
    pub const THREAD_POINTER: Rm = Rm { mods: MEM | FS, ..Rm::NOWHERE };

    #[inline]
    pub fn is_memory(&self) -> bool {
        self.mods & MEM != 0
    }
}

/// A load that its only user can do instead.
#[derive(Clone, Copy)]
pub struct FoldedLoad {
    pub addr: Value,
    pub offset: i32,
    pub ty: Type,
}

/// An offset from a symbol or slot stays far enough below 2^31 for any address to be added.
fn is_near(offset: i64) -> bool {
    offset.unsigned_abs() < 1 << 24
}

/// The operands of an instruction that computes `result` in place, starting from `initial`.
#[inline]
pub fn in_place(field: u8, result: VReg, initial: VReg) -> [Operand; 2] {
    [Operand::new(Role::Modify, field, result), Operand::new(Role::Initial, NO_FIELD, initial)]
}

/// Emitting.
impl Selector<'_> {
    /// Emits an instruction with `rm` after its other operands.
    #[inline]
    pub fn put(&mut self, mut asm: Asm, others: &[Operand], rm: Rm) -> &mut MInst {
        let first = self.machine.operands.len();
        others.iter().for_each(|&operand| self.push_operand(operand));
        if let Some(base) = rm.base {
            self.push_operand(Operand::new(if rm.is_memory() { Role::Read } else { Role::ReadOrSlot }, RM, base));
        }
        if let Some(index) = rm.index {
            self.push_operand(Operand::read(INDEX, index));
        }
        (asm.mods, asm.disp) = (asm.mods | rm.mods, rm.disp);
        if rm.reference != Reference::None {
            (asm.reference, asm.modifier) = (rm.reference, rm.modifier);
        }
        rm.slot.into_iter().for_each(|slot| self.machine.slot_used[slot.index()] = true);
        self.finish_inst(rm.slot.map_or(Kind::Plain, Kind::Framed), asm, first)
    }

    /// Emits an instruction that writes `result` from `rm`.
    #[inline]
    pub fn compute(&mut self, asm: Asm, result: VReg, rm: Rm) -> &mut MInst {
        self.put(asm, &[Operand::write(REG, result)], rm)
    }

    /// Emits an instruction that changes its `rm` register, which starts as `initial`.
    #[inline]
    pub fn update(&mut self, asm: Asm, result: VReg, initial: VReg) {
        self.emit(asm, &in_place(RM, result, initial));
    }

    /// Emits `result = lhs op rhs` in two-address form.
    #[inline]
    pub fn combine(&mut self, asm: Asm, result: VReg, mut lhs: Value, mut rhs: Value, commutes: bool) {
        if lhs == rhs {
            // One operand fills both fields, so that the value need not outlive its copy.
            let initial = self.source(lhs);
            self.emit_pseudo(asm, &in_place(REG, result, initial));
            return;
        }
        if commutes && self.is_in_memory(lhs) && !self.is_in_memory(rhs) {
            (lhs, rhs) = (rhs, lhs);
        }
        let (rm, initial) = (self.rm(rhs), self.source(lhs));
        self.put(asm, &in_place(REG, result, initial), rm).commutes = commutes && !rm.is_memory();
    }
}

/// Matching.
impl Selector<'_> {
    /// The operand for `value`: the memory that it is loaded from, if that can be folded, or else its register.
    #[inline]
    pub fn rm(&mut self, value: Value) -> Rm {
        let ty = self.func.ty(value);
        match self.whole_load(value) {
            Some(load) => self.address(load.addr, load.offset),
            None if ty.is_float()
                && !self.is_in_hot_loop()
                && let Some(bits) = self.func.as_const(value) =>
            {
                Rm::literal(self.stream.constant(&bits.to_le_bytes()[..ty.size() as usize]))
            }
            None => Rm::register(self.reg(value)),
        }
    }

    #[inline]
    pub fn is_in_memory(&self, value: Value) -> bool {
        self.whole_load(value).is_some() || self.func.as_const(value).is_some() && self.func.ty(value).is_float()
    }

    /// A load that needs no extension. SSE arithmetic traps on 16 misaligned bytes, so those are left out.
    #[inline]
    pub fn whole_load(&self, value: Value) -> Option<FoldedLoad> {
        self.folded_load(value).filter(|load| matches!(load.ty.size(), 4 | 8))
    }

    #[inline]
    pub fn folded_load(&self, value: Value) -> Option<FoldedLoad> {
        match self.foldable(value)? {
            Inst::Load { addr, offset, access: Access { ty, .. } } => Some(FoldedLoad { addr, offset, ty }),
            Inst::Unary { op: op @ (UnaryOp::Trunc | UnaryOp::Bitcast), arg } => match self.foldable(arg)? {
                Inst::Load { addr, offset, access }
                    if !access.ty.is_narrow() && (op == UnaryOp::Bitcast || access.ty.size() == 8) =>
                {
                    Some(FoldedLoad { addr, offset, ty: self.func.ty(value) })
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The memory at `addr + offset`.
    #[inline]
    pub fn address(&mut self, addr: Value, offset: i32) -> Rm {
        match self.base_and_offset(addr, offset, fits_32_bits) {
            (Base::Slot(slot), offset) => Rm { slot: Some(slot), disp: offset as i32, ..Rm::NOWHERE },
            (Base::Symbol(symbol, _), offset) => Rm { disp: offset as i32, ..Rm::relative(reference(symbol), 0) },
            (Base::Value(base), offset) => self.computed_address(base, offset as i32),
        }
    }

    fn computed_address(&mut self, base: Value, disp: i32) -> Rm {
        match self.func[base] {
            Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. }
                if self.is_spare(base) && self.func.as_const(rhs).is_none() =>
            {
                self.sum(lhs, rhs, disp)
            }
            Inst::TlsAddr { symbol, reach, model } if self.options.tls_model(reach, model) == TlsModel::LocalExec => {
                Rm { disp, reference: reference(symbol), modifier: modifier::TPOFF, ..Rm::THREAD_POINTER }
            }
            _ => Rm { base: Some(self.reg(base)), disp, ..Rm::NOWHERE },
        }
    }

    /// Whether folding `value` here is likely to make its own instruction needless.
    #[inline]
    pub fn is_spare(&self, value: Value) -> bool {
        self.is_local(value) && !self.is_wanted(value)
    }

    /// The address `base + addend + disp`, for pointers or integers.
    pub fn sum(&mut self, base: Value, addend: Value, disp: i32) -> Rm {
        if let Some(total) =
            self.func.as_const(addend).and_then(|more| i32::try_from(more.checked_add(disp.into())?).ok())
        {
            return Rm { base: Some(self.reg(base)), disp: total, ..Rm::NOWHERE };
        }
        let (addend, disp) = self.without_constant(addend, 0, disp);
        let (index, scale_log2) = self.scaled(addend).unwrap_or((addend, 0));
        let (index, disp) = self.without_constant(index, scale_log2, disp);
        let (base, disp) = self.without_constant(base, 0, disp);
        let rm = Rm { disp, ..Rm::indexed(None, self.reg(index), scale_log2) };
        match self.as_constant(base) {
            Some(Constant::Slot { slot, offset }) if is_near(disp.into()) => {
                Rm { slot: Some(slot), disp: disp + offset, ..rm }
            }
            Some(Constant::Symbol { symbol, offset, .. })
                if self.options.addressing == Addressing::Fixed && is_near(disp.into()) =>
            {
                let (base, index) = if scale_log2 == 0 { (rm.index, None) } else { (None, rm.index) };
                Rm { base, index, disp: disp + offset, reference: reference(symbol), ..rm }
            }
            _ => Rm { base: Some(self.reg(base)), ..rm },
        }
    }

    /// The value that `value` is 2, 4 or 8 times, with the logarithm of that.
    #[inline]
    pub fn scaled(&self, value: Value) -> Option<(Value, u32)> {
        let Inst::Binary { op, lhs, rhs, .. } = self.func[value] else { return None };
        let scale_log2 = match (op, self.func.as_const(rhs)?) {
            (BinaryOp::Shl, count @ 1..=3) => count as u32,
            (BinaryOp::Mul, factor @ (2 | 4 | 8)) => factor.ilog2(),
            _ => return None,
        };
        (self.is_local(value) || self.uses(value) == 1 || self.is_absorbable(value)).then_some((lhs, scale_log2))
    }

    /// Moves a constant that is added to `value` into the displacement.
    #[inline]
    fn without_constant(&self, value: Value, scale_log2: u32, disp: i32) -> (Value, i32) {
        if let Inst::Binary { op: op @ (BinaryOp::Add | BinaryOp::PtrAdd | BinaryOp::Sub), lhs, rhs, .. } =
            self.func[value]
            && let Some(constant) = self.func.as_const(rhs).filter(|&constant| is_near(constant))
            && self.is_spare(value)
            && let Some(total) =
                disp.checked_add((if op == BinaryOp::Sub { -constant } else { constant } as i32) << scale_log2)
        {
            return (lhs, total);
        }
        (value, disp)
    }
}
