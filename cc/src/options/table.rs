//! Every option, in the order of matching: an exact name comes before any shorter one that takes a joined value.
//!
//! The same rows give `--help`, the manual page and the shell completions.

use super::{Input, Invocation, Mode, Query, features, unknown_option};
use crate::report::Result;
use rcc_asm::Arch;
use rcc_cli::{Section, Value};
use rcc_compile::{Addressing, Language, MacroDump, MacroOption, OptLevel, StackProtector, Visibility};
use rcc_files::quote_for_make;
use std::ffi::OsString;

type Action = fn(&mut Invocation, Value<'_>) -> Result<()>;

pub const SECTIONS: &[Section<Action>] = rcc_cli::options! { |it, value|
    "What to make" {
        "-o <file>" | "--output <file>", "Write the result to <file>" => it.output = Some(value.raw.into());
        "-c", "Compile to objects; do not link" => it.stop_at(Mode::Object);
        "-S", "Compile to assembly" => it.stop_at(Mode::Assembly);
        "-E", "Only preprocess" => it.stop_at(Mode::Preprocess);
        "-fsyntax-only", "Only check for errors" => it.stop_at(Mode::Check);
        "-emit-ir", "Compile to the text form of rcc's IR" => it.stop_at(Mode::Ir);
        "-run", "Build and run; the arguments after the next file are the program's" => it.run = Some(Vec::new());
        "--target <name>" | "-target <name>", "Build for another system (see below)" => it.set_target(value.text()?)?;
        "-x <language>", "Read the files that follow as c, assembler or assembler-with-cpp" => {
            it.language = value.choice("-x ", LANGUAGES)?
        };
    }
    "Preprocessor" {
        "-D <name>[=<text>]", "Define a macro" => it.compile.preprocessor.macros.push(MacroOption::Define(value.owned()?));
        "-U <name>", "Undefine a macro" => it.compile.preprocessor.macros.push(MacroOption::Undefine(value.owned()?));
        "-I <dir>", "Search <dir> for headers" => it.compile.preprocessor.user_dirs.push(value.raw.into());
        "-iquote <dir>", "Search <dir> for \"quoted\" headers" => it.compile.preprocessor.quote_dirs.push(value.raw.into());
        "-isystem <dir>", "Search <dir> for system headers" => it.search.system_include_dirs.push(value.raw.into());
        "-idirafter <dir>", "Search <dir> after the standard folders" => it.search.last_include_dirs.push(value.raw.into());
        "--embed-dir <dir>", "Search <dir> for #embed" => it.compile.preprocessor.embed_dirs.push(value.raw.into());
        "-nostdinc", "Do not search the standard folders" => it.search.no_standard_includes = true;
        "-include <file>" | "--include <file>", "Include <file> first" => it.compile.preprocessor.forced_includes.push(value.raw.into());
        "-imacros <file>", "Take only the macros of <file>" => it.compile.preprocessor.macro_files.push(value.raw.into());
        "-P", "With -E, write no line markers" => it.compile.print.no_line_markers = true;
        "-C", "With -E, keep comments" => it.compile.print.comments = true;
        "-dM", "With -E, list the macros instead" => it.compile.print.macros = MacroDump::Final;
        "-dD", "With -E, keep the definitions of macros" => it.compile.print.macros = MacroDump::InPlace;
        "-M", "Write a make rule that lists the headers; do not compile" => it.stop_at(Mode::Dependencies);
        "-MM", "The same, without system headers" => { it.stop_at(Mode::Dependencies); it.dependencies.omit_system_headers = true };
        "-MD", "Write that rule to a .d file while compiling" => it.dependencies.while_compiling = true;
        "-MMD", "The same, without system headers" => (it.dependencies.while_compiling, it.dependencies.omit_system_headers) = (true, true);
        "-MF <file>", "Write the rule to <file>" => it.dependencies.file = Some(value.raw.into());
        "-MT <target>", "Set the rule's target" => it.dependencies.targets.push(value.raw.as_encoded_bytes().into());
        "-MQ <target>", "The same, quoted for make" => it.dependencies.targets.push(quote_for_make(value.raw.as_encoded_bytes()));
        "-MG", "" => it.compile.preprocessor.missing_headers_are_generated = true;
        "-MP", "Add an empty rule for each header" => it.dependencies.phony_targets = true;
        "-Wp,<options>" | "-Xpreprocessor <option>", "Pass options to the preprocessor" => preprocessor_arguments(it, value)?;
        "-trigraphs", "" => it.compile.lang.trigraphs = true;
        "-f[no-]preprocessed", "" => it.compile.preprocessor.preprocessed = value.on;
    }
    "Language" {
        "-std=<name>" | "--std <name>", "c89, c99, c11, c17, c23, or gnu89 to gnu23; the default is gnu17" => {
            set_standard(it, value.text()?)?
        };
        "-ansi", "" => set_standard(it, "c89")?;
        "-f[no-]signed-char", "Make plain char signed" => it.compile.char_is_signed = Some(value.on);
        "-f[no-]unsigned-char", "Make plain char unsigned" => it.compile.char_is_signed = Some(!value.on);
        "-f[no-]short-enums", "Give each enum the smallest type that holds it" => it.compile.short_enums = value.on;
        "-f[no-]wrapv", "Make signed overflow wrap" => it.compile.wrapv = value.on;
        "-f[no-]strict-overflow", "" => it.compile.wrapv = !value.on;
        "-f[no-]strict-aliasing", "Assume that pointers of different types do not alias (default)" => it.compile.strict_aliasing = value.on;
        "-f[no-]rounding-math", "Allow for changes of the rounding mode" => it.compile.rounding_math = value.on;
        "-f[no-]common", "Merge tentative definitions across files" => it.compile.common = value.on;
        "-f[no-]gnu89-inline", "Give `inline` its traditional GNU meaning" => it.compile.gnu89_inline = value.on;
        "-f[no-]freestanding", "Assume no C library" => it.compile.freestanding = value.on;
        "-f[no-]hosted", "" => it.compile.freestanding = !value.on;
        "-f[no-]builtin", "Know what the library's functions do (default)" => it.compile.no_builtin = !value.on;
        "-fno-builtin-<function>", "" => it.compile.no_builtin = true;
        "-f[no-]math-errno", "Keep errno right for functions such as sqrt (default)" => it.compile.math_errno = value.on;
        "-f[no-]fast-math", "" => (it.compile.math_errno, it.compile.contract_floats) = (!value.on, value.on);
        "-ffp-contract=<style>", "With `fast`, fuse a multiplication and an addition where the ISA can (default: off)"
            => it.compile.contract_floats = value.owned()? == "fast";
        "-f[no-]ms-extensions", "Allow a named struct as an unnamed member" => it.compile.ms_extensions = value.on;
        "-f[no-]asm", "" => it.compile.lang.no_asm = !value.on;
    }
    "macOS" {
        "-arch <name>", "Build for macOS on arm64 or x86_64" => set_darwin_arch(it, value)?;
        "-mmacosx-version-min=<version>" | "-mmacos-version-min=<version>", "The oldest macOS to run on; the default is 11.0" => {
            it.compile.macos_version = value.text()?.parse()?
        };
        "-F <dir>" | "-iframework <dir>", "Search <dir> for frameworks" => it.search.framework_dirs.push(value.raw.into());
        "-framework <name>", "Link with a framework" => it.tell_linker(&["-framework".as_ref(), value.raw]);
        "-weak_framework <name>", "" => it.tell_linker(&["-weak_framework".as_ref(), value.raw]);
        "-dynamiclib", "Make a dylib, as -shared does" => it.link.shared = true;
        "-bundle", "Make a plug-in" => it.tell_linker(&["-bundle".as_ref()]);
        "-install_name <path>", "Set the path by which programs load the dylib" => it.tell_linker(&["-install_name".as_ref(), value.raw]);
        "-current_version <version>", "" => it.tell_linker(&["-current_version".as_ref(), value.raw]);
        "-compatibility_version <version>", "" => it.tell_linker(&["-compatibility_version".as_ref(), value.raw]);
        "-exported_symbols_list <file>", "" => it.tell_linker(&["-exported_symbols_list".as_ref(), value.raw]);
        "-undefined <treatment>", "" => it.tell_linker(&["-undefined".as_ref(), value.raw]);
        "-rpath <dir>", "" => it.tell_linker(&["-rpath".as_ref(), value.raw]);
        "-dead_strip", "Drop the functions and data that nothing uses" => it.tell_linker(&["-dead_strip".as_ref()]);
        "-headerpad_max_install_names", "" => it.tell_linker(&["-headerpad_max_install_names".as_ref()]);
    }
    "Code" {
        "-O<level>", "Optimise: 0 (default), 1, 2, 3, s for size, g for debugging" => it.compile.opt_level = opt_level(value)?;
        "-g<level>", "Write DWARF 5 debug information; -g0 writes none" => features::apply_debug_flag(&mut it.compile, value.text()?)?;
        "-f[no-]PIC" | "-f[no-]pic", "Make code for a shared library" => set_addressing(it, value, Addressing::Pic);
        "-f[no-]PIE" | "-f[no-]pie", "Make code for a position-independent executable" => set_addressing(it, value, Addressing::Pie);
        "-fvisibility=<kind>", "default, protected or hidden" => it.compile.visibility = value.choice("-fvisibility=", VISIBILITIES)?;
        "-fstack-protector<kind>", "Check for stack smashing; also -strong and -all" => {
            it.compile.stack_protector = value.choice("-fstack-protector", STACK_PROTECTORS)?
        };
        "-fno-stack-protector", "" => it.compile.stack_protector = StackProtector::None;
        "-f[no-]omit-frame-pointer", "Do without a frame pointer (default from -O1)" => it.compile.frame_pointer = Some(!value.on);
        "-f[no-]asynchronous-unwind-tables" | "-f[no-]unwind-tables", "Write .eh_frame" => it.compile.unwind_tables = Some(value.on);
        "-fexceptions", "" => it.compile.unwind_tables = Some(true);
        "-f[no-]function-sections", "Put each function in a section of its own" => it.compile.function_sections = value.on;
        "-f[no-]data-sections", "Put each variable in a section of its own" => it.compile.data_sections = value.on;
        "-f[no-]inline", "Inline functions when optimising (default)" => it.compile.no_inline = !value.on;
        "-f[no-]optimize-sibling-calls", "Make tail calls when optimising (default)" => it.compile.no_tail_calls = !value.on;
        "-ffile-prefix-map=<old>=<new>", "Rewrite paths in __FILE__ and in debug information" => {
            it.compile.preprocessor.prefix_map.push(prefix_pair(value)?);
            it.compile.debug_prefix_map.push(prefix_pair(value)?)
        };
        "-fmacro-prefix-map=<old>=<new>", "" => it.compile.preprocessor.prefix_map.push(prefix_pair(value)?);
        "-fdebug-prefix-map=<old>=<new>", "" => it.compile.debug_prefix_map.push(prefix_pair(value)?);
        "-m<option>", "Describe the machine, as in -march=, -mabi= and -mcmodel=" => it.machine_flags.push(value.owned()?);
        "-Wa,<options>", "Pass options to the assembler" => it.compile.assembler_arguments.extend(value.text()?.split(',').map(Into::into));
        "-Xassembler <option>", "" => it.compile.assembler_arguments.push(value.owned()?);
    }
    "Linking" {
        "-l <name>", "Link with the library lib<name>" => it.inputs.push(Input::Library(value.raw.into()));
        "-L <dir>", "Search <dir> for libraries" => it.search.library_dirs.push(value.raw.into());
        "--sysroot <dir>" | "-isysroot <dir>", "Find the target's headers and libraries under <dir>" => {
            it.search.sysroot = Some(value.raw.into())
        };
        "-B <dir>", "Search <dir> for start files and libraries" => it.search.prefixes.push(value.raw.into());
        "-shared" | "--shared", "Make a shared library" => it.link.shared = true;
        "-static" | "--static", "Use no shared library" => it.link.is_static = true;
        "-static-pie", "The same, position-independent" => (it.link.is_static, it.link.pie) = (true, Some(true));
        "-pie", "Make a position-independent executable (default for -gnu and -musl)" => it.link.pie = Some(true);
        "-no-pie", "Make an executable with a fixed address" => it.link.pie = Some(false);
        "-r", "Combine the inputs into one object" => it.link.relocatable = true;
        "-pthread", "Use POSIX threads" => it.link.pthread = true;
        "-nostartfiles", "Link no start-up code" => it.link.no_start_files = true;
        "-nolibc", "" => it.link.no_libc = true;
        "-nodefaultlibs", "Link no library that is not named" => (it.link.no_libc, it.link.no_runtime) = (true, true);
        "-nostdlib", "Both of those" => (it.link.no_start_files, it.link.no_libc, it.link.no_runtime) = (true, true, true);
        "-rdynamic" | "-export-dynamic", "Export every symbol" => it.tell_linker(&["--export-dynamic".as_ref()]);
        "-s", "Strip the symbols" => it.tell_linker(&["-s".as_ref()]);
        "-Ttext<address>", "" => tell_linker_joined(it, "-Ttext", value);
        "-Tdata<address>", "" => tell_linker_joined(it, "-Tdata", value);
        "-Tbss<address>", "" => tell_linker_joined(it, "-Tbss", value);
        "-T <script>", "Lay out the program by a linker script" => it.tell_linker(&["-T".as_ref(), value.raw]);
        "-undef", "" => Err("'-undef' is not supported")?;
        "-u <symbol>", "Link in the definition of <symbol>" => it.tell_linker(&["-u".as_ref(), value.raw]);
        "-e <symbol>" | "--entry <symbol>", "Start at <symbol>" => it.tell_linker(&["-e".as_ref(), value.raw]);
        "-z <keyword>", "" => it.tell_linker(&["-z".as_ref(), value.raw]);
        "-Wl,<options>", "Pass options to the linker (see rcc-ld --help)" => it.inputs.extend(value.list().map(Input::LinkerArgument));
        "-Xlinker <option>", "" => it.tell_linker(&[value.raw]);
    }
    "Diagnostics" {
        "-w", "Show no warnings" => it.compile.warnings.silent = true;
        "-W<name>", "Turn on warnings: -Wall, -Wextra, -Werror, -Wno-unused and so on" => set_warning(it, value.text()?);
        "-pedantic" | "--pedantic", "Warn about what ISO C forbids" => set_warning(it, "pedantic");
        "-pedantic-errors" | "--pedantic-errors", "Make those errors" => it.compile.warnings.apply("-pedantic-errors");
        "-fmax-errors=<n>", "Stop after <n> errors; 0 for no limit" => it.compile.warnings.max_errors = number(value)?;
        "-fdiagnostics-color=<when>", "always, never or auto" => it.color = value.choice("-fdiagnostics-color=", COLORS)?;
        "-f[no-]diagnostics-color" | "-f[no-]color-diagnostics", "" => it.color = Some(value.on);
    }
    "About rcc" {
        "--help" | "-h", "" => it.queries.push(Query::Manual(rcc_cli::Query::Help));
        "--version", "Show the version" => it.queries.push(Query::Version);
        "-v" | "--verbose", "Show the search paths and the link line" => it.verbose = true;
        "-fdump-pass=<name>", "Show the IR after a pass of the optimiser" => it.compile.dumped_passes.push(pass(value, "-fdump-pass=")?);
        "-fdisable-pass=<name>", "Leave out a pass of the optimiser" => it.compile.disabled_passes.push(pass(value, "-fdisable-pass=")?);
        "-fverify-ir", "Check the IR after each pass" => it.compile.verify_ir = true;
        "-ftime-report", "Show the time that each stage takes" => it.compile.time_stages = true;
        "--threads <n>", "Use at most <n> threads; the default is one for each core" => it.compile.threads = Some(number(value)?.max(1));
        "--manual", "" => it.queries.push(Query::Manual(rcc_cli::Query::Page));
        "--completions <shell>", "" => it.queries.push(Query::Manual(rcc_cli::Query::Completions(value.owned()?)));
        "-dumpmachine", "Show the target" => it.queries.push(Query::Machine);
        "-dumpversion", "" => it.queries.push(Query::GccVersion);
        "-dumpfullversion", "" => it.queries.push(Query::FullGccVersion);
        "-print-search-dirs" | "--print-search-dirs", "Show where libraries are looked for" => it.queries.push(Query::SearchDirs);
        "-print-file-name=<name>" | "--print-file-name <name>", "Show where a library is" => it.queries.push(Query::File(value.owned()?));
        "-print-prog-name=<name>" | "--print-prog-name <name>", "" => it.queries.push(Query::Program(value.owned()?));
        "-print-libgcc-file-name" | "--print-libgcc-file-name", "" => it.queries.push(Query::Fixed("-lgcc"));
        "-print-sysroot" | "--print-sysroot", "" => it.queries.push(Query::Sysroot);
        "-print-multiarch" | "--print-multiarch", "" => it.queries.push(Query::Multiarch);
        "-print-multi-directory" | "-print-multi-os-directory", "" => it.queries.push(Query::Fixed("."));
        "-print-multi-lib", "" => it.queries.push(Query::Fixed(".;"));
    }
    "" {
        "-pipe" | "-static-libgcc" | "-shared-libgcc" | "-no-canonical-prefixes" | "-pass-exit-codes" | "--param <setting>", "" => {};
        "-f<feature>", "" => features::check_feature(value.text()?)?;
    }
};

const LANGUAGES: &[(&str, Option<Language>)] = &[
    ("c", Some(Language::C)),
    ("c-header", Some(Language::Header)),
    ("cpp-output", Some(Language::Preprocessed)),
    ("assembler", Some(Language::Assembly)),
    ("assembler-with-cpp", Some(Language::AssemblyWithCpp)),
    ("none", None),
];

const VISIBILITIES: &[(&str, Visibility)] = &[
    ("default", Visibility::Default),
    ("protected", Visibility::Protected),
    ("hidden", Visibility::Hidden),
    ("internal", Visibility::Hidden),
];

const STACK_PROTECTORS: &[(&str, StackProtector)] =
    &[("", StackProtector::Basic), ("-strong", StackProtector::Strong), ("-all", StackProtector::All)];

const COLORS: &[(&str, Option<bool>)] = &[("always", Some(true)), ("never", Some(false)), ("auto", None)];

fn pass(value: Value<'_>, option: &str) -> Result<String> {
    let passes: Vec<(&str, &str)> = rcc_compile::pass_names().map(|name| (name, name)).collect();
    Ok(value.choice(option, &passes)?.to_owned())
}

fn opt_level(value: Value<'_>) -> Result<OptLevel> {
    use OptLevel::{O0, O1, O2, O3, Og, Os};
    if value.text()?.parse::<u32>().is_ok_and(|level| level > 3) {
        return Ok(O3);
    }
    let levels = [("0", O0), ("", O1), ("1", O1), ("2", O2), ("3", O3), ("s", Os), ("z", Os), ("g", Og), ("fast", O3)];
    Ok(value.choice("-O", &levels)?)
}

fn set_standard(it: &mut Invocation, name: &str) -> Result<()> {
    if it.compile.lang.set_standard(name) { Ok(()) } else { Err(unknown_option(&format!("-std={name}")).into()) }
}

fn set_darwin_arch(it: &mut Invocation, value: Value<'_>) -> Result<()> {
    let arch = value.choice("-arch ", &[("arm64", Arch::Aarch64), ("x86_64", Arch::X86_64)])?;
    match it.darwin_arch.replace(arch) {
        Some(other) if other != arch => Err("rcc builds for one -arch at a time; join the results with lipo".into()),
        _ => Ok(()),
    }
}

fn set_addressing(it: &mut Invocation, value: Value<'_>, addressing: Addressing) {
    it.addressing = Some(if value.on { addressing } else { Addressing::Fixed });
}

fn set_warning(it: &mut Invocation, name: &str) {
    let option = format!("-W{}", if name.is_empty() { "extra" } else { name });
    if !it.compile.warnings.apply(&option) && !name.starts_with("no-") && !features::is_gcc_warning(name) {
        it.warnings.push(format!("unknown warning option '{option}'"));
    }
}

fn tell_linker_joined(it: &mut Invocation, option: &str, value: Value<'_>) {
    let mut argument = OsString::from(option);
    argument.push(value.raw);
    it.tell_linker(&[&argument]);
}

/// The preprocessor's own `-MD` and `-MMD` take the name of the depfile.
fn preprocessor_arguments(it: &mut Invocation, value: Value<'_>) -> Result<()> {
    let mut arguments = value.list();
    while let Some(argument) = arguments.next() {
        it.apply(&argument, &mut arguments)?;
        if argument == "-MD" || argument == "-MMD" {
            it.apply("-MF".as_ref(), &mut arguments)?;
        }
    }
    Ok(())
}

fn prefix_pair(value: Value<'_>) -> Result<(String, String)> {
    let text = value.text()?;
    let (old, new) = text.rsplit_once('=').ok_or_else(|| format!("expected OLD=NEW as a prefix map, not '{text}'"))?;
    Ok((old.to_owned(), new.to_owned()))
}

fn number(value: Value<'_>) -> Result<usize> {
    Ok(value.text()?.parse().map_err(|_| format!("expected a number, not '{}'", value.raw.display()))?)
}
