//! Describes an aggregate as an ABI needs it: a flat list of scalars, and flags for what that list cannot show.
//!
//! The conventions are silent or vague on members of no size and on bit-fields, so there this follows gcc, or on macOS clang.

use super::Lower;
use crate::target::{Arch, Os};
use crate::types::{Field, Kind, Type};
use rcc_ir::{self as ir, AbiType, FieldKind, Layout, LayoutFlags};

impl Lower<'_> {
    #[inline]
    pub(super) fn abi_type(&mut self, ty: Type) -> AbiType {
        match self.scalar(ty) {
            Some(scalar) => AbiType::Scalar(scalar),
            None => AbiType::Aggregate(self.layout(ty.unqualified())),
        }
    }

    fn layout(&mut self, ty: Type) -> ir::LayoutId {
        if let Some(&known) = self.tables.layouts.get(&ty) {
            return known;
        }
        let (types, kind) = (self.types, self.types.kind(ty));
        let (size, align) = (types.size(ty), types.align(ty) as u32);
        let (flags, member_align) = match kind {
            Kind::Complex => (LayoutFlags::COMPLEX, align),
            Kind::Vector => (LayoutFlags::VECTOR, align),
            _ => {
                // The `align` of a bit-field is that of its access, which can come from the record's own.
                let aligns = types.fields(ty).iter().map(|field| match field.bit_field {
                    Some(_) => types.align(field.ty) as u32,
                    None => field.align,
                });
                (LayoutFlags::empty(), aligns.max().unwrap_or(1))
            }
        };
        let mut layout = Layout { size, align, member_align, fields: Default::default(), flags };
        if size <= Layout::MAX_FLATTENED_SIZE {
            layout =
                Flattener { lower: self, layout, pending: Vec::new(), limit: u64::MAX, has_named_bits: false }.run(ty);
        }
        let id = self.b.func.layouts.push(layout);
        self.tables.layouts.insert(ty, id);
        id
    }
}

struct Flattener<'l, 'a> {
    lower: &'l Lower<'a>,
    layout: Layout,
    /// A stack, so parts are pushed last first.
    pending: Vec<Item>,
    /// Nothing from this offset on counts.
    limit: u64,
    has_named_bits: bool,
}

enum Item {
    Object(Type, u64),
    Bits(ir::Field),
    LiftLimit,
}

impl Flattener<'_, '_> {
    /// Lists the scalars in a type, in the order of their declaration.
    fn run(mut self, ty: Type) -> Layout {
        // Nested unions would otherwise take time exponential in their depth.
        let mut seen = hashbrown::HashSet::new();
        self.pending.push(Item::Object(ty, 0));
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Object(ty, offset) if offset < self.limit && seen.insert((ty, offset, self.limit)) => {
                    self.object(ty, offset)
                }
                Item::Bits(field) if u64::from(field.offset) < self.limit => self.layout.fields.push(field),
                Item::LiftLimit => self.limit = u64::MAX,
                _ => {}
            }
        }
        if !self.has_named_bits && self.layout.fields.iter().all(|field| field.kind == FieldKind::BitField) {
            self.layout.flags |= LayoutFlags::ONLY_PADDING;
        }
        self.layout
    }

    fn is_darwin(&self) -> bool {
        self.lower.types.target.os == Os::Macos
    }

    fn is_x86(&self) -> bool {
        self.lower.types.target.arch == Arch::X86_64
    }

    fn object(&mut self, ty: Type, offset: u64) {
        let types = self.lower.types;
        let (info, size) = (types.info(ty), types.size(ty));
        let leaf = |kind: FieldKind| ir::Field { offset: offset as u8, size: size as u8, kind };
        if !offset.is_multiple_of(types.align(ty)) {
            self.layout.flags |= LayoutFlags::HAS_UNALIGNED_MEMBER;
        }
        match info.kind {
            // To clang, an array of empty structs is as absent as one such struct.
            Kind::Array if self.is_darwin() && types.size(info.base) == 0 => {}
            Kind::Array if size == 0 => self.empty_array(info.base, offset, !types.is_complete(ty)),
            Kind::Array | Kind::Complex => {
                if info.kind == Kind::Complex {
                    self.layout.flags |= LayoutFlags::HAS_COMPLEX;
                }
                let step = types.size(info.base);
                self.pending.extend((0..size / step).rev().map(|index| Item::Object(info.base, offset + index * step)));
            }
            Kind::Struct | Kind::Union => {
                let is_union = info.kind == Kind::Union;
                if is_union {
                    self.layout.flags |= if size == 0 { LayoutFlags::HAS_EMPTY_UNION } else { LayoutFlags::HAS_UNION };
                    let mut bit_fields = types.fields(ty).iter().filter_map(|field| field.bit_field);
                    if !self.is_darwin() && bit_fields.any(|bits| bits.width == 0) {
                        self.layout.flags |= LayoutFlags::HAS_BITLESS_MEMBER;
                    }
                }
                for field in types.fields(ty).iter().rev() {
                    let item = self.member(field, offset + field.offset, is_union && size > 0);
                    self.pending.extend(item);
                }
            }
            Kind::Vector => self.layout.fields.extend(self.lower.scalar(info.base).map(FieldKind::Vector).map(leaf)),
            _ => self.layout.fields.extend(self.lower.scalar(ty).map(FieldKind::Scalar).map(leaf)),
        }
    }

    fn empty_array(&mut self, element: Type, offset: u64, is_flexible: bool) {
        let element_size = self.lower.types.size(element);
        self.layout.flags |= LayoutFlags::HAS_EMPTY_ARRAY;
        match element_size {
            0 => self.pending.push(Item::Object(element, offset)),
            _ => self.layout.flags |= LayoutFlags::HAS_BITLESS_MEMBER,
        }
        if is_flexible {
            self.layout.flags |= LayoutFlags::HAS_FLEXIBLE_ARRAY;
        } else if self.is_x86() && !self.is_darwin() && !offset.is_multiple_of(8) && self.limit == u64::MAX {
            // gcc lets a zero-length array's first element count in the eightbyte in which it would start.
            if offset % 8 + element_size > 16 {
                self.layout.flags |= LayoutFlags::IN_MEMORY;
            } else {
                self.limit = offset.next_multiple_of(8);
                self.pending.extend([Item::LiftLimit, Item::Object(element, offset)]);
            }
        }
    }

    fn member(&mut self, field: &Field, offset: u64, is_in_union: bool) -> Option<Item> {
        let Some(bits) = field.bit_field else { return Some(Item::Object(field.ty, offset)) };
        let (first, end) = (bits.shift / 8, (u32::from(bits.shift) + u32::from(bits.width)).div_ceil(8) as u8);
        let offset = offset as u8 + first;
        self.has_named_bits |= field.name.is_some();
        // On x86-64, gcc takes a union's bit-field, even one of width zero, for the least integer that holds it.
        if is_in_union && self.is_x86() && !self.is_darwin() {
            let size = end.next_power_of_two();
            return Some(Item::Bits(ir::Field {
                offset,
                size,
                kind: FieldKind::Scalar(ir::Type::int_of_size(size.into())?),
            }));
        }
        // There, clang looks past unnamed bit-fields.
        let is_ignored = field.name.is_none() && self.is_x86() && self.is_darwin();
        (!is_ignored && bits.width > 0)
            .then(|| Item::Bits(ir::Field { offset, size: end - first, kind: FieldKind::BitField }))
    }
}
