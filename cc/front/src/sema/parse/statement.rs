//! Statements (C17 6.8).
//!
//! A rule *emits* its statements onto one stack, and a block takes those above its mark. So a label, or a declaration
//! with several initialisers, needs no node to hold it together.

use super::attributes::{Attr, Attrs};
use super::declarator::Context;
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::limits::MAX_CHAIN;
use crate::sema::operand::Operand;
use crate::sema::scope::{Binding, Meaning};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{ExprKind, Guard, GuardAction, GuardId, List, MaybeExpr, ScopeId, Stmt, StmtId, StmtKind};
use crate::types::{Kind, Type};

messages! {
    Error OUTSIDE_FUNCTION = "a statement expression is allowed only inside a function";
    Error NOT_AUTOMATIC = "a 'for' loop can declare only automatic variables, and '{}' is not one";
    Error STRAY_ELSE = "'else' without an 'if' before it";
    Error DECLARATION_AS_BODY = "a declaration cannot be the body of a statement; put it in braces";
    Error RETURN_MISMATCH_C23 = "{}";
    Pedantic(ReturnMismatch) RETURN_MISMATCH = "{}";
    Warning(EmptyBody) EMPTY_BODY = "the body of this '{}' is empty";
    Warning(DanglingElse) DANGLING_ELSE = "add braces to show which 'if' the 'else' belongs to";
    Warning(DeclarationAfterStatement) MIXED_DECLARATION = "a declaration follows a statement";
}

