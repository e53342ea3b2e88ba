//! Which memory accesses can touch the same bytes.
//!
//! Two accesses from one base compare offsets. Otherwise they are apart if they are in different
//! objects, if one is in an object that no pointer can reach, or if their C types say so.

use cranelift_entity::EntityRef;
use rcc_ir::analysis::Loop;
use rcc_ir::{Access, AliasClass, BinaryOp, CallFlags, Function, Inst, Slot, Symbol, Value};

use crate::Facts;
use crate::pipeline::Flow;

/// How many additions are followed back from an address.
const MAX_STEPS: usize = 24;
/// A loop that writes more places than this is taken to write all.
const MAX_LOOP_WRITES: usize = 32;
const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Slot(Slot),
    Symbol(Symbol),
    Value(Value),
    /// The search for an object gave up.
    Lost,
}

/// Some bytes of memory.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: Base,
    pub offset: i64,
    pub size: u32,
    pub class: AliasClass,
    /// What `base` is derived from.
    pub object: Base,
}

impl Place {
    pub fn new(func: &Function, address: Value, offset: i64, size: u32, class: AliasClass) -> Place {
        let (mut address, mut offset) = (func.resolve(address), offset);
        if let Inst::Binary { op: BinaryOp::PtrAdd, lhs, rhs, .. } = func[address]
            && let Some(more) = func.as_const(rhs)
        {
            (address, offset) = (func.resolve(lhs), offset.wrapping_add(more));
        }
        if let Inst::SlotAddr { offset: more, .. } | Inst::SymbolAddr { offset: more, .. } = func[address] {
            offset = offset.wrapping_add(more);
        }
        Place { base: base_of(func, address), offset, size, class, object: object_of(func, address) }
    }

    #[inline]
    pub fn accessed(func: &Function, address: Value, offset: i32, access: Access) -> Place {
        Place::new(func, address, offset.into(), access.ty.size(), access.alias)
    }

    /// The bytes of a block operation.
    pub fn block(func: &Function, address: Value, size: Value) -> Place {
        let size = func.as_const(size).and_then(|size| u32::try_from(size).ok());
        Place::new(func, address, 0, size.unwrap_or(UNBOUNDED), AliasClass::ANY)
    }

    pub fn is_same(&self, other: &Place) -> bool {
        (self.base, self.offset, self.size) == (other.base, other.offset, other.size)
    }

    pub fn covers(&self, other: &Place) -> bool {
        self.base == other.base
            && self.size != UNBOUNDED
            && other.size != UNBOUNDED
            && self.offset <= other.offset
            && other.end() <= self.end()
    }

    fn end(&self) -> i64 {
        if self.size == UNBOUNDED { i64::MAX } else { self.offset.saturating_add(self.size.into()) }
    }
}

fn base_of(func: &Function, address: Value) -> Base {
    match func[address] {
        Inst::SlotAddr { slot, .. } => Base::Slot(slot),
        Inst::SymbolAddr { symbol, .. } => Base::Symbol(symbol),
        _ => Base::Value(address),
    }
}

fn object_of(func: &Function, mut address: Value) -> Base {
    for _ in 0..MAX_STEPS {
        match func[address] {
            Inst::Binary { op: BinaryOp::PtrAdd, lhs, .. } => address = func.resolve(lhs),
            _ => return base_of(func, address),
        }
    }
    Base::Lost
}

/// The memory that an instruction reads or writes.
#[derive(Clone, Copy)]
pub enum Extent {
    Nothing,
    Place(Place),
    /// All that a pointer or another function can reach.
    Reachable,
}

