//! `__attribute__((...))` and `[[...]]`.
//!
//! The attributes of a declaration are a set of flags and, for those that have values, a list that is linked through
//! one array. Each declarator extends its own copy of the specifiers' list, and a copy costs nothing.

use bitflags::bitflags;

use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::sema::Parser;
use crate::sema::scope::{Meaning, Usage};
use crate::source::Loc;
use crate::target::{Arch, FloatFormat, TargetInfo};
use crate::token::Tk;
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Warning(Attributes) UNKNOWN = "unknown attribute '{}' is ignored";
    Error BAD_ARGUMENT = "the argument of '{}' must be {}";
    Error BAD_ALIGNMENT = "the alignment must be a power of two no greater than 2^28, not {}";
    Error BAD_MODE = "the mode '{}' is unknown, or does not suit {}";
    Error BAD_VECTOR = "a vector of {} bytes cannot be made of {}: it needs 2^N integer or floating lanes, in at most 64 KiB";
}

/// Operations on a large vector are unrolled, lane by lane.
const MAX_VECTOR_SIZE: u64 = 1 << 16;

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(in crate::sema) struct Attr: u64 {
        const PACKED = 1;
        const UNUSED = 1 << 1;
        const USED = 1 << 2;
        const WEAK = 1 << 3;
        const NORETURN = 1 << 4;
        const RETURNS_TWICE = 1 << 5;
        const ALWAYS_INLINE = 1 << 6;
        const NOINLINE = 1 << 7;
        const GNU_INLINE = 1 << 8;
        const COLD = 1 << 9;
        const CONST = 1 << 10;
        const PURE = 1 << 11;
        const NAKED = 1 << 12;
        const MAY_ALIAS = 1 << 13;
        const TRANSPARENT_UNION = 1 << 14;
        const WARN_UNUSED_RESULT = 1 << 15;
        const FALLTHROUGH = 1 << 16;
        const COMMON = 1 << 17;
        const NOCOMMON = 1 << 18;
        const WEAKREF = 1 << 19;
        const IFUNC = 1 << 20;
        const UNAVAILABLE = 1 << 21;
        const ARTIFICIAL = 1 << 48;
        const STACK_PROTECT = 1 << 49;
        const NO_STACK_PROTECTOR = 1 << 50;
        // These have a number as their value.
        const ALIGNED = 1 << 23;
        const ALIGNAS = 1 << 24;
        const VECTOR_SIZE = 1 << 25;
        const CONSTRUCTOR = 1 << 26;
        const DESTRUCTOR = 1 << 27;
        /// Bit N stands for parameter N + 1.
        const NONNULL = 1 << 28;
        /// The position of the format, and that of its first argument shifted left by 32.
        const PRINTF = 1 << 29;
        const SCANF = 1 << 30;
        const FORMAT_ARG = 1 << 31;
        /// The `GlobalId` of the function.
        const CLEANUP = 1 << 32;
        // These have a text.
        const MODE = 1 << 33;
        const SECTION = 1 << 34;
        const ALIAS = 1 << 35;
        const VISIBILITY = 1 << 36;
        const ASM_LABEL = 1 << 37;
        const DEPRECATED = 1 << 38;
        /// `optimize`, with an option that makes programs mean more: see `relaxes_semantics`.
        const LENIENT = 1 << 40;
        /// Stands for the attributes that change what a program means and that rcc lacks.
        const UNSUPPORTED = 1 << 39;
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::sema) struct Attrs {
    flags: Attr,
    /// One more than the index of the newest value, or 0.
    last: u32,
}

impl Attrs {
    /// Whether it has any of `attrs`.
    #[inline]
    pub fn has(self, attrs: Attr) -> bool {
        self.flags.intersects(attrs)
    }

    pub fn insert(&mut self, attr: Attr) {
        self.flags |= attr;
    }

    pub fn remove(&mut self, attr: Attr) {
        self.flags -= attr;
    }
}

#[derive(Default)]
pub(in crate::sema) struct AttrValues {
    /// An attribute, its value, and the link to the one before.
    values: Vec<(Attr, u64, u32)>,
    texts: Vec<String>,
}

