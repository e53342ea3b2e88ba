//! Every option of the ELF linker. The same rows give `--help`, the manual page and the shell completions.

use std::ffi::OsStr;

use object::elf;
use rcc_asm::Arch;
use rcc_cli::{Manual, Section, Value};

use super::CommandLine;
use crate::Error;
use crate::options::*;

pub type Setter = fn(&mut CommandLine, Value<'_>) -> Result<(), Error>;

pub const SECTIONS: &[Section<Setter>] = rcc_cli::options! { |it, value|
    "Inputs" {
        "-l <name>" | "--library <name>", "Link lib<name>.so or lib<name>.a; -l:FILE finds FILE" => {
            it.input(Source::Library(value.raw.into()))
        };
        "-L <dir>" | "--library-path <dir>", "Look for libraries in <dir>" => it.options.library_dirs.push(value.raw.into());
        "-static" | "-Bstatic" | "-dn" | "-non_shared", "Later -l options find only archives" => it.mode.static_only = true;
        "-Bdynamic" | "-dy" | "-call_shared", "Later -l options find either kind" => it.mode.static_only = false;
        "--[no-]whole-archive", "Load every member of later archives" => it.mode.whole_archive = value.on;
        "--[no-]as-needed", "Record later shared libraries only if they are used" => it.mode.as_needed = value.on;
        "--push-state", "Save the settings above" => it.saved_modes.push(it.mode);
        "--pop-state", "Restore them" => it.mode = it.saved_modes.pop().ok_or_else(|| Error::new("--pop-state without --push-state"))?;
        "-b <format>" | "--format <format>", "With binary, later files are data, found by _binary_NAME_start" => {
            it.mode.raw_binary = is_raw_format(value.raw)?
        };
        "--sysroot <dir>", "Look for the system's libraries under <dir>" => it.options.sysroot = Some(value.raw.into());
        "-nostdlib", "Do not look in the system's folders" => it.options.no_default_dirs = true;
        "-T <script>" | "--script <script>", "Lay out the output as a linker script says" => it.input(Source::Script(value.raw.into()));
        "-m <emulation>", "The target, if the inputs are not to decide" => it.options.arch = Some(emulation(value.raw)?);
    }
    "Output" {
        "-o <file>" | "--output <file>", "Write to <file> (default: a.out)" => it.options.output = Some(value.raw.into());
        "-[no-]pie" | "--[no-]pic-executable", "Make a position-independent program" => match it.options.kind {
            _ if value.on => it.options.kind = OutputKind::PositionIndependent,
            OutputKind::PositionIndependent => it.options.kind = OutputKind::Executable,
            _ => {}
        };
        "-shared" | "-Bshareable", "Make a shared library" => it.options.kind = OutputKind::Shared;
        "-r" | "-i" | "--relocatable", "Make one object of many" => it.options.kind = OutputKind::Relocatable;
        "--oformat <format>", "With binary, write the memory image with no headers" => it.options.raw_binary = is_raw_format(value.raw)?;
        "-e <symbol>" | "--entry <symbol>", "The entry point (default: _start)" => it.options.entry = Some(text(value.raw)?);
        "-s" | "--strip-all", "Leave out all symbols" => it.options.strip = Strip::All;
        "-S" | "--strip-debug", "Leave out debug info" => it.options.strip = it.options.strip.max(Strip::Debug);
        "-x" | "--discard-all", "Leave out local symbols" => it.options.discard = Discard::Locals;
        "-X" | "--discard-locals", "Leave out .L labels" => it.options.discard = Discard::Labels;
        "--discard-none", "Keep every local symbol" => it.options.discard = Discard::Nothing;
        "--[no-]gc-sections", "Leave out sections that nothing reaches" => it.options.gc_sections = value.on;
        "--build-id", "Add a note that identifies the output" => it.options.build_id = Some(BuildId::Hash(20));
        "--build-id=<style>", "fast, md5, sha1 or uuid (all are hashes), 0xHEX, or none" => {
            it.options.build_id = build_id(&text(value.raw)?)?
        };
        "--[no-]eh-frame-hdr", "Index the unwind tables" => it.options.eh_frame_header = value.on;
        "--[no-]relax", "Shorten RISC-V and x86-64 code (default: on)" => it.options.no_relax = !value.on;
        "--[no-]relax-gp", "Reach RISC-V data through gp (default: on)" => it.options.no_relax_gp = !value.on;
        "--[no-]fix-cortex-a53-843419", "Work around that processor's adrp erratum" => it.options.fix_cortex_a53_843419 = value.on;
        "-z <keyword>", "now, [no]relro, [no]execstack, text, defs, muldefs, separate-code, max-page-size=N, ..." => {
            keyword(&mut it.options, &text(value.raw)?)?
        };
    }
    "Layout" {
        "-Ttext=<address>", "Place .text; addresses are hexadecimal" => place(it, ".text", value.raw)?;
        "-Tdata=<address>", "Place .data" => place(it, ".data", value.raw)?;
        "-Tbss=<address>", "Place .bss" => place(it, ".bss", value.raw)?;
        "--section-start <name>=<address>", "Place any section" => {
            let definition = text(value.raw)?;
            let (name, address) = definition.split_once('=').ok_or_else(|| Error::new("expected SECTION=ADDRESS"))?;
            place(it, name, address.as_ref())?
        };
        "--image-base <address>" | "-Ttext-segment=<address>", "Place the first segment" => {
            it.options.image_base = Some(number(value.raw, 16)?)
        };
        "-n" | "--nmagic", "Do not align segments to pages" => it.options.unaligned_segments = true;
        "-N" | "--omagic", "The same, with writable code" => (it.options.unaligned_segments, it.options.writable_text) = (true, true);
        "--sort-section <key>", "Sort input sections by name or alignment" => {
            it.options.sort_sections = Some(choose(value.raw, SORT_ORDERS)?)
        };
        "--orphan-handling <how>", "For sections that the script leaves out: place, warn, error or discard" => {
            it.options.orphans = choose(value.raw, ORPHANS)?
        };
    }
    "Symbols" {
        "-u <symbol>" | "--undefined <symbol>", "Treat <symbol> as referenced" => it.options.undefined.push(text(value.raw)?);
        "--require-defined <symbol>", "The same, and fail if it is undefined" => it.options.required.push(text(value.raw)?);
        "--defsym <symbol>=<expression>", "Define <symbol>" => it.options.definitions.push(text(value.raw)?);
        "--wrap <symbol>", "Send references to __wrap_<symbol>, and __real_<symbol> to it" => it.options.wrap.push(text(value.raw)?);
        "--no-undefined", "Refuse undefined symbols in a shared library too" => it.options.unresolved = Some(Unresolved::Error);
        "--unresolved-symbols <how>", "report-all, ignore-all, ignore-in-object-files or ignore-in-shared-libs" => {
            let (in_objects, allow_in_libraries) = choose(value.raw, UNRESOLVED)?;
            it.options.unresolved = Some(in_objects);
            it.options.dynamic.allow_shlib_undefined = Some(allow_in_libraries);
        };
        "--warn-unresolved-symbols", "Only warn of undefined symbols" => it.options.unresolved = Some(Unresolved::Warn);
        "--error-unresolved-symbols", "" => it.options.unresolved.take_if(|policy| *policy == Unresolved::Warn);
        "--[no-]allow-shlib-undefined", "Let shared inputs have undefined symbols" => {
            it.options.dynamic.allow_shlib_undefined = Some(value.on)
        };
        "--[no-]allow-multiple-definition", "Take the first of several definitions" => it.options.allow_multiple_definition = value.on;
        "--warn-common", "Warn when common symbols merge" => it.options.warn_common = true;
    }
    "Dynamic linking" {
        "-soname <name>" | "-h <name>", "The name that users of this library record" => it.options.dynamic.soname = Some(value.raw.into());
        "-rpath <dir>", "Look in <dir> for libraries at run time" => it.options.dynamic.run_paths.push(value.raw.into());
        "-R <dir>", "" => match std::path::Path::new(value.raw).is_file() {
            true => return Err(Error::new("reading only the symbols of a file is not supported")),
            false => it.options.dynamic.run_paths.push(value.raw.into()),
        };
        "--enable-new-dtags", "" => it.options.dynamic.old_tags = false;
        "--disable-new-dtags", "Record that as DT_RPATH, not DT_RUNPATH" => it.options.dynamic.old_tags = true;
        "--dynamic-linker <file>" | "-I <file>", "The program's interpreter" => it.options.dynamic.interpreter = Some(value.raw.into());
        "--no-dynamic-linker", "Name no interpreter" => it.options.dynamic.no_interpreter = true;
        "--[no-]export-dynamic" | "-E", "Export every global symbol of a program" => it.options.dynamic.export_all = value.on;
        "--export-dynamic-symbol <pattern>", "Export those that match" => it.options.dynamic.exported_patterns.push(text(value.raw)?);
        "--dynamic-list <file>", "Export those that <file> lists" => it.options.dynamic.dynamic_lists.push(value.raw.into());
        "--version-script <file>", "Give symbols versions, or hide them" => it.options.dynamic.version_scripts.push(value.raw.into());
        "--[no-]undefined-version", "Let that script name symbols that do not exist" => it.options.dynamic.no_undefined_version = !value.on;
        "--exclude-libs <archives>", "Export nothing from these archives, or from ALL" => {
            it.options.dynamic.excluded_libraries.extend(text(value.raw)?.split([',', ':']).map(str::to_owned))
        };
        "-B[no-]symbolic", "Bind a library's references to its own definitions" => {
            it.options.dynamic.symbolic = if value.on { Symbolic::All } else { Symbolic::Nothing }
        };
        "-Bsymbolic-functions", "The same, for functions only" => it.options.dynamic.symbolic = Symbolic::Functions;
        "--hash-style <style>", "gnu (default), sysv or both" => it.options.dynamic.hash_style = choose(value.raw, HASH_STYLES)?;
        "-init <symbol>", "Call <symbol> on loading" => it.options.dynamic.init = Some(text(value.raw)?);
        "-fini <symbol>", "Call <symbol> on unloading" => it.options.dynamic.fini = Some(text(value.raw)?);
    }
    "Reports" {
        "-Map=<file>", "Write a link map" => it.options.map = Some(value.raw.into());
        "-M" | "--print-map", "Print the map" => it.options.map = Some("-".into());
        "--[no-]print-gc-sections", "List the sections that are left out" => it.options.print_gc_sections = value.on;
        "--print-memory-usage", "Show how full each memory region is" => it.options.print_memory_usage = true;
        "--dependency-file <file>", "Write a make rule that lists the inputs" => it.options.dependency_file = Some(value.raw.into());
        "-t" | "--trace" | "--verbose", "List the inputs that are loaded" => it.options.trace_files = true;
        "-y <symbol>" | "--trace-symbol <symbol>", "List those that mention <symbol>" => it.options.traced_symbols.push(text(value.raw)?);
        "--[no-]fatal-warnings", "Fail on a warning" => it.options.fatal_warnings = value.on;
        "--threads=<n>" | "--thread-count <n>", "Use at most <n> threads" => it.options.threads = Some(number(value.raw, 10)? as usize);
        "--[no-]threads", "" => it.options.threads = (!value.on).then_some(1);
        "--version", "Show the version" => it.options.print_version = true;
        "-v" | "-V", "Show the version, and link if there are inputs" => it.options.announce_version = true;
        "--help", "" => it.options.print_help = true;
    }
    "Accepted, with no effect" {
        "--start-group" | "--end-group" | "-(" | "-)", "Archives are always searched until nothing more is needed" => {};
        "-rpath-link <dir>", "The libraries that a shared input needs are never opened" => {};
        "--icf <mode>", "Identical functions are not folded" => {};
        "--compress-debug-sections <how>", "Debug sections are written uncompressed" => {};
        "--cref", "The map has no cross references" => {};
        "-plugin <file>" | "-plugin-opt <option>", "An object that needs an LTO plugin is refused" => {};
        "-O <level>" | "-G <size>", "" => number(value.raw, 10)?;
        "-EL" | "-g" | "--sort-common" | "--sort-common=<order>" | "--no-copy-dt-needed-entries" | "--no-add-needed"
        | "--no-warn-mismatch" | "--warn-once" | "--[no-]demangle" | "--demangle=<style>" | "--no-keep-memory"
        | "--reduce-memory-overheads" | "--stats" | "--[no-]warn-rwx-segments" | "--[no-]warn-execstack" | "--warn-shared-textrel"
        | "--warn-textrel" | "--no-warn-search-mismatch" | "--check-sections" | "--fix-cortex-a53-835769" | "--[no-]color-diagnostics"
        | "--color-diagnostics=<when>" | "--no-omagic" | "--hash-size <n>" | "--error-limit <n>", "" => {};
    }
};

pub fn manual() -> Manual {
    Manual {
        name: "rcc-ld",
        summary: "link ELF or Mach-O objects, archives and shared libraries",
        usage: "[options] <file>...",
        // libtool looks for the first of the last two lines.
        description: "It takes GNU ld's options, and reads the target from its inputs.\n\
            With -arch or -platform_version, it links for macOS and takes the options of Apple's ld64.\n\n\
            rcc-ld: supported targets: elf64-x86-64 elf64-littleaarch64 elf64-littleriscv binary\n\n\
            rcc-ld: supported emulations: elf_x86_64 aarch64linux aarch64elf elf64lriscv",
        topics: rcc_cli::topics(SECTIONS).chain(rcc_cli::topics(crate::macho::SECTIONS)).collect(),
        examples: &[
            ("rcc-ld -o program start.o main.o", "Link a static program"),
            ("rcc-ld -shared -soname libutil.so.1 -o libutil.so.1 util.o", "Link a shared library"),
            ("rcc-ld -T board.ld --gc-sections -Map=firmware.map -o firmware.elf start.o main.o", "Link firmware"),
            ("mkdir bin && ln -s \"$(command -v rcc-ld)\" bin/ld && gcc -B bin hello.c", "Let gcc use it"),
        ],
    }
}

fn place(line: &mut CommandLine, section: &str, address: &OsStr) -> Result<(), Error> {
    line.options.section_starts.push((section.to_owned(), number(address, 16)?));
    Ok(())
}

const SORT_ORDERS: &[(&str, SortOrder)] = &[("name", SortOrder::Name), ("alignment", SortOrder::Alignment)];
const HASH_STYLES: &[(&str, HashStyle)] =
    &[("gnu", HashStyle::Gnu), ("sysv", HashStyle::Sysv), ("both", HashStyle::Both)];
const ORPHANS: &[(&str, Orphans)] =
    &[("place", Orphans::Place), ("warn", Orphans::Warn), ("error", Orphans::Error), ("discard", Orphans::Discard)];
const UNRESOLVED: &[(&str, (Unresolved, bool))] = &[
    ("report-all", (Unresolved::Error, false)),
    ("ignore-all", (Unresolved::Ignore, true)),
    ("ignore-in-object-files", (Unresolved::Ignore, false)),
    ("ignore-in-shared-libs", (Unresolved::Error, true)),
];

/// `-z KEYWORD`
fn keyword(options: &mut Options, word: &str) -> Result<(), Error> {
    let dynamic = &mut options.dynamic;
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    match name {
        "execstack" | "noexecstack" => options.executable_stack = Some(name == "execstack"),
        "relro" | "norelro" => options.no_relro = name == "norelro",
        "separate-code" | "noseparate-code" => options.separate_code = name == "separate-code",
        "now" | "lazy" => dynamic.bind_now = name == "now",
        "text" | "notext" | "textoff" => dynamic.no_text_relocations = name == "text",
        "copyreloc" | "nocopyreloc" => dynamic.no_copy_relocations = name == "nocopyreloc",
        "defs" => options.unresolved = Some(Unresolved::Error),
        "undefs" => options.unresolved = Some(Unresolved::Ignore),
        "muldefs" => options.allow_multiple_definition = true,
        "stack-size" => options.stack_size = number(value.as_ref(), 10)?,
        "max-page-size" => match number(value.as_ref(), 10)? {
            size if size.is_power_of_two() && size <= 1 << 30 => options.page_size = Some(size),
            _ => return Err(Error::new("expected a power of two, at most 1 GiB")),
        },
        "origin" => dynamic.flags |= elf::DF_1_ORIGIN.0,
        "nodelete" => dynamic.flags |= elf::DF_1_NODELETE.0,
        "nodlopen" => dynamic.flags |= elf::DF_1_NOOPEN.0,
        "nodump" => dynamic.flags |= elf::DF_1_NODUMP.0,
        "nodefaultlib" => dynamic.flags |= elf::DF_1_NODEFLIB.0,
        "initfirst" => dynamic.flags |= elf::DF_1_INITFIRST.0,
        "interpose" => dynamic.flags |= elf::DF_1_INTERPOSE.0,
        "global" => dynamic.flags |= elf::DF_1_GLOBAL.0,
        "common-page-size"
        | "pack-relative-relocs"
        | "nopack-relative-relocs"
        | "combreloc"
        | "nocombreloc"
        | "nostart-stop-gc"
        | "nokeep-text-section-prefix" => {}
        _ => return Err(Error::new("unknown keyword")),
    }
    Ok(())
}

fn emulation(value: &OsStr) -> Result<Arch, Error> {
    match text(value)?.as_str() {
        "elf_x86_64" => Ok(Arch::X86_64),
        "aarch64linux" | "aarch64elf" => Ok(Arch::Aarch64),
        "elf64lriscv" | "elf64lriscv_lp64" | "elf64lriscv_lp64f" => Ok(Arch::Riscv64),
        _ => Err(Error::new("expected elf_x86_64, aarch64linux or elf64lriscv")),
    }
}

fn is_raw_format(value: &OsStr) -> Result<bool, Error> {
    match text(value)?.as_str() {
        "binary" => Ok(true),
        "default" | "elf" | "elf64-x86-64" | "elf64-littleaarch64" | "elf64-littleriscv" => Ok(false),
        _ => Err(Error::new("expected binary, elf64-x86-64, elf64-littleaarch64 or elf64-littleriscv")),
    }
}

fn build_id(style: &str) -> Result<Option<BuildId>, Error> {
    let hex = |digits: &str| -> Option<Vec<u8>> {
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
    };
    Ok(match style {
        "none" => None,
        "fast" => Some(BuildId::Hash(8)),
        "md5" | "uuid" => Some(BuildId::Hash(16)),
        "sha1" | "tree" => Some(BuildId::Hash(20)),
        _ => match style.strip_prefix("0x").and_then(hex) {
            Some(bytes) => Some(BuildId::Given(bytes)),
            None => return Err(Error::new("expected none, fast, md5, sha1, uuid, or 0x and pairs of hex digits")),
        },
    })
}

fn choose<T: Copy>(value: &OsStr, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|choice| value == choice.0).map(|choice| choice.1).ok_or_else(|| {
        Error::new(format!("expected one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")))
    })
}

/// A number in `radix`, or in hexadecimal after `0x`.
fn number(value: &OsStr, radix: u32) -> Result<u64, Error> {
    let value = text(value)?.to_ascii_lowercase();
    let (digits, radix) = value.strip_prefix("0x").map_or((&value[..], radix), |digits| (digits, 16));
    u64::from_str_radix(digits, radix).map_err(|_| Error::new("expected a number"))
}

fn text(value: &OsStr) -> Result<String, Error> {
    value.to_str().map(str::to_owned).ok_or_else(|| Error::new("expected UTF-8"))
}
