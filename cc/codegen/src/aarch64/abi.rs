//! The Procedure Call Standard for the Arm 64-bit Architecture, "Parameter passing" and its appendix on `va_list`.
//!
//! Up to four floats or short vectors of one kind go in vector registers. Anything else of up to 16
//! bytes is one or two integer words, and the rest goes by reference. An argument is never split
//! between registers and the stack. Unnamed arguments are passed as named ones are.
//!
//! Darwin departs from that ("Writing ARM64 code for Apple platforms"): a pair of registers may start at an odd one,
//! scalars and floats on the stack take only their own size, and all unnamed arguments are on the stack.

use rcc_asm::Reg;
use rcc_ir::{
    AbiType, Access, BinaryOp, Builder, Cond, Field, FieldKind, Function, Layout, LayoutFlags, Type, UnaryOp, Value,
};

use super::V0;
use crate::Options;
use crate::abi::{Convention, Part, Passing, Place, Varargs};
use rcc_expand::align_up;

const ARGUMENT_REGISTERS: u8 = 8;
const RESULT_POINTER: Reg = 8;

#[derive(Clone, Default)]
pub struct Aapcs {
    ints: u8,
    floats: u8,
    stack: u64,
    is_darwin: bool,
}

/// What decides where an argument goes.
#[derive(Clone, Copy)]
struct Kind {
    /// The type of each of the `count` registers that it takes.
    part: Type,
    count: u8,
    size: u64,
    /// Whether it is aligned to 16 bytes rather than 8.
    aligned: bool,
    by_reference: bool,
}

impl Kind {
    #[inline]
    fn of(func: &Function, ty: AbiType, is_darwin: bool) -> Kind {
        let (size, align, floats) = match ty {
            AbiType::Scalar(ty) => (ty.size().into(), ty.size(), (!ty.is_int_or_ptr()).then_some(ty)),
            AbiType::Aggregate(id) if is_darwin && func.layouts[id].flags.contains(LayoutFlags::ONLY_PADDING) => {
                (0, 1, None)
            }
            AbiType::Aggregate(id) => {
                let layout = &func.layouts[id];
                let floats = homogeneous(layout, is_darwin);
                let align = if is_darwin {
                    floats.map_or(layout.align, |ty| ty.size().min(layout.align))
                } else {
                    layout.member_align
                };
                (layout.size, align, floats)
            }
        };
        let (aligned, by_reference) = (align >= 16, false);
        match floats {
            Some(part) => Kind { part, count: (size / u64::from(part.size())) as u8, size, aligned, by_reference },
            None if size > 16 => Kind { part: Type::I64, count: 1, size: 8, aligned: false, by_reference: true },
            None => Kind { part: Type::I64, count: size.div_ceil(8) as u8, size, aligned, by_reference },
        }
    }

    fn is_float(self) -> bool {
        self.part != Type::I64
    }
}

/// The type of the members, if they are up to four floats or vectors of one size with no padding.
fn homogeneous(layout: &Layout, is_darwin: bool) -> Option<Type> {
    let member = |field: &Field| match (field.kind, field.size) {
        (FieldKind::Scalar(ty), _) if !ty.is_int_or_ptr() => Some((ty, ty == Type::V128)),
        (FieldKind::Vector(_), 8) => Some((Type::F64, true)),
        (FieldKind::Vector(_), 16) => Some((Type::V128, true)),
        _ => None,
    };
    let first = member(layout.fields.first()?)?;
    let size = u64::from(first.0.size());
    let is_filled = |offset: u64| layout.fields.iter().any(|field| u64::from(field.offset) == offset);
    let is_one_complex_or_vector = layout.is_one_value() && (layout.fields.len() == 2 || first.1);
    let is_homogeneous = layout.size <= 4 * size
        && (!layout.flags.contains(LayoutFlags::HAS_BITLESS_MEMBER) || is_one_complex_or_vector && !is_darwin)
        && layout.fields.iter().all(|field| member(field) == Some(first))
        && (0..layout.size).step_by(size as usize).all(is_filled);
    is_homogeneous.then_some(first.0)
}

impl Convention for Aapcs {
    const NARROW_VALUES_ARRIVE_EXTENDED: bool = false;

