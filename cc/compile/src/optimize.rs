//! Connects the optimiser to the pipeline: its options, its threads, and the watching of its passes.

use crate::activity::{self, Stage, Times, during};
use crate::threads::Budget;
use crate::{Addressing, OptLevel, Options, Platform};
use rcc_asm::Arch;
use rcc_front::Context;
use rcc_front::source::Loc;
use rcc_ir::{Function, Module};
use rcc_opt::{Costs, Facts, Goal, Observer, Optimizer, Unit};

rcc_front::messages! {
    Note PASS_DUMP = "after {}:\n{}";
}

/// Enough values to be worth another thread.
const VALUES_PER_THREAD: usize = 4_000;

pub struct Optimization<'a> {
    options: &'a Options,
    settings: rcc_opt::Options,
    cx: &'a Context,
}

impl<'a> Optimization<'a> {
    /// `None` at `-O0`.
    pub fn new(options: &'a Options, cx: &'a Context, sees_part: bool) -> Option<Optimization<'a>> {
        let goal = match options.opt_level {
            OptLevel::O0 => return None,
            OptLevel::Og => Goal::Debugging,
            OptLevel::O1 => Goal::Modest,
            OptLevel::O2 => Goal::Speed,
            OptLevel::O3 => Goal::SpeedAtAnySize,
            OptLevel::Os => Goal::Size,
        };
        // The runtime's compiler knows the machine, and does these better.
        let left_to_runtime: &[&str] = if options.target == Platform::Dotnet { &["arithmetic"] } else { &[] };
        let settings = rcc_opt::Options {
            goal,
            costs: costs(options.target),
            interposable: options.addressing == Addressing::Pic,
            sees_part,
            rounding_math: options.rounding_math,
            no_inline: options.no_inline,
            no_tail_calls: options.no_tail_calls,
            library_calls: !options.no_builtin && !options.freestanding,
            disabled: options
                .disabled_passes
                .iter()
                .cloned()
                .chain(left_to_runtime.iter().map(|&pass| pass.to_owned()))
                .collect(),
            verify: options.verify_ir || cfg!(debug_assertions),
        };
        Some(Optimization { options, settings, cx })
    }

    pub fn optimizer(&self) -> Optimizer<'_> {
        Optimizer::new(&self.settings, Some(self))
    }

    /// Inlines and simplifies the whole unit. Gives the functions that are still needed.
    pub fn unit<'m>(
        &self,
        module: &'m Module,
        functions: Vec<Function>,
        file: &str,
        budget: &Budget,
        times: &mut Times,
    ) -> (Vec<Function>, Facts<'m>) {
        let size: usize = functions.iter().map(Function::value_count).sum();
        let unit = during(Stage::Optimise, || Unit::new(module, functions, &self.settings));
        let work = |()| {
            let name = |symbol| activity::set_function(module.name_of(symbol));
            activity::on_file(file, self.options.time_stages, || {
                during(Stage::Optimise, || unit.work(&mut self.optimizer(), name))
            })
            .1
        };
        let threads = if size < VALUES_PER_THREAD { 1 } else { budget.limit().min(size / VALUES_PER_THREAD + 1) };
        during(Stage::Wait, || budget.map_largest_first(vec![(); threads], |()| 0, work))
            .iter()
            .for_each(|spent| times.add(spent));
        during(Stage::Optimise, || unit.finish())
    }
}

impl Observer for Optimization<'_> {
    fn pass<'f>(&self, name: &'static str, run: &mut dyn FnMut() -> &'f Function) {
        let func = activity::during_pass(name, run);
        if self.options.dumped_passes.iter().any(|dumped| dumped == name) {
            self.cx.report(&PASS_DUMP, Loc(func.loc.source)).arg(name).arg(rcc_ir::text::print(func, None));
        }
    }
}

fn costs(platform: Platform) -> Costs {
    let rich = Costs {
        unaligned_access: true,
        conditional_move: true,
        indexed_addressing: true,
        byte_swap: true,
        vector_registers: true,
        ..Costs::default()
    };
    let Platform::Native(target) = platform else {
        // .NET does not optimise a method of over 20,000 instructions or 2,000 blocks.
        return Costs {
            unaligned_access: true,
            indexed_addressing: true,
            max_function_size: Some(4_800),
            ..Costs::default()
        };
    };
    match target.arch {
        Arch::Riscv64 => Costs { multiply_steps: 2, free_sign_extension: true, ..Costs::default() },
        Arch::X86_64 => rich,
        Arch::Aarch64 => Costs { float_conditional_move: true, multiply_steps: 2, ..rich },
    }
}
