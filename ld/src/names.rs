//! Numbers byte strings in the order that they are first seen.

use std::hash::Hasher;

use hashbrown::hash_table::{Entry, HashTable};

pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

#[derive(Default)]
pub struct Names<'a> {
    /// Each name's hash and number. Keeping the hash lets the table grow without reading the names.
    table: HashTable<(u32, u32)>,
    names: Vec<&'a [u8]>,
}

#[inline]
pub fn hash(name: &[u8]) -> u32 {
    let mut hasher = std::hash::BuildHasher::build_hasher(&foldhash::fast::FixedState::default());
    hasher.write(name);
    let full = hasher.finish();
    (full >> 32) as u32 ^ full as u32
}

/// The table uses both ends of a 64-bit hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a> Names<'a> {
    pub fn reserve(&mut self, more: usize) {
        self.table.reserve(more, |entry| widen(entry.0));
        self.names.reserve(more);
    }

    /// The name's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, name: &'a [u8]) -> (u32, bool) {
        self.insert_hashed(name, hash(name))
    }

    #[inline]
    pub fn insert_hashed(&mut self, name: &'a [u8], hash: u32) -> (u32, bool) {
        let is_match = |entry: &(u32, u32)| entry.0 == hash && self.names[entry.1 as usize] == name;
        match self.table.entry(widen(hash), is_match, |entry| widen(entry.0)) {
            Entry::Occupied(entry) => (entry.get().1, false),
            Entry::Vacant(entry) => {
                let number = self.names.len() as u32;
                entry.insert((hash, number));
                self.names.push(name);
                (number, true)
            }
        }
    }

    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let hash = hash(name);
        let is_match = |entry: &(u32, u32)| entry.0 == hash && self.names[entry.1 as usize] == name;
        self.table.find(widen(hash), is_match).map(|entry| entry.1)
    }

    pub fn all(&self) -> &[&'a [u8]] {
        &self.names
    }
}

/// A name as text for a message.
pub fn show(name: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(name)
}
