//! Operators, by precedence climbing (C17 6.5).

use crate::sema::Parser;
use crate::sema::limits::{MAX_CHAIN, MAX_FUNCTION_NODES};
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{BinaryOp, CompareOp, UnaryOp};
use crate::types::{Kind, Type, TypeFlags};

const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;
const CONDITIONAL: u8 = 3;

/// How tightly a token binds as an infix operator; 0 if it is none.
#[inline(always)]
fn precedence(kind: Tk) -> u8 {
    use Tk::*;
    match kind {
        Comma => COMMA,
        Assign | StarAssign | SlashAssign | PercentAssign | PlusAssign | MinusAssign => ASSIGNMENT,
        ShlAssign | ShrAssign | AmpAssign | CaretAssign | PipeAssign => ASSIGNMENT,
        Question => CONDITIONAL,
        PipePipe => 4,
        AmpAmp => 5,
        Pipe => 6,
        Caret => 7,
        Amp => 8,
        EqEq | Ne => 9,
        Lt | Gt | Le | Ge => 10,
        Shl | Shr => 11,
        Plus | Minus => 12,
        Star | Slash | Percent => 13,
        _ => 0,
    }
}

fn binary_op(kind: Tk) -> BinaryOp {
    match kind {
        Tk::Plus | Tk::PlusAssign => BinaryOp::Add,
        Tk::Minus | Tk::MinusAssign => BinaryOp::Sub,
        Tk::Star | Tk::StarAssign => BinaryOp::Mul,
        Tk::Slash | Tk::SlashAssign => BinaryOp::Div,
        Tk::Percent | Tk::PercentAssign => BinaryOp::Rem,
        Tk::Amp | Tk::AmpAssign => BinaryOp::And,
        Tk::Pipe | Tk::PipeAssign => BinaryOp::Or,
        Tk::Caret | Tk::CaretAssign => BinaryOp::Xor,
        Tk::Shl | Tk::ShlAssign => BinaryOp::Shl,
        _ => BinaryOp::Shr,
    }
}

fn compare_op(kind: Tk) -> CompareOp {
    match kind {
        Tk::EqEq => CompareOp::Eq,
        Tk::Ne => CompareOp::Ne,
        Tk::Lt => CompareOp::Lt,
        Tk::Le => CompareOp::Le,
        Tk::Gt => CompareOp::Gt,
        _ => CompareOp::Ge,
    }
}

