//! The targets that feed the linker and the archiver. Each takes its input through a whole link.

use crate::sources::{self, MACHINES};
use crate::{Choices, Seed, dotnet, samples, varied};
use rcc_ar::{Format, NewMember, Streams};
use rcc_asm::Target;
use rcc_compile::{Addressing, Emit, Language, Options};
use rcc_ld::{CommandLine, Source, macho};
use std::{fs, io};

/// What each input is linked with. It has every usual kind of section, and uses names that a library may define.
const PARTNER: &str = r#"
    __attribute__((weak)) extern int f(void), value;
    __attribute__((section(SECTION))) char custom = 7;
    __attribute__((common)) int common;
    _Thread_local int local = 1;
    static char zeros[100];
    const char *text = "text";
    __attribute__((constructor)) static void early(void) { zeros[common] = local; }
    __attribute__((weak)) int main(void) { return f() + value + *text; }
"#;
const LIBRARY: &str = "int value = 1; _Thread_local int t; int g(void); int f(void) { return value + t + g(); }";
const ELF_MACHINES: &[Target] = MACHINES.split_at(3).0;
const MACOS_MACHINES: &[Target] = MACHINES.split_at(3).1;
const SYSTEM_STUB: &[u8] =
    b"--- !tapi-tbd\ntargets: [ x86_64-macos, arm64-macos ]\ninstall-name: /usr/lib/libSystem.B.dylib\n";

pub fn link_object(object: &[u8], mut choices: Choices) {
    if dotnet::is_meant(object) {
        dotnet::link(object, choices);
    } else {
        link(choices.pick(&MACHINES), Some(object), "", choices);
    }
}

pub fn link_stub(stub: &[u8], mut choices: Choices) {
    link(choices.pick(MACOS_MACHINES), Some(stub), "", choices);
}

pub fn link_by_script(script: &[u8], mut choices: Choices) {
    fs::write("s.ld", script).expect("room in the scratch folder");
    let role = choices.pick(&["-T s.ld", "--version-script s.ld", "s.ld", "--dynamic-list s.ld"]);
    link(choices.pick(ELF_MACHINES), None, role, choices);
}

pub fn use_archive(archive: &[u8], mut choices: Choices) {
    let machine = choices.pick(&MACHINES);
    let commands = ["tvO x.a", "p x.a", "s x.a", "r x.a a.o", "d x.a a.o", "mb a.o x.a b.o", "q x.a a.o", "-M"];
    let command = choices.pick(&commands).split(' ').map(Into::into);
    let input = &mut &b"CREATE y.a\nADDLIB x.a\nSAVE\n"[..];
    fs::write("x.a", archive).expect("room in the scratch folder");
    _ = rcc_ar::run(false, command, Streams { input, output: &mut io::sink(), notices: &mut io::sink() });
    let whole = if machine.is_darwin() { "-all_load" } else { "--whole-archive" };
    link(machine, Some(archive), choices.pick(&["-u f", whole]), choices);
}

/// Links the machine's partner with `input`, under `arguments` and whatever `choices` adds.
fn link(machine: Target, input: Option<&[u8]>, arguments: &str, mut choices: Choices) {
    let mut line = format!("-o out {} {arguments}", partner_name(machine));
    let (kinds, extras): (&[&str], &[&str]) = match machine.is_darwin() {
        true => (&["-execute", "-dylib"], &["-undefined dynamic_lookup", "-dead_strip", "-x"]),
        false => (
            &["-e main", "-shared", "-pie -e main", "-r"],
            &["--unresolved-symbols=ignore-all", "--gc-sections", "--eh-frame-hdr -Map -", "--hash-style=both -z now"],
        ),
    };
    line += &format!(" {}", choices.pick(kinds));
    line.extend(extras.iter().filter(|_| choices.flag()).map(|extra| format!(" {extra}")));
    _ = run_linker(machine, &line, input);
}

fn run_linker(machine: Target, line: &str, input: Option<&[u8]>) -> Result<rcc_ld::Report, rcc_ld::Error> {
    let input = input.map(|bytes| bytes.to_vec().into());
    if machine.is_darwin() {
        let mut options = macho::Options::new();
        (options.bundled_system, options.threads) = (Some(SYSTEM_STUB), Some(1));
        options.apply(line.split_whitespace().chain(["-Z", "-lSystem"]))?;
        options.inputs.extend(input.map(|bytes| (macho::Input::Memory("input".into(), bytes), macho::Loading::Usual)));
        return macho::link(&options);
    }
    let mut command = CommandLine::default();
    line.split_whitespace().try_for_each(|argument| command.arg(argument))?;
    if let Some(bytes) = input {
        command.input(Source::Memory { name: "input".into(), bytes });
    }
    rcc_ld::link(&rcc_ld::Options { threads: Some(1), no_default_dirs: true, ..command.finish()? })
}

