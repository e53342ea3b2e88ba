//! Remembers what memory holds, so that loads and stores that change nothing can go.
//!
//! Each block starts with the places that all its predecessors know, less those that its loop may
//! write. Where they know different values, a block parameter is made if a load ever asks.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rcc_ir::{Access, BinaryOp, Block, Function, Inst, Type, UnaryOp, Value};

use super::{Rewrite, Simplifier};
use crate::alias::{Aliases, Base, Extent, LoopWrites, Place, written_by};
use crate::pipeline::{Change, Context};

const MAX_KNOWN: usize = 24;
/// A join with more edges forgets everything.
const MAX_PREDECESSORS: usize = 8;
/// The most joins that a value is carried through.
const MAX_DEPTH: u8 = 4;

#[derive(Clone, Copy)]
struct Known {
    place: Place,
    ty: Type,
    source: Source,
    /// Whether a narrow value is extended as `ty` says.
    is_extended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Value(Value),
    Join { block: Block, depth: u8 },
}

pub struct Memory<'a> {
    aliases: Aliases<'a>,
    loop_writes: LoopWrites,
    known: Vec<Known>,
    /// What is known at the end of each block that has been visited.
    exits: Vec<Option<Range<usize>>>,
    at_exits: Vec<Known>,
    /// The parameters that were made for joins.
    joined: Vec<(Block, Place, Value)>,
}

impl<'a> Memory<'a> {
    pub fn new(func: &Function, cx: &Context<'a>) -> Memory<'a> {
        let (aliases, loop_writes) = (Aliases::new(func, cx.facts), LoopWrites::new(func, cx.flow));
        Memory {
            aliases,
            loop_writes,
            known: Vec::new(),
            exits: vec![None; func.blocks.len()],
            at_exits: Vec::new(),
            joined: Vec::new(),
        }
    }

    fn at_exit(&self, block: Block) -> &[Known] {
        self.exits[block.index()].clone().map_or(&[], |range| &self.at_exits[range])
    }

    fn remember(&mut self, known: Known) {
        if self.known.len() == MAX_KNOWN {
            self.known.remove(0);
        }
        self.known.push(known);
    }
}

fn find<'k>(among: &'k [Known], place: &Place) -> Option<&'k Known> {
    among.iter().rev().find(|known| known.place.is_same(place))
}

