//! Tokens, and the batches in which the preprocessor hands them to the parser.

use crate::lang::{Lang, Standard};
use crate::name::{Name, Names};
use crate::source::Loc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Token {
    pub kind: Tk,
    pub(crate) flags: u16,
    /// A `Name`, or the value of a `Tk::Decimal`.
    pub(crate) data: u32,
    pub loc: Loc,
}

/// Where the parser gets its tokens: the preprocessor itself, or a channel from its thread.
pub trait TokenSource: Send {
    /// Appends the next batch, of at least one token. After the end, each call appends a `Tk::Eof`.
    fn refill(&mut self, tokens: &mut Vec<Token>);
}

/// The bits of `Token::flags`, which only the preprocessor reads.
pub(crate) mod flag {
    /// White space comes before the token.
    pub const SPACE: u16 = 1;
    pub const LINE_START: u16 = 1 << 1;
    pub const SPACING: u16 = SPACE | LINE_START;
    /// When lexed, it was a macro's name, a `#`, a stray or the end: not for the parser as it stands.
    pub const ATTENTION: u16 = 1 << 2;
    /// It named a macro that was being expanded, so it is never replaced (C17 6.10.3.4).
    pub const NO_EXPAND: u16 = 1 << 3;
    /// In a macro's body, `##` follows.
    pub const PASTE: u16 = 1 << 4;
    /// In a macro's body, `#` comes before.
    pub const STRINGIZE: u16 = 1 << 5;
    pub const DIGRAPH: u16 = 1 << 6;
    /// Made by the preprocessor, so not spelled at its location.
    pub const MADE: u16 = 1 << 7;
}

/// A token in two registers. A `Token` crosses a call in memory, where it is written field by field
/// and then copied in wider moves, each of which stalls until the stores have retired.
#[derive(Clone, Copy)]
pub(crate) struct Packed(u64, Loc);

impl Packed {
    #[inline(always)]
    pub fn unpack(self) -> Token {
        // SAFETY: these are the bits of a `Tk`, since only `Token::pack` makes a `Packed`.
        let kind = unsafe { std::mem::transmute::<u16, Tk>(self.0 as u16) };
        Token { kind, flags: (self.0 >> 16) as u16, data: (self.0 >> 32) as u32, loc: self.1 }
    }
}

impl Token {
    #[inline(always)]
    pub(crate) fn pack(self) -> Packed {
        Packed(self.kind as u64 | u64::from(self.flags) << 16 | u64::from(self.data) << 32, self.loc)
    }

