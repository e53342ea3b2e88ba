//! Encodes a method's header, instructions and exception clause (ECMA-335 II.25.4).
//!
//! The code is first encoded with every branch long. A branch that reaches its target with one byte even then is made short
//! in the final copy; shortening the others only brings its target nearer.

use super::streams::append_padded;
use crate::assembly::{Body, Token};
use crate::code::{Label, Line, Op, Variable};
use crate::opcode::Opcode;

const SWITCH: u8 = 0x45;
const SAVED_BY_SHORT_BRANCH: usize = 3;

#[derive(Default)]
pub struct Encoder {
    code: Vec<u8>,
    /// For each label, its offset in `code` and the count of jumps before it.
    labels: Vec<(usize, usize)>,
    jumps: Vec<Jump>,
    /// The bytes that are saved before each jump, and at the end.
    saved: Vec<usize>,
    marks: Vec<((usize, usize), Line)>,
}

/// A 4-byte offset at `at` in the long code, which counts from `base`.
struct Jump {
    at: usize,
    base: usize,
    target: Label,
    /// `None` in a switch's table.
    short: Option<Opcode>,
}

impl Encoder {
    /// Appends the method to `out`, whose length is a multiple of 4. Gives its lines by offset.
    pub fn encode(
        &mut self,
        body: &Body,
        locals: u32,
        resolve: impl Fn(Token) -> u32,
        out: &mut Vec<u8>,
    ) -> Vec<(u32, Line)> {
        self.encode_long(body, resolve);
        self.saved.clear();
        let mut saved = 0;
        for jump in &mut self.jumps {
            let distance = self.labels[jump.target.0 as usize].0 as isize - jump.base as isize;
            jump.short = jump.short.filter(|_| i8::try_from(distance).is_ok());
            self.saved.push(saved);
            saved += if jump.short.is_some() { SAVED_BY_SHORT_BRANCH } else { 0 };
        }
        self.saved.push(saved);
        let place = |(offset, jumps): (usize, usize)| (offset - self.saved[jumps]) as u32;
        let place_of = |label: Label| place(self.labels[label.0 as usize]);
        let size = (self.code.len() - saved) as u32;

        const FAT_HEADER: u16 = 0x3003;
        const HAS_SECTIONS: u16 = 0x8;
        out.extend((FAT_HEADER | if body.guard.is_some() { HAS_SECTIONS } else { 0 }).to_le_bytes());
        out.extend(body.max_stack.to_le_bytes());
        out.extend([size, locals].iter().flat_map(|word| word.to_le_bytes()));
        let mut copied = 0;
        for (index, jump) in self.jumps.iter().enumerate() {
            let distance = place_of(jump.target).wrapping_sub(place((jump.base, index + 1)));
            out.extend(&self.code[copied..jump.at]);
            match jump.short {
                Some(opcode) => {
                    out.pop();
                    out.extend([opcode.0 as u8, distance as u8]);
                }
                None => out.extend(distance.to_le_bytes()),
            }
            copied = jump.at + 4;
        }
        append_padded(out, &self.code[copied..]);

        if let Some(guard) = body.guard {
            /// A fat table of exceptions, of 28 bytes, and a clause with a filter.
            const HEADERS: [u32; 2] = [0x41 | 28 << 8, 1];
            let [start, filter, handler, end] = [guard.start, guard.filter, guard.handler, guard.end].map(place_of);
            let clause = [start, filter.wrapping_sub(start), handler, end.wrapping_sub(handler), filter];
            out.extend(HEADERS.iter().chain(&clause).flat_map(|word| word.to_le_bytes()));
        }
        self.marks.iter().map(|&(mark, line)| (place(mark), line)).filter(|mark| mark.0 < size).collect()
    }

    fn encode_long(&mut self, body: &Body, resolve: impl Fn(Token) -> u32) {
        let Encoder { code, labels, jumps, marks, .. } = self;
        code.clear();
        jumps.clear();
        marks.clear();
        labels.clear();
        labels.resize(body.label_count as usize, (0, 0));
        let mut put = |code: &mut Vec<u8>, opcode: u16, operand: &[u8]| {
            code.extend(&opcode.to_be_bytes()[usize::from(opcode <= 0xff)..]);
            code.extend_from_slice(operand);
        };
        for &op in &body.ops {
            match op {
                Op::Plain(opcode) => put(code, opcode.0, &[]),
                Op::Int(value @ -1..=8) => code.push((0x16 + value) as u8),
                Op::Int(value @ -128..=127) => put(code, 0x1f, &[value as u8]),
                Op::Int(value) => put(code, 0x20, &value.to_le_bytes()),
                Op::Long(value) => put(code, 0x21, &value.to_le_bytes()),
                Op::Float(bits) => put(code, 0x22, &bits.to_le_bytes()),
                Op::Double(bits) => put(code, 0x23, &bits.to_le_bytes()),
                Op::Load(Variable::Argument(number @ 0..4)) => code.push(0x02 + number as u8),
                Op::Load(Variable::Local(number @ 0..4)) => code.push(0x06 + number as u8),
                Op::Store(Variable::Local(number @ 0..4)) => code.push(0x0a + number as u8),
                Op::Load(variable) => access(code, 0, variable, &mut put),
                Op::AddressOf(variable) => access(code, 1, variable, &mut put),
                Op::Store(variable) => access(code, 2, variable, &mut put),
                Op::Label(label) => labels[label.0 as usize] = (code.len(), jumps.len()),
                Op::Branch(opcode, target) => {
                    put(code, opcode.0, &[0; 4]);
                    jumps.push(Jump { at: code.len() - 4, base: code.len(), target, short: Some(opcode.short()) });
                }
                Op::Switch(table) => {
                    let table = &body.tables[table as usize];
                    put(code, SWITCH.into(), &(table.len() as u32).to_le_bytes());
                    let (first, base) = (code.len(), code.len() + 4 * table.len());
                    code.resize(base, 0);
                    jumps.extend(table.iter().zip((first..).step_by(4)).map(|(&target, at)| Jump {
                        at,
                        base,
                        target,
                        short: None,
                    }));
                }
                Op::Unaligned => put(code, 0xfe12, &[1]),
                Op::Line(line) => marks.push(((code.len(), jumps.len()), line)),
                Op::Other((opcode, token)) => put(code, opcode.0, &resolve(token).to_le_bytes()),
            }
        }
    }
}

/// The opcodes run `ldarg`, `ldarga`, `starg`, `ldloc`, `ldloca`, `stloc`, in the short forms and in the long.
fn access(code: &mut Vec<u8>, verb: u16, variable: Variable, put: &mut impl FnMut(&mut Vec<u8>, u16, &[u8])) {
    let (step, number) = match variable {
        Variable::Argument(number) => (verb, number),
        Variable::Local(number) => (verb + 3, number),
    };
    match u8::try_from(number) {
        Ok(number) => put(code, 0x0e + step, &[number]),
        Err(_) => put(code, 0xfe09 + step, &number.to_le_bytes()),
    }
}
