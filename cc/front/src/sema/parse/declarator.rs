//! Declarators (C17 6.7.6).
//!
//! A declarator reads from the name outward, but its type is built from the specifiers inward. So its steps (pointer,
//! array, function) are pushed on a stack in the first order and then popped in the second.

use super::attributes::{Attr, Attrs};
use super::specifiers::{NOT_ALLOWED, Specifiers, Storage, qualifier};
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::limits::MAX_COMPARED_ITEMS;
use crate::sema::operand::Operand;
use crate::sema::scope::{Binding, Meaning, Usage};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{BinaryOp, ExprId, LocalFlags, LocalId};
use crate::types::{Kind, MAX_DERIVATIONS, Qualifiers, Type, TypeFlags};

messages! {
    Error BAD_ELEMENT = "an array cannot have elements of {}";
    Error BAD_RESULT = "a function cannot return {}";
    Error BAD_LENGTH_TYPE = "the size of an array must be an integer, not {}";
    Error NEGATIVE_LENGTH = "the size of an array cannot be negative";
    Error TOO_LARGE = "{} is too large";
    Error FILE_SCOPE_VLA = "the size of an array outside a function must be a constant";
    Error ONLY_IN_PARAMETER = "{} is allowed only in the outermost array of a parameter";
    Error VOID_PARAMETER = "'void' must be the only parameter, without a name or qualifiers";
    Error DUPLICATE_PARAMETER = "two parameters are named '{}'";
    Pedantic NAMES_WITHOUT_TYPES = "parameter names without types are allowed only in a function definition";
    Warning(Vla) VLA = "a variable-length array is used";
    Warning(IgnoredQualifiers) IGNORED_QUALIFIERS = "qualifiers on a function's result have no effect";
    Warning(StrictPrototypes) NOT_PROTOTYPE = "this function declaration is not a prototype";
}

/// No object may be larger, so that differences of pointers fit.
pub(super) const MAX_OBJECT_SIZE: u64 = i64::MAX as u64;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::sema) enum Context {
    File,
    Block,
    Member,
    Parameter,
    TypeName,
}

#[derive(Clone, Copy)]
pub(in crate::sema) struct Declarator {
    pub name: Option<Name>,
    pub loc: Loc,
    pub ty: Type,
    pub attrs: Attrs,
    /// The name is directly followed by a parameter list, which is now in `Parser::signature`.
    pub has_parameters: bool,
    /// The qualifiers between the brackets of an array parameter.
    array_qualifiers: Qualifiers,
}

#[derive(Clone, Copy)]
pub(in crate::sema) struct Param {
    pub name: Option<Name>,
    pub loc: Loc,
    /// Adjusted, with its qualifiers. In an old-style list, `Type::VOID` until it is declared.
    pub ty: Type,
    pub attrs: Attrs,
    pub usage: Usage,
    pub is_register: bool,
    pub local: Option<LocalId>,
}

/// All that a parameter list declares, which a function definition needs again.
#[derive(Default)]
pub(in crate::sema) struct Signature {
    pub params: Vec<Param>,
    pub extras: Extras,
    pub is_identifier_list: bool,
}

#[derive(Default)]
pub(in crate::sema) struct Extras {
    /// Tags and enumerators.
    pub bindings: Vec<Binding>,
    /// What computes the sizes of VLAs.
    pub effects: Vec<ExprId>,
}

pub(in crate::sema) enum Step {
    Pointer(Qualifiers),
    Array {
        length: Length,
        qualifiers: Qualifiers,
        is_static: bool,
        loc: Loc,
    },
    /// Its parameters are those of `Parser::params` from `first` on.
    Function {
        first: usize,
        flags: TypeFlags,
        extras: Option<Box<Extras>>,
        loc: Loc,
    },
}

#[derive(Clone, Copy)]
pub(in crate::sema) enum Length {
    Unknown,
    Star,
    Given(Operand),
}