impl AttrValues {
    pub fn add(&mut self, attrs: &mut Attrs, attr: Attr, value: u64) {
        self.values.push((attr, value, attrs.last));
        *attrs = Attrs { flags: attrs.flags | attr, last: self.values.len() as u32 };
    }

    pub fn add_text(&mut self, attrs: &mut Attrs, attr: Attr, text: String) {
        self.texts.push(text);
        self.add(attrs, attr, self.texts.len() as u64 - 1);
    }

    fn list(&self, attrs: Attrs) -> impl Iterator<Item = &(Attr, u64, u32)> {
        let entry = |link: u32| self.values.get((link as usize).wrapping_sub(1));
        std::iter::successors(entry(attrs.last), move |value| entry(value.2))
    }

    /// The values that an attribute has been given, newest first.
    pub fn all(&self, attrs: Attrs, attr: Attr) -> impl Iterator<Item = u64> {
        self.list(if attrs.has(attr) { attrs } else { Attrs::default() })
            .filter(move |value| attr.contains(value.0))
            .map(|value| value.1)
    }

    pub fn get(&self, attrs: Attrs, attr: Attr) -> Option<u64> {
        self.all(attrs, attr).next()
    }

    pub fn text(&self, attrs: Attrs, attr: Attr) -> Option<&str> {
        self.get(attrs, attr).map(|index| self.texts[index as usize].as_str())
    }

    /// The greatest alignment asked for, or 0.
    #[inline]
    pub fn alignment(&self, attrs: Attrs) -> u32 {
        if attrs.has(Attr::ALIGNED | Attr::ALIGNAS) {
            self.all(attrs, Attr::ALIGNED | Attr::ALIGNAS).max().unwrap_or(0) as u32
        } else {
            0
        }
    }

    /// The attributes of both; the values of `new` win.
    pub fn merge(&mut self, mut old: Attrs, new: Attrs) -> Attrs {
        if old.last == 0 {
            old.last = new.last;
        } else {
            let added: Vec<_> = self.list(new).copied().collect();
            added.into_iter().rev().for_each(|(attr, value, _)| self.add(&mut old, attr, value));
        }
        Attrs { flags: old.flags | new.flags, last: old.last }
    }
}

/// Whether an argument of `optimize` takes away the right to assume strict aliasing or no signed overflow.
pub(super) fn relaxes_semantics(argument: &str) -> bool {
    ["no-strict-aliasing", "no-strict-overflow", "wrapv", "O0", "O1"].iter().any(|option| argument.contains(option))
        || matches!(argument.trim_matches('"'), "0" | "1")
}

fn without_underscores(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"__").and_then(|rest| rest.strip_suffix(b"__")).unwrap_or(name)
}

