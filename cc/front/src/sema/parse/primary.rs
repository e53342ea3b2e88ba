//! Primary expressions (C17 6.5.1): names, literals and `_Generic`.

use super::attributes::{Attr, Attrs};
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::limits::MAX_COMPARED_ITEMS;
use crate::sema::operand::Operand;
use crate::sema::scope::{Binding, Meaning, Usage};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::ExprKind;
use crate::types::{Kind, Qualifiers, Type, TypeFlags};

messages! {
    Error UNDECLARED = "use of the undeclared identifier '{}'";
    Error TYPE_AS_VALUE = "expected an expression, found the type name '{}'";
    Pedantic FUNC_OUTSIDE = "'{}' is used outside a function";
    Error GENERIC_DUPLICATE = "'_Generic' has two associations for {}";
    Error GENERIC_BAD_TYPE = "an association of '_Generic' cannot have the type {}";
    Error GENERIC_NO_MATCH = "'_Generic' has no association for {}";
}

impl Parser<'_> {
    #[inline]
    pub(super) fn identifier_expression(&mut self) -> Operand {
        let Some(index) = self.lookup(self.tok.name()) else { return self.undeclared_identifier() };
        let loc = self.bump();
        let usage = if self.at(Tk::Assign) && loc == self.statement_start { Usage::ASSIGNED } else { Usage::READ };
        let binding = &mut self.bindings[index];
        binding.usage |= usage;
        match binding.meaning {
            Meaning::Local(local) if !binding.attrs.has(Attr::DEPRECATED) => {
                let ty = binding.ty;
                self.node(ExprKind::Local(local), ty, loc).with(Operand::LVALUE)
            }
            _ => self.other_identifier(index, loc),
        }
    }

    fn other_identifier(&mut self, index: usize, loc: Loc) -> Operand {
        let binding = self.bindings[index];
        if binding.attrs.has(Attr::DEPRECATED) {
            self.warn_deprecated(binding.name, binding.attrs, loc, binding.loc);
        }
        match binding.meaning {
            Meaning::Global(id) => self.global_place(id, binding.ty, loc),
            Meaning::Enumerator(index) => self.constant(self.enumerators[index as usize], binding.ty, loc),
            Meaning::Local(local) => self.local_place(local, loc).with(Operand::LVALUE),
            Meaning::Parameter(index) => {
                let local = self.parameter_local(index as usize);
                self.local_place(local, loc).with(Operand::LVALUE)
            }
            Meaning::Typedef => {
                self.report(&TYPE_AS_VALUE, loc).arg(self.text(binding.name));
                self.halt();
                self.invalid(loc)
            }
            Meaning::Undeclared | Meaning::Tag | Meaning::Label => self.invalid(loc),
        }
    }

    #[inline(never)]
    fn undeclared_identifier(&mut self) -> Operand {
        let (name, loc) = (self.tok.name(), self.tok.loc);
        if self.adopt_c23_keyword() {
            return self.cast_expression();
        }
        self.bump();
        if let Some(e) = self.nested(|parser| parser.builtin_expression(name, loc)) {
            return e;
        }
        if self.at(Tk::LParen) {
            return self.implicit_function(name, loc);
        }
        self.report_undeclared(name, loc);
        self.invalid(loc)
    }

    /// Reports a name once in each function.
    #[cold]
    pub(in crate::sema) fn report_undeclared(&mut self, name: Name, loc: Loc) {
        if self.undeclared.insert(name) {
            let report = self.report(&UNDECLARED, loc).arg(self.text(name));
            self.suggest_declaration(report, name, |binding| binding.meaning != Meaning::Typedef);
        }
        self.bind(Binding::new(name, Meaning::Undeclared, Type::ERROR, loc, Attrs::default()));
    }

    pub(super) fn other_primary(&mut self) -> Operand {
        let (kind, loc) = (self.tok.kind, self.tok.loc);
        match kind {
            Tk::Number => self.number(),
            Tk::CharLit => self.character(),
            Tk::StringLit => self.string_literal(),
            Tk::Generic => self.generic_selection(),
            Tk::Func => self.function_name(),
            Tk::True | Tk::False | Tk::Nullptr => {
                self.bump();
                self.constant(
                    (kind == Tk::True).into(),
                    if kind == Tk::Nullptr { Type::NULLPTR } else { Type::BOOL },
                    loc,
                )
            }
            _ => {
                self.expected("an expression");
                self.invalid(loc)
            }
        }
    }

    /// `__func__` and its GNU spellings.
    fn function_name(&mut self) -> Operand {
        if !self.in_function() {
            self.report(&FUNC_OUTSIDE, self.tok.loc).arg(self.text(self.tok.name()));
        }
        let loc = self.bump();
        let id = self.body.name_string.unwrap_or_else(|| {
            let name = if self.in_function() { self.f.name } else { Name::EMPTY };
            self.add_string(self.cx.names.bytes(name).to_vec(), Type::CHAR.with(Qualifiers::CONST), loc)
        });
        self.body.name_string = Some(id).filter(|_| self.in_function());
        self.global_place(id, self.global(id).ty, loc)
    }

    /// '_Generic' '(' assignment-expression (',' (type-name | 'default') ':' assignment-expression)+ ')'
    fn generic_selection(&mut self) -> Operand {
        let (loc, open) = (self.bump(), self.tok.loc);
        self.since(Standard::C11, loc, "'_Generic'");
        self.expect(Tk::LParen);
        let selector = self.dead_if(true, |parser| {
            let e = parser.assignment_expression();
            parser.value(e).ty
        });
        let (mut chosen, mut default, mut seen) = (None, None, Vec::new());
        let mut default_references = Vec::new();
        self.expect(Tk::Comma);
        loop {
            let at = self.tok.loc;
            let ty = (!self.eat(Tk::Default)).then(|| self.type_name());
            let is_duplicate = |other: &Option<Type>| match (ty, *other) {
                (Some(a), Some(b)) => a != Type::ERROR && b != Type::ERROR && self.types.compatible(a, b),
                (a, b) => a == b,
            };
            if seen.iter().any(is_duplicate) {
                self.report(&GENERIC_DUPLICATE, at).arg(ty.map_or("'default'".into(), |ty| self.show(ty)));
            } else if let Some(ty) = ty
                && (!self.types.is_complete(ty)
                    || self.types.kind(ty) == Kind::Function
                    || self.types.info(ty).has(TypeFlags::VARIABLY_MODIFIED))
            {
                self.report(&GENERIC_BAD_TYPE, at).arg(self.show(ty));
            }
            seen.push(ty);
            if seen.len() > MAX_COMPARED_ITEMS {
                self.over_limit("the number of associations in '_Generic'", MAX_COMPARED_ITEMS);
            }
            self.expect(Tk::Colon);
            let is_match = ty.is_some_and(|ty| self.types.compatible(ty, selector));
            let mark = self.references.len();
            let e = self.dead_if(!is_match && (ty.is_some() || chosen.is_some()), Self::assignment_expression);
            if is_match {
                chosen = Some(e);
            } else if ty.is_none() {
                (default, default_references) = (Some(e), self.references.split_off(mark));
            }
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        self.close(Tk::RParen, open);
        if chosen.is_none() {
            self.references.append(&mut default_references);
        }
        chosen.or(default).map(|e| e.with(Operand::PARENTHESIZED)).unwrap_or_else(|| {
            self.report(&GENERIC_NO_MATCH, loc).arg(self.show(selector));
            self.invalid(loc)
        })
    }
}
