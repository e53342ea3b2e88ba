//! What a row of the table is made of.
//!
//! One row covers every size of its instruction: the `Shape` in `Inst::mods` picks the bits that
//! `Shapes` adds to the opcode, and the `Class` of each register says how it follows from that shape.

use super::field::Field;
use super::operators::Place;
use super::registers::Shape;
use super::system::Names;

pub(super) struct Row {
    /// The mnemonic in capitals, then perhaps an underscore and what tells its rows apart.
    pub name: &'static str,
    pub opcode: u32,
    pub shapes: &'static Shapes,
    pub operands: &'static [Operand],
    // The rest follows from the operands, so that encoding need not walk them.
    pub register_mask: u32,
    pub imm: Field,
    pub disp: Field,
    pub place: Place,
    pub extra: Extra,
}

/// The registers of an `Inst`, which go to bits 0, 5, 16 and 10.
pub(super) type Slot = u8;
pub(super) const SLOT_SHIFTS: [u32; 4] = [0, 5, 16, 10];

#[derive(Clone, Copy)]
pub(super) enum Operand {
    /// Number 31 is the zero register.
    Register(Slot, Class),
    RegisterOrSp(Slot, Class),
    /// `regs[1]`, which is encoded as both sources.
    BothSources,
    /// The register after the even one in the slot.
    OddOfPair(Slot),
    /// `regs[2]` with a shift, which is a rotation only if allowed.
    Shifted {
        rotate: bool,
    },
    /// `regs[2]` with an extension.
    Extended,
    /// An element of a register, whose index is `imm`.
    Lane(Slot, Class, Field),
    /// An element of `regs[1]`, whose index is `disp`.
    SourceLane,
    /// So many consecutive registers in braces.
    List(Slot, Class, u8),
    /// The same, with the index `imm` after the braces.
    LaneList(u8),
    Imm(Field),
    /// A byte in `imm`, with a shift that brings in zeros (`lsl`) or ones (`msl`).
    ShiftedByte {
        ones: bool,
    },
    /// A second number, kept in `disp`.
    Disp(Field),
    /// A name for the number in `imm`.
    Named(&'static Names),
    /// `c0` to `c15`, stored in `mods` from the given bit.
    ControlRegister(u8),
    Condition {
        inverted: bool,
    },
    /// The address `regs[1] + disp`, indexed as `mods` says.
    Memory(Field),
    /// `reference + disp`, relative to this instruction.
    Target(Place),
}

/// How the shape of one register follows from the shape of the instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Same,
    Fixed(Shape),
    /// Elements twice as wide, in all 128 bits.
    Wide,
    /// Elements twice as wide and half as many.
    Paired,
    Element,
    WideElement,
    Bytes,
    /// An element that is spelt as four bytes.
    FourBytes,
    /// The integer register that holds one element.
    General,
}

impl Class {
    #[inline]
    pub fn shape(self, shape: Shape) -> Shape {
        match self {
            Class::Same => shape,
            Class::Fixed(fixed) => fixed,
            Class::Wide if shape.is_vector() => Shape::vector(shape.size() + 1, true),
            Class::Wide | Class::WideElement => Shape::scalar(shape.size() + 1),
            Class::Paired => Shape::vector(shape.size() + 1, shape.is_full()),
            Class::Element | Class::FourBytes => Shape::scalar(shape.size()),
            Class::Bytes => Shape::vector(0, shape.is_full()),
            Class::General if shape.size() == 3 => Shape::X,
            Class::General => Shape::W,
        }
    }
}

/// What encoding must do besides placing registers and numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    None,
    Condition { inverted: bool, both_sources: bool },
    BothSources,
    BranchCondition,
    ControlRegister,
}

/// The shapes that a row has, and how they show in its opcode and mnemonic.
pub(super) struct Shapes {
    /// One bit for each `Shape`.
    pub set: u16,
    pub bits: [u32; 16],
    pub suffix: Suffix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suffix {
    None,
    /// `2` for the upper half of a vector.
    Upper,
    /// `a` and `l` if those bits of `mods` are set, then `b` or `h` for a narrow access.
    Access {
        acquire: u32,
        release: u32,
    },
    Condition,
}

/// Where an Advanced SIMD instruction keeps the size of its elements.
#[derive(Clone, Copy)]
pub(super) enum SizeField {
    None,
    Integer,
    Float,
    /// The top set bit of a shift's amount.
    Shift,
    /// The lowest set bit of a lane's index.
    Lane,
    Memory,
}

impl Shapes {
    pub const fn new(shapes: &[(Shape, u32)]) -> Shapes {
        let mut new = Shapes { set: 0, bits: [0; 16], suffix: Suffix::None };
        let mut index = 0;
        while index < shapes.len() {
            let (shape, bits) = shapes[index];
            new.set |= 1 << shape as u16;
            new.bits[shape as usize] = bits;
            index += 1;
        }
        new
    }

