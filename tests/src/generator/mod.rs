//! Random programs for what Csmith leaves out: floats, switches, variadic calls, structs by value, loops over arrays
//! that overlap, aliasing, unions, bit-fields, `__int128`, `long double`, VLAs, `setjmp` and gotos.
//!
//! A program prints checksums, the same ones on every target with 64-bit `long` and pointers, and has no undefined
//! behaviour. Expressions have no side effects, signed arithmetic has operands too small to overflow, every loop is
//! bounded, and no padding or bit of a NaN reaches a checksum.
//!
//! `grammar` has the forms of statements and expressions, as templates. Each program leaves out a random part of them,
//! so that the rest meet more often (Groce et al., "Swarm Testing").

mod functions;
mod grammar;
mod statements;
mod template;
mod types;
mod variables;

use crate::Random;
use functions::Function;
pub use grammar::Feature;
use grammar::Grammar;
use types::{Record, Type};
use variables::Variable;

/// For the oracle. Without `-frounding-math`, gcc 12 takes `0.0 - (double)i` for `-(double)i`, which is wrong if `i` is 0.
pub const GCC_FLAGS: [&str; 3] = ["-ffp-contract=off", "-frounding-math", "-Wno-psabi"];

const FUNCTIONS: usize = 8;
/// The length of each array that `p` and `q` point into. They point 90 to 139 elements in, and `$index` is -80 to 200.
const CELLS: usize = 400;

/// The source of the program for a seed.
pub fn program(seed: u64, without: &[Feature]) -> String {
    let mut writer = Writer::new(seed, without);
    let mut source = format!("// Seed {seed}\n{}", include_str!("prelude.h"));
    if writer.has(Feature::Setjmp) {
        source += grammar::SETJMP_PRELUDE;
    }
    source += &writer.define_records();
    source += &writer.define_globals();
    for _ in 0..FUNCTIONS {
        source += &writer.define_function();
    }
    source + &writer.define_main()
}

struct Writer {
    random: Random,
    grammar: Grammar,
    features: Vec<Feature>,
    records: Vec<Record>,
    /// The element type of each global array, `cells0` and so on.
    arrays: Vec<Type>,
    functions: Vec<Function>,
    /// The variables in scope, outermost first.
    scope: Vec<Variable>,
    /// The locals among this many variables are not to be written, since a `longjmp` would leave them indeterminate.
    frozen: usize,
    /// The array that `p` and `q` point into.
    array: usize,
    /// The counters of the loops around the current statement, with whether each is signed.
    counters: Vec<(&'static str, bool)>,
    /// How many statements the current function may execute, roughly.
    cost: usize,
    /// The last number that made a name unique.
    names: usize,
}

impl Writer {
    fn new(seed: u64, without: &[Feature]) -> Writer {
        let mut random = Random::new(seed);
        let mut features = <Feature as clap::ValueEnum>::value_variants().to_vec();
        features.retain(|feature| random.percent(60) && !without.contains(feature));
        Writer {
            grammar: Grammar::choose(&mut random, &features),
            random,
            features,
            records: Vec::new(),
            arrays: Vec::new(),
            functions: Vec::new(),
            scope: Vec::new(),
            frozen: 0,
            array: 0,
            counters: Vec::new(),
            cost: 0,
            names: 0,
        }
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// The global variables and arrays, `fill` to give them values, and `report` to print their checksum.
    fn define_globals(&mut self) -> String {
        let (mut text, mut fill, mut report) = (String::new(), String::new(), String::new());
        for number in 0..2 {
            let element = if self.random.percent(65) { self.integer_type() } else { self.any_type() };
            self.arrays.push(element);
            text += &format!("static {element} cells{number}[{CELLS}];\n");
            let (mut stores, mut sums) = (String::new(), String::new());
            for place in self.parts(&format!("cells{number}[i]"), element, false) {
                if !matches!(place.ty, Type::Record(_)) {
                    stores += &format!(" {} = noise();", place.text);
                    sums += &format!(" mix({});", place.ty.bits_of(&place.text));
                }
            }
            fill += &format!("for (int i = 0; i < {CELLS}; i++) {{{stores} }}\n");
            report += &format!("for (int i = 0; i < {CELLS}; i++) {{{sums} }}\n");
        }
        for _ in 0..5 {
            let (ty, name) = (self.any_type(), self.fresh_name("g"));
            let storage = self.random.pick(&["static ", ""]);
            text += &format!("{storage}{ty} {name} = {};\n", self.initializer(ty, true));
            self.declare(&name, ty, false);
        }
        report += &self.mix_variables(0);
        text += &format!("static void fill(void) {{\n{fill}}}\n");
        text + &format!("static void report(void) {{\n{report}printf(\"%lx %x\\n\", total, calls);\n}}\n")
    }

    fn define_main(&mut self) -> String {
        let mut text = "int main(void) {\nvolatile int zero = 0;\nfill();\n".to_owned();
        for index in 0..FUNCTIONS {
            self.array = self.functions[index].array;
            let (outer, element) = (self.scope.len(), self.arrays[self.array]);
            let [p, q] = [(); 2].map(|()| self.array_pointer(self.array));
            let sizes =
                self.expand("int n = zero + (k ? $[0 1 2 3] : $[7 16 20 33 40]), m = zero + $small + k * 9;", 0);
            text += &format!("for (int k = 0; k < 2; k++) {{\n{element} *p = {p}, *q = {q};\n{sizes}\n");
            self.declare_pointers_to_cells();
            text += &format!("{}\n}}\n", self.call_statement(index));
            text += if index % 2 == 1 { "report();\n" } else { "" };
            self.scope.truncate(outer);
        }
        text + "return 0;\n}\n"
    }

    fn array_pointer(&mut self, array: usize) -> String {
        format!("cells{array} + {}", 90 + self.random.pick(&[0, 0, 0, 1, 2, 3, 8, 49]))
    }
}