pub fn written_by(func: &Function, value: Value) -> Extent {
    match func[value] {
        Inst::Store { addr, offset, access, .. } => Extent::Place(Place::accessed(func, addr, offset, access)),
        Inst::MemCopy { dst, size, .. } | Inst::MemSet { dst, size, .. } => {
            Extent::Place(Place::block(func, dst, size))
        }
        Inst::Call { call, .. } if is_read_only_call(func, call) => Extent::Nothing,
        Inst::Asm(asm) if !func.asms[asm].touches_memory() => Extent::Nothing,
        Inst::Load { .. } | Inst::Prefetch { .. } => Extent::Nothing,
        inst if inst.has_effects() && !inst.is_terminator() => Extent::Reachable,
        _ => Extent::Nothing,
    }
}

pub fn read_by(func: &Function, value: Value) -> Extent {
    match func[value] {
        Inst::Load { addr, offset, access } => Extent::Place(Place::accessed(func, addr, offset, access)),
        Inst::MemCopy { src, size, .. } => Extent::Place(Place::block(func, src, size)),
        Inst::Store { .. } | Inst::MemSet { .. } | Inst::Prefetch { .. } => Extent::Nothing,
        Inst::Return(Some(_)) if matches!(func.signature.result, rcc_ir::AbiType::Aggregate(_)) => Extent::Reachable,
        inst if inst.has_effects() && !inst.is_terminator() => Extent::Reachable,
        _ => Extent::Nothing,
    }
}

/// A call with an aggregate result writes it, whatever its flags say.
pub fn is_read_only_call(func: &Function, call: rcc_ir::CallId) -> bool {
    let call = &func.calls[call];
    call.flags.intersects(CallFlags::PURE | CallFlags::CONST) && call.args.len() == call.signature.params.len()
}

pub struct Aliases<'a> {
    facts: &'a Facts<'a>,
    /// Whether each slot's address is used for anything but to access it.
    escaped: Vec<bool>,
}

impl<'a> Aliases<'a> {
    pub fn new(func: &Function, facts: &'a Facts<'a>) -> Aliases<'a> {
        let (mut escaped, mut is_any_lost) = (vec![false; func.slots.len()], false);
        for value in func.order.iter().filter(|_| !func.slots.is_empty()).flat_map(|&block| func.insts(block)) {
            let accessed = match func[value] {
                Inst::Load { .. }
                | Inst::Cmp { .. }
                | Inst::Binary { .. }
                | Inst::MemCopy { .. }
                | Inst::MemSet { .. } => continue,
                Inst::Store { .. } => 1,
                _ => 0,
            };
            let mut position = 0..;
            func.for_each_operand(value, |operand| match object_of(func, operand) {
                _ if position.next() < Some(accessed) => {}
                Base::Slot(slot) => escaped[slot.index()] = true,
                Base::Lost => is_any_lost = true,
                _ => {}
            });
        }
        if is_any_lost {
            escaped.fill(true);
        }
        Aliases { facts, escaped }
    }

    /// A slot that was made since is taken to have escaped.
    pub fn is_private(&self, slot: Slot) -> bool {
        self.escaped.get(slot.index()) == Some(&false)
    }

    pub fn any_escaped(&self) -> bool {
        self.escaped.contains(&true)
    }

    pub fn may_alias(&self, func: &Function, a: &Place, b: &Place) -> bool {
        if a.base == b.base {
            return a.offset < b.end() && b.offset < a.end();
        }
        a.class.may_alias(b.class)
            && (a.object == b.object
                || !(self.is_apart(func, a.object, b.object) || self.is_apart(func, b.object, a.object)))
    }

    /// Whether what is known of `a` keeps it apart from another object.
    fn is_apart(&self, func: &Function, a: Base, b: Base) -> bool {
        let param_index = |value: Value| match func[value] {
            Inst::Param => func.blocks[func.entry()].params.iter().position(|&param| param == value),
            _ => None,
        };
        let is_fresh = |value: Value| matches!(func[value], Inst::Call { call, .. } if func.calls[call].flags.contains(CallFlags::MALLOC));
        match (a, b) {
            (Base::Lost, _) | (_, Base::Lost) => false,
            (Base::Slot(slot), Base::Value(pointer)) => self.is_private(slot) || param_index(pointer).is_some(),
            (Base::Slot(_), _) => true,
            (Base::Symbol(a), Base::Symbol(b)) => self.facts.is_distinct(a) && self.facts.is_distinct(b),
            (Base::Symbol(symbol), _) => self.facts.is_hidden(symbol),
            (Base::Value(pointer), _) => {
                let is_restrict =
                    || param_index(pointer).is_some_and(|index| index < 64 && func.restrict_params >> index & 1 != 0);
                let is_known = |other: Value| param_index(other).is_some() || is_fresh(other);
                (is_fresh(pointer) || func.restrict_params != 0 && is_restrict())
                    && if let Base::Value(other) = b { is_known(other) } else { true }
            }
        }
    }

    pub fn overlaps(&self, func: &Function, extent: &Extent, place: &Place) -> bool {
        match (extent, place.object) {
            (Extent::Nothing, _) => false,
            (Extent::Place(other), _) => self.may_alias(func, other, place),
            (Extent::Reachable, Base::Slot(slot)) => !self.is_private(slot),
            (Extent::Reachable, _) => true,
        }
    }

    /// Whether writing `extent` can change what is at `place`.
    pub fn clobbers(&self, func: &Function, extent: &Extent, place: &Place) -> bool {
        self.overlaps(func, extent, place)
            && !matches!(place.object, Base::Symbol(symbol) if self.facts.constant(symbol).is_some())
    }

    /// Whether the place is known to exist, so that reading it cannot fault.
    pub fn exists(&self, func: &Function, place: &Place) -> bool {
        let size = match place.base {
            Base::Slot(slot) => Some(func.slots[slot].size),
            Base::Symbol(symbol) => self.facts.size(symbol),
            _ => None,
        };
        size.is_some_and(|size| place.offset >= 0 && place.end() as u64 <= size)
    }
}

