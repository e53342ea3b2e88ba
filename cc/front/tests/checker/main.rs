//! Tests of the parser and checker that need no back end. Those that run programs are in the repository's `tests/`.

mod headers;
mod layout;
mod limits;
mod messages;
mod mutation;

use std::sync::Arc;

use rcc_front::diag::WarningOptions;
use rcc_front::lang::Lang;
use rcc_front::pp::{self, IncludeDir, Input, MacroOption, Preprocessor};
use rcc_front::source::FileCache;
use rcc_front::target::{Arch, MacroOptions, Os, TargetInfo, predefined_macros};
use rcc_front::types::Types;
use rcc_front::{Context, lower, sema, tree};

struct Checked {
    unit: Option<sema::Unit>,
    messages: String,
}

/// Lowers each function and verifies the result, which shows that the tree keeps its promises.
struct Verifier<'a> {
    cx: &'a Context,
    lowerer: lower::Lowerer,
}

impl sema::FunctionSink for Verifier<'_> {
    fn function(&mut self, types: &Arc<Types>, function: &tree::Function) {
        let mut lowered = rcc_ir::Function::default();
        self.lowerer.lower(types, &self.cx.names, function, &mut lowered).unwrap();
        rcc_ir::verify(&lowered).unwrap();
    }
}

fn check(source: impl AsRef<[u8]>, flags: &str) -> Checked {
    check_for(Arch::X86_64, source.as_ref(), flags, &FileCache::default())
}

/// `flags` may hold `-std=`, `-O2`, `-D`, `-isystem` joined to a folder, and warning options.
fn check_for(arch: Arch, source: &[u8], flags: &str, cache: &FileCache) -> Checked {
    let (mut lang, mut warnings, mut options) = (Lang::default(), WarningOptions::default(), pp::Options::default());
    let mut checker = sema::Options::new(TargetInfo::new(arch, Os::Linux));
    for flag in flags.split_whitespace() {
        if let Some(standard) = flag.strip_prefix("-std=") {
            assert!(lang.set_standard(standard));
        } else if let Some(definition) = flag.strip_prefix("-D") {
            options.macros.push(MacroOption::Define(definition.into()));
        } else if let Some(folder) = flag.strip_prefix("-isystem") {
            options.system_dirs.push(IncludeDir::Disk(folder.into()));
        } else if flag == "-O2" {
            checker.optimize = true;
        } else {
            assert!(warnings.apply(flag), "unknown flag {flag}");
        }
    }
    let macro_options = MacroOptions { optimize: checker.optimize, ..MacroOptions::default() };
    options.predefined = predefined_macros(&checker.target, &lang, &macro_options);
    options.answer = sema::answer;
    let cx = Context::new(lang, warnings);
    let mut tokens = Preprocessor::new(&cx, &options, cache, Input::Text { name: "a.c", bytes: source });
    let mut verifier = Verifier { cx: &cx, lowerer: lower::Lowerer::new(lower::Options::default()) };
    let unit = sema::parse_unit(&cx, &checker, &mut tokens, &mut verifier);
    Checked { unit, messages: cx.render_diagnostics(false) }
}
