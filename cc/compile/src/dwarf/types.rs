//! The entries of types. A type is queued when something first refers to it, and all are written last.
//!
//! The length of a VLA is an expression over its function's frame, so each variable gets its own copy of such a type.

use std::collections::VecDeque;
use std::rc::Rc;

use gimli::constants::{self as dw, DwTag};
use hashbrown::HashMap;
use rcc_front::tree::LocalId;
use rcc_front::types::{Enum, Kind, Qualifiers, Type, TypeFlags};

use super::Writer;
use super::entries::{Attribute, EntryId};

/// Where in the frame the sizes of some VLA types are.
type Sizes = Option<Rc<[(LocalId, i64)]>>;

#[derive(Default)]
pub struct Queue {
    entries: HashMap<Type, EntryId>,
    /// Attributes make further types for one struct, union or enum. These share an entry.
    tagged: HashMap<Tagged, EntryId>,
    pending: VecDeque<(EntryId, Type, Sizes)>,
    /// For the type that is being written.
    sizes: Sizes,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tagged {
    Record(usize),
    Enum(*const Enum),
}

const QUALIFIERS: [(Qualifiers, DwTag); 4] = [
    (Qualifiers::CONST, dw::DW_TAG_const_type),
    (Qualifiers::VOLATILE, dw::DW_TAG_volatile_type),
    (Qualifiers::RESTRICT, dw::DW_TAG_restrict_type),
    (Qualifiers::ATOMIC, dw::DW_TAG_atomic_type),
];

impl Writer<'_> {
    /// Gives the current entry its type. Plain `void` is the lack of one.
    pub(super) fn type_attribute(&mut self, ty: Type) {
        if ty != Type::VOID {
            let entry = self.type_entry(ty);
            self.entries.reference(Attribute::Type, entry);
        }
    }

    /// The same for a variable, with a way to find the sizes of VLAs.
    pub(super) fn local_type_attribute(&mut self, ty: Type, frame_offset: impl Fn(LocalId) -> Option<i64>) {
        let types = self.types;
        let is_variable = |ty: &Type| types.info(*ty).has(TypeFlags::VARIABLY_MODIFIED);
        if is_variable(&ty) {
            let parts = std::iter::successors(Some(ty), |&ty| Some(types.base(ty)).filter(is_variable));
            let sizes = parts.filter(|&ty| types.kind(ty) == Kind::Vla).filter_map(|vla| types.vla_size(vla));
            self.type_queue.sizes = Some(sizes.filter_map(|size| Some((size, frame_offset(size)?))).collect());
        }
        self.type_attribute(ty);
        self.type_queue.sizes = None;
    }

    fn type_entry(&mut self, ty: Type) -> EntryId {
        let (types, Queue { entries, tagged, pending, sizes }) = (self.types, &mut self.type_queue);
        let sizes = sizes.clone().filter(|_| types.info(ty).has(TypeFlags::VARIABLY_MODIFIED));
        let is_shared = sizes.is_none();
        let queue = || {
            let entry = self.entries.reserve();
            pending.push_back((entry, ty, sizes));
            entry
        };
        let is_bare = || ty.qualifiers().is_empty() && types.as_typedef(ty).is_none();
        match types.as_enum(ty) {
            Some(declared) if is_bare() => *tagged.entry(Tagged::Enum(declared)).or_insert_with(queue),
            _ if types.kind(ty).is_record() && is_bare() => {
                *tagged.entry(Tagged::Record(types.record_index(ty))).or_insert_with(queue)
            }
            _ if is_shared => *entries.entry(ty).or_insert_with(queue),
            _ => queue(),
        }
    }

