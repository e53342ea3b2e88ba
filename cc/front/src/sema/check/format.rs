//! `-Wformat`: the arguments of `printf` and `scanf` against their format (C17 7.21.6).

use super::assign::unsigned_rank;
use crate::messages;
use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::sema::parse::attributes::Attr;
use crate::source::Span;
use crate::tree::ExprKind;
use crate::types::{Kind, Qualifiers, Type};

messages! {
    Warning(Format) WRONG_TYPE = "'{}' expects {}, but the argument has type {}";
    Warning(Format) MISSING_ARGUMENT = "'{}' has no matching argument";
    Warning(Format) BAD_CONVERSION = "'{}' is not a valid conversion";
    Warning(FormatExtraArgs) EXTRA_ARGUMENT = "the format does not use this argument";
    Warning(FormatZeroLength) EMPTY = "the format is empty";
    Warning(FormatSecurity) INSECURE = "the format is not a string literal, and has no arguments";
    Warning(FormatNonliteral) NOT_LITERAL = "the format is not a string literal, so its arguments are not checked";
}

/// What a conversion takes: a type behind some number of pointers.
#[derive(Clone, Copy)]
struct Wanted {
    ty: Type,
    pointers: u8,
}

/// A format being read.
struct Cursor<'t> {
    text: &'t [u8],
    position: usize,
}

impl Cursor<'_> {
    fn eat(&mut self, any_of: &[u8]) -> Option<u8> {
        let byte = self.text.get(self.position).copied().filter(|byte| any_of.contains(byte))?;
        self.position += 1;
        Some(byte)
    }

    fn skip(&mut self, any_of: &[u8]) {
        while self.eat(any_of).is_some() {}
    }

    fn next(&mut self) -> Option<u8> {
        self.text.get(self.position).copied().inspect(|_| self.position += 1)
    }
}

const DIGITS: &[u8] = b"0123456789";

