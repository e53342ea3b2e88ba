//! The compiler's path: what a unit keeps, and that its text assembles to the same object.

use super::*;
use crate::parse::{Source, assemble};
use crate::riscv::op;
use crate::{Arch, Cfi, Inst, Label, Loc, Origin, Reference, Stream, SymbolId};
use object::{Object, ObjectSection, ObjectSymbol};

const NAMES: [&str; 16] = [
    "main",
    "helper",
    "unused",
    "puts",
    "",
    "table",
    "",
    "counter",
    "shared",
    "alias",
    "weakly",
    "optional",
    "local_tls",
    "with_asm",
    "declared",
    "odd name",
];

fn id(name: &str) -> SymbolId {
    SymbolId(NAMES.iter().position(|&other| other == name).unwrap() as u32)
}

const STRING: SymbolId = SymbolId(4);
const INNER_LABEL: SymbolId = SymbolId(6);

fn symbols() -> Vec<SymbolInfo<'static>> {
    let mut all: Vec<_> =
        NAMES.iter().map(|name| SymbolInfo { name: name.as_bytes(), ..SymbolInfo::default() }).collect();
    let mut set = |id: SymbolId, change: &dyn Fn(&mut SymbolInfo)| change(&mut all[id.0 as usize]);
    set(id("main"), &|info| (info.binding, info.align) = (Binding::Global, 16));
    set(id("helper"), &|info| {
        (info.keep, info.section) = (Keep::IfUsed, Placement::Named { name: b".text.cold", writable: false })
    });
    set(id("unused"), &|info| info.keep = Keep::IfUsed);
    set(STRING, &|info| (info.keep, info.section) = (Keep::IfUsed, Placement::Strings(1)));
    set(id("table"), &|info| (info.section, info.align, info.kind) = (Placement::ReadOnly, 8, SymbolKind::Object));
    set(id("counter"), &|info| (info.definition, info.visibility) = (Definition::Zeroed(1 << 33), Visibility::Hidden));
    set(id("shared"), &|info| (info.definition, info.binding) = (Definition::Common(24), Binding::Global));
    set(id("alias"), &|info| (info.definition, info.binding) = (Definition::Alias(id("main")), Binding::Weak));
    set(id("weakly"), &|info| info.definition = Definition::WeakRef(id("optional")));
    set(id("local_tls"), &|info| (info.definition, info.kind) = (Definition::Zeroed(4), SymbolKind::Tls));
    all
}

fn to(op: u16, reference: Reference) -> Inst {
    Inst { regs: [10, 10, 11, 0], reference, ..Inst::new(op) }
}

fn unit(options: &UnitOptions, inline_asm: &str, filler: usize) -> Unit {
    let (mut encoder, mut stream, mut batch) =
        (Encoder::new(options).unwrap(), Stream::default(), Fragments::default());
    let mut unit = Unit::new(options, b"a.c");
    let file = unit.source_file(b"a.c");
    for name in ["helper", "main", "unused", "with_asm"] {
        let loc = |line| Loc { file, line, column: 1, is_stmt: line != 2, prologue_end: line == 3 };
        stream.begin(id(name), 3);
        stream.loc(loc(1));
        stream.push(Inst { regs: [2; 4], imm: -16, ..Inst::new(op::ADDI) });
        stream.cfi(Cfi::DefCfaOffset(16));
        stream.loc(loc(2));
        stream.align(3, 7);
        stream.bind(Label(0));
        let constant = stream.constant(&1.5f64.to_le_bytes());
        stream.jump_table(Label(2), [Label(0), Label(1)], false);
        stream.push(to(op::BEQZ, Reference::Label(Label(1))));
        [Label(2), constant].into_iter().for_each(|label| stream.push(to(op::LLA, Reference::Label(label))));
        (0..filler).for_each(|_| stream.push(to(op::MUL, Reference::None)));
        let callees = if name == "unused" { ["declared"; 3] } else { ["helper", "puts", "weakly"] };
        callees.into_iter().for_each(|callee| stream.push(to(op::CALL, Reference::Symbol(id(callee)))));
        stream.loc(loc(3));
        stream.cfi(Cfi::Offset(1, -8));
        match name {
            "main" => stream.define(INNER_LABEL),
            "with_asm" => stream.inline_asm(7, |out| _ = out.str(inline_asm).reference(Reference::Symbol(STRING))),
            _ => {}
        }
        stream.push(to(op::J, Reference::Label(Label(0))));
        stream.bind(Label(1));
        stream.push(Inst::new(op::RET));
        stream.loc(loc(4));
        encoder.encode(&mut stream, &mut batch).unwrap();
    }
    unit.top_level_asm(1, b".macro address_of x; .pushsection .addresses, \"a\"; .quad \\x; .popsection; .endm");
    unit.functions(batch);

    let mut data = Data::default();
    data.begin(STRING);
    data.bytes(b"a \"string\"\n\xff\0");
    data.begin(id("table"));
    data.address(8, Address::Symbol(INNER_LABEL), -4);
    data.difference(4, Address::Symbol(INNER_LABEL), Address::Label { function: id("main"), label: Label(0) }, 0);
    data.zeros(1000);
    data.uleb_difference(
        Address::Label { function: id("with_asm"), label: Label(1) },
        Address::Symbol(id("with_asm")),
        0,
    );
    data.begin(id("odd name"));
    data.bytes(&[7; 100]);
    unit.data(data);
    unit
}

fn options(relax: bool, sections: bool) -> UnitOptions {
    let isa = Options { relax, pic: sections, ..Options::new(Arch::Riscv64) };
    UnitOptions { isa, text: false, function_sections: sections, data_sections: sections }
}

#[test]
fn text_assembles_to_the_same_object() {
    for (relax, sections, filler) in
        [(false, false, 0), (true, false, 100), (false, true, 2000), (true, true, 0), (false, false, 270_000)]
    {
        let direct = options(relax, sections);
        let finish = |options: &UnitOptions| unit(options, "address_of ", filler).finish(&symbols()).unwrap().bytes;
        let text = finish(&UnitOptions { text: true, ..direct.clone() });
        let defaults = crate::command_line::CommandLine::new(Arch::Riscv64).options;
        let assembled = assemble(&defaults, &[Source { name: "a.s", text: &text }]).unwrap().bytes;
        assert!(assembled == finish(&direct), "relax {relax}, sections {sections}, {filler} more instructions");
    }
}

#[test]
fn only_what_is_used_is_kept() {
    let bytes = unit(&options(false, false), "address_of ", 0).finish(&symbols()).unwrap().bytes;
    let file = object::File::parse(&*bytes).unwrap();
    let symbol = |name| file.symbol_by_name(name);
    let section_of =
        |name| file.section_by_index(symbol(name).unwrap().section_index().unwrap()).unwrap().name().unwrap();
    assert!(["unused", "declared", "weakly"].iter().all(|name| symbol(name).is_none()));
    assert!(
        symbol("optional").unwrap().is_weak()
            && symbol("puts").unwrap().is_undefined()
            && symbol("shared").unwrap().is_common()
    );
    assert_eq!(
        ["helper", "alias", "table", "counter", "local_tls"].map(section_of),
        [".text.cold", ".text", ".rodata", ".bss", ".tbss"]
    );
    assert!(bytes.len() < 10_000);
}

#[test]
fn an_error_in_inline_assembly_has_its_tag() {
    let errors = unit(&options(false, false), "bogus ", 0).finish(&symbols()).err().unwrap();
    assert_eq!((&errors[0].origin, errors[0].message.as_str()), (&Origin::Tag(7), "unknown instruction 'bogus'"));
}
