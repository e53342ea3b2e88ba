//! Directives that write data or padding.

use super::expr::parse_integer;
use super::{Handler, Parser};
use crate::assembly::{BinaryOp, Def, ExplicitRelocation, Linear, MAX_ALIGN_LOG2, MAX_SECTION_SIZE, fits_data};
use crate::code::{Fill, SpanKind};
use crate::{Arch, Isa, Result, reloc, show};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single, X87DoubleExtended};

pub(super) const DIRECTIVES: &[(&str, Handler)] = &[
    (".byte", |p, _| integers(p, 1)),
    (".dc.b", |p, _| integers(p, 1)),
    (".2byte", |p, _| integers(p, 2)),
    (".short", |p, _| integers(p, 2)),
    (".hword", |p, _| integers(p, 2)),
    (".half", |p, _| integers(p, 2)),
    (".value", |p, _| integers(p, 2)),
    (".dc.w", |p, _| integers(p, 2)),
    (".word", |p, isa| integers(p, isa.info().word_size)),
    (".4byte", |p, _| integers(p, 4)),
    (".long", |p, _| integers(p, 4)),
    (".int", |p, _| integers(p, 4)),
    (".dc.l", |p, _| integers(p, 4)),
    (".8byte", |p, _| integers(p, 8)),
    (".quad", |p, _| integers(p, 8)),
    (".dword", |p, _| integers(p, 8)),
    (".xword", |p, _| integers(p, 8)),
    (".dc.a", |p, _| integers(p, 8)),
    (".octa", |p, _| list(p, octa)),
    (".uleb128", |p, _| list(p, |p| leb(p, false))),
    (".sleb128", |p, _| list(p, |p| leb(p, true))),
    (".float16", |p, _| list(p, float::<Half>)),
    (".hfloat", |p, _| list(p, float::<Half>)),
    (".bfloat16", |p, _| list(p, float::<BFloat>)),
    (".float", |p, _| list(p, float::<Single>)),
    (".single", |p, _| list(p, float::<Single>)),
    (".double", |p, _| list(p, float::<Double>)),
    (".tfloat", |p, _| list(p, float::<X87DoubleExtended>)),
    (".ascii", |p, _| strings(p, 1, false)),
    (".asciz", |p, _| strings(p, 1, true)),
    (".string", |p, _| strings(p, 1, true)),
    (".string8", |p, _| strings(p, 1, true)),
    (".string16", |p, _| strings(p, 2, true)),
    (".string32", |p, _| strings(p, 4, true)),
    (".string64", |p, _| strings(p, 8, true)),
    (".base64", |p, _| list(p, base64)),
    (".zero", space),
    (".space", space),
    (".skip", space),
    (".fill", fill),
    (".nops", nops),
    (".org", |p, _| org(p)),
    (".align", |p, isa| align(p, isa, isa.info().align_is_log2, 1)),
    (".balign", |p, isa| align(p, isa, false, 1)),
    (".balignw", |p, isa| align(p, isa, false, 2)),
    (".balignl", |p, isa| align(p, isa, false, 4)),
    (".p2align", |p, isa| align(p, isa, true, 1)),
    (".p2alignw", |p, isa| align(p, isa, true, 2)),
    (".p2alignl", |p, isa| align(p, isa, true, 4)),
    (".ltorg", |p, _| p.asm.flush_pool()),
    (".pool", |p, _| p.asm.flush_pool()),
    (".reloc", relocation),
];

/// Reads items that commas part; there may be none.
#[inline]
pub(super) fn list(p: &mut Parser, mut item: impl FnMut(&mut Parser) -> Result<()>) -> Result<()> {
    while !p.at_end() {
        item(p)?;
        if !p.eat(b',') {
            break;
        }
    }
    Ok(())
}

pub(super) fn check_room(p: &mut Parser, size: u64) -> Result<()> {
    match size.saturating_add(p.asm.code().bytes.len() as u64) {
        0..=MAX_SECTION_SIZE => Ok(()),
        _ => Err("the section is larger than the limit of 2 GiB".into()),
    }
}

