//! Compiles the C sources with rcc and archives them.
//!
//! Every definition is made weak. A member holds many functions, and a program may define any one of them
//! itself (its own `getline`, or `memcpy`) while it still needs the member for another.

use crate::{Result, files_under};
use object::elf::{self, FileHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian, pod};
use rayon::prelude::*;
use rcc_asm::{Arch, System, Target};
use rcc_clr::object::{Binding, Definition, Object, Symbol};
use rcc_compile::{
    Addressing, Compiler, Emit, IncludeDir, MacroOption, OptLevel, Options, Platform, Source, Visibility,
};
use std::fs;
use std::path::{Path, PathBuf};

/// Builds the C library and the compiler runtime, and returns their paths.
pub fn build(arch: Arch, out_dir: &Path) -> Result<[PathBuf; 2]> {
    let options = library_options(Target { arch, system: System::Linux }.into());
    // The runtime also goes into shared libraries, which must not export it.
    let runtime_options = Options { addressing: Addressing::Pie, visibility: Visibility::Hidden, ..options.clone() };
    let library = |name: &str, options: Options, folders: &[&str]| {
        archive(options, &sources(&[arch.name(), "linux"], folders)?, out_dir.join(format!("{}-{name}.a", arch.name())))
    };
    Ok([library("libc", options, &["libc", "libm"])?, library("runtime", runtime_options, &["runtime"])?])
}

/// One archive holds the library and the runtime.
pub fn build_dotnet(out_dir: &Path) -> Result<PathBuf> {
    let options = Options { visibility: Visibility::Hidden, ..library_options(Platform::Dotnet) };
    archive(options, &sources(&["dotnet"], &["libc", "libm", "runtime"])?, out_dir.join("dotnet-libc.a"))
}

fn library_options(platform: Platform) -> Options {
    let mut options = Options::new(platform);
    options.opt_level = OptLevel::O2;
    options.preprocessor.macros = vec![MacroOption::Define("_GNU_SOURCE".to_owned())];
    options.preprocessor.user_dirs = vec!["libc".into(), "runtime".into()];
    options.preprocessor.system_dirs = ["include/compiler", "include/common", "include/libc", "include/linux"]
        .map(|dir| IncludeDir::Disk(dir.into()))
        .into();
    // Otherwise the loop in `memset` could become a call of `memset`.
    options.freestanding = true;
    options.function_sections = true;
    options.data_sections = true;
    options
}

pub fn build_darwin_runtime(out_dir: &Path) -> Result<PathBuf> {
    let mut options = Options::new(Target { arch: Arch::Aarch64, system: System::Macos });
    (options.opt_level, options.visibility) = (OptLevel::O2, rcc_compile::Visibility::Hidden);
    options.preprocessor.system_dirs = vec![IncludeDir::Disk("include/compiler".into())];
    let outcome = Compiler::new(options).compile(Source::File(Path::new("runtime/complex.c")), Emit::Object);
    let (object, path) = (outcome.output.ok_or(outcome.diagnostics)?, out_dir.join("darwin-runtime.a"));
    fs::write(&path, rcc_ar::write_archive(&[rcc_ar::NewMember::new("complex.o", &object)], rcc_ar::Format::Bsd)?)?;
    Ok(path)
}

/// The C files below `folders`, except those in a folder named after an ISA or system that is not among `own`.
fn sources(own: &[&str], folders: &[&str]) -> Result<Vec<PathBuf>> {
    let names = || Arch::ALL.iter().map(|arch| arch.name()).chain(["linux", "dotnet"]);
    let is_foreign = |path: &Path| names().any(|name| !own.contains(&name) && path.iter().any(|part| part == name));
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_under(Path::new(folder))?);
    }
    files.retain(|path| path.extension().is_some_and(|extension| extension == "c") && !is_foreign(path));
    Ok(files)
}

fn archive(options: Options, sources: &[PathBuf], path: PathBuf) -> Result<PathBuf> {
    let compiler = &Compiler::new(options);
    let compiled: Vec<Result<Vec<u8>>> = sources.par_iter().map(|path| compile(compiler, path)).collect();
    let errors: Vec<String> = compiled.iter().filter_map(|object| Some(object.as_ref().err()?.to_string())).collect();
    if !errors.is_empty() {
        return Err(errors.join("\n").into());
    }
    let names: Vec<String> =
        sources.iter().map(|path| path.with_extension("o").to_string_lossy().replace(['/', '\\'], "-")).collect();
    let members: Vec<_> =
        names.iter().zip(compiled.iter().flatten()).map(|(name, data)| rcc_ar::NewMember::new(name, data)).collect();
    fs::write(&path, rcc_ar::write_archive(&members, rcc_ar::Format::Gnu)?)?;
    Ok(path)
}

fn compile(compiler: &Compiler, path: &Path) -> Result<Vec<u8>> {
    let outcome = compiler.compile(Source::File(path), Emit::Object);
    let mut object =
        outcome.output.ok_or_else(|| format!("cannot compile {}:\n{}", path.display(), outcome.diagnostics))?;
    for line in outcome.diagnostics.lines() {
        println!("cargo::warning={line}");
    }
    if let Ok(mut managed) = Object::read(&object) {
        let is_defined = |symbol: &&mut Symbol<'_>| {
            symbol.binding == Binding::Global && !matches!(symbol.definition, Definition::None)
        };
        managed.symbols.iter_mut().filter(is_defined).for_each(|symbol| symbol.binding = Binding::Weak);
        return Ok(managed.write());
    }
    weaken_definitions(&mut object)?;
    Ok(object)
}

fn weaken_definitions(object: &mut [u8]) -> Result<()> {
    let sections = FileHeader64::<LittleEndian>::parse(&*object)?.section_headers(LittleEndian, &*object)?;
    let table = sections.iter().find(|section| section.sh_type(LittleEndian) == elf::SHT_SYMTAB);
    let Some((offset, size)) = table.and_then(|table| table.file_range(LittleEndian)) else { return Ok(()) };
    let symbols = pod::slice_from_all_bytes_mut::<Sym64<LittleEndian>>(&mut object[offset as usize..][..size as usize]);
    for symbol in symbols.map_err(|()| "malformed symbol table")? {
        if symbol.st_bind() == elf::STB_GLOBAL && !symbol.is_undefined(LittleEndian) {
            symbol.set_st_info(elf::STB_WEAK, symbol.st_type());
        }
    }
    Ok(())
}
