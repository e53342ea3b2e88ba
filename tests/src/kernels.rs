//! Random programs for what Csmith leaves out: loops over arrays that may overlap, floats, switches,
//! structs by value, variadic calls, computed gotos, and more live values than there are registers.
//!
//! They have no undefined behaviour, by construction. Arithmetic is unsigned, counters stay between
//! -1 and 41, an index is a small combination of counters, and each float is brought back into range
//! as it is stored. Each kernel prints a checksum of its variables and of all memory.

use crate::Random;

const KERNELS: usize = 12;
const INTEGERS: &[&str] =
    &["unsigned char", "signed char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"];
const COUNTERS: &[&str] = &["int", "int", "int", "unsigned", "long", "unsigned long", "short", "unsigned char"];
const CONSTANTS: &[&str] =
    &["0", "1", "2", "3", "7", "8", "10", "31", "255", "256", "4095", "65535", "1000003", "0x80000000", "0xffffffff"];

const PRELUDE: &str = r#"#include <stdarg.h>
#include <stdio.h>
#include <string.h>
typedef unsigned long u64;
struct pair { short a; unsigned b : 5; int c : 11; float f; };
struct wide { long a; unsigned char b; double f; int c; };
static u64 pool[3][600], total;
static struct { unsigned count; unsigned char flag; long cells[600]; } shared;
static void mix(u64 value) { total = (total ^ value) * 0x100000001b3 + (total >> 29); }
static double tame(double value) { return value > -1e6 && value < 1e6 ? value : 0.5; }
static __attribute__((noinline)) u64 opaque(u64 value) { shared.count += 3; return value * 5 + 1; }
static unsigned classify(unsigned value) { return value < 50 ? 0 : value & 1 ? value : 1; }
static unsigned sum_to(unsigned n) { return n == 0 ? 1 : n + sum_to(n - 1); }
static __attribute__((noinline)) struct pair flip(struct pair p) { p.a = -p.a; p.b++; return p; }
static struct wide grow(struct wide w, long by) { w.a ^= by; w.b++; w.f = tame(w.f * 1.5); return w; }
static u64 gather(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  u64 sum = 0;
  while (pairs--) { sum = sum * 3 + va_arg(list, u64); sum += (long)va_arg(list, double); }
  va_end(list);
  return sum;
}
static void report(void) {
  for (int i = 0; i < 600; i++) mix(pool[0][i] + 3 * pool[1][i] + 5 * pool[2][i] + shared.cells[i]);
  printf("%lx %x %x\n", total, shared.count, shared.flag);
}
"#;

/// The source of the program for a seed.
pub fn kernel_program(seed: u64) -> String {
    let mut writer =
        Writer { random: Random::new(seed), counters: Vec::new(), variables: 0, labels: 0, element: "int" };
    let (mut source, mut calls) = (PRELUDE.to_owned(), String::new());
    for number in 0..KERNELS {
        source += &writer.kernel(number);
        let (element, random) = (writer.element, &mut writer.random);
        for _ in 0..2 {
            let [p, q] = [(); 2].map(|()| format!("({element} *)cells + {}", 250 + random.below(50) * random.below(2)));
            let (n, m) = (random.pick(&[0, 1, 2, 7, 20, 40]), random.below(41));
            calls += &format!("  {{ static {element} cells[600]; memcpy(cells, pool[0], sizeof cells);\n");
            calls += &format!(
                "    kernel{number}({p}, {q}, zero + {n}, zero + {m}); memcpy(pool[1], cells, sizeof cells); report(); }}\n"
            );
        }
    }
    let fill = "for (int i = 0; i < 600; i++) { mix(i); pool[0][i] = total >> (i % 7 * 9); }";
    format!("{source}int main(void) {{\n  volatile int zero = 0;\n  {fill}\n{calls}}}\n")
}

struct Writer {
    random: Random,
    /// The counters of the loops around the current statement, with whether each is signed.
    counters: Vec<(String, bool)>,
    variables: usize,
    labels: usize,
    /// What `p` and `q` point to.
    element: &'static str,
}

impl Writer {
    fn kernel(&mut self, number: usize) -> String {
        (self.element, self.variables) = (self.random.pick(INTEGERS), self.random.pick(&[2, 4, 8, 24]));
        let (element, attribute) = (self.element, self.random.pick(&["", "__attribute__((noinline)) "]));
        let mut text = format!("static {attribute}void kernel{number}({element} *p, {element} *q, int n, int m) {{\n");
        for index in 0..self.variables {
            text += &format!("{} v{index} = p[{index}] ^ m;\n", self.random.pick(INTEGERS));
        }
        text += "float f = n; double d = m * 0.25; int local[4] = {n, m};\n";
        text += "struct pair s = {n, 3, -m, 1.5f}; struct wide w = {0}; union { u64 all; unsigned short part[4]; } u = {m};\n";
        text += &self.block(3, 6);
        text += "done:\n";
        for index in 0..self.variables {
            text += &format!("mix(v{index});\n");
        }
        text + "mix((long)(f * 64) + (long)(d * 64) + (long)s.f + (long)w.f); \
                mix(u.all + w.a + w.b + w.c + s.a + s.b + s.c + local[n & 3]);\n}\n"
    }

