//! The back end for .NET: IR in, CIL out.
//!
//! [`Generator::compile`] is the whole path of a function. CIL is a stack machine with any number of typed locals, so there
//! is no selection or register allocation: expressions are put back together as trees, and what is left gets a local.
//! The runtime's compiler does the rest. [`finish_unit`] then adds the unit's symbols and data to make an object.

mod emit;
mod frame;
mod helper;
mod lower;
mod module;
mod trees;
mod variables;

use rcc_clr::code::{Compilation, Line, MAX_VARIABLES, Op};
use rcc_clr::object::{self, Reference, Scalar};
use rcc_ir::analysis::Cfg;
use rcc_ir::{Function, FunctionFlags, Loc, Symbol, Type};

pub use module::{finish_unit, symbol_index};

/// Something in the source that .NET cannot do.
#[derive(Debug)]
pub struct Error {
    pub loc: Loc,
    pub message: String,
}

/// A function, ready for its object.
pub struct Compiled {
    symbol: Symbol,
    code: Vec<u8>,
    /// The object's symbols that the code names.
    references: Vec<u32>,
    labels: Vec<Symbol>,
}

/// Gives the line of a place in the source.
pub type FindLine<'a> = &'a mut dyn FnMut(u32) -> Option<Line>;

/// Compiles functions one after another, reusing its buffers. Each thread has its own.
#[derive(Default)]
pub struct Generator {
    cfg: Cfg,
    trees: trees::Trees,
    variables: variables::Variables,
}

impl Generator {
    /// `func` is rewritten on the way. With `find_line`, for `-g`, the code gets lines.
    pub fn compile(
        &mut self,
        func: &mut Function,
        is_optimized: bool,
        find_line: Option<FindLine<'_>>,
    ) -> Result<Compiled, Error> {
        let Generator { cfg, trees, variables } = self;
        let mut lowered = lower::run(func)?;
        cfg.compute(func);
        trees.compute(func, cfg, find_line.is_some());

        let mut out = object::Function { signature: std::mem::take(&mut lowered.signature), ..Default::default() };
        out.compilation = match func.flags {
            _ if find_line.is_some() && !is_optimized => Compilation::Unoptimized,
            flags if flags.contains(FunctionFlags::NO_INLINE) => Compilation::NeverInlined,
            flags if flags.contains(FunctionFlags::ALWAYS_INLINE) => Compilation::AlwaysInlined,
            _ => Compilation::Normal,
        };
        let frame = frame::Frame::lay_out(func, cfg, lowered.landing, &mut out.body);
        variables.assign(func, cfg, trees, lowered.landing.is_some(), &mut out.body);
        emit::run(func, (cfg, trees, variables), &lowered, &frame, find_line, &mut out);
        if out.body.locals.len() > MAX_VARIABLES
            || out.signatures.iter().chain([&out.signature]).any(|it| it.params.len() > MAX_VARIABLES)
        {
            return Err(Error {
                loc: func.loc,
                message: format!("this function needs more than .NET's {MAX_VARIABLES} locals or arguments"),
            });
        }
        let named = |op: &Op<Reference>| match *op {
            Op::Other(
                Reference::Address { symbol, .. }
                | Reference::ThreadAddress { symbol }
                | Reference::Call { symbol, .. },
            ) => Some(symbol),
            _ => None,
        };
        let references = out.body.ops.iter().filter_map(named).collect();
        Ok(Compiled { symbol: func.symbol, code: out.encode(), references, labels: func.labels.clone() })
    }
}

/// What a value is on the stack. A type of 16 bytes is passed by its address, and is otherwise gone after lowering.
fn scalar(ty: Type) -> Scalar {
    match ty.widened() {
        Type::I32 => Scalar::I32,
        Type::I64 => Scalar::I64,
        Type::F32 => Scalar::F32,
        Type::F64 => Scalar::F64,
        _ => Scalar::Pointer,
    }
}