impl Parser<'_> {
    /// The call's arguments start at `first`. `format` and `values` count from 1; `values` is 0 for a `va_list`.
    pub(super) fn check_format(&mut self, is_scanf: bool, first: usize, format: usize, values: usize) {
        let Some(&format) = self.arguments[first..].get(format.wrapping_sub(1)) else { return };
        let arguments = self.arguments[first..].get(values.wrapping_sub(1)..).map(<[Operand]>::to_vec);
        let span = self.span(format);
        let Some(text) = self.format_text(format).map(<[u8]>::to_vec) else {
            let is_fixed = match self.expr(format).kind {
                ExprKind::Conditional { .. } => true,
                _ => format.is_constant() || self.is_const_array(format.ty),
            };
            if let Some(arguments) = arguments.filter(|_| !is_fixed) {
                self.report(if arguments.is_empty() { &INSECURE } else { &NOT_LITERAL }, span);
            }
            return;
        };
        if text.is_empty() {
            self.report(&EMPTY, span);
        }
        let (mut cursor, mut used) = (Cursor { text: &text, position: 0 }, 0);
        while let Some(offset) = memchr::memchr(b'%', &text[cursor.position..]) {
            let start = cursor.position + offset;
            cursor.position = start + 1;
            let wanted = self.conversion_specification(&mut cursor, is_scanf);
            let written = String::from_utf8_lossy(&text[start..cursor.position]);
            // Numbered arguments may come in any order.
            if written.ends_with('$') {
                return;
            }
            let Some(wanted) = wanted else {
                self.report(&BAD_CONVERSION, span).arg(written.escape_debug());
                return;
            };
            for wanted in wanted {
                let Some(arguments) = &arguments else { break };
                let Some(&argument) = arguments.get(used) else {
                    self.report(&MISSING_ARGUMENT, span).arg(&written);
                    return;
                };
                self.check_format_argument(&written, wanted, argument, span);
                used += 1;
            }
        }
        if let Some(&extra) = arguments.as_ref().and_then(|arguments| arguments.get(used)) {
            self.report(&EXTRA_ARGUMENT, self.span(extra));
        }
    }

    /// The text of a format that is a literal, perhaps passed through a function such as `gettext`.
    fn format_text(&self, format: Operand) -> Option<&[u8]> {
        let ExprKind::Call { callee, args } = self.expr(format).kind else { return self.c_string(format) };
        let ExprKind::Global(symbol, _) = self.f[callee].kind else { return None };
        let position = self.attr_values.get(self.global_of(symbol).attrs, Attr::FORMAT_ARG)?;
        self.c_string(self.operand(*self.f[args].get((position as usize).wrapping_sub(1))?))
    }

    fn is_const_array(&self, ty: Type) -> bool {
        self.types.kind(ty).is_array() && self.types.element(ty).qualifiers().contains(Qualifiers::CONST)
    }

    /// Reads what follows a `%`, and returns the arguments that it takes.
    fn conversion_specification(&self, cursor: &mut Cursor, is_scanf: bool) -> Option<Vec<Wanted>> {
        let mut wanted = Vec::new();
        let (mut is_suppressed, mut allocates) = (false, false);
        if is_scanf {
            is_suppressed = cursor.eat(b"*").is_some();
            cursor.skip(b"'I0123456789");
            allocates = cursor.eat(b"m").is_some();
        } else {
            cursor.skip(b"-+ #0'I");
            for is_precision in [false, true] {
                if (!is_precision || cursor.eat(b".").is_some()) && cursor.eat(b"*").is_some() {
                    wanted.push(Wanted { ty: Type::INT, pointers: 0 });
                }
                cursor.skip(DIGITS);
            }
        }
        let start = cursor.position;
        cursor.skip(b"hlLqjzZt");
        let length = &cursor.text[start..cursor.position];
        let integer = || match length {
            b"" => Some(Type::INT),
            b"hh" => Some(Type::SCHAR),
            b"h" => Some(Type::SHORT),
            b"l" | b"j" | b"z" | b"Z" | b"t" => Some(Type::LONG),
            b"ll" | b"L" | b"q" => Some(Type::LONG_LONG),
            _ => None,
        };
        let wide = if self.types.target.wchar_is_signed { Type::INT } else { Type::UINT };
        let by_address = u8::from(is_scanf);
        let (ty, pointers) = match (cursor.next()?, length) {
            (b'%', b"") => return Some(wanted),
            (b'm', b"") if !is_scanf => return Some(wanted),
            (b'd' | b'i', _) => (integer()?, by_address),
            (b'u' | b'o' | b'x' | b'X' | b'b' | b'B', _) => (integer()?.unsigned_sibling(), by_address),
            (b'n', _) => (integer()?, 1),
            (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', b"" | b"l" | b"L") => match length {
                b"L" => (Type::LONG_DOUBLE, by_address),
                b"" if is_scanf => (Type::FLOAT, 1),
                _ => (Type::DOUBLE, by_address),
            },
            (b'c', b"" | b"l") | (b'C', b"") if !is_scanf => (Type::INT, 0),
            (conversion @ (b'c' | b's' | b'[' | b'C' | b'S'), b"" | b"l") if is_scanf || conversion != b'[' => {
                if conversion == b'[' {
                    cursor.eat(b"^");
                    cursor.next();
                    while cursor.next()? != b']' {}
                }
                (if length.is_empty() && conversion > b'Z' { Type::CHAR } else { wide }, 1 + u8::from(allocates))
            }
            (b'p', b"") => (Type::VOID, 1 + by_address),
            _ => return None,
        };
        wanted.extend((!is_suppressed).then_some(Wanted { ty, pointers }));
        Some(wanted)
    }

    fn check_format_argument(&mut self, written: &str, wanted: Wanted, argument: Operand, format: Span) {
        let mut ty = argument.ty;
        let (mut expected, mut shown) = (self.types.kind(wanted.ty), wanted.ty);
        let mut is_indirect = true;
        for depth in 0..wanted.pointers {
            let kind = self.types.kind(ty);
            is_indirect &= kind == Kind::Pointer
                || depth == 0 && (kind.is_array() || matches!(kind, Kind::Function | Kind::NullPtr));
            (ty, shown) = (self.types.base(ty), self.types.pointer_to(shown));
        }
        let mut found = self.types.kind(ty);
        if wanted.pointers == 0 {
            let promoted = if found.is_integer() { self.promoted_type(argument) } else { ty };
            found = match self.types.kind(promoted) {
                Kind::Float => Kind::Double,
                Kind::BitInt => found,
                kind => kind,
            };
            expected = expected.max(Kind::Int);
        }
        let is_same = found == expected
            || expected == Kind::Void
            || found.is_integer() && expected.is_integer() && unsigned_rank(found) == unsigned_rank(expected);
        if !(is_indirect && is_same || found == Kind::Error) {
            let report = self
                .report(&WRONG_TYPE, self.span(argument))
                .arg(written)
                .arg(self.show(shown))
                .arg(self.show(argument.ty));
            report.label(format, "");
        }
    }
}
