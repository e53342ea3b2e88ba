//! macOS programs: their ABI, their objects and their links, judged by LLVM's tools and by running them.
//!
//! `apple.rs` has the checks that need Apple's own headers and tools.

mod assembler;
mod format;
mod linker;

use rcc_tests::{Cmd, Compiler, Isa, Scratch, abi, have, macos, repository};

/// One ISA, and a folder that has the sample sources.
struct Mac {
    isa: Isa,
    dir: Scratch,
}

impl Mac {
    /// Calls `test` for each ISA whose programs can run here.
    fn each(test: impl Fn(&Mac)) {
        for isa in macos::ISAS
            .into_iter()
            .filter(|&isa| macos::can_run(isa) && have(&["clang-19", "ld64.lld-19", "llvm-objdump-19"]))
        {
            let dir = Scratch::new();
            dir.write("sample.c", include_str!("sample.c"));
            dir.write("hello.c", "#include <stdio.h>\nint main(void) { printf(\"hello %d\\n\", 42); }");
            test(&Mac { isa, dir });
        }
    }

    fn rcc(&self, arguments: &str) -> Cmd {
        self.dir.command(&format!("rcc --target={}-macos {arguments}", self.isa))
    }

    fn clang(&self, arguments: &str) -> Cmd {
        macos::clang(self.isa).dir(self.dir.root()).args(arguments.split(' '))
    }

    /// What one of LLVM's tools prints, with no complaint.
    fn inspect(&self, line: &str) -> String {
        let run = self.dir.command(line).succeeds();
        assert!(run.stderr.is_empty(), "{run}");
        run.text()
    }

    #[track_caller]
    fn prints(&self, expected: &str) {
        assert_eq!(
            self.isa.runner(&self.dir.path("a.out")).dir(self.dir.root()).succeeds().text(),
            expected,
            "{}",
            self.isa
        );
    }
}

const SAMPLE_OUTPUT: &str = include_str!("sample.out");

#[test]
fn each_compiler_s_objects_run_with_each_linker() {
    Mac::each(|mac| {
        for level in ["-O0", "-O2"] {
            mac.rcc(&format!("{level} -fcommon -c sample.c -o rcc.o")).succeeds();
            mac.clang(&format!("{level} -fcommon -c sample.c -o clang.o")).succeeds();
            for inputs in ["rcc.o", "clang.o", "rcc.o -dead_strip", "clang.o -dead_strip"] {
                for link in [mac.rcc(inputs), mac.clang(inputs)] {
                    link.succeeds();
                    mac.prints(SAMPLE_OUTPUT);
                }
            }
        }
    });
}

#[test]
fn calls_agree_with_clang() {
    Mac::each(|mac| {
        for (level, seed) in [("0", 1), ("2", 2)] {
            abi::check(Compiler::RccMacos, mac.isa, level, seed, 60).unwrap_or_else(|report| panic!("{report}"));
        }
    });
}

#[test]
fn x18_is_left_to_the_system() {
    let dir = Scratch::new();
    for level in ["-O0", "-O2"] {
        let compile =
            dir.command(&format!("rcc -arch arm64 {level} -S -o - -I")).arg(repository().join("tests/programs"));
        let text = compile.arg(repository().join("tests/programs/calls/pressure.c")).succeeds().text();
        assert!(text.contains("x0") && !text.contains("x18") && !text.contains("w18"));
    }
}

#[test]
fn targets_have_their_usual_spellings() {
    let dir = Scratch::new();
    dir.write("a.c", "__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ __arm64__ __SIZEOF_LONG_DOUBLE__");
    for (options, expected) in [
        ("--target=aarch64-macos", "110000 1 8"),
        ("-target arm64-apple-darwin23.1.0", "110000 1 8"),
        ("--target=arm64-apple-macosx13.4", "130400 1 8"),
        ("-arch x86_64 -mmacosx-version-min=10.15", "101500 __arm64__ 16"),
    ] {
        assert_eq!(dir.command(&format!("rcc {options} -E -P a.c")).succeeds().text().trim(), expected);
    }
    dir.command("rcc --target=riscv64-macos a.c").fails_with("unknown target");
    dir.command("rcc -arch arm64 -arch x86_64 a.c").fails_with("one -arch at a time");
}
