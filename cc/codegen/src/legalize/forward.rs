//! Keeps an aggregate that travels in registers out of memory.
//!
//! The optimiser sees such an aggregate as a slot, which the calling convention then fills from
//! registers or empties into them. Here a load from that slot takes its bits from the stores before
//! it, and a slot with no load left loses its stores. A load that has to stay is cut to the size of
//! the stores, as a processor stalls on one that spans several recent ones.

use cranelift_entity::EntityRef;
use rcc_ir::{Access, BinaryOp, Builder, Function, Inst, Slot, Type, UnaryOp, Value};

use rcc_expand::resize;

/// Each load is compared with each store.
const MAX_ACCESSES: usize = 64;

#[derive(Clone, Copy)]
struct Reference {
    slot: Slot,
    inst: Value,
    start: i64,
    size: u32,
    /// `None` for a load.
    stored: Option<Value>,
}

/// `addresses` are those of the aggregates; only the slots among them count.
pub fn run(func: &mut Function, addresses: &[Value], incoming: Option<Slot>) {
    let mut is_candidate = vec![false; func.slots.len()];
    addresses
        .iter()
        .filter_map(|&address| place(func, func.resolve(address)))
        .for_each(|(slot, _)| is_candidate[slot.index()] = true);
    // The caller has written the stack arguments.
    incoming.into_iter().for_each(|slot| is_candidate[slot.index()] = false);
    let (mut references, escapes) = collect_references(func, &is_candidate);
    references.sort_by_key(|reference| reference.slot);
    for group in references.chunk_by(|a, b| a.slot == b.slot).filter(|group| group.len() <= MAX_ACCESSES) {
        let mut slot = Forwarding { group, escapes: escapes[group[0].slot.index()], is_loaded: false };
        (0..group.len())
            .filter(|&index| group[index].stored.is_none())
            .for_each(|index| slot.replace_load(func, index));
        if !slot.escapes && !slot.is_loaded {
            group.iter().for_each(|reference| func.remove(reference.inst));
        }
    }
    func.resolve_aliases();
}

fn place(func: &Function, address: Value) -> Option<(Slot, i64)> {
    if let Inst::SlotAddr { slot, offset } = func[address] { Some((slot, offset)) } else { None }
}

/// The loads and stores of the candidates in order, and whether each slot's address has any other use.
fn collect_references(func: &Function, is_candidate: &[bool]) -> (Vec<Reference>, Vec<bool>) {
    let (mut references, mut escapes) = (Vec::new(), vec![false; func.slots.len()]);
    for inst in func.order.iter().flat_map(|&block| func.insts(block)) {
        let mut escape =
            |operand: Value| place(func, operand).into_iter().for_each(|(slot, _)| escapes[slot.index()] = true);
        match func[inst] {
            Inst::Load { addr, offset, access } | Inst::Store { addr, offset, access, .. } if !access.is_volatile() => {
                let stored = if let Inst::Store { value, .. } = func[inst] { Some(value) } else { None };
                stored.into_iter().for_each(escape);
                if let Some((slot, base)) = place(func, addr).filter(|(slot, _)| is_candidate[slot.index()]) {
                    references.push(Reference {
                        slot,
                        inst,
                        start: base + i64::from(offset),
                        size: access.ty.size(),
                        stored,
                    });
                }
            }
            _ => func.for_each_operand(inst, &mut escape),
        }
    }
    (references, escapes)
}

struct Forwarding<'a> {
    group: &'a [Reference],
    escapes: bool,
    /// Whether some load remains.
    is_loaded: bool,
}

/// Where some bytes that a load reads come from.
enum Source {
    Store(Reference),
    /// Nothing writes them: they are padding.
    Nowhere,
    Halves,
    Memory,
}

