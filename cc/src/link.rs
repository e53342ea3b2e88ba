//! Builds the link line that gcc would, with this run's objects and the bundled libraries in memory, and links.

use crate::options::{Input, Invocation};
use crate::report::{self, Failure, Result};
use crate::system::System;
use rcc_asm::{System as Kind, Target};
use rcc_compile::Platform;
use rcc_ld::{CommandLine, Source, dotnet};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

/// The `-l` names whose routines are in the bundled compiler runtime, whichever C library is used.
const RUNTIME_LIBRARIES: [&str; 2] = ["gcc", "atomic"];

pub fn link(invocation: &Invocation, system: &System, objects: Vec<Vec<u8>>, output: &Path) -> Result<()> {
    let Platform::Native(target) = invocation.compile.target else {
        return link_assembly(invocation, system, objects, output);
    };
    if target.is_darwin() {
        return crate::link_macos::link(invocation, target.arch, objects, output);
    }
    let mut line = LinkLine::new(invocation, system, output)?;
    match target.system {
        _ if invocation.link.relocatable => line.relocatable(objects)?,
        Kind::Linux => line.with_bundled_libc(objects)?,
        Kind::LinuxGnu | Kind::LinuxMusl => line.with_system_libc(target, objects)?,
        Kind::Macos => unreachable!("Mach-O has a link line of its own"),
        Kind::BareMetal => line.bare_metal(objects)?,
    }
    line.finish(rcc_ld::link)
}

fn link_assembly(invocation: &Invocation, system: &System, objects: Vec<Vec<u8>>, output: &Path) -> Result<()> {
    let (link, mut line) = (&invocation.link, LinkLine::new(invocation, system, output)?);
    line.args(if link.shared { &["-shared"] } else { &[] })?;
    line.args(if link.relocatable { &["-r"] } else { &[] })?;
    line.user_inputs(objects)?;
    let libc = dotnet::Libc {
        archive: rcc_libc::DOTNET_ARCHIVE.filter(|_| !link.no_libc),
        provides: rcc_libc::provides_library,
    };
    line.finish(|options| dotnet::link(options, &libc))
}

struct LinkLine<'a> {
    invocation: &'a Invocation,
    system: &'a System,
    linker: CommandLine,
    /// The arguments so far, for `-v`.
    shown: String,
}

