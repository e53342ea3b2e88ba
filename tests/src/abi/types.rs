//! Random C types, and random values for the scalars inside them.

use crate::Random;
use std::fmt::Write;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed(u32),
    Unsigned(u32),
    Pointer,
    Float,
    Complex,
    /// With this many lanes.
    Vector(usize),
}

#[derive(Clone)]
pub enum Type {
    Scalar(&'static str, Kind),
    Aggregate(Rc<Aggregate>),
}

pub struct Aggregate {
    name: String,
    is_union: bool,
    members: Vec<Member>,
}

struct Member {
    name: String,
    ty: Type,
    array_length: Option<usize>,
}

/// One scalar inside a value.
pub struct Leaf {
    part: &'static str,
    path: String,
    pub literal: String,
}

impl Leaf {
    pub fn place(&self, variable: &str) -> String {
        format!("{}{variable}{}", self.part, self.path)
    }
}

const INTEGERS: [(&str, Kind); 12] = [
    ("_Bool", Kind::Unsigned(1)),
    // Seven bits read the same whether or not `char` is signed.
    ("char", Kind::Unsigned(7)),
    ("signed char", Kind::Signed(8)),
    ("unsigned char", Kind::Unsigned(8)),
    ("short", Kind::Signed(16)),
    ("unsigned short", Kind::Unsigned(16)),
    ("int", Kind::Signed(32)),
    ("unsigned", Kind::Unsigned(32)),
    ("long", Kind::Signed(64)),
    ("unsigned long", Kind::Unsigned(64)),
    ("__int128", Kind::Signed(128)),
    ("void *", Kind::Pointer),
];

const FLOATS: [(&str, Kind); 2] = [("float", Kind::Float), ("double", Kind::Float)];

const RARE: [(&str, Kind); 8] = [
    ("long double", Kind::Float),
    ("long double", Kind::Float),
    ("_Complex float", Kind::Complex),
    ("_Complex double", Kind::Complex),
    ("_Complex long double", Kind::Complex),
    ("v4f", Kind::Vector(4)),
    ("v2l", Kind::Vector(2)),
    ("v2i", Kind::Vector(2)),
];

const VECTORS: &str = "typedef float v4f __attribute__((vector_size(16)));
typedef long v2l __attribute__((vector_size(16)));
typedef int v2i __attribute__((vector_size(8)));
";

impl Type {
    pub fn name(&self) -> &str {
        match self {
            Type::Scalar(name, _) => name,
            Type::Aggregate(aggregate) => &aggregate.name,
        }
    }

    /// The type after the default argument promotions.
    pub fn promoted(self) -> Type {
        match self {
            Type::Scalar("float", kind) => Type::Scalar("double", kind),
            Type::Scalar(_, kind @ (Kind::Signed(..32) | Kind::Unsigned(..32))) => Type::Scalar("int", kind),
            other => other,
        }
    }
}

pub struct TypeGenerator {
    pub random: Random,
    pub definitions: String,
    pub aggregates: Vec<String>,
}

impl TypeGenerator {
    pub fn new(random: Random) -> TypeGenerator {
        TypeGenerator { random, definitions: VECTORS.to_owned(), aggregates: Vec::new() }
    }

    pub fn any(&mut self) -> Type {
        if self.random.percent(55) { self.aggregate(0, None) } else { self.scalar() }
    }

    pub fn scalar(&mut self) -> Type {
        let (name, kind) = match self.random.below(10) {
            0..5 => self.random.pick(&INTEGERS),
            5..9 => self.random.pick(&FLOATS),
            _ => self.random.pick(&RARE),
        };
        Type::Scalar(name, kind)
    }

    /// With `element`, a homogeneous aggregate of that type.
    fn aggregate(&mut self, depth: usize, element: Option<&Type>) -> Type {
        let own_element = self.random.percent(20).then(|| self.scalar());
        let element = element.or(own_element.as_ref());
        let count = self.random.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5]);
        let mut body = String::new();
        let mut members: Vec<Member> =
            (0..count).filter_map(|index| self.member(&mut body, format!("m{index}"), depth, element)).collect();
        // Unnamed bit-fields alone are undefined (C17 6.7.2.1p8), and compilers differ on them, as they do when the only
        // other members are arrays of no length.
        if members.iter().all(|member| member.array_length == Some(0)) {
            body.clear();
            members.clear();
        }