    pub(super) fn queued_types(&mut self) {
        // A program may use an enum's constants and never its type. The last type made for an enum is the complete one.
        let (types, sources) = (self.types, &self.subject.cx.sources);
        let is_users = |&ty: &Type| types.as_enum(ty).is_some_and(|it| !sources.is_system(it.loc));
        for ty in types.all().rev().filter(is_users).filter(|&ty| types.as_typedef(ty).is_none()) {
            self.type_entry(ty);
        }
        while let Some((entry, ty, sizes)) = self.type_queue.pending.pop_front() {
            self.type_queue.sizes = sizes;
            self.entries.define(entry);
            self.write_type(ty);
        }
    }

    fn write_type(&mut self, ty: Type) {
        let (types, info) = (self.types, self.types.info(ty));
        let typedef = types.as_typedef(ty);
        let added = match typedef {
            Some(typedef) => ty.qualifiers() - typedef.ty.qualifiers(),
            // They belong to the elements.
            None if info.kind.is_array() => Qualifiers::empty(),
            None => ty.qualifiers(),
        };
        if let Some(&(qualifier, tag)) = QUALIFIERS.iter().find(|row| added.contains(row.0)) {
            self.entries.open(tag, false);
            return self.type_attribute(ty.unqualified().with(ty.qualifiers() - qualifier));
        }
        if let Some(typedef) = typedef {
            self.entries.open(dw::DW_TAG_typedef, false);
            self.name(Some(typedef.name));
            self.declared_at(typedef.loc);
            return self.type_attribute(typedef.ty);
        }
        if let Some(declared) = types.as_enum(ty) {
            return self.enumeration(ty, declared);
        }
        match info.kind {
            Kind::Pointer => {
                self.entries.open(dw::DW_TAG_pointer_type, false);
                self.type_attribute(info.base);
                self.entries.number(Attribute::Size, types.size(ty));
            }
            Kind::Struct | Kind::Union => self.record(ty),
            Kind::Array | Kind::Vla | Kind::Vector => self.array(ty),
            Kind::Function => self.function_type(ty),
            Kind::Void | Kind::Error => {
                self.entries.open(dw::DW_TAG_unspecified_type, false);
                self.entries.text(Attribute::Name, b"void");
            }
            _ => self.base_type(ty),
        }
    }

    fn base_type(&mut self, ty: Type) {
        /// GNU's encoding for complex integers.
        const COMPLEX_INTEGER: dw::DwAte = dw::DW_ATE_lo_user;
        let (types, info) = (self.types, self.types.info(ty));
        let encoding = match info.kind {
            Kind::Bool => dw::DW_ATE_boolean,
            Kind::Char | Kind::SChar | Kind::UChar if info.is_signed() => dw::DW_ATE_signed_char,
            Kind::Char | Kind::UChar => dw::DW_ATE_unsigned_char,
            Kind::Complex if types.kind(info.base).is_float() => dw::DW_ATE_complex_float,
            Kind::Complex => COMPLEX_INTEGER,
            kind if kind.is_float() => dw::DW_ATE_float,
            _ if info.is_signed() => dw::DW_ATE_signed,
            _ => dw::DW_ATE_unsigned,
        };
        // gdb tells the parts of a complex type by gcc's spelling of it.
        let name = types.spell(ty, &self.subject.cx.names, false).replace("_Complex", "complex");
        self.entries.open(dw::DW_TAG_base_type, false);
        self.entries.text(Attribute::Name, name.as_bytes());
        self.entries.number(Attribute::Encoding, encoding.0.into());
        self.entries.number(Attribute::Size, types.size(ty));
    }

    fn enumeration(&mut self, ty: Type, declared: &Enum) {
        let enumerators = declared.enumerators.get();
        self.entries.open(dw::DW_TAG_enumeration_type, enumerators.is_some());
        self.name(declared.tag);
        self.declared_at(declared.loc);
        let Some(enumerators) = enumerators else { return self.entries.flag(Attribute::Declaration, true) };
        self.type_attribute(Type::basic(self.types.kind(ty)));
        self.entries.number(Attribute::Size, self.types.size(ty));
        for &(name, value) in enumerators {
            self.entries.open(dw::DW_TAG_enumerator, false);
            self.name(Some(name));
            self.entries.constant(value);
        }
        self.entries.close();
    }