    fn new(options: &Options) -> Aapcs {
        Aapcs { is_darwin: options.target.is_darwin(), ..Aapcs::default() }
    }

    /// A result travels as a first argument would, but its pointer has a register of its own.
    #[inline]
    fn result(&mut self, func: &Function, ty: AbiType) -> Passing {
        match (Aapcs { is_darwin: self.is_darwin, ..Aapcs::default() }).param(func, ty, false) {
            Passing::Reference(_) => Passing::Reference(Place::Reg(RESULT_POINTER)),
            passing => passing,
        }
    }

    #[inline]
    fn param(&mut self, func: &Function, ty: AbiType, variadic: bool) -> Passing {
        let kind = Kind::of(func, ty, self.is_darwin);
        let register = if variadic && self.is_darwin { None } else { self.registers(kind) };
        let first = match register {
            Some(reg) => Place::Reg(reg),
            None if self.is_darwin && !variadic && (kind.is_float() || matches!(ty, AbiType::Scalar(_))) => {
                let offset = self.stack.next_multiple_of(kind.size.min(if kind.is_float() {
                    kind.part.size().into()
                } else {
                    16
                }));
                self.stack = offset + kind.size;
                Place::Stack(offset)
            }
            None if self.is_darwin && kind.size == 0 => Place::Stack(self.stack),
            None => Place::Stack(self.stack_slot(kind)),
        };
        match (ty, first) {
            _ if kind.by_reference => Passing::Reference(first),
            (AbiType::Scalar(_), _) if kind.count == 1 => Passing::Whole(first),
            _ => {
                let part = |index: u8| {
                    let offset = index * kind.part.size() as u8;
                    let place = match first {
                        Place::Stack(start) => Place::Stack(start + u64::from(offset)),
                        Place::Reg(reg) => Place::Reg(reg + index),
                        Place::Native(_) => unreachable!("every place is a register or the stack"),
                    };
                    Part { offset, size: (kind.size as u8 - offset).min(kind.part.size() as u8), ty: kind.part, place }
                };
                Passing::Parts((0..kind.count).map(part).collect())
            }
        }
    }

    fn packs_stack(&self) -> bool {
        self.is_darwin
    }

    fn stack_size(&self) -> u64 {
        self.stack.next_multiple_of(8)
    }
}

impl Aapcs {
    /// The first of the argument's registers. Once one argument misses them, so do the later ones of its kind.
    #[inline]
    fn registers(&mut self, kind: Kind) -> Option<Reg> {
        let (taken, base) = if kind.is_float() { (&mut self.floats, V0) } else { (&mut self.ints, 0) };
        let first = if kind.aligned && kind.count == 2 && !kind.is_float() && !self.is_darwin {
            taken.next_multiple_of(2)
        } else {
            *taken
        };
        *taken = (first + kind.count).min(ARGUMENT_REGISTERS);
        (first + kind.count <= ARGUMENT_REGISTERS).then_some(base + first)
    }

    fn stack_slot(&mut self, kind: Kind) -> u64 {
        let offset = self.stack.next_multiple_of(if kind.aligned { 16 } else { 8 });
        self.stack = offset + kind.size.next_multiple_of(8);
        offset
    }

    /// The bytes that the unnamed integer and vector registers are saved in.
    fn unnamed_sizes(&self) -> (i32, i32) {
        (i32::from(ARGUMENT_REGISTERS - self.ints) * 8, i32::from(ARGUMENT_REGISTERS - self.floats) * 16)
    }
}

/// The members of a `va_list`. Each offset is negative, from its top, while registers remain.
const STACK: i32 = 0;
const INT_TOP: i32 = 8;
const FLOAT_TOP: i32 = 16;
const INT_OFFSET: i32 = 24;
const FLOAT_OFFSET: i32 = 28;

