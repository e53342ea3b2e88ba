//! Moves what does not change in a loop to its preheader, innermost loops first.
//!
//! A place that the loop both reads and writes, and that nothing else in it can write, is kept in a
//! new slot for `promote` to put in a register. Its stores move to the exits only if one happens on
//! every way out, since a store that the source does not make could race with another thread.

use rcc_ir::analysis::{Loop, Predecessor};
use rcc_ir::{Access, BinaryOp, Block, Builder, CallFlags, Function, Inst, Value};

use super::loops;
use crate::alias::{Aliases, Base, Extent, LoopWrites, Place, is_read_only_call, read_by, written_by};
use crate::edit::{is_float_arithmetic, is_speculable, move_before, remove_store};
use crate::pipeline::{Change, Context};

const MAX_PLACES_IN_REGISTERS: usize = 8;
/// Beyond this many values, more would only be spilled.
const MAX_HOISTED: usize = 256;

struct Hoister<'a> {
    cx: &'a Context<'a>,
    aliases: Aliases<'a>,
    writes: LoopWrites,
    change: Change,
}

/// The loop that is being worked on.
struct Current<'a> {
    id: Loop,
    body: &'a [Block],
    preheader: Block,
    exits: Vec<Predecessor>,
    /// The instructions that run whenever the loop is entered.
    certain: Vec<Value>,
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let flow = cx.flow;
    let mut hoister = Hoister {
        cx,
        aliases: Aliases::new(func, cx.facts),
        writes: LoopWrites::new(func, flow),
        change: Change::Nothing,
    };
    let bodies = loops::bodies(flow);
    let mut late_stores = Vec::new();
    for (id, body) in flow.loops.all.keys().zip(&bodies).filter(|(_, body)| !body.is_empty()) {
        let Some(entry) = loops::entry(func, flow, id) else { continue };
        let exits = loops::exits(func, flow, id, body);
        let current =
            Current { id, body, preheader: entry.block, certain: certain_insts(func, cx, id, body, &exits), exits };
        hoister.hoist_invariants(func, &current);
        // A pending store is in no block yet, so an outer loop's search would miss it.
        if !late_stores.iter().any(|store: &LateStore| loops::contains(flow, id, store.exit.block)) {
            hoister.keep_in_registers(func, &current, &mut late_stores);
        }
    }
    let change = hoister.change.max(Change::Edges.when(!late_stores.is_empty()));
    for LateStore { exit, slot, store } in late_stores {
        let Inst::Store { addr, offset, access, .. } = store else { unreachable!("not a store") };
        let block = func.split_edge(exit.edge);
        let mut builder = Builder::before(func, func.terminator(block));
        let value = builder.load(Access::plain(access.ty), slot, 0);
        builder.store(access, addr, offset, value);
    }
    change
}

struct LateStore {
    exit: Predecessor,
    slot: Value,
    store: Inst,
}

/// Those of the blocks that every way out or round passes, up to the first that may not come back.
fn certain_insts(func: &Function, cx: &Context, id: Loop, body: &[Block], exits: &[Predecessor]) -> Vec<Value> {
    let (flow, mut certain) = (cx.flow, Vec::new());
    let latches = flow.cfg.preds(body[0]).iter().filter(|pred| flow.loops.contains(id, pred.block));
    let last = exits
        .iter()
        .chain(latches)
        .map(|pred| pred.block)
        .reduce(|a, b| flow.dominators.common(a, b))
        .unwrap_or(body[0]);
    for &block in body.iter().take_while(|&&block| flow.cfg.rpo_index(block) <= flow.cfg.rpo_index(last)) {
        // An inner loop may never end.
        if flow.loops.innermost(block) != Some(id) {
            break;
        }
        for value in func.insts(block) {
            let is_volatile =
                matches!(func[value], Inst::Load { access, .. } | Inst::Store { access, .. } if access.is_volatile());
            if is_volatile || matches!(func[value], Inst::Call { .. } | Inst::Asm(_)) {
                // A call that only reads may be hoisted itself, and is taken to return.
                if !matches!(func[value], Inst::Call { call, .. } if is_read_only_call(func, call)) {
                    return certain;
                }
            }
            certain.extend(flow.dominators.dominates(block, last).then_some(value));
        }
    }
    certain
}

