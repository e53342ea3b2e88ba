//! Declarations (C17 6.7): what each kind of declarator declares, and where.

use super::attributes::{Attr, Attrs};
use super::declarator::{Context, Declarator, NAMES_WITHOUT_TYPES};
use super::specifiers::{NOT_ALLOWED, Specifiers, Storage};
use super::tags::DECLARES_NOTHING;
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::globals::{Definition, GlobalId, State};
use crate::sema::operand::Operand;
use crate::sema::scope::{Binding, Meaning};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{GuardAction, LocalFlags, LocalId, StaticLocal, StmtKind, SymbolFlags};
use crate::types::{Kind, Qualifiers, Type, TypeFlags};

messages! {
    Pedantic(ImplicitInt) IMPLICIT_INT = "the type of {} defaults to 'int'";
    Error MISSING_TYPE = "{} has no type; C23 has no implicit 'int'";
    Error REDECLARED = "redeclaration of '{}'";
    Error DIFFERENT_KIND = "'{}' is redeclared as a different kind of thing";
    Error CONFLICTING_TYPES = "conflicting types for '{}': {} here, but {} before";
    Error REDEFINITION = "redefinition of '{}'";
    Error INCOMPLETE_VARIABLE = "the variable '{}' has the incomplete type {}";
    Error CANNOT_INITIALIZE = "{} cannot have an initializer";
    Error NEEDS_INITIALIZER = "a declaration with {} needs a plain name and an initializer";
    Error VARIABLE_SIZE = "'{}' has {}, so its type cannot depend on a run-time size";
    Error UNDER_ALIGNED = "'_Alignas' cannot lower the alignment of {} below {}";
    Error ASSERTION_FAILED = "static assertion failed{}";
    Pedantic EXTERN_INITIALIZED = "'{}' is declared 'extern' and has an initializer";
    Pedantic USELESS_SPECIFIER = "'{}' has no effect here";
}

