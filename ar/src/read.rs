//! Reads GNU, BSD and thin archives without copying them.

use std::path::{Path, PathBuf};

use object::read::archive::{ArchiveFile, ArchiveKind, ArchiveMember, ArchiveOffset};

use crate::{Attributes, Error, Format};

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::archive::MAGIC) || bytes.starts_with(&object::archive::THIN_MAGIC)
}

#[derive(Clone, Copy)]
pub struct Archive<'a> {
    bytes: &'a [u8],
    file: ArchiveFile<'a>,
}

type IndexEntry<'a> = Result<(&'a [u8], u64), Error>;

pub struct Member<'a> {
    /// `None` in a thin archive, whose members stay in their own files.
    pub data: Option<&'a [u8]>,
    header: ArchiveMember<'a>,
    offset: u64,
}

impl<'a> Archive<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Archive<'a>, Error> {
        Ok(Archive { bytes, file: ArchiveFile::parse(bytes)? })
    }

    pub fn format(&self) -> Format {
        match self.file.kind() {
            _ if self.file.is_thin() => Format::Thin,
            ArchiveKind::Bsd | ArchiveKind::Bsd64 => Format::Bsd,
            _ => Format::Gnu,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = Result<Member<'a>, Error>> {
        self.file.members().map(|header| self.member(header?))
    }

    /// The symbol index: each name with the offset of the member that defines it.
    pub fn index(&self) -> Result<Option<impl Iterator<Item = IndexEntry<'a>> + use<'a>>, Error> {
        let symbols = self.file.symbols()?;
        Ok(symbols.map(|symbols| symbols.map(|symbol| Ok(symbol.map(|symbol| (symbol.name(), symbol.offset().0))?))))
    }

    /// The member at an offset that the index gives.
    pub fn member_at(&self, offset: u64) -> Result<Member<'a>, Error> {
        self.member(self.file.member(ArchiveOffset(offset))?)
    }

    fn member(&self, header: ArchiveMember<'a>) -> Result<Member<'a>, Error> {
        let data = if header.is_thin() { None } else { Some(header.data(self.bytes)?) };
        let offset = header.header().map_or(0, |raw| std::ptr::from_ref(raw).addr() - self.bytes.as_ptr().addr());
        Ok(Member { data, header, offset: offset as u64 })
    }
}

impl<'a> Member<'a> {
    pub fn name(&self) -> &'a [u8] {
        self.header.name()
    }

    /// What `Archive::member_at` takes to find this member again.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn data_offset(&self) -> u64 {
        self.header.file_range().0
    }

    pub fn size(&self) -> u64 {
        self.header.size()
    }

    pub fn attributes(&self) -> Attributes {
        let header = &self.header;
        let [date, uid, gid, mode] = [header.date(), header.uid(), header.gid(), header.mode()];
        Attributes {
            date: date.unwrap_or(0),
            uid: uid.unwrap_or(0) as u32,
            gid: gid.unwrap_or(0) as u32,
            mode: mode.unwrap_or(0o644) as u32,
        }
    }

    /// Where a member of the thin archive at `archive` is stored.
    pub fn path(&self, archive: &Path) -> PathBuf {
        archive.parent().unwrap_or(Path::new("")).join(rcc_files::os_string(self.name()))
    }
}