fn integers(p: &mut Parser, size: u8) -> Result<()> {
    list(p, |p| {
        let (value, modifier) = p.linear_with_modifier()?;
        match value.as_constant() {
            Some(number) => {
                if !fits_data(number, size) {
                    p.warn(format!("{number:#x} is cut to {} bits", size * 8));
                }
                p.asm.data().prefix_of(&number.to_le_bytes(), size.into());
            }
            None => p.asm.data().data(size, value, modifier),
        }
        Ok(())
    })
}

fn octa(p: &mut Parser) -> Result<()> {
    let start = p.mark();
    let is_negative = p.eat(b'-');
    let value = match parse_integer(p.word()) {
        Ok(value) if p.at_end() || p.peek() == b',' => {
            if is_negative {
                value.wrapping_neg()
            } else {
                value
            }
        }
        _ => {
            p.reset(start);
            i128::from(p.constant()?) as u128
        }
    };
    p.asm.data().bytes(&value.to_le_bytes());
    Ok(())
}

fn leb(p: &mut Parser, signed: bool) -> Result<()> {
    let value = p.linear()?;
    let code = p.asm.data();
    match value.as_constant() {
        Some(number) if signed => code.sleb(number),
        Some(number) => code.uleb(number as u64),
        None => code.span(1, SpanKind::Leb { signed, value }),
    }
    Ok(())
}

fn float<F: Float>(p: &mut Parser) -> Result<()> {
    let bits = p.float_as::<F>()?.to_bits();
    p.asm.data().bytes(&bits.to_le_bytes()[..F::BITS / 8]);
    Ok(())
}

fn strings(p: &mut Parser, width: usize, is_terminated: bool) -> Result<()> {
    list(p, |p| {
        let mut bytes = std::mem::take(&mut p.asm.data().bytes);
        let start = bytes.len();
        let mut result = p.string_into(&mut bytes);
        while result.is_ok() && p.peek() == b'"' {
            result = p.string_into(&mut bytes);
        }
        bytes.extend(is_terminated.then_some(0));
        if width > 1 {
            let narrow = bytes.split_off(start);
            bytes.extend(narrow.into_iter().flat_map(|byte| u64::from(byte).to_le_bytes().into_iter().take(width)));
        }
        p.asm.code().bytes = bytes;
        result
    })
}

fn base64(p: &mut Parser) -> Result<()> {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let (mut bits, mut count) = (0u32, 0);
    for letter in p.string()?.into_iter().filter(|&letter| letter != b'=') {
        let digit = memchr::memchr(letter, DIGITS).ok_or("the string is not base64")?;
        (bits, count) = (bits << 6 | digit as u32, count + 6);
        if count >= 8 {
            count -= 8;
            p.asm.data().u8((bits >> count) as u8);
        }
    }
    Ok(())
}

/// The operand after a comma, unless it is left out.
fn optional(p: &mut Parser) -> Result<Option<i64>> {
    if p.eat(b',') && p.peek() != b',' && !p.at_end() { p.constant().map(Some) } else { Ok(None) }
}

/// `.space size [, byte]`
fn space(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let size = p.constant()?;
    let byte = optional(p)?.unwrap_or(0);
    repeat(p, size, Fill::new(byte, 1))
}

/// `.fill count [, size [, value]]`; only four bytes of the value count.
fn fill(p: &mut Parser, _: &dyn Isa) -> Result<()> {
    let count = p.constant()?;
    let size = optional(p)?.unwrap_or(1).clamp(0, 8);
    let value = optional(p)?.unwrap_or(0) & 0xffff_ffff;
    repeat(p, count.saturating_mul(size), Fill::new(value, size as u8))
}

fn repeat(p: &mut Parser, size: i64, fill: Fill) -> Result<()> {
    match u64::try_from(size) {
        Ok(size) => {
            check_room(p, 0)?;
            p.asm.fill(size, fill);
        }
        Err(_) => p.warn("the size is negative, so nothing is written".to_owned()),
    }
    Ok(())
}

