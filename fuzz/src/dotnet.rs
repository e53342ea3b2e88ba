//! Objects for .NET, as part of the `object` target.

use crate::sources::{self, build, options_for};
use crate::{Choices, Seed, samples};
use rcc_ar::{Format, NewMember};
use rcc_compile::{Emit, Language, OptLevel, Options, Platform};
use rcc_ld::{OutputKind, Source, dotnet};
use std::sync::LazyLock;
use std::{fs, io};

/// Stands in for the C library: the names that the linker or the seeds need.
const LIBC_NAMES: &str = "__dotnet_start_library __dotnet_stop_library __dotnet_adopt_thread __dotnet_expect_threads \
    __dotnet_caught printf dprintf exit abort longjmp memcpy memset";

static LIBC: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let names = LIBC_NAMES.split(' ').map(|name| format!("void {name}() {{}}\n")).collect::<String>();
    let text = names + "__attribute__((weak)) int main(); int __dotnet_start_program() { return main(); }";
    let options = Options { no_builtin: true, ..options_for(Platform::Dotnet) };
    let object = build(options, text.as_bytes(), Language::C, Emit::Object).expect("valid C");
    rcc_ar::write_archive(&[NewMember::new("libc.o", &object)], Format::Gnu).expect("a valid object")
});

/// Whether this is an ELF file for no machine.
pub fn is_meant(object: &[u8]) -> bool {
    object.starts_with(b"\x7fELF") && object.get(18..20) == Some(&[0, 0])
}

/// Whether the link succeeds.
pub fn link(object: &[u8], mut choices: Choices) -> bool {
    let options = rcc_ld::Options {
        kind: choices.pick(&[OutputKind::Shared, OutputKind::Executable]),
        inputs: vec![Source::Memory { name: "input".into(), bytes: object.to_vec().into() }.into()],
        ..Default::default()
    };
    dotnet::link(&options, &dotnet::Libc { archive: Some(&LIBC), provides: |_| false }).is_ok()
}

pub fn seeds() -> io::Result<Vec<Seed>> {
    let compile = |(index, text): (usize, &String)| {
        let opt_level = if index % 3 == 0 { OptLevel::O0 } else { OptLevel::O2 };
        let options = Options { debug_info: index % 2 == 0, opt_level, ..options_for(Platform::Dotnet) };
        let object = build(options, text.as_bytes(), Language::C, Emit::Object)?;
        (object.len() < sources::MAX_SEED && link(&object, Choices(0))).then_some((object, index as u16 % 4 / 3))
    };
    let mut seeds: Vec<Seed> = sources::c_texts()?.iter().enumerate().filter_map(compile).collect();
    assert!(!seeds.is_empty(), "the stand-in for the C library lacks something");
    for path in samples::paths(&["tests/dotnet"], ".o") {
        seeds.push((fs::read(path)?, 0));
    }
    Ok(seeds)
}
