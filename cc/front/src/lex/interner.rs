//! The hash table that turns spellings into `Name`s.
//!
//! A name's record holds its first sixteen bytes, which settle most comparisons at once, and all
//! that the lexer and preprocessor ask next: its keyword kind and its macro.

use super::chunk::{Chunk, WIDTH};
use crate::context::Context;
use crate::name::{KNOWN_NAMES, Name, Spelling};
use crate::token::{KEYWORDS, Tk, flag};

#[derive(Clone, Copy)]
pub struct Word {
    head: u128,
    hash: u32,
    len: u32,
    /// An index into the preprocessor's macros; 0 if the name is no macro.
    macro_id: u32,
    pub kind: Tk,
    /// What a token of this name adds to its flags.
    pub flags: u16,
}

pub struct Interner<'a> {
    pub cx: &'a Context,
    words: Vec<Word>,
    /// Open addressing, at most a quarter full. A slot holds a name's index plus one, or zero.
    slots: Vec<u32>,
}

const FIRST_SLOTS: usize = 1 << 13;

impl<'a> Interner<'a> {
    /// There is one interner for a context: it alone adds to the context's names.
    pub fn new(cx: &'a Context) -> Interner<'a> {
        assert!(cx.names.claim(), "a context serves one preprocessor");
        let mut interner = Interner { cx, words: Vec::with_capacity(FIRST_SLOTS / 4), slots: vec![0; FIRST_SLOTS] };
        for text in KNOWN_NAMES {
            interner.intern_static(text);
        }
        for &(text, kind, reserved) in KEYWORDS {
            if reserved.iter().all(|when| when.holds_in(&cx.lang)) {
                let name = interner.intern_static(text);
                interner.words[name.index()].kind = kind;
            }
        }
        interner
    }

    /// Interns `text[start..end]`, where `text` is a padded source.
    #[inline(always)]
    pub fn intern(&mut self, text: &'a [u8], start: usize, end: usize) -> Name {
        let bytes = &text[start..end];
        self.find_or_add(bytes, Chunk::at(text, start).prefix(bytes.len()), |_| bytes)
    }

    pub fn intern_static(&mut self, text: &'static str) -> Name {
        self.find_or_add(text.as_bytes(), head_of(text.as_bytes()), |_| text.as_bytes())
    }

    /// Interns text that is in no source file.
    pub fn intern_copy(&mut self, bytes: &[u8]) -> Name {
        self.find_or_add(bytes, head_of(bytes), |cx| &cx.sources.scratch[cx.sources.scratch.push(bytes.into())])
    }

    #[inline(always)]
    pub fn word(&self, name: Name) -> &Word {
        &self.words[name.index()]
    }

    #[inline(always)]
    pub fn macro_id(&self, name: Name) -> u32 {
        self.word(name).macro_id
    }

    pub fn bind_macro(&mut self, name: Name, macro_id: u32) {
        let word = &mut self.words[name.index()];
        word.macro_id = macro_id;
        word.flags = if macro_id == 0 { 0 } else { flag::ATTENTION };
    }

    #[inline(always)]
    fn find_or_add(&mut self, bytes: &[u8], head: u128, keep: impl FnOnce(&'a Context) -> &'a [u8]) -> Name {
        let mut hash = mix(0, head);
        if bytes.len() > WIDTH {
            hash = hash_tail(hash, bytes);
        }
        let hash = hash as u32;
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while let Some(index) = self.slots[slot].checked_sub(1) {
            let word = &self.words[index as usize];
            if (word.head == head) & (word.len as usize == bytes.len())
                && (bytes.len() <= WIDTH || (word.hash == hash && self.cx.names.bytes(Name(index)) == bytes))
            {
                return Name(index);
            }
            slot = (slot + 1) & mask;
        }
        self.add(keep(self.cx), head, hash, slot)
    }

    #[inline(never)]
    fn add(&mut self, bytes: &'a [u8], head: u128, hash: u32, slot: usize) -> Name {
        // SAFETY: `new` claimed the names, so this is their only writer.
        let index = unsafe { self.cx.names.spellings.push_exclusive(Spelling(bytes)) };
        self.words.push(Word { head, hash, len: bytes.len() as u32, macro_id: 0, kind: Tk::Ident, flags: 0 });
        self.slots[slot] = index + 1;
        if self.words.len() * 4 > self.slots.len() {
            self.grow();
        }
        Name(index)
    }

    fn grow(&mut self) {
        self.slots = vec![0; self.slots.len() * 4];
        let mask = self.slots.len() - 1;
        for (index, word) in self.words.iter().enumerate() {
            let mut slot = word.hash as usize & mask;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = index as u32 + 1;
        }
    }
}

fn head_of(bytes: &[u8]) -> u128 {
    let mut head = [0; WIDTH];
    let len = bytes.len().min(WIDTH);
    head[..len].copy_from_slice(&bytes[..len]);
    u128::from_le_bytes(head)
}

/// A folded multiplication. The constants are digits of pi.
#[inline(always)]
fn mix(hash: u64, chunk: u128) -> u64 {
    let (low, high) = (chunk as u64 ^ 0x243f_6a88_85a3_08d3, (chunk >> 64) as u64 ^ 0x1319_8a2e_0370_7344);
    let product = u128::from(low ^ hash) * u128::from(high);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn hash_tail(hash: u64, bytes: &[u8]) -> u64 {
    let middle = bytes[WIDTH..].as_chunks::<WIDTH>().0.iter();
    middle.chain(bytes.last_chunk()).fold(hash, |hash, chunk| mix(hash, u128::from_le_bytes(*chunk)))
}
