//! The layout of random structs and unions, and the bytes of their initialisers, against gcc's on each ISA.

use std::fmt::Write;

use rcc_front::source::FileCache;
use rcc_front::target::Arch;
use rcc_tests::{Isa, Random, Scratch, have};

const INTEGERS: [(&str, usize); 9] = [
    ("_Bool", 1),
    ("char", 8),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 64),
    ("unsigned __int128", 128),
    ("loose", 32),
    ("strict", 16),
];
const OTHERS: [&str; 5] = ["float", "double", "long double", "_Complex float", "_Atomic long"];

/// A member, with its initialiser if it has a name.
fn member(random: &mut Random, name: usize, earlier_records: usize) -> (String, Option<String>) {
    let attribute = match random.below(14) {
        0 => " __attribute__((packed))".into(),
        1 => format!(" __attribute__((aligned({})))", 1 << random.below(6)),
        _ => String::new(),
    };
    let (integer, bits) = random.pick(&INTEGERS);
    let value = Some(format!("{}", random.bits() as i64 >> 1));
    let (declaration, value) = match random.below(10) {
        0 => (format!("{} m{name}", random.pick(&OTHERS)), value),
        1 if earlier_records > 0 => (format!("T{} m{name}", random.below(earlier_records)), Some("{}".into())),
        2 => (format!("char m{name}[{}]", 1 + random.below(5)), Some("\"x\"".into())),
        3 => (format!("{integer} m{name}"), value),
        4 => (format!("{integer} : {}", random.below(2) * random.below(bits + 1)), None),
        _ => (format!("{integer} m{name} : {}", 1 + random.below(bits)), value),
    };
    (format!("{declaration}{attribute};"), value)
}

/// Each record is defined on one line, and is one object in a section of its own.
fn program(random: &mut Random, records: usize) -> String {
    let mut text = String::from(
        "typedef int loose __attribute__((aligned(1)));\ntypedef short strict __attribute__((aligned(8)));\n",
    );
    for index in 0..records {
        let pack = if random.percent(20) { (1 << random.below(5)).to_string() } else { String::new() };
        let keyword = if random.percent(15) { "union" } else { "struct" };
        let packed = if random.percent(20) { "__attribute__((packed))" } else { "" };
        let members: Vec<_> = (0..1 + random.below(7)).map(|name| member(random, name, index.min(20))).collect();
        let declarations: String = members.iter().map(|member| member.0.as_str()).collect();
        let values: Vec<_> =
            members.into_iter().filter_map(|member| member.1).take(if keyword == "union" { 1 } else { 9 }).collect();
        writeln!(
            text,
            "_Pragma(\"pack({pack})\") typedef {keyword} {packed} {{ {declarations} }} T{index}; _Pragma(\"pack()\")"
        )
        .unwrap();
        let object = format!(
            "struct {{ long size, align; T{index} value; }} v{index} __attribute__((section(\".probe\"), aligned(1024)))"
        );
        writeln!(text, "{object} = {{ sizeof(T{index}), _Alignof(T{index}), {{ {} }} }};", values.join(", ")).unwrap();
    }
    text
}

#[test]
fn records_are_laid_out_as_gcc_does() {
    let records = std::env::var("RCC_LAYOUTS").map_or(600, |count| count.parse().unwrap());
    for (isa, arch) in [(Isa::X86_64, Arch::X86_64), (Isa::Aarch64, Arch::Aarch64), (Isa::Riscv64, Arch::Riscv64)] {
        let (gcc, objcopy) = (isa.gnu("gcc"), isa.gnu("objcopy"));
        if !have(&[&gcc, &objcopy]) {
            continue;
        }
        let (source, dir) = (program(&mut Random::new(arch as u64), records), Scratch::new());
        dir.write("a.c", &source);
        dir.command(&format!("{gcc} -w -Wno-packed-bitfield-compat -fno-toplevel-reorder -c a.c")).succeeds();
        dir.command(&format!("{objcopy} -O binary -j .probe a.o a.bin")).succeeds();
        let expected = dir.read("a.bin");
        let checked = crate::check_for(arch, source.as_bytes(), "-w", &FileCache::default());
        let module = checked.unit.expect(&checked.messages).module;
        let mut failures = String::new();
        let mut offset = 0;
        for data in module.data.iter().filter(|data| module.name_of(data.symbol).starts_with(b"v")) {
            let mut bytes = data.bytes.clone();
            bytes.resize(data.size as usize, 0);
            if expected.get(offset..offset + bytes.len()) != Some(&bytes) {
                let name = String::from_utf8_lossy(&module.name_of(data.symbol)[1..]).into_owned();
                writeln!(failures, "{}", source.lines().nth(2 + 2 * name.parse::<usize>().unwrap()).unwrap()).unwrap();
            }
            offset = (offset + bytes.len()).next_multiple_of(1024);
        }
        assert_eq!(offset, expected.len().next_multiple_of(1024));
        assert!(failures.is_empty(), "on {arch:?}, these differ:\n{failures}");
    }
}
