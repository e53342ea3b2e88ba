//! Checks instruction tables against an assembler that we did not write.

use crate::parse::{Source, SourceOptions, assemble};
use crate::{Arch, Code, Inst, Label, Options, Printer, Reference};
use crate::{Encoder, Fragments, Stream, SymbolId, SymbolInfo, Unit, UnitOptions};
use object::{Object, ObjectSection};
use rcc_tests::objects::{Summary, summarise};
use rcc_tests::{Isa, Random, Scratch, have, test_seed};

/// The highest `SymbolId` that a sample may use.
const FUNCTION: SymbolId = SymbolId(64);

/// Prints `insts` under `preamble`, and checks that encoding them, assembling the text with rcc and
/// assembling it with GNU as all give the same bytes and relocations. `SymbolId(n)`, below 64, is the
/// undefined symbol `symN`; `Label(0)` is bound before the first instruction and `Label(1)` after the last.
#[track_caller]
pub fn check_instructions(arch: Arch, preamble: &str, insts: &[Inst]) {
    let isa = Options::new(arch).isa().unwrap();
    for inst in insts {
        if let Err(error) = isa.encode(inst, &mut Code::default()) {
            let mut text = Printer::default();
            isa.print(inst, &mut text);
            panic!("cannot encode `{}` ({inst:?}): {error}", crate::show(&text.text));
        }
    }
    let text = String::from_utf8(compile(arch, preamble, insts, true)).unwrap();
    let parsed = assemble_object(arch, &text).unwrap_or_else(|error| panic!("{error}"));
    compare(arch, &text, "the encoder", &compile(arch, preamble, insts, false), &parsed);
    check_source(arch, &text);
    check_source(arch, &with_random_operands(arch, preamble, &text));
}

/// Variants of the instructions in `text`, with other numbers for registers, immediates and offsets: those that rcc accepts.
fn with_random_operands(arch: Arch, preamble: &str, text: &str) -> String {
    let mut random = Random::new(test_seed());
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| line.starts_with('\t') && !["\t.", ".L", "sym"].iter().any(|part| line.contains(part)))
        .collect();
    let mut source = format!("{preamble}\n");
    for _ in 0..(lines.len() * 4).min(20_000) {
        let Some((mnemonic, operands)) = random.pick(&lines).trim().split_once([' ', '\t']) else { continue };
        let mut line = format!("{mnemonic} ");
        for run in operands.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            let is_in_name = line.ends_with(char::is_alphabetic);
            if !run[0].is_ascii_digit() || line.ends_with('.') || random.percent(30) {
                line += &String::from_utf8_lossy(run);
            } else if is_in_name {
                line += &random.below(32).to_string();
            } else {
                let bits = random.pick(&[2, 3, 4, 5, 6, 7, 8, 11, 12, 16, 31]);
                let number = if random.percent(40) { (1 << bits) - random.below(2) } else { random.below(1 << bits) };
                line += &(number << random.pick(&[0, 0, 0, 2, 3, 4])).to_string();
            }
        }
        // An x87 operation on the top of the stack and itself has two encodings.
        if !line.ends_with("%st(0)") && assemble_object(arch, &format!("{preamble}\n{line}\n")).is_ok() {
            source += &(line + "\n");
        }
    }
    source
}

fn compile(arch: Arch, preamble: &str, insts: &[Inst], text: bool) -> Vec<u8> {
    let options = UnitOptions { isa: Options::new(arch), text, function_sections: false, data_sections: false };
    let (mut stream, mut batch) = (Stream::default(), Fragments::default());
    stream.begin(FUNCTION, 2);
    stream.bind(Label(0));
    insts.iter().for_each(|&inst| stream.push(inst));
    stream.bind(Label(1));
    assert!(
        insts.iter().all(|inst| !matches!(inst.reference, Reference::Label(Label(2..)))),
        "only labels 0 and 1 exist"
    );
    Encoder::new(&options).unwrap().encode(&mut stream, &mut batch).unwrap();
    let mut unit = Unit::new(&options, b"samples.c");
    unit.top_level_asm(0, preamble.as_bytes());
    unit.functions(batch);
    let names: Vec<_> = (0..=FUNCTION.0).map(|number| format!("sym{number}")).collect();
    let symbols: Vec<_> =
        names.iter().map(|name| SymbolInfo { name: name.as_bytes(), ..SymbolInfo::default() }).collect();
    unit.finish(&symbols).unwrap().bytes
}

