//! A function's storage, and the edits that keep it consistent.
//!
//! Each block is a doubly linked list through the array of values, so that an edit anywhere costs
//! the same. Removed values and unreachable blocks stay in the arrays.

use std::ops::{Index, IndexMut};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::{AbiType, Call, DebugInfo, InlineAsm, Inst, Layout, Loc, Signature, Symbol, Type};

macro_rules! ids {
    ($($name:ident $prefix:literal,)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    Value "v",
    Block "b",
    Edge "e",
    Slot "s",
    CallId "call",
    AsmId "asm",
    SwitchId "switch",
    LayoutId "l",
    ListId "list",
    WideId "wide",
}

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    pub loc: Loc,
    pub signature: Signature,
    pub flags: FunctionFlags,
    /// Bit `i` is set if parameter `i` is a `restrict` pointer.
    pub restrict_params: u64,
    /// The blocks in the order of the source, which `-O0` keeps. The first is the entry, which no
    /// edge enters. Every reachable block is here once; others may be.
    pub order: Vec<Block>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub edges: PrimaryMap<Edge, EdgeData>,
    pub slots: PrimaryMap<Slot, SlotData>,
    pub calls: PrimaryMap<CallId, Call>,
    pub asms: PrimaryMap<AsmId, InlineAsm>,
    /// Each is sorted, and no two of its cases overlap.
    pub switches: PrimaryMap<SwitchId, Vec<Case>>,
    pub layouts: PrimaryMap<LayoutId, Layout>,
    pub lists: PrimaryMap<ListId, Values>,
    pub wide_consts: PrimaryMap<WideId, u128>,
    /// The labels whose address is taken, one for each edge of the `IndirectJump`.
    pub labels: Vec<Symbol>,
    pub debug: DebugInfo,
    nodes: PrimaryMap<Value, Node>,
    /// Whether an operand may be an `Alias`.
    has_aliases: bool,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u16 {
        const INLINE_HINT = 1;
        const ALWAYS_INLINE = 1 << 1;
        const NO_INLINE = 1 << 2;
        /// Any `-fstack-protector` guards it.
        const STACK_PROTECT = 1 << 3;
        const COLD = 1 << 4;
        /// No prologue or epilogue.
        const NAKED = 1 << 7;
        const NO_STACK_PROTECTOR = 1 << 8;
        /// It calls `setjmp` or the like, so its slots must stay in memory. The builder sets this.
        const CALLS_RETURNS_TWICE = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    inst: Inst,
    ty: Type,
    loc: Loc,
    block: PackedOption<Block>,
    prev: PackedOption<Value>,
    next: PackedOption<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Values,
    /// It is a jump statement at `-O0`, and stays so that a debugger can stop there.
    pub is_statement: bool,
    first: PackedOption<Value>,
    last: PackedOption<Value>,
}

#[derive(Clone, Debug)]
pub struct EdgeData {
    pub target: Block,
    /// One for each parameter of the target.
    pub args: Values,
}

/// The consecutive edges of one terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edges {
    start: u32,
    end: u32,
}

impl Edges {
    pub const NONE: Edges = Edges { start: 0, end: 0 };

    #[inline]
    pub fn new(first: Edge, len: usize) -> Edges {
        Edges { start: first.0, end: first.0 + len as u32 }
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn get(self, index: usize) -> Edge {
        debug_assert!(index < self.len());
        Edge(self.start + index as u32)
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Edge> + ExactSizeIterator + Clone {
        (self.start..self.end).map(Edge)
    }
}

/// Memory in the frame that lasts for the whole call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotData {
    pub size: u64,
    pub align: u32,
    pub risk: Risk,
}

impl SlotData {
    pub const fn new(size: u64, align: u32) -> SlotData {
        SlotData { size, align, risk: Risk::None }
    }
}

/// How likely a slot is to be overrun. It is worked out only for the stack protector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// Its address is taken.
    Addressed,
    /// It holds an array.
    Array,
    /// It holds a sizeable array of characters.
    Buffer,
}

/// The values `low..=high`, read as signed, take the switch's edge number `edge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub low: i64,
    pub high: i64,
    pub edge: u32,
}

