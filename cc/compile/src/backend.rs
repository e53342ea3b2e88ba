//! From typed functions to an object: lowering, optimisation, code generation and assembly.
//!
//! At `-O0` a [`Worker`] takes each function all the way to machine code while the parser goes on. From `-O1` it stops at the
//! IR, because inlining needs the whole unit, and [`Backend::finish`] does the rest.

use crate::activity::{self, Stage, Times, during};
use crate::dwarf::{Notes, Outline, Subject};
use crate::optimize::Optimization;
use crate::threads::Budget;
use crate::{Emit, OptLevel, Options, StackProtector};
use hashbrown::HashSet;
use rcc_asm::{Encoder, Fragments, Origin, Severity, Stream, System, UnitOptions};
use rcc_codegen::{CodeGenerator, FindRow};
use rcc_front::lower::{self, Lowerer};
use rcc_front::source::{Line, LineFinder, Loc};
use rcc_front::types::Types;
use rcc_front::{Context, messages, sema, tree};
use rcc_ir::{Function, Module};
use rcc_opt::{Exports, Facts, Optimizer};
use std::sync::{Mutex, PoisonError};

messages! {
    Error CANNOT_GENERATE = "{}";
    Warning ASSEMBLER_WARNING = "{}";
}

pub struct Backend<'a> {
    pub options: &'a Options,
    pub file: &'a str,
    cx: &'a Context,
    emit: Emit,
    lower: lower::Options,
    optimization: Option<Optimization<'a>>,
    codegen: rcc_codegen::Options,
    assembler: UnitOptions,
}

/// What became of a batch of functions: `ir` or `code` is empty.
#[derive(Default)]
pub struct Product {
    ir: Vec<Function>,
    code: Fragments,
    notes: Notes,
}

impl<'a> Backend<'a> {
    pub fn new(options: &'a Options, cx: &'a Context, file: &'a str, emit: Emit) -> Option<Backend<'a>> {
        let optimize = options.opt_level != OptLevel::O0;
        let has_unwinder = matches!(options.target.system, System::LinuxGnu | System::LinuxMusl | System::Macos);
        let isa = rcc_asm::Options { relax: options.relaxes(), ..options.isa() };
        isa.isa().inspect_err(|error| _ = cx.report(&CANNOT_GENERATE, Loc::NONE).arg(error)).ok()?;
        let (function_sections, data_sections) = (options.function_sections, options.data_sections);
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
            optimization: Optimization::new(options, cx, emit == Emit::Exports),
            codegen: rcc_codegen::Options {
                target: options.target,
                optimize,
                optimize_size: options.opt_level == OptLevel::Os,
                contract_floats: optimize && options.contract_floats,
                addressing: options.addressing,
                extensions: options.extensions,
                frame_pointer: options.frame_pointer.unwrap_or(!optimize || options.target.is_darwin()),
                unwind_tables: options.debug_info || options.unwind_tables.unwrap_or(has_unwinder),
                stack_protector: options.stack_protector,
            },
            assembler: UnitOptions { isa, text: emit == Emit::Assembly, function_sections, data_sections },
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
            optimizer: self.optimization.as_ref().map(Optimization::optimizer),
            generator: rcc_codegen::code_generator(&self.codegen),
            lines: LineFinder::new(&self.cx.sources),
            outlined: HashSet::new(),
            stream: Stream::default(),
            encoder: Encoder::new(&self.assembler).expect("`Backend::new` checked the options"),
        }
    }

    fn keeps_ir(&self) -> bool {
        self.lower.optimize || self.emit == Emit::Ir
    }

