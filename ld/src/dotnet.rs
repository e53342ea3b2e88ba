//! The link for .NET: chooses the objects and the definition of each name, and writes the assembly that `rcc_clr` makes of them.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;

use rcc_clr::link::{Id, Inputs, Kind, Unit};
use rcc_clr::object::{Binding, Definition, Object};
use rcc_files::{Mode, Output};

use crate::archives::{self, Archives};
use crate::files::{File, Origin, Storage};
use crate::names::show;
use crate::options::Strip;
use crate::symbols::{Contest, Strength, SymbolTable};
use crate::{Error, Options, OutputKind, Report, Source};

const LIBC: &str = "<rcc>/libc.a";

/// Whether the first input that is named is for .NET.
pub fn is_meant(options: &Options) -> bool {
    let is_for_dotnet = |path: &Path| {
        let bytes = path.is_file().then(|| rcc_files::read(path).ok())??;
        let first_member = || rcc_ar::Archive::parse(&bytes).ok()?.members().next()?.ok()?.data;
        Some(rcc_clr::object::is_object(if rcc_ar::is_archive(&bytes) { first_member()? } else { &bytes }))
    };
    let mut paths = options
        .inputs
        .iter()
        .filter_map(|input| if let Source::Path(path) = &input.source { Some(path) } else { None });
    options.arch.is_none() && paths.next().and_then(|path| is_for_dotnet(path)) == Some(true)
}

/// The bundled C library. It comes after every other input, and stands for each `-l` name that it `provides`.
pub struct Libc {
    pub archive: Option<&'static [u8]>,
    pub provides: fn(&str) -> bool,
}

pub fn link(options: &Options, libc: &Libc) -> Result<Report, Error> {
    check_options(options)?;
    let storage = Storage::default();
    let kind = if options.kind == OutputKind::Shared { Kind::Library } else { Kind::Program };
    let mut loader = Loader {
        options,
        storage: &storage,
        units: Vec::new(),
        symbols: SymbolTable::default(),
        archives: Archives::default(),
    };
    loader.load(kind, libc)?;

    let path = options.output.as_deref().unwrap_or(Path::new("a.dll"));
    let [pdb_path, config_path] = ["pdb", "runtimeconfig.json"].map(|extension| path.with_extension(extension));
    let Loader { units, symbols, .. } = loader;
    let find = |name: &[u8]| {
        symbols.find(name).map(|id| &symbols[id]).filter(|it| it.strength != Strength::Undefined).map(|it| it.data)
    };
    let inputs = Inputs { name: &text(path.file_stem()), kind, units: &units, find: &find };
    let assembly = rcc_clr::link::link(&inputs)
        .map_err(|messages| Error::from_all(messages).expect_err("a failure has a message"))?;
    let pdb_name = text(pdb_path.file_name());
    let files = assembly.write(&text(path.file_name()), (options.strip == Strip::Nothing).then_some(&pdb_name));

    // Nothing is put beside a device. The assembly appears last, so that a build which finds it new finds the rest too.
    let is_file = path.is_file() || !path.exists();
    let config = (kind == Kind::Program).then_some(rcc_clr::RUNTIME_CONFIG.as_bytes());
    let beside = [(&*pdb_path, files.pdb.as_deref()), (&config_path, config)];
    let beside = beside.into_iter().filter_map(|(path, bytes)| Some((path, bytes.filter(|_| is_file)?, Mode::Data)));
    let cannot_write = |path: &Path, why: std::io::Error| Error::new(format!("cannot write {}: {why}", path.display()));
    let mut outputs = Vec::new();
    for (path, bytes, mode) in beside.chain([(path, &files.assembly[..], Mode::Executable)]) {
        let output = Output::create(path, mode).and_then(|mut output| output.write_all(bytes).map(|()| output));
        outputs.push((path, output.map_err(|why| cannot_write(path, why))?));
    }
    outputs.into_iter().try_for_each(|(path, output)| output.commit().map_err(|why| cannot_write(path, why)))?;
    Ok(Report::default())
}

fn text(name: Option<&OsStr>) -> Cow<'_, str> {
    name.unwrap_or_default().to_string_lossy()
}

/// Options that would change what a program means are refused. Those that only tune an ELF file have nothing to act on.
fn check_options(options: &Options) -> Result<(), Error> {
    let dynamic = &options.dynamic;
    let unsupported = [
        ("-r", options.kind == OutputKind::Relocatable),
        ("--entry", options.entry.is_some()),
        ("--wrap", !options.wrap.is_empty()),
        ("--defsym", !options.definitions.is_empty()),
        ("--require-defined", !options.required.is_empty()),
        ("--unresolved-symbols", options.unresolved.is_some_and(|it| it != crate::options::Unresolved::Error)),
        ("--oformat", options.raw_binary || options.inputs.iter().any(|input| input.mode.raw_binary)),
        ("--section-start", !options.section_starts.is_empty() || options.image_base.is_some()),
        ("-Map", options.map.is_some()),
        ("--dependency-file", options.dependency_file.is_some()),
        ("--version-script", !dynamic.version_scripts.is_empty()),
        ("--exclude-libs", !dynamic.excluded_libraries.is_empty()),
        ("-init", dynamic.init.is_some() || dynamic.fini.is_some()),
    ];
    Error::from_all(
        unsupported.iter().filter(|it| it.1).map(|it| format!("{} is not supported for .NET", it.0)).collect(),
    )
}

