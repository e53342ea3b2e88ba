//! Reaching objects: members, subscripts, `*`, `&`, and their sizes.

use smallvec::SmallVec;

use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::tree::{ExprId, ExprKind, Local, LocalFlags, LocalId};
use crate::types::{FieldId, Kind, Type};

messages! {
    Error NOT_RECORD = "request for the member '{}' of {}, which is not {}";
    Error INCOMPLETE_RECORD = "access to a member of the incomplete type {}";
    Error NO_MEMBER = "{} has no member named '{}'";
    Error NOT_SUBSCRIPTABLE = "a value of type {} cannot be subscripted";
    Error BAD_SUBSCRIPT = "an array subscript must be an integer, not {}";
    Error NOT_POINTER = "cannot dereference a value of type {}, which is not a pointer";
    Error NO_ADDRESS = "cannot take the address of {}";
    Error NO_SIZE = "invalid application of '{}' to {}";
    Error NOT_COMPLEX = "'{}' needs an arithmetic operand, not {}";
}

/// The members that lead to a named one: anonymous structs and unions, and then itself.
pub(in crate::sema) type MemberPath = SmallVec<[FieldId; 4]>;

/// Records with more members than this are searched through a hash table.
const LONG_RECORD: usize = 128;

impl Parser<'_> {
    /// `e.name`, or `e->name` if `through_pointer`.
    pub(in crate::sema) fn member(&mut self, e: Operand, through_pointer: bool, name: Name, loc: Loc) -> Operand {
        let e = if through_pointer { self.value(e) } else { e };
        let record = if through_pointer { self.types.base(e.ty) } else { e.ty };
        if !self.types.kind(record).is_record() || through_pointer && self.kind(e) != Kind::Pointer {
            return self.not_record(e, through_pointer, name, loc);
        }
        if let Some(field) = self.direct_member(record, name) {
            return self.field(e, through_pointer, record, field, loc);
        }
        let Some(path) = self.find_member(record, name, loc) else { return self.invalid(loc) };
        let first = self.field(e, through_pointer, record, path[0], loc);
        path[1..].iter().fold(first, |outer, &field| self.field(outer, false, outer.ty, field, loc))
    }

    #[inline(always)]
    fn field(&mut self, e: Operand, through_pointer: bool, record: Type, id: FieldId, loc: Loc) -> Operand {
        let field = self.types.field(id);
        let (ty, flags) = (
            field.ty.with(record.qualifiers() - crate::types::Qualifiers::ATOMIC),
            if field.bit_field.is_some() { Operand::BIT_FIELD } else { 0 },
        );
        if field.is_deprecated {
            self.warn_deprecated(field.name.unwrap_or_default(), Default::default(), loc, field.loc);
        }
        if let Some(base) = field.base {
            let pointer = self.variable_base(e, through_pointer, base, loc);
            self.node(ExprKind::Arrow(pointer.id(), id), ty, loc).with(Operand::LVALUE | flags)
        } else if through_pointer {
            self.node(ExprKind::Arrow(e.id(), id), ty, loc).with(Operand::LVALUE | flags)
        } else {
            self.node(ExprKind::Member(e.id(), id), ty, loc)
                .with(flags)
                .inherit(e, Operand::LVALUE | Operand::CONSTEXPR)
        }
    }

    /// A member of the record itself. The name's slot remembers the last answer, which is usually the next.
    #[inline]
    fn direct_member(&mut self, record: Type, name: Name) -> Option<FieldId> {
        let body = self.types.body(record)?;
        let last = self.slots[name.index()].field.wrapping_sub(1);
        if last.wrapping_sub(body.first_field) < body.field_count {
            Some(FieldId(last))
        } else {
            self.search_members(record, name)
        }
    }

    fn search_members(&mut self, record: Type, name: Name) -> Option<FieldId> {
        let (first, fields) = (self.types.body(record)?.first_field, self.types.fields(record));
        let index = if fields.len() <= LONG_RECORD {
            fields.iter().position(|field| field.name == Some(name))? as u32
        } else {
            let named = || fields.iter().zip(0..).filter_map(|(field, index)| Some((field.name?, index))).collect();
            *self.long_records.entry(first).or_insert_with(named).get(&name)?
        };
        self.slots[name.index()].field = first + index + 1;
        Some(FieldId(first + index))
    }

    fn member_path(&mut self, record: Type, name: Name) -> Option<MemberPath> {
        if let Some(field) = self.direct_member(record, name) {
            return Some(MemberPath::from_slice(&[field]));
        }
        let body = *self.types.body(record)?;
        (body.first_field..body.first_field + body.field_count).map(FieldId).find_map(|id| {
            let field = *self.types.field(id);
            let mut path = (field.name.is_none() && self.types.kind(field.ty).is_record())
                .then(|| self.member_path(field.ty, name))??;
            path.insert(0, id);
            Some(path)
        })
    }

    /// Finds a member of a struct or union, or reports that there is none.
    pub(in crate::sema) fn find_member(&mut self, record: Type, name: Name, loc: Loc) -> Option<MemberPath> {
        let path = self.member_path(record, name);
        if path.is_some() {
            return path;
        }
        if !self.types.is_complete(record) {
            self.report(&INCOMPLETE_RECORD, loc)
                .arg(self.show(record))
                .note(self.types.record(record).loc, "it is declared here");
            return None;
        }
        let report = self.report(&NO_MEMBER, loc).arg(self.show(record.unqualified())).arg(self.text(name));
        self.suggest(report, name, self.member_names(record).into_iter().map(|member| member.0));
        None
    }

    /// The names by which members can be reached, those of anonymous members' members included.
    pub(in crate::sema) fn member_names(&self, record: Type) -> Vec<(Name, Loc)> {
        let (mut names, mut open) = (Vec::new(), vec![self.types.fields(record).iter()]);
        while let Some(fields) = open.last_mut() {
            match fields.next().map(|field| (field.name, field)) {
                Some((Some(name), field)) => names.push((name, field.loc)),
                Some((None, field)) if self.types.kind(field.ty).is_record() => {
                    open.push(self.types.fields(field.ty).iter())
                }
                Some(_) => {}
                None => _ = open.pop(),
            }
        }
        names
    }

    #[cold]
    fn not_record(&mut self, e: Operand, through_pointer: bool, name: Name, loc: Loc) -> Operand {
        let pointee = self.types.kind(self.types.base(e.ty));
        if !self.is_invalid(e) && pointee != Kind::Error {
            let wanted = if through_pointer { "a pointer to a struct or union" } else { "a struct or union" };
            let report = self
                .report(&NOT_RECORD, loc)
                .arg(self.text(name))
                .arg(self.show(e.ty))
                .arg(wanted)
                .label(self.span(e), "");
            if self.kind(e).is_record() {
                report.hint("did you mean to use '.'?");
            } else if self.kind(e) == Kind::Pointer && pointee.is_record() {
                report.hint("did you mean to use '->'?");
            }
        }
        self.invalid(loc)
    }

    /// `base[index]`
    pub(in crate::sema) fn subscript(&mut self, base: Operand, index: Operand, loc: Loc) -> Operand {
        let index = self.value(index);
        if self.lints {
            self.lint_subscript(base, index);
        }
        if self.kind(base) == Kind::Vector && self.kind(index).is_integer() {
            let (index, lane) = (self.convert(index, Type::LONG), self.types.element(base.ty));
            return self
                .node(ExprKind::Lane { vector: base.id(), index: index.id() }, lane, loc)
                .inherit(base, Operand::LVALUE);
        }
        let base = self.value(base);
        let (pointer, index) = if self.kind(index) == Kind::Pointer && self.kind(base) != Kind::Pointer {
            (index, base)
        } else {
            (base, index)
        };
        let is_array =
            self.kind(pointer) == Kind::Pointer && self.types.kind(self.types.base(pointer.ty)) != Kind::Function;
        if is_array && self.kind(index).is_integer() {
            let address = self.offset(pointer, index, false, loc);
            return self.place_at(address, loc);
        }
        if self.is_invalid(pointer) || self.is_invalid(index) {
        } else if is_array {
            self.report(&BAD_SUBSCRIPT, self.span(index)).arg(self.show(index.ty));
        } else {
            self.report(&NOT_SUBSCRIPTABLE, loc).arg(self.show(pointer.ty)).label(self.span(pointer), "");
        }
        self.invalid(loc)
    }

    /// `*e`
    pub(in crate::sema) fn dereference(&mut self, e: Operand, loc: Loc) -> Operand {
        let e = self.value(e);
        if self.kind(e) == Kind::Pointer {
            return self.place_at(e, loc);
        }
        if !self.is_invalid(e) {
            self.report(&NOT_POINTER, loc).arg(self.show(e.ty)).label(self.span(e), "");
        }
        self.invalid(loc)
    }

    #[inline]
    pub(in crate::sema) fn place_at(&mut self, pointer: Operand, loc: Loc) -> Operand {
        self.node(ExprKind::Deref(pointer.id()), self.types.base(pointer.ty), loc).with(Operand::LVALUE)
    }

    /// `&e`
    pub(in crate::sema) fn address_of(&mut self, e: Operand, loc: Loc) -> Operand {
        let fault = if self.is_invalid(e) {
            return e;
        } else if !e.has(Operand::LVALUE) {
            "a value that is not an lvalue"
        } else if e.has(Operand::BIT_FIELD) {
            "a bit-field"
        } else if matches!(self.f[self.root_place(e.id())].kind, ExprKind::Local(id) if self.f[id].flags.contains(LocalFlags::REGISTER))
        {
            "a register variable"
        } else {
            let pointer = self.types.pointer_to(e.ty);
            return self.address(e, pointer, loc);
        };
        self.report(&NO_ADDRESS, loc).arg(fault).label(self.span(e), "");
        self.invalid(loc)
    }

    /// The address of a place, as the type `pointer`.
    pub(in crate::sema) fn address(&mut self, place: Operand, pointer: Type, loc: Loc) -> Operand {
        if let ExprKind::Deref(inner) = self.expr(place).kind {
            return self.operand(inner).retyped(pointer);
        }
        let root = self.f[self.root_place(place.id())].kind;
        let address = self.node(ExprKind::Address(place.id()), pointer, loc);
        match root {
            ExprKind::Local(local) | ExprKind::Initialize { local, .. } => {
                self.f.locals[local.index()].flags |= LocalFlags::ADDRESS_TAKEN
            }
            ExprKind::Arrow(base, _) | ExprKind::Deref(base) if self.operand(base).is_constant() => {
                return self.fold_address(address);
            }
            _ => {}
        }
        address
    }

    /// The outermost object that a place is a part of.
    #[inline]
    pub(in crate::sema) fn root_place(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Member(outer, _)
        | ExprKind::Real(outer)
        | ExprKind::Imag(outer)
        | ExprKind::Lane { vector: outer, .. } = self.f[id].kind
        {
            id = outer;
        }
        id
    }

    /// The name and declaration of the variable or function that a node is.
    pub(in crate::sema) fn variable_of(&self, id: ExprId) -> Option<(Name, Loc)> {
        match self.f[id].kind {
            ExprKind::Local(local) => Some((self.f[local].name?, self.f[local].loc)),
            ExprKind::Global(symbol, _) => {
                Some(self.global_of(symbol)).and_then(|global| Some((global.name?, global.loc)))
            }
            _ => None,
        }
    }

    /// `__real__ e` or `__imag__ e`.
    pub(in crate::sema) fn complex_part(&mut self, e: Operand, is_real: bool, loc: Loc) -> Operand {
        match (self.kind(e), self.expr(e).kind) {
            (Kind::Complex, ExprKind::MakeComplex(real, imaginary)) if !self.has_effects(e.id()) => {
                self.operand(if is_real { real } else { imaginary })
            }
            (Kind::Complex, _) => {
                let kind = if is_real { ExprKind::Real(e.id()) } else { ExprKind::Imag(e.id()) };
                self.node(kind, self.types.element(e.ty), loc).inherit(e, Operand::LVALUE)
            }
            (kind, _) if kind == Kind::Error || kind.is_real() && is_real => e,
            (kind, _) if kind.is_real() => {
                let zero = self.constant(0, e.ty.unqualified(), loc);
                if self.has_effects(e.id()) {
                    self.node(ExprKind::Comma(e.id(), zero.id()), zero.ty, loc)
                } else {
                    zero
                }
            }
            _ => {
                self.report(&NOT_COMPLEX, loc).arg(if is_real { "__real__" } else { "__imag__" }).arg(self.show(e.ty));
                self.invalid(loc)
            }
        }
    }

    /// The size of a complete type, as a value.
    pub(in crate::sema) fn size_of(&mut self, ty: Type, loc: Loc) -> Operand {
        let size = match self.types.kind(ty) {
            Kind::Vla => self.types.vla_size(ty),
            Kind::Struct | Kind::Union => self.types.body(ty).and_then(|body| body.variable_size),
            _ => None,
        };
        match size {
            Some(local) => self.size_in(local, loc),
            None => self.constant(self.types.size(ty).into(), Type::SIZE, loc),
        }
    }

    /// The value of a hidden local that a type refers to. A type from another function's prototype has lost its own.
    pub(in crate::sema) fn size_in(&mut self, local: LocalId, loc: Loc) -> Operand {
        match self.f.locals.get(local.index()) {
            Some(Local { name: None, ty: Type::SIZE, .. }) => self.local_place(local, loc),
            _ => self.constant(0, Type::SIZE, loc),
        }
    }

    /// Whether `sizeof` or `_Alignof` can be applied to a type; says why not.
    pub(in crate::sema) fn check_sized(&self, ty: Type, operator: &str, loc: Loc) -> bool {
        match self.types.kind(ty) {
            Kind::Error => return false,
            Kind::Void | Kind::Function => self.extension(loc, "the size or alignment of 'void' or of a function"),
            _ if !self.types.is_complete(ty) => {
                self.report(&NO_SIZE, loc).arg(operator).arg(format_args!("the incomplete type {}", self.show(ty)));
                return false;
            }
            _ => {}
        }
        true
    }

    pub(in crate::sema) fn check_not_bit_field(&self, e: Operand, operator: &str, loc: Loc) {
        if e.has(Operand::BIT_FIELD) && e.has(Operand::LVALUE) {
            self.report(&NO_SIZE, loc).arg(operator).arg("a bit-field").label(self.span(e), "");
        }
    }

    /// `__alignof__ e`: the alignment that a variable or member was declared with.
    pub(in crate::sema) fn alignment_of(&self, e: Operand) -> u64 {
        match self.expr(e).kind {
            _ if !e.has(Operand::LVALUE) => self.types.align(e.ty),
            ExprKind::Local(local) => self.f[local].align.into(),
            ExprKind::Global(symbol, _) => self.global_alignment(self.global_of(symbol)).max(1).into(),
            ExprKind::Member(_, field) | ExprKind::Arrow(_, field) => self.types.field(field).align.into(),
            _ => self.types.align(e.ty),
        }
    }
}
