//! Lazy loading from archives, for any object format.
//!
//! The indexes of all archives form one table, in which the first archive to offer a name wins. So
//! the order of libraries decides between rival definitions, but never leaves a symbol undefined.

use rcc_ar::{Archive, Member};

use crate::Error;
use crate::files::{File, Origin, Storage};
use crate::names::{Map, Names};

#[derive(Default)]
pub struct Archives<'a> {
    archives: Vec<(Origin<'a>, Archive<'a>)>,
    names: Names<'a>,
    /// For each of `names`, the member that defines it.
    offers: Vec<Offer>,
    taken: Map<Offer, ()>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Offer {
    archive: u32,
    /// Of the member's header, halved: headers are at even offsets.
    half_offset: u32,
}

impl<'a> Archives<'a> {
    /// Adds an archive's index. `canonical` gives the name by which references find a symbol.
    pub fn add(
        &mut self,
        file: File<'a>,
        storage: &'a Storage,
        canonical: impl Fn(&[u8]) -> &[u8],
    ) -> Result<(), Error> {
        let fail = |why| file.origin.error(why);
        let archive = Archive::parse(file.bytes).map_err(fail)?;
        let number = self.archives.len() as u32;
        self.archives.push((file.origin, archive));
        if file.bytes.len() as u64 > 2 * u64::from(u32::MAX) {
            return Err(file.origin.error("an archive over 8 GiB is not supported"));
        }
        let index = archive.index().map_err(fail)?;
        let count = index.as_ref().map_or(0, |index| index.size_hint().0);
        self.names.reserve(count);
        self.offers.reserve(count);
        let mut offer = |name: &'a [u8], offset: u64| {
            if self.names.insert(canonical(name)).1 {
                self.offers.push(Offer { archive: number, half_offset: (offset / 2) as u32 });
            }
        };
        if let Some(mut index) = index {
            return index.try_for_each(|entry| entry.map(|(name, offset)| offer(name, offset))).map_err(fail);
        }
        for member in archive.members() {
            let member = member.map_err(fail)?;
            let object = open(file.origin, &member, storage)?;
            rcc_ar::defined_symbols(object.bytes, |name| offer(name, member.offset()))
                .map_err(|why| object.origin.error(why))?;
        }
        Ok(())
    }

    /// The member that defines `name`, and its archive's place among the inputs.
    pub fn offer(&self, name: &[u8]) -> Option<(Offer, u32)> {
        let offer = self.offers[self.names.find(name)? as usize];
        Some((offer, self.archives[offer.archive as usize].0.position))
    }

    /// Opens a member, unless it was taken before.
    pub fn take(&mut self, offer: Offer, storage: &'a Storage) -> Result<Option<File<'a>>, Error> {
        if self.taken.insert(offer, ()).is_some() { Ok(None) } else { self.peek(offer, storage).map(Some) }
    }

    /// Opens a member without taking it.
    pub fn peek(&self, offer: Offer, storage: &'a Storage) -> Result<File<'a>, Error> {
        let (origin, archive) = self.archives[offer.archive as usize];
        let member = archive.member_at(u64::from(offer.half_offset) * 2).map_err(|why| origin.error(why))?;
        open(origin, &member, storage)
    }
}

/// Every member of an archive.
pub fn all_members<'a>(file: File<'a>, storage: &'a Storage) -> Result<Vec<File<'a>>, Error> {
    let fail = |why| file.origin.error(why);
    let archive = Archive::parse(file.bytes).map_err(fail)?;
    archive.members().map(|member| open(file.origin, &member.map_err(fail)?, storage)).collect()
}

fn open<'a>(archive: Origin<'a>, member: &Member<'a>, storage: &'a Storage) -> Result<File<'a>, Error> {
    let bytes = match member.data {
        Some(bytes) => bytes,
        None => storage.read(&member.path(archive.path))?,
    };
    Ok(File { origin: Origin { member: Some(member.name()), ..archive }, bytes })
}
