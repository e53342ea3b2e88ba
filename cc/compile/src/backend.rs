//! From typed functions to an object: lowering, optimisation, code generation and assembly.
//!
//! At `-O0` a [`Worker`] takes each function all the way to machine code while the parser goes on. From `-O1` it stops at the
//! IR, because inlining needs the whole unit, and [`Backend::finish`] does the rest.

use crate::activity::{self, Stage, Times, during};
use crate::optimize::Optimization;
use crate::threads::Budget;
use crate::{Emit, OptLevel, Options, Platform, StackProtector, dotnet, native};
use rcc_front::lower::{self, Lowerer};
use rcc_front::types::Types;
use rcc_front::{Context, messages, sema, tree};
use rcc_ir::{Function, Module};
use rcc_opt::{Exports, Facts, Optimizer};
use std::sync::{Mutex, PoisonError};

messages! {
    Error CANNOT_GENERATE = "{}";
    Fatal GROWS_TOO_MUCH = "the code that 'always_inline', cleanups and vectors add to this function exceeds the limit of {} nodes";
}

pub struct Backend<'a> {
    pub options: &'a Options,
    pub file: &'a str,
    pub cx: &'a Context,
    pub emit: Emit,
    lower: lower::Options,
    optimization: Option<Optimization<'a>>,
    /// `None` for .NET.
    native: Option<native::Settings>,
}

/// What became of a batch of functions: IR or code.
#[derive(Default)]
pub struct Product {
    ir: Vec<Function>,
    /// The indices in `ir` of the functions that may be small enough to lend.
    small: Vec<usize>,
    native: native::Product,
    dotnet: dotnet::Product,
}

