//! The text form, the verifier and the analyses, on small functions.

use rcc_ir::analysis::{Cfg, Dominators, Frequencies, Loops};
use rcc_ir::{AliasClass, AliasKind, Function, text, verify};

const NESTED_LOOPS: &str = "\
fn @sum(ptr, i32, ...) -> i32 no_inline {
  slot s0 size 8 align 4
b0(v0: ptr, v1: i32):
  store i8 s0+4, 1, v1 volatile
  jump b1(i32 0)
b1(v2: i32):
  v3: i32 = cmp slt v2, v1
  branch v3, b2, b4 probability 200
b2:
  v4: i32 = load u16 v0, -2 alias 3
  v5: f64 = call (ptr, ..., f64) -> f64 @printf, @text+8, f64 0x3ff0000000000000 cold
  switch v4, b3, b2 case -1 5 1
b3:
  v6: i32 = add v2, i32 1 no_wrap
  jump b1(v6)
b4:
  return v2
}
";

fn function(source: &str) -> Function {
    text::parse(source).unwrap().1.remove(0)
}

#[test]
fn text_round_trips() {
    let (module, functions) = text::parse(NESTED_LOOPS).unwrap();
    verify(&functions[0]).unwrap();
    assert_eq!(text::print(&functions[0], Some(&module)), NESTED_LOOPS);
}

#[test]
fn verifier_names_each_fault() {
    for (from, to, problem) in [
        ("return v2", "return v6", "does not dominate"),
        ("jump b1(v6)", "jump b1(v0)", "types do not agree"),
        ("jump b1(v6)", "", "no terminator"),
        ("add v2, i32 1", "add v2, i64 1", "types do not agree"),
        ("jump b1(v6)", "jump b0(v0, v1)", "enters the entry"),
    ] {
        let error = verify(&function(&NESTED_LOOPS.replace(from, to))).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn loops_nest_and_conserve_frequency() {
    let func = function(&NESTED_LOOPS.replace(" cold", ""));
    let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
    let (mut loops, mut frequencies) = (Loops::default(), Frequencies::default());
    cfg.compute(&func);
    dominators.compute(&func, &cfg);
    loops.compute(&func, &cfg, &dominators);
    frequencies.compute(&func, &cfg, &loops);
    let [entry, outer, inner, latch, exit] = func.order[..] else { panic!("five blocks") };
    assert_eq!([entry, outer, inner, latch, exit].map(|block| loops.depth(block)), [0, 1, 2, 1, 0]);
    assert_eq!(dominators.parent(exit), Some(outer));
    assert!(dominators.dominates(inner, latch) && !dominators.dominates(inner, exit));
    assert!(frequencies.block(inner) > frequencies.block(outer));
    assert!((frequencies.block(exit) - 1.0).abs() < 0.01);
}

#[test]
fn dominators_of_random_graphs_agree_with_the_definition() {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for size in (2..40).cycle().take(600) {
        let mut source = NESTED_LOOPS[..NESTED_LOOPS.find("b0").unwrap()].to_owned() + "b0(v0: ptr, v1: i32):\n";
        for block in 1..size {
            let next = if below(4) == 0 { 1 + below(size - 1) } else { block };
            let other = if below(3) == 0 { next } else { 1 + below(size - 1) };
            source += &format!("    branch v1, b{next}, b{other}\nb{block}:\n");
        }
        let func = function(&(source + "    return v1\n}\n"));
        let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
        cfg.compute(&func);
        dominators.compute(&func, &cfg);
        for &gate in cfg.rpo() {
            let (mut reached, mut pending) = (vec![], vec![func.entry()]);
            while let Some(block) = pending.pop() {
                if block != gate && !reached.contains(&block) {
                    reached.push(block);
                    pending.extend(func.successors(block));
                }
            }
            for &block in cfg.rpo() {
                assert_eq!(dominators.dominates(gate, block), !reached.contains(&block));
                let is_common = |&&above: &&_| dominators.dominates(above, gate) && dominators.dominates(above, block);
                assert_eq!(Some(&dominators.common(gate, block)), cfg.rpo().iter().rfind(is_common));
            }
        }
    }
}

#[test]
fn members_at_different_offsets_do_not_alias() {
    let member = |offset| AliasClass::member(AliasKind::Int32, offset);
    assert!(!member(0).may_alias(member(4)));
    assert!(member(4).may_alias(AliasClass::scalar(AliasKind::Int32)));
    assert!(member(4).may_alias(AliasClass::ANY));
    assert!(!member(4).may_alias(AliasClass::scalar(AliasKind::Float)));
}
