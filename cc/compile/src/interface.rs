//! Describes C types for the linker to turn into .NET's.
//!
//! What .NET has no type for, such as `long double`, a complex number or a vector, is a struct with the same bytes.

use hashbrown::HashMap;
use rcc_clr::interface::{CType, Interface, Member, Prototype, Record};
use rcc_front::name::{Name, Names};
use rcc_front::types::{Kind, Type, TypeFlags, Types};

pub struct Describer<'a> {
    types: &'a Types,
    names: &'a Names,
    interface: Interface,
    described: HashMap<Type, u32>,
    /// By the front end's number for the struct or union.
    records: HashMap<usize, u32>,
    /// The records whose members are still to come. Leaving them for later keeps a long chain of structs off the stack.
    pending: Vec<(u32, Type)>,
}

impl<'a> Describer<'a> {
    pub fn new(types: &'a Types, names: &'a Names) -> Describer<'a> {
        Describer {
            types,
            names,
            interface: Interface::default(),
            described: HashMap::new(),
            records: HashMap::new(),
            pending: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Interface {
        while let Some((record, ty)) = self.pending.pop() {
            self.interface.records[record as usize].members = self.members(ty);
        }
        self.interface
    }

    pub fn function(&mut self, ty: Type, params: &[(Option<Name>, Type)]) -> u32 {
        let params = params
            .iter()
            .map(|&(name, ty)| (self.text(name), self.describe(self.types.passed_member(ty).unwrap_or(ty))))
            .collect();
        let (result, is_variadic) = (self.describe(self.types.base(ty)), self.types.info(ty).has(TypeFlags::VARIADIC));
        self.add(CType::Function(Prototype { result, params, is_variadic }))
    }

    pub fn describe(&mut self, ty: Type) -> u32 {
        let ty = ty.unqualified();
        if let Some(&known) = self.described.get(&ty) {
            return known;
        }
        let (types, kind) = (self.types, self.types.kind(ty));
        let described = match kind {
            Kind::Bool => CType::Bool,
            // C# has its UTF-8 text in unsigned bytes.
            _ if kind.is_integer() && (1..=8).contains(&types.size(ty)) => {
                CType::Integer { size: types.size(ty) as u8, is_signed: types.is_signed(ty) && kind != Kind::Char }
            }
            _ if kind.is_float() && types.size(ty) == 4 => CType::Float,
            _ if kind.is_float() && types.size(ty) == 8 => CType::Double,
            Kind::Pointer => CType::Pointer(self.describe(types.base(ty))),
            Kind::NullPtr => CType::Pointer(self.describe(Type::VOID)),
            Kind::Array | Kind::Vla => {
                let element =
                    std::iter::successors(Some(ty), |&ty| Some(types.base(ty))).find(|&ty| !types.kind(ty).is_array());
                self.array(element.unwrap_or(Type::VOID), self.size(ty))
            }
            Kind::Function => {
                let params: Vec<(Option<Name>, Type)> = types.params(ty).iter().map(|&param| (None, param)).collect();
                let described = self.function(ty, &params);
                return *self.described.entry(ty).or_insert(described);
            }
            Kind::Void | Kind::Error => CType::Void,
            _ => CType::Record(self.record(ty)),
        };
        let described = self.add(described);
        *self.described.entry(ty).or_insert(described)
    }

    /// Why P/Invoke cannot call a function of this type, if it cannot.
    pub fn native_obstacle(&self, function: Type) -> Option<&'static str> {
        let types = self.types;
        let callback = |ty: Type| {
            Some(ty)
                .filter(|&ty| types.kind(ty) == Kind::Pointer)
                .map(|ty| types.base(ty))
                .filter(|&ty| types.kind(ty) == Kind::Function)
        };
        let obstacle = |function: Type| {
            let mut values = types.params(function).iter().copied().chain([types.base(function)]);
            match types.info(function) {
                info if info.has(TypeFlags::VARIADIC) => Some("is variadic, or takes a pointer to one that is"),
                info if info.has(TypeFlags::OLD_STYLE) => {
                    Some("has no prototype, or takes a pointer to one that has none")
                }
                _ if callback(types.base(function)).is_some() => Some("returns a pointer to a function"),
                _ if values.any(|ty| !self.is_native(ty)) => {
                    Some("passes a long double, an __int128, a vector or an empty or over-aligned struct")
                }
                _ => None,
            }
        };
        let mut callbacks = types.params(function).iter().filter_map(|&param| callback(param));
        let passes_callback = |function: Type| types.params(function).iter().any(|&param| callback(param).is_some());
        obstacle(function).or_else(|| {
            callbacks.find_map(|it| {
                obstacle(it).or(passes_callback(it).then_some("passes a pointer to a function back to C"))
            })
        })
    }

