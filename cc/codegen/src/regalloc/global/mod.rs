//! The allocator for optimised code.
//!
//! 1. `liveness` numbers the program points and finds where each virtual register lives.
//! 2. `coalesce` joins the two sides of copies and block arguments into bundles.
//! 3. `assign` gives whole bundles a register, longest first; denser ones evict sparser ones.
//! 4. `split` gives each loser registers wherever that pays. The rest of it lives in memory.
//! 5. `resolve` fills in the operands, and adds a move wherever a value changes place.
//!
//! Which registers are taken is one bit mask for each point, so finding all that are free over a
//! range is a run of ORs.

mod assign;
mod coalesce;
mod liveness;
mod resolve;
mod split;

use rcc_ir::Function;

use crate::isa::Isa;
use crate::machine::Machine;
use crate::{Flow, Options, shrink_wrap};

#[derive(Default)]
pub struct GlobalAllocator {
    liveness: liveness::Liveness,
    bundles: coalesce::Bundles,
    assignment: assign::Assignment,
    graph: split::Graph,
    resolution: resolve::Buffers,
}

/// The function is left for the local allocator: too many values live at once for this one to take
/// linear time, or an asm needs nearly every register.
pub struct GaveUp;

impl GlobalAllocator {
    pub fn run<I: Isa>(
        &mut self,
        func: &mut Function,
        flow: &Flow,
        machine: &mut Machine,
        options: &Options,
    ) -> Result<(), GaveUp> {
        let GlobalAllocator { liveness, bundles, assignment, graph, resolution } = self;
        liveness.compute::<I>(func, flow, machine)?;
        bundles.compute(func, flow, machine, liveness);
        if !options.optimize_size {
            let crowded = liveness.crowded_blocks::<I>(func, machine);
            shrink_wrap::plan(func, flow, machine, &crowded);
        }
        let context = Context { func, flow, machine, liveness, bundles };
        assignment.run::<I>(&context, graph)?;
        resolve::run::<I>(func, flow, machine, liveness, bundles, assignment, resolution);
        Ok(())
    }
}

/// What is settled before registers are assigned.
struct Context<'a> {
    func: &'a Function,
    flow: &'a Flow,
    machine: &'a Machine,
    liveness: &'a liveness::Liveness,
    bundles: &'a coalesce::Bundles,
}
