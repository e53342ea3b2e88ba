//! Computes the addresses that no selector can make, and those that `alloca` gives.
//!
//! A slot that is aligned more than the stack gets extra room and a rounded-up address, so frames
//! are never realigned. An offset too large for a relocation becomes an addition.

use cranelift_entity::EntityRef;
use rcc_ir::{BinaryOp, Builder, Function, Inst, Slot, Type, UnaryOp, Value};

use crate::frame::STACK_ALIGN;
use rcc_expand::align_up;

const MAX_OFFSET: u64 = 1 << 22;

pub fn pin_awkward(func: &mut Function, realigned: &mut Vec<(Slot, Slot)>) {
    realigned.clear();
    let first = func.first(func.entry()).expect("the entry block has a terminator");
    let count = func.value_count();
    let mut builder = Builder::before(func, first);
    builder.loc = builder.func.loc;
    let mut aligned_bases = Vec::new();
    for slot in builder.func.slots.keys() {
        let data = builder.func.slots[slot];
        if data.align > STACK_ALIGN {
            aligned_bases.resize(builder.func.slots.len(), None);
            let room = builder.func.slots.next_key();
            aligned_bases[slot.index()] = Some(aligned_slot(&mut builder, data.size, data.align));
            builder.func.slots[room].risk = data.risk;
            realigned.push((slot, room));
        }
    }
    for value in (0..count).map(Value::new) {
        let (base, offset) = match builder.func[value] {
            Inst::SlotAddr { slot, offset } => match aligned_bases.get(slot.index()) {
                Some(&Some(base)) => (base, offset),
                _ if offset.unsigned_abs() > MAX_OFFSET => (builder.slot_addr(slot, 0), offset),
                _ => continue,
            },
            Inst::SymbolAddr { symbol, offset, reach } if offset.unsigned_abs() > MAX_OFFSET => {
                (builder.symbol_addr(symbol, 0, reach), offset)
            }
            _ => continue,
        };
        let offset = builder.constant(Type::I64, offset);
        builder.func[value] = Inst::Binary { op: BinaryOp::PtrAdd, lhs: base, rhs: offset, no_wrap: false };
        builder.func.insert(value, builder.func.entry(), Some(first));
    }
}

/// The address of a new slot of any alignment.
pub fn aligned_slot(builder: &mut Builder, size: u64, align: u32) -> Value {
    if align <= STACK_ALIGN {
        return builder.new_slot(size, align);
    }
    let room = builder.new_slot(size + u64::from(align - STACK_ALIGN), STACK_ALIGN);
    align_up(builder, room, align)
}

/// Adds an `Alloca` of nothing at the entry, which serves to align the stack pointer.
pub fn empty_alloca(func: &mut Function) -> Value {
    let first = func.first(func.entry()).expect("the entry block has a terminator");
    let mut builder = Builder::before(func, first);
    let size = builder.constant(Type::I64, 0);
    builder.push(Inst::Alloca { size, align_log2: 0 }, Type::Ptr)
}

/// Moves the stack pointer down. The new memory lies just above the outgoing arguments.
pub fn expand_alloca(func: &mut Function, alloca: Value, outgoing_size: u64, outgoing_align: u32) {
    let Inst::Alloca { size, align_log2 } = func[alloca] else { unreachable!("not an alloca") };
    let outgoing_size = outgoing_size as i64;
    let mut builder = Builder::before(func, alloca);
    let bottom = builder.push(Inst::StackSave, Type::Ptr);
    let top = builder.offset(bottom, outgoing_size);
    let top = builder.convert(UnaryOp::Bitcast, Type::I64, top);
    let start = builder.binary(BinaryOp::Sub, top, size);
    let start = builder.binary_imm(BinaryOp::And, start, -(1_i64 << align_log2).max(outgoing_align.into()));
    let memory = builder.convert(UnaryOp::Bitcast, Type::Ptr, start);
    let bottom = builder.offset(memory, -outgoing_size);
    builder.push(Inst::StackRestore(bottom), Type::Void);
    func[alloca] = func[memory];
}
