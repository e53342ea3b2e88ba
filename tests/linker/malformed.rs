//! Damaged inputs give errors, never panics. `RCC_FUZZ_ROUNDS` makes the run longer.

use std::borrow::Cow;

use rcc_ld::{CommandLine, Source};

use crate::{Project, on_each_isa};

const PROGRAM: &str = r#"
    extern int imported, call(const char *); __thread int local = 1; int common; static double table[4] = {1.5};
    __attribute__((constructor)) static void early(void) { common = imported; }
    int main(void) { switch (common) { case 1: return call("text"); case 2: return local; } return table[common] * 2.5; }"#;

const SCRIPT: &str = "MEMORY { m (rwx) : ORIGIN = 0x10000, LENGTH = 1M } PHDRS { p PT_LOAD FILEHDR PHDRS; t PT_TLS; }
    SECTIONS { .text 0x11000 + 16 : ALIGN(8) { KEEP(*(SORT(.text*))) . += 10; LONG(x) } >m :p =0x90
    .data : AT(ADDR(.text) + 0x1000) { *(.data .got*) x = ALIGN(., 32) / 2; } .bss (NOLOAD) : { *(.bss COMMON) } >m
    PROVIDE(y = SIZEOF(.bss) ? 1 : 2); } VERSION { V1 { global: m*; local: *; }; }";

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        let is_text = bytes.is_ascii();
        for _ in 0..=self.below(4) {
            let at = self.below(bytes.len());
            match self.below(5) {
                0 | 1 if is_text => bytes[at] = bytes[self.below(bytes.len())],
                2 if is_text => drop(bytes.splice(at..at, *b"-0xffffffffffffff0")),
                _ if is_text => drop(bytes.drain(at..bytes.len().min(at + self.below(9)))),
                0 => bytes[at] = self.below(256) as u8,
                1 => bytes[at] = self.below(48) as u8,
                2 => bytes[at] ^= 1 << self.below(8),
                3 => bytes[at & !7..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
                _ => bytes[at & !3..].iter_mut().take(4).for_each(|byte| *byte = 0),
            }
        }
        bytes
    }
}

fn link(p: &Project, flags: &str, inputs: Vec<Vec<u8>>) -> Result<rcc_ld::Report, rcc_ld::Error> {
    let mut line = CommandLine::default();
    flags.split(' ').try_for_each(|flag| line.arg(flag))?;
    line.options.output = Some(p.path("out"));
    inputs.into_iter().for_each(|bytes| line.input(Source::Memory { name: "input".into(), bytes: Cow::Owned(bytes) }));
    rcc_ld::link(&line.finish()?)
}

#[test]
fn damaged_objects_archives_libraries_and_scripts() {
    let rounds = std::env::var("RCC_FUZZ_ROUNDS").map_or(500, |rounds| rounds.parse().unwrap());
    on_each_isa(|p| {
        p.compile("main -O2 -g -fPIC -fcommon -fasynchronous-unwind-tables", PROGRAM);
        p.compile("small -O2 -fno-pie -fcommon -ffunction-sections", PROGRAM);
        p.compile(
            "lib -fPIC",
            "int imported = 1; int call(const char *text) { return *text; } void __tls_get_addr(void) {}",
        );
        p.assemble("group", ".section .g,\"aG\",@progbits,g,comdat\n.weak g\ng: .quad 0");
        p.write("map", "V1 { *; };");
        p.ld("-shared -s lib.o -o lib.so --version-script map").succeeds();
        p.gnu("ar rc lib.a lib.o");
        p.write("script", SCRIPT);
        let scenes = [
            ("--gc-sections --eh-frame-hdr --build-id --fix-cortex-a53-843419", "start.o main.o lib.a"),
            ("-shared", "main.o group.o group.o"),
            ("--as-needed", "start.o small.o lib.so"),
            ("-r", "main.o lib.o group.o"),
            ("-e main", "small.o lib.o script"),
        ];
        let scenes =
            scenes.map(|(flags, names)| (flags, names.split(' ').map(|name| p.read(name)).collect::<Vec<_>>()));
        for (flags, inputs) in &scenes {
            link(p, flags, inputs.clone()).unwrap();
        }
        let mut refused = 0;
        for round in 0..rounds {
            let (mut random, (flags, inputs)) = (Random(round), &scenes[round as usize % scenes.len()]);
            let mut inputs = inputs.clone();
            random.below(1);
            let victim = random.below(inputs.len());
            inputs[victim] = random.damage(&inputs[victim]);
            let outcome = std::panic::catch_unwind(|| link(p, flags, inputs));
            refused += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} on {}", p.isa.name())).is_err());
        }
        assert!(refused > rounds / 10);
    });
}
