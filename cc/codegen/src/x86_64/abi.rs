//! The System V calling convention (AMD64 psABI, 3.2.3 "Parameter Passing" and 3.5.7 "Variable Argument Lists").
//!
//! Each eightbyte of a value of up to 16 bytes gets a class from the fields in it, which picks the kind of
//! register. If the registers do not suffice for all of a value, all of it goes on the stack.

use rcc_asm::Reg;
use rcc_asm::x86_64::{R8, R9, RAX, RCX, RDI, RDX, RSI, XMM0};
use rcc_ir::{
    AbiType, Access, BinaryOp, Builder, Cond, Field, FieldKind, Function, Layout, LayoutFlags, Type, UnaryOp, Value,
};
use smallvec::{SmallVec, smallvec};

use super::x87::STACK_TOP;
use crate::Options;
use crate::abi::{Convention, Part, Passing, Place, Varargs, size_and_align};
use rcc_expand::align_up;

const INT_ARGUMENTS: [Reg; 6] = [RDI, RSI, RDX, RCX, R8, R9];
const INT_RESULTS: [Reg; 2] = [RAX, RDX];
const SSE_ARGUMENTS: u8 = 8;

#[derive(Clone, Default)]
pub struct SysV {
    ints: u8,
    floats: u8,
    stack: u64,
    stack_align: u32,
    is_darwin: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    None,
    Integer,
    Sse,
    /// The upper half of a vector register.
    SseUp,
    X87,
    X87Up,
    Memory,
}

impl Class {
    fn merge(self, other: Class) -> Class {
        use Class::*;
        match (self, other) {
            _ if self == other => self,
            (None, class) | (class, None) => class,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => Memory,
            _ => Sse,
        }
    }
}

/// The classes of the first eightbyte of a field and of the second, if it has one.
fn classify_field(field: &Field) -> [Class; 2] {
    match field.kind {
        FieldKind::BitField => [Class::Integer; 2],
        _ if !field.offset.is_multiple_of(field.size) => [Class::Memory; 2],
        FieldKind::Scalar(Type::F80) => [Class::X87, Class::X87Up],
        FieldKind::Scalar(ty) if ty.is_int_or_ptr() => [Class::Integer; 2],
        // The psABI is silent on the vectors that no register fits; this is what gcc does.
        FieldKind::Vector(lane) if lane.is_float() && lane.size() == field.size.into() => [Class::Memory; 2],
        FieldKind::Vector(_) if field.size < 8 => [Class::Integer; 2],
        _ => [Class::Sse, Class::SseUp],
    }
}

fn classify(layout: &Layout, is_darwin: bool) -> [Class; 2] {
    if layout.size > 16
        || layout.flags.contains(LayoutFlags::IN_MEMORY)
        || (is_darwin && layout.flags.contains(LayoutFlags::HAS_UNALIGNED_MEMBER))
    {
        return [Class::Memory; 2];
    }
    let mut classes = [Class::None; 2];
    // The order of merging matters beside a `long double`, so each member of a union is classified first. One starts
    // wherever a field overlaps the one before, or lies below it.
    for member in layout.fields.chunk_by(|a, b| a.offset + a.size <= b.offset) {
        let mut own = [Class::None; 2];
        for field in member.iter().filter(|field| field.size > 0) {
            let eightbytes = usize::from(field.offset / 8)..=usize::from((field.offset + field.size - 1) / 8).min(1);
            own[eightbytes].iter_mut().zip(classify_field(field)).for_each(|(class, more)| *class = class.merge(more));
        }
        classes = [0, 1].map(|eightbyte| classes[eightbyte].merge(own[eightbyte]));
    }
    match classes {
        [Class::X87, Class::X87Up] | [Class::Sse, Class::SseUp] => classes,
        // Darwin keeps to an older edition of the psABI.
        [Class::Integer, Class::X87Up] if is_darwin => [Class::Integer, Class::Sse],
        [Class::Memory | Class::X87, _] | [_, Class::Memory | Class::X87Up] => [Class::Memory; 2],
        [first, Class::SseUp] => [first, Class::Sse],
        _ => classes,
    }
}

/// The offset, size and type of each piece that takes a register; `None` for a value that goes in memory.
fn pieces(func: &Function, ty: AbiType, is_darwin: bool) -> Option<SmallVec<[(u8, u8, Type); 2]>> {
    let layout = match ty {
        AbiType::Scalar(Type::I128) => return Some(smallvec![(0, 8, Type::I64), (8, 8, Type::I64)]),
        AbiType::Scalar(ty) => return Some(smallvec![(0, ty.size() as u8, ty)]),
        AbiType::Aggregate(layout) => &func.layouts[layout],
    };
    let piece = |(class, offset): (Class, u8)| {
        let size = (layout.size as u8).saturating_sub(offset).min(8);
        let types = if class == Class::Integer { [Type::I32, Type::I64] } else { [Type::F32, Type::F64] };
        (class != Class::None).then_some((offset, size, types[usize::from(size > 4)]))
    };
    match classify(layout, is_darwin) {
        [Class::Memory, _] => None,
        [Class::X87, _] => Some(smallvec![(0, 16, Type::F80)]),
        [_, Class::SseUp] => Some(smallvec![(0, 16, Type::V128)]),
        classes => Some(classes.into_iter().zip([0, 8]).filter_map(piece).collect()),
    }
}