    #[inline]
    pub(crate) fn has(self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    /// Appends the token as it was written.
    #[inline]
    pub(crate) fn spell(self, names: &Names, out: &mut Vec<u8>) {
        match self.kind {
            Tk::Decimal => {
                let start = out.len();
                let digits = std::iter::successors(Some(self.data), |rest| (*rest >= 10).then_some(rest / 10));
                out.extend(digits.map(|rest| b'0' + (rest % 10) as u8));
                out[start..].reverse();
            }
            kind if self.has(flag::DIGRAPH) => {
                out.extend(crate::lex::scan::DIGRAPHS.iter().filter(|row| row.1 == kind).flat_map(|row| row.0.bytes()));
            }
            Tk::Number | Tk::CharLit | Tk::StringLit | Tk::Stray | Tk::Comment => {
                out.extend_from_slice(names.bytes(self.name()))
            }
            kind if kind.is_word() => out.extend_from_slice(names.bytes(self.name())),
            kind => out.extend_from_slice(kind.text().as_bytes()),
        }
    }

    pub const fn new(kind: Tk, loc: Loc) -> Token {
        Token { kind, flags: 0, data: 0, loc }
    }

    /// The spelling of an identifier, keyword, `Number`, `CharLit` or `StringLit`.
    #[inline]
    pub fn name(self) -> Name {
        Name(self.data)
    }

    /// Whether this is the end that a fatal error has brought about.
    pub fn is_early_end(self) -> bool {
        self.kind == Tk::Eof && self.has(flag::MADE)
    }

    /// The value of a `Tk::Decimal`.
    #[inline]
    pub fn decimal(self) -> u32 {
        self.data
    }
}

macro_rules! token_kinds {
    (
        others { $($(#[$doc:meta])* $other:ident = $description:literal,)* }
        punctuators { $($punctuator:ident = $symbol:literal,)* }
        keywords { $($keyword:ident = $first:literal $(if $when:ident)? $(| $more:literal $(if $also:ident)?)*,)* }
    ) => {
        /// The kind of a token. All spellings of a keyword share one kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u16)]
        pub enum Tk { $($(#[$doc])* $other,)* $($punctuator,)* Ident, $($keyword,)* }

        impl Tk {
            /// The usual spelling of a punctuator or keyword; a description of any other kind.
            pub fn text(self) -> &'static str {
                match self {
                    $(Tk::$other => $description,)*
                    $(Tk::$punctuator => $symbol,)*
                    Tk::Ident => "identifier",
                    $(Tk::$keyword => $first,)*
                }
            }
        }

        pub(crate) const PUNCTUATORS: &[(&str, Tk)] = &[$(($symbol, Tk::$punctuator),)*];

        /// Each spelling of each keyword, and the dialects that reserve it, if not all do.
        pub(crate) const KEYWORDS: &[(&str, Tk, &[Reserved])] = &[
            $(($first, Tk::$keyword, &[$(Reserved::$when)?]), $(($more, Tk::$keyword, &[$(Reserved::$also)?]),)*)*
        ];
    };
}

token_kinds! {
    others {
        Eof = "end of file",
        /// A decimal constant below 10^9 with no suffix or leading zero: an `int`, valued by `Token::decimal`.
        Decimal = "number",
        /// Any other preprocessing number, not yet validated.
        Number = "number",
        /// Spelled with its prefix and quotes, and with escapes as written.
        CharLit = "character constant",
        /// Spelled with its prefix and quotes, and with escapes as written.
        StringLit = "string literal",
        /// Opens a pragma that the parser acts on: `pack`, `weak`, `redefine_extname`, `GCC visibility`
        /// or `GCC optimize`.
        /// Its tokens follow, up to a `PragmaEnd`.
        Pragma = "#pragma",
        PragmaEnd = "end of pragma",
        /// A character that begins no token. Neither it nor the next five kinds reach the parser.
        Stray = "stray character",
        Newline = "end of line",
        /// Made only for `-C`.
        Comment = "comment",
        /// A use of a parameter in a macro's body.
        Parameter = "macro parameter",
        /// In a macro's body; its data counts the tokens that follow, up to its `)`. The `(` is dropped.
        VaOpt = "__VA_OPT__",
        /// Stands for an empty argument beside `##`.
        Placemarker = "empty argument",
    }
    punctuators {
        LParen = "(",
        RParen = ")",
        LBracket = "[",
        RBracket = "]",
        LBrace = "{",
        RBrace = "}",
        Semi = ";",
        Comma = ",",
        Dot = ".",
        Arrow = "->",
        Ellipsis = "...",
        Question = "?",
        Colon = ":",
        Tilde = "~",
        Bang = "!",
        PlusPlus = "++",
        MinusMinus = "--",
        Star = "*",
        Slash = "/",
        Percent = "%",
        Plus = "+",
        Minus = "-",
        Shl = "<<",
        Shr = ">>",
        Lt = "<",
        Gt = ">",
        Le = "<=",
        Ge = ">=",
        EqEq = "==",
        Ne = "!=",
        Amp = "&",
        Caret = "^",
        Pipe = "|",
        AmpAmp = "&&",
        PipePipe = "||",
        Assign = "=",
        StarAssign = "*=",
        SlashAssign = "/=",
        PercentAssign = "%=",
        PlusAssign = "+=",
        MinusAssign = "-=",
        ShlAssign = "<<=",
        ShrAssign = ">>=",
        AmpAssign = "&=",
        CaretAssign = "^=",
        PipeAssign = "|=",
        Hash = "#",
        HashHash = "##",
    }
    keywords {
        Auto = "auto",
        Break = "break",
        Case = "case",
        Char = "char",
        Continue = "continue",
        Default = "default",
        Do = "do",
        Double = "double",
        Else = "else",
        Enum = "enum",
        Extern = "extern",
        Float = "float",
        For = "for",
        Goto = "goto",
        If = "if",
        Int = "int",
        Long = "long",
        Register = "register",
        Return = "return",
        Short = "short",
        Sizeof = "sizeof",
        Static = "static",
        Struct = "struct",
        Switch = "switch",
        Typedef = "typedef",
        Union = "union",
        Unsigned = "unsigned",
        Void = "void",
        While = "while",
        Const = "const" | "__const" | "__const__",
        Volatile = "volatile" | "__volatile" | "__volatile__",
        Signed = "signed" | "__signed" | "__signed__",
        Inline = "inline" if C99OrGnu | "__inline" | "__inline__",
        Restrict = "restrict" if C99 | "__restrict" | "__restrict__",
        Alignas = "_Alignas" | "alignas" if C23,
        Alignof = "_Alignof" | "alignof" if C23,
        GnuAlignof = "__alignof__" | "__alignof",
        Atomic = "_Atomic",
        BitInt = "_BitInt",
        Bool = "_Bool" | "bool" if C23,
        Complex = "_Complex" | "__complex" | "__complex__",
        Generic = "_Generic",
        Imaginary = "_Imaginary",
        Noreturn = "_Noreturn",
        StaticAssert = "_Static_assert" | "static_assert" if C23,
        ThreadLocal = "_Thread_local" | "__thread" | "thread_local" if C23,
        Constexpr = "constexpr" if C23,
        Nullptr = "nullptr" if C23,
        True = "true" if C23,
        False = "false" if C23,
        Typeof = "typeof" if C23OrGnu | "__typeof" | "__typeof__",
        TypeofUnqual = "typeof_unqual" if C23 | "__typeof_unqual" | "__typeof_unqual__",
        Asm = "asm" if Gnu | "__asm" | "__asm__",
        Attribute = "__attribute__" | "__attribute",
        Extension = "__extension__",
        Label = "__label__",
        AutoType = "__auto_type",
        Real = "__real__" | "__real",
        Imag = "__imag__" | "__imag",
        Int128 = "__int128" | "__int128__",
        Float16 = "_Float16",
        Float32 = "_Float32",
        Float64 = "_Float64",
        Float128 = "_Float128",
        Float32x = "_Float32x",
        Float64x = "_Float64x",
        Decimal32 = "_Decimal32",
        Decimal64 = "_Decimal64",
        Decimal128 = "_Decimal128",
        Func = "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__",
    }
}

impl Tk {
    /// An identifier or a keyword.
    #[inline]
    pub fn is_word(self) -> bool {
        self >= Tk::Ident
    }

    #[inline]
    pub fn is_punctuator(self) -> bool {
        self >= Tk::LParen && self < Tk::Ident
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Reserved {
    C99,
    C23,
    Gnu,
    C99OrGnu,
    C23OrGnu,
}

impl Reserved {
    pub(crate) fn holds_in(self, lang: &Lang) -> bool {
        let gnu = lang.gnu && !lang.no_asm;
        match self {
            Reserved::C99 => lang.standard >= Standard::C99,
            Reserved::C23 => lang.standard >= Standard::C23,
            Reserved::Gnu => gnu,
            Reserved::C99OrGnu => gnu || lang.standard >= Standard::C99,
            Reserved::C23OrGnu => gnu || lang.standard >= Standard::C23,
        }
    }
}
