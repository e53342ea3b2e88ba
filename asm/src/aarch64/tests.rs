//! Checks every row, in every shape, against GNU as.

use super::encode::word;
use super::field::{Field, access_size};
use super::mods::{self, POST_INDEX, PRE_INDEX, UPPER_12};
use super::operators::{OPERATORS, Place};
use super::row::{Operand, Row};
use super::table::ROWS;
use super::*;
use crate::testkit::{assemble_text, check_instructions, check_source};
use crate::{Label, SymbolId};

const PREAMBLE: &str = ".arch armv8.5-a+crypto+sha3+fp16+rng+dotprod\n";

/// Numbers at the edges of the fields, and beyond them: each row takes those that it can encode.
#[rustfmt::skip]
const NUMBERS: &[i64] = &[
    0, 1, 2, 3, 4, 6, 7, 8, 12, 15, 16, 24, 31, 32, 48, 63, 64, 255, 504, 1008, 4095, 0x5000, 0x7ff8, 0xffff, 0xff_f000, -1, -8, -256, -512,
    0x5555_5555, 0x0ff0_0ff0, 0x1234_0000, 0xffff_1234, 0xf000_000f, 0x00ff_0000_ffff_00ff, 0x3333_3333_3333_3333, i64::MIN + 1,
    0x3ff0 << 48, 0x403f << 48, -0x4040 << 48,
];

#[test]
fn every_row_agrees_with_gnu_as() {
    let mut all = Vec::new();
    for (op, row) in ROWS.iter().enumerate().filter(|&(op, _)| op != usize::from(op::TLSDESCCALL)) {
        for mods in row.variants() {
            let mut insts = vec![Inst { mods, ..Inst::new(op as u16) }];
            for &operand in row.operands {
                insts = insts.iter().flat_map(|&inst| examples(row, operand, inst)).collect();
            }
            insts.retain(|inst| word(row, inst, inst.disp).is_some() && is_what_its_text_means(inst));
            assert!(!insts.is_empty(), "no example of {}", row.name);
            let is_named = row.operands.iter().any(|operand| matches!(operand, Operand::Named(_)));
            let step = if is_named { 1 } else { (insts.len() / 40) | 1 };
            all.extend(insts.into_iter().step_by(step));
        }
    }
    for chunk in all.chunks(4000) {
        check_instructions(Arch::Aarch64, PREAMBLE, chunk);
    }
}

/// The later rows of `mov` are for what the earlier ones cannot take.
fn is_what_its_text_means(inst: &Inst) -> bool {
    !matches!(inst.op, op::MOV_SP | op::MOV_BITMASK)
        || inst.regs.contains(&SP)
            && (inst.op == op::MOV_SP || inst.imm == 0x5555_5555 || inst.imm == 0x3333_3333_3333_3333)
}

