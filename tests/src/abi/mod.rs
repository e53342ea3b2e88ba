//! Call compatibility: random signatures, with the caller built by one compiler and the callee by another.
//!
//! Every scalar inside every argument gets a value of its own, which the callee checks; the caller checks the result the
//! same way. The callee also exports the size and alignment of each aggregate.

mod types;

use crate::{Compiler, Isa, Random, Scratch};
use std::fmt::Write;
use types::{Kind, Leaf, Type, TypeGenerator};

/// Checks `count` signatures in both directions between `compiler` at `level` and gcc, or clang for macOS.
pub fn check(compiler: Compiler, isa: Isa, level: &str, seed: u64, count: usize) -> Result<(), String> {
    // If one register is left for it, clang 19 passes an `__int128` otherwise than the psABI and later versions do.
    let program = generate(seed, count, compiler == Compiler::RccMacos && isa == Isa::X86_64);
    check_program(compiler, isa, level, &program).map_err(|report| format!("seed {seed}: {report}"))
}

/// Checks structs of a float or two beside a member of no size, where conventions have their oddest rules.
pub fn check_empty_members(isa: Isa, level: &str) -> Result<(), String> {
    let mut types = TypeGenerator::new(Random::new(0));
    let signature = |ty: Type| {
        let mut value = |ty: &Type| Value { leaves: types.leaves(ty), ty: ty.clone() };
        let after = [Type::Scalar("float", Kind::Float), Type::Scalar("int", Kind::Signed(32))];
        Signature { result: Some(value(&ty)), arguments: [&ty, &after[0], &after[1]].map(value).into(), named: 3 }
    };
    let mut shapes = TypeGenerator::new(Random::new(0));
    let signatures: Vec<Signature> = shapes.with_empty_members().into_iter().map(signature).collect();
    check_program(Compiler::Rcc, isa, level, &write_program(&shapes, &signatures))
}

fn check_program(compiler: Compiler, isa: Isa, level: &str, program: &Program) -> Result<(), String> {
    let dir = Scratch::new();
    let peer = if compiler == Compiler::RccMacos { Compiler::ClangMacos } else { Compiler::Gcc };
    dir.write("caller.c", &program.caller);
    dir.write("callee.c", &program.callee);
    for side in ["caller", "callee"] {
        let compile = |compiler: Compiler, level: &str, tag: &str| {
            let arguments = format!("-O{level} -w -Wno-psabi -fno-stack-protector -c {side}.c -o {side}-{tag}.o");
            compiler.command(isa).dir(dir.root()).args(arguments.split(' ')).run().checked()
        };
        compile(compiler, level, "ours")?;
        // Only optimised code takes the liberties that a convention allows, but gcc 12 crashes on a few of these at -O1.
        compile(peer, "1", "peer").or_else(|_| compile(peer, "0", "peer"))?;
    }
    for objects in [["caller-ours.o", "callee-peer.o"], ["caller-peer.o", "callee-ours.o"]] {
        compiler.command(isa).dir(dir.root()).args(objects).run().checked()?;
        let run = isa.runner(&dir.path("a.out")).timeout(60).run();
        if !run.success() || run.text() != "done\n" {
            return Err(format!("{isa} -O{level}, {}: {run}", objects.join(" + ")));
        }
    }
    Ok(())
}

pub struct Program {
    pub caller: String,
    pub callee: String,
}

struct Signature {
    result: Option<Value>,
    arguments: Vec<Value>,
    /// How many of the arguments are named; the rest go through `...`.
    named: usize,
}

struct Value {
    ty: Type,
    leaves: Vec<Leaf>,
}

pub fn generate(seed: u64, count: usize, int128_only_early: bool) -> Program {
    let mut types = TypeGenerator::new(Random::new(seed));
    let is_late_int128 =
        |signature: &Signature| signature.arguments.iter().skip(2).any(|value| value.ty.name() == "__int128");
    let signatures = std::iter::repeat_with(|| random_signature(&mut types));
    let signatures: Vec<Signature> =
        signatures.filter(|signature| !int128_only_early || !is_late_int128(signature)).take(count).collect();
    write_program(&types, &signatures)
}

