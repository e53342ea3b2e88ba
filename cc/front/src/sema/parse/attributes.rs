//! The attributes that rcc knows, and how a declaration holds them.
//!
//! The attributes of a declaration are a set of flags and, for those that have values, a list that is linked through
//! one array. Each declarator extends its own copy of the specifiers' list, and a copy costs nothing.

use bitflags::bitflags;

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

pub(super) fn without_underscores(name: &[u8]) -> &[u8] {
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
