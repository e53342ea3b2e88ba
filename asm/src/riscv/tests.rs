//! Checks every row, with operands on both sides of each compressed form's limits, against GNU as.

use super::extensions::Extension;
use super::names::{self, modifier};
use super::row::{Class, Encoding, Operand, Row};
use super::table::{ALIASES, ROWS, op};
use super::{Mode, constant, encode, print, round};
use crate::testkit::{assemble_text, check_instructions, check_source};
use crate::{Arch, Code, Inst, Label, Printer, Reference, SymbolId};

const ARCH: Arch = Arch::Riscv64;
const ALL: Mode = Mode { extensions: u32::MAX, relax: false, pic: false };
const MORE: &str = ".option arch, +h, +zba, +zbb, +zbc, +zbs, +zicbom, +zicboz, +zihintpause";
const NUMBERS: [i64; 27] = [
    0, 1, 2, 4, 8, 16, 31, 32, 63, 124, 128, 248, 252, 256, 496, 504, 512, 1020, 1024, 2047, -1, -16, -32, -33, -512,
    -528, -2048,
];

/// The instructions of `row` over a spread of operands, leaving out those that it cannot encode.
fn samples(row: &Row, op: u16) -> Vec<Inst> {
    let mut insts = vec![Inst::new(op)];
    let mut vary = |count: usize, change: &dyn Fn(&mut Inst, usize)| {
        let changed = |mut inst: Inst, index| {
            change(&mut inst, index);
            inst
        };
        insts = insts.iter().flat_map(|&inst| (0..count).map(move |index| changed(inst, index))).collect();
    };
    let registers: &[u8] = if row.short.is_empty() { &[5, 26] } else { &[0, 1, 2, 8, 15, 16] };
    for &operand in row.operands {
        if let Operand::Register(class, slot, _) = operand {
            let first = if class == Class::Float { 32 } else { 0 };
            vary(registers.len(), &|inst, index| inst.regs[usize::from(slot)] = first + registers[index]);
        }
        if matches!(operand, Operand::Load | Operand::Store | Operand::Base) {
            vary(registers.len(), &|inst, index| inst.regs[1] = registers[index]);
        }
        match operand {
            Operand::Register(..) => {}
            Operand::Base => {
                vary(if row.encoding == Encoding::Atomic { 4 } else { 1 }, &|inst, index| inst.mods = index as u32)
            }
            Operand::Imm12 | Operand::Unsigned { .. } | Operand::Imm64 => {
                vary(NUMBERS.len(), &|inst, index| inst.imm = NUMBERS[index])
            }
            Operand::Upper => vary(NUMBERS.len(), &|inst, index| inst.imm = NUMBERS[index] & 0xf_ffff),
            Operand::Load | Operand::Store | Operand::Offset => {
                vary(NUMBERS.len(), &|inst, index| inst.disp = NUMBERS[index] as i32)
            }
            Operand::Csr => vary(2, &|inst, index| inst.disp = [1, 0x7c0][index]),
            Operand::FenceSets => vary(4, &|inst, index| inst.imm = [0x33, 0x21, 0xff, 0x84][index]),
            Operand::Round if row.bits & 0x7000 == 0 => {}
            Operand::Round => vary(4, &|inst, index| inst.mods = [0, round::RNE, round::RMM, round::DYN][index]),
            Operand::Marker => {
                vary(1, &|inst, _| (inst.reference, inst.modifier, inst.regs[2]) = (symbol(1), modifier::TPREL_ADD, 4))
            }
            Operand::Symbol => vary(1, &|inst, _| inst.reference = symbol(u32::from(row.name.contains("tls")))),
            Operand::BranchTarget | Operand::JumpTarget => {
                vary(3, &|inst, index| {
                    inst.reference = [Reference::Label(Label(0)), Reference::Label(Label(1)), symbol(0)][index]
                });
            }
        }
    }
    insts.retain(|inst| encode::encode(ALL, row, inst, &mut Code::default()).is_ok());
    assert!(!insts.is_empty(), "{} has no samples", row.name);
    insts
}

fn symbol(number: u32) -> Reference {
    Reference::Symbol(SymbolId(number))
}

/// GNU as 2.40 is older than Zicond and TLS descriptors.
fn gnu_knows(row: &Row) -> bool {
    row.extension != Extension::Zicond && !(row.name == "jalr" && row.encoding == Encoding::Marker)
}

