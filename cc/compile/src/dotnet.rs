//! The end of the pipeline for .NET: IR to CIL, and the code of a unit to an object.

use crate::activity::{Stage, during};
use crate::backend::{Backend, CANNOT_GENERATE};
use crate::interface::Describer;
use crate::{Emit, OptLevel, Options};
use rcc_cil::{Compiled, FindLine, symbol_index};
use rcc_clr::code::Line;
use rcc_clr::link::is_native_import;
use rcc_clr::object::{Definition, Object};
use rcc_front::name::Name;
use rcc_front::source::{LineFinder, Loc};
use rcc_front::types::Type;
use rcc_front::{Context, sema, tree};
use rcc_ir::{Function, Symbol, Visibility};
use std::path::Path;

/// What became of a batch of functions.
#[derive(Default)]
pub struct Product {
    code: Vec<Compiled>,
    declarations: Vec<Declaration>,
}

/// What a library that exports a function says of it.
struct Declaration {
    symbol: Symbol,
    ty: Type,
    params: Vec<(Option<Name>, Type)>,
}

/// One thread's buffers.
pub struct Generator<'a> {
    options: &'a Options,
    cx: &'a Context,
    generator: rcc_cil::Generator,
    lines: LineFinder<'a>,
}

impl<'a> Generator<'a> {
    pub fn new(backend: &Backend<'a>) -> Generator<'a> {
        let Backend { options, cx, .. } = *backend;
        Generator { options, cx, generator: rcc_cil::Generator::default(), lines: LineFinder::new(&cx.sources) }
    }

    pub fn outline(&self, tree: &tree::Function, product: &mut Product) {
        if !tree.flags.contains(tree::SymbolFlags::INTERNAL) {
            let params = tree.params.iter().map(|&param| (tree[tree.declared(param)].name, tree[param].ty)).collect();
            product.declarations.push(Declaration { symbol: Symbol::from_u32(tree.symbol.0), ty: tree.ty, params });
        }
    }

    pub fn generate(&mut self, function: &mut Function, product: &mut Product) {
        let mut find_line = |source: u32| {
            let found = self.lines.find(Loc(source));
            Some(Line {
                file: found.file.checked_sub(1)?,
                line: found.line,
                column: found.column.try_into().unwrap_or(u16::MAX),
            })
        };
        let find_line = self.options.debug_info.then_some::<FindLine>(&mut find_line);
        let is_optimized = self.options.opt_level != OptLevel::O0;
        match during(Stage::Generate, || self.generator.compile(function, is_optimized, find_line)) {
            Ok(code) => product.code.push(code),
            Err(error) => _ = self.cx.report(&CANNOT_GENERATE, Loc(error.loc.source)).arg(error.message),
        }
    }
}

pub fn finish(backend: &Backend<'_>, parsed: &sema::Unit, products: Vec<Product>) -> Option<Vec<u8>> {
    let Backend { options, cx, file, emit, .. } = *backend;
    let (mut code, mut declarations) = (Vec::new(), Vec::new());
    for mut product in products {
        code.append(&mut product.code);
        declarations.append(&mut product.declarations);
    }
    let report = |loc: Loc, message: &str| _ = cx.report(&CANNOT_GENERATE, loc).arg(message);
    let mut object = rcc_cil::finish_unit(&parsed.module, &code)
        .inspect_err(|error| report(Loc(error.loc.source), &error.message))
        .ok()?;
    object.name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if options.debug_info {
        // A PDB has no folder for its paths to be relative to.
        let absolute = |path: &String| std::path::absolute(path).ok().filter(|_| !path.starts_with('<'));
        let mapped = |path: &String| {
            options.debug_path(&absolute(path).map_or(path.clone(), |path| path.to_string_lossy().into_owned()))
        };
        object.files = cx.sources.numbered_files().iter().map(mapped).collect();
    }
    describe(&mut object, cx, parsed, &declarations);
    if emit != Emit::Assembly {
        return Some(object.write());
    }
    let listing = rcc_clr::link::listing(object);
    listing.inspect_err(|errors| errors.iter().for_each(|error| report(Loc::NONE, error))).ok().map(String::into_bytes)
}

/// Gives a prototype to each function that is visible outside a library, or that is imported from a native one.
fn describe(object: &mut Object<'_>, cx: &Context, parsed: &sema::Unit, declarations: &[Declaration]) {
    let mut describer = Describer::new(&parsed.types, &cx.names);
    let mut prototypes = vec![None; object.symbols.len()];
    for Declaration { symbol, ty, params } in declarations {
        prototypes[symbol_index(*symbol) as usize] = Some((*ty, params));
    }
    for (symbol, _) in parsed.module.symbols.iter().filter(|(_, data)| data.visibility != Visibility::Hidden) {
        let index = symbol_index(symbol);
        let defined = match object.symbols[index as usize].definition {
            Definition::Function(_) => index,
            Definition::Alias(target) => target,
            _ => continue,
        };
        object.symbols[index as usize].prototype =
            prototypes[defined as usize].map(|(ty, params)| describer.function(ty, params));
    }
    for import in &parsed.renamed_functions {
        let symbol = &mut object.symbols[symbol_index(Symbol::from_u32(import.symbol.0)) as usize];
        if is_native_import(symbol.name) {
            match describer.native_obstacle(import.ty) {
                Some(why) => {
                    _ = cx
                        .report(&CANNOT_GENERATE, import.loc)
                        .arg(format_args!("P/Invoke cannot bind a function that {why}"))
                }
                None => symbol.prototype = Some(describer.describe(import.ty)),
            }
        }
    }
    object.interface = describer.finish();
}
