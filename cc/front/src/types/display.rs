//! Types as C spells them, for diagnostics.

use super::{Kind, Qualifiers, Type, TypeFlags, Types};
use crate::name::{Name, Names};

impl Types {
    /// The type in quotes and, if it is written with typedefs, what they stand for: `'size_t' (aka 'unsigned long')`.
    pub fn describe(&self, ty: Type, names: &Names) -> String {
        let (written, resolved) = (self.spell(ty, names, true), self.spell(ty, names, false));
        if written == resolved { format!("'{written}'") } else { format!("'{written}' (aka '{resolved}')") }
    }

    /// Works from the outside in, wrapping the declarator at each step.
    pub fn spell(&self, mut ty: Type, names: &Names, keep_typedefs: bool) -> String {
        let mut declarator = String::new();
        let base = loop {
            let info = self.info(ty);
            let is_nameless = info.kind.is_record() && self.record(ty).tag.is_none()
                || self.as_enum(ty).is_some_and(|decl| decl.tag.is_none());
            if let Some(typedef) = self.as_typedef(ty).filter(|_| keep_typedefs || is_nameless) {
                break qualifier_words(ty.qualifiers() - typedef.ty.qualifiers()) + &names.text(typedef.name);
            }
            if (info.kind.is_array() || info.kind == Kind::Function) && declarator.starts_with('*') {
                declarator = format!("({declarator})");
            }
            match info.kind {
                Kind::Pointer => {
                    declarator = format!("*{}{declarator}", qualifier_words(ty.qualifiers())).trim_end().into()
                }
                Kind::Vla => declarator += "[*]",
                Kind::Array if info.has(TypeFlags::UNBOUNDED) => declarator += "[]",
                Kind::Array => declarator += &format!("[{}]", info.count),
                Kind::Function => {
                    let mut params: Vec<String> =
                        self.params(ty).iter().map(|&param| self.spell(param, names, keep_typedefs)).collect();
                    if info.has(TypeFlags::VARIADIC) {
                        params.push("...".into());
                    } else if params.is_empty() && !info.has(TypeFlags::OLD_STYLE) {
                        params.push("void".into());
                    }
                    declarator += &format!("({})", params.join(", "));
                }
                _ => break qualifier_words(ty.qualifiers()) + &self.specifier(ty, names),
            }
            ty = if info.kind.is_array() { self.element(ty) } else { info.base };
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        base + gap + &declarator
    }

    fn specifier(&self, ty: Type, names: &Names) -> String {
        let tagged = |keyword: &str, tag: Option<Name>| {
            format!("{keyword} {}", tag.map_or("<unnamed>".into(), |tag| names.text(tag)))
        };
        if let Some(decl) = self.as_enum(ty) {
            return tagged("enum", decl.tag);
        }
        let info = self.info(ty);
        let sign = if info.is_signed() { "" } else { "unsigned " };
        match info.kind {
            Kind::Struct => tagged("struct", self.record(ty).tag),
            Kind::Union => tagged("union", self.record(ty).tag),
            Kind::BitInt if info.has(TypeFlags::BIT_FIELD) => format!("{sign}long:{}", info.bits),
            Kind::BitInt => format!("{sign}_BitInt({})", info.bits),
            Kind::Complex => format!("_Complex {}", self.specifier(info.base, names)),
            Kind::Vector => format!("__vector({}) {}", info.count, self.specifier(info.base, names)),
            kind => kind.name().into(),
        }
    }
}

fn qualifier_words(qualifiers: Qualifiers) -> String {
    let words = [
        (Qualifiers::CONST, "const "),
        (Qualifiers::VOLATILE, "volatile "),
        (Qualifiers::RESTRICT, "restrict "),
        (Qualifiers::ATOMIC, "_Atomic "),
    ];
    words.into_iter().filter(|word| qualifiers.contains(word.0)).map(|word| word.1).collect()
}

impl Kind {
    /// How C spells a basic type; a description of any other kind.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Bool => "_Bool",
            Kind::Char => "char",
            Kind::SChar => "signed char",
            Kind::UChar => "unsigned char",
            Kind::Short => "short",
            Kind::UShort => "unsigned short",
            Kind::Int => "int",
            Kind::UInt => "unsigned int",
            Kind::Long => "long",
            Kind::ULong => "unsigned long",
            Kind::LongLong => "long long",
            Kind::ULongLong => "unsigned long long",
            Kind::Int128 => "__int128",
            Kind::UInt128 => "unsigned __int128",
            Kind::BitInt => "_BitInt",
            Kind::Float => "float",
            Kind::Float32 => "_Float32",
            Kind::Float32x => "_Float32x",
            Kind::Double => "double",
            Kind::Float64 => "_Float64",
            Kind::Float64x => "_Float64x",
            Kind::LongDouble => "long double",
            Kind::Float128 => "_Float128",
            Kind::Complex => "_Complex",
            Kind::Pointer => "pointer",
            Kind::NullPtr => "nullptr_t",
            Kind::Vector => "vector",
            Kind::Struct => "struct",
            Kind::Union => "union",
            Kind::Array | Kind::Vla => "array",
            Kind::Function => "function",
            Kind::Void => "void",
            Kind::Error => "<error>",
        }
    }
}
