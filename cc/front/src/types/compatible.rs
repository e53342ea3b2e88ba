//! Compatible and composite types (C17 6.2.7).

use smallvec::SmallVec;

use super::{Kind, Type, TypeFlags, TypeTable, Types};

impl Types {
    #[inline]
    pub fn compatible(&self, a: Type, b: Type) -> bool {
        a == b || a.qualifiers() == b.qualifiers() && self.compatible_entries(a, b)
    }

    #[inline]
    pub fn compatible_unqualified(&self, a: Type, b: Type) -> bool {
        a.index() == b.index() || self.compatible_entries(a, b)
    }

    fn compatible_entries(&self, a: Type, b: Type) -> bool {
        let (x, y) = (self.info(a), self.info(b));
        if x.kind != y.kind {
            return x.kind == Kind::Error
                || y.kind == Kind::Error
                || x.kind.is_array() && y.kind.is_array() && self.compatible(x.base, y.base);
        }
        match x.kind {
            Kind::Struct | Kind::Union => x.detail == y.detail,
            Kind::Pointer | Kind::Complex | Kind::Vla => self.compatible(x.base, y.base),
            Kind::Array | Kind::Vector => {
                (x.count == y.count || (x.flags | y.flags).contains(TypeFlags::UNBOUNDED))
                    && self.compatible(x.base, y.base)
            }
            Kind::Function => self.compatible_unqualified(x.base, y.base) && self.compatible_params(a, b),
            Kind::BitInt => x.count == y.count,
            _ => !(x.flags & y.flags).contains(TypeFlags::ENUM) || x.detail == y.detail,
        }
    }

    fn compatible_params(&self, a: Type, b: Type) -> bool {
        let (x, y) = (self.info(a), self.info(b));
        if x.has(TypeFlags::VARIADIC) != y.has(TypeFlags::VARIADIC) {
            return false;
        }
        let (xs, ys) = (self.params(a), self.params(b));
        if (x.flags | y.flags).contains(TypeFlags::OLD_STYLE) {
            return xs.iter().chain(ys).all(|&param| self.kind(param) >= Kind::Int && self.kind(param) != Kind::Float);
        }
        let passes_as = |union: Type, other: Type| {
            self.is_transparent_union(union)
                && self.fields(union).iter().any(|field| self.compatible_unqualified(field.ty, other))
        };
        xs.len() == ys.len()
            && xs.iter().zip(ys).all(|(&p, &q)| self.compatible(p, q) || passes_as(p, q) || passes_as(q, p))
    }

    /// The pointer or integer that a parameter of this type travels as, if it is a transparent union of such.
    #[inline]
    pub fn passed_member(&self, ty: Type) -> Option<Type> {
        let first = self.is_transparent_union(ty).then(|| self.fields(ty)[0].ty.unqualified())?;
        let is_word = self.kind(first).is_integer() || self.kind(first) == Kind::Pointer;
        (is_word && self.size(first) == self.size(ty)).then_some(first)
    }

    /// Whether a parameter of this type takes, and is passed as, any of its members.
    pub fn is_transparent_union(&self, ty: Type) -> bool {
        let info = self.info(ty);
        info.kind == Kind::Union
            && self.body(ty).is_some_and(|body| {
                body.field_count > 0 && (body.is_transparent || info.has(TypeFlags::TRANSPARENT_UNION))
            })
    }
}

impl TypeTable {
    /// The type that holds all that is known from two compatible types. It is `a` itself where `b` adds nothing.
    pub fn composite(&mut self, a: Type, b: Type) -> Type {
        let (x, y) = (*self.info(a), *self.info(b));
        if a.index() == b.index()
            || y.kind == Kind::Error
            || !(x.kind.is_array() || matches!(x.kind, Kind::Pointer | Kind::Function))
        {
            return a;
        }
        let base = self.composite(x.base, y.base);
        let merged = match x.kind {
            Kind::Pointer if base != x.base => self.pointer_to(base),
            Kind::Array | Kind::Vla => {
                let len = [x, y]
                    .iter()
                    .find(|info| info.kind == Kind::Array && !info.has(TypeFlags::UNBOUNDED))
                    .map(|info| info.count);
                match len {
                    None if x.kind == Kind::Vla => a,
                    None if y.kind == Kind::Vla => b,
                    _ if base == x.base && x.kind == Kind::Array && len.is_none_or(|len| len == x.count) => a,
                    _ if self.kind(base) == Kind::Vla => a,
                    _ => self.array_of(base, len),
                }
            }
            Kind::Function => {
                let (prototype, other) = if x.has(TypeFlags::OLD_STYLE) { (b, a) } else { (a, b) };
                let mut params: SmallVec<[Type; 8]> = self.params(prototype).into();
                for (index, param) in params.iter_mut().enumerate().take(self.params(other).len()) {
                    *param = self.composite(*param, self.params(other)[index]);
                }
                if base == self.base(prototype) && params[..] == *self.params(prototype) {
                    prototype
                } else {
                    self.function(base, &params, self.info(prototype).flags)
                }
            }
            _ => a,
        };
        merged.unqualified().with(a.qualifiers())
    }
}
