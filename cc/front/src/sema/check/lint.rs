//! Warnings on expressions that are valid but probably wrong.
//!
//! The `warn_` checks are on by default and start with a cheap test. The `lint_` checks run only if
//! `Parser::lints` says that one of their flags is on.

use crate::diag::Warning;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::constant::{fits, wrap};
use crate::sema::operand::Operand;
use crate::sema::parse::attributes::{Attr, Attrs};
use crate::sema::scope::Usage;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{BinaryOp, CompareOp, Conversion, ExprId, ExprKind, Switch, SymbolFlags};
use crate::types::{Kind, Type};

messages! {
    Warning(DeprecatedDeclarations) DEPRECATED = "'{}' is deprecated{}";
    Error UNAVAILABLE = "'{}' is unavailable{}";
    Warning(DivByZero) DIVISION_BY_ZERO = "division by zero";
    Warning(ShiftCountNegative) NEGATIVE_SHIFT = "the shift count is negative";
    Warning(ShiftCountOverflow) WIDE_SHIFT = "the shift count {} is not less than the width of {}";
    Warning(Overflow) CHANGES_VALUE = "conversion from {} to {} changes the value from {} to {}";
    Warning(Conversion) MAY_CHANGE_VALUE = "conversion from {} to {} may change the value";
    Warning(SizeofArrayArgument) ARRAY_PARAMETER = "'sizeof' of the array parameter '{}' gives the size of {}";
    Warning(ReturnLocalAddr) RETURNS_LOCAL = "the function returns the address of {}";
    Warning(UnusedResult) UNUSED_RESULT = "the result of {} should not be ignored";
    Warning(UnusedValue) UNUSED_VALUE = "the value of this expression is not used";
    Warning(Address) ALWAYS_TRUE = "the address of '{}' is never null";
    Warning(Address) STRING_COMPARISON = "comparison with the address of a string literal";
    Warning(Parentheses) ASSIGNMENT_AS_TEST = "an assignment is used as a condition";
    Warning(Parentheses) PRECEDENCE = "'{}' is evaluated before '{}'; add parentheses to show that this is meant";
    Warning(Parentheses) CHAINED_COMPARISON = "comparisons like 'a < b < c' do not have their mathematical meaning";
    Warning(LogicalNotParentheses) NOT_BEFORE_COMPARISON = "'!' applies only to the left side of this comparison";
    Warning(SignCompare) SIGN_COMPARE = "comparison of integers of different signs: {} and {}";
    Warning(TypeLimits) UNSIGNED_AND_ZERO = "comparison of an unsigned value with zero is always {}";
    Warning(TautologicalCompare) SELF_COMPARISON = "comparison of '{}' with itself is always {}";
    Warning(EnumCompare) ENUM_COMPARE = "comparison of the different enums {} and {}";
    Warning(FloatEqual) FLOAT_EQUAL = "floating-point values are compared for equality";
    Warning(CharSubscripts) CHAR_SUBSCRIPT = "an array subscript has type 'char', whose sign depends on the target";
    Warning(ArrayBounds) OUT_OF_BOUNDS = "the index {} is outside the bounds of {}";
    Warning(Nonnull) NULL_ARGUMENT = "argument {} of {} must not be null";
    Warning(Switch) UNHANDLED = "this 'switch' does not handle '{}'";
    Warning(SwitchEnum) UNHANDLED_WITH_DEFAULT = "this 'switch' has no case for '{}'";
    Warning(Switch) NOT_IN_ENUM = "the case value {} is not in {}";
    Warning(SwitchDefault) NO_DEFAULT = "this 'switch' has no 'default'";
}

const LINTS: [Warning; 19] = {
    use Warning::*;
    [
        Address,
        ArrayBounds,
        CharSubscripts,
        EmptyBody,
        EnumCompare,
        FloatEqual,
        Format,
        LogicalNotParentheses,
        Nonnull,
        Parentheses,
        SignCompare,
        Switch,
        SwitchDefault,
        SwitchEnum,
        TautologicalCompare,
        TypeLimits,
        UnusedValue,
        Conversion,
        FormatSecurity,
    ]
};