fn write_program(types: &TypeGenerator, signatures: &[Signature]) -> Program {
    let (mut caller, mut callee) = (String::new(), String::new());
    for (index, signature) in signatures.iter().enumerate() {
        write_caller(&mut caller, index, signature);
        write_callee(&mut callee, index, signature);
    }

    caller += "extern const int layouts[][2];\nint main(void) {\n";
    callee += "const int layouts[][2] = {\n";
    for (index, name) in types.aggregates.iter().enumerate() {
        let _ = writeln!(callee, "  {{sizeof({name}), _Alignof({name})}},");
        let differs = format!("layouts[{index}][0] != sizeof({name}) || layouts[{index}][1] != _Alignof({name})");
        let _ = writeln!(caller, "  if ({differs}) puts(\"layout of {name}\");");
    }
    (0..signatures.len()).for_each(|index| caller += &format!("  call{index}();\n"));
    caller += "  puts(\"done\");\n  return 0;\n}\n";
    callee += "  {0, 0}};\n";

    let prelude = format!("int puts(const char *);\n{}", types.definitions);
    Program { caller: format!("{prelude}{caller}"), callee: format!("{prelude}{callee}") }
}

fn random_signature(types: &mut TypeGenerator) -> Signature {
    let count = types.random.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 18]);
    let named = if count > 1 && types.random.percent(25) { 1 + types.random.below(count - 1) } else { count };
    // A run of one kind of scalar uses up that kind's registers, so that aggregates meet the last one.
    let filler = types.random.percent(50).then(|| types.scalar());
    let mut value = |filler: Option<&Type>, is_variadic: bool| {
        let ty = filler.filter(|_| types.random.percent(60)).cloned().unwrap_or_else(|| types.any());
        let ty = if is_variadic { ty.promoted() } else { ty };
        Value { leaves: types.leaves(&ty), ty }
    };
    // The argument that `va_start` names must be of a promoted type too.
    let arguments = (0..count).map(|index| value(filler.as_ref(), named < count && index + 1 >= named)).collect();
    let result = value(None, false);
    Signature { result: types.random.percent(90).then_some(result), arguments, named }
}

fn prototype(index: usize, signature: &Signature) -> String {
    let named = signature.arguments[..signature.named].iter().enumerate();
    let mut parameters: Vec<String> = named.map(|(at, value)| format!("{} a{at}", value.ty.name())).collect();
    if signature.named < signature.arguments.len() {
        parameters.push("...".to_owned());
    }
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    format!("{} f{index}({parameters})", signature.result.as_ref().map_or("void", |value| value.ty.name()))
}

fn write_caller(out: &mut String, index: usize, signature: &Signature) {
    let _ = writeln!(out, "{};\nvoid call{index}(void) {{", prototype(index, signature));
    let names: Vec<String> = (0..signature.arguments.len()).map(|at| format!("a{at}")).collect();
    signature.arguments.iter().zip(&names).for_each(|(value, name)| write_definition(out, name, value));
    let call = format!("f{index}({})", names.join(", "));
    if let Some(result) = &signature.result {
        let _ = writeln!(out, "  {} result = {call};", result.ty.name());
        write_check(out, index, "result", result);
    } else {
        let _ = writeln!(out, "  {call};");
    }
    *out += "}\n";
}

fn write_callee(out: &mut String, index: usize, signature: &Signature) {
    let _ = writeln!(out, "{} {{", prototype(index, signature));
    for (at, value) in signature.arguments.iter().enumerate() {
        if at == signature.named {
            let _ = writeln!(out, "  __builtin_va_list list;\n  __builtin_va_start(list, a{});", at - 1);
        }
        if at >= signature.named {
            let _ = writeln!(out, "  {0} a{at} = __builtin_va_arg(list, {0});", value.ty.name());
        }
        write_check(out, index, &format!("a{at}"), value);
    }
    if let Some(result) = &signature.result {
        write_definition(out, "result", result);
        *out += "  return result;\n";
    }
    *out += "}\n";
}

fn write_definition(out: &mut String, name: &str, value: &Value) {
    let _ = write!(out, "  {} {name};", value.ty.name());
    value.leaves.iter().for_each(|leaf| *out += &format!(" {} = {};", leaf.place(name), leaf.literal));
    out.push('\n');
}

fn write_check(out: &mut String, index: usize, name: &str, value: &Value) {
    let tests: Vec<String> =
        value.leaves.iter().map(|leaf| format!("{} != {}", leaf.place(name), leaf.literal)).collect();
    if !tests.is_empty() {
        let _ = writeln!(out, "  if ({}) puts(\"f{index}: {name} ({})\");", tests.join(" || "), value.ty.name());
    }
}
