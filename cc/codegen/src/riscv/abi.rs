//! The LP64D calling convention (RISC-V ELF psABI, "Procedure Calling Convention").
//!
//! A named argument that is one float, two floats, or a float and an integer goes in those kinds of
//! register if enough are left. Anything else of up to 16 bytes is one or two integer words, and the
//! rest goes by reference. A `va_list` is a pointer that walks the saved registers and then the stack.

use rcc_asm::Reg;
use rcc_ir::{AbiType, Access, Builder, Field, FieldKind, Function, Layout, LayoutFlags, Type, Value};
use smallvec::SmallVec;

use super::{A0, FA0};
use crate::Options;
use crate::abi::{Convention, Part, Passing, Place, Varargs, size_and_align};
use rcc_expand::align_up;

const ARGUMENT_REGISTERS: u8 = 8;

#[derive(Clone, Default)]
pub struct Lp64d {
    ints: u8,
    floats: u8,
    stack: u64,
}

impl Convention for Lp64d {
    const NARROW_VALUES_ARRIVE_EXTENDED: bool = true;

    fn new(_options: &Options) -> Lp64d {
        Lp64d::default()
    }

    /// A result travels as a first argument would.
    fn result(&mut self, func: &Function, ty: AbiType) -> Passing {
        let passing = Lp64d::default().param(func, ty, false);
        self.ints = u8::from(matches!(passing, Passing::Reference(_)));
        passing
    }

    #[inline]
    fn param(&mut self, func: &Function, ty: AbiType, variadic: bool) -> Passing {
        match ty {
            AbiType::Scalar(Type::F32 | Type::F64) if !variadic && self.floats < ARGUMENT_REGISTERS => {
                Passing::Whole(self.float())
            }
            AbiType::Scalar(ty) if ty.size() <= 8 => Passing::Whole(self.word()),
            AbiType::Aggregate(layout)
                if !variadic && let Some(parts) = self.in_float_registers(&func.layouts[layout]) =>
            {
                parts
            }
            _ => self.in_words(size_and_align(func, ty), variadic),
        }
    }

    fn stack_size(&self) -> u64 {
        self.stack
    }
}

impl Lp64d {
    fn float(&mut self) -> Place {
        self.floats += 1;
        Place::Reg(FA0 + self.floats - 1)
    }

    fn word(&mut self) -> Place {
        if self.ints < ARGUMENT_REGISTERS {
            self.ints += 1;
            return Place::Reg(A0 + self.ints - 1);
        }
        self.stack += 8;
        Place::Stack(self.stack - 8)
    }

    fn in_words(&mut self, (size, align): (u64, u32), variadic: bool) -> Passing {
        if size > 16 {
            return Passing::Reference(self.word());
        }
        if align >= 16 && size > 0 && variadic {
            self.ints = self.ints.next_multiple_of(2);
        }
        if align >= 16 && (size > 0 || !variadic) && self.ints == ARGUMENT_REGISTERS {
            self.stack = self.stack.next_multiple_of(16);
        }
        let word = |offset: u8| Part { offset, size: (size as u8 - offset).min(8), ty: Type::I64, place: self.word() };
        Passing::Parts((0..size as u8).step_by(8).map(word).collect())
    }

    fn in_float_registers(&mut self, layout: &Layout) -> Option<Passing> {
        // The integer is not extended to fill its register, so it cannot be taken for an `I32`.
        let register_type = |field: &Field| match field.kind {
            FieldKind::Scalar(ty) if ty.size() <= 8 && ty != Type::Ptr => {
                Some(if ty.is_float() { ty } else { Type::I64 })
            }
            FieldKind::BitField if field.size <= 8 => Some(Type::I64),
            _ => None,
        };
        if layout.fields.len() > 2 || layout.flags.contains(LayoutFlags::HAS_UNION) {
            return None;
        }
        let types: SmallVec<[Type; 2]> = layout.fields.iter().map(register_type).collect::<Option<_>>()?;
        let floats = types.iter().filter(|ty| ty.is_float()).count() as u8;
        let fits =
            self.floats + floats <= ARGUMENT_REGISTERS && self.ints + types.len() as u8 - floats <= ARGUMENT_REGISTERS;
        // gcc does not flatten a struct with an empty array or union, but passes one that is a lone number as that number.
        let is_one_number = layout.is_one_value() && u32::from(layout.fields[0].size) <= layout.align;
        let has_empty = layout.flags.intersects(LayoutFlags::HAS_EMPTY_ARRAY | LayoutFlags::HAS_EMPTY_UNION);
        if floats == 0 || !fits || has_empty && !is_one_number {
            return None;
        }
        let part = |(field, ty): (&Field, Type)| Part {
            offset: field.offset,
            size: field.size,
            ty,
            place: if ty.is_float() { self.float() } else { self.word() },
        };
        Some(Passing::Parts(layout.fields.iter().zip(types).map(part).collect()))
    }

    fn unnamed_registers(&self) -> std::ops::Range<Reg> {
        A0 + self.ints..A0 + ARGUMENT_REGISTERS
    }
}

/// The registers go just below the stack arguments, so that the two form one array.
pub fn save_varargs(varargs: &mut Varargs, named: &Lp64d) {
    let size = named.unnamed_registers().len() as i64 * 8;
    varargs.below_incoming = (size as u64).next_multiple_of(16);
    varargs.save_area = varargs.builder.offset(varargs.incoming, named.stack as i64 - size);
    for (index, reg) in named.unnamed_registers().enumerate() {
        let value = varargs.register(reg, Type::I64);
        varargs.builder.store(Access::plain(Type::I64), varargs.save_area, index as i32 * 8, value);
    }
}

pub fn va_arg(builder: &mut Builder, list: Value, ty: AbiType) -> Value {
    let (size, align) = size_and_align(builder.func, ty);
    let (pointer, by_reference) = (Access::plain(Type::Ptr), size > 16);
    let mut next = builder.load(pointer, list, 0);
    if align >= 16 && size > 0 && !by_reference {
        next = align_up(builder, next, 16);
    }
    let after = builder.offset(next, if by_reference { 8 } else { size.next_multiple_of(8) as i64 });
    builder.store(pointer, list, 0, after);
    if by_reference { builder.load(pointer, next, 0) } else { next }
}
