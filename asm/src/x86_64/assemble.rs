//! Assembles one statement: reads the prefixes and operands, then takes the first row of the mnemonic that fits them.

use super::encode::{Symbolic, encode, encode_branch, encode_symbolic};
use super::fields::*;
use super::mnemonic::{Candidate, candidates, pack_kinds};
use super::operand::{Arg, Syntax, kind};
use super::row::{self, Operand, Place, Row, Width};
use super::table::{ROWS, op};
use crate::parse::Parser;
use crate::{Error, Inst, NO_REG, Result, show};

pub(super) fn assemble<'m, 'a: 'm>(syntax: Syntax, mut mnemonic: &'m [u8], parser: &mut Parser<'a>) -> Result<()> {
    let mut prefixes = 0;
    let candidates = loop {
        if mnemonic.is_empty() && parser.eat(b'{') {
            prefixes |= encoding_request(parser)?;
        } else {
            let candidates = candidates(syntax, mnemonic);
            let first = candidates.first().ok_or_else(|| format!("unknown instruction '{}'", show(mnemonic)))?;
            match prefix_bits(&ROWS[usize::from(first.op)]) {
                Some(bits) if !parser.at_end() => prefixes |= bits,
                _ => break candidates,
            }
        }
        mnemonic = parser.word();
    };

    let (mut args, mut count) = ([Arg::ABSENT; 4], 0);
    while !parser.at_end() || count > 0 {
        args.get_mut(count).ok_or("too many operands")?.read(syntax, parser)?;
        count += 1;
        if !parser.eat(b',') {
            break;
        }
    }
    if syntax == Syntax::Att && !ROWS[usize::from(candidates[0].op)].keeps_operand_order() {
        args[..count].reverse();
    }

    let kinds = pack_kinds([args[0].kind, args[1].kind, args[2].kind, args[3].kind]);
    let mut worst = Mismatch::Kind;
    for candidate in candidates.iter().filter(|candidate| kinds & !candidate.kinds == 0) {
        match Match::new(syntax, candidate, &args[..count], prefixes) {
            Ok(found) => return found.emit(syntax, mnemonic, parser),
            Err(mismatch) => worst = worst.max(mismatch),
        }
    }
    Err(worst.describe(mnemonic))
}

/// The bits of `mods` for a row that is a prefix.
fn prefix_bits(row: &Row) -> Option<u32> {
    let segment = |code: u32| (code + 1) << SEGMENT_SHIFT;
    Some(match (row.map, row.opcode) {
        (0, 0xf0) => LOCK,
        (0, 0xf2) => REPNE,
        (0, 0xf3) => REP,
        (0, 0x66) => DATA16,
        (0, 0x67) => ADDR32,
        (0, 0x48) => REX64,
        (0, 0x2e) => segment(1),
        (0, 0x3e) => segment(3),
        (0, 0x64) => FS,
        (0, 0x65) => GS,
        _ => return None,
    })
}

/// Reads the rest of a pseudo-prefix such as `{disp32}`.
fn encoding_request(parser: &mut Parser) -> Result<u32> {
    let bits = match &parser.word().to_ascii_lowercase()[..] {
        b"disp32" => WIDE_DISP,
        b"vex3" => LONG_VEX,
        b"vex" | b"vex2" | b"nooptimize" => 0,
        other => return Err(format!("the pseudo-prefix '{{{}}}' is not supported", show(other)).into()),
    };
    parser.expect(b'}').map(|()| bits)
}

/// Why a row does not fit. The later reasons come closer to fitting, and so make the better message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mismatch {
    Kind,
    Size,
    Displacement,
    Immediate,
    UnknownSize,
}

impl Mismatch {
    #[cold]
    fn describe(self, mnemonic: &[u8]) -> Error {
        let mnemonic = show(mnemonic);
        Error::from(match self {
            Mismatch::Kind => format!("'{mnemonic}' does not take these operands"),
            Mismatch::Size => format!("'{mnemonic}' does not take operands of these sizes"),
            Mismatch::Displacement => "the displacement does not fit in 32 signed bits".to_owned(),
            Mismatch::Immediate => format!("the immediate is out of range for '{mnemonic}'"),
            Mismatch::UnknownSize => {
                format!("the operand size of '{mnemonic}' is ambiguous; give one, as in 'dword ptr'")
            }
        })
    }
}

/// An instruction whose operands have been fitted to a row.
struct Match {
    inst: Inst,
    disp: Symbolic,
    imm: Symbolic,
    size_is_guessed: bool,
    has_high_byte: bool,
    needs_rex: bool,
}

type Fit = std::result::Result<(), Mismatch>;