impl<'a> Backend<'a> {
    pub fn new(options: &'a Options, cx: &'a Context, file: &'a str, emit: Emit) -> Option<Backend<'a>> {
        let optimize = options.opt_level != OptLevel::O0;
        Some(Backend {
            options,
            file,
            cx,
            emit,
            lower: lower::Options {
                optimize,
                strict_aliasing: options.strict_aliasing,
                wrapping_signed: options.wrapv,
                debug: options.debug_info,
                stack_protector: options.stack_protector != StackProtector::None,
            },
            optimization: Optimization::new(options, cx, false),
            native: match options.target {
                Platform::Native(target) => Some(native::Settings::new(options, target, cx, emit)?),
                Platform::Dotnet => None,
            },
        })
    }

    pub fn wants_functions(&self) -> bool {
        self.emit != Emit::Nothing
    }

    pub fn worker(&'a self) -> Worker<'a> {
        Worker {
            backend: self,
            lowerer: Lowerer::new(self.lower),
            function: Function::default(),
            has_given_up: false,
            optimizer: self.optimization.as_ref().map(Optimization::optimizer),
            generator: match &self.native {
                Some(settings) => Generator::Native(Box::new(native::Generator::new(self, settings))),
                None => Generator::Dotnet(Box::new(dotnet::Generator::new(self))),
            },
        }
    }

    fn keeps_ir(&self) -> bool {
        self.lower.optimize || self.emit == Emit::Ir
    }

    pub fn exports(&self, module: &Module, products: &[Product], budget: &Budget, times: &mut Times) -> Exports {
        let small = products.iter().flat_map(|product| product.small.iter().map(|&index| product.ir[index].clone()));
        let optimized = Optimization::new(self.options, self.cx, true)
            .map(|optimization| optimization.unit(module, small.collect(), self.file, budget, times).0);
        Exports::new(module, optimized.unwrap_or_default())
    }

    /// Makes the output, once the unit has been parsed without error.
    pub fn finish(
        &'a self,
        mut parsed: sema::Unit,
        imports: &Exports,
        mut products: Vec<Product>,
        budget: &Budget,
        times: &mut Times,
    ) -> Option<Vec<u8>> {
        let module = &mut parsed.module;
        if self.keeps_ir() && !self.cx.diagnostics.has_errors() {
            let mut functions: Vec<Function> =
                products.iter_mut().flat_map(|product| std::mem::take(&mut product.ir)).collect();
            imports.lend(module, &mut functions);
            let (mut functions, facts) = match &self.optimization {
                Some(optimization) => optimization.unit(module, functions, self.file, budget, times),
                None => (functions, Facts::default()),
            };
            if self.emit == Emit::Ir {
                if let Some(optimizer) = &mut self.worker().optimizer {
                    functions.iter_mut().for_each(|function| optimizer.finish(function, &facts));
                }
                return Some(
                    functions
                        .iter()
                        .flat_map(|function| rcc_ir::text::print(function, Some(module)).into_bytes())
                        .collect(),
                );
            }
            products.extend(self.generate_all(module, functions, &facts, budget, times));
        }
        if self.cx.diagnostics.has_errors() {
            return None;
        }
        let products = products.into_iter();
        match &self.native {
            Some(settings) => settings.finish(self, &parsed, products.map(|product| product.native).collect(), budget),
            None => during(Stage::Assemble, || {
                dotnet::finish(self, &parsed, products.map(|product| product.dotnet).collect())
            }),
        }
    }

    /// Generates code for the functions of a whole unit, in parallel.
    fn generate_all(
        &'a self,
        module: &Module,
        functions: Vec<Function>,
        facts: &Facts<'_>,
        budget: &Budget,
        times: &mut Times,
    ) -> Vec<Product> {
        /// Enough values to be worth a thread.
        const BATCH_SIZE: usize = 4_000;
        let mut batches: Vec<(usize, Vec<Function>)> = Vec::new();
        for function in functions {
            if batches.last().is_none_or(|batch| batch.0 >= BATCH_SIZE) {
                batches.push(Default::default());
            }
            let (size, batch) = batches.last_mut().expect("one was just added");
            *size += function.value_count();
            batch.push(function);
        }
        let idle_workers: Mutex<Vec<Worker<'a>>> = Mutex::default();
        let idle = || idle_workers.lock().unwrap_or_else(PoisonError::into_inner);
        let generate = |(_, batch): (usize, Vec<Function>)| {
            let worker = idle().pop();
            let (mut worker, mut product) = (worker.unwrap_or_else(|| self.worker()), Product::default());
            let ((), times) = activity::on_file(self.file, self.options.time_stages, || {
                for function in batch {
                    activity::set_function(module.name_of(function.symbol));
                    worker.function = function;
                    if let Some(optimizer) = &mut worker.optimizer {
                        during(Stage::Optimise, || optimizer.finish(&mut worker.function, facts));
                    }
                    worker.generate(&mut product);
                }
            });
            idle().push(worker);
            (product, times)
        };
        let results = during(Stage::Wait, || budget.map_largest_first(batches, |batch| batch.0 as u64, generate));
        results.iter().for_each(|result| times.add(&result.1));
        results.into_iter().map(|result| result.0).collect()
    }
}

/// The buffers with which one thread compiles functions.
pub struct Worker<'a> {
    backend: &'a Backend<'a>,
    lowerer: Lowerer,
    function: Function,
    /// A function was too large, and so may be each that inlines it.
    has_given_up: bool,
    optimizer: Option<Optimizer<'a>>,
    generator: Generator<'a>,
}

enum Generator<'a> {
    Native(Box<native::Generator<'a>>),
    Dotnet(Box<dotnet::Generator<'a>>),
}

impl Worker<'_> {
    pub fn compile(&mut self, types: &Types, tree: &tree::Function, product: &mut Product) {
        /// A function with more nodes is too large to lend.
        const MAX_EXPORTED_WEIGHT: usize = 250;
        if self.has_given_up {
            return;
        }
        let names = &self.backend.cx.names;
        activity::set_function(names.bytes(tree.name));
        if during(Stage::Lower, || self.lowerer.lower(types, names, tree, &mut self.function)).is_err() {
            self.backend.cx.report(&GROWS_TOO_MUCH, tree.loc).arg(lower::MAX_COPIED_NODES);
            self.has_given_up = true;
            return;
        }
        if cfg!(debug_assertions)
            && let Err(error) = rcc_ir::verify(&self.function)
        {
            panic!("bad IR: {error}");
        }
        match &mut self.generator {
            Generator::Native(generator) => generator.outline(tree, &mut product.native),
            Generator::Dotnet(generator) => generator.outline(tree, &mut product.dotnet),
        }
        if let Some(optimizer) = &mut self.optimizer {
            product.small.extend((tree.weight() <= MAX_EXPORTED_WEIGHT).then_some(product.ir.len()));
            product.ir.push(during(Stage::Optimise, || optimizer.prepare(&mut self.function)));
        } else if self.backend.keeps_ir() {
            product.ir.push(self.function.clone());
        } else {
            self.generate(product);
        }
    }

    fn generate(&mut self, product: &mut Product) {
        match &mut self.generator {
            Generator::Native(generator) => generator.generate(&mut self.function, &mut product.native),
            Generator::Dotnet(generator) => generator.generate(&mut self.function, &mut product.dotnet),
        }
    }
}
