//! A row of the instruction table, and the notation that rows are written in.
//!
//! A row is two strings, read at compile time. The first is the syntax: a mnemonic, then operands in Intel's order.
//! `intel/att` gives two mnemonics where the dialects differ. In a mnemonic, `*` stands for a condition and `?` for a
//! comparison predicate. An operand is a [`Place`] letter followed by a [`Width`] letter, much as in the opcode
//! maps of Intel's manual, or the name of a fixed operand.
//!
//! The second string is the encoding: the bytes in hexadecimal, then any of these words.
//!
//! | word | meaning |
//! | --- | --- |
//! | `/0` to `/7` | ModRM's `reg` field extends the opcode |
//! | some of `bwlq` | the operand sizes; a byte operation has the opcode one lower |
//! | `d64` | 64 bits is the default size and needs no REX.W |
//! | `W1` | REX.W or VEX.W is set |
//! | `imm8` | an immediate that fits a signed byte selects the opcode two higher |
//! | `acc=`, `one=`, `swap=`, `xchg=` | another opcode for a special case: see [`Shortcut`] |
//! | `avx`, `avx128` | there is also a VEX form, named with a `v`, in both vector lengths or in one |
//! | `vex`, `vex128`, `vex256` | there is only a VEX form |
//! | `mmx` | there is also an MMX form, without the `66` prefix |

use super::fields::{BYTE, INDEX, MMX, QWORD, REG, RM, SIZE_MASK, VEX, VVVV, YMM};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Row {
    pub flags: u16,
    /// The mandatory prefix, or 0.
    pub prefix: u8,
    /// The opcode map: 0 for one byte, then `0F`, `0F 38` and `0F 3A`.
    pub map: u8,
    pub opcode: u8,
    /// The extension of the opcode, if [`HAS_DIGIT`].
    pub digit: u8,
    /// A fixed last byte, if [`HAS_TAIL`].
    pub tail: u8,
    pub shortcut: Shortcut,
    /// The bytes of the immediate at each operand size.
    pub imm_bytes: [u8; 4],
    /// For the `REG` and `RM` slots, the set of operand sizes at which the register is a byte register.
    pub byte_reg_at: [u8; 2],
    /// The set of operand sizes; empty if the instruction has none.
    pub sizes: u8,
    /// The sets of operand sizes that take the `66` prefix and REX.W.
    pub data16_at: u8,
    pub rex_w_at: u8,
    pub forms: u8,
    operand_count: u8,
    operands: [Operand; 4],
    pub intel_name: Name,
    pub att_name: Name,
}

pub(super) const HAS_MODRM: u16 = 1 << 0;
pub(super) const HAS_DIGIT: u16 = 1 << 1;
pub(super) const HAS_TAIL: u16 = 1 << 2;
pub(super) const REG_IN_OPCODE: u16 = 1 << 3;
pub(super) const CONDITIONAL: u16 = 1 << 4;
pub(super) const SHORT_IMM: u16 = 1 << 5;
pub(super) const DEFAULT_64: u16 = 1 << 6;
/// The immediate is a branch's distance.
pub(super) const RELATIVE: u16 = 1 << 7;
pub(super) const HAS_PREDICATE: u16 = 1 << 8;
pub(super) const ONLY_VEX: u16 = 1 << 9;

pub(super) const LEGACY_FORM: u8 = 1;
pub(super) const VEX128_FORM: u8 = 2;
pub(super) const VEX256_FORM: u8 = 4;
pub(super) const MMX_FORM: u8 = 8;