impl Parser<'_> {
    /// expression: assignment-expression (',' assignment-expression)*
    #[inline]
    pub(in crate::sema) fn expression(&mut self) -> Operand {
        self.operators_from(COMMA)
    }

    #[inline]
    pub(in crate::sema) fn assignment_expression(&mut self) -> Operand {
        self.operators_from(ASSIGNMENT)
    }

    /// constant-expression, of integer type. `what` names it in errors.
    pub(in crate::sema) fn integer_constant(&mut self, what: &str) -> Option<(i128, Type)> {
        let mark = self.f.exprs.len();
        let e = self.operators_from(CONDITIONAL);
        let value = self.require_integer(e, what)?;
        if e.id().index() == mark {
            self.release(e);
        }
        Some((value, e.ty.unqualified()))
    }

    /// An expression whose operators bind at least as tightly as `lowest`.
    #[inline(always)]
    fn operators_from(&mut self, lowest: u8) -> Operand {
        let left = self.cast_expression();
        if precedence(self.tok.kind) < lowest { left } else { self.infix_operators(left, lowest) }
    }

    fn infix_operators(&mut self, mut left: Operand, lowest: u8) -> Operand {
        loop {
            let (operator, level) = (self.tok.kind, precedence(self.tok.kind));
            if level < lowest {
                return left;
            }
            let loc = self.bump();
            left = match level {
                ASSIGNMENT => {
                    let right = self.chained(Self::assignment_expression);
                    match operator {
                        Tk::Assign => self.assign(left, right, loc),
                        _ => self.compound_assign(binary_op(operator), left, right, loc),
                    }
                }
                CONDITIONAL => self.chained(|parser| parser.conditional_rest(left, loc)),
                4 | 5 => self.logical_rest(operator, left, loc),
                _ => {
                    let right = self.operators_from(level + 1);
                    if self.lints {
                        self.lint_precedence(operator, left, right, loc);
                    }
                    match level {
                        COMMA => self.comma(left, right, loc),
                        9 | 10 => self.compare(compare_op(operator), left, right, loc),
                        _ => self.binary(binary_op(operator), left, right, loc),
                    }
                }
            };
            self.count_operator(left);
        }
    }

    /// Operators in a row nest in the tree, and later stages recurse on it.
    #[inline(always)]
    fn count_operator(&mut self, result: Operand) {
        self.operators += u32::from(!result.is_constant() && !self.in_static_initializer);
        if self.operators > MAX_CHAIN {
            self.over_limit("the number of operators in a statement", MAX_CHAIN);
        } else if self.f.exprs.len() > MAX_FUNCTION_NODES && !self.in_static_initializer {
            self.over_limit("the number of operators and operands in a function", MAX_FUNCTION_NODES);
        }
    }

    /// Parses something that is never evaluated if `is_dead`: it then needs no symbols and earns few warnings.
    #[inline]
    pub(in crate::sema) fn dead_if<T>(&mut self, is_dead: bool, rule: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.references.len();
        self.unevaluated += u32::from(is_dead);
        let result = rule(self);
        if is_dead {
            self.unevaluated -= 1;
            self.references.truncate(mark);
        }
        result
    }

    fn logical_rest(&mut self, operator: Tk, left: Operand, loc: Loc) -> Operand {
        let is_and = operator == Tk::AmpAmp;
        let first = self.condition(left);
        let right = self
            .dead_if(self.as_truth(first) == Some(!is_and), |parser| parser.operators_from(precedence(operator) + 1));
        if self.lints {
            self.lint_precedence(operator, left, right, loc);
        }
        let second = self.condition(right);
        self.logical(is_and, first, second, loc)
    }

    /// '?' expression? ':' conditional-expression
    fn conditional_rest(&mut self, left: Operand, loc: Loc) -> Operand {
        let mark = self.pending.len();
        let (condition, then);
        if self.at(Tk::Colon) {
            self.extension(loc, "omitting the middle operand of '?:'");
            let mut value = self.value(left);
            if value.has(Operand::BIT_FIELD) {
                value = self.promote(value);
            }
            let tested = if self.in_static_initializer && !value.is_constant() || self.kind(value) == Kind::Void {
                then = value;
                value
            } else {
                let saved = self.save(value);
                then = self.load(saved);
                self.load(saved)
            };
            condition = self.condition(tested);
        } else {
            condition = self.condition(left);
            then = self.dead_if(self.as_truth(condition) == Some(false), |parser| parser.nested(Self::expression));
        }
        self.close(Tk::Colon, loc);
        let otherwise =
            self.dead_if(self.as_truth(condition) == Some(true), |parser| parser.operators_from(CONDITIONAL));
        let result = self.conditional(condition, then, otherwise, loc);
        self.after_pending(mark, result)
    }

    /// cast-expression, which takes in unary, postfix and primary expressions.
    #[inline(always)]
    pub(in crate::sema) fn cast_expression(&mut self) -> Operand {
        let e = match self.tok.kind {
            Tk::Ident => self.identifier_expression(),
            Tk::Decimal => {
                let value = self.tok.decimal() as i32;
                let loc = self.bump();
                self.int(value, loc)
            }
            _ => return self.nested(Self::prefixed_expression),
        };
        self.postfix_operators(e)
    }

    fn prefixed_expression(&mut self) -> Operand {
        let (operator, loc) = (self.tok.kind, self.tok.loc);
        match operator {
            Tk::LParen => self.parenthesized(),
            Tk::Star
            | Tk::Amp
            | Tk::Bang
            | Tk::Minus
            | Tk::Plus
            | Tk::Tilde
            | Tk::PlusPlus
            | Tk::MinusMinus
            | Tk::Real
            | Tk::Imag => {
                self.bump();
                let e = self.cast_expression();
                match operator {
                    Tk::Star => self.dereference(e, loc),
                    Tk::Amp => self.address_of(e, loc),
                    Tk::Bang => self.logical_not(e, loc),
                    Tk::Minus => self.unary(Some(UnaryOp::Negate), e, loc),
                    Tk::Tilde => self.unary(Some(UnaryOp::Complement), e, loc),
                    Tk::Plus => self.unary(None, e, loc),
                    Tk::PlusPlus => self.step(BinaryOp::Add, e, false, loc),
                    Tk::MinusMinus => self.step(BinaryOp::Sub, e, false, loc),
                    _ => self.complex_part(e, operator == Tk::Real, loc),
                }
            }
            Tk::Sizeof | Tk::Alignof | Tk::GnuAlignof => self.size_or_alignment(),
            Tk::AmpAmp if self.peek().kind == Tk::Ident => self.label_address(),
            Tk::Extension => {
                self.bump();
                self.as_extension(Self::cast_expression)
            }
            _ => {
                let e = self.other_primary();
                self.postfix_operators(e)
            }
        }
    }

    /// Runs a rule that follows `__extension__`.
    pub(in crate::sema) fn as_extension<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_extension, true);
        let result = rule(self);
        self.in_extension = outer;
        result
    }

    /// '(' expression ')' | '(' compound-statement ')' | '(' type-name ')' (cast-expression | braced-initializer)
    fn parenthesized(&mut self) -> Operand {
        let open = self.bump();
        let e = if self.at_type_name() {
            let mark = self.pending.len();
            let name = self.type_name_with_storage();
            self.close(Tk::RParen, open);
            if !self.at(Tk::LBrace) {
                let ty = self.plain_type_name(name);
                let operand = self.cast_expression();
                let result = self.cast(operand, ty, open);
                return self.after_pending(mark, result);
            }
            self.compound_literal(name, mark, open)
        } else {
            let e = if self.at(Tk::LBrace) { self.statement_expression(open) } else { self.expression() };
            self.close(Tk::RParen, open);
            e.with(Operand::PARENTHESIZED)
        };
        self.postfix_operators(e)
    }

    #[inline(always)]
    fn postfix_operators(&mut self, e: Operand) -> Operand {
        if matches!(self.tok.kind, Tk::LParen | Tk::LBracket | Tk::Dot | Tk::Arrow | Tk::PlusPlus | Tk::MinusMinus) {
            self.some_postfix_operators(e)
        } else {
            e
        }
    }

    fn some_postfix_operators(&mut self, mut e: Operand) -> Operand {
        loop {
            let (operator, loc) = (self.tok.kind, self.tok.loc);
            e = match operator {
                Tk::Dot | Tk::Arrow => {
                    self.bump();
                    match self.identifier() {
                        Some((name, loc)) => self.member(e, operator == Tk::Arrow, name, loc),
                        None => self.invalid(loc),
                    }
                }
                Tk::LParen => {
                    let first = self.nested(Self::argument_list);
                    self.call(e, first, loc)
                }
                Tk::LBracket => {
                    self.bump();
                    let index = self.nested(Self::expression);
                    self.close(Tk::RBracket, loc);
                    self.subscript(e, index, loc)
                }
                Tk::PlusPlus | Tk::MinusMinus => {
                    self.bump();
                    self.step(if operator == Tk::PlusPlus { BinaryOp::Add } else { BinaryOp::Sub }, e, true, loc)
                }
                _ => return e,
            };
            self.count_operator(e);
        }
    }

    /// '(' arguments? ')'. Pushes them on `self.arguments` and returns the index of the first.
    pub(in crate::sema) fn argument_list(&mut self) -> usize {
        let (first, open) = (self.arguments.len(), self.tok.loc);
        self.expect(Tk::LParen);
        while !self.at(Tk::RParen) || self.arguments.len() > first {
            let argument = self.assignment_expression();
            self.arguments.push(argument);
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        self.close(Tk::RParen, open);
        first
    }

    /// ('sizeof' | '_Alignof' | '__alignof__') ('(' type-name ')' | unary-expression)
    fn size_or_alignment(&mut self) -> Operand {
        let operator = self.tok.kind;
        let (loc, mark, references) = (self.bump(), self.pending.len(), self.references.len());
        self.unevaluated += 1;
        let (ty, operand) = self.type_or_expression();
        self.unevaluated -= 1;
        if let Some(e) = operand {
            self.check_not_bit_field(e, operator.text(), loc);
        }
        if !self.check_sized(ty, operator.text(), loc) {
            self.pending.truncate(mark);
            return self.invalid(loc);
        }
        if operator == Tk::Sizeof && self.types.has_variable_size(ty) {
            if let Some(e) = operand.filter(|&e| self.kind(e) == Kind::Vla) {
                let address = self.value(e);
                self.pending.push(address.id());
            }
            let size = self.size_of(ty, loc);
            return self.after_pending(mark, size);
        }
        self.pending.truncate(mark);
        self.references.truncate(references);
        let value = match (operator, operand) {
            (Tk::Sizeof, _) => self.types.size(ty),
            (_, Some(e)) => self.alignment_of(e),
            _ => self.types.align(ty),
        };
        if let (Tk::Sizeof, Some(e)) = (operator, operand) {
            self.warn_sizeof_array_parameter(e, loc);
        }
        self.constant(value.into(), Type::SIZE, loc)
    }

    fn type_or_expression(&mut self) -> (Type, Option<Operand>) {
        let next = if self.at(Tk::LParen) { self.peek() } else { self.tok };
        let e = if self.at(Tk::LParen) && self.starts_type_name(next) {
            let (open, mark) = (self.bump(), self.pending.len());
            let name = self.type_name_with_storage();
            self.close(Tk::RParen, open);
            if !self.at(Tk::LBrace) {
                return (self.plain_type_name(name), None);
            }
            let literal = self.compound_literal(name, mark, open);
            self.postfix_operators(literal)
        } else {
            self.cast_expression()
        };
        (e.ty, Some(e))
    }

    /// The operand of `typeof`, which is evaluated only if its type is variably modified.
    pub(in crate::sema) fn type_of_expression(&mut self) -> Type {
        let references = self.references.len();
        self.unevaluated += 1;
        let e = self.expression();
        self.unevaluated -= 1;
        self.check_not_bit_field(e, "typeof", self.expr(e).loc);
        if self.types.info(e.ty).has(TypeFlags::VARIABLY_MODIFIED) {
            let value = self.value(e);
            self.pending.push(value.id());
        } else {
            self.references.truncate(references);
        }
        e.ty
    }
}
