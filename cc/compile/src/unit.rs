//! One file's way through the compiler.

use crate::activity::{self, Stage, during};
use crate::backend::Backend;
use crate::{
    Addressing, Compiler, Emit, Job, Language, OptLevel, Options, Outcome, Source, StackProtector, assembly, pipeline,
};
use rcc_asm::{Arch, System};
use rcc_front::lang::Lang;
use rcc_front::pp::{self, Preprocessor, PrintOptions};
use rcc_front::target::{self, MacroOptions, Os, TargetInfo};
use rcc_front::{Context, sema};
use std::borrow::Cow;
use std::io;
use std::path::Path;

pub fn compile(compiler: &Compiler, job: &Job<'_>) -> Outcome {
    let (name, input) = match job.source {
        Source::File(path) => {
            let original = (job.language == Language::Preprocessed).then(|| original_name(path)).flatten();
            (original.map_or(path.to_string_lossy(), Cow::Owned), pp::Input::File(path))
        }
        Source::Memory { name, text } => (name.into(), pp::Input::Text { name, bytes: text }),
    };
    let unit = Unit { compiler, job, name: &name, input };
    let (mut outcome, times) = activity::on_file(&name, compiler.options.time_stages, || match job.language {
        Language::Assembly => unit.assemble(),
        _ => unit
            .translate(false)
            .or_else(|| unit.translate(true))
            .expect("a unit that is held back whole is never stale"),
    });
    outcome.times.add(&times);
    outcome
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
    /// `None` if a late declaration changed what code already made should be, so that only `whole_unit` will do.
    fn translate(&self, whole_unit: bool) -> Option<Outcome> {
        let (Compiler { options, files, dialects, threads, .. }, Job { language, emit, .. }) =
            (self.compiler, *self.job);
        let dialect = dialects[language as usize].get_or_init(|| Dialect::new(options, language));
        let cx = Context::new(dialect.lang.clone(), options.warnings.clone());
        let mut preprocessor = Preprocessor::new(&cx, &dialect.preprocessor, files, self.input);
        let (mut times, mut exports) = Default::default();

        let is_only_preprocessed = matches!(emit, Emit::Dependencies | Emit::Preprocessed);
        let output = if is_only_preprocessed || language == Language::AssemblyWithCpp {
            let mut text = Vec::new();
            let sink: &mut dyn io::Write = if emit == Emit::Dependencies { &mut io::sink() } else { &mut text };
            let print = if is_only_preprocessed { options.print } else { PrintOptions::default() };
            during(Stage::Preprocess, || preprocessor.print(print, sink)).ok().map(|()| text)
        } else if let Some(backend) = Backend::new(options, &cx, self.name, emit) {
            let checker = sema::Options { whole_unit, ..dialect.checker.clone() };
            let (parsed, products);
            (parsed, products, times) = pipeline::run(&backend, threads, &mut preprocessor, |tokens, sink| {
                sema::parse_unit(&cx, &checker, tokens, sink)
            });
            match parsed {
                None => None,
                Some(_) if emit == Emit::Nothing => Some(Vec::new()),
                Some(parsed) if parsed.is_stale => return None,
                Some(parsed) if emit == Emit::Exports => {
                    exports = backend.exports(&parsed.module, products, threads, &mut times);
                    None
                }
                Some(parsed) => backend.finish(parsed, &self.compiler.exports, products, threads, &mut times),
            }
        } else {
            None
        };

        let mut output = output.filter(|_| !cx.diagnostics.has_errors());
        let mut diagnostics = cx.render_diagnostics(options.color);
        if language == Language::AssemblyWithCpp && emit == Emit::Object {
            output = output.and_then(|text| {
                during(Stage::Assemble, || assembly::assemble(options, self.name, &text, &mut diagnostics))
            });
        }
        let dependencies = preprocessor.dependencies().to_vec();
        self.compiler.discard(preprocessor);
        self.compiler.discard(cx);
        Some(Outcome { output, diagnostics, dependencies, times, exports })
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
