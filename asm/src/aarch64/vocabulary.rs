//! The short names that the table is written in: operands, then sets of shapes.

use super::field::Field;
use super::mods::{ACQUIRE, CRM_IN_MODS, RELEASE};
use super::registers::Shape::{self, *};
use super::row::{Class, Operand, Shapes, SizeField, Suffix};

pub(super) const RD: Operand = Operand::Register(0, Class::Same);
pub(super) const RN: Operand = Operand::Register(1, Class::Same);
pub(super) const RM: Operand = Operand::Register(2, Class::Same);
pub(super) const RA: Operand = Operand::Register(3, Class::Same);
pub(super) const RD_SP: Operand = Operand::RegisterOrSp(0, Class::Same);
pub(super) const RN_SP: Operand = Operand::RegisterOrSp(1, Class::Same);
pub(super) const WD: Operand = Operand::Register(0, Class::Fixed(W));
pub(super) const WN: Operand = Operand::Register(1, Class::Fixed(W));
pub(super) const WM: Operand = Operand::Register(2, Class::Fixed(W));
pub(super) const XD: Operand = Operand::Register(0, Class::Fixed(X));
pub(super) const XN: Operand = Operand::Register(1, Class::Fixed(X));
pub(super) const XM: Operand = Operand::Register(2, Class::Fixed(X));
pub(super) const XA: Operand = Operand::Register(3, Class::Fixed(X));
pub(super) const QD: Operand = Operand::Register(0, Class::Fixed(Q));
pub(super) const GD: Operand = Operand::Register(0, Class::General);
pub(super) const GN: Operand = Operand::Register(1, Class::General);
pub(super) const GM: Operand = Operand::Register(2, Class::General);
pub(super) const WIDE_D: Operand = Operand::Register(0, Class::Wide);
pub(super) const WIDE_N: Operand = Operand::Register(1, Class::Wide);
pub(super) const ELEMENT_D: Operand = Operand::Register(0, Class::Element);
pub(super) const LANE_D: Operand = Operand::Lane(0, Class::Element, Field::Lane);
pub(super) const LANE_N: Operand = Operand::Lane(1, Class::Element, Field::Lane);
pub(super) const MULTIPLIER: Operand = Operand::Lane(2, Class::Element, Field::MultiplierLane);
pub(super) const SHIFTED: Operand = Operand::Shifted { rotate: false };
pub(super) const ROTATED: Operand = Operand::Shifted { rotate: true };
pub(super) const COND: Operand = Operand::Condition { inverted: false };
pub(super) const NOT_COND: Operand = Operand::Condition { inverted: true };
pub(super) const FLAGS: Operand = Operand::Disp(Field::Bits(0, 4));
pub(super) const ADDEND: Operand = Operand::Imm(Field::Addend);
pub(super) const IMMR: Operand = Operand::Imm(Field::BitNumber(16));
pub(super) const LEFT: Operand = Operand::Imm(Field::VectorLeftShift);
pub(super) const RIGHT: Operand = Operand::Imm(Field::VectorRightShift);
pub(super) const BYTE: Operand = Operand::ShiftedByte { ones: false };
pub(super) const BYTE_AND_ONES: Operand = Operand::ShiftedByte { ones: true };
pub(super) const CRN: Operand = Operand::ControlRegister(12);
pub(super) const CRM: Operand = Operand::ControlRegister(CRM_IN_MODS);
pub(super) const ADDRESS: Operand = Operand::Memory(Field::Address);
pub(super) const UNSCALED: Operand = Operand::Memory(Field::UnscaledOffset);
pub(super) const PAIR: Operand = Operand::Memory(Field::PairOffset);
pub(super) const BASE: Operand = Operand::Memory(Field::NoOffset);

macro_rules! shapes {
    ($($name:ident = $shapes:expr;)*) => { $(pub(super) static $name: Shapes = $shapes;)* };
}

const fn only(shape: Shape) -> Shapes {
    Shapes::new(&[(shape, 0)])
}

const fn access(acquire: u32, release: u32) -> Shapes {
    Shapes::new(&[(B, 0), (H, 1 << 30), (W, 2 << 30), (X, 3 << 30)]).with(Suffix::Access { acquire, release })
}

const fn integers(shapes: &[Shape]) -> Shapes {
    Shapes::simd(SizeField::Integer, shapes)
}

const fn shifts(shapes: &[Shape]) -> Shapes {
    Shapes::simd(SizeField::Shift, shapes)
}

const FULL: u32 = 1 << 30;