fn nops(p: &mut Parser, isa: &dyn Isa) -> Result<()> {
    let mut padding = vec![0; p.constant_in(0..=1 << 16, "the size")? as usize];
    optional(p)?;
    check_room(p, padding.len() as u64)?;
    isa.nops(&mut padding);
    p.code().bytes(&padding);
    Ok(())
}

/// `.org place [, byte]`, where the place is a number or an address in this section.
pub(super) fn org(p: &mut Parser) -> Result<()> {
    let place = p.linear()?;
    let fill = optional(p)?.unwrap_or(0) as u8;
    p.asm.org(place, fill)
}

/// `.p2align log2 [, fill [, max_skip]]`, or the same with a number of bytes.
fn align(p: &mut Parser, isa: &dyn Isa, is_log2: bool, fill_size: u8) -> Result<()> {
    let amount = if p.at_end() { 0 } else { p.constant()? };
    let log2 = if is_log2 { amount } else { log2_of_alignment(amount)?.into() };
    let log2 = u8::try_from(log2).ok().filter(|&log2| log2 <= MAX_ALIGN_LOG2).ok_or(BAD_ALIGNMENT)?;
    let fill = optional(p)?;
    let max_skip = optional(p)?.and_then(|skip| u32::try_from(skip).ok()).filter(|&skip| skip > 0).unwrap_or(u32::MAX);
    // Filling with the one-byte no-op of x86 asks for no-ops of any length.
    let is_nop = |fill: i64| fill == 0x90 && fill_size == 1 && isa.info().arch == Arch::X86_64;
    let is_code = p.asm.section().is_code();
    match fill {
        Some(fill) if !(is_code && is_nop(fill)) => p.asm.align_with(log2, Fill::new(fill, fill_size), max_skip),
        _ => {
            check_room(p, if is_code { 1 << log2 } else { 0 })?;
            p.asm.align(log2, max_skip, isa);
        }
    }
    Ok(())
}

const BAD_ALIGNMENT: &str = "an alignment must be a power of two, up to 1 GiB";

pub(super) fn log2_of_alignment(bytes: i64) -> Result<u8> {
    let bytes = if bytes == 0 { 1 } else { bytes as u64 };
    let is_valid = bytes.is_power_of_two() && bytes <= 1 << MAX_ALIGN_LOG2;
    is_valid.then_some(bytes.trailing_zeros() as u8).ok_or(BAD_ALIGNMENT.into())
}

/// `.reloc place, name [, value]`
fn relocation(p: &mut Parser, isa: &dyn Isa) -> Result<()> {
    let mut place = p.linear()?;
    if place.as_constant().is_some() {
        let start = crate::assembly::Place { section: p.asm.current, position: Default::default() };
        let start = Linear::symbol(p.asm.symbols.add(b"", Def::Place(start)));
        place = p.asm.combine(BinaryOp::Add, start, place)?;
    }
    p.expect(b',')?;
    let r_type = match p.word() {
        b"BFD_RELOC_NONE" => Some(0),
        b"BFD_RELOC_8" => isa.data_relocation(1, false, 0),
        b"BFD_RELOC_16" => isa.data_relocation(2, false, 0),
        b"BFD_RELOC_32" => isa.data_relocation(4, false, 0),
        b"BFD_RELOC_64" => isa.data_relocation(8, false, 0),
        name => Some(
            reloc::by_name(isa.info().arch, &show(name))
                .ok_or_else(|| format!("unknown relocation '{}'", show(name)))?
                .elf_type,
        ),
    };
    let r_type = r_type.ok_or("this instruction set has no such relocation")?;
    let value = if p.eat(b',') { p.linear()? } else { Linear::constant(0) };
    p.asm.explicit_relocations.push(ExplicitRelocation { place, r_type, value, site: p.asm.site });
    Ok(())
}
