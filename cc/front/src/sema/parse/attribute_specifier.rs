//! `__attribute__((...))` and `[[...]]` (C23 6.7.13).

use super::attributes::*;
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::sema::Parser;
use crate::sema::scope::{Meaning, Usage};
use crate::source::Loc;
use crate::target::TargetInfo;
use crate::token::Tk;
use crate::types::Kind;

messages! {
    Warning(Attributes) UNKNOWN = "unknown attribute '{}' is ignored";
    Error BAD_ARGUMENT = "the argument of '{}' must be {}";
    Error BAD_ALIGNMENT = "the alignment must be a power of two no greater than 2^28, not {}";
}

impl Parser<'_> {
    #[inline]
    pub(in crate::sema) fn at_attribute(&mut self) -> bool {
        self.at(Tk::Attribute) || self.at(Tk::LBracket) && self.peek().kind == Tk::LBracket
    }

    /// Any number of attribute specifiers of either syntax.
    #[inline]
    pub(in crate::sema) fn attributes(&mut self, attrs: &mut Attrs) {
        while self.at_attribute() {
            self.attribute_specifier(attrs);
        }
    }

    /// '__attribute__' '(' '(' attribute-list ')' ')' | '[' '[' attribute-list ']' ']'
    fn attribute_specifier(&mut self, attrs: &mut Attrs) {
        let is_gnu = self.eat(Tk::Attribute);
        let (opener, closer) = if is_gnu { (Tk::LParen, Tk::RParen) } else { (Tk::LBracket, Tk::RBracket) };
        let open = self.tok.loc;
        if !is_gnu {
            self.since(Standard::C23, open, "the '[[]]' syntax");
        }
        self.expect(opener);
        self.expect(opener);
        loop {
            if self.tok.kind.is_word() {
                self.attribute(is_gnu, attrs);
            }
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        self.close(closer, open);
        self.close(closer, open);
    }

    fn attribute(&mut self, is_gnu: bool, attrs: &mut Attrs) {
        let mut name = self.cx.names.bytes(self.tok.name());
        let mut loc = self.bump();
        let attr = if is_gnu {
            gnu_attribute(name)
        } else if self.eat(Tk::Colon) {
            self.expect(Tk::Colon);
            if !self.tok.kind.is_word() {
                self.expected("the name of an attribute");
                return;
            }
            let scope = std::mem::replace(&mut name, self.cx.names.bytes(self.tok.name()));
            loc = self.bump();
            gnu_attribute(name).filter(|_| without_underscores(scope) == b"gnu")
        } else {
            standard_attribute(name).map(|known| known.0)
        };
        let for_warnings = Attr::NONNULL | Attr::PRINTF | Attr::FORMAT_ARG;
        match attr {
            None => _ = self.report(&UNKNOWN, loc).arg(String::from_utf8_lossy(name)),
            Some(Attr::UNSUPPORTED) => {
                _ = self.unsupported(loc, &format!("the attribute '{}' is", String::from_utf8_lossy(name)))
            }
            Some(attr)
                if attr.is_empty()
                    || for_warnings.contains(attr) && !self.warns(Warning::Format) && !self.warns(Warning::Nonnull) => {
            }
            Some(attr) => return self.attribute_arguments(attr, name, attrs, loc),
        }
        if self.at(Tk::LParen) {
            self.skip_group();
        }
    }

    fn attribute_arguments(&mut self, attr: Attr, name: &[u8], attrs: &mut Attrs, loc: Loc) {
        let open = self.tok.loc;
        let has_parentheses = self.eat(Tk::LParen);
        if has_parentheses && !self.at(Tk::RParen) {
            if let Err(wanted) = self.attribute_value(attr, attrs, loc) {
                self.report(&BAD_ARGUMENT, loc).arg(name.escape_ascii()).arg(wanted);
            }
        } else {
            match attr {
                Attr::ALIGNED => self.attr_values.add(attrs, attr, TargetInfo::BIGGEST_ALIGNMENT),
                Attr::NONNULL => self.attr_values.add(attrs, attr, u64::MAX),
                Attr::UNAVAILABLE => attrs.insert(attr | Attr::DEPRECATED),
                Attr::VECTOR_SIZE
                | Attr::PRINTF
                | Attr::CLEANUP
                | Attr::MODE
                | Attr::SECTION
                | Attr::ALIAS
                | Attr::VISIBILITY
                | Attr::IFUNC => {
                    self.report(&BAD_ARGUMENT, loc).arg(name.escape_ascii()).arg("given");
                }
                _ => attrs.insert(attr),
            }
        }
        if has_parentheses {
            self.close(Tk::RParen, open);
        }
    }

    /// Parses an attribute's arguments. An error says what they should have been.
    fn attribute_value(&mut self, mut attr: Attr, attrs: &mut Attrs, loc: Loc) -> Result<(), &'static str> {
        let number = |parser: &mut Self| {
            parser.integer_constant("the argument of an attribute").map_or(1, |constant| constant.0)
        };
        let value = match attr {
            Attr::LENIENT => {
                while !matches!(self.tok.kind, Tk::RParen | Tk::Eof) {
                    if relaxes_semantics(&self.cx.spelling(self.tok)) {
                        attrs.insert(attr);
                    }
                    if self.at(Tk::LParen) { self.skip_group() } else { _ = self.bump() }
                }
                return Ok(());
            }
            Attr::ALIGNED => {
                let align = number(self);
                self.checked_alignment(align, loc)
            }
            Attr::VECTOR_SIZE | Attr::FORMAT_ARG => {
                u32::try_from(number(self)).map_err(|_| "a positive number")?.into()
            }
            Attr::CONSTRUCTOR | Attr::DESTRUCTOR => u16::try_from(number(self)).map_err(|_| "from 0 to 65535")?.into(),
            Attr::NONNULL => {
                let mut positions = 0;
                loop {
                    positions |= 1u64.checked_shl((number(self) as u32).wrapping_sub(1)).unwrap_or(0);
                    if !self.eat(Tk::Comma) {
                        break positions;
                    }
                }
            }
            Attr::PRINTF => {
                let Some((style, _)) = self.identifier() else { return Ok(()) };
                let [format, first] = [(); 2].map(|()| {
                    self.expect(Tk::Comma);
                    u64::from(number(self) as u32)
                });
                attr = match without_underscores(self.cx.names.bytes(style)) {
                    b"printf" | b"gnu_printf" => Attr::PRINTF,
                    b"scanf" | b"gnu_scanf" => Attr::SCANF,
                    _ => return Ok(()),
                };
                format | first << 32
            }
            Attr::CLEANUP => {
                let Some((name, _)) = self.identifier() else { return Ok(()) };
                let index = self.lookup(name).ok_or("a function that has been declared")?;
                self.bindings[index].usage |= Usage::READ;
                match self.bindings[index].meaning {
                    Meaning::Global(id) if self.types.kind(self.global(id).ty) == Kind::Function => id.0.into(),
                    _ => return Err("a function"),
                }
            }
            Attr::MODE => {
                let Some((name, _)) = self.identifier() else { return Ok(()) };
                let mode = String::from_utf8_lossy(without_underscores(self.cx.names.bytes(name))).into_owned();
                self.attr_values.add_text(attrs, attr, mode);
                return Ok(());
            }
            Attr::SECTION
            | Attr::ALIAS
            | Attr::VISIBILITY
            | Attr::DEPRECATED
            | Attr::WEAKREF
            | Attr::IFUNC
            | Attr::UNAVAILABLE
            | Attr::WARN_UNUSED_RESULT => {
                let text = self.string_text();
                if attr == Attr::VISIBILITY && !matches!(&*text, "default" | "hidden" | "protected" | "internal") {
                    return Err("\"default\", \"hidden\", \"protected\" or \"internal\"");
                }
                attrs.insert(attr);
                let holder = match attr {
                    Attr::WEAKREF | Attr::IFUNC => Attr::ALIAS,
                    Attr::UNAVAILABLE => Attr::DEPRECATED,
                    _ => attr,
                };
                self.attr_values.add_text(attrs, holder, text);
                return Ok(());
            }
            _ => return Err("left out"),
        };
        self.attr_values.add(attrs, attr, value);
        Ok(())
    }

    /// An alignment that has been asked for; 0, which asks for nothing, if it is invalid.
    pub(super) fn checked_alignment(&self, align: i128, loc: Loc) -> u64 {
        let is_valid = (0..=1 << 28).contains(&align) && align.count_ones() <= 1;
        if !is_valid {
            self.report(&BAD_ALIGNMENT, loc).arg(align);
        }
        if is_valid { align as u64 } else { 0 }
    }
}
