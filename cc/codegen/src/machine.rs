//! A function as machine instructions on virtual registers, the same for every ISA.
//!
//! It keeps the IR's blocks and edges, and is in SSA form too: each virtual register is written
//! once. An instruction lists its operands with their constraints. A register allocator gives each
//! operand a register, and adds the moves that make this true, before instructions and on edges.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rcc_asm::{FIRST_FLOAT_REG, Inst as Asm, Label, NO_REG, Reg};
use rcc_ir::{Block, Edge, Function, Loc, Reach, Slot, Symbol, Type, Value};

use crate::inline_asm::AsmStatement;
use crate::shrink_wrap::Framing;

#[derive(Default)]
pub struct Machine {
    pub insts: Vec<MInst>,
    pub operands: Vec<Operand>,
    pub vregs: PrimaryMap<VReg, VRegData>,
    pub constants: PrimaryMap<ConstantId, Constant>,
    /// The instructions of each block. The last ones, and no others, leave it.
    pub blocks: Vec<Range<u32>>,
    pub edges: Vec<MEdge>,
    /// Each block parameter with its argument on one edge.
    pub edge_args: Vec<(VReg, VReg)>,
    pub moves: Vec<Move>,
    pub asms: Vec<AsmStatement>,
    /// The label of each jump table, with its `Switch`.
    pub tables: Vec<(Label, Value)>,
    /// Whether each slot is referred to. The others get no room.
    pub slot_used: Vec<bool>,
    /// For each block. Empty if the frame is made at the entry.
    pub framing: Vec<Framing>,
    /// The registers that the function may write.
    pub used: RegSet,
    pub has_calls: bool,
    pub uses_frame_pointer: bool,
    /// Whether the stack pointer moves after the prologue.
    pub dynamic_stack: bool,
}

impl Machine {
    pub fn reset(&mut self, func: &Function, frame_pointer: bool) {
        self.insts.clear();
        self.operands.clear();
        self.vregs.clear();
        self.constants.clear();
        self.blocks.clear();
        self.blocks.resize(func.blocks.len(), 0..0);
        self.edges.clear();
        self.edges.resize(func.edges.len(), MEdge::default());
        self.edge_args.clear();
        self.moves.clear();
        self.asms.clear();
        self.tables.clear();
        self.framing.clear();
        self.slot_used.clear();
        self.slot_used.resize(func.slots.len(), false);
        self.used = RegSet::EMPTY;
        (self.has_calls, self.uses_frame_pointer, self.dynamic_stack) = (false, frame_pointer, false);
    }

    #[inline]
    pub fn block_range(&self, block: Block) -> Range<usize> {
        indices(&self.blocks[block.index()])
    }

    #[inline]
    pub fn block_insts(&self, block: Block) -> &[MInst] {
        &self.insts[self.block_range(block)]
    }

    #[inline]
    pub fn operands_of(&self, inst: &MInst) -> &[Operand] {
        &self.operands[inst.operand_range()]
    }

    #[inline]
    pub fn args_on(&self, edge: Edge) -> &[(VReg, VReg)] {
        &self.edge_args[indices(&self.edges[edge.index()].args)]
    }

    #[inline]
    pub fn moves_on(&self, edge: Edge) -> &[Move] {
        &self.moves[indices(&self.edges[edge.index()].moves)]
    }

    /// Whether the block may run before the prologue has.
    #[inline]
    pub fn runs_without_frame(&self, block: Block) -> bool {
        self.framing.get(block.index()).is_some_and(|&framing| framing != Framing::With)
    }

    /// How many instructions and moves name each slot.
    pub fn slot_mentions(&self) -> Vec<u64> {
        let mut mentions = vec![0; self.slot_used.len()];
        let framed =
            self.insts.iter().filter_map(|inst| if let Kind::Framed(slot) = inst.kind { Some(slot) } else { None });
        let moved = self.moves.iter().flat_map(|step| [step.to, step.from]);
        let moved = moved.filter_map(|location| if let Location::Slot(slot) = location { Some(slot) } else { None });
        let taken = self
            .constants
            .values()
            .filter_map(|&constant| if let Constant::Slot { slot, .. } = constant { Some(slot) } else { None });
        let read = self
            .operands
            .iter()
            .filter(|operand| operand.reg == NO_REG)
            .filter_map(|operand| self.vregs[operand.vreg].slot);
        framed.chain(moved).chain(taken).chain(read).for_each(|slot| mentions[slot.index()] += 1);
        mentions
    }