fn examples(row: &Row, operand: Operand, mut inst: Inst) -> Vec<Inst> {
    let shape = Shape::of(inst.mods);
    let is_general = |shape| matches!(shape, Shape::W | Shape::X);
    let slot = usize::from(operand.slot().unwrap_or(0));
    if operand.slot().is_some() {
        let general = match operand {
            Operand::Register(_, class) | Operand::RegisterOrSp(_, class) => is_general(class.shape(shape)),
            Operand::BothSources | Operand::Shifted { .. } | Operand::Extended => is_general(shape),
            _ => matches!(operand, Operand::Memory(_)),
        };
        inst.regs[slot] = [22, 9, 14, 27][slot] + if general { 0 } else { FIRST_FLOAT_REG };
    }
    let with_reg = |slot: usize, reg| {
        let mut other = inst;
        other.regs[slot] = reg;
        other
    };
    let with_mods = |all: &[u32]| all.iter().map(|mods| Inst { mods: inst.mods | mods, ..inst }).collect::<Vec<_>>();
    let with_imm = |inst: Inst| NUMBERS.iter().map(move |&imm| Inst { imm, ..inst });
    let with_disp =
        |inst: Inst| NUMBERS.iter().filter_map(move |&disp| Some(Inst { disp: disp.try_into().ok()?, ..inst }));
    match operand {
        Operand::Register(0, _) if inst.regs[0] < FIRST_FLOAT_REG && inst.op != op::CASP => vec![inst, with_reg(0, ZR)],
        Operand::RegisterOrSp(..) => vec![inst, with_reg(slot, SP)],
        Operand::Shifted { rotate } => {
            with_mods(&[0, Shift::Lsl.by(31), Shift::Lsr.by(1), if rotate { Shift::Ror } else { Shift::Asr }.by(7)])
        }
        Operand::Extended => with_mods(&Extend::ALL.map(|extend| extend.by(extend as u32 % 5))),
        Operand::Imm(Field::Addend) => {
            with_imm(inst).chain([Inst { imm: 5, mods: inst.mods | UPPER_12, ..inst }]).collect()
        }
        Operand::Imm(Field::Halfword) => {
            with_mods(&[0, mods::halfword(shape.bits() as u32 / 16 - 1)]).into_iter().flat_map(with_imm).collect()
        }
        Operand::Lane(..) | Operand::LaneList(_) | Operand::Imm(_) => with_imm(inst).collect(),
        Operand::ShiftedByte { ones } => {
            with_mods(&[0, if ones { 1 << 12 } else { mods::byte_shift(shape.bits() as u32 / 8 - 1) }])
                .into_iter()
                .flat_map(with_imm)
                .collect()
        }
        Operand::SourceLane | Operand::Disp(_) => with_disp(inst).collect(),
        Operand::Named(names) => names.entries.iter().map(|&(_, value)| Inst { imm: value.into(), ..inst }).collect(),
        Operand::ControlRegister(at) => with_mods(&[7 << at]),
        Operand::Condition { .. } => with_mods(&[Cond::Eq.mods(), Cond::Lo.mods(), Cond::Le.mods()]),
        Operand::Memory(Field::Address) => {
            let indexed = [
                Extend::Uxtx.index(false),
                Extend::Uxtx.index(true),
                Extend::Sxtw.index(true),
                Extend::Uxtw.index(false),
            ];
            let indexed = indexed.map(|mods| Inst { mods: inst.mods | mods, ..with_reg(2, 3) });
            let modes: &[u32] = if inst.op == op::PRFM { &[0] } else { &[0, PRE_INDEX, POST_INDEX] };
            let offsets = with_mods(modes).into_iter().flat_map(with_disp);
            offsets.filter(|inst| inst.op != op::PRFM || inst.disp >= 0 && inst.disp % 8 == 0).chain(indexed).collect()
        }
        Operand::Memory(Field::PairOffset) => {
            with_mods(&[0, PRE_INDEX, POST_INDEX]).into_iter().flat_map(with_disp).collect()
        }
        Operand::Memory(Field::RegistersStep(_) | Field::ElementsStep(_)) => {
            let stepped = Inst { mods: inst.mods | POST_INDEX, ..inst };
            with_disp(stepped).chain([inst, Inst { regs: with_reg(2, 3).regs, ..stepped }]).collect()
        }
        Operand::Memory(_) => with_disp(inst).chain([with_reg(1, SP)]).collect(),
        Operand::Target(_) => {
            let symbol = Inst { reference: Reference::Symbol(SymbolId(0)), ..inst };
            let labels = [0, 1].map(|label| Inst { reference: Reference::Label(Label(label)), ..inst });
            labels.into_iter().filter(|_| row.place != Place::Page).chain([symbol]).collect()
        }
        _ => vec![inst],
    }
}

#[test]
fn every_relocation_operator_agrees_with_gnu_as() {
    let uses = [Shape::B, Shape::H, Shape::S, Shape::D, Shape::Q].map(|shape| (op::LDR_F, shape, FIRST_FLOAT_REG));
    let others = [op::ADD_IMM, op::MOVZ, op::ADRP, op::ADR, op::LDR_LITERAL].map(|op| (op, Shape::X, 1));
    let mut insts = Vec::new();
    for (modifier, operator) in OPERATORS.iter().enumerate() {
        for (op, shape, reg) in uses.into_iter().chain(others) {
            let row = &ROWS[usize::from(op)];
            let reference = Reference::Symbol(SymbolId(modifier as u32));
            let inst =
                Inst { modifier: modifier as u8, regs: [reg, 2, 3, 4], mods: shape as u32, reference, ..Inst::new(op) };
            if operator.relocation(row.place, access_size(word(row, &inst, 0).unwrap())).is_some() {
                insts.push(inst);
            }
        }
    }
    insts.push(Inst { reference: Reference::Symbol(SymbolId(modifier::TLSDESC.into())), ..Inst::new(op::TLSDESCCALL) });
    insts.push(Inst { regs: [0, 1, 0, 0], ..Inst::new(op::BLR) });
    check_instructions(Arch::Aarch64, PREAMBLE, &insts);
}

