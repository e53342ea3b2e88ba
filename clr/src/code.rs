//! A method's body as a list of instructions with labels.
//!
//! Objects and assemblies share this form. They differ in `X`, which is whatever refers outside the body, and in `T`, the
//! type of a local.

use serde::{Deserialize, Serialize};

use crate::opcode::{self, Opcode};

/// Locals and arguments are numbered in 16 bits, and the last number is reserved.
pub const MAX_VARIABLES: usize = 0xfffe;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variable {
    Argument(u16),
    Local(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// An index into the files of the object or assembly.
    pub file: u32,
    pub line: u32,
    pub column: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op<X> {
    /// An instruction with no operand.
    Plain(Opcode),
    Int(i32),
    Long(i64),
    /// Floats are held as their bits.
    Float(u32),
    Double(u64),
    Load(Variable),
    Store(Variable),
    AddressOf(Variable),
    Label(Label),
    /// The opcode is the long form.
    Branch(Opcode, Label),
    /// An index into the body's tables.
    Switch(u32),
    /// The prefix for an access that may have any alignment.
    Unaligned,
    /// Where the code that follows comes from. The stack is empty here.
    Line(Line),
    Other(X),
}

/// What the runtime's compiler is asked to do with a method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compilation {
    #[default]
    Normal,
    AlwaysInlined,
    NeverInlined,
    /// Quickly, and so that each frame and line shows in a trace.
    Unoptimized,
}

/// A `try` block from `start`, then its filter, then its handler up to `end`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Guard {
    pub start: Label,
    pub filter: Label,
    pub handler: Label,
    pub end: Label,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body<X, T> {
    pub ops: Vec<Op<X>>,
    pub tables: Vec<Vec<Label>>,
    pub label_count: u32,
    pub locals: Vec<T>,
    pub max_stack: u16,
    pub guard: Option<Guard>,
}

impl<X, T> Default for Body<X, T> {
    fn default() -> Self {
        Body { ops: Vec::new(), tables: Vec::new(), label_count: 0, locals: Vec::new(), max_stack: 0, guard: None }
    }
}

impl<X, T> Body<X, T> {
    #[inline]
    pub fn push(&mut self, op: Op<X>) -> &mut Self {
        self.ops.push(op);
        self
    }

    #[inline]
    pub fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.push(Op::Plain(opcode))
    }

    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn new_guard(&mut self) -> Guard {
        let [start, filter, handler, end] = [(); 4].map(|()| self.new_label());
        *self.guard.insert(Guard { start, filter, handler, end })
    }

    /// The caller keeps below [`MAX_VARIABLES`].
    pub fn new_local(&mut self, ty: T) -> Variable {
        self.locals.push(ty);
        Variable::Local((self.locals.len() - 1) as u16)
    }

    /// Pushes a `native int`.
    pub fn pointer(&mut self, bits: i64) -> &mut Self {
        self.push(i32::try_from(bits).map_or(Op::Long(bits), Op::Int)).op(opcode::CONV_I)
    }

    /// Adds a constant to the `native int` on the stack.
    pub fn offset(&mut self, bytes: i64) -> &mut Self {
        match i32::try_from(bytes) {
            Ok(0) => self,
            Ok(bytes) => self.push(Op::Int(bytes)).op(opcode::ADD),
            Err(_) => self.pointer(bytes).op(opcode::ADD),
        }
    }

    /// Rounds the `native int` on the stack up to a power of two.
    pub fn align_up(&mut self, align: u64) -> &mut Self {
        self.offset(align as i64 - 1).pointer(-(align as i64)).op(opcode::AND)
    }

    /// Whether every label and table that is named exists.
    pub(crate) fn is_sound(&self) -> bool {
        let exists = |label: &Label| label.0 < self.label_count;
        let guard = self.guard.iter().flat_map(|guard| [guard.start, guard.filter, guard.handler, guard.end]);
        let mut switches = 0;
        let are_ops_sound = self.ops.iter().all(|op| match op {
            Op::Label(label) | Op::Branch(_, label) => exists(label),
            // A table serves once, so that a small object cannot ask for a huge method.
            Op::Switch(table) => {
                switches += 1;
                *table == switches - 1
            }
            _ => true,
        });
        are_ops_sound
            && switches as usize == self.tables.len()
            && self.label_count as usize <= self.ops.len()
            && self.tables.iter().flatten().copied().chain(guard).all(|label| exists(&label))
    }
}

impl<X> Op<X> {
    /// The same instruction in another kind of body, or else what it refers to.
    #[inline]
    pub(crate) fn carried_over<Y>(self) -> Result<Op<Y>, X> {
        Ok(match self {
            Op::Plain(opcode) => Op::Plain(opcode),
            Op::Int(value) => Op::Int(value),
            Op::Long(value) => Op::Long(value),
            Op::Float(bits) => Op::Float(bits),
            Op::Double(bits) => Op::Double(bits),
            Op::Load(variable) => Op::Load(variable),
            Op::Store(variable) => Op::Store(variable),
            Op::AddressOf(variable) => Op::AddressOf(variable),
            Op::Label(label) => Op::Label(label),
            Op::Branch(opcode, label) => Op::Branch(opcode, label),
            Op::Switch(table) => Op::Switch(table),
            Op::Unaligned => Op::Unaligned,
            Op::Line(line) => Op::Line(line),
            Op::Other(other) => return Err(other),
        })
    }
}