impl Default for Function {
    fn default() -> Function {
        Function {
            symbol: Symbol::from_u32(0),
            loc: Loc::default(),
            signature: Signature::new(AbiType::VOID),
            flags: FunctionFlags::empty(),
            restrict_params: 0,
            order: Vec::new(),
            blocks: PrimaryMap::new(),
            edges: PrimaryMap::new(),
            slots: PrimaryMap::new(),
            calls: PrimaryMap::new(),
            asms: PrimaryMap::new(),
            switches: PrimaryMap::new(),
            layouts: PrimaryMap::new(),
            lists: PrimaryMap::new(),
            wide_consts: PrimaryMap::new(),
            labels: Vec::new(),
            debug: DebugInfo::default(),
            nodes: PrimaryMap::new(),
            has_aliases: false,
        }
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.nodes[value].inst
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.nodes[value].inst
    }
}

/// Reading.
impl Function {
    #[inline]
    pub fn entry(&self) -> Block {
        self.order[0]
    }

    /// One more than the highest value id.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.nodes[value].ty
    }

    #[inline]
    pub fn loc_of(&self, value: Value) -> Loc {
        self.nodes[value].loc
    }

    /// `None` for a floating or removed value.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.nodes[value].block.expand()
    }

    #[inline]
    pub fn as_const(&self, value: Value) -> Option<i64> {
        if let Inst::Const(bits) = self[value] { Some(bits) } else { None }
    }

    #[inline]
    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first.expand()
    }

    #[inline]
    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn next(&self, value: Value) -> Option<Value> {
        self.nodes[value].next.expand()
    }

    #[inline]
    pub fn prev(&self, value: Value) -> Option<Value> {
        self.nodes[value].prev.expand()
    }

    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        self.last(block).expect("a finished block has a terminator")
    }

    #[inline]
    pub fn out_edges(&self, block: Block) -> Edges {
        self[self.terminator(block)].edges()
    }

    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator {
        self.out_edges(block).iter().map(|edge| self.edges[edge].target)
    }

    /// Visits every value that the instruction uses, the arguments on its edges included.
    #[inline]
    pub fn for_each_operand(&self, value: Value, mut visit: impl FnMut(Value)) {
        let inst = self[value];
        inst.for_each_inline_operand(&mut visit);
        match inst {
            Inst::Call { call, .. } => self.calls[call].args.iter().copied().for_each(visit),
            Inst::Tuple(list) => self.lists[list].iter().copied().for_each(visit),
            Inst::Asm(asm) => self.asms[asm].operands.iter().filter_map(|op| op.binding.value()).for_each(visit),
            _ => inst.edges().iter().for_each(|edge| self.edges[edge].args.iter().copied().for_each(&mut visit)),
        }
    }

    /// The value that stands in for one that was replaced.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Inst::Alias(replacement) = self[value] {
            value = replacement;
        }
        value
    }
}

/// Editing.
impl Function {
    /// Empties the function and keeps its buffers.
    pub fn clear(&mut self) {
        self.flags = FunctionFlags::empty();
        self.restrict_params = 0;
        self.order.clear();
        self.blocks.clear();
        self.edges.clear();
        self.slots.clear();
        self.calls.clear();
        self.asms.clear();
        self.switches.clear();
        self.layouts.clear();
        self.lists.clear();
        self.wide_consts.clear();
        self.labels.clear();
        self.debug.clear();
        self.nodes.clear();
    }

    /// A function with the same name, signature and attributes, and no body.
    pub fn empty_copy(&self) -> Function {
        let Function { symbol, loc, flags, restrict_params, .. } = *self;
        let (signature, labels) = (self.signature.clone(), self.labels.clone());
        Function { symbol, loc, signature, flags, restrict_params, labels, ..Function::default() }
    }

    /// Makes a value that is in no block.
    #[inline]
    pub fn add(&mut self, inst: Inst, ty: Type, loc: Loc) -> Value {
        self.nodes.push(Node { inst, ty, loc, block: None.into(), prev: None.into(), next: None.into() })
    }

