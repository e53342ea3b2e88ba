//! Statement nodes, with the labels, switches, guards and `asm` statements that they refer to.

use super::{AsmId, ExprId, GuardId, LabelId, List, LocalId, MaybeExpr, ScopeId, StmtId, SwitchId};
use crate::name::Name;
use crate::source::Loc;

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    /// Evaluates the expression for its effects. A variable's initialiser is an `Assign` or an `Initialize` here.
    Expr(ExprId),
    /// At the end of a block, the guards that it started run, last first. A block that declares nothing has the
    /// scope of the block around it.
    Block(List<StmtId>, ScopeId),
    /// `otherwise` may be [`StmtId::EMPTY`].
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: StmtId,
    },
    /// `while` and `for`. The first clause of a `for` is a statement before this one.
    Loop {
        condition: MaybeExpr,
        step: MaybeExpr,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// The value is a promoted integer.
    Switch {
        value: ExprId,
        body: StmtId,
        table: SwitchId,
    },
    /// Marks a position: a named label, a `case` or a `default`. What it labels is the next statement.
    Label(LabelId),
    /// Runs [`guards_left`](super::Function::guards_left) on the way, as do `Break`, `Continue` and `Return`.
    Goto(LabelId),
    /// `goto *pointer`, to one of the labels whose address is taken. It runs no guards.
    ComputedGoto(ExprId),
    Break,
    Continue,
    /// The value has the function's result type, and is computed before guards run. It may be missing even if the
    /// function has a result; a `void` function has none.
    Return(MaybeExpr),
    /// Gives a local of VLA type `size` bytes of the stack. A [`GuardAction::RestoreStack`] guard comes first.
    AllocateVla {
        local: LocalId,
        size: ExprId,
    },
    /// Starts a guard, which lasts to the end of the enclosing `Block`.
    Guard(GuardId),
    Asm(AsmId),
}

impl StmtId {
    /// Every function's first statement is an `Empty`.
    pub const EMPTY: StmtId = StmtId(0);
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// None for `case` and `default`.
    pub name: Option<Name>,
    pub loc: Loc,
    /// The innermost guard at the label.
    pub guard: Option<GuardId>,
    /// The symbol that stands for the label, if `&&label` occurs in code or in the initialiser of a static.
    pub symbol: Option<super::SymbolId>,
}

/// Something to do whenever control leaves the rest of a block.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// The guard that was innermost when this one started.
    pub parent: Option<GuardId>,
    pub action: GuardAction,
}

#[derive(Clone, Copy, Debug)]
pub enum GuardAction {
    /// Evaluates the call of a `cleanup` attribute. The expression is evaluated once for each way out.
    Cleanup(ExprId),
    /// Frees VLAs: puts the stack pointer back to where it was when the guard started. The local is a spare `void *`
    /// to keep that in. No jump enters the range of such a guard, and a return may skip it.
    RestoreStack(LocalId),
}

#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// Disjoint, and sorted as the value's type orders them.
    pub cases: List<Case>,
    pub default: Option<LabelId>,
}

/// The values `low..=high`, each extended as the sign of the switch's type says.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub low: i128,
    pub high: i128,
    pub label: LabelId,
}

#[derive(Clone, Debug, Default)]
pub struct Asm {
    /// The text, in which `%[name]` has been replaced by the operand's number.
    pub template: String,
    /// A statement without colons, in whose text `%` is an ordinary character.
    pub is_basic: bool,
    /// Written `volatile`, or without outputs.
    pub is_volatile: bool,
    /// Places. Operands are numbered in the order: outputs, inputs, labels.
    pub outputs: Vec<AsmOperand>,
    /// An input whose constraint allows memory is left a place if it is one.
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
    pub labels: Vec<LabelId>,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    /// As written, such as `=&r`, with `[name]` replaced by a number.
    pub constraint: String,
    pub value: ExprId,
}
