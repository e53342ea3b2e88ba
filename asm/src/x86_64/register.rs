//! The names of registers.

use super::fields::{AH, CR0, DR0, ES, MM0, ST0, XMM0};
use crate::{NameMap, Reg};
use std::sync::LazyLock;

/// The instruction pointer, which only the base of an address may name.
pub(super) const IP: Reg = 16;

/// A register, as much of it as its name covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register {
    pub number: Reg,
    pub bytes: u8,
}

impl Register {
    /// The register called `name`, which has no `%`.
    #[inline]
    pub fn named(name: &[u8]) -> Option<Register> {
        static NAMES: LazyLock<NameMap<Register>> = LazyLock::new(|| {
            let numbered = FILES.iter().flat_map(|&(first, bytes, names)| {
                names.split(' ').zip(first..).map(move |(name, number)| (name, Register { number, bytes }))
            });
            numbered.chain([("st", Register { number: ST0, bytes: 10 })]).collect()
        });
        NAMES.get(name).copied()
    }

    pub fn name(self) -> &'static str {
        static NAMES: LazyLock<Vec<Vec<&str>>> =
            LazyLock::new(|| FILES.iter().map(|file| file.2.split(' ').collect()).collect());
        let in_file = |(file, names): (&(Reg, u8, &str), &Vec<&'static str>)| {
            names.get(usize::from(self.number.checked_sub(file.0)?)).filter(|_| file.1 == self.bytes).copied()
        };
        FILES.iter().zip(&*NAMES).find_map(in_file).unwrap_or("?")
    }
}

/// Runs of registers: the first number, the width and the names.
const FILES: [(Reg, u8, &str); 12] = [
    (0, 8, "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 rip"),
    (0, 4, "eax ecx edx ebx esp ebp esi edi r8d r9d r10d r11d r12d r13d r14d r15d eip"),
    (0, 2, "ax cx dx bx sp bp si di r8w r9w r10w r11w r12w r13w r14w r15w"),
    (0, 1, "al cl dl bl spl bpl sil dil r8b r9b r10b r11b r12b r13b r14b r15b"),
    (AH, 1, "ah ch dh bh"),
    (XMM0, 16, "xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 xmm8 xmm9 xmm10 xmm11 xmm12 xmm13 xmm14 xmm15"),
    (XMM0, 32, "ymm0 ymm1 ymm2 ymm3 ymm4 ymm5 ymm6 ymm7 ymm8 ymm9 ymm10 ymm11 ymm12 ymm13 ymm14 ymm15"),
    (MM0, 8, "mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7"),
    (ST0, 10, "st(0) st(1) st(2) st(3) st(4) st(5) st(6) st(7)"),
    (ES, 2, "es cs ss ds fs gs"),
    (CR0, 8, "cr0 cr1 cr2 cr3 cr4 cr5 cr6 cr7 cr8 cr9 cr10 cr11 cr12 cr13 cr14 cr15"),
    (DR0, 8, "dr0 dr1 dr2 dr3 dr4 dr5 dr6 dr7"),
];

/// The number that the psABI gives the register in DWARF.
pub(super) fn dwarf_number(reg: Reg) -> u8 {
    match reg {
        0..8 => [0, 2, 1, 3, 7, 6, 4, 5][usize::from(reg)],
        XMM0..MM0 => reg - XMM0 + 17,
        MM0..ST0 => reg - MM0 + 41,
        ST0..ES => reg - ST0 + 33,
        ES..CR0 => reg - ES + 50,
        _ => reg,
    }
}