/// A second opcode, which GNU as prefers in some case. The encoder chooses, because the compiler picks a row before
/// it knows the registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shortcut {
    None,
    /// The register is the accumulator: no ModRM byte.
    Accumulator(u8),
    /// A shift by one: no immediate.
    ByOne(u8),
    /// Both operands are registers: the opposite direction. For vectors, only where that shortens the VEX prefix.
    Swap(u8),
    /// One operand is the accumulator: the other is added to the opcode.
    Exchange(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Operand {
    pub place: Place,
    pub width: Width,
}

/// What an operand may be, and where it is encoded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Place {
    /// `G`: an integer register in `reg`.
    Gpr,
    /// `Z`: an integer register added to the opcode.
    GprInOpcode,
    /// `B`: an integer register in `vvvv`.
    GprInVvvv,
    /// `R`: an integer register in `rm`.
    GprInRm,
    /// `N`: an integer register in both `reg` and `rm`.
    GprTwice,
    /// `E`: an integer register or memory.
    GprOrMem,
    /// `T`: a 32- or 64-bit register, or memory of the given width.
    WideGprOrMem,
    /// `M`: memory.
    Mem,
    /// `K`: memory with a vector of the given width as its index.
    Gather,
    /// `V`: a vector register in `reg`.
    Vector,
    /// `H`: a vector register in `vvvv`. Only the VEX form has this operand.
    VectorInVvvv,
    /// `U`: a vector register in `rm`.
    VectorInRm,
    /// `W`: a vector register or memory.
    VectorOrMem,
    /// `L`: a vector register in the high half of the immediate.
    VectorInImm,
    /// `P`: an MMX register in `reg`.
    Mmx,
    /// `mm`: an MMX register in `rm`.
    MmxInRm,
    /// `Q`: an MMX register or memory.
    MmxOrMem,
    /// `S`, `C`, `D`: a segment, control or debug register in `reg`.
    Segment,
    Control,
    Debug,
    /// `I`: an immediate.
    Imm,
    /// `F`: the second immediate of `enter`, in bits 16 to 23 of the first.
    SecondImm,
    /// `J`: the target of a branch.
    Target,
    /// `O`: memory at a 64-bit address, which is kept in the immediate.
    Absolute,
    /// `X` and `Y`: the memory at `rsi` and at `rdi`.
    Source,
    Destination,
    /// `A`: the accumulator.
    Accumulator,
    /// `sti`: an x87 register in `rm`.
    StackReg,
    /// `st`, `cl`, `dx`, `xmm0`, `fs`, `gs` and `3` stand for themselves.
    St0,
    Cl,
    Dx,
    Xmm0,
    Fs,
    Gs,
    Three,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Width {
    /// No letter: memory of any size.
    Any,
    /// `b`, `w`, `d`, `q`, `t`, `o`, `Y`: 1, 2, 4, 8, 10, 16 and 32 bytes.
    Fixed(u8),
    /// `v`: the operand size.
    Sized,
    /// `z`: the operand size, but at most 4 bytes.
    AtMost32,
    /// `y`: the operand size, but at least 4 bytes.
    AtLeast32,
    /// `r`: 4 or 8 bytes, with the same encoding.
    Either,
    /// `x`, `h`, `f`, `e`: the vector length, or a half, fourth or eighth of it, by the shift that gives it.
    Vector(u8),
}

impl Operand {
    /// The operand's size in bytes in an instruction with these `mods`; 0 if any will do.
    pub const fn bytes(self, mods: u32) -> u8 {
        let size = 1 << (mods & SIZE_MASK);
        match self.width {
            Width::Any => 0,
            Width::Fixed(bytes) => bytes,
            Width::Sized => size,
            Width::AtMost32 if size > 4 => 4,
            Width::AtLeast32 if size < 4 => 4,
            Width::AtMost32 | Width::AtLeast32 => size,
            Width::Either => 4,
            Width::Vector(_) if mods & MMX != 0 => 8,
            Width::Vector(shift) => (if mods & YMM != 0 { 32 } else { 16 }) >> shift,
        }
    }

    /// The slot of `Inst::regs` that holds the operand when it is a register.
    pub const fn slot(self) -> Option<usize> {
        use Place::*;
        match self.place {
            Gpr | GprInOpcode | Vector | Mmx | Segment | Control | Debug => Some(REG),
            GprInRm | GprTwice | GprOrMem | WideGprOrMem | Mem | Gather => Some(RM),
            VectorInRm | VectorOrMem | MmxInRm | MmxOrMem | StackReg => Some(RM),
            GprInVvvv | VectorInVvvv => Some(VVVV),
            _ => None,
        }
    }

    pub const fn may_be_memory(self) -> bool {
        use Place::*;
        matches!(self.place, GprOrMem | WideGprOrMem | Mem | Gather | VectorOrMem | MmxOrMem)
    }
}

/// A mnemonic, padded with zeros. It is stored in place so that the table needs no relocation when rcc starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Name([u8; 16]);

impl Name {
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl Row {
    /// The operands of the form that `mods` selects, in Intel's order.
    pub fn operands(&self, mods: u32) -> impl DoubleEndedIterator<Item = Operand> {
        let all = self.operands[..self.operand_count as usize].iter().copied();
        all.filter(move |operand| operand.place != Place::VectorInVvvv || mods & VEX != 0)
    }

    /// Whether AT&T syntax has the operands in Intel's order, as it does for `enter` alone.
    pub fn keeps_operand_order(&self) -> bool {
        self.operands[1].place == Place::SecondImm
    }

    /// Whether AT&T syntax marks the operand with a star.
    pub fn is_indirect_branch(&self) -> bool {
        self.map == 0 && self.opcode == 0xff && (2..=5).contains(&self.digit)
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub const fn new(syntax: &str, encoding: &str) -> Row {
        let (names, operands) = split_at(syntax.as_bytes(), b' ');
        let (intel_name, att_name) = split_at(names, b'/');
        let mut row = Row {
            flags: 0,
            prefix: 0,
            map: 0,
            opcode: 0,
            digit: 0,
            tail: 0,
            shortcut: Shortcut::None,
            imm_bytes: [0; 4],
            byte_reg_at: [0; 2],
            sizes: 0,
            data16_at: 0,
            rex_w_at: 0,
            forms: LEGACY_FORM,
            operand_count: 0,
            operands: [Operand { place: Place::Three, width: Width::Any }; 4],
            intel_name: Name([0; 16]),
            att_name: Name([0; 16]),
        };
        row.intel_name = row.read_name(intel_name);
        row.att_name = if att_name.is_empty() { row.intel_name } else { row.read_name(att_name) };
        let words = row.read_bytes(encoding.as_bytes());
        row.read_words(words);
        row.read_operands(operands);
        row
    }

    const fn read_name(&mut self, text: &[u8]) -> Name {
        let mut name = [0; 16];
        let mut at = 0;
        while at < text.len() {
            name[at] = text[at];
            if text[at] == b'*' {
                self.flags |= CONDITIONAL;
            } else if text[at] == b'?' {
                self.flags |= HAS_PREDICATE;
                self.imm_bytes = [1; 4];
            }
            at += 1;
        }
        Name(name)
    }

    /// Reads the prefix, the map, the opcode and the tail, and returns what follows them.
    const fn read_bytes<'a>(&mut self, mut text: &'a [u8]) -> &'a [u8] {
        let mut has_opcode = false;
        while let Some(byte) = leading_hex(text) {
            text = split_at(text, b' ').1;
            let is_last = leading_hex(text).is_none();
            match (byte, self.map) {
                _ if has_opcode => {
                    self.tail = byte;
                    self.flags |= HAS_TAIL;
                }
                (0x66 | 0x67 | 0x9b | 0xf2 | 0xf3, 0) if !is_last => self.prefix = byte,
                (0x0f, 0) => self.map = 1,
                (0x38, 1) => self.map = 2,
                (0x3a, 1) => self.map = 3,
                _ => {
                    self.opcode = byte;
                    has_opcode = true;
                }
            }
        }
        text
    }

    const fn read_words(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let (word, rest) = split_at(text, b' ');
            text = rest;
            match word {
                [b'/', digit] => {
                    self.digit = *digit - b'0';
                    self.flags |= HAS_DIGIT;
                }
                b"d64" => self.flags |= DEFAULT_64,
                b"W1" => self.rex_w_at = 0xf,
                b"imm8" => self.flags |= SHORT_IMM,
                b"mmx" => self.forms |= MMX_FORM,
                b"avx" => self.forms |= VEX128_FORM | VEX256_FORM,
                b"avx128" => self.forms |= VEX128_FORM,
                b"vex" => self.forms = VEX128_FORM | VEX256_FORM,
                b"vex128" => self.forms = VEX128_FORM,
                b"vex256" => self.forms = VEX256_FORM,
                [b'a', b'c', b'c', b'=', hex @ ..] => self.shortcut = Shortcut::Accumulator(leading_hex(hex).unwrap()),
                [b'o', b'n', b'e', b'=', hex @ ..] => self.shortcut = Shortcut::ByOne(leading_hex(hex).unwrap()),
                [b's', b'w', b'a', b'p', b'=', hex @ ..] => self.shortcut = Shortcut::Swap(leading_hex(hex).unwrap()),
                [b'x', b'c', b'h', b'g', b'=', hex @ ..] => {
                    self.shortcut = Shortcut::Exchange(leading_hex(hex).unwrap())
                }
                _ => self.sizes = read_sizes(word),
            }
        }
        if self.forms & LEGACY_FORM == 0 {
            self.flags |= ONLY_VEX;
        }
        self.data16_at = self.sizes & 2;
        if self.flags & DEFAULT_64 == 0 {
            self.rex_w_at |= self.sizes & 8;
        }
    }

    const fn read_operands(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let (word, rest) = split_at(text, b',');
            text = rest;
            let operand = read_operand(word);
            self.operands[self.operand_count as usize] = operand;
            self.operand_count += 1;
            match (operand.place, operand.slot()) {
                (Place::GprInOpcode, _) => self.flags |= REG_IN_OPCODE,
                (Place::Target, _) => self.flags |= RELATIVE,
                (_, Some(RM)) => self.flags |= HAS_MODRM,
                _ => {}
            }
            let mut size = BYTE;
            while size <= QWORD {
                self.note_operand_at_size(operand, size);
                size += 1;
            }
        }
    }

    const fn note_operand_at_size(&mut self, operand: Operand, size: u32) {
        let bytes = operand.bytes(size);
        match (operand.place, operand.slot()) {
            (Place::Imm | Place::SecondImm | Place::Target, _) => self.imm_bytes[size as usize] += bytes,
            (Place::VectorInImm, _) => self.imm_bytes[size as usize] = 1,
            (Place::Absolute, _) => self.imm_bytes[size as usize] = 8,
            (Place::Gpr | Place::GprInOpcode | Place::GprInRm | Place::GprOrMem, Some(slot @ ..INDEX))
                if bytes == 1 =>
            {
                self.byte_reg_at[slot] |= 1 << size;
            }
            _ => {}
        }
    }
}