    /// Makes a block that is not yet in `order`.
    #[inline]
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    #[inline]
    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.add(Inst::Param, ty, Loc::default());
        self.nodes[param].block = block.into();
        self.blocks[block].params.push(param);
        param
    }

    #[inline]
    pub fn add_edge(&mut self, target: Block, args: &[Value]) -> Edge {
        let args = if args.is_empty() { Values::new() } else { Values::from_slice(args) };
        self.edges.push(EdgeData { target, args })
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.nodes[value].ty = ty;
    }

    pub fn set_loc(&mut self, value: Value, loc: Loc) {
        self.nodes[value].loc = loc;
    }

    /// Puts a value that is in no block into `block`, ahead of `before` or else at the end.
    #[inline]
    pub fn insert(&mut self, value: Value, block: Block, before: Option<Value>) {
        let prev = match before {
            Some(next) => std::mem::replace(&mut self.nodes[next].prev, value.into()),
            None => std::mem::replace(&mut self.blocks[block].last, value.into()),
        };
        match prev.expand() {
            Some(prev) => self.nodes[prev].next = value.into(),
            None => self.blocks[block].first = value.into(),
        }
        let node = &mut self.nodes[value];
        (node.block, node.prev, node.next) = (block.into(), prev, before.into());
    }

    /// Takes an instruction out of its block, if it is in one. For a parameter, the caller also
    /// updates the block's list and the edges.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        let node = &mut self.nodes[value];
        let Some(block) = node.block.take() else { return };
        if matches!(node.inst, Inst::Param) {
            return;
        }
        let (prev, next) = (node.prev, node.next);
        match prev.expand() {
            Some(prev) => self.nodes[prev].next = next,
            None => self.blocks[block].first = next,
        }
        match next.expand() {
            Some(next) => self.nodes[next].prev = prev,
            None => self.blocks[block].last = prev,
        }
    }

    /// Removes `value` and leaves an alias, so that its uses come to mean `replacement`.
    #[inline]
    pub fn replace(&mut self, value: Value, replacement: Value) {
        debug_assert_ne!(self.resolve(replacement), value);
        self.remove(value);
        self[value] = Inst::Alias(replacement);
        self.has_aliases = true;
    }

    /// Replaces each operand of the instruction by what `map` gives for it.
    #[inline]
    pub fn map_operands(&mut self, value: Value, mut map: impl FnMut(&Function, Value) -> Value) {
        let mut inst = self[value];
        inst.for_each_inline_operand_mut(|operand| *operand = map(self, *operand));
        self[value] = inst;
        macro_rules! map_list {
            ($list:expr) => {
                for index in 0..$list.len() {
                    $list[index] = map(self, $list[index]);
                }
            };
        }
        match inst {
            Inst::Call { call, .. } => map_list!(self.calls[call].args),
            Inst::Tuple(list) => map_list!(self.lists[list]),
            Inst::Asm(asm) => {
                let mut operands = std::mem::take(&mut self.asms[asm].operands);
                operands.iter_mut().filter_map(|op| op.binding.value_mut()).for_each(|old| *old = map(self, *old));
                self.asms[asm].operands = operands;
            }
            _ => {
                for edge in inst.edges().iter() {
                    map_list!(self.edges[edge].args);
                }
            }
        }
    }

    /// Makes one instruction use the replacements of its operands.
    #[inline]
    pub fn resolve_operands(&mut self, value: Value) {
        self.map_operands(value, Function::resolve);
    }

    /// Spares `resolve_aliases` its walk, for a caller that has resolved each use of all that was replaced.
    pub fn assume_resolved(&mut self) {
        self.has_aliases = false;
    }

    /// Makes every instruction use the replacements of its operands.
    pub fn resolve_aliases(&mut self) {
        if !std::mem::take(&mut self.has_aliases) {
            return;
        }
        for index in 0..self.order.len() {
            let mut cursor = self.first(self.order[index]);
            while let Some(value) = cursor {
                self.resolve_operands(value);
                cursor = self.next(value);
            }
        }
    }

    /// Moves `value` and what follows it to a new block, which is not yet in `order`. The old block
    /// is left without a terminator.
    pub fn split_block_before(&mut self, value: Value) -> Block {
        let head = self.block_of(value).expect("the value is in a block");
        let tail = self.add_block();
        let prev = self.nodes[value].prev.take();
        self.blocks[tail].first = value.into();
        self.blocks[tail].last = std::mem::replace(&mut self.blocks[head].last, prev.into());
        match prev {
            Some(prev) => self.nodes[prev].next = None.into(),
            None => self.blocks[head].first = None.into(),
        }
        let mut cursor = Some(value);
        while let Some(moved) = cursor {
            self.nodes[moved].block = tail.into();
            cursor = self.next(moved);
        }
        tail
    }

    /// Puts a new block, last in `order`, on the edge. The edge's arguments move to its jump.
    pub fn split_edge(&mut self, edge: Edge) -> Block {
        let middle = self.add_block();
        self.order.push(middle);
        let onward = std::mem::replace(&mut self.edges[edge], EdgeData { target: middle, args: Values::new() });
        let jump = Inst::Jump(self.edges.push(onward));
        let jump = self.add(jump, Type::Void, Loc::default());
        self.insert(jump, middle, None);
        middle
    }
}
