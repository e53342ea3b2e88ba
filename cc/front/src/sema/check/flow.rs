//! Warnings that depend on where control can go: the end of a function that has a result, and the next `case`.

use crate::diag::Warning;
use crate::messages;
use crate::sema::Parser;
use crate::source::Loc;
use crate::tree::{Builtin, ExprId, ExprKind, StmtId, StmtKind, SymbolFlags};
use crate::types::Kind;

messages! {
    Warning(ReturnType) NO_RETURN = "control reaches the end of '{}', which returns {}";
    Warning(ImplicitFallthrough) FALLS_THROUGH = "control falls through from the previous case";
}

/// What is known at a point of the walk.
#[derive(Clone, Copy, Default)]
struct Flow {
    is_reachable: bool,
    /// A statement has run since the last label, and nothing has said that it may fall through.
    has_run: bool,
    /// A `break` or `continue` of the innermost construct is reachable.
    breaks: bool,
    continues: bool,
}

impl Parser<'_> {
    pub(in crate::sema) fn lint_flow(&self) {
        if !self.warns(Warning::ReturnType) && !self.warns(Warning::ImplicitFallthrough) {
            return;
        }
        let mut flow = Flow { is_reachable: true, ..Flow::default() };
        self.walk(self.f.body, &mut flow, 0);
        let result = self.types.base(self.f.ty);
        if flow.is_reachable
            && self.types.kind(result) != Kind::Void
            && !self.global(self.body.function).flags.contains(SymbolFlags::NAKED)
        {
            self.report(&NO_RETURN, self.f.end).arg(self.text(self.f.name)).arg(self.show(result));
        }
    }

    fn walk(&self, id: StmtId, flow: &mut Flow, depth: u32) {
        let Some(depth) = Some(depth + 1).filter(|&depth| depth < 200) else { return flow.is_reachable = false };
        let truth = |condition| self.as_truth(self.operand(condition));
        match self.f[id].kind {
            StmtKind::Empty => return flow.has_run &= id == StmtId::EMPTY,
            StmtKind::Block(list, _) => {
                let list = &self.f[list];
                for (index, &inner) in list.iter().enumerate() {
                    self.check_fallthrough(&list[index..], flow);
                    self.walk(inner, flow, depth);
                }
                return;
            }
            StmtKind::Label(_) => return (flow.is_reachable, flow.has_run) = (true, false),
            StmtKind::Expr(e) => flow.is_reachable &= !self.never_returns(e, depth),
            StmtKind::If { .. } => return self.walk_branches(id, flow, depth),
            StmtKind::Loop { body, .. } | StmtKind::DoWhile { body, .. } => {
                let (test, tests_first) = match self.f[id].kind {
                    StmtKind::Loop { condition, .. } => (condition.get().map_or(Some(true), truth), true),
                    StmtKind::DoWhile { condition, .. } => (truth(condition), false),
                    _ => return,
                };
                let mut inner = Flow { breaks: false, continues: false, ..*flow };
                self.walk(body, &mut inner, depth);
                let reaches_test = tests_first && flow.is_reachable || inner.is_reachable || inner.continues;
                flow.is_reachable = inner.breaks || reaches_test && test != Some(true);
                return flow.has_run = inner.has_run || tests_first;
            }
            StmtKind::Switch { body, table, value } => {
                let mut inner = Flow { continues: flow.continues, ..Flow::default() };
                self.walk(body, &mut inner, depth);
                let can_miss = flow.is_reachable
                    && self.f[table].default.is_none()
                    && self.types.as_enum(self.f[value].ty).is_none();
                (flow.is_reachable, flow.continues) = (inner.is_reachable || inner.breaks || can_miss, inner.continues);
            }
            StmtKind::Break => flow.breaks |= std::mem::take(&mut flow.is_reachable),
            StmtKind::Continue => flow.continues |= std::mem::take(&mut flow.is_reachable),
            StmtKind::Goto(_) | StmtKind::ComputedGoto(_) | StmtKind::Return(_) => flow.is_reachable = false,
            StmtKind::AllocateVla { .. } | StmtKind::Guard(_) | StmtKind::Asm(_) => {}
        }
        flow.has_run = true;
    }

    /// An `if` and the `else if`s after it.
    fn walk_branches(&self, mut id: StmtId, flow: &mut Flow, depth: u32) {
        let (mut is_entered, mut is_left, mut has_run) = (flow.is_reachable, false, false);
        loop {
            let (truth, branch, next) = match self.f[id].kind {
                StmtKind::If { condition, then, otherwise } => {
                    (self.as_truth(self.operand(condition)), then, Some(otherwise))
                }
                _ => (Some(true), id, None),
            };
            // `if (x) case 1: ...` is a deliberate way in.
            let is_labelled = matches!(self.first_statement(branch), StmtKind::Label(_));
            (flow.is_reachable, flow.has_run) = (is_entered && truth != Some(false), !is_labelled);
            self.walk(branch, flow, depth);
            is_left |= flow.is_reachable;
            has_run |= flow.is_reachable && flow.has_run;
            is_entered &= truth != Some(true);
            let Some(next) = next else { return (flow.is_reachable, flow.has_run) = (is_left, has_run) };
            id = next;
        }
    }

    fn never_returns(&self, id: ExprId, depth: u32) -> bool {
        let never = |id| depth < 200 && self.never_returns(id, depth + 1);
        match self.f[id].kind {
            ExprKind::Call { callee, .. } => {
                matches!(self.f[callee].kind, ExprKind::Global(_, flags) if flags.contains(SymbolFlags::NORETURN))
            }
            ExprKind::Builtin(builtin, _) => matches!(builtin, Builtin::Unreachable | Builtin::Trap),
            ExprKind::Convert(_, inner) => never(inner),
            ExprKind::Comma(a, b) => never(b) || never(a),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => never(a) || self.operand(a).is_constant() && never(b),
            ExprKind::Conditional { condition, then, otherwise } => {
                match self.evaluate(condition).and_then(|value| value.as_number()) {
                    Some(number) => never(if number != 0 { then } else { otherwise }),
                    None => never(then) && never(otherwise),
                }
            }
            ExprKind::Statements { block, .. } => {
                let mut flow = Flow { is_reachable: true, ..Flow::default() };
                self.walk(block, &mut flow, depth);
                !flow.is_reachable && !flow.breaks
            }
            _ => false,
        }
    }

    /// Looks into the blocks that a statement opens with.
    fn first_statement(&self, mut id: StmtId) -> StmtKind {
        while let StmtKind::Block(list, _) = self.f[id].kind
            && let Some(&first) = self.f[list].first()
        {
            id = first;
        }
        self.f[id].kind
    }

    /// `rest` is what is left of a block. Falling into a case that only jumps away is harmless.
    fn check_fallthrough(&self, rest: &[StmtId], flow: &Flow) {
        let StmtKind::Label(label) = self.f[rest[0]].kind else { return };
        if !flow.is_reachable
            || !flow.has_run
            || self.f[label].name.is_some()
            || !self.warns(Warning::ImplicitFallthrough)
        {
            return;
        }
        let next = rest.iter().map(|&id| self.first_statement(id)).find(|kind| !matches!(kind, StmtKind::Label(_)));
        let is_harmless = match next {
            None | Some(StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_)) => true,
            Some(StmtKind::Return(value)) => value.get().is_none_or(|value| self.operand(value).is_constant()),
            _ => false,
        };
        let loc = self.f[label].loc;
        if !is_harmless && !self.follows_fallthrough_comment(loc) {
            self.report(&FALLS_THROUGH, loc).hint("add 'break;', or '__attribute__((fallthrough));' if this is meant");
        }
    }

    /// Whether a comment just before a label says "fall through", in any of the usual spellings.
    fn follows_fallthrough_comment(&self, label: Loc) -> bool {
        let before = self.cx.sources.text_before(label);
        let window = &before[before.len().saturating_sub(400)..];
        let since_code = &window[window.windows(2).rposition(|pair| pair == b";\n").unwrap_or(0)..];
        let letters: Vec<u8> =
            since_code.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_lowercase).collect();
        ["fallthr", "fallsthr", "nobreak"].iter().any(|word| memchr::memmem::find(&letters, word.as_bytes()).is_some())
    }
}
