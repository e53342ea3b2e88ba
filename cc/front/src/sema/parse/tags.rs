//! Struct, union and enum specifiers (C17 6.7.2.1 to 6.7.2.3).

use super::attributes::{Attr, Attrs};
use super::declarator::{Context, MAX_OBJECT_SIZE, TOO_LARGE};
use super::specifiers::{Specifiers, Storage};
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::constant::fits;
use crate::sema::scope::{Binding, Meaning, Usage};
use crate::source::Loc;
use crate::token::Tk;
use crate::types::layout::{Member, RecordOptions, lay_out};
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error WRONG_TAG = "'{}' is not {} tag: it names {}";
    Error REDEFINED = "redefinition of {}";
    Warning IN_PARAMETERS = "{} is declared in a parameter list, and will not be visible outside this function";
    Error BAD_MEMBER = "the member '{}' cannot have {}";
    Error DUPLICATE_MEMBER = "duplicate member '{}'";
    Error MISPLACED_FLEXIBLE = "the flexible array member '{}' {}";
    Error BAD_BIT_FIELD = "the bit-field {} {}";
    Pedantic DECLARES_NOTHING = "this declaration does not declare anything";
    Pedantic NO_FINAL_SEMICOLON = "the last member has no ';'";
    Error EMPTY_ENUM = "an enum must have at least one enumerator";
    Error BAD_UNDERLYING = "the underlying type of an enum must be an integer type, not {}";
    Error ENUMERATOR_RANGE = "the value of '{}' does not fit in {}";
}

/// The extra levels of nesting that a record's body counts as: searches of anonymous members recurse unguarded.
const RECORD_NESTING: u32 = 9;

