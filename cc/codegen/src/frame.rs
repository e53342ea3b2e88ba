//! Lays out the stack frame. From high addresses to low:
//!
//! ```text
//! stack arguments that came in      <- the canonical frame address (CFA)
//! argument registers of a variadic function, if the ABI keeps them here
//! return address, frame pointer, callee-saved registers
//! the stack protector's canary, and then the slots that hold arrays
//! slots
//! whatever `alloca` takes
//! stack arguments that go out       <- the stack pointer
//! ```

use std::cell::Cell;
use std::cmp::Reverse;

use cranelift_entity::EntityRef;
use rcc_asm::Reg;
use rcc_ir::{Function, Risk, Slot, SlotData};

use crate::isa::Isa;
use crate::legalize::Lowered;
use crate::machine::{Machine, RegSet};
use crate::{Error, Options};

pub const STACK_ALIGN: u32 = 16;
/// A frame touches the stack at least this often on its way down, so that it cannot step over a guard page.
pub const PROBE_INTERVAL: u64 = 4096;
const MAX_SIZE: u64 = (1 << 31) - (1 << 26);
/// Slots above this size go further from the base register than the rest, which keeps offsets short.
const LARGE_SLOT: u64 = 64;

#[derive(Default)]
pub struct Frame {
    /// The callee-saved registers that the function writes, without a frame pointer in use as one.
    pub written: RegSet,
    /// Every register that it writes, apart from by calls.
    pub used: RegSet,
    pub has_calls: bool,
    pub uses_frame_pointer: bool,
    /// Whether the stack pointer moves after the prologue.
    pub dynamic_stack: bool,
    pub below_incoming: u64,

    /// Set by `Emit::plan_saves`: each saved register with its offset from the CFA, which is negative.
    pub saves: Vec<(Reg, i64)>,
    /// Set by `Emit::plan_saves`: the bytes from the CFA down to the slots.
    pub saved_size: u64,
    /// Set by `Emit::plan_saves`: the bytes from the CFA down to where the frame pointer points.
    pub frame_pointer_offset: u64,
    /// Set by `Emit::plan_saves`: whether slots are reached through the frame pointer.
    pub slots_from_frame_pointer: bool,
    /// Set by `Emit::plan_saves`, if no arguments go out: moves the saved registers, with the frame pointer, below the slots.
    pub saves_below_slots: bool,

    /// The bytes from the CFA down to the stack pointer, once the prologue is done. Unless there
    /// is nothing below the saved registers and no call, a multiple of 16.
    pub size: u64,
    /// A multiple of 16. What `alloca` gives starts this far above the stack pointer.
    pub outgoing_size: u64,
    /// Set while code that runs before the prologue is written.
    pub absent: Cell<bool>,
    /// From the CFA.
    offsets: Vec<i64>,
    /// The slots that need room, from high addresses to low.
    order: Vec<Slot>,
    outgoing: Option<Slot>,
    pointers: (Reg, Reg),
}

impl Frame {
    pub fn lay_out<I: Isa>(
        &mut self,
        func: &Function,
        options: &Options,
        lowered: &Lowered,
        machine: &Machine,
    ) -> Result<(), Error> {
        self.written = machine.used & I::REGISTERS.callee_saved;
        if machine.uses_frame_pointer {
            self.written.remove(I::REGISTERS.frame_pointer);
        }
        (self.has_calls, self.uses_frame_pointer) = (machine.has_calls, machine.uses_frame_pointer);
        (self.dynamic_stack, self.below_incoming) = (machine.dynamic_stack, lowered.below_incoming);
        (self.outgoing, self.outgoing_size) =
            (lowered.outgoing, lowered.outgoing_size.next_multiple_of(STACK_ALIGN.into()));
        self.pointers = (I::REGISTERS.stack_pointer, I::REGISTERS.frame_pointer);
        self.used = machine.used;
        self.saves.clear();
        self.slots_from_frame_pointer = machine.dynamic_stack;
        I::plan_saves(self);

        self.offsets.clear();
        self.offsets.resize(func.slots.len(), 0);
        let mut depth = if self.saves_below_slots { 0 } else { self.saved_size };
        self.order_slots(func, lowered, machine, options.optimize);
        for &slot in &self.order {
            let SlotData { size, align, .. } = func.slots[slot];
            depth = depth.saturating_add(size.max(1)).min(MAX_SIZE).next_multiple_of(align.into());
            self.offsets[slot.index()] = -(depth as i64);
        }
        if self.saves_below_slots {
            let slots_size = depth.next_multiple_of(STACK_ALIGN.into());
            self.saves.iter_mut().for_each(|(_, offset)| *offset -= slots_size as i64);
            self.frame_pointer_offset += slots_size;
            depth = slots_size + self.saved_size;
        }
        let needs_alignment = depth > self.saved_size || self.has_calls || self.dynamic_stack;
        self.size = if needs_alignment {
            depth.next_multiple_of(STACK_ALIGN.into()).saturating_add(self.outgoing_size)
        } else {
            depth
        };
        if self.size >= MAX_SIZE {
            return Err(Error {
                loc: func.loc,
                message: "the function's local objects take more than 1,984 MiB".to_owned(),
            });
        }
        Ok(())
    }

    /// Offsets near the base register have shorter encodings, so they go to the small slots and, when
    /// optimising, to those that most instructions name.
    fn order_slots(&mut self, func: &Function, lowered: &Lowered, machine: &Machine, optimize: bool) {
        let needs_room = |&slot: &Slot| {
            machine.slot_used[slot.index()] && Some(slot) != lowered.incoming && Some(slot) != lowered.outgoing
        };
        self.order.clear();
        for large in [false, true] {
            self.order.extend(
                func.slots.keys().filter(needs_room).filter(|&slot| (func.slots[slot].size > LARGE_SLOT) == large),
            );
        }
        if optimize && self.order.len() > 1 {
            let mentions = machine.slot_mentions();
            self.order.sort_by_key(|&slot| func.slots[slot].size.saturating_mul(1024) / (1 + mentions[slot.index()]));
        }
        if !self.slots_from_frame_pointer {
            self.order.reverse();
        }
        // Nothing but the canary and other arrays is in the way of an array that overflows.
        if let Some(canary) = lowered.canary {
            self.order.sort_by_key(|&slot| Reverse((slot == canary, func.slots[slot].risk.max(Risk::Addressed))));
        }
    }

    /// The offset of a slot from the CFA.
    pub fn offset(&self, slot: Slot) -> i64 {
        self.offsets[slot.index()]
    }

    /// The base register and offset of a slot.
    #[inline]
    pub fn address(&self, slot: Slot) -> (Reg, i64) {
        assert!(!self.absent.get(), "a slot is used before the prologue");
        let (stack_pointer, frame_pointer) = self.pointers;
        match self.offsets[slot.index()] {
            _ if Some(slot) == self.outgoing => (stack_pointer, 0),
            offset if self.slots_from_frame_pointer => (frame_pointer, offset + self.frame_pointer_offset as i64),
            offset => (stack_pointer, offset + self.size as i64),
        }
    }
}