impl Parser<'_> {
    pub(in crate::sema) fn any_lint_is_on(&self) -> bool {
        LINTS.iter().any(|&warning| self.warns(warning))
    }

    #[cold]
    pub(in crate::sema) fn warn_deprecated(&self, name: Name, attrs: Attrs, loc: Loc, declared: Loc) {
        let reason =
            self.attr_values.text(attrs, Attr::DEPRECATED).map_or(String::new(), |reason| format!(": {reason}"));
        let message = if attrs.has(Attr::UNAVAILABLE) { &UNAVAILABLE } else { &DEPRECATED };
        self.report(message, loc).arg(self.text(name)).arg(reason).note(declared, "it is declared here");
    }

    #[inline]
    pub(super) fn warn_division_by_zero(&self, divisor: Operand, loc: Loc) {
        if self.as_integer(divisor) == Some(0) && self.unevaluated == 0 {
            self.report(&DIVISION_BY_ZERO, loc).label(self.span(divisor), "");
        }
    }

    #[inline]
    pub(super) fn warn_shift_count(&self, shifted: Type, count: Operand, loc: Loc) {
        match self.constant_value(count) {
            _ if self.unevaluated > 0 => {}
            ..0 => _ = self.report(&NEGATIVE_SHIFT, loc),
            count if count >= self.types.info(shifted).bits.into() => {
                _ = self.report(&WIDE_SHIFT, loc).arg(count).arg(self.show(shifted))
            }
            _ => {}
        }
    }

    /// An implicit conversion between arithmetic types. As in GCC, a constant may change its sign without a word.
    #[inline]
    pub(super) fn warn_lossy_conversion(&self, e: Operand, to: Type) {
        if e.is_constant() || self.lints {
            self.check_conversion(e, to);
        }
    }

    fn check_conversion(&self, e: Operand, to: Type) {
        let (from, target) = (self.types.info(e.ty), self.types.info(to));
        if target.kind == Kind::Bool || self.unevaluated > 0 {
            return;
        }
        if let (Some(value), true) = (self.as_integer(e), target.kind.is_integer()) {
            if target.bits < 127
                && !(-1 << (target.bits - 1)..1 << target.bits).contains(&value)
                && !(value < 0 && !target.is_signed() && value >= -1 << target.bits)
            {
                self.report(&CHANGES_VALUE, self.span(e))
                    .arg(self.show(e.ty))
                    .arg(self.show(to))
                    .arg(value)
                    .arg(wrap(value, target));
            }
        } else if self.warns(Warning::Conversion) && !e.is_constant() {
            let is_narrowing = match (from.kind.is_integer(), target.kind.is_integer()) {
                (true, true) => {
                    self.value_bits(e.id(), 0).is_none_or(|bits| bits > target.bits.into()) && from.bits > target.bits
                }
                (false, false) => from.kind.is_float() && target.kind.is_float() && from.format > target.format,
                (_, to_integer) => to_integer,
            };
            self.report(&MAY_CHANGE_VALUE, self.span(e)).arg(self.show(e.ty)).arg(self.show(to)).unless(!is_narrowing);
        }
    }

    pub(in crate::sema) fn warn_sizeof_array_parameter(&self, e: Operand, loc: Loc) {
        if let (Kind::Pointer, ExprKind::Local(local)) = (self.kind(e), self.expr(e).kind)
            && let Some(name) = self.f[local].name.filter(|_| self.f[local].ty == e.ty)
            && self.lookup(name).is_some_and(|index| self.bindings[index].usage.contains(Usage::WAS_ARRAY))
        {
            self.report(&ARRAY_PARAMETER, loc)
                .arg(self.text(name))
                .arg(self.show(e.ty))
                .note(self.f[local].loc, "it is declared here");
        }
    }

    #[inline]
    pub(in crate::sema) fn warn_returned_local(&self, e: Operand) {
        let ExprKind::Address(place) = self.expr(e).kind else { return };
        if let ExprKind::Local(local) | ExprKind::Initialize { local, .. } = self.f[self.root_place(place)].kind {
            let what = self.f[local]
                .name
                .map_or("a compound literal".into(), |name| format!("the local variable '{}'", self.text(name)));
            self.report(&RETURNS_LOCAL, self.span(e)).arg(what);
        }
    }

    /// An expression of a type other than `void` whose value is dropped.
    #[inline]
    pub(super) fn warn_discarded(&self, e: Operand) {
        match self.expr(e).kind {
            ExprKind::Assign { .. } | ExprKind::Modify { .. } => {}
            ExprKind::Call { callee, .. } => {
                if let ExprKind::Global(symbol, _) = self.f[callee].kind
                    && self.global_of(symbol).attrs.has(Attr::WARN_UNUSED_RESULT)
                {
                    self.report(&UNUSED_RESULT, self.span(e))
                        .arg(self.callee_name(callee))
                        .unless(self.unevaluated > 0);
                }
            }
            _ if self.lints && self.unevaluated == 0 && self.is_idle(e.id()) && !self.expr(e).loc.is_in_macro() => {
                _ = self.report(&UNUSED_VALUE, self.span(e))
            }
            _ => {}
        }
    }

    /// Whether the outermost operation of an expression has no effect.
    fn is_idle(&self, id: ExprId) -> bool {
        use ExprKind::*;
        match self.f[id].kind {
            Comma(_, last) => self.is_idle(last),
            And(..) | Or(..) | Conditional { .. } | Convert(..) | Initialize { .. } => !self.has_effects(id),
            Assign { .. } | Modify { .. } | Call { .. } | Builtin(..) | Statements { .. } | Error => false,
            _ => !self.f[id].ty.is_volatile(),
        }
    }

    pub(super) fn warn_address_as_truth(&self, e: Operand) {
        let is_weak = matches!(self.expr(e).kind, ExprKind::Global(_, flags) if flags.contains(SymbolFlags::WEAK));
        let decays = self.kind(e).is_array() || self.kind(e) == Kind::Function;
        if let Some((name, _)) =
            self.variable_of(e.id()).filter(|_| self.lints && decays && !is_weak && !e.has(Operand::PARENTHESIZED))
        {
            self.report(&ALWAYS_TRUE, self.expr(e).loc)
                .arg(self.text(name))
                .unless(self.previous.is_in_macro() || self.tok.loc.is_in_macro());
        }
    }

    /// The condition of a statement.
    pub(in crate::sema) fn lint_test(&self, e: Operand) {
        if matches!(self.expr(e).kind, ExprKind::Assign { .. }) && !e.has(Operand::PARENTHESIZED) {
            self.report(&ASSIGNMENT_AS_TEST, self.expr(e).loc)
                .label(self.span(e), "")
                .hint("write '==' to compare, or add parentheses if the assignment is meant");
        }
    }

    /// Operators whose precedence people get wrong.
    pub(in crate::sema) fn lint_precedence(&self, operator: Tk, left: Operand, right: Operand, loc: Loc) {
        use super::operators::{comparison_spelling, spelling};
        let is_comparison = matches!(operator, Tk::Lt | Tk::Gt | Tk::Le | Tk::Ge | Tk::EqEq | Tk::Ne);
        for e in [left, right].into_iter().filter(|e| !e.has(Operand::PARENTHESIZED)) {
            let inner = match (operator, self.expr(e).kind) {
                (Tk::PipePipe, ExprKind::And(..)) => "&&",
                (
                    Tk::Shl | Tk::Shr | Tk::Amp | Tk::Pipe | Tk::Caret,
                    ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), ..),
                ) => spelling(op, false),
                (Tk::Pipe | Tk::Caret, ExprKind::Binary(BinaryOp::And, ..)) => "&",
                (Tk::Pipe, ExprKind::Binary(BinaryOp::Xor, ..)) => "^",
                (Tk::Amp | Tk::Pipe | Tk::Caret, ExprKind::Compare(op, ..)) => comparison_spelling(op),
                (_, ExprKind::Compare(..)) if is_comparison => {
                    self.report(&CHAINED_COMPARISON, loc);
                    return;
                }
                _ => continue,
            };
            self.report(&PRECEDENCE, self.expr(e).loc).arg(inner).arg(operator.text()).label(self.span(e), "");
        }
        if let (true, ExprKind::Not(inner)) = (is_comparison && !left.has(Operand::PARENTHESIZED), self.expr(left).kind)
        {
            let is_boolean = |id| self.value_bits(id, 0).is_some_and(|bits| bits <= 1);
            self.report(&NOT_BEFORE_COMPARISON, self.expr(left).loc)
                .unless(is_boolean(inner) || is_boolean(right.id()));
        }
    }

    /// How many bits an integer expression needs, if it is known not to be negative.
    fn value_bits(&self, id: ExprId, depth: u32) -> Option<u32> {
        use ExprKind::*;
        let (node, info) = (&self.f[id], self.types.info(self.f[id].ty));
        let bits = |id| (depth < 8).then(|| self.value_bits(id, depth + 1)).flatten();
        let known = match node.kind {
            Constant(_) | WideConstant(_) => {
                self.as_integer(self.operand(id)).filter(|&value| value >= 0).map(|value| 128 - value.leading_zeros())
            }
            Compare(..) | Not(_) | And(..) | Or(..) => Some(1),
            Convert(Conversion::Integer, inner) => bits(inner).filter(|&bits| bits < info.bits.into()),
            Member(_, field) | Arrow(_, field) if !info.is_signed() => {
                self.types.field(field).bit_field.map(|field| field.width.into())
            }
            Binary(BinaryOp::And, a, b) => [bits(a), bits(b)].into_iter().flatten().min(),
            Binary(BinaryOp::Or | BinaryOp::Xor, a, b) | Conditional { then: a, otherwise: b, .. } => {
                bits(a).zip(bits(b)).map(|(a, b)| a.max(b))
            }
            Binary(BinaryOp::Add, a, b) => {
                bits(a).zip(bits(b)).map(|(a, b)| a.max(b) + 1).filter(|&bits| bits < info.bits.into())
            }
            Binary(BinaryOp::Mul, a, b) => {
                bits(a).zip(bits(b)).map(|(a, b)| a + b).filter(|&bits| bits < info.bits.into())
            }
            Binary(BinaryOp::Div, a, b) => bits(b).and(bits(a)),
            Binary(BinaryOp::Shr | BinaryOp::Rem, a, _) | Comma(_, a) | Assign { value: a, .. } => bits(a),
            _ => None,
        };
        known.or((info.kind.is_integer() && !info.is_signed()).then_some(info.bits.into()))
    }

    /// A comparison of two values, before their conversion.
    pub(super) fn lint_comparison(&mut self, op: CompareOp, left: Operand, right: Operand, loc: Loc) {
        if self.unevaluated > 0 || left.is_constant() && right.is_constant() {
            return;
        }
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        let is_string = |e: Operand| self.kind(e) == Kind::Pointer && self.c_string(e).is_some();
        if (is_string(left) && !right.is_constant() || is_string(right) && !left.is_constant()) && !loc.is_in_macro() {
            self.report(&STRING_COMPARISON, loc).hint("use 'strcmp' to compare the text");
        }
        if is_equality && (self.kind(left).is_float() || self.kind(right).is_float()) {
            self.report(&FLOAT_EQUAL, loc);
        }
        if !self.kind(left).is_integer() || !self.kind(right).is_integer() {
            return;
        }
        if let (Some(a), Some(b)) = (self.variable_of(left.id()), self.variable_of(right.id()))
            && a == b
            && !(loc.is_in_macro()
                || self.expr(left).ty.is_volatile()
                || left.has(Operand::PARENTHESIZED)
                || right.has(Operand::PARENTHESIZED))
            && self.expr(left).loc != self.expr(right).loc
        {
            self.report(&SELF_COMPARISON, loc)
                .arg(self.text(a.0))
                .arg(matches!(op, CompareOp::Eq | CompareOp::Le | CompareOp::Ge));
        }
        if self.types.as_enum(left.ty).is_some()
            && self.types.as_enum(right.ty).is_some()
            && !self.types.compatible(left.ty, right.ty)
        {
            self.report(&ENUM_COMPARE, loc).arg(self.show(left.ty)).arg(self.show(right.ty));
        }
        let common = self.common_type(left, right);
        if self.types.is_signed(common) {
            return;
        }
        for (e, other, less, at_least) in
            [(left, right, CompareOp::Lt, CompareOp::Ge), (right, left, CompareOp::Gt, CompareOp::Le)]
        {
            let is_small = |id| self.value_bits(id, 0).is_some_and(|bits| bits < self.types.info(common).bits.into());
            if self.types.is_signed(e.ty)
                && self.value_bits(e.id(), 0).is_none()
                && !(is_equality && is_small(other.id()))
            {
                let report = self.report(&SIGN_COMPARE, loc).arg(self.show(left.ty)).arg(self.show(right.ty));
                report.label(self.span(left), "").label(self.span(right), "");
            }
            let is_literal_zero =
                self.as_integer(other) == Some(0) && !self.expr(other).loc.is_in_macro() && !loc.is_in_macro();
            if is_literal_zero
                && (op == less || op == at_least)
                && !self.types.is_signed(e.ty)
                && self.types.as_enum(e.ty).is_none()
            {
                self.report(&UNSIGNED_AND_ZERO, loc).arg(op == at_least).label(self.span(e), "");
            }
        }
    }

    pub(super) fn lint_subscript(&self, base: Operand, index: Operand) {
        if self.kind(index) == Kind::Char && !index.is_constant() {
            self.report(&CHAR_SUBSCRIPT, self.span(index));
        }
        // A member may be a flexible array in disguise, and one past the end may only have its address taken.
        let count = self.types.info(base.ty).count;
        let is_variable =
            self.kind(base) == Kind::Array && self.variable_of(base.id()).is_some() && self.unevaluated == 0;
        if let Some(value) = self.as_integer(index).filter(|&value| is_variable && !(0..=count.into()).contains(&value))
        {
            self.report(&OUT_OF_BOUNDS, self.span(index))
                .arg(value)
                .arg(self.show(base.ty))
                .unless(self.previous.is_in_macro());
        }
    }

    /// A call of a function with attributes. The arguments, from `first` on, have not been converted.
    pub(super) fn lint_call(&mut self, callee: Operand, attrs: Attrs, first: usize) {
        let positions = self.attr_values.all(attrs, Attr::NONNULL).fold(0, |all, positions| all | positions);
        for (index, &param) in
            self.types.params(callee.ty).iter().enumerate().take(64).filter(|param| positions >> param.0 & 1 != 0)
        {
            let argument = self.arguments[first + index];
            if self.types.kind(param) == Kind::Pointer && self.is_null_constant(argument) && self.unevaluated == 0 {
                self.report(&NULL_ARGUMENT, self.span(argument)).arg(index + 1).arg(self.callee_name(callee.id()));
            }
        }
        for (attr, is_scanf) in [(Attr::PRINTF, false), (Attr::SCANF, true)] {
            if let Some(value) = self.attr_values.get(attrs, attr) {
                self.check_format(is_scanf, first, value as u32 as usize, (value >> 32) as usize);
            }
        }
    }

    pub(in crate::sema) fn lint_switch(&self, switch: &Switch, ty: Type, loc: Loc) {
        if switch.default.is_none() {
            self.report(&NO_DEFAULT, loc);
        }
        let Some(enumerators) = self.types.as_enum(ty).and_then(|decl| decl.enumerators.get()) else { return };
        let cases = &self.f[switch.cases];
        let is_handled = |value: i128| {
            cases.get(cases.partition_point(|case| case.high < value)).is_some_and(|case| case.low <= value)
        };
        let message =
            if switch.default.is_none() && self.warns(Warning::Switch) { &UNHANDLED } else { &UNHANDLED_WITH_DEFAULT };
        for &(name, _) in enumerators.iter().filter(|enumerator| !is_handled(enumerator.1)) {
            self.report(message, loc).arg(self.text(name));
        }
        let values: hashbrown::HashSet<i128> = enumerators.iter().map(|enumerator| enumerator.1).collect();
        for case in cases.iter().filter(|case| !values.contains(&case.low) && fits(case.low, true, self.types.info(ty)))
        {
            self.report(&NOT_IN_ENUM, self.f[case.label].loc).arg(case.low).arg(self.show(ty));
        }
    }
}
