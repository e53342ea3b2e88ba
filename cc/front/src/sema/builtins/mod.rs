//! GCC's builtins. Nothing is declared in advance: a builtin is looked up when an identifier turns out to have no
//! binding. Most expand at once into ordinary expressions; the rest stand for the library function of the same name.

mod atomic;
mod floating;
mod integer;
pub(super) mod library;
mod memory;
mod terms;

use atomic::Atomic;
use floating::FloatTest;
use integer::BitCount;
use smallvec::SmallVec;

use super::Parser;
use super::check::assign::Purpose;
use super::operand::Operand;
use crate::messages;
use crate::name::Name;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{BinaryOp, Builtin, CompareOp, ExprId, ExprKind};
use crate::types::{Kind, Qualifiers, Type};

messages! {
    Error UNKNOWN = "the builtin '{}' is not supported";
    Error NOT_CALLED = "the builtin '{}' can only be called";
    Error ARGUMENT_COUNT = "'{}' takes {}, but has {}";
    Error BAD_ARGUMENT = "argument {} of '{}' must be {}";
}

/// The builtins that are not library functions.
#[derive(Clone, Copy)]
enum Special {
    // These take a type, or do not evaluate an argument.
    VaArg,
    VaStart,
    Offsetof,
    TypesCompatible,
    ChooseExpr,
    ConstantP,
    ClassifyType,
    ObjectSize,
    ConvertVector,
    Tgmath,
    // These take values.
    VaEnd,
    VaCopy,
    VaArgPack(Builtin),
    Expect,
    Identity,
    AssumeAligned,
    AllocaWithAlign,
    ClearCache,
    Setjmp,
    Longjmp,
    Plain(Builtin),
    Line,
    File,
    Function,
    Complex,
    Shuffle,
    ShuffleVector,
    Count(BitCount, Type),
    ByteSwap(Type),
    /// The type that the operands are converted to, if the name gives one.
    Overflow(BinaryOp, Option<Type>),
    OverflowP(BinaryOp),
    Test(FloatTest),
    QuietCompare(Option<CompareOp>),
    Classify,
    Infinity(Type),
    Nan(Type, bool),
    Atomic(Atomic),
}

fn special(name: &str) -> Option<Special> {
    use Special::*;
    let Some(name) = name.strip_prefix("__builtin_") else { return atomic::named(name).map(Atomic) };
    Some(match name {
        "va_arg" => VaArg,
        "va_start" | "c23_va_start" => VaStart,
        "va_end" => VaEnd,
        "va_copy" => VaCopy,
        "va_arg_pack" => VaArgPack(Builtin::VaArgPack),
        "va_arg_pack_len" => VaArgPack(Builtin::VaArgPackLen),
        "offsetof" => Offsetof,
        "types_compatible_p" => TypesCompatible,
        "choose_expr" => ChooseExpr,
        "constant_p" => ConstantP,
        "classify_type" => ClassifyType,
        "object_size" | "dynamic_object_size" => ObjectSize,
        "convertvector" => ConvertVector,
        "tgmath" => Tgmath,
        "expect" | "expect_with_probability" => Expect,
        "extract_return_addr" | "frob_return_addr" => Identity,
        "assume_aligned" => AssumeAligned,
        "alloca_with_align" => AllocaWithAlign,
        "__clear_cache" => ClearCache,
        "setjmp" => Setjmp,
        "longjmp" => Longjmp,
        "unreachable" => Plain(Builtin::Unreachable),
        "trap" => Plain(Builtin::Trap),
        "prefetch" => Plain(Builtin::Prefetch),
        "frame_address" => Plain(Builtin::FrameAddress),
        "return_address" => Plain(Builtin::ReturnAddress),
        "LINE" => Line,
        "FILE" => File,
        "FUNCTION" => Function,
        "complex" => Complex,
        "shuffle" => Shuffle,
        "shufflevector" => ShuffleVector,
        _ => return integer::named(name).or_else(|| floating::named(name)),
    })
}

/// For `__has_builtin`.
pub(super) fn exists(name: &str) -> bool {
    special(name).is_some() || library::find(name.strip_prefix("__builtin_").unwrap_or(name)).is_some()
}

/// The call of a builtin.
struct Call<'n> {
    name: &'n str,
    loc: Loc,
    args: SmallVec<[Operand; 6]>,
}

