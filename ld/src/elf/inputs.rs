//! Turns the command line's inputs into open files: searches for libraries and reads scripts.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rcc_asm::Arch;

use super::arch::Isa;
use super::object_file;
use crate::files::{File, Origin, Storage};
use crate::script::{self, Script};
use crate::{Error, InputMode, Options, Source};

pub struct Inputs<'a> {
    pub files: Vec<InputFile<'a>>,
    pub arch: Option<Arch>,
}

pub struct InputFile<'a> {
    pub file: File<'a>,
    pub mode: InputMode,
    /// It was found by `-l`, so a program that needs it records no folder.
    pub searched: bool,
}

pub fn gather<'a>(options: &'a Options, storage: &'a Storage) -> Result<(Inputs<'a>, Script), Error> {
    let inputs = Inputs { files: Vec::with_capacity(options.inputs.len()), arch: options.arch };
    let mut finder = Finder { options, storage, inputs, folders: Vec::new(), named: Vec::new(), scripts_read: 0 };
    finder.folders = options.library_dirs.iter().map(|folder| finder.in_sysroot(folder)).collect();
    let mut script = Script::default();
    for definition in &options.definitions {
        script.statements.push(script::parse_definition(definition)?);
    }
    let mut failures = Vec::new();
    for input in &options.inputs {
        failures
            .extend(finder.add(&input.source, input.mode, &mut script).err().into_iter().flat_map(|why| why.messages));
    }
    Error::from_all(failures)?;
    if finder.inputs.files.is_empty() {
        return Err(Error::new("no input files"));
    }
    Ok((finder.inputs, script))
}

struct Finder<'a> {
    options: &'a Options,
    storage: &'a Storage,
    inputs: Inputs<'a>,
    folders: Vec<PathBuf>,
    /// The inputs that the script being read has named, each with whether it is `AS_NEEDED`.
    named: Vec<(String, bool)>,
    scripts_read: u32,
}

impl<'a> Finder<'a> {
    fn add(&mut self, source: &'a Source, mode: InputMode, script: &mut Script) -> Result<(), Error> {
        match source {
            Source::Path(path) => self.add_bytes(path, self.storage.read(path)?, mode, false, script),
            Source::Library(name) => self.add_library(name, mode, script),
            Source::Memory { name, bytes } => self.add_bytes(Path::new(name), bytes, mode, false, script),
            Source::Script(path) => {
                let path = self.search_file(path);
                self.add_script(&path, self.storage.read(&path)?, mode, script)
            }
        }
    }

    fn add_library(&mut self, name: &OsStr, mode: InputMode, script: &mut Script) -> Result<(), Error> {
        let with_suffix = |suffix: &[u8]| rcc_files::os_string(&[b"lib", name.as_encoded_bytes(), suffix].concat());
        let candidates = match name.as_encoded_bytes().strip_prefix(b":") {
            Some(exact) => vec![rcc_files::os_string(exact)],
            None if mode.static_only => vec![with_suffix(b".a")],
            None => vec![with_suffix(b".so"), with_suffix(b".a")],
        };
        let mut found = self.find_library(&self.folders, &candidates)?;
        if found.is_none() {
            found = match self.options.bundled_libraries.iter().find(|library| name == library.0) {
                Some(&(_, bytes)) => Some((with_suffix(b".a").into(), bytes)),
                None => self.find_library(&self.system_folders(), &candidates)?,
            };
        }
        let (path, bytes) = found.ok_or_else(|| Error::new(format!("cannot find -l{}", name.display())))?;
        self.add_bytes(self.storage.keep_path(path), bytes, mode, true, script)
    }