/// Like `pieces`, for an argument: the x87 stack carries only results.
fn argument_pieces(func: &Function, ty: AbiType, is_darwin: bool) -> Option<SmallVec<[(u8, u8, Type); 2]>> {
    pieces(func, ty, is_darwin).filter(|pieces| pieces.iter().all(|piece| piece.2 != Type::F80))
}

/// How many integer and how many vector registers the pieces take.
fn registers_needed(pieces: &[(u8, u8, Type)]) -> [u8; 2] {
    let ints = pieces.iter().filter(|piece| piece.2.is_int_or_ptr()).count() as u8;
    [ints, pieces.len() as u8 - ints]
}

impl Convention for SysV {
    /// Every compiler extends arguments, but the psABI does not say so, and gcc leaves results as they are.
    const NARROW_VALUES_ARRIVE_EXTENDED: bool = false;
    const RETURNED_POINTER: Option<Reg> = Some(RAX);

    fn new(options: &Options) -> SysV {
        SysV { is_darwin: options.target.is_darwin(), ..SysV::default() }
    }

    #[inline]
    fn result(&mut self, func: &Function, ty: AbiType) -> Passing {
        if let AbiType::Aggregate(layout) = ty
            && func.layouts[layout].flags.contains(LayoutFlags::COMPLEX)
            && func.layouts[layout].fields[0].kind == FieldKind::Scalar(Type::F80)
        {
            let half = |offset: u8| Part { offset, size: 16, ty: Type::F80, place: Place::Native(STACK_TOP) };
            return Passing::Parts(smallvec![half(0), half(16)]);
        }
        match pieces(func, ty, self.is_darwin) {
            Some(pieces) => SysV::default().in_registers(ty, &pieces, &INT_RESULTS),
            None => Passing::Reference(self.register(Type::Ptr, &INT_ARGUMENTS)),
        }
    }

    #[inline]
    fn param(&mut self, func: &Function, ty: AbiType, _variadic: bool) -> Passing {
        if let AbiType::Scalar(ty @ (Type::I32 | Type::I64 | Type::Ptr)) = ty
            && usize::from(self.ints) < INT_ARGUMENTS.len()
        {
            return Passing::Whole(self.register(ty, &INT_ARGUMENTS));
        }
        if let Some(pieces) = argument_pieces(func, ty, self.is_darwin)
            && let [ints, floats] = registers_needed(&pieces)
            && usize::from(self.ints + ints) <= INT_ARGUMENTS.len()
            && self.floats + floats <= SSE_ARGUMENTS
        {
            return self.in_registers(ty, &pieces, &INT_ARGUMENTS);
        }
        let (size, align) = size_and_align(func, ty);
        let offset = self.stack.next_multiple_of(align.max(8).into());
        self.stack = offset + size.next_multiple_of(8);
        self.stack_align = self.stack_align.max(align);
        let half = |at: u8| Part { offset: at, size: 8, ty: Type::I64, place: Place::Stack(offset + u64::from(at)) };
        match ty {
            AbiType::Scalar(Type::I128) => Passing::Parts(smallvec![half(0), half(8)]),
            AbiType::Scalar(_) => Passing::Whole(Place::Stack(offset)),
            AbiType::Aggregate(_) => Passing::Copied(offset),
        }
    }

    fn stack_size(&self) -> u64 {
        self.stack
    }

    fn stack_align(&self) -> u32 {
        self.stack_align
    }

    fn variadic_marker(&self) -> Option<(Reg, i64)> {
        Some((RAX, self.floats.into()))
    }
}

impl SysV {
    #[inline]
    fn register(&mut self, ty: Type, int_registers: &[Reg]) -> Place {
        if ty == Type::F80 {
            Place::Native(STACK_TOP)
        } else if ty.is_int_or_ptr() {
            self.ints += 1;
            Place::Reg(int_registers[usize::from(self.ints - 1)])
        } else {
            self.floats += 1;
            Place::Reg(XMM0 + self.floats - 1)
        }
    }

    #[inline]
    fn in_registers(&mut self, ty: AbiType, pieces: &[(u8, u8, Type)], int_registers: &[Reg]) -> Passing {
        if let (AbiType::Scalar(ty), [_]) = (ty, pieces) {
            return Passing::Whole(self.register(ty, int_registers));
        }
        let part =
            |&(offset, size, ty): &(u8, u8, Type)| Part { offset, size, ty, place: self.register(ty, int_registers) };
        Passing::Parts(pieces.iter().map(part).collect())
    }
}

// The members of a `va_list`. The first two say where in the save area the next register of each kind is.
const NEXT_REGISTER: [i32; 2] = [0, 4];
const STACK_ARGUMENTS: i32 = 8;
const SAVE_AREA: i32 = 16;

