//! Shared libraries as inputs: what they define, and which of them the output needs.

use object::elf;
use object::read::elf::{FileHeader as _, SectionHeader as _};
use rcc_asm::Arch;

use super::inputs::InputFile;
use super::model::*;
use super::object_file;
use crate::Error;
use crate::files::Origin;
use crate::names::{Map, Names, show};
use crate::symbols::Strength;

pub struct Library<'a> {
    pub origin: Origin<'a>,
    pub soname: &'a [u8],
    /// It gets a `DT_NEEDED` entry.
    pub needed: bool,
    pub symbols: &'a [Sym],
    pub headers: &'a [SectionHeader],
    pub segments: &'a [elf::ProgramHeader64<LE>],
    strings: &'a [u8],
    symbol_versions: &'a [elf::Versym<LE>],
    /// By version index.
    version_names: Vec<&'a [u8]>,
    dependencies: Vec<&'a [u8]>,
    /// The names that a reference with no version finds, and each one's symbol.
    names: Names<'a>,
    indexes: Vec<u32>,
    /// The other definitions, by name and version.
    old_versions: Map<(&'a [u8], &'a [u8]), u32>,
}

/// Binds each undefined symbol to the first library that defines it, and settles `--as-needed`.
pub fn bind_imports(link: &mut Link<'_>) -> Result<(), Error> {
    if link.libraries.is_empty() {
        return Ok(());
    }
    let is_open = |link: &Link<'_>, id| {
        let symbol: &crate::symbols::Symbol<Global> = &link.symbols[id];
        symbol.strength == Strength::Undefined && symbol.data.mentioned && !symbol.data.is_hidden()
    };
    // A weak reference does not make a library needed, so those wait until the set is known.
    for required in [true, false] {
        for id in link.symbols.ids() {
            if !is_open(link, id) || link.symbols[id].required != required {
                continue;
            }
            let name = link.symbols.name(id);
            let mut candidates =
                link.libraries.iter_mut().enumerate().filter(|(_, library)| required || library.needed);
            if let Some((number, index, library)) =
                candidates.find_map(|(at, library)| Some((at, library.find(name)?, library)))
            {
                library.needed = true;
                let symbol = &mut link.symbols[id];
                symbol.strength = Strength::Shared;
                library.import(&mut symbol.data, number as u32, index);
            }
        }
        if required {
            follow_library_references(link)?;
        }
    }
    Ok(())
}

/// A tentative definition, such as `int optind;` with `-fcommon`, refers to a library's initialised variable.
pub fn yield_commons(link: &mut Link<'_>) {
    for id in link.symbols.ids().take_while(|_| !link.libraries.is_empty()) {
        if link.symbols[id].strength != Strength::Common || link.symbols[id].data.is_hidden() {
            continue;
        }
        let name = link.symbols.name(id);
        let Some((library, index)) = link.libraries.iter().find_map(|library| Some((library, library.find(name)?)))
        else {
            continue;
        };
        let theirs = &library.symbols[index as usize];
        let has_contents = library
            .headers
            .get(usize::from(theirs.st_shndx.get(LE).0))
            .is_some_and(|section| section.sh_type(LE) != elf::SHT_NOBITS);
        if has_contents && theirs.st_bind() == elf::STB_GLOBAL && theirs.st_type() == elf::STT_OBJECT {
            let symbol = &mut link.symbols[id];
            (symbol.strength, symbol.required, symbol.data.definition) =
                (Strength::Undefined, true, Definition::default());
        }
    }
}

/// Keeps the libraries that needed ones use without saying so, and reports what nothing defines.
fn follow_library_references(link: &mut Link<'_>) -> Result<(), Error> {
    let checks = !link.options.dynamic.allow_shlib_undefined.unwrap_or(link.is_shared());
    let libraries = &mut link.libraries;
    let mut unvisited: Vec<usize> = (0..libraries.len()).rev().filter(|&index| libraries[index].needed).collect();
    let mut failures = Vec::new();
    while let Some(index) = unvisited.pop() {
        let user = &libraries[index];
        let knows_all = user.dependencies.iter().all(|&name| libraries.iter().any(|library| library.soname == name));
        let mut suppliers = Vec::new();
        for (name, _) in user.references().filter(|reference| reference.1) {
            let local = link.symbols.find(name).map(|id| &link.symbols[id]);
            if local.is_some_and(|symbol| symbol.strength > Strength::Shared && !symbol.data.is_hidden()) {
                continue;
            }
            let is_old = || libraries.iter().any(|library| library.old_versions.keys().any(|key| key.0 == name));
            match libraries.iter().position(|library| library.find(name).is_some()) {
                Some(supplier) if !user.dependencies.contains(&libraries[supplier].soname) => suppliers.push(supplier),
                None if checks && knows_all && !is_old() => {
                    failures.push(format!(
                        "undefined reference to '{}'\n  in {}",
                        super::describe::demangled(name),
                        user.origin
                    ));
                }
                _ => {}
            }
        }
        unvisited.extend(
            suppliers.into_iter().filter(|&supplier| !std::mem::replace(&mut libraries[supplier].needed, true)),
        );
    }
    Error::from_all(failures)
}