shapes! {
    PLAIN = only(B);
    CONDITIONAL = only(B).with(Suffix::Condition);
    ONLY_W = only(W);
    ONLY_X = only(X);
    EITHER = Shapes::new(&[(W, 0), (X, 0)]);
    GP = Shapes::new(&[(W, 0), (X, 1 << 31)]);
    GP_AT_30 = Shapes::new(&[(W, 0), (X, 1 << 30)]);
    BIT_FIELD = Shapes::new(&[(W, 0), (X, 0x8040_0000)]);
    RIGHT_SHIFT = Shapes::new(&[(W, 0), (X, 0x8040_8000)]);
    REVERSE = Shapes::new(&[(W, 0), (X, 0x8000_0400)]);

    ACCESS = access(0, 0);
    SIGNED_LOAD = Shapes::new(&[(W, 1 << 22), (X, 0)]);
    FLOAT_ACCESS = Shapes::new(&[(B, 0), (H, 1 << 30), (S, 2 << 30), (D, 3 << 30), (Q, 1 << 23)]);
    FLOAT_PAIR = Shapes::new(&[(S, 0), (D, 1 << 30), (Q, 2 << 30)]);
    ATOMIC = access(ACQUIRE, RELEASE);
    ATOMIC_STORE = access(0, RELEASE);
    SWAP = access(1 << 22, 1 << 15);
    SWAP_PAIR = Shapes::new(&[(W, 0), (X, 1 << 30)]).with(Suffix::Access { acquire: 1 << 22, release: 1 << 15 });

    ONLY_D = only(D);
    FLOAT = Shapes::new(&[(S, 0), (D, 1 << 22), (H, 3 << 22)]);
    FLOAT_BITS = Shapes::new(&[(S, 0), (D, 0x8040_0000), (H, 3 << 22)]);
    NOT_HALF = Shapes::new(&[(S, 0), (D, 1 << 22)]);
    NOT_SINGLE = Shapes::new(&[(D, 1 << 22), (H, 3 << 22)]);
    NOT_DOUBLE = Shapes::new(&[(S, 0), (H, 3 << 22)]);

    ONLY_16B = only(V16B);
    ONLY_4S = only(V4S);
    ONLY_2D = only(V2D);
    V_BYTES = integers(&[V8B, V16B]);
    V_BH = integers(&[V8B, V16B, V4H, V8H]);
    V_HS = integers(&[V4H, V8H, V2S, V4S]);
    V_BHS = integers(&[V8B, V16B, V4H, V8H, V2S, V4S]);
    V_ALL = integers(&[V8B, V16B, V4H, V8H, V2S, V4S, V2D]);
    V_AND_D = integers(&[V8B, V16B, V4H, V8H, V2S, V4S, V2D, D]);
    V_AND_SCALARS = integers(&[V8B, V16B, V4H, V8H, V2S, V4S, V2D, B, H, S, D]);
    V_HS_AND_SCALARS = integers(&[V4H, V8H, V2S, V4S, H, S]);
    V_SINGLES = Shapes::simd(SizeField::None, &[V2S, V4S]);
    ACROSS = integers(&[V8B, V16B, V4H, V8H, V4S]);

    HALVES = integers(&[V8B, V16B, V4H, V8H, V2S, V4S]).with(Suffix::Upper);
    HALVES_AND_SCALARS = integers(&[V8B, V16B, V4H, V8H, V2S, V4S, B, H, S]).with(Suffix::Upper);
    HALVES_HS = integers(&[V4H, V8H, V2S, V4S]).with(Suffix::Upper);
    HALVES_HS_AND_SCALARS = integers(&[V4H, V8H, V2S, V4S, H, S]).with(Suffix::Upper);
    HALVES_BD = integers(&[V8B, V16B, V1D, V2D]).with(Suffix::Upper);

    VF = Shapes::simd(SizeField::Float, &[V2S, V4S, V2D]);
    VF_AND_SCALARS = Shapes::simd(SizeField::Float, &[V2S, V4S, V2D, S, D]);
    TWO_FLOATS = Shapes::new(&[(V2S, 0), (V2D, 1 << 22)]);
    FLOAT_HALVES = Shapes::new(&[(V4H, 0), (V8H, FULL), (V2S, 1 << 22), (V4S, FULL | 1 << 22)]).with(Suffix::Upper);
    SINGLE_HALVES = Shapes::simd(SizeField::None, &[V2S, V4S, S]).with(Suffix::Upper);

    SHIFTS = shifts(&[V8B, V16B, V4H, V8H, V2S, V4S, V2D, D]);
    SATURATING_SHIFTS = shifts(&[V8B, V16B, V4H, V8H, V2S, V4S, V2D, B, H, S, D]);
    HALF_SHIFTS = shifts(&[V8B, V16B, V4H, V8H, V2S, V4S]).with(Suffix::Upper);
    SATURATING_HALF_SHIFTS = shifts(&[V8B, V16B, V4H, V8H, V2S, V4S, B, H, S]).with(Suffix::Upper);
    FIXED_POINT = shifts(&[V2S, V4S, V2D, S, D]);

    CONSTANTS_BHS = Shapes::new(&[(V8B, 0xe000), (V16B, FULL | 0xe000), (V4H, 0x8000), (V8H, FULL | 0x8000), (V2S, 0), (V4S, FULL)]);
    CONSTANTS_HS = Shapes::new(&[(V4H, 0x8000), (V8H, FULL | 0x8000), (V2S, 0), (V4S, FULL)]);
    BYTE_MASKS = Shapes::new(&[(D, 0), (V2D, FULL)]);
    FLOAT_CONSTANTS = Shapes::new(&[(V2S, 0), (V4S, FULL), (V2D, FULL | 1 << 29)]);

    SPLATS = Shapes::simd(SizeField::Lane, &[V8B, V16B, V4H, V8H, V2S, V4S, V2D]);
    LANES = Shapes::new(&[(B, 1 << 16), (H, 1 << 17), (S, 1 << 18), (D, 1 << 19)]);
    LANES_BH = Shapes::new(&[(B, 1 << 16), (H, 1 << 17)]);
    LANES_BHS = Shapes::new(&[(B, 1 << 16), (H, 1 << 17), (S, 1 << 18)]);
    UNSIGNED_LANES = Shapes::new(&[(B, 1 << 16), (H, 1 << 17), (S, 1 << 18), (D, FULL | 1 << 19)]);
    WHOLE_LANES = Shapes::new(&[(S, 1 << 18), (D, FULL | 1 << 19)]);

    ARRAYS = Shapes::simd(SizeField::Memory, &[V8B, V16B, V4H, V8H, V2S, V4S, V1D, V2D]);
    STRUCTURES = Shapes::simd(SizeField::Memory, &[V8B, V16B, V4H, V8H, V2S, V4S, V2D]);
    MEMORY_LANES = Shapes::new(&[(B, 0), (H, 0x4000), (S, 0x8000), (D, 0x8400)]);
}
