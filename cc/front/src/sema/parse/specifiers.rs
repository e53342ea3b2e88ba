//! Declaration specifiers (C17 6.7.1 to 6.7.5) and type names.

use super::attributes::{Attr, Attrs};
use super::declarator::Context;
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::scope::{Meaning, Usage};
use crate::source::Loc;
use crate::target::{Arch, FloatFormat};
use crate::token::{Tk, Token};
use crate::types::{Kind, Qualifiers, Type, TypeFlags};

messages! {
    Error CANNOT_COMBINE = "'{}' cannot be combined with the specifiers before it";
    Error BAD_COMBINATION = "'{}' cannot be applied to {}";
    Error UNKNOWN_TYPE = "unknown type name '{}'";
    Error NEEDS_KEYWORD = "the type '{}' must be written '{} {}'";
    Error NOT_ALLOWED = "'{}' is not allowed {}";
    Error BAD_WIDTH = "the width of a '_BitInt' must be from {} to 128, not {}";
    Error BAD_QUALIFIER = "'{}' cannot qualify {}";
    Warning(DuplicateDeclSpecifier) DUPLICATE = "duplicate '{}'";
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::sema) enum Storage {
    None,
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

impl Storage {
    pub fn keyword(self) -> &'static str {
        ["", "typedef", "extern", "static", "auto", "register"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub(in crate::sema) struct Specifiers {
    pub ty: Type,
    pub loc: Loc,
    pub attrs: Attrs,
    pub storage: Storage,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
    pub is_inline: bool,
    /// No type was given; `ty` is `int`.
    pub is_implicit: bool,
    /// `__auto_type`, or C23's `auto`; `ty` holds only the qualifiers.
    pub is_inferred: bool,
    /// The type is a struct, union or enum specifier.
    pub is_tagged: bool,
}

/// The type specifiers seen so far.
#[derive(Default)]
struct Words {
    base: Option<Type>,
    /// Whether `base` came from a keyword, and so can be modified.
    is_keyword: bool,
    is_signed: Option<bool>,
    longs: u8,
    is_short: bool,
    is_complex: bool,
    bit_width: Option<i32>,
}

impl Words {
    fn has_modifiers(&self) -> bool {
        self.is_signed.is_some() || self.longs > 0 || self.is_short || self.is_complex
    }

    fn is_empty(&self) -> bool {
        self.base.is_none() && !self.has_modifiers()
    }
}

fn basic_type(kind: Tk) -> Option<Kind> {
    Some(match kind {
        Tk::Void => Kind::Void,
        Tk::Char => Kind::Char,
        Tk::Int => Kind::Int,
        Tk::Float => Kind::Float,
        Tk::Double => Kind::Double,
        Tk::Bool => Kind::Bool,
        Tk::Int128 => Kind::Int128,
        Tk::Float32 => Kind::Float32,
        Tk::Float64 => Kind::Float64,
        Tk::Float128 => Kind::Float128,
        Tk::Float32x => Kind::Float32x,
        Tk::Float64x => Kind::Float64x,
        _ => return None,
    })
}

pub(super) fn qualifier(kind: Tk) -> Option<Qualifiers> {
    match kind {
        Tk::Const => Some(Qualifiers::CONST),
        Tk::Volatile => Some(Qualifiers::VOLATILE),
        Tk::Restrict => Some(Qualifiers::RESTRICT),
        Tk::Atomic => Some(Qualifiers::ATOMIC),
        _ => None,
    }
}

#[inline(always)]
fn is_specifier_keyword(kind: Tk) -> bool {
    use Tk::*;
    matches!(kind, Void | Char | Short | Int | Long | Float | Double | Signed | Unsigned | Bool | Complex | Imaginary)
        || matches!(
            kind,
            Struct | Union | Enum | Typeof | TypeofUnqual | AutoType | Const | Volatile | Restrict | Atomic
        )
        || matches!(
            kind,
            Typedef
                | Extern
                | Static
                | Auto
                | Register
                | ThreadLocal
                | Constexpr
                | Inline
                | Noreturn
                | Alignas
                | Attribute
        )
        || matches!(
            kind,
            Int128
                | BitInt
                | Float16
                | Float32
                | Float64
                | Float128
                | Float32x
                | Float64x
                | Decimal32
                | Decimal64
                | Decimal128
        )
}

impl Parser<'_> {
    #[inline(always)]
    pub(in crate::sema) fn at_type_name(&mut self) -> bool {
        self.starts_type_name(self.tok)
    }

    /// Whether a token starts declaration specifiers.
    #[inline(always)]
    pub(in crate::sema) fn starts_type_name(&mut self, token: Token) -> bool {
        if token.kind != Tk::Ident {
            return is_specifier_keyword(token.kind);
        }
        match self.lookup(token.name()) {
            Some(index) => self.bindings[index].meaning == Meaning::Typedef,
            None => self.is_predefined_specifier(token.name()),
        }
    }

    #[inline(never)]
    fn is_predefined_specifier(&mut self, name: Name) -> bool {
        self.c23_keyword(name).is_some_and(is_specifier_keyword) || self.predefined_type(name).is_some()
    }

    /// In the GNU dialects before C23, its keywords work wherever the program has not declared the name.
    fn c23_keyword(&self, name: Name) -> Option<Tk> {
        let keyword = match self.cx.names.bytes(name) {
            b"bool" => Tk::Bool,
            b"true" => Tk::True,
            b"false" => Tk::False,
            b"nullptr" => Tk::Nullptr,
            b"constexpr" => Tk::Constexpr,
            b"alignas" => Tk::Alignas,
            b"alignof" => Tk::Alignof,
            b"static_assert" => Tk::StaticAssert,
            b"thread_local" => Tk::ThreadLocal,
            b"typeof_unqual" => Tk::TypeofUnqual,
            _ => return None,
        };
        (self.cx.lang.gnu && self.cx.lang.standard >= Standard::C11).then_some(keyword)
    }

    /// Makes the current token a keyword, if it is an undeclared identifier that C23 reserves.
    pub(in crate::sema) fn adopt_c23_keyword(&mut self) -> bool {
        let is_free = self.at(Tk::Ident) && self.lookup(self.tok.name()).is_none();
        let keyword = if is_free { self.c23_keyword(self.tok.name()) } else { None };
        self.tok.kind = keyword.unwrap_or(self.tok.kind);
        keyword.is_some()
    }

    /// The typedefs that GCC declares itself.
    fn predefined_type(&mut self, name: Name) -> Option<Type> {
        let target = self.types.target;
        match self.cx.names.bytes(name) {
            b"__builtin_va_list" => Some(self.va_list()),
            b"__int128_t" => Some(Type::INT128),
            b"__uint128_t" => Some(Type::UINT128),
            b"__float128" if target.has_float128 && target.arch == Arch::X86_64 => Some(Type::FLOAT128),
            b"__float80" if target.long_double == FloatFormat::X87 => Some(Type::LONG_DOUBLE),
            _ => None,
        }
    }

    /// Whether the current token, an undeclared identifier, is by the look of what follows a misspelt type.
    pub(super) fn at_unknown_type(&mut self, context: Context) -> bool {
        match self.peek().kind {
            Tk::Ident | Tk::Const | Tk::Volatile | Tk::Restrict => true,
            Tk::Star if context != Context::Block => true,
            Tk::Star => match self.peek_further(1).kind {
                Tk::Ident => matches!(self.peek_further(2).kind, Tk::Semi | Tk::Assign | Tk::Comma | Tk::LBracket),
                kind => matches!(kind, Tk::Star | Tk::Const),
            },
            _ => context == Context::TypeName,
        }
    }

    /// declaration-specifiers, which go on from the attributes in `attrs`.
    pub(super) fn specifiers(&mut self, context: Context, attrs: Attrs) -> Specifiers {
        let mut specs = Specifiers {
            ty: Type::INT,
            loc: self.tok.loc,
            attrs,
            storage: Storage::None,
            is_thread_local: false,
            is_constexpr: false,
            is_inline: false,
            is_implicit: false,
            is_inferred: false,
            is_tagged: false,
        };
        let (mut words, mut qualifiers, mut has_auto) = (Words::default(), Qualifiers::empty(), false);
        loop {
            let (kind, loc) = (self.tok.kind, self.tok.loc);
            let conflicts = match kind {
                Tk::Ident if !words.is_empty() || specs.is_inferred => break,
                Tk::Ident => {
                    match self.lookup(self.tok.name()) {
                        Some(index) if self.bindings[index].meaning == Meaning::Typedef => {
                            words.base = Some(self.use_typedef(index))
                        }
                        None if self.is_predefined_specifier(self.tok.name()) && self.adopt_c23_keyword() => continue,
                        None if let Some(ty) = self.predefined_type(self.tok.name()) => words.base = Some(ty),
                        _ if self.at_unknown_type(context) => words.base = Some(self.unknown_type()),
                        _ => break,
                    }
                    false
                }
                _ if let Some(basic) = basic_type(kind) => {
                    words.is_keyword = true;
                    words.base.replace(Type::basic(basic)).is_some()
                }
                Tk::Signed | Tk::Unsigned => words.is_signed.replace(kind == Tk::Signed).is_some(),
                Tk::Long => {
                    words.longs = (words.longs + 1).min(3);
                    words.longs > 2 || words.is_short
                }
                Tk::Short => std::mem::replace(&mut words.is_short, true) || words.longs > 0,
                Tk::Complex => std::mem::replace(&mut words.is_complex, true),
                Tk::Struct | Tk::Union | Tk::Enum | Tk::Typeof | Tk::TypeofUnqual | Tk::BitInt | Tk::Atomic
                    if kind != Tk::Atomic || self.peek().kind == Tk::LParen =>
                {
                    let had_base = words.base.is_some();
                    words.base = Some(self.nested(|parser| parser.compound_specifier(&mut words.bit_width)));
                    (words.is_keyword, specs.is_tagged) =
                        (kind == Tk::BitInt, matches!(kind, Tk::Struct | Tk::Union | Tk::Enum));
                    if had_base {
                        self.report(&CANNOT_COMBINE, loc).arg(kind.text());
                    }
                    if specs.is_tagged && self.lacks_semicolon_after_body(context) {
                        break;
                    }
                    continue;
                }
                _ if let Some(qualifier) = qualifier(kind) => {
                    if qualifiers.contains(qualifier) && !loc.is_in_macro() {
                        self.report(&DUPLICATE, loc).arg(kind.text());
                    }
                    qualifiers |= qualifier;
                    false
                }
                Tk::Typedef => std::mem::replace(&mut specs.storage, Storage::Typedef) != Storage::None,
                Tk::Extern => std::mem::replace(&mut specs.storage, Storage::Extern) != Storage::None,
                Tk::Static => std::mem::replace(&mut specs.storage, Storage::Static) != Storage::None,
                Tk::Register => std::mem::replace(&mut specs.storage, Storage::Register) != Storage::None,
                Tk::Auto => std::mem::replace(&mut has_auto, true),
                Tk::ThreadLocal => std::mem::replace(&mut specs.is_thread_local, true),
                Tk::Constexpr => std::mem::replace(&mut specs.is_constexpr, true),
                Tk::AutoType => std::mem::replace(&mut specs.is_inferred, true) || !words.is_empty(),
                Tk::Inline | Tk::Noreturn | Tk::Extension => {
                    specs.is_inline |= kind == Tk::Inline;
                    if kind == Tk::Noreturn {
                        specs.attrs.insert(Attr::NORETURN);
                    }
                    false
                }
                Tk::Alignas => {
                    self.nested(|parser| parser.alignment_specifier(&mut specs.attrs));
                    continue;
                }
                Tk::Attribute | Tk::LBracket if self.at_attribute() => {
                    self.attributes(&mut specs.attrs);
                    continue;
                }
                Tk::Float16 | Tk::Decimal32 | Tk::Decimal64 | Tk::Decimal128 | Tk::Imaginary => {
                    self.unsupported(loc, &format!("'{}' is", kind.text()));
                    words.base = Some(Type::ERROR);
                    false
                }
                _ => break,
            };
            if conflicts {
                self.report(&CANNOT_COMBINE, loc).arg(self.cx.spelling(self.tok));
                if !matches!(
                    kind,
                    Tk::Typedef | Tk::Extern | Tk::Static | Tk::Register | Tk::Auto | Tk::ThreadLocal | Tk::Constexpr
                ) {
                    words = Words { base: Some(Type::ERROR), ..Words::default() };
                }
            }
            self.bump();
        }
        if has_auto && words.is_empty() && self.is_c23() {
            specs.is_inferred = true;
        } else if has_auto && std::mem::replace(&mut specs.storage, Storage::Auto) != Storage::None {
            self.report(&CANNOT_COMBINE, specs.loc).arg("auto");
        }
        specs.is_implicit = words.is_empty() && !specs.is_inferred;
        let ty = match words.base {
            Some(ty) if !words.has_modifiers() && words.bit_width.is_none() => ty,
            _ => self.modified_type(&words, specs.loc),
        };
        let ty = self.apply_type_attributes(ty, &mut specs.attrs, specs.loc);
        specs.ty = if specs.is_inferred { ty.with(qualifiers) } else { self.qualify(ty, qualifiers, specs.loc) };
        specs
    }

    /// Reports `struct s { ... } int x;`, where the `;` has been forgotten.
    fn lacks_semicolon_after_body(&mut self, context: Context) -> bool {
        let starts_type = basic_type(self.tok.kind).is_some()
            || matches!(
                self.tok.kind,
                Tk::Struct | Tk::Union | Tk::Enum | Tk::Unsigned | Tk::Long | Tk::Short | Tk::Signed
            );
        let is_missing = starts_type
            && self.previous == self.last_tag_end
            && matches!(context, Context::File | Context::Block | Context::Member);
        if is_missing {
            self.report(&crate::sema::cursor::EXPECTED_AFTER, self.previous)
                .arg(';')
                .arg("after the definition of a type")
                .after();
            self.tokens.insert(self.next, self.tok);
            self.tok.kind = Tk::Semi;
        }
        is_missing
    }

    #[inline]
    fn use_typedef(&mut self, index: usize) -> Type {
        self.bindings[index].usage |= Usage::READ;
        let binding = &self.bindings[index];
        if binding.attrs.has(Attr::DEPRECATED) {
            self.warn_deprecated(binding.name, binding.attrs, self.tok.loc, binding.loc);
        }
        binding.ty
    }

    #[cold]
    fn unknown_type(&mut self) -> Type {
        let (name, loc) = (self.tok.name(), self.tok.loc);
        if let Some(index) = (self.slots[name.index()].tag as usize).checked_sub(1) {
            let ty = self.bindings[index].ty;
            let keyword = if self.types.kind(ty).is_record() { self.types.kind(ty).name() } else { "enum" };
            self.report(&NEEDS_KEYWORD, loc).arg(self.text(name)).arg(keyword).arg(self.text(name));
            return ty;
        }
        let report = self.report(&UNKNOWN_TYPE, loc).arg(self.text(name));
        self.suggest_declaration(report, name, |binding| binding.meaning == Meaning::Typedef);
        Type::ERROR
    }

    /// A type specifier of more than one token.
    fn compound_specifier(&mut self, bit_width: &mut Option<i32>) -> Type {
        let keyword = self.tok.kind;
        match keyword {
            Tk::Struct | Tk::Union => return self.record_specifier(),
            Tk::Enum => return self.enum_specifier(),
            _ => {}
        }
        let (loc, open) = (self.bump(), self.tok.loc);
        self.expect(Tk::LParen);
        let ty = match keyword {
            Tk::BitInt => {
                self.since(Standard::C23, loc, "'_BitInt'");
                *bit_width = self
                    .integer_constant("the width of a '_BitInt'")
                    .map(|constant| constant.0.clamp(-1, i32::MAX.into()) as i32);
                Type::INT
            }
            Tk::Atomic => {
                let ty = self.type_name();
                if !ty.qualifiers().is_empty() {
                    self.report(&BAD_QUALIFIER, loc).arg("_Atomic()").arg(self.show(ty));
                }
                self.qualify(ty, Qualifiers::ATOMIC, loc)
            }
            _ => {
                let ty = if self.at_type_name() { self.type_name() } else { self.type_of_expression() };
                if keyword == Tk::Typeof { ty } else { ty.unqualified() }
            }
        };
        self.close(Tk::RParen, open);
        ty
    }

    /// The type that `signed`, `unsigned`, `short`, `long` and `_Complex` make of a base.
    fn modified_type(&mut self, words: &Words, loc: Loc) -> Type {
        let is_plain_complex = words.is_complex && words.is_signed.is_none() && words.longs == 0 && !words.is_short;
        let base = words.base.unwrap_or(if is_plain_complex { Type::DOUBLE } else { Type::INT });
        let signed_or_not = |kind: Kind| {
            Some(Type::basic(kind)).map(|ty| if words.is_signed == Some(false) { ty.unsigned_sibling() } else { ty })
        };
        let ty = match (self.types.kind(base), words.is_short, words.longs) {
            (Kind::Error, ..) => return base,
            _ if words.base.is_some() && !words.is_keyword => None,
            (_, false, 0) if let Some(width) = words.bit_width => {
                let is_signed = words.is_signed != Some(false);
                let least = 1 + i32::from(is_signed);
                if !(least..=128).contains(&width) {
                    self.report(&BAD_WIDTH, loc).arg(least).arg(width);
                    return Type::ERROR;
                }
                Some(self.types.bit_int(width as u32, is_signed, TypeFlags::empty()))
            }
            _ if words.bit_width.is_some() => None,
            (Kind::Int, true, _) => signed_or_not(Kind::Short),
            (Kind::Int, _, 1) => signed_or_not(Kind::Long),
            (Kind::Int, _, 2) => {
                self.since(Standard::C99, loc, "'long long'");
                signed_or_not(Kind::LongLong)
            }
            (kind @ (Kind::Int | Kind::Int128), false, 0) => signed_or_not(kind),
            (Kind::Char, false, 0) if words.is_signed.is_some() => signed_or_not(Kind::SChar),
            (Kind::Double, false, 1) if words.is_signed.is_none() => Some(Type::LONG_DOUBLE),
            (kind, false, 0) if words.is_signed.is_none() && kind.is_real() && kind != Kind::Bool => Some(base),
            _ => None,
        };
        match ty {
            Some(ty) if words.is_complex => self.types.complex_of(ty),
            Some(ty) => ty,
            None => {
                let modifier = match words.is_signed {
                    Some(is_signed) => {
                        if is_signed {
                            "signed"
                        } else {
                            "unsigned"
                        }
                    }
                    None if words.is_short => "short",
                    None => ["_Complex", "long", "long long"][usize::from(words.longs.min(2))],
                };
                self.report(&BAD_COMBINATION, loc).arg(modifier).arg(self.show(base));
                Type::ERROR
            }
        }
    }

    #[inline]
    pub(super) fn qualify(&mut self, ty: Type, qualifiers: Qualifiers, loc: Loc) -> Type {
        if qualifiers.intersects(Qualifiers::RESTRICT | Qualifiers::ATOMIC) {
            self.check_qualifiers(ty, qualifiers, loc);
        }
        if !qualifiers.is_empty() && self.types.kind(ty) == Kind::Function { ty } else { ty.with(qualifiers) }
    }

    fn check_qualifiers(&self, ty: Type, qualifiers: Qualifiers, loc: Loc) {
        let kind = self.types.kind(ty);
        let is_object_pointer = kind == Kind::Pointer && self.types.kind(self.types.base(ty)) != Kind::Function;
        if qualifiers.contains(Qualifiers::RESTRICT) && !is_object_pointer && !kind.is_array() && kind != Kind::Error {
            self.report(&BAD_QUALIFIER, loc)
                .arg("restrict")
                .arg(format_args!("{}, which is not a pointer to an object", self.show(ty)));
        }
        if qualifiers.contains(Qualifiers::ATOMIC) && (kind.is_array() || kind == Kind::Function) {
            self.report(&BAD_QUALIFIER, loc).arg("_Atomic").arg(self.show(ty));
        }
    }

    /// '_Alignas' '(' (type-name | constant-expression) ')'
    fn alignment_specifier(&mut self, attrs: &mut Attrs) {
        let (loc, open) = (self.bump(), self.tok.loc);
        self.since(Standard::C11, loc, "'_Alignas'");
        self.expect(Tk::LParen);
        let align = if self.at_type_name() {
            let ty = self.type_name();
            if self.check_sized(ty, "_Alignas", loc) { self.types.align(ty) } else { 0 }
        } else {
            let align = self.integer_constant("an alignment").map_or(0, |constant| constant.0);
            self.checked_alignment(align, loc)
        };
        self.close(Tk::RParen, open);
        self.attr_values.add(attrs, Attr::ALIGNAS, align);
    }

    /// Reports the first specifier that is not a type's, except for the storage class `allowed`.
    #[inline]
    pub(super) fn reject_storage(&self, specs: &Specifiers, allowed: Storage, place: &str) {
        let word = match specs {
            _ if specs.storage != Storage::None && specs.storage != allowed => specs.storage.keyword(),
            Specifiers { is_thread_local: true, .. } => "_Thread_local",
            Specifiers { is_constexpr: true, .. } => "constexpr",
            Specifiers { is_inline: true, .. } => "inline",
            Specifiers { is_inferred: true, .. } => "auto",
            _ => return,
        };
        self.report(&NOT_ALLOWED, specs.loc).arg(word).arg(place);
    }

    /// type-name: specifier-qualifier-list abstract-declarator?
    pub(in crate::sema) fn type_name(&mut self) -> Type {
        let name = self.type_name_with_storage();
        self.plain_type_name(name)
    }

    /// A type name with the storage classes that a compound literal may have.
    pub(super) fn type_name_with_storage(&mut self) -> Specifiers {
        let mut specs = self.specifiers(Context::TypeName, Attrs::default());
        if specs.is_implicit && specs.loc == self.tok.loc {
            self.expected("a type");
        }
        self.warn_implicit_int(&specs, None);
        if !self.at(Tk::RParen) {
            let declarator = self.declarator(&specs, Context::TypeName);
            (specs.ty, specs.attrs) = (declarator.ty, declarator.attrs);
        }
        specs.ty = self.apply_variant_attributes(specs.ty, specs.attrs);
        specs
    }

    pub(super) fn plain_type_name(&self, name: Specifiers) -> Type {
        self.reject_storage(&name, Storage::None, "in a type name");
        name.ty
    }
}
