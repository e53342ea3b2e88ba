//! Changes an archive: reads its members into a list, edits the list, and writes a new file.
//!
//! The new file replaces the old one only when it is complete.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use rcc_files::{Contents, Output};
use typed_arena::Arena;

use crate::command_line::Request;
use crate::{Archive, Attributes, Error, Format, NewMember, WriteOptions, is_archive, write_to};

/// Owns the bytes of every file that was read.
pub type Storage = Arena<Contents>;

pub struct Editor<'a> {
    request: &'a Request,
    storage: &'a Storage,
    /// `None` until a new archive's first object decides.
    format: Option<Format>,
    entries: Vec<Entry<'a>>,
    /// What `v` prints.
    pub log: Vec<u8>,
}

struct Entry<'a> {
    name: Vec<u8>,
    /// `None` for a member of a thin archive that has not been read.
    data: Option<&'a [u8]>,
    attributes: Attributes,
}

pub fn read<'a>(storage: &'a Storage, path: &Path) -> Result<&'a [u8], Error> {
    Ok(storage.alloc(rcc_files::read(path).map_err(|why| Error::from(why).in_file(path))?))
}

pub fn parse<'a>(bytes: &'a [u8], path: &Path) -> Result<Archive<'a>, Error> {
    if is_archive(bytes) { Archive::parse(bytes) } else { Err(Error::Request("not an archive".into())) }
        .map_err(|why| why.in_file(path))
}

