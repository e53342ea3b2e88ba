//! Classifies sixteen bytes at once, so that the length of a word or a run of blanks costs no
//! unpredictable branch. Each test gives a mask with a bit for each byte.

pub const WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Chunk<'a>(&'a [u8; WIDTH]);

impl<'a> Chunk<'a> {
    #[inline(always)]
    pub fn at(text: &'a [u8], pos: usize) -> Chunk<'a> {
        Chunk(text[pos..].first_chunk().expect("the text is padded"))
    }

    /// The first `len` bytes, at most `WIDTH`, followed by zeros.
    #[inline(always)]
    pub fn prefix(self, len: usize) -> u128 {
        static MASKS: [u128; WIDTH + 1] = {
            let (mut masks, mut len) = ([0; WIDTH + 1], 1);
            while len <= WIDTH {
                masks[len] = u128::MAX >> (8 * (WIDTH - len));
                len += 1;
            }
            masks
        };
        u128::from_le_bytes(*self.0) & MASKS[len.min(WIDTH)]
    }
}

#[cfg(target_arch = "x86_64")]
impl Chunk<'_> {
    #[inline(always)]
    pub fn any_of<const N: usize>(self, wanted: [u8; N]) -> u32 {
        use std::arch::x86_64::*;
        // SAFETY: every x86-64 has SSE2, and the chunk has the sixteen bytes that are loaded.
        unsafe {
            let bytes = _mm_loadu_si128(self.0.as_ptr().cast());
            let mut found = _mm_setzero_si128();
            for byte in wanted {
                found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8)));
            }
            _mm_movemask_epi8(found) as u32
        }
    }

    /// ASCII letters, digits and `_`.
    #[inline(always)]
    pub fn word_bytes(self) -> u32 {
        use std::arch::x86_64::*;
        // SAFETY: as in `any_of`.
        unsafe {
            let bytes = _mm_loadu_si128(self.0.as_ptr().cast());
            // The addition moves the range to the bottom of the signed bytes, where one comparison bounds it.
            let within = |bytes: __m128i, first: u8, count: i8| {
                _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8((128 - first) as i8)), _mm_set1_epi8(i8::MIN + count))
            };
            let letters = within(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), b'a', 26);
            let others = _mm_or_si128(within(bytes, b'0', 10), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'_' as i8)));
            _mm_movemask_epi8(_mm_or_si128(letters, others)) as u32
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Chunk<'_> {
    #[inline(always)]
    pub fn any_of<const N: usize>(self, wanted: [u8; N]) -> u32 {
        self.mask(|byte| wanted.iter().fold(false, |found, &one| found | (one == byte)))
    }

    /// ASCII letters, digits and `_`.
    #[inline(always)]
    pub fn word_bytes(self) -> u32 {
        self.mask(|byte| byte.is_ascii_alphanumeric() | (byte == b'_'))
    }

    #[inline(always)]
    fn mask(self, test: impl Fn(u8) -> bool) -> u32 {
        self.0.iter().enumerate().fold(0, |mask, (index, &byte)| mask | u32::from(test(byte)) << index)
    }
}

/// The position of the first byte from `pos` on that is in `wanted`, which must include the padding's zero.
#[inline(always)]
pub fn find_any<const N: usize>(text: &[u8], mut pos: usize, wanted: [u8; N]) -> usize {
    loop {
        match Chunk::at(text, pos).any_of(wanted) {
            0 => pos += WIDTH,
            found => return pos + found.trailing_zeros() as usize,
        }
    }
}

/// The end of the run of bytes from `pos` on that `class` selects.
#[inline(always)]
pub fn end_of_run(text: &[u8], mut pos: usize, class: impl Fn(Chunk<'_>) -> u32) -> usize {
    loop {
        let run = class(Chunk::at(text, pos)).trailing_ones() as usize;
        pos += run;
        if run < WIDTH {
            return pos;
        }
    }
}