/// What a GNU attribute stands for. It is the empty set for a hint that rcc may ignore.
pub(in crate::sema) fn gnu_attribute(name: &[u8]) -> Option<Attr> {
    Some(match without_underscores(name) {
        b"optimize" => Attr::LENIENT,
        b"packed" => Attr::PACKED,
        b"unused" => Attr::UNUSED,
        b"used" | b"retain" => Attr::USED,
        b"weak" | b"weak_import" => Attr::WEAK,
        b"noreturn" | b"volatile" => Attr::NORETURN,
        b"returns_twice" => Attr::RETURNS_TWICE,
        b"always_inline" => Attr::ALWAYS_INLINE,
        b"noinline" | b"noipa" => Attr::NOINLINE,
        b"gnu_inline" => Attr::GNU_INLINE,
        b"cold" => Attr::COLD,
        b"const" | b"__const" => Attr::CONST,
        b"pure" => Attr::PURE,
        b"naked" => Attr::NAKED,
        b"artificial" => Attr::ARTIFICIAL,
        b"stack_protect" => Attr::STACK_PROTECT,
        b"no_stack_protector" => Attr::NO_STACK_PROTECTOR,
        b"may_alias" => Attr::MAY_ALIAS,
        b"transparent_union" => Attr::TRANSPARENT_UNION,
        b"warn_unused_result" => Attr::WARN_UNUSED_RESULT,
        b"fallthrough" => Attr::FALLTHROUGH,
        b"common" => Attr::COMMON,
        b"nocommon" => Attr::NOCOMMON,
        b"weakref" => Attr::WEAKREF,
        b"ifunc" => Attr::IFUNC,
        b"unavailable" => Attr::UNAVAILABLE,
        b"aligned" => Attr::ALIGNED,
        b"vector_size" => Attr::VECTOR_SIZE,
        b"constructor" => Attr::CONSTRUCTOR,
        b"destructor" => Attr::DESTRUCTOR,
        b"nonnull" => Attr::NONNULL,
        b"format" => Attr::PRINTF,
        b"format_arg" => Attr::FORMAT_ARG,
        b"cleanup" => Attr::CLEANUP,
        b"mode" => Attr::MODE,
        b"section" => Attr::SECTION,
        b"alias" => Attr::ALIAS,
        b"visibility" => Attr::VISIBILITY,
        b"deprecated" => Attr::DEPRECATED,
        b"nothrow"
        | b"leaf"
        | b"malloc"
        | b"access"
        | b"alloc_size"
        | b"alloc_align"
        | b"assume_aligned"
        | b"availability"
        | b"cdecl"
        | b"cf_check"
        | b"designated_init"
        | b"error"
        | b"externally_visible"
        | b"fastcall"
        | b"flatten"
        | b"force_align_arg_pointer"
        | b"function_return"
        | b"gcc_struct"
        | b"hot"
        | b"indirect_branch"
        | b"no_address_safety_analysis"
        | b"no_icf"
        | b"no_instrument_function"
        | b"no_profile_instrument_function"
        | b"no_reorder"
        | b"no_sanitize"
        | b"no_sanitize_address"
        | b"no_sanitize_coverage"
        | b"no_sanitize_thread"
        | b"no_sanitize_undefined"
        | b"no_split_stack"
        | b"no_stack_limit"
        | b"nocf_check"
        | b"noclone"
        | b"nonstring"
        | b"noplt"
        | b"regparm"
        | b"returns_nonnull"
        | b"sentinel"
        | b"simd"
        | b"stdcall"
        | b"sysv_abi"
        | b"target"
        | b"target_clones"
        | b"tls_model"
        | b"uninitialized"
        | b"warn_if_not_aligned"
        | b"warning"
        | b"zero_call_used_regs" => Attr::empty(),
        b"copy" | b"interrupt" | b"ms_abi" | b"ms_struct" | b"scalar_storage_order" | b"symver" => Attr::UNSUPPORTED,
        _ => return None,
    })
}

