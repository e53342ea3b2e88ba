//! Finds and reads the inputs, and resolves their symbols.
//!
//! Objects are always linked. A name that they leave undefined comes from the first archive or dylib
//! on the command line that has it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use object::FileKind;
use object::read::macho::{FatArch, MachOFatFile};
use rcc_asm::{Arch, DarwinVersion};

use super::command_line::{Input, Kind, Loading, Options};
use super::libraries::Libraries;
use super::model::*;
use super::object_file;
use crate::Error;
use crate::archives::{Archives, all_members};
use crate::files::{File, Origin, Storage};
use crate::glob::Glob;
use crate::names::show;
use crate::symbols::{Strength, SymbolId};

/// On macOS these are all links to libSystem.
const SYSTEM_LIBRARIES: [&str; 8] = ["System", "c", "m", "dl", "pthread", "util", "poll", "proc"];

pub fn load<'a>(options: &'a Options, storage: &'a Storage) -> Result<Link<'a>, Error> {
    let files = (0..).zip(&options.inputs).map(|(position, (input, _))| open(options, storage, input, position));
    let files: Vec<File> = files.collect::<Result<_, _>>()?;
    let arch = options.arch.or_else(|| files.iter().find_map(|file| object_file::arch_of(file.bytes)));
    let mut link = Link::new(options, arch.ok_or_else(|| Error::new("no input is a Mach-O object; give -arch"))?);

    let (mut archives, mut libraries) = (Archives::default(), Libraries::default());
    for (file, &(_, loading)) in files.into_iter().zip(&options.inputs) {
        let file = slice_for(link.arch, file)?;
        if !file.bytes.starts_with(b"!<") {
            match object_file::is_object(file.bytes) {
                true => object_file::add(&mut link, file)?,
                false => libraries.add(&mut link, file, loading, storage)?,
            }
        } else if loading == Loading::Whole || options.load_all {
            all_members(file, storage)?.into_iter().try_for_each(|member| object_file::add(&mut link, member))?;
        } else {
            archives.add(file, storage, |name| name)?;
        }
    }
    link.require_roots();
    while let Some(symbol) = link.symbols.next_wanted() {
        let name = link.symbols.name(symbol);
        match (archives.offer(name), libraries.offer(name)) {
            (member, Some((dylib, position))) if member.is_none_or(|member| position < member.1) => {
                link.symbols.define(symbol, Strength::Shared);
                link.symbols[symbol].data.def = Def::Import(Some(dylib));
            }
            (Some((member, _)), _) => {
                archives.take(member, storage)?.map_or(Ok(()), |member| object_file::add(&mut link, member))?
            }
            _ => {}
        }
    }
    link.symbols.ids().for_each(|symbol| link.settle(symbol));
    link.restrict_exports();
    Error::from_all(std::mem::take(&mut link.errors))?;
    Ok(link)
}

fn open<'a>(options: &'a Options, storage: &'a Storage, input: &'a Input, position: u32) -> Result<File<'a>, Error> {
    let file = |path, bytes| File { origin: Origin { path, member: None, position }, bytes };
    let path = match input {
        Input::Memory(name, bytes) => return Ok(file(name, bytes)),
        Input::Path(path) => path,
        Input::Library(name) => {
            let find = |name: &OsStr| {
                let names = ["tbd", "dylib", "a"].map(|suffix| format!("lib{}.{suffix}", name.display()));
                search(options, &options.library_dirs, ["usr/lib", "usr/local/lib"], &names)
            };
            let is_system = SYSTEM_LIBRARIES.iter().any(|&system| name == system);
            let found = find(name).or_else(|| find(is_system.then_some("System".as_ref())?));
            match (found, options.bundled_system.filter(|_| is_system)) {
                (Some(path), _) => storage.keep_path(path),
                (None, Some(bytes)) => return Ok(file(Path::new("<rcc>/libSystem.tbd"), bytes)),
                (None, None) => return Err(not_found("-l", name)),
            }
        }
        Input::Framework(name) => {
            let names = [".tbd", ""].map(|suffix| format!("{0}.framework/{0}{suffix}", name.display()));
            let path =
                search(options, &options.framework_dirs, ["Library/Frameworks", "System/Library/Frameworks"], &names);
            storage.keep_path(path.ok_or_else(|| not_found("-framework ", name))?)
        }
    };
    Ok(file(path, storage.read(path)?))
}