impl Parser<'_> {
    /// Finds the type that a tag names, or declares it by `declare`. A definition, and `struct tag;`, look only in the
    /// current scope.
    fn resolve_tag(
        &mut self,
        keyword: Tk,
        tag: Option<(Name, Loc)>,
        declare: impl FnOnce(&mut Self) -> Type,
    ) -> (Type, Option<usize>) {
        let Some((name, loc)) = tag else { return (declare(self), None) };
        let (is_definition, is_declaration) = (self.at(Tk::LBrace), self.at(Tk::Semi));
        let found = (self.slots[name.index()].tag as usize).checked_sub(1);
        if let Some(index) = found.filter(|&index| index >= self.scope_start || !(is_definition || is_declaration)) {
            let binding = &mut self.bindings[index];
            let (ty, was_defined, earlier) = (binding.ty, binding.usage.contains(Usage::DEFINED), binding.loc);
            binding.usage |= if is_definition { Usage::DEFINED } else { Usage::READ };
            let (wanted, is_right) = match keyword {
                Tk::Struct => ("a struct", self.types.kind(ty) == Kind::Struct),
                Tk::Union => ("a union", self.types.kind(ty) == Kind::Union),
                _ => ("an enum", self.types.kind(ty).is_integer()),
            };
            if !is_right {
                self.report(&WRONG_TAG, loc)
                    .arg(self.text(name))
                    .arg(wanted)
                    .arg(self.show(ty))
                    .note(earlier, "it is declared here");
                return (if is_definition { declare(self) } else { Type::ERROR }, None);
            }
            if is_definition && was_defined {
                return (declare(self), Some(index));
            }
            if is_definition {
                self.bindings[index].loc = loc;
            } else if self.bindings[index].attrs.has(Attr::DEPRECATED) {
                self.warn_deprecated(name, self.bindings[index].attrs, loc, earlier);
            }
            return (ty, Some(index));
        }
        let ty = declare(self);
        if self.prototypes > 0 {
            self.report(&IN_PARAMETERS, loc).arg(self.show(ty));
        }
        let mut binding = Binding::new(name, Meaning::Tag, ty, loc, Attrs::default());
        binding.usage = if is_definition { Usage::DEFINED } else { Usage::READ };
        (ty, Some(self.bind(binding)))
    }

    /// keyword attributes identifier?, with the location of the identifier or else of the keyword.
    fn tag_head(&mut self, attrs: &mut Attrs) -> (Option<(Name, Loc)>, Loc) {
        let keyword = self.bump();
        self.attributes(attrs);
        let tag = self.at(Tk::Ident).then(|| (self.tok.name(), self.bump()));
        (tag, tag.map_or(keyword, |tag| tag.1))
    }

    /// Settles a definition with the earlier one of the same tag, if there is one. C23 allows an identical repeat.
    fn settle_definition(
        &mut self,
        ty: Type,
        binding: Option<usize>,
        is_same: impl Fn(&Self, Type) -> bool,
        loc: Loc,
    ) -> Type {
        let Some(earlier) = binding.map(|index| self.bindings[index]).filter(|earlier| earlier.ty != ty) else {
            return ty;
        };
        if !(self.is_c23() && is_same(self, earlier.ty)) {
            self.report(&REDEFINED, loc).arg(self.show(ty)).note(earlier.loc, "the first definition is here");
        }
        earlier.ty
    }

    /// ('struct' | 'union') attributes identifier? ('{' member-declaration* '}' attributes)?
    pub(super) fn record_specifier(&mut self) -> Type {
        let (keyword, mut attrs) = (self.tok.kind, Attrs::default());
        let (tag, loc) = self.tag_head(&mut attrs);
        if tag.is_none() && !self.at(Tk::LBrace) {
            self.expected("a tag or '{'");
            return Type::ERROR;
        }
        let kind = if keyword == Tk::Struct { Kind::Struct } else { Kind::Union };
        let (ty, binding) =
            self.resolve_tag(keyword, tag, |parser| parser.types.declare_record(kind, tag.map(|tag| tag.0), loc));
        if !self.at(Tk::LBrace) {
            return ty;
        }
        let (open, first) = (self.bump(), self.members.len());
        self.nesting += RECORD_NESTING;
        while !matches!(self.tok.kind, Tk::RBrace | Tk::Eof) {
            self.member_declaration();
            self.recover_statement();
        }
        self.nesting -= RECORD_NESTING;
        self.last_tag_end = self.tok.loc;
        self.close(Tk::RBrace, open);
        self.attributes(&mut attrs);
        self.check_members(first, kind, loc);
        let options = RecordOptions {
            is_union: kind == Kind::Union,
            packed: attrs.has(Attr::PACKED),
            is_transparent: attrs.has(Attr::TRANSPARENT_UNION),
            align: self.attr_values.alignment(attrs),
            max_align: self.pragmas.pack,
        };
        let mut fields = Vec::new();
        let mut body = if self.members[first..].iter().any(|member| self.types.has_variable_size(member.ty)) {
            let members = self.members.split_off(first);
            self.lay_out_variable(&members, options, &mut fields, loc)
        } else {
            lay_out(&self.types, &self.members[first..], options, &mut fields)
        };
        self.members.truncate(first);
        if body.size > MAX_OBJECT_SIZE {
            self.report(&TOO_LARGE, loc).arg(self.show(ty));
            body.size = body.align;
        }
        self.types.complete_record(ty, &fields, body);
        let is_same = |parser: &Self, earlier| {
            let same = |(a, b): (&crate::types::Field, &crate::types::Field)| {
                (a.name, a.offset, a.bit_field) == (b.name, b.offset, b.bit_field)
                    && parser.types.compatible(a.ty, b.ty)
            };
            parser.types.fields(earlier).len() == fields.len()
                && parser.types.fields(earlier).iter().zip(&fields).all(same)
        };
        let mut ty = self.settle_definition(ty, binding, is_same, loc);
        if attrs.has(Attr::MAY_ALIAS) {
            ty = self.types.with_flags(ty, TypeFlags::MAY_ALIAS);
        }
        if let Some(index) = binding {
            (self.bindings[index].ty, self.bindings[index].attrs) = (ty, attrs);
        }
        ty
    }

    /// specifier-qualifier-list (member-declarator (',' member-declarator)*)? ';'
    fn member_declaration(&mut self) {
        if self.at(Tk::Ident) {
            self.adopt_c23_keyword();
        }
        match self.tok.kind {
            Tk::Semi => return self.extension_semicolon(),
            Tk::Pragma => return self.pragma(),
            Tk::StaticAssert => return self.static_assertion(),
            Tk::Extension => {
                self.bump();
                return self.nested(|parser| parser.as_extension(Self::member_declaration));
            }
            _ => {}
        }
        let specs = self.specifiers(Context::Member, Attrs::default());
        if specs.is_implicit && specs.loc == self.tok.loc {
            self.expected("the type of a member");
            return;
        }
        self.reject_storage(&specs, Storage::None, "on a member");
        if self.at(Tk::Semi) {
            self.anonymous_member(&specs);
        }
        while !self.at(Tk::Semi) {
            self.member_declarator(&specs);
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        if self.at(Tk::RBrace) {
            self.report(&NO_FINAL_SEMICOLON, self.previous).after();
        } else {
            self.semicolon("after a member");
        }
    }

    fn anonymous_member(&mut self, specs: &Specifiers) {
        let is_record = self.types.kind(specs.ty).is_record();
        if is_record
            && (specs.is_tagged && self.types.record(specs.ty).tag.is_none()
                || self.options.ms_extensions && self.types.is_complete(specs.ty))
        {
            self.since(Standard::C11, specs.loc, "an anonymous struct or union");
            self.add_member(Member::plain(None, specs.ty, specs.loc), specs.attrs);
        } else if self.types.kind(specs.ty) != Kind::Error {
            self.report(&DECLARES_NOTHING, specs.loc);
        }
    }

    fn add_member(&mut self, member: Member, attrs: Attrs) {
        self.check_alignas(member.ty, attrs, member.loc);
        let (align, packed) = (self.attr_values.alignment(attrs), attrs.has(Attr::PACKED));
        self.members.push(Member { align, packed, is_deprecated: attrs.has(Attr::DEPRECATED), ..member });
    }

    /// declarator | declarator? ':' constant-expression attributes
    fn member_declarator(&mut self, specs: &Specifiers) {
        let (mut member, mut attrs) = (Member::plain(None, specs.ty, self.tok.loc), specs.attrs);
        if !self.at(Tk::Colon) {
            let d = self.declarator(specs, Context::Member);
            (member, attrs) = (Member::plain(d.name, d.ty, d.loc), d.attrs);
        }
        self.warn_implicit_int(specs, member.name);
        let info = *self.types.info(member.ty);
        if self.eat(Tk::Colon) {
            let width = self.integer_constant("the width of a bit-field").map(|constant| constant.0);
            self.attributes(&mut attrs);
            member.ty = self.apply_type_attributes(member.ty, &mut attrs, member.loc);
            member.width = width.and_then(|width| self.checked_width(&member, width, attrs));
            if member.width.is_none() {
                member.ty = Type::ERROR;
            }
        } else if info.kind == Kind::Vla && self.in_function() {
            self.extension(member.loc, "a member of variable size");
        } else if matches!(info.kind, Kind::Function | Kind::Vla)
            || !self.types.is_complete(member.ty) && info.kind != Kind::Array
        {
            let what = match info.kind {
                Kind::Function => "the function type",
                Kind::Vla => "the variable-length type",
                _ => "the incomplete type",
            };
            let name = self.text(member.name.unwrap_or_default());
            self.report(&BAD_MEMBER, member.loc).arg(name).arg(format_args!("{what} {}", self.show(member.ty)));
            member.ty = Type::ERROR;
        }
        self.add_member(member, attrs);
    }

    fn checked_width(&self, member: &Member, width: i128, attrs: Attrs) -> Option<u8> {
        let info = self.types.info(member.ty);
        let fault = match width {
            _ if info.kind == Kind::Error => return None,
            _ if !info.kind.is_integer() || member.ty.is_atomic() || !self.types.is_complete(member.ty) => {
                format!("cannot have the type {}", self.show(member.ty))
            }
            _ if attrs.has(Attr::ALIGNAS) => "cannot have '_Alignas'".into(),
            ..0 => "has a negative width".into(),
            0 if member.name.is_some() => "has a name, so its width cannot be zero".into(),
            _ if width > info.bits.into() => {
                format!("is {width} bits wide, but its type {} has only {}", self.show(member.ty), info.bits)
            }
            _ => return Some(width as u8),
        };
        self.report(&BAD_BIT_FIELD, member.loc)
            .arg(member.name.map_or("without a name".into(), |name| format!("'{}'", self.text(name))))
            .arg(fault);
        None
    }

    /// The rules that concern a record's members together.
    fn check_members(&mut self, first: usize, kind: Kind, loc: Loc) {
        if self.members.len() == first {
            self.extension(loc, "a struct or union without members");
        }
        let mut names = Vec::with_capacity(self.members.len() - first);
        for (index, member) in self.members.iter().enumerate().skip(first) {
            match member.name {
                Some(name) => names.push((name, member.loc)),
                None if self.types.kind(member.ty).is_record() => names.extend(self.member_names(member.ty)),
                None => {}
            }
            if self.types.info(member.ty).has(TypeFlags::UNBOUNDED) {
                self.since(Standard::C99, member.loc, "a flexible array member");
                let fault = match () {
                    _ if kind == Kind::Union => "is in a union",
                    _ if index + 1 < self.members.len() => "is not the last member",
                    _ if names.len() == 1 => "is the only named member",
                    _ => continue,
                };
                self.report(&MISPLACED_FLEXIBLE, member.loc).arg(self.text(member.name.unwrap_or_default())).arg(fault);
            }
        }
        names.sort_by_key(|member| member.0);
        for pair in names.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.report(&DUPLICATE_MEMBER, pair[1].1).arg(self.text(pair[1].0)).note(pair[0].1, "the first is here");
        }
    }

    /// 'enum' attributes identifier? (':' type)? ('{' enumerator-list '}' attributes)?
    pub(super) fn enum_specifier(&mut self) -> Type {
        let mut attrs = Attrs::default();
        let (tag, loc) = self.tag_head(&mut attrs);
        let fixed = self.underlying_type();
        if tag.is_none() && !self.at(Tk::LBrace) {
            self.expected("a tag or '{'");
            return Type::ERROR;
        }
        let (ty, binding) =
            self.resolve_tag(Tk::Enum, tag, |parser| parser.types.declare_enum(tag.map(|tag| tag.0), loc, fixed));
        if !self.at(Tk::LBrace) {
            if !self.types.is_complete(ty) {
                self.extension(loc, "forward references to an enum");
            }
            return ty;
        }
        let repeated = binding.map(|index| self.bindings[index].ty).filter(|&earlier| earlier != ty);
        let is_fixed = self.types.as_enum(ty).is_some_and(|decl| decl.is_fixed);
        let open = self.bump();
        let enumerators = self.enumerator_list(is_fixed.then_some(ty), repeated.is_some());
        self.recover_to(Tk::RBrace);
        if enumerators.is_empty() {
            self.report(&EMPTY_ENUM, open);
        }
        self.last_tag_end = self.tok.loc;
        self.close(Tk::RBrace, open);
        self.attributes(&mut attrs);
        if repeated.is_some() {
            let is_same = |parser: &Self, earlier| {
                parser
                    .types
                    .as_enum(earlier)
                    .and_then(|decl| decl.enumerators.get())
                    .is_some_and(|old| **old == *enumerators)
            };
            return self.settle_definition(ty, binding, is_same, loc);
        }
        let underlying = if is_fixed { ty } else { self.enum_representation(&enumerators, &mut attrs, loc) };
        let was_used = binding.is_some_and(|index| self.bindings[index].usage.contains(Usage::READ));
        let ty = self.types.complete_enum(ty, underlying, &enumerators, was_used);
        // Enumerators have type `int` if they can; C23 gives them all the enum's type if one cannot.
        let needs_more = self.is_c23() && enumerators.iter().any(|enumerator| i32::try_from(enumerator.1).is_err());
        for &(name, _) in &enumerators {
            if let Some(index) = self.lookup(name).filter(|&index| self.bindings[index].ty != Type::INT || needs_more) {
                self.bindings[index].ty = ty;
            }
        }
        if let Some(index) = binding {
            (self.bindings[index].ty, self.bindings[index].attrs) = (ty, attrs);
        }
        ty
    }

    /// C23's `: type`, which a bit-field's width must not be taken for.
    fn underlying_type(&mut self) -> Option<Type> {
        let next = self.at(Tk::Colon).then(|| self.peek())?;
        if !self.starts_type_name(next) {
            return None;
        }
        let loc = self.bump();
        self.since(Standard::C23, loc, "an enum with a fixed underlying type");
        let specs = self.specifiers(Context::TypeName, Attrs::default());
        let ty = self.plain_type_name(specs);
        let kind = self.types.kind(ty);
        if !kind.is_integer() || kind == Kind::BitInt || self.types.as_enum(ty).is_some() {
            self.report(&BAD_UNDERLYING, specs.loc).arg(self.show(ty)).unless(kind == Kind::Error);
            return Some(Type::INT);
        }
        Some(ty.unqualified())
    }

    /// enumerator (',' enumerator)* ','?, where enumerator is: identifier attributes ('=' constant-expression)?
    fn enumerator_list(&mut self, fixed: Option<Type>, is_repeat: bool) -> Vec<(Name, i128)> {
        let (mut enumerators, mut next, mut ty) = (Vec::new(), 0i128, Type::INT);
        while !self.at(Tk::RBrace) {
            let Some((name, loc)) = self.identifier() else { break };
            let mut attrs = Attrs::default();
            self.attributes(&mut attrs);
            if self.eat(Tk::Assign) {
                (next, ty) = self.integer_constant("the value of an enumerator").unwrap_or((0, Type::INT));
            }
            let holds = |ty: &Type| fits(next, true, self.types.info(*ty));
            let candidates = fixed.map_or([Type::INT, ty, Type::LONG, Type::ULONG], |fixed| [fixed; 4]);
            ty = candidates
                .into_iter()
                .find(|ty| holds(ty) && self.types.size(*ty) <= 8 || fixed.is_some() && holds(ty))
                .unwrap_or_else(|| {
                    self.report(&ENUMERATOR_RANGE, loc)
                        .arg(self.text(name))
                        .arg(self.show(self.types.plain(candidates[3])));
                    next = 0;
                    candidates[0]
                });
            if ty != Type::INT && fixed.is_none() {
                self.since(Standard::C23, loc, "an enumerator outside the range of 'int'");
            }
            if !is_repeat {
                self.check_redeclaration(name, loc);
                self.enumerators.push(next);
                self.bind(Binding::new(name, Meaning::Enumerator(self.enumerators.len() as u32 - 1), ty, loc, attrs));
            }
            enumerators.push((name, next));
            next = next.wrapping_add(1);
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        enumerators
    }

    /// The smallest type that holds every value: unsigned if none is negative, and no smaller than `int` unless packed.
    fn enum_representation(&mut self, enumerators: &[(Name, i128)], attrs: &mut Attrs, loc: Loc) -> Type {
        let is_signed = enumerators.iter().any(|enumerator| enumerator.1 < 0);
        let least = if attrs.has(Attr::PACKED) || self.options.short_enums { 1 } else { 4 };
        let holds_all = |ty: &Type| enumerators.iter().all(|enumerator| fits(enumerator.1, true, self.types.info(*ty)));
        let ty = [1, 2, 4, 8]
            .into_iter()
            .filter(|&size| size >= least)
            .map(|size| self.integer_of_size(size, is_signed))
            .find(holds_all);
        let ty = ty.unwrap_or(Type::INT128);
        attrs.remove(Attr::VECTOR_SIZE);
        self.apply_type_attributes(ty, attrs, loc)
    }
}
