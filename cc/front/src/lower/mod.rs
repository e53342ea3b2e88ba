//! Lowering: a function's typed tree to IR, in one walk.
//!
//! Every local gets a slot, and the optimiser promotes those that it can. An expression is lowered
//! in one of four ways, by what its context wants: its `value`, its `place`, its `effect`, or a
//! `branch` on its truth.
//!
//! The value of a type that lives in memory (see [`Lower::scalar`]) is a pointer to its bytes,
//! which may be those of a variable. An integer narrower than its IR type is always extended as
//! its sign says.

mod arithmetic;
mod asm;
mod atomic;
mod bit_field;
mod builtin;
mod call;
mod complex;
mod condition;
mod expr;
mod inline;
mod layout;
mod place;
mod stmt;
mod variables;
mod vector;

use hashbrown::HashMap;
use rcc_ir::{self as ir, Block, Builder, FunctionFlags, Value};

use crate::name::Names;
use crate::source::Loc;
use crate::stack::Stack;
use crate::target::{Arch, FloatFormat};
use crate::tree::{Function, GuardId, LocalId, SymbolFlags, SymbolId};
use crate::types::{Kind, Qualifiers, Type, TypeFlags, Types};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The optimiser will run.
    pub optimize: bool,
    /// `-fstrict-aliasing`: accesses carry the alias class of their type.
    pub strict_aliasing: bool,
    /// `-fwrapv`
    pub wrapping_signed: bool,
    /// `-g`: fills in the function's `DebugInfo`. The code is the same.
    pub debug: bool,
    /// Slots get their `Risk`.
    pub stack_protector: bool,
}

/// How much a function may grow by code that is lowered more than once. Nested inlining can grow exponentially.
pub const MAX_COPIED_NODES: usize = rcc_files::size_limit(4_000_000) as usize;
/// What a cleanup or a vector's lane counts for.
const SMALL_COPY: usize = 4;

/// The function has passed [`MAX_COPIED_NODES`], and its IR is incomplete.
#[derive(Debug)]
pub struct TooLarge;

/// Lowers functions one after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Lowerer {
    options: Options,
    tables: Tables,
}

#[derive(Default)]
struct Tables {
    /// By local, its address; for a VLA, the address of a slot that points to it.
    homes: Vec<Option<Value>>,
    /// For a local that uses the slot of another, that one.
    lenders: HashMap<LocalId, LocalId>,
    label_blocks: Vec<Option<Block>>,
    layouts: HashMap<Type, ir::LayoutId>,
    cases: Vec<(i64, i64, Block)>,
    /// By guard, after an entry for none; empty until a `return` needs one.
    return_paths: Vec<Option<Block>>,
    /// Where such a `return` leaves its value.
    result: Option<Value>,
    /// With `-g`, the IR's scope for the tree's first. The others follow it.
    first_scope: Option<u32>,
    /// Whether the tree is inlined, and its code counts as the call's.
    is_hidden: bool,
}

impl Tables {
    fn reset(&mut self, function: &Function) {
        self.homes.clear();
        self.homes.resize(function.locals.len(), None);
        self.label_blocks.clear();
        self.label_blocks.resize(function.labels.len(), None);
        self.lenders.clear();
        self.layouts.clear();
        self.return_paths.clear();
        self.result = None;
    }
}

impl Lowerer {
    pub fn new(options: Options) -> Lowerer {
        Lowerer { options, tables: Tables::default() }
    }

    /// Replaces the contents of `out`. It needs 1.5 MiB of stack, however deep the tree is.
    pub fn lower(
        &mut self,
        types: &Types,
        names: &Names,
        function: &Function,
        out: &mut ir::Function,
    ) -> Result<(), TooLarge> {
        let tables = &mut self.tables;
        tables.reset(function);
        out.clear();
        let is_lenient = function.is_lenient || function.inlinable.iter().any(|body| body.is_lenient);
        let mut lower = Lower {
            b: Builder::new(out),
            tree: function,
            types,
            names,
            options: Options {
                strict_aliasing: self.options.strict_aliasing && !is_lenient,
                wrapping_signed: self.options.wrapping_signed || is_lenient,
                ..self.options
            },
            tables,
            stack: Stack::here(),
            guard: None,
            exit: stmt::Target::default(),
            next_iteration: stmt::Target::default(),
            dispatch: None,
            modifying: None,
            inlined: None,
            copied_nodes: 0,
        };
        lower.function();
        if lower.copied_nodes > MAX_COPIED_NODES { Err(TooLarge) } else { Ok(()) }
    }
}

struct Lower<'a> {
    b: Builder<'a>,
    tree: &'a Function,
    types: &'a Types,
    names: &'a Names,
    options: Options,
    tables: &'a mut Tables,
    stack: Stack,
    /// The innermost guard in force.
    guard: Option<GuardId>,
    /// Where `break` goes.
    exit: stmt::Target,
    /// Where `continue` goes.
    next_iteration: stmt::Target,
    /// The block that all computed gotos pass through.
    dispatch: Option<Block>,
    /// The values of `OldValue` and `Operand`.
    modifying: Option<(Value, Option<Value>)>,
    /// While the body of a callee is being lowered in place, the variable arguments of its call.
    inlined: Option<Vec<(Value, Type)>>,
    copied_nodes: usize,
}

/// A by-value parameter up to this size moves to a slot, where the optimiser can split it. At `-O0` all do, for a debugger.
const MAX_COPIED_PARAMETER: u64 = 64;

