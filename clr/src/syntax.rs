//! Reads a reference to a method in ilasm's syntax, as in `instance int64 System.IO.Stream::get_Length()`.
//!
//! A class with no `[assembly]` before it is in `mscorlib`. The owner of a struct's method has `valuetype` before it.

use crate::assembly::{ExternalName, Member, MethodSignature, Primitive, Type};

/// More `*`, `&` and `[]` than any real signature has.
const MAX_SUFFIXES: usize = 8;

impl Member {
    pub fn parse(text: &str) -> Option<Member> {
        let mut reader = Reader(text);
        let (has_this, result, is_of_struct) = (reader.eat("instance "), reader.ty()?, reader.eat("valuetype "));
        let owner = reader.external_name()?;
        let name = reader.eat("::").then(|| reader.word())??;
        let mut params = Vec::new();
        reader.eat("(").then_some(())?;
        while !reader.eat(")") {
            (params.is_empty() || reader.eat(",")).then_some(())?;
            params.push(reader.ty()?);
        }
        reader.0.is_empty().then_some(Member {
            owner,
            is_of_struct,
            name,
            signature: MethodSignature { has_this, result, params },
        })
    }

    /// For text in rcc's own source.
    pub fn known(text: &str) -> Member {
        Member::parse(text).unwrap_or_else(|| panic!("bad reference to a method: {text}"))
    }

    pub fn is_constructor(&self) -> bool {
        self.name == ".ctor"
    }

    pub fn owner_type(&self) -> Type {
        Type::External { name: Box::new(self.owner.clone()), is_struct: self.is_of_struct }
    }
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.0.trim_start().strip_prefix(text).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> Option<String> {
        let text = self.0.trim_start();
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').unwrap_or(text.len());
        self.0 = &text[end..];
        (end > 0).then(|| text[..end].to_owned())
    }

    fn external_name(&mut self) -> Option<ExternalName> {
        if !self.eat("[") {
            return Some(ExternalName::core(&self.word()?));
        }
        let assembly = self.word().filter(|_| self.eat("]"))?;
        Some(ExternalName { assembly, name: self.word()? })
    }

    fn ty(&mut self) -> Option<Type> {
        let is_struct = self.eat("valuetype ");
        let mut ty = if is_struct || self.eat("class ") {
            Type::External { name: Box::new(self.external_name()?), is_struct }
        } else {
            Type::Primitive(*Primitive::ALL.iter().find(|primitive| self.eat(primitive.keyword()))?)
        };
        for _ in 0..MAX_SUFFIXES {
            ty = match ["*", "&", "[]"].into_iter().find(|suffix| self.eat(suffix)) {
                Some("*") => Type::Pointer(Box::new(ty)),
                Some("&") => Type::Reference(Box::new(ty)),
                Some(_) => Type::Array(Box::new(ty)),
                None => return Some(ty),
            };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_part() {
        let member = Member::known("instance uint8[] valuetype [System]A.B::c_d(native int, class E&)");
        assert!(member.signature.has_this && member.is_of_struct);
        assert_eq!((&*member.owner.assembly, &*member.owner.name, &*member.name), ("System", "A.B", "c_d"));
        assert_eq!(member.signature.result, Type::Array(Box::new(Type::Primitive(Primitive::U8))));
        let class = Type::External { name: Box::new(ExternalName::core("E")), is_struct: false };
        assert_eq!(member.signature.params, [Type::NATIVE_INT, Type::Reference(Box::new(class))]);
    }

    #[test]
    fn refuses_what_is_incomplete() {
        for text in ["", "A::b()", "void A::b(", "void A::b(int32 int32)", "void [x A::b()", "void A::b() c"] {
            assert!(Member::parse(text).is_none(), "{text}");
        }
    }
}
