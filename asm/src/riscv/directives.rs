//! The directives of RISC-V: `.option`, `.attribute`, `.insn` and a few more.

use super::extensions::{Architecture, Extension, bit_of};
use super::parse::{Operands, register};
use super::row::{Class, Operand, RD, RS1, RS2, RS3, Row};
use super::{Mode, Riscv};
use crate::parse::Parser;
use crate::{Code, Result, show};
use object::elf;

pub(super) enum Attribute {
    Number(u64),
    Text(Vec<u8>),
}

const TAG_ARCH: u64 = 5;
const TAG_NAMES: [(&str, u64); 8] = [
    ("stack_align", 4),
    ("arch", TAG_ARCH),
    ("unaligned_access", 6),
    ("priv_spec", 8),
    ("priv_spec_minor", 10),
    ("priv_spec_revision", 12),
    ("atomic_abi", 14),
    ("x3_reg_usage", 16),
];

impl Riscv {
    pub(super) fn run_directive(&mut self, name: &[u8], p: &mut Parser) -> Result<bool> {
        match name {
            b".option" => self.option(p)?,
            b".attribute" => self.attribute(p)?,
            b".insn" => raw_instruction(self.mode, p)?,
            b".dtprelword" => tls_offset(elf::R_RISCV_TLS_DTPREL32.0, 4, p)?,
            b".dtpreldword" => tls_offset(elf::R_RISCV_TLS_DTPREL64.0, 8, p)?,
            b".variant_cc" => {
                let symbol = p.primary()?.reference;
                p.set_other(symbol, elf::STO_RISCV_VARIANT_CC.0);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn option(&mut self, p: &mut Parser) -> Result<()> {
        let option = p.rest_of_statement();
        match option {
            b"rvc" => self.mode.extensions |= Extension::C.bit(),
            b"norvc" => self.mode.extensions &= !Extension::C.bit(),
            b"pic" | b"nopic" => self.mode.pic = option == b"pic",
            b"relax" | b"norelax" => self.mode.relax = option == b"relax",
            b"push" => self.saved_modes.push(self.mode),
            b"pop" => self.mode = self.saved_modes.pop().ok_or(".option pop has no .option push")?,
            // Checking only warns of registers that an extension lacks.
            b"csr-check" | b"no-csr-check" => {}
            _ => match String::from_utf8_lossy(option).split_once(',') {
                Some((name, changes)) if name.trim() == "arch" => {
                    changes.split(',').try_for_each(|change| self.change(change.trim()))?
                }
                _ => return Err(format!("unknown option '{}'", show(option)).into()),
            },
        }
        self.was_compressed |= self.mode.has(Extension::C);
        Ok(())
    }

    /// One operand of `.option arch`: `+name`, `-name` or a whole architecture.
    fn change(&mut self, change: &str) -> Result<()> {
        if let Some(name) = change.strip_prefix('+') {
            let mut added = Architecture::default();
            added.add_versioned(name)?;
            self.mode.extensions |= added.bits();
        } else if let Some(name) = change.strip_prefix('-') {
            self.mode.extensions &= !bit_of(name) | Extension::I.bit();
        } else {
            self.mode.extensions = Architecture::parse(change.trim_start_matches('='))?.bits();
        }
        Ok(())
    }

    /// Tells a disassembler, by a mapping symbol, of extensions that `.option arch` has added.
    #[cold]
    pub(super) fn announce_extensions(&mut self, p: &mut Parser) {
        let known = self.architecture.bits();
        if std::mem::replace(&mut self.announced, self.mode.extensions) | known != self.mode.extensions | known {
            p.mapping_symbol(format!("$x{}", self.architecture.with(self.mode.extensions)).as_bytes());
        }
    }

    /// `.attribute tag, value`. An odd tag has a string, and an even one a number.
    fn attribute(&mut self, p: &mut Parser) -> Result<()> {
        let word = p.peek_word();
        let name = word.strip_prefix(b"Tag_RISCV_").unwrap_or(word);
        let tag = match TAG_NAMES.iter().find(|known| known.0.as_bytes() == name) {
            Some(&(_, tag)) => {
                p.advance(word.len());
                tag
            }
            None => p.constant_in(4..=u16::MAX.into(), "an attribute's tag")? as u64,
        };
        p.expect(b',')?;
        let value = match tag {
            TAG_ARCH => {
                self.architecture = Architecture::parse(&String::from_utf8_lossy(&p.string()?))?;
                self.mode.extensions = self.architecture.bits();
                self.announced = self.mode.extensions;
                return Ok(());
            }
            _ if tag % 2 == 1 => Attribute::Text(p.string()?),
            _ => Attribute::Number(p.constant()? as u64),
        };
        self.attributes.retain(|attribute| attribute.0 != tag);
        self.attributes.push((tag, value));
        Ok(())
    }

    /// The contents of `.riscv.attributes`: a version, one vendor's part, and in it the attributes of the file.
    pub(super) fn attribute_section(&self) -> Vec<u8> {
        const TAG_FILE: u8 = 1;
        let architecture = (TAG_ARCH, Attribute::Text(self.architecture.to_string().into_bytes()));
        let mut attributes: Vec<_> = self.attributes.iter().chain([&architecture]).collect();
        attributes.sort_by_key(|attribute| attribute.0);
        let mut list = Code::default();
        for (tag, value) in attributes.into_iter().filter(|attribute| !matches!(attribute.1, Attribute::Number(0))) {
            list.uleb(*tag);
            match value {
                Attribute::Number(number) => list.uleb(*number),
                Attribute::Text(text) => list.c_string(text),
            }
        }
        let file_len = list.bytes.len() as u32 + 5;
        [b"A", &(file_len + 10).to_le_bytes()[..], b"riscv\0", &[TAG_FILE], &file_len.to_le_bytes(), &list.bytes]
            .concat()
    }
}

fn tls_offset(r_type: u32, size: usize, p: &mut Parser) -> Result<()> {
    let value = p.expression()?;
    let code = p.data();
    code.fixup(r_type, value.reference, value.addend);
    code.prefix_of(&[0; 8], size);
    Ok(())
}

const ANY_D: Operand = Operand::Register(Class::Either, 0, RD);
const ANY_1: Operand = Operand::Register(Class::Either, 1, RS1);
const ANY_2: Operand = Operand::Register(Class::Either, 2, RS2);
const ANY_3: Operand = Operand::Register(Class::Either, 3, RS3);

/// A field's lowest bit and width.
type Field = (u8, u8);
const FUNCT3: Field = (12, 3);

/// A 32-bit format: its names, the fields that follow the opcode, and the ways to write the operands.
type Format = (&'static [&'static str], &'static [Field], &'static [&'static [Operand]]);

const FORMATS: &[Format] = &[
    (&["r"], &[FUNCT3, (25, 7)], &[&[ANY_D, ANY_1, ANY_2], &[ANY_D, ANY_1, ANY_2, ANY_3]]),
    (&["r4"], &[FUNCT3, (25, 2)], &[&[ANY_D, ANY_1, ANY_2, ANY_3]]),
    (&["i"], &[FUNCT3], &[&[ANY_D, ANY_1, Operand::Imm12], &[ANY_D, Operand::Load]]),
    (&["s"], &[FUNCT3], &[&[ANY_2, Operand::Store]]),
    (&["b", "sb"], &[FUNCT3], &[&[ANY_1, ANY_2, Operand::BranchTarget]]),
    (&["u"], &[], &[&[ANY_D, Operand::Upper]]),
    (&["j", "uj"], &[], &[&[ANY_D, Operand::JumpTarget]]),
];

/// The major opcodes in order, from 0x03 in steps of 4.
const OPCODES: &str = "LOAD LOAD_FP CUSTOM_0 MISC_MEM OP_IMM AUIPC OP_IMM_32 - STORE STORE_FP CUSTOM_1 AMO OP LUI OP_32 - \
                       MADD MSUB NMSUB NMADD OP_FP OP_V CUSTOM_2 - BRANCH JALR - JAL SYSTEM - CUSTOM_3";

/// `.insn format opcode, fields, operands`, or `.insn [length,] value`.
fn raw_instruction(mode: Mode, p: &mut Parser) -> Result<()> {
    if let Some(&(_, parts)) = SHORT_FORMATS.iter().find(|format| p.eat_word(format.0)) {
        return short_instruction(parts, p);
    }
    let Some(&(_, fields, spellings)) = FORMATS.iter().find(|format| format.0.iter().any(|name| p.eat_word(name)))
    else {
        return raw_value(p);
    };
    let mut bits = match OPCODES.split(' ').position(|name| p.eat_word(name)) {
        Some(index) => index as u32 * 4 + 3,
        None => p.constant_in(0..=0x7f, "the opcode")? as u32,
    };
    if bits & 3 != 3 {
        return Err("the opcode of a 32-bit instruction must end in two set bits".into());
    }
    p.expect(b',')?;
    for &field in fields {
        bits |= number_field(field, p)?;
        p.expect(b',')?;
    }
    let start = p.mark();
    let mut outcome = Ok(());
    for &spelling in spellings {
        p.reset(start);
        let (row, mut operands) = (Row::new("", Extension::I, bits, spelling), Operands::new(0));
        match operands.read(&row, p) {
            Ok(()) => return operands.emit(mode, &row, p),
            Err(mismatch) => outcome = Err(mismatch.explain(p)),
        }
    }
    outcome
}

fn number_field((at, width): Field, p: &mut Parser) -> Result<u32> {
    Ok((p.constant_in(0..=(1 << width) - 1, "the field")? as u32) << at)
}

fn raw_value(p: &mut Parser) -> Result<()> {
    let first = p.constant()?;
    let (stated, value) = if p.eat(b',') { (Some(first), p.constant()?) } else { (None, first) };
    let len = match value.trailing_ones() {
        0..2 => 2,
        2..5 => 4,
        5 => 6,
        6 => 8,
        _ => return Err("instructions of more than 8 bytes are not supported".into()),
    };
    if stated.is_some_and(|stated| stated != i64::from(len)) || (value as u64).unbounded_shr(8 * len) != 0 {
        return Err(format!("the value's low bits say that the instruction has {len} bytes").into());
    }
    p.code().prefix_of(&value.to_le_bytes(), len as usize);
    Ok(())
}

/// A part of a compressed format, after the opcode.
#[derive(Clone, Copy)]
enum Part {
    Number(Field),
    /// A register; in three bits, one of 8 to 15.
    Register(Field),
    /// A signed six-bit number, in bits 12 and 6 to 2.
    Signed,
    /// `offset(base)`, with five bits of offset in bits 12 to 10 and 6 to 5.
    Address,
    Target(elf::RelocationType),
}

const SHORT_FUNCT3: Part = Part::Number((13, 3));
const SHORT_FORMATS: &[(&str, &[Part])] = &[
    ("cr", &[Part::Number((12, 4)), Part::Register((7, 5)), Part::Register((2, 5))]),
    ("ci", &[SHORT_FUNCT3, Part::Register((7, 5)), Part::Signed]),
    ("ciw", &[SHORT_FUNCT3, Part::Register((2, 3)), Part::Number((5, 8))]),
    ("css", &[SHORT_FUNCT3, Part::Register((2, 5)), Part::Number((7, 6))]),
    ("cl", &[SHORT_FUNCT3, Part::Register((2, 3)), Part::Address]),
    ("cs", &[SHORT_FUNCT3, Part::Register((2, 3)), Part::Address]),
    ("ca", &[Part::Number((10, 6)), Part::Number((5, 2)), Part::Register((7, 3)), Part::Register((2, 3))]),
    ("cb", &[SHORT_FUNCT3, Part::Register((7, 3)), Part::Target(elf::R_RISCV_RVC_BRANCH)]),
    ("cj", &[SHORT_FUNCT3, Part::Target(elf::R_RISCV_RVC_JUMP)]),
];

fn short_instruction(parts: &[Part], p: &mut Parser) -> Result<()> {
    let register_field =
        |(at, width): Field, p: &mut Parser| match register(Class::Either, p).map_err(|error| error.explain(p))? & 31 {
            reg if width == 5 || reg >> 3 == 1 => Ok((u32::from(reg) & ((1 << width) - 1)) << at),
            _ => Err(crate::Error::from("the register must be one of 8 to 15")),
        };
    let mut bits = match ["C0", "C1", "C2"].iter().position(|name| p.eat_word(name)) {
        Some(quadrant) => quadrant as u32,
        None => p.constant_in(0..=2, "the opcode")? as u32,
    };
    for &part in parts {
        p.expect(b',')?;
        bits |= match part {
            Part::Number(field) => number_field(field, p)?,
            Part::Register(field) => register_field(field, p)?,
            Part::Signed => {
                p.constant_in(-32..=31, "the immediate").map(|value| (value & 32) << 7 | (value & 31) << 2)? as u32
            }
            Part::Address => {
                let offset = number_field((0, 5), p)?;
                p.expect(b'(')?;
                let base = register_field((7, 3), p)?;
                p.expect(b')')?;
                offset >> 2 << 10 | (offset & 3) << 5 | base
            }
            Part::Target(r_type) => {
                let target = p.expression()?;
                p.code().fixup(r_type.0, target.reference, target.addend);
                0
            }
        };
    }
    p.code().u16(bits as u16);
    Ok(())
}