impl<'a> Editor<'a> {
    pub fn empty(request: &'a Request, storage: &'a Storage) -> Editor<'a> {
        Editor { request, storage, format: request.format, entries: Vec::new(), log: Vec::new() }
    }

    /// `None` if the archive does not exist. An empty file, as `mktemp` leaves, has no members.
    pub fn open(request: &'a Request, storage: &'a Storage) -> Result<Option<Editor<'a>>, Error> {
        let path = &request.archive;
        if path.metadata().is_err_and(|why| why.kind() == ErrorKind::NotFound) {
            return Ok(None);
        }
        let (mut editor, bytes) = (Editor::empty(request, storage), read(storage, path)?);
        if !bytes.is_empty() {
            let found = parse(bytes, path)?.format();
            if request.format.is_some_and(|wanted| (wanted == Format::Thin) != (found == Format::Thin)) {
                return Err(Error::Request("cannot convert between thin and ordinary archives".into()).in_file(path));
            }
            editor.format = request
                .format
                .or((bytes.len() > object::archive::MAGIC.len() || found == Format::Thin).then_some(found));
            editor.entries = editor.entries_of(bytes, path)?;
        }
        Ok(Some(editor))
    }

    /// The members of the archive at `path`, named as this archive would name them.
    fn entries_of(&self, bytes: &'a [u8], path: &Path) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = Vec::new();
        for member in parse(bytes, path)?.members() {
            let member = member.map_err(|why| why.in_file(path))?;
            entries.push(match member.data {
                None if path != self.request.archive => self.entry_for(&member.path(path))?,
                data => Entry { name: member.name().to_vec(), data, attributes: member.attributes() },
            });
        }
        Ok(entries)
    }

    fn entry_for(&self, path: &Path) -> Result<Entry<'a>, Error> {
        let data = Some(read(self.storage, path)?);
        let attributes = if self.request.real_attributes { real_attributes(path)? } else { Attributes::DETERMINISTIC };
        Ok(Entry { name: self.member_name(path)?, data, attributes })
    }

    /// A thin archive takes in the members of another, not the archive itself.
    fn entries_for(&self, files: &[PathBuf]) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = Vec::with_capacity(files.len());
        for path in files {
            let entry = self.entry_for(path)?;
            match entry.data.filter(|data| self.format == Some(Format::Thin) && is_archive(data)) {
                Some(data) if data.starts_with(&object::archive::THIN_MAGIC) => {
                    entries.extend(self.entries_of(data, path)?)
                }
                Some(_) => {
                    return Err(Error::Request("a thin archive cannot hold an ordinary archive".into()).in_file(path));
                }
                None => entries.push(entry),
            }
        }
        Ok(entries)
    }

    fn member_name(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let name = match self.format {
            Some(Format::Thin) if path.is_relative() => relative_to_archive(path, &self.request.archive)?,
            Some(Format::Thin) => path.to_owned(),
            _ => stored_name(path, self.request).into(),
        };
        Ok(name.into_os_string().into_encoded_bytes())
    }

    /// `q`
    pub fn append(&mut self, files: &[PathBuf]) -> Result<(), Error> {
        for entry in self.entries_for(files)? {
            self.note('a', &entry.name);
            self.entries.push(entry);
        }
        Ok(())
    }

    /// A script's `ADDLIB`.
    pub fn append_members_of(&mut self, path: &Path) -> Result<(), Error> {
        let entries = self.entries_of(read(self.storage, path)?, path)?;
        self.entries.extend(entries);
        Ok(())
    }

    /// `r`. Each old member is replaced at most once, so files that share a name all get in.
    pub fn replace(&mut self, files: &[PathBuf]) -> Result<(), Error> {
        let mut old = self.indexes_by_name();
        let (mut added, mut leaves) = (Vec::new(), vec![false; self.entries.len()]);
        for entry in self.entries_for(files)? {
            let index = old.get_mut(&entry.name).and_then(VecDeque::pop_front);
            let is_stale = |index: usize| {
                self.request.real_attributes && self.entries[index].attributes.date >= entry.attributes.date
            };
            if self.request.only_newer && index.is_some_and(is_stale) {
                continue;
            }
            self.note(if index.is_some() { 'r' } else { 'a' }, &entry.name);
            match index {
                Some(index) if self.request.position.is_none() => self.entries[index] = entry,
                _ => {
                    index.into_iter().for_each(|index| leaves[index] = true);
                    added.push(entry);
                }
            }
        }
        self.rearrange(&leaves, |_| added)
    }

    /// `d` and `m`.
    pub fn remove(&mut self, files: &[PathBuf], reinserts: bool) -> Result<(), Error> {
        let (mut indexes, mut leaves) = (self.indexes_by_name(), vec![false; self.entries.len()]);
        let mut order = Vec::new();
        for path in files {
            let name = self.member_name(path)?;
            match indexes.get_mut(&name).and_then(|alike| alike.remove(self.request.instance.unwrap_or(1) - 1)) {
                Some(index) => {
                    self.note(if reinserts { 'm' } else { 'd' }, &name);
                    leaves[index] = true;
                    order.extend(reinserts.then_some(index));
                }
                None if reinserts => return Err(Error::no_member(&name)),
                None => {}
            }
        }
        self.rearrange(&leaves, |mut left| order.iter().filter_map(|index| left.remove(index)).collect())
    }

    /// Takes out the entries that `leaves` marks, and inserts what `arrivals` makes at the requested position.
    fn rearrange(
        &mut self,
        leaves: &[bool],
        arrivals: impl FnOnce(HashMap<usize, Entry<'a>>) -> Vec<Entry<'a>>,
    ) -> Result<(), Error> {
        let mut at = self.entries.len();
        if let Some((anchor, after)) = &self.request.position {
            let name = self.member_name(Path::new(anchor))?;
            at = self.entries.iter().position(|entry| entry.name == name).ok_or_else(|| Error::no_member(&name))?
                + usize::from(*after);
        }
        let at = leaves[..at].iter().filter(|&&leaves| !leaves).count();
        let (left, stay): (Vec<_>, Vec<_>) = self.entries.drain(..).enumerate().partition(|entry| leaves[entry.0]);
        self.entries.extend(stay.into_iter().map(|entry| entry.1));
        self.entries.splice(at..at, arrivals(left.into_iter().collect()));
        Ok(())
    }

    fn indexes_by_name(&self) -> HashMap<Vec<u8>, VecDeque<usize>> {
        let mut indexes: HashMap<Vec<u8>, VecDeque<usize>> = HashMap::new();
        self.entries
            .iter()
            .enumerate()
            .for_each(|(index, entry)| indexes.entry(entry.name.clone()).or_default().push_back(index));
        indexes
    }

    fn note(&mut self, letter: char, name: &[u8]) {
        if self.request.verbose {
            self.log.extend([&[letter as u8][..], b" - ", name, b"\n"].concat());
        }
    }

    pub fn save(&self) -> Result<(), Error> {
        let path = &self.request.archive;
        let mut members = Vec::with_capacity(self.entries.len());
        for Entry { name, data, attributes } in &self.entries {
            let data =
                data.map_or_else(|| read(self.storage, &path.with_file_name("").join(rcc_files::os_string(name))), Ok)?;
            members.push(NewMember { name, data, attributes: *attributes });
        }
        let kind = members.iter().find_map(|member| object::FileKind::parse(member.data).ok());
        let format =
            self.format.unwrap_or(if kind == Some(object::FileKind::MachO64) { Format::Bsd } else { Format::Gnu });
        let write = || -> Result<(), Error> {
            let mut output = Output::update(path)?;
            write_to(&mut output, &members, WriteOptions { format, index: !self.request.no_index })?;
            Ok(output.commit()?)
        };
        write().map_err(|why| why.in_file(path))
    }
}

/// The name by which an ordinary archive knows a file.
pub fn stored_name<'p>(path: &'p Path, request: &Request) -> &'p std::ffi::OsStr {
    path.file_name().filter(|_| !request.full_paths).unwrap_or(path.as_os_str())
}

/// A thin archive finds its members from its own folder.
fn relative_to_archive(path: &Path, archive: &Path) -> Result<PathBuf, Error> {
    let folder_of = |file: &Path| {
        Path::new(".").join(file).with_file_name("").canonicalize().map_err(|why| Error::from(why).in_file(file))
    };
    let (from, to) = (folder_of(archive)?, folder_of(path)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Ok(up.chain(to.components().skip(shared)).chain(path.components().next_back()).collect())
}

fn real_attributes(path: &Path) -> Result<Attributes, Error> {
    let metadata = path.metadata().map_err(|why| Error::from(why).in_file(path))?;
    let date = metadata.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_secs();
    Ok(Attributes { date, uid: metadata.uid(), gid: metadata.gid(), mode: metadata.mode() })
}
