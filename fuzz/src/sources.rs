//! The targets that read source text: C, the preprocessor and assembly.

use crate::{Choices, Seed, samples, varied};
use rcc_asm::{Arch, System, Target};
use rcc_compile::{
    Addressing, Compiler, Emit, Job, Language, MacroDump, OptLevel, Options, Platform, Source, StackProtector,
};
use std::{fs, io};

pub const MACHINES: [Target; 5] = [
    Target { arch: Arch::Riscv64, system: System::Linux },
    Target { arch: Arch::X86_64, system: System::Linux },
    Target { arch: Arch::Aarch64, system: System::Linux },
    Target { arch: Arch::X86_64, system: System::Macos },
    Target { arch: Arch::Aarch64, system: System::Macos },
];
pub const MAX_SEED: usize = 8192;
const STANDARDS: [&str; 4] = ["gnu17", "gnu23", "gnu89", "c11"];
const C_TESTS: [&str; 4] = ["cc/front/tests", "tests/driver", "tests/debugger", "tests/dotnet"];
const ASSEMBLY_TESTS: [&str; 7] = [
    "asm/src/parse/tests.rs",
    "asm/src/riscv/tests.rs",
    "asm/src/x86_64/tests.rs",
    "asm/src/aarch64/tests.rs",
    "tests/assembler",
    "tests/linker",
    "tests/macos",
];

pub fn compile(text: &[u8], mut choices: Choices) {
    use OptLevel::{O0, O1, O2, O3, Og, Os};
    let mut options = options(choices.pick(&MACHINES));
    options.opt_level = choices.pick(&[O0, O2, Os, O1, O3, Og]);
    options.lang.set_standard(choices.pick(&STANDARDS));
    options.debug_info = choices.flag();
    options.verify_ir = true;
    if choices.flag() {
        options.addressing = Addressing::Pie;
        options.stack_protector = StackProtector::Strong;
    }
    if choices.flag() {
        for warning in ["all", "extra", "pedantic", "conversion", "shadow", "cast-qual", "switch-enum"] {
            options.warnings.apply(warning);
        }
    }
    let emit = choices.pick(&[Emit::Object, Emit::Object, Emit::Assembly]);
    let is_for_dotnet = choices.pick(&[false, false, false, true]);
    if is_for_dotnet {
        let Options { opt_level, lang, debug_info, verify_ir, .. } = options;
        options = Options { opt_level, lang, debug_info, verify_ir, ..options_for(Platform::Dotnet) };
    }
    let output = build(options, text, Language::C, emit);
    // Much of the work for .NET is left to the linker.
    if let Some(object) = output.filter(|_| is_for_dotnet && emit == Emit::Object) {
        crate::dotnet::link(&object, choices);
    }
}

pub fn preprocess(text: &[u8], mut choices: Choices) {
    let mut options = options(MACHINES[0]);
    let language = choices.pick(&[Language::C, Language::C, Language::AssemblyWithCpp, Language::Preprocessed]);
    options.lang.set_standard(choices.pick(&STANDARDS));
    options.print.comments = choices.flag();
    options.print.no_line_markers = choices.flag();
    options.print.macros = choices.pick(&[MacroDump::None, MacroDump::Final, MacroDump::InPlace]);
    build(options, text, language, Emit::Preprocessed);
}

pub fn assemble(text: &[u8], mut choices: Choices) {
    let mut options = options(choices.pick(&MACHINES));
    options.debug_info = choices.flag();
    options.relax = Some(choices.flag());
    build(options, text, Language::Assembly, Emit::Object);
}

pub fn options(target: Target) -> Options {
    options_for(Platform::Native(target))
}

pub fn options_for(platform: Platform) -> Options {
    let mut options = Options { threads: Some(1), ..Options::new(platform) };
    options.preprocessor.user_dirs.push(".".into());
    options
}

pub fn build(options: Options, text: &[u8], language: Language, emit: Emit) -> Option<Vec<u8>> {
    let job = Job { source: Source::Memory { name: "input", text }, language, emit };
    Compiler::new(options).compile_all(&[job]).remove(0).output
}

/// The test programs, the snippets in the tests, and the cases of the diagnostics.
pub fn c_texts() -> io::Result<Vec<String>> {
    for header in samples::paths(&["tests/programs", "libc-stub/include/compiler"], ".h") {
        fs::copy(&header, header.file_name().unwrap_or_default())?;
    }
    let mut texts = samples::texts(&["tests/programs", "tests/debugger", "tests/assembler", "tests/dotnet"], ".c");
    texts.iter_mut().for_each(|text| *text = text.replace("\"../", "\""));
    texts.extend(samples::literals(&C_TESTS).into_iter().filter(|text| text.contains(';')));
    texts.extend(samples::literals(&["tests/linker", "tests/macos"]).into_iter().filter(|text| text.contains("int ")));
    for cases in samples::texts(&["cc/front/tests/checker/messages"], ".txt") {
        let source = |case: &str| Some(case.split_once('\n')?.1.split("\n---").next()?.to_owned());
        texts.extend(cases.split("=== ").filter_map(source));
    }
    Ok(texts)
}

pub fn c_seeds() -> io::Result<Vec<Seed>> {
    Ok(on_each_machine(&c_texts()?))
}

pub fn preprocessor_seeds() -> io::Result<Vec<Seed>> {
    let mut texts = c_texts()?;
    texts.extend(samples::literals(&["cc/front/src/pp/tests.rs", "cc/front/tests/preprocessor.rs"]));
    texts.retain(|text| text.contains('#'));
    Ok(texts.into_iter().enumerate().map(|(index, text)| (text.into(), varied(0, 4, index))).collect())
}

pub fn assembly_texts() -> Vec<String> {
    samples::literals(&ASSEMBLY_TESTS).into_iter().collect()
}

/// The assembly in the tests, and what the compiler makes of the smaller C texts.
pub fn assembly_seeds() -> io::Result<Vec<Seed>> {
    fs::write("a.s", ".byte 1\n")?;
    let mut texts = assembly_texts();
    for file in samples::texts(&["asm/src"], ".s") {
        texts.extend(file.lines().collect::<Vec<_>>().chunks(8).map(|lines| lines.join("\n")));
    }
    let mut seeds = on_each_machine(&texts);
    seeds.extend(compiled(Emit::Assembly)?);
    Ok(seeds)
}

/// The output for each C text that compiles to little, on one machine each.
pub fn compiled(emit: Emit) -> io::Result<Vec<Seed>> {
    let compile = |(index, text): (usize, &String)| {
        let machine = index % MACHINES.len();
        let mut options = Options { debug_info: index % 3 == 0, ..options(MACHINES[machine]) };
        options.opt_level = OptLevel::O1;
        if index % 2 == 0 {
            options.addressing = Addressing::Pie;
        }
        let output = build(options, text.as_bytes(), Language::C, emit).filter(|output| output.len() < MAX_SEED)?;
        Some((output, varied(machine, MACHINES.len(), index)))
    };
    Ok(c_texts()?.iter().filter(|text| text.len() < MAX_SEED / 4).enumerate().filter_map(compile).collect())
}

fn on_each_machine(texts: &[String]) -> Vec<Seed> {
    let pairs = texts.iter().flat_map(|text| (0..MACHINES.len()).map(move |machine| (text, machine))).enumerate();
    pairs.map(|(index, (text, machine))| (text.clone().into(), varied(machine, MACHINES.len(), index))).collect()
}
