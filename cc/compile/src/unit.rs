//! One file's way through the compiler.

use crate::activity::{self, Stage, during};
use crate::{Addressing, Compiler, Emit, Job, Language, OptLevel, Options, Outcome, Source, StackProtector};
use rcc_asm::{Arch, System};
use rcc_front::lang::Lang;
use rcc_front::pp::{self, Preprocessor};
use rcc_front::target::{self, MacroOptions, Os, TargetInfo};
use rcc_front::{Context, sema};
use std::io;

pub fn compile(compiler: &Compiler, job: &Job<'_>) -> Outcome {
    let options = &compiler.options;
    let (name, input) = match job.source {
        Source::File(path) => (path.to_string_lossy(), pp::Input::File(path)),
        Source::Memory { name, text } => (name.into(), pp::Input::Text { name, bytes: text }),
    };
    let dialect = compiler.dialects[job.language as usize].get_or_init(|| Dialect::new(options, job.language));
    let cx = Context::new(dialect.lang.clone(), options.warnings.clone());
    let mut preprocessor = Preprocessor::new(&cx, &dialect.preprocessor, &compiler.files, input);
    let (output, times) = activity::on_file(&name, options.time_stages, || {
        let mut text = Vec::new();
        let sink: &mut dyn io::Write = if job.emit == Emit::Dependencies { &mut io::sink() } else { &mut text };
        during(Stage::Preprocess, || preprocessor.print(options.print, sink)).ok()?;
        matches!(job.emit, Emit::Dependencies | Emit::Preprocessed).then_some(text)
    });
    let output = output.filter(|_| !cx.diagnostics.has_errors());
    let dependencies = preprocessor.dependencies().to_vec();
    Outcome { output, diagnostics: cx.render_diagnostics(options.color), dependencies, times }
}

/// The front end's settings for the files of one language.
pub struct Dialect {
    lang: Lang,
    preprocessor: pp::Options,
    checker: sema::Options,
}

impl Dialect {
    fn new(options: &Options, language: Language) -> Dialect {
        let arch = match options.target.arch {
            Arch::Riscv64 => target::Arch::Riscv64,
            Arch::X86_64 => target::Arch::X86_64,
            Arch::Aarch64 => target::Arch::Aarch64,
        };
        let mut target =
            TargetInfo::new(arch, if options.target.system == System::BareMetal { Os::BareMetal } else { Os::Linux });
        target.char_is_signed = options.char_is_signed.unwrap_or(target.char_is_signed);
        let lang = Lang { assembly: language == Language::AssemblyWithCpp, ..options.lang.clone() };
        let optimize = options.opt_level != OptLevel::O0;

        let macro_options = MacroOptions {
            gnu89_inline: options.gnu89_inline,
            freestanding: options.freestanding,
            optimize,
            optimize_size: options.opt_level == OptLevel::Os,
            pic: if options.addressing == Addressing::Fixed { 0 } else { 2 },
            pie: if options.addressing == Addressing::Executable { 2 } else { 0 },
        };
        let mut predefined = target::predefined_macros(&target, &lang, &macro_options);
        predefined += match options.stack_protector {
            StackProtector::None => "",
            StackProtector::Basic => "#define __SSP__ 1\n",
            StackProtector::All => "#define __SSP_ALL__ 2\n",
            StackProtector::Strong => "#define __SSP_STRONG__ 3\n",
        };
        let preprocessor = pp::Options {
            predefined,
            preprocessed: options.preprocessor.preprocessed || language == Language::Preprocessed,
            char_is_signed: target.char_is_signed,
            wchar_is_signed: target.wchar_is_signed,
            ..options.preprocessor.clone()
        };
        let checker = sema::Options {
            gnu89_inline: options.gnu89_inline,
            common: options.common,
            no_builtin: options.no_builtin || options.freestanding,
            short_enums: options.short_enums,
            optimize,
            ..sema::Options::new(target)
        };
        Dialect { lang, preprocessor, checker }
    }
}
