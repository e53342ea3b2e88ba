//! The writing side of the type table, which the parser owns. Pointer and array types are made once each.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::shared_vec::SharedVec;
use super::{Enum, Field, Kind, Record, RecordBody, Type, TypeFlags, TypeInfo, Typedef, Types};
use crate::name::Name;
use crate::source::Loc;
use crate::target::{FloatFormat, TargetInfo};
use crate::tree::LocalId;

pub(crate) struct TypeTable {
    shared: Arc<Types>,
    /// The kind of each entry again: the question that the parser asks most, in a table that stays in the cache.
    kinds: Vec<Kind>,
    /// By type index, the pointers to it and to its `const` version; `Type::BOOL` until they are made.
    pointers: Vec<[Type; 2]>,
    derived: HashMap<(Kind, Type, u64), Type>,
}

impl Deref for TypeTable {
    type Target = Types;

    #[inline(always)]
    fn deref(&self) -> &Types {
        &self.shared
    }
}

impl TypeInfo {
    fn new(kind: Kind, size: u64, align: u64) -> TypeInfo {
        TypeInfo {
            kind,
            bits: 0,
            format: FloatFormat::Double,
            align_log2: align.ilog2() as u8,
            flags: TypeFlags::empty(),
            derivations: 0,
            base: Type::VOID,
            detail: 0,
            typedef: 0,
            count: 0,
            size,
        }
    }

    fn integer(kind: Kind, size: u64, bits: u64, signed: bool) -> TypeInfo {
        let flags = if signed { TypeFlags::SIGNED } else { TypeFlags::empty() };
        TypeInfo { bits: bits as u8, flags, ..TypeInfo::new(kind, size, size) }
    }
}

/// The entries that every table starts with, one per kind.
fn basic_types(target: &TargetInfo) -> [TypeInfo; Kind::Error as usize + 1] {
    use Kind::*;
    let integer = |kind, size, signed| TypeInfo::integer(kind, size, size * 8, signed);
    let float = |kind, format: FloatFormat| TypeInfo { format, ..TypeInfo::new(kind, format.size(), format.size()) };
    let unused = TypeInfo::new(Error, 1, 1);
    [
        TypeInfo::integer(Bool, 1, 1, false),
        integer(Char, 1, target.char_is_signed),
        integer(SChar, 1, true),
        integer(UChar, 1, false),
        integer(Short, 2, true),
        integer(UShort, 2, false),
        integer(Int, 4, true),
        integer(UInt, 4, false),
        integer(Long, 8, true),
        integer(ULong, 8, false),
        integer(LongLong, 8, true),
        integer(ULongLong, 8, false),
        integer(Int128, 16, true),
        integer(UInt128, 16, false),
        unused,
        float(Float, FloatFormat::Single),
        float(Float32, FloatFormat::Single),
        float(Float32x, FloatFormat::Double),
        float(Double, FloatFormat::Double),
        float(Float64, FloatFormat::Double),
        float(Float64x, target.long_double),
        float(LongDouble, target.long_double),
        float(Float128, FloatFormat::Quad),
        unused,
        integer(Pointer, 8, false),
        integer(NullPtr, 8, false),
        unused,
        unused,
        unused,
        unused,
        unused,
        unused,
        TypeInfo::new(Void, 1, 1),
        TypeInfo { base: Type::ERROR, ..unused },
    ]
}

impl TypeTable {
    pub fn new(target: TargetInfo) -> TypeTable {
        let shared = Arc::new(Types {
            target,
            infos: SharedVec::with_capacity(1024),
            params: SharedVec::with_capacity(1024),
            fields: SharedVec::with_capacity(256),
            records: SharedVec::with_capacity(64),
            enums: SharedVec::with_capacity(16),
            typedefs: SharedVec::with_capacity(256),
        });
        let basic = basic_types(&target);
        shared.infos.extend(&basic);
        let mut pointers = vec![[Type::BOOL; 2]; basic.len()];
        pointers[Type::VOID.index()][0] = Type::VOID_POINTER;
        TypeTable { shared, kinds: basic.map(|info| info.kind).into(), pointers, derived: HashMap::new() }
    }