impl Forwarding<'_> {
    fn replace_load(&mut self, func: &mut Function, index: usize) {
        let load = self.group[index];
        let Inst::Load { access, .. } = func[load.inst] else { unreachable!("not a load") };
        if matches!(self.source(func, index, load.start, load.size), Source::Memory) {
            self.is_loaded = true;
            return;
        }
        let mut builder = Builder::before(func, load.inst);
        let value = match self.read(&mut builder, index, load.start, load.size) {
            Some(bits) => {
                let value = low_bits_as(&mut builder, access.ty.widened(), bits);
                builder.extend_narrow(access.ty, value)
            }
            None => builder.constant(access.ty, 0),
        };
        func.replace(load.inst, value);
    }

    fn source(&self, func: &Function, load: usize, start: i64, size: u32) -> Source {
        let end = |start: i64, size: u32| start + i64::from(size);
        let overlaps = |store: &&Reference| {
            store.stored.is_some() && store.start < end(start, size) && start < end(store.start, store.size)
        };
        let (block, entry) = (func.block_of(self.group[load].inst), Some(func.entry()));
        let only_on_entry = self.group.iter().filter(overlaps).all(|store| func.block_of(store.inst) == entry);
        let latest = self.group[..load]
            .iter()
            .rfind(overlaps)
            .filter(|store| only_on_entry || func.block_of(store.inst) == block);
        let covers = |store: &Reference| {
            let is_whole =
                store.stored.is_some_and(|value| size == 16 && func.ty(value) == func.ty(self.group[load].inst));
            store.start <= start && end(start, size) <= end(store.start, store.size) && (store.size <= 8 || is_whole)
        };
        let narrowest = self.group.iter().filter(overlaps).map(|store| store.size).min();
        match (latest, narrowest) {
            (Some(store), _) if !self.escapes && covers(store) => Source::Store(*store),
            (_, None) if !self.escapes => Source::Nowhere,
            (_, Some(narrowest)) if narrowest < size && size <= 8 && (size == 8 || !self.escapes) => Source::Halves,
            _ => Source::Memory,
        }
    }

    /// A value of any type whose low `size` bytes are those at `start`; `None` if they are padding.
    fn read(&mut self, builder: &mut Builder, load: usize, start: i64, size: u32) -> Option<Value> {
        let int_type = Type::int_of_size(size).expect("an access has the size of an integer");
        match self.source(builder.func, load, start, size) {
            Source::Nowhere => None,
            Source::Store(store) if store.start == start => store.stored.map(|value| builder.func.resolve(value)),
            Source::Store(store) => {
                let whole_type = if store.size == 8 { Type::I64 } else { Type::I32 };
                let whole = low_bits_as(builder, whole_type, builder.func.resolve(store.stored?));
                Some(builder.binary_imm(BinaryOp::LShr, whole, (start - store.start) * 8))
            }
            Source::Memory => {
                self.is_loaded = true;
                let address = builder.slot_addr(self.group[load].slot, start);
                Some(builder.load(Access::plain(int_type), address, 0))
            }
            Source::Halves => {
                let half_type = Type::int_of_size(size / 2).expect("half of an access is one too");
                let [low, high] = [0, size / 2].map(|offset| {
                    let bits = self.read(builder, load, start + i64::from(offset), size / 2)?;
                    let bits = low_bits_as(builder, Type::I32, bits);
                    let bits = if offset == 0 { builder.extend_narrow(half_type, bits) } else { bits };
                    let bits = resize(builder, int_type.widened(), bits, false);
                    Some(if offset == 0 {
                        bits
                    } else {
                        builder.binary_imm(BinaryOp::Shl, bits, i64::from(offset) * 8)
                    })
                });
                low.zip(high).map(|(low, high)| builder.binary(BinaryOp::Or, low, high)).or(low).or(high)
            }
        }
    }
}

/// The low bits of a value as another type, padded with zeros.
fn low_bits_as(builder: &mut Builder, ty: Type, value: Value) -> Value {
    let cast = |builder: &mut Builder, ty: Type, value: Value| match builder.func[value] {
        _ if builder.func.ty(value) == ty => value,
        Inst::Const(bits) => builder.constant(ty, bits),
        _ => builder.convert(UnaryOp::Bitcast, ty, value),
    };
    let from = builder.func.ty(value);
    if from.size() == ty.size() {
        return cast(builder, ty, value);
    }
    let [given, wanted] = [from, ty].map(|ty| if ty.size() == 8 { Type::I64 } else { Type::I32 });
    let bits = cast(builder, given, value);
    let bits = resize(builder, wanted, bits, false);
    cast(builder, ty, bits)
}