    /// Passes over libraries for another machine.
    fn find_library(
        &self,
        folders: &[PathBuf],
        names: &[std::ffi::OsString],
    ) -> Result<Option<(PathBuf, &'a [u8])>, Error> {
        for path in
            folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).filter(|path| path.is_file())
        {
            // gcc names libgcc and libc several times.
            let known = self.inputs.files.iter().rev().take(8).find(|input| input.file.origin.path == path);
            let bytes = match known {
                Some(input) => input.file.bytes,
                None => self.storage.read(&path)?,
            };
            let first_member = || rcc_ar::Archive::parse(bytes).ok()?.members().next()?.ok()?.data;
            let sample = if rcc_ar::is_archive(bytes) { first_member().unwrap_or_default() } else { bytes };
            if !object_file::is_elf(sample)
                || self.inputs.arch.is_none()
                || object_file::arch_of(sample) == self.inputs.arch
            {
                return Ok(Some((path, bytes)));
            }
        }
        Ok(None)
    }

    fn system_folders(&self) -> Vec<PathBuf> {
        let arch = self.inputs.arch.or(rcc_asm::Target::host().map(|host| host.arch));
        let Some(arch) = arch.filter(|_| !self.options.no_default_dirs) else { return Vec::new() };
        let triple = Isa::of(arch).triple;
        let multiarch = ["/usr/local/lib/", "/usr/lib/", "/lib/"].map(|prefix| format!("{prefix}{triple}"));
        let plain =
            ["/usr/local/lib64", "/usr/lib64", "/lib64", "/usr/local/lib", "/usr/lib", "/lib"].map(String::from);
        let folders = multiarch.into_iter().chain([format!("/usr/{triple}/lib")]).chain(plain);
        folders.map(|folder| self.in_sysroot(Path::new(&format!("={folder}")))).collect()
    }

    /// A path that starts with `=` or `$SYSROOT` is inside the sysroot.
    fn in_sysroot(&self, path: &Path) -> PathBuf {
        let bytes = path.as_os_str().as_encoded_bytes();
        let Some(rest) = bytes.strip_prefix(b"=").or(bytes.strip_prefix(b"$SYSROOT")) else { return path.to_owned() };
        let mut whole = self.options.sysroot.clone().unwrap_or_default().into_os_string();
        whole.push(rcc_files::os_string(rest));
        whole.into()
    }

    /// Looks in the current folder and then in the library folders.
    fn search_file(&self, name: &Path) -> PathBuf {
        let mut elsewhere = self.folders.iter().cloned().chain(self.system_folders()).map(|folder| folder.join(name));
        if name.exists() { None } else { elsewhere.find(|path| path.is_file()) }.unwrap_or_else(|| name.to_owned())
    }

    fn add_bytes(
        &mut self,
        path: &'a Path,
        bytes: &'a [u8],
        mode: InputMode,
        searched: bool,
        script: &mut Script,
    ) -> Result<(), Error> {
        let origin = Origin { path, member: None, position: self.inputs.files.len() as u32 };
        if !mode.raw_binary && !object_file::is_elf(bytes) && !rcc_ar::is_archive(bytes) {
            return match bytes.contains(&0) {
                true => Err(object_file::unrecognized(File { origin, bytes })),
                false => self.add_script(path, bytes, mode, script),
            };
        }
        self.inputs.arch = self.inputs.arch.or_else(|| object_file::arch_of(bytes).filter(|_| !mode.raw_binary));
        self.inputs.files.push(InputFile { file: File { origin, bytes }, mode, searched });
        Ok(())
    }

    fn add_script(&mut self, path: &Path, text: &[u8], mode: InputMode, script: &mut Script) -> Result<(), Error> {
        const MAX_SCRIPTS: u32 = 500;
        self.scripts_read += 1;
        if self.scripts_read > MAX_SCRIPTS {
            return Err(Error::new(format!(
                "{}: more than {MAX_SCRIPTS} scripts; does one name itself?",
                path.display()
            )));
        }
        script.replaces_layout |= script::parse(&path.to_string_lossy(), text, script, self)?;
        for (name, as_needed) in std::mem::take(&mut self.named) {
            let mode = InputMode { as_needed: mode.as_needed || as_needed, ..mode };
            if let Some(library) = name.strip_prefix("-l") {
                self.add_library(library.as_ref(), mode, script)?;
                continue;
            }
            let found = self.storage.keep_path(self.named_by_script(&name, path));
            let bytes = self.storage.read(found).map_err(|why| Error::new(format!("{}: {why}", path.display())))?;
            self.add_bytes(found, bytes, mode, !name.contains('/'), script)?;
        }
        Ok(())
    }

    fn named_by_script(&self, name: &str, script: &Path) -> PathBuf {
        let is_inside = |root: &PathBuf| Some(script.canonicalize().ok()?.starts_with(root.canonicalize().ok()?));
        if name.starts_with('/') && self.options.sysroot.as_ref().and_then(is_inside) == Some(true) {
            return self.in_sysroot(Path::new(&format!("={name}")));
        }
        let name = self.in_sysroot(Path::new(name));
        let beside = script.with_file_name("").join(&name);
        if beside.is_file() { beside } else { self.search_file(&name) }
    }
}

impl script::Loader for Finder<'_> {
    fn input(&mut self, name: String, as_needed: bool) {
        self.named.push((name, as_needed));
    }

    fn search_dir(&mut self, folder: String) {
        if !self.options.no_default_dirs {
            self.folders.push(self.in_sysroot(Path::new(&folder)));
        }
    }

    fn include(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        Ok(self.storage.read(&self.search_file(Path::new(name)))?.to_vec())
    }
}
