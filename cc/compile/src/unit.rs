//! One file's way through the compiler.

use crate::activity::{self, Stage, Times, during};
use crate::backend::{Backend, Product};
use crate::{
    Addressing, Compiler, Emit, Job, Language, OptLevel, Options, Outcome, Source, StackProtector, assembly, pipeline,
};
use rcc_asm::{Arch, System};
use rcc_front::lang::Lang;
use rcc_front::pp::{self, Dependency, Preprocessor, PrintOptions};
use rcc_front::target::{self, MacroOptions, Os, TargetInfo};
use rcc_front::{Context, sema};
use rcc_opt::Exports;
use std::borrow::Cow;
use std::io;
use std::path::Path;

/// A file that the front end has finished with.
pub struct Parsed {
    cx: Context,
    dependencies: Vec<Dependency>,
    times: Times,
    contents: Contents,
}

enum Contents {
    Failed,
    Text(Vec<u8>),
    Code(Box<sema::Unit>, Vec<Product>),
}

/// Starts from `parsed`, if `survey` has been there first.
pub fn compile(compiler: &Compiler, job: &Job<'_>, parsed: Option<Parsed>) -> Outcome {
    let (mut outcome, times) = with_unit(compiler, job, |unit| match job.language {
        Language::Assembly => unit.assemble(),
        _ => unit.finish(parsed.unwrap_or_else(|| unit.parse())),
    });
    outcome.times.add(&times);
    outcome
}

/// Parses a C file, and finds what it can lend to the program's other files.
pub fn survey(compiler: &Compiler, job: &Job<'_>) -> (Exports, Parsed) {
    let ((exports, mut parsed), times) = with_unit(compiler, job, |unit| {
        let mut parsed = unit.parse();
        let exports = match &parsed.contents {
            Contents::Code(code, products) => Backend::new(&compiler.options, &parsed.cx, unit.name, job.emit)
                .map(|backend| backend.exports(&code.module, products, &compiler.threads, &mut parsed.times)),
            _ => None,
        };
        (exports.unwrap_or_default(), parsed)
    });
    parsed.times.add(&times);
    (exports, parsed)
}

fn with_unit<T>(compiler: &Compiler, job: &Job<'_>, work: impl FnOnce(&Unit<'_>) -> T) -> (T, Times) {
    let (name, input) = match job.source {
        Source::File(path) => {
            let original = (job.language == Language::Preprocessed).then(|| original_name(path)).flatten();
            (original.map_or(path.to_string_lossy(), Cow::Owned), pp::Input::File(path))
        }
        Source::Memory { name, text } => (name.into(), pp::Input::Text { name, bytes: text }),
    };
    activity::on_file(&name, compiler.options.time_stages, || work(&Unit { compiler, job, name: &name, input }))
}

/// The source that a preprocessed file was made from, by its first line marker. An object is then the same whether or not
/// it went through a temporary file, as it does under distcc and ccache.
fn original_name(path: &Path) -> Option<String> {
    let text = rcc_files::read(Some(path).filter(|path| path.is_file())?).ok()?;
    let marker = text.strip_prefix(b"# ")?.split(|&byte| byte == b'\n').next()?;
    Some(String::from_utf8_lossy(marker.split(|&byte| byte == b'"').nth(1)?).into_owned())
}

struct Unit<'a> {
    compiler: &'a Compiler,
    job: &'a Job<'a>,
    name: &'a str,
    input: pp::Input<'a>,
}