// The save area holds the integer registers, then the vector ones.
const REGISTER_SIZE: [i32; 2] = [8, 16];
const SAVED_INTS_END: i32 = 8 * INT_ARGUMENTS.len() as i32;
const SAVED_END: [i32; 2] = [SAVED_INTS_END, SAVED_INTS_END + 16 * SSE_ARGUMENTS as i32];

pub fn save_varargs(varargs: &mut Varargs, named: &SysV) {
    varargs.save_area = varargs.builder.new_slot(SAVED_END[1] as u64, 16);
    let ints = (0..).zip(INT_ARGUMENTS).skip(named.ints.into()).map(|(index, reg)| (reg, Type::I64, 8 * index));
    let vectors =
        (named.floats..SSE_ARGUMENTS).map(|index| (XMM0 + index, Type::V128, SAVED_INTS_END + 16 * i32::from(index)));
    for (reg, ty, offset) in ints.chain(vectors) {
        let value = varargs.register(reg, ty);
        varargs.builder.store(Access::plain(ty), varargs.save_area, offset, value);
    }
}

pub fn va_start(builder: &mut Builder, list: Value, named: &SysV, save_area: Value, incoming: Value) {
    let next = [8 * i32::from(named.ints), SAVED_INTS_END + 16 * i32::from(named.floats)];
    for (member, offset) in NEXT_REGISTER.into_iter().zip(next) {
        let offset = builder.constant(Type::I32, offset.into());
        builder.store(Access::plain(Type::I32), list, member, offset);
    }
    let stack = builder.offset(incoming, named.stack as i64);
    builder.store(Access::plain(Type::Ptr), list, STACK_ARGUMENTS, stack);
    builder.store(Access::plain(Type::Ptr), list, SAVE_AREA, save_area);
}

/// Works out where the argument would be in registers and where on the stack, and then chooses.
pub fn va_arg(builder: &mut Builder, list: Value, ty: AbiType, is_darwin: bool) -> Value {
    let ((size, align), pointer) = (size_and_align(builder.func, ty), Access::plain(Type::Ptr));
    let stack = builder.load(pointer, list, STACK_ARGUMENTS);
    let on_stack = if align > 8 { align_up(builder, stack, align) } else { stack };
    let stack_after = builder.offset(on_stack, size.next_multiple_of(8) as i64);
    let pieces = match argument_pieces(builder.func, ty, is_darwin) {
        Some(pieces) if pieces.is_empty() => return builder.new_slot(size, 16),
        Some(pieces) => pieces,
        None => {
            builder.store(pointer, list, STACK_ARGUMENTS, stack_after);
            return on_stack;
        }
    };

    let (needed, save_area) = (registers_needed(&pieces), builder.load(pointer, list, SAVE_AREA));
    let kinds = || (0..2).filter(|&kind| needed[kind] > 0);
    let taken = [0, 1].map(|kind| i32::from(needed[kind]) * REGISTER_SIZE[kind]);
    let (mut next, mut fits) = ([save_area; 2], None);
    for kind in kinds() {
        next[kind] = builder.load(Access::plain(Type::I32), list, NEXT_REGISTER[kind]);
        let has_room = builder.cmp_imm(Cond::ULe, next[kind], (SAVED_END[kind] - taken[kind]).into());
        fits = Some(fits.map_or(has_room, |fits| builder.binary(BinaryOp::And, fits, has_room)));
    }
    let (fits, mut saved) = (fits.expect("there is a piece"), [save_area; 2]);
    for kind in kinds() {
        let offset = builder.convert(UnaryOp::Zext, Type::I64, next[kind]);
        saved[kind] = builder.binary(BinaryOp::PtrAdd, save_area, offset);
        let advanced = builder.binary_imm(BinaryOp::Add, next[kind], taken[kind].into());
        let after = builder.select(fits, advanced, next[kind]);
        builder.store(Access::plain(Type::I32), list, NEXT_REGISTER[kind], after);
    }
    let stack_after = builder.select(fits, stack, stack_after);
    builder.store(pointer, list, STACK_ARGUMENTS, stack_after);
    let in_registers = gather(builder, &pieces, saved, size);
    builder.select(fits, in_registers, on_stack)
}

/// The address of an argument whose pieces start at `saved` in the two parts of the save area. If the argument is
/// on the stack after all, this reads a little past the save area, which is still within the stack.
fn gather(builder: &mut Builder, pieces: &[(u8, u8, Type)], mut saved: [Value; 2], size: u64) -> Value {
    let kind_of = |ty: Type| usize::from(!ty.is_int_or_ptr());
    if let &[(0, piece_size, ty)] = pieces
        && u64::from(piece_size) == size
    {
        return saved[kind_of(ty)];
    }
    let copy = builder.new_slot(16, 16);
    for &(offset, _, ty) in pieces {
        let (kind, access) = (kind_of(ty), Access::plain(Type::I64));
        let eightbyte = builder.load(access, saved[kind], 0);
        builder.store(access, copy, offset.into(), eightbyte);
        saved[kind] = builder.offset(saved[kind], REGISTER_SIZE[kind].into());
    }
    copy
}
