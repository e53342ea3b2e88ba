//! The end of the pipeline for a machine: IR to machine code, and the code of a unit to an object.

use crate::activity::{Stage, during};
use crate::backend::{Backend, CANNOT_GENERATE};
use crate::dwarf::{Notes, Outline, Subject};
use crate::threads::Budget;
use crate::{Emit, OptLevel, Options};
use hashbrown::HashSet;
use rcc_asm::{
    DebugData, Describer, Encoder, Fragments, IsKept, Origin, Severity, Stream, System, Target, UnitOptions,
};
use rcc_codegen::{CodeGenerator, FindRow};
use rcc_front::source::{Line, LineFinder, Loc};
use rcc_front::{Context, messages, sema, tree};
use rcc_ir::Function;

messages! {
    Warning ASSEMBLER_WARNING = "{}";
}

/// Enough that describing them is worth another thread.
const FUNCTIONS_PER_THREAD: usize = 150;

pub struct Settings {
    codegen: rcc_codegen::Options,
    assembler: UnitOptions,
}

/// What became of a batch of functions.
#[derive(Default)]
pub struct Product {
    code: Fragments,
    notes: Notes,
}

impl Settings {
    pub fn new(options: &Options, target: Target, cx: &Context, emit: Emit) -> Option<Settings> {
        let optimize = options.opt_level != OptLevel::O0;
        let has_unwinder = matches!(target.system, System::LinuxGnu | System::LinuxMusl | System::Macos);
        let isa = rcc_asm::Options { relax: options.relaxes(), ..options.isa(target) };
        isa.isa().inspect_err(|error| _ = cx.report(&CANNOT_GENERATE, Loc::NONE).arg(error)).ok()?;
        let (function_sections, data_sections) = (options.function_sections, options.data_sections);
        Some(Settings {
            codegen: rcc_codegen::Options {
                target,
                optimize,
                optimize_size: options.opt_level == OptLevel::Os,
                contract_floats: optimize && options.contract_floats,
                addressing: options.addressing,
                extensions: options.extensions,
                frame_pointer: options.frame_pointer.unwrap_or(!optimize || target.is_darwin()),
                unwind_tables: options.debug_info || options.unwind_tables.unwrap_or(has_unwinder),
                stack_protector: options.stack_protector,
            },
            assembler: UnitOptions { isa, text: emit == Emit::Assembly, function_sections, data_sections },
        })
    }

    pub fn finish(
        &self,
        backend: &Backend<'_>,
        parsed: &sema::Unit,
        products: Vec<Product>,
        budget: &Budget,
    ) -> Option<Vec<u8>> {
        let Backend { options, cx, file, .. } = *backend;
        let mut unit = rcc_asm::Unit::new(&self.assembler, file.rsplit('/').next().unwrap_or_default().as_bytes());
        let mut notes = Notes::default();
        for mut product in products {
            notes.append(&mut product.notes);
            unit.functions(product.code);
        }
        let described =
            options.debug_info.then_some(Subject { options, target: self.codegen.target, cx, file, parsed });
        described.inspect(|subject| subject.name_files(&mut unit));
        let is_large = notes.maps.len() >= FUNCTIONS_PER_THREAD;
        let overlap = |aside: &(dyn Fn() + Sync), main: &mut dyn FnMut()| {
            std::thread::scope(|scope| {
                _ = is_large && budget.try_spawn(scope, aside);
                main();
            });
        };
        let describer = described.map(|subject| Describer {
            describe: move |is_kept: IsKept<'_>, out: &mut DebugData| notes.write(subject, is_kept, out),
            overlap: &overlap,
        });
        let assemble = || rcc_codegen::finish_unit(unit, &parsed.module, describer);
        let (bytes, diagnostics) = match during(Stage::Assemble, assemble) {
            Ok(output) => (Some(output.bytes), output.warnings),
            Err(errors) => (None, errors),
        };
        for diagnostic in diagnostics {
            let message = if diagnostic.severity == Severity::Error { &CANNOT_GENERATE } else { &ASSEMBLER_WARNING };
            match diagnostic.origin {
                Origin::Tag(loc) => cx.report(message, Loc(loc)).arg(diagnostic.message),
                _ => cx.report(message, Loc::NONE).arg(format_args!("{}: {}", backend.file, diagnostic.message)),
            };
        }
        bytes
    }
}

/// One thread's buffers.
pub struct Generator<'a> {
    cx: &'a Context,
    debug_info: bool,
    generator: Box<dyn CodeGenerator>,
    lines: LineFinder<'a>,
    /// The functions that lowering may inline, and that this thread has made an outline of.
    outlined: HashSet<tree::SymbolId>,
    stream: Stream,
    encoder: Encoder,
}

impl<'a> Generator<'a> {
    pub fn new(backend: &Backend<'a>, settings: &Settings) -> Generator<'a> {
        Generator {
            cx: backend.cx,
            debug_info: backend.options.debug_info,
            generator: rcc_codegen::code_generator(&settings.codegen),
            lines: LineFinder::new(&backend.cx.sources),
            outlined: HashSet::new(),
            stream: Stream::default(),
            encoder: Encoder::new(&settings.assembler).expect("`Settings::new` checked the options"),
        }
    }

    /// Keeps what debug information needs of a function's tree.
    pub fn outline(&mut self, tree: &tree::Function, product: &mut Product) {
        if !self.debug_info {
            return;
        }
        let mut pending = vec![tree];
        while let Some(tree) = pending.pop() {
            product.notes.outlines.push(Outline::new(tree));
            pending.extend(tree.inlinable.iter().map(|body| &**body).filter(|body| self.outlined.insert(body.symbol)));
        }
    }

    pub fn generate(&mut self, function: &mut Function, product: &mut Product) {
        let cx = self.cx;
        let mut find_row = |source: u32| {
            let Line { file, line, column } = self.lines.find(Loc(source));
            (file != 0).then_some(rcc_asm::Loc { file, line, column, is_stmt: true, prologue_end: false })
        };
        let find_row = self.debug_info.then_some::<FindRow>(&mut find_row);
        match during(Stage::Generate, || self.generator.compile(function, &mut self.stream, find_row)) {
            Ok(map) => product.notes.maps.extend(map.map(|map| (function.symbol, map))),
            Err(error) => return drop(cx.report(&CANNOT_GENERATE, Loc(error.loc.source)).arg(error.message)),
        }
        if let Err(error) = during(Stage::Assemble, || self.encoder.encode(&mut self.stream, &mut product.code)) {
            cx.report(&CANNOT_GENERATE, Loc(function.loc.source)).arg(format_args!("internal compiler error: {error}"));
        }
    }
}
