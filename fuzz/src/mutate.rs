//! Mutations that keep an input well formed, which takes it further in than libFuzzer's own mutations of bytes do.

use crate::samples::NUMBERS;
use fastrand::Rng;
use std::ops::Range;

/// Changes a file, given the dictionary. `None` if it has nothing to change.
pub type Mutation = fn(Vec<u8>, &[String], &mut Rng) -> Option<Vec<u8>>;

/// Gives a field a value at the edge of its range, or another field's. Nothing moves, so the file's offsets stay right.
pub fn field(mut file: Vec<u8>, _: &[String], random: &mut Rng) -> Option<Vec<u8>> {
    let size = 1 << random.usize(..4);
    let mut pick = || random.choice(0..file.len() / size).map(|index| index * size);
    let (at, other) = (pick()?, pick()?);
    let read = |at: usize| file[at..at + size].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    let base = [0, read(at), read(other), 1 << (size * 8 - 1), 1 << random.usize(..size * 8)][random.usize(..5)];
    let step = if random.bool() { random.i64(-1..=1) } else { random.i64(-64..=64) };
    file[at..at + size].copy_from_slice(&base.wrapping_add_signed(step).to_le_bytes()[..size]);
    Some(file)
}

/// Replaces a word by another or by a number, puts a word before it, or copies or removes a statement.
pub fn word(mut text: Vec<u8>, dictionary: &[String], random: &mut Rng) -> Option<Vec<u8>> {
    let words = runs(&text, |byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    let statements = runs(&text, |byte| !b";{}\n".contains(&byte));
    let with_end = |range: &Range<usize>| range.start..text.len().min(range.end + 1);
    let (word, statement) = (random.choice(&words)?.clone(), with_end(random.choice(&statements)?));
    let number = random.choice(words.iter().filter(|word| text[word.start].is_ascii_digit()).collect::<Vec<_>>());
    let (old, new): (Range<usize>, Vec<u8>) = match random.usize(..7) {
        0 | 1 => (word, text[random.choice(&words)?.clone()].into()),
        2 => (word, random.choice(dictionary)?.clone().into()),
        3 => (word.start..word.start, format!("{} ", random.choice(dictionary)?).into()),
        4 => (number.cloned().unwrap_or(word), random.choice(NUMBERS.split(' ').collect::<Vec<_>>())?.into()),
        5 => (statement.start..statement.start, text[with_end(random.choice(&statements)?)].into()),
        _ => (statement, Vec::new()),
    };
    text.splice(old, new);
    Some(text)
}

/// The longest stretches of `text` whose bytes all `belong`.
fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let chunks = text.chunk_by(|&a, &b| belongs(a) == belongs(b));
    let range = |chunk: &[u8]| {
        end += chunk.len();
        belongs(chunk[0]).then_some(end - chunk.len()..end)
    };
    chunks.filter_map(range).collect()
}