impl<'a> LinkLine<'a> {
    fn new(invocation: &'a Invocation, system: &'a System, output: &Path) -> Result<LinkLine<'a>> {
        let mut line = LinkLine { invocation, system, linker: CommandLine::default(), shown: String::new() };
        let options = &mut line.linker.options;
        options.arch = invocation.compile.target.native().map(|target| target.arch);
        options.threads = invocation.compile.threads;
        options.sysroot = invocation.search.sysroot.clone();
        (options.no_default_dirs, options.leak_memory) = (true, true);
        line.arg("-o")?;
        line.arg(output)?;
        invocation.search.library_dirs.iter().try_for_each(|dir| line.library_dir(&system.resolve(dir)))?;
        Ok(line)
    }

    fn finish(
        self,
        link: impl FnOnce(&rcc_ld::Options) -> std::result::Result<rcc_ld::Report, rcc_ld::Error>,
    ) -> Result<()> {
        if self.invocation.verbose {
            // CMake learns the implicit libraries from a line that runs a program called `ld`.
            report::note(format_args!(" ld{}\n", self.shown));
        }
        let options = self.linker.finish()?;
        let report = link(&options).map_err(|error| {
            error.messages.iter().for_each(report::error);
            let is_missing = |message: &String| message.contains("cannot find -l");
            if let Some(advice) = self.system.advice_if_not_bundled().filter(|_| error.messages.iter().any(is_missing))
            {
                report::note(format_args!("rcc: note: {advice}\n"));
            }
            Failure::Silent
        })?;
        std::mem::forget(options);
        report.warnings.iter().for_each(report::warning);
        report::print(report.printed)
    }

    fn relocatable(&mut self, objects: Vec<Vec<u8>>) -> Result<()> {
        self.arg("-r")?;
        self.user_inputs(objects)
    }

    fn with_bundled_libc(&mut self, objects: Vec<Vec<u8>>) -> Result<()> {
        let (link, target) = (&self.invocation.link, self.invocation.compile.target);
        if link.shared || link.pie == Some(true) {
            let option = if link.shared { "-shared" } else { "-pie" };
            return Err(format!(
                "the bundled C library is only for static executables; {option} needs --target={target}-gnu"
            )
            .into());
        }
        // The library's members are large, and a program should carry only the functions that it uses.
        self.args(&["-static", "--gc-sections"])?;
        self.user_inputs(objects)?;
        if !link.no_libc {
            self.library("c".as_ref())?;
        }
        self.runtime()
    }

    fn with_system_libc(&mut self, target: Target, objects: Vec<Vec<u8>>) -> Result<()> {
        let link = &self.invocation.link;
        let is_pie = !link.shared && link.pie.unwrap_or(!link.is_static);
        self.args(&["--eh-frame-hdr", "--build-id", "--as-needed"])?;
        match (link.shared, link.is_static) {
            (true, _) => self.arg("-shared")?,
            (false, true) => self.arg("--no-dynamic-linker")?,
            (false, false) => self.args(&["-dynamic-linker", &System::dynamic_loader(target)])?,
        }
        self.args(if is_pie { &["-pie"] } else { &[] })?;
        self.args(if link.is_static { &["-static"] } else { &[] })?;
        if !link.shared {
            self.start_file(match (is_pie, link.is_static) {
                (true, true) => "rcrt1.o",
                (true, false) => "Scrt1.o",
                (false, _) => "crt1.o",
            })?;
        }
        self.start_file("crti.o")?;
        self.user_inputs(objects)?;
        self.runtime()?;
        if !link.no_libc {
            self.args(if link.pthread { &["-lpthread", "-lc"] } else { &["-lc"] })?;
            // Static glibc refers to the unwinder, for thread cancellation.
            if link.is_static && self.system.find_file("libgcc_eh.a").is_some() {
                self.arg("-lgcc_eh")?;
            }
        }
        self.start_file("crtn.o")
    }

    /// With a sysroot, its `crt0.o` and `libc.a` are linked as picolibc's and newlib's would be.
    fn bare_metal(&mut self, objects: Vec<Vec<u8>>) -> Result<()> {
        let link = &self.invocation.link;
        self.args(if link.pie == Some(true) { &["-static", "-pie", "--no-dynamic-linker"] } else { &["-static"] })?;
        if self.system.find_file("crt0.o").is_some() {
            self.start_file("crt0.o")?;
        }
        self.user_inputs(objects)?;
        if !link.no_libc && self.system.find_file("libc.a").is_some() {
            self.arg("-lc")?;
        }
        self.runtime()
    }

    fn user_inputs(&mut self, objects: Vec<Vec<u8>>) -> Result<()> {
        let mut objects = objects.into_iter();
        for input in &self.invocation.inputs {
            match input {
                Input::Source(path, _) => {
                    let object = objects.next().expect("each source was compiled to an object");
                    self.linker.input(Source::Memory { name: path.display().to_string(), bytes: Cow::Owned(object) });
                }
                Input::File(path) => self.arg(path)?,
                Input::Library(name) => self.library(name)?,
                Input::LinkerArgument(argument) => {
                    rcc_files::expand_response_files([argument.clone()])?
                        .iter()
                        .try_for_each(|argument| self.arg(argument))?;
                }
            }
        }
        // These come last so that a `-Wl,-L` is searched before them.
        self.system.library_dirs().iter().try_for_each(|dir| self.library_dir(dir))
    }

    fn runtime(&mut self) -> Result<()> {
        if self.invocation.link.no_runtime { Ok(()) } else { self.library("gcc".as_ref()) }
    }

    /// A bundled library wins over any on disk, which would belong to another C library.
    fn library(&mut self, name: &OsStr) -> Result<()> {
        let Platform::Native(target) = self.invocation.compile.target else { return self.joined("-l", name) };
        let is_runtime = RUNTIME_LIBRARIES.iter().any(|&runtime| name == runtime);
        let is_libc = target.system == Kind::Linux && name.to_str().is_some_and(rcc_libc::provides_library);
        if !is_runtime && !is_libc {
            return self.joined("-l", name);
        }
        let Some(archives) = rcc_libc::archives(target.arch) else {
            return if target.system == Kind::Linux {
                Err(format!("this rcc was built without a C library for {target}").into())
            } else {
                self.arg("-lgcc")
            };
        };
        let (name, bytes) =
            if is_runtime { ("<rcc>/libruntime.a", archives.runtime) } else { ("<rcc>/libc.a", archives.libc) };
        let is_same =
            |input: &rcc_ld::Input| matches!(&input.source, Source::Memory { name: other, .. } if other == name);
        if !self.linker.options.inputs.iter().any(is_same) {
            self.linker
                .options
                .inputs
                .push(Source::Memory { name: name.to_owned(), bytes: Cow::Borrowed(bytes) }.into());
        }
        Ok(())
    }

    fn start_file(&mut self, name: &str) -> Result<()> {
        if self.invocation.link.no_start_files {
            return Ok(());
        }
        let target = self.invocation.compile.target;
        let missing =
            || format!("cannot find {name} for {target}; install its C library's development files, or give --sysroot");
        self.arg(self.system.find_file(name).ok_or_else(missing)?)
    }

    fn library_dir(&mut self, dir: &Path) -> Result<()> {
        self.joined("-L", dir.as_os_str())
    }

    fn joined(&mut self, option: &str, value: &OsStr) -> Result<()> {
        self.linker.arg(option)?;
        self.linker.arg(value)?;
        self.shown += &format!(" {option}{}", value.display());
        Ok(())
    }

    fn args(&mut self, arguments: &[&str]) -> Result<()> {
        arguments.iter().try_for_each(|argument| self.arg(argument))
    }

    fn arg(&mut self, argument: impl AsRef<OsStr>) -> Result<()> {
        self.shown += &format!(" {}", argument.as_ref().display());
        Ok(self.linker.arg(argument)?)
    }
}
