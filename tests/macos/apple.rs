//! The checks against Apple's own headers, stub of libSystem, linker and tools. `tests/macos/with-apple` installs those and
//! runs this.

use rcc_tests::{Cmd, Isa, Scratch, macos, repository};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const SAMPLE_OUTPUT: &str = include_str!("sample.out");

/// Has `sdk`, in the layout of Apple's, and `tools`.
fn apple() -> PathBuf {
    std::env::var_os("RCC_APPLE").expect("run this through tests/macos/with-apple").into()
}

fn tool(dir: &Scratch, name: &str, arguments: &str) -> Cmd {
    let mut programs = std::fs::read_dir(apple().join("tools/bin")).unwrap().map(|entry| entry.unwrap().path());
    let is_it = |path: &PathBuf| {
        path.to_str().is_some_and(|path| path.contains("-apple-") && path.ends_with(&format!("-{name}")))
    };
    Cmd::new(programs.find(is_it).unwrap()).dir(dir.root()).args(arguments.split(' '))
}

fn rcc(dir: &Scratch, isa: Isa, arguments: &str) -> Cmd {
    dir.command(&format!("rcc --target={isa}-macos {arguments}"))
}

fn each_with_sample(test: impl Fn(&Scratch, Isa)) {
    for isa in macos::ISAS {
        let dir = Scratch::new();
        dir.write("sample.c", include_str!("sample.c"));
        std::os::unix::fs::symlink(apple().join("sdk"), dir.path("sdk")).unwrap();
        test(&dir, isa);
    }
}

#[track_caller]
fn runs_as_the_sample(dir: &Scratch, isa: Isa) {
    assert_eq!(isa.runner(&dir.path("a.out")).succeeds().text(), SAMPLE_OUTPUT);
}

#[test]
fn ld64_links_rcc_s_objects() {
    each_with_sample(|dir, isa| {
        for (options, more) in [("-O0", "-pie"), ("-O2 -g -fcommon", "-dead_strip")] {
            rcc(dir, isa, &format!("{options} -c sample.c")).succeeds();
            let line = format!(
                "-arch {} -platform_version macos 11.0 11.0 -syslibroot sdk -lSystem sample.o {more}",
                macos::arch(isa)
            );
            let link = tool(dir, "ld", &line).succeeds();
            assert!(link.stderr.is_empty(), "{link}");
            runs_as_the_sample(dir, isa);
        }
    });
}

#[test]
fn apple_s_tools_accept_the_output() {
    each_with_sample(|dir, isa| {
        rcc(dir, isa, "-g sample.c").succeeds();
        rcc(dir, isa, "-shared sample.c -o sample.dylib").succeeds();
        for file in ["a.out", "sample.dylib"] {
            for (name, arguments) in [
                ("otool", format!("-hlLIv {file}")),
                ("codesign_allocate", format!("-i {file} -a {} 65536 -o allocated", macos::arch(isa))),
                ("unwinddump", file.to_owned()),
            ] {
                let run = tool(dir, name, &arguments).succeeds();
                assert!(run.stderr.is_empty(), "{run}");
            }
        }
    });
}

#[test]
fn apple_s_headers_compile_and_its_stub_links() {
    each_with_sample(|dir, isa| {
        let extras = "#include <mach/mach.h>\n#include <mach-o/dyld.h>\n#include <dispatch/dispatch.h>\n#include <sys/event.h>\n";
        dir.write("all.c", includes() + extras);
        for level in ["-O0", "-O2"] {
            let build = rcc(dir, isa, &format!("{level} -isysroot sdk sample.c all.c")).succeeds();
            assert!(build.stderr.is_empty(), "{build}");
            runs_as_the_sample(dir, isa);
        }
    });
}

/// Includes each header that rcc bundles for macOS and that Apple has too.
fn includes() -> String {
    let is_public = |name: &&str| apple().join("sdk/usr/include").join(name).exists() && *name != "tgmath.h";
    rcc_libc::Headers::Darwin.names().filter(is_public).map(|name| format!("#include <{name}>\n")).collect()
}

