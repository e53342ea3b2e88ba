//! Dylibs, read from themselves or from their text stubs, with the libraries that they re-export.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use object::read::macho::{LoadCommandVariant, MachHeader};
use object::{LittleEndian as LE, macho};
use rcc_asm::{Arch, DarwinVersion};

use super::command_line::Loading;
use super::model::Link;
use super::{load, object_file, tbd};
use crate::Error;
use crate::files::{File, Origin, Storage};
use crate::names::Names;

/// A dylib that the output loads.
pub struct Dylib<'a> {
    pub identity: Identity<'a>,
    pub loading: Loading,
    /// From 1; 0 if it is left out.
    pub ordinal: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Identity<'a> {
    pub install_name: &'a [u8],
    pub current_version: DarwinVersion,
    pub compatibility_version: DarwinVersion,
}

/// What a dylib offers.
#[derive(Default)]
pub struct Interface<'a> {
    pub identity: Identity<'a>,
    pub exports: Vec<&'a [u8]>,
    /// The install names of the dylibs whose exports count as its own.
    pub reexports: Vec<&'a [u8]>,
}

#[derive(Default)]
pub struct Libraries<'a> {
    names: Names<'a>,
    /// For each of `names`, the first dylib to export it and that one's place among the inputs.
    offers: Vec<(u32, u32)>,
}

impl<'a> Libraries<'a> {
    pub fn add(
        &mut self,
        link: &mut Link<'a>,
        file: File<'a>,
        loading: Loading,
        storage: &'a Storage,
    ) -> Result<(), Error> {
        let mut interfaces = read(link.arch, file, storage)?;
        let identity = interfaces[0].identity;
        if link.dylibs.iter().any(|dylib| dylib.identity.install_name == identity.install_name) {
            return Ok(());
        }
        let offer = (link.dylibs.len() as u32, file.origin.position);
        link.dylibs.push(Dylib { identity, loading, ordinal: 0 });
        self.names.reserve(interfaces.iter().map(|interface| interface.exports.len()).sum());

        let (mut wanted, mut done) = (vec![identity.install_name], 0);
        while let Some(&name) = wanted.get(done) {
            done += 1;
            let index = match interfaces.iter().position(|interface| interface.identity.install_name == name) {
                Some(index) => index,
                None if let Some(path) = find_reexported(link.options.sysroot.as_deref(), file.origin.path, name) => {
                    let (path, first) = (storage.keep_path(path), interfaces.len());
                    let inner = File { origin: Origin { path, ..file.origin }, bytes: storage.read(path)? };
                    interfaces.extend(read(link.arch, load::slice_for(link.arch, inner)?, storage)?);
                    first
                }
                None => {
                    link.warnings.push(format!(
                        "{}: cannot find {}, which it re-exports",
                        file.origin,
                        crate::names::show(name)
                    ));
                    continue;
                }
            };
            for &name in &interfaces[index].exports {
                self.offers.extend(self.names.insert(name).1.then_some(offer));
            }
            for &name in &interfaces[index].reexports {
                wanted.extend((!wanted.contains(&name)).then_some(name));
            }
        }
        Ok(())
    }

    /// The dylib that exports `name`, and its place among the inputs.
    pub fn offer(&self, name: &[u8]) -> Option<(u32, u32)> {
        Some(self.offers[self.names.find(name)? as usize])
    }
}

/// Looks in the SDK, and then beside the dylib that re-exports it.
fn find_reexported(sysroot: Option<&Path>, parent: &Path, install_name: &[u8]) -> Option<PathBuf> {
    let name = PathBuf::from(rcc_files::os_string(install_name));
    let in_sdk = name.strip_prefix("/").ok().map(|rest| sysroot.unwrap_or(Path::new("/")).join(rest));
    let paths = in_sdk.into_iter().chain(name.file_name().map(|name| parent.with_file_name(name)));
    paths.flat_map(|path| [path.with_extension("tbd"), path]).find(|path| path.is_file())
}

/// The interface of the file's own dylib, and then any that a text stub describes with it.
fn read<'a>(arch: Arch, file: File<'a>, storage: &'a Storage) -> Result<Vec<Interface<'a>>, Error> {
    let text = match rcc_files::plain_text(file.bytes).map_err(|why| file.origin.error(why))? {
        Cow::Borrowed(text) => text.trim_ascii_start(),
        Cow::Owned(text) => storage.keep(text).trim_ascii_start(),
    };
    let interfaces = match text {
        [b'-', b'-', b'-', ..] => tbd::parse(text, arch, storage),
        [b'{', ..] => Err("text stubs in JSON (version 5) are not supported".into()),
        _ => read_dylib(arch, file.bytes, storage).map(|interface| vec![interface]),
    };
    interfaces.map_err(|why| file.origin.error(why))
}

fn read_dylib<'a>(arch: Arch, bytes: &'a [u8], storage: &'a Storage) -> object_file::Result<Interface<'a>> {
    let header = object_file::header(bytes, arch)?;
    let (mut interface, mut commands) = (Interface::default(), header.load_commands(LE, bytes, 0)?);
    while let Some(command) = commands.next()? {
        let mut exports = match command.variant()? {
            LoadCommandVariant::IdDylib(id) => {
                interface.identity = Identity {
                    install_name: command.string(LE, id.dylib.name)?,
                    current_version: DarwinVersion(id.dylib.current_version.get(LE).0),
                    compatibility_version: DarwinVersion(id.dylib.compatibility_version.get(LE).0),
                };
                continue;
            }
            LoadCommandVariant::Dylib(other) if command.cmd() == macho::LC_REEXPORT_DYLIB => {
                interface.reexports.push(command.string(LE, other.dylib.name)?);
                continue;
            }
            LoadCommandVariant::DyldInfo(info) => info.exports_trie(LE, bytes)?,
            LoadCommandVariant::LinkeditData(data) if command.cmd() == macho::LC_DYLD_EXPORTS_TRIE => {
                data.exports_trie(LE, bytes)?
            }
            _ => continue,
        };
        while let Some(export) = exports.next()? {
            interface.exports.push(storage.keep(export.into_name()));
        }
    }
    if interface.identity.install_name.is_empty() {
        return Err("not an object, an archive or a dylib".into());
    }
    Ok(interface)
}
