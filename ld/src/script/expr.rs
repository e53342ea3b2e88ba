//! Script expressions: C's operators over 64-bit numbers, and the built-in functions.

use super::lexer::Lexer;
use crate::Error;

pub enum Expr {
    Number(u64),
    /// The location counter.
    Dot,
    Symbol(String),
    /// Operators applied from left to right. A chain is flat, so its length costs no stack.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Conditional(Box<[Expr; 3]>),
    Absolute(Box<Expr>),
    Log2Ceil(Box<Expr>),
    /// A function of a section, region or symbol with this name.
    Query(Function, String),
    HeadersSize,
    PageSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Address,
    LoadAddress,
    Size,
    Alignment,
    Origin,
    Length,
    Defined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    LogicalAnd,
    LogicalOr,
    Min,
    Max,
    Align,
}

use Operator::*;

/// Spelling, operator and precedence. A spelling comes before its prefixes.
pub(super) const OPERATORS: [(&str, Operator, u8); 18] = [
    ("||", LogicalOr, 1),
    ("&&", LogicalAnd, 2),
    ("|", Or, 3),
    ("^", Xor, 4),
    ("&", And, 5),
    ("==", Equal, 6),
    ("!=", NotEqual, 6),
    ("<<", ShiftLeft, 8),
    (">>", ShiftRight, 8),
    ("<=", LessOrEqual, 7),
    (">=", GreaterOrEqual, 7),
    ("<", Less, 7),
    (">", Greater, 7),
    ("+", Add, 9),
    ("-", Subtract, 9),
    ("*", Multiply, 10),
    ("/", Divide, 10),
    ("%", Remainder, 10),
];

impl Operator {
    /// `None` for a division by zero.
    pub fn apply(self, a: u64, b: u64) -> Option<u64> {
        Some(match self {
            Multiply => a.wrapping_mul(b),
            Divide | Remainder if b == 0 => return None,
            Divide => (a as i64).wrapping_div(b as i64) as u64,
            Remainder => (a as i64).wrapping_rem(b as i64) as u64,
            Add => a.wrapping_add(b),
            Subtract => a.wrapping_sub(b),
            ShiftLeft => a.wrapping_shl(b as u32),
            ShiftRight => a.wrapping_shr(b as u32),
            Less => u64::from(a < b),
            LessOrEqual => u64::from(a <= b),
            Greater => u64::from(a > b),
            GreaterOrEqual => u64::from(a >= b),
            Equal => u64::from(a == b),
            NotEqual => u64::from(a != b),
            And => a & b,
            Xor => a ^ b,
            Or => a | b,
            LogicalAnd => u64::from(a != 0 && b != 0),
            LogicalOr => u64::from(a != 0 || b != 0),
            Min => a.min(b),
            Max => a.max(b),
            Align => a.checked_next_multiple_of(b.max(1)).unwrap_or(0),
        })
    }
}

impl Expr {
    pub fn binary(left: Expr, operator: Operator, right: Expr) -> Expr {
        match left {
            Expr::Chain(first, mut rest) => {
                rest.push((operator, right));
                Expr::Chain(first, rest)
            }
            _ => Expr::Chain(Box::new(left), vec![(operator, right)]),
        }
    }

    /// Calls `visit` for each symbol whose value the expression may need.
    pub fn symbols<'e>(&'e self, visit: &mut impl FnMut(&'e str)) {
        match self {
            Expr::Symbol(name) => visit(name),
            Expr::Chain(first, rest) => {
                first.symbols(visit);
                rest.iter().for_each(|(_, operand)| operand.symbols(visit));
            }
            Expr::Conditional(parts) => parts.iter().for_each(|part| part.symbols(visit)),
            Expr::Absolute(inner) | Expr::Log2Ceil(inner) => inner.symbols(visit),
            _ => {}
        }
    }
}

/// expression = binary [ "?" expression ":" expression ]
pub(super) fn expression(lexer: &mut Lexer<'_>) -> Result<Expr, Error> {
    lexer.descend()?;
    let mut value = binary(lexer, 1)?;
    if lexer.eat("?") {
        let chosen = expression(lexer)?;
        lexer.expect(":")?;
        value = Expr::Conditional(Box::new([value, chosen, expression(lexer)?]));
    }
    lexer.depth -= 1;
    Ok(value)
}

fn binary(lexer: &mut Lexer<'_>, lowest: u8) -> Result<Expr, Error> {
    let mut left = unary(lexer)?;
    while let Some(&(spelling, operator, precedence)) = OPERATORS.iter().find(|row| lexer.at(row.0)) {
        if precedence < lowest || lexer.at("/DISCARD/") {
            break;
        }
        lexer.advance(spelling.len());
        left = Expr::binary(left, operator, binary(lexer, precedence + 1)?);
    }
    Ok(left)
}

