//! Architecture strings, such as `rv64gc_zba`, and the extensions that the table knows.

use crate::Result;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// The base, with Zicsr, Zifencei and the privileged instructions.
    I,
    M,
    A,
    F,
    D,
    C,
    H,
    Zmmul,
    Zba,
    Zbb,
    Zbc,
    Zbs,
    Zicond,
    Zicbom,
    Zicboz,
    Zihintpause,
}

impl Extension {
    #[inline]
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }

    pub fn name(self) -> &'static str {
        KNOWN.iter().find(|known| known.2 == Some(self)).map_or("", |known| known.0)
    }
}

/// Each name with its default version, its rows, and the extensions that it implies.
const KNOWN: &[(&str, &str, Option<Extension>, &[&str])] = &[
    ("i", "2p1", Some(Extension::I), &[]),
    ("m", "2p0", Some(Extension::M), &["zmmul"]),
    ("a", "2p1", Some(Extension::A), &[]),
    ("f", "2p2", Some(Extension::F), &["zicsr"]),
    ("d", "2p2", Some(Extension::D), &["f"]),
    ("q", "2p2", None, &["d"]),
    ("c", "2p0", Some(Extension::C), &[]),
    ("v", "1p0", None, &["d"]),
    ("h", "1p0", Some(Extension::H), &["zicsr"]),
    ("zicsr", "2p0", None, &[]),
    ("zifencei", "2p0", None, &[]),
    ("zmmul", "1p0", Some(Extension::Zmmul), &[]),
    ("zba", "1p0", Some(Extension::Zba), &[]),
    ("zbb", "1p0", Some(Extension::Zbb), &[]),
    ("zbc", "1p0", Some(Extension::Zbc), &[]),
    ("zbs", "1p0", Some(Extension::Zbs), &[]),
    ("zicond", "1p0", Some(Extension::Zicond), &[]),
    ("zicbom", "1p0", Some(Extension::Zicbom), &[]),
    ("zicboz", "1p0", Some(Extension::Zicboz), &[]),
    ("zihintpause", "2p0", Some(Extension::Zihintpause), &[]),
];

/// The order of single-letter extensions, and of `z` extensions by their second letter.
const LETTER_ORDER: &str = "imafdqlcbkjtpvnh";

/// A set of extensions, each with its version. It may have some whose instructions the table lacks.
#[derive(Clone, Default)]
pub struct Architecture(Vec<(String, String)>);

impl Architecture {
    pub fn parse(text: &str) -> Result<Architecture> {
        let rest = text
            .strip_prefix("rv64")
            .filter(|rest| rest.starts_with(['i', 'g']) && rest.is_ascii() && rest.len() < 4096);
        let rest = rest
            .ok_or_else(|| format!("the architecture '{text}' is not supported: it must start with rv64i or rv64g"))?;
        let mut architecture = Architecture::default();
        for mut part in rest.split('_') {
            while !part.is_empty() {
                let len = if part.starts_with(['z', 's', 'x']) { part.len() } else { 1 + version_len(&part[1..]) };
                architecture.add_versioned(&part[..len])?;
                part = &part[len..];
            }
        }
        Ok(architecture)
    }

    /// Adds an extension whose name may end in a version.
    pub fn add_versioned(&mut self, text: &str) -> Result<()> {
        let start = (1..text.len()).find(|&start| text.get(start..).is_some_and(|end| version_len(end) == end.len()));
        let (name, version) = text.split_at(start.unwrap_or(text.len()));
        let is_long = name.len() > 1
            && name.starts_with(['z', 's', 'x'])
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match name {
            "g" => ["i", "m", "a", "f", "d", "zicsr", "zifencei"].iter().for_each(|name| self.add(name, "")),
            "b" => ["zba", "zbb", "zbs"].iter().for_each(|name| self.add(name, "")),
            _ if is_long || KNOWN.iter().any(|known| known.0 == name) => self.add(name, version),
            _ => return Err(format!("unknown extension '{name}'").into()),
        }
        Ok(())
    }

    fn add(&mut self, name: &str, version: &str) {
        let known = KNOWN.iter().find(|known| known.0 == name);
        let version = match version {
            "" if self.0.iter().any(|entry| entry.0 == name) => return,
            "" => known.map_or("1p0", |known| known.1).to_owned(),
            _ if version.contains('p') => version.to_owned(),
            _ => format!("{version}p0"),
        };
        self.0.retain(|entry| entry.0 != name);
        self.0.push((name.to_owned(), version));
        known.into_iter().flat_map(|known| known.3).for_each(|implied| self.add(implied, ""));
    }

    /// This with the extensions whose bits are set.
    pub fn with(&self, bits: u32) -> Architecture {
        let mut more = self.clone();
        KNOWN.iter().filter(|known| bit_of(known.0) & bits != 0).for_each(|known| more.add(known.0, ""));
        more
    }

    pub fn bits(&self) -> u32 {
        self.0.iter().map(|entry| bit_of(&entry.0)).fold(0, |bits, bit| bits | bit)
    }
}

/// The bit of the extension `name`; none if the table has no rows for it.
pub fn bit_of(name: &str) -> u32 {
    KNOWN.iter().find(|known| known.0 == name).and_then(|known| known.2).map_or(0, Extension::bit)
}

/// The length of the version, such as `2` or `2p1`, that `text` starts with.
fn version_len(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let major = digits(text);
    match text[major..].strip_prefix('p').map(digits) {
        Some(minor @ 1..) if major > 0 => major + 1 + minor,
        _ => major,
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|(name, _)| {
            let rank = |letter: &str| LETTER_ORDER.find(letter).unwrap_or(LETTER_ORDER.len());
            match name.split_at(1) {
                (letter, "") => (0, rank(letter), name),
                ("z", rest) => (1, rank(&rest[..1]), name),
                (prefix, _) => (if prefix == "s" { 2 } else { 3 }, 0, name),
            }
        });
        let names: Vec<_> = entries.iter().map(|(name, version)| format!("{name}{version}")).collect();
        write!(f, "rv64{}", names.join("_"))
    }
}