impl Match {
    #[inline]
    fn new(syntax: Syntax, candidate: &Candidate, args: &[Arg], prefixes: u32) -> std::result::Result<Match, Mismatch> {
        let row = &ROWS[usize::from(candidate.op)];
        let inst = Inst { mods: candidate.mods | prefixes, imm: candidate.predicate.into(), ..Inst::new(candidate.op) };
        let (disp, imm) = (Symbolic::NONE, Symbolic::NONE);
        let mut found = Match { inst, disp, imm, size_is_guessed: false, has_high_byte: false, needs_rex: false };
        if row.sizes != 0 && !candidate.has_suffix {
            found.infer_size(row, args)?;
        }
        if row.forms != row::LEGACY_FORM {
            found.infer_form(row, args)?;
        }
        for (operand, arg) in row.operands(candidate.mods).zip(args) {
            if arg.has_star && !row.is_indirect_branch() {
                return Err(Mismatch::Kind);
            }
            found.place(row, operand, arg)?;
        }
        // Where AT&T syntax puts the size of memory in the name, as in `movzb` and `flds`, Intel's needs it in the operand.
        let name_lacks_size = syntax == Syntax::Intel && row.att_name != row.intel_name && row.has(row::HAS_MODRM);
        found.size_is_guessed |= name_lacks_size
            && args.iter().all(|arg| arg.kind != kind::SEGMENT)
            && candidate.op != op::MOVSL
            && args.iter().any(|arg| arg.is_memory() && arg.bytes == 0);
        if found.size_is_guessed && syntax == Syntax::Intel {
            return Err(Mismatch::UnknownSize);
        }
        Ok(found)
    }

    fn infer_size(&mut self, row: &Row, args: &[Arg]) -> Fit {
        let sized = || row.operands(self.inst.mods).zip(args).filter(|(operand, _)| operand.width == Width::Sized);
        let size = match sized().find(|(_, arg)| arg.bytes != 0) {
            Some((_, arg)) => arg.bytes.ilog2(),
            None if row.sizes.is_power_of_two() => row.sizes.ilog2(),
            None if row.has(row::DEFAULT_64) => QWORD,
            None => {
                self.size_is_guessed = row.sizes & 1 != 0 || sized().any(|(operand, _)| operand.may_be_memory());
                DWORD
            }
        };
        self.inst.mods |= size & SIZE_MASK;
        if row.sizes >> size & 1 != 0 { Ok(()) } else { Err(Mismatch::Size) }
    }

    /// Chooses between the MMX and SSE forms, or between the vector lengths.
    fn infer_form(&mut self, row: &Row, args: &[Arg]) -> Fit {
        let is_long = row.forms == row::VEX256_FORM || args.iter().any(|arg| arg.bytes == 32);
        let (form, bits) = match (self.inst.mods & VEX != 0, is_long) {
            (true, true) => (row::VEX256_FORM, YMM),
            (true, false) => (row::VEX128_FORM, 0),
            _ if args.iter().any(|arg| arg.kind == kind::MMX) => (row::MMX_FORM, MMX),
            _ => (row::LEGACY_FORM, 0),
        };
        self.inst.mods |= bits;
        if row.forms & form != 0 { Ok(()) } else { Err(Mismatch::Size) }
    }

    #[inline]
    fn place(&mut self, row: &Row, operand: Operand, arg: &Arg) -> Fit {
        let bytes = operand.bytes(self.inst.mods);
        let symbolic = Symbolic { reference: arg.value.reference, modifier: arg.value.modifier };
        let require = |is_met: bool, mismatch: Mismatch| if is_met { Ok(()) } else { Err(mismatch) };
        match operand.place {
            Place::Imm | Place::SecondImm => {
                let is_extended = operand.width == Width::AtMost32 && self.inst.mods & SIZE_MASK == QWORD;
                require(symbolic.is_some() || fits(arg.value.addend, bytes, is_extended), Mismatch::Immediate)?;
                require(!symbolic.is_some() || !row.keeps_operand_order(), Mismatch::Immediate)?;
                let is_second = operand.place == Place::SecondImm;
                self.inst.imm =
                    if is_second { self.inst.imm & 0xffff | arg.value.addend << 16 } else { arg.value.addend };
                self.imm = symbolic;
            }
            Place::Three => require(arg.value.as_constant() == Some(3), Mismatch::Kind)?,
            Place::Target => {
                self.inst.disp = arg.value.addend.try_into().map_err(|_| Mismatch::Displacement)?;
                (self.inst.reference, self.inst.modifier) = (symbolic.reference, symbolic.modifier);
            }
            _ if arg.is_memory() => {
                let any_size = arg.bytes == 0 || bytes == 0 || self.inst.mods & MMX != 0;
                require(any_size || arg.bytes == bytes, Mismatch::Size)?;
                self.place_address(operand.place, arg, symbolic)?;
            }
            _ => self.place_register(operand, arg, bytes)?,
        }
        Ok(())
    }

