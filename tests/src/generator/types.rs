//! The types of a random program, and the places inside a variable of each.

use super::{Feature, Writer};
use std::fmt;

pub const INTEGERS: &[&str] = &["i8", "u8", "i16", "u16", "i32", "i32", "u32", "i64", "u64"];

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Integer(&'static str),
    Wide(&'static str),
    Real(&'static str),
    /// `long double`. Its values fit a 64-bit significand, so that x87 and binary128 agree on them.
    Extended,
    Record(usize),
}

pub struct Record {
    members: Vec<Member>,
    is_union: bool,
    is_packed: bool,
}

struct Member {
    ty: Type,
    /// A power of two.
    length: Option<usize>,
    is_bit_field: bool,
}

/// An lvalue, as a template.
#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub ty: Type,
    /// Whether a plain pointer to its type may point at it.
    pub is_addressable: bool,
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Integer(name) | Type::Wide(name) | Type::Real(name) => f.write_str(name),
            Type::Extended => f.write_str("long double"),
            Type::Record(number) => write!(f, "t{number}"),
        }
    }
}

impl Type {
    /// The type after the default argument promotions.
    pub fn promoted(self) -> Type {
        match self {
            Type::Integer("_Bool" | "i8" | "u8" | "i16" | "u16") => Type::Integer("i32"),
            Type::Real(_) => Type::Real("double"),
            other => other,
        }
    }

    /// An integer that depends on all of a scalar.
    pub fn bits_of(self, scalar: &str) -> String {
        match self {
            Type::Wide(_) => format!("(u64){scalar} + (u64)({scalar} >> 64) * 3"),
            Type::Real(_) | Type::Extended => format!("bits({scalar})"),
            _ => format!("(u64){scalar}"),
        }
    }
}

impl Writer {
    pub(super) fn integer_type(&mut self) -> Type {
        Type::Integer(self.random.pick(INTEGERS))
    }

    pub(super) fn any_type(&mut self) -> Type {
        match self.random.below(20) {
            0..5 if !self.records.is_empty() => Type::Record(self.random.below(self.records.len())),
            5..9 => Type::Real(self.random.pick(&["float", "double"])),
            9 if self.has(Feature::LongDouble) => Type::Extended,
            10 if self.has(Feature::Int128) => Type::Wide(self.random.pick(&["__int128", "__uint128_t"])),
            11 if self.random.percent(50) => Type::Integer("_Bool"),
            _ => self.integer_type(),
        }
    }

    pub(super) fn define_records(&mut self) -> String {
        let mut text = String::new();
        while self.records.len() < 4 {
            let (record, body) = if self.random.percent(20) { self.union() } else { self.structure() };
            let keyword = if record.is_union { "union" } else { "struct" };
            let attribute = if record.is_packed { " __attribute__((packed))" } else { "" };
            let ty = Type::Record(self.records.len());
            self.records.push(record);
            // Nested arrays would otherwise make the checksums most of the program.
            if self.parts("", ty, false).len() > 16 {
                self.records.pop();
            } else {
                text += &format!("typedef {keyword}{attribute} {{{body} }} {ty};\n");
            }
        }
        text
    }

    fn structure(&mut self) -> (Record, String) {
        let (mut members, mut body) = (Vec::new(), String::new());
        let only_type = self.random.percent(25).then(|| self.any_type());
        for index in 0..self.random.pick(&[1, 2, 2, 2, 3, 3, 4, 6]) {
            if only_type.is_none() && self.random.percent(25) {
                let (name, bits) = self.random.pick(&[
                    ("i32", 32),
                    ("u32", 32),
                    ("u8", 8),
                    ("i16", 16),
                    ("i64", 64),
                    ("unsigned long", 64),
                ]);
                body += &format!(" {name} m{index} : {};", 1 + self.random.below(bits));
                members.push(Member { ty: Type::Integer(name), length: None, is_bit_field: true });
            } else {
                let ty = only_type.unwrap_or_else(|| self.any_type());
                let length = self.random.percent(20).then(|| self.random.pick(&[1, 2, 2, 4, 8]));
                body += &format!(" {ty} m{index}{};", length.map_or(String::new(), |length| format!("[{length}]")));
                members.push(Member { ty, length, is_bit_field: false });
            }
        }
        (Record { members, is_union: false, is_packed: self.random.percent(12) }, body)
    }

    /// Arrays of integers, all of one size so that each byte has a value. A float that is never used changes the ABI.
    fn union(&mut self) -> (Record, String) {
        let (mut members, mut body) = (Vec::new(), String::new());
        let size = self.random.pick(&[4, 8, 8, 16]);
        for (name, bytes) in [("u64", 8), ("i32", 4), ("u16", 2), ("i8", 1)] {
            if bytes == 4 || bytes <= size && self.random.percent(50) {
                body += &format!(" {name} m{}[{}];", members.len(), size / bytes);
                members.push(Member { ty: Type::Integer(name), length: Some(size / bytes), is_bit_field: false });
            }
        }
        body += self.random.pick(&["", " float unused;"]);
        (Record { members, is_union: true, is_packed: false }, body)
    }

    /// `text` and everything inside it. With `any_index`, an array also gives an element that the loop counters choose,
    /// and a union all its members; without, each scalar is listed once.
    pub(super) fn parts(&self, text: &str, ty: Type, any_index: bool) -> Vec<Place> {
        let mut places = vec![Place { text: text.to_owned(), ty, is_addressable: true }];
        let Type::Record(number) = ty else { return places };
        let record = &self.records[number];
        let count = if record.is_union && !any_index { 1 } else { record.members.len() };
        for (index, member) in record.members[..count].iter().enumerate() {
            let subscripts = match member.length {
                None => vec![String::new()],
                Some(length) if any_index => vec![format!("[{}]", length / 2), format!("[($index) & {}]", length - 1)],
                Some(length) => (0..length).map(|at| format!("[{at}]")).collect(),
            };
            for subscript in subscripts {
                for mut place in self.parts(&format!("{text}.m{index}{subscript}"), member.ty, any_index) {
                    place.is_addressable &= !(member.is_bit_field || record.is_union || record.is_packed);
                    places.push(place);
                }
            }
        }
        places
    }

    /// An initialiser, which may leave some members to be zero.
    pub(super) fn initializer(&mut self, ty: Type, is_constant: bool) -> String {
        if !matches!(ty, Type::Record(_)) {
            return if is_constant { self.expand("$[- + +](i64)$constant", 0) } else { self.operand(ty, 0) };
        }
        let mut items = Vec::new();
        let chance = self.random.pick(&[30, 90, 100]);
        for place in self.parts("", ty, false) {
            if !matches!(place.ty, Type::Record(_)) && (items.is_empty() || self.random.percent(chance)) {
                items.push(format!("{} = {}", place.text, self.initializer(place.ty, is_constant)));
            }
        }
        format!("{{{}}}", items.join(", "))
    }
}