impl Parser<'_> {
    #[inline]
    pub(in crate::sema) fn add_stmt(&mut self, kind: StmtKind, loc: Loc) -> StmtId {
        self.f.stmts.push(Stmt { kind, loc });
        StmtId(self.f.stmts.len() as u32 - 1)
    }

    #[inline]
    pub(in crate::sema) fn emit(&mut self, kind: StmtKind, loc: Loc) {
        let id = self.add_stmt(kind, loc);
        self.statements.push(id);
    }

    /// Makes a block of the statements emitted since there were `mark`.
    pub(super) fn block_from(&mut self, mark: usize, scope: ScopeId, loc: Loc) -> StmtId {
        let list = List::collect(&mut self.f.stmt_lists, self.statements.drain(mark..));
        self.add_stmt(StmtKind::Block(list, scope), loc)
    }

    pub(super) fn start_guard(&mut self, action: GuardAction, loc: Loc) {
        let id = GuardId(self.f.guards.len() as u32);
        self.f.guards.push(Guard { parent: self.body.guard.replace(id), action });
        self.emit(StmtKind::Guard(id), loc);
    }

    /// Runs a rule in a block of its own, and returns the block.
    #[inline(always)]
    fn in_block(&mut self, loc: Loc, rule: impl FnOnce(&mut Self) + Send) -> StmtId {
        let (mark, guard, outer) = (self.statements.len(), self.body.guard, self.open_scope());
        self.open_block(loc);
        self.nested(rule);
        self.close_scope(outer);
        self.body.guard = guard;
        let scope = self.close_block();
        self.block_from(mark, scope, loc)
    }

    /// '{' block-item* '}'
    fn compound_statement(&mut self) -> StmtId {
        let open = self.bump();
        self.in_block(open, |parser| {
            parser.block_items(false);
            parser.close(Tk::RBrace, open);
        })
    }

    /// The items of a block. If `wants_value`, returns a last expression statement instead of emitting it.
    pub(super) fn block_items(&mut self, wants_value: bool) -> Option<Operand> {
        let mut has_statements = false;
        while !matches!(self.tok.kind, Tk::RBrace | Tk::Eof) {
            let (loc, mut attrs) = (self.tok.loc, Attrs::default());
            self.operators = if wants_value { self.operators } else { 0 };
            if self.at_declaration(&mut attrs) {
                if has_statements {
                    self.warn_mixed_declaration(loc);
                }
                self.block_declaration(attrs);
            } else if self.at_label() {
                self.label();
            } else if self.at(Tk::Pragma) {
                self.pragma();
            } else if let Some(e) = self.unlabeled_statement(attrs) {
                if wants_value && self.at(Tk::RBrace) {
                    return Some(e);
                }
                self.emit_expression(e, loc);
                has_statements = true;
            } else {
                has_statements = true;
            }
            self.recover_statement();
        }
        None
    }

    fn warn_mixed_declaration(&self, loc: Loc) {
        self.since(Standard::C99, loc, "a declaration after a statement");
        if self.warns(Warning::DeclarationAfterStatement) {
            self.report(&MIXED_DECLARATION, loc);
        }
    }

    /// Reads any attributes, and says whether a declaration follows.
    #[inline(always)]
    fn at_declaration(&mut self, attrs: &mut Attrs) -> bool {
        match self.tok.kind {
            Tk::Ident if self.lookup(self.tok.name()).is_some() => {
                self.is_typedef(self.tok.name()) && self.peek().kind != Tk::Colon
            }
            Tk::Ident | Tk::Attribute | Tk::LBracket | Tk::Extension | Tk::StaticAssert | Tk::Label => {
                self.at_unusual_declaration(attrs)
            }
            _ => self.at_type_name(),
        }
    }

    fn at_unusual_declaration(&mut self, attrs: &mut Attrs) -> bool {
        self.attributes(attrs);
        let kind = self.tok.kind;
        match kind {
            Tk::StaticAssert | Tk::Label => true,
            Tk::Extension => {
                let skip = (0..).find(|&skip| self.peek_further(skip).kind != Tk::Extension).unwrap_or(0);
                let next = self.peek_further(skip);
                self.starts_type_name(next) || next.kind == Tk::StaticAssert
            }
            Tk::Ident if self.peek().kind == Tk::Colon => false,
            Tk::Ident if self.adopt_c23_keyword() => self.at(Tk::StaticAssert) || self.at_type_name(),
            Tk::Ident => {
                self.at_type_name() || self.lookup(self.tok.name()).is_none() && self.at_unknown_type(Context::Block)
            }
            _ => self.at_type_name(),
        }
    }

    fn block_declaration(&mut self, attrs: Attrs) {
        match self.tok.kind {
            Tk::StaticAssert => self.static_assertion(),
            Tk::Label => self.local_labels(),
            Tk::Extension => {
                while self.eat(Tk::Extension) {}
                self.as_extension(|parser| parser.block_declaration(attrs));
            }
            _ => self.declaration(Context::Block, attrs),
        }
    }

    /// The body of an `if`, a loop or a `switch`, as one node.
    pub(super) fn secondary_block(&mut self) -> StmtId {
        if self.at(Tk::LBrace) {
            return self.compound_statement();
        }
        let (mark, loc) = (self.statements.len(), self.tok.loc);
        self.in_statement_scope(|parser| parser.nested(Self::labeled_statement));
        match self.statements.len() - mark {
            0 => StmtId::EMPTY,
            1 => self.statements.pop().expect("there is one"),
            _ => self.block_from(mark, self.innermost_scope, loc),
        }
    }

    /// From C99 on, a selection or iteration statement and its body are scopes even without braces.
    #[inline(always)]
    pub(super) fn in_statement_scope<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.cx.lang.standard >= Standard::C99).then(|| self.open_scope());
        let result = rule(self);
        if let Some(outer) = outer {
            self.close_scope(outer);
        }
        result
    }

    fn labeled_statement(&mut self) {
        loop {
            let (loc, mut attrs) = (self.tok.loc, Attrs::default());
            self.operators = 0;
            if self.at_declaration(&mut attrs) {
                self.report(&DECLARATION_AS_BODY, loc);
                return self.block_declaration(attrs);
            } else if self.at_label() {
                self.label();
            } else if self.at(Tk::Pragma) {
                self.pragma();
            } else {
                if let Some(e) = self.unlabeled_statement(attrs) {
                    self.emit_expression(e, loc);
                }
                return;
            }
        }
    }

    #[inline]
    fn emit_expression(&mut self, e: Operand, loc: Loc) {
        let e = self.discard(e);
        self.emit(StmtKind::Expr(e.id()), loc);
    }

    /// Emits a statement, except that it returns the expression of an expression statement.
    #[inline]
    fn unlabeled_statement(&mut self, attrs: Attrs) -> Option<Operand> {
        let loc = self.tok.loc;
        match self.tok.kind {
            Tk::LBrace => {
                let block = self.compound_statement();
                self.statements.push(block);
            }
            Tk::Semi => {
                self.bump();
                if attrs.has(Attr::FALLTHROUGH) {
                    self.emit(StmtKind::Empty, loc);
                }
            }
            Tk::If => self.in_statement_scope(Self::if_statement),
            Tk::Switch => self.in_statement_scope(Self::switch_statement),
            Tk::While | Tk::Do => self.in_statement_scope(Self::while_statement),
            Tk::For => {
                let block = self.in_block(loc, Self::for_statement);
                self.statements.push(block);
            }
            Tk::Return => self.return_statement(),
            Tk::Break | Tk::Continue | Tk::Goto => self.jump_statement(),
            Tk::Asm => self.asm_statement(),
            Tk::Else => {
                self.report(&STRAY_ELSE, loc);
                self.bump();
            }
            _ => {
                self.statement_start = loc;
                let e = self.expression();
                self.semicolon("after an expression");
                return Some(e);
            }
        }
        None
    }

    /// '(' expression ')', which a syntax error inside does not get past.
    pub(super) fn controlling_expression(&mut self) -> Operand {
        let open = self.tok.loc;
        self.expect(Tk::LParen);
        let mut e = self.expression();
        if !self.at(Tk::RParen) {
            self.close(Tk::RParen, open);
            self.recover_to(Tk::RParen);
            e = self.invalid(open);
        }
        self.eat(Tk::RParen);
        e
    }

    #[inline]
    fn test(&mut self, e: Operand) -> Operand {
        if self.lints {
            self.lint_test(e);
        }
        self.condition(e)
    }

    /// 'if' '(' expression ')' statement ('else' statement)?
    ///
    /// A chain of `else if` is a loop here, so that it does not count as nesting.
    fn if_statement(&mut self) {
        let mut previous: Option<StmtId> = None;
        let mut is_decided = false;
        for links in 0.. {
            let loc = self.bump();
            self.operators = 0;
            let e = self.controlling_expression();
            let condition = self.test(e);
            let truth = self.as_truth(condition);
            let is_bare_if = self.at(Tk::If);
            let then = self.branch("if", is_decided || truth == Some(false));
            is_decided |= truth == Some(true);
            let id = self.add_stmt(StmtKind::If { condition: condition.id(), then, otherwise: StmtId::EMPTY }, loc);
            match previous.replace(id) {
                Some(previous) => self.set_else(previous, id),
                None => self.statements.push(id),
            }
            if !self.eat(Tk::Else) {
                if is_bare_if
                    && matches!(self.f[then].kind, StmtKind::If { otherwise, .. } if otherwise != StmtId::EMPTY)
                {
                    self.report(&DANGLING_ELSE, loc);
                }
                return;
            }
            if !self.at(Tk::If) {
                let otherwise = self.branch("else", is_decided);
                return self.set_else(id, otherwise);
            }
            if links >= MAX_CHAIN {
                return self.over_limit("the length of a chain of 'else if'", MAX_CHAIN);
            }
        }
    }

    fn set_else(&mut self, id: StmtId, branch: StmtId) {
        if let StmtKind::If { otherwise, .. } = &mut self.f.stmts[id.index()].kind {
            *otherwise = branch;
        }
    }

    /// A branch of an `if`. One that `is_dead` is dropped, with the symbols it needs, unless a jump may enter it.
    #[inline]
    fn branch(&mut self, keyword: &str, is_dead: bool) -> StmtId {
        if self.at(Tk::Semi) && self.lints && self.peek().kind != Tk::Else {
            self.warn_empty_body(keyword);
        }
        if !is_dead {
            return self.secondary_block();
        }
        let (labels, references, statics) = (self.body.label_uses, self.references.len(), self.f.statics.len());
        self.unevaluated += 1;
        let body = self.secondary_block();
        self.unevaluated -= 1;
        if self.body.label_uses != labels {
            return body;
        }
        self.references.truncate(references);
        self.f.statics.truncate(statics);
        StmtId::EMPTY
    }

    /// A `;` that is all that is left of a macro is no mistake, so only one right after the `)` or `else` counts.
    fn warn_empty_body(&self, keyword: &str) {
        let length = if keyword == "if" { 1 } else { 4 };
        if !self.tok.loc.is_in_macro() && self.tok.loc.0.wrapping_sub(self.previous.0) <= length + 1 {
            self.report(&EMPTY_BODY, self.tok.loc).arg(keyword);
        }
    }

    fn loop_body(&mut self) -> StmtId {
        self.body.loops += 1;
        let body = self.secondary_block();
        self.body.loops -= 1;
        body
    }

    /// 'while' '(' expression ')' statement | 'do' statement 'while' '(' expression ')' ';'
    fn while_statement(&mut self) {
        let is_do = self.at(Tk::Do);
        let loc = self.bump();
        let first = is_do.then(|| {
            let body = self.loop_body();
            self.expect(Tk::While);
            body
        });
        let e = self.controlling_expression();
        let condition = self.test(e).id();
        let kind = match first {
            Some(body) => {
                self.semicolon("after 'do ... while'");
                StmtKind::DoWhile { body, condition }
            }
            None => StmtKind::Loop { condition: condition.into(), step: MaybeExpr::NONE, body: self.loop_body() },
        };
        self.emit(kind, loc);
    }

    /// 'for' '(' (declaration | expression? ';') expression? ';' expression? ')' statement
    fn for_statement(&mut self) {
        let (loc, open, mut attrs) = (self.bump(), self.tok.loc, Attrs::default());
        self.expect(Tk::LParen);
        if self.at_declaration(&mut attrs) {
            self.since(Standard::C99, self.tok.loc, "a declaration in a 'for' loop");
            let first = self.bindings.len();
            self.block_declaration(attrs);
            let is_automatic = |binding: &&Binding| matches!(binding.meaning, Meaning::Local(_) | Meaning::Undeclared);
            if let Some(binding) =
                self.bindings[first..].iter().find(|binding| !is_automatic(binding) && !self.is_c23())
            {
                self.report(&NOT_AUTOMATIC, binding.loc).arg(self.text(binding.name));
            }
        } else if !self.eat(Tk::Semi) {
            let (start, e) = (self.tok.loc, self.expression());
            self.emit_expression(e, start);
            self.expect(Tk::Semi);
        }
        let condition = (!self.at(Tk::Semi)).then(|| {
            let e = self.expression();
            self.test(e).id()
        });
        self.expect(Tk::Semi);
        let step = (!self.at(Tk::RParen)).then(|| {
            let e = self.expression();
            self.discard(e).id()
        });
        self.close(Tk::RParen, open);
        self.recover_for_header();
        let body = self.loop_body();
        self.emit(StmtKind::Loop { condition: condition.into(), step: step.into(), body }, loc);
    }

    /// After a syntax error in the header of a `for`, skips the rest of it, whose `;`s do not end a statement.
    fn recover_for_header(&mut self) {
        for _ in 0..3 {
            let Some(token) = self.halted else { return };
            if token.kind == Tk::Semi {
                self.recover_to(Tk::Semi);
                self.eat(Tk::Semi);
                self.halt();
            }
            self.recover_to(Tk::RParen);
            self.eat(Tk::RParen);
        }
    }

    /// 'return' expression? ';'
    fn return_statement(&mut self) {
        let loc = self.bump();
        let result = self.types.base(self.f.ty);
        let (kind, name) = (self.types.kind(result), self.f.name);
        let message = if self.is_c23() { &RETURN_MISMATCH_C23 } else { &RETURN_MISMATCH };
        let mut value = None;
        if self.at(Tk::Semi) {
            if !matches!(kind, Kind::Void | Kind::Error)
                && (self.cx.lang.standard >= Standard::C99 || self.warns(Warning::ReturnType))
            {
                self.report(message, loc).arg(format_args!(
                    "'return' has no value, but '{}' returns {}",
                    self.text(name),
                    self.show(result)
                ));
            }
        } else {
            let e = self.expression();
            if kind == Kind::Void {
                let e = self.value(e);
                match self.kind(e) {
                    Kind::Void | Kind::Error => self.extension(loc, "'return' with an expression in a void function"),
                    _ => {
                        _ = self
                            .report(message, self.span(e))
                            .arg(format_args!("'return' has a value, but '{}' returns 'void'", self.text(name)))
                    }
                }
                self.emit(StmtKind::Expr(e.id()), loc);
            } else {
                let e = self.coerce(e, result, Purpose::Return);
                if kind == Kind::Pointer {
                    self.warn_returned_local(e);
                }
                value = Some(e.id());
            }
        }
        self.semicolon("after a 'return' statement");
        self.emit(StmtKind::Return(value.into()), loc);
    }

    /// '{' block-item* '}', after a '('. Its value is that of the last item.
    pub(super) fn statement_expression(&mut self, loc: Loc) -> Operand {
        if !self.in_function() || self.prototypes > 0 {
            self.report(&OUTSIDE_FUNCTION, loc);
            self.skip_group();
            return self.invalid(loc);
        }
        self.extension(loc, "statement expressions");
        let (open, outer_scope, region) = (self.bump(), self.current_scope(), self.enter_region());
        let was_static = std::mem::replace(&mut self.in_static_initializer, false);
        let (mut result, mut alone) = (None, None);
        let block = self.in_block(open, |parser| {
            let (mark, locals) = (parser.statements.len(), parser.f.locals.len());
            if let Some(e) = parser.block_items(true) {
                let value = parser.value(e);
                if parser.statements.len() == mark && parser.f.locals.len() == locals {
                    alone = Some(value);
                } else if parser.kind(value) == Kind::Void {
                    parser.emit(StmtKind::Expr(value.id()), loc);
                } else {
                    result = Some(parser.keep_beyond_block(value, outer_scope));
                }
            }
            parser.close(Tk::RBrace, open);
        });
        (self.in_static_initializer, self.body.region) = (was_static, region);
        alone.unwrap_or_else(|| {
            let value = result.map(Operand::id).into();
            self.node(ExprKind::Statements { block, value }, result.map_or(Type::VOID, |e| e.ty), loc)
        })
    }

    /// Stores the value of a statement expression where it outlives the block's variables and cleanups.
    fn keep_beyond_block(&mut self, value: Operand, scope: ScopeId) -> Operand {
        let value = if value.has(Operand::BIT_FIELD) { self.promote(value) } else { value };
        let mark = self.pending.len();
        let saved = self.save(value);
        self.flush_pending(mark);
        let kept = self.load(saved);
        if let ExprKind::Local(local) = self.expr(kept).kind {
            self.f.locals[local.index()].scope = scope;
        }
        kept
    }
}
