//! Builds the link line that Apple's clang would, with this run's objects in memory, and links a Mach-O file.

use crate::options::{Input, Invocation};
use crate::report::{self, Failure, Result};
use rcc_asm::Arch;
use rcc_files::Mode;
use rcc_ld::macho::{self, Loading, Options};
use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub fn link(invocation: &Invocation, arch: Arch, objects: Vec<Vec<u8>>, output: &Path) -> Result<()> {
    let (link, compile, search) = (&invocation.link, &invocation.compile, &invocation.search);
    for (option, is_given) in
        [("-static", link.is_static), ("-no-pie", link.pie == Some(false)), ("-r", link.relocatable)]
    {
        if is_given {
            return Err(format!("{option} is not supported for macOS").into());
        }
    }
    let mut line = LinkLine { options: Options::new(), pending: Vec::new(), shown: String::new() };
    (line.options.output, line.options.arch, line.options.threads) = (output.into(), Some(arch), compile.threads);
    line.options.bundled_system = Some(rcc_libc::SYSTEM_STUB);
    let [major, minor, patch] = compile.macos_version.parts();
    line.option("-macos_version_min", format!("{major}.{minor}.{patch}"));
    line.pending.extend(link.shared.then(|| "-dylib".into()));
    search.sysroot.iter().for_each(|dir| line.option("-syslibroot", dir));
    search.library_dirs.iter().for_each(|dir| line.option("-L", dir));
    search.framework_dirs.iter().for_each(|dir| line.option("-F", dir));

    let (mut objects, mut kept) = (objects.into_iter(), Vec::new());
    for input in &invocation.inputs {
        match input {
            Input::Source(path, _) => {
                let object = objects.next().expect("each source was compiled to an object");
                let name = if compile.debug_info { kept_object_name(output, path, &kept) } else { path.clone() };
                kept.extend(compile.debug_info.then(|| (name.clone(), object.clone())));
                line.in_memory(name, Cow::Owned(object))?;
            }
            Input::File(path) => line.pending.push(path.into()),
            Input::Library(name) if name == "gcc" || name == "atomic" => {}
            Input::Library(name) => line.option("-l", name),
            // This is how the option table spells `-rdynamic`.
            Input::LinkerArgument(argument) if argument == "--export-dynamic" => {
                line.pending.push("-export_dynamic".into())
            }
            Input::LinkerArgument(argument) => {
                line.pending.extend(rcc_files::expand_response_files([argument.clone()])?)
            }
        }
    }
    line.pending.extend((!link.no_libc).then(|| "-lSystem".into()));
    if let Some(runtime) = rcc_libc::darwin_runtime(arch).filter(|_| !link.no_runtime) {
        line.in_memory("<rcc>/libruntime.a".into(), Cow::Borrowed(runtime))?;
    }
    line.flush()?;
    if invocation.verbose {
        report::note(format_args!(" ld{}\n", line.shown));
    }

    let report = macho::link(&line.options).map_err(|error| {
        error.messages.iter().for_each(report::error);
        let is_missing =
            |message: &String| message.starts_with("cannot find") || message.starts_with("undefined symbol");
        if search.sysroot.is_none() && error.messages.iter().any(is_missing) {
            report::note(format_args!("rcc: note: {}\n", crate::system::SDK_ADVICE));
        }
        Failure::Silent
    })?;
    // A debugger reads DWARF from the objects, so they must be files.
    for (path, object) in kept.iter().filter(|_| output.is_file()) {
        rcc_files::write_output(path, object, Mode::Data)
            .map_err(|why| format!("cannot write {}: {why}", path.display()))?;
    }
    report.warnings.iter().for_each(report::warning);
    report::print(report.printed)
}

/// `PROGRAM-SOURCE.debug.o`, with a number if two sources have one name.
fn kept_object_name(output: &Path, source: &Path, taken: &[(PathBuf, Vec<u8>)]) -> PathBuf {
    let name = |tag: String| {
        let parts: [OsString; 4] =
            [output.into(), "-".into(), source.file_stem().unwrap_or_default().into(), tag.into()];
        PathBuf::from(parts.join("".as_ref()))
    };
    let plain = name(".debug.o".to_owned());
    if taken.iter().any(|other| other.0 == plain) { name(format!(".{}.debug.o", taken.len())) } else { plain }
}

struct LinkLine {
    options: Options,
    /// Arguments that wait to be applied, since an option's value may come in a `-Wl,` of its own.
    pending: Vec<OsString>,
    /// The arguments so far, for `-v`.
    shown: String,
}

impl LinkLine {
    fn option(&mut self, name: &str, value: impl Into<OsString>) {
        self.pending.extend([name.into(), value.into()]);
    }

    fn flush(&mut self) -> Result<()> {
        self.shown.extend(self.pending.iter().map(|argument| format!(" {}", argument.display())));
        Ok(self.options.apply(self.pending.drain(..))?)
    }

    fn in_memory(&mut self, name: PathBuf, bytes: Cow<'static, [u8]>) -> Result<()> {
        self.flush()?;
        self.options.inputs.push((macho::Input::Memory(name, bytes), Loading::Usual));
        Ok(())
    }
}
