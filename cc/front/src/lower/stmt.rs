//! Statements, jumps, and the guards (cleanups and VLAs) that a jump passes on its way out.

use rcc_ir::{self as ir, Access, BinaryOp, Block, Cond, Inst, Probability, Value};

use super::place::Place;
use super::{Lower, symbol};
use crate::tree::{ExprId, Guard, GuardAction, GuardId, LabelId, LocalId, MaybeExpr, StmtId, StmtKind, Switch};

/// Where `break` or `continue` goes. The block is made when something first goes there.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    block: Option<Block>,
    guard: Option<GuardId>,
}

const POINTER: Access = Access::plain(ir::Type::Ptr);

impl Lower<'_> {
    pub(super) fn stmt(&mut self, id: StmtId) {
        if self.stack.is_low() {
            return self.deeper(|this| this.stmt(id));
        }
        let tree = self.tree;
        let stmt = &tree[id];
        self.at(stmt.loc);
        match stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(stmts, scope) => {
                let (outer, outer_scope) = (self.guard, self.b.loc.scope);
                self.enter_scope(scope);
                tree[stmts].iter().for_each(|&stmt| self.stmt(stmt));
                if self.guard != outer {
                    self.at(tree[scope].end);
                    self.leave_guards(outer);
                    self.guard = outer;
                }
                self.b.loc.scope = outer_scope;
            }
            StmtKind::If { condition, then, otherwise } => self.if_stmt(condition, then, otherwise),
            StmtKind::Loop { condition, step, body } => self.loop_stmt(condition, step, body),
            StmtKind::DoWhile { body, condition } => self.do_while(body, condition),
            StmtKind::Switch { value, body, table } => self.switch(value, body, &tree[table]),
            StmtKind::Label(label) => {
                let block = self.label_block(label);
                if self.b.current_block() != Some(block) {
                    self.b.start_block(block);
                }
            }
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => {
                let (block, guard) = self.jump_target(id).expect("the statement is a jump");
                self.leave_guards(guard);
                if let Some(current) = self.b.current_block().filter(|_| !self.options.optimize) {
                    self.b.func.blocks[current].is_statement = true;
                }
                self.b.jump(block, &[]);
            }
            StmtKind::ComputedGoto(pointer) => {
                let address = self.value(pointer);
                let dispatch = *self.dispatch.get_or_insert_with(|| self.b.func.add_block());
                self.b.jump(dispatch, &[address]);
            }
            StmtKind::Return(value) => self.return_stmt(value),
            StmtKind::AllocateVla { local, size } => self.allocate_vla(local, size),
            StmtKind::Guard(guard) => {
                self.guard = Some(guard);
                if let GuardAction::RestoreStack(local) = tree[guard].action {
                    let (home, saved) = (self.home(local), self.b.push(Inst::StackSave, ir::Type::Ptr));
                    self.b.store(POINTER, home, 0, saved);
                }
            }
            StmtKind::Asm(asm) => self.asm(&tree[asm]),
        }
    }

    /// The block that a jump statement goes to, and the innermost guard there.
    #[inline]
    fn jump_target(&mut self, id: StmtId) -> Option<(Block, Option<GuardId>)> {
        let target = match self.tree[id].kind {
            StmtKind::Goto(label) => return Some((self.label_block(label), self.tree[label].guard)),
            StmtKind::Break => &mut self.exit,
            StmtKind::Continue => &mut self.next_iteration,
            _ => return None,
        };
        Some((*target.block.get_or_insert_with(|| self.b.func.add_block()), target.guard))
    }

    pub(super) fn label_block(&mut self, label: LabelId) -> Block {
        *self.tables.label_blocks[label.index()].get_or_insert_with(|| self.b.func.add_block())
    }

    /// Runs the guards between here and where `outer` is the innermost.
    #[inline]
    pub(super) fn leave_guards(&mut self, outer: Option<GuardId>) {
        if self.guard == outer {
            return;
        }
        for guard in self.tree.guards_left(self.guard, outer) {
            if !self.may_copy(super::SMALL_COPY) {
                return;
            }
            self.run_guard(guard);
        }
    }

    fn run_guard(&mut self, guard: &Guard) {
        match guard.action {
            GuardAction::Cleanup(call) => self.effect(call),
            GuardAction::RestoreStack(local) => {
                let home = self.home(local);
                let saved = self.b.load(POINTER, home, 0);
                self.b.push(Inst::StackRestore(saved), ir::Type::Void);
            }
        }
    }

    fn if_stmt(&mut self, condition: ExprId, then: StmtId, otherwise: StmtId) {
        let if_false = self.block();
        // In `if (c) break;` the branch itself can go to the target, but then a debugger cannot stop at the `break`.
        match self.jump_target(then).filter(|target| target.1 == self.guard && self.options.optimize) {
            Some((target, _)) => self.branch(condition, target, if_false, Probability::UNKNOWN),
            None => {
                let if_true = self.block();
                self.branch(condition, if_true, if_false, Probability::UNKNOWN);
                self.b.start_block(if_true);
                self.stmt(then);
            }
        }
        if otherwise == StmtId::EMPTY {
            return self.b.start_block(if_false);
        }
        let end = self.b.current_block().map(|_| self.block());
        end.inspect(|&end| self.b.jump(end, &[]));
        self.b.start_block(if_false);
        self.stmt(otherwise);
        end.inspect(|&end| self.b.start_block(end));
    }

    fn loop_stmt(&mut self, condition: MaybeExpr, step: MaybeExpr, body: StmtId) {
        let (loc, top, exit) = (self.b.loc, self.block(), self.block());
        let test = condition.get().map(|condition| (condition, self.block()));
        let head = test.map_or(top, |test| test.1);
        // With the test last, an iteration takes one jump. The optimiser wants it first, and rotates loops itself.
        let (test_first, test_last) = if self.options.optimize { (test, None) } else { (None, test) };
        self.b.jump(head, &[]);
        self.loop_test(test_first, top, exit);
        self.b.start_block(top);
        let next = self.loop_body(body, Some(exit), step.get().is_none().then_some(head)).1;
        self.b.loc = loc;
        if let Some(step) = step.get() {
            next.inspect(|&next| self.b.start_block(next));
            self.at(self.tree[step].loc);
            self.effect(step);
        }
        self.b.jump(head, &[]);
        self.loop_test(test_last, top, exit);
        self.b.start_block(exit);
    }

    fn loop_test(&mut self, test: Option<(ExprId, Block)>, top: Block, exit: Block) {
        if let Some((condition, block)) = test {
            self.b.start_block(block);
            self.at(self.tree[condition].loc);
            self.branch(condition, top, exit, Probability::UNKNOWN);
        }
    }

    fn do_while(&mut self, body: StmtId, condition: ExprId) {
        // `do ... while (0)` is no loop, and needs no block unless something jumps.
        let runs_once = matches!(self.tree[condition].kind, crate::tree::ExprKind::Constant(0));
        let top = (!runs_once).then(|| self.block());
        top.inspect(|&top| self.b.start_block(top));
        let (mut exit, next) = self.loop_body(body, None, None);
        next.inspect(|&next| self.b.start_block(next));
        if let Some(top) = top {
            let exit = *exit.get_or_insert_with(|| self.block());
            self.at(self.tree[condition].loc);
            self.branch(condition, top, exit, Probability::UNKNOWN);
        }
        exit.inspect(|&exit| self.b.start_block(exit));
    }

    /// Gives the blocks of `break` and `continue`, which it makes if they are needed and not given.
    fn loop_body(&mut self, body: StmtId, exit: Option<Block>, next: Option<Block>) -> (Option<Block>, Option<Block>) {
        let outer = (self.exit, self.next_iteration);
        self.exit = Target { block: exit, guard: self.guard };
        self.next_iteration = Target { block: next, guard: self.guard };
        self.stmt(body);
        let blocks = (self.exit.block, self.next_iteration.block);
        (self.exit, self.next_iteration) = outer;
        blocks
    }

    fn switch(&mut self, value: ExprId, body: StmtId, table: &Switch) {
        let (value, exit) = (self.value(value), self.block());
        self.share_blocks_of_adjacent_cases(body);
        let default = table.default.map_or(exit, |label| self.label_block(label));
        if self.b.func.ty(value) == ir::Type::I128 {
            self.wide_switch(value, table, default);
        } else {
            let mut cases = std::mem::take(&mut self.tables.cases);
            cases.clear();
            cases.extend(
                self.tree[table.cases]
                    .iter()
                    .map(|case| (case.low as i64, case.high as i64, self.label_block(case.label))),
            );
            self.b.switch(value, default, &cases);
            self.tables.cases = cases;
        }
        let outer = std::mem::replace(&mut self.exit, Target { block: Some(exit), guard: self.guard });
        self.stmt(body);
        self.exit = outer;
        self.b.start_block(exit);
    }

    fn share_blocks_of_adjacent_cases(&mut self, body: StmtId) {
        let tree = self.tree;
        let StmtKind::Block(stmts, _) = tree[body].kind else { return };
        for pair in tree[stmts].windows(2) {
            if let (StmtKind::Label(first), StmtKind::Label(second)) = (tree[pair[0]].kind, tree[pair[1]].kind)
                && tree[second].name.is_none()
            {
                self.tables.label_blocks[second.index()] = Some(self.label_block(first));
            }
        }
    }

    /// The IR has no switch on 128 bits, so each case is a test.
    fn wide_switch(&mut self, value: Value, table: &Switch, default: Block) {
        for case in &self.tree[table.cases] {
            let low = self.b.wide_constant(ir::Type::I128, case.low as u128);
            let span = self.b.wide_constant(ir::Type::I128, case.high.wrapping_sub(case.low) as u128);
            let distance = self.b.binary(BinaryOp::Sub, value, low);
            let (matches, target, next) =
                (self.b.cmp(Cond::ULe, distance, span), self.label_block(case.label), self.block());
            self.b.branch(matches, target, next, Probability::UNKNOWN);
            self.b.start_block(next);
        }
        self.b.jump(default, &[]);
    }

    fn return_stmt(&mut self, expr: MaybeExpr) {
        let (loc, ty) = (self.b.loc, self.types.base(self.tree.ty).unqualified());
        let value = expr.get().map(|expr| self.value(expr));
        self.b.loc = loc;
        if self.guard.is_none() && self.inlined.is_none() {
            return self.b.ret(value);
        }
        // The result waits in a temporary while the guards run.
        if let Some(value) = value {
            let result = self.tables.result.unwrap_or_else(|| self.temporary(ty));
            self.tables.result = Some(result);
            self.write_plainly(&Place::raw(result, ty), value);
        }
        let path = self.return_path(self.guard);
        self.b.jump(path, &[]);
    }

    /// The block that runs `guard` and those around it, and then returns.
    fn return_path(&mut self, guard: Option<GuardId>) -> Block {
        let paths = &mut self.tables.return_paths;
        paths.resize(self.tree.guards.len() + 1, None);
        *paths[guard.map_or(0, |guard| guard.index() + 1)].get_or_insert_with(|| self.b.func.add_block())
    }

    /// Adds the blocks that returns share, so that each guard is lowered once for all of them.
    /// Leaves the cursor where they end, and gives the result there. The end of the body falls in too.
    pub(super) fn finish_returns(&mut self) -> Option<Value> {
        if self.tables.return_paths.is_empty() {
            return None;
        }
        let end = self.return_path(None);
        self.b.jump(end, &[]);
        for (index, guard) in self.tree.guards.iter().enumerate().rev() {
            if let Some(block) = self.tables.return_paths[index + 1] {
                self.b.start_block(block);
                self.run_guard(guard);
                let next = self.return_path(guard.parent);
                self.b.jump(next, &[]);
            }
        }
        self.b.start_block(end);
        let ty = self.types.base(self.tree.ty).unqualified();
        self.tables.result.map(|result| self.read(&Place::raw(result, ty)))
    }

    fn allocate_vla(&mut self, local: LocalId, size: ExprId) {
        let (size, align_log2) = (self.value(size), self.tree[local].align.trailing_zeros() as u8);
        let (home, storage) = (self.home(local), self.b.push(Inst::Alloca { size, align_log2 }, ir::Type::Ptr));
        self.b.store(POINTER, home, 0, storage);
    }

    /// Adds the one indirect jump, which may reach any label whose address is taken.
    pub(super) fn finish_computed_gotos(&mut self) {
        let mut targets = Vec::new();
        for (index, label) in self.tree.labels.iter().enumerate() {
            if let Some(id) = label.symbol {
                self.b.func.labels.push(symbol(id));
                targets.push(self.label_block(LabelId(index as u32)));
            }
        }
        if self.dispatch.is_some() || !targets.is_empty() {
            let dispatch = self.dispatch.unwrap_or_else(|| self.block());
            let address = self.b.func.add_param(dispatch, ir::Type::Ptr);
            self.b.start_block(dispatch);
            self.b.indirect_jump(address, &targets);
        }
    }
}
