//! What each thread is doing: for the report of a crash, and for `-ftime-report`.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Preprocess,
    Parse,
    Lower,
    Optimise,
    Generate,
    Assemble,
    Wait,
}

impl Stage {
    pub const ALL: [Stage; 7] =
        [Stage::Preprocess, Stage::Parse, Stage::Lower, Stage::Optimise, Stage::Generate, Stage::Assemble, Stage::Wait];

    pub fn name(self) -> &'static str {
        ["preprocess", "parse", "lower", "optimise", "generate", "assemble", "wait"][self as usize]
    }
}

/// The time spent in each stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times([Duration; Stage::ALL.len()], [Duration; rcc_opt::PASS_COUNT]);

impl Times {
    pub fn get(&self, stage: Stage) -> Duration {
        self.0[stage as usize]
    }

    /// The part of [`Stage::Optimise`] that each pass took.
    pub fn passes(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        rcc_opt::pass_names().zip(self.1)
    }

    pub fn add(&mut self, other: &Times) {
        self.0.iter_mut().zip(other.0).chain(self.1.iter_mut().zip(other.1)).for_each(|(sum, time)| *sum += time);
    }
}

thread_local! {
    static STAGE: Cell<Option<Stage>> = const { Cell::new(None) };
    /// When the stage began, and the times before that; `None` unless times are wanted.
    static CLOCK: RefCell<Option<(Instant, Times)>> = const { RefCell::new(None) };
    static PASS: Cell<Option<&'static str>> = const { Cell::new(None) };
    static FILE: RefCell<String> = const { RefCell::new(String::new()) };
    static FUNCTION: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The file, function and stage that this thread is working on.
pub fn current_activity() -> Option<String> {
    let stage = STAGE.get()?;
    let (file, function) = (FILE.take(), FUNCTION.take());
    let is_in_function = !function.is_empty() && !matches!(stage, Stage::Preprocess | Stage::Parse);
    let function =
        if is_in_function { format!(", in function '{}'", String::from_utf8_lossy(&function)) } else { String::new() };
    let step = PASS.get().map_or_else(|| format!("stage '{}'", stage.name()), |pass| format!("pass '{pass}'"));
    Some(format!("while compiling {file}{function}, in {step}"))
}

/// Does some of the work on a file, on this thread, and gives the times of its stages if `is_timed`.
pub fn on_file<T>(file: &str, is_timed: bool, work: impl FnOnce() -> T) -> (T, Times) {
    let outer_file = FILE.replace(file.to_owned());
    let outer_clock = CLOCK.replace(is_timed.then(|| (Instant::now(), Times::default())));
    let outer_stage = STAGE.take();
    let result = work();
    STAGE.set(outer_stage);
    FILE.set(outer_file);
    (result, CLOCK.replace(outer_clock).map(|clock| clock.1).unwrap_or_default())
}

pub fn set_function(name: &[u8]) {
    FUNCTION.with_borrow_mut(|function| name.clone_into(function));
}

/// Does `work` as `stage`. Its time is not counted towards an enclosing stage.
pub fn during<T>(stage: Stage, work: impl FnOnce() -> T) -> T {
    let outer = switch_to(Some(stage));
    let result = work();
    switch_to(outer);
    result
}

/// Does `work` as a pass of the optimiser.
pub fn during_pass<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    PASS.set(Some(name));
    let start = CLOCK.with_borrow(|clock| clock.is_some().then(Instant::now));
    let result = work();
    PASS.set(None);
    if let Some((start, index)) =
        start.and_then(|start| Some((start, rcc_opt::pass_names().position(|pass| pass == name)?)))
    {
        CLOCK.with_borrow_mut(|clock| clock.iter_mut().for_each(|(_, times)| times.1[index] += start.elapsed()));
    }
    result
}

fn switch_to(stage: Option<Stage>) -> Option<Stage> {
    let previous = STAGE.replace(stage);
    CLOCK.with_borrow_mut(|clock| {
        let Some((since, times)) = clock else { return };
        let start = std::mem::replace(since, Instant::now());
        if let Some(previous) = previous {
            times.0[previous as usize] += *since - start;
        }
    });
    previous
}