/// Checks that rcc and GNU as make the same sections, symbols and relocations of `source`.
#[track_caller]
pub fn check_source(arch: Arch, source: &str) {
    let ours = assemble_object(arch, source).unwrap_or_else(|error| panic!("{error}"));
    let gnu_as = Isa::ALL.into_iter().find(|isa| isa.name() == arch.name()).unwrap().gnu("as");
    if !have(&[&gnu_as]) {
        return;
    }
    let dir = Scratch::new();
    dir.write("a.s", source);
    let flags = if arch == Arch::Riscv64 { "-march=rv64gc -mno-relax -fno-pic" } else { "" };
    let run = dir.command(&format!("{gnu_as} {flags} a.s -o a.o")).run();
    if let Err(report) = run.checked() {
        let quote = |line: &str| {
            let number = line.strip_prefix("a.s:").and_then(|rest| rest.split(':').next()?.parse::<usize>().ok());
            format!("{line}  {}\n", number.and_then(|number| source.lines().nth(number - 1)).unwrap_or(""))
        };
        panic!("{}", report.lines().map(quote).collect::<String>());
    }
    compare(arch, source, "GNU as", &dir.read("a.o"), &ours);
}

#[track_caller]
fn compare(arch: Arch, source: &str, other: &str, expected: &[u8], parsed: &[u8]) {
    let (expected, parsed): (Summary, Summary) = (summarise(expected).unwrap(), summarise(parsed).unwrap());
    if let Some(difference) = expected.first_difference(&parsed) {
        let culprit = difference.text_offset.and_then(|offset| line_at(arch, source, offset)).unwrap_or_default();
        panic!("{other} (first) and the parser (second) differ{culprit}\n{}", difference.message);
    }
}

/// The line of `source` that makes the byte at `offset` in `.text`, found by assembling ever longer parts.
fn line_at(arch: Arch, source: &str, offset: u64) -> Option<String> {
    let lines: Vec<&str> = source.lines().collect();
    let is_label = |line: &&&str| line.ends_with(':');
    let ends: Vec<usize> = (1..=lines.len()).collect();
    let index = ends.partition_point(|&end| {
        let part: Vec<&str> = lines[..end].iter().chain(lines[end..].iter().filter(is_label)).copied().collect();
        assemble_text(arch, &part.join("\n")).is_ok_and(|text| text.len() as u64 <= offset)
    });
    Some(format!(", probably at `{}`", lines.get(index)?.trim()))
}

/// The `.text` that rcc makes of `source`, or its first error.
pub fn assemble_text(arch: Arch, source: &str) -> Result<Vec<u8>, String> {
    let object =
        assemble_object(arch, source).map_err(|errors| errors.lines().next().unwrap_or_default().to_owned())?;
    Ok(object::File::parse(&*object).unwrap().section_by_name(".text").unwrap().data().unwrap().to_vec())
}

/// The object that rcc makes of `source`, or its errors, each followed by its line.
pub fn assemble_object(arch: Arch, source: &str) -> Result<Vec<u8>, String> {
    let options = SourceOptions::new(Options::new(arch));
    let result = assemble(&options, &[Source { name: "a.s", text: source.as_bytes() }]);
    result.map(|output| output.bytes).map_err(|errors| {
        let quote = |error: &crate::Diagnostic| match error.origin {
            crate::Origin::Line { line, .. } => source.lines().nth(line as usize - 1).unwrap_or(""),
            _ => "",
        };
        errors.iter().map(|error| format!("{error}\n    {}\n", quote(error).trim())).collect()
    })
}