impl Unit<'_> {
    fn parse(&self) -> Parsed {
        self.try_parse(false).or_else(|| self.try_parse(true)).expect("a unit that is held back whole is never stale")
    }

    /// `None` if a late declaration changed what code already made should be, so that only `whole_unit` will do.
    fn try_parse(&self, whole_unit: bool) -> Option<Parsed> {
        let (Compiler { options, files, dialects, threads, .. }, Job { language, emit, .. }) =
            (self.compiler, *self.job);
        let dialect = dialects[language as usize].get_or_init(|| Dialect::new(options, language));
        let cx = Context::new(dialect.lang.clone(), options.warnings.clone());
        let mut preprocessor = Preprocessor::new(&cx, &dialect.preprocessor, files, self.input);
        let mut times = Times::default();

        let is_only_preprocessed = matches!(emit, Emit::Dependencies | Emit::Preprocessed);
        let contents = if is_only_preprocessed || language == Language::AssemblyWithCpp {
            let mut text = Vec::new();
            let sink: &mut dyn io::Write = if emit == Emit::Dependencies { &mut io::sink() } else { &mut text };
            let print = if is_only_preprocessed { options.print } else { PrintOptions::default() };
            during(Stage::Preprocess, || preprocessor.print(print, sink))
                .map_or(Contents::Failed, |()| Contents::Text(text))
        } else if let Some(backend) = Backend::new(options, &cx, self.name, emit) {
            let checker = sema::Options { whole_unit, ..dialect.checker.clone() };
            let (parsed, products);
            (parsed, products, times) = pipeline::run(&backend, threads, &mut preprocessor, |tokens, sink| {
                sema::parse_unit(&cx, &checker, tokens, sink)
            });
            match parsed {
                None => Contents::Failed,
                Some(_) if emit == Emit::Nothing => Contents::Text(Vec::new()),
                Some(parsed) if parsed.is_stale => return None,
                Some(parsed) => Contents::Code(Box::new(parsed), products),
            }
        } else {
            Contents::Failed
        };
        let dependencies = preprocessor.dependencies().to_vec();
        self.compiler.discard(preprocessor);
        Some(Parsed { cx, dependencies, times, contents })
    }

    fn finish(&self, Parsed { cx, dependencies, mut times, contents }: Parsed) -> Outcome {
        let (Compiler { options, exports, threads, .. }, Job { language, emit, .. }) = (self.compiler, *self.job);
        let output = match contents {
            Contents::Failed => None,
            Contents::Text(text) => Some(text),
            Contents::Code(code, products) => Backend::new(options, &cx, self.name, emit)
                .and_then(|backend| backend.finish(*code, exports, products, threads, &mut times)),
        };
        let mut output = output.filter(|_| !cx.diagnostics.has_errors());
        let mut diagnostics = cx.render_diagnostics(options.color);
        if language == Language::AssemblyWithCpp && emit == Emit::Object {
            output = output.and_then(|text| {
                during(Stage::Assemble, || assembly::assemble(options, self.name, &text, &mut diagnostics))
            });
        }
        self.compiler.discard(cx);
        Outcome { output, diagnostics, dependencies, times }
    }

    fn assemble(&self) -> Outcome {
        let mut diagnostics = String::new();
        let mut assemble = |text: &[u8]| {
            during(Stage::Assemble, || assembly::assemble(&self.compiler.options, self.name, text, &mut diagnostics))
        };
        let output = match self.job.source {
            Source::Memory { text, .. } => Ok(assemble(text)),
            Source::File(path) => rcc_files::read(path).map(|text| assemble(&text)),
        };
        let output =
            output.inspect_err(|error| diagnostics = format!("{}: error: {error}\n", self.name)).ok().flatten();
        Outcome { output, diagnostics, ..Outcome::default() }
    }
}

/// The front end's settings for the files of one language.
pub struct Dialect {
    lang: Lang,
    preprocessor: pp::Options,
    checker: sema::Options,
}

impl Dialect {
    fn new(options: &Options, language: Language) -> Dialect {
        let arch = match options.target.native().map(|target| target.arch) {
            Some(Arch::Riscv64) => target::Arch::Riscv64,
            Some(Arch::X86_64) => target::Arch::X86_64,
            Some(Arch::Aarch64) => target::Arch::Aarch64,
            None => target::Arch::Cil,
        };
        let os = match options.target.system() {
            Some(System::BareMetal) => Os::BareMetal,
            Some(System::Macos) => Os::Macos,
            Some(System::Linux | System::LinuxGnu | System::LinuxMusl) => Os::Linux,
            None => Os::Dotnet,
        };
        let mut target = TargetInfo::new(arch, os);
        target.char_is_signed = options.char_is_signed.unwrap_or(target.char_is_signed);
        let lang = Lang { assembly: language == Language::AssemblyWithCpp, ..options.lang.clone() };
        let optimize = options.opt_level != OptLevel::O0;

        let macro_options = MacroOptions {
            gnu89_inline: options.gnu89_inline,
            freestanding: options.freestanding,
            optimize,
            optimize_size: options.opt_level == OptLevel::Os,
            pic: if options.addressing == Addressing::Fixed { 0 } else { 2 },
            pie: if options.addressing == Addressing::Pie && os != Os::Macos { 2 } else { 0 },
        };
        let mut predefined = target::predefined_macros(&target, &lang, &macro_options);
        if os == Os::Macos {
            let [major, minor, patch] = options.macos_version.parts();
            let number = major * 10_000 + minor.min(99) * 100 + patch.min(99);
            for name in ["MAC_OS_X", "OS"] {
                predefined += &format!("#define __ENVIRONMENT_{name}_VERSION_MIN_REQUIRED__ {number}\n");
            }
        }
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
            answer: sema::answer,
            ..options.preprocessor.clone()
        };
        let checker = sema::Options {
            gnu89_inline: options.gnu89_inline,
            common: options.common,
            no_builtin: options.no_builtin || options.freestanding,
            short_enums: options.short_enums,
            ms_extensions: options.ms_extensions,
            math_errno: options.math_errno,
            rounding_math: options.rounding_math,
            visibility: options.visibility,
            optimize,
            ..sema::Options::new(target)
        };
        Dialect { lang, preprocessor, checker }
    }
}
