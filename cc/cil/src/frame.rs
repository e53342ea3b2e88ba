//! Places a function's slots.
//!
//! A slot that is only ever read and written whole becomes a local. The others lie together in one more local, a struct. If
//! that would be large, they come from `localloc`, which the runtime's compiler likes less.

use cranelift_entity::{EntityRef, SecondaryMap};
use rcc_clr::code::{Op, Variable};
use rcc_clr::object::{Body, Local, Scalar};
use rcc_clr::opcode::{CONV_U, LOCALLOC};
use rcc_ir::analysis::Cfg;
use rcc_ir::{Access, Function, Inst, Slot, Type, Value};

use crate::scalar;

const MAX_STRUCT_SIZE: u64 = 1 << 15;
/// What both kinds of memory are aligned to.
const BASE_ALIGN: u64 = 8;
/// Further slots stay in memory, to leave locals for values.
const MAX_LOCALS: usize = 30_000;

#[derive(Clone, Copy, Default, PartialEq)]
enum Usage {
    #[default]
    None,
    Whole(Scalar, u32),
    Addressed,
}

#[derive(Clone, Copy)]
pub enum Place {
    Local(Variable),
    Offset(u64),
}

#[derive(Default)]
pub struct Frame {
    places: Vec<Place>,
    size: u64,
    align: u64,
    memory: Option<Variable>,
    /// The local that holds the frame's address, unless that is the struct's own.
    base: Option<Variable>,
}

impl Frame {
    pub fn lay_out(func: &Function, cfg: &Cfg, landing: Option<Slot>, body: &mut Body) -> Frame {
        let mut usages = find_usages(func, cfg);
        landing.into_iter().for_each(|slot| usages[slot] = Usage::Addressed);
        let mut frame = Frame { align: BASE_ALIGN, ..Frame::default() };
        for (slot, data) in &func.slots {
            let place = match usages[slot] {
                Usage::None => Place::Offset(0),
                Usage::Whole(ty, _) if body.locals.len() < MAX_LOCALS => {
                    Place::Local(body.new_local(Local::Scalar(ty)))
                }
                _ => {
                    let offset = frame.size.next_multiple_of(data.align.max(1).into());
                    (frame.size, frame.align) =
                        (offset.saturating_add(data.size.max(1)).min(1 << 62), frame.align.max(data.align.into()));
                    Place::Offset(offset)
                }
            };
            frame.places.push(place);
        }
        if frame.size > 0 {
            frame.size += frame.align - BASE_ALIGN;
            frame.memory = (frame.size <= MAX_STRUCT_SIZE).then(|| body.new_local(Local::Block(frame.size as u32)));
            frame.base = (frame.memory.is_none() || frame.align > BASE_ALIGN)
                .then(|| body.new_local(Local::Scalar(Scalar::Pointer)));
        }
        frame
    }

    pub fn prologue(&self, body: &mut Body) {
        let Some(base) = self.base else { return };
        match self.memory {
            Some(memory) => body.push(Op::AddressOf(memory)).op(CONV_U),
            None => body.pointer(self.size as i64).op(LOCALLOC),
        };
        if self.align > BASE_ALIGN {
            body.align_up(self.align);
        }
        body.push(Op::Store(base));
    }

    /// The local that an access to `address` means, if it is one.
    pub fn local_at(&self, func: &Function, address: Value) -> Option<Variable> {
        let Inst::SlotAddr { slot, .. } = func[address] else { return None };
        if let Place::Local(local) = self.places[slot.index()] { Some(local) } else { None }
    }

    pub fn push_address(&self, body: &mut Body, slot: Slot, offset: i64) {
        let Place::Offset(start) = self.places[slot.index()] else {
            unreachable!("a slot whose address is used is no local")
        };
        match (self.base, self.memory) {
            (Some(base), _) => body.push(Op::Load(base)),
            (None, memory) => body.push(Op::AddressOf(memory.expect("a frame with slots has memory"))).op(CONV_U),
        };
        body.offset(offset.wrapping_add(start as i64));
    }
}

fn find_usages(func: &Function, cfg: &Cfg) -> SecondaryMap<Slot, Usage> {
    let mut usages = SecondaryMap::with_capacity(func.slots.len());
    let mut note = |address: Value, access: Option<(i32, Access)>| {
        let Inst::SlotAddr { slot, offset } = func[address] else { return };
        let whole = |ty: Type| Usage::Whole(scalar(ty), ty.size());
        let access = access.filter(|&(more, access)| (offset, more) == (0, 0) && !access.is_volatile());
        let usage = access.map_or(Usage::Addressed, |(_, access)| whole(access.ty));
        usages[slot] = if usages[slot] == Usage::None || usages[slot] == usage { usage } else { Usage::Addressed };
    };
    for value in cfg.rpo().iter().flat_map(|&block| func.insts(block)) {
        match func[value] {
            Inst::Load { addr, offset, access } => note(addr, Some((offset, access))),
            Inst::Store { addr, offset, value, access } => {
                note(addr, Some((offset, access)));
                note(value, None);
            }
            _ => func.for_each_operand(value, |operand| note(operand, None)),
        }
    }
    usages
}
