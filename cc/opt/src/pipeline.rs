//! The table of passes, and the order in which each stage runs them.
//!
//! The table says which analyses a pass reads, and the pass says what it changed, so analyses are
//! refreshed here and nowhere else. Between passes no operand is an alias, and `order` holds exactly
//! the reachable blocks.

use rcc_ir::analysis::{Cfg, Dominators, Frequencies, Loops};
use rcc_ir::{Function, FunctionFlags};

use crate::passes::*;
use crate::{Facts, Goal, Options, copy};

/// Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Analysis {
    #[default]
    None,
    Cfg,
    Dominators,
    Loops,
    Frequencies,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Nothing,
    Instructions,
    Edges,
}

impl Change {
    pub fn when(self, happened: bool) -> Change {
        if happened { self } else { Change::Nothing }
    }
}

pub struct Pass {
    name: &'static str,
    /// Its place in the table.
    number: u8,
    reads: Analysis,
    /// The least goal at which it runs.
    from: Goal,
    run: fn(&mut Function, &Context) -> Change,
}

macro_rules! passes {
    ($($constant:ident $name:literal $reads:ident $from:ident $run:path;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($constant),* }
        $(pub const $constant: Pass =
            Pass { name: $name, number: Number::$constant as u8, reads: Analysis::$reads, from: Goal::$from, run: $run };)*
        const ALL: &[Pass] = &[$($constant),*];
    };
}

passes! {
    CLEANUP "cleanup" Cfg Debugging cleanup::run;
    SCALARIZE "scalarize" Cfg Size scalarize::run;
    PROMOTE "promote" Dominators Size promote::run;
    SIMPLIFY "simplify" Loops Debugging simplify::run;
    DEAD_CODE "dead-code" Cfg Debugging dead_code::run;
    DEAD_STORES "dead-stores" Cfg Size dead_stores::run;
    THREAD "thread" Loops Size thread::run;
    MERGE_TESTS "merge-tests" Cfg Size merge_tests::run;
    IF_CONVERT "if-convert" Cfg Size if_convert::run;
    IDIOMS "idioms" Cfg Size idioms::run;
    TAIL_RECURSION "tail-recursion" Cfg Size tail_calls::loop_recursion;
    PREHEADERS "preheaders" Loops Size loops::add_preheaders;
    ROTATE "rotate" Loops Modest rotate::run;
    UNROLL "unroll" Loops Speed unroll::run;
    HOIST "hoist" Frequencies Size hoist::run;
    REPLACE_LOOPS "replace-loops" Loops Size replace_loops::run;
    WIDEN "widen" Loops Modest widen::run;
    REDUCE "reduce" Frequencies Speed reduce::run;
    ARITHMETIC "arithmetic" Cfg Modest arithmetic::run;
    SINK "sink" Loops Size sink::run;
    TAIL_CALLS "tail-calls" Cfg Size tail_calls::mark;
}

/// Inlining is not in the table, as it reads other functions.
pub const PASS_COUNT: usize = ALL.len() + 1;

pub fn pass_names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|pass| pass.name).chain(["inline"])
}

/// Sees each pass run, to time it, dump its result or name it in a crash.
pub trait Observer: Sync {
    /// Must call `run`, which gives the function as the pass left it.
    fn pass<'f>(&self, name: &'static str, run: &mut dyn FnMut() -> &'f Function);
}

#[derive(Default)]
pub struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    pub frequencies: Frequencies,
}

/// What a pass may read.
pub struct Context<'a> {
    pub options: &'a Options,
    pub facts: &'a Facts<'a>,
    pub flow: &'a Flow,
    /// Whether all inlining is done.
    pub is_late: bool,
}

/// Each thread has its own.
pub struct Optimizer<'a> {
    pub(crate) options: &'a Options,
    observer: Option<&'a dyn Observer>,
    flow: Flow,
    current: Analysis,
    /// A bit for each pass that is known to have nothing to do, as the function has not changed since it ran.
    idle: u32,
    is_late: bool,
}

