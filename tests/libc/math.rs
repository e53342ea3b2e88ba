//! libm against MPFR. With `--nocapture` this prints the worst errors; `RCC_TEST_SCALE` tries more arguments.

use crate::{rcc, seed_and_count, source};
use rcc_tests::{Isa, Scratch, have, skip};

#[test]
fn real_functions_are_within_their_limits() {
    let dir = Scratch::new();
    dir.write("probe.c", "#include <mpfr.h>\n");
    if !have(&["gcc"]) {
        return;
    }
    if !dir.command("gcc -E probe.c").run().success() {
        return skip("libmpfr-dev");
    }
    dir.command("gcc -o judge").arg(source("math/judge.c")).args(["-lmpfr", "-lm"]).succeeds();
    for isa in Isa::ALL.into_iter().filter(|isa| isa.can_run()) {
        rcc(&dir, isa).arg("-fno-builtin").arg(source("math/evaluate.c")).succeeds();
        let results = isa.runner(&dir.path("a.out")).args(seed_and_count(isa, 400)).succeeds().text();
        println!("{isa}\n{}", Isa::host().runner(&dir.path("judge")).stdin(results).succeeds().text());
    }
}