impl<'a> Library<'a> {
    pub fn parse(input: &InputFile<'a>, arch: Arch) -> Result<Library<'a>, Error> {
        let (origin, header) = (input.file.origin, object_file::checked_header(input.file, arch)?);
        let unnamed = origin.path.file_name().filter(|_| input.searched).unwrap_or(origin.path.as_os_str());
        let mut library = Library {
            origin,
            soname: unnamed.as_encoded_bytes(),
            needed: !input.mode.as_needed,
            symbols: &[],
            headers: &[],
            segments: &[],
            strings: &[],
            symbol_versions: &[],
            version_names: Vec::new(),
            dependencies: Vec::new(),
            names: Names::default(),
            indexes: Vec::new(),
            old_versions: Map::default(),
        };
        match library.read_tables(header, input.file.bytes) {
            Ok(true) => return Err(origin.error("a program cannot be linked against as a library")),
            Ok(false) if library.headers.is_empty() => return Err(origin.error("the library has no section headers")),
            Ok(false) => library.index_definitions(),
            Err(why) => return Err(origin.error(format!("malformed shared library: {why}"))),
        }
        Ok(library)
    }

    /// Returns whether the file is really a position-independent program.
    fn read_tables(&mut self, header: &object_file::FileHeader, bytes: &'a [u8]) -> object::Result<bool> {
        self.headers = header.section_headers(LE, bytes)?;
        self.segments = header.program_headers(LE, bytes)?;
        let mut is_program = false;
        for section in self.headers {
            let linked = self.headers.get(section.sh_link(LE) as usize);
            let strings = || linked.map_or(Ok(&[][..]), |strings| strings.data(LE, bytes));
            match section.sh_type(LE) {
                elf::SHT_DYNSYM => (self.symbols, self.strings) = (section.data_as_array(LE, bytes)?, strings()?),
                elf::SHT_GNU_VERSYM => self.symbol_versions = section.data_as_array(LE, bytes)?,
                elf::SHT_DYNAMIC => {
                    for entry in section.data_as_array::<elf::Dyn64<LE>, _>(LE, bytes)? {
                        let value = entry.d_val.get(LE);
                        match entry.d_tag.get(LE) {
                            elf::DT_SONAME => self.soname = string_at(strings()?, value as u32),
                            elf::DT_NEEDED => self.dependencies.push(string_at(strings()?, value as u32)),
                            elf::DT_FLAGS_1 => is_program = value & elf::DF_1_PIE.0 != 0,
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
            let Some((mut definitions, _)) = section.gnu_verdef(LE, bytes)? else { continue };
            while let Some((definition, mut names)) = definitions.next()? {
                let index = usize::from(definition.vd_ndx.get(LE).0);
                if let Some(name) = names.next()?.filter(|_| index > 1) {
                    self.version_names.resize(self.version_names.len().max(index + 1), b"");
                    self.version_names[index] = string_at(strings()?, name.vda_name.get(LE));
                }
            }
        }
        Ok(is_program)
    }

    fn index_definitions(&mut self) {
        self.names.reserve(self.symbols.len());
        for (index, symbol) in self.symbols.iter().enumerate() {
            let version = self.symbol_versions.get(index).map(|version| version.0.get(LE));
            if symbol.st_shndx.get(LE) == elf::SHN_UNDEF
                || symbol.st_bind() == elf::STB_LOCAL
                || version.is_some_and(|it| it.is_local())
            {
                continue;
            }
            let name = self.name(symbol);
            if version.is_some_and(|version| version.is_hidden()) {
                self.old_versions.insert((name, self.version(index as u32)), index as u32);
            } else if self.names.insert(name).1 {
                self.indexes.push(index as u32);
            }
        }
    }

    pub fn name(&self, symbol: &Sym) -> &'a [u8] {
        string_at(self.strings, symbol.st_name.get(LE))
    }

    /// The name of a definition's version; empty if it has none.
    pub fn version(&self, index: u32) -> &'a [u8] {
        let version = self.symbol_versions.get(index as usize).map_or(0, |version| version.0.get(LE).index().0);
        self.version_names.get(usize::from(version)).copied().unwrap_or_default()
    }

    /// The definition of `name`, which may end in `@VERSION`.
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let default = |name| Some(self.indexes[self.names.find(name)? as usize]);
        let Some(at) = memchr::memchr(b'@', name) else { return default(name) };
        let (name, version) = (&name[..at], &name[at + 1..]);
        default(name)
            .filter(|&index| self.version(index) == version)
            .or_else(|| self.old_versions.get(&(name, version)).copied())
    }

    /// The symbols that a reference with no version can find.
    pub fn definitions(&self) -> &[u32] {
        &self.indexes
    }

    /// Each undefined symbol's name, and whether it is required.
    pub fn references(&self) -> impl Iterator<Item = (&'a [u8], bool)> {
        let undefined = self.symbols.iter().skip(1).filter(|symbol| symbol.st_shndx.get(LE) == elf::SHN_UNDEF);
        undefined.map(|symbol| (self.name(symbol), symbol.st_bind() != elf::STB_WEAK))
    }

    pub fn import(&self, global: &mut Global, number: u32, index: u32) {
        let symbol = &self.symbols[index as usize];
        let kind = if symbol.st_type() == elf::STT_GNU_IFUNC { elf::STT_FUNC } else { symbol.st_type() };
        global.definition = Definition { place: Place::Imported, value: 0, size: symbol.st_size.get(LE), kind };
        global.other = symbol.st_other.with_visibility(elf::STV_DEFAULT);
        (global.import, global.preemptible) = (Some((number, index)), true);
    }

    pub fn describe(&self, index: u32) -> String {
        format!("'{}' of {}", show(self.name(&self.symbols[index as usize])), self.origin)
    }
}
