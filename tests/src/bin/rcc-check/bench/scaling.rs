//! Builds inputs that are extreme in one way each, at two sizes. Linear work grows at most tenfold.

use super::{Contender, Options, measure};
use crate::{Configuration, Result};
use rcc_tests::{Compiler, Scratch};

struct Case {
    name: &'static str,
    /// The smaller of the two sizes.
    size: usize,
    /// Writes the inputs, and gives the arguments that build them.
    write: fn(&Scratch, usize) -> String,
}

const CASES: &[Case] = &[
    Case {
        name: "function",
        size: 5_000,
        write: |dir, n| {
            let body = repeat(n, |i| {
                format!("if (p[{}] > a) a += g(b, {i}); else for (int i = 0; i < b; i++) b ^= p[i] + a;\n", i % 97)
            });
            one_file(
                dir,
                format!(
                    "int g(int a, int b) {{ return a % b; }}\nint f(int *p, int a, int b) {{\n{body} return a + b; }}"
                ),
            )
        },
    },
    Case {
        name: "locals",
        size: 5_000,
        write: |dir, n| {
            let body = repeat(n, |i| format!("int v{} = v{i} * v{} + *p; if (v{i} & 1) *p = {i};\n", i + 1, i / 2));
            one_file(dir, format!("int f(volatile int *p, int v0) {{\n{body} return v{n}; }}"))
        },
    },
    Case {
        name: "switch",
        size: 10_000,
        write: |dir, n| {
            let cases = repeat(n, |i| format!("case {}: x = x * {i} + y; break;\n", i * 7 % n * 3));
            one_file(dir, format!("int f(int x, int y) {{ switch (x) {{\n{cases}}} return x; }}"))
        },
    },
    Case {
        name: "else-if",
        size: 20_000,
        write: |dir, n| {
            let chain = repeat(n, |i| format!("if (x == {i}) y += {i}; else\n"));
            one_file(dir, format!("int f(int x, int y) {{\n{chain} y = 0; return y; }}"))
        },
    },
    Case {
        name: "expression",
        size: 20_000,
        write: |dir, n| {
            one_file(dir, format!("int f(int *p) {{ return {} 0; }}", repeat(n, |i| format!("p[{i}] +\n"))))
        },
    },
    Case {
        name: "live-values",
        size: 2_000,
        write: |dir, n| {
            let (reads, writes) = (repeat(n, |i| format!("int v{i} = *p;\n")), repeat(n, |i| format!("*p = v{i};\n")));
            let steps = repeat(n, |i| format!("if (*p) v{i} += v{};\n", (i * 7 + 1) % n));
            one_file(dir, format!("void f(volatile int *p) {{\n{reads} while (*p) {{\n{steps}}} {writes}}}"))
        },
    },
    Case {
        name: "gotos",
        size: 5_000,
        write: |dir, n| {
            let labels = repeat(n, |i| format!("l{i}: a += p[a]; if (a & 1) goto m{i};\n"));
            let jumps = repeat(n, |i| format!("m{i}: if (p[a++]) goto l{};\n", n - 1 - i));
            one_file(dir, format!("int f(int *p, int a) {{\n{labels}{jumps} return a; }}"))
        },
    },
    Case {
        name: "calls",
        size: 2_000,
        write: |dir, n| {
            let link = |i: usize| {
                format!(
                    "static int f{}(int *p, int x) {{ if (p[{i}] > x) p[x] = 0; return f{i}(p, x + *p) ^ {i}; }}\n",
                    i + 1
                )
            };
            one_file(
                dir,
                format!(
                    "int f0(int *p, int x) {{ return x; }}\n{} int f(int *p) {{ return f{n}(p, 1); }}",
                    repeat(n, link)
                ),
            )
        },
    },
    Case {
        name: "initialiser",
        size: 100_000,
        write: |dir, n| {
            let rows = repeat(n, |i| format!("{{{i}, \"row {i}\", {{{i}.5}}}},\n"));
            one_file(dir, format!("struct {{ int a; const char *s; double d[1]; }} rows[] = {{\n{rows}}};"))
        },
    },
    Case {
        name: "string",
        size: 100_000,
        write: |dir, n| {
            one_file(dir, format!("char text[] = {};", repeat(n, |i| format!("\"line {i} of a long text\\n\"\n"))))
        },
    },
    Case {
        name: "embed",
        size: 5_000_000,
        write: |dir, n| {
            dir.write("blob", (0..n).map(|i| ((i * i) >> 7) as u8).collect::<Vec<u8>>());
            one_file(dir, "const unsigned char blob[] = {\n#embed \"blob\"\n};".to_owned())
        },
    },
    Case {
        name: "macros",
        size: 20_000,
        write: |dir, n| {
            let macros = "#define ID(x) x\n#define TWICE(x) ID(x) + ID(x)\n#define ROW(n) TWICE(TWICE(M##n)),\n";
            let (definitions, list) =
                (repeat(n, |i| format!("#define M{i} {i}\n")), repeat(n, |i| format!("X({i}) \\\n")));
            one_file(dir, format!("{macros}{definitions}#define LIST(X) {list}\nint table[] = {{ID(LIST(ROW))}};"))
        },
    },
    Case { name: "symbols", size: 20_000, write: many_symbols },
    Case {
        name: "sections",
        size: 10_000,
        write: |dir, n| many_symbols(dir, n) + " -ffunction-sections -fdata-sections",
    },
    Case {
        name: "objects",
        size: 300,
        write: |dir, n| {
            (0..n).for_each(|i| {
                drop(
                    dir.write(&format!("{i}.c"), format!("int f{0}(void); int f{i}(void) {{ return f{0}(); }}", i + 1)),
                )
            });
            repeat(n, |i| format!("{i}.c ")) + &one_file(dir, format!("int f{n}(void) {{ return 0; }}"))
        },
    },
];

fn many_symbols(dir: &Scratch, n: usize) -> String {
    one_file(dir, repeat(n, |i| format!("int v{i} = {i}; int f{i}(int x) {{ return x + v{i} + v{}; }}\n", i / 2)))
}

fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn one_file(dir: &Scratch, text: String) -> String {
    dir.write("main.c", text + "\nint main(void) { return 0; }\n");
    "main.c".to_owned()
}

pub fn run(options: &Options) -> Result<()> {
    let configuration = Configuration::new(Compiler::Rcc, options.isa, &options.level);
    println!("| {configuration:20} |      size |  CPU ms | at 10x | peak MB | at 10x |");
    println!("| {:-<20} | --------: | ------: | -----: | ------: | -----: |", "");
    for case in CASES.iter().filter(|case| options.includes(case.name)) {
        let contenders = [case.size, case.size * 10].map(|size| {
            let (dir, configuration) = (Scratch::new(), &configuration);
            let arguments = (case.write)(&dir, size);
            Contender::new(size, move || {
                Ok(configuration.command().args(arguments.split(' ')).dir(dir.root()).timeout(60))
            })
        });
        match measure(options, &contenders).into_iter().collect::<Result<Vec<_>>>() {
            Ok(costs) => {
                let (cpu, memory) = (costs[0].cpu, costs[0].memory);
                let growth = (costs[1].cpu / cpu, costs[1].memory / memory);
                println!(
                    "| {:20} | {:9} | {cpu:7.1} | {:5.1}x | {memory:7.1} | {:5.1}x |",
                    case.name, case.size, growth.0, growth.1
                );
            }
            Err(error) => println!("| {:20} | failed: {} |", case.name, error),
        }
    }
    Ok(())
}
