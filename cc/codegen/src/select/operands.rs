//! Small helpers for building the operands of a machine instruction.

use rcc_asm::{Inst as Asm, Reference, Reg, SymbolId};
use rcc_ir::{BinaryOp, Function, Inst, Symbol, Type, Value};

use crate::machine::{Operand, VReg};

/// A source operand.
#[derive(Clone, Copy)]
pub enum In {
    Virtual(VReg),
    Physical(Reg),
}

impl From<VReg> for In {
    fn from(vreg: VReg) -> In {
        In::Virtual(vreg)
    }
}

/// The operands of one instruction, with its physical registers filled in.
#[inline]
pub fn operands(asm: &mut Asm, rd: Option<VReg>, sources: &[In]) -> smallvec::SmallVec<[Operand; 4]> {
    let mut list = smallvec::SmallVec::new();
    list.extend(rd.map(|rd| Operand::write(0, rd)));
    for (field, &source) in (1..).zip(sources) {
        match source {
            In::Virtual(vreg) => list.push(Operand::read(field, vreg)),
            In::Physical(reg) => asm.regs[usize::from(field)] = reg,
        }
    }
    list
}

pub fn refer(asm: Asm, symbol: Symbol, addend: i32) -> Asm {
    Asm { reference: Reference::Symbol(SymbolId(symbol.as_u32())), disp: addend, ..asm }
}

/// How many low bits of an integer can be set, judging by its own instruction.
#[inline]
pub fn significant_bits(func: &Function, value: Value) -> u32 {
    let all = func.ty(value).bits();
    match func[value] {
        Inst::Load { access, .. } if matches!(access.ty, Type::U8 | Type::U16) => access.ty.bits(),
        Inst::Cmp { .. } => 1,
        Inst::Binary { op, rhs, .. } => match (op, func.as_const(rhs)) {
            (BinaryOp::And, Some(mask)) if mask >= 0 => 64 - mask.leading_zeros(),
            (BinaryOp::LShr, Some(count)) => all - (count as u32 & (all - 1)),
            _ => all,
        },
        _ => all,
    }
}

/// The position and width of the ones in `mask`, if they are one run.
#[inline]
pub fn run_of_ones(mask: u64) -> Option<(i64, i64)> {
    let position = mask.trailing_zeros();
    let width = mask.checked_shr(position)?.trailing_ones();
    (width == mask.count_ones()).then_some((position.into(), width.into()))
}
