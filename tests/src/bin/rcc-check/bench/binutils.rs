//! The stand-alone tools beside their peers, on gcc's output for real programs.

use super::{Contender, Options, race};
use crate::{Configuration, Result, cache, real};
use rcc_tests::{Cmd, Compiler, Isa, Scratch, binary, find_tool};
use std::fs;
use std::path::PathBuf;

/// The large link has so many more copies of `sqlite3.o`, with their symbols made local.
const COPIES: usize = 60;

pub fn run(options: &Options) -> Result<()> {
    let isa = options.isa;
    let dir = Scratch::new();
    let contenders = |lines: &[String], arguments: &[String]| -> Vec<Contender<'_>> {
        let installed = lines.iter().filter_map(|line| {
            let tool = line.split(' ').next()?;
            (find_tool(tool).is_some() || binary(tool).exists()).then_some((tool, line.clone(), arguments.to_vec()))
        });
        let dir = &dir;
        let start = move |line: &str, arguments: &[String]| {
            // `ar` would update an archive that is already there.
            let _ = fs::remove_file(dir.path("out"));
            Ok(dir.command(line).args(arguments))
        };
        installed.map(|(tool, line, arguments)| Contender::new(tool, move || start(&line, &arguments))).collect()
    };

    if options.includes("as") {
        let features = if isa == Isa::Riscv64 { "-mattr=+m,+a,+f,+d,+c" } else { "" };
        let lines = [
            format!("rcc-as --target={isa}-linux"),
            isa.gnu("as"),
            format!("llvm-mc-19 -triple={isa} -filetype=obj {features}"),
        ];
        for (title, program, file) in [("lapi.s", "lua", "lapi.s"), ("sqlite3.s", "sqlite", "sqlite3.s")] {
            let input = gcc_output(program, options)?.join(file).display().to_string();
            race(options, &format!("assemble {title}, {isa}"), contenders(&lines, &[input, "-o".into(), "out".into()]));
        }
    }
    if options.includes("ld") {
        let lines = linkers(isa);
        for program in ["lua", "sqlite"] {
            let arguments = static_link_line(isa, &objects(program, options)?)?;
            race(options, &format!("link {program} with glibc, {isa}"), contenders(&lines, &arguments));
        }
    }
    if options.includes("large") {
        // Only wild would drop the copies unasked.
        let lines = linkers(isa).map(|line| line + " --no-gc-sections");
        let mut inputs = objects("sqlite", options)?;
        let original = gcc_output("sqlite", options)?.join("sqlite3.o");
        dir.command(&format!("{} --wildcard --localize-symbol=*", isa.gnu("objcopy")))
            .arg(original)
            .arg("0.o")
            .run()
            .checked()?;
        for copy in 1..COPIES {
            fs::copy(dir.path("0.o"), dir.path(&format!("{copy}.o")))?;
        }
        inputs.extend((0..COPIES).map(|copy| format!("{copy}.o")));
        let title = format!("link {} sqlites, {isa}", COPIES + 1);
        race(options, &title, contenders(&lines, &static_link_line(isa, &inputs)?));
    }
    if options.includes("ar") {
        let lines = ["rcc-ar", "llvm-ar-19", &isa.gnu("ar")].map(|tool| format!("{tool} rcs out"));
        race(options, &format!("archive lua, {isa}"), contenders(&lines, &objects("lua", options)?));
        let members = glibc_members(isa)?;
        race(options, &format!("archive glibc, {isa}"), contenders(&lines, &members));
    }
    Ok(())
}

/// Left to themselves, mold and wild return early and finish in a child that would not be measured.
fn linkers(isa: Isa) -> [String; 5] {
    ["rcc-ld", "wild --no-fork", "mold --no-fork", "ld.lld-19", &isa.gnu("ld")].map(str::to_owned)
}

/// A folder with gcc's assembly and objects, with debug information, for each file of a program.
/// It is DWARF 4, because llvm-mc rejects the `.file` lines that gcc writes for 5.
fn gcc_output(name: &str, options: &Options) -> Result<PathBuf> {
    let (program, configuration) = (real::find(name)?, Configuration::new(Compiler::Gcc, options.isa, &options.level));
    cache::folder(&format!("objects/{name}-{configuration}"), |folder| {
        let root = program.folder()?;
        let sources = program.sources()?.into_iter().map(|source| root.join(source));
        configuration
            .command()
            .args(["-gdwarf-4", "-c", "-save-temps"])
            .args(program.flags())
            .args(sources)
            .dir(folder)
            .run()
            .checked()?;
        Ok(())
    })
}

fn objects(name: &str, options: &Options) -> Result<Vec<String>> {
    objects_in(gcc_output(name, options)?)
}

fn objects_in(folder: PathBuf) -> Result<Vec<String>> {
    let paths = fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path().display().to_string()));
    let mut objects: Vec<String> = paths.filter(|path| path.ends_with(".o")).collect();
    objects.sort();
    Ok(objects)
}

fn gcc_file(isa: Isa, name: &str) -> Result<String> {
    Ok(Compiler::Gcc.command(isa).arg(format!("-print-file-name={name}")).run().checked()?.text().trim().to_owned())
}

fn glibc_members(isa: Isa) -> Result<Vec<String>> {
    objects_in(cache::folder(&format!("objects/glibc-{isa}"), |folder| {
        Cmd::new("ar").arg("x").arg(gcc_file(isa, "libc.a")?).dir(folder).run().checked()?;
        Ok(())
    })?)
}

/// What `gcc -static` would pass to the linker.
fn static_link_line(isa: Isa, objects: &[String]) -> Result<Vec<String>> {
    let template = "-static -o out crt1.o crti.o crtbeginT.o OBJECTS libm.a --start-group libgcc.a libgcc_eh.a libc.a --end-group \
                    crtend.o crtn.o";
    let mut line = Vec::new();
    for word in template.split_whitespace() {
        match word {
            "OBJECTS" => line.extend_from_slice(objects),
            file if file.contains('.') => line.push(gcc_file(isa, file)?),
            flag => line.push(flag.to_owned()),
        }
    }
    Ok(line)
}