    /// A move of the value of `vreg`.
    #[inline]
    pub fn move_of(&self, vreg: VReg, to: Location, from: Location) -> Move {
        let VRegData { class, is_narrow, .. } = self.vregs[vreg];
        Move { to, from, class, is_narrow }
    }

    /// Makes a slot for a register of this class.
    pub fn new_spill_slot(&mut self, func: &mut Function, class: Class) -> Slot {
        self.slot_used.push(true);
        func.slots.push(rcc_ir::SlotData::new(class.size().into(), class.size()))
    }
}

#[inline]
pub fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

#[derive(Clone, Default)]
pub struct MEdge {
    pub args: Range<u32>,
    pub moves: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(u32);
entity_impl!(VReg, "r");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstantId(u32);
entity_impl!(ConstantId, "k");

#[derive(Clone, Copy)]
pub struct VRegData {
    pub class: Class,
    /// Whether it is known to hold an `I32`.
    pub is_narrow: bool,
    /// A register that some use wants it in.
    pub hint: Reg,
    /// Whether it is a block parameter, or appears in more than one block.
    pub global: bool,
    /// Whether an instruction writes it. A constant that none writes is made wherever it is moved to.
    pub written: bool,
    pub reads: u32,
    /// The block in which it was first seen.
    pub block: Block,
    /// Its value, if that can be made again at any point.
    pub constant: Option<ConstantId>,
    /// Where the register allocator keeps it when it is in no register.
    pub slot: Option<Slot>,
}

/// Which registers can hold a value. Moves and spills always take the whole of the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Float,
    Vector,
}

impl Class {
    #[inline]
    pub fn of(ty: Type) -> Class {
        match ty {
            Type::F32 | Type::F64 => Class::Float,
            Type::F80 | Type::F128 | Type::V128 => Class::Vector,
            _ => Class::Int,
        }
    }

    pub fn size(self) -> u32 {
        if self == Class::Vector { 16 } else { 8 }
    }

    #[inline]
    pub fn registers(self) -> RegSet {
        if self == Class::Int { RegSet::INT } else { RegSet::FLOAT }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer, pointer or float, as `Type::wrap` stores it.
    Bits {
        ty: Type,
        bits: i64,
    },
    /// 16 bytes, low half first.
    Wide {
        ty: Type,
        halves: [u64; 2],
    },
    /// The legaliser keeps the offsets of addresses within 2^24.
    Symbol {
        symbol: Symbol,
        offset: i32,
        reach: Reach,
    },
    Slot {
        slot: Slot,
        offset: i32,
    },
    /// The address of a jump table or other literal of the stream.
    Label(Label),
    /// Needs no code.
    Undef(Type),
}

#[derive(Clone, Copy)]
pub struct MInst {
    pub asm: Asm,
    pub kind: Kind,
    pub loc: Loc,
    /// It destroys the caller-saved registers.
    pub is_call: bool,
    /// To be set on a pseudo-instruction that uses a slot.
    pub uses_frame: bool,
    /// The flags hold something just before it.
    pub flags_live: bool,
    /// Its `Role::Initial` operand and the read after it may be exchanged.
    pub commutes: bool,
    /// Its first operand, a write, is best given the register of a read that ends here.
    pub prefers_reuse: bool,
    pub first_operand: u32,
    pub operand_count: u16,
    /// The moves that come before it.
    pub move_count: u16,
    pub first_move: u32,
}

impl MInst {
    #[inline]
    pub fn operand_range(&self) -> Range<usize> {
        self.first_operand as usize..self.first_operand as usize + self.operand_count as usize
    }