impl Hoister<'_> {
    fn hoist_invariants(&mut self, func: &mut Function, current: &Current) {
        let flow = self.cx.flow;
        let (target, mut certain) = (func.terminator(current.preheader), current.certain.iter().peekable());
        let mut hoisted = 0;
        for &block in current.body {
            // What an inner loop has not given up varies in it, and so in this one.
            let is_frequent = flow.frequencies.block(block) >= 1.5 * flow.frequencies.block(current.preheader);
            if !is_frequent || flow.loops.innermost(block) != Some(current.id) {
                while certain.next_if(|&&value| func.block_of(value) == Some(block)).is_some() {}
                continue;
            }
            let mut cursor = func.first(block);
            while let Some(value) = cursor {
                cursor = func.next(value);
                let is_certain = certain.next_if_eq(&&value).is_some();
                let mut is_invariant = hoisted < MAX_HOISTED;
                func.for_each_operand(value, |operand| {
                    is_invariant &= loops::is_invariant(func, flow, current.id, operand)
                });
                if is_invariant && self.can_hoist(func, current.id, value, is_certain) {
                    move_before(func, value, target);
                    // A breakpoint on its line belongs in the loop.
                    func.set_loc(value, func.loc_of(target));
                    (hoisted, self.change) = (hoisted + usize::from(func.ty(value).size() > 0), Change::Instructions);
                }
            }
        }
    }

    fn can_hoist(&self, func: &Function, id: Loop, value: Value, is_certain: bool) -> bool {
        match func[value] {
            Inst::Load { addr, offset, access } if !access.is_volatile() => {
                let place = Place::accessed(func, addr, offset, access);
                (is_certain || self.aliases.exists(func, &place))
                    && !self.writes.clobbers(func, &self.aliases, id, &place)
            }
            Inst::Call { call, .. } if is_read_only_call(func, call) => {
                let call = &func.calls[call];
                let has_aggregates =
                    call.signature.params.iter().any(|param| matches!(param, rcc_ir::AbiType::Aggregate(_)));
                match call.flags.contains(CallFlags::CONST) && !has_aggregates {
                    // With no arguments there is nothing to go wrong, as in `__errno_location()`.
                    true => is_certain || call.args.is_empty(),
                    false => is_certain && self.writes.of(id).is_some_and(<[Extent]>::is_empty),
                }
            }
            _ if is_float_arithmetic(func, value) => {
                func[value].is_pure() && !self.cx.options.rounding_math && is_certain
            }
            // This costs nothing where it is used, and a register everywhere else.
            Inst::Binary { op: BinaryOp::PtrAdd, rhs, .. } if func.as_const(rhs).is_some() => {
                is_certain
                    && self
                        .writes
                        .of(id)
                        .is_some_and(|writes| !writes.iter().any(|write| matches!(write, Extent::Reachable)))
            }
            inst => is_speculable(func, value) || is_certain && inst.is_pure(),
        }
    }

    fn keep_in_registers(&mut self, func: &mut Function, current: &Current, late_stores: &mut Vec<LateStore>) {
        let flow = self.cx.flow;
        let Some(writes) =
            self.writes.of(current.id).filter(|writes| !writes.iter().any(|write| matches!(write, Extent::Reachable)))
        else {
            return;
        };
        let is_fixed = |place: &Place| !matches!(place.base, Base::Value(base) if !loops::is_invariant(func, flow, current.id, base));
        let places =
            writes.iter().filter_map(|write| if let Extent::Place(place) = write { Some(*place) } else { None });
        let places: Vec<Place> =
            places.filter(|place| place.size <= 8 && is_fixed(place)).take(MAX_PLACES_IN_REGISTERS).collect();
        for place in places {
            let Some(Accesses { exact, others_read }) = self.accesses(func, current, &place) else { continue };
            let is_store = |&value: &Value| matches!(func[value], Inst::Store { .. });
            let Some(store) = exact.iter().copied().find(is_store).map(|store| func[store]) else { continue };
            let Inst::Store { addr, offset, access, .. } = store else { unreachable!("not a store") };
            let certain: Vec<Value> = exact.iter().copied().filter(|value| current.certain.contains(value)).collect();
            let stores_late = !others_read && certain.iter().any(is_store) && (1..=4).contains(&current.exits.len());
            let can_load_early = !certain.is_empty() || self.aliases.exists(func, &place);
            if !can_load_early
                || !loops::is_invariant(func, flow, current.id, addr)
                || !stores_late && exact.iter().all(is_store)
            {
                continue;
            }
            let mut builder = Builder::before(func, func.terminator(current.preheader));
            let (slot, initial) = (builder.new_slot(8, 8), builder.load(access, addr, offset));
            builder.store(Access::plain(access.ty), slot, 0, initial);
            for value in exact {
                match func[value] {
                    Inst::Load { access, .. } => {
                        func[value] = Inst::Load { addr: slot, offset: 0, access: Access::plain(access.ty) }
                    }
                    Inst::Store { value: stored, access, .. } => {
                        Builder::before(func, value).store(Access::plain(access.ty), slot, 0, stored);
                        if stores_late {
                            remove_store(func, value);
                        }
                    }
                    _ => unreachable!("not an access"),
                }
            }
            late_stores.extend(current.exits.iter().filter(|_| stores_late).map(|&exit| LateStore {
                exit,
                slot,
                store,
            }));
            self.change = Change::Instructions;
        }
    }

    /// `None` if anything but a plain store of exactly this place may write it.
    fn accesses(&self, func: &Function, current: &Current, place: &Place) -> Option<Accesses> {
        let mut accesses = Accesses { exact: Vec::new(), others_read: false };
        for value in current.body.iter().flat_map(|&block| func.insts(block)).filter(|&value| !func[value].is_pure()) {
            if let Inst::Load { addr, offset, access } | Inst::Store { addr, offset, access, .. } = func[value] {
                let accessed = Place::accessed(func, addr, offset, access);
                if accessed.is_same(place) && accessed.class == place.class && !access.is_volatile() {
                    accesses.exact.push(value);
                    continue;
                }
            }
            if self.aliases.overlaps(func, &written_by(func, value), place) {
                return None;
            }
            accesses.others_read |= self.aliases.overlaps(func, &read_by(func, value), place);
        }
        Some(accesses)
    }
}

struct Accesses {
    exact: Vec<Value>,
    others_read: bool,
}