impl<'a> Optimizer<'a> {
    pub fn new(options: &'a Options, observer: Option<&'a dyn Observer>) -> Optimizer<'a> {
        Optimizer { options, observer, flow: Flow::default(), current: Analysis::None, idle: 0, is_late: false }
    }

    /// Gives a compact copy, so that the caller can use `func`'s buffers again.
    pub fn prepare(&mut self, func: &mut Function) -> Function {
        self.start(func, false);
        self.run(func, &Facts::default(), &[CLEANUP, SCALARIZE, PROMOTE]);
        self.compact(func)
    }

    /// Tidies a function, after lowering or inlining.
    pub(crate) fn simplify(&mut self, func: &mut Function, facts: &Facts) {
        self.run(func, facts, &[CLEANUP, SIMPLIFY]);
        // Folding can leave a slot with only direct accesses, and promoting it can let more fold.
        for _ in 0..3 {
            self.run(func, facts, &[CLEANUP, DEAD_CODE]);
            if !self.run(func, facts, &[SCALARIZE, PROMOTE]) {
                break;
            }
            self.run(func, facts, &[SIMPLIFY]);
        }
        if self.run(func, facts, &[THREAD]) {
            self.run(func, facts, &[PROMOTE, CLEANUP, SIMPLIFY, CLEANUP, DEAD_CODE]);
        }
        if self.run(func, facts, &[IDIOMS, DEAD_STORES, TAIL_RECURSION]) {
            self.run(func, facts, &[CLEANUP, DEAD_CODE]);
        }
    }

    pub fn finish(&mut self, func: &mut Function, facts: &Facts) {
        self.start(func, true);
        let reshaped = self.run(func, facts, &[MERGE_TESTS, IF_CONVERT, CLEANUP, THREAD]);
        if reshaped {
            self.run(func, facts, &[PROMOTE, CLEANUP]);
        }
        let has_loops = !self.analyze(func, Analysis::Loops).loops.all.is_empty();
        if has_loops {
            self.run(func, facts, &[PREHEADERS, ROTATE, PROMOTE, CLEANUP, SIMPLIFY, CLEANUP, DEAD_CODE, PREHEADERS]);
            for _ in 0..2 {
                if !self.run(func, facts, &[UNROLL]) {
                    break;
                }
                self.run(func, facts, &[PROMOTE]);
                self.simplify(func, facts);
                self.run(func, facts, &[PREHEADERS]);
            }
            self.run(func, facts, &[HOIST, PROMOTE, DEAD_CODE, REPLACE_LOOPS, REDUCE, DEAD_CODE]);
            // An unsigned counter is linear in addresses only once it is wide.
            if self.run(func, facts, &[WIDEN]) {
                self.run(func, facts, &[SIMPLIFY, DEAD_CODE, PREHEADERS, REPLACE_LOOPS, REDUCE]);
            }
        }
        self.run(func, facts, &[SIMPLIFY, CLEANUP, DEAD_STORES, DEAD_CODE]);
        if self.run(func, facts, &[MERGE_TESTS, IF_CONVERT]) {
            self.run(func, facts, &[CLEANUP, IF_CONVERT, CLEANUP, SIMPLIFY, CLEANUP, DEAD_CODE]);
        }
        self.run(func, facts, &[ARITHMETIC, SINK, TAIL_CALLS]);
    }

    /// Runs one pass by name, for tests. False if there is none.
    pub fn run_named(&mut self, func: &mut Function, facts: &Facts, name: &str) -> bool {
        self.start(func, true);
        ALL.iter()
            .find(|pass| pass.name == name)
            .map(|pass| self.run(func, facts, std::slice::from_ref(pass)))
            .is_some()
    }

    pub(crate) fn start(&mut self, func: &mut Function, is_late: bool) {
        (self.is_late, self.idle) = (is_late, 0);
        self.settle(func, Change::Edges);
    }

    pub(crate) fn compact(&mut self, func: &Function) -> Function {
        copy::compact(func, &self.flow.cfg)
    }

    /// Whether any of them changed anything.
    fn run(&mut self, func: &mut Function, facts: &Facts, passes: &[Pass]) -> bool {
        let mut changed = false;
        for pass in passes {
            // A second return from `setjmp` follows an edge that the IR does not have.
            let is_safe = !func.flags.contains(FunctionFlags::CALLS_RETURNS_TWICE)
                || [CLEANUP.name, DEAD_CODE.name].contains(&pass.name);
            if is_safe && self.options.goal >= pass.from && self.idle >> pass.number & 1 == 0 {
                let (options, is_late, idle) = (self.options, self.is_late, self.idle);
                let has_changed = self.apply(func, pass.name, pass.reads, |func, flow| {
                    (pass.run)(func, &Context { options, facts, flow, is_late })
                });
                let is_finished = !has_changed || pass.number == DEAD_CODE.number;
                self.idle = if has_changed { 0 } else { idle } | u32::from(is_finished) << pass.number;
                changed |= has_changed;
            }
        }
        changed
    }

    pub(crate) fn apply(
        &mut self,
        func: &mut Function,
        name: &'static str,
        reads: Analysis,
        run: impl FnOnce(&mut Function, &Flow) -> Change,
    ) -> bool {
        if self.options.disabled.iter().any(|disabled| disabled == name) {
            return false;
        }
        self.idle = 0;
        let (observer, mut change) = (self.observer, Change::Nothing);
        let mut job = Some((run, func));
        let mut step = || {
            let (run, func) = job.take().expect("a pass runs once");
            change = run(func, self.analyze(func, reads));
            self.settle(func, change);
            if self.options.verify
                && change != Change::Nothing
                && let Err(error) = rcc_ir::verify(func)
            {
                panic!("invalid IR after {name}: {error}\n{}", rcc_ir::text::print(func, None));
            }
            &*func
        };
        match observer {
            Some(observer) => observer.pass(name, &mut step),
            None => _ = step(),
        }
        change != Change::Nothing
    }

    fn settle(&mut self, func: &mut Function, change: Change) {
        if change == Change::Edges {
            self.flow.cfg.compute(func);
            self.current = Analysis::Cfg;
            func.order.retain(|&block| self.flow.cfg.is_reachable(block));
        }
        func.resolve_aliases();
    }

    pub(crate) fn analyze(&mut self, func: &Function, wanted: Analysis) -> &Flow {
        let Flow { cfg, dominators, loops, frequencies } = &mut self.flow;
        let is_missing = |analysis: Analysis| self.current < analysis && analysis <= wanted;
        if is_missing(Analysis::Dominators) {
            dominators.compute(func, cfg);
        }
        if is_missing(Analysis::Loops) {
            loops.compute(func, cfg, dominators);
        }
        if is_missing(Analysis::Frequencies) {
            frequencies.compute(func, cfg, loops);
        }
        self.current = self.current.max(wanted);
        &self.flow
    }
}