struct Loader<'a> {
    options: &'a Options,
    storage: &'a Storage,
    units: Vec<Unit<'a>>,
    symbols: SymbolTable<'a, Id>,
    archives: Archives<'a>,
}

impl<'a> Loader<'a> {
    fn load(&mut self, kind: Kind, libc: &Libc) -> Result<(), Error> {
        let file = |path: &'a Path, bytes: &'a [u8], position: usize| File {
            origin: Origin { path, member: None, position: position as u32 },
            bytes,
        };
        for (position, input) in self.options.inputs.iter().enumerate() {
            let file = match &input.source {
                Source::Path(path) => file(path, self.storage.read(path)?, position),
                Source::Memory { name, bytes } => file(Path::new(name), bytes, position),
                Source::Library(name) if name.to_str().is_some_and(libc.provides) => continue,
                Source::Library(name) => {
                    self.find_library(name).and_then(|path| Ok(file(path, self.storage.read(path)?, position)))?
                }
                Source::Script(path) => {
                    return Err(Error::new(format!("{}: linker scripts are not supported for .NET", path.display())));
                }
            };
            if !rcc_ar::is_archive(file.bytes) {
                self.add_object(file)?;
            } else if input.mode.whole_archive {
                archives::all_members(file, self.storage)?
                    .into_iter()
                    .try_for_each(|member| self.add_object(member))?;
            } else {
                self.archives.add(file, self.storage, |name| name)?;
            }
        }
        if let Some(bytes) = libc.archive {
            self.archives.add(file(Path::new(LIBC), bytes, self.options.inputs.len()), self.storage, |name| name)?;
        }
        for name in kind.required_names().iter().copied().chain(self.options.undefined.iter().map(String::as_str)) {
            let id = self.symbols.intern(name.as_bytes());
            self.symbols.require(id);
        }
        while let Some(id) = self.symbols.next_wanted() {
            if let Some((offer, _)) = self.archives.offer(self.symbols.name(id))
                && let Some(member) = self.archives.take(offer, self.storage)?
            {
                self.add_object(member)?;
            }
        }
        Ok(())
    }

    fn find_library(&self, name: &OsStr) -> Result<&'a Path, Error> {
        let bytes = name.as_encoded_bytes();
        let file = rcc_files::os_string(
            &bytes.strip_prefix(b":").map_or_else(|| [b"lib", bytes, b".a"].concat(), <[u8]>::to_vec),
        );
        let found = self.options.library_dirs.iter().map(|folder| folder.join(&file)).find(|path| path.is_file());
        let missing = || {
            Error::new(format!(
                "cannot find -l{}; for .NET it must be a static library, built with --target=dotnet",
                name.display()
            ))
        };
        Ok(self.storage.keep_path(found.ok_or_else(missing)?))
    }

    fn add_object(&mut self, file: File<'a>) -> Result<(), Error> {
        if file.bytes.starts_with(b"MZ") {
            return Err(file.origin.error(
                "an assembly has a C library of its own, so C cannot link to it; link its objects or their archive",
            ));
        }
        let object = Object::read(file.bytes).map_err(|why| file.origin.error(why))?;
        let (unit, count) = (self.units.len(), object.symbols.len());
        self.units.push(Unit {
            origin: file.origin.to_string(),
            object,
            is_bundled: file.origin.path == Path::new(LIBC),
        });
        Error::from_all((0..count).filter_map(|symbol| self.add_symbol(Id { unit, symbol }).err()).collect())
    }

    fn add_symbol(&mut self, id: Id) -> Result<(), String> {
        let symbol = &self.units[id.unit].object.symbols[id.symbol];
        let strength = match symbol.binding {
            Binding::Local => return Ok(()),
            Binding::Global => Strength::Strong,
            Binding::Weak => Strength::Weak,
            Binding::Common => Strength::Common,
        };
        let (name, global) = (symbol.name, self.symbols.intern(symbol.name));
        if matches!(symbol.definition, Definition::None) {
            if strength != Strength::Weak {
                self.symbols.require(global);
            }
            return Ok(());
        }
        let first = self.symbols[global].data;
        match self.symbols.define(global, strength) {
            Contest::Won => self.symbols[global].data = id,
            Contest::BothCommon => self.merge_common(first, id),
            Contest::Duplicate if !self.options.allow_multiple_definition => {
                let [first, second] = [first, id].map(|id| &self.units[id.unit].origin);
                return Err(format!("{second}: multiple definition of '{}'; the first is in {first}", show(name)));
            }
            Contest::Duplicate | Contest::Lost => {}
        }
        Ok(())
    }

    fn merge_common(&mut self, kept: Id, other: Id) {
        let Definition::Data(data) = &self.units[other.unit].object.symbols[other.symbol].definition else { return };
        let (size, align) = (data.size, data.align);
        if let Definition::Data(data) = &mut self.units[kept.unit].object.symbols[kept.symbol].definition {
            (data.size, data.align) = (data.size.max(size), data.align.max(align));
        }
    }
}
