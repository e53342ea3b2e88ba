//! Assembles one statement: reads its operands, then takes the first row of its mnemonic that they fit.

use super::encode::{encode, out_of_range, word};
use super::field::{Field, access_size};
use super::mods::{self, Cond, Extend, POST_INDEX, REGISTER_INDEX, Shift, UPPER_12};
use super::operators::{OPERATORS, Place, modifier};
use super::registers::{SP, Shape, ZR};
use super::row::{Operand, Row, Suffix};
use super::syntax::{Adjust, Argument, Hint, Memory, Reader};
use super::table::{ROWS, op};
use crate::parse::Value;
use crate::{Inst, NO_REG, NameMap, Reference, Result, show};
use smallvec::SmallVec;
use std::sync::LazyLock;

const MAX_OPERANDS: usize = 5;

type Arguments<'a> = SmallVec<[(Argument<'a>, Option<Adjust>); MAX_OPERANDS]>;

#[derive(Clone, Default)]
struct Mnemonic {
    hints: [Hint; MAX_OPERANDS],
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy)]
struct Candidate {
    op: u16,
    /// The shape of the first operand, if it is a plain register: most candidates fail on that.
    first: Option<Shape>,
    mods: u32,
}

pub(super) fn assemble(name: &[u8], reader: &mut Reader) -> Result<()> {
    let Some(mnemonic) = MNEMONICS.get(name) else { return assemble_arranged(name, reader) };
    let mut arguments = Arguments::new();
    read_arguments(mnemonic, reader, &mut arguments)?;
    let first = match arguments.first() {
        Some(&(Argument::Register(_, shape), _)) => Some(shape),
        _ => None,
    };
    let mut near_miss = None;
    for candidate in mnemonic.candidates.iter().filter(|candidate| candidate.first == first) {
        let row = &ROWS[usize::from(candidate.op)];
        let mut inst = Inst { mods: candidate.mods, ..Inst::new(candidate.op) };
        let mut pairs = row.operands.iter().zip(&arguments);
        if row.operands.len() != arguments.len()
            || !pairs.all(|(&operand, (argument, adjust))| fit(row, operand, argument, *adjust, &mut inst).is_some())
        {
            continue;
        }
        if let Some(&(Argument::Literal(value), _)) = arguments.last() {
            let size = if inst.op == op::LDRSW_LITERAL { 4 } else { 1 << Shape::of(inst.mods).size() };
            inst.reference = reader.parser.literal(value, size);
        }
        if inst.reference != Reference::None {
            return encode(&inst, reader.parser.code());
        }
        match word(row, &inst, inst.disp) {
            Some(word) => {
                reader.parser.code().u32(word);
                return Ok(());
            }
            None => near_miss = near_miss.or(Some(inst)),
        }
    }
    Err(match near_miss {
        Some(inst) => out_of_range(&ROWS[usize::from(inst.op)], &inst),
        None => format!("invalid operands for '{}'", show(name)).into(),
    })
}

/// Apple's syntax for vectors, as in `xtn.4h v0, v1`. The suffix arranges the first vector register; the others take
/// whatever makes an instruction, and at most one choice does.
#[cold]
fn assemble_arranged(name: &[u8], reader: &mut Reader) -> Result<()> {
    const ARRANGEMENTS: [&[u8]; 8] = [b"8b", b"16b", b"4h", b"8h", b"2s", b"4s", b"1d", b"2d"];
    let split = name.iter().position(|&byte| byte == b'.').map(|dot| (&name[..dot], &name[dot + 1..]));
    let Some((base, suffix)) = split.filter(|(base, _)| reader.parser.is_darwin() && MNEMONICS.get(base).is_some())
    else {
        return Err(format!("unknown instruction '{}'", show(name)).into());
    };
    let start = reader.parser.mark();
    let mut attempt = |arrangements: &[&[u8]]| {
        reader.parser.reset(start);
        assemble(base, &mut reader.arranging(arrangements))
    };
    let Err(error) = attempt(&[suffix]) else { return Ok(()) };
    let mut choices = ARRANGEMENTS.iter().flat_map(|&second| ARRANGEMENTS.map(|third| [suffix, second, third]));
    if choices.any(|choice| attempt(&choice).is_ok()) { Ok(()) } else { Err(error) }
}