    fn block(&mut self, depth: usize, most: usize) -> String {
        (0..=self.random.below(most)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.below(if depth == 0 { 12 } else { 24 }) {
            0..4 => format!("{} = {};", self.place(), self.value(3)),
            4..7 => {
                format!("{} {}= (u64){};", self.place(), self.random.pick(&["+", "-", "^", "|", "*"]), self.value(2))
            }
            7 => format!("{} = tame({});", self.random.pick(&["f", "d", "s.f", "w.f"]), self.float(2)),
            8 => match self.random.below(6) {
                0 => "s = flip(s);".to_owned(),
                1 => format!("w = grow(w, {});", self.value(1)),
                2 => format!("mix(opaque({}));", self.value(1)),
                3 => format!("mix(gather(2, (u64){}, (double)f, (u64){}, d));", self.value(1), self.value(1)),
                4 => format!(
                    "memmove(&p[{}], &q[{}], {} * sizeof *p);",
                    self.index(),
                    self.index(),
                    self.random.below(6)
                ),
                _ => format!("memcpy(&u, &q[{}], {});", self.index(), self.random.pick(&[1, 2, 4, 8])),
            },
            9 => format!("{} = {};", self.place(), self.random.pick(&["0", "-1", "q[0]"])),
            10 if !self.counters.is_empty() => format!(
                "if ({}) {};",
                self.condition(1),
                self.random.pick(&["break", "continue", "continue", "goto done"])
            ),
            10 | 11 => {
                let [a, b] = [(); 2].map(|()| self.random.below(self.variables));
                format!("{{ u64 old = v{a}; v{a} = v{b}; v{b} = old; }}")
            }
            12..15 => {
                format!("if ({}) {{\n{}}} else {{\n{}}}", self.condition(2), self.block(inner, 2), self.block(inner, 2))
            }
            15 => format!("if ({}) {{\n{}}}", self.condition(2), self.block(inner, 2)),
            16 => self.switch(inner),
            17 => {
                self.labels += 1;
                let (label, choice) = (self.labels, self.value(1));
                let jump =
                    format!("{{ static void *const to[] = {{&&a{label}, &&b{label}}}; goto *to[{choice} & 1]; }}");
                if self.random.below(4) > 0 {
                    format!("mix({choice});")
                } else {
                    format!("{jump}\na{label}: {}b{label}:;", self.block(0, 2))
                }
            }
            _ if self.counters.len() < 2 => self.counted_loop(inner),
            _ => self.statement(0),
        }
    }

    fn switch(&mut self, depth: usize) -> String {
        let (mut text, mut case) = (format!("switch ((int)({} % 24) - 3) {{\n", self.value(1)), -3);
        for _ in 0..2 + self.random.below(9) {
            text += &format!("case {case}:");
            case += self.random.pick(&[1, 1, 1, 2, 5]);
            if self.random.below(3) > 0 {
                text += &format!(" {}{}", self.block(depth.min(1), 1), self.random.pick(&["break;\n", "break;\n", ""]));
            }
        }
        text + "default:;\n}"
    }

    fn counted_loop(&mut self, depth: usize) -> String {
        let (name, ty) = (["i", "j"][self.counters.len()], self.random.pick(COUNTERS));
        let (limit, start) =
            (self.random.pick(&["n", "n", "m", "3", "8", "33"]), self.random.pick(&["0", "0", "1", "(m & 3)"]));
        let is_signed = !ty.starts_with("unsigned");
        self.counters.push((name.to_owned(), is_signed));
        let most = self.random.pick(&[1, 1, 4]);
        let body = self.block(if most == 1 { depth / 2 } else { depth }, most);
        self.counters.pop();
        let up = |test: &str, step: &str| {
            format!("for ({ty} {name} = {start}; {name} {test} {limit}; {name}{step}) {{\n{body}}}")
        };
        match self.random.below(10) {
            0 => up("<=", "++"),
            1 => up("<", " += 3"),
            2 => format!("for ({ty} {name} = 0; {name} != {limit}; {name}++) {{\n{body}}}"),
            3 if is_signed => format!("for ({ty} {name} = {limit}; {name} >= {start}; {name}--) {{\n{body}}}"),
            4 => format!("for ({ty} {name} = {limit}; {name} > {start}; {name}--) {{\n{body}}}"),
            5 => format!("for ({ty} {name} = {limit}; {name}--;) {{\n{body}}}"),
            6 => format!("{{ {ty} {name} = {start}; do {{\n{body}}} while (++{name} < {limit}); mix({name}); }}"),
            _ => up("<", "++"),
        }
    }

    /// Between -250 and 250.
    fn index(&mut self) -> String {
        let mut text = self.random.pick(&["0", "0", "1", "2", "m"]).to_owned();
        for (name, is_signed) in self.counters.clone() {
            let forms: &[&str] = if is_signed {
                &[" + #", " + #", " - #", " + 2 * #", " + # * (n & 1)", ""]
            } else {
                &[" + #", " + 2 * #", ""]
            };
            let term = self.random.pick(forms).replace('#', &name);
            // A negative sum must not be converted to a narrower unsigned type.
            text = if is_signed || !text.contains('-') { text + &term } else { text };
            text = if is_signed || self.counters.len() == 1 { text } else { format!("(long)({text})") };
        }
        text
    }

    fn place(&mut self) -> String {
        match self.random.below(12) {
            0..4 => format!("v{}", self.random.below(self.variables)),
            4..8 => format!("{}[{}]", self.random.pick(&["p", "q"]), self.index()),
            8 => format!("({} + 280)[{}]", self.random.pick(&["pool[2]", "shared.cells"]), self.index()),
            9 => self.random.pick(&["shared.count", "shared.flag", "*p", "q[1]"]).to_owned(),
            10 => self
                .random
                .pick(&["s.a", "s.b", "s.c", "w.a", "w.b", "w.c", "u.all", "u.part[1]", "u.part[3]"])
                .to_owned(),
            _ => format!("local[({}) & 3]", self.index()),
        }
    }

    /// An unsigned value.
    fn value(&mut self, depth: usize) -> String {
        let width = self.random.pick(&["unsigned", "u64"]);
        if depth == 0 {
            return match self.random.below(6) {
                0 => format!("{}u", self.random.pick(CONSTANTS)),
                1 => format!("({width})({})", self.index()),
                _ => format!("({width}){}", self.place()),
            };
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.random.below(depth);
            self.value(depth)
        });
        let (signed, constant) =
            (self.random.pick(&["int", "long", "short", "signed char"]), self.random.pick(&CONSTANTS[2..13]));
        match self.random.below(16) {
            0..6 => format!("({a} {} {b})", self.random.pick(&["+", "+", "-", "*", "&", "|", "^"])),
            6 => format!("({a} {} ({b} & 31))", self.random.pick(&["<<", ">>"])),
            7 => format!("({a} {} {})", self.random.pick(&["<<", ">>"]), self.random.pick(&[1, 8, 16, 24, 31])),
            8 => format!("({a} {} {constant}u)", self.random.pick(&["/", "%", "*", "&"])),
            9 => format!(
                "({width})(({signed}){a} {} {}{constant})",
                self.random.pick(&["/", "%"]),
                self.random.pick(&["", "-"])
            ),
            10 => format!("({width})(({signed}){a} >> {})", self.random.below(32)),
            11 => format!("({} ? {a} : {b})", self.condition(depth - 1)),
            12 => format!("({width})({})", self.condition(depth - 1)),
            13 => format!("({width})(long)tame({})", self.float(depth - 1)),
            14 => format!("{}({a} & 63)", self.random.pick(&["classify", "sum_to"])),
            _ => format!("((unsigned){a} << 8 | (unsigned){a} >> 24)"),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let (a, b) = (self.value(depth.min(1)), self.value(0));
        let (relation, signed) =
            (self.random.pick(&["<", "<=", ">", ">=", "==", "!="]), self.random.pick(&["int", "long", "signed char"]));
        match self.random.below(if depth == 0 { 6 } else { 8 }) {
            0 => format!("{a} {relation} {b}"),
            1 => format!("({signed}){a} {relation} ({signed}){b}"),
            2 => format!("({signed}){a} {relation} {}", self.random.below(9) as i32 - 2),
            3 => format!("({a} & {})", 1 << self.random.below(8)),
            4 => format!(
                "({signed}){a} >= {} && ({signed}){a} < {}",
                self.random.below(60) as i32 - 20,
                self.random.below(120)
            ),
            5 => format!("{} {relation} {}", self.float(0), self.float(0)),
            _ => format!(
                "(!({}) {} ({}))",
                self.condition(depth - 1),
                self.random.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }

    fn float(&mut self, depth: usize) -> String {
        match self.random.below(if depth == 0 { 2 } else { 5 }) {
            0 => self.random.pick(&["f", "d", "s.f", "w.f", "0.1", "2.0f", "-3.75", "1.0"]).to_owned(),
            1 => {
                format!("({})({}){}", self.random.pick(&["float", "double"]), self.random.pick(INTEGERS), self.value(0))
            }
            _ => format!(
                "({} {} {})",
                self.float(depth - 1),
                self.random.pick(&["+", "-", "*", "/"]),
                self.float(depth - 1)
            ),
        }
    }
}
