//! The dialect of C being compiled, as `-std=` and the `-f` language flags choose it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    C89,
    /// C89 with Amendment 1, which adds digraphs.
    C94,
    C99,
    C11,
    C17,
    C23,
}

#[derive(Clone, Debug)]
pub struct Lang {
    pub standard: Standard,
    /// `gnuNN` rather than `cNN`.
    pub gnu: bool,
    /// `-fno-asm`: `asm` and, before they were standard, `inline` and `typeof` are plain identifiers.
    pub no_asm: bool,
    /// `-trigraphs`; the strict modes before C23 imply it.
    pub trigraphs: bool,
    /// Preprocessing assembly: unknown directives and lone quotes pass through.
    pub assembly: bool,
}

impl Default for Lang {
    fn default() -> Lang {
        Lang { standard: Standard::C17, gnu: true, no_asm: false, trigraphs: false, assembly: false }
    }
}

impl Lang {
    /// Applies `-std=NAME`. Returns false if gcc has no such C dialect.
    pub fn set_standard(&mut self, name: &str) -> bool {
        let Some((prefix, year)) = ["gnu", "c", "iso9899:"].iter().find_map(|p| Some((*p, name.strip_prefix(p)?)))
        else {
            return false;
        };
        self.standard = match (prefix == "iso9899:", year) {
            (false, "89" | "90") | (true, "1990") => Standard::C89,
            (true, "199409") => Standard::C94,
            (false, "99" | "9x") | (true, "1999" | "199x") => Standard::C99,
            (false, "11" | "1x") | (true, "2011") => Standard::C11,
            (false, "17" | "18") | (true, "2017" | "2018") => Standard::C17,
            (false, "23" | "2x") | (true, "2024") => Standard::C23,
            _ => return false,
        };
        self.gnu = prefix == "gnu";
        true
    }

    /// The value of `__STDC_VERSION__`, which C89 lacks.
    pub fn stdc_version(&self) -> Option<u32> {
        match self.standard {
            Standard::C89 => None,
            Standard::C94 => Some(199409),
            Standard::C99 => Some(199901),
            Standard::C11 => Some(201112),
            Standard::C17 => Some(201710),
            Standard::C23 => Some(202311),
        }
    }

    /// Digit separators and `u8'x'`, which no valid older program contains.
    pub fn accepts_c23_tokens(&self) -> bool {
        !self.assembly && (self.standard >= Standard::C23 || (self.gnu && self.standard >= Standard::C99))
    }

    pub fn has_trigraphs(&self) -> bool {
        self.trigraphs || (!self.gnu && self.standard < Standard::C23)
    }
}
