//! Decides where the instruction that makes a constant goes.
//!
//! Without optimisation, just before each use. Otherwise a constant that a loop uses often is made
//! ahead of the loop, and uses in one block with no call between them share one. This is never a
//! loss: when registers run short, the allocator makes the constant again instead of spilling it.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use rcc_asm::Inst as Asm;
use rcc_ir::{Block, Inst, Type, Value};

use super::Selector;
use crate::isa::Select;
use crate::machine::{Class, Constant, Kind, NO_FIELD, Operand, VReg};

/// More than the registers could hold; the limits keep the searches short.
const MAX_NEARBY: usize = 12;
const MAX_HOISTED: usize = 32;

#[derive(Default)]
pub struct Cache {
    /// The constants that later instructions of this block use, each with where its operand is.
    nearby: Vec<(Constant, VReg, u32)>,
    /// What each block must make for the loops that it dominates.
    hoisted: BTreeMap<Block, Vec<(Constant, VReg)>>,
}

impl Cache {
    pub fn start_function(&mut self) {
        self.hoisted.clear();
    }

    #[inline]
    pub fn forget_nearby(&mut self) {
        self.nearby.clear();
    }
}

impl Constant {
    fn class(self) -> Class {
        match self {
            Constant::Bits { ty, .. } | Constant::Wide { ty, .. } | Constant::Undef(ty) => Class::of(ty),
            _ => Class::Int,
        }
    }
}

impl<I: Select> Selector<'_, I> {
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        let ty = self.func.ty(value);
        Some(match self.func[value] {
            Inst::Const(bits) => Constant::Bits { ty, bits },
            Inst::WideConst(id) => {
                Constant::Wide { ty, halves: [0, 64].map(|shift| (self.func.wide_consts[id] >> shift) as u64) }
            }
            Inst::Undef => Constant::Undef(ty),
            Inst::SymbolAddr { symbol, offset, reach } => Constant::Symbol { symbol, offset: offset as i32, reach },
            Inst::SlotAddr { slot, offset } => Constant::Slot { slot, offset: offset as i32 },
            _ => return None,
        })
    }

    /// A register that holds an `I64`.
    pub fn int_reg(&mut self, bits: i64) -> VReg {
        self.constant_reg(Constant::Bits { ty: Type::I64, bits })
    }

    /// A register that no instruction writes, for a fixed or `Initial` operand.
    #[inline]
    pub fn constant_source(&mut self, constant: Constant) -> VReg {
        if let Constant::Slot { slot, .. } = constant {
            self.machine.slot_used[slot.index()] = true;
        }
        let vreg = self.temp(constant.class());
        let data = &mut self.machine.vregs[vreg];
        (data.constant, data.written) = (Some(self.machine.constants.push(constant)), false);
        vreg
    }

    pub fn constant_reg(&mut self, constant: Constant) -> VReg {
        if !self.options.optimize || I::is_free_constant(constant) {
            let vreg = self.constant_source(constant);
            self.write_constant(vreg);
            return vreg;
        }
        self.hoisted_reg(constant).unwrap_or_else(|| self.nearby_reg(constant))
    }

    fn write_constant(&mut self, vreg: VReg) {
        self.machine.vregs[vreg].written = true;
        self.emit_kind(Kind::Constant, Asm::new(0), &[Operand::write(NO_FIELD, vreg)]);
    }

    /// The walk is backwards, so this use is the earliest so far: the instruction moves up to it.
    fn nearby_reg(&mut self, constant: Constant) -> VReg {
        let nearby = &mut self.buffers.constants.nearby;
        let vreg = match nearby.iter().position(|entry| entry.0 == constant) {
            Some(index) if nearby[index].2 >= self.sequence_start => return nearby[index].1,
            Some(index) => {
                let (_, vreg, operand) = nearby.remove(index);
                let mut insts = self.machine.insts.iter_mut().rev();
                let later = insts.find(|inst| inst.kind == Kind::Constant && inst.first_operand == operand);
                let later = later.expect("a nearby constant has its instruction");
                (later.kind, later.operand_count) = (Kind::Nothing, 0);
                vreg
            }
            None => self.constant_source(constant),
        };
        let nearby = &mut self.buffers.constants.nearby;
        if nearby.len() == MAX_NEARBY {
            nearby.remove(0);
        }
        nearby.push((constant, vreg, self.machine.operands.len() as u32));
        self.write_constant(vreg);
        vreg
    }

    fn hoisted_reg(&mut self, constant: Constant) -> Option<VReg> {
        let flow = self.flow;
        let before_loops =
            flow.loops.nest(self.block).filter_map(|id| flow.dominators.parent(flow.loops.all[id].header));
        let rarest = before_loops.min_by(|&a, &b| flow.frequencies.block(a).total_cmp(&flow.frequencies.block(b)))?;
        if self.options.optimize_size || flow.frequencies.block(rarest) * 1.5 > flow.frequencies.block(self.block) {
            return None;
        }
        let hoisted = self.buffers.constants.hoisted.entry(rarest).or_default();
        if let Some(&(_, vreg)) = hoisted.iter().find(|entry| entry.0 == constant) {
            return Some(vreg);
        }
        if hoisted.len() == MAX_HOISTED {
            return None;
        }
        let vreg = self.constant_source(constant);
        self.buffers.constants.hoisted.entry(rarest).or_default().push((constant, vreg));
        Some(vreg)
    }

    #[inline]
    pub(super) fn write_hoisted_constants(&mut self) {
        for (_, vreg) in self.buffers.constants.hoisted.remove(&self.block).unwrap_or_default() {
            self.write_constant(vreg);
        }
    }
}