impl Parser<'_> {
    /// Parses what follows the name of a builtin, if `name` is one.
    pub(super) fn builtin_expression(&mut self, name: Name, loc: Loc) -> Option<Operand> {
        let text = self.text(name);
        let Some(special) = text.starts_with("__").then(|| special(&text))? else {
            let plain = text.strip_prefix("__builtin_")?;
            return self.prefixed_library_function(name, plain, loc).or_else(|| {
                self.report(&UNKNOWN, loc).arg(&text);
                if self.at(Tk::LParen) {
                    self.skip_group();
                }
                Some(self.invalid(loc))
            });
        };
        if !self.at(Tk::LParen) {
            self.report(&NOT_CALLED, loc).arg(text);
            return Some(self.invalid(loc));
        }
        let (mark, mut call) = (self.pending.len(), Call { name: &text, loc, args: SmallVec::new() });
        let result = self.special_syntax(special, &call).unwrap_or_else(|| {
            let first = self.argument_list();
            call.args.extend(self.arguments.drain(first..));
            if call.args.iter().any(|&arg| self.is_invalid(arg)) || self.halted.is_some() {
                None
            } else {
                self.expand(special, &mut call)
            }
        });
        let result = result.unwrap_or_else(|| self.invalid(loc));
        Some(self.after_pending(mark, result))
    }

    /// Parses the arguments of a builtin that are not simply values. The inner `None` is an error.
    fn special_syntax(&mut self, special: Special, call: &Call) -> Option<Option<Operand>> {
        let rule: fn(&mut Self, &Call) -> Option<Operand> = match special {
            Special::VaArg => Self::va_arg,
            Special::VaStart => Self::va_start,
            Special::Offsetof => Self::offsetof,
            Special::TypesCompatible => Self::types_compatible,
            Special::ChooseExpr => Self::choose_expr,
            Special::ConstantP => Self::constant_p,
            Special::ClassifyType => Self::classify_type,
            Special::ObjectSize => Self::object_size,
            Special::ConvertVector => Self::convert_vector,
            Special::Tgmath => Self::tgmath,
            _ => return None,
        };
        let open = self.bump();
        let result = rule(self, call);
        self.close(Tk::RParen, open);
        Some(result)
    }

    fn expand(&mut self, special: Special, call: &mut Call) -> Option<Operand> {
        let loc = call.loc;
        match special {
            Special::VaEnd => {
                let [list] = self.exactly(call)?;
                let address = self.va_list_address(list, call)?;
                Some(self.convert(address, Type::VOID))
            }
            Special::VaCopy => {
                let [to, from] = self.exactly(call)?;
                let lists = [self.va_list_address(to, call)?, self.va_list_address(from, call)?];
                Some(self.builtin_node(Builtin::VaCopy, &lists, Type::VOID, loc))
            }
            Special::VaArgPack(builtin) => {
                self.body.forwards_arguments = Some(loc);
                Some(self.builtin_node(builtin, &[], Type::INT, loc))
            }
            Special::Expect => {
                self.check_count(call, 2, 3)?;
                let [value, expected] =
                    [0, 1].map(|index| self.coerce(call.args[index], Type::LONG, Purpose::Initialize));
                if value.is_constant() || !expected.is_constant() {
                    self.keep_effects(expected);
                    return Some(value);
                }
                Some(self.builtin_node(Builtin::Expect, &[value, expected], Type::LONG, loc))
            }
            Special::Identity | Special::AssumeAligned => {
                self.check_count(call, 1, 3)?;
                call.args[1..].iter().for_each(|&arg| self.keep_effects(arg));
                Some(self.any_pointer(call.args[0]))
            }
            Special::AllocaWithAlign => {
                let [size, _] = self.exactly(call)?;
                let bits = self.constant_argument(call, 1, 8..=1 << 20).filter(|bits| bits.count_ones() == 1);
                Some(self.alloca(size, bits.unwrap_or(128) / 8, loc))
            }
            Special::ClearCache => self.clear_cache(call),
            Special::Setjmp => self.setjmp(call),
            Special::Longjmp => self.longjmp(call),
            Special::Plain(builtin) => self.plain_builtin(builtin, call),
            Special::Line | Special::File | Special::Function => {
                let [] = self.exactly(call)?;
                let position = self.cx.sources.position(loc)?;
                let text = match special {
                    Special::Line => return Some(self.int(position.line as i32, loc)),
                    Special::File => position.file.as_bytes(),
                    _ => self.cx.names.bytes(if self.in_function() { self.f.name } else { Name::EMPTY }),
                };
                let id = self.add_string(text.to_vec(), Type::CHAR.with(Qualifiers::CONST), loc);
                let array = self.global_place(id, self.global(id).ty, loc);
                Some(self.value(array))
            }
            Special::Complex => self.make_complex(call),
            Special::Shuffle => self.shuffle(call),
            Special::ShuffleVector => self.shuffle_vector(call),
            Special::Count(count, ty) => self.exactly(call).map(|[value]| self.count_bits(count, ty, value, loc)),
            Special::ByteSwap(ty) => self.exactly(call).map(|[value]| self.swap_bytes(ty, value, loc)),
            Special::Overflow(op, ty) => self.checked_arithmetic(op, ty, call),
            Special::OverflowP(op) => self.would_overflow(op, call),
            Special::Test(test) => self.test_float(test, call),
            Special::QuietCompare(op) => self.compare_quietly(op, call),
            Special::Classify => self.classify_float(call),
            Special::Infinity(ty) => self.exactly(call).map(|[]| self.infinity(ty, loc)),
            Special::Nan(ty, is_quiet) => self.nan(ty, is_quiet, call),
            Special::Atomic(atomic) => self.atomic(atomic, call),
            _ => None,
        }
    }

    fn plain_builtin(&mut self, builtin: Builtin, call: &mut Call) -> Option<Operand> {
        let loc = call.loc;
        let (args, ty): (SmallVec<[Operand; 3]>, _) = match builtin {
            Builtin::Prefetch => {
                self.check_count(call, 1, 3)?;
                let address = self.any_pointer(call.args[0]);
                let [is_write, locality] = [(1, 0), (2, 3)].map(|(index, default)| {
                    let value = if index < call.args.len() {
                        self.constant_argument(call, index, i128::MIN..=i128::MAX)
                    } else {
                        None
                    };
                    self.int(value.map_or(default, |value| value.clamp(0, 2 * index as i128 - 1) as i32), loc)
                });
                (SmallVec::from([address, is_write, locality]), Type::VOID)
            }
            Builtin::FrameAddress | Builtin::ReturnAddress => {
                self.check_count(call, 1, 1)?;
                let level = self.constant_argument(call, 0, 0..=1000)?;
                ([self.int(level as i32, loc)].into_iter().collect(), Type::VOID_POINTER)
            }
            _ => self.exactly(call).map(|[]| (SmallVec::new(), Type::VOID))?,
        };
        Some(self.builtin_node(builtin, &args, ty, loc))
    }

    fn check_count(&self, call: &Call, least: usize, most: usize) -> Option<()> {
        let is_right = (least..=most).contains(&call.args.len());
        if !is_right {
            let wanted = match most - least {
                0 => format!("{least} argument{}", if least == 1 { "" } else { "s" }),
                1..100 => format!("{least} to {most} arguments"),
                _ => format!("at least {least} arguments"),
            };
            self.report(&ARGUMENT_COUNT, call.loc).arg(call.name).arg(wanted).arg(call.args.len());
        }
        is_right.then_some(())
    }

    fn exactly<const N: usize>(&self, call: &Call) -> Option<[Operand; N]> {
        self.check_count(call, N, N)?;
        call.args[..].try_into().ok()
    }

    /// Reports that `arg`, whose index is `index`, is not what is `wanted`.
    #[cold]
    fn bad_argument<T>(&self, call: &Call, index: usize, arg: Operand, wanted: &str) -> Option<T> {
        self.report(&BAD_ARGUMENT, self.span(arg))
            .arg(index + 1)
            .arg(call.name)
            .arg(wanted)
            .unless(self.is_invalid(arg));
        None
    }

    fn constant_argument(&mut self, call: &Call, index: usize, range: std::ops::RangeInclusive<i128>) -> Option<i128> {
        let value = self.require_integer(call.args[index], "this argument")?;
        if range.contains(&value) {
            Some(value)
        } else {
            self.bad_argument(call, index, call.args[index], &format!("from {} to {}", range.start(), range.end()))
        }
    }

    /// Has an argument evaluated although its value is not used.
    fn keep_effects(&mut self, e: Operand) {
        if self.has_effects(e.id()) {
            let value = self.value(e);
            self.pending.push(value.id());
        }
    }

    fn any_pointer(&mut self, e: Operand) -> Operand {
        let any = self.types.pointer_to(Type::VOID.with(Qualifiers::CONST | Qualifiers::VOLATILE));
        self.coerce(e, any, Purpose::Initialize).retyped(Type::VOID_POINTER)
    }

    fn types_compatible(&mut self, call: &Call) -> Option<Operand> {
        let mark = self.pending.len();
        let (a, b) = self.dead_if(true, |parser| {
            let first = parser.type_name();
            parser.expect(Tk::Comma);
            (first, parser.type_name())
        });
        self.pending.truncate(mark);
        Some(self.int(self.types.compatible_unqualified(a, b).into(), call.loc))
    }

    fn choose_expr(&mut self, _: &Call) -> Option<Operand> {
        let condition = self.assignment_expression();
        let is_first =
            self.require_integer(condition, "the condition of '__builtin_choose_expr'").map(|value| value != 0);
        let [first, second] = [true, false].map(|which| {
            self.expect(Tk::Comma);
            self.dead_if(is_first != Some(which), Self::assignment_expression)
        });
        Some(if is_first? { first } else { second })
    }

    fn constant_p(&mut self, call: &Call) -> Option<Operand> {
        let references = self.references.len();
        let e = self.assignment_expression();
        let value = self.value(e);
        let is_constant = value.is_constant()
            || self.folds_whatever_its_variables(value.id())
            || self.c_string(value).is_some()
            || matches!(self.expr(value).kind, ExprKind::MakeComplex(..)) && !self.has_effects(value.id());
        let may_become_one =
            self.options.optimize && self.in_function() && !self.in_static_initializer && self.kind(value).is_real();
        if !is_constant && may_become_one && self.is_safe_to_evaluate(value.id(), 0) {
            return Some(self.builtin_node(Builtin::IsConstant, &[value], Type::INT, call.loc));
        }
        self.references.truncate(references);
        Some(self.int(is_constant.into(), call.loc))
    }

    /// Whether this is `x && 0`, `x || 1`, or a `?:` in which one of them picks a constant. gcc folds those at any level.
    fn folds_whatever_its_variables(&self, id: ExprId) -> bool {
        let forced_truth = |id: ExprId| {
            let (left, right, truth) = match self.f[id].kind {
                ExprKind::And(left, right) => (left, right, false),
                ExprKind::Or(left, right) => (left, right, true),
                _ => return None,
            };
            let is_forced = self.f[right].ty == Type::INT
                && matches!(self.f[right].kind, ExprKind::Constant(bits) if (bits != 0) == truth);
            (is_forced && !self.has_effects(left)).then_some(truth)
        };
        match self.f[id].kind {
            ExprKind::Conditional { condition, then, otherwise } => forced_truth(condition).is_some_and(|truth| {
                matches!(self.f[if truth { then } else { otherwise }].kind, ExprKind::Constant(_))
            }),
            _ => forced_truth(id).is_some(),
        }
    }

    /// Whether an expression is arithmetic on locals that cannot trap.
    fn is_safe_to_evaluate(&self, id: ExprId, depth: u32) -> bool {
        let safe = |id| depth < 16 && self.is_safe_to_evaluate(id, depth + 1);
        match self.f[id].kind {
            ExprKind::Constant(_) | ExprKind::WideConstant(_) | ExprKind::Builtin(Builtin::ObjectSize, _) => true,
            ExprKind::Local(_) => !self.f[id].ty.is_volatile() && !self.f[id].ty.is_atomic(),
            ExprKind::Convert(_, a) | ExprKind::Unary(_, a) | ExprKind::Not(a) => safe(a),
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..) => false,
            ExprKind::Binary(_, a, b) | ExprKind::Compare(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                safe(a) && safe(b)
            }
            _ => false,
        }
    }

    fn classify_type(&mut self, call: &Call) -> Option<Operand> {
        let kind = self.dead_if(true, |parser| {
            let e = parser.assignment_expression();
            let value = parser.value(e);
            parser.kind(value)
        });
        let class = match kind {
            Kind::Void => 0,
            _ if kind.is_integer() => 1,
            Kind::Pointer | Kind::NullPtr => 5,
            _ if kind.is_float() => 8,
            Kind::Complex => 9,
            Kind::Struct => 12,
            Kind::Union => 13,
            _ => -1,
        };
        Some(self.int(class, call.loc))
    }
}
