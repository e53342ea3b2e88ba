//! Sequences that load a 64-bit constant into a register.
//!
//! A 32-bit value takes `lui` and `addiw`. A wider one is its low 12 bits added to a narrower value
//! shifted left. Some come shorter from a value with the zeros at either end shifted out.

use super::table::op;
use crate::{Inst, NO_REG, Reg};
use smallvec::SmallVec;

/// Each step's row and immediate. The first reads the zero register, and the rest the destination.
pub(super) type Steps = SmallVec<[(u16, i32); 9]>;

/// The number of instructions that `op::LI` takes for `value`.
pub fn load_cost(value: i64) -> usize {
    shortest(value).len()
}

#[inline]
pub(super) fn shortest(value: i64) -> Steps {
    let mut best = plain(value, true);
    if best.len() <= 2 {
        return best;
    }
    let mut consider = |narrow: i64, shift: u16, amount: u32| {
        let mut steps = plain(narrow, true);
        if amount > 0 && steps.len() + 1 < best.len() {
            steps.push((shift, amount as i32));
            best = steps;
        }
    };
    let (low_zeros, high_zeros) = (value.trailing_zeros(), value.leading_zeros());
    consider(value >> low_zeros, op::SLLI, low_zeros);
    consider(value << high_zeros, op::SRLI, high_zeros);
    consider(value << high_zeros | !(-1 << high_zeros), op::SRLI, high_zeros);
    best
}

pub(super) fn like_gnu(value: i64) -> Steps {
    let mut steps = plain(value, false);
    // Within a longer sequence GNU as starts from `addiw`, which has no compressed form.
    if steps.len() > 1 && steps[0].0 == op::ADDI {
        steps[0].0 = op::ADDIW;
    }
    steps
}

/// With `uses_lui`, a narrower value keeps 12 zeros if that lets `lui` alone load it.
fn plain(value: i64, uses_lui: bool) -> Steps {
    let low = value << 52 >> 52;
    let high = value.wrapping_sub(low);
    let mut steps = Steps::new();
    if high == 0 {
        steps.push((op::ADDI, low as i32));
        return steps;
    }
    let is_narrow = i32::try_from(value).is_ok();
    if is_narrow {
        steps.push((op::LUI, (high >> 12 & 0xf_ffff) as i32));
    } else {
        let mut shift = high.trailing_zeros();
        if uses_lui
            && shift > 12
            && !(-0x800..0x800).contains(&(high >> shift))
            && i32::try_from(high >> (shift - 12)).is_ok()
        {
            shift -= 12;
        }
        steps = plain(high >> shift, uses_lui);
        steps.push((op::SLLI, shift as i32));
    }
    if low != 0 {
        steps.push((if is_narrow { op::ADDIW } else { op::ADDI }, low as i32));
    }
    steps
}

#[inline]
pub(super) fn instructions(steps: &Steps, rd: Reg) -> impl Iterator<Item = Inst> {
    let sources = std::iter::once(0).chain(std::iter::repeat(rd));
    steps.iter().zip(sources).map(move |(&(op, imm), source)| Inst {
        regs: [rd, source, NO_REG, NO_REG],
        imm: imm.into(),
        ..Inst::new(op)
    })
}