impl Lower<'_> {
    fn function(&mut self) {
        let tree = self.tree;
        self.describe_function();
        self.share_buffers();
        self.open_scopes(ir::Loc::default());
        self.at(tree.loc);
        let entry = self.b.start_entry();
        let is_naked = tree.flags.contains(SymbolFlags::NAKED);
        for (index, &local) in tree.params.iter().enumerate().filter(|_| !is_naked) {
            let (value, ty) = (self.b.func.blocks[entry].params[index], tree[local].ty);
            if self.scalar(ty).is_none() && self.types.size(ty) > MAX_COPIED_PARAMETER && self.options.optimize {
                self.tables.homes[local.index()] = Some(value);
            } else {
                let value = self.types.passed_member(ty).map_or(value, |member| self.spill(value, member));
                let place = self.local_place(local, ty);
                self.write_plainly(&place, value);
            }
        }
        self.stmt(tree.body);
        self.at(tree.end);
        let result = self.finish_returns();
        self.b.terminate(if is_naked { ir::Inst::Unreachable } else { ir::Inst::Return(result) });
        self.finish_computed_gotos();
    }

    fn describe_function(&mut self) {
        let (tree, info) = (self.tree, self.types.info(self.tree.ty));
        let mut signature = ir::Signature::new(self.abi_type(info.base));
        let mut restrict_params = 0;
        for (index, &local) in tree.params.iter().enumerate() {
            let ty = tree[local].ty;
            signature.params.push(self.abi_type(self.types.passed_member(ty).unwrap_or(ty)));
            if index < 64 && ty.qualifiers().contains(Qualifiers::RESTRICT) {
                restrict_params |= 1 << index;
            }
        }
        signature.named_params = info.has(TypeFlags::VARIADIC).then_some(tree.params.len() as u32);
        let func = &mut *self.b.func;
        (func.symbol, func.loc) = (symbol(tree.symbol), ir::Loc::new(tree.loc.0));
        func.debug.braces = [tree[tree.body].loc.0, tree.end.0];
        (func.signature, func.restrict_params) = (signature, restrict_params);
        for (declared, flag) in [
            (SymbolFlags::INLINE, FunctionFlags::INLINE_HINT),
            (SymbolFlags::ALWAYS_INLINE, FunctionFlags::ALWAYS_INLINE),
            (SymbolFlags::NOINLINE, FunctionFlags::NO_INLINE),
            (SymbolFlags::COLD, FunctionFlags::COLD),
            (SymbolFlags::NAKED, FunctionFlags::NAKED),
            (SymbolFlags::STACK_PROTECT, FunctionFlags::STACK_PROTECT),
            (SymbolFlags::NO_STACK_PROTECTOR, FunctionFlags::NO_STACK_PROTECTOR),
        ] {
            func.flags.set(flag, tree.flags.contains(declared));
        }
    }

    /// The IR type that holds a C type, perhaps a narrow one. `None` for a type that lives in memory:
    /// a struct, union, array, function or complex number, or a vector that fits no register.
    #[inline(always)]
    fn scalar(&self, ty: Type) -> Option<ir::Type> {
        let info = self.types.info(ty);
        Some(match info.kind {
            Kind::Bool | Kind::UChar => ir::Type::U8,
            Kind::SChar => ir::Type::I8,
            Kind::Short => ir::Type::I16,
            Kind::UShort => ir::Type::U16,
            Kind::Int | Kind::UInt => ir::Type::I32,
            Kind::Long | Kind::ULong | Kind::LongLong | Kind::ULongLong => ir::Type::I64,
            Kind::Pointer | Kind::NullPtr => ir::Type::Ptr,
            _ => return self.less_common_scalar(ty),
        })
    }

    fn less_common_scalar(&self, ty: Type) -> Option<ir::Type> {
        let info = self.types.info(ty);
        let has_vector_registers = matches!(self.types.target.arch, Arch::X86_64 | Arch::Aarch64);
        match info.kind {
            kind if kind.is_integer() => match (self.types.size(ty), info.is_signed()) {
                (1, true) => Some(ir::Type::I8),
                (2, true) => Some(ir::Type::I16),
                (size, _) => ir::Type::int_of_size(size as u32),
            },
            kind if kind.is_float() => Some(match info.format {
                FloatFormat::Single => ir::Type::F32,
                FloatFormat::Double => ir::Type::F64,
                FloatFormat::X87 => ir::Type::F80,
                FloatFormat::Quad => ir::Type::F128,
            }),
            Kind::Vector if has_vector_registers && self.types.size(ty) == 16 => Some(ir::Type::V128),
            Kind::Void => Some(ir::Type::Void),
            _ => None,
        }
    }

    /// The IR type of a value of this C type.
    #[inline]
    fn value_type(&self, ty: Type) -> ir::Type {
        self.scalar(ty).map_or(ir::Type::Ptr, ir::Type::widened)
    }

    /// Gives the next instructions this place in the source.
    #[inline]
    fn at(&mut self, loc: Loc) {
        if !self.tables.is_hidden {
            self.b.loc.source = loc.0;
        }
    }

    #[inline]
    fn block(&mut self) -> Block {
        self.b.func.add_block()
    }

    /// Whether the function may grow by a copy of so many nodes.
    fn may_copy(&mut self, nodes: usize) -> bool {
        self.copied_nodes += nodes;
        self.copied_nodes <= MAX_COPIED_NODES
    }

    fn no_value(&mut self) -> Value {
        self.b.undef(ir::Type::Void)
    }

    /// Carries on a recursion that has used up its stack.
    #[cold]
    fn deeper<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        Stack::extend(|stack| {
            let outer = std::mem::replace(&mut self.stack, stack);
            let result = work(self);
            self.stack = outer;
            result
        })
    }
}

fn symbol(id: SymbolId) -> ir::Symbol {
    ir::Symbol::from_u32(id.0)
}