const fn read_sizes(mut letters: &[u8]) -> u8 {
    let mut sizes = 0;
    while let [letter, rest @ ..] = letters {
        sizes |= match letter {
            b'b' => 1,
            b'w' => 2,
            b'l' => 4,
            b'q' => 8,
            _ => panic!("unknown word in an encoding"),
        };
        letters = rest;
    }
    sizes
}

const fn read_operand(word: &[u8]) -> Operand {
    let (place, width) = match word {
        b"st" => (Place::St0, Width::Any),
        b"sti" => (Place::StackReg, Width::Any),
        b"mm" => (Place::MmxInRm, Width::Any),
        b"cl" => (Place::Cl, Width::Fixed(1)),
        b"dx" => (Place::Dx, Width::Fixed(2)),
        b"xmm0" => (Place::Xmm0, Width::Fixed(16)),
        b"fs" => (Place::Fs, Width::Any),
        b"gs" => (Place::Gs, Width::Any),
        b"3" => (Place::Three, Width::Any),
        [place] => (read_place(*place), Width::Any),
        [place, width] => (read_place(*place), read_width(*width)),
        _ => panic!("unknown operand"),
    };
    Operand { place, width }
}

const fn read_place(letter: u8) -> Place {
    match letter {
        b'A' => Place::Accumulator,
        b'B' => Place::GprInVvvv,
        b'C' => Place::Control,
        b'D' => Place::Debug,
        b'E' => Place::GprOrMem,
        b'F' => Place::SecondImm,
        b'G' => Place::Gpr,
        b'H' => Place::VectorInVvvv,
        b'I' => Place::Imm,
        b'J' => Place::Target,
        b'K' => Place::Gather,
        b'L' => Place::VectorInImm,
        b'M' => Place::Mem,
        b'N' => Place::GprTwice,
        b'O' => Place::Absolute,
        b'P' => Place::Mmx,
        b'Q' => Place::MmxOrMem,
        b'R' => Place::GprInRm,
        b'S' => Place::Segment,
        b'T' => Place::WideGprOrMem,
        b'U' => Place::VectorInRm,
        b'V' => Place::Vector,
        b'W' => Place::VectorOrMem,
        b'X' => Place::Source,
        b'Y' => Place::Destination,
        b'Z' => Place::GprInOpcode,
        _ => panic!("unknown place of an operand"),
    }
}