    pub fn exports(&self, module: &Module, products: Vec<Product>, budget: &Budget, times: &mut Times) -> Exports {
        let functions = products.into_iter().flat_map(|product| product.ir).collect();
        let optimized = self
            .optimization
            .as_ref()
            .map(|optimization| optimization.unit(module, functions, self.file, budget, times).0);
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
        let (module, mut notes) = (&mut parsed.module, Notes::default());
        if self.keeps_ir() {
            products.iter_mut().for_each(|product| notes.append(&mut product.notes));
            let mut functions: Vec<Function> = products.into_iter().flat_map(|product| product.ir).collect();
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
            products = self.generate_all(module, functions, &facts, budget, times);
        }
        if self.cx.diagnostics.has_errors() {
            return None;
        }
        let mut unit = rcc_asm::Unit::new(&self.assembler, self.file.rsplit('/').next().unwrap_or_default().as_bytes());
        for mut product in products {
            notes.append(&mut product.notes);
            unit.functions(product.code);
        }
        let described = self.options.debug_info.then_some(Subject {
            options: self.options,
            cx: self.cx,
            file: self.file,
            parsed: &parsed,
        });
        described.inspect(|subject| subject.name_files(&mut unit));
        let assemble = || {
            rcc_codegen::finish_unit(unit, &parsed.module, |is_kept, out| {
                described.into_iter().for_each(|subject| notes.write(subject, is_kept, out))
            })
        };
        let (bytes, diagnostics) = match during(Stage::Assemble, assemble) {
            Ok(output) => (Some(output.bytes), output.warnings),
            Err(errors) => (None, errors),
        };
        for diagnostic in diagnostics {
            let message = if diagnostic.severity == Severity::Error { &CANNOT_GENERATE } else { &ASSEMBLER_WARNING };
            let loc = if let Origin::Tag(loc) = diagnostic.origin { Loc(loc) } else { Loc::NONE };
            self.cx.report(message, loc).arg(diagnostic.message);
        }
        bytes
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
    optimizer: Option<Optimizer<'a>>,
    generator: Box<dyn CodeGenerator>,
    lines: LineFinder<'a>,
    /// The functions that lowering may inline, and that this worker has made an outline of.
    outlined: HashSet<tree::SymbolId>,
    stream: Stream,
    encoder: Encoder,
}

impl Worker<'_> {
    pub fn compile(&mut self, types: &Types, tree: &tree::Function, product: &mut Product) {
        /// A function with more nodes is too large to lend.
        const MAX_EXPORTED_WEIGHT: usize = 250;
        if self.backend.emit == Emit::Exports && tree.weight() > MAX_EXPORTED_WEIGHT {
            return;
        }
        let names = &self.backend.cx.names;
        activity::set_function(names.bytes(tree.name));
        during(Stage::Lower, || {
            self.lowerer.lower(types, names, tree, &mut self.function);
            if cfg!(debug_assertions)
                && let Err(error) = rcc_ir::verify(&self.function)
            {
                panic!("bad IR: {error}");
            }
        });
        if self.backend.options.debug_info {
            self.outline(tree, &mut product.notes);
        }
        if let Some(optimizer) = &mut self.optimizer {
            product.ir.push(during(Stage::Optimise, || optimizer.prepare(&mut self.function)));
        } else if self.backend.keeps_ir() {
            product.ir.push(self.function.clone());
        } else {
            self.generate(product);
        }
    }

    fn outline(&mut self, tree: &tree::Function, notes: &mut Notes) {
        let mut pending = vec![tree];
        while let Some(tree) = pending.pop() {
            notes.outlines.push(Outline::new(tree));
            pending.extend(tree.inlinable.iter().map(|body| &**body).filter(|body| self.outlined.insert(body.symbol)));
        }
    }

    fn generate(&mut self, product: &mut Product) {
        let cx = self.backend.cx;
        let mut find_row = |source: u32| {
            let Line { file, line, column } = self.lines.find(Loc(source));
            (file != 0).then_some(rcc_asm::Loc { file, line, column, is_stmt: true, prologue_end: false })
        };
        let find_row = self.backend.options.debug_info.then_some::<FindRow>(&mut find_row);
        match during(Stage::Generate, || self.generator.compile(&mut self.function, &mut self.stream, find_row)) {
            Ok(map) => product.notes.maps.extend(map.map(|map| (self.function.symbol, map))),
            Err(error) => return drop(cx.report(&CANNOT_GENERATE, Loc(error.loc.source)).arg(error.message)),
        }
        if let Err(error) = during(Stage::Assemble, || self.encoder.encode(&mut self.stream, &mut product.code)) {
            cx.report(&CANNOT_GENERATE, Loc(self.function.loc.source))
                .arg(format_args!("internal compiler error: {error}"));
        }
    }
}
