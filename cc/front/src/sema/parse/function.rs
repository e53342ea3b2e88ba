//! Function definitions (C17 6.9.1), old-style ones included.

use super::attributes::Attrs;
use super::declaration::REDEFINITION;
use super::declarator::{Context, Declarator, Param, Signature};
use super::specifiers::{NOT_ALLOWED, Specifiers, Storage};
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::globals::{GlobalId, State};
use crate::sema::scope::{Binding, Meaning, Usage};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{LocalFlags, ScopeId, Stmt, StmtKind, SymbolFlags};
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error INCOMPLETE_RESULT = "'{}' returns the incomplete type {}";
    Error INCOMPLETE_PARAMETER = "a parameter of a function definition has the incomplete type {}";
    Error NOT_A_PARAMETER = "'{}' is not in the function's list of parameters";
    Error DECLARED_TWICE = "the parameter '{}' is declared twice";
    Error PROTOTYPE_MISMATCH = "the definition of '{}' does not match its prototype: {}";
    Warning(OldStyleDefinition) OLD_STYLE = "old-style function definition";
    Warning(MissingPrototypes) NO_PROTOTYPE = "no previous prototype for '{}'";
    Warning(MissingDeclarations) NO_DECLARATION = "no previous declaration for '{}'";
    Warning(Main) MAIN_RESULT = "'main' should return 'int'";
}