/// What a standard attribute stands for, and its value for `__has_c_attribute`.
pub(in crate::sema) fn standard_attribute(name: &[u8]) -> Option<(Attr, u32)> {
    Some(match without_underscores(name) {
        b"deprecated" => (Attr::DEPRECATED, 201904),
        b"fallthrough" => (Attr::FALLTHROUGH, 201910),
        b"maybe_unused" => (Attr::UNUSED, 202106),
        b"nodiscard" => (Attr::WARN_UNUSED_RESULT, 202003),
        b"noreturn" | b"_Noreturn" => (Attr::NORETURN, 202202),
        b"reproducible" | b"unsequenced" => (Attr::empty(), 202207),
        _ => return None,
    })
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
                    attrs.flags |= if relaxes_semantics(&self.cx.spelling(self.tok)) { attr } else { Attr::empty() };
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

    /// Applies, and removes, the attributes that make a different type: `mode` and `vector_size`.
    #[inline]
    pub(super) fn apply_type_attributes(&mut self, ty: Type, attrs: &mut Attrs, loc: Loc) -> Type {
        let changes = attrs.has(Attr::MODE | Attr::VECTOR_SIZE) && self.types.kind(ty) != Kind::Error;
        if changes { self.changed_type(ty, attrs, loc) } else { ty }
    }

    #[cold]
    fn changed_type(&mut self, mut ty: Type, attrs: &mut Attrs, loc: Loc) -> Type {
        if let Some(mode) = self.attr_values.text(*attrs, Attr::MODE).map(str::to_owned) {
            match self.type_in_mode(ty, &mode) {
                Some(changed) => ty = changed.with(ty.qualifiers()),
                None => _ = self.report(&BAD_MODE, loc).arg(mode).arg(self.show(ty)),
            }
        }
        if let Some(size) = self.attr_values.get(*attrs, Attr::VECTOR_SIZE) {
            ty = self.vectorize(ty, size, loc);
        }
        attrs.remove(Attr::MODE | Attr::VECTOR_SIZE);
        ty
    }

    fn type_in_mode(&mut self, ty: Type, mode: &str) -> Option<Type> {
        let (kind, target) = (self.types.kind(ty), self.types.target);
        if let Some(rest) = mode.strip_prefix('V') {
            let (lanes, lane_mode) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            let lanes = lanes
                .parse::<u8>()
                .ok()
                .filter(|lanes| lanes.is_power_of_two() && kind.is_real() && !lane_mode.starts_with('V'))?;
            let lane = self.type_in_mode(ty, lane_mode)?;
            return Some(self.types.vector_of(lane, lanes.into()));
        }
        let size = match mode {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" | "unwind_word" | "libgcc_cmp_return" | "libgcc_shift_count" => 8,
            "TI" => 16,
            _ => {
                let real = match mode.strip_suffix(if kind == Kind::Complex { 'C' } else { 'F' })? {
                    "S" => Type::FLOAT,
                    "D" => Type::DOUBLE,
                    "X" if target.arch == Arch::X86_64 => Type::LONG_DOUBLE,
                    "T" if target.long_double == FloatFormat::Quad => Type::LONG_DOUBLE,
                    "T" if target.has_float128 => Type::FLOAT128,
                    _ => return None,
                };
                return if kind == Kind::Complex {
                    Some(self.types.complex_of(real))
                } else {
                    kind.is_float().then_some(real)
                };
            }
        };
        if kind == Kind::Pointer {
            return (size == 8).then_some(ty);
        }
        kind.is_integer().then(|| self.integer_of_size(size, self.types.is_signed(ty)))
    }

    /// `vector_size` applies to the innermost type of a pointer, array or function.
    fn vectorize(&mut self, ty: Type, size: u64, loc: Loc) -> Type {
        let info = *self.types.info(ty);
        let lane_size = self.types.size(ty);
        let result = match info.kind {
            Kind::Pointer | Kind::Array | Kind::Function => {
                let base = self.vectorize(info.base, size, loc);
                match info.kind {
                    Kind::Pointer => self.types.pointer_to(base),
                    Kind::Array => {
                        self.types.array_of(base, Some(info.count).filter(|_| !info.has(TypeFlags::UNBOUNDED)))
                    }
                    _ => {
                        let params = self.types.params(ty).to_vec();
                        self.types.function(base, &params, info.flags)
                    }
                }
            }
            kind if kind.is_real()
                && !matches!(kind, Kind::Bool | Kind::BitInt)
                && (lane_size..=MAX_VECTOR_SIZE).contains(&size)
                && size.is_power_of_two() =>
            {
                self.types.vector_of(ty, size / lane_size)
            }
            _ => {
                self.report(&BAD_VECTOR, loc).arg(size).arg(self.show(ty));
                Type::ERROR
            }
        };
        result.with(ty.qualifiers())
    }

    /// Applies the attributes that make a variant of a type, as a typedef or a type name can.
    pub(super) fn apply_variant_attributes(&mut self, mut ty: Type, attrs: Attrs) -> Type {
        if !attrs.has(Attr::ALIGNED | Attr::MAY_ALIAS | Attr::TRANSPARENT_UNION) {
            return ty;
        }
        if let align @ 1.. = self.attr_values.alignment(attrs) {
            ty = self.types.with_align(ty, align.into());
        }
        let mut flags = TypeFlags::empty();
        flags.set(TypeFlags::MAY_ALIAS, attrs.has(Attr::MAY_ALIAS));
        flags.set(TypeFlags::TRANSPARENT_UNION, attrs.has(Attr::TRANSPARENT_UNION));
        if flags.is_empty() { ty } else { self.types.with_flags(ty, flags) }
    }
}
