//! Each program in `differential/` must print the same with the bundled libc as with gcc and glibc.
//!
//! `RCC_TEST_SEED` chooses other cases, and `RCC_TEST_SCALE` multiplies their number.

use crate::{rcc, source};
use rcc_tests::{Isa, Scratch, have};
use std::env;

fn agrees(name: &str, cases: usize) {
    let seed = env::var("RCC_TEST_SEED").unwrap_or_else(|_| "1".to_owned());
    let scale = env::var("RCC_TEST_SCALE").map_or(1, |scale| scale.parse().expect("RCC_TEST_SCALE is a number"));
    let source = source(&format!("differential/{name}.c"));
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run() && have(&[&isa.gnu("gcc")])) {
        let dir = Scratch::new();
        let flags = ["-w", "-fno-builtin", "-static", "-o"];
        dir.command(&isa.gnu("gcc")).args(flags).arg("theirs").arg(&source).succeeds();
        rcc(&dir, isa).args(flags).arg("ours").arg(&source).succeeds();

        let count = (scale * if isa.is_host() { cases } else { cases / 8 }).to_string();
        let output = |program| isa.runner(&dir.path(program)).dir(dir.root()).args([&seed, &count]).succeeds().text();
        let (ours, theirs) = (output("ours"), output("theirs"));
        for (our_line, their_line) in ours.lines().zip(theirs.lines()) {
            assert_eq!(our_line, their_line, "{isa}, seed {seed}: ours is on the left");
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
}