    pub fn shared(&self) -> &Arc<Types> {
        &self.shared
    }

    #[inline(always)]
    pub fn kind(&self, ty: Type) -> Kind {
        self.kinds[ty.index()]
    }

    fn add(&mut self, info: TypeInfo) -> Type {
        self.kinds.push(info.kind);
        self.pointers.push([Type::BOOL; 2]);
        Type::from_index(self.shared.infos.push(info))
    }

    fn add_once(&mut self, info: TypeInfo) -> Type {
        let key = (info.kind, info.base, info.count);
        if let Some(&ty) = self.derived.get(&key) {
            return ty;
        }
        let ty = self.add(info);
        self.derived.insert(key, ty);
        ty
    }

    /// An entry made from `base`, which passes on being variably modified.
    fn derive(&self, kind: Kind, base: Type, size: u64, align: u64) -> TypeInfo {
        let (flags, derivations) =
            (self.info(base).flags & TypeFlags::VARIABLY_MODIFIED, self.info(base).derivations.saturating_add(1));
        TypeInfo { base, flags, derivations, ..TypeInfo::new(kind, size, align) }
    }

    #[inline]
    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        match self.pointers[pointee.index()].get(usize::from(pointee.qualifiers().bits())) {
            Some(&pointer) if pointer != Type::BOOL => pointer,
            _ => self.add_pointer(pointee),
        }
    }

    fn add_pointer(&mut self, pointee: Type) -> Type {
        let info = TypeInfo { bits: 64, ..self.derive(Kind::Pointer, pointee, 8, 8) };
        let slot = usize::from(pointee.qualifiers().bits());
        if slot >= 2 {
            return self.add_once(info);
        }
        let pointer = self.add(info);
        self.pointers[pointee.index()][slot] = pointer;
        pointer
    }

    /// The caller has checked that the size does not overflow.
    pub fn array_of(&mut self, element: Type, len: Option<u64>) -> Type {
        let size = self.size(element).saturating_mul(len.unwrap_or(0));
        let mut info = self.derive(Kind::Array, element.unqualified(), size, self.align(element));
        info.count = len.unwrap_or(u64::MAX);
        info.flags.set(TypeFlags::UNBOUNDED, len.is_none());
        self.add_once(info).with(element.qualifiers())
    }

    pub fn vla_of(&mut self, element: Type, size: Option<LocalId>) -> Type {
        let info = TypeInfo {
            flags: TypeFlags::VARIABLY_MODIFIED,
            detail: size.map_or(0, |local| local.0 + 1),
            ..self.derive(Kind::Vla, element.unqualified(), 0, self.align(element))
        };
        self.add(info).with(element.qualifiers())
    }

    pub fn function(&mut self, result: Type, params: &[Type], flags: TypeFlags) -> Type {
        let mut info = self.derive(Kind::Function, result, 1, 1);
        info.flags |= flags;
        info.count = params.len() as u64;
        info.derivations =
            params.iter().fold(info.derivations, |sum, &param| sum.saturating_add(self.info(param).derivations));
        info.detail = if params.is_empty() { 0 } else { self.shared.params.extend(params) };
        self.add(info)
    }

    pub fn complex_of(&mut self, part: Type) -> Type {
        let part = self.plain(part);
        self.add_once(self.derive(Kind::Complex, part, self.size(part) * 2, self.align(part)))
    }

    pub fn vector_of(&mut self, lane: Type, lanes: u64) -> Type {
        let lane = self.plain(lane);
        let size = self.size(lane) * lanes;
        self.add_once(TypeInfo {
            count: lanes,
            ..self.derive(Kind::Vector, lane, size, size.min(TargetInfo::BIGGEST_ALIGNMENT))
        })
    }

    pub fn bit_int(&mut self, bits: u32, signed: bool, flags: TypeFlags) -> Type {
        let size = u64::from(bits.div_ceil(8).next_power_of_two());
        let mut info = TypeInfo::integer(Kind::BitInt, size, bits.into(), signed);
        if size > 8 {
            info.align_log2 = self.target.wide_bit_int_align.ilog2() as u8;
        }
        info.flags |= flags;
        info.count = u64::from(info.flags.bits()) << 8 | u64::from(bits);
        self.add_once(info)
    }

    /// An arithmetic type without its typedef, enum and qualifiers.
    #[inline]
    pub fn plain(&self, ty: Type) -> Type {
        let kind = self.kind(ty);
        if kind.is_real() && kind != Kind::BitInt { Type::basic(kind) } else { ty.unqualified() }
    }

    pub fn declare_record(&mut self, kind: Kind, tag: Option<Name>, loc: Loc) -> Type {
        let detail = self.shared.records.push(Arc::new(Record { tag, loc, body: OnceLock::new() }));
        self.add(TypeInfo { detail, ..TypeInfo::new(kind, 0, 1) })
    }

    /// Gives a struct or union its members. A second definition, which has been diagnosed, changes nothing.
    pub fn complete_record(&mut self, record: Type, fields: &[Field], body: RecordBody) {
        let body =
            RecordBody { first_field: self.shared.fields.extend(fields), field_count: fields.len() as u32, ..body };
        self.record(record).body.get_or_init(|| body);
    }

    pub fn declare_enum(&mut self, tag: Option<Name>, loc: Loc, fixed: Option<Type>) -> Type {
        let decl = Enum { tag, loc, enumerators: OnceLock::new(), is_fixed: fixed.is_some() };
        let detail = self.shared.enums.push(Arc::new(decl));
        self.add_enum(detail, fixed.unwrap_or(Type::UINT))
    }

    fn add_enum(&mut self, detail: u32, underlying: Type) -> Type {
        let info = *self.info(self.plain(underlying));
        self.add(TypeInfo { detail, flags: info.flags | TypeFlags::ENUM, ..info })
    }

    /// Completes an enum and returns its final type. If it `was_used` while incomplete, as GNU C allows, the
    /// entries made from it since then are corrected.
    pub fn complete_enum(&mut self, ty: Type, underlying: Type, enumerators: &[(Name, i128)], was_used: bool) -> Type {
        let detail = self.info(ty).detail;
        self.shared.enums.as_slice()[detail as usize].enumerators.get_or_init(|| enumerators.into());
        if self.kind(ty) == self.kind(underlying) {
            return ty;
        }
        let complete = self.add_enum(detail, underlying);
        if was_used {
            let right = *self.info(complete);
            let is_stale = |info: &TypeInfo| info.has(TypeFlags::ENUM) && info.detail == detail;
            self.shared
                .infos
                .rewrite(|info| if is_stale(info) { TypeInfo { typedef: info.typedef, ..right } } else { *info });
            self.kinds = self.shared.infos.as_slice().iter().map(|info| info.kind).collect();
        }
        complete
    }

    pub fn typedef(&mut self, name: Name, ty: Type, loc: Loc) -> Type {
        let typedef = self.shared.typedefs.push(Typedef { name, ty, loc }) + 1;
        self.add(TypeInfo { typedef, ..*self.info(ty) }).with(ty.qualifiers())
    }

    /// A version of `ty` with more flags.
    pub fn with_flags(&mut self, ty: Type, flags: TypeFlags) -> Type {
        let info = *self.info(ty);
        self.add(TypeInfo { flags: info.flags | flags, ..info }).with(ty.qualifiers())
    }

    /// A version of `ty` with another alignment.
    pub fn with_align(&mut self, ty: Type, align: u64) -> Type {
        let info = *self.info(ty);
        self.add(TypeInfo { align_log2: align.ilog2() as u8, flags: info.flags | TypeFlags::ALIGNED, ..info })
            .with(ty.qualifiers())
    }
}