fn not_found(option: &str, name: &OsStr) -> Error {
    Error::new(format!("cannot find {option}{}", name.display()))
}

/// The standard folders are those of the SDK, or of the machine if that is a Mac.
fn search(options: &Options, given: &[PathBuf], standard: [&str; 2], names: &[String]) -> Option<PathBuf> {
    let root = options.sysroot.as_deref().or(cfg!(target_os = "macos").then_some(Path::new("/")));
    let standard =
        root.filter(|_| !options.no_default_dirs).into_iter().flat_map(|root| standard.map(|dir| root.join(dir)));
    let in_sdk =
        |dir: &PathBuf| Some(options.sysroot.as_ref()?.join(dir.strip_prefix("/").ok()?)).filter(|dir| dir.is_dir());
    let dirs = given.iter().map(|dir| in_sdk(dir).unwrap_or_else(|| dir.clone())).chain(standard);
    dirs.flat_map(|dir| names.iter().map(move |name| dir.join(name))).find(|path| path.is_file())
}

/// The part of a universal file that is for `arch`; any other file whole.
pub fn slice_for(arch: Arch, file: File<'_>) -> Result<File<'_>, Error> {
    fn find<Fat: FatArch>(arch: Arch, bytes: &[u8]) -> object::Result<Option<&[u8]>> {
        let slices =
            MachOFatFile::<Fat>::parse(bytes)?.arches().iter().filter(|slice| slice.cputype() == arch.macho_cpu().0);
        slices.min_by_key(|slice| slice.cpusubtype().0).map(|slice| slice.data(bytes)).transpose()
    }
    let bytes = match FileKind::parse(file.bytes) {
        Ok(FileKind::MachOFat32) => find::<object::macho::FatArch32>(arch, file.bytes),
        Ok(FileKind::MachOFat64) => find::<object::macho::FatArch64>(arch, file.bytes),
        _ => return Ok(file),
    };
    let bytes = bytes.map_err(|why| file.origin.error(why))?;
    Ok(File { bytes: bytes.ok_or_else(|| file.origin.error(format_args!("has no part for {}", arch.name())))?, ..file })
}

impl<'a> Link<'a> {
    fn new(options: &'a Options, arch: Arch) -> Link<'a> {
        let (objects, dylibs, sections, section_ids, relocations, literals) = Default::default();
        let (symbols, locals, unwind, boundaries, errors, warnings) = Default::default();
        let mut link = Link {
            options,
            arch,
            minimum_os: options.minimum_os.unwrap_or(DarwinVersion::DEFAULT_MACOS),
            atoms: vec![Atom { object: NO_OBJECT, keep: Keep::Always, ..Atom::default() }],
            entry: None,
            objects,
            dylibs,
            sections,
            section_ids,
            relocations,
            literals,
            symbols,
            locals,
            unwind,
            boundaries,
            errors,
            warnings,
        };
        // In the order of `TEXT` and the constants after it.
        link.section_for(b"__TEXT", b"__text", flags::CODE);
        link.section_for(b"__TEXT", b"__stubs", flags::CODE | flags::STUBS);
        link.section_for(b"__TEXT", b"__unwind_info", 0);
        link.section_for(b"__TEXT", b"__eh_frame", 0x6800_0000 | flags::COALESCED);
        link.section_for(b"__DATA_CONST", b"__got", flags::POINTER_SLOTS);
        link
    }

    /// Asks for the symbols that the options name, and keeps them.
    fn require_roots(&mut self) {
        let options = self.options;
        let entry = (options.kind == Kind::Executable).then(|| options.entry.as_deref().unwrap_or("_main"));
        let exported = options.exported.iter().flatten().filter(|pattern| Glob::new(pattern).exact().is_some());
        let header = entry.map(|_| "__mh_execute_header");
        for name in exported.chain(&options.required).map(String::as_str).chain(entry).chain(header) {
            let symbol = self.symbols.intern(name.as_bytes());
            self.symbols.require(symbol);
            (self.symbols[symbol].data.is_needed, self.symbols[symbol].data.is_used) = (true, true);
        }
        self.entry = entry.and_then(|name| self.symbols.find(name.as_bytes()));
    }

    /// Gives a common symbol its space, and defines what is the linker's to define.
    fn settle(&mut self, symbol: SymbolId) {
        let (name, options) = (self.symbols.name(symbol), self.options);
        let header: &[u8] = match options.kind {
            Kind::Executable => b"__mh_execute_header",
            Kind::Dylib => b"__mh_dylib_header",
            Kind::Bundle => b"__mh_bundle_header",
        };
        let (def, is_hidden) = match self.symbols[symbol].data.def {
            Def::Common { size, align_log2, object } => {
                let section = self.section_for(b"__DATA", b"__common", flags::ZEROFILL);
                (Def::Atom(self.add_atom(Atom { size, align_log2, section, object, ..Atom::default() }), 0), false)
            }
            Def::None if name == header || name == b"___dso_handle" => {
                (Def::Atom(HEADER, 0), name != b"__mh_execute_header")
            }
            Def::None if name.starts_with(b"section$") => {
                (self.boundary(name).map_or(Def::None, |atom| Def::Atom(atom, 0)), true)
            }
            Def::None if options.looks_up_all || options.looked_up.iter().any(|other| other.as_bytes() == name) => {
                (Def::Import(None), false)
            }
            _ => return,
        };
        self.symbols[symbol].data.def = def;
        self.symbols[symbol].data.is_hidden |= is_hidden;
    }

    /// The atom for `section$start$SEGMENT$section` or `section$end$SEGMENT$section`.
    fn boundary(&mut self, name: &'a [u8]) -> Option<AtomId> {
        let parts: Vec<&[u8]> = name.strip_prefix(b"section$")?.splitn(3, |&byte| byte == b'$').collect();
        let [end @ (b"start" | b"end"), segment, name] = parts[..] else { return None };
        let section = (segment.len() <= 16 && name.len() <= 16).then(|| self.section_for(segment, name, 0))?;
        let atom = self.add_atom(Atom { section, object: NO_OBJECT, keep: Keep::IfUsed, ..Atom::default() });
        self.boundaries.push((atom, end == b"end"));
        Some(atom)
    }

    fn restrict_exports(&mut self) {
        let patterns = |list: &[String]| list.iter().map(|pattern| Glob::new(pattern)).collect::<Vec<_>>();
        for (list, is_allowed) in
            [(self.options.exported.as_deref(), true), (Some(&self.options.unexported[..]), false)]
        {
            let Some(list) = list.map(patterns) else { continue };
            let mut is_listed = vec![false; self.symbols.count()];
            for pattern in &list {
                match pattern.exact() {
                    Some(name) => self.symbols.find(name).into_iter().for_each(|id| is_listed[id.0 as usize] = true),
                    None => self
                        .symbols
                        .ids()
                        .for_each(|id| is_listed[id.0 as usize] |= pattern.matches(self.symbols.name(id))),
                }
            }
            self.symbols.ids().for_each(|id| self.symbols[id].data.is_hidden |= is_listed[id.0 as usize] != is_allowed);
        }
        if let Some(entry) = self.entry.filter(|&entry| !matches!(self.symbols[entry].data.def, Def::Atom(..))) {
            self.errors.push(format!("the entry point {} is not defined", show(self.symbols.name(entry))));
        }
    }
}
