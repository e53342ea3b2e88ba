//! The forms of expressions and statements, as templates whose holes `template` explains.
//!
//! A `$value` has the type `u32` or `u64`, and binds as tightly as a cast; so do the other expressions.

use crate::Random;

/// What a target may lack.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Feature {
    Int128,
    /// A `long double` with at least 64 bits of significand
    LongDouble,
    Vla,
    Setjmp,
    ComputedGoto,
    Vectors,
    Complex,
    Atomics,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    Test,
    Real,
    /// An `unsigned __int128`.
    Wide,
    /// A `long double` that no operation has rounded.
    Extended,
    Statement,
}

/// For each [`Kind`], the templates that one program uses: those that nest, and those that do not.
pub struct Grammar([[Vec<&'static str>; 2]; 6]);

impl Grammar {
    pub fn choose(random: &mut Random, features: &[Feature]) -> Grammar {
        let tables = [
            [VALUES, VALUE_LEAVES],
            [TESTS, TEST_LEAVES],
            [REALS, REAL_LEAVES],
            [WIDES, WIDE_LEAVES],
            [EXTENDEDS, EXTENDED_LEAVES],
            [COMPOUND_STATEMENTS, SIMPLE_STATEMENTS],
        ];
        let chance = random.pick(&[25, 50, 100]);
        // The first row of each table fits anywhere, so it always stays.
        let mut thin = |rows: &[(usize, &'static str)]| {
            let kept = rows.iter().enumerate().filter(|(at, _)| *at == 0 || random.percent(chance));
            kept.flat_map(|(_, &(weight, template))| vec![template; weight]).collect()
        };
        let mut grammar = Grammar(tables.map(|pair| pair.map(&mut thin)));
        for &(_, kind, is_leaf, template) in OPTIONAL.iter().filter(|row| features.contains(&row.0)) {
            grammar.0[kind as usize][usize::from(is_leaf)].push(template);
        }
        grammar
    }

    pub fn templates(&self, kind: Kind, is_leaf: bool) -> &[&'static str] {
        &self.0[kind as usize][usize::from(is_leaf)]
    }
}

/// Templates with their weights.
type Table = &'static [(usize, &'static str)];

#[rustfmt::skip]
pub const CONSTANTS: &[&str] = &[
    "0u", "0u", "1u", "1u", "2u", "3u", "7u", "8u", "10u", "31u", "32u", "63u", "127u", "128u", "255u", "256u", "2047u", "2048u",
    "4095u", "4096u", "32768u", "65535u", "0xff00u", "1000003u", "0x7ffff800u", "0x7fffffffu", "0x80000000u", "0xffffffffu", "0ul",
    "1ul", "0xfffffffful", "0x100000000ul", "0x5555555555555555ul", "0xffff0000fffful", "0x7ffffffffffffffful",
    "0x8000000000000001ul", "0xfffffffffffff800ul", "0xfffffffffffffffful", "0x123456789abcdef1ul",
];

#[rustfmt::skip]
pub const DIVISORS: &[&str] = &[
    "2", "3", "4", "5", "6", "7", "9", "10", "12", "16", "24", "31", "100", "255", "256", "641", "4096", "65535", "1000003",
    "1073741824", "2147483647", "4294967296", "10000000000",
];

const VALUE_LEAVES: Table = &[
    (3, "$constant"),
    (12, "($[u32 u64])$read"),
    (2, "($[u32 u64])$read"),
    (2, "($[u32 u64])($index)"),
    (1, "(u32)$[n m]"),
];

const VALUES: Table = &[
    (12, "($value $[+ + - * & | ^] $value)"),
    (4, "($value $[+ - * & & | ^] $constant)"),
    (1, "($1atom $[+ - & | ^] ($1 $[+ - * & | ^] $value))"),
    (1, "(($value $[+ - ^ & |] $1atom) $[+ - ^ & |] $1)"),
    (1, "($[- ~]$value)"),
    (2, "($[u32 u64])($type)$value"),
    (2, "($value $[<< >>] ($value & 31))"),
    (1, "((u64)$value $[<< >>] ($value & 63))"),
    (3, "($value $[<< >>] $small)"),
    (1, "((u64)$value $[<< >>] $[32 33 40 48 56 63])"),
    (2, "(($value $[<< >>] $small) $[<< >> &] $small)"),
    (1, "($value >> $small & $[1 3 15 255 0xffff 0xfffff]u)"),
    (1, "($atom & ~($1[1 15 255 0xffff]ul << $2small) | ($value & $1) << $2)"),
    (2, "($[u32 u64])(($[i8 i16 i32 i64])$value >> $small)"),
    (1, "(u64)(($[i32 i64])$value >> ($value & 31))"),
    (2, "($value $[/ % *] $divisor)"),
    (2, "($[u32 u64])(($[i8 i16 i32 i64])$value $[/ %] $[- + +]$divisor)"),
    (1, "($value $[/ %] ($value | 1))"),
    (1, "(u64)(($[i32 i64])$value $[/ %] (($[i16 i32 i64])$value & ~1 | 2))"),
    (1, "($1atom / ($2atom | 1) + $1 % ($2 | 1))"),
    // Signed arithmetic, on operands that leave it room.
    (3, "($[u32 u64])(($[i8 u8 i16])$value $[+ - *] ($[i8 u8 i16])$value $[+ -] $small)"),
    (2, "(u64)((i64)(i32)$value $[+ - *] ($[i32 u32 i16])$value)"),
    (1, "($[u32 u64])((((i32)$value >> 8) $[+ - *] $small) $[* /] $[2 3 4 -2 -1])"),
    (1, "($[u32 u64])(($index) $[+ - *] ($[i8 i16])$value)"),
    (1, "($[u32 u64])__builtin_abs((i16)$value - (u8)$value)"),
    (3, "($test ? $value : $value)"),
    (1, "($test ? $constant : $constant)"),
    (1, "(($1type)$2atom $[< > <= >=] ($1)$3atom ? (u64)($1)$2 : (u64)($1)$3)"),
    (1, "($value ?: $value)"),
    (2, "($[- + +]($[u32 u64])$test)"),
    (1, "(((u32)$1atom << $2[1 8 16 31]) $[| ^ +] ((u32)$1 >> (32 - $2)))"),
    (1, "((u64)$1atom >> ($2atom & 63) | (u64)$1 << (-$2 & 63))"),
    (1, "((u32)$1atom << 24 | ($1 & 0xff00) << 8 | $1 >> 8 & 0xff00 | (u32)$1 >> 24)"),
    (1, "(u64)__builtin_$[bswap16 bswap32 bswap64 popcount popcountl parity ffs clrsb]($value)"),
    (1, "(u32)__builtin_$[clz ctz clzl ctzl]($value | 1u << $small)"),
    (
        1,
        "({ $type out; u64 over = __builtin_$[add sub mul]_overflow(($type)$value, ($type)$value, &out); out + over * 77; })",
    ),
    (1, "(u32)table[$value & 15]"),
    (1, "(u32)\"a string of more than 32 letters..\"[$value & 31]"),
    (1, "$[classify sum_to]($value & 63)"),
    (1, "(u32)((u8 *)&$1object)[$atom % sizeof $1]"),
    (1, "$if_integers(u64)$[p q][$value & 31]"),
    (
        1,
        "$if_integers((u32)(u8)p[$1index] << $2[0 24] | (u32)(u8)p[$1 + 1] << 8 \
         | (u32)(u8)p[$1 + 2] << 16 | (u32)(u8)p[$1 + 3] << 24 - $2)",
    ),
    (1, "(u64)(&p[$index] - &q[$index])"),
    (2, "($[u32 u64])($[i32 i64])tame($real)"),
    (1, "to_unsigned($real)"),
    (1, "bits($real)"),
];

const TEST_LEAVES: Table = &[
    (3, "($atom $[< <= > >= == !=] $atom)"),
    (3, "(($1[i8 i16 i32 i64])$atom $[< <= > >= == !=] ($1)$atom)"),
    (3, "(($type)$atom $[< <= > >= == !=] $[-1 0 0 1 2 127 128 255 4096 -4097])"),
    (2, "($atom & 1ul << $[0 1 2 3 7 11 15 31 32 63] $[&&1 ||0])"),
    (1, "(($1type)$2atom >= $[-20 0 1 48] && ($1)$2 $[< <=] $[10 57 120 30000])"),
    (1, "(($1[u8 i32 u64])($2atom & 63) == $small || ($1)($2 & 63) == $small || ($1)($2 & 63) == $small)"),
    (2, "($[n m] $[< <= > >= == !=] $[n m 0 1 3 7 20])"),
    (2, "($counter $[< <= > >= == !=] $[n m 0 1 3 7 20])"),
    (1, "(&p[$index] $[< == != >=] &q[$index])"),
    (2, "($read_real $[< <= > >= == !=] $[0 0.5f -1.0 1e3])"),
];

const TESTS: Table = &[
    (4, "($value $[< <= > >= == !=] $value)"),
    (2, "(($type)$value $[< <= > >= == !=] ($type)$value)"),
    (2, "(($value $[& - ^ %] $divisor) $[== != >] $[0 0 1])"),
    (5, "($test $[&& || && || & | ^ ==] $test)"),
    (2, "!$test"),
    (1, "($test ? $test : $test)"),
    (1, "(($1type)$2atom $[< <= > >= == !=] $3small $[&& ||] ($1)$2 $[< <= > >= == !=] $3 + $[0 0 1 -1])"),
    (1, "(int)__builtin_expect($test, $[0 1])"),
    (3, "($real $[< <= > >= == !=] $real)"),
    (1, "__builtin_$[isless isgreaterequal islessgreater isunordered]($real, $real)"),
    (1, "!__builtin_$[isnan isinf isfinite isnormal]($real)"),
];

const REAL_LEAVES: Table = &[
    (2, "($[0.1 0.1f 2.0f -3.75 1.0 1.0f -1.0 0.5 -0.0 3e9 1e-40f 1e30f 16777217.0 0x1p63])"),
    (8, "$read_real"),
    (3, "($[float double])($type)$atom"),
];

const REALS: Table = &[
    (8, "($real $[+ - * /] $real)"),
    (1, "(-$real)"),
    (2, "($[float double])$real"),
    (1, "($[float double])($type)$value"),
    (1, "($test ? $real : $real)"),
    (1, "($1read_real $[< > <= >=] $2read_real ? $1 : $2)"),
    (1, "__builtin_$[fabs fabsf sqrt sqrtf floor ceilf trunc round]($real)"),
    (1, "__builtin_$[copysign copysignf]($real, tame($real))"),
];

const WIDE_LEAVES: Table =
    &[(1, "(__uint128_t)($type)$atom"), (1, "((__uint128_t)$atom << 64 | $atom)"), (4, "(__uint128_t)$read_wide")];

const WIDES: Table = &[
    (6, "($wide $[+ - * & | ^] $wide)"),
    (1, "($[- ~]$wide)"),
    (2, "(__uint128_t)(($[__int128 __uint128_t])$wide >> ($value & 127))"),
    (1, "(__uint128_t)((__int128)$wide >> $[1 63 64 65 127])"),
    (2, "($wide $[<< >>] $[1 32 63 64 65 100 127 m m*3])"),
    (1, "(__uint128_t)(($1[__int128 __uint128_t])$wide $[/ %] ($1)($wide & ~(__uint128_t)1 | 2))"),
    (1, "(__uint128_t)((__int128)(i64)$value * (i64)$value)"),
    (1, "($test ? $wide : $wide)"),
];

const EXTENDED_LEAVES: Table =
    &[(1, "(long double)($type)$atom"), (3, "$read_extended"), (1, "(long double)$read_real")];

const EXTENDEDS: Table = &[
    (2, "((long double)(i32)$value * (i16)$value $[+ -] (i32)$value / 4.0L)"),
    (1, "(-$extended)"),
    (1, "(long double)$real"),
    (1, "($test ? $extended : $extended)"),
];

const SIMPLE_STATEMENTS: Table = &[
    (10, "$place = $expression;"),
    (6, "$place $[+ - ^ | & *]= (u64)$value;"),
    (1, "$place $[/ %]= (u64)$value | 1;"),
    (2, "$place = $[0 0 1 -1];"),
    (2, "$place = $read;"),
    (1, "$wrapping_place$[++ --];"),
    (1, "mix($[++ --]$wrapping_place);"),
    (1, "mix($wrapping_place$[++ --]);"),
    (1, "mix($place = $value);"),
    (1, "{ u64 old = $1place; $1 = $2place; $2 = old; }"),
    (3, "$real_place = tame($formula);"),
    (1, "$real_place = $formula;"),
    (1, "$real_place $[+ - * /]= $real;"),
    (3, "$copy"),
    (5, "$call"),
    (2, "$retarget"),
    (2, "mix($expression);"),
    (1, "mix(opaque($value));"),
    (1, "mix(gather(2, (u64)$value, $real, (u64)$atom, $real));"),
    (1, "((u8 *)&$1object)[$atom % sizeof $1] $[= ^=] $value;"),
    (1, "{ held = (u8 *)&$object; $place = $atom; poke(); $place += (u64)$atom; poke(); }"),
    (1, "memmove(&$1object, &$2object, sizeof $1 < sizeof $2 ? sizeof $1 : sizeof $2);"),
    (1, "memset(&$1object, $atom, sizeof $1);"),
    (1, "memmove(&p[$index], &q[$index], $[0 1 2 3 5 n/8] * sizeof *p);"),
    (1, "$if_integers memset(&p[$index], $[0 0 255 m], $[1 3 8 15 17 32 n]);"),
    (1, "$if_integers{ $type word; memcpy(&word, (u8 *)p + $small, sizeof word); $place = word; }"),
    (1, "$if_integers mix(memcmp(&p[$index], &q[$index], $[1 2 4 8 n]) $[== < >] 0);"),
    (1, "$if_integers p[$value & 31] = $value;"),
    (3, "$if_in_loop if ($condition) $[break continue continue];"),
    (1, "if ($test && $test) goto done;"),
];

const COMPOUND_STATEMENTS: Table = &[
    (4, "if ($condition) {\n$block} else {\n$block}"),
    (3, "if ($condition) {\n$block}"),
    (1, "if ($condition) $place = $atom;"),
    (1, "if ($condition) $1place = $atom; else $1 = $atom;"),
    // A second test that the first may decide.
    (1, "if ($1condition) {\n$simple}\n$simple if ($[! !!]$1) {\n$block}"),
    (1, "{ int $1name = 0; if ($condition) { $1 = $[1 2]; $simple}\nif ($1 $[== != <] 1) {\n$block} }"),
    (3, "$switch"),
    (4, "$loop"),
    (4, "$short_loop"),
    (4, "$array_loop"),
    (2, "$scoped_block"),
    (1, "{ $element_type *from = q; for ($element_type *to = p; to $[< !=] p + $[n m 5]; to++) *to = *from$[++ --]; }"),
    (1, "$if_integers{ $element_type *at = p + n; while (at > p && (u32)*at % $[3 16] != 0) at--; mix(at - p); }"),
    (1, "for ($[u8 u32 u64] $1name = $atom; $1; $1 $[>>=9 /=1000]) mix($1);"),
    (1, "for ($1[u8 u16 u32 u64] $2name = -$[1 3 9]; $2 != $[0 2]; $2++) { $place += (u64)$2; }"),
    (1, "if ($condition) goto $1name;\n$block$1:;"),
    (1, "{ int $1name = 0; $1:; $block if (++$1 < 3 && $test) goto $1; }"),
    // Loops with two ways in.
    (1, "{ int $1name = 0; if ($test) goto $1; for (; $1 < 3; $1++) {\n$simple$1:; $simple} }"),
    (
        1,
        "{ int $1name = 3; switch ($atom & 3) { case 0: do { $simple case 3: $simple case 1: $simple} while (--$1 > 0); } }",
    ),
    // An interpreter.
    (
        1,
        "for (u32 $1name = $atom & 0xfff; $1; $1 >>= 3) switch ($1 & 7) { case 0: $simple case 1: $simple break; case 5: $simple }",
    ),
];

/// The loops that compilers know: fills, copies, maps, reductions and searches.
pub const ARRAY_LOOP_BODIES: &[&str] = &[
    "p[$counter] = $element;",
    "p[$index] = q[$index];",
    "p[$counter] = q[$counter];",
    "$if_integers p[$index] = $[0 0 -1 m 0x101];",
    "$if_integers p[$counter] = (u32)$[p q][$counter] $[+ - * & | ^] (u32)$[*q m 3];",
    "$if_integers p[$counter] $[+ - ^]= (u64)q[$index] $[* >> <<] $small;",
    "$if_integers $place $[+ ^ |]= (u64)p[$index];",
    "$if_integers $place += (u64)p[$counter] * q[$counter];",
    "$if_integers if (p[$1index] $[< >] $2place) $2 = p[$1];",
    "$if_integers if (p[$counter] $[== < !=] q[$index]) break;",
    "$if_reals p[$counter] = p[$counter] $[+ - *] q[$index] * $real;",
    "$if_reals $real_place += p[$counter] * q[$counter];",
    "{ $element_type old = p[$counter]; p[$counter] = p[n - (int)$counter]; p[n - (int)$counter] = old; }",
];

pub const SETJMP_PRELUDE: &str = "#include <setjmp.h>
static __attribute__((noinline)) void leave_if(int wanted, jmp_buf to) { if (wanted) longjmp(to, 1); }
";

/// The templates that need a feature, with whether each is a leaf.
#[rustfmt::skip]
const OPTIONAL: &[(Feature, Kind, bool, &str)] = &[
    (Feature::Int128, Kind::Value, false, "(u64)($wide >> $[0 32 64 64])"),
    (Feature::Int128, Kind::Test, false, "(($1[__int128 __uint128_t])$wide $[< <= > >= == !=] ($1)$wide)"),
    (Feature::Int128, Kind::Real, false, "(double)($[__int128 __uint128_t])$wide"),
    (Feature::Int128, Kind::Statement, true, "$wide_place $[= = ^= +=] $wide;"),
    (Feature::LongDouble, Kind::Real, false, "($[float double])$extended"),
    (Feature::LongDouble, Kind::Test, false, "($extended $[< <= > >= == !=] $extended)"),
    (Feature::LongDouble, Kind::Value, false, "({ long double x = $extended; x > -9e18L && x < 9e18L ? (u64)(i64)x : 3; })"),
    (Feature::LongDouble, Kind::Statement, true, "$extended_place = $extended;"),
    (Feature::Vla, Kind::Statement, false,
        "{ u32 $1name[n % 3 + 1][m + 1]; memset($1, m, sizeof $1); $1[n % 3][m / 2] = $atom; $block mix($1[0][m / 2] + sizeof $1); }"),
    (Feature::Setjmp, Kind::Statement, false, "$guarded_block"),
    (Feature::ComputedGoto, Kind::Statement, false,
        "{ static void *const to[] = {&&$1name, &&$2name}; goto *to[$atom & 1]; }\n$1: $simple$2:;"),
    (Feature::Vectors, Kind::Statement, true,
        "{ $[u8 u16 u32] __attribute__((vector_size(16))) a = {$atom, $atom, 3, $atom}, b = {m, $atom, n}; \
         a = (a $[+ - * & ^] b) $[<< >>] $[1 7]; b = (__typeof__(b))(a $[< == >] b); $place = a[$atom & 3] + (u64)b[1]; }"),
    (Feature::Complex, Kind::Statement, true,
        "{ _Complex $[float double] z = __builtin_complex(tame($real), tame($real)); z = z $[+ -] ~z * 3; \
         mix(bits(__real__ z + 1) + bits(__imag__ z + 1)); }"),
    (Feature::Atomics, Kind::Statement, true,
        "{ _Atomic $[u8 u16 u32 u64] cell = $atom; cell $[+ - & | ^]= $atom; mix(cell++); $place = cell; }"),
];
