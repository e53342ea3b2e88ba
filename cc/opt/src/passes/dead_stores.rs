//! Removes the stores that nothing can read: to a slot that is never read, to a slot just before
//! a return, and to a place that is written again later in the block.

use cranelift_entity::EntityRef;
use rcc_ir::{Function, Inst, Value};

use crate::alias::{Aliases, Base, Extent, Place, read_by, written_by};
use crate::edit::remove_store;
use crate::pipeline::{Change, Context};

/// How many later stores are remembered.
const MAX_PENDING: usize = 16;

fn is_plain_store(inst: Inst) -> bool {
    match inst {
        Inst::Store { access, .. } => !access.is_volatile(),
        Inst::MemCopy { volatile, .. } | Inst::MemSet { volatile, .. } => !volatile,
        _ => false,
    }
}

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let aliases = Aliases::new(func, cx.facts);
    let mut is_read: Vec<bool> = func.slots.keys().map(|slot| !aliases.is_private(slot)).collect();
    if is_read.contains(&false) {
        for value in func.order.iter().flat_map(|&block| func.insts(block)) {
            match read_by(func, value) {
                Extent::Place(Place { object: Base::Slot(slot), .. }) => is_read[slot.index()] = true,
                Extent::Place(Place { object: Base::Lost, .. }) => is_read.fill(true),
                _ => {}
            }
        }
    }
    let (mut dead, mut overwritten): (Vec<Value>, Vec<Place>) = Default::default();
    for &block in &func.order {
        overwritten.clear();
        let mut frame_is_dead = matches!(func[func.terminator(block)], Inst::Return(_));
        for value in
            std::iter::successors(func.last(block), |&value| func.prev(value)).filter(|&value| !func[value].is_pure())
        {
            if let (true, Extent::Place(place)) = (is_plain_store(func[value]), written_by(func, value)) {
                let is_unread = matches!(place.object, Base::Slot(slot) if frame_is_dead || !is_read[slot.index()]);
                if is_unread || overwritten.iter().any(|later| later.covers(&place)) {
                    dead.push(value);
                    continue;
                }
                overwritten.extend((overwritten.len() < MAX_PENDING).then_some(place));
            }
            let read = read_by(func, value);
            if !matches!(read, Extent::Nothing) {
                overwritten.retain(|place| !aliases.overlaps(func, &read, place));
                frame_is_dead = false;
            }
        }
    }
    dead.iter().for_each(|&store| remove_store(func, store));
    Change::Instructions.when(!dead.is_empty())
}
