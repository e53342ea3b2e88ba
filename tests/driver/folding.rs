//! Random constant expressions of every arithmetic type have the value that gcc's code computes at run time, whether the
//! front end folds them, or the optimiser, or neither. `RCC_TEST_SEED` picks other expressions.

use crate::folder;
use rcc_tests::{Isa, Random, have, test_seed};

const EXPRESSIONS: usize = 400;

#[rustfmt::skip]
const INTEGERS: &[&str] = &[
    "_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "int", "unsigned", "long", "unsigned long",
    "__int128", "unsigned __int128",
];
const FLOATS: &[&str] = &["float", "double", "long double"];

/// `K` wraps each constant, and is redefined for each way of computing.
const PRELUDE: &str = r#"
int printf(const char *, ...);
#define LITERAL(type, value) ((type)(value))
#define VARIABLE(type, value) ({ type variable = (value); variable; })
#define OPAQUE(type, value) ({ volatile type variable = (value); variable; })
#define TO_INTEGER(type, value, low, high) (type)((value) > (low) && (value) < (high) ? (value) : 1)
static void show_integer(unsigned __int128 x) { printf("%lx:%lx\n", (long)(x >> 64), (long)x); }
static void show_float(long double x) { printf("%.40Lg\n", x == x ? x : 1); }
"#;

#[test]
fn folded_values_equal_computed_ones() {
    let mut random = Random::new(test_seed());
    let (mut body, mut texts) = (String::new(), Vec::new());
    for _ in 0..EXPRESSIONS {
        let (kind, text) =
            if random.percent(65) { ("integer", integer(&mut random, 3)) } else { ("float", float(&mut random, 3)) };
        body += &format!("{{ STORAGE __typeof__({text}) value = {text}; show_{kind}(value); }}\n");
        texts.push(text);
    }
    let dir = folder(&[("a.c", &format!("{PRELUDE}int main(void) {{\n{body}}}\n"))]);
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run() && have(&[&isa.gnu("gcc")])) {
        let values = |command: &str| {
            dir.command(command).args(["-w", "-fwrapv", "-ffp-contract=off", "a.c"]).succeeds();
            dir.program(isa, "a.out").unwrap().succeeds().text()
        };
        let expected = values(&isa.gnu("gcc -frounding-math -DK=OPAQUE -DSTORAGE="));
        assert_eq!(expected.lines().count(), EXPRESSIONS);
        for way in ["-DK=LITERAL -DSTORAGE=static", "-DK=VARIABLE -DSTORAGE= -O2", "-DK=OPAQUE -DSTORAGE="] {
            let actual = values(&format!("rcc {} {way}", isa.target_flag()));
            for ((actual, expected), text) in actual.lines().zip(expected.lines()).zip(&texts) {
                assert_eq!(actual, expected, "{isa} {way}: {text}");
            }
        }
    }
}

fn integer(random: &mut Random, depth: usize) -> String {
    let ty = random.pick(INTEGERS);
    if depth == 0 {
        // Powers of two and their neighbours are where folding goes wrong.
        let value = match random.below(3) {
            0 => format!("{}", random.below(9) as i64 - 4),
            1 => format!(
                "((unsigned __int128)1 << {}) - {}",
                random.pick(&[7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127]),
                random.below(2)
            ),
            _ => format!("(unsigned __int128){:#x} << 64 | {:#x}", random.bits(), random.bits()),
        };
        return format!("K({ty}, {value})");
    }
    let [a, b] = [depth - 1, random.below(depth)].map(|depth| integer(random, depth));
    match random.below(14) {
        0..4 => format!("({a} {} {b})", random.pick(&["+", "-", "*", "&", "|", "^"])),
        4 | 5 => format!("({a} {} ({b} & ~1 | 2))", random.pick(&["/", "%"])),
        6 | 7 => format!("(({ty}){a} {} ({b} & (sizeof(+({ty})0) * 8 - 1)))", random.pick(&["<<", ">>"])),
        8 => format!("({a} {} {b})", random.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"])),
        9 => format!("({}({ty}){a})", random.pick(&["-", "~", "!", ""])),
        10 => format!("({} ? {a} : {b})", integer(random, 0)),
        11 => format!("({} {} {b})", float(random, depth - 1), random.pick(&["<", "<=", ">", ">=", "==", "!="])),
        12 => {
            let ranges = [
                ("int", "-2e9, 2e9"),
                ("unsigned", "-1, 4e9"),
                ("long", "-9e18, 9e18"),
                ("unsigned long", "-1, 1.8e19"),
            ];
            let (ty, range) = if random.percent(20) { ("__int128", "-1e38, 1e38") } else { random.pick(&ranges) };
            format!("TO_INTEGER({ty}, {}, {range})", float(random, depth - 1))
        }
        _ => format!(
            "__builtin_{}({a} | 1)",
            random.pick(&["clz", "clzl", "ctz", "popcountl", "bswap16", "bswap32", "bswap64"])
        ),
    }
}

fn float(random: &mut Random, depth: usize) -> String {
    let ty = random.pick(FLOATS);
    if depth == 0 {
        let special = [
            "0.0",
            "-0.0",
            "1",
            "0.5",
            "-3",
            "0x1p-149",
            "0x1p-1074",
            "0x1p127",
            "__builtin_inf()",
            "__builtin_nan(\"\")",
        ];
        let plain = format!("{}0x{:x}p{}", random.pick(&["", "-"]), random.bits() >> 11, random.below(80) as i64 - 70);
        return format!("K({ty}, {})", if random.percent(25) { random.pick(&special) } else { &plain });
    }
    let [a, b] = [depth - 1, random.below(depth)].map(|depth| float(random, depth));
    match random.below(9) {
        0..5 => format!("({a} {} {b})", random.pick(&["+", "-", "*", "/"])),
        5 => format!("({}({ty}){a})", random.pick(&["-", ""])),
        6 => format!("(({ty}){})", integer(random, depth - 1)),
        7 => format!("({a} {} {})", random.pick(&["+", "*"]), integer(random, 0)),
        _ => format!("__builtin_fabs({a})"),
    }
}
