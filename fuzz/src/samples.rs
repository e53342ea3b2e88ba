//! Seeds and dictionaries come from the project's own tests and source, so they keep up with both.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The longest word that libFuzzer takes.
const MAX_WORD: usize = 64;
/// Values at the edges of integer types, which mutation seldom spells.
pub const NUMBERS: &str = "0 1 -1 3 31 32 63 64 127 128 255 4096 65536 0x7fffffff 0x80000000 0xffffffff 0x100000000 0x7fffffffffffffff \
    0x8000000000000000 0xffffffffffffffff 0xfffffffffffffff0 1e4932 0x1p-16445";

/// The files at or below `places`, which are relative to the project's root, whose names end in `suffix`.
pub fn paths(places: &[&str], suffix: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let entries = places.iter().flat_map(|place| walkdir::WalkDir::new(root.join(place)).sort_by_file_name());
    let paths = entries.map(|entry| entry.expect("a part of the project").into_path());
    paths.filter(|path| path.is_file() && path.to_string_lossy().ends_with(suffix)).collect()
}

pub fn texts(places: &[&str], suffix: &str) -> Vec<String> {
    paths(places, suffix).iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

/// The string literals of the Rust files in `places`.
pub fn literals(places: &[&str]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for text in texts(places, ".rs") {
        collect_literals(text.parse().expect("Rust source"), &mut found);
    }
    found
}

fn collect_literals(tokens: TokenStream, found: &mut BTreeSet<String>) {
    for token in tokens {
        match token {
            // A doc comment arrives as an attribute.
            TokenTree::Ident(name) if name == "doc" => return,
            TokenTree::Group(group) => collect_literals(group.stream(), found),
            TokenTree::Literal(literal) => match litrs::Literal::parse(literal.to_string()) {
                Ok(litrs::Literal::String(text)) => _ = found.insert(text.value().to_owned()),
                Ok(litrs::Literal::ByteString(text)) => _ = found.insert(String::from_utf8_lossy(text.value()).into()),
                _ => {}
            },
            _ => {}
        }
    }
}

/// The literals in `places` that are single words.
pub fn dictionary(places: &[&str]) -> Vec<String> {
    let literals = literals(places);
    let words = literals.iter().map(String::as_str).chain(NUMBERS.split_whitespace());
    let is_word = |word: &&str| (1..=MAX_WORD).contains(&word.len()) && !word.contains(' ');
    words.filter(is_word).map(String::from).collect()
}

pub fn in_libfuzzer_format(dictionary: &[String]) -> String {
    let escaped = |word: &str| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    dictionary.iter().map(|word| format!("\"{}\"\n", escaped(word))).collect()
}
