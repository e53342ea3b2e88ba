//! Builtins on floating-point and complex values. Classification looks at the bits, so it raises no exception.

use super::{Call, Special};
use crate::messages;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::constant::float;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::target::FloatFormat;
use crate::token::Tk;
use crate::tree::BinaryOp::{And, Or, Shr};
use crate::tree::CompareOp::{self, Eq, Ge, Gt, Le, Lt, Ne};
use crate::tree::{Builtin, Conversion, ExprKind};
use crate::types::{Kind, Type};

messages! {
    Error NO_GENERIC_MATCH = "no function of this type-generic call suits its arguments";
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FloatTest {
    Nan,
    Infinite,
    InfiniteSign,
    Finite,
    Normal,
    SignBit,
}

/// The type that a suffix such as the `f` of `sinf` stands for.
pub(super) fn suffix_type(suffix: &str) -> Option<Type> {
    Some(Type::basic(match suffix {
        "" => Kind::Double,
        "f" => Kind::Float,
        "l" => Kind::LongDouble,
        "f32" => Kind::Float32,
        "f64" => Kind::Float64,
        "f32x" => Kind::Float32x,
        "f64x" => Kind::Float64x,
        "f128" | "q" => Kind::Float128,
        _ => return None,
    }))
}

/// The builtin of a name that lacks its `__builtin_`.
pub(super) fn named(name: &str) -> Option<Special> {
    let typed = |stem: &str| suffix_type(name.strip_prefix(stem)?);
    Some(match name {
        "isinf_sign" => Special::Test(FloatTest::InfiniteSign),
        "isfinite" => Special::Test(FloatTest::Finite),
        "isnormal" => Special::Test(FloatTest::Normal),
        "fpclassify" => Special::Classify,
        "isgreater" => Special::QuietCompare(Some(Gt)),
        "isgreaterequal" => Special::QuietCompare(Some(Ge)),
        "isless" => Special::QuietCompare(Some(Lt)),
        "islessequal" => Special::QuietCompare(Some(Le)),
        "islessgreater" => Special::QuietCompare(Some(Ne)),
        "isunordered" => Special::QuietCompare(None),
        _ if typed("isnan").is_some() => Special::Test(FloatTest::Nan),
        _ if typed("isinf").is_some() => Special::Test(FloatTest::Infinite),
        _ if typed("finite").is_some() => Special::Test(FloatTest::Finite),
        _ if typed("signbit").is_some() => Special::Test(FloatTest::SignBit),
        _ if let Some(ty) = typed("inf").or(typed("huge_val")) => Special::Infinity(ty),
        _ => Special::Nan(typed("nan").or(typed("nans"))?, typed("nan").is_some()),
    })
}

impl Parser<'_> {
    fn format_of(&self, ty: Type) -> FloatFormat {
        self.types.info(ty).format
    }

    pub(super) fn infinity(&mut self, ty: Type, loc: Loc) -> Operand {
        self.constant(float::infinity(self.format_of(ty)) as i128, ty, loc)
    }

    pub(super) fn nan(&mut self, ty: Type, is_quiet: bool, call: &Call) -> Option<Operand> {
        let [tag] = self.exactly(call)?;
        let Some(text) = self.c_string(tag).and_then(|bytes| std::str::from_utf8(bytes).ok()) else {
            return self.bad_argument(call, 0, tag, "a string literal");
        };
        let (digits, radix) = text
            .strip_prefix("0x")
            .or(text.strip_prefix("0X"))
            .map_or((text, if text.starts_with('0') { 8 } else { 10 }), |digits| (digits, 16));
        let payload = u128::from_str_radix(digits, radix).ok().filter(|&payload| payload != 0);
        Some(self.constant(float::nan(self.format_of(ty), is_quiet, payload) as i128, ty, call.loc))
    }

    /// The bits of a floating value, as an unsigned integer.
    fn bits_of(&mut self, value: Operand) -> Operand {
        self.conversion(Conversion::Bits, value, self.integer_of_size(self.types.size(value.ty), false))
    }

    fn masked(&mut self, bits: Operand, mask: u128, loc: Loc) -> Operand {
        let mask = self.constant(mask as i128, bits.ty, loc);
        self.compute(And, bits, mask, loc)
    }

    /// The bits without the sign, which order magnitudes as integers.
    fn magnitude(&mut self, value: Operand, loc: Loc) -> Operand {
        let (sign, bits) = (self.format_of(value.ty).sign_bit(), self.bits_of(value));
        self.masked(bits, (1 << sign) - 1, loc)
    }

    pub(super) fn float_abs(&mut self, value: Operand, loc: Loc) -> Operand {
        if self.format_of(value.ty) <= FloatFormat::Double && !value.is_constant() {
            return self.builtin_node(Builtin::Abs, &[value], value.ty, loc);
        }
        let magnitude = self.magnitude(value, loc);
        self.conversion(Conversion::Bits, magnitude, value.ty)
    }

    pub(super) fn copy_sign(&mut self, value: Operand, sign: Operand, loc: Loc) -> Operand {
        let format = self.format_of(value.ty);
        if format <= FloatFormat::Double && !(value.is_constant() && sign.is_constant()) {
            return self.builtin_node(Builtin::CopySign, &[value, sign], value.ty, loc);
        }
        let (magnitude, sign) = (self.magnitude(value, loc), self.bits_of(sign));
        let sign = self.masked(sign, 1 << format.sign_bit(), loc);
        let bits = self.compute(Or, magnitude, sign, loc);
        self.conversion(Conversion::Bits, bits, value.ty)
    }

    /// The square root of a `float` or a `double`, without `errno`.
    pub(super) fn square_root(&mut self, value: Operand, loc: Loc) -> Operand {
        let bits = self.constant_value(value);
        match self.format_of(value.ty) {
            format if !value.is_constant() || bits >> format.sign_bit() != 0 => {
                self.builtin_node(Builtin::Sqrt, &[value], value.ty, loc)
            }
            FloatFormat::Single => self.constant(f32::from_bits(bits as u32).sqrt().to_bits().into(), value.ty, loc),
            _ => self.constant(f64::from_bits(bits as u64).sqrt().to_bits().into(), value.ty, loc),
        }
    }

    fn float_argument(&mut self, call: &Call, index: usize) -> Option<Saved> {
        let value = self.value(call.args[index]);
        if self.kind(value).is_float() {
            Some(self.save(value))
        } else {
            self.bad_argument(call, index, value, "a floating-point value")
        }
    }

    fn compare_magnitude(&mut self, op: CompareOp, value: Saved, bound: fn(FloatFormat) -> u128, loc: Loc) -> Operand {
        let copy = self.load(value);
        let magnitude = self.magnitude(copy, loc);
        let bound = self.constant(bound(self.format_of(value.ty)) as i128, magnitude.ty, loc);
        self.comparison(op, magnitude, bound, loc)
    }

    fn float_is(&mut self, test: FloatTest, value: Saved, loc: Loc) -> Operand {
        match test {
            FloatTest::Nan => self.holds(Ne, value, value, loc),
            FloatTest::Infinite => self.compare_magnitude(Eq, value, float::infinity, loc),
            FloatTest::Finite => self.compare_magnitude(Lt, value, float::infinity, loc),
            FloatTest::Normal => {
                let (is_finite, is_large) = (
                    self.float_is(FloatTest::Finite, value, loc),
                    self.compare_magnitude(Ge, value, float::smallest_normal, loc),
                );
                self.compute(And, is_finite, is_large, loc)
            }
            FloatTest::SignBit => {
                let copy = self.load(value);
                let bits = self.bits_of(copy);
                let top = self.compute(Shr, bits, self.format_of(value.ty).sign_bit() as i32, loc);
                let top = self.convert(top, Type::INT);
                self.compute(And, top, 1, loc)
            }
            FloatTest::InfiniteSign => {
                let (is_infinite, is_negative) =
                    (self.float_is(FloatTest::Infinite, value, loc), self.float_is(FloatTest::SignBit, value, loc));
                let sign = self.either(is_negative, -1, 1, loc);
                self.either(is_infinite, sign, 0, loc)
            }
        }
    }

    pub(super) fn test_float(&mut self, test: FloatTest, call: &Call) -> Option<Operand> {
        self.check_count(call, 1, 1)?;
        let value = self.float_argument(call, 0)?;
        Some(self.float_is(test, value, call.loc))
    }

    /// `__builtin_fpclassify(nan, infinite, normal, subnormal, zero, value)`
    pub(super) fn classify_float(&mut self, call: &Call) -> Option<Operand> {
        let [nan, infinite, normal, subnormal, zero, _] = self.exactly(call)?;
        let (value, loc) = (self.float_argument(call, 5)?, call.loc);
        let [nan, infinite, normal, subnormal, zero] =
            [nan, infinite, normal, subnormal, zero].map(|e| self.coerce(e, Type::INT, Purpose::Initialize));
        let is_zero = self.compare_magnitude(Eq, value, |_| 0, loc);
        let mut class = self.either(is_zero, zero, subnormal, loc);
        for (test, result) in [(FloatTest::Normal, normal), (FloatTest::Infinite, infinite), (FloatTest::Nan, nan)] {
            let holds = self.float_is(test, value, loc);
            class = self.either(holds, result, class, loc);
        }
        Some(class)
    }

    /// `isless` and its kin or, with no operator, `isunordered`.
    pub(super) fn compare_quietly(&mut self, op: Option<CompareOp>, call: &Call) -> Option<Operand> {
        let [a, b] = self.exactly(call)?.map(|e| self.value(e));
        if !self.kind(a).is_real() || !self.kind(b).is_real() || self.kind(a).is_integer() && self.kind(b).is_integer()
        {
            return self.bad_argument(call, 0, a, "a floating-point value");
        }
        let (loc, (a, b)) = (call.loc, self.balance(a, b));
        let [a, b] = [a, b].map(|e| self.save(e));
        let [a_is_nan, b_is_nan] = [a, b].map(|value| self.float_is(FloatTest::Nan, value, loc));
        let is_unordered = self.compute(Or, a_is_nan, b_is_nan, loc);
        let Some(op) = op else { return Some(is_unordered) };
        let result = self.holds(op, a, b, loc);
        Some(self.either(is_unordered, 0, result, loc))
    }

    pub(super) fn make_complex(&mut self, call: &Call) -> Option<Operand> {
        let [real, imaginary] = self.exactly(call)?.map(|e| self.value(e));
        if !self.kind(real).is_float() || self.kind(real) != self.kind(imaginary) {
            return self.bad_argument(call, 1, imaginary, "of the same floating type as the first");
        }
        let ty = self.types.complex_of(real.ty);
        Some(self.node(ExprKind::MakeComplex(real.id(), imaginary.id()), ty, call.loc))
    }

    /// `__builtin_tgmath(functions..., arguments...)` calls the function that `<tgmath.h>` would (C17 7.25).
    pub(super) fn tgmath(&mut self, call: &Call) -> Option<Operand> {
        let mut functions = Vec::new();
        self.dead_if(true, |parser| {
            while parser.at(Tk::Ident)
                && parser
                    .lookup(parser.tok.name())
                    .is_some_and(|index| parser.types.kind(parser.bindings[index].ty) == Kind::Function)
                && parser.peek().kind == Tk::Comma
            {
                functions.push(parser.assignment_expression());
                parser.bump();
            }
        });
        let first = self.arguments.len();
        loop {
            let argument = self.assignment_expression();
            self.arguments.push(argument);
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        let Some(callee) = self.generic_function(&functions, first) else {
            self.report(&NO_GENERIC_MATCH, call.loc)
                .unless(self.arguments[first..].iter().any(|&e| self.is_invalid(e)));
            self.arguments.truncate(first);
            return None;
        };
        if let ExprKind::Global(symbol, _) = self.expr(callee).kind {
            self.reference(self.id_of(symbol));
        }
        Some(self.call(callee, first, call.loc))
    }

    fn generic_function(&mut self, functions: &[Operand], first: usize) -> Option<Operand> {
        let count = self.arguments.len() - first;
        if functions.iter().any(|function| self.types.params(function.ty).len() != count) {
            return None;
        }
        // The generic parameters are those on which the functions disagree.
        let param = |parser: &Self, function: &Operand, index: usize| parser.types.params(function.ty)[index];
        let differs = |&index: &usize| {
            functions
                .iter()
                .any(|other| !self.types.compatible(param(self, other, index), param(self, &functions[0], index)))
        };
        let generic: Vec<usize> = (0..count).filter(differs).collect();
        let mut wanted: Option<Operand> = None;
        for &index in &generic {
            let mut argument = self.arguments[first + index];
            let real = if self.kind(argument) == Kind::Complex { self.types.base(argument.ty) } else { argument.ty };
            if !self.types.kind(real).is_float() {
                argument = argument.retyped(if self.kind(argument) == Kind::Complex {
                    self.types.complex_of(Type::DOUBLE)
                } else {
                    Type::DOUBLE
                });
            }
            wanted = Some(argument.retyped(self.common_type(wanted.unwrap_or(argument), argument)));
        }
        let split =
            |ty: Type| if self.types.kind(ty) == Kind::Complex { (true, self.types.base(ty)) } else { (false, ty) };
        let (is_complex, real) = split(wanted?.ty);
        let candidates = functions.iter().map(|function| (split(param(self, function, generic[0])), *function));
        let suitable = candidates.filter(|((takes_complex, part), _)| {
            *takes_complex >= is_complex && self.format_of(*part) >= self.format_of(real)
        });
        suitable
            .min_by_key(|((takes_complex, part), _)| (self.types.kind(*part) != self.types.kind(real), *takes_complex))
            .map(|pair| pair.1)
    }
}
