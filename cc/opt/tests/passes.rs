//! Runs each file in `passes/`: a line `; passes: NAMES`, some IR, a line `; becomes`, and the IR
//! that the passes must leave. With `RCC_BLESS=1` the second part is rewritten instead.

use std::fs;
use std::path::Path;

use rcc_ir::text;
use rcc_opt::{Costs, Facts, Optimizer, Options, Unit, pass_names};

const SEPARATOR: &str = "; becomes\n";

fn passes_of(source: &str) -> Vec<&str> {
    source.lines().find_map(|line| line.strip_prefix("; passes:")).unwrap().split_whitespace().collect()
}

fn optimize(source: &str) -> String {
    let costs = Costs {
        unaligned_access: true,
        conditional_move: true,
        byte_swap: true,
        multiply_steps: 2,
        ..Costs::default()
    };
    let options = Options { costs, library_calls: true, verify: true, ..Options::default() };
    let mut optimizer = Optimizer::new(&options, None);
    let (module, mut functions) = text::parse(source).unwrap();
    functions.iter().for_each(|func| rcc_ir::verify(func).unwrap());
    for pass in passes_of(source) {
        if pass == "inline" {
            let unit = Unit::new(&module, functions, &options);
            unit.work(&mut optimizer, |_| {});
            functions = unit.finish().0;
            continue;
        }
        let facts = Facts::new(&module, &functions, &options);
        functions.iter_mut().for_each(|func| assert!(optimizer.run_named(func, &facts, pass), "no pass {pass}"));
    }
    functions.iter().map(|func| text::print(func, Some(&module))).collect()
}

fn files() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes")).unwrap();
    folder.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn passes_give_the_expected_ir() {
    for (path, contents) in files() {
        let (source, expected) = contents.split_once(SEPARATOR).unwrap();
        let actual = optimize(source);
        if std::env::var_os("RCC_BLESS").is_some() {
            fs::write(&path, format!("{source}{SEPARATOR}{actual}")).unwrap();
        } else {
            assert!(actual == expected, "{} became:\n{actual}", path.display());
        }
    }
}

#[test]
fn every_pass_has_a_test() {
    let tested: Vec<String> =
        files().flat_map(|(_, text)| passes_of(&text).into_iter().map(String::from).collect::<Vec<_>>()).collect();
    for pass in pass_names() {
        assert!(tested.iter().any(|name| name == pass), "no file runs {pass}");
    }
}
