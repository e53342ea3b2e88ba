//! Each program in `differential/` must print the same with the bundled libc as with gcc and glibc.

use crate::{rcc, seed_and_count, source};
use rcc_tests::{Isa, Scratch, have};

fn agrees(name: &str, cases: usize) {
    let source = source(&format!("differential/{name}.c"));
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run() && have(&[&isa.gnu("gcc")])) {
        let dir = Scratch::new();
        let flags = ["-w", "-fno-builtin", "-static", "-o"];
        dir.command(&isa.gnu("gcc")).args(flags).arg("theirs").arg(&source).arg("-lm").succeeds();
        rcc(&dir, isa).args(flags).arg("ours").arg(&source).succeeds();

        let arguments = seed_and_count(isa, cases);
        let output = |program| isa.runner(&dir.path(program)).dir(dir.root()).args(&arguments).succeeds().text();
        let (ours, theirs) = (output("ours"), output("theirs"));
        for (our_line, their_line) in ours.lines().zip(theirs.lines()) {
            assert_eq!(our_line, their_line, "{isa}, {arguments:?}: ours is on the left");
        }
        assert_eq!(ours.len(), theirs.len());
    }
}

macro_rules! differential_tests {
    ($($name:ident: $cases:literal,)*) => {$(
        #[test]
        fn $name() {
            agrees(stringify!($name), $cases);
        }
    )*};
}

differential_tests! {
    printf: 8000,
    scanf: 4000,
    strto: 4000,
    strings: 4000,
    time: 1000,
    streams: 800,
    regex: 1000,
    runtime: 2000,
    math: 1000,
}
