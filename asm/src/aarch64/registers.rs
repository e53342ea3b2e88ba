//! Registers, and the shapes in which an instruction sees them.

use crate::{FIRST_FLOAT_REG, Reg};

pub const FP: Reg = 29;
pub const LR: Reg = 30;
pub const SP: Reg = 31;
/// The zero register. It shares its encoding with `SP`: the operand says which one 31 means.
pub const ZR: Reg = 64 + 31;

/// The width or arrangement of a register. It fills the low four bits of `Inst::mods`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Shape {
    B,
    H,
    S,
    D,
    Q,
    V1Q,
    W,
    X,
    V8B,
    V16B,
    V4H,
    V8H,
    V2S,
    V4S,
    V1D,
    V2D,
}

use Shape::*;

impl Shape {
    pub(super) const ALL: [Shape; 16] = [B, H, S, D, Q, V1Q, W, X, V8B, V16B, V4H, V8H, V2S, V4S, V1D, V2D];

    #[inline]
    pub const fn of(mods: u32) -> Shape {
        Shape::ALL[mods as usize & 15]
    }

    /// The floating-point register of `1 << size` bytes.
    pub const fn scalar(size: u32) -> Shape {
        Shape::ALL[size as usize]
    }

    /// The arrangement with elements of `1 << size` bytes, in 128 bits or in 64.
    pub const fn vector(size: u32, full: bool) -> Shape {
        if size == 4 { V1Q } else { Shape::ALL[V8B as usize + 2 * size as usize + full as usize] }
    }

    /// The logarithm of the bytes in one element.
    #[inline]
    pub const fn size(self) -> u32 {
        [0, 1, 2, 3, 4, 4, 2, 3, 0, 0, 1, 1, 2, 2, 3, 3][self as usize]
    }

    /// The bits in one element.
    #[inline]
    pub const fn bits(self) -> i64 {
        8 << self.size()
    }

    pub const fn is_vector(self) -> bool {
        matches!(self, V1Q) || self as u8 >= V8B as u8
    }

    /// Whether this is an arrangement of all 128 bits.
    pub const fn is_full(self) -> bool {
        self.is_vector() && self as u8 & 1 == 1
    }

    /// The letter of a scalar register, or what follows a vector register's dot.
    pub const fn name(self) -> &'static str {
        ["b", "h", "s", "d", "q", "1q", "w", "x", "8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d"][self as usize]
    }

    fn named(name: &[u8]) -> Option<Shape> {
        Shape::ALL.into_iter().find(|shape| shape.name().as_bytes().eq_ignore_ascii_case(name))
    }
}

/// A register as the source spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Whole(Reg, Shape),
    /// `v1.s`, which an index follows.
    Element(Reg, Shape),
    /// `v1` with no arrangement.
    Bare(Reg),
}

impl Spelling {
    #[inline]
    pub fn parse(word: &[u8]) -> Option<Spelling> {
        let (number, rest) = match *word {
            [_, tens @ b'1'..=b'3', ones @ b'0'..=b'9', ref rest @ ..] => ((tens - b'0') * 10 + (ones - b'0'), rest),
            [_, ones @ b'0'..=b'9', ref rest @ ..] => (ones - b'0', rest),
            _ => return Spelling::special(word),
        };
        let float = FIRST_FLOAT_REG + number;
        match (word[0].to_ascii_lowercase(), number, rest) {
            (b'x', ..31, []) => Some(Spelling::Whole(number, X)),
            (b'w', ..31, []) => Some(Spelling::Whole(number, W)),
            (b'b', ..32, []) => Some(Spelling::Whole(float, B)),
            (b'h', ..32, []) => Some(Spelling::Whole(float, H)),
            (b's', ..32, []) => Some(Spelling::Whole(float, S)),
            (b'd', ..32, []) => Some(Spelling::Whole(float, D)),
            (b'q', ..32, []) => Some(Spelling::Whole(float, Q)),
            (b'v', ..32, []) => Some(Spelling::Bare(float)),
            (b'v', ..32, [b'.', arrangement @ ..]) => Spelling::arranged(float, arrangement),
            _ => None,
        }
    }

    pub fn arranged(reg: Reg, arrangement: &[u8]) -> Option<Spelling> {
        match Shape::named(arrangement) {
            Some(shape) if shape.is_vector() => Some(Spelling::Whole(reg, shape)),
            Some(shape @ (B | H | S | D)) => Some(Spelling::Element(reg, shape)),
            // The dot products index groups of four bytes.
            _ => arrangement.eq_ignore_ascii_case(b"4b").then_some(Spelling::Element(reg, S)),
        }
    }

    fn special(word: &[u8]) -> Option<Spelling> {
        const NAMES: [(&str, Reg, Shape); 8] = [
            ("sp", SP, X),
            ("xzr", ZR, X),
            ("wzr", ZR, W),
            ("wsp", SP, W),
            ("fp", FP, X),
            ("lr", LR, X),
            ("ip0", 16, X),
            ("ip1", 17, X),
        ];
        let &(_, reg, shape) = NAMES.iter().find(|(name, ..)| name.as_bytes().eq_ignore_ascii_case(word))?;
        Some(Spelling::Whole(reg, shape))
    }

    pub fn reg(self) -> Reg {
        let (Spelling::Whole(reg, _) | Spelling::Element(reg, _) | Spelling::Bare(reg)) = self;
        reg
    }
}

/// The register that `name` means in any width, as a clobber list or a register variable spells it.
pub fn register_named(name: &[u8]) -> Option<Reg> {
    match name {
        [b'r', number @ ..] => Spelling::parse(&[b"x", number].concat()),
        _ => Spelling::parse(name),
    }
    .map(Spelling::reg)
}