    fn place_address(&mut self, place: Place, arg: &Arg, symbolic: Symbolic) -> Fit {
        let segment = (arg.mods & SEGMENT_MASK) >> SEGMENT_SHIFT;
        let default_segment = match (place, arg.reg) {
            (Place::Destination, _) => 1,
            (_, RSP | RBP) => 3,
            _ => 4,
        };
        self.inst.mods |= if segment == default_segment { arg.mods & !SEGMENT_MASK } else { arg.mods };
        let is_only = |base| arg.reg == base && arg.index == NO_REG && arg.mods & RIP == 0;
        match place {
            Place::Source if is_only(RSI) && arg.value.as_constant() == Some(0) => {}
            Place::Destination if is_only(RDI) && arg.value.as_constant() == Some(0) && segment <= 1 => {}
            Place::Absolute if is_only(NO_REG) => (self.inst.imm, self.imm) = (arg.value.addend, symbolic),
            Place::Source | Place::Destination | Place::Absolute => return Err(Mismatch::Kind),
            _ => {
                let wraps =
                    self.inst.mods & ADDR32 != 0 || (self.inst.op == op::LEA && self.inst.mods & SIZE_MASK != QWORD);
                if !fits(arg.value.addend, 4, !wraps) {
                    return Err(Mismatch::Displacement);
                }
                self.inst.mods |= MEM;
                (self.inst.regs[RM], self.inst.regs[INDEX]) = (arg.reg, arg.index);
                (self.inst.disp, self.disp) = (arg.value.addend as i32, symbolic);
                self.needs_rex |= (R8..=R15).contains(&arg.reg) || (R8..=R15).contains(&arg.index);
            }
        }
        Ok(())
    }

    #[inline]
    fn place_register(&mut self, operand: Operand, arg: &Arg, bytes: u8) -> Fit {
        let fixed = match operand.place {
            Place::Accumulator => RAX,
            Place::Cl => RCX,
            Place::Dx => RDX,
            Place::Xmm0 => XMM0,
            Place::St0 => ST0,
            Place::Fs => ES + 4,
            Place::Gs => ES + 5,
            _ => arg.reg,
        };
        let has_right_size = match arg.kind {
            kind::GPR if operand.place == Place::WideGprOrMem || operand.width == Width::Either => arg.bytes >= 4,
            kind::GPR => arg.bytes == bytes,
            kind::VECTOR => arg.bytes == bytes.max(16) && self.inst.mods & MMX == 0,
            _ => true,
        };
        if fixed != arg.reg {
            return Err(Mismatch::Kind);
        } else if !has_right_size {
            return Err(Mismatch::Size);
        }
        match operand.place {
            Place::VectorInImm => self.inst.imm = i64::from(arg.reg & 15) << 4,
            Place::GprTwice => self.inst.regs[REG] = arg.reg,
            _ => {}
        }
        if let Some(slot) = operand.slot() {
            self.inst.regs[slot] = arg.reg;
        }
        self.has_high_byte |= (AH..XMM0).contains(&arg.reg);
        self.needs_rex |= arg.reg <= R15 && (arg.reg >= R8 || arg.bytes == 8 || (arg.bytes == 1 && arg.reg >= RSP));
        Ok(())
    }

    fn emit(&self, syntax: Syntax, mnemonic: &[u8], parser: &mut Parser) -> Result<()> {
        let row = &ROWS[usize::from(self.inst.op)];
        if self.has_high_byte && self.needs_rex {
            return Err("ah, bh, ch and dh cannot be in an instruction that needs a REX prefix".into());
        } else if self.inst.mods & LOCK != 0 && self.inst.mods & MEM == 0 {
            return Err("'lock' needs an instruction that changes memory".into());
        } else if self.size_is_guessed && syntax == Syntax::Att {
            parser.warn(format!("'{}' has no size suffix and no register operand; using 32 bits", show(mnemonic)));
        }
        if row.has(row::RELATIVE) {
            encode_branch(&self.inst, parser.code())
        } else if self.disp.is_some() || self.imm.is_some() {
            encode_symbolic(&self.inst, self.disp, self.imm, parser.code())
        } else {
            encode(&self.inst, parser.code())
        }
    }
}

/// Whether a field of so many bytes holds `value`. Unless the processor sign-extends it, it may be unsigned.
fn fits(value: i64, bytes: u8, is_extended: bool) -> bool {
    let bits = u32::from(bytes) * 8;
    bits == 64 || matches!(value >> (bits - 1), 0 | -1) || (!is_extended && matches!(value >> bits, 0 | -1))
}