fn partner_name(machine: Target) -> String {
    format!("{machine}.o")
}

fn compile(machine: Target, text: &str) -> Vec<u8> {
    let options = Options { addressing: Addressing::Pic, unwind_tables: Some(true), ..sources::options(machine) };
    sources::build(options, text.as_bytes(), Language::C, Emit::Object).expect("valid C")
}

fn write_partners() -> io::Result<()> {
    fs::write("a.o", compile(MACHINES[0], LIBRARY))?;
    MACHINES.into_iter().try_for_each(|machine| {
        let section = if machine.is_darwin() { "\"__DATA,__custom\"" } else { "\".custom\"" };
        fs::write(partner_name(machine), compile(machine, &PARTNER.replace("SECTION", section)))
    })
}

/// Objects of the C and the assembly in the tests, and a shared library for each machine.
pub fn object_seeds() -> io::Result<Vec<Seed>> {
    write_partners()?;
    fs::write("versions", "V1 { global: f; }; V2 { global: value; t; } V1;")?;
    let mut seeds = [sources::compiled(Emit::Object)?, dotnet::seeds()?].concat();
    for (number, machine) in MACHINES.into_iter().enumerate() {
        let assemble = |text: &String| {
            sources::build(sources::options(machine), text.as_bytes(), Language::Assembly, Emit::Object)
        };
        let mut objects: Vec<Vec<u8>> = sources::assembly_texts().iter().filter_map(assemble).collect();
        let line = match machine.is_darwin() {
            true => "-o out -dylib -undefined dynamic_lookup -no_adhoc_codesign",
            false => "-o out -shared -soname library -z max-page-size=16 --version-script versions",
        };
        run_linker(machine, line, Some(&compile(machine, LIBRARY))).map_err(io::Error::other)?;
        objects.extend(vec![fs::read("out")?; 4]);
        let numbered = objects.into_iter().enumerate();
        seeds.extend(numbered.map(|(index, object)| (object, varied(number, MACHINES.len(), index))));
    }
    Ok(seeds)
}

pub fn script_seeds() -> io::Result<Vec<Seed>> {
    write_partners()?;
    let mut texts = samples::literals(&["tests/linker", "ld/src/elf/inputs.rs"]);
    texts.extend(samples::texts(&["ld/src"], ".ld"));
    texts.retain(|text| text.contains(['(', '=', ';']));
    let roles = texts.iter().flat_map(|text| (0..4).map(move |role| (text, role))).enumerate();
    Ok(roles.map(|(index, (text, role))| (text.clone().into(), varied(role, 4, index))).collect())
}

pub fn archive_seeds() -> io::Result<Vec<Seed>> {
    write_partners()?;
    let mut seeds = Vec::new();
    for (number, machine) in MACHINES.into_iter().enumerate() {
        let (library, helper) = (compile(machine, LIBRARY), compile(machine, "int g(void) { return 2; }"));
        let members = [("a.o", &library[..]), ("b.o", b"text"), ("a name that is too long for a header.o", &helper)];
        let members = members.map(|(name, data)| NewMember::new(name, data));
        for format in [Format::Gnu, Format::Bsd, Format::Thin] {
            let archive = rcc_ar::write_archive(&members, format).map_err(io::Error::other)?;
            seeds.push((archive, varied(number, MACHINES.len(), seeds.len())));
        }
    }
    Ok(seeds)
}

/// The stubs in the tests, and the two ends of the long ones.
pub fn stub_seeds() -> io::Result<Vec<Seed>> {
    const END: usize = 600;
    write_partners()?;
    let mut texts = samples::literals(&["tests/macos"]);
    texts.retain(|text| text.contains("---"));
    for stub in samples::texts(&["libc-stub/darwin", "tests/macos"], ".tbd") {
        texts.insert(if stub.len() > 2 * END { [&stub[..END], &stub[stub.len() - END..]].concat() } else { stub });
    }
    Ok(texts.into_iter().enumerate().map(|(index, text)| (text.into(), varied(index % 2, 2, index))).collect())
}
