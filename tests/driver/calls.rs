//! A quick slice of `rcc-check calls`.

use rcc_tests::{Compiler, Isa, abi, have};

fn agrees_with_gcc(isa: Isa) {
    if isa.can_run() && have(&[&isa.gnu("gcc")]) {
        for (level, seed) in [("0", 1), ("2", 2)] {
            abi::check(Compiler::Rcc, isa, level, seed, 60).unwrap_or_else(|report| panic!("{report}"));
        }
        abi::check_empty_members(isa, "2").unwrap_or_else(|report| panic!("{report}"));
    }
}

#[test]
fn x86_64() {
    agrees_with_gcc(Isa::X86_64);
}

#[test]
fn aarch64() {
    agrees_with_gcc(Isa::Aarch64);
}

#[test]
fn riscv64() {
    agrees_with_gcc(Isa::Riscv64);
}