fn unary(lexer: &mut Lexer<'_>) -> Result<Expr, Error> {
    let prefixes = [("-", Subtract, 0), ("+", Add, 0), ("~", Xor, u64::MAX), ("!", Equal, 0)];
    let Some((_, operator, left)) = prefixes.into_iter().find(|row| lexer.eat(row.0)) else { return primary(lexer) };
    lexer.descend()?;
    let operand = unary(lexer)?;
    lexer.depth -= 1;
    Ok(Expr::binary(Expr::Number(left), operator, operand))
}

fn primary(lexer: &mut Lexer<'_>) -> Result<Expr, Error> {
    if lexer.at("(") {
        return lexer.parenthesized(expression);
    }
    let is_quoted = lexer.at("\"");
    let word = lexer.symbol().map_err(|_| lexer.expected("an expression"))?;
    let mut query = |function| Ok(Expr::Query(function, lexer.parenthesized(Lexer::name)?));
    match word.as_str() {
        _ if is_quoted => Ok(Expr::Symbol(word)),
        "." => Ok(Expr::Dot),
        "SIZEOF_HEADERS" | "sizeof_headers" => Ok(Expr::HeadersSize),
        "ADDR" => query(Function::Address),
        "LOADADDR" => query(Function::LoadAddress),
        "SIZEOF" => query(Function::Size),
        "ALIGNOF" => query(Function::Alignment),
        "ORIGIN" => query(Function::Origin),
        "LENGTH" => query(Function::Length),
        "DEFINED" => query(Function::Defined),
        "CONSTANT" => match lexer.parenthesized(Lexer::symbol)?.as_str() {
            "MAXPAGESIZE" => Ok(Expr::PageSize),
            "COMMONPAGESIZE" => Ok(Expr::Number(4096)),
            other => Err(lexer.error(format!("unknown constant {other}"))),
        },
        "ABSOLUTE"
        | "ALIGN"
        | "NEXT"
        | "BLOCK"
        | "MIN"
        | "MAX"
        | "LOG2CEIL"
        | "SEGMENT_START"
        | "DATA_SEGMENT_ALIGN"
        | "DATA_SEGMENT_END"
        | "DATA_SEGMENT_RELRO_END" => {
            let arguments = lexer.list(expression)?;
            call(&word, arguments).ok_or_else(|| lexer.error(format!("wrong number of arguments for {word}")))
        }
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
            number(&word).map(Expr::Number).ok_or_else(|| lexer.error(format!("'{word}' is not a 64-bit number")))
        }
        _ => Ok(Expr::Symbol(word)),
    }
}

fn call(function: &str, arguments: Vec<Expr>) -> Option<Expr> {
    let mut arguments = arguments.into_iter();
    Some(match (function, arguments.next()?, arguments.next(), arguments.next()) {
        ("ABSOLUTE", value, None, _) => Expr::Absolute(Box::new(value)),
        ("LOG2CEIL", value, None, _) => Expr::Log2Ceil(Box::new(value)),
        ("ALIGN" | "NEXT" | "BLOCK", boundary, None, _) | ("DATA_SEGMENT_ALIGN", boundary, Some(_), None) => {
            Expr::binary(Expr::Dot, Align, boundary)
        }
        ("ALIGN", value, Some(boundary), None) => Expr::binary(value, Align, boundary),
        ("MIN", a, Some(b), None) => Expr::binary(a, Min, b),
        ("MAX", a, Some(b), None) => Expr::binary(a, Max, b),
        ("DATA_SEGMENT_END", value, None, _) | ("SEGMENT_START", _, Some(value), None) => value,
        ("DATA_SEGMENT_RELRO_END", _, Some(end), None) => Expr::binary(end, Align, Expr::Number(4096)),
        _ => return None,
    })
}

fn number(word: &str) -> Option<u64> {
    let word = word.to_ascii_lowercase();
    let (word, scale) = match (word.strip_suffix('k'), word.strip_suffix('m')) {
        (Some(digits), _) => (digits, 1 << 10),
        (_, Some(digits)) => (digits, 1 << 20),
        _ => (&word[..], 1),
    };
    let suffixed = [('h', 16), ('o', 8), ('b', 2), ('d', 10)].into_iter().find(|row| word.ends_with(row.0));
    let (digits, radix) = match (word.strip_prefix("0x"), suffixed) {
        (Some(digits), _) => (digits, 16),
        (None, Some((_, radix))) => (&word[..word.len() - 1], radix),
        (None, None) => (word, if word.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok()?.checked_mul(scale)
}
