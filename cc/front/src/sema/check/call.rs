//! Function calls (C17 6.5.2.2).

use super::assign::Purpose;
use crate::messages;
use crate::sema::Parser;
use crate::sema::globals::State;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::tree::{ExprId, ExprKind, List};
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error NOT_FUNCTION = "a value of type {} cannot be called";
    Error ARGUMENT_COUNT = "too {} arguments to {}: expected {}{}, found {}";
    Error INCOMPLETE_RESULT = "call of a function that returns the incomplete type {}";
    Error INCOMPLETE_PARAMETER = "parameter {} of {} has the incomplete type {}";
    Error IMPLICIT_POINTER = "the result of the undeclared function '{}' is used as a pointer";
}

impl Parser<'_> {
    /// Calls `callee` with the arguments in `self.arguments` from `first` on, and removes them.
    pub(in crate::sema) fn call(&mut self, callee: Operand, first: usize, loc: Loc) -> Operand {
        let result = self.checked_call(callee, first, loc);
        self.arguments.truncate(first);
        result.unwrap_or_else(|| self.invalid(loc))
    }

    fn checked_call(&mut self, callee: Operand, first: usize, loc: Loc) -> Option<Operand> {
        let callee = if self.kind(callee) == Kind::Function { callee } else { self.function_at(callee)? };
        let info = *self.types.info(callee.ty);
        let (found, expected) = (self.arguments.len() - first, info.count as usize);
        if found < expected || found > expected && !info.has(TypeFlags::VARIADIC | TypeFlags::OLD_STYLE) {
            self.wrong_argument_count(callee, first, loc);
            return None;
        }
        if let ExprKind::Global(symbol, _) = self.expr(callee).kind {
            let global = self.global_of(symbol);
            let (state, attrs) = (global.state, global.attrs);
            if self.lints {
                self.lint_call(callee, attrs, first);
            }
            if state.contains(State::INTRINSIC)
                && let Some(result) = self.expand_library_call(symbol, first, loc)
            {
                return Some(result);
            }
        }
        for index in 0..found {
            let argument = self.arguments[first + index];
            self.arguments[first + index] = if index < expected {
                self.pass(argument, self.types.params(callee.ty)[index], Purpose::Argument(index as u32, callee.id()))
            } else {
                let value = self.value(argument);
                self.promote_argument(value)
            };
        }
        let result = info.base.unqualified();
        if self.types.kind(result).is_record() && !self.types.is_complete(result) {
            self.report(&INCOMPLETE_RESULT, loc).arg(self.show(result));
            return None;
        }
        let args = List::collect(&mut self.f.expr_lists, self.arguments[first..].iter().map(|argument| argument.id()));
        Some(self.node(ExprKind::Call { callee: callee.id(), args }, result, self.expr(callee).loc))
    }

    /// The function that a pointer points to.
    fn function_at(&mut self, callee: Operand) -> Option<Operand> {
        let pointer = self.value(callee);
        let pointee = self.types.kind(self.types.base(pointer.ty));
        if self.kind(pointer) == Kind::Pointer && pointee == Kind::Function {
            return Some(self.place_at(pointer, self.expr(pointer).loc));
        }
        if pointee != Kind::Error {
            self.report(&NOT_FUNCTION, self.span(callee)).arg(self.show(callee.ty));
        }
        None
    }

    #[inline]
    fn pass(&mut self, argument: Operand, parameter: Type, purpose: Purpose) -> Operand {
        if self.types.kind(parameter).is_record() {
            self.pass_record(argument, parameter, purpose)
        } else {
            self.coerce(argument, parameter, purpose)
        }
    }

    fn pass_record(&mut self, argument: Operand, parameter: Type, purpose: Purpose) -> Operand {
        let loc = self.expr(argument).loc;
        if let (false, Purpose::Argument(index, callee)) = (self.types.is_complete(parameter), purpose) {
            self.report(&INCOMPLETE_PARAMETER, self.span(argument))
                .arg(index + 1)
                .arg(self.callee_name(callee))
                .arg(self.show(parameter));
            return self.invalid(loc);
        }
        let value = self.value(argument);
        if !self.types.is_transparent_union(parameter) || self.types.compatible(value.ty, parameter) {
            return self.coerce(value, parameter, purpose);
        }
        let pointee = |ty| (self.types.kind(ty) == Kind::Pointer).then(|| self.types.base(ty));
        let takes = |member: Type| match (pointee(member), pointee(value.ty)) {
            (Some(a), Some(b)) => {
                self.types.compatible_unqualified(a, b) || [a, b].iter().any(|&ty| self.types.kind(ty) == Kind::Void)
            }
            (Some(_), None) => self.is_null_constant(value),
            _ => self.types.compatible_unqualified(member, value.ty),
        };
        let fields = self.types.fields(parameter);
        let index = fields.iter().position(|field| takes(field.ty)).unwrap_or(0);
        let value = self.coerce(value, fields[index].ty, purpose);
        // A union of pointers or integers travels as its first member does, on every target.
        let first = self.types.fields(parameter)[0].ty;
        if self.kind(value) == Kind::Pointer
            && self.types.kind(first) == Kind::Pointer
            && self.types.size(parameter) == 8
        {
            return value;
        }
        self.union_holding(parameter, index, value, loc)
    }

    #[cold]
    fn wrong_argument_count(&self, callee: Operand, first: usize, loc: Loc) {
        let info = self.types.info(callee.ty);
        let (found, expected) = (self.arguments.len() - first, info.count as usize);
        let span = self.arguments.get(first + expected).map_or(loc.to(self.previous), |&extra| self.span(extra));
        let report = self
            .report(&ARGUMENT_COUNT, span)
            .arg(if found < expected { "few" } else { "many" })
            .arg(self.callee_name(callee.id()));
        let report = report.arg(if info.has(TypeFlags::VARIADIC) { "at least " } else { "" }).arg(expected).arg(found);
        if let Some((_, declared)) =
            self.variable_of(callee.id()).filter(|variable| variable.1 != self.expr(callee).loc)
        {
            report.note(declared, "it is declared here");
        }
    }

    /// For messages: `'name'`, or a description.
    pub(in crate::sema) fn callee_name(&self, callee: ExprId) -> String {
        let named = if let ExprKind::Deref(pointer) = self.f[callee].kind { pointer } else { callee };
        let name = match self.f[named].kind {
            ExprKind::Member(_, field) | ExprKind::Arrow(_, field) => self.types.field(field).name,
            _ => self.variable_of(named).map(|variable| variable.0),
        };
        name.map_or("the function".into(), |name| format!("'{}'", self.text(name)))
    }

    /// Reports an integer that is about to become a pointer, if it is the result of an undeclared function: the
    /// upper half of what the function returned would be lost.
    pub(in crate::sema) fn reject_implicit_result(&self, e: Operand) -> bool {
        let ExprKind::Call { callee, .. } = self.expr(e).kind else { return false };
        let ExprKind::Global(symbol, _) = self.f[callee].kind else { return false };
        let global = self.global_of(symbol);
        let is_guess = global.state.contains(State::IMPLICIT) && self.types.info(global.ty).has(TypeFlags::OLD_STYLE);
        if is_guess {
            let report = self.report(&IMPLICIT_POINTER, self.span(e)).arg(self.text(global.name.unwrap_or_default()));
            report.hint("without a declaration it returns 'int', which cannot hold a pointer; include its header");
        }
        is_guess
    }
}
