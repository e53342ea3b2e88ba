//! The attributes that change a type: `mode`, `vector_size`, and those that make a variant of it.

use super::attributes::{Attr, Attrs};
use crate::messages;
use crate::sema::Parser;
use crate::source::Loc;
use crate::target::{Arch, FloatFormat};
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error BAD_MODE = "the mode '{}' is unknown, or does not suit {}";
    Error BAD_VECTOR = "a vector of {} bytes cannot be made of {}: it needs 2^N integer or floating lanes, in at most 64 KiB";
}

/// Operations on a large vector are unrolled, lane by lane.
const MAX_VECTOR_SIZE: u64 = 1 << 16;

impl Parser<'_> {
    /// Applies, and removes, the attributes that make a different type: `mode` and `vector_size`.
    #[inline]
    pub(super) fn apply_type_attributes(&mut self, ty: Type, attrs: &mut Attrs, loc: Loc) -> Type {
        let changes = attrs.has(Attr::MODE | Attr::VECTOR_SIZE) && self.types.kind(ty) != Kind::Error;
        if changes { self.changed_type(ty, attrs, loc) } else { ty }
    }

    #[cold]
    fn changed_type(&mut self, mut ty: Type, attrs: &mut Attrs, loc: Loc) -> Type {
        if let Some(mode) = self.attr_values.text(*attrs, Attr::MODE).map(str::to_owned) {
            match self.type_in_mode(ty, &mode) {
                Some(changed) => ty = changed.with(ty.qualifiers()),
                None => _ = self.report(&BAD_MODE, loc).arg(mode).arg(self.show(ty)),
            }
        }
        if let Some(size) = self.attr_values.get(*attrs, Attr::VECTOR_SIZE) {
            ty = self.vectorize(ty, size, loc);
        }
        attrs.remove(Attr::MODE | Attr::VECTOR_SIZE);
        ty
    }

    fn type_in_mode(&mut self, ty: Type, mode: &str) -> Option<Type> {
        let (kind, target) = (self.types.kind(ty), self.types.target);
        if let Some(rest) = mode.strip_prefix('V') {
            let (lanes, lane_mode) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            let lanes = lanes
                .parse::<u8>()
                .ok()
                .filter(|lanes| lanes.is_power_of_two() && kind.is_real() && !lane_mode.starts_with('V'))?;
            let lane = self.type_in_mode(ty, lane_mode)?;
            return Some(self.types.vector_of(lane, lanes.into()));
        }
        let size = match mode {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" | "unwind_word" | "libgcc_cmp_return" | "libgcc_shift_count" => 8,
            "TI" => 16,
            _ => {
                let real = match mode.strip_suffix(if kind == Kind::Complex { 'C' } else { 'F' })? {
                    "S" => Type::FLOAT,
                    "D" => Type::DOUBLE,
                    "X" if target.arch == Arch::X86_64 => Type::LONG_DOUBLE,
                    "T" if target.long_double == FloatFormat::Quad => Type::LONG_DOUBLE,
                    "T" if target.has_float128 => Type::FLOAT128,
                    _ => return None,
                };
                return if kind == Kind::Complex {
                    Some(self.types.complex_of(real))
                } else {
                    kind.is_float().then_some(real)
                };
            }
        };
        if kind == Kind::Pointer {
            return (size == 8).then_some(ty);
        }
        kind.is_integer().then(|| self.integer_of_size(size, self.types.is_signed(ty)))
    }

    /// `vector_size` applies to the innermost type of a pointer, array or function.
    fn vectorize(&mut self, ty: Type, size: u64, loc: Loc) -> Type {
        let info = *self.types.info(ty);
        let lane_size = self.types.size(ty);
        let result = match info.kind {
            Kind::Pointer | Kind::Array | Kind::Function => {
                let base = self.vectorize(info.base, size, loc);
                match info.kind {
                    Kind::Pointer => self.types.pointer_to(base),
                    Kind::Array => {
                        self.types.array_of(base, Some(info.count).filter(|_| !info.has(TypeFlags::UNBOUNDED)))
                    }
                    _ => {
                        let params = self.types.params(ty).to_vec();
                        self.types.function(base, &params, info.flags)
                    }
                }
            }
            kind if kind.is_real()
                && !matches!(kind, Kind::Bool | Kind::BitInt)
                && (lane_size..=MAX_VECTOR_SIZE).contains(&size)
                && size.is_power_of_two() =>
            {
                self.types.vector_of(ty, size / lane_size)
            }
            _ => {
                self.report(&BAD_VECTOR, loc).arg(size).arg(self.show(ty));
                Type::ERROR
            }
        };
        result.with(ty.qualifiers())
    }

    /// Applies the attributes that make a variant of a type, as a typedef or a type name can.
    pub(super) fn apply_variant_attributes(&mut self, mut ty: Type, attrs: Attrs) -> Type {
        if !attrs.has(Attr::ALIGNED | Attr::MAY_ALIAS | Attr::TRANSPARENT_UNION) {
            return ty;
        }
        if let align @ 1.. = self.attr_values.alignment(attrs) {
            ty = self.types.with_align(ty, align.into());
        }
        let mut flags = TypeFlags::empty();
        flags.set(TypeFlags::MAY_ALIAS, attrs.has(Attr::MAY_ALIAS));
        flags.set(TypeFlags::TRANSPARENT_UNION, attrs.has(Attr::TRANSPARENT_UNION));
        if flags.is_empty() { ty } else { self.types.with_flags(ty, flags) }
    }
}