const fn read_width(letter: u8) -> Width {
    match letter {
        b'b' => Width::Fixed(1),
        b'w' => Width::Fixed(2),
        b'd' => Width::Fixed(4),
        b'q' => Width::Fixed(8),
        b't' => Width::Fixed(10),
        b'o' => Width::Fixed(16),
        b'Y' => Width::Fixed(32),
        b'v' => Width::Sized,
        b'z' => Width::AtMost32,
        b'y' => Width::AtLeast32,
        b'r' => Width::Either,
        b'x' => Width::Vector(0),
        b'h' => Width::Vector(1),
        b'f' => Width::Vector(2),
        b'e' => Width::Vector(3),
        _ => panic!("unknown width of an operand"),
    }
}

/// The text before the first `separator`, and the text after it.
const fn split_at(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut rest = text;
    let mut length = 0;
    while let [first, tail @ ..] = rest {
        rest = tail;
        if *first == separator {
            break;
        }
        length += 1;
    }
    (text.split_at(length).0, rest)
}

const fn leading_hex(text: &[u8]) -> Option<u8> {
    const fn digit(letter: u8) -> u8 {
        if letter <= b'9' { letter - b'0' } else { letter - b'A' + 10 }
    }
    match text {
        [high @ (b'0'..=b'9' | b'A'..=b'F'), low @ (b'0'..=b'9' | b'A'..=b'F'), ..] => {
            Some(digit(*high) << 4 | digit(*low))
        }
        _ => None,
    }
}

/// Defines `ROWS`, and a module `op` with the index of each row that has a name.
macro_rules! rows {
    ($($($name:ident =)? $syntax:literal $encoding:literal;)*) => {
        const IS_NAMED: &[bool] = &[$(!concat!($(stringify!($name))?).is_empty()),*];

        pub(super) static ROWS: [Row; IS_NAMED.len()] = [$(const { Row::new($syntax, $encoding) }),*];

        /// The rows that code names directly: the values of `Inst::op`.
        pub mod op {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Named {
                $($($name,)?)*
            }
            const NAMED: [u16; super::IS_NAMED.len()] = crate::x86_64::row::positions(super::IS_NAMED);
            $($(#[doc = concat!("`", $syntax, "`")] pub const $name: u16 = NAMED[Named::$name as usize];)?)*
        }
    };
}
pub(super) use rows;

/// The indices of the true elements.
pub(super) const fn positions<const N: usize>(flags: &[bool]) -> [u16; N] {
    let mut positions = [0; N];
    let (mut at, mut found) = (0, 0);
    while at < N {
        positions[found] = at as u16;
        found += flags[at] as usize;
        at += 1;
    }
    positions
}