/// What each loop writes, its inner loops included.
pub struct LoopWrites {
    /// `None` if there is too much to list.
    lists: Vec<Option<Vec<Extent>>>,
}

impl LoopWrites {
    pub fn new(func: &Function, flow: &Flow) -> LoopWrites {
        let mut lists = vec![Some(Vec::new()); flow.loops.all.len()];
        let add = |list: &mut Option<Vec<Extent>>, extent: Extent| {
            let Some(extents) = list else { return };
            let is_listed = extents.iter().any(|listed| match (listed, &extent) {
                (Extent::Place(a), Extent::Place(b)) => a.is_same(b) && a.class == b.class,
                (listed, extent) => matches!((listed, extent), (Extent::Reachable, Extent::Reachable)),
            });
            extents.extend((!is_listed && !matches!(extent, Extent::Nothing)).then_some(extent));
            list.take_if(|extents| extents.len() > MAX_LOOP_WRITES);
        };
        for &block in &func.order {
            if let Some(id) = flow.loops.innermost(block) {
                let writers = func.insts(block).filter(|&value| func[value].has_effects());
                writers.for_each(|value| add(&mut lists[id.index()], written_by(func, value)));
            }
        }
        for (id, data) in flow.loops.all.iter() {
            match (data.parent, lists[id.index()].clone()) {
                (Some(parent), Some(inner)) => {
                    inner.into_iter().for_each(|extent| add(&mut lists[parent.index()], extent))
                }
                (Some(parent), None) => lists[parent.index()] = None,
                (None, _) => {}
            }
        }
        LoopWrites { lists }
    }

    pub fn of(&self, id: Loop) -> Option<&[Extent]> {
        self.lists[id.index()].as_deref()
    }

    pub fn clobbers(&self, func: &Function, aliases: &Aliases, id: Loop, place: &Place) -> bool {
        self.of(id).is_none_or(|extents| extents.iter().any(|extent| aliases.clobbers(func, extent, place)))
    }
}