        let is_union = self.random.percent(12);
        let attribute = match self.random.below(20) {
            0 => " __attribute__((packed))".to_owned(),
            1 => format!(" __attribute__((aligned({})))", self.random.pick(&[8, 16, 32])),
            _ => String::new(),
        };
        self.define(is_union, &body, &attribute, members)
    }

    /// Each pairing of a small payload with a member of no size, before it and after it.
    pub fn with_empty_members(&mut self) -> Vec<Type> {
        let [float, double, int, complex_float, complex_double, complex_long, vector, short_vector] =
            [FLOATS[0], FLOATS[1], INTEGERS[6], RARE[2], RARE[3], RARE[4], RARE[5], RARE[7]]
                .map(|(name, kind)| Type::Scalar(name, kind));
        let payloads = [
            (vec![&float], None, ""),
            (vec![&double], Some(1), ""),
            (vec![&double], None, " __attribute__((packed))"),
            (vec![&float], Some(2), ""),
            (vec![&float, &int], None, ""),
            (vec![&complex_float], None, ""),
            (vec![&complex_float], Some(1), ""),
            (vec![&complex_float], None, " __attribute__((packed))"),
            (vec![&complex_double], None, ""),
            (vec![&complex_long], None, ""),
            (vec![&vector], None, ""),
            (vec![&short_vector], Some(1), ""),
            (vec![&float], Some(3), ""),
        ];
        let empties = [
            "struct {} e",
            "union {} e",
            "struct {} e[2]",
            "int e[0]",
            "double e[0]",
            "struct { float x; int y; } e[0]",
            "int e[0][5]",
            "int : 0",
            "int e[]",
        ];
        let mut types = Vec::new();
        for (scalars, array_length, attribute) in payloads {
            let member =
                |(index, &ty): (usize, &&Type)| Member { name: format!("m{index}"), ty: ty.clone(), array_length };
            let members = || scalars.iter().enumerate().map(member);
            let suffix = array_length.map_or(String::new(), |length| format!("[{length}]"));
            let payload: String =
                members().map(|member| format!(" {} {}{suffix};", member.ty.name(), member.name)).collect();
            for empty in empties {
                types.push(self.define(false, &format!("{payload} {empty};"), attribute, members().collect()));
                if !empty.ends_with("[]") {
                    types.push(self.define(false, &format!(" {empty};{payload}"), attribute, members().collect()));
                }
            }
        }
        types
    }

    fn define(&mut self, is_union: bool, body: &str, attribute: &str, members: Vec<Member>) -> Type {
        let name = format!("{} t{}", if is_union { "union" } else { "struct" }, self.aggregates.len());
        let _ = writeln!(self.definitions, "{name} {{{body} }}{attribute};");
        self.aggregates.push(name.clone());
        Type::Aggregate(Rc::new(Aggregate { name, is_union, members }))
    }

    /// Appends a member's declaration to `body`. Unnamed bit-fields hold no value, and give `None`.
    fn member(&mut self, body: &mut String, name: String, depth: usize, element: Option<&Type>) -> Option<Member> {
        if self.random.percent(10) {
            let (type_name, kind) = self.random.pick(&INTEGERS[2..10]);
            let (Kind::Signed(bits) | Kind::Unsigned(bits)) = kind else { unreachable!("these rows are integers") };
            let width = 1 + self.random.below(bits as usize) as u32;
            if self.random.percent(20) {
                let _ = write!(body, " {type_name} : {};", self.random.pick(&[0, width]));
                return None;
            }
            let _ = write!(body, " {type_name} {name} : {width};");
            let kind = if kind == Kind::Signed(bits) { Kind::Signed(width) } else { Kind::Unsigned(width) };
            return Some(Member { name, ty: Type::Scalar(type_name, kind), array_length: None });
        }
        let is_nested = depth < 2 && self.random.percent(15);
        let ty = if is_nested {
            self.aggregate(depth + 1, element)
        } else {
            element.cloned().unwrap_or_else(|| self.scalar())
        };
        let array_length = self.random.percent(15).then(|| self.random.pick(&[0, 1, 1, 2, 2, 3, 5]));
        let suffix = array_length.map_or(String::new(), |length| format!("[{length}]"));
        let attribute = if self.random.percent(2) { " __attribute__((aligned(16)))" } else { "" };
        let _ = write!(body, " {} {name}{suffix}{attribute};", ty.name());
        Some(Member { name, ty, array_length })
    }

    /// Picks a value of `ty`. A union holds one of its members.
    pub fn leaves(&mut self, ty: &Type) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.collect_leaves(ty, "", &mut leaves);
        leaves
    }

    fn collect_leaves(&mut self, ty: &Type, path: &str, leaves: &mut Vec<Leaf>) {
        let mut add = |part: &'static str, path: &str, literal: String| {
            leaves.push(Leaf { part, path: path.to_owned(), literal })
        };
        match ty {
            Type::Scalar(_, Kind::Complex) => {
                ["__real__ ", "__imag__ "].into_iter().for_each(|part| add(part, path, self.float()))
            }
            Type::Scalar(_, Kind::Vector(lanes)) => {
                (0..*lanes)
                    .for_each(|lane| add("", &format!("{path}[{lane}]"), self.random.below(1 << 20).to_string()));
            }
            Type::Scalar(_, Kind::Float) => add("", path, self.float()),
            Type::Scalar(_, Kind::Pointer) => add("", path, format!("(void *){:#x}UL", self.random.bits())),
            Type::Scalar(_, Kind::Signed(128)) => {
                add(
                    "",
                    path,
                    format!("((__int128){:#x}L << 64 | {:#x}UL)", self.random.bits() >> 1, self.random.bits()),
                );
            }
            Type::Scalar(_, Kind::Signed(bits)) => {
                add("", path, format!("{}L", (self.random.bits() | 1) as i64 >> (64 - bits)))
            }
            Type::Scalar(_, Kind::Unsigned(bits)) => add("", path, format!("{}UL", self.random.bits() >> (64 - bits))),
            Type::Aggregate(aggregate) => {
                let mut members = &aggregate.members[..];
                if aggregate.is_union && !members.is_empty() {
                    members = &members[self.random.below(members.len())..][..1];
                }
                for Member { name, ty, array_length } in members {
                    match array_length {
                        Some(length) => {
                            (0..*length).for_each(|at| self.collect_leaves(ty, &format!("{path}.{name}[{at}]"), leaves))
                        }
                        None => self.collect_leaves(ty, &format!("{path}.{name}"), leaves),
                    }
                }
            }
        }
    }

    /// A literal that every floating type holds exactly.
    fn float(&mut self) -> String {
        format!("{}.25f", self.random.below(1 << 20) as i64 - (1 << 19))
    }
}