/// C that holds a fact about each thing that `syntax_tree` and `macros` show the bundled headers to declare.
fn probes(syntax_tree: &str, macros: &BTreeSet<&str>) -> Vec<String> {
    let (mut probes, mut record) = (Vec::new(), None);
    let number = |expression: String| format!("long long @[] = {{{expression}}};");
    for line in syntax_tree.lines().filter(|line| !line.contains(" implicit ")) {
        let mut parts = line.split('\'');
        let (head, ty) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let words: Vec<&str> = head.split_whitespace().collect();
        let (ty, name) = (ty.trim_end_matches(" __attribute__((noreturn))"), words.last().copied().unwrap_or_default());
        match (words[0].trim_start_matches(['|', '`', '-']), &words[1..]) {
            ("RecordDecl", [.., "struct", tag, "definition"]) if !tag.starts_with('_') => {
                probes.push(number(format!("sizeof(struct {tag}), _Alignof(struct {tag})")));
                record = Some((Some(format!("struct {tag}")), Vec::new()));
            }
            ("RecordDecl", _) => record = Some((None, Vec::new())),
            ("", [field, ..])
                if field.ends_with("-FieldDecl") && !name.starts_with('_') && line.find('-') == Some(3) =>
            {
                record.iter_mut().for_each(|record| record.1.push(name));
            }
            ("TypedefDecl", _) if !name.starts_with('_') && !["FILE", "DIR"].contains(&name) => {
                let is_whole = name != "malloc_zone_t";
                probes
                    .extend(is_whole.then(|| number(format!("sizeof({name}), _Alignof({name}), SIGNEDNESS({name})"))));
                record.iter_mut().for_each(|record| _ = record.0.get_or_insert(name.to_owned()));
            }
            ("FunctionDecl" | "VarDecl", _) if name != "alloca" => {
                // The address shows the symbol's name.
                probes.push(format!("\n#undef {name}\nconst void *@ = &{name};"));
                probes.extend(
                    (!ty.contains("__va_list_tag"))
                        .then(|| number(format!("__builtin_types_compatible_p(__typeof__({name}), {ty})"))),
                );
            }
            _ => {}
        }
        if let Some((Some(owner), fields)) = &mut record {
            probes.extend(
                fields.drain(..).map(|field| {
                    number(format!("__builtin_offsetof({owner}, {field}), sizeof((({owner} *)0)->{field})"))
                }),
            );
        }
    }
    for (name, value) in macros.iter().filter_map(|line| line.strip_prefix("#define ")?.split_once(' ')) {
        let is_number =
            value.trim_start_matches(['(', '-']).starts_with(|c: char| c.is_ascii_digit()) || value.ends_with("1)");
        if let Some(kind) = name.strip_suffix("_INITIALIZER").and_then(|name| name.rsplit('_').next()) {
            probes.push(format!("pthread_{}_t @ = {name};", kind.to_lowercase()));
        } else if (name.starts_with("PRI") || name.starts_with("SCN")) && value.ends_with('"') {
            // The formats of the other widths are spelt differently, to the same effect.
            let is_comparable = ["32", "64", "FAST16", "PTR"].iter().any(|width| name.ends_with(width));
            probes.extend(is_comparable.then(|| format!("char @[] = {name};")));
        } else if is_number && !name.contains('(') && !name.starts_with("__") {
            probes.push(format!("__typeof__(1 ? {name} : {name}) @ = {name};"));
        }
    }
    probes
}

#[test]
fn the_bundled_headers_agree_with_apple_s() {
    const SIGNEDNESS: &str = "#define SIGNEDNESS(type) _Generic(*(type *)0, \
        signed char: 1, short: 1, int: 1, long: 1, long long: 1, default: 0)\n";
    each_with_sample(|dir, isa| {
        let ours =
            |arguments: &str| macos::clang(isa).dir(dir.root()).args(["-w", "-fno-builtin"]).args(arguments.split(' '));
        dir.write("all.c", includes());
        dir.write("compiler.c", "#include <limits.h>\n#include <stdint.h>\n");
        let tree = ours("-fsyntax-only -fno-color-diagnostics -Xclang -ast-dump all.c").succeeds().text();
        let [all, compiler_s] =
            ["-E -dM all.c", "-E -dM -ffreestanding compiler.c"].map(|line| ours(line).succeeds().text());
        let probes = probes(&tree, &(&all.lines().collect::<BTreeSet<_>>() - &compiler_s.lines().collect()));
        let lines = probes.iter().enumerate().map(|(index, probe)| probe.replace('@', &format!("probe{index}")) + "\n");
        dir.write("probes.c", includes() + SIGNEDNESS + &lines.collect::<String>());

        let theirs = macos::bare_clang(isa)
            .dir(dir.root())
            .args("-w -fno-builtin -ferror-limit=0 -isystem sdk/usr/include".split(' '));
        let [ours, theirs] =
            [ours("-w"), theirs].map(|clang| clang.args("-S -emit-llvm probes.c -o -".split(' ')).succeeds().text());
        let facts = |text: &str| -> Vec<String> {
            let fact = |line: &str| Some(line.strip_prefix("@probe")?.replace("\"\\01_", "").replace('"', ""));
            text.lines().filter_map(fact).collect()
        };
        let (ours, theirs) = (facts(&ours), facts(&theirs));
        assert!(ours.len() == probes.len() && theirs.len() == probes.len() && probes.len() > 3000);
        let differ = probes.iter().zip(ours.iter().zip(&theirs)).filter(|(_, (ours, theirs))| ours != theirs);
        let differences: Vec<String> =
            differ.map(|(probe, (ours, theirs))| format!("{probe}\n   ours: {ours}\n  Apple: {theirs}")).collect();
        assert!(differences.is_empty(), "{isa}:\n{}", differences.join("\n"));
        println!("{isa}: {} facts agree", probes.len());

        // Whatever the headers declare is in the bundled stub, and whatever that lists is in Apple's.
        rcc(dir, isa, "-w probes.c sample.c").succeeds();
        let listed = bundled_symbols(&repository().join("libc-stub/darwin/libSystem.tbd"), isa);
        rcc(dir, isa, "-isysroot sdk sample.c").args(listed.iter().flat_map(|name| ["-u", name])).succeeds();
    });
}

fn bundled_symbols(stub: &Path, isa: Isa) -> Vec<String> {
    let text = std::fs::read_to_string(stub).unwrap();
    let lists = text.split("- targets:").skip(1).filter_map(|part| part.split_once("symbols:"));
    let names = lists
        .filter(|(targets, _)| targets.contains(macos::arch(isa)))
        .flat_map(|(_, names)| names.split(|c| " \n,'[].".contains(c)));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