    /// Whether the runtime passes such a value as C compilers do.
    fn is_native(&self, ty: Type) -> bool {
        let kind = self.types.kind(ty);
        kind == Kind::Void || kind != Kind::Vector && self.size(ty) > 0 && self.types.align(ty) <= 8
    }

    fn add(&mut self, ty: CType) -> u32 {
        self.interface.types.push(ty);
        self.interface.types.len() as u32 - 1
    }

    fn text(&self, name: Option<Name>) -> String {
        name.map(|name| self.names.text(name).into_owned()).unwrap_or_default()
    }

    /// 0 for a type whose size is unknown, or more than a struct of .NET's can have.
    fn size(&self, ty: Type) -> u32 {
        let is_fixed = self.types.is_complete(ty) && !self.types.has_variable_size(ty);
        is_fixed.then(|| self.types.size(ty)).filter(|&size| size < 1 << 27).unwrap_or(0) as u32
    }

    fn array(&mut self, element: Type, size: u32) -> CType {
        CType::Array { element: self.describe(element), length: size.checked_div(self.size(element)).unwrap_or(0) }
    }

    fn record(&mut self, ty: Type) -> u32 {
        let (types, next) = (self.types, self.interface.records.len() as u32);
        let is_record = types.kind(ty).is_record();
        let index = if is_record { *self.records.entry(types.record_index(ty)).or_insert(next) } else { next };
        if index == next {
            let size = self.size(ty);
            let name = if is_record { self.text(types.record(ty).tag) } else { types.spell(ty, self.names, false) };
            self.interface.records.push(Record {
                name,
                size,
                align: if size == 0 { 0 } else { types.align(ty) as u32 },
                members: Vec::new(),
            });
            self.pending.extend((size > 0).then_some((index, ty)));
        }
        // A struct with no tag goes by the first typedef that is seen for it.
        if self.interface.records[index as usize].name.is_empty() {
            self.interface.records[index as usize].name = self.text(types.as_typedef(ty).map(|typedef| typedef.name));
        }
        index
    }

    fn members(&mut self, ty: Type) -> Vec<Member> {
        let (types, size) = (self.types, self.size(ty));
        let mut members: Vec<Member> = Vec::new();
        let mut add = |name: String, offset: u64, ty: u32| members.push(Member { name, offset: offset as u32, ty });
        match types.kind(ty) {
            Kind::Struct | Kind::Union => {}
            Kind::Complex => {
                let part = self.describe(types.base(ty));
                [("real", 0), ("imaginary", size / 2)]
                    .into_iter()
                    .for_each(|(name, offset)| add(name.to_owned(), offset.into(), part));
                return members;
            }
            kind => {
                let array =
                    self.array(if kind == Kind::Vector { types.base(ty) } else { Type::basic(Kind::ULong) }, size);
                add("parts".to_owned(), 0, self.add(array));
                return members;
            }
        }
        // The members of an anonymous struct or union are the record's own.
        let (mut pending, mut bytes_of_bits) = (vec![(ty, 0)], Vec::new());
        while let Some((ty, start)) = pending.pop() {
            for field in types.fields(ty) {
                let offset = start + field.offset;
                match (field.name, field.bit_field) {
                    (_, Some(bits)) => bytes_of_bits
                        .extend((0..u64::from(bits.width)).map(|bit| offset + (u64::from(bits.shift) + bit) / 8)),
                    (None, None) if types.kind(field.ty).is_record() => pending.push((field.ty, offset)),
                    (name, None) => add(self.text(name), offset, self.describe(field.ty)),
                }
            }
        }
        bytes_of_bits.sort_unstable();
        bytes_of_bits.dedup();
        let byte = self.describe(Type::basic(Kind::UChar));
        bytes_of_bits.into_iter().for_each(|offset| add(format!("__bits{offset}"), offset, byte));
        members
    }
}