impl Parser<'_> {
    /// translation-unit: external-declaration*
    pub(in crate::sema) fn translation_unit(&mut self) {
        while !self.at(Tk::Eof) {
            self.start_external_declaration();
            self.external_declaration();
            if self.halted.is_some() {
                self.recover_statement();
                self.eat(Tk::RBrace);
            }
        }
    }

    fn external_declaration(&mut self) {
        if self.at(Tk::Ident) {
            self.adopt_c23_keyword();
        }
        let kind = self.tok.kind;
        match kind {
            Tk::Semi => self.extension_semicolon(),
            Tk::Pragma => self.pragma(),
            Tk::Asm => self.top_level_asm(),
            Tk::StaticAssert => self.static_assertion(),
            Tk::Extension => {
                self.bump();
                self.nested(|parser| parser.as_extension(Self::external_declaration));
            }
            Tk::Ident | Tk::Star | Tk::LParen | Tk::LBracket => self.declaration(Context::File, Attrs::default()),
            _ if self.at_type_name() => self.declaration(Context::File, Attrs::default()),
            _ => _ = self.expected("a declaration"),
        }
    }

    pub(super) fn extension_semicolon(&mut self) {
        let loc = self.bump();
        self.extension(loc, "an extra ';' outside a function");
    }

    /// '_Static_assert' '(' constant-expression (',' string-literal)? ')' ';'
    pub(super) fn static_assertion(&mut self) {
        let (loc, open) = (self.bump(), self.tok.loc);
        self.since(Standard::C11, loc, "'_Static_assert'");
        self.expect(Tk::LParen);
        let start = self.tok.loc;
        let value = self.dead_if(true, |parser| parser.integer_constant("the condition of a static assertion"));
        let span = start.to(self.previous);
        let message = self.eat(Tk::Comma).then(|| self.string_text());
        if matches!(value, Some((0, _))) {
            self.report(&ASSERTION_FAILED, span).arg(message.map_or(String::new(), |message| format!(": {message}")));
        }
        self.close(Tk::RParen, open);
        self.semicolon("after a static assertion");
    }

    /// declaration-specifiers (init-declarator (',' init-declarator)*)? ';' | function-definition
    pub(super) fn declaration(&mut self, context: Context, attrs: Attrs) {
        let mark = self.pending.len();
        let specs = self.specifiers(context, attrs);
        if self.at(Tk::Semi) {
            self.empty_declaration(&specs);
            self.flush_pending(mark);
            self.bump();
            return;
        }
        let mut is_first = true;
        loop {
            let mut own = specs;
            self.attributes(&mut own.attrs);
            let mut d = self.declarator(&own, context);
            let Some(name) = d.name.filter(|_| self.halted.is_none()) else { return self.pending.truncate(mark) };
            self.warn_implicit_int(&specs, d.name);
            if d.has_parameters && is_first && self.at_function_body() {
                return self.function_definition(&specs, name, d);
            }
            if d.has_parameters && self.signature.is_identifier_list {
                self.report(&NAMES_WITHOUT_TYPES, self.signature.params[0].loc);
            }
            let value = if specs.is_inferred { self.infer_type(&specs, &mut d) } else { None };
            self.flush_pending(mark);
            self.declare(&specs, name, d, value);
            is_first = false;
            if !self.eat(Tk::Comma) {
                return self.semicolon("after a declaration");
            }
        }
    }

    fn empty_declaration(&mut self, specs: &Specifiers) {
        let kind = self.types.kind(specs.ty);
        let is_anonymous = kind.is_record() && self.types.record(specs.ty).tag.is_none();
        // An attribute alone is a declaration of its own.
        if (!specs.is_tagged || is_anonymous)
            && kind != Kind::Error
            && !(specs.is_implicit && specs.storage == Storage::None)
        {
            self.report(&DECLARES_NOTHING, specs.loc);
        } else if specs.storage != Storage::None {
            self.report(&USELESS_SPECIFIER, specs.loc).arg(specs.storage.keyword());
        }
    }

    #[inline]
    pub(super) fn warn_implicit_int(&self, specs: &Specifiers, name: Option<Name>) {
        if specs.is_implicit {
            self.report_implicit_int(name, specs.loc);
        }
    }

    #[cold]
    pub(super) fn report_implicit_int(&self, name: Option<Name>, loc: Loc) {
        if self.cx.lang.standard >= Standard::C99 {
            let what = name.map_or("this declaration".into(), |name| format!("'{}'", self.text(name)));
            self.report(if self.is_c23() { &MISSING_TYPE } else { &IMPLICIT_INT }, loc).arg(what);
        }
    }

    /// Parses the initialiser of an `auto` or `__auto_type` variable, which gives it its type.
    fn infer_type(&mut self, specs: &Specifiers, d: &mut Declarator) -> Option<Operand> {
        if d.ty != specs.ty || specs.storage == Storage::Typedef || !self.eat(Tk::Assign) {
            self.report(&NEEDS_INITIALIZER, d.loc).arg("an inferred type");
            d.ty = Type::ERROR;
            return None;
        }
        let is_static = self.at_file_scope() || specs.storage == Storage::Static || specs.is_constexpr;
        let outer = std::mem::replace(&mut self.in_static_initializer, is_static);
        let e = self.assignment_expression();
        let value = self.value(e);
        self.in_static_initializer = outer;
        d.ty = self.qualify(value.ty, specs.ty.qualifiers(), d.loc);
        Some(value)
    }

    /// Declares one name, and parses its initialiser unless that is `value` already.
    fn declare(&mut self, specs: &Specifiers, name: Name, mut d: Declarator, value: Option<Operand>) {
        let is_function = self.types.kind(d.ty) == Kind::Function;
        self.check_specifiers(specs, &d, is_function);
        if specs.is_constexpr {
            d.ty = d.ty.with(Qualifiers::CONST);
        }
        let has_initializer = value.is_some() || self.at(Tk::Assign);
        if specs.storage == Storage::Typedef || is_function {
            if specs.storage == Storage::Typedef {
                self.declare_typedef(name, d);
            } else {
                self.declare_linked(specs, name, &d, false);
            }
            return self.reject_initializer(if is_function { "a function" } else { "a typedef" });
        }
        if specs.is_constexpr && !has_initializer {
            self.report(&NEEDS_INITIALIZER, d.loc).arg("'constexpr'");
        }
        if self.at_file_scope() {
            let id = self.declare_linked(specs, name, &d, has_initializer);
            if has_initializer && specs.storage == Storage::Extern && !d.ty.is_const() {
                self.report(&EXTERN_INITIALIZED, d.loc).arg(self.text(name));
            }
            if has_initializer || specs.storage != Storage::Extern {
                self.define_object(id, name, &d, value);
            }
        } else if specs.storage == Storage::Extern {
            self.declare_linked(specs, name, &d, false);
            self.reject_initializer("an 'extern' variable in a block");
        } else if specs.storage == Storage::Static || specs.is_constexpr {
            self.declare_static_local(specs, name, d, value);
        } else {
            self.declare_local(specs, name, d, value);
        }
    }

    pub(super) fn check_specifiers(&mut self, specs: &Specifiers, d: &Declarator, is_function: bool) {
        let forbid = |word: &str, place: &str| _ = self.report(&NOT_ALLOWED, specs.loc).arg(word).arg(place);
        let is_typedef = specs.storage == Storage::Typedef;
        match specs.storage {
            Storage::Register if self.at_file_scope() && d.attrs.has(Attr::ASM_LABEL) => {
                _ = self.unsupported(d.loc, "global register variables are")
            }
            Storage::Auto | Storage::Register if self.at_file_scope() => {
                forbid(specs.storage.keyword(), "outside a function")
            }
            Storage::Auto | Storage::Register if is_function => forbid(specs.storage.keyword(), "on a function"),
            Storage::Static if is_function && !self.at_file_scope() => {
                forbid("static", "on a function declared in a block")
            }
            _ => {}
        }
        if specs.is_thread_local || specs.is_constexpr || d.attrs.has(Attr::ALIGNAS) {
            let word = if specs.is_thread_local {
                "_Thread_local"
            } else if specs.is_constexpr {
                "constexpr"
            } else {
                "_Alignas"
            };
            match specs.storage {
                _ if is_typedef => forbid(word, "on a typedef"),
                _ if is_function => forbid(word, "on a function"),
                Storage::Register if !specs.is_constexpr => forbid(word, "on a register variable"),
                Storage::Extern if specs.is_constexpr => forbid(word, "with 'extern'"),
                Storage::None | Storage::Auto if specs.is_thread_local && !self.at_file_scope() => {
                    forbid(word, "in a block without 'static' or 'extern'")
                }
                _ => self.check_alignas(d.ty, d.attrs, d.loc),
            }
        }
        if specs.is_inline && (!is_function || is_typedef) {
            self.report(&USELESS_SPECIFIER, specs.loc).arg("inline");
        }
    }

    pub(super) fn check_alignas(&self, ty: Type, attrs: Attrs, loc: Loc) {
        if attrs.has(Attr::ALIGNAS) && (1..self.types.align(ty)).contains(&self.attr_values.alignment(attrs).into()) {
            self.report(&UNDER_ALIGNED, loc).arg(self.show(ty)).arg(self.types.align(ty));
        }
    }

    fn reject_initializer(&mut self, what: &str) {
        if self.at(Tk::Assign) {
            let loc = self.bump();
            self.report(&CANNOT_INITIALIZE, loc).arg(what);
            self.skip_initializer();
        }
    }

    /// Reports a name without linkage that the current scope already has, and warns if it shadows another.
    #[inline]
    pub(in crate::sema) fn check_redeclaration(&self, name: Name, loc: Loc) {
        match self.lookup_in_scope(name).map(|index| &self.bindings[index]) {
            Some(earlier) if earlier.meaning != Meaning::Undeclared => {
                self.report(&REDECLARED, loc).arg(self.text(name)).note(earlier.loc, "the earlier declaration is here");
            }
            _ => self.warn_shadow(name, loc),
        }
    }

    fn declare_typedef(&mut self, name: Name, d: Declarator) {
        let ty = self.apply_variant_attributes(d.ty, d.attrs);
        match self.lookup_in_scope(name).map(|index| self.bindings[index]) {
            Some(earlier) if earlier.meaning == Meaning::Typedef => {
                let is_same = self.types.compatible(earlier.ty, ty)
                    && self.types.is_complete(earlier.ty) == self.types.is_complete(ty);
                if !is_same || self.types.info(ty).has(TypeFlags::VARIABLY_MODIFIED) {
                    let before = self.types.as_typedef(earlier.ty).map_or(earlier.ty, |typedef| typedef.ty);
                    let report = self
                        .report(&CONFLICTING_TYPES, d.loc)
                        .arg(self.text(name))
                        .arg(self.show(ty))
                        .arg(self.show(before));
                    report
                        .note(earlier.loc, "the earlier declaration is here")
                        .unless(self.types.kind(ty) == Kind::Error || self.types.kind(before) == Kind::Error);
                }
                self.since(Standard::C11, d.loc, "repeating a typedef");
            }
            _ => self.check_redeclaration(name, d.loc),
        }
        let ty = self.types.typedef(name, ty, d.loc);
        self.bind(Binding::new(name, Meaning::Typedef, ty, d.loc, d.attrs));
    }

    /// Whether a variable that is being defined has a size, or may get one from its initialiser.
    fn check_complete(&self, name: Name, ty: Type, has_initializer: bool, loc: Loc) -> bool {
        let is_fine = self.types.is_complete(ty) || has_initializer && self.types.kind(ty) == Kind::Array;
        if !is_fine {
            self.report(&INCOMPLETE_VARIABLE, loc).arg(self.text(name)).arg(self.show(ty));
        }
        is_fine
    }

    /// Gives an object with static storage its definition, which is tentative if no initialiser follows.
    fn define_object(&mut self, id: GlobalId, name: Name, d: &Declarator, value: Option<Operand>) {
        if value.is_none() && !self.eat(Tk::Assign) {
            if self.global(id).is_static_local() || self.types.kind(d.ty) == Kind::Void {
                self.check_complete(name, d.ty, false, d.loc);
            }
            if !self.global(id).flags.contains(SymbolFlags::DEFINED) {
                self.define_global(id, Definition::Tentative, d.loc);
            }
            return;
        }
        if matches!(self.global(id).definition, Definition::Data(..)) {
            self.report(&REDEFINITION, d.loc)
                .arg(self.text(name))
                .note(self.global(id).loc, "the first definition is here");
        }
        let ty = self.global(id).ty;
        let ty = if self.check_complete(name, ty, true, d.loc) { ty } else { Type::ERROR };
        self.global_mut(id).flags |= SymbolFlags::DEFINED;
        let (ty, definition) = self.static_initializer(ty, value, self.global(id).state.contains(State::CONSTEXPR));
        self.global_mut(id).ty = ty;
        if let Some(index) = self.lookup(name).filter(|&index| self.bindings[index].meaning == Meaning::Global(id)) {
            self.bindings[index].ty = ty;
        }
        self.define_global(id, definition, d.loc);
    }

    fn declare_static_local(&mut self, specs: &Specifiers, name: Name, mut d: Declarator, value: Option<Operand>) {
        self.check_redeclaration(name, d.loc);
        if self.types.has_variable_size(d.ty) {
            self.report(&VARIABLE_SIZE, d.loc).arg(self.text(name)).arg("static storage");
            d.ty = Type::ERROR;
        }
        let id = self.add_static_local(specs, name, &d);
        self.bind(Binding::new(name, Meaning::Global(id), d.ty, d.loc, d.attrs));
        self.define_object(id, name, &d, value);
        let (symbol, scope) = (self.reference(id), self.current_scope());
        self.f.statics.push(StaticLocal { name, ty: self.global(id).ty, loc: d.loc, scope, symbol });
    }

    fn declare_local(&mut self, specs: &Specifiers, name: Name, mut d: Declarator, value: Option<Operand>) {
        self.check_redeclaration(name, d.loc);
        if !self.check_complete(name, d.ty, value.is_some() || self.at(Tk::Assign), d.loc) {
            d.ty = Type::ERROR;
        }
        let local = self.add_local(Some(name), d.ty, d.loc);
        if specs.storage == Storage::Register {
            self.f.locals[local.index()].flags |= LocalFlags::REGISTER;
            self.f.locals[local.index()].register =
                self.attr_values.text(d.attrs, Attr::ASM_LABEL).map(|text| self.register_name(text, d.loc));
        }
        let align = &mut self.f.locals[local.index()].align;
        *align = self.attr_values.alignment(d.attrs).max(*align);
        let binding = self.bind(Binding::new(name, Meaning::Local(local), d.ty, d.loc, d.attrs));
        if self.types.has_variable_size(d.ty) {
            self.allocate_vla(local, d.loc);
        } else if let Some(value) = value {
            let (place, value) = (self.local_place(local, d.loc), self.coerce(value, d.ty, Purpose::Initialize));
            let store = self.store(place, value, d.loc);
            self.emit(StmtKind::Expr(store.id()), d.loc);
        } else if self.eat(Tk::Assign) {
            let effect = self.local_initializer(local, d.loc);
            self.bindings[binding].ty = self.f[local].ty;
            self.emit(StmtKind::Expr(effect.id()), d.loc);
        }
        if let Some(function) = self.attr_values.get(d.attrs, Attr::CLEANUP) {
            self.add_cleanup(local, GlobalId(function as u32), d.loc);
        }
    }

    fn allocate_vla(&mut self, local: LocalId, loc: Loc) {
        if self.types.kind(self.f[local].ty).is_record() {
            let size = self.types.body(self.f[local].ty).and_then(|body| body.variable_size);
            self.f.locals[local.index()].ty = self.types.vla_of(Type::CHAR, size);
        }
        let saved = self.add_local(None, Type::VOID_POINTER, loc);
        self.start_guard(GuardAction::RestoreStack(saved), loc);
        let size = self.size_of(self.f[local].ty, loc);
        self.emit(StmtKind::AllocateVla { local, size: size.id() }, loc);
        if self.at(Tk::Assign) && self.peek().kind == Tk::LBrace && self.peek_further(1).kind == Tk::RBrace {
            self.bump();
            self.skip_group();
            let (array, first) = (self.local_place(local, loc), self.arguments.len());
            let arguments = [array, self.int(0, loc), self.size_of(array.ty, loc)];
            self.arguments.extend(arguments);
            let memset = self.library_function("memset", loc);
            let call = self.call(memset, first, loc);
            self.emit(StmtKind::Expr(call.id()), loc);
        }
        self.reject_initializer("an object of variable size");
    }

    fn add_cleanup(&mut self, local: LocalId, function: GlobalId, loc: Loc) {
        let (callee, place) =
            (self.global_place(function, self.global(function).ty, loc), self.local_place(local, loc));
        let address = self.address_of(place.with(Operand::LVALUE), loc);
        self.arguments.push(address);
        let call = self.call(callee, self.arguments.len() - 1, loc);
        self.start_guard(GuardAction::Cleanup(call.id()), loc);
    }
}