impl Simplifier<'_> {
    pub(super) fn enter_memory(&mut self) {
        let (flow, block) = (self.cx.flow, self.block);
        let mut known = std::mem::take(&mut self.memory.known);
        known.clear();
        let memory = &self.memory;
        let preds = flow.cfg.preds(block);
        let own_loop = flow.loops.innermost(block).filter(|_| flow.loops.is_header(block));
        let mut entries =
            preds.iter().filter(|pred| own_loop.is_none() || !flow.dominators.dominates(block, pred.block));
        known.extend(
            entries
                .next()
                .filter(|_| own_loop.is_some() || preds.len() <= MAX_PREDECESSORS)
                .iter()
                .flat_map(|first| memory.at_exit(first.block)),
        );
        for pred in entries {
            known.retain_mut(|ours| {
                let theirs = find(memory.at_exit(pred.block), &ours.place);
                let Some(theirs) = theirs.filter(|theirs| theirs.ty == ours.ty) else { return false };
                let depth_of = |source: Source| match source {
                    Source::Join { block: joined, depth } => depth + u8::from(joined != block),
                    Source::Value(_) => 1,
                };
                if theirs.source != ours.source {
                    ours.source = Source::Join { block, depth: depth_of(ours.source).max(depth_of(theirs.source)) };
                }
                ours.is_extended &= theirs.is_extended;
                if theirs.place.class != ours.place.class {
                    ours.place.class = rcc_ir::AliasClass::ANY;
                }
                !matches!(ours.source, Source::Join { block: joined, depth } if depth > MAX_DEPTH || joined == block && own_loop.is_some())
            });
        }
        if let Some(id) = own_loop {
            known.retain(|known| !memory.loop_writes.clobbers(self.func, &memory.aliases, id, &known.place));
        }
        self.memory.known = known;
    }

    pub(super) fn leave_memory(&mut self) {
        let Memory { known, exits, at_exits, .. } = &mut self.memory;
        exits[self.block.index()] = Some(at_exits.len()..at_exits.len() + known.len());
        at_exits.extend_from_slice(known);
    }

    /// Forgets what the current instruction may overwrite. It is never a rewrite.
    pub(super) fn note_effects(&mut self) -> Option<Rewrite> {
        self.forget(&written_by(self.func, self.current));
        None
    }

    fn forget(&mut self, written: &Extent) {
        let Memory { known, aliases, .. } = &mut self.memory;
        known.retain(|known| !aliases.clobbers(self.func, written, &known.place));
    }

    /// Moves a constant addition into the offset of an access.
    fn folded_address(&self, addr: Value, offset: i32) -> Option<(Value, i32)> {
        let (base, more, _) = self.with_constant(addr, BinaryOp::PtrAdd)?;
        Some((base, i32::try_from(more).ok()?.checked_add(offset).filter(|sum| sum.unsigned_abs() < 1 << 20)?))
    }

    pub(super) fn load(&mut self, addr: Value, offset: i32, access: Access) -> Option<Rewrite> {
        if let Some((addr, offset)) = self.folded_address(addr, offset) {
            return Some(Inst::Load { addr, offset, access }.into());
        }
        if access.is_volatile() {
            return None;
        }
        let (place, ty) = (Place::accessed(self.func, addr, offset, access), access.ty);
        if let Base::Symbol(symbol) = place.base
            && let Some(constant) = self.cx.facts.load(symbol, place.offset, ty)
        {
            return Some(self.floating(constant, ty.widened()).into());
        }
        let Some(&known) = find(&self.memory.known, &place).filter(|known| known.ty == ty || ty.size() < 16) else {
            self.memory.remember(Known { place, ty, source: Source::Value(self.current), is_extended: true });
            return None;
        };
        let value = self.value_of(known);
        Some(match ty {
            _ if known.ty == ty && known.is_extended => value.into(),
            Type::I8 => Inst::Unary { op: UnaryOp::Sext8, arg: value }.into(),
            Type::I16 => Inst::Unary { op: UnaryOp::Sext16, arg: value }.into(),
            Type::U8 | Type::U16 => self.binary_imm(BinaryOp::And, value, ty.wrap(-1), false).into(),
            _ => Inst::Unary { op: UnaryOp::Bitcast, arg: value }.into(),
        })
    }

    fn value_of(&mut self, known: Known) -> Value {
        let block = match known.source {
            Source::Value(value) => return self.func.resolve(value),
            Source::Join { block, .. } => block,
        };
        if let Some(&(.., param)) =
            self.memory.joined.iter().rev().take(64).find(|(at, place, _)| *at == block && place.is_same(&known.place))
        {
            return param;
        }
        let mut bits: Option<super::Bits> = None;
        for pred in self.cx.flow.cfg.preds(block) {
            let arg = self
                .value_of(*find(self.memory.at_exit(pred.block), &known.place).expect("every predecessor knows it"));
            bits = Some(bits.map_or(self.bits(arg), |bits| bits.meet(self.bits(arg))));
            self.info(arg).uses += 1;
            self.func.edges[pred.edge].args.push(arg);
        }
        let param = self.func.add_param(block, known.ty.widened());
        self.info(param).bits = bits.unwrap_or_default();
        self.memory.joined.push((block, known.place, param));
        self.change = Change::Instructions;
        param
    }

    pub(super) fn store(&mut self, addr: Value, offset: i32, value: Value, access: Access) -> Option<Rewrite> {
        if let Some((addr, offset)) = self.folded_address(addr, offset) {
            return Some(Inst::Store { addr, offset, value, access }.into());
        }
        if access.ty.is_narrow()
            && self.sole(value).is_some()
            && let Some(value) = self.without_ignored_bits(value, access.ty.unsigned(-1))
        {
            return Some(Inst::Store { addr, offset, value, access }.into());
        }
        let place = Place::accessed(self.func, addr, offset, access);
        let is_there = |known: &Known| known.source == Source::Value(value) && known.place.class == place.class;
        if !access.is_volatile() && find(&self.memory.known, &place).is_some_and(is_there) {
            return Some(self.floating(Inst::Undef, Type::Void).into());
        }
        self.forget(&Extent::Place(place));
        if !access.is_volatile() {
            self.memory.remember(Known {
                place,
                ty: access.ty,
                source: Source::Value(value),
                is_extended: !access.ty.is_narrow(),
            });
        }
        None
    }
}
