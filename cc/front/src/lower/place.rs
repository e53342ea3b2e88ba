//! Places: where an lvalue is, what is known of it, and reading and writing it.

use rcc_ir::{self as ir, Access, AccessFlags, AliasClass, AliasKind, Inst, Reach, TlsModel, Value};

use super::{Lower, symbol};
use crate::tree::{ExprId, ExprKind, InitItem, List, LocalId, SymbolFlags, SymbolId};
use crate::types::{FieldId, Kind, Type, TypeFlags};

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub base: Value,
    pub offset: i32,
    /// With its qualifiers.
    pub ty: Type,
    /// A limit on the alignment that the type promises, from a packed struct around the place.
    pub max_align: u32,
    /// Whether it is a global or a member of one.
    pub is_declared: bool,
    pub aliasing: Aliasing,
    pub bit_field: Option<FieldId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aliasing {
    /// Objects of any type may share its bytes.
    Any,
    ByType,
    /// A struct's member, at this offset.
    Member(u32),
}

impl Place {
    /// A temporary, or other bytes of which nothing is assumed but their alignment.
    pub fn raw(base: Value, ty: Type) -> Place {
        Place { base, offset: 0, ty, max_align: u32::MAX, is_declared: false, aliasing: Aliasing::Any, bit_field: None }
    }
}