#[test]
fn every_row_matches_gnu_as() {
    let rows = ROWS.iter().zip(0..).filter(|(row, _)| gnu_knows(row));
    check_instructions(ARCH, MORE, &rows.flat_map(|(row, op)| samples(row, op)).collect::<Vec<_>>());
}

#[test]
fn every_alias_matches_gnu_as() {
    let mut out = Printer::default();
    // With an immediate of zero, GNU as has other names for some compressed instructions, and makes `add` a hint.
    let is_quirk = |row: &Row, inst: &Inst| {
        let has_immediate = matches!(row.encoding, Encoding::Unsigned { .. } | Encoding::Imm12);
        has_immediate && inst.imm == 0 && (row.must_compress() || row.name == "add")
    };
    for row in ALIASES.iter().filter(|row| gnu_knows(row)) {
        out.str(if row.extension as u8 > Extension::C as u8 { MORE } else { ".option arch, rv64gc" }).str("\n");
        for inst in samples(row, 0)
            .iter()
            .filter(|inst| !matches!(inst.reference, Reference::Symbol(_)) && !is_quirk(row, inst))
        {
            print::print_row(row, inst, &mut out);
            out.str("\n");
        }
    }
    let text = String::from_utf8(out.text).unwrap();
    for option in ["", ".option norvc\n"] {
        let lines = text.lines().filter(|line| option.is_empty() || !line.starts_with("c."));
        let body: String =
            lines.map(|line| format!("{line}\n{}", if line.starts_with(".option") { option } else { "" })).collect();
        check_source(ARCH, &format!(".L0_0:\n{body}.L0_1:\n"));
    }
}

#[test]
fn zicond_matches_its_specification() {
    let text = assemble_text(ARCH, ".option arch, +zicond\nczero.eqz a0, a1, a2\nczero.nez a0, a1, a2").unwrap();
    assert_eq!(text, [0x33, 0xd5, 0xc5, 0x0e, 0x33, 0xf5, 0xc5, 0x0e]);
}

#[test]
fn symbols_in_operands_match_gnu_as() {
    let with =
        |op, modifier, regs, number| Inst { modifier, regs, disp: 8, reference: symbol(number), ..Inst::new(op) };
    let mut insts = Vec::new();
    for (op, regs) in
        [(op::LW, [10, 10, 0, 0]), (op::FLD, [40, 6, 0, 0]), (op::SD, [0, 6, 11, 0]), (op::FSW, [0, 6, 41, 0])]
    {
        insts.extend([with(op, 0, regs, 0), with(op, modifier::LO, regs, 0), with(op, modifier::TPREL_LO, regs, 1)]);
    }
    let regs = [10, 10, 0, 0];
    insts.extend([
        with(op::LUI, modifier::HI, regs, 0),
        with(op::ADDI, modifier::LO, regs, 0),
        with(op::LUI, modifier::TPREL_HI, regs, 1),
    ]);
    insts.extend([with(op::AUIPC, modifier::PCREL_HI, regs, 0), with(op::LLA, 0, regs, 0), with(op::CALL, 0, regs, 0)]);
    check_instructions(ARCH, "", &insts);
}

fn constants() -> impl Iterator<Item = i64> {
    let random = std::iter::successors(Some(1i64), |x| {
        Some(x.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407))
    });
    let edges =
        (0..64).flat_map(|bit| [-0x801, -0x800, -1, 0, 1, 0x7ff, 0x800].map(|near| (1i64 << bit).wrapping_add(near)));
    random.take(1000).flat_map(|x| [x, x >> (x & 63), x << (x >> 8 & 63)]).chain(edges).flat_map(|x| [x, !x])
}

#[test]
fn constants_load_their_value() {
    for value in constants() {
        let steps = constant::shortest(value);
        let loaded = steps.iter().fold(0i64, |reg, &(op, imm)| match op {
            op::LUI => (imm << 12).into(),
            op::ADDI => reg.wrapping_add(imm.into()),
            op::ADDIW => (reg as i32).wrapping_add(imm).into(),
            op::SLLI => reg << imm,
            _ => (reg as u64 >> imm) as i64,
        });
        assert_eq!(loaded, value);
        assert!(steps.len() <= constant::like_gnu(value).len());
    }
    assert_eq!([0xffff_ffff, i64::MAX, i64::MIN].map(constant::load_cost), [2; 3]);
}