impl Parser<'_> {
    /// Empties the function being built. Declarations outside functions use its arrays too, for their expressions.
    pub(super) fn start_external_declaration(&mut self) {
        if !self.f.exprs.is_empty() || !self.f.locals.is_empty() || self.f.stmts.len() != 1 {
            self.f.clear();
            self.f.stmts.push(Stmt { kind: StmtKind::Empty, loc: Loc::NONE });
            self.statements.clear();
            self.pending.clear();
            self.references.clear();
        }
        (self.innermost_scope, self.operators) = (ScopeId(0), 0);
    }

    pub(super) fn at_function_body(&mut self) -> bool {
        self.at(Tk::LBrace) || self.signature.is_identifier_list && self.at_type_name()
    }

    /// The rest of a function definition, after its declarator.
    pub(super) fn function_definition(&mut self, specs: &Specifiers, name: Name, d: Declarator) {
        if !self.at_file_scope() {
            return self.nested_function(specs, name, &d);
        }
        self.check_specifiers(specs, &d, true);
        if specs.storage == Storage::Typedef {
            self.report(&NOT_ALLOWED, specs.loc).arg("typedef").arg("on a function definition");
        }
        let mut signature = std::mem::take(&mut self.signature);
        let earlier = self
            .linked_global(name)
            .map(|id| self.global(id))
            .filter(|global| !global.state.intersects(State::IMPLICIT | State::LIBRARY_TYPE));
        let earlier = earlier
            .map(|global| (global.ty, global.loc))
            .filter(|earlier| self.types.kind(earlier.0) == Kind::Function);
        let prototype = earlier.filter(|earlier| !self.types.info(earlier.0).has(TypeFlags::OLD_STYLE));
        let id = self.declare_defined_function(specs, name, &d, prototype.map(|prototype| prototype.0));
        if !self.global(id).flags.intersects(SymbolFlags::INTERNAL | SymbolFlags::INLINE)
            && name != Name::MAIN
            && prototype.is_none()
        {
            let is_declared = earlier.is_some() || self.warns(Warning::MissingPrototypes);
            self.report(if is_declared { &NO_PROTOTYPE } else { &NO_DECLARATION }, d.loc).arg(self.text(name));
        }
        let result = self.types.base(d.ty);
        if !self.types.is_complete(result) && self.types.kind(result) != Kind::Void {
            self.report(&INCOMPLETE_RESULT, d.loc).arg(self.text(name)).arg(self.show(result));
        }
        let is_main = name == Name::MAIN && self.types.kind(result) == Kind::Int;
        if name == Name::MAIN && !is_main && !self.options.no_builtin {
            self.report(&MAIN_RESULT, d.loc);
        }
        (self.f.name, self.f.loc, self.f.ty) = (name, d.loc, self.global(id).ty);
        self.body.reset(id);
        self.undeclared.clear();
        self.lints = self.any_lint_is_on();

        let outer = self.open_scope();
        self.open_block(d.loc);
        self.current_scope();
        if self.types.info(d.ty).has(TypeFlags::OLD_STYLE) {
            self.report(&OLD_STYLE, d.loc);
            self.old_style_parameters(&mut signature, prototype, d.loc);
        } else {
            self.prototype_parameters(&mut signature);
        }
        self.signature = signature;
        let open = self.tok.loc;
        self.expect(Tk::LBrace);
        self.block_items(false);
        self.f.end = self.tok.loc;
        if is_main {
            let zero = self.int(0, self.f.end);
            self.emit(StmtKind::Return(zero.id().into()), self.f.end);
        }
        self.close(Tk::RBrace, open);
        self.close_scope(outer);
        let scope = self.close_block();
        self.f.body = self.block_from(0, scope, open);
        self.finish_labels();
        if !self.cx.diagnostics.has_errors() {
            self.lint_flow();
            self.finish_function(id);
        }
    }

    fn declare_defined_function(
        &mut self,
        specs: &Specifiers,
        name: Name,
        d: &Declarator,
        prototype: Option<Type>,
    ) -> GlobalId {
        let mut d = *d;
        // An old-style definition takes the prototype's parameters; `old_style_parameters` compares them.
        if let Some(prototype) = prototype.filter(|_| self.types.info(d.ty).has(TypeFlags::OLD_STYLE)) {
            let params = self.types.params(prototype).to_vec();
            d.ty = self.types.function(self.types.base(d.ty), &params, self.types.info(prototype).flags);
        }
        let earlier =
            self.linked_global(name).map(|id| self.global(id)).filter(|global| global.state.contains(State::HAS_BODY));
        // A body that is there only for inlining may be followed by the real one.
        if let Some(earlier) = earlier.filter(|global| {
            !global.state.contains(State::GNU_EXTERN_INLINE) || specs.storage == Storage::Extern && specs.is_inline
        }) {
            self.report(&REDEFINITION, d.loc).arg(self.text(name)).note(earlier.loc, "the first definition is here");
        }
        let id = self.declare_linked(specs, name, &d, true);
        self.begin_function(id, specs, d.loc);
        id
    }

    #[cold]
    fn nested_function(&mut self, specs: &Specifiers, name: Name, d: &Declarator) {
        self.unsupported(d.loc, "nested functions are")
            .hint("move it out of the enclosing function, or look for a missing '}' before it");
        self.bind(Binding::new(name, Meaning::Undeclared, Type::ERROR, specs.loc, Attrs::default()));
        while !matches!(self.tok.kind, Tk::LBrace | Tk::Eof) {
            self.bump();
        }
        self.skip_group();
    }

    /// Binds a parameter in the function's outermost block.
    fn declare_parameter(&mut self, param: &mut Param) {
        if !self.types.is_complete(param.ty) {
            self.report(&INCOMPLETE_PARAMETER, param.loc).arg(self.show(param.ty));
            param.ty = Type::ERROR;
        }
        let local = self.local_for(param);
        match param.name {
            Some(name) => {
                self.warn_shadow(name, param.loc);
                let index = self.bind(Binding::new(name, Meaning::Local(local), param.ty, param.loc, param.attrs));
                self.bindings[index].usage = param.usage;
            }
            None => self.since(Standard::C23, param.loc, "a parameter without a name in a definition"),
        }
    }

    fn prototype_parameters(&mut self, signature: &mut Signature) {
        for &binding in &signature.extras.bindings {
            self.bind(binding);
        }
        for param in &mut signature.params {
            self.declare_parameter(param);
            self.f.params.extend(param.local);
        }
        self.pending.append(&mut signature.extras.effects);
        self.flush_pending(0);
    }

    /// The declarations between an identifier list and the body. Each argument arrives as the prototype says or, if
    /// there is none, promoted.
    fn old_style_parameters(&mut self, signature: &mut Signature, prototype: Option<(Type, Loc)>, loc: Loc) {
        while !matches!(self.tok.kind, Tk::LBrace | Tk::Eof) {
            self.old_style_declaration(signature);
        }
        let mismatch = |parser: &Self, loc: Loc, how: String| {
            let declared = prototype.map_or(loc, |prototype| prototype.1);
            parser
                .report(&PROTOTYPE_MISMATCH, loc)
                .arg(parser.text(parser.f.name))
                .arg(how)
                .note(declared, "the prototype is here");
        };
        let expected = prototype.map(|prototype| self.types.params(prototype.0).to_vec());
        if let Some(expected) = expected.as_ref().filter(|expected| expected.len() != signature.params.len()) {
            mismatch(self, loc, format!("it has {} parameters, not {}", signature.params.len(), expected.len()));
        }
        for (index, param) in signature.params.iter_mut().enumerate() {
            if param.local.is_none() {
                self.report_implicit_int(param.name, param.loc);
                param.ty = Type::INT;
                self.declare_parameter(param);
            }
            let (local, ty) = (self.local_for(param), param.ty.unqualified());
            let promoted = match self.types.kind(ty) {
                Kind::Float => Type::DOUBLE,
                kind if kind < Kind::Int => Type::INT,
                _ => ty,
            };
            let mut passed = expected.as_ref().and_then(|expected| expected.get(index).copied()).unwrap_or(promoted);
            if !self.types.compatible(passed, promoted) && !self.types.compatible(passed, ty) {
                mismatch(
                    self,
                    param.loc,
                    format!("parameter {} has type {}, not {}", index + 1, self.show(ty), self.show(passed)),
                );
                passed = ty;
            }
            if self.types.compatible(passed, ty) {
                self.f.params.push(local);
                continue;
            }
            let incoming = self.add_local(None, passed, param.loc);
            self.f.locals[incoming.index()].flags |= LocalFlags::PARAMETER;
            self.f.params.push(incoming);
            let (place, value) = (self.local_place(local, param.loc), self.local_place(incoming, param.loc));
            let value = self.convert(value, ty);
            let store = self.store(place, value, param.loc);
            self.emit(StmtKind::Expr(store.id()), param.loc);
        }
        self.flush_pending(0);
    }

    fn old_style_declaration(&mut self, signature: &mut Signature) {
        if !self.at_type_name() {
            self.expected("the declaration of a parameter, or '{'");
            return;
        }
        let specs = self.specifiers(Context::Parameter, Attrs::default());
        while !self.at(Tk::Semi) {
            let mut declared = self.parameter(&specs);
            let Some(name) = declared.name else {
                self.expected("the name of a parameter");
                return;
            };
            match signature.params.iter_mut().find(|param| param.name == declared.name) {
                None => _ = self.report(&NOT_A_PARAMETER, declared.loc).arg(self.text(name)),
                Some(Param { local: Some(_), .. }) => {
                    _ = self.report(&DECLARED_TWICE, declared.loc).arg(self.text(name))
                }
                Some(param) => {
                    declared.usage &= Usage::WAS_ARRAY;
                    self.declare_parameter(&mut declared);
                    *param = declared;
                }
            }
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        self.semicolon("after a declaration");
    }
}