impl Lower<'_> {
    /// The place that an expression designates. The value of any other expression gets one.
    #[inline]
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Local(local) => self.local_place(local, expr.ty),
            _ => self.computed_place(id),
        }
    }

    fn computed_place(&mut self, id: ExprId) -> Place {
        if self.stack.is_low() {
            return self.deeper(|this| this.computed_place(id));
        }
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Arrow(pointer, field) => {
                let record = self.types.base(self.tree[pointer].ty);
                let record = self.pointee(pointer, record);
                self.member(record, field, expr.ty)
            }
            ExprKind::Member(record, field) => {
                let record = self.place(record);
                self.member(record, field, expr.ty)
            }
            ExprKind::Deref(pointer) => self.pointee(pointer, expr.ty),
            ExprKind::Global(id, flags) => {
                let address = self.global_address(id, flags);
                Place { is_declared: true, ..self.typed_place(address, expr.ty) }
            }
            ExprKind::Real(whole) | ExprKind::Imag(whole) => {
                let whole = self.place(whole);
                Place { ty: expr.ty, ..self.part(whole, matches!(expr.kind, ExprKind::Imag(_)).into()) }
            }
            ExprKind::Lane { vector, index } => {
                let vector = self.place(vector);
                let (base, size) = (self.address(&vector), self.types.size(expr.ty));
                let base = self.index(base, index, size as u32, false);
                Place { max_align: self.align_of(&vector), ..Place::raw(base, expr.ty) }
            }
            ExprKind::Initialize { local, zero_first, items } => self.initialize(local, expr.ty, zero_first, items),
            _ => {
                let value = self.value(id);
                self.place_of_value(value, expr.ty)
            }
        }
    }

    #[inline]
    fn typed_place(&self, base: Value, ty: Type) -> Place {
        let aliasing = if self.options.strict_aliasing { Aliasing::ByType } else { Aliasing::Any };
        Place { aliasing, ..Place::raw(base, ty) }
    }

    #[inline]
    pub(super) fn local_place(&mut self, local: LocalId, ty: Type) -> Place {
        let mut address = self.home(local);
        if self.types.kind(self.tree[local].ty) == Kind::Vla {
            address = self.b.load(Access::plain(ir::Type::Ptr), address, 0);
        }
        self.typed_place(address, ty)
    }

    #[inline]
    pub(super) fn home(&mut self, local: LocalId) -> Value {
        self.tables.homes[local.index()].unwrap_or_else(|| self.make_home(local))
    }

    fn make_home(&mut self, id: LocalId) -> Value {
        let local = &self.tree[id];
        let home = match self.types.kind(local.ty) {
            Kind::Vla => self.temporary(Type::VOID_POINTER),
            Kind::Array if let Some(&lender) = self.tables.lenders.get(&id) => self.home(lender),
            _ => self.b.new_slot(self.types.size(local.ty), local.align),
        };
        self.tables.homes[id.index()] = Some(home);
        self.describe_home(id, home);
        home
    }

    /// The address of a new object.
    pub(super) fn temporary(&mut self, ty: Type) -> Value {
        self.b.new_slot(self.types.size(ty), self.types.align(ty) as u32)
    }

    /// The address of a new object that holds `value`.
    pub(super) fn spill(&mut self, value: Value, ty: Type) -> Value {
        let address = self.temporary(ty);
        self.write_plainly(&Place::raw(address, ty.unqualified()), value);
        address
    }

    pub(super) fn place_of_value(&mut self, value: Value, ty: Type) -> Place {
        let address = if self.scalar(ty).is_some() { self.spill(value, ty) } else { value };
        Place::raw(address, ty.unqualified())
    }

    #[inline]
    pub(super) fn global_address(&mut self, id: SymbolId, flags: SymbolFlags) -> Value {
        let reach = match flags {
            _ if flags.contains(SymbolFlags::WEAK) && !flags.contains(SymbolFlags::DEFINED) => Reach::Weak,
            _ if flags.intersects(SymbolFlags::WEAK | SymbolFlags::INLINE_ONLY) => Reach::External,
            _ if flags.intersects(SymbolFlags::INTERNAL | SymbolFlags::HIDDEN) => Reach::Local,
            _ if flags.contains(SymbolFlags::DEFINED) => Reach::Defined,
            _ => Reach::External,
        };
        if flags.contains(SymbolFlags::THREAD_LOCAL) {
            return self
                .b
                .push(Inst::TlsAddr { symbol: symbol(id), reach, model: TlsModel::GlobalDynamic }, ir::Type::Ptr);
        }
        self.b.symbol_addr(symbol(id), 0, reach)
    }

    /// `*pointer`. An element of an array keeps what is known of the array: that it is in a union, or packed.
    #[inline]
    fn pointee(&mut self, pointer: ExprId, ty: Type) -> Place {
        let (start, step) = match self.tree[pointer].kind {
            ExprKind::Offset { pointer, index, scale, subtract } => (pointer, Some((index, scale, subtract))),
            _ => (pointer, None),
        };
        let mut place = match self.tree[start].kind {
            ExprKind::Address(object) => {
                let place = self.start_of(object, ty);
                let is_declared = place.is_declared && self.types.align(ty) <= self.types.align(self.tree[object].ty);
                Place { is_declared, ..place }
            }
            _ => {
                let address = self.value(start);
                self.typed_place(address, ty)
            }
        };
        if let Some((index, scale, subtract)) = step {
            match self.constant_distance(index, scale, subtract) {
                Some(bytes) => self.advance(&mut place, bytes),
                None => {
                    let base = self.address(&place);
                    (place.base, place.offset) = (self.index(base, index, scale, subtract), 0);
                }
            }
        }
        place
    }

    /// The place of type `ty` at the start of `object`.
    fn start_of(&mut self, object: ExprId, ty: Type) -> Place {
        let outer = self.place(object);
        let is_element = self.types.kind(outer.ty).is_array() && self.types.base(outer.ty) == ty.unqualified();
        // Code that casts the address of an object and reads it there means the pun, as gcc too assumes.
        let aliasing = match outer.aliasing {
            _ if !is_element => Aliasing::Any,
            // An array of characters is often storage for other types.
            Aliasing::Member(_) if self.types.size(ty) == 1 => Aliasing::ByType,
            of_array => of_array,
        };
        Place { ty, aliasing, ..outer }
    }

    #[inline]
    fn member(&mut self, mut place: Place, id: FieldId, ty: Type) -> Place {
        let field = self.types.field(id);
        if place.aliasing != Aliasing::Any {
            let record = self.types.info(place.ty);
            let is_plain_struct = record.kind == Kind::Struct && !record.has(TypeFlags::MAY_ALIAS);
            place.aliasing = if is_plain_struct { Aliasing::Member(field.offset as u32) } else { Aliasing::Any };
        }
        self.advance(&mut place, field.offset as i64);
        Place { ty, max_align: place.max_align.min(field.align), bit_field: field.bit_field.map(|_| id), ..place }
    }

    /// A part of a complex number or a lane of a vector.
    pub(super) fn part(&mut self, mut whole: Place, index: u64) -> Place {
        let ty = self.types.base(whole.ty).with(whole.ty.qualifiers());
        self.advance(&mut whole, (index * self.types.size(ty)) as i64);
        Place { ty, max_align: self.align_of(&whole), aliasing: Aliasing::Any, ..whole }
    }

    #[inline]
    pub(super) fn advance(&mut self, place: &mut Place, bytes: i64) {
        // The margin leaves room for the pieces that a back end splits an access into.
        const REACH: i64 = 1 << 30;
        let offset = bytes.wrapping_add(place.offset.into());
        if (-REACH..REACH).contains(&offset) {
            place.offset = offset as i32;
        } else {
            (place.base, place.offset) = (self.b.offset(place.base, offset), 0);
        }
    }

    #[inline]
    pub(super) fn address(&mut self, place: &Place) -> Value {
        self.b.offset(place.base, place.offset.into())
    }

    pub(super) fn align_of(&self, place: &Place) -> u32 {
        place.max_align.min(self.types.align(place.ty) as u32)
    }

    /// The bits of a vector that a register holds, if all its lanes are constants. Storing the lanes one
    /// by one would stall the load of the whole.
    fn constant_vector(&self, ty: Type, items: List<InitItem>) -> Option<u128> {
        self.scalar(ty).filter(|&scalar| scalar == ir::Type::V128)?;
        self.tree[items].iter().try_fold(0, |bits: u128, item| {
            let ExprKind::Constant(lane) = self.tree[item.value].kind else { return None };
            let mask = (u128::MAX >> (128 - 8 * self.types.size(self.tree[item.value].ty))) << (8 * item.offset);
            Some(bits & !mask | u128::from(lane) << (8 * item.offset) & mask)
        })
    }

    fn initialize(&mut self, local: LocalId, ty: Type, zero_first: bool, items: List<InitItem>) -> Place {
        let (whole, align) = (self.local_place(local, ty), self.tree[local].align);
        if let Some(bits) = self.constant_vector(ty, items) {
            let vector = self.b.wide_constant(ir::Type::V128, bits);
            self.write_plainly(&Place::raw(whole.base, ty.unqualified()), vector);
            return whole;
        }
        if zero_first {
            let size = self.b.constant(ir::Type::I64, self.types.size(self.tree[local].ty) as i64);
            let (byte, align_log2) = (self.b.constant(ir::Type::I32, 0), align.trailing_zeros() as u8);
            self.b.push(
                Inst::MemSet { dst: whole.base, byte, size, align_log2, volatile: ty.is_volatile() },
                ir::Type::Void,
            );
        }
        for item in &self.tree[items] {
            let max_align = 1 << (item.offset | u64::from(align)).trailing_zeros();
            let ty = self.tree[item.value].ty.unqualified();
            let mut place = Place { max_align, bit_field: item.bit_field, ..Place::raw(whole.base, ty) };
            self.advance(&mut place, item.offset as i64);
            let value = self.value(item.value);
            self.write_plainly(&place, value);
        }
        whole
    }

    /// The value in a place.
    #[inline]
    pub(super) fn read(&mut self, place: &Place) -> Value {
        match self.scalar(place.ty) {
            Some(ty) if place.bit_field.is_none() && !place.ty.is_atomic() && ty != ir::Type::Void => {
                let value = self.b.load(self.access(place, ty), place.base, place.offset);
                // The ABIs leave the spare bits of a `_BitInt` in memory unspecified.
                if self.types.kind(place.ty) == Kind::BitInt { self.normalize(value, place.ty) } else { value }
            }
            _ => self.read_unusual(place),
        }
    }

    fn read_unusual(&mut self, place: &Place) -> Value {
        let kind = self.types.kind(place.ty);
        match place.bit_field {
            Some(field) => self.read_bit_field(place, field),
            None if kind == Kind::Void => self.no_value(),
            None if kind.is_array() || kind == Kind::Function => self.address(place),
            None if place.ty.is_atomic() => self.read_atomic(place),
            None if place.ty.is_volatile() => {
                let (copy, source) = (self.temporary(place.ty), self.address(place));
                self.copy(copy, source, place);
                copy
            }
            None => self.address(place),
        }
    }

    #[inline]
    pub(super) fn write(&mut self, place: &Place, value: Value) {
        if place.ty.is_atomic() { self.write_atomic(place, value) } else { self.write_plainly(place, value) }
    }

    /// Writes without regard to `_Atomic`, as an initialisation may.
    #[inline]
    pub(super) fn write_plainly(&mut self, place: &Place, value: Value) {
        match (place.bit_field, self.scalar(place.ty)) {
            (None, Some(ty)) => self.b.store(self.access(place, ty), place.base, place.offset, value),
            (None, None) => {
                let destination = self.address(place);
                self.copy(destination, value, place);
            }
            (Some(field), _) => self.write_bit_field(place, field, value),
        }
    }

    /// Copies an object like the one in `place`, which is one of the two ends.
    fn copy(&mut self, dst: Value, src: Value, place: &Place) {
        let bytes = self.types.size(place.ty);
        if bytes > 0 && dst != src {
            let size = self.b.constant(ir::Type::I64, bytes as i64);
            let (align_log2, volatile) = (self.align_of(place).trailing_zeros() as u8, place.ty.is_volatile());
            self.b.push(Inst::MemCopy { dst, src, size, align_log2, may_overlap: false, volatile }, ir::Type::Void);
        }
    }

    #[inline(always)]
    fn access(&self, place: &Place, ty: ir::Type) -> Access {
        let mut flags = AccessFlags::empty();
        flags.set(AccessFlags::VOLATILE, place.ty.is_volatile());
        let is_realigned = self.types.info(place.ty).has(TypeFlags::ALIGNED);
        let align = if is_realigned || ty == ir::Type::I128 { self.align_of(place) } else { place.max_align };
        flags.set(AccessFlags::UNALIGNED, align < ty.size());
        flags.set(AccessFlags::DECLARED, place.is_declared && align >= ty.size());
        let alias = if place.aliasing == Aliasing::Any { AliasClass::ANY } else { self.alias_class(place, ty) };
        Access { ty, flags, alias }
    }

    fn alias_class(&self, place: &Place, ty: ir::Type) -> AliasClass {
        let kind = match ty {
            _ if self.types.info(place.ty).has(TypeFlags::MAY_ALIAS) => return AliasClass::ANY,
            ir::Type::I8 | ir::Type::U8 if place.aliasing != Aliasing::ByType => AliasKind::Byte,
            ir::Type::I16 | ir::Type::U16 => AliasKind::Int16,
            ir::Type::I32 => AliasKind::Int32,
            ir::Type::I64 => AliasKind::Int64,
            ir::Type::I128 => AliasKind::Int128,
            ir::Type::Ptr => AliasKind::Pointer,
            ir::Type::F32 => AliasKind::Float,
            ir::Type::F64 => AliasKind::Double,
            ir::Type::F80 | ir::Type::F128 => AliasKind::LongDouble,
            _ => return AliasClass::ANY,
        };
        match place.aliasing {
            Aliasing::Member(offset) => AliasClass::member(kind, offset.into()),
            _ => AliasClass::scalar(kind),
        }
    }
}