#[test]
fn constants_match_gnu_as() {
    check_source(ARCH, &constants().map(|value| format!("li a0, {value}\n")).collect::<String>());
    check_instructions(
        ARCH,
        "",
        &constants().map(|imm| Inst { regs: [9; 4], imm, ..Inst::new(op::LI) }).collect::<Vec<_>>(),
    );
}

#[test]
fn names_match_gnu_as() {
    let registers = (0..64).map(|reg| match (reg, names::register_name(reg)) {
        (..32, name) => format!("add {name}, x{reg}, fp\n"),
        (_, name) => format!("fmv.d {name}, f{}\n", reg - 32),
    });
    check_source(
        ARCH,
        &registers.chain(names::all_csrs().map(|(name, _)| format!("csrr a0, {name}\n"))).collect::<String>(),
    );
}

#[test]
fn branches_grow_at_their_limits() {
    let mut source = String::new();
    for distance in [250, 254, 256, 258, 2042, 2046, 2048, 2050, 4086, 4094, 4096, 4098] {
        for branch in ["beqz a0,", "bltu a0, a1,", "j"] {
            source += &format!("{branch} 1f\n.skip {distance}\n1:\n.skip {distance}\n{branch} 1b\n");
        }
    }
    check_source(ARCH, &source);
    // Here the short form reaches only because it is short, which GNU as does not notice.
    assert_eq!(assemble_text(ARCH, "beqz a0, 1f; .skip 252; 1:").unwrap().len(), 254);
}

#[test]
fn directives_and_relaxation_match_gnu_as() {
    check_source(
        ARCH,
        ".option relax
        f: call g; call t0, g@plt; tail f; jump g, t2; la a0, g; lla a1, f + 4; la a2, 0x12345
        .option push; .option pic; la a0, g; .option pop
        1: auipc a0, %got_pcrel_hi(g); ld a0, %pcrel_lo(1b)(a0)
        lui a0, %hi(0x12345fff); addi a0, a0, %lo(0x12345fff); lw a0, (2 + 2)(a1)
        .p2align 4
        2: beqz a0, f; j 2b
        .insn r OP, 0, 0, a0, a1, a2; .insn r 0x43, 0, 0, fa0, fa1, fa2, fa3; .insn i LOAD, 2, a0, 4(a1)
        .insn i OP_IMM, 0, a0, a1, -3; .insn s STORE, 3, a0, -8(sp); .insn b BRANCH, 1, a0, a1, 2b
        .insn u LUI, a0, 0x12345; .insn j JAL, ra, f; .insn 0x13; .insn 2, 1; .insn 6, 0x1234567801f
        .insn cr C2, 8, a0, a1; .insn ci C1, 0, a0, -3; .insn ciw C0, 0, a1, 5; .insn css C2, 6, a0, 5
        .insn cl C0, 2, a0, 13(a1); .insn ca C1, 0x23, 3, a0, a1; .insn cb C1, 6, a0, 2b; .insn cj C1, 5, 2b
        .p2align 4
        .data
        .word 2b - f; .half 2b - 1b; .dword g - .; .dtpreldword t
        .section .tbss,\"awT\",@nobits
        t: .zero 4",
    );
}

#[test]
fn bad_operands_are_explained() {
    for (source, message) in [
        ("addi a0, a0, 2048", "from -2048 to 2047, not 2048"),
        ("addi a0, a0, a1", "expected a number, found 'a1'"),
        ("add a0, fa0, a1", "expected an integer register, found 'fa0'"),
        ("slliw a0, a0, 32", "from 0 to 31"),
        ("addi a0, a0, nowhere", "'nowhere' is not defined"),
        ("lui a0, %lo(x)", "%lo cannot be used"),
        ("c.lw a0, 2(a1)", "do not fit"),
        ("sh1add a0, a0, a0", "needs the extension 'zba'"),
        ("sw a0, x", "a scratch register"),
        ("j 1f; .skip 0x100000; 1:", "does not fit R_RISCV_JAL"),
        ("vadd.vv v0, v1, v2", "unknown instruction 'vadd.vv'"),
    ] {
        let error = assemble_text(ARCH, source).unwrap_err();
        assert!(error.contains(message), "{source}: {error}");
    }
}
