//! Conversions (C17 6.3) and casts.

use crate::diag::Warning;
use crate::messages;
use crate::sema::Parser;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::tree::{CompareOp, Conversion, ExprKind};
use crate::types::{BitField, Kind, Qualifiers, Type, TypeFlags};

messages! {
    Error INCOMPLETE_VALUE = "use of a value of the incomplete type {}";
    Error VOID_VALUE = "a void expression has no value to use";
    Error NOT_SCALAR = "a condition must have a scalar type, not {}";
    Error BAD_CAST = "cannot cast {} to {}";
    Warning(PointerToIntCast) POINTER_TO_INT = "cast from {} to {}, an integer of a different size";
    Warning(IntToPointerCast) INT_TO_POINTER = "cast to {} from {}, an integer of a different size";
    Warning(CastQual) CAST_QUAL = "cast from {} to {} discards a qualifier";
}

impl Parser<'_> {
    /// An operand as a value: arrays and functions become pointers, and qualifiers go (C17 6.3.2.1).
    #[inline(always)]
    pub(in crate::sema) fn value(&mut self, e: Operand) -> Operand {
        if self.kind(e) >= Kind::Struct || e.has(Operand::CONSTEXPR) || self.in_static_initializer {
            return self.unusual_value(e);
        }
        let mut value = e.without(Operand::LVALUE);
        value.ty = e.ty.unqualified();
        value
    }

    fn unusual_value(&mut self, e: Operand) -> Operand {
        match self.kind(e) {
            Kind::Array | Kind::Vla => {
                let element = self.types.element(e.ty);
                let pointer = self.types.pointer_to(element);
                return self.address(e, pointer, self.expr(e).loc);
            }
            Kind::Function => {
                let pointer = self.types.pointer_to(e.ty.unqualified());
                return self.address(e, pointer, self.expr(e).loc);
            }
            Kind::Struct | Kind::Union if !self.types.is_complete(e.ty) => {
                self.report(&INCOMPLETE_VALUE, self.span(e)).arg(self.show(e.ty));
                return self.invalid(self.expr(e).loc);
            }
            Kind::Struct | Kind::Union if self.types.has_variable_size(e.ty) => {
                self.unsupported(self.span(e), "using a struct or union of variable size as a value is");
                return self.invalid(self.expr(e).loc);
            }
            kind if kind.is_scalar()
                && e.has(Operand::LVALUE)
                && let Some(constant) = self.read_constant(e) =>
            {
                return constant;
            }
            _ => {}
        }
        let mut value = e.without(Operand::LVALUE | Operand::CONSTEXPR);
        value.ty = e.ty.unqualified();
        value
    }

    pub(in crate::sema) fn bit_field_of(&self, e: Operand) -> Option<BitField> {
        let mut id = Some(e.id()).filter(|_| e.has(Operand::BIT_FIELD))?;
        loop {
            match self.f[id].kind {
                ExprKind::Member(_, field) | ExprKind::Arrow(_, field) => return self.types.field(field).bit_field,
                ExprKind::Assign { place: inner, .. }
                | ExprKind::Modify { place: inner, .. }
                | ExprKind::Comma(_, inner) => id = inner,
                _ => return None,
            }
        }
    }

    /// The type of a value after the integer promotions (C17 6.3.1.1).
    #[inline]
    pub(in crate::sema) fn promoted_type(&mut self, e: Operand) -> Type {
        let kind = self.kind(e);
        if kind < Kind::Int {
            Type::INT
        } else if e.has(Operand::BIT_FIELD) {
            self.promoted_bit_field(e)
        } else {
            self.types.plain(e.ty)
        }
    }

    fn promoted_bit_field(&mut self, e: Operand) -> Type {
        let info = *self.types.info(e.ty);
        match self.bit_field_of(e).filter(|_| info.kind != Kind::BitInt).map(|field| field.width) {
            Some(..32) => Type::INT,
            Some(32) => {
                if info.is_signed() {
                    Type::INT
                } else {
                    Type::UINT
                }
            }
            Some(width) if width < info.bits && width != 64 => {
                self.types.bit_int(width.into(), info.is_signed(), TypeFlags::BIT_FIELD)
            }
            _ => self.types.plain(e.ty),
        }
    }

    #[inline]
    pub(in crate::sema) fn promote(&mut self, value: Operand) -> Operand {
        let ty = self.promoted_type(value);
        self.convert(value, ty)
    }

    /// The default argument promotions (C17 6.5.2.2p6).
    pub(in crate::sema) fn promote_argument(&mut self, value: Operand) -> Operand {
        match self.kind(value) {
            Kind::Float => self.convert(value, Type::DOUBLE),
            Kind::Void => self.void_value(value),
            kind if kind < Kind::Int || self.bit_field_of(value).is_some_and(|field| field.width <= 32) => {
                self.promote(value)
            }
            Kind::BitInt if self.types.info(value.ty).has(TypeFlags::BIT_FIELD) => {
                let ty = self.integer_of_size(self.types.size(value.ty), self.types.is_signed(value.ty));
                self.convert(value, ty)
            }
            _ => value,
        }
    }

    #[cold]
    pub(in crate::sema) fn void_value(&mut self, e: Operand) -> Operand {
        self.report(&VOID_VALUE, self.span(e));
        self.invalid(self.expr(e).loc)
    }

    pub(in crate::sema) fn integer_of_size(&self, size: u64, is_signed: bool) -> Type {
        let pair = match size {
            1 => [Type::UCHAR, Type::SCHAR],
            2 => [Type::USHORT, Type::SHORT],
            4 => [Type::UINT, Type::INT],
            8 => [Type::ULONG, Type::LONG],
            _ => [Type::UINT128, Type::INT128],
        };
        pair[usize::from(is_signed)]
    }

    /// The type that the usual arithmetic conversions give two arithmetic values (C17 6.3.1.8).
    #[inline]
    pub(in crate::sema) fn common_type(&mut self, left: Operand, right: Operand) -> Type {
        let (a, b) = (self.promoted_type(left), self.promoted_type(right));
        if a == b { a } else { self.common_of_promoted(a, b) }
    }

    fn common_of_promoted(&mut self, a: Type, b: Type) -> Type {
        let (x, y) = (self.types.info(a), self.types.info(b));
        if x.kind == Kind::Complex || y.kind == Kind::Complex {
            let [a, b] = [(a, x), (b, y)].map(|(ty, info)| if info.kind == Kind::Complex { info.base } else { ty });
            let part = self.common_of_promoted(a, b);
            return self.types.complex_of(part);
        }
        if x.kind.is_float() || y.kind.is_float() {
            // Of two types with one format, an interchange type wins, and an extended type loses (C23 H.4.3).
            let rank = |kind| match kind {
                Kind::Float32x | Kind::Float64x => 0,
                Kind::Float | Kind::Double => 1,
                Kind::LongDouble => 2,
                _ => 3,
            };
            let [x, y] = [x, y].map(|info| info.kind.is_float().then(|| (info.format, rank(info.kind))));
            return if x >= y { a } else { b };
        }
        let rank = |kind: Kind, bits: u8| (bits, if kind == Kind::BitInt { 0 } else { kind as u8 / 2 });
        let (high, info, other) = if rank(x.kind, x.bits) >= rank(y.kind, y.bits) { (a, x, y) } else { (b, y, x) };
        if info.bits > other.bits || !info.is_signed() || other.is_signed() {
            return high;
        }
        match info.kind {
            Kind::Int => Type::UINT,
            Kind::Long => Type::ULONG,
            Kind::LongLong => Type::ULONG_LONG,
            Kind::Int128 => Type::UINT128,
            _ => {
                if high == a {
                    b
                } else {
                    a
                }
            }
        }
    }

    /// Converts a value to a type that it is known to be convertible to.
    #[inline(always)]
    pub(in crate::sema) fn convert(&mut self, value: Operand, to: Type) -> Operand {
        if value.ty == to { value.retyped(to) } else { self.convert_other(value, to.unqualified()) }
    }

    fn convert_other(&mut self, e: Operand, to: Type) -> Operand {
        let kind = self.kind(e);
        if kind == self.types.kind(to) && (kind < Kind::BitInt || kind == Kind::Pointer) {
            return e.retyped(to);
        }
        let (from, target) = (self.types.info(e.ty), self.types.info(to));
        let is_pointer = |kind| matches!(kind, Kind::Pointer | Kind::NullPtr);
        let conversion = match (from.kind, target.kind) {
            (a, b) if a.is_integer() && b.is_integer() => {
                if from.bits == target.bits && from.is_signed() == target.is_signed() {
                    return e.retyped(to);
                }
                if b == Kind::Bool { Conversion::ToBool } else { Conversion::Integer }
            }
            (a, b) if is_pointer(a) && is_pointer(b) => return e.retyped(to),
            (Kind::Error, _) => return e,
            (_, Kind::Error) => return self.invalid(self.expr(e).loc),
            (_, Kind::Void) => Conversion::ToVoid,
            (Kind::Complex, _) | (_, Kind::Complex) => return self.convert_complex(e, to),
            (_, Kind::Bool) => Conversion::ToBool,
            (a, b) if a.is_float() && b.is_float() && from.format != target.format => Conversion::Float,
            (a, b) if a.is_float() && b.is_integer() => Conversion::FloatToInteger,
            (a, b) if a.is_integer() && b.is_float() => Conversion::IntegerToFloat,
            (a, b) if a.is_integer() && is_pointer(b) => {
                let wide = if from.bits == 64 { e } else { self.convert(e, Type::LONG) };
                return self.conversion(Conversion::IntegerToPointer, wide, to);
            }
            (a, b) if is_pointer(a) && b.is_integer() && target.bits != 64 => {
                let wide = self.conversion(Conversion::PointerToInteger, e, Type::LONG);
                return self.convert(wide, to);
            }
            (a, b) if is_pointer(a) && b.is_integer() => Conversion::PointerToInteger,
            (Kind::Vector, _) | (_, Kind::Vector) if !self.types.compatible(e.ty, to) => Conversion::Bits,
            _ => return e.retyped(to),
        };
        self.conversion(conversion, e, to)
    }

    fn convert_complex(&mut self, e: Operand, to: Type) -> Operand {
        if self.types.compatible(e.ty, to) {
            return e.retyped(to);
        }
        let (loc, part, mark) = (self.expr(e).loc, self.types.base(to), self.pending.len());
        if self.kind(e) != Kind::Complex {
            let (real, zero) = (self.convert(e, part), self.constant(0, part, loc));
            return self.node(ExprKind::MakeComplex(real.id(), zero.id()), to, loc);
        }
        if self.types.kind(to) == Kind::Bool {
            let truth = self.complex_truth(e);
            return self.convert(truth, to);
        }
        let parts = self.save_parts(e);
        let real = self.load(parts[0]);
        let result = if self.types.kind(to) == Kind::Complex {
            let real = self.convert(real, part);
            let imaginary = self.load(parts[1]);
            let imaginary = self.convert(imaginary, part);
            self.node(ExprKind::MakeComplex(real.id(), imaginary.id()), to, loc)
        } else {
            self.convert(real, to)
        };
        self.after_pending(mark, result)
    }

    /// Makes the real and imaginary parts of a complex value reusable.
    pub(in crate::sema) fn save_parts(&mut self, e: Operand) -> [Saved; 2] {
        if let ExprKind::MakeComplex(real, imaginary) = self.expr(e).kind {
            return [real, imaginary].map(|part| self.save(self.operand(part)));
        }
        let (whole, part, loc) = (self.save(e), self.types.base(e.ty), self.expr(e).loc);
        [ExprKind::Real, ExprKind::Imag].map(|select| {
            let whole = self.load(whole);
            let part = self.node(select(whole.id()), part, loc);
            self.save(part)
        })
    }

    fn complex_truth(&mut self, e: Operand) -> Operand {
        let loc = self.expr(e).loc;
        let zero = self.int(0, loc);
        let zero = self.convert(zero, e.ty);
        self.complex_comparison(CompareOp::Ne, e, zero, loc)
    }

    /// An operand that is tested against zero.
    #[inline]
    pub(in crate::sema) fn condition(&mut self, e: Operand) -> Operand {
        let kind = self.kind(e);
        if kind.is_real() || kind == Kind::Pointer { self.value(e) } else { self.unusual_condition(e) }
    }

    fn unusual_condition(&mut self, e: Operand) -> Operand {
        self.warn_address_as_truth(e);
        let e = self.value(e);
        match self.kind(e) {
            Kind::Pointer | Kind::NullPtr | Kind::Error => e,
            Kind::Complex => self.complex_truth(e),
            Kind::Void => self.void_value(e),
            _ => {
                self.report(&NOT_SCALAR, self.span(e)).arg(self.show(e.ty));
                self.invalid(self.expr(e).loc)
            }
        }
    }

    /// C17 6.3.2.3p3. The operand is a value.
    #[inline]
    pub(in crate::sema) fn is_null_constant(&self, e: Operand) -> bool {
        let info = self.types.info(e.ty);
        let is_void_pointer = || {
            info.kind == Kind::Pointer && info.base.qualifiers().is_empty() && self.types.kind(info.base) == Kind::Void
        };
        info.kind == Kind::NullPtr
            || e.is_constant() && (info.kind.is_integer() || is_void_pointer()) && self.constant_value(e) == 0
    }

    /// `(to) e` (C17 6.5.4).
    pub(in crate::sema) fn cast(&mut self, e: Operand, to: Type, loc: Loc) -> Operand {
        let (e, to) = (self.value(e), to.unqualified());
        let (from, target) = (self.kind(e), self.types.kind(to));
        let is_allowed = match (from, target) {
            (Kind::Pointer, Kind::Pointer) => {
                if self.warns(Warning::CastQual) {
                    let lost =
                        self.types.base(e.ty).qualifiers() - self.types.base(to).qualifiers() - Qualifiers::ATOMIC;
                    self.report(&CAST_QUAL, loc).arg(self.show(e.ty)).arg(self.show(to)).unless(lost.is_empty());
                }
                true
            }
            (a, b) if a.is_arithmetic() && b.is_arithmetic() => self.types.is_complete(to),
            (_, Kind::Void | Kind::Error)
            | (Kind::Error, _)
            | (Kind::Pointer | Kind::NullPtr, Kind::Bool)
            | (Kind::NullPtr, Kind::Pointer) => true,
            (Kind::Void, _) => return self.void_value(e),
            (Kind::Pointer, b) if b.is_integer() => {
                if self.types.size(to) < 8 && !e.is_constant() {
                    self.report(&POINTER_TO_INT, loc).arg(self.show(e.ty)).arg(self.show(to));
                }
                true
            }
            (a, Kind::Pointer) if a.is_integer() => {
                let is_plain = a != Kind::Bool && self.types.as_enum(e.ty).is_none();
                if self.types.size(e.ty) != 8 && !e.is_constant() && is_plain && !self.reject_implicit_result(e) {
                    self.report(&INT_TO_POINTER, loc).arg(self.show(to)).arg(self.show(e.ty));
                }
                true
            }
            (_, Kind::NullPtr) => self.is_null_constant(e),
            (Kind::Vector, other) | (other, Kind::Vector) => {
                (other == Kind::Vector || other.is_integer()) && self.types.size(e.ty) == self.types.size(to)
            }
            (_, Kind::Struct | Kind::Union) if self.types.compatible(e.ty, to) => {
                self.extension(loc, "a cast of a struct or union to its own type");
                true
            }
            (_, Kind::Union)
                if let Some(index) = self
                    .types
                    .fields(to)
                    .iter()
                    .position(|field| self.types.compatible_unqualified(field.ty, e.ty)) =>
            {
                self.extension(loc, "casts to a union type");
                return self.union_holding(to, index, e, loc);
            }
            _ => false,
        };
        if !is_allowed {
            self.report(&BAD_CAST, loc).arg(self.show(e.ty)).arg(self.show(to)).label(self.span(e), "");
            return self.invalid(loc);
        }
        // Warnings take a cast, like parentheses, as a sign that the programmer means it.
        self.convert(e, to).with(Operand::PARENTHESIZED)
    }
}