    fn record(&mut self, ty: Type) {
        let (types, record) = (self.types, self.types.record(ty));
        let tag = if types.kind(ty) == Kind::Union { dw::DW_TAG_union_type } else { dw::DW_TAG_structure_type };
        // One of variable size has no fixed layout to give.
        let is_known = types.is_complete(ty) && !types.has_variable_size(ty);
        self.entries.open(tag, is_known);
        self.name(record.tag);
        if !is_known {
            return self.entries.flag(Attribute::Declaration, true);
        }
        self.declared_at(record.loc);
        self.entries.number(Attribute::Size, types.size(ty));
        for field in types.fields(ty).iter().filter(|field| field.name.is_some() || field.bit_field.is_none()) {
            self.entries.open(dw::DW_TAG_member, false);
            self.name(field.name);
            self.type_attribute(field.ty);
            match field.bit_field {
                None => self.entries.number(Attribute::Offset, field.offset),
                Some(bits) => {
                    self.entries.number(Attribute::BitSize, bits.width.into());
                    self.entries.number(Attribute::BitOffset, field.offset.wrapping_mul(8) + u64::from(bits.shift));
                }
            }
        }
        self.entries.close();
    }

    fn array(&mut self, ty: Type) {
        let (types, info) = (self.types, self.types.info(ty));
        self.entries.open(dw::DW_TAG_array_type, true);
        self.type_attribute(types.element(ty));
        self.entries.flag(Attribute::Vector, info.kind == Kind::Vector);
        self.entries.open(dw::DW_TAG_subrange_type, false);
        self.type_attribute(Type::PTRDIFF);
        if info.kind == Kind::Vla {
            self.variable_bound(ty);
        } else if !info.has(TypeFlags::UNBOUNDED) {
            self.entries.number(Attribute::Count, info.count);
        }
        self.entries.close();
    }

    /// The last index of a VLA follows from its size and its elements', if they are in the frame.
    fn variable_bound(&mut self, vla: Type) {
        let (types, sizes) = (self.types, self.type_queue.sizes.as_deref().unwrap_or_default());
        let place_of_size = |ty: Type| {
            let local = (types.kind(ty) == Kind::Vla).then(|| types.vla_size(ty))??;
            sizes.iter().find(|size| size.0 == local).map(|size| size.1)
        };
        let (Some(whole), element) = (place_of_size(vla), types.base(vla)) else { return };
        if place_of_size(element).is_none() && types.size(element) == 0 {
            return;
        }
        self.entries.expression(Attribute::UpperBound, |bound| {
            bound.signed(dw::DW_OP_fbreg, whole).op(dw::DW_OP_deref);
            match place_of_size(element) {
                // One more than the size if that is 0, as it may be before it is set.
                Some(offset) => {
                    bound.signed(dw::DW_OP_fbreg, offset).op(dw::DW_OP_deref);
                    bound.op(dw::DW_OP_dup).op(dw::DW_OP_lit0).op(dw::DW_OP_eq).op(dw::DW_OP_plus)
                }
                None => bound.unsigned(dw::DW_OP_constu, types.size(element)),
            };
            bound.op(dw::DW_OP_div).op(dw::DW_OP_lit1).op(dw::DW_OP_minus);
        });
    }

    fn function_type(&mut self, ty: Type) {
        let info = self.types.info(ty);
        self.entries.open(dw::DW_TAG_subroutine_type, true);
        self.type_attribute(info.base);
        self.entries.flag(Attribute::Prototyped, !info.has(TypeFlags::OLD_STYLE));
        for &param in self.types.params(ty) {
            self.entries.open(dw::DW_TAG_formal_parameter, false);
            self.type_attribute(param);
        }
        if info.has(TypeFlags::VARIADIC | TypeFlags::OLD_STYLE) {
            self.entries.open(dw::DW_TAG_unspecified_parameters, false);
        }
        self.entries.close();
    }
}
