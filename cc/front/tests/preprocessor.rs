//! The preprocessor against gcc's, on random macros and random conditions.
//!
//! `RCC_PP_ROUNDS` sets how many programs of each kind are tried.

use rcc_front::Context;
use rcc_front::pp::{Input, Options, Preprocessor, PrintOptions};
use rcc_front::source::FileCache;
use rcc_tests::{Cmd, Random, have, test_seed};

#[test]
fn macros_expand_as_in_gcc() {
    compare(macro_program);
}

#[test]
fn conditions_hold_as_in_gcc() {
    compare(|random| (0..20).map(|_| format!("#if {}\nyes\n#else\nno\n#endif\n", expression(random, 4))).collect());
}

fn compare(generate: fn(&mut Random) -> String) {
    if !have(&["gcc"]) {
        return;
    }
    let rounds: u64 = std::env::var("RCC_PP_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut valid, mut failures) = (0, Vec::new());
    for seed in (1..=rounds).map(|round| (test_seed() - 1) * rounds + round) {
        let source = generate(&mut Random::new(seed));
        let gcc = Cmd::parse("gcc -E -P -w -nostdinc -xc -").stdin(source.clone()).run();
        let expected = gcc.success().then(|| tokens(&gcc.text()));
        valid += u64::from(expected.is_some());
        let [ours, theirs] =
            [preprocess(&source).map(|text| tokens(&text)), expected].map(|text| text.unwrap_or("error".into()));
        if ours != theirs {
            let start = ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(30);
            failures.push(format!(
                "seed {seed}:\n{source}rcc: {:.70}\ngcc: {:.70}\n",
                &ours[start..],
                &theirs[start..]
            ));
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} differ; the shortest:\n{}",
        failures.len(),
        failures[..failures.len().min(5)].concat()
    );
    assert!(valid * 4 > rounds, "only {valid} of the programs were valid");
}

fn preprocess(source: &str) -> Option<String> {
    let cx = Context::new(Default::default(), Default::default());
    let (options, cache, mut out) = (Options::default(), FileCache::default(), Vec::new());
    let input = Input::Text { name: "t.c", bytes: source.as_bytes() };
    let print = PrintOptions { no_line_markers: true, ..PrintOptions::default() };
    Preprocessor::new(&cx, &options, &cache, input).print(print, &mut out).unwrap();
    (!cx.diagnostics.has_errors()).then(|| String::from_utf8(out).unwrap())
}

/// The text with white space only between words. In a string, that left by an empty macro is unspecified.
fn tokens(text: &str) -> String {
    text.split_whitespace().fold(String::new(), |result, piece| {
        let parts_words = result.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric);
        result + if parts_words { " " } else { "" } + piece
    })
}

const OBJECTS: [&str; 3] = ["A", "B", "AB"];
const FUNCTIONS: [(&str, &[&str]); 4] =
    [("F", &["x"]), ("G", &["x", "y"]), ("V", &["x", "__VA_ARGS__"]), ("FA", &["__VA_ARGS__"])];

fn macro_program(random: &mut Random) -> String {
    let mut program = String::new();
    for name in OBJECTS {
        program += &format!("#define {name} {}\n", sequence(random, &[], 1));
    }
    for (name, parameters) in FUNCTIONS {
        let list = parameters.join(",").replace("__VA_ARGS__", "...");
        program += &format!("#define {name}({list}) {}\n", sequence(random, parameters, 2));
    }
    program + &(0..3).map(|_| sequence(random, &[], 3) + " ;\n").collect::<String>()
}

fn sequence(random: &mut Random, parameters: &[&str], depth: u32) -> String {
    (0..random.below(4)).map(|_| item(random, parameters, depth)).collect::<Vec<_>>().join(" ")
}

fn item(random: &mut Random, parameters: &[&str], depth: u32) -> String {
    let word = |random: &mut Random| match random.percent(60) && !parameters.is_empty() {
        true => random.pick(parameters),
        false => random.pick(&["A", "B", "AB", "F", "FA", "a", "1"]),
    };
    let is_variadic = parameters.contains(&"__VA_ARGS__");
    match random.below(14) {
        0..=3 if depth > 0 => {
            let (name, expected) = random.pick(&FUNCTIONS);
            let count = if expected.contains(&"__VA_ARGS__") { 1 + random.below(3) } else { expected.len() };
            let arguments: Vec<String> = (0..count).map(|_| sequence(random, parameters, depth - 1)).collect();
            format!("{name}({})", arguments.join(random.pick(&[",", " , "])))
        }
        4 if depth > 0 => format!("({})", sequence(random, parameters, depth - 1)),
        5 if !parameters.is_empty() => format!("#{}", random.pick(parameters)),
        6 if !parameters.is_empty() => format!("{} ## {}", word(random), word(random)),
        7 if is_variadic => format!("{}__VA_OPT__({})", random.pick(&["", "", "#", "a ## "]), word(random)),
        8 if is_variadic => "(a, ## __VA_ARGS__)".to_owned(),
        9 => format!("{}+{}", word(random), word(random)),
        _ => word(random).to_owned(),
    }
}

fn expression(random: &mut Random, depth: u32) -> String {
    let operand = |random: &mut Random| expression(random, depth - 1);
    match if depth == 0 { 0 } else { random.below(10) } {
        0 | 1 => {
            let limits = ["0x7fffffffffffffff", "0x8000000000000000", "4294967296"];
            let small = ["0", "1", "2", "7", "63", "64", "0u", "3u", "'a'", "'\\377'", "name", "defined __FILE__"];
            if random.percent(20) { random.pick(&limits) } else { random.pick(&small) }.to_owned()
        }
        2 => format!("{} {}", random.pick(&["-", "~", "!", "+"]), operand(random)),
        3 => format!("({} ? {} : {})", operand(random), operand(random), operand(random)),
        4 => format!("({} {} (({}) | 1))", operand(random), random.pick(&["/", "%"]), operand(random)),
        _ => {
            let operators = ["+", "-", "*", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&", "^", "|", "&&", "||"];
            format!("{} {} {}", operand(random), random.pick(&operators), operand(random))
        }
    }
}