fn read_arguments<'a>(mnemonic: &Mnemonic, reader: &mut Reader<'_, 'a>, arguments: &mut Arguments<'a>) -> Result<()> {
    if reader.parser.at_end() {
        return Ok(());
    }
    loop {
        let hint = mnemonic.hints.get(arguments.len()).copied();
        if let (Some((_, last @ None)), None | Some(Hint::None)) = (arguments.last_mut(), hint)
            && let Some(adjust) = reader.adjust()?
        {
            *last = Some(adjust);
        } else {
            arguments.push((reader.argument(hint.ok_or("too many operands")?)?, None));
        }
        if !reader.parser.eat(b',') {
            return Ok(());
        }
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Stores `argument` in `inst`, if it is of the kind that `operand` wants.
#[inline]
fn fit(row: &Row, operand: Operand, argument: &Argument, adjust: Option<Adjust>, inst: &mut Inst) -> Option<()> {
    let shape = Shape::of(inst.mods);
    let (mut reg, mut adjust) = (NO_REG, adjust);
    match (operand, *argument) {
        (Operand::Register(_, class), Argument::Register(own, is)) if is == class.shape(shape) && own != SP => {
            reg = own
        }
        (Operand::RegisterOrSp(_, class), Argument::Register(own, is)) if is == class.shape(shape) && own != ZR => {
            reg = own
        }
        (Operand::BothSources, Argument::Register(own, is)) if is == shape && own != SP => reg = own,
        (Operand::OddOfPair(slot), Argument::Register(own, is)) if is == shape && own != SP => {
            let even = inst.regs[usize::from(slot)];
            require(even & 1 == 0 && own & 31 == even + 1)?;
        }
        (Operand::Shifted { rotate }, Argument::Register(own, is)) if is == shape && own != SP => {
            reg = own;
            if let Some(Adjust::Shift(shift, amount)) = adjust {
                require((rotate || shift != Shift::Ror) && (0..shape.bits()).contains(&amount))?;
                inst.mods |= shift.by(amount as u32);
                adjust = None;
            }
        }
        (Operand::Extended, Argument::Register(own, is @ (Shape::W | Shape::X))) if own != SP => {
            reg = own;
            inst.mods |= extension(shape, is, adjust.take(), inst.regs[..2].contains(&SP))?;
        }
        (Operand::Lane(_, class, _), Argument::Lane(own, is, index)) if is == class.shape(shape) => {
            (reg, inst.imm) = (own, index)
        }
        (Operand::SourceLane, Argument::Lane(own, is, index)) if is == shape => {
            (reg, inst.disp) = (own, saturate(index))
        }
        (Operand::List(_, class, length), Argument::List { first, shape: is, count, lane: None }) => {
            require(is == class.shape(shape) && count == length)?;
            reg = first;
        }
        (Operand::LaneList(length), Argument::List { first, shape: is, count, lane: Some(index) }) => {
            require(is == shape && count == length)?;
            (reg, inst.imm) = (first, index);
        }
        (Operand::Imm(field), Argument::Value(value)) => fit_immediate(field, value, adjust.take(), inst)?,
        (Operand::ShiftedByte { ones }, Argument::Value(value)) => {
            inst.imm = number(value)?;
            inst.mods |= match (ones, adjust.take()) {
                (false, None) => 0,
                (false, Some(Adjust::Shift(Shift::Lsl, amount)))
                    if amount % 8 == 0 && (0..shape.bits()).contains(&amount) =>
                {
                    mods::byte_shift(amount as u32 / 8)
                }
                (true, Some(Adjust::ShiftOnes(amount @ (8 | 16)))) => (amount as u32 / 16) << 12,
                _ => return None,
            };
        }
        (Operand::Disp(_), Argument::Value(value)) => inst.disp = saturate(number(value)?),
        (Operand::Named(names), Argument::Name(name)) => inst.imm = names.value(name)?,
        (Operand::Named(names), Argument::Value(value)) if names.takes_numbers() => inst.imm = number(value)?,
        (Operand::ControlRegister(at), Argument::Name([b'c' | b'C', digits @ ..])) => {
            inst.mods |= str::from_utf8(digits).ok()?.parse().ok().filter(|&number: &u32| number < 16)? << at;
        }
        (Operand::Condition { inverted }, Argument::Name(name)) => {
            inst.mods |= Cond::named(name).filter(|cond| !inverted || !matches!(cond, Cond::Al | Cond::Nv))?.mods();
        }
        (Operand::Memory(field), Argument::Memory(memory)) => {
            fit_memory(row, field, memory, inst)?;
            reg = memory.base;
        }
        (Operand::Target(_), Argument::Value(value)) => fit_symbol(value, inst)?,
        (Operand::Target(Place::Literal), Argument::Literal(_)) if inst.op != op::PRFM_LITERAL => {}
        _ => return None,
    }
    if let Some(slot) = operand.slot() {
        inst.regs[usize::from(slot)] = reg;
    }
    require(adjust.is_none())
}

/// The `mods` for the last register of an addition, which has the shape `source`.
fn extension(shape: Shape, source: Shape, adjust: Option<Adjust>, with_sp: bool) -> Option<u32> {
    let whole = Extend::new(source.size(), false);
    let (extend, amount) = match adjust {
        Some(Adjust::Extend(extend, amount)) => (extend, amount.unwrap_or(0)),
        Some(Adjust::Shift(Shift::Lsl, amount)) if with_sp => (whole, amount),
        None if with_sp => (whole, 0),
        _ => return None,
    };
    let source_fits = source == shape || (source == Shape::W && !extend.reads_64_bits());
    (source_fits && (0..=4).contains(&amount)).then(|| extend.by(amount as u32))
}

fn fit_immediate(field: Field, value: Value, adjust: Option<Adjust>, inst: &mut Inst) -> Option<()> {
    let bits = Shape::of(inst.mods).bits();
    inst.mods |= match (field, adjust) {
        (_, None) | (Field::Addend, Some(Adjust::Shift(Shift::Lsl, 0))) => 0,
        (Field::Addend, Some(Adjust::Shift(Shift::Lsl, 12))) => UPPER_12,
        (Field::Halfword, Some(Adjust::Shift(Shift::Lsl, amount)))
            if amount % 16 == 0 && (0..bits).contains(&amount) =>
        {
            mods::halfword(amount as u32 / 16)
        }
        _ => return None,
    };
    let operator_bits = OPERATORS[usize::from(value.modifier)].bits;
    require(field != Field::Halfword || operator_bits < mods::halfword(bits as u32 / 16))?;
    inst.imm = match (field, value.modifier, value.as_constant()) {
        (_, modifier::NONE, constant) => constant?,
        (Field::Addend | Field::Halfword, _, None) => return fit_symbol(value, inst),
        (Field::Addend, modifier::LO12, Some(constant)) => constant & 0xfff,
        (Field::Halfword, modifier::ABS_G0..=modifier::ABS_G3, Some(constant)) => {
            inst.mods |= operator_bits;
            let upper = constant as u64 >> (16 * (operator_bits >> 21));
            let truncates = OPERATORS[usize::from(value.modifier)].name.ends_with("_nc");
            (if truncates { upper & 0xffff } else { upper }) as i64
        }
        _ => return None,
    };
    Some(())
}

fn fit_memory(row: &Row, field: Field, memory: Memory, inst: &mut Inst) -> Option<()> {
    let (index, index_shape) = memory.index;
    match (field, memory.indexing) {
        (Field::Address, REGISTER_INDEX) => {
            let (extend, amount) = match memory.adjust {
                None => (Extend::Uxtx, None),
                Some(Adjust::Shift(Shift::Lsl, amount)) => (Extend::Uxtx, Some(amount)),
                Some(Adjust::Extend(extend @ (Extend::Uxtw | Extend::Sxtw | Extend::Sxtx), amount)) => (extend, amount),
                _ => return None,
            };
            let size = access_size(row.opcode | row.shapes.bits[inst.mods as usize & 15]);
            let scaled = amount == Some(size.into());
            require(extend.reads_64_bits() == (index_shape == Shape::X) && (scaled || amount.unwrap_or(0) == 0))?;
            inst.mods |= extend.index(scaled);
        }
        (Field::RegistersStep(_) | Field::ElementsStep(_), POST_INDEX) => {
            require(index_shape == Shape::X && index != ZR)?
        }
        (Field::Address, _) if inst.op == op::PRFM => require(memory.indexing == 0)?,
        (Field::Address | Field::PairOffset, _) | (_, 0) => require(index == NO_REG)?,
        _ => return None,
    }
    inst.mods |= memory.indexing;
    if index != NO_REG {
        inst.regs[2] = index;
    }
    match (memory.offset.modifier, memory.offset.as_constant()) {
        (modifier::NONE, Some(offset)) => inst.disp = saturate(offset),
        (modifier::LO12, Some(address)) => inst.disp = address as i32 & 0xfff,
        (_, None) if field == Field::Address => fit_symbol(memory.offset, inst)?,
        _ => return None,
    }
    Some(())
}

fn fit_symbol(value: Value, inst: &mut Inst) -> Option<()> {
    (inst.reference, inst.modifier, inst.disp) = (value.reference, value.modifier, value.addend.try_into().ok()?);
    require(value.reference != Reference::None || value.modifier == 0)
}

fn number(value: Value) -> Option<i64> {
    value.as_constant().filter(|_| value.modifier == 0)
}

/// No field that `disp` fills takes the extremes, so a number beyond them stays out of range.
fn saturate(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

static MNEMONICS: LazyLock<NameMap<Mnemonic>> = LazyLock::new(|| {
    let mut mnemonics: hashbrown::HashMap<Vec<u8>, Mnemonic, foldhash::fast::FixedState> = Default::default();
    mnemonics.reserve(ROWS.len());
    let mut name = Vec::new();
    for (op, row) in ROWS.iter().enumerate().filter(|(_, row)| row.place != Place::DescriptorCall) {
        for mods in row.variants() {
            let mut add = |name: &[u8]| mnemonics.entry_ref(name).or_default().add(op as u16, mods);
            name.clear();
            row.mnemonic(mods, &mut name);
            add(&name);
            if row.shapes.suffix == Suffix::Condition {
                let cond = Cond::of(mods);
                add(format!("b{}", cond.name()).as_bytes());
                for (synonym, _) in Cond::SYNONYMS.iter().filter(|(_, same)| *same == cond) {
                    add(format!("b.{synonym}").as_bytes());
                    add(format!("b{synonym}").as_bytes());
                }
            }
        }
    }
    mnemonics.into_iter().collect()
});

impl Mnemonic {
    fn add(&mut self, op: u16, mods: u32) {
        let (operands, shape) = (ROWS[usize::from(op)].operands, Shape::of(mods));
        let first = match operands.first() {
            Some(Operand::Register(_, class) | Operand::RegisterOrSp(_, class)) => Some(class.shape(shape)),
            _ => None,
        };
        self.candidates.push(Candidate { op, first, mods });
        for (hint, operand) in self.hints.iter_mut().zip(operands) {
            match operand {
                Operand::Target(_) => *hint = Hint::Target,
                Operand::Named(_) | Operand::Condition { .. } | Operand::ControlRegister(_) => *hint = Hint::Name,
                Operand::Imm(Field::Float | Field::VectorFloat | Field::FloatZero) => *hint = Hint::Float,
                _ => {}
            }
        }
    }
}