impl Parser<'_> {
    /// A declarator with the attributes, and perhaps the `asm` label, that follow it.
    pub(super) fn declarator(&mut self, specs: &Specifiers, context: Context) -> Declarator {
        let (ty, attrs, array_qualifiers) = (specs.ty, specs.attrs, Qualifiers::empty());
        let mut d = Declarator { name: None, loc: self.tok.loc, ty, attrs, has_parameters: false, array_qualifiers };
        // Leading pointers apply at once, which spares most declarators the stack.
        while self.at(Tk::Star) {
            let (loc, qualifiers) = (self.tok.loc, self.pointer(&mut d.attrs));
            let pointer = self.types.pointer_to(d.ty);
            d.ty = self.qualify(pointer, qualifiers, loc);
        }
        let mark = self.steps.len();
        self.direct_declarator(&mut d, context);
        while self.steps.len() > mark {
            let step = self.steps.pop().expect("it is longer than the mark");
            d.ty = self.apply_step(step, self.steps.len() == mark, &mut d, context);
        }
        if self.types.info(d.ty).derivations > MAX_DERIVATIONS {
            self.over_limit("the number of derivations in a type", MAX_DERIVATIONS);
            d.ty = Type::ERROR;
        }
        if self.at(Tk::Asm) && matches!(context, Context::File | Context::Block) {
            self.asm_label(&mut d.attrs);
        }
        self.attributes(&mut d.attrs);
        d.ty = self.apply_type_attributes(d.ty, &mut d.attrs, d.loc);
        d
    }

    /// '*' (type-qualifier | attribute)*
    fn pointer(&mut self, attrs: &mut Attrs) -> Qualifiers {
        self.bump();
        self.qualifier_list(attrs)
    }

    #[inline]
    fn qualifier_list(&mut self, attrs: &mut Attrs) -> Qualifiers {
        let mut qualifiers = Qualifiers::empty();
        loop {
            if let Some(qualifier) = qualifier(self.tok.kind) {
                qualifiers |= qualifier;
                self.bump();
            } else if self.at_attribute() {
                self.attributes(attrs);
            } else {
                return qualifiers;
            }
        }
    }

    fn inner_declarator(&mut self, d: &mut Declarator, context: Context) {
        self.attributes(&mut d.attrs);
        if !self.at(Tk::Star) {
            return self.direct_declarator(d, context);
        }
        let qualifiers = self.pointer(&mut d.attrs);
        self.nested(|parser| parser.inner_declarator(d, context));
        self.steps.push(Step::Pointer(qualifiers));
    }

    /// (identifier | '(' declarator ')')? ('[' ... ']' | '(' ... ')')*
    #[inline]
    fn direct_declarator(&mut self, d: &mut Declarator, context: Context) {
        let may_be_abstract = matches!(context, Context::Parameter | Context::TypeName);
        if self.at(Tk::Ident) && context != Context::TypeName {
            d.name = Some(self.tok.name());
            d.loc = self.bump();
        } else if self.at(Tk::LParen) && !(may_be_abstract && self.at_abstract_parameters()) {
            let open = self.bump();
            self.nested(|parser| parser.inner_declarator(d, context));
            self.close(Tk::RParen, open);
        } else if !may_be_abstract {
            self.expected("a name to declare");
        }
        if matches!(self.tok.kind, Tk::LBracket | Tk::LParen) {
            self.declarator_suffixes(d);
        }
    }

    fn declarator_suffixes(&mut self, d: &mut Declarator) {
        let outer = self.nesting;
        loop {
            let kind = self.tok.kind;
            let step = match kind {
                Tk::LBracket if self.at_attribute() => {
                    self.attributes(&mut d.attrs);
                    continue;
                }
                Tk::LBracket => self.nested(|parser| parser.array_suffix(&mut d.attrs)),
                Tk::LParen => self.nested(Self::function_suffix),
                _ => break,
            };
            self.steps.push(step);
            // Each suffix nests the type one deeper.
            self.nesting += 1;
        }
        self.nesting = outer;
    }

    /// Whether the current `(` opens the parameters of a function without a name, and not a nested declarator.
    fn at_abstract_parameters(&mut self) -> bool {
        let (mut skip, mut depth) = (0, 0);
        loop {
            let token = self.peek_further(skip);
            match token.kind {
                Tk::Eof => return false,
                Tk::Attribute => {}
                Tk::LParen if depth > 0 || skip > 0 && self.peek_further(skip - 1).kind == Tk::Attribute => depth += 1,
                Tk::RParen if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                kind => return matches!(kind, Tk::RParen | Tk::Ellipsis) || self.starts_type_name(token),
            }
            skip += 1;
        }
    }

    /// '[' 'static'? qualifiers 'static'? (assignment-expression | '*')? ']'
    fn array_suffix(&mut self, attrs: &mut Attrs) -> Step {
        let loc = self.bump();
        let mut is_static = self.eat(Tk::Static);
        let qualifiers = self.qualifier_list(attrs);
        is_static = is_static || self.eat(Tk::Static);
        let length = if self.at(Tk::RBracket) && !is_static {
            Length::Unknown
        } else if self.at(Tk::Star) && self.peek().kind == Tk::RBracket {
            self.bump();
            Length::Star
        } else {
            let e = self.assignment_expression();
            Length::Given(self.value(e))
        };
        self.close(Tk::RBracket, loc);
        Step::Array { length, qualifiers, is_static, loc }
    }

    /// '(' (parameter-type-list | identifier-list)? ')'
    fn function_suffix(&mut self) -> Step {
        let (loc, first) = (self.bump(), self.params.len());
        let (mut flags, mut extras) = (TypeFlags::empty(), None);
        if self.at(Tk::RParen) {
            flags.set(TypeFlags::OLD_STYLE, !self.is_c23());
        } else if self.at(Tk::Void) && self.peek().kind == Tk::RParen {
            self.bump();
        } else if self.at(Tk::Ident)
            && !self.at_type_name()
            && matches!(self.peek().kind, Tk::Comma | Tk::RParen)
            && !self.is_c23()
        {
            flags = TypeFlags::OLD_STYLE;
            self.identifier_list(first);
        } else {
            let (outer, mark, references) = (self.open_scope(), self.pending.len(), self.references.len());
            self.prototypes += 1;
            flags.set(TypeFlags::VARIADIC, self.parameter_list(first));
            self.prototypes -= 1;
            let mut bindings = Vec::new();
            for binding in &self.bindings[self.scope_start..] {
                match binding.meaning {
                    Meaning::Parameter(index) => self.params[index as usize].usage |= binding.usage,
                    _ => bindings.push(*binding),
                }
            }
            if !bindings.is_empty() || self.pending.len() > mark {
                extras = Some(Box::new(Extras { bindings, effects: self.pending.split_off(mark) }));
            } else {
                self.references.truncate(references);
            }
            self.close_scope(outer);
        }
        self.close(Tk::RParen, loc);
        Step::Function { first, flags, extras, loc }
    }

    fn identifier_list(&mut self, first: usize) {
        while let Some((name, loc)) = self.identifier() {
            if self.params.len() - first == MAX_COMPARED_ITEMS {
                return self.over_limit("the number of old-style parameters", MAX_COMPARED_ITEMS);
            }
            if self.params[first..].iter().any(|param| param.name == Some(name)) {
                self.report(&DUPLICATE_PARAMETER, loc).arg(self.text(name));
            }
            let (attrs, usage) = (Attrs::default(), Usage::empty());
            self.params.push(Param {
                name: Some(name),
                loc,
                ty: Type::VOID,
                attrs,
                usage,
                is_register: false,
                local: None,
            });
            if !self.eat(Tk::Comma) {
                break;
            }
        }
    }

    /// Returns whether the list ends with `...`.
    fn parameter_list(&mut self, first: usize) -> bool {
        loop {
            if self.at(Tk::Ellipsis) {
                if self.params.len() == first {
                    self.since(Standard::C23, self.tok.loc, "'...' without a parameter before it");
                }
                self.bump();
                return true;
            }
            let specs = self.specifiers(Context::Parameter, Attrs::default());
            if specs.is_implicit && specs.loc == self.tok.loc && specs.storage == Storage::None {
                if self.at(Tk::Ident) {
                    self.unknown_parameter_type();
                } else {
                    self.expected("a parameter");
                }
            }
            let param = self.parameter(&specs);
            let is_void = self.types.kind(param.ty) == Kind::Void;
            if is_void
                && (param.name.is_some()
                    || self.params.len() > first
                    || !self.at(Tk::RParen)
                    || !param.ty.qualifiers().is_empty())
            {
                self.report(&VOID_PARAMETER, specs.loc);
            }
            if !is_void {
                self.bind_parameter(param);
            }
            if !self.eat(Tk::Comma) {
                return false;
            }
        }
    }

    #[cold]
    fn unknown_parameter_type(&mut self) {
        let name = self.tok.name();
        let report = self.report(&super::specifiers::UNKNOWN_TYPE, self.tok.loc).arg(self.text(name));
        self.suggest_declaration(report, name, |binding| binding.meaning == Meaning::Typedef);
    }

    /// The declarator of a parameter, with its type adjusted (C17 6.7.6.3p7).
    pub(super) fn parameter(&mut self, specs: &Specifiers) -> Param {
        self.reject_storage(specs, Storage::Register, "on a parameter");
        let d = self.declarator(specs, Context::Parameter);
        if specs.is_implicit && specs.loc != d.loc {
            self.warn_implicit_int(specs, d.name);
        }
        if d.attrs.has(Attr::ALIGNAS) {
            self.report(&NOT_ALLOWED, specs.loc).arg("_Alignas").arg("on a parameter");
        }
        let (ty, usage) = match self.types.kind(d.ty) {
            Kind::Array | Kind::Vla => {
                let element = self.types.element(d.ty);
                (self.types.pointer_to(element).with(d.array_qualifiers), Usage::WAS_ARRAY)
            }
            Kind::Function => (self.types.pointer_to(d.ty), Usage::empty()),
            _ => (d.ty, Usage::empty()),
        };
        Param {
            name: d.name,
            loc: d.loc,
            ty,
            attrs: d.attrs,
            usage,
            is_register: specs.storage == Storage::Register,
            local: None,
        }
    }

    fn bind_parameter(&mut self, param: Param) {
        if let Some(name) = param.name {
            if let Some(earlier) = self.lookup_in_scope(name) {
                self.report(&DUPLICATE_PARAMETER, param.loc)
                    .arg(self.text(name))
                    .note(self.bindings[earlier].loc, "the first is here");
            }
            self.bind(Binding::new(
                name,
                Meaning::Parameter(self.params.len() as u32),
                param.ty,
                param.loc,
                param.attrs,
            ));
        }
        self.params.push(param);
    }

    /// The local of a parameter that a later parameter's array size names.
    pub(super) fn parameter_local(&mut self, index: usize) -> LocalId {
        let mut param = self.params[index];
        let local = self.local_for(&mut param);
        self.params[index] = param;
        local
    }

    pub(super) fn local_for(&mut self, param: &mut Param) -> LocalId {
        let local = param.local.unwrap_or_else(|| self.add_local(param.name, param.ty, param.loc));
        let flags = &mut self.f.locals[local.index()].flags;
        flags.set(LocalFlags::REGISTER, param.is_register);
        *flags |= LocalFlags::PARAMETER;
        *param.local.insert(local)
    }

    /// Derives a type from `d.ty`. The step `is_last` if it is the one next to the name.
    fn apply_step(&mut self, step: Step, is_last: bool, d: &mut Declarator, context: Context) -> Type {
        match step {
            Step::Pointer(qualifiers) => {
                let pointer = self.types.pointer_to(d.ty);
                self.qualify(pointer, qualifiers, d.loc)
            }
            Step::Array { length, qualifiers, is_static, loc } => {
                if is_last && context == Context::Parameter {
                    d.array_qualifiers = qualifiers;
                } else if is_static || !qualifiers.is_empty() {
                    self.report(&ONLY_IN_PARAMETER, loc).arg("'static' or a qualifier between '[' and ']'");
                }
                self.array_type(d.ty, length, context, loc)
            }
            Step::Function { first, flags, extras, loc } => {
                let ty = self.function_type(d.ty, first, flags, loc);
                let is_identifier_list = flags.contains(TypeFlags::OLD_STYLE) && self.params.len() > first;
                d.has_parameters = is_last && matches!(context, Context::File | Context::Block);
                if flags.contains(TypeFlags::OLD_STYLE) && self.warns(Warning::StrictPrototypes) {
                    let is_definition = d.has_parameters && (is_identifier_list || self.at(Tk::LBrace));
                    if !(is_definition && d.name.is_some_and(|name| self.has_prototype(name))) {
                        self.report(&NOT_PROTOTYPE, loc);
                    }
                }
                if d.has_parameters {
                    self.signature.params.clear();
                    self.signature.params.extend_from_slice(&self.params[first..]);
                    self.signature.extras = extras.map(|extras| *extras).unwrap_or_default();
                    self.signature.is_identifier_list = is_identifier_list;
                } else if is_identifier_list {
                    self.report(&NAMES_WITHOUT_TYPES, self.params[first].loc);
                }
                self.params.truncate(first);
                ty
            }
        }
    }

    fn has_prototype(&self, name: Name) -> bool {
        let ty = self.linked_global(name).map(|id| self.global(id).ty);
        ty.is_some_and(|ty| self.types.kind(ty) == Kind::Function && !self.types.info(ty).has(TypeFlags::OLD_STYLE))
    }

    fn function_type(&mut self, result: Type, first: usize, flags: TypeFlags, loc: Loc) -> Type {
        let kind = self.types.kind(result);
        let is_invalid = kind.is_array() || kind == Kind::Function;
        if is_invalid {
            self.report(&BAD_RESULT, loc).arg(format_args!(
                "{}, of type {}",
                if kind.is_array() { "an array" } else { "a function" },
                self.show(result)
            ));
        } else if result.qualifiers().intersects(Qualifiers::CONST | Qualifiers::VOLATILE)
            && self.types.as_typedef(result).is_none()
        {
            self.report(&IGNORED_QUALIFIERS, loc);
        }
        let is_old_style = flags.contains(TypeFlags::OLD_STYLE);
        let params = if is_old_style { &[] } else { &self.params[first..] };
        let types: smallvec::SmallVec<[Type; 16]> = params.iter().map(|param| param.ty.unqualified()).collect();
        self.types.function(if is_invalid { Type::ERROR } else { result.unqualified() }, &types, flags)
    }

    fn array_type(&mut self, element: Type, length: Length, context: Context, loc: Loc) -> Type {
        let (kind, size) = (self.types.kind(element), self.types.size(element));
        let fault = match kind {
            Kind::Error => return element,
            Kind::Function => Some("the function type"),
            _ if !self.types.is_complete(element) => Some("the incomplete type"),
            _ if (1..self.types.align(element)).contains(&size) => Some("a type aligned to more than its size,"),
            _ => None,
        };
        if let Some(fault) = fault {
            self.report(&BAD_ELEMENT, loc).arg(format_args!("{fault} {}", self.show(element)));
            return Type::ERROR;
        }
        let e = match length {
            Length::Unknown => return self.types.array_of(element, None),
            Length::Star if context == Context::Parameter => return self.types.vla_of(element, None),
            Length::Star => {
                self.report(&NOT_ALLOWED, loc).arg("[*]").arg("outside a function prototype");
                return Type::ERROR;
            }
            Length::Given(e) if self.kind(e).is_integer() => e,
            Length::Given(e) => {
                self.report(&BAD_LENGTH_TYPE, self.span(e)).arg(self.show(e.ty)).unless(self.is_invalid(e));
                return Type::ERROR;
            }
        };
        let constant = self.as_integer(e).or_else(|| self.evaluate(e.id())?.as_number());
        if let Some(count) = constant {
            if count < 0 && self.types.is_signed(e.ty) {
                self.report(&NEGATIVE_LENGTH, self.span(e));
                return Type::ERROR;
            }
            if (count as u128).saturating_mul(size.max(1).into()) > MAX_OBJECT_SIZE.into() {
                self.report(&TOO_LARGE, self.span(e)).arg("the array");
                return Type::ERROR;
            }
            if count == 0 {
                self.extension(loc, "arrays of size zero");
            }
            if !self.types.has_variable_size(element) {
                return self.types.array_of(element, Some(count as u64));
            }
        }
        if !self.in_function() && self.prototypes == 0 && self.unevaluated == 0 {
            self.report(&FILE_SCOPE_VLA, self.span(e));
            return Type::ERROR;
        }
        self.since(Standard::C99, loc, "a variable-length array");
        self.report(&VLA, self.span(e));
        let (count, element_size) = (self.convert(e, Type::SIZE), self.size_of(element, loc));
        let bytes = self.arithmetic(BinaryOp::Mul, count, element_size, loc);
        let local = self.hidden_size(bytes, loc);
        self.types.vla_of(element, Some(local))
    }
}