    #[inline]
    pub fn move_range(&self) -> Range<usize> {
        self.first_move as usize..self.first_move as usize + self.move_count as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Its memory operand is this slot, plus `asm.disp`.
    Framed(Slot),
    /// Several instructions, or one that depends on the registers: `Emit::expand` writes it. The
    /// ISA gives `asm.op` and the other fields their meaning.
    Pseudo,
    /// Writes no code: the entry's parameters, and copies, which are all in the moves before them.
    Nothing,
    /// Writes its operand's constant.
    Constant,
    /// An index of `Machine::asms`.
    Asm(u32),
    /// A conditional branch; its target is filled in on emission.
    Branch(Edge),
    Jump(Edge),
    /// A jump through a register, along any edge of the block.
    Dispatch,
    Return,
    TailCall,
    /// Control does not get here.
    Unreachable,
}

impl Kind {
    #[inline]
    pub fn leaves_block(self) -> bool {
        matches!(
            self,
            Kind::Branch(_) | Kind::Jump(_) | Kind::Dispatch | Kind::Return | Kind::TailCall | Kind::Unreachable
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Read,
    /// A read that can be of the register's spill slot instead. An instruction has at most one.
    ReadOrSlot,
    /// The value that the `Modify` operand before it starts with.
    Initial,
    /// Written once all reads are done, so it may share a register with one.
    Write,
    /// Written while reads remain. With no use, it is a temporary.
    EarlyWrite,
    /// Read and written in place, as on x86: it starts as a copy of the `Initial` operand after it.
    Modify,
}

impl Role {
    #[inline]
    pub fn is_read(self) -> bool {
        matches!(self, Role::Read | Role::ReadOrSlot | Role::Initial)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub vreg: VReg,
    pub role: Role,
    /// The index in `Asm::regs` that gets the register, or `NO_FIELD`.
    pub field: u8,
    /// Whether `reg` was demanded.
    pub fixed: bool,
    /// Set by the allocator; `NO_REG` for a `ReadOrSlot` that stays in its slot.
    pub reg: Reg,
}

pub const NO_FIELD: u8 = u8::MAX;

impl Operand {
    #[inline]
    pub fn new(role: Role, field: u8, vreg: VReg) -> Operand {
        Operand { vreg, role, field, fixed: false, reg: NO_REG }
    }

    #[inline]
    pub fn read(field: u8, vreg: VReg) -> Operand {
        Operand::new(Role::Read, field, vreg)
    }

    #[inline]
    pub fn write(field: u8, vreg: VReg) -> Operand {
        Operand::new(Role::Write, field, vreg)
    }

    #[inline]
    pub fn early_write(field: u8, vreg: VReg) -> Operand {
        Operand::new(Role::EarlyWrite, field, vreg)
    }

    /// Demands one register for a read or write. A read and a write may demand the same.
    #[inline]
    pub fn fixed(role: Role, reg: Reg, vreg: VReg) -> Operand {
        Operand { vreg, role, field: NO_FIELD, fixed: true, reg }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Reg(Reg),
    Slot(Slot),
    Constant(ConstantId),
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Location,
    pub from: Location,
    pub class: Class,
    /// Whether the value is an `I32`.
    pub is_narrow: bool,
}

/// A set of registers, by their numbers in `rcc_asm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(pub u64);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const INT: RegSet = RegSet((1 << FIRST_FLOAT_REG) - 1);
    pub const FLOAT: RegSet = RegSet(!Self::INT.0);

    #[inline]
    pub const fn only(reg: Reg) -> RegSet {
        RegSet(1 << reg)
    }

    /// Empty for `NO_REG`.
    #[inline]
    pub fn maybe(reg: Reg) -> RegSet {
        RegSet(1_u64.checked_shl(reg.into()).unwrap_or(0))
    }

    /// The union of inclusive ranges.
    pub const fn ranges(ranges: &[(Reg, Reg)]) -> RegSet {
        match ranges {
            [] => RegSet::EMPTY,
            [(low, high), rest @ ..] => RegSet((u64::MAX << *low) & (u64::MAX >> (63 - *high)) | Self::ranges(rest).0),
        }
    }

    #[inline]
    pub fn contains(self, reg: Reg) -> bool {
        reg < 64 && self.0 >> reg & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn insert(&mut self, reg: Reg) {
        self.0 |= 1 << reg;
    }

    #[inline]
    pub fn remove(&mut self, reg: Reg) {
        self.0 &= !(1 << reg);
    }

    #[inline]
    pub fn first(self) -> Option<Reg> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as Reg)
    }

    /// The part that is in `other`, or all of it if there is none.
    #[inline]
    pub fn prefer(self, other: RegSet) -> RegSet {
        if (self & other).is_empty() { self } else { self & other }
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl BitOr for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;

    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}
