//! The parser and type checker: one pass from tokens to typed functions and the unit's symbols.
//!
//! There is no untyped syntax tree. The rules in `parse` read tokens and call the rules in `check`, which convert
//! operands, fold constants (`constant`) and append nodes to the function being built. Each finished function goes to
//! the caller's sink (`emit`), and its arrays are then reused for the next.

mod builtins;
mod check;
mod constant;
mod contents;
mod cursor;
mod emit;
mod globals;
mod limits;
mod module;
mod operand;
mod parse;
mod scope;

use std::cell::Cell;
use std::sync::Arc;

use globals::{Global, GlobalId};
use hashbrown::{HashMap, HashSet};
pub use limits::{MAX_CHAIN, MAX_NESTING};
use operand::Operand;
use parse::attributes::{self, Attr, AttrValues};
use parse::declarator::{Param, Signature, Step};
use parse::jumps::Body;
use parse::pragma::Pragmas;
use rcc_ir::{Module, Visibility};
use scope::{Binding, OpenBlock, Slot};

use crate::Context;
use crate::name::Name;
use crate::pp::Query;
use crate::source::Loc;
use crate::stack::Stack;
use crate::target::TargetInfo;
use crate::token::{Tk, Token, TokenSource};
use crate::tree::{ExprId, Function, ScopeId, StmtId, SymbolId};
use crate::types::layout::Member;
use crate::types::{Type, TypeTable, Types};

/// Parses a translation unit. Returns `None` if it has errors, which are then in `cx`.
pub fn parse_unit(
    cx: &Context,
    options: &Options,
    source: &mut dyn TokenSource,
    sink: &mut dyn FunctionSink,
) -> Option<Unit> {
    let mut parser = Parser::new(cx, options, source, sink);
    parser.bump();
    parser.translation_unit();
    parser.finish_unit()
}

/// Answers the preprocessor's `__has_builtin`, `__has_attribute` and `__has_c_attribute`.
pub fn answer(query: Query<'_>) -> u32 {
    let has_gnu = |name: &str| {
        u32::from(attributes::gnu_attribute(name.as_bytes()).is_some_and(|attr| attr != Attr::UNSUPPORTED))
    };
    let standard = |name: &str| attributes::standard_attribute(name.as_bytes()).map_or(0, |known| known.1);
    match query {
        Query::Builtin(name) => builtins::exists(name).into(),
        // It is only skipped, and Apple's headers take it as a sign of clang.
        Query::Attribute("availability" | "__availability__") => 0,
        Query::Attribute(name) | Query::CAttribute { scope: "gnu" | "__gnu__", name } => has_gnu(name),
        Query::CAttribute { scope: "", name } => standard(name),
        Query::CAttribute { .. } => 0,
    }
}

/// All of a translation unit but its functions' bodies.
pub struct Unit {
    pub module: Module,
    pub types: Arc<Types>,
    /// The variables that the unit defines outside functions, for debug information.
    pub variables: Vec<Variable>,
    /// The functions that the unit uses under an `asm` label, and does not define.
    pub renamed_functions: Vec<Variable>,
    /// A late declaration, such as `weak`, has invalidated a function that the sink already had. Parse the unit again
    /// with [`Options::whole_unit`].
    pub is_stale: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub loc: Loc,
    pub symbol: SymbolId,
}

/// The flags that change what a program means to the checker.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-fsigned-char` and `-funsigned-char` are changes to this.
    pub target: TargetInfo,
    /// `-fgnu89-inline`; the C89 dialects imply it.
    pub gnu89_inline: bool,
    /// `-fcommon`
    pub common: bool,
    /// `-fno-builtin` or `-ffreestanding`: the names of library functions mean nothing special.
    pub no_builtin: bool,
    /// `-fshort-enums`
    pub short_enums: bool,
    /// `-fms-extensions`: a tagged or typedef'd struct can be an anonymous member.
    pub ms_extensions: bool,
    /// `-fmath-errno`, the default: `sqrt` of a negative number must set `errno`.
    pub math_errno: bool,
    /// `-frounding-math`
    pub rounding_math: bool,
    /// `-fvisibility=`
    pub visibility: Visibility,
    /// Whether the optimiser runs, and so can use the bodies of inline definitions and answer `__builtin_constant_p`.
    pub optimize: bool,
    /// Holds every function back until the end of the unit, when its symbols have settled.
    pub whole_unit: bool,
}

impl Options {
    pub fn new(target: TargetInfo) -> Options {
        Options {
            target,
            gnu89_inline: false,
            common: false,
            no_builtin: false,
            short_enums: false,
            ms_extensions: false,
            math_errno: true,
            rounding_math: false,
            visibility: Visibility::Default,
            optimize: false,
            whole_unit: false,
        }
    }
}

