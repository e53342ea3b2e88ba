//! Black-box tests of `rcc-ld`, on objects that gcc and GNU as make.

mod aarch64;
mod dynamic;
mod malformed;
mod output;
mod relocatable;
mod riscv;
mod scripts;
mod static_programs;
mod symbols;

use std::ops::Deref;

use rcc_tests::{Cmd, Finished, Isa, Scratch, binary, have};

/// A folder in which to build for one ISA. It holds `start.o`, which exits with what `main` returns.
struct Project {
    scratch: Scratch,
    isa: Isa,
}

/// Runs `test` for each ISA whose tools are installed.
fn on_each_isa(test: impl Fn(&Project)) {
    Isa::ALL.into_iter().for_each(|isa| on(isa, &test));
}

fn on(isa: Isa, test: impl FnOnce(&Project)) {
    if !have(&[&isa.gnu("gcc")]) || !isa.can_run() {
        return;
    }
    let project = Project { scratch: Scratch::new(), isa };
    std::fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink(binary("rcc-ld"), project.path("bin/ld")).unwrap();
    let start = match isa {
        Isa::X86_64 => "call main; mov %eax, %edi; mov $60, %eax; syscall",
        Isa::Aarch64 => "bl main; mov x8, 93; svc 0",
        Isa::Riscv64 => {
            ".option push; .option norelax; lla gp, __global_pointer$; .option pop; call main; li a7, 93; ecall"
        }
    };
    project.assemble("start", &format!(".globl _start\n_start: {start}"));
    test(&project);
}

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Project {
    /// Runs a GNU tool, such as `nm prog`, and returns what it prints.
    #[track_caller]
    fn gnu(&self, line: &str) -> String {
        self.command(&self.isa.gnu(line)).succeeds().text()
    }

    /// Makes `NAME.o`.
    #[track_caller]
    fn assemble(&self, name: &str, source: &str) {
        self.write(&format!("{name}.s"), format!("{source}\n"));
        self.gnu(&format!("as {name}.s -o {name}.o"));
    }

    /// Makes `NAME.o` from C. `name_and_flags` is such as `main -fPIC`.
    #[track_caller]
    fn compile(&self, name_and_flags: &str, source: &str) {
        let (name, flags) = name_and_flags.split_once(' ').unwrap_or((name_and_flags, ""));
        self.write(&format!("{name}.c"), source);
        self.gnu(&format!("gcc -w -O1 -c {name}.c {flags}"));
    }

    fn ld(&self, args: &str) -> Cmd {
        self.command(&format!("rcc-ld {args}"))
    }

    /// gcc as the driver of `rcc-ld`.
    fn driver(&self, args: &str) -> Cmd {
        self.command(&self.isa.gnu(&format!("gcc -Bbin {args}")))
    }

    fn run(&self, name: &str) -> Finished {
        self.program(self.isa, name).unwrap().run()
    }

    /// Links `start.o` and `args` as `prog`, and returns its exit status.
    #[track_caller]
    fn status_of(&self, args: &str) -> i32 {
        self.ld(&format!("-o prog start.o {args}")).succeeds();
        self.run("prog").code().expect("the program exits")
    }

    /// Links `args` with the C library as `prog`, and returns what it prints.
    #[track_caller]
    fn output_of(&self, args: &str) -> String {
        self.driver(&format!("-o prog -L. -Wl,-rpath,$ORIGIN {args}")).succeeds();
        self.run("prog").checked().unwrap_or_else(|report| panic!("{args}: {report}")).text()
    }

    fn address_of(&self, file: &str, symbol: &str) -> Option<u64> {
        let table = self.gnu(&format!("nm {file}"));
        let line = table.lines().find(|line| line.ends_with(&format!(" {symbol}")))?;
        u64::from_str_radix(line.split(' ').next()?, 16).ok()
    }

    fn section_size(&self, file: &str, section: &str) -> u64 {
        let table = self.gnu(&format!("size -A {file}"));
        let mut rows = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        rows.find(|row| row.first() == Some(&section)).map_or(0, |row| row[1].parse().unwrap())
    }

    /// Fails if readelf finds anything wrong with the file.
    #[track_caller]
    fn check_well_formed(&self, file: &str) {
        assert_eq!(self.command(&self.isa.gnu(&format!("readelf -aW -wf {file}"))).succeeds().stderr, "");
    }
}
