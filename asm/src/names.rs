//! A fast, case-blind map from short fixed names: mnemonics, registers and directives.

use hashbrown::HashMap;

/// Collect one from `(name, value)` pairs, in a `LazyLock`. Of two equal names the first stays.
pub struct NameMap<T> {
    short: HashMap<u128, T, foldhash::fast::FixedState>,
    long: Vec<(Box<[u8]>, T)>,
}

impl<T> NameMap<T> {
    pub fn with_capacity(capacity: usize) -> NameMap<T> {
        NameMap { short: HashMap::with_capacity_and_hasher(capacity, Default::default()), long: Vec::new() }
    }

    /// The value for `name`, made if there is none: for collecting the rows of each mnemonic.
    pub fn get_or_default(&mut self, name: &[u8]) -> &mut T
    where
        T: Default,
    {
        if let Some(key) = pack(name) {
            return self.short.entry(key).or_default();
        }
        let index = self.long.iter().position(|(long, _)| long.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            self.long.push((name.into(), T::default()));
            self.long.len() - 1
        });
        &mut self.long[index].1
    }

    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&T> {
        match pack(name) {
            Some(key) => self.short.get(&key),
            None => self.long.iter().find(|(long, _)| long.eq_ignore_ascii_case(name)).map(|(_, value)| value),
        }
    }
}

impl<N: AsRef<[u8]>, T> FromIterator<(N, T)> for NameMap<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> NameMap<T> {
        let entries = entries.into_iter();
        let mut map = NameMap::with_capacity(entries.size_hint().0);
        for (name, value) in entries {
            match pack(name.as_ref()) {
                Some(key) => _ = map.short.entry(key).or_insert(value),
                None => map.long.push((name.as_ref().into(), value)),
            }
        }
        map
    }
}

/// A name of up to 16 bytes as one number, in lower case.
#[inline]
fn pack(name: &[u8]) -> Option<u128> {
    let half = |bytes: &[u8]| bytes.iter().fold(0u64, |key, byte| key << 8 | u64::from(byte.to_ascii_lowercase()));
    match name.len() {
        0..=8 => Some(half(name).into()),
        9..=16 => Some(u128::from(half(&name[8..])) << 64 | u128::from(half(&name[..8]))),
        _ => None,
    }
}