/// Receives the functions of a unit as they are parsed, until the first error.
///
/// A static inline function or an inline definition arrives only once something needs it: before the first function
/// that uses it, if it has been defined by then.
pub trait FunctionSink: Send {
    /// The parser reuses the function's memory: lower it at once, or clone it (which copies a few flat arrays) into a
    /// batch for another thread.
    fn function(&mut self, types: &Arc<Types>, function: &Function);
}

struct Parser<'a> {
    cx: &'a Context,
    options: &'a Options,
    sink: &'a mut dyn FunctionSink,
    types: TypeTable,

    // The tokens.
    source: &'a mut dyn TokenSource,
    tokens: Vec<Token>,
    /// The current token, the index of the next, and the location of the last one consumed.
    tok: Token,
    next: usize,
    previous: Loc,
    /// After a syntax error, the token that `tok` really is.
    halted: Option<Token>,
    nesting: u32,
    /// How many assignments and `?:` wait for their last operand.
    links: u32,
    quotas: limits::Quotas,
    stack: Stack,
    /// The operators in the current statement so far.
    operators: u32,
    /// The first token of the latest expression statement.
    statement_start: Loc,

    // Names.
    slots: Vec<Slot>,
    bindings: Vec<Binding>,
    /// The first binding of the innermost scope.
    scope_start: usize,
    scope_depth: u32,
    /// The values of enumerators.
    enumerators: Vec<i128>,
    /// The members of long records by name, for the records' first fields.
    long_records: HashMap<u32, HashMap<Name, u32>>,
    /// The names reported as undeclared in this function.
    undeclared: HashSet<Name>,
    /// How often a name has been searched for look-alikes.
    searches: Cell<u32>,

    // The unit.
    globals: Vec<Global>,
    /// The global of each symbol after those that `module` starts with.
    symbols: Vec<GlobalId>,
    module: Module,
    attr_values: AttrValues,
    pragmas: Pragmas,
    va_list: Option<Type>,
    is_stale: bool,

    // The function being built.
    f: Function,
    body: Body,
    blocks: Vec<OpenBlock>,
    innermost_scope: ScopeId,
    /// The globals that it needs and that were not known to be needed.
    references: Vec<GlobalId>,
    /// The parameters of the last function declarator.
    signature: Signature,

    // Stacks for the parts of constructs under way.
    statements: Vec<StmtId>,
    arguments: Vec<Operand>,
    /// Effects that must come before the expression or declaration being built, such as computing a VLA's size.
    pending: Vec<ExprId>,
    steps: Vec<Step>,
    params: Vec<Param>,
    members: Vec<Member>,

    // Where the parser is.
    /// How many parameter lists are open.
    prototypes: u32,
    /// How many open constructs keep the code from running: `sizeof`, a dead branch.
    unevaluated: u32,
    in_static_initializer: bool,
    in_extension: bool,
    /// Whether any warning of `check::lint` is on.
    lints: bool,
    /// The `}` of the last struct, union or enum.
    last_tag_end: Loc,
}

impl<'a> Parser<'a> {
    fn new(
        cx: &'a Context,
        options: &'a Options,
        source: &'a mut dyn TokenSource,
        sink: &'a mut dyn FunctionSink,
    ) -> Self {
        Parser {
            cx,
            options,
            sink,
            types: TypeTable::new(options.target),
            source,
            tokens: Vec::new(),
            tok: Token::new(Tk::Eof, Loc::NONE),
            next: 0,
            previous: Loc::NONE,
            halted: None,
            nesting: 0,
            links: 0,
            quotas: Default::default(),
            stack: Stack::here(),
            operators: 0,
            statement_start: Loc::NONE,
            slots: Vec::new(),
            bindings: Vec::new(),
            scope_start: 0,
            scope_depth: 0,
            enumerators: Vec::new(),
            long_records: HashMap::default(),
            undeclared: HashSet::default(),
            searches: Cell::default(),
            globals: Vec::new(),
            symbols: Vec::new(),
            module: Module::default(),
            attr_values: AttrValues::default(),
            pragmas: Pragmas::default(),
            va_list: None,
            is_stale: false,
            f: Function::empty(Name::EMPTY, Loc::NONE),
            body: Body::default(),
            blocks: Vec::new(),
            innermost_scope: ScopeId(0),
            references: Vec::new(),
            signature: Signature::default(),
            statements: Vec::new(),
            arguments: Vec::new(),
            pending: Vec::new(),
            steps: Vec::new(),
            params: Vec::new(),
            members: Vec::new(),
            prototypes: 0,
            unevaluated: 0,
            in_static_initializer: false,
            in_extension: false,
            lints: false,
            last_tag_end: Loc::NONE,
        }
    }
}