#[test]
fn every_bitmask_is_found() {
    let mut insts = Vec::new();
    for period in [2, 4, 8, 16, 32, 64] {
        for ones in 1..period {
            let pattern = (0..64).step_by(period).fold(0u64, |all, at| all | ((1 << ones) - 1) << at);
            let rotations = (0..period).map(|by| pattern.rotate_right(by as u32) as i64);
            insts.extend(rotations.map(|imm| Inst {
                regs: [1, 2, 0, 0],
                mods: Shape::X as u32,
                imm,
                ..Inst::new(op::AND_IMM)
            }));
        }
    }
    assert_eq!(insts.len(), 5334);
    assert_eq!(
        (0..1u64 << 16).filter(|low| bitmask(low * 0x0001_0001_0001_0001, 64).is_some()).count(),
        2 + 12 + 56 + 240
    );
    check_instructions(Arch::Aarch64, "", &insts);
}

#[test]
fn other_spellings_agree_with_gnu_as() {
    let source = "
        count .req x3; lanes .req v7
        ADD X0, count, 1 + 2; add w0, w1, 4, lsl 12; add x0, sp, x1; add sp, sp, x1, lsl #2; cmp x0, w1, sxtw; cmp x0, -5
        add lanes.4s, v1.4s, v2.4s; .unreq count; mov fp, sp; mov ip0, lr; ldr w0, [x1, w2, uxtw 0]; ldrb w0, [x1, x2, lsl #0]
        1: beq 1b; b.cs 1b; bcc 1b; b.al 1b; bl b0; adrp x0, s1+8; add x0, x0, #:lo12:s1+8; cbz w0, lt; b #16; adr x0, #-3
        ld1 {v0.4s - v3.4s}, [x0], 64; ld2 {v31.s, v0.s}[1], [x0]; tbl v0.16b, {v1.16b - v2.16b}, v3.16b
        fmov d0, 1.0e+0; fmov s0, #-0.125; fcmp d0, #0.0; fcmeq v0.4s, v1.4s, 0; movi v0.16b, 0xffffffffffffff80; fmul s0, s1, v2.4s[1]
        movz x0, #:abs_g1:0x12345678; movk x0, #:abs_g0_nc:0x12345678; mrs x0, S3_3_C13_C0_2; mrs x0, dbgwvr3_el1; mrs x0, pmevcntr30_el0
        dmb #5; prfm #7, [x0]; ldxr x0, [x1, #0]; .inst 0xd503201f, 1; ldr x0, =0x1122334455667788; ldr w1, =symbol+4; .ltorg
    ";
    check_source(Arch::Aarch64, source);
}

#[test]
fn far_conditional_branches_skip_a_jump() {
    let near = "b.ne 1f; b far; 1: cbz x1, 1f; b far; 1: tbnz w2, #3, 1f; b far; 1: .skip 0x100000; far: ret";
    let far = "b.eq far; cbnz x1, far; tbz w2, #3, far; .skip 0x100000; far: ret";
    assert!(assemble_text(Arch::Aarch64, far).unwrap() == assemble_text(Arch::Aarch64, near).unwrap());
}

#[test]
fn bad_operands_are_errors() {
    for (source, message) in [
        ("add x0, x1, #4097", "cannot encode 4097"),
        ("and w0, w1, #0x100000001", "cannot encode"),
        ("ldr x0, [x1, #0x100000008]", "cannot encode"),
        ("ldp x0, x1, [x2, #4]", "cannot encode 4"),
        ("fmov d0, #0.1", "cannot encode 0.1"),
        ("mul v0.8h, v1.8h, v16.h[0]", "cannot encode"),
        ("add x0, w1, x2", "invalid operands"),
        ("orr x0, sp, x1", "invalid operands"),
        ("add x0, xzr, #1", "invalid operands"),
        ("ldr x0, [x1, x2, lsl #2]", "invalid operands"),
        ("cset w0, al", "invalid operands"),
        ("ldr x0, [w1]", "64-bit register"),
        ("ldr w0, [x1, :got_lo12:a]", "cannot take ':got_lo12:'"),
        ("add x0, x0, :low:a", "unknown relocation operator"),
        ("ld1 {v0.4s, v2.4s}, [x0]", "consecutive"),
        ("frob x0", "unknown instruction"),
    ] {
        let error = assemble_text(Arch::Aarch64, source).unwrap_err();
        assert!(error.contains(message), "{source}: {error}");
    }
}