/// The save area's address is where the integer registers end and the vector ones start.
pub fn save_varargs(varargs: &mut Varargs, named: &Aapcs) {
    if named.is_darwin {
        return;
    }
    let (int_size, float_size) = named.unnamed_sizes();
    let below = (int_size as u64).next_multiple_of(16);
    let area = varargs.builder.new_slot(below + float_size as u64, 16);
    varargs.save_area = varargs.builder.offset(area, below as i64);
    let ints = (named.ints..ARGUMENT_REGISTERS).zip((-int_size..).step_by(8)).map(|(reg, at)| (reg, Type::I64, at));
    let floats = (named.floats..ARGUMENT_REGISTERS).zip((0..).step_by(16)).map(|(reg, at)| (V0 + reg, Type::V128, at));
    for (reg, ty, offset) in ints.chain(floats) {
        let value = varargs.register(reg, ty);
        varargs.builder.store(Access::plain(ty), varargs.save_area, offset, value);
    }
}

pub fn va_start(builder: &mut Builder, list: Value, named: &Aapcs, save_area: Value, incoming: Value) {
    if named.is_darwin {
        let first = builder.offset(incoming, named.stack_size() as i64);
        builder.store(Access::plain(Type::Ptr), list, 0, first);
        return;
    }
    let (int_size, float_size) = named.unnamed_sizes();
    let members = [
        (STACK, builder.offset(incoming, named.stack as i64)),
        (INT_TOP, save_area),
        (FLOAT_TOP, builder.offset(save_area, float_size.into())),
        (INT_OFFSET, builder.constant(Type::I32, (-int_size).into())),
        (FLOAT_OFFSET, builder.constant(Type::I32, (-float_size).into())),
    ];
    for (offset, value) in members {
        builder.store(Access::plain(builder.func.ty(value)), list, offset, value);
    }
}

pub fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
    let (kind, pointer, int) = (Kind::of(builder.func, ty, false), Access::plain(Type::Ptr), Access::plain(Type::I32));
    let (top, offset_member, stride) =
        if kind.is_float() { (FLOAT_TOP, FLOAT_OFFSET, 16) } else { (INT_TOP, INT_OFFSET, 8) };
    let old_stack = builder.load(pointer, list, STACK);
    if kind.count == 0 {
        return old_stack;
    }
    let mut offset = builder.load(int, list, offset_member);
    if kind.aligned && kind.count == 2 && !kind.is_float() {
        let past = builder.binary_imm(BinaryOp::Add, offset, 15);
        offset = builder.binary_imm(BinaryOp::And, past, -16);
    }
    let next_offset = builder.binary_imm(BinaryOp::Add, offset, i64::from(kind.count) * stride);
    builder.store(int, list, offset_member, next_offset);
    let (top, offset) = (builder.load(pointer, list, top), builder.convert(UnaryOp::Sext, Type::I64, offset));
    let saved = builder.binary(BinaryOp::PtrAdd, top, offset);
    let stacked = if kind.aligned { align_up(builder, old_stack, 16) } else { old_stack };
    let past_stacked = builder.offset(stacked, kind.size.next_multiple_of(8) as i64);
    let in_registers = builder.cmp_imm(Cond::SLe, next_offset, 0);
    let next_stack = builder.select(in_registers, old_stack, past_stacked);
    builder.store(pointer, list, STACK, next_stack);

    let part_size = i64::from(kind.part.size());
    if kind.count == 1 || part_size == stride {
        let address = builder.select(in_registers, saved, stacked);
        return if kind.by_reference { builder.load(pointer, address, 0) } else { address };
    }
    // Each saved vector register has one member, so they are gathered.
    let gathered = builder.new_slot(kind.size, 16);
    for index in 0..i64::from(kind.count) {
        let (saved, stacked) = (builder.offset(saved, index * stride), builder.offset(stacked, index * part_size));
        let address = builder.select(in_registers, saved, stacked);
        let member = builder.load(Access::plain(kind.part), address, 0);
        builder.store(Access::plain(kind.part), gathered, (index * part_size) as i32, member);
    }
    gathered
}

/// Darwin's `va_list` is a pointer into the stack arguments.
pub fn darwin_va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
    let (kind, pointer) = (Kind::of(builder.func, ty, true), Access::plain(Type::Ptr));
    let next = builder.load(pointer, list, 0);
    let address = if kind.aligned && kind.size > 0 { align_up(builder, next, 16) } else { next };
    let past = builder.offset(address, kind.size.next_multiple_of(8) as i64);
    builder.store(pointer, list, 0, past);
    if kind.by_reference { builder.load(pointer, address, 0) } else { address }
}