    /// Advanced SIMD shapes. A scalar instruction is the vector one with two more bits set.
    pub const fn simd(field: SizeField, shapes: &[Shape]) -> Shapes {
        let mut new = Shapes::new(&[]);
        let mut index = 0;
        while index < shapes.len() {
            let (shape, size) = (shapes[index], shapes[index].size());
            let width = if shape.is_vector() { (shape.is_full() as u32) << 30 } else { 0x5000_0000 };
            new.set |= 1 << shape as u16;
            new.bits[shape as usize] = width
                | match field {
                    SizeField::None => 0,
                    SizeField::Integer => size << 22,
                    SizeField::Float => (size & 1) << 22,
                    SizeField::Shift => 1 << (19 + size),
                    SizeField::Lane => 1 << (16 + size),
                    SizeField::Memory => size << 10,
                };
            index += 1;
        }
        new
    }

    pub const fn with(mut self, suffix: Suffix) -> Shapes {
        self.suffix = suffix;
        self
    }
}

impl Row {
    pub const fn new(name: &'static str, opcode: u32, shapes: &'static Shapes, operands: &'static [Operand]) -> Row {
        let extra = if matches!(shapes.suffix, Suffix::Condition) { Extra::BranchCondition } else { Extra::None };
        let (imm, disp, place) = (Field::None, Field::None, Place::None);
        let mut row = Row { name, opcode, shapes, operands, register_mask: 0, imm, disp, place, extra };
        let mut index = 0;
        while index < operands.len() {
            if let Some(slot) = operands[index].slot() {
                row.register_mask |= 31 << SLOT_SHIFTS[slot as usize];
            }
            match operands[index] {
                Operand::BothSources => row.extra = Extra::BothSources,
                Operand::Condition { inverted } => {
                    row.extra = Extra::Condition { inverted, both_sources: matches!(row.extra, Extra::BothSources) };
                }
                Operand::Lane(_, _, field) | Operand::Imm(field) => row.imm = field,
                Operand::ControlRegister(_) => row.extra = Extra::ControlRegister,
                Operand::LaneList(_) => row.imm = Field::MemoryLane,
                Operand::ShiftedByte { .. } => row.imm = Field::VectorByte,
                Operand::Named(names) => row.imm = names.field,
                Operand::SourceLane => row.disp = Field::SourceLane,
                Operand::Disp(field) | Operand::Memory(field) => row.disp = field,
                Operand::Target(place) => (row.place, row.disp) = (place, place.distance()),
                _ => {}
            }
            index += 1;
        }
        row.place = match (row.imm, row.disp) {
            (Field::Addend, _) => Place::Add,
            (Field::Halfword, _) => Place::Move,
            (_, Field::Address) => Place::Offset,
            _ => row.place,
        };
        row
    }

    /// Writes the mnemonic that this row has with `mods`.
    pub fn mnemonic(&self, mods: u32, out: &mut Vec<u8>) {
        out.extend(self.name.bytes().take_while(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()));
        let shape = Shape::of(mods);
        match self.shapes.suffix {
            Suffix::None => {}
            Suffix::Upper => out.extend(shape.is_full().then_some(b'2')),
            Suffix::Access { acquire, release } => {
                out.extend((mods & acquire != 0).then_some(b'a'));
                out.extend((mods & release != 0).then_some(b'l'));
                out.extend(shape.name().bytes().filter(|_| shape.size() < 2));
            }
            Suffix::Condition => {
                out.push(b'.');
                out.extend(super::Cond::of(mods).name().bytes());
            }
        }
    }

    /// Every value of `mods` that the mnemonic and the shapes of the registers can spell.
    pub fn variants(&self) -> impl Iterator<Item = u32> {
        let suffixes: smallvec::SmallVec<[u32; 16]> = match self.shapes.suffix {
            Suffix::Access { acquire: 0, release: 0 } | Suffix::None | Suffix::Upper => [0].into_iter().collect(),
            Suffix::Access { acquire: 0, release } => [0, release].into_iter().collect(),
            Suffix::Access { acquire, release } => [0, acquire, release, acquire | release].into_iter().collect(),
            Suffix::Condition => super::Cond::ALL.into_iter().map(super::Cond::mods).collect(),
        };
        let set = self.shapes.set;
        suffixes
            .into_iter()
            .flat_map(move |suffix| (0..16).filter(move |shape| set >> shape & 1 == 1).map(move |shape| suffix | shape))
    }
}

impl Operand {
    pub const fn slot(self) -> Option<Slot> {
        match self {
            Operand::Register(slot, _) | Operand::RegisterOrSp(slot, _) => Some(slot),
            Operand::Lane(slot, ..) | Operand::List(slot, ..) => Some(slot),
            Operand::LaneList(_) => Some(0),
            Operand::BothSources | Operand::SourceLane | Operand::Memory(_) => Some(1),
            Operand::Shifted { .. } | Operand::Extended => Some(2),
            _ => None,
        }
    }
}
